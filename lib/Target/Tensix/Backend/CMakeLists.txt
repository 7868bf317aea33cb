logos_add_library(LogosTensixBackend
  ErrorEstimator.cpp
  SimulatedCode.cpp
  TensixBackend.cpp
  TensixPipeline.cpp
  TensixSearch.cpp

  LINK
  LogosTensixCodegen
  LogosTuning
)
