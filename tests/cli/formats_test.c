#include "tests/support/program.h"

#include <csv.h>

#define JUDGED                                                                                     \
    "x = -1/8\nshow x\nclaim x ~ -0.15\n"                                                          \
    "prove sum(k for k in 0..n) == n * (n + 1) / 2 for n in 0..inf\n"

static const struct {
    const char *name;
    const char *csv; /* as a parser reads it */
    const char *markdown;
    const char *latex;
} NAMES[] = {
    {"=1+1", "'=1+1", "=1+1", "=1+1"},
    {"+cmd", "'+cmd", "+cmd", "+cmd"},
    {"-1+1", "'-1+1", "-1+1", "-1+1"},
    {"@x", "'@x", "@x", "@x"},
    {"<b>", "<b>", "&lt;b&gt;", "\\textless{}b\\textgreater{}"},
    {"a|b", "a|b", "a\\|b", "a\\textbar{}b"},
    {"\\input{x}", "\\input{x}", "\\\\input{x}", "\\textbackslash{}input\\{x\\}"},
    {"50%_#&", "50%_#&", "50%\\_\\#&amp;", "50\\%\\_\\#\\&"},
    {"[a]*", "[a]*", "\\[a\\]\\*", "{[}a{]}{*}"},
    {"山田, 太郎", "山田, 太郎", "山田, 太郎", "山田, 太郎"},
};

static program_run run_player(const char *name, const char *format) {
    xo_text stacks = {0};
    xo_text_format(&stacks, "player,chips\n\"%s\",3\nBo,1\n", name);
    const program_run run = run_program((program_call){
        .arguments = WORDS("icm", "--stacks", "s.csv", "--payouts", "100", "--format", format),
        .files = WORDS("s.csv", stacks.bytes)});
    xo_text_clear(&stacks);
    assert_exit(run, 0);
    return run;
}

static void note_field(void *field, size_t length, void *text) {
    xo_text_format(text, "(%.*s)", (int)length, field ? (const char *)field : "");
}

static void note_row(int ending, void *text) {
    (void)ending;
    xo_text_add(text, "\n");
}

static void check_parsed(const char *csv, const char *first_field) {
    struct csv_parser parser;
    xo_text fields = {0};
    xo_text row = {0};
    csv_init(&parser, CSV_STRICT);
    ck_assert_uint_eq(csv_parse(&parser, csv, strlen(csv), note_field, note_row, &fields),
                      strlen(csv));
    csv_free(&parser);
    xo_text_format(&row, "\n(%s)(3)(75.00)(75.00)(75.00)\n", first_field);
    assert_has(fields.bytes, row.bytes);
    xo_text_clear(&fields);
    xo_text_clear(&row);
}

TEST(names_stay_text) {
    for (size_t i = 0; i < XO_COUNT(NAMES); i++) {
        check_parsed(run_player(NAMES[i].name, "csv").out, NAMES[i].csv);
        const program_run markdown = run_player(NAMES[i].name, "markdown");
        assert_has(markdown.out, NAMES[i].markdown);
        const program_run latex = run_player(NAMES[i].name, "latex");
        assert_has(latex.out, NAMES[i].latex);
    }
}

TEST(csv_has_a_row_for_each_item_and_keeps_negative_numbers) {
    const program_run run = RUN_SHEET("x = [-1/3, [-2e-30]]\nshow x", "--format", "csv", "--digits",
                                      "2", "--bounds", "--fractions");
    assert_has(run.out, "name,value,value lower,value upper,value fraction\n"
                        "x[0],-0.33,-0.34,-0.33,-1/3\nx[1][0],-2");
}

TEST(verdicts_are_in_every_format) {
    static const char *const EXPECTED[][4] = {
        {"csv", "\nx,-0.125,,,,,\n", "x,-0.125,3,wrong,-0.15,", ",,4,proved,,,\n"},
        {"markdown", "| x | -0.125 |\n", "| 3 | wrong | -0.15 |", "| 4 | proved |"},
        {"latex", "x & $-0.125$ \\\\\n\\bottomrule", "& 3 & wrong & -0.15 &", "& 4 & proved &"},
    };
    for (size_t i = 0; i < XO_COUNT(EXPECTED); i++) {
        const program_run run = RUN_SHEET(JUDGED, "--format", EXPECTED[i][0]);
        assert_exit(run, 1);
        for (size_t j = 1; j < XO_COUNT(EXPECTED[i]); j++) {
            assert_has(run.out, EXPECTED[i][j]);
        }
    }
}

TEST(text_gives_bounds_on_request) {
    ck_assert_str_eq(RUN("eval", "2/3", "--places", "2", "--bounds").out,
                     "name  value  value lower  value upper\n"
                     "2/3    0.67         0.66         0.67\n");
}

#define FINISHES "icm", "--stacks", "3,1", "--payouts", "70,30", "--finishes", "--format", "csv"

TEST(csv_holds_one_table_and_says_so) {
    program_run run = RUN(FINISHES);
    assert_has(run.out, "player,chips,chip share (%),");
    ck_assert_ptr_null(strstr(run.out, "\nplayer,"));
    assert_has(run.err, "the first of 2");
    run = RUN(FINISHES, "--only-table", "2");
    assert_has(run.out, "\n1,70.00,75.00,25.00\n");
    ck_assert_str_eq(run.err, "");
    run = RUN(FINISHES, "--only-table", "3");
    assert_exit(run, 2);
}

TEST(a_range_has_no_bounds) {
    ck_assert_str_eq(
        RUN_SHEET("table p = 1/n as 1 places for n in 3..3", "--format", "csv", "--bounds").out,
        "n,p,p lower,p upper\n3,0.3,0.3,0.4\n");
}

TEST(no_output_passes_on_a_control_or_direction_character) {
    static const char *const MARKS[] = {"\x1b",   "\x7f",   "\xc2\x9b",     "\u061c",
                                        "\u200f", "\u2028", "\xe2\x80\xae", "\xe2\x81\xa7"};
    static const char *const OPTIONS[] = {"--format=text",     "--format=json",  "--format=csv",
                                          "--format=markdown", "--format=latex", "--format=html",
                                          "--format=svg",      "--graph=s(t)",   "--set=t=read(u)"};
    for (size_t i = 0; i < XO_COUNT(MARKS); i++) {
        xo_text sheet = {0};
        xo_text_format(&sheet,
                       "t = \"a%sb\"\nu = \"a%sb\"\nstate s(x) { stop }\nshow t\n"
                       "plot n * len([\"%s\"]) for n in 1..2",
                       MARKS[i], MARKS[i], MARKS[i]);
        for (size_t j = 0; j < XO_COUNT(OPTIONS); j++) {
            const program_run run = RUN_SHEET(sheet.bytes, OPTIONS[j]);
            assert_exit(run, j + 1 < XO_COUNT(OPTIONS) ? 0 : 2);
            ck_assert_msg(!strstr(run.out, MARKS[i]) && !strstr(run.err, MARKS[i]),
                          "mark %zu with %s", i, OPTIONS[j]);
        }
        xo_text_clear(&sheet);
    }
}

TEST(latex_splits_a_wide_table_and_repeats_the_labels) {
    const program_run run =
        RUN_SHEET("table α * b for α in 1..2, b in 1001..1012 across b", "--format", "latex");
    assert_has(run.out, "$\\alpha$ & ");
    assert_has(run.out, "\n2 & 2002 & 2004 & ");
    assert_has(strstr(run.out, "\\end{tabular}"), "\n2 & 20");
    assert_has(strstr(run.out, "\\end{tabular}"), " 2024 \\\\\n");
}
