logos_add_library(LogosCommonCodegen
  Fold.cpp
  KernelBuilder.cpp
  Memory.cpp
  Offset.cpp
  Stages.cpp
  Updates.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
