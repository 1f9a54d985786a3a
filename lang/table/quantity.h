/* One cell as a number: its digits, marks, scale and unit. */
#ifndef XO_LANG_TABLE_QUANTITY_H
#define XO_LANG_TABLE_QUANTITY_H

#include "exact/context.h"
#include "lang/text/scan.h"

/* A set of the marks that may stand before a number's decimals. */
typedef unsigned xo_marks;
enum { XO_POINT = 1, XO_COMMA = 2, XO_EITHER_MARK = XO_POINT | XO_COMMA };

typedef struct {
    xo_slice unit; /* a currency or a word */
    bool money;
    bool percent; /* or another proportion, such as ‰ */
    bool fraction;
    bool scaled;      /* as in 50k */
    bool lone_letter; /* a scale such as the m of 5m, which only money makes sure */
    bool has_mark;    /* a comma or a point, so that the decimal mark matters */
} xo_quantity;

/* Reads the whole text with that decimal mark. A failure has no place. */
bool xo_quantity_read(xo_quantity *quantity, fmpq_t value, const char *text, xo_marks mark,
                      xo_context *ctx);

/* The same for an amount on the command line, which has no column to show its decimal mark. Its
 * only unit may be a currency. */
bool xo_quantity_read_typed(xo_quantity *quantity, fmpq_t value, const char *text, xo_context *ctx);

/* Refuses chips or money too long to be repeated for every player or place. */
bool xo_amount_check(const fmpq_t amount, xo_context *ctx);

/* The decimal marks with which the text is a number; none when it is not one. */
xo_marks xo_quantity_marks(const char *text);

bool xo_quantity_is_percent(const char *text);

#endif
