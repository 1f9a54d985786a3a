#include "tests/support/sheet.h"

TEST(operators_bind_as_documented) {
    assert_gives("show -2^2, 2^-1, 2^3^2, 2 - 3 - 4, 24 / 4 / 2, 2 + 3 * 4, -2 * -3, 2^-1 * 6",
                 "-4; 1/2; 512; -5; 3; 14; 6; 3");
    assert_gives("show not 1 < 2 or true, not (true or true), true or false and false",
                 "true; false; true");
    assert_gives("show 0 < 1 < 2, 0 < 2 < 1, 1 == 1 != 2, 3 ≥ 3 ≦ 4", "true; false; true; true");
    assert_gives("show if 1 < 2 then 3 else 4 + 5, 1 + if false then 1 else 2 * 3", "3; 7");
    assert_gives("x = [[1, 2], [3]]\nshow -x[0][1]^2, 1 + 1..2 * 2", "-4; [2, 3, 4]");
}

TEST(numbers_are_read_exactly) {
    assert_gives("show 0.1 + 0.2, .4989, 1e-3, 2E+2, 1_000, 12.5%, 30 %, 1/319.7",
                 "3/10; 4989/10000; 1/1000; 200; 1000; 1/8; 3/10; 10/3197");
    assert_gives("ｓｈｏｗ　１／３１９．７，７ × (14 − 1) ÷ 2, ４６．８％",
                 "10/3197; 91/2; 117/250");
}

TEST(names_may_be_in_any_script_and_form) {
    assert_gives("確率 = 1/4\nｐ２ = 2\nλ₁ = 3\nshow 確率 * p2 * λ₁", "3/2");
    assert_gives("\u30d1 = 5\nshow \u30cf\u309a", "5"); /* composed and decomposed */
    assert_gives("show = 1\nstate(x) = x\nstep = 2\nclaim = 3\nshow show + state(step) + claim",
                 "6");
    assert_gives("pi = 3\nsum(x) = x + 1\nshow sum(pi)", "4");
}

TEST(statements_run_on_where_documented) {
    assert_gives(
        "x = 1 + # note\n 2\ny = [1,\n\n 2\n]\nz = if x > 1 then\n 5 else\n 6\nshow x,\n y, z",
        "3; [1, 2]; 5");
    assert_gives("f(n) = if n == 0\n  then 1\n  else 2\nshow f(0); show f(1)", "1; 2");
    assert_gives("\xef\xbb\xbfx = 1\r\n\ty\xc2\xa0= 2\xe2\x80\x8b\rshow x + y\r\n", "3");
    assert_gives("claim 1/2 ~ 50%; claim false", "holds; wrong");
    assert_gives("# nothing\n", "");
}

TEST(a_comma_between_digits_is_never_misread) {
    const char *doubtful[] = {"x = 2,454",          "show 2,454",
                              "show (2,454 + 1)",   "show [2,454, 3,797]",
                              "show [2,454,000]",   "show sqrt(2,454)",
                              "show max(2,454, 3)", "state s { 1 -> stop, yen += 2,454 }"};
    for (size_t i = 0; i < XO_COUNT(doubtful); i++) {
        assert_refused(doubtful[i], XO_INVALID, "write 2454");
    }
    assert_refused("show log(1,000)", XO_INVALID, "write 1000");
    assert_refused("x = 2,5", XO_INVALID, "point");
    assert_gives("show [100,200,300], max(1,200), mod(7,100), [5000,3000]",
                 "[100, 200, 300]; 200; 7; [5000, 3000]");
}

TEST(slips_get_their_cure) {
    const char *slips[][2] = {
        {"show 10²", "^2"},
        {"show 2⁻¹⁰", "^-10"},
        {"show 2**3", "^"},
        {"show 5!", "factorial"},
        {"show 10 % 3", "mod"},
        {"x = 1\nshow 2x", "operator"},
        {"show 1 && 2", "and"},
        {"claim 1 = 1", "=="},
        {"show (1 + 2", "never closed"},
        {"show 1 + 2)", "closes nothing"},
        {"show [1, (2]", "never closed"},
        {"show 1 +", "end of the line"},
        {"x = 1\n + 2", "line above"},
        {"show k for k in 1..3", "sum("},
        {"cliam 1 ~ 1", "claim?"},
        {"1 + 2", "show"},
        {"show if true then 1", "else"},
        {"claim 1 ~  # none", "no figure"},
        {"claim 1 + 1", "~"},
        {"f(0) = 1", "plain name"},
        {"x = 1\nx = 2", "line 1"},
        {"f(a, a) = 1", "already"},
        {"in = 3", "name"},
        {"show \"open", "no end"},
        {"show $5", "currency"},
        {"show 1 @ 2", "U+0040"},
        {"show binom_cfd(1, 2, 0.5)", "binom_cdf?"},
        {"rate = 1\nshow Rate", "rate?"},
        {"show ln(2)", "log(x)"},
        {"unused = nowhere\nshow 1", "nowhere is not defined"},
        {"show binom_cdf(1, 2)", "binom_cdf(k, n, p)"},
        {"f(x) = x\nshow f", "lacks its argument x"},
        {"p = 1\nshow p(2)", "multiply"},
        {"f(x) = x(2)", "not a function"},
        {"show round(1, digits = 2)", "no argument named digits"},
        {"show round(1, x = 2)", "twice"},
        {"show inf", "0..inf"},
        {"x = \xff", "UTF-8"},
    };
    for (size_t i = 0; i < XO_COUNT(slips); i++) {
        assert_refused(slips[i][0], XO_INVALID, slips[i][1]);
    }
}

TEST(an_error_has_its_line_column_and_caret) {
    assert_refused("a = 1\n確率 = a + bogus * 2", XO_INVALID, "bogus");
    const xo_place *place = &ctx->failure.place;
    ck_assert_str_eq(place->file, "test.odds");
    ck_assert_str_eq(place->excerpt, "確率 = a + bogus * 2");
    ck_assert_int_eq(place->line, 2);
    ck_assert_int_eq(place->column, 10);
    ck_assert_int_eq(place->caret_start, 11);
    ck_assert_int_eq(place->caret_width, 5);
}

TEST(deep_nesting_meets_a_limit) {
    const char *pieces[] = {"(", "[", "-", "not ", "2^"};
    for (size_t i = 0; i < XO_COUNT(pieces); i++) {
        xo_text text = {0};
        xo_text_add(&text, "show ");
        for (int depth = 0; depth < 5000; depth++) {
            xo_text_add(&text, pieces[i]);
        }
        xo_text_add(&text, "1");
        assert_refused(text.bytes, XO_LIMIT, "nested");
        xo_text_clear(&text);
    }
}

/* The piece is a format that may use the count so far. */
static void assert_past_limit(const char *start, const char *piece, int count, const char *end,
                              const char *word) {
    xo_text text = {0};
    xo_text_add(&text, start);
    for (int i = 0; i < count; i++) {
        xo_text_format(&text, piece, i);
    }
    xo_text_add(&text, end);
    assert_refused(text.bytes, XO_LIMIT, word);
    xo_text_clear(&text);
}

TEST(long_rows_meet_a_limit) {
    assert_past_limit("assume 0 < ", "1+", XO_MOST_HEIGHT + 1, "1", "operators in a row");
    assert_past_limit("a", "\u0301\u0316", XO_MOST_NAME_BYTES / 4, " = 1", "name");
    /* Names are compared with each other, which is too slow for a short run. */
    if (rounds(100) >= 100) {
        assert_past_limit("f(", "a%d, ", XO_MOST_LOCALS, "b) = 1", "local names");
        assert_past_limit("state s {", "r%d += 1;", XO_MOST_LOCALS, "r += 1 }", "rewards");
    }
}

/* Any order of tokens is run or refused with a place; none ends the process. */
TEST(token_soup_is_survived) {
    const char *tokens[] = {"x",    "f",  "(",   ")",  "[",     "]",    "{",     "}",    ",",
                            "=",    "1",  "2.5", "%",  "\n",    "if",   "then",  "else", "for",
                            "in",   "..", "->",  "+=", "state", "show", "claim", "~",    "choice",
                            "stop", "-",  "^",   "<",  "and",   "sum",  "\"a\""};
    for (int round = 0; round < rounds(1500); round++) {
        xo_text text = {0};
        xo_text_add(&text, (const char *[]){"", "show ", "f(x) = ", "state f {"}[round % 4]);
        for (slong i = random_between(1, 9); i > 0; i--) {
            xo_text_format(&text, "%s ", tokens[random_between(0, XO_COUNT(tokens) - 1)]);
        }
        xo_text_add(&text, round % 4 == 3 ? "}" : "");
        xo_report report = {0};
        ck_assert_msg(run_sheet(&report, text.bytes, NULL) || ctx->failure.place.line > 0, "%s",
                      text.bytes);
        xo_report_clear(&report);
        xo_text_clear(&text);
    }
}

TEST(names_from_scipy_and_r_are_translated) {
    static const char *const rows[][2] = {
        {"show binom_ppf(1/2, 25, 1/2)", "binom_quantile?"},
        {"show poisson_logsf(1, 2)", "log(poisson_sf(...))"},
        {"show pt(2, 10)", "t_cdf(x, df)"},
        {"show pgamma(2, 3, 4)", "R's third argument is the rate"},
        {"show pbinom(1, 2, 1/2)", "binom_cdf(k, n, p)"},
        {"show pgeom(1, 1/2)", "geom_cdf(x + 1, p)? R counts the failures"},
        {"show phyper(1, 4, 48, 2)", "hypergeom_cdf(x, m + n, m, k)"},
        {"show binom.ppf(1/2, 25, 1/2)", "binom_quantile"},
        {"show weibull_ppf(1/2, 1)", "define it"},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        assert_refused(rows[i][0], XO_INVALID, rows[i][1]);
    }
}
