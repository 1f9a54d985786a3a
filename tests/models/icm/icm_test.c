#include "exact/containers.h"
#include "models/icm/icm.h"
#include "models/icm/integral_fixed.h"
#include "tests/support/sheet.h"

enum { MOST_PLAYERS = 1000, FEW_PLAYERS = 6 };

static xo_number *stacks;
static xo_number *prizes;
static xo_number *equities;
static xo_tournament tournament;

static void open_table(size_t players, size_t places) {
    stacks = xo_numbers_new(players);
    prizes = xo_numbers_new(places);
    equities = xo_numbers_new(players);
    tournament = (xo_tournament){stacks, players, prizes, places};
}

static void close_table(void) {
    xo_numbers_free(stacks, tournament.players);
    xo_numbers_free(prizes, tournament.places);
    xo_numbers_free(equities, tournament.players);
}

/* Stacks of `kinds` sizes that have little in common, and a falling ladder. */
static void open_field(size_t players, size_t kinds, size_t places) {
    open_table(players, places);
    for (size_t i = 0; i < players; i++) {
        if (i < kinds) {
            xo_number_set_si(&stacks[i], random_between(1000, 100000));
        } else {
            xo_number_set(&stacks[i], &stacks[i % kinds]);
        }
    }
    for (size_t k = 0; k < places; k++) {
        xo_number_set_si(&prizes[k], 100000 / (slong)(k + 1));
    }
}

static void random_fraction(xo_number *x, slong least, slong most) {
    fmpq_set_si(x->fraction, random_between(least, most), (ulong)random_between(1, 3));
}

/* Ties, empty stacks, huge stacks, spare prizes, and ladders of any shape and sign. */
static void open_random_table(void) {
    open_table((size_t)random_between(1, FEW_PLAYERS), (size_t)random_between(0, FEW_PLAYERS + 1));
    const slong most = random_between(0, 1) ? 3 : 1000;
    for (size_t i = 0; i < tournament.players; i++) {
        random_fraction(&stacks[i], 0, most);
        if (random_between(0, 9) == 0) {
            fmpq_mul_2exp(stacks[i].fraction, stacks[i].fraction, 200);
        }
    }
    for (size_t k = 0; k < tournament.places; k++) {
        random_fraction(&prizes[k], -2, most);
    }
}

/* The definition: every finishing order, with its chance. */
static void add_orders(xo_number *expected, unsigned placed, size_t place, const fmpq_t chance) {
    fmpq_t chips;
    fmpq_t next;
    fmpq_init(chips);
    fmpq_init(next);
    for (size_t i = 0; i < tournament.players; i++) {
        if (!(placed >> i & 1)) {
            fmpq_add(chips, chips, stacks[i].fraction);
        }
    }
    for (size_t i = 0; place < tournament.places && i < tournament.players; i++) {
        if (placed >> i & 1) {
            continue;
        }
        if (fmpq_is_zero(chips)) {
            fmpq_set_si(next, 1, tournament.players - place);
        } else {
            fmpq_div(next, stacks[i].fraction, chips);
        }
        fmpq_mul(next, next, chance);
        fmpq_addmul(expected[i].fraction, next, prizes[place].fraction);
        add_orders(expected, placed | 1U << i, place + 1, next);
    }
    fmpq_clear(chips);
    fmpq_clear(next);
}

static xo_number *by_all_orders(void) {
    const fmpq certain = {1, 1};
    xo_number *expected = xo_numbers_new(tournament.players);
    add_orders(expected, 0, 0, &certain);
    return expected;
}

static void ask_for_fractions(void) {
    ctx->effort.exact_bits = XO_MOST_EXACT_BITS;
    ctx->effort.exact_work = 1e11;
}

static void blur(xo_number *x, slong radius_exponent) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, ctx->effort.precision);
    arb_add_error_2exp_si(ball, radius_exponent);
    assert_ok(xo_number_set_ball(x, ball, XO_IRRATIONAL, ctx));
    arb_clear(ball);
}

/* Solves, compares and closes the table. */
static void assert_encloses(xo_number *expected) {
    ctx->effort = xo_effort_first(80);
    assert_ok(xo_icm(equities, &tournament, ctx));
    for (size_t i = 0; i < tournament.players; i++) {
        ck_assert(xo_number_is_exact(&expected[i]));
        ck_assert(number_contains(&equities[i], expected[i].fraction));
        ck_assert_int_lt(mag_cmp_2exp_si(arb_radref(equities[i].ball), -50), 0);
    }
    xo_numbers_free(expected, tournament.players);
    close_table();
}

TEST(fractions_match_all_finishing_orders) {
    ask_for_fractions();
    for (int round = rounds(400); round > 0; round--) {
        open_random_table();
        xo_number *expected = by_all_orders();
        assert_ok(xo_icm(equities, &tournament, ctx));
        for (size_t i = 0; i < tournament.players; i++) {
            ck_assert(xo_number_identical(&equities[i], &expected[i]));
        }
        xo_numbers_free(expected, tournament.players);
        close_table();
    }
}

TEST(balls_hold_the_value_of_all_finishing_orders) {
    for (int round = rounds(400); round > 0; round--) {
        open_random_table();
        xo_number *expected = by_all_orders();
        if (tournament.places > 0 && random_between(0, 1)) {
            blur(prizes, -90);
        } else if (!xo_number_is_zero(stacks)) {
            blur(stacks, -90);
        }
        assert_encloses(expected);
    }
}

TEST(fractions_and_balls_agree_on_larger_fields) {
    const size_t shapes[][3] = {{12, 12, 12}, {30, 30, 3}, {MOST_PLAYERS, 2, 40}, {60, 4, 9}};
    for (size_t s = 0; s < XO_COUNT(shapes); s++) {
        open_field(shapes[s][0], shapes[s][1], shapes[s][2]);
        ctx->effort = xo_effort_first(70);
        ask_for_fractions();
        xo_number *expected = xo_numbers_new(tournament.players);
        assert_ok(xo_icm(expected, &tournament, ctx));
        blur(prizes, -90);
        assert_encloses(expected);
    }
}

TEST(costly_fractions_become_balls_marked_as_rounded) {
    open_field(12, 12, 12);
    assert_ok(xo_icm(equities, &tournament, ctx));
    ck_assert_uint_eq(equities[0].doubt, XO_ROUNDED);
    ck_assert_int_ge(arb_rel_accuracy_bits(equities[0].ball), ctx->effort.accuracy);
    close_table();
}

TEST(balls_that_look_alike_are_not_taken_as_equal) {
    open_table(2, 1);
    set_fraction(prizes, "1");
    for (size_t i = 0; i < 2; i++) {
        set_fraction(&stacks[i], "8");
        blur(&stacks[i], 0);
    }
    assert_ok(xo_icm(equities, &tournament, ctx));
    const fmpq nine_against_seven = {9, 16};
    ck_assert(number_contains(equities, &nine_against_seven));
    close_table();
}

TEST(equal_stacks_share_the_pool_in_a_field_of_any_size) {
    open_field(MOST_PLAYERS, 1, 150);
    for (size_t k = 0; k < tournament.places; k++) {
        set_fraction(&prizes[k], "1000");
    }
    assert_ok(xo_icm(equities, &tournament, ctx));
    assert_fraction(&equities[MOST_PLAYERS - 1], "150");
    close_table();
}

TEST(many_small_stacks_are_exact_and_add_up_to_the_pool) {
    open_field(30, 30, 30);
    ask_for_fractions();
    for (size_t i = 0; i < tournament.players; i++) {
        xo_number_set_si(&stacks[i], (slong)i + 1);
    }
    assert_ok(xo_icm(equities, &tournament, ctx));
    fmpq_t unpaid;
    fmpq_init(unpaid);
    for (size_t i = 0; i < tournament.players; i++) {
        fmpq_add(unpaid, unpaid, prizes[i].fraction);
        fmpq_sub(unpaid, unpaid, equities[i].fraction);
    }
    ck_assert(fmpq_is_zero(unpaid));
    fmpq_clear(unpaid);
    close_table();
}

TEST(a_hopeless_number_of_digits_is_refused_before_the_work) {
    open_field(MOST_PLAYERS, MOST_PLAYERS, 150);
    ctx->effort = xo_effort_first(3000);
    assert_fails(xo_icm(equities, &tournament, ctx), XO_LIMIT, "limit");
    ck_assert_uint_lt(ctx->operations, 2UL * MOST_PLAYERS);
    close_table();
}

TEST(bad_stacks_are_named) {
    open_field(3, 3, 2);
    set_fraction(&stacks[2], "-1000");
    assert_fails(xo_icm(equities, &tournament, ctx), XO_INVALID, "negative");
    set_fraction(&stacks[2], "0");
    blur(&stacks[2], -90);
    assert_fails(xo_icm(equities, &tournament, ctx), XO_IMPRECISE, "stack");
    assert_fails(xo_icm(equities, &(xo_tournament){0}, ctx), XO_INVALID, "no stacks");
    close_table();
}

static const char *stop_at_once(void *data, const xo_progress *progress) {
    (void)data;
    return progress->task;
}

TEST(the_watcher_stops_every_method) {
    open_field(9, 9, 9);
    ctx->watcher = stop_at_once;
    ctx->effort = xo_effort_first(5000);
    ctx->effort.exact_bits = 0;
    ctx->effort.exact_work = 0;
    blur(prizes, -9000);
    assert_fails(xo_icm(equities, &tournament, ctx), XO_STOPPED, "walking");
    close_table();
    open_field(14, 14, 14);
    ctx->effort = xo_effort_first(200);
    assert_fails(xo_icm(equities, &tournament, ctx), XO_STOPPED, "integrating");
    ask_for_fractions();
    assert_fails(xo_icm(equities, &tournament, ctx), XO_STOPPED, "fractions");
    close_table();
}

/* Calls the integral whatever it costs, with a class for each player. */
static void integrate(xo_number *out, slong accuracy) {
    xo_stack_class *classes = XO_NEW(xo_stack_class, tournament.players);
    for (size_t i = 0; i < tournament.players; i++) {
        classes[i] = (xo_stack_class){.stack = &stacks[i], .players = 1};
    }
    xo_field field = {.classes = classes,
                      .class_count = tournament.players,
                      .players = tournament.players,
                      .prizes = prizes,
                      .places = tournament.places};
    assert_ok(xo_icm_fixed(out, &(xo_icm_integrand){.field = &field, .accuracy = accuracy}, ctx));
    xo_free(classes);
}

TEST(the_integral_holds_all_finishing_orders_at_any_accuracy) {
    for (int round = rounds(120); round > 0; round--) {
        const slong players = random_between(2, FEW_PLAYERS);
        open_table((size_t)players, (size_t)random_between(1, players - 1));
        for (size_t i = 0; i < tournament.players; i++) {
            random_fraction(&stacks[i], 1, round % 2 ? 3 : 1000);
            fmpq_mul_2exp(stacks[i].fraction, stacks[i].fraction, random_between(0, 9) ? 0 : 57);
        }
        for (size_t k = 0; k < tournament.places; k++) {
            random_fraction(&prizes[k], k == 0 ? 1 : -200, 1000);
        }
        xo_number *expected = by_all_orders();
        const slong accuracy = random_between(1, round % 4 ? 120 : 300);
        const bool blurred = round % 5 == 0;
        if (blurred) { /* the true value is off centre */
            xo_number *x = round % 3 ? stacks : prizes;
            xo_number_add(x, x, &(xo_number){.fraction = {{1, 1 << 11}}}, ctx);
            blur(x, -10);
        }
        integrate(equities, accuracy);
        for (size_t i = 0; i < tournament.players; i++) {
            ck_assert(number_contains(&equities[i], expected[i].fraction));
            ck_assert(blurred || mag_cmp_2exp_si(arb_radref(equities[i].ball), 20 - accuracy) < 0);
        }
        xo_numbers_free(expected, tournament.players);
        close_table();
    }
}

TEST(the_integral_holds_the_fractions_of_a_large_field_on_any_number_of_threads) {
    open_field(150, 2, 40);
    ask_for_fractions();
    assert_ok(xo_icm(equities, &tournament, ctx));
    xo_number *balls = xo_numbers_new(2 * tournament.players);
    for (slong accuracy = 10; accuracy < 100; accuracy += 80) {
        ctx->threads = 1;
        integrate(balls, accuracy);
        ctx->threads = 3;
        integrate(balls + tournament.players, accuracy);
        for (size_t i = 0; i < tournament.players; i++) {
            ck_assert(xo_number_is_exact(&equities[i]));
            ck_assert(number_contains(&balls[i], equities[i].fraction));
            ck_assert_int_ge(arb_rel_accuracy_bits(balls[i].ball), accuracy - 2);
            ck_assert(xo_number_identical(&balls[i], &balls[tournament.players + i]));
        }
    }
    xo_numbers_free(balls, 2 * tournament.players);
    close_table();
}

TEST(only_wanted_players_are_set) {
    enum { PLAYERS = 40, WANTED = 7 };
    open_field(PLAYERS, PLAYERS, 12);
    xo_number *some = xo_numbers_new(PLAYERS);
    const bool wanted[PLAYERS] = {[WANTED] = true};
    assert_ok(xo_icm(equities, &tournament, ctx));
    ctx->effort = xo_effort_first(300);
    assert_ok(xo_icm_some(some, &tournament, wanted, ctx));
    ck_assert(arb_contains(equities[WANTED].ball, some[WANTED].ball));
    ck_assert_int_ge(arb_rel_accuracy_bits(some[WANTED].ball), 295);
    for (size_t i = 0; i < PLAYERS; i++) {
        ck_assert(i == WANTED || xo_number_is_zero(&some[i]));
    }
    xo_numbers_free(some, PLAYERS);
    close_table();
}

static void find_chances(xo_number *chances, size_t places) {
    xo_number **rows = XO_NEW(xo_number *, tournament.players);
    for (size_t i = 0; i < tournament.players; i++) {
        rows[i] = &chances[i * places];
    }
    assert_ok(xo_icm_places(rows, &tournament, places, ctx));
    xo_free((void *)rows);
}

TEST(chances_of_places_match_all_finishing_orders) {
    ask_for_fractions();
    for (int round = rounds(100); round > 0; round--) {
        open_random_table();
        const size_t places = tournament.places;
        xo_number *chances = xo_numbers_new(tournament.players * places);
        find_chances(chances, places);
        for (size_t place = 0; place < places; place++) {
            for (size_t k = 0; k < places; k++) {
                xo_number_set_si(&prizes[k], k == place);
            }
            xo_number *expected = by_all_orders();
            for (size_t i = 0; i < tournament.players; i++) {
                ck_assert(xo_number_identical(&chances[i * places + place], &expected[i]));
            }
            xo_numbers_free(expected, tournament.players);
        }
        xo_numbers_free(chances, tournament.players * places);
        close_table();
    }
}

static void assert_adds_up_to_one(const xo_number *first, size_t count, size_t stride) {
    const fmpq one = {1, 1};
    xo_number sum;
    xo_number_init(&sum);
    for (size_t i = 0; i < count; i++) {
        xo_number_add(&sum, &sum, &first[i * stride], ctx);
    }
    ck_assert(number_contains(&sum, &one));
    ck_assert_int_lt(mag_cmp_2exp_si(arb_radref(sum.ball), -40), 0);
    xo_number_clear(&sum);
}

TEST(chances_in_a_large_field_add_up_to_one_both_ways_and_give_the_equities) {
    const size_t players = 40;
    open_field(players, 35, players);
    set_fraction(&stacks[1], "0");
    set_fraction(&stacks[2], "0");
    set_fraction(&stacks[3], "100000000000000000");
    set_fraction(&stacks[4], "1");
    xo_number *chances = xo_numbers_new(players * players);
    find_chances(chances, players);
    assert_ok(xo_icm(equities, &tournament, ctx));
    const fmpq zero = {0, 1};
    for (size_t i = 0; i < players; i++) {
        assert_adds_up_to_one(&chances[i * players], players, 1);
        assert_adds_up_to_one(&chances[i], players, players);
        xo_number_neg(&equities[i], &equities[i]);
        for (size_t k = 0; k < players; k++) {
            xo_number_addmul(&equities[i], &chances[i * players + k], &prizes[k], ctx);
        }
        ck_assert(number_contains(&equities[i], &zero));
    }
    xo_numbers_free(chances, players * players);
    close_table();
}

TEST(a_tie_goes_on_to_fractions) {
    assert_holds("claim sum(icm([1000 + i^4 for i in 1..10], [11 - i for i in 1..10])) == 55");
}

TEST(a_retry_past_the_limit_is_imprecise) {
    open_field(MOST_PLAYERS, MOST_PLAYERS, 150);
    ctx->effort.accuracy = 100000;
    assert_fails(xo_icm(equities, &tournament, ctx), XO_IMPRECISE, "limit");
    ck_assert_uint_eq(ctx->failure.doubt, XO_ROUNDED);
    close_table();
}

TEST(a_sheet_reads_one_player) {
    assert_holds("claim icm_places([5, 3, 2], 2)[1] == [3/10, 3/8]\n"
                 "claim icm_places([1, 0]) == [[1, 0], [0, 1]]");
    assert_refused("show icm([5, 3], [1])[2]", XO_INVALID, "outside this list of 2");
    assert_refused("show icm_places([5, 3])[-1]", XO_INVALID, "outside this list of 2");
    assert_refused("show icm_places([i for i in 1..4000])", XO_LIMIT, "limit");
}
