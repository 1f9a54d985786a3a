/* A random value that is made case by case, and conditioned. */
#include "models/random/node.h"

#include <flint/fmpz_vec.h>

typedef struct {
    xo_random *x;
    fmpz weight;
} part;

/* Cases that give a fraction are added up by value, and the others by their random value. All
 * weights are over one denominator. */
struct xo_mixture {
    xo_histogram fractions;
    XO_ARRAY(part) parts;
    xo_index index; /* of the parts */
    fmpz_t excluded;
    fmpz_t denominator;
    fmpz_t latest, factor; /* a case's denominator, and the common one over it */
    fmpz_t weight;
    /* Once it is finished, these replace the histogram. */
    xo_law law;
    fmpz *sums;
    fmpz_t unmet;
};

xo_mixture *xo_mixture_new(void) {
    xo_mixture *mixture = XO_NEW(xo_mixture, 1);
    fmpz_one(mixture->denominator);
    xo_law_init(&mixture->law);
    return mixture;
}

void xo_mixture_free(xo_mixture *mixture) {
    for (size_t i = 0; i < mixture->parts.count; i++) {
        xo_random_release(mixture->parts.items[i].x);
        fmpz_clear(&mixture->parts.items[i].weight);
    }
    if (mixture->sums) {
        _fmpz_vec_clear(mixture->sums, (slong)mixture->law.atoms.count + 1);
    }
    xo_free(mixture->parts.items);
    xo_index_clear(&mixture->index);
    xo_histogram_clear(&mixture->fractions);
    xo_law_clear(&mixture->law);
    fmpz_clear(mixture->excluded);
    fmpz_clear(mixture->denominator);
    fmpz_clear(mixture->latest);
    fmpz_clear(mixture->factor);
    fmpz_clear(mixture->weight);
    fmpz_clear(mixture->unmet);
    xo_free(mixture);
}

static void multiply_weights(xo_mixture *mixture, const fmpz_t factor) {
    fmpz *weights = mixture->fractions.weights.items;
    _fmpz_vec_scalar_mul_fmpz(weights, weights, (slong)mixture->fractions.weights.count, factor);
    for (size_t i = 0; i < mixture->parts.count; i++) {
        fmpz_mul(&mixture->parts.items[i].weight, &mixture->parts.items[i].weight, factor);
    }
    fmpz_mul(mixture->excluded, mixture->excluded, factor);
    fmpz_mul(mixture->denominator, mixture->denominator, factor);
}

/* The weight over the common denominator, which may have to grow. */
static const fmpz *common_weight(xo_mixture *mixture, const fmpz_t weight,
                                 const fmpz_t denominator) {
    if (!fmpz_equal(denominator, mixture->latest)) {
        fmpz_gcd(mixture->factor, mixture->denominator, denominator);
        fmpz_divexact(mixture->factor, denominator, mixture->factor);
        if (!fmpz_is_one(mixture->factor)) {
            multiply_weights(mixture, mixture->factor);
        }
        fmpz_divexact(mixture->factor, mixture->denominator, denominator);
        fmpz_set(mixture->latest, denominator);
    }
    fmpz_mul(mixture->weight, weight, mixture->factor);
    return mixture->weight;
}

typedef struct {
    const xo_mixture *mixture;
    const xo_random *x;
} sought_part;

static bool is_part(const void *key, uint32_t item) {
    const sought_part *sought = key;
    return sought->mixture->parts.items[item].x == sought->x;
}

bool xo_mixture_add_random(xo_mixture *mixture, xo_random *value, const fmpz_t weight,
                           const fmpz_t denominator, xo_context *ctx) {
    const fmpz *common = common_weight(mixture, weight, denominator);
    const uint64_t hash = xo_hash_mix(0, (uintptr_t)value);
    uint32_t item = xo_index_find(&mixture->index, hash, is_part, &(sought_part){mixture, value});
    if (item == XO_ABSENT) {
        if (!xo_law_check_size((double)mixture->parts.count + 1, ctx)) {
            return false;
        }
        item = (uint32_t)mixture->parts.count;
        xo_index_add(&mixture->index, hash, item);
        XO_PUSH(mixture->parts)->x = xo_random_share(value);
    }
    fmpz_add(&mixture->parts.items[item].weight, &mixture->parts.items[item].weight, common);
    return true;
}

bool xo_mixture_add(xo_mixture *mixture, const xo_number *value, const fmpz_t weight,
                    const fmpz_t denominator, xo_context *ctx) {
    if (xo_number_is_exact(value)) {
        return xo_histogram_add(&mixture->fractions, value->fraction,
                                common_weight(mixture, weight, denominator), ctx);
    }
    ctx->unrecorded++;
    xo_random *constant = xo_random_constant(value, ctx);
    ctx->unrecorded--;
    const bool ok = xo_mixture_add_random(mixture, constant, weight, denominator, ctx);
    xo_random_release(constant);
    return ok;
}

bool xo_mixture_exclude(xo_mixture *mixture, const fmpz_t weight, const fmpz_t denominator,
                        xo_context *ctx) {
    (void)ctx;
    const fmpz *common = common_weight(mixture, weight, denominator);
    fmpz_add(mixture->excluded, mixture->excluded, common);
    return true;
}

/* Its kind */

static bool mixture_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const xo_mixture *mixture = x->data;
    const slong fine = bits + (slong)FLINT_BIT_COUNT(mixture->parts.count);
    xo_law_set(out, &mixture->law);
    bool ok = true;
    for (size_t i = 0; ok && i < mixture->parts.count; i++) {
        const part *item = &mixture->parts.items[i];
        const xo_law *law = xo_random_law_to(item->x, bits, ctx);
        ok = law && xo_law_mix(out, law, &item->weight, mixture->law.denominator, fine, ctx);
    }
    return ok;
}

static void add_share(xo_number *out, const xo_number *value, const xo_mixture *mixture,
                      const part *item, const xo_context *ctx) {
    xo_number share;
    xo_number_init(&share);
    fmpq_set_fmpz_frac(share.fraction, &item->weight, mixture->law.denominator);
    xo_number_addmul(out, &share, value, ctx);
    xo_number_clear(&share);
}

static bool mixture_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    const xo_mixture *mixture = x->data;
    xo_number *moments[] = {mean, variance};
    bool ok = true;
    for (int power = 1; ok && power <= 2 && moments[power - 1]; power++) {
        xo_random_add_moment(moments[power - 1], &mixture->law, power, ctx);
        ok = xo_random_add_missing_moment(moments[power - 1], x, &mixture->law, mixture->unmet,
                                          power, ctx);
    }
    xo_number *own = xo_numbers_new(2);
    for (size_t i = 0; ok && i < mixture->parts.count; i++) {
        const part *item = &mixture->parts.items[i];
        ok = xo_random_moments(own, variance ? own + 1 : NULL, item->x, ctx) && xo_work(ctx, 1);
        add_share(mean, own, mixture, item, ctx);
        if (variance) {
            xo_number_addmul(own + 1, own, own, ctx);
            add_share(variance, own + 1, mixture, item, ctx);
        }
    }
    if (variance) {
        xo_subtract_square(variance, mean, ctx);
    }
    xo_numbers_free(own, 2);
    return ok;
}

/* Each part answers in its own way, unless they are so deep that one table is less work. */
static bool mixture_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                           const fmpq_t bound, xo_context *ctx) {
    enum { MOST_PARTS_ASKED = 1000 };
    const xo_mixture *mixture = x->data;
    *done = x->addends <= MOST_PARTS_ASKED || (x->doubt & XO_IRRATIONAL);
    if (!*done) {
        return true;
    }
    xo_number chance;
    xo_number_init(&chance);
    bool ok =
        xo_law_chance(out, &mixture->law, mixture->sums, mixture->unmet, relation, bound, ctx);
    for (size_t i = 0; ok && i < mixture->parts.count; i++) {
        ok = xo_random_chance_at(&chance, mixture->parts.items[i].x, relation, bound, ctx);
        add_share(out, &chance, mixture, &mixture->parts.items[i], ctx);
    }
    xo_number_clear(&chance);
    return ok;
}

static void release_mixture(void *data) {
    xo_mixture_free(data);
}

static const xo_random_kind MIXTURE = {NULL,           mixture_law, mixture_moments,
                                       mixture_chance, NULL,        release_mixture};

/* From the cases that were met, when there are no others. */
static void describe_cases(xo_random *x, const xo_mixture *mixture) {
    const xo_law *law = &mixture->law;
    bool any = law->atoms.count > 0;
    xo_number end;
    xo_number_init(&end);
    mag_zero(x->norm.size);
    if (any) {
        xo_law_value(x->extremes.least, law, 0);
        xo_law_value(x->extremes.greatest, law, law->atoms.count - 1);
        x->extremes.has_least = x->extremes.has_greatest = true;
        xo_value_lattice_set(&x->lattice, x->extremes.least,
                             law->atoms.count > 1 ? law->step : end.fraction);
        fmpq_neg(end.fraction, x->extremes.least);
        xo_number_set_fmpq(&end, fmpq_cmp(end.fraction, x->extremes.greatest) > 0
                                     ? x->extremes.least
                                     : x->extremes.greatest);
        xo_norm_bound_set_number(&x->norm, &end);
    }
    x->attained = true;
    for (size_t i = 0; i < mixture->parts.count; i++, any = true) {
        const xo_random *item = mixture->parts.items[i].x;
        (any ? xo_extremes_join : xo_extremes_set)(&x->extremes, &item->extremes);
        xo_value_lattice_join(&x->lattice, any ? &x->lattice : &item->lattice, &item->lattice);
        mag_max(x->norm.size, x->norm.size, item->norm.size);
        x->norm.degree = FLINT_MAX(x->norm.degree, item->norm.degree);
        x->attained &= item->attained;
    }
    xo_number_clear(&end);
}

/* Given an event of chance at least c, a norm is at most 1 / c times as large. */
static void describe_unmet(xo_random *x, const xo_mixture *mixture, xo_unmet_cases unmet,
                           const fmpz_t kept) {
    if (unmet.indicator) {
        xo_extremes_set_ends(&x->extremes, XO_NUMBER_ZERO.fraction, XO_NUMBER_ONE.fraction);
        xo_value_lattice_set(&x->lattice, XO_NUMBER_ZERO.fraction, XO_NUMBER_ONE.fraction);
    } else if (unmet.norm) {
        xo_number odds;
        xo_number_init(&odds);
        fmpq_set_fmpz_frac(odds.fraction, mixture->denominator, kept);
        xo_norm_bound_set_number(&x->norm, &odds);
        xo_norm_bound_mul(&x->norm, &x->norm, unmet.norm);
        xo_number_clear(&odds);
    }
}

/* What is excluded is at least its weight, so each chance over the rest stays a lower bound. */
static void condition(fmpz_t kept, xo_mixture *mixture) {
    xo_law *law = &mixture->law;
    xo_law_set_atoms(law, &mixture->fractions);
    xo_histogram_clear(&mixture->fractions);
    xo_index_clear(&mixture->index);
    fmpz_sub(law->denominator, mixture->denominator, mixture->excluded);
    mixture->sums = _fmpz_vec_init((slong)law->atoms.count + 1);
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz_add(mixture->sums + i + 1, mixture->sums + i, &law->atoms.items[i].weight);
    }
    fmpz_set(kept, mixture->sums + law->atoms.count);
    for (size_t i = 0; i < mixture->parts.count; i++) {
        fmpz_add(kept, kept, &mixture->parts.items[i].weight);
    }
    fmpz_sub(mixture->unmet, law->denominator, kept);
}

/* Conditioning only raises a norm, so the value's own also bounds that over all cases. */
static void record_cases(xo_random *x, xo_unmet_cases unmet, const xo_text *tree,
                         const xo_context *ctx) {
    xo_text line = {0};
    xo_text_add(&line, "random_cases");
    if (!unmet.doubt) {
        xo_text_add(&line, " all");
    } else {
        xo_text_format(&line, " %ld %s", xo_random_bits(ctx),
                       unmet.indicator            ? "indicator"
                       : mag_is_inf(x->norm.size) ? "_"
                                                  : "norm ");
    }
    if (unmet.doubt && !unmet.indicator && mag_is_finite(x->norm.size)) {
        fmpq_t size;
        fmpq_init(size);
        xo_mag_fraction(size, x->norm.size);
        xo_text_add_fmpq(&line, size);
        xo_text_format(&line, " %ld", x->norm.degree);
        fmpq_clear(size);
    }
    xo_text_add(&line, xo_text_string(tree));
    x->step = xo_trace_data(&line, ctx);
}

xo_random *xo_mixture_finish(xo_mixture *mixture, xo_unmet_cases unmet, const xo_text *tree,
                             xo_context *ctx) {
    xo_random *x = xo_random_new(&MIXTURE, NULL, NULL, NULL, 0, ctx);
    x->data = mixture;
    fmpz_t kept;
    fmpz_init(kept);
    condition(kept, mixture);
    const bool exact = fmpz_is_zero(mixture->unmet);
    const bool complete = exact || unmet.complete;
    xo_law *law = &mixture->law;
    x->doubt = law->doubt = exact ? 0 : unmet.doubt ? unmet.doubt : XO_ROUNDED;
    law->rounded = !exact;
    law->complete = complete;
    for (size_t i = 0; i < mixture->parts.count; i++) {
        const xo_random *item = mixture->parts.items[i].x;
        x->doubt |= item->doubt;
        x->depth = FLINT_MAX(x->depth, item->depth + 1);
        x->addends = FLINT_MIN(x->addends + item->addends + 1, XO_MOST_VALUES);
    }
    const bool ok =
        !fmpz_is_zero(kept) ||
        (complete
             ? xo_fail(ctx, XO_INVALID, "this condition can never hold") ||
                   xo_cure(ctx,
                           "a chance that is conditioned on it has no meaning; change the test")
             : xo_imprecise(ctx, law->doubt,
                            "this condition cannot be told from one that never holds"));
    if (ok && complete) {
        describe_cases(x, mixture);
    } else if (ok) {
        describe_unmet(x, mixture, unmet, kept);
    }
    xo_extremes_set(&law->missing, &x->extremes);
    fmpz_clear(kept);
    if (!ok) {
        xo_random_release(x);
        return NULL;
    }
    xo_random_made(x, ctx);
    if (tree) {
        record_cases(x, unmet, tree, ctx);
    }
    return x;
}
