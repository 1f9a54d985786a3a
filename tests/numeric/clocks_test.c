#include "exact/containers.h"
#include "numeric/clocks/clocks.h"
#include "tests/support/test.h"

#include <math.h>

enum { PRECISION = 256, MOST_CLOCKS = 40, MOST_TIMES = 6, KERNELS = 4 };

static xo_twofold rates[MOST_CLOCKS];
static xo_twofold prizes[MOST_CLOCKS];
static xo_twofold times[MOST_TIMES];
static xo_twofold weights[MOST_TIMES];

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

/* All the clocks are wanted, and there is one time. */
static xo_race plain_race(size_t clocks, size_t places, int cut_bits) {
    times[0] = weights[0] = (xo_twofold){1, 0};
    return (xo_race){.rates = rates,
                     .wanted = clocks,
                     .variants = 1,
                     .prizes = prizes,
                     .places = places,
                     .times = times,
                     .weights = weights,
                     .time_count = 1,
                     .cut_bits = cut_bits};
}

static xo_race random_race(int cut_bits, int most_exponent) {
    const size_t clocks = (size_t)random_between(1, MOST_CLOCKS);
    xo_race race = plain_race(clocks, (size_t)random_between(1, (slong)clocks), cut_bits);
    const bool any_sign = random_between(0, 1);
    for (size_t i = 0; i < clocks; i++) {
        rates[i] = random_double(-4, most_exponent);
        prizes[i] = random_double(-3, 0);
        prizes[i].high *= any_sign && random_between(0, 1) ? -1 : 1;
    }
    for (size_t j = 0; j < MOST_TIMES; j++) {
        times[j] = random_double(-3, 0);
        weights[j] = random_double(-3, 2);
    }
    race.wanted = (size_t)random_between(1, (slong)clocks);
    race.others = clocks - race.wanted;
    race.other_rates = rates + race.wanted;
    race.time_count = (size_t)random_between(1, MOST_TIMES);
    return race;
}

/* w x q G from its definition, with every rate multiplied by `stretch`. */
static void add_term(arb_t sum, const xo_race *race, size_t own, size_t node, double stretch) {
    const slong places = (slong)race->places;
    arb_ptr chances = _arb_vec_init(places + 3);
    arb_ptr x = chances + places;
    arb_ptr q = x + 1;
    arb_ptr p = x + 2;
    arb_set_d(chances, weights[node].high);
    for (size_t i = 0; i < race->wanted + race->others; i++) {
        arb_set_d(x, rates[i].high);
        arb_set_d(q, times[node].high);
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

/* Checks one clock in every kernel, and gives the largest error of the twofold ones. */
static double check_race(const xo_race *race, double stretch) {
    const size_t own = (size_t)random_between(0, (slong)race->wanted - 1);
    arb_ptr expected = _arb_vec_init(3);
    arb_ptr found = expected + 1;
    arb_ptr low = expected + 2;
    for (size_t j = 0; j < race->time_count; j++) {
        add_term(expected, race, own, j, stretch);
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
            widest = fmax(widest, totals[own].error);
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
 * docs/methods/icm-bounds.md: here for two groups of clocks, each at x = 1/2. Equal prizes are all
 * centre, and prizes of 1 and -1 in turn are all deviation. */
TEST(the_bound_counts_every_rounding_that_the_manual_derives) {
    enum { CLOCKS = 16, DOUBLINGS = 2, LEAST_LANES = 2 };
    const double e = 4 + 2 * DOUBLINGS;
    const double own = (0.5 + 1) * e + 8 + 1 + LEAST_LANES;
    const double of_branches = 2 * (9 + 1) + 8; /* two sums, up and down, and one in the group */
    const double shared = e * (CLOCKS + 1 + CLOCKS * 0.5) + 4 * CLOCKS + of_branches;
    for (int alternate = 0; alternate < 2; alternate++) {
        for (size_t i = 0; i <= CLOCKS; i++) {
            rates[i] = (xo_twofold){0.5, 0};
            prizes[i] = (xo_twofold){alternate && i % 2 ? -1 : 1, 0};
        }
        const xo_race race = plain_race(CLOCKS, CLOCKS + 1, XO_CLOCKS_MOST_CUT_BITS);
        for (int index = 0; index < KERNELS; index++) {
            const double relative = total_of_first(index, &race).error / (0.5 * exp(-0.5));
            ck_assert_double_ge(ldexp(relative, index < KERNELS / 2 ? 53 : 100),
                                (own + alternate * shared) * 17 / 16 - 0.01);
        }
    }
}

TEST(each_variant_gets_the_totals_that_it_would_alone) {
    for (int round = 0; round < rounds(40); round++) {
        xo_race race = random_race((int)random_between(8, 60), (int)random_between(-4, 8));
        race.variants = FLINT_MIN(race.wanted, 3);
        race.wanted /= race.variants;
        const xo_race_kernel run = kernel(round % KERNELS);
        xo_race_total together[MOST_CLOCKS];
        xo_race_total alone[MOST_CLOCKS];
        assert_ok(run(together, &race, 0, 1, ctx));
        const size_t last = (race.variants - 1) * race.wanted;
        race.rates += last;
        race.variants = 1;
        assert_ok(run(alone, &race, 0, 1, ctx));
        ck_assert_mem_eq(together + last, alone, race.wanted * sizeof *alone);
    }
}

TEST(underflow_is_bounded) {
    for (int round = 0; round < rounds(40); round++) {
        xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, 0);
        const int shift = (int)random_between(0, XO_CLOCKS_RANGE_BITS - 10);
        for (size_t i = 0; i < race.wanted + race.others; i++) {
            rates[i].high = ldexp(rates[i].high, -shift);
            prizes[i].high = ldexp(prizes[i].high, -1000);
        }
        race = round % 2 ? plain_race(1, 1, race.cut_bits) : race; /* one clock drops nothing */
        check_race(&race, 1);
    }
}

TEST(a_capped_clock_alone_is_bounded) {
    rates[0] = (xo_twofold){1000, 0};
    rates[1] = (xo_twofold){0x1p-20, 0};
    prizes[0] = (xo_twofold){1, 0};
    for (int cut_bits = 8; cut_bits <= 12; cut_bits++) {
        const xo_race alone = plain_race(1, 1, cut_bits);
        const xo_race_total total = total_of_first(0, &alone);
        ck_assert_double_ge(total.error, 8 * total.sum.high); /* 8 x min(D, q), where D >= q */
        for (size_t clocks = 1; clocks <= 2; clocks++) {
            const xo_race race = plain_race(clocks, clocks, cut_bits);
            check_race(&race, 1);
        }
    }
}

TEST(the_error_of_the_prizes_is_carried) {
    xo_race race = random_race(XO_CLOCKS_MOST_CUT_BITS, 0);
    race.prize_error = 0x1p-30;
    for (int index = 0; index < KERNELS; index++) {
        const xo_race_total total = total_of_first(index, &race);
        ck_assert_double_ge(total.error, fabs(total.sum.high) * race.prize_error);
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
