logos_add_library(LogosDialect
  LogosEnums.cpp
)
