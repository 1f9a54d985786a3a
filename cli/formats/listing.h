/* Results, claims and proofs as tables, written through the table events of the writer's format. A
 * listing with no rows is not written. */
#ifndef XO_CLI_FORMATS_LISTING_H
#define XO_CLI_FORMATS_LISTING_H

#include "cli/request/request.h"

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
