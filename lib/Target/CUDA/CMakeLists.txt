logos_add_library(LogosCUDATarget
  AttachNVVMTarget.cpp
  Binaries.cpp
  CheckLaunches.cpp
  LauncherSource.cpp
  LowerKernels.cpp
  ReadLaunchPlan.cpp
  ResolveSchedules.cpp
  Tiling.cpp

  LINK
  LogosAnalysis
  LogosSmemDialect
  LogosTargetCommon
  LogosTransforms
)
