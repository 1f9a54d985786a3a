/* The derivative of an expression in a name. */
#include "lang/builtins/catalogue.h"
#include "lang/code/dependence.h"
#include "lang/machine/machine.h"
#include "numeric/dual.h"
#include "numeric/tracker.h"

typedef struct {
    const xo_node *body;
    const xo_node *name;
    xo_frame *frame;
} function;

/* The variable of a table stands in for a definition too. XO_ABSENT if no definition is meant. */
static uint32_t definition_named(const function *f) {
    const xo_node *name = f->name;
    return name->kind == XO_NODE_DEFINED ? (name->count == 0 ? name->index : XO_ABSENT)
           : name->replaces ? xo_sheet_definition(f->frame->evaluator->sheet, name->name)
                            : XO_ABSENT;
}

static bool value_at(xo_number *out, const xo_number *x, void *data, xo_context *ctx) {
    (void)ctx;
    const function *f = data;
    xo_evaluator *evaluator = f->frame->evaluator;
    xo_value value = {0};
    xo_number_set(xo_value_make_number(&value), x);
    xo_variant_begin_with(evaluator, definition_named(f), &value);
    xo_value *slot = f->name->kind == XO_NODE_LOCAL ? &f->frame->slots[f->name->index] : &value;
    const xo_value kept = *slot;
    *slot = value;
    const bool ok = xo_evaluate_number(out, f->body, f->frame);
    *slot = kept;
    xo_variant_end(evaluator);
    xo_value_clear(&value);
    return ok;
}

/* A local is held fixed, which would be wrong for one that holds a formula in the variable. */
static bool require_fixed_locals(const xo_node *node, const function *f, xo_context *ctx) {
    const bool own = f->name->kind == XO_NODE_LOCAL && f->name->index == node->index;
    if (node->kind == XO_NODE_LOCAL && !own &&
        (xo_value_doubt(&f->frame->slots[node->index]) & XO_VARIED)) {
        return xo_fail_at(ctx, node->span, "%s may depend on %s, and here that is lost", node->name,
                          f->name->name) ||
               xo_cure(ctx, "write what %s stands for inside the derivative", node->name);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = !node->children[i] || require_fixed_locals(node->children[i], f, ctx);
    }
    return ok;
}

static bool require_dependence(const function *f, xo_context *ctx) {
    const xo_sheet *sheet = f->frame->evaluator->sheet;
    const bool local = f->name->kind == XO_NODE_LOCAL;
    const uint32_t definition = local ? definition_named(f) : f->name->index;
    return (local && xo_uses_variable(f->body, f->name->index)) ||
           (definition != XO_ABSENT && xo_rests_on_definition(f->body, definition, sheet)) ||
           xo_fail_at(ctx, f->body->span, "this does not depend on %s", f->name->name) ||
           xo_cure(ctx, "use %s in it, or name a value that it rests on", f->name->name);
}

/* A verifier finds the slope again from the function's own steps. A ball keeps an engine from
 * taking the variable for another number that happens to be equal. */
static bool record(xo_number *out, function *f, const xo_number *at, xo_context *ctx) {
    xo_number *x = xo_numbers_new(2);
    xo_neighbourhood(x[0].ball, at, ctx);
    x[0].doubt = XO_IRRATIONAL;
    xo_text line = {0};
    xo_text_format(&line, "variable %zu", ctx->trace->steps.count);
    xo_trace_operand(&line, at, ctx);
    xo_trace_number(&x[0], &line, ctx);
    const bool continuous = ctx->effort.continuous;
    ctx->effort.continuous = true;
    const bool followed = value_at(&x[1], &x[0], f, ctx);
    ctx->effort.continuous = continuous;
    xo_text_add(&line, followed ? "slope" : "slope _");
    if (followed) {
        xo_trace_operand(&line, &x[1], ctx);
    }
    xo_trace_operand(&line, &x[0], ctx);
    xo_trace_number(out, &line, ctx);
    xo_numbers_free(x, 2);
    return followed || ctx->failure.status != XO_STOPPED;
}

static bool apply_derivative(const xo_call *call) {
    xo_context *ctx = call->ctx;
    function f = {call->node->children[0], call->node->children[1], call->frame};
    xo_number *out = xo_value_make_number(call->result);
    xo_number at;
    xo_number_init(&at);
    const bool formal = ctx->tracker && ctx->tracker->strict;
    const bool ok = require_dependence(&f, ctx) &&
                    (!formal || require_fixed_locals(f.body, &f, ctx)) &&
                    xo_evaluate_number(&at, f.name, call->frame) &&
                    xo_differentiate(out, value_at, &f, &at, ctx) &&
                    (!xo_tracing(ctx) || record(out, &f, &at, ctx));
    xo_number_clear(&at);
    return ok;
}

static const xo_builtin BUILTINS[] = {
    {.name = "derivative",
     .parameters = {{.name = "x", .kind = XO_TAKES_EXPRESSION},
                    {.name = "name", .kind = XO_TAKES_NAME}},
     .help =
         "How fast x changes with that name: a formula if it is an unknown, and else a number, at "
         "the name's value. All that is defined from the name changes with it.",
     .example = "r = 80%\nstate spin { r -> spin, hits += 1; else -> stop }\n"
                "claim derivative(mean(spin, hits), r) == 25",
     .records = true,
     .variation = XO_VARIES_NAME,
     .apply = apply_derivative},
};

const xo_builtin_group xo_derivative_builtins = {"Derivatives", BUILTINS, XO_COUNT(BUILTINS)};
