/* Runs every example in the help and the manual. In the manual, a block with no language is a
 * sheet, a console block shows commands with their output, and an sh block shows commands. */
#include "lang/builtins/catalogue.h"
#include "lang/text/source.h"
#include "tests/support/program.h"

#include <glob.h>

static program_run run_in_shell(const char *commands) {
    xo_text script = {0};
    xo_text_format(
        &script,
        "PATH=$(dirname \"$1\"):/usr/bin:/bin; cp -r \"$2\"/examples .; less() { cat; }\n"
        "dot() { cat; }\n%s",
        commands);
    const program_run run = run_program(
        (program_call){.program = "/bin/sh",
                       .arguments = WORDS("-c", script.bytes, "sh", XO_PROGRAM, XO_SOURCE_DIR)});
    xo_text_clear(&script);
    return run;
}

static void check_sheet(const char *page, const char *block, const char *after) {
    const program_run run =
        run_program((program_call){.arguments = WORDS("run", "-"), .input = block});
    const char *shown = strncmp(after, "\n```text\n", 9) == 0 ? after + 9 : NULL;
    const bool faulty = strstr(block, "# wrong") || strstr(block, "# refuted");
    if (shown) {
        ck_assert_msg(strncmp(shown, run.out, strlen(run.out)) == 0 &&
                          strncmp(shown + strlen(run.out), "```", 3) == 0,
                      "%s: the output of\n%.1500s\nis\n%.1500s%.500s", page, block, run.out,
                      run.err);
    } else {
        ck_assert_msg(run.status == faulty, "%s: exit %d from\n%.1500s\n%.1500s%.500s", page,
                      run.status, block, run.out, run.err);
    }
}

static void check_console(const char *page, const char *block) {
    xo_text commands = {0};
    xo_text expected = {0};
    bool continued = false;
    for (const char *line = block; *line; line += strcspn(line, "\n") + 1) {
        const size_t length = strcspn(line, "\n") + 1;
        const size_t prompt = strncmp(line, "$ ", 2) == 0 ? 2 : 0;
        if (strncmp(line, "...\n", length) != 0) {
            xo_text_append(prompt || continued ? &commands : &expected, line + prompt,
                           length - prompt);
        }
        continued = (prompt || continued) && line[length - 2] == '\\';
    }
    const program_run run = run_in_shell(xo_text_string(&commands));
    /* A page may show only the part of a long report that it speaks of. */
    ck_assert_msg(strstr(run.out, xo_text_string(&expected)) != NULL,
                  "%s: the output of\n%.900s\nis\n%.2000s%.500s", page, commands.bytes, run.out,
                  run.err);
    xo_text_clear(&commands);
    xo_text_clear(&expected);
}

static void check_commands(const char *page, const char *commands) {
    const program_run run = run_in_shell(commands);
    ck_assert_msg(run.status <= 1 && !*run.err, "%s: exit %d from\n%.1500s\n%.1500s", page,
                  run.status, commands, run.err);
}

static int check_page(const char *page) {
    xo_source source;
    assert_ok(xo_source_from_file(&source, page, NULL, ctx));
    int checked = 0;
    for (const char *at = strstr(source.text, "\n```"); at; at = strstr(at, "\n```")) {
        const char *start = strchr(at + 1, '\n') + 1;
        const char *end = strstr(start - 1, "\n```\n") + 1;
        char *language = xo_string_slice(at + 4, (size_t)(start - at - 5));
        char *block = xo_string_slice(start, (size_t)(end - start));
        /* Commands that build or install are run by CI itself. */
        const bool runs = strcmp(language, "sh") == 0 && strncmp(block, "exactodds", 9) == 0;
        if (!*language) {
            check_sheet(page, block, end + 4);
        } else if (strcmp(language, "console") == 0) {
            check_console(page, block);
        } else if (runs) {
            check_commands(page, block);
        }
        checked += !*language || runs || strcmp(language, "console") == 0;
        xo_free(language);
        xo_free(block);
        at = end + 3;
    }
    xo_source_clear(&source);
    return checked;
}

TEST(every_example_in_the_manual_runs_as_shown) {
    glob_t pages;
    ck_assert_int_eq(
        glob(XO_SOURCE_DIR "/{README*,docs/*,docs/*/*,docs/*/*/*}.md", GLOB_BRACE, NULL, &pages),
        0);
    int checked = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        checked += check_page(pages.gl_pathv[i]);
    }
    globfree(&pages);
    ck_assert_int_gt(checked, 100);
}

TEST(every_example_in_the_help_runs) {
    char *help = xo_string_copy(RUN("help").out);
    const char *line = strstr(help, "\nExamples\n");
    ck_assert_ptr_nonnull(line);
    for (line += strlen("\nExamples\n"); *line == ' '; line += strcspn(line, "\n") + 1) {
        char *command = xo_string_slice(line, strcspn(line, "\n"));
        check_commands("--help", command);
        xo_free(command);
    }
    xo_free(help);
}

TEST(help_explains_functions_and_commands) {
    for (xo_catalogue group = xo_builtins; *group; group++) {
        const xo_builtin *builtin = &(*group)->builtins[0];
        const program_run run = RUN("help", builtin->name);
        assert_exit(run, 0);
        assert_has(run.out, strrchr(builtin->help, ' ') + 1);
        assert_has(run.out, "Example\n  ");
    }
    assert_has(RUN("help", "icm").out, "icm(stacks, payouts)");
    assert_has(RUN("help", "icm").out, "--stacks");
    const program_run run = RUN("help", "binom_cfd");
    assert_exit(run, 2);
    assert_has(run.err, "binom_cdf?");
}

TEST(the_man_page_and_completion_know_every_option) {
    assert_has(RUN("help", "--as", "man").out, "\\fB\\-\\-hold\\-back\\fR \\&AMOUNT");
    assert_has(RUN("help", "--as", "zsh").out, " --hold-back");
    assert_has(RUN("help", "--as", "fish").out,
               "-l hold-back -r -n '__fish_seen_subcommand_from icm'");
    const program_run run = run_in_shell(
        "exactodds help --as bash > c; bash -c '. ./c; try() { COMP_WORDS=(exactodds \"$@\"); "
        "COMP_CWORD=$#; _exactodds; echo \"${COMPREPLY[*]}\"; }; "
        "try ref; try icm --hol; try eval --hol; try run x --format js; try example yu'");
    ck_assert_str_eq(run.out, "refine\n--hold-back\n\njson\nyutime\n");
}
