/* The equations of one quantity on a chain with no choices, as in a `solution` step
 * (docs/reference/certificates/chains.md). Arrays have an entry for each state and a last one for
 * XO_STOP. */
#ifndef XO_PROOFS_WITNESS_VECTOR_H
#define XO_PROOFS_WITNESS_VECTOR_H

#include "models/chain/graph.h"
#include "proofs/witness/chain.h"

/* The graph settles some values, and the witness lists others. */
typedef enum { XO_ROLE_ABSENT, XO_ROLE_SETTLED, XO_ROLE_LISTED } xo_role;

typedef struct xo_vector {
    const xo_predecessors *predecessors;
    bool earns; /* whether the reward counts */
    uint32_t reward;
    const struct xo_vector *given; /* the chance of the plays that count; NULL for all */
    const struct xo_vector *total; /* of a square */
    xo_role *roles;
    xo_number *values;
    fmpz_t scale; /* the fractions are written times this, a multiple of what it is on entry */
} xo_vector;

static inline uint32_t xo_vector_target(const xo_chain *chain, uint32_t arrow) {
    return FLINT_MIN(chain->arrows.items[arrow].target, xo_chain_state_count(chain));
}

/* Adds the marks of the states that lead to a marked one by way of `open` ones (all for NULL). */
void xo_mark_leading(bool *marks, const xo_predecessors *predecessors, const bool *open);

/* Whether a state's equation has all the values that it needs. */
bool xo_vector_covers(const xo_vector *x, uint32_t state);

const xo_number *xo_vector_chance(const xo_vector *x, uint32_t arrow);

/* The arrow's gain and its target's value, which is zero until it is found. */
void xo_vector_by_arrow(xo_number *out, const xo_vector *x, uint32_t arrow, const xo_context *ctx);

/* The right side of a state's equation, without the values that are not yet found. */
void xo_vector_step(xo_number *out, const xo_vector *x, uint32_t state, const xo_context *ctx);

#endif
