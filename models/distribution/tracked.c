#include "models/distribution/tracked.h"

#include "models/distribution/discrete.h"
#include "numeric/functions.h"
#include "numeric/slopes.h"

/* out *= p^a (1 - p)^b. The slope of the logarithm, a / p - b / (1 - p), only falls, so its bounds
 * are tight where those of the product rule are not. */
static bool times_powers(xo_number *out, const xo_number *p, const xo_number *a, const xo_number *b,
                         xo_context *ctx) {
    xo_number power;
    xo_number_init(&power);
    xo_number rest;
    xo_number_init(&rest);
    xo_number_complement(&rest, p, ctx);
    bool ok = true;
    if (xo_slopes_follow(p->doubt, ctx) &&
        (xo_number_signs(p, ctx) | xo_number_signs(&rest, ctx)) == XO_POSITIVE) {
        ok = xo_number_log(&power, p, ctx) && xo_number_log(&rest, &rest, ctx);
        xo_number_mul(&power, &power, a, ctx);
        xo_number_addmul(&power, &rest, b, ctx);
        ok = ok && xo_number_exp(&power, &power, ctx);
    } else {
        ok = xo_number_pow(&power, p, a, ctx) && xo_number_pow(&rest, &rest, b, ctx);
        xo_number_mul(&power, &power, &rest, ctx);
    }
    xo_number_mul(out, out, &power, ctx);
    xo_number_clear(&power);
    xo_number_clear(&rest);
    return ok;
}

/* For a whole k >= 0 at which the formula holds. */
static bool mass(xo_number *out, const xo_tracked_chance *c, const xo_number *k, xo_context *ctx) {
    xo_number x;
    xo_number_init(&x);
    bool ok = true;
    if (c->family == XO_TRACK_BINOM) {
        xo_number_sub(&x, c->n, k, ctx);
        ok = xo_number_binomial(out, c->n, k, ctx) && times_powers(out, c->p, k, &x, ctx);
    } else if (c->family == XO_TRACK_NBINOM) {
        xo_number_add(&x, c->n, k, ctx);
        xo_number_sub(&x, &x, &XO_NUMBER_ONE, ctx);
        ok = xo_number_binomial(out, &x, k, ctx) && times_powers(out, c->p, c->n, k, ctx);
    } else {
        xo_number_neg(&x, c->p);
        ok = xo_number_exp(out, &x, ctx) && xo_number_pow(&x, c->p, k, ctx);
        xo_number_mul(out, out, &x, ctx);
        ok = ok && xo_number_factorial(&x, k, ctx) && xo_number_div(out, out, &x, ctx);
    }
    xo_number_clear(&x);
    return ok;
}

/* The cdf at k has the derivative -n pmf(k, n - 1, p) for the binomial, (r + k) pmf(k, r, p) / p
 * for the negative binomial, and -pmf(k, mean) for Poisson's. */
static bool tail_derivative(xo_number *out, const xo_tracked_chance *c, xo_context *ctx) {
    xo_number *x = xo_numbers_new(2);
    xo_tracked_chance fewer = *c;
    fewer.n = &x[0];
    if (c->n) {
        xo_number_sub(&x[0], c->n, &XO_NUMBER_ONE, ctx);
    }
    bool ok = true;
    if (c->family == XO_TRACK_NBINOM) {
        xo_number_add(&x[1], c->n, c->k, ctx);
        ok = xo_number_binomial(out, &x[1], c->k, ctx) && times_powers(out, c->p, x, c->k, ctx);
    } else {
        ok = mass(out, &fewer, c->k, ctx);
    }
    if (c->n) {
        xo_number_mul(out, out, c->n, ctx); /* (r + k) C(r + k - 1, k) = r C(r + k, k) */
    }
    if ((c->family == XO_TRACK_NBINOM) == (c->side == XO_TRACK_SF)) {
        xo_number_neg(out, out);
    }
    xo_numbers_free(x, 2);
    return ok;
}

static bool track(xo_number *out, const xo_tracked_chance *c, xo_context *ctx);

/* A tracker around the one that asks may follow p in its turn. */
static bool tail_at(xo_number *out, const xo_number *p, const void *data, xo_context *ctx) {
    const xo_tracked_chance *c = data;
    if (xo_tracks(p->doubt, ctx)) {
        return track(out, &(xo_tracked_chance){c->family, c->side, c->k, c->n, p}, ctx);
    }
    const bool upper = c->side == XO_TRACK_SF;
    xo_number at;
    xo_number_init(&at);
    xo_number_set(&at, p);
    const bool ok = c->family == XO_TRACK_BINOM
                        ? (upper ? xo_binom_sf : xo_binom_cdf)(out, c->k, c->n, &at, ctx)
                    : c->family == XO_TRACK_NBINOM
                        ? (upper ? xo_nbinom_sf : xo_nbinom_cdf)(out, c->k, c->n, &at, ctx)
                        : (upper ? xo_poisson_sf : xo_poisson_cdf)(out, c->k, &at, ctx);
    xo_number_clear(&at);
    return ok;
}

static bool add_masses(xo_number *out, const xo_tracked_chance *c, xo_context *ctx) {
    xo_number k, term;
    xo_number_init(&k);
    xo_number_init(&term);
    xo_number_set_si(out, 0);
    bool ok = true;
    for (; ok && fmpq_cmp(k.fraction, c->k->fraction) <= 0;
         fmpq_add_si(k.fraction, k.fraction, 1)) {
        ok = mass(&term, c, &k, ctx) && xo_work(ctx, 1);
        xo_number_add(out, out, &term, ctx);
    }
    if (c->side == XO_TRACK_SF) {
        xo_number_complement(out, out, ctx);
    }
    xo_number_clear(&k);
    xo_number_clear(&term);
    return ok;
}

static bool track(xo_number *out, const xo_tracked_chance *c, xo_context *ctx) {
    const bool poisson = c->family == XO_TRACK_POISSON;
    if (!(poisson ? xo_require_nonnegative(c->p, "the mean", ctx)
                  : xo_require_probability(c->p, "the chance of success", ctx))) {
        return false;
    }
    if (c->side == XO_TRACK_PMF) {
        return mass(out, c, c->k, ctx);
    }
    if (ctx->tracker->formal) {
        return add_masses(out, c, ctx);
    }
    xo_number derivative;
    xo_number_init(&derivative);
    const bool ok =
        tail_derivative(&derivative, c, ctx) &&
        ctx->tracker->rules->through(
            out, ctx->tracker, &(xo_monotone_function){tail_at, c, poisson ? NULL : &XO_NUMBER_ONE},
            c->p, &derivative, ctx);
    xo_number_clear(&derivative);
    return ok;
}

/* Whether the formulas above hold at k, which is whole: they do where the chance is not constant,
 * but for the last mass of a fractional n. */
static bool is_regular(const xo_tracked_chance *c) {
    const fmpq *k = c->k->fraction;
    if (fmpq_sgn(k) < 0 || !c->n) {
        return fmpq_sgn(k) >= 0;
    }
    const int order = fmpq_cmp(k, c->n->fraction);
    return c->family == XO_TRACK_NBINOM ? fmpq_sgn(c->n->fraction) > 0
                                        : order < 0 || (order == 0 && c->side == XO_TRACK_PMF);
}

bool xo_track_chance(bool *done, xo_number *out, xo_tracked_chance chance, xo_context *ctx) {
    *done = false;
    if (chance.k->doubt || (chance.n && chance.n->doubt) ||
        (chance.side == XO_TRACK_PMF && !xo_number_is_whole(chance.k))) {
        return true;
    }
    xo_number k;
    xo_number_init(&k);
    xo_number_floor(&k, chance.k, ctx);
    chance.k = &k;
    if (chance.family == XO_TRACK_GEOM) { /* k tries are k - 1 failures */
        fmpq_sub_si(k.fraction, k.fraction, 1);
        chance.family = XO_TRACK_NBINOM;
        chance.n = &XO_NUMBER_ONE;
    }
    *done = is_regular(&chance);
    const bool ok = !*done || track(out, &chance, ctx);
    xo_number_clear(&k);
    return ok;
}
