# No LLVM here, and so no precompiled header.
add_library(LogosCUDARuntime STATIC
  Driver.cpp
  Emulator.cpp
  Fiber.cpp
  Instructions.cpp
  Session.cpp
  Shadow.cpp
  Workgroup.cpp
)
# Fortified longjmp refuses to change stacks.
target_compile_options(LogosCUDARuntime PRIVATE ${LOGOS_COMPILE_OPTIONS} -O2 -U_FORTIFY_SOURCE)
target_link_libraries(LogosCUDARuntime PUBLIC ${CMAKE_DL_LIBS})
