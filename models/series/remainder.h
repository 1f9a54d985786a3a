/* What the envelopes of a closed form stand for, as a formula that a verifier can bound by itself
 * (docs/reference/certificates/series.md). */
#ifndef XO_MODELS_SERIES_REMAINDER_H
#define XO_MODELS_SERIES_REMAINDER_H

#include "models/series/form.h"

typedef struct {
    const char *word; /* NULL for a group of terms */
    xo_sequence terms;
} xo_remainder_part;

/* In prefix order. A zeroed one is empty. */
typedef XO_ARRAY(xo_remainder_part) xo_remainder;

/* It stays empty if the form has no envelope, or one whose origin is unknown or very long. */
void xo_remainder_of(xo_remainder *out, const xo_stretch *stretch, const xo_sequence *form);
void xo_remainder_clear(xo_remainder *remainder);

#endif
