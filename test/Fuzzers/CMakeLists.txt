# Every build has the targets, and a test runs their seeds. Only the address preset has libFuzzer.
logos_add_executable(LogosFuzzer Files.cpp Main.cpp Mappings.cpp Modules.cpp Mutator.cpp
  LINK LogosTuning)
set_target_properties(LogosFuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(LOGOS_SANITIZE STREQUAL address)
  # -fsanitize=fuzzer would put libstdc++ before the sanitizer, which must be loaded first.
  target_link_libraries(LogosFuzzer PRIVATE ${LOGOS_FUZZER_RUNTIME})
  set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS
    LOGOS_ASAN_OPTIONS="${LOGOS_ASAN_OPTIONS}")

  # Only the parsers guide the search, which keeps the rest of the build fast.
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  foreach(library LogosMapping LogosDialect LogosDialectTransforms LogosSmemDialect TensixDialect)
    target_compile_options(${library} PRIVATE ${coverage})
  endforeach()
  foreach(reader Driver/Options.cpp Support/Npy.cpp Tuning/LedgerReader.cpp)
    cmake_path(GET reader PARENT_PATH folder)
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/${reader} TARGET_DIRECTORY Logos${folder}
      APPEND PROPERTY COMPILE_OPTIONS ${coverage})
  endforeach()
endif()
