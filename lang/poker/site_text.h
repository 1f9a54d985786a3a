/* The lines and amounts of the files that poker sites write. */
#ifndef XO_LANG_POKER_SITE_TEXT_H
#define XO_LANG_POKER_SITE_TEXT_H

#include "lang/text/source.h"

/* A zeroed one is safe to clear. */
typedef struct {
    const xo_source *source;
    char *copy;
    XO_ARRAY(const char *) all; /* those that are not blank, without spaces at their ends */
} xo_site_lines;

void xo_site_lines_read(xo_site_lines *lines, const xo_source *source);
void xo_site_lines_clear(xo_site_lines *lines);
xo_span xo_site_line_span(const xo_site_lines *lines, size_t line);

/* What follows the first of the words in the line, in any case; NULL if none is there. The list
 * ends with NULL. */
const char *xo_site_find(const char *line, const char *const *words);
#define XO_SITE_FIND(line, ...) xo_site_find(line, (const char *const[]){__VA_ARGS__, NULL})

/* Steps over an amount and its currency, as in $1,518.00, 432.999 $, 1 123 698 or 0,90€. Sites
 * print at most two decimals, so a mark before three digits groups them. */
bool xo_site_take_amount(fmpq_t out, const char **at);

#endif
