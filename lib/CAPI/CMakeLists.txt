logos_add_shared_library(LogosC SHARED
  Attributes.cpp
  Dialects.cpp
  Kernel.cpp
  Pipelines.cpp
  Support.cpp
  Types.cpp

  LINK
  LogosDriver
)

# libMLIR lacks MLIR's own C API, without which a client could make no context. It is named as a
# file, since its target would bring a second copy of MLIR.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(LogosC PRIVATE LINKER:--version-script=${exports}
  LINKER:--whole-archive,$<TARGET_FILE:MLIRCAPIIR>,--no-whole-archive)
set_target_properties(LogosC PROPERTIES
  LINK_DEPENDS ${exports} SOVERSION ${PROJECT_VERSION_MAJOR})
