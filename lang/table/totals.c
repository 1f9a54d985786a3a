/* Checking a column against the rows at the foot that sum it up. */
#include "lang/table/column.h"
#include "numeric/rounding.h"

enum { BITS_PER_OPERATION = 256 };

/* A sum of unlike fractions grows with each row. */
static bool count_work(const fmpq_t sum, xo_context *ctx) {
    return xo_work(ctx, 1 + (uint64_t)fmpq_height_bits(sum) / BITS_PER_OPERATION);
}

/* A last row that has lost its label shows itself as a total by being the sum. */
static bool check_last_row(const fmpq *values, const xo_column_reader *in) {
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
static bool add_up(fmpq_t sum, const fmpq *values, const xo_column_reader *in) {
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
static bool states(const char *text, const fmpq_t sum, bool average, const xo_column_reader *in) {
    xo_context trial;
    xo_context_init(&trial);
    xo_column_reader copy = *in;
    copy.ctx = &trial;
    copy.without_unit = copy.with_unit = (xo_data_cell){0};
    fmpq_t gap;
    fmpq_init(gap);
    const bool read = xo_column_read_cell(gap, &copy, (xo_data_cell){.text = text});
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
                              const xo_column_reader *in) {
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

static bool check_totals(const fmpq *values, const xo_column_reader *in) {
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

bool xo_column_check_totals(const fmpq *values, const xo_column_reader *in) {
    return check_last_row(values, in) && (in->chances || check_totals(values, in));
}
