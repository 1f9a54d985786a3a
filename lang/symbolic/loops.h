/* Sums, products and limits over a loop, whose ranges may be long or have no end. A range is split
 * into stretches: those with a closed form go to the series engine, and the machine takes the turns
 * of the others. */
#ifndef XO_LANG_SYMBOLIC_LOOPS_H
#define XO_LANG_SYMBOLIC_LOOPS_H

#include "lang/machine/evaluator.h"
#include "models/series/form.h"

/* Over the clauses from that one on; the first is 1. Terms that are random values are set aside
 * as by xo_accumulate. */
bool xo_loop_total(xo_number *out, xo_value *random_terms, const xo_node *loop, size_t clause,
                   bool product, xo_frame *frame);

/* The loop has one clause. */
bool xo_loop_limit(xo_number *out, const xo_node *loop, xo_frame *frame);

/* The closed form of the loop's body, summed or multiplied over the clauses after this one, while
 * this one's variable follows the line. */
const xo_sequence *xo_loop_form(xo_stretch *stretch, const xo_node *loop, size_t clause,
                                bool product, xo_line index, xo_frame *frame);

/* The term at one value of that clause's variable: with later clauses their total, and 0, or for a
 * product 1, where a test fails. No call is remembered from it. */
bool xo_loop_term(xo_number *out, const xo_node *loop, size_t clause, bool product,
                  const xo_number *index, xo_frame *frame);

/* Whether a function is being followed, and the loop, from that clause on, does not rest on its
 * variable. */
bool xo_loop_is_fixed(const xo_node *loop, size_t clause, const xo_frame *frame);

#endif
