logos_add_library(LogosCPUTarget
  Blocking.cpp
  Factors.cpp
  HoistPacking.cpp
  Machine.cpp
  Method.cpp
  Multiplier.cpp
  Report.cpp
  ResolveTiers.cpp
  Tiling.cpp
  Scanning.cpp
  Tier.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
