#include "cli/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

static double next_drawing = QUIET_SECONDS;
static bool drawn;
static bool warned;

static bool understands_escapes(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

xo_calc_screen screen_of(int descriptor) {
    const char *no_colour = getenv("NO_COLOR");
    struct winsize size = {0};
    return (xo_calc_screen){.width = ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0,
                            .colour =
                                understands_escapes(descriptor) && !(no_colour && *no_colour)};
}

static void draw(const xo_calc_work *work) {
    char count[64] = "";
    if (work->task && work->total > 0) {
        snprintf(count, sizeof count, ": %.0f%%",
                 floor(100 * (double)work->done / (double)work->total));
    } else if (work->task && work->done > 0) {
        snprintf(count, sizeof count, ": %" PRIu64, work->done);
    }
    fprintf(stderr, ERASE_LINE "%s%s (%.1f s)", work->task ? work->task : "working", count,
            work->seconds);
    drawn = true;
}

void show_progress(const xo_calc_work *work) {
    if (work->seconds < next_drawing) {
        return;
    }
    next_drawing = work->seconds + REDRAW_SECONDS;
    if (understands_escapes(STDERR_FILENO)) {
        draw(work);
    } else if (work->warns && !warned) {
        fprintf(stderr, "exactodds: still %s\n", work->task);
        warned = true;
    }
}

void erase_progress(void) {
    if (drawn) {
        fputs(ERASE_LINE, stderr);
    }
    drawn = false;
    next_drawing = INFINITY;
}

void restart_progress(void) {
    next_drawing = QUIET_SECONDS;
    warned = false;
}
