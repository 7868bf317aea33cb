logos_add_library(LogosSmemToGPU
  SmemToGPU.cpp

  LINK
  LogosSmemDialect
)
