#include "models/distribution/continuous.h"

#include "models/distribution/beta.h"
#include "models/distribution/gamma.h"
#include "numeric/functions.h"
#include "numeric/special.h"

static const xo_number TWO = {.fraction = {{2, 1}}};

/* ---- The incomplete gamma and beta functions, for traces and trackers ---- */

/* x^(a-1) e^-x / Gamma(a), or x^(a-1) (1 - x)^(b-1) / B(a, b). */
static bool kernel(xo_number *out, const xo_number *x, const xo_number *a, const xo_number *b,
                   xo_context *ctx) {
    enum { VALUE, BASE, PART, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    xo_number_sub(&v[PART], a, &XO_NUMBER_ONE, ctx);
    bool ok = xo_number_pow(&v[VALUE], x, &v[PART], ctx) &&
              xo_number_special(&v[PART], XO_OP_GAMMA, a, ctx) &&
              xo_number_div(&v[VALUE], &v[VALUE], &v[PART], ctx);
    xo_number_neg(&v[BASE], x);
    if (b) {
        xo_number_add(&v[PART], a, b, ctx);
        ok = ok && xo_number_special(&v[PART], XO_OP_GAMMA, &v[PART], ctx);
        xo_number_mul(&v[VALUE], &v[VALUE], &v[PART], ctx);
        ok = ok && xo_number_special(&v[PART], XO_OP_GAMMA, b, ctx) &&
             xo_number_div(&v[VALUE], &v[VALUE], &v[PART], ctx);
        xo_number_complement(&v[BASE], x, ctx);
        xo_number_sub(&v[PART], b, &XO_NUMBER_ONE, ctx);
    }
    ok = ok && (b ? xo_number_pow(&v[PART], &v[BASE], &v[PART], ctx)
                  : xo_number_exp(&v[PART], &v[BASE], ctx));
    xo_number_mul(out, &v[VALUE], &v[PART], ctx);
    xo_numbers_free(v, COUNT);
    return ok;
}

typedef struct {
    xo_tail tail;
    const xo_number *a, *b;
} incomplete_shape;

static bool incomplete_at(xo_number *out, const xo_number *x, const void *data, xo_context *ctx) {
    const incomplete_shape *f = data;
    return xo_incomplete(out, f->tail, x, f->a, f->b, ctx);
}

/* Where the density has no bounds, there is no term. */
static bool follow_slope(bool *done, xo_number *out, const incomplete_shape *f, const xo_number *x,
                         xo_context *ctx) {
    xo_number slope;
    xo_number_init(&slope);
    *done = kernel(&slope, x, f->a, f->b, ctx);
    if (f->tail == XO_UPPER_TAIL) {
        xo_number_neg(&slope, &slope);
    }
    const xo_monotone_function function = {incomplete_at, f, f->b ? &XO_NUMBER_ONE : NULL};
    const bool ok = *done
                        ? ctx->tracker->rules->through(out, ctx->tracker, &function, x, &slope, ctx)
                        : ctx->failure.status != XO_STOPPED;
    xo_number_clear(&slope);
    return ok;
}

bool xo_incomplete(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                   const xo_number *b, xo_context *ctx) {
    const xo_doubt shapes = a->doubt | (b ? b->doubt : 0);
    const bool varies = xo_tracks(x->doubt | shapes, ctx);
    if (varies && ctx->tracker->rules->incomplete) {
        return ctx->tracker->rules->incomplete(out, ctx->tracker, tail == XO_UPPER_TAIL, x, a, b,
                                               ctx);
    }
    bool done = false;
    if (!xo_require_plain(x->doubt | shapes, "a continuous tail", ctx) ||
        (varies && !(shapes & XO_VARIED) &&
         !follow_slope(&done, out, &(incomplete_shape){tail, a, b}, x, ctx))) {
        return false;
    }
    if (done) {
        return true;
    }
    const char *kind = b ? "beta_cdf" : tail == XO_LOWER_TAIL ? "gamma_cdf" : "gamma_sf";
    xo_recording recording = xo_record_begin(ctx, kind, x, a, b, NULL);
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    const bool ok = b ? xo_beta_tail(out, tail, x, a, b, ctx) : xo_gamma_tail(out, tail, x, a, ctx);
    ctx->tracker = tracker;
    out->doubt |= varies && out->doubt ? XO_VARIED : 0;
    out->step = 0;
    return xo_record_end(&recording, ok, out, ctx);
}

/* ---- The standard forms ---- */

/* Each family is a change of variable in a normal, gamma or beta distribution with the shapes a and
 * b, which are half the degrees of freedom. */
typedef struct {
    xo_continuous_family family;
    xo_number a, b;
} standard;

static bool standard_init(standard *s, xo_continuous law, xo_context *ctx) {
    *s = (standard){law.family, XO_NUMBER_ZERO, XO_NUMBER_ZERO};
    const bool halved = law.family != XO_GAMMA && law.family != XO_BETA;
    bool ok = !law.scale || xo_require_positive(law.scale, "the scale", ctx);
    for (size_t i = 0; ok && i < xo_shape_count(law.family); i++) {
        xo_number *shape = i == 0 ? &s->a : &s->b;
        ok = xo_require_positive(law.shapes[i],
                                 halved   ? "the degrees of freedom"
                                 : i == 0 ? "the shape a"
                                          : "the shape b",
                                 ctx);
        xo_number_set(shape, law.shapes[i]);
        if (halved) {
            xo_number_mul(shape, shape, &XO_NUMBER_HALF, ctx);
        }
    }
    return ok;
}

static void standard_clear(standard *s) {
    xo_number_clear(&s->a);
    xo_number_clear(&s->b);
}

static bool standardise(xo_number *z, const xo_number *x, xo_continuous law, xo_context *ctx) {
    xo_number_set(z, x);
    if (law.loc) {
        xo_number_sub(z, z, law.loc, ctx);
    }
    return !law.scale || xo_number_div(z, z, law.scale, ctx);
}

static bool is_symmetric(xo_continuous_family family) {
    return family == XO_NORMAL || family == XO_STUDENT;
}

/* -1 below the values that the family takes, 1 above them, and else 0. */
static bool locate(int *side, const standard *s, const xo_number *z, xo_context *ctx) {
    bool below = false;
    bool above = false;
    const bool ok =
        is_symmetric(s->family) || (xo_number_relate(&below, z, XO_LESS, &XO_NUMBER_ZERO, ctx) &&
                                    (below || s->family != XO_BETA ||
                                     xo_number_relate(&above, z, XO_GREATER, &XO_NUMBER_ONE, ctx)));
    *side = above - below;
    return ok;
}

/* A tail is constant outside the family's values, so bounds that straddle an end are cut there. */
static bool clamp(xo_number *z, const standard *s, xo_context *ctx) {
    return ctx->failure.status == XO_IMPRECISE && xo_number_max(z, z, &XO_NUMBER_ZERO, ctx) &&
           (s->family != XO_BETA || xo_number_min(z, z, &XO_NUMBER_ONE, ctx));
}

/* top / (top + other), with the variable in one place only, so that its bounds stay tight. */
static bool share(xo_number *out, const xo_number *top, const xo_number *other, xo_context *ctx) {
    const bool ok = xo_number_div(out, other, top, ctx);
    xo_number_add(out, out, &XO_NUMBER_ONE, ctx);
    return ok && xo_number_div(out, &XO_NUMBER_ONE, out, ctx);
}

/* The chance beyond |z| on one side is I_u(a, 1/2) / 2, with u = a / (a + z^2 / 2). */
static bool student_tail(xo_number *out, xo_tail tail, const standard *s, const xo_number *z,
                         xo_context *ctx) {
    bool negative = false;
    bool ok = (xo_number_relate(&negative, z, XO_LESS, &XO_NUMBER_ZERO, ctx) ||
               xo_tracker_fork(&negative, ctx)) &&
              xo_number_pow(out, z, &TWO, ctx);
    xo_number_mul(out, out, &XO_NUMBER_HALF, ctx);
    ok = ok && share(out, &s->a, out, ctx) &&
         xo_incomplete(out, XO_LOWER_TAIL, out, &s->a, &XO_NUMBER_HALF, ctx);
    xo_number_mul(out, out, &XO_NUMBER_HALF, ctx);
    if (negative != (tail == XO_LOWER_TAIL)) {
        xo_number_complement(out, out, ctx);
    }
    return ok;
}

/* z is among the family's values, and `out` is another number. */
static bool standard_tail(xo_number *out, xo_tail tail, const standard *s, const xo_number *z,
                          xo_context *ctx) {
    const bool upper = tail == XO_UPPER_TAIL;
    bool ok = true;
    xo_number_set(out, z);
    switch (s->family) {
    case XO_NORMAL:
        ok = xo_number_sqrt(out, &XO_NUMBER_HALF, ctx);
        xo_number_mul(out, out, z, ctx);
        (upper ? xo_number_set : xo_number_neg)(out, out);
        ok = ok && xo_number_special(out, XO_OP_ERFC, out, ctx);
        xo_number_mul(out, out, &XO_NUMBER_HALF, ctx);
        return ok;
    case XO_STUDENT:
        return student_tail(out, tail, s, z, ctx);
    case XO_CHI2:
        xo_number_mul(out, z, &XO_NUMBER_HALF, ctx);
        return xo_incomplete(out, tail, out, &s->a, NULL, ctx);
    case XO_GAMMA:
        return xo_incomplete(out, tail, z, &s->a, NULL, ctx);
    case XO_FISHER: /* the beta variable is 1 - b / (b + a z) */
        xo_number_mul(out, z, &s->a, ctx);
        ok = share(out, &s->b, out, ctx);
        break;
    default:
        break;
    }
    if (upper == (s->family == XO_BETA)) {
        xo_number_complement(out, out, ctx);
    }
    return ok && xo_incomplete(out, XO_LOWER_TAIL, out, upper ? &s->b : &s->a,
                               upper ? &s->a : &s->b, ctx);
}

/* (1 + z^2 / (2 a))^-(a + 1/2) Gamma(a + 1/2) / (Gamma(a) sqrt(2 pi a)), or exp(-z^2 / 2) /
 * sqrt(2 pi). */
static bool bell_density(xo_number *out, const standard *s, const xo_number *z, xo_context *ctx) {
    enum { PART, ROOT, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    bool ok = xo_number_pow(out, z, &TWO, ctx) && xo_number_pi(&v[ROOT], ctx);
    xo_number_mul(out, out, &XO_NUMBER_HALF, ctx);
    xo_number_mul(&v[ROOT], &v[ROOT], &TWO, ctx);
    if (s->family == XO_NORMAL) {
        xo_number_neg(out, out);
        ok = ok && xo_number_exp(out, out, ctx);
    } else {
        xo_number_mul(&v[ROOT], &v[ROOT], &s->a, ctx);
        xo_number_add(&v[PART], &s->a, &XO_NUMBER_HALF, ctx);
        ok = ok && share(out, &s->a, out, ctx) && xo_number_pow(out, out, &v[PART], ctx) &&
             xo_number_special(&v[PART], XO_OP_GAMMA, &v[PART], ctx);
        xo_number_mul(out, out, &v[PART], ctx);
        ok = ok && xo_number_special(&v[PART], XO_OP_GAMMA, &s->a, ctx) &&
             xo_number_div(out, out, &v[PART], ctx);
    }
    ok = ok && xo_number_sqrt(&v[ROOT], &v[ROOT], ctx) && xo_number_div(out, out, &v[ROOT], ctx);
    xo_numbers_free(v, COUNT);
    return ok;
}

static bool standard_density(xo_number *out, const standard *s, const xo_number *z,
                             xo_context *ctx) {
    if (is_symmetric(s->family)) {
        return bell_density(out, s, z, ctx);
    }
    enum { X, SLOPE, COUNT }; /* the gamma or beta variable, and its derivative in z */
    xo_number *v = xo_numbers_new(COUNT);
    xo_number_set(&v[SLOPE], s->family == XO_CHI2 ? &XO_NUMBER_HALF : &XO_NUMBER_ONE);
    xo_number_mul(&v[X], z, s->family == XO_FISHER ? &s->a : &v[SLOPE], ctx);
    bool ok = true;
    if (s->family == XO_FISHER) {
        ok = share(&v[X], &s->b, &v[X], ctx) && xo_number_pow(&v[SLOPE], &v[X], &TWO, ctx) &&
             xo_number_div(&v[SLOPE], &v[SLOPE], &s->b, ctx);
        xo_number_mul(&v[SLOPE], &v[SLOPE], &s->a, ctx);
        xo_number_complement(&v[X], &v[X], ctx);
    }
    const bool two_shapes = xo_shape_count(s->family) == 2;
    const bool pole =
        (xo_number_is_zero(&v[X]) && fmpq_cmp_si(s->a.fraction, 1) < 0 && !s->a.doubt) ||
        (two_shapes && xo_number_is_one(&v[X]) && !s->b.doubt && fmpq_cmp_si(s->b.fraction, 1) < 0);
    ok = ok && (!pole || xo_fail(ctx, XO_INVALID, "the density is infinite at this point")) &&
         kernel(out, &v[X], &s->a, two_shapes ? &s->b : NULL, ctx);
    xo_number_mul(out, out, &v[SLOPE], ctx);
    xo_numbers_free(v, COUNT);
    return ok;
}

/* `tail` is NULL for the density. */
static bool evaluate(xo_number *out, const xo_tail *tail, const xo_number *x, xo_continuous law,
                     xo_context *ctx) {
    standard s;
    xo_number z;
    xo_number_init(&z);
    int side = 0;
    const bool wary = xo_tracker_be_wary(false, ctx);
    bool ok = standard_init(&s, law, ctx) && standardise(&z, x, law, ctx) &&
              (locate(&side, &s, &z, ctx) || (tail && clamp(&z, &s, ctx)));
    if (side != 0) {
        xo_number_set_si(out, tail && (*tail == XO_LOWER_TAIL) == (side > 0));
    } else if (ok) {
        ok = tail ? standard_tail(out, *tail, &s, &z, ctx)
                  : standard_density(out, &s, &z, ctx) &&
                        (!law.scale || xo_number_div(out, out, law.scale, ctx));
    }
    xo_tracker_be_wary(wary, ctx);
    xo_number_clear(&z);
    standard_clear(&s);
    return ok;
}

bool xo_continuous_density(xo_number *out, const xo_number *x, xo_continuous law, xo_context *ctx) {
    return evaluate(out, NULL, x, law, ctx);
}

bool xo_continuous_tail(xo_number *out, xo_tail tail, const xo_number *x, xo_continuous law,
                        xo_context *ctx) {
    return evaluate(out, &tail, x, law, ctx);
}

/* ---- Quantiles ---- */

enum {
    SHORT_BITS = 48, /* a point this short may be the root itself, and so is kept exact */
    GUESS_BITS = 12,
    LINEAR_STEPS = 6, /* after so many doublings, a step is squared */
    MOST_ROOT_BITS = 1 << 22,
    MOST_FISHER_BITS = 1 << 12, /* its upper tail at 2^-n takes n bits of precision */
};

/* The tail is q at some z above 0. */
typedef struct {
    standard *s;
    xo_tail tail;
    xo_number q;
} equation;

/* log(tail / q), which secants follow well even far out. */
static bool excess_at(xo_number *out, const xo_number *z, void *data, xo_context *ctx) {
    const equation *e = data;
    const double exact_work = ctx->effort.exact_work;
    ctx->effort.exact_work = xo_number_bits(z) > SHORT_BITS ? 0 : exact_work;
    const bool ok = standard_tail(out, e->tail, e->s, z, ctx) &&
                    xo_number_div(out, out, &e->q, ctx) && xo_number_log(out, out, ctx);
    ctx->effort.exact_work = exact_work;
    return ok;
}

/* Roughly the mean and the deviation, as short fractions. Any positive values would be sound. */
static void guess_centre(fmpq_t centre, fmpq_t spread, const standard *s) {
    enum { A, B, CENTRE, SPREAD, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    xo_number_ball(v + A, &s->a, FLINT_BITS);
    xo_number_ball(v + B, &s->b, FLINT_BITS);
    const slong bits = GUESS_BITS + FLINT_MAX(0, arf_abs_bound_lt_2exp_si(arb_midref(v + A))) / 2;
    xo_number_ball(v + A, &s->a, 2 * bits);
    xo_number_ball(v + B, &s->b, 2 * bits);
    arb_one(v + CENTRE);
    if (s->family == XO_GAMMA || s->family == XO_CHI2) {
        arb_mul_2exp_si(v + CENTRE, v + A, s->family == XO_CHI2);
    } else if (s->family == XO_BETA) {
        arb_add(v + CENTRE, v + A, v + B, 2 * bits);
        arb_div(v + CENTRE, v + A, v + CENTRE, 2 * bits);
    }
    arb_set(v + SPREAD, v + A);
    if (s->family == XO_FISHER) {
        arb_min(v + SPREAD, v + A, v + B, bits);
    }
    arb_mul_ui(v + SPREAD, v + SPREAD, !is_symmetric(s->family), bits);
    arb_add_ui(v + SPREAD, v + SPREAD, 1, bits);
    arb_rsqrt(v + SPREAD, v + SPREAD, bits);
    arb_mul(v + SPREAD, v + SPREAD, v + CENTRE, 2);
    arb_set_round(v + CENTRE, v + CENTRE, bits);
    xo_float_fraction(centre, arb_midref(v + CENTRE));
    xo_float_fraction(spread, arb_midref(v + SPREAD));
    if (s->family == XO_BETA && fmpq_cmp(centre, XO_NUMBER_HALF.fraction) > 0) {
        fmpq_set(centre, XO_NUMBER_HALF.fraction);
    }
    _arb_vec_clear(v, COUNT);
}

/* Away from the centre by growing steps. Downward that soon means by growing factors, and a beta
 * quantile is known to be at most 1/2. */
static void step_out(fmpq_t x, const fmpq_t centre, const fmpq_t spread, ulong bits, bool upward,
                     const standard *s) {
    fmpq_t half;
    fmpq_init(half);
    fmpq_div_2exp(half, centre, 1);
    fmpq_mul_2exp(x, spread, bits);
    if (!upward && fmpq_cmp(x, half) > 0) {
        fmpq_mul(half, half, half);
        fmpq_div(x, half, x);
    } else {
        (upward ? fmpq_add : fmpq_sub)(x, centre, x);
    }
    if (s->family == XO_BETA && fmpq_cmp(x, XO_NUMBER_HALF.fraction) > 0) {
        fmpq_set(x, XO_NUMBER_HALF.fraction);
    }
    fmpq_clear(half);
}

static bool bracket(xo_sign_change *change, equation *e, xo_context *ctx) {
    fmpq_t centre, spread;
    fmpq_init(centre);
    fmpq_init(spread);
    guess_centre(centre, spread, e->s);
    xo_sample *latest = &change->low;
    xo_sample *before = &change->high;
    fmpq_set(latest->x.fraction, centre);
    fmpq_set(before->x.fraction, centre);
    bool ok = xo_sample_take(latest, excess_at, e, ctx);
    const int first_sign = before->sign = latest->sign;
    const bool upward = (first_sign > 0) == (e->tail == XO_UPPER_TAIL);
    const ulong most = e->s->family == XO_FISHER ? MOST_FISHER_BITS : MOST_ROOT_BITS;
    for (ulong bits = 0; ok && latest->sign == first_sign && first_sign != 0;
         bits += bits < LINEAR_STEPS ? 1 : bits) {
        const xo_sample held = *before;
        *before = *latest;
        *latest = held;
        step_out(latest->x.fraction, centre, spread, bits, upward, e->s);
        ok = (bits <= most ||
              xo_fail(ctx, XO_LIMIT, "this quantile is past the limit of 2^%lu and its reciprocal",
                      most)) &&
             xo_sample_take(latest, excess_at, e, ctx);
    }
    if (upward) {
        *change = (xo_sign_change){.low = change->high, .high = change->low};
    }
    fmpq_clear(centre);
    fmpq_clear(spread);
    return ok;
}

static bool solve(xo_number *out, equation *e, xo_root_recorder record, xo_context *ctx) {
    xo_sign_change change;
    xo_sign_change_init(&change);
    ctx->unrecorded++;
    bool ok = bracket(&change, e, ctx) && xo_sign_change_narrow(out, &change, excess_at, e, ctx);
    ctx->unrecorded--;
    ok = ok && (!xo_tracing(ctx) || record(out, &change, excess_at, e, ctx));
    xo_sign_change_clear(&change);
    return ok;
}

/* For a tail of 0. */
static bool outer_end(xo_number *out, const equation *e, xo_context *ctx) {
    const bool upper = e->tail == XO_UPPER_TAIL;
    xo_number_set_si(out, upper);
    return e->s->family == XO_BETA || (!upper && !is_symmetric(e->s->family)) ||
           xo_fail(ctx, XO_INVALID, "this quantile is infinite") ||
           xo_cure(ctx, "give a q strictly between 0 and 1");
}

/* Mirrors the equation where that brings its root above 0, or from above 1/2 to below it. */
static bool solve_mirrored(xo_number *out, equation *e, xo_root_recorder record, xo_context *ctx) {
    standard *s = e->s;
    bool mirrored = is_symmetric(s->family) && e->tail == XO_LOWER_TAIL;
    if (s->family == XO_BETA) {
        int sign = 0;
        ctx->unrecorded++;
        const bool ok = excess_at(out, &XO_NUMBER_HALF, e, ctx) && xo_number_sign(&sign, out, ctx);
        ctx->unrecorded--;
        if (!ok) {
            return false;
        }
        mirrored = sign != 0 && (sign > 0) == (e->tail == XO_UPPER_TAIL);
    }
    if (mirrored) {
        e->tail = xo_tail_other(e->tail);
    }
    if (mirrored && s->family == XO_BETA) {
        xo_number_swap(&s->a, &s->b);
    }
    const bool ok = solve(out, e, record, ctx);
    if (mirrored) {
        xo_number_sub(out, s->family == XO_BETA ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO, out, ctx);
    }
    return ok;
}

bool xo_continuous_quantile(xo_number *out, xo_tail tail, const xo_number *q, xo_continuous law,
                            xo_root_recorder record, xo_context *ctx) {
    standard s;
    equation e = {&s, tail, XO_NUMBER_ZERO};
    xo_number_set(&e.q, q);
    int order = 0;
    bool ok = standard_init(&s, law, ctx) && xo_require_probability(q, "q", ctx) &&
              xo_require_moderate(&s.a, "a shape", ctx) &&
              xo_require_moderate(&s.b, "a shape", ctx) &&
              xo_require_plain(q->doubt | s.a.doubt | s.b.doubt, "a quantile", ctx) &&
              (xo_number_compare(&order, q, &XO_NUMBER_HALF, ctx) || !is_symmetric(law.family));
    if (order > 0) {
        xo_number_complement(&e.q, q, ctx);
        e.tail = xo_tail_other(tail);
    }
    const xo_doubt varied = (q->doubt | s.a.doubt | s.b.doubt) & XO_VARIED;
    xo_tracker *tracker = xo_tracker_suspend(ctx);
    xo_number_set_si(out, 0);
    ok = ok && ((order == 0 && is_symmetric(law.family)) ||
                (xo_number_is_zero(&e.q) ? outer_end(out, &e, ctx)
                                         : solve_mirrored(out, &e, record, ctx)));
    ctx->tracker = tracker;
    out->doubt |= out->doubt ? varied : 0;
    const bool wary = xo_tracker_be_wary(false, ctx);
    if (law.scale) {
        xo_number_mul(out, out, law.scale, ctx);
    }
    if (law.loc) {
        xo_number_add(out, out, law.loc, ctx);
    }
    xo_tracker_be_wary(wary, ctx);
    xo_number_clear(&e.q);
    standard_clear(&s);
    return ok;
}
