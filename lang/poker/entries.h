/* The one form that lists, tables and structure files are all read into. */
#ifndef XO_LANG_POKER_ENTRIES_H
#define XO_LANG_POKER_ENTRIES_H

#include "lang/poker/field.h"
#include "lang/table/table.h"

typedef struct {
    char *label; /* a name or places; NULL when there is none */
    fmpq_t amount;
    slong times;  /* the 10 of 10x5000 */
    xo_span span; /* zeroed outside a table */
} xo_entry;

/* A zeroed one is empty. */
typedef struct {
    XO_ARRAY(xo_entry) all;
    bool percent;         /* and then 50% is 1/2 */
    xo_source source;     /* zeroed for a list */
    xo_data_table *table; /* NULL until the source is read as one */
} xo_entries;

/* Adds an amount of 0, once, with a copy of the label unless that is NULL or empty. */
xo_entry *xo_entries_add(xo_entries *entries, const char *label);
void xo_entries_clear(xo_entries *entries);

/* Says in the failure where it arose, and is false. */
bool xo_entries_blame(const char *origin, xo_context *ctx);

/* Reads a file into the entries' source. */
bool xo_entries_load(xo_entries *entries, const xo_poker_input *input, xo_context *ctx);

/* Reads a list into the entries, or a file into their source. */
bool xo_entries_open(xo_entries *entries, const xo_poker_input *input, xo_context *ctx);

/* Reads the source, if there is one, as a table whose first column labels its second, or
 * as a list when it is one line. */
enum { XO_LABEL_COLUMN, XO_AMOUNT_COLUMN };
bool xo_entries_from_table(xo_entries *entries, const xo_data_layout *layout, xo_context *ctx);

/* Whether the column goes by one of the words, apart from its unit. The list ends with NULL. */
bool xo_heading_is(const xo_data_table *table, size_t column, const char *const *words);

/* Refuses a negative amount, which it calls a `what`, and counts the entries with their repeats. */
bool xo_entries_check(size_t *count, const xo_entries *entries, const char *what, xo_context *ctx);

/* The `count` amounts with their repeats, and 50 for 50%. For xo_numbers_free. */
xo_number *xo_entries_numbers(const xo_entries *entries, size_t count);

/* Whether the text ends as stacks.csv does, or has a folder in it. */
bool xo_looks_like_path(const char *text);

#endif
