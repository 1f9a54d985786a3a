/* Sums, products and limits against values from Arb's special functions and from plain loops. */
#define SUITE "models/series/zeta"
#include "tests/support/test.h"

#include "models/series/zeta.h"
#include "symbolic/sequence.h"

#include "models/series/growth.h"
#include "models/series/product.h"
#include "models/series/sum.h"
#include <acb.h>

enum { BITS = 100, FINE = 600 };

/* Polynomials are in FLINT's text: the length, two spaces, and the coefficients from n^0 up. */
typedef struct {
    const char *top;
    const char *bottom;
    const char *base;
    const char *offset; /* and exponent, of a power factor */
    const char *exponent;
    bool times_pi;
    slong gammas[2][2]; /* the slope and power of a factorial */
} recipe;

static xo_sequence sequence;
static xo_number result;
static arb_t expected;
static fmpz_t count;

static void set_polynomial(xo_polynomial *out, const char *text) {
    fmpq_poly_t p;
    fmpq_poly_init(p);
    ck_assert_int_eq(fmpq_poly_set_str(p, text ? text : "1  1"), 0);
    xo_polynomial_set_fmpq_poly(out, p);
    fmpq_poly_clear(p);
}

static void add(const recipe *r) {
    xo_series_term term;
    xo_series_term_init(&term);
    set_polynomial(&term.top, r->top);
    set_polynomial(&term.bottom, r->bottom);
    set_fraction(&term.base, r->base ? r->base : "1");
    if (r->offset) {
        xo_power_factor *power = XO_PUSH(term.powers);
        xo_number_init(&power->offset);
        xo_number_init(&power->exponent);
        set_fraction(&power->offset, r->offset);
        set_fraction(&power->exponent, r->exponent);
    }
    for (int i = 0; i < 2 && r->gammas[i][0]; i++) {
        *XO_PUSH(term.gammas) =
            (xo_gamma_factor){r->gammas[i][0], {.fraction = {{1, 1}}}, r->gammas[i][1]};
    }
    if (r->times_pi) {
        arb_const_pi(term.scale.ball, ctx->effort.precision);
        fmpq_zero(term.scale.fraction);
        term.scale.doubt = XO_IRRATIONAL;
    }
    xo_sequence_add_term(&sequence, &term, ctx);
    xo_series_term_clear(&term);
}

static void start(const recipe *recipes, size_t length) {
    xo_sequence_clear(&sequence);
    xo_number_clear(&result);
    xo_number_init(&result);
    ctx->effort = xo_effort_first(BITS);
    for (size_t i = 0; i < length; i++) {
        add(&recipes[i]);
    }
}

#define TERMS(...) start((recipe[]){__VA_ARGS__}, sizeof((recipe[]){__VA_ARGS__}) / sizeof(recipe))
#define SUM(end) xo_zeta_sum(&result, &sequence, end, ctx)
#define PRODUCT(end) xo_series_product(&result, &sequence, end, ctx)
#define LIMIT() xo_series_limit(&result, &sequence, ctx)

static const fmpz *up_to(const char *digits) {
    fmpz_set_str(count, digits, 10);
    return count;
}

static bool agrees(void) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, &result, FINE);
    const bool good = arb_overlaps(ball, expected) &&
                      (arb_rel_accuracy_bits(ball) > BITS - 10 || arb_is_zero(ball));
    arb_clear(ball);
    return good;
}

#define assert_agrees(call)                                                                        \
    do {                                                                                           \
        assert_ok(call);                                                                           \
        ck_assert(agrees());                                                                       \
    } while (0)

#define assert_exactly(call, text)                                                                 \
    do {                                                                                           \
        assert_ok(call);                                                                           \
        assert_fraction(&result, text);                                                            \
    } while (0)

static void expect_by_loop(slong length, bool product) {
    const xo_effort effort = ctx->effort;
    ctx->effort = xo_effort_first(FINE / 2);
    xo_number value;
    xo_number_init(&value);
    arb_t ball;
    arb_init(ball);
    arb_set_si(expected, product);
    bool ok = true;
    for (fmpz n = 0; n < length; n++) {
        ok = ok && xo_sequence_value(&value, &sequence, &n, ctx);
        xo_number_ball(ball, &value, FINE);
        (product ? arb_mul : arb_add)(expected, expected, ball, FINE);
    }
    ck_assert(ok);
    arb_clear(ball);
    xo_number_clear(&value);
    ctx->effort = effort;
    fmpz_set_si(count, length);
}

static void expect_zeta(double s) {
    arb_set_d(expected, s);
    arb_zeta(expected, expected, FINE);
}

TEST(telescoping_sums_are_exact) {
    TERMS({.top = "2  1 1", .bottom = "4  135 87 17 1"});
    assert_exactly(SUM(NULL), "4/35");
    TERMS({.top = "2  3 2", .bottom = "3  2 3 1", .base = "-1"});
    assert_exactly(SUM(NULL), "1");
    TERMS({.bottom = "3  2 3 1"});
    assert_exactly(SUM(up_to("1000000000000")), "1000000000000/1000000000001");
    TERMS({.offset = "1", .exponent = "-1/2"}, {.top = "1  -1", .offset = "2", .exponent = "-1/2"});
    assert_exactly(SUM(NULL), "1");
    TERMS({.top = "3  1 2 1"});
    assert_exactly(SUM(up_to("1000000")), "333333833333500000");
    TERMS({.top = "2  1 1", .base = "-1"});
    assert_exactly(SUM(up_to("1000000000001")), "500000000001");
}

TEST(sums_match_known_constants) {
    TERMS({.bottom = "4  1 3 3 1"});
    expect_zeta(3);
    assert_agrees(SUM(NULL));
    TERMS({.offset = "1", .exponent = "-3/2"});
    expect_zeta(1.5);
    assert_agrees(SUM(NULL));
    TERMS({.bottom = "2  1 1", .base = "-1"});
    arb_const_log2(expected, FINE);
    assert_agrees(SUM(NULL));
    TERMS({.offset = "1", .exponent = "-1/2"}, {.top = "1  -1", .offset = "5", .exponent = "-1/2"});
    assert_ok(SUM(NULL));
    xo_sequence_clear(&sequence);
    add(&(recipe){.offset = "1", .exponent = "-1/2"});
    expect_by_loop(4, false);
    ck_assert(agrees());
}

TEST(far_poles_cost_nothing) {
    /* pi coth(pi a) / (2a) + 1 / (2a^2), where coth is 1 to far more digits than these */
    TERMS({.bottom = "3  1000000000000000000000000000000 0 1"});
    const fmpz *a = up_to("1000000000000000");
    arb_const_pi(expected, FINE);
    arb_mul_fmpz(expected, expected, a, FINE);
    arb_add_ui(expected, expected, 1, FINE);
    arb_div_fmpz(expected, expected, a, FINE);
    arb_div_fmpz(expected, expected, a, FINE);
    arb_mul_2exp_si(expected, expected, -1);
    assert_agrees(SUM(NULL));
    /* The harmonic number, backwards and as the ends of a telescope. */
    TERMS({.bottom = "2  1000000000000 -1"});
    arb_set_si(expected, 1000000000001);
    arb_digamma(expected, expected, FINE);
    arb_t euler;
    arb_init(euler);
    arb_const_euler(euler, FINE);
    arb_add(expected, expected, euler, FINE);
    arb_clear(euler);
    assert_agrees(SUM(up_to("1000000000000")));
    TERMS({.bottom = "2  1 1"}, {.top = "1  -1", .bottom = "2  1000000000001 1"});
    assert_agrees(SUM(NULL));
}

TEST(long_ranges_match_a_loop) {
    static const char *const tops[] = {"1  1", "2  -7/2 1", "4  1 0 -3 2", "2  2000 -1"};
    static const char *const bottoms[] = {"1  1",       "2  1/3 1",     "3  2 3 1",   "3  5 1 1",
                                          "2  -41/2 1", "5  1 0 2 0 1", "2  1500 -1", "3  9 6 1"};
    static const char *const exponents[] = {"-1/2", "1/3", "-7/3", "5/2"};
    for (int round = 0; round < rounds(120); round++) {
        const bool has_power = round % 3 == 0;
        TERMS({.top = tops[random_between(0, 3)],
               .bottom = bottoms[random_between(0, 7)],
               .base = random_between(0, 1) ? "1" : "-1",
               .offset = has_power ? "7/3" : NULL,
               .exponent = exponents[random_between(0, 3)],
               .times_pi = round % 5 == 0});
        const slong length = random_between(1, round % 2 ? 40 : 900);
        if (random_between(0, 1)) {
            ctx->effort.exact_work = 0;
        }
        expect_by_loop(length, false);
        assert_ok(SUM(count));
        ck_assert_msg(agrees(), "the sum of round %d", round);
        expect_by_loop(length, true);
        assert_ok(PRODUCT(count));
        ck_assert_msg(agrees(), "the product of round %d", round);
    }
}

TEST(the_remainder_of_a_short_expansion_holds) {
    TERMS({.bottom = "3  -7/2 1 1", .offset = "1/2", .exponent = "-1/2"});
    expect_by_loop(300, false);
    const fmpz centre = 0;
    xo_expansion e;
    xo_expansion_init(&e, sequence.items, &centre, count, ctx);
    arb_poly_t series;
    arb_poly_init(series);
    arb_t sum, value;
    arb_init(sum);
    arb_init(value);
    for (slong orders = 1; orders < 8; orders++) {
        const slong head = 100;
        xo_expansion_series(series, &e, orders);
        assert_ok(xo_expansion_rest(sum, &e, series, orders, false, head, count, ctx));
        for (slong n = 0; n < head; n++) {
            xo_ball_term_value(value, &e.balls, &n);
            arb_add(sum, sum, value, FINE);
        }
        ck_assert(arb_contains(sum, expected));
    }
    /* With one exact order and a radius of 0, only Euler-Maclaurin's remainder is left. */
    arb_poly_one(series);
    mag_zero(e.radius);
    e.precision = 30;
    assert_ok(xo_expansion_rest(sum, &e, series, 1, false, 1, NULL, ctx));
    expect_zeta(2.5);
    ck_assert(arb_contains(sum, expected));
    arb_clear(sum);
    arb_clear(value);
    arb_poly_clear(series);
    xo_expansion_clear(&e);
}

/* f(1/x) is the term over x^exponent, and the bound must hold from x = radius on. */
TEST(an_expansion_is_bounded_on_its_disc) {
    static const recipe terms[] = {{.bottom = "4  -1001 -100 -10 1"},
                                   {.top = "3  900 30 1", .bottom = "2  -21/2 1"},
                                   {.offset = "5", .exponent = "41/2"},
                                   {.bottom = "2  -21/2 1", .offset = "10", .exponent = "1/2"}};
    const fmpz centre = 0;
    arb_t value, x;
    mag_t size;
    arb_init(value);
    arb_init(x);
    mag_init(size);
    for (size_t i = 0; i < XO_COUNT(terms); i++) {
        TERMS(terms[i]);
        xo_expansion e;
        xo_expansion_init(&e, sequence.items, &centre, NULL, ctx);
        const slong n = (slong)mag_get_d(e.radius) + 1;
        xo_ball_term_value(value, &e.balls, &n);
        arb_set_si(x, n);
        arb_pow(x, x, e.exponent, FINE);
        arb_div(value, value, x, FINE);
        arb_get_mag_lower(size, value);
        ck_assert_msg(mag_cmp(size, e.bound) <= 0, "term %zu", i);
        xo_expansion_clear(&e);
    }
    arb_clear(value);
    arb_clear(x);
    mag_clear(size);
}

/* So near 0 the corrections grow, and their remainder is all of the error. The sums are zeta(3)
 * and 3/4 of it. */
TEST(the_euler_maclaurin_remainder_holds) {
    arb_poly_t series;
    arb_t exponent, tail;
    arb_poly_init(series);
    arb_init(exponent);
    arb_init(tail);
    arb_poly_one(series);
    arb_set_si(exponent, -3);
    expect_zeta(3);
    for (int alternating = 0; alternating < 2; alternating++) {
        assert_ok(xo_maclaurin_tail(tail, series, exponent, alternating, (fmpz_t){1}, 40, ctx));
        ck_assert(arb_contains(tail, expected));
        arb_mul_ui(expected, expected, 3, FINE);
        arb_mul_2exp_si(expected, expected, -2);
    }
    arb_poly_clear(series);
    arb_clear(exponent);
    arb_clear(tail);
}

TEST(sums_that_diverge_say_why) {
    TERMS({.bottom = "2  1 1"});
    assert_fails(SUM(NULL), XO_INVALID, "harmonic");
    TERMS({.base = "-1"});
    assert_fails(SUM(NULL), XO_INVALID, "do not tend to 0");
    TERMS({.offset = "2", .exponent = "1/2"}, {.top = "1  -1", .offset = "1", .exponent = "1/2"});
    assert_fails(SUM(NULL), XO_INVALID, "diverges");
    TERMS({.offset = "2", .exponent = "-1/2", .times_pi = true},
          {.top = "1  -1", .offset = "1", .exponent = "-1/2", .times_pi = true});
    assert_fails(SUM(NULL), XO_IMPRECISE, "cancel");
    TERMS({.bottom = "2  1000000000 1", .offset = "1", .exponent = "-1/2"});
    assert_fails(SUM(NULL), XO_LIMIT, "limit");
}

TEST(rational_products) {
    TERMS({0}, {.top = "1  -1", .bottom = "3  4 4 1"});
    assert_exactly(PRODUCT(NULL), "1/2");
    assert_exactly(PRODUCT(up_to("999999999999")), "1000000000001/2000000000000");
    TERMS({.top = "3  4 8 4", .bottom = "3  3 8 4"});
    arb_const_pi(expected, FINE);
    arb_mul_2exp_si(expected, expected, -1);
    assert_agrees(PRODUCT(NULL));
    TERMS({0}, {.bottom = "2  1 2", .base = "-1"});
    arb_sqrt_ui(expected, 2, FINE);
    assert_agrees(PRODUCT(NULL));
    TERMS({.top = "2  1 -1/365"});
    assert_exactly(PRODUCT(up_to("1000000000000")), "0");
    TERMS({.top = "2  1 1", .bottom = "2  2 1"});
    assert_exactly(PRODUCT(NULL), "0");
    TERMS({.top = "2  2 1", .bottom = "2  1 1"});
    assert_fails(PRODUCT(NULL), XO_INVALID, "diverges");
    TERMS({.top = "1  -1"});
    assert_fails(PRODUCT(NULL), XO_INVALID, "diverges");
    TERMS({.top = "1  5/4"}, {.top = "1  3/4", .base = "-1"});
    assert_fails(PRODUCT(NULL), XO_INVALID, "diverges");
}

/* Over n >= 0, (a n + b + a)(c n + d) / ((a n + b)(c n + d + c)) multiplies to a d / (b c). */
TEST(a_telescoping_product_keeps_the_leading_coefficients_of_its_far_end) {
    for (int round = 0; round < rounds(20); round++) {
        const slong a = random_between(1, 5);
        const slong b = random_between(1, 9);
        const slong c = random_between(1, 5);
        const slong d = random_between(1, 9);
        xo_text top = {0};
        xo_text bottom = {0};
        xo_text_format(&top, "3  %ld %ld %ld", (b + a) * d, a * d + (b + a) * c, a * c);
        xo_text_format(&bottom, "3  %ld %ld %ld", b * (d + c), a * (d + c) + b * c, a * c);
        TERMS({.top = top.bytes, .bottom = bottom.bytes});
        arb_set_si(expected, a * d);
        arb_div_si(expected, expected, b * c, FINE);
        assert_agrees(PRODUCT(NULL));
        ck_assert(xo_number_is_exact(&result));
        xo_text_clear(&top);
        xo_text_clear(&bottom);
    }
}

TEST(products_near_one) {
    static const recipe fast[] = {{.top = "1  -1/2", .base = "1/2"},
                                  {.top = "3  1 0 5", .bottom = "2  -9/2 1", .base = "-3/5"},
                                  {.base = "7", .gammas = {{1, -1}}},
                                  {.base = "1/8", .gammas = {{2, 1}, {1, -2}}}};
    for (size_t i = 0; i < XO_COUNT(fast); i++) {
        TERMS({0}, fast[i]);
        expect_by_loop(500, true);
        assert_agrees(PRODUCT(NULL));
    }
    static const recipe slow[] = {{.offset = "1", .exponent = "-3/2"},
                                  {.top = "1  1/9", .offset = "3/2", .exponent = "-1/3"},
                                  {.offset = "2", .exponent = "-3/4", .base = "-1"},
                                  {.bottom = "3  1 1 1", .times_pi = true}};
    for (size_t i = 0; i < XO_COUNT(slow); i++) {
        TERMS({0}, slow[i]);
        expect_by_loop(1001, true);
        assert_agrees(PRODUCT(count));
    }
    TERMS({0}, {.top = "1  -8", .base = "1/2"});
    assert_exactly(PRODUCT(NULL), "0");
    TERMS({0}, {.offset = "2", .exponent = "-1/2", .base = "-1"});
    assert_exactly(PRODUCT(NULL), "0");
    TERMS({0}, {.offset = "1", .exponent = "-1/2"});
    assert_fails(PRODUCT(NULL), XO_INVALID, "diverges");
    TERMS({0}, {.base = "999999/1000000"});
    assert_fails(PRODUCT(NULL), XO_LIMIT, "limit");
}

TEST(the_tail_of_a_product_is_counted) {
    static const recipe distances[] = {
        {.top = "1  1/100", .base = "99/100"},
        {.top = "4  0 0 0 1/100000000000000", .base = "49/50"},
        {.top = "1  1/100000000000000", .base = "49/50", .offset = "1", .exponent = "7/2"},
        {.top = "1  1/100000", .base = "6/25", .gammas = {{2, 1}, {1, -2}}},
        {.top = "1  1/100000000000000", .base = "25", .gammas = {{1, -1}}}};
    arb_t ball;
    arb_init(ball);
    for (size_t i = 0; i < XO_COUNT(distances); i++) {
        TERMS({0}, distances[i]);
        expect_by_loop(i < 3 ? 3000 : 500, true);
        for (slong bits = 2; bits < 20; bits++) {
            ctx->effort.precision = bits;
            assert_ok(PRODUCT(NULL));
            xo_number_ball(ball, &result, FINE);
            ck_assert_msg(arb_contains(ball, expected), "term %zu at %ld bits", i, bits);
        }
    }
    arb_clear(ball);
}

/* Arithmetic far finer than the accuracy leaves the bound alone to cover the powers left out. */
TEST(the_tail_of_a_logarithm_is_counted) {
    TERMS({0}, {.offset = "1", .exponent = "-3/2"});
    expect_by_loop(1001, true);
    ctx->effort.accuracy = 1;
    assert_ok(PRODUCT(count));
    ck_assert(arb_contains(result.ball, expected));
}

TEST(limits) {
    TERMS({.top = "1  3"}, {.top = "2  -3 -3/4", .base = "3/4"});
    assert_exactly(LIMIT(), "3");
    TERMS({.offset = "2", .exponent = "1/2"}, {.top = "1  -1", .offset = "1", .exponent = "1/2"});
    assert_exactly(LIMIT(), "0");
    TERMS({.top = "2  0 1", .offset = "3", .exponent = "1/2"},
          {.top = "2  -1 -1", .offset = "1", .exponent = "1/2"});
    assert_exactly(LIMIT(), "0");
    TERMS({.base = "1/4", .offset = "1", .exponent = "1/2", .gammas = {{2, 1}, {1, -2}}});
    arb_const_pi(expected, FINE);
    arb_rsqrt(expected, expected, FINE);
    assert_agrees(LIMIT());
    TERMS({.base = "-1"});
    assert_fails(LIMIT(), XO_INVALID, "oscillates");
    TERMS({.base = "1/1000", .gammas = {{1, 1}}}, {.top = "1  -1", .base = "5"});
    assert_fails(LIMIT(), XO_INVALID, "grows");
}
