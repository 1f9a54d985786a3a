/* Reports and messages in Japanese, values given as data, and commands written as sheets. */
#include "tests/support/program.h"

#define JA "--language", "ja"
#define SHEET(text, ...)                                                                           \
    run_program((program_call){.arguments = WORDS("run", "-", __VA_ARGS__), .input = (text)})

static const char HAND[] = XO_SOURCE_DIR "/examples/hand.txt";
static const char STONES[] = XO_SOURCE_DIR "/examples/stones.csv";

TEST(verdicts_and_errors_are_translated) {
    static const char *const FORMATS[] = {"text", "html", "markdown"};
    for (size_t i = 0; i < XO_COUNT(FORMATS); i++) {
        const program_run run = SHEET("claim 2/3 ~ 66%", JA, "--format", FORMATS[i]);
        assert_has(run.out, "切り捨て");
        assert_has(run.out, "四捨五入ではなく");
    }
    const program_run run = SHEET("wrong = 1\nshow wrogn", "--language", "ja_JP.UTF-8");
    assert_has(run.err, "2:6: エラー: wrogn は定義されていません");
    assert_has(run.err, "ヒント: wrong の間違いではありませんか?");
    assert_has(RUN("eval", "1 + true", JA).err, "数が必要ですが、これは真偽値です");
    assert_has(RUN("icm", "--stacks", "2;1", "--payouts", "3", JA).out, "合計");
    assert_exit(RUN("eval", "1", "--language", "j"), 2);
}

TEST(the_words_of_users_and_of_programs_are_not) {
    assert_has(SHEET("chips = \"fold\"\nshow chips\ntable chips for n in 1..1", JA).out,
               "chips = fold");
    assert_json(SHEET("claim 2/3 ~ 66%", JA, "--format", "json"), "/claims/0/verdict", "truncated");
    assert_has(RUN("icm", "--stacks", "2;1", "--payouts", "3", JA, "--format", "csv").out,
               "player,chips");
}

/* The library relies on this, and does not check it. */
TEST(each_line_of_the_catalogue_is_well_formed) {
    FILE *file = fopen(XO_SOURCE_DIR "/messages/ja.tsv", "r");
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        const char *tab = strchr(line, '\t');
        ck_assert_msg(strchr(line, '\n') && (tab || strchr("#\n", *line)), "%s", line);
        int parts = 0;
        for (const char *at = line; tab && at < tab; at++) {
            parts += strncmp(at, "{}", 2) == 0;
        }
        ck_assert_msg(parts < 9 && (!tab || tab - line > 2L * parts), "%s", line);
        for (const char *at = tab; at && (at = strchr(at, '{'));) {
            at += 1 + (at[1] == 't');
            ck_assert_msg(*at >= '1' && *at <= '0' + parts && at[1] == '}', "%s", line);
        }
    }
    fclose(file);
}

TEST(a_value_is_never_part_of_the_sheet) {
    const program_run run =
        RUN("eval", "x", "--format", "json", "--set",
            "x:=[\"1/319.7\", \"-2e-1\", \"1+1\", {\"text\": \"22\"}, [true], \"\\\"\"]");
    assert_json(run, "/results/0/items/0/exact", "10/3197");
    assert_json(run, "/results/0/items/1/exact", "-1/5");
    assert_json(run, "/results/0/items/2/text", "1+1");
    assert_json(run, "/results/0/items/3/text", "22");
    assert_json(run, "/results/0/items/4/items/0/truth", "true");
    assert_json(run, "/results/0/items/5/text", "\"");
    static const char *const REFUSED[] = {"x:=0.1",      "x:=null", "x:=[\"1\"", "x:=\"\\u0000\"",
                                          "x(y):=\"1\"", ":=\"1\"", "x:=\"1\" 2"};
    for (size_t i = 0; i < XO_COUNT(REFUSED); i++) {
        assert_exit(RUN("eval", "x", "--set", REFUSED[i]), 2);
    }
}

#define SAME(place, place_in_sheet, ...)                                                           \
    do {                                                                                           \
        char *expected = xo_string_copy(                                                           \
            json_at(RUN(__VA_ARGS__, "--digits", "20", "--format", "json"), place));               \
        char *sheet = xo_string_copy(RUN(__VA_ARGS__, "--as-sheet").out);                          \
        assert_json(SHEET(sheet, "--digits", "20", "--format", "json"), place_in_sheet, expected); \
        xo_free(expected);                                                                         \
        xo_free(sheet);                                                                            \
    } while (0)

/* The second row is consistent only if its input is rounded, and the third is wrong only if it is
 * one number. */
TEST(an_audit_and_its_sheet_agree) {
    const char *table =
        "x,k (%),y\n-3,50,-1.5\n\"1,000.5\",100,1000.54\n10.0,0,0.02\n,1,2\n1/319.7,100,1/319.73\n";
    char *sheet = xo_string_copy(
        run_program((program_call){.arguments = WORDS("audit", "-", "--check", "y = x * k + x - x",
                                                      "--as-sheet"),
                                   .input = table})
            .out);
    const program_run run = SHEET(sheet, "--format", "json");
    assert_json(run, "/claims/0/verdict", "holds");
    assert_json(run, "/claims/1/verdict", "consistent");
    assert_json(run, "/claims/2/verdict", "wrong");
    assert_json(run, "/claims/3/verdict", "consistent");
    assert_has(sheet, "lacks an input");
    xo_free(sheet);
}

TEST(a_command_and_its_sheet_agree) {
    SAME("/results/0/items/1/exact", "/results/0/items/1/exact", "icm", "--stacks",
         "A\"=5.25;B=3;C=1/3", "--payouts", "65%;35%");
    SAME("/results/0/exact", "/results/0/exact", "refine", STONES, "--from", "2");
    SAME("/results/9/decimal", "/results/2/items/2/decimal", "allin", "--stacks", HAND, "--payouts",
         "90;54;36", "--progressive", "25%", "--range", "QQ+");
    SAME("/results/2/decimal", "/results/0/items/2/decimal", "allin", "--stacks", "50;30;20",
         "--payouts", "7;3", "--shove", "3", "--call", "2", "--blinds", "1/2", "--sb", "3", "--bb",
         "2", "--bb-ante", "2", "--envelopes", "1x9,4x1");
}
