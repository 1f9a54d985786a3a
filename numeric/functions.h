/* The elementary functions of numbers. Each result is exact when it is a fraction that the effort
 * pays for. Outputs may alias inputs. */
#ifndef XO_NUMERIC_FUNCTIONS_H
#define XO_NUMERIC_FUNCTIONS_H

#include "numeric/number.h"

/* Checks on arguments, with the same wording everywhere. `what` names the argument, as in
 * "the number of tries". Each is imprecise while the bounds leave the answer open. */

bool xo_require_whole(fmpz_t out, const xo_number *x, const char *what, xo_context *ctx);

/* A whole number in least..most. */
bool xo_require_between(slong *out, const xo_number *x, slong least, slong most, const char *what,
                        xo_context *ctx);
bool xo_require_nonnegative(const xo_number *x, const char *what, xo_context *ctx);
bool xo_require_positive(const xo_number *x, const char *what, xo_context *ctx);
bool xo_require_moderate(const xo_number *x, const char *what, xo_context *ctx); /* or maybe 0 */
bool xo_require_probability(const xo_number *x, const char *what, xo_context *ctx);

/* Powers, roots and logarithms */

bool xo_number_pow(xo_number *out, const xo_number *base, const xo_number *exponent,
                   xo_context *ctx);
bool xo_number_sqrt(xo_number *out, const xo_number *x, xo_context *ctx);
bool xo_number_exp(xo_number *out, const xo_number *x, xo_context *ctx);
bool xo_number_log(xo_number *out, const xo_number *x, xo_context *ctx);
bool xo_number_log_base(xo_number *out, const xo_number *x, const xo_number *base, xo_context *ctx);
bool xo_number_pi(xo_number *out, xo_context *ctx);

/* Factorials and binomial coefficients */

bool xo_number_factorial(xo_number *out, const xo_number *n, xo_context *ctx);

/* n (n - 1) ... (n - k + 1) / k! for any n and a whole k, and 0 when k is negative. */
bool xo_number_binomial(xo_number *out, const xo_number *n, const xo_number *k, xo_context *ctx);

/* Functions with corners and jumps */

bool xo_number_abs(xo_number *out, const xo_number *x, xo_context *ctx);

/* These two need not know which argument is larger. */
bool xo_number_min(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx);
bool xo_number_max(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx);

/* These are imprecise while the bounds hold a jump. */
bool xo_number_floor(xo_number *out, const xo_number *x, xo_context *ctx);
bool xo_number_ceil(xo_number *out, const xo_number *x, xo_context *ctx);

/* To `places` decimal places; a tie goes away from zero. */
bool xo_number_round_to(xo_number *out, const xo_number *x, slong places, xo_context *ctx);

/* a - b floor(a / b), which has the sign of b. */
bool xo_number_mod(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx);

/* Sorting */

/* The least first. Balls that overlap need not be told apart: each place gets bounds that hold
 * the value of that rank. */
bool xo_numbers_sort(xo_number *numbers, size_t count, xo_context *ctx);

#endif
