/* The commands that read the sheet language: run and eval. */
#include "cli/commands/commands.h"
#include "cli/request/values.h"
#include "lang/run.h"

const xo_option xo_set_option = {
    .name = "set",
    .argument = "NAME=EXPR",
    .help = "replace or add a definition; may be repeated",
    .repeats = true,
};

static const xo_option graph_option = {
    .name = "graph",
    .argument = "START",
    .help = "write the state diagram from this start as Graphviz DOT",
};

static const xo_option shard_option = {
    .name = "shard",
    .argument = "I/N",
    .help = "write part I of N of the sheet's table; CSV parts join into the whole",
};

enum { MOST_SHARDS = 1000000 };

static const xo_option *const run_command_options[] = {&xo_set_option, &graph_option, &shard_option,
                                                       NULL};
static const xo_option *const eval_command_options[] = {&xo_set_option, NULL};

static bool read_shard(xo_shard *shard, const xo_request *request, xo_context *ctx) {
    const char *value = xo_request_last(request, &shard_option);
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
    if (xo_request_last(request, &graph_option)) {
        return xo_fail(ctx, XO_INVALID, "--shard parts a table, and --graph writes none") ||
               xo_cure(ctx, "keep one of them");
    }
    return strcmp(request->format->name, "csv") == 0 ||
           xo_fail(ctx, XO_INVALID, "parts in the format %s would not join into one table",
                   request->format->name) ||
           xo_cure(ctx, "use --shard with --format csv");
}

static bool run_source(xo_report *report, const xo_request *request, xo_context *ctx) {
    xo_shard shard = {0};
    if (!read_shard(&shard, request, ctx)) {
        return false;
    }
    const char *operand = request->operand;
    const xo_option_values settings = xo_request_values(request, &xo_set_option);
    const xo_run_options run_options = {.graph = xo_request_last(request, &graph_option),
                                        .goal = request->goal,
                                        .shard = shard,
                                        .encoding = request->encoding,
                                        .settings = settings.items,
                                        .setting_count = settings.count};
    xo_source source = {0};
    const bool ok =
        request->command->takes_expression
            ? xo_source_from_text(&source, "expression", operand, strlen(operand), ctx) &&
                  xo_run_expression(report, &source, &run_options, ctx)
            : xo_source_from_file(&source, operand, request->encoding, ctx) &&
                  xo_run_sheet(report, &source, &run_options, ctx);
    xo_source_clear(&source);
    xo_free(settings.items);
    return ok;
}

const xo_command xo_run_command = {
    .name = "run",
    .operand = "SHEET",
    .help = "evaluate a sheet and check its claims; - is standard input",
    .example = "examples/symphogear.odds",
    .options = run_command_options,
    .run = run_source,
};

const xo_command xo_eval_command = {
    .name = "eval",
    .operand = "EXPRESSION",
    .help = "evaluate one expression",
    .example = "'1 - (1 - 1/319.7)^100'",
    .options = eval_command_options,
    .takes_expression = true,
    .bare_answer = true,
    .run = run_source,
};
