#include "lang/states/cutoff.h"

#include "numeric/functions.h"
#include "numeric/tracker.h"

static const xo_method CUT_OFF = {
    "cutting the game off after its nearest states",
    "the chance of ever passing the cut bounds what the rest of the game can change",
    "docs/methods/chains.md"};

/* A cut is tried once LAG times its states are built, so that all cuts add about an eighth to the
 * work on a game that turns out to be finite. Past LARGE_GAME states, fractions are not cheap. */
enum { FIRST_CUT = 1 << 5, WIDENING = 2, LAG = 16, LARGE_GAME = 1 << 17 };

/* The graph of a finite game may show a chance to be exactly 1, which no cut can. So a chance that
 * may be 1 waits for this many states. */
enum { VERY_LARGE_GAME = 1 << 21 };

/* When the steps are what is too many, wider cuts than this must each halve the frontier's chance.
 */
enum { LAST_IDLE_CUT = 1 << 6 };

typedef struct {
    const xo_state *start;
    const xo_chance_question *question;
    xo_evaluator *evaluator;
    uint32_t tried;        /* the states of the widest cut so far */
    uint32_t cut;          /* of the widest that play may stay inside; else 0 */
    bool narrow;           /* that one has the accuracy that is asked for */
    xo_number bounds;      /* that it gave, if it is narrow */
    xo_method_set methods; /* that gave them */
    mag_t frontier;        /* a bound on its chance in the widest */
    bool halved;           /* against the cut before */
    bool exhausted;        /* no wider cut can be solved */
    bool accepted;
} widening;

static bool may_be_one(const xo_number *x, const xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, ctx->effort.precision);
    const bool may = arb_contains_si(ball, 1);
    arb_clear(ball);
    return may;
}

/* Whether part < whole / 2^accuracy, in size. */
static bool is_negligible(const xo_number *part, const xo_number *whole, const xo_context *ctx) {
    arb_t a, b;
    arb_init(a);
    arb_init(b);
    xo_number_ball(a, part, ctx->effort.precision);
    xo_number_ball(b, whole, ctx->effort.precision);
    arb_mul_2exp_si(a, a, ctx->effort.accuracy);
    const bool below = arb_lt(a, b) || arb_is_zero(a);
    arb_clear(a);
    arb_clear(b);
    return below;
}

/* The chance of coming to a state that the cut has left unexpanded. */
static bool chance_of_frontier(xo_number *out, const xo_position *at, uint32_t cut,
                               const xo_number *steps, xo_context *ctx) {
    const uint32_t count = xo_chain_state_count(at->play->chain);
    bool *frontier = XO_NEW(bool, count);
    for (uint32_t state = cut; state < count; state++) {
        frontier[state] = true;
    }
    const xo_targets goal = {frontier, false};
    const bool ok = steps ? xo_position_horizon(out, at, XO_ASK_WITHIN, goal, steps, ctx)
                          : xo_position_answer(out, at, XO_ASK_REACH, 0, goal, ctx);
    xo_free(frontier);
    return ok;
}

/* Plays that never come to the frontier are the same in both games. So with v the chance in the cut
 * game and f that of the frontier, v - f <= chance <= v + f. */
static bool enclose(xo_number *out, const xo_number *v, const xo_number *f, bool only_rises,
                    xo_context *ctx) {
    xo_number *ends = xo_numbers_new(2);
    xo_number_sub(&ends[0], v, only_rises ? &XO_NUMBER_ZERO : f, ctx);
    xo_number_add(&ends[1], v, f, ctx);
    bool ok = xo_number_max(&ends[0], &ends[0], &XO_NUMBER_ZERO, ctx) &&
              xo_number_min(&ends[1], &ends[1], &XO_NUMBER_ONE, ctx);
    xo_recording recording = xo_record_begin(ctx, "cutoff", &ends[0], &ends[1], NULL);
    ok = ok &&
         xo_number_set_between(out, &ends[0], &ends[1], ctx->effort.precision, XO_IRRATIONAL, ctx);
    xo_numbers_free(ends, 2);
    return xo_record_end(&recording, ok, out, ctx);
}

static void note_frontier(widening *job, uint32_t cut, const xo_number *chance,
                          const xo_context *ctx) {
    arb_t ball;
    mag_t half;
    arb_init(ball);
    mag_init(half);
    xo_number_ball(ball, chance, ctx->effort.precision);
    mag_mul_2exp_si(half, job->frontier, -1);
    arb_get_mag(job->frontier, ball);
    job->halved = mag_cmp(job->frontier, half) < 0;
    job->cut = may_be_one(chance, ctx) ? job->cut : cut;
    arb_clear(ball);
    mag_clear(half);
}

/* Notes what the cut is worth. It gives bounds if they may be narrow, or `anyway`. */
static bool try_cut(widening *job, uint32_t cut, bool anyway) {
    const xo_chance_question *question = job->question;
    xo_context *ctx = job->evaluator->ctx;
    xo_extent extent = question->extent;
    extent.states = cut;
    xo_space *space = xo_space_build(job->start, extent, job->evaluator);
    if (!space) {
        return false;
    }
    const xo_position at = {space, &space->play, .state = 0};
    xo_number *value = xo_numbers_new(2);
    xo_number *frontier = value + 1;
    bool ok = xo_space_require_no_choice(space, ctx) &&
              chance_of_frontier(frontier, &at, cut, question->steps, ctx);
    if (ok && (anyway || is_negligible(frontier, &XO_NUMBER_ONE, ctx))) {
        ok = question->answer(value, &at, question->data, ctx) &&
             enclose(&job->bounds, value, frontier, question->only_rises, ctx);
        job->narrow = ok && is_negligible(frontier, value, ctx);
    }
    if (ok) {
        note_frontier(job, cut, frontier, ctx);
    }
    xo_numbers_free(value, 2);
    xo_space_free(space);
    return ok;
}

/* Tries cuts of up to that many states, until one is narrow. It fails only if work is stopped. */
static bool widen(widening *job, uint32_t most) {
    xo_context *ctx = job->evaluator->ctx;
    const xo_method_set outer = ctx->methods.used;
    bool ok = true;
    ctx->unrecorded++;
    for (uint32_t cut = FLINT_MAX(FIRST_CUT, job->tried * WIDENING);
         !job->narrow && !job->exhausted && cut <= most; cut *= WIDENING) {
        ctx->methods.used = (xo_method_set){0};
        job->tried = cut;
        job->exhausted = !try_cut(job, cut, false);
        job->methods = ctx->methods.used;
        ok = !job->exhausted || ctx->failure.status != XO_STOPPED;
    }
    ctx->unrecorded--;
    ctx->methods.used = outer;
    return ok;
}

/* Ends the building of the whole game, with a failure that is then dropped, once a cut will do. */
static bool go_on_building(void *data, uint32_t built, xo_context *ctx) {
    widening *job = data;
    if (built < LARGE_GAME) {
        return true;
    }
    if (!widen(job, built / LAG)) {
        return false;
    }
    job->accepted = job->narrow && (built >= VERY_LARGE_GAME || !may_be_one(&job->bounds, ctx));
    return !job->accepted || xo_fail(ctx, XO_LIMIT, "a cut settles this chance");
}

static bool give_bounds(xo_number *out, widening *job) {
    xo_context *ctx = job->evaluator->ctx;
    if (job->narrow && !xo_tracing(ctx)) {
        xo_method_set_add(&ctx->methods.used, job->methods);
    } else if (!try_cut(job, job->cut, true)) {
        return false;
    }
    xo_method_note(&ctx->methods, &CUT_OFF);
    xo_number_swap(out, &job->bounds);
    out->doubt = job->narrow ? XO_IRRATIONAL : XO_BRACKETED;
    return true;
}

/* After a failure on the whole extent. It stands unless it is a limit and some cut says more. */
static bool settle_for_a_cut(xo_number *out, widening *job, bool was_built) {
    xo_context *ctx = job->evaluator->ctx;
    const xo_failure failure = ctx->failure;
    const uint32_t widest = ctx->most_states / LAG;
    bool ok = failure.status == XO_LIMIT && widen(job, was_built ? LAST_IDLE_CUT : widest);
    while (ok && job->halved && !job->narrow && !job->exhausted &&
           job->tried * WIDENING <= widest) {
        ok = widen(job, job->tried * WIDENING);
    }
    if (ok) {
        ctx->failure = failure;
    }
    return ok && (was_built ? job->narrow : job->cut > 0) && give_bounds(out, job);
}

/* Very many steps are first tried on the beginning of the game: if they are too much work there,
 * millions of states are spared. */
static uint32_t first_depth(const xo_chance_question *question) {
    enum { VERY_MANY = XO_MOST_STATES / 4 };
    return question->steps && question->extent.steps >= VERY_MANY ? 1 : question->extent.steps;
}

bool xo_games_chance(xo_number *out, const xo_state *start, const xo_chance_question *question,
                     xo_evaluator *evaluator) {
    xo_context *ctx = evaluator->ctx;
    widening job = {start, question, evaluator, .bounds = XO_NUMBER_ZERO};
    /* Bounds from a cut do not show that a chance is continuous. */
    const bool may_cut = !xo_state_has_aim(start) && !ctx->effort.continuous &&
                         !(ctx->tracker && ctx->tracker->strict);
    xo_extent extent = question->extent;
    if (may_cut && !xo_effort_seeks_fractions(&ctx->effort)) {
        extent.go_on = go_on_building;
        extent.data = &job;
    }
    extent.steps = first_depth(question);
    xo_position at;
    bool built = true;
    bool ok = true;
    for (bool last = false; ok && !last; extent.steps = question->extent.steps) {
        last = extent.steps == question->extent.steps;
        built =
            (question->alone ? xo_games_play_alone : xo_games_play)(&at, start, extent, evaluator);
        ok = built && question->answer(out, &at, question->data, ctx);
    }
    if (!ok && may_cut && (!built || (question->steps && at.space->steps != XO_ALL_STEPS))) {
        ok = job.accepted ? give_bounds(out, &job) : settle_for_a_cut(out, &job, built);
    }
    xo_number_clear(&job.bounds);
    mag_clear(job.frontier);
    return ok;
}
