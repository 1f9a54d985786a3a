/* What every suite shares: self-registering tests, a fresh context and a seeded generator. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "numeric/number.h"

#include <check.h>

/* Both are made anew for each test, so that a test never depends on those before it. */
extern xo_context *ctx;
extern flint_rand_t rng;

void register_test(const char *suite, const TTest *test);

#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    START_TEST(name) {                                                                             \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void) {                               \
        register_test(SUITE, name);                                                                \
    }                                                                                              \
    static void name##_body(void)

/* The rounds of a property test: `usual`, scaled by XO_TEST_PERCENT (small under Valgrind). */
int rounds(int usual);

/* A whole number in low..high. */
slong random_between(slong low, slong high);

/* Reads "n/d" or "n". */
void set_fraction(xo_number *x, const char *text);

/* Whether the bounds of x hold the exact value. */
bool number_contains(const xo_number *x, const fmpq_t value);

#define assert_ok(call) ck_assert_msg(call, "%s: %s", #call, ctx->failure.message)

#define assert_fails(call, expected, word)                                                         \
    do {                                                                                           \
        ck_assert_msg(!(call), "%s succeeded", #call);                                             \
        ck_assert_int_eq(ctx->failure.status, expected);                                           \
        assert_has(ctx->failure.message, word);                                                    \
    } while (0)

#define assert_has(text, part)                                                                     \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" is not in:\n%.3000s", part, text)

#define assert_fraction(x, text) check_fraction(x, text, __FILE__, __LINE__)
void check_fraction(const xo_number *x, const char *text, const char *file, int line);

/* It is 0, but neither bounds nor the tests of equality can show that. */
#define HIDDEN_ZERO "(digamma(4/3) - digamma(1/3) - 3)"

#endif
