/* Orders of growth as x goes to infinity, and bounds on them from some point on.
 *
 * A monomial is exp(c_1 b_1 + c_2 b_2 + ...), where each scale b_i is a monomial that tends to
 * infinity. With l_0 = x and l_(j+1) = log l_j, the monomial l_j is exp(l_(j+1)). So x^2 log x,
 * 2^x and x^x are monomials. Equal ones have one address, and NULL passes a failure on. */
#ifndef XO_MODELS_ANALYSIS_MONOMIAL_H
#define XO_MODELS_ANALYSIS_MONOMIAL_H

#include "numeric/number.h"

enum { XO_LOG_LEVELS = 4 };

typedef struct xo_monomial xo_monomial;

typedef struct {
    xo_monomial *scale;
    xo_number power; /* not 0 */
} xo_scale_power;

struct xo_monomial {
    xo_scale_power *factors; /* the greatest scale first */
    size_t count;
    slong rank; /* rises with the order of growth; below 0 for a scale that is no monomial */
    int level;  /* j for l_j with j from 1, and else 0 */
    uint64_t stamp;
    mag_t supremum; /* in the region with that stamp */
    size_t slot;    /* for whoever collects terms; 0 otherwise */
};

typedef struct {
    xo_monomial *a, *b, *result;
    bool divides;
} xo_monomial_product;

/* The monomials of one problem, and the region in which they are bounded: the real x >= `from`, or
 * with `complex` all z with |z| >= from and |arg z| <= 0.26. While `from` is 0, bounds need hold
 * only from some unknown point on. */
typedef struct {
    xo_context *ctx;
    XO_ARRAY(xo_monomial *) sorted;
    XO_ARRAY(xo_monomial_product) products;
    xo_index index;
    xo_arena arena;
    xo_monomial *one;
    xo_monomial *logs[XO_LOG_LEVELS + 1]; /* l_0 to l_4, of which the last is only a scale */
    xo_monomial *vanishing;               /* tends to 0 more slowly than all else that is in play */

    arb_struct levels[XO_LOG_LEVELS + 1]; /* l_j(from) */
    bool complex;
    uint64_t stamp;
} xo_monomials;

void xo_monomials_init(xo_monomials *all, xo_context *ctx);
void xo_monomials_clear(xo_monomials *all);

/* `from` is exact and at least 1, or NULL for an unknown point. */
void xo_monomials_set_region(xo_monomials *all, const arb_t from, bool complex);

static inline bool xo_monomials_are_eventual(const xo_monomials *all) {
    return arb_is_zero(all->levels);
}

/* exp(power scale), for a scale that tends to infinity. */
xo_monomial *xo_monomial_exp(xo_monomials *all, xo_monomial *scale, const xo_number *power);
xo_monomial *xo_monomial_mul(xo_monomials *all, xo_monomial *a, xo_monomial *b);
xo_monomial *xo_monomial_div(xo_monomials *all, xo_monomial *a, xo_monomial *b);
xo_monomial *xo_monomial_pow(xo_monomials *all, xo_monomial *a, const xo_number *power);

/* Whether it is a product of powers of the l_j. */
bool xo_monomial_is_log_power(const xo_monomial *m);

/* Bounds in the region, which may be infinite: on |m|, and on |arg m|. */
void xo_monomial_supremum(mag_t out, xo_monomials *all, xo_monomial *m);
void xo_monomial_angle(mag_t out, xo_monomials *all, const xo_monomial *m);

/* Whether its integral to infinity is finite (-1), or infinite (1); 0 if that is not known. */
int xo_monomial_integrability(xo_monomials *all, xo_monomial *m);

/* Bounds both its integral from the region's start, and the sum of its values at steps of 1 after
 * that start. */
void xo_monomial_tail(mag_t out, xo_monomials *all, xo_monomial *m);

/* That integral itself, or bounds of either sign that hold it. */
void xo_monomial_integral(arb_t out, xo_monomials *all, xo_monomial *m, slong precision);

#endif
