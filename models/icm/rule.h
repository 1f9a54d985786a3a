/* The trapezoid rule of nodes.h as times and weights, with its endless run of early nodes folded
 * into a few. docs/methods/icm-precision.md derives the bound. */
#ifndef XO_MODELS_ICM_RULE_H
#define XO_MODELS_ICM_RULE_H

#include "models/icm/nodes.h"

/* An equity is about the sum of  weight * s q G(time). */
typedef struct {
    size_t count;
    arb_ptr times; /* rising */
    arb_ptr weights;
    mag_t fold_error; /* as a share of top_prize * s * the sum of the sizes of the folded weights */
} xo_icm_rule;

/* The number of times, which may be far too many to make. */
double xo_icm_rule_size(const xo_icm_nodes *nodes, slong accuracy);

bool xo_icm_rule_init(xo_icm_rule *rule, const xo_icm_nodes *nodes, slong accuracy, slong precision,
                      xo_context *ctx);
void xo_icm_rule_clear(xo_icm_rule *rule);

#endif
