logos_add_library(LogosReferenceBackend
  ReferenceBackend.cpp

  LINK
  LogosLLVMTarget
)
