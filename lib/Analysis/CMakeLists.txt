logos_add_library(LogosAnalysis
  Dependence.cpp

  LINK
  LogosDialect
)
