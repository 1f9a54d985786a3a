/* Reading the value of an option as a number. */
#ifndef XO_CLI_REQUEST_VALUES_H
#define XO_CLI_REQUEST_VALUES_H

#include "cli/request/request.h"

/* Reads the numeral that the text starts with. Gives what follows it, or NULL for no numeral. */
const char *xo_option_read_numeral(double *amount, const char *text, xo_context *ctx);

/* Reads the value of the option `name` as a whole number in least..most. */
bool xo_option_read_whole(slong *out, const char *name, const char *value, slong least, slong most,
                          xo_context *ctx);

/* Reads it as an amount of 0 or more, as players type one: 20,000, 50k, $1,500, 2.5, 55% or 1/3.
 */
bool xo_option_read_amount(fmpq_t out, const char *name, const char *value, xo_context *ctx);

/* Reads it as a chance in 0..1: 55%, 0.55 or 1/3. */
bool xo_option_read_chance(fmpq_t out, const char *name, const char *value, xo_context *ctx);

#endif
