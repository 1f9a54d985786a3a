#define SUITE "cli/distribution"
#include "tests/support/program.h"

TEST(show_gives_a_summary_and_every_value) {
    const program_run run = RUN_SHEET("show die(2) + die(2)", "--exact", "--format", "json");
    assert_exit(run, 0);
    assert_json(run, "/results/0/name", "mean of die(2) + die(2)");
    assert_json(run, "/results/0/exact", "3");
    assert_json(run, "/results/1/exact", "1/2");
    assert_json(run, "/results/2/exact", "3");
    ck_assert_str_eq(
        RUN_SHEET("show die(2) + die(2)", "--format", "csv").out,
        "value,chance,at most,at least\n2,0.25,0.25,1\n3,0.5,0.75,0.75\n4,0.25,1,0.25\n");
}

TEST(many_values_are_shown_in_bins) {
    assert_has(RUN_SHEET("show die(1000)", "--format", "csv", "--places", "3").out,
               "from,below,chance,from here up\n0,50,0.049,1.000\n50,100,0.050,0.951\n");
    const program_run run = RUN_SHEET("show repeat(10^9, die(6))");
    assert_exit(run, 0);
    assert_has(run.out, "= 3500000000\n");
}

TEST(events_text_and_rolls_are_shown) {
    assert_has(RUN_SHEET("show die(6) > 4").out, "chance(die(6) > 4) = 1/3");
    assert_has(RUN_SHEET("show die([\"H\", \"T\", \"T\", \"T\"])", "--format", "csv").out,
               "H,0.25\nT,0.75\n");
    assert_has(RUN_SHEET("show roll(2, die(2))", "--format", "csv").out, "\"[1, 2]\",0.5\n");
    assert_exit(RUN_SHEET("show roll(6, die(20))"), 3);
}

TEST(a_mean_with_no_bound_leaves_the_table) {
    const program_run run = RUN_SHEET("X = 2^x for x in geom(1/2)\nshow X");
    assert_exit(run, 3);
    assert_has(run.out, "at least");
}

TEST(plots_draw_histograms_and_tails_of_several_values) {
    assert_has(RUN_SHEET("plot die(2), b = 2 * die(2)", "--format", "csv").out,
               "value,die(2),b\n1,0.500000000,0.000000000\n2,0.500000000,0.500000000\n4,0."
               "000000000,0.500000000\n");
    assert_has(RUN_SHEET("plot cdf(die(4)), sf(die(4))", "--format", "csv").out,
               "1,0.250000000,0.750000000\n");
    assert_has(RUN_SHEET("plot die(1000)", "--format", "csv").out,
               "in bins of 10\",die(1000)\n5,0.009000000\n15,0.010000000\n");
    assert_has(RUN_SHEET("plot repeat(3, die(6))", "--format", "svg").out, "</svg>");
    assert_has(RUN_SHEET("plot \"<b>\" = die(6)", "--format", "html").out, "&lt;b&gt;");
    assert_exit(RUN_SHEET("plot die([\"a\"])"), 2);
}

TEST(a_median_that_is_a_long_tie_is_left_out) {
    const program_run run = RUN_SHEET("show repeat(10^6 + 1, die(2))");
    assert_exit(run, 0);
    assert_has(run.out, "1500001.5");
    ck_assert_ptr_null(strstr(run.out, "median"));
}

TEST(the_notation_of_dice_gets_its_translation) {
    assert_has(RUN("eval", "3d6 + 2").err, "repeat(3, die(6))");
    assert_has(RUN("eval", "chance(d20 > 10)").err, "write die(6) for d6");
}

/* F adds up the counts of the first two prices, given which that of the third is negative binomial.
 */
TEST(a_total_with_no_useful_lattice_has_six_digits) {
    const program_run run = RUN_SHEET(
        "a = 1.0000019; b = 1.7320508; c = 0.0271828\n"
        "state s { 1/100 -> stop; 3/10 -> s, cost += a; 3/10 -> s, cost += b; else -> s, cost += c "
        "}\n"
        "F(x) = sum(binomial(i + j, i) * 0.3^(i + j) / 100 / 0.61^(i + j + 1) *\n"
        "  nbinom_cdf(floor((x - a * i - b * j) / c), i + j + 1, 0.61)\n"
        "  for i in 0..floor(x / a), j in 0..floor((x - a * i) / b))\n"
        "show cdf(s, cost, 100), sf(s, cost, 100), quantile(s, cost, 69%)\n"
        "claim F(100) ~ 0.699631\nclaim F(97.3577 - 0.00005) < 69% <= F(97.3577 + 0.00005)",
        "--digits", "6", "--format", "json", "--explain");
    assert_exit(run, 0);
    assert_has(run.out, "Fourier");
    assert_json(run, "/results/0/decimal", "0.699631");
    assert_json(run, "/results/1/decimal", "0.300369");
    assert_json(run, "/results/2/decimal", "97.3577");
}
