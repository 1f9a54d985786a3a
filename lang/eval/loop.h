/* Going through lists, ranges and loops. */
#ifndef XO_LANG_EVAL_LOOP_H
#define XO_LANG_EVAL_LOOP_H

#include "lang/eval/frame.h"

typedef struct {
    /* May move the item away. */
    bool (*visit)(xo_value *item, void *data, xo_frame *frame);
    void *data;
    slong most; /* a longer range is refused before its first item; 0 for a visitor that stops */
    bool done;  /* the visitor sets this to stop early */
} xo_visitor;

/* Visits each item of an expression that gives a list, without making the list when it can. */
bool xo_each_item(const xo_node *node, xo_visitor *visitor, xo_frame *frame);

/* Gives the variables of a loop each combination of values, and visits with a NULL item. */
bool xo_each_turn(const xo_node *loop, xo_visitor *visitor, xo_frame *frame);

typedef struct {
    xo_number first;
    xo_number step;
    bool endless;
    fmpz_t count; /* of one that ends; at most 0 when it is empty */
} xo_range;

/* The range must be cleared, even on failure. */
bool xo_range_read(xo_range *range, const xo_node *node, xo_frame *frame);
void xo_range_clear(xo_range *range);

/* Positions count from 0. */
void xo_range_value(xo_number *out, const xo_range *range, const fmpz_t position,
                    const xo_context *ctx);
bool xo_range_visit(const xo_range *range, const fmpz_t start, slong count, xo_visitor *visitor,
                    xo_frame *frame);

#endif
