logos_add_library(LogosTuning
  Allowance.cpp
  Check.cpp
  Compile.cpp
  Ledger.cpp
  LedgerReader.cpp
  MeasureError.cpp
  Replay.cpp
  Run.cpp
  Runner.cpp
  Search.cpp
  Summary.cpp
  Sweep.cpp

  LINK
  LogosDriver
  LogosLLVMTarget
)
