#include "lang/poker/entries.h"

#include "lang/table/table.h"
#include "lang/text/scan.h"

#include <flint/fmpq_vec.h>
#include <unistd.h>

xo_entry *xo_entries_add(xo_entries *entries, const char *label) {
    xo_entry *entry = XO_PUSH(entries->all);
    entry->label = label && *label ? xo_string_copy(label) : NULL;
    entry->times = 1;
    fmpq_init(entry->amount);
    return entry;
}

void xo_entries_clear(xo_entries *entries) {
    for (size_t i = 0; i < entries->all.count; i++) {
        xo_free(entries->all.items[i].label);
        fmpq_clear(entries->all.items[i].amount);
    }
    xo_free(entries->all.items);
    xo_data_free(entries->table);
    xo_source_clear(&entries->source);
    *entries = (xo_entries){0};
}

bool xo_looks_like_path(const char *text) {
    const char *point = strrchr(text, '.');
    const char *slash = strrchr(text, '/');
    return (point && xo_is_letter(point[1]) && xo_is_letter(point[2]) && !strpbrk(point, ",;= ")) ||
           (slash && !xo_is_digit(slash[1]) && !strpbrk(text, ",;="));
}

static bool has_digit(const char *text) {
    while (*text && !xo_is_digit(xo_peek(text))) {
        text += xo_character_at(text).length;
    }
    return *text;
}

/* A plain list stays one even beside a file of that name. */
static bool names_file(const char *text) {
    if (!text[strspn(text, "0123456789,. ")]) {
        return false;
    }
    if (strcmp(text, "-") == 0 || access(text, F_OK) == 0 || xo_looks_like_path(text)) {
        return true;
    }
    return !strpbrk(text, ",;=$ ") && (xo_is_letter(*text) || !has_digit(text));
}

bool xo_entries_blame(const char *origin, xo_context *ctx) {
    const xo_failure cause = ctx->failure;
    return xo_fail(ctx, cause.status, "in %.200s, %s", origin, cause.message) ||
           xo_cure(ctx, "%s", cause.cure);
}

bool xo_entries_load(xo_entries *entries, const xo_poker_input *input, xo_context *ctx) {
    const char *path = input->text;
    if (strcmp(path, "-") != 0 && access(path, F_OK) != 0) {
        return xo_fail(ctx, XO_INVALID, "the file '%.200s' for --%s is missing", path,
                       input->option) ||
               xo_cure(ctx, "check its name and folder, or give a list with commas");
    }
    return xo_source_from_file(&entries->source, path, input->encoding, ctx);
}

bool xo_entries_open(xo_entries *entries, const xo_poker_input *input, xo_context *ctx) {
    if (names_file(input->text)) {
        return xo_entries_load(entries, input, ctx);
    }
    xo_text origin = {0};
    xo_text_format(&origin, "--%s", input->option);
    const bool ok = xo_list_read(entries, input->text, ctx) || xo_entries_blame(origin.bytes, ctx);
    xo_text_clear(&origin);
    return ok;
}

/* A single line of amounts, unless it opens with 1 as the row of a first place does. */
static bool holds_list(const char *text) {
    const char *end = strchrnul(text, '\n');
    return !end[strspn(end, " \n")] && (xo_starts_numeral(text) || xo_is_currency(xo_peek(text))) &&
           (*text != '1' || xo_is_digit(text[1]) || strchr("xkKM", text[1]) ||
            (text[1] == '.' && xo_is_digit(text[2])));
}

bool xo_entries_from_table(xo_entries *entries, const xo_data_layout *layout, xo_context *ctx) {
    if (!entries->source.text) {
        return true;
    }
    if (holds_list(entries->source.text)) {
        return xo_list_read(entries, entries->source.text, ctx) ||
               xo_entries_blame(entries->source.name, ctx);
    }
    const xo_data_table *table = entries->table = xo_data_read(&entries->source, layout, ctx);
    if (!table) {
        return false;
    }
    const size_t rows = xo_data_rows(table);
    fmpq *amounts = _fmpq_vec_init((slong)rows);
    const bool ok = xo_data_numbers(amounts, table, XO_AMOUNT_COLUMN, ctx);
    for (size_t row = 0; ok && row < rows; row++) {
        xo_entry *entry = xo_entries_add(entries, xo_data_at(table, row, XO_LABEL_COLUMN).text);
        char *colon = entry->label ? strrchr(entry->label, ':') : NULL;
        if (colon && colon > entry->label && !colon[1]) {
            *colon = '\0';
        }
        fmpq_swap(entry->amount, amounts + row);
        entry->span = xo_data_at(table, row, XO_AMOUNT_COLUMN).span;
    }
    _fmpq_vec_clear(amounts, (slong)rows);
    entries->percent = ok && xo_data_in_percent(table, XO_AMOUNT_COLUMN);
    return ok;
}

bool xo_heading_is(const xo_data_table *table, size_t column, const char *const *words) {
    char *key = xo_key_of(xo_data_heading(table, column).text, XO_NO_UNIT);
    while (*words && !xo_data_is((xo_data_cell){.text = key}, *words)) {
        words++;
    }
    xo_free(key);
    return *words != NULL;
}

bool xo_entries_check(size_t *count, const xo_entries *entries, const char *what, xo_context *ctx) {
    *count = 0;
    for (size_t i = 0; i < entries->all.count; i++) {
        const xo_entry *entry = entries->all.items + i;
        if (fmpq_sgn(entry->amount) < 0) {
            return xo_fail_at(ctx, entry->span, "%s %zu is negative", what, *count + 1) ||
                   xo_cure(ctx, "give 0 or more");
        }
        *count += (size_t)entry->times;
        if (*count > XO_MOST_PLAYERS) {
            return xo_fail(ctx, XO_LIMIT, "the %s count is past the limit of %d", what,
                           XO_MOST_PLAYERS);
        }
    }
    return true;
}

xo_number *xo_entries_numbers(const xo_entries *entries, size_t count) {
    xo_number *numbers = xo_numbers_new(count);
    xo_number *next = numbers;
    for (size_t i = 0; i < entries->all.count; i++) {
        const xo_entry *entry = entries->all.items + i;
        for (slong repeat = 0; repeat < entry->times; repeat++) {
            fmpq_mul_ui((next++)->fraction, entry->amount, entries->percent ? 100 : 1);
        }
    }
    return numbers;
}
