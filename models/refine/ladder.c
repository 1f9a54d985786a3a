#include "models/refine/ladder.h"

#include "numeric/require.h"

static void clear_rule(xo_refine_rule *rule) {
    xo_number_clear(&rule->chance);
    xo_number_clear(&rule->cost);
}

void xo_ladder_clear(xo_ladder *ladder) {
    for (size_t i = 0; i < ladder->methods.count; i++) {
        xo_refine_method *method = &ladder->methods.items[i];
        for (size_t r = 0; r < method->rules.count; r++) {
            clear_rule(&method->rules.items[r]);
        }
        xo_free(method->rules.items);
        xo_free(method->name);
    }
    xo_free(ladder->methods.items);
    *ladder = (xo_ladder){0};
}

bool xo_ladder_fits(slong levels, size_t methods, xo_context *ctx) {
    return (levels <= XO_MOST_LEVELS && levels * (slong)methods <= XO_MOST_LEVEL_METHODS) ||
           xo_fail(ctx, XO_LIMIT,
                   "the ladder is past the limit of %d levels, or of %d levels times methods",
                   XO_MOST_LEVELS, XO_MOST_LEVEL_METHODS);
}

xo_refine_rule *xo_refine_add_rule(xo_refine_method *method, slong first, slong last) {
    xo_refine_rule *rule = XO_PUSH(method->rules);
    rule->first = first;
    rule->last = last;
    xo_number_init(&rule->chance);
    xo_number_init(&rule->cost);
    return rule;
}

bool xo_refine_check_rule(const xo_refine_rule *rule, xo_context *ctx) {
    if (rule->fall.kind == XO_FALL_TO_LEVEL && rule->fall.level > rule->first) {
        return xo_fail(ctx, XO_INVALID,
                       "a failure at level %ld cannot fall to the higher level %ld", rule->first,
                       rule->fall.level) ||
               xo_cure(ctx, "give the levels below %ld a failure of their own, such as stay",
                       rule->fall.level);
    }
    return xo_require_probability(&rule->chance, "the chance of success", ctx) &&
           xo_require_nonnegative(&rule->cost, "the cost of a try", ctx);
}

const xo_refine_rule *xo_refine_rule_at(const xo_refine_method *method, slong level) {
    size_t low = 0;
    size_t high = method->rules.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const xo_refine_rule *rule = &method->rules.items[middle];
        if (level < rule->first) {
            high = middle;
        } else if (level > rule->last) {
            low = middle + 1;
        } else {
            return rule;
        }
    }
    return NULL;
}

slong xo_refine_fall(const xo_ladder *ladder, const xo_refine_rule *rule, slong level) {
    switch (xo_number_is_one(&rule->chance) ? XO_FALL_STAY : rule->fall.kind) {
    case XO_FALL_RESET:
        return ladder->lowest;
    case XO_FALL_DOWN:
        return FLINT_MAX(ladder->lowest, level - 1);
    case XO_FALL_TO_LEVEL:
        return rule->fall.level;
    default:
        return level;
    }
}
