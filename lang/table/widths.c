/* Checking that each row has the cells that the header names, and that none is cut in two. */
#include "lang/table/parts.h"

static int column_on_screen(xo_span span) {
    const char *text = span.source->text;
    const char *newline = memrchr(text, '\n', span.offset);
    const char *line = newline ? newline + 1 : text;
    return xo_display_width(line, (size_t)(text + span.offset - line));
}

/* Spaces do not show an empty cell, so the last one must start or end under its name. */
static bool lacks_inner_cell(const xo_data_table *table, const xo_data_row *row) {
    const char separator = table->split.separator;
    if ((separator != XO_ALIGNED && separator != ' ') || row->filled >= table->header.filled) {
        return false;
    }
    const xo_span cell = row->cells[row->filled - 1].span;
    const xo_span name = table->header.cells[row->filled - 1].span;
    return column_on_screen(cell) != column_on_screen(name) &&
           column_on_screen((xo_span){cell.source, cell.offset + cell.length, 0}) !=
               column_on_screen((xo_span){name.source, name.offset + name.length, 0});
}

/* Whether a number with a comma in it may have been cut just before this cell. */
static bool follows_digit_and_comma(xo_data_cell cell) {
    const char *at = cell.span.source->text + cell.span.offset;
    return cell.span.offset >= 2 && xo_is_digit(at[0]) && at[-1] == ',' && xo_is_digit(at[-2]);
}

static bool holds_coins(const xo_data_table *table, size_t position) {
    bool coins = false;
    for (size_t i = 0; i < table->field_count; i++) {
        const xo_data_field *field = table->fields + i;
        coins = coins || (field->kind == XO_DATA_COINS && field->position == position);
    }
    return coins;
}

static bool check_width(const xo_data_table *table, const xo_data_row *row, size_t usual_width,
                        xo_context *ctx) {
    const xo_data_row *header = &table->header;
    const bool wide = row->count > usual_width;
    for (size_t i = 0; i < row->count; i++) {
        const bool unnamed = !*xo_row_cell(header, i).text;
        if (table->split.separator == ',' && follows_digit_and_comma(row->cells[i]) &&
            (wide || (unnamed && *xo_row_cell(header, i - 1).text))) {
            return xo_fail_at(ctx, row->span,
                              "this row has more cells than the header has names") ||
                   xo_cure(ctx,
                           "if a number has a comma in it, put it in quotes, as in \"2,5\", or "
                           "separate the columns with semicolons; else name every column");
        }
        if (table->split.separator == ',' && follows_digit_and_comma(row->cells[i]) &&
            *row->cells[i].text == '0' &&
            strspn(row->cells[i].text, "0123456789") == strlen("000") &&
            holds_coins(table, i - 1)) {
            return xo_fail_at(
                       ctx, row->cells[i].span,
                       "this cell is ambiguous: it may be the end of the number before it") ||
                   xo_cure(ctx, "take out the thousands separator, or put the number in quotes");
        }
        if (i >= header->count && *row->cells[i].text) {
            return xo_fail_at(ctx, row->cells[i].span, "this cell has no column in the header") ||
                   xo_cure(ctx, "name its column, or put quotes around a cell that holds the "
                                "separator");
        }
    }
    const bool note = row->filled == 1 && row->count == 1 && header->filled > 1;
    return !(note || lacks_inner_cell(table, row)) ||
           xo_fail_at(ctx, row->span, "this row has %zu of the header's %zu cells", row->filled,
                      header->filled) ||
           xo_cure(ctx, "separate its cells as the header does, or start a note with '# '");
}

/* Ann,12,500 may be one amount, unless another row shows that the two columns are apart. */
static bool check_amounts_apart(const xo_data_table *table, size_t position, xo_context *ctx) {
    const size_t group = strlen("000");
    const xo_data_row *ambiguous = NULL;
    bool gaps = false;
    bool unlike_group = false;
    for (size_t i = 0; i < table->split.rows.count; i++) {
        const xo_data_row *row = table->split.rows.items + i;
        const char *before = xo_row_cell(row, position - 1).text;
        const xo_data_cell cell = xo_row_cell(row, position);
        if (strspn(before + strcspn(before, "0123456789"), "0123456789") > group) {
            return true;
        }
        const bool cut = follows_digit_and_comma(cell) && !strchr(before, '.') &&
                         strspn(cell.text, "0123456789") == group;
        ambiguous = cut && !ambiguous ? row : ambiguous;
        gaps = gaps || !*cell.text;
        unlike_group = unlike_group || !cut;
    }
    return !ambiguous || (unlike_group && !gaps) ||
           xo_fail_at(ctx, ambiguous->span,
                      "this row is ambiguous: '%.60s,%.60s' may be one number or two",
                      ambiguous->cells[position - 1].text, ambiguous->cells[position].text) ||
           xo_cure(ctx, "for one, take the comma out; for two, put a space after it");
}

bool xo_check_widths(const xo_data_table *table, xo_context *ctx) {
    const xo_data_row *rows = table->split.rows.items;
    size_t usual_width = SIZE_MAX;
    for (size_t i = 0; i < table->split.rows.count; i++) {
        usual_width = FLINT_MIN(usual_width, FLINT_MAX(rows[i].count, table->header.count));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < table->split.rows.count; i++) {
        ok = check_width(table, rows + i, usual_width, ctx);
    }
    const bool may_cut = table->split.separator == ',' && xo_field_of_kind(table, XO_DATA_COINS);
    for (size_t i = 1; ok && may_cut && i < table->header.count; i++) {
        ok = !holds_coins(table, i - 1) || !holds_coins(table, i) ||
             check_amounts_apart(table, i, ctx);
    }
    return ok;
}
