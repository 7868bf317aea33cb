logos_add_library(LogosToVector
  Contraction.cpp
  LogosToVector.cpp
  Packing.cpp
  Sweep.cpp
  Tile.cpp

  LINK
  LogosConversionCommon
  LogosCPUTarget
)
