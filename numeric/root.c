#include "numeric/root.h"

#include <assert.h>

enum {
    FIRST_SPLIT_BITS = 2,
    MOST_SPLIT_BITS = 1 << 25,
    SPARE_BITS = 4,
    STRIKING_BITS = 6, /* a fraction this much shorter than chance would give is tried */
    SHORT_BITS = 256,  /* and in the end so is any this short */
    FRACTION_HUNT_BITS =
        2048, /* the accuracy to search to, when fractions are wanted at any cost */
    STEP_AROUND_BITS = 8,
    LEAST_DROP_BITS = 8, /* ends that differ in size by twice this are also split by size */
};

static const xo_method SIGN_CHANGE = {"a sign change, narrowed by secant steps",
                                      "the function has proven, opposite signs at the two bounds",
                                      "docs/methods/solve.md"};

typedef struct {
    xo_sign_change *change;
    xo_function f;
    void *data;
    xo_context *ctx;
    xo_sample trial;
    fmpq_t tried; /* the last short fraction */
    slong drop;   /* the bits that the next step towards an end at zero goes down by */
    bool stuck;   /* the function's bounds are too wide to go on */
} narrowing;

static void sample_init(xo_sample *sample) {
    xo_number_init(&sample->x);
    xo_number_init(&sample->value);
    sample->sign = 0;
}

static void sample_clear(xo_sample *sample) {
    xo_number_clear(&sample->x);
    xo_number_clear(&sample->value);
}

static void sample_set(xo_sample *out, const xo_sample *sample) {
    xo_number_set(&out->x, &sample->x);
    xo_number_set(&out->value, &sample->value);
    out->sign = sample->sign;
}

void xo_sign_change_init(xo_sign_change *change) {
    sample_init(&change->low);
    sample_init(&change->high);
    change->doubt = 0;
}

void xo_sign_change_clear(xo_sign_change *change) {
    sample_clear(&change->low);
    sample_clear(&change->high);
}

bool xo_sample_take(xo_sample *sample, xo_function f, void *data, xo_context *ctx) {
    assert(xo_number_is_exact(&sample->x));
    return xo_work(ctx, 1) && f(&sample->value, &sample->x, data, ctx) &&
           xo_number_sign(&sample->sign, &sample->value, ctx);
}

static bool is_inside(const xo_sign_change *change, const fmpq_t x) {
    return fmpq_cmp(change->low.x.fraction, x) < 0 && fmpq_cmp(x, change->high.x.fraction) < 0;
}

/* Moves an end to x if x is inside and its sign is proven; `open` says that it was not. */
static bool try_point(bool *open, narrowing *job, const fmpq_t x) {
    xo_sign_change *change = job->change;
    *open = false;
    if (!is_inside(change, x)) {
        return true;
    }
    xo_number_set_fmpq(&job->trial.x, x);
    if (!xo_sample_take(&job->trial, job->f, job->data, job->ctx)) {
        *open = true;
        change->doubt |= job->ctx->failure.doubt;
        return job->ctx->failure.status == XO_IMPRECISE;
    }
    const int low_sign = change->low.sign;
    if (job->trial.sign != -low_sign) {
        sample_set(&change->low, &job->trial);
    }
    if (job->trial.sign != low_sign) {
        sample_set(&change->high, &job->trial);
    }
    return true;
}

/* log2 |x|, to within 1, for an x that is not zero. */
static slong magnitude(const fmpq_t x) {
    return (slong)fmpz_bits(fmpq_numref(x)) - (slong)fmpz_bits(fmpq_denref(x));
}

/* The bounds of f(x) hold 0, so step away from x on both sides until they exclude it. A root
 * that varies gets no narrower with more accuracy, so its ends are drawn in too. */
static bool step_around(narrowing *job, const fmpq_t x, slong accuracy) {
    fmpq_t step, side;
    fmpq_init(step);
    fmpq_init(side);
    fmpq_sub(step, job->change->high.x.fraction, job->change->low.x.fraction);
    fmpq_abs(step, fmpq_is_zero(x) ? step : x);
    fmpq_div_2exp(step, step, (ulong)accuracy + SPARE_BITS);
    bool ok = true;
    for (int direction = 0; ok && direction < 2; direction++) {
        fmpq_neg(step, step);
        bool open = true;
        ulong near = 0; /* the step times 2^near is too short, and times 2^far is long enough */
        ulong far = 0;
        while (ok && (open || ((job->change->doubt & XO_VARIED) && far > near + 1))) {
            const ulong bits = open ? far : (near + far) / 2;
            bool short_of = false;
            fmpq_mul_2exp(side, step, bits);
            fmpq_add(side, side, x);
            ok = try_point(&short_of, job, side);
            open = open && short_of;
            near = short_of ? bits : near;
            far = open ? 2 * far + STEP_AROUND_BITS : short_of ? far : bits;
        }
    }
    job->stuck = is_inside(job->change, x);
    fmpq_clear(step);
    fmpq_clear(side);
    return ok;
}

static bool try_or_step_around(narrowing *job, const fmpq_t x, slong accuracy) {
    bool open = false;
    return job->stuck || (try_point(&open, job, x) && (!open || step_around(job, x, accuracy)));
}

/* Tries the simplest fraction between the ends, if its shortness is unlikely to be chance. */
static bool try_fraction(narrowing *job, const fmpq_t width, bool last, slong accuracy) {
    fmpq_t simplest;
    fmpq_init(simplest);
    fmpq_simplest_between(simplest, job->change->low.x.fraction, job->change->high.x.fraction);
    const slong bits = 2 * (slong)fmpz_bits(fmpq_denref(simplest));
    const bool worth = fmpq_is_zero(simplest) || bits + STRIKING_BITS < -magnitude(width) ||
                       (last && bits <= SHORT_BITS);
    bool ok = true;
    if (worth && !fmpq_equal(simplest, job->tried)) {
        fmpq_set(job->tried, simplest);
        ok = try_or_step_around(job, simplest, accuracy);
    }
    fmpq_clear(simplest);
    return ok;
}

/* The mark, of 2^bits between the ends, that is nearest to where the secant crosses zero. */
static void secant_mark(fmpz_t mark, const xo_sign_change *change, slong bits, slong precision) {
    arb_t low, high;
    arb_init(low);
    arb_init(high);
    xo_number_ball(low, &change->low.value, precision);
    xo_number_ball(high, &change->high.value, precision);
    arf_ptr share = arb_midref(low);
    arf_sub(arb_midref(high), share, arb_midref(high), precision, ARF_RND_NEAR);
    arf_div(share, share, arb_midref(high), precision, ARF_RND_NEAR);
    arf_mul_2exp_si(share, share, bits);
    xo_float_whole(mark, share, ARF_RND_NEAR);
    arb_clear(low);
    arb_clear(high);
}

/* Bisects log2 |x| instead of x, for ends of very different size. Towards an end at zero, each
 * step goes twice as many bits down as the last. */
static bool split_by_size(narrowing *job, slong accuracy) {
    const fmpq *low = job->change->low.x.fraction;
    const fmpq *high = job->change->high.x.fraction;
    const fmpq *near = fmpq_sgn(low) >= 0 ? low : high;
    const fmpq *far = near == low ? high : low;
    job->drop = FLINT_MIN(2 * job->drop, MOST_SPLIT_BITS);
    const slong drop = fmpq_is_zero(near) ? job->drop : (magnitude(far) - magnitude(near)) / 2;
    if (drop < LEAST_DROP_BITS) {
        return true;
    }
    fmpq_t x;
    fmpq_init(x);
    fmpq_set_si(x, fmpq_sgn(far), 1);
    const slong bits = magnitude(far) - drop;
    (bits < 0 ? fmpq_div_2exp : fmpq_mul_2exp)(x, x, (ulong)FLINT_ABS(bits));
    const bool ok = try_or_step_around(job, x, accuracy);
    fmpq_clear(x);
    return ok;
}

/* One step of quadratic interval refinement: of 2^bits parts, try the one beside the secant's
 * zero. A hit doubles the bits and a miss halves them, down to plain bisection. */
static bool refine(narrowing *job, const fmpq_t width, slong *bits, slong accuracy) {
    xo_sign_change *change = job->change;
    fmpz_t mark;
    fmpq_t part, x;
    fmpz_init_set_ui(mark, 1);
    fmpq_init(part);
    fmpq_init(x);
    if (*bits > 1) {
        secant_mark(mark, change, *bits, FLINT_MIN(*bits + FLINT_BITS, 2 * accuracy));
    }
    fmpq_div_2exp(part, width, (ulong)*bits);
    fmpq_mul_fmpz(x, part, mark);
    fmpq_add(x, x, change->low.x.fraction);
    bool ok = try_or_step_around(job, x, accuracy);
    (fmpq_equal(x, change->low.x.fraction) ? fmpq_add : fmpq_sub)(x, x, part);
    ok = ok && try_or_step_around(job, x, accuracy);
    fmpq_sub(x, change->high.x.fraction, change->low.x.fraction);
    const bool hit = fmpq_cmp(x, part) <= 0;
    *bits = hit ? 2 * *bits : *bits / 2;
    ok = ok && (hit || split_by_size(job, accuracy));
    fmpz_clear(mark);
    fmpq_clear(part);
    fmpq_clear(x);
    return ok;
}

/* How many more bits the ends must agree in; MOST_SPLIT_BITS while zero is one of them. */
static slong bits_missing(const xo_sign_change *change, const fmpq_t width, slong accuracy) {
    const fmpq *low = change->low.x.fraction;
    const fmpq *high = change->high.x.fraction;
    if (fmpq_sgn(low) != fmpq_sgn(high)) {
        return MOST_SPLIT_BITS + magnitude(width);
    }
    return accuracy + magnitude(width) - magnitude(fmpq_sgn(low) > 0 ? low : high);
}

static bool enclose(xo_number *out, const xo_sign_change *change, xo_context *ctx) {
    if (change->low.sign == 0) {
        xo_number_set(out, &change->low.x);
        return true;
    }
    arb_t low, high;
    arb_init(low);
    arb_init(high);
    xo_number_ball(low, &change->low.x, ctx->effort.precision);
    xo_number_ball(high, &change->high.x, ctx->effort.precision);
    arb_union(low, low, high, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, low, change->doubt | XO_IRRATIONAL, ctx);
    arb_clear(low);
    arb_clear(high);
    return ok;
}

bool xo_sign_change_narrow(xo_number *out, xo_sign_change *change, xo_function f, void *data,
                           xo_context *ctx) {
    assert(fmpq_cmp(change->low.x.fraction, change->high.x.fraction) <= 0);
    narrowing job = {.change = change, .f = f, .data = data, .ctx = ctx, .drop = 1};
    sample_init(&job.trial);
    fmpq_init(job.tried);
    fmpq_set(job.tried, change->low.x.fraction);
    if (change->low.sign == 0 || change->high.sign == 0) {
        sample_set(&job.trial, change->low.sign == 0 ? &change->low : &change->high);
        sample_set(&change->low, &job.trial);
        sample_set(&change->high, &job.trial);
    }
    fmpq_t width;
    fmpq_init(width);
    bool ok = true;
    bool last = false;
    for (slong bits = FIRST_SPLIT_BITS; ok && !last && !job.stuck && change->low.sign != 0;) {
        const bool hunts = ctx->effort.exact_bits == XO_MOST_EXACT_BITS &&
                           !change->low.value.doubt && !change->high.value.doubt;
        const slong accuracy =
            FLINT_MAX(ctx->effort.accuracy + SPARE_BITS, hunts ? FRACTION_HUNT_BITS : 0);
        fmpq_sub(width, change->high.x.fraction, change->low.x.fraction);
        const slong missing = bits_missing(change, width, accuracy);
        last = missing <= 0;
        bits = FLINT_MAX(1, FLINT_MIN(bits, missing));
        ok = try_fraction(&job, width, last, accuracy);
        fmpq_sub(width, change->high.x.fraction, change->low.x.fraction);
        ok = ok && (last || change->low.sign == 0 || refine(&job, width, &bits, accuracy));
    }
    fmpq_clear(width);
    fmpq_clear(job.tried);
    sample_clear(&job.trial);
    xo_method_note(&ctx->methods, &SIGN_CHANGE);
    return ok && enclose(out, change, ctx);
}
