#include "tests/support/sheet.h"

static void describe_cells(xo_text *text, const xo_table *table) {
    size_t column = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        const xo_result *cell = &table->cells.items[i];
        xo_text_add(text, column ? " " : "; ");
        column = column + 1 < table->columns.count ? column + 1 : 0;
        if (cell->kind == XO_RESULT_TEXT) {
            xo_text_add(text, cell->text);
        } else if (cell->problem) {
            xo_text_add(text, "?");
        } else {
            xo_decimal_write(text, &cell->rounded.nearest, cell->rounded.unit);
        }
    }
}

/* The headings and rows of the sheet's first table, for xo_free. */
static char *table_of(const char *sheet, const xo_run_options *options, bool completes) {
    xo_report report = {0};
    ck_assert_msg(run_sheet(&report, sheet, options) == completes, "%s", ctx->failure.message);
    ck_assert_uint_eq(report.tables.count, 1);
    const xo_table *table = &report.tables.items[0];
    xo_text text = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        xo_text_format(&text, "%s%s", i ? "|" : "", table->columns.items[i].name);
    }
    describe_cells(&text, table);
    xo_report_clear(&report);
    return xo_text_take(&text);
}

static void assert_table(const char *sheet, bool completes, const char *expected) {
    for (int threads = 1; threads <= 3; threads += 2) {
        ctx->threads = threads;
        char *found = table_of(sheet, NULL, completes);
        ck_assert_str_eq(found, expected);
        xo_free(found);
    }
}

TEST(columns_have_their_own_names_and_digits) {
    assert_table("table n^2, third = n/3 as 3 digits, \"a b\" = n/8 as 2 places,\n"
                 "n/7 as percent 1\nfor n in 1..2 step 0.5",
                 true,
                 "n|n^2|third|a b|n/7; 1 1 0.333 0.13 14.3; 1.5 2.25 0.5 0.19 21.4; "
                 "2 4 0.667 0.25 28.6");
}

TEST(a_range_may_use_the_variables_before_it_or_be_empty) {
    assert_table("table c = binomial(n, k) for n in 0..3, k in 1..n - 1", true,
                 "n|k|c; 2 1 2; 3 1 3; 3 2 3");
    assert_table("table n for n in 1..0", true, "n|n");
}

TEST(any_variable_may_go_across) {
    assert_table("table a * b for a in [2, 3], b in 5..6 across a", true,
                 "b|a = 2|a = 3; 5 10 15; 6 12 18");
    assert_table("table x = a, y = b for a in 1..1, b in [\"u\", \"v\"] across b", true,
                 "a|x, b = u|y, b = u|x, b = v|y, b = v; 1 1 u 1 v");
}

TEST(its_words_remain_names) {
    assert_table("table = 2; as = 3; digits = 4\n"
                 "table x = table * as * digits * across as 2 digits for across in [1]",
                 true, "across|x; 1 24");
}

TEST(an_irrational_variable_is_as_precise_as_its_cell_needs) {
    assert_table("table y = (x + 1e80) - 1e80 as 50 places for x in [sqrt(2)]", true,
                 "x|y; 1.41421356237 1.41421356237309504880168872420969807856967187537695");
}

TEST(a_part_without_variables_is_computed_only_where_it_is_needed) {
    assert_table("table y = if n < sum(k for k in 1..3) then n + 2^3 else 1/0 for n in 1..2", true,
                 "n|y; 1 9; 2 10");
}

TEST(the_table_goes_on_after_an_undecided_cell) {
    const char *sheet = "table y = floor(n + (4 - n) * " HIDDEN_ZERO ") for n in 2..4";
    assert_table(sheet, true, "n|y; 2 ?; 3 ?; 4 4");
    xo_report report = {0};
    ck_assert(run_sheet(&report, sheet, NULL));
    ck_assert_uint_eq(report.problems.count, 1);
    assert_has(report.problems.items[0].message, "2 cells");
    ck_assert_str_eq(report.problems.items[0].place.within, "where n = 2");
    xo_report_clear(&report);
}

TEST(bad_input_stops_at_the_first_bad_row) {
    assert_table("f(n) = 6 / max(3 - n, 0)\ntable f(n) for n in 1..500", false, "n|f(n); 1 3; 2 6");
    ck_assert_str_eq(ctx->failure.place.within, "in f(3), where n = 3");
    assert_refused("table 1/(a - b) for a in 1..3, b in 2..3 across b", XO_INVALID, "a = 2, b = 2");
}

TEST(slips_are_explained) {
    assert_refused("table 1", XO_INVALID, "for n in");
    assert_refused("table n as 3 for n in 1..2", XO_INVALID, "as 4 digits");
    assert_refused("table n as 1.5 places for n in 1..2", XO_INVALID, "as 4 digits");
    assert_refused("table n as 0 digits for n in 1..2", XO_INVALID, "at least 1");
    assert_refused("table n as 1e30 digits for n in 1..2", XO_LIMIT, "limit");
    assert_refused("table [n] as percent for n in 1..2", XO_INVALID, "a list");
    assert_refused("table n for n in 1..2 across m", XO_INVALID, "not a variable");
    assert_refused("table n for n in 1..2 across n", XO_INVALID, "down the side");
    assert_refused("table n for n in 1..2, k in 1..n across k", XO_INVALID, "tied");
    assert_refused("table n for n in 1..2, k in 1..n across n", XO_INVALID, "tied");
    assert_refused("table n for n in 1..inf", XO_LIMIT, "limit");
    assert_refused("table n for n in 1..1e5, k in 1..1e5", XO_LIMIT, "limit");
    assert_refused("table n for n in 1..2, k in 1..1e5 across k", XO_LIMIT, "limit");
}

/* ThreadSanitizer cannot follow so many calls. */
#ifndef __SANITIZE_THREAD__
TEST(every_thread_can_recurse_deeply) {
    assert_table("f(n, a) = if n == 0 then a else 1 + f(n - 1, a)\n"
                 "table y = f(20000, a) for a in 1..3",
                 true, "a|y; 1 20001; 2 20002; 3 20003");
}
#endif

static uint64_t operations_of(const char *states, const char *before, const char *cells,
                              const char *after) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "%s\n%s%s%s", states, before, cells, after);
    xo_report report = {0};
    const uint64_t began = ctx->operations;
    ck_assert_msg(run_sheet(&report, sheet.bytes, &(xo_run_options){.goal.grid = {XO_DIGITS, 12}}),
                  "%s", ctx->failure.message);
    xo_report_clear(&report);
    xo_text_clear(&sheet);
    return ctx->operations - began;
}

static const char RUIN[] =
    "p = 49%\nstate s(n) { if n == 0 or n == 150 { stop }; p -> s(n + 1); else -> s(n - 1) }\n"
    "f(k) = mean(s(k), steps)";

TEST(a_table_of_one_chain_is_about_the_work_of_a_list) {
    const char *loops[] = {
        "mean(s(k), steps) for k in 0..150",     "variance(s(k), steps) for k in 1..149",
        "after(s(75), n, stop) for n in 1..150", "reach(s(k), s(150)) for k in 1..149",
        "cdf(s(3), steps, x) for x in 1..150",   "f(k) * j for k in 1..2, j in 1..300"};
    for (size_t i = 0; i < XO_COUNT(loops); i++) {
        ck_assert_msg(operations_of(RUIN, "table ", loops[i], "") <
                          2 * operations_of(RUIN, "show [", loops[i], "]"),
                      "%s", loops[i]);
    }
}

TEST(each_value_across_keeps_its_chain) {
    const char *cells = "mean(s(k), steps) for k in 1..149";
    ck_assert_uint_lt(operations_of(RUIN, "table ", cells, ", p in [48%, 49%, 51%] across p"),
                      6 * operations_of(RUIN, "show [", cells, "]"));
    assert_table("p = 1\nstate r { p -> stop; else -> r }\n"
                 "table y = k * mean(r, steps) for k in 1..2, p in [0.5, 0.25] across p",
                 true, "k|p = 0.5|p = 0.25; 1 2 4; 2 4 8");
}

TEST(shards_share_out_the_rows) {
    const char *parts[] = {"n|k|k; 1 1 1; 2 1 1", "n|k|k; 2 2 2", "n|k|k; 3 1 1; 3 2 2",
                           "n|k|k; 3 3 3"};
    for (slong i = 0; i < (slong)XO_COUNT(parts); i++) {
        const xo_run_options options = {.goal.grid = {XO_DIGITS, 12},
                                        .shard = {i, XO_COUNT(parts)}};
        char *found = table_of("table k for n in 1..3, k in 1..n", &options, true);
        ck_assert_str_eq(found, parts[i]);
        xo_free(found);
    }
}
