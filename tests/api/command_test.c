#include "tests/api/calculator.h"

#include <errno.h>
#include <json.h>
#include <unistd.h>

#define EXAMPLE(name) (XO_SOURCE_DIR "/examples/" name)

static const char *report_of(const xo_calc *calc) {
    return xo_calc_written(calc, XO_CALC_REPORT);
}

TEST(a_command_gives_its_text_and_its_answers) {
    xo_calc *calc = new_calc();
    assert_done(
        xo_calc_command(calc, WORDS("run", "-", "--format", "csv"), "table s = n^2 for n in 2..3"));
    ck_assert_str_eq(report_of(calc), "n,s\n2,4\n3,9\n");
    ck_assert_str_eq(xo_calc_written(calc, XO_CALC_MESSAGES), "");
    ck_assert_uint_eq(xo_answer_count(xo_answer_item(xo_calc_tables(calc), 0)), 2);
    assert_done(xo_calc_eval(calc, "1", NULL));
    ck_assert_str_eq(report_of(calc), "");
    xo_calc_free(calc);
}

/* The program streams its report through a host, and this calculator keeps it. */
TEST(every_command_and_format_writes_what_the_program_does) {
    const char *const *lines[] = {
        WORDS("eval", "-1/3"),
        WORDS("eval", "1/0"),
        WORDS("run", EXAMPLE("symphogear.odds")),
        WORDS("audit", EXAMPLE("borders.csv"), "--check", "border = 250 * odds / balls"),
        WORDS("refine", EXAMPLE("stones.csv"), "--to", "2"),
        WORDS("icm", "--stacks", "5,3,2", "--payouts", "70,30", "--deal"),
        WORDS("allin", "--call", "9", "--pot", "22"),
        WORDS("prism", EXAMPLE("die.prism"), "--property", "P=? [ F face=6 ]"),
        WORDS("example"),
        WORDS("functions"),
        WORDS("help", "mean"),
        WORDS("--version"),
        WORDS("run", "--digts", "3"),
    };
    static const char *const formats[] = {"text",  "json", "csv", "markdown",
                                          "latex", "html", "svg"};
    xo_calc *calc = new_calc();
    for (size_t i = 0; i < XO_COUNT(lines) * XO_COUNT(formats); i++) {
        const char *words[10] = {"--format", formats[i % XO_COUNT(formats)]};
        for (size_t j = 0; lines[i / XO_COUNT(formats)][j]; j++) {
            words[j + 2] = lines[i / XO_COUNT(formats)][j];
        }
        const program_run run = run_program((program_call){.arguments = words});
        xo_calc_command(calc, words, NULL);
        ck_assert_msg(strcmp(report_of(calc), run.out) == 0, "%s as %s", words[2], words[1]);
        ck_assert_str_eq(xo_calc_written(calc, XO_CALC_MESSAGES), run.err);
        ck_assert_int_eq(xo_calc_exit_status(calc), run.status);
    }
    xo_calc_free(calc);
}

TEST(the_options_of_the_calculator_are_defaults) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_set_places(calc, 4));
    assert_done(xo_calc_command(calc, WORDS("eval", "2/3", "--digits", "2"), NULL));
    check_field(xo_calc_result(calc), XO_ANSWER_DECIMAL, "0.67");
    assert_done(xo_calc_command(calc, WORDS("icm", "--stacks", "2,1", "--payouts", "1"), NULL));
    check_field(xo_answer_item(xo_calc_result(calc), 0), XO_ANSWER_DECIMAL, "0.6667");
    assert_done(xo_calc_eval(calc, "--1/8", NULL));
    check_exact(calc, "1/8");
    xo_calc_free(calc);
}

TEST(a_wrong_claim_is_decided_and_has_its_exit_status) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_command(calc, WORDS("run", "-"), "claim 2/3 ~ 0.66"));
    ck_assert_int_eq(xo_calc_exit_status(calc), XO_CALC_EXIT_DONE);
    assert_done(xo_calc_command(calc, WORDS("run", "-", "--strict"), "claim 2/3 ~ 0.66"));
    ck_assert_int_eq(xo_calc_exit_status(calc), XO_CALC_EXIT_WRONG);
    check_refusal(calc, xo_calc_command(calc, WORDS("rnu"), NULL), XO_CALC_INVALID, "no command");
    ck_assert_int_eq(xo_calc_exit_status(calc), XO_CALC_EXIT_INVALID);
    xo_calc_free(calc);
}

TEST(what_one_command_wrote_may_be_the_input_of_the_next) {
    xo_calc *calc = new_calc();
    assert_done(xo_calc_command(calc, WORDS("example", "symphogear"), NULL));
    assert_done(xo_calc_command(calc, WORDS("run", "-"), report_of(calc)));
    assert_has(report_of(calc), "2454.1");
    xo_calc_free(calc);
}

TEST(files_are_kept_in_memory_and_only_when_complete) {
    const char *const *words =
        WORDS("run", "-", "--output", "kept.csv", "--certificate", "kept.cert");
    xo_calc *calc = new_calc();
    assert_done(xo_calc_command(calc, words, "show 1/4"));
    ck_assert_str_eq(report_of(calc), "name,value\n1/4,0.25\n");
    ck_assert(access("kept.csv", F_OK) != 0 && access("kept.cert", F_OK) != 0);
    const program_run check = run_program(
        (program_call){.program = XO_VERIFIER,
                       .arguments = WORDS("c"),
                       .files = WORDS("c", xo_calc_written(calc, XO_CALC_CERTIFICATE))});
    assert_exit(check, 0);
    check_refusal(calc, xo_calc_command(calc, words, "show 1/4\nshow 1/0"), XO_CALC_INVALID,
                  "zero");
    ck_assert_str_eq(report_of(calc), "");
    ck_assert_str_eq(xo_calc_written(calc, XO_CALC_CERTIFICATE), "");
    xo_calc_free(calc);
}

/* A host with files in memory */

static const char *const FILES[][2] = {
    {"d/a.odds", "include \"b.odds\"\ninclude \"../d/./b.odds\"\nshow 2 * p\n"},
    {"d/b.odds", "p = product(read(\"../rates.csv\", \"success\"))\n"},
    {"d/circle.odds", "include \"..//d/circle.odds\"\n"},
    {"d/idle.odds", "name = \"../rates.csv\"\nf(x) = read(x)\nshow 1\n"},
    {"rates.csv", "level,success\n1,30%\n2,50%\n"},
    {"stacks", "Ann,3000\nBo,1000\n"},
};

static int read_file(void *data, const char *path, const char **bytes, size_t *length) {
    (void)data;
    for (size_t i = 0; i < XO_COUNT(FILES); i++) {
        if (strcmp(path, FILES[i][0]) == 0) {
            *bytes = FILES[i][1];
            *length = strlen(*bytes);
            return 0;
        }
    }
    return ENOENT;
}

TEST(a_host_supplies_every_file_and_hides_the_disk) {
    const char *on_disk = EXAMPLE("symphogear.odds");
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &(xo_calc_host){.read = read_file});
    assert_done(xo_calc_run_file(calc, "./d/a.odds", NULL));
    check_exact(calc, "3/10");
    assert_done(
        xo_calc_command(calc, WORDS("icm", "--stacks", "stacks", "--payouts", "100"), NULL));
    check_field(xo_answer_item(xo_calc_result(calc), 0), XO_ANSWER_FRACTION, "75");
    check_refusal(calc, xo_calc_run_file(calc, "d/circle.odds", NULL), XO_CALC_INVALID,
                  "in a circle");
    check_refusal(calc, xo_calc_run_file(calc, on_disk, NULL), XO_CALC_INVALID, "cannot read");
    check_refusal(calc, xo_calc_run_file(calc, "-", NULL), XO_CALC_INVALID, "cannot read");
    xo_calc_set_host(calc, NULL);
    assert_done(xo_calc_run_file(calc, on_disk, NULL));
    xo_calc_free(calc);
}

TEST(no_output_replaces_a_supplied_file) {
    const char *const *lines[] = {
        WORDS("run", "d/a.odds", "--output", "d/../d/a.odds"),
        WORDS("run", "d/a.odds", "--certificate", "./rates.csv"),
        WORDS("run", "d/idle.odds", "--output", "rates.csv"),
    };
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &(xo_calc_host){.read = read_file});
    for (size_t i = 0; i < XO_COUNT(lines); i++) {
        check_refusal(calc, xo_calc_command(calc, lines[i], NULL), XO_CALC_INVALID,
                      "would replace");
    }
    const char *const *twice = WORDS("eval", "1", "--output", "new", "--certificate", "./new");
    check_refusal(calc, xo_calc_command(calc, twice, NULL), XO_CALC_INVALID, "both name");
    assert_done(xo_calc_command(calc, WORDS("run", "d/a.odds", "--output", "stacks"), NULL));
    xo_calc_free(calc);
}

/* A host that takes the streams */

typedef struct {
    xo_text text[XO_STREAM_COUNT];
    int pieces;      /* of the report */
    int most_pieces; /* after which the disk is full; 0 for no end */
    int open;
    bool complete; /* the report, when it was closed */
    bool shown;
    bool ended;
} recorder;

static int note_open(void *data, xo_calc_stream stream, const char *path, xo_calc_screen *screen) {
    if (path && strcmp(path, "locked") == 0) {
        return EACCES;
    }
    screen->colour = stream == XO_CALC_MESSAGES;
    ((recorder *)data)->open++;
    return 0;
}

static int note_write(void *data, xo_calc_stream stream, const char *bytes, size_t length) {
    recorder *log = data;
    if (stream == XO_CALC_REPORT && ++log->pieces == log->most_pieces) {
        return ENOSPC;
    }
    xo_text_append(&log->text[stream], bytes, length);
    return 0;
}

static int note_close(void *data, xo_calc_stream stream, bool complete) {
    recorder *log = data;
    log->open--;
    log->complete = stream == XO_CALC_REPORT ? complete : log->complete;
    return 0;
}

static void note_progress(void *data, const xo_calc_work *work) {
    recorder *log = data;
    *(work ? &log->shown : &log->ended) = true;
}

static const char *cancel_once_shown(void *data) {
    return ((recorder *)data)->shown ? "the user left" : NULL;
}

static xo_calc_host recording_host(recorder *log) {
    return (xo_calc_host){log, .open = note_open, .write = note_write, .close = note_close,
                          .progress = note_progress};
}

/* Empties the recorder, after checking that each stream was closed. */
static void reset(recorder *log) {
    ck_assert_int_eq(log->open, 0);
    for (size_t i = 0; i < XO_STREAM_COUNT; i++) {
        xo_text_clear(&log->text[i]);
    }
    *log = (recorder){0};
}

#define LONG_TABLE "table s = 2 * n for n in 1..6000"

TEST(a_long_table_reaches_the_host_in_pieces) {
    recorder log = {0};
    const xo_calc_host host = recording_host(&log);
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &host);
    assert_done(xo_calc_command(calc, WORDS("run", "-", "--output", "t.csv"), LONG_TABLE));
    xo_text expected = {0};
    xo_text_add(&expected, "n,s\n");
    for (int n = 1; n <= 6000; n++) {
        xo_text_format(&expected, "%d,%d\n", n, 2 * n);
    }
    ck_assert(strcmp(log.text[XO_CALC_REPORT].bytes, expected.bytes) == 0);
    ck_assert(log.pieces > 1 && log.complete && log.ended);
    ck_assert_uint_eq(xo_answer_count(xo_calc_tables(calc)), 0);
    reset(&log);
    assert_done(xo_calc_eval(calc, "1/2", NULL));
    check_exact(calc, "1/2");
    ck_assert_int_eq(log.pieces, 0);
    xo_text_clear(&expected);
    xo_calc_free(calc);
}

TEST(a_host_that_cannot_write_ends_the_command) {
    recorder log = {.most_pieces = 2};
    const xo_calc_host host = recording_host(&log);
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &host);
    check_refusal(calc, xo_calc_command(calc, WORDS("run", "-", "--output", "t.csv"), LONG_TABLE),
                  XO_CALC_STOPPED, "cannot write t.csv");
    ck_assert(!log.complete);
    assert_has(log.text[XO_CALC_MESSAGES].bytes, "\033[33mstopped");
    reset(&log);
    check_refusal(calc, xo_calc_command(calc, WORDS("eval", "1", "--output", "locked"), NULL),
                  XO_CALC_INVALID, "cannot write locked");
    reset(&log);
    check_refusal(calc, xo_calc_command(calc, WORDS("eval", "1", "--certificate", "locked"), NULL),
                  XO_CALC_INVALID, "cannot write locked");
    reset(&log);
    xo_calc_free(calc);
}

TEST(a_host_sees_the_progress_and_may_cancel) {
    recorder log = {0};
    xo_calc_host host = recording_host(&log);
    host.cancel = cancel_once_shown;
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &host);
    const char *sheet = "a = 5\nshow a\nshow sum(log(mod(k, 7) + sqrt(k)) for k in 1..9000000)";
    check_refusal(calc, xo_calc_command(calc, WORDS("run", "-"), sheet), XO_CALC_STOPPED,
                  "the user left");
    assert_has(log.text[XO_CALC_REPORT].bytes, "a = 5\n");
    ck_assert(log.ended && !log.complete);
    reset(&log);
    xo_calc_free(calc);
}

/* Each limit abandons the work somewhere else: in a list, a table, its format or the certificate.
 */
TEST(under_any_memory_limit_the_report_is_whole_or_refused) {
    static const char SHEET[] =
        "show len([3^9000 + k for k in 1..8000])\ntable 7^3000 / n for n in 1..300\n";
    const char *const *lines[] = {
        WORDS("run", "-", "--format", "json", "--exact", "--threads", "2"),
        WORDS("run", "-", "--format", "json", "--exact", "--certificate", "c"),
    };
    recorder log = {0};
    const xo_calc_host host = recording_host(&log);
    xo_calc *calc = new_calc();
    xo_calc_set_host(calc, &host);
    for (size_t i = 0; i < XO_COUNT(lines); i++) {
        assert_done(xo_calc_set_memory_limit(calc, 0));
        assert_done(xo_calc_command(calc, lines[i], SHEET));
        char *whole = xo_text_take(&log.text[XO_CALC_REPORT]);
        int refusals = 0;
        for (size_t bytes = 1 << 20;; bytes += bytes / (size_t)rounds(12), refusals++) {
            reset(&log);
            assert_done(xo_calc_set_memory_limit(calc, bytes));
            const xo_calc_status status = xo_calc_command(calc, lines[i], SHEET);
            if (status == XO_CALC_OK) {
                break;
            }
            check_refusal(calc, status, XO_CALC_LIMIT, "memory limit");
            json_object *report = json_tokener_parse(log.text[XO_CALC_REPORT].bytes);
            ck_assert(report && !log.complete);
            json_object_put(report);
        }
        ck_assert_int_gt(refusals, 0);
        ck_assert(strcmp(log.text[XO_CALC_REPORT].bytes, whole) == 0);
        reset(&log);
        xo_free(whole);
    }
    xo_calc_free(calc);
}
