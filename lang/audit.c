#include "lang/audit.h"

#include "exact/guard.h"
#include "lang/builtins/catalogue.h"
#include "lang/code/dependence.h"
#include "lang/figure/verdict.h"
#include "lang/machine/dataset.h"
#include "lang/machine/machine.h"
#include "lang/sheet/parse.h"
#include "lang/statements/sharing.h"
#include "lang/statements/statements.h"
#include "lang/table/quantity.h"

#include <assert.h>
#include <stdlib.h>

/* The column that stands for the variable across the top of a two-way table. */
#define ACROSS SIZE_MAX

/* A column's name in a formula, turned into a literal that each row fills in. */
typedef struct {
    xo_node *node;
    size_t column;
} check_input;

/* Its formula is a function of the row number, so that no value is remembered from another row. */
typedef struct {
    xo_source source;
    const char *name;
    size_t column; /* not used in a two-way table */
    uint32_t definition;
    XO_ARRAY(check_input) inputs;
    XO_ARRAY(size_t) needs; /* the earlier checks that it names */
    size_t filled_for;      /* the count of the cell whose inputs it holds, or 0 */
} column_check;

typedef struct {
    const xo_audit *audit;
    xo_dataset *data;
    column_check *all;
    xo_number row_number;
} check_list;

typedef struct {
    check_list *checks;
    column_check *check;
    xo_sheet *sheet;
    XO_ARRAY(const char *) locals;
    xo_context *ctx;
} binder;

static bool is_local(const binder *in, const char *name) {
    for (size_t i = 0; i < in->locals.count; i++) {
        if (strcmp(in->locals.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool names_reward(const binder *in, const xo_node *call, size_t position) {
    const bool named =
        call->kind == XO_NODE_NAME && xo_sheet_definition(in->sheet, call->name) == XO_ABSENT;
    const xo_builtin *builtin = named ? xo_catalogue_find(xo_builtins, call->name) : NULL;
    const char *label = call->children[position]->label;
    for (size_t i = 0; builtin && i < xo_builtin_parameter_count(builtin); i++) {
        if (label ? strcmp(label, builtin->parameters[i].name) == 0 : i == position) {
            return builtin->parameters[i].kind == XO_TAKES_REWARD;
        }
    }
    return false;
}

static void bind_column(const binder *in, xo_node *node, size_t column) {
    for (const column_check *earlier = in->check; earlier-- > in->checks->all;) {
        if (earlier->column == column) {
            xo_node *row_number = xo_node_new(in->sheet, XO_NODE_NUMBER, node->span, NULL, 0);
            row_number->number = &in->checks->row_number;
            node->children =
                xo_node_new(in->sheet, XO_NODE_LIST, node->span, &row_number, 1)->children;
            node->count = 1;
            node->kind = XO_NODE_DEFINED;
            node->index = earlier->definition;
            *XO_PUSH(in->check->needs) = (size_t)(earlier - in->checks->all);
            return;
        }
    }
    node->kind = XO_NODE_NUMBER;
    *XO_PUSH(in->check->inputs) = (check_input){node, column};
}

static bool bind_name(const binder *in, xo_node *node) {
    const xo_audit *audit = in->checks->audit;
    const xo_data_table *table = in->checks->data->table;
    if (audit->down) {
        const bool down = strcmp(node->name, audit->down) == 0;
        if (down || strcmp(node->name, audit->across) == 0) {
            bind_column(in, node, down ? 0 : ACROSS);
        }
        return true;
    }
    const bool known = xo_sheet_definition(in->sheet, node->name) != XO_ABSENT ||
                       xo_catalogue_find(xo_builtins, node->name);
    size_t column = 0;
    if (!xo_data_find(&column, table, node->name, in->ctx)) {
        return (known && column == xo_data_columns(table)) || xo_at(in->ctx, node->span);
    }
    if (column != in->check->column) {
        bind_column(in, node, column);
        return true;
    }
    return known || xo_fail_at(in->ctx, node->span, "this check uses the column that it checks") ||
           xo_cure(in->ctx, "work it out from the other columns");
}

static bool bind_names(binder *in, xo_node *node) {
    if (!xo_stack_has_room(in->ctx)) {
        return xo_at(in->ctx, node->span);
    }
    if (node->kind == XO_NODE_NAME && !node->bracketed) {
        return is_local(in, node->name) || bind_name(in, node);
    }
    const size_t outer = in->locals.count;
    const bool loop = node->kind == XO_NODE_LOOP;
    bool ok = true;
    for (size_t i = loop; ok && i < node->count; i++) {
        xo_node *child = node->children[i];
        ok = !child || names_reward(in, node, i) ||
             bind_names(in, loop ? child->children[0] : child);
        for (size_t j = 0; child && loop && j < xo_clause_variable_count(child); j++) {
            *XO_PUSH(in->locals) = xo_clause_variable(child, j)->name;
        }
        ok = ok &&
             (!child || !loop || !xo_clause_test(child) || bind_names(in, xo_clause_test(child)));
    }
    ok = ok && (!loop || bind_names(in, node->children[0]));
    in->locals.count = outer;
    return ok;
}

/* The names of the definition and its parameter have spaces, so they clash with none of the
 * sheet's. */
static void define(column_check *check, xo_node *root, xo_sheet *sheet) {
    xo_node *row_number = xo_node_new(sheet, XO_NODE_NAME, root->span, NULL, 0);
    row_number->name = "row number";
    xo_text name = {0};
    xo_text_format(&name, "%s at row ", check->name);
    check->definition = (uint32_t)sheet->definitions.count;
    xo_sheet_define(
        sheet,
        &(xo_definition){.name = xo_sheet_keep(sheet, name.bytes, name.length),
                         .span = root->span,
                         .parameters =
                             xo_node_new(sheet, XO_NODE_LIST, root->span, &row_number, 1)->children,
                         .parameter_count = 1,
                         .body.root = root,
                         .used = true});
    xo_text_clear(&name);
}

static bool parse_check(binder *in, const char *text) {
    column_check *check = in->check;
    xo_context *ctx = in->ctx;
    text += strspn(text, " ");
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || equals[1] == '=') {
        return xo_fail(ctx, XO_INVALID, "the check '%.100s' is not COLUMN = FORMULA", text) ||
               xo_cure(ctx, "write it as in: --check 'border = 250 * odds / balls'");
    }
    size_t length = (size_t)(equals - text);
    while (text[length - 1] == ' ') {
        length--;
    }
    check->name = xo_sheet_keep(in->sheet, text, length);
    const char *formula = equals + 1 + strspn(equals + 1, " ");
    if (!xo_source_from_text(&check->source, "--check", formula, strlen(formula), ctx) ||
        !(in->checks->audit->down ||
          xo_data_find(&check->column, in->checks->data->table, check->name, ctx)) ||
        !xo_parse_shown(in->sheet, &check->source, ctx)) {
        return false;
    }
    xo_node *root = in->sheet->statements.items[0].formula.root;
    xo_sheet_drop_statements(in->sheet, 0);
    const bool ok = bind_names(in, root);
    define(check, root, in->sheet);
    return ok;
}

/* Adds a definition to the sheet for each check, before its names are resolved. */
static bool parse_checks(check_list *checks, xo_sheet *sheet, xo_context *ctx) {
    binder in = {.checks = checks, .sheet = sheet, .ctx = ctx};
    xo_sheet_drop_statements(sheet, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < checks->audit->check_count; i++) {
        in.check = checks->all + i;
        ok = parse_check(&in, checks->audit->checks[i]);
    }
    xo_free(in.locals.items);
    return ok;
}

static bool names_input(const check_list *checks, const char *name, xo_context *ctx) {
    const xo_audit *audit = checks->audit;
    if (audit->down) {
        return strcmp(name, audit->down) == 0 || strcmp(name, audit->across) == 0;
    }
    size_t column = 0;
    bool input = xo_data_find(&column, checks->data->table, name, ctx);
    for (size_t i = 0; i < audit->check_count; i++) {
        input = input && checks->all[i].column != column;
    }
    return input;
}

/* Refuses a formula that rests on a definition with the name of an input column. The sheet's names
 * are resolved. */
static bool require_one_reading(const check_list *checks, const xo_sheet *sheet, xo_context *ctx) {
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->definitions.count; i++) {
        const xo_definition *value = &sheet->definitions.items[i];
        if (value->is_state || value->parameter_count > 0 ||
            !names_input(checks, value->name, ctx)) {
            continue;
        }
        bool *rests = XO_NEW(bool, sheet->definitions.count);
        rests[i] = true;
        xo_mark_dependents(rests, sheet);
        for (size_t j = 0; ok && j < checks->audit->check_count; j++) {
            ok = !rests[checks->all[j].definition] ||
                 xo_fail_at(ctx, value->span,
                            "the check of %s rests on this %s, which the table's %s may or may not "
                            "be meant to replace",
                            checks->all[j].name, value->name, value->name) ||
                 xo_cure(
                     ctx,
                     "to use the table's, pass %s on as an argument; to keep this one, rename it",
                     value->name);
        }
        xo_free(rests);
    }
    return ok;
}

enum { MOST_LISTED = 20 };

typedef struct {
    char **figures; /* for each row: its text, or NULL for a blank */
    xo_data_unit unit;
    xo_number printed_sum; /* of the figures so far */
    slong count;           /* of them */
} checked;

typedef struct {
    check_list checks;
    const xo_goal *goal;
    xo_report *report;
    xo_shard shard;
    xo_evaluator *evaluator;
    xo_printed printed;
    checked *columns; /* zeroed where there is no check */
    xo_number *across;
    size_t row;
    int line;
    size_t cell;             /* counts those checked, from 1 */
    xo_number *total_inputs; /* for each column, its cell in the row of totals being checked */
    XO_ARRAY(int) unchecked; /* lines with figures that got no verdict */
    xo_arena arena;
} audit_job;

/* Puts the current row's cells into the check's formula, and into those of the earlier checks that
 * it names. Each is filled once for a cell. */
static bool fill_inputs(const audit_job *job, column_check *check, size_t column, xo_context *ctx) {
    if (check->filled_for == job->cell) {
        return true;
    }
    check->filled_for = job->cell;
    const xo_data_table *table = job->checks.data->table;
    for (size_t i = 0; i < check->inputs.count; i++) {
        const check_input input = check->inputs.items[i];
        if (input.column == ACROSS) {
            input.node->number = job->across + column;
            continue;
        }
        if (job->row >= xo_data_rows(table)) {
            input.node->kind = XO_NODE_NUMBER;
            input.node->number = job->total_inputs + input.column;
            if (!xo_quantity_marks(xo_data_at(table, job->row, input.column).text)) {
                return xo_fail(ctx, XO_INVALID, "the total lacks an input");
            }
            if (!xo_data_number(job->total_inputs[input.column].fraction, table, job->row,
                                input.column, ctx)) {
                return false;
            }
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
static char *cell_name(const audit_job *job, const column_check *check, size_t column) {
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
    const char *start = xo_text_string(&whole);
    *text = xo_slice_keep((xo_slice){start, start + whole.length}, &job->arena);
    xo_text_clear(&whole);
    xo_figure_free(figure);
    return ok ? read_figure(*text, cell, ctx) : NULL;
}

static const xo_formula *formula_of(const audit_job *job, const column_check *check) {
    return &job->evaluator->sheet->definitions.items[check->definition].body;
}

static bool add_claim(audit_job *job, const char *name, const xo_formula *formula,
                      xo_figure *figure, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    const xo_statement claim = {.kind = XO_STATEMENT_CLAIM,
                                .line = job->line,
                                .formula = *formula,
                                .text = name,
                                .printed = job->columns[column].figures[job->row],
                                .figure = figure};
    const bool ok = xo_run_claim(job->report, &claim, &job->printed, job->goal, job->evaluator);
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

static bool check_cell(xo_figure *figure, audit_job *job, column_check *check, size_t column) {
    xo_context *ctx = job->evaluator->ctx;
    checked *read = job->columns + column;
    go_to_row(job, job->row);
    if (!fill_inputs(job, check, column, ctx)) {
        return false;
    }
    char *name = cell_name(job, check, column);
    const bool ok = add_claim(job, name, formula_of(job, check), figure, column);
    xo_free(name);
    job->printed.figures[check->definition] = figure;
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
    column_check *check;
    size_t column;
    size_t row;
    const xo_figure *figure;
    total_origin origin;
    xo_number value;
    bool found; /* the value has bounds, though perhaps too wide ones */
    xo_verdict verdict;
} total_job;

static bool evaluate_row(xo_number *out, const total_job *total, size_t row, xo_context *ctx) {
    audit_job *job = total->audit;
    go_to_row(job, row);
    const xo_formula *formula = formula_of(job, total->check);
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, formula);
    const bool ok = fill_inputs(job, total->check, total->column, ctx) &&
                    xo_evaluate_number(out, formula->root, &frame);
    xo_frame_clear(&frame);
    return ok;
}

static bool add_up(total_job *total, xo_context *ctx) {
    const xo_data_table *table = total->audit->checks.data->table;
    const checked *read = total->audit->columns + total->column;
    xo_number term;
    xo_number_init(&term);
    xo_number_set(&total->value, total->origin == FROM_PRINTED ? &read->printed_sum : &term);
    bool ok = true;
    for (size_t i = 0; ok && total->origin == FROM_TRUE_VALUES && i < xo_data_rows(table); i++) {
        if (read->figures[i]) {
            ok = evaluate_row(&term, total, i, ctx);
            xo_number_add(&total->value, &total->value, &term, ctx);
        }
    }
    xo_number_set_si(&term, read->count);
    ok = ok && (!xo_data_is_average(table, total->row) ||
                xo_number_div(&total->value, &total->value, &term, ctx));
    xo_number_clear(&term);
    return ok;
}

static bool attempt_total(void *data, xo_context *ctx) {
    total_job *total = data;
    total->found = total->origin == FROM_FORMULA
                       ? evaluate_row(&total->value, total, total->row, ctx)
                       : add_up(total, ctx);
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
static bool check_total(xo_figure *figure, audit_job *job, column_check *check, size_t column) {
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
        xo_node root = {.kind = XO_NODE_NUMBER, .span = cell, .number = &total.value};
        xo_text name = {0};
        char *plain = cell_name(job, check, column);
        xo_text_format(&name, "%s%s", plain, origins[total.origin]);
        ok = add_claim(job, name.bytes, &(xo_formula){.root = &root}, figure, column);
        xo_free(plain);
        xo_text_clear(&name);
    } else {
        *XO_PUSH(job->unchecked) = job->line;
    }
    xo_number_clear(&total.value);
    return ok;
}

/* A two-way table has its one check in every column but the first. */
static size_t checked_count(const check_list *checks) {
    return checks->audit->down ? xo_data_columns(checks->data->table) - 1
                               : checks->audit->check_count;
}

static size_t checked_column(const check_list *checks, size_t index) {
    return checks->audit->down ? index + 1 : checks->all[index].column;
}

/* A row that is not `judged` is only read, for the totals. */
static bool check_row(audit_job *job, bool judged) {
    check_list *checks = &job->checks;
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
            figures[i] = read_in_unit(job, column, job->evaluator->ctx);
            ok = figures[i] &&
                 (!judged ||
                  (total ? check_total : check_cell)(
                      figures[i], job, checks->all + (checks->audit->down ? 0 : i), column));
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
    return ok;
}

static bool read_checked(audit_job *job, size_t column, xo_context *ctx) {
    const xo_data_table *table = job->checks.data->table;
    checked *read = job->columns + column;
    read->figures = XO_ARENA_NEW(&job->arena, char *, xo_data_rows(table) + xo_data_totals(table));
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
    const size_t rows = xo_data_rows(data->table) + xo_data_totals(data->table);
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
    const check_list *checks = &job->checks;
    const size_t columns = xo_data_columns(checks->data->table);
    bool *inputs = XO_NEW(bool, columns);
    for (const column_check *check = checks->all; check < checks->all + checks->audit->check_count;
         check++) {
        for (size_t i = 0; !checks->audit->down && i < check->inputs.count; i++) {
            inputs[check->inputs.items[i].column] = true;
        }
    }
    xo_text words = {0};
    size_t count = 0;
    for (size_t i = checks->audit->down != NULL; i < columns; i++) {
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
    job->across = xo_numbers_new(columns);
    job->total_inputs = xo_numbers_new(columns);
    for (size_t i = 0; i < columns; i++) {
        xo_number_init(&job->columns[i].printed_sum);
    }
    xo_printed_init(&job->printed, evaluator->sheet);
    bool ok = require_one_reading(&job->checks, evaluator->sheet, evaluator->ctx);
    for (size_t i = 0; ok && i < checked_count(&job->checks); i++) {
        ok = read_checked(job, checked_column(&job->checks, i), evaluator->ctx);
    }
    ok = ok && check_rows(job, evaluator->ctx);
    if (ok && job->shard.index == 0) {
        list_unchecked_columns(job, evaluator->ctx);
        list_unchecked_lines(job, evaluator->ctx);
    }
    for (size_t i = 0; i < columns; i++) {
        xo_number_clear(&job->columns[i].printed_sum);
    }
    xo_free(job->unchecked.items);
    xo_numbers_free(job->total_inputs, columns);
    xo_printed_clear(&job->printed);
    xo_numbers_free(job->across, columns);
    xo_arena_clear(&job->arena);
    return ok;
}

static bool add_checks(void *data, xo_sheet *sheet, xo_context *ctx) {
    return parse_checks(&((audit_job *)data)->checks, sheet, ctx);
}

bool xo_run_audit(xo_report *report, const xo_audit *audit, const xo_source *model,
                  const xo_run_options *options, xo_context *ctx) {
    assert(audit->check_count > 0 && !audit->down == !audit->across);
    xo_dataset *data = xo_dataset_read(audit->path, options->encoding, audit->down != NULL, ctx);
    if (!data) {
        return false;
    }
    audit_job job = {
        .checks = {.audit = audit, .data = data, .all = XO_NEW(column_check, audit->check_count)},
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
    xo_number_clear(&job.checks.row_number);
    xo_free(job.checks.all);
    xo_dataset_free(data);
    return ok;
}
