/* The command that explains a function or a command. */
#include "cli/commands/commands.h"
#include "cli/commands/manual.h"
#include "cli/commands/usage.h"
#include "cli/request/values.h"
#include "lang/builtins/catalogue.h"
#include "lang/sheet/synonyms.h"
#include "lang/text/suggest.h"

#include <unistd.h>

enum { INDENT = 2 };

static const xo_option as_option = {
    .name = "as",
    .argument = "KIND",
    .help = "write the man page or shell completion: man, bash, zsh or fish",
};

static const xo_option *const options[] = {&as_option, NULL};

static bool write_kind(xo_text *text, const char *kind, xo_context *ctx) {
    static const struct {
        const char *name;
        void (*write)(xo_text *text);
    } KINDS[] = {{"man", xo_manual_write},
                 {"bash", xo_bash_completion_write},
                 {"zsh", xo_zsh_completion_write},
                 {"fish", xo_fish_completion_write}};
    for (size_t i = 0; i < XO_COUNT(KINDS); i++) {
        if (strcmp(kind, KINDS[i].name) == 0) {
            KINDS[i].write(text);
            return true;
        }
    }
    return xo_fail(ctx, XO_INVALID, "--as takes man, bash, zsh or fish, not '%s'", kind);
}

/* Breaks lines at newlines and, when `wrap` is set, between words. */
static void write_indented(xo_page *page, const char *text, bool wrap) {
    for (const char *at = text; *at; at += *at != '\0') {
        char *piece = xo_string_slice(at, strcspn(at, wrap ? " " : "\n"));
        if (page->column > 0 && (!wrap || page->column + xo_page_measure(piece) >= page->width)) {
            xo_page_end_line(page);
        }
        xo_page_pad(page, FLINT_MAX(INDENT, page->column + 1));
        xo_page_add(page, XO_PLAIN, piece);
        at += strlen(piece);
        xo_free(piece);
    }
    xo_page_end_line(page);
}

static void write_function(xo_page *page, const xo_builtin *builtin) {
    xo_text signature = {0};
    xo_write_signature(&signature, builtin->name, builtin->parameters,
                       xo_builtin_parameter_count(builtin));
    xo_page_add(page, XO_BOLD, xo_text_string(&signature));
    xo_page_end_line(page);
    write_indented(page, builtin->help, true);
    xo_page_end_line(page);
    xo_page_add(page, XO_BOLD, "Example");
    xo_page_end_line(page);
    write_indented(page, builtin->example, false);
    xo_text_clear(&signature);
}

/* A name such as icm is both a function and a command, and gets both. */
static bool write_topic(xo_page *page, const char *name, xo_context *ctx) {
    xo_suggestion suggestion = {.typed = name};
    const xo_builtin *builtin = xo_catalogue_find(xo_builtins, name);
    if (builtin) {
        write_function(page, builtin);
    }
    for (const xo_command *const *command = xo_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) {
            xo_text_add(&page->text, builtin ? "\n" : "");
            xo_help_write(page, *command);
        }
        xo_suggestion_offer(&suggestion, (*command)->name);
    }
    xo_catalogue_offer(&suggestion, xo_builtins);
    if (page->text.length > 0) {
        return true;
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no function or command named %s", name);
    return !xo_cure_synonym(name, xo_builtins, ctx) &&
           (suggestion.best ? xo_cure(ctx, "did you mean %s?", suggestion.best)
                            : xo_cure(ctx, "exactodds functions and exactodds help list them"));
}

static bool run_help(xo_report *report, const xo_request *request, xo_context *ctx) {
    const char *kind = xo_request_last(request, &as_option);
    xo_page page = xo_page_open(STDOUT_FILENO);
    bool ok = true;
    if (kind && request->operand) {
        ok = xo_fail(ctx, XO_INVALID, "--as describes the whole program, not %s alone",
                     request->operand) ||
             xo_cure(ctx, "leave out the name or --as");
    } else if (kind) {
        ok = write_kind(&page.text, kind, ctx);
    } else if (request->operand) {
        ok = write_topic(&page, request->operand, ctx);
    } else {
        xo_help_write(&page, NULL);
    }
    xo_report_set_text(report, &report->document, xo_text_take(&page.text));
    return ok;
}

const xo_command xo_help_command = {
    .name = "help",
    .operand = "[NAME]",
    .help = "explain a function or a command, with an example",
    .example = "binom_cdf",
    .options = options,
    .run = run_help,
};
