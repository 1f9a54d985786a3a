/* Follows play one step at a time, in the slots where it can be at that step. */
#ifndef XO_MODELS_CHAIN_HORIZON_STEPPER_H
#define XO_MODELS_CHAIN_HORIZON_STEPPER_H

#include "models/chain/horizon/route.h"

typedef struct xo_stepper xo_stepper;

/* In fractions for precision 0, and otherwise in floats. The route outlives the stepper. */
xo_stepper *xo_stepper_new(const xo_route *route, slong precision);
void xo_stepper_free(xo_stepper *stepper);

/* The route's answer. Fractions are imprecise when they are not cheap. */
bool xo_stepper_value(xo_number *out, xo_stepper *stepper, uint64_t steps, xo_context *ctx);

/* The most products of floats that this would take. */
double xo_stepper_most_work(const xo_stepper *stepper, uint64_t steps);

/* Whether play is now as it is after that many steps, and the chance that it is at a target. */
bool xo_stepper_stands_at(const xo_stepper *stepper, uint64_t steps);
bool xo_stepper_present(xo_number *out, xo_stepper *stepper, xo_targets targets, xo_context *ctx);

#endif
