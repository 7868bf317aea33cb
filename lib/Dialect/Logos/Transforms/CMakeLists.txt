logos_add_library(LogosDialectTransforms
  CheckDigits.cpp

  LINK
  LogosAnalysis
)
