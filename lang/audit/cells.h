/* The cells of an audited table as figures, and as the inputs of its formulas: exact or rounded. */
#ifndef XO_LANG_AUDIT_CELLS_H
#define XO_LANG_AUDIT_CELLS_H

#include "lang/audit/checks.h"

/* Reads the text, into which it writes the heading's percent sign or scale. NULL on failure. */
xo_figure *xo_cell_figure(char **text, xo_span cell, xo_data_unit unit, xo_arena *arena,
                          xo_context *ctx);

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_checks *checks;
    xo_sheet *sheet;
    const xo_builtin *builtin;       /* that gives a rounded cell */
    struct xo_input_column *columns; /* for each of the table's, and then for its header */
    XO_ARRAY(xo_figure **) held;     /* the places of the figures that have been read */
    bool rounded;                    /* set whenever a rounded input is filled in */
    xo_arena arena;
} xo_input_cells;

/* The sheet is compiled, and gets a site for each column that may be rounded. */
bool xo_cells_init(xo_input_cells *cells, const xo_checks *checks, xo_sheet *sheet,
                   xo_context *ctx);
void xo_cells_clear(xo_input_cells *cells);

/* Makes the input's node the cell of that row, or the heading of the `checked` column. */
bool xo_cells_fill(xo_input_cells *cells, xo_check_input input, size_t row, size_t checked,
                   xo_context *ctx);

/* Lets go of the figures that have been filled in. */
void xo_cells_end_row(xo_input_cells *cells);

/* The row that has the cell. A blank under an outer variable of a two-way table repeats the value
 * above it. */
size_t xo_cells_row(const xo_input_cells *cells, size_t row, size_t column);

/* Appends the first names of the inputs that have a rounded cell, and counts them all. */
size_t xo_cells_list_rounded(xo_text *text, const xo_input_cells *cells, size_t most);

#endif
