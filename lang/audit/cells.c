#include "lang/audit/cells.h"

#include "lang/builtins/catalogue.h"
#include "lang/figure/verdict.h"
#include "lang/machine/machine.h"
#include "lang/table/quantity.h"

enum { LEAST_ROUNDED_DIGITS = 3 };

static xo_figure *read_figure(const char *text, xo_span cell, xo_context *ctx) {
    xo_source source;
    xo_figure *figure =
        xo_source_from_text(&source, "cell", text, strlen(text), ctx)
            ? xo_figure_read_claimed((xo_span){&source, 0, (uint32_t)source.length}, ctx)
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

/* Takes over the figure. */
static xo_figure *put_in_unit(xo_figure *figure, char **text, xo_span cell, xo_data_unit unit,
                              xo_arena *arena, xo_context *ctx) {
    if (!figure || (!*unit.proportion && unit.power == 0)) {
        return figure;
    }
    xo_text whole = {0};
    const bool ok = xo_figure_write_in_unit(&whole, figure, unit.proportion, unit.power, ctx) ||
                    xo_at(ctx, cell);
    const char *start = xo_text_string(&whole);
    *text = xo_slice_keep((xo_slice){start, start + whole.length}, arena);
    xo_text_clear(&whole);
    xo_figure_free(figure);
    return ok ? read_figure(*text, cell, ctx) : NULL;
}

xo_figure *xo_cell_figure(char **text, xo_span cell, xo_data_unit unit, xo_arena *arena,
                          xo_context *ctx) {
    return put_in_unit(read_figure(*text, cell, ctx), text, cell, unit, arena, ctx);
}

typedef enum { BY_DIGITS, ROUNDED, EXACT } precision;

/* Stands for an empty cell, which is an error only where the formula comes to it. */
typedef struct {
    xo_builtin builtin; /* first, so that the two have one address */
    xo_failure why;
} gap;

static bool refuse_gap(const xo_call *call) {
    call->ctx->failure = ((const gap *)call->node->builtin)->why;
    return false;
}

/* A column of inputs, whose places are rows, or the header, whose places are columns. */
typedef struct xo_input_column {
    const char *name; /* NULL unless a formula reads it */
    precision precision;
    char **texts;        /* for each place; NULL if none is rounded */
    xo_figure **figures; /* for each place: NULL until it is read, and if it is exact */
    xo_number *numbers;  /* for each place of the header, and for the row of totals being checked */
    xo_data_unit unit;
    uint32_t site;
    bool any_rounded;
    gap *gap; /* NULL until a cell is empty */
} input_column;

static const xo_data_table *table_of(const xo_input_cells *cells) {
    return cells->checks->data->table;
}

static input_column *column_at(const xo_input_cells *cells, size_t column) {
    return &cells->columns[FLINT_MIN(column, xo_data_columns(table_of(cells)))];
}

static size_t place_count(const xo_input_cells *cells, size_t column) {
    const xo_data_table *table = table_of(cells);
    return column == XO_ACROSS ? xo_data_columns(table)
                               : xo_data_rows(table) + xo_data_totals(table);
}

/* NULL for a cell that is exact. So is one that is no figure, such as 3/8 or 1,5 in a heading. */
static const xo_figure *rounded_figure(xo_input_cells *cells, input_column *column, size_t place,
                                       const xo_number *value, xo_context *ctx) {
    char *text = column->texts ? column->texts[place] : NULL;
    if (!text || column->figures[place] || (column->precision == BY_DIGITS && !strchr(text, '.'))) {
        return text ? column->figures[place] : NULL;
    }
    const xo_span span = xo_data_heading(table_of(cells), 0).span;
    xo_figure *figure = read_figure(text, span, ctx);
    const bool rounded =
        figure && (column->precision == ROUNDED ||
                   (figure->amount.places > 0 && xo_figure_digits(figure) >= LEAST_ROUNDED_DIGITS));
    figure = rounded ? put_in_unit(figure, &text, span, column->unit, &cells->arena, ctx) : figure;
    if (!rounded || !figure || !fmpq_equal(xo_figure_value(figure), value->fraction)) {
        xo_figure_free(figure);
        return NULL;
    }
    *XO_PUSH(cells->held) = &column->figures[place];
    return column->figures[place] = figure;
}

void xo_cells_end_row(xo_input_cells *cells) {
    while (cells->held.count > 0) {
        xo_figure **figure = cells->held.items[--cells->held.count];
        xo_figure_free(*figure);
        *figure = NULL;
    }
}

size_t xo_cells_row(const xo_input_cells *cells, size_t row, size_t column) {
    while (row > 0 && row < xo_data_rows(table_of(cells)) &&
           column + 1 < cells->checks->audit->down_count &&
           !*xo_data_at(table_of(cells), row, column).text) {
        row--;
    }
    return row;
}

/* `*text` is set in place of the number for a cell of words. */
static bool find_value(const xo_number **number, const char **text, xo_input_cells *cells,
                       size_t column, size_t place, xo_context *ctx) {
    const xo_data_table *table = table_of(cells);
    xo_number *own = column_at(cells, column)->numbers;
    *number = column == XO_ACROSS ? own + place : own;
    if (column == XO_ACROSS) {
        return true;
    }
    if (place >= xo_data_rows(table)) {
        return (xo_quantity_marks(xo_data_at(table, place, column).text) ||
                xo_fail(ctx, XO_INVALID, "the total lacks an input")) &&
               xo_data_number(own->fraction, table, place, column, ctx);
    }
    const xo_value *cell = xo_dataset_cell(cells->checks->data, place, column, ctx);
    *number = cell && cell->kind == XO_VALUE_NUMBER ? &cell->number : NULL;
    *text = cell && cell->kind == XO_VALUE_TEXT ? cell->text : NULL;
    return cell != NULL;
}

bool xo_cells_fill(xo_input_cells *cells, xo_check_input input, size_t row, size_t checked,
                   xo_context *ctx) {
    xo_node *node = input.node;
    input_column *column = column_at(cells, input.column);
    const size_t place =
        input.column == XO_ACROSS ? checked : xo_cells_row(cells, row, input.column);
    if (!find_value(&node->number, &node->name, cells, input.column, place, ctx)) {
        column->gap = column->gap ? column->gap : XO_ARENA_NEW(&cells->arena, gap, 1);
        *column->gap =
            (gap){{.name = column->name, .records = true, .apply = refuse_gap}, ctx->failure};
        node->kind = XO_NODE_BUILTIN;
        node->builtin = &column->gap->builtin;
        return place < xo_data_rows(table_of(cells)) &&
               !cells->checks->data->columns[input.column].problem;
    }
    const xo_figure *figure =
        node->number ? rounded_figure(cells, column, place, node->number, ctx) : NULL;
    node->kind = figure ? XO_NODE_BUILTIN : node->number ? XO_NODE_NUMBER : XO_NODE_TEXT;
    if (figure) {
        xo_input_site *site = &cells->sheet->input_sites.items[column->site];
        site->figure = figure;
        site->turn = (slong)place;
        node->builtin = cells->builtin;
        node->index = column->site;
        cells->rounded = true;
    }
    return true;
}

static bool read_header(input_column *header, xo_input_cells *cells, xo_context *ctx) {
    const xo_data_table *table = table_of(cells);
    const size_t columns = xo_data_columns(table);
    header->texts = XO_ARENA_NEW(&cells->arena, char *, columns);
    header->unit.proportion = "";
    bool ok = true;
    for (size_t i = cells->checks->audit->down_count; ok && i < columns; i++) {
        const char *text = xo_data_heading(table, i).text;
        header->texts[i] = xo_slice_keep((xo_slice){text, text + strlen(text)}, &cells->arena);
        ok = xo_data_heading_number(header->numbers[i].fraction, table, i, ctx);
    }
    return ok;
}

/* Reads the texts of a column that a formula uses, and sees whether any is rounded. */
static bool prepare(xo_input_cells *cells, size_t index, xo_context *ctx) {
    const xo_dataset *data = cells->checks->data;
    input_column *column = column_at(cells, index);
    const size_t places = place_count(cells, index);
    if (column->precision == EXACT ||
        (index != XO_ACROSS && (!data->columns[index].numeric || data->columns[index].problem))) {
        column->texts = NULL;
        return true;
    }
    if (index != XO_ACROSS) {
        column->texts = XO_ARENA_NEW(&cells->arena, char *, places);
        if (!xo_data_unit_read(&column->unit, data->table, index, ctx) ||
            !xo_data_figures(column->texts, data->table, index, &cells->arena, ctx)) {
            return false;
        }
    }
    column->figures = XO_ARENA_NEW(&cells->arena, xo_figure *, places);
    column->site = (uint32_t)cells->sheet->input_sites.count;
    *XO_PUSH(cells->sheet->input_sites) =
        (xo_input_site){.name = column->name, .turn_slot = XO_ABSENT};
    for (size_t i = 0; !column->any_rounded && i < places; i++) {
        const xo_number *number = NULL;
        column->any_rounded = column->texts[i] &&
                              find_value(&number, &(const char *){NULL}, cells, index, i, ctx) &&
                              number && rounded_figure(cells, column, i, number, ctx);
    }
    return true;
}

static bool set_precision(xo_input_cells *cells, const char *name, precision wanted, bool all,
                          xo_context *ctx) {
    const xo_audit *audit = cells->checks->audit;
    const char *option = wanted == ROUNDED ? "--rounded" : "--unrounded";
    size_t index = 0;
    const bool found = audit->across ? xo_audit_variable(&index, audit, name)
                                     : xo_data_find(&index, table_of(cells), name, ctx);
    const bool names_all = !found && strcmp(name, "all") == 0;
    for (size_t i = 0; all && names_all && i <= xo_data_columns(table_of(cells)); i++) {
        cells->columns[i].precision = wanted;
    }
    if (all || names_all) {
        return true;
    }
    if (!found || !column_at(cells, index)->name) {
        return xo_fail(ctx, XO_INVALID, "%s names '%.100s', which is no input of a check", option,
                       name) ||
               xo_cure(ctx, "name a column that a formula uses, or all");
    }
    column_at(cells, index)->precision = wanted;
    return true;
}

static bool require_one_precision(const xo_audit *audit, xo_context *ctx) {
    for (size_t i = 0; i < audit->rounded_count; i++) {
        for (size_t j = 0; j < audit->unrounded_count; j++) {
            if (strcmp(audit->rounded[i], audit->unrounded[j]) == 0) {
                return xo_fail(ctx, XO_INVALID, "--rounded and --unrounded both name %.100s",
                               audit->rounded[i]);
            }
        }
    }
    return true;
}

/* What is said of one column overrides what is said of all. */
static bool read_precisions(xo_input_cells *cells, xo_context *ctx) {
    const xo_audit *audit = cells->checks->audit;
    bool ok = require_one_precision(audit, ctx);
    for (int all = 1; all >= 0; all--) {
        for (size_t i = 0; ok && i < audit->rounded_count; i++) {
            ok = set_precision(cells, audit->rounded[i], ROUNDED, all, ctx);
        }
        for (size_t i = 0; ok && i < audit->unrounded_count; i++) {
            ok = set_precision(cells, audit->unrounded[i], EXACT, all, ctx);
        }
    }
    return ok;
}

bool xo_cells_init(xo_input_cells *cells, const xo_checks *checks, xo_sheet *sheet,
                   xo_context *ctx) {
    const size_t count = xo_data_columns(checks->data->table);
    *cells = (xo_input_cells){checks, sheet, xo_catalogue_find(xo_builtins, "rounded"),
                              .columns = XO_NEW(input_column, count + 1)};
    for (size_t i = 0; i <= count; i++) {
        cells->columns[i].numbers = xo_numbers_new(i < count ? 1 : count);
    }
    for (size_t i = 0; i < checks->audit->check_count; i++) {
        for (size_t j = 0; j < checks->all[i].inputs.count; j++) {
            const xo_check_input input = checks->all[i].inputs.items[j];
            column_at(cells, input.column)->name = input.node->name;
        }
    }
    bool ok = read_precisions(cells, ctx) &&
              (!checks->audit->across || read_header(&cells->columns[count], cells, ctx));
    for (size_t i = 0; ok && i <= count; i++) {
        ok = !cells->columns[i].name || prepare(cells, i < count ? i : XO_ACROSS, ctx);
    }
    return ok;
}

void xo_cells_clear(xo_input_cells *cells) {
    xo_cells_end_row(cells);
    const size_t count = cells->columns ? xo_data_columns(table_of(cells)) : 0;
    for (size_t i = 0; cells->columns && i <= count; i++) {
        xo_numbers_free(cells->columns[i].numbers, i < count ? 1 : count);
    }
    xo_free(cells->columns);
    xo_free((void *)cells->held.items);
    xo_arena_clear(&cells->arena);
}

size_t xo_cells_list_rounded(xo_text *text, const xo_input_cells *cells, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i <= xo_data_columns(table_of(cells)); i++) {
        if (cells->columns[i].any_rounded && count++ < most) {
            xo_text_format(text, "%s%s", count > 1 ? ", " : "", cells->columns[i].name);
        }
    }
    return count;
}
