#include "tests/support/program.h"

/* More than one batch, with a chain, and cells that are fractions in some rows but not others. */
static const char SHEET[] =
    "state s(n) {\n if n == 0 { stop }\n 1/2 -> s(n - 1)\n else -> s(n)\n}\n"
    "show mean(s(9), steps)\n"
    "table mean(s(k), steps), binom_sf(k, n^2, 1/319.7) as 30 digits, if n < 55 then 1 else \"-\"\n"
    "for n in 1..60, k in 0..n";

static program_run run_shell(const char *command) {
    return run_program((program_call){.program = "/bin/sh",
                                      .arguments = WORDS("-ec", command, XO_PROGRAM),
                                      .environment = WORDS("PATH=/usr/bin:/bin", "HOME=."),
                                      .files = WORDS("sheet.odds", SHEET)});
}

TEST(parts_from_gnu_parallel_join_into_the_whole) {
    const program_run run =
        run_shell("\"$0\" run sheet.odds --format csv --bounds --threads 3 >whole.csv\n"
                  "parallel --keep-order --quote \"$0\" run sheet.odds --format csv --bounds "
                  "--threads 1 --shard {}/7"
                  " ::: 1 2 3 4 5 6 7 | cmp - whole.csv\n"
                  "wc -l <whole.csv; rm -r whole.csv .parallel");
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, "1891\n");
}

/* Runs the command whole and in shards, which must join into the same bytes. */
static program_run run_in_parts(const char *command, const char *parts, const char *sheet,
                                const char *table) {
    static const char SCRIPT[] =
        "for format in json 'csv --bounds --fractions'; do\n"
        "  eval \"'$0' $1 --format $format --threads 3\" >whole || echo \"whole $?\"\n"
        "  for i in $(seq $2); do\n"
        "    eval \"'$0' $1 --format $format --threads 1 --shard $i/$2\" || echo \"$i $?\" >&3\n"
        "  done 3>&1 >joined\n"
        "  cmp whole joined\n"
        "done\n"
        "wc -l <whole; rm whole joined";
    return run_program((program_call){.program = "/bin/sh",
                                      .arguments = WORDS("-ec", SCRIPT, XO_PROGRAM, command, parts),
                                      .environment = WORDS("PATH=/usr/bin:/bin"),
                                      .files = WORDS("a.odds", sheet, "a.csv", table)});
}

static void check_parts(const char *command, const char *parts, const char *sheet,
                        const char *table, const char *printed) {
    const program_run run = run_in_parts(command, parts, sheet, table);
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, printed);
}

TEST(json_parts_join_with_all_that_is_around_the_table) {
    const char *sheet = "show 1/3\ntable 1/n for n in 1..last\nclaim 1 < 2\nplot x for x in [1, 2]";
    check_parts("run a.odds --set last=7", "3", sheet, "", "8\n");
    check_parts("run a.odds --set last=2", "4", sheet, "", "3\n");
    check_parts("run a.odds --set last=0", "3", sheet, "", "1\n");
    check_parts("run a.odds --only-table 2", "2", "table n for n in 1..5\ntable n for n in 1..3",
                "", "4\n");
}

/* The fractions of the first starts are too long, and after 16 of them the chain gives up the
 * rest, which each get one alone. */
#define LADDER                                                                                     \
    "state s(n, a) { if n == 0 { stop }; 1/(3^4000 + n + a) -> s(n - 1, a); 1/2 -> stop; "         \
    "else -> s(n, a) }\n"

TEST(a_shard_has_the_same_rows_before_it_as_the_whole) {
    check_parts("run a.odds", "3", LADDER "table mean(s(k, 0), steps) for k in 60..1 step -1", "",
                "61\n");
    xo_text table = {0};
    xo_text_add(&table, "k,mean\n");
    for (int k = 60; k > 0; k--) {
        xo_text_format(&table, "%d,2.0\n", k);
    }
    check_parts("audit a.csv --sheet a.odds --check 'mean = mean(s(k, 0), steps)'", "3", LADDER,
                table.bytes, "61\n");
    xo_text_clear(&table);
}

/* The lead ends in the rows that each have their own chain. */
TEST(rows_past_the_lead_are_set_apart) {
    check_parts("run a.odds", "7",
                LADDER "f(k) = mean(s(k, 0), steps)\n"
                       "table if k > 60 then mean(s(1, k), steps) > 1 else f(k)\n"
                       "for k in 200..1 step -1",
                "", "201\n");
}

TEST(audit_parts_join_and_the_wrong_one_says_so) {
    const char *audit = "audit a.csv --check 'b = a / 3'";
    const char *table = "name,a,b,c\nx,1,,5\ny,1,0.33,5\nz,2,0.76,5\nw,3,,5\nv,4,1.33,5\n"
                        "Total,11,2.42,25\n";
    check_parts(audit, "3", "", table, "whole 1\n2 1\nwhole 1\n2 1\n6\n");
    check_parts(audit, "7", "", table, "whole 1\n3 1\nwhole 1\n3 1\n6\n");
    check_parts(audit, "1", "", table, "whole 1\n1 1\nwhole 1\n1 1\n6\n");
}

TEST(a_part_with_no_rows_is_empty) {
    const program_run run = RUN_SHEET("table n for n in 1..1", "--format", "csv", "--shard", "2/3");
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, "");
}

TEST(what_would_not_join_is_refused) {
    const char *cases[][4] = {
        {SHEET, "text", "1/2", "--format csv"},
        {"table n for n in 1..2\ntable n for n in 1..3", "json", "1/2", "--only-table"},
        {SHEET, "csv", "0/2", "I/N"},
        {SHEET, "csv", "3/2", "I/N"},
        {SHEET, "csv", "2", "I/N"},
        {"show 1", "csv", "1/2", "has none"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        const program_run run =
            RUN_SHEET(cases[i][0], "--format", cases[i][1], "--shard", cases[i][2]);
        assert_exit(run, 2);
        assert_has(run.err, cases[i][3]);
    }
}

TEST(an_undecided_cell_sets_the_exit_status) {
    const program_run run = RUN_SHEET("table floor(n + (4 - n) * " HIDDEN_ZERO ") for n in 3..4");
    assert_exit(run, 3);
    assert_has(run.err, "where n = 3");
}

TEST(exact_adds_the_fractions) {
    const program_run run = RUN_SHEET("table y = 1/n for n in 3..3", "--format", "csv", "--exact");
    assert_exit(run, 0);
    ck_assert_str_eq(run.out, "n,y,y fraction\n3,0.333333333333,1/3\n");
}

TEST(a_variable_written_as_a_column_is_not_doubled) {
    ck_assert_str_eq(RUN_SHEET("table n, k, n * k for n in 2..2, k in 3..3", "--format", "csv").out,
                     "n,k,n * k\n2,3,6\n");
}
