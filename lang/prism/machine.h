/* Works out PRISM expressions in a state. Every value is a machine integer: a real is the id of a
 * shared number, so that arithmetic which was done before is only looked up. */
#ifndef XO_LANG_PRISM_MACHINE_H
#define XO_LANG_PRISM_MACHINE_H

#include "lang/prism/model.h"
#include "models/chain/chain.h"

typedef struct {
    xo_pm_kind kind;
    xo_number_id left, right, result;
} xo_pm_memo;

typedef struct {
    slong *values; /* of the variables */
    bool initial;
    bool deadlock;
    bool failed; /* the context has the first failure, and values since then mean nothing */
    xo_context *ctx;
    xo_chain pool; /* only its numbers are used */
    xo_pm_memo *memos;
    xo_effort effort; /* at which they were made */
} xo_pm_machine;

void xo_pm_machine_init(xo_pm_machine *machine, const xo_pm_model *model, xo_context *ctx);
void xo_pm_machine_clear(xo_pm_machine *machine);

/* Readies it for a later attempt, which may have another context or effort. */
void xo_pm_machine_resume(xo_pm_machine *machine, xo_context *ctx);

/* The first takes a bool or an int, and the second any type. */
slong xo_pm_whole(xo_pm_machine *machine, const xo_pm_expr *expr);
xo_number_id xo_pm_real(xo_pm_machine *machine, const xo_pm_expr *expr);

xo_number_id xo_pm_share_whole(xo_pm_machine *machine, slong whole);

/* The kind is one of arithmetic, with two operands. */
xo_number_id xo_pm_combine(xo_pm_machine *machine, xo_pm_kind kind, xo_number_id left,
                           xo_number_id right);

static inline const xo_number *xo_pm_number(const xo_pm_machine *machine, xo_number_id id) {
    return xo_chain_number(&machine->pool, id);
}

/* The least and greatest index of a variable in the expression; first > last when it has none. */
typedef struct {
    slong first, last;
} xo_pm_reads;
xo_pm_reads xo_pm_variables_read(const xo_pm_expr *expr);

#endif
