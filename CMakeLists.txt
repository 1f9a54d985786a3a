cmake_minimum_required(VERSION 3.20)
project(exactodds VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Exact and certified probabilities of games")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(EXACTODDS_TESTS "Build the test suites" ${top_level})
option(EXACTODDS_INSTALL "Build the programs, and install everything" ${top_level})
option(EXACTODDS_THREADS "Use threads, for several cores and for a large stack" ON)
option(EXACTODDS_WERROR "Treat warnings in the source as errors" $ENV{EXACTODDS_WERROR})
option(EXACTODDS_FUZZ "Instrument the code for libFuzzer, with Clang" OFF)
set(EXACTODDS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ${top_level})
list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

find_package(FLINT 2.9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(AMD_LIBRARY amd REQUIRED)
find_path(AMD_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse REQUIRED)

if(EXACTODDS_SANITIZE)
  add_compile_options(-fsanitize=${EXACTODDS_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${EXACTODDS_SANITIZE})
endif()
if(EXACTODDS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# POSIX.1-2008 with its X/Open part. Under it macOS hides the counts of cores and of memory.
add_compile_definitions(_XOPEN_SOURCE=700 $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE>)

# An undeclared function is taken to return an int, which silently cuts a word in half.
add_compile_options(-Werror=implicit-function-declaration -Werror=implicit-int
                    -Werror=incompatible-pointer-types -Werror=int-conversion)

# Error bounds count each rounding, so the compiler may not fuse operations by itself.
set(source_options -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings
    $<$<BOOL:${EXACTODDS_WERROR}>:-Werror>)
# GCC 11 and later misjudge the size of FLINT's one-element array types.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_options(-Wno-stringop-overflow -Wno-stringop-overread)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS exact/*.c numeric/*.c symbolic/*.c models/*.c
     proofs/*.c report/*.c lang/*.c)
list(FILTER library_sources EXCLUDE REGEX "/proofs/verify/[a-z_/]+\\.c$")
include(Embed)
embed_files("${PROJECT_BINARY_DIR}/lean.c" proofs/lean/library/*.lean proofs/lean/lean.h
            "xo_lean_source xo_lean_library")
add_library(exactodds_library STATIC ${library_sources} "${PROJECT_BINARY_DIR}/lean.c")
# One set of objects serves the program and the shared library, which exports none of them.
set_target_properties(exactodds_library PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(exactodds_library PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(exactodds_library SYSTEM PRIVATE "${AMD_INCLUDE_DIR}")
target_compile_definitions(exactodds_library PUBLIC XO_VERSION="${PROJECT_VERSION}"
  XO_THREADS=$<BOOL:${EXACTODDS_THREADS}>)
target_compile_options(exactodds_library PRIVATE ${source_options})
target_link_libraries(exactodds_library
  PUBLIC FLINT::FLINT PkgConfig::UTF8PROC PkgConfig::JSONC PkgConfig::MD ${CSV_LIBRARY} ${AMD_LIBRARY}
         m)
if(EXACTODDS_THREADS)
  find_package(Threads REQUIRED)
  target_link_libraries(exactodds_library PUBLIC Threads::Threads)
endif()

file(GLOB api_sources CONFIGURE_DEPENDS api/*.c)
embed_files("${PROJECT_BINARY_DIR}/examples.c" examples/*.odds api/help.h "xo_example xo_examples")
embed_files("${PROJECT_BINARY_DIR}/languages.c" messages/*.tsv report/language.h
            "xo_language xo_languages")
add_library(exactodds_api OBJECT ${api_sources} "${PROJECT_BINARY_DIR}/examples.c"
            "${PROJECT_BINARY_DIR}/languages.c")
set_target_properties(exactodds_api PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(exactodds_api PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_options(exactodds_api PRIVATE ${source_options})
target_link_libraries(exactodds_api PUBLIC exactodds_library)

file(GLOB_RECURSE verifier_sources CONFIGURE_DEPENDS proofs/verify/*.c)
add_executable(exactodds-verify ${verifier_sources})
target_include_directories(exactodds-verify PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(exactodds-verify PRIVATE ${source_options})
target_link_libraries(exactodds-verify PRIVATE FLINT::MPFR m)

if(EMSCRIPTEN)
  include(Web)
  return()
endif()

add_library(exactodds_shared SHARED)
add_library(exactodds::exactodds ALIAS exactodds_shared)
set_target_properties(exactodds_shared PROPERTIES OUTPUT_NAME exactodds EXPORT_NAME exactodds
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(exactodds_shared
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(exactodds_shared PRIVATE exactodds_api)
# GMP and FLINT keep calling the library's allocators, so dlclose may not unload it.
target_link_options(exactodds_shared PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:-z,nodelete>)

if(NOT top_level)
  # A parent project's flags must not loosen the arithmetic that the error bounds count on.
  target_compile_options(exactodds_library PRIVATE -fno-fast-math)
endif()
if(NOT EXACTODDS_INSTALL AND NOT EXACTODDS_TESTS AND NOT EXACTODDS_FUZZ)
  set_target_properties(exactodds-verify PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(exactodds ${command_sources})
target_compile_options(exactodds PRIVATE ${source_options})
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
target_link_libraries(exactodds PRIVATE exactodds_api PkgConfig::EDIT)
add_dependencies(exactodds exactodds-verify)

# The expression keeps multi-configuration generators from adding a folder.
set_target_properties(exactodds exactodds-verify
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

if(top_level)
  include(Benchmarks)
  include(Fuzz)
endif()

if(EXACTODDS_INSTALL)
  include(Install)
endif()

if(EXACTODDS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
