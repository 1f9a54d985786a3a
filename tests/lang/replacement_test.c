#include "tests/support/sheet.h"

#define MACHINE "p = 1/6\nq = 2 * p\nstate s { p -> stop; else -> s }\nwait = mean(s, steps)\n"

/* The cells of the sheet's first table or plot, row after row. */
static void assert_cells(const char *sheet, const char *expected) {
    xo_report report = {0};
    ck_assert_msg(run_sheet(&report, sheet, NULL), "%s", ctx->failure.message);
    const xo_table *table =
        report.tables.count ? report.tables.items : &report.plots.items[0].points;
    xo_text cells = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        xo_text_add(&cells, i ? " " : "");
        write_result(&cells, &table->cells.items[i]);
    }
    ck_assert_str_eq(xo_text_string(&cells), expected);
    xo_text_clear(&cells);
    xo_report_clear(&report);
}

TEST(a_row_is_computed_as_if_its_variable_were_set) {
    assert_cells(MACHINE "table q for p in [0.1, 0.2]", "1/10 1/5 1/5 2/5");
    assert_cells(MACHINE "show wait\ntable wait, mean(s, steps) * p for p in [1/2, 1/4]",
                 "1/2 2 1 1/4 4 1");
    assert_cells(MACHINE "f(k) = sum(q for i in 1..50) + k\nshow f(1)\ntable f(1) for p in [1, 2]",
                 "1 101 2 201");
    assert_cells(MACHINE "plot wait for p in [1/2, 1/4]", "1/4 4 1/2 2");
    assert_cells("unknown p\nq = p + 1\ntable q for p in [5]", "5 6");
}

TEST(a_range_sees_the_variables_before_it) {
    assert_cells(MACHINE "table q for p in [p, q]", "1/6 1/3 1/3 2/3");
    assert_cells(MACHINE "table k for p in [1, 1/2], k in 1..q", "1 1 1 1 2 2 1/2 1 1");
    assert_cells(MACHINE "table mean(a, steps) for a in [s], p in [1/2, 1/3] across p", "s 2 3");
    assert_refused(MACHINE "table k for p in [1, 2], k in 1..q across k", XO_INVALID, "tied");
    assert_refused(MACHINE "table k for p in [1, 2], k in 1..q across p", XO_INVALID, "tied");
}

TEST(several_variables_replace_together) {
    assert_cells("a = 0\nb = 0\nc = 10 * a + b\ntable c for a in [1, 2], b in [3, 4] across b",
                 "1 13 14 2 23 24");
    assert_cells("a = 0\nb = 0\nc = a + b\ntable solve(c == 5 for b in 0..9) for a in [1, 2]",
                 "1 4 2 3");
}

TEST(the_definition_is_itself_again_afterwards) {
    assert_gives(MACHINE "table wait, q for p in [1/2]\nplot q for p in [1]\n"
                         "show solve(wait == 4 for p in 0.1..1), wait, q",
                 "1/4; 6; 1/3");
}

TEST(any_other_local_name_with_two_readings_is_refused) {
    const char *lines[] = {
        "show [wait for p in [0.1, 0.2]]",
        "show sum(p * q for p in 1..3)",
        "show sum(1 for p in 1..3, k in 1..q)",
        "show solve(p + q == 1 for p in 0..1)",
        "show least(wait < 3 for p in 0.1..1 step 0.1)",
        "table sum(q for p in 1..k) for k in 1..2",
        "prove q == 2 * p for p in 1..inf",
        "f(p) = wait\nshow f(1/2)",
        "state t { p = 1/2; q -> stop; else -> t }\nshow mean(t, steps)",
    };
    for (size_t i = 0; i < XO_COUNT(lines); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, MACHINE "%s", lines[i]);
        assert_refused(sheet.bytes, XO_INVALID, "rename this p");
        xo_text_clear(&sheet);
    }
}

TEST(hiding_a_definition_that_is_not_reached_is_plain) {
    assert_gives(MACHINE
                 "f(p) = p / q\nshow [2 * p for p in [q]], f(1), solve(p^2 == 4 for p in 0..3)",
                 "[2/3]; 3; 2");
}

TEST(nothing_beside_a_stop_is_dropped) {
    assert_refused("state win { prize += 100; stop }\nstate s { 1/2 -> win; else -> stop }\n"
                   "show mean(s, prize)",
                   XO_INVALID, "reward prize comes before this stop");
    assert_refused(
        "state s(n) { yen += n; if n == 2 { stop }; 1 -> s(n + 1) }\nshow mean(s(0), yen)",
        XO_INVALID, "reward yen");
    assert_refused("state s { stop; prize += 1 }\nshow mean(s, prize)", XO_INVALID, "earns");
    assert_refused("state s { 1/2 -> s; stop }\nshow mean(s, steps)", XO_INVALID, "else -> stop");
    assert_gives(
        "state s(n) { yen += 2 - n; if n == 2 { stop }; 1 -> s(n + 1) }\nshow mean(s(0), yen)",
        "3");
}
