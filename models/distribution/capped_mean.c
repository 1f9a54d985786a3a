#include "models/distribution/capped_mean.h"

#include "models/distribution/binomial.h"
#include "models/distribution/tail.h"
#include "numeric/require.h"
#include "numeric/steps.h"

static const xo_method TWO_TAILS = {"the capped mean as a sum of two binomial tails",
                                    "the identity is exact", "docs/methods/tails.md"};

/* n p cdf(c - 1, n - 1) + cap sf(c, n), where the cap is at most ceil(n) and c = ceil(cap) - 1. */
static bool by_two_tails(xo_number *out, const xo_number *cap, const xo_number *n,
                         const xo_number *p, xo_context *ctx) {
    xo_number c, below, above;
    xo_number_init(&c);
    xo_number_init(&below);
    xo_number_init(&above);
    xo_method_note(&ctx->methods, &TWO_TAILS);
    bool ok = xo_number_ceil(&c, cap, ctx);
    xo_number_sub(&c, &c, &XO_NUMBER_ONE, ctx);
    ok = ok && xo_binom_sf(&above, &c, n, p, ctx);
    xo_number_sub(&c, &c, &XO_NUMBER_ONE, ctx);
    if (ok && fmpq_sgn(c.fraction) >= 0) {
        xo_number_sub(&below, n, &XO_NUMBER_ONE, ctx);
        ok = xo_binom_cdf(&below, &c, &below, p, ctx);
        xo_number_mul(&below, &below, n, ctx);
        xo_number_mul(&below, &below, p, ctx);
    }
    xo_number_addmul(&below, cap, &above, ctx);
    xo_number_swap(out, &below);
    xo_number_clear(&c);
    xo_number_clear(&below);
    xo_number_clear(&above);
    return ok;
}

static bool mean_at(xo_number *out, const xo_number *cap, const xo_number *n, const xo_number *p,
                    xo_context *ctx) {
    xo_number most;
    xo_number_init(&most);
    bool binds = false;
    bool ok = xo_number_ceil(&most, n, ctx) && xo_number_relate(&binds, cap, XO_LESS, &most, ctx);
    if (ok && !binds && xo_number_is_whole(n)) {
        xo_number_mul(out, n, p, ctx);
    } else {
        ok = ok && by_two_tails(out, binds ? cap : &most, n, p, ctx);
    }
    xo_number_clear(&most);
    return ok;
}

/* An end no longer than the working precision, so that its side of a whole number is known. */
static bool set_short_end(xo_number *out, const xo_number *x, bool upper, xo_context *ctx) {
    xo_number_set(out, x);
    if (!x->doubt) {
        return true;
    }
    arb_t least, most;
    arb_init(least);
    arb_init(most);
    xo_number_bounds(arb_midref(least), arb_midref(most), x, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, upper ? most : least, x->doubt, ctx);
    arb_clear(least);
    arb_clear(most);
    return ok;
}

static bool mean_at_corner(arb_t out, xo_doubt *doubt, bool highest, const xo_number *cap,
                           const xo_number *n, const xo_number *p, xo_context *ctx) {
    xo_number *ends = xo_numbers_new(3);
    xo_tail_corner(&ends[2], p, highest);
    const bool ok = set_short_end(&ends[0], cap, highest, ctx) &&
                    set_short_end(&ends[1], n, highest, ctx) &&
                    mean_at(&ends[0], &ends[0], &ends[1], &ends[2], ctx);
    xo_number_ball(out, &ends[0], ctx->effort.precision);
    *doubt |= ends[0].doubt;
    xo_numbers_free(ends, 3);
    return ok;
}

/* The mean rises with each argument, so two corners bound it, also across a whole cap or n. */
static bool mean_of_balls(xo_number *out, const xo_number *cap, const xo_number *n,
                          const xo_number *p, xo_context *ctx) {
    xo_doubt doubt = cap->doubt | n->doubt | p->doubt;
    arb_t least, most;
    arb_init(least);
    arb_init(most);
    bool ok = mean_at_corner(least, &doubt, false, cap, n, p, ctx) &&
              mean_at_corner(most, &doubt, true, cap, n, p, ctx);
    arb_union(least, least, most, ctx->effort.precision);
    ok = ok && xo_number_set_ball(out, least, doubt, ctx);
    arb_clear(least);
    arb_clear(most);
    return ok;
}

/* With a chance of 1 the mean jumps where n passes a whole number. */
static bool require_no_jump(const xo_number *n, const xo_number *p, xo_context *ctx) {
    bool smooth = false;
    xo_number most;
    xo_number_init(&most);
    const bool ok = (xo_number_relate(&smooth, p, XO_LESS, &XO_NUMBER_ONE, ctx) && smooth) ||
                    xo_number_ceil(&most, n, ctx);
    xo_number_clear(&most);
    return ok;
}

bool xo_binom_capped_mean(xo_number *out, const xo_number *cap, const xo_number *n,
                          const xo_number *p, xo_context *ctx) {
    return xo_require_nonnegative(cap, "the cap", ctx) &&
           xo_require_nonnegative(n, "the number of tries", ctx) &&
           xo_require_probability(p, "the chance of success", ctx) &&
           (!ctx->effort.continuous || require_no_jump(n, p, ctx)) &&
           (cap->doubt || n->doubt ? mean_of_balls : mean_at)(out, cap, n, p, ctx);
}
