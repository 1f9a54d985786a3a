/* A table that has been read: its cells, the names of its columns, and its ranges of places. */
#include "lang/table/table.h"

#include "exact/containers.h"
#include "exact/limits.h"
#include "exact/unicode.h"
#include "lang/text/scan.h"
#include "lang/text/suggest.h"

#include <assert.h>
#include <stdlib.h>
#include <utf8proc.h>

char *xo_key_of(const char *text, xo_key_kind kind) {
    /* Folding takes quadratic time on a run of accents, and so long a text is no name. */
    const bool name = strnlen(text, XO_MOST_NAME_BYTES + 1) <= XO_MOST_NAME_BYTES;
    uint8_t *folded = name ? utf8proc_NFKC_Casefold((const uint8_t *)text) : NULL;
    xo_text key = {0};
    int depth = 0;
    for (const char *at = (const char *)folded; at && *at;) {
        const xo_character character = xo_character_at(at);
        const utf8proc_category_t category = utf8proc_category(character.code);
        const bool in_word = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
        depth += (category == UTF8PROC_CATEGORY_PS) - (category == UTF8PROC_CATEGORY_PE);
        if (kind != XO_NO_SPACES ? in_word && (depth <= 0 || kind != XO_NO_UNIT)
                                 : *at != ' ' && *at != '.') {
            xo_text_append(&key, at, character.length);
        }
        at += character.length;
    }
    free(folded);
    /* A name such as # has nothing else to go by. */
    xo_text_add(&key, key.length > 0 ? "" : text);
    return xo_text_take(&key);
}

void xo_data_free(xo_data_table *table) {
    if (table) {
        xo_split_clear(&table->split);
        xo_free(table->totals.items);
        xo_free(table->skipped.items);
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
    assert(column < table->field_count);
    return table->fields[column].position != XO_NO_POSITION;
}

size_t xo_data_totals(const xo_data_table *table) {
    return table->totals.count;
}

static const xo_data_row *row_at(const xo_data_table *table, size_t row) {
    const size_t rows = xo_data_rows(table);
    assert(row < rows + table->totals.count);
    return row < rows ? table->split.rows.items + row : &table->totals.items[row - rows].row;
}

bool xo_data_is_average(const xo_data_table *table, size_t row) {
    assert(row >= xo_data_rows(table));
    return table->totals.items[row - xo_data_rows(table)].average;
}

bool xo_data_lines_up(const xo_data_table *table, size_t row) {
    const size_t count = row_at(table, row)->count;
    return row < xo_data_rows(table) || (count > 1 && count == row_at(table, 0)->count);
}

xo_span xo_data_row_span(const xo_data_table *table, size_t row) {
    return row_at(table, row)->span;
}

const xo_span *xo_data_skipped(size_t *count, const xo_data_table *table) {
    *count = table->skipped.count;
    return table->skipped.items;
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

xo_data_field *xo_field_of_kind(const xo_data_table *table, xo_data_kind kind) {
    for (size_t i = 0; i < table->field_count; i++) {
        if (table->fields[i].kind == kind) {
            return table->fields + i;
        }
    }
    return NULL;
}

size_t xo_data_columns(const xo_data_table *table) {
    return table->field_count;
}

xo_data_cell xo_data_heading(const xo_data_table *table, size_t column) {
    return xo_row_cell(&table->header, table->fields[column].position);
}

bool xo_resembles(xo_data_cell cell, const xo_data_column *column) {
    char *key = xo_key_of(cell.text, XO_NO_UNIT);
    xo_suggestion suggestion = {.typed = key};
    xo_suggestion_offer(&suggestion, column->name);
    for (const char *const *alias = column->aliases; alias && *alias; alias++) {
        xo_suggestion_offer(&suggestion, *alias);
    }
    const bool near = *key && (suggestion.best || strstr(key, column->name));
    xo_free(key);
    return near;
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

enum { MOST_END = 1000000000 };

static const char *const BEFORE[] = {"+", "#", "level", "lvl", "lv.", "lv", NULL};
static const char *const AFTER[] = {"st", "nd", "rd", "th", "位", "º", NULL};
static const char *const BETWEEN[] = {"-",  "–",   "—",  "‐", "‑",  "ー", "~",
                                      "〜", "...", "..", "…", "to", NULL};

/* Appends the digits to a value that stops growing once past MOST_END, and counts them. */
static size_t take_digits(slong *value, const char **at) {
    size_t count = 0;
    for (; xo_is_digit(xo_peek(*at)); count++) {
        *value = *value > MOST_END ? *value : *value * 10 + (xo_peek(*at) - '0');
        *at += xo_character_at(*at).length;
    }
    return count;
}

/* Takes the ,000 of 1,000. */
static bool take_group(slong *value, const char **at) {
    const char *next = *at;
    slong longer = *value;
    if (longer == 0 || !xo_take(&next, ",") || take_digits(&longer, &next) != XO_GROUP_DIGITS) {
        return false;
    }
    *value = longer;
    *at = next;
    return true;
}

static bool take_end(slong *value, const char **at) {
    static const char *const no_decimals[] = {".00", ",00", ".0", ",0", NULL};
    xo_take_any(at, BEFORE);
    *at = xo_after_spaces(*at);
    *value = 0;
    if (take_digits(value, at) == 0) {
        return false;
    }
    while (take_group(value, at)) {
    }
    if (!xo_take_any(at, AFTER) && !xo_take_any(at, no_decimals) && strncmp(*at, "..", 2) != 0) {
        xo_take(at, ".");
    }
    *at = xo_after_spaces(*at);
    xo_take_any(at, (const char *const[]){"places", "place", NULL});
    xo_take_any(at, (const char *const[]){":", ")", NULL});
    *at = xo_after_spaces(*at);
    return true;
}

bool xo_data_range_read(xo_data_range *range, xo_data_cell cell, xo_context *ctx) {
    const char *at = cell.text;
    bool ok = take_end(&range->first, &at);
    range->last = ok ? range->first : 0;
    if (ok && xo_take_any(&at, BETWEEN)) {
        at = xo_after_spaces(at);
        ok = take_end(&range->last, &at);
    }
    if (!ok || *at) {
        return xo_fail_at(ctx, cell.span, "'%.60s' is not a whole number or a range", cell.text) ||
               xo_cure(ctx, "write it as in 5 or 0-11; if a spreadsheet turns a range into a "
                            "date, write 0..11");
    }
    if (FLINT_MAX(range->first, range->last) > MOST_END) {
        return xo_fail(ctx, XO_LIMIT, "'%.60s' is past the limit of %d", cell.text, MOST_END) ||
               xo_at(ctx, cell.span);
    }
    return range->first <= range->last ||
           xo_fail_at(ctx, cell.span, "the range '%.60s' runs backward", cell.text) ||
           xo_cure(ctx, "write %ld-%ld", range->last, range->first);
}

bool xo_data_places(xo_data_range *range, const xo_data_table *table, size_t row, xo_context *ctx) {
    const xo_data_row *cells = table->split.rows.items + row;
    const xo_data_field *ends = xo_field_of_kind(table, XO_DATA_RANGE_ENDS);
    const xo_data_cell end = xo_row_cell(cells, ends ? ends->position : XO_NO_POSITION);
    if (!xo_data_range_read(
            range, xo_row_cell(cells, xo_field_of_kind(table, XO_DATA_RANGES)->position), ctx)) {
        return false;
    }
    if (!*end.text) {
        return true;
    }
    xo_data_range last;
    if (!xo_data_range_read(&last, end, ctx)) {
        return false;
    }
    const bool fits =
        range->first == range->last && last.first == last.last && last.last >= range->first;
    range->last = last.last;
    return fits || xo_fail_at(ctx, end.span, "'%.60s' does not end this row's places", end.text) ||
           xo_cure(ctx, "give the first place and then the last, or both in one cell as in 10-12");
}
