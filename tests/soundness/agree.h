/* Whether two answers to one question can both be right. Nothing here uses the product's rounding.
 * Each gives NULL when they can, and otherwise says what is wrong. */
#ifndef TESTS_SOUNDNESS_AGREE_H
#define TESTS_SOUNDNESS_AGREE_H

#include "lang/machine/value.h"
#include "report/report.h"

/* The coarse result is the fine one rounded to the grid, and its bounds hold the fine one. */
const char *fault_in_rounding(const xo_result *coarse, xo_grid grid, const xo_result *fine);

/* The two have bounds that meet, and the same fraction if both have one. */
const char *fault_in_value(const xo_result *a, const xo_result *b);

/* The value, made at any effort, holds the fine result. */
const char *fault_in_ball(const xo_value *value, const xo_result *fine);

/* The two would be printed alike. */
const char *fault_in_sameness(const xo_result *a, const xo_result *b);

#endif
