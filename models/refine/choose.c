/* The best method for each level. A climb passes through every level, and the mean cost of a level
 * only grows with those below it, so choosing from the bottom up is optimal for every start. */
#include "models/refine/climb.h"
#include "models/refine/rungs.h"

/* Why a level cannot be climbed: the level at fault, which is lower when failures lead there. */
typedef struct {
    slong level;
    bool covered; /* but only with chance 0 */
} obstacle;

typedef struct {
    const xo_ladder *ladder;
    xo_rungs costs;
    xo_rungs tries;
    slong open_from;   /* every level from this one to the present can be climbed */
    obstacle blocking; /* what bars the level under open_from */
    xo_number one;
} search;

typedef struct {
    xo_climb_step step;
    xo_number cost;
    xo_number tries;
} candidate;

static void candidate_init(candidate *x) {
    x->step = (xo_climb_step){0};
    xo_number_init(&x->cost);
    xo_number_init(&x->tries);
}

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
    candidate next;
    candidate_init(&next);
    int order = -1;
    bool ok =
        xo_rungs_next_mean(&next.cost, &s->costs, level, step.fall, &rule->chance, &rule->cost,
                           ctx) &&
        xo_rungs_next_mean(&next.tries, &s->tries, level, step.fall, &rule->chance, &s->one, ctx);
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
    candidate best;
    candidate_init(&best);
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
    xo_rungs_set(&s->costs, level, &best.cost, ctx);
    xo_rungs_set(&s->tries, level, &best.tries, ctx);
    if (!step->rule) {
        s->open_from = level + 1;
        s->blocking = cause;
    }
    candidate_clear(&best);
    return ok;
}

static bool refuse_level(obstacle cause, slong level, xo_context *ctx) {
    const char *fault = cause.covered ? "has a chance of success at" : "covers";
    if (cause.level == level) {
        xo_failure_set(ctx, XO_INVALID, 0, "no method %s level %ld, so level %ld is out of reach",
                       fault, level, level + 1);
    } else {
        xo_failure_set(ctx, XO_INVALID, 0,
                       "no method %s level %ld, and failures at level %ld can lead there", fault,
                       cause.level, level);
    }
    return xo_cure(ctx, "add a method for level %ld", cause.level);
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
    const xo_effort effort = xo_rungs_share_effort(climb->to - base, ctx);
    search s = {.ladder = ladder,
                .costs = xo_rungs_new(base, climb->to),
                .tries = xo_rungs_new(base, climb->to),
                .open_from = base};
    xo_number_init(&s.one);
    xo_number_set_si(&s.one, 1);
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
    xo_number_clear(&s.one);
    xo_rungs_clear(&s.costs);
    xo_rungs_clear(&s.tries);
    ctx->effort = effort;
    return ok;
}

bool xo_climb_choose(xo_climb *climb, const xo_ladder *ladder, slong from, slong to,
                     xo_context *ctx) {
    xo_climb_clear(climb);
    *climb = (xo_climb){.lowest = from, .from = from, .to = to};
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
    return xo_ladder_fits(to - ladder->lowest, ladder->methods.count, ctx) &&
           search_levels(climb, ladder, ctx);
}
