/* The numbers of a PRISM model's chain: each is kept once, under an id, and the chances of a
 * command are proved to be a distribution.
 *
 * All this runs with ctx->unrecorded raised by 1, since a certificate states a fraction outright.
 * Any other number needs the steps that gave it, so it is worked out once more on the record. */
#ifndef XO_LANG_PRISM_CHANCES_H
#define XO_LANG_PRISM_CHANCES_H

#include "lang/prism/model.h"
#include "models/chain/chain.h"

/* It serves one effort. A model has few distinct chances, so most arithmetic is only looked up. */
typedef struct {
    xo_frame *frame; /* the state in which expressions are run */
    xo_chain table;  /* only its numbers are used */
    struct xo_pm_memo *memos;
} xo_pm_pool;

void xo_pm_pool_init(xo_pm_pool *pool, xo_frame *frame);
void xo_pm_pool_clear(xo_pm_pool *pool);

static inline const xo_number *xo_pm_number(const xo_pm_pool *pool, xo_number_id id) {
    return xo_chain_number(&pool->table, id);
}

/* The fraction is in lowest terms, and each part fits a word. */
xo_number_id xo_pm_fraction(xo_pm_pool *pool, slong top, slong bottom);

/* The kind is XO_NODE_ADD or XO_NODE_MULTIPLY. */
xo_number_id xo_pm_combine(xo_pm_pool *pool, xo_node_kind kind, xo_number_id a, xo_number_id b);

static inline xo_number_id xo_pm_add(xo_pm_pool *pool, xo_number_id a, xo_number_id b) {
    return a == XO_ZERO_ID ? b : b == XO_ZERO_ID ? a : xo_pm_combine(pool, XO_NODE_ADD, a, b);
}

static inline xo_number_id xo_pm_multiply(xo_pm_pool *pool, xo_number_id a, xo_number_id b) {
    return a == XO_ONE_ID ? b : b == XO_ONE_ID ? a : xo_pm_combine(pool, XO_NODE_MULTIPLY, a, b);
}

/* As xo_pm_evaluate, with the steps of an inexact number on the record. */
bool xo_pm_evaluate_recorded(xo_number *out, const xo_node *node, xo_frame *frame);

/* The same, as a number of the pool. */
bool xo_pm_intern(xo_number_id *id, xo_pm_pool *pool, const xo_node *node);

/* Gives the chance of each update. Each is an exact 0 or is above 0, and their sum is exactly 1. */
bool xo_pm_find_chances(xo_number_id *chances, const xo_pm_command *command, xo_pm_pool *pool);

#endif
