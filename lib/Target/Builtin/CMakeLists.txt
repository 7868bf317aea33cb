logos_add_library(LogosBuiltinTargets
  Builtin.cpp

  LINK
  LogosCPUBackend
  LogosCUDABackend
  LogosReferenceBackend
  LogosTensixBackend
)
