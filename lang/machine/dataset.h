/* A user's table as values: a list of rows, each a list of cells, that text can index. */
#ifndef XO_LANG_MACHINE_DATASET_H
#define XO_LANG_MACHINE_DATASET_H

#include "exact/guard.h"
#include "lang/machine/value.h"
#include "lang/table/table.h"

typedef struct {
    xo_value cells;      /* a list; a cell that is not a number is its text */
    bool numeric;        /* at least half of its filled cells are numbers */
    size_t first_gap;    /* the first row whose cell cannot be given, or else the last */
    xo_failure *problem; /* why its numbers cannot be read, told once it is used; or NULL */
} xo_dataset_column;

/* It never changes once it is read. */
typedef struct xo_dataset {
    xo_source source;
    xo_data_table *table;
    xo_dataset_column *columns;
    xo_value rows;
} xo_dataset;

/* NULL on failure. */
xo_dataset *xo_dataset_read(const char *path, const char *encoding, size_t sides, xo_context *ctx);
void xo_dataset_free(xo_dataset *data);

/* The cell, which the dataset keeps; NULL when it is missing or its column cannot be read. */
const xo_value *xo_dataset_cell(const xo_dataset *data, size_t row, size_t column, xo_context *ctx);

/* table["name"] is a column, and row["name"] a cell. */
bool xo_dataset_index(xo_value *out, const xo_list *list, const char *name, xo_context *ctx);

/* The tables of one run, which its threads share. */
typedef struct xo_datasets {
    XO_ARRAY(xo_dataset *) all;
    xo_mutex lock;
} xo_datasets;

void xo_datasets_clear(xo_datasets *sets);

/* Reads the file unless the run already has. NULL on failure. */
const xo_dataset *xo_datasets_open(xo_datasets *sets, const char *path, const char *encoding,
                                   xo_context *ctx);

#endif
