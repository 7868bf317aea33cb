logos_add_library(LogosPlanDialect
  ExchangeOp.cpp
  LineOps.cpp
  PlanDialect.cpp
  PlanOps.cpp
  Syntax.cpp

  LINK
  LogosDialect
)
