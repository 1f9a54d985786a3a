#include "report/listing.h"

void xo_view_clear(xo_view *view) {
    for (size_t i = 0; i < view->texts.count; i++) {
        xo_free(view->texts.items[i]);
    }
    xo_free((void *)view->texts.items);
    xo_free(view->table.columns.items);
    xo_free(view->table.cells.items);
    *view = (xo_view){0};
}

__attribute__((format(printf, 2, 0))) static char *own(xo_view *view, const char *format,
                                                       va_list arguments) {
    xo_text text = {0};
    xo_text_vformat(&text, format, arguments);
    char *string = xo_text_take(&text);
    *XO_PUSH(view->texts) = string;
    return string;
}

XO_PRINTF(2) static void add_column(xo_view *view, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *XO_PUSH(view->table.columns) = (xo_column){.name = own(view, format, arguments)};
    va_end(arguments);
}

XO_PRINTF(2) static void add_text(xo_view *view, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *XO_PUSH(view->table.cells) =
        (xo_result){.kind = XO_RESULT_TEXT, .text = own(view, format, arguments)};
    va_end(arguments);
}

bool *xo_figure_columns(const xo_table *table) {
    bool *figures = XO_NEW(bool, table->columns.count);
    for (size_t c = 0; c < table->columns.count; c++) {
        bool words = false;
        for (size_t i = c; i < table->cells.count; i += table->columns.count) {
            const xo_result_kind kind = table->cells.items[i].kind;
            figures[c] = figures[c] || kind == XO_RESULT_NUMBER;
            words = words || kind != XO_RESULT_UNKNOWN;
        }
        figures[c] = (figures[c] || !words) && !table->columns.items[c].given;
    }
    return figures;
}

static void add_extra_columns(xo_view *view, const xo_column *column,
                              const xo_report_options *options) {
    static const char *const SIDES[] = {"lower", "upper"};
    for (size_t i = 0; options->bounds && i < XO_COUNT(SIDES); i++) {
        add_column(view, "%s %s", column->name, SIDES[i]);
        view->table.columns.items[view->table.columns.count - 1].percent = column->percent;
    }
    if (options->fractions) {
        add_column(view, "%s fraction%s", column->name, column->percent ? " (%)" : "");
    }
}

static void add_bound(xo_view *view, const xo_result *cell, const xo_decimal *bound) {
    xo_result *added = XO_PUSH(view->table.cells);
    if (cell->kind == XO_RESULT_NUMBER) {
        added->kind = XO_RESULT_NUMBER;
        added->rounded = cell->rounded;
        added->rounded.nearest = added->rounded.lower = added->rounded.upper = *bound;
        added->rounded.settled = added->rounded.precise = true;
    }
}

static void add_extra_cells(xo_view *view, const xo_result *cell,
                            const xo_report_options *options) {
    if (options->bounds) {
        add_bound(view, cell, &cell->rounded.lower);
        add_bound(view, cell, &cell->rounded.upper);
    }
    if (options->fractions) {
        xo_text fraction = {0};
        if (cell->fraction) {
            xo_text_add_fmpq(&fraction, cell->fraction);
        }
        add_text(view, "%s", xo_text_string(&fraction));
        xo_text_clear(&fraction);
    }
}

xo_view xo_view_with_extras(const xo_table *table, const bool *figures,
                            const xo_report_options *options) {
    xo_view view = {
        .table = {.title = table->title, .part = table->part, .variables = table->variables}};
    for (size_t c = 0; c < table->columns.count; c++) {
        *XO_PUSH(view.table.columns) = table->columns.items[c];
        if (figures[c]) {
            add_extra_columns(&view, &table->columns.items[c], options);
        }
    }
    for (size_t first = 0; first < table->cells.count; first += table->columns.count) {
        for (size_t c = 0; c < table->columns.count; c++) {
            *XO_PUSH(view.table.cells) = table->cells.items[first + c];
            if (figures[c]) {
                add_extra_cells(&view, &table->cells.items[first + c], options);
            }
        }
    }
    return view;
}

#define COLUMNS(...) view_of((const char *const[]){__VA_ARGS__, NULL})

static const char VALUE[] = "value";

static xo_view view_of(const char *const *names) {
    xo_view view = {0};
    for (; *names; names++) {
        add_column(&view, "%s", *names);
    }
    return view;
}

static void translate(xo_view *view, char **word, const xo_language *language) {
    if (*word) {
        *word = *XO_PUSH(view->texts) = xo_string_copy(xo_say(language, "%s", *word).text);
    }
}

/* Releases the view. Only its column of values gets bounds and fractions. */
static void write_view(xo_writer *writer, xo_view *view) {
    xo_report_options options = *writer->options;
    options.fractions = options.fractions || options.exact;
    bool *figures = XO_NEW(bool, view->table.columns.count);
    for (size_t c = 0; c < view->table.columns.count; c++) {
        figures[c] = strcmp(view->table.columns.items[c].name, VALUE) == 0;
    }
    for (size_t c = 0; options.language && c < view->table.columns.count; c++) {
        xo_column *column = &view->table.columns.items[c];
        const bool verdicts = strcmp(column->name, "verdict") == 0;
        for (size_t i = c; verdicts && i < view->table.cells.count;
             i += view->table.columns.count) {
            translate(view, &view->table.cells.items[i].text, options.language);
        }
        translate(view, &column->name, options.language);
    }
    xo_view wide = xo_view_with_extras(&view->table, figures, &options);
    if (wide.table.cells.count > 0) {
        options.format->head(writer, &wide.table);
        options.format->rows(writer, &wide.table);
        if (options.format->foot) {
            options.format->foot(writer);
        }
    }
    xo_view_clear(&wide);
    xo_view_clear(view);
    xo_free(figures);
}

static void add_value(xo_view *view, const xo_result *value) {
    if (value->kind == XO_RESULT_UNKNOWN) {
        add_text(view, "unknown");
    } else {
        xo_result *cell = XO_PUSH(view->table.cells);
        *cell = *value;
        cell->assumed = cell->conditions.count; /* they get a row of their own */
    }
}

static void add_line(xo_view *view, int line) {
    add_text(view, "%d", line);
}

static void add_asides(xo_view *view, const char *name, const xo_result *result) {
    for (size_t i = 0; result->range && i < 2; i++) {
        add_text(view, "%s, %s", name, i == 0 ? "least" : "greatest");
        add_value(view, &result->range[i]);
        xo_table_end_row(&view->table);
    }
    if (result->strongest) {
        add_text(view, "%s, the input that matters most", name);
        add_text(view, "%s", result->strongest);
        xo_table_end_row(&view->table);
    }
    if (result->conditions.count > 0) {
        xo_text conditions = {0};
        xo_word_conditions(&conditions, result, 0);
        add_text(view, "%s, holds where", name);
        add_text(view, "%s", conditions.bytes);
        xo_table_end_row(&view->table);
        xo_text_clear(&conditions);
    }
}

static void add_result(xo_view *view, const char *name, const xo_result *result) {
    if (result->kind != XO_RESULT_LIST || result->items.count == 0) {
        add_text(view, "%s", name);
        add_value(view, result);
        xo_table_end_row(&view->table);
        add_asides(view, name, result);
        return;
    }
    for (size_t i = 0; i < result->items.count; i++) {
        xo_text item = {0};
        xo_text_format(&item, "%s[%zu]", name, i);
        add_result(view, xo_text_string(&item), &result->items.items[i]);
        xo_text_clear(&item);
    }
}

static void add_results(xo_view *view, const xo_report *report) {
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_result *result = &report->results.items[i];
        if (!result->tabled) {
            add_result(view, result->name, result);
        }
    }
}

static void add_claims(xo_view *view, const xo_report *report) {
    for (size_t i = 0; i < report->claims.count; i++) {
        const xo_claim *claim = &report->claims.items[i];
        const char *why = claim->value.problem ? claim->value.problem->message : claim->why;
        add_text(view, "%s", claim->expression);
        add_value(view, &claim->value);
        add_line(view, claim->line);
        add_text(view, "%s", xo_verdict_name(claim->verdict));
        add_text(view, "%s", claim->printed ? claim->printed : "");
        add_text(view, "%s", claim->right ? claim->right : "");
        xo_text note = {0};
        xo_text_add(&note, why ? why : "");
        xo_word_remarks(&note, claim);
        add_text(view, "%s", xo_text_string(&note));
        xo_text_clear(&note);
    }
}

static void add_proof_note(xo_view *view, const xo_theorem *theorem) {
    xo_text note = {0};
    if (theorem->proof.verdict == XO_REFUTED) {
        xo_text_add(&note, "fails at ");
        xo_word_counterexample(&note, &theorem->proof);
    } else if (theorem->problem) {
        xo_text_add(&note, theorem->problem->message);
    }
    add_text(view, "%s", xo_text_string(&note));
    xo_text_clear(&note);
}

/* `among_claims` leaves blanks under the columns that only a claim fills. */
static void add_proofs(xo_view *view, const xo_report *report, bool among_claims) {
    for (size_t i = 0; i < report->theorems.count; i++) {
        const xo_theorem *theorem = &report->theorems.items[i];
        add_text(view, "%s", theorem->statement);
        if (among_claims) {
            xo_table_add_blank(&view->table);
        }
        add_line(view, theorem->line);
        add_text(view, "%s", xo_proof_verdict_name(theorem->proof.verdict));
        if (among_claims) {
            xo_table_add_blank(&view->table);
            xo_table_add_blank(&view->table);
        }
        add_proof_note(view, theorem);
    }
}

static xo_view claim_columns(const char *first) {
    return COLUMNS(first, VALUE, "line", "verdict", "printed", "should be", "note");
}

void xo_list_results(xo_writer *writer, const xo_report *report) {
    xo_view view = COLUMNS("name", VALUE);
    add_results(&view, report);
    write_view(writer, &view);
}

void xo_list_claims(xo_writer *writer, const xo_report *report) {
    xo_view view = claim_columns("claim");
    add_claims(&view, report);
    write_view(writer, &view);
}

static void list_reasoning(xo_writer *writer, const xo_theorem *theorem) {
    xo_view view = COLUMNS("step", "reasoning");
    xo_text title = {0};
    xo_text_format(&title, "The reasoning for line %d", theorem->line);
    view.table.title = title.bytes;
    for (size_t i = 0; i < theorem->proof.lines.count; i++) {
        const xo_proof_line *line = &theorem->proof.lines.items[i];
        xo_text label = {0};
        for (int depth = 0; depth < line->depth; depth++) {
            xo_text_add(&label, "· ");
        }
        add_text(&view, "%s%s", xo_text_string(&label), line->label);
        add_text(&view, "%s", line->text);
        xo_text_clear(&label);
    }
    write_view(writer, &view);
    xo_text_clear(&title);
}

void xo_list_entries(xo_writer *writer, const xo_report *report) {
    xo_list_results(writer, report);
    xo_list_claims(writer, report);
    xo_view view = COLUMNS("statement", "line", "verdict", "note");
    add_proofs(&view, report, false);
    write_view(writer, &view);
    for (size_t i = 0; i < report->theorems.count; i++) {
        list_reasoning(writer, &report->theorems.items[i]);
    }
}

static void add_methods(xo_view *view, const xo_result *result) {
    for (size_t i = 0; i < result->methods.count; i++) {
        const xo_method *method = result->methods.items[i];
        add_text(view, "%s", result->name);
        add_text(view, "%s (%s)", method->name, method->page);
        add_text(view, "%s", method->bound);
    }
}

void xo_list_methods(xo_writer *writer) {
    const xo_report *report = writer->report;
    if (!writer->options->explain) {
        return;
    }
    xo_view view = COLUMNS("name", "method", "error");
    for (size_t i = 0; i < report->results.count; i++) {
        add_methods(&view, &report->results.items[i]);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        add_methods(&view, &report->claims.items[i].value);
    }
    write_view(writer, &view);
}

void xo_list_together(xo_writer *writer, const xo_report *report) {
    const bool judged = report->claims.count + report->theorems.count > 0;
    xo_view view = judged ? claim_columns("name") : COLUMNS("name", VALUE);
    view.table.part = report->claim_part;
    add_results(&view, report);
    add_claims(&view, report);
    add_proofs(&view, report, true);
    write_view(writer, &view);
}
