#include "proofs/witness/chain.h"

#include "models/chain/graph.h"
#include "proofs/certificate.h"
#include "tests/support/certificate.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

enum { STATES = 4 };

typedef struct {
    xo_chain chain;
    bool targets[STATES];
    bool held[STATES];
    xo_number *ends;
    xo_finite_horizon problem;
} game;

static void add_random_choice(xo_chain *chain) {
    xo_chain_add_choice(chain);
    const slong total = random_between(1, 7);
    for (slong left = total; left > 0;) {
        const slong weight = random_between((left + 1) / 2, left);
        const uint32_t target = (uint32_t)random_between(0, STATES);
        add_weighted_arrow(chain, target == STATES ? XO_STOP : target, weight, total,
                           random_between(-2, 3));
        left -= weight;
    }
}

static void start_game(game *g) {
    static const uint32_t REWARDS[] = {0, XO_STEPS, XO_NO_REWARD};
    start_chain(&g->chain);
    g->ends = xo_numbers_new(STATES);
    for (uint32_t state = 0; state < STATES; state++) {
        xo_chain_add_state(&g->chain);
        for (slong choices = random_between(0, 3); choices > 0; choices--) {
            add_random_choice(&g->chain);
        }
        g->targets[state] = random_between(0, 2) == 0;
        g->held[state] = random_between(0, 3) == 0;
        fmpq_set_si(g->ends[state].fraction, random_between(-5, 5), (ulong)random_between(1, 9));
    }
    const bool *held[] = {NULL, g->targets, g->held};
    g->problem = (xo_finite_horizon){.chain = &g->chain, .targets = g->targets};
    g->problem.sense = random_between(0, 1) ? XO_MAXIMIZE : XO_MINIMIZE;
    g->problem.reward = REWARDS[random_between(0, 2)];
    g->problem.steps = (uint64_t)random_between(0, 4);
    g->problem.ends = random_between(0, 2) == 0 ? g->ends : NULL;
    g->problem.held = held[random_between(0, 2)];
}

static void clear_game(game *g) {
    xo_chain_clear(&g->chain);
    xo_numbers_free(g->ends, STATES);
}

/* Goes through the whole tree of plays. */
static void search(fmpq_t out, const xo_finite_horizon *o, uint32_t state, uint64_t steps) {
    fmpq_set_si(out, state != XO_STOP && o->targets[state], 1);
    if (state != XO_STOP && o->ends) {
        fmpq_set(out, o->ends[state].fraction);
    }
    if (state == XO_STOP || steps == 0 || (o->held && o->held[state])) {
        return;
    }
    fmpq_t sum, term;
    fmpq_init(sum);
    fmpq_init(term);
    const xo_id_range choices = xo_chain_choices(o->chain, state);
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        const xo_id_range arrows = xo_choice_arrows(o->chain, choice);
        fmpq_zero(sum);
        for (uint32_t i = arrows.first; i < arrows.end; i++) {
            const xo_arrow arrow = o->chain->arrows.items[i];
            search(term, o, arrow.target, steps - 1);
            fmpq_add(term, term,
                     xo_chain_number(o->chain, xo_chain_amount(o->chain, o->reward, i))->fraction);
            fmpq_addmul(sum, term, xo_chain_number(o->chain, arrow.chance)->fraction);
        }
        if (choice == choices.first || fmpq_cmp(sum, out) * o->sense > 0) {
            fmpq_set(out, sum);
        }
    }
    fmpq_clear(sum);
    fmpq_clear(term);
}

TEST(fractions_and_balls_hold_the_best_of_all_plays) {
    xo_number *values = xo_numbers_new(STATES);
    fmpq_t expected;
    fmpq_init(expected);
    for (int round = 0; round < rounds(600); round++) {
        game g;
        start_game(&g);
        const bool exact = round % 2 == 0;
        (exact ? allow_fractions : forbid_fractions)();
        const xo_id_range wanted = {(uint32_t)random_between(0, STATES - 1), STATES};
        assert_ok(xo_backward_induction(values, &g.problem, wanted, ctx));
        for (uint32_t state = wanted.first; state < wanted.end; state++) {
            const xo_number *value = &values[state - wanted.first];
            search(expected, &g.problem, state, g.problem.steps);
            ck_assert(number_contains(value, expected));
            ck_assert(exact ? xo_number_is_exact(value)
                            : mag_cmp_2exp_si(arb_radref(value->ball), -ctx->effort.accuracy) < 0);
        }
        clear_game(&g);
    }
    fmpq_clear(expected);
    xo_numbers_free(values, STATES);
}

/* The verifier must accept the values, and no others. */
static void certify(const xo_finite_horizon *problem, uint32_t state, bool falsified) {
    xo_trace trace = {0};
    xo_text text = {0};
    xo_step kept = 0;
    xo_number value;
    xo_number_init(&value);
    ctx->trace = &trace;
    const xo_id_range wanted = {state, state + 1};
    assert_ok(xo_backward_induction(&value, problem, wanted, ctx));
    xo_record_backward_induction(&value, &kept, problem, wanted, ctx);
    fmpq *stated = trace.steps.items[value.step - 1].value.fraction;
    fmpq_add_si(stated, stated, falsified);
    assert_ok(xo_certificate_write(&text, &value.step, 1, ctx));
    if (falsified) {
        assert_rejected(xo_text_string(&text), 1, "");
    } else {
        assert_valid(xo_text_string(&text));
    }
    ctx->trace = NULL;
    xo_number_clear(&value);
    xo_text_clear(&text);
    xo_trace_clear(&trace);
}

TEST(the_verifier_agrees) {
    for (int round = 0; round < rounds(80); round++) {
        game g;
        start_game(&g);
        g.problem.steps *= 5;
        (round % 4 == 0 ? forbid_fractions : allow_fractions)();
        certify(&g.problem, 0, round % 4 == 1);
        clear_game(&g);
    }
}

TEST(only_a_fixed_point_allows_any_number_of_steps) {
    xo_chain chain;
    start_chain(&chain);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, 1, 1, 3, 0);
    add_weighted_arrow(&chain, XO_STOP, 2, 3, 0);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, 1, 1, 1, 0);
    const bool targets[] = {false, true};
    xo_finite_horizon problem = {&chain, XO_MAXIMIZE, XO_NO_REWARD, XO_MOST_STEPS,
                                 .targets = targets};
    xo_number value;
    xo_number_init(&value);
    assert_ok(xo_backward_induction(&value, &problem, (xo_id_range){0, 1}, ctx));
    assert_fraction(&value, "1/3");
    certify(&problem, 0, false);
    problem.reward = XO_STEPS;
    assert_fails(xo_backward_induction(&value, &problem, (xo_id_range){0, 1}, ctx), XO_LIMIT,
                 "limit");
    xo_number_clear(&value);
    xo_chain_clear(&chain);
}
