/* The command that prints the reference of the built-in functions. */
#include "cli/commands/commands.h"
#include "lang/builtins/catalogue.h"

static bool write_reference(xo_report *report, const xo_request *request, xo_context *ctx) {
    (void)request;
    (void)ctx;
    xo_text text = {0};
    xo_reference_write(&text);
    xo_report_set_text(report, &report->document, xo_text_take(&text));
    return true;
}

const xo_command xo_functions_command = {
    .name = "functions",
    .help = "list the built-in functions, each with an example",
    .example = "| less",
    .run = write_reference,
};
