#include "lang/figure/verdict.h"
#include "numeric/functions.h"
#include "tests/support/test.h"

static xo_figure *try_figure(const char *printed) {
    xo_source source;
    assert_ok(xo_source_from_text(&source, "sheet", printed, strlen(printed), ctx));
    xo_figure *figure = xo_figure_read((xo_span){&source, 0, (uint32_t)source.length}, ctx);
    xo_source_clear(&source);
    return figure;
}

static xo_figure *read_figure(const char *printed) {
    xo_figure *figure = try_figure(printed);
    ck_assert_msg(figure, "%s: %s", printed, ctx->failure.message);
    return figure;
}

static const char *verdict_on(const char *printed, const xo_number *value) {
    xo_figure *figure = read_figure(printed);
    xo_verdict verdict = XO_WRONG;
    const bool decided = xo_figure_judge(&verdict, figure, value, ctx);
    xo_figure_free(figure);
    return xo_verdict_name(decided ? verdict : XO_TOO_CLOSE);
}

typedef bool (*writer)(xo_text *, const xo_figure *, const xo_number *, xo_context *);

static void assert_writes(writer write, const char *printed, const xo_number *value,
                          const char *expected) {
    xo_figure *figure = read_figure(printed);
    xo_text text = {0};
    assert_ok(write(&text, figure, value, ctx));
    ck_assert_str_eq(xo_text_string(&text), expected);
    xo_text_clear(&text);
    xo_figure_free(figure);
}

/* Each row is a figure, a value and the text expected. */
static void assert_all_write(writer write, const char *const rows[][3], size_t count) {
    xo_number value;
    xo_number_init(&value);
    for (size_t i = 0; i < count; i++) {
        set_fraction(&value, rows[i][1]);
        assert_writes(write, rows[i][0], &value, rows[i][2]);
    }
    xo_number_clear(&value);
}

static const char *const FORMS[][2] = {
    {"2,454玉", "2454"},
    {"¥20,000", "20000"},
    {"約80%", "4/5"},
    {"４６.８％", "117/250"},
    {"５，０００円", "5000"},
    {"5.59 billion", "5590000000"},
    {"$5.325M", "5325000"},
    {"$5m", "5000000"},
    {"5 \"m\"", "5"},
    {"5 “zorks per 100”", "5"},
    {"5m dollars", "5000000"},
    {"$5 bil", "5000000000"},
    {"5mn", "5000000"},
    {"2.5 lakh", "250000"},
    {"5 ppm", "1/200000"},
    {"5‱", "1/2000"},
    {"25 basis points", "1/400"},
    {"3 in a hundred", "3/100"},
    {"1 in a million", "1/1000000"},
    {"4 per thousand spins", "1/250"},
    {"3 percentage points", "3/100"},
    {"3割2分5厘", "13/40"},
    {"2割5分", "1/4"},
    {"5分", "5"},
    {"500 yen per spin", "500"},
    {"12 widgets on average", "12"},
    {"5.2 bb per 100 hands", "26/5"},
    {"120G", "120"},
    {"3.5連チャン", "7/2"},
    {"5m €", "5000000"},
    {"US$ 2.5bn", "2500000000"},
    {"USD 50k", "50000"},
    {"3 hundred thousand", "300000"},
    {"10万8900円", "108900"},
    {"1.5万", "15000"},
    {"1億2千3百万", "123000000"},
    {"1兆2,345億", "1234500000000"},
    {"3千万円", "30000000"},
    {"1万500.5", "21001/2"},
    {"4.3e-5", "43/1000000"},
    {"4.3×10^-5", "43/1000000"},
    {"4.3 x 10⁻⁵", "43/1000000"},
    {"4.3*10^(-5)%", "43/100000000"},
    {"1/319.7", "10/3197"},
    {"1 in 319.7", "10/3197"},
    {"約319.7分の1", "10/3197"},
    {"1 in 292.2 million", "1/292200000"},
    {"100回に1回", "1/100"},
    {"770.8 ± 2.4", "3854/5"},
    {"46.8 +/- 0.3%", "117/250"},
    {"770玉±2玉", "770"},
    {"−3.5", "-7/2"},
    {"▲1,200円", "-1200"},
    {"-$5", "-5"},
    {"$-5", "-5"},
    {"+12枚", "12"},
    {"2.5‰", "1/400"},
    {"約8割", "4/5"},
    {"12 percent", "3/25"},
    {".4989", "4989/10000"},
    {"21.05rpk", "421/20"},
    {"5 km", "5"},
    {"3 min", "3"},
    {"9 bb", "9"},
    {"11 points", "11"},
    {"5.2 bb/100", "26/5"},
    {"18回/250玉", "18"},
    {"20回転/千円", "20"},
    {"1 inch", "1"},
    {"about 100%", "1"},
    {"約300", "300"},
    {"1/12", "1/12"},
    {"3×", "3"},
    {"x1.5", "3/2"},
    {"4 m²", "4"},
    {"2 eggs", "2"},
    {"approx. 1_000", "1000"},
};

TEST(every_form_has_its_value_and_rewrites_as_itself) {
    xo_number value;
    xo_number_init(&value);
    for (size_t i = 0; i < XO_COUNT(FORMS); i++) {
        xo_figure *figure = read_figure(FORMS[i][0]);
        xo_number_set_fmpq(&value, xo_figure_value(figure));
        assert_fraction(&value, FORMS[i][1]);
        ck_assert_str_eq(verdict_on(FORMS[i][0], &value), "holds");
        if (!strchr(FORMS[i][0], '(')) {
            assert_writes(xo_figure_write_right, FORMS[i][0], &value, FORMS[i][0]);
        }
        xo_figure_free(figure);
    }
    xo_number_clear(&value);
}

TEST(a_right_figure_does_not_run_into_the_word_before_it) {
    static const char *const rows[][3] = {{"approx-.72", "1/2", "approx0.50"}};
    assert_all_write(xo_figure_write_right, rows, XO_COUNT(rows));
}

static const struct {
    const char *printed;
    const char *word;
    int column;
} REFUSED[] = {
    {"1,23", "ambiguous", 1},
    {"1.234,5", "ambiguous", 1},
    {"0,123", "ambiguous", 1},
    {"1234,567", "ambiguous", 1},
    {"$1.2.3", "ambiguous", 2},
    {"1 234", "second number", 3},
    {"10〜20", "second number", 4},
    {"1回/319回", "second number", 4},
    {"2割5", "fit together", 1},
    {"2割5分 ± 1分", "margin", 6},
    {"2割15分", "fit together", 1},
    {"2割5分%", "proportion", 5},
    {"$5 per thousand", "proportion", 4},
    {"3 to 1", "second number", 6},
    {"3:1", "second number", 3},
    {"5 out of 10", "exact or rounded", 1},
    {"5m", "may change", 2},
    {"5MM", "may change", 2},
    {"$5G", "may change", 3},
    {"5 bill", "may change", 3},
    {"R$ 5 bi", "not a known unit", 6},
    {"5 ppms", "not a known unit", 3},
    {"5 dozen eggs", "may change", 3},
    {"25 bps", "may change", 4},
    {"2回半", "may change", 3},
    {"500円のマイナス", "may change", 6},
    {"5 zork", "not a known unit", 3},
    {"5 млн", "not a known unit", 3},
    {"0.3̅", "not a known unit", 4},
    {"5 yen (millions)", "belongs to the number", 8},
    {"5 wins in a hundred", "belongs to the number", 8},
    {"5 wins per million", "belongs to the number", 8},
    {"5 wins per 100", "second number", 12},
    {"5% per thousand", "belongs to the number", 4},
    {"MAX 5", "bound", 1},
    {"MIO 5", "number in digits", 1},
    {"M€ 5", "number in digits", 1},
    {"5 spins max", "bound", 9},
    {"100回超え", "bound", 5},
    {"100回余り", "bound", 5},
    {"80%台", "bound", 4},
    {"many", "number in digits", 1},
    {"約", "number in digits", 2},
    {"--5", "number in digits", 2},
    {"(1,200)", "number in digits", 1},
    {"5 ±", "number in digits", 4},
    {"2*3", "expression", 2},
    {"2*pi", "expression", 2},
    {"10^-5", "expression", 3},
    {"10²", "expression", 3},
    {"1½", "expression", 2},
    {"10-20", "expression", 3},
    {"1/p", "expression", 2},
    {"3/4", "exact or rounded", 1},
    {"4分の3", "exact or rounded", 1},
    {"1/0", "zero", 3},
    {"1/3 ± 3", "zero", 3},
    {"1/3%", "percentage", 3},
    {"80%以上", "bound", 4},
    {"<5%", "bound", 1},
    {"100+", "bound", 4},
    {"1万20000", "fit together", 1},
    {"1万2億", "fit together", 1},
    {"1.5万300", "fit together", 1},
    {"1万2k", "fit together", 1},
    {"5k M", "fit together", 1},
    {"1万万", "fit together", 1},
    {"770.8 ± 2%", "margin", 7},
    {"1000 ± 5%", "margin", 6},
    {"5.3M ± 0.2", "margin", 6},
    {"4.3e-5 ± 0.2", "margin", 8},
    {"4.3 ± 0.2×10^-5", "margin", 5},
    {"80 (%)", "belongs to the number", 5},
    {"1 in ten thousand spins or more", "bound", 25},
    {"1 in five", "number in digits", 6},
    {"5 ± 1 ± 2", "second margin", 7},
    {"1e99999999999999999999", "limit", 1},
};

TEST(what_could_be_misread_is_refused_at_its_place) {
    for (size_t i = 0; i < XO_COUNT(REFUSED); i++) {
        ck_assert_msg(!try_figure(REFUSED[i].printed), "%s was read", REFUSED[i].printed);
        assert_has(ctx->failure.message, REFUSED[i].word);
        ck_assert_msg(ctx->failure.place.column == REFUSED[i].column, "%s: column %d",
                      REFUSED[i].printed, ctx->failure.place.column);
        ck_assert_str_ne(ctx->failure.cure, "");
    }
}

TEST(verdicts_change_exactly_at_their_boundaries) {
    static const char *const rows[][3] = {
        {"2.5", "245/100", "holds"},
        {"2.5", "255/100", "holds"},
        {"2.5", "2449/1000", "wrong"},
        {"2.5", "2551/1000", "truncated"},
        {"2.5", "26/10", "wrong"},
        {"-2.5", "-259/100", "truncated"},
        {"-2.5", "-241/100", "wrong"},
        {"-2.5", "5/2", "wrong"},
        {"0.0", "-9/100", "truncated"},
        {"0.0", "-1/10", "wrong"},
        {"-0.0", "9/100", "wrong"},
        {"80%", "77/100", "wrong"},
        {"約80%", "75/100", "holds"},
        {"80%程度", "89/100", "truncated"},
        {"約80.0%", "79/100", "wrong"},
        {"約10万", "90000", "holds"},
        {"約10万", "89999", "wrong"},
        {"約10万", "110001", "wrong"},
        {"約20万", "150000", "holds"},
        {"about 100%", "55/100", "wrong"},
        {"about 100%", "94/100", "wrong"},
        {"about 100%", "95/100", "holds"},
        {"100回くらい", "92", "holds"},
        {"about 200 ± 5", "194", "wrong"},
        {"1/2", "2/3", "wrong"},
        {"1/2", "2/5", "wrong"},
        {"1/2", "10/19", "holds"},
        {"2分の1", "55/100", "wrong"},
        {"1 in 2", "55/100", "holds"},
        {"1 in 2", "3/5", "wrong"},
        {"1 in 5", "10/45", "holds"},
        {"1/8", "10/84", "holds"},
        {"1/10", "10/95", "holds"},
        {"3割2分", "315/1000", "holds"},
        {"10万", "94000", "wrong"},
        {"about 0", "3", "wrong"},
        {"5k", "5500", "holds"},
        {"1万2千", "12499", "holds"},
        {"10万8900", "108902", "wrong"},
        {"1/319.7", "100/31965", "holds"},
        {"1/319.7", "100/31979", "truncated"},
        {"1/319.7", "10/3198", "wrong"},
        {"1/319.7", "100/31964", "wrong"},
        {"1/319.7", "0", "wrong"},
        {"1/3", "-1/3", "wrong"},
        {"-1/3", "-10/39", "wrong"},
        {"-1/13", "-10/139", "truncated"},
        {"770.8 ± 2.4", "7732/10", "holds"},
        {"770.8 ± 2.4", "7683/10", "wrong"},
        {"46.8% ± 0.3", "471/1000", "holds"},
        {"46.8% ± 0.3%", "472/1000", "wrong"},
        {"1/320 ± 5", "1/315", "holds"},
    };
    xo_number value;
    xo_number_init(&value);
    for (size_t i = 0; i < XO_COUNT(rows); i++) {
        set_fraction(&value, rows[i][1]);
        const char *verdict = verdict_on(rows[i][0], &value);
        ck_assert_msg(strcmp(verdict, rows[i][2]) == 0, "%s for %s is %s", rows[i][0], rows[i][1],
                      verdict);
    }
    xo_number_clear(&value);
}

TEST(the_right_figure_keeps_the_style) {
    static const char *const rows[][3] = {
        {"3,797玉", "37976/10", "3,798玉"},
        {"1,000", "1234567", "1,234,567"},
        {"４６.８％", "5/4", "１２５.０％"},
        {"$5.325M", "-999", "-$0.001M"},
        {"▲5円", "7", "7円"},
        {"▲5円", "-7", "▲7円"},
        {"約+5", "-7", "約-7"},
        {"約80%", "2/3", "約70%"},
        {"約100", "3", "約3"},
        {"約20万", "260000", "約30万"},
        {"about 100%", "55/100", "about 60%"},
        {"about 300", "70", "about 70"},
        {"1/2", "2/3", "1/1.5"},
        {"1/300", "2/3", "1/1.5"},
        {"3割2分5厘", "1/20", "0割5分0厘"},
        {"5 ppm", "1/1000", "1000 ppm"},
        {"10万8900円", "120034", "12万34円"},
        {"10万8900円", "34", "34円"},
        {"1億2千3百万", "120000000", "1億2千0百万"},
        {"4.3e-5", "1/8100", "1.2e-4"},
        {"4.30×10⁻⁵", "1000000000000", "1.00×10¹²"},
        {"1/319.7", "205/65500", "1/319.5"},
        {"319.7分の1", "1/99", "99.0分の1"},
        {"1/3", "8", "1/0.1"},
        {"1/3", "0", "0"},
        {"770.8 ± 2.4", "700", "700.0 ± 2.4"},
        {".49", "3/2", "1.50"},
    };
    assert_all_write(xo_figure_write_right, rows, XO_COUNT(rows));
}

TEST(the_miss_has_a_size_a_side_and_a_share) {
    static const char *const rows[][3] = {
        {"1.02037", "102/100", "0.00037 too high (0.036%)"},
        {"9", "19", "10 too low (53%)"},
        {"20,000", "7655", "12,345 too high (161%)"},
        {"41%", "2/5", "1 point too high (2.5%)"},
        {"41%", "3/8", "3.5 points too high (9.3%)"},
        {"1/320", "1/300", "20 too high in the denominator (6.7%)"},
        {"5 ppm", "1/250000", "1 ppm too high (25%)"},
        {"-5", "0", "5 too low"},
        {"1/4", "0", "0.25 too high"},
    };
    assert_all_write(xo_figure_write_miss, rows, XO_COUNT(rows));
}

TEST(a_ball_decides_unless_it_holds_a_boundary) {
    xo_number x, y;
    xo_number_init(&x);
    xo_number_init(&y);
    xo_number_set_si(&x, 10);
    xo_number_set_si(&y, 1000000000000);
    assert_ok(xo_number_pow(&x, &x, &y, ctx));
    ck_assert_str_eq(verdict_on("2,454", &x), "wrong");
    assert_writes(xo_figure_write_right, "2,454玉", &x, "1.000e1000000000000玉");
    assert_writes(xo_figure_write_right, "$5.3M", &x, "$1.0e1000000000000");
    assert_writes(xo_figure_write_right, "1/3", &x, "1/1e-1000000000000");
    assert_writes(xo_figure_write_miss, "5", &x, "1.0e1000000000000 too low (100%)");
    xo_number_set_si(&y, 1);
    assert_ok(xo_number_div(&x, &y, &x, ctx));
    ck_assert_str_eq(verdict_on("0.00", &x), "holds");
    assert_writes(xo_figure_write_right, "4.3e-5", &x, "1.0e-1000000000000");
    set_fraction(&y, "51/20");
    xo_number_add(&x, &y, &x, ctx);
    ck_assert_str_eq(verdict_on("2.5", &x), "truncated");
    assert_ok(xo_number_sqrt(&x, &y, ctx));
    xo_number_mul(&x, &x, &x, ctx);
    ck_assert_str_eq(verdict_on("2.5", &x), "undecided");
    ck_assert_str_eq(verdict_on("2.55", &x), "holds");
    xo_figure *far = try_figure("7.1");
    xo_text right = {0};
    assert_fails(xo_figure_write_right(&right, far, &x, ctx), XO_IMPRECISE, "right figure");
    xo_figure_free(far);
    xo_number_sub(&x, &x, &y, ctx);
    ck_assert_str_eq(verdict_on("1/3", &x), "wrong");
    xo_number_clear(&x);
    xo_number_clear(&y);
}

TEST(the_right_figure_always_holds) {
    xo_number value;
    xo_number_init(&value);
    for (int round = 0; round < rounds(3000); round++) {
        xo_figure *figure = read_figure(FORMS[n_randint(rng, XO_COUNT(FORMS))][0]);
        fmpq_set_si(value.fraction, random_between(-3000, 9000), (ulong)random_between(1, 999));
        fmpq_mul(value.fraction, value.fraction, xo_figure_value(figure));
        xo_text right = {0};
        assert_ok(xo_figure_write_right(&right, figure, &value, ctx));
        ck_assert_msg(strcmp(verdict_on(right.bytes, &value), "holds") == 0, "%s", right.bytes);
        xo_text_clear(&right);
        xo_figure_free(figure);
    }
    xo_number_clear(&value);
}
