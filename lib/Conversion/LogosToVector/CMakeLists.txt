logos_add_library(LogosToVector
  Calls.cpp
  Codes.cpp
  Contraction.cpp
  Dot.cpp
  LogosToVector.cpp
  Packing.cpp
  Reduction.cpp
  RowGraph.cpp
  RowKernel.cpp
  Scan.cpp
  Sweep.cpp
  Tile.cpp

  LINK
  LogosConversionCommon
  LogosCPUTarget
)
