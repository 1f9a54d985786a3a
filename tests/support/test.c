#include "tests/support/test.h"

#include "api/host.h"

#include <stdlib.h>
#include <sys/resource.h>

enum { MOST_TESTS = 4096, TIMEOUT_SECONDS = 600 };

/* Valgrind pays for all of a stack, and AddressSanitizer makes each frame larger. */
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 100 << 20 };
#else
enum { STACK_BYTES = 44 << 20 };
#endif

static struct {
    const char *suite;
    const TTest *test;
} registered[MOST_TESTS];
static int registered_count;

static xo_context context;
xo_context *ctx = &context;
flint_rand_t rng;

void register_test(const char *suite, const TTest *test) {
    if (registered_count == MOST_TESTS) {
        abort();
    }
    registered[registered_count].suite = suite;
    registered[registered_count++].test = test;
}

int rounds(int usual) {
    const char *percent = getenv("XO_TEST_PERCENT");
    const long scaled = percent ? usual * strtol(percent, NULL, 10) / 100 : usual;
    return scaled > 1 ? (int)scaled : 1;
}

slong random_between(slong low, slong high) {
    return low + (slong)n_randint(rng, (ulong)(high - low + 1));
}

void set_fraction(xo_number *x, const char *text) {
    fmpq_t value;
    fmpq_init(value);
    ck_assert_int_eq(fmpq_set_str(value, text, 10), 0);
    fmpq_canonicalise(value);
    xo_number_set_fmpq(x, value);
    fmpq_clear(value);
}

bool number_contains(const xo_number *x, const fmpq_t value) {
    fmpq_t rest;
    fmpq_init(rest);
    fmpq_sub(rest, value, x->fraction);
    const bool inside = arb_contains_fmpq(x->ball, rest);
    fmpq_clear(rest);
    return inside;
}

void check_fraction(const xo_number *x, const char *text, const char *file, int line) {
    char *found = fmpq_get_str(NULL, 10, x->fraction);
    ck_assert_msg(xo_number_is_exact(x), "%s:%d: a ball, not %.900s", file, line, text);
    ck_assert_msg(strcmp(found, text) == 0, "%s:%d: %.900s, not %.900s", file, line, found, text);
    flint_free(found);
}

static void set_up(void) {
    xo_context_init(ctx);
    ctx->stack_bytes = STACK_BYTES;
    ctx->files = &xo_disk_files;
    flint_rand_init(rng);
}

static void tear_down(void) {
    flint_rand_clear(rng);
    flint_cleanup_master();
}

int main(void) {
    /* Without threads, recursion is on this thread's stack. */
    struct rlimit stack;
    if (!XO_THREADS && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = FLINT_MIN(STACK_BYTES, stack.rlim_max);
        setrlimit(RLIMIT_STACK, &stack);
    }
    SRunner *runner = srunner_create(NULL);
    TCase *tests = NULL;
    for (int i = 0; i < registered_count; i++) {
        if (i == 0 || strcmp(registered[i].suite, registered[i - 1].suite) != 0) {
            Suite *suite = suite_create(registered[i].suite);
            tests = tcase_create(registered[i].suite);
            tcase_set_timeout(tests, TIMEOUT_SECONDS);
            tcase_add_checked_fixture(tests, set_up, tear_down);
            suite_add_tcase(suite, tests);
            srunner_add_suite(runner, suite);
        }
        tcase_add_test(tests, registered[i].test);
    }
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
