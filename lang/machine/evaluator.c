#include "lang/machine/evaluator.h"

#include "lang/machine/variate.h"

static xo_variant *variant_new(xo_variant *outer, uint32_t definition) {
    xo_variant *variant = XO_NEW(xo_variant, 1);
    *variant = (xo_variant){.outer = outer, .definition = definition};
    return variant;
}

/* Beside the latest, a variant keeps this many made from it, with this many states in all. */
enum { MOST_OLDER = 64, MOST_OLDER_STATES = 1000000 };

static void drop_games(struct xo_games **games, const xo_evaluator *evaluator) {
    if (*games) {
        evaluator->free_games(*games);
    }
    *games = NULL;
}

/* With those made from it, and the older ones. */
static void variant_free(xo_variant *variant, const xo_evaluator *evaluator) {
    while (variant) {
        xo_variant *older = variant->older;
        variant_free(variant->inner, evaluator);
        xo_value_clear(&variant->value);
        xo_memo_clear(&variant->calls);
        drop_games(&variant->games, evaluator);
        drop_games(&variant->lasting, evaluator);
        xo_free(variant);
        variant = older;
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

void xo_evaluator_inherit(xo_evaluator *evaluator, const xo_evaluator *elder) {
    xo_evaluator_init(evaluator, elder->sheet, elder->ctx);
    evaluator->constants.inherited = &elder->constants;
    evaluator->plain->calls.inherited = &elder->plain->calls;
}

/* The calls go with the games, since their values may have come from them. */
static void forget_games(xo_variant *variant, const xo_evaluator *evaluator) {
    for (; variant; variant = variant->older) {
        forget_games(variant->inner, evaluator);
        xo_memo_clear(&variant->calls);
        drop_games(&variant->games, evaluator);
    }
}

void xo_evaluator_set_apart(xo_evaluator *evaluator) {
    if (evaluator->use.resumable) {
        forget_games(evaluator->plain, evaluator);
    }
    evaluator->use = (xo_chain_use){0};
    evaluator->apart = true;
}

void xo_variant_begin(xo_evaluator *evaluator) {
    evaluator->variant = variant_new(evaluator->variant, XO_ABSENT);
}

void xo_variant_begin_with(xo_evaluator *evaluator, uint32_t definition, const xo_value *value) {
    evaluator->variant = variant_new(evaluator->variant, definition);
    xo_value_copy(&evaluator->variant->value, value);
}

void xo_variant_end(xo_evaluator *evaluator) {
    xo_variant *ended = evaluator->variant;
    evaluator->variant = ended->outer;
    variant_free(ended, evaluator);
}

/* Takes the variant for that value out of those made from `outer`. NULL if there is none. Equal
 * bounds need not hold equal values, and a certificate must tell them apart. */
static xo_variant *take_variant(xo_variant *outer, uint32_t definition, const xo_value *value) {
    for (xo_variant **at = &outer->inner; *at && !xo_value_doubt(value); at = &(*at)->older) {
        xo_variant *variant = *at;
        if (variant->definition == definition && xo_value_identical(&variant->value, value)) {
            *at = variant->older;
            return variant;
        }
    }
    return NULL;
}

/* Makes room for a new variant. Only those with chains are kept, and only if they can be found. */
static void drop_variants(xo_variant *outer, const xo_evaluator *evaluator) {
    size_t count = 0;
    size_t states = 0;
    for (xo_variant **at = &outer->inner; *at;) {
        xo_variant *variant = *at;
        if (variant->states > 0 && !xo_value_doubt(&variant->value) && count < MOST_OLDER &&
            states + variant->states <= MOST_OLDER_STATES) {
            count++;
            states += variant->states;
            at = &variant->older;
        } else {
            *at = variant->older;
            variant->older = NULL;
            variant_free(variant, evaluator);
        }
    }
}

void xo_frame_replace(xo_frame *frame, const xo_node *clause) {
    for (size_t i = 0; xo_clause_pattern(clause) && i < xo_clause_variable_count(clause); i++) {
        xo_frame_replace(frame, xo_clause_variable(clause, i));
    }
    if (!clause->replaces) {
        return;
    }
    xo_evaluator *evaluator = frame->evaluator;
    xo_variant *outer = evaluator->variant;
    const uint32_t definition = xo_sheet_definition(evaluator->sheet, clause->name);
    xo_value *value = &frame->slots[clause->index];
    if (xo_holds_random(value)) {
        xo_name_draws(value, definition);
    }
    xo_variant *variant = take_variant(outer, definition, value);
    if (!variant) {
        drop_variants(outer, evaluator);
        variant = variant_new(outer, definition);
        xo_value_copy(&variant->value, value);
    }
    variant->older = outer->inner;
    evaluator->variant = outer->inner = variant;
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
