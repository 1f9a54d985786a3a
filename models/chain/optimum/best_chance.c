/* The best chance of reaching a goal is an optimum with no reward, once the states whose chance is
 * 0 or 1 have those values fixed. The graph alone finds them, and endless play is then no help. */
#include "models/chain/graph.h"
#include "models/chain/optimum.h"

typedef struct {
    xo_predecessors predecessors;
    xo_targets goal;
    const xo_number **fixed;
    bool *usable; /* at a state of fixed value, the choices that keep it */
    uint32_t *selection;
} certainties;

static void fix(certainties *c, uint32_t state, xo_number_id value) {
    c->fixed[state] = xo_chain_number(c->predecessors.chain, value);
}

static void allow_all(certainties *c, uint32_t state, bool allowed) {
    const xo_id_range choices = xo_chain_choices(c->predecessors.chain, state);
    memset(c->usable + choices.first, allowed, choices.end - choices.first);
}

static void allow_only(certainties *c, uint32_t state, uint32_t selected) {
    allow_all(c, state, false);
    c->usable[c->predecessors.chain->first_choice.items[state] + selected] = true;
}

static bool fix_for_greatest(certainties *c, xo_context *ctx) {
    bool *possible = xo_can_reach(&c->predecessors, c->goal, c->usable, c->selection);
    const bool ok = xo_keep_almost_sure(&c->predecessors, c->goal, c->usable, ctx);
    xo_select_first_usable(&c->predecessors, c->usable, c->selection);
    bool *sure = xo_can_reach(&c->predecessors, c->goal, c->usable, c->selection);
    for (uint32_t state = 0; state < xo_chain_state_count(c->predecessors.chain); state++) {
        if (!possible[state] || c->goal.states[state]) {
            fix(c, state, possible[state] ? XO_ONE_ID : XO_ZERO_ID);
            allow_all(c, state, true);
        } else if (sure[state]) {
            fix(c, state, XO_ONE_ID);
            allow_only(c, state, c->selection[state]);
        }
    }
    xo_free(possible);
    xo_free(sure);
    return ok;
}

static void fix_for_least(certainties *c) {
    const uint32_t count = xo_chain_state_count(c->predecessors.chain);
    bool *safe = xo_cannot_avoid(&c->predecessors, c->goal, NULL, c->usable);
    for (uint32_t state = 0; state < count; state++) {
        safe[state] = !safe[state];
        if (!safe[state]) {
            allow_all(c, state, !c->goal.states[state]);
        }
    }
    bool *may_miss =
        xo_can_reach(&c->predecessors, (xo_targets){safe, !c->goal.stop}, c->usable, c->selection);
    for (uint32_t state = 0; state < count; state++) {
        if (safe[state]) {
            fix(c, state, XO_ZERO_ID);
        } else if (!may_miss[state]) {
            fix(c, state, XO_ONE_ID);
            allow_all(c, state, true);
        }
    }
    xo_free(safe);
    xo_free(may_miss);
}

/* Where several choices keep the chance, takes the first that lets play end. */
static void select_the_rest(certainties *c, xo_optimum *optimum) {
    bool *ends = XO_NEW(bool, optimum->count);
    for (uint32_t state = 0; state < optimum->count; state++) {
        const xo_id_range choices = xo_chain_choices(c->predecessors.chain, state);
        ends[state] = choices.first == choices.end;
        if (c->fixed[state]) {
            optimum->solved[state] = true;
        } else if (optimum->solved[state]) {
            allow_only(c, state, optimum->selection[state]);
        } else {
            allow_all(c, state, true);
        }
    }
    xo_select_first_usable(&c->predecessors, c->usable, optimum->selection);
    xo_free(
        xo_can_reach(&c->predecessors, (xo_targets){ends, true}, c->usable, optimum->selection));
    xo_free(ends);
}

bool xo_optimize_reach(xo_optimum *out, const xo_chain *chain, uint32_t start, xo_sense sense,
                       xo_targets targets, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(chain);
    certainties c = {.goal = targets,
                     .fixed = XO_NEW(const xo_number *, count),
                     .selection = XO_NEW(uint32_t, count)};
    xo_predecessors_init(&c.predecessors, chain);
    c.usable = xo_all_choices(&c.predecessors);
    *out = (xo_optimum){0};
    bool ok = true;
    if (sense == XO_MAXIMIZE) {
        ok = fix_for_greatest(&c, ctx);
    } else {
        fix_for_least(&c);
    }
    const xo_objective objective = {
        .sense = sense,
        .reward = XO_NO_REWARD,
        .fixed = c.fixed,
        .at_stop = xo_chain_number(chain, targets.stop ? XO_ONE_ID : XO_ZERO_ID)};
    ok = ok && xo_optimize(out, chain, start, &objective, ctx);
    if (ok) {
        select_the_rest(&c, out);
    }
    xo_predecessors_clear(&c.predecessors);
    xo_free((void *)c.fixed);
    xo_free(c.usable);
    xo_free(c.selection);
    return ok;
}
