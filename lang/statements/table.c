#include "lang/statements/table.h"

#include "lang/code/dependence.h"
#include "lang/statements/table_cells.h"
#include "report/report.h"

/* A batch does not depend on the number of threads, since a format may lay out each by itself. */
enum { BATCH_CELLS = 4096, VARIABLE_DIGITS = 12 };

typedef XO_ARRAY(xo_binding) bindings;

typedef struct {
    const xo_statement *statement;
    xo_report *report;
    xo_evaluator *evaluator;
    bool streams;
    bindings side; /* the variables that go down the side */
    bindings top;  /* the values of the one that goes across */
    xo_table_plan plan;
    xo_table table;
    xo_crew *crew;
    bindings batch; /* row after row */
    size_t batch_rows;
    slong unsettled;
    xo_failure first_problem;
} table_job;

static void keep_binding(bindings *list, const xo_binding *binding) {
    xo_binding *copy = XO_PUSH(*list);
    *copy = (xo_binding){.clause = binding->clause, .position = binding->position};
    xo_value_copy(&copy->value, &binding->value);
}

static void clear_bindings(bindings *list) {
    for (size_t i = 0; i < list->count; i++) {
        xo_value_clear(&list->items[i].value);
    }
    xo_free(list->items);
    *list = (bindings){0};
}

static bool keep_top(void *data, const xo_binding *row) {
    table_job *job = data;
    keep_binding(&job->top, row);
    return job->top.count * job->plan.formula->root->children[0]->count <= XO_MOST_COLUMNS ||
           xo_fail(job->evaluator->ctx, XO_LIMIT, "this table is past the limit of %d columns",
                   XO_MOST_COLUMNS) ||
           xo_cure(job->evaluator->ctx, "let %s go down the side", row->clause->name) ||
           xo_at(job->evaluator->ctx, row->clause->span);
}

static bool read_top(table_job *job) {
    xo_context *ctx = job->evaluator->ctx;
    const xo_node *across = job->statement->layout.across;
    for (size_t i = 0; i < job->side.count; i++) {
        const xo_node *other = job->side.items[i].clause;
        const xo_sheet *sheet = job->evaluator->sheet;
        if (other->index < across->index ? xo_rests_on_variable(across, other, sheet)
                                         : xo_rests_on_variable(other, across, sheet)) {
            return xo_fail_at(ctx, across->span,
                              "%s cannot go across: its values and those of %s are tied together",
                              across->name, other->name) ||
                   xo_cure(ctx, "give each a range of its own, or leave out \"across\"");
        }
    }
    xo_binding variable = {.clause = across};
    return xo_walk_rows(&(xo_row_walk){.formula = job->plan.formula,
                                       .evaluator = job->evaluator,
                                       .row = &variable,
                                       .variables = 1,
                                       .end = WORD_MAX,
                                       .visit = keep_top,
                                       .data = job});
}

static void add_value_columns(table_job *job, const xo_binding *across, const xo_goal *goal) {
    const xo_node *values = job->plan.formula->root->children[0];
    for (size_t i = 0; i < values->count; i++) {
        const xo_column_style *style = &job->statement->layout.styles[i];
        *XO_PUSH(job->plan.columns) =
            (xo_column_plan){.value = values->children[i],
                             .across = across,
                             .goal = {style->has_grid ? style->grid : goal->grid, goal->exact},
                             .percent = style->percent};
        xo_text name = {0};
        if (!across || values->count > 1) {
            xo_text_format(&name, "%s%s", style->name, across ? ", " : "");
        }
        if (across) {
            xo_binding_write(&name, across);
        }
        (style->percent ? xo_table_add_percent_column : xo_table_add_column)(&job->table,
                                                                             xo_text_string(&name));
        xo_text_clear(&name);
    }
}

static bool plan_columns(table_job *job, const xo_goal *goal) {
    const xo_layout *layout = &job->statement->layout;
    const xo_node *loop = job->plan.formula->root;
    const bool titled = layout->across && loop->children[0]->count == 1;
    xo_table_start(&job->table, titled ? layout->styles[0].name : NULL);
    const xo_goal plain = {.grid = {XO_DIGITS, FLINT_MAX(goal->grid.count, VARIABLE_DIGITS)}};
    for (size_t i = 1; i < loop->count; i++) {
        if (loop->children[i] != layout->across) {
            XO_PUSH(job->side)->clause = loop->children[i];
            XO_PUSH(job->plan.columns)->goal = plain;
            xo_table_add_given_column(&job->table, loop->children[i]->name);
        }
    }
    job->plan.variables = job->side.count;
    job->table.variables = job->side.count;
    if (!layout->across) {
        add_value_columns(job, NULL, goal);
        return true;
    }
    const bool ok = read_top(job);
    for (size_t i = 0; ok && i < job->top.count; i++) {
        add_value_columns(job, &job->top.items[i], goal);
    }
    return ok;
}

static void keep_cells(xo_table *table, size_t count) {
    while (table->cells.count > count) {
        xo_result_clear(&table->cells.items[--table->cells.count]);
    }
}

/* The whole rows before a failure are still given. */
static bool finish_batch(table_job *job) {
    xo_table *table = &job->table;
    const size_t before = table->cells.count;
    const size_t count = job->batch_rows * table->columns.count;
    job->batch_rows = 0;
    if (count == 0) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        xo_table_add_blank(table);
    }
    size_t done = 0;
    bool ok = xo_crew_fill(job->crew, &table->cells.items[before], count, job->batch.items, &done);
    clear_bindings(&job->batch);
    keep_cells(table, before + done - done % table->columns.count);
    for (size_t i = before; i < table->cells.count; i++) {
        if (table->cells.items[i].problem && job->unsettled++ == 0) {
            job->first_problem = *table->cells.items[i].problem;
        }
    }
    if (job->streams && table->cells.count > 0) {
        ok = job->report->sink->rows(job->report->sink->data, table) && ok;
        keep_cells(table, 0);
    }
    return ok;
}

static bool add_row(void *data, const xo_binding *row) {
    table_job *job = data;
    for (size_t i = 0; i < job->plan.variables; i++) {
        keep_binding(&job->batch, &row[i]);
    }
    return ++job->batch_rows * job->plan.columns.count < BATCH_CELLS || finish_batch(job);
}

static void report_unsettled(const table_job *job) {
    xo_failure problem = job->first_problem;
    if (job->unsettled > 1) {
        xo_context scratch; /* the run's own may hold the failure that ended the table */
        xo_failure_set(&scratch, XO_UNDECIDED, 0, "%ld cells are not settled; in the first, %s",
                       job->unsettled, problem.message);
        memcpy(problem.message, scratch.failure.message, strlen(scratch.failure.message) + 1);
    }
    XO_REPORT_PUSH(job->report, problems, problem);
}

static bool give_rows(table_job *job, xo_row_walk *walk) {
    const xo_sink *sink = job->report->sink;
    if (job->streams && !sink->begin(sink->data, job->report, &job->table)) {
        return false;
    }
    job->crew = xo_crew_new(&job->plan, job->evaluator);
    bool ok = xo_walk_rows(walk) && finish_batch(job);
    xo_crew_free(job->crew);
    if (job->unsettled > 0) {
        report_unsettled(job);
    }
    if (job->streams) {
        ok = ok && sink->end(sink->data, &job->table);
    } else {
        xo_report_add_table(job->report, &job->table);
    }
    return ok;
}

bool xo_run_table(xo_report *report, const xo_statement *statement, const xo_goal *goal,
                  xo_shard shard, xo_evaluator *evaluator) {
    table_job job = {.statement = statement,
                     .report = report,
                     .evaluator = evaluator,
                     .streams = report->sink && !evaluator->ctx->trace,
                     .plan.formula = &statement->formula};
    bool ok = plan_columns(&job, goal);
    xo_row_walk walk = {.formula = &statement->formula,
                        .evaluator = evaluator,
                        .row = job.side.items,
                        .variables = job.side.count,
                        .visit = add_row,
                        .data = &job};
    ok = ok && xo_count_rows(&walk);
    shard.count = FLINT_MAX(shard.count, 1);
    walk.first = (walk.passed * shard.index + shard.count - 1) / shard.count;
    walk.end = (walk.passed * (shard.index + 1) + shard.count - 1) / shard.count;
    job.table.continued = shard.index > 0;
    ok = ok && give_rows(&job, &walk);
    clear_bindings(&job.batch);
    clear_bindings(&job.side);
    clear_bindings(&job.top);
    xo_free(job.plan.columns.items);
    xo_table_clear(&job.table);
    return ok;
}

bool xo_require_table(const xo_sheet *sheet, xo_context *ctx) {
    for (size_t i = 0; i < sheet->statements.count; i++) {
        if (sheet->statements.items[i].kind == XO_STATEMENT_TABLE) {
            return true;
        }
    }
    return xo_fail(ctx, XO_INVALID, "--shard splits a table, and this sheet has none") ||
           xo_cure(ctx, "write one, as in: table n^2 for n in 1..10");
}
