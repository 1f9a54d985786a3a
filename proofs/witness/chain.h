/* A chain as a step of a certificate (docs/reference/certificates/chains.md). States, choices,
 * arrows and rewards keep their numbers. All of this needs ctx->trace. */
#ifndef XO_PROOFS_WITNESS_CHAIN_H
#define XO_PROOFS_WITNESS_CHAIN_H

#include "models/chain/solver.h"
#include "numeric/trace.h"

/* Appends " $n" for the chain's step. `kept` is 0 at first, and spares writing the chain again. */
void xo_witness_chain(xo_text *line, const xo_chain *chain, xo_step *kept, const xo_context *ctx);

/* Append " steps" or " 2", and " [ 3 7 stop ]". */
void xo_witness_reward(xo_text *line, uint32_t reward);
void xo_witness_targets(xo_text *line, const xo_chain *chain, xo_targets targets);

#endif
