#include "lang/builtins/catalogue.h"

const xo_builtin_group *const xo_builtins[] = {
    &xo_arithmetic_builtins,
    &xo_special_builtins,
    &xo_list_builtins,
    &xo_equation_builtins,
    &xo_derivative_builtins,
    &xo_integral_builtins,
    &xo_state_builtins,
    &xo_total_builtins,
    &xo_policy_builtins,
    &xo_random_builtins,
    &xo_random_question_builtins,
    &xo_distribution_builtins,
    &xo_urn_builtins,
    &xo_quantile_builtins,
    &xo_continuous_builtins,
    &xo_test_builtins,
    &xo_pachinko_builtins,
    &xo_refine_builtins,
    &xo_poker_builtins,
    &xo_deal_builtins,
    &xo_allin_builtins,
    &xo_card_builtins,
    &xo_input_builtins,
    &xo_file_builtins,
    NULL,
};

void xo_reference_write(xo_text *text) {
    xo_text_add(text, "# Built-in functions\n\n"
                      "An argument in square brackets may be left out, and any argument may be "
                      "given by name.\nThis page is the output of `exactodds functions`.\n");
    for (xo_catalogue group = xo_builtins; *group; group++) {
        xo_text_format(text, "\n## %s\n", (*group)->title);
        for (size_t i = 0; i < (*group)->count; i++) {
            const xo_builtin *builtin = &(*group)->builtins[i];
            xo_text_add(text, "\n### `");
            xo_write_signature(text, builtin->name, builtin->parameters,
                               xo_builtin_parameter_count(builtin));
            xo_text_format(text, "`\n\n%s\n\n```\n%s\n```\n", builtin->help, builtin->example);
        }
    }
}
