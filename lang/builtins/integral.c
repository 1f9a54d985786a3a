/* The integral of an expression over a range. */
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "lang/symbolic/loops.h"
#include "models/analysis/analysis.h"
#include "numeric/tracker.h"

typedef struct {
    const xo_node *loop;
    xo_frame *frame;
} integrand;

static bool value_at(xo_number *out, const xo_number *x, void *data, xo_context *ctx) {
    (void)ctx;
    const integrand *f = data;
    return xo_loop_term(out, f->loop, 1, false, x, f->frame);
}

static bool require_interval(const xo_node *range, xo_context *ctx) {
    if (range->kind != XO_NODE_RANGE || range->count > 2) {
        return xo_fail_at(ctx, range->span, "an integral needs a range a..b, with no step") ||
               xo_cure(ctx, "write it as in: integral(exp(-t) for t in 0..inf)");
    }
    return (range->children[0]->kind != XO_NODE_INFINITY &&
            !xo_is_minus_infinity(range->children[1])) ||
           xo_fail_at(ctx, range->span, "an endless range must run upward") ||
           xo_cure(ctx, "exchange the ends, and put a minus before the integral");
}

static bool apply_integral(const xo_call *call) {
    xo_context *ctx = call->ctx;
    integrand f = {call->node->children[0], call->frame};
    const xo_node *clause = f.loop->children[1];
    const xo_node *range = clause->children[0];
    xo_number *out = xo_value_make_number(call->result);
    if (!require_interval(range, ctx)) {
        return false;
    }
    xo_number *ends = xo_numbers_new(2);
    const bool endless[] = {xo_is_minus_infinity(range->children[0]),
                            range->children[1]->kind == XO_NODE_INFINITY};
    xo_tracker *tracker =
        xo_loop_is_fixed(f.loop, 1, call->frame) ? xo_tracker_suspend(ctx) : ctx->tracker;
    const bool ok =
        (endless[0] || xo_evaluate_number(&ends[0], range->children[0], call->frame)) &&
        (endless[1] || xo_evaluate_number(&ends[1], range->children[1], call->frame)) &&
        xo_analyse_integral(out, clause->name, value_at, &f, endless[0] ? NULL : &ends[0],
                            endless[1] ? NULL : &ends[1], ctx);
    ctx->tracker = tracker;
    xo_numbers_free(ends, 2);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "integral",
     .parameters = {{.name = "value for t in a..b", .kind = XO_TAKES_LOOP}},
     .help = "The integral from a to b, which may be -inf and inf. The value may be singular at an "
             "end, as 1/sqrt(t) is at 0.",
     .example = "claim integral(exp(-t^2) for t in -inf..inf) ~ 1.772453851",
     .records = true,
     .apply = apply_integral},
};

const xo_builtin_group xo_integral_builtins = {"Integrals", BUILTINS, XO_COUNT(BUILTINS)};
