#include "lang/symbolic/loops.h"

#include "exact/guard.h"
#include "lang/machine/machine.h"
#include "lang/symbolic/read.h"
#include "models/analysis/analysis.h"
#include "models/series/recognise.h"
#include "models/series/series.h"
#include "numeric/accumulator.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"
#include "proofs/witness/series.h"

enum {
    SHORT_TURNS = 2000,  /* so few are quicker to evaluate than to sum in closed form */
    LONG_TURNS = 200000, /* so many irrational terms are slower than their expansion */
    MOST_STRETCHES = 500,
    TURN_WORK = 1000,
    TURN_BITS = 3, /* that a turn adds to a harmonic sum, the slowest to grow without telescoping */
};

/* The machine as an oracle. Each call that it has entered has a frame of its own. */
typedef struct {
    xo_oracle oracle; /* first, so that the two have one address */
    xo_reading reading;
    XO_ARRAY(xo_frame *) frames;
} machine;

static xo_frame *frame_of(const xo_oracle *oracle) {
    const machine *it = (const machine *)oracle;
    return it->frames.items[it->frames.count - 1];
}

static const xo_node *clause_of(const xo_expr *aggregate) {
    const xo_origin *origin = aggregate->origin;
    return origin->loop->children[origin->clause];
}

static bool oracle_value(xo_oracle *oracle, xo_number *out, bool *numeric, const xo_expr *expr) {
    const xo_origin *origin = expr->origin;
    xo_value value = {0};
    const bool ok = xo_evaluate(&value, origin->node, frame_of(oracle));
    *numeric = ok && (value.kind == XO_VALUE_NUMBER || value.kind == XO_VALUE_TRUTH);
    if (*numeric && value.kind == XO_VALUE_NUMBER) {
        xo_number_set(out, &value.number);
    } else if (*numeric) {
        xo_number_set_si(out, value.truth);
    }
    xo_value_clear(&value);
    return ok;
}

static void oracle_locate(xo_oracle *oracle, const xo_expr *expr) {
    if (expr->evaluable) {
        const xo_origin *origin = expr->origin;
        xo_failure_locate(frame_of(oracle)->ctx, origin->node->span);
    }
}

static void oracle_locate_loop(xo_oracle *oracle, const xo_expr *aggregate) {
    const xo_origin *origin = aggregate->origin;
    xo_failure_locate(frame_of(oracle)->ctx, origin->loop->span);
}

static void oracle_leave(xo_oracle *oracle) {
    xo_frame *frame = frame_of(oracle);
    ((machine *)oracle)->frames.count--;
    xo_frame_clear(frame);
    xo_free(frame);
}

static bool oracle_enter(xo_oracle *oracle, xo_symbol *called, const xo_expr *call) {
    machine *it = (machine *)oracle;
    const xo_node *node = ((const xo_origin *)call->origin)->node;
    xo_frame *caller = frame_of(oracle);
    xo_frame *frame = XO_NEW(xo_frame, 1);
    xo_frame_init(frame, caller->evaluator,
                  &caller->evaluator->sheet->definitions.items[node->index].body);
    *XO_PUSH(it->frames) = frame;
    bool ok = xo_read_definition(&it->reading, node->index);
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = xo_evaluate(&frame->slots[i], node->children[i], caller);
    }
    *called = it->reading.pool->symbols.items[call->symbol];
    if (!ok) {
        oracle_leave(oracle);
    }
    return ok;
}

static bool oracle_range(xo_oracle *oracle, xo_number *step, xo_number *count,
                         const xo_expr *aggregate) {
    xo_range range;
    const bool ok = xo_range_read(&range, clause_of(aggregate)->children[0], frame_of(oracle));
    xo_number_set(step, &range.step);
    xo_number_set_fmpz(count, range.count);
    xo_range_clear(&range);
    return ok;
}

static void oracle_assign(xo_oracle *oracle, const xo_expr *aggregate, const xo_number *index) {
    xo_value *slot = &frame_of(oracle)->slots[clause_of(aggregate)->index];
    xo_value_clear(slot);
    xo_number_set(xo_value_make_number(slot), index);
}

static bool oracle_total(xo_oracle *oracle, xo_number *out, const xo_expr *aggregate) {
    const xo_origin *origin = aggregate->origin;
    return xo_loop_total(out, NULL, origin->loop, origin->clause,
                         aggregate->kind == XO_EXPR_PRODUCT, frame_of(oracle));
}

typedef struct {
    const xo_node *clause;
    bool (*visit)(void *);
    void *data;
} callback;

/* The clause's test is part of the terms, since it may change with an outer index. */
static bool call_back(xo_value *item, void *data, xo_frame *frame) {
    const callback *it = data;
    xo_value *slot = &frame->slots[it->clause->index];
    xo_value_clear(slot);
    xo_value_copy(slot, item);
    if (xo_take_apart(it->clause, frame) && it->visit(it->data)) {
        return true;
    }
    xo_failure_within_loop(frame->ctx, it->clause->name, slot);
    return false;
}

static bool oracle_each(xo_oracle *oracle, const xo_expr *aggregate, bool (*visit)(void *),
                        void *data) {
    const xo_node *clause = clause_of(aggregate);
    xo_visitor visitor = {.visit = call_back, .data = &(callback){clause, visit, data}};
    return xo_each_item(clause->children[0], &visitor, frame_of(oracle));
}

const xo_sequence *xo_loop_form(xo_stretch *stretch, const xo_node *loop, size_t clause,
                                bool product, xo_line index, xo_frame *frame) {
    machine it = {.oracle = {.value = oracle_value,
                             .locate = oracle_locate,
                             .locate_loop = oracle_locate_loop,
                             .enter = oracle_enter,
                             .leave = oracle_leave,
                             .range = oracle_range,
                             .assign = oracle_assign,
                             .total = oracle_total,
                             .each = oracle_each}};
    xo_expr_pool pool = {0};
    xo_reading_init(&it.reading, &pool, frame->evaluator);
    *XO_PUSH(it.frames) = frame;
    const xo_expr *aggregate = xo_read_aggregate(
        &it.reading, product ? XO_EXPR_PRODUCT : XO_EXPR_SUM, loop, clause, frame);
    const xo_sequence *form =
        aggregate ? xo_form_of_terms(stretch, aggregate, index, &it.oracle) : NULL;
    xo_free((void *)it.frames.items);
    xo_reading_clear(&it.reading);
    xo_expr_pool_clear(&pool);
    return form;
}

/* One clause of a loop under way. */
typedef struct {
    const xo_node *loop;
    size_t clause;
    xo_frame *frame;
    xo_accumulator total;
    xo_range range;
    xo_visitor visitor;
    bool for_limit;
    xo_value *random_terms; /* or NULL */
} walk;

/* A stretch of a range that is left for later. */
typedef struct {
    fmpz_t start;
    fmpz_t count; /* 0 when there is no end */
    bool closed;
    xo_sequence form;
    xo_remainder remainder;
} piece;

typedef XO_ARRAY(piece) pieces;

static bool walk_clause(xo_number *out, walk *job);

static bool take_item(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    walk *job = data;
    if (job->visitor.body) {
        return xo_accumulate(&job->total, job->random_terms, &job->visitor, frame);
    }
    walk inner = {job->loop, job->clause + 1, frame, .total.product = job->total.product,
                  .random_terms = job->random_terms};
    xo_number value;
    xo_number_init(&value);
    const bool ok = xo_stack_has_room(frame->ctx) && walk_clause(&value, &inner);
    if (ok) {
        xo_accumulator_push(&job->total, &value, frame->ctx);
    }
    xo_number_clear(&value);
    return ok;
}

static xo_visitor *visitor_of(walk *job) {
    xo_node *const *parts = job->loop->children;
    job->visitor = (xo_visitor){take_item, job, XO_MOST_LOOP_STEPS, .clause = parts[job->clause],
                                .body = job->clause + 1 == job->loop->count ? parts[0] : NULL};
    return &job->visitor;
}

/* The count is within the limit of a loop. */
static bool take_turns(walk *job, const fmpz_t start, const fmpz_t count) {
    return xo_range_visit(&job->range, start, fmpz_get_si(count), visitor_of(job), job->frame);
}

static bool is_short(const fmpz_t count) {
    return !fmpz_is_zero(count) && fmpz_cmp_si(count, SHORT_TURNS) <= 0;
}

/* ---- Terms with no closed form ---- */

static bool term_at(xo_number *out, const xo_number *index, void *data, xo_context *ctx) {
    (void)ctx;
    const walk *job = data;
    return xo_loop_term(out, job->loop, job->clause, job->total.product, index, job->frame);
}

/* Apart from the walk's own total. */
static bool total_of_turns(xo_number *out, const walk *job, const xo_range *range,
                           const fmpz_t start, slong count) {
    walk part = {job->loop, job->clause, job->frame, .total.product = job->total.product};
    const bool ok = xo_range_visit(range, start, count, visitor_of(&part), job->frame);
    xo_accumulator_finish(out, &part.total, job->frame->ctx);
    return ok;
}

bool xo_loop_term(xo_number *out, const xo_node *loop, size_t clause, bool product,
                  const xo_number *index, xo_frame *frame) {
    xo_variant_begin(frame->evaluator);
    const bool ok = total_of_turns(out, &(walk){loop, clause, frame, .total.product = product},
                                   &(xo_range){*index, .step = XO_NUMBER_ONE}, &(fmpz){0}, 1);
    xo_variant_end(frame->evaluator);
    return ok;
}

static bool terms_from(xo_number *out, slong skipped, slong count, void *data) {
    const walk *job = data;
    return total_of_turns(out, job, &job->range, &(fmpz){skipped}, count);
}

/* Over the whole range. */
static bool analyse(xo_number *out, xo_series_kind kind, walk *job) {
    const xo_range *range = &job->range;
    const xo_number count = {.fraction = {{*range->count, 1}}};
    return xo_analyse_series(out, kind,
                             &(xo_indexed){job->loop->children[job->clause]->name, &range->first,
                                           &range->step, range->endless ? NULL : &count, term_at,
                                           terms_from, job},
                             job->frame->ctx);
}

/* The slots from `own` on are bound inside the node, and what they hold now is stale. */
static bool has_varied_local(const xo_node *node, uint32_t own, const xo_frame *frame) {
    bool found = node->kind == XO_NODE_LOCAL && node->index < own &&
                 (xo_value_doubt(&frame->slots[node->index]) & XO_VARIED);
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] && has_varied_local(node->children[i], own, frame);
    }
    return found;
}

bool xo_loop_is_fixed(const xo_node *loop, size_t clause, const xo_frame *frame) {
    return xo_is_analysing(frame->ctx) &&
           !has_varied_local(loop, loop->children[clause]->index, frame);
}

/* Inside a term that is being followed. `done` is false for a short range with fixed ends. */
static bool analyse_inner(bool *done, xo_number *out, walk *job, const xo_node *range) {
    enum { FIRST, COUNT, STEP, NUMBERS };
    xo_context *ctx = job->frame->ctx;
    const bool endless = range->children[1]->kind == XO_NODE_INFINITY;
    xo_number *v = xo_numbers_new(NUMBERS);
    xo_number_set_si(&v[STEP], 1);
    bool ok = true;
    for (size_t i = 0; ok && i < range->count; i++) {
        ok = (i == COUNT && endless) || xo_evaluate_number(&v[i], range->children[i], job->frame);
    }
    xo_number_sub(&v[COUNT], &v[COUNT], &v[FIRST], ctx);
    ok = ok && (endless || (xo_number_div(&v[COUNT], &v[COUNT], &v[STEP], ctx) &&
                            xo_number_floor(&v[COUNT], &v[COUNT], ctx)));
    xo_number_add(&v[COUNT], &v[COUNT], &XO_NUMBER_ONE, ctx);
    *done = !ok || endless || v[COUNT].doubt || fmpq_cmp_si(v[COUNT].fraction, SHORT_TURNS) > 0;
    ok = ok &&
         (!*done || xo_analyse_inner(out, job->total.product,
                                     &(xo_indexed){job->loop->children[job->clause]->name,
                                                   &v[FIRST], &v[STEP], endless ? NULL : &v[COUNT],
                                                   term_at, .data = job},
                                     ctx));
    xo_numbers_free(v, NUMBERS);
    return ok;
}

/* ---- Stretches ---- */

static bool only_lacks_method(const xo_context *ctx) {
    const xo_status status = ctx->failure.status;
    return status == XO_UNDECIDED || status == XO_IMPRECISE || status == XO_LIMIT;
}

/* Evaluates the first turns, whose fault is then the one to report. Else the failure stands. */
static bool first_turns_are_sound(const walk *job, const fmpz_t start, slong count) {
    xo_context *ctx = job->frame->ctx;
    const xo_failure before = ctx->failure;
    xo_number unused;
    xo_number_init(&unused);
    const bool ok = total_of_turns(&unused, job, &job->range, start, count);
    xo_number_clear(&unused);
    if (ok) {
        ctx->failure = before;
    }
    return ok;
}

/* Cuts the stretch to where one closed form holds, or to where none does and a loop can go. */
static bool read_stretch(piece *next, slong *effort, const walk *job) {
    xo_context *ctx = job->frame->ctx;
    xo_stretch stretch = {.ctx = ctx, .effort = *effort, .for_limit = job->for_limit};
    fmpz_set(stretch.reach, next->count);
    xo_number *first = xo_stretch_number(&stretch, 0);
    xo_range_value(first, &job->range, next->start, ctx);
    /* The exact algebra of the reading is part of the translation, and leaves no steps. */
    xo_trace_fold(ctx, 1);
    const xo_sequence *form = xo_loop_form(&stretch, job->loop, job->clause, job->total.product,
                                           (xo_line){&job->range.step, first}, job->frame);
    xo_trace_fold(ctx, -1);
    next->closed = form != NULL;
    if (form) {
        xo_sequence_set(&next->form, form);
        xo_remainder_of(&next->remainder, &stretch, form);
    }
    fmpz_set(next->count, stretch.reach);
    *effort = stretch.effort;
    xo_stretch_clear(&stretch);
    if (next->closed) {
        return is_short(next->count) || first_turns_are_sound(job, next->start, 1);
    }
    if (ctx->failure.status == XO_STOPPED || xo_can_loop(next->count)) {
        return ctx->failure.status != XO_STOPPED;
    }
    /* A count that moves by fractions is at fault within two turns. */
    const xo_failure refusal = ctx->failure;
    if (!first_turns_are_sound(job, next->start, 2) && only_lacks_method(ctx)) {
        ctx->failure = refusal;
    }
    return false;
}

/* Splits the range into stretches. Short ones are taken at once, and a pole is always one of
 * those, so it is found before any long work. */
static bool plan(pieces *later, walk *job) {
    xo_context *ctx = job->frame->ctx;
    fmpz_t done;
    fmpz_init(done);
    slong effort = 0;
    bool ok = true;
    for (int made = 0; ok && (job->range.endless || fmpz_cmp(done, job->range.count) < 0); made++) {
        piece *next = XO_PUSH(*later);
        fmpz_set(next->start, done);
        if (!job->range.endless) {
            fmpz_sub(next->count, job->range.count, done);
        }
        ok = made < MOST_STRETCHES
                 ? read_stretch(next, &effort, job)
                 : xo_can_loop(next->count) ||
                       xo_fail(ctx, XO_UNDECIDED,
                               "the terms change their formula past the limit of %d times",
                               MOST_STRETCHES);
        if (fmpz_is_zero(next->count)) {
            break;
        }
        fmpz_add(done, done, next->count);
        if (ok && is_short(next->count)) {
            ok = take_turns(job, next->start, next->count);
            xo_sequence_clear(&next->form);
            xo_remainder_clear(&next->remainder);
            fmpz_clear(next->start);
            later->count--;
        }
    }
    fmpz_clear(done);
    return ok;
}

static void pieces_clear(pieces *all) {
    for (size_t i = 0; i < all->count; i++) {
        fmpz_clear(all->items[i].start);
        fmpz_clear(all->items[i].count);
        xo_sequence_clear(&all->items[i].form);
        xo_remainder_clear(&all->items[i].remainder);
    }
    xo_free(all->items);
}

/* Whether the effort pays for a loop that may give a fraction where the engine gave bounds. */
static bool loop_may_be_exact(const piece *part, xo_context *ctx) {
    const double turns = fmpz_get_d(part->count);
    const fmpz_t second = {1};
    xo_number sample;
    xo_number_init(&sample);
    const bool worth = xo_exact_is_cheap(ctx, turns * TURN_BITS, turns * TURN_WORK) &&
                       xo_sequence_value(&sample, &part->form, second, ctx) &&
                       xo_number_is_exact(&sample);
    xo_number_clear(&sample);
    return worth;
}

/* Runs the engine, and records what it found. */
static bool evaluate_form(xo_number *out, xo_series_kind kind, const piece *part, xo_context *ctx) {
    xo_series_witness witness = {0};
    const bool ok = xo_series_evaluate(out, xo_tracing(ctx) ? &witness : NULL, kind, &part->form,
                                       fmpz_is_zero(part->count) ? NULL : part->count, ctx);
    if (ok) {
        xo_record_series(out, &witness, &part->remainder, ctx);
    }
    xo_series_witness_clear(&witness);
    return ok;
}

static bool take_stretch(walk *job, const piece *part) {
    if (!part->closed) {
        return take_turns(job, part->start, part->count);
    }
    xo_context *ctx = job->frame->ctx;
    const xo_method_set methods = ctx->methods.used;
    xo_number value;
    xo_number_init(&value);
    bool ok =
        evaluate_form(&value, job->total.product ? XO_SERIES_PRODUCT : XO_SERIES_SUM, part, ctx);
    if (xo_can_loop(part->count) &&
        (ok ? value.doubt && loop_may_be_exact(part, ctx) : only_lacks_method(ctx))) {
        ctx->methods.used = methods;
        ok = take_turns(job, part->start, part->count);
    } else if (ok) {
        xo_accumulator_push(&job->total, &value, ctx);
    }
    xo_number_clear(&value);
    return ok;
}

static bool has_vanished(const xo_accumulator *total) {
    bool zero = false;
    for (size_t i = 0; total->product && i < total->parts.count; i++) {
        zero |= xo_number_is_zero(&total->parts.items[i]);
    }
    return zero;
}

/* Whether the general methods should follow the closed forms, whose failure may only lack effort.
 * A formula or a derivative needs a closed form. */
static bool wants_analysis(const xo_context *ctx) {
    return (ctx->failure.status == XO_UNDECIDED || ctx->failure.status == XO_LIMIT) &&
           !(ctx->tracker && ctx->tracker->strict);
}

/* A limit that the closed forms met is the more telling failure. */
static bool analyse_instead(xo_number *out, xo_series_kind kind, walk *job) {
    xo_context *ctx = job->frame->ctx;
    xo_failure *before = XO_NEW(xo_failure, 1);
    *before = ctx->failure;
    const bool ok = analyse(out, kind, job);
    if (!ok && before->status == XO_LIMIT && only_lacks_method(ctx)) {
        ctx->failure = *before;
    }
    xo_free(before);
    return ok;
}

/* A loop is slow, but only it can give a fraction or a certificate. */
static bool is_long_and_irrational(const walk *job, const pieces *later) {
    const xo_context *ctx = job->frame->ctx;
    const piece *last = later->count > 0 ? &later->items[later->count - 1] : NULL;
    xo_number sample = XO_NUMBER_ZERO;
    const bool found = last && !last->closed && fmpz_cmp_si(last->count, LONG_TURNS) > 0 &&
                       !ctx->trace && !ctx->tracker &&
                       total_of_turns(&sample, job, &job->range, last->start, 3) &&
                       (sample.doubt & XO_IRRATIONAL);
    xo_number_clear(&sample);
    return found;
}

static bool take_range(walk *job) {
    const fmpz_t start = {0};
    xo_context *ctx = job->frame->ctx;
    if (!job->range.endless && fmpz_cmp_si(job->range.count, SHORT_TURNS) <= 0) {
        return fmpz_sgn(job->range.count) <= 0 || take_turns(job, start, job->range.count);
    }
    const xo_series_kind kind = job->total.product ? XO_SERIES_PRODUCT : XO_SERIES_SUM;
    const xo_method_set methods = ctx->methods.used;
    pieces later = {0};
    xo_number whole = XO_NUMBER_ZERO;
    bool ok = plan(&later, job);
    bool analysed = ok && is_long_and_irrational(job, &later) && analyse(&whole, kind, job);
    for (size_t i = 0; ok && !analysed && i < later.count; i++) {
        const piece *part = &later.items[i];
        ok = (part->closed && has_vanished(&job->total)) || take_stretch(job, part);
    }
    if (!ok && wants_analysis(ctx)) {
        ctx->methods.used = methods;
        ok = analysed = analyse_instead(&whole, kind, job);
    }
    if (analysed) {
        xo_number unused = XO_NUMBER_ZERO;
        xo_accumulator_finish(&unused, &job->total, ctx);
        xo_number_clear(&unused);
        job->total = (xo_accumulator){.product = kind == XO_SERIES_PRODUCT};
        xo_accumulator_push(&job->total, &whole, ctx);
    }
    xo_number_clear(&whole);
    pieces_clear(&later);
    return ok;
}

/* The whole numbers up to the last, or all of them, as one or two ranges that have a start. */
static bool take_from_minus_infinity(walk *job, const xo_node *values) {
    xo_context *ctx = job->frame->ctx;
    const bool both_ways = values->children[1]->kind == XO_NODE_INFINITY;
    xo_range *range = &job->range;
    *range = (xo_range){XO_NUMBER_ZERO, XO_NUMBER_ONE, .endless = true};
    bool ok =
        (values->count == 2 ||
         xo_fail_at(ctx, values->span,
                    "a range from -inf has no first value for a step to count from") ||
         xo_cure(ctx, "sum over all whole numbers k, and write 2 * k or the like in the term")) &&
        (both_ways ||
         (xo_evaluate_number(&range->first, values->children[1], job->frame) &&
          xo_require_whole(range->count, &range->first, "the end of a range from -inf", ctx)));
    for (int way = -1; ok && way <= (both_ways ? 1 : -1); way += 2) {
        walk half = {job->loop, job->clause, job->frame, .total.product = job->total.product,
                     .range = *range};
        const xo_number step = {.fraction = {{way, 1}}};
        half.range.step = step;
        half.range.first = both_ways && way > 0 ? step : range->first;
        xo_number total = XO_NUMBER_ZERO;
        ok = take_range(&half);
        xo_accumulator_finish(&total, &half.total, ctx);
        xo_accumulator_push(&job->total, &total, ctx);
        xo_number_clear(&total);
    }
    return ok;
}

static bool walk_clause(xo_number *out, walk *job) {
    xo_context *ctx = job->frame->ctx;
    const xo_node *values = job->loop->children[job->clause]->children[0];
    xo_tracker *tracker = xo_loop_is_fixed(job->loop, job->clause, job->frame)
                              ? xo_tracker_suspend(ctx)
                              : ctx->tracker;
    bool ok = true;
    bool done = false;
    if (values->kind != XO_NODE_RANGE) {
        ok = xo_each_item(values, visitor_of(job), job->frame);
    } else if (xo_is_minus_infinity(values->children[0])) {
        ok = (!xo_is_analysing(ctx) ||
              xo_require_plain(XO_VARIED, "an inner range from -inf", ctx)) &&
             take_from_minus_infinity(job, values);
    } else {
        ok = !xo_is_analysing(ctx) || analyse_inner(&done, out, job, values);
        ok = done ? ok
                  : (xo_range_read(&job->range, values, job->frame) || xo_at(ctx, values->span)) &&
                        take_range(job);
    }
    xo_range_clear(&job->range);
    if (!done) {
        xo_accumulator_finish(out, &job->total, ctx);
    }
    ctx->tracker = tracker;
    return ok || xo_at(ctx, job->loop->span);
}

bool xo_loop_total(xo_number *out, xo_value *random_terms, const xo_node *loop, size_t clause,
                   bool product, xo_frame *frame) {
    return walk_clause(
        out, &(walk){loop, clause, frame, .total.product = product, .random_terms = random_terms});
}

bool xo_loop_limit(xo_number *out, const xo_node *loop, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const xo_node *values = loop->children[1]->children[0];
    if (values->kind != XO_NODE_RANGE || values->children[1]->kind != XO_NODE_INFINITY) {
        return xo_fail_at(ctx, values->span, "the range of a limit must end in inf") ||
               xo_cure(ctx, "write it as in: limit(n / (n + 1) for n in 1..inf)");
    }
    if (xo_clause_test(loop->children[1])) {
        return xo_fail_at(ctx, xo_clause_test(loop->children[1])->span,
                          "a limit takes no filter") ||
               xo_cure(ctx, "choose the terms with the range, as in: for n in 0..inf step 2");
    }
    walk job = {loop, 1, frame, .for_limit = true};
    pieces later = {0};
    xo_tracker *tracker = xo_loop_is_fixed(loop, 1, frame) ? xo_tracker_suspend(ctx) : ctx->tracker;
    const bool read =
        (!xo_is_analysing(ctx) || xo_require_plain(XO_VARIED, "an inner limit", ctx)) &&
        xo_range_read(&job.range, values, frame);
    bool ok = read && plan(&later, &job);
    /* The earlier turns have no part in the limit, but a fault among them is still one. */
    for (size_t i = 0; ok && i < later.count; i++) {
        ok = later.items[i].closed || take_stretch(&job, &later.items[i]);
    }
    xo_accumulator_finish(out, &job.total, ctx);
    ok = ok && evaluate_form(out, XO_SERIES_LIMIT, &later.items[later.count - 1], ctx);
    ok = ok || (read && wants_analysis(ctx) && analyse_instead(out, XO_SERIES_LIMIT, &job));
    ctx->tracker = tracker;
    pieces_clear(&later);
    xo_range_clear(&job.range);
    return ok || xo_at(ctx, loop->span);
}
