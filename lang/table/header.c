/* Finding the header: the row, under any separator, that names the most wanted columns. */
#include "lang/table/parts.h"
#include "lang/text/suggest.h"

typedef enum { NO_MATCH, BY_LAST_RESORT, BY_ALIAS, BY_NAME, BY_PREFERRED } match;

typedef struct {
    char separator;
    size_t row;
    size_t named; /* wanted columns */
    size_t width;
} candidate;

/* Every name of the wanted columns, with its key. */
typedef struct {
    char *key;
    size_t column;
    match rank;
} known_name;

typedef struct {
    const xo_data_layout *layout;
    XO_ARRAY(known_name) names;
} vocabulary;

static void add_names(vocabulary *known, const char *const *names, size_t column, match rank) {
    for (; names && *names; names++) {
        *XO_PUSH(known->names) = (known_name){xo_key_of(*names, XO_NO_UNIT), column, rank};
    }
}

static vocabulary vocabulary_of(const xo_data_layout *layout) {
    vocabulary known = {.layout = layout};
    for (size_t i = 0; i < layout->count; i++) {
        /* Of the amounts Stack and Chips, or Prize and Each, either may be the one meant. */
        add_names(&known, (const char *const[]){layout->columns[i].name, NULL}, i,
                  layout->columns[i].kind == XO_DATA_COINS ? BY_ALIAS : BY_NAME);
        add_names(&known, layout->columns[i].preferred, i, BY_PREFERRED);
        add_names(&known, layout->columns[i].aliases, i, BY_ALIAS);
        add_names(&known, layout->columns[i].last_resorts, i, BY_LAST_RESORT);
    }
    return known;
}

static void vocabulary_clear(vocabulary *known) {
    for (size_t i = 0; i < known->names.count; i++) {
        xo_free(known->names.items[i].key);
    }
    xo_free(known->names.items);
}

/* Where a row names a column best, and another place that is as good. */
typedef struct {
    match rank;
    size_t position; /* meaningful unless the rank is NO_MATCH */
    size_t rival;    /* above the position; else 0 */
} naming;

/* One for each wanted column; for xo_free. */
static naming *find_columns(const xo_data_row *row, const vocabulary *known) {
    naming *found = XO_NEW(naming, known->layout->count);
    for (size_t i = 0; i < row->count; i++) {
        const xo_data_cell cell = row->cells[i];
        if (!*cell.text || xo_is_digit(*cell.text) || cell.span.length > XO_EXCERPT_BYTES) {
            continue;
        }
        char *key = xo_key_of(cell.text, XO_NO_UNIT);
        for (size_t j = 0; j < known->names.count; j++) {
            const known_name *name = known->names.items + j;
            naming *best = found + name->column;
            if (name->rank >= best->rank && strcmp(key, name->key) == 0) {
                *best = name->rank > best->rank
                            ? (naming){name->rank, i, 0}
                            : (naming){name->rank, best->position, i > best->position ? i : 0};
            }
        }
        xo_free(key);
    }
    return found;
}

size_t xo_row_count_numbers(const xo_data_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        count += xo_quantity_marks(row->cells[i].text) != 0;
    }
    return count;
}

static size_t count_named(const xo_data_row *row, const vocabulary *known, char separator) {
    const xo_data_layout *layout = known->layout;
    naming *found = find_columns(row, known);
    size_t named = 0;
    for (size_t i = 0; i < layout->count; i++) {
        named += found[i].rank != NO_MATCH && !layout->columns[i].by_name_only;
    }
    xo_free(found);
    /* A title may use a column's name, and so may a player. */
    const bool prose = separator == ' ' && (named < 2 || xo_row_is_comment(row));
    const bool data = named == 1 && layout->header_optional && xo_row_count_numbers(row) > 0;
    return prose || data ? 0 : named;
}

bool xo_row_names_column(const xo_data_row *row, const xo_data_layout *layout) {
    vocabulary known = vocabulary_of(layout);
    const bool names = count_named(row, &known, XO_WHOLE_LINES) > 0;
    vocabulary_clear(&known);
    return names;
}

static candidate find_header(xo_split *split, const xo_source *source,
                             const xo_data_layout *layout) {
    const char declared[] = {xo_declared_separator(source), 0};
    xo_context trial;
    xo_context_init(&trial);
    vocabulary known = vocabulary_of(layout);
    candidate best = {.separator = XO_WHOLE_LINES};
    for (const char *separator = *declared ? declared : XO_SEPARATORS; *separator; separator++) {
        /* Quotes may fail under the wrong separator; the right one reports them later. */
        xo_split_source(split, source, *separator, XO_OPENING_ROWS, &trial);
        for (size_t i = 0; i < split->rows.count; i++) {
            const xo_data_row *row = split->rows.items + i;
            const candidate next = {*separator, i, count_named(row, &known, *separator),
                                    xo_row_is_comment(row) ? 0 : row->count};
            const bool wider = next.width > best.width && *separator != ' ' &&
                               (*separator != best.separator || best.width <= 1);
            if (next.named > best.named || (next.named == best.named && wider)) {
                best = next;
            }
        }
    }
    vocabulary_clear(&known);
    return best;
}

char *xo_example_header(const xo_data_table *table) {
    xo_text names = {0};
    for (size_t i = 0; i < table->field_count; i++) {
        if (!table->fields[i].optional) {
            xo_text_format(&names, "%s%s", names.length > 0 ? "," : "", table->fields[i].name);
        }
    }
    return xo_text_take(&names);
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

static bool refuse_missing(const xo_data_table *table, const xo_data_row *row,
                           const xo_data_layout *layout, const xo_data_column *column,
                           xo_context *ctx) {
    xo_failure_set(ctx, XO_INVALID, 0, "the table has no column '%s'", column->name);
    for (size_t i = 0; i < row->count; i++) {
        const xo_data_cell cell = row->cells[i];
        const xo_data_row alone = {&cell, 1, 1, cell.span};
        if (xo_resembles(cell, column) && !xo_row_names_column(&alone, layout)) {
            return xo_at(ctx, cell.span) ||
                   xo_cure(ctx, "did you mean '%s' for '%.60s'?", column->name, cell.text);
        }
    }
    char *names = xo_example_header(table);
    xo_failure_set_cure(ctx, "a line above the data should name these columns: %s", names);
    xo_free(names);
    return xo_at(ctx, row->span);
}

bool xo_refuse_header(const xo_data_table *table, const xo_data_row *row,
                      const xo_data_layout *layout, xo_context *ctx) {
    size_t required = 0;
    while (required + 1 < layout->count && layout->columns[required].optional) {
        required++;
    }
    return refuse_missing(table, row, layout, layout->columns + required, ctx);
}

static bool place_field(xo_data_table *table, size_t index, naming found,
                        const xo_data_layout *layout, xo_context *ctx) {
    const xo_data_row *row = &table->header;
    const xo_data_column *column = layout->columns + index;
    if (found.rank == NO_MATCH) {
        return column->optional || refuse_missing(table, row, layout, column, ctx);
    }
    table->fields[index].position = found.position;
    return found.rival == 0 || column->kind == XO_DATA_IGNORED_RANKS ||
           xo_fail_at(ctx, row->cells[found.rival].span,
                      "both '%.60s' and '%.60s' could be the column '%s'",
                      row->cells[found.position].text, row->cells[found.rival].text,
                      column->name) ||
           xo_cure(ctx, "rename or remove the one that should not be read");
}

static bool place_fields(xo_data_table *table, const xo_data_layout *layout, xo_context *ctx) {
    vocabulary known = vocabulary_of(layout);
    naming *found = find_columns(&table->header, &known);
    bool ok = true;
    for (size_t i = 0; ok && i < layout->count; i++) {
        ok = place_field(table, i, found[i], layout, ctx);
    }
    xo_free(found);
    vocabulary_clear(&known);
    return ok;
}

/* The headings "100 spins" and "5%" are numbers, but not of the form of a 0.3 below them. */
static bool same_form(const char *text, const char *other) {
    xo_context trial;
    xo_context_init(&trial);
    fmpq_t value;
    fmpq_init(value);
    xo_quantity a;
    xo_quantity b;
    const bool first = xo_quantity_read(&a, value, text, xo_quantity_marks(text), &trial);
    const bool second = xo_quantity_read(&b, value, other, xo_quantity_marks(other), &trial);
    fmpq_clear(value);
    return first == second &&
           (!first || (a.percent == b.percent && !a.unit.start == !b.unit.start));
}

bool xo_rows_alike(const xo_data_row *row, const xo_data_row *other) {
    bool alike = row->filled == other->filled && xo_row_count_numbers(row) > 0;
    for (size_t i = 0; alike && i < row->count; i++) {
        const char *text = row->cells[i].text;
        const char *below = xo_row_cell(other, i).text;
        alike = !*text == !*below && same_form(text, below);
    }
    return alike;
}

bool xo_row_is_prose(const xo_data_row *row) {
    return memmem(row->span.source->text + row->span.offset, row->span.length, ", ", 2) != NULL;
}

bool xo_check_titles(const xo_split *split, size_t header, xo_context *ctx) {
    const xo_data_row *names = split->rows.items + header;
    for (const xo_data_row *row = split->rows.items; row < names; row++) {
        const bool like_next = header + 1 < split->rows.count && xo_rows_alike(row, names + 1) &&
                               !xo_row_is_comment(row) &&
                               (!xo_row_is_prose(row) || xo_row_is_prose(names + 1));
        if (like_next ||
            (row->filled == names->filled && xo_row_count_numbers(row) == row->filled)) {
            return xo_fail_at(ctx, row->span,
                              "this looks like data, but stands above the header") ||
                   xo_cure(ctx, "move it below the header, or start a title with '# '");
        }
    }
    return true;
}

/* A lone word such as Payouts, with no unit, is a title when the row below is more than a number.
 */
static bool is_title(const xo_split *split, size_t index) {
    const xo_data_row *row = split->rows.items + index;
    if (row->filled > 1 || index + 1 == split->rows.count ||
        strpbrk(xo_row_first_filled(row).text, "([%")) {
        return false;
    }
    return xo_row_has_digit(row + 1) &&
           (row[1].filled > 1 || !xo_quantity_marks(xo_row_first_filled(row + 1).text));
}

bool xo_read_header(xo_data_table *table, size_t *first, const xo_source *source,
                    const xo_data_layout *layout, xo_context *ctx) {
    const candidate best = find_header(&table->split, source, layout);
    if (best.named == 0 && layout->header_optional) {
        return true;
    }
    if (!xo_split_all(table, source, best.separator, layout, ctx)) {
        return false;
    }
    if (table->split.rows.count == 0 ||
        (layout->header_optional && is_title(&table->split, best.row))) {
        return true;
    }
    table->header = table->split.rows.items[best.row];
    *first = best.row + 1;
    return place_fields(table, layout, ctx) && xo_check_titles(&table->split, best.row, ctx);
}
