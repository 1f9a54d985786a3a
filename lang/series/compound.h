/* Powers such as (1 + 1/n)^n, whose base and exponent both move. */
#ifndef XO_LANG_SERIES_COMPOUND_H
#define XO_LANG_SERIES_COMPOUND_H

#include "lang/series/reader.h"

/* Its envelopes fall only like powers of n, so it is refused except for a limit. */
const xo_sequence *xo_form_compound(xo_reader *reader, const xo_sequence *base,
                                    const xo_sequence *exponent);

#endif
