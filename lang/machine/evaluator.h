/* Where evaluation stands: what lasts for a run, and the locals of one formula. */
#ifndef XO_LANG_MACHINE_EVALUATOR_H
#define XO_LANG_MACHINE_EVALUATOR_H

#include "lang/machine/memo.h"

/* The sheet with a value in place of a definition, as --set would give it, and with what has been
 * worked out for that value. */
typedef struct xo_variant {
    struct xo_variant *outer; /* whose values stand in too; NULL for the sheet as it is written */
    struct xo_variant *inner; /* the latest made from it, kept for rows that have the same value */
    struct xo_variant *older; /* the next of those made from `outer`, kept for its chains */
    uint32_t definition;      /* or XO_ABSENT */
    xo_value value;
    xo_memo calls;            /* with the constants that vary */
    struct xo_games *games;   /* NULL until a question about states is asked */
    struct xo_games *lasting; /* the same, for the totals of rows that are worked out apart */
    size_t states;            /* built so far for it, and for those made from it */
} xo_variant;

/* What has been done with chains, apart from working out constants that do not vary. */
typedef struct {
    bool asked;      /* a question was asked */
    bool resumable;  /* one was asked whose engine goes on from earlier ones */
    bool built;      /* a chain was built */
    bool same_start; /* such a question had the start that its chain was built from */
} xo_chain_use;

/* The calls of one definition that have not returned. */
typedef struct {
    uint32_t calls;
    uint32_t remembered; /* values and arguments, since the first of them began */
} xo_under_way;

typedef struct {
    const xo_sheet *sheet;
    xo_context *ctx;
    xo_memo constants; /* definitions with no parameters that do not vary */
    xo_variant *plain;
    xo_variant *variant;     /* in force */
    xo_under_way *under_way; /* for each definition */
    int depth;               /* of calls */
    bool apart;              /* its rows are set apart from each other */
    xo_chain_use use;
    struct xo_input_box *box; /* NULL while rounded inputs have their nominal values */
    /* NULL unless formulas are being found. It gives the value of an unknown at its arguments. */
    struct xo_formula_run *formulas;
    bool (*unknown)(xo_number *out, const xo_node *node, struct xo_frame *frame);
    bool met_unknown;                     /* an evaluation failed for want of that */
    const struct xo_recursion *recursion; /* the innermost that is being solved, if any */
    struct xo_segment *segment;           /* the innermost: see lang/machine/segments.h */
    void (*free_games)(struct xo_games *games);
    xo_arena texts; /* that values point to */
} xo_evaluator;

enum { XO_INLINE_SLOTS = 6 };

/* It points into itself, so it is never copied. */
typedef struct xo_frame {
    xo_evaluator *evaluator;
    xo_context *ctx;
    xo_variant *variant; /* in force when it began, and again when it is cleared */
    xo_value *slots;
    uint32_t slot_count;
    const xo_figure *const
        *printed; /* NULL, or for each definition the figure to stand in for it */
    xo_value inline_slots[XO_INLINE_SLOTS];
} xo_frame;

void xo_evaluator_init(xo_evaluator *evaluator, const xo_sheet *sheet, xo_context *ctx);
void xo_evaluator_clear(xo_evaluator *evaluator);

/* The evaluator also reads what the elder remembers, which may not run while it does. */
void xo_evaluator_inherit(xo_evaluator *evaluator, const xo_evaluator *elder);

/* Forgets all that could make the next row depend on those before it. */
void xo_evaluator_set_apart(xo_evaluator *evaluator);

/* Between these two, the evaluator remembers no earlier call or chain, and leaves none behind. */
void xo_variant_begin(xo_evaluator *evaluator);
void xo_variant_end(xo_evaluator *evaluator);

/* As xo_variant_begin, with a value that stands in for a definition. */
void xo_variant_begin_with(xo_evaluator *evaluator, uint32_t definition, const xo_value *value);

/* Lets the value of a clause's variable stand in for the definition that it replaces, if any. */
void xo_frame_replace(xo_frame *frame, const xo_node *clause);

/* NULL unless a value stands in for that definition. */
static inline const xo_value *xo_stand_in(const xo_evaluator *evaluator, uint32_t definition) {
    const bool varies = evaluator->sheet->definitions.items[definition].varies;
    const xo_variant *variant = varies ? evaluator->variant : NULL;
    while (variant && variant->definition != definition) {
        variant = variant->outer;
    }
    return variant ? &variant->value : NULL;
}

static inline void xo_frame_init(xo_frame *frame, xo_evaluator *evaluator,
                                 const xo_formula *formula) {
    frame->evaluator = evaluator;
    frame->ctx = evaluator->ctx;
    frame->variant = evaluator->variant;
    frame->slot_count = formula->slots;
    frame->printed = NULL;
    frame->slots =
        formula->slots > XO_INLINE_SLOTS ? XO_NEW(xo_value, formula->slots) : frame->inline_slots;
    for (size_t i = 0; i < XO_INLINE_SLOTS; i++) {
        frame->inline_slots[i].kind = XO_VALUE_EMPTY;
    }
}

/* For a frame whose slots are all empty. */
static inline void xo_frame_end(xo_frame *frame) {
    frame->evaluator->variant = frame->variant;
    if (frame->slots != frame->inline_slots) {
        xo_free(frame->slots);
    }
}

static inline void xo_frame_clear(xo_frame *frame) {
    for (uint32_t i = 0; i < frame->slot_count; i++) {
        xo_value_clear(&frame->slots[i]);
    }
    xo_frame_end(frame);
}

/* Counts a level of calls; the caller takes it off evaluator->depth again. */
bool xo_evaluator_descend(xo_evaluator *evaluator);

/* Each says in which call or turn of a loop the failure came, unless an inner one has. */
void xo_failure_within_call(xo_context *ctx, const xo_definition *definition,
                            const xo_value *arguments);
void xo_failure_within_loop(xo_context *ctx, const char *name, const xo_value *value);

#endif
