/* One P, R or S operator of a PRISM property, as a question to the engine for chains. */
#ifndef XO_LANG_PRISM_QUERY_H
#define XO_LANG_PRISM_QUERY_H

#include "lang/prism/model.h"
#include "models/chain/graph.h"
#include "models/chain/optimum.h"

/* What a property is worth in one state. A truth is the number 0 or 1. */
typedef struct {
    xo_number number; /* 0 beside an infinity */
    int infinity;     /* its sign, or 0 for a finite value */
    xo_step truth_step;
} xo_pm_answer;

/* `count` zeros. */
xo_pm_answer *xo_pm_answers_new(size_t count);
void xo_pm_answers_free(xo_pm_answer *answers, size_t count);

void xo_pm_answer_set(xo_pm_answer *out, const xo_pm_answer *x);
void xo_pm_answer_set_truth(xo_pm_answer *out, bool truth, xo_step step);

static inline bool xo_pm_holds(const xo_pm_answer *x) {
    return xo_number_is_one(&x->number);
}

/* Puts the truth of the comparison in place of x. */
bool xo_pm_answer_relate(xo_pm_answer *x, xo_relation relation, const xo_pm_answer *y,
                         xo_context *ctx);

/* The operator, with its operands worked out in every state. */
typedef struct {
    const xo_chain *chain;
    xo_step *chain_step; /* see proofs/witness/chain.h */
    bool has_choices;
    size_t modules; /* of the model */
    xo_sense sense;
    const xo_pm_query *query;
    const bool *left; /* where each operand holds; everywhere if there is none */
    const bool *right;
    const xo_ids *starts; /* at least one, rising */
} xo_pm_question;

/* Those below `count` that are marked, or all for NULL. Release with xo_free(ids.items). */
xo_ids xo_pm_list_states(const bool *marks, uint32_t count);

/* The value from each start. Against a threshold of 0 or 1, a chance between them may be given as
 * any other between them. */
bool xo_pm_ask(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx);

#endif
