/* Rounded inputs, and the range of what is computed from them. */
#include "lang/machine/inputs.h"
#include "lang/builtins/catalogue.h"
#include "lang/machine/machine.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

static bool require_fraction(const xo_call *call, size_t position) {
    const xo_doubt doubt = xo_call_number(call, position)->doubt;
    return !doubt ||
           (doubt == XO_ROUNDED
                ? xo_imprecise(call->ctx, doubt, "this argument is too long to keep exact")
                : xo_fail(call->ctx, XO_INVALID, "the arguments of %s must be fractions",
                          call->node->name) ||
                      xo_cure(call->ctx,
                              "write a + (b - a) * between(0, 1) for a number from a to b")) ||
           xo_at(call->ctx, call->node->children[position]->span);
}

static bool give_figure(const xo_call *call, const xo_figure *figure) {
    xo_number *out = xo_value_make_number(call->result);
    xo_box_side side;
    xo_figure_side(&side, figure);
    bool ok = xo_input_value(out, call->node, &side, call->frame);
    xo_box_side_clear(&side);
    if (figure->proportion != 0) {
        xo_number scale = XO_NUMBER_ONE;
        xo_scale_by_ten(scale.fraction, scale.fraction, figure->proportion);
        xo_number_mul(out, out, &scale, call->ctx);
        xo_number_clear(&scale);
    }
    ok = ok && (!figure->odds || xo_number_div(out, &XO_NUMBER_ONE, out, call->ctx));
    (figure->negative ? xo_number_neg : xo_number_set)(out, out);
    return ok;
}

/* The ends are set. */
static bool give_side(const xo_call *call, xo_box_side *side) {
    fmpq_add(&side->nominal, &side->low, &side->high);
    fmpq_div_2exp(&side->nominal, &side->nominal, 1);
    const bool ok =
        xo_input_value(xo_value_make_number(call->result), call->node, side, call->frame);
    xo_box_side_clear(side);
    return ok;
}

static bool apply_rounded(const xo_call *call) {
    const xo_figure *figure =
        call->frame->evaluator->sheet->input_sites.items[call->node->index].figure;
    if (figure) {
        return give_figure(call, figure);
    }
    const xo_number *x = xo_call_number(call, 0);
    const xo_number *unit = xo_call_number(call, 1);
    if (!require_fraction(call, 0) || !require_fraction(call, 1) ||
        !xo_require_positive(unit, "the unit", call->ctx)) {
        return false;
    }
    xo_box_side side = {{0, 1}, {0, 1}, {0, 1}};
    fmpq_div(&side.nominal, x->fraction, unit->fraction);
    if (!fmpz_is_one(fmpq_denref(&side.nominal))) {
        xo_box_side_clear(&side);
        return xo_fail(call->ctx, XO_INVALID,
                       "%s is no multiple of %s, so it was not rounded to that", xo_brief(x).text,
                       xo_brief(unit).text) ||
               xo_cure(call->ctx, "give the worth of the last digit, such as 0.1 for one place");
    }
    fmpq_div_2exp(&side.high, unit->fraction, 1);
    fmpq_sub(&side.low, x->fraction, &side.high);
    fmpq_add(&side.high, x->fraction, &side.high);
    return give_side(call, &side);
}

static bool apply_between(const xo_call *call) {
    const xo_number *low = xo_call_number(call, 0);
    const xo_number *high = xo_call_number(call, 1);
    if (!require_fraction(call, 0) || !require_fraction(call, 1)) {
        return false;
    }
    if (fmpq_cmp(low->fraction, high->fraction) > 0) {
        return xo_fail(call->ctx, XO_INVALID, "no number lies from %s up to %s", xo_brief(low).text,
                       xo_brief(high).text) ||
               xo_cure(call->ctx, "put the lower end first");
    }
    xo_box_side side = {{0, 1}, {0, 1}, {0, 1}};
    fmpq_set(&side.low, low->fraction);
    fmpq_set(&side.high, high->fraction);
    return give_side(call, &side);
}

typedef struct {
    const xo_node *node;
    xo_frame *frame;
    xo_number *ends;
} range_job;

static bool compute(xo_number *out, void *data, xo_context *ctx) {
    const range_job *job = data;
    xo_value value = {0};
    const bool ok =
        xo_evaluate(&value, job->node, job->frame) &&
        (value.kind == XO_VALUE_NUMBER ||
         xo_fail_at(ctx, job->node->span, "range takes a number, and this is %s",
                    xo_value_kind_name(value.kind)) ||
         xo_cure(ctx, "it gives the least and greatest value over the rounded inputs; write 1..n "
                      "for a run of whole numbers, and range(list[i]) for an item"));
    xo_number_set(out, ok ? &value.number : &XO_NUMBER_ZERO);
    xo_value_clear(&value);
    return ok;
}

static bool find_ends(xo_input_box *box, void *data, xo_context *ctx) {
    const range_job *job = data;
    return xo_box_find_extreme(&job->ends[0], box, false, ctx) &&
           xo_box_find_extreme(&job->ends[1], box, true, ctx);
}

static bool apply_range(const xo_call *call) {
    xo_context *ctx = call->ctx;
    range_job job = {call->node->children[0], call->frame, xo_numbers_new(2)};
    xo_input_box box = {call->frame->evaluator, compute, &job, .function.patience = 1};
    bool ok = xo_box_run(&box, find_ends, &job);
    if (ok && box.inputs.count == 0) {
        ok = compute(&job.ends[0], &job, ctx) &&
             (!xo_number_is_whole(&job.ends[0]) ||
              xo_fail(ctx, XO_INVALID, "range takes a value that rests on rounded inputs") ||
              xo_cure(ctx, "write 0..n - 1 for a run of whole numbers, or mark the inputs, as in "
                           "rounded(319.7) or between(0.4, 0.7)"));
        xo_number_set(&job.ends[1], &job.ends[0]);
    }
    ok = ok && xo_value_make_numbers(call->result, job.ends, 2, ctx);
    xo_box_clear(&box);
    xo_numbers_free(job.ends, 2);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "rounded",
     .parameters = {{.name = "figure"}, {.name = "unit", .optional = true}},
     .help = "One unknown number that rounds to this printed figure, such as 319.7, 46.8% or "
             "1/319.7, or to a multiple of the unit. Where one value is needed, it is the figure.",
     .example = "claim range(rounded(46.8%)) == [46.75%, 46.85%]",
     .records = true,
     .variation = XO_IS_ROUNDED,
     .apply = apply_rounded},
    {.name = "between",
     .parameters = {{.name = "a"}, {.name = "b"}},
     .help = "One unknown number from a to b. Where one value is needed, it is the middle.",
     .example = "x = between(1, 2)\nclaim x == 1.5 and range(x - x) == [0, 0]",
     .records = true,
     .variation = XO_IS_BETWEEN,
     .apply = apply_between},
    {.name = "range",
     .parameters = {{.name = "x", .kind = XO_TAKES_EXPRESSION}},
     .help = "[least, greatest]: the extremes of x over all that its rounded inputs may be.",
     .example = "x = between(0.4, 0.7)\nclaim range(x * (1 - x)) == [0.21, 0.25]",
     .records = true,
     .variation = XO_VARIES_INPUTS,
     .apply = apply_range},
};

const xo_builtin_group xo_input_builtins = {"Rounded inputs", BUILTINS, XO_COUNT(BUILTINS)};
