/* The one reading of compiled code as symbolic expressions, for sums, limits and proofs.
 *
 * A construct that it does not know is opaque, and is left to the machine. A built-in function is
 * read as its record says. */
#ifndef XO_LANG_SYMBOLIC_READ_H
#define XO_LANG_SYMBOLIC_READ_H

#include "lang/machine/evaluator.h"
#include "proofs/formulas/tracker.h"
#include "proofs/induction/proof.h"

/* What the `origin` of an expression points to. */
typedef struct {
    const xo_node *node; /* of an evaluable one */
    const xo_node *loop; /* of an aggregate with an index, and the clause that it runs over */
    size_t clause;
} xo_origin;

typedef struct xo_scope xo_scope;

typedef struct {
    xo_expr_pool *pool;
    xo_evaluator *evaluator;
    uint32_t *symbols; /* for each definition, its symbol plus one, or 0 */
    /* An explicit reading leaves nothing to an oracle: it evaluates each opaque part at once, and
     * refuses one that is no fraction or formula. Any other reading evaluates nothing. */
    bool is_explicit;
    xo_formulas *formulas; /* of an explicit one */
    xo_expr *(*read_game)(xo_scope *,
                          const xo_node *); /* NULL, or reads a question with variables */
    xo_proof *notes;                        /* takes the lines of such a reading */
} xo_reading;

/* One formula under way. */
struct xo_scope {
    xo_reading *reading;
    xo_expr_pool *pool;
    uint32_t slots;
    uint32_t *variables;             /* for each slot, its symbol plus one, or 0 */
    const xo_expr **formulas;        /* for each slot, NULL or what stands in its place */
    const xo_figure *const *printed; /* as in the formula's frame */
};

/* A reading that is not explicit. */
void xo_reading_init(xo_reading *reading, xo_expr_pool *pool, xo_evaluator *evaluator);
void xo_reading_clear(xo_reading *reading);

/* The aggregate of a loop in the frame's formula, over the clauses from that one on; the first
 * is 1. */
const xo_expr *xo_read_aggregate(xo_reading *reading, xo_expr_kind kind, const xo_node *loop,
                                 size_t clause, const xo_frame *frame);

/* Gives the symbol of a definition that was called its parameters and body, if it lacks them. */
bool xo_read_definition(xo_reading *reading, uint32_t definition);

xo_scope xo_scope_open(xo_reading *reading, uint32_t slots);
void xo_scope_close(xo_scope *in);

/* A new variable for the slot that the node binds. */
uint32_t xo_scope_bind(xo_scope *in, const xo_node *binder);

/* Each of these is NULL on failure. A part that a proof cannot hold is XO_UNDECIDED. */
const xo_expr *xo_read_node(xo_scope *in, const xo_node *node);
const xo_expr *xo_read_condition(xo_scope *in, const xo_node *node);
xo_expr *xo_refuse_reading(const xo_scope *in, const xo_node *node, const char *reason);

/* The value of that node, in an explicit reading. */
xo_expr *xo_read_number(const xo_scope *in, const xo_number *value, const xo_node *node);

/* The comparison of operand `link` of a chain with the one before it. `previous` is the link
 * before, or NULL. */
xo_expr *xo_read_link(xo_scope *in, const xo_node *chain, size_t link, const xo_expr *previous);

/* What a clause runs over: first, last and perhaps step, or one list. Gives how many expressions
 * that is, or 0 on failure. */
size_t xo_read_values(const xo_expr *values[3], xo_scope *in, const xo_node *node);

#endif
