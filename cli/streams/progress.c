#include "cli/streams/progress.h"

#include "cli/streams/page.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double next_drawing = QUIET_SECONDS;
static bool drawn;
static bool warned;

static void draw(const xo_progress *progress, double seconds) {
    char count[64] = "";
    if (progress->task && progress->total > 0) {
        snprintf(count, sizeof count, ": %.0f%%",
                 floor(100 * (double)progress->done / (double)progress->total));
    } else if (progress->task && progress->done > 0) {
        snprintf(count, sizeof count, ": %" PRIu64, progress->done);
    }
    fprintf(stderr, ERASE_LINE "%s%s (%.1f s)", progress->task ? progress->task : "working", count,
            seconds);
    drawn = true;
}

void xo_progress_show(const xo_progress *progress, double seconds) {
    pthread_mutex_lock(&lock);
    if (seconds >= next_drawing) {
        next_drawing = seconds + REDRAW_SECONDS;
        if (xo_is_terminal(STDERR_FILENO)) {
            draw(progress, seconds);
        } else if (progress->warns && !warned) {
            fprintf(stderr, "exactodds: still %s\n", progress->task);
            warned = true;
        }
    }
    pthread_mutex_unlock(&lock);
}

void xo_progress_erase(void) {
    pthread_mutex_lock(&lock);
    if (drawn) {
        fputs(ERASE_LINE, stderr);
    }
    drawn = false;
    next_drawing = INFINITY;
    pthread_mutex_unlock(&lock);
}
