/* Reading a column as numbers or as printed figures. Its heading and its other cells settle the
 * decimal mark and the unit of each cell, and its totals must agree. */
#include "lang/figure/word.h"
#include "lang/table/table.h"
#include "lang/text/scan.h"
#include "numeric/rounding.h"

#include <strings.h>

typedef struct {
    const xo_data_table *table;
    const xo_data_field *field;
    bool chances;
    xo_data_unit unit;
    xo_seen_marks evidence; /* of this column */
    /* The last cell of each kind so far. */
    xo_data_cell with_unit, without_unit, with_percent, without_percent, bare_one;
    xo_quantity unit_seen;
    xo_context *ctx;
} column_reader;

/* The decimal marks that clear numbers show, at positions first..last. */
static xo_marks gather_evidence(const xo_data_table *table, size_t first, size_t last) {
    xo_marks evidence = 0;
    for (size_t i = 0; i < table->split.rows.count; i++) {
        const xo_data_row *row = table->split.rows.items + i;
        for (size_t position = first; position <= last && position < row->count; position++) {
            const xo_marks marks = xo_quantity_marks(row->cells[position].text);
            evidence |= marks == XO_EITHER_MARK ? 0 : marks;
        }
    }
    return evidence;
}

static xo_marks find_evidence(xo_seen_marks *kept, const xo_data_table *table, size_t first,
                              size_t last) {
    if (!kept->gathered) {
        *kept = (xo_seen_marks){true, gather_evidence(table, first, last)};
    }
    return kept->marks;
}

static bool refuse_ambiguous(const column_reader *in, xo_data_cell cell, bool point) {
    const char *mark = point ? "point" : "comma";
    return xo_fail(in->ctx, XO_INVALID,
                   "'%.60s' is ambiguous: its %s may mark thousands or decimals", cell.text,
                   mark) ||
           xo_cure(in->ctx,
                   "for thousands, take the %s out or write one number of the column in full, as "
                   "in %s; for decimals, add a 0 after the last digit",
                   mark, point ? "1.234,00" : "1,234.00");
}

/* For a number such as 1,234, which each decimal mark reads in its own way. */
static bool settle_mark(xo_marks *mark, column_reader *in, xo_data_cell cell, bool amounts) {
    const size_t position = in->field->position;
    xo_marks evidence = find_evidence(&in->evidence, in->table, position, position);
    evidence = evidence ? evidence : find_evidence(in->table->evidence, in->table, 0, SIZE_MAX);
    if (evidence == XO_POINT || evidence == XO_COMMA) {
        *mark = evidence;
        return true;
    }
    const char *at = cell.text;
    while (*at && xo_peek(at) != '.' && xo_peek(at) != ',') {
        at += xo_character_at(at).length;
    }
    const bool point = xo_peek(at) == '.';
    *mark = XO_POINT;
    /* Chips and money have no thousandths, so there a comma groups digits. In other columns, a file
     * that separates its cells with commas has points for decimals. */
    const bool clear = amounts ? !point : point && in->table->split.separator == ',';
    return (clear && evidence == 0) || refuse_ambiguous(in, cell, point);
}

/* The unit of the heading is not read yet. */
static column_reader start_reader(const xo_data_table *table, size_t column, xo_context *ctx) {
    return (column_reader){
        .table = table, .field = table->fields + column, .unit.proportion = "", .ctx = ctx};
}

/* A word is passed over only when it cannot change the number. In the user's own columns, 5m may be
 * five metres. */
static bool check_words(const xo_quantity *quantity, const column_reader *in, xo_data_cell cell) {
    bool plain = !quantity->lone_letter || quantity->money || !in->field->keys[0];
    for (const char *at = quantity->unit.start; plain && at && at < quantity->unit.end;) {
        const xo_unit_word word = xo_word_at(at, false);
        plain = word.kind == XO_WORD_UNIT;
        at = word.text.end;
    }
    return plain ||
           xo_fail(in->ctx, XO_INVALID, "'%.60s' is ambiguous: its word may be a unit or a scale",
                   cell.text) ||
           xo_cure(in->ctx, "write the number in full, and put a unit in the heading");
}

static bool read_quantity(xo_quantity *quantity, fmpq_t value, column_reader *in,
                          xo_data_cell cell) {
    xo_marks mark = xo_quantity_marks(cell.text);
    if (!xo_quantity_read(quantity, value, cell.text, mark, in->ctx) ||
        !check_words(quantity, in, cell)) {
        return false;
    }
    if (mark != XO_EITHER_MARK || !quantity->has_mark) {
        return true;
    }
    const bool amounts =
        in->field->kind == XO_DATA_AMOUNTS && !quantity->scaled && in->unit.power == 0;
    if ((in->chances || (amounts && (*in->unit.proportion || quantity->percent))) &&
        !quantity->fraction) {
        /* No chance or share runs to thousands, so the mark is the one that gives the smaller
         * number. */
        mark = fmpq_cmp_ui(value, quantity->percent ? 10 : 1000) < 0 ? XO_POINT : XO_COMMA;
    } else if (!settle_mark(&mark, in, cell, amounts)) {
        return false;
    }
    return xo_quantity_read(quantity, value, cell.text, mark, in->ctx);
}

static size_t singular_length(xo_slice unit) {
    const size_t length = (size_t)(unit.end - unit.start);
    return length - (length > 2 && unit.end[-1] == 's');
}

/* A currency may be left off some cells. A word may not, since it could be an unknown scale. */
static bool check_unit(column_reader *in, xo_data_cell cell, const xo_quantity *quantity) {
    const char *other = NULL;
    if (quantity->unit.start) {
        const xo_slice seen = in->unit_seen.unit;
        const size_t length = singular_length(quantity->unit);
        if (seen.start && (singular_length(seen) != length ||
                           strncasecmp(seen.start, quantity->unit.start, length) != 0)) {
            other = in->with_unit.text;
        } else if (!quantity->money) {
            other = in->without_unit.text;
        }
        in->with_unit = cell;
        in->unit_seen = *quantity;
    } else {
        other = in->unit_seen.money ? NULL : in->with_unit.text;
        in->without_unit = cell;
    }
    return !other ||
           xo_fail(in->ctx, XO_INVALID, "'%.60s' and '%.60s' above it are not in the same unit",
                   cell.text, other) ||
           xo_cure(in->ctx, "give the whole column in one unit");
}

static bool check_percent(column_reader *in, xo_data_cell cell, const xo_quantity *quantity) {
    const bool percent = quantity->percent || (*in->unit.proportion && !quantity->money);
    *(percent ? &in->with_percent : &in->without_percent) = cell;
    return !in->without_percent.text || !(in->with_percent.text || *in->unit.proportion) ||
           xo_fail(in->ctx, XO_INVALID, "'%.60s' is not a percentage, but its column has them",
                   in->without_percent.text) ||
           xo_cure(in->ctx, "give the whole column in one unit");
}

static bool check_chance(column_reader *in, xo_data_cell cell, const xo_quantity *quantity,
                         const fmpq_t value) {
    const bool bare =
        !quantity->percent && !quantity->fraction && !*in->unit.proportion && in->unit.power == 0;
    if (quantity->unit.start || (quantity->scaled && !quantity->fraction)) {
        return xo_fail(in->ctx, XO_INVALID, "'%.60s' is not a chance", cell.text) ||
               xo_cure(in->ctx, "write it as in 30%%, 0.3 or 3/10");
    }
    if (fmpq_sgn(value) < 0 || fmpq_cmp_ui(value, bare ? 100 : 1) > 0) {
        return xo_fail(in->ctx, XO_INVALID, "the chance '%.60s' is not between 0 and 100%%",
                       cell.text) ||
               xo_cure(in->ctx, "write it as in 30%%, 0.3 or 3/10");
    }
    in->with_percent = quantity->percent ? cell : in->with_percent;
    in->bare_one = bare && fmpq_is_one(value) ? cell : in->bare_one;
    if (in->with_percent.text && in->bare_one.text) {
        return xo_fail_at(in->ctx, in->bare_one.span,
                          "among percentages, '%.60s' is ambiguous: it may be 1%% or 100%%",
                          in->bare_one.text) ||
               xo_cure(in->ctx, "write it with a percent sign");
    }
    return fmpq_cmp_ui(value, 1) <= 0 ||
           xo_fail(in->ctx, XO_INVALID, "the chance '%.60s' is above 1 and has no percent sign",
                   cell.text) ||
           xo_cure(in->ctx, "write %.60s%%, or call the column '%s (%%)'", cell.text,
                   in->field->name);
}

/* Its failures have no place. */
static bool read_cell(fmpq_t value, column_reader *in, xo_data_cell cell) {
    if (!*cell.text) {
        return in->field->optional ||
               xo_fail(in->ctx, XO_INVALID, "the column '%s' is empty in this row",
                       in->field->name) ||
               xo_cure(in->ctx, "fill it in, or remove the row");
    }
    xo_quantity quantity;
    if (!read_quantity(&quantity, value, in, cell)) {
        return false;
    }
    const char *sign = quantity.fraction ? "" : in->unit.proportion;
    const slong power = xo_take_proportion(&sign) + (quantity.scaled ? 0 : in->unit.power);
    if (!quantity.percent && !xo_numeral_scale(value, power, in->ctx)) {
        return false;
    }
    if (in->field->kind == XO_DATA_AMOUNTS && !xo_amount_check(value, in->ctx)) {
        return false;
    }
    if (in->chances) {
        return check_chance(in, cell, &quantity, value);
    }
    return fmpq_is_zero(value) ||
           (check_unit(in, cell, &quantity) && check_percent(in, cell, &quantity));
}

enum { BITS_PER_OPERATION = 256 };

/* A sum of unlike fractions grows with each row. */
static bool count_work(const fmpq_t sum, xo_context *ctx) {
    return xo_work(ctx, 1 + (uint64_t)fmpq_height_bits(sum) / BITS_PER_OPERATION);
}

/* Refuses a last row that has no label and equals the sum of the others: it may be a total. */
static bool check_last_row(const fmpq *values, const column_reader *in) {
    const size_t last = xo_data_rows(in->table) - 1;
    const xo_data_row *rows = in->table->split.rows.items;
    if (last < 2 || rows[last].filled >= rows[last - 1].filled ||
        xo_row_first_filled(rows + last).text !=
            xo_row_cell(rows + last, in->field->position).text) {
        return true;
    }
    fmpq_t sum;
    fmpq_init(sum);
    bool ok = true;
    for (size_t i = 0; ok && i < last; i++) {
        fmpq_add(sum, sum, values + i);
        ok = count_work(sum, in->ctx);
    }
    const bool total = fmpq_equal(sum, values + last);
    fmpq_clear(sum);
    return ok && (!total ||
                  xo_fail_at(in->ctx, rows[last].span, "this last row may be a total or data") ||
                  xo_cure(in->ctx, "call it Total; if it is data, fill in its other cells"));
}

static const xo_data_field *placed_field(const xo_data_table *table, xo_data_kind kind) {
    const xo_data_field *field = xo_field_of_kind(table, kind);
    return field && field->position != XO_NO_POSITION ? field : NULL;
}

/* The sum of the values, each as many times as its row says. */
static bool add_up(fmpq_t sum, const fmpq *values, const column_reader *in) {
    const bool amounts = in->field->kind != XO_DATA_COUNTS;
    const xo_data_field *counts = placed_field(in->table, XO_DATA_COUNTS);
    for (size_t i = 0; i < xo_data_rows(in->table); i++) {
        xo_data_range range = {1, 1};
        if (amounts && placed_field(in->table, XO_DATA_RANGES)) {
            if (!xo_data_places(&range, in->table, i, in->ctx)) {
                return false;
            }
        } else if (amounts && counts) {
            const xo_data_cell cell =
                xo_row_cell(in->table->split.rows.items + i, counts->position);
            if (!xo_data_range_read(&range, cell, in->ctx)) {
                return false;
            }
            range.first = 1;
        }
        fmpq_t part;
        fmpq_init(part);
        fmpq_mul_si(part, values + i, range.last - range.first + 1);
        fmpq_add(sum, sum, part);
        fmpq_clear(part);
        if (!count_work(sum, in->ctx)) {
            return false;
        }
    }
    return true;
}

/* Whether the text is the sum or, to within the rounding to a whole number, the average. */
static bool states(const char *text, const fmpq_t sum, bool average, const column_reader *in) {
    xo_context trial;
    xo_context_init(&trial);
    column_reader copy = *in;
    copy.ctx = &trial;
    copy.without_unit = copy.with_unit = (xo_data_cell){0};
    fmpq_t gap;
    fmpq_init(gap);
    const bool read = read_cell(gap, &copy, (xo_data_cell){.text = text});
    const ulong rows = average ? xo_data_rows(in->table) : 1;
    fmpq_mul_ui(gap, gap, rows);
    fmpq_sub(gap, gap, sum);
    fmpq_abs(gap, gap);
    const bool agrees = read && (average ? fmpq_cmp_ui(gap, rows) < 0 : fmpq_is_zero(gap));
    fmpq_clear(gap);
    return agrees;
}

/* A total whose cells do not line up with the columns may have a required column's sum anywhere. */
static bool agrees_with_total(const xo_data_total *total, const fmpq_t sum,
                              const column_reader *in) {
    const xo_data_row *row = &total->row;
    const bool lined_up = row->count > 1 && row->count == in->table->split.rows.items->count;
    bool stated = false;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = row->cells[i].text;
        if (text == xo_row_first_filled(row).text) {
            text = total->rest;
            while (*text && !xo_quantity_marks(text) && text < total->rest + XO_EXCERPT_BYTES) {
                text += xo_character_at(text).length;
            }
        }
        if ((lined_up ? i == in->field->position : !in->field->optional) &&
            xo_quantity_marks(text)) {
            if (states(text, sum, total->average, in)) {
                return true;
            }
            stated = true;
        }
    }
    return !stated;
}

static bool check_total_rows(const fmpq *values, const column_reader *in) {
    xo_number sum;
    xo_number_init(&sum);
    bool ok = in->table->totals.count == 0 || add_up(sum.fraction, values, in);
    for (size_t i = 0; ok && i < in->table->totals.count; i++) {
        const xo_data_total *total = in->table->totals.items + i;
        ok = count_work(sum.fraction, in->ctx) &&
             (agrees_with_total(total, sum.fraction, in) ||
              xo_fail_at(in->ctx, total->row.span,
                         "this row is not the %s of the column '%s', which adds up to %s%s",
                         total->average ? "average" : "total", in->field->name, xo_brief(&sum).text,
                         xo_field_of_kind(in->table, XO_DATA_RANGES) ? " over all places" : "") ||
              xo_cure(in->ctx, "look for a wrong or missing row, or remove this one; if it is "
                               "data, give it another name"));
    }
    xo_number_clear(&sum);
    return ok;
}

static bool check_totals(const fmpq *values, const column_reader *in) {
    return check_last_row(values, in) && (in->chances || check_total_rows(values, in));
}

static bool read_column(fmpq *values, const xo_data_table *table, size_t column, bool chances,
                        xo_context *ctx) {
    column_reader in = start_reader(table, column, ctx);
    in.chances = chances;
    bool ok = xo_data_unit_read(&in.unit, table, column, ctx);
    for (size_t row = 0; ok && row < xo_data_rows(table); row++) {
        const xo_data_cell cell = xo_data_at(table, row, column);
        ok = xo_work(ctx, 1) && (read_cell(values + row, &in, cell) || xo_at(ctx, cell.span));
    }
    return ok && check_totals(values, &in);
}

bool xo_data_numbers(fmpq *values, const xo_data_table *table, size_t column, xo_context *ctx) {
    return read_column(values, table, column, false, ctx);
}

bool xo_data_number(fmpq_t value, const xo_data_table *table, size_t row, size_t column,
                    xo_context *ctx) {
    column_reader in = start_reader(table, column, ctx);
    const xo_data_cell cell = xo_data_at(table, row, column);
    return xo_data_unit_read(&in.unit, table, column, ctx) &&
           (read_cell(value, &in, cell) || xo_at(ctx, cell.span));
}

bool xo_data_chances(fmpq *values, const xo_data_table *table, size_t column, xo_context *ctx) {
    return read_column(values, table, column, true, ctx);
}

bool xo_data_in_percent(const xo_data_table *table, size_t column) {
    xo_context trial;
    xo_context_init(&trial);
    xo_data_unit unit;
    bool percent = xo_data_unit_read(&unit, table, column, &trial) && *unit.proportion;
    for (size_t row = 0; !percent && row < xo_data_rows(table); row++) {
        percent = xo_quantity_is_percent(xo_data_at(table, row, column).text);
    }
    return percent;
}

bool xo_data_heading_number(fmpq_t value, const xo_data_table *table, size_t column,
                            xo_context *ctx) {
    column_reader in = start_reader(table, column, ctx);
    const xo_data_cell cell = xo_data_heading(table, column);
    return read_quantity(&(xo_quantity){0}, value, &in, cell) || xo_at(ctx, cell.span);
}

static bool is_blank(xo_data_cell cell) {
    static const char *const blanks[] = {"", "-", "--", "–", "—", "―", "ー", "n/a", "N/A"};
    bool blank = false;
    for (size_t i = 0; i < XO_COUNT(blanks); i++) {
        blank = blank || strcmp(cell.text, blanks[i]) == 0;
    }
    return blank;
}

/* The decimal mark of a figure such as "about 1,5" is that of the number inside it. */
static bool mark_of_figure(xo_marks *mark, column_reader *in, xo_data_cell cell) {
    const char *start = cell.text;
    while (*start && !xo_starts_numeral(start)) {
        start += xo_character_at(start).length;
    }
    *mark = xo_quantity_marks(start);
    if (*mark == 0 && *start) {
        char *number = xo_string_slice(start, strspn(start, "0123456789.,"));
        *mark = xo_quantity_marks(number);
        xo_free(number);
    }
    const bool has_mark = strpbrk(start, ".,") || strstr(start, "．") || strstr(start, "，");
    return *mark != XO_EITHER_MARK || !has_mark || settle_mark(mark, in, cell, false);
}

static void write_figure(xo_text *figure, const char *text, xo_marks mark) {
    int32_t before = 0;
    for (const char *at = text; *at; at += xo_character_at(at).length) {
        const size_t length = xo_character_at(at).length;
        const int32_t code = xo_peek(at);
        const bool digit_next = xo_is_digit(xo_peek(at + length));
        const bool groups =
            mark && xo_is_digit(before) && digit_next &&
            (code == ' ' || code == '\'' || code == U'’' || (code == '.' && mark == XO_COMMA));
        if (groups || (digit_next && code == ',' && mark == XO_COMMA)) {
            xo_text_add(figure, groups ? "," : ".");
        } else {
            xo_text_append(figure, at, length);
        }
        before = code;
    }
}

bool xo_data_figures(char **texts, const xo_data_table *table, size_t column, xo_arena *arena,
                     xo_context *ctx) {
    column_reader in = start_reader(table, column, ctx);
    bool ok = true;
    for (size_t row = 0; ok && row < xo_data_rows(table) + xo_data_totals(table); row++) {
        const xo_data_cell cell = xo_data_at(table, row, column);
        xo_marks mark = 0;
        ok = xo_work(ctx, 1) && (mark_of_figure(&mark, &in, cell) || xo_at(ctx, cell.span));
        if (ok && !is_blank(cell)) {
            xo_text figure = {0};
            write_figure(&figure, cell.text, mark);
            texts[row] =
                xo_slice_keep((xo_slice){figure.bytes, figure.bytes + figure.length}, arena);
            xo_text_clear(&figure);
        }
    }
    return ok;
}
