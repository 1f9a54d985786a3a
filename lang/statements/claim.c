#include "lang/statements/statements.h"

#include "lang/figure/verdict.h"
#include "lang/machine/machine.h"
#include "numeric/trace.h"

typedef struct {
    const xo_statement *statement;
    const xo_printed *printed;
    xo_evaluator *evaluator;
    xo_verdict verdict;
    xo_text right;
    xo_text why;
    xo_text carried; /* the operand of the value from printed figures, in a trace */
    xo_step step;
} claim_job;

void xo_printed_init(xo_printed *printed, const xo_sheet *sheet) {
    printed->figures = XO_NEW(const xo_figure *, sheet->definitions.count);
    printed->texts = XO_NEW(const char *, sheet->definitions.count);
}

void xo_printed_clear(xo_printed *printed) {
    xo_free(printed->figures);
    xo_free(printed->texts);
}

static bool evaluate_claim(xo_number *out, const claim_job *job,
                           const xo_figure *const *stand_ins) {
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, &job->statement->formula);
    frame.printed = stand_ins;
    const bool ok = xo_evaluate_number(out, job->statement->formula.root, &frame);
    xo_frame_clear(&frame);
    return ok;
}

/* Appends "a = 1.5, b = 20%" for the names in the expression that have printed figures. */
static void list_printed(xo_text *text, const xo_node *node, const xo_printed *printed,
                         bool *listed) {
    if (node->kind == XO_NODE_DEFINED && printed->figures[node->index] && !listed[node->index]) {
        listed[node->index] = true;
        xo_text_format(text, "%s%s = %s", text->length ? ", " : "", node->name,
                       printed->texts[node->index]);
    }
    for (size_t i = 0; i < node->count; i++) {
        if (node->children[i]) {
            list_printed(text, node->children[i], printed, listed);
        }
    }
}

/* 0.3300 after 0.33 for the same name is worked out from nothing: it only claims more digits. */
static bool repeats_figure(const claim_job *job) {
    const xo_node *root = job->statement->formula.root;
    const xo_figure *earlier = root->kind == XO_NODE_DEFINED && root->count == 0
                                   ? job->printed->figures[root->index]
                                   : NULL;
    return earlier && fmpq_equal(xo_figure_value(earlier), xo_figure_value(job->statement->figure));
}

/* Turns a wrong verdict into carried when earlier printed figures give this one. */
static bool try_carrying(claim_job *job, xo_context *ctx) {
    xo_text names = {0};
    bool *listed = XO_NEW(bool, job->evaluator->sheet->definitions.count);
    list_printed(&names, job->statement->formula.root, job->printed, listed);
    xo_number value;
    xo_number_init(&value);
    xo_verdict verdict = XO_WRONG;
    /* Printed figures that make the expression meaningless, such as a 0 to divide by, carry none.
     */
    const bool carries = names.length > 0 && evaluate_claim(&value, job, job->printed->figures);
    const bool ok = carries ? xo_figure_judge(&verdict, job->statement->figure, &value, ctx)
                            : names.length == 0 || ctx->failure.status == XO_INVALID;
    if (ok && carries && ctx->trace) {
        xo_trace_operand(&job->carried, &value, ctx);
    }
    if (ok && verdict != XO_WRONG) {
        job->verdict = XO_CARRIED;
        xo_text_format(&job->why, "worked out from the printed %s", names.bytes);
    }
    xo_number_clear(&value);
    xo_text_clear(&names);
    xo_free(listed);
    return ok;
}

static xo_text begin_step(const claim_job *job, const char *kind) {
    xo_text line = {0};
    xo_text_format(&line, "%s %d", kind, job->statement->line);
    xo_trace_quote(&line, job->statement->text);
    return line;
}

static void record_verdict(claim_job *job, const xo_number *value, const xo_context *ctx) {
    xo_text line = begin_step(job, "claim");
    xo_trace_quote(&line, job->statement->printed);
    xo_text_format(&line, " %s", xo_verdict_name(job->verdict));
    xo_trace_operand(&line, value, ctx);
    xo_text_add(&line, job->carried.length ? job->carried.bytes : " _");
    xo_figure_state(&line, job->statement->figure);
    job->step = xo_trace_data(&line, ctx);
}

static bool attempt_verdict(void *data, xo_context *ctx) {
    claim_job *job = data;
    xo_number value;
    xo_number_init(&value);
    const bool ok = evaluate_claim(&value, job, NULL) &&
                    xo_figure_judge(&job->verdict, job->statement->figure, &value, ctx) &&
                    (job->verdict != XO_WRONG || repeats_figure(job) || try_carrying(job, ctx));
    if (ok && ctx->trace) {
        record_verdict(job, &value, ctx);
    }
    xo_text_clear(&job->carried);
    xo_number_clear(&value);
    return ok || xo_at(ctx, job->statement->formula.root->span);
}

static bool attempt_correction(void *data, xo_context *ctx) {
    claim_job *job = data;
    const xo_figure *figure = job->statement->figure;
    xo_text right = {0};
    xo_text miss = {0};
    xo_number value;
    xo_number_init(&value);
    bool ok = evaluate_claim(&value, job, NULL);
    ctx->unrecorded++;
    ok = ok && xo_figure_write_right(&right, figure, &value, ctx) &&
         (job->verdict != XO_WRONG || xo_figure_write_miss(&miss, figure, &value, ctx));
    ctx->unrecorded--;
    if (ok) {
        xo_text_add(&job->right, xo_text_string(&right));
        xo_text_add(&job->why, xo_text_string(&miss));
    }
    xo_number_clear(&value);
    xo_text_clear(&right);
    xo_text_clear(&miss);
    return ok;
}

/* Says what the sides of a false comparison are, looking through `and` for the one at fault. */
static bool explain_falsehood(xo_text *why, const xo_node *node, xo_frame *frame) {
    bool ok = true;
    bool left_holds = false;
    while (ok && node->kind == XO_NODE_AND) {
        ok = xo_evaluate_truth(&left_holds, node->children[0], frame);
        node = node->children[left_holds];
    }
    bool holds = node->kind == XO_NODE_COMPARE;
    for (size_t i = 1; ok && holds && i < node->count; i++) {
        xo_value left = {0};
        xo_value right = {0};
        ok = xo_evaluate(&left, node->children[i - 1], frame) &&
             xo_evaluate(&right, node->children[i], frame) &&
             xo_values_relate(&holds, &left, node->children[i]->relation, &right, frame->ctx);
        if (ok && !holds) {
            xo_text_add(why, "the left side is ");
            xo_value_write(why, &left);
            xo_text_add(why, " and the right side is ");
            xo_value_write(why, &right);
        }
        if (ok && !holds && left.kind == XO_VALUE_NUMBER) {
            const bool alike =
                strcmp(xo_brief(&left.number).text, xo_brief(&right.number).text) == 0;
            xo_number_sub(&left.number, &left.number, &right.number, frame->ctx);
            if (alike && !xo_number_is_zero(&left.number)) {
                xo_text_format(why, "; left minus right is %s", xo_brief(&left.number).text);
            }
        }
        xo_value_clear(&left);
        xo_value_clear(&right);
    }
    if (ok && why->length == 0) {
        xo_text_add(why, "it is false");
    }
    return ok;
}

static bool attempt_truth(void *data, xo_context *ctx) {
    claim_job *job = data;
    const xo_node *root = job->statement->formula.root;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, &job->statement->formula);
    xo_value value = {0};
    const bool ok =
        xo_evaluate(&value, root, &frame) &&
        (value.kind != XO_VALUE_RANDOM ||
         xo_fail_at(ctx, root->span, "this claim is random, and so neither true nor false") ||
         xo_cure(ctx, "claim a chance or a mean, as in: claim chance(X > 3) == 1/2")) &&
        (value.kind == XO_VALUE_TRUTH ||
         xo_fail_at(ctx, root->span, "this claim is %s, and says nothing about it",
                    xo_value_kind_name(value.kind)) ||
         xo_cure(ctx, "add ~ and the printed figure, or compare it with something")) &&
        (value.truth || explain_falsehood(&job->why, root, &frame));
    job->verdict = ok && value.truth ? XO_HOLDS : XO_WRONG;
    if (ok && value.truth_step) {
        xo_text line = begin_step(job, "asserted");
        xo_text_format(&line, " %s $%d", xo_verdict_name(job->verdict), value.truth_step);
        job->step = xo_trace_data(&line, ctx);
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return ok;
}

/* A verdict stands even when the value beside it cannot be given in full. */
static bool judge(xo_claim *claim, claim_job *job, const xo_goal *goal, xo_context *ctx) {
    const xo_statement *statement = job->statement;
    const bool decided =
        xo_settle(statement->figure ? attempt_verdict : attempt_truth, job, goal, ctx);
    if (!decided && !xo_only_falls_short(ctx)) {
        return false;
    }
    xo_result undecided = {0};
    claim->verdict =
        decided || !xo_result_keep_problem(&undecided, ctx) ? job->verdict : XO_TOO_CLOSE;
    bool ok = true;
    if (!statement->figure) {
        claim->value.kind = decided ? XO_RESULT_TRUTH : XO_RESULT_UNKNOWN;
        claim->value.truth = claim->verdict == XO_HOLDS;
    } else if (decided || ctx->failure.status == XO_UNDECIDED) {
        ok = xo_settle_formula(&claim->value, &statement->formula, goal, job->evaluator) ||
             xo_only_falls_short(ctx);
    }
    claim->value.problem = undecided.problem;
    xo_result_set_methods(&claim->value, ctx);
    if (claim->verdict == XO_TRUNCATED) {
        xo_text_add(&job->why, "cut off instead of rounded");
    }
    return ok && (!statement->figure || !decided || claim->verdict == XO_HOLDS ||
                  xo_settle(attempt_correction, job, goal, ctx) || xo_only_falls_short(ctx));
}

bool xo_run_claim(xo_report *report, const xo_statement *statement, xo_printed *printed,
                  const xo_goal *goal, xo_evaluator *evaluator) {
    claim_job job = {.statement = statement, .printed = printed, .evaluator = evaluator};
    xo_claim claim = {.line = statement->line};
    const bool ok = judge(&claim, &job, goal, evaluator->ctx);
    claim.step = job.step;
    claim.expression = xo_string_copy(statement->text);
    claim.value.name = xo_string_copy(statement->text);
    claim.printed = statement->figure ? xo_string_copy(statement->printed) : NULL;
    claim.right = job.right.length ? xo_text_take(&job.right) : NULL;
    claim.why = job.why.length ? xo_text_take(&job.why) : NULL;
    xo_text_clear(&job.right);
    xo_text_clear(&job.why);
    if (!ok) {
        xo_claim_clear(&claim);
        return false;
    }
    *XO_PUSH(report->claims) = claim;
    const xo_node *root = statement->formula.root;
    if (statement->figure && root->kind == XO_NODE_DEFINED && root->count == 0) {
        printed->figures[root->index] = statement->figure;
        printed->texts[root->index] = statement->printed;
    }
    return true;
}
