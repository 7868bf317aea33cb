logos_add_library(LogosLinalgToLogos
  ChainBuilder.cpp
  EmitChain.cpp
  Fusion.cpp
  Layouts.cpp
  LinalgToLogos.cpp
  Match.cpp

  LINK
  LogosDialect
  LogosTransforms
)
