#include "tests/support/sheet.h"

TEST(all_five_verdicts_are_given) {
    assert_gives("a = 2/3\nb = 1/7\n"
                 "claim a ~ 0.66\nclaim b ~ 0.14\nclaim a / b ~ 4.71\nclaim a / b ~ 4.8\n"
                 "claim " HIDDEN_ZERO " == 0",
                 "truncated; holds; carried; wrong; undecided");
}

TEST(only_earlier_claims_of_a_bare_name_carry) {
    assert_gives("a = 1/3\nclaim 300 * a ~ 99\nclaim a + 0 ~ 33%\nclaim 300 * a ~ 99\n"
                 "claim a ~ 33%\nclaim 300 * a ~ 99\nclaim 300 * a ~ 100",
                 "wrong; holds; wrong; holds; carried; holds");
    /* The name must be written in the claim itself, and leaves no trace on later ones. */
    assert_gives("a = 1/3\nb = 300 * a\nclaim a ~ 0.33\nclaim b ~ 99\nclaim b + a ~ 100.33",
                 "holds; wrong; holds");
    assert_gives("a = 0.004\nclaim a ~ 0.00\nclaim 1 / a ~ 7", "holds; wrong");
}

TEST(a_tie_is_decided_by_going_exact) {
    assert_gives("x = (2/3)^20000 * (3/2)^20000 / 4\nclaim x ~ 0.2\nclaim x ~ 0.3", "holds; holds");
}

TEST(a_verdict_needs_fewer_digits_than_the_value) {
    assert_gives("claim " HIDDEN_ZERO " ~ 0.000", "holds");
}

TEST(a_claim_that_does_not_hold_says_why) {
    xo_report report = {0};
    assert_ok(run_sheet(&report,
                        "a = 1/3\nclaim a ~ 0.33\nclaim 300 *\n  a ~ 99玉 # note\n"
                        "claim 1 < 2 and 28% + 22% + 72% == 1\nclaim pi == 3.14159265\n",
                        NULL));
    const xo_claim *claims = report.claims.items;
    ck_assert_int_eq(claims[1].line, 3);
    ck_assert_str_eq(claims[1].expression, "300 * a");
    ck_assert_str_eq(claims[1].printed, "99玉");
    ck_assert_str_eq(claims[1].right, "100玉");
    assert_has(claims[1].why, "a = 0.33");
    assert_has(claims[2].why, "left side is 1.22");
    assert_has(claims[3].why, "3.14159265");
    xo_report_clear(&report);
}

TEST(a_figure_of_thousands_of_digits_is_put_right) {
    enum { PLACES = 4000 };
    char printed[PLACES + 3] = "0.";
    memset(printed + 2, '6', PLACES);
    xo_text sheet = {0};
    xo_text_format(&sheet, "claim 1 + %s ~ %s", printed, printed);
    xo_report report = {0};
    assert_ok(run_sheet(&report, xo_text_string(&sheet), NULL));
    printed[0] = '1';
    ck_assert(strcmp(report.claims.items[0].right, printed) == 0);
    xo_report_clear(&report);
    xo_text_clear(&sheet);
}

TEST(a_figure_is_not_carried_from_itself) {
    assert_gives("x = 1/3\nclaim x ~ 0.33\nclaim x ~ 0.3300\nclaim x ~ 33.0%",
                 "holds; wrong; wrong");
    assert_gives("x = 0.346\nclaim x ~ 0.35\nclaim x ~ 0.4", "holds; carried");
}
