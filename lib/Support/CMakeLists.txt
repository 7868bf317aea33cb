logos_add_library(LogosSupport
  Array.cpp
  Cores.cpp
  Files.cpp
  NarrowFloat.cpp
  Npy.cpp
  Random.cpp
)
