/* The value of an expression, at the context's effort. Every failure has its place. */
#ifndef XO_LANG_EVAL_EVALUATE_H
#define XO_LANG_EVAL_EVALUATE_H

#include "lang/eval/frame.h"

bool xo_evaluate(xo_value *out, const xo_node *node, xo_frame *frame);

/* The same for an expression that must be of one kind. */
bool xo_evaluate_as(xo_value *out, xo_value_kind kind, const xo_node *node, xo_frame *frame);
bool xo_evaluate_number(xo_number *out, const xo_node *node, xo_frame *frame);
bool xo_evaluate_truth(bool *out, const xo_node *node, xo_frame *frame);

bool xo_require_kind(const xo_value *value, xo_value_kind kind, xo_context *ctx);

/* A state with its arguments, or stop. */
bool xo_require_state(const xo_value *value, xo_context *ctx);

/* Imprecise when two states are not identical, and yet their bounds allow them to be the same.
 * Only a proof of continuity has such states. */
bool xo_require_told_apart(const xo_value *a, const xo_value *b, xo_context *ctx);

/* Numbers take any relation; all else is only equal or unequal. */
bool xo_values_relate(bool *truth, const xo_value *a, xo_relation relation, const xo_value *b,
                      xo_context *ctx);

#endif
