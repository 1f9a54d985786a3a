#include "report/plot.h"
#include "tests/support/program.h"
#include "tests/support/sheet.h"

#include <math.h>

TEST(ranges_choose_their_points) {
    static const struct {
        const char *sheet;
        size_t length;
        bool bars;
    } cases[] = {
        {"plot n for n in 0..30", 31, false},
        {"plot n for n in 0..1e30", 1001, false},
        {"plot n for n in [3, 1, 2]", 3, false},
        {"plot n for n in 0..10 step 5", 3, false},
        {"plot x for x in 0..pi", 201, false},
        {"plot 0 for x in 2..2", 1, false},
        {"plot binom_pmf(1, 3, p) for p in 0..1", 201, false},
        {"f(k) = binom_pmf(k, 3, 0.5)\nplot f(j) for j in 0..3", 4, true},
        {"plot factorial(n) for n in 0..5", 6, false},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        xo_report report = {0};
        ck_assert_msg(run_sheet(&report, cases[i].sheet, NULL), "%s", cases[i].sheet);
        ck_assert_uint_eq(xo_plot_length(report.plots.items), cases[i].length);
        ck_assert(report.plots.items->bars == cases[i].bars);
        xo_report_clear(&report);
    }
}

TEST(points_stand_at_their_ticks_at_any_magnitude) {
    xo_report report = {0};
    ck_assert(run_sheet(&report, "plot 1e-400 / x for x in [-1, 0, 1, 2]", NULL));
    const xo_plot *plot = report.plots.items;
    ck_assert_str_eq(plot->up.ticks.items[0].label, "-1e-400");
    ck_assert_str_eq(plot->up.ticks.items[3].label, "5e-401");
    ck_assert_double_eq_tol(plot->up.ticks.items[3].place, 0.75, 1e-9);
    ck_assert_double_eq_tol(xo_plot_place(plot, 3, 1), 0.75, 1e-9);
    ck_assert(isnan(xo_plot_place(plot, 1, 1)));
    xo_report_clear(&report);
}

TEST(bad_plots_are_refused) {
    assert_refused("plot 1", XO_INVALID, "no range");
    assert_refused("plot a for a in 1..2, b in 1..2", XO_INVALID, "one variable");
    assert_refused("plot x for x in 1..0", XO_INVALID, "empty");
    assert_refused("plot x for x in 0..inf", XO_INVALID, "must end");
    assert_refused("plot x / 0 for x in 0..1", XO_INVALID, "zero");
    assert_refused("plot x for x in 0..1e9 step 1", XO_LIMIT, "limit");
    const program_run run = RUN_SHEET("show 1", "--format", "svg");
    assert_exit(run, 2);
    assert_has(run.err, "no plot");
}

TEST(each_format_gives_the_plot) {
    const char *sheet = "plot third = x / 3, x for x in [1, 3]";
    assert_json(RUN_SHEET(sheet, "--format", "json"), "/tables/0/rows/0/1/decimal", "0.333333");
    assert_has(RUN_SHEET(sheet, "--format", "csv").out, "x,third,x");
    assert_has(RUN_SHEET(sheet, "--format", "svg").out, ">third</text>");
    assert_has(RUN_SHEET(sheet).out, "⠒o⠒ third\n⠒x⠒ x\n");
}

TEST(a_page_corrects_claims_and_keeps_text_as_text) {
    const char *sheet = "plot \"<i>&'\" = x for x in [1, 2] # <i>\nclaim 1/3 ~ 35.0%";
    const program_run run = RUN_SHEET(sheet, "--format", "html");
    assert_exit(run, 1);
    assert_has(run.out, "<strong>33.3%</strong>");
    assert_has(run.out, ">&lt;i&gt;&amp;&#39;</text>");
    assert_has(run.out, "<li id=\"line-2\">claim 1/3 ~ 35.0%</li>");
    ck_assert_ptr_null(strstr(run.out, "<i>"));
}
