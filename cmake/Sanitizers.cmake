# What LOGOS_SANITIZE adds to every target. docs/sanitizers.md has the commands.

if(NOT LOGOS_SANITIZE)
  return()
elseif(LOGOS_SANITIZE STREQUAL address)
  # One shared runtime serves the programs, and the libraries that other programs load.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir
    OUTPUT_VARIABLE runtime_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(LOGOS_ASAN_RUNTIME ${runtime_dir}/libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  set(LOGOS_FUZZER_RUNTIME ${runtime_dir}/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)
  set(LOGOS_SANITIZER_LINK_FLAGS
    -fsanitize=address,undefined -shared-libsan -Wl,-rpath,${runtime_dir})
  # `function` reads the bytes before a callee, and compiled kernels may start a page.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=function)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # libMLIR does not unpoison what LLVM's allocators poison in our code. A failed allocation is an
  # error to report. A finding aborts, since exit status 1 is that of bad input.
  set(LOGOS_ASAN_OPTIONS
    allow_user_poisoning=0:allocator_may_return_null=1:abort_on_error=1:handle_abort=1)
elseif(LOGOS_SANITIZE STREQUAL thread)
  set(LOGOS_SANITIZER_LINK_FLAGS -fsanitize=thread)
  add_compile_options(-fsanitize=thread)
else()
  message(FATAL_ERROR "LOGOS_SANITIZE is '${LOGOS_SANITIZE}'; it can be address or thread")
endif()

add_compile_options(-fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
add_link_options(${LOGOS_SANITIZER_LINK_FLAGS})
