logos_add_library(LogosLLVMTarget
  BlobObject.cpp
  Blobs.cpp
  Codegen.cpp
  Executable.cpp
  Functions.cpp
  HostCode.cpp
  Listing.cpp
  OptimizeLoops.cpp
  Temporaries.cpp
  Weights.cpp

  LINK
  LogosCPURuntime
  LogosDriver
)
