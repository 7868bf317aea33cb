find_package(GTest REQUIRED)
cmake_path(GET Python_EXECUTABLE PARENT_PATH python_tools)
find_program(LOGOS_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} ${python_tools} REQUIRED)

# lit runs the unit tests through Unit/lit.site.cfg.py. Those of the runtimes need no LLVM.
add_executable(LogosRuntimeTests Unit/Runtime/ThreadsTest.cpp)
target_compile_options(LogosRuntimeTests PRIVATE ${LOGOS_COMPILE_OPTIONS})
target_link_libraries(LogosRuntimeTests LogosCPURuntime LogosTensixRuntime GTest::gtest_main)
set_target_properties(LogosRuntimeTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

if(LOGOS_SANITIZE STREQUAL thread)
  add_custom_target(check-logos
    COMMAND ${LOGOS_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/Unit
    DEPENDS LogosRuntimeTests
    USES_TERMINAL)
  return()
endif()

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS Unit/*.cpp)
list(FILTER unit_tests EXCLUDE REGEX /Unit/Runtime/)
logos_add_executable(LogosTests ${unit_tests} LINK LogosTuning GTest::gtest_main)
set_target_properties(LogosTests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)

# A libcuda.so.1 whose GPU is the emulator.
add_library(MockCuda SHARED Support/MockCuda/MockCuda.cpp)
logos_configure_target(MockCuda LogosDriver)
target_link_options(MockCuda PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(MockCuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/MockCuda)

add_subdirectory(Fuzzers)

# A test builds the example compiler on its own. clang-tidy needs its generated headers here.
add_subdirectory(../examples/compiler/Nn ${PROJECT_BINARY_DIR}/include/Nn)
add_dependencies(logos-generated MLIRNnOpsIncGen)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

get_property(tools GLOBAL PROPERTY LOGOS_TOOLS)
add_custom_target(check-logos
  COMMAND ${LOGOS_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${tools} LogosC LogosFuzzer LogosPlugin LogosRuntimeTests LogosTests MockCuda
  USES_TERMINAL)
if(TARGET logos-python)
  add_dependencies(check-logos logos-python)
endif()

if(LOGOS_SANITIZE STREQUAL address)
  find_package(Python REQUIRED COMPONENTS Development.Embed)
  add_executable(SanitizedPython Support/SanitizedPython.c)
  target_link_libraries(SanitizedPython Python::Python)
  # The runtime looks for C++'s exceptions once, at the start.
  set_target_properties(SanitizedPython PROPERTIES LINKER_LANGUAGE CXX ENABLE_EXPORTS ON
    OUTPUT_NAME python RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(check-logos SanitizedPython)
endif()
