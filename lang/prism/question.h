/* One P, R or S operator, with its operands worked out in every state. */
#ifndef XO_LANG_PRISM_QUESTION_H
#define XO_LANG_PRISM_QUESTION_H

#include "lang/prism/model.h"
#include "models/chain/graph.h"
#include "models/chain/optimum.h"

typedef struct {
    const xo_chain *chain;
    xo_step *chain_step; /* as for xo_witness_chain */
    bool has_choices;
    xo_sense sense;
    const xo_pm_query *query;
    const bool *left; /* where each operand holds; everywhere if there is none */
    const bool *right;
    const xo_ids *starts; /* at least one, rising */
} xo_pm_question;

#endif
