/* Where evaluation stands: what lasts for a run, and the locals of one formula. */
#ifndef XO_LANG_EVAL_FRAME_H
#define XO_LANG_EVAL_FRAME_H

#include "lang/eval/memo.h"

/* A value that stands in for a definition wherever it is used. */
typedef struct xo_replacement {
    uint32_t definition;
    const xo_value *value;
    const struct xo_replacement *outer;
} xo_replacement;

/* The calls of one definition that have not returned. */
typedef struct {
    uint32_t calls;
    uint32_t remembered; /* values and arguments, since the first of them began */
} xo_under_way;

typedef struct {
    const xo_sheet *sheet;
    xo_context *ctx;
    xo_memo constants; /* definitions with no parameters */
    xo_memo calls;
    xo_under_way *under_way; /* for each definition */
    int depth;               /* of calls */
    struct xo_spaces *spaces;
    const xo_replacement *replacement; /* the innermost, or NULL */
} xo_evaluator;

enum { XO_INLINE_SLOTS = 4 };

/* It points into itself, so it is never copied. */
typedef struct {
    xo_evaluator *evaluator;
    xo_context *ctx;
    xo_value *slots;
    uint32_t slot_count;
    const xo_figure *const
        *printed; /* NULL, or for each definition the figure to stand in for it */
    xo_value inline_slots[XO_INLINE_SLOTS];
} xo_frame;

/* The chains that questions build are kept in `spaces`, which the caller owns. */
void xo_evaluator_init(xo_evaluator *evaluator, const xo_sheet *sheet, struct xo_spaces *spaces,
                       xo_context *ctx);
void xo_evaluator_clear(xo_evaluator *evaluator);

void xo_frame_init(xo_frame *frame, xo_evaluator *evaluator, const xo_formula *formula);
void xo_frame_clear(xo_frame *frame);

/* Counts a level of calls; the caller takes it off evaluator->depth again. */
bool xo_evaluator_descend(xo_evaluator *evaluator);

/* Each says in which call or turn of a loop the failure came, unless an inner one has. */
void xo_failure_within_call(xo_context *ctx, const xo_definition *definition,
                            const xo_value *arguments);
void xo_failure_within_loop(xo_context *ctx, const char *name, const xo_value *value);

#endif
