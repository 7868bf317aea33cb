logos_add_library(LogosCPUTarget
  HoistPacking.cpp
  Report.cpp
  ResolveTiers.cpp
  Tiling.cpp
  Tier.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
