#include "cli/formats/view.h"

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

void xo_view_add_column(xo_view *view, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *XO_PUSH(view->table.columns) = (xo_column){.name = own(view, format, arguments)};
    va_end(arguments);
}

void xo_view_add_text(xo_view *view, const char *format, ...) {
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

static void add_extra_columns(xo_view *view, const xo_column *column, const xo_request *request) {
    static const char *const SIDES[] = {"lower", "upper"};
    for (size_t i = 0; request->bounds && i < XO_COUNT(SIDES); i++) {
        xo_view_add_column(view, "%s %s", column->name, SIDES[i]);
        view->table.columns.items[view->table.columns.count - 1].percent = column->percent;
    }
    if (request->fractions) {
        xo_view_add_column(view, "%s fraction%s", column->name, column->percent ? " (%)" : "");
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

static void add_extra_cells(xo_view *view, const xo_result *cell, const xo_request *request) {
    if (request->bounds) {
        add_bound(view, cell, &cell->rounded.lower);
        add_bound(view, cell, &cell->rounded.upper);
    }
    if (request->fractions) {
        xo_text fraction = {0};
        if (cell->fraction) {
            xo_text_add_fmpq(&fraction, cell->fraction);
        }
        xo_view_add_text(view, "%s", xo_text_string(&fraction));
        xo_text_clear(&fraction);
    }
}

xo_view xo_view_with_extras(const xo_table *table, const bool *figures, const xo_request *request) {
    xo_view view = {.table = {.title = table->title,
                              .continued = table->continued,
                              .variables = table->variables}};
    for (size_t c = 0; c < table->columns.count; c++) {
        *XO_PUSH(view.table.columns) = table->columns.items[c];
        if (figures[c]) {
            add_extra_columns(&view, &table->columns.items[c], request);
        }
    }
    for (size_t first = 0; first < table->cells.count; first += table->columns.count) {
        for (size_t c = 0; c < table->columns.count; c++) {
            *XO_PUSH(view.table.cells) = table->cells.items[first + c];
            if (figures[c]) {
                add_extra_cells(&view, &table->cells.items[first + c], request);
            }
        }
    }
    return view;
}
