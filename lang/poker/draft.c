#include "lang/poker/draft.h"

enum { PERCENT_PLACES = 2 };

const char *const XO_NEEDED_NAMES[XO_MEASURES] = {"needed in chips", "needed under ICM",
                                                  "needed with the bounty"};

void xo_draft_add(xo_draft *d, const char *name, const xo_number *x, const xo_goal *goal,
                  xo_context *ctx) {
    xo_result result = {0};
    d->settled &= xo_result_set_number(&result, x, goal, ctx);
    xo_report_add(d->report, name, &result, true, ctx);
}

void xo_draft_add_share(xo_draft *d, const char *name, const xo_number *x, xo_context *ctx) {
    xo_goal goal = d->goal;
    goal.grid.count += goal.grid.unit == XO_PLACES ? PERCENT_PLACES : 0;
    xo_draft_add(d, name, x, &goal, ctx);
}

void xo_draft_add_words(xo_draft *d, const char *name, xo_text *words, const xo_context *ctx) {
    xo_result result = {.kind = XO_RESULT_TEXT, .text = xo_text_take(words), .remark = true};
    xo_report_add(d->report, name, &result, true, ctx);
}

void xo_draft_add_cell(xo_draft *d, xo_table *table, const xo_number *x, xo_context *ctx) {
    d->settled &= xo_table_add_number(table, x, d->goal.grid, ctx);
}

xo_size xo_draft_size(xo_draft *d, const xo_number *x, slong scale, xo_context *ctx) {
    xo_number scaled;
    xo_number_init(&scaled);
    xo_number_mul(&scaled, x, &(xo_number){.fraction = {{scale, 1}}}, ctx);
    xo_result result = {0};
    xo_size f = {0};
    if (xo_result_set_number(&result, &scaled, &(xo_goal){.grid = d->goal.grid}, ctx)) {
        fmpz *mantissa = result.rounded.nearest.mantissa;
        f.sign = fmpz_sgn(mantissa);
        fmpz_abs(mantissa, mantissa);
        xo_decimal_write(&f.text, &result.rounded.nearest, result.rounded.unit);
    } else {
        d->settled = false;
    }
    xo_result_clear(&result);
    xo_number_clear(&scaled);
    return f;
}

typedef struct {
    xo_draft draft;
    xo_draft_filler fill;
} draft_job;

static bool attempt(void *data, xo_context *ctx) {
    draft_job *job = data;
    xo_report_clear(job->draft.report);
    job->draft.settled = true;
    return job->fill(&job->draft, ctx) && job->draft.settled;
}

bool xo_draft_settle(xo_report *report, xo_draft_filler fill, const void *question,
                     const xo_goal *goal, xo_context *ctx) {
    draft_job job = {{.report = report, .goal = *goal, .question = question}, fill};
    if (xo_settle(attempt, &job, goal, ctx)) {
        return true;
    }
    if (!xo_only_falls_short(ctx)) {
        xo_report_clear(report);
    }
    return xo_report_add(report, "the rest", &(xo_result){0}, false, ctx);
}
