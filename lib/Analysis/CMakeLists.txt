logos_add_library(LogosAnalysis
  Chain.cpp
  ChainAnalysis.cpp
  Contractions.cpp
  Dependence.cpp
  Loops.cpp
  Nests.cpp
  Plan.cpp
  Rows.cpp

  LINK
  LogosPlanDialect
)
