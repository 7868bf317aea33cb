logos_add_library(LogosCUDATarget
  AttachNVVMTarget.cpp
  LowerKernels.cpp
  ResolveSchedules.cpp
  Tiling.cpp

  LINK
  LogosAnalysis
  LogosSmemDialect
  LogosTransforms
)
