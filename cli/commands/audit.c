/* The audit command: a verdict for each cell of a published table. */
#include "lang/audit.h"

#include "cli/commands/commands.h"
#include "cli/request/values.h"

static const xo_option check_option = {
    .name = "check",
    .argument = "COLUMN=FORMULA",
    .help = "what a column should be, from the others; may be repeated",
    .repeats = true,
};

static const xo_option sheet_option = {
    .name = "sheet",
    .argument = "FILE",
    .help = "a sheet whose functions and states the formulas may use",
};

static const xo_option down_option = {
    .name = "down",
    .argument = "NAME",
    .help = "in a two-way table, the variable down the side",
};

static const xo_option across_option = {
    .name = "across",
    .argument = "NAME",
    .help = "in a two-way table, the variable across the top",
};

static const xo_option *const audit_options[] = {&check_option, &sheet_option,  &xo_set_option,
                                                 &down_option,  &across_option, NULL};

static bool check_request(const xo_audit *audit, xo_context *ctx) {
    if (audit->check_count == 0) {
        return xo_fail(ctx, XO_INVALID, "audit needs a formula to check") ||
               xo_cure(ctx, "add one, as in: --check 'border = 250 * odds / balls'");
    }
    return (!audit->down && !audit->across) ||
           (audit->down && audit->across && audit->check_count == 1 &&
            strcmp(audit->down, audit->across) != 0) ||
           xo_fail(ctx, XO_INVALID, "a two-way table takes two names and one check") ||
           xo_cure(ctx, "write it as in: --down n --across p --check 'hit = 1 - (1 - p)^n'");
}

static bool run_audit(xo_report *report, const xo_request *request, xo_context *ctx) {
    const xo_option_values checks = xo_request_values(request, &check_option);
    const xo_option_values settings = xo_request_values(request, &xo_set_option);
    const xo_audit audit = {request->operand, checks.items, checks.count,
                            xo_request_last(request, &down_option),
                            xo_request_last(request, &across_option)};
    const xo_run_options options = {.goal = request->goal,
                                    .settings = settings.items,
                                    .setting_count = settings.count,
                                    .encoding = request->encoding};
    const char *sheet = xo_request_last(request, &sheet_option);
    xo_source model = {0};
    const bool ok = check_request(&audit, ctx) &&
                    (sheet ? xo_source_from_file(&model, sheet, request->encoding, ctx)
                           : xo_source_from_text(&model, "--sheet", "", 0, ctx)) &&
                    xo_run_audit(report, &audit, &model, &options, ctx);
    xo_source_clear(&model);
    xo_free(checks.items);
    xo_free(settings.items);
    return ok;
}

const xo_command xo_audit_command = {
    .name = "audit",
    .operand = "TABLE",
    .help = "check each cell of a published table against a formula",
    .example = "examples/borders.csv --check 'border = 250 * odds / balls'",
    .options = audit_options,
    .run = run_audit,
};
