#define SUITE "models/optimum"
#include "models/chain/optimum.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <flint/fmpq_mat.h>

/* Slot END stands for XO_STOP. */
enum { STATES = 4, END = STATES, SLOTS, CHOICES = 3, ARROWS = 3 };

typedef struct {
    int count;
    int target[ARROWS];
    slong weight[ARROWS];
    slong amount[ARROWS];
    slong total;
} move;

typedef struct {
    uint32_t choices[SLOTS];
    move moves[SLOTS][CHOICES];
    xo_sense sense;
    xo_chain chain;
} game;

/* A set of slots. */
typedef unsigned slots;

static slots only(int slot) {
    return 1U << slot;
}

/* Free moves, certain moves and copies are common, since ties and cycles are what go wrong. */
static void draw_move(move *m, slong least, slong most) {
    *m = (move){.count = (int)random_between(1, ARROWS)};
    const bool earns = random_between(0, 1);
    for (int i = 0; i < m->count; i++) {
        m->target[i] = (int)random_between(0, END);
        m->weight[i] = random_between(0, 9) ? random_between(1, 2) : WORD(1) << 60;
        m->amount[i] = earns ? random_between(least, most) : 0;
        m->total += m->weight[i];
    }
}

static void draw_game(game *g) {
    *g = (game){.sense = random_between(0, 1) ? XO_MAXIMIZE : XO_MINIMIZE};
    const slong gain = random_between(0, 1);
    start_chain(&g->chain);
    for (int s = 0; s < STATES; s++) {
        xo_chain_add_state(&g->chain);
        g->choices[s] = random_between(0, 9) ? (uint32_t)random_between(1, CHOICES) : 0;
        for (uint32_t c = 0; c < g->choices[s]; c++) {
            move *m = &g->moves[s][c];
            draw_move(m, g->sense == XO_MAXIMIZE ? -3 : -gain, g->sense == XO_MAXIMIZE ? gain : 3);
            *m = random_between(0, 9) ? *m : g->moves[s][0];
            xo_chain_add_choice(&g->chain);
            for (int i = 0; i < m->count; i++) {
                add_weighted_arrow(&g->chain,
                                   m->target[i] == END ? XO_STOP : (uint32_t)m->target[i],
                                   m->weight[i], m->total, m->amount[i]);
            }
        }
    }
}

static bool next_policy(uint32_t *policy, const game *g) {
    for (int s = 0; s < STATES; s++) {
        if (++policy[s] < g->choices[s]) {
            return true;
        }
        policy[s] = 0;
    }
    return false;
}

static slots targets_of(const move *m) {
    slots targets = 0;
    for (int i = 0; i < m->count; i++) {
        targets |= only(m->target[i]);
    }
    return targets;
}

static slots ends_of(const game *g) {
    slots ends = 0;
    for (int s = 0; s < SLOTS; s++) {
        ends |= g->choices[s] ? 0 : only(s);
    }
    return ends;
}

static slots reached_from(const game *g, const uint32_t *policy, int start) {
    slots reached = only(start);
    for (int i = 0; i < STATES * STATES; i++) {
        const int s = i % STATES;
        reached |= reached & only(s) ? targets_of(&g->moves[s][policy[s]]) : 0;
    }
    return reached;
}

/* The slots from which the policy may come to one of these. */
static slots leading_to(const game *g, const uint32_t *policy, slots wanted) {
    slots leading = 0;
    for (int s = 0; s < SLOTS; s++) {
        leading |= reached_from(g, policy, s) & wanted ? only(s) : 0;
    }
    return leading;
}

static bool surely_ends(const game *g, const uint32_t *policy, int start) {
    return !(reached_from(g, policy, start) & ~leading_to(g, policy, ends_of(g)));
}

/* From the start, by a dense solve on the `rows`, until play enters a slot outside `columns`: the
 * total reward, or with a goal the chance that the slot is in it. */
static void solve(fmpq_t out, const game *g, const uint32_t *policy, int start, slots rows,
                  slots columns, slots goal) {
    fmpq_mat_t a, b, x;
    fmpq_mat_init(a, STATES, STATES);
    fmpq_mat_init(b, STATES, 1);
    fmpq_mat_init(x, STATES, 1);
    fmpq_mat_one(a);
    for (int s = 0; s < STATES; s++) {
        const move *m = &g->moves[s][policy[s]];
        for (int i = 0; rows & only(s) && i < m->count; i++) {
            const int t = m->target[i];
            fmpq_set_si(out, m->weight[i], (ulong)m->total);
            if (t != END && columns & only(t)) {
                fmpq_sub(fmpq_mat_entry(a, s, t), fmpq_mat_entry(a, s, t), out);
            }
            fmpq_mul_si(out, out, goal ? (goal & only(t)) != 0 : m->amount[i]);
            fmpq_add(fmpq_mat_entry(b, s, 0), fmpq_mat_entry(b, s, 0), out);
        }
    }
    ck_assert(fmpq_mat_solve_fraction_free(x, a, b));
    fmpq_set(out, fmpq_mat_entry(x, start, 0));
    fmpq_mat_clear(a);
    fmpq_mat_clear(b);
    fmpq_mat_clear(x);
}

/* Says whether the policy counts. An empty goal asks for the mean total. */
static bool score(fmpq_t out, const game *g, const uint32_t *policy, slots goal) {
    if (goal & only(0)) {
        fmpq_one(out);
        return true;
    }
    if (!goal && !surely_ends(g, policy, 0)) {
        return false;
    }
    const slots open = goal ? leading_to(g, policy, goal) & ~goal : reached_from(g, policy, 0);
    solve(out, g, policy, 0, open, open, goal);
    return true;
}

static bool best_score(fmpq_t best, const game *g, slots goal) {
    uint32_t policy[STATES] = {0};
    fmpq_t value;
    fmpq_init(value);
    bool found = false;
    do {
        if (score(value, g, policy, goal) && (!found || fmpq_cmp(value, best) * g->sense > 0)) {
            fmpq_set(best, value);
            found = true;
        }
    } while (next_policy(policy, g));
    fmpq_clear(value);
    return found;
}

/* The slots that play can visit from state 0 and still be sure to end. */
static slots safely_visited(const game *g) {
    uint32_t policy[STATES] = {0};
    slots sure = 0;
    do {
        for (int s = 0; s < SLOTS; s++) {
            sure |= surely_ends(g, policy, s) ? only(s) : 0;
        }
    } while (next_policy(policy, g));
    slots visited = only(0) & sure;
    for (int i = 0; i < STATES * STATES * CHOICES; i++) {
        const int s = i / CHOICES % STATES;
        const slots targets = targets_of(&g->moves[s][i % CHOICES]);
        visited |= visited & only(s) && !(targets & ~sure) ? targets : 0;
    }
    return visited;
}

static bool has_gaining_cycle(const game *g) {
    const slots visited = safely_visited(g);
    uint32_t policy[STATES] = {0};
    fmpq_t round;
    fmpq_init(round);
    bool gains = false;
    do {
        for (int s = 0; s < STATES; s++) {
            const slots cycle = reached_from(g, policy, s);
            if (!(cycle & (~visited | ends_of(g) | ~leading_to(g, policy, only(s))))) {
                solve(round, g, policy, s, cycle, cycle & ~only(s), 0);
                gains |= fmpq_sgn(round) * g->sense > 0;
            }
        }
    } while (!gains && next_policy(policy, g));
    fmpq_clear(round);
    return gains;
}

static bool optimize(xo_optimum *optimum, const game *g, slots goal) {
    bool marked[STATES];
    for (int s = 0; s < STATES; s++) {
        marked[s] = goal & only(s);
    }
    const xo_policy_question question = {
        &g->chain, 0, g->sense, goal ? XO_NO_REWARD : 0, {goal ? marked : NULL, goal & only(END)}};
    return xo_optimize(optimum, &question, ctx);
}

/* Says whether a choice was proved for all that the best play reaches. */
static bool check_game(const game *g, slots goal) {
    xo_optimum optimum;
    fmpq_t best, own;
    fmpq_init(best);
    fmpq_init(own);
    bool *reached = NULL;
    bool proved = optimize(&optimum, g, goal);
    if (!proved && ctx->failure.status == XO_IMPRECISE) {
        ck_assert(ctx->effort.exact_work == 0);
    } else if (!best_score(best, g, goal)) {
        assert_fails(proved, XO_INVALID, "no policy");
    } else if (!goal && has_gaining_cycle(g)) {
        assert_fails(proved, XO_INVALID, "infinite");
    } else {
        assert_ok(proved);
        ck_assert(number_contains(&optimum.values[0], best));
        ck_assert(ctx->effort.exact_work == 0 || xo_number_is_exact(&optimum.values[0]));
        proved = xo_optimum_reached(&reached, &optimum, &g->chain, 0, NULL, ctx);
        ck_assert(!proved || (score(own, g, optimum.selection, goal) && fmpq_equal(own, best)));
    }
    xo_free(reached);
    xo_optimum_clear(&optimum);
    fmpq_clear(best);
    fmpq_clear(own);
    return proved;
}

static void check_games(bool with_goal) {
    const int count = rounds(1500);
    int proved = 0;
    for (int i = 0; i < count; i++) {
        game g;
        draw_game(&g);
        const slots goal = only((int)random_between(1, END)) | only((int)random_between(2, END));
        proved += check_game(&g, with_goal ? goal : 0);
        xo_chain_clear(&g.chain);
    }
    ck_assert_int_gt(proved, count / 4);
}

TEST(means_agree_with_trying_every_policy) {
    allow_fractions();
    check_games(false);
}

TEST(chances_agree_with_trying_every_policy) {
    allow_fractions();
    check_games(true);
}

TEST(without_fractions_nothing_is_guessed) {
    forbid_fractions();
    check_games(false);
    check_games(true);
}

/* The second choice gains 2^-140 a round, which the bounds miss, for 2^60 rounds. */
TEST(an_unseen_advantage_stays_within_the_bounds) {
    const slong many = WORD(1) << 60;
    xo_number amount;
    xo_number_init(&amount);
    fmpq_set_si(amount.fraction, 1, (ulong)many);
    fmpq_t extra;
    fmpq_init(extra);
    fmpq_div_2exp(extra, amount.fraction, 80);
    fmpq_add(amount.fraction, amount.fraction, extra);
    xo_chain chain;
    start_chain(&chain);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 1, 1);
    xo_chain_add_choice(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, many, 0);
    xo_chain_set_amount(&chain, 0, xo_chain_share(&chain, &amount));
    add_weighted_arrow(&chain, 1, many - 1, many, 0);
    xo_chain_set_amount(&chain, 0, xo_chain_share(&chain, &amount));
    add_playing_state(&chain);
    add_weighted_arrow(&chain, 0, 1, 1, 0);
    forbid_fractions();
    xo_optimum optimum;
    assert_ok(xo_optimize(&optimum, &(xo_policy_question){&chain, .sense = XO_MAXIMIZE}, ctx));
    fmpq_mul_si(amount.fraction, amount.fraction, many);
    ck_assert(number_contains(&optimum.values[0], amount.fraction));
    ck_assert(optimum.doubts[0] != 0);
    xo_optimum_clear(&optimum);
    xo_chain_clear(&chain);
    xo_number_clear(&amount);
    fmpq_clear(extra);
}

/* A walk on a torus whose amounts are multiples of 2^-shift. */
enum { SIDE = 11, CELLS = SIDE * SIDE };

static void draw_walk(xo_chain *chain, ulong shift) {
    static const uint32_t MOVES[] = {1, SIDE, CELLS - 1, CELLS - SIDE};
    xo_number amount;
    xo_number_init(&amount);
    start_chain(chain);
    for (uint32_t state = 0; state < CELLS; state++) {
        xo_chain_add_state(chain);
        for (int choice = 0; choice < CHOICES; choice++) {
            const slong favoured = random_between(0, 3);
            fmpq_set_si(amount.fraction, random_between(1, 1000), 1);
            fmpq_div_2exp(amount.fraction, amount.fraction, shift);
            xo_chain_add_choice(chain);
            add_weighted_arrow(chain, XO_STOP, 1, 16, 0);
            xo_chain_set_amount(chain, 0, xo_chain_share(chain, &amount));
            for (int i = 0; i < 4; i++) {
                add_weighted_arrow(chain, (state + MOVES[i]) % CELLS, i == favoured ? 9 : 2, 16, 0);
            }
        }
    }
    xo_number_clear(&amount);
}

/* Every policy ends, so only the least means satisfy Bellman's equations. */
static void assert_least(const xo_chain *chain, const xo_number *values, uint32_t state) {
    const xo_id_range choices = xo_chain_choices(chain, state);
    fmpq_t sum;
    fmpq_init(sum);
    bool met = false;
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        const xo_id_range arrows = xo_choice_arrows(chain, choice);
        fmpq_zero(sum);
        for (uint32_t i = arrows.first; i < arrows.end; i++) {
            const xo_arrow arrow = chain->arrows.items[i];
            const xo_number *after = arrow.target == XO_STOP
                                         ? xo_chain_number(chain, xo_chain_amount(chain, 0, i))
                                         : &values[arrow.target];
            fmpq_addmul(sum, xo_chain_number(chain, arrow.chance)->fraction, after->fraction);
        }
        ck_assert_int_ge(fmpq_cmp(sum, values[state].fraction), 0);
        met |= fmpq_equal(sum, values[state].fraction);
    }
    ck_assert(met);
    fmpq_clear(sum);
}

/* Doubles take amounts of 2^-1200 for 0, so their guess is the first choice everywhere. */
TEST(a_guessed_policy_is_mended_when_it_is_wrong) {
    for (ulong shift = 0; shift <= 1200; shift += 1200) {
        xo_chain chain;
        xo_optimum exact, rounded;
        draw_walk(&chain, shift);
        const xo_policy_question question = {&chain, .sense = XO_MINIMIZE};
        allow_fractions();
        assert_ok(xo_optimize(&exact, &question, ctx));
        forbid_fractions();
        assert_ok(xo_optimize(&rounded, &question, ctx));
        for (uint32_t state = 0; state < CELLS; state++) {
            assert_least(&chain, exact.values, state);
            ck_assert(number_contains(&rounded.values[state], exact.values[state].fraction));
            ck_assert_uint_eq(rounded.selection[state], exact.selection[state]);
        }
        xo_optimum_clear(&exact);
        xo_optimum_clear(&rounded);
        xo_chain_clear(&chain);
    }
}
