logos_add_library(LogosDialectTransforms
  CheckDigits.cpp
  CheckRegisters.cpp
  CheckRngd.cpp
  PlaceRegisters.cpp
  Registers.cpp

  LINK
  LogosAnalysis
)
