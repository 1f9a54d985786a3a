#include "numeric/slopes.h"

enum {
    JET_ROOM = 2000000,    /* operations times inputs, for one engine */
    CENTRE_PRECISIONS = 4, /* the length of a centre that is still kept as a fraction */
};

static xo_jet *jet_new(xo_slopes *s, bool varies) {
    xo_jet *jet = XO_ARENA_NEW(&s->arena, xo_jet, 1);
    xo_number_init(&jet->centre);
    jet->slopes = varies ? XO_ARENA_NEW(&s->arena, xo_interval, s->count + 1) : NULL;
    *XO_PUSH(s->jets) = jet;
    return jet;
}

/* Its value is set, and is all that is known of it. */
static void make_noise(xo_jet *jet, xo_slopes *s, xo_doubt doubt) {
    xo_interval *noise = &jet->slopes[s->count];
    arf_sub(noise->high, jet->value.high, jet->value.low, MAG_BITS, ARF_RND_UP);
    arf_mul_2exp_si(noise->high, noise->high, -1);
    arf_neg(noise->low, noise->high);
    s->lost |= (doubt & XO_VARIED) != 0;
}

static void *term_of(xo_tracker *tracker, const xo_number *x, xo_context *ctx) {
    xo_slopes *s = (xo_slopes *)tracker;
    xo_jet *jet = jet_new(s, x->doubt);
    xo_interval_set_number(&jet->value, x, ctx->effort.precision);
    xo_number_set(&jet->centre, x);
    jet->centre.step = 0;
    if (x->doubt) {
        jet->centre.doubt = (x->doubt & ~(xo_doubt)XO_VARIED) | XO_ROUNDED;
        make_noise(jet, s, x->doubt);
    }
    return jet;
}

static void give(xo_number *out, xo_slopes *s, xo_jet *jet) {
    arb_t ball;
    arb_init(ball);
    xo_interval_ball(ball, &jet->value);
    xo_tracker_give(out, &s->tracker, jet, ball);
    arb_clear(ball);
}

/* G(x, e) = G(centre, e) + the sum of dG/dx (x - centre), by the mean value theorem. */
static void narrow(xo_jet *jet, const xo_slopes *s, slong precision) {
    xo_interval form = {0};
    xo_interval_set_number(&form, &jet->centre, precision);
    for (size_t i = 0; i < s->count; i++) {
        xo_interval_addmul(&form, &jet->slopes[i], &s->offsets[i], precision);
    }
    xo_interval_meet(&jet->value, &jet->value, &form);
    xo_interval_clear(&form);
}

/* An operation over the intervals of its operands: its values, and its derivative in each. */
typedef struct {
    xo_interval value;
    xo_interval partials[2];
    bool rough; /* it has no bounded derivative there */
} local_bounds;

/* The chain rule. The jet has its centre. */
static void compose(xo_number *out, xo_slopes *s, xo_jet *jet, const local_bounds *local,
                    const xo_jet *const operands[2], xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    xo_interval_set(&jet->value, &local->value);
    bool constant = true;
    for (size_t i = 0; i <= s->count; i++) {
        for (size_t j = 0; j < 2; j++) {
            if (operands[j] && operands[j]->slopes) {
                xo_interval_addmul(&jet->slopes[i], &local->partials[j], &operands[j]->slopes[i],
                                   precision);
            }
        }
        constant = constant && xo_interval_is_zero(&jet->slopes[i]);
    }
    ctx->operations += s->count + 4;
    if (constant) {
        xo_number_set(out, &jet->centre);
        return;
    }
    if (operands[1] && operands[0]->slopes && operands[1]->slopes) {
        narrow(jet, s, precision);
    }
    give(out, s, jet);
}

static bool give_rough(xo_number *out, xo_slopes *s, const xo_interval *value, xo_context *ctx) {
    xo_jet *jet = jet_new(s, true);
    arb_t ball;
    arb_init(ball);
    xo_interval_set(&jet->value, value);
    xo_interval_ball(ball, value);
    const bool ok = xo_number_set_ball(&jet->centre, ball, XO_ROUNDED, ctx);
    arb_clear(ball);
    if (xo_number_is_exact(&jet->centre)) {
        xo_number_set(out, &jet->centre);
    } else {
        make_noise(jet, s, XO_VARIED);
        give(out, s, jet);
    }
    return ok;
}

static bool restrict_signs(xo_tracker *tracker, void *term, xo_signs signs, xo_context *ctx) {
    (void)term;
    (void)ctx;
    const bool closed = signs == XO_NOT_NEGATIVE || signs == XO_NOT_POSITIVE;
    ((xo_slopes *)tracker)->restricted |= closed;
    return closed;
}

/* a^b = exp(b log a), whose derivatives are b a^b / a and a^b log a. */
static bool bound_real_power(local_bounds *out, xo_slopes *s, const xo_interval *a,
                             const xo_interval *b, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    xo_interval base = {0};
    xo_interval_set(&base, a);
    out->rough = arf_sgn(a->low) <= 0;
    bool ok = !out->rough ||
              (arf_sgn(b->low) > 0 && arf_sgn(a->high) >= 0 &&
               (arf_is_zero(a->low) || restrict_signs(&s->tracker, NULL, XO_NOT_NEGATIVE, ctx)));
    if (out->rough) {
        arf_set(base.low, base.high);
    }
    if (ok && !arf_is_zero(base.high)) {
        ok = xo_interval_rising(&out->partials[1], arb_log, &base, precision);
        xo_interval_mul(&out->value, &out->partials[1], b, precision);
        ok = ok && xo_interval_rising(&out->value, arb_exp, &out->value, precision);
        xo_interval_mul(&out->partials[1], &out->partials[1], &out->value, precision);
        xo_interval_invert(&out->partials[0], &base, precision);
        xo_interval_mul(&out->partials[0], &out->partials[0], b, precision);
        xo_interval_mul(&out->partials[0], &out->partials[0], &out->value, precision);
    }
    if (out->rough) {
        arf_zero(out->value.low);
    }
    xo_interval_clear(&base);
    return ok;
}

static bool bound_power(local_bounds *out, xo_slopes *s, const xo_jet *a, const xo_jet *b,
                        xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const fmpz *whole = fmpq_numref(b->centre.fraction);
    if (b->slopes || !xo_number_is_whole(&b->centre) || COEFF_IS_MPZ(*whole)) {
        /* Below 0 a power has a value wherever its exponent is whole. */
        const bool may_be_whole = b->slopes || xo_number_is_whole(&b->centre);
        return (!may_be_whole || arf_sgn(a->value.low) >= 0) &&
               bound_real_power(out, s, &a->value, &b->value, ctx);
    }
    if (*whole < 0 && (xo_interval_signs(&a->value) & XO_ZERO)) {
        return false;
    }
    xo_interval_pow(&out->value, &a->value, *whole, precision);
    if (*whole != 0) {
        xo_interval_pow(&out->partials[0], &a->value, *whole - 1, precision);
        xo_interval_mul(&out->partials[0], &out->partials[0], &b->value, precision);
    }
    return true;
}

/* Where either may be the one that is kept, the slope lies between the two slopes. */
static void bound_extreme(local_bounds *out, const xo_interval *a, const xo_interval *b,
                          bool greater) {
    const bool below = arf_cmp(a->high, b->low) <= 0;
    const bool open = !below && arf_cmp(b->high, a->low) > 0;
    (greater ? arf_max : arf_min)(out->value.low, a->low, b->low);
    (greater ? arf_max : arf_min)(out->value.high, a->high, b->high);
    const bool keeps_a = below != greater;
    xo_interval_set_si(&out->partials[0], !open && keeps_a, open || keeps_a);
    xo_interval_set_si(&out->partials[1], !open && !keeps_a, open || !keeps_a);
}

static bool bound_quotient(local_bounds *out, const xo_interval *a, const xo_interval *b,
                           slong precision) {
    if (xo_interval_signs(b) & XO_ZERO) {
        return false;
    }
    xo_interval_invert(&out->partials[0], b, precision);
    xo_interval_mul(&out->value, a, &out->partials[0], precision);
    xo_interval_mul(&out->partials[1], &out->value, &out->partials[0], precision);
    xo_interval_neg(&out->partials[1], &out->partials[1]);
    return true;
}

static bool bound_unary(local_bounds *out, xo_operator kind, const xo_interval *a,
                        slong precision) {
    const xo_signs signs = xo_interval_signs(a);
    switch (kind) {
    case XO_OP_EXP:
        return xo_interval_rising(&out->value, arb_exp, a, precision) &&
               xo_interval_rising(&out->partials[0], arb_exp, a, precision);
    case XO_OP_LOG:
        if (signs == XO_POSITIVE) {
            xo_interval_invert(&out->partials[0], a, precision);
        }
        return signs == XO_POSITIVE && xo_interval_rising(&out->value, arb_log, a, precision);
    case XO_OP_ABS:
        xo_interval_abs(&out->value, a);
        xo_interval_set_si(&out->partials[0], signs & XO_NEGATIVE ? -1 : 1,
                           signs & XO_POSITIVE || signs == XO_ZERO ? 1 : -1);
        return true;
    case XO_OP_FLOOR:
        out->rough = true;
        arf_floor(out->value.low, a->low);
        arf_floor(out->value.high, a->high);
        return true;
    default:
        return false;
    }
}

/* Where the derivative keeps its sign, the values at the two ends bound the function. */
static bool bound_smooth(local_bounds *out, const xo_arithmetic_rule *rule, const xo_interval *a,
                         xo_context *ctx) {
    enum { X, VALUE, SLOPE, COUNT };
    const slong precision = ctx->effort.precision;
    xo_number *v = xo_numbers_new(COUNT);
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    v[X].doubt = XO_IRRATIONAL;
    xo_interval_ball(v[X].ball, a);
    bool ok = rule->unary(&v[VALUE], &v[X], ctx);
    out->rough = ok && !rule->derivative(&v[SLOPE], rule->kind, &v[X], &v[VALUE], ctx);
    xo_interval_set_number(&out->value, &v[VALUE], precision);
    xo_interval_set_number(&out->partials[0], &v[SLOPE], precision);
    const bool monotone =
        ok && !out->rough && (xo_interval_signs(&out->partials[0]) & XO_NOT_ZERO) != XO_NOT_ZERO;
    for (size_t i = 0; ok && monotone && i < 2; i++) {
        arb_set_arf(v[X].ball, i == 0 ? a->low : a->high);
        ok = rule->unary(&v[VALUE], &v[X], ctx);
        xo_interval_set_number(&out->partials[1], &v[VALUE], precision);
        xo_interval_join(&out->value, i == 0 ? &out->partials[1] : &out->value, &out->partials[1]);
    }
    ctx->tracker = tracker;
    xo_numbers_free(v, COUNT);
    return ok;
}

/* False where the operation has no rule, or may have no value. */
static bool bound_locally(local_bounds *out, xo_slopes *s, const xo_arithmetic_rule *rule,
                          const xo_jet *a, const xo_jet *b, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const xo_operator kind = rule->kind;
    if (rule->derivative) {
        return bound_smooth(out, rule, &a->value, ctx);
    }
    if (!b) {
        return bound_unary(out, kind, &a->value, precision);
    }
    switch (kind) {
    case XO_OP_ADD:
    case XO_OP_SUBTRACT:
        (kind == XO_OP_ADD ? xo_interval_set : xo_interval_neg)(&out->value, &b->value);
        xo_interval_add(&out->value, &out->value, &a->value, precision);
        xo_interval_set_si(&out->partials[0], 1, 1);
        (kind == XO_OP_ADD ? xo_interval_set : xo_interval_neg)(&out->partials[1],
                                                                &out->partials[0]);
        return true;
    case XO_OP_MULTIPLY:
        xo_interval_mul(&out->value, &a->value, &b->value, precision);
        if (a == b) {
            xo_interval_pow(&out->value, &a->value, 2, precision);
        }
        xo_interval_set(&out->partials[0], &b->value);
        xo_interval_set(&out->partials[1], &a->value);
        return true;
    case XO_OP_DIVIDE:
        return bound_quotient(out, &a->value, &b->value, precision);
    case XO_OP_POWER:
        return bound_power(out, s, a, b, ctx);
    case XO_OP_MIN:
    case XO_OP_MAX:
        bound_extreme(out, &a->value, &b->value, kind == XO_OP_MAX);
        return true;
    default:
        return false;
    }
}

static void local_clear(local_bounds *local) {
    xo_interval_clear(&local->value);
    xo_interval_clear(&local->partials[0]);
    xo_interval_clear(&local->partials[1]);
}

/* The result has no term, and any failure is that of the plain operation. */
static bool operate_on_balls(xo_number *out, const xo_arithmetic_rule *rule,
                             const xo_jet *const operands[2], xo_context *ctx) {
    xo_number *balls = xo_numbers_new(2);
    for (size_t i = 0; i < 2 && operands[i]; i++) {
        xo_number_set(&balls[i], &operands[i]->centre);
        if (operands[i]->slopes) {
            fmpq_zero(balls[i].fraction);
            xo_interval_ball(balls[i].ball, &operands[i]->value);
            balls[i].doubt = XO_VARIED | XO_IRRATIONAL;
        }
    }
    const bool ok = xo_apply_plainly(out, rule, &balls[0], &balls[1], ctx);
    xo_numbers_free(balls, 2);
    return ok;
}

static bool operate(xo_number *out, xo_tracker *tracker, const xo_arithmetic_rule *rule, void *a,
                    void *b, xo_context *ctx) {
    xo_slopes *s = (xo_slopes *)tracker;
    const xo_jet *const operands[] = {a, b};
    local_bounds local = {0};
    bool ok = bound_locally(&local, s, rule, a, b, ctx);
    if (ok && local.rough) {
        ok = give_rough(out, s, &local.value, ctx);
    } else {
        xo_jet *jet = jet_new(s, true);
        const slong exact_bits = ctx->effort.exact_bits;
        ctx->effort.exact_bits = FLINT_MIN(exact_bits, CENTRE_PRECISIONS * ctx->effort.precision);
        ok = ok && xo_apply_plainly(&jet->centre, rule, &operands[0]->centre,
                                    b ? &operands[1]->centre : NULL, ctx);
        ctx->effort.exact_bits = exact_bits;
        if (ok) {
            compose(out, s, jet, &local, operands, ctx);
        }
        ok = ok || operate_on_balls(out, rule, operands, ctx);
    }
    local_clear(&local);
    return ok;
}

static xo_signs signs(xo_tracker *tracker, void *term, xo_context *ctx) {
    (void)tracker;
    (void)ctx;
    return xo_interval_signs(&((const xo_jet *)term)->value);
}

static bool through(xo_number *out, xo_tracker *tracker, const xo_monotone_function *f,
                    const xo_number *x, const xo_number *derivative, xo_context *ctx);

static const xo_tracker_rules RULES = {term_of, operate, signs, restrict_signs, .through = through};

bool xo_slopes_follow(xo_doubt doubt, const xo_context *ctx) {
    return xo_tracks(doubt, ctx) && ctx->tracker->rules == &RULES;
}

void xo_slopes_begin(xo_slopes *slopes, size_t count, xo_context *ctx) {
    *slopes = (xo_slopes){.count = ++count};
    xo_tracker_begin(&slopes->tracker, &RULES, ctx);
    slopes->tracker.room = (double)JET_ROOM / (double)(count + 4);
    slopes->offsets = XO_ARENA_NEW(&slopes->arena, xo_interval, count);
}

void xo_slopes_end(xo_slopes *slopes, xo_context *ctx) {
    for (size_t i = 0; i < slopes->jets.count; i++) {
        xo_jet *jet = slopes->jets.items[i];
        xo_interval_clear(&jet->value);
        xo_number_clear(&jet->centre);
        for (size_t j = 0; jet->slopes && j <= slopes->count; j++) {
            xo_interval_clear(&jet->slopes[j]);
        }
    }
    for (size_t i = 0; i < slopes->count; i++) {
        xo_interval_clear(&slopes->offsets[i]);
    }
    xo_free((void *)slopes->jets.items);
    xo_arena_clear(&slopes->arena);
    xo_tracker_end(&slopes->tracker, ctx);
}

void xo_slopes_input(xo_number *out, xo_slopes *slopes, size_t index, const xo_interval *values,
                     const xo_number *centre, const xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    xo_jet *jet = jet_new(slopes, true);
    xo_interval *offset = &slopes->offsets[index];
    xo_interval_set(&jet->value, values);
    xo_number_set(&jet->centre, centre);
    xo_interval_set_si(&jet->slopes[index], 1, 1);
    xo_interval_set_number(offset, centre, precision);
    xo_interval_neg(offset, offset);
    xo_interval_add(offset, offset, values, precision);
    give(out, slopes, jet);
}

/* With F(x, y(x)) = 0, the chain rule gives dy/dx = -(dF/dx) / (dF/dy). At the centre c, and for
 * any m among the values of y, the mean value theorem gives y(c) = m - F(c, m) / (dF/dy). */
void xo_slopes_implicit(xo_number *root, xo_function f, void *data, xo_context *ctx) {
    xo_slopes *s = (xo_slopes *)ctx->tracker;
    const size_t own = s->count - 1;
    const slong precision = ctx->effort.precision;
    const int forks = s->tracker.forks;
    const bool lost = s->lost;
    local_bounds local = {0};
    xo_interval_set_number(&local.value, root, precision);
    xo_number *y = xo_numbers_new(3);
    xo_float_fraction(y[0].fraction, arb_midref(root->ball));
    xo_slopes_input(&y[1], s, own, &local.value, &y[0], ctx);
    s->tracker.forks = -1;
    s->lost = false;
    const xo_jet *gap = f(&y[1], &y[1], data, ctx) ? xo_slopes_jet(&y[1], ctx) : NULL;
    if (gap && gap->slopes && !s->lost && !(xo_interval_signs(&gap->slopes[own]) & XO_ZERO)) {
        xo_interval_invert(&local.partials[0], &gap->slopes[own], precision);
        xo_interval_neg(&local.partials[0], &local.partials[0]);
        xo_jet *jet = jet_new(s, true);
        xo_interval_ball(y[2].ball, &local.partials[0]);
        y[2].doubt = XO_IRRATIONAL;
        xo_number_set(&jet->centre, &y[0]);
        xo_number_addmul(&jet->centre, &y[2], &gap->centre, ctx);
        compose(root, s, jet, &local, (const xo_jet *[]){gap, NULL}, ctx);
        xo_interval_set_si(&jet->slopes[own], 0, 0);
    }
    s->lost |= lost;
    s->tracker.forks = forks;
    xo_numbers_free(y, 3);
    local_clear(&local);
}

bool xo_slopes_end_of(xo_number *out, const xo_number *x, bool high, xo_context *ctx) {
    if (!(x->doubt & XO_VARIED)) {
        xo_number_set(out, x);
        return true;
    }
    const xo_interval *values = &xo_slopes_jet(x, ctx)->value;
    const arf_struct *end = high ? values->high : values->low;
    if (fmpz_bits(ARF_EXPREF(end)) >= FLINT_BIT_COUNT(XO_MOST_EXPONENT)) {
        return xo_imprecise(ctx, x->doubt, "this argument is too small or too large to follow");
    }
    xo_number_set_si(out, 0);
    xo_float_fraction(out->fraction, end);
    return true;
}

bool xo_slopes_among(xo_number *out, const xo_number *values, size_t count, xo_context *ctx) {
    local_bounds local = {0};
    for (size_t i = 0; i < count; i++) {
        xo_interval_set_number(&local.partials[0], &values[i], ctx->effort.precision);
        xo_interval_join(&local.value, i ? &local.value : &local.partials[0], &local.partials[0]);
    }
    const bool ok = give_rough(out, (xo_slopes *)ctx->tracker, &local.value, ctx);
    local_clear(&local);
    return ok;
}

const xo_jet *xo_slopes_jet(const xo_number *x, xo_context *ctx) {
    return xo_tracker_term(x, ctx);
}

static bool through(xo_number *out, xo_tracker *tracker, const xo_monotone_function *f,
                    const xo_number *x, const xo_number *derivative, xo_context *ctx) {
    xo_slopes *s = (xo_slopes *)tracker;
    const xo_jet *const operands[2] = {xo_slopes_jet(x, ctx)};
    local_bounds local = {0};
    xo_interval_set(&local.partials[0], &xo_slopes_jet(derivative, ctx)->value);
    xo_number *ends = xo_numbers_new(2);
    bool ok = xo_slopes_end_of(&ends[0], x, false, ctx) && xo_slopes_end_of(&ends[1], x, true, ctx);
    xo_tracker_suspend(ctx);
    for (size_t i = 0; ok && i < 2; i++) {
        if (fmpq_sgn(ends[i].fraction) < 0) {
            local.rough = true;
            fmpq_zero(ends[i].fraction);
        }
        if (f->greatest && fmpq_cmp(ends[i].fraction, f->greatest->fraction) > 0) {
            local.rough = true;
            xo_number_set(&ends[i], f->greatest);
        }
        const xo_effort effort = ctx->effort;
        ctx->effort.exact_work = 0;
        ok = ok && f->value(&ends[i], &ends[i], f->data, ctx);
        ctx->effort = effort;
        xo_interval_set_number(i == 0 ? &local.value : &local.partials[1], &ends[i],
                               effort.precision);
    }
    xo_interval_join(&local.value, &local.value, &local.partials[1]);
    xo_jet *jet = jet_new(s, true);
    ok = ok && (local.rough || f->value(&jet->centre, &operands[0]->centre, f->data, ctx));
    ctx->tracker = &s->tracker;
    if (ok && !local.rough) {
        compose(out, s, jet, &local, operands, ctx);
    }
    ok = ok && (!local.rough || give_rough(out, s, &local.value, ctx));
    xo_numbers_free(ends, 2);
    local_clear(&local);
    return ok;
}
