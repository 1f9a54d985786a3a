#include "lang/builtins/catalogue.h"

#include "lang/builtins/policies.h"
#include "lang/states/spaces.h"
#include "numeric/require.h"

/* The goal is NULL or empty for a question without one. */
static bool ask(const xo_call *call, xo_chain_ask what, uint32_t reward, const xo_value *goal) {
    const xo_extent extent = what == XO_ASK_REACH ? (xo_extent){goal, XO_ALL_STEPS} : XO_WHOLE_GAME;
    xo_position start;
    const bool has_goal = goal && goal->kind != XO_VALUE_EMPTY;
    if (!xo_spaces_play(&start, &call->arguments[0].state, extent, call->frame->evaluator) ||
        (has_goal && !xo_space_tells_goal(start.space, goal, call->ctx))) {
        return false;
    }
    xo_chain_question question = {what, start.state, .reward = reward};
    bool *marked = NULL;
    if (has_goal) {
        question.goal = xo_space_targets(start.space, goal, &marked);
    }
    const bool ok = xo_answers_ask(xo_value_make_number(call->result), start.play->answers,
                                   start.play->solver, &question, call->ctx);
    xo_free(marked);
    return ok;
}

static bool ask_of_reward(const xo_call *call, xo_chain_ask what, const xo_value *given) {
    return ask(call, what, call->node->children[1]->index, given);
}

static bool apply_mean(const xo_call *call) {
    if (xo_asks_for_optimum(call)) {
        return xo_give_optimum(call);
    }
    return ask_of_reward(call, XO_ASK_MEAN, &call->arguments[2]);
}

static bool apply_variance(const xo_call *call) {
    return ask_of_reward(call, XO_ASK_VARIANCE, &call->arguments[2]);
}

static bool apply_rate(const xo_call *call) {
    return ask_of_reward(call, XO_ASK_RATE, NULL);
}

static bool read_steps(slong *out, const xo_number *count, xo_context *ctx) {
    if (xo_number_is_whole(count) && fmpq_cmp_si(count->fraction, XO_MOST_STEPS) > 0) {
        return xo_fail(ctx, XO_LIMIT, "the number of steps is past the limit of 10^18");
    }
    return xo_require_nonnegative(count, "the number of steps", ctx) &&
           xo_require_between(out, count, 0, XO_MOST_STEPS, "the number of steps", ctx);
}

static bool ask_in_extent(xo_number *out, const xo_call *call, xo_steps_question question,
                          const xo_value *goal, const xo_number *count, xo_extent extent) {
    xo_position start;
    bool *marked = NULL;
    const bool ok =
        xo_spaces_play(&start, &call->arguments[0].state, extent, call->frame->evaluator) &&
        xo_space_tells_goal(start.space, goal, call->ctx) &&
        xo_witness_steps(out, question, start.play->horizon, xo_position_start(&start),
                         xo_space_targets(start.space, goal, &marked), count, call->ctx);
    xo_free(marked);
    return ok;
}

/* Nothing past `last_goal` matters, unless it is NULL. Very many steps are first tried on the
 * beginning of the game: if they are too much work there, millions of states are spared. */
static bool ask_of_steps(const xo_call *call, xo_steps_question question, const xo_number *count,
                         const xo_value *goal, const xo_value *last_goal) {
    enum { VERY_MANY = XO_MOST_STATES / 4 };
    xo_number *out = xo_value_make_number(call->result);
    slong given = 0;
    if (!read_steps(&given, count, call->ctx)) {
        return false;
    }
    const uint64_t steps = (uint64_t)given;
    return (steps < VERY_MANY ||
            ask_in_extent(out, call, question, goal, count, (xo_extent){last_goal, 1})) &&
           ask_in_extent(out, call, question, goal, count,
                         (xo_extent){last_goal, xo_steps_to_see(goal, steps)});
}

static bool apply_after(const xo_call *call) {
    return ask_of_steps(call, XO_ASK_AFTER, xo_call_number(call, 1), &call->arguments[2], NULL);
}

static bool apply_reach(const xo_call *call) {
    if (xo_asks_for_optimum(call)) {
        return xo_give_optimum(call);
    }
    const xo_value *goal = &call->arguments[1];
    const xo_number *within = xo_call_number(call, 2);
    if (within) {
        return ask_of_steps(call, XO_ASK_WITHIN, within, goal, goal);
    }
    return ask(call, XO_ASK_REACH, 0, goal);
}

static const xo_builtin BUILTINS[] = {
    {.name = "mean",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD},
                    {.name = "given", .kind = XO_TAKES_GOAL, .optional = true}},
     .help = "The mean total of a reward until play ends. The reward steps counts the arrows "
             "taken. With given, only the plays that reach that goal count.",
     .example = "state roll { 1/6 -> stop; else -> roll }\nclaim mean(roll, steps) == 6",
     .apply = apply_mean,
     .records = true},
    {.name = "variance",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD},
                    {.name = "given", .kind = XO_TAKES_GOAL, .optional = true}},
     .help = "The variance of the total of a reward until play ends. With given, only the plays "
             "that reach that goal count.",
     .example = "state roll { 1/6 -> stop; else -> roll }\nclaim variance(roll, steps) == 30",
     .apply = apply_variance,
     .records = true},
    {.name = "rate",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD}},
     .help = "The long-run mean of a reward for each step, in play that never ends.",
     .example = "state dry { 1/4 -> wet; else -> dry }\nstate wet { rain += 1; 1/2 -> dry; else -> "
                "wet }\nclaim rate(dry, rain) == 1/3",
     .apply = apply_rate,
     .records = true},
    {.name = "reach",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "goal", .kind = XO_TAKES_GOAL},
                    {.name = "within", .kind = XO_TAKES_NUMBER, .optional = true}},
     .help = "The chance of ever being at the goal: a state, a bare state name for any arguments, "
             "stop, or a list of these. With within, in at most that many steps.",
     .example = "state purse(n) {\n  if n == 0 { stop }\n  1/2 -> purse(n + 1)\n  else -> "
                "purse(n - 1)\n}\nclaim reach(purse(3), purse(10)) == 3/10",
     .apply = apply_reach,
     .records = true},
    {.name = "after",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "n", .kind = XO_TAKES_NUMBER},
                    {.name = "goal", .kind = XO_TAKES_GOAL}},
     .help =
         "The chance of being at the goal after n steps. Play that has ended stays where it is.",
     .example = "state walk(x) { 1/2 -> walk(x + 1); else -> walk(x - 1) }\nclaim after(walk(0), "
                "4, walk(0)) == 3/8",
     .records = true,
     .apply = apply_after},
};

const xo_builtin_group xo_state_builtins = {"Questions about states", BUILTINS, XO_COUNT(BUILTINS)};
