/* The options that every command takes. */
#ifndef XO_CLI_OPTIONS_COMMON_H
#define XO_CLI_OPTIONS_COMMON_H

#include "cli/request/request.h"

/* Ends in NULL. */
extern const xo_option *const xo_common_options[];

/* The request before any option is read. */
xo_request xo_default_request(void);

/* Gives the request its command's own default, unless --digits or --places was given. */
void xo_default_grid(xo_request *request);

/* Takes the format from the ending of the output file, unless --format was given. */
bool xo_settle_output(xo_request *request, xo_context *ctx);

#endif
