#include "lang/series/folds.h"

#include "exact/guard.h"
#include "lang/machine/machine.h"
#include "lang/series/running.h"
#include "lang/series/signs.h"
#include "lang/series/total.h"
#include "lang/series/translate.h"

static const char NOT_LINEAR[] = "an end of its range is not linear in the index";

/* One clause of a loop, with the fold of its turns so far: NULL before the first. */
typedef struct {
    const xo_node *loop;
    size_t clause;
    xo_fold fold;
    const xo_scope *scope;
    const xo_sequence *total;
} folding;

static const xo_sequence *translate_clause(folding job);

static bool take(folding *job, const xo_sequence *next) {
    xo_reader *reader = job->scope->reader;
    if (!next || !job->total) {
        job->total = next;
    } else if (job->fold == XO_FOLD_SUM) {
        job->total = xo_form_add(reader, job->total, 1, next);
    } else if (job->fold == XO_FOLD_PRODUCT) {
        job->total = xo_form_mul(reader, job->total, next);
    } else {
        int sign = 0;
        const bool known = xo_form_sign(&sign, reader, xo_form_add(reader, next, -1, job->total));
        const xo_sequence *best = (sign > 0) == (job->fold == XO_FOLD_MAX) ? next : job->total;
        job->total = known ? best : NULL;
    }
    return job->total != NULL;
}

static const xo_sequence *finish(const folding *job) {
    if (job->total) {
        return job->total;
    }
    return job->fold <= XO_FOLD_PRODUCT
               ? xo_form_whole(job->scope->reader, job->fold == XO_FOLD_PRODUCT)
               : xo_reader_refuse(job->scope->reader, "it has no values to choose from");
}

static const xo_sequence *translate_rest(const xo_node *loop, size_t clause, xo_fold fold,
                                         const xo_scope *scope) {
    if (clause + 1 == loop->count) {
        return xo_translate(loop->children[0], scope);
    }
    return xo_stack_has_room(scope->reader->ctx)
               ? translate_clause((folding){loop, clause + 1, fold, scope, NULL})
               : NULL;
}

const xo_sequence *xo_translate_along(const xo_node *loop, size_t clause, xo_line line,
                                      xo_fold fold, const xo_scope *scope) {
    const uint32_t slot = loop->children[clause]->index;
    xo_value_clear(&scope->frame->slots[slot]);
    xo_number_set(xo_value_make_number(&scope->frame->slots[slot]), line.offset);
    scope->moving[slot] = xo_number_is_zero(line.slope) ? NULL : xo_form_line(scope->reader, line);
    const xo_sequence *form = translate_rest(loop, clause, fold, scope);
    scope->moving[slot] = NULL;
    return form;
}

static bool take_turn(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    (void)frame;
    folding *job = data;
    return take(job, translate_rest(job->loop, job->clause, job->fold, job->scope));
}

/* The range has `count` values at every turn. */
static const xo_sequence *unroll(folding job, xo_line first, const xo_number *step,
                                 const fmpz_t count) {
    xo_reader *reader = job.scope->reader;
    xo_number *value = xo_reader_number(reader, 0);
    xo_number_set(value, first.offset);
    for (slong i = 0; fmpz_cmp_si(count, i) > 0; i++) {
        const xo_line line = {first.slope, value};
        if (!xo_reader_spend(reader, 1) ||
            !take(&job, xo_translate_along(job.loop, job.clause, line, job.fold, job.scope))) {
            return NULL;
        }
        xo_number_add(value, value, step, reader->ctx);
    }
    return finish(&job);
}

static bool rest_moves(const folding *job) {
    bool moves = xo_node_moves(job->loop->children[0], job->scope);
    for (size_t i = job->clause + 1; i < job->loop->count; i++) {
        moves |= xo_node_moves(job->loop->children[i], job->scope);
    }
    return moves;
}

/* The values that join the range, read as a closed form in a count of their own. If that holds
 * for r of them, it serves while stride m <= r. */
static const xo_sequence *translate_joining(const folding *job, xo_line values, slong stride,
                                            bool without_zeros) {
    xo_reader *reader = job->scope->reader;
    fmpz *reach = fmpq_numref(xo_reader_number(reader, 0)->fraction);
    fmpz_swap(reach, reader->reach);
    const xo_sequence *form =
        xo_translate_along(job->loop, job->clause, values, job->fold, job->scope);
    if (form && without_zeros &&
        !(form->count ? xo_term_avoid_zeros(reader, form->items)
                      : xo_reader_skip_turn(reader) != NULL)) {
        form = NULL;
    }
    fmpz_swap(reach, reader->reach);
    if (!fmpz_is_zero(reach)) {
        fmpz_fdiv_q_si(reach, reach, stride);
        fmpz_add_ui(reach, reach, 1);
        xo_reader_cut(reader, reach);
    }
    return form;
}

/* The evaluator gives the total at m = 0, and each turn adds `stride` more values to it. */
static const xo_sequence *extend(const folding *job, xo_line joining, slong stride) {
    xo_reader *reader = job->scope->reader;
    const bool product = job->fold == XO_FOLD_PRODUCT;
    xo_number *first = xo_reader_number(reader, 0);
    if (!xo_loop_total(first, job->loop, job->clause, product, job->scope->frame)) {
        return NULL;
    }
    const bool vanished = product && xo_number_is_zero(first);
    const xo_sequence *form = translate_joining(job, joining, stride, product && !vanished);
    const xo_sequence *start = xo_form_constant(reader, first);
    if (!form || vanished) {
        return form ? start : NULL;
    }
    return product ? xo_form_mul(reader, start, xo_form_running_product(reader, form, stride))
                   : xo_form_add(reader, start, 1, xo_form_running_sum(reader, form, stride));
}

static const xo_sequence *translate_range(folding job, const xo_node *range) {
    const xo_scope *scope = job.scope;
    xo_reader *reader = scope->reader;
    xo_context *ctx = reader->ctx;
    if (range->children[1]->kind == XO_NODE_INFINITY ||
        (range->count > 2 && xo_node_moves(range->children[2], scope))) {
        return xo_reader_refuse(reader, "an inner range has no end, or a step that moves");
    }
    xo_line first, last;
    xo_range now;
    xo_number *step = xo_reader_number(reader, 0);
    xo_number *growth = xo_reader_number(reader, 0);
    xo_number *count = xo_reader_number(reader, 0);
    bool ok =
        xo_range_read(&now, range, scope->frame) &&
        xo_form_as_line(&first, reader, xo_translate(range->children[0], scope), NOT_LINEAR) &&
        xo_form_as_line(&last, reader, xo_translate(range->children[1], scope), NOT_LINEAR);
    xo_number_set(step, &now.step);
    xo_number_set_fmpz(count, now.count);
    xo_range_clear(&now);
    if (!ok) {
        return NULL;
    }
    xo_number_sub(growth, last.slope, first.slope, ctx);
    const xo_line length = {growth, count};
    slong stride = 0;
    int sign = 0;
    if (!xo_number_div(growth, growth, step, ctx) ||
        !xo_line_whole_slope(&stride, reader, length) ||
        !xo_form_sign(&sign, reader, xo_form_line(reader, length))) {
        return NULL;
    }
    if (stride == 0 || sign <= 0) {
        return unroll(job, first, step, fmpq_numref(count->fraction));
    }
    if (stride < 0 || job.fold > XO_FOLD_PRODUCT || !xo_number_is_zero(first.slope) ||
        rest_moves(&job)) {
        return xo_reader_refuse(reader, "an inner sum or product whose length changes may use the "
                                        "index only in its rising end");
    }
    xo_number *next = xo_reader_number(reader, 0);
    xo_number_set(next, first.offset);
    xo_number_addmul(next, count, step, ctx);
    return extend(&job, (xo_line){step, next}, stride);
}

static const xo_sequence *translate_clause(folding job) {
    const xo_node *values = job.loop->children[job.clause]->children[0];
    const xo_sequence *form = NULL;
    if (values->kind == XO_NODE_RANGE) {
        form = translate_range(job, values);
    } else if (xo_node_moves(values, job.scope)) {
        form = xo_reader_refuse(job.scope->reader, "it is a list that changes with the index");
    } else if (xo_each_item(
                   values, &(xo_visitor){take_turn, &job, .clause = job.loop->children[job.clause]},
                   job.scope->frame)) {
        form = finish(&job);
    }
    if (!form) {
        xo_failure_locate(job.scope->reader->ctx, job.loop->span);
    }
    return form;
}

const xo_sequence *xo_translate_items(const xo_node *items, xo_fold fold, const xo_scope *scope) {
    folding job = {items, 1, fold, scope, NULL};
    if (items->kind == XO_NODE_LOOP) {
        return translate_clause(job);
    }
    if (items->kind != XO_NODE_LIST) {
        return xo_reader_refuse(scope->reader, "it is a list that changes with the index");
    }
    for (size_t i = 0; i < items->count; i++) {
        if (!take(&job, xo_translate(items->children[i], scope))) {
            return NULL;
        }
    }
    return finish(&job);
}
