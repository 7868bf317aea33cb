find_library(LOGOS_ONEDNN_LIBRARY dnnl PATHS ${LOGOS_ONEDNN_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)

logos_add_executable(logos-bench logos-bench.cpp OneDnn.cpp Peak.cpp
  LINK LogosDriver ${LOGOS_ONEDNN_LIBRARY})
target_include_directories(logos-bench SYSTEM PRIVATE ${LOGOS_ONEDNN_PREFIX}/include)
# The prefix brings the newer C++ library that its oneDNN was built against.
target_link_options(logos-bench PRIVATE LINKER:--allow-shlib-undefined LINKER:--disable-new-dtags)
set_target_properties(logos-bench PROPERTIES EXCLUDE_FROM_ALL ON)
