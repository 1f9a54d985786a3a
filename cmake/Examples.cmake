# Writes the sheets of examples/ into a C file, so that the program has them wherever it runs.
function(embed_examples output)
  file(GLOB sheets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.odds")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sheets})
  set(rows "")
  foreach(sheet IN LISTS sheets)
    get_filename_component(name "${sheet}" NAME_WE)
    file(READ "${sheet}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND rows "    {\"${name}\", (const char[]){${bytes}0}},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT
       "#include \"api/help.h\"\n\nconst xo_example xo_examples[] = {\n@rows@    {0, 0},\n};\n")
endfunction()
