/* Exact equality of algebraic and elementary numbers, which bounds alone can never show.
 *
 * While the context has a provenance, each irrational result remembers the operation that gave it.
 * When the bounds of one hold a strikingly short fraction, Calcium is asked whether the two are
 * equal, and if that is proved the result becomes the fraction. */
#ifndef XO_NUMERIC_PROVENANCE_H
#define XO_NUMERIC_PROVENANCE_H

#include "numeric/operators.h"

#include <flint/fmpz_poly.h>

/* Runs the work under a provenance, which is the present one if there is one. `proved` may be NULL,
 * and else says whether any equality was shown. */
bool xo_with_provenance(bool *proved, bool (*work)(void *data, xo_context *), void *data,
                        xo_context *ctx);

/* Takes the result of an operation, whose operands are copies. Makes it a fraction if it is proved
 * to be one, records it in the trace, and remembers it. */
void xo_provenance_follow(xo_number *result, const xo_arithmetic_rule *rule,
                          const xo_number *operands, size_t count, const xo_context *ctx);

/* Lets a number that no operation gave be known again, so that it cancels itself. */
void xo_provenance_adopt(xo_number *x, const xo_context *ctx);

/* Whether other fractions than 0 are looked for, as they are at first. Gives what it was. */
bool xo_provenance_seek_fractions(bool seeks, const xo_context *ctx);

/* The roots of an irreducible polynomial: each real one with an angle of 0, and each conjugate pair
 * as one modulus with an angle between 0 and pi. Gives their number, or 0 on failure. */
slong xo_algebraic_roots(xo_number *sizes, xo_number *angles, const fmpz_poly_t polynomial,
                         xo_context *ctx);

#endif
