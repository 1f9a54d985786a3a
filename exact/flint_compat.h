/* FLINT's basic types, with the differences between versions 2.9 and 3 evened out. */
#ifndef XO_EXACT_FLINT_COMPAT_H
#define XO_EXACT_FLINT_COMPAT_H

/* FLINT 3 declares its stream, GMP and MPFR functions only when these come first. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/ulong_extras.h>

_Static_assert(FLINT_BITS == 64 && GMP_NUMB_BITS == 64 && sizeof(long) == 8 && sizeof(size_t) == 8,
               "exactodds needs 64-bit words: its error bounds and limits count on them");

#if __FLINT_RELEASE < 30200
#define flint_rand_init flint_randinit
#define flint_rand_clear flint_randclear
#endif

#endif
