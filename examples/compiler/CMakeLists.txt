cmake_minimum_required(VERSION 3.25)
project(Nnc LANGUAGES CXX)

find_package(Logos REQUIRED CONFIG)

# Upstream's TableGen rules, for the op.
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR})
add_subdirectory(Nn)

add_executable(nnc CBackend.cpp CTarget.cpp Dialect.cpp Lowering.cpp nnc.cpp)
target_link_libraries(nnc PRIVATE Logos::Logos)
add_dependencies(nnc MLIRNnOpsIncGen)
# MLIR's headers are most of the cost of each file.
set_target_properties(nnc PROPERTIES UNITY_BUILD ON)

# `cmake --build . --target check` runs the tests in test/.
find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
add_custom_target(check COMMAND ${LIT} -sv ${PROJECT_BINARY_DIR}/test DEPENDS nnc USES_TERMINAL)
