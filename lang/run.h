/* Running a sheet or an expression: text in, report out. */
#ifndef XO_LANG_RUN_H
#define XO_LANG_RUN_H

#include "lang/statements/statements.h"

enum { XO_DEFAULT_DIGITS = 12, XO_MOST_THREADS = 1024 };

/* Work with a sheet's definitions, which takes the place of its output. */
typedef struct {
    bool (*extend)(void *data, xo_sheet *sheet, xo_context *ctx); /* before names are resolved */
    bool (*run)(void *data, xo_evaluator *evaluator);
    void *data;
} xo_sheet_task;

typedef struct {
    xo_goal goal;
    const char *const *settings; /* each NAME=EXPRESSION, replacing or adding a definition */
    size_t setting_count;
    const char *graph; /* NULL, or the start whose state diagram is wanted instead of the output */
    xo_shard shard;
    bool writes_all_tables;    /* so that a shard needs a sheet with just one */
    const char *encoding;      /* of the files that the sheet names; NULL for UTF-8 */
    const xo_sheet_task *task; /* or NULL */
} xo_run_options;

/* What is undecided or past a limit goes into the report as a problem, and the run goes on. On any
 * other failure the report holds what was settled before it. */
bool xo_run_sheet(xo_report *report, const xo_source *source, const xo_run_options *options,
                  xo_context *ctx);
bool xo_run_expression(xo_report *report, const xo_source *source, const xo_run_options *options,
                       xo_context *ctx);

#endif
