/* Chances in games with endlessly many states. A low limit on states keeps most tests short: the
 * cuts are then tried after it is met. */
#include "tests/support/certificate.h"
#include "tests/support/sheet.h"

#define WALK                                                                                       \
    "state won { stop }\nstate w(x) { if x == 0 { 1 -> won } else { 10% -> stop\n"                 \
    " 45% -> w(x + 1), gain += 2; else -> w(x - 1), gain += 1 } }\n"                               \
    "root = (1 - sqrt(1 - 4 * 0.45^2)) / 0.9\n"

#define DRIFT "state up(n) { if n == 0 { stop }; 60% -> up(n + 1); else -> up(n - 1) }\n"

enum { FEW_STATES = 5000 };

/* The chance h(x) of winning is root^x, since h(x) = 0.45 (h(x + 1) + h(x - 1)) and h falls. */
TEST(a_walk_agrees_with_its_closed_form) {
    ctx->most_states = FEW_STATES;
    assert_gives(WALK
                 "show abs(reach(w(5), won) - root^5) < 1e-30, abs(reach(w(5), stop) - 1) < 1e-30",
                 "true; true");
}

TEST(a_cut_is_taken_long_before_the_limit) {
    assert_gives(WALK "show abs(reach(w(3), won) - root^3) < 1e-12", "true");
    ck_assert_uint_lt(ctx->operations, 5000000);
}

/* The total is k with chance 2^-(k + 1). */
TEST(totals_agree_with_the_geometric_distribution) {
    ctx->most_states = FEW_STATES;
    assert_gives("state s(n) { 1/2 -> s(n + 1), hits += 1; else -> stop }\n"
                 "show cdf(s(0), hits, 2), pmf(s(0), hits, 1), sf(s(0), hits, 99) * 2^100",
                 "~0.875000000000; ~0.250000000000; ~1.00000000000");
}

/* The loss comes only past every cut that is tried, and takes the chance from 1 to 2/3. */
TEST(what_lies_past_the_cut_may_lower_a_chance) {
    ctx->most_states = FEW_STATES;
    const char *game = "state a { 1/3 -> s(0); else -> stop }\n"
                       "state s(n) { if n == 4000 { cost += 9 }; 1 -> s(n + 1) }\n";
    xo_text sheet = {0};
    xo_text_format(&sheet, "%sshow cdf(a, cost, 5) > 0.66, reach(a, stop) > 0.33", game);
    assert_gives(sheet.bytes, "true; true");
    static const char *const open[] = {"cdf(a, cost, 5) > 0.67", "reach(a, stop) > 0.67",
                                       "reach(a, s(4000)) < 0.33"};
    for (size_t i = 0; i < XO_COUNT(open); i++) {
        ctx->most_states = i < 2 ? FEW_STATES : 3000;
        sheet.length = 0;
        xo_text_format(&sheet, "%sshow %s", game, open[i]);
        assert_refused(sheet.bytes, XO_UNDECIDED, "");
    }
    xo_text_clear(&sheet);
}

/* Ruin has chance (2/3)^5 = 0.1316..., and other play drifts away. */
TEST(play_that_drifts_away_is_bracketed) {
    ctx->most_states = FEW_STATES;
    assert_gives(DRIFT "show reach(up(5), up(0)) > 0.1316", "true");
    assert_refused(DRIFT "show reach(up(5), up(0))", XO_UNDECIDED, "bracketed");
    assert_refused("state s(n) { 1 -> s(n + 1) }\nshow reach(s(0), s(-1))", XO_LIMIT,
                   "5000 states");
}

/* In the long run the chance of state n is (8/9) (1/9)^n. */
TEST(very_many_steps_are_taken_on_a_cut) {
    assert_gives("state m(n) { 10% -> m(n + 1); else -> m(max(0, n - 1)) }\n"
                 "show after(m(0), 10^12, m(0))",
                 "~0.888888888889");
}

TEST(a_large_finite_game_keeps_a_chance_of_exactly_one) {
    if (rounds(100) == 100) {
        assert_gives("state s(n) { if n == 140000 { stop }; 1/2 -> s(n + 1); else -> stop }\n"
                     "show reach(s(0), stop)",
                     "1");
    }
}

TEST(a_cut_has_a_certificate) {
    assert_certified(WALK "show reach(w(5), won), cdf(w(5), gain, 20)", "cutoff");
    assert_rejected("1 cutoff 1/3 1/2 ~ 48\n2 compare $1 < 0/1 = true\n", 1, "opposite");
}
