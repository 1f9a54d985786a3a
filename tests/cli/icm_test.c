/* Expected values are worked by hand over the six finishing orders of three players. */
#include "tests/support/program.h"

#define ICM(...) RUN("icm", "--stacks", "5000,3000,2000", "--payouts", "50,30,20", __VA_ARGS__)
#define ICM_JSON(stacks, payouts, ...)                                                             \
    RUN("icm", "--stacks", stacks, "--payouts", payouts, "--format=json", ##__VA_ARGS__)

static void assert_refusal(program_run run, int status, const char *words) {
    assert_exit(run, status);
    assert_has(run.err, words);
    ck_assert_str_eq(run.out, "");
}

TEST(the_text_is_one_table_to_the_cent) {
    const program_run run = ICM("--names", "Ann,Bo,Cy");
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, "player  chips  chip share  equity  equity share\n"
                              "Ann      5000      50.00%   38.39        38.39%\n"
                              "Bo       3000      30.00%   32.75        32.75%\n"
                              "Cy       2000      20.00%   28.86        28.86%\n"
                              "total   10000     100.00%  100.00       100.00%\n");
}

TEST(the_first_result_is_the_list_of_equities) {
    const program_run run = ICM("--format=json", "--digits=5");
    assert_json(run, "/results/0/items/0/decimal", "38.393");
    assert_json(run, "/results/0/items/2/exact", "202/7");
    assert_has(ICM("--exact").out, "1075/28");
}

TEST(bounties_are_shared_by_chips) {
    const program_run run = ICM("--bounties", "10,20,30", "--format=json");
    assert_json(run, "/tables/0/rows/1/5/decimal", "18.00");
    assert_json(run, "/tables/0/rows/1/6/decimal", "50.75");
    assert_json(run, "/tables/0/rows/3/6/decimal", "160.00");
}

TEST(chips_that_a_structure_has_and_the_stacks_lack_are_noted) {
    const program_run run = run_program((program_call){
        .arguments = WORDS("icm", "--stacks=30,10", "--payouts=s.json"),
        .files = WORDS("s.json", "{\"structures\":[{\"chips\":90,\"prizes\":{\"1\":8}}]}")});
    assert_has(run.out, "40 of the structure's 90 chips");
}

TEST(a_share_of_nothing_is_blank) {
    const program_run run = ICM_JSON("1,2", "0,0");
    assert_exit(run, 0);
    assert_json(run, "/tables/0/rows/0/4/decimal", "null");
}

TEST(finishes_have_a_row_for_each_place) {
    program_run run = ICM("--finishes", "--table", "3", "--format=json");
    assert_json(run, "/tables/1/columns", "[\"place\",\"prize\",\"player 3 (%)\"]");
    assert_json(run, "/tables/1/rows/1/2/exact", "200/7");
    assert_json(run, "/tables/2", "missing");
    run = ICM_JSON("1,1,1,1,1,1,1,1,1,1,1,1", "5,3,1", "--finishes");
    assert_json(run, "/tables/1/rows/3/0/text", "4-12");
    assert_json(run, "/tables/1/rows/3/13/decimal", "75.00");
}

TEST(a_table_is_chosen_by_names_and_positions) {
    const program_run run = ICM_JSON("1,2,3", "1,1", "--names=Ann,Bo,Cy", "--table", "cy, 1-1");
    assert_json(run, "/tables/1/columns", "[\"player\",\"chips\",\"Ann\",\"Cy\"]");
    assert_json(run, "/tables/1/rows/0/3/exact", "5/3");
    assert_json(run, "/tables/1/rows/1/2/exact", "11/9");
    assert_json(run, "/tables/2/rows/0/3/decimal", "12.50");
}

TEST(a_table_that_is_not_in_the_field_is_refused) {
    assert_refusal(ICM("--table", "1,4"), 2, "from 1 to 3");
    assert_refusal(ICM("--table", "0-2"), 2, "from 1 to 3");
    assert_refusal(ICM("--table", "2"), 2, "two players");
    assert_refusal(ICM("--names=Anna,Bo,Cy", "--table", "Anne,Bo"), 2, "did you mean 'Anna'");
    assert_refusal(ICM("--names=Al,1,Cy", "--table", "1,Cy"), 2, "player 1 or player 2");
    assert_refusal(RUN("icm", "--payouts", "9", "--bubble", "--stacks",
                       "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1"),
                   3, "limit");
}

TEST(a_factor_with_nothing_to_win_is_put_in_words) {
    assert_json(ICM_JSON("1,2", "5,5", "--bubble"), "/tables/1/rows/0/3/text", "no stake");
    /* Each has 2 now; the winner has 2/3 of 1 and 1/3 of 4, which is 2 again; the loser has 1. */
    assert_json(ICM_JSON("1,1,1", "1,4,1", "--bubble"), "/tables/1/rows/0/3/text", "infinite");
}

TEST(a_deal_shows_icm_beside_the_chip_chop) {
    const program_run run = ICM("--hold-back", "10", "--format=json");
    assert_json(run, "/tables/1/rows/0/2/decimal", "33.39");
    assert_json(run, "/tables/1/rows/0/3/decimal", "35.00");
    assert_json(run, "/tables/1/rows/0/4/decimal", "1.61");
    assert_json(run, "/tables/1/rows/3/2/decimal", "10.00");
    assert_json(run, "/tables/1/columns/5", "missing");
    assert_json(ICM("--deal", "--places=0", "--format=json"), "/tables/1/rows/1/2/exact", "33");
}

TEST(a_chip_chop_above_first_prize_is_pointed_out) {
    assert_json(ICM_JSON("90,5,5", "50,30,20", "--deal"), "/tables/1/rows/0/5/text",
                "the chip chop exceeds first prize");
    assert_json(ICM_JSON("90,5,5", "50,30,20", "--hold-back=20"), "/tables/1/rows/0/5/text",
                "with a win, the chip chop exceeds first prize");
}

TEST(what_cannot_be_answered_is_refused_before_any_figure) {
    assert_refusal(ICM("--hold-back", "20.01"), 2, "only 20 above second");
    assert_refusal(ICM("--hold-back", "10%"), 2, "percentage");
    assert_refusal(RUN("icm", "--stacks", "1,2"), 2, "--payouts");
    assert_refusal(RUN("icm", "--stacks=1,2", "--payouts=60%,40%", "--bounties=5"), 2, "--pool");
}

#define IN_PERCENT(...)                                                                            \
    RUN("icm", "--stacks", "Ann=5,Bo=3,Cy=2", "--payouts", "70%,30%", __VA_ARGS__)

TEST(no_option_is_dropped_or_taken_for_another_amount) {
    assert_has(IN_PERCENT("--pool", "90%").err, "--pool takes an amount");
    assert_has(IN_PERCENT("--hold-back", "1/10").err, "--hold-back takes an amount");
    assert_has(IN_PERCENT("--hold-back", "$10").err, "--pool");
    assert_has(IN_PERCENT("--stacks", "7,8").err, "twice");
    const program_run apart = IN_PERCENT("--table", "Ann", "--table", "Cy");
    assert_exit(apart, 0);
    char *text = xo_string_copy(apart.out);
    ck_assert_str_eq(text, IN_PERCENT("--table", "Ann,Cy").out);
    xo_free(text);
}
