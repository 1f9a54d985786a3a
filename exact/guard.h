/* Running a computation so that it cannot end the process, and all use of threads.
 *
 * GMP and FLINT cannot return an error. So when memory runs out, FLINT aborts, or one long call
 * goes on after the watcher has said to stop, the computation is abandoned: each of its threads
 * jumps out from its next allocation, and all that it allocated is freed at once. */
#ifndef XO_EXACT_GUARD_H
#define XO_EXACT_GUARD_H

#include "exact/context.h"

#ifndef XO_THREADS
#define XO_THREADS 1
#endif

#if XO_THREADS
#include <pthread.h>
#endif

typedef bool (*xo_task)(void *data, xo_context *ctx);

/* The guard. Runs the task under ctx->memory_limit, on a thread with a large stack if the build has
 * threads. If the task is abandoned, this fails with XO_LIMIT or XO_STOPPED and sets
 * ctx->abandoned: every block that the task allocated is then gone, so what it wrote to `data` must
 * be forgotten and not cleared. Inside another guard, it only sees to the stack. */
bool xo_on_large_stack(xo_task task, void *data, xo_context *ctx);

/* Lets a guard's task report on work that may be abandoned; it may call this once, and may set
 * ctx->memory_limit first. If `work` is abandoned, this fails and sets ctx->abandoned. All that was
 * allocated in the guard so far may then still be read, needs no clearing, and goes when the guard
 * ends; what `work` was in the middle of changing may be neither read nor cleared.
 *
 * Either way, the rest of the task is free of the limit and the watcher, and what it allocates
 * may outlive the guard. The guard then ends with ctx->abandoned set only if the system refused
 * that memory too. */
bool xo_catch(xo_task work, void *data, xo_context *ctx);

/* Calls a function of the host on this thread, but outside the computation: its memory and its
 * floating-point mode are its own, and it is never jumped out of. */
void xo_call_outside(void (*function)(void *data), void *data);

/* The same on the thread that called the guard, one call at a time. It waits for the call. */
void xo_call_host(void (*function)(void *data), void *data);

/* On a clock that is never set back. */
double xo_seconds_now(void);

/* Each recursion whose depth the input decides asks this first. */
static inline bool xo_stack_has_room(xo_context *ctx) {
    return (uintptr_t)__builtin_frame_address(0) > ctx->stack_floor ||
           xo_fail(ctx, XO_LIMIT, "this is nested past the limit of the stack");
}

/* Releases what the guard does not know of, such as a file or another library's object, if the
 * thread jumps out between the push and the pop. They nest, and `release` may not allocate. */
typedef struct xo_cleanup {
    void (*release)(void *resource);
    void *resource;
    struct xo_cleanup *outer;
} xo_cleanup;

void xo_cleanup_push(xo_cleanup *cleanup, void (*release)(void *resource), void *resource);

/* Releases the resource now. */
void xo_cleanup_pop(xo_cleanup *cleanup);

/* A mutex that is released if its holder jumps out. Locks and cleanups nest. */
typedef struct {
    xo_cleanup held;
#if XO_THREADS
    pthread_mutex_t mutex;
#endif
} xo_mutex;

#if XO_THREADS
#define XO_MUTEX_INITIALIZER                                                                       \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }
#else
#define XO_MUTEX_INITIALIZER                                                                       \
    {                                                                                              \
        .held = { 0 }                                                                              \
    }
#endif

void xo_lock(xo_mutex *mutex);
void xo_unlock(xo_mutex *mutex);

/* `worker` is below xo_workers, and no two jobs run on one worker at once: it picks scratch space.
 * A result that depends only on `job` is the same for any number of threads. */
typedef bool (*xo_job)(void *data, size_t job, size_t worker, xo_context *ctx);

size_t xo_workers(size_t jobs, const xo_context *ctx);

/* Runs jobs 0 to jobs - 1, each with a copy of the context that allows one thread, and reports the
 * failure of the first job that fails. Each job adds one to ctx->progress.done. The watcher is
 * called by one thread at a time. A job that recurses deeply needs xo_on_large_stack. */
bool xo_parallel(xo_job run, void *data, size_t jobs, xo_context *ctx);

#endif
