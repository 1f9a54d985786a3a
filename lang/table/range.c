/* Levels and places: 5, +5, 0-11 and 10th-13th. */
#include "lang/table/parts.h"
#include "lang/table/table.h"
#include "lang/text/scan.h"

enum { MOST_END = 1000000000, GROUP_DIGITS = 3 };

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
    if (longer == 0 || !xo_take(&next, ",") || take_digits(&longer, &next) != GROUP_DIGITS) {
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
