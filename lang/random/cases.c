#include "lang/random/cases.h"

#include "exact/guard.h"
#include "lang/random/growth.h"
#include "lang/random/support.h"
#include "lang/random/tally.h"
#include "numeric/trace.h"

enum { CASES_PER_WATCH = 64 };

typedef struct walk walk;

/* One clause under way. */
typedef struct {
    walk *job;
    const xo_node *clause;
    bool depends; /* on an earlier variable, so that it is worked out for each of their cases */
    xo_value source;
    xo_support support;
    fmpz_t weight; /* of the present case of this clause and those before it */
    fmpz_t denominator;
} level;

struct walk {
    const xo_node *loop;
    xo_frame *frame;
    level *levels;
    size_t count;
    size_t counted; /* in the pass that counts cases, the level at which it stops; else `count` */
    double cases;
    const xo_variate *drawn; /* NULL, or the draws that no outcome may rest on */
    uint64_t latest_draw;    /* before the loop began */
    xo_variate *result;
    xo_tally tally;
};

static bool enter(level *at);
static bool draw_items(xo_value *out, const xo_value *value, const xo_node *node, xo_frame *frame);

static bool open_source(level *at) {
    const xo_node *node = at->clause->children[0];
    xo_frame *frame = at->job->frame;
    xo_context *ctx = frame->ctx;
    const bool listed = node->kind == XO_NODE_RANGE;
    if (!listed && at->source.kind == XO_VALUE_EMPTY && !xo_evaluate(&at->source, node, frame)) {
        return false;
    }
    if (listed || at->source.kind == XO_VALUE_LIST) {
        return xo_fail_at(ctx, node->span,
                          "this is a list among random values: one of its items may be meant to be "
                          "drawn, or each to be taken in turn") ||
               xo_cure(ctx, "to draw one, write die([...]); to take each, give it a loop of its "
                            "own, as in: sum(x * k for k in 1..3) for x in X");
    }
    if (at->source.kind != XO_VALUE_RANDOM) {
        xo_value plain = at->source;
        at->source.kind = XO_VALUE_EMPTY;
        const bool ok = xo_require_kind(&plain, XO_VALUE_NUMBER, ctx) &&
                        xo_value_make_random(&at->source, xo_random_constant(&plain.number, ctx));
        xo_value_clear(&plain);
        if (!ok) {
            return xo_at(ctx, node->span);
        }
    }
    if (!xo_support_open(&at->support, at->source.random, ctx)) {
        return xo_at(ctx, node->span);
    }
    xo_tally_read(&at->job->tally, at->support.law);
    return true;
}

static void close_source(level *at) {
    xo_support_clear(&at->support);
    xo_value_clear(&at->source);
}

static bool add_random_outcome(walk *job, xo_value *box, const level *last) {
    const xo_node *body = job->loop->children[0];
    xo_context *ctx = job->frame->ctx;
    xo_value outcome = {0};
    bool ok = draw_items(&outcome, box, body, job->frame) &&
              (!job->drawn || xo_require_independent(job->drawn, outcome.random, body,
                                                     job->frame->evaluator->sheet, ctx));
    if (ok) {
        xo_variate_rest_on(job->result, outcome.random, job->latest_draw);
        ok = xo_tally_add(&job->tally, XO_BOXED, &outcome, last->weight, last->denominator, ctx);
    }
    xo_value_clear(&outcome);
    return ok;
}

static inline bool add_outcome(walk *job, const level *last) {
    xo_value box;
    box.kind = XO_VALUE_EMPTY;
    const xo_word word = xo_run(job->loop->children[0], &box, job->frame);
    const bool ok = word != XO_FAILED &&
                    (xo_holds_random(&box) ? add_random_outcome(job, &box, last)
                                           : xo_tally_add(&job->tally, word, &box, last->weight,
                                                          last->denominator, job->frame->ctx));
    xo_value_clear(&box);
    return ok;
}

static inline void multiply(fmpz_t out, const fmpz_t a, const fmpz_t b) {
    const bool small = !COEFF_IS_MPZ(*out) && !COEFF_IS_MPZ(*a) && !COEFF_IS_MPZ(*b);
    if (small && xo_word_multiply(*a, *b) != XO_BOXED) {
        *out = *a * *b;
    } else {
        fmpz_mul(out, a, b);
    }
}

static bool take_case(const fmpz_t weight, const fmpz_t denominator, void *data) {
    level *at = data;
    walk *job = at->job;
    xo_context *ctx = job->frame->ctx;
    multiply(at->weight, weight, at == job->levels ? &(fmpz){1} : at[-1].weight);
    multiply(at->denominator, denominator, at == job->levels ? &(fmpz){1} : at[-1].denominator);
    bool passes = true;
    bool ok = ((ulong)ctx->turns++ % CASES_PER_WATCH != 0 || xo_work(ctx, CASES_PER_WATCH)) &&
              (at->clause->count == 1 || xo_clause_passes(&passes, at->clause, job->frame));
    if (ok && passes) {
        ok = at + 1 == job->levels + job->count ? add_outcome(job, at) : enter(at + 1);
    } else if (ok && job->counted == job->count) {
        xo_tally_exclude(&job->tally, at->weight, at->denominator);
    }
    if (!ok && ctx->failure.status != XO_LIMIT) {
        xo_failure_within_loop(ctx, at->clause->name, &job->frame->slots[at->clause->index]);
    }
    return ok;
}

/* Whether the cases of a later level can be counted only by going through the earlier ones. */
static bool is_irregular(const level *at) {
    return at->depends || xo_clause_test(at[-1].clause);
}

/* The cases from this level on, as far as they are regular. */
static double cases_ahead(const level *at) {
    double count = at->support.count;
    for (const level *end = at->job->levels + at->job->count; ++at < end && !is_irregular(at);) {
        count *= at->support.count;
    }
    return count;
}

static bool enter(level *at) {
    walk *job = at->job;
    xo_context *ctx = job->frame->ctx;
    bool ok =
        xo_stack_has_room(ctx) && (!at->depends || open_source(at)) &&
        (job->counted == job->count || xo_require_few_cases(job->cases + cases_ahead(at), ctx));
    if (ok && at == job->levels + job->counted) {
        job->cases += cases_ahead(at);
    } else if (ok) {
        const bool counting = job->counted < job->count;
        if (!counting) {
            xo_tally_open(&job->tally, &at->support);
        }
        ok = xo_support_each(&at->support, &job->frame->slots[at->clause->index], take_case, at,
                             ctx);
        if (!counting) {
            xo_tally_close(&job->tally);
        }
    }
    if (at->depends) {
        close_source(at);
    }
    return ok;
}

static bool uses_clause(const xo_node *node, const xo_node *clause) {
    bool uses = false;
    for (size_t i = 0; !uses && i < xo_clause_variable_count(clause); i++) {
        uses = xo_uses_variable(node, xo_clause_variable(clause, i)->index);
    }
    return uses;
}

/* Opens the sources that do not change, and refuses too many cases before the first is taken. */
static bool prepare(walk *job) {
    xo_context *ctx = job->frame->ctx;
    bool ok = true;
    for (size_t i = 0; ok && i < job->count; i++) {
        level *at = &job->levels[i];
        at->job = job;
        at->clause = job->loop->children[i + 1];
        for (size_t earlier = 0; !at->depends && earlier < i; earlier++) {
            at->depends = uses_clause(at->clause->children[0], job->levels[earlier].clause);
        }
        job->counted = i > 0 && is_irregular(at) ? i : job->counted;
        ok = at->depends || open_source(at);
    }
    ok = ok && enter(job->levels);
    job->counted = job->count;
    return ok &&
           ((double)ctx->turns + job->cases <= XO_MOST_TURNS ||
            xo_fail(ctx, XO_LIMIT, "these loops are past the limit of %d turns for one result",
                    XO_MOST_TURNS) ||
            xo_cure(ctx, "define what does not change outside the loop"));
}

static bool go_through(xo_value *out, const xo_node *loop, const xo_value *first,
                       const xo_variate *drawn, xo_frame *frame) {
    walk job = {loop, frame, XO_NEW(level, loop->count - 1), loop->count - 1, .drawn = drawn};
    job.latest_draw = xo_latest_draw();
    job.result = xo_value_make_variate(out, XO_RANDOM_NUMBER);
    if (first) {
        xo_value_copy(&job.levels[0].source, first);
    }
    if (drawn) {
        xo_variate_rest_on(job.result, drawn, UINT64_MAX);
    }
    mag_inf(job.result->size.size);
    xo_tally_init(&job.tally, frame->ctx);
    xo_trace_fold(frame->ctx, 1);
    const bool ok = prepare(&job) && enter(job.levels) &&
                    xo_tally_shape(job.result, &job.tally, frame->ctx) &&
                    (!job.tally.unlisted || job.result->shape == XO_RANDOM_EVENT ||
                     xo_bound_body(job.result, loop, frame)) &&
                    xo_tally_finish(job.result, &job.tally, frame->ctx);
    xo_trace_fold(frame->ctx, -1);
    for (size_t i = 0; i < job.count; i++) {
        close_source(&job.levels[i]);
        fmpz_clear(job.levels[i].weight);
        fmpz_clear(job.levels[i].denominator);
    }
    xo_free(job.levels);
    xo_tally_clear(&job.tally);
    return ok;
}

bool xo_draw_loop(xo_value *out, const xo_node *loop, const xo_value *first, xo_frame *frame) {
    return go_through(out, loop, first, NULL, frame);
}

/* Operations */

/* An operation written as a loop, `f(a, b) for a in A, b in B`, in a frame that has the slots of
 * the caller's and two more for each operand: for its value, and for a draw of that. */
typedef struct {
    xo_arena nodes;
    xo_node *body;
    xo_node *loop;
    xo_frame frame;
    xo_value drawn; /* rests on the draws of all operands that are drawn */
} rewriting;

static xo_node *new_node(rewriting *form, xo_node model, size_t room) {
    xo_node *node = XO_ARENA_NEW(&form->nodes, xo_node, 1);
    *node = model;
    node->children = XO_ARENA_NEW(&form->nodes, xo_node *, room);
    return node;
}

static xo_node *new_local(rewriting *form, const xo_node *written, uint32_t slot) {
    const bool named =
        written->count == 0 && (written->kind == XO_NODE_LOCAL || written->kind == XO_NODE_DEFINED);
    return new_node(form,
                    (xo_node){.kind = XO_NODE_LOCAL,
                              .span = written->span,
                              .name = named ? written->name : "the draw",
                              .index = slot,
                              .relation = written->relation},
                    0);
}

static bool rewrite_operand(rewriting *form, size_t position, xo_operand operand, uint32_t slot) {
    xo_frame *frame = &form->frame;
    const xo_node *written = form->body->children[position];
    xo_value *value = &frame->slots[slot];
    form->body->children[position] = new_local(form, written, slot);
    if (!operand.drawn || !xo_holds_random(operand.value)) {
        xo_value_copy(value, operand.value);
        return true;
    }
    if (!draw_items(value, operand.value, written, frame) ||
        !xo_require_independent(form->drawn.random, value->random, written, frame->evaluator->sheet,
                                frame->ctx)) {
        return false;
    }
    xo_variate_rest_on(form->drawn.random, value->random, UINT64_MAX);
    xo_node *clause = new_node(form, *new_local(form, written, slot + 1), 1);
    clause->kind = XO_NODE_CLAUSE;
    clause->children[clause->count++] = form->body->children[position];
    form->body->children[position] = new_local(form, written, slot + 1);
    form->loop->children[form->loop->count++] = clause;
    return true;
}

bool xo_by_cases(xo_value *out, const xo_node *node, const xo_operand *operands, xo_frame *frame) {
    rewriting *form = XO_NEW(rewriting, 1);
    form->body = new_node(form, *node, node->count);
    memcpy((void *)form->body->children, (const void *)node->children,
           node->count * sizeof(xo_node *));
    form->loop =
        new_node(form, (xo_node){.kind = XO_NODE_LOOP, .span = node->span}, node->count + 1);
    form->loop->children[form->loop->count++] = form->body;
    xo_value_make_variate(&form->drawn, XO_RANDOM_NUMBER);
    xo_frame_init(&form->frame, frame->evaluator,
                  &(xo_formula){.slots = frame->slot_count + 2 * (uint32_t)node->count});
    form->frame.printed = frame->printed;
    for (uint32_t i = 0; i < frame->slot_count; i++) {
        xo_value_copy(&form->frame.slots[i], &frame->slots[i]);
    }
    bool ok = xo_stack_has_room(frame->ctx);
    for (uint32_t i = 0; ok && i < node->count; i++) {
        ok = !operands[i].value || rewrite_operand(form, i, operands[i], frame->slot_count + 2 * i);
    }
    ok = ok && (form->loop->count == 1
                    ? xo_evaluate(out, form->body, &form->frame)
                    : go_through(out, form->loop, NULL, form->drawn.random, &form->frame));
    xo_frame_clear(&form->frame);
    xo_value_clear(&form->drawn);
    xo_arena_clear(&form->nodes);
    xo_free(form);
    return ok;
}

/* A list that holds random values, as one random list. Any other value is copied. */
static bool draw_items(xo_value *out, const xo_value *value, const xo_node *node, xo_frame *frame) {
    if (value->kind != XO_VALUE_LIST || !value->list->holds_random) {
        xo_value_copy(out, value);
        return true;
    }
    const size_t count = value->list->values.count;
    xo_node item = {.kind = XO_NODE_LIST, .span = node->span};
    xo_node list = {XO_NODE_LIST, node->span, XO_NEW(xo_node *, count), .count = count};
    xo_operand *operands = XO_NEW(xo_operand, count);
    for (size_t i = 0; i < count; i++) {
        list.children[i] = &item;
        operands[i] = (xo_operand){&value->list->values.items[i], true};
    }
    const bool ok = xo_by_cases(out, &list, operands, frame);
    xo_free(operands);
    xo_free((void *)list.children);
    return ok;
}
