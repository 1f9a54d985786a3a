#include "models/chain/fourier.h"

#include "models/chain/fourier_series.h"

#include <math.h>

static const xo_method BY_FOURIER = {
    "the damped Fourier series of the total",
    "band-limited functions below and above a step bracket the cdf, and all rounding is bounded",
    "docs/methods/totals.md"};

enum {
    MOST_BITS = 27,       /* of the number of frequencies */
    MOST_WORK_BITS = 34,  /* of frequencies times steps */
    FIRST_SAVING = 3,     /* bits that a first attempt stays below both */
    STAGE_BITS = 4,       /* a series that only prepares the last has this many fewer */
    SPARE_BITS = 4,       /* of the accuracy asked for, which a first attempt does without */
    ACCURACY_PER_BIT = 8, /* later attempts gain a bit for so many of accuracy */
    MOST_SCOUTS = 12,
    MOST_STEPS_IN_BALLS = 1 << 11,
    BOUND_PRECISION = 128,
};

/* Below XO_BLOCK_BITS when there is no transform. */
static int most_bits(const xo_transform *transform) {
    const size_t steps = transform->steps.count;
    return steps == 0 ? 0 : FLINT_MIN(MOST_BITS, MOST_WORK_BITS - (int)FLINT_BIT_COUNT(steps));
}

static int wanted_bits(const xo_transform *transform, const xo_context *ctx) {
    const slong first = ctx->effort.first_accuracy;
    const slong raised = ctx->effort.accuracy - first;
    const slong most = most_bits(transform) - (raised > 0 ? 0 : FIRST_SAVING);
    const slong bits = FLINT_MIN(most, first - SPARE_BITS + raised / ACCURACY_PER_BIT);
    return (int)FLINT_MAX(bits, XO_BLOCK_BITS);
}

bool xo_fourier_is_finest(const xo_transform *transform, const xo_context *ctx) {
    return wanted_bits(transform, ctx) >= most_bits(transform);
}

/* Sets the period and damping for a cdf near `chance`, and returns a guess at the width of its
 * bounds. That is about min(chance, 1 - chance) P / (x N), and a longer period P lessens only the
 * rounding. */
static double choose_period(xo_fourier_plan *plan, fmpz_t period, double chance) {
    static const ulong HALVES[] = {3, 4, 5, 6, 8, 12, 16, 32, 64}; /* 2 P / x */
    const double cell = ldexp(fmin(chance, 1 - chance), -plan->bits);
    const int alias_bits = plan->bits + 2 - ilogb(fmax(chance, 0x1p-64));
    plan->damping = (ulong)fmin(XO_MOST_DAMPING, alias_bits * M_LN2);
    plan->period = period;
    fmpz_t best;
    fmpz_init(best);
    double least = INFINITY;
    for (size_t i = 0; i < XO_COUNT(HALVES) && cell * (double)HALVES[i] / 2 < least; i++) {
        fmpz_add_ui(period, plan->high, 1);
        fmpz_mul_ui(period, period, HALVES[i]);
        fmpz_cdiv_q_2exp(period, period, 1);
        /* With two cells to a unit, both functions equal the step at every total. */
        if (fmpz_bits(period) < (ulong)plan->bits) {
            fmpz_one_2exp(period, (ulong)plan->bits - 1);
        }
        const double width = cell * (double)HALVES[i] / 2 + 2 * xo_fourier_rounding(plan);
        if (i == 0 || width < least) {
            least = width;
            fmpz_set(best, period);
        }
    }
    fmpz_swap(period, best);
    fmpz_clear(best);
    return least + exp(-(double)plan->damping) * (1 - chance);
}

/* The same, with balls for the lowest frequencies if they halve the width. */
static double complete_plan(xo_fourier_plan *plan, fmpz_t period, double chance) {
    plan->long_play = false;
    const double width = choose_period(plan, period, chance);
    if (plan->transform->steps.count > MOST_STEPS_IN_BALLS) {
        return width;
    }
    plan->long_play = true;
    plan->long_play = choose_period(plan, period, chance) < width / 2;
    return choose_period(plan, period, chance);
}

bool xo_fourier_narrow_cdf(arf_t low, arf_t high, const xo_transform *transform, const fmpz_t total,
                           xo_context *ctx) {
    fmpz_t period;
    arf_t bound;
    fmpz_init(period);
    arf_init(bound);
    const int wanted = wanted_bits(transform, ctx);
    const int stages[] = {FLINT_MAX(XO_BLOCK_BITS, wanted - 2 * STAGE_BITS), wanted};
    bool ok = true;
    for (size_t i = 0; ok && transform->steps.count > 0 && i < XO_COUNT(stages); i++) {
        const double least = arf_get_d(low, ARF_RND_FLOOR);
        const double most = arf_get_d(high, ARF_RND_CEIL);
        xo_fourier_plan plan = {transform, total, total, .bits = stages[i], .moments = 1};
        if (complete_plan(&plan, period, (least + most) / 2) >= most - least) {
            continue;
        }
        xo_fourier_series *series = NULL;
        ok = xo_fourier_series_new(&series, &plan, ctx);
        if (ok) {
            xo_fourier_series_bound(bound, series, total, false);
            arf_max(low, low, bound);
            xo_fourier_series_bound(bound, series, total, true);
            arf_min(high, high, bound);
            xo_method_note(&ctx->methods, &BY_FOURIER);
        }
        xo_fourier_series_free(series);
    }
    arf_clear(bound);
    fmpz_clear(period);
    return ok;
}

/* A total of the window whose bound is at least q, or the one after the window; the total before it
 * has a bound below q, or is before the window. The bounds need not rise, since the true cdf does.
 * The search ends well within a cell, at the end that is still proved. */
static void crossing(fmpz_t out, const xo_fourier_series *series, const xo_fourier_plan *plan,
                     const arf_t q, bool upper) {
    enum { CELL_PARTS_BITS = 5 };
    fmpz_t low, high, close;
    arf_t bound;
    fmpz_init_set(low, plan->low);
    fmpz_init(high);
    fmpz_init(close);
    arf_init(bound);
    fmpz_add_ui(high, plan->high, 1);
    fmpz_fdiv_q_2exp(close, plan->period, (ulong)plan->bits + CELL_PARTS_BITS);
    for (fmpz_sub(out, high, low); fmpz_cmp(out, close) > 0; fmpz_sub(out, high, low)) {
        fmpz_fdiv_q_2exp(out, out, 1);
        fmpz_add(out, out, low);
        xo_fourier_series_bound(bound, series, out, upper);
        if (arf_cmp(bound, q) >= 0) {
            fmpz_set(high, out);
        } else {
            fmpz_add_ui(low, out, 1);
        }
    }
    fmpz_set(out, upper ? low : high);
    arf_clear(bound);
    fmpz_clear(low);
    fmpz_clear(high);
    fmpz_clear(close);
}

/* Narrows the window by one series, with `*bits` or as many as the window allows, if those are more
 * than `done`. `*found` says whether the series shows that the quantile is at most `high`. */
static bool narrow_window(bool *found, int *bits, int done, fmpz_t low, fmpz_t high,
                          const xo_transform *transform, const xo_number *q, xo_context *ctx) {
    fmpz_t period, from, to;
    arf_t least, most;
    fmpz_init(period);
    fmpz_init(from);
    fmpz_init(to);
    arf_init(least);
    arf_init(most);
    xo_number_bounds(least, most, q, BOUND_PRECISION);
    const double chance = arf_get_d(most, ARF_RND_NEAR);
    xo_fourier_plan plan = {transform, low, high, .bits = *bits};
    double width = complete_plan(&plan, period, chance);
    while (xo_fourier_most_bits(&plan) < plan.bits) {
        const int stage = *bits - STAGE_BITS > done ? *bits - STAGE_BITS : *bits;
        plan.bits = FLINT_MAX(XO_BLOCK_BITS, FLINT_MIN(xo_fourier_most_bits(&plan), stage));
        width = complete_plan(&plan, period, chance);
    }
    plan.moments = plan.bits == XO_BLOCK_BITS ? 1 : XO_MOST_MOMENTS;
    const bool useful = plan.bits > done && width < fmin(chance, 1 - chance);
    *bits = useful ? plan.bits : done;
    *found = false;
    xo_fourier_series *series = NULL;
    const bool ok = !useful || xo_fourier_series_new(&series, &plan, ctx);
    if (ok && useful) {
        crossing(from, series, &plan, least, true);
        crossing(to, series, &plan, most, false);
        *found = fmpz_cmp(to, high) <= 0;
        fmpz_swap(low, from);
        if (*found) {
            fmpz_swap(high, to);
        }
        xo_method_note(&ctx->methods, &BY_FOURIER);
    }
    xo_fourier_series_free(series);
    arf_clear(least);
    arf_clear(most);
    fmpz_clear(period);
    fmpz_clear(from);
    fmpz_clear(to);
    return ok;
}

bool xo_fourier_narrow_quantile(fmpz_t low, fmpz_t high, const xo_transform *transform,
                                const xo_number *q, xo_context *ctx) {
    const int wanted = wanted_bits(transform, ctx);
    fmpz_t half;
    fmpz_init(half);
    bool ok = true;
    bool going = transform->steps.count > 0;
    for (int done = 0; ok && going && fmpz_cmp(low, high) < 0;) {
        int bits = wanted;
        bool found = false;
        fmpz_fdiv_q_2exp(half, high, 1);
        ok = narrow_window(&found, &bits, done, low, high, transform, q, ctx);
        going = bits > done;
        /* A window that has halved allows a shorter period, and so is worth the same bits again. */
        done = fmpz_cmp(high, half) < 0 ? 0 : bits;
        going = going && done < wanted;
    }
    fmpz_clear(half);
    return ok;
}

bool xo_fourier_scout(bool *found, fmpz_t low, fmpz_t high, const xo_transform *transform,
                      const xo_number *q, const fmpz_t guess, xo_context *ctx) {
    fmpz_zero(low);
    fmpz_set(high, guess);
    *found = false;
    bool ok = true;
    int bits = transform->steps.count > 0 ? XO_BLOCK_BITS : 0;
    for (int tries = 0; ok && !*found && bits > 0 && tries < MOST_SCOUTS; tries++) {
        fmpz_add_ui(high, high, 1);
        fmpz_mul_ui(high, high, 3);
        ok = narrow_window(found, &bits, 0, low, high, transform, q, ctx);
    }
    return ok;
}
