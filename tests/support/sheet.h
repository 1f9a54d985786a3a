/* Running sheets in the test's own process. */
#ifndef TESTS_SUPPORT_SHEET_H
#define TESTS_SUPPORT_SHEET_H

#include "lang/run.h"
#include "tests/support/test.h"

/* At 12 digits unless options are given. The caller clears the report. */
bool run_sheet(xo_report *report, const char *sheet, const xo_run_options *options);

/* The results and then the verdicts, joined by "; ": a fraction, "~" and a decimal, "[a, b]",
 * "true", "?" for what is not settled, or a verdict's name. */
#define assert_gives(sheet, expected) check_gives(sheet, NULL, expected)
void check_gives(const char *sheet, const xo_run_options *options, const char *expected);

void write_result(xo_text *text, const xo_result *result);

/* It has claims, and every one holds. */
void assert_holds(const char *sheet);

/* The run fails, or its first problem is, with that status; the word is in the message, the cure
 * or the note on where it came. The failure is left in ctx->failure. */
void assert_refused(const char *sheet, xo_status status, const char *word);

#endif
