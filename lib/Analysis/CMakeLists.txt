logos_add_library(LogosAnalysis
  Chain.cpp
  Dependence.cpp
  Plan.cpp
  PlanAnalysis.cpp

  LINK
  LogosDialect
)
