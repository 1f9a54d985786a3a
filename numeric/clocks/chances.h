/* The chances that clocks have rung, from an exponential that adds only positive terms. */
#ifndef XO_NUMERIC_CLOCKS_CHANCES_H
#define XO_NUMERIC_CLOCKS_CHANCES_H

#include "numeric/clocks/lanes.h"

enum {
    GROUP = 8,       /* clocks that are handled together */
    MOST_TERMS = 18, /* of the series: 8^-18 / 19! is far below either unit */
    SERIES_ROUNDINGS = 3,
    DOUBLING_ROUNDINGS = 2,
};

static const double SERIES_REACH = 0.125;

typedef struct {
    value x[GROUP];
    value rung[GROUP];
    value silent[GROUP];
} clock_group;

typedef struct {
    value inverse_factorials[MOST_TERMS + 2];
} exp_series;

TARGET static void series_init(exp_series *series) {
    value *inverses = series->inverse_factorials;
    inverses[0] = constant(1);
    for (int k = 1; k <= MOST_TERMS + 1; k++) {
        inverses[k] = divide(inverses[k - 1], constant(k));
    }
}

/* Enough that the next term is under a quarter of a unit of the first. */
INLINE int count_terms(const exp_series *series, double y) {
    int terms = 1;
    double power = y;
    while (power * series->inverse_factorials[terms + 1].high[0] > UNIT / 4) {
        power *= y;
        terms++;
    }
    return terms;
}

/* Finds the odds E = exp(x) - 1 from the series at x / 2^r and r steps of E <- E (E + 2). Since
 * log E grows faster than log x, each rounding acts as a smaller relative change of x. Returns the
 * number of these; rung = E / (1 + E) and silent = 1 / (1 + E) then take two more each. */
INLINE int find_chances(clock_group *group, const exp_series *series, double largest_x) {
    int doublings = 0;
    double scale = 1;
    for (; largest_x * scale > SERIES_REACH; doublings++) {
        scale /= 2;
    }
    const int terms = count_terms(series, largest_x * scale);
    value y[GROUP];
    value odds[GROUP];
#pragma GCC unroll 8
    for (int i = 0; i < GROUP; i++) {
        y[i] = make_value(group->x[i].high * scale, low_part(group->x[i]) * scale);
        odds[i] = series->inverse_factorials[terms];
    }
    for (int k = terms - 1; k >= 1; k--) {
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++) {
            odds[i] = multiply_add(odds[i], y[i], series->inverse_factorials[k]);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < GROUP; i++) {
        odds[i] = multiply(odds[i], y[i]);
    }
    for (int step = 0; step < doublings; step++) {
#pragma GCC unroll 8
        for (int i = 0; i < GROUP; i++) {
            odds[i] = multiply(odds[i], add(odds[i], constant(2)));
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < GROUP; i++) {
        const value whole = add(odds[i], constant(1));
        group->rung[i] = divide(odds[i], whole);
        group->silent[i] = divide(constant(1), whole);
    }
    return SERIES_ROUNDINGS + DOUBLING_ROUNDINGS * doublings;
}

#endif
