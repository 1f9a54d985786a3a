#include "cli/commands/manual.h"

#include "cli/commands/commands.h"
#include "cli/commands/examples.h"
#include "cli/formats/formats.h"
#include "cli/options/common.h"
#include "lang/builtins/catalogue.h"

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

static void add_roff_options(xo_text *text, const xo_option *const *options) {
    for (; options && *options; options++) {
        xo_text_add(text, ".TP\n\\fB\\-\\-");
        add_roff(text, (*options)->name);
        add_roff_line(text, "\\fR ", (*options)->argument ? (*options)->argument : "");
        add_roff_line(text, "", (*options)->help);
    }
}

void xo_manual_write(xo_text *text) {
    xo_text_add(text,
                ".TH EXACTODDS 1 \"\" \"exactodds " XO_VERSION "\"\n"
                ".SH NAME\nexactodds \\- exact and certified probabilities of games\n"
                ".SH SYNOPSIS\n.B exactodds\n.I COMMAND\n[\\fIOPTIONS\\fR]\n"
                ".SH DESCRIPTION\nEvery printed digit is right: a result is an exact fraction "
                "or lies between proven bounds, and what cannot be proved is reported as "
                "undecided.\n.SH COMMANDS\n");
    for (const xo_command *const *command = xo_commands; *command; command++) {
        xo_text_format(text, ".SS %s ", (*command)->name);
        add_roff_line(text, "", (*command)->operand ? (*command)->operand : "");
        add_roff_line(text, "", (*command)->help);
        xo_text_format(text, ".PP\n.EX\nexactodds %s ", (*command)->name);
        add_roff_line(text, "", (*command)->example);
        xo_text_add(text, ".EE\n");
        add_roff_options(text, (*command)->options);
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

static void add_command_names(xo_text *text) {
    for (const xo_command *const *command = xo_commands; *command; command++) {
        xo_text_format(text, " %s", (*command)->name);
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

static void add_help_topics(xo_text *text) {
    add_command_names(text);
    for (xo_catalogue group = xo_builtins; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            xo_text_format(text, " %s", (*group)->builtins[i].name);
        }
    }
}

static void add_option_names(xo_text *text, const xo_option *const *options) {
    for (; options && *options; options++) {
        xo_text_format(text, " --%s", (*options)->name);
    }
}

/* Shell code that sets `offer` from `position`, `command`, `previous` and `current`. */
static void add_offers(xo_text *text) {
    xo_text_add(text, "    case $position:$command:$previous:$current in\n    1:*) offer='");
    add_command_names(text);
    xo_text_add(text, "' ;;\n    *:--format:*) offer='");
    add_format_names(text);
    for (const xo_command *const *command = xo_commands; *command; command++) {
        xo_text_format(text, "' ;;\n    *:%s:*:-*) offer='", (*command)->name);
        add_option_names(text, (*command)->options);
        add_option_names(text, xo_common_options);
    }
    xo_text_add(text, "' ;;\n    2:example:*) offer='");
    add_example_names(text);
    xo_text_add(text, "' ;;\n    2:help:*) offer='");
    add_help_topics(text);
    xo_text_add(text, "' ;;\n    esac\n");
}

void xo_bash_completion_write(xo_text *text) {
    xo_text_add(text, "_exactodds() {\n    local position=$COMP_CWORD command=${COMP_WORDS[1]} "
                      "previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                      "    local current=${COMP_WORDS[COMP_CWORD]} offer=\n");
    add_offers(text);
    xo_text_add(text, "    mapfile -t COMPREPLY < <(compgen -W \"$offer\" -- \"$current\")\n}\n"
                      "complete -o default -F _exactodds exactodds\n");
}

void xo_zsh_completion_write(xo_text *text) {
    xo_text_add(text, "#compdef exactodds\n    local position=$((CURRENT - 1)) command=$words[2] "
                      "previous=$words[CURRENT-1]\n    local current=$words[CURRENT] offer=\n");
    add_offers(text);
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

static void add_fish_options(xo_text *text, const char *command, const xo_option *const *options) {
    for (; options && *options; options++) {
        xo_text_format(text, "complete -c exactodds -l %s%s", (*options)->name,
                       (*options)->argument ? " -r" : "");
        if (command) {
            xo_text_format(text, " -n '__fish_seen_subcommand_from %s'", command);
        }
        add_fish_description(text, (*options)->help);
    }
}

void xo_fish_completion_write(xo_text *text) {
    for (const xo_command *const *command = xo_commands; *command; command++) {
        xo_text_format(text, "complete -c exactodds -n __fish_use_subcommand -f -a %s",
                       (*command)->name);
        add_fish_description(text, (*command)->help);
        add_fish_options(text, (*command)->name, (*command)->options);
    }
    add_fish_options(text, NULL, xo_common_options);
    xo_text_add(text, "complete -c exactodds -l format -x -a '");
    add_format_names(text);
    xo_text_add(text, "'\ncomplete -c exactodds -n '__fish_seen_subcommand_from example' -f -a '");
    add_example_names(text);
    xo_text_add(text, "'\ncomplete -c exactodds -n '__fish_seen_subcommand_from help' -f -a '");
    add_help_topics(text);
    xo_text_add(text, "'\n");
}
