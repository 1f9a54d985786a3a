#include "cli/prompt.h"

#include "cli/signals.h"
#include "cli/terminal.h"

#include <editline/readline.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { HISTORY_LINES = 1000 };

static const char GUIDE[] =
    "Type an expression, a definition such as p = 1/319.7, or any statement of a sheet.\n"
    "A new definition replaces the old one. Tab completes a name, and Ctrl-C stops a question.\n"
    "  :help NAME     explain a function\n"
    "  :digits N      significant digits from now on; also :places N\n"
    "  :list          show the work so far, as a sheet\n"
    "  :forget NAME   drop a definition, with the questions and assumptions that name it\n"
    "  :save FILE     write that sheet to a new file\n"
    "  :quit          leave; so does Ctrl-D\n";

/* libedit's callbacks take no data. */
static struct {
    xo_notebook *notebook;
    xo_calc *lister; /* has written the names of the built-ins, one to a line */
    char saved[PATH_MAX];
} session;

static char *next_completion(const char *start, int earlier) {
    static const char *builtin = "";
    static size_t defined;
    if (earlier == 0) {
        builtin = xo_calc_written(session.lister, XO_CALC_REPORT);
        defined = 0;
    }
    for (const char *name; (name = xo_notebook_name(session.notebook, defined));) {
        defined++;
        if (strncmp(name, start, strlen(start)) == 0) {
            return strdup(name);
        }
    }
    while (*builtin) {
        const char *name = builtin;
        builtin = strchr(builtin, '\n') + 1;
        if (strncmp(name, start, strlen(start)) == 0) {
            return strndup(name, (size_t)(builtin - name) - 1);
        }
    }
    return NULL;
}

static char **complete(const char *start, int from, int to) {
    (void)from;
    (void)to;
    rl_attempted_completion_over = 1;
    rl_completion_append_character = '\0';
    return rl_completion_matches(start, next_completion);
}

/* Only a file that this session wrote is replaced. */
static void save(const char *path) {
    FILE *file = fopen(path, strcmp(path, session.saved) == 0 ? "w" : "wx");
    const bool written = file && fputs(xo_notebook_sheet(session.notebook), file) >= 0;
    if (file && fclose(file) == 0 && written) {
        snprintf(session.saved, sizeof session.saved, "%s", path);
        printf("saved; run it with: exactodds run %s\n", path);
    } else {
        fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    }
}

static void set_grid(xo_calc *calc, xo_calc_status (*set)(xo_calc *, int), const char *count) {
    char *end = NULL;
    const long value = strtol(count, &end, 10);
    if (*end || value < 0 || value > INT_MAX) {
        fprintf(stderr, "%s is not a whole number that can be used\n", count);
    } else if (set(calc, (int)value) != XO_CALC_OK) {
        fprintf(stderr, "%s\n", xo_answer_get(xo_calc_diagnostic(calc), XO_ANSWER_PROBLEM));
    }
}

/* False to leave. */
static bool obey(char *line, xo_calc *calc) {
    char *rest = line + strcspn(line, " ");
    const char *operand = rest + strspn(rest, " ");
    *rest = '\0';
    if (strcmp(line, "quit") == 0 || strcmp(line, "q") == 0 || strcmp(line, "exit") == 0) {
        return false;
    }
    if (strcmp(line, "list") == 0) {
        fputs(xo_notebook_sheet(session.notebook), stdout);
    } else if (*operand && strcmp(line, "help") == 0) {
        xo_calc_command(calc, WORDS("help", "--", operand), NULL);
    } else if (*operand && strcmp(line, "digits") == 0) {
        set_grid(calc, xo_calc_set_digits, operand);
    } else if (*operand && strcmp(line, "places") == 0) {
        set_grid(calc, xo_calc_set_places, operand);
    } else if (*operand && strcmp(line, "save") == 0) {
        save(operand);
    } else if (*operand && strcmp(line, "forget") == 0) {
        if (!xo_notebook_forget(session.notebook, operand)) {
            fprintf(stderr, "nothing is called %s\n", operand);
        }
    } else {
        fputs(GUIDE, stdout);
    }
    return true;
}

static bool is_bare_command(const char *line) {
    return strcmp(line, "help") == 0 || strcmp(line, "quit") == 0 || strcmp(line, "exit") == 0 ||
           (strncmp(line, "help ", strlen("help ")) == 0 && !strchr(line, '='));
}

/* Lines up to the end of a statement, for free. Ctrl-C gives an empty one, and Ctrl-D NULL. */
static char *read_entry(xo_calc *calc) {
    char *entry = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&entry, &length);
    bool ended = !text;
    for (bool more = !ended; more;) {
        await_interrupt(true);
        char *line = readline(length > 0 ? "... " : "> ");
        if (!line) {
            ended = !is_interrupted() && length == 0;
            puts("");
            rewind(text);
            fputc('\0', text);
            break;
        }
        for (char *end = strchr(line, '\0'); end > line && end[-1] == ' ';) {
            *--end = '\0';
        }
        if (*line) {
            add_history(line);
        }
        fprintf(text, "%s%s", length > 0 ? "\n" : "", line);
        fflush(text);
        free(line);
        more = *entry != ':' && xo_notebook_awaits_more(entry, calc);
    }
    if (text) {
        fclose(text);
    }
    if (ended) {
        free(entry);
    }
    return ended ? NULL : entry;
}

void run_prompt(xo_calc *calc) {
    static char breaks[] = " ()[]{},;+-*/^=<>~.:";
    char history[PATH_MAX] = "";
    if (getenv("HOME")) {
        snprintf(history, sizeof history, "%s/.exactodds_history", getenv("HOME"));
    }
    session.notebook = xo_notebook_new();
    session.lister = xo_calc_new();
    xo_calc_command(session.lister, WORDS("help", "--as", "names"), NULL);
    setlocale(LC_CTYPE, "");
    rl_attempted_completion_function = complete;
    rl_basic_word_break_characters = breaks;
    rl_completer_word_break_characters = breaks;
    using_history();
    stifle_history(HISTORY_LINES);
    read_history(history);
    printf("exactodds %s: every printed digit is right. Type :help for help.\n", xo_calc_version());
    for (bool going = true; going;) {
        fflush(stdout);
        char *entry = read_entry(calc);
        await_interrupt(false);
        restart_progress();
        going = entry != NULL;
        if (entry && (*entry == ':' || is_bare_command(entry))) {
            going = obey(entry + (*entry == ':'), calc);
        } else if (entry) {
            xo_notebook_enter(session.notebook, entry, calc);
        }
        free(entry);
    }
    write_history(history);
    xo_calc_free(session.lister);
    xo_notebook_free(session.notebook);
}
