#include "lang/statements/statements.h"

#include "exact/guard.h"
#include "lang/code/dependence.h"
#include "lang/machine/machine.h"
#include "lang/statements/formula.h"
#include "lang/statements/sharing.h"
#include "numeric/settle.h"
#include "report/report.h"

/* A variable with one of its values. */
typedef struct {
    const xo_node *clause;
    slong position; /* in the clause's range or list */
    xo_value value;
} row_binding;

typedef struct {
    const xo_formula *formula;
    xo_evaluator *evaluator;
    row_binding *row; /* the caller sets the clauses, the slowest first */
    size_t variables;
    slong first; /* rows from this one up to `end` are visited */
    slong end;
    bool (*visit)(void *data, const row_binding *row);
    void *data;
    slong passed; /* rows, whether visited or not */
    slong empty;  /* values of a variable that gave no row */
} row_walk;

static const xo_goal FIRST_GOAL = {.grid = {XO_DIGITS, 12}};

/* What a clause goes through. A zeroed one is safe to clear. */
typedef struct {
    bool is_range;
    xo_range range;
    xo_value list;
    slong count;
} axis;

static void axis_clear(axis *values) {
    if (values->is_range) {
        xo_range_clear(&values->range);
    }
    xo_value_clear(&values->list);
    *values = (axis){0};
}

static bool refuse_length(xo_span span, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this table is past the limit of %d rows", XO_MOST_LOOP_STEPS) ||
           xo_cure(ctx, "end the range sooner, or take a longer step") || xo_at(ctx, span);
}

static bool refuse_emptiness(xo_span span, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this table is past the limit of %d values that give no row",
                   XO_MOST_EMPTY_TURNS) ||
           xo_cure(ctx, "leave out values that fail the test or make a later range empty") ||
           xo_at(ctx, span);
}

static bool axis_read(axis *values, const xo_node *clause, xo_frame *frame) {
    const xo_node *node = clause->children[0];
    values->is_range = node->kind == XO_NODE_RANGE;
    if (!values->is_range) {
        const bool ok = xo_evaluate_as(&values->list, XO_VALUE_LIST, node, frame);
        values->count = ok ? (slong)values->list.list->values.count : 0;
        return ok;
    }
    if (!xo_range_read(&values->range, node, frame)) {
        return xo_at(frame->ctx, node->span);
    }
    if (values->range.endless || fmpz_cmp_si(values->range.count, XO_MOST_LOOP_STEPS) > 0) {
        return refuse_length(node->span, frame->ctx);
    }
    values->count = fmpz_sgn(values->range.count) > 0 ? fmpz_get_si(values->range.count) : 0;
    return true;
}

static void axis_value(xo_value *out, const axis *values, slong position, const xo_context *ctx) {
    if (values->is_range) {
        xo_range_value(xo_value_make_number(out), &values->range, &(fmpz){position}, ctx);
    } else {
        xo_value_copy(out, &values->list.list->values.items[position]);
    }
}

static bool bind_variable(const row_binding *binding, xo_frame *frame) {
    xo_value *slot = &frame->slots[binding->clause->index];
    if (!xo_value_doubt(&binding->value)) {
        xo_value_copy(slot, &binding->value);
        return xo_take_apart(binding->clause, frame);
    }
    axis values = {0};
    const bool ok = axis_read(&values, binding->clause, frame);
    if (ok) {
        axis_value(slot, &values, binding->position, frame->ctx);
    }
    axis_clear(&values);
    return ok && xo_take_apart(binding->clause, frame);
}

/* Gives each variable its value. One that is not exact is worked out again, at this effort.
 * `across` may be NULL. No range may see that variable, nor may its own range see the others. */
static bool bind_variables(const row_binding *side, size_t count, const row_binding *across,
                           xo_frame *frame) {
    bool ok = !across || bind_variable(across, frame);
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_variable(&side[i], frame);
        if (ok) {
            xo_frame_replace(frame, side[i].clause);
        }
    }
    if (ok && across) {
        xo_frame_replace(frame, across->clause);
    }
    return ok;
}

/* Appends "n = 5". */
static void binding_write(xo_text *text, const row_binding *binding) {
    xo_text_format(text, "%s = ", binding->clause->name);
    if (binding->value.kind == XO_VALUE_TEXT) {
        xo_text_add(text, binding->value.text);
    } else {
        xo_value_write(text, &binding->value);
    }
}

/* Appends the bindings to the failure's note on where it came. */
static void failure_within_row(xo_failure *failure, const row_binding *bindings, size_t count) {
    xo_text text = {0};
    xo_text_add(&text, failure->place.within);
    for (size_t i = 0; i < count; i++) {
        xo_text_add(&text, text.length ? ", " : "");
        xo_text_add(&text, i == 0 ? "where " : "");
        binding_write(&text, &bindings[i]);
        if (text.length < sizeof failure->place.within) {
            memcpy(failure->place.within, text.bytes, text.length + 1);
        }
    }
    xo_text_clear(&text);
}

typedef struct {
    const row_walk *walk;
    size_t level;
    axis values;
    bool passes; /* the latest value passes the clause's test */
} level_job;

static bool attempt_level(void *data, xo_context *ctx) {
    level_job *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->walk->evaluator, job->walk->formula);
    axis_clear(&job->values);
    const bool ok = xo_stack_has_room(ctx) &&
                    bind_variables(job->walk->row, job->level, NULL, &frame) &&
                    axis_read(&job->values, job->walk->row[job->level].clause, &frame);
    xo_frame_clear(&frame);
    return ok;
}

static bool attempt_test(void *data, xo_context *ctx) {
    (void)ctx;
    level_job *job = data;
    const xo_node *test = xo_clause_test(job->walk->row[job->level].clause);
    xo_frame frame;
    xo_frame_init(&frame, job->walk->evaluator, job->walk->formula);
    const bool ok = bind_variables(job->walk->row, job->level + 1, NULL, &frame) &&
                    (!test || xo_evaluate_truth(&job->passes, test, &frame));
    xo_frame_clear(&frame);
    return ok;
}

static bool walk_level(row_walk *walk, size_t level) {
    xo_context *ctx = walk->evaluator->ctx;
    level_job job = {.walk = walk, .level = level, .passes = true};
    bool ok = xo_settle(attempt_level, &job, &FIRST_GOAL, ctx);
    if (!ok) {
        failure_within_row(&ctx->failure, walk->row, level);
    }
    row_binding *binding = &walk->row[level];
    const bool innermost = level + 1 == walk->variables;
    slong position = 0;
    const bool plain = binding->clause->count == 1;
    if (innermost && plain && walk->passed < walk->first) {
        position = FLINT_MIN(job.values.count, walk->first - walk->passed);
        walk->passed += position;
    }
    for (; ok && position < job.values.count && walk->passed < walk->end; position++) {
        const slong passed = walk->passed;
        binding->position = position;
        axis_value(&binding->value, &job.values, position, ctx);
        ok = xo_work(ctx, 1) && (plain || xo_settle(attempt_test, &job, &FIRST_GOAL, ctx));
        if (!ok) {
            failure_within_row(&ctx->failure, walk->row, level + 1);
        } else if (job.passes) {
            ok = innermost ? passed < walk->first || walk->visit(walk->data, walk->row)
                           : walk_level(walk, level + 1);
            walk->passed += innermost;
        }
        walk->empty += walk->passed == passed;
        ok = ok &&
             (walk->empty <= XO_MOST_EMPTY_TURNS || refuse_emptiness(binding->clause->span, ctx));
        xo_value_clear(&binding->value);
    }
    axis_clear(&job.values);
    return ok && (walk->passed <= XO_MOST_LOOP_STEPS || refuse_length(binding->clause->span, ctx));
}

static bool walk_rows(row_walk *walk) {
    walk->passed = 0;
    walk->empty = 0;
    return walk_level(walk, 0);
}

/* Sets walk->passed to the number of rows, and visits none. */
static bool count_rows(row_walk *walk) {
    walk->first = WORD_MAX;
    walk->end = WORD_MAX;
    return walk_rows(walk);
}

/* What the cells of one column hold. */
typedef struct {
    const xo_node *value;      /* NULL for the column of a variable; these come first, in order */
    const xo_node *variable;   /* or NULL */
    const row_binding *across; /* the variable that the column fixes, or NULL */
    xo_goal goal;
    bool percent;
} column_plan;

typedef struct {
    const xo_formula *formula;
    size_t variables; /* clauses that go down the side */
    size_t given;     /* columns of their variables */
    XO_ARRAY(column_plan) columns;
} table_plan;

/* The evaluators of one table. They read what the sheet's own evaluator remembers. */
typedef struct worker_pool worker_pool;

/* Other threads wait while the lead tries this many. */
enum { LONG_ROWS = 2 };

enum { PER_CENT = 100, SPARE_MEMO_VALUES = 1 << 12 };

typedef struct {
    worker_pool *pool;
    xo_evaluator evaluator;
    size_t most_memo_values; /* 0 until a cell shows how many one needs */
    size_t failed;           /* the cell, or SIZE_MAX */
    xo_failure failure;
} worker;

struct worker_pool {
    const table_plan *plan;
    xo_context *ctx;
    worker lead; /* does the first cells alone, and the others read what it remembers */
    bool led;    /* it has done some */
    xo_sharing sharing;
    size_t together; /* cells that a worker takes at once, and sets apart from all others */
    worker *workers;
    size_t worker_count;
    xo_result *cells;
    const row_binding *rows;
    atomic_size_t next;
    atomic_size_t end;
};

static void worker_init(worker *self, worker_pool *pool, const xo_evaluator *elder) {
    *self = (worker){.pool = pool, .failed = SIZE_MAX};
    xo_evaluator_inherit(&self->evaluator, elder);
}

static void worker_clear(worker *self) {
    xo_evaluator_clear(&self->evaluator);
}

static worker_pool *pool_new(const table_plan *plan, const xo_evaluator *evaluator) {
    worker_pool *pool = XO_NEW(worker_pool, 1);
    pool->plan = plan;
    pool->ctx = evaluator->ctx;
    pool->sharing = xo_sharing_start(evaluator->sheet, LONG_ROWS);
    worker_init(&pool->lead, pool, evaluator);
    pool->worker_count = pool->ctx->trace ? 1 : xo_workers(SIZE_MAX, pool->ctx);
    pool->workers = XO_NEW(worker, pool->worker_count);
    for (size_t i = 0; i < pool->worker_count; i++) {
        worker_init(&pool->workers[i], pool, &pool->lead.evaluator);
    }
    return pool;
}

static void pool_free(worker_pool *pool) {
    for (size_t i = 0; i < pool->worker_count; i++) {
        worker_clear(&pool->workers[i]);
    }
    worker_clear(&pool->lead);
    xo_free(pool->workers);
    xo_free(pool);
}

/* A variable that is a decimal is shown in full, whatever digits were asked for. */
static xo_goal goal_of_variable(const xo_value *value, xo_goal goal) {
    if (value->kind != XO_VALUE_NUMBER || !xo_number_is_exact(&value->number)) {
        return goal;
    }
    const slong places = xo_decimal_places(value->number.fraction);
    goal.grid = places >= 0 ? (xo_grid){XO_PLACES, places} : goal.grid;
    return goal;
}

static bool require_plain(const xo_value *value, xo_context *ctx) {
    return !xo_holds_random(value) ||
           xo_fail(ctx, XO_INVALID, "a cell cannot hold a random value") ||
           xo_cure(ctx, "ask a question about it, as in mean(X), pmf(X, k) or chance(X > 3)");
}

static bool scale_to_percent(xo_value *value, xo_context *ctx) {
    if (value->kind != XO_VALUE_NUMBER) {
        return value->kind == XO_VALUE_TEXT || xo_require_kind(value, XO_VALUE_NUMBER, ctx);
    }
    xo_number hundred;
    xo_number_init(&hundred);
    xo_number_set_si(&hundred, PER_CENT);
    xo_number_mul(&value->number, &value->number, &hundred, ctx);
    xo_number_clear(&hundred);
    return true;
}

typedef struct {
    worker *self;
    xo_result *cell;
    const row_binding *row;
    size_t column;
    xo_goal goal;
} cell_job;

static const xo_node *node_of(const column_plan *column) {
    return column->value ? column->value : column->variable;
}

static bool compute_cell(xo_value *out, void *data, xo_context *ctx) {
    const cell_job *job = data;
    const table_plan *plan = job->self->pool->plan;
    const column_plan *column = &plan->columns.items[job->column];
    xo_frame frame;
    xo_frame_init(&frame, &job->self->evaluator, plan->formula);
    const bool ok =
        xo_work(ctx, 1) && bind_variables(job->row, plan->variables, column->across, &frame) &&
        (!column->value || (xo_evaluate(out, column->value, &frame) && require_plain(out, ctx))) &&
        (!column->percent || scale_to_percent(out, ctx));
    if (ok && !column->value) {
        xo_value_copy(out, &frame.slots[column->variable->index]);
    }
    xo_frame_clear(&frame);
    return ok;
}

static bool attempt_cell(void *data, xo_context *ctx) {
    cell_job *job = data;
    const column_plan *column = &job->self->pool->plan->columns.items[job->column];
    xo_value value = {0};
    bool ok = compute_cell(&value, job, ctx);
    if (ok) {
        job->goal = column->value ? job->goal : goal_of_variable(&value, column->goal);
        xo_result_clear(job->cell);
        ok = xo_result_set_value(job->cell, &value, &job->goal, ctx);
    }
    xo_value_clear(&value);
    return ok || xo_at(ctx, node_of(column)->span);
}

/* The memo may grow to twice what one cell needs. So memory does not grow with the rows, and a
 * recursion that goes on from row to row still takes linear time. */
static void trim_memo(worker *self) {
    xo_variant *innermost = self->evaluator.plain;
    while (innermost->inner) {
        innermost = innermost->inner;
    }
    xo_memo *calls = &innermost->calls;
    if (self->most_memo_values == 0 && calls->size > 0) {
        self->most_memo_values = 2 * calls->size + SPARE_MEMO_VALUES;
    } else if (calls->size > self->most_memo_values) {
        xo_memo_clear(calls);
        self->most_memo_values = 0;
    }
}

static bool fill_cell(worker *self, size_t index, xo_context *ctx) {
    const table_plan *plan = self->pool->plan;
    cell_job job = {.self = self,
                    .cell = &self->pool->cells[index],
                    .row = &self->pool->rows[index / plan->columns.count * plan->variables],
                    .column = index % plan->columns.count};
    const column_plan *column = &plan->columns.items[job.column];
    job.goal = column->goal;
    xo_evaluator *evaluator = &self->evaluator;
    evaluator->met_unknown = false;
    if (xo_settle(attempt_cell, &job, &column->goal, ctx) ||
        (xo_wants_formula(evaluator) &&
         xo_find_formula(job.cell,
                         &(xo_formula_request){compute_cell, &job, "a cell", node_of(column)->span,
                                               &column->goal, evaluator}))) {
        return true;
    }
    row_binding *where = XO_NEW(row_binding, plan->variables + 1);
    memcpy(where, job.row, plan->variables * sizeof *where);
    if (column->across) {
        where[plan->variables] = *column->across;
    }
    failure_within_row(&ctx->failure, where, plan->variables + (column->across != NULL));
    xo_free(where);
    return xo_result_keep_problem(job.cell, ctx);
}

/* Cells start in order, so all those before a failed one have started, and will finish. */
static bool take_cells(void *data, xo_context *ctx) {
    worker *self = data;
    worker_pool *pool = self->pool;
    self->evaluator.ctx = ctx;
    const size_t end = pool->end;
    const bool leads = self == &pool->lead;
    const size_t together = leads ? end : pool->together;
    while (pool->end > 0 && pool->next < end) {
        const size_t first = atomic_fetch_add(&pool->next, together);
        if (!leads) {
            xo_evaluator_set_apart(&self->evaluator);
        }
        for (size_t index = first; index < FLINT_MIN(end, first + together); index++) {
            if (!fill_cell(self, index, ctx)) {
                self->failed = index;
                self->failure = ctx->failure;
                pool->end = 0;
                break;
            }
        }
        if (!leads) {
            trim_memo(self);
        }
    }
    return true;
}

static bool start_worker(void *data, size_t job, size_t thread, xo_context *ctx) {
    (void)thread;
    worker_pool *pool = data;
    return xo_on_large_stack(take_cells, &pool->workers[job], ctx);
}

/* Lowers *end to the first cell that fails. */
static bool fill_range(worker_pool *pool, worker *workers, size_t worker_count, size_t first,
                       size_t *end) {
    pool->next = first;
    pool->end = *end;
    /* With no room for more threads, this one does the rest. */
    if (worker_count == 1 || !xo_parallel(start_worker, pool, worker_count, pool->ctx)) {
        take_cells(workers, pool->ctx);
    }
    bool ok = true;
    for (size_t i = 0; i < worker_count; i++) {
        if (workers[i].failed < *end) {
            *end = workers[i].failed;
            pool->ctx->failure = workers[i].failure;
            ok = false;
        }
    }
    return ok;
}

/* Fills `count` empty cells, for rows that have plan->variables bindings each. A cell that only
 * falls short keeps its problem. *done is the number of cells before the first failure. */
static bool pool_fill(worker_pool *pool, xo_result *cells, size_t count, const row_binding *rows,
                      size_t *done) {
    const table_plan *plan = pool->plan;
    pool->cells = cells;
    pool->rows = rows;
    worker *lead = &pool->lead;
    size_t first = 0;
    for (; first < count && (pool->sharing.leads || !pool->led); first = *done) {
        const bool whole_row = pool->sharing.leads;
        *done =
            first + (whole_row
                         ? plan->columns.count
                         : FLINT_MIN(count, plan->given + plan->formula->root->children[0]->count));
        pool->led = true;
        xo_sharing_begin_row(&pool->sharing, &lead->evaluator);
        if (!fill_range(pool, lead, 1, first, done)) {
            return false;
        }
        if (whole_row && xo_sharing_end_row(&pool->sharing, &lead->evaluator)) {
            trim_memo(lead);
        }
    }
    *done = count;
    pool->together = lead->evaluator.use.asked ? FLINT_MAX(plan->columns.count, 1) : 1;
    const size_t workers = FLINT_MIN(pool->worker_count, (count - first) / pool->together);
    return workers == 0 || fill_range(pool, pool->workers, workers, first, done);
}

/* A batch does not depend on the number of threads, since a format may lay out each by itself. */
enum { BATCH_CELLS = 4096, VARIABLE_DIGITS = 12 };

typedef XO_ARRAY(row_binding) bindings;

typedef struct {
    const xo_statement *statement;
    xo_report *report;
    xo_evaluator *evaluator;
    bool streams;
    bindings side; /* the variables that go down the side */
    bindings top;  /* the values of the one that goes across */
    table_plan plan;
    xo_table table;
    worker_pool *pool;
    bindings batch; /* row after row */
    size_t batch_rows;
    slong unsettled;
    xo_failure first_problem;
} table_job;

static void keep_binding(bindings *list, const row_binding *binding) {
    row_binding *copy = XO_PUSH(*list);
    *copy = (row_binding){.clause = binding->clause, .position = binding->position};
    xo_value_copy(&copy->value, &binding->value);
}

static void clear_bindings(bindings *list) {
    for (size_t i = 0; i < list->count; i++) {
        xo_value_clear(&list->items[i].value);
    }
    xo_free(list->items);
    *list = (bindings){0};
}

static bool keep_top(void *data, const row_binding *row) {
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
    row_binding variable = {.clause = across};
    return walk_rows(&(row_walk){.formula = job->plan.formula,
                                 .evaluator = job->evaluator,
                                 .row = &variable,
                                 .variables = 1,
                                 .end = WORD_MAX,
                                 .visit = keep_top,
                                 .data = job});
}

static void add_value_columns(table_job *job, const row_binding *across, const xo_goal *goal) {
    const xo_node *values = job->plan.formula->root->children[0];
    for (size_t i = 0; i < values->count; i++) {
        const xo_column_style *style = &job->statement->layout.styles[i];
        *XO_PUSH(job->plan.columns) =
            (column_plan){.value = values->children[i],
                          .across = across,
                          .goal = {style->has_grid ? style->grid : goal->grid, goal->exact},
                          .percent = style->percent};
        xo_text name = {0};
        if (!across || values->count > 1) {
            xo_text_format(&name, "%s%s", style->name, across ? ", " : "");
        }
        if (across) {
            binding_write(&name, across);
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
            for (size_t j = 0; j < xo_clause_variable_count(loop->children[i]); j++) {
                const xo_node *variable = xo_clause_variable(loop->children[i], j);
                *XO_PUSH(job->plan.columns) = (column_plan){.variable = variable, .goal = plain};
                xo_table_add_given_column(&job->table, variable->name);
            }
        }
    }
    job->plan.variables = job->side.count;
    job->plan.given = job->table.variables = job->plan.columns.count;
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
    bool ok = pool_fill(job->pool, &table->cells.items[before], count, job->batch.items, &done);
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

static bool add_row(void *data, const row_binding *row) {
    table_job *job = data;
    for (size_t i = 0; i < job->plan.variables; i++) {
        keep_binding(&job->batch, &row[i]);
    }
    return ++job->batch_rows * job->plan.columns.count < BATCH_CELLS || finish_batch(job);
}

typedef struct {
    row_walk walk;
    worker_pool *pool;
} lead_replay;

static bool replay_row(void *data, const row_binding *row) {
    lead_replay *replay = data;
    const size_t count = replay->pool->plan->columns.count;
    xo_result *cells = XO_NEW(xo_result, count);
    const bool ok = pool_fill(replay->pool, cells, count, row, &(size_t){0});
    for (size_t i = 0; i < count; i++) {
        xo_result_clear(&cells[i]);
    }
    xo_free(cells);
    replay->walk.end = replay->pool->sharing.leads ? replay->walk.end : 0;
    return ok;
}

/* Works out the rows of the lead that come before those of the walk, and gives none. */
static bool replay_lead(worker_pool *pool, const row_walk *walk) {
    lead_replay replay = {*walk, pool};
    replay.walk.first = 0;
    replay.walk.end = walk->first;
    replay.walk.visit = replay_row;
    replay.walk.data = &replay;
    return !pool->sharing.leads || walk->first == 0 || walk->first == walk->end ||
           walk_rows(&replay.walk);
}

static void report_unsettled(const table_job *job) {
    xo_failure problem = job->first_problem;
    if (job->unsettled > 1) {
        xo_context scratch; /* the run's own may hold the failure that ended the table */
        xo_failure_set(&scratch, XO_UNDECIDED, 0, "%ld cells are not settled; in the first, %s",
                       job->unsettled, problem.message);
        memcpy(problem.message, scratch.failure.message, strlen(scratch.failure.message) + 1);
    }
    *XO_PUSH(job->report->problems) = problem;
}

static bool give_rows(table_job *job, row_walk *walk) {
    const xo_sink *sink = job->report->sink;
    if (job->streams && !sink->begin(sink->data, job->report, &job->table)) {
        return false;
    }
    job->pool = pool_new(&job->plan, job->evaluator);
    bool ok = replay_lead(job->pool, walk) && walk_rows(walk) && finish_batch(job);
    pool_free(job->pool);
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
    row_walk walk = {.formula = &statement->formula,
                     .evaluator = evaluator,
                     .row = job.side.items,
                     .variables = job.side.count,
                     .visit = add_row,
                     .data = &job};
    ok = ok && count_rows(&walk);
    walk.first = xo_shard_start(shard, walk.passed);
    walk.end = xo_shard_end(shard, walk.passed);
    job.table.part = xo_shard_part(shard, walk.passed);
    ok = ok && give_rows(&job, &walk);
    clear_bindings(&job.batch);
    clear_bindings(&job.side);
    clear_bindings(&job.top);
    xo_free(job.plan.columns.items);
    xo_table_clear(&job.table);
    return ok;
}

bool xo_require_table(const xo_sheet *sheet, bool only, xo_context *ctx) {
    size_t tables = 0;
    for (size_t i = 0; i < sheet->statements.count; i++) {
        tables += sheet->statements.items[i].kind == XO_STATEMENT_TABLE;
    }
    if (tables == 0) {
        return xo_fail(ctx, XO_INVALID, "--shard splits a table, and this sheet has none") ||
               xo_cure(ctx, "write one, as in: table n^2 for n in 1..10");
    }
    return tables == 1 || !only ||
           xo_fail(ctx, XO_INVALID, "--shard splits one table, and this sheet has %zu", tables) ||
           xo_cure(ctx, "choose one, as with --only-table 1");
}
