/* Dividing by a closed form. */
#ifndef XO_LANG_SERIES_QUOTIENTS_H
#define XO_LANG_SERIES_QUOTIENTS_H

#include "lang/series/reader.h"

/* The stretch is cut before any zero of the form. */
const xo_sequence *xo_form_invert(xo_reader *reader, const xo_sequence *form);

#endif
