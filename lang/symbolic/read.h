/* The one reading of compiled code as symbolic expressions, for sums, limits and proofs.
 *
 * A construct that it does not know is opaque, and is left to the machine. A built-in function is
 * read as its record says. */
#ifndef XO_LANG_SYMBOLIC_READ_H
#define XO_LANG_SYMBOLIC_READ_H

#include "lang/machine/evaluator.h"
#include "proofs/problem.h"

/* What the `origin` of an expression points to. */
typedef struct {
    const xo_node *node; /* of an evaluable one */
    const xo_node *loop; /* of an aggregate with an index, and the clause that it runs over */
    size_t clause;
} xo_origin;

typedef struct {
    xo_expr_pool *pool;
    xo_evaluator *evaluator;
    uint32_t *symbols; /* for each definition, its symbol plus one, or 0 */
    /* An explicit reading leaves nothing to an oracle: it evaluates each opaque part at once, and
     * refuses one that is not a fixed fraction. Any other reading evaluates nothing. */
    bool is_explicit;
    bool *on_unknown; /* if explicit: for each definition, whether it rests on an unknown */
} xo_reading;

/* A reading that is not explicit. */
void xo_reading_init(xo_reading *reading, xo_expr_pool *pool, xo_evaluator *evaluator);
void xo_reading_clear(xo_reading *reading);

/* The aggregate of a loop in the frame's formula, over the clauses from that one on; the first
 * is 1. */
const xo_expr *xo_read_aggregate(xo_reading *reading, xo_expr_kind kind, const xo_node *loop,
                                 size_t clause, const xo_frame *frame);

/* Gives the symbol of a definition that was called its parameters and body, if it lacks them. */
bool xo_read_definition(xo_reading *reading, uint32_t definition);

/* Reads a prove statement and all of the sheet's assumptions explicitly. A part that a proof cannot
 * hold is XO_UNDECIDED. */
bool xo_read_problem(xo_problem *problem, const xo_formula *statement, xo_evaluator *evaluator);

#endif
