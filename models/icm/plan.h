/* How many bits and nodes the integral in fixed point takes, and so what it costs. */
#ifndef XO_MODELS_ICM_PLAN_H
#define XO_MODELS_ICM_PLAN_H

#include "models/icm/nodes.h"

typedef struct {
    const xo_field *field;
    slong accuracy;  /* relative to a chip share of the prizes */
    bool each_place; /* asks for chances, as xo_field_chances does, in place of equities */
} xo_icm_integrand;

typedef struct {
    xo_icm_nodes nodes;
    slong rule_accuracy;
    slong negligible; /* chances below 2^-this are dropped */
    slong precision;  /* of the balls that give the chances */
    size_t limbs;
    slong unit_bits; /* the last place of a level is 2^-this */
    size_t columns;  /* results of each class */
    size_t wanted;   /* classes */
} xo_icm_plan;

/* Clear the plan's nodes even when this fails. */
bool xo_icm_plan_init(xo_icm_plan *p, const xo_icm_integrand *question, xo_context *ctx);

xo_icm_cost xo_icm_precise_cost(const xo_icm_integrand *question);

#endif
