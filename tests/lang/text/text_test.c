#include "lang/text/scan.h"
#include "lang/text/source.h"
#include "lang/text/suggest.h"
#include "tests/support/test.h"

TEST(numerals_are_read_exactly_and_end_where_they_should) {
    static const struct {
        const char *text;
        const char *value;
        const char *rest;
        slong last_place;
    } rows[] = {
        {"357.07", "35707/100", "", -2},
        {".50x", "1/2", "x", -2},
        {"1.5e3", "1500", "", 2},
        {"1_000_", "1000", "_", 0},
        {"1..5", "1", "..5", 0},
        {"2e", "2", "e", 0},
        {"2e-x", "2", "e-x", 0},
        {"３１９．７玉", "3197/10", "玉", -1},
        {"1E−2", "1/100", "", -2},
        {"e5", "0", "e5", 0},
        {"", "0", "", 0},
    };
    xo_number x;
    xo_number_init(&x);
    xo_numeral numeral;
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        assert_ok(xo_numeral_read(&numeral, x.fraction, rows[i].text, ctx));
        assert_fraction(&x, rows[i].value);
        ck_assert_str_eq(rows[i].text + numeral.length, rows[i].rest);
        ck_assert_int_eq(numeral.last_place, rows[i].last_place);
    }
    assert_fails(xo_numeral_read(&numeral, x.fraction, "1e-99999999999999999999", ctx), XO_LIMIT,
                 "limit");
    xo_number_clear(&x);
}

TEST(a_place_counts_characters_and_its_caret_counts_columns) {
    const char text[] = "\xef\xbb\xbf"
                        "a\r\nb\r確率\t= 玉?";
    xo_source source;
    assert_ok(xo_source_from_text(&source, "sheet", text, strlen(text), ctx));
    ck_assert_str_eq(source.text, "a\nb\n確率\t= 玉?");
    const uint32_t offset = (uint32_t)(strstr(source.text, "玉") - source.text);
    xo_failure_locate(ctx, (xo_span){&source, offset, sizeof "玉" - 1});
    const xo_place *place = &ctx->failure.place;
    ck_assert_int_eq(place->line, 3);
    ck_assert_int_eq(place->column, 6);
    ck_assert_int_eq(place->caret_start, 7);
    ck_assert_int_eq(place->caret_width, 2);
    ck_assert_str_eq(place->excerpt, "確率 = 玉?");
    xo_source_clear(&source);
}

TEST(every_place_in_a_long_text_has_its_line_and_column) {
    enum { LINES = 4, WIDTH = 700 };
    xo_text text = {0};
    for (int i = 1; i <= LINES * WIDTH; i++) {
        xo_text_add(&text, i % WIDTH ? "玉" : "\n");
    }
    xo_source source;
    assert_ok(xo_source_from_text(&source, "sheet", text.bytes, text.length, ctx));
    uint32_t offset = 0;
    for (int i = 0; i <= LINES * WIDTH; i++) {
        ctx->failure.place.line = 0;
        xo_failure_locate(ctx, (xo_span){&source, offset, 0});
        ck_assert(ctx->failure.place.line == i / WIDTH + 1 &&
                  ctx->failure.place.column == i % WIDTH + 1);
        offset += source.text[offset] == '\n' ? 1 : 3;
    }
    xo_source_clear(&source);
    xo_text_clear(&text);
}

static const char *stop_at_once(void *data, const xo_progress *progress) {
    (void)data;
    (void)progress;
    return "stopped";
}

TEST(a_huge_power_of_ten_counts_as_work) {
    fmpq_t value;
    fmpq_init(value);
    ctx->watcher = stop_at_once;
    assert_ok(xo_numeral_read(&(xo_numeral){0}, value, "1e300", ctx));
    assert_fails(xo_numeral_read(&(xo_numeral){0}, value, "1e-9999999", ctx), XO_STOPPED, "stop");
    fmpq_clear(value);
}

TEST(text_that_is_not_utf8_is_refused) {
    static const char texts[][4] = {"ab\xe7", "ab\0", "ab\xff"};
    for (size_t i = 0; i < XO_COUNT(texts); i++) {
        xo_source source;
        assert_fails(xo_source_from_text(&source, "sheet", texts[i], 3, ctx), XO_INVALID, "UTF-8");
        ck_assert_int_eq(ctx->failure.place.column, 3);
        xo_source_clear(&source);
    }
}

TEST(only_a_near_word_is_suggested) {
    xo_suggestion swapped = {.typed = "binom_cfd"};
    xo_suggestion far = {.typed = "x"};
    static const char *const known[] = {"binom_sf", "binom_cdf", "binom_pmf", "y"};
    for (size_t i = 0; i < XO_COUNT(known); i++) {
        xo_suggestion_offer(&swapped, known[i]);
        xo_suggestion_offer(&far, known[i]);
    }
    ck_assert_str_eq(swapped.best, "binom_cdf");
    ck_assert_ptr_null(far.best);
}

TEST(a_slip_is_told_from_another_word) {
    static const struct {
        const char *typed, *known;
        bool offered;
    } rows[] = {
        {"binomcdf", "binom_cdf", true}, {"binon_cdf", "binom_cdf", true},
        {"binom_cd", "binom_cdf", true}, {"SQRT", "sqrt", true},
        {"varaince", "variance", true},  {"factoriel", "factorial", true},
        {"確立", "確率", true},          {"binom_ppf", "binom_pmf", false},
        {"norm_cdf", "geom_cdf", false}, {"beta_pdf", "beta_cdf", false},
        {"sin", "min", false},           {"median", "mean", false},
        {"t_cdf", "cdf", false},         {"α", "β", false},
    };
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        xo_suggestion suggestion = {.typed = rows[i].typed};
        xo_suggestion_offer(&suggestion, rows[i].known);
        ck_assert_msg((suggestion.best != NULL) == rows[i].offered, "%s", rows[i].typed);
    }
}
