# The wheel's binaries, which need no LLVM on the machine that runs them. They are the objects of
# the ordinary build, linked again: libLogos.so holds Logos, MLIR and LLVM, and exports only what
# the extension and the tools use, so that the linker can drop the rest.

get_property(tools GLOBAL PROPERTY LOGOS_TOOLS)
set(clients ${tools} logos-python)
list(TRANSFORM clients REPLACE .+ $<TARGET_OBJECTS:\\0> OUTPUT_VARIABLE objects)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/Exports.ld)
add_custom_command(OUTPUT ${exports}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/list_exports.py
          ${LLVM_TOOLS_BINARY_DIR}/llvm-nm ${exports} ${objects}
  DEPENDS list_exports.py ${clients} ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)

# The archives are named as files, since their targets would bring the shared LLVM.
logos_list_libraries(own)
list(APPEND own LogosTool LogosPythonBuilder)
list(TRANSFORM own REPLACE .+ $<TARGET_FILE:\\0> OUTPUT_VARIABLE archives)
file(GLOB upstream ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)

add_library(LogosBundle SHARED EXCLUDE_FROM_ALL ${exports})
add_dependencies(LogosBundle ${own})
target_link_libraries(LogosBundle PRIVATE ${archives} ${upstream} ZLIB::ZLIB -l:libzstd.so.1)
target_link_options(LogosBundle PRIVATE ${exports}
  LINKER:--gc-sections,--no-undefined,--undefined-version,--strip-all
  LINKER:--build-id,-z,pack-relative-relocs)

# Everything lands in one folder, which becomes part of the package.
set(folder ${PROJECT_BINARY_DIR}/wheel/logos)
set_target_properties(LogosBundle PROPERTIES
  OUTPUT_NAME Logos LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${folder})
foreach(tool ${tools})
  add_executable(${tool}-wheel EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${tool}>)
  set_target_properties(${tool}-wheel PROPERTIES
    OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY ${folder})
endforeach()
nanobind_add_module(logos-python-wheel NB_DOMAIN logos NB_SUPPRESS_WARNINGS
  $<TARGET_OBJECTS:logos-python>)
set_target_properties(logos-python-wheel PROPERTIES
  OUTPUT_NAME _core EXCLUDE_FROM_ALL ON LIBRARY_OUTPUT_DIRECTORY ${folder})

list(TRANSFORM clients APPEND -wheel)
foreach(client ${clients})
  target_link_libraries(${client} PRIVATE LogosBundle)
  target_link_options(${client} PRIVATE LINKER:--strip-all)
endforeach()
set_target_properties(LogosBundle ${clients} PROPERTIES LINKER_LANGUAGE CXX
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH OFF)

add_custom_target(logos-wheel DEPENDS ${clients})
install(TARGETS LogosBundle ${clients} DESTINATION logos COMPONENT wheel EXCLUDE_FROM_ALL)
