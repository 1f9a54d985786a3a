/* Tables whose columns are the user's own, so that the header must show by its shape. */
#include "lang/table/parts.h"
#include "lang/table/table.h"

#include <stdlib.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };

/* A title may have as many cells as the header, or more: "Borders,2024" or "Rates, by level". */
static bool gives_way(const xo_split *split, size_t earlier, size_t later, bool two_way) {
    const xo_data_row *row = split->rows.items + earlier;
    const xo_data_row *next = split->rows.items + later;
    if (next->filled > row->filled ||
        (next->filled > 1 && xo_row_is_prose(row) && !xo_row_is_prose(next))) {
        return true;
    }
    if (next->filled < row->filled) {
        return false;
    }
    return two_way ||
           (row->filled == 1 ? later + 1 < split->rows.count && xo_row_count_numbers(next + 1) > 0
                             : xo_row_count_numbers(row) > 0);
}

/* The widest row above the data, or NULL. The header of a two-way table holds numbers. */
static const xo_data_row *widest_opening(const xo_split *split, bool two_way) {
    const xo_data_row *rows = split->rows.items;
    size_t best = XO_NO_POSITION;
    for (size_t i = 0; i < split->rows.count; i++) {
        if (xo_row_is_comment(rows + i)) {
            continue;
        }
        const size_t numbers = xo_row_count_numbers(rows + i);
        if (best != XO_NO_POSITION && numbers > 0 &&
            (two_way
                 ? xo_row_count_numbers(rows + best) + 1 >= rows[i].filled && rows[best].count > 1
                 : rows[best].filled > 1 || numbers == rows[i].filled)) {
            break;
        }
        best = best == XO_NO_POSITION || gives_way(split, best, i, two_way) ? i : best;
        if (two_way && best == i && numbers > 1 && numbers + 1 >= rows[i].filled) {
            break;
        }
    }
    return best == XO_NO_POSITION ? NULL : rows + best;
}

static char find_separator(xo_split *split, const xo_source *source, bool two_way) {
    xo_context trial;
    xo_context_init(&trial);
    for (const char *separator = XO_SEPARATORS; *separator; separator++) {
        xo_split_source(split, source, *separator, XO_OPENING_ROWS, &trial);
        const xo_data_row *header = widest_opening(split, two_way);
        if (!header || header->count < 2 || (*separator == ' ' && header->filled < 2)) {
            continue;
        }
        for (const xo_data_row *row = header + 1; row < split->rows.items + split->rows.count;
             row++) {
            if (*separator == ' ' ? row->filled == header->filled : row->count > 1) {
                return *separator;
            }
        }
    }
    return XO_WHOLE_LINES;
}

static bool make_fields(xo_data_table *table, xo_context *ctx) {
    const xo_data_cell *names = table->header.cells;
    size_t count = table->header.count;
    while (!*names[count - 1].text) {
        count--;
    }
    if (count > XO_MOST_COLUMNS) {
        return xo_fail(ctx, XO_LIMIT, "the table is past the limit of %d columns",
                       XO_MOST_COLUMNS) ||
               xo_at(ctx, names[XO_MOST_COLUMNS].span);
    }
    xo_free(table->fields);
    table->fields = XO_NEW(xo_data_field, count);
    table->field_count = count;
    for (size_t i = 0; i < count; i++) {
        table->fields[i] = (xo_data_field){names[i].text, i, true, XO_DATA_ANYTHING, false, {0}};
        for (xo_key_kind kind = XO_NO_SPACES; kind <= XO_NO_UNIT; kind++) {
            table->fields[i].keys[kind] = xo_key_of(names[i].text, kind);
        }
    }
    return true;
}

/* A header has words where the data has numbers, unless its columns are years. */
static bool is_data(const xo_split *split, const xo_data_row *row) {
    const size_t numbers = xo_row_count_numbers(row);
    size_t years = 0;
    for (size_t i = 0; i < row->count; i++) {
        char *end = NULL;
        const long year = strtol(row->cells[i].text, &end, 10);
        years += !*end && year >= FIRST_YEAR && year <= LAST_YEAR;
    }
    return numbers == row->filled ||
           (row + 1 < split->rows.items + split->rows.count && xo_rows_alike(row, row + 1) &&
            (years < numbers || years < 2));
}

bool xo_read_own_header(xo_data_table *table, size_t *first, const xo_source *source,
                        const xo_data_layout *layout, xo_context *ctx) {
    char separator = xo_declared_separator(source);
    if (!separator) {
        separator = find_separator(&table->split, source, layout->two_way);
    }
    if (!xo_split_all(table, source, separator, layout, ctx)) {
        return false;
    }
    const xo_data_row *header = widest_opening(&table->split, layout->two_way);
    if (!header) {
        return true;
    }
    if (!layout->two_way && is_data(&table->split, header)) {
        return xo_fail_at(ctx, header->span, "the table has no header") ||
               xo_cure(ctx, "add a first line that names each column in words");
    }
    table->header = *header;
    *first = (size_t)(header - table->split.rows.items) + 1;
    return make_fields(table, ctx) && xo_check_titles(&table->split, *first - 1, ctx);
}

size_t xo_data_columns(const xo_data_table *table) {
    return table->field_count;
}

xo_data_cell xo_data_heading(const xo_data_table *table, size_t column) {
    return xo_row_cell(&table->header, table->fields[column].position);
}

static bool refuse_name(const xo_data_table *table, const char *name, xo_context *ctx) {
    char *typed = xo_key_of(name, XO_NO_UNIT);
    xo_text names = {0};
    const char *nearest = NULL;
    for (size_t i = 0; i < table->field_count && names.length < XO_MESSAGE_BYTES / 2; i++) {
        const char *heading = table->fields[i].name;
        const xo_data_column column = {.name = typed};
        nearest = !nearest && xo_resembles(table->header.cells[i], &column) ? heading : nearest;
        xo_text_format(&names, "%s'%.60s'", i > 0 ? ", " : "", heading);
    }
    xo_failure_set(ctx, XO_INVALID, 0, "%s has no column '%.60s'", table->header.span.source->name,
                   name);
    if (nearest) {
        xo_failure_set_cure(ctx, "did you mean '%.60s'?", nearest);
    } else {
        xo_failure_set_cure(ctx, "its header has %s", xo_text_string(&names));
    }
    xo_text_clear(&names);
    xo_free(typed);
    return false;
}

bool xo_data_find(size_t *column, const xo_data_table *table, const char *name, xo_context *ctx) {
    const size_t none = table->field_count;
    *column = none;
    /* A unit may be left out of the name, but one that is given must be the column's. */
    for (xo_key_kind kind = XO_NO_SPACES; *column == none && kind <= XO_NO_UNIT; kind++) {
        char *wanted = xo_key_of(name, kind == XO_NO_UNIT ? XO_NO_PUNCTUATION : kind);
        size_t rival = none;
        for (size_t i = 0; i < table->field_count; i++) {
            if (strcmp(table->fields[i].keys[kind], wanted) == 0) {
                *(*column == none ? column : &rival) = i;
            }
        }
        xo_free(wanted);
        if (rival != none) {
            return xo_fail(ctx, XO_INVALID, "both '%.60s' and '%.60s' could be the column '%.60s'",
                           table->fields[*column].name, table->fields[rival].name, name) ||
                   xo_cure(ctx, "name it in full, with its unit, or rename one of the two");
        }
    }
    return *column != none || refuse_name(table, name, ctx);
}
