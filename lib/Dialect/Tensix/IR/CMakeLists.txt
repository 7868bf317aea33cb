logos_add_library(TensixDialect
  Bytecode.cpp
  KernelOps.cpp
  ProgramOps.cpp
  TensixDialect.cpp
  ViewOp.cpp

  LINK
  LogosDialect
  LogosTensixRuntime
)
