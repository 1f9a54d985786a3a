/* ICM as an integral, and Gauss's rule for it with bounds on what the rule misses.
 *
 * Give each player an exponential clock: a random time whose rate is the stack s. The order in
 * which the clocks ring has the distribution that ICM gives to the places, first place first. At
 * time t a clock is still silent with the chance q = exp(-s t), and has rung with p = 1 - q. Let
 * G(t) be the mean prize of the place behind the other players whose clocks have rung. Then
 *
 *     equity = integral over t > 0 of  s q G(t) dt
 *
 * Below, m places are paid, P bounds the size of every prize, and S is just above the chips. The
 * bounds hold for every value in the balls of the field (docs/methods/icm-bounds.md). */
#ifndef XO_MODELS_ICM_QUADRATURE_H
#define XO_MODELS_ICM_QUADRATURE_H

#include "models/icm/field.h"

/* The head, from time 0 to the split, is one Gauss-Legendre rule in t. The body, from there to the
 * end, is equal panels of such a rule in log t, and may be empty. The tail is left out. */
typedef struct {
    double log_split; /* of S t */
    double log_end;
    slong head_points;
    slong panels;
    slong panel_points;
    mag_t chips;      /* S */
    mag_t top_prize;  /* P, which is above zero */
    mag_t end;        /* at least S t at the end */
    mag_t head_error; /* over P s / S */
    mag_t body_error; /* over P times the chance of being paid */
    mag_t tail_error; /* over P s / S */
} xo_icm_plan;

/* Aims each of the three errors at 2^-accuracy. Clear the plan even when this fails. */
bool xo_icm_plan_init(xo_icm_plan *plan, const xo_field *field, slong accuracy, xo_context *ctx);
void xo_icm_plan_clear(xo_icm_plan *plan);

static inline slong xo_icm_plan_nodes(const xo_icm_plan *plan) {
    return plan->head_points + plan->panels * plan->panel_points;
}

/* Bounds the distance from the rule's sum to the equity of a stack of at most that size. */
void xo_icm_plan_error(mag_t error, const xo_icm_plan *plan, const mag_t stack);

/* An equity is about the sum of weight * s q G(time). */
typedef struct {
    size_t count;
    arb_ptr times;   /* rising */
    arb_ptr weights; /* positive */
} xo_icm_rule;

/* Clear the rule even when this fails. */
bool xo_icm_rule_init(xo_icm_rule *rule, const xo_icm_plan *plan, slong precision, xo_context *ctx);
void xo_icm_rule_clear(xo_icm_rule *rule);

#endif
