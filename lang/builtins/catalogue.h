/* Every built-in function, in the groups of the reference page. */
#ifndef XO_LANG_BUILTINS_CATALOGUE_H
#define XO_LANG_BUILTINS_CATALOGUE_H

#include "exact/containers.h"
#include "lang/code/builtin.h"

extern const xo_builtin_group xo_arithmetic_builtins;
extern const xo_builtin_group xo_special_builtins;
extern const xo_builtin_group xo_continuous_builtins;
extern const xo_builtin_group xo_test_builtins;
extern const xo_builtin_group xo_integral_builtins;
extern const xo_builtin_group xo_list_builtins;
extern const xo_builtin_group xo_equation_builtins;
extern const xo_builtin_group xo_state_builtins;
extern const xo_builtin_group xo_total_builtins;
extern const xo_builtin_group xo_random_builtins;
extern const xo_builtin_group xo_random_question_builtins;
extern const xo_builtin_group xo_policy_builtins;
extern const xo_builtin_group xo_distribution_builtins;
extern const xo_builtin_group xo_urn_builtins;
extern const xo_builtin_group xo_quantile_builtins;
extern const xo_builtin_group xo_refine_builtins;
extern const xo_builtin_group xo_pachinko_builtins;
extern const xo_builtin_group xo_poker_builtins;
extern const xo_builtin_group xo_deal_builtins;
extern const xo_builtin_group xo_allin_builtins;
extern const xo_builtin_group xo_card_builtins;
extern const xo_builtin_group xo_input_builtins;
extern const xo_builtin_group xo_derivative_builtins;
extern const xo_builtin_group xo_file_builtins;

extern const xo_builtin_group *const xo_builtins[];

/* Appends docs/reference/functions.md. */
void xo_reference_write(xo_text *text);

/* The distribution of an argument that is a number or a random one, to be released. NULL after a
 * failure. */
struct xo_random *xo_call_random(const xo_call *call, size_t position);

/* An alpha of 95% is most likely a confidence level, so one that high must be named. */
bool xo_require_plain_alpha(const xo_call *call, size_t position);

#endif
