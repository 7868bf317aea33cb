logos_add_library(LogosPipelines
  CPUPipeline.cpp
  LowerToLLVM.cpp
  ReferencePipeline.cpp
  Registration.cpp

  LINK
  LogosDialect
  LogosDialectTransforms
  LogosLinalgToLogos
  LogosSmemToGPU
  LogosToLinalg
  LogosToVector
  LogosTransforms
)
