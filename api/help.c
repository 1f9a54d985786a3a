#include "api/help.h"

#include "lang/builtins/catalogue.h"
#include "lang/sheet/parse.h"
#include "lang/sheet/synonyms.h"
#include "lang/text/suggest.h"
#include "report/output.h"

/* --help */

enum { INDENT = 2, HELP_COLUMN = 23 };

static void write_line(xo_page *page, const char *text) {
    xo_page_add(page, XO_PLAIN, text);
    xo_page_end_line(page);
}

static void write_heading(xo_page *page, const char *heading) {
    xo_page_end_line(page);
    xo_page_add(page, XO_BOLD, heading);
    xo_page_end_line(page);
}

static void write_entry(xo_page *page, const char *dashes, const char *name, const char *argument,
                        const char *help) {
    xo_page_pad(page, INDENT);
    xo_page_format(page, XO_CYAN, "%s%s", dashes, name);
    xo_page_format(page, XO_PLAIN, " %s ", argument ? argument : "");
    xo_page_pad(page, HELP_COLUMN);
    write_line(page, help);
}

static void write_options(xo_page *page, const xo_option *options) {
    for (; options && options->name; options++) {
        write_entry(page, "--", options->name, options->argument, options->help);
    }
}

static void write_example(xo_page *page, const xo_command *command) {
    xo_page_format(page, XO_PLAIN, "  exactodds %s %s", command->name, command->example);
    xo_page_end_line(page);
}

static void write_program(xo_page *page, const xo_command *commands) {
    write_line(page, "Exact odds of games: every printed digit is right.");
    write_heading(page, "Usage");
    write_line(page, "  exactodds COMMAND [OPTIONS]");
    write_line(page, "  exactodds help COMMAND|FUNCTION");
    write_heading(page, "Commands");
    for (const xo_command *command = commands; command->name; command++) {
        write_entry(page, "", command->name, command->operand, command->help);
    }
    write_heading(page, "Examples");
    for (const xo_command *command = commands; command->name; command++) {
        write_example(page, command);
    }
}

static void write_command(xo_page *page, const xo_command *command) {
    xo_page_format(page, XO_BOLD, "exactodds %s%s%s", command->name, command->operand ? " " : "",
                   command->operand ? command->operand : "");
    write_line(page, " [OPTIONS]");
    xo_page_pad(page, INDENT);
    write_line(page, command->help);
    write_heading(page, "Example");
    write_example(page, command);
}

/* The help of one command, or of the program when `command` is NULL. */
static void write_usage(xo_page *page, const xo_command *commands, const xo_command *command) {
    if (command) {
        write_command(page, command);
    } else {
        write_program(page, commands);
    }
    write_heading(page, "Options");
    write_options(page, command ? command->options : NULL);
    write_options(page, xo_common_options);
    write_heading(page, "Formats");
    char *names = xo_format_names();
    xo_page_pad(page, INDENT);
    write_line(page, names);
    xo_free(names);
    write_heading(page, "Exit status");
    write_line(page, "  0 done, 1 a claim is wrong, 2 bad input, 3 undecided or past a limit");
}

/* The man page and shell completion */

static void add_roff(xo_text *text, const char *words) {
    for (const char *at = words; *at; at++) {
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                                           : NULL;
        xo_text_append(text, escape ? escape : at, escape ? strlen(escape) : 1);
    }
}

/* \& keeps a line that starts with a point from being read as a request. */
static void add_roff_line(xo_text *text, const char *before, const char *words) {
    xo_text_format(text, "%s\\&", before);
    add_roff(text, words);
    xo_text_add(text, "\n");
}

static void add_roff_options(xo_text *text, const xo_option *options) {
    for (; options && options->name; options++) {
        xo_text_add(text, ".TP\n\\fB\\-\\-");
        add_roff(text, options->name);
        add_roff_line(text, "\\fR ", options->argument ? options->argument : "");
        add_roff_line(text, "", options->help);
    }
}

static void write_manual(xo_text *text, const xo_command *commands) {
    xo_text_add(text,
                ".TH EXACTODDS 1 \"\" \"exactodds " XO_VERSION "\"\n"
                ".SH NAME\nexactodds \\- exact and certified probabilities of games\n"
                ".SH SYNOPSIS\n.B exactodds\n.I COMMAND\n[\\fIOPTIONS\\fR]\n"
                ".SH DESCRIPTION\nEvery printed digit is right: a result is an exact fraction "
                "or lies between proven bounds, and what cannot be proved is reported as "
                "undecided.\n.SH COMMANDS\n");
    for (const xo_command *command = commands; command->name; command++) {
        xo_text_format(text, ".SS %s ", command->name);
        add_roff_line(text, "", command->operand ? command->operand : "");
        add_roff_line(text, "", command->help);
        xo_text_format(text, ".PP\n.EX\nexactodds %s ", command->name);
        add_roff_line(text, "", command->example);
        xo_text_add(text, ".EE\n");
        add_roff_options(text, command->options);
    }
    xo_text_add(text, ".SH OPTIONS OF EVERY COMMAND\n");
    add_roff_options(text, xo_common_options);
    char *formats = xo_format_names();
    add_roff_line(text, ".SH FORMATS\n", formats);
    xo_free(formats);
    xo_text_add(text,
                ".SH EXIT STATUS\n.TP\n0\ndone\n.TP\n1\na claim is wrong, or a statement is "
                "refuted\n.TP\n2\nbad input\n.TP\n3\nsomething is undecided, or a limit was "
                "reached\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns colour off\n"
                ".SH SEE ALSO\n.BR exactodds\\-verify (1),\n\\fBexactodds functions\\fR for "
                "the functions of a sheet, and \\fBexactodds example\\fR for sheets to adapt.\n");
}

static void add_command_names(xo_text *text, const xo_command *commands) {
    for (const xo_command *command = commands; command->name; command++) {
        xo_text_format(text, " %s", command->name);
    }
}

static void add_format_names(xo_text *text) {
    for (const xo_format *const *format = xo_formats; *format; format++) {
        xo_text_format(text, " %s", (*format)->name);
    }
}

static void add_example_names(xo_text *text) {
    for (const xo_example *example = xo_examples; example->name; example++) {
        xo_text_format(text, " %s", example->name);
    }
}

static void add_function_names(xo_text *text, const char *before, const char *after) {
    for (xo_catalogue group = xo_builtins; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            if (!xo_catalogue_shorter(xo_builtins, &(*group)->builtins[i])) {
                xo_text_format(text, "%s%s%s", before, (*group)->builtins[i].name, after);
            }
        }
    }
}

static void add_help_topics(xo_text *text, const xo_command *commands) {
    add_command_names(text, commands);
    add_function_names(text, " ", "");
}

static void add_option_names(xo_text *text, const xo_option *options) {
    for (; options && options->name; options++) {
        xo_text_format(text, " --%s", options->name);
    }
}

/* Shell code that sets `offer` from `position`, `command`, `previous` and `current`. */
static void add_offers(xo_text *text, const xo_command *commands) {
    xo_text_add(text, "    case $position:$command:$previous:$current in\n    1:*) offer='");
    add_command_names(text, commands);
    xo_text_add(text, "' ;;\n    *:--format:*) offer='");
    add_format_names(text);
    for (const xo_command *command = commands; command->name; command++) {
        xo_text_format(text, "' ;;\n    *:%s:*:-*) offer='", command->name);
        add_option_names(text, command->options);
        add_option_names(text, xo_common_options);
    }
    xo_text_add(text, "' ;;\n    2:example:*) offer='");
    add_example_names(text);
    xo_text_add(text, "' ;;\n    2:help:*) offer='");
    add_help_topics(text, commands);
    xo_text_add(text, "' ;;\n    esac\n");
}

static void write_bash_completion(xo_text *text, const xo_command *commands) {
    xo_text_add(text, "_exactodds() {\n    local position=$COMP_CWORD command=${COMP_WORDS[1]} "
                      "previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                      "    local current=${COMP_WORDS[COMP_CWORD]} offer=\n");
    add_offers(text, commands);
    xo_text_add(text, "    mapfile -t COMPREPLY < <(compgen -W \"$offer\" -- \"$current\")\n}\n"
                      "complete -o default -F _exactodds exactodds\n");
}

static void write_zsh_completion(xo_text *text, const xo_command *commands) {
    xo_text_add(text, "#compdef exactodds\n    local position=$((CURRENT - 1)) command=$words[2] "
                      "previous=$words[CURRENT-1]\n    local current=$words[CURRENT] offer=\n");
    add_offers(text, commands);
    xo_text_add(text, "    if [[ -n $offer ]]; then compadd -- ${=offer}; else _files; fi\n");
}

static void add_fish_description(xo_text *text, const char *help) {
    xo_text_add(text, " -d '");
    for (const char *at = help; *at; at++) {
        xo_text_add(text, *at == '\'' || *at == '\\' ? "\\" : "");
        xo_text_append(text, at, 1);
    }
    xo_text_add(text, "'\n");
}

static void add_fish_options(xo_text *text, const char *command, const xo_option *options) {
    for (; options && options->name; options++) {
        xo_text_format(text, "complete -c exactodds -l %s%s", options->name,
                       options->argument ? " -r" : "");
        if (command) {
            xo_text_format(text, " -n '__fish_seen_subcommand_from %s'", command);
        }
        add_fish_description(text, options->help);
    }
}

static void write_fish_completion(xo_text *text, const xo_command *commands) {
    for (const xo_command *command = commands; command->name; command++) {
        xo_text_format(text, "complete -c exactodds -n __fish_use_subcommand -f -a %s",
                       command->name);
        add_fish_description(text, command->help);
        add_fish_options(text, command->name, command->options);
    }
    add_fish_options(text, NULL, xo_common_options);
    xo_text_add(text, "complete -c exactodds -l format -x -a '");
    add_format_names(text);
    xo_text_add(text, "'\ncomplete -c exactodds -n '__fish_seen_subcommand_from example' -f -a '");
    add_example_names(text);
    xo_text_add(text, "'\ncomplete -c exactodds -n '__fish_seen_subcommand_from help' -f -a '");
    add_help_topics(text, commands);
    xo_text_add(text, "'\n");
}

/* What other hosts complete and document */

static void write_names(xo_text *text, const xo_command *commands) {
    (void)commands;
    for (size_t i = 0; xo_statement_word(i); i++) {
        xo_text_format(text, "%s\n", xo_statement_word(i));
    }
    add_function_names(text, "", "\n");
}

static void add_field(xo_text *text, const char *before, const char *name, const char *value) {
    xo_text_format(text, "%s\"%s\": ", before, name);
    xo_add_json_string(text, value);
}

static const char *what_it_takes(const xo_parameter *parameter) {
    switch (parameter->kind) {
    case XO_TAKES_NUMBER:
        return "number";
    case XO_TAKES_LIST:
    case XO_TAKES_NUMBERS:
    case XO_TAKES_ITEMS:
    case XO_TAKES_ANY:
        return parameter->textual ? "text" : "value";
    default:
        return "syntax";
    }
}

static void write_records(xo_text *text, const xo_command *commands) {
    (void)commands;
    const char *before = "[{";
    for (xo_catalogue group = xo_builtins; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++, before = ",\n{") {
            const xo_builtin *builtin = &(*group)->builtins[i];
            add_field(text, before, "name", builtin->name);
            add_field(text, ", ", "group", (*group)->title);
            add_field(text, ", ", "help", builtin->help);
            add_field(text, ", ", "example", builtin->example);
            xo_text_add(text, ", \"parameters\": [");
            for (size_t j = 0; j < xo_builtin_parameter_count(builtin); j++) {
                const xo_parameter *parameter = &builtin->parameters[j];
                add_field(text, j > 0 ? ", {" : "{", "name", parameter->name);
                add_field(text, ", ", "takes", what_it_takes(parameter));
                xo_text_format(text, ", \"optional\": %s}", parameter->optional ? "true" : "false");
            }
            xo_text_add(text, "]}");
        }
    }
    xo_text_add(text, "]\n");
}

/* The commands */

const xo_option xo_help_options[] = {
    {.name = "as",
     .argument = "KIND",
     .help =
         "write the man page, completion or the functions: man, bash, zsh, fish, names or json"},
    {0},
};

static bool write_kind(xo_text *text, const xo_command *commands, const char *kind,
                       xo_context *ctx) {
    static const struct {
        const char *name;
        void (*write)(xo_text *text, const xo_command *commands);
    } KINDS[] = {{"man", write_manual},         {"bash", write_bash_completion},
                 {"zsh", write_zsh_completion}, {"fish", write_fish_completion},
                 {"names", write_names},        {"json", write_records}};
    for (size_t i = 0; i < XO_COUNT(KINDS); i++) {
        if (strcmp(kind, KINDS[i].name) == 0) {
            KINDS[i].write(text, commands);
            return true;
        }
    }
    return xo_fail(ctx, XO_INVALID, "--as takes man, bash, zsh, fish, names or json, not '%s'",
                   kind);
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
static bool write_topic(xo_page *page, const xo_command *commands, const char *name,
                        xo_context *ctx) {
    xo_suggestion suggestion = {.typed = name};
    const xo_builtin *builtin = xo_catalogue_find(xo_builtins, name);
    if (builtin) {
        write_function(page, builtin);
    }
    const xo_builtin *shorter = builtin ? xo_catalogue_shorter(xo_builtins, builtin) : NULL;
    if (shorter) {
        xo_page_end_line(page);
        write_function(page, shorter);
    }
    for (const xo_command *command = commands; command->name; command++) {
        if (strcmp(name, command->name) == 0) {
            xo_text_add(&page->text, builtin ? "\n" : "");
            write_usage(page, commands, command);
        }
        xo_suggestion_offer(&suggestion, command->name);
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

bool xo_help_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    const char *kind = xo_request_value(request, "as");
    xo_page page = xo_page_new(request->report.width, request->report.colour);
    bool ok = true;
    if (kind && request->operand) {
        ok = xo_fail(ctx, XO_INVALID, "--as describes the whole program, not %s alone",
                     request->operand) ||
             xo_cure(ctx, "leave out the name or --as");
    } else if (kind) {
        ok = write_kind(&page.text, request->commands, kind, ctx);
    } else if (request->operand) {
        ok = write_topic(&page, request->commands, request->operand, ctx);
    } else {
        write_usage(&page, request->commands, NULL);
    }
    report->document = xo_text_take(&page.text);
    return ok;
}

void xo_describe_program(xo_report *report, const xo_request *request) {
    xo_page page = xo_page_new(request->report.width, request->report.colour);
    if (request->help) {
        write_usage(&page, request->commands, request->command);
    } else {
        write_line(&page, "exactodds " XO_VERSION);
    }
    report->document = xo_text_take(&page.text);
}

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

bool xo_example_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    if (!request->operand) {
        report->document = list_examples();
        return true;
    }
    xo_suggestion suggestion = {.typed = request->operand};
    for (const xo_example *example = xo_examples; example->name; example++) {
        const size_t length = strlen(example->name);
        if (strncmp(request->operand, example->name, length) == 0 &&
            (request->operand[length] == '\0' || strcmp(request->operand + length, ".odds") == 0)) {
            report->document = xo_string_copy(example->text);
            return true;
        }
        xo_suggestion_offer(&suggestion, example->name);
    }
    return xo_fail(ctx, XO_INVALID, "there is no example named %s", request->operand) ||
           (suggestion.best ? xo_cure(ctx, "did you mean %s?", suggestion.best)
                            : xo_cure(ctx, "exactodds example lists them"));
}

bool xo_functions_command(xo_report *report, const xo_request *request, xo_context *ctx) {
    (void)request;
    (void)ctx;
    xo_text text = {0};
    xo_reference_write(&text);
    report->document = xo_text_take(&text);
    return true;
}
