/* Operators and built-in functions on random values. Sums, products, extremes and comparisons keep
 * to the makers of models/random, which build no table until one is needed. */
#ifndef XO_LANG_RANDOM_OPERATORS_H
#define XO_LANG_RANDOM_OPERATORS_H

#include "lang/machine/machine.h"

/* An xo_random_runner (lang/code/code.h). */
bool xo_run_random(xo_value *out, const xo_node *node, const xo_value *known, size_t count,
                   xo_frame *frame);

/* a rel b, as an event or a truth. Failures are placed at the node. */
bool xo_random_relate(xo_value *out, const xo_value *a, xo_relation relation, const xo_value *b,
                      const xo_node *node, xo_frame *frame);

/* Joins `total`, unless it is empty, and all of the list by an operator, or by the built-in of the
 * call if the kind is XO_NODE_BUILTIN. */
bool xo_random_fold(xo_value *total, const xo_list *items, xo_node_kind kind, const xo_call *call);

/* 1 if the event happens, and else 0. */
bool xo_random_count(xo_value *out, const xo_variate *event, xo_context *ctx);

#endif
