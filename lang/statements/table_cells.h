/* Working out a table's cells, on all threads. */
#ifndef XO_LANG_STATEMENTS_TABLE_CELLS_H
#define XO_LANG_STATEMENTS_TABLE_CELLS_H

#include "lang/statements/table_rows.h"
#include "report/report.h"

/* What the cells of one column hold. */
typedef struct {
    const xo_node *value;     /* NULL for the column of a variable; these come first, in order */
    const xo_binding *across; /* the variable that the column fixes, or NULL */
    xo_goal goal;
    bool percent;
} xo_column_plan;

typedef struct {
    const xo_formula *formula;
    size_t variables; /* that go down the side */
    XO_ARRAY(xo_column_plan) columns;
} xo_table_plan;

/* The evaluators of one table. They read what the sheet's own evaluator remembers. */
typedef struct xo_crew xo_crew;

xo_crew *xo_crew_new(const xo_table_plan *plan, const xo_evaluator *evaluator);
void xo_crew_free(xo_crew *crew);

/* Fills `count` empty cells, for rows that have plan->variables bindings each. A cell that only
 * falls short keeps its problem. *done is the number of cells before the first failure. */
bool xo_crew_fill(xo_crew *crew, xo_result *cells, size_t count, const xo_binding *rows,
                  size_t *done);

#endif
