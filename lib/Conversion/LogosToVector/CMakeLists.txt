logos_add_library(LogosToVector
  Calls.cpp
  Contraction.cpp
  Dot.cpp
  LogosToVector.cpp
  Packing.cpp
  Scan.cpp
  Sweep.cpp
  Tile.cpp

  LINK
  LogosConversionCommon
  LogosCPUTarget
)
