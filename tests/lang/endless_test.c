/* Games with too many states are refused, and the argument that keeps growing is named. */
#include "tests/support/sheet.h"

enum { FEW_STATES = 70000 };

static void assert_grows(const char *game, const char *question, const char *words) {
    xo_text sheet = {0};
    xo_text_format(&sheet, "%s\nshow %s", game, question);
    ctx->most_states = FEW_STATES;
    assert_refused(sheet.bytes, XO_LIMIT, words);
    assert_has(ctx->failure.message, "limit of 70000 states");
    xo_text_clear(&sheet);
}

TEST(the_growing_argument_is_named_whatever_steers_the_game) {
    static const char *const games[] = {
        "rates = [1/2, 1/3, 1/4]\nstate s(n) { rates[min(n, 2)] -> s(n + 1); else -> stop }",
        "state s(n) { 1 -> t(0, n) }\n"
        "state t(side, n) { 1/2 -> t(mod(side + 1, 3), n - side); else -> stop }",
        "state s(n) { 1/2 -> s(n + 1/3); else -> stop }",
        "state s(n) { choice quit { 1 -> stop }; choice go { 1/2 -> t([n], 0); else -> stop } }\n"
        "state t(n, zero) { 1 -> t([n[0] + 1], zero) }",
    };
    for (size_t i = 0; i < FLINT_MIN(XO_COUNT(games), (size_t)rounds(10)); i++) {
        assert_grows(games[i], "mean(maximize(s(1), steps), steps)", "and n keeps growing, as in");
    }
    assert_grows("state s(a, b) { 1/3 -> s(min(a + 1, 9), b); 1/3 -> s(a, b + 1); else -> stop }",
                 "mean(s(0, 0), steps)", "and b keeps growing");
}

static const char *note_warning(void *data, const xo_progress *progress) {
    if (progress->warns) {
        xo_text_add(data, progress->task);
    }
    return progress->warns ? "seen" : NULL;
}

TEST(the_watcher_is_told_long_before_the_limit) {
    xo_text told = {0};
    ctx->watcher = note_warning;
    ctx->watcher_data = &told;
    assert_refused("state s(won) { 1/2 -> s(won + 1); else -> stop }\nshow mean(s(0), steps)",
                   XO_STOPPED, "seen");
    assert_has(xo_text_string(&told), "won keeps growing, as in s(32767)");
    xo_text_clear(&told);
}

TEST(a_game_that_grows_and_then_ends_is_answered) {
    assert_gives("state s(n) { if n == 40000 { stop }; 1 -> s(n + 1) }\nshow mean(s(0), steps)",
                 "40000");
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

/* In a large space, targets are numbered late. Play takes 2 side steps to cross the square. */
TEST(a_wide_game_keeps_its_arrows) {
    assert_gives("side = 270\nstate s(x, y) { if x == side and y == side { stop }\n"
                 " if x == side { 1 -> s(x, y + 1) } else if y == side { 1 -> s(x + 1, y) }\n"
                 " else { 1/2 -> s(x + 1, y); else -> s(x, y + 1) } }\n"
                 "show reach(s(0, 0), s(side, side)), abs(mean(s(0, 0), steps) - 540) < 1e-9,\n"
                 " abs(reach(s(0, 0), s(260, 255)) - binom_pmf(260, 515, 1/2)) < 1e-15",
                 "1; true; true");
}
