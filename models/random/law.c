/* Tables: making them, rounding them, and mixing them. */
#include "models/random/law.h"

#include <assert.h>
#include <stdlib.h>

void xo_law_init(xo_law *law) {
    *law = (xo_law){.origin = {{0, 1}}, .step = {{1, 1}}, .denominator = {1}};
    xo_extremes_init(&law->missing);
}

static void clear_atoms(xo_law *law) {
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz_clear(&law->atoms.items[i].point);
        fmpz_clear(&law->atoms.items[i].weight);
    }
    law->atoms.count = 0;
}

void xo_law_clear(xo_law *law) {
    clear_atoms(law);
    xo_free(law->atoms.items);
    fmpq_clear(law->origin);
    fmpq_clear(law->step);
    fmpz_clear(law->denominator);
    xo_extremes_clear(&law->missing);
}

void xo_law_swap(xo_law *a, xo_law *b) {
    const xo_law held = *a;
    *a = *b;
    *b = held;
}

void xo_law_set(xo_law *out, const xo_law *law) {
    if (out == law) {
        return;
    }
    clear_atoms(out);
    for (size_t i = 0; i < law->atoms.count; i++) {
        xo_law_atom *atom = XO_PUSH(out->atoms);
        fmpz_set(&atom->point, &law->atoms.items[i].point);
        fmpz_set(&atom->weight, &law->atoms.items[i].weight);
    }
    fmpq_set(out->origin, law->origin);
    fmpq_set(out->step, law->step);
    fmpz_set(out->denominator, law->denominator);
    out->doubt = law->doubt;
    out->rounded = law->rounded;
    out->complete = law->complete;
    xo_extremes_set(&out->missing, &law->missing);
}

void xo_law_set_constant(xo_law *out, const fmpq_t value) {
    xo_law constant;
    xo_law_init(&constant);
    XO_PUSH(constant.atoms)->weight = 1;
    fmpq_set(constant.origin, value);
    xo_law_swap(out, &constant);
    xo_law_clear(&constant);
}

void xo_law_value(fmpq_t out, const xo_law *law, size_t atom) {
    const fmpz *point = &law->atoms.items[atom].point;
    if (fmpz_is_one(fmpq_denref(law->step)) && fmpz_is_one(fmpq_denref(law->origin))) {
        fmpz_mul(fmpq_numref(out), fmpq_numref(law->step), point);
        fmpz_add(fmpq_numref(out), fmpq_numref(out), fmpq_numref(law->origin));
        fmpz_one(fmpq_denref(out));
    } else {
        fmpq_mul_fmpz(out, law->step, point);
        fmpq_add(out, out, law->origin);
    }
}

void xo_law_missing_weight(fmpz_t out, const xo_law *law) {
    fmpz_set(out, law->denominator);
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz_sub(out, out, &law->atoms.items[i].weight);
    }
}

void xo_law_extremes(xo_extremes *out, const xo_law *law) {
    xo_extremes range;
    xo_extremes_init(&range);
    if (law->atoms.count > 0) {
        range.has_least = range.has_greatest = true;
        xo_law_value(range.least, law, 0);
        xo_law_value(range.greatest, law, law->atoms.count - 1);
    }
    if (law->doubt) {
        (law->atoms.count > 0 ? xo_extremes_join : xo_extremes_set)(&range, &law->missing);
    }
    xo_extremes_set(out, &range);
    xo_extremes_clear(&range);
}

bool xo_law_check_size(double values, xo_context *ctx) {
    return values <= XO_MOST_VALUES ||
           xo_fail(ctx, XO_LIMIT, "this distribution is past the limit of %d values",
                   XO_MOST_VALUES) ||
           xo_cure(ctx, "round its values to a larger common unit, or take fewer draws; the mean "
                        "and variance of a sum have no such limit");
}

void xo_law_take_weights(xo_law *law, fmpz *weights, slong length) {
    clear_atoms(law);
    for (slong i = 0; i < length; i++) {
        if (!fmpz_is_zero(weights + i)) {
            *XO_PUSH(law->atoms) = (xo_law_atom){i, weights[i]};
            weights[i] = 0;
        }
    }
}

void xo_law_tighten(xo_law *law) {
    if (law->atoms.count == 0) {
        return;
    }
    fmpz_t first, spacing;
    fmpq_t origin;
    fmpz_init_set(first, &law->atoms.items[0].point);
    fmpz_init(spacing);
    fmpq_init(origin);
    xo_law_value(origin, law, 0);
    fmpq_swap(origin, law->origin);
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz *point = &law->atoms.items[i].point;
        fmpz_sub(point, point, first);
        if (!fmpz_is_one(spacing)) {
            fmpz_gcd(spacing, spacing, point);
        }
    }
    if (fmpz_cmp_si(spacing, 1) > 0) {
        fmpq_mul_fmpz(law->step, law->step, spacing);
        for (size_t i = 0; i < law->atoms.count; i++) {
            fmpz_divexact(&law->atoms.items[i].point, &law->atoms.items[i].point, spacing);
        }
    }
    fmpz_clear(first);
    fmpz_clear(spacing);
    fmpq_clear(origin);
}

static int compare_points(const void *a, const void *b) {
    return fmpz_cmp(&((const xo_law_atom *)a)->point, &((const xo_law_atom *)b)->point);
}

/* Histograms */

typedef struct {
    const xo_histogram *histogram;
    const fmpq *value;
} sought_value;

static bool is_value(const void *key, uint32_t item) {
    const sought_value *sought = key;
    return fmpq_equal(sought->value, &sought->histogram->values.items[item]);
}

bool xo_histogram_add(xo_histogram *histogram, const fmpq_t value, const fmpz_t weight,
                      xo_context *ctx) {
    const uint64_t hash = xo_hash_fmpq(0, value);
    uint32_t item =
        xo_index_find(&histogram->index, hash, is_value, &(sought_value){histogram, value});
    if (item == XO_ABSENT) {
        if (!xo_law_check_size((double)histogram->values.count + 1, ctx)) {
            return false;
        }
        item = (uint32_t)histogram->values.count;
        xo_index_add(&histogram->index, hash, item);
        fmpq_set(XO_PUSH(histogram->values), value);
        *XO_PUSH(histogram->weights) = 0;
    }
    fmpz_add(&histogram->weights.items[item], &histogram->weights.items[item], weight);
    return true;
}

void xo_histogram_clear(xo_histogram *histogram) {
    for (size_t i = 0; i < histogram->values.count; i++) {
        fmpq_clear(&histogram->values.items[i]);
        fmpz_clear(&histogram->weights.items[i]);
    }
    xo_free(histogram->values.items);
    xo_free(histogram->weights.items);
    xo_index_clear(&histogram->index);
    *histogram = (xo_histogram){0};
}

void xo_law_set_atoms(xo_law *out, const xo_histogram *histogram) {
    clear_atoms(out);
    fmpq_zero(out->origin);
    fmpq_one(out->step);
    fmpz *scale = fmpq_denref(out->step);
    for (size_t i = 0; i < histogram->values.count; i++) {
        fmpz_lcm(scale, scale, fmpq_denref(&histogram->values.items[i]));
    }
    for (size_t i = 0; i < histogram->values.count; i++) {
        if (!fmpz_is_zero(&histogram->weights.items[i])) {
            xo_law_atom *atom = XO_PUSH(out->atoms);
            fmpz_divexact(&atom->point, scale, fmpq_denref(&histogram->values.items[i]));
            fmpz_mul(&atom->point, &atom->point, fmpq_numref(&histogram->values.items[i]));
            fmpz_set(&atom->weight, &histogram->weights.items[i]);
        }
    }
    if (out->atoms.count > 1) {
        qsort(out->atoms.items, out->atoms.count, sizeof *out->atoms.items, compare_points);
    }
    xo_law_tighten(out);
}

/* Rounding */

/* Each of `count` weights loses less than one unit, so all lose less than 2^-bits. */
static ulong fixed_point_bits(slong bits, size_t count) {
    return (ulong)bits + FLINT_BIT_COUNT(count);
}

void xo_law_round(xo_law *law, slong bits) {
    const ulong width = fixed_point_bits(bits, law->atoms.count);
    law->rounded = true;
    if (fmpz_bits(law->denominator) <= width + 1) {
        return;
    }
    const ulong twos = fmpz_val2(law->denominator);
    const bool shifts = twos + 1 == fmpz_bits(law->denominator);
    xo_law_extremes(&law->missing, law);
    size_t kept = 0;
    for (size_t i = 0; i < law->atoms.count; i++) {
        xo_law_atom *atom = &law->atoms.items[i];
        if (shifts) {
            fmpz_fdiv_q_2exp(&atom->weight, &atom->weight, twos - width);
        } else {
            fmpz_mul_2exp(&atom->weight, &atom->weight, width);
            fmpz_fdiv_q(&atom->weight, &atom->weight, law->denominator);
        }
        if (fmpz_is_zero(&atom->weight)) {
            fmpz_clear(&atom->point);
        } else {
            law->atoms.items[kept++] = *atom;
        }
    }
    law->complete = xo_law_is_complete(law) && kept == law->atoms.count;
    law->atoms.count = kept;
    law->doubt |= XO_ROUNDED;
    fmpz_one(law->denominator);
    fmpz_mul_2exp(law->denominator, law->denominator, width);
    xo_law_tighten(law);
}

static bool find_common_denominator(fmpz_t out, const xo_number *chances, size_t count,
                                    const xo_context *ctx) {
    fmpz_one(out);
    bool cheap = true;
    for (size_t i = 0; cheap && i < count; i++) {
        if (!fmpz_divisible(out, fmpq_denref(chances[i].fraction))) {
            fmpz_lcm(out, out, fmpq_denref(chances[i].fraction));
        }
        const double bits = (double)fmpz_bits(out);
        cheap = !chances[i].doubt &&
                (bits <= FLINT_BITS ||
                 xo_exact_is_cheap(ctx, bits, (double)count * xo_multiplication_work(bits)));
    }
    return cheap;
}

static void round_chance_down(fmpz_t out, const xo_number *chance, ulong width) {
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    xo_number_bounds(lower, upper, chance, (slong)width + FLINT_BITS);
    arf_mul_2exp_si(lower, lower, (slong)width);
    fmpz_zero(out);
    if (arf_cmp_si(lower, 1) >= 0) {
        xo_float_whole(out, lower, ARF_RND_FLOOR);
    }
    arf_clear(lower);
    arf_clear(upper);
}

bool xo_law_set_chances(xo_law *out, const fmpq *values, const xo_number *chances, size_t count,
                        bool complete, slong bits, xo_context *ctx) {
    const ulong width = fixed_point_bits(bits, count);
    out->rounded = !find_common_denominator(out->denominator, chances, count, ctx);
    out->doubt = complete ? 0 : XO_IRRATIONAL;
    out->complete = complete;
    out->missing.has_least = out->missing.has_greatest = false;
    if (out->rounded) {
        fmpz_one(out->denominator);
        fmpz_mul_2exp(out->denominator, out->denominator, width);
    }
    xo_histogram histogram = {0};
    fmpz_t weight;
    xo_extremes point;
    fmpz_init(weight);
    xo_extremes_init(&point);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (out->rounded) {
            round_chance_down(weight, &chances[i], width);
            out->doubt |= chances[i].doubt ? chances[i].doubt : XO_ROUNDED;
            out->complete &= !fmpz_is_zero(weight) || xo_number_is_zero(&chances[i]);
        } else {
            fmpz_divexact(weight, out->denominator, fmpq_denref(chances[i].fraction));
            fmpz_mul(weight, weight, fmpq_numref(chances[i].fraction));
        }
        if (out->rounded && complete) {
            xo_extremes_set_ends(&point, values + i, values + i);
            (i == 0 ? xo_extremes_set : xo_extremes_join)(&out->missing, &point);
        }
        ok = xo_histogram_add(&histogram, values + i, weight, ctx) && xo_work(ctx, 1);
    }
    xo_law_set_atoms(out, &histogram);
    xo_histogram_clear(&histogram);
    fmpz_clear(weight);
    xo_extremes_clear(&point);
    return ok;
}

/* Operations that go through the atoms once */

void xo_law_affine(xo_law *law, const fmpq_t scale, const fmpq_t shift) {
    assert(!fmpq_is_zero(scale));
    fmpq_mul(law->origin, law->origin, scale);
    fmpq_add(law->origin, law->origin, shift);
    fmpq_mul(law->step, law->step, scale);
    xo_extremes_affine(&law->missing, scale, shift);
    if (fmpq_sgn(scale) > 0) {
        return;
    }
    fmpq_neg(law->step, law->step);
    xo_law_atom *atoms = law->atoms.items;
    for (size_t i = 0; i < law->atoms.count; i++) {
        fmpz_neg(&atoms[i].point, &atoms[i].point);
    }
    for (size_t i = 0; i < law->atoms.count / 2; i++) {
        const xo_law_atom held = atoms[i];
        atoms[i] = atoms[law->atoms.count - 1 - i];
        atoms[law->atoms.count - 1 - i] = held;
    }
    xo_law_tighten(law);
}

/* Moves the atoms onto a finer lattice that holds them, and multiplies their weights. */
static void refine(xo_law *law, const fmpq_t origin, const fmpq_t step, const fmpz_t factor) {
    fmpq_t offset, stretch;
    fmpq_init(offset);
    fmpq_init(stretch);
    fmpq_sub(offset, law->origin, origin);
    fmpq_div(offset, offset, step);
    fmpq_div(stretch, law->step, step);
    for (size_t i = 0; i < law->atoms.count; i++) {
        xo_law_atom *atom = &law->atoms.items[i];
        fmpz_mul(&atom->point, &atom->point, fmpq_numref(stretch));
        fmpz_add(&atom->point, &atom->point, fmpq_numref(offset));
        fmpz_mul(&atom->weight, &atom->weight, factor);
    }
    fmpq_set(law->origin, origin);
    fmpq_set(law->step, step);
    fmpq_clear(offset);
    fmpq_clear(stretch);
}

/* Puts both on one lattice, and multiplies the weights of each by its factor. */
static void align(xo_law *a, const fmpz_t a_factor, xo_law *b, const fmpz_t b_factor) {
    fmpq_t origin, step;
    fmpq_init(origin);
    fmpq_init(step);
    fmpq_set(origin, a->origin);
    fmpq_sub(step, a->origin, b->origin);
    fmpq_gcd(step, step, a->step);
    fmpq_gcd(step, step, b->step);
    refine(a, origin, step, a_factor);
    refine(b, origin, step, b_factor);
    fmpq_clear(origin);
    fmpq_clear(step);
}

typedef XO_ARRAY(xo_law_atom) atom_list;

/* Merges the atoms of two aligned tables into `a`, with `combine` giving the weight at each point
 * from the two there, either of which may be 0. */
static void merge(xo_law *a, const xo_law *b,
                  void (*combine)(fmpz_t out, const fmpz_t from_a, const fmpz_t from_b, void *data),
                  void *data) {
    static const fmpz NONE = 0;
    atom_list merged = {0};
    for (size_t i = 0, j = 0; i < a->atoms.count || j < b->atoms.count;) {
        const int order = i == a->atoms.count ? 1
                          : j == b->atoms.count
                              ? -1
                              : compare_points(&a->atoms.items[i], &b->atoms.items[j]);
        xo_law_atom *atom = XO_PUSH(merged);
        combine(&atom->weight, order <= 0 ? &a->atoms.items[i].weight : &NONE,
                order >= 0 ? &b->atoms.items[j].weight : &NONE, data);
        if (fmpz_is_zero(&atom->weight)) {
            merged.count--;
        } else {
            fmpz_set(&atom->point,
                     order <= 0 ? &a->atoms.items[i].point : &b->atoms.items[j].point);
        }
        i += order <= 0;
        j += order >= 0;
    }
    clear_atoms(a);
    xo_free(a->atoms.items);
    a->atoms.items = merged.items;
    a->atoms.count = merged.count;
    a->atoms.capacity = merged.capacity;
    xo_law_tighten(a);
}

static bool finish_merge(xo_law *law, slong bits, xo_context *ctx) {
    const double length = (double)fmpz_bits(law->denominator);
    const double count = (double)law->atoms.count;
    if (law->rounded || !xo_exact_is_cheap(ctx, length, count * length / FLINT_BITS)) {
        xo_law_round(law, bits);
    }
    return xo_law_check_size(count, ctx) && xo_work(ctx, law->atoms.count);
}

static void add_weights(fmpz_t out, const fmpz_t from_a, const fmpz_t from_b, void *data) {
    (void)data;
    fmpz_add(out, from_a, from_b);
}

bool xo_law_mix(xo_law *out, const xo_law *law, const fmpz_t weight, const fmpz_t denominator,
                slong bits, xo_context *ctx) {
    xo_law part;
    fmpz_t share, common, out_factor, part_factor;
    xo_law_init(&part);
    fmpz_init(share);
    fmpz_init(common);
    fmpz_init(out_factor);
    fmpz_init(part_factor);
    xo_law_set(&part, law);
    fmpz_gcd(share, weight, part.denominator);
    fmpz_divexact(part_factor, part.denominator, share);
    fmpz_divexact(share, weight, share);
    fmpz_mul(part_factor, part_factor, denominator);
    fmpz_lcm(common, out->denominator, part_factor);
    fmpz_divexact(part_factor, common, part_factor);
    fmpz_mul(part_factor, part_factor, share);
    fmpz_divexact(out_factor, common, out->denominator);
    fmpz_set(out->denominator, common);
    align(out, out_factor, &part, part_factor);
    merge(out, &part, add_weights, NULL);
    if (part.doubt) {
        (out->doubt ? xo_extremes_join : xo_extremes_set)(&out->missing, &part.missing);
    }
    out->complete = xo_law_is_complete(out) && xo_law_is_complete(&part);
    out->doubt |= part.doubt;
    out->rounded |= part.rounded;
    xo_law_clear(&part);
    fmpz_clear(share);
    fmpz_clear(common);
    fmpz_clear(out_factor);
    fmpz_clear(part_factor);
    return finish_merge(out, bits, ctx);
}

void xo_law_inherit(xo_law *out, const xo_law *a, const xo_law *b,
                    xo_extremes_operation operation) {
    xo_extremes by_a, by_b;
    xo_extremes_init(&by_a);
    xo_extremes_init(&by_b);
    xo_law_extremes(&by_a, b);
    operation(&by_a, &a->missing, &by_a);
    xo_law_extremes(&by_b, a);
    operation(&by_b, &b->missing, &by_b);
    if (a->doubt && b->doubt) {
        xo_extremes_join(&by_a, &by_b);
    }
    xo_extremes_set(&out->missing, a->doubt ? &by_a : &by_b);
    out->complete = xo_law_is_complete(a) && xo_law_is_complete(b);
    out->doubt = a->doubt | b->doubt;
    out->rounded = a->rounded || b->rounded;
    fmpz_mul(out->denominator, a->denominator, b->denominator);
    xo_extremes_clear(&by_a);
    xo_extremes_clear(&by_b);
}

/* P(max = v) = P(A = v) P(B <= v) + P(A < v) P(B = v), with the two cdfs in `data`. */
static void weigh_greater(fmpz_t out, const fmpz_t from_a, const fmpz_t from_b, void *data) {
    fmpz *below = data;
    fmpz_add(below + 1, below + 1, from_b);
    fmpz_mul(out, from_a, below + 1);
    fmpz_addmul(out, below, from_b);
    fmpz_add(below, below, from_a);
}

bool xo_law_max(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx) {
    static const fmpz ONE = 1;
    xo_law greater, other;
    xo_law_init(&greater);
    xo_law_init(&other);
    xo_law_set(&greater, a);
    xo_law_set(&other, b);
    xo_law_inherit(&greater, a, b, xo_extremes_max);
    align(&greater, &ONE, &other, &ONE);
    fmpz below[2] = {0};
    merge(&greater, &other, weigh_greater, below);
    fmpz_clear(below);
    fmpz_clear(below + 1);
    xo_law_swap(out, &greater);
    xo_law_clear(&greater);
    xo_law_clear(&other);
    return finish_merge(out, bits, ctx);
}

bool xo_law_bound_chance(xo_number *out, const fmpz_t weight, const fmpz_t missing,
                         const fmpz_t denominator, xo_doubt doubt, xo_context *ctx) {
    if (fmpz_is_zero(missing)) {
        fmpq_set_fmpz_frac(out->fraction, weight, denominator);
        xo_number_drop_ball(out);
        return true;
    }
    const slong precision = ctx->effort.precision;
    fmpz_t other;
    arb_t low, high;
    fmpz_init(other);
    arb_init(low);
    arb_init(high);
    fmpz_sub(other, denominator, weight);
    fmpz_sub(other, other, missing);
    const bool likely = fmpz_cmp(weight, other) > 0;
    arb_set_fmpz(low, likely ? other : weight);
    arb_add_fmpz(high, low, missing, precision);
    arb_union(low, low, high, precision);
    arb_div_fmpz(low, low, denominator, precision);
    const bool ok = xo_number_set_ball(out, low, doubt, ctx);
    if (likely) {
        xo_number_complement(out, out, ctx);
    }
    fmpz_clear(other);
    arb_clear(low);
    arb_clear(high);
    return ok;
}
