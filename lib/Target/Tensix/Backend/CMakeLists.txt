logos_add_library(LogosTensixBackend
  ErrorEstimator.cpp
  LayerSearch.cpp
  OrderedSearch.cpp
  Sensitivity.cpp
  SimulatedCode.cpp
  TensixBackend.cpp
  TensixPipeline.cpp
  TensixSearch.cpp

  LINK
  LogosTensixCodegen
  LogosTuning
)
