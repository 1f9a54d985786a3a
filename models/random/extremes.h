/* Intervals of fractions that hold the values of a random value. Outputs may alias inputs. */
#ifndef XO_MODELS_RANDOM_EXTREMES_H
#define XO_MODELS_RANDOM_EXTREMES_H

#include "numeric/number.h"

/* The fractions from `least` to `greatest`. An end that is absent is infinite. */
typedef struct {
    bool has_least, has_greatest;
    fmpq_t least, greatest;
} xo_extremes;

void xo_extremes_init(xo_extremes *range); /* all fractions */
void xo_extremes_clear(xo_extremes *range);
void xo_extremes_set(xo_extremes *out, const xo_extremes *range);
void xo_extremes_set_ends(xo_extremes *out, const fmpq_t least, const fmpq_t greatest);
void xo_extremes_join(xo_extremes *out, const xo_extremes *range);
void xo_extremes_add(xo_extremes *out, const xo_extremes *a, const xo_extremes *b);
void xo_extremes_mul(xo_extremes *out, const xo_extremes *a, const xo_extremes *b);
void xo_extremes_max(xo_extremes *out, const xo_extremes *a, const xo_extremes *b);
void xo_extremes_affine(xo_extremes *range, const fmpq_t scale, const fmpq_t shift);

/* Whether some fraction of the range stands in that relation to x. */
bool xo_extremes_allow(const xo_extremes *range, xo_relation relation, const fmpq_t x);

/* The relation that holds when this one does not. */
xo_relation xo_relation_negated(xo_relation relation);

/* The relation of b to a, when a has this one to b. */
xo_relation xo_relation_mirrored(xo_relation relation);

#endif
