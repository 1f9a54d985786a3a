/* The numbers in which a chain is solved: fractions, or floats that are never negative.
 *
 * Floats carry no radius. Their error is bounded by counting roundings (docs/methods/chains.md). */
#ifndef XO_MODELS_CHAIN_ARITHMETIC_H
#define XO_MODELS_CHAIN_ARITHMETIC_H

#include "models/chain/elimination.h"
#include "numeric/wide.h"

typedef enum { XO_FRACTIONS, XO_WIDE_FLOATS, XO_LONG_FLOATS } xo_cell_kind;

typedef union {
    arf_struct real;
    fmpq fraction;
    xo_wide wide;
} xo_cell;

typedef struct {
    const xo_chain *chain;
    xo_cell_kind kind;
    slong precision;  /* of floats */
    mag_t unit;       /* no rounding, and no chance read so far, is off by a factor past e^unit */
    xo_cell *chances; /* by number id; zero until read */
    double work;      /* on fractions, for the present question */
    double longest;   /* of those fractions, in bits */
} xo_arithmetic;

/* Fractions for precision 0, and otherwise floats of at least that precision. */
void xo_arithmetic_init(xo_arithmetic *a, const xo_chain *chain, slong precision);
void xo_arithmetic_clear(xo_arithmetic *a);

/* Counts operations as xo_work does. Imprecise once fractions have ceased to be cheap. */
bool xo_arithmetic_work(const xo_arithmetic *a, uint64_t operations, xo_context *ctx);

/* NULL, and imprecise, when this arithmetic cannot hold the chance. */
const xo_cell *xo_arithmetic_chance(xo_arithmetic *a, uint32_t arrow, xo_context *ctx);
const xo_cell *xo_arithmetic_number(xo_arithmetic *a, xo_number_id id, xo_context *ctx);

/* `count` zeros. */
xo_cell *xo_cells_new(xo_cell_kind kind, size_t count);
void xo_cells_free(xo_cell_kind kind, xo_cell *cells, size_t count);
void xo_cell_init(xo_cell_kind kind, xo_cell *x);
void xo_cell_clear(xo_cell_kind kind, xo_cell *x);
bool xo_cell_is_zero(xo_cell_kind kind, const xo_cell *x);
void xo_cell_set_one(xo_cell_kind kind, xo_cell *x);

/* Imprecise unless x is exact. */
bool xo_cell_set_fraction(xo_cell *out, const xo_number *x, xo_context *ctx);

/* Sets a float to |x|, unrounded: x has no more bits than the arithmetic. */
bool xo_cell_set_float(const xo_arithmetic *a, xo_cell *out, const arf_t x, xo_context *ctx);
void xo_cell_get_float(const xo_arithmetic *a, arf_t out, const xo_cell *x);

/* Bounds on what a float stands for, when it is off by that many roundings. */
void xo_cell_enclose(arb_t out, const xo_arithmetic *a, const xo_cell *x, uint64_t roundings);

/* x += y, x *= y, x = 1 / x and x += y z. The last rounds twice, and the others once. */
void xo_cell_add(xo_arithmetic *a, xo_cell *x, const xo_cell *y);
void xo_cell_mul(xo_arithmetic *a, xo_cell *x, const xo_cell *y);
void xo_cell_invert(const xo_arithmetic *a, xo_cell *x);
void xo_cell_addmul(xo_arithmetic *a, xo_cell *x, const xo_cell *y, const xo_cell *z);

/* Factors one component, which is not closed, with pivots that are sums. NULL after a failure. */
xo_factors *xo_cell_factors(xo_arithmetic *a, const xo_graph *graph, uint32_t component,
                            const xo_pattern *pattern, xo_context *ctx);

/* The factors and one substitution put a solution in floats off by at most this many roundings,
 * beyond those made in adding up the rows. */
uint64_t xo_factors_roundings(const xo_pattern *pattern);

#endif
