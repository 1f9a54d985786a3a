/* One component of a chain as a sparse matrix of doubles, from which its solutions are guessed. */
#ifndef XO_MODELS_CHAIN_SPARSE_H
#define XO_MODELS_CHAIN_SPARSE_H

#include "models/chain/graph.h"

/* The rows are the states in breadth-first order. Loops are left out, and each row is divided by
 * its chance of moving, so that x = b + P x becomes x = b / moving + Q x. */
typedef struct {
    uint32_t size;
    uint32_t depth;    /* levels of that search */
    uint32_t width;    /* states in its largest level */
    uint32_t *places;  /* of each row, counted from the component's first */
    uint32_t *rows;    /* of each such place */
    uint32_t *first;   /* entry of each row, and one past the last */
    uint32_t *later;   /* in each row, the first entry whose column comes after the row */
    uint32_t *columns; /* several entries of a row may share one */
    double *chances;   /* Q */
    double *exits;     /* what each row of Q lacks of 1 */
    double *moving;
} xo_sparse;

/* Finds the order of the rows, with the depth and the width. */
void xo_sparse_init(xo_sparse *matrix, const xo_graph *graph, uint32_t component);

/* Fills in the rest. `chances` has a double for each number of the chain. */
void xo_sparse_fill(xo_sparse *matrix, const xo_graph *graph, uint32_t component,
                    const double *chances);
void xo_sparse_clear(xo_sparse *matrix);
bool xo_sparse_equal(const xo_sparse *a, const xo_sparse *b);

/* The chain's numbers, roughly. Release with xo_free. */
double *xo_chain_doubles(const xo_chain *chain);

/* Counts operations on doubles, as xo_work does those on longer numbers. */
static inline bool xo_double_work(xo_context *ctx, uint64_t operations) {
    return xo_work(ctx, 1 + operations / (uint64_t)ctx->effort.precision);
}

#endif
