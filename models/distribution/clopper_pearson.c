#include "models/distribution/clopper_pearson.h"

#include "models/distribution/beta.h"
#include "numeric/functions.h"
#include "numeric/root.h"

enum { SIZING_BITS = 32, MOST_DEPTH_BITS = 64 };

/* The x at which `hits` or more has the chance `target`: I_x(hits, misses + 1) = target.
 * It is sought as a shift s > 0, for which the odds of x are e^-s hits / misses. */
typedef struct {
    xo_number hits, misses;
    xo_number target;
} equation;

/* x = 1 / (1 + e^shift misses / hits). The smaller of x and 1 - x is computed, so both keep
 * their relative accuracy. */
static bool chance_at(xo_number *out, const xo_number *shift, const equation *e, xo_context *ctx) {
    const slong precision =
        ctx->effort.precision + FLINT_MIN(xo_number_bits(&e->hits), xo_number_bits(&e->misses));
    arb_t odds;
    arb_init(odds);
    xo_number_ball(odds, shift, precision);
    arb_exp(odds, odds, precision);
    arb_mul_fmpz(odds, odds, fmpq_numref(e->misses.fraction), precision);
    arb_div_fmpz(odds, odds, fmpq_numref(e->hits.fraction), precision);
    const bool likely = arf_cmp_si(arb_midref(odds), 1) < 0;
    if (likely) {
        arb_inv(odds, odds, precision);
    }
    arb_add_ui(odds, odds, 1, precision);
    arb_inv(odds, odds, precision);
    const bool ok = xo_number_set_ball(out, odds, shift->doubt | XO_IRRATIONAL, ctx);
    if (likely) {
        xo_number_complement(out, out, ctx);
    }
    arb_clear(odds);
    return ok;
}

static bool tail_at(xo_number *out, const xo_number *x, const equation *e, xo_context *ctx) {
    xo_number b;
    xo_number_init(&b);
    xo_number_add(&b, &e->misses, &XO_NUMBER_ONE, ctx);
    const bool ok = xo_beta_tail(out, XO_LOWER_TAIL, x, &e->hits, &b, ctx);
    xo_number_clear(&b);
    return ok;
}

/* log(tail / target), which falls as the shift grows: like a parabola, and then like a line. */
static bool excess_at(xo_number *out, const xo_number *shift, void *data, xo_context *ctx) {
    const equation *e = data;
    return chance_at(out, shift, e, ctx) && tail_at(out, out, e, ctx) &&
           xo_number_div(out, out, &e->target, ctx) && xo_number_log(out, out, ctx);
}

/* A power of 2 near sqrt(-log(target) / variance), where a normal curve would put the shift. */
static bool guess_shift(xo_number *out, const equation *e, xo_context *ctx) {
    arb_t depth;
    arb_init(depth);
    xo_number_ball(depth, &e->target, SIZING_BITS);
    arb_log(depth, depth, SIZING_BITS);
    const slong depth_bits = arf_abs_bound_lt_2exp_si(arb_midref(depth));
    const bool finite = arb_is_finite(depth);
    arb_clear(depth);
    if (!finite) {
        return xo_imprecise(ctx, e->target.doubt, "alpha cannot be told from zero");
    }
    if (depth_bits > MOST_DEPTH_BITS) {
        return xo_fail(ctx, XO_LIMIT, "this alpha is below the limit of exp(-2^64)") ||
               xo_cure(ctx, "use a larger alpha");
    }
    const slong power =
        (depth_bits - FLINT_MIN(xo_number_bits(&e->hits), xo_number_bits(&e->misses))) / 2 + 1;
    xo_number_set_si(out, 1);
    (power > 0 ? fmpq_mul_2exp : fmpq_div_2exp)(out->fraction, out->fraction,
                                                (ulong)FLINT_ABS(power));
    return true;
}

/* Doubles or halves the guess until the sign changes. It does, since the tail is above 1/2 at a
 * shift of 0 and tends to 0. */
static bool find_shift(xo_number *out, equation *e, xo_context *ctx) {
    xo_sign_change change;
    xo_sign_change_init(&change);
    xo_sample *latest = &change.low;
    bool ok = guess_shift(&latest->x, e, ctx) && xo_sample_take(latest, excess_at, e, ctx);
    const int first_sign = latest->sign;
    xo_sample *before = &change.high;
    while (ok && latest->sign == first_sign) {
        const xo_sample held = *before;
        *before = *latest;
        *latest = held;
        (first_sign > 0 ? fmpq_mul_2exp : fmpq_div_2exp)(latest->x.fraction, before->x.fraction, 1);
        ok = xo_sample_take(latest, excess_at, e, ctx);
    }
    if (first_sign > 0) {
        change = (xo_sign_change){.low = change.high, .high = change.low};
    }
    ok = ok && xo_sign_change_narrow(out, &change, excess_at, e, ctx);
    xo_sign_change_clear(&change);
    return ok;
}

/* Replaces x by the simplest fraction within its bounds, if that solves the equation exactly. */
static bool try_fraction(xo_number *x, const equation *e, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    if (e->target.doubt || mag_cmp_2exp_si(arb_radref(x->ball), -2 * precision) < 0) {
        return true;
    }
    arf_t lower, upper;
    xo_number simplest, tail;
    arf_init(lower);
    arf_init(upper);
    xo_number_init(&simplest);
    xo_number_init(&tail);
    xo_number_bounds(lower, upper, x, 2 * precision);
    xo_float_fraction(simplest.fraction, lower);
    xo_float_fraction(tail.fraction, upper);
    fmpq_simplest_between(simplest.fraction, simplest.fraction, tail.fraction);
    /* The tail's denominator is about that of x to the power n, so a longer x cannot fit,
     * except that symmetry can make the tail at 1/2 short. */
    const double tries = fmpq_get_d(e->hits.fraction) + fmpq_get_d(e->misses.fraction);
    const double least_bits = (tries - 2) * (double)(fmpz_bits(fmpq_denref(simplest.fraction)) - 1);
    const bool worth = arf_sgn(lower) > 0 && arf_cmp_si(upper, 1) < 0 &&
                       (least_bits <= 2 * (double)xo_number_bits(&e->target) ||
                        xo_number_identical(&simplest, &XO_NUMBER_HALF));
    const bool ok = !worth || tail_at(&tail, &simplest, e, ctx);
    if (ok && worth && xo_number_identical(&tail, &e->target)) {
        xo_number_swap(x, &simplest);
    }
    arf_clear(lower);
    arf_clear(upper);
    xo_number_clear(&simplest);
    xo_number_clear(&tail);
    return ok;
}

static bool lower_end(xo_number *out, equation *e, xo_context *ctx) {
    if (xo_number_is_zero(&e->hits) || xo_number_is_zero(&e->target)) {
        xo_number_set_si(out, 0);
        return true;
    }
    if (xo_number_is_zero(&e->misses)) {
        return xo_number_div(out, &XO_NUMBER_ONE, &e->hits, ctx) &&
               xo_number_pow(out, &e->target, out, ctx);
    }
    return xo_tail_check_size(&e->hits, ctx) && xo_tail_check_size(&e->misses, ctx) &&
           find_shift(out, e, ctx) && chance_at(out, out, e, ctx) && try_fraction(out, e, ctx);
}

static bool read_counts(equation *e, const xo_number *k, const xo_number *n, xo_context *ctx) {
    fmpz *hits = fmpq_numref(e->hits.fraction);
    fmpz *misses = fmpq_numref(e->misses.fraction);
    if (!xo_require_whole(hits, k, "the number of successes", ctx) ||
        !xo_require_nonnegative(k, "the number of successes", ctx) ||
        !xo_require_whole(misses, n, "the number of tries", ctx)) {
        return false;
    }
    fmpz_sub(misses, misses, hits);
    return fmpz_sgn(misses) >= 0 ||
           xo_fail(ctx, XO_INVALID, "there cannot be more successes than tries") ||
           xo_cure(ctx, "give the successes first and then the tries");
}

bool xo_clopper_pearson(xo_number *out, bool upper, const xo_number *k, const xo_number *n,
                        const xo_number *alpha, xo_context *ctx) {
    equation e;
    xo_number_init(&e.hits);
    xo_number_init(&e.misses);
    xo_number_init(&e.target);
    xo_number_mul(&e.target, alpha, &XO_NUMBER_HALF, ctx);
    bool ok = read_counts(&e, k, n, ctx) && xo_require_probability(alpha, "alpha", ctx);
    if (upper) {
        xo_number_swap(&e.hits, &e.misses);
    }
    ok = ok && lower_end(out, &e, ctx);
    if (ok && upper) {
        xo_number_complement(out, out, ctx);
    }
    xo_number_clear(&e.hits);
    xo_number_clear(&e.misses);
    xo_number_clear(&e.target);
    return ok;
}
