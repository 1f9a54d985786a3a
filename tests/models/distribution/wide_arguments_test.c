#include "models/distribution/clopper_pearson.h"
#include "models/distribution/continuous.h"
#include "models/distribution/discrete.h"
#include "models/distribution/hypergeometric.h"
#include "models/distribution/quantile.h"
#include "tests/support/sheet.h"
#include "tests/support/widening.h"

static bool beta_cdf(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                     xo_context *ctx) {
    return xo_continuous_tail(out, XO_LOWER_TAIL, x, (xo_continuous){XO_BETA, .shapes = {a, b}},
                              ctx);
}

/* A letter for each argument: k is a count, n a size, w a whole size and p a chance. Whole sizes
 * after the first are at most the first. */
static const struct {
    const char *arguments;
    bool (*of_two)(xo_number *, const xo_number *, const xo_number *, xo_context *);
    bool (*of_three)(xo_number *, const xo_number *, const xo_number *, const xo_number *,
                     xo_context *);
    bool (*of_urn)(xo_number *, const xo_number *, xo_urn, xo_context *);
    const xo_family *family;
    xo_tail tail;
} FUNCTIONS[] = {
    {"knp", .of_three = xo_binom_pmf},
    {"knp", .of_three = xo_binom_cdf},
    {"knp", .of_three = xo_binom_sf},
    {"knp", .of_three = xo_binom_capped_mean},
    {"knp", .of_three = xo_nbinom_pmf},
    {"knp", .of_three = xo_nbinom_cdf},
    {"knp", .of_three = xo_nbinom_sf},
    {"pnn", .of_three = beta_cdf},
    {"kp", .of_two = xo_geom_pmf},
    {"kp", .of_two = xo_geom_cdf},
    {"kn", .of_two = xo_poisson_pmf},
    {"kn", .of_two = xo_poisson_cdf},
    {"kwww", .of_urn = xo_hypergeom_pmf},
    {"kwww", .of_urn = xo_hypergeom_cdf},
    {"pnp", .family = &xo_binom_family, .tail = XO_LOWER_TAIL},
    {"pnp", .family = &xo_binom_family, .tail = XO_UPPER_TAIL},
    {"pnp", .family = &xo_nbinom_family, .tail = XO_LOWER_TAIL},
    {"pp", .family = &xo_geom_family, .tail = XO_UPPER_TAIL},
    {"pn", .family = &xo_poisson_family, .tail = XO_LOWER_TAIL},
    {"pwww", .family = &xo_hypergeom_family, .tail = XO_UPPER_TAIL},
};

static bool evaluate(xo_number *out, const xo_number *x, int which) {
    if (FUNCTIONS[which].family) {
        return xo_quantile(out, FUNCTIONS[which].tail, x, FUNCTIONS[which].family,
                           (xo_parameters){x + 1, x + 2, x + 3}, ctx);
    }
    if (FUNCTIONS[which].of_urn) {
        return FUNCTIONS[which].of_urn(out, x, (xo_urn){x + 1, x + 2, x + 3}, ctx);
    }
    return FUNCTIONS[which].of_two ? FUNCTIONS[which].of_two(out, x, x + 1, ctx)
                                   : FUNCTIONS[which].of_three(out, x, x + 1, x + 2, ctx);
}

static void draw(xo_number *x, const char *letters) {
    const ulong scale = n_randint(rng, 3) ? 0 : n_randint(rng, 130);
    slong most = 40;
    for (int i = 0; letters[i]; i++) {
        fmpq *value = x[i].fraction;
        if (letters[i] == 'p') {
            fmpq_set_si(value, random_between(0, 12), 12);
            fmpq_div_2exp(value, value, n_randint(rng, 3) ? 0 : scale);
            continue;
        }
        const slong top = random_between(letters[i] == 'k' ? -1 : 0, most);
        most = letters[i] == 'w' && i == 1 ? top : most;
        fmpq_set_si(value, top, letters[i] == 'w' || n_randint(rng, 3) ? 1 : 3);
        fmpq_mul_2exp(value, value, letters[i] != 'w' && n_randint(rng, 3) == 0 ? 0 : scale);
    }
}

TEST(a_result_holds_its_value_at_each_point_within_the_arguments) {
    xo_number *x = xo_numbers_new(MOST_WIDENED);
    int compared = 0;
    for (int round = 0; round < rounds(3000); round++) {
        const int which = round % (int)XO_COUNT(FUNCTIONS);
        draw(x, FUNCTIONS[which].arguments);
        compared += check_widened(evaluate, which, x);
    }
    ck_assert_int_gt(compared, rounds(3000) / 4);
    xo_numbers_free(x, MOST_WIDENED);
}

static bool interval_end(xo_number *out, const xo_number *x, int upper) {
    return xo_clopper_pearson(out, upper, x + 2, x + 1, x, ctx);
}

TEST(an_interval_holds_its_ends_at_each_point_within_alpha) {
    xo_number *x = xo_numbers_new(MOST_WIDENED);
    int compared = 0;
    for (int round = 0; round < rounds(100); round++) {
        draw(x, "pww");
        compared += check_widened(interval_end, round % 2, x);
    }
    ck_assert_int_ge(compared, rounds(100) / 10);
    xo_numbers_free(x, MOST_WIDENED);
}

/* The first bounds on each of these counts hold many whole numbers. The third count is over 10^19
 * deviations above the mean, and the median of a symmetric distribution is within 1 of its mean. */
TEST(counts_that_are_long_and_inexact_are_read_in_full) {
    assert_gives("show hypergeom_cdf(2^100000, 52, 4, 2), hypergeom_sf(pi * 10^1000, 52, 4, 2)",
                 "1; 0");
    assert_holds("n = pi * 10^40\n"
                 "claim hypergeom_sf(n, 10^42, 10^41, 10^41) < 1e-1000\n"
                 "claim abs(binom_quantile(1/2, n, 1/2) - n / 2) < 1\n");
}

/* The first bounds on the count reach far below 0. More than 3 rare events has the chance
 * 1 - (1 + 1 + 1/2 + 1/6) / e. */
TEST(a_count_may_lose_all_its_digits_at_first) {
    assert_holds("k = abs(pi * 10^62 - pi * 10^62 + 3.5)\n"
                 "claim (1 - binom_sf(k, 2^110, 2^-110)) * exp(1) * 3 ~ 8.00000000000000000000");
}

TEST(wide_bounds_on_a_size_are_not_past_its_limit) {
    assert_holds("one = abs(pi * 10^300 - pi * 10^300 + 1)\n"
                 "claim poisson_cdf(0, one) * exp(1) ~ 1.00000000000000000000\n"
                 "claim binom_quantile(1/2, 9.5 * one, 1/2) == 5\n"
                 "claim poisson_quantile(1/2, abs(pi * 10^2000 - pi * 10^2000 + 1)) == 1\n");
}
