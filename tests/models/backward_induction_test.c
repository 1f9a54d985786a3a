#include "proofs/witness/chain.h"

#include "models/chain/graph.h"
#include "numeric/wide.h"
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

enum { REFERENCE_BITS = 512 };

static void mean_plainly(arf_t out, const xo_finite_horizon *o, arf_srcptr values,
                         uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(o->chain, choice);
    arf_t term;
    arf_init(term);
    arf_zero(out);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const fmpq *chance = xo_chain_number(o->chain, o->chain->arrows.items[i].chance)->fraction;
        const xo_number *amount =
            xo_chain_number(o->chain, xo_chain_amount(o->chain, o->reward, i));
        arf_add_fmpz(term, &values[xo_arrow_slot(o->chain, i)], fmpq_numref(amount->fraction),
                     REFERENCE_BITS, ARF_RND_NEAR);
        arf_mul_fmpz(term, term, fmpq_numref(chance), REFERENCE_BITS, ARF_RND_NEAR);
        arf_div_fmpz(term, term, fmpq_denref(chance), REFERENCE_BITS, ARF_RND_NEAR);
        arf_add(out, out, term, REFERENCE_BITS, ARF_RND_NEAR);
    }
    arf_clear(term);
}

/* Takes every step, in floats far longer than the engine's. The value is that of state 0. */
static void assert_holds_plain_steps(const xo_finite_horizon *o) {
    enum { SLOTS = STATES + 1, SUM = 2 * SLOTS };
    arf_struct values[SUM + 1];
    for (uint32_t i = 0; i <= SUM; i++) {
        arf_init_set_ui(&values[i], i < SUM && i % SLOTS < STATES && o->targets[i % SLOTS]);
    }
    for (uint64_t step = 0; step < o->steps * STATES; step++) {
        const uint32_t state = step % STATES;
        const uint64_t now = step / STATES % 2 * SLOTS;
        arf_struct *best = &values[SLOTS - now + state];
        const xo_id_range choices = xo_chain_choices(o->chain, state);
        for (uint32_t c = choices.first; !(o->held && o->held[state]) && c < choices.end; c++) {
            mean_plainly(&values[SUM], o, &values[now], c);
            if (c == choices.first || arf_cmp(&values[SUM], best) * o->sense > 0) {
                arf_swap(best, &values[SUM]);
            }
        }
    }
    xo_number value;
    arb_t found, expected;
    xo_number_init(&value);
    arb_init(found);
    arb_init(expected);
    assert_ok(xo_backward_induction(&value, o, (xo_id_range){0, 1}, ctx));
    xo_number_ball(found, &value, REFERENCE_BITS);
    arb_set_arf(expected, &values[o->steps % 2 * SLOTS]);
    arb_add_error_2exp_si(expected, -REFERENCE_BITS / 2);
    ck_assert(arb_overlaps(found, expected));
    xo_number_clear(&value);
    arb_clear(found);
    arb_clear(expected);
    for (uint32_t i = 0; i <= SUM; i++) {
        arf_clear(&values[i]);
    }
}

TEST(rounded_and_extrapolated_values_hold_those_of_every_step) {
    forbid_fractions();
    for (int round = 0; round < rounds(150); round++) {
        game g;
        start_game(&g);
        g.problem.ends = NULL;
        for (size_t id = 0; round % 3 != 0 && id < g.chain.numbers.count; id++) {
            fmpq *number = g.chain.numbers.items[id].fraction;
            fmpq_abs(number, number); /* floats take no negative amount */
        }
        g.problem.steps = (uint64_t)random_between(5, 900);
        /* At the floats' own precision, no rounding of the result hides theirs. */
        ctx->effort.precision = XO_WIDE_BITS;
        ctx->effort.accuracy = round % 2 ? random_between(1, 50) : XO_WIDE_BITS;
        assert_holds_plain_steps(&g.problem);
        clear_game(&g);
    }
}

/* Play is so slow that its chance of outlasting the steps is near what the accuracy allows. */
TEST(the_chance_over_all_of_play_allows_for_play_that_lasts) {
    forbid_fractions();
    const bool targets[STATES] = {[STATES - 1] = true};
    for (int round = 0; round < rounds(24); round++) {
        const slong slowness = random_between(60, 300);
        xo_chain chain;
        start_chain(&chain);
        for (uint32_t state = 0; state < STATES - 1; state++) {
            xo_chain_add_state(&chain);
            for (int choice = 0; choice <= round % 2; choice++) {
                const slong wins = random_between(0, 2);
                xo_chain_add_choice(&chain);
                add_weighted_arrow(&chain, wins || state ? STATES - 1 : XO_STOP, 1, slowness, 0);
                add_weighted_arrow(&chain, wins == 1 ? state : (state + 1) % (STATES - 1),
                                   slowness - 1, slowness, 0);
            }
        }
        xo_chain_add_state(&chain);
        ctx->effort.accuracy = random_between(1, 30);
        assert_holds_plain_steps(&(xo_finite_horizon){
            &chain, round % 4 < 2 ? XO_MAXIMIZE : XO_MINIMIZE, XO_NO_REWARD,
            (uint64_t)random_between(4096, 5000), .targets = targets, .held = targets});
        xo_chain_clear(&chain);
    }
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
    xo_certificate_write(&text, &value.step, 1, ctx->trace);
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
        g.problem.steps *= round % 8 == 0 ? 100 : 5;
        (round % 4 == 0 ? forbid_fractions : allow_fractions)();
        certify(&g.problem, 0, round % 4 == 1);
        clear_game(&g);
    }
}

/* From state 0, step k earns (1 - 2^-k) / 3 on average, where the first is step 0. */
TEST(the_verifier_extrapolates_a_mean) {
    const char *model = "dtmc module m x:[0..1]; [] x=0 -> 1/2:(x'=1) + 1/2:true; [] x=1 -> true;"
                        " endmodule rewards x=1:1/3; endrewards";
    char *certificate = certificate_of((program_call){
        .arguments = WORDS("prism", "-", "--property", "R=? [ C<=900000000 ]"), .input = model});
    assert_valid(certificate);
    assert_has(certificate, "299999999.333");
    assert_tampered(certificate, " 0 900000000", " 0 900000001", 1, "");
    xo_free(certificate);
}

TEST(only_play_that_settles_allows_any_number_of_steps) {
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
    problem.reward = XO_STEPS; /* its changes differ by state, as one step ends play */
    assert_fails(xo_backward_induction(&value, &problem, (xo_id_range){0, 1}, ctx), XO_LIMIT,
                 "limit");
    xo_number_clear(&value);
    xo_chain_clear(&chain);
}
