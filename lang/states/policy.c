#include "lang/states/policy.h"

#include "lang/machine/memo.h"
#include "proofs/witness/chain.h"

/* Its states are NULL when the aim is a reward. */
static xo_targets targets_of(const xo_aim *aim, xo_space *space, bool **states) {
    *states = NULL;
    return aim->goal ? xo_space_targets(space, &aim->goal->values.items[0], states)
                     : (xo_targets){0};
}

static bool optimize(xo_policy *policy, xo_space *space, xo_context *ctx) {
    const xo_aim *aim = &policy->start.state.aim;
    if (aim->goal && !xo_space_tells_goal(space, aim->goal->values.items, ctx)) {
        return false;
    }
    const xo_sense sense = aim->greatest ? XO_MAXIMIZE : XO_MINIMIZE;
    bool *marked = NULL;
    const xo_targets targets = targets_of(aim, space, &marked);
    xo_optimum found;
    ctx->unrecorded++;
    const bool ok =
        aim->goal ? xo_optimize_reach(&found, &space->chain, policy->state, sense, targets, ctx)
                  : xo_optimize(&found, &space->chain, policy->state,
                                &(xo_objective){.sense = sense, .reward = aim->reward->index}, ctx);
    ctx->unrecorded--;
    xo_free(marked);
    if (!ok) {
        xo_optimum_clear(&found);
        return false;
    }
    xo_optimum_clear(&policy->optimum);
    policy->optimum = found;
    policy->effort = ctx->effort;
    policy->step = 0;
    return true;
}

xo_policy *xo_policy_new(xo_space *space, const xo_state *start, uint32_t state, xo_context *ctx) {
    xo_policy *policy = XO_NEW(xo_policy, 1);
    xo_value_copy(&policy->start, &(xo_value){.kind = XO_VALUE_STATE, .state = *start});
    policy->state = state;
    if (!optimize(policy, space, ctx)) {
        xo_policy_free(policy);
        return NULL;
    }
    return policy;
}

static bool prove(xo_policy *policy, xo_space *space, xo_context *ctx) {
    if (policy->step) {
        return true;
    }
    const xo_aim *aim = &policy->start.state.aim;
    bool *marked = NULL;
    const xo_targets targets = targets_of(aim, space, &marked);
    const xo_policy_question question = {.game = &space->chain,
                                         .game_step = &space->play.step,
                                         .start = policy->state,
                                         .sense = aim->greatest ? XO_MAXIMIZE : XO_MINIMIZE,
                                         .reward = aim->goal ? XO_NO_REWARD : aim->reward->index,
                                         .goal = aim->goal ? &targets : NULL};
    const bool ok = xo_witness_policy(&policy->step, &question, &policy->optimum, ctx);
    xo_free(marked);
    return ok;
}

bool xo_policy_value(xo_number *out, xo_policy *policy, xo_space *space, uint32_t state,
                     xo_context *ctx) {
    xo_number_set(out, &policy->optimum.values[state]);
    if (!xo_tracing(ctx)) {
        return true;
    }
    const bool ok = prove(policy, space, ctx);
    if (ok) {
        xo_witness_optimum(out, policy->step, state, ctx);
    }
    return ok;
}

static bool make_play(xo_policy *policy, xo_space *space, xo_context *ctx) {
    bool *reached = NULL;
    const bool ok =
        xo_policy_refresh(policy, space, ctx) &&
        xo_optimum_reached(&reached, &policy->optimum, &space->chain, policy->state, NULL, ctx);
    if (ok) {
        xo_chain_induce(&policy->chain, &space->chain, policy->optimum.selection, reached);
        xo_play_init(&policy->play, &policy->chain);
    }
    xo_free(reached);
    return ok;
}

bool xo_policy_decide(xo_policy *policy, xo_space *space, xo_context *ctx) {
    bool ok = policy->play.chain || make_play(policy, space, ctx);
    if (ok && xo_tracing(ctx)) {
        ok = xo_policy_refresh(policy, space, ctx) && prove(policy, space, ctx);
        policy->play.step = policy->step;
    }
    return ok;
}

void xo_policy_free(xo_policy *policy) {
    xo_play_clear(&policy->play);
    xo_chain_clear(&policy->chain);
    xo_optimum_clear(&policy->optimum);
    xo_value_clear(&policy->start);
    xo_free(policy);
}

bool xo_policy_refresh(xo_policy *policy, xo_space *space, xo_context *ctx) {
    xo_doubt doubt = 0;
    for (uint32_t state = 0; state < policy->optimum.count; state++) {
        doubt |= policy->optimum.values[state].doubt;
    }
    return xo_effort_serves(&policy->effort, doubt, &ctx->effort) || optimize(policy, space, ctx);
}

bool xo_policy_course(bool **out, const xo_policy *policy, xo_space *space, xo_context *ctx) {
    bool *goal = NULL;
    targets_of(&policy->start.state.aim, space, &goal);
    const bool ok =
        xo_optimum_reached(out, &policy->optimum, &space->chain, policy->state, goal, ctx);
    for (uint32_t state = 0; goal && state < policy->optimum.count; state++) {
        (*out)[state] = (*out)[state] && !goal[state];
    }
    xo_free(goal);
    return ok;
}
