/* Text on its way to a stream, in columns and colours. It is sent whole, so a failure never leaves
 * half a number behind. */
#ifndef XO_REPORT_PAGE_H
#define XO_REPORT_PAGE_H

#include "exact/containers.h"

typedef enum { XO_PLAIN, XO_BOLD, XO_DIM, XO_RED, XO_GREEN, XO_YELLOW, XO_CYAN } xo_style;

typedef struct {
    xo_text text;
    const struct xo_language *language; /* NULL for English */
    bool colour;
    bool continued; /* earlier text has been sent */
    int width;      /* of the terminal, or a usual width for a file */
    int column;     /* terminal columns that xo_page_add has put on the current line */
} xo_page;

/* An empty page for a terminal of that width; 0 stands for a file. */
xo_page xo_page_new(int width, bool colour);

/* These show a stand-in for each control character, so they are safe for a user's text. */
void xo_page_add(xo_page *page, xo_style style, const char *text);
XO_PRINTF(3) void xo_page_format(xo_page *page, xo_style style, const char *format, ...);

/* The same, cut short with an ellipsis where the line would pass the page's width. */
void xo_page_add_clipped(xo_page *page, xo_style style, const char *text);

/* The columns that xo_page_add takes for the text. */
int xo_page_measure(const char *text);

/* Adds spaces up to the column, if the line is shorter. */
void xo_page_pad(xo_page *page, int column);
void xo_page_end_line(xo_page *page);

/* Leaves a blank line after whatever has been written. */
void xo_page_start_part(xo_page *page);

#endif
