/* Backward induction as steps of a certificate (docs/reference/certificates/totals.md). */
#ifndef XO_PROOFS_WITNESS_OUTLOOK_H
#define XO_PROOFS_WITNESS_OUTLOOK_H

#include "models/chain/outlook.h"
#include "proofs/witness/chain.h"

/* Answers as xo_outlook_values does, and leaves a step for each value when a certificate is wanted.
 * `kept` is as for xo_witness_chain. */
bool xo_witness_outlook(xo_number *out, const xo_outlook *outlook, xo_run wanted, xo_step *kept,
                        xo_context *ctx);

#endif
