/* The commands for poker, which are in icm.c, allin.c and cards.c. */
#ifndef XO_API_POKER_H
#define XO_API_POKER_H

#include "api/request.h"

extern const xo_option xo_icm_options[];
extern const xo_option xo_allin_options[];
extern const xo_option xo_equity_options[];
extern const xo_option xo_pushfold_options[];

bool xo_icm_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_allin_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_equity_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_pushfold_command(xo_report *report, const xo_request *request, xo_context *ctx);

#endif
