/* Witnesses for the mean, variance, reach and rate of a chain with no choices: values that satisfy
 * the equation of each state, which is far quicker to check than to solve.
 * docs/reference/certificates/chains.md gives the equations. */
#ifndef XO_MODELS_CHAIN_WITNESS_H
#define XO_MODELS_CHAIN_WITNESS_H

#include "models/chain/solver.h"

typedef enum {
    XO_QUANTITY_REACH,
    XO_QUANTITY_TOTAL,  /* the mean of the total */
    XO_QUANTITY_SQUARE, /* the mean of its square */
    XO_QUANTITY_RATE,
    XO_QUANTITY_ROUND, /* the mean total until play is next at home (see long_run.h) */
} xo_chain_quantity;

/* A state's value is unknown, or follows from the graph, or is listed by the witness. */
typedef enum { XO_ROLE_ABSENT, XO_ROLE_SETTLED, XO_ROLE_LISTED } xo_role;

/* From low 2^exponent to (low + width) 2^exponent. */
typedef struct {
    fmpz low;
    fmpz width;
    fmpz exponent;
} xo_dyadic_bounds;

/* One quantity at all states. Arrays have an entry for each state and a last one for XO_STOP. */
typedef struct xo_chain_witness {
    const xo_chain *chain;
    size_t number; /* among the witnesses of its chain */
    xo_chain_quantity quantity;
    uint32_t reward;
    xo_targets goal; /* of a reach, or what is given; its states are NULL for none */
    bool *homes;     /* of a round */

    /* The earlier witnesses that its equations use; NULL where there is none. */
    const struct xo_chain_witness *given;        /* the reach of the given goal */
    const struct xo_chain_witness *plain;        /* the same quantity with nothing given */
    const struct xo_chain_witness *total;        /* of a square */
    const struct xo_chain_witness *round_total;  /* of a rate, which is this */
    const struct xo_chain_witness *round_length; /* over this */

    xo_role *roles;
    xo_number *values;
    bool exact;
    fmpz_t scale;             /* if exact: a denominator that most listed values share */
    xo_dyadic_bounds *bounds; /* otherwise: those of each listed value */
    slong precision;          /* at which the bounds can be checked */
} xo_chain_witness;

/* Keeps the witnesses of one chain, so that many starts share one. The chain outlives it. */
typedef struct xo_chain_witnesses xo_chain_witnesses;
xo_chain_witnesses *xo_chain_witnesses_new(const xo_chain *chain);
void xo_chain_witnesses_free(xo_chain_witnesses *witnesses);

/* They are numbered from 0, each after those that it uses. NULL past the last. */
const xo_chain_witness *xo_chain_witness_at(const xo_chain_witnesses *witnesses, size_t number);

/* The witness for a question that the solver has answered, in fractions if `exact`. `*out` is NULL
 * if none is found that has a value at the start. That takes nothing from the answer, so the only
 * failure is XO_STOPPED. */
bool xo_chain_witness_for(const xo_chain_witness **out, xo_chain_witnesses *witnesses,
                          const xo_solver *solver, const xo_chain_question *question, bool exact,
                          xo_context *ctx);

#endif
