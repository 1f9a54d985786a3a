/* The values that a table's variables take, row after row, without a list of the rows. */
#ifndef XO_LANG_STATEMENTS_TABLE_ROWS_H
#define XO_LANG_STATEMENTS_TABLE_ROWS_H

#include "lang/machine/evaluator.h"

/* A variable with one of its values. */
typedef struct {
    const xo_node *clause;
    slong position; /* in the clause's range or list */
    xo_value value;
} xo_binding;

/* Gives each variable its value. One that is not exact is worked out again, at this effort.
 * `across` may be NULL. */
bool xo_bind_variables(const xo_binding *side, size_t count, const xo_binding *across,
                       xo_frame *frame);

/* Appends "n = 5". */
void xo_binding_write(xo_text *text, const xo_binding *binding);

/* Appends the bindings to the failure's note on where it came. */
void xo_failure_within_row(xo_failure *failure, const xo_binding *bindings, size_t count);

typedef struct {
    const xo_formula *formula;
    xo_evaluator *evaluator;
    xo_binding *row; /* the caller sets the clauses, the slowest first */
    size_t variables;
    slong first; /* rows from this one up to `end` are visited */
    slong end;
    bool (*visit)(void *data, const xo_binding *row);
    void *data;
    slong passed; /* rows, whether visited or not */
    slong empty;  /* values of a variable that gave no row */
} xo_row_walk;

bool xo_walk_rows(xo_row_walk *walk);

/* Sets walk->passed to the number of rows, and visits none. */
bool xo_count_rows(xo_row_walk *walk);

#endif
