#include "tests/support/sheet.h"

#include <glob.h>

/* A claim that does not hold is marked "# found: VERDICT" in its sheet. */
static void check_verdict(const char *path, const xo_source *source, const xo_claim *claim) {
    const char *line = source->text;
    for (int number = 1; number < claim->line; number++) {
        line += strcspn(line, "\n") + 1;
    }
    char *text = xo_string_slice(line, strcspn(line, "\n"));
    const char *mark = strstr(text, "# found: ");
    const char *verdict = xo_verdict_name(claim->verdict);
    ck_assert_msg(strcmp(verdict, mark ? mark + strlen("# found: ") : "holds") == 0, "%s:%d is %s",
                  path, claim->line, verdict);
    xo_free(text);
}

TEST(every_example_gives_what_it_says) {
    glob_t found;
    ck_assert_int_eq(glob(XO_SOURCE_DIR "/examples/*.odds", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        xo_source source;
        xo_report report = {0};
        assert_ok(xo_source_from_file(&source, path, NULL, ctx));
        ck_assert_msg(run_sheet(&report, source.text, NULL), "%s: %s", path, ctx->failure.message);
        ck_assert_msg(report.claims.count + report.theorems.count > 0, "%s checks nothing", path);
        for (size_t j = 0; j < report.claims.count; j++) {
            check_verdict(path, &source, &report.claims.items[j]);
        }
        for (size_t j = 0; j < report.theorems.count; j++) {
            const xo_theorem *theorem = &report.theorems.items[j];
            const char *line = strstr(source.text, theorem->statement);
            const char *note = strstr(line, "# found: refuted");
            const bool refuted = note && note < line + strcspn(line, "\n");
            ck_assert_int_eq(theorem->proof.verdict, refuted ? XO_REFUTED : XO_PROVED);
        }
        for (size_t j = 0; j < report.results.count; j++) {
            ck_assert_msg(!report.results.items[j].problem, "%s: %s is not settled", path,
                          report.results.items[j].name);
        }
        xo_report_clear(&report);
        xo_source_clear(&source);
    }
    globfree(&found);
}
