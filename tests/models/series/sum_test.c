#include "models/series/sum.h"
#include "models/series/window.h"
#include "symbolic/sequence.h"
#include "tests/support/test.h"

#include <arb_hypgeom.h>
#include <math.h>

enum { REFERENCE_BITS = 2000 };

static xo_series_term geometric(const char *base) {
    xo_series_term term;
    xo_series_term_init(&term);
    set_fraction(&term.base, base);
    return term;
}

static void add_gamma(xo_series_term *term, slong slope, slong top, ulong bottom, slong power) {
    xo_gamma_factor *gamma = XO_PUSH(term->gammas);
    *gamma = (xo_gamma_factor){.slope = slope, .power = power};
    xo_number_init(&gamma->offset);
    fmpq_set_si(gamma->offset.fraction, top, bottom);
}

/* Reads FLINT's form: the length, two spaces, and the coefficients from the lowest. */
static void set_polynomial(xo_polynomial *out, const char *text) {
    fmpq_poly_t p;
    fmpq_poly_init(p);
    ck_assert_int_eq(fmpq_poly_set_str(p, text), 0);
    xo_polynomial_set_fmpq_poly(out, p);
    fmpq_poly_clear(p);
}

/* binomial(2n, n) base^n / bottom(n). */
static xo_series_term central(const char *base, const char *bottom) {
    xo_series_term term = geometric(base);
    add_gamma(&term, 2, 1, 1, 1);
    add_gamma(&term, 1, 1, 1, -2);
    set_polynomial(&term.bottom, bottom);
    return term;
}

/* Clears the terms. A count of 0 stands for all n. */
static bool sum_of(xo_number *out, xo_series_term *terms, size_t size, slong count) {
    const xo_sequence sequence = {terms, size, size};
    xo_number_init(out);
    const bool ok = xo_series_sum(out, &sequence, count ? &count : NULL, ctx);
    for (size_t i = 0; i < size; i++) {
        xo_series_term_clear(&terms[i]);
    }
    return ok;
}

static void assert_exact_sum(xo_series_term term, slong count, const char *expected) {
    xo_number sum;
    assert_ok(sum_of(&sum, &term, 1, count));
    assert_fraction(&sum, expected);
    xo_number_clear(&sum);
}

static void assert_sum_near(xo_series_term term, slong count, const arb_t expected) {
    xo_number sum;
    arb_t ball;
    arb_init(ball);
    assert_ok(sum_of(&sum, &term, 1, count));
    xo_number_ball(ball, &sum, REFERENCE_BITS);
    ck_assert(arb_overlaps(ball, expected));
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), ctx->effort.accuracy);
    arb_clear(ball);
    xo_number_clear(&sum);
}

static void assert_refused(xo_series_term term, xo_status status, const char *words) {
    xo_number sum;
    assert_fails(sum_of(&sum, &term, 1, 0), status, words);
    xo_number_clear(&sum);
}

static xo_series_term random_term(void) {
    static const char *const TOPS[] = {"1  1", "2  0 1", "3  -7 0 1/3", "7  1 0 0 0 0 0 1"};
    static const char *const BOTTOMS[] = {"1  2", "2  1 1", "2  -41/2 1", "3  2 3 1",
                                          "3  1/99 0 1"};
    xo_series_term term = geometric("1");
    fmpq_set_si(term.base.fraction, random_between(1, 12) * (random_between(0, 2) ? 1 : -1),
                (ulong)random_between(1, 12));
    set_polynomial(&term.top, TOPS[random_between(0, XO_COUNT(TOPS) - 1)]);
    set_polynomial(&term.bottom, BOTTOMS[random_between(0, XO_COUNT(BOTTOMS) - 1)]);
    for (slong i = random_between(0, 3); i > 0; i--) {
        const bool whole = random_between(0, 1);
        add_gamma(&term, random_between(1, 2),
                  whole ? random_between(1, 9) : 3 * random_between(-40, 40) + 1, whole ? 1 : 3,
                  random_between(0, 1) ? 1 : -1);
    }
    return term;
}

/* Adds the values of the term as it was given, each worked out alone. */
static void add_one_by_one(xo_number *out, const xo_series_term *term, slong count) {
    xo_context exact;
    xo_context_init(&exact);
    exact.effort = xo_effort_first(REFERENCE_BITS);
    exact.effort.exact_bits = XO_MOST_EXACT_BITS;
    xo_number value;
    xo_number_init(&value);
    xo_number_init(out);
    for (slong n = 0; n < count; n++) {
        ck_assert(xo_series_term_value(&value, term, &n, &exact));
        xo_number_add(out, out, &value, &exact);
    }
    xo_number_clear(&value);
}

/* With no work allowed for fractions, the same sums go to closed forms and windows. */
TEST(finite_sums_agree_with_their_terms_by_every_method) {
    for (int round = 0; round < rounds(300); round++) {
        xo_series_term term = random_term();
        const slong count = random_between(1, 250);
        ctx->effort.exact_work = round % 3 ? 0 : 1e9;
        xo_number expected, sum;
        add_one_by_one(&expected, &term, count);
        assert_ok(sum_of(&sum, &term, 1, count));
        ck_assert_msg(number_contains(&sum, expected.fraction), "round %d", round);
        xo_number_clear(&expected);
        xo_number_clear(&sum);
    }
}

static void assert_side_bounded(const mag_t bound, const xo_series_term *term, slong from,
                                slong to) {
    xo_number value;
    arb_t ball, total;
    mag_t least;
    xo_number_init(&value);
    arb_init(ball);
    arb_init(total);
    mag_init(least);
    for (slong n = from; n < to; n++) {
        assert_ok(xo_series_term_value(&value, term, &n, ctx));
        xo_number_ball(ball, &value, FLINT_BITS);
        arb_abs(ball, ball);
        arb_add(total, total, ball, FLINT_BITS);
    }
    arb_get_mag_lower(least, total);
    ck_assert_int_le(mag_cmp(least, bound), 0);
    xo_number_clear(&value);
    arb_clear(ball);
    arb_clear(total);
    mag_clear(least);
}

TEST(a_window_bounds_the_terms_on_each_side) {
    for (int round = 0; round < rounds(150); round++) {
        xo_series_term term = random_term();
        if (round % 4 == 0) {
            *XO_PUSH(term.powers) =
                (xo_power_factor){{.fraction = {{1, 3}}}, {.fraction = {{round % 8 ? 41 : -5, 2}}}};
        }
        xo_sequence normal = {0};
        xo_window window = {0};
        arb_t sum;
        arb_init(sum);
        const slong last = random_between(0, 300);
        assert_ok(xo_sequence_combine(&normal, &(xo_sequence){&term, 1, 1}, ctx));
        assert_ok(xo_window_sum(sum, &window, normal.items, &last, ctx));
        assert_side_bounded(window.below, &term, 0, *window.first);
        assert_side_bounded(window.above, &term, *window.last + 1, last + 1);
        arb_clear(sum);
        xo_window_clear(&window);
        xo_sequence_clear(&normal);
        xo_series_term_clear(&term);
    }
}

static void assert_sides_bounded(const xo_series_term *term, slong edge, slong last) {
    xo_sequence normal = {0};
    xo_ball_term t;
    mag_t bound;
    mag_init(bound);
    assert_ok(xo_sequence_combine(&normal, &(xo_sequence){(xo_series_term *)term, 1, 1}, ctx));
    xo_ball_term_init(&t, normal.items, ctx->effort.precision);
    xo_tail_range_bound(bound, &(xo_tail_range){&t, -1, (const fmpz_t){0}}, &edge);
    assert_side_bounded(bound, term, 0, edge);
    xo_tail_range_bound(bound, &(xo_tail_range){&t, 1, &last}, &edge);
    assert_side_bounded(bound, term, edge + 1, last + 1);
    xo_tail_range_bound(bound, &(xo_tail_range){&t, 1, NULL}, &edge);
    assert_side_bounded(bound, term, edge + 1, last + 1);
    xo_ball_term_clear(&t);
    xo_sequence_clear(&normal);
    mag_clear(bound);
}

/* Near the peak the terms may rise, pass a pole of their ratio, or fall only slowly. */
TEST(a_side_is_bounded_from_any_edge) {
    /* Its ratio is least at the edge, and rises towards the base. */
    xo_series_term rising = geometric("9/10");
    add_gamma(&rising, 1, 1, 1, 1);
    add_gamma(&rising, 1, 21, 2, -1);
    assert_sides_bounded(&rising, 1, 40);
    xo_series_term_clear(&rising);
    for (int round = 0; round < rounds(200); round++) {
        xo_series_term term = random_term();
        if (round % 4 == 0) {
            *XO_PUSH(term.powers) =
                (xo_power_factor){{.fraction = {{1, 3}}}, {.fraction = {{round % 8 ? 21 : -5, 2}}}};
        }
        const slong edge = random_between(1, 25);
        assert_sides_bounded(&term, edge, edge + random_between(1, round % 2 ? 3 : 40));
        xo_series_term_clear(&term);
    }
}

TEST(closed_forms_are_fractions) {
    xo_series_term term = geometric("349/350");
    set_polynomial(&term.top, "2  0 1");
    assert_exact_sum(term, 0, "122150");
    /* The Catalan numbers' series is (1 - sqrt(1 - 4x)) / 2x. */
    assert_exact_sum(central("2/9", "2  1 1"), 0, "3/2");
    assert_exact_sum(central("1/4", "2  1 1"), 0, "2");
    assert_exact_sum(central("3/16", "1  1"), 0, "2");
    /* n / (n + 1)! = 1/n! - 1/(n + 1)!. */
    term = geometric("1");
    set_polynomial(&term.top, "2  0 1");
    add_gamma(&term, 1, 2, 1, -1);
    assert_exact_sum(term, 0, "1");
}

TEST(terms_that_diverge_alone_may_cancel) {
    /* (2n)! = 4^n (1/2)_n n!, and (n + 1)! = (n + 1) n!. */
    xo_series_term terms[] = {geometric("1"), geometric("4"), geometric("1/3")};
    add_gamma(&terms[0], 2, 1, 1, 1);
    add_gamma(&terms[1], 1, 1, 2, 1);
    add_gamma(&terms[1], 1, 2, 1, 1);
    set_polynomial(&terms[1].bottom, "2  -1 -1");
    xo_number sum;
    assert_ok(sum_of(&sum, terms, XO_COUNT(terms), 0));
    assert_fraction(&sum, "3/2");
    xo_number_clear(&sum);
}

TEST(divergence_says_why) {
    assert_refused(geometric("2"), XO_INVALID, "diverges: its terms grow");
    assert_refused(central("1/4", "1  1"), XO_INVALID, "like 1/n to the power 0.5");
    xo_series_term term = central("-1/16", "1  1");
    term.gammas.items[0].power = 2;
    term.gammas.items[1].power = -4;
    set_polynomial(&term.top, "2  0 1");
    assert_refused(term, XO_INVALID, "do not tend to zero");
    term = geometric("999999999/1000000000");
    set_polynomial(&term.bottom, "3  1 2 1");
    assert_refused(term, XO_LIMIT, "limit");
    xo_series_term tied[] = {geometric("2"), geometric("2")};
    add_gamma(&tied[0], 1, 1, 3, 1);
    add_gamma(&tied[0], 1, 2, 3, 1);
    add_gamma(&tied[1], 1, 1, 2, 2);
    xo_number sum;
    assert_fails(sum_of(&sum, tied, XO_COUNT(tied), 0), XO_UNDECIDED, "cancel");
    xo_number_clear(&sum);
}

/* The sum of x^n / n!^2 is I0(2 sqrt(x)), or J0(2 sqrt(-x)). */
TEST(a_far_peak_and_cancellation_keep_their_digits) {
    arb_t order, expected;
    arb_init(order);
    arb_init(expected);
    xo_series_term term = geometric("1000000000000");
    add_gamma(&term, 1, 1, 1, -2);
    arb_set_ui(expected, 2000000);
    arb_hypgeom_bessel_i(expected, order, expected, REFERENCE_BITS);
    assert_sum_near(term, 0, expected);
    term = geometric("-10000");
    add_gamma(&term, 1, 1, 1, -2);
    arb_set_ui(expected, 200);
    arb_hypgeom_bessel_j(expected, order, expected, REFERENCE_BITS);
    assert_sum_near(term, 0, expected);
    arb_clear(order);
    arb_clear(expected);
}

TEST(sums_on_the_boundary_match_their_constants) {
    arb_t expected;
    arb_init(expected);
    for (slong accuracy = 10; accuracy < 1000; accuracy *= 3) {
        ctx->effort = xo_effort_first(accuracy);
        /* The series of arcsin(1) and of arsinh(1), and an integral of the Catalan series. */
        arb_const_pi(expected, REFERENCE_BITS);
        assert_sum_near(central("1/4", "2  1/2 1"), 0, expected);
        arb_one(expected);
        arb_asinh(expected, expected, REFERENCE_BITS);
        assert_sum_near(central("-1/4", "2  1 2"), 0, expected);
        arb_const_log2(expected, REFERENCE_BITS);
        arb_sub_ui(expected, expected, 1, REFERENCE_BITS);
        assert_sum_near(central("1/4", "3  -4 -8 -4"), 0, expected);
    }
    arb_clear(expected);
}

/* Arithmetic far finer than the accuracy leaves the remainder alone to cover the error. */
TEST(the_asymptotic_remainder_covers_the_error) {
    static const char *const BASES[] = {"1/4", "-1/4", "-9999/40000"};
    for (int round = 0; round < rounds(24); round++) {
        ctx->effort = xo_effort_first(random_between(1, 30));
        ctx->effort.precision = 400;
        xo_series_term term = central(BASES[round % 3], round % 2 ? "2  3 7" : "3  5 0 1");
        if (round % 4 == 0) {
            *XO_PUSH(term.powers) =
                (xo_power_factor){{.fraction = {{2, 1}}}, {.fraction = {{7, 3}}}};
        }
        xo_sequence normal = {0};
        xo_asymptotic_tail tail = {0};
        xo_ball_term t;
        arb_t sum, expected;
        arb_init(sum);
        arb_init(expected);
        const slong last = random_between(4000, 5000);
        bool done;
        assert_ok(xo_sequence_combine(&normal, &(xo_sequence){&term, 1, 1}, ctx));
        assert_ok(xo_boundary_sum(sum, &done, &tail, normal.items, &last, ctx));
        xo_ball_term_init(&t, normal.items, ctx->effort.precision);
        assert_ok(xo_partial_sum(expected, &t, (const fmpz_t){0}, (ulong)last + 1, ctx));
        ck_assert(done && arb_contains(sum, expected));
        xo_ball_term_clear(&t);
        arb_clear(sum);
        arb_clear(expected);
        xo_asymptotic_tail_clear(&tail);
        xo_sequence_clear(&normal);
        xo_series_term_clear(&term);
    }
}

/* Real errors are far smaller, so this goes by docs/methods/series-bounds.md: the order is at least
 * 3 D + 2, and M is at least 2 (R + 1) |c_0|. Here R is the order, and the cut-off 2^gain R. */
TEST(the_asymptotic_remainder_has_the_order_and_the_factor_of_its_derivation) {
    ctx->effort = xo_effort_first(1);
    ctx->effort.precision = 400;
    for (int by_gammas = 0; by_gammas < 2; by_gammas++) {
        xo_series_term term = geometric("1"); /* about n^-20.5 */
        if (by_gammas) {
            add_gamma(&term, 1, 1, 2, 1);
            add_gamma(&term, 1, 21, 1, -1);
        } else {
            *XO_PUSH(term.powers) =
                (xo_power_factor){{.fraction = {{1, 1}}}, {.fraction = {{-41, 2}}}};
            add_gamma(&term, 1, 1, 3, 1);
            add_gamma(&term, 1, 1, 2, -1);
        }
        xo_asymptotic_tail tail = {0};
        arb_t sum;
        arb_init(sum);
        bool done = false;
        assert_ok(xo_boundary_sum(sum, &done, &tail, &term, NULL, ctx));
        const double order = (double)tail.multiplier->length;
        const double n = (double)tail.cut_off;
        ck_assert(done && order >= 3 * 20.5 + 2);
        const double log_term = by_gammas
                                    ? lgamma(n + 0.5) - lgamma(0.5) - lgamma(n + 21) + lgamma(21)
                                    : lgamma(n + 1 / 3.0) - lgamma(1 / 3.0) - lgamma(n + 0.5) +
                                          lgamma(0.5) - 20.5 * log(n + 1);
        const double factor = 2 * (order + 1) / 20;
        ck_assert_double_ge(log(mag_get_d(tail.remainder)),
                            log_term + log(factor * (n + 1)) - order * log(n / order));
        arb_clear(sum);
        xo_asymptotic_tail_clear(&tail);
        xo_series_term_clear(&term);
    }
}

/* The sum of x^n / n! is exp(x). */
TEST(a_window_counts_both_sides_in_its_error) {
    ctx->effort = xo_effort_first(1);
    ctx->effort.precision = 400;
    xo_series_term term = geometric("1000");
    add_gamma(&term, 1, 1, 1, -1);
    xo_window window = {0};
    arb_t sum, expected;
    mag_t both;
    arb_init(sum);
    arb_init(expected);
    mag_init(both);
    assert_ok(xo_window_sum(sum, &window, &term, NULL, ctx));
    arb_set_ui(expected, 1000);
    arb_exp(expected, expected, REFERENCE_BITS);
    mag_add_lower(both, window.below, window.above);
    ck_assert(*window.first > 0 && arb_contains(sum, expected));
    ck_assert_int_ge(mag_cmp(arb_radref(sum), both), 0);
    arb_clear(sum);
    arb_clear(expected);
    mag_clear(both);
    xo_window_clear(&window);
    xo_series_term_clear(&term);
}

TEST(chudnovskys_series_gives_pi_on_one_thread_and_on_several) {
    arb_t root, expected;
    arb_init(root);
    arb_init(expected);
    for (ctx->threads = 1; ctx->threads <= 2; ctx->threads++) {
        const slong bits = ctx->threads == 1 ? 5000 : 530000;
        ctx->effort = xo_effort_first(bits);
        xo_series_term term = geometric("-1/262537412640768000");
        add_gamma(&term, 6, 1, 1, 1);
        add_gamma(&term, 3, 1, 1, -1);
        add_gamma(&term, 1, 1, 1, -3);
        set_polynomial(&term.top, "2  13591409 545140134");
        set_fraction(&term.scale, "1/426880");
        xo_number sum;
        assert_ok(sum_of(&sum, &term, 1, 0));
        arb_sqrt_ui(root, 10005, 2 * bits);
        arb_const_pi(expected, 2 * bits);
        arb_div(expected, root, expected, 2 * bits);
        ck_assert(arb_contains(sum.ball, expected));
        ck_assert_int_ge(arb_rel_accuracy_bits(sum.ball), bits);
        xo_number_clear(&sum);
    }
    arb_clear(root);
    arb_clear(expected);
}
