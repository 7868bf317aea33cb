logos_add_library(LogosAnalysis
  Attention.cpp
  Chain.cpp
  ChainAnalysis.cpp
  Contractions.cpp
  Dependence.cpp
  Lines.cpp
  Loops.cpp
  Nests.cpp
  Plan.cpp
  Rows.cpp

  LINK
  LogosPlanDialect
)
