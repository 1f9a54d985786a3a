#include "models/distribution/tracked.h"

#include "models/distribution/continuous.h"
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

/* For k >= 0 and k < n, by the incomplete beta or gamma function. */
static bool analytic_tail(xo_number *out, const xo_tracked_chance *c, xo_context *ctx) {
    enum { NEXT, OTHER, MISS, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    const bool upper = c->side == XO_TRACK_SF;
    xo_number_add(&v[NEXT], c->k, &XO_NUMBER_ONE, ctx);
    xo_number_complement(&v[MISS], c->p, ctx);
    bool ok = true;
    if (c->family == XO_TRACK_POISSON) {
        ok = xo_incomplete(out, upper ? XO_LOWER_TAIL : XO_UPPER_TAIL, c->p, &v[NEXT], NULL, ctx);
    } else if (c->family == XO_TRACK_NBINOM && xo_number_is_one(c->n)) {
        ok = xo_number_pow(out, &v[MISS], &v[NEXT], ctx);
        (upper ? xo_number_add : xo_number_sub)(out, upper ? &XO_NUMBER_ZERO : &XO_NUMBER_ONE, out,
                                                ctx);
    } else {
        const bool binomial = c->family == XO_TRACK_BINOM;
        xo_number_sub(&v[OTHER], c->n, binomial ? c->k : &XO_NUMBER_ZERO, ctx);
        ok = xo_incomplete(out, XO_LOWER_TAIL, upper == binomial ? c->p : &v[MISS],
                           &v[upper ? NEXT : OTHER], &v[upper ? OTHER : NEXT], ctx);
    }
    xo_numbers_free(v, COUNT);
    return ok;
}

/* Any argument may vary. The formula of a mass holds only for whole counts. */
static bool track_analytic(xo_number *out, xo_tracked_chance c, xo_context *ctx) {
    xo_number *whole = xo_numbers_new(2);
    const bool binomial = c.family == XO_TRACK_BINOM;
    bool ok = xo_number_floor(&whole[0], c.k, ctx) &&
              (!binomial || xo_number_floor(&whole[1], c.n, ctx)) &&
              (c.family == XO_TRACK_POISSON
                   ? xo_require_nonnegative(c.p, "the mean", ctx)
                   : xo_require_probability(c.p, "the chance of success", ctx)) &&
              (!c.n || xo_require_nonnegative(c.n, "the number of tries", ctx));
    bool regular[2] = {true, true};
    ok = ok && (c.side != XO_TRACK_PMF ||
                (xo_number_relate(&regular[0], c.k, XO_EQUAL, &whole[0], ctx) &&
                 (!binomial || xo_number_relate(&regular[1], c.n, XO_EQUAL, &whole[1], ctx)) &&
                 (regular[1] || xo_require_plain(XO_VARIED, "a fractional number of tries", ctx))));
    c.k = &whole[0];
    if (c.family == XO_TRACK_GEOM) {
        xo_number_sub(&whole[0], c.k, &XO_NUMBER_ONE, ctx);
        c = (xo_tracked_chance){XO_TRACK_NBINOM, c.side, c.k, &XO_NUMBER_ONE, c.p};
    }
    bool below = !regular[0];
    bool above = false;
    ok = ok && (below || xo_number_relate(&below, c.k, XO_LESS, &XO_NUMBER_ZERO, ctx)) &&
         (below || !binomial ||
          xo_number_relate(&above, c.k, c.side == XO_TRACK_PMF ? XO_GREATER : XO_AT_LEAST, c.n,
                           ctx));
    xo_number_set_si(out, c.side == (below ? XO_TRACK_SF : XO_TRACK_CDF));
    ok = ok && (below || above ||
                (c.side == XO_TRACK_PMF ? mass(out, &c, c.k, ctx) : analytic_tail(out, &c, ctx)));
    xo_numbers_free(whole, 2);
    return ok;
}

bool xo_track_chance(bool *done, xo_number *out, xo_tracked_chance chance, xo_context *ctx) {
    *done = ctx->tracker->analytic;
    if (*done) {
        return track_analytic(out, chance, ctx);
    }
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
