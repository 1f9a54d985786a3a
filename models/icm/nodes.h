/* Where the trapezoid rule samples the integral for an equity, and what it can miss.
 *
 * With q = exp(-s t) for a stack s, and G(t) the mean prize of the place behind the others whose
 * clocks have rung by t, an equity is about the sum of  step * s t q G(t)  over the nodes t.
 * docs/methods/icm-bounds.md derives the bounds. They hold for every value in the balls of the
 * field. */
#ifndef XO_MODELS_ICM_NODES_H
#define XO_MODELS_ICM_NODES_H

#include "models/icm/field.h"

/* Node j, from first to last, is t = exp(j * step) / chips. */
typedef struct {
    double step;
    slong first;
    slong last;
    mag_t chips;      /* an exact scale, just above the sum of the stacks */
    mag_t top_prize;  /* above zero, and at least the size of every prize */
    mag_t step_error; /* as a share of the equity that the sizes of the prizes would give */
    mag_t early;      /* the nodes before the first, as a share of top_prize * s / chips */
    mag_t late;       /* and those after the last */
} xo_icm_nodes;

/* Makes each of the three errors at most 2^-accuracy. Clear the plan even when this fails. */
bool xo_icm_nodes_init(xo_icm_nodes *nodes, const xo_field *field, slong accuracy, xo_context *ctx);
void xo_icm_nodes_clear(xo_icm_nodes *nodes);

void xo_icm_node_time(arb_t time, const xo_icm_nodes *nodes, slong j, slong precision);

/* Bounds the distance from the sum over the nodes to the equity of this stack. `size` is at least
 * that sum with each prize replaced by its absolute value. */
void xo_icm_nodes_error(mag_t error, const xo_icm_nodes *nodes, const xo_number *stack,
                        const mag_t size);

#endif
