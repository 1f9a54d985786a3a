/* The commands for poker tournaments: the Independent Chip Model, and the price of a call. */
#ifndef XO_API_POKER_H
#define XO_API_POKER_H

#include "api/request.h"

extern const xo_option xo_icm_options[];
extern const xo_option xo_allin_options[];

bool xo_icm_command(xo_report *report, const xo_request *request, xo_context *ctx);
bool xo_allin_command(xo_report *report, const xo_request *request, xo_context *ctx);

#endif
