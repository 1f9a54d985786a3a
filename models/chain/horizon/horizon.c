/* Chooses among a sweep in fractions, a sweep in floats, and squaring. */
#include "models/chain/horizon.h"

#include "models/chain/horizon/powers.h"
#include "models/chain/horizon/stepper.h"

enum { KEPT_QUESTIONS = 8 };

typedef struct {
    xo_route route;
    xo_stepper *exact;   /* each of these is NULL until needed */
    xo_stepper *rounded; /* at the highest precision so far, as are the powers */
    xo_route_powers *powers;
    slong precision;
    xo_effort effort; /* at which fractions were last given up */
} question;

struct xo_horizon {
    const xo_chain *chain;
    question *kept[KEPT_QUESTIONS]; /* the one used last comes first */
};

xo_horizon *xo_horizon_new(const xo_chain *chain) {
    xo_horizon *horizon = XO_NEW(xo_horizon, 1);
    horizon->chain = chain;
    return horizon;
}

static void forget_floats(question *q) {
    xo_stepper_free(q->rounded);
    xo_route_powers_free(q->powers);
    q->rounded = NULL;
    q->powers = NULL;
}

static void question_free(question *q) {
    if (q) {
        forget_floats(q);
        xo_stepper_free(q->exact);
        xo_route_clear(&q->route);
        xo_free(q);
    }
}

void xo_horizon_free(xo_horizon *horizon) {
    for (size_t i = 0; i < KEPT_QUESTIONS; i++) {
        question_free(horizon->kept[i]);
    }
    xo_free(horizon);
}

static question *bring_forward(xo_horizon *horizon, size_t index) {
    question *q = horizon->kept[index];
    for (; index > 0; index--) {
        horizon->kept[index] = horizon->kept[index - 1];
    }
    horizon->kept[0] = q;
    return q;
}

static question *question_of(xo_horizon *horizon, uint32_t start, xo_targets targets,
                             xo_route_kind kind) {
    for (size_t i = 0; i < KEPT_QUESTIONS && horizon->kept[i]; i++) {
        const xo_route *route = &horizon->kept[i]->route;
        if (route->start == start && route->kind == kind && xo_route_aims_at(route, targets)) {
            return bring_forward(horizon, i);
        }
    }
    question *q = XO_NEW(question, 1);
    xo_route_init(&q->route, horizon->chain, start, targets, kind);
    question_free(horizon->kept[KEPT_QUESTIONS - 1]);
    horizon->kept[KEPT_QUESTIONS - 1] = q;
    return bring_forward(horizon, KEPT_QUESTIONS - 1);
}

static bool answer_in_floats(xo_number *out, question *q, uint64_t steps, xo_context *ctx) {
    q->effort = ctx->effort;
    if (q->precision < ctx->effort.precision) {
        forget_floats(q);
        q->precision = ctx->effort.precision;
    }
    if (!q->rounded) {
        q->rounded = xo_stepper_new(&q->route, q->precision);
    }
    const double squaring = xo_route_powers_work(q->powers, &q->route, steps);
    if (squaring > (double)XO_MOST_STEP_WORK ||
        xo_stepper_most_work(q->rounded, steps) <= squaring) {
        return xo_stepper_value(out, q->rounded, steps, ctx);
    }
    if (!q->powers) {
        q->powers = xo_route_powers_new(&q->route, q->precision);
    }
    return xo_route_powers_value(out, q->powers, steps, ctx);
}

static bool answer(xo_number *out, question *q, uint64_t steps, xo_context *ctx) {
    if (!q->exact) {
        q->exact = xo_stepper_new(&q->route, 0);
    }
    const xo_progress outer = ctx->progress;
    const bool ok = xo_stepper_value(out, q->exact, steps, ctx) ||
                    (ctx->failure.status == XO_IMPRECISE && answer_in_floats(out, q, steps, ctx));
    ctx->progress = outer;
    return ok;
}

bool xo_chain_within(xo_number *out, xo_horizon *horizon, uint32_t start, xo_targets targets,
                     uint64_t steps, xo_context *ctx) {
    return answer(out, question_of(horizon, start, targets, XO_EVER_THERE), steps, ctx);
}

bool xo_chain_after(xo_number *out, xo_horizon *horizon, uint32_t start, xo_targets targets,
                    uint64_t steps, xo_context *ctx) {
    /* A sweep that stands at this step knows every state, whichever goal it was made for. */
    for (size_t i = 0; i < KEPT_QUESTIONS && horizon->kept[i]; i++) {
        const question *q = horizon->kept[i];
        if (q->route.start != start || q->route.kind != XO_THERE_AT_THE_END) {
            continue;
        }
        if (xo_stepper_stands_at(q->exact, steps)) {
            return xo_stepper_present(out, q->exact, targets, ctx);
        }
        if (q->rounded && xo_effort_equal(&q->effort, &ctx->effort) &&
            xo_stepper_stands_at(q->rounded, steps)) {
            return xo_stepper_present(out, q->rounded, targets, ctx);
        }
    }
    return answer(out, question_of(horizon, start, targets, XO_THERE_AT_THE_END), steps, ctx);
}
