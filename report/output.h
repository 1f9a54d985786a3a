/* The report on its way out: it turns a command's findings into the events of a format. */
#ifndef XO_REPORT_OUTPUT_H
#define XO_REPORT_OUTPUT_H

#include "report/format.h"

/* The first is the default; ends in NULL. */
extern const xo_format *const xo_formats[];

/* "text, json", for xo_free. */
char *xo_format_names(void);

typedef struct xo_output xo_output;

/* Takes the next whole piece of the report. It may not allocate after it has passed that on. */
typedef bool (*xo_sender)(void *data, const xo_text *text, xo_context *ctx);

/* It keeps all of its pointers. The sink records its failures in `ctx`. */
xo_output *xo_output_new(const xo_report *report, const xo_report_options *options, xo_sender send,
                         void *data, xo_context *ctx);
void xo_output_free(xo_output *output);

const xo_sink *xo_output_sink(const xo_output *output);

/* Writes what is left; call it once. It goes on from the last piece that was sent, so the work may
 * have been abandoned inside a call of the sink. */
bool xo_output_finish(xo_output *output, bool complete, xo_context *ctx);

/* How many tables were left out because the format holds one and none was chosen. */
size_t xo_output_tables_left_out(const xo_output *output);

#endif
