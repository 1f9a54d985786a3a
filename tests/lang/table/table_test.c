#include "lang/table/table.h"
#include "tests/support/program.h"

#include <flint/fmpq_vec.h>

static const xo_data_layout METHODS = {
    (const xo_data_column[]){{.name = "method"},
                             {.name = "success", .aliases = (const char *const[]){"chance", NULL}},
                             {.name = "cost"}},
    3, .header_optional = false};
static const xo_data_layout PRIZES = {
    (const xo_data_column[]){{.name = "place", .optional = true}, {.name = "prize"}}, 2,
    .header_optional = true};

typedef struct {
    const char *file;
    const char *expected;
} example;

static bool describe_column(xo_text *out, const xo_data_table *table, size_t column,
                            const char *name) {
    const size_t rows = xo_data_rows(table);
    const bool chances = strcmp(name, "success") == 0;
    const bool text = strcmp(name, "method") == 0 || strcmp(name, "place") == 0;
    fmpq *values = _fmpq_vec_init((slong)rows);
    const bool ok =
        text || (chances ? xo_data_chances : xo_data_numbers)(values, table, column, ctx);
    for (size_t row = 0; ok && row < rows; row++) {
        xo_text_add(out, out->length > 0 ? " " : "");
        if (text) {
            xo_text_add(out, xo_data_at(table, row, column).text);
        } else {
            xo_text_add_fmpq(out, values + row);
        }
    }
    _fmpq_vec_clear(values, (slong)rows);
    return ok;
}

/* The cells, column by column, or "line:column message; cure". Valid until the next call. */
static const char *describe(const xo_data_layout *layout, const char *file) {
    static char result[4 * XO_MESSAGE_BYTES];
    xo_source source;
    assert_ok(xo_source_from_text(&source, "table.csv", file, strlen(file), ctx));
    xo_data_table *table = xo_data_read(&source, layout, ctx);
    xo_text out = {0};
    bool ok = table != NULL;
    for (size_t i = 0; ok && i < layout->count; i++) {
        ok = !xo_data_has(table, i) || describe_column(&out, table, i, layout->columns[i].name);
    }
    const xo_failure *failure = &ctx->failure;
    if (ok) {
        snprintf(result, sizeof result, "%s", xo_text_string(&out));
    } else {
        ck_assert_msg(failure->place.line > 0 && *failure->cure, "no place or cure: %s", file);
        snprintf(result, sizeof result, "%d:%d %s; %s", failure->place.line, failure->place.column,
                 failure->message, failure->cure);
    }
    xo_text_clear(&out);
    xo_data_free(table);
    xo_source_clear(&source);
    return result;
}

static void check_read(const xo_data_layout *layout, const char *file, const char *expected) {
    const char *found = describe(layout, file);
    ck_assert_msg(strcmp(found, expected) == 0, "%s\ngave %s, not %s", file, found, expected);
}

static void check_all_read(const xo_data_layout *layout, const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_read(layout, examples[i].file, examples[i].expected);
    }
}

static void check_all_refused(const xo_data_layout *layout, const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *found = describe(layout, examples[i].file);
        ck_assert_msg(strstr(found, examples[i].expected), "%s\ngave %s, not %s", examples[i].file,
                      found, examples[i].expected);
    }
}

#define HEAD "method,success,cost\n"
#define BODY "a,30%,2.5\nb,50%,1200\n"

TEST(every_way_of_saving_gives_the_same_table) {
    static const char *const files[] = {
        HEAD BODY,
        "\ufeffPrices;;\r\n;;\r\nMethod;Success;Cost\r\na;30 %;2,5\r\nb;50 %;1.200\r\n;;\r\n",
        "sep=:\nmethod:success:cost\na:0.3:2.5\nb:1/2:1.2k",
        "Cost [yen]\t\tSuccess (%)\tMETHOD\tnote\n2.5\t\t30\ta\n1,200\t\t50\tb\tx, y\n",
        "| method | **chance** | cost |\n|:-|-:|-|\n| a | 30% | $2.50 |\n| `b` | 50% | $1,200 |\n",
        "method  success  unit price  cost\n------\n   a       30%  x y   2.5\nb  50%  z  1 200\n",
        "method success cost\na 30% 2.5\nb 50% 1200\n",
        "# method, success, cost\n" HEAD "a,30%,2.5\n# dear\n \n" HEAD "b,50%,1200\n",
        "method,success,cost,note\n,,,cheap ones\n" BODY,
        "```csv\n" HEAD BODY "```\n",
        "\"Best\" stones\n" HEAD BODY "Total,,1202.5\n",
        HEAD BODY "Total cost,,1202.5\nAverage,40%,601.25\n",
        HEAD ",%,$\na,30,2.5\nb,50,1200\n",
        "Details,,Values\nmethod,success,cost,\na,30%,2.5,\nb,50%,1200,\n",
        "\"method\", \"success\", \"cost\",n\n\"a\", \"30%\" , "
        "\"2,5\",\"x\n\"\"y\"\nb,50%,\"1200\"",
        "ｍｅｔｈｏｄ,Success %,cost\na,３０％,２．５円\nb,５０,１２００円\n",
        "method;success;cost (k)\na;30,000%;0,0025\nb;1 in 2;1,2\n",
    };
    for (size_t i = 0; i < XO_COUNT(files); i++) {
        check_read(&METHODS, files[i], "a b 3/10 1/2 5/2 1200");
    }
}

TEST(numbers_are_exact_in_every_spelling) {
    static const example examples[] = {
        {"$2,062.96", "51574/25"},
        {"$4.089.787", "4089787"},
        {"1'234.5\n1’000", "2469/2 1000"},
        {"1\u202f234,5 €", "2469/2"},
        {"-$5\n$-6\n+7\n−8", "-5 -6 7 -8"},
        {"50k\n1.2M\n1,5m", "50000 1200000 1500000"},
        {"10万8900", "108900"},
        {"1/319.7", "10/3197"},
        {"2.5E+03\n.5", "2500 1/2"},
        {"0,125", "1/8"},
        {"1234,567", "1234567/1000"},
        {"USD 30", "30"},
        {"1 coin\n2 coins\n0", "1 2 0"},
        {"5,000\n1,000,000", "5000 1000000"},
        {"5,000\n2,5", "5 5/2"},
        {"Prize\n5,000\n12,500.00\n", "5000 12500"},
        {"Prize (%)\n50\n", "1/2"},
        {"Prize [万円]\n3\n2千\n", "30000 2000"},
    };
    check_all_read(&PRIZES, examples, XO_COUNT(examples));
}

TEST(a_heading_scales_its_cells_only_when_it_clearly_says_so) {
    static const example examples[] = {
        {"Prize (top 10%)\n200\n", "200"},
        {"Prize (top 10%) %\n50\n", "1/2"},
        {"Prize (k=3)\n2\n", "2"},
        {"Prize (M1)\n2\n", "2"},
        {"Prize (metres)\n2\n", "2"},
        {"Prize (gross)\n2\n", "2"},
        {"Prize (per 1k)\n2\n", "2"},
        {"Prize (per thousand yen)\n2\n", "2"},
        {"Prize (/千円)\n2\n", "2"},
        {"Prize (1000 spins)\n2\n", "2"},
        {"Prize (top 1000)\n2\n", "2"},
        {"Sunday Million\nPrize\n2\n", "2"},
        {"place;prize (×1,000)\n1;2\n", "1 2000"},
        {"place,prize\n-,-\n1,2\n", "1 2"},
        {"Prize ($000)\n2\n", "2000"},
        {"Prize ('000s)\n2\n", "2000"},
        {"Prize (×1000)\n2\n", "2000"},
        {"Prize (in 1000s)\n2\n", "2000"},
        {"Prize (k) (USD)\n2\n", "2000"},
        {"place;prize (USD, millions)\n1;2\n", "1 2000000"},
        {"Prize (lakh)\n2\n", "200000"},
        {"Prize (ppm)\n2\n", "1/500000"},
        {"In thousands\nPrize (k)\n2\n", "2000"},
        {"place;prize\n;($000)\n1;2\n", "1 2000"},
        {"Prize ($M)\n2\n", "2000000"},
        {"Prize (USD m)\n2\n", "2000000"},
        {"Prize (k€)\n2\n", "2000"},
        {"Prize (in thousands of yen)\n2\n", "2000"},
        {"Prize（単位：百万円）\n2\n", "2000000"},
        {"Prize (×10^-3)\n2\n", "1/500"},
        {"Prize (‰)\n2\n3‰\n", "1/500 3/1000"},
        {"Prize (百分率)\n2\n", "1/50"},
        {"Prize (%)\n50\n1/4\n", "1/2 1/4"},
        {"Prize\n3割\n20パーセント\n", "3/10 1/5"},
        {"place;prize (k)\n;yen\n1;2\n", "1 2000"},
        {"place;prize\n;M\n1;2\n", "1 2000000"},
    };
    check_all_read(&PRIZES, examples, XO_COUNT(examples));
    check_read(&METHODS, "method,success (×10^-3),cost\na,0.5,1\n", "a 1/2000 1");
    static const example doubtful[] = {
        {"Prize (m)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (10^-3)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (bps)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (x10)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (1000円)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (Tsd.)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (per thousand)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (k) (millions)\n2\n", "1:1 this heading is ambiguous"},
        {"（単位：千円）\nPrize\n2\n", "1:1 this title gives a scale"},
        {"All in thousands\n2\n", "1:1 this title gives a scale"},
        {"Prize (B)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (k wins)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize(k)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (千円あたり)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (京都)\n2\n", "1:1 this heading is ambiguous"},
        {"Prize (top 10 %)\n2\n", "1:1 this heading is ambiguous"},
    };
    check_all_refused(&PRIZES, doubtful, XO_COUNT(doubtful));
}

TEST(a_wrong_total_names_the_sum_in_true_digits) {
    assert_has(describe(&PRIZES, "9007199254740993\n2\nTotal 1\n"), "adds up to 9007199254740995;");
}

TEST(other_columns_settle_the_decimal_mark) {
    static const example examples[] = {
        {"method;success;cost\na;0,5;1,250\n", "a 1/2 5/4"},
        {"method;success;cost\na;0.5;1,250\n", "a 1/2 1250"},
        {"method;success;cost\na;0.5;1,250\nb;1;2,5\n", "a b 1/2 1 5/4 5/2"},
        {HEAD "a,12.125%,1.250\n", "a 97/800 5/4"},
    };
    check_all_read(&METHODS, examples, XO_COUNT(examples));
}

TEST(a_header_may_be_absent) {
    static const example examples[] = {
        {"Final table\n50\n\n30\nTotal: 80\n", "50 30"},
        {"1st\t$2,062.96\n2nd-3rd\t$1,500\n", "1st 2nd-3rd 51574/25 1500"},
        {"1st $2,062.96\n2-3 $1,500\n", "1st 2-3 51574/25 1500"},
        {"1    50\n2 - 3   30\n", "1 2 - 3 50 30"},
        {"1,50\n2-3,30\n", "1 2-3 50 30"},
        {"#1, 50\n#2, 30\n", "#1 #2 50 30"},
        {";50;\n;30;\n", "50 30"},
        {"50,\n30,\n", "50 30"},
        {"\"5,000.50\"\n\"1,000\"\n", "10001/2 1000"},
    };
    check_all_read(&PRIZES, examples, XO_COUNT(examples));
}

TEST(ambiguous_lists_are_refused) {
    static const example examples[] = {
        {"5,000\n3,000\n", "1:1 '5,000' is ambiguous"},
        {"Prize\n800\n5.000\n", "3:1 '5.000' is ambiguous"},
        {"2.5\n2,5\n1,234\n", "3:1 '1,234' is ambiguous"},
        {"1,50\n2,30\n", "1:1 these lines are ambiguous"},
        {"Prize\n1 500\n2 300\n", "2:1 these lines are ambiguous"},
        {"1;2;3\n", "1:1 the table has 3 columns"},
        {"1;50\n30\n", "2:1 this row has 1 cell"},
        {"Rank;Prise\n1;50\n", "1:6 the table has no column 'prize'; did you mean"},
        {"50\n30\nPrize\n20\n", "1:1 this looks like data"},
        {"$5\n€6\n", "2:1 '€6' and '$5' above it are not in the same unit"},
        {"5\n6 coins\n", "not in the same unit"},
        {"5 dozen\n6 dozen\n", "1:1 '5 dozen' is ambiguous"},
        {"5\n12,34,5\n", "2:1"},
        {"5\n1/0\n", "2:1 this fraction divides by zero"},
        {"5\n1/2/2024\n", "2:1 '1/2/2024' is not a number"},
        {"", "1:1 the table has no rows"},
    };
    check_all_refused(&PRIZES, examples, XO_COUNT(examples));
}

TEST(faulty_tables_are_refused_at_their_place) {
    static const example examples[] = {
        {HEAD "a,30,2\n", "2:3 the chance '30' is above 1 and has no percent sign; write 30%"},
        {HEAD "a,130%,2\n", "2:3 the chance '130%' is not between"},
        {HEAD "a,1,2\nb,5%,2\n", "2:3 among percentages, '1' is ambiguous"},
        {HEAD "a,$1,2\n", "2:3 '$1' is not a chance"},
        {HEAD "a,30%,\"1,234\"\n", "2:8 '1,234' is ambiguous"},
        {HEAD "a,30%,2,5\n", "2:1 this row has more cells"},
        {"method,success,cost,note\na,30%,2,5,\nb,50%,3,\n", "2:1 this row has more cells"},
        {HEAD "a,30%,2,x\n", "2:9 this cell has no column"},
        {HEAD "a,30%,\n", "2:7 the column 'cost' is empty"},
        {HEAD "\"a,30%,2\n" BODY, "2:1 this quotation mark is never closed"},
        {HEAD "Total,,5\n" BODY, "2:1 this row looks like a total"},
        {HEAD BODY "Total guard,80%,3\n", "4:1 this last row may be a total"},
        {HEAD BODY "Prices of May\n", "4:1 this row has 1 of the header's 3 cells"},
        {"method  success  cost  sold\na                2     7\n", "2:1 this row has 3 of"},
        {"method,sucess,cost\n" BODY, "1:8 the table has no column 'success'; did you mean"},
        {"method,success,cost ($),cost (€)\n" BODY, "1:25 both"},
        {HEAD BODY "method,success,cost (k)\n" BODY, "4:8 'success' is not a number"},
        {"method,success,cost,fall\na,1%,2,down\nAverage,5%,3,down\n", "3:1 this last row may"},
        {BODY HEAD BODY, "1:1 this looks like data"},
        {BODY, "1:1 the table has no column 'method'"},
        {HEAD, "1:1 the table has no rows"},
    };
    check_all_refused(&METHODS, examples, XO_COUNT(examples));
    assert_has(describe(&PRIZES, "place,prize\n1,50\n2,30\n,80\n"), "4:1 this last row may be");
}

TEST(shuffled_marks_give_a_table_or_a_placed_message) {
    static const char *const pieces[] = {"1",  "000", ",", ".",  ";",  "\t", "\n",    "\n",
                                         "\"", " ",   "|", "%",  "$",  "万", "prize", "Total",
                                         "#",  "-",   "/", "**", "\\", "("};
    for (int round = 0; round < rounds(3000); round++) {
        xo_text file = {0};
        for (slong i = random_between(0, 14); i > 0; i--) {
            xo_text_add(&file, pieces[random_between(0, XO_COUNT(pieces) - 1)]);
        }
        ck_assert_str_ne(describe(&PRIZES, xo_text_string(&file)), "");
        xo_text_clear(&file);
    }
}

TEST(a_word_is_matched_in_any_case_and_width) {
    ck_assert(xo_data_is((xo_data_cell){.text = "Ｒｅｓｅｔ."}, "reset"));
    ck_assert(!xo_data_is((xo_data_cell){.text = "down (2)"}, "down"));
}

static bool read_range(xo_data_range *range, const char *text) {
    return xo_data_range_read(range, (xo_data_cell){.text = text}, ctx);
}

TEST(ranges) {
    static const struct {
        const char *text;
        xo_data_range range;
    } examples[] = {{"+5", {5, 5}},          {"0-11", {0, 11}},    {"10–12", {10, 12}},
                    {"10th-13th", {10, 13}}, {"+0 to +3", {0, 3}}, {"0..11", {0, 11}},
                    {"１〜３位", {1, 3}},    {"12.0", {12, 12}},   {"901-1,100", {901, 1100}},
                    {"3.", {3, 3}}};
    xo_data_range range;
    for (size_t i = 0; i < XO_COUNT(examples); i++) {
        assert_ok(read_range(&range, examples[i].text));
        ck_assert_int_eq(range.first, examples[i].range.first);
        ck_assert_int_eq(range.last, examples[i].range.last);
    }
    for (const char *const *text = WORDS("", "-1", "5+", "1.5", "1.000", "1,2", "Nov-00", "1-2-3");
         *text; text++) {
        assert_fails(read_range(&range, *text), XO_INVALID, "not a whole number or a range");
    }
    assert_fails(read_range(&range, "5-3"), XO_INVALID, "backward");
    assert_fails(read_range(&range, "99999999999999999999999"), XO_LIMIT, "limit");
}

TEST(another_encoding_is_read_only_when_named) {
    static const char sheet[] = "claim 5 ~ \x80"
                                "5\n";
    program_run run = RUN_SHEET(sheet);
    assert_exit(run, 2);
    assert_has(run.err, "--encoding");
    run = RUN_SHEET(sheet, "--encoding", "windows-1252");
    assert_exit(run, 0);
    assert_has(run.out, "€5");
    /* This decoder holds a letter back until it knows that no accent follows. */
    assert_exit(RUN_SHEET("claim 50000 ~ 50k", "--encoding", "windows-1258"), 0);
    run = RUN_SHEET(sheet, "--encoding", "ascii");
    assert_has(run.err, "sheet.odds:1:11");
    run = RUN_SHEET(sheet, "--encoding", "martian");
    assert_has(run.err, "no encoding 'martian'");
}
