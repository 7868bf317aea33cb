logos_add_library(LogosAnalysis
  Chain.cpp
  Dependence.cpp
  Plan.cpp
  PlanAnalysis.cpp
  Rows.cpp

  LINK
  LogosDialect
)
