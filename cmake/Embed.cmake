# Writes the files that match a pattern into a C array, so that the program has them wherever it
# runs. Each row has the file's name without its ending, and its text.
function(embed_files output pattern header declaration)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${pattern}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(path IN LISTS files)
    get_filename_component(name "${path}" NAME_WE)
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND rows "    {\"${name}\", (const char[]){${bytes}0}},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT
       "#include \"@header@\"\n\nconst @declaration@[] = {\n@rows@    {0, 0},\n};\n")
endfunction()
