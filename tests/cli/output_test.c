#include "tests/support/program.h"

/* Runs a script in a folder that holds s.odds and an old out.csv, with the program as $0. */
static const char *shell(const char *sheet, const char *script) {
    return run_program((program_call){.program = "/bin/sh",
                                      .arguments = WORDS("-c", script, XO_PROGRAM),
                                      .environment = WORDS("PATH=/usr/bin:/bin"),
                                      .files = WORDS("s.odds", sheet, "out.csv", "old\n")})
        .out;
}

#define ENDLESS "table sqrt(n) for n in 1..10^8"
#define FAILS_MIDWAY "show 1/2\ntable 1/(n - 20000) for n in 1..30000"
#define WRITE "$0 run s.odds --output out.csv "
#define LOOK "; echo $?; ls; cat out.csv"
#define ONCE_STARTED "& until test -s out.csv.*.part; do sleep 0.01; done; "
#define UNTOUCHED "out.csv\ns.odds\nold\n"

TEST(the_ending_chooses_the_format) {
    ck_assert_str_eq(shell("show 1/2", WRITE LOOK), "0\nout.csv\ns.odds\nname,value\n1/2,0.5\n");
    ck_assert_str_eq(shell("show 1", "$0 run s.odds --output a.MD; head -n 1 a.MD"),
                     "| name | value |\n");
    ck_assert_str_eq(shell("show 1", WRITE "--format json; head -n 1 out.csv"), "{\n");
}

TEST(a_run_that_fails_leaves_the_old_file_and_no_draft) {
    ck_assert_str_eq(shell(FAILS_MIDWAY, WRITE LOOK), "2\n" UNTOUCHED);
    ck_assert_str_eq(shell(ENDLESS, WRITE "--time-limit 0.1" LOOK), "3\n" UNTOUCHED);
    ck_assert_str_eq(shell(ENDLESS, "ulimit -f 8; " WRITE LOOK), "3\n" UNTOUCHED);
    ck_assert_str_eq(shell("show pi", WRITE "--digits 1000000 --memory-limit 1M" LOOK),
                     "3\n" UNTOUCHED);
    ck_assert_str_eq(shell(ENDLESS, WRITE ONCE_STARTED "kill -INT $!; wait $!" LOOK),
                     "3\n" UNTOUCHED);
    ck_assert_str_eq(shell(ENDLESS, WRITE ONCE_STARTED "kill $!; wait $!" LOOK), "143\n" UNTOUCHED);
}

TEST(the_wait_for_input_can_be_stopped) {
    ck_assert_str_eq(shell("", "mkfifo p; $0 run - --time-limit 0.1 <>p 2>&1; echo $?"),
                     "exactodds: stopped: the time limit of 0.1 s was reached\n3\n");
}

TEST(neither_report_nor_certificate_replaces_a_file_that_is_read) {
    ck_assert_str_eq(shell("show 1", "$0 run s.odds --certificate s.odds; echo $?; cat s.odds"),
                     "2\nshow 1");
    ck_assert_str_eq(shell("show 1", "$0 run - --output s.odds <s.odds; echo $?; cat s.odds"),
                     "2\nshow 1");
    ck_assert_str_eq(shell("show read(\"out.csv\")", "echo 1 >>out.csv; " WRITE LOOK),
                     "2\n" UNTOUCHED "1\n");
    ck_assert_str_eq(shell("show 1", "$0 run s.odds --output ./s.odds; echo $?; cat s.odds"),
                     "2\nshow 1");
}

TEST(no_output_replaces_a_file_that_is_only_named) {
    static const char *const rows[][3] = {
        /* the sheet, what to do first, and more options */
        {"rows = read(\"out.csv\")\nshow 1", "", ""},
        {"rows = read(\"out.csv\")\nshow rows", "", "--set rows=3"},
        {"show if true then 1 else read(\"./out.csv\")", "", ""},
        {"rows = 1\nshow 2", "", "--set 'rows=read(\"out.csv\")'"},
        {"rows = read(\"link\")\nshow 1", "ln -s out.csv link;", ""},
        {"rows = read(\"link\")\nshow 1", "ln out.csv link;", ""},
        {"rows = read(column = \"a\", file = \"out.csv\")\nshow 1", "", ""},
        {"name = \"out.csv\"\nf(x) = read(x)\nshow 1", "", "--set name=3"},
        {"include \"d/i\"\nshow 1", "mkdir d; echo 'show read(\"../out.csv\")' >d/i;", ""},
        {"include \"d/i\"\nx = f(\"../out.csv\")\nshow 1", "mkdir d; echo 'f(x) = read(x)' >d/i;",
         ""},
        {"rows = read(read(\"list\")[0][\"file\"])\nshow 1", "printf 'file,n\\nout.csv,1' >list;",
         ""},
    };
    for (size_t i = 0; i < 2 * XO_COUNT(rows); i++) {
        const char *const *row = rows[i / 2];
        xo_text script = {0};
        xo_text_format(
            &script, "%s $0 run s.odds --%s out.csv %s 2>&1 | grep -c 'would replace'; cat out.csv",
            row[1], i % 2 ? "output" : "certificate", row[2]);
        const char *out = shell(row[0], script.bytes);
        ck_assert_msg(strcmp(out, "1\nold\n") == 0, "%s gave %s", row[0], out);
        xo_text_clear(&script);
    }
    ck_assert_str_eq(shell("x = read(\"other.csv\", \"out.csv\")\nshow 1", WRITE "; cat out.csv"),
                     "name,value\n1,1\n");
}

TEST(one_output_does_not_replace_another) {
    ck_assert_str_eq(shell("show 1", WRITE "--certificate ./out.csv" LOOK), "2\n" UNTOUCHED);
    ck_assert_str_eq(shell("show 1", "$0 run s.odds --output new --certificate ./new" LOOK),
                     "2\n" UNTOUCHED);
    ck_assert_str_eq(shell("show 1", "$0 eval 7 --output /dev/stdout >>out.csv; cat out.csv"),
                     "old\n7\n");
}

TEST(json_stays_valid_after_a_failure_in_a_table) {
    const program_run run = RUN_SHEET(FAILS_MIDWAY, "--format", "json");
    assert_exit(run, 2);
    assert_json(run, "/results/0/exact", "1/2");
    assert_json(run, "/tables/0/rows/0/1/exact", "-1/19999");
}

TEST(results_keep_their_place_around_a_table) {
    ck_assert_str_eq(RUN_SHEET("a = 1\nshow a\ntable b = n^2 for n in 3..4\nshow a").out,
                     "a = 1\n\nn   b\n3   9\n4  16\n\na = 1\n");
}
