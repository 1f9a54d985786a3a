/* A distribution on the fractions, written out as a table of whole weights.
 *
 * Each weight is a lower bound on its chance, and what the weights lack of 1 is called missing.
 * Every operation is a polynomial in the chances with no negative coefficient, so lower bounds
 * stay lower bounds, whatever is rounded down or left out. An event then has a chance between its
 * weight and that plus the missing one. With nothing missing, the table is exact. */
#ifndef XO_MODELS_RANDOM_LAW_H
#define XO_MODELS_RANDOM_LAW_H

#include "models/random/extremes.h"

typedef struct {
    fmpz point;
    fmpz weight; /* positive */
} xo_law_atom;

/* The value origin + point * step has a chance of at least weight / denominator. */
typedef struct {
    XO_ARRAY(xo_law_atom) atoms; /* by rising point */
    fmpq_t origin;
    fmpq_t step; /* positive */
    fmpz_t denominator;
    /* Why chance is missing, or empty. XO_IRRATIONAL includes an endless support. */
    xo_doubt doubt;
    bool rounded;        /* else only whole plays are left out, and `missing` may say where */
    bool complete;       /* every value has an atom, although chance is missing */
    xo_extremes missing; /* holds the values of the chance that is missing */
} xo_law;

/* No atoms, and a denominator of 1. Outputs are initialised, and may alias inputs. */
void xo_law_init(xo_law *law);
void xo_law_clear(xo_law *law);
void xo_law_set(xo_law *out, const xo_law *law);
void xo_law_swap(xo_law *a, xo_law *b);
void xo_law_set_constant(xo_law *out, const fmpq_t value);

void xo_law_value(fmpq_t out, const xo_law *law, size_t atom);

/* Whether every value has an atom. */
static inline bool xo_law_is_complete(const xo_law *law) {
    return !law->doubt || law->complete;
}

void xo_law_missing_weight(fmpz_t out, const xo_law *law);

/* Holds every value, the missing ones too. */
void xo_law_extremes(xo_extremes *out, const xo_law *law);

/* Fails past XO_MOST_VALUES, with a message that names the limit. */
bool xo_law_check_size(double values, xo_context *ctx);

/* Weights added up by value. A zeroed one is empty. */
typedef struct {
    XO_ARRAY(fmpq) values; /* in the order in which they came */
    XO_ARRAY(fmpz) weights;
    xo_index index;
} xo_histogram;

bool xo_histogram_add(xo_histogram *histogram, const fmpq_t value, const fmpz_t weight,
                      xo_context *ctx);
void xo_histogram_clear(xo_histogram *histogram);

/* Sets the atoms, the origin and the step, and nothing else. */
void xo_law_set_atoms(xo_law *out, const xo_histogram *histogram);

/* In what follows, a result is exact while the effort pays for that. Otherwise about 2^-bits more
 * is missing from it. */

/* The values may repeat, in any order. `complete` says that there are no others. */
bool xo_law_set_chances(xo_law *out, const fmpq *values, const xo_number *chances, size_t count,
                        bool complete, slong bits, xo_context *ctx);

/* Takes the weights of the points 0 to length - 1, and leaves them zero. */
void xo_law_take_weights(xo_law *law, fmpz *weights, slong length);

/* Moves the origin to the first atom, and makes the step as long as the atoms allow. */
void xo_law_tighten(xo_law *law);

/* Rounds the weights down to a short denominator. */
void xo_law_round(xo_law *law, slong bits);

/* The scale is not 0. */
void xo_law_affine(xo_law *law, const fmpq_t scale, const fmpq_t shift);

/* Gives the table of an operation on independent values its denominator, and all that it says of
 * the chance that is missing. */
typedef void (*xo_extremes_operation)(xo_extremes *, const xo_extremes *, const xo_extremes *);
void xo_law_inherit(xo_law *out, const xo_law *a, const xo_law *b, xo_extremes_operation operation);

/* The sum of independent values, and of n of one kind. */
bool xo_law_convolve(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx);
bool xo_law_power(xo_law *out, const xo_law *law, const fmpz_t n, slong bits, xo_context *ctx);

/* out += law * weight / denominator, for an `out` that is part of a mixture. */
bool xo_law_mix(xo_law *out, const xo_law *law, const fmpz_t weight, const fmpz_t denominator,
                slong bits, xo_context *ctx);

/* The greater of two independent values, and their product. */
bool xo_law_max(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx);
bool xo_law_product(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx);

/* The sum of the k highest of n independent values, for 0 < k <= n. */
bool xo_law_highest(xo_law *out, const xo_law *law, slong k, const fmpz_t n, slong bits,
                    xo_context *ctx);

/* The chance of an event that has `weight` of the atoms, and up to `missing` more. A chance near 1
 * keeps its distance from 1. */
bool xo_law_bound_chance(xo_number *out, const fmpz_t weight, const fmpz_t missing,
                         const fmpz_t denominator, xo_doubt doubt, xo_context *ctx);

#endif
