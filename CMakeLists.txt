cmake_minimum_required(VERSION 3.25)
project(Logos VERSION 0.1.0 LANGUAGES C CXX)

option(LOGOS_BUILD_TESTS "Build the tests (needs GoogleTest)" ${PROJECT_IS_TOP_LEVEL})
set(LOGOS_ONEDNN_PREFIX "" CACHE PATH "Where oneDNN 3 and OpenBLAS are; enables logos-bench")
set(LOGOS_SANITIZE "" CACHE STRING "address (with undefined), thread, or empty")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Installed programs find MLIR where it was at build time.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(MLIR REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Logos needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_PACKAGE_VERSION}")
endif()
# A cross build needs an mlir-tblgen and a clang that run here.
if(CMAKE_CROSSCOMPILING)
  find_program(LOGOS_TABLEGEN NAMES mlir-tblgen-22 mlir-tblgen NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(MLIR_TABLEGEN_EXE ${LOGOS_TABLEGEN})
else()
  set(clang_hint ${LLVM_TOOLS_BINARY_DIR})
endif()
find_program(LOGOS_CLANG NAMES clang-22 clang NAMES_PER_DIR HINTS ${clang_hint}
  NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
# Only the Python package needs more than the interpreter.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter
  OPTIONAL_COMPONENTS Development.Module NumPy)
if(Python_Development.Module_FOUND AND Python_NumPy_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG)
endif()

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR} ${PROJECT_SOURCE_DIR}/cmake)
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include(GNUInstallDirs)
include(Sanitizers)
include(AddLogos)

file(CONFIGURE OUTPUT include/logos/Version.h
  CONTENT "#define LOGOS_VERSION \"${PROJECT_VERSION}\"\n")

add_subdirectory(include/logos)
add_subdirectory(lib)
add_subdirectory(tools)
include(InstallLogos)
if(nanobind_FOUND)
  add_subdirectory(python)
endif()
if(LOGOS_ONEDNN_PREFIX)
  add_subdirectory(benchmarks)
endif()
if(LOGOS_BUILD_TESTS)
  add_subdirectory(test)
endif()

add_custom_target(logos-docs
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/utils/generate_docs.py ${LLVM_INSTALL_PREFIX}
  COMMENT "Refreshing docs/reference")
