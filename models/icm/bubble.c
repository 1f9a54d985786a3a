#include "models/icm/bubble.h"

#include "numeric/require.h"

void xo_risk_init(xo_risk *risk) {
    xo_number_init(&risk->loss);
    xo_number_init(&risk->gain);
}

void xo_risk_clear(xo_risk *risk) {
    xo_number_clear(&risk->loss);
    xo_number_clear(&risk->gain);
}

/* after[0] is for the winner, and after[1] for the loser. Stacks that were already empty are left
 * out, since a player who busts now finishes ahead of them. */
static bool play_out(xo_number *after, const xo_tournament *tournament, size_t winner, size_t loser,
                     xo_context *ctx) {
    const xo_number *before = tournament->stacks;
    int order = 0;
    if (!xo_number_compare(&order, &before[winner], &before[loser], ctx)) {
        return false;
    }
    xo_number *stacks = xo_numbers_new(tournament->players);
    xo_number *equities = xo_numbers_new(tournament->players);
    bool *wanted = XO_NEW(bool, tournament->players);
    wanted[0] = wanted[1] = true;
    xo_number_add(&stacks[0], &before[winner], &before[order < 0 ? winner : loser], ctx);
    if (order < 0) {
        xo_number_sub(&stacks[1], &before[loser], &before[winner], ctx);
    }
    xo_tournament next = {stacks, 2, tournament->prizes, tournament->places};
    for (size_t i = 0; i < tournament->players; i++) {
        if (i != winner && i != loser && !xo_number_is_zero(&before[i])) {
            xo_number_set(&stacks[next.players++], &before[i]);
        }
    }
    const bool ok = xo_icm_some(equities, &next, wanted, ctx);
    xo_number_swap(&after[0], &equities[0]);
    xo_number_swap(&after[1], &equities[1]);
    xo_free(wanted);
    xo_numbers_free(equities, tournament->players);
    xo_numbers_free(stacks, tournament->players);
    return ok;
}

bool xo_pair_risks(xo_risk risks[2], const xo_tournament *tournament, const size_t pair[2],
                   const xo_number *now, xo_context *ctx) {
    if (pair[0] == pair[1]) {
        return xo_fail(ctx, XO_INVALID, "the player and the opponent are the same") ||
               xo_cure(ctx, "choose two different players");
    }
    xo_number *after = xo_numbers_new(2);
    bool ok = xo_require_positive(&tournament->stacks[pair[0]], "a stack that is all in", ctx) &&
              xo_require_positive(&tournament->stacks[pair[1]], "a stack that is all in", ctx);
    for (size_t won = 0; ok && won < 2; won++) {
        const size_t lost = 1 - won;
        ok = play_out(after, tournament, pair[won], pair[lost], ctx);
        xo_number_sub(&risks[won].gain, &after[0], &now[pair[won]], ctx);
        xo_number_sub(&risks[lost].loss, &now[pair[lost]], &after[1], ctx);
    }
    xo_numbers_free(after, 2);
    return ok;
}

bool xo_bubble_factor(xo_number *out, const xo_risk *risk, xo_context *ctx) {
    if (xo_number_is_zero(&risk->gain)) {
        return xo_fail(ctx, XO_INVALID, "there is no bubble factor: winning gains no prize money");
    }
    return xo_number_div(out, &risk->loss, &risk->gain, ctx);
}

bool xo_risk_premium(xo_number *out, const xo_risk *risk, xo_context *ctx) {
    xo_number_add(out, &risk->loss, &risk->gain, ctx);
    if (xo_number_is_zero(out)) {
        return xo_fail(ctx, XO_INVALID,
                       "there is no risk premium: winning is worth the same as losing");
    }
    const bool ok = xo_number_div(out, &risk->loss, out, ctx);
    xo_number_sub(out, out, &XO_NUMBER_HALF, ctx);
    return ok;
}
