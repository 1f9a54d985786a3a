#define SUITE "models/quotient"
#include "models/chain/quotient.h"

#include "models/chain/backward_induction.h"
#include "models/chain/optimum.h"
#include "tests/support/certificate.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

/* State s is a copy of s % KINDS, and the last kind is the goal. */
enum { KINDS = 5, COPIES = 6, STATES = KINDS * COPIES, CHOICES = 2, ARROWS = 3, STEPS = 9 };

/* How the first state differs from its copies. */
typedef enum { NO_FLAW, CHANCE, AMOUNT, GOAL, EXTRA_CHOICE, LOST_CHOICE, FLAWS } flaw;

typedef struct {
    xo_chain chain;
    bool goal[STATES];
    uint32_t kinds[STATES];
} game;

static uint32_t some_copy(uint32_t kind) {
    return kind + KINDS * (uint32_t)random_between(0, COPIES - 1);
}

/* It may stop, so that every mean is finite. */
static void add_copied_choice(xo_chain *chain, const uint32_t *targets, slong amount, slong shift) {
    const slong share = WORD(1) << 50;
    xo_chain_add_choice(chain);
    add_weighted_arrow(chain, XO_STOP, share - shift, (ARROWS + 1) * share, amount);
    for (int i = 0; i < ARROWS; i++) {
        add_weighted_arrow(chain, some_copy(targets[i]), share + (i == 0 ? shift : 0),
                           (ARROWS + 1) * share, amount);
    }
}

static void draw_game(game *g, flaw wrong) {
    uint32_t targets[KINDS][CHOICES + 1][ARROWS];
    for (int i = 0; i < KINDS * (CHOICES + 1) * ARROWS; i++) {
        targets[i % KINDS][i / KINDS % (CHOICES + 1)][i / KINDS / (CHOICES + 1)] =
            (uint32_t)random_between(0, KINDS - 1);
    }
    start_chain(&g->chain);
    for (uint32_t state = 0; state < STATES; state++) {
        const uint32_t kind = g->kinds[state] = state % KINDS;
        const flaw own = state == 0 ? wrong : NO_FLAW;
        const int choices = CHOICES + (own == EXTRA_CHOICE) - (own == LOST_CHOICE);
        const int turn = (int)random_between(0, choices - 1);
        g->goal[state] = kind == KINDS - 1 || own == GOAL;
        xo_chain_add_state(&g->chain);
        for (int i = 0; kind < KINDS - 1 && i < choices; i++) {
            const int choice = (i + turn) % choices;
            add_copied_choice(&g->chain, targets[kind][choice], choice + (own == AMOUNT),
                              own == CHANCE);
        }
    }
}

static void assert_same_optimum(const game *g, const xo_quotient *q, xo_sense sense) {
    xo_optimum whole, merged, lifted;
    assert_ok(xo_optimize(&whole, &(xo_policy_question){&g->chain, 0, sense, .reward = 0}, ctx));
    assert_ok(xo_optimize(&merged,
                          &(xo_policy_question){&q->chain, q->block[0], sense, .reward = 0}, ctx));
    xo_quotient_lift(&lifted, q, &merged);
    ck_assert(xo_number_is_exact(&whole.values[0]));
    ck_assert(number_contains(&lifted.values[0], whole.values[0].fraction));
    xo_chain played;
    xo_optimum own;
    xo_chain_induce(&played, &g->chain, lifted.selection, lifted.solved);
    assert_ok(xo_optimize(&own, &(xo_policy_question){&played, 0, sense, .reward = 0}, ctx));
    ck_assert(number_contains(&own.values[0], whole.values[0].fraction));
    xo_chain_clear(&played);
    xo_optimum_clear(&own);
    xo_optimum_clear(&whole);
    xo_optimum_clear(&merged);
    xo_optimum_clear(&lifted);
}

static void assert_same_steps(const game *g, const xo_quotient *q, xo_sense sense) {
    xo_number *whole = xo_numbers_new(STATES);
    xo_number *merged = xo_numbers_new(STATES);
    assert_ok(xo_backward_induction(
        whole, &(xo_finite_horizon){&g->chain, sense, 0, STEPS, .targets = g->goal},
        (xo_id_range){0, STATES}, ctx));
    assert_ok(xo_backward_induction(
        merged, &(xo_finite_horizon){&q->chain, sense, 0, STEPS, .targets = q->goal},
        (xo_id_range){0, (uint32_t)q->members.count}, ctx));
    for (uint32_t state = 0; state < STATES; state++) {
        ck_assert(fmpq_equal(whole[state].fraction, merged[q->block[state]].fraction));
    }
    xo_numbers_free(whole, STATES);
    xo_numbers_free(merged, STATES);
}

TEST(a_quotient_has_the_values_of_the_whole) {
    allow_fractions();
    for (int round = 0; round < rounds(60); round++) {
        game g;
        xo_quotient q;
        const flaw wrong = round % 2 ? NO_FLAW : (flaw)random_between(CHANCE, FLAWS - 1);
        const xo_sense sense = random_between(0, 1) ? XO_MAXIMIZE : XO_MINIMIZE;
        draw_game(&g, wrong);
        assert_ok(xo_quotient_find(&q, &g.chain, 0, g.goal, NULL, ctx));
        ck_assert(wrong != NO_FLAW || (q.block && q.members.count <= KINDS));
        if (q.block) {
            assert_same_optimum(&g, &q, sense);
            assert_same_steps(&g, &q, sense);
        }
        xo_quotient_clear(&q);
        xo_chain_clear(&g.chain);
    }
}

TEST(a_wrong_guess_of_the_blocks_is_caught) {
    for (int round = 0; round < rounds(20) * FLAWS; round++) {
        game g;
        xo_quotient q;
        draw_game(&g, (flaw)(round % FLAWS));
        assert_ok(xo_quotient_find(&q, &g.chain, 0, g.goal, g.kinds, ctx));
        ck_assert((q.block != NULL) == (round % FLAWS == NO_FLAW));
        xo_quotient_clear(&q);
        xo_chain_clear(&g.chain);
    }
}

/* Three heads in a row take 14 tosses on average, for each of the five players. */
#define PLAYERS                                                                                    \
    " module a v:[0..3]; [] v<3 -> 1/2:(v'=v+1) + 1/2:(v'=0); endmodule"                           \
    " module b=a[v=w] endmodule module c=a[v=x] endmodule"                                         \
    " module d=a[v=y] endmodule module e=a[v=z] endmodule"

TEST(the_certificate_of_a_merged_model_is_about_the_whole) {
    static const char *const CASES[][2] = {{"mdp" PLAYERS, "Tmax=? [ F v+w+x+y+z=15 ]"},
                                           {"dtmc" PLAYERS, "T=? [ F v+w+x+y+z=15 ]"}};
    for (size_t i = 0; i < 2; i++) {
        const program_call call = {
            .arguments = WORDS("prism", "-", "--property", CASES[i][1], "--format", "json"),
            .input = CASES[i][0]};
        assert_json(run_program(call), "/results/0/exact", "70");
        char *certificate = certificate_of(call);
        assert_valid(certificate);
        xo_free(certificate);
    }
}
