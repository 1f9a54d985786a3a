#include "tests/support/certificate.h"
#include "tests/support/test.h"

enum { INVALID = 1, UNREADABLE = 2, UNCHECKED = 3 };

/* One state that stops with chance 1/2, and else earns that amount and starts again. */
#define COIN(amount) "1 chain 1 1 [ 0 1 1/2 " amount " ]\n 0 ( stop 2 0 0 2 3 )\n"
#define FLIPS COIN("1") "2 total $1 0 steps _\n"
#define PRIZES COIN("3/2") "2 total $1 0 0 _\n"
#define CUT COIN("1") "2 total $1 0 steps 3\n"
#define CHOICE "1 chain 1 1 [ 0 1 1/2 1/3 2/3 ]\n 0 ( stop 2 1 0 2 0 ) ( stop 3 0 0 4 1 )\n"
#define ROOTS                                                                                      \
    "1 pow 2 1/2 ~ 48\n2 chain 1 1 [ 0 1 1/2 $1 ]\n 0 ( stop 2 0 0 2 3 )\n3 total $2 0 0 _\n"
#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"
#define WALK "state walk(x) { 1/2 -> walk(x + 1); else -> walk(x - 1) }\n"

TEST(totals_match_the_geometric_law) {
    assert_valid(FLIPS "3 pmf $2 3 = 1/8\n4 cdf $2 3 _ = 7/8\n5 cdf $2 3/2 _ = 1/2\n"
                       "6 pmf $2 5/2 = 0\n7 cdf $2 -1 _ = 0\n8 quantile $2 7/8 _ = 3\n"
                       "9 quantile $2 22/25 _ = 4\n10 quantile $2 0 _ = 1\n"
                       "11 quantile $2 0 1 = 1\n12 quantile $2 7/8 1 = 3\n");
    assert_valid(PRIZES "3 pmf $2 3 = 1/8\n4 quantile $2 4/5 1/2 = 3\n5 cdf $2 3 1 = 7/8\n");
}

TEST(a_tail_is_all_that_the_cdf_leaves) {
    assert_valid(FLIPS "3 sf $2 3 _ = 1/8\n4 sf $2 -1 _ = 1\n5 sf $2 3 1 = 1/8\n");
    assert_valid(ROOTS "4 sf $3 3 _ = 1/8\n");
    assert_valid("1 chain 3 1 [ 0 1 1/2 ]\n 0 ( 1 2 1 2 2 0 )\n 1 ( 1 1 0 )\n 2 ( 2 1 1 )\n"
                 "2 total $1 0 0 _\n3 sf $2 50 _ = 1/2\n");
    assert_rejected(FLIPS "3 sf $2 3 _ = 7/8\n", INVALID, "sf");
    assert_rejected(FLIPS "3 sf $2 3 1 = 1/4\n", INVALID, "sf");
    assert_rejected(CUT "3 sf $2 3 _ = 1/8\n", INVALID, "cut short");
    assert_certified("state s { 1/pi -> stop; 1/3 -> s, r += 2; else -> s, r += 1 }\n"
                     "show sf(s, r, 3), sf(s, r, 2000)\n",
                     "sf");
    assert_certified("state a { 10^-5 -> stop; else -> a }\nshow sf(a, steps, 10^5)\n", "sf");
}

TEST(false_totals_are_invalid) {
    assert_rejected(FLIPS "3 pmf $2 3 = 1/4\n", INVALID, "pmf");
    assert_rejected(FLIPS "3 cdf $2 3 _ = 3/4\n", INVALID, "cdf");
    assert_rejected(FLIPS "3 quantile $2 7/8 _ = 4\n", INVALID, "quantile");
    assert_rejected(FLIPS "3 quantile $2 7/8 1 = 4\n", INVALID, "quantile");
    assert_rejected(FLIPS "3 quantile $2 22/25 _ = 3\n", INVALID, "quantile");
    assert_rejected(FLIPS "3 quantile $2 0 1 = 0\n", INVALID, "quantile");
}

/* With chances of a third, no side of the grid is exact at a tie. */
TEST(the_grid_allows_for_its_roundings) {
    const char *tie = "1 chain 1 0 [ 0 1 1/3 2/3 ]\n 0 ( stop 2 0 3 )\n2 total $1 0 steps _\n"
                      "3 quantile $2 58025/59049 1 = 10\n";
    assert_valid(tie);
    assert_tampered(tie, "= 10", "= 11", INVALID, "quantile");
}

/* Each play earns 5/2 at its end, so the rest is 0, 2, 4 and so on. */
TEST(a_grid_may_count_only_the_excess_over_the_least_total) {
    const char *game = "1 chain 1 1 [ 0 1 1/2 2 5/2 ]\n 0 ( stop 2 4 0 2 3 )\n2 total $1 0 0 _\n"
                       "3 cdf $2 13/2 2 excess = 7/8\n4 quantile $2 4/5 2 excess = 13/2\n";
    assert_valid(game);
    assert_tampered(game, "= 7/8", "= 15/16", INVALID, "cdf");
    assert_tampered(game, "= 13/2", "= 4", INVALID, "quantile");
}

TEST(free_cycles_losses_and_endless_play) {
    /* From 0, half of the plays reach 1; there half stop with a prize of 5 and half go back. */
    assert_valid("1 chain 2 1 [ 0 1 1/2 5 ]\n 0 ( 1 2 0 stop 2 0 )\n 1 ( 0 2 0 stop 2 3 )\n"
                 "2 total $1 0 0 _\n3 pmf $2 5 = 1/3\n4 quantile $2 1 _ = 5\n");
    assert_valid("1 chain 3 1 [ 0 1 1/2 ]\n 0 ( 1 2 1 2 2 0 )\n 1 ( 1 1 0 )\n 2 ( 2 1 1 )\n"
                 "2 total $1 0 0 _\n3 cdf $2 50 _ = 1/2\n");
    assert_valid("1 chain 2 1 [ 0 1 1/2 -3 3 ]\n 0 ( 1 1 3 )\n 1 ( stop 2 0 0 2 4 )\n"
                 "2 total $1 0 0 _\n3 pmf $2 -3 = 1\n");
    assert_valid("1 chain 2 1 [ 0 1 1/2 -3 ]\n 0 ( 1 1 1 )\n 1 ( stop 2 3 0 2 0 )\n"
                 "2 total $1 0 0 _\n3 pmf $2 -1 = 1/4\n4 quantile $2 3/5 1 = -1\n");
    assert_valid(ROOTS "4 cdf $3 3 _ = 7/8\n");
}

TEST(a_total_needs_a_sound_question) {
    assert_rejected(CHOICE "2 total $1 0 steps _\n", INVALID, "choice is left");
    assert_rejected(FLIPS "3 cdf $2 3 0 = 7/8\n", INVALID, "grid is not positive");
    assert_rejected(FLIPS "3 quantile $2 -1 _ = 1\n", INVALID, "below 0");
    assert_rejected(FLIPS "3 quantile $2 2 _ = 1\n", INVALID, "above 1");
}

TEST(nothing_is_claimed_past_the_horizon) {
    assert_valid(CUT "3 cdf $2 2 _ = 3/4\n");
    assert_rejected(CUT "3 cdf $2 3 _ = 7/8\n", INVALID, "cut short");
    assert_rejected(CUT "3 pmf $2 3 = 1/8\n", INVALID, "cut short");
    assert_rejected(CUT "3 quantile $2 7/8 _ = 3\n", INVALID, "cut short");
    assert_rejected(COIN("1") "2 total $1 0 0 3\n", INVALID, "but the steps");
    assert_valid(COIN("1") "2 outlook $1 after [ 0 ] 3\n3 bounded $2 0 3 = 1/8\n");
    assert_rejected(COIN("1") "2 outlook $1 after [ 0 ] 3\n3 bounded $2 0 4 = 1/16\n", INVALID,
                    "cut short");
    assert_rejected(COIN("1") "2 outlook $1 within [ stop ] 3\n3 bounded $2 0 3 = 7/8\n", INVALID,
                    "cut short");
}

TEST(what_cannot_be_checked_is_named) {
    assert_rejected(COIN("-1") "2 total $1 0 0 _\n3 cdf $2 0 _ = 1\n", UNCHECKED, "repeat a loss");
    assert_rejected("1 chain 2 1 [ 0 1 -1 ]\n 0 ( 1 1 1 )\n 1 ( 0 1 2 )\n2 total $1 0 0 _\n"
                    "3 cdf $2 9 _ = 1\n",
                    UNCHECKED, "may never end");
    assert_rejected(ROOTS "4 pmf $3 1 = 0\n", UNCHECKED, "not a fraction");
    assert_rejected(FLIPS "3 pow 2 1/2 ~ 48\n4 mul $3 $3 ~ 48\n5 pmf $2 $4 = 1/4\n", UNCHECKED,
                    "not known exactly");
    assert_rejected(FLIPS "3 pow 1/2 1/2 ~ 48\n4 mul $3 $3 ~ 48\n5 quantile $2 $4 _ = 1\n",
                    UNCHECKED, "too close");
    assert_rejected(FLIPS "3 pow 3 10000001/2 ~ 48\n4 cdf $2 $3 _ ~ 48\n", UNCHECKED,
                    "limit of size");
    assert_rejected(FLIPS "3 cdf $2 10000000000 1 ~ 48\n", UNCHECKED, "limit of the grid");
    assert_rejected(COIN("100000000") "2 total $1 0 0 _\n3 quantile $2 3/5 1 ~ 48\n", UNCHECKED,
                    "grid is past");
    assert_rejected(COIN("1") "2 outlook $1 after [ 0 ] _\n3 bounded $2 0 1000000000000 = 1/2\n",
                    UNCHECKED, "limit of work");
}

/* Each total has a million bits, and few of them are equal. */
TEST(long_totals_count_against_the_limits) {
    assert_quickly_rejected("1 pow 3 600000 ~ 9\n2 pow 5 400000 ~ 9\n3 pow 7 330000 ~ 9\n"
                            "4 chain 1 1 [ 0 1 1/3 $1 $2 $3 ] 0 ( 0 2 3 0 2 4 0 2 5 )\n"
                            "5 total $4 0 0 _\n6 quantile $5 1/2 _ ~ 9",
                            UNCHECKED, "limit");
}

TEST(bounded_steps_choose_and_earn) {
    assert_valid(CHOICE "2 outlook $1 within [ stop ] _ max\n3 bounded $2 0 2 = 3/4\n"
                        "4 bounded $2 0 1 = 1/2\n"
                        "5 outlook $1 within [ stop ] _ min\n6 bounded $5 0 2 = 5/9\n"
                        "7 outlook $1 after [ ] _ max earning 0\n8 bounded $7 0 2 = 10/9\n");
    assert_rejected(CHOICE "2 outlook $1 after [ 0 ] _\n", INVALID, "choice is left");
}

TEST(bounded_steps_are_recomputed) {
    const char *far =
        COIN("1") "2 outlook $1 after [ 0 ] _\n3 bounded $2 0 50 = 1/1125899906842624\n";
    assert_valid(far);
    assert_tampered(far, "50 = 1/1125899906842624", "1000000000000 = 0", INVALID, "bounded");
    assert_valid("1 chain 2 0 [ 0 1 1/3 2/3 ]\n 0 ( 0 2 1 3 )\n 1 ( 0 1 )\n"
                 "2 outlook $1 within [ stop ] _\n3 bounded $2 0 1000000000000 = 0\n");
    assert_tampered(far, "0 50", "0 51", INVALID, "bounded");
    assert_tampered(far, "after", "within", INVALID, "bounded");
    assert_tampered(far, "0 50", "0 -1", INVALID, "not a count");
    assert_tampered(far, "0 50", "0 1/2", INVALID, "not a count");
    assert_tampered(far, "0 50", "0 18446744073709551666", UNCHECKED, "limit");
    assert_tampered(far, "after", "before", UNREADABLE, "after");
}

TEST(sheets_are_certified) {
    assert_certified(ROLL "show pmf(roll, steps, 2), cdf(roll, steps, 30^(1/2))\n", "pmf");
    assert_certified(ROLL "show quantile(roll, steps, 11/36), quantile(roll, steps, 0)\n",
                     "quantile");
    assert_certified(WALK "show after(walk(0), 6, walk(0)), reach(walk(0), walk(3), within = 9)\n",
                     "bounded");
    assert_certified(
        "state w(x) { 1/2 -> w(x + 1); 1/10 -> stop; else -> w(x - 1) }\n"
        "show quantile(w(0), steps, 90%), cdf(w(0), steps, 15), after(w(0), 7, stop)\n",
        "quantile");
    assert_certified("state a { 10^-12 -> stop; else -> a }\nshow reach(a, stop, within = 10^12)\n",
                     "bounded");
    assert_certified("state a { 10^-5 -> stop; else -> a }\n"
                     "show quantile(a, steps, 50%), cdf(a, steps, 10^5)\n",
                     "quantile");
}

TEST(random_games_are_certified) {
    static const char *const AMOUNTS[] = {"0", "0", "1", "3/2", "7/3"};
    for (int round = 0; round < rounds(12); round++) {
        const ulong count = 1 + n_randint(rng, 5);
        xo_text sheet = {0};
        for (ulong state = 0; state < count; state++) {
            xo_text_format(&sheet,
                           "state s%lu { gain += %s; 1/%lu -> stop; 1/3 -> s%lu; else -> s%lu }\n",
                           state, AMOUNTS[n_randint(rng, XO_COUNT(AMOUNTS))], 2 + n_randint(rng, 6),
                           n_randint(rng, count), n_randint(rng, count));
        }
        xo_text_format(&sheet,
                       "show sf(s0, gain, 4)\n"
                       "show cdf(s0, gain, 5), pmf(s0, gain, 3), quantile(s0, gain, 80%%)\n"
                       "show after(s0, 5, s0), reach(s0, s%lu, within = 400)\n",
                       count - 1);
        assert_certified(xo_text_string(&sheet), "cdf");
        xo_text_clear(&sheet);
    }
}
