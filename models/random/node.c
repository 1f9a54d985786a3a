/* The nodes of random values, what each remembers, and the bounds that their makers work out. */
#include "models/random/node.h"

#include "numeric/trace.h"

enum { SPARE_BITS = 24 }; /* so that a chance of a millionth settles at the first attempt */

/* What one effort has found. Only a table depends on the bits. */
struct xo_kept_law {
    xo_kept_law *older;
    xo_effort effort;
    slong bits; /* 0 for the moments */
    xo_law law;
    fmpz *sums; /* of the first so many weights; NULL until they are asked for */
    xo_number mean, variance;
    bool has_variance;
};

xo_random *xo_random_new(const xo_random_kind *kind, xo_random *first, xo_random *second,
                         const xo_number *numbers, size_t count, xo_context *ctx) {
    const int depth = 1 + FLINT_MAX(first ? first->depth : 0, second ? second->depth : 0);
    if (depth > XO_MOST_HEIGHT) {
        xo_failure_set(ctx, XO_LIMIT, 0,
                       "this random value is past the limit of %d operations in a row",
                       XO_MOST_HEIGHT);
        return NULL;
    }
    xo_random *x = XO_NEW(xo_random, 1);
    *x = (xo_random){.kind = kind,
                     .operands = {xo_random_share(first), xo_random_share(second)},
                     .numbers = xo_numbers_new(count),
                     .number_count = count,
                     .doubt = (first ? first->doubt : 0) | (second ? second->doubt : 0),
                     .depth = depth,
                     .draws = 1,
                     .lattice = {.origin = {{0, 1}}, .step = {{0, 1}}},
                     .owners = 1,
                     .mutex = XO_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++) {
        xo_number_set(&x->numbers[i], &numbers[i]);
        x->doubt |= numbers[i].doubt;
    }
    xo_extremes_init(&x->extremes);
    mag_inf(x->norm.size);
    return x;
}

static void bound_by_extremes(xo_random *x) {
    xo_number end;
    xo_number_init(&end);
    fmpq_neg(end.fraction, x->extremes.least);
    if (fmpq_cmp(end.fraction, x->extremes.greatest) < 0) {
        fmpq_set(end.fraction, x->extremes.greatest);
    }
    xo_norm_bound_set_number(&x->norm, &end);
    xo_number_clear(&end);
}

xo_random *xo_random_made(xo_random *x, xo_context *ctx) {
    if (x && x->extremes.has_least && x->extremes.has_greatest) {
        bound_by_extremes(x);
    }
    if (x && x->step == 0 && x->kind->name && xo_tracing(ctx)) {
        xo_text line = {0};
        xo_text_add(&line, x->kind->name);
        for (size_t i = 0; i < XO_COUNT(x->operands) && x->operands[i]; i++) {
            xo_text_format(&line, " $%d", x->operands[i]->step);
        }
        for (size_t i = 0; i < x->number_count; i++) {
            xo_trace_operand(&line, &x->numbers[i], ctx);
        }
        x->step = xo_trace_data(&line, ctx);
    }
    return x;
}

xo_random *xo_random_share(xo_random *x) {
    if (x) {
        x->owners++;
    }
    return x;
}

static void free_kept(xo_kept_law *kept) {
    for (size_t i = 0; kept->sums && i <= kept->law.atoms.count; i++) {
        fmpz_clear(kept->sums + i);
    }
    xo_free(kept->sums);
    xo_law_clear(&kept->law);
    xo_number_clear(&kept->mean);
    xo_number_clear(&kept->variance);
    xo_free(kept);
}

void xo_random_release(xo_random *x) {
    while (x && --x->owners == 0) {
        while (x->laws) {
            xo_kept_law *kept = x->laws;
            x->laws = kept->older;
            free_kept(kept);
        }
        if (x->data) {
            x->kind->release(x->data);
        }
        xo_numbers_free(x->numbers, x->number_count);
        xo_extremes_clear(&x->extremes);
        fmpq_clear(x->lattice.origin);
        fmpq_clear(x->lattice.step);
        mag_clear(x->norm.size);
        xo_random_release(x->operands[1]);
        xo_random *first = x->operands[0];
        xo_free(x);
        x = first;
    }
}

xo_doubt xo_random_doubt(const xo_random *x) {
    return x->doubt;
}

xo_step xo_random_step(const xo_random *x) {
    return x->step;
}

const xo_norm_bound *xo_random_norm(const xo_random *x) {
    return &x->norm;
}

const xo_extremes *xo_random_extremes(const xo_random *x, bool *attained) {
    *attained = x->attained;
    return &x->extremes;
}

/* What is remembered */

slong xo_random_bits(const xo_context *ctx) {
    return ctx->effort.accuracy + SPARE_BITS;
}

typedef bool (*finder)(xo_kept_law *kept, xo_random *x, xo_context *ctx);

/* The caller holds the mutex. */
static xo_kept_law *recall(xo_random *x, slong bits, bool with_variance, finder find,
                           xo_context *ctx) {
    xo_kept_law *kept = x->laws;
    while (kept && (kept->bits != bits || kept->has_variance != with_variance ||
                    !xo_effort_equal(&kept->effort, &ctx->effort))) {
        kept = kept->older;
    }
    if (kept) {
        return kept;
    }
    kept = XO_NEW(xo_kept_law, 1);
    *kept = (xo_kept_law){x->laws, ctx->effort, bits, .has_variance = with_variance};
    xo_law_init(&kept->law);
    xo_number_init(&kept->mean);
    xo_number_init(&kept->variance);
    ctx->unrecorded++;
    const bool ok = xo_stack_has_room(ctx) && find(kept, x, ctx);
    ctx->unrecorded--;
    if (!ok) {
        free_kept(kept);
        return NULL;
    }
    kept->older = x->laws;
    x->laws = kept;
    return kept;
}

static bool find_law(xo_kept_law *kept, xo_random *x, xo_context *ctx) {
    /* A table that is made from no others rounds balls, which need as many bits as it has. */
    const xo_effort outer = ctx->effort;
    if (!x->operands[0] && x->addends == 0) {
        const slong lacking = FLINT_MAX(0, kept->bits - xo_random_bits(ctx));
        ctx->effort.precision += lacking;
        ctx->effort.accuracy += lacking;
    }
    const bool ok = x->kind->law(&kept->law, x, kept->bits, ctx);
    ctx->effort = outer;
    if (!ok) {
        return false;
    }
    /* The node may know more of where its values lie. */
    xo_extremes *missing = &kept->law.missing;
    if (x->extremes.has_least &&
        (!missing->has_least || fmpq_cmp(missing->least, x->extremes.least) < 0)) {
        missing->has_least = true;
        fmpq_set(missing->least, x->extremes.least);
    }
    if (x->extremes.has_greatest &&
        (!missing->has_greatest || fmpq_cmp(missing->greatest, x->extremes.greatest) > 0)) {
        missing->has_greatest = true;
        fmpq_set(missing->greatest, x->extremes.greatest);
    }
    return true;
}

const xo_law *xo_random_law_to(xo_random *x, slong bits, xo_context *ctx) {
    xo_lock(&x->mutex);
    const xo_kept_law *kept = recall(x, bits, false, find_law, ctx);
    xo_unlock(&x->mutex);
    return kept ? &kept->law : NULL;
}

const xo_law *xo_random_law(xo_random *x, xo_context *ctx) {
    /* The verifier bounds what the cases not listed add to a mean by their chance^(3/4). */
    return xo_random_law_to(x, xo_random_bits(ctx) + (ctx->trace ? xo_random_bits(ctx) * 3 / 4 : 0),
                            ctx);
}

const xo_law *xo_random_cumulative(const fmpz **sums, xo_random *x, slong bits, xo_context *ctx) {
    xo_lock(&x->mutex);
    xo_kept_law *kept = recall(x, bits, false, find_law, ctx);
    if (kept && !kept->sums) {
        kept->sums = XO_NEW(fmpz, kept->law.atoms.count + 1);
        for (size_t i = 0; i < kept->law.atoms.count; i++) {
            fmpz_add(kept->sums + i + 1, kept->sums + i, &kept->law.atoms.items[i].weight);
        }
    }
    xo_unlock(&x->mutex);
    *sums = kept ? kept->sums : NULL;
    return kept ? &kept->law : NULL;
}

static bool moments_of_table(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    const xo_kept_law *kept = recall(x, xo_random_bits(ctx), false, find_law, ctx);
    if (!kept) {
        return false;
    }
    fmpz_t missing;
    fmpz_init(missing);
    xo_law_missing_weight(missing, &kept->law);
    xo_random_add_moment(mean, &kept->law, 1, ctx);
    bool ok = xo_random_add_missing_moment(mean, x, &kept->law, missing, 1, ctx);
    if (ok && variance) {
        xo_random_add_moment(variance, &kept->law, 2, ctx);
        ok = xo_random_add_missing_moment(variance, x, &kept->law, missing, 2, ctx);
        xo_subtract_square(variance, mean, ctx);
    }
    fmpz_clear(missing);
    return ok;
}

static bool find_moments(xo_kept_law *kept, xo_random *x, xo_context *ctx) {
    return (x->kind->moments ? x->kind->moments : moments_of_table)(
        &kept->mean, kept->has_variance ? &kept->variance : NULL, x, ctx);
}

bool xo_random_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_lock(&x->mutex);
    const xo_kept_law *kept = recall(x, 0, variance != NULL, find_moments, ctx);
    xo_unlock(&x->mutex);
    if (kept) {
        xo_number_set(mean, &kept->mean);
    }
    if (kept && variance) {
        xo_number_set(variance, &kept->variance);
    }
    return kept != NULL;
}

/* Moments of a table */

void xo_subtract_square(xo_number *out, const xo_number *x, const xo_context *ctx) {
    xo_number square;
    xo_number_init(&square);
    xo_number_mul(&square, x, x, ctx);
    xo_number_sub(out, out, &square, ctx);
    xo_number_clear(&square);
}

void xo_random_add_moment(xo_number *out, const xo_law *law, int power, const xo_context *ctx) {
    /* A value is (first + point * spacing) / scale. */
    fmpz_t scale, first, spacing, value, sum;
    fmpz_init(scale);
    fmpz_init(first);
    fmpz_init(spacing);
    fmpz_init(value);
    fmpz_init(sum);
    fmpz_mul(scale, fmpq_denref(law->origin), fmpq_denref(law->step));
    fmpz_mul(first, fmpq_numref(law->origin), fmpq_denref(law->step));
    fmpz_mul(spacing, fmpq_numref(law->step), fmpq_denref(law->origin));
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz_mul(value, spacing, &law->atoms.items[i].point);
        fmpz_add(value, value, first);
        fmpz_pow_ui(value, value, (ulong)power);
        fmpz_addmul(sum, value, &law->atoms.items[i].weight);
    }
    fmpz_pow_ui(scale, scale, (ulong)power);
    fmpz_mul(scale, scale, law->denominator);
    xo_number moment;
    xo_number_init(&moment);
    fmpq_set_fmpz_frac(moment.fraction, sum, scale);
    xo_number_add(out, out, &moment, ctx);
    xo_number_clear(&moment);
    fmpz_clear(scale);
    fmpz_clear(first);
    fmpz_clear(spacing);
    fmpz_clear(value);
    fmpz_clear(sum);
}

/* By Hoelder's inequality, a part of chance e <= 2^-p adds at most e^(1 - j/p) ||X||_p^j to the
 * mean of |X|^j, for p >= j. The bound grows with e, and at e = 2^-p it is e (2 ||X||_p)^j. */
static void bound_by_norm(mag_t out, const xo_norm_bound *norm, const fmpq_t chance, int power) {
    const slong halvings =
        (slong)fmpz_bits(fmpq_denref(chance)) - (slong)fmpz_bits(fmpq_numref(chance)) - 1;
    const slong p = FLINT_MAX(halvings, power);
    mag_set_ui(out, (ulong)p);
    mag_pow_ui(out, out, (ulong)norm->degree);
    mag_mul(out, out, norm->size);
    mag_pow_ui(out, out, (ulong)power);
    mag_mul_2exp_si(out, out, power - p);
}

bool xo_random_add_missing_moment(xo_number *out, const xo_random *x, const xo_law *law,
                                  const fmpz_t weight, int power, xo_context *ctx) {
    if (fmpz_is_zero(weight)) {
        return true;
    }
    const slong precision = ctx->effort.precision;
    const xo_extremes *range = &law->missing;
    const bool bounded = range->has_least && range->has_greatest;
    if (!bounded && mag_is_inf(x->norm.size)) {
        xo_failure_set(ctx, law->doubt == XO_ROUNDED ? XO_IMPRECISE : XO_UNDECIDED, law->doubt,
                       "no bound is known on what the rarest values add to this mean");
        return xo_cure(ctx, "cap the value, as in min(1000, ...), or ask for a chance");
    }
    xo_number chance, part;
    arb_t ball, end;
    xo_number_init(&chance);
    xo_number_init(&part);
    arb_init(ball);
    arb_init(end);
    fmpq_set_fmpz_frac(chance.fraction, weight, law->denominator);
    bool ok = true;
    if (bounded && fmpq_equal(range->least, range->greatest)) {
        fmpq_pow_si(part.fraction, range->least, power);
    } else if (bounded) {
        arb_set_fmpq(ball, range->least, precision);
        arb_set_fmpq(end, range->greatest, precision);
        arb_union(ball, ball, end, precision);
        arb_pow_ui(ball, ball, (ulong)power, precision);
        ok = xo_number_set_ball(&part, ball, law->doubt, ctx);
    } else {
        bound_by_norm(arb_radref(ball), &x->norm, chance.fraction, power);
        ok = xo_number_set_ball(&part, ball, law->doubt, ctx);
        xo_number_set_si(&chance, 1);
    }
    xo_number_addmul(out, &chance, &part, ctx);
    xo_number_clear(&chance);
    xo_number_clear(&part);
    arb_clear(ball);
    arb_clear(end);
    return ok;
}

bool xo_require_table_value(const xo_number *x, xo_context *ctx) {
    if (x->doubt & XO_IRRATIONAL) {
        return xo_fail(ctx, XO_UNDECIDED, "a table of chances needs values that are fractions") ||
               xo_cure(ctx, "round the values, as with round(x, 6), or go through the draws with "
                            "for and roll");
    }
    return !x->doubt || xo_imprecise(ctx, x->doubt, "a value is too long a fraction");
}

/* Norms and lattices */

void xo_norm_bound_set_number(xo_norm_bound *out, const xo_number *x) {
    xo_number_size(out->size, x);
    out->degree = 0;
}

void xo_norm_bound_set(xo_norm_bound *out, const xo_norm_bound *norm) {
    mag_set(out->size, norm->size);
    out->degree = norm->degree;
}

void xo_norm_bound_add(xo_norm_bound *out, const xo_norm_bound *a, const xo_norm_bound *b) {
    mag_add(out->size, a->size, b->size);
    out->degree = FLINT_MAX(a->degree, b->degree);
}

/* ||X Y||_p <= ||X||_2p ||Y||_2p, by Cauchy and Schwarz. */
void xo_norm_bound_mul(xo_norm_bound *out, const xo_norm_bound *a, const xo_norm_bound *b) {
    const slong degree = a->degree + b->degree;
    const bool both_grow = a->degree > 0 && b->degree > 0;
    const bool unknown = mag_is_inf(a->size) || mag_is_inf(b->size) || degree > XO_MOST_HEIGHT;
    mag_mul(out->size, a->size, b->size);
    mag_mul_2exp_si(out->size, out->size, both_grow ? degree : 0);
    out->degree = unknown ? 0 : degree;
    if (unknown) {
        mag_inf(out->size);
    }
}

void xo_value_lattice_set(xo_value_lattice *out, const fmpq_t origin, const fmpq_t step) {
    out->known = true;
    fmpq_set(out->origin, origin);
    fmpq_abs(out->step, step);
}

void xo_value_lattice_add(xo_value_lattice *out, const xo_value_lattice *a,
                          const xo_value_lattice *b) {
    out->known = a->known && b->known;
    fmpq_add(out->origin, a->origin, b->origin);
    fmpq_gcd(out->step, a->step, b->step);
}

void xo_value_lattice_join(xo_value_lattice *out, const xo_value_lattice *a,
                           const xo_value_lattice *b) {
    fmpq_t gap;
    fmpq_init(gap);
    fmpq_sub(gap, a->origin, b->origin);
    fmpq_gcd(gap, gap, a->step);
    fmpq_gcd(out->step, gap, b->step);
    fmpq_set(out->origin, a->origin);
    out->known = a->known && b->known;
    fmpq_clear(gap);
}
