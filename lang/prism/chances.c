#include "lang/prism/chances.h"

#include "exact/guard.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "numeric/trace.h"

#include <assert.h>
#include <flint/fmpq_mpoly.h>

/* The pool */

enum { MEMOS = 1 << 12 };

/* The latest sum or product with one hash. */
struct xo_pm_memo {
    xo_node_kind kind;
    xo_number_id a, b, result;
};

void xo_pm_pool_init(xo_pm_pool *pool, xo_frame *frame) {
    *pool = (xo_pm_pool){frame, .memos = XO_NEW(struct xo_pm_memo, MEMOS)};
    xo_chain_init(&pool->table, NULL, NULL);
}

void xo_pm_pool_clear(xo_pm_pool *pool) {
    xo_free(pool->memos);
    xo_chain_clear(&pool->table);
}

xo_number_id xo_pm_fraction(xo_pm_pool *pool, slong top, slong bottom) {
    return top == bottom ? XO_ONE_ID
                         : xo_chain_share(&pool->table, &(xo_number){.fraction = {{top, bottom}}});
}

static bool needs_steps(const xo_number *x, const xo_context *ctx) {
    return ctx->trace && !xo_number_is_exact(x);
}

/* With 1, records all but exact arithmetic; with -1, ends that. */
static void record_inexact(xo_context *ctx, int change) {
    assert(change < 0 || ctx->unrecorded > 0);
    ctx->unrecorded -= change;
    xo_trace_fold(ctx, change);
}

xo_number_id xo_pm_combine(xo_pm_pool *pool, xo_node_kind kind, xo_number_id a, xo_number_id b) {
    assert(kind == XO_NODE_ADD || kind == XO_NODE_MULTIPLY);
    struct xo_pm_memo *memo = &pool->memos[xo_hash_mix(xo_hash_mix(kind, a) << 8, b) % MEMOS];
    if (memo->kind == kind && memo->a == a && memo->b == b) {
        return memo->result;
    }
    xo_context *ctx = pool->frame->ctx;
    void (*operation)(xo_number *, const xo_number *, const xo_number *, const xo_context *) =
        kind == XO_NODE_ADD ? xo_number_add : xo_number_mul;
    xo_number x;
    xo_number_init(&x);
    operation(&x, xo_pm_number(pool, a), xo_pm_number(pool, b), ctx);
    if (needs_steps(&x, ctx)) {
        record_inexact(ctx, 1);
        operation(&x, xo_pm_number(pool, a), xo_pm_number(pool, b), ctx);
        record_inexact(ctx, -1);
    }
    *memo = (struct xo_pm_memo){kind, a, b, xo_chain_share(&pool->table, &x)};
    xo_number_clear(&x);
    return memo->result;
}

bool xo_pm_evaluate_recorded(xo_number *out, const xo_node *node, xo_frame *frame) {
    bool ok = xo_pm_evaluate(out, node, frame);
    if (ok && needs_steps(out, frame->ctx)) {
        record_inexact(frame->ctx, 1);
        ok = xo_pm_evaluate(out, node, frame);
        record_inexact(frame->ctx, -1);
    }
    return ok;
}

bool xo_pm_intern(xo_number_id *id, xo_pm_pool *pool, const xo_node *node) {
    if (node->kind == XO_NODE_NUMBER) {
        *id =
            xo_number_is_one(node->number) ? XO_ONE_ID : xo_chain_share(&pool->table, node->number);
        return true;
    }
    xo_number x;
    xo_number_init(&x);
    const bool ok = xo_pm_evaluate_recorded(&x, node, pool->frame);
    *id = ok ? xo_chain_share(&pool->table, &x) : XO_ZERO_ID;
    xo_number_clear(&x);
    return ok;
}

/* No bounds can show that irrational chances add up to 1, so that is proved by algebra: each root
 * or logarithm becomes an unknown, and the sum must be 1 as a rational function of the unknowns. */

enum { MOST_UNKNOWNS = 16, MOST_TERMS = 1000, MOST_POWER = 64, MOST_BITS = 1 << 16 };

typedef struct {
    xo_pm_pool *pool;
    fmpq_mpoly_ctx_t ring;
    const xo_node *unknowns[MOST_UNKNOWNS];
    slong count;
    bool too_large; /* the proof was given up, and the ratios mean nothing */
} algebra;

/* The bottom is not 0 at the unknowns' values, since the machine has made each division. */
typedef struct {
    fmpq_mpoly_t top, bottom;
} ratio;

static void ratio_init(ratio *x, const algebra *a) {
    fmpq_mpoly_init(x->top, a->ring);
    fmpq_mpoly_init(x->bottom, a->ring);
    fmpq_mpoly_one(x->top, a->ring);
    fmpq_mpoly_one(x->bottom, a->ring);
}

static void ratio_clear(ratio *x, const algebra *a) {
    fmpq_mpoly_clear(x->top, a->ring);
    fmpq_mpoly_clear(x->bottom, a->ring);
}

static bool is_short(const fmpq_mpoly_t x, const algebra *a) {
    return fmpq_mpoly_length(x, a->ring) <= MOST_TERMS &&
           fmpq_mpoly_total_degree_si(x, a->ring) <= MOST_TERMS &&
           fmpq_height_bits(x->content) + (ulong)FLINT_ABS(fmpz_mpoly_max_bits(x->zpoly)) <=
               MOST_BITS;
}

/* x = x + y, x - y, x * y or x / y. */
static void combine(ratio *x, xo_node_kind kind, const ratio *y, algebra *a) {
    const bool is_sum = kind == XO_NODE_ADD || kind == XO_NODE_SUBTRACT;
    fmpq_mpoly_t added;
    fmpq_mpoly_init(added, a->ring);
    fmpq_mpoly_scalar_mul_si(added, y->top, is_sum ? (kind == XO_NODE_ADD ? 1 : -1) : 0, a->ring);
    if (!is_sum || !fmpq_mpoly_equal(x->bottom, y->bottom, a->ring)) {
        fmpq_mpoly_mul(added, added, x->bottom, a->ring);
        fmpq_mpoly_mul(x->top, x->top, kind == XO_NODE_MULTIPLY ? y->top : y->bottom, a->ring);
        fmpq_mpoly_mul(x->bottom, x->bottom, kind == XO_NODE_DIVIDE ? y->top : y->bottom, a->ring);
    }
    fmpq_mpoly_add(x->top, x->top, added, a->ring);
    fmpq_mpoly_clear(added, a->ring);
    a->too_large = !is_short(x->top, a) || !is_short(x->bottom, a);
}

static bool written_alike(const xo_node *x, const xo_node *y) {
    if (x == y) {
        return true;
    }
    bool alike = x->kind == y->kind && x->count == y->count && x->index == y->index &&
                 x->relation == y->relation && x->builtin == y->builtin &&
                 (x->kind != XO_NODE_NUMBER || xo_number_identical(x->number, y->number));
    for (size_t i = 0; alike && i < x->count; i++) {
        alike = written_alike(x->children[i], y->children[i]);
    }
    return alike;
}

static void set_unknown(ratio *x, const xo_node *node, algebra *a) {
    slong index = 0;
    while (index < a->count && !written_alike(a->unknowns[index], node)) {
        index++;
    }
    if (index == MOST_UNKNOWNS) {
        a->too_large = true;
        return;
    }
    a->unknowns[index] = node;
    a->count = FLINT_MAX(a->count, index + 1);
    fmpq_mpoly_gen(x->top, index, a->ring);
}

static bool translate(ratio *x, const xo_node *node, algebra *a);

/* Combines x with the expression, `times` times over. */
static bool apply(ratio *x, xo_node_kind kind, const xo_node *node, slong times, algebra *a) {
    ratio y;
    ratio_init(&y, a);
    const bool ok = a->too_large || translate(&y, node, a);
    for (slong i = 0; ok && !a->too_large && i < times; i++) {
        combine(x, kind, &y, a);
    }
    ratio_clear(&y, a);
    return ok;
}

static bool translate_power(ratio *x, const xo_node *node, algebra *a) {
    xo_number_id id = XO_ZERO_ID;
    if (!xo_pm_intern(&id, a->pool, node->children[1])) {
        return false;
    }
    const xo_number *power = xo_pm_number(a->pool, id);
    if (!xo_number_is_whole(power) || fmpq_cmp_si(power->fraction, MOST_POWER) > 0 ||
        fmpq_cmp_si(power->fraction, -MOST_POWER) < 0) {
        set_unknown(x, node, a);
        return true;
    }
    const slong n = fmpz_get_si(fmpq_numref(power->fraction));
    return apply(x, n < 0 ? XO_NODE_DIVIDE : XO_NODE_MULTIPLY, node->children[0], FLINT_ABS(n), a);
}

/* x starts as 1. */
static bool translate(ratio *x, const xo_node *node, algebra *a) {
    xo_frame *frame = a->pool->frame;
    xo_number_id id = XO_ZERO_ID;
    if (!xo_pm_intern(&id, a->pool, node) || !xo_work(frame->ctx, MOST_TERMS) ||
        !xo_stack_has_room(frame->ctx)) {
        return false;
    }
    const xo_number *value = xo_pm_number(a->pool, id);
    if (xo_number_is_exact(value)) {
        fmpq_mpoly_set_fmpq(x->top, value->fraction, a->ring);
        return true;
    }
    bool truth = false;
    const xo_node_kind kind = node->builtin == &XO_PM_DIVIDE ? XO_NODE_DIVIDE : node->kind;
    switch (kind) {
    case XO_NODE_IF:
        return xo_evaluate_truth(&truth, node->children[0], frame) &&
               translate(x, node->children[truth ? 1 : 2], a);
    case XO_NODE_NEGATE:
        fmpq_mpoly_zero(x->top, a->ring);
        return apply(x, XO_NODE_SUBTRACT, node->children[0], 1, a);
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
    case XO_NODE_MULTIPLY:
    case XO_NODE_DIVIDE:
        return translate(x, node->children[0], a) && apply(x, kind, node->children[1], 1, a);
    case XO_NODE_POWER:
        return translate_power(x, node, a);
    default:
        set_unknown(x, node, a);
        return true;
    }
}

static bool prove_sum_is_one(bool *proved, const xo_pm_command *command, xo_pm_pool *pool) {
    algebra a = {.pool = pool};
    fmpq_mpoly_ctx_init(a.ring, MOST_UNKNOWNS, ORD_LEX);
    ratio sum;
    ratio_init(&sum, &a);
    bool ok = translate(&sum, command->updates.items[0].chance, &a);
    for (size_t i = 1; ok && i < command->updates.count; i++) {
        ok = apply(&sum, XO_NODE_ADD, command->updates.items[i].chance, 1, &a);
    }
    *proved = !a.too_large && fmpq_mpoly_equal(sum.top, sum.bottom, a.ring);
    ratio_clear(&sum, &a);
    fmpq_mpoly_ctx_clear(a.ring);
    return ok;
}

/* Distributions */

/* For chances that look rounded, names the simplest fractions near them, if those add up to 1. */
static void suggest_fractions(const xo_number_id *chances, size_t count, const fmpq_t total,
                              const xo_pm_pool *pool) {
    enum { NEAR = 50 }; /* a sum that is off by more than 1 / NEAR is no matter of rounding */
    xo_number *work = xo_numbers_new(4);
    fmpq *gap = work[0].fraction;
    fmpq *low = work[1].fraction;
    fmpq *simplest = work[2].fraction;
    fmpq *sum = work[3].fraction;
    fmpq_sub_si(gap, total, 1);
    fmpq_abs(gap, gap);
    xo_text list = {0};
    bool ok = fmpq_cmp(gap, &(fmpq){1, NEAR}) <= 0;
    for (size_t i = 0; ok && i < count; i++) {
        const fmpq *chance = xo_pm_number(pool, chances[i])->fraction;
        fmpq_sub(low, chance, gap);
        fmpq_add(simplest, chance, gap);
        fmpq_simplest_between(simplest, low, simplest);
        fmpq_add(sum, sum, simplest);
        xo_text_add(&list, i > 0 ? ", " : "");
        xo_text_add_fmpq(&list, simplest);
        ok = fmpq_sgn(simplest) == fmpq_sgn(chance) && list.length < XO_MESSAGE_BYTES / 2;
    }
    if (ok && fmpq_is_one(sum)) {
        xo_failure_set_cure(pool->frame->ctx,
                            "decimals are read exactly; if you mean %s, write those",
                            xo_text_string(&list));
    }
    xo_text_clear(&list);
    xo_numbers_free(work, 4);
}

static bool check_sum(xo_number_id sum, const xo_number_id *chances, const xo_pm_command *command,
                      xo_pm_pool *pool) {
    xo_context *ctx = pool->frame->ctx;
    const xo_doubt doubt = xo_pm_number(pool, sum)->doubt;
    bool proved = sum == XO_ONE_ID;
    if (doubt && !(doubt & XO_VARIED) && !prove_sum_is_one(&proved, command, pool)) {
        return false;
    }
    if (proved) {
        return true;
    }
    if (doubt == XO_ROUNDED) {
        return xo_imprecise(ctx, doubt, "a chance of this command is too long a fraction");
    }
    const xo_number *total = xo_pm_number(pool, sum);
    if (doubt & XO_VARIED) {
        return xo_fail(ctx, XO_INVALID,
                       "the chances of this command add up to 1 only for some values of the "
                       "unknowns") ||
               xo_cure(ctx, "write the last chance as 1 minus the others");
    }
    if (doubt) {
        return xo_fail(ctx, XO_INVALID,
                       "the chances of this command add up to %s, which is not shown to be 1",
                       xo_brief(total).text) ||
               xo_cure(ctx, "write the last chance as 1 minus the others");
    }
    xo_failure_set(ctx, XO_INVALID, 0, "the chances of this command add up to %s, not 1",
                   xo_brief(total).text);
    xo_failure_set_cure(ctx, "decimals are read exactly: write a fraction such as 1/3 for one that "
                             "is rounded, or the last chance as 1 minus the others");
    suggest_fractions(chances, command->updates.count, total->fraction, pool);
    return false;
}

/* One that is unknown must be above 0, so that the graph is the same for all its values. */
static bool check_sign(const xo_number *chance, xo_context *ctx) {
    if (chance->doubt & XO_VARIED) {
        return xo_require_positive(chance, "a chance of this command", ctx);
    }
    int sign = 0;
    if (!xo_number_sign(&sign, chance, ctx)) {
        return false;
    }
    return sign >= 0 ||
           xo_fail(ctx, XO_INVALID, "a chance of this command is %s, which is negative",
                   xo_brief(chance).text);
}

bool xo_pm_find_chances(xo_number_id *chances, const xo_pm_command *command, xo_pm_pool *pool) {
    xo_number_id sum = XO_ZERO_ID;
    for (size_t i = 0; i < command->updates.count; i++) {
        if (!xo_pm_intern(&chances[i], pool, command->updates.items[i].chance) ||
            !check_sign(xo_pm_number(pool, chances[i]), pool->frame->ctx)) {
            return false;
        }
        sum = xo_pm_add(pool, sum, chances[i]);
    }
    return check_sum(sum, chances, command, pool);
}
