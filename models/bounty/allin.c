#include "models/bounty/allin.h"

#include "models/icm/icm.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"

#include <assert.h>

/* ---- Bounties -------------------------------------------------------------------------------- */

/* All the bounty money that is still to be paid. Checks the bounties too. */
static bool bounty_pool(xo_number *pool, const xo_bounties *bounties, size_t players,
                        xo_context *ctx) {
    xo_number_set_si(pool, 0);
    for (size_t i = 0; bounties->heads && i < players; i++) {
        if (!xo_require_nonnegative(&bounties->heads[i], "a bounty", ctx) || !xo_work(ctx, 1)) {
            return false;
        }
        xo_number_add(pool, pool, &bounties->heads[i], ctx);
    }
    if (bounties->pool) {
        xo_number_set(pool, bounties->pool);
    }
    return xo_require_nonnegative(pool, "the bounty pool", ctx) &&
           (!bounties->progressive ||
            xo_require_probability(bounties->progressive, "the progressive share", ctx));
}

bool xo_bounty_cash(xo_number *cash, const xo_number *bounty, const xo_number *progressive,
                    xo_context *ctx) {
    if (!xo_require_nonnegative(bounty, "the bounty", ctx) ||
        (progressive && !xo_require_probability(progressive, "the progressive share", ctx))) {
        return false;
    }
    xo_number_set_si(cash, 1);
    if (progressive) {
        xo_number_complement(cash, progressive, ctx);
    }
    xo_number_mul(cash, cash, bounty, ctx);
    return true;
}

bool xo_cash_in_chips(xo_number *out, const xo_number *cash, const xo_number *chips,
                      const xo_number *worth, xo_context *ctx) {
    if (!xo_require_positive(chips, "the number of chips", ctx) ||
        !xo_require_positive(worth, "what the chips are worth", ctx)) {
        return false;
    }
    xo_number_mul(out, cash, chips, ctx);
    return xo_number_div(out, out, worth, ctx);
}

bool xo_pot_odds(xo_number *out, const xo_number *call, const xo_number *pot,
                 const xo_number *bounty, xo_context *ctx) {
    bool holds_call = false;
    if (!xo_require_nonnegative(call, "the call", ctx) ||
        !xo_require_positive(pot, "the pot", ctx) ||
        (bounty && !xo_require_nonnegative(bounty, "the bounty", ctx)) ||
        !xo_number_relate(&holds_call, pot, XO_AT_LEAST, call, ctx)) {
        return false;
    }
    if (!holds_call) {
        return xo_fail(ctx, XO_INVALID, "a pot of %s cannot hold a call of %s", xo_brief(pot).text,
                       xo_brief(call).text) ||
               xo_cure(ctx, "give the pot as it is after the call");
    }
    xo_number_set(out, pot);
    if (bounty) {
        xo_number_add(out, out, bounty, ctx);
    }
    return xo_number_div(out, call, out, ctx);
}

bool xo_mystery_bounty(xo_number *mean, slong *count, const xo_envelope_counts *envelopes,
                       xo_context *ctx) {
    xo_number_set_si(mean, 0);
    *count = 0;
    for (size_t i = 0; i < envelopes->kinds; i++) {
        slong left = 1;
        if (!xo_require_nonnegative(&envelopes->amounts[i], "an envelope", ctx) ||
            (envelopes->counts &&
             !xo_require_between(&left, &envelopes->counts[i], 0, XO_MOST_ITEMS,
                                 "a count of envelopes", ctx)) ||
            !xo_work(ctx, 1)) {
            return false;
        }
        xo_number_addmul(mean, &envelopes->amounts[i], &(xo_number){.fraction = {{left, 1}}}, ctx);
        *count += left;
    }
    return (*count > 0 || xo_fail(ctx, XO_INVALID, "there are no envelopes left")) &&
           xo_number_div(mean, mean, &(xo_number){.fraction = {{*count, 1}}}, ctx);
}

/* ---- The value of an all-in ------------------------------------------------------------------ */

xo_showdown *xo_showdowns_add(xo_showdowns *showdowns) {
    xo_showdown *showdown = XO_PUSH(*showdowns);
    xo_number_init(&showdown->chance);
    return showdown;
}

void xo_showdowns_clear(xo_showdowns *showdowns) {
    for (size_t i = 0; i < showdowns->count; i++) {
        xo_free(showdowns->items[i].order.items);
        xo_number_clear(&showdowns->items[i].chance);
    }
    xo_free(showdowns->items);
    *showdowns = (xo_showdowns){0};
}

typedef enum { CALLER_WINS, CALLER_TIES, CALLER_LOSES, ENDS } heads_up_end;

static xo_showdown *add_end(xo_showdowns *showdowns, const xo_hand *hand, heads_up_end end) {
    xo_showdown *showdown = xo_showdowns_add(showdowns);
    *XO_PUSH(showdown->order) = (xo_placing){hand->shovers.items[0], end == CALLER_WINS};
    *XO_PUSH(showdown->order) = (xo_placing){hand->callers.items[0], end == CALLER_LOSES};
    return showdown;
}

static bool require_heads_up(const xo_hand *hand, xo_context *ctx) {
    const size_t players = hand->shovers.count + hand->callers.count;
    return xo_hand_check(hand, ctx) &&
           (players == 2 ||
            xo_fail(ctx, XO_INVALID, "one chance of winning cannot price a showdown of %zu players",
                    players) ||
            xo_cure(ctx, "give the chance of each showdown order"));
}

bool xo_showdowns_heads_up(xo_showdowns *showdowns, const xo_hand *hand, const xo_number *win,
                           const xo_number *tie, xo_context *ctx) {
    if (!require_heads_up(hand, ctx) ||
        !xo_require_probability(win, "the chance of winning", ctx) ||
        (tie && !xo_require_probability(tie, "the chance of a tie", ctx))) {
        return false;
    }
    xo_number_set(&add_end(showdowns, hand, CALLER_WINS)->chance, win);
    if (tie) {
        xo_number_set(&add_end(showdowns, hand, CALLER_TIES)->chance, tie);
    }
    xo_number *lose = &add_end(showdowns, hand, CALLER_LOSES)->chance;
    xo_number_complement(lose, win, ctx);
    if (tie) {
        xo_number_sub(lose, lose, tie, ctx);
    }
    int sign = 0;
    return xo_number_sign(&sign, lose, ctx) &&
           (sign >= 0 ||
            xo_fail(ctx, XO_INVALID, "the chances of winning and of a tie add up to more than 1"));
}

static bool check_showdowns(const xo_showdowns *showdowns, const xo_hand *hand, xo_context *ctx) {
    xo_number total;
    xo_number_init(&total);
    bool ok = true;
    for (size_t i = 0; ok && i < showdowns->count; i++) {
        const xo_showdown *showdown = &showdowns->items[i];
        ok = xo_ranking_check(&showdown->order, hand, ctx) &&
             xo_require_probability(&showdown->chance, "the chance of a showdown order", ctx);
        xo_number_add(&total, &total, &showdown->chance, ctx);
    }
    bool whole = false;
    ok = ok && xo_number_relate(&whole, &total, XO_EQUAL, &XO_NUMBER_ONE, ctx) &&
         (whole ||
          xo_fail(ctx, XO_INVALID, "the chances of the showdown orders add up to %s, not 1",
                  xo_brief(&total).text) ||
          xo_cure(ctx, "list every order that can happen; if the chances were rounded, put the "
                       "difference on the largest"));
    xo_number_clear(&total);
    return ok;
}

static xo_tournament tournament_of(const xo_allin *allin, const xo_number *stacks) {
    return (xo_tournament){stacks, allin->hand.players, allin->prizes, allin->places};
}

/* Of those who go out together, the larger starting stack places higher and equal ones share. */
static bool prize_on_leaving(xo_number *prize, const xo_allin *allin, const xo_number *stacks,
                             size_t player, xo_context *ctx) {
    const xo_hand *hand = &allin->hand;
    size_t ahead = 0;
    size_t level = 1;
    for (size_t i = 0; i < hand->players; i++) {
        int order = 1;
        if (i == player) {
            continue;
        }
        if (xo_number_is_zero(&stacks[i]) &&
            !xo_number_compare(&order, &hand->stacks[i], &hand->stacks[player], ctx)) {
            return false;
        }
        ahead += order > 0;
        level += order == 0;
    }
    const xo_tournament tournament = tournament_of(allin, stacks);
    return xo_tournament_share(prize, &tournament, ahead, level, ctx);
}

/* Each player's cash and share of the pool left. The last player standing holds every chip, and so
 * takes the whole pool: their own bounty, and the part of the loser's that was not paid at once. */
static bool value_bounties(xo_number *values, const xo_allin *allin, const xo_aftermath *after,
                           xo_context *ctx) {
    const xo_bounties *bounties = &allin->bounties;
    xo_number pool, cash, chips;
    xo_number_init(&pool);
    xo_number_init(&cash);
    xo_number_init(&chips);
    bool ok = bounty_pool(&pool, bounties, after->players, ctx);
    for (size_t i = 0; ok && bounties->heads && i < after->knockouts.count; i++) {
        const xo_knockout *k = &after->knockouts.items[i];
        ok = xo_bounty_cash(&cash, &bounties->heads[k->loser], bounties->progressive, ctx) &&
             xo_number_div(&cash, &cash, &(xo_number){.fraction = {{(slong)k->winners, 1}}}, ctx);
        xo_number_add(&values[k->winner], &values[k->winner], &cash, ctx);
        xo_number_sub(&pool, &pool, &cash, ctx);
    }
    const xo_tournament tournament = tournament_of(allin, after->stacks);
    xo_tournament_chips(&chips, &tournament, ctx);
    ok = ok && xo_require_nonnegative(&pool, "the bounty pool after the knockouts", ctx) &&
         xo_number_div(&pool, &pool, &chips, ctx);
    for (size_t i = 0; ok && i < after->players; i++) {
        xo_number_addmul(&values[i], &pool, &after->stacks[i], ctx);
    }
    xo_number_clear(&pool);
    xo_number_clear(&cash);
    xo_number_clear(&chips);
    return ok;
}

static bool add_values(xo_number *values, const xo_allin *allin, const xo_aftermath *after,
                       const xo_number *chance, const bool *wanted, xo_context *ctx) {
    const size_t players = after->players;
    const xo_tournament tournament = tournament_of(allin, after->stacks);
    xo_number *prizes = xo_numbers_new(players);
    xo_number *bounties = xo_numbers_new(players);
    bool ok = value_bounties(bounties, allin, after, ctx) &&
              (allin->places == 0 || xo_icm_some(prizes, &tournament, wanted, ctx));
    for (size_t i = 0; ok && i < players; i++) {
        if (wanted && !wanted[i]) {
            continue;
        }
        ok = !xo_number_is_zero(&after->stacks[i]) ||
             prize_on_leaving(&prizes[i], allin, after->stacks, i, ctx);
        xo_number_add(&bounties[i], &bounties[i], &prizes[i], ctx);
        xo_number *own = &values[i * XO_MEASURES];
        xo_number_addmul(&own[XO_IN_CHIPS], chance, &after->stacks[i], ctx);
        xo_number_addmul(&own[XO_UNDER_ICM], chance, &prizes[i], ctx);
        xo_number_addmul(&own[XO_WITH_BOUNTY], chance, &bounties[i], ctx);
    }
    xo_numbers_free(prizes, players);
    xo_numbers_free(bounties, players);
    return ok;
}

static bool add_start(xo_number *values, const xo_allin *allin, const bool *wanted,
                      xo_context *ctx) {
    const size_t players = allin->hand.players;
    xo_aftermath start = {.stacks = xo_numbers_new(players), .players = players};
    for (size_t i = 0; i < players; i++) {
        xo_number_set(&start.stacks[i], &allin->hand.stacks[i]);
    }
    const bool ok = add_values(values, allin, &start, &XO_NUMBER_ONE, wanted, ctx);
    xo_aftermath_clear(&start);
    return ok;
}

static bool add_showdown(xo_number *values, const xo_allin *allin, const xo_ranking *order,
                         bool caller_folds, const xo_number *chance, const bool *wanted,
                         xo_context *ctx) {
    xo_aftermath after = {0};
    const bool ok = xo_hand_play(&after, &allin->hand, order, caller_folds, ctx) &&
                    add_values(values, allin, &after, chance, wanted, ctx);
    xo_aftermath_clear(&after);
    return ok;
}

bool xo_allin_values(xo_number *values, const xo_allin *allin, xo_moment moment,
                     const xo_showdowns *showdowns, const bool *wanted, xo_context *ctx) {
    const xo_hand *hand = &allin->hand;
    for (size_t i = 0; i < hand->players * XO_MEASURES; i++) {
        xo_number_set_si(&values[i], 0);
    }
    if (!xo_hand_check(hand, ctx)) {
        return false;
    }
    if (moment == XO_AT_START) {
        return add_start(values, allin, wanted, ctx);
    }
    const bool folds = moment == XO_AFTER_FOLD;
    bool ok = check_showdowns(showdowns, hand, ctx);
    if (ok && folds && hand->shovers.count + hand->callers.count == 2) {
        return add_showdown(values, allin, &showdowns->items[0].order, true, &XO_NUMBER_ONE, wanted,
                            ctx);
    }
    for (size_t i = 0; ok && i < showdowns->count; i++) {
        const xo_showdown *s = &showdowns->items[i];
        ok = xo_number_is_zero(&s->chance) ||
             add_showdown(values, allin, &s->order, folds, &s->chance, wanted, ctx);
    }
    return ok;
}

static bool value_end(xo_number *out, const xo_allin *allin, const xo_ranking *order,
                      bool caller_folds, xo_context *ctx) {
    const size_t players = allin->hand.players;
    const size_t caller = xo_hand_caller(&allin->hand);
    xo_number *values = xo_numbers_new(players * XO_MEASURES);
    bool *wanted = XO_NEW(bool, players);
    wanted[caller] = true;
    const bool ok = add_showdown(values, allin, order, caller_folds, &XO_NUMBER_ONE, wanted, ctx);
    for (size_t m = 0; m < XO_MEASURES; m++) {
        xo_number_swap(&out[m], &values[caller * XO_MEASURES + m]);
    }
    xo_free(wanted);
    xo_numbers_free(values, players * XO_MEASURES);
    return ok;
}

static void for_each_stake(xo_stakes *stakes, void (*apply)(xo_number *)) {
    for (size_t m = 0; m < XO_MEASURES; m++) {
        apply(&stakes->fold[m]);
        apply(&stakes->win[m]);
        apply(&stakes->tie[m]);
        apply(&stakes->lose[m]);
    }
}

void xo_stakes_clear(xo_stakes *stakes) {
    for_each_stake(stakes, xo_number_clear);
}

bool xo_allin_stakes(xo_stakes *stakes, const xo_allin *allin, xo_context *ctx) {
    for_each_stake(stakes, xo_number_init);
    if (!require_heads_up(&allin->hand, ctx)) {
        return false;
    }
    xo_number *const values[ENDS] = {stakes->win, stakes->tie, stakes->lose};
    xo_showdowns ends = {0};
    bool ok = true;
    for (heads_up_end end = CALLER_WINS; ok && end < ENDS; end++) {
        ok = value_end(values[end], allin, &add_end(&ends, &allin->hand, end)->order, false, ctx);
    }
    const xo_ranking *win = &ends.items[CALLER_WINS].order;
    xo_aftermath after = {0};
    ok = ok && value_end(stakes->fold, allin, win, true, ctx) &&
         xo_hand_play(&after, &allin->hand, win, false, ctx);
    stakes->covers = after.knockouts.count > 0;
    xo_aftermath_clear(&after);
    xo_showdowns_clear(&ends);
    return ok;
}

bool xo_stakes_matter(const xo_stakes *stakes, xo_measure measure) {
    return !xo_number_is_exact(&stakes->win[measure]) ||
           !xo_number_identical(&stakes->win[measure], &stakes->lose[measure]);
}

/* With an equity e = p + t/2, a call is worth lose + e (win - lose) + t (tie - (win + lose)/2). */
bool xo_equity_needed(xo_number *out, const xo_stakes *stakes, xo_measure measure,
                      const xo_number *tie, xo_context *ctx) {
    xo_number swing, shortfall;
    xo_number_init(&swing);
    xo_number_init(&shortfall);
    xo_number_sub(out, &stakes->fold[measure], &stakes->lose[measure], ctx);
    xo_number_sub(&swing, &stakes->win[measure], &stakes->lose[measure], ctx);
    if (tie) {
        xo_number_sub(&shortfall, &stakes->lose[measure], &stakes->tie[measure], ctx);
        xo_number_addmul(&shortfall, &swing, &XO_NUMBER_HALF, ctx);
        xo_number_addmul(out, &shortfall, tie, ctx);
    }
    const bool ok =
        (!tie || xo_require_probability(tie, "the chance of a tie", ctx)) &&
        (xo_stakes_matter(stakes, measure) ||
         xo_fail(ctx, XO_INVALID, "winning and losing are worth the same to the caller") ||
         xo_cure(ctx, "no equity is needed or enough when the prizes left are all equal")) &&
        xo_number_div(out, out, &swing, ctx);
    xo_number_clear(&swing);
    xo_number_clear(&shortfall);
    return ok;
}

bool xo_add_bounty_risk(xo_risk *risk, const xo_tournament *tournament, const xo_bounties *bounties,
                        size_t player, size_t opponent, xo_context *ctx) {
    const xo_allin allin = {.hand = {tournament->stacks, tournament->players,
                                     .shovers = {&opponent, 1, 1}, .callers = {&player, 1, 1}},
                            .bounties = *bounties};
    xo_stakes stakes;
    const bool ok = xo_allin_stakes(&stakes, &allin, ctx);
    xo_number_add(&risk->gain, &risk->gain, &stakes.win[XO_WITH_BOUNTY], ctx);
    xo_number_sub(&risk->gain, &risk->gain, &stakes.fold[XO_WITH_BOUNTY], ctx);
    xo_number_add(&risk->loss, &risk->loss, &stakes.fold[XO_WITH_BOUNTY], ctx);
    xo_number_sub(&risk->loss, &risk->loss, &stakes.lose[XO_WITH_BOUNTY], ctx);
    xo_stakes_clear(&stakes);
    return ok;
}

bool xo_allin_bounty_chips(xo_number *out, const xo_allin *allin, size_t player, xo_context *ctx) {
    assert(allin->bounties.heads && player < allin->hand.players);
    const xo_bounties *bounties = &allin->bounties;
    const xo_tournament tournament = tournament_of(allin, allin->hand.stacks);
    xo_number chips, prizes, worth;
    xo_number_init(&chips);
    xo_number_init(&prizes);
    xo_number_init(&worth);
    bool ok = bounty_pool(&worth, bounties, tournament.players, ctx);
    xo_tournament_chips(&chips, &tournament, ctx);
    xo_tournament_pool(&prizes, &tournament, ctx);
    xo_number_add(&worth, &worth, &prizes, ctx);
    ok = ok && xo_bounty_cash(out, &bounties->heads[player], bounties->progressive, ctx) &&
         xo_cash_in_chips(out, out, &chips, &worth, ctx);
    xo_number_clear(&chips);
    xo_number_clear(&prizes);
    xo_number_clear(&worth);
    return ok;
}
