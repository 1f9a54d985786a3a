#include "numeric/tracker.h"

#include "numeric/provenance.h"

#include <stdlib.h>

/* No step of a trace is this large. An inner tracker has steps that the outer never reaches. */
enum { FIRST_STEP = 1 << 24, MOST_ENTRIES = 1 << 22, STRIDE = 4 * MOST_ENTRIES };
_Static_assert(FIRST_STEP > (int)XO_MOST_RECORDED, "a term is never taken for a step");

void xo_tracker_begin(xo_tracker *tracker, const xo_tracker_rules *rules, xo_context *ctx) {
    xo_tracker *outer = ctx->tracker;
    *tracker = (xo_tracker){.rules = rules,
                            .forks = -1,
                            .first = outer ? outer->first + STRIDE : FIRST_STEP,
                            .outer = outer,
                            .ctx = ctx};
    ctx->tracker = tracker;
    ctx->unrecorded++;
}

void xo_tracker_end(xo_tracker *tracker, xo_context *ctx) {
    for (size_t i = 0; i < tracker->entries.count; i++) {
        xo_number_clear(&tracker->entries.items[i].shown);
    }
    xo_free(tracker->entries.items);
    xo_index_clear(&tracker->index);
    xo_free(tracker->refusal);
    ctx->tracker = tracker->outer;
    ctx->unrecorded--;
}

bool xo_require_plain(xo_doubt doubt, const char *what, xo_context *ctx) {
    if (xo_tracks(doubt, ctx) && ctx->tracker->analytic) {
        return xo_fail(ctx, XO_UNDECIDED, "%s is the cause: it has no known form in the variable",
                       what);
    }
    return !xo_tracks(doubt, ctx) || !ctx->tracker->formal ||
           xo_fail(ctx, XO_UNDECIDED, "%s has no formula in the unknowns", what) ||
           xo_cure(ctx, "a formula is a quotient of polynomials; give the unknown a value with "
                        "--set, or make a table or a plot over it");
}

static xo_tracker_entry *add_entry(xo_tracker *tracker, const xo_number *shown, void *term) {
    xo_tracker_entry *entry = XO_PUSH(tracker->entries);
    xo_number_init(&entry->shown);
    xo_number_set(&entry->shown, shown);
    entry->term = term;
    return entry;
}

void xo_tracker_give(xo_number *out, xo_tracker *tracker, void *term, const arb_t ball) {
    fmpq_zero(out->fraction);
    arb_set(out->ball, ball);
    out->doubt = XO_VARIED | XO_IRRATIONAL;
    out->step = tracker->first + (xo_step)tracker->entries.count;
    add_entry(tracker, out, term);
}

/* Code may change a number in place, so the step alone proves nothing. */
static const xo_tracker_entry *entry_of(const xo_tracker *tracker, const xo_number *x) {
    const size_t at = (size_t)(abs(x->step) - tracker->first);
    if (!(x->doubt & XO_VARIED) || at >= tracker->entries.count) {
        return NULL;
    }
    const xo_tracker_entry *entry = &tracker->entries.items[at];
    const arb_struct *ball = entry->shown.ball;
    const int sign = arf_sgn(arb_midref(x->ball));
    const bool same = entry->term && fmpq_is_zero(x->fraction) &&
                      mag_equal(arb_radref(ball), arb_radref(x->ball)) &&
                      arf_cmpabs(arb_midref(ball), arb_midref(x->ball)) == 0 &&
                      arf_sgn(arb_midref(ball)) == (x->step < 0 ? -sign : sign);
    return same ? entry : NULL;
}

xo_tracker *xo_tracker_of(xo_tracker *tracker, const xo_number *x) {
    while (tracker && !entry_of(tracker, x)) {
        tracker = tracker->outer;
    }
    return tracker;
}

bool xo_tracker_explain(bool ok, const xo_tracker *tracker, xo_context *ctx) {
    if (!ok && tracker->refusal && ctx->failure.status != XO_STOPPED) {
        const xo_place place = ctx->failure.place;
        ctx->failure = *tracker->refusal;
        ctx->failure.place = place;
    }
    return ok;
}

typedef struct {
    const xo_tracker *tracker;
    const xo_number *constant; /* or NULL for an operation */
    const xo_arithmetic_rule *rule;
    void *operands[2];
} entry_key;

static bool is_entry(const void *data, uint32_t item) {
    const entry_key *key = data;
    const xo_tracker_entry *entry = &key->tracker->entries.items[item];
    return entry->rule == key->rule &&
           (key->constant
                ? fmpq_equal(entry->shown.fraction, key->constant->fraction)
                : entry->operands[0] == key->operands[0] && entry->operands[1] == key->operands[1]);
}

static void *term_of_constant(xo_tracker *tracker, const xo_number *x, xo_context *ctx) {
    const uint64_t hash = xo_number_hash(0, x);
    const uint32_t found =
        xo_index_find(&tracker->index, hash, is_entry, &(entry_key){tracker, .constant = x});
    if (found != XO_ABSENT) {
        return tracker->entries.items[found].term;
    }
    void *term = tracker->rules->term_of(tracker, x, ctx);
    if (term) {
        xo_index_add(&tracker->index, hash, (uint32_t)tracker->entries.count);
        add_entry(tracker, x, term);
    }
    return term;
}

void *xo_tracker_term(const xo_number *x, xo_context *ctx) {
    xo_tracker *tracker = ctx->tracker;
    if (xo_number_is_exact(x)) {
        return term_of_constant(tracker, x, ctx);
    }
    const xo_tracker_entry *entry = entry_of(tracker, x);
    if (!entry) {
        return tracker->rules->term_of(tracker, x, ctx);
    }
    if (x->step > 0) {
        return entry->term;
    }
    xo_number negated;
    xo_number_init(&negated);
    xo_number_neg(&negated, x);
    xo_number_sub(&negated, &XO_NUMBER_ZERO, &negated, ctx);
    void *term = xo_tracker_term(&negated, ctx);
    xo_number_clear(&negated);
    return term;
}

static bool apply(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                  const xo_number *b, xo_context *ctx) {
    return rule->unary ? rule->unary(out, a, ctx) : rule->binary(out, a, b, ctx);
}

bool xo_apply_plainly(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                      const xo_number *b, xo_context *ctx) {
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    const bool ok = apply(out, rule, a, b, ctx);
    out->step = 0;
    ctx->tracker = tracker;
    return ok;
}

/* An operation that was done before is looked up, so that a recursion knows its arguments again. */
static bool track(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                  const xo_number *b, xo_context *ctx) {
    xo_tracker *tracker = ctx->tracker;
    if (tracker->entries.count >= MOST_ENTRIES) {
        return xo_require_plain(XO_VARIED, "so long a computation", ctx) &&
               xo_apply_plainly(out, rule, a, b, ctx);
    }
    entry_key key = {tracker, NULL, rule, {xo_tracker_term(a, ctx)}};
    key.operands[1] = b && key.operands[0] ? xo_tracker_term(b, ctx) : NULL;
    if (!key.operands[b != NULL]) {
        return false;
    }
    const uint64_t hash = xo_hash_mix(xo_hash_mix((uintptr_t)rule, (uintptr_t)key.operands[0]),
                                      (uintptr_t)key.operands[1]);
    const uint32_t found = xo_index_find(&tracker->index, hash, is_entry, &key);
    if (found != XO_ABSENT) {
        xo_number_set(out, &tracker->entries.items[found].shown);
        return true;
    }
    if (!tracker->rules->operate(out, tracker, rule, key.operands[0], key.operands[1], ctx)) {
        return false;
    }
    xo_index_add(&tracker->index, hash, (uint32_t)tracker->entries.count);
    xo_tracker_entry *entry = add_entry(tracker, out, NULL);
    entry->rule = rule;
    memcpy((void *)entry->operands, (const void *)key.operands, sizeof key.operands);
    return true;
}

bool xo_operate(xo_number *out, const xo_arithmetic_rule *rule, const xo_number *a,
                const xo_number *b, xo_context *ctx) {
    if (xo_tracks(a->doubt | (b ? b->doubt : 0), ctx)) {
        if (rule->kind < XO_OP_COMPOSED ||
            (rule->kind == XO_OP_BINOMIAL && ctx->tracker->analytic && b &&
             (b->doubt & XO_VARIED))) {
            return track(out, rule, a, b, ctx);
        }
        const bool wary = xo_tracker_be_wary(false, ctx);
        const bool ok = apply(out, rule, a, b, ctx);
        xo_tracker_be_wary(wary, ctx);
        return ok;
    }
    if (!xo_tracing(ctx) && !ctx->provenance) {
        const bool ok = apply(out, rule, a, b, ctx);
        out->step = out->doubt & XO_VARIED ? 0 : out->step;
        return ok;
    }
    xo_number operands[2] = {XO_NUMBER_ZERO, XO_NUMBER_ZERO};
    xo_number_set(&operands[0], a);
    xo_number_set(&operands[1], b ? b : a);
    struct xo_provenance *provenance = ctx->provenance;
    ctx->provenance = NULL;
    ctx->unrecorded++;
    const bool ok = apply(out, rule, a, b, ctx);
    ctx->unrecorded--;
    ctx->provenance = provenance;
    if (ok) {
        xo_provenance_follow(out, rule, operands, b ? 2 : 1, ctx);
    }
    xo_number_clear(&operands[0]);
    xo_number_clear(&operands[1]);
    return ok;
}

bool xo_tracker_fork(bool *truth, xo_context *ctx) {
    xo_tracker *tracker = ctx->tracker;
    if (!xo_tracks(ctx->failure.doubt, ctx) || ctx->failure.status != XO_IMPRECISE ||
        tracker->forks < 0 || tracker->forks == XO_MOST_FORKS) {
        return false;
    }
    *truth = tracker->turns >> tracker->forks++ & 1;
    return true;
}
