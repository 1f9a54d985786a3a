/* The one reader of users' tables; docs/reference/data-files.md says what it takes. Every failure
 * has its place in the file. */
#ifndef XO_LANG_TABLE_TABLE_H
#define XO_LANG_TABLE_TABLE_H

#include "lang/table/quantity.h"
#include "lang/table/split.h"
#include "lang/text/source.h"

typedef struct xo_data_table xo_data_table;

/* What a column holds, where that helps to find it or to read it. */
typedef enum {
    XO_DATA_ANYTHING,
    XO_DATA_AMOUNTS,       /* chips or money, in which 5,000 is five thousand */
    XO_DATA_WORDS,         /* names; with no header, the table's numbers must then be amounts */
    XO_DATA_RANGES,        /* of places, each of which has the row's amounts */
    XO_DATA_RANGE_ENDS,    /* the last places, where ranges take two columns */
    XO_DATA_COUNTS,        /* how many have the row's amounts */
    XO_DATA_IGNORED_RANKS, /* seats or ranks that number the rows, and are never read */
} xo_data_kind;

typedef struct {
    const char *name;
    const char *const *aliases; /* ends in NULL; may be NULL */
    xo_data_kind kind;
    bool optional;
    bool by_name_only;               /* a table with no header never has it */
    const char *const *last_resorts; /* aliases that give way to any other */
    const char *const *preferred;    /* aliases that any other gives way to */
} xo_data_column;

/* The columns wanted; with none, all that the header names. The functions below name a column
 * by its index here. */
typedef struct {
    const xo_data_column *columns;
    size_t count;
    /* With no header, the file must have either all these columns or just the required ones, in
     * this order. A column of words may stand anywhere, and one of ranks before the amounts. */
    bool header_optional;
    size_t most_rows; /* 0 for no limit */
    size_t sides;     /* 0, or the columns of a two-way table that stand before its figures */
} xo_data_layout;

/* Names are compared by keys, which have one letter case and width. A key leaves out spaces and
 * full stops, all punctuation, or also what is in brackets. */
typedef enum { XO_NO_SPACES, XO_NO_PUNCTUATION, XO_NO_UNIT } xo_key_kind;
enum { XO_KEY_KINDS = XO_NO_UNIT + 1 };

/* For xo_free. */
char *xo_key_of(const char *text, xo_key_kind kind);

#define XO_NO_POSITION SIZE_MAX

/* A wanted column, and where the file has it. */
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
} xo_seen_marks;

/* A row at the foot that sums up the others. */
typedef struct {
    xo_data_row row;
    const char *rest; /* of its first cell, after the word that marks it */
    bool average;
} xo_data_total;

/* Only the files of this folder look inside. */
struct xo_data_table {
    xo_split split;     /* once the table is read, only the rows of data */
    xo_data_row header; /* zeroed when there is none */
    xo_data_row units;  /* a row of units under the header; likewise */
    XO_ARRAY(xo_data_total) totals;
    XO_ARRAY(xo_span) skipped; /* the titles and notes that have a digit */
    xo_data_field *fields;
    size_t field_count;
    size_t sides;
    xo_seen_marks *evidence; /* of the whole table */
};

/* From first to last, both included. */
typedef struct {
    slong first;
    slong last;
} xo_data_range;

/* A table of at least one row, or NULL. The source and the columns' names must outlive it. */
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
const xo_span *xo_data_skipped(size_t *count, const xo_data_table *table);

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

/* The first field of that kind, or NULL. */
xo_data_field *xo_field_of_kind(const xo_data_table *table, xo_data_kind kind);

/* Whether the cell may be a slip for the column's name or an alias. */
bool xo_resembles(xo_data_cell cell, const xo_data_column *column);

/* Fails on a title such as "In thousands", unless a heading gives a scale too. */
bool xo_check_title_scale(const xo_data_table *table, const xo_data_row *title, xo_context *ctx);

#endif
