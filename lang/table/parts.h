/* The inside of a table, shared by the files that read one. */
#ifndef XO_LANG_TABLE_PARTS_H
#define XO_LANG_TABLE_PARTS_H

#include "lang/table/key.h"
#include "lang/table/quantity.h"
#include "lang/table/split.h"

#define XO_NO_POSITION SIZE_MAX

/* Among equals the first wins, so a column with one name is not cut at its commas. */
#define XO_SEPARATORS ((const char[]){'\t', ';', '|', ',', XO_ALIGNED, ' ', 0})

/* The header and the separator are looked for in this many rows. */
enum { XO_OPENING_ROWS = 100 };

typedef struct {
    const char *name;
    size_t position; /* in a row, or XO_NO_POSITION */
    bool optional;
    xo_data_kind kind;
    bool by_name_only;
    char *keys[XO_KEY_KINDS]; /* of the name, where the columns are the user's own */
} xo_data_field;

/* The decimal marks that clear numbers show, gathered when first needed. */
typedef struct {
    bool gathered;
    xo_marks marks;
} xo_evidence;

/* A row at the foot that sums up the others. */
typedef struct {
    xo_data_row row;
    const char *rest; /* of its first cell, after the word that marks it */
    bool average;
} xo_data_total;

struct xo_data_table {
    xo_split split;     /* once the table is read, only the rows of data */
    xo_data_row header; /* zeroed when there is none */
    xo_data_row units;  /* a row of units under the header; likewise */
    XO_ARRAY(xo_data_total) totals;
    XO_ARRAY(xo_span) asides; /* the titles and notes that have a digit */
    xo_data_field *fields;
    size_t field_count;
    bool two_way;
    xo_evidence *evidence; /* of the whole table */
};

/* Both split the source and give the index of the first row that may be data.
 * The first also places the fields, or leaves `header` zeroed when it finds none. */
bool xo_read_header(xo_data_table *table, size_t *first, const xo_source *source,
                    const xo_data_layout *layout, xo_context *ctx);
bool xo_read_headless(xo_data_table *table, size_t *first, const xo_source *source,
                      const xo_data_layout *layout, xo_context *ctx);

/* The same for a layout with no columns; it makes a field of each that the header has. */
bool xo_read_own_header(xo_data_table *table, size_t *first, const xo_source *source,
                        const xo_data_layout *layout, xo_context *ctx);

/* Fails on data above the header. */
bool xo_check_titles(const xo_split *split, size_t header, xo_context *ctx);

/* Fails on a title such as "In thousands", unless a heading gives a scale too. */
bool xo_check_title_scale(const xo_data_table *table, const xo_data_row *title, xo_context *ctx);

/* Whether the rows fill the same cells, with numbers in the same ones and in at least one. */
bool xo_rows_alike(const xo_data_row *row, const xo_data_row *other);

/* Whether a comma and a space stand in the row, as they do in a sentence. */
bool xo_row_is_prose(const xo_data_row *row);
bool xo_row_names_column(const xo_data_row *row, const xo_data_layout *layout);
size_t xo_row_count_numbers(const xo_data_row *row);

/* Whether the cell may be a slip for the column's name or an alias. */
bool xo_resembles(xo_data_cell cell, const xo_data_column *column);

/* Fails on a header that names no wanted column. */
bool xo_refuse_header(const xo_data_table *table, const xo_data_row *row,
                      const xo_data_layout *layout, xo_context *ctx);

/* Fails on a row whose cells do not stand under the header's names. */
bool xo_check_widths(const xo_data_table *table, xo_context *ctx);

/* Places the fields of a table with no header, once only its data is left. */
bool xo_place_by_order(xo_data_table *table, xo_context *ctx);

/* Places the columns of words or ranges that the header calls by an unknown name. Fails on one
 * that may instead say how many places a row has. */
bool xo_place_unnamed(xo_data_table *table, xo_context *ctx);

/* The first, or NULL. */
xo_data_field *xo_field_of_kind(const xo_data_table *table, xo_data_kind kind);

/* Splits the whole source, or refuses one that is far past the layout's limit. */
bool xo_split_all(xo_data_table *table, const xo_source *source, char separator,
                  const xo_data_layout *layout, xo_context *ctx);

/* Fails on single cells that may be two: 1,50 and 2,30, or 5000,50 where a second amount fits. */
bool xo_check_one_column(const xo_data_table *table, xo_context *ctx);

/* The names of the required columns, as a header line. For xo_free. */
char *xo_example_header(const xo_data_table *table);

#endif
