#include "exact/parallel.h"

#include "exact/memory.h"

#include <fenv.h>
#include <pthread.h>

typedef struct {
    xo_job run;
    void *data;
    pthread_mutex_t lock; /* guards all below */
    xo_context *ctx;
    size_t next;
    size_t end; /* the first job that failed, or the number of jobs */
} job_queue;

typedef struct {
    job_queue *queue;
    size_t index;
    pthread_t thread;
} worker;

static const char *watch_in_turn(void *data, const xo_progress *of_job) {
    (void)of_job;
    job_queue *queue = data;
    pthread_mutex_lock(&queue->lock);
    const char *reason = queue->ctx->watcher(queue->ctx->watcher_data, &queue->ctx->progress);
    pthread_mutex_unlock(&queue->lock);
    return reason;
}

/* Jobs start in order, so all those before a failed one have started, and will finish. */
static void take_jobs(job_queue *queue, size_t index) {
    pthread_mutex_lock(&queue->lock);
    xo_context own = *queue->ctx;
    own.threads = 1;
    own.trace = NULL;
    own.origin = NULL;
    own.watcher = own.watcher ? watch_in_turn : NULL;
    own.watcher_data = queue;
    own.stack_floor = index == 0 ? own.stack_floor : 0;
    while (queue->next < queue->end) {
        const size_t job = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        own.operations = 0;
        const bool ok = queue->run(queue->data, job, index, &own);
        pthread_mutex_lock(&queue->lock);
        queue->ctx->operations += own.operations;
        queue->ctx->progress.done++;
        if (!ok && job < queue->end) {
            queue->end = job;
            queue->ctx->failure = own.failure;
        }
    }
    xo_method_merge(&queue->ctx->methods, &own.methods);
    if (index == 0) {
        queue->ctx->unwatched = own.unwatched;
    }
    pthread_mutex_unlock(&queue->lock);
}

static void *run_worker(void *data) {
    fesetenv(FE_DFL_ENV);
    const worker *self = data;
    take_jobs(self->queue, self->index);
    flint_cleanup();
    return NULL;
}

size_t xo_workers(size_t jobs, const xo_context *ctx) {
    return jobs > 1 && ctx->threads > 1 ? FLINT_MIN(jobs, (size_t)ctx->threads) : 1;
}

bool xo_parallel(xo_job run, void *data, size_t jobs, xo_context *ctx) {
    job_queue queue = {run, data, PTHREAD_MUTEX_INITIALIZER, ctx, 0, jobs};
    const size_t wanted = xo_workers(jobs, ctx);
    worker *workers = XO_NEW(worker, wanted);
    size_t started = 1; /* the caller is worker 0, and does it all if no thread can start */
    for (; started < wanted; started++) {
        workers[started] = (worker){.queue = &queue, .index = started};
        if (pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) != 0) {
            break;
        }
    }
    take_jobs(&queue, 0);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    xo_free(workers);
    pthread_mutex_destroy(&queue.lock);
    return queue.end == jobs;
}
