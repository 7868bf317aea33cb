logos_add_library(LogosDialect
  Bytecode.cpp
  Canonicalization.cpp
  ContractionOps.cpp
  Knobs.cpp
  LogosAttrs.cpp
  LogosDialect.cpp
  LogosEnums.cpp
  LogosTypes.cpp
  MemoryOps.cpp
  Rules.cpp
  StreamOps.cpp
  SwitchOp.cpp
  VectorOps.cpp

  LINK
  LogosMapping
)
