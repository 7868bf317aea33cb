logos_add_library(LogosTensixCodegen
  LogosToTensix.cpp
  MapProgram.cpp
  MatmulCompute.cpp
  MatmulProgram.cpp
  ProgramBuilder.cpp

  LINK
  LogosTensixTarget
)
