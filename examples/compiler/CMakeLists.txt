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
