/* What a kind of random value is made of. Only the files of this folder include it. */
#ifndef XO_MODELS_RANDOM_NODE_H
#define XO_MODELS_RANDOM_NODE_H

#include "exact/guard.h"
#include "models/random/random.h"

#include <stdatomic.h>

/* No function of a kind records a step. */
typedef struct {
    const char *name; /* of its step in a certificate */
    /* About 2^-bits may be missing. */
    bool (*law)(xo_law *out, xo_random *x, slong bits, xo_context *ctx);
    /* NULL to read them from the table. `variance` is NULL when only the mean is wanted. */
    bool (*moments)(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx);
    /* NULL, or ways round the table, which leave *done false to decline. The bound lies within the
     * extremes, and the relation is XO_AT_MOST, XO_GREATER or XO_EQUAL; 0 < q < 1. A kind with
     * `chance` has a lattice. */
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

/* As the questions of random.h, but unrecorded. */
const xo_law *xo_random_law_to(xo_random *x, slong bits, xo_context *ctx);
bool xo_random_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx);
bool xo_random_chance_at(xo_number *out, xo_random *x, xo_relation relation, const fmpq_t bound,
                         xo_context *ctx);
bool xo_random_quantile_at(xo_number *out, xo_random *x, const xo_number *q, xo_context *ctx);

/* The `bits` of the table that a question reads at this effort. */
slong xo_random_bits(const xo_context *ctx);

#endif
