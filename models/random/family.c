/* The five families as random values. Their tails and quantiles need no table. */
#include "models/random/node.h"

#include "models/distribution/discrete.h"
#include "models/distribution/hypergeometric.h"
#include "models/distribution/quantile.h"
#include "numeric/functions.h"

#include <flint/fmpq_vec.h>
#include <math.h>

enum { SIZING_BITS = 32, LEAST_DEVIATIONS = 16 };

typedef struct {
    xo_family_name name;
    xo_family_summary summary;
} member;

static const xo_family *const FAMILIES[] = {
    [XO_BINOMIAL] = &xo_binom_family,           [XO_NEGATIVE_BINOMIAL] = &xo_nbinom_family,
    [XO_GEOMETRIC] = &xo_geom_family,           [XO_POISSON] = &xo_poisson_family,
    [XO_HYPERGEOMETRIC] = &xo_hypergeom_family,
};

static void release_member(void *data) {
    member *self = data;
    xo_number_clear(&self->summary.least);
    xo_number_clear(&self->summary.greatest);
    xo_number_clear(&self->summary.mean);
    xo_number_clear(&self->summary.variance);
    xo_free(self);
}

static xo_family_name name_of(const xo_random *x) {
    return ((const member *)x->data)->name;
}

static xo_parameters parameters_of(const xo_random *x) {
    return (xo_parameters){x->numbers, x->number_count > 1 ? x->numbers + 1 : NULL,
                           x->number_count > 2 ? x->numbers + 2 : NULL};
}

static bool mass_at(xo_number *out, const xo_random *x, const xo_number *k, xo_context *ctx) {
    const xo_parameters given = parameters_of(x);
    switch (name_of(x)) {
    case XO_BINOMIAL:
        return xo_binom_pmf(out, k, given.first, given.second, ctx);
    case XO_NEGATIVE_BINOMIAL:
        return xo_nbinom_pmf(out, k, given.first, given.second, ctx);
    case XO_GEOMETRIC:
        return xo_geom_pmf(out, k, given.first, ctx);
    case XO_POISSON:
        return xo_poisson_pmf(out, k, given.first, ctx);
    default:
        return xo_hypergeom_pmf(out, k, (xo_urn){given.first, given.second, given.third}, ctx);
    }
}

/* pmf(k + 1) / pmf(k) = top / bottom */
static void find_ratio(xo_number *top, xo_number *bottom, const xo_random *x, const xo_number *k,
                       const xo_context *ctx) {
    const xo_parameters given = parameters_of(x);
    xo_number part;
    xo_number_init(&part);
    xo_number_add(bottom, k, &XO_NUMBER_ONE, ctx);
    switch (name_of(x)) {
    case XO_BINOMIAL:
        xo_number_sub(top, given.first, k, ctx);
        xo_number_mul(top, top, given.second, ctx);
        xo_number_complement(&part, given.second, ctx);
        xo_number_mul(bottom, bottom, &part, ctx);
        break;
    case XO_NEGATIVE_BINOMIAL:
        xo_number_add(top, given.first, k, ctx);
        xo_number_complement(&part, given.second, ctx);
        xo_number_mul(top, top, &part, ctx);
        break;
    case XO_GEOMETRIC:
        xo_number_complement(top, given.first, ctx);
        xo_number_set_si(bottom, 1);
        break;
    case XO_POISSON:
        xo_number_set(top, given.first);
        break;
    default:
        xo_number_sub(top, given.second, k, ctx);
        xo_number_sub(&part, given.third, k, ctx);
        xo_number_mul(top, top, &part, ctx);
        xo_number_sub(&part, given.first, given.second, ctx);
        xo_number_sub(&part, &part, given.third, ctx);
        xo_number_add(&part, &part, bottom, ctx);
        xo_number_mul(bottom, bottom, &part, ctx);
    }
    xo_number_clear(&part);
}

static double log_size(const xo_number *x) {
    xo_norm_bound size = {0};
    xo_norm_bound_set_number(&size, x);
    const double bits = mag_get_d_log2_approx(size.size);
    mag_clear(size.size);
    return bits;
}

typedef struct {
    XO_ARRAY(fmpq) values;
    XO_ARRAY(xo_number) chances;
    double negligible; /* log2 of a chance at which to stop */
} masses;

/* Goes outward from the first of the masses, to the end of the support or until they are
 * negligible. No bound on the rest is needed, since it is what they lack of 1. */
static bool go_outward(bool *ended, masses *found, const xo_random *x, int direction, bool whole,
                       xo_context *ctx) {
    xo_number *work = xo_numbers_new(4);
    xo_number *k = work, *chance = work + 1, *top = work + 2, *bottom = work + 3;
    xo_number_set_fmpq(k, found->values.items);
    xo_number_set(chance, found->chances.items);
    const xo_relation onward = direction > 0 ? XO_GREATER : XO_LESS;
    bool ok = true;
    for (bool small = false;
         ok && !small && xo_extremes_allow(&x->extremes, onward, k->fraction);) {
        fmpq_sub_si(k->fraction, k->fraction, direction < 0);
        find_ratio(direction > 0 ? top : bottom, direction > 0 ? bottom : top, x, k, ctx);
        fmpq_add_si(k->fraction, k->fraction, direction > 0);
        ok = xo_number_div(top, top, bottom, ctx) && xo_work(ctx, 4) &&
             xo_law_check_size((double)found->values.count + 1, ctx);
        xo_number_mul(chance, chance, top, ctx);
        small = !whole && log_size(chance) < found->negligible && log_size(top) <= 1;
        fmpq_set(XO_PUSH(found->values), k->fraction);
        xo_number *kept = XO_PUSH(found->chances);
        xo_number_init(kept);
        xo_number_set(kept, chance);
    }
    *ended = !xo_extremes_allow(&x->extremes, onward, k->fraction);
    xo_numbers_free(work, 4);
    return ok;
}

static bool start_masses(masses *found, const xo_random *x, xo_context *ctx) {
    const xo_family_summary *summary = &((const member *)x->data)->summary;
    xo_number start;
    arb_t mean;
    xo_number_init(&start);
    arb_init(mean);
    xo_number_ball(mean, &summary->mean, ctx->effort.precision);
    xo_float_whole(fmpq_numref(start.fraction), arb_midref(mean), ARF_RND_FLOOR);
    if (fmpq_cmp(start.fraction, x->extremes.least) < 0) {
        fmpq_set(start.fraction, x->extremes.least);
    }
    fmpq_set(XO_PUSH(found->values), start.fraction);
    xo_number_init(XO_PUSH(found->chances));
    const bool ok = mass_at(found->chances.items, x, &start, ctx);
    xo_number_clear(&start);
    arb_clear(mean);
    return ok;
}

static bool family_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const xo_family_summary *summary = &((const member *)x->data)->summary;
    if (xo_number_is_zero(&summary->variance)) {
        xo_law_set_constant(out, x->extremes.least);
        return true;
    }
    const double spread = fmax(0, log_size(&summary->variance)) / 2;
    masses found = {.negligible = -(double)bits - spread - 2};
    bool ended[2] = {false, false};
    bool ok =
        xo_law_check_size(LEAST_DEVIATIONS * exp2(spread - 1), ctx) && start_masses(&found, x, ctx);
    if (ok) {
        const fmpq *last = x->extremes.has_greatest ? x->extremes.greatest : found.values.items;
        const double length = (double)xo_number_bits(found.chances.items);
        const double count = fmpq_get_d(last) - fmpq_get_d(x->extremes.least);
        const bool whole =
            !found.chances.items->doubt && count < XO_MOST_VALUES &&
            xo_exact_is_cheap(ctx, length, count * 4 * xo_multiplication_work(length));
        ok = go_outward(&ended[0], &found, x, -1, whole, ctx) &&
             go_outward(&ended[1], &found, x, 1, whole && x->extremes.has_greatest, ctx) &&
             xo_law_set_chances(out, found.values.items, found.chances.items, found.values.count,
                                ended[0] && ended[1], bits, ctx);
    }
    if (ok && !ended[0] + !ended[1] > 0) {
        out->doubt = (x->extremes.has_greatest ? XO_ROUNDED : XO_IRRATIONAL) | x->doubt |
                     (out->rounded && name_of(x) != XO_POISSON ? XO_ROUNDED : 0);
        out->rounded |= !ended[0] || x->extremes.has_greatest;
        out->missing.has_least = !out->rounded;
        fmpq_add_si(out->missing.least, &found.values.items[found.values.count - 1], 1);
    }
    for (size_t i = 0; i < found.values.count; i++) {
        fmpq_clear(&found.values.items[i]);
        xo_number_clear(&found.chances.items[i]);
    }
    xo_free(found.values.items);
    xo_free(found.chances.items);
    return ok;
}

static bool family_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    member *again = XO_NEW(member, 1); /* this effort may keep longer fractions than the maker's */
    xo_family_summary *summary = &again->summary;
    summary->least = summary->greatest = summary->mean = summary->variance = XO_NUMBER_ZERO;
    const bool ok = FAMILIES[name_of(x)]->summary(summary, parameters_of(x), ctx);
    xo_number_set(mean, &summary->mean);
    if (variance) {
        xo_number_set(variance, &summary->variance);
    }
    release_member(again);
    return ok;
}

static bool family_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                          const fmpq_t bound, xo_context *ctx) {
    const xo_number k = {.fraction = {*bound}};
    *done = true;
    return relation == XO_EQUAL
               ? mass_at(out, x, &k, ctx)
               : FAMILIES[name_of(x)]->tail(out,
                                            relation == XO_AT_MOST ? XO_LOWER_TAIL : XO_UPPER_TAIL,
                                            &k, parameters_of(x), ctx);
}

static bool family_quantile(bool *done, xo_number *out, xo_random *x, const xo_number *q,
                            xo_context *ctx) {
    *done = true;
    return xo_quantile(out, XO_LOWER_TAIL, q, FAMILIES[name_of(x)], parameters_of(x), ctx);
}

#define KIND(name)                                                                                 \
    { name, family_law, family_moments, family_chance, family_quantile, release_member }
static const xo_random_kind KINDS[] = {
    [XO_BINOMIAL] = KIND("random_binom"),           [XO_NEGATIVE_BINOMIAL] = KIND("random_nbinom"),
    [XO_GEOMETRIC] = KIND("random_geom"),           [XO_POISSON] = KIND("random_poisson"),
    [XO_HYPERGEOMETRIC] = KIND("random_hypergeom"),
};

/* A geometric wait of chance c is at most 1 + E / c for an exponential E, and ||E||_p <= p, so its
 * norm is at most 2 p / c. A negative binomial is at most r + 1 of them. A Poisson count has
 * E X^p <= (mean + p)^p. */
static bool bound_norm(xo_random *x, xo_context *ctx) {
    const xo_parameters given = parameters_of(x);
    xo_number size;
    xo_number_init(&size);
    xo_number_add(&size, name_of(x) == XO_GEOMETRIC ? &XO_NUMBER_ZERO : given.first, &XO_NUMBER_ONE,
                  ctx);
    const bool ok = name_of(x) == XO_POISSON ||
                    xo_number_div(&size, &size, &x->numbers[x->number_count - 1], ctx);
    xo_norm_bound_set_number(&x->norm, &size);
    mag_mul_2exp_si(x->norm.size, x->norm.size, 1);
    x->norm.degree = 1;
    xo_number_clear(&size);
    return ok;
}

static bool describe(xo_random *x, xo_context *ctx) {
    const xo_family *family = FAMILIES[name_of(x)];
    xo_family_summary *summary = &((member *)x->data)->summary;
    xo_number checked;
    xo_number_init(&checked);
    const bool ok =
        (name_of(x) != XO_BINOMIAL ||
         xo_require_whole(fmpq_numref(checked.fraction), x->numbers, "the number of tries", ctx)) &&
        family->tail(&checked, XO_LOWER_TAIL, &(xo_number){.fraction = {{-1, 1}}}, parameters_of(x),
                     ctx) &&
        family->summary(summary, parameters_of(x), ctx) &&
        xo_require_table_value(&summary->least, ctx) &&
        xo_require_table_value(&summary->greatest, ctx);
    xo_number_clear(&checked);
    if (!ok) {
        return false;
    }
    xo_value_lattice_set(&x->lattice, XO_NUMBER_ZERO.fraction, XO_NUMBER_ONE.fraction);
    if (xo_number_is_zero(&summary->variance)) {
        xo_extremes_set_ends(&x->extremes, summary->mean.fraction, summary->mean.fraction);
        x->attained = true;
        return xo_require_table_value(&summary->mean, ctx);
    }
    xo_extremes_set_ends(&x->extremes, summary->least.fraction, summary->greatest.fraction);
    x->extremes.has_greatest = !summary->unbounded;
    x->attained =
        !fmpq_is_zero(summary->variance.fraction) || arb_is_positive(summary->variance.ball);
    return !summary->unbounded || bound_norm(x, ctx);
}

xo_random *xo_random_family(xo_family_name family, const xo_number *parameters, xo_context *ctx) {
    const size_t count = family == XO_HYPERGEOMETRIC                      ? 3
                         : family == XO_GEOMETRIC || family == XO_POISSON ? 1
                                                                          : 2;
    xo_random *x = xo_random_new(&KINDS[family], NULL, NULL, parameters, count, ctx);
    member *self = XO_NEW(member, 1);
    *self =
        (member){family, {XO_NUMBER_ZERO, XO_NUMBER_ZERO, false, XO_NUMBER_ZERO, XO_NUMBER_ZERO}};
    x->data = self;
    ctx->unrecorded++;
    const bool ok = describe(x, ctx);
    ctx->unrecorded--;
    if (!ok) {
        xo_random_release(x);
        return NULL;
    }
    return xo_random_made(x, ctx);
}
