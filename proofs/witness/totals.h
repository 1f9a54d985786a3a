/* Questions about totals and about the first so many steps, which answer as the engines do and
 * leave their steps when a certificate is wanted (docs/reference/certificates/totals.md). */
#ifndef XO_PROOFS_WITNESS_TOTALS_H
#define XO_PROOFS_WITNESS_TOTALS_H

#include "models/chain/horizon.h"
#include "models/chain/totals.h"
#include "proofs/witness/chain.h"

#define XO_NOT_CUT UINT32_MAX

typedef struct {
    const xo_chain *chain;
    xo_step *kept; /* as for xo_witness_chain */
    uint32_t state;
    uint32_t steps; /* from that state which the chain holds in full, or XO_NOT_CUT */
} xo_witness_start;

typedef enum { XO_ASK_PMF, XO_ASK_CDF, XO_ASK_SF, XO_ASK_QUANTILE } xo_total_question;

/* `out` is not x. */
bool xo_witness_total(xo_number *out, xo_total_question question, xo_totals *totals,
                      xo_witness_start start, uint32_t reward, const xo_number *x, xo_context *ctx);

typedef enum { XO_ASK_WITHIN, XO_ASK_AFTER } xo_steps_question;

/* `count` is whole, and from 0 to 10^18. */
bool xo_witness_steps(xo_number *out, xo_steps_question question, xo_horizon *horizon,
                      xo_witness_start start, xo_targets targets, const xo_number *count,
                      xo_context *ctx);

#endif
