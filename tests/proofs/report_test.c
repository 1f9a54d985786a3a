/* What the verifier tells its reader, about honest certificates and edited ones. */
#include "tests/support/certificate.h"

#define assert_lacks(text, part)                                                                   \
    ck_assert_msg(strstr(text, part) == NULL, "\"%s\" is in:\n%.3000s", part, text)

static const char *report_of(const char *sheet, bool shown) {
    char *certificate = CERTIFY_SHEET(sheet);
    const program_run run = shown ? verify_shown(certificate) : verify(certificate);
    xo_free(certificate);
    assert_exit(run, 0);
    return run.out;
}

static const char *shown(const char *steps) {
    const program_run run = verify_shown(steps);
    assert_exit(run, 0);
    return run.out;
}

static void add_repeated(xo_text *text, const char *part, int count) {
    for (int i = 0; i < count; i++) {
        xo_text_add(text, part);
    }
}

TEST(a_claim_is_printed_as_it_was_checked) {
    assert_has(shown("1 claim 1 \"1/3\" \"0.9\" holds 1/3 _ plain 33/100 1/100 0"),
               "holds: figure 0.33, unit 0.01, margin 0, for 1/3\n"
               "      labels: line 1, \"1/3\", \"0.9\"\n");
    assert_has(shown("1 claim 1 \"x\" \"0.9\" holds 1/3 _ plain 9/10 1/10 2/3"),
               "figure 0.9, unit 0.1, margin 2/3");
    assert_has(shown("1 claim 1 \"x\" \"3\" holds 1/3 _ odds 3 1 0"), "for 1 / (1/3)");
    assert_has(shown("1 claim 1 \"x\" \"-7.5\" carried 1 -15/2 plain -15/2 1/10 0"),
               "carried: figure -7.5, unit 0.1, margin 0, for 1; the figure fits only -15/2");
}

TEST(other_conclusions_are_printed_as_they_were_checked) {
    const char *out = shown("1 compare 1 < 2 = true\n2 asserted 1 \"2 < 1\" holds $1\n"
                            "3 truth \"2 < 1\" $1 true\n4 result \"pi\" 3 digits _ 2 4 _\n"
                            "5 pow -2 2 = 4\n6 sub 1 -$5 = 5\n7 exact_root 7 0 = 7");
    assert_has(out, "$2 holds: 1 < 2\n");
    assert_has(out, "$3 proved: it is true that 1 < 2\n");
    assert_has(out, "the value lies from 2 to 4, for 3\n");
    assert_has(out, "$6 = 1 - (-((-2) ^ 2))\n      is 5\n");
    assert_has(out, "$7 = 7, offered as a root since 0 is 0");
}

TEST(a_long_number_keeps_its_exponent) {
    char *certificate = CERTIFY("eval", "pi / 10^50", "--digits", "100");
    assert_has(verify(certificate).out,
               "rounds to 3.141592653589793238462643383279[69 more digits]e-50");
    assert_has(verify_shown(certificate).out, "117068e-50");
    assert_lacks(verify_shown(certificate).out, "more digits");
    xo_free(certificate);
}

TEST(no_fault_hides_behind_many_conclusions) {
    xo_text sheet = {0};
    add_repeated(&sheet, "claim 1/3 ~ 0.33\n", 250);
    add_repeated(&sheet, "claim 2/3 ~ 0.66\n", 250);
    xo_text_add(&sheet, "claim 1");
    add_repeated(&sheet, " * 1", 200);
    xo_text_add(&sheet, " ~ 7\nprove n == 0 for n in 0..inf");
    const char *out = report_of(sheet.bytes, false);
    assert_has(out, "501 claims: 250 hold, 250 truncated, 1 wrong\n1 statement: 1 refuted\n");
    assert_has(out, "line 500,");
    assert_has(out, "wrong: figure 7, unit 1");
    assert_has(out, "refuted: n == 0 for n in 0..inf; it fails at n = ");
    assert_lacks(out, "line 250,");
    assert_has(out, "more, which --show lists");
    assert_has(report_of(sheet.bytes, true), "line 250,");
    xo_text_clear(&sheet);
}

TEST(data_is_not_listed_as_proved) {
    const char *out = shown("1 tournament [ 1 2 ] [ 3 ]");
    assert_has(out, "It proves no claim");
    assert_lacks(out, "Proved");
}

TEST(what_is_undecided_is_reported_as_not_proved) {
    const char *out =
        report_of("claim z == 0\nclaim z + 1/2 ~ 0\nclaim 1 < 2\n"
                  "claim \"a\" == \"b\"\nshow floor(z), true\n"
                  "table floor(n + z) for n in [2]\nplot n for n in [1, 2]\n"
                  "prove sum(1/k^2 for k in 1..n) < 2 for n in 0..inf\nz = " HIDDEN_ZERO,
                  false);
    assert_has(out, "4 claims: 1 holds, 3 not proved\n1 statement: 1 not proved\n");
    assert_has(out, "7 results: 4 proved, 3 not proved\n");
    assert_has(out, "row 2: n\"");
    assert_has(out, "by their file in proofs/verify\n  arithmetic.c: ");
    assert_has(out, "compare\n  conclusions.c: result, asserted, unproved");
    assert_has(out, "not proved: a claim\n      labels: line 1, \"z == 0\", \"undecided: ");
    assert_has(out, "line 2, \"z + 1/2 ~ 0\"");
    assert_has(out, "found it false");
    assert_has(out, "\"table, row 1: floor(n + z)\", \"undecided: ");
}

TEST(a_result_in_words_is_reported_as_not_proved) {
    const char *model = XO_SOURCE_DIR "/examples/die.prism";
    char *certificate = CERTIFY("prism", model, "--property", "R=? [ F face=6 ]");
    const char *out = verify(certificate).out;
    assert_has(out, "1 result: 1 not proved");
    assert_has(out, "\"R=? [ F face=6 ]\", \"infinity\"");
    xo_free(certificate);
}

TEST(a_label_stays_text) {
    assert_has(
        shown("1 result \"a%22 b\\    c%0A%1B[2J\xe2\x80\xae%E2%81%A6\xc2\x9b\xff%00玉%25\" 1 "
              "digits 1 _ _ _"),
        "labels: \"a\\\" b\\\\ c\\u{A}\\u{1B}[2J\\u{202E}\\u{2066}\\u{9B}\\xFF\\x00玉%\"\n");
    assert_has(shown("1 result holds: 1 digits 1 _ _ _"), "labels: \"holds:\"\n");
    assert_rejected("1 \xe2\x80\xae\x1b 1", 3, "(\\u{202E}\\u{1B})");
    char *certificate = CERTIFY_SHEET("table \"a\xe2\x80\x8d%\" = n for n in [1]");
    assert_has(certificate, "a%E2%80%8D%25\"");
    xo_free(certificate);
}

TEST(a_name_cannot_pose_as_a_formula) {
    assert_has(shown("1 identity variable \"n + 1\" 0 for @0 0 inf left @0 right @0"),
               "proved: @0 == @0 for @0 in 0..inf\n");
    assert_has(shown("1 identity variable \"k\" 0 variable \"k\" 0 unknown \"inf\" 0 for @0 0 inf "
                     "left sum @1 @0 1 @0 right * @0 @0"),
               "sum(k for k@1 in 1..k) == k * k for k in 0..inf; inf@2 is any real number");
}

TEST(a_game_is_shown_in_full) {
    const char *out =
        report_of("state s(n) { if n == 0 { stop }\n choice a { yen += 10; 1 -> s(0) }\n"
                  " choice b { yen += 2; 1/pi -> s(0); else -> s(1) } }\n"
                  "state t(n) { if n > 1 { stop }; 1/3 -> t(n + 1); else -> stop }\n"
                  "show mean(minimize(s(1), yen), yen), mean(t(0), steps, given = t(2)),\n"
                  " reach(t(0), t(2), within = 5), cdf(t(0), steps, 1)",
                  true);
    assert_has(out, "      state 0; label \"s(1)\"\n        choice 0\n"
                    "          1 -> state 1, reward 0 += 10\n        choice 1\n"
                    "          1 / pi -> state 1, reward 0 += 2\n"
                    "          else -> state 0, reward 0 += 2\n"
                    "      state 1 ends play; label \"s(0)\"\n");
    assert_has(out, "least mean total of reward 0, among policies that are sure to end\n"
                    "      state 0 takes choice 1\n");
    assert_has(out, "given that play reaches [2], from state 0");
    assert_has(out, "the chance of reaching [2] within n steps");
    assert_has(shown("1 chain 1 0 [ 0 1 ] 0 ( stop 1 )\n2 total $1 0 steps 5"),
               "a chain built only for 5 steps");
}

TEST(series_and_envelopes_are_shown) {
    assert_has(
        shown("1 series 3 term 2 1/2 [ 0 1 ] [ 1 0 1 ] gamma 1 1 -1 powers [ 1 ] [ 2 ] direct ~ 9"),
        "sum(2 * (1/2)^n * (1 * n) / (1 + 1 * n^2) * rising(1, 1 * n)^(-1) * (n + 1)^2 "
        "for n in 0..3 - 1)");
    assert_has(
        shown("1 rest_of_sum term 3 1/4 [ 1 ] [ 1 ] ratio 0 1/2 ~ 9"),
        "leaves out\n  $1 = sum(r(n) for n in 0..inf), for any r with |r(n)| <= |3 * (1/4)^n|");
}

/* The digests are those that sha256sum gives. */
TEST(the_origin_is_recorded) {
    char *certificate = certificate_of((program_call){
        .arguments = WORDS("run", "./a.odds", "--set", "p=1/3", "--threads", "1", "--exact"),
        .files = WORDS("a.odds", "plot read(\"b.csv\", \"x\")[0] * n for n in [1, 2]\r\nshow p\n",
                       "b.csv", "x\n1\n")});
    assert_has(verify(certificate).out,
               "  program \"exactodds " XO_VERSION "\"\n"
               "  settings \"run\" \"a.odds\" \"--set\" \"p=1/3\" \"--exact\"\n"
               "  input \"a.odds\" with SHA-256 "
               "c35a16fc801f9242baf6156b0e98df47eb821ccc7d27f9bb7abb3e4f903604e3\n"
               "  input \"b.csv\" with SHA-256 "
               "daff832f802000e645771a60983c76c963f6ee602a6230e45237bd360e91cc1a\n");
    xo_free(certificate);
}
