# The library and the verifier as WebAssembly modules, for scripts/web.
add_executable(solver web/host.c)
target_compile_options(solver PRIVATE ${source_options} -Wno-pedantic -Werror)
target_link_libraries(solver PRIVATE exactodds_api)
# The other builds check the warnings of all but the host.
foreach(part exactodds_library exactodds_api exactodds-verify)
  target_compile_options(${part} PRIVATE -w)
endforeach()
# A worker of Chromium has stack for about 300 calls of a sheet's function.
set_property(SOURCE lang/machine/machine.c lang/machine/segments.c APPEND
  PROPERTY COMPILE_DEFINITIONS XO_NESTED_CALLS=64)
set_target_properties(exactodds-verify PROPERTIES OUTPUT_NAME verifier)

foreach(module solver exactodds-verify)
  set_target_properties(${module} PROPERTIES SUFFIX .mjs)
  # The objects are optimised already, so linking skips that. With the stack first, an overflow traps.
  target_link_options(${module} PRIVATE -O1 -g0 -sASSERTIONS=0 -sENVIRONMENT=worker -sINVOKE_RUN=0
    -sEXPORTED_RUNTIME_METHODS=callMain,FS,stackSave,stackRestore -sDYNAMIC_EXECUTION=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=32MB -sINITIAL_HEAP=16MB
    -Wl,--stack-first)
endforeach()
