#include "models/cards/regrets.h"

#include "numeric/lanes.h"

#include <math.h>

typedef double real;

static void assign(real *out, const real *x) {
    *out = *x;
}

static void assign_ratio(real *out, slong top, slong bottom) {
    *out = (double)top / (double)bottom;
}

static void subtract(real *out, const real *a, const real *b, const xo_context *ctx) {
    (void)ctx;
    *out = *a - *b;
}

static void multiply(real *out, const real *a, const real *b, const xo_context *ctx) {
    (void)ctx;
    *out = *a * *b;
}

static void add_product(real *out, const real *a, const real *b, const xo_context *ctx) {
    (void)ctx;
    *out += *a * *b;
}

static bool is_zero(const real *x) {
    return *x == 0;
}

XO_INLINE void add_lanes(real *out, real factor, const real *row) {
    size_t i = 0;
    for (; i + XO_LANES <= XO_CLASSES; i += XO_LANES) {
        *(xo_lanes *)(out + i) += factor * *(const xo_lanes *)(row + i);
    }
    for (; i < XO_CLASSES; i++) {
        out[i] += factor * row[i];
    }
}

XO_WIDE_TARGET static void add_wide_lanes(real *out, real factor, const real *row) {
    add_lanes(out, factor, row);
}

static void add_row(real *out, const real *factor, const real *row, const xo_context *ctx) {
    (void)ctx;
    xo_has_wide_lanes() ? add_wide_lanes(out, *factor, row) : add_lanes(out, *factor, row);
}

static real *reals_new(size_t count) {
    return XO_NEW(real, count);
}

static void reals_free(real *reals, size_t count) {
    (void)count;
    xo_free(reals);
}

#include "models/cards/advantages.h"

/* Predictive regret matching, with the shoves and the calls updated in turn. */
struct xo_regrets {
    game g;
    double *payoffs; /* less those of a walk, over the widest swing */
    double *chances;
    double *advantages;
    double *regrets; /* of playing and of folding, for each choice */
    double *best;
    double least_gain;
};

static const double TREMBLE = 1e-9;

static double rough(const xo_number *x, const xo_number *less, const xo_context *ctx) {
    xo_number difference = XO_NUMBER_ZERO;
    arb_t ball;
    arb_init(ball);
    xo_number_sub(&difference, x, less, ctx);
    xo_number_ball(ball, &difference, FLINT_BITS);
    const double value = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
    arb_clear(ball);
    xo_number_clear(&difference);
    return value;
}

xo_regrets *xo_regrets_new(size_t seats, const xo_number *payoffs, const xo_class_table *table,
                           const xo_context *ctx) {
    const size_t choices = xo_choice_count(seats);
    const xo_number *walk = payoffs + xo_payoffs_at(seats, seats - 1, seats - 1, XO_SHOVER_WINS);
    double *scaled = reals_new(xo_payoff_count(seats));
    double widest = 0;
    for (size_t i = 0; i < xo_payoff_count(seats); i++) {
        const size_t pair = i / seats / XO_CALL_ENDS;
        const bool used = pair % seats > pair / seats ||
                          (pair % seats == pair / seats && i / seats % XO_CALL_ENDS == 0);
        scaled[i] = used ? rough(&payoffs[i], &walk[i % seats], ctx) : 0;
        widest = fmax(widest, fabs(scaled[i]));
    }
    for (size_t i = 0; i < xo_payoff_count(seats); i++) {
        scaled[i] = isnormal(widest) ? scaled[i] / widest : 0;
    }
    xo_regrets *search = XO_NEW(xo_regrets, 1);
    *search = (xo_regrets){game_new(seats, scaled, &TREMBLE, table, ctx),
                           scaled,
                           reals_new(choices),
                           reals_new(choices),
                           reals_new(2 * choices),
                           reals_new(choices),
                           HUGE_VAL};
    return search;
}

void xo_regrets_free(xo_regrets *search) {
    game_clear(&search->g);
    xo_free(search->payoffs);
    xo_free(search->chances);
    xo_free(search->advantages);
    xo_free(search->regrets);
    xo_free(search->best);
    xo_free(search);
}

static void update(xo_regrets *search, bool calls) {
    const size_t seats = search->g.seats;
    for (size_t i = 0; i < xo_choice_count(seats); i++) {
        if ((i / XO_CLASSES / seats != i / XO_CLASSES % seats) != calls) {
            continue;
        }
        double *chance = &search->chances[i];
        const double now[] = {(1 - *chance) * search->advantages[i],
                              -*chance * search->advantages[i]};
        double predicted[2];
        for (size_t j = 0; j < 2; j++) {
            double *regret = &search->regrets[2 * i + j];
            *regret = FLINT_MAX(0, *regret + now[j]);
            predicted[j] = FLINT_MAX(0, *regret + now[j]);
        }
        const double sum = predicted[0] + predicted[1];
        *chance = sum > 0 ? predicted[0] / sum : *chance;
    }
}

const double *xo_regrets_play(xo_regrets *search, int rounds, double enough, xo_context *ctx) {
    const size_t seats = search->g.seats;
    double values[XO_MOST_PUSHFOLD_SEATS];
    for (int round = 0; round < rounds && search->least_gain > enough; round++) {
        evaluate(search->advantages, values, &search->g, search->chances, false);
        update(search, false);
        evaluate(search->advantages, values, &search->g, search->chances, true);
        double gain = 0;
        for (size_t i = 0; i < xo_choice_count(seats); i++) {
            gain +=
                FLINT_MAX(0, search->advantages[i]) - search->chances[i] * search->advantages[i];
        }
        if (gain < search->least_gain) {
            search->least_gain = gain;
            memcpy(search->best, search->chances, xo_choice_count(seats) * sizeof(double));
        }
        update(search, true);
        if (!xo_work(ctx, seats * seats * XO_CLASSES)) {
            return NULL;
        }
    }
    return search->best;
}

double xo_regrets_mixing(const xo_regrets *search, size_t choice) {
    static const double PURE = 1e-4;
    const double rarer = fmin(search->best[choice], 1 - search->best[choice]);
    return rarer > PURE ? rarer : -fabs(search->advantages[choice]);
}
