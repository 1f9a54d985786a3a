/* Every kind of step that the verifier can check. Each list ends in a rule with no kind. */
#ifndef VF_RULES_H
#define VF_RULES_H

#include "proofs/verify/step.h"

extern const vf_rule vf_arithmetic_rules[];
extern const vf_rule vf_bounded_rules[];
extern const vf_rule vf_chain_rules[];
extern const vf_rule vf_conclusion_rules[];
extern const vf_rule vf_policy_rules[];
extern const vf_rule vf_icm_rules[];
extern const vf_rule vf_total_rules[];
extern const vf_rule vf_identity_rules[];
extern const vf_rule vf_distribution_rules[];
extern const vf_rule vf_root_rules[];
extern const vf_rule vf_product_rules[];
extern const vf_rule vf_sum_rules[];

#endif
