#include "lang/poker/entries.h"

#include "lang/table/quantity.h"
#include "lang/table/table.h"
#include "lang/text/scan.h"

#include <flint/fmpq_vec.h>
#include <stdlib.h>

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

static const char MARKS[] = ",; \t\n";

typedef XO_ARRAY(char *) items;

/* With full-width digits, commas and spaces made plain. For xo_free. */
static char *plain_copy(const char *text) {
    xo_text plain = {0};
    for (const char *at = text; *at; at += xo_character_at(at).length) {
        const int32_t code = xo_character_at(at).code == U'、' ? ',' : xo_peek(at);
        if (xo_character_at(at).length > 1 && code > 0 && code < '@') {
            xo_text_format(&plain, "%c", code);
        } else {
            xo_text_append(&plain, at, xo_character_at(at).length);
        }
    }
    return xo_text_take(&plain);
}

static char *trim(char *text, const char *marks) {
    text += strspn(text, marks);
    for (size_t end = strlen(text); end > 0 && strchr(marks, text[end - 1]); end--) {
        text[end - 1] = '\0';
    }
    return text;
}

static void cut(items *list, char *text, const char *separator) {
    while (text) {
        char *end = strstr(text, separator);
        if (end) {
            *end = '\0';
        }
        text = trim(text, " \t\n");
        if (*text || !strchr(" \t\n", *separator)) {
            *XO_PUSH(*list) = text;
        }
        text = end ? end + strlen(separator) : NULL;
    }
}

/* Where an amount ends and the next name starts, in the text between two equals signs. */
static char *find_boundary(char *start, const char *end) {
    char *clear = NULL;
    char *space = NULL;
    char *comma = NULL;
    for (char *at = start; at < end; at++) {
        clear = strchr(";\n", *at) || (*at == ',' && !xo_is_digit(at[1])) ? at : clear;
        space = *at == ' ' && at[1] != '=' && at > start ? at : space;
        comma = *at == ',' ? at : comma;
    }
    return clear ? clear : space ? space : comma;
}

static void cut_named(items *list, char *text) {
    char *sign = strchr(text, '=');
    for (char *next = strchr(sign + 1, '='); next; sign = next, next = strchr(sign + 1, '=')) {
        char *boundary = find_boundary(sign + 1, next);
        if (boundary) {
            *boundary = '\0';
            *XO_PUSH(*list) = trim(text, MARKS);
            text = boundary + 1;
        }
    }
    *XO_PUSH(*list) = trim(text, MARKS);
}

/* The digits that end the item, if they could be the first group of a longer number; else 0. */
static size_t opening_digits(const char *item) {
    const char *end = strchr(item, '\0');
    const char *at = end;
    while (at > item && xo_is_digit(at[-1])) {
        at--;
    }
    const bool opens = *at != '0' && end - at <= XO_GROUP_DIGITS && (at == item || at[-1] != '.');
    return opens ? (size_t)(end - at) : 0;
}

/* 1,500 may be one number. So may 500,300, but that is how lists of hundreds look, and only a
 * currency sign on its first half speaks against it. Spaces group digits more rarely, so there
 * every item must pair off. A number such as 5000 shows that digits are not being grouped. */
static bool check_grouping(const items *list, char separator, xo_context *ctx) {
    size_t suspect = 0;
    size_t pairs = 0;
    bool zeros = false;
    bool ungrouped = false;
    for (size_t i = 1; i < list->count && !zeros; i++) {
        const char *before = list->items[i - 1];
        const char *item = list->items[i];
        const size_t digits = strspn(item, XO_ASCII_DIGITS);
        const size_t opening = opening_digits(before);
        zeros = *item == '0' && digits > 1;
        ungrouped =
            ungrouped || FLINT_MAX(digits, strspn(before, XO_ASCII_DIGITS)) > XO_GROUP_DIGITS;
        if (zeros || (digits == XO_GROUP_DIGITS && opening > 0 &&
                      (opening < XO_GROUP_DIGITS || xo_is_currency(xo_peek(before))))) {
            suspect = suspect && !zeros ? suspect : i;
            pairs++;
        }
    }
    const bool paired = separator == ',' ? pairs > 0 : pairs > 1 && 2 * pairs == list->count;
    return !(zeros || (paired && !ungrouped)) ||
           xo_fail(ctx, XO_INVALID,
                   "the list is ambiguous: '%.30s%c%.30s' may be one number or two",
                   list->items[suspect - 1], separator, list->items[suspect]) ||
           xo_cure(ctx, "write no thousands separators, as in 5000,3000, or put a comma and a "
                        "space between the numbers, as in '5,000, 3,000' or '50, 100'");
}

static bool cut_list(items *list, char *text, xo_context *ctx) {
    static const char *const separators[] = {";", "\n", "\t", ", ", " ", ","};
    if (strchr(text, '=')) {
        cut_named(list, text);
        return true;
    }
    size_t chosen = 0;
    while (chosen + 1 < XO_COUNT(separators) && !strstr(text, separators[chosen])) {
        chosen++;
    }
    const char *separator = separators[chosen];
    cut(list, text, separator);
    return separator[1] || !strchr(", ", *separator) || check_grouping(list, *separator, ctx);
}

/* Steps over the 10x of 10x5000, but not the 4x of 4x10^5. */
static slong take_times(const char **at) {
    const size_t digits = strspn(*at, XO_ASCII_DIGITS);
    const char *next = xo_after_spaces(*at + digits);
    if (digits == 0 || strchr(next, '^') ||
        !xo_take_any(&next, (const char *const[]){"x", "X", "*", NULL})) {
        return 1;
    }
    const slong times = strtol(*at, NULL, 10);
    *at = xo_after_spaces(next);
    return FLINT_MIN(times, XO_MOST_PLAYERS + 1);
}

typedef struct {
    xo_entries *entries;
    const char *first; /* the first amount that is not 0 */
    xo_slice currency; /* the last seen */
    bool repeated;     /* an item with a count has been read */
} list_reader;

static bool check_unit(list_reader *in, const char *text, const xo_quantity *quantity,
                       xo_context *ctx) {
    if (!in->first) {
        in->first = text;
        in->entries->percent = quantity->percent;
    }
    const xo_slice unit = quantity->unit;
    const bool other_currency =
        unit.start && in->currency.start &&
        strncmp(unit.start, in->currency.start, (size_t)(unit.end - unit.start)) != 0;
    in->currency = unit.start ? unit : in->currency;
    return (quantity->percent == in->entries->percent && !other_currency) ||
           xo_fail(ctx, XO_INVALID, "'%.60s' is not in the same unit as the amounts before it",
                   text) ||
           xo_cure(ctx, "give them all in one currency, or all with a percent sign");
}

/* The count comes first, but 215x3 is more likely three of 215. The first such item of a list
 * shows the order of the others. */
static bool check_order(list_reader *in, const xo_entry *entry, const char *item,
                        const char *amount, xo_context *ctx) {
    const bool ambiguous = !in->repeated && !amount[strspn(amount, XO_ASCII_DIGITS)] &&
                           fmpq_sgn(entry->amount) > 0 &&
                           fmpq_cmp_si(entry->amount, entry->times) < 0;
    in->repeated = true;
    const int digits = (int)FLINT_MIN(strspn(item, XO_ASCII_DIGITS), 30);
    return !ambiguous ||
           xo_fail(ctx, XO_INVALID, "'%.60s' is ambiguous: either number may be the count", item) ||
           xo_cure(ctx,
                   "write %.30sx%.*s for a count of %.30s, or %.*sx%.30s.0 for a count of %.*s",
                   amount, digits, item, amount, digits, item, amount, digits, item);
}

static bool read_item(list_reader *in, char *item, xo_context *ctx) {
    char *sign = strchr(item, '=');
    const char *text = sign ? xo_after_spaces(sign + 1) : item;
    if (sign) {
        *sign = '\0';
        item = trim(item, " ");
    }
    if (!*text || !*item || (sign && strpbrk(item, ",;"))) {
        return xo_fail(ctx, XO_INVALID, "item %zu of the list lacks its %s",
                       in->entries->all.count + 1, *text ? "name" : "amount") ||
               xo_cure(ctx, "write it as in 5000,3000 or Ann=5000,Bob=3000");
    }
    xo_entry *entry = xo_entries_add(in->entries, sign ? item : NULL);
    entry->times = sign ? 1 : take_times(&text);
    xo_quantity quantity;
    return xo_quantity_read_typed(&quantity, entry->amount, text, ctx) &&
           xo_amount_check(entry->amount, ctx) &&
           (sign || text == item || check_order(in, entry, item, text, ctx)) &&
           (fmpq_is_zero(entry->amount) || check_unit(in, text, &quantity, ctx));
}

/* Reads a list, where a comma may part two numbers or group one: 5000,3000 or 50k 1.2M or
 * Ann=5,000,Bob=3,000 or 1x100000,10x5000. */
static bool read_list(xo_entries *entries, const char *text, xo_context *ctx) {
    char *plain = plain_copy(text);
    items list = {0};
    list_reader in = {.entries = entries};
    bool ok = cut_list(&list, trim(trim(plain, "[]"), MARKS), ctx);
    for (size_t i = 0; ok && i < list.count; i++) {
        ok = xo_work(ctx, 1) && read_item(&in, list.items[i], ctx);
    }
    xo_free((void *)list.items);
    xo_free(plain);
    return ok;
}

bool xo_looks_like_path(const char *text) {
    const char *point = strrchr(text, '.');
    const char *slash = strrchr(text, '/');
    return (point && xo_is_letter(point[1]) && xo_is_letter(point[2]) && !strpbrk(point, ",;= ")) ||
           (slash && !xo_is_digit(slash[1]) && !strpbrk(text, ",;="));
}

/* Whether the text names a file. Digits and commas are a list even if a file has that name. */
static bool names_file(const char *text, const xo_context *ctx) {
    if (!text[strspn(text, "0123456789,. ")]) {
        return false;
    }
    if (strcmp(text, "-") == 0 || xo_file_exists(text, ctx) || xo_looks_like_path(text)) {
        return true;
    }
    return !strpbrk(text, ",;=$ ") && (xo_is_letter(*text) || !*xo_find_digit(text));
}

bool xo_entries_blame(const char *origin, xo_context *ctx) {
    const xo_failure cause = ctx->failure;
    return xo_fail(ctx, cause.status, "in %.200s, %s", origin, cause.message) ||
           xo_cure(ctx, "%s", cause.cure);
}

bool xo_entries_load(xo_entries *entries, const xo_poker_input *input, xo_context *ctx) {
    const char *path = input->text;
    if (strcmp(path, "-") != 0 && !xo_file_exists(path, ctx)) {
        return xo_fail(ctx, XO_INVALID, "the file '%.200s' for --%s is missing", path,
                       input->option) ||
               xo_cure(ctx, "check its name and folder, or give a list with commas");
    }
    return xo_source_from_file(&entries->source, path, input->encoding, ctx);
}

bool xo_entries_open(xo_entries *entries, const xo_poker_input *input, xo_context *ctx) {
    if (names_file(input->text, ctx)) {
        return xo_entries_load(entries, input, ctx);
    }
    xo_text origin = {0};
    xo_text_format(&origin, "--%s", input->option);
    const bool ok = read_list(entries, input->text, ctx) || xo_entries_blame(origin.bytes, ctx);
    xo_text_clear(&origin);
    return ok;
}

/* Whether a file is one line of amounts. A line that opens with 1 is the row of a first place
 * instead. */
static bool holds_list(const char *text) {
    const char *end = text + strcspn(text, "\n");
    return !end[strspn(end, " \n")] && (xo_starts_numeral(text) || xo_is_currency(xo_peek(text))) &&
           (*text != '1' || xo_is_digit(text[1]) || strchr("xkKM", text[1]) ||
            (text[1] == '.' && xo_is_digit(text[2])));
}

bool xo_entries_from_table(xo_entries *entries, const xo_data_layout *layout, xo_context *ctx) {
    if (!entries->source.text) {
        return true;
    }
    if (holds_list(entries->source.text)) {
        return read_list(entries, entries->source.text, ctx) ||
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
