#include "proofs/verify/rules.h"

#include <string.h>

static const vf_rule *const RULES[] = {
    vf_arithmetic_rules,     /* arithmetic.c */
    vf_bounded_rules,        /* bounded.c */
    vf_chain_rules,          /* chain.c */
    vf_chain_question_rules, /* chain_questions.c */
    vf_conclusion_rules,     /* conclusions.c */
    vf_counting_rules,       /* counting.c */
    vf_list_rules,           /* lists.c */
    vf_icm_rules,            /* icm.c */
    vf_policy_rules,         /* policy.c */
    vf_total_rules,          /* totals.c */
    vf_identity_rules,       /* identity/steps.c */
    vf_distribution_rules,   /* distribution/families.c */
    vf_root_rules,           /* root.c */
    vf_envelope_rules,       /* series/envelopes.c */
    vf_product_rules,        /* series/products.c */
    vf_sum_rules,            /* series/sums.c */
};

const vf_rule *vf_rule_for(const char *kind) {
    for (size_t i = 0; i < sizeof RULES / sizeof(const vf_rule *); i++) {
        for (const vf_rule *rule = RULES[i]; rule->kind; rule++) {
            if (strcmp(rule->kind, kind) == 0) {
                return rule;
            }
        }
    }
    return NULL;
}
