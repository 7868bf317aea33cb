logos_add_library(TensixDialect
  KernelOps.cpp
  ProgramOps.cpp
  TensixDialect.cpp

  LINK
  LogosDialect
)
