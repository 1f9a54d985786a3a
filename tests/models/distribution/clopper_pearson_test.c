#include "tests/support/sheet.h"

enum { SHEET_BYTES = 1000 };

TEST(the_ends_solve_their_sums) {
    for (int round = 0; round < rounds(25); round++) {
        const slong n = random_between(2, 40);
        char sheet[SHEET_BYTES];
        (void)snprintf(
            sheet, sizeof sheet,
            "n = %ld\nk = %ld\nalpha = 0.9^%ld\nends = clopper_pearson(k, n, alpha = alpha)\n"
            "term(j, p) = binomial(n, j) * p^j * (1 - p)^(n - j)\n"
            "claim abs(sum(term(j, ends[0]) for j in k..n) / alpha - 1/2) < 1e-25\n"
            "claim abs(sum(term(j, ends[1]) for j in 0..k) / alpha - 1/2) < 1e-25\n",
            n, random_between(1, n - 1), random_between(0, 1 << random_between(0, 10)));
        assert_holds(sheet);
    }
}

TEST(fractions_are_exact) {
    assert_holds("claim clopper_pearson(0, 0, 5%) == [0, 1]\n"
                 "claim clopper_pearson(3, 9, 0) == [0, 1]\n"
                 "claim clopper_pearson(0, 3, 1/4) == [0, 1/2]\n"
                 "claim clopper_pearson(1, 1, 5%) == [1/40, 1]\n"
                 "claim clopper_pearson(3, 20, 2 * binom_sf(2, 20, 2/37))[0] == 2/37\n"
                 "claim clopper_pearson(10^20, 2*10^20 + 1, 1)[1] == 1/2\n");
}

TEST(huge_counts_meet_the_closed_form_and_the_normal_curve) {
    assert_holds("n = 10^30\n"
                 "claim abs(clopper_pearson(1, n, 5%)[0] / (1 - 0.975^(1/n)) - 1) < 1e-30\n"
                 "claim abs(clopper_pearson(1, n, 1e-100000)[0] * 2e100030 - 1) < 1e-30\n"
                 "claim (clopper_pearson(n/2, n, 5%)[1] - 1/2) * 2e15 ~ 1.959963985\n");
}

TEST(bad_intervals_are_refused) {
    assert_refused("show clopper_pearson(5, 4, 5%)", XO_INVALID, "more successes");
    assert_refused("show clopper_pearson(1.5, 4, 5%)", XO_INVALID, "whole");
    assert_refused("show clopper_pearson(1, 4, 95)", XO_INVALID, "alpha");
    assert_refused("show clopper_pearson(1, 4, exp(-10^30))", XO_LIMIT, "limit");
}
