/* The command for gear refinement. */
#include "lang/refine.h"
#include "cli/commands/commands.h"
#include "cli/request/values.h"
#include "lang/table/ladder.h"
#include "lang/table/quantity.h"

static const xo_option from_option = {
    .name = "from",
    .argument = "LEVEL",
    .help = "the start (default: the lowest level in the table)",
};

static const xo_option to_option = {
    .name = "to",
    .argument = "LEVEL",
    .help = "the goal (default: the highest that the table reaches)",
};

static const xo_option budget_option = {
    .name = "budget",
    .argument = "COST",
    .help = "also give the chance of spending at most this",
};

static const xo_option *const options[] = {&from_option, &to_option, &budget_option, NULL};

static bool read_level(slong *level, const xo_request *request, const xo_option *option,
                       xo_context *ctx) {
    const char *value = xo_request_last(request, option);
    *level = XO_LADDER_END;
    return !value || xo_option_read_whole(level, option->name, value + (*value == '+'), 0,
                                          XO_HIGHEST_LEVEL, ctx);
}

static bool read_budget(fmpq_t budget, const char *text, xo_context *ctx) {
    xo_quantity quantity;
    return xo_option_read_amount(budget, budget_option.name, text, ctx) &&
           xo_quantity_read_typed(&quantity, budget, text, ctx) &&
           (!quantity.percent ||
            xo_fail(ctx, XO_INVALID, "--budget takes a cost, not a percentage such as %.60s",
                    text) ||
            xo_cure(ctx, "the report's percentiles give the cost for a chance"));
}

static bool run_refine(xo_report *report, const xo_request *request, xo_context *ctx) {
    const char *budget_text = xo_request_last(request, &budget_option);
    fmpq_t budget;
    fmpq_init(budget);
    xo_refine_question question = {.budget = budget_text ? budget : NULL, .goal = request->goal};
    xo_source source = {0};
    xo_ladder ladder = {0};
    const bool ok = read_level(&question.from, request, &from_option, ctx) &&
                    read_level(&question.to, request, &to_option, ctx) &&
                    (!budget_text || read_budget(budget, budget_text, ctx)) &&
                    xo_source_from_file(&source, request->operand, request->encoding, ctx) &&
                    xo_methods_read(&ladder, &source, ctx) &&
                    xo_refine_summarise(report, &ladder, &question, ctx);
    xo_ladder_clear(&ladder);
    xo_source_clear(&source);
    fmpq_clear(budget);
    return ok;
}

const xo_command xo_refine_command = {
    .name = "refine",
    .operand = "METHODS",
    .help = "find the cheapest way up a refinement ladder, from a table of methods",
    .example = "examples/stones.csv --from 0 --to 12 --budget 8000",
    .options = options,
    .run = run_refine,
};
