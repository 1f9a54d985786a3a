#include "models/chain/horizon.h"

#include "models/chain/arithmetic.h"
#include "models/chain/stepper.h"
#include "models/chain/tracked.h"

#include <arb_mat.h>
#include <assert.h>

/* ---- Very many steps, by squaring the matrix in balls ---- */

static const xo_method SQUARING = {"squaring the matrix of one step",
                                   "its entries are fractions or balls, and none is negative",
                                   "docs/methods/chains.md"};

/* A squaring doubles the relative error, so the balls have one more bit for each power. */
enum { MOST_POWERS = 64 };
enum { PRODUCT_WORK = 4 }; /* of a product of balls, where one of the stepper's floats is 1 */

typedef struct {
    const xo_transient *problem;
    slong size; /* rows and columns are in the order of problem->reached */
    slong precision;
    xo_doubt doubt;
    int count;
    arb_mat_t matrices[MOST_POWERS]; /* number k takes 2^k steps */
} matrix_powers;

static void fill_row(matrix_powers *p, slong row, const uint32_t *column_of) {
    const xo_chain *chain = p->problem->chain;
    const uint32_t slot = p->problem->reached.items[row];
    if (p->problem->rests[slot]) {
        arb_one(arb_mat_entry(p->matrices[0], row, row));
        return;
    }
    arb_t ball;
    arb_init(ball);
    const xo_id_range arrows = xo_chain_arrows(chain, NULL, slot);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_number *chance = xo_chain_number(chain, chain->arrows.items[i].chance);
        const uint32_t next = xo_transient_slot(p->problem, chain->arrows.items[i].target);
        if (next != XO_ABSENT) {
            arb_ptr entry = arb_mat_entry(p->matrices[0], row, column_of[next]);
            xo_number_ball(ball, chance, p->precision);
            arb_add(entry, entry, ball, p->precision);
            p->doubt |= chance->doubt;
        }
    }
    arb_clear(ball);
}

/* The problem, which reaches some slot, outlives the powers. */
static matrix_powers *powers_new(const xo_transient *problem, slong precision) {
    matrix_powers *p = XO_NEW(matrix_powers, 1);
    *p = (matrix_powers){problem, (slong)problem->reached.count, precision + MOST_POWERS,
                         .count = 1};
    arb_mat_init(p->matrices[0], p->size, p->size);
    uint32_t *column_of = XO_NEW(uint32_t, problem->outside + 1);
    for (uint32_t column = 0; column < p->size; column++) {
        column_of[problem->reached.items[column]] = column;
    }
    for (slong row = 0; row < p->size; row++) {
        fill_row(p, row, column_of);
    }
    xo_free(column_of);
    return p;
}

static void powers_free(matrix_powers *powers) {
    for (int k = 0; powers && k < powers->count; k++) {
        arb_mat_clear(powers->matrices[k]);
    }
    xo_free(powers);
}

static bool square_up_to(matrix_powers *p, int count, xo_context *ctx) {
    for (; p->count < count; p->count++) {
        ctx->progress =
            (xo_progress){"doubling steps", (uint64_t)p->count, .total = (uint64_t)count};
        if (!xo_work(ctx, (uint64_t)(p->size * p->size * p->size))) {
            return false;
        }
        arb_mat_init(p->matrices[p->count], p->size, p->size);
        arb_mat_sqr(p->matrices[p->count], p->matrices[p->count - 1], p->precision);
    }
    return true;
}

/* The problem's answer. */
static bool powers_value(xo_number *out, matrix_powers *powers, uint64_t steps, xo_context *ctx) {
    xo_method_note(&ctx->methods, &SQUARING);
    const xo_transient *problem = powers->problem;
    const int bits = (int)FLINT_BIT_COUNT(steps);
    if (!square_up_to(powers, bits, ctx) ||
        !xo_work(ctx, (uint64_t)(bits * powers->size * powers->size))) {
        return false;
    }
    arb_mat_t chances;
    arb_t sum;
    arb_mat_init(chances, 1, powers->size);
    arb_init(sum);
    arb_one(arb_mat_entry(chances, 0, 0));
    for (int k = 0; k < bits; k++) {
        if (steps >> k & 1) {
            arb_mat_mul(chances, chances, powers->matrices[k], powers->precision);
        }
    }
    for (slong i = 0; i < powers->size; i++) {
        if (xo_transient_counts(problem, problem->goal, problem->reached.items[i])) {
            arb_add(sum, sum, arb_mat_entry(chances, 0, i), powers->precision);
        }
    }
    const bool ok = xo_set_from_balls(out, sum, powers->doubt, ctx);
    arb_mat_clear(chances);
    arb_clear(sum);
    return ok;
}

/* The work of powers_value, in products of the stepper. The powers are NULL before any are made. */
static double powers_work(const matrix_powers *powers, const xo_transient *problem,
                          uint64_t steps) {
    const double size = (double)problem->reached.count;
    const int bits = (int)FLINT_BIT_COUNT(steps);
    const int squarings = FLINT_MAX(0, bits - (powers ? powers->count : 0));
    return PRODUCT_WORK * size * size * (bits + size * squarings);
}

/* ---- Questions ---- */

/* A question is answered by stepping in fractions, stepping in floats, or squaring. */

enum { KEPT_QUESTIONS = 8 };

typedef struct {
    xo_transient problem;
    xo_stepper *exact;   /* each of these is NULL until needed */
    xo_stepper *rounded; /* at the highest precision so far, as are the powers */
    matrix_powers *powers;
    slong precision;
    xo_effort effort; /* at which fractions were last given up */
} analysis;

struct xo_horizon {
    const xo_chain *chain;
    analysis *kept[KEPT_QUESTIONS]; /* the one used last comes first */
};

xo_horizon *xo_horizon_new(const xo_chain *chain) {
    xo_horizon *horizon = XO_NEW(xo_horizon, 1);
    horizon->chain = chain;
    return horizon;
}

static void forget_floats(analysis *a) {
    xo_stepper_free(a->rounded);
    powers_free(a->powers);
    a->rounded = NULL;
    a->powers = NULL;
}

static void analysis_free(analysis *a) {
    if (a) {
        forget_floats(a);
        xo_stepper_free(a->exact);
        xo_transient_clear(&a->problem);
        xo_free(a);
    }
}

void xo_horizon_free(xo_horizon *horizon) {
    for (size_t i = 0; i < KEPT_QUESTIONS; i++) {
        analysis_free(horizon->kept[i]);
    }
    xo_free(horizon);
}

static analysis *bring_forward(xo_horizon *horizon, size_t index) {
    analysis *a = horizon->kept[index];
    for (; index > 0; index--) {
        horizon->kept[index] = horizon->kept[index - 1];
    }
    horizon->kept[0] = a;
    return a;
}

static analysis *analysis_of(xo_horizon *horizon, uint32_t start, xo_targets targets,
                             xo_transient_kind kind) {
    for (size_t i = 0; i < KEPT_QUESTIONS && horizon->kept[i]; i++) {
        const xo_transient *problem = &horizon->kept[i]->problem;
        if (problem->start == start && problem->kind == kind &&
            xo_targets_equal(horizon->chain, problem->goal, targets)) {
            return bring_forward(horizon, i);
        }
    }
    analysis *a = XO_NEW(analysis, 1);
    xo_transient_init(&a->problem, horizon->chain, start, targets, kind);
    analysis_free(horizon->kept[KEPT_QUESTIONS - 1]);
    horizon->kept[KEPT_QUESTIONS - 1] = a;
    return bring_forward(horizon, KEPT_QUESTIONS - 1);
}

static bool answer_in_floats(xo_number *out, analysis *a, uint64_t steps, xo_context *ctx) {
    a->effort = ctx->effort;
    if (a->precision < ctx->effort.precision) {
        forget_floats(a);
        a->precision = ctx->effort.precision;
    }
    if (!a->rounded) {
        a->rounded = xo_stepper_new(&a->problem, a->precision);
    }
    const double squaring = powers_work(a->powers, &a->problem, steps);
    if (squaring > (double)XO_MOST_STEP_WORK ||
        xo_stepper_most_work(a->rounded, steps) <= squaring) {
        return xo_stepper_value(out, a->rounded, steps, ctx);
    }
    if (!a->powers) {
        a->powers = powers_new(&a->problem, a->precision);
    }
    return powers_value(out, a->powers, steps, ctx);
}

static bool answer(xo_number *out, analysis *a, uint64_t steps, xo_context *ctx) {
    if (!a->exact) {
        a->exact = xo_stepper_new(&a->problem, 0);
    }
    const xo_progress outer = ctx->progress;
    const bool ok = xo_stepper_value(out, a->exact, steps, ctx) ||
                    (ctx->failure.status == XO_IMPRECISE && answer_in_floats(out, a, steps, ctx));
    ctx->progress = outer;
    return ok;
}

/* A stepper that stands at the step knows every state, whichever goal it was made for. NULL if
 * there is none. */
static xo_stepper *stepper_at(const xo_horizon *horizon, uint32_t start, uint64_t steps,
                              const xo_context *ctx) {
    for (size_t i = 0; i < KEPT_QUESTIONS && horizon->kept[i]; i++) {
        const analysis *a = horizon->kept[i];
        if (a->problem.start != start || a->problem.kind != XO_THERE_AT_THE_END) {
            continue;
        }
        if (xo_stepper_stands_at(a->exact, steps)) {
            return a->exact;
        }
        if (a->rounded && xo_effort_equal(&a->effort, &ctx->effort) &&
            xo_stepper_stands_at(a->rounded, steps)) {
            return a->rounded;
        }
    }
    return NULL;
}

bool xo_horizon_answer(xo_number *out, xo_horizon *horizon, const xo_horizon_question *question,
                       xo_context *ctx) {
    assert(question->start < xo_chain_state_count(horizon->chain));
    assert(question->steps <= XO_MOST_STEPS);
    const bool after = question->ask == XO_ASK_AFTER;
    const xo_chain *chain = horizon->chain;
    bool tracks = false;
    if (!xo_tracks_steps(&tracks, chain, question->steps, ctx) || tracks) {
        const bool *goal = question->goal.states;
        const xo_finite_horizon problem = {
            chain, XO_MAXIMIZE, XO_NO_REWARD, question->steps, goal, .held = after ? NULL : goal};
        return tracks && xo_tracked_horizon(
                             out, &problem, question->goal.stop ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO,
                             (xo_id_range){question->start, question->start + 1}, ctx);
    }
    xo_stepper *ready = after ? stepper_at(horizon, question->start, question->steps, ctx) : NULL;
    if (ready) {
        return xo_stepper_present(out, ready, question->goal, ctx);
    }
    const xo_transient_kind kind = after ? XO_THERE_AT_THE_END : XO_EVER_THERE;
    return answer(out, analysis_of(horizon, question->start, question->goal, kind), question->steps,
                  ctx);
}
