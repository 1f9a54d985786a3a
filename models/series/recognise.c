#include "models/series/recognise.h"

#include "exact/guard.h"
#include "models/series/functions.h"

#include <assert.h>

static const char CHANGING_LIST[] = "it is a list that changes with the index";
static const char NOT_LINEAR[] = "an end of its range is not linear in the index";

/* An index or a parameter in scope. The oracle holds its value at m = 0. A variable with no binding
 * keeps its value throughout. */
typedef struct binding {
    uint32_t variable;
    const xo_sequence *form; /* NULL when it is the same at every turn */
    const xo_expr *argument; /* of a parameter, in the caller's scope; NULL for an index */
    const struct binding *next;
} binding;

typedef struct scope {
    xo_stretch *stretch;
    xo_oracle *oracle;
    xo_numbering *numbering;
    const binding *bindings;
    const xo_expr *call; /* that entered this scope, or NULL */
    const struct scope *caller;
} scope;

static const xo_sequence *form_of(const xo_expr *expr, const scope *in);

static const binding *find_binding(uint32_t variable, const scope *in) {
    const binding *it = in->bindings;
    while (it && it->variable != variable) {
        it = it->next;
    }
    return it;
}

/* Whether the expression holds a variable that changes from turn to turn. */
static bool moves(const xo_expr *expr, const scope *in) {
    for (size_t i = 0; i < expr->variable_count; i++) {
        const binding *it = find_binding(expr->variables[i], in);
        if (it && it->form) {
            return true;
        }
    }
    return false;
}

static bool has_index(const xo_expr *expr) {
    return expr->count > 1 && (expr->kind == XO_EXPR_SUM || expr->kind == XO_EXPR_PRODUCT ||
                               expr->kind == XO_EXPR_MIN || expr->kind == XO_EXPR_MAX);
}

/* Expressions with the same number have the same value throughout a stretch, so that pi^n / pi^n
 * cancels. It is 0 for one that holds an index or is very long. */
static uint32_t value_number(const xo_expr *expr, int depth, const scope *in) {
    enum { MOST_NUMBERED = 256, MOST_DEPTH = 20 };
    const binding *bound = expr->kind == XO_EXPR_VARIABLE ? find_binding(expr->symbol, in) : NULL;
    if (bound) {
        return bound->argument ? value_number(bound->argument, 0, in->caller) : 0;
    }
    if (has_index(expr) || depth > MOST_DEPTH || in->numbering->seen.count > MOST_NUMBERED ||
        !xo_stretch_spend(in->stretch, 0)) {
        return 0;
    }
    uint32_t *operands = XO_NEW(uint32_t, expr->count);
    bool numbered = true;
    for (size_t i = 0; numbered && i < expr->count; i++) {
        operands[i] = value_number(expr->operands[i], depth + 1, in);
        numbered = operands[i] != 0;
    }
    const uint32_t number = numbered ? xo_value_number(in->numbering, expr, operands) : 0;
    xo_free(operands);
    return number;
}

/* The value at m = 0, as a constant. */
static const xo_sequence *first_value(const xo_expr *expr, const scope *in) {
    xo_number *value = xo_stretch_number(in->stretch, 0);
    bool numeric = false;
    if (!in->oracle->value(in->oracle, value, &numeric, expr)) {
        return NULL;
    }
    return numeric ? xo_form_constant(in->stretch, value)
                   : xo_stretch_refuse(in->stretch, "it is not a number");
}

/* Any function is constant over a stretch in which its arguments are. */
static const xo_sequence *form_of_opaque(const xo_expr *expr, const scope *in) {
    for (size_t i = 0; i < expr->count; i++) {
        if (!moves(expr->operands[i], in)) {
            continue;
        }
        const xo_sequence *form = form_of(expr->operands[i], in);
        if (!form) {
            return NULL;
        }
        if (!xo_form_is_constant(form)) {
            return xo_stretch_refuse(in->stretch,
                                     "it is no power, factorial or polynomial in the index");
        }
    }
    return first_value(expr, in);
}

static const xo_sequence *form_of_call(const xo_expr *call, const scope *in) {
    for (const scope *outer = in; outer->call; outer = outer->caller) {
        if (outer->call->symbol == call->symbol) {
            return xo_stretch_refuse(in->stretch, "the function calls itself");
        }
    }
    binding *parameters = XO_NEW(binding, call->count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->count; i++) {
        parameters[i].argument = call->operands[i];
        if (moves(call->operands[i], in)) {
            const xo_sequence *form = form_of(call->operands[i], in);
            ok = form != NULL;
            parameters[i].form = ok && !xo_form_is_constant(form) ? form : NULL;
        }
    }
    const xo_sequence *form = NULL;
    xo_symbol called;
    if (ok && in->oracle->enter(in->oracle, &called, call)) {
        scope inner = {in->stretch, in->oracle, in->numbering, NULL, call, in};
        for (size_t i = 0; i < call->count; i++) {
            parameters[i].variable = called.parameters[i];
            parameters[i].next = inner.bindings;
            inner.bindings = &parameters[i];
        }
        form = form_of(called.body, &inner);
        in->oracle->leave(in->oracle);
    }
    xo_free(parameters);
    return form;
}

/* An aggregate under way, with the total of its terms so far: NULL before the first. */
typedef struct {
    const xo_expr *aggregate;
    const scope *in;
    const xo_sequence *total;
} aggregation;

static bool is_extreme(const xo_expr *aggregate) {
    return aggregate->kind == XO_EXPR_MIN || aggregate->kind == XO_EXPR_MAX;
}

static bool take(aggregation *job, const xo_sequence *next) {
    xo_stretch *stretch = job->in->stretch;
    const xo_expr_kind kind = job->aggregate->kind;
    if (!next || !job->total) {
        job->total = next;
    } else if (kind == XO_EXPR_SUM) {
        job->total = xo_form_add(stretch, job->total, 1, next);
    } else if (kind == XO_EXPR_PRODUCT) {
        job->total = xo_form_mul(stretch, job->total, next);
    } else {
        int sign = 0;
        const bool known = xo_form_sign(&sign, stretch, xo_form_add(stretch, next, -1, job->total));
        const xo_sequence *best = (sign > 0) == (kind == XO_EXPR_MAX) ? next : job->total;
        job->total = known ? best : NULL;
    }
    return job->total != NULL;
}

static const xo_sequence *finish(const aggregation *job) {
    if (job->total) {
        return job->total;
    }
    return is_extreme(job->aggregate)
               ? xo_stretch_refuse(job->in->stretch, "it has no values to choose from")
               : xo_form_whole(job->in->stretch, job->aggregate->kind == XO_EXPR_PRODUCT);
}

/* `index` is NULL for one that stays at the value that the oracle holds. */
static const xo_sequence *form_of_body(const xo_expr *aggregate, const xo_sequence *index,
                                       const scope *in) {
    const binding bound = {aggregate->symbol, index, NULL, in->bindings};
    scope inner = *in;
    inner.bindings = &bound;
    return form_of(aggregate->operands[0], &inner);
}

static const xo_sequence *form_along(const xo_expr *aggregate, xo_line index, const scope *in) {
    in->oracle->assign(in->oracle, aggregate, index.offset);
    return form_of_body(
        aggregate, xo_number_is_zero(index.slope) ? NULL : xo_form_line(in->stretch, index), in);
}

static bool take_item(void *data) {
    aggregation *job = data;
    return take(job, form_of_body(job->aggregate, NULL, job->in));
}

/* The range has `count` values at every turn. */
static const xo_sequence *unroll(aggregation job, xo_line first, const xo_number *step,
                                 const fmpz_t count) {
    xo_stretch *stretch = job.in->stretch;
    xo_number *value = xo_stretch_number(stretch, 0);
    xo_number_set(value, first.offset);
    for (slong i = 0; fmpz_cmp_si(count, i) > 0; i++) {
        const xo_line index = {first.slope, value};
        if (!xo_stretch_spend(stretch, 1) ||
            !take(&job, form_along(job.aggregate, index, job.in))) {
            return NULL;
        }
        xo_number_add(value, value, step, stretch->ctx);
    }
    return finish(&job);
}

/* The terms that join a growing range, `rate` at each turn, as a closed form in a count of their
 * own. If that holds for r of them, it serves while rate m <= r. */
static const xo_sequence *form_of_joining(const xo_expr *aggregate, xo_line index, slong rate,
                                          bool without_zeros, const scope *in) {
    xo_stretch *stretch = in->stretch;
    fmpz *reach = fmpq_numref(xo_stretch_number(stretch, 0)->fraction);
    fmpz_swap(reach, stretch->reach);
    const xo_sequence *form = form_along(aggregate, index, in);
    if (form && without_zeros &&
        !(form->count ? xo_term_avoid_zeros(stretch, form->items)
                      : xo_stretch_skip_turn(stretch) != NULL)) {
        form = NULL;
    }
    fmpz_swap(reach, stretch->reach);
    if (!fmpz_is_zero(reach)) {
        fmpz_fdiv_q_si(reach, reach, rate);
        fmpz_add_ui(reach, reach, 1);
        xo_stretch_cut(stretch, reach);
    }
    return form;
}

/* The oracle gives the total at m = 0, and each turn adds `rate` more terms to it. */
static const xo_sequence *extend(const xo_expr *aggregate, xo_line joining, slong rate,
                                 const scope *in) {
    xo_stretch *stretch = in->stretch;
    const bool product = aggregate->kind == XO_EXPR_PRODUCT;
    xo_number *first = xo_stretch_number(stretch, 0);
    if (!in->oracle->total(in->oracle, first, aggregate)) {
        return NULL;
    }
    const bool vanished = product && xo_number_is_zero(first);
    const xo_sequence *form = form_of_joining(aggregate, joining, rate, product && !vanished, in);
    const xo_sequence *start = xo_form_constant(stretch, first);
    if (!form || vanished) {
        return form ? start : NULL;
    }
    return product ? xo_form_mul(stretch, start, xo_form_running_product(stretch, form, rate))
                   : xo_form_add(stretch, start, 1, xo_form_running_sum(stretch, form, rate));
}

/* The range has count + rate m values at turn m. */
static const xo_sequence *form_over_range(const xo_expr *aggregate, const scope *in) {
    xo_stretch *stretch = in->stretch;
    xo_context *ctx = stretch->ctx;
    if (aggregate->operands[2]->kind == XO_EXPR_INFINITY ||
        (aggregate->count > 3 && moves(aggregate->operands[3], in))) {
        return xo_stretch_refuse(stretch, "an inner range has no end, or a step that moves");
    }
    xo_line first, last;
    xo_number *step = xo_stretch_number(stretch, 0);
    xo_number *growth = xo_stretch_number(stretch, 0);
    xo_number *count = xo_stretch_number(stretch, 0);
    if (!in->oracle->range(in->oracle, step, count, aggregate) ||
        !xo_form_as_line(&first, stretch, form_of(aggregate->operands[1], in), NOT_LINEAR) ||
        !xo_form_as_line(&last, stretch, form_of(aggregate->operands[2], in), NOT_LINEAR)) {
        return NULL;
    }
    xo_number_sub(growth, last.slope, first.slope, ctx);
    const xo_line length = {growth, count};
    slong rate = 0;
    int sign = 0;
    if (!xo_number_div(growth, growth, step, ctx) || !xo_line_whole_slope(&rate, stretch, length) ||
        !xo_form_sign(&sign, stretch, xo_form_line(stretch, length))) {
        return NULL;
    }
    if (rate == 0 || sign <= 0) {
        return unroll((aggregation){aggregate, in, NULL}, first, step,
                      fmpq_numref(count->fraction));
    }
    if (rate < 0 || is_extreme(aggregate) || !xo_number_is_zero(first.slope) ||
        moves(aggregate->operands[0], in)) {
        return xo_stretch_refuse(stretch, "an inner sum or product whose length changes may use "
                                          "the index only in its rising end");
    }
    xo_number *next = xo_stretch_number(stretch, 0);
    xo_number_set(next, first.offset);
    xo_number_addmul(next, count, step, ctx);
    return extend(aggregate, (xo_line){step, next}, rate, in);
}

static const xo_sequence *form_of_aggregate(const xo_expr *aggregate, const scope *in) {
    aggregation job = {aggregate, in, NULL};
    const xo_sequence *form = NULL;
    if (!has_index(aggregate)) {
        const xo_expr *items = aggregate->operands[0];
        bool ok = items->kind == XO_EXPR_LIST || xo_stretch_refuse(in->stretch, CHANGING_LIST);
        for (size_t i = 0; ok && i < items->count; i++) {
            ok = take(&job, form_of(items->operands[i], in));
        }
        return ok ? finish(&job) : NULL;
    }
    if (aggregate->count > 2) {
        form = form_over_range(aggregate, in);
    } else if (moves(aggregate->operands[1], in)) {
        form = xo_stretch_refuse(in->stretch, CHANGING_LIST);
    } else if (in->oracle->each(in->oracle, aggregate, take_item, &job)) {
        form = finish(&job);
    }
    if (!form) {
        in->oracle->locate_loop(in->oracle, aggregate);
    }
    return form;
}

/* As in the machine, only the side that is needed is read. */
static const xo_sequence *form_of_branch(const xo_expr *expr, const scope *in) {
    const xo_sequence *condition = form_of(expr->operands[0], in);
    if (!condition) {
        return NULL;
    }
    const bool truth = condition->count > 0;
    if (expr->kind == XO_EXPR_IF) {
        return form_of(expr->operands[truth ? 1 : 2], in);
    }
    return truth == (expr->kind == XO_EXPR_AND) ? form_of(expr->operands[1], in) : condition;
}

/* `gap` is the left side less the right. */
static const xo_sequence *compare(xo_stretch *stretch, const xo_sequence *gap,
                                  xo_relation relation) {
    int sign = 0;
    return xo_form_sign(&sign, stretch, gap)
               ? xo_form_whole(stretch, xo_relation_allows(relation, sign))
               : NULL;
}

static const xo_sequence *form_of_distribution(const xo_expr *expr, const xo_sequence *const *x,
                                               const scope *in) {
    xo_number *first = xo_stretch_number(in->stretch, 0);
    bool numeric = false;
    return in->oracle->value(in->oracle, first, &numeric, expr)
               ? xo_form_distribution(in->stretch, expr->formula, x, first)
               : NULL;
}

/* An operation that needs the forms of all its operands. */
static const xo_sequence *form_of_operation(const xo_expr *expr, const scope *in) {
    xo_stretch *stretch = in->stretch;
    const xo_sequence *x[XO_MOST_DISTRIBUTION_ARGUMENTS] = {0};
    assert(expr->count <= XO_COUNT(x));
    for (size_t i = 0; i < expr->count; i++) {
        x[i] = form_of(expr->operands[i], in);
        if (!x[i]) {
            return NULL;
        }
    }
    switch (expr->kind) {
    case XO_EXPR_ADD:
        return xo_form_add(stretch, x[0], 1, x[1]);
    case XO_EXPR_SUBTRACT:
        return xo_form_add(stretch, x[0], -1, x[1]);
    case XO_EXPR_MULTIPLY:
        return xo_form_mul(stretch, x[0], x[1]);
    case XO_EXPR_DIVIDE:
        x[1] = xo_form_invert(stretch, x[1]);
        if (!x[1]) {
            in->oracle->locate(in->oracle, expr->operands[1]);
        }
        return xo_form_mul(stretch, x[0], x[1]);
    case XO_EXPR_POWER:
        return xo_form_pow(stretch, x[0],
                           xo_form_is_constant(x[1]) ? 0 : value_number(expr->operands[0], 0, in),
                           x[1]);
    case XO_EXPR_BINOMIAL:
        return xo_form_binomial(stretch, x[0], x[1]);
    case XO_EXPR_FACTORIAL:
        return xo_form_factorial(stretch, x[0]);
    case XO_EXPR_ABS:
        return xo_form_abs(stretch, x[0]);
    case XO_EXPR_SQRT:
        return xo_form_pow(stretch, x[0], 0, xo_form_constant(stretch, &XO_NUMBER_HALF));
    case XO_EXPR_EXP:
        return xo_form_exp(stretch, x[0]);
    case XO_EXPR_DISTRIBUTION:
        return form_of_distribution(expr, x, in);
    case XO_EXPR_COMPARE:
        return compare(stretch, xo_form_add(stretch, x[0], -1, x[1]), expr->relation);
    default:
        assert(expr->kind == XO_EXPR_NOT);
        return xo_form_add(stretch, xo_form_whole(stretch, 1), -1, x[0]);
    }
}

static const xo_sequence *form_by_kind(const xo_expr *expr, const scope *in) {
    switch (expr->kind) {
    case XO_EXPR_NUMBER: {
        xo_number *value = xo_stretch_number(in->stretch, 0);
        fmpq_set(value->fraction, expr->value);
        return xo_form_constant(in->stretch, value);
    }
    case XO_EXPR_VARIABLE:
        return find_binding(expr->symbol, in)->form;
    case XO_EXPR_DEFINED:
        return form_of_call(expr, in);
    case XO_EXPR_UNKNOWN:
        return xo_stretch_refuse(in->stretch, "it is an unknown");
    case XO_EXPR_LIST:
    case XO_EXPR_GENERATED:
        return xo_stretch_refuse(in->stretch, CHANGING_LIST);
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
    case XO_EXPR_MIN:
    case XO_EXPR_MAX:
        return form_of_aggregate(expr, in);
    case XO_EXPR_IF:
    case XO_EXPR_AND:
    case XO_EXPR_OR:
        return form_of_branch(expr, in);
    case XO_EXPR_ADD:
    case XO_EXPR_SUBTRACT:
    case XO_EXPR_MULTIPLY:
    case XO_EXPR_DIVIDE:
    case XO_EXPR_POWER:
    case XO_EXPR_BINOMIAL:
    case XO_EXPR_FACTORIAL:
    case XO_EXPR_ABS:
    case XO_EXPR_SQRT:
    case XO_EXPR_EXP:
    case XO_EXPR_DISTRIBUTION:
    case XO_EXPR_COMPARE:
    case XO_EXPR_NOT:
        return form_of_operation(expr, in);
    default:
        return form_of_opaque(expr, in);
    }
}

static const xo_sequence *form_of(const xo_expr *expr, const scope *in) {
    const xo_sequence *form = NULL;
    if (xo_stack_has_room(in->stretch->ctx) && xo_stretch_spend(in->stretch, 1)) {
        form = expr->evaluable && !moves(expr, in) ? first_value(expr, in) : form_by_kind(expr, in);
    }
    if (!form) {
        in->oracle->locate(in->oracle, expr);
    }
    return form;
}

const xo_sequence *xo_form_of_terms(xo_stretch *stretch, const xo_expr *aggregate, xo_line index,
                                    xo_oracle *oracle) {
    assert(has_index(aggregate));
    xo_numbering numbering = {0};
    const scope top = {.stretch = stretch, .oracle = oracle, .numbering = &numbering};
    const xo_sequence *form = form_along(aggregate, index, &top);
    xo_numbering_clear(&numbering);
    return form;
}
