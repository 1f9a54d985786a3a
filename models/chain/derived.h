/* Chains that turn a new question into an old one. Each earns reward 0 alone, and is made from a
 * chain with no choice left to make. Clear it after a failure too. */
#ifndef XO_MODELS_CHAIN_DERIVED_H
#define XO_MODELS_CHAIN_DERIVED_H

#include "models/chain/lattice.h"

/* A state for each pair of step and state that play can reach from the start, which is state 0.
 * Play ends after that many steps. */
bool xo_chain_unroll(xo_chain *out, xo_total total, uint32_t steps, xo_context *ctx);

/* The same states, with their names. Each step from a marked one earns 1. */
void xo_chain_count_visits(xo_chain *out, const xo_chain *chain, const bool *marked);

#endif
