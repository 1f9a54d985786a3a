/* Results as people read them, for every format that is meant for people. */
#ifndef XO_CLI_FORMATS_WORDING_H
#define XO_CLI_FORMATS_WORDING_H

#include "report/report.h"

/* A zeroed one is empty. */
typedef struct {
    xo_text fraction; /* "1/3" or "[1/3, 1]"; empty when it is long or says nothing more */
    xo_text decimal;  /* "0.333333333333", "true", "[0.5, 1]", "between 1 and 2" or "unknown" */
    bool rounded;     /* the decimal is not the value itself */
    bool open;        /* the decimal is only bounds, or "unknown" */
} xo_wording;

/* With `exact`, no fraction is too long. */
xo_wording xo_wording_of(const xo_result *result, bool exact);
void xo_wording_clear(xo_wording *wording);

/* The decimal of a cell, or nothing for a blank one. For xo_free. */
char *xo_cell_wording(const xo_result *cell, bool percent_sign);

/* The column's name, with "(%)" for cells that have no sign of their own. For xo_free. */
char *xo_column_heading(const xo_column *column);
bool xo_column_has_number(const xo_table *table, size_t column);

/* Adds "n = 3, k = 1/2". */
void xo_word_counterexample(xo_text *text, const xo_proof *proof);

/* Whether the text is one number as the program writes them: -1.5, 2e-30 or -1/3. */
bool xo_is_numeral(const char *text);

typedef struct {
    const char *sign;
    const char *written;
} xo_escape;

/* Adds a user's text on one line, with stand-ins for control characters. `escapes` ends in NULLs.
 */
void xo_add_escaped(xo_text *out, const char *text, const xo_escape *escapes);

#endif
