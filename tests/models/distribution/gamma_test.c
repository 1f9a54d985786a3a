#include "models/distribution/gamma.h"
#include "tests/support/test.h"

enum { FINE = 900, PLACES = 60 };

typedef struct {
    xo_number x, a, result;
    xo_gamma_point point;
    arb_t expected, value, span;
} fixture;

static fixture *fixture_new(void) {
    fixture *f = XO_NEW(fixture, 1);
    xo_number_init(&f->x);
    xo_number_init(&f->a);
    xo_number_init(&f->result);
    return f;
}

static void fixture_free(fixture *f) {
    xo_number_clear(&f->x);
    xo_number_clear(&f->a);
    xo_number_clear(&f->result);
    xo_gamma_point_clear(&f->point);
    arb_clear(f->expected);
    arb_clear(f->value);
    arb_clear(f->span);
    xo_free(f);
}

static void set_point(fixture *f) {
    xo_gamma_point_set(&f->point, &f->x, &f->a, FINE);
}

/* The upper tail is the sum of e^-x x^j / j! over j < a. */
static void by_terms(arb_t out, xo_tail tail, const xo_gamma_point *point) {
    arb_t x;
    arb_init(x);
    arb_div(x, point->u, point->w, FINE);
    arb_one(out);
    for (slong j = arf_get_si(arb_midref(point->a), ARF_RND_NEAR) - 1; j > 0; j--) {
        arb_mul(out, out, x, FINE);
        arb_div_si(out, out, j, FINE);
        arb_add_si(out, out, 1, FINE);
    }
    arb_exp(x, x, FINE);
    arb_div(out, out, x, FINE);
    if (tail == XO_LOWER_TAIL) {
        xo_tail_complement(out, FINE);
    }
    ck_assert_int_ge(arb_rel_accuracy_bits(out), FINE / 3);
    arb_clear(x);
}

static void draw_small(fixture *f) {
    xo_number_set_si(&f->a, random_between(1, 60));
    xo_number_set_si(&f->x, 0);
    fmpq_set_si(f->x.fraction, random_between(1, 150), (ulong)random_between(1, 7));
    set_point(f);
}

/* With few steps the width is all truncation, so a bound that is too small shows. */
TEST(each_method_holds_the_value_however_early_it_stops) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(400); round++) {
        draw_small(f);
        const slong steps = random_between(0, 40);
        for (xo_tail tail = XO_LOWER_TAIL; tail <= XO_UPPER_TAIL; tail++) {
            by_terms(f->expected, tail, &f->point);
            assert_ok(xo_gamma_by_fraction(f->value, tail, &f->point, steps, FINE, ctx));
            ck_assert(arb_overlaps(f->value, f->expected));
        }
        arb_mul_2exp_si(f->span, f->point.u, -random_between(1, 8));
        arb_mul_si(f->span, f->span, round % 2 ? 1 : -1, FINE);
        assert_ok(xo_gamma_by_taylor(f->value, &f->point, f->span, steps, FINE, ctx));
        arb_add(f->value, f->value, f->expected, FINE);
        xo_gamma_point_lower(&f->point, f->span, FINE);
        by_terms(f->expected, XO_UPPER_TAIL, &f->point);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

/* Leaves the tail in f->value. */
static void check_accuracy(fixture *f, xo_tail tail) {
    assert_ok(xo_gamma_tail(&f->result, tail, &f->x, &f->a, ctx));
    xo_number_ball(f->value, &f->result, FINE);
    ck_assert_msg(arb_rel_accuracy_bits(f->value) >= ctx->effort.accuracy,
                  "%ld bits at x = %g, a = %g", arb_rel_accuracy_bits(f->value),
                  fmpq_get_d(f->x.fraction), fmpq_get_d(f->a.fraction));
}

static void check_against_terms(fixture *f) {
    for (xo_tail tail = XO_LOWER_TAIL; tail <= XO_UPPER_TAIL; tail++) {
        check_accuracy(f, tail);
        by_terms(f->expected, tail, &f->point);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
}

TEST(both_tails_agree_with_the_sum_of_terms) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(300); round++) {
        ctx->effort = xo_effort_first(random_between(10, 300));
        draw_small(f);
        check_against_terms(f);
    }
    fixture_free(f);
}

/* x is a + place^3 / 201. Gives a number for the tail and the method together. */
static int move_to(fixture *f, slong place) {
    fmpq_set_si(f->x.fraction, place * place * place, 201);
    fmpq_add(f->x.fraction, f->x.fraction, f->a.fraction);
    set_point(f);
    const xo_gamma_choice choice = xo_gamma_choose(&f->point, ctx->effort.accuracy);
    return 2 * (int)choice.tail + (choice.taylor_terms > 0);
}

TEST(the_sum_agrees_on_both_sides_of_each_change_of_method) {
    fixture *f = fixture_new();
    int changes = 0;
    ctx->effort = xo_effort_first(random_between(30, 50));
    xo_number_set_si(&f->a, random_between(20000, 30000));
    for (slong place = -PLACES; place < PLACES; place++) {
        if (move_to(f, place) != move_to(f, place + 1)) {
            check_against_terms(f);
            move_to(f, place);
            check_against_terms(f);
            changes++;
        }
    }
    ck_assert_int_ge(changes, 3);
    fixture_free(f);
}

/* The tails at a and at a + 1 differ by the density at a + 1. */
TEST(tails_of_any_size_are_accurate_and_keep_their_recurrence) {
    static const slong sizes[] = {6, 14, 40, 110, 400};
    fixture *f = fixture_new();
    fmpq *x = f->x.fraction;
    for (int round = 0; round < rounds(700); round++) {
        ctx->effort = xo_effort_first(random_between(10, 300));
        const slong bits = random_between(0, sizes[round % 5]);
        fmpq_set_si(f->a.fraction, random_between(1, 9), 1);
        fmpq_mul_2exp(f->a.fraction, f->a.fraction, (ulong)bits);
        fmpq_set_si(x, random_between(0, 300), 37);
        fmpq_mul_2exp(x, x, (ulong)random_between(0, round % 3 ? 2 : bits));
        fmpq_div_2exp(x, x, (ulong)random_between(0, bits / 2 + 4));
        fmpq_add_si(x, x, 1);
        (round % 2 ? fmpq_mul : fmpq_div)(x, f->a.fraction, x);
        const xo_tail smaller = round % 2 ? XO_UPPER_TAIL : XO_LOWER_TAIL;
        check_accuracy(f, xo_tail_other(smaller));
        check_accuracy(f, smaller);
        arb_swap(f->expected, f->value);
        fmpq_add_si(f->a.fraction, f->a.fraction, 1);
        assert_ok(xo_gamma_density(&f->result, &f->x, &f->a, ctx));
        xo_number_ball(f->span, &f->result, FINE);
        (round % 2 ? arb_add : arb_sub)(f->expected, f->expected, f->span, FINE);
        check_accuracy(f, smaller);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}

TEST(the_tail_of_a_wide_ball_holds_the_tails_at_its_ends) {
    fixture *f = fixture_new();
    for (int round = 0; round < rounds(200); round++) {
        draw_small(f);
        by_terms(f->expected, XO_UPPER_TAIL, &f->point);
        xo_number_ball(f->value, &f->x, FINE);
        arb_mul_2exp_si(f->span, f->value, -random_between(1, 20));
        (round % 2 ? arb_add : arb_sub)(f->span, f->value, f->span, FINE);
        arb_union(f->value, f->value, f->span, FINE);
        assert_ok(xo_number_set_ball(&f->x, f->value, XO_IRRATIONAL, ctx));
        assert_ok(xo_gamma_tail(&f->result, XO_UPPER_TAIL, &f->x, &f->a, ctx));
        xo_number_ball(f->value, &f->result, FINE);
        ck_assert(arb_overlaps(f->value, f->expected));
    }
    fixture_free(f);
}
