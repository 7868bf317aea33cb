logos_add_library(LogosConversionCommon
  Fold.cpp
  KernelBuilder.cpp
  Memory.cpp
  Offset.cpp
  Stages.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
