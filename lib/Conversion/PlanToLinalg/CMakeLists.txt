logos_add_library(LogosPlanToLinalg
  Lines.cpp
  PlanToLinalg.cpp

  LINK
  LogosPlanTransforms
)
