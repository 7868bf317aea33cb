logos_add_library(LogosPlanToLinalg
  PlanToLinalg.cpp

  LINK
  LogosPlanTransforms
)
