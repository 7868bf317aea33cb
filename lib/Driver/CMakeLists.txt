logos_add_library(LogosDriver
  Array.cpp
  Check.cpp
  Codegen.cpp
  Executable.cpp
  Kernel.cpp
  Ledger.cpp
  Npy.cpp
  Options.cpp
  Program.cpp
  Random.cpp
  Run.cpp

  LINK
  LogosPipelines
)
