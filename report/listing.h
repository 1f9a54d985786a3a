/* Any part of a report as a table, so that a format needs only to write tables. */
#ifndef XO_REPORT_LISTING_H
#define XO_REPORT_LISTING_H

#include "report/format.h"

/* A table that borrows its cells. A zeroed one is empty. It must not outlive what it was made from.
 */
typedef struct {
    xo_table table;
    XO_ARRAY(char *) texts; /* the only strings that it owns */
} xo_view;

void xo_view_clear(xo_view *view);

static inline bool xo_wants_extras(const xo_report_options *options) {
    return options->bounds || options->fractions;
}

/* For each column, whether it may hold computed numbers. For xo_free. */
bool *xo_figure_columns(const xo_table *table);

/* The table with the columns that --bounds and --fractions ask for, after each of `figures`. */
xo_view xo_view_with_extras(const xo_table *table, const bool *figures,
                            const xo_report_options *options);

/* These write through the table events of the writer's format, and nothing when there is no row. */

/* A row for each result and each item of a list, but for those that a table shows. */
void xo_list_results(xo_writer *writer, const xo_report *report);
void xo_list_claims(xo_writer *writer, const xo_report *report);

/* The results, the claims, the proofs and their reasoning, each as a table. */
void xo_list_entries(xo_writer *writer, const xo_report *report);

/* What --explain asks for, if it was given. */
void xo_list_methods(xo_writer *writer);

/* One table of all the results, claims and proofs. */
void xo_list_together(xo_writer *writer, const xo_report *report);

#endif
