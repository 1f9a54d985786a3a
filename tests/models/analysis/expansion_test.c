/* Expansions and tails at a low accuracy, where a bound that is too small shows. */
#include "models/analysis/integral.h"
#include "models/analysis/series.h"
#include "models/analysis/values.h"
#include "tests/support/test.h"

enum { BITS = 400 };

static xo_fn *random_constant(xo_fn_pool *p) {
    return xo_fn_ratio(p, random_between(1, 5) * (random_between(0, 3) ? 1 : -1),
                       random_between(1, 3));
}

static xo_fn *random_function(xo_fn_pool *p, int depth) {
    xo_fn *x = depth == 0 ? xo_fn_positive_variable(p) : random_function(p, depth - 1);
    xo_fn *c = random_constant(p);
    xo_fn *small = xo_fn_div(p, c, x);
    switch (depth == 0 ? random_between(0, 1) : random_between(0, 13)) {
    case 0:
        return xo_fn_add(p, x, c);
    case 1:
        return xo_fn_pow(p, x, c);
    case 2:
        return xo_fn_add(p, x, random_function(p, depth - 1));
    case 3:
        return xo_fn_mul(p, x, random_function(p, depth - 1));
    case 4:
        return xo_fn_div(p, x, random_function(p, depth - 1));
    case 5:
        return xo_fn_apply(p, XO_OP_LOG, x);
    case 6:
        return xo_fn_apply(p, XO_OP_EXP, random_between(0, 1) ? small : xo_fn_neg(p, x));
    case 7:
        return xo_fn_hurwitz(p, x, xo_fn_ratio(p, random_between(3, 9), 2));
    case 8:
        return xo_fn_incomplete(p, random_between(0, 1), random_between(0, 1) ? x : small,
                                xo_fn_ratio(p, random_between(1, 9), 2), NULL);
    case 9:
        return xo_fn_apply(p, (xo_operator)random_between(XO_OP_GAMMA, XO_OP_ERFC), x);
    case 10:
        return xo_fn_apply(p, (xo_operator)random_between(XO_OP_SIN, XO_OP_ERFC),
                           xo_fn_add(p, small, random_constant(p)));
    default:
        return xo_fn_apply(p, (xo_operator)random_between(XO_OP_SIN, XO_OP_ERFC), small);
    }
}

static void monomial_value(acb_t out, const xo_monomial *m, const acb_t z) {
    acb_t scale;
    arb_t power;
    acb_init(scale);
    arb_init(power);
    acb_set(out, z);
    for (int j = 0; j < m->level; j++) {
        acb_log(out, out, BITS);
    }
    if (m->level == 0) {
        acb_zero(out);
        for (size_t i = 0; i < m->count; i++) {
            monomial_value(scale, m->factors[i].scale, z);
            xo_number_ball(power, &m->factors[i].power, BITS);
            acb_addmul_arb(out, scale, power, BITS);
        }
        acb_exp(out, out, BITS);
    }
    acb_clear(scale);
    arb_clear(power);
}

/* A germ goes on from the real line, and a value by principal branches only if no cut is met. */
static bool meets_no_cut(xo_analysis *a, xo_fn *f, const acb_t z) {
    acb_t box, value;
    acb_init(box);
    acb_init(value);
    bool clear = true;
    for (slong i = 1; clear && i < 512; i += 2) {
        acb_set(box, z);
        arb_mul_2exp_si(acb_imagref(box), acb_imagref(z), -9);
        arb_set(acb_imagref(value), acb_imagref(box));
        arb_mul_si(acb_imagref(box), acb_imagref(box), i, BITS);
        arb_add_error(acb_imagref(box), acb_imagref(value));
        xo_fn_value(value, &a->pool, f, box, true, BITS);
        clear = acb_is_finite(value);
    }
    acb_clear(box);
    acb_clear(value);
    return clear;
}

/* Gives whether there was something to compare. */
static bool check_germ_at(xo_analysis *a, xo_fn *f, const xo_germ *g, const acb_t z) {
    acb_t rest, part;
    arb_t coefficient;
    mag_t miss, allowed;
    acb_init(rest);
    acb_init(part);
    arb_init(coefficient);
    mag_init(miss);
    mag_init(allowed);
    xo_fn_value(rest, &a->pool, f, z, false, BITS);
    for (size_t i = 0; i < g->terms.count; i++) {
        monomial_value(part, g->terms.items[i].monomial, z);
        xo_number_ball(coefficient, &g->terms.items[i].coefficient, BITS);
        acb_submul_arb(rest, part, coefficient, BITS);
    }
    if (g->order) {
        monomial_value(part, g->order, z);
        acb_get_mag(allowed, part);
        mag_mul(allowed, allowed, g->error);
    }
    acb_get_mag_lower(miss, rest);
    const bool compared = acb_is_finite(rest) && mag_is_finite(allowed);
    xo_text text = {0};
    xo_fn_write(&text, f);
    ck_assert_msg(!compared || mag_cmp(miss, allowed) <= 0 ||
                      (!acb_is_real(z) && !meets_no_cut(a, f, z)),
                  "%s: %g above %g", text.bytes, mag_get_d(miss), mag_get_d(allowed));
    xo_text_clear(&text);
    acb_clear(rest);
    acb_clear(part);
    arb_clear(coefficient);
    mag_clear(miss);
    mag_clear(allowed);
    return compared;
}

TEST(a_function_stays_within_the_remainder_of_its_expansion) {
    arb_t from, size;
    acb_t z;
    arb_init(from);
    arb_init(size);
    acb_init(z);
    const int count = rounds(6000);
    int compared = 0;
    for (int round = 0; round < count; round++) {
        xo_analysis a;
        xo_analysis_init(&a, ctx);
        xo_fn *f = random_function(&a.pool, (int)random_between(0, 2));
        const bool complex = random_between(0, 1);
        arb_set_si(from, WORD(2) << random_between(0, 5));
        const xo_germ *g = f ? xo_expand(&a, f, from, complex, (size_t)random_between(2, 6)) : NULL;
        for (slong times = 1; g && times <= 9; times *= 3) {
            acb_set_d_d(z, 0, complex ? 0.25 * (double)random_between(-1, 1) : 0);
            acb_exp(z, z, BITS);
            arb_mul_si(size, from, times, BITS);
            acb_mul_arb(z, z, size, BITS);
            compared += check_germ_at(&a, f, g, z);
        }
        xo_analysis_clear(&a);
    }
    ck_assert_int_gt(compared, count);
    arb_clear(from);
    arb_clear(size);
    acb_clear(z);
}

static void check_holds(const xo_number *found, const arb_t truth, slong accuracy) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, found, BITS);
    ck_assert_msg(arb_overlaps(ball, truth), "%g is not %g",
                  arf_get_d(arb_midref(ball), ARF_RND_NEAR),
                  arf_get_d(arb_midref(truth), ARF_RND_NEAR));
    ck_assert_int_ge(arb_rel_accuracy_bits(ball), accuracy - 12);
    arb_clear(ball);
}

/* With s above 1 and t in (0, 6): the sums of n^-s, sin(t n) / n and e^(-t n), and the integrals of
 * 1 / (1 + x^s), x^(1/s - 1) e^-x and sin(t x) / x. */
static void closed_form(arb_t out, int kind, const arb_t s, const arb_t t) {
    arb_t x;
    arb_init(x);
    arb_const_pi(out, BITS);
    arb_inv(x, s, BITS);
    if (kind == 0) {
        arb_zeta(out, s, BITS);
    } else if (kind == 1 || kind == 5) {
        arb_submul_si(out, t, kind == 1, BITS);
        arb_mul_2exp_si(out, out, -1);
    } else if (kind == 2) {
        arb_expm1(out, t, BITS);
        arb_inv(out, out, BITS);
    } else if (kind == 3) {
        arb_mul(out, out, x, BITS);
        arb_sin(x, out, BITS);
        arb_div(out, out, x, BITS);
    } else {
        arb_gamma(out, x, BITS);
    }
    arb_clear(x);
}

TEST(rough_sums_and_integrals_hold_their_closed_forms) {
    arb_ptr v = _arb_vec_init(3);
    xo_number found = XO_NUMBER_ZERO;
    for (int round = 0; round < rounds(120); round++) {
        const int kind = round % 6;
        ctx->effort.accuracy = random_between(8, 40);
        ctx->effort.precision = 200;
        xo_analysis a;
        xo_analysis_init(&a, ctx);
        xo_fn_pool *p = &a.pool;
        xo_fn *x = xo_fn_variable(p, 0, kind < 3);
        xo_fn *s = xo_fn_ratio(p, random_between(8, 30), 7);
        xo_fn *t = xo_fn_ratio(p, random_between(1, 8), 3);
        xo_fn *one = xo_fn_ratio(p, 1, 1);
        xo_fn *wave = xo_fn_div(p, xo_fn_apply(p, XO_OP_SIN, xo_fn_mul(p, t, x)), x);
        xo_fn *const functions[] = {
            xo_fn_pow(p, x, xo_fn_neg(p, s)),
            wave,
            xo_fn_apply(p, XO_OP_EXP, xo_fn_neg(p, xo_fn_mul(p, t, x))),
            xo_fn_div(p, one, xo_fn_add(p, one, xo_fn_pow(p, x, s))),
            xo_fn_div(p, xo_fn_pow(p, x, xo_fn_sub(p, xo_fn_div(p, one, s), one)),
                      xo_fn_apply(p, XO_OP_EXP, x)),
            wave};
        xo_number trouble = XO_NUMBER_ZERO;
        assert_ok(kind < 3
                      ? xo_general_total(&found, &a,
                                         &(xo_general_series){functions[kind], .first = &(fmpz){1}})
                      : xo_integrate(&found, &(bool){false}, &trouble, &a, functions[kind],
                                     &XO_NUMBER_ZERO, NULL));
        xo_number_ball(v + 1, &s->value, BITS);
        xo_number_ball(v + 2, &t->value, BITS);
        closed_form(v, kind, v + 1, v + 2);
        check_holds(&found, v, ctx->effort.accuracy);
        xo_number_clear(&trouble);
        xo_analysis_clear(&a);
    }
    xo_number_clear(&found);
    _arb_vec_clear(v, 3);
}

/* Those of 1 / (2 - x) at 0 are 2^-(j + 1). */
TEST(taylor_coefficients_hold_their_aliases) {
    enum { COUNT = 6 };
    arb_ptr c = _arb_vec_init(COUNT + 2);
    mag_t bound;
    mag_init(bound);
    mag_one(bound);
    arb_one(c + COUNT + 1);
    for (slong precision = 20; precision < 200; precision += 30) {
        xo_fn_pool p = {ctx, .stamps = UINT64_C(1) << 40};
        xo_fn *f = xo_fn_div(&p, xo_fn_ratio(&p, 1, 1),
                             xo_fn_sub(&p, xo_fn_ratio(&p, 2, 1), xo_fn_variable(&p, 0, false)));
        assert_ok(
            xo_fn_taylor(c, COUNT, &p, f, (xo_disc){c + COUNT, c + COUNT + 1, bound}, precision));
        for (slong j = 0; j < COUNT; j++) {
            arb_mul_2exp_si(c + j, c + j, j + 1);
            ck_assert(arb_contains_si(c + j, 1) && arb_is_positive(c + j));
        }
        xo_fn_pool_clear(&p);
    }
    mag_clear(bound);
    _arb_vec_clear(c, COUNT + 2);
}

/* x^m on m points of a circle looks like a constant. */
TEST(a_high_power_is_all_alias) {
    enum { VALUE, CENTRE, RADIUS, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    mag_t bound;
    mag_init(bound);
    mag_one(bound);
    arb_one(v + RADIUS);
    for (slong m = 4; m <= 64; m *= 2) {
        xo_fn_pool p = {ctx, .stamps = UINT64_C(1) << 40};
        xo_fn *f = xo_fn_pow(&p, xo_fn_variable(&p, 0, false), xo_fn_ratio(&p, m, 1));
        assert_ok(xo_fn_taylor(v, 1, &p, f, (xo_disc){v + CENTRE, v + RADIUS, bound}, 30));
        ck_assert(arb_contains_zero(v + VALUE));
        xo_fn_pool_clear(&p);
    }
    mag_clear(bound);
    _arb_vec_clear(v, COUNT);
}

/* Within 1/2 of 8, e^(8 x) + 1 crosses the cut of log. The slope at 8 is 8 / (1 + e^-64). */
TEST(taylor_coefficients_keep_to_one_branch) {
    enum { VALUE, SLOPE, CENTRE, RADIUS, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    mag_t bound;
    mag_init(bound);
    mag_set_ui(bound, 100);
    arb_set_si(v + CENTRE, 8);
    arb_set_si(v + RADIUS, 2);
    xo_fn_pool p = {ctx, .stamps = UINT64_C(1) << 40};
    xo_fn *power = xo_fn_apply(&p, XO_OP_EXP,
                               xo_fn_mul(&p, xo_fn_ratio(&p, 8, 1), xo_fn_variable(&p, 0, false)));
    xo_fn *f = xo_fn_apply(&p, XO_OP_LOG, xo_fn_add_si(&p, power, 1));
    assert_ok(xo_fn_taylor(v, 2, &p, f, (xo_disc){v + CENTRE, v + RADIUS, bound}, 40));
    ck_assert(arb_contains_si(v + SLOPE, 8) && arb_rel_accuracy_bits(v + SLOPE) > 20);
    xo_fn_pool_clear(&p);
    mag_clear(bound);
    _arb_vec_clear(v, COUNT);
}

/* At the corner of the sector from 400, z - 380 has an argument above 1.5. */
TEST(stirlings_series_is_not_taken_beyond_its_angle) {
    xo_analysis a;
    arb_t from;
    xo_analysis_init(&a, ctx);
    arb_init(from);
    arb_set_si(from, 400);
    xo_fn *f = xo_fn_apply(&a.pool, XO_OP_DIGAMMA,
                           xo_fn_add_si(&a.pool, xo_fn_positive_variable(&a.pool), -380));
    ck_assert_ptr_nonnull(xo_expand(&a, f, from, false, 3));
    ck_assert_ptr_null(xo_expand(&a, f, from, true, 3));
    arb_clear(from);
    xo_analysis_clear(&a);
}
