/* The witness of a `solution` step in bounds (docs/reference/certificates/chains.md). */
#ifndef XO_PROOFS_WITNESS_INTERVALS_H
#define XO_PROOFS_WITNESS_INTERVALS_H

#include "proofs/witness/vector.h"

/* Lists every state marked `open` whose value is defined and can be found, and appends the witness.
 * It is imprecise when it finds no bounds that hold. */
bool xo_list_intervals(xo_text *line, xo_vector *x, const bool *open, xo_context *ctx);

#endif
