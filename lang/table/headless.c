/* Tables with no header, whose separator and columns must show in the data. */
#include "lang/table/parts.h"

#include <limits.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789";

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
        if (comma && (strspn(comma + 1, DIGITS) > strlen("000") ||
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

static char find_separator(const xo_split *lines) {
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

/* A table copied from a web page may come with one cell on each line: 1, $500, 2, $300. */
static bool alternates_with_ranks(const xo_split *lines) {
    bool ranks = lines->rows.count >= 4 && lines->rows.count % 2 == 0;
    for (size_t i = 0; ranks && i < lines->rows.count; i += 2) {
        char *end = NULL;
        ranks = strtoul(lines->rows.items[i].cells->text, &end, 10) == i / 2 + 1 &&
                !strpbrk(end, DIGITS) &&
                strcmp(lines->rows.items[i].cells->text, lines->rows.items[i + 1].cells->text) != 0;
    }
    return ranks;
}

bool xo_check_one_column(const xo_data_table *table, xo_context *ctx) {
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
    const size_t digits = strspn(text, DIGITS);
    return i + 1 < row->filled && digits > 0 && (!text[digits] || strcmp(text + digits, ":") == 0)
               ? i
               : 0;
}

/* Whether those numbers end the names, as in Player 1 5000: they count the rows, or the names
 * would repeat without them, or a colon follows. */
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
            cell.text = memcpy(xo_arena_take(arena, cell.span.length + 1),
                               last.source->text + cell.span.offset, cell.span.length);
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

/* A line right above the first name, with an empty cell or no longer than the names, may be a
 * player. */
static bool check_last_title(const xo_split *split, size_t first, const xo_data_layout *layout,
                             xo_context *ctx) {
    const xo_data_row *title = split->rows.items + first - 1;
    const xo_data_cell cell = xo_row_first_filled(title);
    if (xo_row_is_comment(title) || title->filled > 1 || strpbrk(cell.text, ":(") ||
        xo_row_names_column(title, layout) ||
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

bool xo_read_headless(xo_data_table *table, size_t *first, const xo_source *source,
                      const xo_data_layout *layout, xo_context *ctx) {
    xo_split *split = &table->split;
    char separator = xo_declared_separator(source);
    if (!separator) {
        if (!xo_split_source(split, source, XO_WHOLE_LINES, XO_OPENING_ROWS, ctx)) {
            return false;
        }
        separator = find_separator(split);
    }
    if (!xo_split_all(table, source, separator, layout, ctx)) {
        return false;
    }
    for (*first = 0; *first < split->rows.count; ++*first) {
        const xo_data_row *row = split->rows.items + *first;
        if (may_be_data(row)) {
            break;
        }
        if (row->filled > 1 && !xo_row_is_comment(row) && separator != ' ') {
            return xo_refuse_header(table, row, layout, ctx);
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
