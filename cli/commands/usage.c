#include "cli/commands/usage.h"

#include "cli/commands/commands.h"
#include "cli/formats/formats.h"
#include "cli/options/common.h"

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

static void write_options(xo_page *page, const xo_option *const *options) {
    for (; options && *options; options++) {
        write_entry(page, "--", (*options)->name, (*options)->argument, (*options)->help);
    }
}

static void write_example(xo_page *page, const xo_command *command) {
    xo_page_format(page, XO_PLAIN, "  exactodds %s %s", command->name, command->example);
    xo_page_end_line(page);
}

static void write_program(xo_page *page) {
    write_line(page, "Exact odds of games: every printed digit is right.");
    write_heading(page, "Usage");
    write_line(page, "  exactodds COMMAND [OPTIONS]");
    write_line(page, "  exactodds help COMMAND|FUNCTION");
    write_heading(page, "Commands");
    for (const xo_command *const *command = xo_commands; *command; command++) {
        write_entry(page, "", (*command)->name, (*command)->operand, (*command)->help);
    }
    write_heading(page, "Examples");
    for (const xo_command *const *command = xo_commands; *command; command++) {
        write_example(page, *command);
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

void xo_help_write(xo_page *page, const xo_command *command) {
    if (command) {
        write_command(page, command);
    } else {
        write_program(page);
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
