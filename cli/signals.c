#include "cli/signals.h"

#include "cli/files.h"

#include <signal.h>
#include <stdatomic.h>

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

static void note_interrupt(int signal_number) {
    if (atomic_exchange(&interrupted, true)) {
        die(signal_number);
    }
}

void handle_signals(void) {
    /* A closed pipe or a file at its size limit then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    die_on(SIGHUP);
    die_on(SIGQUIT);
    die_on(SIGTERM);
    die_on(SIGXCPU);
    await_interrupt(false);
}

void await_interrupt(bool wakes) {
    interrupted = false;
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = wakes ? 0 : SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

bool is_interrupted(void) {
    return interrupted;
}

void die_on_interrupt(void) {
    die_on(SIGINT);
}
