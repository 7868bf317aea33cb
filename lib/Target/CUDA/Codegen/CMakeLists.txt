logos_add_library(LogosCUDACodegen
  Fragments.cpp
  Launcher.cpp
  LogosToGPU.cpp
  MapsAndReductions.cpp
  Moves.cpp
  Product.cpp
  SmemToGPU.cpp
  ThreadBuilder.cpp

  LINK
  LogosCommonCodegen
  LogosCUDATarget
)
