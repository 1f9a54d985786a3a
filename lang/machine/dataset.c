#include "lang/machine/dataset.h"

#include "lang/table/quantity.h"

#include <flint/fmpq_vec.h>

static bool holds_numbers(const xo_data_table *table, size_t column) {
    size_t numbers = 0;
    size_t filled = 0;
    for (size_t row = 0; row < xo_data_rows(table) && 2 * numbers < xo_data_rows(table); row++) {
        const char *text = xo_data_at(table, row, column).text;
        filled += *text != '\0';
        numbers += xo_quantity_marks(text) != 0;
    }
    return 2 * numbers >= filled;
}

static bool read_column(xo_dataset *data, size_t index, xo_context *ctx) {
    xo_dataset_column *column = data->columns + index;
    const size_t rows = xo_data_rows(data->table);
    fmpq *numbers = _fmpq_vec_init((slong)rows);
    column->numeric = holds_numbers(data->table, index);
    bool ok = !column->numeric || xo_data_numbers(numbers, data->table, index, ctx);
    if (!ok && ctx->failure.status == XO_INVALID) {
        column->problem = XO_NEW(xo_failure, 1);
        *column->problem = ctx->failure;
        ok = true;
    }
    xo_list *cells = xo_value_make_list(&column->cells);
    bool whole = !column->problem;
    for (size_t row = 0; ok && row < rows; row++) {
        xo_value cell = {.kind = XO_VALUE_TEXT, .text = xo_data_at(data->table, row, index).text};
        if (column->numeric && !column->problem && *cell.text) {
            xo_number_set_fmpq(xo_value_make_number(&cell), numbers + row);
        }
        column->first_gap = whole ? row : column->first_gap;
        whole = whole && (!column->numeric || cell.kind == XO_VALUE_NUMBER);
        ok = xo_list_push(cells, &cell, ctx);
        xo_value_clear(&cell);
    }
    _fmpq_vec_clear(numbers, (slong)rows);
    return ok;
}

static bool gather_rows(xo_dataset *data, xo_context *ctx) {
    xo_list *rows = xo_value_make_list(&data->rows);
    rows->dataset = data;
    bool ok = true;
    for (size_t i = 0; ok && i < xo_data_rows(data->table); i++) {
        xo_value row = {0};
        xo_list *cells = xo_value_make_list(&row);
        cells->dataset = data;
        cells->row = i;
        for (size_t j = 0; ok && j < xo_data_columns(data->table); j++) {
            xo_value cell = {0};
            xo_value_copy(&cell, &data->columns[j].cells.list->values.items[i]);
            ok = xo_list_push(cells, &cell, ctx);
            xo_value_clear(&cell);
        }
        ok = ok && xo_list_push(rows, &row, ctx);
        xo_value_clear(&row);
    }
    return ok;
}

static bool check_size(const xo_dataset *data, xo_context *ctx) {
    return xo_data_rows(data->table) * xo_data_columns(data->table) <= XO_MOST_CELLS ||
           xo_fail(ctx, XO_LIMIT, "%s is past the limit of %d cells", data->source.name,
                   XO_MOST_CELLS);
}

xo_dataset *xo_dataset_read(const char *path, const char *encoding, size_t sides, xo_context *ctx) {
    xo_dataset *data = XO_NEW(xo_dataset, 1);
    if (xo_source_from_file(&data->source, path, encoding, ctx)) {
        const xo_data_layout layout = {.most_rows = XO_MOST_CELLS, .sides = sides};
        data->table = xo_data_read(&data->source, &layout, ctx);
    }
    bool ok = data->table && check_size(data, ctx);
    data->columns = ok ? XO_NEW(xo_dataset_column, xo_data_columns(data->table)) : NULL;
    for (size_t i = 0; ok && i < xo_data_columns(data->table); i++) {
        ok = read_column(data, i, ctx);
    }
    if (!ok || !gather_rows(data, ctx)) {
        xo_dataset_free(data);
        return NULL;
    }
    return data;
}

void xo_dataset_free(xo_dataset *data) {
    for (size_t i = 0; data->columns && i < xo_data_columns(data->table); i++) {
        xo_value_clear(&data->columns[i].cells);
        xo_free(data->columns[i].problem);
    }
    xo_value_clear(&data->rows);
    xo_free(data->columns);
    xo_data_free(data->table);
    xo_source_clear(&data->source);
    xo_free(data);
}

const xo_value *xo_dataset_cell(const xo_dataset *data, size_t row, size_t column,
                                xo_context *ctx) {
    const xo_dataset_column *from = data->columns + column;
    if (from->problem) {
        ctx->failure = *from->problem;
        return NULL;
    }
    const xo_value *cell = &from->cells.list->values.items[row];
    const bool ok = !from->numeric || cell->kind == XO_VALUE_NUMBER ||
                    xo_fail_at(ctx, xo_data_at(data->table, row, column).span,
                               "the column '%.60s' is empty in this row",
                               xo_data_heading(data->table, column).text) ||
                    xo_cure(ctx, "fill it in, or remove the row");
    return ok ? cell : NULL;
}

bool xo_dataset_index(xo_value *out, const xo_list *list, const char *name, xo_context *ctx) {
    const xo_dataset *data = list->dataset;
    if (!data) {
        return xo_fail(ctx, XO_INVALID, "this list has no named columns") ||
               xo_cure(ctx, "index it by a number; only a table from read and its rows take text");
    }
    size_t column = 0;
    if (!xo_data_find(&column, data->table, name, ctx)) {
        return false;
    }
    const bool whole = list == data->rows.list;
    if (list->values.count > 0 &&
        !xo_dataset_cell(data, whole ? data->columns[column].first_gap : list->row, column, ctx)) {
        return false;
    }
    xo_value_copy(out, whole ? &data->columns[column].cells : &list->values.items[column]);
    return true;
}

void xo_datasets_clear(xo_datasets *sets) {
    for (size_t i = 0; i < sets->all.count; i++) {
        xo_dataset_free(sets->all.items[i]);
    }
    xo_free(sets->all.items);
}

const xo_dataset *xo_datasets_open(xo_datasets *sets, const char *path, const char *encoding,
                                   xo_context *ctx) {
    xo_lock(&sets->lock);
    xo_dataset *data = NULL;
    for (size_t i = 0; !data && i < sets->all.count; i++) {
        data = strcmp(sets->all.items[i]->source.name, path) == 0 ? sets->all.items[i] : NULL;
    }
    if (!data) {
        data = xo_dataset_read(path, encoding, 0, ctx);
        if (data) {
            *XO_PUSH(sets->all) = data;
        }
    }
    xo_unlock(&sets->lock);
    return data;
}
