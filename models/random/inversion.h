/* Chances of a long sum, from its generating function on a circle (docs/methods/random.md). The
 * work hardly grows with the number of draws, and a far tail keeps all its digits. */
#ifndef XO_MODELS_RANDOM_INVERSION_H
#define XO_MODELS_RANDOM_INVERSION_H

#include "models/random/law.h"

/* `count` independent draws from a table. */
typedef struct {
    xo_law law;
    const fmpz *count;
} xo_draws;

typedef struct {
    const xo_draws *draws;
    size_t count;
    xo_relation relation; /* XO_AT_MOST, XO_GREATER or XO_EQUAL */
    const fmpq *bound;
    slong bits;       /* to aim for, after the first that is not 0 */
    double questions; /* how many like it the caller will ask, which one table would serve */
} xo_sum_question;

typedef struct {
    bool done;   /* else the table of the sum is the better way */
    slong zeros; /* the chance or its complement is about 2^-zeros */
} xo_inversion;

/* With a NULL `out`, it only says whether it expects to be done. */
bool xo_invert_sum(xo_number *out, xo_inversion *outcome, const xo_sum_question *question,
                   xo_context *ctx);

#endif
