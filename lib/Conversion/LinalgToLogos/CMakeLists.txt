logos_add_library(LogosLinalgToLogos
  EmitChain.cpp
  LinalgToLogos.cpp

  LINK
  LogosLinalgToPlan
)
