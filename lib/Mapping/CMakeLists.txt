logos_add_library(LogosMapping
  DigitSet.cpp
  Equivalence.cpp
  Frame.cpp
  Mapping.cpp
  Syntax.cpp
)
