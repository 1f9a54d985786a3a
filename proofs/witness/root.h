/* Roots as steps of a certificate (docs/reference/certificates/roots.md). */
#ifndef XO_PROOFS_WITNESS_ROOT_H
#define XO_PROOFS_WITNESS_ROOT_H

#include "numeric/root.h"
#include "numeric/trace.h"

/* Evaluates the function once more while tracing, on all of `root`, which came from the sign
 * change, and records the root as a zero of that evaluation. */
bool xo_record_root(xo_number *root, const xo_sign_change *change, xo_function f, void *data,
                    xo_context *ctx);

/* Appends a lower and an upper bound of the chance, both from 0 to 1. */
void xo_trace_chance_bounds(xo_text *line, const xo_number *chance, const xo_context *ctx);

#endif
