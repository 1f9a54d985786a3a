/* Where a plot is evaluated, and whether it is a distribution. */
#ifndef XO_LANG_STATEMENTS_PLOT_RANGE_H
#define XO_LANG_STATEMENTS_PLOT_RANGE_H

#include "lang/machine/evaluator.h"

/* Exact numbers. A zeroed one is empty. */
typedef XO_ARRAY(xo_number) xo_samples;
void xo_samples_clear(xo_samples *samples);

/* The values of the variable of a plot's loop, at the context's effort. */
bool xo_plot_samples(xo_samples *samples, const xo_node *loop, xo_frame *frame);

/* Whether each series is the chance of exactly the variable's value. */
bool xo_plot_is_of_masses(const xo_node *loop, const xo_sheet *sheet);

bool xo_plot_evaluate(xo_number *out, const xo_node *loop, size_t series, const xo_number *x,
                      xo_frame *frame);

#endif
