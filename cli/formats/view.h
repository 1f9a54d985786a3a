/* Tables that borrow their cells from a report, so that a format needs only to write tables. */
#ifndef XO_CLI_FORMATS_VIEW_H
#define XO_CLI_FORMATS_VIEW_H

#include "cli/request/request.h"

/* A zeroed one is empty. It must not outlive what it was made from. */
typedef struct {
    xo_table table;
    XO_ARRAY(char *) texts; /* the only strings that it owns */
} xo_view;

void xo_view_clear(xo_view *view);

XO_PRINTF(2) void xo_view_add_column(xo_view *view, const char *format, ...);
XO_PRINTF(2) void xo_view_add_text(xo_view *view, const char *format, ...);

static inline bool xo_wants_extras(const xo_request *request) {
    return request->bounds || request->fractions;
}

/* For each column, whether it may hold computed numbers. For xo_free. */
bool *xo_figure_columns(const xo_table *table);

/* The table with the columns that --bounds and --fractions ask for, after each of `figures`. */
xo_view xo_view_with_extras(const xo_table *table, const bool *figures, const xo_request *request);

#endif
