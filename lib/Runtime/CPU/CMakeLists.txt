# For code that is loaded into this process, or compiled with the stock tools.
add_library(LogosCPURuntime STATIC Chips.c Features.c Threads.c)
set_target_properties(LogosCPURuntime PROPERTIES POSITION_INDEPENDENT_CODE ON)

# logos-compile carries the same code as objects for each architecture.
foreach(arch x86_64 aarch64)
  foreach(name Blocks Chips Dispatch Features Threads Weights)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}-${arch}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${LOGOS_CLANG} --target=${arch}-linux-gnu -std=c11 -O2 -fPIC -ffreestanding
              -nostdlibinc -fvisibility=hidden $<$<STREQUAL:${arch},aarch64>:-mno-outline-atomics>
              -I${PROJECT_SOURCE_DIR}/include -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -o ${object}
      DEPENDS ${name}.c Linux.h Mpi.h ${PROJECT_SOURCE_DIR}/include/logos/Runtime/CPU.h
              ${PROJECT_SOURCE_DIR}/include/logos/Runtime/Chips.h
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
endforeach()

add_library(LogosCPURuntimeObjects STATIC Objects.cpp)
set_target_properties(LogosCPURuntimeObjects PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(Objects.cpp PROPERTIES
  OBJECT_DEPENDS "${objects}" COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})
