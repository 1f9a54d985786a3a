#include "models/analysis/waves.h"

#include "exact/guard.h"

enum { MOST_WAVES = 100, MOST_POWER = 24 };

typedef struct {
    xo_analysis *a;
    xo_fn_pool *pool;
    bool whole;
    int parts; /* that may still be looked at */
} splitting;

static bool add_wave(xo_waves *out, const splitting *job, xo_fn *h, xo_fn *cosine, xo_fn *sine) {
    xo_fn_pool *p = job->pool;
    if (job->whole) {
        xo_fn *turns = xo_fn_mul(p, xo_fn_ratio(p, 1, 2), xo_fn_add_si(p, h, 1));
        h = xo_fn_sub(p, h, xo_fn_mul(p, xo_fn_ratio(p, 2, 1), xo_fn_apply(p, XO_OP_FLOOR, turns)));
    }
    int order = 0;
    if (!h || !xo_number_sign(&order, &h->value, p->ctx)) {
        return false;
    }
    h = order < 0 ? xo_fn_neg(p, h) : h;
    sine = order == 0 || (job->whole && xo_fn_is_one(h)) ? xo_fn_ratio(p, 0, 1)
           : order < 0                                   ? xo_fn_neg(p, sine)
                                                         : sine;
    if (!h || !cosine || !sine) {
        return false;
    }
    for (size_t i = 0; i < out->count; i++) {
        xo_wave *it = &out->items[i];
        if (!xo_number_compare(&order, &it->half_turns->value, &h->value, p->ctx)) {
            return false;
        }
        if (order == 0) {
            it->amplitudes[0] = xo_fn_add(p, it->amplitudes[0], cosine);
            it->amplitudes[1] = xo_fn_add(p, it->amplitudes[1], sine);
            return it->amplitudes[0] && it->amplitudes[1];
        }
    }
    *XO_PUSH(*out) = (xo_wave){h, {cosine, sine}};
    return out->count <= MOST_WAVES ||
           xo_fail(p->ctx, XO_LIMIT, "this function is past the limit of %d frequencies",
                   MOST_WAVES);
}

static bool add_steady(xo_waves *out, const splitting *job, xo_fn *f) {
    xo_fn *zero = xo_fn_ratio(job->pool, 0, 1);
    return add_wave(out, job, zero, f, zero);
}

/* (A cos u + B sin u) (C cos v + D sin v) is half of (AC -+ BD) cos(u +- v) + (BC +- AD)
 * sin(u +- v), summed over both signs. */
static bool add_product(xo_waves *out, const splitting *job, const xo_wave *x, const xo_wave *y) {
    xo_fn_pool *p = job->pool;
    const bool steady = xo_fn_is_zero(y->half_turns);
    if (xo_fn_is_zero(x->half_turns) && !steady) {
        return add_product(out, job, y, x);
    }
    xo_fn *c = xo_fn_mul(p, xo_fn_ratio(p, 1, steady ? 1 : 2), y->amplitudes[0]);
    bool ok = true;
    for (slong sign = 1; ok && sign >= (steady ? 1 : -1); sign -= 2) {
        xo_fn *d = xo_fn_mul(p, xo_fn_ratio(p, sign, 2), y->amplitudes[1]);
        xo_fn *const *ab = x->amplitudes;
        ok = add_wave(out, job, (sign > 0 ? xo_fn_add : xo_fn_sub)(p, x->half_turns, y->half_turns),
                      xo_fn_sub(p, xo_fn_mul(p, ab[0], c), xo_fn_mul(p, ab[1], d)),
                      xo_fn_add(p, xo_fn_mul(p, ab[1], c), xo_fn_mul(p, ab[0], d)));
    }
    return ok;
}

/* x = x y */
static bool multiply(xo_waves *x, const splitting *job, const xo_waves *y) {
    xo_waves product = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < x->count * y->count; i++) {
        ok = add_product(&product, job, &x->items[i / y->count], &y->items[i % y->count]);
    }
    xo_free(x->items);
    *x = product;
    return ok;
}

static bool split(xo_waves *out, splitting *job, xo_fn *f);

static bool is_steady(const xo_waves *waves) {
    return waves->count == 1 && xo_fn_is_zero(waves->items[0].half_turns);
}

/* cos(w x + r) = cos r cos(w x) - sin r sin(w x), and so for the sine. */
static bool split_sine(xo_waves *out, const splitting *job, xo_fn *f) {
    xo_fn_pool *p = job->pool;
    const xo_fn_line line = xo_fn_split_line(p, f->operands[0], 0);
    if (!line.slope || xo_fn_is_zero(line.slope) ||
        (f->kind == XO_FN_SIGN && (line.rest->variables || !job->whole))) {
        return line.slope && add_steady(out, job, f);
    }
    if (f->kind == XO_FN_SIGN) {
        return add_wave(out, job, line.slope, xo_fn_sign(p, line.rest), xo_fn_ratio(p, 0, 1));
    }
    xo_fn *cosine = xo_fn_apply(p, XO_OP_COS, line.rest);
    xo_fn *sine = xo_fn_apply(p, XO_OP_SIN, line.rest);
    return add_wave(out, job, xo_fn_div(p, line.slope, xo_fn_pi(p)),
                    f->tag == XO_OP_COS ? cosine : sine,
                    f->tag == XO_OP_COS ? xo_fn_neg(p, sine) : cosine);
}

/* Each amplitude keeps the guard, so that it is used only from where the branch is taken. */
static bool split_branch(xo_waves *out, splitting *job, xo_fn *f) {
    xo_fn *guard = f->operands[0];
    const xo_germ *g = xo_expand_eventually(job->a, guard, NULL);
    int sign = 0;
    mag_t bound;
    mag_init(bound);
    const bool known = g && (!xo_germ_top(g) || xo_germ_relative(&sign, bound, &job->a->germs, g));
    mag_clear(bound);
    if (!known) {
        return xo_lacks_method(job->pool->ctx) && add_steady(out, job, f);
    }
    xo_waves inner = {0};
    bool ok = split(&inner, job, f->operands[2 + sign]);
    for (size_t i = 0; ok && i < inner.count; i++) {
        xo_fn *parts[2];
        for (size_t j = 0; j < 2; j++) {
            xo_fn *part = inner.items[i].amplitudes[j];
            parts[j] = xo_fn_is_zero(part) && j + i > 0
                           ? part
                           : xo_fn_require(job->pool, guard, 1U << (sign + 1), part);
        }
        ok = add_wave(out, job, inner.items[i].half_turns, parts[0], parts[1]);
    }
    xo_free(inner.items);
    return ok;
}

/* A product, a quotient by what is steady, or a small whole power. */
static bool split_product(xo_waves *out, splitting *job, xo_fn *f) {
    xo_fn_pool *p = job->pool;
    xo_waves left = {0};
    xo_waves right = {0};
    slong times = 1;
    bool ok = split(&left, job, f->operands[0]) &&
              split(&right, job, f->operands[f->kind != XO_FN_POWER]);
    bool splits = !is_steady(&left) || !is_steady(&right);
    if (f->kind == XO_FN_POWER) {
        const fmpq *exponent = f->operands[1]->value.fraction;
        splits = splits && f->operands[1]->whole && fmpq_sgn(exponent) > 0 &&
                 fmpq_cmp_si(exponent, MOST_POWER) <= 0;
        times = splits ? fmpz_get_si(fmpq_numref(exponent)) - 1 : 0;
    } else if (ok && f->kind == XO_FN_DIVIDE) {
        splits = splits && is_steady(&right);
        right.items[0].amplitudes[0] = xo_fn_div(p, xo_fn_ratio(p, 1, 1), f->operands[1]);
    }
    for (slong i = 0; ok && splits && i < times; i++) {
        ok = multiply(&left, job, &right);
    }
    for (size_t i = 0; ok && splits && i < left.count; i++) {
        const xo_wave *it = &left.items[i];
        ok = add_wave(out, job, it->half_turns, it->amplitudes[0], it->amplitudes[1]);
    }
    xo_free(left.items);
    xo_free(right.items);
    return ok && (splits || add_steady(out, job, f));
}

static bool split(xo_waves *out, splitting *job, xo_fn *f) {
    if (!f->periodic || --job->parts < 0 || !xo_stack_has_room(job->pool->ctx)) {
        return add_steady(out, job, f);
    }
    switch (f->kind) {
    case XO_FN_ADD:
        return split(out, job, f->operands[0]) && split(out, job, f->operands[1]);
    case XO_FN_MULTIPLY:
    case XO_FN_DIVIDE:
    case XO_FN_POWER:
        return split_product(out, job, f);
    case XO_FN_BRANCH:
        return split_branch(out, job, f);
    default:
        return f->kind == XO_FN_SIGN || (f->kind == XO_FN_SPECIAL && f->tag <= XO_OP_COS)
                   ? split_sine(out, job, f)
                   : add_steady(out, job, f);
    }
}

bool xo_waves_of(xo_waves *out, xo_analysis *a, xo_fn *f, bool whole) {
    enum { MOST_PARTS = 2000 };
    return f && split(out, &(splitting){a, &a->pool, whole, MOST_PARTS}, f);
}

xo_fn *xo_waves_steady(xo_analysis *a, const xo_waves *waves) {
    for (size_t i = 0; i < waves->count; i++) {
        if (xo_fn_is_zero(waves->items[i].half_turns)) {
            return waves->items[i].amplitudes[0];
        }
    }
    return xo_fn_ratio(&a->pool, 0, 1);
}

/* ---- What happens in the end ---- */

typedef struct {
    xo_monomial *top;   /* NULL for 0 */
    xo_monomial *order; /* of what is not known to have the sign */
    int sign;           /* 0 if it is not known */
    xo_failure why;     /* in that case */
} leading;

static bool find_leading(leading *out, xo_analysis *a, xo_fn *f, xo_monomial *small) {
    const xo_germ *g = xo_expand_eventually(a, f, small);
    if (!g) {
        return false;
    }
    out->top = xo_germ_top(g);
    out->order = g->order;
    mag_t bound;
    mag_init(bound);
    if (!out->top || !xo_germ_relative(&out->sign, bound, &a->germs, g)) {
        out->sign = 0;
        out->why = a->pool.ctx->failure;
    }
    mag_clear(bound);
    return true;
}

/* With a complex region, the expansion names the part that swings. */
static bool refuse_unknown(xo_analysis *a, xo_fn *f, const leading *found) {
    xo_context *ctx = a->pool.ctx;
    if (found->why.status == XO_IMPRECISE || xo_expand(a, f, NULL, true, a->germs.length)) {
        ctx->failure = found->why;
    }
    return false;
}

/* Let m be the greatest order among the amplitudes. Then f / m is a trigonometric polynomial plus
 * what tends to 0. One that is not 0 does not tend to 0, nor has it a limit unless it is constant.
 */
bool xo_waves_trend(xo_trend *trend, xo_analysis *a, const xo_waves *waves) {
    xo_monomial *one = a->germs.monomials.one;
    leading *found = XO_NEW(leading, 2 * waves->count);
    xo_monomial *greatest = one;
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * waves->count; i++) {
        ok = find_leading(&found[i], a, waves->items[i / 2].amplitudes[i % 2], one);
        greatest = found[i].top && found[i].top->rank > greatest->rank ? found[i].top : greatest;
    }
    *trend = XO_SETTLES;
    for (size_t i = 0; ok && i < 2 * waves->count; i++) {
        if (found[i].top != greatest) {
            continue;
        }
        const bool steady = xo_fn_is_zero(waves->items[i / 2].half_turns);
        if (found[i].sign != 0 && found[i].order == greatest && waves->count > 1) {
            found[i].sign = 0;
            xo_germ_refuse(&a->germs, XO_LACKS_NOTHING, "its size is not known in the end");
            found[i].why = a->pool.ctx->failure;
        }
        ok = found[i].sign != 0 ||
             refuse_unknown(a, waves->items[i / 2].amplitudes[i % 2], &found[i]);
        *trend = !steady || *trend == XO_SWINGS ? XO_SWINGS
                 : found[i].sign > 0            ? XO_RISES
                                                : XO_FALLS;
    }
    xo_free(found);
    return ok;
}

/* An amplitude that tends to 0 and holds nothing that swings is monotone in the end, so its wave
 * converges by Dirichlet's test. */
static bool waves_converge(xo_analysis *a, const xo_waves *waves) {
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * waves->count; i++) {
        xo_fn *amplitude = waves->items[i / 2].amplitudes[i % 2];
        ok = xo_fn_is_zero(waves->items[i / 2].half_turns) || !amplitude->periodic ||
             xo_expand(a, amplitude, NULL, true, a->germs.length);
    }
    return ok;
}

/* Of the total of the steady amplitude alone. */
static bool find_drift(xo_trend *trend, xo_analysis *a, const xo_waves *waves) {
    xo_monomials *all = &a->germs.monomials;
    *trend = XO_SETTLES;
    xo_fn *steady = xo_waves_steady(a, waves);
    xo_monomial *large =
        xo_monomial_mul(all, all->logs[0], xo_monomial_mul(all, all->logs[1], all->logs[1]));
    leading *found = XO_NEW(leading, 1);
    bool ok = find_leading(found, a, steady, xo_monomial_div(all, all->one, large));
    const int integrability = ok && found->top ? xo_monomial_integrability(all, found->top) : -1;
    if (integrability >= 0) {
        *trend = found->sign > 0 ? XO_RISES : XO_FALLS;
        ok = (found->sign != 0 || refuse_unknown(a, steady, found)) &&
             (integrability > 0 ||
              xo_germ_refuse(&a->germs, XO_LACKS_NOTHING, "its logarithms nest too deeply")) &&
             waves_converge(a, waves);
    }
    xo_free(found);
    return ok;
}

/* A wave whose amplitude is monotone and bounded has bounded totals. */
static bool waves_are_bounded(xo_analysis *a, const xo_waves *waves) {
    xo_monomial *one = a->germs.monomials.one;
    bool bounded = true;
    for (size_t i = 0; bounded && i < 2 * waves->count; i++) {
        const xo_wave *wave = &waves->items[i / 2];
        if (!xo_fn_is_zero(wave->half_turns)) {
            const xo_germ *g = xo_expand_eventually(a, wave->amplitudes[i % 2], one);
            bounded = g && (!xo_germ_top(g) || xo_germ_top(g)->rank <= one->rank);
        }
    }
    return bounded;
}

/* A function may swing while its total drifts away, as that of 2 sin(x) - 1 does. */
bool xo_waves_total_trend(xo_trend *trend, xo_analysis *a, const xo_waves *waves) {
    const bool known = xo_waves_trend(trend, a, waves);
    if (!known || *trend != XO_SWINGS) {
        return known && (*trend != XO_SETTLES || find_drift(trend, a, waves));
    }
    xo_trend drift = XO_SETTLES;
    const bool found = find_drift(&drift, a, waves);
    *trend = found && drift != XO_SETTLES && waves_are_bounded(a, waves) ? drift
             : found && drift != XO_FALLS                                ? XO_SWINGS
                                                                         : XO_DIVERGES;
    return found || xo_lacks_method(a->pool.ctx);
}
