#include "lang/solve/equation.h"

#include "lang/eval/evaluate.h"

bool xo_equation_init(xo_equation *equation, const xo_node *loop, xo_frame *frame) {
    const xo_node *body = loop->children[0];
    const xo_node *clause = loop->children[1];
    *equation = (xo_equation){body, clause, XO_ABSENT, frame};
    if (body->kind == XO_NODE_COMPARE &&
        (body->count != 2 || body->children[1]->relation != XO_EQUAL)) {
        return xo_fail_at(frame->ctx, body->span, "solve takes one equation, LEFT == RIGHT") ||
               xo_cure(frame->ctx, "least(...) finds the first value that passes another test");
    }
    if (xo_uses_variable(body, clause->index)) {
        return true;
    }
    const xo_sheet *sheet = frame->evaluator->sheet;
    equation->replaced = xo_sheet_definition(sheet, clause->name);
    return (equation->replaced != XO_ABSENT &&
            !sheet->definitions.items[equation->replaced].is_state &&
            sheet->definitions.items[equation->replaced].parameter_count == 0) ||
           xo_fail_at(frame->ctx, body->span, "this equation does not depend on %s",
                      clause->name) ||
           xo_cure(frame->ctx, "use %s in it, or solve for a value that the sheet defines",
                   clause->name);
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

void xo_aside_begin(xo_aside *aside, xo_frame *frame) {
    xo_evaluator *outer = frame->evaluator;
    *aside = (xo_aside){.outer = outer,
                        .inner = {.sheet = outer->sheet,
                                  .ctx = outer->ctx,
                                  .under_way = outer->under_way,
                                  .depth = outer->depth,
                                  .spaces = &aside->spaces,
                                  .replacement = outer->replacement}};
    frame->evaluator = &aside->inner;
}

void xo_aside_end(xo_aside *aside, xo_frame *frame) {
    frame->evaluator = aside->outer;
    xo_memo_clear(&aside->inner.constants);
    xo_memo_clear(&aside->inner.calls);
    xo_spaces_clear(&aside->spaces);
}

/* Anything remembered may rest on the definition that is replaced, so all is worked out anew. */
static bool evaluate_replacing(xo_number *out, const xo_equation *equation, const xo_value *value) {
    xo_frame *frame = equation->frame;
    const xo_replacement replacement = {equation->replaced, value, frame->evaluator->replacement};
    xo_aside aside;
    xo_aside_begin(&aside, frame);
    aside.inner.replacement = &replacement;
    const bool ok = evaluate_difference(out, equation->body, frame);
    xo_aside_end(&aside, frame);
    return ok;
}

bool xo_equation_value(xo_number *out, const xo_number *x, void *equation, xo_context *ctx) {
    const xo_equation *solved = equation;
    xo_value *slot = &solved->frame->slots[solved->clause->index];
    xo_value_clear(slot);
    xo_number_set(xo_value_make_number(slot), x);
    const bool ok = solved->replaced == XO_ABSENT
                        ? evaluate_difference(out, solved->body, solved->frame)
                        : evaluate_replacing(out, solved, slot);
    if (!ok) {
        ctx->failure.place.within[0] = '\0';
        xo_failure_within_loop(ctx, solved->clause->name, slot);
    }
    return ok;
}
