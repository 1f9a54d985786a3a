#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "lang/states/climb.h"
#include "lang/table/ladder.h"
#include "numeric/functions.h"

enum { FROM, TO, FIRST_TERM };

/* The terms of a method, each one value or a list by level. An empty cost is 1. */
enum { CHANCE, FAILURE, COST, TERMS };

static const char *const TERM_NAMES[] = {"chance", "failure", "cost"};

static bool read_level(slong *level, const xo_number *x, const char *what, xo_context *ctx) {
    return xo_require_between(level, x, 0, XO_HIGHEST_LEVEL, what, ctx);
}

static bool read_fall(xo_fall *fall, const xo_value *value, xo_context *ctx) {
    if (value->kind == XO_VALUE_NUMBER) {
        fall->kind = XO_FALL_TO_LEVEL;
        return read_level(&fall->level, &value->number, "the level fallen to", ctx);
    }
    return (value->kind == XO_VALUE_TEXT && xo_fall_read_word(fall, value->text)) ||
           xo_fail(ctx, XO_INVALID, "a failure must be \"stay\", \"down\", \"reset\" or a level") ||
           xo_cure(ctx, "a method is given as chance, failure, cost: 30%%, \"reset\", 2.5");
}

static bool read_amount(xo_number *out, const xo_value *value, size_t term, xo_context *ctx) {
    if (value->kind == XO_VALUE_EMPTY) {
        xo_number_set_si(out, 1);
    } else if (value->kind == XO_VALUE_NUMBER) {
        xo_number_set(out, &value->number);
    } else {
        return xo_fail(ctx, XO_INVALID, "a %s must be a number, not %s", TERM_NAMES[term],
                       xo_value_kind_name(value->kind));
    }
    return true;
}

static const xo_value *term_at(const xo_value *term, slong level) {
    return term->kind == XO_VALUE_LIST ? &term->list->values.items[level] : term;
}

/* A method covers the levels that all its lists do. */
static bool add_method(xo_ladder *ladder, const xo_value *terms, slong to, xo_context *ctx) {
    xo_refine_method *method = XO_PUSH(ladder->methods);
    slong top = to;
    bool by_level = false;
    for (size_t i = 0; i < TERMS; i++) {
        if (terms[i].kind == XO_VALUE_LIST) {
            by_level = true;
            top = FLINT_MIN(top, (slong)terms[i].list->values.count);
        }
    }
    bool ok = true;
    for (slong level = 0; ok && level < top;) {
        xo_refine_rule *rule = xo_refine_add_rule(method, level, by_level ? level : top - 1);
        ok = xo_work(ctx, 1) &&
             read_amount(&rule->chance, term_at(&terms[CHANCE], level), CHANCE, ctx) &&
             read_fall(&rule->fall, term_at(&terms[FAILURE], level), ctx) &&
             read_amount(&rule->cost, term_at(&terms[COST], level), COST, ctx);
        if (terms[FAILURE].kind == XO_VALUE_NUMBER && rule->fall.level > level) {
            /* One level for the whole ladder is a floor, under which nothing is lost. */
            rule->last = FLINT_MIN(rule->last, rule->fall.level - 1);
            rule->fall.kind = XO_FALL_STAY;
        }
        ok = ok && xo_refine_check_rule(rule, ctx);
        level = rule->last + 1;
    }
    return ok;
}

static bool add_methods(xo_ladder *ladder, const xo_list *methods, slong to, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < methods->values.count; i++) {
        const xo_value *method = &methods->values.items[i];
        if (method->kind != XO_VALUE_LIST || method->list->values.count != TERMS) {
            return xo_fail(ctx, XO_INVALID, "method [%zu] is not a list of three items", i) ||
                   xo_cure(ctx, "write each as [chance, failure, cost]: "
                                "[[30%%, \"reset\", 2.5], [40%%, \"down\", 32.5]]");
        }
        ok = add_method(ladder, method->list->values.items, to, ctx);
    }
    return ok;
}

typedef bool (*climb_answer)(const xo_call *call, const xo_best_climb *best, size_t methods);

static bool answer_climb(const xo_call *call, bool mixed, climb_answer answer) {
    xo_context *ctx = call->ctx;
    const xo_value *terms = &call->arguments[FIRST_TERM];
    xo_ladder ladder = {0};
    xo_best_climb best = {0};
    slong from = 0;
    slong to = 0;
    const bool ok = read_level(&from, xo_call_number(call, FROM), "the starting level", ctx) &&
                    read_level(&to, xo_call_number(call, TO), "the level to reach", ctx) &&
                    (!mixed || xo_ladder_fits(to, terms->list->values.count, ctx)) &&
                    (mixed ? add_methods(&ladder, terms->list, to, ctx)
                           : add_method(&ladder, terms, to, ctx)) &&
                    xo_best_climb_choose(&best, &ladder, from, to, ctx) &&
                    answer(call, &best, ladder.methods.count);
    xo_best_climb_clear(&best);
    xo_ladder_clear(&ladder);
    return ok;
}

static bool give_mean(const xo_call *call, const xo_best_climb *best, size_t methods) {
    (void)methods;
    return xo_best_climb_mean(xo_value_make_number(call->result), best,
                              (xo_climb_total){.kind = XO_TOTAL_COST}, call->ctx);
}

static bool give_variance(const xo_call *call, const xo_best_climb *best, size_t methods) {
    (void)methods;
    return xo_best_climb_variance(xo_value_make_number(call->result), best, call->ctx);
}

static bool give_uses(const xo_call *call, const xo_best_climb *best, size_t methods) {
    xo_number *uses = xo_numbers_new(methods);
    bool ok = true;
    for (size_t i = 0; ok && i < methods; i++) {
        ok = xo_best_climb_mean(&uses[i], best, (xo_climb_total){XO_TOTAL_USES, i}, call->ctx);
    }
    ok = ok && xo_value_make_numbers(call->result, uses, methods, call->ctx);
    xo_numbers_free(uses, methods);
    return ok;
}

static bool give_plan(const xo_call *call, const xo_best_climb *best, size_t methods) {
    (void)methods;
    xo_list *plan = xo_value_make_list(call->result);
    bool ok = true;
    for (slong level = best->climb.from; ok && level < best->climb.to; level++) {
        xo_value method = {0};
        xo_best_climb_method(xo_value_make_number(&method), best, level, call->ctx);
        ok = xo_list_push(plan, &method, call->ctx);
    }
    return ok;
}

static bool apply_mean(const xo_call *call) {
    return answer_climb(call, false, give_mean);
}

static bool apply_variance(const xo_call *call) {
    return answer_climb(call, false, give_variance);
}

static bool apply_best_cost(const xo_call *call) {
    return answer_climb(call, true, give_mean);
}

static bool apply_best_plan(const xo_call *call) {
    return answer_climb(call, true, give_plan);
}

static bool apply_best_uses(const xo_call *call) {
    return answer_climb(call, true, give_uses);
}

#define LEVELS                                                                                     \
    {.name = "from"}, {                                                                            \
        .name = "to"                                                                               \
    }
#define ODDS                                                                                       \
    LEVELS, {"chance", .kind = XO_TAKES_ANY}, {                                                    \
        "failure", .kind = XO_TAKES_ANY                                                            \
    }
#define MIX                                                                                        \
    LEVELS, {                                                                                      \
        "methods", .kind = XO_TAKES_LIST                                                           \
    }

static const xo_builtin BUILTINS[] = {
    {.name = "refine_tries",
     .parameters = {ODDS},
     .help = "The mean tries to climb between two levels. The failure is \"stay\", \"down\", "
             "\"reset\" or the level fallen to. It and the chance may be lists by level, from 0.",
     .example = "claim refine_tries(1, 3, [1/2, 1/2, 1/3], \"reset\") == 19",
     .records = true,
     .apply = apply_mean},
    {.name = "refine_cost",
     .parameters = {ODDS, {"cost", .kind = XO_TAKES_ANY}},
     .help = "The mean cost of that climb. The cost of a try may be a list by level too.",
     .example = "claim refine_cost(0, 2, 50%, \"down\", [10, 30]) == 100",
     .records = true,
     .apply = apply_mean},
    {.name = "refine_variance",
     .parameters = {ODDS, {"cost", .kind = XO_TAKES_ANY, .optional = true}},
     .help = "The variance of the cost of that climb, or of its tries when no cost is given.",
     .example = "claim refine_variance(0, 2, 50%, \"reset\") == 22",
     .records = true,
     .apply = apply_variance},
    {.name = "refine_best_cost",
     .parameters = {MIX},
     .help = "The least mean cost when the method may change from level to level. Each method is "
             "a list [chance, failure, cost].",
     .example = "claim refine_best_cost(0, 3, [[50%, \"reset\", 1], [1, \"stay\", 5]]) == 11",
     .records = true,
     .apply = apply_best_cost},
    {.name = "refine_best_plan",
     .parameters = {MIX},
     .help = "The position of the best method for each level, beginning with the level `from`.",
     .example = "claim refine_best_plan(0, 3, [[50%, \"reset\", 1], [1, \"stay\", 5]])[2] == 1",
     .records = true,
     .apply = apply_best_plan},
    {.name = "refine_best_uses",
     .parameters = {MIX},
     .help = "The mean number of tries with each method under that plan.",
     .example = "claim refine_best_uses(0, 3, [[50%, \"reset\", 1], [1, \"stay\", 5]])[0] == 6",
     .records = true,
     .apply = apply_best_uses},
};

const xo_builtin_group xo_refine_builtins = {"Refinement", BUILTINS, XO_COUNT(BUILTINS)};
