#include "tests/support/sheet.h"

bool run_sheet(xo_report *report, const char *sheet, const xo_run_options *options) {
    const xo_run_options usual = {.goal.grid = {XO_DIGITS, 12}};
    xo_source source;
    const bool ok = xo_source_from_text(&source, "test.odds", sheet, strlen(sheet), ctx) &&
                    xo_run_sheet(report, &source, options ? options : &usual, ctx);
    xo_source_clear(&source);
    return ok;
}

void write_result(xo_text *text, const xo_result *result) {
    if (result->kind == XO_RESULT_LIST) {
        xo_text_add(text, "[");
        for (size_t i = 0; i < result->items.count; i++) {
            xo_text_add(text, i ? ", " : "");
            write_result(text, &result->items.items[i]);
        }
        xo_text_add(text, "]");
    } else if (result->kind == XO_RESULT_TRUTH) {
        xo_text_add(text, result->truth ? "true" : "false");
    } else if (result->kind == XO_RESULT_TEXT) {
        xo_text_add(text, result->text);
    } else if (result->fraction) {
        xo_text_add_fmpq(text, result->fraction);
    } else if (result->rounded.settled) {
        xo_text_add(text, "~");
        xo_decimal_write(text, &result->rounded.nearest, result->rounded.unit);
    } else {
        xo_text_add(text, "?");
    }
}

void check_gives(const char *sheet, const xo_run_options *options, const char *expected) {
    xo_report report = {0};
    ck_assert_msg(run_sheet(&report, sheet, options), "%.1500s\nline %d: %s", sheet,
                  ctx->failure.place.line, ctx->failure.message);
    xo_text text = {0};
    for (size_t i = 0; i < report.results.count; i++) {
        xo_text_add(&text, i ? "; " : "");
        write_result(&text, &report.results.items[i]);
    }
    for (size_t i = 0; i < report.claims.count; i++) {
        xo_text_format(&text, "%s%s", text.length ? "; " : "",
                       xo_verdict_name(report.claims.items[i].verdict));
    }
    for (size_t i = 0; i < report.theorems.count; i++) {
        xo_text_format(&text, "%s%s", text.length ? "; " : "",
                       xo_proof_verdict_name(report.theorems.items[i].proof.verdict));
    }
    ck_assert_msg(strcmp(xo_text_string(&text), expected) == 0,
                  "%.1500s\ngives %.900s\nnot   %.900s", sheet, xo_text_string(&text), expected);
    xo_text_clear(&text);
    xo_report_clear(&report);
}

void assert_holds(const char *sheet) {
    xo_report report = {0};
    ck_assert_msg(run_sheet(&report, sheet, NULL), "%.1500s\nline %d: %s", sheet,
                  ctx->failure.place.line, ctx->failure.message);
    ck_assert_msg(report.claims.count > 0, "no claim in %.1500s", sheet);
    for (size_t i = 0; i < report.claims.count; i++) {
        const xo_claim *claim = &report.claims.items[i];
        ck_assert_msg(claim->verdict == XO_HOLDS, "%.1500s\nline %d is %s: %.600s", sheet,
                      claim->line, xo_verdict_name(claim->verdict),
                      claim->value.problem ? claim->value.problem->message : claim->why);
    }
    xo_report_clear(&report);
}

void assert_refused(const char *sheet, xo_status status, const char *word) {
    xo_report report = {0};
    const xo_failure *found =
        run_sheet(&report, sheet, NULL) ? xo_report_first_problem(&report) : &ctx->failure;
    ck_assert_msg(found != NULL, "%.1500s\nwas not refused", sheet);
    const xo_failure failure = found ? *found : ctx->failure;
    ck_assert_msg(failure.status == status &&
                      (strstr(failure.message, word) || strstr(failure.cure, word) ||
                       strstr(failure.place.within, word)),
                  "%.1500s\nstatus %d: %s (%s)\nnot status %d with \"%s\"", sheet, failure.status,
                  failure.message, failure.cure, status, word);
    ctx->failure = failure;
    xo_report_clear(&report);
}
