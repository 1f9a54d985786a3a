/* The prompt, on a terminal of its own. */
#include "tests/support/program.h"

#include <pty.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int terminal;

static pid_t start(const char *home) {
    const pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    if (child == 0 && chdir(home) == 0) {
        execle(XO_PROGRAM, "exactodds", NULL,
               WORDS("HOME=.", "TERM=xterm", "NO_COLOR=1", "ASAN_OPTIONS=detect_leaks=0"));
    }
    return child;
}

/* Reads up to the end of the words, and no further. */
static void await(const char *words) {
    xo_text seen = {0};
    for (char byte = 0; !strstr(xo_text_string(&seen), words); xo_text_append(&seen, &byte, 1)) {
        ck_assert_msg(read(terminal, &byte, 1) == 1, "no %s in %s", words, xo_text_string(&seen));
    }
    xo_text_clear(&seen);
}

static void type(const char *keys, const char *answer) {
    ck_assert_int_eq(write(terminal, keys, strlen(keys)), strlen(keys));
    await(answer);
}

static void ask(const char *keys, const char *answer) {
    type(keys, answer);
    await("\n> ");
}

static void leave(pid_t child) {
    int status = -1;
    type(":quit\n", "quit");
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    close(terminal);
}

TEST(a_session_from_definitions_to_a_saved_sheet) {
    char home[] = "/tmp/exactodds-prompt-XXXXXX";
    ck_assert(mkdtemp(home) && chdir(home) == 0);
    pid_t child = start(home);
    await("> ");
    type("state a {\n", "... ");
    ask("chance_of_it -> stop; else -> a }\n", "}");
    ask("chance_of_it = 1/6\n", "1/6");
    ask("mean(a, steps)\n", " = 6");
    ask("chance_o\t = 1/4\n", "1/4");
    ask("varian\t(a, steps)\n", " = 12");
    ask(":help abs\n", "abs(x)");
    type("sum(mod((n + m)^30, 7) for n in 1..10^4, m in 1..9000)\n", "working");
    ask("\003", "interrupted");
    ask(":save work.odds\n", "saved");
    leave(child);

    child = start(home);
    await("> ");
    ask(":save work.odds\n", "File exists");
    ask("\033[A\033[A\033[A\033[A\033[A\n", "abs(x)");
    leave(child);
    char *sheet = realpath("work.odds", NULL);
    assert_has(RUN("run", sheet).out, "mean(a, steps)     = 4\nvariance(a, steps) = 12\n");
    free(sheet);
    ck_assert(unlink("work.odds") == 0 && unlink(".exactodds_history") == 0 && rmdir(home) == 0);
}
