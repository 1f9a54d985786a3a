#include "numeric/dual.h"

#include "numeric/functions.h"
#include "numeric/tracker.h"

#include <stdlib.h>

enum { ROOM = 2000000, MOST_NESTED = 12 };

typedef struct {
    xo_number value;
    xo_number slope;
    bool moves; /* a slope of 0 may be so at this point only */
} dual;

typedef struct {
    xo_tracker tracker; /* first, so that the two have one address */
    const xo_number *variable;
    bool at_kink; /* something that moves was asked for its sign just where it is 0 */
    XO_ARRAY(dual *) all;
} duals;

/* Values and slopes are worked on by the tracker outside, if any. */
static void step_outside(xo_tracker *tracker, xo_context *ctx) {
    ctx->tracker = tracker->outer;
    if (tracker->outer) {
        tracker->outer->sure = tracker->sure;
    }
}

static void step_inside(xo_tracker *tracker, xo_context *ctx) {
    ctx->tracker = tracker;
    if (tracker->outer) {
        tracker->outer->sure = false;
    }
}

static dual *dual_new(duals *d) {
    dual *x = XO_NEW(dual, 1);
    *x = (dual){XO_NUMBER_ZERO, XO_NUMBER_ZERO, true};
    *XO_PUSH(d->all) = x;
    return x;
}

void xo_neighbourhood(arb_t out, const xo_number *x, const xo_context *ctx) {
    mag_t width;
    mag_init(width);
    xo_number_ball(out, x, ctx->effort.precision);
    arb_get_mag(width, out);
    if (mag_is_zero(width)) {
        mag_one(width);
    }
    mag_mul_2exp_si(width, width, -ctx->effort.precision);
    arb_add_error_mag(out, width);
    mag_clear(width);
}

/* A ball of any width holds all the values near enough to the point. */
static void give(xo_number *out, xo_tracker *tracker, dual *x, const xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_neighbourhood(ball, &x->value, ctx);
    xo_tracker_give(out, tracker, x, ball);
    arb_clear(ball);
}

static void *term_of(xo_tracker *tracker, const xo_number *x, xo_context *ctx) {
    duals *d = (duals *)tracker;
    if ((x->doubt & XO_VARIED || (x->doubt && tracker->wary)) &&
        !xo_tracker_of(tracker->outer, x)) {
        const bool long_fraction = x->doubt == XO_ROUNDED;
        xo_failure_set(ctx, long_fraction ? XO_IMPRECISE : XO_UNDECIDED, x->doubt,
                       "no rule gives the derivative of a part of this");
        xo_failure_set_cure(ctx,
                            "derivatives follow arithmetic, exp, log, tails, finite games, icm "
                            "and series with a closed form");
        return NULL;
    }
    dual *constant = dual_new(d);
    xo_number_set(&constant->value, x);
    constant->moves = (x->doubt & d->variable->doubt & XO_VARIED) && tracker->formal &&
                      abs(x->step) == abs(d->variable->step);
    xo_number_set_si(&constant->slope, !constant->moves               ? 0
                                       : x->step == d->variable->step ? 1
                                                                      : -1);
    return constant;
}

/* Outside. */
static xo_signs signs_near(duals *d, const xo_number *value, xo_context *ctx) {
    const xo_signs signs = xo_number_signs(value, ctx);
    d->at_kink |= signs == XO_ZERO;
    return signs == XO_ZERO ? XO_ANY_SIGN : signs;
}

/* Whether x stays on one side of 0 near the point, and which. */
static bool find_side(bool *above, duals *d, const xo_number *x, xo_context *ctx) {
    const xo_signs signs = signs_near(d, x, ctx);
    *above = !(signs & XO_NEGATIVE);
    return *above || !(signs & XO_POSITIVE) ||
           xo_imprecise(ctx, x->doubt | XO_VARIED,
                        "it cannot be told on which side of a kink this is");
}

/* d(a^b) = b a^(b - 1) da + a^b log(a) db. */
static bool power_partials(xo_number in[2], const dual *out, const dual *a, const dual *b,
                           xo_context *ctx) {
    xo_number_sub(&in[0], &b->value, &XO_NUMBER_ONE, ctx);
    const bool ok = (!a->moves || xo_number_is_zero(&b->value) ||
                     xo_number_pow(&in[0], &a->value, &in[0], ctx)) &&
                    (!b->moves || xo_number_log(&in[1], &a->value, ctx));
    xo_number_mul(&in[0], &in[0], &b->value, ctx);
    xo_number_mul(&in[1], &in[1], &out->value, ctx);
    return ok;
}

/* The derivatives of the operation in its two operands, which start as 0. */
static bool find_partials(xo_number in[2], duals *d, const xo_arithmetic_rule *rule,
                          const dual *out, const dual *a, const dual *b, xo_context *ctx) {
    bool above = false;
    bool ok = true;
    b = b ? b : a;
    switch (rule->kind) {
    case XO_OP_ADD:
    case XO_OP_SUBTRACT:
        xo_number_set_si(&in[0], 1);
        xo_number_set_si(&in[1], rule->kind == XO_OP_ADD ? 1 : -1);
        return true;
    case XO_OP_MULTIPLY:
        xo_number_set(&in[0], &b->value);
        xo_number_set(&in[1], &a->value);
        return true;
    case XO_OP_DIVIDE:
        ok = xo_number_div(&in[0], &XO_NUMBER_ONE, &b->value, ctx);
        xo_number_mul(&in[1], &in[0], &out->value, ctx);
        xo_number_neg(&in[1], &in[1]);
        return ok;
    case XO_OP_POWER:
        return power_partials(in, out, a, b, ctx);
    case XO_OP_EXP:
        xo_number_set(&in[0], &out->value);
        return true;
    case XO_OP_LOG:
        return xo_number_div(&in[0], &XO_NUMBER_ONE, &a->value, ctx);
    case XO_OP_ABS:
        ok = find_side(&above, d, &a->value, ctx);
        xo_number_set_si(&in[0], above ? 1 : -1);
        return ok;
    case XO_OP_MIN:
    case XO_OP_MAX:
        xo_number_sub(&in[0], &a->value, &b->value, ctx);
        ok = find_side(&above, d, &in[0], ctx);
        xo_number_set_si(&in[0], above == (rule->kind == XO_OP_MAX));
        xo_number_complement(&in[1], &in[0], ctx);
        return ok;
    case XO_OP_FLOOR:
        xo_number_sub(&in[1], &a->value, &out->value, ctx);
        return signs_near(d, &in[1], ctx) == XO_POSITIVE ||
               xo_imprecise(ctx, XO_VARIED, "it cannot be told on which side of a jump this is");
    default:
        return rule->derivative
                   ? rule->derivative(&in[0], rule->kind, &a->value, &out->value, ctx)
                   : xo_fail(ctx, XO_UNDECIDED, "no rule gives the derivative of %s", rule->name);
    }
}

static bool operate(xo_number *out, xo_tracker *tracker, const xo_arithmetic_rule *rule, void *left,
                    void *right, xo_context *ctx) {
    duals *d = (duals *)tracker;
    const dual *const operands[] = {left, right};
    const dual *a = left;
    const dual *b = right;
    dual *x = dual_new(d);
    x->moves = a->moves || (b && b->moves);
    xo_number *partials = xo_numbers_new(2);
    step_outside(tracker, ctx);
    const bool ok = xo_operate(&x->value, rule, &a->value, b ? &b->value : NULL, ctx) &&
                    (!x->moves || find_partials(partials, d, rule, x, a, b, ctx));
    for (size_t i = 0; ok && i < 2 && operands[i]; i++) {
        if (operands[i]->moves) {
            xo_number_addmul(&x->slope, &partials[i], &operands[i]->slope, ctx);
        }
    }
    step_inside(tracker, ctx);
    if (ok && x->moves && rule->kind != XO_OP_FLOOR) {
        give(out, tracker, x, ctx);
    } else if (ok) {
        xo_number_set(out, &x->value);
    }
    xo_numbers_free(partials, 2);
    return ok;
}

static xo_signs signs(xo_tracker *tracker, void *term, xo_context *ctx) {
    step_outside(tracker, ctx);
    const xo_signs found = signs_near((duals *)tracker, &((dual *)term)->value, ctx);
    step_inside(tracker, ctx);
    return found;
}

/* At the edge of what is allowed, the derivative is that from the one side. */
static bool restrict_signs(xo_tracker *tracker, void *term, xo_signs wanted, xo_context *ctx) {
    const dual *x = term;
    bool holds = false;
    step_outside(tracker, ctx);
    const bool ok =
        (wanted != XO_ZERO || xo_number_is_zero(&x->slope)) &&
        xo_number_demand(&holds, &x->value, xo_signs_relation(wanted), &XO_NUMBER_ZERO, ctx);
    step_inside(tracker, ctx);
    ((duals *)tracker)->at_kink &= !(ok && holds);
    return ok && holds;
}

static bool through(xo_number *out, xo_tracker *tracker, const xo_monotone_function *f,
                    const xo_number *x, const xo_number *derivative, xo_context *ctx) {
    const dual *in = xo_tracker_term(x, ctx);
    const dual *steepness = in ? xo_tracker_term(derivative, ctx) : NULL;
    if (!steepness) {
        return false;
    }
    dual *y = dual_new((duals *)tracker);
    step_outside(tracker, ctx);
    const bool ok = f->value(&y->value, &in->value, f->data, ctx);
    xo_number_mul(&y->slope, &steepness->value, &in->slope, ctx);
    step_inside(tracker, ctx);
    give(out, tracker, y, ctx);
    return ok;
}

/* If x = b + P x, then x' = (b' + P' x) + P x'. */
static void solved(xo_tracker *tracker, const xo_linear_equations *equations, xo_context *ctx) {
    xo_tracker *outer = tracker->outer;
    if (!outer || !outer->rules->solved || !tracker->formal) {
        return;
    }
    const size_t count = equations->count;
    const size_t entry_count = equations->entry_count;
    const dual **terms = XO_NEW(const dual *, 2 * count + entry_count);
    bool known = true;
    for (size_t i = 0; known && i < 2 * count + entry_count; i++) {
        const xo_number *number = i < count       ? &equations->x[i]
                                  : i < 2 * count ? &equations->b[i - count]
                                                  : equations->entries[i - 2 * count].chance;
        known = (terms[i] = xo_tracker_term(number, ctx)) != NULL;
    }
    xo_number *numbers = xo_numbers_new(4 * count); /* x and b, and then their slopes */
    xo_equation_entry *entries = XO_NEW(xo_equation_entry, entry_count);
    step_outside(tracker, ctx);
    for (size_t i = 0; known && i < 4 * count; i++) {
        xo_number_set(&numbers[i], i < 2 * count ? &terms[i]->value : &terms[i - 2 * count]->slope);
    }
    for (size_t order = 0; known && order < 2; order++) {
        xo_number *x = &numbers[2 * count * order];
        for (size_t i = 0; i < entry_count; i++) {
            const dual *chance = terms[2 * count + i];
            entries[i] = equations->entries[i];
            entries[i].chance = &chance->value;
            if (order > 0) {
                xo_number_addmul(&x[count + entries[i].row], &chance->slope,
                                 &numbers[entries[i].column], ctx);
            }
        }
        outer->rules->solved(
            outer,
            &(xo_linear_equations){count, x, x + count, entries, entry_count, equations->names},
            ctx);
    }
    step_inside(tracker, ctx);
    for (size_t i = 0; known && i < count; i++) {
        dual *x = dual_new((duals *)tracker);
        xo_number_swap(&x->value, &numbers[i]);
        xo_number_swap(&x->slope, &numbers[2 * count + i]);
        if (terms[i]->moves) {
            give(&equations->x[i], tracker, x, ctx);
        } else {
            xo_number_set(&equations->x[i], &x->value);
        }
    }
    xo_numbers_free(numbers, 4 * count);
    xo_free(entries);
    xo_free((void *)terms);
}

/* The derivative of a series is not stated as one. */
static void summed(xo_tracker *tracker, xo_number *x, const xo_number *base,
                   const xo_number *coefficients, size_t count, xo_context *ctx) {
    (void)coefficients;
    (void)count;
    xo_tracker *outer = tracker->outer;
    if (outer && outer->rules->summed) {
        outer->rules->summed(outer, x, base, NULL, 0, ctx);
    }
}

static const xo_tracker_rules RULES = {term_of, operate, signs,   restrict_signs,
                                       solved,  summed,  through, NULL};

bool xo_differentiate(xo_number *out, xo_function f, void *data, const xo_number *x,
                      xo_context *ctx) {
    int depth = 0;
    for (const xo_tracker *outer = ctx->tracker; outer; outer = outer->outer) {
        depth++;
    }
    if (depth > MOST_NESTED) {
        return xo_fail(ctx, XO_LIMIT, "this is past the limit of %d derivatives", MOST_NESTED);
    }
    duals d = {.variable = x};
    xo_tracker_begin(&d.tracker, &RULES, ctx);
    const xo_tracker *outer = d.tracker.outer;
    d.tracker.strict = true;
    d.tracker.formal = outer && outer->formal;
    d.tracker.room = outer ? outer->room : ROOM;
    dual *variable = dual_new(&d);
    xo_number_set(&variable->value, x);
    xo_number_set_si(&variable->slope, 1);
    xo_number *y = xo_numbers_new(2);
    give(&y[0], &d.tracker, variable, ctx);
    const dual *result = f(&y[1], &y[0], data, ctx) ? xo_tracker_term(&y[1], ctx) : NULL;
    if (xo_tracker_explain(result != NULL, &d.tracker, ctx)) {
        xo_number_set(out, &result->slope);
    } else if (d.at_kink && ctx->failure.status == XO_IMPRECISE) {
        xo_failure_set(ctx, XO_UNDECIDED, 0,
                       "there may be no derivative: a kink or a jump lies just at this value");
        xo_failure_set_cure(ctx, "take a value to one side of it");
    }
    xo_numbers_free(y, 2);
    for (size_t i = 0; i < d.all.count; i++) {
        xo_number_clear(&d.all.items[i]->value);
        xo_number_clear(&d.all.items[i]->slope);
        xo_free(d.all.items[i]);
    }
    xo_free((void *)d.all.items);
    xo_tracker_end(&d.tracker, ctx);
    return result != NULL;
}
