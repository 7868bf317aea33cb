find_package(GTest REQUIRED)

# One program holds every unit test; lit runs it through Unit/lit.site.cfg.py.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS Unit/*.cpp)
logos_add_executable(LogosTests ${unit_tests} LINK LogosDriver GTest::gtest_main)
set_target_properties(LogosTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)

# A libcuda.so.1 whose GPU is the emulator.
add_library(MockCuda SHARED Support/MockCuda/MockCuda.cpp)
logos_configure_target(MockCuda LogosDriver)
target_link_options(MockCuda PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(MockCuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/MockCuda)

# A test builds the example compiler on its own. clang-tidy needs its generated headers here.
add_subdirectory(../examples/compiler/Nn ${PROJECT_BINARY_DIR}/include/Nn)
add_dependencies(logos-generated MLIRNnOpsIncGen)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

get_property(tools GLOBAL PROPERTY LOGOS_TOOLS)
add_custom_target(check-logos
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${tools} LogosC LogosPlugin LogosTests MockCuda
  USES_TERMINAL)
if(TARGET logos-python)
  add_dependencies(check-logos logos-python)
endif()
