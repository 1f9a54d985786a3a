# Each tests/fuzz/NAME.c is the libFuzzer program fuzz-NAME. Only scripts/fuzz builds them; any
# other build declares them so that the linter knows how to compile them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL tests/fuzz/support/fuzz.c)
target_compile_options(fuzz_support PRIVATE ${source_options})
target_link_libraries(fuzz_support PUBLIC exactodds_library)

foreach(source IN LISTS fuzz_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL "${source}")
  target_compile_options(fuzz-${name} PRIVATE ${source_options})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  if(name STREQUAL certificate)
    set(checker_sources ${verifier_sources})
    list(FILTER checker_sources EXCLUDE REGEX "/main\\.c$")
    # The linter would check each of them twice if another build listed them here.
    target_sources(fuzz-${name} PRIVATE $<$<BOOL:${EXACTODDS_FUZZ}>:${checker_sources}>)
    target_include_directories(fuzz-${name} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(fuzz-${name} PRIVATE FLINT::MPFR m)
  else()
    target_link_libraries(fuzz-${name} PRIVATE fuzz_support)
  endif()
endforeach()
