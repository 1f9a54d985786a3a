/* Linear recurrences whose coefficients are polynomials in the step number. */
#ifndef XO_NUMERIC_RECURRENCE_H
#define XO_NUMERIC_RECURRENCE_H

#include "exact/context.h"

#include <arb.h>
#include <arb_mat.h>

enum { XO_MOST_RECURRENCE_SIZE = 3, XO_MOST_RECURRENCE_DEGREE = 5 };

/* `fill` writes the non-zero entries of the square matrix M(j). Each is a polynomial in j of at
 * most that degree: only the first few M(j) are asked for, and differences give the rest. */
typedef struct {
    void (*fill)(arb_mat_t matrix, slong j, const void *data, slong precision);
    const void *data;
    slong degree;
} xo_matrix_recurrence;

/* state = M(steps) ... M(2) M(1) state. Inexact entries lose up to degree * log2(steps) bits. */
bool xo_matrix_recurrence_run(arb_mat_t state, const xo_matrix_recurrence *recurrence, slong steps,
                              slong precision, xo_context *ctx);

#endif
