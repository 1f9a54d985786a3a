/* Questions about games of states: best play, means and chances, and the distribution of a total.
 */
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "lang/machine/variate.h"
#include "lang/states/cutoff.h"
#include "models/chain/derived.h"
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
                      const xo_value *goal, xo_evaluator *evaluator) {
    const bool has_goal = goal && goal->kind != XO_VALUE_EMPTY;
    xo_marks marks = {0};
    const bool ok = (!has_goal || xo_space_mark(&marks, start->space, goal, evaluator)) &&
                    xo_position_answer(out, start, what, reward, marks.targets, evaluator->ctx);
    xo_free(marks.states);
    return ok;
}

static bool ask_of_reward(const xo_call *call, xo_chain_ask what, const xo_value *given) {
    xo_position start;
    return xo_games_play(&start, &call->arguments[START].state, XO_WHOLE_GAME,
                         call->frame->evaluator) &&
           answer_at(xo_value_make_number(call->result), &start, what,
                     call->node->children[REWARD]->index, given, call->frame->evaluator);
}

static bool read_steps(slong *out, const xo_number *count, xo_context *ctx) {
    if (xo_number_is_whole(count) && fmpq_cmp_si(count->fraction, XO_MOST_STEPS) > 0) {
        return xo_fail(ctx, XO_LIMIT, "the number of steps is past the limit of 10^18");
    }
    return xo_require_nonnegative(count, "the number of steps", ctx) &&
           xo_require_between(out, count, 0, XO_MOST_STEPS, "the number of steps", ctx);
}

/* The game as far as the steps of `within` reach, which is the call's last argument. */
static bool play_within(xo_position *out, slong *steps, const xo_call *call) {
    return read_steps(steps, &call->arguments[call->node->count - 1].number, call->ctx) &&
           xo_games_play_alone(out, &call->arguments[START].state,
                               (xo_extent){.steps = (uint32_t)FLINT_MIN(*steps, XO_ALL_STEPS)},
                               call->frame->evaluator);
}

static bool has_within(const xo_call *call) {
    return call->node->children[call->node->count - 1] != NULL;
}

/* The total of the call's reward as reward 0 of a whole game, which ends after those steps. */
static bool unroll(xo_position *out, const xo_call *call) {
    slong steps = 0;
    if (!play_within(out, &steps, call)) {
        return false;
    }
    const xo_total total = {out->play->chain, out->state,
                            .reward = call->node->children[REWARD]->index};
    *out =
        (xo_position){.play = xo_play_unroll(out->play, total,
                                             (uint32_t)FLINT_MIN(steps, XO_ALL_STEPS), call->ctx)};
    return out->play != NULL;
}

static bool refuse_given(const xo_call *call) {
    return !call->node->children[GOAL] ||
           xo_fail(call->ctx, XO_INVALID,
                   "with both given and within, the goal may be meant within the steps or ever") ||
           xo_cure(call->ctx, "count the steps in an argument of the state, and leave out within");
}

static bool give_mean_within(const xo_call *call) {
    xo_position start;
    slong steps = 0;
    if (!refuse_given(call) || !play_within(&start, &steps, call)) {
        return false;
    }
    const xo_finite_horizon problem = {start.play->chain, XO_MAXIMIZE,
                                       call->node->children[REWARD]->index,
                                       .steps = (uint64_t)steps};
    const xo_id_range wanted = {start.state, start.state + 1};
    xo_number *out = xo_value_make_number(call->result);
    const bool ok = xo_backward_induction(out, &problem, wanted, call->ctx);
    if (ok) {
        xo_record_backward_induction(out, &start.play->step, &problem, wanted, call->ctx);
    }
    return ok;
}

static bool apply_mean(const xo_call *call) {
    return asks_for_optimum(call) ? give_optimum(call)
           : has_within(call)     ? give_mean_within(call)
                                  : ask_of_reward(call, XO_ASK_MEAN, &call->arguments[GOAL]);
}

static bool apply_variance(const xo_call *call) {
    xo_position start;
    return has_within(call) ? refuse_given(call) && unroll(&start, call) &&
                                  answer_at(xo_value_make_number(call->result), &start,
                                            XO_ASK_VARIANCE, 0, NULL, call->frame->evaluator)
                            : ask_of_reward(call, XO_ASK_VARIANCE, &call->arguments[GOAL]);
}

/* The rate of a reward that is 1 on each step from the goal. */
static bool apply_long_run(const xo_call *call) {
    xo_evaluator *evaluator = call->frame->evaluator;
    xo_position start;
    xo_marks marks = {0};
    bool ok = xo_games_play(&start, &call->arguments[START].state, XO_WHOLE_GAME, evaluator) &&
              xo_space_mark(&marks, start.space, &call->arguments[1], evaluator);
    if (ok) {
        xo_chain chain;
        xo_play play;
        xo_chain_count_visits(&chain, start.play->chain, marks.states);
        xo_play_init(&play, &chain);
        start.play = &play;
        ok = answer_at(xo_value_make_number(call->result), &start, XO_ASK_RATE, 0, NULL, evaluator);
        xo_play_clear(&play);
        xo_chain_clear(&chain);
    }
    xo_free(marks.states);
    return ok;
}

static bool apply_rate(const xo_call *call) {
    return ask_of_reward(call, XO_ASK_RATE, NULL);
}

/* Being at a goal: ever if `steps` is NULL, and else as `what` says. */
typedef struct {
    const xo_value *goal;
    xo_horizon_ask what;
    const xo_number *steps;
    xo_evaluator *evaluator;
} arrival;

static bool answer_arrival(xo_number *out, const xo_position *start, const void *data,
                           xo_context *ctx) {
    const arrival *asked = data;
    if (!asked->steps) {
        return answer_at(out, start, XO_ASK_REACH, 0, asked->goal, asked->evaluator);
    }
    xo_marks marks;
    const bool ok = xo_space_mark(&marks, start->space, asked->goal, asked->evaluator) &&
                    xo_position_horizon(out, start, asked->what, marks.targets, asked->steps, ctx);
    xo_free(marks.states);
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
    return ask_of_steps(call, (arrival){&call->arguments[2], XO_ASK_AFTER,
                                        &call->arguments[1].number, call->frame->evaluator});
}

static bool apply_reach(const xo_call *call) {
    if (asks_for_optimum(call)) {
        return give_optimum(call);
    }
    const arrival asked = {&call->arguments[1], XO_ASK_WITHIN, xo_call_number(call, 2),
                           call->frame->evaluator};
    return asked.steps ? ask_of_steps(call, asked) : ask_of_arrival(call, asked, XO_ALL_STEPS);
}

#define WITHIN                                                                                     \
    { .name = "within", .optional = true }

static const xo_builtin STATE_BUILTINS[] = {
    {.name = "mean",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD},
                    {.name = "given", .kind = XO_TAKES_GOAL, .optional = true},
                    WITHIN},
     .help = "The mean total of a reward until play ends. The reward steps counts the arrows "
             "taken. With given, only the plays that reach that goal count. With within, only that "
             "many steps do.",
     .example = "state roll { 1/6 -> stop; else -> roll }\nclaim mean(roll, steps) == 6",
     .question = XO_ASKS_MEAN,
     .apply = apply_mean,
     .records = true},
    {.name = "variance",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD},
                    {.name = "given", .kind = XO_TAKES_GOAL, .optional = true},
                    WITHIN},
     .help = "The variance of the total of a reward until play ends. With given, only the plays "
             "that reach that goal count. With within, only that many steps do.",
     .example = "state roll { 1/6 -> stop; else -> roll }\nclaim variance(roll, steps) == 30",
     .question = XO_ASKS_VARIANCE,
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
    {.name = "long_run",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "goal", .kind = XO_TAKES_GOAL}},
     .help = "The long-run share of the time that is spent at the goal, in play that never ends.",
     .example = "state dry { 1/4 -> wet; else -> dry }\nstate wet { 1/2 -> dry; else -> wet }\n"
                "claim long_run(dry, wet) == 1/3",
     .apply = apply_long_run,
     .records = true},
    {.name = "reach",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "goal", .kind = XO_TAKES_GOAL},
                    WITHIN},
     .help = "The chance of ever being at the goal: a state, a bare state name for any arguments, "
             "a state with a test such as purse(n) if n >= 10, stop, or a list of these. With "
             "within, in at most that many steps.",
     .example = "state purse(n) {\n  if n == 0 { stop }\n  1/2 -> purse(n + 1)\n  else -> "
                "purse(n - 1)\n}\nclaim reach(purse(3), purse(10)) == 3/10",
     .question = XO_ASKS_REACH,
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
    const bool ok = xo_game_totals_answer(out, start->play->totals, &question,
                                          xo_position_source(start).depth == XO_NOT_CUT, ctx);
    if (ok) {
        xo_record_total(out, xo_position_source(start), xo_game_totals_witness(start->play->totals),
                        &question, ctx);
    }
    return ok;
}

static bool ask_within(const xo_call *call, xo_total_ask what) {
    const xo_total_question total = {what, .x = xo_call_number(call, 2)};
    xo_position start;
    return unroll(&start, call) &&
           answer_total(xo_value_make_number(call->result), &start, &total, call->ctx);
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

static bool ask_of_chance(const xo_call *call, xo_total_ask what) {
    xo_extent extent;
    return has_within(call) ? ask_within(call, what)
                            : extent_up_to(&extent, call) && ask_of_total(call, what, extent);
}

static bool apply_pmf(const xo_call *call) {
    return ask_of_chance(call, XO_ASK_PMF);
}

static bool apply_cdf(const xo_call *call) {
    return ask_of_chance(call, XO_ASK_CDF);
}

static bool apply_sf(const xo_call *call) {
    return ask_of_chance(call, XO_ASK_SF);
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
    if (has_within(call)) {
        return ask_within(call, XO_ASK_QUANTILE);
    }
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

static bool apply_total(const xo_call *call) {
    xo_position start;
    if (!(has_within(call) ? unroll(&start, call)
                           : xo_games_play_alone(&start, &call->arguments[START].state,
                                                 XO_WHOLE_GAME, call->frame->evaluator))) {
        return false;
    }
    const uint32_t reward = has_within(call) ? 0 : reward_of(call);
    const xo_step step =
        xo_record_random_total(xo_position_source(&start), start.state, reward, call->ctx);
    return xo_value_make_random(
        call->result, xo_random_total(start.play->chain, start.state, reward, step, call->ctx));
}

#define PARAMETERS(last)                                                                           \
    {                                                                                              \
        {.name = "start", .kind = XO_TAKES_STATE}, {.name = "reward", .kind = XO_TAKES_REWARD},    \
            {.name = (last)}, WITHIN                                                               \
    }
#define ROLL "state roll { 1/6 -> stop; else -> roll }\n"

static const xo_builtin TOTAL_BUILTINS[] = {
    {.name = "total",
     .parameters = {{.name = "start", .kind = XO_TAKES_STATE},
                    {.name = "reward", .kind = XO_TAKES_REWARD},
                    WITHIN},
     .help = "The total of a reward in one play, as a random value. With within, here and in the "
             "next four, it is the total of at most that many steps.",
     .example = ROLL "claim mean(repeat(3, total(roll, steps))) == 18",
     .records = true,
     .apply = apply_total},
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
