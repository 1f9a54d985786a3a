/* Questions about steps against the enumeration of paths, dense fractions and closed forms. */
#include "models/chain/graph.h"
#include "models/chain/horizon.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <flint/fmpq_mat.h>

enum { MOST = 9 };

static xo_chain chain;
static uint32_t size;
static bool targets[MOST + 1]; /* number `size` stands for XO_STOP */

static xo_id_range moves_of(uint32_t state, bool within) {
    const bool stays = state == size || (within && targets[state]);
    return stays ? (xo_id_range){0, 0} : xo_chain_arrows(&chain, NULL, state);
}

static void enumerate(fmpq_t out, uint32_t state, slong steps, bool within) {
    const xo_id_range arrows = steps ? moves_of(state, within) : (xo_id_range){0, 0};
    fmpq_set_si(out, arrows.first == arrows.end && targets[state], 1);
    fmpq_t rest;
    fmpq_init(rest);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        enumerate(rest, FLINT_MIN(chain.arrows.items[i].target, size), steps - 1, within);
        fmpq_addmul(out, rest, xo_chain_number(&chain, chain.arrows.items[i].chance)->fraction);
    }
    fmpq_clear(rest);
}

static void step_backward(fmpq_t out, uint32_t start, slong steps, bool within) {
    fmpq_mat_t now, before;
    fmpq_mat_init(now, size + 1, 1);
    fmpq_mat_init(before, size + 1, 1);
    for (slong step = 0; step <= steps; step++) {
        for (uint32_t state = 0; state <= size; state++) {
            const xo_id_range arrows = step ? moves_of(state, within) : (xo_id_range){0, 0};
            fmpq *value = fmpq_mat_entry(before, state, 0);
            fmpq_set_si(value, arrows.first == arrows.end && targets[state], 1);
            for (uint32_t i = arrows.first; i < arrows.end; i++) {
                const xo_arrow arrow = chain.arrows.items[i];
                fmpq_addmul(value, fmpq_mat_entry(now, FLINT_MIN(arrow.target, size), 0),
                            xo_chain_number(&chain, arrow.chance)->fraction);
            }
        }
        fmpq_mat_swap(now, before);
    }
    fmpq_set(out, fmpq_mat_entry(now, start, 0));
    fmpq_mat_clear(now);
    fmpq_mat_clear(before);
}

typedef void (*method)(fmpq_t, uint32_t, slong, bool);

static void check_chain(method expect, slong most_steps, int questions) {
    size = (uint32_t)random_between(1, MOST);
    start_random_chain(&chain, size, false);
    xo_horizon *horizon = xo_horizon_new(&chain);
    xo_number *n = xo_numbers_new(2); /* found and expected */
    bool exact = true;
    for (int question = 0; question < questions; question++) {
        const bool anew = question == 0 || random_between(0, 3) == 0;
        for (uint32_t state = 0; anew && state <= size; state++) {
            targets[state] = random_between(0, 3) == 0;
        }
        if (question == 0 || random_between(0, 3) == 0) {
            exact = random_between(0, 1);
            (exact ? allow_fractions : choose_random_effort)();
        }
        const uint32_t start = (uint32_t)random_between(0, FLINT_MIN(1, size - 1));
        const slong steps = random_between(0, most_steps);
        const bool within = random_between(0, 1);
        assert_ok(xo_horizon_answer(
            n, horizon,
            &(xo_horizon_question){within ? XO_ASK_WITHIN : XO_ASK_AFTER, start,
                                   (xo_targets){targets, targets[size]}, (uint64_t)steps},
            ctx));
        expect(n[1].fraction, start, steps, within);
        ck_assert(number_contains(n, n[1].fraction));
        ck_assert(xo_number_is_exact(n) ||
                  (!exact && arb_rel_accuracy_bits(n->ball) > ctx->effort.precision - 20));
    }
    xo_numbers_free(n, 2);
    xo_horizon_free(horizon);
    xo_chain_clear(&chain);
}

TEST(a_few_steps_match_the_enumeration_of_paths) {
    for (int round = 0; round < rounds(150); round++) {
        check_chain(enumerate, 5, 40);
    }
}

/* The smaller chains are squared, and the larger swept. */
TEST(many_steps_match_dense_fractions) {
    for (int round = 0; round < rounds(60); round++) {
        check_chain(step_backward, 150, 6);
    }
}

/* Each state goes on with chance 1/3. The last arrow stops. */
static xo_horizon *start_corridor(uint32_t length) {
    start_chain(&chain);
    for (uint32_t state = 0; state < length; state++) {
        add_playing_state(&chain);
        add_weighted_arrow(&chain, state + 1 < length ? state + 1 : XO_STOP, 1, 3, 0);
        add_weighted_arrow(&chain, length, 2, 3, 0);
    }
    xo_chain_add_state(&chain);
    return xo_horizon_new(&chain);
}

/* Every rounding is downward, so the error does grow with the steps. */
TEST(a_long_sweep_errs_within_its_count_and_stops_when_play_has_ended) {
    enum { LENGTH = 20000 };
    static const bool none[LENGTH + 1];
    xo_horizon *horizon = start_corridor(LENGTH);
    xo_number *n = xo_numbers_new(2);
    set_fraction(&n[1], "1/3");
    fmpq_pow_si(n[1].fraction, n[1].fraction, LENGTH);
    forbid_fractions();
    assert_ok(xo_horizon_answer(
        n, horizon,
        &(xo_horizon_question){XO_ASK_WITHIN, 0, (xo_targets){none, true}, XO_MOST_STEPS}, ctx));
    ck_assert(number_contains(n, n[1].fraction));
    ck_assert_int_gt(arb_rel_accuracy_bits(n->ball), 100);
    ck_assert_uint_le(ctx->operations, 4 * (uint64_t)LENGTH);
    const uint64_t before = ctx->operations;
    assert_ok(xo_horizon_answer(
        n, horizon, &(xo_horizon_question){XO_ASK_WITHIN, 0, (xo_targets){none, true}, LENGTH - 1},
        ctx));
    assert_fraction(n, "0");
    ck_assert_uint_eq(ctx->operations, before);
    xo_numbers_free(n, 2);
    xo_horizon_free(horizon);
    xo_chain_clear(&chain);
}

static const char *stop_in_steps(void *data, const xo_progress *progress) {
    (void)data;
    return progress->task && progress->done > 0 ? progress->task : NULL;
}

TEST(a_sweep_that_was_stopped_can_be_taken_up_again) {
    enum { LENGTH = 8000 };
    static const bool none[LENGTH + 1];
    xo_horizon *horizon = start_corridor(LENGTH);
    xo_number *n = xo_numbers_new(2);
    set_fraction(&n[1], "1/3");
    fmpq_pow_si(n[1].fraction, n[1].fraction, LENGTH);
    const xo_targets goal = {none, true};
    ctx->watcher = stop_in_steps;
    assert_fails(
        xo_horizon_answer(n, horizon, &(xo_horizon_question){XO_ASK_AFTER, 0, goal, LENGTH}, ctx),
        XO_STOPPED, "taking steps");
    ctx->watcher = NULL;
    assert_ok(
        xo_horizon_answer(n, horizon, &(xo_horizon_question){XO_ASK_AFTER, 0, goal, LENGTH}, ctx));
    ck_assert(number_contains(n, n[1].fraction));
    xo_numbers_free(n, 2);
    xo_horizon_free(horizon);
    xo_chain_clear(&chain);
}
