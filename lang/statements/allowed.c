#include "lang/statements/allowed.h"

#include "lang/figure/verdict.h"
#include "lang/machine/machine.h"
#include "numeric/trace.h"

static const double SHOW_PATIENCE = 0.05;
enum { MOST_RANGES = 100 }; /* in one list */

void xo_finding_clear(xo_finding *finding) {
    xo_named_values_clear(&finding->inputs);
    xo_text_clear(&finding->at);
    xo_text_clear(&finding->beyond);
}

/* Looks for the target on the way to the search's best point, and names the inputs that moved. In
 * a trace, `value` is the value there. */
static bool find_witness(xo_finding *finding, xo_number *value, xo_input_box *box,
                         const xo_box_search *search, xo_box_target target, xo_context *ctx) {
    const size_t count = box->function.count;
    fmpq *point = _fmpq_vec_init((slong)count);
    const bool ok = xo_box_find(point, &box->function, xo_box_best(search), target, ctx) &&
                    (!xo_tracing(ctx) || xo_box_record_point(value, box, point, ctx));
    for (size_t i = 0; ok && i < count; i++) {
        if (!fmpq_equal(&point[i], &box->sides.items[i].nominal)) {
            xo_text name = {0};
            xo_text text = {0};
            xo_input_write_name(&name, box, i);
            xo_input_write_value(&text, box, i, &point[i]);
            *XO_PUSH(finding->inputs) = (xo_named_value){xo_text_take(&name), xo_text_take(&text),
                                                         box->inputs.items[i].name != NULL};
        }
    }
    _fmpq_vec_clear(point, (slong)count);
    return ok;
}

/* ---- Figures ---- */

typedef struct {
    const xo_figure *figure;
    xo_verdict nominal;
    xo_finding *finding;
    xo_verdict wanted;
    int side; /* of the figure, on which the nominal value lies */
} figure_job;

static bool judge_value(int *side, const xo_number *value, const void *data, xo_context *ctx) {
    const figure_job *job = data;
    xo_verdict verdict = XO_WRONG;
    const bool ok = xo_figure_judge(&verdict, job->figure, value, ctx);
    *side = 0;
    if (ok && verdict != job->wanted) {
        const bool known = xo_figure_side_of(side, job->figure, value, ctx);
        *side = *side == job->side && verdict != XO_HOLDS ? -1 : 1;
        return known;
    }
    return ok;
}

/* The values that hold lie nearest to the figure, and those that are truncated just beyond them. */
static bool try_verdict(figure_job *job, xo_input_box *box, xo_box_search *search,
                        xo_context *ctx) {
    xo_finding *finding = job->finding;
    xo_number x;
    xo_number_init(&x);
    const bool closed = job->wanted == XO_HOLDS;
    bool reaches = false;
    bool ok = !xo_figure_edge(&x, job->figure, job->side, job->wanted) ||
              xo_box_reaches(&reaches, search, &x,
                             closed && xo_relation_allows(job->figure->relation, 0), ctx);
    if (ok && reaches) {
        ok = find_witness(finding, &x, box, search, (xo_box_target){judge_value, job, false}, ctx);
        finding->verdict = closed ? XO_CONSISTENT : XO_TRUNCATED;
        if (ok && xo_tracing(ctx)) {
            xo_trace_operand(&finding->at, &x, ctx);
        }
    }
    xo_number_clear(&x);
    return ok;
}

static bool judge_figure(xo_input_box *box, void *data, xo_context *ctx) {
    figure_job *job = data;
    xo_finding *finding = job->finding;
    xo_finding_clear(finding);
    finding->verdict = job->nominal;
    if (!xo_figure_side_of(&job->side, job->figure, &box->nominal, ctx)) {
        return false;
    }
    xo_box_search *search = xo_box_search_new(&box->function, job->side < 0);
    job->wanted = XO_HOLDS;
    bool ok = try_verdict(job, box, search, ctx);
    job->wanted = XO_TRUNCATED;
    ok = ok && (finding->verdict != XO_WRONG || try_verdict(job, box, search, ctx));
    if (ok && finding->verdict != XO_CONSISTENT && xo_tracing(ctx)) {
        xo_number bound;
        xo_number_init(&bound);
        ok = xo_box_record_bound(&bound, box, search, job->side < 0, ctx);
        xo_trace_operand(&finding->beyond, &bound, ctx);
        xo_number_clear(&bound);
    }
    xo_box_search_free(search);
    return ok;
}

bool xo_judge_over_inputs(xo_finding *finding, const xo_figure *figure, xo_computation compute,
                          void *data, xo_evaluator *evaluator) {
    xo_input_box box = {evaluator, compute, data, .function.patience = 1};
    const bool ok =
        xo_box_run(&box, judge_figure, &(figure_job){figure, finding->verdict, .finding = finding});
    xo_box_clear(&box);
    return ok;
}

/* ---- Truths ---- */

/* One comparison of numbers is followed as left - right, and any other truth as 0 or 1. */
typedef struct {
    const xo_formula *formula;
    xo_evaluator *evaluator;
    xo_finding *finding;
    xo_step *step;
    bool compares;
    xo_relation relation; /* that the function is to have to the bar */
    const xo_number *bar;
    int side; /* of the bar, on which the nominal value lies */
} truth_job;

static bool compute_truth(xo_number *out, void *data, xo_context *ctx) {
    truth_job *job = data;
    const xo_node *root = job->formula->root;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->formula);
    xo_value sides[2] = {{0}, {0}};
    bool ok = true;
    if (job->compares) {
        ok = xo_evaluate(&sides[0], root->children[0], &frame) &&
             xo_evaluate(&sides[1], root->children[1], &frame);
        job->compares = !ok || sides[0].kind == XO_VALUE_NUMBER;
    }
    if (ok && job->compares) {
        xo_number_sub(out, &sides[0].number, &sides[1].number, ctx);
    } else if (ok) {
        xo_value_clear(&sides[0]);
        ok = xo_evaluate_as(&sides[0], XO_VALUE_TRUTH, root, &frame);
        xo_number_set_si(out, ok && sides[0].truth);
        *job->step = sides[0].truth_step;
    }
    xo_value_clear(&sides[0]);
    xo_value_clear(&sides[1]);
    xo_frame_clear(&frame);
    return ok;
}

static bool judge_truth(int *side, const xo_number *value, const void *data, xo_context *ctx) {
    const truth_job *job = data;
    int order = 0;
    ctx->unrecorded++;
    const bool ok = xo_number_compare(&order, value, job->bar, ctx);
    ctx->unrecorded--;
    *side = xo_relation_allows(job->relation, order) ? 0 : order == -job->side ? 1 : -1;
    return ok;
}

static bool decide_truth(xo_input_box *box, void *data, xo_context *ctx) {
    truth_job *job = data;
    xo_finding_clear(job->finding);
    job->relation = job->compares ? job->formula->root->children[1]->relation : XO_AT_LEAST;
    job->bar = job->compares ? &XO_NUMBER_ZERO : &XO_NUMBER_ONE;
    job->side = xo_relation_allows(job->relation, 1) ? -1 : 1;
    if (job->relation == XO_EQUAL && !xo_number_sign(&job->side, &box->nominal, ctx)) {
        return false;
    }
    xo_box_search *search = xo_box_search_new(&box->function, job->side < 0);
    xo_number value;
    xo_number_init(&value);
    const xo_box_target target = {judge_truth, job, job->relation == XO_EQUAL};
    bool reaches = false;
    bool ok =
        xo_box_reaches(&reaches, search, job->bar, xo_relation_allows(job->relation, 0), ctx) &&
        (!reaches || find_witness(job->finding, &value, box, search, target, ctx));
    job->finding->verdict = reaches ? XO_CONSISTENT : XO_WRONG;
    if (ok && xo_tracing(ctx) && job->compares) {
        bool truth = false;
        ok = (reaches || xo_box_record_bound(&value, box, search, job->side < 0, ctx)) &&
             xo_number_relate(&truth, &value, job->relation, job->bar, ctx);
        *job->step = xo_latest_truth(ctx);
    } else if (!reaches) {
        *job->step = 0;
    }
    xo_number_clear(&value);
    xo_box_search_free(search);
    return ok;
}

bool xo_decide_over_inputs(xo_finding *finding, xo_step *step, const xo_formula *formula,
                           xo_evaluator *evaluator) {
    const xo_node *root = formula->root;
    xo_step found = 0;
    truth_job job = {formula, evaluator, finding, &found,
                     .compares = root->kind == XO_NODE_COMPARE && root->count == 2 &&
                                 root->children[1]->relation != XO_UNEQUAL};
    xo_input_box box = {evaluator, compute_truth, &job, .function.patience = 1};
    const bool ok = xo_box_run(&box, decide_truth, &job);
    *step = box.inputs.count > 0 ? found : *step;
    xo_box_clear(&box);
    return ok;
}

/* ---- Digits that the inputs leave open ---- */

typedef struct {
    xo_text *note;
    const xo_figure *figure;
} digits_job;

/* Two points are enough to show that the range is at least that wide. */
static bool note_digits(xo_input_box *box, void *data, xo_context *ctx) {
    const digits_job *job = data;
    const xo_box_function *f = &box->function;
    xo_number *ends = xo_numbers_new(2);
    xo_box_survey survey;
    slong open = 0;
    xo_text_clear(job->note);
    ctx->unrecorded++;
    const bool ok = xo_box_survey_take(&survey, f, &box->nominal, false, ctx) &&
                    xo_box_value(&ends[0], f, survey.corners[0], ctx) &&
                    xo_box_value(&ends[1], f, survey.corners[1], ctx) &&
                    xo_figure_open_digits(&open, job->figure, &ends[0], &ends[1], ctx);
    ctx->unrecorded--;
    if (ok && open > 0 && survey.strongest < f->count) {
        xo_text_format(job->note,
                       open > 1 ? "its inputs leave the last %ld digits open"
                                : "its inputs leave the last digit open",
                       open);
        if (f->count > 1) {
            xo_text_add(job->note, ", and ");
            xo_input_write_name(job->note, box, survey.strongest);
            xo_text_add(job->note, " matters most");
        }
    }
    xo_box_survey_clear(&survey, f->count);
    xo_numbers_free(ends, 2);
    return ok;
}

bool xo_note_open_digits(xo_text *note, const xo_figure *figure, xo_computation compute, void *data,
                         xo_evaluator *evaluator) {
    xo_input_box box = {evaluator, compute, .data = data};
    const bool ok = xo_box_run(&box, note_digits, &(digits_job){note, figure});
    xo_box_clear(&box);
    return ok || evaluator->ctx->failure.status != XO_STOPPED;
}

/* ---- The range beside a value ---- */

typedef struct item_path {
    size_t index;
    const struct item_path *outer;
} item_path;

typedef struct {
    const xo_formula *formula;
    xo_evaluator *evaluator;
    xo_goal goal;
    size_t ranges; /* so far */
    const item_path *path;
    xo_result *result;
    bool greatest;
} range_job;

static const xo_value *item_at(const xo_value *value, const item_path *path) {
    value = path ? item_at(value, path->outer) : value;
    if (!path || !value) {
        return value;
    }
    const bool has = value->kind == XO_VALUE_LIST && path->index < value->list->values.count;
    return has ? &value->list->values.items[path->index] : NULL;
}

static bool compute_item(xo_number *out, void *data, xo_context *ctx) {
    const range_job *job = data;
    xo_frame frame;
    xo_frame_init(&frame, job->evaluator, job->formula);
    xo_value value = {0};
    bool ok = xo_evaluate(&value, job->formula->root, &frame);
    const xo_value *item = ok ? item_at(&value, job->path) : NULL;
    if (item && (item->kind == XO_VALUE_NUMBER || xo_is_random(item, XO_RANDOM_EVENT))) {
        xo_number_set(out, item->kind == XO_VALUE_NUMBER ? &item->number : &item->random->chance);
    } else if (ok) {
        ok = xo_fail(ctx, XO_UNDECIDED, "the list changes its shape with the inputs");
    }
    xo_value_clear(&value);
    xo_frame_clear(&frame);
    return ok;
}

static bool name_strongest(xo_result *result, const xo_input_box *box, xo_context *ctx) {
    xo_box_survey survey;
    const bool ok = xo_box_survey_take(&survey, &box->function, &box->nominal, true, ctx);
    if (ok && survey.strongest < box->function.count) {
        xo_text name = {0};
        xo_input_write_name(&name, box, survey.strongest);
        result->strongest = xo_text_take(&name);
    }
    xo_box_survey_clear(&survey, box->function.count);
    return ok;
}

static bool find_end(xo_input_box *box, void *data, xo_context *ctx) {
    const range_job *job = data;
    xo_result *result = job->result;
    result->range = result->range ? result->range : XO_NEW(xo_result, 2);
    xo_number end;
    xo_number_init(&end);
    const bool ok =
        (result->strongest || box->function.count == 1 || name_strongest(result, box, ctx)) &&
        xo_box_find_extreme(&end, box, job->greatest, ctx) &&
        xo_result_set_number(&result->range[job->greatest], &end, &job->goal, ctx);
    xo_number_clear(&end);
    return ok;
}

static bool attempt_end(void *data, xo_context *ctx) {
    (void)ctx;
    range_job *job = data;
    xo_input_box box = {job->evaluator, compute_item, job, .function.patience = SHOW_PATIENCE};
    const bool ok = xo_box_run(&box, find_end, job);
    xo_box_clear(&box);
    return ok;
}

static bool add_ranges(xo_result *result, const item_path *path, range_job *job) {
    xo_context *ctx = job->evaluator->ctx;
    bool ok = true;
    for (size_t i = 0; ok && i < result->items.count; i++) {
        ok = add_ranges(&result->items.items[i], &(item_path){i, path}, job);
    }
    job->result = result;
    job->path = path;
    const bool wanted = result->kind == XO_RESULT_NUMBER && job->ranges++ < MOST_RANGES;
    for (int end = 0; ok && wanted && end < 2; end++) {
        job->greatest = end;
        ok = xo_settle(attempt_end, job, &job->goal, ctx) || ctx->failure.status != XO_STOPPED;
    }
    job->path = NULL;
    return ok;
}

bool xo_add_ranges(xo_result *result, const xo_formula *formula, const xo_goal *goal,
                   xo_evaluator *evaluator) {
    return add_ranges(result, NULL, &(range_job){formula, evaluator, .goal.grid = goal->grid});
}
