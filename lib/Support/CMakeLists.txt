logos_add_library(LogosSupport
  Array.cpp
  Files.cpp
  Npy.cpp
  Random.cpp
)
