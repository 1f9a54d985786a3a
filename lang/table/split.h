/* Cutting a source into rows of cells, and what a row shows by itself. */
#ifndef XO_LANG_TABLE_SPLIT_H
#define XO_LANG_TABLE_SPLIT_H

#include "lang/text/source.h"

/* A separator is its own character, or one of these. */
enum {
    XO_WHOLE_LINES = '\n',
    XO_ALIGNED = '\r', /* two or more spaces */
};

typedef struct {
    const char *text; /* without its quotes and the spaces around it */
    xo_span span;     /* likewise; of length 0 for an empty cell */
} xo_data_cell;

typedef struct {
    const xo_data_cell *cells;
    size_t count;
    size_t filled; /* cells that are not empty; at least one */
    xo_span span;
} xo_data_row;

/* A zeroed one is empty. */
typedef struct {
    XO_ARRAY(xo_data_row) rows;
    char separator;
    xo_arena arena;
} xo_split;

/* The separator that a first line such as sep=; names, or 0. */
char xo_declared_separator(const xo_source *source);

/* Replaces the rows with the source's first `most_rows`. Empty rows, rules, Markdown fences and
 * the sep= line are left out. After a failure, the rows before it stand. */
bool xo_split_source(xo_split *split, const xo_source *source, char separator, size_t most_rows,
                     xo_context *ctx);
void xo_split_clear(xo_split *split);

/* Past the row's end, cells are empty. */
xo_data_cell xo_row_cell(const xo_data_row *row, size_t position);
xo_data_cell xo_row_first_filled(const xo_data_row *row);
bool xo_row_has_digit(const xo_data_row *row);
bool xo_row_is_comment(const xo_data_row *row);

size_t xo_row_count_numbers(const xo_data_row *row);

/* Whether a comma and a space stand in the row, as they do in a sentence. */
bool xo_row_is_prose(const xo_data_row *row);

/* Whether the rows fill the same cells, with numbers in the same ones and in at least one. */
bool xo_rows_alike(const xo_data_row *row, const xo_data_row *other);

#endif
