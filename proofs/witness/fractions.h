/* The witness of a `solution` step in fractions (docs/reference/certificates/chains.md). */
#ifndef XO_PROOFS_WITNESS_FRACTIONS_H
#define XO_PROOFS_WITNESS_FRACTIONS_H

#include "proofs/witness/vector.h"

/* Lists every state marked `open` whose value is defined and can be found, and appends the witness.
 */
bool xo_list_fractions(xo_text *line, xo_vector *x, const bool *open, xo_context *ctx);

#endif
