#include "models/analysis/follow.h"

enum { MOST_DECISIONS = 40, MOST_PATHS = 600, ROOM = 20000 };

typedef struct {
    xo_fn *guard;
    xo_signs signs;
} condition;

typedef XO_ARRAY(condition) conditions;

typedef struct {
    xo_tracker tracker; /* first, so that the two have one address */
    xo_following now;
    xo_fn_pool *pool;
    conditions decisions; /* each with one sign */
    conditions demands;
    bool overflowed; /* it met too many comparisons */
    int paths;
    xo_fn *argument;
    xo_function f;
    void *data;
} follower;

static const xo_tracker_rules RULES;

xo_following xo_following_now(const xo_context *ctx) {
    return ctx->tracker && ctx->tracker->rules == &RULES ? ((const follower *)ctx->tracker)->now
                                                         : (xo_following){0};
}

xo_fn *xo_fn_of_number(const xo_number *x, xo_context *ctx) {
    return xo_tracker_term(x, ctx);
}

/* Nothing bounds a variable, so its ball is wider than any number that the limits allow. */
bool xo_number_of_fn(xo_number *out, xo_fn *f, xo_context *ctx) {
    if (f && f->kind == XO_FN_CONSTANT &&
        !(f->value.doubt && ((follower *)ctx->tracker)->pool->varied)) {
        xo_number_set(out, &f->value);
    } else if (f) {
        arb_t ball;
        arb_init(ball);
        arb_add_error_2exp_si(ball, WORD(1) << 30);
        xo_tracker_give(out, ctx->tracker, f, ball);
        arb_clear(ball);
    }
    return f != NULL;
}

static void *term_of(xo_tracker *tracker, const xo_number *x, xo_context *ctx) {
    xo_tracker *owner = x->doubt & XO_VARIED ? xo_tracker_of(tracker->outer, x) : NULL;
    if (owner && owner->rules == &RULES) {
        ctx->tracker = owner;
        xo_fn *f = xo_tracker_term(x, ctx);
        ctx->tracker = tracker;
        return f;
    }
    if ((x->doubt & XO_VARIED) && !owner) {
        xo_require_plain(x->doubt, "a part", ctx);
        return NULL;
    }
    return xo_fn_constant(((follower *)tracker)->pool, x);
}

/* ---- Comparisons ---- */

static xo_signs known_signs(const follower *it, const xo_fn *guard) {
    xo_signs signs = guard->signs;
    for (const xo_tracker *t = &it->tracker; t && t->rules == &RULES; t = t->outer) {
        const conditions *lists[] = {&((const follower *)t)->decisions,
                                     &((const follower *)t)->demands};
        for (size_t i = 0; i < XO_COUNT(lists); i++) {
            for (size_t j = 0; j < lists[i]->count; j++) {
                signs &= lists[i]->items[j].guard == guard ? lists[i]->items[j].signs : XO_ANY_SIGN;
            }
        }
    }
    return signs;
}

static xo_signs signs(xo_tracker *tracker, void *term, xo_context *ctx) {
    (void)ctx;
    follower *it = (follower *)tracker;
    xo_fn *guard = term;
    const xo_signs known = known_signs(it, guard);
    if ((known & (known - 1)) == 0 || !guard->variables) {
        return known ? known : XO_ANY_SIGN;
    }
    if (it->decisions.count == MOST_DECISIONS) {
        it->overflowed = true;
        return XO_ANY_SIGN;
    }
    *XO_PUSH(it->decisions) = (condition){guard, known & XO_POSITIVE ? XO_POSITIVE : XO_NEGATIVE};
    return it->decisions.items[it->decisions.count - 1].signs;
}

static bool restrict_signs(xo_tracker *tracker, void *term, xo_signs wanted, xo_context *ctx) {
    (void)ctx;
    follower *it = (follower *)tracker;
    const xo_signs known = known_signs(it, term);
    if ((known & wanted) && (known & ~wanted)) {
        *XO_PUSH(it->demands) = (condition){term, wanted};
    }
    return (known & wanted) != 0;
}

/* ---- Operations ---- */

static xo_fn *factorial(xo_fn_pool *p, xo_fn *x) {
    return xo_fn_require(p, x, XO_NOT_NEGATIVE, xo_fn_apply(p, XO_OP_GAMMA, xo_fn_add_si(p, x, 1)));
}

static xo_fn *gamma_quotient(xo_fn_pool *p, xo_fn *top, xo_fn *k, xo_fn *other) {
    return xo_fn_div(p, xo_fn_apply(p, XO_OP_GAMMA, top),
                     xo_fn_mul(p, xo_fn_apply(p, XO_OP_GAMMA, xo_fn_add_si(p, k, 1)),
                               xo_fn_apply(p, XO_OP_GAMMA, other)));
}

/* n! / (k! (n - k)!) for k <= n. Past that it is 0 for a count n, and else (-1)^k Gamma(k - n) /
 * (k! Gamma(-n)). */
static xo_fn *binomial(xo_fn_pool *p, xo_fn *n, xo_fn *k) {
    xo_fn *zero = xo_fn_ratio(p, 0, 1);
    xo_fn *rest = xo_fn_sub(p, n, k);
    const bool count = n->whole && !(n->signs & XO_NEGATIVE);
    const bool pole = !n->variables && n->whole && n->signs == XO_NEGATIVE;
    xo_fn *within =
        pole ? zero : gamma_quotient(p, xo_fn_add_si(p, n, 1), k, xo_fn_add_si(p, rest, 1));
    xo_fn *past = count ? zero
                        : xo_fn_mul(p, xo_fn_sign(p, k),
                                    gamma_quotient(p, xo_fn_neg(p, rest), k, xo_fn_neg(p, n)));
    if (n->whole) {
        past = xo_fn_branch(p, n, (xo_fn *[]){past, zero, zero});
    }
    xo_fn *value = xo_fn_branch(p, rest, (xo_fn *[]){past, within, within});
    return xo_fn_branch(p, k, (xo_fn *[]){zero, value, value});
}

static xo_fn *require_whole(xo_fn_pool *p, xo_fn *x, const char *name) {
    if (xo_fn_apply(p, XO_OP_FLOOR, x) == x) {
        return x;
    }
    xo_failure_set(p->ctx, XO_UNDECIDED, 0, "the count in %s is not shown to be whole", name);
    xo_failure_set_cure(p->ctx, "gamma takes any number");
    return NULL;
}

static xo_fn *choose(follower *it, xo_fn *a, xo_fn *b, bool greater, xo_context *ctx) {
    xo_fn *gap = xo_fn_sub(it->pool, a, b);
    const xo_signs found = gap ? signs(&it->tracker, gap, ctx) : XO_ANY_SIGN;
    if (gap && (found & XO_NOT_ZERO) == XO_NOT_ZERO) {
        xo_failure_set(ctx, XO_IMPRECISE, XO_IRRATIONAL, "it cannot be told which is greater");
    }
    return (found & XO_NOT_ZERO) == XO_NOT_ZERO ? NULL : !(found & XO_NEGATIVE) == greater ? a : b;
}

static xo_fn *apply(follower *it, const xo_arithmetic_rule *rule, xo_fn *a, xo_fn *b,
                    xo_context *ctx) {
    static xo_fn *(*const BINARY[XO_OPERATORS])(xo_fn_pool *, xo_fn *,
                                                xo_fn *) = {[XO_OP_ADD] = xo_fn_add,
                                                            [XO_OP_SUBTRACT] = xo_fn_sub,
                                                            [XO_OP_MULTIPLY] = xo_fn_mul,
                                                            [XO_OP_DIVIDE] = xo_fn_div,
                                                            [XO_OP_POWER] = xo_fn_pow};
    xo_fn_pool *p = it->pool;
    switch (rule->kind) {
    case XO_OP_MIN:
    case XO_OP_MAX:
        return choose(it, a, b, rule->kind == XO_OP_MAX, ctx);
    case XO_OP_ABS:
        b = choose(it, a, xo_fn_ratio(p, 0, 1), true, ctx);
        return b == a || !b ? b : xo_fn_neg(p, a);
    case XO_OP_FACTORIAL:
        return factorial(p, require_whole(p, a, rule->name));
    case XO_OP_BINOMIAL:
        return require_whole(p, b, rule->name) ? binomial(p, a, b) : NULL;
    default:
        return BINARY[rule->kind] ? BINARY[rule->kind](p, a, b) : xo_fn_apply(p, rule->kind, a);
    }
}

static bool operate(xo_number *out, xo_tracker *tracker, const xo_arithmetic_rule *rule, void *a,
                    void *b, xo_context *ctx) {
    return xo_number_of_fn(out, apply((follower *)tracker, rule, a, b, ctx), ctx) &&
           xo_work(ctx, 1);
}

static bool incomplete(xo_number *out, xo_tracker *tracker, bool upper, const xo_number *x,
                       const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_fn *second = b ? xo_fn_of_number(b, ctx) : NULL;
    return (!b || second) && xo_number_of_fn(out,
                                             xo_fn_incomplete(((follower *)tracker)->pool, upper,
                                                              xo_fn_of_number(x, ctx),
                                                              xo_fn_of_number(a, ctx), second),
                                             ctx);
}

static const xo_tracker_rules RULES = {term_of, operate, signs, restrict_signs,
                                       .incomplete = incomplete};

/* ---- The ways through the comparisons ---- */

/* A way that fails may be one that is never taken, so it only has no value. */
static xo_fn *run_path(follower *it) {
    xo_context *ctx = it->pool->ctx;
    if (++it->paths > MOST_PATHS) {
        xo_failure_set(ctx, XO_UNDECIDED, 0,
                       "the function calls itself, or makes too many comparisons");
        return NULL;
    }
    xo_tracker_begin(&it->tracker, &RULES, ctx);
    it->tracker.strict = it->tracker.formal = it->tracker.analytic = true;
    it->tracker.room = ROOM;
    it->demands.count = 0;
    it->overflowed = false;
    xo_number *v = xo_numbers_new(2);
    xo_fn *value = xo_number_of_fn(&v[0], it->argument, ctx) && it->f(&v[1], &v[0], it->data, ctx)
                       ? xo_fn_of_number(&v[1], ctx)
                       : NULL;
    xo_tracker_explain(value != NULL, &it->tracker, ctx);
    xo_tracker_end(&it->tracker, ctx);
    ctx->failure.place.within[0] = '\0'; /* it would name no one value */
    xo_numbers_free(v, 2);
    if (it->overflowed) {
        it->paths = MOST_PATHS;
        return run_path(it);
    }
    if (!value && it->decisions.count > 0 &&
        (ctx->failure.status == XO_INVALID || ctx->failure.status == XO_UNDECIDED)) {
        value =
            xo_fn_leaf(it->pool, XO_FN_UNDEFINED, it->argument->variables, ctx->failure.message);
    }
    for (size_t i = it->demands.count; value && i-- > 0;) {
        value =
            xo_fn_require(it->pool, it->demands.items[i].guard, it->demands.items[i].signs, value);
    }
    return value;
}

/* The function where the decisions made so far hold. */
static xo_fn *explore(follower *it) {
    const size_t fixed = it->decisions.count;
    xo_fn *value = run_path(it);
    for (size_t i = it->decisions.count; value && i-- > fixed;) {
        const condition taken = it->decisions.items[i];
        xo_fn *values[] = {value, value, value};
        for (size_t j = 0; value && j < XO_COUNT(values); j++) {
            if (taken.signs != 1U << j && (taken.guard->signs >> j & 1)) {
                it->decisions.count = i + 1;
                it->decisions.items[i].signs = 1U << j;
                value = values[j] = explore(it);
            }
        }
        value = xo_fn_branch(it->pool, taken.guard, values);
    }
    return value;
}

xo_fn *xo_follow(xo_analysis *a, xo_fn *argument, xo_function f, void *data, bool for_limit) {
    const int depth = xo_following_now(a->pool.ctx).depth + 1;
    follower it = {.now = {a, for_limit, depth}, &a->pool, .argument = argument, f, data};
    xo_fn *value = argument ? explore(&it) : NULL;
    xo_free(it.decisions.items);
    xo_free(it.demands.items);
    return value;
}
