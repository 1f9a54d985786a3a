/* What the two files behind number.h share. */
#ifndef XO_NUMERIC_NUMBER_PARTS_H
#define XO_NUMERIC_NUMBER_PARTS_H

#include "numeric/number.h"

/* Makes x its fraction alone, which no step gave. */
static inline void xo_number_drop_ball(xo_number *x) {
    x->step = 0;
    if (x->doubt) {
        arb_zero(x->ball);
        x->doubt = 0;
    }
}

#endif
