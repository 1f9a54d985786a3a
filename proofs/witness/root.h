/* The root of an equation as a step (docs/reference/certificates/roots.md). */
#ifndef XO_PROOFS_WITNESS_ROOT_H
#define XO_PROOFS_WITNESS_ROOT_H

#include "numeric/root.h"

/* Evaluates the function once more while tracing, on all of `root`, which came from the sign
 * change, and records the root as a zero of that evaluation. */
bool xo_record_root(xo_number *root, const xo_sign_change *change, xo_function f, void *data,
                    xo_context *ctx);

#endif
