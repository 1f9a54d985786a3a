#include "models/analysis/expansion.h"

#include "exact/guard.h"
#include "models/analysis/values.h"
#include "numeric/functions.h"
#include "numeric/provenance.h"
#include "numeric/special.h"

#include <flint/arith.h>
#include <math.h>

enum {
    FIRST_LENGTH = 5,
    MOST_LENGTH = 80,
    MOST_PRODUCTS = 100000, /* in a try after which there is another, with more terms */
    MOST_ZETA_TERMS = 6,
    MOST_VARYING_RATIOS = 4,
    MOST_POLE_SHIFT = 100,
    MOST_HALVINGS = 30,
    TAYLOR_VARIABLE = 31,
};

static const xo_number MINUS_ONE = {.fraction = {{-1, 1}}};

void xo_analysis_init(xo_analysis *a, xo_context *ctx) {
    a->pool = (xo_fn_pool){ctx, .stamps = UINT64_C(1) << 40}; /* above any precision */
    xo_germs_init(&a->germs, ctx);
}

void xo_analysis_clear(xo_analysis *a) {
    xo_germs_clear(&a->germs);
    xo_fn_pool_clear(&a->pool);
}

typedef struct {
    xo_fn_pool *pool;
    xo_germs *all;
    xo_monomial *one;
    xo_context *ctx;
    uint64_t stamp;
    const xo_fn *culprit; /* the innermost part that failed */
} walk;

static const xo_germ *germ_of(walk *w, xo_fn *f);

static bool is_large(const walk *w, const xo_germ *x) {
    return x->terms.count > 0 && xo_germ_top(x)->rank > w->one->rank;
}

/* Any real function of at most that size. */
static const xo_germ *bounded(walk *w, double size, const char *otherwise) {
    mag_t error;
    mag_init(error);
    mag_set_d(error, size);
    const xo_germ *g = w->all->monomials.complex
                           ? xo_germ_refuse(w->all, XO_LACKS_NOTHING, otherwise)
                           : xo_germ_remainder(w->all, error, w->one);
    mag_clear(error);
    return g;
}

static bool find_sign(int *sign, walk *w, const xo_germ *x) {
    mag_t bound;
    mag_init(bound);
    *sign = 0;
    const bool ok = x && (!xo_germ_top(x) || xo_germ_relative(sign, bound, w->all, x));
    mag_clear(bound);
    return ok;
}

static bool is_below(walk *w, const xo_germ *x, double most) {
    mag_t bound;
    mag_init(bound);
    x ? xo_germ_bound(bound, w->all, x, w->one) : mag_inf(bound);
    const bool below = mag_is_finite(bound) && mag_get_d(bound) < most;
    mag_clear(bound);
    return below;
}

static const xo_germ *refuse_near(walk *w) {
    return xo_germ_refuse(w->all, XO_LACKS_DISTANCE, "it settles down too late");
}

/* 1 / x for an x that tends to infinity, with |x| >= least and |arg x| <= angle. For x = c m (1 +
 * s), the argument of 1 + s is at most 2 |s|. */
static const xo_germ *reciprocal(walk *w, const xo_germ *x, double least, double angle) {
    int sign = 0;
    mag_t bound, own;
    mag_init(bound);
    mag_init(own);
    const xo_germ *u =
        xo_germ_relative(&sign, bound, w->all, x) ? xo_germ_pow(w->all, x, &MINUS_ONE) : NULL;
    if (u && w->all->monomials.complex) {
        xo_monomial_angle(own, &w->all->monomials, xo_germ_top(x));
        mag_mul_2exp_si(bound, bound, 1);
        mag_add(own, own, bound);
    }
    u = !u         ? NULL
        : sign < 0 ? xo_germ_refuse(w->all, XO_LACKS_NOTHING, "its argument falls without bound")
        : mag_get_d(own) > angle || !is_below(w, u, 1 / least) ? refuse_near(w)
                                                               : u;
    mag_clear(bound);
    mag_clear(own);
    return u;
}

/* ---- Functions near a finite point ---- */

/* The largest disc about the centre, of those tried, on which the function has bounds. */
static bool find_disc(arb_t radius, mag_t bound, walk *w, xo_fn *function, const arb_t centre) {
    acb_t box;
    acb_init(box);
    arb_one(radius);
    mag_inf(bound);
    for (int i = 0; i < MOST_HALVINGS && mag_is_inf(bound); i++) {
        arb_mul_2exp_si(radius, radius, -1);
        acb_set_arb(box, centre);
        arb_add_error(acb_realref(box), radius);
        arb_add_error(acb_imagref(box), radius);
        xo_fn_value(box, w->pool, function, box, true, FLINT_BITS);
        acb_is_finite(box) ? acb_get_mag(bound, box) : mag_inf(bound);
    }
    acb_clear(box);
    return mag_is_finite(bound) ||
           xo_germ_refuse(w->all, XO_LACKS_NOTHING, "it is not smooth where its argument tends to");
}

/* f with another first operand. Its other operands are constant. */
static xo_fn *with_operand(walk *w, const xo_fn *f, xo_fn *x) {
    return f->kind == XO_FN_SPECIAL ? xo_fn_apply(w->pool, (xo_operator)f->tag, x)
           : f->kind == XO_FN_HURWITZ
               ? xo_fn_hurwitz(w->pool, x, f->operands[1])
               : xo_fn_incomplete(w->pool, f->tag, x, f->operands[1], f->operands[2]);
}

/* By Cauchy's estimate the rest is at most bound (|s| / R)^n / (1 - |s| / R). */
static const xo_germ *by_taylor(walk *w, const xo_fn *f, const xo_number *constant,
                                const xo_germ *s) {
    const slong precision = w->ctx->effort.precision;
    const size_t count = xo_germ_orders(w->all, s);
    xo_fn *function = with_operand(w, f, xo_fn_variable(w->pool, TAYLOR_VARIABLE, false));
    xo_number *c = xo_numbers_new(count);
    arb_ptr balls = _arb_vec_init((slong)count + 2);
    arb_ptr centre = balls + count;
    arb_ptr radius = centre + 1;
    mag_t bound;
    mag_init(bound);
    xo_number_ball(centre, constant, precision);
    bool ok = function && find_disc(radius, bound, w, function, centre) &&
              (is_below(w, s, arf_get_d(arb_midref(radius), ARF_RND_DOWN) / 2) || refuse_near(w)) &&
              xo_fn_taylor(balls, (slong)count, w->pool, function, (xo_disc){centre, radius, bound},
                           precision);
    const xo_fn *first = ok ? with_operand(w, f, xo_fn_constant(w->pool, constant)) : NULL;
    ok = first != NULL;
    for (size_t k = 1; ok && k < count; k++) {
        ok = xo_number_set_ball(&c[k], balls + k, XO_IRRATIONAL, w->ctx);
    }
    const xo_germ *sum = NULL;
    if (ok) {
        xo_number_set(c, &first->value);
        mag_mul_2exp_si(bound, bound,
                        1 + (slong)count * (1 - arf_abs_bound_lt_2exp_si(arb_midref(radius))));
        sum = xo_germ_compose(w->all, c, count, bound, s);
    }
    mag_clear(bound);
    _arb_vec_clear(balls, (slong)count + 2);
    xo_numbers_free(c, count);
    return sum;
}

/* No derivative exceeds e^|s| in size. */
static const xo_germ *sine_near(walk *w, bool cosine, const xo_number *constant, const xo_germ *s) {
    const size_t count = xo_germ_orders(w->all, s) + 1;
    xo_number *c = xo_numbers_new(count);
    const bool ok = xo_number_special(&c[cosine], XO_OP_SIN, constant, w->ctx) &&
                    xo_number_special(&c[!cosine], XO_OP_COS, constant, w->ctx);
    if (cosine) {
        xo_number_neg(&c[1], &c[1]);
    }
    for (slong k = 2; k < (slong)count; k++) {
        xo_number_mul(&c[k], &c[k - 2], &(xo_number){.fraction = {{-1, k * (k - 1)}}}, w->ctx);
    }
    mag_t rest, size;
    mag_init(rest);
    mag_init(size);
    xo_germ_bound(rest, w->all, s, w->one);
    mag_exp(rest, rest);
    mag_rfac_ui(size, count);
    mag_mul(rest, rest, size);
    const xo_germ *sum = ok ? xo_germ_compose(w->all, c, count, rest, s) : NULL;
    mag_clear(rest);
    mag_clear(size);
    xo_numbers_free(c, count);
    return sum;
}

/* atan(c + s) = atan c + atan u, with u = s / (1 + c (c + s)); and at infinity u = -1 / x. */
static const xo_germ *arctangent(walk *w, xo_fn *x, const xo_number *constant, int side) {
    xo_fn_pool *p = w->pool;
    xo_fn *c = xo_fn_constant(p, constant);
    xo_fn *first =
        side ? xo_fn_mul(p, xo_fn_ratio(p, side, 2), xo_fn_pi(p)) : xo_fn_apply(p, XO_OP_ATAN, c);
    const xo_germ *u =
        germ_of(w, side ? xo_fn_div(p, xo_fn_ratio(p, -1, 1), x)
                        : xo_fn_div(p, xo_fn_sub(p, x, c), xo_fn_add_si(p, xo_fn_mul(p, c, x), 1)));
    if (!u || !first || !is_below(w, u, 0.5)) {
        return u && first ? refuse_near(w) : NULL;
    }
    const size_t count = xo_germ_orders(w->all, u) + 1;
    xo_number *series = xo_numbers_new(count);
    xo_number_set(series, &first->value);
    for (size_t k = 1; k < count; k += 2) {
        fmpq_set_si(series[k].fraction, k % 4 == 1 ? 1 : -1, k);
    }
    mag_t rest;
    mag_init(rest);
    mag_set_ui(rest, 2);
    const xo_germ *sum = xo_germ_compose(w->all, series, count, rest, u);
    mag_clear(rest);
    xo_numbers_free(series, count);
    return sum;
}

/* ---- Functions of a large argument ---- */

/* With u = 1 / x, the Euler-Maclaurin formula gives zeta(s, x) / x^(1 - s) as
 *
 *     1 / (s - 1) + u / 2 + the sum over k of B_2k (s)_(2k-1) u^2k / (2k)!
 *
 * This is the series without its first term. After k = M the rest is at most 4 |(s)_(2M-1)| |u|^2M
 * / (2 pi)^2M times sec(arg x / 2)^(s + 2M), and that secant is below 8/7. Term M itself is less
 * than this. For s = 0, where (s)_j stands for its derivative, it is that of loggamma(x) / x. */
static const xo_germ *maclaurin_series(walk *w, const xo_germ *x, const xo_number *s) {
    const xo_germ *u = reciprocal(w, x, 1, 1);
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, s, MAG_BITS);
    const double size = fabs(arf_get_d(arb_midref(ball), ARF_RND_UP)) + mag_get_d(arb_radref(ball));
    if (!u || size > MOST_POLE_SHIFT) {
        arb_clear(ball);
        return u ? xo_germ_refuse(w->all, XO_LACKS_NOTHING, "its power is too high") : NULL;
    }
    const slong orders = 2 * FLINT_MAX((slong)w->all->length / 2 + 1,
                                       arb_is_positive(ball) ? 0 : (slong)size / 2 + 2);
    xo_number *c = xo_numbers_new((size_t)orders + 2);
    xo_number *rising = c + orders + 1; /* (s)_(k-1) / k! */
    xo_number_set(rising, &XO_NUMBER_ONE);
    fmpq_set_si(c[1].fraction, !xo_number_is_zero(s), 2);
    for (slong k = 2; k <= orders; k++) {
        xo_number_add(&c[k], s, &(xo_number){.fraction = {{k - 2, 1}}}, w->ctx);
        xo_number_mul(rising, rising, k == 2 && xo_number_is_zero(s) ? &XO_NUMBER_ONE : &c[k],
                      w->ctx);
        xo_number_mul(rising, rising, &(xo_number){.fraction = {{1, k}}}, w->ctx);
        xo_number_set_si(&c[k], 0);
        arith_bernoulli_number(c[k].fraction, (ulong)k);
        xo_number_mul(&c[k], &c[k], rising, w->ctx);
    }
    mag_t rest, factor;
    mag_init(rest);
    mag_init(factor);
    xo_number_ball(ball, rising, MAG_BITS);
    arb_get_mag(rest, ball);
    mag_fac_ui(factor, (ulong)orders);
    mag_mul(rest, rest, factor);
    mag_set_d(factor, 0.182); /* above 8 / (7 * 2 pi) */
    mag_pow_ui(factor, factor, (ulong)orders);
    mag_mul(rest, rest, factor);
    mag_mul_2exp_si(rest, rest, 4 + (slong)size / 4);
    const xo_germ *sum = xo_germ_compose(w->all, c, (size_t)orders, rest, u);
    mag_clear(rest);
    mag_clear(factor);
    arb_clear(ball);
    xo_numbers_free(c, (size_t)orders + 2);
    return sum;
}

static const xo_germ *far_loggamma(walk *w, xo_fn *x) {
    xo_fn_pool *p = w->pool;
    xo_fn *half = xo_fn_ratio(p, 1, 2);
    xo_fn *root = xo_fn_mul(
        p, half, xo_fn_apply(p, XO_OP_LOG, xo_fn_mul(p, xo_fn_ratio(p, 2, 1), xo_fn_pi(p))));
    const xo_germ *series = maclaurin_series(w, germ_of(w, x), &XO_NUMBER_ZERO);
    xo_fn *head = xo_fn_mul(p, xo_fn_sub(p, x, half), xo_fn_apply(p, XO_OP_LOG, x));
    return series ? xo_germ_add(w->all, germ_of(w, xo_fn_add(p, xo_fn_sub(p, head, x), root)),
                                xo_germ_mul(w->all, germ_of(w, x), series))
                  : NULL;
}

static const xo_germ *far_hurwitz(walk *w, const xo_fn *f) {
    xo_fn_pool *p = w->pool;
    xo_fn *less = xo_fn_add_si(p, f->operands[1], -1);
    const xo_germ *series = maclaurin_series(w, germ_of(w, f->operands[0]), &f->operands[1]->value);
    return series ? xo_germ_mul(
                        w->all, germ_of(w, xo_fn_pow(p, f->operands[0], xo_fn_neg(p, less))),
                        xo_germ_add(w->all, germ_of(w, xo_fn_div(p, xo_fn_ratio(p, 1, 1), less)),
                                    series))
                  : NULL;
}

/* With Re x >= 3, the terms from k on add up to at most |k^-x| (1 + k / 2). */
static const xo_germ *far_zeta(walk *w, xo_fn *x) {
    xo_fn_pool *p = w->pool;
    const slong last = FLINT_MAX(2, (slong)FLINT_MIN(w->all->length, MOST_ZETA_TERMS) - 1);
    mag_t rest;
    mag_init(rest);
    mag_set_ui(rest, 2 + (ulong)last / 2);
    const xo_germ *sum =
        reciprocal(w, germ_of(w, x), 6, 1) ? xo_germ_constant(w->all, &XO_NUMBER_ONE) : NULL;
    for (slong k = 2; sum && k <= last; k++) {
        const xo_germ *term = germ_of(w, xo_fn_pow(p, xo_fn_ratio(p, k, 1), xo_fn_neg(p, x)));
        sum = xo_germ_add(
            w->all, sum,
            k < last ? term : xo_germ_mul(w->all, term, xo_germ_remainder(w->all, rest, w->one)));
    }
    mag_clear(rest);
    return sum;
}

/* ---- The incomplete gamma and beta functions ---- */

/* front (1 + r_1 (1 + r_2 (1 + ...))), where r_k = x (top + k up) / (bottom + k down). What stands
 * in any pair of brackets is at most 1 / (1 - q), where q bounds |r_1| and |limit|. */
typedef struct {
    xo_fn *front, *x, *top, *bottom;
    slong up, down;
    xo_fn *limit; /* NULL for 0 */
    bool varies;  /* a shape does */
} ratio_series;

static const xo_germ *ratio_at(walk *w, const ratio_series *t, slong k) {
    xo_fn_pool *p = w->pool;
    return germ_of(w, xo_fn_div(p, xo_fn_mul(p, t->x, xo_fn_add_si(p, t->top, k * t->up)),
                                xo_fn_add_si(p, t->bottom, k * t->down)));
}

/* Whether the ratios stay below 1 from some point on. */
static bool converges(walk *w, const ratio_series *t) {
    bool below = true;
    for (int i = 0; below && i < 1 + (t->limit != NULL); i++) {
        const xo_germ *r = i == 0 ? ratio_at(w, t, 1) : germ_of(w, t->limit);
        xo_number size = XO_NUMBER_ZERO;
        below = r && !is_large(w, r) && xo_germ_past_constant(&size, w->all, r) &&
                xo_number_abs(&size, &size, w->ctx) &&
                xo_number_relate(&below, &size, XO_LESS, &XO_NUMBER_ONE, w->ctx) && below;
        xo_number_clear(&size);
    }
    return below;
}

static const xo_germ *sum_ratios(walk *w, const ratio_series *t) {
    const xo_germ *first = ratio_at(w, t, 1);
    const xo_germ *limit = t->limit ? germ_of(w, t->limit) : first;
    if (!first || !limit) {
        return NULL;
    }
    mag_t rest, other;
    mag_init(rest);
    mag_init(other);
    xo_germ_bound(rest, w->all, first, w->one);
    xo_germ_bound(other, w->all, limit, w->one);
    mag_max(rest, rest, other);
    mag_geom_series(rest, rest, 0);
    const xo_germ *sum =
        mag_is_inf(rest) ? refuse_near(w) : xo_germ_remainder(w->all, rest, w->one);
    for (slong k = t->varies ? MOST_VARYING_RATIOS : (slong)w->all->length; sum && k > 0; k--) {
        sum = xo_germ_add(w->all, xo_germ_constant(w->all, &XO_NUMBER_ONE),
                          xo_germ_mul(w->all, ratio_at(w, t, k), sum));
    }
    mag_clear(rest);
    mag_clear(other);
    return sum ? xo_germ_mul(w->all, germ_of(w, t->front), sum) : NULL;
}

static xo_fn *log_gamma(xo_fn_pool *p, xo_fn *x) {
    return xo_fn_apply(p, XO_OP_LOGGAMMA, x);
}

static xo_fn *log_power(xo_fn_pool *p, xo_fn *x, xo_fn *exponent) {
    return xo_fn_mul(p, exponent, xo_fn_apply(p, XO_OP_LOG, x));
}

/* P(a, x) has r_k = x / (a + k), and Q(a, x) has r_k = (a - k) / x. I_x(a, b) has r_k = x (a + b +
 * k - 1) / (a + k), which goes from r_1 to x. */
static ratio_series series_of_tail(walk *w, const xo_fn *f, bool upper) {
    xo_fn_pool *p = w->pool;
    xo_fn *one = xo_fn_ratio(p, 1, 1);
    const bool mirrored = upper && f->operands[2];
    xo_fn *x = mirrored ? xo_fn_sub(p, one, f->operands[0]) : f->operands[0];
    xo_fn *a = f->operands[1 + mirrored];
    xo_fn *b = f->operands[2 - mirrored];
    const bool varies = a->variables || (b && b->variables);
    xo_fn *rest = b ? xo_fn_add(p, log_power(p, xo_fn_sub(p, one, x), b),
                                xo_fn_sub(p, log_gamma(p, xo_fn_add(p, a, b)), log_gamma(p, b)))
                    : xo_fn_neg(p, x);
    xo_fn *kernel = xo_fn_apply(
        p, XO_OP_EXP, xo_fn_add(p, xo_fn_sub(p, log_power(p, x, a), log_gamma(p, a)), rest));
    if (upper && !b) {
        return (ratio_series){
            xo_fn_div(p, kernel, x), xo_fn_div(p, one, x), a, one, -1, 0, NULL, varies};
    }
    return (ratio_series){xo_fn_div(p, kernel, a),
                          x,
                          b ? xo_fn_add_si(p, xo_fn_add(p, a, b), -1) : one,
                          a,
                          b != NULL,
                          1,
                          b ? x : NULL,
                          varies};
}

static const xo_germ *incomplete(walk *w, const xo_fn *f, const xo_germ *x) {
    const bool varies = f->operands[1]->variables || (f->operands[2] && f->operands[2]->variables);
    if (varies && w->all->monomials.complex) {
        return xo_germ_refuse(w->all, XO_LACKS_NOTHING, "it is not expanded far enough");
    }
    for (int upper = 0; upper < 2; upper++) {
        const ratio_series series = series_of_tail(w, f, upper);
        const bool far = upper && !f->operands[2];
        if (converges(w, &series) && (varies || is_large(w, x) == far)) {
            const xo_germ *tail =
                !far || varies || reciprocal(w, x, 1, 1.5) ? sum_ratios(w, &series) : NULL;
            return upper == f->tag ? tail
                                   : xo_germ_add(w->all, xo_germ_constant(w->all, &XO_NUMBER_ONE),
                                                 xo_germ_scale(w->all, tail, &MINUS_ONE));
        }
    }
    return w->ctx->failure.status == XO_STOPPED ? NULL : bounded(w, 1, "it has no known expansion");
}

/* ---- Each kind ---- */

/* The same function in other terms, or f itself. */
static xo_fn *rewritten(xo_fn_pool *p, xo_fn *f) {
    xo_fn *x = f->operands[0];
    xo_fn *one = xo_fn_ratio(p, 1, 1);
    xo_fn *half = xo_fn_ratio(p, 1, 2);
    switch (f->tag) {
    case XO_OP_TAN:
        return xo_fn_div(p, xo_fn_apply(p, XO_OP_SIN, x), xo_fn_apply(p, XO_OP_COS, x));
    case XO_OP_TANH:
        return xo_fn_div(p, xo_fn_apply(p, XO_OP_SINH, x), xo_fn_apply(p, XO_OP_COSH, x));
    case XO_OP_SINH:
    case XO_OP_COSH:
        return xo_fn_mul(
            p, half,
            (f->tag == XO_OP_SINH ? xo_fn_sub : xo_fn_add)(
                p, xo_fn_apply(p, XO_OP_EXP, x), xo_fn_apply(p, XO_OP_EXP, xo_fn_neg(p, x))));
    case XO_OP_ASIN:
        x = xo_fn_div(p, x,
                      xo_fn_add(p, one, xo_fn_pow(p, xo_fn_sub(p, one, xo_fn_mul(p, x, x)), half)));
        return xo_fn_mul(p, xo_fn_ratio(p, 2, 1), xo_fn_apply(p, XO_OP_ATAN, x));
    case XO_OP_ACOS:
        return xo_fn_sub(p, xo_fn_mul(p, half, xo_fn_pi(p)), xo_fn_apply(p, XO_OP_ASIN, x));
    case XO_OP_ERF:
        return xo_fn_sub(p, one, xo_fn_apply(p, XO_OP_ERFC, x));
    default:
        return f;
    }
}

/* Next to a pole, from the function at x + 1. */
static xo_fn *past_pole(xo_fn_pool *p, xo_operator kind, xo_fn *x) {
    xo_fn *next = xo_fn_apply(p, kind, xo_fn_add_si(p, x, 1));
    return kind == XO_OP_GAMMA      ? xo_fn_div(p, next, x)
           : kind == XO_OP_LOGGAMMA ? xo_fn_sub(p, next, xo_fn_apply(p, XO_OP_LOG, x))
                                    : xo_fn_sub(p, next, xo_fn_div(p, xo_fn_ratio(p, 1, 1), x));
}

static const xo_germ *special_far(walk *w, const xo_fn *f, const xo_germ *large) {
    xo_fn_pool *p = w->pool;
    xo_fn *x = f->operands[0];
    int side = 0;
    if (!find_sign(&side, w, large)) {
        return NULL;
    }
    switch (f->tag) {
    case XO_OP_ATAN:
        return arctangent(w, x, &XO_NUMBER_ZERO, side);
    case XO_OP_GAMMA:
        return germ_of(w, xo_fn_apply(p, XO_OP_EXP, log_gamma(p, x)));
    case XO_OP_LOGGAMMA:
        return far_loggamma(w, x);
    case XO_OP_DIGAMMA:
        large = xo_germ_scale(w->all, maclaurin_series(w, large, &XO_NUMBER_ONE), &MINUS_ONE);
        return large ? xo_germ_add(w->all, germ_of(w, xo_fn_apply(p, XO_OP_LOG, x)), large) : NULL;
    case XO_OP_ZETA:
        return far_zeta(w, x);
    default: /* erfc(|x|) = Q(1/2, x^2) */
        x = xo_fn_incomplete(p, true, xo_fn_mul(p, x, x), xo_fn_ratio(p, 1, 2), NULL);
        return germ_of(w, side > 0 ? x : xo_fn_sub(p, xo_fn_ratio(p, 2, 1), x));
    }
}

static const xo_germ *special(walk *w, xo_fn *f, const xo_germ *x) {
    const xo_operator kind = f->kind == XO_FN_SPECIAL ? (xo_operator)f->tag : XO_OP_OTHER;
    const bool sine = kind == XO_OP_SIN || kind == XO_OP_COS;
    if (sine && xo_germ_top(x) && xo_germ_top(x)->rank >= w->one->rank &&
        (is_large(w, x) || (x->order && x->order->rank >= w->one->rank))) {
        return bounded(w, 1, "it swings in a way that has no known sum");
    }
    if (is_large(w, x)) {
        return f->kind == XO_FN_HURWITZ      ? far_hurwitz(w, f)
               : f->kind == XO_FN_INCOMPLETE ? incomplete(w, f, x)
                                             : special_far(w, f, x);
    }
    xo_number c = XO_NUMBER_ZERO;
    const xo_germ *s = xo_germ_past_constant(&c, w->all, x);
    const bool pole = kind >= XO_OP_GAMMA && kind <= XO_OP_DIGAMMA && xo_number_is_whole(&c) &&
                      fmpq_sgn(c.fraction) <= 0 && fmpq_cmp_si(c.fraction, -MOST_POLE_SHIFT) > 0;
    const bool edge = f->kind == XO_FN_INCOMPLETE &&
                      (xo_number_is_zero(&c) || (f->operands[2] && xo_number_is_one(&c)) ||
                       f->operands[1]->variables || (f->operands[2] && f->operands[2]->variables));
    const xo_germ *value = !s                   ? NULL
                           : sine               ? sine_near(w, kind == XO_OP_COS, &c, s)
                           : kind == XO_OP_ATAN ? arctangent(w, f->operands[0], &c, 0)
                           : pole ? germ_of(w, past_pole(w->pool, kind, f->operands[0]))
                           : edge ? incomplete(w, f, x)
                                  : by_taylor(w, f, &c, s);
    xo_number_clear(&c);
    return value;
}

/* It is constant in the end if x tends to a limit, from one side if that is whole. */
static const xo_germ *floor_germ(walk *w, const xo_germ *x) {
    xo_number *c = xo_numbers_new(2);
    const xo_germ *s = is_large(w, x) || (x->order && x->order->rank >= w->one->rank)
                           ? NULL
                           : xo_germ_past_constant(&c[0], w->all, x);
    const xo_germ *value = NULL;
    int sides[2] = {0};
    if (!s) {
        value = xo_germ_add(
            w->all,
            xo_germ_add(w->all, x, xo_germ_constant(w->all, &(xo_number){.fraction = {{-1, 2}}})),
            bounded(w, 0.5, "it jumps in a way that has no known sum"));
    } else if (xo_number_floor(&c[1], &c[0], w->ctx) &&
               (!xo_number_is_whole(&c[0]) || find_sign(&sides[0], w, s))) {
        xo_number_sub(&c[1], &c[1], sides[0] < 0 ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO, w->ctx);
        value = xo_germ_constant(w->all, &c[1]);
        const xo_germ *above = xo_germ_add(w->all, x, xo_germ_scale(w->all, value, &MINUS_ONE));
        const xo_germ *below = xo_germ_add(w->all, above, xo_germ_constant(w->all, &MINUS_ONE));
        value = find_sign(&sides[0], w, above) && find_sign(&sides[1], w, below) ? value : NULL;
    }
    xo_numbers_free(c, 2);
    return value;
}

/* 1 / b^p is one series in b, which has far fewer terms than b^p. */
static const xo_germ *reciprocal_germ(walk *w, xo_fn *f) {
    const bool power = f->kind == XO_FN_POWER && f->operands[1]->signs == XO_POSITIVE;
    xo_number exponent = XO_NUMBER_ZERO;
    xo_number_neg(&exponent, power ? &f->operands[1]->value : &XO_NUMBER_ONE);
    const xo_germ *g = xo_germ_pow(w->all, germ_of(w, power ? f->operands[0] : f), &exponent);
    xo_number_clear(&exponent);
    return g;
}

static const xo_germ *by_kind(walk *w, xo_fn *f) {
    xo_germs *all = w->all;
    xo_fn *other = f->kind == XO_FN_SPECIAL ? rewritten(w->pool, f) : f;
    if (other != f) {
        return germ_of(w, other);
    }
    if (f->kind == XO_FN_SIGN || f->kind == XO_FN_BOUNDED) {
        return bounded(w, 1, f->name ? f->name : "it changes in a way that has no known sum");
    }
    const xo_germ *x = f->operands[0] ? germ_of(w, f->operands[0]) : NULL;
    int sign = 0;
    if (!x && f->kind > XO_FN_VARIABLE && f->kind < XO_FN_UNDEFINED) {
        return NULL;
    }
    switch (f->kind) {
    case XO_FN_CONSTANT:
        return xo_germ_constant(all, &f->value);
    case XO_FN_VARIABLE:
        return xo_germ_of(all, &XO_NUMBER_ONE, all->monomials.logs[0]);
    case XO_FN_ADD:
        return xo_germ_add(all, x, germ_of(w, f->operands[1]));
    case XO_FN_MULTIPLY:
        return xo_germ_mul(all, x, germ_of(w, f->operands[1]));
    case XO_FN_DIVIDE:
        return xo_germ_mul(all, x, reciprocal_germ(w, f->operands[1]));
    case XO_FN_POWER:
        return xo_germ_pow(all, x, &f->operands[1]->value);
    case XO_FN_EXP:
        return xo_germ_exp(all, x);
    case XO_FN_LOG:
        return xo_germ_log(all, x);
    case XO_FN_FLOOR:
        return floor_germ(w, x);
    case XO_FN_BRANCH:
        return find_sign(&sign, w, x) ? germ_of(w, f->operands[2 + sign]) : NULL;
    case XO_FN_UNDEFINED:
        return xo_germ_refuse(all, XO_LACKS_NOTHING,
                              *f->name ? f->name : "it has no value in the end");
    case XO_FN_VANISHING:
        return xo_monomials_are_eventual(&all->monomials)
                   ? xo_germ_mul(all, bounded(w, 1, f->name),
                                 xo_germ_of(all, &XO_NUMBER_ONE, all->monomials.vanishing))
                   : xo_germ_refuse(all, XO_LACKS_NOTHING, f->name);
    default:
        return x ? special(w, f, x) : NULL;
    }
}

static const xo_germ *germ_of(walk *w, xo_fn *f) {
    if (!f || f->stamp == w->stamp) {
        return f ? f->found : NULL;
    }
    const xo_fn *before = w->culprit;
    const xo_germ *g = xo_stack_has_room(w->ctx) ? by_kind(w, f) : NULL;
    if (g) {
        f->stamp = w->stamp;
        f->found = (void *)(uintptr_t)g; /* NOLINT(performance-no-int-to-ptr): it stays constant */
        w->culprit = before;
    } else if (!w->culprit || (f->kind >= XO_FN_SPECIAL && f->kind <= XO_FN_INCOMPLETE &&
                               f->operands[0]->stamp == w->stamp)) {
        w->culprit = f;
    }
    return g;
}

/* ---- The searches ---- */

/* A zero among the coefficients matters, and a fraction does not. */
const xo_germ *xo_expand(xo_analysis *a, xo_fn *f, const arb_t from, bool complex, size_t length) {
    xo_context *ctx = a->pool.ctx;
    xo_germs_restart(&a->germs, from, complex, length);
    walk w = {&a->pool, &a->germs, a->germs.monomials.one, ctx, ++a->pool.stamps, NULL};
    const bool seeks = xo_provenance_seek_fractions(false, ctx);
    const xo_germ *g = germ_of(&w, f);
    xo_provenance_seek_fractions(seeks, ctx);
    if (!g && w.culprit && w.culprit->kind < XO_FN_UNDEFINED && xo_lacks_method(ctx)) {
        xo_text part = {0};
        xo_fn_write(&part, w.culprit);
        xo_failure_set(ctx, ctx->failure.status, ctx->failure.doubt, "the part %s is the cause: %s",
                       part.bytes, ctx->failure.message);
        xo_text_clear(&part);
    }
    return g;
}

static bool may_lengthen(const xo_germs *all) {
    return all->length < MOST_LENGTH && all->products < MOST_PRODUCTS;
}

static bool tells_enough(const xo_germ *g, const xo_monomial *small) {
    return !g->order || (g->terms.count > 0 && xo_germ_top(g) != g->order) ||
           (small && g->order->rank < small->rank);
}

const xo_germ *xo_expand_eventually(xo_analysis *a, xo_fn *f, xo_monomial *small) {
    const xo_monomial *order = NULL;
    for (size_t length = FIRST_LENGTH;; length *= 2) {
        const xo_germ *g = xo_expand(a, f, NULL, false, length);
        if ((g ? tells_enough(g, small) || g->order == order : a->germs.lack != XO_LACKS_TERMS) ||
            !may_lengthen(&a->germs)) {
            return g;
        }
        order = g ? g->order : NULL;
    }
}

const xo_germ *xo_expand_somewhere(xo_analysis *a, xo_fn *f, arb_t from, const arb_t most,
                                   bool complex, xo_monomial *small) {
    if (!xo_expand_eventually(a, f, small)) {
        return NULL;
    }
    const size_t length = a->germs.length;
    mag_t size;
    mag_init(size);
    const xo_germ *g = NULL;
    for (bool again = true; again;) {
        g = xo_expand(a, f, from, complex, length);
        if (g && xo_germ_top(g)) {
            xo_germ_bound(size, &a->germs, g, xo_germ_top(g));
            g = mag_is_inf(size) ? xo_germ_refuse(&a->germs, XO_LACKS_DISTANCE,
                                                  "the function settles down too late")
                                 : g;
        }
        again = !g && a->germs.lack == XO_LACKS_DISTANCE && arb_lt(from, most) &&
                xo_lacks_method(a->pool.ctx);
        arb_mul_2exp_si(from, from, again);
    }
    mag_clear(size);
    return g;
}
