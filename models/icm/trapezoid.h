/* ICM as an integral, and the trapezoid rule for it with bounds on what the rule misses.
 *
 * Give each player an exponential clock: a random time whose rate is the stack s. The order in
 * which the clocks ring has the distribution that ICM gives to the places, first place first. At
 * time t a clock is still silent with the chance q = exp(-s t), and has rung with p = 1 - q. Let
 * G(t) be the mean prize of the place behind the other players whose clocks have rung. With t =
 * exp(u),
 *
 *     equity = integral over all u of  s t q G(t) du
 *
 * and the rule sums h s t q G(t) over the nodes u = j h - log S, with S just above the chips.
 * Below, m places are paid, P bounds the size of every prize, and A is the equity that the sizes
 * of the prizes would give. The bounds hold for every value in the balls of the field. */
#ifndef XO_MODELS_ICM_TRAPEZOID_H
#define XO_MODELS_ICM_TRAPEZOID_H

#include "models/icm/field.h"

/* Node j, from first to last, is t = exp(j * step) / chips. */
typedef struct {
    double step;
    slong first;
    slong last;
    mag_t chips;      /* S */
    mag_t top_prize;  /* P, which is above zero */
    mag_t step_error; /* the error of the step, over A */
    mag_t early;      /* the sum of the nodes before the first, over P s / S */
    mag_t late;       /* and those after the last */
} xo_icm_nodes;

/* Makes each of the three errors at most 2^-accuracy. Clear the nodes even when this fails. */
bool xo_icm_nodes_init(xo_icm_nodes *nodes, const xo_field *field, slong accuracy, xo_context *ctx);
void xo_icm_nodes_clear(xo_icm_nodes *nodes);

void xo_icm_node_time(arb_t time, const xo_icm_nodes *nodes, slong j, slong precision);

/* Bounds the distance from the sum over the nodes to the equity of this stack. `size` is at least
 * that sum with each prize replaced by its absolute value. */
void xo_icm_nodes_error(mag_t error, const xo_icm_nodes *nodes, const xo_number *stack,
                        const mag_t size);

/* The same rule with its endless run of early nodes replaced by a few Chebyshev points. An
 * equity is about the sum of weight * s q G(time). */
typedef struct {
    size_t count;
    arb_ptr times; /* rising */
    arb_ptr weights;
    mag_t early_error; /* of that replacement, over P s times the sum of its |weights| */
} xo_icm_rule;

/* The number of times that the rule would have, without making it. */
double xo_icm_rule_size(const xo_icm_nodes *nodes, slong accuracy);

bool xo_icm_rule_init(xo_icm_rule *rule, const xo_icm_nodes *nodes, slong accuracy, slong precision,
                      xo_context *ctx);
void xo_icm_rule_clear(xo_icm_rule *rule);

#endif
