#include "lang/states/spaces.h"

#include "lang/states/space.h"
#include "numeric/trace.h"

/* Past either count, the spaces that have gone unused the longest are dropped. */
enum { MOST_KEPT = 64, MOST_KEPT_STATES = 4000000 };

/* Past this count, the oldest policy of a space is dropped. */
enum { MOST_POLICIES = 8 };

static void drop(xo_kept_space kept) {
    for (size_t i = 0; i < kept.policies.count; i++) {
        xo_policy_free(kept.policies.items[i]);
    }
    xo_free(kept.policies.items);
    xo_value_clear(&kept.goal);
    xo_space_free(kept.space);
}

static void free_spaces(xo_spaces *spaces) {
    for (size_t i = 0; i < spaces->kept.count; i++) {
        drop(spaces->kept.items[i]);
    }
    xo_free(spaces->kept.items);
    xo_free(spaces);
}

static xo_spaces *spaces_of(xo_evaluator *evaluator) {
    if (!evaluator->variant->spaces) {
        evaluator->variant->spaces = XO_NEW(xo_spaces, 1);
        evaluator->free_spaces = free_spaces;
    }
    return evaluator->variant->spaces;
}

static xo_kept_space take_out(xo_spaces *spaces, size_t index) {
    const xo_kept_space taken = spaces->kept.items[index];
    spaces->kept.count--;
    for (size_t i = index; i < spaces->kept.count; i++) {
        spaces->kept.items[i] = spaces->kept.items[i + 1];
    }
    return taken;
}

/* Each policy holds about as much again. */
static size_t states_in(const xo_kept_space *kept) {
    return xo_tuples_count(&kept->space->states) * (1 + kept->policies.count);
}

static void make_room(xo_spaces *spaces) {
    size_t states = 0;
    for (size_t i = 0; i < spaces->kept.count; i++) {
        states += states_in(&spaces->kept.items[i]);
    }
    while (spaces->kept.count >= MOST_KEPT || states > MOST_KEPT_STATES) {
        const xo_kept_space oldest = take_out(spaces, 0);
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
static bool built_for(const xo_kept_space *kept, xo_extent extent) {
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
    xo_spaces *spaces = spaces_of(evaluator);
    *out = (xo_position){0};
    xo_kept_space found = {0};
    for (size_t i = spaces->kept.count; i > 0 && !found.space; i--) {
        xo_space *space = spaces->kept.items[i - 1].space;
        const uint32_t state =
            serves(space, extent, evaluator->ctx) ? xo_space_find(space, start) : XO_ABSENT;
        /* Steps are counted from state 0, and a choice may be out of another start's reach. */
        const bool any_start = space->steps == XO_ALL_STEPS && space->first_chooser == XO_ABSENT;
        if (alone || evaluator->repeatable
                ? state == 0 && built_for(&spaces->kept.items[i - 1], extent)
                : state == 0 || (state != XO_ABSENT && any_start)) {
            found = take_out(spaces, i - 1);
            out->state = state;
        }
    }
    if (!found.space) {
        make_room(spaces);
        found.space = xo_space_build(start, extent, evaluator);
        found.steps = extent.steps;
        if (found.space && extent.goal) {
            xo_value_copy(&found.goal, extent.goal);
        }
    }
    if (found.space) {
        *XO_PUSH(spaces->kept) = found;
    }
    out->space = found.space;
    return out->space != NULL;
}

static xo_policy *policy_of(xo_kept_space *kept, const xo_state *start, uint32_t state,
                            xo_context *ctx) {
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
    xo_policy *policy = xo_policy_new(kept->space, start, state, ctx);
    if (policy) {
        *XO_PUSH(kept->policies) = policy;
    }
    return policy;
}

static const xo_method POLICY_ITERATION = {
    "policy iteration",
    "it ends only when no choice can do better, by exact values or proven bounds",
    "docs/methods/policies.md"};

static bool optimize(xo_position *out, const xo_state *start, bool alone, xo_evaluator *evaluator) {
    xo_method_note(&evaluator->ctx->methods, &POLICY_ITERATION);
    if (!locate(out, start, XO_WHOLE_GAME, alone, evaluator)) {
        return false;
    }
    xo_spaces *spaces = spaces_of(evaluator);
    out->policy =
        policy_of(&spaces->kept.items[spaces->kept.count - 1], start, out->state, evaluator->ctx);
    return out->policy != NULL;
}

bool xo_spaces_optimize(xo_position *out, const xo_state *start, xo_evaluator *evaluator) {
    return optimize(out, start, false, evaluator);
}

static bool play(xo_position *out, const xo_state *start, xo_extent extent, bool alone,
                 xo_evaluator *evaluator) {
    if (xo_state_has_aim(start)) {
        const bool ok = optimize(out, start, alone, evaluator) &&
                        xo_policy_decide(out->policy, out->space, evaluator->ctx);
        out->play = ok ? &out->policy->play : NULL;
        return ok;
    }
    if (!locate(out, start, extent, alone, evaluator)) {
        return false;
    }
    xo_space *space = out->space;
    out->play = &space->play;
    return space->first_chooser == XO_ABSENT ||
           xo_fail(evaluator->ctx, XO_INVALID, "the player has a choice in %s",
                   xo_chain_name(&space->chain, space->first_chooser).text) ||
           xo_cure(evaluator->ctx, "say how to choose: start from minimize(start, reward) or "
                                   "maximize(start, reward)");
}

bool xo_spaces_play(xo_position *out, const xo_state *start, xo_extent extent,
                    xo_evaluator *evaluator) {
    return play(out, start, extent, false, evaluator);
}

bool xo_spaces_play_alone(xo_position *out, const xo_state *start, xo_extent extent,
                          xo_evaluator *evaluator) {
    return play(out, start, extent, true, evaluator);
}
