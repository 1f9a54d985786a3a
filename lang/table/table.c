/* Reading a table, and telling its rows of data from the rest. */
#include "lang/table/table.h"

#include "lang/table/parts.h"

static const char *const AVERAGE_WORDS[] = {"average", "avg", "平均", NULL};
static const char *const TOTAL_WORDS[] = {"total", "totals", "grand total", "subtotal", "sum",
                                          "summe", "gesamt", "totale",      "totaal",   "合計",
                                          "総計",  "小計",   "計",          NULL};

static const char *const UNIT_WORDS[] = {"unit", "units", "単位", NULL};

typedef enum { NO_TOTAL, PERHAPS_TOTAL, TOTAL } total_kind;

static size_t count_words(const xo_data_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text;
        count += strlen(text) > strlen("—") && !xo_quantity_marks(text);
    }
    return count;
}

/* Not the start of a name such as Summer or Sum41. */
static bool take_label(const char **at, const char *const *words) {
    for (; *words; words++) {
        const char *next = *at;
        if (xo_take_word(&next, *words) && !xo_is_digit(*next) && *next != '_') {
            *at = next;
            return true;
        }
    }
    return false;
}

/* A row with no gaps may be data if it is called "Total guard", or has words in other cells. */
static total_kind total_kind_of(xo_data_total *total, size_t usual_cells) {
    const xo_data_row *row = &total->row;
    const char *at = xo_row_first_filled(row).text;
    total->average = take_label(&at, AVERAGE_WORDS);
    if (!total->average && !take_label(&at, TOTAL_WORDS)) {
        return NO_TOTAL;
    }
    total->rest = at = xo_after_spaces(at);
    const bool label = (!*at || xo_take(&at, ":") || xo_take(&at, "(")) && count_words(row) <= 1;
    return label || row->filled < usual_cells || row->filled == 1 ? TOTAL : PERHAPS_TOTAL;
}

static bool repeats_header(const xo_data_table *table, const xo_data_row *row) {
    bool same = table->header.count > 0;
    for (size_t i = 0; same && i < table->field_count; i++) {
        const size_t position = table->fields[i].position;
        same = position == XO_NO_POSITION ||
               xo_data_is(xo_row_cell(row, position), table->header.cells[position].text);
    }
    return same;
}

/* With one required column, an empty cell is more likely a number that was left out. */
static bool holds_only_remarks(const xo_data_table *table, const xo_data_row *row) {
    size_t required = 0;
    for (size_t i = 0; i < table->field_count; i++) {
        if (*xo_row_cell(row, table->fields[i].position).text) {
            return false;
        }
        required += !table->fields[i].optional;
    }
    return table->header.count > 0 && required > 1 && row->count > 1;
}

static bool opens_unit(xo_data_cell cell) {
    const int32_t code = xo_peek(cell.text);
    return code == '%' || code == '(' || code == '[' || xo_is_currency(code);
}

/* A row with a name of its own, such as Ann,(none), is data. */
static bool holds_units(const xo_data_table *table, size_t index) {
    const xo_data_row *row = table->split.rows.items + index;
    if (table->header.count == 0 || index + 1 == table->split.rows.count ||
        xo_row_count_numbers(row + 1) == 0) {
        return false;
    }
    bool units = *table->header.cells->text && !*row->cells->text;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text;
        const char *digits = text + strcspn(text, "0123456789");
        const bool thousands = strncmp(digits, "000", 3) == 0; /* as in ($000) */
        if (xo_starts_numeral(text) || (*digits && !thousands)) {
            return false;
        }
        units = units || opens_unit(row->cells[i]) || (i == 0 && strcmp(text, "-") == 0);
    }
    const xo_data_cell label = *row->cells;
    return units &&
           (!label.text[strspn(label.text, "-")] || opens_unit(label) ||
            xo_starts_with_any(label.text, UNIT_WORDS) || xo_quantity_marks(row[1].cells->text));
}

/* Where rows have any names, "# of hits,5,9" is as likely data as a row that is turned off. */
static bool check_note(const xo_data_table *table, const xo_data_row *row, xo_context *ctx) {
    const bool like_data = table->fields->keys[0] && table->split.separator != ' ' &&
                           row->count >= table->field_count && xo_row_count_numbers(row) > 0 &&
                           (!xo_row_is_prose(row) || xo_row_is_prose(&table->header)) &&
                           row->cells->text[0] && row->cells->text[1] != '#';
    return !like_data || xo_fail_at(ctx, row->span, "this row may be a note or data") ||
           xo_cure(ctx, "start it with ## to skip it; if it is data, take the # away");
}

static void set_aside(xo_data_table *table, const xo_data_row *row) {
    if (xo_row_has_digit(row)) {
        *XO_PUSH(table->asides) = row->span;
    }
}

static bool skip_titles(xo_data_table *table, size_t first, xo_context *ctx) {
    const size_t titles = first - (table->header.count > 0);
    bool ok = true;
    for (size_t i = 0; ok && i < titles; i++) {
        const xo_data_row *row = table->split.rows.items + i;
        set_aside(table, row);
        ok = xo_row_is_comment(row) || xo_check_title_scale(table, row, ctx);
    }
    return ok;
}

static bool keep_data(xo_data_table *table, size_t first, xo_context *ctx) {
    xo_data_row *rows = table->split.rows.items;
    xo_span total = {0};
    size_t kept = 0;
    total_kind kind = NO_TOTAL;
    for (size_t i = first; i < table->split.rows.count; i++) {
        const xo_data_row row = rows[i];
        if (repeats_header(table, &row)) {
            continue;
        }
        if (xo_row_is_comment(&row) || holds_only_remarks(table, &row)) {
            if (table->field_count > 0 && xo_row_is_comment(&row) &&
                !check_note(table, &row, ctx)) {
                return false;
            }
            set_aside(table, &row);
            continue;
        }
        xo_data_total summary = {.row = row};
        kind = total_kind_of(&summary, kept > 0 ? rows[kept - 1].filled : 0);
        if (kind == TOTAL) {
            total = row.span;
            *XO_PUSH(table->totals) = summary;
        } else if (total.source) {
            return xo_fail_at(ctx, total, "this row looks like a total, but more rows follow it") ||
                   xo_cure(ctx, "remove it or them; if it is data, give it another name");
        } else if (i == first && holds_units(table, i)) {
            table->units = row;
        } else {
            rows[kept++] = row;
        }
    }
    table->split.rows.count = kept;
    return kind != PERHAPS_TOTAL || kept == 0 ||
           xo_fail_at(ctx, rows[kept - 1].span, "this last row may be a total or data") ||
           xo_cure(ctx, "remove it; if it is data, move it up or give it another name");
}

static bool check_limit(const xo_data_table *table, size_t most, const xo_data_layout *layout,
                        xo_context *ctx) {
    return most == 0 || table->split.rows.count <= most ||
           xo_fail(ctx, XO_LIMIT, "the table is past the limit of %zu rows", layout->most_rows) ||
           xo_at(ctx, table->split.rows.items[most].span);
}

bool xo_split_all(xo_data_table *table, const xo_source *source, char separator,
                  const xo_data_layout *layout, xo_context *ctx) {
    const size_t with_notes = 2 * layout->most_rows;
    return xo_split_source(&table->split, source, separator, with_notes ? with_notes + 1 : SIZE_MAX,
                           ctx) &&
           check_limit(table, with_notes, layout, ctx);
}

static bool read_rows(xo_data_table *table, const xo_source *source, const xo_data_layout *layout,
                      xo_context *ctx) {
    size_t first = 0;
    if (!(layout->count > 0 ? xo_read_header : xo_read_own_header)(table, &first, source, layout,
                                                                   ctx)) {
        return false;
    }
    const bool headless = table->header.count == 0;
    if ((headless && layout->count > 0 && !xo_read_headless(table, &first, source, layout, ctx)) ||
        !skip_titles(table, first, ctx) || !keep_data(table, first, ctx) ||
        !check_limit(table, layout->most_rows, layout, ctx)) {
        return false;
    }
    if (table->split.rows.count == 0 || table->field_count == 0) {
        const xo_span start = {source, 0, 0};
        return xo_fail_at(ctx, headless ? start : table->header.span,
                          "the table has no rows of data") ||
               xo_cure(ctx, "check that the file was saved with its rows");
    }
    const bool one_column = table->header.count <= 1 && table->split.rows.items->count == 1;
    if (one_column && layout->count > 1 && !xo_check_one_column(table, ctx)) {
        return false;
    }
    return headless ? xo_place_by_order(table, ctx)
                    : xo_check_widths(table, ctx) &&
                          (layout->count == 0 || xo_place_unnamed(table, ctx));
}

xo_data_table *xo_data_read(const xo_source *source, const xo_data_layout *layout,
                            xo_context *ctx) {
    xo_data_table *table = XO_NEW(xo_data_table, 1);
    table->fields = XO_NEW(xo_data_field, layout->count);
    table->field_count = layout->count;
    table->two_way = layout->two_way;
    table->evidence = XO_NEW(xo_evidence, 1);
    for (size_t i = 0; i < layout->count; i++) {
        const xo_data_column *column = layout->columns + i;
        table->fields[i] = (xo_data_field){column->name, XO_NO_POSITION,       column->optional,
                                           column->kind, column->by_name_only, {0}};
    }
    if (!read_rows(table, source, layout, ctx)) {
        xo_data_free(table);
        return NULL;
    }
    return table;
}

void xo_data_free(xo_data_table *table) {
    if (table) {
        xo_split_clear(&table->split);
        xo_free(table->totals.items);
        xo_free(table->asides.items);
        for (size_t i = 0; i < table->field_count * XO_KEY_KINDS; i++) {
            xo_free(table->fields[i / XO_KEY_KINDS].keys[i % XO_KEY_KINDS]);
        }
        xo_free(table->fields);
        xo_free(table->evidence);
        xo_free(table);
    }
}

size_t xo_data_rows(const xo_data_table *table) {
    return table->split.rows.count;
}

bool xo_data_has(const xo_data_table *table, size_t column) {
    return table->fields[column].position != XO_NO_POSITION;
}

size_t xo_data_totals(const xo_data_table *table) {
    return table->totals.count;
}

static const xo_data_row *row_at(const xo_data_table *table, size_t row) {
    const size_t rows = xo_data_rows(table);
    return row < rows ? table->split.rows.items + row : &table->totals.items[row - rows].row;
}

bool xo_data_is_average(const xo_data_table *table, size_t row) {
    return table->totals.items[row - xo_data_rows(table)].average;
}

bool xo_data_lines_up(const xo_data_table *table, size_t row) {
    const size_t count = row_at(table, row)->count;
    return row < xo_data_rows(table) || (count > 1 && count == row_at(table, 0)->count);
}

xo_span xo_data_row_span(const xo_data_table *table, size_t row) {
    return row_at(table, row)->span;
}

const xo_span *xo_data_asides(size_t *count, const xo_data_table *table) {
    *count = table->asides.count;
    return table->asides.items;
}

xo_data_cell xo_data_at(const xo_data_table *table, size_t row, size_t column) {
    return xo_row_cell(row_at(table, row), xo_data_lines_up(table, row)
                                               ? table->fields[column].position
                                               : XO_NO_POSITION);
}

bool xo_data_is(xo_data_cell cell, const char *word) {
    char *first = xo_key_of(cell.text, XO_NO_SPACES);
    char *second = xo_key_of(word, XO_NO_SPACES);
    const bool same = strcmp(first, second) == 0;
    xo_free(first);
    xo_free(second);
    return same;
}
