#include "models/refine/climb.h"

#include "models/refine/rungs.h"

static const xo_method CLOSED_FORMS = {"the closed forms of a ladder, level by level",
                                       "none; they are identities", "docs/methods/refine.md"};

void xo_climb_clear(xo_climb *climb) {
    xo_free(climb->steps);
    *climb = (xo_climb){0};
}

static bool fill_means(xo_rungs *means, const xo_climb *climb, xo_tally tally, xo_context *ctx) {
    xo_number count, mean;
    xo_number_init(&count);
    xo_number_init(&mean);
    bool ok = true;
    for (slong level = climb->lowest; ok && level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        xo_number_set_si(&count, tally.kind == XO_TALLY_TRIES || step->method == tally.method);
        const xo_number *amount = tally.kind == XO_TALLY_COST ? &step->rule->cost : &count;
        ok = xo_rungs_next_mean(&mean, means, level, step->fall, &step->rule->chance, amount, ctx);
        if (ok) {
            xo_rungs_set(means, level, &mean, ctx);
        }
    }
    xo_number_clear(&count);
    xo_number_clear(&mean);
    return ok;
}

/* With q = 1 - p, and M the mean from the level fallen to up to the next level, the variance is
 * (p q M^2 + q (the variances of the levels lost)) / p: a mean whose amount is p q M^2. */
static bool fill_variances(xo_rungs *variances, const xo_rungs *means, const xo_climb *climb,
                           xo_context *ctx) {
    xo_number amount, variance;
    xo_number_init(&amount);
    xo_number_init(&variance);
    bool ok = true;
    for (slong level = climb->lowest; ok && level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        const xo_number *chance = &step->rule->chance;
        xo_rungs_sum(&variance, means, step->fall, level + 1, ctx);
        xo_number_mul(&variance, &variance, &variance, ctx);
        xo_number_complement(&amount, chance, ctx);
        xo_number_mul(&amount, &amount, chance, ctx);
        xo_number_mul(&amount, &amount, &variance, ctx);
        ok = xo_rungs_next_mean(&variance, variances, level, step->fall, chance, &amount, ctx);
        if (ok) {
            xo_rungs_set(variances, level, &variance, ctx);
        }
    }
    xo_number_clear(&amount);
    xo_number_clear(&variance);
    return ok;
}

/* Each output may be NULL. */
static bool find_moments(xo_number *step_means, xo_number *mean, xo_number *variance,
                         const xo_climb *climb, xo_tally tally, xo_context *ctx) {
    const xo_effort effort = xo_rungs_share_effort(climb->to - climb->lowest, ctx);
    xo_rungs means = xo_rungs_new(climb->lowest, climb->to);
    bool ok = fill_means(&means, climb, tally, ctx);
    if (ok && mean) {
        xo_rungs_sum(mean, &means, climb->from, climb->to, ctx);
    }
    if (ok && variance) {
        xo_rungs variances = xo_rungs_new(climb->lowest, climb->to);
        ok = fill_variances(&variances, &means, climb, ctx);
        xo_rungs_sum(variance, &variances, climb->from, climb->to, ctx);
        xo_rungs_clear(&variances);
    }
    for (size_t i = 0; step_means && i < means.count; i++) {
        xo_number_swap(&step_means[i], &means.figures[i]);
    }
    xo_rungs_clear(&means);
    ctx->effort = effort;
    return ok;
}

bool xo_climb_step_means(xo_number *out, const xo_climb *climb, xo_tally tally, xo_context *ctx) {
    return find_moments(out, NULL, NULL, climb, tally, ctx);
}

bool xo_climb_mean(xo_number *out, const xo_climb *climb, xo_tally tally, xo_context *ctx) {
    xo_method_note(&ctx->methods, &CLOSED_FORMS);
    return find_moments(NULL, out, NULL, climb, tally, ctx);
}

bool xo_climb_variance(xo_number *out, const xo_climb *climb, xo_tally tally, xo_context *ctx) {
    xo_method_note(&ctx->methods, &CLOSED_FORMS);
    return find_moments(NULL, NULL, out, climb, tally, ctx);
}

static void name_level(xo_text *text, const void *data, uint32_t state) {
    xo_text_format(text, "level %ld", ((const xo_climb *)data)->lowest + state);
}

void xo_climb_chain(xo_chain *chain, const xo_climb *climb, const xo_context *ctx) {
    xo_chain_init(chain, name_level, climb);
    xo_number miss;
    xo_number_init(&miss);
    for (slong level = climb->lowest; level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        const xo_number_id cost = xo_chain_share(chain, &step->rule->cost);
        xo_chain_add_state(chain);
        xo_chain_add_choice(chain);
        xo_chain_add_arrow(chain, (uint32_t)(level + 1 - climb->lowest),
                           xo_chain_share(chain, &step->rule->chance));
        xo_chain_set_amount(chain, XO_CLIMB_COST, cost);
        xo_number_complement(&miss, &step->rule->chance, ctx);
        if (!xo_number_is_zero(&miss)) {
            xo_chain_add_arrow(chain, (uint32_t)(step->fall - climb->lowest),
                               xo_chain_share(chain, &miss));
            xo_chain_set_amount(chain, XO_CLIMB_COST, cost);
        }
    }
    xo_chain_add_state(chain);
    xo_number_clear(&miss);
}
