#include "models/pachinko.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"

static const xo_number USUAL_PRICE = {.fraction = {{4, 1}}};
static const xo_number BALLS_PER_RATE = {.fraction = {{250, 1}}};

bool xo_continuation_rate(xo_number *out, const xo_number *chance, const xo_number *spins,
                          xo_context *ctx) {
    xo_number_complement(out, chance, ctx);
    const bool ok = xo_require_probability(chance, "the chance of a hit", ctx) &&
                    xo_require_nonnegative(spins, "the number of spins", ctx) &&
                    xo_number_pow(out, out, spins, ctx);
    xo_number_complement(out, out, ctx);
    return ok;
}

bool xo_net_balls(xo_number *out, const xo_number *count, const xo_number *payout,
                  const xo_number *spilled, xo_context *ctx) {
    xo_number_sub(out, payout, &XO_NUMBER_ONE, ctx);
    xo_number_mul(out, out, count, ctx);
    if (spilled) {
        xo_number_sub(out, out, spilled, ctx);
    }
    return xo_require_nonnegative(count, "the count of a round", ctx) &&
           xo_require_nonnegative(payout, "the payout for a ball", ctx) &&
           (!spilled || xo_require_nonnegative(spilled, "the number of spilled balls", ctx));
}

static bool balls_won_per_spin(xo_number *out, xo_machine machine, xo_context *ctx) {
    xo_number_mul(out, machine.chance, machine.balls, ctx);
    return xo_require_probability(machine.chance, "the chance of a first hit", ctx) &&
           xo_require_nonnegative(machine.balls, "the balls per first hit", ctx);
}

/* What a ball won is worth, and what a ball shot costs: a held one costs what it would fetch. */
static bool ball_values(xo_number *worth, xo_number *cost, xo_parlour parlour, xo_context *ctx) {
    const xo_number *price = parlour.price ? parlour.price : &USUAL_PRICE;
    xo_number_set(worth, parlour.exchange ? parlour.exchange : price);
    xo_number_set(cost, price);
    bool fair = true;
    if (!xo_require_positive(price, "the price of a ball", ctx) ||
        !xo_require_positive(worth, "the exchange value of a ball", ctx) ||
        (parlour.held && !xo_require_probability(parlour.held, "the held-ball ratio", ctx)) ||
        (parlour.exchange && !xo_number_relate(&fair, worth, XO_AT_MOST, price, ctx))) {
        return false;
    }
    if (parlour.held) {
        xo_number_sub(cost, worth, price, ctx);
        xo_number_mul(cost, cost, parlour.held, ctx);
        xo_number_add(cost, cost, price, ctx);
    }
    return fair ||
           xo_fail(ctx, XO_INVALID, "a ball is exchanged for %s yen, more than its price of %s",
                   xo_brief(worth).text, xo_brief(price).text) ||
           xo_cure(ctx, "give the exchange in yen a ball: 28 balls for 100 yen is 100/28");
}

bool xo_border(xo_number *out, xo_machine machine, xo_parlour parlour, xo_context *ctx) {
    xo_number income, worth;
    xo_number_init(&income);
    xo_number_init(&worth);
    bool ok = balls_won_per_spin(&income, machine, ctx) && ball_values(&worth, out, parlour, ctx) &&
              xo_require_positive(&income, "to have a border, the balls won per spin", ctx);
    xo_number_mul(&income, &income, &worth, ctx);
    xo_number_mul(out, out, &BALLS_PER_RATE, ctx);
    ok = ok && xo_number_div(out, out, &income, ctx);
    xo_number_clear(&income);
    xo_number_clear(&worth);
    return ok;
}

static bool surplus(xo_number *out, xo_machine machine, xo_session session, const xo_number *worth,
                    const xo_number *cost, xo_context *ctx) {
    xo_number spent;
    xo_number_init(&spent);
    const bool ok = balls_won_per_spin(out, machine, ctx) &&
                    xo_require_positive(session.spin_rate, "the spin rate", ctx) &&
                    xo_require_nonnegative(session.spins, "the number of spins", ctx) &&
                    xo_number_div(&spent, &BALLS_PER_RATE, session.spin_rate, ctx);
    xo_number_mul(out, out, worth, ctx);
    xo_number_mul(&spent, &spent, cost, ctx);
    xo_number_sub(out, out, &spent, ctx);
    xo_number_mul(out, out, session.spins, ctx);
    xo_number_clear(&spent);
    return ok;
}

bool xo_surplus_balls(xo_number *out, xo_machine machine, xo_session session, xo_context *ctx) {
    return surplus(out, machine, session, &XO_NUMBER_ONE, &XO_NUMBER_ONE, ctx);
}

bool xo_surplus_yen(xo_number *out, xo_machine machine, xo_session session, xo_parlour parlour,
                    xo_context *ctx) {
    xo_number worth, cost;
    xo_number_init(&worth);
    xo_number_init(&cost);
    const bool ok = ball_values(&worth, &cost, parlour, ctx) &&
                    surplus(out, machine, session, &worth, &cost, ctx);
    xo_number_clear(&worth);
    xo_number_clear(&cost);
    return ok;
}

xo_random *xo_spin_yen(const xo_number *chance, xo_random *balls, const xo_number *spin_rate,
                       xo_parlour parlour, xo_context *ctx) {
    xo_number worth, cost, miss;
    xo_number_init(&worth);
    xo_number_init(&cost);
    xo_number_init(&miss);
    bool attained = false;
    const xo_extremes *ends = xo_random_extremes(balls, &attained);
    const bool ok = (!attained || !xo_extremes_allow(ends, XO_LESS, XO_NUMBER_ZERO.fraction) ||
                     xo_fail(ctx, XO_INVALID, "the balls per first hit cannot be negative")) &&
                    ball_values(&worth, &cost, parlour, ctx) &&
                    surplus(&miss, (xo_machine){chance, &XO_NUMBER_ZERO},
                            (xo_session){spin_rate, &XO_NUMBER_ONE}, &worth, &cost, ctx);
    xo_random *hit = ok ? xo_random_indicator(chance, ctx) : NULL;
    xo_random *won = xo_random_repeat(hit, balls, ctx);
    xo_random *yen = xo_random_affine(won, &worth, &miss, ctx);
    xo_random_release(hit);
    xo_random_release(won);
    xo_number_clear(&worth);
    xo_number_clear(&cost);
    xo_number_clear(&miss);
    return yen;
}
