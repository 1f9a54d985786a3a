/* A tracker that bounds a function and its partial derivatives over a box of inputs
 * (docs/methods/ranges.md). */
#ifndef XO_NUMERIC_SLOPES_H
#define XO_NUMERIC_SLOPES_H

#include "numeric/interval.h"
#include "numeric/root.h"
#include "numeric/tracker.h"

/* A value G(x, e). Here x is the inputs, and e is all the inexact numbers that came with no term,
 * each anywhere within its bounds. */
typedef struct {
    xo_interval value; /* for all x and e */
    xo_number centre;  /* at the centre of the box, for all e */
    /* NULL for a fraction. Else dG/dx for each input, and then -r..r, where changing e alone moves
     * G by at most 2 r. */
    xo_interval *slopes;
} xo_jet;

typedef struct {
    xo_tracker tracker;   /* first, so that the two have one address */
    size_t count;         /* of inputs, and one more for the unknown of an equation */
    xo_interval *offsets; /* of each input from its centre */
    bool restricted;      /* at some points of the box a requirement may fail */
    bool lost;            /* some e may vary with the inputs */
    XO_ARRAY(xo_jet *) jets;
    xo_arena arena;
} xo_slopes;

void xo_slopes_begin(xo_slopes *slopes, size_t count, xo_context *ctx);
void xo_slopes_end(xo_slopes *slopes, xo_context *ctx);

/* Input `index`, which has the centre among its values. */
void xo_slopes_input(xo_number *out, xo_slopes *slopes, size_t index, const xo_interval *values,
                     const xo_number *centre, const xo_context *ctx);

/* It lasts as long as the tracker, which is the context's. */
const xo_jet *xo_slopes_jet(const xo_number *x, xo_context *ctx);

/* Whether the numbers vary, under a tracker of this kind. The functions below need that. */
bool xo_slopes_follow(xo_doubt doubt, const xo_context *ctx);

/* The ball holds a root of f for all inputs. It gets that root's slopes, if f is smooth and
 * strictly monotone all over it. */
void xo_slopes_implicit(xo_number *root, xo_function f, void *data, xo_context *ctx);

/* The low or the high end of a number that varies, as a fraction. Any other is left as it is. */
bool xo_slopes_end_of(xo_number *out, const xo_number *x, bool high, xo_context *ctx);

/* Some number from the least of these to the greatest. */
bool xo_slopes_among(xo_number *out, const xo_number *values, size_t count, xo_context *ctx);

#endif
