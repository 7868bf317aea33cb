foreach(name dnnl gomp openblas)
  list(APPEND peers ${LOGOS_ONEDNN_PREFIX}/lib/lib${name}.so)
endforeach()
# NumKong's wheel exports its C functions from a Python extension.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Embed)
file(GLOB numkong ${Python_SITELIB}/numkong/_numkong*.so)

logos_add_executable(logos-bench
  Contest.cpp Matmul.cpp NumKong.cpp OneDnn.cpp OpenBlas.cpp logos-bench.cpp
  LINK LogosDriver ${peers} Python::Python)
target_include_directories(logos-bench SYSTEM PRIVATE ${LOGOS_ONEDNN_PREFIX}/include)
# The read loops should use the host's widest loads.
set_source_files_properties(NumKong.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-march=native" SKIP_PRECOMPILE_HEADERS ON)
# The prefix brings the newer C++ library that its oneDNN was built against.
target_link_options(logos-bench PRIVATE ${numkong}
  LINKER:--allow-shlib-undefined LINKER:--disable-new-dtags)
set_target_properties(logos-bench PROPERTIES EXCLUDE_FROM_ALL ON)
