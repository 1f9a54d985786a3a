/* Random values that list their outcomes: constants, dice and tables of chances. */
#include "models/random/node.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"

#include <flint/fmpz_vec.h>

/* A die with the faces 1 to n */

static bool die_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    (void)bits;
    const fmpz *faces = fmpq_numref(x->numbers->fraction);
    if (!xo_law_check_size(fmpz_get_d(faces), ctx)) {
        return false;
    }
    for (slong point = 0; point < *faces; point++) {
        *XO_PUSH(out->atoms) = (xo_law_atom){point, 1};
    }
    fmpq_one(out->origin);
    fmpz_set(out->denominator, faces);
    return true;
}

static bool die_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    xo_number_add(mean, x->numbers, &XO_NUMBER_ONE, ctx);
    xo_number_mul(mean, mean, &XO_NUMBER_HALF, ctx);
    if (variance) {
        xo_number_sub(variance, x->numbers, &XO_NUMBER_ONE, ctx);
        xo_number_mul(variance, variance, mean, ctx);
        xo_number_mul(variance, variance, &(xo_number){.fraction = {{1, 6}}}, ctx);
    }
    return true;
}

static bool die_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                       const fmpq_t bound, xo_context *ctx) {
    *done = true;
    xo_number_set_fmpq(out, relation == XO_EQUAL ? XO_NUMBER_ONE.fraction : bound);
    if (relation == XO_GREATER) {
        xo_number_sub(out, x->numbers, out, ctx);
    }
    return xo_number_div(out, out, x->numbers, ctx);
}

static bool die_quantile(bool *done, xo_number *out, xo_random *x, const xo_number *q,
                         xo_context *ctx) {
    *done = true;
    xo_number_mul(out, q, x->numbers, ctx);
    return xo_number_ceil(out, out, ctx) && xo_number_max(out, out, &XO_NUMBER_ONE, ctx);
}

static const xo_random_kind DIE = {"random_die", die_law,      die_moments,
                                   die_chance,   die_quantile, NULL};

xo_random *xo_random_die(const xo_number *faces, xo_context *ctx) {
    fmpz_t whole;
    fmpz_init(whole);
    const bool ok = xo_require_whole(whole, faces, "the number of faces", ctx) &&
                    xo_require_positive(faces, "the number of faces", ctx);
    fmpz_clear(whole);
    xo_random *x = ok ? xo_random_new(&DIE, NULL, NULL, faces, 1, ctx) : NULL;
    if (x) {
        xo_extremes_set_ends(&x->extremes, XO_NUMBER_ONE.fraction, faces->fraction);
        xo_value_lattice_set(&x->lattice, XO_NUMBER_ONE.fraction, XO_NUMBER_ONE.fraction);
        x->attained = true;
    }
    return xo_random_made(x, ctx);
}

/* Listed outcomes. Their data are the values and chances, whatever numbers their step states. */

typedef struct {
    size_t count;
    xo_number *values, *chances;
    bool exact;
} listing;

static void release_listing(void *data) {
    listing *list = data;
    xo_numbers_free(list->values, list->count);
    xo_numbers_free(list->chances, list->count);
    xo_free(list);
}

static bool listed_law(xo_law *out, xo_random *x, slong bits, xo_context *ctx) {
    const listing *list = x->data;
    fmpq *values = XO_NEW(fmpq, list->count); /* they stay the list's */
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        ok = xo_require_table_value(&list->values[i], ctx);
        values[i] = *list->values[i].fraction;
    }
    ok = ok && xo_law_set_chances(out, values, list->chances, list->count, true, bits, ctx);
    xo_free(values);
    return ok;
}

static bool listed_moments(xo_number *mean, xo_number *variance, xo_random *x, xo_context *ctx) {
    const listing *list = x->data;
    for (size_t i = 0; i < list->count; i++) {
        xo_number_addmul(mean, &list->chances[i], &list->values[i], ctx);
    }
    xo_number gap;
    xo_number_init(&gap);
    for (size_t i = 0; variance && list->count > 1 && i < list->count; i++) {
        xo_number_sub(&gap, &list->values[i], mean, ctx);
        xo_number_mul(&gap, &gap, &gap, ctx);
        xo_number_addmul(variance, &list->chances[i], &gap, ctx);
    }
    xo_number_clear(&gap);
    return xo_work(ctx, list->count);
}

/* Bounds keep more of a tiny chance than a table's weights do. */
static bool listed_chance(bool *done, xo_number *out, xo_random *x, xo_relation relation,
                          const fmpq_t bound, xo_context *ctx) {
    enum { FEW = 2 };
    const listing *list = x->data;
    *done = !list->exact || list->count <= FEW;
    if (!*done) {
        return true;
    }
    const xo_number limit = {.fraction = {*bound}};
    xo_number_set_si(out, 0);
    bool ok = true;
    bool always = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        bool holds = false;
        ok = xo_number_relate(&holds, &list->values[i], relation, &limit, ctx);
        xo_number_add(out, out, holds ? &list->chances[i] : &XO_NUMBER_ZERO, ctx);
        always = always && holds;
    }
    if (always) {
        xo_number_set_si(out, 1);
    }
    return ok && xo_work(ctx, list->count);
}

#define LISTED(name)                                                                               \
    { name, listed_law, listed_moments, listed_chance, NULL, release_listing }
static const xo_random_kind CONSTANT = LISTED("random_constant");
static const xo_random_kind INDICATOR = LISTED("random_indicator");
static const xo_random_kind UNIFORM = LISTED("random_uniform");
static const xo_random_kind OUTCOMES = LISTED("random_outcomes");

static void describe_outcome(xo_random *x, const xo_number *value, bool first) {
    xo_extremes point;
    xo_value_lattice lattice = {!value->doubt, {*value->fraction}, {{0, 1}}};
    xo_norm_bound norm = {0};
    xo_extremes_init(&point);
    xo_extremes_set_ends(&point, value->fraction, value->fraction);
    point.has_least = point.has_greatest = !value->doubt;
    (first ? xo_extremes_set : xo_extremes_join)(&x->extremes, &point);
    xo_value_lattice_join(&x->lattice, first ? &lattice : &x->lattice, &lattice);
    xo_norm_bound_set_number(&norm, value);
    (first ? mag_min : mag_max)(x->norm.size, x->norm.size, norm.size);
    xo_extremes_clear(&point);
    mag_clear(norm.size);
}

/* Outcomes of chance 0 are left out. With no chances, all are equally likely. */
static xo_random *fill(xo_random *x, const xo_number *chances, const xo_number *values,
                       size_t count, xo_context *ctx) {
    listing *list = XO_NEW(listing, 1);
    *list = (listing){0, xo_numbers_new(count), xo_numbers_new(count), x->doubt == 0};
    x->data = list;
    x->attained = true;
    const xo_number share = {.fraction = {{1, (slong)count}}};
    for (size_t i = 0; i < count; i++) {
        const xo_number *chance = chances ? &chances[i] : &share;
        if (!xo_number_is_zero(chance)) {
            describe_outcome(x, &values[i], list->count == 0);
            x->attained &= !values[i].doubt &&
                           (!fmpq_is_zero(chance->fraction) || arb_is_positive(chance->ball));
            xo_number_set(&list->values[list->count], &values[i]);
            xo_number_set(&list->chances[list->count++], chance);
        }
    }
    return xo_random_made(x, ctx);
}

xo_random *xo_random_constant(const xo_number *value, xo_context *ctx) {
    return fill(xo_random_new(&CONSTANT, NULL, NULL, value, 1, ctx), NULL, value, 1, ctx);
}

xo_random *xo_random_indicator(const xo_number *chance, xo_context *ctx) {
    const xo_number values[] = {XO_NUMBER_ZERO, XO_NUMBER_ONE};
    xo_number *chances = xo_numbers_new(2);
    ctx->unrecorded++;
    xo_number_complement(&chances[0], chance, ctx);
    xo_number_set(&chances[1], chance);
    ctx->unrecorded--;
    xo_random *x =
        fill(xo_random_new(&INDICATOR, NULL, NULL, chance, 1, ctx), chances, values, 2, ctx);
    xo_numbers_free(chances, 2);
    return x;
}

static bool check_chances(const xo_number *chances, size_t count, xo_context *ctx) {
    xo_number sum;
    xo_number_init(&sum);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = xo_require_probability(&chances[i], "the chance of an outcome", ctx);
        xo_number_add(&sum, &sum, &chances[i], ctx);
    }
    bool whole = false;
    const bool settled = ok && xo_number_relate(&whole, &sum, XO_EQUAL, &XO_NUMBER_ONE, ctx);
    /* In a proof of continuity the sum was exactly 1 at each trial point. */
    if (ok && !whole && (settled || !ctx->effort.continuous)) {
        const bool varies = sum.doubt & XO_VARIED;
        xo_failure_set(ctx, settled || varies ? XO_INVALID : XO_IMPRECISE, sum.doubt,
                       "these chances add up to %s, %s", xo_brief(&sum).text,
                       settled && !varies ? "and not to 1"
                                          : "which cannot be shown to be exactly 1");
        ok = xo_cure(ctx, settled && !varies
                              ? "add the outcome that is left out; each is [chance, value]"
                              : "use an event, as in: if binom(1, p) == 1 then a else b");
    }
    xo_number_clear(&sum);
    return ok;
}

xo_random *xo_random_outcomes(const xo_number *chances, const xo_number *values, size_t count,
                              xo_context *ctx) {
    ctx->unrecorded++;
    const bool ok = (count > 0 || xo_fail(ctx, XO_INVALID, "there must be at least one outcome")) &&
                    xo_law_check_size((double)count, ctx) &&
                    (!chances || check_chances(chances, count, ctx));
    ctx->unrecorded--;
    if (!ok) {
        return NULL;
    }
    const size_t stated = chances ? 2 * count : count;
    xo_number *numbers = XO_NEW(xo_number, stated); /* they stay the caller's */
    for (size_t i = 0; i < stated; i++) {
        numbers[i] = i < count ? values[i] : chances[i - count];
    }
    xo_random *x = xo_random_new(chances ? &OUTCOMES : &UNIFORM, NULL, NULL, numbers, stated, ctx);
    xo_free(numbers);
    return fill(x, chances, values, count, ctx);
}
