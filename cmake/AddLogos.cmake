# How Logos's libraries and programs are built.

# TableGen takes its search path from the directory.
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
include_directories(${PROJECT_SOURCE_DIR}/include)

# Everything that TableGen writes; each library waits for it.
add_custom_target(logos-generated)

# A precompiled header is refused under other flags than it was built with, so
# libraries and programs alike are compiled with these.
set(LOGOS_COMPILE_OPTIONS -fPIC -fno-exceptions -Wall -Wextra -Wno-unused-parameter
    -Wno-missing-field-initializers)

# Upstream headers are nearly the whole cost of a translation unit.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(LogosPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_compile_options(LogosPrecompiled PRIVATE ${LOGOS_COMPILE_OPTIONS})
target_precompile_headers(LogosPrecompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# The files of a folder instantiate the same templates, so they compile as one unit in a third of
# the time, and their file-local names must differ. Those that use LLVM's names stay apart, since
# these clash with MLIR's. utils/tidy.py checks the same units.
function(logos_join_sources name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${name} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    file(READ ${source} text)
    if(text MATCHES "#include \"llvm/IR/")
      string(APPEND group _ir)
    endif()
    if(text MATCHES "using namespace llvm;")
      string(APPEND group _llvm)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(logos_configure_target name)
  logos_join_sources(${name})
  target_compile_options(${name} PRIVATE ${LOGOS_COMPILE_OPTIONS})
  target_precompile_headers(${name} REUSE_FROM LogosPrecompiled)
  # The two shared libraries: MLIR's component targets are static archives.
  target_link_libraries(${name} PUBLIC ${ARGN} MLIR LLVM)
  add_dependencies(${name} logos-generated)
endfunction()

# logos_add_library(NAME SOURCE... [LINK LIBRARY...])
function(logos_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  logos_configure_target(${name} ${ARG_LINK})
endfunction()

# logos_add_executable(NAME SOURCE... [LINK LIBRARY...])
function(logos_add_executable name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  logos_configure_target(${name} ${ARG_LINK})
endfunction()

# logos_add_tool(NAME [LINK LIBRARY...]): an installed program, from NAME/NAME.cpp.
function(logos_add_tool name)
  logos_add_executable(${name} ${name}/${name}.cpp ${ARGN})
  set_property(GLOBAL APPEND PROPERTY LOGOS_TOOLS ${name})
endfunction()

# logos_add_shared_library(NAME SHARED|MODULE SOURCE... [LINK LIBRARY...])
# It holds the libraries that it links, so its users need none of them.
function(logos_add_shared_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} ${ARG_UNPARSED_ARGUMENTS})
  logos_configure_target(${name} ${ARG_LINK})
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES DEFINE_SYMBOL "" INTERFACE_LINK_LIBRARIES ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

# Sets `out` to the static libraries that the folders under lib/ define.
function(logos_list_libraries out)
  get_directory_property(folders DIRECTORY ${PROJECT_SOURCE_DIR}/lib SUBDIRECTORIES)
  foreach(folder ${folders})
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
      get_target_property(type ${target} TYPE)
      if(type STREQUAL STATIC_LIBRARY)
        list(APPEND libraries ${target})
      endif()
    endforeach()
  endforeach()
  set(${out} ${libraries} PARENT_SCOPE)
endfunction()

# Closes a run of mlir_tablegen calls.
macro(logos_add_tablegen_target name)
  add_public_tablegen_target(${name})
  add_dependencies(logos-generated ${name})
endmacro()

# Generates Passes.h.inc, with register<GROUP>Passes(), from the folder's Passes.td.
function(logos_add_passes group)
  set(LLVM_TARGET_DEFINITIONS Passes.td)
  mlir_tablegen(Passes.h.inc -gen-pass-decls -name ${group})
  logos_add_tablegen_target(${group}PassesIncGen)
endfunction()
