logos_add_library(LogosPipelines
  CPUPipeline.cpp
  CUDAPipeline.cpp
  LowerToLLVM.cpp
  ReferencePipeline.cpp
  Registration.cpp

  LINK
  LogosDialect
  LogosDialectTransforms
  LogosLinalgToLogos
  LogosSmemToGPU
  LogosToGPU
  LogosToLinalg
  LogosToVector
  LogosTransforms
)
