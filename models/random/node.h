/* What a kind of random value is made of. Only the files of this folder include it. */
#ifndef XO_MODELS_RANDOM_NODE_H
#define XO_MODELS_RANDOM_NODE_H

#include "exact/guard.h"
#include "models/random/random.h"
#include "numeric/trace.h"

#include <stdatomic.h>

/* No function of a kind records a step. */
typedef struct {
    const char *name; /* of its step in a certificate; NULL if its maker records that */
    /* About 2^-bits may be missing. */
    bool (*law)(xo_law *out, xo_random *x, slong bits, xo_context *ctx);
    /* NULL to read them from the table. Both start as 0, and `variance` is NULL when only the mean
     * is wanted. It may ask for nothing of x itself. */
    bool (*moments)(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx);
    /* NULL, or ways round the table, which leave *done false to decline. The bound lies within the
     * extremes. With a lattice it is on that, and the relation is XO_AT_MOST, XO_GREATER or
     * XO_EQUAL. 0 < q < 1. */
    bool (*chance)(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                   const fmpq_t bound, xo_context *ctx);
    bool (*quantile)(bool *done, xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx);
    void (*release)(void *data); /* NULL when there is no data */
} xo_random_kind;

/* Every value is origin + k * step for a whole k. A step of 0 stands for a constant. */
typedef struct {
    bool known;
    fmpq_t origin, step;
} xo_value_lattice;

/* The lattices of X + Y, and of a value that is X or Y. Outputs may alias inputs. */
void xo_value_lattice_add(xo_value_lattice *out, const xo_value_lattice *a,
                          const xo_value_lattice *b);
void xo_value_lattice_join(xo_value_lattice *out, const xo_value_lattice *a,
                           const xo_value_lattice *b);
void xo_value_lattice_set(xo_value_lattice *out, const fmpq_t origin, const fmpq_t step);

typedef struct xo_kept_law xo_kept_law;

struct xo_random {
    const xo_random_kind *kind;
    xo_random *operands[2]; /* NULL where there is none */
    xo_number *numbers;
    size_t number_count;
    void *data;
    xo_doubt doubt;
    xo_step step;
    int depth;
    size_t addends; /* about how many nodes a walk through its sums and mixtures meets */
    double draws;   /* about how many independent ones it adds up */
    /* The maker fills these in. They start as knowing nothing. */
    xo_extremes extremes;
    bool attained;
    xo_value_lattice lattice;
    xo_norm_bound norm;
    /* These alone change later. */
    atomic_size_t owners;
    xo_mutex mutex;
    xo_kept_law *laws;
};

/* Shares the operands and copies the numbers. NULL past the limit on depth. */
xo_random *xo_random_new(const xo_random_kind *kind, xo_random *first, xo_random *second,
                         const xo_number *numbers, size_t count, xo_context *ctx);

/* Ends a maker: gives a bounded value its norm, and records "name $first $second numbers" unless
 * it has a step already. */
xo_random *xo_random_made(xo_random *x, xo_context *ctx);

/* Begins the step of a question about x, and ends it with a hint when the value's ball is small. */
xo_recording xo_random_begin(const char *kind, const xo_random *x, xo_context *ctx);
void xo_random_hint(xo_recording *recording, const xo_number *value);

/* As the questions of random.h, but unrecorded. */
const xo_law *xo_random_law_to(xo_random *x, slong bits, xo_context *ctx);
bool xo_random_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx);
bool xo_random_chance_at(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t bound,
                         xo_context *ctx);
bool xo_random_quantile_at(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx);

bool xo_random_chance_near(xo_number *out, xo_random *x, xo_relation relation,
                           const xo_number *bound, xo_context *ctx);

/* out += the mean of X^power over the atoms of the law, and for the second over `weight` of its
 * denominator that is missing. The power is 1 or 2. */
void xo_random_add_moment(xo_number *out, const xo_law *law, int power, const xo_context *ctx);
bool xo_random_add_missing_moment(xo_number *out, const xo_random *x, const xo_law *law,
                                  const fmpz_t weight, int power, xo_context *ctx);

/* The chance of a relation by a table, the sums of its first 0, 1, ... weights, and the weight that
 * is missing from it. */
bool xo_law_chance(xo_number *out, const xo_law *law, const fmpz *sums, const fmpz_t missing,
                   xo_relation relation, const fmpq_t bound, xo_context *ctx);

/* out -= x^2 */
void xo_subtract_square(xo_number *out, const xo_number *x, const xo_context *ctx);

/* The table of xo_random_law_to, and the sums of its first 0, 1, ... weights. */
const xo_law *xo_random_cumulative(const fmpz **sums, xo_random *x, slong bits, xo_context *ctx);

/* The number as a bound that does not grow with p. */
void xo_norm_bound_set_number(xo_norm_bound *out, const xo_number *x);

/* Fails as imprecise unless x is exact, since a table has only fractions as values. */
bool xo_require_table_value(const xo_number *x, xo_context *ctx);

/* The `bits` of the table that a question reads at this effort. */
slong xo_random_bits(const xo_context *ctx);

#endif
