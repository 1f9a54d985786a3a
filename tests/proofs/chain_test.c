#include "tests/support/certificate.h"
#include "tests/support/test.h"

/* A roll that stops with chance 1/6 and otherwise earns 30: 6 steps and 150 on average. */
#define ROLL "1 chain 1 1 [ 0 1 1/6 5/6 30 ] 0 ( stop 2 0 0 3 4 )\n"
#define ROLL_MEAN ROLL "2 solution $1 total 0 times 2 0 12c 1\n3 mean $2 0 = 150\n"
#define ROLL_BOUNDS ROLL "2 solution $1 total steps between 8 0 b 2 -1\n3 mean $2 0 ~ 8\n"

/* One toss leads to state 1, which stops, or to state 2, which never does. */
#define TOSS                                                                                       \
    "1 chain 3 0 [ 0 1 1/2 ] 0 ( 1 2 2 2 ) 1 ( stop 1 ) 2 ( 2 1 )\n"                               \
    "2 solution $1 reach [ 1 ] times 1 0 1 2\n"                                                    \
    "3 solution $1 total steps times 1 1 1 1\n"                                                    \
    "4 solution $1 total steps given $2 $3 times 1 0 1 1\n"                                        \
    "5 solution $1 square steps $3 times 1 1 1 1\n"                                                \
    "6 solution $1 square steps given $2 $5 $4 times 1 0 2 1\n"                                    \
    "7 mean $4 0 = 2\n8 variance $6 0 = 0\n"

/* Two states take turns, and one of them earns 1. */
#define TURNS                                                                                      \
    "1 chain 2 1 [ 0 1 ] 0 ( 1 1 1 ) 1 ( 0 1 0 )\n"                                                \
    "2 solution $1 round 0 [ 0 ] times 1 1 0 1\n"                                                  \
    "3 solution $1 round steps [ 0 ] times 1 1 1 1\n"                                              \
    "4 solution $1 rate $2 $3 times 1\n5 rate $4 1 = 1/2\n"

TEST(certificates_written_by_hand_are_valid) {
    assert_valid(ROLL_MEAN);
    assert_valid(ROLL_BOUNDS);
    assert_valid(TOSS);
    assert_valid(TURNS);
    assert_tampered(ROLL_MEAN, "= 150", "= 151", 1, "step 3");
}

TEST(a_chain_must_be_one) {
    assert_tampered(ROLL, "5/6", "4/6", 1, "add up to 1");
    assert_tampered(ROLL, "1/6 5/6", "-1/6 7/6", 1, "not positive");
    assert_tampered(ROLL, "stop 2 0 0 3", "stop 1 0 0 _", 1, "not positive");
    assert_tampered(ROLL, "[ 0 1", "[ 0 2", 1, "begin with 0 and 1");
    assert_tampered(ROLL, "[ 0 1", "[ 1 1", 1, "begin with 0 and 1");
    assert_tampered(ROLL_MEAN, " )", " ) ( stop 1 0 )", 1, "choices left");
}

TEST(numbers_of_states_and_places_must_be_in_range) {
    const char *const changes[][2] = {
        {"chain 1 1", "chain 999 1"}, {"] 0 (", "] 1 ("},   {"0 3 4", "1 3 4"},
        {"0 3 4", "0 5 4"},           {"0 3 4", "0 3 5"},   {"0 12c", "1 12c"},
        {"12c 1", "12c 1 0 12c 1"},   {"$2 0 =", "$2 1 ="}, {"total 0", "total -1"},
    };
    for (size_t i = 0; i < XO_COUNT(changes); i++) {
        assert_tampered(ROLL_MEAN, changes[i][0], changes[i][1], 1, "is not from");
    }
}

TEST(values_must_fit_their_equations) {
    assert_tampered(ROLL_MEAN, "12c", "12d", 1, "does not fit");
    assert_tampered(ROLL_BOUNDS, "b 2 -1", "a 1 -1", 1, "an upper bound");
    assert_tampered(ROLL_BOUNDS, "b 2 -1", "d 1 -1", 1, "a lower bound");
    assert_tampered(ROLL_MEAN, "12c 1", "12c 0", 2, "positive hexadecimal");
    assert_tampered(ROLL_MEAN, "12c", "12x", 2, "hexadecimal");
    assert_tampered(ROLL_BOUNDS, "2 -1", "2 -2000000000000000000", 3, "limit");
    assert_tampered(ROLL_BOUNDS, "between 8", "between 9999999999", 3, "limit");
    assert_tampered(ROLL_MEAN, "mean $2", "mean _ $1", 3, "no witness");
    assert_rejected("1 pow 2 1/2 ~ 40\n2 chain 1 1 [ 0 1 $1 ] 0 ( stop 1 2 )\n"
                    "3 solution $2 total 0 times 1 0 0 1\n",
                    3, "inexact term");
}

/* The mean is 2, and the lower bound is above it by less than the verifier's first rounding. */
TEST(a_bound_that_rounding_leaves_open_is_not_accepted) {
    assert_rejected("1 pow 2 1/2 ~ 8\n2 mul $1 $1 ~ 8\n3 chain 1 1 [ 0 1 $2 ] 0 ( stop 1 2 )\n"
                    "4 solution $3 total 0 between 8 0 2 1 0\n",
                    3, "too near");
}

/* Earnings of 1 and -1 in turn: x0 = 1 + x1 and x1 = -1 + x0 hold for any x0. */
TEST(endless_play_has_no_solution_even_if_one_fits) {
    assert_rejected("1 chain 2 1 [ 0 1 -1 ] 0 ( 1 1 1 ) 1 ( 0 1 2 )\n"
                    "2 solution $1 total 0 times 1 0 8 1 1 7 1\n",
                    1, "never gets away");
    assert_tampered(TOSS, "0 1 2\n", "0 3 4 2 1 2\n", 1, "settled already");
}

TEST(absent_values_are_not_zeros) {
    assert_tampered(TOSS, "total steps times 1 1", "total steps times 1 0 3 2 1", 1, "absent");
    assert_tampered(TOSS, "times 1 0 1 1\n5", "times 1\n5", 1, "start has no value");
    assert_tampered(TOSS, "total steps times 1 1 1 1", "total steps times 1", 1, "absent");
    assert_rejected("1 chain 2 0 [ 0 1 1/3 ] 0 ( 0 2 1 2 stop 2 ) 1\n"
                    "2 solution $1 reach [ 1 ] times 1\n3 solution $1 total steps times 1\n"
                    "4 solution $1 total steps given $2 $3 times 1 0 1 2\n",
                    1, "absent");
    assert_tampered(TOSS, "7 mean $4 0", "7 mean $4 2", 1, "chance 0");
    assert_rejected(ROLL "2 solution $1 total steps times 1\n"
                         "3 solution $1 square steps $2 times 1 0 6 1\n",
                    1, "absent");
    assert_rejected(ROLL "2 solution $1 reach [ 0 ] times 1\n3 solution $1 total 0 times 1\n"
                         "4 solution $1 total 0 given $2 $3 times 1 0 96 1\n",
                    1, "goal is certain");
}

TEST(solutions_must_belong_together) {
    assert_tampered(TOSS, "7 mean $4", "7 mean $6", 1, "another quantity");
    assert_tampered(TOSS, "total steps given", "total 0 given", 1, "same reward over all plays");
    assert_tampered(TOSS, "5 solution $1 square steps $3", "5 solution $1 total steps given $2 $4",
                    1, "same reward over all plays");
    assert_tampered(TOSS, "$5 $4", "$5 $3", 1, "a square's total");
    assert_tampered(TOSS, "square steps $3", "square 0 $3", 1, "a square's total");
    assert_rejected(ROLL_MEAN "4 chain 1 0 [ 0 1 ] 0\n5 solution $4 square 0 $2 times 1\n", 1,
                    "another chain");
    assert_tampered(TURNS, "rate $2 $3", "rate $3 $2", 1, "not in steps");
    assert_tampered(TURNS, "steps [ 0 ] times 1 1", "steps [ 1 ] times 1 0", 1, "different homes");
}

TEST(a_rate_needs_one_home_that_play_returns_to) {
    const char *const games[][2] = {
        {"0 ( 1 1 1 ) 1 ( 0 1 0 )", "[ 0 1 ]"}, {"0 ( 0 2 1 stop 2 0 ) 1", "[ 0 stop ]"},
        {"0 ( 0 2 1 1 2 0 ) 1", "[ 0 1 ]"},     {"0 ( 1 1 1 ) 1", "[ 1 ]"},
        {"0 ( 1 1 1 ) 1 ( 0 1 0 )", "[ 0 ]"},
    };
    for (size_t i = 0; i < XO_COUNT(games); i++) {
        xo_text text = {0};
        xo_text_format(&text,
                       "1 chain 2 1 [ 0 1 1/2 ] %s\n2 solution $1 round 0 %s times 1\n"
                       "3 solution $1 round steps %s times 1\n"
                       "4 solution $1 rate $2 $3 times 1\n5 rate $4 0 = 1\n",
                       games[i][0], games[i][1], games[i][1]);
        assert_rejected(text.bytes, 1, "start has no value");
        xo_text_clear(&text);
    }
}

TEST(a_rate_needs_both_rounds_and_no_way_out) {
    assert_tampered(TURNS, "times 1 1 0 1", "times 1", 1, "start has no value");
    assert_tampered(TURNS, "times 1 1 1 1", "times 1", 1, "start has no value");
    assert_rejected("1 chain 2 0 [ 0 1 1/2 ] 0 ( 1 2 stop 2 ) 1 ( 1 1 )\n"
                    "2 solution $1 round steps [ 1 ] times 1\n"
                    "3 solution $1 rate $2 $2 times 1\n4 rate $3 0 = 1\n",
                    1, "start has no value");
}

static void assert_ladder(const char *top, const char *up, const char *questions) {
    xo_text sheet = {0};
    xo_text_format(&sheet,
                   "state at(n) {\n if n == %s { stop }\n cost += n - 2\n 1e-40 -> stop\n"
                   " %s -> at(n + 1)\n else -> at(max(n - 1, 0))\n}\n%s",
                   top, up, questions);
    assert_certified(xo_text_string(&sheet), "solution");
    xo_text_clear(&sheet);
}

TEST(slow_ladders_and_tiny_chances_are_certified) {
    const char *questions = "show mean(at(0), cost)\nshow variance(at(1), cost)\n"
                            "show reach(at(0), at(60))\nshow mean(at(0), cost, given = at(60))\n"
                            "show variance(at(0), steps, given = at(60))";
    assert_certified("state a { sqrt(3)/7 -> b; else -> stop }\nstate b { 1 -> stop }\n"
                     "show reach(a, b)",
                     "reach");
    assert_ladder("60", "1/100", questions);
    assert_ladder("60", "sqrt(2) / 100", questions);
    assert_ladder("60", "sqrt(2) / 2", questions);
    assert_ladder("2000", "(30 + mod(n, 7)) / 101", "show reach(at(0), at(2000))");
}

TEST(many_starts_share_one_solution) {
    char *certificate = CERTIFY_SHEET("state at(n) { if n == 9 { stop }; 1/3 -> at(n + 1); else -> "
                                      "at(0) }\nshow mean(at(0), steps) + mean(at(5), steps)");
    assert_valid(certificate);
    const char *first = strstr(certificate, " solution ");
    ck_assert_ptr_nonnull(first);
    ck_assert_ptr_null(strstr(first + 1, " solution "));
    xo_free(certificate);
}

/* States 0 to 3 lead anywhere. The rest are closed classes of two states, or else play stops. */
static void add_random_game(xo_text *sheet, bool endless, bool irrational) {
    for (ulong state = 0; state < 8; state++) {
        const bool late = state >= 4;
        xo_text_format(sheet, "state s%lu {\n", state);
        for (int arrow = 0; arrow < 2; arrow++) {
            xo_text_format(sheet, " %s(%lu) / 7 -> s%lu, won += %ld\n", irrational ? "sqrt" : "",
                           2 + n_randint(rng, 2),
                           late ? state ^ n_randint(rng, 2) : n_randint(rng, 8),
                           (slong)n_randint(rng, 50) - 10);
        }
        xo_text_format(sheet, late && !endless ? " else -> stop\n}\n" : " else -> s%lu\n}\n",
                       late ? state ^ 1 : state + 4);
    }
}

TEST(random_games_are_certified) {
    for (int i = 0; i < rounds(12); i++) {
        xo_text sheet = {0};
        add_random_game(&sheet, i % 2, i % 3 == 2);
        xo_text_add(&sheet, i % 2 ? "show rate(s0, won)\nshow rate(s5, won)\nshow reach(s0, s5)"
                                  : "show variance(s0, won)\nshow mean(s1, won, given = s5)\n"
                                    "show variance(s0, won, given = [s4, s1])");
        assert_certified(xo_text_string(&sheet), "solution");
        xo_text_clear(&sheet);
    }
}

/* The witness borrows the solver's factors, except those of a rate. */
TEST(a_chain_that_is_guessed_has_certificates) {
    static const char *const QUESTIONS[][2] = {
        {"if x == 15 { stop }", "mean(g(0, 0), cost)"},
        {"if x == 15 { stop }", "variance(g(0, 0), cost)"},
        {"if x == 15 or y == 15 { stop }", "reach(g(0, 0), g(15, 3))"},
        {"", "rate(g(0, 0), cost)"},
    };
    for (size_t i = 0; i < XO_COUNT(QUESTIONS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "state g(x, y) { %s\n cost += x - 2 * y\n"
                       " 1/pi -> g(min(x + 1, 15), y); 1/4 -> g(x, min(y + 1, 15))\n"
                       " 1/5 -> g(max(x - 1, 0), y); else -> g(x, max(y - 1, 0)) }\nshow %s\n",
                       QUESTIONS[i][0], QUESTIONS[i][1]);
        assert_certified(xo_text_string(&sheet), "solution");
        xo_text_clear(&sheet);
    }
}
