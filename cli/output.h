/* The report on its way out: it turns a command's findings into the events of a format. */
#ifndef XO_CLI_OUTPUT_H
#define XO_CLI_OUTPUT_H

#include "cli/request/request.h"

typedef struct xo_output xo_output;

/* Opens the file that the request names, if any, so that a bad path is known before the work. NULL
 * on failure. */
xo_output *xo_output_open(const xo_report *report, const xo_request *request, xo_context *ctx);

const xo_sink *xo_output_sink(const xo_output *output);

/* Writes what is left, and keeps a file only if the command is `complete`. Call it once. It may cut
 * into a call of the sink, from any thread: it goes on from the last batch that was sent. */
bool xo_output_finish(xo_output *output, bool complete, xo_context *ctx);

/* How many tables were left out because the format holds one and the request chose none. */
size_t xo_output_tables_left_out(const xo_output *output);

void xo_output_free(xo_output *output);

#endif
