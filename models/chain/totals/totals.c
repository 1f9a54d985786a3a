#include "models/chain/totals.h"

#include "models/chain/totals/law.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

enum { KEPT_LAWS = 4 };

struct xo_totals {
    const xo_chain *chain;
    bool hasty;
    xo_law *laws[KEPT_LAWS]; /* the one used last comes first */
};

xo_totals *xo_totals_new(const xo_chain *chain, bool hasty) {
    xo_totals *totals = XO_NEW(xo_totals, 1);
    *totals = (xo_totals){.chain = chain, .hasty = hasty};
    return totals;
}

void xo_totals_free(xo_totals *totals) {
    if (totals) {
        for (size_t i = 0; i < KEPT_LAWS; i++) {
            xo_law_free(totals->laws[i]);
        }
        xo_free(totals);
    }
}

static bool serves(const xo_law *law, xo_total total, const xo_context *ctx) {
    return law && law->total.start == total.start && law->total.reward == total.reward &&
           law->total.upper == total.upper && xo_effort_equal(&law->effort, &ctx->effort);
}

static xo_law *law_of(xo_totals *totals, uint32_t start, uint32_t reward, bool upper,
                      xo_context *ctx) {
    const xo_total total = {totals->chain, start, reward, upper, totals->hasty};
    size_t found = 0;
    while (found < KEPT_LAWS && !serves(totals->laws[found], total, ctx)) {
        found++;
    }
    if (found == KEPT_LAWS) {
        xo_law_free(totals->laws[--found]);
        totals->laws[found] = xo_law_new(total, ctx);
    }
    xo_law *law = totals->laws[found];
    for (; found > 0; found--) {
        totals->laws[found] = totals->laws[found - 1];
    }
    totals->laws[0] = law;
    return law;
}

/* The walk's total at or below a bound of x; `hit` says whether it is that bound itself. */
static bool locate(fmpz_t out, bool *hit, const xo_lattice *lattice, const xo_number *x, bool upper,
                   xo_context *ctx) {
    fmpq_t place;
    fmpq_init(place);
    const bool ok = xo_total_bound(place, x, upper, ctx);
    if (ok && lattice->walk.count > 0) {
        fmpq_div(place, place, lattice->step);
    }
    *hit = fmpz_is_one(fmpq_denref(place));
    fmpz_fdiv_q(out, fmpq_numref(place), fmpq_denref(place));
    fmpz_sub(out, out, lattice->origin);
    fmpq_clear(place);
    return ok;
}

/* Widens `out` to hold all that lies between it and the other number. */
static bool join(xo_number *out, const xo_number *other, xo_doubt doubt, xo_context *ctx) {
    if (xo_number_identical(out, other)) {
        return true;
    }
    if (ctx->effort.continuous) {
        return xo_imprecise(ctx, doubt, "this value may jump between its bounds");
    }
    arb_t a, b;
    arb_init(a);
    arb_init(b);
    xo_number_ball(a, out, ctx->effort.precision);
    xo_number_ball(b, other, ctx->effort.precision);
    arb_union(a, a, b, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, a, doubt | out->doubt | other->doubt, ctx);
    arb_clear(a);
    arb_clear(b);
    return ok;
}

bool xo_chain_pmf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                  const xo_number *x, xo_context *ctx) {
    xo_law *law = law_of(totals, start, reward, false, ctx);
    if (!law) {
        return false;
    }
    if (law->lattice.doubt) {
        return xo_imprecise(ctx, law->lattice.doubt,
                            "a reward is not a fraction, so no total can be shown to equal %s",
                            xo_brief(x).text) ||
               xo_cure(ctx, "ask for a range, as cdf(start, reward, b) - cdf(start, reward, a)");
    }
    fmpz_t low, high;
    fmpz_init(low);
    fmpz_init(high);
    bool hit = false;
    bool ok = locate(high, &hit, &law->lattice, x, true, ctx) &&
              locate(low, &hit, &law->lattice, x, false, ctx);
    if (ok && !hit && fmpz_equal(low, high)) {
        xo_number_set_si(out, 0);
    } else if (ok) {
        ok = x->doubt ? xo_imprecise(ctx, x->doubt, "the total asked for is not known exactly")
                      : xo_law_pmf(out, law, low, ctx);
    }
    fmpz_clear(low);
    fmpz_clear(high);
    return ok;
}

static bool cdf_at_bound(xo_number *out, xo_law *law, const xo_number *x, bool upper, bool tail,
                         xo_context *ctx) {
    fmpz_t total;
    fmpz_init(total);
    bool hit = false;
    const bool ok = law && locate(total, &hit, &law->lattice, x, upper, ctx) &&
                    xo_law_cdf(out, law, total, tail, ctx);
    fmpz_clear(total);
    return ok;
}

/* The cdf rises with x and falls with each amount, so two corners bound it and its tail. */
static bool cdf_or_tail(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                        const xo_number *x, bool tail, xo_context *ctx) {
    xo_number most, least;
    xo_number_init(&most);
    xo_number_init(&least);
    xo_law *law = law_of(totals, start, reward, false, ctx);
    bool ok = law && cdf_at_bound(&most, law, x, true, tail, ctx);
    if (ok && (x->doubt || law->lattice.doubt)) {
        const xo_doubt doubt = x->doubt | law->lattice.doubt;
        law = law_of(totals, start, reward, law->lattice.doubt != 0, ctx);
        ok = cdf_at_bound(&least, law, x, false, tail, ctx) && join(&most, &least, doubt, ctx);
    }
    xo_number_swap(out, &most);
    xo_number_clear(&most);
    xo_number_clear(&least);
    return ok;
}

bool xo_chain_cdf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                  const xo_number *x, xo_context *ctx) {
    return cdf_or_tail(out, totals, start, reward, x, false, ctx);
}

bool xo_chain_sf(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                 const xo_number *x, xo_context *ctx) {
    return cdf_or_tail(out, totals, start, reward, x, true, ctx);
}

static bool quantile_of(xo_number *out, xo_law *law, const xo_number *q, xo_context *ctx) {
    xo_number ends[2];
    xo_number_init(&ends[0]);
    xo_number_init(&ends[1]);
    xo_doubt doubt = 0;
    bool ok = law && xo_law_quantile(fmpq_numref(ends[0].fraction), fmpq_numref(ends[1].fraction),
                                     &doubt, law, q, ctx);
    for (size_t i = 0; ok && i < XO_COUNT(ends); i++) {
        fmpq_add_fmpz(ends[i].fraction, ends[i].fraction, law->lattice.origin);
        fmpq_mul(ends[i].fraction, ends[i].fraction, law->lattice.step);
    }
    ok = ok && join(&ends[0], &ends[1], doubt, ctx);
    xo_number_swap(out, &ends[0]);
    xo_number_clear(&ends[0]);
    xo_number_clear(&ends[1]);
    return ok;
}

bool xo_chain_quantile(xo_number *out, xo_totals *totals, uint32_t start, uint32_t reward,
                       const xo_number *q, xo_context *ctx) {
    if (!xo_require_probability(q, "the chance", ctx)) {
        return false;
    }
    xo_number least, most;
    xo_number_init(&least);
    xo_number_init(&most);
    xo_law *law = law_of(totals, start, reward, false, ctx);
    bool ok = law && quantile_of(&least, law, q, ctx);
    if (ok && law->lattice.doubt) {
        const xo_doubt doubt = law->lattice.doubt;
        ok = quantile_of(&most, law_of(totals, start, reward, true, ctx), q, ctx) &&
             join(&least, &most, doubt, ctx);
    }
    xo_number_swap(out, &least);
    xo_number_clear(&least);
    xo_number_clear(&most);
    return ok;
}

void xo_totals_grid(fmpq_t out, const xo_totals *totals) {
    const xo_law *law = totals->laws[0];
    fmpq_mul_fmpz(out, law->lattice.step, law->grid);
}
