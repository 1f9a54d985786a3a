#include "numeric/settle.h"

#include "numeric/provenance.h"
#include "numeric/trace.h"

#include <math.h>

enum {
    SPARE_BITS = 8,       /* so that few values are too near a rounding boundary at first */
    WHOLE_PART_BITS = 20, /* a first guess at what stands before the point */
    BALL_ATTEMPTS = 3,    /* cancellation is far more common than a tie, and cheaper to cure */
    LATE_ATTEMPT = 5,     /* which has the bits to show that a long fraction is near */
    LONG_FRACTION_BITS = 4096,
    MOST_EXTRA_BITS = 1 << 18,
    EXACT_GROWTH = 32,
    MOST_GROWTH = 16, /* of the operations in an attempt: the square of that of its precision */
};

/* The most work that may be expected of one exact result, and of the next attempt with balls.
 * Values that sharp bounds did not part are nearly always equal, so they get about a second. */
static const double MOST_EXACT_WORK = 3e11;
static const double MOST_BALL_WORK = 2e10;
static const double MOST_TIE_WORK = 1e9;

static slong accuracy_for(xo_grid grid) {
    const slong bits = (slong)ceil((double)FLINT_MAX(grid.count, 0) * log2(10)) + SPARE_BITS;
    return grid.unit == XO_PLACES ? bits + WHOLE_PART_BITS : bits;
}

static bool raise_precision(xo_effort *effort, int attempts, slong most, double operations,
                            bool tie) {
    const bool early = attempts < BALL_ATTEMPTS;
    const slong precision = FLINT_MIN(most, effort->precision * (early ? 2 : 4));
    const double work = operations * xo_multiplication_work((double)precision);
    const double budget = tie ? MOST_TIE_WORK : early ? HUGE_VAL : MOST_BALL_WORK;
    if (precision <= effort->precision || work > budget) {
        return false;
    }
    effort->accuracy += precision - effort->precision;
    effort->precision = precision;
    return true;
}

static slong next_exact_bits(const xo_effort *effort) {
    return FLINT_MIN(XO_MOST_EXACT_BITS, effort->exact_bits * EXACT_GROWTH);
}

static bool raise_exactness(xo_effort *effort) {
    const bool room = effort->exact_work < MOST_EXACT_WORK;
    effort->exact_bits = next_exact_bits(effort);
    effort->exact_work = fmin(MOST_EXACT_WORK, effort->exact_work * EXACT_GROWTH);
    return room;
}

/* Longer fractions settle a doubt that only their cost caused. One that is also irrational may go
 * with them, as for the root of a long square, but seldom does, so only short work is repeated. */
static bool may_become_exact(const xo_effort *effort, xo_doubt doubt, double operations) {
    const double work = operations * xo_multiplication_work((double)next_exact_bits(effort));
    return doubt == XO_ROUNDED || (doubt == (XO_ROUNDED | XO_IRRATIONAL) && work <= MOST_BALL_WORK);
}

/* No effort narrows a bracket, but the rest of a value's doubt may be what makes it wide. So it is
 * tried again while it narrows, or a few times if its radius is not known. */
static bool may_narrow(const xo_failure *failure, int attempts, double earlier_radius_bits) {
    if (!(failure->doubt & XO_BRACKETED) || failure->doubt == XO_BRACKETED) {
        return failure->doubt != XO_BRACKETED;
    }
    return isnan(failure->radius_bits)
               ? attempts < BALL_ATTEMPTS
               : isnan(earlier_radius_bits) || failure->radius_bits < earlier_radius_bits - 1;
}

typedef enum { UNTRIED, FRUITLESS, FRUITFUL } equalities;

static bool may_be_equality(const xo_failure *failure) {
    return (failure->status == XO_IMPRECISE || failure->status == XO_UNDECIDED) &&
           (failure->doubt & XO_IRRATIONAL) && !(failure->doubt & (XO_VARIED | XO_BRACKETED));
}

/* Repeats an attempt that has failed, now proving the equalities that its bounds suggest. */
static bool try_equalities(equalities *state, xo_attempt attempt, void *job, xo_context *ctx) {
    bool proved = false;
    /* Where only a fraction is lacking, no later attempt would have the bits to see a long one. */
    const slong spare = ctx->failure.status == XO_UNDECIDED ? LONG_FRACTION_BITS : 0;
    ctx->effort.precision += spare;
    const bool ok = xo_with_provenance(&proved, attempt, job, ctx);
    ctx->effort.precision -= spare;
    *state = proved ? FRUITFUL : FRUITLESS;
    return ok;
}

bool xo_settle(xo_attempt attempt, void *job, const xo_goal *goal, xo_context *ctx) {
    const xo_effort outer = ctx->effort;
    const slong outer_turns = ctx->turns;
    ctx->effort = xo_effort_first(accuracy_for(goal->grid));
    while (goal->exact && raise_exactness(&ctx->effort)) {
    }
    if (ctx->trace && ctx->trace->for_lean) {
        raise_exactness(&ctx->effort); /* to fractions as long as Lean can check */
    }
    slong most = MOST_EXTRA_BITS + 4 * ctx->effort.precision;
    bool ok = false;
    double earlier = INFINITY;
    double radius_bits = NAN;
    equalities tried = UNTRIED;
    ctx->effort.provenance = outer.provenance;
    for (int attempts = 1;; attempts++) {
        const uint64_t before = ctx->operations;
        ctx->methods.used = (xo_method_set){0};
        ctx->failure.tie = false;
        ctx->recalled = 0;
        ctx->bracket_cause[0] = '\0';
        ok = tried == FRUITFUL ? xo_with_provenance(NULL, attempt, job, ctx) : attempt(job, ctx);
        /* What was only remembered this time must be worked out again at the next effort. */
        const double operations = (double)FLINT_MAX(ctx->operations - before, ctx->recalled);
        if (!ok && tried != FRUITFUL && may_be_equality(&ctx->failure) &&
            (tried == UNTRIED ? ctx->failure.tie || attempts == BALL_ATTEMPTS ||
                                    ctx->failure.status == XO_UNDECIDED
                              : attempts == LATE_ATTEMPT)) {
            ctx->turns = outer_turns;
            ok = try_equalities(&tried, attempt, job, ctx);
        }
        ctx->progress = (xo_progress){0};
        ctx->turns = outer_turns;
        if (ok || ctx->failure.status != XO_IMPRECISE) {
            break;
        }
        const xo_doubt doubt = ctx->failure.doubt;
        most = FLINT_MAX(most, MOST_EXTRA_BITS + ctx->failure.least_accuracy);
        /* The operations of the next attempt are expected to grow as those of this one did. */
        const double growth = fmin(MOST_GROWTH, fmax(1, operations / fmax(1, earlier)));
        earlier = operations;
        const bool finer =
            may_narrow(&ctx->failure, attempts, radius_bits) &&
            raise_precision(&ctx->effort, attempts, most, operations * growth, ctx->failure.tie);
        radius_bits = doubt & XO_BRACKETED ? ctx->failure.radius_bits : (double)NAN;
        const bool longer = (attempts >= BALL_ATTEMPTS || !finer) &&
                            may_become_exact(&ctx->effort, doubt, operations * growth) &&
                            raise_exactness(&ctx->effort);
        if (!finer && !longer) {
            ctx->failure.status = XO_UNDECIDED;
            if (ctx->failure.cure[0] == '\0' && !(doubt & XO_BRACKETED)) {
                xo_failure_set_cure(ctx, "bounds cannot show that two values are equal; simplify "
                                         "the expression, or allow a margin: abs(a - b) < 1e-30");
            }
            break;
        }
    }
    ctx->effort = outer;
    return ok;
}
