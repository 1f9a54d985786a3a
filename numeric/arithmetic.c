/* The four operations and the comparisons of number.h, which a trace or a tracker follows. */
#include "numeric/number.h"
#include "numeric/provenance.h"
#include "numeric/tracker.h"

enum {
    APART_BITS = 24, /* a ball this far below its fraction is kept apart from it */
    SHARP_BITS = 96, /* beyond the first accuracy, and so beyond the first attempt's precision */
};

static bool is_word_sized(const xo_number *x) {
    return !COEFF_IS_MPZ(*fmpq_numref(x->fraction)) && !COEFF_IS_MPZ(*fmpq_denref(x->fraction));
}

/* A sum or product of fractions has at most twice their bits together, and usually no more. */
static bool fractions_fit(const xo_number *a, const xo_number *b, const xo_context *ctx) {
    return (is_word_sized(a) && is_word_sized(b) && ctx->effort.exact_bits > 0) ||
           xo_number_bits(a) + xo_number_bits(b) <= ctx->effort.exact_bits;
}

static void fold_fraction(xo_number *x, slong precision) {
    if (!fmpq_is_zero(x->fraction)) {
        xo_number_ball(x->ball, x, precision);
        fmpq_zero(x->fraction);
    }
}

/* Restores the rules that only a far smaller ball stands apart from its fraction, and that a zero
 * is exact, also when the ball and the fraction cancel. */
static void normalise(xo_number *x, slong precision) {
    if (!arb_is_zero(x->ball) && !fmpq_is_zero(x->fraction)) {
        const slong magnitude =
            (slong)fmpz_bits(fmpq_numref(x->fraction)) - (slong)fmpz_bits(fmpq_denref(x->fraction));
        mag_t size;
        mag_init(size);
        arb_get_mag(size, x->ball);
        if (mag_cmp_2exp_si(size, magnitude - APART_BITS) > 0) {
            fold_fraction(x, precision);
        }
        mag_clear(size);
    }
    if (arb_is_zero(x->ball)) {
        xo_number_drop_ball(x);
    }
}

/* The shorter fraction stays exact, so that 1 + (a long, tiny fraction) keeps its 1. */
static void add_rounding_longer(xo_number *out, const xo_number *a, const xo_number *b,
                                const xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const bool a_is_longer = xo_number_bits(a) > xo_number_bits(b);
    const xo_number *longer = a_is_longer ? a : b;
    xo_number sum;
    xo_number_init(&sum);
    xo_number_set(&sum, a_is_longer ? b : a);
    sum.doubt = a->doubt | b->doubt | XO_ROUNDED;
    if (xo_number_bits(&sum) > ctx->effort.exact_bits) {
        fold_fraction(&sum, precision);
    }
    arb_t part;
    arb_init(part);
    xo_number_ball(part, longer, precision);
    arb_add(sum.ball, sum.ball, part, precision);
    arb_clear(part);
    xo_number_swap(out, &sum);
    xo_number_clear(&sum);
}

static void add(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx) {
    const xo_doubt doubt = a->doubt | b->doubt;
    if (!fractions_fit(a, b, ctx) && !fmpq_is_zero(a->fraction) && !fmpq_is_zero(b->fraction)) {
        add_rounding_longer(out, a, b, ctx);
    } else if (!doubt) {
        fmpq_add(out->fraction, a->fraction, b->fraction);
        xo_number_drop_ball(out);
        return;
    } else {
        fmpq_add(out->fraction, a->fraction, b->fraction);
        arb_add(out->ball, a->ball, b->ball, ctx->effort.precision);
        out->doubt = doubt;
    }
    normalise(out, ctx->effort.precision);
}

static void subtract(xo_number *out, const xo_number *a, const xo_number *b,
                     const xo_context *ctx) {
    if (!a->doubt && !b->doubt && fractions_fit(a, b, ctx)) {
        fmpq_sub(out->fraction, a->fraction, b->fraction);
        xo_number_drop_ball(out);
        return;
    }
    xo_number negated;
    xo_number_init(&negated);
    xo_number_neg(&negated, b);
    add(out, a, &negated, ctx);
    xo_number_clear(&negated);
}

static void multiply(xo_number *out, const xo_number *a, const xo_number *b,
                     const xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const xo_doubt doubt = a->doubt | b->doubt;
    const bool fits = fractions_fit(a, b, ctx);
    if (fits && !doubt) {
        fmpq_mul(out->fraction, a->fraction, b->fraction);
        xo_number_drop_ball(out);
        return;
    }
    arb_t left, right;
    arb_init(left);
    arb_init(right);
    xo_number_ball(right, b, precision);
    if (fits && !fmpq_is_zero(a->fraction) && !fmpq_is_zero(b->fraction)) {
        /* (p + x)(q + y) = pq + (p y + x (q + y)) */
        arb_mul(right, a->ball, right, precision);
        arb_set_fmpq(left, a->fraction, precision);
        arb_addmul(right, left, b->ball, precision);
        arb_swap(out->ball, right);
        fmpq_mul(out->fraction, a->fraction, b->fraction);
    } else {
        xo_number_ball(left, a, precision);
        arb_mul(out->ball, left, right, precision);
        fmpq_zero(out->fraction);
    }
    out->doubt = doubt | (fits ? 0 : XO_ROUNDED);
    normalise(out, precision);
    arb_clear(left);
    arb_clear(right);
}

#define RULE(rule, kind, name, function)                                                           \
    static bool function##_as_rule(xo_number *out, const xo_number *a, const xo_number *b,         \
                                   xo_context *ctx) {                                              \
        function(out, a, b, ctx);                                                                  \
        return true;                                                                               \
    }                                                                                              \
    static const xo_arithmetic_rule rule = {kind, name, .binary = function##_as_rule}

RULE(ADDITION, XO_OP_ADD, "add", add);
RULE(SUBTRACTION, XO_OP_SUBTRACT, "sub", subtract);
RULE(MULTIPLICATION, XO_OP_MULTIPLY, "mul", multiply);

typedef void (*arithmetic)(xo_number *, const xo_number *, const xo_number *, const xo_context *);

/* These cannot fail: where a tracker does, the result is a ball with no term. */
static void operate_followed(xo_number *out, const xo_arithmetic_rule *rule, arithmetic function,
                             const xo_number *a, const xo_number *b, const xo_context *ctx) {
    xo_tracker *tracker = xo_tracks(a->doubt | b->doubt, ctx) ? ctx->tracker : NULL;
    if (tracker && xo_operate(out, rule, a, b, tracker->ctx)) {
        return;
    }
    if (tracker && tracker->strict && !tracker->refusal) {
        tracker->refusal = XO_NEW(xo_failure, 1);
        *tracker->refusal = ctx->failure;
    }
    xo_number operands[2] = {XO_NUMBER_ZERO, XO_NUMBER_ZERO};
    xo_number_set(&operands[0], a);
    xo_number_set(&operands[1], b);
    function(out, a, b, ctx);
    xo_provenance_follow(out, rule, operands, 2, ctx);
    xo_number_clear(&operands[0]);
    xo_number_clear(&operands[1]);
}

static inline void operate(xo_number *out, const xo_arithmetic_rule *rule, arithmetic function,
                           const xo_number *a, const xo_number *b, const xo_context *ctx) {
    const xo_doubt doubt = a->doubt | b->doubt;
    if (xo_tracing(ctx) || (doubt && (ctx->provenance || (doubt & XO_VARIED)))) {
        operate_followed(out, rule, function, a, b, ctx);
    } else {
        function(out, a, b, ctx);
    }
}

void xo_number_add(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx) {
    operate(out, &ADDITION, add, a, b, ctx);
}

void xo_number_sub(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx) {
    operate(out, &SUBTRACTION, subtract, a, b, ctx);
}

void xo_number_mul(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx) {
    operate(out, &MULTIPLICATION, multiply, a, b, ctx);
}

/* The bounds of x exclude zero. */
static bool invert(xo_number *out, const xo_number *x, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    arb_t whole;
    arb_init(whole);
    xo_number_ball(whole, x, precision);
    arb_inv(whole, whole, precision);
    bool ok = true;
    if (fmpq_is_zero(x->fraction)) {
        ok = xo_number_set_ball(out, whole, x->doubt, ctx);
    } else {
        /* 1 / (p + x) = 1/p - x / (p (p + x)), and |x| is far below |p|. */
        arb_mul(whole, whole, x->ball, precision);
        fmpq_inv(out->fraction, x->fraction);
        arb_set_fmpq(out->ball, out->fraction, precision);
        arb_mul(out->ball, out->ball, whole, precision);
        arb_neg(out->ball, out->ball);
        out->doubt = x->doubt;
    }
    arb_clear(whole);
    return ok;
}

static bool divide(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    int sign = 0;
    if (!xo_number_sign(&sign, b, ctx)) {
        return xo_imprecise(ctx, b->doubt, "the divisor cannot be told from zero");
    }
    if (sign == 0) {
        return xo_fail(ctx, XO_INVALID, "division by zero") ||
               xo_cure(ctx, "change the divisor, or leave this case out with if ... then ... else");
    }
    if (!a->doubt && !b->doubt && fractions_fit(a, b, ctx)) {
        fmpq_div(out->fraction, a->fraction, b->fraction);
        xo_number_drop_ball(out);
        return true;
    }
    xo_number inverse;
    xo_number_init(&inverse);
    bool ok = true;
    if (b->doubt) {
        ok = invert(&inverse, b, ctx);
    } else {
        fmpq_inv(inverse.fraction, b->fraction);
    }
    xo_number_mul(out, a, &inverse, ctx);
    xo_number_clear(&inverse);
    return ok;
}

bool xo_number_div(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    static const xo_arithmetic_rule DIVISION = {XO_OP_DIVIDE, "div", .binary = divide};
    return xo_operate(out, &DIVISION, a, b, ctx);
}

void xo_number_complement(xo_number *out, const xo_number *x, const xo_context *ctx) {
    xo_number_sub(out, &XO_NUMBER_ONE, x, ctx);
}

void xo_number_addmul(xo_number *out, const xo_number *a, const xo_number *b,
                      const xo_context *ctx) {
    xo_number product;
    xo_number_init(&product);
    xo_number_mul(&product, a, b, ctx);
    xo_number_add(out, out, &product, ctx);
    xo_number_clear(&product);
}

static xo_signs signs_of(const xo_number *x) {
    if (!x->doubt || !fmpq_is_zero(x->fraction)) {
        return 1U << (fmpq_sgn(x->fraction) + 1); /* a ball that stands apart cannot change it */
    }
    return (arb_is_nonnegative(x->ball) ? 0 : XO_NEGATIVE) |
           (arb_contains_zero(x->ball) ? XO_ZERO : 0) |
           (arb_is_nonpositive(x->ball) ? 0 : XO_POSITIVE);
}

xo_signs xo_number_signs(const xo_number *x, xo_context *ctx) {
    xo_tracker *inner = ctx->tracker;
    xo_tracker *tracker = ctx->tracker = xo_tracks(x->doubt, ctx) ? xo_tracker_of(inner, x) : NULL;
    void *term = tracker ? xo_tracker_term(x, ctx) : NULL;
    const xo_signs signs = term ? tracker->rules->signs(tracker, term, ctx) : signs_of(x);
    ctx->tracker = inner;
    return signs;
}

static void find_difference(xo_number *out, const xo_number *a, const xo_number *b,
                            xo_context *ctx) {
    if (xo_tracks(a->doubt | b->doubt, ctx)) {
        xo_number_sub(out, a, b, ctx);
    } else {
        subtract(out, a, b, ctx);
    }
    if (ctx->provenance && !(out->doubt & XO_VARIED) && (signs_of(out) & XO_ZERO)) {
        ctx->unrecorded++;
        xo_number_sub(out, a, b, ctx);
        ctx->unrecorded--;
    }
}

static xo_signs signs_of_difference(xo_doubt *doubt, const xo_number *a, const xo_number *b,
                                    xo_context *ctx) {
    if (!a->doubt && !b->doubt) {
        const int order = fmpq_cmp(a->fraction, b->fraction);
        return order < 0 ? XO_NEGATIVE : order > 0 ? XO_POSITIVE : XO_ZERO;
    }
    xo_number difference;
    xo_number_init(&difference);
    find_difference(&difference, a, b, ctx);
    const xo_signs signs = xo_number_signs(&difference, ctx);
    *doubt = difference.doubt;
    xo_number_clear(&difference);
    return signs;
}

/* Gives the least of the signs, and says whether it is the only one. */
static bool is_single(int *sign, xo_signs signs) {
    *sign = signs & XO_NEGATIVE ? -1 : !(signs & XO_ZERO);
    return (signs & (signs - 1)) == 0;
}

static bool is_sharp(const xo_number *x, const xo_context *ctx) {
    const slong bits = ctx->effort.first_accuracy + SHARP_BITS;
    const bool relative = fmpq_is_zero(x->fraction) && !arb_contains_zero(x->ball);
    return mag_cmp_2exp_si(arb_radref(x->ball), -bits) < 0 &&
           (!relative || arb_rel_accuracy_bits(x->ball) > bits);
}

void xo_number_note_tie(const xo_number *a, const xo_number *b, xo_context *ctx) {
    ctx->failure.tie = is_sharp(a, ctx) && is_sharp(b, ctx);
}

static bool too_close(const xo_number *a, const xo_number *b, xo_doubt doubt, const char *message,
                      xo_context *ctx) {
    xo_number_note_tie(a, b, ctx);
    return xo_imprecise(ctx, doubt, "%s", message);
}

/* Records that a stands to b as the sign of their difference says. */
static bool decide(int sign, const xo_number *a, const xo_number *b, const xo_context *ctx) {
    if (xo_tracing(ctx)) {
        xo_trace_fold(ctx, 1);
        xo_trace_comparison(true, a, sign < 0 ? XO_LESS : sign > 0 ? XO_GREATER : XO_EQUAL, b, ctx);
        xo_trace_fold(ctx, -1);
    }
    return true;
}

bool xo_number_sign(int *sign, const xo_number *x, xo_context *ctx) {
    return is_single(sign, xo_number_signs(x, ctx))
               ? decide(*sign, x, &XO_NUMBER_ZERO, ctx)
               : too_close(x, x, x->doubt, "this value cannot be told from zero", ctx);
}

bool xo_number_compare(int *order, const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_doubt doubt = 0;
    return is_single(order, signs_of_difference(&doubt, a, b, ctx))
               ? decide(*order, a, b, ctx)
               : too_close(a, b, doubt, "two values are too close to tell which is larger", ctx);
}

xo_relation xo_signs_relation(xo_signs signs) {
    xo_relation relation = XO_LESS;
    while (relation < XO_GREATER && xo_relation_signs(relation) != signs) {
        relation++;
    }
    return relation;
}

xo_signs xo_relation_signs(xo_relation relation) {
    xo_signs signs = 0;
    for (int sign = -1; sign <= 1; sign++) {
        signs |= xo_relation_allows(relation, sign) ? 1U << (sign + 1) : 0;
    }
    return signs;
}

const char *xo_relation_sign(xo_relation relation) {
    static const char *const signs[] = {"<", "<=", "==", "!=", ">=", ">"};
    return signs[relation];
}

bool xo_number_relate(bool *truth, const xo_number *a, xo_relation relation, const xo_number *b,
                      xo_context *ctx) {
    xo_doubt doubt = 0;
    const xo_signs signs = signs_of_difference(&doubt, a, b, ctx);
    const xo_signs allowed = signs & xo_relation_signs(relation);
    *truth = allowed == signs;
    if (!*truth && allowed) {
        return too_close(a, b, doubt, "the two sides are too close to tell apart", ctx);
    }
    if (xo_tracing(ctx)) {
        xo_trace_comparison(*truth, a, relation, b, ctx);
    }
    return true;
}

bool xo_number_demand(bool *holds, const xo_number *a, xo_relation relation, const xo_number *b,
                      xo_context *ctx) {
    xo_tracker *tracker = ctx->tracker;
    if (!xo_tracks(a->doubt | b->doubt, ctx)) {
        return xo_number_relate(holds, a, relation, b, ctx);
    }
    /* An analytic tracker would take each way through the comparison. */
    if (!tracker->analytic && xo_number_relate(holds, a, relation, b, ctx)) {
        tracker->violated |= !*holds;
        return true;
    }
    xo_number difference;
    xo_number_init(&difference);
    find_difference(&difference, a, b, ctx);
    xo_tracker *owner = ctx->tracker = xo_tracker_of(tracker, &difference);
    *holds = owner && owner->rules->restrict_signs(owner, xo_tracker_term(&difference, ctx),
                                                   xo_relation_signs(relation), ctx);
    ctx->tracker = tracker;
    xo_number_clear(&difference);
    return *holds || (tracker->analytic && xo_number_relate(holds, a, relation, b, ctx));
}
