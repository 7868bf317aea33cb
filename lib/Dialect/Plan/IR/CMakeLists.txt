logos_add_library(LogosPlanDialect
  LineOps.cpp
  PlanDialect.cpp
  PlanOps.cpp
  Syntax.cpp

  LINK
  LogosDialect
)
