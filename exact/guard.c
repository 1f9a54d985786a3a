#include "exact/guard.h"

#include "exact/region.h"

#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <time.h>

enum {
    LIBRARY_STACK = 2 << 20, /* left below the floor for GMP and FLINT */
    WORKER_STACK = 8 << 20,
    STACK_SHARE = 8, /* a stack counts in full against `ulimit -v`, so it takes an eighth */
    MEBIBYTE = 1 << 20,
};

#define SILENT_SECONDS 0.1 /* without a call of the watcher, after which an allocation calls it */
#define GRACE_SECONDS 0.5  /* for work that was told to stop to return what it has */

/* All that the threads of one guard share. */
typedef struct {
    xo_region *region;
    double memory_limit;
    xo_watcher watcher; /* the caller's */
    void *watcher_data;
    bool caught;                     /* xo_catch has returned */
    _Atomic double watched_at;       /* in seconds, as are all times */
    const char *_Atomic stop_reason; /* the first that the watcher gave */
    _Atomic double stopped_at;
    atomic_bool abandoned;
    xo_region_event cause; /* written by the thread that sets `abandoned` */
#if XO_THREADS
    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t changed;
    const struct host_call *call; /* for the caller's thread to make, or NULL */
    bool finished;
#endif
} computation;

/* Where a thread lands when it jumps out. */
typedef struct landing {
    jmp_buf target;
    computation *shared;
    xo_context *ctx;
    bool watching; /* the thread is inside the watcher */
} landing;

static _Thread_local landing *innermost;
static _Thread_local xo_cleanup *cleanups; /* those pushed since the innermost landing */

/* Jumping out */

void xo_cleanup_push(xo_cleanup *cleanup, void (*release)(void *resource), void *resource) {
    *cleanup = (xo_cleanup){release, resource, cleanups};
    cleanups = cleanup;
}

void xo_cleanup_pop(xo_cleanup *cleanup) {
    assert(cleanup == cleanups);
    cleanups = cleanup->outer;
    cleanup->release(cleanup->resource);
}

static _Noreturn void jump_out(void) {
    while (cleanups) {
        xo_cleanup_pop(cleanups);
    }
    longjmp(innermost->target, 1);
}

static void jump_out_if_abandoned(void) {
    if (innermost && innermost->shared->abandoned) {
        jump_out();
    }
}

/* Runs the task with a landing, and is false if it fails or jumps out. */
static bool run_with_landing(xo_task task, void *data, computation *shared, xo_context *ctx) {
    landing *const outer = innermost;
    xo_cleanup *const outer_cleanups = cleanups;
    landing own = {.shared = shared, .ctx = ctx};
    volatile bool ok = false;
    volatile bool landed = false;
    innermost = &own;
    cleanups = NULL;
    if (setjmp(own.target) == 0) {
        ok = task(data, ctx);
    } else if (!landed) {
        landed = true; /* the next call may run out of memory too */
        xo_region_clear_caches(true);
    }
    innermost = outer;
    cleanups = outer_cleanups;
    return ok;
}

double xo_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Stands in for the caller's watcher, which is not asked again once it has said to stop. */
static const char *watch(void *data, const xo_progress *progress) {
    computation *shared = data;
    jump_out_if_abandoned();
    if (shared->watcher && !shared->stop_reason && !shared->caught) {
        innermost->watching = true;
        const char *reason = shared->watcher(shared->watcher_data, progress);
        innermost->watching = false;
        shared->watched_at = xo_seconds_now();
        if (reason) {
            shared->stopped_at = shared->watched_at;
            shared->stop_reason = reason;
        }
    }
    return shared->caught ? NULL : shared->stop_reason;
}

/* One long call into GMP or FLINT never reaches xo_work, but it does allocate. */
static bool has_overrun(const computation *shared) {
    const xo_context *ctx = innermost->ctx;
    if (!shared->watcher || shared->caught || innermost->watching) {
        return false;
    }
    const double now = xo_seconds_now();
    if (!shared->stop_reason && now - shared->watched_at > SILENT_SECONDS && ctx->watcher) {
        ctx->watcher(ctx->watcher_data, &ctx->progress);
    }
    return shared->stop_reason && now - shared->stopped_at > GRACE_SECONDS;
}

static void handle_event(xo_region_event event) {
    computation *shared = innermost->shared;
    if ((event != XO_REGION_CHECKPOINT || has_overrun(shared)) &&
        !atomic_exchange(&shared->abandoned, true)) {
        shared->cause = event;
    }
    jump_out_if_abandoned();
}

static bool fail_for(xo_region_event cause, const computation *shared, xo_context *ctx) {
    if (cause == XO_REGION_CHECKPOINT) {
        return xo_fail(ctx, XO_STOPPED, "%s", shared->stop_reason);
    }
    if (cause == XO_REGION_ABORT) {
        return xo_fail(ctx, XO_LIMIT, "a limit of the arithmetic library was reached") ||
               xo_cure(ctx,
                       "please report this input: it should have been refused with its reason");
    }
    if (cause == XO_REGION_NO_MEMORY || shared->memory_limit < ctx->memory_limit) {
        return xo_fail(ctx, XO_LIMIT, "the system's memory limit was reached") ||
               xo_cure(ctx,
                       "ask for fewer digits or a smaller model, or give the program more memory");
    }
    return xo_fail(ctx, XO_LIMIT, "the memory limit of %.0f MiB was reached",
                   shared->memory_limit / MEBIBYTE) ||
           xo_cure(ctx, "ask for fewer digits or a smaller model, or raise --memory-limit");
}

/* After all threads but one have ended. `before` is the context as the work found it. */
static bool conclude(bool ok, computation *shared, const xo_context *before, xo_context *ctx) {
    const bool abandoned = atomic_exchange(&shared->abandoned, false);
    if (abandoned) {
        *ctx = *before; /* it may point into frames that are gone */
        xo_region_condemn(shared->region);
    }
    ctx->abandoned = abandoned;
    return abandoned ? fail_for(shared->cause, shared, ctx) : ok;
}

/* The lower of `ulimit -v` and `ulimit -d`, in bytes. */
static size_t system_limit(void) {
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < XO_COUNT(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0) {
            least = FLINT_MIN(least, limit.rlim_cur);
        }
    }
    return least;
}

static double memory_limit_of(const xo_context *ctx) {
    return FLINT_MIN(ctx->memory_limit, XO_MEMORY_SHARE * (double)system_limit());
}

bool xo_catch(xo_task work, void *data, xo_context *ctx) {
    assert(innermost && !innermost->shared->caught);
    computation *shared = innermost->shared;
    const xo_context before = *ctx;
    shared->memory_limit = memory_limit_of(ctx);
    xo_region_set_limit(shared->region, shared->memory_limit);
    const bool ok = run_with_landing(work, data, shared, ctx);
    shared->caught = true;
    xo_region_set_limit(shared->region, HUGE_VAL);
    return conclude(ok, shared, &before, ctx);
}

void xo_call_outside(void (*function)(void *data), void *data) {
    landing *const outer = innermost;
    xo_region *region = xo_region_enter(NULL);
    fenv_t mode;
    fegetenv(&mode);
    innermost = NULL;
    function(data);
    innermost = outer;
    fesetenv(&mode);
    xo_region_enter(region);
}

/* A task with a thread to itself */

typedef struct {
    xo_task task;
    void *data;
    xo_context *ctx;
    computation *shared; /* NULL outside any guard */
    size_t stack_bytes;
    bool ok;
} thread_task;

static bool run_and_clear_caches(void *data, xo_context *ctx) {
    const thread_task *job = data;
    const bool ok = job->task(job->data, ctx);
    xo_region_clear_caches(false);
    return ok;
}

static void run_here(thread_task *job) {
    /* Error bounds need rounding to nearest, and subnormals; a host may have changed both. */
    fesetenv(FE_DFL_ENV);
    xo_context *ctx = job->ctx;
    const uintptr_t outer_floor = ctx->stack_floor;
    ctx->stack_floor = (uintptr_t)__builtin_frame_address(0) - job->stack_bytes +
                       FLINT_MIN(job->stack_bytes / 2, LIBRARY_STACK);
    if (job->shared) {
        xo_region_enter(job->shared->region);
        job->ok = run_with_landing(run_and_clear_caches, job, job->shared, ctx);
        xo_region_enter(NULL);
    } else {
        job->ok = run_and_clear_caches(job, ctx);
    }
    ctx->stack_floor = outer_floor;
}

static size_t stack_size(size_t wanted) {
    const size_t share = system_limit() / STACK_SHARE / MEBIBYTE * MEBIBYTE;
    return FLINT_MAX(FLINT_MIN(wanted, share), (size_t)2 * LIBRARY_STACK);
}

static bool refuse_to_start(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "the limit on memory or threads leaves no room to start");
}

#if XO_THREADS

typedef pthread_t thread;

typedef struct host_call {
    void (*function)(void *data);
    void *data;
} host_call;

static void *run_thread(void *job) {
    run_here(job);
    return NULL;
}

static bool start(thread *started, void *(*run)(void *), thread_task *job) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    const bool ok = pthread_attr_setstacksize(&attributes, job->stack_bytes) == 0 &&
                    pthread_create(started, &attributes, run, job) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

static bool start_thread(thread *started, thread_task *job) {
    return start(started, run_thread, job);
}

static void join_thread(thread started) {
    pthread_join(started, NULL);
}

static void unlock(void *mutex) {
    pthread_mutex_unlock(&((xo_mutex *)mutex)->mutex);
}

void xo_lock(xo_mutex *mutex) {
    pthread_mutex_lock(&mutex->mutex);
    xo_cleanup_push(&mutex->held, unlock, mutex);
    jump_out_if_abandoned(); /* the last holder may have left its data half changed */
}

void xo_unlock(xo_mutex *mutex) {
    xo_cleanup_pop(&mutex->held);
}

void xo_call_host(void (*function)(void *data), void *data) {
    if (!innermost) {
        function(data);
        return;
    }
    computation *shared = innermost->shared;
    const host_call call = {function, data};
    pthread_mutex_lock(&shared->mutex);
    while (shared->call) {
        pthread_cond_wait(&shared->changed, &shared->mutex);
    }
    shared->call = &call;
    pthread_cond_broadcast(&shared->changed);
    while (shared->call == &call) {
        pthread_cond_wait(&shared->changed, &shared->mutex);
    }
    pthread_mutex_unlock(&shared->mutex);
}

static void *run_first_thread(void *data) {
    thread_task *job = data;
    run_here(job);
    pthread_mutex_lock(&job->shared->mutex);
    job->shared->finished = true;
    pthread_cond_broadcast(&job->shared->changed);
    pthread_mutex_unlock(&job->shared->mutex);
    return NULL;
}

static void serve_host_calls(computation *shared) {
    pthread_mutex_lock(&shared->mutex);
    while (!shared->finished) {
        if (shared->call) {
            shared->call->function(shared->call->data);
            shared->call = NULL;
            pthread_cond_broadcast(&shared->changed);
        } else {
            pthread_cond_wait(&shared->changed, &shared->mutex);
        }
    }
    pthread_mutex_unlock(&shared->mutex);
}

/* The work has threads of its own, so the caller's keeps its caches and floating-point mode. */
static bool run_computation(thread_task *job) {
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, xo_region_install);
    computation *shared = job->shared;
    pthread_mutex_init(&shared->mutex, NULL);
    pthread_cond_init(&shared->changed, NULL);
    thread first;
    const bool started = start(&first, run_first_thread, job);
    if (started) {
        serve_host_calls(shared);
        join_thread(first);
    }
    pthread_cond_destroy(&shared->changed);
    pthread_mutex_destroy(&shared->mutex);
    return started ? job->ok : refuse_to_start(job->ctx);
}

#else

typedef int thread;

static bool start_thread(thread *started, thread_task *job) {
    *started = 0;
    (void)job;
    return false;
}

static void join_thread(thread started) {
    (void)started;
}

void xo_lock(xo_mutex *mutex) {
    (void)mutex;
}

void xo_unlock(xo_mutex *mutex) {
    (void)mutex;
}

void xo_call_host(void (*function)(void *data), void *data) {
    xo_call_outside(function, data);
}

/* The work borrows the caller's thread, with the stack that `ulimit -s` allows. */
static bool run_computation(thread_task *job) {
    static bool installed;
    if (!installed) {
        xo_region_install();
        installed = true;
    }
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0) {
        job->stack_bytes = FLINT_MIN(job->stack_bytes, stack.rlim_cur);
    }
    const mpfr_exp_t least_exponent = mpfr_get_emin();
    const mpfr_exp_t most_exponent = mpfr_get_emax();
    fenv_t mode;
    fegetenv(&mode);
    flint_cleanup(); /* no cache may hold blocks both of the host and of the region */
    run_here(job);
    fesetenv(&mode);
    mpfr_set_emin(least_exponent); /* MPFR widens the range during a call */
    mpfr_set_emax(most_exponent);
    return job->ok;
}

#endif

/* The guard */

static bool run_guarded(thread_task *job, xo_context *ctx) {
    const xo_context before = *ctx;
    computation shared = {.memory_limit = memory_limit_of(ctx),
                          .watcher = ctx->watcher,
                          .watcher_data = ctx->watcher_data,
                          .watched_at = xo_seconds_now()};
    ctx->abandoned = false;
    shared.region = xo_region_new(shared.memory_limit, handle_event);
    if (!shared.region) {
        return refuse_to_start(ctx);
    }
    job->shared = &shared;
    ctx->watcher = watch;
    ctx->watcher_data = &shared;
    const bool ok = conclude(run_computation(job), &shared, &before, ctx);
    ctx->watcher = before.watcher;
    ctx->watcher_data = before.watcher_data;
    job->shared = NULL;
    xo_region_free(shared.region);
    return ok;
}

bool xo_on_large_stack(xo_task task, void *data, xo_context *ctx) {
    if (innermost && (ctx->stack_floor || !XO_THREADS)) {
        return task(data, ctx);
    }
    thread_task job = {task, data, ctx, .stack_bytes = stack_size(ctx->stack_bytes)};
    if (!innermost) {
        return run_guarded(&job, ctx);
    }
    job.shared = innermost->shared;
    thread deep;
    if (!start_thread(&deep, &job)) {
        return refuse_to_start(ctx);
    }
    join_thread(deep);
    jump_out_if_abandoned();
    return job.ok;
}

/* Independent jobs */

typedef struct {
    xo_job run;
    void *data;
    xo_mutex mutex; /* guards all below */
    xo_context *ctx;
    size_t next;
    size_t end; /* the first job that failed, or the number of jobs */
} job_queue;

typedef struct {
    job_queue *queue;
    size_t index;
    xo_context ctx;
    thread_task task;
    thread thread;
} worker;

static const char *watch_in_turn(void *data, const xo_progress *of_job) {
    (void)of_job;
    job_queue *queue = data;
    xo_lock(&queue->mutex);
    const char *reason = queue->ctx->watcher(queue->ctx->watcher_data, &queue->ctx->progress);
    xo_unlock(&queue->mutex);
    return reason;
}

/* Jobs start in order, so all those before a failed one have started, and will finish. */
static bool take_jobs(void *data, xo_context *own) {
    const worker *self = data;
    job_queue *queue = self->queue;
    if (self->index > 0) {
        own->stack_floor = 0; /* so that xo_on_large_stack gives it a larger one */
    }
    xo_lock(&queue->mutex);
    while (queue->next < queue->end) {
        const size_t job = queue->next++;
        xo_unlock(&queue->mutex);
        own->operations = 0;
        const bool ok = queue->run(queue->data, job, self->index, own);
        xo_lock(&queue->mutex);
        queue->ctx->operations += own->operations;
        queue->ctx->progress.done++;
        if (!ok && job < queue->end) {
            queue->end = job;
            queue->ctx->failure = own->failure;
        }
    }
    xo_method_merge(&queue->ctx->methods, &own->methods);
    xo_unlock(&queue->mutex);
    return true;
}

size_t xo_workers(size_t jobs, const xo_context *ctx) {
    return XO_THREADS && jobs > 1 && ctx->threads > 1 ? FLINT_MIN(jobs, (size_t)ctx->threads) : 1;
}

static void worker_init(worker *self, size_t index, job_queue *queue) {
    self->queue = queue;
    self->index = index;
    self->ctx = *queue->ctx;
    self->ctx.threads = 1;
    self->ctx.trace = NULL;
    self->ctx.tracker = NULL;
    self->ctx.origin = NULL;
    self->ctx.watcher = self->ctx.watcher ? watch_in_turn : NULL;
    self->ctx.watcher_data = queue;
    self->task = (thread_task){take_jobs, self, &self->ctx, innermost ? innermost->shared : NULL,
                               .stack_bytes = WORKER_STACK};
}

bool xo_parallel(xo_job run, void *data, size_t jobs, xo_context *ctx) {
    job_queue queue = {run, data, XO_MUTEX_INITIALIZER, ctx, 0, jobs};
    const size_t wanted = xo_workers(jobs, ctx);
    worker *workers = XO_NEW(worker, wanted);
    for (size_t i = 0; i < wanted; i++) {
        worker_init(&workers[i], i, &queue);
    }
    size_t started = 1; /* the caller is worker 0, and does it all if no thread can start */
    while (started < wanted && start_thread(&workers[started].thread, &workers[started].task)) {
        started++;
    }
    /* The others use this frame, so a jump lands here and waits for them before it goes on. */
    if (innermost) {
        run_with_landing(take_jobs, workers, innermost->shared, &workers->ctx);
    } else {
        take_jobs(workers, &workers->ctx);
    }
    for (size_t i = 1; i < started; i++) {
        join_thread(workers[i].thread);
    }
    jump_out_if_abandoned();
    ctx->unwatched = workers->ctx.unwatched;
    xo_free(workers);
    return queue.end == jobs;
}
