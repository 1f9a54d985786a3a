/* Reading a table: telling its rows of data from the rest, checking their widths, and placing the
 * columns that no header names. */
#include "lang/table/header.h"
#include "lang/table/table.h"

#include <limits.h>
#include <stdlib.h>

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

/* Steps over one of the words, unless it only starts a name such as Summer or Sum41. */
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

/* Whether the row has text only in columns that are not read. With one required column, such a row
 * more likely lacks its number, and counts as data. */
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

/* Whether the row gives the units of the columns, as in ,(%),(yen). One with a name of its own,
 * such as Ann,(none), is data. */
static bool holds_units(const xo_data_table *table, size_t index) {
    const xo_data_row *row = table->split.rows.items + index;
    if (table->header.count == 0 || index + 1 == table->split.rows.count ||
        xo_row_count_numbers(row + 1) == 0) {
        return false;
    }
    bool units = *table->header.cells->text && !*row->cells->text;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text;
        const char *digits = text + strcspn(text, XO_ASCII_DIGITS);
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

/* Refuses a note such as "# of hits,5,9" in a table with the user's own columns, where it is as
 * likely data as a row that is commented out. */
static bool check_note(const xo_data_table *table, const xo_data_row *row, xo_context *ctx) {
    const bool like_data = table->fields->keys[0] && table->split.separator != ' ' &&
                           row->count >= table->field_count && xo_row_count_numbers(row) > 0 &&
                           (!xo_row_is_prose(row) || xo_row_is_prose(&table->header)) &&
                           row->cells->text[0] && row->cells->text[1] != '#';
    return !like_data || xo_fail_at(ctx, row->span, "this row may be a note or data") ||
           xo_cure(ctx, "start it with ## to skip it; if it is data, take the # away");
}

static void note_skipped(xo_data_table *table, const xo_data_row *row) {
    if (xo_row_has_digit(row)) {
        *XO_PUSH(table->skipped) = row->span;
    }
}

static bool skip_titles(xo_data_table *table, size_t first, xo_context *ctx) {
    const size_t titles = first - (table->header.count > 0);
    bool ok = true;
    for (size_t i = 0; ok && i < titles; i++) {
        const xo_data_row *row = table->split.rows.items + i;
        note_skipped(table, row);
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
            note_skipped(table, &row);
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

static int column_on_screen(xo_span span) {
    const char *text = span.source->text;
    const char *line = text + span.offset;
    while (line > text && line[-1] != '\n') {
        line--;
    }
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

static bool holds_amounts(const xo_data_table *table, size_t position) {
    bool amounts = false;
    for (size_t i = 0; i < table->field_count; i++) {
        const xo_data_field *field = table->fields + i;
        amounts = amounts || (field->kind == XO_DATA_AMOUNTS && field->position == position);
    }
    return amounts;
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
            strspn(row->cells[i].text, XO_ASCII_DIGITS) == XO_GROUP_DIGITS &&
            holds_amounts(table, i - 1)) {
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
    const xo_data_row *ambiguous = NULL;
    bool gaps = false;
    bool unlike_group = false;
    for (size_t i = 0; i < table->split.rows.count; i++) {
        const xo_data_row *row = table->split.rows.items + i;
        const char *before = xo_row_cell(row, position - 1).text;
        const xo_data_cell cell = xo_row_cell(row, position);
        if (strspn(before + strcspn(before, XO_ASCII_DIGITS), XO_ASCII_DIGITS) > XO_GROUP_DIGITS) {
            return true;
        }
        const bool cut = follows_digit_and_comma(cell) && !strchr(before, '.') &&
                         strspn(cell.text, XO_ASCII_DIGITS) == XO_GROUP_DIGITS;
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

/* Fails on a row whose cells do not stand under the header's names. */
static bool check_widths(const xo_data_table *table, xo_context *ctx) {
    const xo_data_row *rows = table->split.rows.items;
    size_t usual_width = SIZE_MAX;
    for (size_t i = 0; i < table->split.rows.count; i++) {
        usual_width = FLINT_MIN(usual_width, FLINT_MAX(rows[i].count, table->header.count));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < table->split.rows.count; i++) {
        ok = check_width(table, rows + i, usual_width, ctx);
    }
    const bool may_cut = table->split.separator == ',' && xo_field_of_kind(table, XO_DATA_AMOUNTS);
    for (size_t i = 1; ok && may_cut && i < table->header.count; i++) {
        ok = !holds_amounts(table, i - 1) || !holds_amounts(table, i) ||
             check_amounts_apart(table, i, ctx);
    }
    return ok;
}

/* A table copied from a web page may come with one cell on each line: 1, $500, 2, $300. */
static bool alternates_with_ranks(const xo_split *lines) {
    bool ranks = lines->rows.count >= 4 && lines->rows.count % 2 == 0;
    for (size_t i = 0; ranks && i < lines->rows.count; i += 2) {
        char *end = NULL;
        ranks = strtoul(lines->rows.items[i].cells->text, &end, 10) == i / 2 + 1 &&
                !strpbrk(end, XO_ASCII_DIGITS) &&
                strcmp(lines->rows.items[i].cells->text, lines->rows.items[i + 1].cells->text) != 0;
    }
    return ranks;
}

/* Fails on single cells that may be two: 1,50 and 2,30, or 5000,50 where a second amount fits. */
static bool check_one_column(const xo_data_table *table, xo_context *ctx) {
    const xo_split *lines = &table->split;
    if (alternates_with_ranks(lines)) {
        return xo_fail_at(ctx, lines->rows.items->span,
                          "every other line may be a place or a seat, and not an amount") ||
               xo_cure(ctx, "put each on one line with its amount");
    }
    /* Prizes do not rise down a list, so rising numbers may be places with some left out. */
    const bool places = table->header.count == 0 && xo_field_of_kind(table, XO_DATA_RANGES);
    long last = 0;
    bool numbered = true;
    bool paired = table->header.count == 0 && xo_field_of_kind(table, XO_DATA_WORDS);
    for (size_t i = 0; (numbered || paired) && i < lines->rows.count; i++) {
        const char *text = lines->rows.items[i].cells->text;
        const xo_marks marks = xo_quantity_marks(text);
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        const bool in_turn = number == last + 1 || (places && i > 0 && number > last);
        last = number < LONG_MAX ? number : 0;
        numbered = numbered && marks && in_turn && (*end == ',' || *end == ' ');
        paired = paired && marks == XO_COMMA && *end == ',';
    }
    return (lines->rows.count < 2 && !places) || !(numbered || paired) ||
           xo_fail_at(ctx, lines->rows.items->span,
                      "these lines are ambiguous: each may be one number, or two columns") ||
           xo_cure(ctx, "add a first line that names both columns, or write each number with no "
                        "comma or space");
}

enum { MOST_SEATS = 10, MOST_RISING_COUNTS = 3 };

typedef struct {
    bool words;    /* half its cells or more are not numbers */
    bool money;    /* some cell has a currency */
    bool unit;     /* some cell ends in a word, as 50 BB does */
    bool ranges;   /* every cell is a place or a range */
    bool small;    /* and none is above the count of rows or of seats */
    bool numbered; /* and they are 1, 2, 3 and so on */
    bool bare;     /* every cell is only digits */
} content;

static content content_at(const xo_data_table *table, size_t position) {
    const size_t rows = FLINT_MIN(xo_data_rows(table), XO_OPENING_ROWS);
    const slong highest = FLINT_MAX((slong)xo_data_rows(table), MOST_SEATS);
    content found = {.ranges = true, .small = true, .numbered = true, .bare = true};
    xo_context trial;
    xo_context_init(&trial);
    size_t words = 0;
    for (size_t i = 0; i < rows; i++) {
        const char *text = xo_row_cell(table->split.rows.items + i, position).text;
        xo_data_range range = {0};
        found.ranges =
            found.ranges && xo_data_range_read(&range, (xo_data_cell){.text = text}, &trial);
        found.small = found.small && found.ranges && range.last <= highest;
        found.numbered = found.numbered && found.small && range.first == (slong)i + 1;
        found.bare = found.bare && !text[strspn(text, XO_ASCII_DIGITS)];
        found.money = found.money || xo_is_currency(xo_peek(text));
        const char *end = strchr(text, '\0');
        found.unit =
            found.unit || (end - text > 2 && xo_is_letter(end[-1]) && xo_is_letter(end[-2]));
        words += !xo_quantity_marks(text) || (xo_is_letter(*text) && !strpbrk(text, "$ "));
    }
    found.words = !found.ranges && 2 * words >= rows;
    return found;
}

static bool place(xo_data_table *table, xo_data_kind kind, size_t position) {
    for (size_t i = 0; i < table->field_count; i++) {
        xo_data_field *field = table->fields + i;
        if (field->kind == kind && field->position == XO_NO_POSITION) {
            field->position = position;
            return true;
        }
    }
    return false;
}

static bool is_taken(const xo_data_table *table, size_t position) {
    bool taken = !*xo_row_cell(table->split.rows.items, position).text;
    for (size_t i = 0; i < table->field_count; i++) {
        taken = taken || table->fields[i].position == position;
    }
    return taken;
}

static bool has_kind(const xo_data_table *table, xo_data_kind kind) {
    const xo_data_field *field = xo_field_of_kind(table, kind);
    return field && field->position != XO_NO_POSITION;
}

/* Whether a column gives each row's last place, or its count of places, and has more in the last
 * row. In any earlier row, more would leave a gap. */
static bool lengthens_last_range(const xo_data_table *table, size_t position) {
    xo_context trial;
    xo_context_init(&trial);
    const size_t rows = xo_data_rows(table);
    bool ends = rows > 1;
    bool counts = rows > 1;
    for (size_t i = 0; (ends || counts) && i < rows; i++) {
        xo_data_range places;
        xo_data_range cell;
        if (!xo_data_places(&places, table, i, &trial) ||
            !xo_data_range_read(&cell, xo_row_cell(table->split.rows.items + i, position),
                                &trial)) {
            return false;
        }
        const slong length = places.last - places.first + 1;
        ends = ends && (i + 1 < rows ? cell.last == places.last : cell.last > places.last);
        counts = counts && (i + 1 < rows ? cell.last == length : cell.last > length);
    }
    return ends || counts;
}

static bool refuse_unnamed(const xo_data_table *table, size_t position, xo_context *ctx) {
    const xo_data_cell heading = table->header.cells[position];
    return xo_fail_at(ctx, heading.span, "the column '%.60s' may give places or a count of them",
                      heading.text) ||
           xo_cure(ctx, "call it Place, To or Count, or remove it");
}

/* Places the columns of words or ranges that the header calls by an unknown name. Fails on one
 * that may instead say how many places a row has. */
static bool place_unnamed(xo_data_table *table, xo_context *ctx) {
    for (size_t position = 0; position < table->header.count; position++) {
        const content found =
            is_taken(table, position) ? (content){0} : content_at(table, position);
        if (found.words) {
            place(table, XO_DATA_WORDS, position);
        } else if (!found.ranges || !xo_field_of_kind(table, XO_DATA_RANGES)) {
            continue;
        } else if (has_kind(table, XO_DATA_RANGES)) {
            if (lengthens_last_range(table, position)) {
                return refuse_unnamed(table, position, ctx);
            }
        } else if (!found.bare || !*table->header.cells[position].text ||
                   (found.numbered && xo_data_rows(table) > MOST_RISING_COUNTS)) {
            place(table, XO_DATA_RANGES, position);
        } else if (!has_kind(table, XO_DATA_COUNTS)) {
            return refuse_unnamed(table, position, ctx);
        }
    }
    return true;
}

/* Places the names, ranks and amounts of a table with no header, by what each column holds. False
 * when a column could be either ranks or amounts, or is not wanted. */
static bool place_around_names(xo_data_table *table) {
    const xo_data_row *row = table->split.rows.items;
    size_t left = row->filled;
    bool money = false;
    size_t amounts = 0;
    for (size_t position = 0; position < row->count; position++) {
        if (!*row->cells[position].text) {
            continue;
        }
        const content found = content_at(table, position);
        const bool opens = --left > 0 && amounts == 0;
        const bool before_name = opens && left > 1 && content_at(table, position + 1).words;
        xo_data_kind kind = XO_DATA_AMOUNTS;
        if (found.words && row->filled > 1) {
            kind = XO_DATA_WORDS;
        } else if (opens && (found.numbered || (found.ranges && before_name))) {
            kind = XO_DATA_IGNORED_RANKS;
        } else if ((opens && found.small) || (money && !found.money) ||
                   (amounts > 0 && found.unit)) {
            return false;
        }
        amounts += kind == XO_DATA_AMOUNTS;
        money = money || (kind == XO_DATA_AMOUNTS && found.money);
        if (!place(table, kind, position)) {
            return false;
        }
    }
    return amounts > 0;
}

static bool place_in_order(xo_data_table *table) {
    const xo_data_row *row = table->split.rows.items;
    size_t required = 0;
    size_t most = 0;
    for (size_t i = 0; i < table->field_count; i++) {
        required += !table->fields[i].optional;
        most += !table->fields[i].by_name_only;
    }
    const bool all = row->filled == most;
    if (!all && row->filled != required) {
        return false;
    }
    size_t position = 0;
    for (size_t i = 0; i < table->field_count; i++) {
        if (all ? !table->fields[i].by_name_only : !table->fields[i].optional) {
            while (!*row->cells[position].text) {
                position++;
            }
            table->fields[i].position = position++;
        }
    }
    return true;
}

static bool refuse_width(const xo_data_table *table, size_t width, xo_context *ctx) {
    char *names = xo_example_header(table);
    xo_failure_set(ctx, XO_INVALID, 0,
                   "the table has %zu column%s, and no header to say which is which", width,
                   width == 1 ? "" : "s");
    xo_failure_set_cure(ctx, "add a first line that names every column, among them: %s", names);
    xo_free(names);
    return xo_at(ctx, table->split.rows.items->span);
}

/* Ann,12,500 or Ann 12 500 may hold one amount or two. */
static bool check_uncut(const xo_data_row *row, xo_context *ctx) {
    for (size_t i = 1; i < row->count; i++) {
        const xo_data_cell before = row->cells[i - 1];
        const xo_data_cell cell = row->cells[i];
        const char *space = strrchr(before.text, ' ');
        const char *word = space ? space + 1 : before.text;
        const char *digits = word + strcspn(word, XO_ASCII_DIGITS);
        if ((i > 1 || space) && cell.span.offset == before.span.offset + before.span.length + 1 &&
            strspn(cell.text, XO_ASCII_DIGITS) == XO_GROUP_DIGITS && *digits &&
            strlen(digits) <= XO_GROUP_DIGITS && xo_quantity_marks(word)) {
            return xo_fail_at(ctx, row->span,
                              "this row is ambiguous: '%.60s' and '%.60s' may be one number or two",
                              before.text, cell.text) ||
                   xo_cure(ctx, "take out the thousands separators, or add a first line that "
                                "names the columns");
        }
    }
    return true;
}

/* Places the fields of a table with no header, once only its data is left. */
static bool place_by_order(xo_data_table *table, xo_context *ctx) {
    const xo_data_row *rows = table->split.rows.items;
    const bool named = xo_field_of_kind(table, XO_DATA_WORDS);
    const bool may_cut = named && strchr(", ", table->split.separator);
    for (size_t i = 0; i < table->split.rows.count; i++) {
        if (may_cut && !check_uncut(rows + i, ctx)) {
            return false;
        }
        if (rows[i].filled != rows->filled) {
            return xo_fail_at(ctx, rows[i].span, "this row has %zu cell%s, and the first has %zu",
                              rows[i].filled, rows[i].filled == 1 ? "" : "s", rows->filled) ||
                   xo_cure(ctx, "fill every cell, or add a first line that names the columns");
        }
    }
    return (named ? place_around_names : place_in_order)(table) ||
           refuse_width(table, rows->filled, ctx);
}

static bool read_rows(xo_data_table *table, const xo_source *source, const xo_data_layout *layout,
                      xo_context *ctx) {
    size_t first = 0;
    if (!xo_find_header(table, &first, source, layout, ctx)) {
        return false;
    }
    const bool headless = table->header.count == 0;
    if (!skip_titles(table, first, ctx) || !keep_data(table, first, ctx) ||
        !xo_check_row_limit(table, layout->most_rows, layout, ctx)) {
        return false;
    }
    if (table->split.rows.count == 0 || table->field_count == 0) {
        const xo_span start = {source, 0, 0};
        return xo_fail_at(ctx, headless ? start : table->header.span,
                          "the table has no rows of data") ||
               xo_cure(ctx, "check that the file was saved with its rows");
    }
    const bool one_column = table->header.count <= 1 && table->split.rows.items->count == 1;
    if (one_column && layout->count > 1 && !check_one_column(table, ctx)) {
        return false;
    }
    return headless ? place_by_order(table, ctx)
                    : check_widths(table, ctx) && (layout->count == 0 || place_unnamed(table, ctx));
}

xo_data_table *xo_data_read(const xo_source *source, const xo_data_layout *layout,
                            xo_context *ctx) {
    xo_data_table *table = XO_NEW(xo_data_table, 1);
    table->fields = XO_NEW(xo_data_field, layout->count);
    table->field_count = layout->count;
    table->sides = layout->sides;
    table->evidence = XO_NEW(xo_seen_marks, 1);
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
