# The package is assembled under build/python, from links to its sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/logos)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/logos
  logos/*.py logos/*.pyi logos/py.typed)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/logos/${source} ${package}/${source} SYMBOLIC)
endforeach()

# torch.compile finds its back ends in the metadata on Python's path. The wheel's is in pyproject.toml.
set(metadata ${CMAKE_CURRENT_BINARY_DIR}/logos_build.dist-info)
file(CONFIGURE OUTPUT ${metadata}/METADATA
  CONTENT "Metadata-Version: 2.1\nName: logos-build\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${metadata}/entry_points.txt
  CONTENT "[torch_dynamo_backends]\nlogos = logos._torch.backend:compile_graph\n")

logos_add_library(LogosPythonBuilder builder/Function.cpp builder/StepReader.cpp builder/Steps.cpp
  LINK LogosDialect)

# nanobind needs exceptions, so this target cannot share the precompiled header.
nanobind_add_module(logos-python NB_DOMAIN logos NB_SUPPRESS_WARNINGS
  bindings/Builder.cpp
  bindings/Call.cpp
  bindings/Device.cpp
  bindings/Kernel.cpp
  bindings/Mapping.cpp
  bindings/Module.cpp
  bindings/Source.cpp
  bindings/Storage.cpp
  bindings/Unlocked.cpp
)
logos_join_sources(logos-python)
target_link_libraries(logos-python PRIVATE LogosTuning LogosPythonBuilder)
# A saved kernel's machine code is only for the build that wrote it.
target_link_options(logos-python PRIVATE LINKER:--build-id)
# Debian's python3-numpy puts its own, older headers among Python's. As a system folder, this one
# would be searched after those.
target_compile_options(logos-python PRIVATE
  -I${Python_NumPy_INCLUDE_DIRS} --system-header-prefix=numpy/)
set_target_properties(logos-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

add_subdirectory(bundle)
