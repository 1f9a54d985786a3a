#include "lang/statements/statements.h"

#include "lang/code/inputs.h"
#include "lang/figure/slip.h"
#include "lang/figure/verdict.h"
#include "lang/machine/machine.h"
#include "lang/statements/allowed.h"
#include "numeric/trace.h"

typedef struct {
    const xo_statement *statement;
    const xo_claimed *claimed;
    const xo_printed *printed;
    xo_evaluator *evaluator;
    xo_verdict verdict;
    xo_finding own;     /* over the rounded inputs */
    xo_finding carried; /* the same from the printed figures */
    xo_text right;
    xo_text why;
    const char *guess;
    xo_text note;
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

static bool evaluate_with(xo_number *out, const claim_job *job, const xo_figure *const *stand_ins) {
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, &job->statement->formula);
    frame.printed = stand_ins;
    const bool ok = xo_evaluate_number(out, job->statement->formula.root, &frame);
    xo_frame_clear(&frame);
    return ok;
}

static bool evaluate_claim(xo_number *out, void *data, xo_context *ctx) {
    const claim_job *job = data;
    const xo_claimed *claimed = job->claimed;
    return claimed->compute ? claimed->compute(out, claimed->data, ctx)
                            : evaluate_with(out, job, NULL);
}

static bool evaluate_carried(xo_number *out, void *data, xo_context *ctx) {
    (void)ctx;
    const claim_job *job = data;
    return evaluate_with(out, job, job->printed->figures);
}

/* The best verdict that any allowed inputs give, from the value at the nominal ones. */
static bool find_verdict(xo_finding *finding, const xo_number *value, xo_computation compute,
                         claim_job *job, xo_context *ctx) {
    const xo_figure *figure = job->statement->figure;
    return xo_figure_judge(&finding->verdict, figure, value, ctx) &&
           (finding->verdict == XO_HOLDS || !job->claimed->uncertain ||
            xo_judge_over_inputs(finding, figure, compute, job, job->evaluator));
}

/* Appends " with big = 273.06, 1/319.68 for 1/319.7". */
static void add_inputs(xo_text *why, const xo_named_values *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        const xo_named_value *input = &inputs->items[i];
        xo_text_add(why, i == 0 ? " with " : ", ");
        xo_text_format(why, "%s %s %s", input->named ? input->name : input->value,
                       input->named ? "=" : "for", input->named ? input->value : input->name);
    }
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
    xo_finding *found = &job->carried;
    /* Printed figures that make the expression meaningless, such as a 0 to divide by, carry none.
     */
    const bool carries = names.length > 0 && evaluate_carried(&value, job, ctx);
    const bool ok = carries ? find_verdict(found, &value, evaluate_carried, job, ctx)
                            : names.length == 0 || ctx->failure.status == XO_INVALID;
    if (ok && carries && ctx->trace && found->at.length == 0) {
        xo_trace_operand(&found->at, &value, ctx);
    }
    if (ok && carries && found->verdict != XO_WRONG) {
        job->verdict = XO_CARRIED;
        xo_text_format(&job->why, "worked out from the printed %s", names.bytes);
        add_inputs(&job->why, &found->inputs);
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
    xo_text_add(&line, job->carried.at.length ? job->carried.at.bytes : " _");
    xo_figure_state(&line, job->statement->figure);
    if (job->own.at.length > 0) {
        xo_text_format(&line, " at%s", job->own.at.bytes);
    }
    if (job->own.beyond.length > 0) {
        xo_text_format(&line, " beyond%s", job->own.beyond.bytes);
    }
    if (job->carried.beyond.length > 0 && job->verdict == XO_WRONG) {
        xo_text_format(&line, " beyond%s", job->carried.beyond.bytes);
    }
    job->step = xo_trace_data(&line, ctx);
}

static bool attempt_verdict(void *data, xo_context *ctx) {
    claim_job *job = data;
    xo_number value;
    xo_number_init(&value);
    xo_finding_clear(&job->own);
    xo_finding_clear(&job->carried);
    bool ok = evaluate_claim(&value, job, ctx) &&
              find_verdict(&job->own, &value, evaluate_claim, job, ctx);
    job->verdict = job->own.verdict;
    ok = ok && (job->verdict != XO_WRONG || job->claimed->compute || repeats_figure(job) ||
                try_carrying(job, ctx));
    if (ok && ctx->trace) {
        record_verdict(job, &value, ctx);
    }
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
    bool ok = evaluate_claim(&value, job, ctx);
    ctx->unrecorded++;
    ok = ok && xo_figure_write_right(&right, figure, &value, ctx) &&
         (job->verdict != XO_WRONG || xo_figure_write_miss(&miss, figure, &value, ctx));
    ctx->unrecorded--;
    if (ok) {
        xo_text_add(&job->right, xo_text_string(&right));
        xo_text_add(&job->why, xo_text_string(&miss));
        job->guess =
            job->verdict == XO_WRONG ? xo_guess_slip(figure, right.bytes, &value, ctx) : NULL;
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
    xo_text_clear(&job->why);
    bool ok = xo_evaluate(&value, root, &frame) &&
              (value.kind != XO_VALUE_RANDOM ||
               xo_fail_at(ctx, root->span, "this claim is random, and so neither true nor false") ||
               xo_cure(ctx, "claim a chance or a mean, as in: claim chance(X > 3) == 1/2")) &&
              (value.kind == XO_VALUE_TRUTH ||
               xo_fail_at(ctx, root->span, "this claim is %s, and says nothing about it",
                          xo_value_kind_name(value.kind)) ||
               xo_cure(ctx, "add ~ and the printed figure, or compare it with something")) &&
              (value.truth || explain_falsehood(&job->why, root, &frame));
    job->own.verdict = ok && value.truth ? XO_HOLDS : XO_WRONG;
    ok = ok && (value.truth || !job->claimed->uncertain ||
                xo_decide_over_inputs(&job->own, &value.truth_step, &job->statement->formula,
                                      job->evaluator) ||
                xo_at(ctx, root->span));
    job->verdict = job->own.verdict;
    if (ok && value.truth_step) {
        xo_text line = begin_step(job, "asserted");
        xo_text_format(&line, " %s $%d", xo_verdict_name(job->verdict), value.truth_step);
        job->step = xo_trace_data(&line, ctx);
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return ok;
}

typedef struct {
    claim_job *claim;
    xo_result *result;
    const xo_goal *goal;
} value_job;

static bool attempt_value(void *data, xo_context *ctx) {
    const value_job *job = data;
    xo_number value;
    xo_number_init(&value);
    const bool ok = evaluate_claim(&value, job->claim, ctx) &&
                    xo_result_set_number(job->result, &value, job->goal, ctx);
    xo_number_clear(&value);
    return ok;
}

static bool attempt_note(void *data, xo_context *ctx) {
    (void)ctx;
    claim_job *job = data;
    return xo_note_open_digits(&job->note, job->statement->figure, evaluate_claim, job,
                               job->evaluator);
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
        ok = xo_settle(attempt_value, &(value_job){job, &claim->value, goal}, goal, ctx) ||
             xo_only_falls_short(ctx);
    }
    claim->value.problem = undecided.problem;
    xo_result_set_methods(&claim->value, ctx);
    if (claim->verdict == XO_TRUNCATED) {
        xo_text_add(&job->why, "cut off instead of rounded");
    } else if (claim->verdict == XO_CONSISTENT) {
        xo_text_clear(&job->why);
        xo_text_add(&job->why, "it holds");
    }
    if (decided) {
        add_inputs(&job->why, &job->own.inputs);
        xo_finding *found = claim->verdict == XO_CARRIED ? &job->carried : &job->own;
        claim->inputs = found->inputs;
        found->inputs = (xo_named_values){0};
    }
    return ok && (!statement->figure || !decided ||
                  ((claim->verdict <= XO_CONSISTENT ||
                    xo_settle(attempt_correction, job, goal, ctx) || xo_only_falls_short(ctx)) &&
                   (!job->claimed->uncertain || xo_settle(attempt_note, job, goal, ctx))));
}

bool xo_run_claim(xo_report *report, const xo_statement *statement, const xo_claimed *claimed,
                  xo_printed *printed, const xo_goal *goal, xo_evaluator *evaluator) {
    const xo_claimed as_written = {
        .uncertain = !claimed && xo_rests_on_input(statement->formula.root, evaluator->sheet)};
    claim_job job = {statement, claimed ? claimed : &as_written, printed, .evaluator = evaluator};
    xo_claim claim = {.line = statement->line};
    const bool ok = judge(&claim, &job, goal, evaluator->ctx);
    claim.step = job.step;
    claim.expression = xo_string_copy(statement->text);
    claim.value.name = xo_string_copy(statement->text);
    claim.printed = statement->figure ? xo_string_copy(statement->printed) : NULL;
    claim.right = job.right.length ? xo_text_take(&job.right) : NULL;
    claim.why = job.why.length ? xo_text_take(&job.why) : NULL;
    claim.guess = job.guess ? xo_string_copy(job.guess) : NULL;
    claim.note = job.note.length ? xo_text_take(&job.note) : NULL;
    xo_finding_clear(&job.own);
    xo_finding_clear(&job.carried);
    xo_text_clear(&job.note);
    xo_text_clear(&job.right);
    xo_text_clear(&job.why);
    if (!ok) {
        xo_claim_clear(&claim);
        return false;
    }
    *XO_PUSH(report->claims) = claim;
    const xo_node *root = statement->formula.root;
    if (statement->figure && !xo_figure_is_bound(statement->figure) &&
        root->kind == XO_NODE_DEFINED && root->count == 0) {
        printed->figures[root->index] = statement->figure;
        printed->texts[root->index] = statement->printed;
    }
    return true;
}
