/* A loop over a range runs in batches, and one over a list a turn at a time: they must agree. */
#include "tests/support/sheet.h"

#define DEFINITIONS                                                                                \
    "big = 2^61\nrow = [3, 1/2, -7, 2^70, 5]\nhalf = 1/2\n"                                        \
    "first(a, b) = a\nbent(a) = if a < 0 then -a else a * a + 1\n"                                 \
    "down(a) = if a < 0 or a > 9 then 0 else 1 + down(a - 1)\n"

static void write_number(xo_text *text, int depth);

static void write_truth(xo_text *text, int depth);

/* Each # in the pattern becomes a number, and each ? a truth. */
static void write_pattern(xo_text *text, const char *pattern, int depth) {
    for (; *pattern; pattern++) {
        if (*pattern == '#' || *pattern == '?') {
            (*pattern == '#' ? write_number : write_truth)(text, depth - 1);
        } else {
            xo_text_append(text, pattern, 1);
        }
    }
}

#define ANY(patterns) (patterns)[random_between(0, XO_COUNT(patterns) - 1)]

static void write_truth(xo_text *text, int depth) {
    static const char *const patterns[] = {
        "(# < #)", "(# >= #)",  "(# == #)", "(# != #)", "(# <= # < #)",
        "(# > #)", "(? and ?)", "(? or ?)", "(not ?)",  "(if ? then ? else ?)"};
    write_pattern(text, depth > 0 ? ANY(patterns) : "(k > j)", depth);
}

static void write_number(xo_text *text, int depth) {
    static const char *const leaves[] = {"k", "k", "k", "k", "j", "0", "2", "7", "big", "half"};
    static const char *const patterns[] = {"(# + #)",
                                           "(# - #)",
                                           "(# * #)",
                                           "(# / 2)",
                                           "(# / #)",
                                           "(-#)",
                                           "(#)^mod(k, 5)",
                                           "(3^(k + 20))",
                                           "mod(#, 7)",
                                           "mod(#, #)",
                                           "abs(#)",
                                           "floor(#)",
                                           "min(#, #, #)",
                                           "max(#, #)",
                                           "first(#, #)",
                                           "bent(#)",
                                           "down(k)",
                                           "row[mod(k, 5)]",
                                           "row[abs(j)]",
                                           "(if ? then # else #)",
                                           "(if ? then # else #)"};
    write_pattern(text, depth > 0 ? ANY(patterns) : ANY(leaves), depth);
}

/* The value, or the fault with the turn in which it came. */
static char *outcome_of(const char *function, const char *body, const char *values) {
    xo_text text = {0};
    xo_text_format(&text, DEFINITIONS "show %s(%s for j in -1..1, k in %s)", function, body,
                   values);
    xo_report report = {0};
    const bool ok =
        run_sheet(&report, text.bytes, &(xo_run_options){.goal = {{XO_DIGITS, 12}, .exact = true}});
    text.length = 0;
    if (ok) {
        write_result(&text, &report.results.items[0]);
    } else {
        xo_text_format(&text, "%s %s", ctx->failure.message, ctx->failure.place.within);
    }
    xo_report_clear(&report);
    return xo_text_take(&text);
}

TEST(random_bodies_give_the_same_values_and_faults) {
    int values = 0;
    for (int round = 0; round < rounds(600); round++) {
        xo_text body = {0};
        write_number(&body, 1 + round % 4);
        const char *function = round % 3 ? "sum" : "max";
        char *batched = outcome_of(function, body.bytes, "-20..70");
        char *alone = outcome_of(function, body.bytes, "[i for i in -20..70]");
        ck_assert_msg(strcmp(batched, alone) == 0, "%s: %s, not %s", body.bytes, batched, alone);
        values += !strchr(alone, ' ');
        xo_free(batched);
        xo_free(alone);
        xo_text_clear(&body);
    }
    ck_assert_int_gt(values, rounds(600) / 2);
}

TEST(a_nested_sum_agrees_with_a_loop_in_c) {
    long total = 0;
    for (long a = 1; a <= 70; a++) {
        for (long b = 200; b >= 1; b -= 3) {
            total += a * a > b || b % 5 == 0 ? (a > b ? a : b) : -1;
        }
    }
    char expected[32];
    snprintf(expected, sizeof expected, "%ld", total);
    assert_gives("show sum(if a*a > b or mod(b, 5) == 0 then max(a, b) else -1\n"
                 " for a in 1..70, b in 200..1 step -3)",
                 expected);
}

TEST(a_fault_counts_only_in_a_turn_that_reaches_it) {
    assert_gives("bad = 1/0\nshow sum(if k > 100 then bad else k for k in 1..100)", "5050");
    assert_gives("show least(120 / (50 - k) > 11 for k in 1..100)", "40");
    assert_refused("show sum(0 * (120 / (50 - k)) for k in 1..100)", XO_INVALID, "k = 50");
    assert_refused("f(a, b) = a\nshow sum(f(k, 1 / (k - 30)) for k in 1..100)", XO_INVALID,
                   "k = 30");
    assert_refused("show sum(if k < 30 or k then 1 else 0 for k in 1..100)", XO_INVALID, "k = 30");
}

TEST(a_value_that_stands_in_for_a_constant_is_read) {
    assert_gives("n = 1\ntotal = sum(n * k for k in 1..100)\n"
                 "show total, solve(total == 15150 for n in 1..5)",
                 "5050; 3");
}
