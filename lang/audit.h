/* Checking every cell of a published table against formulas of its columns. */
#ifndef XO_LANG_AUDIT_H
#define XO_LANG_AUDIT_H

#include "lang/run.h"

#include <stddef.h>

typedef struct {
    const char *path;
    const char *const *checks; /* each COLUMN = FORMULA; at least one */
    size_t check_count;
    /* For a two-way table, which has one check, the names of its two variables; else NULL. */
    const char *down;
    const char *across;
} xo_audit;

/* Adds a claim for each checked cell. The model, which may be empty, lends its definitions. */
bool xo_run_audit(xo_report *report, const xo_audit *audit, const xo_source *model,
                  const xo_run_options *options, xo_context *ctx);

#endif
