pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# The product keeps to POSIX, but its tests need not.
add_compile_definitions(_GNU_SOURCE)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(FILTER test_sources EXCLUDE REGEX "^(install|fuzz)/")
list(FILTER test_sources EXCLUDE REGEX "^soundness/(main|trial|grammar)\\.c$")
# With the parts of the verifier whose bounds no certificate can show.
set(verifier_parts density formula number run)
list(TRANSFORM verifier_parts REPLACE ".+" "${PROJECT_SOURCE_DIR}/proofs/verify/\\0.c")
add_executable(exactodds-tests ${test_sources} ${verifier_parts})
add_dependencies(exactodds-tests exactodds)
target_compile_options(exactodds-tests PRIVATE -O1 -Wall -Wextra)
target_compile_definitions(exactodds-tests PRIVATE
  XO_PROGRAM="$<TARGET_FILE:exactodds>" XO_VERIFIER="$<TARGET_FILE:exactodds-verify>"
  XO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(exactodds-tests PRIVATE exactodds_api PkgConfig::CHECK)

# Declared here too, so that the linter knows how to compile it.
add_executable(exactodds-consumer EXCLUDE_FROM_ALL install/consumer.c)
target_link_libraries(exactodds-consumer PRIVATE exactodds::exactodds)

# Each NAME_test.c is one Check suite and one CTest test, both called NAME.
list(FILTER test_sources INCLUDE REGEX "_test\\.c$")
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "_test\\.c$" "" suite "${source}")
  set_source_files_properties("${source}" PROPERTIES COMPILE_DEFINITIONS SUITE="${suite}")
  add_test(NAME "${suite}" COMMAND exactodds-tests)
  set_tests_properties("${suite}" PROPERTIES ENVIRONMENT "CK_RUN_SUITE=${suite}")
endforeach()

add_subdirectory(soundness)

add_test(NAME scripts COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/scripts_test.bash")
set_tests_properties(scripts PROPERTIES LABELS scripts)
