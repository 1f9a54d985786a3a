/* Finding the separator and the header of a table. */
#ifndef XO_LANG_TABLE_HEADER_H
#define XO_LANG_TABLE_HEADER_H

#include "lang/table/table.h"

/* The header, the separator and the kinds of columns are looked for in this many rows. */
enum { XO_OPENING_ROWS = 100 };

/* Splits the whole source, and gives the index of the first row that may be data. With a header, it
 * places the fields that the header names; with none, table->header stays zeroed. */
bool xo_find_header(xo_data_table *table, size_t *first, const xo_source *source,
                    const xo_data_layout *layout, xo_context *ctx);

/* Fails on more than `most` rows, unless that is 0. The message names the layout's limit. */
bool xo_check_row_limit(const xo_data_table *table, size_t most, const xo_data_layout *layout,
                        xo_context *ctx);

/* The names of the required columns, as a header line. For xo_free. */
char *xo_example_header(const xo_data_table *table);

#endif
