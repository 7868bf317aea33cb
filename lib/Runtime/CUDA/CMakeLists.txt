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
if(LOGOS_SANITIZE STREQUAL address)
  # The frames that this check keeps would be swept at every change of fiber.
  target_compile_options(LogosCUDARuntime PRIVATE -fsanitize-address-use-after-return=never)
endif()
target_link_libraries(LogosCUDARuntime PUBLIC ${CMAKE_DL_LIBS})
