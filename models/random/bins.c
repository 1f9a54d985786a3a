#include "models/random/bins.h"

#include "models/random/node.h"
#include "numeric/rounding.h"

#include <stdlib.h>

enum {
    RARE = 10007,      /* a prime, so that a cdf is seldom exactly 1 / RARE */
    FEW_POINTS = 20,   /* of the lattice in a bin, so that each bin must hold equally many */
    MOST_DRAWS = 1000, /* a longer sum has too many values to list */
};

void xo_bins_clear(xo_bins *bins) {
    for (size_t i = 0; i < bins->points.count; i++) {
        fmpq_clear(&bins->points.items[i]);
    }
    xo_free(bins->points.items);
    fmpq_clear(&bins->width);
    *bins = (xo_bins){.width = {0, 1}};
}

static fmpq *add_point(xo_bins *bins) {
    fmpq *point = XO_PUSH(bins->points);
    fmpq_init(point);
    return point;
}

static int compare_points(const void *a, const void *b) {
    return fmpq_cmp(a, b);
}

static void sort_points(xo_bins *bins) {
    fmpq *points = bins->points.items;
    qsort(points, bins->points.count, sizeof *points, compare_points);
    size_t kept = 1;
    for (size_t i = 1; i < bins->points.count; i++) {
        if (fmpq_equal(&points[i], &points[kept - 1])) {
            fmpq_clear(&points[i]);
        } else {
            points[kept++] = points[i];
        }
    }
    bins->points.count = kept;
}

/* Whether the table has few values in the range, which are then added. With a NULL range, it must
 * hold all its values. */
static bool list_atoms(xo_bins *out, const xo_law *law, const xo_extremes *range, size_t most) {
    if (!range && (!xo_law_is_complete(law) || law->atoms.count > most)) {
        return false;
    }
    const size_t before = out->points.count;
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < law->atoms.count && out->points.count - before <= most; i++) {
        xo_law_value(value, law, i);
        if (!range || xo_extremes_allow(range, XO_EQUAL, value)) {
            fmpq_set(add_point(out), value);
        }
    }
    fmpq_clear(value);
    return out->points.count - before <= most;
}

/* False only after a failure that is no limit. */
static bool list_values(xo_bins *out, xo_random *const *values, size_t count,
                        const xo_extremes *range, size_t most, xo_context *ctx) {
    bool listed = true;
    for (size_t i = 0; listed && i < count; i++) {
        const xo_law *law = values[i]->draws <= MOST_DRAWS
                                ? xo_random_law_to(values[i], xo_random_bits(ctx), ctx)
                                : NULL;
        if (!law && values[i]->draws <= MOST_DRAWS && ctx->failure.status != XO_LIMIT) {
            return false;
        }
        listed = law && list_atoms(out, law, range, most);
    }
    if (listed && out->points.count > 0) {
        sort_points(out);
    } else {
        xo_bins_clear(out);
    }
    return true;
}

static bool find_range(xo_extremes *out, xo_random *const *values, size_t count, xo_context *ctx) {
    const xo_number levels[] = {{.fraction = {{1, RARE}}}, {.fraction = {{RARE - 1, RARE}}}};
    xo_number *ends = xo_numbers_new(2);
    xo_extremes own;
    xo_extremes_init(&own);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = xo_random_quantile_at(ends, values[i], levels, ctx) &&
             xo_random_quantile_at(ends + 1, values[i], levels + 1, ctx) &&
             xo_require_table_value(ends, ctx) && xo_require_table_value(ends + 1, ctx);
        xo_extremes_set_ends(&own, ends[0].fraction, ends[1].fraction);
        (i == 0 ? xo_extremes_set : xo_extremes_join)(out, &own);
    }
    xo_extremes_clear(&own);
    xo_numbers_free(ends, 2);
    return ok;
}

/* The least of 1, 2 and 5 times a power of ten that is at least x > 0. */
static void round_up(fmpq_t x) {
    fmpq_t round;
    fmpq_init(round);
    fmpq_one(round);
    xo_scale_by_ten(round, round,
                    (slong)fmpz_sizeinbase(fmpq_numref(x), 10) -
                        (slong)fmpz_sizeinbase(fmpq_denref(x), 10) - 2);
    for (int i = 0; fmpq_cmp(round, x) < 0; i++) {
        fmpq_mul(round, round, i % 3 == 1 ? &(fmpq){5, 2} : &(fmpq){2, 1});
    }
    fmpq_swap(x, round);
    fmpq_clear(round);
}

static void make_bins(xo_bins *out, const xo_extremes *range, const xo_value_lattice *lattice,
                      size_t most, size_t bins) {
    fmpq_t steps, at;
    fmpq_init(steps);
    fmpq_init(at);
    fmpq *width = &out->width;
    fmpq_sub(width, range->greatest, range->least);
    const bool spaced = lattice->known && !fmpq_is_zero(lattice->step);
    if (spaced) {
        fmpq_div(steps, width, lattice->step);
    }
    const bool singles = fmpq_is_zero(width) || (spaced && fmpq_cmp_ui(steps, most) < 0);
    if (singles) {
        fmpq_set(width, spaced ? lattice->step : XO_NUMBER_ONE.fraction);
        fmpq_set(at, range->least);
    } else {
        const bool few = spaced && fmpq_cmp_ui(steps, FEW_POINTS * bins) < 0;
        fmpq_div_fmpz(width, few ? steps : width, &(fmpz){(slong)bins});
        round_up(width);
        fmpq_mul(width, width, few ? lattice->step : XO_NUMBER_ONE.fraction);
        fmpq_div(at, range->least, width);
        fmpz_fdiv_q(fmpq_numref(at), fmpq_numref(at), fmpq_denref(at));
        fmpz_one(fmpq_denref(at));
        fmpq_mul(at, at, width);
    }
    for (; fmpq_cmp(at, range->greatest) <= 0; fmpq_add(at, at, width)) {
        fmpq_set(add_point(out), at);
    }
    if (singles) {
        fmpq_zero(width);
    }
    fmpq_clear(steps);
    fmpq_clear(at);
}

bool xo_bins_choose(xo_bins *out, xo_random *const *values, size_t count, size_t most, size_t bins,
                    xo_context *ctx) {
    xo_extremes range;
    xo_extremes_init(&range);
    xo_bins_clear(out);
    ctx->unrecorded++;
    const bool ok = list_values(out, values, count, NULL, most, ctx) &&
                    (out->points.count > 0 || (find_range(&range, values, count, ctx) &&
                                               list_values(out, values, count, &range, most, ctx)));
    ctx->unrecorded--;
    if (ok && out->points.count == 0) {
        xo_value_lattice lattice = {.origin = {{0, 1}}, .step = {{0, 1}}};
        for (size_t i = 0; i < count; i++) {
            xo_value_lattice_join(&lattice, i == 0 ? &values[0]->lattice : &lattice,
                                  &values[i]->lattice);
        }
        make_bins(out, &range, &lattice, most, bins);
        fmpq_clear(lattice.origin);
        fmpq_clear(lattice.step);
    }
    xo_extremes_clear(&range);
    return ok;
}
