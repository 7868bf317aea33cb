logos_add_library(LogosLinalgToPlan
  Bounded.cpp
  ChannelsLast.cpp
  Computations.cpp
  Extents.cpp
  Extremes.cpp
  Layouts.cpp
  LinalgToPlan.cpp
  Lines.cpp
  Match.cpp
  Movements.cpp
  Polynomial.cpp
  RequirePlans.cpp
  Windows.cpp

  LINK
  LogosPlanTransforms
)
