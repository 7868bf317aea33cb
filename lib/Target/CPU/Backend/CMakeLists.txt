logos_add_library(LogosCPUBackend
  BlockEntry.cpp
  ChipCode.cpp
  ChipEntry.cpp
  CPUBackend.cpp
  CPUPipeline.cpp
  CPUSearch.cpp
  Header.cpp
  Library.cpp
  Parameters.cpp
  Profile.cpp

  LINK
  LogosCPUCodegen
  LogosCPURuntimeObjects
  LogosLLVMTarget
)
