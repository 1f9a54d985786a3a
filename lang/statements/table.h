/* The table statement: its rows are walked in order, and their cells computed on all threads. */
#ifndef XO_LANG_STATEMENTS_TABLE_H
#define XO_LANG_STATEMENTS_TABLE_H

#include "lang/machine/evaluator.h"
#include "report/report.h"

/* One of `count` equal parts of a table's rows, from 0. A zeroed one is the whole. */
typedef struct {
    slong index;
    slong count;
} xo_shard;

/* The rows go to the report's sink in batches, or with no sink or a trace into the report. */
bool xo_run_table(xo_report *report, const xo_statement *statement, const xo_goal *goal,
                  xo_shard shard, xo_evaluator *evaluator);

/* Fails unless the sheet has a table to cut into shards. */
bool xo_require_table(const xo_sheet *sheet, xo_context *ctx);

#endif
