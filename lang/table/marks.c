/* Whether the mark in a number such as 1,234 stands before thousands or decimals. */
#include "lang/table/column.h"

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

static xo_marks find_evidence(xo_evidence *kept, const xo_data_table *table, size_t first,
                              size_t last) {
    if (!kept->gathered) {
        *kept = (xo_evidence){true, gather_evidence(table, first, last)};
    }
    return kept->marks;
}

static bool refuse_ambiguous(const xo_column_reader *in, xo_data_cell cell, bool point) {
    const char *mark = point ? "point" : "comma";
    return xo_fail(in->ctx, XO_INVALID,
                   "'%.60s' is ambiguous: its %s may mark thousands or decimals", cell.text,
                   mark) ||
           xo_cure(in->ctx,
                   "for thousands, take the %s out or write one number of the column in full, as "
                   "in %s; for decimals, add a 0 after the last digit",
                   mark, point ? "1.234,00" : "1,234.00");
}

bool xo_column_settle_mark(xo_marks *mark, xo_column_reader *in, xo_data_cell cell, bool coins) {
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
    /* Coins have no thousandths. Otherwise commas between cells leave points for decimals. */
    const bool clear = coins ? !point : point && in->table->split.separator == ',';
    return (clear && evidence == 0) || refuse_ambiguous(in, cell, point);
}
