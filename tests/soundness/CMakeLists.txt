add_executable(exactodds-soundness main.c grammar.c trial.c agree.c)
add_dependencies(exactodds-soundness exactodds-verify)
target_compile_options(exactodds-soundness PRIVATE -O1 -Wall -Wextra)
target_compile_definitions(exactodds-soundness PRIVATE
  XO_VERIFIER="$<TARGET_FILE:exactodds-verify>" XO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(exactodds-soundness PRIVATE exactodds_library)

# The short run; scripts/soundness makes the long one.
add_test(NAME soundness/sheets COMMAND exactodds-soundness 0 400)
