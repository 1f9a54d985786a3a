#include "lang/text/source.h"
#include "tests/support/program.h"

TEST(the_reference_page_is_what_the_command_prints) {
    xo_source page;
    assert_ok(xo_source_from_file(&page, XO_SOURCE_DIR "/docs/reference/functions.md", NULL, ctx));
    const program_run run = RUN("functions");
    assert_exit(run, 0);
    assert_has(run.out, "binom_cdf(k, n, p)");
    ck_assert_msg(strcmp(run.out, page.text) == 0,
                  "run: build/exactodds functions > docs/reference/functions.md");
    xo_source_clear(&page);
}
