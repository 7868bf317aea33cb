# Launchers and kernels begin with these files, which are embedded as strings.
foreach(path launcher.py host_work.py ${PROJECT_SOURCE_DIR}/include/logos/Runtime/Tensix/Mover.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  cmake_path(GET path FILENAME name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/Target/Tensix/${name}.inc
       CONTENT "R\"text(@text@)text\"" @ONLY)
endforeach()

logos_add_library(LogosTensixTarget
  Agenda.cpp
  AgendaReport.cpp
  Assembler.cpp
  Blocking.cpp
  CallEmitter.cpp
  Chip.cpp
  CycleModel.cpp
  FoldConversions.cpp
  GroupRows.cpp
  HostProgram.cpp
  HostScript.cpp
  HostValues.cpp
  KernelEmitter.cpp
  Launch.cpp
  Launcher.cpp
  Layouts.cpp
  Matmul.cpp
  Ordering.cpp
  PlaceWork.cpp
  Protocol.cpp
  Prover.cpp
  Residents.cpp
  ResolveKnobs.cpp
  Sampler.cpp
  SamplerSteps.cpp
  Settings.cpp
  SplitOffHost.cpp
  SplitSums.cpp
  TileFormulas.cpp
  TileGraph.cpp
  TileProgram.cpp
  Tiler.cpp
  Tolerance.cpp
  Verify.cpp
  Workload.cpp

  LINK
  LogosAnalysis
  LogosPlanTransforms
  LogosTensixRuntime
  LogosTargetCommon
  LogosTransforms
  TensixDialect
)
