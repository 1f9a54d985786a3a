#include "models/distribution/beta.h"
#include "tests/support/test.h"

#include <acb.h>
#include <acb_hypgeom.h>

enum { FINE = 600, METHODS = XO_BETA_TAYLOR + 1 };

typedef struct {
    xo_number x, a, b, result;
    xo_beta_point point;
    arb_t expected, value, span;
} fixture;

static fixture *fixture_new(void) {
    fixture *f = XO_NEW(fixture, 1);
    xo_number_init(&f->x);
    xo_number_init(&f->a);
    xo_number_init(&f->b);
    xo_number_init(&f->result);
    return f;
}

static void fixture_free(fixture *f) {
    xo_number_clear(&f->x);
    xo_number_clear(&f->a);
    xo_number_clear(&f->b);
    xo_number_clear(&f->result);
    xo_beta_point_clear(&f->point);
    arb_clear(f->expected);
    arb_clear(f->value);
    arb_clear(f->span);
    xo_free(f);
}

/* x^a 2F1(a, 1 - b; a + 1; x) / (a B(a, b)) by Arb's plain series, which is quick for a small x. */
static void by_arb_series(arb_t out, const arb_t x, const arb_t a, const arb_t b) {
    acb_ptr v = _acb_vec_init(4);
    arb_ptr factor = acb_realref(v + 1);
    acb_set_arb(v, a);
    arb_sub_si(factor, b, 1, FINE);
    arb_neg(factor, factor);
    acb_add_si(v + 2, v, 1, FINE);
    acb_set_arb(v + 3, x);
    acb_hypgeom_2f1_direct(v, v, v + 1, v + 2, v + 3, 1, FINE);
    arb_pow(out, x, a, FINE);
    arb_mul(out, out, acb_realref(v), FINE);
    arb_add(factor, a, b, FINE);
    arb_gamma(factor, factor, FINE);
    arb_mul(out, out, factor, FINE);
    arb_gamma(factor, b, FINE);
    arb_div(out, out, factor, FINE);
    _acb_vec_clear(v, 4);
}

static void by_arb(arb_t out, const xo_beta_point *point) {
    if (arb_gt(point->u, point->v)) {
        arb_div(out, point->v, point->w, FINE);
        by_arb_series(out, out, point->b, point->a);
        arb_sub_si(out, out, 1, FINE);
        arb_neg(out, out);
    } else {
        arb_div(out, point->u, point->w, FINE);
        by_arb_series(out, out, point->a, point->b);
    }
    ck_assert_int_ge(arb_rel_accuracy_bits(out), FINE / 2);
}

static void draw_small(fixture *f) {
    fmpq_set_si(f->a.fraction, random_between(1, 120), (ulong)random_between(1, 7));
    fmpq_set_si(f->b.fraction, random_between(1, 120), (ulong)random_between(1, 7));
    fmpq_set_si(f->x.fraction, random_between(1, 100), 101);
    xo_beta_point_set(&f->point, &f->x, &f->a, &f->b, FINE);
    by_arb(f->expected, &f->point);
}

/* With few steps the width is all truncation, so a bound that is too small shows. */
TEST(each_method_holds_the_value_however_early_it_stops) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(600); round++) {
        draw_small(f);
        const slong steps = random_between(0, 40);
        assert_ok(xo_beta_by_fraction(f->value, &f->point, steps, FINE, ctx));
        ck_assert(arb_overlaps(f->value, f->expected));
        assert_ok(xo_beta_by_series(f->value, &f->point, steps, FINE, ctx));
        ck_assert(arb_overlaps(f->value, f->expected));

        arb_mul_2exp_si(f->span, f->point.u, -random_between(1, 8));
        assert_ok(xo_beta_by_taylor(f->value, &f->point, f->span, steps, FINE, ctx));
        xo_beta_point_lower(&f->point, f->span, FINE);
        by_arb(f->span, &f->point);
        arb_add(f->value, f->value, f->span, FINE);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

/* Leaves the tail in f->value. */
static void check_accuracy(fixture *f, xo_tail tail) {
    assert_ok(xo_beta_tail(&f->result, tail, &f->x, &f->a, &f->b, ctx));
    xo_number_ball(f->value, &f->result, FINE);
    ck_assert_msg(arb_rel_accuracy_bits(f->value) >= ctx->effort.accuracy,
                  "%ld bits at x = %g, a = %g, b = %g", arb_rel_accuracy_bits(f->value),
                  fmpq_get_d(f->x.fraction), fmpq_get_d(f->a.fraction), fmpq_get_d(f->b.fraction));
}

TEST(both_tails_agree_with_arb) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(400); round++) {
        ctx->effort = xo_effort_first(random_between(10, 300));
        draw_small(f);
        check_accuracy(f, XO_LOWER_TAIL);
        ck_assert(arb_overlaps(f->value, f->expected));
        check_accuracy(f, XO_UPPER_TAIL);
        xo_beta_point_mirror(&f->point);
        by_arb(f->expected, &f->point);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

static void draw_scaled(fmpq_t out, slong least_bits, slong most_bits) {
    const slong bits = random_between(least_bits, most_bits);
    fmpq_set_si(out, random_between(50, 100), (ulong)random_between(99, 101) | 1);
    (bits < 0 ? fmpq_div_2exp : fmpq_mul_2exp)(out, out, (ulong)FLINT_ABS(bits));
}

/* x has the odds of the mean, times or over 1 + 2^-something. */
static void draw_wild(fixture *f, slong bits) {
    fmpq *x = f->x.fraction;
    draw_scaled(f->a.fraction, -bits / 2, bits);
    draw_scaled(f->b.fraction, -bits / 2, bits);
    draw_scaled(x, -bits / 2 - 2, random_between(0, bits));
    fmpq *whole = (random_between(0, 1) ? &f->a : &f->b)->fraction;
    if (random_between(0, 3) == 0) {
        fmpq_set_si(whole, random_between(1, 40), 1);
    }
    fmpq_add_si(x, x, 1);
    if (random_between(0, 1)) {
        fmpq_inv(x, x);
    }
    fmpq_mul(x, x, f->b.fraction);
    fmpq_div(x, x, f->a.fraction);
    fmpq_add_si(x, x, 1);
    fmpq_inv(x, x);
}

/* The tails at a and at a + 1 differ by kernel / a. */
TEST(tails_of_any_size_are_accurate_and_keep_their_recurrence) {
    static const slong sizes[] = {6, 14, 40, 110, 820};
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(700); round++) {
        ctx->effort = xo_effort_first(random_between(10, 300));
        draw_wild(f, sizes[round % 5]);
        xo_beta_point_set(&f->point, &f->x, &f->a, &f->b, FINE);
        xo_beta_kernel(f->span, &f->point, FINE);
        arb_div(f->span, f->span, f->point.a, FINE);
        check_accuracy(f, XO_UPPER_TAIL);
        check_accuracy(f, XO_LOWER_TAIL);
        arb_sub(f->expected, f->value, f->span, FINE);
        fmpq_add_si(f->a.fraction, f->a.fraction, 1);
        check_accuracy(f, XO_LOWER_TAIL);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

/* x is the mean times 1 - (place / 400)^2. */
static xo_beta_method move_to(fixture *f, slong place) {
    fmpq *x = f->x.fraction;
    fmpq_add(x, f->a.fraction, f->b.fraction);
    fmpq_div(x, f->a.fraction, x);
    fmpq_mul_si(x, x, 160000 - place * place);
    fmpz_mul_ui(fmpq_denref(x), fmpq_denref(x), 160000);
    fmpq_canonicalise(x);
    xo_beta_point_set(&f->point, &f->x, &f->a, &f->b, FINE);
    return xo_beta_choose(&f->point, ctx->effort.accuracy).method;
}

/* The check is a long run of whichever of the fraction and the series was not chosen. */
static void check_by_another_method(fixture *f, slong place) {
    const bool by_fraction = move_to(f, place) == XO_BETA_FRACTION;
    const bool mirrored = by_fraction && arb_gt(f->point.u, f->point.v);
    if (mirrored) {
        xo_beta_point_mirror(&f->point);
    }
    assert_ok(by_fraction ? xo_beta_by_series(f->expected, &f->point, 9000, FINE, ctx)
                          : xo_beta_by_fraction(f->expected, &f->point, 2000, 4000, ctx));
    ck_assert_int_ge(arb_rel_accuracy_bits(f->expected), ctx->effort.accuracy);
    check_accuracy(f, mirrored ? XO_UPPER_TAIL : XO_LOWER_TAIL);
    ck_assert(arb_overlaps(f->value, f->expected));
}

TEST(two_methods_agree_on_both_sides_of_each_change_of_method) {
    static const char *const shapes[][2] = {{"2000001/2", "3000001/3"},
                                            {"7/2", "1/3"},
                                            {"2000/3", "5/2"},
                                            {"1/2", "7/5"},
                                            {"5/2", "31/3"},
                                            {"24", "2001/2"}};
    fixture *f = fixture_new();
    int seen[METHODS] = {0};
    for (size_t i = 0; i < XO_COUNT(shapes); i++) {
        set_fraction(&f->a, shapes[i][0]);
        set_fraction(&f->b, shapes[i][1]);
        xo_beta_method before = move_to(f, 0);
        for (slong place = 1; place < 400; place++) {
            const xo_beta_method method = move_to(f, place);
            if (method != before && (seen[method] < rounds(20) || seen[before] == 0)) {
                check_by_another_method(f, place - 1);
                check_by_another_method(f, place);
                seen[before]++;
                seen[method]++;
            }
            before = method;
        }
    }
    for (int method = XO_BETA_OTHER_SUM; method < METHODS; method++) {
        ck_assert_msg(seen[method] > 0, "method %d was never chosen", method);
    }
    fixture_free(f);
}

TEST(arb_agrees_on_both_sides_of_the_longest_short_sum) {
    fixture *f = fixture_new();
    for (slong b = 32; b <= 33; b++) {
        fmpq_set_si(f->a.fraction, 3 * random_between(1, 40) + 1, 3);
        xo_number_set_si(&f->b, b);
        ck_assert((move_to(f, random_between(1, 399)) == XO_BETA_SUM) == (b == 32));
        by_arb(f->expected, &f->point);
        check_accuracy(f, XO_LOWER_TAIL);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

static void blur(xo_number *x, arb_t scratch) {
    xo_number_ball(scratch, x, FINE);
    const slong shift = -random_between(9, 60);
    arf_get_mag(arb_radref(scratch), arb_midref(scratch));
    mag_mul_2exp_si(arb_radref(scratch), arb_radref(scratch), shift);
    arf_t offset;
    arf_init(offset);
    arf_mul_2exp_si(offset, arb_midref(scratch), shift - 1);
    arf_addmul_si(arb_midref(scratch), offset, random_between(-1, 1), FINE, ARF_RND_NEAR);
    arf_clear(offset);
    assert_ok(xo_number_set_ball(x, scratch, XO_IRRATIONAL, ctx));
}

TEST(the_tail_of_balls_holds_the_tail_of_a_point_in_them) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(300); round++) {
        xo_number_set_si(&f->x, 0);
        xo_number_set_si(&f->a, 0);
        xo_number_set_si(&f->b, 0);
        draw_small(f);
        blur(&f->x, f->span);
        blur(&f->a, f->span);
        blur(&f->b, f->span);
        assert_ok(xo_beta_tail(&f->result, XO_LOWER_TAIL, &f->x, &f->a, &f->b, ctx));
        xo_number_ball(f->value, &f->result, FINE);
        ck_assert(arb_overlaps(f->value, f->expected));
        ck_assert_int_ge(arb_rel_accuracy_bits(f->value), -4);
    }
    fixture_free(f);
}
