# Finds FLINT with Arb, Calcium, GMP and MPFR, as the targets FLINT::FLINT and FLINT::MPFR.
#
# FLINT 2.9 keeps Arb and Calcium in libraries of their own; FLINT 3 holds them under flint/. Their
# folders go on the include path, so that <arb.h> and <qqbar.h> name them in either.

find_path(FLINT_INCLUDE_DIR flint/flint.h)
find_path(GMP_INCLUDE_DIR gmp.h)
find_path(MPFR_INCLUDE_DIR mpfr.h)
find_library(FLINT_LIBRARY flint)
find_library(GMP_LIBRARY gmp)
find_library(MPFR_LIBRARY mpfr)

if(FLINT_INCLUDE_DIR)
  file(STRINGS "${FLINT_INCLUDE_DIR}/flint/flint.h" version_line REGEX "^#define FLINT_VERSION \"")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" FLINT_VERSION "${version_line}")
endif()

if(FLINT_VERSION VERSION_GREATER_EQUAL 3)
  set(ARB_INCLUDE_DIR "${FLINT_INCLUDE_DIR}/flint")
  set(ARB_LIBRARY "${FLINT_LIBRARY}")
  set(CALCIUM_INCLUDE_DIR "${ARB_INCLUDE_DIR}")
  set(CALCIUM_LIBRARY "${FLINT_LIBRARY}")
else()
  find_path(ARB_INCLUDE_DIR arb.h)
  find_library(ARB_LIBRARY NAMES flint-arb arb)
  find_path(CALCIUM_INCLUDE_DIR qqbar.h PATH_SUFFIXES calcium)
  find_library(CALCIUM_LIBRARY calcium)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FLINT
  REQUIRED_VARS FLINT_LIBRARY FLINT_INCLUDE_DIR ARB_LIBRARY ARB_INCLUDE_DIR
                CALCIUM_LIBRARY CALCIUM_INCLUDE_DIR
                MPFR_LIBRARY MPFR_INCLUDE_DIR GMP_LIBRARY GMP_INCLUDE_DIR
  VERSION_VAR FLINT_VERSION
  REASON_FAILURE_MESSAGE "exactodds needs FLINT 3, or FLINT 2.9 with Arb and Calcium. Debian has \
it from release 12 and Ubuntu from 24.04. On older systems, install FLINT 3 elsewhere (conda-forge calls it \
libflint), delete the build folder, and set CMAKE_PREFIX_PATH to where it is.")

if(FLINT_FOUND AND NOT TARGET FLINT::FLINT)
  add_library(FLINT::MPFR INTERFACE IMPORTED)
  target_include_directories(FLINT::MPFR INTERFACE "${MPFR_INCLUDE_DIR}" "${GMP_INCLUDE_DIR}")
  target_link_libraries(FLINT::MPFR INTERFACE "${MPFR_LIBRARY}" "${GMP_LIBRARY}")

  add_library(FLINT::FLINT INTERFACE IMPORTED)
  target_include_directories(FLINT::FLINT INTERFACE
    "${FLINT_INCLUDE_DIR}" "${ARB_INCLUDE_DIR}" "${CALCIUM_INCLUDE_DIR}")
  target_link_libraries(FLINT::FLINT INTERFACE
    "${CALCIUM_LIBRARY}" "${ARB_LIBRARY}" "${FLINT_LIBRARY}" FLINT::MPFR)
endif()
