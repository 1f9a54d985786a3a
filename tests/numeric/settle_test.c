#include "numeric/functions.h"
#include "report/report.h"
#include "tests/support/test.h"

enum { MOST_DEPTH = 8 };

typedef struct {
    const char *program; /* in reverse Polish notation, with a space after each word */
    xo_goal goal;
    xo_result result;
    int attempts;
} job;

static bool unary(char name, xo_number *x) {
    switch (name) {
    case 'e':
        return xo_number_exp(x, x, ctx);
    case 'l':
        return xo_number_log(x, x, ctx);
    case 's':
        return xo_number_sqrt(x, x, ctx);
    case 'a':
        return xo_number_abs(x, x, ctx);
    case 'f':
        return xo_number_floor(x, x, ctx);
    default:
        return xo_number_factorial(x, x, ctx);
    }
}

static bool binary(char name, xo_number *a, const xo_number *b) {
    switch (name) {
    case '^':
        return xo_number_pow(a, a, b, ctx);
    case '%':
        return xo_number_mod(a, a, b, ctx);
    case '/':
        return xo_number_div(a, a, b, ctx);
    default:
        (name == '+' ? xo_number_add : name == '-' ? xo_number_sub : xo_number_mul)(a, a, b, ctx);
        return true;
    }
}

static bool attempt(void *data, xo_context *context) {
    job *work = data;
    work->attempts++;
    xo_number *stack = xo_numbers_new(MOST_DEPTH);
    xo_number *next = stack;
    bool ok = true;
    for (const char *at = work->program; ok && *at; at = strchr(at, ' ') + 1) {
        char *word = xo_string_slice(at, strcspn(at, " "));
        if (strpbrk(word, "0123456789")) {
            set_fraction(next++, word);
        } else if (*word == 'p') {
            ok = xo_number_pi(next++, context);
        } else if (strchr("+-*/^%", *word)) {
            next--;
            ok = binary(*word, next - 1, next);
        } else {
            ok = unary(*word, next - 1);
        }
        xo_free(word);
    }
    ok = ok && xo_result_set_number(&work->result, stack, &work->goal, context);
    xo_numbers_free(stack, MOST_DEPTH);
    return ok;
}

/* Gives the attempts that it took. */
static int assert_settles(const char *program, xo_grid grid, const char *expected) {
    job work = {.program = program, .goal = {.grid = grid}};
    const xo_effort before = ctx->effort;
    assert_ok(xo_settle(attempt, &work, &work.goal, ctx));
    ck_assert(xo_effort_equal(&before, &ctx->effort));
    xo_text text = {0};
    xo_decimal_write(&text, &work.result.rounded.nearest, grid.unit);
    ck_assert_msg(strcmp(text.bytes, expected) == 0, "%s gave %.900s", program, text.bytes);
    xo_text_clear(&text);
    xo_result_clear(&work.result);
    return work.attempts;
}

static void assert_gives_up(const char *program, bool exact, xo_status status, const char *word) {
    job work = {.program = program, .goal = {{XO_DIGITS, 12}, exact}};
    assert_fails(xo_settle(attempt, &work, &work.goal, ctx), status, word);
    ck_assert_int_le(work.attempts, 10);
    xo_result_clear(&work.result);
}

TEST(cancellation_raises_the_precision) {
    mpfr_t x, root;
    mpfr_inits2(600, x, root, (mpfr_ptr)NULL);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_sqrt_ui(root, 163, MPFR_RNDN);
    mpfr_mul(x, x, root, MPFR_RNDN);
    mpfr_exp(x, x, MPFR_RNDN);
    mpfr_sub_ui(x, x, 262537412640768744, MPFR_RNDN);
    char expected[64];
    mpfr_snprintf(expected, sizeof expected, "%.29Re", x);
    ck_assert_int_gt(assert_settles("pi 163 sqrt * exp 262537412640768744 - ",
                                    (xo_grid){XO_DIGITS, 30}, expected),
                     1);
    mpfr_clears(x, root, (mpfr_ptr)NULL);
}

/* Whether x, known to `lost` bits less than the precision, exceeds 1, at a million operations. */
typedef struct {
    slong lost;
    bool above; /* else x is 1 */
    slong precision;
} costly_comparison;

static bool compare_at_a_cost(void *data, xo_context *context) {
    costly_comparison *c = data;
    c->precision = context->effort.precision;
    xo_number x = {.doubt = XO_IRRATIONAL};
    arb_set_si(x.ball, 1 + c->above);
    arb_add_error_2exp_si(x.ball, c->lost - c->precision);
    bool truth = false;
    const bool ok = xo_work(context, 1000000) &&
                    xo_number_relate(&truth, &x, XO_GREATER, &XO_NUMBER_ONE, context);
    xo_number_clear(&x);
    return ok;
}

TEST(a_likely_tie_gets_less_work_than_cancellation) {
    const xo_goal goal = {.grid = {XO_DIGITS, 12}};
    costly_comparison tie = {.lost = 0}, cancellation = {.lost = 5000, .above = true};
    assert_fails(xo_settle(compare_at_a_cost, &tie, &goal, ctx), XO_UNDECIDED, "too close");
    ck_assert_int_lt(tie.precision, 5000);
    assert_ok(xo_settle(compare_at_a_cost, &cancellation, &goal, ctx));
}

TEST(the_root_of_a_long_square_goes_exact) {
    assert_settles("3 100000 ^ sqrt 3 50000 ^ / floor ", (xo_grid){XO_DIGITS, 12}, "1");
}

TEST(a_tie_among_long_fractions_goes_exact) {
    assert_settles("3 100000 ^ 3/20 * 3 100000 ^ / ", (xo_grid){XO_DIGITS, 1}, "0.2");
    assert_settles("7 1000000 ^ 4 % ", (xo_grid){XO_DIGITS, 12}, "1");
}

TEST(extreme_sizes_settle_at_the_first_attempt) {
    mpfr_t x;
    mpfr_init2(x, 200);
    const mpfr_exp_t usual = mpfr_get_emin();
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_ui(x, 349, MPFR_RNDN);
    mpfr_div_ui(x, x, 350, MPFR_RNDN);
    mpfr_pow_ui(x, x, 1000000000000, MPFR_RNDN);
    char expected[64];
    mpfr_snprintf(expected, sizeof expected, "%.11Re", x);
    mpfr_clear(x);
    mpfr_set_emin(usual);
    const xo_grid grid = {XO_DIGITS, 12};
    ck_assert_int_eq(assert_settles("349/350 10 12 ^ ^ ", grid, expected), 1);
    /* 1 - (1 - p)^n is n p, less a share of about n p / 2. */
    ck_assert_int_eq(assert_settles("1 1 10 -1000000 ^ - 1000 ^ - ", grid, "1.00000000000e-999997"),
                     1);
    assert_settles("10 30 ^ 1 + ! 10 30 ^ ! / ", grid, "1.00000000000e30");
    assert_settles("2 999 ^ 1 + ! 2 999 ^ ! / 2 999 ^ / ", grid, "1.00000000000");
    assert_settles("2 1000 ^ exp log 2 1000 ^ / ", grid, "1.00000000000");
}

TEST(a_floor_may_be_longer_than_a_kept_fraction) {
    mpz_t root;
    mpz_init(root);
    mpz_ui_pow_ui(root, 10, 20000);
    mpz_mul_ui(root, root, 2);
    mpz_sqrt(root, root);
    char expected[16];
    snprintf(expected, sizeof expected, "%lu", mpz_fdiv_ui(root, 1000003));
    assert_settles("2 sqrt 10 1000 ^ * 10 3000 ^ * 10 3000 ^ * 10 3000 ^ * floor 1000003 % ",
                   (xo_grid){XO_PLACES, 0}, expected);
    mpz_clear(root);
}

TEST(the_root_of_what_may_be_zero_has_bounds) {
    assert_settles("2 sqrt 2 ^ 2 - abs sqrt ", (xo_grid){XO_PLACES, 30},
                   "0.000000000000000000000000000000");
    assert_settles("pi pi - 2 ^ sqrt ", (xo_grid){XO_PLACES, 3}, "0.000");
    /* The first bounds hold zero, and the value is not. */
    assert_settles("2 sqrt 2 ^ 10 -40 ^ + 2 - abs sqrt ", (xo_grid){XO_PLACES, 20},
                   "0.00000000000000000001");
}

TEST(what_no_effort_decides_is_given_up) {
    assert_gives_up("pi 10 30 ^ ! * 10 30 ^ ! / pi - ", false, XO_UNDECIDED, "zero");
    assert_gives_up("10 30 ^ ! 10 30 ^ ! / floor ", false, XO_UNDECIDED, "too near 1");
    assert_gives_up("2 sqrt ", true, XO_UNDECIDED, "irrational");
    assert_gives_up("3 2 40 ^ ^ ", true, XO_LIMIT, "limit");
}

TEST(a_million_digits_of_pi) {
    const int digits = FLINT_MIN(XO_MOST_DIGITS, rounds(XO_MOST_DIGITS));
    mpfr_t pi;
    mpfr_init2(pi, (mpfr_prec_t)digits * 10 / 3 + 100);
    mpfr_const_pi(pi, MPFR_RNDN);
    char *expected = NULL;
    mpfr_asprintf(&expected, "%.*Rf", digits - 1, pi);
    ck_assert_int_eq(assert_settles("pi ", (xo_grid){XO_DIGITS, digits}, expected), 1);
    mpfr_free_str(expected);
    mpfr_clear(pi);
}
