#include "exact/guard.h"
#include "tests/support/test.h"

enum { JOBS = 200, THREADS = 3, FIRST_BAD_JOB = 57, LONG_WORK = 1000000 };

static bool note_run(void *data, size_t job, size_t worker, xo_context *own) {
    int *runs = data;
    runs[job] += worker < THREADS && own->threads == 1;
    return xo_work(own, LONG_WORK);
}

static bool fail_late(void *data, size_t job, size_t worker, xo_context *own) {
    return note_run(data, job, worker, own) &&
           (job < FIRST_BAD_JOB || xo_fail(own, XO_INVALID, "job %zu", job));
}

static const char *stop_halfway(void *data, const xo_progress *progress) {
    (void)data;
    return progress->done >= JOBS / 2 ? "enough" : NULL;
}

TEST(each_job_runs_once_and_its_work_is_counted) {
    for (ctx->threads = 1; ctx->threads <= THREADS; ctx->threads++) {
        int runs[JOBS] = {0};
        ctx->operations = 0;
        assert_ok(xo_parallel(note_run, runs, JOBS, ctx));
        for (size_t job = 0; job < JOBS; job++) {
            ck_assert_int_eq(runs[job], 1);
        }
        ck_assert_uint_eq(ctx->operations, (uint64_t)JOBS * LONG_WORK);
    }
    assert_ok(xo_parallel(note_run, NULL, 0, ctx));
}

TEST(the_first_failure_by_job_order_is_reported) {
    ctx->threads = THREADS;
    for (int round = 0; round < rounds(50); round++) {
        int runs[JOBS] = {0};
        assert_fails(xo_parallel(fail_late, runs, JOBS, ctx), XO_INVALID, "job 57");
    }
}

TEST(the_watcher_sees_progress_and_stops_the_jobs) {
    int runs[JOBS] = {0};
    ctx->threads = THREADS;
    ctx->watcher = stop_halfway;
    assert_fails(xo_parallel(note_run, runs, JOBS, ctx), XO_STOPPED, "enough");
    ck_assert_int_eq(runs[JOBS - 1], 0);
}
