/* The columns that a caller wants from a table, and the cells that it gets. */
#ifndef XO_LANG_TABLE_LAYOUT_H
#define XO_LANG_TABLE_LAYOUT_H

#include "lang/text/source.h"

typedef struct xo_data_table xo_data_table;

/* What a column holds, where that helps to find it or to read it. */
typedef enum {
    XO_DATA_ANYTHING,
    XO_DATA_COINS,         /* chips or money, in which 5,000 is five thousand */
    XO_DATA_WORDS,         /* names; with no header, the table's amounts must then be coins */
    XO_DATA_RANGES,        /* of places, each of which has the row's amounts */
    XO_DATA_RANGE_ENDS,    /* the last places, where ranges take two columns */
    XO_DATA_COUNTS,        /* how many have the row's amounts */
    XO_DATA_IGNORED_RANKS, /* seats or ranks that number the rows, and are never read */
} xo_data_kind;

typedef struct {
    const char *name;
    const char *const *aliases; /* ends in NULL; may be NULL */
    bool optional;
    xo_data_kind kind;
    const char *const *last_resorts; /* aliases that give way to any other */
    const char *const *preferred;    /* aliases that any other gives way to */
    bool by_name_only;               /* a table with no header never has it */
} xo_data_column;

/* The columns wanted; with none, all that the header names. The functions of table.h name a column
 * by its index here. */
typedef struct {
    const xo_data_column *columns;
    size_t count;
    /* With no header, the file must have either all these columns or just the required ones, in
     * this order. A column of words may stand anywhere, and one of ranks before the amounts. */
    bool header_optional;
    size_t most_rows; /* 0 for no limit */
    bool two_way;     /* with no columns wanted: the header holds the values of a variable */
} xo_data_layout;

typedef struct {
    const char *text; /* without its quotes and the spaces around it */
    xo_span span;     /* likewise; of length 0 for an empty cell */
} xo_data_cell;

#endif
