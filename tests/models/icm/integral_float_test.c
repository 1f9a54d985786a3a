#include "exact/containers.h"
#include "models/icm/icm.h"
#include "models/icm/integral_float.h"
#include "models/icm/subsets.h"
#include "tests/support/test.h"

#include <math.h>

enum { MOST_CLASSES = 1000, CENTS = 35, TWELVE_DIGITS = 48, PRECISION = 256 };

static xo_stack_class classes[MOST_CLASSES];
static xo_number *stacks;
static xo_number *prizes;
static xo_number *equities;
static xo_field field;

/* Uneven stacks and a falling ladder. */
static void open_field(size_t class_count, size_t each, size_t places) {
    stacks = xo_numbers_new(class_count);
    equities = xo_numbers_new(class_count);
    prizes = xo_numbers_new(places);
    for (size_t c = 0; c < class_count; c++) {
        fmpq_set_si(stacks[c].fraction, random_between(1000, 100000), 3);
        classes[c] = (xo_stack_class){.stack = &stacks[c], .players = each};
    }
    for (size_t k = 0; k < places; k++) {
        fmpq_set_si(prizes[k].fraction, 100000, k + 1);
    }
    field = (xo_field){.classes = classes,
                       .class_count = class_count,
                       .players = class_count * each,
                       .prizes = prizes,
                       .places = places};
}

static void close_field(void) {
    xo_numbers_free(stacks, field.class_count);
    xo_numbers_free(equities, field.class_count);
    xo_numbers_free(prizes, field.places);
}

static void solve(slong accuracy) {
    ctx->effort = xo_effort_first(accuracy);
    assert_ok(xo_icm_float(equities, &field, ctx));
}

static void assert_accuracy(slong bits) {
    for (size_t c = 0; c < field.class_count; c++) {
        ck_assert_int_ge(arb_rel_accuracy_bits(equities[c].ball), bits);
    }
}

static xo_number *exact_equities(void) {
    xo_number *expected = xo_numbers_new(field.class_count);
    ctx->effort = xo_effort_first(1 << 16);
    assert_ok(xo_icm_subset_sum(expected, &field, ctx));
    return expected;
}

static void assert_holds(xo_number *expected) {
    for (size_t c = 0; c < field.class_count; c++) {
        ck_assert(xo_number_is_exact(&expected[c]));
        ck_assert(number_contains(&equities[c], expected[c].fraction));
    }
    xo_numbers_free(expected, field.class_count);
}

static void open_small_field(void) {
    const slong class_count = random_between(2, 4);
    const slong each = random_between(1, 2);
    open_field((size_t)class_count, (size_t)each,
               (size_t)random_between(1, class_count * each - 1));
}

/* A low accuracy makes the rule and the tail the largest errors. */
TEST(bounds_hold_the_fractions_for_any_ladder_spread_and_accuracy) {
    for (int round = 0; round < rounds(150); round++) {
        open_small_field();
        fmpq_mul_2exp(stacks[0].fraction, stacks[0].fraction, round % 3 ? 0 : (ulong)round);
        for (size_t k = 0; round % 2 && k < field.places; k++) {
            fmpq_set_si(prizes[k].fraction, k + 1 < field.places ? random_between(-5, 5) : 1, 7);
        }
        solve(random_between(1, 90));
        assert_holds(exact_equities());
        close_field();
    }
}

TEST(bounds_hold_every_value_of_a_ball) {
    for (int round = 0; round < rounds(60); round++) {
        open_small_field();
        xo_number *expected = exact_equities();
        xo_number *blurred = round % 2 ? stacks : prizes;
        arb_t ball;
        arb_init(ball);
        xo_number_ball(ball, blurred, PRECISION);
        arb_add_si(ball, ball, 0, 30);
        assert_ok(xo_number_set_ball(blurred, ball, XO_IRRATIONAL, ctx));
        arb_clear(ball);
        solve(TWELVE_DIGITS);
        assert_holds(expected);
        close_field();
    }
}

TEST(a_vague_prize_counts_in_full_for_a_sure_winner) {
    open_field(2, 1, 1);
    xo_number_set_si(&stacks[0], 999);
    xo_number_set_si(&stacks[1], 1);
    arb_t ball;
    arb_init(ball);
    arb_set_str(ball, "1000.9 +/- 1", PRECISION);
    assert_ok(xo_number_set_ball(prizes, ball, XO_IRRATIONAL, ctx));
    solve(TWELVE_DIGITS);
    ck_assert(number_contains(equities, stacks[0].fraction));
    arb_clear(ball);
    close_field();
}

/* x 2^exponent is within a relative `error` of the pair. It is overwritten. */
static void assert_rounded(arb_t x, slong exponent, xo_twofold pair, double error) {
    arb_t part;
    arb_init(part);
    arb_mul_2exp_si(x, x, exponent);
    for (int i = 0; i < 2; i++) {
        arb_set_d(part, i == 0 ? pair.high : pair.low);
        arb_sub(x, x, part, PRECISION);
    }
    ck_assert_double_le(fabs(arf_get_d(arb_midref(x), ARF_RND_DOWN)), 1.001 * error * pair.high);
    arb_clear(part);
}

TEST(what_rounding_to_doubles_loses_is_measured) {
    arb_t x;
    arb_init(x);
    for (int round = 0; round < rounds(20); round++) {
        open_small_field();
        xo_icm_plan plan;
        xo_icm_rule rule;
        xo_icm_doubles doubles;
        assert_ok(xo_icm_plan_init(&plan, &field, CENTS, ctx));
        assert_ok(xo_icm_rule_init(&rule, &plan, PRECISION, ctx));
        assert_ok(xo_icm_doubles_init(&doubles, &field, &plan, round % 2, ctx));
        xo_number_ball(x, stacks, PRECISION);
        assert_rounded(x, -MAG_EXP(plan.chips), doubles.rates[0], doubles.x_error);
        for (size_t k = 0; k < field.places; k++) {
            xo_number_ball(x, &prizes[k], PRECISION);
            assert_rounded(x, -MAG_EXP(plan.top_prize), doubles.prizes[k], doubles.prize_error);
        }
        for (size_t j = 0; j < doubles.time_count; j++) {
            arb_div(x, rule.weights + j, rule.times + j, PRECISION);
            assert_rounded(x, 0, doubles.weights[j], doubles.prize_error);
            assert_rounded(rule.times + j, MAG_EXP(plan.chips), doubles.times[j], doubles.x_error);
        }
        xo_icm_doubles_clear(&doubles);
        xo_icm_rule_clear(&rule);
        xo_icm_plan_clear(&plan);
        close_field();
    }
    arb_clear(x);
}

/* The doubles of such exponents are equal. */
TEST(stacks_too_far_apart_are_left_to_other_methods_at_any_size) {
    open_field(2, 1, 1);
    arb_t ball;
    fmpz_t exponent;
    arb_init(ball);
    fmpz_init(exponent);
    fmpz_one_2exp(exponent, 100);
    for (size_t c = 0; c < 2; c++) {
        arb_one(ball);
        fmpz_add_ui(exponent, exponent, 900);
        arb_mul_2exp_fmpz(ball, ball, exponent);
        assert_ok(xo_number_set_ball(&stacks[c], ball, XO_IRRATIONAL, ctx));
    }
    ck_assert_double_infinite(xo_icm_float_cost(&field, ctx).work);
    arb_clear(ball);
    fmpz_clear(exponent);
    close_field();
}

TEST(a_stack_that_is_too_vague_is_imprecise) {
    open_field(3, 1, 2);
    arb_t ball;
    arb_init(ball);
    arb_set_str(ball, "100 +/- 1", PRECISION);
    assert_ok(xo_number_set_ball(stacks, ball, XO_IRRATIONAL, ctx));
    field.doubt = XO_IRRATIONAL;
    assert_fails(xo_icm_float(equities, &field, ctx), XO_IMPRECISE, "stacks");
    arb_clear(ball);
    close_field();
}

TEST(a_sole_prize_is_shared_by_chips) {
    open_field(MOST_CLASSES, 1, 1);
    solve(TWELVE_DIGITS);
    xo_number *expected = xo_numbers_new(MOST_CLASSES);
    fmpq_t price;
    fmpq_init(price);
    for (size_t c = 0; c < MOST_CLASSES; c++) {
        fmpq_add(price, price, stacks[c].fraction);
    }
    fmpq_div(price, prizes[0].fraction, price);
    for (size_t c = 0; c < MOST_CLASSES; c++) {
        fmpq_mul(expected[c].fraction, stacks[c].fraction, price);
    }
    assert_holds(expected);
    fmpq_clear(price);
    close_field();
}

TEST(large_fields_of_one_or_two_stack_sizes_match_the_fractions) {
    for (size_t sizes = 1; sizes <= 2; sizes++) {
        open_field(sizes, (size_t)rounds(300) + 50, 40);
        solve(CENTS);
        assert_holds(exact_equities());
        solve(TWELVE_DIGITS);
        assert_holds(exact_equities());
        close_field();
    }
}

TEST(equities_add_up_to_the_pool_and_do_not_depend_on_threads) {
    const size_t players = (size_t)FLINT_MIN(MOST_CLASSES, rounds(MOST_CLASSES));
    open_field(players, 1, players / 7 + 1);
    xo_number *alone = xo_numbers_new(players + 1);
    xo_number *excess = &alone[players];
    for (slong accuracy = CENTS; accuracy <= TWELVE_DIGITS; accuracy += TWELVE_DIGITS - CENTS) {
        ctx->threads = 1;
        solve(accuracy);
        assert_accuracy(accuracy);
        xo_number_set_si(excess, 0);
        for (size_t c = 0; c < players; c++) {
            xo_number_set(&alone[c], &equities[c]);
            xo_number_add(excess, excess, &equities[c], ctx);
        }
        for (size_t k = 0; k < field.places; k++) {
            xo_number_sub(excess, excess, &prizes[k], ctx);
        }
        const fmpq zero = {0, 1};
        ck_assert(number_contains(excess, &zero));
        ctx->threads = 2;
        solve(accuracy);
        for (size_t c = 0; c < players; c++) {
            ck_assert(xo_number_identical(&alone[c], &equities[c]));
        }
    }
    xo_numbers_free(alone, players + 1);
    close_field();
}

TEST(a_tiny_stack_in_a_satellite_keeps_its_digits) {
    open_field(100, 1, 60);
    fmpq_div_2exp(stacks[0].fraction, stacks[0].fraction, 60);
    for (size_t k = 0; k < field.places; k++) {
        xo_number_set_si(&prizes[k], 1);
    }
    solve(TWELVE_DIGITS);
    assert_accuracy(TWELVE_DIGITS);
    close_field();
}

static const char *stop_at_equities(void *data, const xo_progress *progress) {
    (void)data;
    return progress->task;
}

TEST(long_work_is_named_and_can_be_stopped) {
    open_field(2, 1000, 100);
    ctx->watcher = stop_at_equities;
    assert_fails(xo_icm_float(equities, &field, ctx), XO_STOPPED, "equities");
    close_field();
}

/* The equities of one variant, as an ordinary field of the table and the others. */
static void assert_holds_variant(const xo_number *found, const xo_number *table, size_t seats) {
    xo_number *all = xo_numbers_new(seats + field.class_count);
    xo_number *expected = xo_numbers_new(seats + field.class_count);
    for (size_t i = 0; i < seats + field.class_count; i++) {
        xo_number_set(&all[i], i < seats ? &table[i] : &stacks[i - seats]);
    }
    ctx->effort = xo_effort_first(1 << 16);
    assert_ok(xo_icm(expected,
                     &(xo_tournament){all, seats + field.class_count, prizes, field.places}, ctx));
    for (size_t i = 0; i < seats; i++) {
        ck_assert(xo_number_is_exact(&expected[i]));
        ck_assert(number_contains(&found[i], expected[i].fraction));
    }
    xo_numbers_free(all, seats + field.class_count);
    xo_numbers_free(expected, seats + field.class_count);
}

/* The variants differ in their chips, and in how short their stacks are. */
TEST(each_variant_of_a_table_holds_its_fractions) {
    const size_t seats = 3;
    const size_t variants = 3;
    for (int round = 0; round < rounds(60); round++) {
        const slong others = random_between(1, 3);
        open_field((size_t)others, 1, (size_t)random_between(1, others + 1));
        xo_number *table = xo_numbers_new(variants * seats);
        xo_number *found = xo_numbers_new(variants * seats);
        for (size_t i = 0; i < variants * seats; i++) {
            xo_number_set_si(&table[i], i % (seats + 1) ? 1L << random_between(0, 24) : 0);
        }
        for (slong c = 0; c < others; c++) {
            classes[c].unwanted = true;
        }
        field.table = (xo_table_variants){table, seats, variants};
        ctx->effort = xo_effort_first(random_between(1, 80));
        assert_ok(xo_icm_float(found, &field, ctx));
        for (size_t v = 0; v < variants; v++) {
            assert_holds_variant(found + v * seats, table + v * seats, seats);
        }
        xo_numbers_free(table, variants * seats);
        xo_numbers_free(found, variants * seats);
        close_field();
    }
}
