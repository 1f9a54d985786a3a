/* Games with too many states are refused after a few thousand, and those that end are not. */
#include "tests/support/sheet.h"

static void assert_runs_away(const char *game, const char *question) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "%s\nshow %s", game, question);
    assert_refused(sheet.bytes, XO_LIMIT, "and so on");
    assert_has(ctx->failure.message, "limit of 20000000 states");
    xo_text_clear(&sheet);
}

TEST(a_path_that_can_be_repeated_shows_that_states_never_end) {
    static const char *const games[] = {
        "state s(n) { 1/2 -> s(n + 1); else -> stop }",
        "state s(n) { if n == 0 or not n < 10^9 { stop }; 1/pi -> s(n - 1); else -> s(n + 1) }",
        "p(n) = min(1/2, 1 / (1 + abs(-n)^2))\nfar(n) = 0 < n <= 1\n"
        "state s(n) { odd = mod(n, 2); if odd == 1 { yen += 1 }; if far(n + 5) and true { stop }\n"
        " p(n) -> stop; else -> s(if n > 0 then max(0, n + 1/3) else 0) }",
        "state s(n) { choice quit { 1 -> stop }\n"
        " choice go { 1/4 -> if n < 0 then stop else t(n * k, [k]) for k in 0..1; else -> stop } "
        "}\nstate t(n, list) { if list[0] == 0 { stop } else { m = n + 2; 1 -> s(m) } }",
    };
    for (size_t i = 0; i < FLINT_MIN(XO_COUNT(games), (size_t)rounds(10)); i++) {
        assert_runs_away(games[i], "mean(maximize(s(1), steps), steps)");
    }
    assert_runs_away(games[0], "reach(s(1), [s(0), stop])");
    assert_runs_away("state s(a, b) { 1/3 -> s(a + 1, b); 1/3 -> s(a, b + 1); else -> stop }",
                     "reach(s(0, 0), s(10^7, 10^7), within = 10^9)");
}

/* Each is like an endless game for its first 16,384 states, where a proof is first tried. */
TEST(a_game_that_ends_later_is_not_refused) {
    static const char *const games[] = {
        "state s(n) { if n == 17000 { stop }; 1 -> s(n + 1) }",
        "state s(n) { 1 -> s(n + 1); if (n - 17000)^2 < 1 { stop } }",
        "state s(n) { if floor(n / 17000) > 0 { stop }; 1 -> s(n + 1) }",
        "state s(n) { 1 / max(1, 17000 - n) -> t(n + 1); else -> s(n + 1) }\n"
        "state t(n) { 1 -> stop, yen += 17000 - n }",
        "state s(n) { min(1, 16999 - n) -> s(n + 1); else -> stop }",
        "state s(n) { 1 -> if n < 16999 then s(n + 1) else stop }",
        "state s(n) { 1 -> s(n + 1) for k in 1..min(1, 16999 - n); else -> stop }",
        "state s(n) { 1 -> d(n, 8400) }\n"
        "state d(n, v) { if n < 0 { stop }; 1 -> d(n + v, v - 1) }",
    };
    for (size_t i = 0; i < FLINT_MIN(XO_COUNT(games), (size_t)rounds(10)); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet, "%s\nclaim 8000 < mean(s(0), steps) <= 17001", games[i]);
        assert_holds(sheet.bytes);
        xo_text_clear(&sheet);
    }
}

TEST(only_the_states_that_a_question_needs_count) {
    assert_gives("state s(n) { 1 -> s(n + 1) }\nstate c(n) { 1 -> c(min(n + 1, 17000)) }\n"
                 "state d(n, step) { 1 -> d(n + step, step - 1) for k in 1..1 }\n"
                 "show reach(s(0), s(17000)), after(s(0), 17000, s(17000)), rate(c(0), steps),\n"
                 " reach(d(0, 17000), d(17000 * 17001 / 2, 0))",
                 "1; 1; 1; 1");
}

TEST(arguments_that_grow_are_refused) {
    const char *squares = "state s(n) { 1/2 -> s(n * n); else -> stop }\n";
    xo_text sheet = {0};
    xo_text_format(&sheet, "%sshow mean(s(2), steps)", squares);
    assert_refused(sheet.bytes, XO_LIMIT, "limit of 65536 bits");
    xo_text_clear(&sheet);
    xo_text_format(&sheet, "%sshow reach(s(2), stop, within = 4)", squares);
    check_gives(sheet.bytes, &(xo_run_options){.goal = {{XO_DIGITS, 12}, .exact = true}}, "15/16");
    xo_text_clear(&sheet);
    assert_refused("state s(h) { 1/2 -> s([[h[0][0]^3]]); else -> stop }\n"
                   "show mean(s([[2]]), steps)",
                   XO_LIMIT, "limit of 65536 bits");
}
