#include "models/bounty/allin.h"
#include "tests/support/test.h"

enum { MOST = 6, DEEPEST = 14, VALUES = MOST * XO_MEASURES };

/* Small stacks make short blinds, equal stacks and side pots common. */
typedef struct {
    xo_allin allin;
    xo_showdowns showdowns;
    xo_number stacks[MOST], prizes[MOST], heads[MOST], blinds[2], ante, progressive;
    slong chips[MOST], bet[MOST], dead, rank[MOST];
} spot;

static slong whole(const xo_number *x) {
    return fmpz_get_si(fmpq_numref(x->fraction));
}

static void deal_order(spot *s, size_t contenders, slong ways) {
    xo_showdown *showdown = xo_showdowns_add(&s->showdowns);
    fmpq_set_si(showdown->chance.fraction, 1, (ulong)ways);
    for (size_t i = 0; i < contenders; i++) {
        s->rank[i] = random_between(0, 2);
        *XO_PUSH(showdown->order) = (xo_placing){i, (size_t)s->rank[i]};
    }
}

/* The first players are in the showdown. Those who may fold can afford to post. */
static void deal(spot *s, size_t contenders, slong orders) {
    const size_t players = (size_t)random_between((slong)contenders, MOST);
    const size_t shovers = (size_t)random_between(1, (slong)contenders - 1);
    *s = (spot){.progressive.fraction = {{0, 1}}};
    s->allin = (xo_allin){.hand = {.stacks = s->stacks, .players = players},
                          .prizes = s->prizes,
                          .places = (size_t)random_between(1, MOST),
                          .bounties = {s->heads, &s->progressive, NULL}};
    xo_hand *hand = &s->allin.hand;
    for (size_t i = 0; i < MOST; i++) {
        s->chips[i] = random_between(i + 1 < contenders ? 1 : 6, DEEPEST);
        s->stacks[i] = (xo_number){.fraction = {{s->chips[i], 1}}};
        s->prizes[i] = (xo_number){.fraction = {{100 / ((slong)i + 1), 1}}};
        s->heads[i] = (xo_number){.fraction = {{random_between(0, 30), 1}}};
        if (i < contenders) {
            xo_players *group = i < shovers ? &hand->shovers : &hand->callers;
            *XO_PUSH(*group) = i;
        }
    }
    fmpq_set_si(s->progressive.fraction, random_between(0, 3), 3);
    s->ante = (xo_number){.fraction = {{random_between(0, 2), 1}}};
    s->blinds[0] = (xo_number){.fraction = {{1, 1}}};
    s->blinds[1] = (xo_number){.fraction = {{3, 1}}};
    const size_t small = (size_t)random_between(0, (slong)players - 1);
    hand->ante = random_between(0, 1) ? &s->ante : NULL;
    *XO_PUSH(hand->blinds) = (xo_blind){small, &s->blinds[0], NULL};
    *XO_PUSH(hand->blinds) =
        (xo_blind){(small + 1) % players, &s->blinds[1], hand->ante ? NULL : &s->ante};
    for (slong i = 0; i < orders; i++) {
        deal_order(s, contenders, orders);
    }
}

static void clear_spot(spot *s) {
    xo_showdowns_clear(&s->showdowns);
    xo_hand_clear(&s->allin.hand);
}

static void count_bets(spot *s, size_t contenders) {
    const xo_hand *hand = &s->allin.hand;
    const slong ante = hand->ante ? whole(hand->ante) : 0;
    const size_t big = hand->blinds.items[1].player;
    s->dead = hand->ante ? 0 : FLINT_MAX(0, FLINT_MIN(whole(&s->ante), s->chips[big] - 3));
    s->chips[big] -= s->dead;
    slong price = ante + 3;
    for (size_t i = 0; i < hand->shovers.count; i++) {
        price = FLINT_MAX(price, s->chips[i]);
    }
    for (size_t i = 0; i < hand->players; i++) {
        const slong blind = i == big ? 3 : i == hand->blinds.items[0].player;
        s->bet[i] = FLINT_MIN(s->chips[i], i < contenders ? price : ante + blind);
    }
}

/* The best hands among those who matched a player's chip of that number, as bits. */
static unsigned takers(const spot *s, size_t contenders, slong chip) {
    for (slong rank = 0; rank <= 2; rank++) {
        unsigned best = 0;
        for (size_t i = 0; i < contenders; i++) {
            best |= (unsigned)(s->bet[i] >= chip && s->rank[i] == rank) << i;
        }
        if (best) {
            return best;
        }
    }
    return 0;
}

enum { PARTS = 60 }; /* of a chip: any tie splits it evenly */

static void give(slong *parts, unsigned winners, slong chips) {
    for (size_t i = 0; i < MOST; i++) {
        parts[i] += (winners >> i & 1U) ? chips * PARTS / __builtin_popcount(winners) : 0;
    }
}

TEST(side_pots_and_knockouts_agree_with_following_each_chip) {
    for (int round = 0; round < rounds(3000); round++) {
        const size_t contenders = (size_t)random_between(2, 5);
        spot s;
        deal(&s, contenders, 1);
        count_bets(&s, contenders);
        slong parts[MOST] = {0};
        give(parts, takers(&s, contenders, 1), s.dead);
        for (size_t i = 0; i < s.allin.hand.players; i++) {
            parts[i] += (s.chips[i] - s.bet[i]) * PARTS;
            for (slong chip = 1; chip <= s.bet[i]; chip++) {
                const unsigned winners = takers(&s, contenders, chip);
                give(parts, winners ? winners : 1U << i, 1);
            }
        }
        xo_aftermath after;
        assert_ok(xo_hand_play(&after, &s.allin.hand, &s.showdowns.items[0].order, false, ctx));
        unsigned hunters[MOST] = {0};
        for (size_t k = 0; k < after.knockouts.count; k++) {
            hunters[after.knockouts.items[k].loser] |= 1U << after.knockouts.items[k].winner;
        }
        for (size_t i = 0; i < after.players; i++) {
            fmpq_mul_si(after.stacks[i].fraction, after.stacks[i].fraction, PARTS);
            ck_assert(fmpq_equal_si(after.stacks[i].fraction, parts[i]));
            ck_assert_uint_eq(hunters[i], parts[i] ? 0 : takers(&s, contenders, s.bet[i]));
        }
        xo_aftermath_clear(&after);
        clear_spot(&s);
    }
}

TEST(chips_prizes_and_bounties_each_add_up_to_their_pool) {
    xo_number *values = xo_numbers_new(VALUES);
    for (int round = 0; round < rounds(200); round++) {
        spot s;
        deal(&s, (size_t)random_between(2, 5), 3);
        slong pools[XO_MEASURES] = {0};
        for (size_t i = 0; i < s.allin.hand.players; i++) {
            const slong prize = i < s.allin.places ? whole(&s.prizes[i]) : 0;
            pools[XO_IN_CHIPS] += s.chips[i];
            pools[XO_UNDER_ICM] += prize;
            pools[XO_WITH_BOUNTY] += prize + whole(&s.heads[i]);
        }
        for (xo_moment moment = XO_AT_START; moment <= XO_AFTER_CALL; moment++) {
            assert_ok(xo_allin_values(values, &s.allin, moment, &s.showdowns, NULL, ctx));
            for (size_t i = XO_MEASURES; i < s.allin.hand.players * XO_MEASURES; i++) {
                xo_number_add(&values[i % XO_MEASURES], &values[i % XO_MEASURES], &values[i], ctx);
            }
            for (size_t m = 0; m < XO_MEASURES; m++) {
                ck_assert(xo_number_is_exact(&values[m]));
                ck_assert(fmpq_equal_si(values[m].fraction, pools[m]));
            }
        }
        clear_spot(&s);
    }
    xo_numbers_free(values, VALUES);
}

/* False when the threshold is no chance, as when a call can never pay. */
static bool check_indifference(spot *s, const xo_stakes *stakes, xo_measure measure) {
    const xo_number tie = {.fraction = {{1, 10}}};
    const xo_number half_tie = {.fraction = {{1, 20}}};
    xo_number *call = xo_numbers_new(VALUES);
    xo_number *fold = xo_numbers_new(VALUES);
    xo_number win;
    xo_number_init(&win);
    assert_ok(xo_equity_needed(&win, stakes, measure, &tie, ctx));
    xo_number_sub(&win, &win, &half_tie, ctx);
    const bool possible = xo_showdowns_heads_up(&s->showdowns, &s->allin.hand, &win, &tie, ctx);
    if (possible) {
        assert_ok(xo_allin_values(call, &s->allin, XO_AFTER_CALL, &s->showdowns, NULL, ctx));
        assert_ok(xo_allin_values(fold, &s->allin, XO_AFTER_FOLD, &s->showdowns, NULL, ctx));
        ck_assert(xo_number_identical(&call[XO_MEASURES + measure], &fold[XO_MEASURES + measure]));
    }
    xo_showdowns_clear(&s->showdowns);
    xo_number_clear(&win);
    xo_numbers_free(call, VALUES);
    xo_numbers_free(fold, VALUES);
    return possible;
}

TEST(the_caller_is_indifferent_at_the_threshold) {
    int checked = 0;
    for (int round = 0; round < rounds(200); round++) {
        spot s;
        deal(&s, 2, 0);
        xo_stakes stakes;
        assert_ok(xo_allin_stakes(&stakes, &s.allin, ctx));
        for (xo_measure m = XO_IN_CHIPS; m < XO_MEASURES; m++) {
            checked += check_indifference(&s, &stakes, m);
        }
        xo_stakes_clear(&stakes);
        clear_spot(&s);
    }
    ck_assert_int_gt(checked, rounds(200));
}
