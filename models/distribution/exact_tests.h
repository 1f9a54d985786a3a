/* Two-sided exact tests: the chance of all outcomes that are no likelier than the one seen. */
#ifndef XO_MODELS_DISTRIBUTION_EXACT_TESTS_H
#define XO_MODELS_DISTRIBUTION_EXACT_TESTS_H

#include "numeric/number.h"

/* Each checks its arguments, and leaves one step in the trace. */
bool xo_binomial_test(xo_number *out, const xo_number *k, const xo_number *n, const xo_number *p,
                      xo_context *ctx);

/* The cells of a 2 x 2 table, row by row. */
bool xo_fisher_test(xo_number *out, const xo_number cells[4], xo_context *ctx);

#endif
