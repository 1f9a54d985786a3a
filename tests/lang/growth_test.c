/* The size that is read from an expression's form, against the norms of its cases. */
#include "lang/builtins/catalogue.h"
#include "lang/random/operators.h"
#include "lang/random/support.h"
#include "lang/sheet/compile.h"
#include "lang/sheet/parse.h"
#include "tests/support/test.h"

#define SUITE "lang/growth"

enum { PRECISION = 64 };

static const ulong ORDERS[] = {1, 3, 400};

typedef struct {
    xo_value value;
    arb_struct moments[XO_COUNT(ORDERS)];
} moment_sums;

static bool add_case(const fmpz_t weight, const fmpz_t denominator, void *data) {
    moment_sums *sums = data;
    arb_t term;
    arb_init(term);
    for (size_t i = 0; i < XO_COUNT(ORDERS); i++) {
        xo_number_ball(term, &sums->value.number, PRECISION);
        arb_abs(term, term);
        arb_pow_ui(term, term, ORDERS[i], PRECISION);
        arb_mul_fmpz(term, term, weight, PRECISION);
        arb_div_fmpz(term, term, denominator, PRECISION);
        arb_add(&sums->moments[i], &sums->moments[i], term, PRECISION);
    }
    arb_clear(term);
    return true;
}

static void check_norms(const xo_variate *x, const char *text) {
    xo_support support;
    moment_sums sums = {0};
    assert_ok(xo_support_open(&support, x, ctx) &&
              xo_support_each(&support, &sums.value, add_case, &sums, ctx));
    mag_t allowed, found;
    mag_init(allowed);
    mag_init(found);
    for (size_t i = 0; i < XO_COUNT(ORDERS); i++) {
        mag_set_ui(allowed, ORDERS[i]);
        mag_pow_ui(allowed, allowed, (ulong)x->size.degree);
        mag_mul(allowed, allowed, x->size.size);
        mag_pow_ui(allowed, allowed, ORDERS[i]);
        arb_get_mag_lower(found, &sums.moments[i]);
        ck_assert_msg(mag_cmp(found, allowed) <= 0, "%s: order %lu", text, ORDERS[i]);
        arb_clear(&sums.moments[i]);
    }
    mag_clear(allowed);
    mag_clear(found);
    xo_value_clear(&sums.value);
    xo_support_clear(&support);
}

/* The unused endless draw leaves cases unmet, so that a bound is made. Says whether it is finite.
 */
static bool check_form(const char *form, const char *source) {
    xo_text text = {0};
    xo_text_format(&text,
                   "twice(a, n) = if n == 0 then a else twice(a + a, n - 1)\n"
                   "show (%s for x in %s, unused in geom(1 - 10^-9))",
                   form, source);
    xo_source file;
    xo_sheet sheet = {.run_random = xo_run_random};
    assert_ok(xo_source_from_text(&file, "test.odds", text.bytes, text.length, ctx));
    assert_ok(xo_parse_sheet(&sheet, &file, ctx) && xo_compile(&sheet, xo_builtins, ctx));
    xo_evaluator evaluator;
    xo_evaluator_init(&evaluator, &sheet, ctx);
    xo_frame frame;
    xo_frame_init(&frame, &evaluator, &sheet.statements.items[0].formula);
    xo_value value = {0};
    ck_assert_msg(xo_evaluate(&value, sheet.statements.items[0].formula.root, &frame), "%s: %s",
                  text.bytes, ctx->failure.message);
    const bool finite = mag_is_finite(value.random->size.size);
    check_norms(value.random, text.bytes);
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    xo_evaluator_clear(&evaluator);
    xo_sheet_clear(&sheet);
    xo_source_clear(&file);
    xo_text_clear(&text);
    return finite;
}

static void check_forms(const char *const *forms, size_t count, const char *const *sources) {
    for (; *sources; sources++) {
        for (size_t i = 0; i < count; i++) {
            ck_assert_msg(check_form(forms[i], *sources), "%s of %s has no bound", forms[i],
                          *sources);
        }
    }
}

TEST(arithmetic_stays_within_its_bound) {
    static const char *const FORMS[] = {
        "x",
        "-x",
        "x + 7",
        "-7 - x",
        "x * x * 3",
        "x / (1/9)",
        "x^3",
        "abs(x)^(3/2)",
        "abs(x)",
        "floor(x)",
        "ceil(x)",
        "round(x, -1)",
        "mod(x, 50)",
        "sqrt(abs(x))",
        "max(x, -9, 8)",
        "min(x, -9)",
        "if x > 0 then 1 else 20",
        "if x < 0 then 1 else 20",
        "twice(x, 3)",
        "[1, -30, 2][mod(floor(x), 3)]",
        "sum([x, x, x])",
        "sum(concat([x, x], [x, x], [x, x]))",
        "sum([x][[0, 0, 0]])",
        "sum(x for k in 1..4)",
        "len([x, 1, 1])",
        "count(x < 99, x < 98)",
        "chance(x < 99)",
        "binom_cdf(floor(x), 1, 1/2)",
        "1 / (1/5 + abs(x))",
        "1 / (-1/5 - abs(x))",
    };
    check_forms(FORMS, XO_COUNT(FORMS),
                (const char *[]){"die([-5, -3])", "die([-1/4, 1/4])", "die([5, 11/2])", "geom(3/4)",
                                 "1 - geom(3/4)", NULL});
}

TEST(powers_and_logarithms_stay_within_their_bounds) {
    static const char *const FORMS[] = {"1 / x",       "x^-2",    "log(x)",
                                        "log(x, 1.1)", "0.1^x",   "exp(3 - x)",
                                        "0.1^(x - 9)", "x^(1/2)", "1 / (9 * x - 1/2)"};
    check_forms(FORMS, XO_COUNT(FORMS),
                (const char *[]){"die([1/10, 1/9])", "die([40, 50])", "geom(3/4)", NULL});
    check_forms((const char *[]){"3^x", "exp(x)", "x^x"}, 3, (const char *[]){"die(5)", NULL});
}

TEST(draws_and_their_lists_stay_within_their_bounds) {
    static const char *const FORMS[] = {
        "die(x)",
        "die([x, -3 * x])",
        "binom(x, 9/10)",
        "hypergeom(x, x, x)",
        "repeat(x, die(2) + 8)",
        "highest(x, x, die([9]))",
        "sum(roll(x, die([9])))",
        "sum(draw(2, [x, x]))",
        "mean(die([x]))",
        "outcomes([[1, 3 * x]])",
        "sum(k for k in 1..x)",
        "len([0..x step 1/4])",
        "sum(x for a in 1..x, b in 1..3)",
    };
    check_forms(FORMS, XO_COUNT(FORMS), (const char *[]){"die([4])", "geom(99/100)", NULL});
    check_forms((const char *[]){"sum(x)", "x[1]", "len(x)"}, 3,
                (const char *[]){"roll(3, die([7]))", "draw(2, [5, 6, 6])", "roll(2, geom(99/100))",
                                 "([k, 2 * k] for k in geom(3/4))", NULL});
}

TEST(what_may_grow_too_fast_has_no_bound) {
    static const char *const FORMS[] = {
        "2^x",         "exp(x)",        "x^x",      "factorial(x)",
        "twice(1, x)", "1 / (x - 3/2)", "0.5^(-x)", "(k for k in geom(1/2) if k > x)",
    };
    for (size_t i = 0; i < XO_COUNT(FORMS); i++) {
        ck_assert_msg(!check_form(FORMS[i], "geom(99/100)"), "%s has a bound", FORMS[i]);
    }
}
