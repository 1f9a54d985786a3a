/* What users stored with release 0.1.0. */
#include "tests/support/certificate.h"

#define STORED(name) XO_SOURCE_DIR "/tests/released/" name

TEST(stored_sheets_give_their_results) {
    program_run run = RUN("run", STORED("language.odds"));
    assert_exit(run, 0);
    assert_has(run.out, "20 claims: 20 hold");
    assert_has(run.out, "1/3 ≈ 0.333333333333");
    assert_has(run.out, "2  43.8%  1.00  0.286");
    assert_has(run.out, "2      6      8");
    run = RUN("run", STORED("games.odds"));
    assert_exit(run, 0);
    assert_has(run.out, "16 claims: 16 hold");
    run = RUN("run", STORED("figures.odds"));
    assert_exit(run, 1);
    assert_has(run.out, "21 claims: 17 hold, 1 truncated, 1 carried, 2 wrong");
    run = RUN("run", STORED("mathematics.odds"));
    assert_exit(run, 1);
    assert_has(run.out, "25 claims: 25 hold");
    assert_has(run.out, "3 statements: 2 proved, 1 refuted");
}

TEST(stored_certificates_are_valid) {
    const char *const cases[][2] = {
        {STORED("language.cert"), "20 claims: 20 hold"},
        {STORED("games.cert"), "16 claims: 16 hold"},
        {STORED("figures.cert"), "21 claims: 17 hold, 1 truncated, 1 carried, 2 wrong"},
        {STORED("mathematics.cert"), "25 claims: 25 hold\n3 statements: 2 proved, 1 refuted"},
        {STORED("model.cert"), "5 results: 5 proved"},
    };
    for (size_t i = 0; i < XO_COUNT(cases); i++) {
        const program_run run = run_program(
            (program_call){.program = XO_VERIFIER, .arguments = WORDS(cases[i][0], "--show")});
        assert_has(run.out, cases[i][1]);
        assert_has(run.out, "version 1 leaves out whatever was undecided");
        assert_exit(run, 0);
    }
}
