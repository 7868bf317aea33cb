logos_add_library(LogosCUDABackend
  CUDABackend.cpp
  CUDAPipeline.cpp
  Emulation.cpp

  LINK
  LogosCUDACodegen
  LogosCUDARuntime
  LogosLLVMTarget
)
