#include "models/icm/deal.h"
#include "tests/support/sheet.h"

enum { MOST_PLAYERS = 7, CENTS = 100 };

typedef struct {
    xo_number *stacks;
    xo_number *prizes;
    xo_number held;
    xo_tournament tournament;
} table;

/* A falling ladder in cents, with small stacks half of the time so that ties are common. */
static table random_table(void) {
    const size_t players = (size_t)random_between(2, MOST_PLAYERS);
    table t = {.stacks = xo_numbers_new(players), .prizes = xo_numbers_new(players)};
    t.tournament =
        (xo_tournament){t.stacks, players, t.prizes, (size_t)random_between(1, (slong)players)};
    const slong most = random_between(0, 1) ? 4 : 100000;
    slong prize = 0;
    slong gap = 0;
    for (size_t i = players; i-- > 0;) {
        xo_number_set_si(&t.stacks[i], random_between(1, most));
        gap = i < t.tournament.places ? random_between(0, most) : 0;
        prize += gap;
        fmpq_set_si(t.prizes[i].fraction, prize, CENTS);
    }
    xo_number_init(&t.held);
    fmpq_set_si(t.held.fraction, random_between(0, 1) * random_between(0, gap), CENTS);
    return t;
}

static void clear_table(table *t) {
    xo_numbers_free(t->stacks, t->tournament.players);
    xo_numbers_free(t->prizes, t->tournament.players);
    xo_number_clear(&t->held);
}

/* Largest remainders, the slow way: each cent in turn goes to whoever is owed the most. */
static void assert_rounded(const xo_number *paid, xo_number *owed, const table *t) {
    const size_t players = t->tournament.players;
    slong cents[MOST_PLAYERS] = {0};
    fmpq_t left;
    fmpz_t whole;
    fmpq_init(left);
    fmpz_init(whole);
    for (size_t i = 0; i < players; i++) {
        fmpq *x = owed[i].fraction;
        fmpq_mul_si(x, x, CENTS);
        fmpz_fdiv_q(whole, fmpq_numref(x), fmpq_denref(x));
        cents[i] = fmpz_get_si(whole);
        fmpq_sub_fmpz(x, x, whole);
        fmpq_add(left, left, x);
    }
    for (; fmpq_sgn(left) > 0; fmpq_sub_si(left, left, 1)) {
        size_t best = 0;
        for (size_t i = 1; i < players; i++) {
            const int order = fmpq_cmp(owed[i].fraction, owed[best].fraction);
            const bool larger = fmpq_cmp(t->stacks[i].fraction, t->stacks[best].fraction) > 0;
            best = order > 0 || (order == 0 && larger) ? i : best;
        }
        cents[best]++;
        fmpq_sub_si(owed[best].fraction, owed[best].fraction, 1);
    }
    for (size_t i = 0; i < players; i++) {
        fmpq_set_si(left, cents[i], CENTS);
        ck_assert(xo_number_is_exact(&paid[i]) && fmpq_equal(paid[i].fraction, left));
    }
    fmpq_clear(left);
    fmpz_clear(whole);
}

static void assert_adds_up(const xo_number *paid, const table *t) {
    fmpq_t sum;
    fmpq_init(sum);
    fmpq_set(sum, t->held.fraction);
    for (size_t i = 0; i < t->tournament.players; i++) {
        fmpq_add(sum, sum, paid[i].fraction);
        fmpq_sub(sum, sum, t->prizes[i].fraction);
    }
    ck_assert(fmpq_is_zero(sum));
    fmpq_clear(sum);
}

TEST(deals_add_up_and_go_by_largest_remainders) {
    for (int round = 0; round < rounds(1500); round++) {
        table t = random_table();
        const size_t players = t.tournament.players;
        const xo_deal_terms terms = {&t.held, XO_CENT_PLACES};
        xo_number *paid = xo_numbers_new(players);
        xo_number *owed = xo_numbers_new(players);
        assert_ok(xo_chip_chop(paid, &t.tournament, terms, ctx));
        assert_adds_up(paid, &t);
        assert_ok(xo_icm_deal(paid, &t.tournament, terms, ctx));
        assert_adds_up(paid, &t);
        fmpq_sub(t.prizes[0].fraction, t.prizes[0].fraction, t.held.fraction);
        assert_ok(xo_icm(owed, &t.tournament, ctx));
        assert_rounded(paid, owed, &t);
        xo_numbers_free(paid, players);
        xo_numbers_free(owed, players);
        clear_table(&t);
    }
}

TEST(odd_cents_go_to_the_larger_stack_and_then_to_the_first_listed) {
    assert_gives("show icm_deal([7, 7, 7], [1])", "[17/50, 33/100, 33/100]");
    assert_gives("show chip_chop([1, 3], [2], places = 0)", "[0, 2]");
    assert_gives("show chip_chop([3, 1], [2], places = 0)", "[2, 0]");
}

TEST(a_chip_chop_pays_the_next_prize_and_a_share_of_the_rest) {
    assert_gives("show chip_chop([90, 5, 5], [50, 30, 20, 10])", "[56, 22, 22]");
    assert_gives("show chip_chop([90, 5, 5], [70, 30])", "[90, 5, 5]");
}

/* Irrational stacks make each share a ball around a whole number. */
TEST(a_share_that_is_all_but_whole_is_settled) {
    assert_gives("show icm_deal([2 * pi, pi, 5 * pi], [200])", "[50, 25, 125]");
}

TEST(a_deal_that_cannot_be_made_is_refused) {
    assert_refused("show icm_deal([2, 1], [50, 30], held = 21)", XO_INVALID, "only 20 above");
    assert_refused("show icm_deal([2, 1], [50, 30], held = -1)", XO_INVALID, "negative");
    assert_refused("show icm_deal([2, 1], [0.005])", XO_INVALID, "cannot add up");
    assert_refused("show chip_chop([2, 0], [5])", XO_INVALID, "no chips");
    assert_refused("show chip_chop([], [5])", XO_INVALID, "two players");
    assert_refused("show chip_chop([2, 1], [5], places = 1001)", XO_LIMIT, "limit");
}

/* With two tickets for three players, equity is the chance of not coming last. Of stacks 1, 2, 3
 * that is 5/12, 11/15 and 17/20, and of 2, 2, 2 it is 2/3. */
TEST(bubble_factors_match_a_hand_calculation) {
    assert_gives("show bubble_factor([1, 2, 3], [1, 1], 0, 2)", "5/3");
    assert_gives("show bubble_factor([1, 2, 3], [1, 1], 2, 0)", "11/9");
    assert_gives("show risk_premium([1, 2, 3], [1, 1], 0, 2)", "1/8");
    assert_gives("show bubble_factor([1, 2, 3], [1], 1, 2)", "1");
}

/* Heads up there is no premium, as long as the loser takes second prize alone. */
TEST(a_player_who_busts_finishes_ahead_of_those_already_out) {
    assert_gives("show risk_premium([3, 0, 5], [50, 30, 20], 0, 2)", "0");
}

TEST(a_factor_that_does_not_exist_is_refused) {
    assert_refused("show bubble_factor([1, 2], [5, 5], 0, 1)", XO_INVALID, "gains no");
    assert_refused("show risk_premium([1, 2], [5, 5], 0, 1)", XO_INVALID, "same as losing");
    assert_refused("show bubble_factor([1, 2], [5], 1, 1)", XO_INVALID, "the same");
    assert_refused("show bubble_factor([1, 2], [5], 0, 2)", XO_INVALID, "opponent");
    assert_refused("show bubble_factor([1, 0], [5], 0, 1)", XO_INVALID, "all in");
}
