logos_add_library(LogosPlanTransforms
  FoldViews.cpp
  Fuse.cpp
  GroupAttention.cpp
  GroupCodes.cpp
  GroupRows.cpp
  MergeConsumers.cpp
  NarrowWeights.cpp
  NestBuilder.cpp
  SplitKernels.cpp
  WriteInPlace.cpp

  LINK
  LogosAnalysis
  LogosSupport
  LogosTransforms
)
