logos_add_library(LogosEmbedding
  Adapter.cpp
  Bounds.cpp
  Calls.cpp
  Kernels.cpp
  Linking.cpp
  Outline.cpp

  LINK
  LogosDialect
  LogosTransforms
)
