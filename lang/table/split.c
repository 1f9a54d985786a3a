#include "lang/table/split.h"

#include "lang/table/quantity.h"
#include "lang/text/scan.h"

#include <assert.h>
#include <csv.h>

enum { LEAST_RULE_MARKS = 3 };

typedef struct {
    xo_split *split;
    const xo_source *source;
    const char *at;
    XO_ARRAY(xo_data_cell) cells; /* of the row being read */
    const char *unquoted;         /* the cell that libcsv last gave */
    xo_context *ctx;
} splitter;

char xo_declared_separator(const xo_source *source) {
    const char *at = source->text;
    xo_take(&at, "\"");
    if (!xo_take(&at, "sep=") || *at == '\n' || xo_character_at(at).length != 1) {
        return 0;
    }
    return *at;
}

static xo_span span_of(const splitter *in, xo_slice slice) {
    return (xo_span){in->source, (uint32_t)(slice.start - in->source->text),
                     (uint32_t)(slice.end - slice.start)};
}

static bool is_blank(const char *at) {
    return xo_peek(at) == ' ' || *at == '\n' || xo_peek(at) == U'\u200b' ||
           xo_peek(at) == U'\ufeff';
}

static xo_slice trimmed(xo_slice slice) {
    while (slice.start < slice.end && is_blank(slice.start)) {
        slice.start += xo_character_at(slice.start).length;
    }
    const char *end = slice.start;
    for (const char *at = slice.start; at < slice.end;) {
        const bool blank = is_blank(at);
        at += xo_character_at(at).length;
        end = blank ? end : at;
    }
    return (xo_slice){slice.start, end};
}

static xo_slice without_emphasis(xo_slice slice) {
    while (slice.end - slice.start > 2 && strchr("*_`", *slice.start) &&
           slice.end[-1] == *slice.start) {
        slice = (xo_slice){slice.start + 1, slice.end - 1};
    }
    return slice;
}

static bool splits_at_spaces(char separator) {
    return separator == ' ' || separator == XO_ALIGNED;
}

static bool ends_cell(const char *at, char separator) {
    if (!*at || *at == '\n') {
        return true;
    }
    if (separator == XO_ALIGNED) {
        return *at == '\t' || xo_character_at(at).code == U'\u3000' || xo_take(&at, "  ");
    }
    return *at == separator;
}

static void take_plain_cell(splitter *in) {
    const char separator = in->split->separator;
    xo_slice slice = {in->at, in->at};
    while (!ends_cell(in->at, separator)) {
        const bool escaped = separator == '|' && in->at[0] == '\\' && in->at[1] == '|';
        in->at += escaped ? 2 : xo_character_at(in->at).length;
    }
    slice.end = in->at;
    slice = separator == '|' ? without_emphasis(trimmed(slice)) : trimmed(slice);
    *XO_PUSH(in->cells) =
        (xo_data_cell){xo_slice_keep(slice, &in->split->arena), span_of(in, slice)};
}

static void receive_cell(void *bytes, size_t length, void *data) {
    splitter *in = data;
    in->unquoted =
        xo_slice_keep(trimmed((xo_slice){bytes, (const char *)bytes + length}), &in->split->arena);
}

/* Feeds libcsv a byte at a time, to learn where the cell ends or stops being a quoted one. */
static const char *unquote(splitter *in) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&parser, (unsigned char)in->split->separator);
    csv_set_realloc_func(&parser, flint_realloc);
    csv_set_free_func(&parser, flint_free);
    csv_set_blk_size(&parser, strcspn(in->at + 1, "\"") + XO_EXCERPT_BYTES);
    in->unquoted = NULL;
    const char *at = in->at;
    while (*at && csv_parse(&parser, at, 1, receive_cell, NULL, in) == 1 && !in->unquoted) {
        at++;
    }
    if (!*at) {
        csv_fini(&parser, receive_cell, NULL, in);
    }
    csv_free(&parser);
    return at;
}

static bool take_cell(splitter *in) {
    const char separator = in->split->separator;
    while (*in->at != separator && xo_take(&in->at, " ")) {
    }
    if (*in->at != '"' || separator == '|' || splits_at_spaces(separator)) {
        take_plain_cell(in);
        return true;
    }
    const char *end = unquote(in);
    if (in->unquoted) {
        const xo_slice quoted = trimmed((xo_slice){in->at, end});
        const xo_slice inside = trimmed((xo_slice){quoted.start + 1, quoted.end - 1});
        *XO_PUSH(in->cells) = (xo_data_cell){in->unquoted, span_of(in, inside)};
        in->at = end;
        return true;
    }
    if (!*end || memchr(in->at, '\n', (size_t)(end - in->at))) {
        return xo_fail_at(in->ctx, span_of(in, (xo_slice){in->at, in->at + 1}),
                          "this quotation mark is never closed") ||
               xo_cure(in->ctx, "end the cell with another, or remove this one");
    }
    take_plain_cell(in); /* such as: "Lucky" stone */
    return true;
}

static bool take_separator(splitter *in) {
    if (!*in->at || *in->at == '\n') {
        return false;
    }
    in->at = splits_at_spaces(in->split->separator) ? xo_after_spaces(in->at) : in->at + 1;
    return true;
}

static bool take_row(splitter *in) {
    const char *start = in->at;
    in->cells.count = 0;
    if (splits_at_spaces(in->split->separator)) {
        in->at = xo_after_spaces(in->at);
    }
    xo_data_row row = {0};
    do {
        if (!take_cell(in)) {
            return false;
        }
        row.filled += *in->cells.items[row.count++].text != '\0';
        if (row.count > XO_MOST_CELLS) {
            return xo_fail(in->ctx, XO_LIMIT, "this row is past the limit of %d cells",
                           XO_MOST_CELLS) ||
                   xo_at(in->ctx, in->cells.items->span);
        }
    } while (take_separator(in));
    if (row.filled > 0) {
        row.cells = memcpy(XO_ARENA_NEW(&in->split->arena, xo_data_cell, row.count),
                           in->cells.items, row.count * sizeof *row.cells);
        row.span = span_of(in, trimmed((xo_slice){start, in->at}));
        *XO_PUSH(in->split->rows) = row;
    }
    return true;
}

static bool is_decoration(const char *line) {
    const size_t length = strspn(line, "-=+:|,; \t");
    size_t marks = 0;
    for (size_t i = 0; i < length; i++) {
        marks += strchr("-=|", line[i]) != NULL;
    }
    const bool rule = marks >= LEAST_RULE_MARKS && (!line[length] || line[length] == '\n');
    return rule || xo_take(&line, "```");
}

bool xo_split_source(xo_split *split, const xo_source *source, char separator, size_t most_rows,
                     xo_context *ctx) {
    xo_split_clear(split);
    split->separator = separator;
    splitter in = {.split = split, .source = source, .at = source->text, .ctx = ctx};
    if (xo_declared_separator(source)) {
        in.at += strcspn(in.at, "\n");
    }
    bool ok = true;
    while (ok && *in.at && split->rows.count < most_rows) {
        if (is_decoration(in.at)) {
            in.at += strcspn(in.at, "\n");
        } else {
            ok = take_row(&in) && xo_work(ctx, 1);
        }
        in.at += *in.at == '\n';
    }
    xo_free(in.cells.items);
    return ok;
}

void xo_split_clear(xo_split *split) {
    xo_free(split->rows.items);
    xo_arena_clear(&split->arena);
    *split = (xo_split){0};
}

xo_data_cell xo_row_cell(const xo_data_row *row, size_t position) {
    const xo_span end = {row->span.source, row->span.offset + row->span.length, 0};
    return position < row->count ? row->cells[position] : (xo_data_cell){"", end};
}

xo_data_cell xo_row_first_filled(const xo_data_row *row) {
    assert(row->filled > 0);
    const xo_data_cell *cell = row->cells;
    while (!*cell->text) {
        cell++;
    }
    return *cell;
}

bool xo_row_has_digit(const xo_data_row *row) {
    const char *at = row->span.source->text + row->span.offset;
    const char *end = at + row->span.length;
    while (at < end && !xo_is_digit(xo_peek(at))) {
        at += xo_character_at(at).length;
    }
    return at < end;
}

/* A comment starts with "##", or with "# " and a word; #1, #N/A and #ace are data. */
bool xo_row_is_comment(const xo_data_row *row) {
    const char *at = row->span.source->text + row->span.offset;
    return at[0] == '#' && (row->span.length == 1 || at[1] == '#' ||
                            (at[1] == ' ' && !xo_is_digit(xo_peek(xo_after_spaces(at + 1)))));
}

size_t xo_row_count_numbers(const xo_data_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        count += xo_quantity_marks(row->cells[i].text) != 0;
    }
    return count;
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
    const char *text = row->span.source->text + row->span.offset;
    for (size_t i = 1; i < row->span.length; i++) {
        if (text[i - 1] == ',' && text[i] == ' ') {
            return true;
        }
    }
    return false;
}
