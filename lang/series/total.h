/* Sums, products and limits over a loop, whose ranges may be long or have no end. */
#ifndef XO_LANG_SERIES_TOTAL_H
#define XO_LANG_SERIES_TOTAL_H

#include "lang/machine/evaluator.h"

/* Over the clauses from that one on; the first is 1. */
bool xo_loop_total(xo_number *out, const xo_node *loop, size_t clause, bool product,
                   xo_frame *frame);

/* The loop has one clause. */
bool xo_loop_limit(xo_number *out, const xo_node *loop, xo_frame *frame);

#endif
