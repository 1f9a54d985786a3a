#include "models/analysis/integral.h"

#include "models/analysis/tail.h"
#include "models/analysis/values.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

enum {
    NEAR_BITS = 24,   /* a singular point this near to an end is taken for that end */
    WINDOW_BITS = 24, /* of an endless range, so much is searched for singular points */
    SEARCH_BITS = 64,
    MOST_SEARCHED = 20000,
    MOST_PIECES = 64,
    MOST_START = 1 << 20,
};

typedef struct {
    xo_analysis *a;
    xo_fn_pool *pool;
    xo_context *ctx;
    xo_fn *f;
    slong precision;
    arb_t total;
    bool bracketed;
    int pieces;
    bool troubled;
    xo_number *trouble;
} integration;

static bool refuse_divergence(xo_trend trend, const xo_fn *end, int side, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this integral diverges at %s: it %s",
                   end        ? xo_brief(&end->value).text
                   : side > 0 ? "inf"
                              : "-inf",
                   trend == XO_RISES   ? "rises without bound"
                   : trend == XO_FALLS ? "falls without bound"
                                       : "swings for ever, and settles on no value");
}

static bool add_quadrature(integration *job, xo_fn *f, const arb_t from, const arb_t to) {
    mag_t scale;
    mag_init(scale);
    arb_get_mag_lower(scale, job->total);
    const bool ok = xo_fn_quadrature(job->total, job->pool, f, from, to, scale, NULL);
    mag_clear(scale);
    return ok;
}

/* What is rough may still be bracketed. */
static bool add_steady(integration *job, xo_fn *f, const arb_t from) {
    mag_t scale;
    mag_init(scale);
    bool ok = xo_integrate_to_infinity(job->total, job->a, f, from, scale);
    if (!ok && job->ctx->failure.status == XO_UNDECIDED && arb_is_finite(job->total)) {
        xo_expand(job->a, f, NULL, true, job->a->germs.length);
        memcpy(job->ctx->bracket_cause, job->ctx->failure.message, XO_MESSAGE_BYTES);
        ok = job->bracketed = true;
    }
    mag_clear(scale);
    return ok;
}

/* The p of some sine or cosine of c t^p + d in f, with p above 0 and not 1. NULL if there is none.
 */
static xo_fn *find_chirp(xo_fn *f, int *parts) {
    if (!f->periodic || --*parts < 0) {
        return NULL;
    }
    const xo_fn *x = f->kind == XO_FN_SPECIAL && f->tag <= XO_OP_COS ? f->operands[0] : f;
    while (x != f && (x->kind == XO_FN_ADD || x->kind == XO_FN_MULTIPLY) &&
           xo_fn_is_constant(x->operands[0])) {
        x = x->operands[1];
    }
    xo_fn *power = x != f && x->kind == XO_FN_POWER && x->operands[0]->kind == XO_FN_VARIABLE &&
                           x->operands[1]->signs == XO_POSITIVE
                       ? x->operands[1]
                       : NULL;
    for (size_t i = 0; !power && i < XO_FN_OPERANDS && f->operands[i]; i++) {
        power = find_chirp(f->operands[i], parts);
    }
    return power;
}

/* With u = t^p, a sine of t^p becomes a wave. Adds the part up to where u is whole, and gives the
 * integrand in u with that start. */
static xo_fn *straighten(fmpz_t first, integration *job, xo_fn *g) {
    enum { FROM, TO, POWER, COUNT };
    xo_fn_pool *p = job->pool;
    xo_fn *power = g ? find_chirp(g, &(int){MOST_SEARCHED}) : NULL;
    if (!power) {
        return g;
    }
    arb_ptr v = _arb_vec_init(COUNT);
    xo_number_ball(v + POWER, &power->value, job->precision);
    arb_set_fmpz(v + FROM, first);
    arb_pow(v + TO, v + FROM, v + POWER, job->precision);
    bool ok = arf_cmp_si(arb_midref(v + TO), MOST_START) < 0 ||
              xo_fail(job->ctx, XO_LIMIT,
                      "this function swings so often that it is past the limit of work");
    xo_float_whole(first, arb_midref(ok ? v + TO : v + FROM), ARF_RND_CEIL);
    arb_set_fmpz(v + TO, first);
    arb_inv(v + POWER, v + POWER, job->precision);
    arb_pow(v + TO, v + TO, v + POWER, job->precision);
    ok = ok && add_quadrature(job, g, v + FROM, v + TO);
    _arb_vec_clear(v, COUNT);
    xo_fn *u = xo_fn_positive_variable(p);
    xo_fn *t = xo_fn_pow(p, u, xo_fn_div(p, xo_fn_ratio(p, 1, 1), power));
    return ok ? xo_fn_mul(p, xo_fn_substitute(p, g, 0, t), xo_fn_div(p, xo_fn_div(p, t, power), u))
              : NULL;
}

/* The integral of g from a whole number above 0 to infinity. */
static bool add_far_part(integration *job, xo_fn *g, const fmpz_t first, const xo_fn *end,
                         int side) {
    xo_waves waves = {0};
    xo_trend trend = XO_SETTLES;
    fmpz_t start, most;
    arb_t from, to, swings;
    fmpz_init_set(start, first);
    fmpz_init(most);
    arb_init(from);
    arb_init(to);
    arb_init(swings);
    g = straighten(start, job, g);
    fmpz_add_ui(most, start, MOST_START);
    arb_set_fmpz(from, start);
    bool ok = xo_waves_of(&waves, job->a, g, false) &&
              xo_waves_total_trend(&trend, job->a, &waves) &&
              (trend == XO_SETTLES || refuse_divergence(trend, end, side, job->ctx));
    const xo_germ *whole = ok ? xo_expand_eventually(job->a, g, job->a->germs.monomials.one) : NULL;
    const bool fast = whole && xo_germ_top(whole) && !xo_monomial_is_log_power(xo_germ_top(whole));
    if (ok && !fast) {
        ok = xo_waves_tail(swings, start, job->a, &waves, false, most, NULL);
        arb_add(job->total, job->total, swings, job->precision);
        arb_set_fmpz(to, start);
        ok = ok && (arb_equal(from, to) || add_quadrature(job, g, from, to));
    }
    ok = ok && add_steady(job, fast ? g : xo_waves_steady(job->a, &waves), fast ? from : to);
    xo_free(waves.items);
    fmpz_clear(start);
    fmpz_clear(most);
    arb_clear(from);
    arb_clear(to);
    arb_clear(swings);
    return ok;
}

/* Whether the function has bounds within `reach` of a point. */
static bool is_bounded_near(integration *job, const arb_t point, const arb_t reach) {
    arb_t ball;
    arb_init(ball);
    arb_set(ball, point);
    arb_add_error(ball, reach);
    xo_fn_real_value(ball, job->pool, job->f, ball, job->precision);
    const bool bounded = arb_is_finite(ball);
    arb_clear(ball);
    return bounded;
}

/* Adds the part from an end, the lower one if `side` is -1, and moves `ends` past that part. An
 * endless range starts at a whole number. Next to a singular end e, x = e +- 1 / t. */
static bool add_end(integration *job, arb_ptr ends, xo_fn *end, int side, const arb_t length) {
    xo_fn_pool *p = job->pool;
    arb_ptr own = ends + (side > 0);
    xo_fn *t = xo_fn_positive_variable(p);
    arb_t reach;
    fmpz_t first;
    arb_init(reach);
    fmpz_init(first);
    /* Near is measured against the range, or in a long one against the size of the end. */
    const slong size = arb_contains_zero(own) ? 1 : arf_abs_bound_lt_2exp_si(arb_midref(own));
    const slong bits = FLINT_MIN(arf_abs_bound_lt_2exp_si(arb_midref(length)), size) - 1;
    arb_one(reach);
    arb_mul_2exp_si(reach, reach, bits + 1 - NEAR_BITS);
    bool ok = true;
    if (!end) {
        arb_abs(reach, own);
        xo_float_whole(first, arb_midref(reach), ARF_RND_NEAR);
        ok = add_far_part(job,
                          xo_fn_substitute(p, job->f, 0, xo_fn_mul(p, xo_fn_ratio(p, side, 1), t)),
                          first, NULL, side);
    } else if (!is_bounded_near(job, own, reach)) {
        /* t is in units of 1 / width, which is a power of 2. */
        xo_number width = XO_NUMBER_ONE;
        (bits > 0 ? fmpq_mul_2exp : fmpq_div_2exp)(width.fraction, width.fraction,
                                                   (ulong)FLINT_ABS(bits));
        xo_fn *inward = xo_fn_div(p, xo_fn_constant(p, &width), t);
        xo_fn *x = xo_fn_sub(p, end, xo_fn_mul(p, xo_fn_ratio(p, side, 1), inward));
        fmpz_set_ui(first, 4);
        ok = add_far_part(job,
                          xo_fn_mul(p, xo_fn_substitute(p, job->f, 0, x), xo_fn_div(p, inward, t)),
                          first, end, side);
        arb_set_si(reach, side);
        arb_mul_2exp_si(reach, reach, bits - 2);
        arb_sub(own, own, reach, job->precision);
        xo_number_clear(&width);
    }
    arb_clear(reach);
    fmpz_clear(first);
    return ok;
}

/* ---- Singular points inside ---- */

/* Narrows the ball to a point next to which the function has no bounds, if there is one. */
static bool find_singular(arb_t ball, integration *job, slong depth, int *budget) {
    arb_t half;
    arb_init(half);
    bool found = --*budget > 0 && !is_bounded_near(job, ball, half);
    for (int side = -1; found && depth < SEARCH_BITS && side <= 1; side += 2) {
        mag_mul_2exp_si(arb_radref(half), arb_radref(ball), -1);
        arf_set_mag(arb_midref(half), arb_radref(half));
        (side < 0 ? arf_sub : arf_add)(arb_midref(half), arb_midref(ball), arb_midref(half),
                                       ARF_PREC_EXACT, ARF_RND_DOWN);
        if (find_singular(half, job, depth + 1, budget)) {
            arb_swap(ball, half);
            break;
        }
        found = side < 0;
    }
    arb_clear(half);
    return found;
}

/* The simplest fraction within some radii of the ball; false if it is no shorter than chance. */
static bool find_simple(xo_number *out, const arb_t ball) {
    enum { WIDENING_BITS = 8 };
    fmpq_t radius, low;
    fmpq_init(radius);
    fmpq_init(low);
    xo_float_fraction(out->fraction, arb_midref(ball));
    xo_mag_fraction(radius, arb_radref(ball));
    fmpq_mul_2exp(radius, radius, WIDENING_BITS);
    fmpq_sub(low, out->fraction, radius);
    fmpq_add(radius, out->fraction, radius);
    fmpq_simplest_between(out->fraction, low, radius);
    fmpq_clear(radius);
    fmpq_clear(low);
    return mag_cmp_2exp_si(arb_radref(ball), -2 * (slong)fmpz_bits(fmpq_denref(out->fraction)) -
                                                 WORD(2) * WIDENING_BITS) < 0;
}

/* The point as a fraction, as a fraction of pi, or as the root of a fraction. Any point is sound,
 * but only the singular point itself helps. */
static xo_fn *name_point(integration *job, const arb_t ball) {
    xo_fn_pool *p = job->pool;
    xo_number x = XO_NUMBER_ZERO;
    arb_t other;
    arb_init(other);
    xo_fn *point = find_simple(job->trouble, ball) ? xo_fn_constant(p, job->trouble) : NULL;
    arb_const_pi(other, job->precision);
    arb_div(other, ball, other, job->precision);
    if (!point && find_simple(&x, other)) {
        point = xo_fn_mul(p, xo_fn_constant(p, &x), xo_fn_pi(p));
    }
    arb_sqr(other, ball, job->precision);
    if (!point && find_simple(&x, other)) {
        point = xo_fn_mul(p, xo_fn_ratio(p, arf_sgn(arb_midref(ball)), 1),
                          xo_fn_pow(p, xo_fn_constant(p, &x), xo_fn_ratio(p, 1, 2)));
    }
    xo_number_clear(&x);
    arb_clear(other);
    return point;
}

/* The ends as balls, where a missing one is a whole number 2^bits or more beyond 0 and the other.
 */
static void place_ends(arb_ptr ends, xo_fn *const given[2], slong bits, slong precision) {
    for (int i = 0; i < 2; i++) {
        xo_number_ball(ends + i, given[i] ? &given[i]->value : &XO_NUMBER_ZERO, precision);
    }
    for (int i = 0; i < 2; i++) {
        if (!given[i]) {
            arb_srcptr other = ends + 1 - i;
            const bool beyond =
                given[1 - i] && (i ? !arb_is_negative(other) : !arb_is_positive(other));
            const slong size = beyond ? arf_abs_bound_lt_2exp_si(arb_midref(other)) : 0;
            arb_set_si(ends + i, 2 * i - 1);
            arb_mul_2exp_si(ends + i, ends + i, FLINT_MAX(0, size) + bits);
        }
    }
}

static bool add_range(integration *job, xo_fn *from, xo_fn *to);

/* Sets `split` if it has cut the range at a singular point, and added both parts. */
static bool split_range(bool *split, integration *job, xo_fn *const given[2]) {
    enum { LOW, HIGH, MARGIN, BALL, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    place_ends(v, given, 1, job->precision);
    arb_sub(v + MARGIN, v + HIGH, v + LOW, job->precision);
    arb_mul_2exp_si(v + MARGIN, v + MARGIN, -NEAR_BITS);
    place_ends(v, given, WINDOW_BITS, job->precision);
    arb_add(v + LOW, v + LOW, v + MARGIN, job->precision);
    arb_sub(v + HIGH, v + HIGH, v + MARGIN, job->precision);
    *split = false;
    /* A ball's radius has few bits, so the ends are neared by many. */
    int budget = MOST_SEARCHED;
    arb_sub(v + MARGIN, v + HIGH, v + LOW, job->precision);
    for (int bits = 1; !*split && bits <= 2 * (NEAR_BITS + WINDOW_BITS); bits += NEAR_BITS / 2) {
        for (int side = 0; !*split && side < 2; side++) {
            arb_t outer;
            arb_init(outer);
            arb_mul_2exp_si(v + BALL, v + MARGIN, -bits);
            arb_mul_2exp_si(outer, v + BALL, -NEAR_BITS / 2);
            arb_union(v + BALL, v + BALL, outer, job->precision);
            (side ? arb_sub : arb_add)(v + BALL, v + side, v + BALL, job->precision);
            *split = find_singular(v + BALL, job, 0, &budget);
            arb_clear(outer);
        }
    }
    xo_fn *point = *split ? name_point(job, v + BALL) : NULL;
    _arb_vec_clear(v, COUNT);
    int orders[2] = {1, -1};
    for (int i = 0; point && i < 2; i++) {
        point =
            !given[i] || xo_number_compare(&orders[i], &point->value, &given[i]->value, job->ctx)
                ? point
                : NULL;
    }
    if (!*split || (point && orders[0] > 0 && orders[1] < 0 && ++job->pieces < MOST_PIECES)) {
        return !*split || (add_range(job, given[0], point) && add_range(job, point, given[1]));
    }
    job->troubled = true;
    return xo_fail(job->ctx, XO_UNDECIDED, "the function has no bounds near %s",
                   xo_brief(job->trouble).text) ||
           xo_cure(job->ctx, "split the range at each point where it is singular");
}

static bool add_range(integration *job, xo_fn *from, xo_fn *to) {
    enum { LOW, HIGH, LENGTH, COUNT };
    xo_fn *const given[] = {from, to};
    arb_ptr v = _arb_vec_init(COUNT);
    place_ends(v, given, 1, job->precision);
    arb_sub(v + LENGTH, v + HIGH, v + LOW, job->precision);
    bool split = false;
    const bool ok =
        (arb_rel_accuracy_bits(v + LENGTH) >= SEARCH_BITS ||
         xo_imprecise(job->ctx, XO_IRRATIONAL, "the ends of this integral cannot be told apart")) &&
        split_range(&split, job, given) &&
        (split || (add_end(job, v, from, -1, v + LENGTH) && add_end(job, v, to, 1, v + LENGTH) &&
                   add_quadrature(job, job->f, v + LOW, v + HIGH)));
    _arb_vec_clear(v, COUNT);
    return ok;
}

/* False unless the function is a polynomial, and its ends and coefficients are fractions. */
static bool integrate_exactly(xo_number *out, const xo_fn *f, const xo_number *from,
                              const xo_number *to, xo_context *ctx) {
    fmpq_poly_t polynomial;
    fmpq_poly_init(polynomial);
    const bool exact =
        from && to && !from->doubt && !to->doubt && xo_fn_get_polynomial(polynomial, f, 0);
    fmpq_poly_integral(polynomial, polynomial);
    xo_number *v = xo_numbers_new(3);
    for (slong d = fmpq_poly_degree(polynomial); exact && d >= 0; d--) {
        fmpq_poly_get_coeff_fmpq(v[2].fraction, polynomial, d);
        for (int i = 0; i < 2; i++) {
            xo_number_mul(&v[i], &v[i], i ? to : from, ctx);
            xo_number_add(&v[i], &v[i], &v[2], ctx);
        }
    }
    xo_number_sub(out, &v[1], &v[0], ctx);
    xo_numbers_free(v, 3);
    fmpq_poly_clear(polynomial);
    return exact;
}

bool xo_integrate(xo_number *out, bool *troubled, xo_number *trouble, xo_analysis *a, xo_fn *f,
                  const xo_number *from, const xo_number *to) {
    xo_fn_pool *p = &a->pool;
    if (integrate_exactly(out, f, from, to, p->ctx)) {
        return true;
    }
    integration job = {a, p, p->ctx, f, p->ctx->effort.precision + SEARCH_BITS, .trouble = trouble};
    xo_fn *low = from ? xo_fn_constant(p, from) : NULL;
    xo_fn *high = to ? xo_fn_constant(p, to) : NULL;
    /* Points next to an end become fractions, and its size adds to the precision. */
    const char *what = "an end of this integral";
    const bool ok =
        (!from || (low && xo_require_moderate(from, what, p->ctx))) &&
        (!to || (high && xo_require_moderate(to, what, p->ctx))) && add_range(&job, low, high) &&
        xo_number_set_ball(
            out, job.total,
            (job.bracketed ? XO_BRACKETED : XO_IRRATIONAL) | (p->varied ? XO_VARIED : 0), p->ctx);
    *troubled = job.troubled;
    arb_clear(job.total);
    return ok;
}
