#include "lang/states/games.h"

#include "lang/machine/memo.h"
#include "numeric/tracker.h"
#include "proofs/witness/chain.h"

static xo_policy_question question_of(const xo_policy *policy, xo_space *space) {
    const xo_aim *aim = &policy->start.state.aim;
    return (xo_policy_question){
        &space->chain, policy->state, aim->greatest ? XO_MAXIMIZE : XO_MINIMIZE,
        aim->goal ? XO_NO_REWARD : aim->reward->index, policy->goal.targets};
}

static bool optimize(xo_policy *policy, xo_space *space, xo_context *ctx) {
    const xo_aim *aim = &policy->start.state.aim;
    if (aim->goal && !xo_space_tells_goal(space, aim->goal->values.items, ctx)) {
        return false;
    }
    const xo_policy_question question = question_of(policy, space);
    xo_optimum found;
    if (!xo_optimize(&found, &question, ctx)) {
        xo_optimum_clear(&found);
        return false;
    }
    xo_optimum_clear(&policy->optimum);
    policy->optimum = found;
    policy->effort = ctx->effort;
    policy->step = 0;
    return true;
}

xo_policy *xo_policy_new(xo_space *space, const xo_state *start, uint32_t state,
                         xo_evaluator *evaluator) {
    xo_policy *policy = XO_NEW(xo_policy, 1);
    xo_value_copy(&policy->start, &(xo_value){.kind = XO_VALUE_STATE, .state = *start});
    policy->state = state;
    const xo_list *goal = start->aim.goal;
    if ((goal && !xo_space_mark(&policy->goal, space, goal->values.items, evaluator)) ||
        !optimize(policy, space, evaluator->ctx)) {
        xo_policy_free(policy);
        return NULL;
    }
    return policy;
}

static bool prove(xo_policy *policy, xo_space *space, xo_context *ctx) {
    const xo_policy_question question = question_of(policy, space);
    return policy->step ||
           xo_record_policy(&policy->step, &space->play.step, &question, &policy->optimum, ctx);
}

bool xo_policy_value(xo_number *out, xo_policy *policy, xo_space *space, uint32_t state,
                     xo_context *ctx) {
    xo_number_set(out, &policy->optimum.values[state]);
    if (!xo_tracing(ctx)) {
        return true;
    }
    const bool ok = prove(policy, space, ctx);
    if (ok) {
        xo_record_optimum(out, policy->step, state, ctx);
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
    xo_free(policy->goal.states);
    xo_free(policy);
}

bool xo_policy_refresh(xo_policy *policy, xo_space *space, xo_context *ctx) {
    xo_doubt doubt = 0;
    for (uint32_t state = 0; state < policy->optimum.count; state++) {
        doubt |= policy->optimum.values[state].doubt;
    }
    return xo_effort_serves(&policy->effort, doubt, &ctx->effort) || optimize(policy, space, ctx);
}

bool xo_policy_visited(bool **out, const xo_policy *policy, xo_space *space, xo_context *ctx) {
    const bool *goal = policy->goal.states;
    const bool ok =
        xo_optimum_reached(out, &policy->optimum, &space->chain, policy->state, goal, ctx);
    for (uint32_t state = 0; goal && state < policy->optimum.count; state++) {
        (*out)[state] = (*out)[state] && !goal[state];
    }
    return ok;
}

/* Past either count, the spaces that have gone unused the longest are dropped. */
enum { MOST_KEPT = 64, MOST_KEPT_STATES = 4000000 };

/* Past this count, the oldest policy of a space is dropped. */
enum { MOST_POLICIES = 8 };

static void drop(xo_kept_game kept) {
    for (size_t i = 0; i < kept.policies.count; i++) {
        xo_policy_free(kept.policies.items[i]);
    }
    xo_free(kept.policies.items);
    xo_value_clear(&kept.goal);
    xo_space_free(kept.space);
}

static void free_games(xo_games *games) {
    for (size_t i = 0; i < games->kept.count; i++) {
        drop(games->kept.items[i]);
    }
    xo_free(games->kept.items);
    xo_free(games);
}

/* A question that is asked alone never depends on earlier ones. So where rows are set apart, its
 * chains may last from row to row, if no other question sees them. */
static xo_games *games_of(xo_evaluator *evaluator, bool alone) {
    xo_variant *variant = evaluator->variant;
    xo_games **games = alone && evaluator->apart ? &variant->lasting : &variant->games;
    if (!*games) {
        *games = XO_NEW(xo_games, 1);
        evaluator->free_games = free_games;
    }
    return *games;
}

static void note_built(const xo_space *space, xo_evaluator *evaluator) {
    evaluator->use.built = true;
    for (xo_variant *variant = evaluator->variant; space && variant; variant = variant->outer) {
        variant->states += xo_tuples_count(&space->states);
    }
}

static xo_kept_game take_out(xo_games *games, size_t index) {
    const xo_kept_game taken = games->kept.items[index];
    games->kept.count--;
    for (size_t i = index; i < games->kept.count; i++) {
        games->kept.items[i] = games->kept.items[i + 1];
    }
    return taken;
}

/* Each policy holds about as much again. */
static size_t states_in(const xo_kept_game *kept) {
    return xo_tuples_count(&kept->space->states) * (1 + kept->policies.count);
}

static void make_room(xo_games *games) {
    size_t states = 0;
    for (size_t i = 0; i < games->kept.count; i++) {
        states += states_in(&games->kept.items[i]);
    }
    while (games->kept.count >= MOST_KEPT || states > MOST_KEPT_STATES) {
        const xo_kept_game oldest = take_out(games, 0);
        states -= states_in(&oldest);
        drop(oldest);
    }
}

/* A space keeps the fractions found on it, which a question with less effort would not get alone.
 */
static bool serves(const xo_space *space, xo_extent extent, const xo_context *ctx) {
    return space->effort.exact_work == ctx->effort.exact_work &&
           xo_effort_serves(&space->effort, space->chain.doubt, &ctx->effort) &&
           (space->traced || !xo_tracing(ctx)) && space->steps >= extent.steps &&
           (space->cut_at.kind == XO_VALUE_EMPTY ||
            (extent.goal && xo_value_identical(&space->cut_at, extent.goal)));
}

/* Whether building for the extent would give this space again. */
static bool built_for(const xo_kept_game *kept, xo_extent extent) {
    if (!extent.goal && kept->space->steps == XO_ALL_STEPS &&
        kept->space->cut_at.kind == XO_VALUE_EMPTY) {
        return kept->steps <= extent.steps;
    }
    return kept->steps == extent.steps &&
           (extent.goal ? xo_value_identical(&kept->goal, extent.goal)
                        : kept->goal.kind == XO_VALUE_EMPTY);
}

/* Finds or builds a space that holds that extent of the game from the start. */
static bool locate(xo_position *out, const xo_state *start, xo_extent extent, bool alone,
                   xo_evaluator *evaluator) {
    xo_games *games = games_of(evaluator, alone);
    evaluator->use.asked = true;
    evaluator->use.resumable |= !alone;
    *out = (xo_position){0};
    xo_kept_game found = {0};
    for (size_t i = games->kept.count; i > 0 && !found.space; i--) {
        xo_space *space = games->kept.items[i - 1].space;
        const uint32_t state =
            serves(space, extent, evaluator->ctx) ? xo_space_find(space, start) : XO_ABSENT;
        /* Steps are counted from state 0, and a choice may be out of another start's reach. */
        const bool any_start = space->steps == XO_ALL_STEPS && space->first_chooser == XO_ABSENT;
        if (alone ? state == 0 && built_for(&games->kept.items[i - 1], extent)
                  : state == 0 || (state != XO_ABSENT && any_start)) {
            found = take_out(games, i - 1);
            out->state = state;
            evaluator->use.same_start |= !alone && state == 0;
        }
    }
    if (!found.space) {
        make_room(games);
        found.space = xo_space_build(start, extent, evaluator);
        note_built(found.space, evaluator);
        found.steps = extent.steps;
        if (found.space && extent.goal) {
            xo_value_copy(&found.goal, extent.goal);
        }
    }
    if (found.space) {
        *XO_PUSH(games->kept) = found;
    }
    out->space = found.space;
    return out->space != NULL;
}

static xo_policy *policy_of(xo_kept_game *kept, const xo_state *start, uint32_t state,
                            xo_evaluator *evaluator) {
    const xo_value wanted = {.kind = XO_VALUE_STATE, .state = *start};
    for (size_t i = 0; i < kept->policies.count; i++) {
        if (xo_value_identical(&kept->policies.items[i]->start, &wanted)) {
            return kept->policies.items[i];
        }
    }
    if (kept->policies.count == MOST_POLICIES) {
        xo_policy_free(kept->policies.items[0]);
        kept->policies.count--;
        for (size_t i = 0; i < kept->policies.count; i++) {
            kept->policies.items[i] = kept->policies.items[i + 1];
        }
    }
    xo_policy *policy = xo_policy_new(kept->space, start, state, evaluator);
    if (policy) {
        *XO_PUSH(kept->policies) = policy;
    }
    return policy;
}

static const xo_method POLICY_ITERATION = {
    "policy iteration",
    "it ends only when no choice can do better, by exact values or proven bounds",
    "docs/methods/policies.md"};

static bool locate_best(xo_position *out, const xo_state *start, bool alone,
                        xo_evaluator *evaluator) {
    xo_method_note(&evaluator->ctx->methods, &POLICY_ITERATION);
    if (!locate(out, start, XO_WHOLE_GAME, alone, evaluator)) {
        return false;
    }
    xo_games *games = games_of(evaluator, alone);
    out->policy =
        policy_of(&games->kept.items[games->kept.count - 1], start, out->state, evaluator);
    return out->policy != NULL;
}

bool xo_games_optimize(xo_position *out, const xo_state *start, xo_evaluator *evaluator) {
    return locate_best(out, start, false, evaluator);
}

static bool play(xo_position *out, const xo_state *start, xo_extent extent, bool alone,
                 xo_evaluator *evaluator) {
    if (xo_state_has_aim(start)) {
        const bool ok = locate_best(out, start, alone, evaluator) &&
                        xo_policy_decide(out->policy, out->space, evaluator->ctx);
        out->play = ok ? &out->policy->play : NULL;
        return ok;
    }
    if (!locate(out, start, extent, alone, evaluator)) {
        return false;
    }
    out->play = &out->space->play;
    return xo_space_require_no_choice(out->space, evaluator->ctx);
}

bool xo_games_play(xo_position *out, const xo_state *start, xo_extent extent,
                   xo_evaluator *evaluator) {
    return play(out, start, extent, false, evaluator);
}

bool xo_games_play_alone(xo_position *out, const xo_state *start, xo_extent extent,
                         xo_evaluator *evaluator) {
    return play(out, start, extent, true, evaluator) &&
           xo_require_plain(out->play->chain->doubt, "this question", evaluator->ctx);
}

bool xo_position_answer(xo_number *out, const xo_position *start, xo_chain_ask what,
                        uint32_t reward, xo_targets goal, xo_context *ctx) {
    const xo_chain_question question = {what, start->state, reward, goal};
    return xo_chain_answer(out, start->play->solver, &question, ctx) &&
           xo_record_solution(out, start->play->writer, start->play->solver, &question, ctx);
}

bool xo_position_horizon(xo_number *out, const xo_position *start, xo_horizon_ask what,
                         xo_targets goal, const xo_number *steps, xo_context *ctx) {
    const xo_horizon_question question = {what, start->state, goal,
                                          fmpz_get_ui(fmpq_numref(steps->fraction))};
    const bool ok = xo_horizon_answer(out, start->play->horizon, &question, ctx);
    if (ok) {
        xo_record_horizon(out, xo_position_source(start), &question, steps, ctx);
    }
    return ok;
}
