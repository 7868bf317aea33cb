# What `cmake --install` writes: the tools, libraries and headers, for find_package(Logos).

include(CMakePackageConfigHelpers)

# Logos::Logos is all of the C++ API, and Logos::C the C API.
add_library(Logos INTERFACE)
target_link_libraries(Logos INTERFACE LogosTuning)
target_compile_features(Logos INTERFACE cxx_std_20)
set_target_properties(LogosC PROPERTIES EXPORT_NAME C)

logos_list_libraries(libraries)
get_property(tools GLOBAL PROPERTY LOGOS_TOOLS)
install(TARGETS Logos LogosC ${libraries} ${tools} EXPORT LogosTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS LogosPlugin EXPORT LogosTargets DESTINATION ${CMAKE_INSTALL_LIBDIR})

install(DIRECTORY include/ TYPE INCLUDE FILES_MATCHING PATTERN *.def PATTERN *.h PATTERN *.td)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/logos TYPE INCLUDE
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
install(FILES LICENSE TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Logos)
configure_package_config_file(cmake/LogosConfig.cmake.in cmake/LogosConfig.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(cmake/LogosConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT LogosTargets NAMESPACE Logos:: DESTINATION ${package})
install(DIRECTORY ${PROJECT_BINARY_DIR}/cmake/ DESTINATION ${package})
