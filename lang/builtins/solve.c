/* The solve function: a root of an equation in one unknown, between proven bounds. */
#include "lang/builtins/catalogue.h"
#include "lang/machine/evaluator.h"
#include "lang/machine/machine.h"
#include "numeric/root.h"
#include "numeric/rounding.h"
#include "numeric/slopes.h"
#include "proofs/formulas/tracker.h"
#include "proofs/witness/root.h"

typedef struct {
    const xo_node *body;   /* LEFT == RIGHT, or an expression that is to be zero */
    const xo_node *clause; /* names the unknown */
    xo_frame *frame;
} root_equation;

static bool equation_init(root_equation *equation, const xo_node *loop, xo_frame *frame) {
    const xo_node *body = loop->children[0];
    const xo_node *clause = loop->children[1];
    *equation = (root_equation){body, clause, frame};
    if (clause->count > 1) {
        return xo_fail_at(frame->ctx, clause->span,
                          "solve takes a plain name and a range, with no if") ||
               xo_cure(frame->ctx, "narrow the range to where the solution is wanted");
    }
    if (body->kind == XO_NODE_COMPARE &&
        (body->count != 2 || body->children[1]->relation != XO_EQUAL)) {
        return xo_fail_at(frame->ctx, body->span, "solve takes one equation, LEFT == RIGHT") ||
               xo_cure(frame->ctx, "least(...) finds the first value that passes another test");
    }
    return clause->replaces || xo_uses_variable(body, clause->index) ||
           xo_fail_at(frame->ctx, body->span, "this equation does not depend on %s",
                      clause->name) ||
           xo_cure(frame->ctx, "use %s in it, or solve for a value that it rests on", clause->name);
}

static bool evaluate_difference(xo_number *out, const xo_node *body, xo_frame *frame) {
    if (body->kind != XO_NODE_COMPARE) {
        return xo_evaluate_number(out, body, frame);
    }
    xo_number right;
    xo_number_init(&right);
    const bool ok = xo_evaluate_number(out, body->children[0], frame) &&
                    xo_evaluate_number(&right, body->children[1], frame);
    xo_number_sub(out, out, &right, frame->ctx);
    xo_number_clear(&right);
    return ok;
}

/* The left side minus the right at x: an xo_function whose data is the equation. */
static bool equation_value(xo_number *out, const xo_number *x, void *equation, xo_context *ctx) {
    const root_equation *solved = equation;
    xo_value *slot = &solved->frame->slots[solved->clause->index];
    xo_value_clear(slot);
    xo_number_set(xo_value_make_number(slot), x);
    xo_variant *outer = solved->frame->evaluator->variant;
    xo_frame_replace(solved->frame, solved->clause);
    const bool ok = evaluate_difference(out, solved->body, solved->frame);
    solved->frame->evaluator->variant = outer;
    if (!ok) {
        ctx->failure.place.within[0] = '\0';
        xo_failure_within_loop(ctx, solved->clause->name, slot);
    }
    return ok;
}

enum {
    MOST_REACH_BITS = 1 << 12, /* a range that ends in inf is searched to 2^this past its start */
    PATIENCE = 3,              /* times the first accuracy, before a break is called one */
};

static const xo_method CONTINUITY = {
    "an evaluation over the whole of those bounds",
    "it meets no jump and no pole, so the function is continuous and has a root there",
    "docs/methods/solve.md"};

/* An inexact end is moved inward to a fraction, so that the root is in the range as written. */
static bool evaluate_end(xo_number *out, xo_number *written, const xo_node *node, bool is_high,
                         xo_frame *frame) {
    const bool ok = xo_evaluate_number(written, node, frame);
    xo_number_set(out, written);
    if (!ok || !out->doubt) {
        return ok;
    }
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    xo_number_bounds(lower, upper, out, frame->ctx->effort.precision);
    const arf_struct *end = is_high ? lower : upper;
    const bool fits = fmpz_bits(ARF_EXPREF(end)) < FLINT_BIT_COUNT(XO_MOST_EXPONENT);
    xo_number_set_si(out, 0);
    if (fits) {
        xo_float_fraction(out->fraction, end);
    }
    arf_clear(lower);
    arf_clear(upper);
    return fits || xo_fail(frame->ctx, XO_LIMIT, "this end is past the limit of size for solve") ||
           xo_at(frame->ctx, node->span);
}

/* A range such as 0..1 often has an end at which the equation has no value, so such an end is
 * moved in by 2^-accuracy of the way to `other`. */
static bool sample_end(xo_sample *end, const fmpq_t other, root_equation *equation,
                       xo_context *ctx) {
    const bool sampled = xo_sample_take(end, equation_value, equation, ctx);
    if (sampled || ctx->failure.status != XO_INVALID) {
        return sampled;
    }
    const xo_failure at_end = ctx->failure;
    fmpq_t step;
    fmpq_init(step);
    fmpq_sub(step, other, end->x.fraction);
    fmpq_div_2exp(step, step, (ulong)ctx->effort.accuracy);
    fmpq_add(end->x.fraction, end->x.fraction, step);
    fmpq_clear(step);
    const bool ok = xo_sample_take(end, equation_value, equation, ctx);
    if (!ok && ctx->failure.status == XO_INVALID) {
        ctx->failure = at_end;
    }
    return ok;
}

/* Ever longer steps, until the sign changes. */
static bool reach_out(xo_sign_change *change, root_equation *equation, xo_context *ctx) {
    bool ok = true;
    change->high.sign = change->low.sign;
    for (ulong bits = 0; ok && change->high.sign == change->low.sign && change->low.sign != 0 &&
                         bits <= MOST_REACH_BITS;
         bits += 1 + bits / 4) {
        fmpq_one(change->high.x.fraction);
        fmpq_mul_2exp(change->high.x.fraction, change->high.x.fraction, bits);
        fmpq_add(change->high.x.fraction, change->high.x.fraction, change->low.x.fraction);
        ok = xo_sample_take(&change->high, equation_value, equation, ctx);
        if (!ok && bits > 0 && ctx->failure.status == XO_LIMIT) {
            return xo_fail(ctx, XO_INVALID,
                           "no sign change was found before the values grew past "
                           "the limits") ||
                   xo_cure(ctx, "give a range on whose ends the two sides are in opposite order");
        }
    }
    return ok;
}

/* An inexact end may hide a root between itself and the fraction that stood in for it. */
static bool refuse_one_sign(const xo_sign_change *change, const xo_number written[2],
                            root_equation *equation, xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    int sign = 0;
    bool known = true;
    for (int i = 0; known && i < 2; i++) {
        known = !written[i].doubt || (equation_value(&value, &written[i], equation, ctx) &&
                                      xo_number_sign(&sign, &value, ctx));
    }
    xo_number_clear(&value);
    return known &&
           (xo_fail_at(ctx, equation->clause->children[0]->span,
                       "there is no sign change: left minus right is %s at %s, and %s at %s",
                       xo_brief(&change->low.value).text, xo_brief(&change->low.x).text,
                       xo_brief(&change->high.value).text, xo_brief(&change->high.x).text) ||
            xo_cure(ctx, "give a range on whose ends the two sides are in opposite order; this one "
                         "may hold no root, or an even number"));
}

static bool refuse_crossed_ends(const xo_number written[2], const xo_node *range, xo_context *ctx) {
    bool empty = false;
    if (xo_number_relate(&empty, &written[0], XO_GREATER, &written[1], ctx) && empty) {
        return xo_fail_at(ctx, range->span, "this interval is empty") ||
               xo_cure(ctx, "put the lower end first");
    }
    return xo_imprecise(ctx, written[0].doubt | written[1].doubt,
                        "the ends of this interval are too close to tell apart");
}

static bool sample_ends(xo_sign_change *change, xo_number written[2], const xo_node *range,
                        root_equation *equation, xo_context *ctx) {
    const bool endless = range->children[1]->kind == XO_NODE_INFINITY;
    xo_frame *frame = equation->frame;
    fmpq *low = change->low.x.fraction;
    fmpq *high = change->high.x.fraction;
    if (!evaluate_end(&change->low.x, &written[0], range->children[0], false, frame) ||
        (!endless &&
         !evaluate_end(&change->high.x, &written[1], range->children[1], true, frame))) {
        return false;
    }
    if (endless) {
        fmpq_add_si(high, low, 1);
    } else if (fmpq_cmp(low, high) > 0) {
        return refuse_crossed_ends(written, range, ctx);
    }
    if (!sample_end(&change->low, high, equation, ctx)) {
        return false;
    }
    if (change->low.sign == 0) {
        return true;
    }
    return (endless ? reach_out(change, equation, ctx)
                    : sample_end(&change->high, low, equation, ctx)) &&
           (change->low.sign != change->high.sign ||
            refuse_one_sign(change, written, equation, ctx));
}

static bool find_sign_change(xo_sign_change *change, root_equation *equation, xo_context *ctx) {
    const xo_node *range = equation->clause->children[0];
    if (range->kind != XO_NODE_RANGE || range->count != 2) {
        return xo_fail_at(ctx, range->span, "solve searches an interval, with no step") ||
               xo_cure(ctx, "write its two ends, as in: for x in 0..1");
    }
    xo_number *written = xo_numbers_new(2);
    const bool ok = sample_ends(change, written, range, equation, ctx);
    xo_numbers_free(written, 2);
    return ok;
}

/* Whether the value at an end has shrunk with the interval, as it would beside a root. */
static bool has_shrunk(const xo_number *value, const mag_t first, slong bits, slong precision) {
    arb_t ball;
    mag_t size;
    arb_init(ball);
    mag_init(size);
    xo_number_ball(ball, value, precision);
    arb_get_mag(size, ball);
    mag_mul_2exp_si(size, size, bits);
    const bool shrunk = mag_cmp(size, first) < 0;
    arb_clear(ball);
    mag_clear(size);
    return shrunk;
}

/* Each function of the language is continuous wherever it can be evaluated on a ball without
 * deciding differently for two of its points, and `continuous` forbids bounding across a jump. */
static bool prove_continuous(const xo_number *root, const xo_sign_change *change, const mag_t size,
                             root_equation *equation, xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    ctx->effort.continuous = true;
    const bool ok = equation_value(&value, root, equation, ctx);
    ctx->effort.continuous = false;
    xo_number_clear(&value);
    const xo_effort *effort = &ctx->effort;
    if (ok || ctx->failure.status != XO_IMPRECISE || change->doubt ||
        effort->accuracy < PATIENCE * effort->first_accuracy ||
        (has_shrunk(&change->low.value, size, effort->accuracy / 8, effort->precision) &&
         has_shrunk(&change->high.value, size, effort->accuracy / 8, effort->precision))) {
        return ok;
    }
    const xo_number *at = xo_number_is_zero(&change->high.x) ? &change->high.x : &change->low.x;
    return xo_fail(ctx, XO_INVALID,
                   "the sign changes at %s, but as at a pole or a jump, so no root is shown: left "
                   "minus right goes from %s to %s",
                   xo_brief(at).text, xo_brief(&change->low.value).text,
                   xo_brief(&change->high.value).text) ||
           xo_cure(ctx, "give a range on one side of it; for whole numbers, use least(...)");
}

static bool narrow(xo_number *out, xo_sign_change *change, root_equation *equation,
                   xo_context *ctx) {
    mag_t size;
    arb_t rise;
    mag_init(size);
    arb_init(rise);
    xo_number_sub(out, &change->high.value, &change->low.value, ctx);
    xo_number_ball(rise, out, ctx->effort.precision);
    arb_get_mag(size, rise);
    bool ok = xo_sign_change_narrow(out, change, equation_value, equation, ctx);
    if (!ok && ctx->failure.status == XO_INVALID) {
        xo_failure_set_cure(ctx, "the equation has a pole or a gap inside the range; give a range "
                                 "on one side of it");
    } else if (ok && out->doubt) {
        ok = prove_continuous(out, change, size, equation, ctx);
        xo_method_note(&ctx->methods, &CONTINUITY);
        if (ok && xo_slopes_follow(change->doubt, ctx)) {
            xo_slopes_implicit(out, equation_value, equation, ctx);
        }
    }
    mag_clear(size);
    arb_clear(rise);
    return ok;
}

static bool search(xo_number *out, xo_sign_change *change, root_equation *equation,
                   xo_context *ctx) {
    return find_sign_change(change, equation, ctx) && narrow(out, change, equation, ctx);
}

/* The search leaves no steps, so nothing that it remembers may be used afterwards. The recorded
 * evaluation remembers nothing either, so that all its steps rest on this unknown. */
static bool search_and_record(xo_number *out, xo_sign_change *change, root_equation *equation,
                              xo_context *ctx) {
    xo_evaluator *evaluator = equation->frame->evaluator;
    xo_variant_begin(evaluator);
    ctx->unrecorded++;
    bool ok = search(out, change, equation, ctx);
    ctx->unrecorded--;
    xo_variant_end(evaluator);
    xo_variant_begin(evaluator);
    ok = ok && xo_record_root(out, change, equation_value, equation, ctx);
    xo_variant_end(evaluator);
    return ok;
}

/* Where other unknowns are left in the equation, its root is a formula in them. */
static bool solve_by_formula(bool *done, xo_number *out, root_equation *equation, xo_context *ctx) {
    xo_formulas *formulas = xo_formulas_in_force(ctx);
    const xo_node *range = equation->clause->children[0];
    if (!formulas || range->kind != XO_NODE_RANGE || range->count != 2) {
        return true;
    }
    bool ok = xo_formulas_root(done, out, formulas, equation->clause->name, equation_value,
                               equation, ctx);
    xo_number end;
    xo_number_init(&end);
    for (size_t i = 0; ok && *done && i < 2 && range->children[i]->kind != XO_NODE_INFINITY; i++) {
        bool inside = false;
        ok = xo_evaluate_number(&end, range->children[i], equation->frame) &&
             xo_number_demand(&inside, out, i == 0 ? XO_AT_LEAST : XO_AT_MOST, &end, ctx) &&
             (inside || xo_fail_at(ctx, range->span, "the only root is outside this range"));
    }
    xo_number_clear(&end);
    return ok;
}

/* The loop has one clause. */
static bool solve_equation(xo_number *out, const xo_node *loop, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    if (ctx->effort.continuous) {
        return xo_fail(ctx, XO_UNDECIDED,
                       "one solve inside another is not known to be continuous") ||
               xo_cure(ctx,
                       "if it does not depend on the outer unknown, give it a name of its own");
    }
    root_equation equation;
    xo_sign_change change;
    xo_sign_change_init(&change);
    bool done = false;
    bool ok = equation_init(&equation, loop, frame) && solve_by_formula(&done, out, &equation, ctx);
    ok = ok &&
         (done || (xo_tracing(ctx) ? search_and_record : search)(out, &change, &equation, ctx));
    xo_sign_change_clear(&change);
    return ok;
}

static bool apply_solve(const xo_call *call) {
    return solve_equation(xo_value_make_number(call->result), call->node->children[0], call->frame);
}

static const xo_builtin BUILTINS[] = {
    {.name = "solve",
     .parameters = {{.name = "left == right for x in a..b", .kind = XO_TAKES_EQUATION}},
     .help = "A root between a and b, where the two sides are in opposite order. If x is not "
             "written in the equation, it replaces the sheet's own x wherever that is used.",
     .example = "claim solve(1 - (349/350)^n == 64% for n in 1..1000) ~ 357.07",
     .records = true,
     .apply = apply_solve},
};

const xo_builtin_group xo_equation_builtins = {"Equations", BUILTINS, XO_COUNT(BUILTINS)};
