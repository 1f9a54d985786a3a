#include "models/distribution/quantile.h"
#include "tests/support/sheet.h"

enum { SHEET_BYTES = 2000 };

/* The running sum of the terms is a tie at k, and a little more is past k. */
static void check_against_sums(const char *family, const char *parameters, slong k) {
    char sheet[SHEET_BYTES];
    (void)snprintf(
        sheet, sizeof sheet,
        "term(j) = %s_pmf(j, %s)\nlow(q) = %s_quantile(q, %s)\nhigh(q) = %s_isf(q, %s)\n"
        "k = %ld\nc = sum(term(j) for j in 0..k)\nbit = min(term(k), term(k + 1)) / 10^9\n"
        "claim [low(c - bit), low(c), low(c + bit)] == [k, k, k + 1]\n"
        "claim [high(1 - c + bit), high(1 - c), high(1 - c - bit)] == [k, k, k + 1]\n",
        family, parameters, family, parameters, family, parameters, k);
    assert_holds(sheet);
}

TEST(quantiles_agree_with_sums_at_and_beside_ties) {
    for (int round = 0; round < rounds(40); round++) {
        const slong n = random_between(2, 90);
        const slong share = random_between(1, 19);
        const slong k = random_between(0, n - 1);
        char given[SHEET_BYTES / 10];
        (void)snprintf(given, sizeof given, "%ld, %ld/20", n, share);
        check_against_sums("binom", given, k);
        check_against_sums("nbinom", given, random_between(0, 200));
        (void)snprintf(given, sizeof given, "%ld/20", share);
        check_against_sums("geom", given, k + 1);
        (void)snprintf(given, sizeof given, "%ld, %ld, %ld", 3 * n + 2 * share, n + share, n);
        check_against_sums("hypergeom", given, k);
    }
}

TEST(poisson_quantiles_agree_with_sums) {
    assert_holds("below(k, m) = sum(exp(-m) * m^j / factorial(j) for j in 0..k)\n"
                 "claim [poisson_quantile(below(k, 7.5) * (1 - 1e-40), 7.5) for k in 0..40] =="
                 " [k for k in 0..40]\n"
                 "claim [poisson_isf(1 - below(k, 7.5) - 1e-40, 7.5) for k in 0..40] =="
                 " [k for k in 1..41]\n");
}

TEST(ends_and_ties_are_exact) {
    assert_gives("show binom_quantile(1/2, 25, 1/2)\nshow binom_quantile(1/2, 10^20 + 1, 1/2)",
                 "12; 50000000000000000000");
    assert_gives("show binom_quantile(0, 9, 1/3)\nshow binom_quantile(1, 9.5, 1/3)\nshow "
                 "binom_isf(0, 9, 1/3)",
                 "0; 10; 9");
    assert_gives(
        "show binom_quantile(1, 9, 0)\nshow binom_quantile(0, 9.5, 1)\nshow binom_isf(1/2, 0, 1/2)",
        "0; 10; 0");
    assert_gives("show binom_quantile(17/64, 5/2, 3/4)\nshow binom_quantile(0.9, 5/2, 3/4)",
                 "1; 3");
    assert_gives("show geom_quantile(0, 1/3)\nshow geom_quantile(1, 1)\nshow poisson_isf(0, 0)",
                 "1; 1; 0");
    assert_gives("show hypergeom_isf(1, 10, 7, 6)\nshow hypergeom_isf(0, 10, 7, 6)", "3; 6");
    assert_gives("show hypergeom_isf(1/2, 0, 0, 0)\nshow hypergeom_isf(1/2, 1, 1, 1)", "0; 1");
    assert_gives("show binom_quantile(binom_cdf(3000, 10000, 0.3), 10000, 0.3)", "3000");
    assert_holds("claim geom_quantile(1/2, 1e-30) == ceil(log(1/2) / log(1 - 1e-30))");
}

TEST(bad_quantiles_are_refused) {
    assert_refused("show poisson_quantile(1, 3)", XO_INVALID, "infinite");
    assert_refused("show nbinom_isf(0, 3, 1/2)", XO_INVALID, "infinite");
    assert_refused("show geom_quantile(1/2, 0)", XO_INVALID, "never ends");
    assert_refused("show binom_quantile(2, 3, 1/2)", XO_INVALID, "probability");
    assert_refused("show binom_quantile(0, 3, 2)", XO_INVALID, "probability");
    assert_refused("show geom_quantile(1/2, 1e-2000)", XO_LIMIT, "limit");
}

static int evaluations;

static bool counted_tail(xo_number *out, xo_tail tail, const xo_number *k, xo_parameters given,
                         xo_context *context) {
    evaluations++;
    return xo_binom_family.tail(out, tail, k, given, context);
}

TEST(the_search_takes_few_evaluations) {
    enum { N, P, Q, RESULT, SLOTS, MOST_EVALUATIONS = 25 };
    const xo_family counted = {counted_tail, xo_binom_family.summary};
    xo_number *v = xo_numbers_new(SLOTS);
    set_fraction(&v[N], "1000000000000000000000000000000");
    ctx->effort = xo_effort_first(128);
    for (int round = 0; round < rounds(60); round++) {
        set_fraction(&v[P], "1/3");
        set_fraction(&v[Q], "2/3");
        fmpq_div_2exp(v[P].fraction, v[P].fraction, (ulong)random_between(0, 110));
        fmpq_div_2exp(v[Q].fraction, v[Q].fraction, (UWORD(1) << random_between(0, 20)) - 1);
        evaluations = 0;
        assert_ok(xo_quantile(&v[RESULT], round % 2 ? XO_LOWER_TAIL : XO_UPPER_TAIL, &v[Q],
                              &counted, (xo_parameters){.first = &v[N], .second = &v[P]}, ctx));
        ck_assert_int_le(evaluations, MOST_EVALUATIONS);
    }
    xo_numbers_free(v, SLOTS);
}
