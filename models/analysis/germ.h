/* Asymptotic expansions at infinity with a bound on the remainder, and their arithmetic.
 *
 * A germ stands for a function that is analytic in the region of its monomials, if that is complex,
 * and real on the real line. It never changes, and lives until its expansion is restarted. Each
 * operation gives NULL after a failure, or for a NULL operand. */
#ifndef XO_MODELS_ANALYSIS_GERM_H
#define XO_MODELS_ANALYSIS_GERM_H

#include "models/analysis/monomial.h"

typedef struct {
    xo_monomial *monomial;
    xo_number coefficient; /* not exactly 0 */
} xo_germ_term;

/* The function is the sum of the terms, and of a remainder of at most error |order|. */
typedef struct {
    XO_ARRAY(xo_germ_term) terms; /* the greatest first, and none below the order */
    xo_monomial *order;           /* NULL for no remainder */
    mag_t error;                  /* may be infinite */
} xo_germ;

/* What may cure a failure. */
typedef enum { XO_LACKS_NOTHING, XO_LACKS_TERMS, XO_LACKS_DISTANCE } xo_lack;

typedef struct {
    xo_monomials monomials;
    size_t length; /* the most terms that a germ keeps */
    XO_ARRAY(xo_germ *) germs;
    xo_lack lack;
    uint64_t products; /* of coefficients, since the restart */
} xo_germs;

void xo_germs_init(xo_germs *all, xo_context *ctx);
void xo_germs_clear(xo_germs *all);

/* Drops all germs. The region is as in xo_monomials_set_region. */
void xo_germs_restart(xo_germs *all, const arb_t from, bool complex, size_t length);

/* Fails as undecided. The reason is a clause about "it". */
const xo_germ *xo_germ_refuse(xo_germs *all, xo_lack lack, const char *reason);

const xo_germ *xo_germ_of(xo_germs *all, const xo_number *coefficient, xo_monomial *monomial);
const xo_germ *xo_germ_constant(xo_germs *all, const xo_number *value);

/* Any function of at most error |order|. */
const xo_germ *xo_germ_remainder(xo_germs *all, const mag_t error, xo_monomial *order);

const xo_germ *xo_germ_add(xo_germs *all, const xo_germ *a, const xo_germ *b);
const xo_germ *xo_germ_mul(xo_germs *all, const xo_germ *a, const xo_germ *b);
const xo_germ *xo_germ_scale(xo_germs *all, const xo_germ *a, const xo_number *factor);
const xo_germ *xo_germ_pow(xo_germs *all, const xo_germ *a, const xo_number *exponent);
const xo_germ *xo_germ_exp(xo_germs *all, const xo_germ *a);
const xo_germ *xo_germ_log(xo_germs *all, const xo_germ *a);

/* The greatest monomial, which may be the order; NULL for the function 0. */
static inline xo_monomial *xo_germ_top(const xo_germ *a) {
    return a->terms.count > 0 ? a->terms.items[0].monomial : a->order;
}

/* Bounds |a / m| in the region. It may be infinite. */
void xo_germ_bound(mag_t out, xo_germs *all, const xo_germ *a, xo_monomial *m);

/* Gives s, where a = c m (1 + s) for its first term c m, the sign of c, and a bound below 1 on |s|.
 * So a has that sign throughout. */
const xo_germ *xo_germ_relative(int *sign, mag_t bound, xo_germs *all, const xo_germ *a);

/* Gives s, where a = constant + s. None of its terms may tend to infinity. */
const xo_germ *xo_germ_past_constant(xo_number *constant, xo_germs *all, const xo_germ *a);

/* How many coefficients of a power series in s are of use. */
size_t xo_germ_orders(const xo_germs *all, const xo_germ *s);

/* The sum of c_k s^k for k below `count`, with a remainder of at most rest |s|^count. */
const xo_germ *xo_germ_compose(xo_germs *all, const xo_number *c, size_t count, const mag_t rest,
                               const xo_germ *s);

#endif
