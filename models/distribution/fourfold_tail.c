#include "models/distribution/fourfold_tail.h"

#include "models/distribution/fourfold_strides.h"

#include <math.h>

enum { SIZING_BITS = 64, SPARE_BITS = 24, TERM_WORK = 250 };

static const double MOST_WORK = 3e10;

static const xo_method BY_TERMS = {"a sum of hypergeometric terms",
                                   "the terms left out are below a geometric series",
                                   "docs/methods/quantiles.md"};
static const xo_method BY_STRIDES = {
    "a strided sum of hypergeometric terms with Euler-Maclaurin corrections",
    "Cauchy's estimate bounds the remainder, and a geometric series the terms left out",
    "docs/methods/quantiles.md"};

/* log(1 / the first ratio), which doubles alone would lose near the mode. */
static double first_decay(const xo_fourfold *table) {
    const fmpz_t start = {0};
    fmpz_t top, bottom;
    arb_t decay;
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(decay);
    xo_fourfold_ratio(top, bottom, table, start);
    fmpz_sub(bottom, bottom, top);
    arb_fmpz_div_fmpz(decay, bottom, top, SIZING_BITS);
    arb_log1p(decay, decay, SIZING_BITS);
    const double result = arf_get_d(arb_midref(decay), ARF_RND_NEAR);
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(decay);
    return result;
}

/* About how many steps take the terms down by e^-depth. The rising cells bend the curve less as
 * they grow, so each round allows for the growth that the last one found. */
static double reach_of(const xo_fourfold *table, double depth) {
    enum { ROUNDS = 8 };
    if (fmpz_is_zero(&table->falling[0])) {
        return 0;
    }
    const double decay = first_decay(table);
    double reach = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double bend = 0;
        for (int i = 0; i < 2; i++) {
            bend += 1 / (fmpz_get_d(&table->falling[i]) + 1) +
                    1 / (fmpz_get_d(&table->rising[i]) + 1 + reach / 2);
        }
        reach = 2 * depth / (decay + sqrt(decay * decay + 2 * depth * bend));
    }
    return fmin(reach, fmpz_get_d(&table->falling[0]));
}

bool xo_fourfold_tail(arb_t out, const xo_fourfold *table, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const double depth = (double)(ctx->effort.accuracy + SPARE_BITS) * M_LN2;
    const double reach = reach_of(table, depth);
    const double terms_work = reach * (TERM_WORK + (double)precision / 3);
    const double strides_work =
        depth * (4 * XO_LOG_GAMMA_WORK + depth / 2) * xo_multiplication_work((double)precision);
    if (fmin(terms_work, strides_work) > MOST_WORK) {
        return xo_fail(ctx, XO_LIMIT,
                       "so many digits of so wide a hypergeometric tail are past the limit") ||
               xo_cure(ctx, "ask for fewer digits");
    }
    bool ok = false;
    if (terms_work <= strides_work) {
        ok = xo_fourfold_by_terms(out, table, (slong)reach + 2, precision, ctx);
    } else {
        xo_stride_plan plan = {.strides = (slong)(depth / M_PI) + 1,
                               .corrections = (slong)depth + 1};
        const double least = fmin(fmpz_get_d(table->falling), fmpz_get_d(table->rising));
        plan.log_length = (slong)((depth + log(least)) / fmax(1, log(least / reach))) + 3;
        fmpz_set_d(plan.stride, ceil(reach / (double)plan.strides));
        ok = xo_fourfold_by_strides(out, table, &plan, precision, ctx);
        fmpz_clear(plan.stride);
    }
    xo_method_note(&ctx->methods, terms_work <= strides_work ? &BY_TERMS : &BY_STRIDES);
    arb_t mass;
    arb_init(mass);
    xo_fourfold_mass(mass, table, precision);
    arb_mul(out, out, mass, precision);
    arb_clear(mass);
    return ok;
}
