#include "lang/solve/equation.h"

#include "lang/machine/machine.h"

bool xo_equation_init(xo_equation *equation, const xo_node *loop, xo_frame *frame) {
    const xo_node *body = loop->children[0];
    const xo_node *clause = loop->children[1];
    *equation = (xo_equation){body, clause, frame};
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

bool xo_equation_value(xo_number *out, const xo_number *x, void *equation, xo_context *ctx) {
    const xo_equation *solved = equation;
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
