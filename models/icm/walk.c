/* Equities as balls, from a walk over podiums: how many of each class hold the places so far.
 * Chances and chips are only ever added, so no stack is small enough to be lost in cancellation.
 *
 * Podiums are numbered in dictionary order, in which each comes before those it leads to. */
#include "models/icm/walk.h"

#include "exact/memory.h"

#include <math.h>

static const xo_method PODIUMS = {"a walk over the sets of players already placed",
                                  "every term is a ball, and no chance is subtracted",
                                  "docs/methods/icm-precision.md"};

enum { STEP_PRODUCTS = 2 };

xo_icm_cost xo_icm_walk_cost(const xo_field *field, const xo_context *ctx) {
    const double precision = (double)ctx->effort.precision;
    const double steps = field->podiums * (double)(field->class_count + 2);
    return (xo_icm_cost){.work = steps * STEP_PRODUCTS * xo_multiplication_work(precision),
                         .memory_bits = field->podiums * (8 * sizeof(arb_struct) + precision),
                         .fraction_bits = INFINITY};
}

typedef struct {
    size_t placed;
    arb_t stack;
    arb_t chips;      /* of the unplaced players of this class */
    arb_t chips_here; /* the same, with all the classes before it */
    arb_t winnings;   /* of the whole class, for each chip of one stack */
    /* [b]: summed over budgets below b, the choices from later classes within the budget. */
    uint64_t *later;
} class_state;

typedef struct {
    const xo_field *field;
    slong precision;
    class_state *classes;
    arb_ptr prizes;
    arb_ptr chances; /* by podium */
    size_t podium;
    size_t placed;
} walk;

/* The choices from this class on, within the budget, that take fewer than `placed` from it. */
static uint64_t choices_before(const class_state *state, size_t budget, size_t placed) {
    return state->later[budget + 1] - state->later[budget + 1 - placed];
}

static void count_choices(walk *w) {
    const xo_field *field = w->field;
    for (size_t c = field->class_count; c-- > 0;) {
        uint64_t *later = w->classes[c].later = XO_NEW(uint64_t, field->places + 1);
        for (size_t budget = 0; budget < field->places; budget++) {
            uint64_t choices = 1;
            if (c + 1 < field->class_count) {
                const size_t most = FLINT_MIN(budget, field->classes[c + 1].players);
                choices = choices_before(&w->classes[c + 1], budget, most + 1);
            }
            later[budget + 1] = later[budget] + choices;
        }
    }
}

static size_t unplaced(const walk *w, size_t c) {
    return w->field->classes[c].players - w->classes[c].placed;
}

static void count_chips(walk *w, size_t first) {
    for (size_t c = first; c < w->field->class_count; c++) {
        class_state *state = &w->classes[c];
        arb_mul_ui(state->chips, state->stack, unplaced(w, c), w->precision);
        if (c == 0) {
            arb_set(state->chips_here, state->chips);
        } else {
            arb_add(state->chips_here, state[-1].chips_here, state->chips, w->precision);
        }
    }
}

static void next_podium(walk *w) {
    w->podium++;
    for (size_t c = w->field->class_count; c-- > 0;) {
        if (w->placed + 1 < w->field->places && unplaced(w, c) > 0) {
            w->classes[c].placed++;
            w->placed++;
            count_chips(w, c);
            return;
        }
        w->placed -= w->classes[c].placed;
        w->classes[c].placed = 0;
    }
}

/* Passes the chance on to each podium with one more player. Its number differs in the part of that
 * player's class, and in those of later classes, which have one place less to fill. */
static void pass_on(walk *w, const arb_t chance_per_chip) {
    size_t budget = w->field->places - 1 - w->placed;
    uint64_t target = w->podium;
    for (size_t c = w->field->class_count; c-- > 0;) {
        const class_state *state = &w->classes[c];
        budget += state->placed;
        target -= choices_before(state, budget, state->placed);
        if (unplaced(w, c) > 0) {
            arb_addmul(&w->chances[target + choices_before(state, budget, state->placed + 1)],
                       chance_per_chip, state->chips, w->precision);
        }
        target += choices_before(state, budget - 1, state->placed);
    }
}

static void award_next_place(walk *w) {
    const size_t classes = w->field->class_count;
    arb_ptr value = &w->chances[w->podium]; /* no later podium reads it */
    arb_div(value, value, w->classes[classes - 1].chips_here, w->precision);
    if (w->placed + 1 < w->field->places) {
        pass_on(w, value);
    }
    arb_mul(value, value, &w->prizes[w->placed], w->precision);
    for (size_t c = 0; c < classes; c++) {
        arb_ptr winnings = w->classes[c].winnings;
        if (unplaced(w, c) == 1) {
            arb_add(winnings, winnings, value, w->precision);
        } else if (unplaced(w, c) > 1) {
            arb_addmul_ui(winnings, value, unplaced(w, c), w->precision);
        }
    }
}

static void walk_clear(walk *w) {
    for (size_t c = 0; c < w->field->class_count; c++) {
        class_state *state = &w->classes[c];
        arb_clear(state->stack);
        arb_clear(state->chips);
        arb_clear(state->chips_here);
        arb_clear(state->winnings);
        xo_free(state->later);
    }
    xo_free(w->classes);
    _arb_vec_clear(w->prizes, (slong)w->field->places);
    _arb_vec_clear(w->chances, (slong)w->field->podiums);
}

bool xo_icm_walk(xo_number *equities, const xo_field *field, xo_context *ctx) {
    xo_method_note(&ctx->methods, &PODIUMS);
    const size_t podiums = (size_t)field->podiums;
    walk w = {.field = field,
              .precision = ctx->effort.precision,
              .classes = XO_NEW(class_state, field->class_count),
              .prizes = _arb_vec_init((slong)field->places),
              .chances = _arb_vec_init((slong)podiums)};
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_ball(w.classes[c].stack, field->classes[c].stack, w.precision);
    }
    for (size_t k = 0; k < field->places; k++) {
        xo_number_ball(&w.prizes[k], &field->prizes[k], w.precision);
    }
    count_choices(&w);
    count_chips(&w, 0);
    arb_one(w.chances);
    bool ok = true;
    for (; ok && w.podium < podiums; next_podium(&w)) {
        award_next_place(&w);
        ctx->progress = (xo_progress){"walking ICM places", w.podium, .total = podiums};
        ok = xo_work(ctx, field->class_count);
    }
    const xo_doubt doubt = field->doubt ? field->doubt : XO_ROUNDED;
    for (size_t c = 0; ok && c < field->class_count; c++) {
        arb_ptr equity = w.classes[c].winnings;
        arb_mul(equity, equity, w.classes[c].stack, w.precision);
        arb_div_ui(equity, equity, field->classes[c].players, w.precision);
        ok = xo_number_set_ball(&equities[c], equity, doubt, ctx);
    }
    walk_clear(&w);
    return ok;
}
