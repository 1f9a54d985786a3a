#include "models/icm/bubble.h"

#include "exact/containers.h"
#include "numeric/functions.h"
#include "numeric/trace.h"

#include <assert.h>

void xo_risk_init(xo_risk *risk) {
    xo_number_init(&risk->loss);
    xo_number_init(&risk->gain);
}

void xo_risk_clear(xo_risk *risk) {
    xo_number_clear(&risk->loss);
    xo_number_clear(&risk->gain);
}

/* The winner takes the smaller of the two stacks from the loser. */
static bool move_chips(xo_number *winner, xo_number *loser, xo_context *ctx) {
    int order = 0;
    if (!xo_number_compare(&order, winner, loser, ctx)) {
        return false;
    }
    if (order < 0) {
        xo_number_sub(loser, loser, winner, ctx);
        xo_number_add(winner, winner, winner, ctx);
    } else {
        xo_number_add(winner, winner, loser, ctx);
        xo_number_set_si(loser, 0);
    }
    return true;
}

/* after[0] is for the winner, and after[1] for the loser. Stacks that were already empty are left
 * out, since a player who busts now finishes ahead of them. */
static bool play_out(xo_number *after, const xo_tournament *tournament, size_t winner, size_t loser,
                     xo_context *ctx) {
    const xo_number *before = tournament->stacks;
    xo_number *stacks = xo_numbers_new(tournament->players);
    xo_number *equities = xo_numbers_new(tournament->players);
    bool *wanted = XO_NEW(bool, tournament->players);
    wanted[0] = wanted[1] = true;
    xo_number_set(&stacks[0], &before[winner]);
    xo_number_set(&stacks[1], &before[loser]);
    xo_tournament next = {stacks, 2, tournament->prizes, tournament->places};
    for (size_t i = 0; i < tournament->players; i++) {
        if (i != winner && i != loser && !xo_number_is_zero(&before[i])) {
            xo_number_set(&stacks[next.players++], &before[i]);
        }
    }
    const bool ok =
        move_chips(&stacks[0], &stacks[1], ctx) && xo_icm_some(equities, &next, wanted, ctx);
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

/* The equities of the variants, beside all who are not at the seats. */
static bool value_variants(bool *found, xo_number *equities, const xo_tournament *tournament,
                           const size_t *seats, xo_table_variants table, xo_context *ctx) {
    xo_number *stacks = xo_numbers_new(tournament->players);
    for (size_t i = 0; i < tournament->players; i++) {
        xo_number_set(&stacks[i], &tournament->stacks[i]);
    }
    for (size_t s = 0; s < table.seats; s++) {
        xo_number_set_si(&stacks[seats[s]], 0);
    }
    const xo_tournament others = {stacks, tournament->players, tournament->prizes,
                                  tournament->places};
    const bool ok = xo_icm_variants(found, equities, &others, table, ctx);
    xo_numbers_free(stacks, tournament->players);
    return ok;
}

/* Variant v has the winner v / (count - 1), and each other seat in turn for the loser. */
static size_t loser_of(size_t variant, size_t count) {
    return (variant / (count - 1) + 1 + variant % (count - 1)) % count;
}

bool xo_table_risks(bool *found, xo_risk *risks, const xo_tournament *tournament,
                    const size_t *seats, size_t count, const xo_number *now, xo_context *ctx) {
    assert(count >= 2);
    *found = false;
    if (xo_number_is_exact(&now[seats[0]]) || xo_tracing(ctx)) {
        return true; /* fractions are cheap, or each equity needs a step of its own */
    }
    const size_t variants = count * (count - 1);
    xo_number *stacks = xo_numbers_new(variants * count);
    xo_number *after = xo_numbers_new(variants * count);
    bool ok = true;
    for (size_t v = 0; ok && v < variants; v++) {
        xo_number *table = stacks + v * count;
        for (size_t s = 0; s < count; s++) {
            xo_number_set(&table[s], &tournament->stacks[seats[s]]);
        }
        ok = move_chips(&table[v / (count - 1)], &table[loser_of(v, count)], ctx);
    }
    ok = ok && value_variants(found, after, tournament, seats,
                              (xo_table_variants){stacks, count, variants}, ctx);
    for (size_t v = 0; ok && *found && v < variants; v++) {
        const size_t won = v / (count - 1);
        const size_t lost = loser_of(v, count);
        xo_number_sub(&risks[won * count + lost].gain, &after[v * count + won], &now[seats[won]],
                      ctx);
        xo_number_sub(&risks[lost * count + won].loss, &now[seats[lost]], &after[v * count + lost],
                      ctx);
    }
    xo_numbers_free(stacks, variants * count);
    xo_numbers_free(after, variants * count);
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
