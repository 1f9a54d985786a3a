/* Placing the columns that no header names, by their order and by what they hold. */
#include "lang/table/parts.h"
#include "lang/table/table.h"

enum { MOST_SEATS = 10, GROUP_DIGITS = 3, MOST_RISING_COUNTS = 3 };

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
        found.bare = found.bare && !text[strspn(text, "0123456789")];
        found.money = found.money || xo_is_currency(xo_peek(text));
        const char *end = strchr(text, '\0');
        found.unit =
            found.unit || (end - text > 2 && xo_is_letter(end[-1]) && xo_is_letter(end[-2]));
        words += !xo_quantity_marks(text) || (xo_is_letter(*text) && !strpbrk(text, "$ "));
    }
    found.words = !found.ranges && 2 * words >= rows;
    return found;
}

xo_data_field *xo_field_of_kind(const xo_data_table *table, xo_data_kind kind) {
    for (size_t i = 0; i < table->field_count; i++) {
        if (table->fields[i].kind == kind) {
            return table->fields + i;
        }
    }
    return NULL;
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

bool xo_place_unnamed(xo_data_table *table, xo_context *ctx) {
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

/* Where rows have a name, a number that may count them is told from an amount by what it holds. */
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
        xo_data_kind kind = XO_DATA_COINS;
        if (found.words && row->filled > 1) {
            kind = XO_DATA_WORDS;
        } else if (opens && (found.numbered || (found.ranges && before_name))) {
            kind = XO_DATA_IGNORED_RANKS;
        } else if ((opens && found.small) || (money && !found.money) ||
                   (amounts > 0 && found.unit)) {
            return false;
        }
        amounts += kind == XO_DATA_COINS;
        money = money || (kind == XO_DATA_COINS && found.money);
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
        const char *digits = word + strcspn(word, "0123456789");
        if ((i > 1 || space) && cell.span.offset == before.span.offset + before.span.length + 1 &&
            strspn(cell.text, "0123456789") == GROUP_DIGITS && *digits &&
            strlen(digits) <= GROUP_DIGITS && xo_quantity_marks(word)) {
            return xo_fail_at(ctx, row->span,
                              "this row is ambiguous: '%.60s' and '%.60s' may be one number or two",
                              before.text, cell.text) ||
                   xo_cure(ctx, "take out the thousands separators, or add a first line that "
                                "names the columns");
        }
    }
    return true;
}

bool xo_place_by_order(xo_data_table *table, xo_context *ctx) {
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
