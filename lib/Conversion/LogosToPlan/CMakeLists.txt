logos_add_library(LogosLogosToPlan
  LogosToPlan.cpp

  LINK
  LogosAnalysis
)
