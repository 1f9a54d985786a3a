/* The numbers in which a chain is solved: fractions, or floats that are never negative.
 *
 * Floats carry no radius. A float is "off by k roundings" when it is within a factor e^(k unit) of
 * the truth, and docs/methods/chains.md shows how k is counted. */
#ifndef XO_MODELS_CHAIN_ARITHMETIC_H
#define XO_MODELS_CHAIN_ARITHMETIC_H

#include "models/chain/elimination.h"
#include "numeric/wide.h"

typedef enum { XO_FRACTIONS, XO_WIDE_FLOATS, XO_LONG_FLOATS } xo_scalar_kind;

typedef union {
    arf_struct real;
    fmpq fraction;
    xo_wide wide;
} xo_scalar;

typedef struct {
    const xo_chain *chain;
    xo_scalar_kind kind;
    slong precision;    /* of floats */
    mag_t unit;         /* no rounding, and no chance read so far, is off by a factor past e^unit */
    xo_scalar *chances; /* by number id; zero until read */
    double work;        /* on fractions, for the present question */
    double longest;     /* of those fractions, in bits */
} xo_arithmetic;

/* Fractions for precision 0, and otherwise floats of at least that precision. */
void xo_arithmetic_init(xo_arithmetic *a, const xo_chain *chain, slong precision);
void xo_arithmetic_clear(xo_arithmetic *a);

/* Counts operations as xo_work does. Imprecise once fractions have ceased to be cheap. */
bool xo_arithmetic_work(const xo_arithmetic *a, uint64_t operations, xo_context *ctx);

/* Sets a->chances[id]. Imprecise when this arithmetic cannot hold that chance. */
bool xo_arithmetic_read(xo_arithmetic *a, xo_number_id id, xo_context *ctx);

/* `count` zeros. */
xo_scalar *xo_scalars_new(xo_scalar_kind kind, size_t count);
void xo_scalars_free(xo_scalar_kind kind, xo_scalar *scalars, size_t count);
void xo_scalar_init(xo_scalar_kind kind, xo_scalar *x);
void xo_scalar_clear(xo_scalar_kind kind, xo_scalar *x);
bool xo_scalar_is_zero(xo_scalar_kind kind, const xo_scalar *x);
void xo_scalar_set_one(xo_scalar_kind kind, xo_scalar *x);

/* Imprecise unless x is exact. */
bool xo_scalar_set_fraction(xo_scalar *out, const xo_number *x, xo_context *ctx);

/* Sets a float to |x|, unrounded: x has no more bits than the arithmetic. */
bool xo_scalar_set_float(const xo_arithmetic *a, xo_scalar *out, const arf_t x, xo_context *ctx);
void xo_scalar_get_float(const xo_arithmetic *a, arf_t out, const xo_scalar *x);

/* Bounds on what a float stands for, when it is off by that many roundings. */
void xo_scalar_enclose(arb_t out, const xo_arithmetic *a, const xo_scalar *x, uint64_t roundings);

/* x += y, x *= y, x = 1 / x and x += y z. The last rounds twice, and the others once. */
void xo_scalar_add(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y);
void xo_scalar_mul(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y);
void xo_scalar_invert(const xo_arithmetic *a, xo_scalar *x);
void xo_scalar_addmul(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y, const xo_scalar *z);

/* Reads the chance of an arrow, and adds it to x. */
bool xo_scalar_add_chance(xo_arithmetic *a, xo_scalar *x, uint32_t arrow, xo_context *ctx);

/* Factors one component, which is not closed, with pivots that are sums. */
bool xo_scalar_factors(xo_factors **out, xo_arithmetic *a, const xo_graph *graph,
                       uint32_t component, const xo_pattern *pattern, xo_context *ctx);

/* The factors and one substitution put a solution in floats off by at most this many roundings,
 * beyond those made in adding up the rows. */
uint64_t xo_factors_roundings(const xo_pattern *pattern);

/* out = x denominator, where the denominator of x divides that one. */
static inline void xo_numerator_over(fmpz_t out, const fmpq_t x, const fmpz_t denominator) {
    fmpz_divexact(out, denominator, fmpq_denref(x));
    fmpz_mul(out, out, fmpq_numref(x));
}

/* As xo_number_set_ball, where an empty doubt stands for rounding alone. Play that leaves nothing
 * to chance gives a ball that is exactly 0 or 1, and then the number is exact. */
bool xo_set_from_balls(xo_number *out, const arb_t ball, xo_doubt doubt, xo_context *ctx);

#endif
