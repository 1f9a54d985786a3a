#include "models/chain/arithmetic.h"
#include "models/chain/linear.h"
#include "models/chain/solver.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

static xo_chain chain;
static xo_solver *solver;
static xo_number found;

static void begin(void) {
    start_chain(&chain);
    solver = xo_solver_new(&chain);
    xo_number_init(&found);
}

static void end(void) {
    xo_number_clear(&found);
    xo_solver_free(solver);
    xo_chain_clear(&chain);
}

/* Up one level with chance up / total, and else down one. Each step earns 1. */
static void begin_ladder(uint32_t levels, slong up, slong total) {
    begin();
    for (uint32_t level = 0; level < levels; level++) {
        add_playing_state(&chain);
        add_weighted_arrow(&chain, level + 1 < levels ? level + 1 : XO_STOP, up, total, 1);
        add_weighted_arrow(&chain, level ? level - 1 : 0, total - up, total, 1);
    }
}

static bool holds(slong numerator, ulong denominator) {
    fmpq_t value;
    fmpq_init(value);
    fmpq_set_si(value, numerator, denominator);
    const bool inside = number_contains(&found, value);
    fmpq_clear(value);
    return inside;
}

/* With chance 1/3 of going up, rung k takes 3 (2^(k+1) - 1) steps. */
static void check_steep_ladder(uint32_t levels) {
    fmpq_t steps;
    fmpq_init(steps);
    fmpz_one(fmpq_numref(steps));
    fmpz_mul_2exp(fmpq_numref(steps), fmpq_numref(steps), levels + 1);
    fmpq_sub_si(steps, steps, (slong)levels + 2);
    fmpq_mul_si(steps, steps, 3);
    assert_ok(ask_mean(&found, solver, 0, 0));
    ck_assert(number_contains(&found, steps));
    fmpq_clear(steps);
}

TEST(a_fair_ladder_is_exact_at_every_level_and_is_solved_once) {
    enum { LEVELS = 1000 };
    begin_ladder(LEVELS, 1, 2);
    for (slong level = 0; level < LEVELS; level++) {
        const uint64_t before = ctx->operations;
        assert_ok(ask_mean(&found, solver, (uint32_t)level, XO_STEPS));
        ck_assert(xo_number_is_exact(&found));
        ck_assert(holds((LEVELS - level) * (LEVELS + level + 1), 1));
        ck_assert(level < 2 || ctx->operations == before);
    }
    end();
}

TEST(more_effort_narrows_a_ball_and_then_makes_it_exact) {
    enum { LEVELS = 3000 };
    begin_ladder(LEVELS, 1, 3);
    ctx->effort.exact_bits = 1000;
    for (slong precision = 108; precision < 500; precision *= 2) {
        ctx->effort.precision = precision;
        check_steep_ladder(LEVELS);
        ck_assert_uint_eq(found.doubt, XO_ROUNDED);
        ck_assert_int_gt(arb_rel_accuracy_bits(found.ball), precision - 24);
    }
    allow_fractions();
    check_steep_ladder(LEVELS);
    ck_assert(xo_number_is_exact(&found));
    end();
}

TEST(a_long_slow_ladder_keeps_its_digits_in_linear_work) {
    const uint32_t levels = (uint32_t)rounds(200000);
    begin_ladder(levels, 1, 3);
    forbid_fractions();
    check_steep_ladder(levels);
    ck_assert_int_gt(arb_rel_accuracy_bits(found.ball), 90);
    ck_assert_uint_lt(ctx->operations, 20 * (uint64_t)levels);
    end();
}

/* Every rounding here errs the same way, so the error does grow with the length. */
TEST(roundings_add_up_along_a_line_of_components) {
    enum { STATES = 20000 };
    begin();
    for (uint32_t state = 0; state < STATES; state++) {
        add_playing_state(&chain);
        for (slong weight = 1; weight <= 3; weight++) {
            add_weighted_arrow(&chain, state + 1, weight, 6, state + 1 == STATES);
        }
    }
    xo_chain_add_state(&chain);
    forbid_fractions();
    ctx->effort.precision = XO_WIDE_BITS; /* a shorter ball would hide the error */
    assert_ok(ask_mean(&found, solver, 0, 0));
    ck_assert(found.doubt == XO_ROUNDED && holds(1, 1));
    end();
}

/* From the hub, play stops or goes to one of the spokes, each of which leads back. */
TEST(a_hub_makes_no_fill) {
    enum { SPOKES = 5000 };
    begin();
    add_playing_state(&chain);
    for (uint32_t spoke = 0; spoke <= SPOKES; spoke++) {
        add_weighted_arrow(&chain, spoke ? spoke : XO_STOP, 1, SPOKES + 1, 0);
    }
    for (uint32_t spoke = 1; spoke <= SPOKES; spoke++) {
        add_playing_state(&chain);
        add_weighted_arrow(&chain, 0, 1, 1, 0);
    }
    assert_ok(ask_mean(&found, solver, 0, XO_STEPS));
    assert_fraction(&found, "10001");
    ck_assert_uint_lt(ctx->operations, 20 * (uint64_t)SPOKES);
    end();
}

TEST(lifting_passes_over_a_prime_that_divides_a_pivot) {
    enum { SIZE = 40 };
    const slong prime = (slong)n_nextprime(UWORD(1) << (FLINT_BITS - 2), 1);
    begin();
    for (uint32_t state = 0; state < SIZE; state++) {
        add_playing_state(&chain);
        for (uint32_t other = 0; other < SIZE; other++) {
            add_weighted_arrow(&chain, other == state ? XO_STOP : other,
                               other == state ? prime - SIZE + 1 : 1, prime, 0);
        }
    }
    assert_ok(ask_mean(&found, solver, 0, XO_STEPS));
    ck_assert(xo_number_is_exact(&found));
    ck_assert(fmpz_equal_si(fmpq_numref(found.fraction), prime));
    ck_assert(fmpz_equal_si(fmpq_denref(found.fraction), prime - SIZE + 1));
    end();
}

/* A fair walk on a cylinder takes 2 x (SIDE - x) steps to reach a rim, whatever the determinant. */
TEST(a_short_answer_is_cheap_in_a_large_component) {
    enum { SIDE = 40 };
    begin();
    for (uint32_t state = 0; state < SIDE * (SIDE - 1); state++) {
        const uint32_t ring = state / SIDE;
        add_playing_state(&chain);
        add_weighted_arrow(&chain, ring == 0 ? XO_STOP : state - SIDE, 1, 4, 0);
        add_weighted_arrow(&chain, ring == SIDE - 2 ? XO_STOP : state + SIDE, 1, 4, 0);
        add_weighted_arrow(&chain, ring * SIDE + (state + 1) % SIDE, 1, 4, 0);
        add_weighted_arrow(&chain, ring * SIDE + (state + SIDE - 1) % SIDE, 1, 4, 0);
    }
    assert_ok(ask_mean(&found, solver, 9 * SIDE, XO_STEPS));
    assert_fraction(&found, "600");
    end();
}

/* The true value lies at an end of the ball: value = middle + side * radius. */
static xo_number_id share_lopsided(slong eighths, slong side) {
    arb_t ball;
    arb_init(ball);
    arb_set_si(ball, eighths * (1 << 17) - side);
    mag_one(arb_radref(ball));
    arb_mul_2exp_si(ball, ball, -20);
    assert_ok(xo_number_set_ball(&found, ball, XO_IRRATIONAL, ctx));
    arb_clear(ball);
    return xo_chain_share(&chain, &found);
}

TEST(the_radii_of_chances_reach_the_answer) {
    enum { LEVELS = 200 };
    begin();
    for (uint32_t level = 0; level < LEVELS; level++) {
        add_playing_state(&chain);
        xo_chain_add_arrow(&chain, level + 1 < LEVELS ? level + 1 : XO_STOP, share_lopsided(4, 1));
        xo_chain_add_arrow(&chain, level ? level - 1 : 0, share_lopsided(4, -1));
    }
    assert_ok(ask_mean(&found, solver, 0, XO_STEPS));
    ck_assert(found.doubt == XO_IRRATIONAL && holds((slong)LEVELS * (LEVELS + 1), 1));
    ck_assert_int_gt(arb_rel_accuracy_bits(found.ball), 3);
    end();
}

TEST(the_radius_of_an_amount_reaches_only_the_states_that_earn_it) {
    for (slong eighths = -8; eighths <= 8; eighths += 8) {
        begin();
        add_playing_state(&chain);
        for (uint32_t target = 0; target < 2; target++) {
            add_weighted_arrow(&chain, target, 1, 2, 0);
            xo_chain_set_amount(&chain, 0, share_lopsided(eighths, 1));
        }
        add_playing_state(&chain);
        add_weighted_arrow(&chain, XO_STOP, 1, 1, 5);
        assert_ok(ask_mean(&found, solver, 0, 0));
        ck_assert(found.doubt == XO_IRRATIONAL && holds(5 + eighths / 4, 1));
        assert_ok(ask_mean(&found, solver, 1, 0));
        assert_fraction(&found, "5");
        end();
    }
}

TEST(a_chance_with_a_huge_exponent_waits_for_longer_floats) {
    begin();
    arb_t tiny;
    arb_init(tiny);
    arb_const_pi(tiny, 200);
    arb_mul_2exp_si(tiny, tiny, -(WORD(1) << 61));
    assert_ok(xo_number_set_ball(&found, tiny, XO_IRRATIONAL, ctx));
    add_playing_state(&chain);
    xo_chain_add_arrow(&chain, XO_STOP, xo_chain_share(&chain, &found));
    xo_number_complement(&found, &found, ctx);
    xo_chain_add_arrow(&chain, 0, xo_chain_share(&chain, &found));
    assert_fails(ask_mean(&found, solver, 0, XO_STEPS), XO_IMPRECISE, "longer floats");
    ctx->effort.precision = 200;
    assert_ok(ask_mean(&found, solver, 0, XO_STEPS));
    arb_mul(tiny, tiny, found.ball, 200);
    ck_assert(arb_contains_si(tiny, 1) && arb_rel_accuracy_bits(tiny) > 180);
    assert_ok(ask_reach(&found, solver, 0, (xo_targets){(bool[]){false}, true}));
    assert_fraction(&found, "1");
    arb_clear(tiny);
    end();
}

/* A closed class whose first state is played twice as often as its second. */
static void add_trap(slong first_amount, slong second_amount) {
    const uint32_t first = xo_chain_state_count(&chain);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, first, 1, 2, first_amount);
    add_weighted_arrow(&chain, first + 1, 1, 2, first_amount);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, first, 1, 1, second_amount);
}

TEST(endless_play_is_infinite_or_undefined_by_its_drift) {
    static const struct {
        slong amounts[4];
        const char *verdict;
        const char *detail;
    } cases[] = {
        {{0, 0, 0, 1}, "infinite", "s(3), and the total rises"},
        {{-1, 0, 0, 0}, "infinite", "s(1), and the total falls"},
        {{2, -3, 1, 1}, "infinite", "s(1), and the total rises"},
        {{0, 0, 2, -5}, "infinite", "s(3), and the total falls"},
        {{1, 1, 2, -4}, "undefined", "s(3), and the total swings"},
        {{2, -5, 1, 0}, "undefined", "s(1), where it falls"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        begin();
        add_playing_state(&chain);
        add_weighted_arrow(&chain, 1, 1, 2, 7);
        add_weighted_arrow(&chain, 3, 1, 2, 7);
        add_trap(cases[i].amounts[0], cases[i].amounts[1]);
        add_trap(cases[i].amounts[2], cases[i].amounts[3]);
        assert_fails(ask_mean(&found, solver, 0, 0), XO_INVALID, cases[i].verdict);
        assert_has(ctx->failure.message, cases[i].detail);
        assert_ok(ask_mean(&found, solver, 0, 1));
        assert_fraction(&found, "0");
        end();
    }
}

TEST(a_selection_picks_the_choice_of_each_state) {
    begin();
    xo_chain_add_state(&chain);
    for (slong stops = 0; stops < 3; stops++) {
        xo_chain_add_choice(&chain);
        add_weighted_arrow(&chain, 0, 3 - stops, 3, 1);
        if (stops > 0) {
            add_weighted_arrow(&chain, XO_STOP, stops, 3, 1);
        }
    }
    for (uint32_t choice = 0; choice < 3; choice++) {
        xo_earnings earnings = {&chain, &choice, 0};
        xo_system *system = xo_system_new(&chain, &choice, NULL);
        xo_solution *solution = xo_solution_new(system, xo_step_earnings, &earnings);
        if (choice == 0) {
            assert_fails(xo_solution_value(&found, solution, 0, ctx), XO_INVALID, "s(0)");
        } else {
            assert_ok(xo_solution_value(&found, solution, 0, ctx));
            assert_fraction(&found, choice == 1 ? "3" : "3/2");
        }
        xo_solution_free(solution);
        xo_system_free(system);
    }
    end();
}

static bool value_of_other(xo_number *out, void *other, uint32_t state, xo_context *context) {
    return xo_solution_value(out, other, state, context);
}

/* On a fair ladder of 2 the means are 6 and 4, and the states are visited 4 and 2 times. */
TEST(one_solution_may_be_the_side_of_another) {
    for (int exact = 0; exact < 2; exact++) {
        (exact ? allow_fractions : forbid_fractions)();
        begin_ladder(2, 1, 2);
        xo_earnings earnings = {&chain, NULL, 0};
        xo_system *system = xo_system_new(&chain, NULL, NULL);
        xo_solution *means = xo_solution_new(system, xo_step_earnings, &earnings);
        xo_solution *sums = xo_solution_new(system, value_of_other, means);
        assert_ok(xo_solution_value(&found, sums, 0, ctx));
        ck_assert(xo_number_is_exact(&found) == exact && holds(32, 1));
        xo_solution_free(sums);
        xo_solution_free(means);
        xo_system_free(system);
        end();
    }
}

static const char *stop_once(void *calls_left, const xo_progress *progress) {
    (void)progress;
    return (*(int *)calls_left)-- == 0 ? "time is up" : NULL;
}

TEST(work_that_was_stopped_can_be_taken_up_again) {
    enum { LEVELS = 12000 };
    forbid_fractions();
    ctx->watcher = stop_once;
    for (int calls = 0; calls < 7; calls++) {
        int left = calls;
        ctx->watcher_data = &left;
        begin_ladder(LEVELS, 1, 3);
        assert_fails(ask_mean(&found, solver, 0, 0), XO_STOPPED, "time is up");
        check_steep_ladder(LEVELS);
        end();
    }
}

/* Chances of 1/2 are read and added up exactly, so all the error is that of the elimination. */
TEST(an_elimination_errs_within_its_own_count_of_roundings) {
    enum { LEVELS = 2000 };
    begin_ladder(LEVELS, 1, 2);
    xo_graph graph;
    xo_graph_init(&graph, &chain, NULL, NULL);
    xo_arithmetic floats;
    xo_arithmetic_init(&floats, &chain, XO_WIDE_BITS);
    xo_pattern *pattern = NULL;
    xo_factors *factors = NULL;
    assert_ok(xo_pattern_markowitz(&pattern, &graph, 0, XO_MOST_CHAIN_ENTRIES, ctx));
    assert_ok(xo_scalar_factors(&factors, &floats, &graph, 0, pattern, ctx));
    xo_scalar *x = xo_scalars_new(floats.kind, LEVELS);
    arb_t steps;
    arb_init(steps);
    arb_one(steps);
    for (uint32_t row = 0; row < LEVELS; row++) {
        assert_ok(xo_scalar_set_float(&floats, &x[row], arb_midref(steps), ctx));
    }
    assert_ok(xo_factors_solve(x, factors, XO_ABSENT, ctx));
    xo_scalar_get_float(&floats, arb_midref(steps), &x[graph.place[0]]);
    arb_div_ui(steps, steps, (ulong)LEVELS * (LEVELS + 1), 1000);
    mag_mul_ui(arb_radref(steps), floats.unit, xo_factors_roundings(pattern));
    ck_assert(arb_contains_si(steps, 1));
    arb_clear(steps);
    xo_scalars_free(floats.kind, x, LEVELS);
    xo_factors_free(factors);
    xo_pattern_free(pattern);
    xo_arithmetic_clear(&floats);
    xo_graph_clear(&graph);
    end();
}

TEST(an_elimination_is_refused_one_entry_past_its_limit) {
    enum { LEVELS = 50 };
    begin_ladder(LEVELS, 1, 2);
    xo_graph graph;
    xo_graph_init(&graph, &chain, NULL, NULL);
    /* Each level has an entry for itself, one up and, but for the lowest, one down. */
    const size_t entries = 3 * (size_t)LEVELS - 1;
    xo_pattern *pattern = NULL;
    assert_fails(xo_pattern_markowitz(&pattern, &graph, 0, entries - 1, ctx), XO_LIMIT,
                 "limit of 148 matrix entries");
    assert_ok(xo_pattern_markowitz(&pattern, &graph, 0, entries, ctx));
    ck_assert_uint_eq(pattern->first[LEVELS], entries);
    xo_pattern_free(pattern);
    xo_graph_clear(&graph);
    end();
}
