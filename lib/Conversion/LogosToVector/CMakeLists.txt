logos_add_library(LogosToVector
  Contraction.cpp
  KernelBuilder.cpp
  LogosToVector.cpp
  Packing.cpp
  Stages.cpp
  Sweep.cpp
  Tile.cpp

  LINK
  LogosCPUTarget
)
