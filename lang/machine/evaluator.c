#include "lang/machine/evaluator.h"

static xo_variant *variant_new(xo_variant *outer, uint32_t definition) {
    xo_variant *variant = XO_NEW(xo_variant, 1);
    *variant = (xo_variant){.outer = outer, .definition = definition};
    return variant;
}

/* With those made from it. */
static void variant_free(xo_variant *variant, const xo_evaluator *evaluator) {
    while (variant) {
        xo_variant *inner = variant->inner;
        xo_value_clear(&variant->value);
        xo_memo_clear(&variant->calls);
        if (variant->games) {
            evaluator->free_games(variant->games);
        }
        xo_free(variant);
        variant = inner;
    }
}

void xo_evaluator_init(xo_evaluator *evaluator, const xo_sheet *sheet, xo_context *ctx) {
    *evaluator = (xo_evaluator){.sheet = sheet,
                                .ctx = ctx,
                                .plain = variant_new(NULL, XO_ABSENT),
                                .under_way = XO_NEW(xo_under_way, sheet->definitions.count)};
    evaluator->variant = evaluator->plain;
}

void xo_evaluator_clear(xo_evaluator *evaluator) {
    xo_memo_clear(&evaluator->constants);
    variant_free(evaluator->plain, evaluator);
    xo_free(evaluator->under_way);
    xo_arena_clear(&evaluator->texts);
}

void xo_variant_begin(xo_evaluator *evaluator) {
    evaluator->variant = variant_new(evaluator->variant, XO_ABSENT);
}

void xo_variant_end(xo_evaluator *evaluator) {
    xo_variant *ended = evaluator->variant;
    evaluator->variant = ended->outer;
    variant_free(ended, evaluator);
}

void xo_frame_replace(xo_frame *frame, const xo_node *clause) {
    if (!clause->replaces) {
        return;
    }
    xo_evaluator *evaluator = frame->evaluator;
    xo_variant *outer = evaluator->variant;
    const uint32_t definition = xo_sheet_definition(evaluator->sheet, clause->name);
    const xo_value *value = &frame->slots[clause->index];
    /* Equal bounds need not hold equal values, and a certificate must tell them apart. */
    if (!outer->inner || outer->inner->definition != definition || xo_value_doubt(value) ||
        !xo_value_identical(&outer->inner->value, value)) {
        variant_free(outer->inner, evaluator);
        outer->inner = variant_new(outer, definition);
        xo_value_copy(&outer->inner->value, value);
    }
    evaluator->variant = outer->inner;
}

bool xo_evaluator_descend(xo_evaluator *evaluator) {
    return ++evaluator->depth <= XO_MOST_CALL_DEPTH ||
           xo_fail(evaluator->ctx, XO_LIMIT, "the recursion is past the limit of %d calls",
                   XO_MOST_CALL_DEPTH) ||
           xo_cure(evaluator->ctx, "check that it reaches a case that does not call again");
}

/* A note too long for its place is left out, since cutting it could misstate a value. */
static void set_within(xo_context *ctx, xo_text *text) {
    if (text->length < sizeof ctx->failure.place.within) {
        memcpy(ctx->failure.place.within, text->bytes, text->length + 1);
    }
    xo_text_clear(text);
}

void xo_failure_within_call(xo_context *ctx, const xo_definition *definition,
                            const xo_value *arguments) {
    if (ctx->failure.place.within[0] == '\0' && definition->parameter_count > 0) {
        xo_text text = {0};
        xo_text_add(&text, "in ");
        xo_write_call(&text, definition->name, arguments, definition->parameter_count);
        set_within(ctx, &text);
    }
}

void xo_failure_within_loop(xo_context *ctx, const char *name, const xo_value *value) {
    if (ctx->failure.place.within[0] == '\0') {
        xo_text text = {0};
        xo_text_format(&text, "where %s = ", name);
        xo_value_write(&text, value);
        set_within(ctx, &text);
    }
}
