logos_add_library(LogosToGPU
  Fragments.cpp
  Launcher.cpp
  LogosToGPU.cpp
  Moves.cpp
  Product.cpp
  Sweeps.cpp
  ThreadBuilder.cpp

  LINK
  LogosConversionCommon
  LogosCUDATarget
  LogosLinalgToLogos
)
