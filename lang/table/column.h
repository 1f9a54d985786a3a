/* The state of reading one column, shared by the files that do it. */
#ifndef XO_LANG_TABLE_COLUMN_H
#define XO_LANG_TABLE_COLUMN_H

#include "lang/table/parts.h"
#include "lang/table/table.h"

typedef struct {
    const xo_data_table *table;
    const xo_data_field *field;
    bool chances;
    xo_data_unit unit;
    xo_evidence evidence; /* of this column */
    /* The last cell of each kind so far. */
    xo_data_cell with_unit, without_unit, with_percent, without_percent, bare_one;
    xo_quantity unit_seen;
    xo_context *ctx;
} xo_column_reader;

/* With no unit from the header. */
xo_column_reader xo_column_start(const xo_data_table *table, size_t column, xo_context *ctx);

/* Its failures have no place. */
bool xo_column_read_cell(fmpq_t value, xo_column_reader *in, xo_data_cell cell);

/* For a number such as 1,234, which each decimal mark reads in its own way. */
bool xo_column_settle_mark(xo_marks *mark, xo_column_reader *in, xo_data_cell cell, bool coins);

bool xo_column_check_totals(const fmpq *values, const xo_column_reader *in);

#endif
