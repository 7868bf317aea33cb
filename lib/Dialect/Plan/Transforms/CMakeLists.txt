logos_add_library(LogosPlanTransforms
  FoldViews.cpp
  Fuse.cpp
  GroupCodes.cpp
  GroupRows.cpp
  MergeConsumers.cpp
  NestBuilder.cpp
  SplitKernels.cpp
  WriteInPlace.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
