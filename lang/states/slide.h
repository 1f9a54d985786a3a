/* Expressions along a whole line of states at once. A local that slides is a rational function of
 * u >= 0, its curve. Each function here is false when it cannot tell, which is no failure. */
#ifndef XO_LANG_STATES_SLIDE_H
#define XO_LANG_STATES_SLIDE_H

#include "lang/eval/frame.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_q.h>

enum { XO_MOST_CURVE_DEGREE = 16 };

typedef struct {
    enum { XO_FIXED, XO_SLIDING, XO_UNTOLD } kind; /* only a fixed one has a value in the frame */
    fmpz_poly_q_t curve;
} xo_slide_slot;

/* Like its frame, it is never copied. */
typedef struct {
    xo_frame frame;
    xo_slide_slot *slots;
    int calls; /* that it lies within */
} xo_slide;

void xo_slide_init(xo_slide *slide, xo_evaluator *evaluator, const xo_formula *formula);
void xo_slide_clear(xo_slide *slide);

/* Whether the expression uses only fixed locals. */
bool xo_slide_is_fixed(const xo_node *node, const xo_slide *slide);

/* Gives the value of an expression of `from` to a slot, which is left untold if there is none. */
void xo_slide_bind(xo_slide *to, uint32_t slot, const xo_node *node, xo_slide *from);

bool xo_slide_curve(fmpz_poly_q_t out, const xo_node *node, xo_slide *slide);

/* A truth that is the same for every u. */
bool xo_slide_truth(bool *out, const xo_node *node, xo_slide *slide);

/* False unless the number is exact. */
bool xo_curve_set_number(fmpz_poly_q_t out, const xo_number *x);

/* The sign that a curve, or a - b, has for every u. */
bool xo_curve_sign(int *sign, const fmpz_poly_q_t curve);
bool xo_curve_compare(int *order, const fmpz_poly_q_t a, const fmpz_poly_q_t b);

/* Whether the curve has that exact value at u = 0. */
bool xo_curve_starts_at(const fmpz_poly_q_t curve, const xo_value *value);

#endif
