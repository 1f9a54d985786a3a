#include "exact/containers.h"
#include "tests/support/certificate.h"
#include "tests/support/test.h"

#define THREE "1 tournament [ 5000 3000 2000 ] [ 50 30 20 ]\n"

static void assert_verifies(char *certificate, const char *kind) {
    ck_assert_ptr_nonnull(strstr(certificate, kind));
    assert_valid(certificate);
    xo_free(certificate);
}

TEST(equities_worked_by_hand_are_valid) {
    assert_valid(THREE "2 equity $1 0 = 1075/28\n3 equity $1 2 = 202/7\n");
    assert_valid("1 tournament [ 0 7 0 ] [ 50 30 20 10 ]\n2 equity $1 0 = 25\n"
                 "3 equity $1 1 = 50\n4 equity $1 2 = 25\n");
    assert_valid("1 tournament [ 0 0 ] [ 5 ]\n2 equity $1 1 = 5/2\n");
    assert_valid("1 tournament [ 1 2 ] [ ]\n2 equity $1 1 = 0\n");
    assert_valid("1 tournament [ 2 1 1 ] [ 0 -6 ]\n2 equity $1 0 = -2\n");
}

TEST(chances_worked_by_hand_are_valid) {
    assert_valid("1 finishes [ 5 3 0 2 0 ] 5\n2 finish $1 3 2 = 2/7\n3 finish $1 3 3 = 18/35\n"
                 "4 finish $1 3 4 = 0\n5 finish $1 2 3 = 0\n6 finish $1 2 5 = 1/2\n");
}

TEST(false_values_are_invalid) {
    assert_rejected(THREE "2 equity $1 1 = 1075/28\n", 1, "step 2");
    assert_rejected("1 finishes [ 5 3 2 ] 3\n2 finish $1 2 1 = 2/7\n", 1, "step 2");
    assert_rejected("1 tournament [ 5 -3 ] [ 1 ]\n", 1, "a stack is negative");
}

TEST(players_and_places_must_exist) {
    assert_rejected(THREE "2 equity $1 3 = 0\n", 1, "3 is not from 0 to 2");
    assert_rejected(THREE "2 finish $1 0 1 = 1/2\n", 1, "not of the kind finishes");
    assert_rejected("1 finishes [ 5 3 2 ] 1\n2 finish $1 2 2 ~ 30\n", 1, "2 is not from 1 to 1");
}

TEST(work_past_the_limits_is_unchecked) {
    assert_rejected("1 pow 2 20003/2 ~ 9\n2 tournament [ $1 $1 ] [ 1 ]\n3 equity $2 0 ~ 9\n", 3,
                    "limit of work");
    assert_rejected("1 pow 2 1/2 ~ 50\n2 tournament [ $1 1 ] [ 1 ]\n3 equity $2 0 = 1/2\n", 3,
                    "limit of work");
    assert_rejected("1 pow 2 1/2 ~ 50000\n2 tournament [ $1 1 ] [ 1 ]\n3 equity $2 0 ~ 50000\n", 3,
                    "limit of work");
}

/* The last stack is 2 but is known only by bounds, so the integral is used. An enclosure that
 * holds the true value can prove neither side of it. */
TEST(the_enclosure_holds_the_fraction) {
    static const char *const RELATIONS[] = {"<", ">"};
    for (size_t i = 0; i < XO_COUNT(RELATIONS); i++) {
        xo_text steps = {0};
        xo_text_format(
            &steps,
            "1 pow 2 1/2 ~ 8\n2 mul $1 $1 ~ 8\n3 finishes [ 5 3 $2 ] 3\n4 finish $3 2 3 ~ 8\n"
            "5 compare $4 %s 18/35 = true\n",
            RELATIONS[i]);
        assert_rejected(xo_text_string(&steps), 3, "step 5");
        xo_text_clear(&steps);
    }
}

/* As above, for prizes of both signs and equal stacks. The bounds must also be narrow. */
TEST(the_enclosure_of_an_equity_holds_the_fraction) {
    for (int round = 0; round < rounds(12); round++) {
        xo_text lists = {0};
        xo_text_add(&lists, " 9 9");
        for (ulong left = 1 + n_randint(rng, 5); left > 0; left--) {
            xo_text_format(&lists, " %lu", UWORD(3) << n_randint(rng, 12));
        }
        xo_text_format(&lists, " ] [ 11 %ld %lu/3 ]\n", random_between(-9, 9), n_randint(rng, 9));
        xo_text steps = {0};
        /* At 999 bits the verifier takes fractions for step 2. */
        xo_text_format(&steps,
                       "1 tournament [ 2%s2 equity $1 %d ~ 999\n3 pow 2 1/2 ~ 30\n"
                       "4 mul $3 $3 ~ 30\n5 tournament [ $4%s6 equity $5 %d ~ 30\n"
                       "7 sub $6 $2 ~ 30\n8 abs $7 ~ 30\n9 compare $8 < 1/1000000000 = true\n",
                       lists.bytes, round % 4, lists.bytes, round % 4);
        assert_valid(xo_text_string(&steps));
        xo_text_format(&steps, "10 compare $7 %s 0 = true\n", round % 3 ? "<" : ">");
        assert_rejected(xo_text_string(&steps), 3, "unchecked");
        xo_text_clear(&steps);
        xo_text_clear(&lists);
    }
}

TEST(random_fields_verify) {
    for (int round = 0; round < rounds(12); round++) {
        xo_text sheet = {0};
        xo_text_add(&sheet, round % 3 == 0 ? "s = [sqrt(7)" : "s = [7");
        for (ulong left = 1 + n_randint(rng, 6); left > 0; left--) {
            xo_text_format(&sheet, ", %lu/2", n_randint(rng, 6));
        }
        xo_text_format(&sheet, "]\nshow icm(s, [11, %lu, -%lu])\nshow icm_places(s)\n",
                       n_randint(rng, 20), n_randint(rng, 2));
        assert_verifies(CERTIFY_SHEET(xo_text_string(&sheet)), "finish $");
        xo_text_clear(&sheet);
    }
}

TEST(large_fields_verify) {
    assert_certified("show icm([1000 + i^3 for i in 1..40], [100 / i for i in 1..12])", "equity");
    assert_certified("show icm([9 for i in 1..1000], [7 for i in 1..150])[0]", "equity");
    assert_certified("show icm([1 + mod(i, 2) for i in 1..200], [1 for i in 1..20])[0]", "equity");
}

TEST(built_ins_are_made_of_steps) {
    assert_certified("show icm_deal([5000, 3000, 2000], [50, 30, 20], held = 5)", "equity");
    assert_certified("show chip_chop([5000, 3000, 2000], [50, 30, 20])", "floor");
    assert_certified("show bubble_factor([5, 3, 2], [50, 30, 20], 0, 1)", "equity");
    assert_certified("show risk_premium([5, 3, 2], [50, 30, 20], 2, 1)", "equity");
    assert_certified("show allin_needed([50, 30, 20], [5, 3], 1, 2, bounties = 1)", "equity");
    assert_certified("show allin_gains([50, 30, 20], [5, 3], 0, [1, 2], [[[2, [0, 1]], 1]])",
                     "equity");
    assert_certified("show pot_odds(9, 22, bounty_chips(5, 400, 100, 50%))", "div");
    assert_certified("show mystery_bounty([1000, 100], [1, 9])", "div");
}

TEST(the_commands_verify) {
    assert_verifies(CERTIFY("icm", "--stacks", "50,30,20,7", "--payouts", "50,30,20", "--finishes",
                            "--bubble", "--deal"),
                    "finish $");
    assert_verifies(CERTIFY("allin", "--stacks", "50,30,20", "--payouts", "50,30,20", "--shove",
                            "2", "--call", "3"),
                    "equity $");
}
