logos_add_library(LogosTensixCodegen
  LogosToTensix.cpp
  MapProgram.cpp
  MatmulCompute.cpp
  MatmulProgram.cpp
  ProgramBuilder.cpp
  RowsProgram.cpp
  Term.cpp

  LINK
  LogosTensixTarget
)
