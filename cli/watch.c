#include "cli/watch.h"

#include "cli/memory.h"
#include "cli/rescue.h"
#include "cli/streams/file.h"
#include "cli/streams/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* The backstop looks once a tick, and lets the work overrun by a few of them. */
enum { TICK_NANOSECONDS = 100000000, GRACE_TICKS = 5, SECOND_NANOSECONDS = 1000000000 };

static double started;
static double allowed;
static char time_is_up[XO_MESSAGE_BYTES];
static atomic_bool interrupted;
static sem_t finished;
static pthread_t backstop;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / SECOND_NANOSECONDS;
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

static bool finishes_within_a_tick(void) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / SECOND_NANOSECONDS;
    until.tv_nsec %= SECOND_NANOSECONDS;
    return sem_timedwait(&finished, &until) == 0;
}

/* One long call into a library never reaches the watcher. */
static void *run_backstop(void *data) {
    for (int overrun = 0; !finishes_within_a_tick();) {
        const char *reason = reason_to_stop(now() - started);
        if (reason && ++overrun > GRACE_TICKS) {
            xo_rescue(reason, "");
        }
    }
    return data;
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
    sem_init(&finished, 0, 0);
    if (pthread_create(&backstop, NULL, run_backstop, NULL) != 0) {
        xo_memory_exhausted();
    }
}

void xo_watch_stop(void) {
    sem_post(&finished);
    pthread_join(backstop, NULL);
    sem_destroy(&finished);
    xo_file_die_on(SIGINT);
}
