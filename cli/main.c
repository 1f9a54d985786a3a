/* The program is a host of the library: it lends it files, the terminal and signals. */
#include "cli/files.h"
#include "cli/prompt.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_THREADS = 1024 };

static const char *cancel(void *data) {
    (void)data;
    return is_interrupted() ? "interrupted before the work was done" : NULL;
}

static void progress(void *prompting, const xo_calc_work *work) {
    if (work) {
        show_progress(work);
        return;
    }
    erase_progress();
    if (!*(const bool *)prompting) {
        die_on_interrupt();
    }
}

/* Only on a terminal, so that a script gets the same words everywhere. */
static void follow_locale(xo_calc *calc) {
    static const char *const SETTINGS[] = {"LC_ALL", "LC_MESSAGES", "LANG", NULL};
    for (const char *const *setting = SETTINGS; *setting && isatty(STDOUT_FILENO); setting++) {
        const char *locale = getenv(*setting);
        if (locale && *locale) {
            xo_calc_set_language(calc, locale);
            return;
        }
    }
}

int main(int argc, char **argv) {
    handle_signals();
    xo_calc *calc = xo_calc_new();
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    xo_calc_set_threads(calc, processors < MOST_THREADS ? (int)processors : MOST_THREADS);
    follow_locale(calc);
    bool prompting = argc <= 1 && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    xo_calc_set_host(calc, &(xo_calc_host){.data = &prompting,
                                           .open = open_stream,
                                           .write = write_stream,
                                           .close = close_stream,
                                           .progress = progress,
                                           .cancel = cancel});
    if (prompting) {
        run_prompt(calc);
    } else {
        xo_calc_command(calc, (const char *const *)argv + (argc > 0), NULL);
    }
    const xo_calc_exit status = prompting ? XO_CALC_EXIT_DONE : xo_calc_exit_status(calc);
    xo_calc_free(calc);
    return (int)status;
}
