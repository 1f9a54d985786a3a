#include "api/commands.h"

#include "api/help.h"
#include "api/poker.h"
#include "lang/audit/audit.h"
#include "lang/prism/ranges.h"
#include "lang/refine.h"
#include "lang/run.h"
#include "lang/table/ladder.h"
#include "lang/table/quantity.h"
#include "models/icm/deal.h"

/* run and eval */

static bool read_setting(xo_request *request, const char *value, xo_context *ctx) {
    (void)ctx;
    *XO_PUSH(request->settings) = value;
    return true;
}

/* Of every command that evaluates a sheet. */
#define SET_OPTION                                                                                 \
    {                                                                                              \
        .name = "set", .argument = "NAME=EXPR",                                                    \
        .help = "replace or add a definition; may be repeated", .repeats = true,                   \
        .read = read_setting                                                                       \
    }

#define SHARD_OPTION                                                                               \
    {                                                                                              \
        .name = "shard", .argument = "I/N",                                                        \
        .help = "write part I of N of the table; CSV or JSON parts join into the whole"            \
    }

enum { MOST_SHARDS = 1000000 };

static const xo_option run_options[] = {
    SET_OPTION,
    {.name = "graph",
     .argument = "START",
     .help = "write the state diagram from this start as Graphviz DOT"},
    SHARD_OPTION,
    {0},
};
static const xo_option eval_options[] = {
    SET_OPTION,
    {0},
};

static bool read_shard(xo_run_options *options, const xo_request *request, xo_context *ctx) {
    xo_shard *shard = &options->shard;
    const char *value = xo_request_value(request, "shard");
    if (!value) {
        return true;
    }
    const char *slash = value + strcspn(value, "/");
    char *part = xo_string_slice(value, (size_t)(slash - value));
    const bool ok = *slash &&
                    xo_option_read_whole(&shard->count, "shard", slash + 1, 1, MOST_SHARDS, ctx) &&
                    xo_option_read_whole(&shard->index, "shard", part, 1, shard->count, ctx);
    xo_free(part);
    shard->index--;
    if (!ok) {
        return xo_fail(
                   ctx, XO_INVALID,
                   "--shard takes I/N, with I from 1 to N and N up to the limit of %d, not '%s'",
                   MOST_SHARDS, value) ||
               xo_cure(ctx, "the first of eight parts is --shard 1/8");
    }
    if (options->graph) {
        return xo_fail(ctx, XO_INVALID, "--shard parts a table, and --graph writes none") ||
               xo_cure(ctx, "keep one of them");
    }
    options->writes_all_tables =
        !request->report.format->holds_one_table && request->report.table == 0;
    return request->report.format->joins ||
           xo_fail(ctx, XO_INVALID, "parts in the format %s would not join into one table",
                   request->report.format->name) ||
           xo_cure(ctx, "use --shard with --format csv or --format json");
}

static xo_run_options sheet_options(const xo_request *request) {
    return (xo_run_options){.goal = request->goal,
                            .encoding = request->encoding,
                            .settings = request->settings.items,
                            .setting_count = request->settings.count};
}

static bool run_sheet(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_run_options options = sheet_options(request);
    options.graph = xo_request_value(request, "graph");
    const char *text = request->sheet;
    xo_source source = {0};
    const bool ok =
        read_shard(&options, request, ctx) &&
        (text ? xo_source_from_text(&source, "sheet", text, strlen(text), ctx)
              : xo_source_from_file(&source, request->operand, request->encoding, ctx)) &&
        xo_run_sheet(report, &source, &options, ctx);
    xo_source_clear(&source);
    return ok;
}

static bool run_eval(xo_report *report, const xo_request *request, xo_context *ctx) {
    const xo_run_options options = sheet_options(request);
    const char *text = request->operand;
    xo_source source = {0};
    const bool ok = xo_source_from_text(&source, "expression", text, strlen(text), ctx) &&
                    xo_run_expression(report, &source, &options, ctx);
    xo_source_clear(&source);
    return ok;
}

/* audit */

static const xo_option audit_options[] = {
    {.name = "check",
     .argument = "COLUMN=FORMULA",
     .help = "what a column should be, from the others; may be repeated",
     .repeats = true},
    {.name = "sheet",
     .argument = "FILE",
     .help = "a sheet whose functions and states the formulas may use"},
    SET_OPTION,
    {.name = "down",
     .argument = "NAME",
     .help = "in a two-way table, the variable down the side; repeat it for more columns",
     .repeats = true},
    {.name = "across",
     .argument = "NAME",
     .help = "in a two-way table, the variable across the top"},
    {.name = "rounded",
     .argument = "COLUMN",
     .help = "take this input, or all, as rounded at its last digit; may be repeated",
     .repeats = true},
    {.name = "unrounded",
     .argument = "COLUMN",
     .help = "take this input, or all, as exact; may be repeated",
     .repeats = true},
    SHARD_OPTION,
    XO_AS_SHEET_OPTION,
    {0},
};

static bool check_audit(const xo_audit *audit, const xo_request *request, xo_context *ctx) {
    if (audit->as_sheet &&
        (audit->check_count > 1 || request->settings.count > 0 ||
         xo_request_value(request, "sheet") || xo_request_value(request, "shard"))) {
        return xo_fail(ctx, XO_INVALID,
                       "--as-sheet takes one check, and no --sheet, --set or --shard");
    }
    if (audit->check_count == 0) {
        return xo_fail(ctx, XO_INVALID, "audit needs a formula to check") ||
               xo_cure(ctx, "add one, as in: --check 'border = 250 * odds / balls'");
    }
    bool distinct = audit->across != NULL;
    for (size_t i = 0; distinct && i < audit->down_count; i++) {
        for (size_t j = 0; j <= i; j++) {
            distinct =
                distinct && strcmp(audit->down[i], j < i ? audit->down[j] : audit->across) != 0;
        }
    }
    return (audit->down_count == 0 && !audit->across) ||
           (audit->down_count > 0 && distinct && audit->check_count == 1) ||
           xo_fail(ctx, XO_INVALID, "a two-way table takes two names or more, and one check") ||
           xo_cure(ctx, "write it as in: --down n --across p --check 'hit = 1 - (1 - p)^n'");
}

static bool run_audit(xo_report *report, const xo_request *request, xo_context *ctx) {
    const xo_option_values checks = xo_request_values(request, "check");
    const xo_option_values down = xo_request_values(request, "down");
    const xo_option_values rounded = xo_request_values(request, "rounded");
    const xo_option_values unrounded = xo_request_values(request, "unrounded");
    const xo_audit audit = {request->operand,
                            checks.items,
                            checks.count,
                            down.items,
                            down.count,
                            xo_request_value(request, "across"),
                            rounded.items,
                            rounded.count,
                            unrounded.items,
                            unrounded.count,
                            xo_request_value(request, "as-sheet")};
    xo_run_options options = sheet_options(request);
    const char *sheet = xo_request_value(request, "sheet");
    xo_source model = {0};
    const bool ok = check_audit(&audit, request, ctx) && read_shard(&options, request, ctx) &&
                    (sheet ? xo_source_from_file(&model, sheet, request->encoding, ctx)
                           : xo_source_from_text(&model, "--sheet", "", 0, ctx)) &&
                    xo_run_audit(report, &audit, &model, &options, ctx);
    xo_source_clear(&model);
    xo_free(checks.items);
    xo_free(down.items);
    xo_free(rounded.items);
    xo_free(unrounded.items);
    return ok;
}

/* refine */

static const xo_option refine_options[] = {
    {.name = "from",
     .argument = "LEVEL",
     .help = "the start (default: the lowest level in the table)"},
    {.name = "to",
     .argument = "LEVEL",
     .help = "the goal (default: the highest that the table reaches)"},
    {.name = "budget", .argument = "COST", .help = "also give the chance of spending at most this"},
    XO_AS_SHEET_OPTION,
    {0},
};

static bool read_level(slong *level, const xo_request *request, const char *option,
                       xo_context *ctx) {
    const char *value = xo_request_value(request, option);
    *level = XO_LADDER_END;
    return !value ||
           xo_option_read_whole(level, option, value + (*value == '+'), 0, XO_HIGHEST_LEVEL, ctx);
}

static bool read_budget(fmpq_t budget, const char *text, xo_context *ctx) {
    xo_quantity quantity;
    return xo_option_read_amount(budget, "budget", text, ctx) &&
           xo_quantity_read_typed(&quantity, budget, text, ctx) &&
           (!quantity.percent ||
            xo_fail(ctx, XO_INVALID, "--budget takes a cost, not a percentage such as %.60s",
                    text) ||
            xo_cure(ctx, "the report's percentiles give the cost for a chance"));
}

static bool run_refine(xo_report *report, const xo_request *request, xo_context *ctx) {
    const char *budget_text = xo_request_value(request, "budget");
    fmpq_t budget;
    fmpq_init(budget);
    xo_refine_question question = {.budget = budget_text ? budget : NULL,
                                   .goal = request->goal,
                                   .as_sheet = xo_request_value(request, "as-sheet")};
    xo_source source = {0};
    xo_ladder ladder = {0};
    const bool ok = read_level(&question.from, request, "from", ctx) &&
                    read_level(&question.to, request, "to", ctx) &&
                    (!budget_text || read_budget(budget, budget_text, ctx)) &&
                    xo_source_from_file(&source, request->operand, request->encoding, ctx) &&
                    xo_methods_read(&ladder, &source, ctx) &&
                    xo_refine_summarise(report, &ladder, &question, ctx);
    xo_ladder_clear(&ladder);
    xo_source_clear(&source);
    fmpq_clear(budget);
    return ok;
}

/* prism */

static const xo_option prism_options[] = {
    {.name = "property",
     .argument = "TEXT",
     .help = "a property to check; may be repeated",
     .repeats = true},
    {.name = "properties",
     .argument = "FILE",
     .help = "a file of properties to check; may be repeated",
     .repeats = true},
    {.name = "const",
     .argument = "NAME=VALUE",
     .help = "values for open constants, as in N=16,MAX=2; a range such as N=2:10 gives a table",
     .repeats = true},
    {.name = "param",
     .argument = "NAME",
     .help = "leave an open constant unknown, and give formulas in it; may be repeated",
     .repeats = true},
    {0},
};

typedef XO_ARRAY(xo_source) source_list;

static void clear_sources(source_list *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        xo_source_clear(&sources->items[i]);
    }
    xo_free(sources->items);
}

static bool run_prism(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_source model = {0};
    source_list properties = {0};
    source_list constants = {0};
    source_list parameters = {0};
    bool ok = xo_source_from_file(&model, request->operand, request->encoding, ctx);
    for (size_t i = 0; ok && i < request->given.count; i++) {
        const char *option = request->given.items[i].option->name;
        const char *value = request->given.items[i].value;
        if (strcmp(option, "properties") == 0) {
            ok = xo_source_from_file(XO_PUSH(properties), value, request->encoding, ctx);
        } else if (strcmp(option, "property") == 0) {
            ok = xo_source_from_text(XO_PUSH(properties), "--property", value, strlen(value), ctx);
        } else if (strcmp(option, "const") == 0) {
            ok = xo_source_from_text(XO_PUSH(constants), "--const", value, strlen(value), ctx);
        } else if (strcmp(option, "param") == 0) {
            ok = xo_source_from_text(XO_PUSH(parameters), "--param", value, strlen(value), ctx);
        }
    }
    const xo_pm_input input = {&model,           properties.items, properties.count,
                               constants.items,  constants.count,  parameters.items,
                               parameters.count, .in_table = false};
    ok = ok && xo_pm_check_all(report, &input, &request->goal, ctx);
    clear_sources(&properties);
    clear_sources(&constants);
    clear_sources(&parameters);
    xo_source_clear(&model);
    return ok;
}

const xo_command xo_commands[] = {
    {
        .name = "run",
        .operand = "SHEET",
        .help = "evaluate a sheet and check its claims; - is standard input",
        .example = "examples/symphogear.odds",
        .options = run_options,
        .run = run_sheet,
    },
    {
        .name = "eval",
        .operand = "EXPRESSION",
        .help = "evaluate one expression",
        .example = "'1 - (1 - 1/319.7)^100'",
        .options = eval_options,
        .takes_expression = true,
        .bare_answer = true,
        .run = run_eval,
    },
    {
        .name = "audit",
        .operand = "TABLE",
        .help = "check each cell of a published table against a formula",
        .example = "examples/borders.csv --check 'border = 250 * odds / balls'",
        .options = audit_options,
        .run = run_audit,
    },
    {
        .name = "refine",
        .operand = "METHODS",
        .help = "find the cheapest way up a refinement ladder, from a table of methods",
        .example = "examples/stones.csv --from 0 --to 12 --budget 8000",
        .options = refine_options,
        .names_results = true,
        .run = run_refine,
    },
    {
        .name = "icm",
        .help = "find what each stack of a poker tournament is worth, to the cent by default",
        .example = "--stacks 5000,3000,2000 --payouts 500,300,200 --deal",
        .options = xo_icm_options,
        .grid = {XO_PLACES, XO_CENT_PLACES},
        .names_results = true,
        .run = xo_icm_command,
    },
    {
        .name = "allin",
        .help = "find the equity needed to call an all-in: in chips, under ICM and with bounties",
        .example = "--stacks 5000,3000,2000 --payouts 50,30,20 --shove 3 --call 2 --bounties 5",
        .options = xo_allin_options,
        .grid = {XO_PLACES, XO_CENT_PLACES},
        .names_results = true,
        .run = xo_allin_command,
    },
    {
        .name = "equity",
        .operand = "HAND...",
        .help = "find each hand's or range's exact share of the pot, in hold'em or Omaha",
        .example = "AsKs QQ+,AKs --board Qh7h2c",
        .options = xo_equity_options,
        .takes_several = true,
        .grid = {XO_PLACES, XO_CENT_PLACES},
        .names_results = true,
        .run = xo_equity_command,
    },
    {
        .name = "pushfold",
        .help = "find the ranges to shove and to call with: in chips, under ICM or with bounties",
        .example = "--stacks SB=10,BB=10 --blinds 0.5/1",
        .options = xo_pushfold_options,
        .grid = {XO_PLACES, XO_CENT_PLACES},
        .names_results = true,
        .run = xo_pushfold_command,
    },
    {
        .name = "prism",
        .operand = "MODEL",
        .help = "check properties of a dtmc or an mdp in the PRISM language",
        .example = "examples/die.prism --property 'P=? [ F face=6 ]'",
        .options = prism_options,
        .run = run_prism,
    },
    {
        .name = "example",
        .operand = "[NAME]",
        .help = "list the example sheets, or print one",
        .example = "st > my.odds",
        .run = xo_example_command,
    },
    {
        .name = "functions",
        .help = "list the built-in functions, each with an example",
        .example = "| less",
        .run = xo_functions_command,
    },
    {
        .name = "help",
        .operand = "[NAME]",
        .help = "explain a function or a command, with an example",
        .example = "binom_cdf",
        .options = xo_help_options,
        .run = xo_help_command,
    },
    {0},
};
