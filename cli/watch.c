#include "cli/watch.h"

#include "cli/streams/file.h"
#include "cli/streams/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static double started;
static double allowed;
static char time_is_up[XO_MESSAGE_BYTES];
static atomic_bool interrupted;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static const char *reason_to_stop(double seconds) {
    if (interrupted) {
        return "interrupted before the work was done";
    }
    return allowed > 0 && seconds >= allowed ? time_is_up : NULL;
}

static const char *watch(void *data, const xo_progress *progress) {
    (void)data;
    const double seconds = now() - started;
    xo_progress_show(progress, seconds);
    return reason_to_stop(seconds);
}

/* A second Ctrl-C kills. */
static void note_interrupt(int signal_number) {
    if (atomic_exchange(&interrupted, true)) {
        xo_file_die(signal_number);
    }
}

void xo_watch_start(double time_limit, xo_context *ctx) {
    started = now();
    allowed = time_limit;
    snprintf(time_is_up, sizeof time_is_up, "the time limit of %g s was reached", time_limit);
    ctx->watcher = watch;
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

void xo_watch_stop(void) {
    xo_file_die_on(SIGINT);
}
