#include "numeric/functions.h"
#include "tests/support/widening.h"

typedef enum { POWER, ROOT, EXP, LOG, LOG_BASE, BINOMIAL, ROUND, SECOND_LEAST, FUNCTIONS } function;

static bool second_least(xo_number *out, const xo_number *x) {
    xo_number *sorted = xo_numbers_new(MOST_WIDENED);
    for (int i = 0; i < MOST_WIDENED; i++) {
        xo_number_set(&sorted[i], &x[i]);
    }
    const bool ok = xo_numbers_sort(sorted, MOST_WIDENED, ctx);
    xo_number_set(out, &sorted[1]);
    xo_numbers_free(sorted, MOST_WIDENED);
    return ok;
}

static bool evaluate(xo_number *out, const xo_number *x, int which) {
    switch (which) {
    case POWER:
        return xo_number_pow(out, x, x + 1, ctx);
    case ROOT:
        return xo_number_sqrt(out, x, ctx);
    case EXP:
        return xo_number_exp(out, x, ctx);
    case LOG:
        return xo_number_log(out, x, ctx);
    case LOG_BASE:
        return xo_number_log_base(out, x, x + 1, ctx);
    case BINOMIAL:
        return xo_number_binomial(out, x, x + 1, ctx);
    case ROUND:
        return xo_number_round_to(out, x, 1, ctx);
    default:
        return second_least(out, x);
    }
}

/* Small, tiny, huge or next to a whole number. */
static void draw(fmpq_t out) {
    fmpq_set_si(out, random_between(-6, 24), (ulong)random_between(1, 4));
    const ulong shift = (ulong)random_between(1, 200);
    const slong kind = random_between(0, 7);
    if (kind == 0) {
        fmpq_mul_2exp(out, out, shift);
    } else if (kind <= 2) {
        fmpq_div_2exp(out, out, shift);
        fmpq_add_si(out, out, random_between(-1, 2));
    }
}

TEST(a_result_holds_its_value_at_each_point_within_the_arguments) {
    xo_number *x = xo_numbers_new(MOST_WIDENED);
    int compared = 0;
    for (int round = 0; round < rounds(12000); round++) {
        for (int i = 0; i < MOST_WIDENED; i++) {
            draw(x[i].fraction);
        }
        compared += check_widened(evaluate, round % FUNCTIONS, x);
    }
    ck_assert_int_gt(compared, rounds(12000) / 4);
    xo_numbers_free(x, MOST_WIDENED);
}
