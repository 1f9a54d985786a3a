#include "lang/builtins/policies.h"

#include "lang/builtins/catalogue.h"
#include "lang/states/spaces.h"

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

bool xo_asks_for_optimum(const xo_call *call) {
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
    return xo_spaces_optimize(best, &call->arguments[START].state, call->frame->evaluator) &&
           xo_policy_refresh(best->policy, best->space, call->ctx);
}

bool xo_give_optimum(const xo_call *call) {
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
    bool *course = NULL;
    bool ok =
        find_optimum(&best, call) && xo_policy_course(&course, best.policy, best.space, call->ctx);
    xo_list *rows = xo_value_make_list(call->result);
    for (uint32_t state = 0; ok && state < best.policy->optimum.count; state++) {
        ok = !course[state] || (add_row(rows, &best, state, call) && xo_work(call->ctx, 1));
    }
    xo_free(course);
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

static const xo_builtin BUILTINS[] = {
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

const xo_builtin_group xo_policy_builtins = {"Best play", BUILTINS, XO_COUNT(BUILTINS)};
