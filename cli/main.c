/* The program is a host of the library: it lends it files, the terminal and signals. */
#include "cli/files.h"
#include "cli/terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_THREADS = 1024 };

static atomic_bool interrupted;

static void die(int signal_number) {
    drop_drafts();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void die_on(int signal_number) {
    struct sigaction old;
    if (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        sigaction(signal_number, &(struct sigaction){.sa_handler = die}, NULL);
    }
}

/* The first Ctrl-C during the work stops it, and any other kills. */
static void note_interrupt(int signal_number) {
    if (atomic_exchange(&interrupted, true)) {
        die(signal_number);
    }
}

static void handle_signals(void) {
    /* A closed pipe or a file at its size limit then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    die_on(SIGHUP);
    die_on(SIGQUIT);
    die_on(SIGTERM);
    die_on(SIGXCPU);
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

static const char *cancel(void *data) {
    (void)data;
    return interrupted ? "interrupted before the work was done" : NULL;
}

static void progress(void *data, const xo_calc_work *work) {
    (void)data;
    if (work) {
        show_progress(work);
    } else {
        erase_progress();
        die_on(SIGINT);
    }
}

int main(int argc, char **argv) {
    handle_signals();
    xo_calc *calc = xo_calc_new();
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    xo_calc_set_threads(calc, processors < MOST_THREADS ? (int)processors : MOST_THREADS);
    xo_calc_set_host(calc, &(xo_calc_host){.open = open_stream,
                                           .write = write_stream,
                                           .close = close_stream,
                                           .progress = progress,
                                           .cancel = cancel});
    xo_calc_command(calc, (const char *const *)argv + (argc > 0), NULL);
    const xo_calc_exit status = xo_calc_exit_status(calc);
    xo_calc_free(calc);
    return (int)status;
}
