/* Making the random values of a sheet, and telling which of them rest on the same draw.
 *
 * Each new value is a draw with a number of its own, and also rests on the draws of its operands.
 * Two values that share a draw may not meet in one operation. */
#ifndef XO_LANG_MACHINE_VARIATE_H
#define XO_LANG_MACHINE_VARIATE_H

#include "lang/machine/value.h"

/* A new draw, whose other fields the caller fills in. */
xo_variate *xo_value_make_variate(xo_value *out, xo_variate_shape shape);

/* A new draw that takes over the distribution. False if that is NULL. */
bool xo_value_make_random(xo_value *out, xo_random *numbers);
void xo_value_make_event(xo_value *out, const xo_number *chance);

/* Draws that are made from now on have greater numbers. */
uint64_t xo_latest_draw(void);

/* Adds the draws of `operand`, but for those made after `latest` that no definition names. */
void xo_variate_rest_on(xo_variate *x, const xo_variate *operand, uint64_t latest);

/* Refuses two values that share a draw. The node is the one that gave b, or holds both. */
bool xo_require_independent(const xo_variate *a, const xo_variate *b, const xo_node *node,
                            const xo_sheet *sheet, xo_context *ctx);

/* Makes the draws of a definition's value its own, so that they are the same however often, and on
 * whichever thread, it is worked out. */
void xo_name_draws(xo_value *value, uint32_t definition);

/* The remembered value of a call, as if the call were made again: only the draws of definitions and
 * of the arguments stay the same. */
void xo_renew_draws(xo_value *out, const xo_value *value, const xo_value *arguments, size_t count);

#endif
