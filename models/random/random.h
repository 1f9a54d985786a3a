/* Random values on the numbers: how they are made, and what can be asked of them
 * (docs/methods/random.md).
 *
 * A value is a tree of operations on independent values, so an operand that stands twice is drawn
 * twice. It never changes, and threads may share it. Its table is built only when a question
 * needs it. Each maker borrows its arguments, checks them, and gives a value with one owner, or
 * NULL after a failure. A NULL operand gives NULL. Makers and questions record their own steps. */
#ifndef XO_MODELS_RANDOM_RANDOM_H
#define XO_MODELS_RANDOM_RANDOM_H

#include "models/random/law.h"

typedef struct xo_random xo_random;

xo_random *xo_random_share(xo_random *x);
void xo_random_release(xo_random *x); /* which may be NULL */

/* Of the numbers that it was made from. With none, it serves at any effort. */
xo_doubt xo_random_doubt(const xo_random *x);

/* The step of the trace that defines it, or 0. */
xo_step xo_random_step(const xo_random *x);

/* Makers */

xo_random *xo_random_constant(const xo_number *value, xo_context *ctx);

/* 1 to `faces`, equally likely. */
xo_random *xo_random_die(const xo_number *faces, xo_context *ctx);

/* The chances add up to 1, or are NULL for equal ones. Values may repeat. With inexact values it
 * has moments, but no table. */
xo_random *xo_random_outcomes(const xo_number *chances, const xo_number *values, size_t count,
                              xo_context *ctx);

/* 1 with that chance, and else 0. */
xo_random *xo_random_indicator(const xo_number *chance, xo_context *ctx);

typedef enum {
    XO_BINOMIAL,          /* n, p */
    XO_NEGATIVE_BINOMIAL, /* r, p */
    XO_GEOMETRIC,         /* p */
    XO_POISSON,           /* mean */
    XO_HYPERGEOMETRIC,    /* population, successes, draws */
} xo_family_name;

xo_random *xo_random_family(xo_family_name family, const xo_number *parameters, xo_context *ctx);

/* scale * x + shift */
xo_random *xo_random_affine(xo_random *x, const xo_number *scale, const xo_number *shift,
                            xo_context *ctx);
xo_random *xo_random_sum(xo_random *x, xo_random *y, xo_context *ctx);
xo_random *xo_random_product(xo_random *x, xo_random *y, xo_context *ctx);
xo_random *xo_random_extreme(xo_random *x, xo_random *y, bool greatest, xo_context *ctx);

/* The sum of `count` draws of x. */
xo_random *xo_random_repeat(xo_random *count, xo_random *x, xo_context *ctx);

/* The sum of the k highest or lowest of n draws of x. */
xo_random *xo_random_keep(const xo_number *k, const xo_number *n, xo_random *x, bool highest,
                          xo_context *ctx);

/* Draws again and adds whenever the greatest value comes up. */
xo_random *xo_random_explode(xo_random *x, xo_context *ctx);

/* How large a value can be: (E |X|^p)^(1/p) <= size * p^degree for every p >= 1. It bounds what
 * the missing chance of a table adds to a mean. The size is infinite when nothing is known. */
typedef struct {
    mag_t size;
    slong degree;
} xo_norm_bound;

const xo_norm_bound *xo_random_norm(const xo_random *x);

void xo_norm_bound_set(xo_norm_bound *out, const xo_norm_bound *norm);

/* For any two values, independent or not: |X| + |Y|, and |X| |Y|. */
void xo_norm_bound_add(xo_norm_bound *out, const xo_norm_bound *a, const xo_norm_bound *b);
void xo_norm_bound_mul(xo_norm_bound *out, const xo_norm_bound *a, const xo_norm_bound *b);

/* A value made case by case. The cases exclude each other, and each has a chance of at least
 * weight / denominator; they come from the atoms of tables, and so chance may be missing. */
typedef struct xo_mixture xo_mixture;

xo_mixture *xo_mixture_new(void);

/* A case that gives a number, a case that gives a random value, and one that is ruled out: the
 * result is conditioned on there being none of the last kind. */
bool xo_mixture_add(xo_mixture *mixture, const xo_number *value, const fmpz_t weight,
                    const fmpz_t denominator, xo_context *ctx);
bool xo_mixture_add_random(xo_mixture *mixture, xo_random *value, const fmpz_t weight,
                           const fmpz_t denominator, xo_context *ctx);
bool xo_mixture_exclude(xo_mixture *mixture, const fmpz_t weight, const fmpz_t denominator,
                        xo_context *ctx);

/* What is known of the cases that were not met. */
typedef struct {
    xo_doubt doubt;            /* of the tables that the cases came from */
    const xo_norm_bound *norm; /* of the value before it is conditioned, or NULL */
    bool complete;             /* each of those tables was: see xo_law_is_complete */
    bool indicator;            /* every value is 0 or 1 */
} xo_unmet_cases;

/* Frees the mixture. `tree` is NULL, or its cases as a certificate has them. */
xo_random *xo_mixture_finish(xo_mixture *mixture, xo_unmet_cases unmet, const xo_text *tree,
                             xo_context *ctx);
void xo_mixture_free(xo_mixture *mixture);

/* Questions */

bool xo_random_mean(xo_number *out, xo_random *x, xo_context *ctx);
bool xo_random_variance(xo_number *out, xo_random *x, xo_context *ctx);

/* The chance that x stands in that relation to the bound. */
bool xo_random_chance(xo_number *out, xo_random *x, xo_relation relation, const xo_number *bound,
                      xo_context *ctx);

/* The least possible value whose cdf is at least q. */
bool xo_random_quantile(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx);

/* The chance that the running sum of that many draws of x is ever -budget or less. */
bool xo_random_ruin(xo_number *out, const xo_number *draws, xo_random *x, const xo_number *budget,
                    xo_context *ctx);

/* Holds every value. `attained` says that each finite end is a value of positive chance, and that
 * each absent one is really endless. */
const xo_extremes *xo_random_extremes(const xo_random *x, bool *attained);

/* The table at this effort, which lasts as long as x. NULL after a failure. */
const xo_law *xo_random_law(xo_random *x, xo_context *ctx);

#endif
