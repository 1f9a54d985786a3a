/* Reading a column of numbers, with what its other cells and its header say about each. */
#include "lang/table/column.h"

#include "lang/figure/word.h"
#include "lang/text/scan.h"

#include <strings.h>

xo_column_reader xo_column_start(const xo_data_table *table, size_t column, xo_context *ctx) {
    return (xo_column_reader){
        .table = table, .field = table->fields + column, .unit.proportion = "", .ctx = ctx};
}

/* A word is passed over only when it cannot change the number. In the user's own columns, 5m may be
 * five metres. */
static bool check_words(const xo_quantity *quantity, const xo_column_reader *in,
                        xo_data_cell cell) {
    bool plain = !quantity->lone_letter || quantity->money || !in->field->keys[0];
    for (const char *at = quantity->unit.start; plain && at && at < quantity->unit.end;) {
        const xo_word word = xo_word_at(at, false);
        plain = word.kind == XO_WORD_UNIT;
        at = word.text.end;
    }
    return plain ||
           xo_fail(in->ctx, XO_INVALID, "'%.60s' is ambiguous: its word may be a unit or a scale",
                   cell.text) ||
           xo_cure(in->ctx, "write the number in full, and put a unit in the heading");
}

static bool read_quantity(xo_quantity *quantity, fmpq_t value, xo_column_reader *in,
                          xo_data_cell cell) {
    xo_marks mark = xo_quantity_marks(cell.text);
    if (!xo_quantity_read(quantity, value, cell.text, mark, in->ctx) ||
        !check_words(quantity, in, cell)) {
        return false;
    }
    if (mark != XO_EITHER_MARK || !quantity->has_mark) {
        return true;
    }
    const bool coins = in->field->kind == XO_DATA_COINS && !quantity->scaled && in->unit.power == 0;
    if ((in->chances || (coins && (*in->unit.proportion || quantity->percent))) &&
        !quantity->fraction) {
        /* No chance or share runs to thousands, so the mark is the one that gives the smaller
         * number. */
        mark = fmpq_cmp_ui(value, quantity->percent ? 10 : 1000) < 0 ? XO_POINT : XO_COMMA;
    } else if (!xo_column_settle_mark(&mark, in, cell, coins)) {
        return false;
    }
    return xo_quantity_read(quantity, value, cell.text, mark, in->ctx);
}

static size_t singular_length(xo_slice unit) {
    const size_t length = (size_t)(unit.end - unit.start);
    return length - (length > 2 && unit.end[-1] == 's');
}

/* A currency may be left off some cells. A word may not, since it could be an unknown scale. */
static bool check_unit(xo_column_reader *in, xo_data_cell cell, const xo_quantity *quantity) {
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

static bool check_percent(xo_column_reader *in, xo_data_cell cell, const xo_quantity *quantity) {
    const bool percent = quantity->percent || (*in->unit.proportion && !quantity->money);
    *(percent ? &in->with_percent : &in->without_percent) = cell;
    return !in->without_percent.text || !(in->with_percent.text || *in->unit.proportion) ||
           xo_fail(in->ctx, XO_INVALID, "'%.60s' is not a percentage, but its column has them",
                   in->without_percent.text) ||
           xo_cure(in->ctx, "give the whole column in one unit");
}

static bool check_chance(xo_column_reader *in, xo_data_cell cell, const xo_quantity *quantity,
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

bool xo_column_read_cell(fmpq_t value, xo_column_reader *in, xo_data_cell cell) {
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
    if (in->field->kind == XO_DATA_COINS && !xo_amount_check(value, in->ctx)) {
        return false;
    }
    if (in->chances) {
        return check_chance(in, cell, &quantity, value);
    }
    return fmpq_is_zero(value) ||
           (check_unit(in, cell, &quantity) && check_percent(in, cell, &quantity));
}

static bool read_column(fmpq *values, const xo_data_table *table, size_t column, bool chances,
                        xo_context *ctx) {
    xo_column_reader in = xo_column_start(table, column, ctx);
    in.chances = chances;
    bool ok = xo_data_unit_read(&in.unit, table, column, ctx);
    for (size_t row = 0; ok && row < xo_data_rows(table); row++) {
        const xo_data_cell cell = xo_data_at(table, row, column);
        ok = xo_work(ctx, 1) &&
             (xo_column_read_cell(values + row, &in, cell) || xo_at(ctx, cell.span));
    }
    return ok && xo_column_check_totals(values, &in);
}

bool xo_data_numbers(fmpq *values, const xo_data_table *table, size_t column, xo_context *ctx) {
    return read_column(values, table, column, false, ctx);
}

bool xo_data_number(fmpq_t value, const xo_data_table *table, size_t row, size_t column,
                    xo_context *ctx) {
    xo_column_reader in = xo_column_start(table, column, ctx);
    const xo_data_cell cell = xo_data_at(table, row, column);
    return xo_data_unit_read(&in.unit, table, column, ctx) &&
           (xo_column_read_cell(value, &in, cell) || xo_at(ctx, cell.span));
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
    xo_column_reader in = xo_column_start(table, column, ctx);
    const xo_data_cell cell = xo_data_heading(table, column);
    return read_quantity(&(xo_quantity){0}, value, &in, cell) || xo_at(ctx, cell.span);
}
