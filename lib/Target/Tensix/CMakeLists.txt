# Every launcher begins with launcher.py, which is embedded as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS launcher.py)
file(READ launcher.py launcher)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/Target/Tensix/launcher.py.inc
     CONTENT "R\"py(@launcher@)py\"" @ONLY)

logos_add_library(LogosTensixTarget
  Assembler.cpp
  Blocking.cpp
  CallEmitter.cpp
  Chip.cpp
  CycleModel.cpp
  HostProgram.cpp
  HostValues.cpp
  KernelEmitter.cpp
  Launcher.cpp
  Matmul.cpp
  Ordering.cpp
  Protocol.cpp
  Prover.cpp
  ResolveKnobs.cpp
  Sampler.cpp
  SamplerSteps.cpp
  Settings.cpp
  SplitSums.cpp
  TileGraph.cpp
  TileProgram.cpp
  Tiler.cpp
  Tolerance.cpp
  Verify.cpp
  Workload.cpp

  LINK
  LogosAnalysis
  LogosTensixRuntime
  LogosTargetCommon
  LogosTransforms
  TensixDialect
)
