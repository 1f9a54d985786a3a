#include "exact/guard.h"
#include "tests/support/test.h"

#include <bernoulli.h>
#include <flint/fmpz_poly.h>

enum { KIB = 1 << 10, MIB = 1 << 20, LIMIT = 4 * MIB, JOBS = 6, THREADS = 3 };

/* Tasks that never stop allocating */

static bool square_in_gmp(void *data, xo_context *own) {
    (void)data;
    mpz_t x;
    mpz_init_set_ui(x, 3);
    while (own) {
        mpz_mul(x, x, x);
    }
    return true;
}

static bool square_in_flint(void *data, xo_context *own) {
    (void)data;
    fmpz_poly_t p;
    fmpz_poly_init(p);
    fmpz_poly_set_str(p, "2  3 5");
    while (own) {
        fmpz_poly_sqr(p, p);
    }
    return true;
}

static bool fill_containers(void *data, xo_context *own) {
    (void)data;
    XO_ARRAY(char *) strings = {0};
    xo_index index = {0};
    while (own) {
        *XO_PUSH(strings) = xo_string_copy("text");
        xo_index_add(&index, xo_hash_mix(0, strings.count), 0);
    }
    return true;
}

static bool ask_for_too_much(void *data, xo_context *own) {
    (void)data;
    (void)own;
    xo_free(xo_allocate(SIZE_MAX / 2, 4));
    return true;
}

static bool square_deeply(void *data, size_t job, size_t worker, xo_context *own) {
    (void)worker;
    return xo_on_large_stack(job % 2 ? square_in_gmp : square_in_flint, data, own);
}

static bool square_in_workers(void *data, xo_context *own) {
    return xo_parallel(square_deeply, data, JOBS, own);
}

static bool square_under_lock(void *mutex, size_t job, size_t worker, xo_context *own) {
    (void)job;
    (void)worker;
    xo_lock(mutex);
    square_in_gmp(NULL, own);
    xo_unlock(mutex);
    return true;
}

static bool square_in_turn(void *data, xo_context *own) {
    (void)data;
    xo_mutex mutex = XO_MUTEX_INITIALIZER;
    return xo_parallel(square_under_lock, &mutex, JOBS, own);
}

static const xo_task GREEDY[] = {square_in_gmp,    square_in_flint,   fill_containers,
                                 ask_for_too_much, square_in_workers, square_in_turn};

/* Fills the caches of FLINT, Arb and MPFR, and checks each against another:
 * zeta(2n) = |B(2n)| (2 pi)^(2n) / (2 (2n)!), with pi from MPFR. */
static bool use_caches(void *data, xo_context *own) {
    (void)data;
    enum { N = 400, BITS = 20000 };
    arb_ptr x = _arb_vec_init(3);
    mpfr_t pi;
    mpfr_init2(pi, BITS);
    mpfr_const_pi(pi, MPFR_RNDN);
    arf_set_mpfr(arb_midref(x), pi);
    mpfr_clear(pi);
    arb_add_error_2exp_si(x, 2 - BITS);
    arb_mul_2exp_si(x, x, 1);
    arb_log(x, x, BITS);
    arb_mul_ui(x, x, N, BITS);
    arb_exp(x, x, BITS);
    bernoulli_cache_compute(N + 1);
    arb_set_fmpq(x + 1, bernoulli_cache + N, BITS);
    arb_mul(x, x, x + 1, BITS);
    arb_fac_ui(x + 1, N, BITS);
    arb_div(x, x, x + 1, BITS);
    arb_div_si(x, x, -2, BITS);
    arb_set_ui(x + 1, N);
    arb_zeta(x + 2, x + 1, BITS / 10);
    const bool ok = arb_overlaps(x, x + 2) && arb_rel_accuracy_bits(x) > BITS / 2;
    _arb_vec_clear(x, 3);
    return ok || xo_fail(own, XO_INVALID, "the caches are wrong");
}

static void check_abandoned(xo_task task) {
    ctx->memory_limit = LIMIT;
    ctx->threads = THREADS;
    assert_fails(xo_on_large_stack(task, NULL, ctx), XO_LIMIT, "memory limit of 4 MiB");
    ck_assert(ctx->abandoned);
}

TEST(the_limit_ends_any_allocator_and_the_next_task_runs) {
    for (size_t i = 0; i < XO_COUNT(GREEDY); i++) {
        check_abandoned(GREEDY[i]);
        assert_ok(xo_on_large_stack(use_caches, NULL, ctx));
        ck_assert(!ctx->abandoned);
    }
}

static bool use_caches_twice(void *interrupted, xo_context *own) {
    *(int *)interrupted += !xo_catch(use_caches, NULL, own);
    return use_caches(NULL, own);
}

TEST(caches_are_sound_wherever_the_jump_comes) {
    int interrupted = 0;
    for (int round = 0; round < rounds(60); round++) {
        ctx->memory_limit = (double)(round ? random_between(1, 600L * KIB) : 1);
        assert_ok(xo_on_large_stack(use_caches_twice, &interrupted, ctx));
    }
    ck_assert_int_gt(interrupted, 0);
}

/* Blocks that are gone */

static bool churn(void *data, xo_context *own) {
    (void)data;
    (void)own;
    for (size_t size = 1; size < LIMIT / 8; size += size / 64 + 1) {
        xo_free(xo_reallocate(xo_reallocate(xo_allocate(size, 1), 4 * size), size / 2));
    }
    return true;
}

TEST(freed_blocks_do_not_count) {
    ctx->memory_limit = LIMIT;
    assert_ok(xo_on_large_stack(churn, NULL, ctx));
}

/* Valgrind and the sanitizers have heaps of their own, which glibc reports as empty; they look for
 * leaks in the other tests. */
#ifdef __GLIBC__
#include <malloc.h>

static size_t bytes_in_use(void) {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

TEST(abandoned_work_leaves_nothing_behind) {
    size_t before = 0;
    for (size_t i = 0; i < (size_t)(1 + rounds(5)) * XO_COUNT(GREEDY); i++) {
        before = i == XO_COUNT(GREEDY) ? bytes_in_use() : before;
        check_abandoned(GREEDY[i % XO_COUNT(GREEDY)]);
    }
    ck_assert_uint_le(bytes_in_use(), before + (size_t)64 * KIB);
}
#endif

/* Reporting on abandoned work */

typedef struct {
    char *settled;
    char *report;
    int released;
} outcome;

static void count_release(void *data) {
    ((outcome *)data)->released++;
}

static bool settle_then_square(void *data, xo_context *own) {
    ((outcome *)data)->settled = xo_string_copy("settled");
    xo_cleanup cleanup;
    xo_cleanup_push(&cleanup, count_release, data);
    square_in_gmp(NULL, own);
    xo_cleanup_pop(&cleanup);
    return true;
}

static bool catch_and_report(void *data, xo_context *own) {
    outcome *found = data;
    const bool caught = !xo_catch(settle_then_square, found, own) && own->abandoned;
    xo_free(XO_NEW(char, (size_t)2 * LIMIT));
    found->report = xo_string_copy(found->settled);
    return caught;
}

TEST(what_was_settled_can_be_reported_past_the_limit) {
    outcome found = {0};
    ctx->memory_limit = LIMIT;
    assert_ok(xo_on_large_stack(catch_and_report, &found, ctx));
    ck_assert(!ctx->abandoned);
    ck_assert_str_eq(found.report, "settled");
    ck_assert_int_eq(found.released, 1);
    xo_free(found.report);
}

static const char *stop_at_once(void *data, const xo_progress *progress) {
    (void)data;
    (void)progress;
    return "enough";
}

static bool allocate_forever(void *data, xo_context *own) {
    (void)data;
    while (own) {
        flint_free(flint_malloc(MIB));
    }
    return true;
}

TEST(work_that_never_asks_the_watcher_is_stopped) {
    ctx->watcher = stop_at_once;
    assert_fails(xo_on_large_stack(allocate_forever, NULL, ctx), XO_STOPPED, "enough");
}

static bool give_up(void *data, xo_context *own) {
    (void)data;
    (void)own;
    flint_abort();
    return true;
}

TEST(an_abort_of_flint_is_a_limit) {
    assert_fails(xo_on_large_stack(give_up, NULL, ctx), XO_LIMIT, "arithmetic library");
}

/* The host's own numbers */

static void raise_three(void *x) {
    mpz_ui_pow_ui(x, 3, 1000);
    mpz_realloc2(x, (mp_bitcnt_t)16 * LIMIT);
}

static bool call_host_then_square(void *x, xo_context *own) {
    xo_call_host(raise_three, x);
    return square_in_flint(NULL, own);
}

TEST(the_numbers_of_the_host_are_neither_limited_nor_freed) {
    fmpz_t before;
    fmpz_init_set_ui(before, 3);
    fmpz_pow_ui(before, before, 1000);
#if __FLINT_RELEASE >= 30100
    void *aligned = flint_aligned_alloc(KIB, KIB);
#endif
    mpz_t during;
    mpz_init(during);
    ctx->memory_limit = LIMIT;
    assert_fails(xo_on_large_stack(call_host_then_square, during, ctx), XO_LIMIT, "memory");
    fmpz_t after;
    fmpz_init(after);
    fmpz_set_mpz(after, during);
    ck_assert(fmpz_equal(before, after));
#if __FLINT_RELEASE >= 30100
    flint_aligned_free(aligned);
#endif
    mpz_clear(during);
    fmpz_clear(before);
    fmpz_clear(after);
}
