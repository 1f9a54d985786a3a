/* What a command found. Every command fills one, and every format is written from it. */
#ifndef XO_REPORT_REPORT_H
#define XO_REPORT_REPORT_H

#include "numeric/rounding.h"
#include "numeric/settle.h"
#include "proofs/induction/proof.h"

typedef enum {
    XO_RESULT_UNKNOWN, /* nothing could be computed */
    XO_RESULT_NUMBER,
    XO_RESULT_TRUTH,
    XO_RESULT_TEXT,
    XO_RESULT_LIST,
    XO_RESULT_FORMULA, /* its text is in the syntax of sheets */
} xo_result_kind;

/* A zeroed one is XO_RESULT_UNKNOWN. It owns all that it points to. */
typedef struct xo_result {
    xo_result_kind kind;
    char *name;         /* NULL for an item of a list */
    xo_rounded rounded; /* has fewer digits than were asked for, or none, beside a problem */
    fmpq *fraction;     /* NULL unless the number is exact */
    bool truth;
    bool tabled; /* a table shows it too, so a format for reading leaves it out */
    char *text;
    bool remark; /* the text is a comment on its name, not the value of it */
    XO_ARRAY(struct xo_result) items;
    xo_strings conditions;   /* under which a formula holds, the sheet's assumptions first */
    size_t assumed;          /* how many are those */
    struct xo_result *range; /* NULL, or the least and the greatest over the rounded inputs */
    char *strongest;         /* NULL, or the one of several such inputs that matters most */
    XO_ARRAY(const xo_method *) methods; /* that gave it; never set on an item */
    char *operand;       /* its step or itself, as xo_trace_operand writes it; NULL with no trace */
    xo_step step;        /* that states a formula in the trace, or 0 */
    bool unstated;       /* it is a constant formula, with no such step */
    xo_failure *problem; /* why not all that was asked for is given; never set on an item */
} xo_result;

typedef enum {
    XO_HOLDS,
    XO_CONSISTENT,
    XO_TRUNCATED,
    XO_CARRIED,
    XO_WRONG,
    XO_TOO_CLOSE
} xo_verdict;
enum { XO_VERDICT_COUNT = XO_TOO_CLOSE + 1 };

/* "holds", "consistent", "truncated", "carried", "wrong" or "undecided". */
const char *xo_verdict_name(xo_verdict verdict);

/* Such as "big" and "273.06", or "1/319.7" and "1/319.68" where the input has no name. */
typedef struct {
    char *name;
    char *value;
    bool named;
} xo_named_value;

typedef XO_ARRAY(xo_named_value) xo_named_values;
void xo_named_values_clear(xo_named_values *values);

typedef struct {
    int line;
    char *expression; /* on one line */
    char *printed;    /* the figure; NULL for a claim that is a truth value */
    xo_verdict verdict;
    xo_result value; /* has the problem of an undecided claim */
    char *right;     /* the figure as it should stand; NULL when it holds or there is no figure */
    char *why;       /* a clause that explains the verdict; NULL when it holds or is undecided */
    char *guess;     /* NULL, or a clause on a slip that would explain a wrong figure */
    char *note;      /* NULL, or a clause on digits that its rounded inputs leave open */
    xo_named_values inputs; /* that give the verdict, where the nominal ones do not */
    xo_step step;           /* that states the verdict in the trace, or 0 */
} xo_claim;

typedef struct {
    int line;
    char *statement; /* on one line */
    xo_proof proof;
    xo_failure *problem; /* why it is undecided, or NULL */
} xo_theorem;

/* "proved", "refuted" or "undecided". */
const char *xo_proof_verdict_name(xo_proof_verdict verdict);

/* One of `count` equal parts of some rows, from 0. A zeroed one is the whole. */
typedef struct {
    slong index;
    slong count;
} xo_shard;

/* Its first row among so many; `index` may be `count`, for their end. Part 0 always has row 0. */
static inline slong xo_shard_start(xo_shard shard, slong rows) {
    const slong count = FLINT_MAX(shard.count, 1);
    return (rows * shard.index + count - 1) / count;
}

static inline slong xo_shard_end(xo_shard shard, slong rows) {
    return xo_shard_start((xo_shard){shard.index + 1, shard.count}, rows);
}

/* Where the rows or claims at hand stand among all of them. A zeroed one is all. */
typedef struct {
    bool continued;  /* an earlier shard has given what comes before them */
    bool follows;    /* and some of them too */
    bool unfinished; /* a later shard gives what comes after them */
} xo_part;

static inline xo_part xo_shard_part(xo_shard shard, slong rows) {
    return (xo_part){shard.index > 0, xo_shard_start(shard, rows) > 0,
                     shard.index + 1 < shard.count};
}

typedef struct {
    char *name;
    bool percent; /* its cells hold hundredths, and are written with a percent sign */
    bool given;   /* its cells say which row it is, so they need no bounds or fractions */
} xo_column;

#define XO_NOT_CHARTED "."

/* A zeroed one is empty. Each cell is rounded on its own, and one of kind XO_RESULT_UNKNOWN with no
 * problem is blank. */
typedef struct {
    char *title; /* may be NULL */
    XO_ARRAY(xo_column) columns;
    XO_ARRAY(xo_result) cells; /* row after row */
    xo_part part;
    size_t variables; /* the first columns of a sheet's table; 0 for any other table */
    bool chart;       /* a grid of hands, in which those that are not played are XO_NOT_CHARTED */
} xo_table;

typedef struct {
    double place; /* from 0 to 1 */
    char *label;
} xo_tick;

typedef struct {
    XO_ARRAY(xo_tick) ticks; /* evenly spaced, with one at each end */
    double zero;             /* its place, or the nearer end */
} xo_axis;

typedef struct {
    xo_table points; /* the variable, rising, and then each series, blank in a gap */
    double *places;  /* one for each cell */
    xo_axis across;
    xo_axis up;
    bool bars;
} xo_plot;

typedef struct xo_report xo_report;

/* Takes a table in batches, which are then not kept. `begin` sees the title and the columns, and
 * writes the results so far; each `rows` takes the whole rows that `cells` holds, which the caller
 * then drops. A call is false, with the command's failure set, when the output is lost. A table
 * that a failure cuts short needs no `end`. */
typedef struct {
    void *data;
    bool (*begin)(void *data, const xo_report *report, const xo_table *table);
    bool (*rows)(void *data, const xo_table *table);
    bool (*end)(void *data, const xo_table *table);
} xo_sink;

/* A zeroed one is empty. An entry is added only once it is complete. */
struct xo_report {
    const xo_sink *sink; /* NULL when tables are to be kept in `tables` */
    XO_ARRAY(xo_result) results;
    XO_ARRAY(xo_claim) claims;
    xo_part claim_part;
    bool continued; /* an earlier shard has given the start of the report */
    XO_ARRAY(xo_theorem) theorems;
    XO_ARRAY(xo_table) tables;
    XO_ARRAY(xo_failure) problems; /* one for each table with cells that are not settled */
    XO_ARRAY(xo_plot) plots;
    xo_strings unexported; /* each conclusion that --lean has no theorem for, with the reason */
    char *sheet;           /* the text that was run, or NULL */
    char *document;        /* what a command gives instead of results, to be written as it is */
    char *idle_settings;   /* the names that were set and that nothing uses, or NULL */
};

void xo_result_clear(xo_result *result);
void xo_claim_clear(xo_claim *claim);
void xo_table_clear(xo_table *table);
void xo_plot_clear(xo_plot *plot);
void xo_report_clear(xo_report *report);

/* Why the first of the results, claims, proofs and cells falls short; NULL when all is decided. */
const xo_failure *xo_report_first_problem(const xo_report *report);

/* Fills in as much as the bounds settle, and fails unless that is all that the goal asks for. */
bool xo_result_set_number(xo_result *result, const xo_number *x, const xo_goal *goal,
                          xo_context *ctx);

/* `step` decided it in the trace, or is 0. */
void xo_result_set_truth(xo_result *result, bool truth, xo_step step);

/* Keeps the context's failure as the result's problem when the command can go on after it (it is
 * undecided or past a limit), and is false otherwise. */
bool xo_result_keep_problem(xo_result *result, const xo_context *ctx);

/* Records the methods of the attempt that has just filled the result. */
void xo_result_set_methods(xo_result *result, const xo_context *ctx);

/* Moves the result into the report, with its problem unless it is `settled`, and says whether the
 * command can go on. The bounds reached before the work was stopped are kept too. */
bool xo_report_add(xo_report *report, const char *name, xo_result *result, bool settled,
                   const xo_context *ctx);

/* Adds a copy of the words as a comment on the name. */
bool xo_report_remark(xo_report *report, const char *name, const char *words,
                      const xo_context *ctx);

/* A table is filled with its columns first, then its cells, row after row. Fill it inside an
 * xo_settle attempt, which starts by clearing it, and move it into the report once complete. */

/* Empties the table. The title may be NULL; it is copied, as every text here is. */
void xo_table_start(xo_table *table, const char *title);

void xo_table_add_column(xo_table *table, const char *name);

void xo_table_add_given_column(xo_table *table, const char *name);

/* Its cells are given as shares of 1, and shown in hundredths. */
void xo_table_add_percent_column(xo_table *table, const char *name);

void xo_table_add_blank(xo_table *table);
void xo_table_add_text(xo_table *table, const char *text);
void xo_table_add_whole(xo_table *table, slong x);

/* The grid applies to what is shown. The cell is added even on failure, with as much as the
 * bounds settle, so that the caller may go on and finish the table. */
bool xo_table_add_number(xo_table *table, const xo_number *x, xo_grid grid, xo_context *ctx);

/* Adds blanks up to the end of the row. */
void xo_table_end_row(xo_table *table);

/* These replace a cell, for a table that keeps what one attempt settled through the next. */
void xo_table_set_text(xo_table *table, size_t row, size_t column, const char *text);
bool xo_table_set_number(xo_table *table, size_t row, size_t column, const xo_number *x,
                         xo_grid grid, xo_context *ctx);

static inline bool xo_cell_is_blank(const xo_result *cell) {
    return cell->kind == XO_RESULT_UNKNOWN && !cell->problem;
}

/* Moves the table into the report, leaving it empty. */
void xo_report_add_table(xo_report *report, xo_table *table);

#endif
