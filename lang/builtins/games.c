/* Questions about games of states: best play, means and chances, and the distribution of a total.
 */
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "lang/states/cutoff.h"
#include "numeric/functions.h"

enum { START, REWARD, GOAL };

static bool give_aim(const xo_call *call, bool greatest) {
    xo_context *ctx = call->ctx;
    const char *name = call->node->builtin->name;
    const xo_node *reward = call->node->children[REWARD];
    const bool has_goal = call->arguments[GOAL].kind != XO_VALUE_EMPTY;
    if (has_goal == (reward != NULL)) {
        return xo_fail(ctx, XO_INVALID, "%s takes a reward or a goal%s", name,
                       has_goal ? ", not both" : "") ||
               xo_cure(ctx,
                       "write %s(start, reward) for a mean, or %s(start, goal = ...) for a "
                       "chance",
                       name, name);
    }
    if (xo_state_has_aim(&call->arguments[START].state)) {
        return xo_fail(ctx, XO_INVALID, "every choice of this start is already made") ||
               xo_cure(ctx,
                       "give %s the state itself; to weigh two rewards, earn a third that "
                       "combines them",
                       name);
    }
    xo_value_copy(call->result, &call->arguments[START]);
    call->result->state.aim = (xo_aim){.greatest = greatest, .reward = reward};
    if (!has_goal) {
        return true;
    }
    xo_value holder, goal;
    call->result->state.aim.goal = xo_value_make_list(&holder);
    xo_value_copy(&goal, &call->arguments[GOAL]);
    return xo_list_push(holder.list, &goal, ctx);
}

static bool apply_minimize(const xo_call *call) {
    return give_aim(call, false);
}

static bool apply_maximize(const xo_call *call) {
    return give_aim(call, true);
}

/* Whether a call has only two arguments: a start, and the reward or goal that it aims for. Such a
 * question needs no play, and is answered even when bounds cannot say which choice is best. */
static bool asks_for_optimum(const xo_call *call) {
    const xo_aim *aim = &call->arguments[START].state.aim;
    bool asks = call->node->builtin->parameters[1].kind == XO_TAKES_REWARD
                    ? aim->reward && aim->reward->index == call->node->children[1]->index
                    : aim->goal && xo_value_identical(aim->goal->values.items, &call->arguments[1]);
    for (size_t i = 2; i < call->node->count; i++) {
        asks = asks && !call->node->children[i];
    }
    return asks;
}

static bool find_optimum(xo_position *best, const xo_call *call) {
    return xo_games_optimize(best, &call->arguments[START].state, call->frame->evaluator) &&
           xo_policy_refresh(best->policy, best->space, call->ctx);
}

static bool give_optimum(const xo_call *call) {
    xo_position best;
    return find_optimum(&best, call) &&
           xo_policy_value(xo_value_make_number(call->result), best.policy, best.space, best.state,
                           call->ctx);
}

/* Appends [state, choice, value], unless the state has no choices written. */
static bool add_row(xo_list *rows, const xo_position *best, uint32_t state, const xo_call *call) {
    const xo_optimum *optimum = &best->policy->optimum;
    const uint32_t *choices = &best->space->chain.first_choice.items[state];
    xo_text label = {0};
    if (choices[0] == choices[1] ||
        !xo_space_write_choice(&label, best->space, choices[0] + optimum->selection[state])) {
        return true;
    }
    xo_value row = {0};
    xo_value cells[3] = {
        [1] = {.kind = XO_VALUE_TEXT,
               .text = memcpy(XO_ARENA_NEW(&call->frame->evaluator->texts, char, label.length + 1),
                              xo_text_string(&label), label.length)}};
    xo_value_make_list(&row);
    bool ok = xo_policy_value(xo_value_make_number(&cells[2]), best->policy, best->space, state,
                              call->ctx) &&
              xo_space_state(&cells[0], best->space, state, call->ctx);
    for (size_t i = 0; i < XO_COUNT(cells); i++) {
        ok = ok && xo_list_push(row.list, &cells[i], call->ctx);
        xo_value_clear(&cells[i]);
    }
    ok = ok && xo_list_push(rows, &row, call->ctx);
    xo_value_clear(&row);
    xo_text_clear(&label);
    return ok;
}

static bool apply_policy(const xo_call *call) {
    const xo_state *start = &call->arguments[START].state;
    if (!xo_state_has_aim(start)) {
        return xo_fail(call->ctx, XO_INVALID, "policy needs to know what the player aims for") ||
               xo_cure(call->ctx, "write policy(minimize(start, reward)), or use maximize");
    }
    xo_position best;
    bool *visited = NULL;
    bool ok = find_optimum(&best, call) &&
              xo_policy_visited(&visited, best.policy, best.space, call->ctx);
    xo_list *rows = xo_value_make_list(call->result);
    for (uint32_t state = 0; ok && state < best.policy->optimum.count; state++) {
        ok = !visited[state] || (add_row(rows, &best, state, call) && xo_work(call->ctx, 1));
    }
    xo_free(visited);
    return ok;
}

#define AIM_PARAMETERS                                                                             \
    {                                                                                              \
        {.name = "start", .kind = XO_TAKES_STATE},                                                 \
            {.name = "reward", .kind = XO_TAKES_REWARD, .optional = true},                         \
            {.name = "goal", .kind = XO_TAKES_GOAL, .optional = true},                             \
    }

#define SHOP                                                                                       \
    "state shop {\n  choice buy { cost += 10; 1 -> stop }\n"                                       \
    "  choice draw { cost += 2; 1/4 -> stop; else -> shop }\n}\n"

static const xo_builtin POLICY_BUILTINS[] = {
    {.name = "minimize",
     .parameters = AIM_PARAMETERS,
     .help = "The start, played for the least mean total of a reward by a policy that is sure to "
             "end, or for the least chance of reaching a goal. Any question takes it as its start.",
     .example = SHOP "claim mean(minimize(shop, cost), cost) == 8",
     .records = true,
     .apply = apply_minimize},
    {.name = "maximize",
     .parameters = AIM_PARAMETERS,
     .help = "The same for the greatest mean or chance.",
     .example = "state purse(n) {\n  if n == 0 or n >= 4 { stop }\n"
                "  choice bet(b) for b in 1..n { 2/5 -> purse(n + b); else -> purse(n - b) }\n}\n"
                "claim reach(maximize(purse(1), goal = purse(4)), purse(4)) == 4/25",
     .records = true,
     .apply = apply_maximize},
    {.name = "policy",
     .parameters = {{.name = "best", .kind = XO_TAKES_STATE}},
     .help = "For a start from minimize or maximize, a row for each state with choices that its "
             "play can reach: the state, the choice, and the mean or chance from there.",
     .example = SHOP "claim policy(minimize(shop, cost))[0][1] == \"draw\"",
     .records = true,
     .apply = apply_policy},
};

const xo_builtin_group xo_policy_builtins = {"Best play", POLICY_BUILTINS,
                                             XO_COUNT(POLICY_BUILTINS)};

/* The goal is NULL or empty for a question without one. */
static bool answer_at(xo_number *out, const xo_position *start, xo_chain_ask what, uint32_t reward,
                      const xo_value *goal, xo_context *ctx) {
    const bool has_goal = goal && goal->kind != XO_VALUE_EMPTY;
    bool *marked = NULL;
    const bool ok = (!has_goal || xo_space_tells_goal(start->space, goal, ctx)) &&
                    xo_position_answer(out, start, what, reward,
                                       has_goal ? xo_space_targets(start->space, goal, &marked)
                                                : (xo_targets){0},
                                       ctx);
    xo_free(marked);
    return ok;
}

static bool ask_of_reward(const xo_call *call, xo_chain_ask what, const xo_value *given) {
    xo_position start;
    return xo_games_play(&start, &call->arguments[START].state, XO_WHOLE_GAME,
                         call->frame->evaluator) &&
           answer_at(xo_value_make_number(call->result), &start, what,
                     call->node->children[REWARD]->index, given, call->ctx);
}

static bool apply_mean(const xo_call *call) {
    if (asks_for_optimum(call)) {
        return give_optimum(call);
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

/* Being at a goal: ever if `steps` is NULL, and else as `what` says. */
typedef struct {
    const xo_value *goal;
    xo_horizon_ask what;
    const xo_number *steps;
} arrival;

static bool answer_arrival(xo_number *out, const xo_position *start, const void *data,
                           xo_context *ctx) {
    const arrival *asked = data;
    if (!asked->steps) {
        return answer_at(out, start, XO_ASK_REACH, 0, asked->goal, ctx);
    }
    bool *marked = NULL;
    const bool ok = xo_space_tells_goal(start->space, asked->goal, ctx) &&
                    xo_position_horizon(out, start, asked->what,
                                        xo_space_targets(start->space, asked->goal, &marked),
                                        asked->steps, ctx);
    xo_free(marked);
    return ok;
}

static bool ask_of_arrival(const xo_call *call, arrival asked, uint32_t depth) {
    const bool first_visit = asked.what == XO_ASK_WITHIN;
    const xo_chance_question question = {
        answer_arrival, &asked, .extent = {first_visit ? asked.goal : NULL, .steps = depth},
        .steps = asked.steps, .only_rises = first_visit && !xo_goal_has_stop(asked.goal)};
    return xo_games_chance(xo_value_make_number(call->result), &call->arguments[START].state,
                           &question, call->frame->evaluator);
}

static bool ask_of_steps(const xo_call *call, arrival asked) {
    slong steps = 0;
    return read_steps(&steps, asked.steps, call->ctx) &&
           ask_of_arrival(call, asked, xo_steps_to_see(asked.goal, (uint64_t)steps));
}

static bool apply_after(const xo_call *call) {
    return ask_of_steps(call,
                        (arrival){&call->arguments[2], XO_ASK_AFTER, xo_call_number(call, 1)});
}

static bool apply_reach(const xo_call *call) {
    if (asks_for_optimum(call)) {
        return give_optimum(call);
    }
    const arrival asked = {&call->arguments[1], XO_ASK_WITHIN, xo_call_number(call, 2)};
    return asked.steps ? ask_of_steps(call, asked) : ask_of_arrival(call, asked, XO_ALL_STEPS);
}

static const xo_builtin STATE_BUILTINS[] = {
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

const xo_builtin_group xo_state_builtins = {"Questions about states", STATE_BUILTINS,
                                            XO_COUNT(STATE_BUILTINS)};

enum { FEWEST_STEPS = 16, MOST_TRIED_STEPS = 4096 };

static uint32_t reward_of(const xo_call *call) {
    return call->node->children[1]->index;
}

/* Play that is cut off after more than x steps changes no chance up to x, so the game may have
 * endless states. Doubling lets a run of questions share a few chains. */
static bool extent_up_to(xo_extent *out, const xo_call *call) {
    *out = XO_WHOLE_GAME;
    bool told = true;
    bool below = reward_of(call) != XO_STEPS;
    call->ctx->unrecorded++;
    for (uint32_t steps = FEWEST_STEPS; !below && steps < XO_MOST_STATES; steps *= 2) {
        const xo_number bound = {.fraction = {{steps, 1}}};
        told = xo_number_relate(&below, xo_call_number(call, 2), XO_LESS, &bound, call->ctx);
        below = told && below;
        out->steps = below ? steps : XO_ALL_STEPS;
    }
    call->ctx->unrecorded--;
    return told;
}

static bool answer_total(xo_number *out, const xo_position *start, const void *data,
                         xo_context *ctx) {
    xo_total_question question = *(const xo_total_question *)data;
    question.start = start->state;
    const bool ok = xo_game_totals_answer(out, start->play->totals, &question, start->space->steps == XO_ALL_STEPS, ctx);
    if (ok) {
        xo_record_total(out, xo_position_source(start), xo_game_totals_witness(start->play->totals), &question, ctx);
    }
    return ok;
}

static bool ask_of_total(const xo_call *call, xo_total_ask what, xo_extent extent) {
    const xo_state *start = &call->arguments[START].state;
    const xo_total_question total = {what, 0, reward_of(call), xo_call_number(call, 2)};
    xo_number *out = xo_value_make_number(call->result);
    if (what != XO_ASK_QUANTILE) {
        const xo_chance_question question = {answer_total, &total, extent, .alone = true};
        return xo_games_chance(out, start, &question, call->frame->evaluator);
    }
    xo_position at;
    return xo_games_play_alone(&at, start, extent, call->frame->evaluator) &&
           answer_total(out, &at, &total, call->ctx);
}

static bool apply_pmf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask_of_total(call, XO_ASK_PMF, extent);
}

static bool apply_cdf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask_of_total(call, XO_ASK_CDF, extent);
}

static bool apply_sf(const xo_call *call) {
    xo_extent extent;
    return extent_up_to(&extent, call) && ask_of_total(call, XO_ASK_SF, extent);
}

/* Whether the game up to so many steps is all of it, or is shown to hold the quantile. */
static bool holds_quantile(bool *holds, const xo_call *call, uint32_t steps) {
    xo_position start;
    if (!xo_games_play_alone(&start, &call->arguments[0].state, (xo_extent){.steps = steps},
                             call->frame->evaluator)) {
        return false;
    }
    *holds = start.space->steps == XO_ALL_STEPS;
    if (*holds) {
        return true;
    }
    const xo_number last = {.fraction = {{steps - 1, 1}}};
    xo_number cdf;
    xo_number_init(&cdf);
    call->ctx->unrecorded++;
    const xo_total_question question = {XO_ASK_CDF, start.state, XO_STEPS, &last};
    const bool ok = xo_game_totals_answer(&cdf, start.play->totals, &question, false, call->ctx);
    /* A comparison that is too close to call only asks for more steps. */
    *holds = ok && xo_number_relate(holds, &cdf, XO_GREATER, xo_call_number(call, 2), call->ctx) &&
             *holds;
    xo_number_clear(&cdf);
    call->ctx->unrecorded--;
    return ok;
}

static bool apply_quantile(const xo_call *call) {
    for (uint32_t steps = FEWEST_STEPS; reward_of(call) == XO_STEPS && steps <= MOST_TRIED_STEPS;
         steps *= 2) {
        bool holds = false;
        if (!holds_quantile(&holds, call, steps)) {
            return false;
        }
        if (holds) {
            return ask_of_total(call, XO_ASK_QUANTILE, (xo_extent){.steps = steps});
        }
    }
    return ask_of_total(call, XO_ASK_QUANTILE, XO_WHOLE_GAME);
}

#define PARAMETERS(last)                                                                           \
    {                                                                                              \
        {.name = "start", .kind = XO_TAKES_STATE}, {.name = "reward", .kind = XO_TAKES_REWARD}, {  \
            .name = (last)                                                                         \
        }                                                                                          \
    }
#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"

static const xo_builtin TOTAL_BUILTINS[] = {
    {.name = "pmf",
     .parameters = PARAMETERS("x"),
     .chance = XO_CHANCE_MASS,
     .outcome = 2,
     .help = "The chance that the total of a reward is exactly x.",
     .example = ROLL "claim pmf(roll, steps, 2) == 5/36",
     .records = true,
     .apply = apply_pmf},
    {.name = "cdf",
     .parameters = PARAMETERS("x"),
     .chance = XO_CHANCE_TAIL,
     .outcome = 2,
     .help = "The chance that the total of a reward is at most x: of finishing within a budget.",
     .example = ROLL "claim cdf(roll, steps, 4) == 1 - (5/6)^4",
     .records = true,
     .apply = apply_cdf},
    {.name = "sf",
     .parameters = PARAMETERS("x"),
     .chance = XO_CHANCE_TAIL,
     .outcome = 2,
     .help = "The chance that the total of a reward is above x: of going over a budget.",
     .example = ROLL "claim sf(roll, steps, 4) == (5/6)^4",
     .records = true,
     .apply = apply_sf},
    {.name = "quantile",
     .parameters = PARAMETERS("q"),
     .help = "The least total whose cdf is at least q: the budget that is enough with chance q.",
     .example = ROLL "claim quantile(roll, steps, 90%) == 13",
     .records = true,
     .apply = apply_quantile},
};

const xo_builtin_group xo_total_builtins = {"The distribution of a total", TOTAL_BUILTINS,
                                            XO_COUNT(TOTAL_BUILTINS)};
