#include "models/analysis/inner.h"

#include "models/analysis/series.h"
#include "models/analysis/values.h"

#include <flint/arith.h>

enum {
    MOST_PRODUCTS = 200,
    MOST_POWER = 12,
    FIRST_BOUNDED = 64,
    MOST_BOUNDED = 1 << 14,
    STOLZ_LEVELS = 4
};

/* outer (-1)^k inner, where only the last holds the variable k, and the sign is there if
 * `alternates`. */
typedef struct {
    xo_fn *outer;
    xo_fn *inner;
    bool alternates;
} product;

typedef XO_ARRAY(product) products;

typedef struct {
    xo_analysis *a;
    xo_fn_pool *p;
    int variable;
    xo_fn *index;
    xo_fn *count;
    bool for_limit;
    xo_fn *one;
} inner_sum;

static bool is_own(const inner_sum *job, const xo_fn *f) {
    return f->variables == 1U << job->variable;
}

/* ---- Separating the variables ---- */

static bool separate(products *out, const inner_sum *job, xo_fn *f);

static bool add_product(products *out, const inner_sum *job, product it) {
    *XO_PUSH(*out) = it;
    return it.outer && it.inner &&
           (out->count <= MOST_PRODUCTS ||
            xo_fail(job->p->ctx, XO_LIMIT, "an inner sum is past the limit of %d parts",
                    MOST_PRODUCTS));
}

/* Exponentials are joined, so that a geometric term stays one. */
static xo_fn *times(xo_fn_pool *p, xo_fn *a, xo_fn *b) {
    return a && b && a->kind == XO_FN_EXP && b->kind == XO_FN_EXP
               ? xo_fn_apply(p, XO_OP_EXP, xo_fn_add(p, a->operands[0], b->operands[0]))
               : xo_fn_mul(p, a, b);
}

static bool separate_product(products *out, const inner_sum *job, xo_fn *left, xo_fn *right) {
    products x = {0};
    products y = {0};
    bool ok = left && right && separate(&x, job, left) && separate(&y, job, right);
    for (size_t i = 0; ok && i < x.count * y.count; i++) {
        const product *a = &x.items[i / y.count];
        const product *b = &y.items[i % y.count];
        ok = add_product(out, job,
                         (product){xo_fn_mul(job->p, a->outer, b->outer),
                                   times(job->p, a->inner, b->inner),
                                   a->alternates != b->alternates});
    }
    xo_free(x.items);
    xo_free(y.items);
    return ok;
}

/* A power of a product is that of each factor. A sum of unlike parts is multiplied out if it can
 * be. */
static bool separate_power(products *out, const inner_sum *job, xo_fn *base, xo_fn *exponent) {
    xo_fn_pool *p = job->p;
    const fmpq *power = exponent->value.fraction;
    if (base->kind == XO_FN_MULTIPLY || base->kind == XO_FN_DIVIDE) {
        return separate_product(
            out, job, xo_fn_pow(p, base->operands[0], exponent),
            xo_fn_pow(p, base->operands[1],
                      base->kind == XO_FN_DIVIDE ? xo_fn_neg(p, exponent) : exponent));
    }
    if (base->kind == XO_FN_POWER && exponent->whole) {
        return separate(out, job,
                        xo_fn_pow(p, base->operands[0], xo_fn_mul(p, base->operands[1], exponent)));
    }
    if (!is_own(job, base) && exponent->whole && fmpq_sgn(power) > 0 &&
        fmpq_cmp_si(power, MOST_POWER) <= 0) {
        return separate_product(out, job, base, xo_fn_pow(p, base, xo_fn_add_si(p, exponent, -1)));
    }
    return add_product(out, job, (product){job->one, xo_fn_pow(p, base, exponent), false});
}

/* f = sums[0] + sums[1], where only the second holds the variable. */
static bool split_sum(xo_fn *sums[2], const inner_sum *job, xo_fn *f) {
    products parts = {0};
    const bool ok = separate(&parts, job, f);
    sums[0] = sums[1] = xo_fn_ratio(job->p, 0, 1);
    for (size_t i = 0; ok && i < parts.count; i++) {
        const product *it = &parts.items[i];
        xo_fn *part = xo_fn_mul(job->p, it->outer, it->inner);
        part = it->alternates ? xo_fn_mul(job->p, part, xo_fn_sign(job->p, job->index)) : part;
        const bool inner = part && xo_fn_has(part, job->variable);
        sums[inner] = xo_fn_add(job->p, sums[inner], part);
    }
    xo_free(parts.items);
    return ok && sums[0] && sums[1];
}

static bool separate_logarithm(products *out, const inner_sum *job, xo_fn *f) {
    xo_fn_pool *p = job->p;
    xo_fn *x = f->operands[0];
    const bool splits =
        x->kind == XO_FN_MULTIPLY || x->kind == XO_FN_DIVIDE || x->kind == XO_FN_POWER;
    if (!splits || x->operands[0]->signs == XO_NEGATIVE) {
        return add_product(out, job, (product){job->one, f, false});
    }
    xo_fn *first = xo_fn_apply(p, XO_OP_LOG, x->operands[0]);
    return x->kind == XO_FN_POWER
               ? separate_product(out, job, x->operands[1], first)
               : separate(out, job,
                          (x->kind == XO_FN_DIVIDE ? xo_fn_sub : xo_fn_add)(
                              p, first, xo_fn_apply(p, XO_OP_LOG, x->operands[1])));
}

static bool separate_exponent(products *out, const inner_sum *job, xo_fn *f) {
    xo_fn_pool *p = job->p;
    xo_fn *sums[2];
    if (!split_sum(sums, job, f->operands[0])) {
        return false;
    }
    if (f->kind == XO_FN_EXP) {
        return add_product(out, job,
                           (product){xo_fn_apply(p, XO_OP_EXP, sums[0]),
                                     xo_fn_apply(p, XO_OP_EXP, sums[1]), false});
    }
    const xo_fn_line line = xo_fn_split_line(p, sums[1], job->variable);
    return line.slope &&
           add_product(out, job,
                       line.slope->whole && !xo_fn_has(line.rest, job->variable)
                           ? (product){xo_fn_sign(p, xo_fn_add(p, sums[0], line.rest)), job->one,
                                       fmpz_is_odd(fmpq_numref(line.slope->value.fraction))}
                           : (product){job->one, f, false});
}

static bool separate(products *out, const inner_sum *job, xo_fn *f) {
    if (!f || !xo_fn_has(f, job->variable)) {
        return add_product(out, job, (product){f, job->one, false});
    }
    /* The parts of an endless sum may diverge. */
    const bool whole = !job->count && is_own(job, f) && f->kind == XO_FN_ADD;
    xo_fn *const *x = f->operands;
    switch (whole ? XO_FN_VARIABLE : f->kind) {
    case XO_FN_ADD:
        return separate(out, job, x[0]) && separate(out, job, x[1]);
    case XO_FN_MULTIPLY:
        return separate_product(out, job, x[0], x[1]);
    case XO_FN_DIVIDE:
        return separate_product(out, job, x[0],
                                xo_fn_pow(job->p, x[1], xo_fn_ratio(job->p, -1, 1)));
    case XO_FN_POWER:
        return separate_power(out, job, x[0], x[1]);
    case XO_FN_LOG:
        return separate_logarithm(out, job, f);
    case XO_FN_EXP:
    case XO_FN_SIGN:
        return separate_exponent(out, job, f);
    default:
        return add_product(out, job, (product){job->one, f, false});
    }
}

/* ---- Closed forms ---- */

/* zeta(s, q), and for s = 1 what stands for it in differences. */
static xo_fn *hurwitz(xo_fn_pool *p, xo_fn *q, xo_fn *s) {
    return xo_fn_is_one(s)
               ? xo_fn_require(p, q, XO_POSITIVE, xo_fn_neg(p, xo_fn_apply(p, XO_OP_DIGAMMA, q)))
               : xo_fn_hurwitz(p, q, s);
}

/* The finite part of the sum of (q + k)^-s over k >= 0, with the signs (-1)^k if it alternates. */
static xo_fn *power_tail(xo_fn_pool *p, xo_fn *q, xo_fn *s, bool alternates) {
    if (!alternates) {
        return hurwitz(p, q, s);
    }
    xo_fn *half = xo_fn_ratio(p, 1, 2);
    q = xo_fn_mul(p, half, q);
    return xo_fn_mul(p, xo_fn_pow(p, half, s),
                     xo_fn_sub(p, hurwitz(p, q, s), hurwitz(p, xo_fn_add(p, q, half), s)));
}

/* The sum of (slope k + rest)^-s, or with no s of its logarithm. A line that falls is summed from
 * its other end. */
static xo_fn *sum_of_line(const inner_sum *job, xo_fn_line line, xo_fn *s, bool alternates) {
    xo_fn_pool *p = job->p;
    xo_fn *count = job->count;
    xo_fn *sign = job->one;
    if (line.slope->signs == XO_NEGATIVE) {
        line.rest = xo_fn_add(p, line.rest, xo_fn_mul(p, line.slope, xo_fn_add_si(p, count, -1)));
        line.slope = xo_fn_neg(p, line.slope);
        sign = alternates ? xo_fn_sign(p, xo_fn_add_si(p, count, 1)) : sign;
    }
    xo_fn *q = xo_fn_div(p, line.rest, line.slope);
    xo_fn *end = count ? xo_fn_add(p, q, count) : NULL;
    if (!s) {
        return xo_fn_add(
            p, xo_fn_mul(p, count, xo_fn_apply(p, XO_OP_LOG, line.slope)),
            xo_fn_sub(p, xo_fn_apply(p, XO_OP_LOGGAMMA, end), xo_fn_apply(p, XO_OP_LOGGAMMA, q)));
    }
    xo_fn *sum = power_tail(p, q, s, alternates);
    if (count) {
        sum = xo_fn_sub(p, sum,
                        xo_fn_mul(p, alternates ? xo_fn_sign(p, count) : job->one,
                                  power_tail(p, end, s, alternates)));
    }
    return xo_fn_mul(p, xo_fn_div(p, sign, xo_fn_pow(p, line.slope, s)), sum);
}

/* The sum of k^d below n is (B_(d+1)(n) - B_(d+1)(0)) / (d + 1). */
static xo_fn *sum_of_polynomial(const inner_sum *job, const fmpq_poly_t polynomial) {
    fmpq_poly_t sum, part;
    fmpq_t c;
    fmpq_poly_init(sum);
    fmpq_poly_init(part);
    fmpq_init(c);
    for (slong d = 0; d <= fmpq_poly_degree(polynomial); d++) {
        arith_bernoulli_polynomial(part, (ulong)d + 1);
        fmpq_poly_set_coeff_si(part, 0, 0);
        fmpq_poly_get_coeff_fmpq(c, polynomial, d);
        fmpq_div_fmpz(c, c, &(fmpz){d + 1});
        fmpq_poly_scalar_mul_fmpq(part, part, c);
        fmpq_poly_add(sum, sum, part);
    }
    xo_fn *f = xo_fn_of_polynomial(job->p, sum, job->count);
    fmpq_poly_clear(sum);
    fmpq_poly_clear(part);
    fmpq_clear(c);
    return f;
}

static bool is_above(const xo_fn *constant, slong bound, xo_context *ctx) {
    bool above = false;
    return xo_number_relate(&above, &constant->value, XO_GREATER,
                            &(xo_number){.fraction = {{bound, 1}}}, ctx) &&
           above;
}

/* NULL if there is none, or after a failure. */
static xo_fn *closed_form(const inner_sum *job, const product *it) {
    xo_fn_pool *p = job->p;
    xo_fn *f = it->inner;
    fmpq_poly_t polynomial;
    fmpq_poly_init(polynomial);
    xo_fn *sum = job->count && !it->alternates && xo_fn_get_polynomial(polynomial, f, job->variable)
                     ? sum_of_polynomial(job, polynomial)
                     : NULL;
    fmpq_poly_clear(polynomial);
    const bool unary = f->kind == XO_FN_POWER || f->kind == XO_FN_LOG || f->kind == XO_FN_EXP;
    const xo_fn_line line = xo_fn_split_line(p, unary ? f->operands[0] : f, job->variable);
    if (sum || !line.slope || xo_fn_has(line.rest, job->variable) || (!unary && f->variables)) {
        return sum;
    }
    if (f->kind == XO_FN_EXP || !unary) {
        xo_fn *ratio = xo_fn_mul(p, xo_fn_ratio(p, it->alternates ? -1 : 1, 1),
                                 xo_fn_apply(p, XO_OP_EXP, line.slope));
        xo_fn *left =
            job->count ? xo_fn_sub(p, job->one, xo_fn_pow(p, ratio, job->count)) : job->one;
        return job->count || line.slope->signs == XO_NEGATIVE
                   ? xo_fn_mul(p, unary ? xo_fn_apply(p, XO_OP_EXP, line.rest) : f,
                               xo_fn_div(p, left, xo_fn_sub(p, job->one, ratio)))
                   : NULL;
    }
    xo_fn *s = f->kind == XO_FN_POWER ? xo_fn_neg(p, f->operands[1]) : NULL;
    const bool fits =
        job->count ? s || !it->alternates
                   : s && line.slope->signs == XO_POSITIVE && is_above(s, !it->alternates, p->ctx);
    return fits ? sum_of_line(job, line, s, it->alternates) : NULL;
}

/* ---- With no closed form ---- */

static xo_fn *total_to_infinity(const inner_sum *job, xo_fn *term, bool is_product) {
    xo_number total = XO_NUMBER_ZERO;
    const bool ok =
        term && xo_general_total(&total, job->a,
                                 &(xo_general_series){term, is_product, .first = &(fmpz){0}});
    xo_fn *f = ok ? xo_fn_constant(job->p, &total) : NULL;
    xo_number_clear(&total);
    return f;
}

/* By the theorem of Stolz and Cesaro, if A tends to infinity and t(n) / (A(n) - A(n - 1)) to L,
 * then the sum of t up to n, over A(n), tends to L. It tries t, n t, n log(n) t and so on for A. */
static xo_fn *by_stolz(const inner_sum *job, xo_fn *term, xo_fn *small) {
    xo_fn_pool *p = job->p;
    xo_fn *n = xo_fn_variable(p, 0, true);
    xo_fn *next = xo_fn_substitute(p, term, 0, xo_fn_add_si(p, n, 1));
    xo_fn *large = term;
    xo_fn *factor = xo_fn_add_si(p, n, 2);
    xo_number limit = XO_NUMBER_ZERO;
    xo_fn *sum = NULL;
    for (int i = 0; !sum && large && i < STOLZ_LEVELS && p->ctx->failure.status != XO_STOPPED;
         i++) {
        xo_fn *step = xo_fn_sub(p, xo_fn_substitute(p, large, 0, xo_fn_add_si(p, n, 1)), large);
        const xo_germ *g = xo_expand_eventually(job->a, large, NULL);
        xo_monomial *top =
            g && g->terms.count > 0 && g->order != xo_germ_top(g) ? xo_germ_top(g) : NULL;
        xo_fn *ratio = top && top->rank > job->a->germs.monomials.one->rank && !large->periodic
                           ? xo_fn_div(p, next, step)
                           : NULL;
        if (ratio && xo_general_limit(&limit, job->a, ratio) &&
            !(xo_number_signs(&limit, p->ctx) & XO_ZERO)) {
            sum = xo_fn_mul(p, xo_fn_substitute(p, large, 0, xo_fn_add_si(p, job->count, -1)),
                            xo_fn_add(p, xo_fn_constant(p, &limit), small));
        }
        large = xo_fn_mul(p, large, factor);
        factor = xo_fn_apply(p, XO_OP_LOG, factor);
    }
    xo_number_clear(&limit);
    return sum;
}

/* Where the count tends to infinity. */
static xo_fn *up_to_vanishing(const inner_sum *job, xo_fn *term, bool is_product) {
    xo_fn_pool *p = job->p;
    const xo_germ *g = xo_expand_eventually(job->a, job->count, NULL);
    if (!g || g->terms.count == 0 || xo_germ_top(g)->rank <= job->a->germs.monomials.one->rank ||
        g->order == xo_germ_top(g)) {
        return NULL;
    }
    xo_fn *small =
        xo_fn_leaf(p, XO_FN_VANISHING, job->count->variables,
                   "an inner sum or product is the cause: only its first order is known");
    xo_fn *total = total_to_infinity(job, term, is_product);
    return total                                                ? xo_fn_add(p, total, small)
           : is_product || p->ctx->failure.status != XO_INVALID ? NULL
                                                                : by_stolz(job, term, small);
}

/* If |t| <= q from N on, n >= N terms give at most |head| + n q, or |head| q^(n - N). */
static xo_fn *bound_only(const inner_sum *job, xo_fn *term, bool is_product) {
    enum { FROM, MOST, X, HEAD, COUNT };
    xo_fn_pool *p = job->p;
    arb_ptr v = _arb_vec_init(COUNT);
    arb_set_ui(v + FROM, FIRST_BOUNDED);
    arb_set_ui(v + MOST, MOST_BOUNDED);
    xo_monomial *one = job->a->germs.monomials.one;
    const xo_germ *g = xo_expand_somewhere(job->a, term, v + FROM, v + MOST, false, one);
    const slong first = arf_get_si(arb_midref(v + FROM), ARF_RND_CEIL);
    arb_set_ui(v + HEAD, is_product);
    for (slong k = 0; g && k < first; k++) {
        arb_set_si(v + X, k);
        xo_fn_real_value(v + X, p, term, v + X, FLINT_BITS);
        (is_product ? arb_mul : arb_add)(v + HEAD, v + HEAD, v + X, FLINT_BITS);
    }
    mag_ptr sizes = _mag_vec_init(2);
    xo_number *bounds = xo_numbers_new(2);
    g ? xo_germ_bound(sizes, &job->a->germs, g, one) : mag_inf(sizes);
    arb_get_mag(sizes + 1, v + HEAD);
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        mag_add_ui_2exp_si(sizes + i, sizes + i, 1, -MOST_BOUNDED);
        ok = mag_cmp_2exp_si(sizes + i, MOST_BOUNDED) < 0;
        ok ? xo_mag_fraction(bounds[i].fraction, sizes + i) : (void)0;
    }
    xo_fn *q = xo_fn_constant(p, &bounds[0]);
    xo_fn *head = xo_fn_constant(p, &bounds[1]);
    xo_fn *past = xo_fn_add_si(p, job->count, -first);
    xo_fn *size = !ok          ? NULL
                  : is_product ? xo_fn_mul(p, head, xo_fn_pow(p, q, past))
                               : xo_fn_add(p, head, xo_fn_mul(p, q, job->count));
    _arb_vec_clear(v, COUNT);
    _mag_vec_clear(sizes, 2);
    xo_numbers_free(bounds, 2);
    return xo_fn_require(
        p, past, XO_NOT_NEGATIVE,
        xo_fn_mul(
            p, size,
            xo_fn_leaf(p, XO_FN_BOUNDED, job->count->variables,
                       "an inner sum or product is the cause: only a rough bound on it is known")));
}

/* For a term that holds no outer variable. */
static xo_fn *open_total(const inner_sum *job, xo_fn *term, bool is_product) {
    if (!term || !is_own(job, term) || (job->count && job->count->variables != 1)) {
        return NULL;
    }
    term = xo_fn_substitute(job->p, term, job->variable, xo_fn_variable(job->p, 0, true));
    return !term ? NULL
                 : (!job->count      ? total_to_infinity
                    : job->for_limit ? up_to_vanishing
                                     : bound_only)(job, term, is_product);
}

/* ---- The whole ---- */

static xo_fn *sum_by_parts(const inner_sum *job, xo_fn *body, bool closed) {
    xo_fn_pool *p = job->p;
    products parts = {0};
    xo_fn *sum = separate(&parts, job, body) ? xo_fn_ratio(p, 0, 1) : NULL;
    for (size_t i = 0; sum && i < parts.count; i++) {
        const product *it = &parts.items[i];
        xo_fn *total = closed_form(job, it);
        if (!total && !closed) {
            total = open_total(
                job, xo_fn_mul(p, it->inner, it->alternates ? xo_fn_sign(p, job->index) : job->one),
                false);
        }
        sum = xo_fn_add(p, sum, xo_fn_mul(p, it->outer, total));
    }
    xo_free(parts.items);
    return sum;
}

xo_fn *xo_inner_total(xo_analysis *a, xo_fn *body, int variable, xo_fn *count, bool is_product,
                      bool for_limit) {
    xo_fn_pool *p = &a->pool;
    xo_context *ctx = p->ctx;
    const inner_sum job = {
        a, p, variable, xo_fn_variable(p, variable, true), count, for_limit, xo_fn_ratio(p, 1, 1)};
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    ctx->failure.status = XO_OK;
    xo_fn *total = !is_product ? sum_by_parts(&job, body, true)
                   : count     ? xo_fn_apply(p, XO_OP_EXP,
                                             sum_by_parts(&job, xo_fn_apply(p, XO_OP_LOG, body), true))
                               : NULL;
    for (int way = 0; !total && way < 2 - is_product && ctx->failure.status != XO_STOPPED; way++) {
        total = way == 0 ? open_total(&job, body, is_product) : sum_by_parts(&job, body, false);
    }
    ctx->tracker = tracker;
    if (!total && ctx->failure.status != XO_STOPPED && ctx->failure.status != XO_IMPRECISE) {
        xo_failure_set(ctx, XO_UNDECIDED, 0,
                       "an inner %s is the cause: it has no known form in the outer index",
                       is_product ? "product" : "sum");
    }
    xo_fn *empty = xo_fn_ratio(p, is_product, 1);
    return count ? xo_fn_branch(p, count, (xo_fn *[]){empty, empty, total}) : total;
}
