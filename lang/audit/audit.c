#include "lang/audit/audit.h"

#include "lang/audit/checks.h"
#include "lang/statements/claim.h"

typedef struct {
    char **figures; /* for each row: its text, or NULL for a blank */
    xo_data_unit unit;
} checked;

typedef struct {
    xo_checks checks;
    const xo_goal *goal;
    xo_report *report;
    xo_evaluator *evaluator;
    xo_printed printed;
    checked *columns; /* zeroed where there is no check */
    xo_number *across;
    size_t row;
    int line;
    size_t cell; /* counts those checked, from 1 */
    xo_arena arena;
} audit_job;

/* Once for each cell, however many of the checks that it rests on name this one. */
static bool fill_inputs(const audit_job *job, xo_check *check, size_t column, xo_context *ctx) {
    if (check->filled_for == job->cell) {
        return true;
    }
    check->filled_for = job->cell;
    for (size_t i = 0; i < check->inputs.count; i++) {
        const xo_check_input input = check->inputs.items[i];
        if (input.column == XO_ACROSS) {
            input.node->number = job->across + column;
            continue;
        }
        const xo_value *cell = xo_dataset_cell(job->checks.data, job->row, input.column, ctx);
        if (!cell) {
            return false;
        }
        const bool text = cell->kind == XO_VALUE_TEXT;
        input.node->kind = text ? XO_NODE_TEXT : XO_NODE_NUMBER;
        input.node->name = text ? cell->text : NULL;
        input.node->number = text ? NULL : &cell->number;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < check->needs.count; i++) {
        ok = fill_inputs(job, job->checks.all + check->needs.items[i], column, ctx);
    }
    return ok;
}

/* Names the cell by its row's first one: "border (Sea Story)" or "border (rate 16, yen 4)". */
static char *cell_name(const audit_job *job, const xo_check *check, size_t column) {
    const xo_audit *audit = job->checks.audit;
    const xo_data_table *table = job->checks.data->table;
    const char *side = xo_data_at(table, job->row, 0).text;
    xo_text name = {0};
    xo_text_add(&name, check->name);
    if (audit->down) {
        xo_text_format(&name, " (%s %s, %s %s)", audit->down, side, audit->across,
                       xo_data_heading(table, column).text);
    } else if (column > 0 && *side && !strchr(side, '\n')) {
        xo_text_format(&name, " (%s)", side);
    }
    return xo_text_take(&name);
}

static xo_figure *read_figure(const char *text, xo_span cell, xo_context *ctx) {
    xo_source source;
    xo_figure *figure = xo_source_from_text(&source, "cell", text, strlen(text), ctx)
                            ? xo_figure_read((xo_span){&source, 0, (uint32_t)source.length}, ctx)
                            : NULL;
    xo_source_clear(&source);
    if (!figure) {
        ctx->failure.place.line = 0;
        xo_failure_locate(ctx, cell);
    }
    if (!figure && ctx->failure.status == XO_INVALID) {
        xo_failure_set_cure(ctx, "write a figure such as 17.5, 46.8%% or 1/319.7, or leave the "
                                 "cell blank to skip it");
    }
    return figure;
}

/* Reads the cell's figure, with the heading's percent sign or scale written into its text. */
static xo_figure *read_in_unit(audit_job *job, size_t column, xo_context *ctx) {
    const xo_data_unit unit = job->columns[column].unit;
    char **text = job->columns[column].figures + job->row;
    const xo_span cell = xo_data_at(job->checks.data->table, job->row, column).span;
    xo_figure *figure = read_figure(*text, cell, ctx);
    if (!figure || (!*unit.proportion && unit.power == 0)) {
        return figure;
    }
    xo_text whole = {0};
    const bool ok = xo_figure_write_in_unit(&whole, figure, unit.proportion, unit.power, ctx) ||
                    xo_at(ctx, cell);
    *text =
        memcpy(xo_arena_take(&job->arena, whole.length + 1), xo_text_string(&whole), whole.length);
    xo_text_clear(&whole);
    xo_figure_free(figure);
    return ok ? read_figure(*text, cell, ctx) : NULL;
}

/* The figure, which later checks of the row may carry, is left for the caller to free. */
static bool check_cell(xo_figure **figure, audit_job *job, xo_check *check, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    if (!job->columns[column].figures[job->row]) {
        return true;
    }
    job->cell++;
    *figure = read_in_unit(job, column, ctx);
    if (!*figure || !fill_inputs(job, check, column, ctx)) {
        return false;
    }
    const char *text = job->columns[column].figures[job->row];
    char *name = cell_name(job, check, column);
    const xo_statement claim = {
        .kind = XO_STATEMENT_CLAIM,
        .line = job->line,
        .formula = job->evaluator->sheet->definitions.items[check->definition].body,
        .text = name,
        .printed = text,
        .figure = *figure};
    const bool ok = xo_run_claim(job->report, &claim, &job->printed, job->goal, job->evaluator);
    if (!ok) {
        snprintf(ctx->failure.place.within, sizeof ctx->failure.place.within,
                 "for line %d of %.400s", job->line, job->checks.data->source.name);
    }
    /* Only a column is printed, never a name of the model that a check happens to equal. */
    if (claim.formula.root->kind == XO_NODE_DEFINED && claim.formula.root->count == 0) {
        job->printed.figures[claim.formula.root->index] = NULL;
    }
    job->printed.figures[check->definition] = *figure;
    job->printed.texts[check->definition] = text;
    xo_free(name);
    return ok;
}

/* A two-way table has its one check in every column but the first. */
static size_t checked_count(const xo_checks *checks) {
    return checks->audit->down ? xo_data_columns(checks->data->table) - 1
                               : checks->audit->check_count;
}

static size_t checked_column(const xo_checks *checks, size_t index) {
    return checks->audit->down ? index + 1 : checks->all[index].column;
}

static bool check_row(audit_job *job) {
    xo_checks *checks = &job->checks;
    const size_t count = checked_count(checks);
    xo_figure **figures = XO_NEW(xo_figure *, count);
    xo_number_set_si(&checks->turn, (slong)job->row + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_cell(figures + i, job, checks->all + (checks->audit->down ? 0 : i),
                        checked_column(checks, i));
    }
    for (size_t i = 0; i < checks->audit->check_count; i++) {
        job->printed.figures[checks->all[i].definition] = NULL;
    }
    for (size_t i = 0; i < count; i++) {
        xo_figure_free(figures[i]);
    }
    xo_free(figures);
    return ok;
}

static bool read_checked(audit_job *job, size_t column, xo_context *ctx) {
    const xo_data_table *table = job->checks.data->table;
    checked *read = job->columns + column;
    read->figures = XO_ARENA_NEW(&job->arena, char *, xo_data_rows(table));
    fmpq_t heading;
    fmpq_init(heading);
    const bool ok =
        (!job->checks.audit->down || xo_data_heading_number(heading, table, column, ctx)) &&
        xo_data_unit_read(&read->unit, table, column, ctx) &&
        xo_data_figures(read->figures, table, column, &job->arena, ctx);
    xo_number_set_fmpq(job->across + column, heading);
    fmpq_clear(heading);
    return ok;
}

static bool check_rows(audit_job *job, xo_context *ctx) {
    const xo_dataset *data = job->checks.data;
    const size_t rows = xo_data_rows(data->table);
    const size_t earlier_claims = job->report->claims.count;
    bool ok = true;
    for (; ok && job->row < rows; job->row++) {
        job->line = xo_span_line(xo_data_at(data->table, job->row, 0).span);
        ctx->progress = (xo_progress){"checking rows", job->row, rows};
        ok = xo_work(ctx, 1) && check_row(job);
    }
    ctx->progress = (xo_progress){0};
    return ok && (job->report->claims.count > earlier_claims ||
                  xo_fail(ctx, XO_INVALID, "%s has no figure to check", data->source.name) ||
                  xo_cure(ctx, "check a column that is not blank"));
}

static bool run_checks(void *data, xo_evaluator *evaluator) {
    audit_job *job = data;
    const size_t columns = xo_data_columns(job->checks.data->table);
    job->evaluator = evaluator;
    job->columns = XO_ARENA_NEW(&job->arena, checked, columns);
    job->across = xo_numbers_new(columns);
    xo_printed_init(&job->printed, evaluator->sheet);
    bool ok = true;
    for (size_t i = 0; ok && i < checked_count(&job->checks); i++) {
        ok = read_checked(job, checked_column(&job->checks, i), evaluator->ctx);
    }
    ok = ok && check_rows(job, evaluator->ctx);
    xo_printed_clear(&job->printed);
    xo_numbers_free(job->across, columns);
    xo_arena_clear(&job->arena);
    return ok;
}

static bool add_checks(void *data, xo_sheet *sheet, xo_context *ctx) {
    return xo_checks_parse(&((audit_job *)data)->checks, sheet, ctx);
}

bool xo_run_audit(xo_report *report, const xo_audit *audit, const xo_source *model,
                  const xo_run_options *options, xo_context *ctx) {
    xo_dataset *data = xo_dataset_read(audit->path, options->encoding, audit->down != NULL, ctx);
    if (!data) {
        return false;
    }
    audit_job job = {
        .checks = {.audit = audit, .data = data, .all = XO_NEW(xo_check, audit->check_count)},
        .goal = &options->goal,
        .report = report};
    xo_number_init(&job.checks.turn);
    xo_run_options with_task = *options;
    with_task.task = &(xo_sheet_task){add_checks, run_checks, &job};
    const bool ok = xo_run_sheet(report, model, &with_task, ctx);
    for (size_t i = 0; i < audit->check_count; i++) {
        xo_source_clear(&job.checks.all[i].source);
        xo_free(job.checks.all[i].inputs.items);
        xo_free(job.checks.all[i].needs.items);
    }
    xo_number_clear(&job.checks.turn);
    xo_free(job.checks.all);
    xo_dataset_free(data);
    return ok;
}
