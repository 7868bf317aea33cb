logos_add_library(LogosPipelines
  LowerToLLVM.cpp
  ReferencePipeline.cpp
  Registration.cpp

  LINK
  LogosDialect
  LogosDialectTransforms
  LogosToLinalg
  LogosTransforms
)
