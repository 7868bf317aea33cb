logos_add_library(LogosSupport
  Array.cpp
  Files.cpp
  NarrowFloat.cpp
  Npy.cpp
  Random.cpp
)
