logos_add_library(LogosCUDABackend
  CUDABackend.cpp
  CUDAPipeline.cpp
  Emulation.cpp
  GpuCode.cpp

  LINK
  LogosCUDACodegen
  LogosCUDARuntime
  LogosLLVMTarget
)
