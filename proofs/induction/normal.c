#include "proofs/induction/normal.h"

#include "symbolic/hypergeometric.h"
#include "symbolic/notation.h"
#include "symbolic/summation.h"

/* What the assumptions say of an unknown. */

/* Binds the variables of an assumption so that this call in it is the atom. Any whole values make
 * a true fact, so a poor match does no harm. */
static const xo_nf_scope *matched(xo_algebra *a, const xo_expr *call, const xo_nf_atom *atom) {
    const xo_nf_scope *scope = NULL;
    for (size_t i = 0; i < call->count; i++) {
        if (call->operands[i]->kind == XO_EXPR_VARIABLE) {
            scope = xo_bind(a, call->operands[i]->symbol, atom->parts[i], scope);
        }
    }
    return scope;
}

static const xo_fact *instances(xo_algebra *a, const xo_expr *assumption, const xo_expr *part,
                                const xo_nf_atom *atom, const xo_fact *facts) {
    if (part->kind == XO_EXPR_UNKNOWN && part->symbol == atom->symbol && !a->trouble) {
        xo_nf *gap = xo_normal_gap(a, assumption, matched(a, part, atom));
        return xo_recover(a) ? facts
                             : xo_fact_new(a, gap, xo_relation_signs(assumption->relation), facts);
    }
    for (size_t i = 0; i < part->count; i++) {
        facts = instances(a, assumption, part->operands[i], atom, facts);
    }
    return facts;
}

static const xo_fact *assumed(xo_algebra *a, const xo_nf_atom *atom, const xo_fact *facts) {
    if (xo_reasoning_of(a)->assuming) {
        return facts;
    }
    xo_reasoning_of(a)->assuming = true;
    for (size_t i = 0; i < xo_reasoning_of(a)->problem->assumptions.count; i++) {
        const xo_expr *assumption = xo_reasoning_of(a)->problem->assumptions.items[i];
        facts = instances(a, assumption, assumption, atom, facts);
    }
    xo_reasoning_of(a)->assuming = false;
    return facts;
}

xo_algebra *xo_reasoning_begin(const xo_problem *problem, slong work) {
    enum { MOST_TERMS = 1500, MOST_DEGREE = 400 };
    return xo_reasoning_begin_within(
        problem, (xo_algebra_limits){work, MOST_TERMS, MOST_DEGREE, XO_MOST_ATOMS});
}

xo_algebra *xo_reasoning_begin_within(const xo_problem *problem, xo_algebra_limits most) {
    xo_reasoning *reasoning = XO_NEW(xo_reasoning, 1);
    xo_algebra_init(&reasoning->algebra, &problem->pool, most);
    reasoning->algebra.assumed = assumed;
    reasoning->problem = problem;
    return &reasoning->algebra;
}

void xo_reasoning_end(xo_algebra *a) {
    xo_reasoning *reasoning = xo_reasoning_of(a);
    xo_algebra_clear(a);
    xo_free(reasoning->calls.items);
    xo_free(reasoning->sums.items);
    xo_free(reasoning);
}

/* Normal forms of sums, products and limits. */

/* XO_STYLE_LOWER_ENDS takes terms out until a range begins at n plus this. */
enum { FIRST_OFFSET = 2 };

xo_nf_range xo_nf_range_of(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    const char *what = "the end of a range";
    xo_nf_range range = {.expr = expr, .scope = scope};
    range.first = xo_need_whole(a, xo_normal(a, expr->operands[1], scope), what);
    if (expr->kind != XO_EXPR_LIMIT && expr->operands[2]->kind != XO_EXPR_INFINITY) {
        range.last = xo_need_whole(a, xo_normal(a, expr->operands[2], scope), what);
    }
    return range;
}

static const xo_nf_scope *scope_at(xo_algebra *a, const xo_nf_range *range, xo_nf *at) {
    if (range->origin != NULL) {
        at = xo_nf_add(a, range->origin, xo_nf_mul(a, at, xo_nf_si(a, range->direction)));
    }
    return xo_bind(a, range->expr->symbol, at, range->scope);
}

xo_nf *xo_nf_range_term(xo_algebra *a, const xo_nf_range *range, xo_nf *at) {
    return xo_normal(a, range->expr->operands[0], scope_at(a, range, at));
}

const xo_nf_scope *xo_nf_range_open(xo_algebra *a, xo_nf_range *range) {
    const uint32_t symbol = range->expr->symbol;
    range->index = xo_open_index(a, a->pool->symbols.items[symbol].name, range->first, range->last);
    return scope_at(a, range, xo_nf_variable(a, range->index));
}

static xo_nf *general_term(xo_algebra *a, xo_nf_range *range) {
    const xo_knowledge outer = a->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], xo_nf_range_open(a, range));
    a->known = outer;
    return body;
}

/* The index is named by the height of the body, so that equal sums are one atom. */
static xo_nf *range_atom(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
    const int bound = XO_FIRST_BOUND + body->height;
    if (bound >= XO_VARIABLES) {
        return xo_past_limit(a, "the nesting of its sums and products",
                             XO_VARIABLES - XO_FIRST_BOUND);
    }
    xo_nf *parts[] = {xo_nf_rename(a, body, range->index, bound), range->first, range->last};
    return xo_nf_intern(a, (xo_nf_atom){.kind = range->expr->kind,
                                        .symbol = range->expr->symbol,
                                        .parts = parts,
                                        .count = XO_COUNT(parts),
                                        .index = bound});
}

/* The number of terms, or NULL if the range may run backwards. */
static xo_nf *term_count(xo_algebra *a, const xo_nf_range *range) {
    xo_nf *count = xo_nf_add_si(a, xo_nf_sub(a, range->last, range->first), 1);
    return xo_nf_is(a, count, XO_NOT_NEGATIVE) ? count : NULL;
}

/* The factors that can stand outside a sum. A divisor is known not to be 0 only while the range
 * has terms, so it must be shown again. */
static xo_nf *steady_part(xo_algebra *a, xo_nf *x, int index) {
    const xo_nf_factors factors = xo_nf_factorize(a, x);
    xo_nf *steady = factors.constant;
    for (size_t i = 0; i < factors.count; i++) {
        const xo_nf_factor *factor = &factors.items[i];
        if (!xo_nf_has(factor->base, index) &&
            (factor->exponent > 0 || xo_nf_is(a, factor->base, XO_NOT_ZERO))) {
            steady = xo_nf_mul(a, steady, xo_nf_pow_si(a, factor->base, factor->exponent));
        }
    }
    return steady;
}

static xo_nf *simple_sum(xo_algebra *a, const xo_nf_range *range, xo_nf *term) {
    if (range->last == NULL) {
        xo_nf *sum = xo_nf_factorial_series(a, term, range->index, range->first);
        return sum != NULL ? sum : xo_nf_geometric_series(a, term, range->index, range->first);
    }
    xo_nf *count = term_count(a, range);
    if (count != NULL && term->value != NULL) {
        return xo_nf_mul(a, count, term);
    }
    xo_nf *closed = count != NULL && xo_reasoning_of(a)->style == XO_STYLE_CLOSED
                        ? xo_nf_geometric_sum(a, term, range->index, range->first, range->last)
                        : NULL;
    return closed != NULL ? closed : range_atom(a, range, term);
}

static xo_nf *sum_by_terms(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
    xo_nf *bottom = xo_nf_bottom(a, body);
    xo_nf *sum = xo_nf_si(a, 0);
    for (slong i = 0; i < xo_nf_length(a, body) && !a->trouble; i++) {
        xo_nf *term = xo_nf_div(a, xo_nf_term(a, body, i), bottom);
        xo_nf *steady = steady_part(a, term, range->index);
        xo_nf *rest = simple_sum(a, range, xo_nf_div(a, term, steady));
        sum = xo_nf_add(a, sum, xo_nf_mul(a, steady, rest));
    }
    return sum;
}

static xo_nf *product_by_factors(xo_algebra *a, const xo_nf_range *range, xo_nf *body) {
    xo_nf *count = term_count(a, range);
    if (count == NULL) {
        return range_atom(a, range, body);
    }
    const xo_nf_factors factors = xo_nf_factorize(a, body);
    xo_nf *product = xo_nf_pow(a, factors.constant, count);
    for (size_t i = 0; i < factors.count; i++) {
        xo_nf *base = factors.items[i].base;
        xo_nf *all =
            xo_nf_has(base, range->index) ? range_atom(a, range, base) : xo_nf_pow(a, base, count);
        product = xo_nf_mul(a, product, xo_nf_pow_si(a, all, factors.items[i].exponent));
    }
    return product;
}

static xo_nf *join(xo_algebra *a, const xo_nf_range *range, xo_nf *x, xo_nf *y) {
    return range->expr->kind == XO_EXPR_SUM ? xo_nf_add(a, x, y) : xo_nf_mul(a, x, y);
}

static xo_nf *with_term(xo_algebra *a, const xo_nf_range *range, xo_nf *total, xo_nf *at) {
    return join(a, range, total, xo_nf_range_term(a, range, at));
}

static xo_nf *by_binomial_theorem(xo_algebra *a, xo_nf_range *range) {
    if (xo_reasoning_of(a)->style != XO_STYLE_CLOSED || !xo_nf_is_zero(range->first) ||
        !xo_nf_is(a, range->last, XO_NOT_NEGATIVE)) {
        return NULL;
    }
    const xo_knowledge outer = a->known;
    xo_nf *body = xo_normal(a, range->expr->operands[0], xo_nf_range_open(a, range));
    xo_nf *choices =
        xo_nf_binomial(a, range->last, xo_nf_variable(a, range->index), XO_BY_FACTORIALS);
    a->known = outer;
    return xo_recover(a) ? NULL : xo_nf_binomial_sum(a, body, choices, range->index, range->last);
}

static xo_nf *bounded(xo_algebra *a, xo_nf_range *range) {
    const bool sums = range->expr->kind == XO_EXPR_SUM;
    const bool fixed = xo_nf_sub(a, range->last, range->first)->value != NULL;
    xo_nf *total = sums && !fixed ? by_binomial_theorem(a, range) : NULL;
    if (total != NULL) {
        return total;
    }
    total = xo_nf_si(a, sums ? 0 : 1);
    while ((fixed || (xo_reasoning_of(a)->style == XO_STYLE_LOWER_ENDS &&
                      xo_nf_offset(a, range->first) < FIRST_OFFSET)) &&
           xo_nf_at_most(a, range->first, range->last)) {
        total = with_term(a, range, total, range->first);
        range->first = xo_nf_add_si(a, range->first, 1);
    }
    while (!fixed && xo_nf_offset(a, range->last) > -XO_MOST_UNROLLED &&
           xo_nf_at_most(a, range->first, range->last)) {
        total = with_term(a, range, total, range->last);
        range->last = xo_nf_add_si(a, range->last, -1);
    }
    if (fixed || xo_nf_is(a, xo_nf_sub(a, range->last, range->first), XO_NEGATIVE)) {
        return total;
    }
    xo_nf *body = general_term(a, range);
    return join(a, range, total,
                sums ? sum_by_terms(a, range, body) : product_by_factors(a, range, body));
}

static xo_nf *mirrored_sum(xo_algebra *a, const xo_nf_range *range) {
    xo_nf *twice = xo_nf_si(a, 0);
    for (slong direction = -1; direction <= 1; direction += 2) {
        xo_nf_range way = *range;
        way.origin = direction > 0 ? range->first : range->last;
        way.direction = direction;
        way.first = xo_nf_si(a, 0);
        way.last = xo_nf_sub(a, range->last, range->first);
        twice = xo_nf_add(a, twice, sum_by_terms(a, &way, general_term(a, &way)));
    }
    return xo_nf_div(a, twice, xo_nf_si(a, 2));
}

static xo_nf *listed_sum(xo_algebra *a, xo_nf_range *range) {
    xo_nf *body = general_term(a, range);
    if ((body->variables & ~(1U << range->index)) == 0) {
        return bounded(a, range);
    }
    xo_reasoning *reasoning = xo_reasoning_of(a);
    xo_nf *value = range_atom(a, range, body);
    bool is_new = !a->trouble;
    for (size_t i = 0; i < reasoning->sums.count; i++) {
        is_new = is_new && reasoning->sums.items[i].value != value;
    }
    if (is_new) {
        *XO_PUSH(reasoning->sums) = (xo_nf_sum){*range, value};
    }
    return value;
}

static xo_nf *endless_range(xo_algebra *a, xo_nf_range *range) {
    if (range->expr->kind == XO_EXPR_PRODUCT) {
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "there is no rule for an endless product");
    }
    if (xo_reasoning_of(a)->valuation) {
        xo_reasoning_of(a)->valuation->check_endless(a, range->expr, range->scope);
    }
    if (range->expr->kind == XO_EXPR_SUM) {
        xo_nf *body = general_term(a, range);
        xo_nf *sum = xo_nf_factorial_series(a, body, range->index, range->first);
        return sum != NULL ? sum : sum_by_terms(a, range, body);
    }
    const xo_nf_style style = xo_reasoning_of(a)->style;
    xo_reasoning_of(a)->style = XO_STYLE_CLOSED;
    xo_nf *body = general_term(a, range);
    xo_reasoning_of(a)->style = style;
    return xo_nf_geometric_limit(a, body, range->index);
}

static xo_nf *normal_range(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf_range range = xo_nf_range_of(a, expr, scope);
    if (range.last == NULL) {
        return endless_range(a, &range);
    }
    const xo_reasoning *reasoning = xo_reasoning_of(a);
    const bool is_long_sum =
        expr->kind == XO_EXPR_SUM && xo_nf_sub(a, range.last, range.first)->value == NULL;
    if (is_long_sum && reasoning->style == XO_STYLE_MIRRORED) {
        return mirrored_sum(a, &range);
    }
    const bool is_outermost = a->known.open == 0 && !reasoning->assuming;
    return is_long_sum && is_outermost && reasoning->style == XO_STYLE_TELESCOPED
               ? listed_sum(a, &range)
               : bounded(a, &range);
}

/* Normal forms of conditions, calls and arithmetic. */

enum { MOST_DEPTH = 2000, CALLS_PER_WORK = 32 };

typedef enum { NO, YES, MAYBE } truth;

const xo_nf_scope *xo_bind(xo_algebra *a, uint32_t variable, xo_nf *value,
                           const xo_nf_scope *next) {
    xo_nf_scope *scope = XO_ARENA_NEW(&a->arena, xo_nf_scope, 1);
    *scope = (xo_nf_scope){variable, value, next};
    return scope;
}

const xo_nf_scope *xo_bind_parameters(xo_algebra *a, uint32_t definition, xo_nf *const *arguments) {
    const xo_symbol *symbol = &a->pool->symbols.items[definition];
    const xo_nf_scope *scope = NULL;
    for (size_t i = 0; i < symbol->arity; i++) {
        scope = xo_bind(a, symbol->parameters[i], arguments[i], scope);
    }
    return scope;
}

xo_nf *xo_need_whole(xo_algebra *a, xo_nf *x, const char *what) {
    if (!a->trouble && !xo_nf_is_whole(a, x)) {
        xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s, %s, is not shown to be a whole number", what,
                   xo_show(a, x));
    }
    return x;
}

bool xo_descend(xo_algebra *a) {
    if (++xo_reasoning_of(a)->depth > MOST_DEPTH) {
        xo_past_limit(a, "the depth of its formulas and definitions", MOST_DEPTH);
    }
    return xo_spend(a, 1);
}

static xo_nf **normal_operands(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf **operands = XO_ARENA_NEW(&a->arena, xo_nf *, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        operands[i] = xo_normal(a, expr->operands[i], scope);
    }
    return operands;
}

xo_nf *xo_normal_gap(xo_algebra *a, const xo_expr *comparison, const xo_nf_scope *scope) {
    xo_nf **sides = normal_operands(a, comparison, scope);
    return xo_nf_sub(a, sides[0], sides[1]);
}

static truth decide(xo_algebra *a, const xo_expr *condition, const xo_nf_scope *scope) {
    if (condition->kind == XO_EXPR_COMPARE) {
        /* A condition may be one that is never reached, whose sums have no value. */
        const size_t listed = xo_reasoning_of(a)->sums.count;
        const xo_signs signs = xo_nf_signs(a, xo_normal_gap(a, condition, scope));
        xo_reasoning_of(a)->sums.count = listed;
        const xo_signs wanted = signs & xo_relation_signs(condition->relation);
        return wanted == signs ? YES : wanted == 0 ? NO : MAYBE;
    }
    const truth first = decide(a, condition->operands[0], scope);
    if (condition->kind == XO_EXPR_NOT) {
        return first == MAYBE ? MAYBE : first == YES ? NO : YES;
    }
    const truth decisive = condition->kind == XO_EXPR_OR ? YES : NO;
    if (first == decisive) {
        return first;
    }
    const truth second = decide(a, condition->operands[1], scope);
    return second == decisive || first != MAYBE ? second : MAYBE;
}

static xo_nf *taken_branch(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    const truth holds = decide(a, expr->operands[0], scope);
    if (holds == MAYBE) {
        return xo_give_up(a, XO_TROUBLE_BRANCH, "the ranges do not decide the condition of an if");
    }
    return xo_normal(a, expr->operands[holds == YES ? 1 : 2], scope);
}

/* Whether the formula calls the definition; with `in_range`, from inside a sum or a product. */
static bool calls(const xo_expr *expr, uint32_t definition, bool in_range) {
    bool found = !in_range && expr->kind == XO_EXPR_DEFINED && expr->symbol == definition;
    in_range = in_range && expr->kind != XO_EXPR_SUM && expr->kind != XO_EXPR_PRODUCT;
    for (size_t i = 0; i < expr->count && !found; i++) {
        found = calls(expr->operands[i], definition, in_range);
    }
    return found;
}

/* A recursion that no condition stops here: far below n, or through a sum of its own values. */
static bool runs_away(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    const xo_expr *body = a->pool->symbols.items[call->symbol].body;
    for (size_t i = 0; i < call->count; i++) {
        const uint32_t variables = arguments[i]->variables;
        const bool at_index = variables >> XO_FIRST_OPEN != 0;
        const bool far = variables != 0 && xo_nf_offset(a, arguments[i]) < -XO_MOST_UNROLLED;
        if ((far || at_index) && calls(body, call->symbol, !far)) {
            return true;
        }
    }
    return false;
}

static xo_nf *unfold(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    xo_spend(a, (slong)xo_reasoning_of(a)->calls.count / CALLS_PER_WORK);
    for (size_t i = xo_reasoning_of(a)->calls.count; i-- > 0;) {
        const xo_nf_call *old = &xo_reasoning_of(a)->calls.items[i];
        if (old->symbol == call->symbol && old->facts == a->known.facts &&
            xo_nf_all_equal(a, old->arguments, arguments, call->count)) {
            return old->value;
        }
    }
    if (a->trouble) {
        return xo_nf_si(a, 1);
    }
    xo_nf *value = NULL;
    if (!runs_away(a, call, arguments)) {
        value = xo_normal(a, a->pool->symbols.items[call->symbol].body,
                          xo_bind_parameters(a, call->symbol, arguments));
    }
    if (value == NULL || (a->trouble == XO_TROUBLE_BRANCH && xo_recover(a))) {
        value = xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_DEFINED,
                                             .symbol = call->symbol,
                                             .parts = arguments,
                                             .count = call->count});
    }
    if (!a->trouble) {
        *XO_PUSH(xo_reasoning_of(a)->calls) =
            (xo_nf_call){call->symbol, arguments, a->known.facts, value};
    }
    return value;
}

void xo_need_whole_arguments(xo_algebra *a, const xo_expr *call, xo_nf *const *arguments) {
    const bool unknown = call->kind == XO_EXPR_UNKNOWN;
    for (size_t i = 0;
         (unknown || a->pool->symbols.items[call->symbol].takes_whole) && i < call->count; i++) {
        xo_need_whole(a, arguments[i],
                      unknown ? "the argument of an unknown" : "the argument of a state");
    }
}

static xo_nf *unknown(xo_algebra *a, const xo_expr *call, xo_nf **arguments) {
    xo_need_whole_arguments(a, call, arguments);
    if (xo_reasoning_of(a)->valuation) {
        return xo_reasoning_of(a)->valuation->value(a, call->symbol, arguments);
    }
    return xo_nf_intern(a, (xo_nf_atom){.kind = XO_EXPR_UNKNOWN,
                                        .symbol = call->symbol,
                                        .parts = arguments,
                                        .count = call->count});
}

static xo_nf *value_of_variable(xo_algebra *a, uint32_t symbol, const xo_nf_scope *scope) {
    for (; scope != NULL; scope = scope->next) {
        if (scope->variable == symbol) {
            return scope->value;
        }
    }
    return xo_give_up(a, XO_TROUBLE_UNSHOWN, "%s has no range",
                      a->pool->symbols.items[symbol].name);
}

static xo_binomial_form binomial_form(xo_nf_style style) {
    if (style == XO_STYLE_TELESCOPED) {
        return XO_BY_RATIOS;
    }
    return style == XO_STYLE_PASCAL ? XO_BY_PASCAL : XO_BY_FACTORIALS;
}

static xo_nf *apply(xo_algebra *a, const xo_expr *expr, xo_nf **x) {
    switch (expr->kind) {
    case XO_EXPR_UNKNOWN:
        return unknown(a, expr, x);
    case XO_EXPR_DEFINED:
        xo_need_whole_arguments(a, expr, x);
        return unfold(a, expr, x);
    case XO_EXPR_ADD:
        return xo_nf_add(a, x[0], x[1]);
    case XO_EXPR_SUBTRACT:
        return xo_nf_sub(a, x[0], x[1]);
    case XO_EXPR_MULTIPLY:
        return xo_nf_mul(a, x[0], x[1]);
    case XO_EXPR_DIVIDE:
        return xo_nf_div(a, x[0], x[1]);
    case XO_EXPR_POWER:
        return xo_nf_pow(a, x[0], xo_need_whole(a, x[1], "an exponent"));
    case XO_EXPR_BINOMIAL:
        return xo_nf_binomial(a, x[0], xo_need_whole(a, x[1], "the second argument of binomial"),
                              binomial_form(xo_reasoning_of(a)->style));
    case XO_EXPR_EXP:
        return xo_nf_exp(a, x[0]);
    case XO_EXPR_FACTORIAL:
        return xo_nf_factorial(a, xo_need_whole(a, x[0], "the argument of factorial"));
    default:
        return xo_give_up(a, XO_TROUBLE_UNSHOWN, "a condition or inf stands where a number must");
    }
}

static xo_nf *by_kind(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    switch (expr->kind) {
    case XO_EXPR_NUMBER:
        return xo_nf_fraction(a, expr->value);
    case XO_EXPR_VARIABLE:
        return value_of_variable(a, expr->symbol, scope);
    case XO_EXPR_IF:
        return taken_branch(a, expr, scope);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
    case XO_EXPR_LIMIT:
        return normal_range(a, expr, scope);
    default:
        return apply(a, expr, normal_operands(a, expr, scope));
    }
}

xo_nf *xo_normal(xo_algebra *a, const xo_expr *expr, const xo_nf_scope *scope) {
    xo_nf *x = xo_descend(a) ? by_kind(a, expr, scope) : xo_nf_si(a, 1);
    xo_ascend(a);
    return x;
}
