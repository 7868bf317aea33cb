logos_add_library(LogosSmemDialect
  SmemDialect.cpp
  SmemOps.cpp
  Uniformity.cpp

  LINK
  LogosDialect
)
