logos_add_library(LogosPipelines
  Registration.cpp

  LINK
  LogosDialect
)
