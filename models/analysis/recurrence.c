#include "models/analysis/recurrence.h"

#include "models/analysis/follow.h"
#include "models/analysis/inner.h"
#include "numeric/provenance.h"

#include <flint/fmpz_poly_factor.h>

/* The value j places back is the variable FIRST_EARLIER + j - 1. */
enum { FIRST_EARLIER = 32 - XO_MOST_RECURRENCE_ORDER, MOST_START = 2000, MOST_SOLUTIONS = 32 };

/* a(n) = rest + the sum of slopes[j] a(n - 1 - j), for n >= from. */
typedef struct {
    xo_recurrence *sequence;
    xo_following now;
    xo_fn_pool *p;
    xo_fn *slopes[XO_MOST_RECURRENCE_ORDER];
    xo_fn *rest;
    slong order;
    slong from;
} linear_rule;

static bool is_fraction(const xo_fn *f) {
    return xo_fn_is_constant(f) && xo_number_is_exact(&f->value);
}

bool xo_recurrence_earlier(xo_number *out, const xo_recurrence *sequence, const xo_number *at,
                           xo_context *ctx) {
    xo_fn_pool *p = &xo_following_now(ctx).analysis->pool;
    xo_fn *argument = xo_fn_of_number(at, ctx);
    for (int back = 1; argument && back <= XO_MOST_RECURRENCE_ORDER; back++) {
        if (argument == xo_fn_add_si(p, sequence->index, -back)) {
            return xo_number_of_fn(out, xo_fn_variable(p, FIRST_EARLIER + back - 1, false), ctx);
        }
    }
    return argument && xo_fail(ctx, XO_UNDECIDED, "it does not go back by 1 to %d places",
                               XO_MOST_RECURRENCE_ORDER);
}

/* ---- Reading the rule ---- */

/* The branch for large n, with `from` moved past the place where each guard changes its sign. */
static xo_fn *eventual_branch(linear_rule *rule, xo_fn *f) {
    while (f && f->kind == XO_FN_BRANCH) {
        const xo_fn_line line = xo_fn_split_line(rule->p, f->operands[0], rule->now.depth);
        if (!is_fraction(line.slope) || !is_fraction(line.rest) || xo_fn_is_zero(line.slope)) {
            return NULL;
        }
        const xo_fn *root = xo_fn_apply(
            rule->p, XO_OP_FLOOR, xo_fn_neg(rule->p, xo_fn_div(rule->p, line.rest, line.slope)));
        if (!root || fmpq_cmp_si(root->value.fraction, MOST_START) > 0) {
            return NULL;
        }
        if (fmpq_cmp_si(root->value.fraction, rule->from) >= 0) {
            rule->from = fmpz_get_si(fmpq_numref(root->value.fraction)) + 1;
        }
        f = f->operands[line.slope->signs == XO_POSITIVE ? 3 : 1];
    }
    return f;
}

/* NULL unless f is linear in that variable. */
static xo_fn *slope_in(xo_fn_pool *p, xo_fn *f, int variable) {
    xo_fn *const *x = f->operands;
    if (!xo_fn_has(f, variable) || f->kind == XO_FN_VARIABLE) {
        return xo_fn_ratio(p, xo_fn_has(f, variable), 1);
    }
    if (f->kind == XO_FN_ADD) {
        return xo_fn_add(p, slope_in(p, x[0], variable), slope_in(p, x[1], variable));
    }
    if (f->kind == XO_FN_MULTIPLY && !xo_fn_has(x[0], variable)) {
        return xo_fn_mul(p, x[0], slope_in(p, x[1], variable));
    }
    const bool scaled =
        (f->kind == XO_FN_MULTIPLY || f->kind == XO_FN_DIVIDE) && !xo_fn_has(x[1], variable);
    return scaled ? (f->kind == XO_FN_DIVIDE ? xo_fn_div
                                             : xo_fn_mul)(p, slope_in(p, x[0], variable), x[1])
                  : NULL;
}

static bool read_rule(linear_rule *rule, xo_fn *body) {
    rule->rest = eventual_branch(rule, body);
    for (int j = 0; rule->rest && j < XO_MOST_RECURRENCE_ORDER; j++) {
        xo_fn *slope = rule->slopes[j] = slope_in(rule->p, rule->rest, FIRST_EARLIER + j);
        if (!slope || slope->variables >> FIRST_EARLIER) {
            return false;
        }
        rule->order = xo_fn_is_zero(slope) ? rule->order : j + 1;
        rule->rest =
            xo_fn_substitute(rule->p, rule->rest, FIRST_EARLIER + j, xo_fn_ratio(rule->p, 0, 1));
    }
    return rule->rest && rule->rest->kind != XO_FN_UNDEFINED;
}

static xo_fn *value_at(const linear_rule *rule, slong n) {
    xo_context *ctx = rule->p->ctx;
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    xo_number value = XO_NUMBER_ZERO;
    const bool ok =
        rule->sequence->term(&value, &(xo_number){.fraction = {{n, 1}}}, rule->sequence->data, ctx);
    ctx->tracker = tracker;
    xo_fn *f = ok ? xo_fn_of_number(&value, ctx) : NULL;
    xo_number_clear(&value);
    return f;
}

/* ---- Constant coefficients ---- */

/* Whether f is a polynomial of at most that degree in n, times ratio^n. */
static bool read_growth(xo_fn **ratio, slong *degree, const linear_rule *rule, xo_fn *f) {
    xo_fn_pool *p = rule->p;
    fmpq_poly_t polynomial;
    fmpq_poly_init(polynomial);
    const bool plain = !f->variables || xo_fn_get_polynomial(polynomial, f, rule->now.depth);
    *degree = FLINT_MAX(fmpq_poly_degree(polynomial), 0);
    *ratio = xo_fn_ratio(p, 1, 1);
    fmpq_poly_clear(polynomial);
    if (!plain && (f->kind == XO_FN_EXP || f->kind == XO_FN_SIGN)) {
        const xo_fn_line line = xo_fn_split_line(p, f->operands[0], rule->now.depth);
        *ratio = f->kind == XO_FN_EXP ? xo_fn_apply(p, XO_OP_EXP, line.slope)
                                      : xo_fn_sign(p, line.slope);
        return *ratio && xo_fn_is_constant(line.rest);
    }
    xo_fn *other = NULL;
    slong more = 0;
    if (plain || (f->kind != XO_FN_MULTIPLY && f->kind != XO_FN_DIVIDE) ||
        !read_growth(ratio, degree, rule, f->operands[0]) ||
        !read_growth(&other, &more, rule, f->operands[1])) {
        return plain;
    }
    *degree += more;
    *ratio = (f->kind == XO_FN_DIVIDE ? xo_fn_div : xo_fn_mul)(p, *ratio, other);
    return f->kind == XO_FN_MULTIPLY || more == 0;
}

/* Multiplies in a polynomial in the shift from n to n + 1 that takes f to 0. */
static bool annihilate(fmpq_poly_t product, const linear_rule *rule, xo_fn *f) {
    if (f->kind == XO_FN_ADD) {
        return annihilate(product, rule, f->operands[0]) &&
               annihilate(product, rule, f->operands[1]);
    }
    xo_fn *ratio = NULL;
    slong degree = 0;
    if (!read_growth(&ratio, &degree, rule, f) || !is_fraction(ratio) || degree > MOST_SOLUTIONS) {
        return false;
    }
    fmpq_poly_t factor;
    fmpq_poly_init(factor);
    fmpq_poly_set_fmpq(factor, ratio->value.fraction);
    fmpq_poly_set_coeff_si(factor, 1, -1);
    fmpq_poly_pow(factor, factor, xo_fn_is_zero(f) ? 0 : (ulong)degree + 1);
    fmpq_poly_mul(product, product, factor);
    fmpq_poly_clear(factor);
    return fmpq_poly_degree(product) <= MOST_SOLUTIONS;
}

static bool characteristic(fmpz_poly_t out, const linear_rule *rule) {
    fmpq_poly_t polynomial;
    fmpq_poly_init(polynomial);
    fmpq_poly_set_coeff_si(polynomial, rule->order, -1);
    bool ok = true;
    for (slong j = 0; ok && j < rule->order; j++) {
        ok = is_fraction(rule->slopes[j]);
        fmpq_poly_set_coeff_fmpq(polynomial, rule->order - 1 - j, rule->slopes[j]->value.fraction);
    }
    ok = ok && annihilate(polynomial, rule, rule->rest);
    fmpq_poly_get_numerator(out, polynomial);
    fmpq_poly_clear(polynomial);
    return ok;
}

/* A real root r gives r^n, and the pair r exp(+-i t) gives r^n cos(t n) and r^n sin(t n). */
static bool solutions_of(xo_fn **out, xo_fn_pool *p, const fmpz_poly_t irreducible, xo_fn *n) {
    const size_t degree = (size_t)fmpz_poly_degree(irreducible);
    xo_number *sizes = xo_numbers_new(2 * degree);
    xo_number *angles = sizes + degree;
    const slong count = xo_algebraic_roots(sizes, angles, irreducible, p->ctx);
    for (slong i = 0; i < count; i++) {
        xo_fn *power = xo_fn_pow(p, xo_fn_constant(p, &sizes[i]), n);
        xo_fn *phase = xo_fn_mul(p, xo_fn_constant(p, &angles[i]), n);
        *out++ = xo_fn_mul(p, power, xo_fn_apply(p, XO_OP_COS, phase));
        if (!xo_number_is_zero(&angles[i])) {
            *out++ = xo_fn_mul(p, power, xo_fn_apply(p, XO_OP_SIN, phase));
        }
    }
    xo_numbers_free(sizes, 2 * degree);
    return count > 0;
}

/* A root of multiplicity m gives its solutions times each power of n below m. */
static bool list_solutions(xo_fn **out, xo_fn_pool *p, const fmpz_poly_t polynomial, xo_fn *n) {
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, polynomial);
    bool ok = true;
    for (slong i = 0; ok && i < factors->num; i++) {
        const slong degree = fmpz_poly_degree(factors->p + i);
        ok = solutions_of(out, p, factors->p + i, n);
        for (slong j = degree; ok && j < degree * factors->exp[i]; j++) {
            out[j] = xo_fn_mul(p, n, out[j - degree]);
        }
        out += degree * factors->exp[i];
    }
    fmpz_poly_factor_clear(factors);
    return ok;
}

typedef xo_fn *equation[MOST_SOLUTIONS + 1];

/* By Gauss and Jordan, on constants. Row i then says how much of solution i there is. */
static bool eliminate(equation *rows, slong count, xo_fn_pool *p) {
    for (slong i = 0; i < count; i++) {
        slong pivot = i;
        while (pivot < count && (!rows[pivot][i] || (rows[pivot][i]->signs & XO_ZERO))) {
            pivot++;
        }
        if (pivot == count) {
            return xo_imprecise(p->ctx, XO_IRRATIONAL, "two roots cannot be told apart");
        }
        xo_fn *lead = rows[pivot][i];
        for (slong k = i; k <= count; k++) {
            xo_fn *entry = xo_fn_div(p, rows[pivot][k], lead);
            rows[pivot][k] = rows[i][k];
            rows[i][k] = entry;
        }
        for (slong j = 0; j < count; j++) {
            for (slong k = i + 1; j != i && k <= count; k++) {
                rows[j][k] = xo_fn_sub(p, rows[j][k], xo_fn_mul(p, rows[j][i], rows[i][k]));
            }
        }
    }
    return true;
}

/* As many first values as the polynomial has roots decide a solution of its recurrence. */
static xo_fn *fit(const linear_rule *rule, const fmpz_poly_t polynomial, xo_fn *at) {
    xo_fn_pool *p = rule->p;
    const slong count = fmpz_poly_degree(polynomial);
    const slong start = rule->from - rule->order;
    const int variable = rule->now.depth;
    xo_fn *solutions[MOST_SOLUTIONS] = {NULL};
    equation *rows = XO_NEW(equation, (size_t)count);
    bool ok = list_solutions(solutions, p, polynomial, xo_fn_variable(p, variable, true));
    for (slong i = 0; ok && i < count; i++) {
        for (slong j = 0; j < count; j++) {
            rows[i][j] = xo_fn_substitute(p, solutions[j], variable, xo_fn_ratio(p, i, 1));
        }
        rows[i][count] = value_at(rule, start + i);
        ok = xo_fn_is_constant(rows[i][count]);
    }
    xo_fn *sum = ok && eliminate(rows, count, p) ? xo_fn_ratio(p, 0, 1) : NULL;
    for (slong i = 0; sum && i < count; i++) {
        sum = xo_fn_add(p, sum, xo_fn_mul(p, rows[i][count], solutions[i]));
    }
    xo_free((void *)rows);
    return xo_fn_substitute(p, sum, variable, xo_fn_add_si(p, at, -start));
}

/* ---- The whole ---- */

/* Of f at `count` places from the first of the rule on, with that variable for the index. */
static xo_fn *total_of(const linear_rule *rule, xo_fn *f, int variable, xo_fn *count,
                       bool product) {
    xo_fn_pool *p = rule->p;
    xo_fn *term = xo_fn_substitute(p, f, rule->now.depth,
                                   xo_fn_add_si(p, xo_fn_variable(p, variable, true), rule->from));
    const bool for_limit = rule->now.for_limit && variable == rule->now.depth;
    return term && count
               ? xo_inner_total(rule->now.analysis, term, variable, count, product, for_limit)
               : NULL;
}

/* a(n) = c(n) a(n - 1) + g(n) is P(n) times the first value plus the sum of g / P, where P is the
 * product of the c so far. */
static xo_fn *by_first_order(const linear_rule *rule, xo_fn *at) {
    xo_fn_pool *p = rule->p;
    const int variable = rule->now.depth;
    xo_fn *count = xo_fn_add_si(p, at, 1 - rule->from);
    xo_fn *sum = value_at(rule, rule->from - 1);
    if (!xo_fn_is_zero(rule->rest)) {
        xo_fn *k = rule->sequence->index;
        xo_fn *gain = xo_fn_substitute(p, rule->rest, variable, xo_fn_add_si(p, k, rule->from));
        xo_fn *term = xo_fn_div(
            p, gain, total_of(rule, rule->slopes[0], variable + 1, xo_fn_add_si(p, k, 1), true));
        sum = term && count ? xo_fn_add(p, sum,
                                        xo_inner_total(rule->now.analysis, term, variable, count,
                                                       false, rule->now.for_limit))
                            : NULL;
    }
    return xo_fn_mul(p, sum, total_of(rule, rule->slopes[0], variable, count, true));
}

bool xo_recurrence_solve(xo_number *out, xo_recurrence *sequence, const xo_number *index,
                         xo_context *ctx) {
    linear_rule rule = {.sequence = sequence, .now = xo_following_now(ctx)};
    xo_fn_pool *p = rule.p = &rule.now.analysis->pool;
    xo_fn *at = xo_fn_of_number(index, ctx);
    xo_fn *value = NULL;
    ctx->failure.status = XO_OK;
    if (at && at->whole && rule.now.depth + 1 < FIRST_EARLIER) {
        sequence->index = xo_fn_variable(p, rule.now.depth, true);
        xo_fn *body =
            xo_follow(rule.now.analysis, sequence->index, sequence->term, sequence->data, false);
        fmpz_poly_t polynomial;
        fmpz_poly_init(polynomial);
        if (read_rule(&rule, body)) {
            value = characteristic(polynomial, &rule) ? fit(&rule, polynomial, at)
                    : rule.order == 1                 ? by_first_order(&rule, at)
                                                      : NULL;
        }
        fmpz_poly_clear(polynomial);
    }
    if (!value) {
        return ctx->failure.status != XO_STOPPED && ctx->failure.status != XO_IMPRECISE &&
               xo_fail(ctx, XO_UNDECIDED,
                       "%s is the cause: it calls itself, but not by a linear recurrence that has "
                       "a closed form",
                       sequence->name);
    }
    xo_fn *early = xo_fn_leaf(p, XO_FN_UNDEFINED, at->variables,
                              "a recurrence is the cause: it has no closed form before it starts");
    return xo_number_of_fn(out,
                           xo_fn_branch(p, xo_fn_add_si(p, at, rule.order - rule.from),
                                        (xo_fn *[]){early, value, value}),
                           ctx);
}
