#include "lang/report/table.h"

enum { PER_CENT = 100 };

void xo_table_start(xo_table *table, const char *title) {
    xo_table_clear(table);
    table->title = title ? xo_string_copy(title) : NULL;
}

void xo_table_add_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name)};
}

void xo_table_add_given_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name), .given = true};
}

void xo_table_add_percent_column(xo_table *table, const char *name) {
    *XO_PUSH(table->columns) = (xo_column){.name = xo_string_copy(name), .percent = true};
}

void xo_table_add_blank(xo_table *table) {
    *XO_PUSH(table->cells) = (xo_result){0};
}

void xo_table_add_text(xo_table *table, const char *text) {
    *XO_PUSH(table->cells) = (xo_result){.kind = XO_RESULT_TEXT, .text = xo_string_copy(text)};
}

void xo_table_add_whole(xo_table *table, slong x) {
    xo_result *cell = XO_PUSH(table->cells);
    *cell = (xo_result){.kind = XO_RESULT_NUMBER,
                        .rounded = {.unit = XO_PLACES, .settled = true, .precise = true},
                        .fraction = XO_NEW(fmpq, 1)};
    fmpq_set_si(cell->fraction, x, 1);
    fmpz_set_si(cell->rounded.nearest.mantissa, x);
    fmpz_set_si(cell->rounded.lower.mantissa, x);
    fmpz_set_si(cell->rounded.upper.mantissa, x);
}

bool xo_table_add_number(xo_table *table, const xo_number *x, xo_grid grid, xo_context *ctx) {
    const size_t at = table->cells.count;
    xo_table_add_blank(table);
    return xo_table_set_number(table, at / table->columns.count, at % table->columns.count, x, grid,
                               ctx);
}

void xo_table_end_row(xo_table *table) {
    while (table->cells.count % table->columns.count != 0) {
        xo_table_add_blank(table);
    }
}

static xo_result *cleared_cell(xo_table *table, size_t row, size_t column) {
    xo_result *cell = &table->cells.items[row * table->columns.count + column];
    xo_result_clear(cell);
    return cell;
}

void xo_table_set_text(xo_table *table, size_t row, size_t column, const char *text) {
    *cleared_cell(table, row, column) =
        (xo_result){.kind = XO_RESULT_TEXT, .text = xo_string_copy(text)};
}

bool xo_table_set_number(xo_table *table, size_t row, size_t column, const xo_number *x,
                         xo_grid grid, xo_context *ctx) {
    xo_number hundredths;
    xo_number_init(&hundredths);
    if (table->columns.items[column].percent) {
        xo_number_set_si(&hundredths, PER_CENT);
        xo_number_mul(&hundredths, &hundredths, x, ctx);
        x = &hundredths;
    }
    const bool ok =
        xo_result_set_number(cleared_cell(table, row, column), x, &(xo_goal){.grid = grid}, ctx);
    xo_number_clear(&hundredths);
    return ok;
}

void xo_report_add_table(xo_report *report, xo_table *table) {
    XO_REPORT_PUSH(report, tables, *table);
    *table = (xo_table){0};
}
