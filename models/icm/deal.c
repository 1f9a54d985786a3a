#include "models/icm/deal.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"

typedef bool (*sharing)(xo_number *shares, const xo_tournament *tournament, xo_context *ctx);

typedef struct {
    const xo_number *remainders;
    const xo_number *stacks;
} ranking;

/* Equal stacks have equal remainders, which bounds could not show. */
static bool ranks_ahead(bool *ahead, size_t a, size_t b, const ranking *by, xo_context *ctx) {
    int by_stack = 0;
    int by_remainder = 0;
    const bool ok = xo_work(ctx, 1) &&
                    xo_number_compare(&by_stack, &by->stacks[a], &by->stacks[b], ctx) &&
                    (by_stack == 0 ||
                     xo_number_compare(&by_remainder, &by->remainders[a], &by->remainders[b], ctx));
    *ahead = by_remainder != 0 ? by_remainder > 0 : by_stack != 0 ? by_stack > 0 : a < b;
    return ok;
}

static void exchange(size_t *order, size_t a, size_t b) {
    const size_t kept = order[a];
    order[a] = order[b];
    order[b] = kept;
}

/* Brings the `wanted` players who rank highest to the front. Unlike a sort, this need not tell
 * apart most of those who end on the same side. */
static bool select_front(size_t *order, size_t count, size_t wanted, const ranking *by,
                         xo_context *ctx) {
    size_t first = 0;
    size_t end = count;
    while (first < wanted && wanted < end) {
        exchange(order, first + (end - first) / 2, end - 1);
        size_t split = first;
        for (size_t i = first; i + 1 < end; i++) {
            bool ahead = false;
            if (!ranks_ahead(&ahead, order[i], order[end - 1], by, ctx)) {
                return false;
            }
            if (ahead) {
                exchange(order, i, split++);
            }
        }
        exchange(order, split, end - 1);
        if (split < wanted) {
            first = split + 1;
        } else {
            end = split;
        }
    }
    return true;
}

/* Makes whole numbers of the shares, which add up to the whole number `total`.
 *
 * A share may be whole or all but whole, and bounds then leave its floor open, so each is raised by
 * d = 1 / (n + 1) first. That changes nothing: if m remainders are at least 1 - d, all of them add
 * up to more than m - 1, so each of those m would get an odd cent anyway. */
static bool round_shares(xo_number *shares, const xo_number *total, const xo_tournament *tournament,
                         xo_context *ctx) {
    const size_t players = tournament->players;
    const xo_number lift = {.fraction = {{1, (slong)players + 1}}};
    xo_number *remainders = xo_numbers_new(players);
    size_t *order = XO_NEW(size_t, players);
    xo_number left;
    xo_number_init(&left);
    xo_number_set(&left, total);
    bool ok = true;
    for (size_t i = 0; ok && i < players; i++) {
        order[i] = i;
        xo_number_add(&remainders[i], &shares[i], &lift, ctx);
        ok = xo_number_floor(&shares[i], &remainders[i], ctx) && xo_work(ctx, 1);
        xo_number_sub(&remainders[i], &remainders[i], &shares[i], ctx);
        xo_number_sub(&left, &left, &shares[i], ctx);
    }
    slong odd = 0;
    ok = ok && xo_require_between(&odd, &left, 0, (slong)players, "the odd cents", ctx) &&
         select_front(order, players, (size_t)odd, &(ranking){remainders, tournament->stacks}, ctx);
    for (slong i = 0; ok && i < odd; i++) {
        xo_number_add(&shares[order[i]], &shares[order[i]], &XO_NUMBER_ONE, ctx);
    }
    xo_number_clear(&left);
    xo_free(order);
    xo_numbers_free(remainders, players);
    return ok;
}

static bool count_cents(xo_number *cents, const xo_number *per_unit, slong places,
                        const xo_tournament *tournament, xo_context *ctx) {
    xo_number pool, whole;
    xo_number_init(&pool);
    xo_number_init(&whole);
    xo_tournament_pool(&pool, tournament, ctx);
    xo_number_mul(cents, &pool, per_unit, ctx);
    bool fits = false;
    const bool ok =
        xo_number_floor(&whole, cents, ctx) &&
        xo_number_relate(&fits, &whole, XO_EQUAL, cents, ctx) &&
        (fits ||
         xo_fail(ctx, XO_INVALID,
                 "the money to share is %s, and payments of %ld decimal places cannot add up to it",
                 xo_brief(&pool).text, places) ||
         xo_cure(ctx, "give the prizes as they will be paid, or ask for more places"));
    xo_number_clear(&pool);
    xo_number_clear(&whole);
    return ok;
}

static bool pay(xo_number *payments, sharing share, const xo_tournament *tournament, slong places,
                xo_context *ctx) {
    const xo_number ten = {.fraction = {{10, 1}}};
    xo_number per_unit, cents;
    xo_number_init(&per_unit);
    xo_number_init(&cents);
    xo_number_set_si(&per_unit, places);
    bool ok = xo_number_pow(&per_unit, &ten, &per_unit, ctx) &&
              count_cents(&cents, &per_unit, places, tournament, ctx) &&
              share(payments, tournament, ctx);
    for (size_t i = 0; ok && i < tournament->players; i++) {
        xo_number_mul(&payments[i], &payments[i], &per_unit, ctx);
    }
    ok = ok && round_shares(payments, &cents, tournament, ctx);
    for (size_t i = 0; ok && i < tournament->players; i++) {
        ok = xo_number_div(&payments[i], &payments[i], &per_unit, ctx);
    }
    xo_number_clear(&per_unit);
    xo_number_clear(&cents);
    return ok;
}

/* Past the gap, first place would pay less than second, and more chips could get less money. */
static bool hold_back(xo_number *prizes, const xo_number *held, xo_context *ctx) {
    xo_number gap;
    xo_number_init(&gap);
    xo_number_sub(&gap, &prizes[0], &prizes[1], ctx);
    xo_number_sub(&prizes[0], &prizes[0], held, ctx);
    bool fits = false;
    const bool ok =
        xo_require_nonnegative(held, "the money held back", ctx) &&
        xo_number_relate(&fits, held, XO_AT_MOST, &gap, ctx) &&
        (fits ||
         xo_fail(ctx, XO_INVALID, "%s cannot be held back: first prize is only %s above second",
                 xo_brief(held).text, xo_brief(&gap).text) ||
         xo_cure(ctx, "hold back no more than that gap, since the money comes out of first prize"));
    xo_number_clear(&gap);
    return ok;
}

static bool check_deal(const xo_tournament *tournament, slong places, xo_context *ctx) {
    if (tournament->players < 2) {
        return xo_fail(ctx, XO_INVALID, "a deal takes at least two players");
    }
    if (places > XO_MOST_DEAL_PLACES) {
        return xo_fail(ctx, XO_LIMIT, "a deal to %ld places is past the limit of %d", places,
                       XO_MOST_DEAL_PLACES);
    }
    for (size_t i = 0; i < tournament->players; i++) {
        if (xo_number_is_zero(&tournament->stacks[i])) {
            return xo_fail(ctx, XO_INVALID, "a player with no chips takes no part in a deal") ||
                   xo_cure(ctx, "leave out the empty stacks");
        }
        if (!xo_require_positive(&tournament->stacks[i], "a stack", ctx)) {
            return false;
        }
    }
    return true;
}

/* `share` is handed exactly one prize for each player. */
static bool make_deal(xo_number *payments, sharing share, const xo_tournament *tournament,
                      xo_deal_terms terms, xo_context *ctx) {
    if (!check_deal(tournament, terms.places, ctx)) {
        return false;
    }
    const size_t players = tournament->players;
    xo_number *prizes = xo_numbers_new(players);
    for (size_t k = 0; k < FLINT_MIN(players, tournament->places); k++) {
        xo_number_set(&prizes[k], &tournament->prizes[k]);
    }
    const xo_tournament shared = {tournament->stacks, players, prizes, players};
    const bool ok =
        (!terms.held || xo_number_is_zero(terms.held) || hold_back(prizes, terms.held, ctx)) &&
        pay(payments, share, &shared, terms.places, ctx);
    xo_numbers_free(prizes, players);
    return ok;
}

static bool share_by_chips(xo_number *shares, const xo_tournament *tournament, xo_context *ctx) {
    const xo_number *next_prize = &tournament->prizes[tournament->players - 1];
    const xo_number less_players = {.fraction = {{-(slong)tournament->players, 1}}};
    xo_number chips, per_chip;
    xo_number_init(&chips);
    xo_number_init(&per_chip);
    xo_tournament_chips(&chips, tournament, ctx);
    xo_tournament_pool(&per_chip, tournament, ctx);
    xo_number_addmul(&per_chip, &less_players, next_prize, ctx);
    const bool ok = xo_number_div(&per_chip, &per_chip, &chips, ctx);
    for (size_t i = 0; ok && i < tournament->players; i++) {
        xo_number_set(&shares[i], next_prize);
        xo_number_addmul(&shares[i], &tournament->stacks[i], &per_chip, ctx);
    }
    xo_number_clear(&chips);
    xo_number_clear(&per_chip);
    return ok;
}

bool xo_icm_deal(xo_number *payments, const xo_tournament *tournament, xo_deal_terms terms,
                 xo_context *ctx) {
    return make_deal(payments, xo_icm, tournament, terms, ctx);
}

bool xo_chip_chop(xo_number *payments, const xo_tournament *tournament, xo_deal_terms terms,
                  xo_context *ctx) {
    return make_deal(payments, share_by_chips, tournament, terms, ctx);
}
