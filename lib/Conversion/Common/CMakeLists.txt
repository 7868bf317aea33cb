logos_add_library(LogosConversionCommon
  KernelBuilder.cpp
  Stages.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
