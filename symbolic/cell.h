/* The real line, cut into points and open intervals, in each of which some polynomials keep their
 * signs. The cells are met from left to right. */
#ifndef XO_SYMBOLIC_CELL_H
#define XO_SYMBOLIC_CELL_H

#include "numeric/number.h"

#include <flint/fmpz_poly.h>
#include <qqbar.h>

typedef struct {
    bool is_point; /* at the start */
    bool has_start;
    bool has_end;
    qqbar_t start;
    qqbar_t end;
} xo_cell;

/* The whole line. */
void xo_cell_init(xo_cell *cell);
void xo_cell_clear(xo_cell *cell);
void xo_cell_set(xo_cell *out, const xo_cell *cell);

/* The sign just after the start. An interval is cut short at the next root. */
xo_signs xo_cell_sign(xo_cell *cell, const fmpz_poly_t polynomial);

/* Moves on to the cell's end, or from a point to all that lies past it. False after the last. */
bool xo_cell_next(xo_cell *cell);

/* "1/3 <= p < 2" for the cells from `first` to `last`, and nothing for the whole line. An end that
 * is no fraction is rounded to that many digits, and marked so. */
bool xo_cells_write(xo_text *text, const char *name, const xo_cell *first, const xo_cell *last,
                    slong digits, xo_context *ctx);

#endif
