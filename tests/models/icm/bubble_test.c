#include "exact/containers.h"
#include "models/icm/bubble.h"
#include "tests/support/test.h"

enum { MOST_PLAYERS = 7, MOST_SEATS = 4, CENTS = 35 };

static void assert_holds(const xo_number *found, const xo_number *expected) {
    ck_assert(xo_number_is_exact(expected));
    ck_assert(number_contains(found, expected->fraction));
    ck_assert(xo_number_is_exact(found) || mag_cmp_2exp_si(arb_radref(found->ball), -20) < 0);
}

static void compare_pairs(const xo_risk *risks, const xo_tournament *tournament,
                          const size_t *seats, size_t count, const xo_number *now) {
    xo_risk pair[2];
    xo_risk_init(&pair[0]);
    xo_risk_init(&pair[1]);
    ctx->effort = xo_effort_first(1 << 16);
    for (size_t i = 0; i < count * count; i++) {
        if (i / count != i % count) {
            assert_ok(xo_pair_risks(pair, tournament,
                                    (size_t[]){seats[i / count], seats[i % count]}, now, ctx));
            assert_holds(&risks[i].gain, &pair[0].gain);
            assert_holds(&risks[i].loss, &pair[0].loss);
        }
    }
    xo_risk_clear(&pair[0]);
    xo_risk_clear(&pair[1]);
}

/* One player busts in a pair, so the table is taken at once only if two more are not paid. */
TEST(a_whole_table_has_the_risks_that_fractions_give_each_pair) {
    xo_number *stacks = xo_numbers_new(MOST_PLAYERS);
    xo_number *prizes = xo_numbers_new(MOST_PLAYERS);
    xo_number *now = xo_numbers_new(MOST_PLAYERS);
    xo_number *balls = xo_numbers_new(MOST_PLAYERS);
    xo_risk risks[MOST_SEATS * MOST_SEATS];
    for (size_t i = 0; i < XO_COUNT(risks); i++) {
        xo_risk_init(&risks[i]);
    }
    arb_t ball;
    arb_init(ball);
    for (int round = 0; round < rounds(30); round++) {
        const size_t players = (size_t)random_between(MOST_SEATS, MOST_PLAYERS);
        const size_t count = (size_t)random_between(2, MOST_SEATS);
        const size_t seats[] = {players - 1, 0, 2, 1};
        const xo_tournament tournament = {stacks, players, prizes,
                                          (size_t)random_between(1, (slong)players)};
        for (size_t i = 0; i < players; i++) {
            xo_number_set_si(&stacks[i], random_between(1, round % 2 ? 3 : 100000));
            xo_number_set_si(&prizes[i], random_between(1, 100));
        }
        ctx->effort = xo_effort_first(1 << 16);
        assert_ok(xo_icm(now, &tournament, ctx));
        for (size_t i = 0; i < players; i++) {
            xo_number_ball(ball, &now[i], CENTS);
            arb_add_error_2exp_si(ball, -CENTS);
            assert_ok(xo_number_set_ball(&balls[i], ball, XO_ROUNDED, ctx));
        }
        bool found = false;
        ctx->effort = xo_effort_first(CENTS);
        assert_ok(xo_table_risks(&found, risks, &tournament, seats, count, balls, ctx));
        ck_assert(found == (tournament.places + 2 <= players));
        if (found) {
            compare_pairs(risks, &tournament, seats, count, now);
        }
    }
    arb_clear(ball);
    for (size_t i = 0; i < XO_COUNT(risks); i++) {
        xo_risk_clear(&risks[i]);
    }
    xo_numbers_free(stacks, MOST_PLAYERS);
    xo_numbers_free(prizes, MOST_PLAYERS);
    xo_numbers_free(now, MOST_PLAYERS);
    xo_numbers_free(balls, MOST_PLAYERS);
}
