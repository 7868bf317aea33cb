logos_add_library(LogosPipelines
  FrontPipeline.cpp
  LowerToLLVM.cpp
  MeaningPipeline.cpp
  TosaPipeline.cpp

  LINK
  LogosDialect
  LogosDialectTransforms
  LogosLinalgToLogos
  LogosLogosToPlan
  LogosPlanToLinalg
  LogosToLinalg
  LogosTransforms
)
