/* A header is found by the names of the wanted columns, or by its shape where the columns are the
 * user's own. With no header, the separator must show in the data. */
#include "lang/table/header.h"

#include "lang/table/table.h"

#include <stdlib.h>

/* Among equals the first wins, so a column with one name is not cut at its commas. */
static const char SEPARATORS[] = {'\t', ';', '|', ',', XO_ALIGNED, ' ', 0};

bool xo_check_row_limit(const xo_data_table *table, size_t most, const xo_data_layout *layout,
                        xo_context *ctx) {
    return most == 0 || table->split.rows.count <= most ||
           xo_fail(ctx, XO_LIMIT, "the table is past the limit of %zu rows", layout->most_rows) ||
           xo_at(ctx, table->split.rows.items[most].span);
}

/* Splits the whole source, or refuses one that is far past the layout's limit. */
static bool split_all(xo_data_table *table, const xo_source *source, char separator,
                      const xo_data_layout *layout, xo_context *ctx) {
    const size_t with_notes = 2 * layout->most_rows;
    return xo_split_source(&table->split, source, separator, with_notes ? with_notes + 1 : SIZE_MAX,
                           ctx) &&
           xo_check_row_limit(table, with_notes, layout, ctx);
}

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
                  layout->columns[i].kind == XO_DATA_AMOUNTS ? BY_ALIAS : BY_NAME);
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

static size_t count_named(const xo_data_row *row, const vocabulary *known, char separator) {
    const xo_data_layout *layout = known->layout;
    naming *found = find_columns(row, known);
    size_t named = 0;
    for (size_t i = 0; i < layout->count; i++) {
        named += found[i].rank != NO_MATCH && !layout->columns[i].by_name_only;
    }
    xo_free(found);
    /* One matching word is not enough for a header: it may be in a title, or a player's name. */
    const bool prose = separator == ' ' && (named < 2 || xo_row_is_comment(row));
    const bool data = named == 1 && layout->header_optional && xo_row_count_numbers(row) > 0;
    return prose || data ? 0 : named;
}

static bool row_names_column(const xo_data_row *row, const xo_data_layout *layout) {
    vocabulary known = vocabulary_of(layout);
    const bool names = count_named(row, &known, XO_WHOLE_LINES) > 0;
    vocabulary_clear(&known);
    return names;
}

static candidate best_header(xo_split *split, const xo_source *source,
                             const xo_data_layout *layout) {
    const char declared[] = {xo_declared_separator(source), 0};
    xo_context trial;
    xo_context_init(&trial);
    vocabulary known = vocabulary_of(layout);
    candidate best = {.separator = XO_WHOLE_LINES};
    for (const char *separator = *declared ? declared : SEPARATORS; *separator; separator++) {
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

static bool refuse_missing(const xo_data_table *table, const xo_data_row *row,
                           const xo_data_layout *layout, const xo_data_column *column,
                           xo_context *ctx) {
    xo_failure_set(ctx, XO_INVALID, 0, "the table has no column '%s'", column->name);
    for (size_t i = 0; i < row->count; i++) {
        const xo_data_cell cell = row->cells[i];
        const xo_data_row alone = {&cell, 1, 1, cell.span};
        if (xo_resembles(cell, column) && !row_names_column(&alone, layout)) {
            return xo_at(ctx, cell.span) ||
                   xo_cure(ctx, "did you mean '%s' for '%.60s'?", column->name, cell.text);
        }
    }
    char *names = xo_example_header(table);
    xo_failure_set_cure(ctx, "a line above the data should name these columns: %s", names);
    xo_free(names);
    return xo_at(ctx, row->span);
}

/* Fails on a header that names no wanted column. */
static bool refuse_header(const xo_data_table *table, const xo_data_row *row,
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

/* Fails on data above the header. */
static bool check_titles(const xo_split *split, size_t header, xo_context *ctx) {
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

/* Takes the row, under any separator, that names the most wanted columns. */
static bool read_header(xo_data_table *table, size_t *first, const xo_source *source,
                        const xo_data_layout *layout, xo_context *ctx) {
    const candidate best = best_header(&table->split, source, layout);
    if (best.named == 0 && layout->header_optional) {
        return true;
    }
    if (!split_all(table, source, best.separator, layout, ctx)) {
        return false;
    }
    if (table->split.rows.count == 0 ||
        (layout->header_optional && is_title(&table->split, best.row))) {
        return true;
    }
    table->header = table->split.rows.items[best.row];
    *first = best.row + 1;
    return place_fields(table, layout, ctx) && check_titles(&table->split, best.row, ctx);
}

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };

/* Whether the later row is more likely the header than the earlier one. A title may have as many
 * cells as the header, or more: "Borders,2024" or "Rates, by level". */
static bool gives_way(const xo_split *split, size_t earlier, size_t later, size_t sides) {
    const xo_data_row *row = split->rows.items + earlier;
    const xo_data_row *next = split->rows.items + later;
    if (next->filled > row->filled ||
        (next->filled > 1 && xo_row_is_prose(row) && !xo_row_is_prose(next))) {
        return true;
    }
    if (next->filled < row->filled) {
        return false;
    }
    return sides ||
           (row->filled == 1 ? later + 1 < split->rows.count && xo_row_count_numbers(next + 1) > 0
                             : xo_row_count_numbers(row) > 0);
}

/* The widest row above the data, or NULL. The header of a two-way table holds numbers. */
static const xo_data_row *widest_opening(const xo_split *split, size_t sides) {
    const xo_data_row *rows = split->rows.items;
    size_t best = XO_NO_POSITION;
    for (size_t i = 0; i < split->rows.count; i++) {
        if (xo_row_is_comment(rows + i)) {
            continue;
        }
        const size_t numbers = xo_row_count_numbers(rows + i);
        if (best != XO_NO_POSITION && numbers > 0 &&
            (sides ? xo_row_count_numbers(rows + best) + sides >= rows[i].filled &&
                         rows[best].count > 1
                   : rows[best].filled > 1 || numbers == rows[i].filled)) {
            break;
        }
        best = best == XO_NO_POSITION || gives_way(split, best, i, sides) ? i : best;
        if (sides && best == i && numbers > 1 && numbers + sides >= rows[i].filled) {
            break;
        }
    }
    return best == XO_NO_POSITION ? NULL : rows + best;
}

static char find_own_separator(xo_split *split, const xo_source *source, size_t sides) {
    xo_context trial;
    xo_context_init(&trial);
    for (const char *separator = SEPARATORS; *separator; separator++) {
        xo_split_source(split, source, *separator, XO_OPENING_ROWS, &trial);
        const xo_data_row *header = widest_opening(split, sides);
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

/* Whether the row taken for the header looks like data. A header has words where the data has
 * numbers, unless its columns are years. */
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

/* Makes a field of each column that the header has. */
static bool read_own_header(xo_data_table *table, size_t *first, const xo_source *source,
                            const xo_data_layout *layout, xo_context *ctx) {
    char separator = xo_declared_separator(source);
    if (!separator) {
        separator = find_own_separator(&table->split, source, layout->sides);
    }
    if (!split_all(table, source, separator, layout, ctx)) {
        return false;
    }
    const xo_data_row *header = widest_opening(&table->split, layout->sides);
    if (!header) {
        return true;
    }
    if (!layout->sides && is_data(&table->split, header)) {
        return xo_fail_at(ctx, header->span, "the table has no header") ||
               xo_cure(ctx, "add a first line that names each column in words");
    }
    table->header = *header;
    *first = (size_t)(header - table->split.rows.items) + 1;
    return make_fields(table, ctx) && check_titles(&table->split, *first - 1, ctx);
}

static bool may_be_data(const xo_data_row *row) {
    return xo_row_has_digit(row) && !xo_row_is_comment(row);
}

/* Whether some line holds the mark, other than inside a single number. */
static bool separates(const xo_split *lines, const char *mark) {
    for (size_t i = 0; i < lines->rows.count; i++) {
        const xo_data_row *line = lines->rows.items + i;
        const char *text = line->cells->text;
        if (may_be_data(line) && strstr(text, mark) && !xo_quantity_marks(text)) {
            return true;
        }
    }
    return false;
}

/* Whether the lines are all like "1st $2,062.96", where a comma is no separator. It is one in
 * "Player 1,5000", and where the words before it would give two rows one name. */
static bool ends_in_spaced_numbers(const xo_split *lines) {
    const char *above = "";
    for (size_t i = 0; i < lines->rows.count; i++) {
        const xo_data_row *line = lines->rows.items + i;
        const char *text = line->cells->text;
        const char *space = strrchr(text, ' ');
        if (!may_be_data(line)) {
            continue;
        }
        if (!space || space[-1] == ',' || !xo_quantity_marks(space + 1)) {
            return false;
        }
        const char *comma = strchr(space, ',');
        if (comma && (strspn(comma + 1, XO_ASCII_DIGITS) > XO_GROUP_DIGITS ||
                      strncmp(text, above, (size_t)(space + 1 - text)) == 0)) {
            return false;
        }
        above = text;
    }
    return separates(lines, " ");
}

/* Whether the lines are all like Ann:5,000, for this mark. */
static bool in_every_line(const xo_split *lines, char mark) {
    bool every = true;
    for (size_t i = 0; every && i < lines->rows.count; i++) {
        const xo_data_row *line = lines->rows.items + i;
        const char *found = strchr(line->cells->text, mark);
        every = !may_be_data(line) || (found && xo_quantity_marks(xo_after_spaces(found + 1)));
    }
    return every;
}

static char find_headless_separator(const xo_split *lines) {
    for (const char *mark = "\t;|"; *mark; mark++) {
        for (size_t i = 0; i < lines->rows.count; i++) {
            const xo_data_row *line = lines->rows.items + i;
            const char *text = line->span.source->text + line->span.offset;
            if (may_be_data(line) && memchr(text, *mark, line->span.length)) {
                return *mark;
            }
        }
    }
    if (separates(lines, "  ") && !separates(lines, ",  ")) {
        return XO_ALIGNED;
    }
    if (ends_in_spaced_numbers(lines)) {
        return ' ';
    }
    for (const char *mark = "=:"; *mark; mark++) {
        if (separates(lines, (const char[]){*mark, 0}) && in_every_line(lines, *mark)) {
            return *mark;
        }
    }
    return separates(lines, ",") ? ',' : XO_WHOLE_LINES;
}

static bool is_word(xo_data_cell cell) {
    return !xo_starts_numeral(cell.text) && !xo_quantity_marks(cell.text) && *cell.text != '#';
}

static bool is_punctuation(xo_data_cell cell) {
    return !cell.text[strspn(cell.text, "-:=")] || strcmp(cell.text, "–") == 0 ||
           strcmp(cell.text, "—") == 0 || strcmp(cell.text, "→") == 0;
}

/* The cell after the words that open a row, if it is a whole number with more after it; else 0. */
static size_t number_after_name(const xo_data_row *row) {
    size_t i = 0;
    while (i < row->filled && is_word(row->cells[i])) {
        i++;
    }
    const char *text = xo_row_cell(row, i).text;
    const size_t digits = strspn(text, XO_ASCII_DIGITS);
    return i + 1 < row->filled && digits > 0 && (!text[digits] || strcmp(text + digits, ":") == 0)
               ? i
               : 0;
}

/* Whether the number after each name is part of it, as in Player 1 5000. It is if those numbers
 * count the rows, or the names would repeat without them, or a colon follows. */
static bool names_end_in_numbers(const xo_split *split, size_t first) {
    const xo_data_row *above = NULL;
    bool counting = true;
    size_t count = 0;
    for (size_t i = first; i < split->rows.count; i++) {
        const xo_data_row *row = split->rows.items + i;
        const size_t at = xo_row_is_comment(row) ? 0 : number_after_name(row);
        if (at == 0) {
            continue;
        }
        const size_t length = row->cells[at].span.offset - row->span.offset;
        const char *text = row->span.source->text;
        if (strchr(row->cells[at].text, ':') ||
            (above && strncmp(text + above->span.offset, text + row->span.offset, length) == 0)) {
            return true;
        }
        counting = counting && strtoul(row->cells[at].text, NULL, 10) == ++count;
        above = row;
    }
    return counting && count > 1;
}

/* Makes one cell of a name that single spaces have cut, or of all the places before a prize. */
static void join_cells(xo_data_row *row, bool places, bool numbered, xo_arena *arena) {
    const size_t number = numbered ? number_after_name(row) : 0;
    xo_data_cell *cells = XO_ARENA_NEW(arena, xo_data_cell, row->filled);
    size_t count = 0;
    for (size_t i = 0, next = 0; i < row->filled; i = next) {
        next = i + 1;
        while (next < row->filled &&
               (places ? next + 1 < row->filled
                       : is_word(row->cells[i]) && (is_word(row->cells[next]) || next == number))) {
            next++;
        }
        xo_data_cell cell = row->cells[i];
        if (next > i + 1) {
            const xo_span last = row->cells[next - 1 - is_punctuation(row->cells[next - 1])].span;
            cell.span.length = last.offset + last.length - cell.span.offset;
            const char *start = last.source->text + cell.span.offset;
            cell.text = xo_slice_keep((xo_slice){start, start + cell.span.length}, arena);
        }
        cells[count++] = cell;
    }
    *row = (xo_data_row){cells, count, count, row->span};
}

static size_t count_spaces(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += *text == ' ';
    }
    return count;
}

/* Refuses a title that may be a player with no amount: one right above the first name, which has an
 * empty cell or no more words than a name has. */
static bool check_last_title(const xo_split *split, size_t first, const xo_data_layout *layout,
                             xo_context *ctx) {
    const xo_data_row *title = split->rows.items + first - 1;
    const xo_data_cell cell = xo_row_first_filled(title);
    if (xo_row_is_comment(title) || title->filled > 1 || strpbrk(cell.text, ":(") ||
        row_names_column(title, layout) ||
        xo_span_line(title->span) + 1 < xo_span_line(title[1].span)) {
        return true;
    }
    bool like_name = title->count > 1 && title[1].filled > 1;
    for (size_t i = first; i < split->rows.count; i++) {
        const xo_data_cell name = xo_row_first_filled(split->rows.items + i);
        like_name = like_name || (split->rows.items[i].filled > 1 && is_word(name) &&
                                  count_spaces(name.text) >= count_spaces(cell.text));
    }
    return !like_name ||
           xo_fail_at(ctx, cell.span, "this line may be a title, or a name with no amount") ||
           xo_cure(ctx, "give its amount, or start a title with '# '");
}

static bool read_headless(xo_data_table *table, size_t *first, const xo_source *source,
                          const xo_data_layout *layout, xo_context *ctx) {
    xo_split *split = &table->split;
    char separator = xo_declared_separator(source);
    if (!separator) {
        if (!xo_split_source(split, source, XO_WHOLE_LINES, XO_OPENING_ROWS, ctx)) {
            return false;
        }
        separator = find_headless_separator(split);
    }
    if (!split_all(table, source, separator, layout, ctx)) {
        return false;
    }
    for (*first = 0; *first < split->rows.count; ++*first) {
        const xo_data_row *row = split->rows.items + *first;
        if (may_be_data(row)) {
            break;
        }
        if (row->filled > 1 && !xo_row_is_comment(row) && separator != ' ') {
            return refuse_header(table, row, layout, ctx);
        }
    }
    const bool places = xo_field_of_kind(table, XO_DATA_RANGES);
    const bool joins = separator == ' ' && (places || xo_field_of_kind(table, XO_DATA_WORDS));
    const bool numbered = joins && !places && names_end_in_numbers(split, *first);
    for (size_t i = *first; joins && i < split->rows.count; i++) {
        xo_data_row *row = split->rows.items + i;
        size_t leading = 0;
        while (*xo_row_cell(row, leading).text) {
            leading++;
        }
        if (leading == row->filled) {
            join_cells(row, places, numbered, &split->arena);
        }
    }
    return *first == 0 || *first == split->rows.count || !xo_field_of_kind(table, XO_DATA_WORDS) ||
           check_last_title(split, *first, layout, ctx);
}

bool xo_find_header(xo_data_table *table, size_t *first, const xo_source *source,
                    const xo_data_layout *layout, xo_context *ctx) {
    if (layout->count == 0) {
        return read_own_header(table, first, source, layout, ctx);
    }
    return read_header(table, first, source, layout, ctx) &&
           (table->header.count > 0 || read_headless(table, first, source, layout, ctx));
}
