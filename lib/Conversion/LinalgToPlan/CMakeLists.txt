logos_add_library(LogosLinalgToPlan
  Computations.cpp
  LinalgToPlan.cpp
  Match.cpp
  Movements.cpp
  RequirePlans.cpp

  LINK
  LogosPlanTransforms
)
