/* The cases of one random value: each value that its table holds, with a whole weight. */
#ifndef XO_LANG_RANDOM_SUPPORT_H
#define XO_LANG_RANDOM_SUPPORT_H

#include "lang/machine/variate.h"

/* It may point into itself, so it is never copied. A zeroed one is safe to clear. */
typedef struct {
    const xo_variate *x;
    const xo_variate *item; /* of which the table is: x itself, or one draw of a roll */
    const xo_law *law;
    double count; /* of cases */
    xo_random *indicator;
    xo_law deck;
} xo_support;

/* The value outlives its support. */
bool xo_support_open(xo_support *support, const xo_variate *x, xo_context *ctx);
void xo_support_clear(xo_support *support);

/* The case has a chance of at least weight / denominator. */
typedef bool (*xo_case_visit)(const fmpz_t weight, const fmpz_t denominator, void *data);

/* Puts each value in the slot, which the visitor leaves as it is. */
bool xo_support_each(const xo_support *support, xo_value *slot, xo_case_visit visit, void *data,
                     xo_context *ctx);

/* Opens its branch in a certificate's tree of cases. */
void xo_support_write(xo_text *tree, const xo_support *support);

/* Fails past XO_MOST_CASES. */
bool xo_require_few_cases(double count, xo_context *ctx);

/* Makes a roll of a value that is no roll or hand itself, or a hand from a list that holds nothing
 * random. */
bool xo_value_make_roll(xo_value *out, slong draws, const xo_value *item, xo_context *ctx);
bool xo_value_make_hand(xo_value *out, slong draws, const xo_list *deck, xo_context *ctx);

#endif
