/* The parts of the text report. Each writes nothing when the report has nothing for it. */
#ifndef XO_CLI_FORMATS_TEXT_H
#define XO_CLI_FORMATS_TEXT_H

#include "cli/request/request.h"

void xo_text_write_results(xo_page *page, const xo_report *report, const xo_request *request);
void xo_text_write_plots(xo_page *page, const xo_report *report);
void xo_text_write_claims(xo_writer *writer, const xo_report *report);
void xo_text_write_proofs(xo_page *page, const xo_report *report);
void xo_text_write_methods(xo_page *page, const xo_report *report);

typedef struct {
    struct xo_text_column *columns; /* of the table that is being written */
} xo_text_state;

void xo_text_write_head(xo_writer *writer, const xo_table *table);
void xo_text_write_rows(xo_writer *writer, const xo_table *table);
void xo_text_write_foot(xo_writer *writer);

#endif
