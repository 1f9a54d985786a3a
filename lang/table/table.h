/* The one reader of users' tables; docs/reference/data-files.md says what it takes. Every failure
 * has its place in the file. */
#ifndef XO_LANG_TABLE_TABLE_H
#define XO_LANG_TABLE_TABLE_H

#include "lang/table/layout.h"

/* From first to last, both included. */
typedef struct {
    slong first;
    slong last;
} xo_data_range;

/* NULL on failure; a table has at least one row. The source and the columns' names must outlive it.
 */
xo_data_table *xo_data_read(const xo_source *source, const xo_data_layout *layout, xo_context *ctx);
void xo_data_free(xo_data_table *table);

size_t xo_data_rows(const xo_data_table *table);
bool xo_data_has(const xo_data_table *table, size_t column);

size_t xo_data_columns(const xo_data_table *table);
xo_data_cell xo_data_heading(const xo_data_table *table, size_t column);

/* The column of that name, in any case and with or without its unit. A failure has no place, and
 * leaves the count of columns when none has the name. */
bool xo_data_find(size_t *column, const xo_data_table *table, const char *name, xo_context *ctx);

/* The rows at the foot that sum up the data. They are numbered on from its last row. */
size_t xo_data_totals(const xo_data_table *table);
bool xo_data_is_average(const xo_data_table *table, size_t row);

/* Whether the total's cells stand under the columns; if not, they all read as empty. */
bool xo_data_lines_up(const xo_data_table *table, size_t row);
xo_span xo_data_row_span(const xo_data_table *table, size_t row);

/* The titles and notes that were skipped although they have a digit. */
const xo_span *xo_data_asides(size_t *count, const xo_data_table *table);

/* An absent column has empty cells. */
xo_data_cell xo_data_at(const xo_data_table *table, size_t row, size_t column);

/* Whether the cell is this word, apart from letter case, width, spaces and full stops. */
bool xo_data_is(xo_data_cell cell, const char *word);

/* Reads a column exactly, into one value for each row. An empty cell fails in a required column,
 * and leaves its value as it was in an optional one. A row of totals must agree with the values. */
bool xo_data_numbers(fmpq *values, const xo_data_table *table, size_t column, xo_context *ctx);

/* One filled cell, which may be that of a total. */
bool xo_data_number(fmpq_t value, const xo_data_table *table, size_t row, size_t column,
                    xo_context *ctx);

/* The number at the head of a column of a two-way table. */
bool xo_data_heading_number(fmpq_t value, const xo_data_table *table, size_t column,
                            xo_context *ctx);

/* What the header says of a column's cells, unless they say it themselves. */
typedef struct {
    const char *proportion; /* such as "%" or " ppm", or "" */
    slong power;            /* of ten: 3 under "Cost (k)" */
} xo_data_unit;

bool xo_data_unit_read(xo_data_unit *unit, const xo_data_table *table, size_t column,
                       xo_context *ctx);

/* Gives each cell with a decimal point, as a sheet would print it, and then those of the totals.
 * A blank or a dash stays NULL. */
bool xo_data_figures(char **texts, const xo_data_table *table, size_t column, xo_arena *arena,
                     xo_context *ctx);

/* Whether those numbers were percentages, by their own signs or the header's. */
bool xo_data_in_percent(const xo_data_table *table, size_t column);

/* Reads a column of chances, which lie in 0..1: 30%, 0.3, 3/10, or 30 under a header with %. */
bool xo_data_chances(fmpq *values, const xo_data_table *table, size_t column, xo_context *ctx);

/* The places of a row, from its column of ranges and that of their ends. */
bool xo_data_places(xo_data_range *range, const xo_data_table *table, size_t row, xo_context *ctx);

/* Reads 5, +5, 0-11, 10–12 or 10th-13th. The ends are in order and not negative. */
bool xo_data_range_read(xo_data_range *range, xo_data_cell cell, xo_context *ctx);

#endif
