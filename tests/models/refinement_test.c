/* Guesses in doubles, good and bad, against exact elimination. */
#include "models/chain/linear.h"
#include "models/chain/refinement.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <math.h>

enum { TOTAL = 1 << 10, SMALL = 40, LARGE = 110 };

static xo_chain chain;

/* A ring with shortcuts, whose first state leads to many. The chances are exact as floats. Every
 * state stops with chance `exit` / TOTAL. */
static void start_wide_chain(uint32_t size, slong exit) {
    start_chain(&chain);
    for (uint32_t state = 0; state < size; state++) {
        add_playing_state(&chain);
        slong left = TOTAL - exit;
        for (uint32_t i = 0; i < (state == 0 ? 20 : 3); i++) {
            const slong weight = random_between(1, state == 0 ? 30 : 200);
            const uint32_t target = state == 0 ? i + 1 : (uint32_t)random_between(0, size - 1);
            add_weighted_arrow(&chain, target, weight, TOTAL, random_between(-9, 9));
            left -= weight;
        }
        add_weighted_arrow(&chain, (state + 1) % size, left, TOTAL, 1);
        if (exit > 0) {
            add_weighted_arrow(&chain, XO_STOP, exit, TOTAL, 0);
        }
    }
}

static bool was_refined(void) {
    for (size_t i = 0; i < ctx->methods.count; i++) {
        const xo_method *method = xo_method_used(&ctx->methods, i);
        if (method && strstr(method->name, "guessing")) {
            return true;
        }
    }
    return false;
}

/* ---- One component, with guesses that are spoilt ---- */

static double spoilt_share;  /* of each guess, which it lacks */
static double spoilt_offset; /* added to one value of each guess */
static int sound_guesses;    /* that come first; the very first is for the length of play */
static int guesses;
enum { ALL_BUT_LENGTHS = -1 };

static bool spoilt_guess(double *x, xo_guesser *guesser, double tolerance, xo_context *context) {
    const bool ok = xo_guess(x, guesser, tolerance, context);
    const bool of_length = tolerance > 1e-6; /* only that guess is rough */
    if (sound_guesses == ALL_BUT_LENGTHS ? of_length : guesses++ >= sound_guesses) {
        for (uint32_t row = 0; row < SMALL; row++) {
            x[row] *= 1 - spoilt_share;
        }
        x[SMALL / 2] += spoilt_offset;
    }
    return ok;
}

static bool listed_side(xo_number *out, void *data, uint32_t state, xo_context *context) {
    (void)context;
    xo_number_set(out, &((const xo_number *)data)[state]);
    return true;
}

/* A value is within 2^(32 - precision) of itself, before it is rounded up to that precision. */
static void check_float(const arf_t found, const fmpq_t truth, xo_refinement_aim aim,
                        slong precision) {
    fmpq_t value, error;
    fmpq_init(value);
    fmpq_init(error);
    arf_get_fmpq(value, found);
    fmpq_sub(error, value, truth);
    ck_assert(aim == XO_REFINE_VALUE || fmpq_sgn(error) >= 0);
    fmpq_abs(error, error);
    fmpq_div_2exp(value, value, aim == XO_REFINE_VALUE ? (ulong)precision - 32 : 4);
    ck_assert(fmpq_cmp(error, value) <= 0);
    fmpq_clear(value);
    fmpq_clear(error);
}

/* Whether the guesses were proved. If so they are right, and if not b is left as it was. With an
 * even b and the same exit everywhere, the bound on the error is sharp. */
static bool refines(xo_refinement_aim aim, bool even) {
    start_wide_chain(SMALL, random_between(1, 100));
    xo_number *sides = xo_numbers_new(SMALL);
    xo_number *truths = xo_numbers_new(SMALL);
    xo_graph graph;
    xo_graph_init(&graph, &chain, NULL, NULL);
    xo_arithmetic a;
    xo_arithmetic_init(&a, &chain, random_between(0, 1) ? XO_WIDE_BITS : random_between(129, 300));
    xo_scalar *x = xo_scalars_new(a.kind, SMALL);
    arf_t real;
    arf_init(real);
    const slong scale = random_between(-2000, 2000);
    const slong usual = random_between(1, 1000000);
    for (uint32_t state = 0; state < SMALL; state++) {
        arf_set_si_2exp_si(real, even ? usual : random_between(0, 3) * random_between(0, usual),
                           even ? scale : scale - random_between(0, 200));
        arf_get_fmpq(sides[state].fraction, real);
        assert_ok(xo_scalar_set_float(&a, &x[graph.place[state]], real, ctx));
    }
    allow_fractions();
    xo_system *system = xo_system_new(&chain, NULL, NULL);
    assert_ok(xo_system_solve(truths, system, listed_side, sides, ctx));
    double *doubles = xo_chain_doubles(&chain);
    xo_refinement *refinement = xo_refinement_new(&graph, 0, doubles, spoilt_guess);
    ck_assert_ptr_nonnull(refinement);
    const bool proved = xo_refine(x, refinement, aim, &a, ctx);
    ck_assert(proved || ctx->failure.status == XO_IMPRECISE);
    for (uint32_t state = 0; state < SMALL; state++) {
        ck_assert(xo_number_is_exact(&truths[state]));
        xo_scalar_get_float(&a, real, &x[graph.place[state]]);
        check_float(real, (proved ? truths : sides)[state].fraction, aim, a.precision);
    }
    xo_refinement_free(refinement);
    xo_free(doubles);
    xo_system_free(system);
    arf_clear(real);
    xo_scalars_free(a.kind, x, SMALL);
    xo_arithmetic_clear(&a);
    xo_graph_clear(&graph);
    xo_numbers_free(sides, SMALL);
    xo_numbers_free(truths, SMALL);
    xo_chain_clear(&chain);
    return proved;
}

static void spoil(int sound, double share, double offset) {
    guesses = 0;
    sound_guesses = sound;
    spoilt_share = share;
    spoilt_offset = offset;
}

TEST(sound_guesses_are_proved) {
    for (int i = 0; i < rounds(30); i++) {
        spoil(0, 0, 0);
        ck_assert(refines(i % 2 ? XO_REFINE_UPPER_BOUND : XO_REFINE_VALUE, false));
    }
}

/* Each pass gains only 9 to 14 bits, so the last one often leaves an error near the bound. */
TEST(poor_guesses_are_refined_until_the_residual_proves_them) {
    for (int i = 0; i < FLINT_MAX(20, rounds(100)); i++) {
        spoil(1, exp2((double)random_between(-1400, -900) / 100), 0);
        ck_assert(refines(i % 2 ? XO_REFINE_UPPER_BOUND : XO_REFINE_VALUE, true));
    }
}

TEST(wrong_guesses_are_caught) {
    static const double WRONG[][2] = {{1, 0},     {2, 0},   {0.1, 0},      {-1e9, 0},
                                      {0, 1e300}, {0, NAN}, {0, -HUGE_VAL}};
    for (size_t i = 0; i < XO_COUNT(WRONG); i++) {
        for (int sound = 0; sound < 3; sound++) {
            spoil(sound, WRONG[i][0], WRONG[i][1]);
            ck_assert(!refines(XO_REFINE_VALUE, false));
        }
    }
}

TEST(a_wrong_length_of_play_proves_nothing) {
    spoil(ALL_BUT_LENGTHS, 0, 1e5);
    ck_assert(!refines(XO_REFINE_VALUE, false));
}

/* ---- Whole questions ---- */

/* Floats come first, so the fractions are found after the states' places are fixed. */
static bool is_refined_and_right(const xo_chain_question *question) {
    xo_solver *solver = xo_solver_new(&chain);
    xo_number found, truth;
    xo_number_init(&found);
    xo_number_init(&truth);
    forbid_fractions();
    ctx->methods.used = (xo_method_set){0};
    assert_ok(xo_chain_answer(&found, solver, question, ctx));
    const bool refined = was_refined();
    ck_assert_int_ge(arb_rel_accuracy_bits(found.ball), ctx->effort.precision - 64);
    allow_fractions();
    assert_ok(xo_chain_answer(&truth, solver, question, ctx));
    ck_assert(xo_number_is_exact(&truth));
    ck_assert(number_contains(&found, truth.fraction));
    xo_number_clear(&found);
    xo_number_clear(&truth);
    xo_solver_free(solver);
    xo_chain_clear(&chain);
    return refined;
}

TEST(every_question_about_a_wide_chain_is_refined) {
    for (int i = 0; i < FLINT_MAX(4, rounds(12)); i++) {
        const xo_chain_ask ask = (xo_chain_ask)(i % 4);
        bool goal[LARGE] = {[LARGE - 1] = true};
        start_wide_chain(LARGE, ask == XO_ASK_RATE ? 0 : random_between(1, 50));
        ctx->effort.precision = random_between(100, 400);
        ck_assert(is_refined_and_right(
            &(xo_chain_question){ask, .goal = {ask == XO_ASK_REACH ? goal : NULL}}));
    }
}

/* A walk on a square, which ends only at one corner. The odds of a step toward that corner are
 * `toward` to `away`. Chances such as 1/6 are not exact as floats. */
static void start_square(uint32_t side, slong toward, slong away) {
    start_chain(&chain);
    for (uint32_t state = 0; state < side * side; state++) {
        add_playing_state(&chain);
        for (uint32_t step = 1; step <= side; step *= side) {
            const uint32_t at = state / step % side;
            const uint32_t nearer = at + 1 < side ? state + step : state;
            add_weighted_arrow(&chain, state + 1 == side * side ? XO_STOP : nearer, toward,
                               2 * (toward + away), 1);
            add_weighted_arrow(&chain, at > 0 ? state - step : state, away, 2 * (toward + away), 1);
        }
    }
}

TEST(a_square_is_refined_unless_it_mixes_too_slowly) {
    start_square(13, 1, 2);
    ck_assert(is_refined_and_right(&(xo_chain_question){.ask = XO_ASK_MEAN}));
    start_square(13, 1, 100);
    ck_assert(!is_refined_and_right(&(xo_chain_question){.ask = XO_ASK_MEAN}));
}

TEST(a_tiny_chance_keeps_its_digits) {
    enum { SIDE = 14 };
    bool goal[SIDE * SIDE] = {true};
    for (slong toward = 10; toward <= 1000000; toward *= 100) {
        start_square(SIDE, toward, 1);
        const bool refined = is_refined_and_right(
            &(xo_chain_question){XO_ASK_REACH, SIDE * SIDE - 1, .goal = {goal}});
        ck_assert(refined || toward > 10);
    }
}
