#include "exact/containers.h"
#include "numeric/clocks/clocks.h"
#include "tests/support/test.h"

#include <math.h>

enum { PRECISION = 256, MOST_CLOCKS = 40, MOST_TIMES = 6, KERNELS = 4 };

static xo_twofold rates[MOST_CLOCKS];
static xo_twofold prizes[MOST_CLOCKS];
static xo_twofold times[MOST_TIMES];

static xo_race_kernel kernel(int index) {
    const xo_race_kernel all[KERNELS] = {xo_race_plain, xo_race_fastest(false), xo_race_twofold,
                                         xo_race_fastest(true)};
    return all[index];
}

static xo_twofold random_double(int least_exponent, int most_exponent) {
    const double mantissa = (double)random_between(1L << 52, (1L << 53) - 1);
    return (xo_twofold){ldexp(mantissa, (int)random_between(least_exponent, most_exponent) - 53),
                        0};
}

static xo_race random_race(int cut_bits, int most_exponent) {
    const size_t clocks = (size_t)random_between(1, MOST_CLOCKS);
    for (size_t i = 0; i < clocks; i++) {
        rates[i] = random_double(-4, most_exponent);
        prizes[i] = random_double(-3, 0);
    }
    for (size_t j = 0; j < MOST_TIMES; j++) {
        times[j] = random_double(-3, 0);
    }
    return (xo_race){.rates = rates,
                     .clocks = clocks,
                     .prizes = prizes,
                     .places = (size_t)random_between(1, (slong)clocks),
                     .times = times,
                     .time_count = (size_t)random_between(1, MOST_TIMES),
                     .cut_bits = cut_bits};
}

/* x q G from its definition, with every rate multiplied by `stretch`. */
static void add_term(arb_t sum, const xo_race *race, size_t own, double time, double stretch) {
    const slong places = (slong)race->places;
    arb_ptr chances = _arb_vec_init(places + 3);
    arb_ptr x = chances + places;
    arb_ptr q = x + 1;
    arb_ptr p = x + 2;
    arb_one(chances);
    for (size_t i = 0; i < race->clocks; i++) {
        arb_set_d(x, rates[i].high);
        arb_set_d(q, time);
        arb_mul(x, x, q, PRECISION);
        arb_set_d(q, -stretch);
        arb_mul(x, x, q, PRECISION);
        arb_exp(q, x, PRECISION);
        arb_sub_ui(p, q, 1, PRECISION);
        if (i == own) {
            arb_mul(q, q, x, PRECISION);
            arb_zero(p);
        }
        for (slong k = places - 1; k >= 0; k--) {
            arb_mul(chances + k, chances + k, q, PRECISION);
            if (k > 0) {
                arb_submul(chances + k, chances + k - 1, p, PRECISION);
            }
        }
    }
    for (slong k = 0; k < places; k++) {
        arb_set_d(x, prizes[k].high);
        arb_submul(sum, chances + k, x, PRECISION);
    }
    _arb_vec_clear(chances, places + 3);
}

/* Checks one clock in every kernel, and gives the largest relative error of the twofold ones. */
static double check_race(const xo_race *race, double stretch) {
    const size_t own = (size_t)random_between(0, (slong)race->clocks - 1);
    arb_ptr expected = _arb_vec_init(3);
    arb_ptr found = expected + 1;
    arb_ptr low = expected + 2;
    for (size_t j = 0; j < race->time_count; j++) {
        add_term(expected, race, own, times[j].high, stretch);
    }
    double widest = 0;
    for (int index = 0; index < KERNELS; index++) {
        xo_race_total totals[MOST_CLOCKS];
        assert_ok(kernel(index)(totals, race, 0, 1, ctx));
        arb_set_d(found, totals[own].sum.high);
        arb_set_d(low, totals[own].sum.low);
        arb_add(found, found, low, PRECISION);
        mag_set_d(arb_radref(found), totals[own].error);
        ck_assert_msg(arb_contains(found, expected), "kernel %d misses", index);
        if (index >= KERNELS / 2) {
            widest = fmax(widest, totals[own].error / totals[own].sum.high);
        }
    }
    _arb_vec_clear(expected, 3);
    return widest;
}

TEST(rounding_is_bounded_and_small_in_every_kernel) {
    for (int round = 0; round < rounds(200); round++) {
        const xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, (int)random_between(-4, 1));
        ck_assert_double_lt(check_race(&race, 1), 1e-26);
    }
}

TEST(dropped_chances_and_capped_clocks_are_bounded) {
    for (int round = 0; round < rounds(300); round++) {
        const xo_race race = random_race((int)random_between(8, 60), (int)random_between(-4, 12));
        check_race(&race, 1);
    }
}

static xo_race_total total_of_first(int index, const xo_race *race) {
    xo_race_total totals[MOST_CLOCKS];
    assert_ok(kernel(index)(totals, race, 0, 1, ctx));
    return totals[0];
}

/* Rounding is seldom near its worst, so the bound is also held against the table of
 * docs/methods/icm-bounds.md: here for two groups of clocks, each at x = 1/2, and 12 places. */
TEST(the_bound_counts_every_rounding_that_the_manual_derives) {
    enum { CLOCKS = 16, PLACES = 12, DOUBLINGS = 2, LEAST_LANES = 2 };
    for (size_t i = 0; i < CLOCKS; i++) {
        rates[i] = (xo_twofold){0.5, 0};
        prizes[i] = times[0] = (xo_twofold){1, 0};
    }
    const xo_race race = {
        rates, CLOCKS, prizes, PLACES, times, 1, .cut_bits = XO_CLOCKS_MOST_CUT_BITS};
    const double of_x = (4 + 2 * DOUBLINGS) * (PLACES + CLOCKS * 0.5);
    const double of_branches = 2 * (5 + 1); /* sums of 9 terms, once up and once down */
    const double of_term = (4 + 1) + 2;     /* a sum of 8, and two products */
    const double roundings = of_x + 4 * CLOCKS + of_branches + of_term + 1 + LEAST_LANES;
    for (int index = 0; index < KERNELS; index++) {
        const xo_race_total total = total_of_first(index, &race);
        const double units = ldexp(total.error / total.sum.high, index < KERNELS / 2 ? 53 : 100);
        ck_assert_double_ge(units, roundings * 17 / 16 - 0.01);
    }
}

TEST(underflow_is_bounded) {
    for (int round = 0; round < rounds(40); round++) {
        xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, 0);
        const int shift = (int)random_between(0, XO_CLOCKS_RANGE_BITS - 10);
        for (size_t i = 0; i < race.clocks; i++) {
            rates[i].high = ldexp(rates[i].high, -shift);
            prizes[i].high = ldexp(prizes[i].high, -1000);
        }
        race.clocks = race.places = round % 2 ? 1 : race.clocks; /* one clock drops nothing */
        check_race(&race, 1);
    }
}

TEST(a_capped_clock_alone_is_bounded) {
    rates[0] = (xo_twofold){1000, 0};
    rates[1] = (xo_twofold){0x1p-20, 0};
    prizes[0] = times[0] = (xo_twofold){1, 0};
    for (int cut_bits = 8; cut_bits <= 12; cut_bits++) {
        const xo_race alone = {rates, 1, prizes, 1, times, 1, .cut_bits = cut_bits};
        const xo_race_total total = total_of_first(0, &alone);
        ck_assert_double_ge(total.error, 4 * total.sum.high); /* 4 x min(D, q), where D = q */
        for (size_t clocks = 1; clocks <= 2; clocks++) {
            check_race(&(xo_race){rates, clocks, prizes, clocks, times, 1, .cut_bits = cut_bits},
                       1);
        }
    }
}

TEST(the_error_of_the_prizes_is_carried) {
    xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, 0);
    race.prize_error = 0x1p-30;
    for (int index = 0; index < KERNELS; index++) {
        const xo_race_total total = total_of_first(index, &race);
        ck_assert_double_ge(total.error, total.sum.high * race.prize_error);
    }
}

TEST(the_error_of_the_rates_is_carried) {
    const double blur = 0x1p-30;
    for (int round = 0; round < rounds(200); round++) {
        xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, (int)random_between(-4, 5));
        race.x_error = blur;
        check_race(&race, round % 2 ? 1 + blur : 1 - blur);
    }
}
