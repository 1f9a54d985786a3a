#include "cli/rescue.h"

#include "cli/outcome.h"
#include "cli/streams/file.h"
#include "cli/streams/progress.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { RESERVE_BYTES = 4 << 20 }; /* freed to make room for writing the outcome */

/* The thread that writes the outcome takes it for good. It is recursive, since memory may run out
 * while the report grows. */
static pthread_mutex_t report_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static xo_output *armed_output;
static const xo_report *armed_report;
static const xo_request *armed_request;
static void *reserve;
static atomic_bool taken;
static _Thread_local bool taken_here;

void xo_rescue_arm(xo_output *output, xo_report *report, const xo_request *request) {
    reserve = malloc(RESERVE_BYTES);
    report->lock = &report_lock;
    armed_output = output;
    armed_report = report;
    armed_request = request;
}

bool xo_rescue_yield(void) {
    while (atomic_load(&taken) && !taken_here) {
        pause();
    }
    return taken_here;
}

void xo_rescue_disarm(void) {
    pthread_mutex_lock(&report_lock);
    taken_here = true;
    taken = true;
    free(reserve);
    reserve = NULL;
    xo_progress_erase();
}

void xo_rescue(const char *message, const char *cure) {
    const bool may_report = !taken_here;
    xo_rescue_disarm();
    if (!may_report || !armed_report) {
        fprintf(stderr, "exactodds: stopped: %s\n", message);
        xo_file_drop_drafts();
        _exit(XO_EXIT_UNDECIDED);
    }
    xo_failure failure = {.status = XO_LIMIT};
    snprintf(failure.message, sizeof failure.message, "%s", message);
    snprintf(failure.cure, sizeof failure.cure, "%s", cure);
    const xo_exit_status status =
        xo_outcome_write(armed_output, armed_report, armed_request, &failure);
    xo_file_drop_drafts();
    _exit((int)status);
}
