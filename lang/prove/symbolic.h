/* Which of a sheet's definitions rest on an unknown. */
#ifndef XO_LANG_PROVE_SYMBOLIC_H
#define XO_LANG_PROVE_SYMBOLIC_H

#include "lang/eval/frame.h"

/* One answer for each definition; release with xo_free. */
bool *xo_find_symbolic(const xo_sheet *sheet);

#endif
