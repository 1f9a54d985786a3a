/* The command that lists and prints the example sheets. */
#include "cli/commands/commands.h"
#include "cli/commands/examples.h"
#include "lang/text/suggest.h"

static char *list_examples(void) {
    int width = 0;
    for (const xo_example *example = xo_examples; example->name; example++) {
        width = FLINT_MAX(width, (int)strlen(example->name));
    }
    xo_text text = {0};
    for (const xo_example *example = xo_examples; example->name; example++) {
        const char *summary = example->text + strspn(example->text, "# ");
        xo_text_format(&text, "%-*s  %.*s\n", width, example->name, (int)strcspn(summary, "\n"),
                       summary);
    }
    xo_text_add(&text,
                "\nTo adapt one: exactodds example NAME > my.odds, change the figures at its "
                "top, then exactodds run my.odds\n");
    return xo_text_take(&text);
}

static bool print_example(xo_report *report, const xo_request *request, xo_context *ctx) {
    if (!request->operand) {
        xo_report_set_text(report, &report->document, list_examples());
        return true;
    }
    xo_suggestion suggestion = {.typed = request->operand};
    for (const xo_example *example = xo_examples; example->name; example++) {
        const size_t length = strlen(example->name);
        if (strncmp(request->operand, example->name, length) == 0 &&
            (request->operand[length] == '\0' || strcmp(request->operand + length, ".odds") == 0)) {
            xo_report_set_text(report, &report->document, xo_string_copy(example->text));
            return true;
        }
        xo_suggestion_offer(&suggestion, example->name);
    }
    return xo_fail(ctx, XO_INVALID, "there is no example named %s", request->operand) ||
           (suggestion.best ? xo_cure(ctx, "did you mean %s?", suggestion.best)
                            : xo_cure(ctx, "exactodds example lists them"));
}

const xo_command xo_example_command = {
    .name = "example",
    .operand = "[NAME]",
    .help = "list the example sheets, or print one",
    .example = "st > my.odds",
    .run = print_example,
};
