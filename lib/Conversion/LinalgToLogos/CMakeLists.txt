logos_add_library(LogosLinalgToLogos
  ChainBuilder.cpp
  EmitChain.cpp
  Fusion.cpp
  GroupRows.cpp
  Layouts.cpp
  LinalgToLogos.cpp
  Match.cpp

  LINK
  LogosAnalysis
  LogosDialect
  LogosTransforms
)
