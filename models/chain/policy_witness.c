#include "models/chain/policy_witness.h"

#include "models/chain/linear.h"

/* Past this many bits beyond those that the digits need, wide radii are left as they are. */
enum { MOST_RETRY_BITS = 1024 };
enum { MOST_EXPONENT_BITS = 22 };

/* Sets `out` to a fraction: an upper bound on |x| when `outer`, and else the midpoint of x. */
static void set_fraction(xo_number *out, const xo_number *x, bool outer, slong precision) {
    arb_t ball;
    fmpq_t fraction;
    arb_init(ball);
    fmpq_init(fraction);
    xo_number_ball(ball, x, precision);
    if (outer) {
        arb_get_abs_ubound_arf(arb_midref(ball), ball, precision);
    }
    xo_float_fraction(fraction, arb_midref(ball));
    xo_number_set_fmpq(out, fraction);
    arb_clear(ball);
    fmpq_clear(fraction);
}

/* A bound on |sum of p (amount + c(target) - c(state))| over the selected arrows, for centres c. */
static bool find_residual(xo_number *out, const xo_policy_witness *w, uint32_t state,
                          xo_context *ctx) {
    const xo_policy_question *question = w->question;
    const xo_chain *game = question->game;
    const xo_number *at_stop = question->goal.stop ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO;
    const xo_id_range arrows = xo_chain_arrows(game, w->optimum->selection, state);
    xo_number change;
    xo_number_init(&change);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = game->arrows.items[i];
        xo_number_sub(&change, arrow.target == XO_STOP ? at_stop : &w->centres[arrow.target],
                      &w->centres[state], ctx);
        xo_number_add(&change, &change,
                      xo_chain_number(game, xo_chain_amount(game, question->reward, i)), ctx);
        xo_number_addmul(out, xo_chain_number(game, arrow.chance), &change, ctx);
    }
    xo_number_clear(&change);
    set_fraction(out, out, true, ctx->effort.precision);
    return xo_work(ctx, arrows.end - arrows.first);
}

/* Gives b as a ball, since a solution in fractions would be long and no better. */
static bool give_side(xo_number *out, void *data, uint32_t state, xo_context *ctx) {
    const xo_number *side = (const xo_number *)data + state;
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, side, ctx->effort.precision);
    const bool ok = xo_number_is_zero(side) || xo_number_set_ball(out, ball, XO_ROUNDED, ctx);
    arb_clear(ball);
    return ok;
}

/* Whether the radii, once rounded, are seen to cover the residual and the next step's radius. */
static bool radius_holds(const xo_policy_witness *w, const xo_number *residual, uint32_t state,
                         xo_context *ctx) {
    const xo_chain *game = w->question->game;
    const xo_id_range arrows = xo_chain_arrows(game, w->optimum->selection, state);
    xo_number needed;
    xo_number_init(&needed);
    xo_number_set(&needed, residual);
    for (uint32_t i = arrows.first; i < arrows.end; i++) {
        const xo_arrow arrow = game->arrows.items[i];
        if (arrow.target != XO_STOP) {
            xo_number_addmul(&needed, xo_chain_number(game, arrow.chance), &w->radii[arrow.target],
                             ctx);
        }
    }
    set_fraction(&needed, &needed, true, 2 * ctx->effort.precision);
    const bool holds = fmpq_cmp(needed.fraction, w->radii[state].fraction) <= 0;
    xo_number_clear(&needed);
    return holds;
}

/* The states whose error comes from their successors. A chance of exactly 0 or 1 has none. */
static bool *find_open(const xo_policy_witness *w) {
    bool *open = XO_NEW(bool, w->optimum->count);
    for (uint32_t state = 0; state < w->optimum->count; state++) {
        const xo_id_range choices = xo_chain_choices(w->question->game, state);
        const xo_number *value = &w->optimum->values[state];
        open[state] =
            w->optimum->solved[state] && choices.first < choices.end &&
            !(w->question->goal.states && (xo_number_is_zero(value) || xo_number_is_one(value)));
    }
    return open;
}

/* The radii need r >= residual + P r. The solution r0 of r0 = residual + P r0 has no room for
 * rounding, so r solves r = residual + 2^(-precision / 2) r0 + P r. */
static bool find_radii(xo_policy_witness *w, xo_context *ctx) {
    const uint32_t count = w->optimum->count;
    const slong precision = ctx->effort.precision;
    bool *open = find_open(w);
    xo_number *residuals = xo_numbers_new(count);
    xo_number *sides = xo_numbers_new(count);
    xo_system *system = xo_system_new(w->question->game, w->optimum->selection, open);
    bool ok = true;
    for (uint32_t state = 0; ok && state < count; state++) {
        ok = !open[state] || find_residual(&residuals[state], w, state, ctx);
        xo_number_set(&sides[state], &residuals[state]);
    }
    ok = ok && xo_system_solve(w->radii, system, give_side, sides, ctx);
    for (uint32_t state = 0; ok && state < count; state++) {
        fmpq *side = sides[state].fraction;
        set_fraction(&sides[state], &w->radii[state], true, precision);
        fmpq_div_2exp(side, side, (ulong)precision / 2);
        fmpq_add(side, side, residuals[state].fraction);
    }
    ok = ok && xo_system_solve(w->radii, system, give_side, sides, ctx);
    for (uint32_t state = 0; ok && state < count; state++) {
        set_fraction(&w->radii[state], &w->radii[state], false, precision);
    }
    for (uint32_t state = 0; ok && state < count; state++) {
        w->bounded = w->bounded && (!open[state] || radius_holds(w, &residuals[state], state, ctx));
    }
    xo_system_free(system);
    xo_numbers_free(sides, count);
    xo_numbers_free(residuals, count);
    xo_free(open);
    return ok;
}

/* A radius is about the residual times the number of steps, so it may be far wider than the
 * solver's own bounds. Imprecise unless the start's gives the digits asked for. */
static bool check_width(const xo_policy_witness *w, xo_context *ctx) {
    const uint32_t start = w->question->start;
    fmpq_t most;
    fmpq_init(most);
    fmpq_abs(most, w->centres[start].fraction);
    fmpq_div_2exp(most, most, (ulong)ctx->effort.first_accuracy);
    const bool narrow = w->bounded && fmpq_cmp(w->radii[start].fraction, most) <= 0;
    fmpq_clear(most);
    return narrow || ctx->effort.accuracy > ctx->effort.first_accuracy + MOST_RETRY_BITS ||
           xo_imprecise(ctx, XO_ROUNDED, "the bounds that prove the best policy are too wide");
}

/* Whether the ball's middle and radius make fractions of a sane length. */
static bool is_moderate(const xo_number *x) {
    const fmpz *exponents[] = {ARF_EXPREF(arb_midref(x->ball)), MAG_EXPREF(arb_radref(x->ball))};
    return !x->doubt || (fmpz_bits(exponents[0]) <= MOST_EXPONENT_BITS &&
                         fmpz_bits(exponents[1]) <= MOST_EXPONENT_BITS);
}

static bool all_moderate(const xo_number *numbers, size_t count) {
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        all = is_moderate(&numbers[i]);
    }
    return all;
}

static bool enclose(xo_policy_witness *w, xo_context *ctx) {
    const xo_optimum *optimum = w->optimum;
    const xo_chain *game = w->question->game;
    if (!all_moderate(optimum->values, optimum->count) ||
        !all_moderate(game->numbers.items, game->numbers.count)) {
        w->bounded = false;
        return true;
    }
    bool exact = true;
    for (uint32_t state = 0; state < optimum->count; state++) {
        const xo_number *value = &optimum->values[state];
        if (xo_number_is_exact(value)) {
            xo_number_set_fmpq(&w->centres[state], value->fraction);
        } else {
            set_fraction(&w->centres[state], value, false, ctx->effort.precision);
            exact = false;
        }
        w->bounded = w->bounded && !optimum->doubts[state];
    }
    return exact || !w->bounded || (find_radii(w, ctx) && check_width(w, ctx));
}

bool xo_policy_witness_init(xo_policy_witness *witness, const xo_policy_question *question,
                            const xo_optimum *optimum, xo_context *ctx) {
    *witness = (xo_policy_witness){question, optimum, xo_numbers_new(optimum->count),
                                   xo_numbers_new(optimum->count), true};
    ctx->unrecorded++;
    const bool ok = enclose(witness, ctx);
    ctx->unrecorded--;
    return ok;
}

void xo_policy_witness_clear(xo_policy_witness *witness) {
    xo_numbers_free(witness->centres, witness->optimum->count);
    xo_numbers_free(witness->radii, witness->optimum->count);
}
