logos_add_library(LogosPlanDialect
  PlanDialect.cpp
  PlanOps.cpp
  Syntax.cpp

  LINK
  LogosDialect
)
