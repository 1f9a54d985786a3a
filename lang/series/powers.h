/* Powers of closed forms. */
#ifndef XO_LANG_SERIES_POWERS_H
#define XO_LANG_SERIES_POWERS_H

#include "lang/series/reader.h"

/* `name` is the reader's for a base that is constant, or 0. */
const xo_sequence *xo_form_pow(xo_reader *reader, const xo_sequence *base, uint32_t name,
                               const xo_sequence *exponent);
const xo_sequence *xo_form_exp(xo_reader *reader, const xo_sequence *exponent);

/* (m + offset)^power */
typedef struct {
    const xo_number *offset;
    slong power;
} xo_linear_factor;

typedef XO_ARRAY(xo_linear_factor) xo_linear_factors;

/* Writes scale top / bottom as `lead` times the factors. The caller frees their array. */
bool xo_term_split(xo_number *lead, xo_linear_factors *factors, xo_reader *reader,
                   const xo_series_term *term);

#endif
