/* Ending a stretch where a sign changes or a divisor is zero. */
#ifndef XO_LANG_SERIES_SIGNS_H
#define XO_LANG_SERIES_SIGNS_H

#include "lang/series/reader.h"

/* The sign at m = 0; the stretch is cut to where it stays the same. */
bool xo_form_sign(int *sign, xo_reader *reader, const xo_sequence *form);

/* Cuts the stretch before the first zero of the term, and skips the turn if that is at m = 0. */
bool xo_term_avoid_zeros(xo_reader *reader, const xo_series_term *term);

const xo_sequence *xo_form_abs(xo_reader *reader, const xo_sequence *form);

#endif
