#include "exact/stack.h"

#include <fenv.h>
#include <pthread.h>
#include <sys/resource.h>

enum {
    LIBRARY_STACK = 2 << 20, /* left below the floor for GMP and FLINT */
    SHARE_OF_LIMIT = 8,
};

typedef struct {
    xo_task task;
    void *data;
    xo_context *ctx;
    size_t size;
    bool ok;
} stacked_task;

static void *run_task(void *data) {
    /* Error bounds count on rounding to nearest and on subnormals, which a host may have changed.
     * The setting is this thread's own, so the host keeps its. */
    fesetenv(FE_DFL_ENV);
    stacked_task *job = data;
    const uintptr_t outer = job->ctx->stack_floor;
    job->ctx->stack_floor = (uintptr_t)__builtin_frame_address(0) - job->size + LIBRARY_STACK;
    job->ok = job->task(job->data, job->ctx);
    job->ctx->stack_floor = outer;
    flint_cleanup();
    return NULL;
}

/* A stack counts in full against a limit on memory, so it takes only a share of one. */
static size_t stack_size(size_t size) {
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < XO_COUNT(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0) {
            size = FLINT_MIN(size, limit.rlim_cur / SHARE_OF_LIMIT);
        }
    }
    return FLINT_MAX(size, (size_t)2 * LIBRARY_STACK);
}

bool xo_on_large_stack(xo_task task, void *data, xo_context *ctx) {
    stacked_task job = {task, data, ctx, stack_size(ctx->stack_bytes), false};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    const bool started = pthread_attr_setstacksize(&attributes, job.size) == 0 &&
                         pthread_create(&thread, &attributes, run_task, &job) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) {
        return xo_fail(ctx, XO_LIMIT, "the limit on memory or threads leaves no room to start");
    }
    pthread_join(thread, NULL);
    return job.ok;
}
