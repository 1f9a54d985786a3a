#include "models/chain/optimum/guess.h"

#include <math.h>

enum { MOST_SWEEPS = 32, DOUBLE_BITS = 53 };

/* A smaller share of a value is taken for noise. */
static const double NOISE = 1e-13;

typedef struct {
    const xo_chain *chain;
    double *chances;     /* of each arrow */
    const double *gains; /* these two have the sign by which more is better */
    double *values;
} sketch;

static double roughly(const xo_number *x) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, DOUBLE_BITS);
    const double near = arf_get_d(arb_midref(ball), ARF_RND_NEAR);
    arb_clear(ball);
    return near;
}

static double *all_roughly(const xo_number *numbers, size_t count, xo_sense sense) {
    double *rough = XO_NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        rough[i] = sense * roughly(&numbers[i]);
    }
    return rough;
}

static double *rough_chances(const xo_chain *chain) {
    enum { REMEMBERED = 64 };
    xo_number_id ids[REMEMBERED] = {XO_ZERO_ID};
    double remembered[REMEMBERED] = {0};
    double *chances = XO_NEW(double, chain->arrows.count);
    for (size_t arrow = 0; arrow < chain->arrows.count; arrow++) {
        const xo_number_id id = chain->arrows.items[arrow].chance;
        if (ids[id % REMEMBERED] != id) {
            ids[id % REMEMBERED] = id;
            remembered[id % REMEMBERED] = roughly(xo_chain_number(chain, id));
        }
        chances[arrow] = remembered[id % REMEMBERED];
    }
    return chances;
}

/* Of taking the choice until it leads elsewhere. */
static double worth(const sketch *s, uint32_t state, uint32_t choice) {
    const xo_id_range arrows = xo_choice_arrows(s->chain, choice);
    double sum = s->gains[choice];
    double leaving = 0;
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t target = s->chain->arrows.items[arrow].target;
        if (target != state) {
            leaving += s->chances[arrow];
            sum += target == XO_STOP ? 0 : s->chances[arrow] * s->values[target];
        }
    }
    return sum / leaving;
}

/* Says whether the value moved. */
static bool update(sketch *s, uint32_t *selection, uint32_t state) {
    const xo_id_range choices = xo_chain_choices(s->chain, state);
    const uint32_t held = choices.first + selection[state];
    double best = worth(s, state, held);
    for (uint32_t choice = choices.first; choice < choices.end; choice++) {
        const double other = choice == held ? best : worth(s, state, choice);
        if (other > best + NOISE * fabs(best)) {
            best = other;
            selection[state] = choice - choices.first;
        }
    }
    const bool moved = fabs(best - s->values[state]) > NOISE * fabs(best);
    s->values[state] = best;
    return moved;
}

/* From values of 0 when `start` is NULL. */
static void sweep(uint32_t *selection, const xo_subgame *game, const double *gains,
                  const xo_number *start) {
    const uint32_t count = xo_chain_state_count(&game->chain);
    sketch s = {&game->chain, rough_chances(&game->chain), gains,
                start ? all_roughly(start, count, game->objective->sense) : XO_NEW(double, count)};
    bool moved = true;
    for (int pass = 0; moved && pass < MOST_SWEEPS; pass++) {
        moved = false;
        for (uint32_t i = 0; i < count; i++) {
            moved |= update(&s, selection, pass % 2 ? count - 1 - i : i);
        }
    }
    xo_free(s.chances);
    xo_free(s.values);
}

void xo_subgame_guess(uint32_t *selection, const xo_number *values, const xo_subgame *game) {
    double *gains = all_roughly(game->gains.items, game->gains.count, game->objective->sense);
    sweep(selection, game, gains, values);
    xo_free(gains);
}

void xo_subgame_guess_from(uint32_t *selection, const double *advantages, const xo_subgame *game) {
    sweep(selection, game, advantages, NULL);
}
