#include "tests/support/sheet.h"

TEST(roots_match_their_closed_forms) {
    const char *pairs[][2] = {
        {"x^2 == 2 for x in 0..2", "sqrt(2)"},
        {"1 - (349/350)^n == 64% for n in 1..1000", "log(36%) / log(349/350)"},
        {"exp(-x) - 1e-30 for x in 0..inf", "30 * log(10)"},
        {"1 / p == pi for p in 0..1", "1 / pi"},
        {"log(x) == -2 for x in 0..sqrt(2)", "exp(-2)"},
        {"(x^2 - 2)^3 == 0 for x in -2..0", "-sqrt(2)"},
        {"x^2 == 2e-400 for x in 0..1e9", "sqrt(2) * 1e-200"},
        {"x + floor(x) == pi - 1/2 for x in 0..2.9", "pi - 3/2"},
        {"log(x) == 1/2 for x in 1..10^100000", "exp(1/2)"},
        {"x^2 == exp(-10^5) for x in -1..0", "-exp(-50000)"},
        {"x^2 == 2 for x in sqrt(2) - 1e-50..sqrt(2) + 1e-50", "sqrt(2)"},
        {"binom_sf(0, n, 1/350) == 64% for n in 1..1000", "log(36%) / log(349/350)"},
    };
    for (size_t i = 0; i < XO_COUNT(pairs); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "claim abs(solve(%s) / (%s) - 1) < 1e-60", pairs[i][0], pairs[i][1]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(random_cube_roots_are_enclosed) {
    for (int round = 0; round < rounds(40); round++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "c = %ld/%ld\nr = solve(x^3 == c for x in -%ld..1000)\n"
                       "claim (r - 1e-25)^3 < c < (r + 1e-25)^3",
                       random_between(1, 99999), random_between(1, 999), random_between(0, 50));
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(short_fractions_are_exact) {
    assert_gives("show solve(27 * x^3 == 8 for x in 0..1), solve(exp(x) == 1 for x in -1..2),\n"
                 " solve(x == 1 for x in 1..5), solve(x == 5 for x in 1..5),\n"
                 " solve(1 / p == 319.7 for p in 0..1), solve(abs(x - 3) == 4 - x for x in 0..9)",
                 "2/3; 0; 1; 5; 10/3197; 7/2");
    check_gives("show solve(7^40 / x == 3^50 for x in 1..inf) * 3^50 == 7^40",
                &(xo_run_options){.goal = {{XO_DIGITS, 12}, true}}, "true");
}

TEST(a_near_miss_is_not_taken_for_a_fraction) {
    assert_holds("claim solve(x^2 == 1/9 + 1e-50 for x in 0..1) > 1/3");
}

/* The root lies between sqrt(2) and the first fraction that stands in for it. */
TEST(an_inexact_end_hides_no_root) {
    assert_holds("r = 1.41421356237309504880168872420969807857\n"
                 "claim solve(x == r for x in sqrt(2)..2) ~ 1.414213562");
}

TEST(no_root_is_made_up) {
    const char *faults[][2] = {
        {"x^2 == -1 for x in -1..1", "no sign change"},
        {"x^2 == 1 for x in -2..2", "no sign change"},
        {"exp(x) == -1 for x in 0..inf", "no sign change"},
        {"1 / (x - 1) == 0 for x in 0..3", "pole"},
        {"1 / (x^2 - 2) == 0 for x in 0..3", "pole"},
        {"floor(x) == 2.5 for x in 0..5", "jump"},
        {"(if x^2 < 2 then -1 else 1) == 0 for x in 0..5", "jump"},
        {"(if x > 0 then 1 else -1) == 0 for x in -1..1", "jump"},
        {"x == 1 for x in pi..2 * pi", "no sign change"},
        {"x < 1 for x in 0..2", "least"},
        {"1 == 2 for x in 0..2", "does not depend"},
        {"x == 1 for x in [0, 2]", "interval"},
        {"x == 1 for x in 2..0", "empty"},
        {"log(x) == 1 for x in -5..5", "log"},
    };
    for (size_t i = 0; i < XO_COUNT(faults); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "show solve(%s)", faults[i][0]);
        assert_refused(sheet.bytes, XO_INVALID, faults[i][1]);
        xo_text_clear(&sheet);
    }
}

/* The steps are far finer than 12 digits, and none of them is a root. */
TEST(a_fine_staircase_is_not_continuous) {
    assert_refused("show solve(floor(x * 10^40) == pi * 10^40 for x in 0..5)", XO_INVALID, "jump");
}

TEST(a_whole_model_is_solved) {
    const char *model =
        "p = 1/99\nstate hit { stop }\n"
        "state st(n) { if n == 0 { stop }; p -> hit; else -> st(n - 1) }\n"
        "state with(n, q) { if n == 0 { stop }; q -> hit; else -> with(n - 1, q) }\n"
        "entry = reach(st(30), hit)\nroot = 1 - 19%^(1/30)\n"
        "claim abs(solve(entry == 81% for p in 0..1) - root) < 1e-30\n"
        "claim abs(solve(reach(with(30, q), hit) == 81% for q in 0..1) - root) < 1e-30\n"
        "claim entry == 1 - (98/99)^30";
    assert_holds(model);
    assert_holds("rate = 19\nyen = surplus_yen(1/200, 3000, rate, 2000, 3.5)\n"
                 "claim solve(yen == 0 for rate in 0..100) == border(1/200, 3000, 3.5)");
    assert_holds("p = 0\nstate s { p^2 -> stop; 1 - p^2 -> s }\n"
                 "claim solve(mean(s, steps) == 2 for p in 0..1) ~ 0.70710678");
    assert_refused("p = 1\nr = p\nq = solve(q == r for p in 0..1)", XO_INVALID, "circular");
}

TEST(one_root_may_feed_another) {
    assert_holds(
        "r = solve(x^2 == 2 for x in 0..2)\nclaim solve(x^2 == r for x in 0..2) ~ 1.189207115");
    assert_refused("show solve(solve(y^2 == x for y in 0..9) == pi / 2 for x in 1..9)",
                   XO_UNDECIDED, "inside");
}
