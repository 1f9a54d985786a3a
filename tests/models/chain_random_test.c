/* Random chains against one dense solve, with reachability by Warshall's closure. */
#include "models/chain/graph.h"
#include "models/chain/solver.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <flint/fmpq_mat.h>

enum { MOST = MOST_RANDOM_STATES };

static xo_chain chain;
static uint32_t size;
static bool leads[MOST + 1][MOST + 1]; /* number `size` stands for XO_STOP */
static bool targets[MOST + 1];

static uint32_t target_of(uint32_t arrow) {
    return FLINT_MIN(chain.arrows.items[arrow].target, size);
}

static void close_paths(void) {
    memset(leads, 0, sizeof leads);
    leads[size][size] = true;
    for (uint32_t state = 0; state < size; state++) {
        const xo_id_range arrows = xo_chain_arrows(&chain, NULL, state);
        leads[state][state] = true;
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            leads[state][target_of(arrow)] = true;
        }
    }
    for (uint32_t via = 0; via <= size; via++) {
        for (uint32_t from = 0; from <= size; from++) {
            for (uint32_t to = 0; to <= size; to++) {
                leads[from][to] |= leads[from][via] && leads[via][to];
            }
        }
    }
}

static bool is_recurrent(uint32_t state) {
    bool returns = true;
    for (uint32_t other = 0; other <= size; other++) {
        returns &= !leads[state][other] || leads[other][state];
    }
    return returns;
}

static bool earns_for_ever(uint32_t start, uint32_t reward) {
    bool earns = false;
    for (uint32_t state = 0; state < size; state++) {
        const xo_id_range arrows = xo_chain_arrows(&chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            earns |= leads[start][state] && is_recurrent(state) &&
                     xo_chain_amount(&chain, reward, arrow) != XO_ZERO_ID;
        }
    }
    return earns;
}

static bool may_arrive(uint32_t state) {
    bool may = false;
    for (uint32_t other = 0; other <= size; other++) {
        may |= leads[state][other] && targets[other];
    }
    return may;
}

static void solve_densely(fmpq_mat_t x, bool mean, uint32_t reward) {
    fmpq_mat_t matrix, side;
    fmpq_mat_init(matrix, size + 1, size + 1);
    fmpq_mat_init(side, size + 1, 1);
    fmpq_mat_init(x, size + 1, 1);
    fmpq_mat_one(matrix);
    for (uint32_t state = 0; state <= size; state++) {
        fmpq_set_si(fmpq_mat_entry(side, state, 0), !mean && targets[state], 1);
        if (mean ? is_recurrent(state) : targets[state] || !may_arrive(state)) {
            continue;
        }
        const xo_id_range arrows = xo_chain_arrows(&chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const fmpq *chance =
                xo_chain_number(&chain, chain.arrows.items[arrow].chance)->fraction;
            const xo_number_id amount = mean ? xo_chain_amount(&chain, reward, arrow) : XO_ZERO_ID;
            fmpq *entry = fmpq_mat_entry(matrix, state, target_of(arrow));
            fmpq_sub(entry, entry, chance);
            fmpq_addmul(fmpq_mat_entry(side, state, 0), chance,
                        xo_chain_number(&chain, amount)->fraction);
        }
    }
    ck_assert(fmpq_mat_solve_fraction_free(x, matrix, side));
    fmpq_mat_clear(matrix);
    fmpq_mat_clear(side);
}

static void choose_targets(void) {
    for (uint32_t state = 0; state <= size; state++) {
        targets[state] = random_between(0, size / 2 + 1) == 0;
    }
}

static void check_question(xo_solver *solver, bool exact) {
    const bool mean = random_between(0, 1);
    const uint32_t reward = random_between(0, 2) ? 0 : XO_STEPS;
    choose_targets();
    fmpq_mat_t expected;
    solve_densely(expected, mean, reward);
    xo_number found;
    xo_number_init(&found);
    for (uint32_t asked = 0; asked <= size; asked++) {
        const uint32_t start = (uint32_t)random_between(0, size - 1);
        const xo_targets goal = {targets, targets[size]};
        const bool ok =
            mean ? ask_mean(&found, solver, start, reward) : ask_reach(&found, solver, start, goal);
        ck_assert_msg(ok == !(mean && earns_for_ever(start, reward)), "%s", ctx->failure.message);
        if (ok) {
            ck_assert(number_contains(&found, fmpq_mat_entry(expected, start, 0)));
            ck_assert(xo_number_is_exact(&found) || (!exact && found.doubt == XO_ROUNDED));
            ck_assert(!found.doubt || (mean && reward == 0) ||
                      arb_rel_accuracy_bits(found.ball) > 90);
        } else {
            ck_assert(ctx->failure.status == XO_INVALID || !exact);
        }
    }
    xo_number_clear(&found);
    fmpq_mat_clear(expected);
}

/* The row of a state in the chain that also remembers whether a target has been met. */
static slong row_of(uint32_t state, bool met) {
    const bool sure = met || targets[state] || (is_recurrent(state) && may_arrive(state));
    return state + (sure ? size + 1 : 0);
}

/* Sets x[k] to the mean of total^k over the plays that meet a target, times their chance. */
static void solve_moment(fmpq_mat_t *x, int k, uint32_t reward) {
    const slong rows = 2 * ((slong)size + 1);
    fmpq_mat_t matrix, side;
    fmpq_t term;
    fmpq_mat_init(matrix, rows, rows);
    fmpq_mat_init(side, rows, 1);
    fmpq_mat_init(x[k], rows, 1);
    fmpq_init(term);
    fmpq_mat_one(matrix);
    for (slong row = 0; row < rows; row++) {
        const uint32_t state = (uint32_t)(row % (size + 1));
        if (is_recurrent(state)) {
            fmpq_set_si(fmpq_mat_entry(side, row, 0), k == 0 && row > size, 1);
            continue;
        }
        const xo_id_range arrows = xo_chain_arrows(&chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const fmpq *chance =
                xo_chain_number(&chain, chain.arrows.items[arrow].chance)->fraction;
            const xo_number *amount =
                xo_chain_number(&chain, xo_chain_amount(&chain, reward, arrow));
            const slong next = row_of(target_of(arrow), row > size);
            fmpq_sub(fmpq_mat_entry(matrix, row, next), fmpq_mat_entry(matrix, row, next), chance);
            for (int j = 0; j < k; j++) {
                fmpq_pow_si(term, amount->fraction, k - j);
                fmpq_mul_si(term, term, j + 1);
                fmpq_mul(term, term, chance);
                fmpq_addmul(fmpq_mat_entry(side, row, 0), term, fmpq_mat_entry(x[j], next, 0));
            }
        }
    }
    ck_assert(fmpq_mat_solve(x[k], matrix, side));
    fmpq_mat_clear(matrix);
    fmpq_mat_clear(side);
    fmpq_clear(term);
}

static bool has_moments(uint32_t start, uint32_t reward, bool given) {
    bool endless = !given && earns_for_ever(start, reward);
    for (uint32_t state = 0; given && state < size; state++) {
        endless |= leads[start][state] && targets[state] && earns_for_ever(state, reward);
    }
    return !endless && (!given || may_arrive(start));
}

static void check_value(const xo_number *found, const fmpq_t expected, bool exact) {
    ck_assert(number_contains(found, expected));
    ck_assert(xo_number_is_exact(found) || (!exact && found->doubt == XO_ROUNDED));
}

static void check_moments(xo_solver *solver, bool exact) {
    const uint32_t reward = random_between(0, 2) ? 0 : XO_STEPS;
    choose_targets();
    const xo_targets goal = {targets, targets[size]};
    fmpq_mat_t x[3];
    for (int k = 0; k < 3; k++) {
        solve_moment(x, k, reward);
    }
    xo_number *n = xo_numbers_new(3); /* found, mean and variance */
    for (uint32_t asked = 0; asked <= size; asked++) {
        const uint32_t start = (uint32_t)random_between(0, size - 1);
        const bool given = random_between(0, 2);
        xo_chain_question question = {XO_ASK_VARIANCE, start, reward,
                                      given ? goal : (xo_targets){0}};
        const bool ok = xo_chain_answer(n, solver, &question, ctx);
        ck_assert_msg(ok == has_moments(start, reward, given), "%s", ctx->failure.message);
        if (!ok) {
            ck_assert(ctx->failure.status == XO_INVALID || !exact);
            continue;
        }
        const slong row = row_of(start, !given);
        fmpq_div(n[1].fraction, fmpq_mat_entry(x[1], row, 0), fmpq_mat_entry(x[0], row, 0));
        fmpq_div(n[2].fraction, fmpq_mat_entry(x[2], row, 0), fmpq_mat_entry(x[0], row, 0));
        fmpq_submul(n[2].fraction, n[1].fraction, n[1].fraction);
        check_value(n, n[2].fraction, exact || xo_number_is_zero(&n[2]));
        if (given) {
            question.ask = XO_ASK_MEAN;
            assert_ok(xo_chain_answer(n, solver, &question, ctx));
            check_value(n, n[1].fraction, exact);
        }
    }
    xo_numbers_free(n, 3);
    for (int k = 0; k < 3; k++) {
        fmpq_mat_clear(x[k]);
    }
}

/* The rates g, and then biases b, with g = P g and g + b = r + P b. They settle g. */
static void solve_rates(fmpq_mat_t x) {
    const slong half = size + 1;
    fmpq_mat_t matrix, side;
    fmpq_mat_init(matrix, 2 * half, 2 * half);
    fmpq_mat_init(side, 2 * half, 1);
    fmpq_mat_init(x, 2 * half, 1);
    for (uint32_t state = 0; state < size; state++) {
        fmpq_one(fmpq_mat_entry(matrix, half + state, state));
        const xo_id_range arrows = xo_chain_arrows(&chain, NULL, state);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const fmpq *chance =
                xo_chain_number(&chain, chain.arrows.items[arrow].chance)->fraction;
            for (slong shift = 0; shift <= half; shift += half) {
                fmpq *own = fmpq_mat_entry(matrix, shift + state, shift + state);
                fmpq *next = fmpq_mat_entry(matrix, shift + state, shift + target_of(arrow));
                fmpq_add(own, own, chance);
                fmpq_sub(next, next, chance);
            }
            fmpq_addmul(fmpq_mat_entry(side, half + state, 0), chance,
                        xo_chain_number(&chain, xo_chain_amount(&chain, 0, arrow))->fraction);
        }
    }
    ck_assert(fmpq_mat_can_solve(x, matrix, side));
    fmpq_mat_clear(matrix);
    fmpq_mat_clear(side);
}

static void check_rates(xo_solver *solver, bool exact) {
    fmpq_mat_t expected;
    solve_rates(expected);
    xo_number found;
    xo_number_init(&found);
    for (uint32_t start = 0; start < size; start++) {
        bool ends = leads[start][size];
        for (uint32_t state = 0; state < size; state++) {
            ends |= leads[start][state] && xo_chain_arrows(&chain, NULL, state).end == 0;
        }
        if (ends) {
            assert_fails(xo_chain_answer(&found, solver,
                                         &(xo_chain_question){XO_ASK_RATE, .start = start}, ctx),
                         XO_INVALID, "can end at s(");
        } else {
            assert_ok(xo_chain_answer(&found, solver,
                                      &(xo_chain_question){XO_ASK_RATE, .start = start}, ctx));
            check_value(&found, fmpq_mat_entry(expected, start, 0), exact);
        }
    }
    xo_number_clear(&found);
    fmpq_mat_clear(expected);
}

static void check_chains(void (*check)(xo_solver *, bool), int count, int questions, bool dense,
                         bool exact) {
    for (int round = 0; round < count; round++) {
        size = (uint32_t)random_between(dense ? 8 : 1, dense ? MOST : 14);
        start_random_chain(&chain, size, dense);
        close_paths();
        xo_solver *solver = xo_solver_new(&chain);
        for (int question = 0; question < questions; question++) {
            if (exact) {
                allow_fractions();
            } else {
                choose_random_effort();
            }
            check(solver, exact);
        }
        xo_solver_free(solver);
        xo_chain_clear(&chain);
    }
}

TEST(sparse_chains_give_the_dense_fractions) {
    check_chains(check_question, rounds(150), 24, false, true);
}

TEST(sparse_chains_give_balls_around_them_at_changing_efforts) {
    check_chains(check_question, rounds(150), 24, false, false);
}

TEST(chains_that_fill_in_give_the_dense_fractions) {
    check_chains(check_question, rounds(25), 2, true, true);
}

TEST(chains_that_fill_in_give_balls_around_them) {
    check_chains(check_question, rounds(25), 2, true, false);
}

TEST(variances_and_conditional_moments_match_a_chain_that_remembers_the_goal) {
    check_chains(check_moments, rounds(60), 4, false, true);
    check_chains(check_moments, rounds(60), 10, false, false);
}

TEST(rates_match_the_equations_of_gain_and_bias) {
    check_chains(check_rates, rounds(300), 1, false, true);
    check_chains(check_rates, rounds(200), 2, false, false);
}
