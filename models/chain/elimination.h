/* State elimination: solves x = b + P x for a sparse P, over any ring.
 *
 * To eliminate state k, its row is divided by the pivot 1 - P(k, k), and each later row i takes in
 * P(i, k) times it. Only sums, products and the ring's own division by a pivot are used. Where
 * each row of P adds up to 1 with its chance of leaving, the pivot is the sum of the row's other
 * entries, and nothing is subtracted at all (Grassmann, Taksar and Heyman). */
#ifndef XO_MODELS_CHAIN_ELIMINATION_H
#define XO_MODELS_CHAIN_ELIMINATION_H

#include "models/chain/graph.h"

/* The entries that an elimination fills. Row k is the k-th state to go, and column `size` is all
 * that leaves the states. */
typedef struct {
    uint32_t size;
    uint32_t *first;    /* entry of each row, and one past the last */
    uint32_t *diagonal; /* entry of each row */
    uint32_t *columns;  /* of each entry, rising within a row */
    uint64_t products;  /* that the elimination takes */
} xo_pattern;

/* Chooses an order with little fill, and puts the component's states in it, in the graph. */
bool xo_pattern_markowitz(xo_pattern **out, xo_graph *graph, uint32_t component,
                          size_t most_entries, xo_context *ctx);

/* The same, but imprecise as soon as the elimination is seen to take more products than this. */
bool xo_pattern_within(xo_pattern **out, xo_graph *graph, uint32_t component, size_t most_entries,
                       double most_products, xo_context *ctx);

/* Keeps the order of a small matrix. `filled` has `size` rows of size + 1 marks, for the entries
 * that are not zero, and the fill is added to it. */
xo_pattern *xo_pattern_in_order(bool *filled, uint32_t size);

/* Gives every row the column `size`, for rows that hold more there than the graph shows. */
void xo_pattern_add_exits(xo_pattern *pattern);
void xo_pattern_free(xo_pattern *pattern);

/* Neighbouring entries of one row. */
typedef struct {
    const void *elements;
    const uint32_t *columns;
    uint32_t count;
} xo_row_part;

/* A row that is being built. */
typedef struct {
    void *elements;           /* of the whole matrix */
    const uint32_t *entry_of; /* the element for each of the row's columns */
    uint32_t own_column;
} xo_open_row;

/* The operations of a ring. They take whole rows, so that each inner loop is compiled for its own
 * kind of element. `data` is the ring's own, such as a prime or a precision. Those that can fail
 * also count their work. */
typedef struct {
    size_t element_size;
    void *(*new_zeros)(void *data, size_t count);
    void (*release)(void *data, void *elements, size_t count);

    /* row += factor * part. A ring whose pivots are sums may leave out the row's own column. */
    bool (*add_multiple)(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx);

    /* `diagonal` is followed by the `later` other entries of its row. Divides those by the pivot,
     * and leaves 1 / pivot on the diagonal for xo_factors_solve. */
    bool (*divide_by_pivot)(void *data, void *diagonal, uint32_t later, xo_context *ctx);

    /* The rest serve xo_factors_solve alone: sum += part . x, x *= y, and x = 1. */
    bool (*add_products)(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx);
    void (*multiply)(void *data, void *x, const void *y);
    void (*set_one)(void *data, void *x);
} xo_ring;

/* Adds one row of P to an open row of zeros. */
typedef bool (*xo_row_reader)(xo_open_row row, void *source, xo_context *ctx);

/* Left of the diagonal, a row holds its chance of going to each earlier state, as it stood when
 * that state was eliminated. The rest of it is as divide_by_pivot leaves it. */
typedef struct {
    const xo_ring *ring;
    void *data;
    const xo_pattern *pattern;
    void *elements; /* one for each entry */
} xo_factors;

/* The ring's data and the pattern outlive the factors. `*out` is set only on success. */
bool xo_eliminate(xo_factors **out, const xo_ring *ring, void *data, const xo_pattern *pattern,
                  xo_row_reader read_row, void *source, xo_context *ctx);
void xo_factors_free(xo_factors *factors);

/* Turns b, an element for each row, into x. If `only` is a row and not XO_ABSENT, just that one is
 * found, and the others are unspecified. */
bool xo_factors_solve(void *x, const xo_factors *factors, uint32_t only, xo_context *ctx);

#endif
