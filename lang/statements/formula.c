#include "lang/statements/formula.h"

#include "lang/statements/value.h"
#include "lang/symbolic/run.h"
#include "proofs/induction/normal.h"
#include "proofs/witness/induction.h"
#include "symbolic/notation.h"

typedef struct {
    const xo_formula_request *request;
    xo_result *result;
    xo_cell *cell; /* NULL, or the values that the unknown below is confined to */
    char *unknown; /* after a failure with no cell: the one that it turned on, or NULL */
    slong spent;   /* in earlier cells, which share one limit of work */
    xo_formula_run run;
} formula_job;

static xo_step record(formula_job *job, const xo_formula_term *term, const char *name) {
    xo_formulas *formulas = &job->run.formulas;
    xo_problem *problem = formulas->problem;
    if (!formulas->records || job->cell || (term->form->value && problem->lemmas.count == 0)) {
        return 0;
    }
    problem->left = term->origin;
    problem->right = xo_nf_expr(&problem->pool, formulas->algebra, term->form);
    return formulas->algebra->trouble ? 0
                                      : xo_record_proof(&(xo_proof){.verdict = XO_PROVED}, problem,
                                                        name, true, formulas->tracker.ctx);
}

/* A constant may have come of formulas too, so it has no step of its own. */
static bool set_formula(xo_result *result, const xo_value *value, formula_job *job,
                        const char *name, xo_context *ctx) {
    if (value->kind == XO_VALUE_LIST) {
        result->kind = XO_RESULT_LIST;
        bool ok = true;
        for (size_t i = 0; ok && i < value->list->values.count; i++) {
            xo_text item = {0};
            xo_text_format(&item, "%s[%zu]", name, i);
            ok = set_formula(XO_PUSH(result->items), &value->list->values.items[i], job, item.bytes,
                             ctx);
            xo_text_clear(&item);
        }
        return ok;
    }
    const bool number = value->kind == XO_VALUE_NUMBER;
    const bool varies = number && (value->number.doubt & XO_VARIED);
    const xo_formula_term *term =
        varies || (number && !value->number.doubt) ? xo_tracker_term(&value->number, ctx) : NULL;
    if (varies && term) {
        result->kind = XO_RESULT_FORMULA;
        result->text = xo_string_copy(xo_show_briefly(job->run.formulas.algebra, term->form));
    } else if (varies || !xo_result_set_value(result, value, job->request->goal, ctx)) {
        return false;
    }
    xo_free(result->operand);
    result->operand = NULL;
    result->step = term ? record(job, term, name) : 0;
    result->unstated = number && !result->step;
    return xo_formulas_check(&job->run.formulas, ctx);
}

/* Cuts the cell where an assumption turns. */
static bool require_assumed(formula_job *job, xo_context *ctx) {
    xo_formulas *formulas = &job->run.formulas;
    const xo_problem *problem = formulas->problem;
    bool assumed = true;
    for (size_t i = 0; i < problem->assumptions.count; i++) {
        const xo_expr *assumption = problem->assumptions.items[i];
        xo_nf *gap = xo_normal_gap(formulas->algebra, assumption, NULL);
        if (!xo_recover(formulas->algebra)) {
            assumed = (xo_formulas_confined_signs(formulas, gap) &
                       xo_relation_signs(assumption->relation)) &&
                      assumed;
        }
    }
    return assumed ||
           xo_fail(ctx, XO_INVALID, "no value of %s meets the assumptions", job->unknown);
}

static bool attempt(void *data, xo_context *ctx) {
    formula_job *job = data;
    xo_formulas *formulas = &job->run.formulas;
    xo_result *result = job->result;
    xo_problem problem = {0};
    xo_value value = {0};
    xo_result_clear(result);
    bool ok = xo_formula_run_begin(&job->run, &problem, job->request->evaluator);
    formulas->cell = job->cell;
    formulas->confined = job->unknown;
    formulas->algebra->work -= job->spent;
    ok = ok && (!job->cell || require_assumed(job, ctx)) &&
         job->request->compute(&value, job->request->data, ctx) &&
         (!xo_holds_random(&value) || xo_require_plain(XO_VARIED, "a random value", ctx));
    if (ok) {
        xo_formula_run_assumptions(&result->conditions, &job->run, job->unknown);
        result->assumed = result->conditions.count;
        xo_formula_run_conditions(&result->conditions, &job->run);
        ok = set_formula(result, &value, job, job->request->name, ctx);
    } else if (!job->cell && formulas->open && ctx->failure.status == XO_IMPRECISE) {
        const char *unknown = xo_formulas_only_unknown(formulas, formulas->open);
        xo_free(job->unknown);
        job->unknown = unknown ? xo_string_copy(unknown) : NULL;
    }
    job->spent = job->cell ? XO_MOST_FORMULA_WORK - formulas->algebra->work : 0;
    xo_value_clear(&value);
    ok = xo_formula_run_end(&job->run, ok);
    xo_problem_clear(&problem);
    if (!ok) {
        xo_result_clear(result);
    }
    return ok;
}

static bool settle(formula_job *job) {
    return xo_settle(attempt, job, &(xo_goal){job->request->goal->grid, true},
                     job->request->evaluator->ctx) ||
           xo_at(job->request->evaluator->ctx, job->request->span);
}

bool xo_find_formula(xo_result *result, const xo_formula_request *request) {
    formula_job job = {request, .result = result};
    const bool ok = settle(&job);
    xo_free(job.unknown);
    return ok;
}

/* ---- Piece by piece ---- */

static bool are_same(const xo_result *a, const xo_result *b) {
    bool same = a->kind == b->kind && a->truth == b->truth && a->items.count == b->items.count &&
                a->conditions.count == b->conditions.count &&
                (!a->text || strcmp(a->text, b->text) == 0) &&
                (a->kind != XO_RESULT_NUMBER ||
                 (a->fraction && b->fraction && fmpq_equal(a->fraction, b->fraction)));
    for (size_t i = 0; same && i < a->conditions.count; i++) {
        same = strcmp(a->conditions.items[i], b->conditions.items[i]) == 0;
    }
    for (size_t i = 0; same && i < a->items.count; i++) {
        same = are_same(&a->items.items[i], &b->items.items[i]);
    }
    return same;
}

/* Cells in a row that have one result. */
typedef struct {
    xo_result result; /* XO_RESULT_UNKNOWN where there is no value */
    xo_cell first;
    xo_cell last;
} piece;

typedef XO_ARRAY(piece) pieces;

static void add_cell(pieces *all, xo_result *result, const xo_cell *cell) {
    if (all->count > 0 && are_same(&all->items[all->count - 1].result, result)) {
        xo_result_clear(result);
    } else {
        piece *next = XO_PUSH(*all);
        next->result = *result;
        *result = (xo_result){0};
        xo_cell_init(&next->first);
        xo_cell_init(&next->last);
        xo_cell_set(&next->first, cell);
    }
    xo_cell_set(&all->items[all->count - 1].last, cell);
}

/* An error in some cells only leaves them out, as a condition does. So does a doubt at a point. */
static bool find_pieces(pieces *all, formula_job *job, xo_context *ctx) {
    xo_cell cell;
    xo_cell_init(&cell);
    job->cell = &cell;
    bool ok = true;
    bool found = false;
    int cells = 0;
    do {
        const bool settled = settle(job);
        found |= settled;
        ok = (settled || ctx->failure.status == XO_INVALID ||
              (cell.is_point && ctx->failure.status == XO_UNDECIDED)) &&
             (++cells <= XO_MOST_PIECES ||
              xo_fail(ctx, XO_LIMIT, "this is past the limit of %d stretches of %s", XO_MOST_PIECES,
                      job->unknown) ||
              xo_cure(ctx, "narrow its values with assume"));
        add_cell(all, job->result, &cell);
    } while (ok && xo_cell_next(&cell));
    xo_cell_clear(&cell);
    return ok && found;
}

static bool add_piece(xo_report *report, piece *it, const formula_job *job, xo_context *ctx) {
    const xo_grid grid = job->request->goal->grid;
    xo_text where = {0};
    const bool ok =
        xo_cells_write(&where, job->unknown, &it->first, &it->last,
                       grid.unit == XO_DIGITS ? grid.count : FLINT_MAX(grid.count, 1), ctx);
    if (where.length > 0) {
        *XO_PUSH(it->result.conditions) = xo_text_take(&where);
    }
    return xo_report_add(report, job->request->name, &it->result, ok, ctx);
}

bool xo_show_formula(xo_report *report, const xo_formula_request *request) {
    xo_context *ctx = request->evaluator->ctx;
    xo_result result = {0};
    formula_job job = {request, .result = &result};
    pieces all = {0};
    const bool settled = settle(&job);
    const bool in_pieces = !settled && job.unknown && ctx->failure.status == XO_UNDECIDED &&
                           find_pieces(&all, &job, ctx);
    bool ok = in_pieces || xo_report_add(report, request->name, &result, settled, ctx);
    for (piece *it = all.items; all.count > 0 && it < all.items + all.count; it++) {
        ok = ok && (!in_pieces || it->result.kind == XO_RESULT_UNKNOWN ||
                    add_piece(report, it, &job, ctx));
        xo_result_clear(&it->result);
        xo_cell_clear(&it->first);
        xo_cell_clear(&it->last);
    }
    xo_free(all.items);
    xo_free(job.unknown);
    return ok;
}
