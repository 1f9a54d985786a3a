#include "report/certify.h"

#include "proofs/certificate.h"
#include "proofs/lean/lean.h"

typedef XO_ARRAY(xo_step) step_list;

/* For a truth value that no comparison of numbers gave, such as that of "a" == "b". */
static const char TRUE_AS_READ[] = "the solver found it true, and has no step for that";
static const char FALSE_AS_READ[] = "the solver found it false, and has no step for that";

static void add_decimal(xo_text *line, const xo_decimal *x, xo_unit unit) {
    xo_text_add(line, x ? " " : " _");
    if (x) {
        xo_decimal_write(line, x, unit);
    }
}

static void state_number(xo_text *line, const xo_result *result) {
    const xo_rounded *x = &result->rounded;
    xo_text_add(line, x->unit == XO_DIGITS ? " digits" : " places");
    add_decimal(line, x->settled ? &x->nearest : NULL, x->unit);
    add_decimal(line, &x->lower, x->unit);
    add_decimal(line, &x->upper, x->unit);
    xo_text_add(line, result->fraction ? " " : " _");
    if (result->fraction) {
        xo_text_add_fmpq(line, result->fraction);
    }
}

/* What the report gives or lacks without a step to show for it. */
static void leave_unproved(step_list *conclusions, const char *subject, int line, const char *name,
                           const char *reason, const xo_context *ctx) {
    xo_text text = {0};
    xo_text_format(&text, "unproved %s %d", subject, line);
    xo_trace_quote(&text, name);
    xo_trace_quote(&text, reason);
    const xo_step step = xo_trace_data(&text, ctx);
    *XO_PUSH(*conclusions) = step;
}

static void leave_undecided(step_list *conclusions, const char *subject, int line, const char *name,
                            const xo_failure *problem, const xo_context *ctx) {
    xo_text reason = {0};
    xo_text_format(&reason, "%s: %s", problem->status == XO_INVALID ? "error" : "undecided",
                   problem->message);
    leave_unproved(conclusions, subject, line, name, reason.bytes, ctx);
    xo_text_clear(&reason);
}

static void state_result(step_list *conclusions, const xo_result *result, const char *name,
                         const xo_context *ctx) {
    xo_text text = {0};
    for (size_t i = 0; i < result->items.count; i++) {
        xo_text_format(&text, "%s[%zu]", name, i);
        state_result(conclusions, &result->items.items[i], text.bytes, ctx);
        xo_text_clear(&text);
    }
    for (size_t i = 0; result->range && i < 2; i++) {
        xo_text_format(&text, "%s, %s", name, i == 0 ? "least" : "greatest");
        state_result(conclusions, &result->range[i], text.bytes, ctx);
        xo_text_clear(&text);
    }
    if (result->step) {
        *XO_PUSH(*conclusions) = result->step;
    } else if (result->kind == XO_RESULT_FORMULA || result->unstated) {
        leave_unproved(conclusions, "result", 0, name, "the solver has no step for this formula",
                       ctx);
    }
    if (!result->operand) {
        if (result->kind == XO_RESULT_TRUTH) {
            leave_unproved(conclusions, "result", 0, name,
                           result->truth ? TRUE_AS_READ : FALSE_AS_READ, ctx);
        }
        return;
    }
    xo_text_add(&text, result->kind == XO_RESULT_TRUTH ? "truth" : "result");
    xo_trace_quote(&text, name);
    xo_text_add(&text, result->operand);
    if (result->kind == XO_RESULT_TRUTH) {
        xo_text_add(&text, result->truth ? " true" : " false");
    } else {
        state_number(&text, result);
    }
    const xo_step step = xo_trace_data(&text, ctx);
    *XO_PUSH(*conclusions) = step;
}

/* A result that falls short may still have bounds to state. */
static void conclude(step_list *conclusions, const xo_result *result, const char *name,
                     const xo_context *ctx) {
    state_result(conclusions, result, name, ctx);
    if (result->problem) {
        leave_undecided(conclusions, "result", result->problem->place.line, name, result->problem,
                        ctx);
    }
}

static void conclude_claim(step_list *conclusions, const xo_claim *claim, const xo_context *ctx) {
    xo_text name = {0};
    xo_text_format(&name, "%s%s%s", claim->expression, claim->printed ? " ~ " : "",
                   claim->printed ? claim->printed : "");
    if (claim->value.problem) {
        leave_undecided(conclusions, "claim", claim->line, name.bytes, claim->value.problem, ctx);
    } else if (claim->step) {
        *XO_PUSH(*conclusions) = claim->step;
    } else {
        leave_unproved(conclusions, "claim", claim->line, name.bytes,
                       claim->verdict == XO_HOLDS ? TRUE_AS_READ : FALSE_AS_READ, ctx);
    }
    if (claim->printed) {
        state_result(conclusions, &claim->value, claim->expression, ctx);
    }
    xo_text_clear(&name);
}

/* The program, and then each line of the context's origin. */
static void state_origin(step_list *conclusions, const xo_context *ctx) {
    xo_text line = {0};
    xo_text_add(&line, "program \"exactodds " XO_VERSION "\"");
    for (const char *at = ctx->origin ? xo_text_string(ctx->origin) : ""; line.length > 0;) {
        const xo_step step = xo_trace_data(&line, ctx);
        *XO_PUSH(*conclusions) = step;
        if (*at) {
            xo_text_append(&line, at, strcspn(at, "\n"));
            at += line.length + 1;
        }
    }
}

static void conclude_table(step_list *conclusions, const xo_table *table, const xo_context *ctx) {
    for (size_t i = 0; i < table->cells.count; i++) {
        const xo_column *column = &table->columns.items[i % table->columns.count];
        xo_text name = {0};
        xo_text_format(&name, "%s, row %zu: %s%s", table->title ? table->title : "table",
                       i / table->columns.count + 1, column->name, column->percent ? " (%)" : "");
        conclude(conclusions, &table->cells.items[i], name.bytes, ctx);
        xo_text_clear(&name);
    }
}

bool xo_report_certify(xo_text *certificate, xo_text *lean, xo_report *report, xo_context *ctx) {
    step_list conclusions = {0};
    for (size_t i = 0; i < report->results.count; i++) {
        const xo_result *result = &report->results.items[i];
        conclude(&conclusions, result, result->name, ctx);
        /* Such as an infinite mean. */
        if (result->kind == XO_RESULT_TEXT && !result->remark) {
            leave_unproved(&conclusions, "result", 0, result->name, result->text, ctx);
        }
    }
    for (size_t i = 0; i < report->tables.count; i++) {
        conclude_table(&conclusions, &report->tables.items[i], ctx);
    }
    for (size_t i = 0; i < report->claims.count; i++) {
        conclude_claim(&conclusions, &report->claims.items[i], ctx);
    }
    for (size_t i = 0; i < report->theorems.count; i++) {
        const xo_theorem *theorem = &report->theorems.items[i];
        if (theorem->problem) {
            leave_undecided(&conclusions, "statement", theorem->line, theorem->statement,
                            theorem->problem, ctx);
        } else if (theorem->proof.step) {
            *XO_PUSH(conclusions) = theorem->proof.step;
        } else {
            leave_unproved(&conclusions, "statement", theorem->line, theorem->statement,
                           theorem->proof.verdict == XO_PROVED ? TRUE_AS_READ : FALSE_AS_READ, ctx);
        }
    }
    for (size_t i = 0; i < report->plots.count; i++) {
        xo_text name = {0};
        xo_text_format(&name, "plot %zu", i + 1);
        if (ctx->trace->for_lean) {
            leave_unproved(&conclusions, "plot", 0, name.bytes, "--lean leaves out plots", ctx);
        } else {
            conclude_table(&conclusions, &report->plots.items[i].points, ctx);
        }
        xo_text_clear(&name);
    }
    state_origin(&conclusions, ctx);
    const bool ok =
        (!ctx->trace->full ||
         xo_fail(ctx, XO_LIMIT, "no certificate is written: it is past the limit of %d steps",
                 XO_MOST_RECORDED) ||
         xo_cure(ctx, "certify a part of the sheet, or shorten its loops")) &&
        (!lean ||
         xo_lean_write(lean, &report->unexported, conclusions.items, conclusions.count, ctx));
    if (ok && certificate) {
        xo_certificate_write(certificate, conclusions.items, conclusions.count, ctx->trace);
    }
    xo_free(conclusions.items);
    return ok;
}
