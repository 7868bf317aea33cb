logos_add_library(LogosToTensix
  LogosToTensix.cpp
  MatmulCompute.cpp
  MatmulProgram.cpp
  ProgramBuilder.cpp
  SweepProgram.cpp

  LINK
  LogosLinalgToLogos
  LogosTensixTarget
)
