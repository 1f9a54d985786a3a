/* The germ at infinity of a function of one variable. */
#ifndef XO_MODELS_ANALYSIS_EXPANSION_H
#define XO_MODELS_ANALYSIS_EXPANSION_H

#include "models/analysis/function.h"
#include "models/analysis/germ.h"

/* All that one sum, limit or integral works with. */
typedef struct {
    xo_fn_pool pool;
    xo_germs germs;
} xo_analysis;

void xo_analysis_init(xo_analysis *a, xo_context *ctx);
void xo_analysis_clear(xo_analysis *a);

/* In the region of xo_germs_restart, which it calls. A failure names the part at fault. */
const xo_germ *xo_expand(xo_analysis *a, xo_fn *f, const arb_t from, bool complex, size_t length);

/* From an unknown point on, with as many terms as it takes to know the first one, or to know that
 * f is below `small`, which may be NULL. With all that it tries, f may still have no term. */
const xo_germ *xo_expand_eventually(xo_analysis *a, xo_fn *f, xo_monomial *small);

/* Doubles `from` up to `most`, and adds terms, until f has a germ with finite bounds. */
const xo_germ *xo_expand_somewhere(xo_analysis *a, xo_fn *f, arb_t from, const arb_t most,
                                   bool complex, xo_monomial *small);

/* Whether a failure leaves room for another method. */
static inline bool xo_lacks_method(const xo_context *ctx) {
    const xo_status status = ctx->failure.status;
    return status == XO_UNDECIDED || status == XO_IMPRECISE || status == XO_LIMIT;
}

#endif
