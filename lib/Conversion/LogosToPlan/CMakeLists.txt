logos_add_library(LogosLogosToPlan
  Carried.cpp
  LogosToPlan.cpp
  Stored.cpp
  Views.cpp

  LINK
  LogosAnalysis
  LogosPlanTransforms
)
