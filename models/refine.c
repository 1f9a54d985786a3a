#include "models/refine.h"

#include "numeric/functions.h"

#include <assert.h>

/* ---- Ladders ---- */

void xo_ladder_clear(xo_ladder *ladder) {
    for (size_t i = 0; i < ladder->methods.count; i++) {
        xo_refine_method *method = &ladder->methods.items[i];
        for (size_t r = 0; r < method->rules.count; r++) {
            xo_number_clear(&method->rules.items[r].chance);
            xo_number_clear(&method->rules.items[r].cost);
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

/* ---- A figure for each level, with prefix sums for the levels that a failure loses ---- */

typedef struct {
    slong lowest;
    size_t count;
    xo_number *figures;
    xo_number *prefixes; /* the sum of the figures before each, and of them all */
} level_sums;

/* A difference of two balls has the width of both, which a short fall would compound level after
 * level. Short runs are therefore added up. */
enum { SHORT_RUN = 8 };

static const double MOST_KEPT_BITS = 4e9;

/* For the levels lowest..top - 1, which are then set in rising order. */
static level_sums level_sums_new(slong lowest, slong top) {
    const size_t count = (size_t)(top - lowest);
    return (level_sums){lowest, count, xo_numbers_new(count), xo_numbers_new(count + 1)};
}

static void level_sums_clear(level_sums *sums) {
    xo_numbers_free(sums->figures, sums->count);
    xo_numbers_free(sums->prefixes, sums->count + 1);
}

static void set_level(level_sums *sums, slong level, const xo_number *figure,
                      const xo_context *ctx) {
    const slong i = level - sums->lowest;
    xo_number_set(&sums->figures[i], figure);
    xo_number_add(&sums->prefixes[i + 1], &sums->prefixes[i], figure, ctx);
}

/* The sum over the levels from..to - 1. */
static void sum_levels(xo_number *out, const level_sums *sums, slong from, slong to,
                       const xo_context *ctx) {
    assert(sums->lowest <= from && from <= to);
    const slong first = from - sums->lowest;
    const slong end = to - sums->lowest;
    if (end - first > SHORT_RUN) {
        xo_number_sub(out, &sums->prefixes[end], &sums->prefixes[first], ctx);
        return;
    }
    xo_number_set_si(out, 0);
    for (slong i = first; i < end; i++) {
        xo_number_add(out, out, &sums->figures[i], ctx);
    }
}

/* The mean total from `level` to the next, when each try there adds `amount` and a failure leads
 * to `fall`: m(level) = (amount + (1 - chance) (m(fall) + ... + m(level - 1))) / chance. */
static bool mean_to_next_level(xo_number *out, const level_sums *sums, slong level, slong fall,
                               const xo_number *chance, const xo_number *amount, xo_context *ctx) {
    xo_number miss;
    xo_number_init(&miss);
    xo_number_complement(&miss, chance, ctx);
    sum_levels(out, sums, fall, level, ctx);
    xo_number_mul(out, out, &miss, ctx);
    xo_number_add(out, out, amount, ctx);
    xo_number_clear(&miss);
    return xo_work(ctx, SHORT_RUN) && xo_number_div(out, out, chance, ctx);
}

/* Shortens the fractions that the effort keeps to what it can pay for on each of that many levels.
 * The caller puts the returned effort back. */
static xo_effort share_effort(slong levels, xo_context *ctx) {
    const xo_effort whole = ctx->effort;
    slong bits = whole.exact_bits;
    while (bits > FLINT_BITS && ((double)levels * xo_gcd_work((double)bits) > whole.exact_work ||
                                 (double)levels * (double)bits > MOST_KEPT_BITS)) {
        bits /= 2;
    }
    ctx->effort.exact_bits = bits;
    return whole;
}

/* ---- The best method for each level ---- */

/* A climb passes through every level, and the mean cost of a level
 * only grows with those below it, so choosing from the bottom up is optimal for every start. */

/* Why a level cannot be climbed: the level at fault, which is lower when failures lead there. */
typedef struct {
    slong level;
    bool covered; /* but only with chance 0 */
} obstacle;

typedef struct {
    const xo_ladder *ladder;
    level_sums costs;
    level_sums tries;
    slong open_from;   /* every level from this one to the present can be climbed */
    obstacle blocking; /* what bars the level under open_from */
} search;

typedef struct {
    xo_climb_step step;
    xo_number cost;
    xo_number tries;
} candidate;

#define NO_CANDIDATE ((candidate){.cost = XO_NUMBER_ZERO, .tries = XO_NUMBER_ZERO})

static void candidate_clear(candidate *x) {
    xo_number_clear(&x->cost);
    xo_number_clear(&x->tries);
}

/* Bounds cannot show a tie, but two steps that do the same need none shown. */
static bool act_alike(const xo_climb_step *a, const xo_climb_step *b) {
    return a->fall == b->fall && xo_number_is_exact(&a->rule->chance) &&
           xo_number_is_exact(&a->rule->cost) &&
           xo_number_identical(&a->rule->chance, &b->rule->chance) &&
           xo_number_identical(&a->rule->cost, &b->rule->cost);
}

static bool offer(candidate *best, const search *s, xo_climb_step step, slong level,
                  xo_context *ctx) {
    if (best->step.rule && act_alike(&best->step, &step)) {
        return true;
    }
    const xo_refine_rule *rule = step.rule;
    candidate next = NO_CANDIDATE;
    int order = -1;
    bool ok = mean_to_next_level(&next.cost, &s->costs, level, step.fall, &rule->chance,
                                 &rule->cost, ctx) &&
              mean_to_next_level(&next.tries, &s->tries, level, step.fall, &rule->chance,
                                 &XO_NUMBER_ONE, ctx);
    if (ok && best->step.rule) {
        ok = xo_number_compare(&order, &next.cost, &best->cost, ctx) &&
             (order != 0 || xo_number_compare(&order, &next.tries, &best->tries, ctx));
    }
    if (ok && order < 0) {
        best->step = step;
        xo_number_swap(&best->cost, &next.cost);
        xo_number_swap(&best->tries, &next.tries);
    }
    candidate_clear(&next);
    return ok;
}

/* A method is ruled out by where its failures lead only if it can fail. */
static bool require_failures(const xo_refine_rule *rule, xo_context *ctx) {
    bool fails = false;
    return (xo_number_relate(&fails, &rule->chance, XO_LESS, &XO_NUMBER_ONE, ctx) && fails) ||
           xo_imprecise(ctx, rule->chance.doubt, "a chance of success cannot be told from 1");
}

/* Leaves the step without a rule, and moves the search past the level, when no method will do. */
static bool choose_level(xo_climb_step *step, search *s, slong level, xo_context *ctx) {
    const xo_ladder *ladder = s->ladder;
    candidate best = NO_CANDIDATE;
    obstacle cause = {.level = level};
    bool ok = xo_work(ctx, ladder->methods.count);
    for (size_t i = 0; ok && i < ladder->methods.count; i++) {
        const xo_refine_rule *rule = xo_refine_rule_at(&ladder->methods.items[i], level);
        if (!rule) {
            continue;
        }
        const slong fall = xo_refine_fall(ladder, rule, level);
        if (xo_number_is_zero(&rule->chance)) {
            cause.covered = cause.covered || cause.level == level;
        } else if (fall < s->open_from) {
            ok = xo_number_is_exact(&rule->chance) || require_failures(rule, ctx);
            cause = fall < ladder->lowest ? (obstacle){.level = fall} : s->blocking;
        } else {
            ok = offer(&best, s, (xo_climb_step){i, rule, fall}, level, ctx);
        }
    }
    *step = best.step;
    set_level(&s->costs, level, &best.cost, ctx);
    set_level(&s->tries, level, &best.tries, ctx);
    if (!step->rule) {
        s->open_from = level + 1;
        s->blocking = cause;
    }
    candidate_clear(&best);
    return ok;
}

static bool refuse_level(obstacle cause, slong level, xo_context *ctx) {
    const char *fault = cause.covered ? "has a chance of success at" : "covers";
    return (cause.level == level
                ? xo_fail(ctx, XO_INVALID, "no method %s level %ld, so level %ld is out of reach",
                          fault, level, level + 1)
                : xo_fail(ctx, XO_INVALID,
                          "no method %s level %ld, and failures at level %ld can lead there", fault,
                          cause.level, level)) ||
           xo_cure(ctx, "add a method for level %ld", cause.level);
}

/* Keeps the steps from the lowest level that failures can lead to. */
static void keep_reached(xo_climb *climb, const xo_climb_step *steps, slong base) {
    for (slong level = climb->to - 1; level >= climb->lowest; level--) {
        climb->lowest = FLINT_MIN(climb->lowest, steps[level - base].fall);
    }
    const size_t count = (size_t)(climb->to - climb->lowest);
    climb->steps = XO_NEW(xo_climb_step, count);
    memcpy(climb->steps, steps + (climb->lowest - base), count * sizeof *steps);
}

static bool search_levels(xo_climb *climb, const xo_ladder *ladder, xo_context *ctx) {
    const slong base = ladder->lowest;
    const xo_effort effort = share_effort(climb->to - base, ctx);
    search s = {.ladder = ladder,
                .costs = level_sums_new(base, climb->to),
                .tries = level_sums_new(base, climb->to),
                .open_from = base};
    xo_climb_step *steps = XO_NEW(xo_climb_step, s.costs.count);
    bool ok = true;
    for (slong level = base; ok && level < climb->to; level++) {
        ok = choose_level(&steps[level - base], &s, level, ctx) &&
             (s.open_from <= climb->from || refuse_level(s.blocking, level, ctx));
    }
    if (ok) {
        keep_reached(climb, steps, base);
    }
    xo_free(steps);
    level_sums_clear(&s.costs);
    level_sums_clear(&s.tries);
    ctx->effort = effort;
    return ok;
}

bool xo_climb_choose(xo_climb *climb, const xo_ladder *ladder, slong from, slong to,
                     xo_context *ctx) {
    xo_climb_clear(climb);
    *climb = (xo_climb){
        .base = from == to ? from : ladder->lowest, .lowest = from, .from = from, .to = to};
    if (from > to) {
        return xo_fail(ctx, XO_INVALID, "the start, level %ld, is above the goal, level %ld", from,
                       to) ||
               xo_cure(ctx, "a climb goes from the lower level to the higher");
    }
    if (from == to) {
        return true;
    }
    if (from < ladder->lowest) {
        return refuse_level((obstacle){.level = from}, from, ctx);
    }
    ctx->unrecorded++;
    const bool ok = xo_ladder_fits(to - ladder->lowest, ladder->methods.count, ctx) &&
                    search_levels(climb, ladder, ctx);
    ctx->unrecorded--;
    return ok;
}

/* ---- The figures of a climb ---- */

static const xo_method CLOSED_FORMS = {"the closed forms of a ladder, level by level",
                                       "none; they are identities", "docs/methods/refine.md"};

void xo_climb_clear(xo_climb *climb) {
    xo_free(climb->steps);
    *climb = (xo_climb){0};
}

static bool fill_means(level_sums *means, const xo_climb *climb, xo_climb_total total,
                       xo_context *ctx) {
    xo_number count, mean;
    xo_number_init(&count);
    xo_number_init(&mean);
    bool ok = true;
    for (slong level = climb->lowest; ok && level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        xo_number_set_si(&count, total.kind == XO_TOTAL_TRIES || step->method == total.method);
        const xo_number *amount = total.kind == XO_TOTAL_COST ? &step->rule->cost : &count;
        ok = mean_to_next_level(&mean, means, level, step->fall, &step->rule->chance, amount, ctx);
        if (ok) {
            set_level(means, level, &mean, ctx);
        }
    }
    xo_number_clear(&count);
    xo_number_clear(&mean);
    return ok;
}

/* With q = 1 - p, and M the mean from the level fallen to up to the next level, the variance is
 * (p q M^2 + q (the variances of the levels lost)) / p: a mean whose amount is p q M^2. */
static bool fill_variances(level_sums *variances, const level_sums *means, const xo_climb *climb,
                           xo_context *ctx) {
    xo_number amount, variance;
    xo_number_init(&amount);
    xo_number_init(&variance);
    bool ok = true;
    for (slong level = climb->lowest; ok && level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        const xo_number *chance = &step->rule->chance;
        sum_levels(&variance, means, step->fall, level + 1, ctx);
        xo_number_mul(&variance, &variance, &variance, ctx);
        xo_number_complement(&amount, chance, ctx);
        xo_number_mul(&amount, &amount, chance, ctx);
        xo_number_mul(&amount, &amount, &variance, ctx);
        ok = mean_to_next_level(&variance, variances, level, step->fall, chance, &amount, ctx);
        if (ok) {
            set_level(variances, level, &variance, ctx);
        }
    }
    xo_number_clear(&amount);
    xo_number_clear(&variance);
    return ok;
}

/* Each output may be NULL. */
static bool find_moments(xo_number *step_means, xo_number *mean, xo_number *variance,
                         const xo_climb *climb, xo_climb_total total, xo_context *ctx) {
    const xo_effort effort = share_effort(climb->to - climb->lowest, ctx);
    level_sums means = level_sums_new(climb->lowest, climb->to);
    bool ok = fill_means(&means, climb, total, ctx);
    if (ok && mean) {
        sum_levels(mean, &means, climb->from, climb->to, ctx);
    }
    if (ok && variance) {
        level_sums variances = level_sums_new(climb->lowest, climb->to);
        ok = fill_variances(&variances, &means, climb, ctx);
        sum_levels(variance, &variances, climb->from, climb->to, ctx);
        level_sums_clear(&variances);
    }
    for (size_t i = 0; step_means && i < means.count; i++) {
        xo_number_swap(&step_means[i], &means.figures[i]);
    }
    level_sums_clear(&means);
    ctx->effort = effort;
    return ok;
}

bool xo_climb_step_means(xo_number *out, const xo_climb *climb, xo_climb_total total,
                         xo_context *ctx) {
    return find_moments(out, NULL, NULL, climb, total, ctx);
}

bool xo_climb_mean(xo_number *out, const xo_climb *climb, xo_climb_total total, xo_context *ctx) {
    xo_method_note(&ctx->methods, &CLOSED_FORMS);
    return find_moments(NULL, out, NULL, climb, total, ctx);
}

bool xo_climb_variance(xo_number *out, const xo_climb *climb, xo_climb_total total,
                       xo_context *ctx) {
    xo_method_note(&ctx->methods, &CLOSED_FORMS);
    return find_moments(NULL, NULL, out, climb, total, ctx);
}

/* ---- Ladders as chains ---- */

/* The data is the level of state 0. */
static void name_level(xo_text *text, const void *data, uint32_t state) {
    xo_text_format(text, "level %ld", *(const slong *)data + state);
}

/* Adds a choice that makes one try. Besides its cost, it earns 1 of the reward `uses`, unless that
 * is XO_NO_REWARD. */
static void add_try(xo_chain *chain, const xo_refine_rule *rule, uint32_t success, uint32_t failure,
                    uint32_t uses, const xo_context *ctx) {
    xo_number miss;
    xo_number_init(&miss);
    xo_number_complement(&miss, &rule->chance, ctx);
    const xo_number *chances[] = {&rule->chance, &miss};
    xo_chain_add_choice(chain);
    for (size_t i = 0; i < XO_COUNT(chances); i++) {
        if (xo_number_is_zero(chances[i])) {
            continue;
        }
        xo_chain_add_arrow(chain, i == 0 ? success : failure, xo_chain_share(chain, chances[i]));
        xo_chain_set_amount(chain, XO_CLIMB_COST, xo_chain_share(chain, &rule->cost));
        if (uses != XO_NO_REWARD) {
            xo_chain_set_amount(chain, uses, XO_ONE_ID);
        }
    }
    xo_number_clear(&miss);
}

void xo_climb_chain(xo_chain *chain, const xo_climb *climb, const xo_context *ctx) {
    xo_chain_init(chain, name_level, &climb->lowest);
    for (slong level = climb->lowest; level < climb->to; level++) {
        const xo_climb_step *step = xo_climb_at(climb, level);
        xo_chain_add_state(chain);
        add_try(chain, step->rule, (uint32_t)(level + 1 - climb->lowest),
                (uint32_t)(step->fall - climb->lowest), XO_NO_REWARD, ctx);
    }
    xo_chain_add_state(chain);
}

/* In the game of the whole ladder, which is the witness that a climb is the best. */
static uint32_t state_of(const xo_climb *climb, slong level) {
    return (uint32_t)(level - climb->base);
}

uint32_t xo_climb_reward(xo_climb_total total) {
    if (total.kind == XO_TOTAL_USES) {
        return XO_CLIMB_COST + 1 + (uint32_t)total.method;
    }
    return total.kind == XO_TOTAL_COST ? XO_CLIMB_COST : XO_STEPS;
}

/* A method that does not apply, and a fall off the ladder, lead to a trap after the goal. */
void xo_ladder_game(xo_chain *game, const xo_climb *climb, const xo_ladder *ladder,
                    const xo_context *ctx) {
    const uint32_t trap = state_of(climb, climb->to) + 1;
    xo_chain_init(game, name_level, &climb->base);
    for (slong level = climb->base; level < climb->to; level++) {
        xo_chain_add_state(game);
        for (size_t i = 0; i < ladder->methods.count; i++) {
            const xo_refine_rule *rule = xo_refine_rule_at(&ladder->methods.items[i], level);
            if (!rule) {
                xo_chain_add_choice(game);
                xo_chain_add_arrow(game, trap, XO_ONE_ID);
                continue;
            }
            const slong fall = xo_refine_fall(ladder, rule, level);
            add_try(game, rule, state_of(climb, level + 1),
                    fall < climb->base ? trap : state_of(climb, fall),
                    xo_climb_reward((xo_climb_total){XO_TOTAL_USES, i}), ctx);
        }
    }
    xo_chain_add_state(game);
    xo_chain_add_state(game);
    xo_chain_add_choice(game);
    xo_chain_add_arrow(game, trap, XO_ONE_ID);
}

/* The climb's own methods are selected, since it breaks ties in its own way. */
bool xo_climb_policy(xo_optimum *optimum, xo_policy_question *question, xo_chain *induced,
                     const xo_chain *game, const xo_climb *climb, xo_context *ctx) {
    *question = (xo_policy_question){.game = game,
                                     .start = state_of(climb, climb->from),
                                     .sense = XO_MINIMIZE,
                                     .reward = XO_CLIMB_COST};
    if (!xo_optimize(optimum, question, ctx)) {
        return false;
    }
    bool *reached = XO_NEW(bool, optimum->count);
    for (slong level = climb->lowest; level < climb->to; level++) {
        reached[state_of(climb, level)] = true;
        optimum->selection[state_of(climb, level)] = (uint32_t)xo_climb_at(climb, level)->method;
    }
    xo_chain_induce(induced, game, optimum->selection, reached);
    xo_free(reached);
    return true;
}
