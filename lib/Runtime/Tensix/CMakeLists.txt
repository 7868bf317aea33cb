# No LLVM here, and so no precompiled header. The matrix unit is written for the
# vectorizer, whatever the build type.
find_package(Threads REQUIRED)
add_library(LogosTensixRuntime STATIC
  Instructions.cpp
  Interleaving.cpp
  MatrixUnit.cpp
  Packer.cpp
  Pages.cpp
  Sfpu.cpp
  Simulator.cpp
  View.cpp
)
target_compile_options(LogosTensixRuntime PRIVATE ${LOGOS_COMPILE_OPTIONS} -O3)
target_link_libraries(LogosTensixRuntime PUBLIC Threads::Threads)
