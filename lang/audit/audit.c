#include "lang/audit/audit.h"

#include "lang/audit/as_claim.h"
#include "lang/audit/cells.h"
#include "lang/code/inputs.h"
#include "lang/figure/slip.h"
#include "lang/figure/verdict.h"
#include "lang/machine/machine.h"
#include "lang/sheet/write.h"
#include "lang/statements/sharing.h"
#include "lang/statements/statements.h"
#include "lang/table/quantity.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_LISTED = 20 };

typedef struct {
    char **figures; /* for each row: its text, or NULL for a blank */
    xo_data_unit unit;
    xo_number printed_sum; /* of the figures so far */
    slong count;           /* of them */
} checked;

typedef struct {
    xo_checks checks;
    const xo_goal *goal;
    xo_report *report;
    xo_shard shard;
    xo_evaluator *evaluator;
    xo_printed printed;
    checked *columns; /* zeroed where there is no check */
    xo_sheet *sheet;
    xo_input_cells cells;
    size_t row;
    int line;
    size_t cell;             /* counts those checked, from 1 */
    XO_ARRAY(int) unchecked; /* lines with figures that got no verdict */
    xo_text as_sheet;
    xo_arena arena;
} audit_job;

/* Puts the current row's cells into the check's formula, and into those of the earlier checks that
 * it names. Each is filled once for a cell. */
static bool fill_inputs(audit_job *job, xo_column_check *check, size_t column, xo_context *ctx) {
    if (check->filled_for == job->cell) {
        return true;
    }
    check->filled_for = job->cell;
    bool ok = true;
    for (size_t i = 0; ok && i < check->inputs.count; i++) {
        ok = xo_cells_fill(&job->cells, check->inputs.items[i], job->row, column, ctx);
    }
    for (size_t i = 0; ok && i < check->needs.count; i++) {
        ok = fill_inputs(job, job->checks.all + check->needs.items[i], column, ctx);
    }
    return ok;
}

/* Names the cell by its row's first one: "border (Sea Story)" or "border (rate 16, yen 4)". */
static char *cell_name(const audit_job *job, const xo_column_check *check, size_t column) {
    const xo_audit *audit = job->checks.audit;
    const xo_data_table *table = job->checks.data->table;
    const char *side = xo_data_at(table, job->row, 0).text;
    xo_text name = {0};
    xo_text_add(&name, check->name);
    if (audit->across) {
        for (size_t i = 0; i < audit->down_count; i++) {
            xo_text_format(&name, "%s%s %s", i == 0 ? " (" : ", ", audit->down[i],
                           xo_data_at(table, xo_cells_row(&job->cells, job->row, i), i).text);
        }
        xo_text_format(&name, ", %s %s)", audit->across, xo_data_heading(table, column).text);
    } else if (column > 0 && *side && !strchr(side, '\n')) {
        xo_text_format(&name, " (%s)", side);
    }
    return xo_text_take(&name);
}

static const xo_formula *formula_of(const audit_job *job, const xo_column_check *check) {
    return &job->evaluator->sheet->definitions.items[check->definition].body;
}

static bool add_claim(audit_job *job, const char *name, const xo_formula *formula,
                      const xo_claimed *claimed, xo_figure *figure, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    const xo_statement claim = {.kind = XO_STATEMENT_CLAIM,
                                .line = job->line,
                                .formula = *formula,
                                .text = name,
                                .printed = job->columns[column].figures[job->row],
                                .figure = figure};
    const bool ok =
        xo_run_claim(job->report, &claim, claimed, &job->printed, job->goal, job->evaluator);
    if (!ok) {
        snprintf(ctx->failure.place.within, sizeof ctx->failure.place.within,
                 "for line %d of %.400s", job->line, job->checks.data->source.name);
    }
    /* When the formula is just a name of the model, the claim has recorded this figure as that
     * name's. Forget it, so that later rows are not carried from it. */
    if (formula->root->kind == XO_NODE_DEFINED && formula->root->count == 0) {
        job->printed.figures[formula->root->index] = NULL;
    }
    return ok;
}

static void go_to_row(audit_job *job, size_t row) {
    job->row = row;
    job->cell++;
    xo_number_set_si(&job->checks.row_number, (slong)row + 1);
}

static bool evaluate_row(xo_number *out, audit_job *job, xo_column_check *check, size_t row,
                         size_t column) {
    go_to_row(job, row);
    const xo_formula *formula = formula_of(job, check);
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, formula);
    const bool ok = fill_inputs(job, check, column, job->evaluator->ctx) &&
                    xo_evaluate_number(out, formula->root, &frame);
    xo_frame_clear(&frame);
    return ok;
}

/* Fails only when the whole run must stop. */
static bool guess_other_row(xo_claim *claim, const xo_figure *figure, audit_job *job,
                            xo_column_check *check, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    const size_t own = job->row;
    xo_number value;
    xo_number_init(&value);
    bool ok = true;
    ctx->unrecorded++;
    for (size_t row = own > 0 ? own - 1 : 1;
         ok && !claim->guess && row <= own + 1 && row < xo_data_rows(job->checks.data->table);
         row += 2) {
        const bool found = evaluate_row(&value, job, check, row, column);
        ok = found || ctx->failure.status != XO_STOPPED;
        if (found && xo_figure_fits(figure, &value, ctx)) {
            claim->guess = xo_string_copy(row < own ? "it is the value of the row above"
                                                    : "it is the value of the row below");
        }
    }
    ctx->unrecorded--;
    go_to_row(job, own);
    xo_number_clear(&value);
    return ok;
}

static bool check_cell(xo_figure *figure, audit_job *job, xo_column_check *check, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    checked *read = job->columns + column;
    go_to_row(job, job->row);
    job->cells.rounded = false;
    if (!fill_inputs(job, check, column, ctx)) {
        return false;
    }
    char *name = cell_name(job, check, column);
    if (job->checks.audit->as_sheet) {
        xo_text_add(&job->as_sheet, job->as_sheet.length > 0 ? "\n# " : "# ");
        xo_write_words(&job->as_sheet, name);
        xo_text_add(&job->as_sheet, "\n");
        xo_check_as_claim(&job->as_sheet, check, job->sheet, job->cell, read->figures[job->row]);
        xo_free(name);
        return true;
    }
    const xo_formula *formula = formula_of(job, check);
    const xo_claimed claimed = {.uncertain = job->cells.rounded ||
                                             xo_rests_on_input(formula->root, job->sheet)};
    bool ok = add_claim(job, name, formula, &claimed, figure, column);
    xo_claim *claim = ok ? &job->report->claims.items[job->report->claims.count - 1] : NULL;
    ok = ok && (claim->verdict != XO_WRONG || guess_other_row(claim, figure, job, check, column));
    xo_free(name);
    job->printed.figures[check->definition] = xo_figure_is_bound(figure) ? NULL : figure;
    job->printed.texts[check->definition] = read->figures[job->row];
    return ok;
}

static void add_to_total(checked *read, const xo_figure *figure, const xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    xo_number_set_fmpq(&value, xo_figure_value(figure));
    xo_number_add(&read->printed_sum, &read->printed_sum, &value, ctx);
    read->count++;
    xo_number_clear(&value);
}

/* How an author may have come by a total or an average, in the order in which they are tried. */
typedef enum { FROM_TRUE_VALUES, FROM_PRINTED, FROM_FORMULA } total_origin;

typedef struct {
    audit_job *audit;
    xo_column_check *check;
    size_t column;
    size_t row;
    const xo_figure *figure;
    total_origin origin;
    xo_number value;
    bool found; /* the value has bounds, though perhaps too wide ones */
    xo_verdict verdict;
} total_job;

static bool add_up(xo_number *out, const total_job *total, xo_context *ctx) {
    audit_job *job = total->audit;
    const xo_data_table *table = job->checks.data->table;
    const checked *read = job->columns + total->column;
    xo_number term;
    xo_number_init(&term);
    xo_number_set(out, total->origin == FROM_PRINTED ? &read->printed_sum : &term);
    bool ok = true;
    for (size_t i = 0; ok && total->origin == FROM_TRUE_VALUES && i < xo_data_rows(table); i++) {
        if (read->figures[i]) {
            ok = evaluate_row(&term, job, total->check, i, total->column);
            xo_number_add(out, out, &term, ctx);
        }
    }
    xo_number_set_si(&term, read->count);
    ok = ok && (!xo_data_is_average(table, total->row) || xo_number_div(out, out, &term, ctx));
    xo_number_clear(&term);
    return ok;
}

static bool compute_total(xo_number *out, void *data, xo_context *ctx) {
    const total_job *total = data;
    return total->origin == FROM_FORMULA
               ? evaluate_row(out, total->audit, total->check, total->row, total->column)
               : add_up(out, total, ctx);
}

static bool attempt_total(void *data, xo_context *ctx) {
    total_job *total = data;
    total->audit->cells.rounded = false;
    total->found = compute_total(&total->value, total, ctx);
    xo_result shown = {0};
    const bool ok = total->found &&
                    xo_figure_judge(&total->verdict, total->figure, &total->value, ctx) &&
                    xo_result_set_number(&shown, &total->value, total->audit->goal, ctx);
    xo_result_clear(&shown);
    return ok;
}

/* Fails only when the whole run must stop. */
static bool try_origin(total_job *total, total_origin origin, xo_context *ctx) {
    total->origin = origin;
    total->verdict = XO_TOO_CLOSE;
    return xo_settle(attempt_total, total, total->audit->goal, ctx) || xo_only_falls_short(ctx) ||
           ctx->failure.status == XO_INVALID;
}

/* A total that no origin explains is judged against the true values. */
static bool check_total(xo_figure *figure, audit_job *job, xo_column_check *check, size_t column) {
    static const char *const origins[] = {[FROM_TRUE_VALUES] = "",
                                          [FROM_PRINTED] = ", from the printed figures",
                                          [FROM_FORMULA] = ", by the formula"};
    xo_context *ctx = job->evaluator->ctx;
    total_job total = {job, check, column, job->row, figure, .verdict = XO_WRONG};
    xo_number_init(&total.value);
    bool ok = true;
    for (total_origin origin = FROM_TRUE_VALUES;
         ok && total.verdict != XO_HOLDS && origin <= FROM_FORMULA; origin++) {
        ok = try_origin(&total, origin, ctx);
    }
    ok = ok && (total.verdict == XO_HOLDS || try_origin(&total, FROM_TRUE_VALUES, ctx));
    go_to_row(job, total.row);
    if (ok && total.found) {
        const xo_span cell = xo_data_at(job->checks.data->table, job->row, column).span;
        xo_node root = {.kind = XO_NODE_NUMBER, .span = cell};
        xo_text name = {0};
        char *plain = cell_name(job, check, column);
        xo_text_format(&name, "%s%s", plain, origins[total.origin]);
        const xo_claimed claimed = {job->cells.rounded ||
                                        xo_rests_on_input(formula_of(job, check)->root, job->sheet),
                                    compute_total, &total};
        ok = add_claim(job, name.bytes, &(xo_formula){.root = &root}, &claimed, figure, column);
        go_to_row(job, total.row);
        xo_free(plain);
        xo_text_clear(&name);
    } else {
        *XO_PUSH(job->unchecked) = job->line;
    }
    xo_number_clear(&total.value);
    return ok;
}

/* A two-way table has its one check in every column after those of its variables. */
static size_t checked_count(const xo_checks *checks) {
    return checks->audit->across ? xo_data_columns(checks->data->table) - checks->audit->down_count
                                 : checks->audit->check_count;
}

static size_t checked_column(const xo_checks *checks, size_t index) {
    return checks->audit->across ? index + checks->audit->down_count : checks->all[index].column;
}

/* A row that is not `judged` is only read, for the totals. */
static bool check_row(audit_job *job, bool judged) {
    xo_checks *checks = &job->checks;
    const size_t count = checked_count(checks);
    xo_figure **figures = XO_NEW(xo_figure *, count);
    const xo_data_table *table = checks->data->table;
    const bool total = job->row >= xo_data_rows(table);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const size_t column = checked_column(checks, i);
        const char *text = job->columns[column].figures[job->row];
        if (text && total && !xo_quantity_marks(text) && !xo_starts_numeral(text)) {
            if (strpbrk(text, XO_ASCII_DIGITS)) {
                *XO_PUSH(job->unchecked) = job->line;
            }
        } else if (text) {
            figures[i] = xo_cell_figure(
                job->columns[column].figures + job->row, xo_data_at(table, job->row, column).span,
                job->columns[column].unit, &job->arena, job->evaluator->ctx);
            ok = figures[i] &&
                 (!judged ||
                  (total ? check_total : check_cell)(
                      figures[i], job, checks->all + (checks->audit->across ? 0 : i), column));
            if (ok && !total && xo_data_totals(table) > 0) {
                add_to_total(job->columns + column, figures[i], job->evaluator->ctx);
            }
        }
    }
    for (size_t i = 0; i < checks->audit->check_count; i++) {
        job->printed.figures[checks->all[i].definition] = NULL;
    }
    for (size_t i = 0; i < count; i++) {
        xo_figure_free(figures[i]);
    }
    xo_free(figures);
    xo_cells_end_row(&job->cells);
    return ok;
}

static bool read_checked(audit_job *job, size_t column, xo_context *ctx) {
    const xo_data_table *table = job->checks.data->table;
    checked *read = job->columns + column;
    read->figures = XO_ARENA_NEW(&job->arena, char *, xo_data_rows(table) + xo_data_totals(table));
    return xo_data_unit_read(&read->unit, table, column, ctx) &&
           xo_data_figures(read->figures, table, column, &job->arena, ctx);
}

/* Whether the row gives a claim for certain. */
static bool has_figure(const audit_job *job, size_t row) {
    bool has = false;
    for (size_t i = 0; !has && i < checked_count(&job->checks); i++) {
        has = job->columns[checked_column(&job->checks, i)].figures[row];
    }
    return has && row < xo_data_rows(job->checks.data->table);
}

/* The rows that a shard reports. */
typedef struct {
    size_t first;
    size_t end;
    bool any_figure; /* in the rows of all shards, totals aside */
} row_share;

/* Rows with figures are shared out evenly, so the first shard has the first claim. Totals go to the
 * last, unless they are all that there is. */
static row_share share_rows(const audit_job *job, size_t rows) {
    XO_ARRAY(size_t) starts = {0};
    for (size_t row = 0; row < rows; row++) {
        if (has_figure(job, row)) {
            *XO_PUSH(starts) = row;
        }
    }
    const slong count = (slong)starts.count;
    *XO_PUSH(starts) = count > 0 ? xo_data_rows(job->checks.data->table) : rows;
    const bool last = job->shard.index + 1 >= job->shard.count;
    const row_share share = {
        job->shard.index > 0 ? starts.items[xo_shard_start(job->shard, count)] : 0,
        last ? rows : starts.items[xo_shard_end(job->shard, count)], count > 0};
    xo_free(starts.items);
    return share;
}

static void drop_claims(xo_report *report, size_t kept) {
    while (report->claims.count > kept) {
        xo_claim_clear(&report->claims.items[--report->claims.count]);
    }
}

/* No thread waits for the lead, so it tries more rows than that of a table. */
enum { LONG_ROWS = 8 };

/* The first shard also judges the totals, since it names those that cannot be checked. */
static bool check_rows(audit_job *job, xo_context *ctx) {
    const xo_dataset *data = job->checks.data;
    const size_t rows =
        xo_data_rows(data->table) + (job->checks.audit->as_sheet ? 0 : xo_data_totals(data->table));
    const size_t earlier_claims = job->report->claims.count;
    const row_share share = share_rows(job, rows);
    const bool totals =
        xo_data_totals(data->table) > 0 && (job->shard.index == 0 || share.end == rows);
    xo_evaluator *lead = job->evaluator;
    xo_sharing sharing = xo_sharing_start(lead->sheet, LONG_ROWS);
    xo_evaluator apart;
    xo_evaluator_inherit(&apart, lead);
    job->report->claim_part = xo_shard_part(job->shard, 1);
    bool ok = true;
    for (size_t row = 0; ok && row < rows; row++) {
        job->row = row;
        job->line = xo_span_line(xo_data_row_span(data->table, row));
        if (!xo_data_lines_up(data->table, row)) {
            *XO_PUSH(job->unchecked) = job->line;
        }
        if (!totals && (row >= share.end || (row < share.first && !sharing.leads))) {
            continue;
        }
        const bool own = share.first <= row && row < share.end;
        const size_t claims = job->report->claims.count;
        ctx->progress = (xo_progress){"checking rows", row, .total = rows};
        job->evaluator = sharing.leads ? lead : &apart;
        xo_evaluator_set_apart(&apart);
        xo_sharing_begin_row(&sharing, job->evaluator);
        ok = xo_work(ctx, 1) &&
             check_row(job, own || sharing.leads || row >= xo_data_rows(data->table));
        if (sharing.leads) {
            xo_sharing_end_row(&sharing, lead);
        }
        if (!own) {
            drop_claims(job->report, claims);
        }
    }
    job->evaluator = lead;
    xo_evaluator_clear(&apart);
    ctx->progress = (xo_progress){0};
    return ok && (share.any_figure || job->shard.index > 0 ||
                  job->report->claims.count > earlier_claims ||
                  xo_fail(ctx, XO_INVALID, "%s has no figure to check", data->source.name) ||
                  xo_cure(ctx, "check a column that is not blank"));
}

static void add_remark(const audit_job *job, const char *name, xo_text *words, size_t count,
                       const xo_context *ctx) {
    if (count > MOST_LISTED) {
        xo_text_format(words, " and %zu more", count - MOST_LISTED);
    }
    if (count > 0) {
        xo_result remark = {.kind = XO_RESULT_TEXT, .text = xo_text_take(words), .remark = true};
        xo_report_add(job->report, name, &remark, true, ctx);
    }
}

static int compare_lines(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void list_unchecked_lines(audit_job *job, const xo_context *ctx) {
    size_t count = 0;
    const xo_span *skipped = xo_data_skipped(&count, job->checks.data->table);
    for (size_t i = 0; i < count; i++) {
        *XO_PUSH(job->unchecked) = xo_span_line(skipped[i]);
    }
    int *lines = job->unchecked.items;
    if (job->unchecked.count > 0) {
        qsort(lines, job->unchecked.count, sizeof *lines, compare_lines);
    }
    xo_text words = {0};
    count = 0;
    for (size_t i = 0; i < job->unchecked.count; i++) {
        if ((i == 0 || lines[i] != lines[i - 1]) && count++ < MOST_LISTED) {
            xo_text_format(&words, "%s%d", i > 0 ? ", " : "", lines[i]);
        }
    }
    add_remark(job, "lines not checked", &words, count, ctx);
}

/* The first column names the rows, so it is left out unless it holds numbers. */
static bool holds_figures(const xo_dataset *data, size_t column) {
    bool figures = false;
    for (size_t i = 0; !figures && i < xo_data_rows(data->table); i++) {
        figures = strpbrk(xo_data_at(data->table, i, column).text, XO_ASCII_DIGITS) ||
                  xo_quantity_marks(xo_data_at(data->table, i, column).text);
    }
    return figures && (column > 0 || data->columns->numeric);
}

static void list_unchecked_columns(const audit_job *job, const xo_context *ctx) {
    const xo_checks *checks = &job->checks;
    const size_t columns = xo_data_columns(checks->data->table);
    bool *inputs = XO_NEW(bool, columns);
    for (const xo_column_check *check = checks->all;
         check < checks->all + checks->audit->check_count; check++) {
        for (size_t i = 0; !checks->audit->across && i < check->inputs.count; i++) {
            inputs[check->inputs.items[i].column] = true;
        }
    }
    xo_text words = {0};
    size_t count = 0;
    for (size_t i = checks->audit->down_count; i < columns; i++) {
        if (!inputs[i] && !job->columns[i].figures && holds_figures(checks->data, i) &&
            count++ < MOST_LISTED) {
            xo_text_format(&words, "%s'%s'", count > 1 ? ", " : "",
                           xo_data_heading(checks->data->table, i).text);
        }
    }
    add_remark(job, "columns not checked", &words, count, ctx);
    xo_free(inputs);
}

static bool run_checks(void *data, xo_evaluator *evaluator) {
    audit_job *job = data;
    const size_t columns = xo_data_columns(job->checks.data->table);
    job->evaluator = evaluator;
    job->columns = XO_ARENA_NEW(&job->arena, checked, columns);
    for (size_t i = 0; i < columns; i++) {
        xo_number_init(&job->columns[i].printed_sum);
    }
    xo_printed_init(&job->printed, evaluator->sheet);
    bool ok = xo_checks_require_one_reading(&job->checks, evaluator->sheet, evaluator->ctx) &&
              xo_cells_init(&job->cells, &job->checks, job->sheet, evaluator->ctx);
    for (size_t i = 0; ok && i < checked_count(&job->checks); i++) {
        ok = read_checked(job, checked_column(&job->checks, i), evaluator->ctx);
    }
    ok = ok && check_rows(job, evaluator->ctx);
    if (ok && job->shard.index == 0) {
        xo_text rounded = {0};
        add_remark(job, "inputs taken as rounded", &rounded,
                   xo_cells_list_rounded(&rounded, &job->cells, MOST_LISTED), evaluator->ctx);
        list_unchecked_columns(job, evaluator->ctx);
        list_unchecked_lines(job, evaluator->ctx);
    }
    for (size_t i = 0; i < columns; i++) {
        xo_number_clear(&job->columns[i].printed_sum);
    }
    xo_free(job->unchecked.items);
    xo_cells_clear(&job->cells);
    xo_printed_clear(&job->printed);
    xo_arena_clear(&job->arena);
    return ok;
}

static bool add_checks(void *data, xo_sheet *sheet, xo_context *ctx) {
    audit_job *job = data;
    job->sheet = sheet;
    return xo_checks_parse(&job->checks, sheet, ctx);
}

bool xo_run_audit(xo_report *report, const xo_audit *audit, const xo_source *model,
                  const xo_run_options *options, xo_context *ctx) {
    assert(audit->check_count > 0 && (audit->down_count == 0) == !audit->across);
    xo_dataset *data = xo_dataset_read(audit->path, options->encoding, audit->down_count, ctx);
    if (!data) {
        return false;
    }
    if (xo_data_columns(data->table) < audit->down_count) {
        xo_dataset_free(data);
        return xo_fail(ctx, XO_INVALID, "the table has fewer columns than --down names");
    }
    audit_job job = {.checks = {.audit = audit,
                                .data = data,
                                .all = XO_NEW(xo_column_check, audit->check_count)},
                     .goal = &options->goal,
                     .shard = options->shard,
                     .report = report};
    xo_number_init(&job.checks.row_number);
    xo_run_options with_task = *options;
    with_task.task = &(xo_sheet_task){add_checks, run_checks, &job};
    const bool ok = xo_run_sheet(report, model, &with_task, ctx);
    for (size_t i = 0; i < audit->check_count; i++) {
        xo_source_clear(&job.checks.all[i].source);
        xo_free(job.checks.all[i].inputs.items);
        xo_free(job.checks.all[i].needs.items);
    }
    report->document = ok && audit->as_sheet ? xo_text_take(&job.as_sheet) : NULL;
    xo_text_clear(&job.as_sheet);
    xo_number_clear(&job.checks.row_number);
    xo_free(job.checks.all);
    xo_dataset_free(data);
    return ok;
}
