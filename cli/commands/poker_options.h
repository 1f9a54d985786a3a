/* The options that say who is playing and for what, shared by the poker commands. */
#ifndef XO_CLI_COMMANDS_POKER_OPTIONS_H
#define XO_CLI_COMMANDS_POKER_OPTIONS_H

#include "cli/request/request.h"
#include "lang/poker/field.h"
#include "lang/table/quantity.h"

extern const xo_option xo_stacks_option, xo_payouts_option, xo_pool_option, xo_structure_option,
    xo_bounties_option, xo_names_option;

/* Its text is NULL when the option is not given. */
xo_poker_input xo_poker_input_of(const xo_request *request, const xo_option *option);

/* Initialises the field, which is safe to clear after a failure. --stacks must be given; without
 * --payouts the field has no places. */
bool xo_poker_field_from_request(xo_poker_field *field, const xo_request *request, xo_context *ctx);

/* Reads chips or cash, and says how they were written. A share such as 50% or 1/2 is refused. */
bool xo_poker_option_amount(xo_quantity *quantity, fmpq_t out, const xo_option *option,
                            const char *text, xo_context *ctx);

/* The stacks are taken for the whole field, so one table alone would be paid the top prizes. */
bool xo_poker_note_missing_chips(xo_report *report, const xo_poker_field *field, xo_context *ctx);

#endif
