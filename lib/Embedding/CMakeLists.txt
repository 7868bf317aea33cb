logos_add_library(LogosEmbedding
  Adapter.cpp
  Calls.cpp
  Kernels.cpp
  Linking.cpp
  Outline.cpp

  LINK
  LogosDialect
  LogosTransforms
)
