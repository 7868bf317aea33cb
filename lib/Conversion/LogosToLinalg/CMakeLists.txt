logos_add_library(LogosToLinalg
  Elementwise.cpp
  Lines.cpp
  LogosToLinalg.cpp
  Lowering.cpp
  Movement.cpp
  Nest.cpp
  Reductions.cpp
  Views.cpp

  LINK
  LogosAnalysis
  LogosTransforms
)
