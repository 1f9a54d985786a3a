/* The table of the sum of the k highest of n draws.
 *
 * Let the k-th highest be the atom v, of weight w, with the weights a above it and b below. Then
 * some i < k draws are above v, and of the other n - i at most r = n - k are below. With A(z) the
 * atoms above, as powers of z less v, the sum has the generating function
 *
 *     sum over v of z^(k v) * sum over i < k of C(n, i) U(n - i) A(z)^i
 *
 *     U(r) = (w + b)^r      U(m + 1) = (w + b) U(m) - C(m, r) b^(r + 1) w^(m - r)
 *
 * and Horner's rule takes the i in the order of that recurrence. */
#include "models/random/law.h"
#include "models/random/pool.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <math.h>

enum { PRODUCT_WORK = 300, HAND_WORK = 60 };
static const double MOST_ORDER_WORK = 6e10;

typedef struct {
    const xo_law *law;
    slong k;
    const fmpz *n;
    /* 0 for exact weights. Else they are in units of 2^-width, and A(z) is divided by a, so that no
     * rounding error is multiplied by more than 1. */
    ulong width;
    slong precision;
    fmpz_t above, below;
    arb_t unit;  /* what a weight of 1 in the generating function is worth */
    fmpz_t ways; /* C(n, k - 1) */
    fmpz *coefficients;
} keeping;

static void find_coefficients(keeping *job, const fmpz_t weight) {
    const slong precision = job->precision;
    fmpz_t r, count;
    arb_t level, u, fall, factor, term;
    arf_t lower;
    fmpz_init(r);
    fmpz_init(count);
    arb_init(level);
    arb_init(u);
    arb_init(fall);
    arb_init(factor);
    arb_init(term);
    arf_init(lower);
    fmpz_sub_si(r, job->n, job->k);
    arb_set_fmpz(fall, job->below);
    arb_add_fmpz(level, fall, weight, precision);
    arb_pow_fmpz(u, level, r, precision);
    fmpz_add_ui(count, r, 1);
    arb_pow_fmpz(fall, fall, count, precision);
    const bool scales = job->width > 0 && !fmpz_is_zero(job->above);
    arb_set_fmpz(factor, job->above);
    arb_pow_ui(factor, factor, scales ? (ulong)job->k - 1 : 0, precision);
    arb_mul_fmpz(factor, factor, job->ways, precision);
    arb_mul(factor, factor, job->unit, precision);
    for (slong i = job->k - 1; i >= 0; i--) {
        fmpz_sub_si(count, job->n, i);
        arb_mul(u, u, level, precision);
        arb_sub(u, u, fall, precision);
        arb_mul_fmpz(fall, fall, weight, precision);
        arb_mul_fmpz(fall, fall, count, precision);
        arb_div_si(fall, fall, job->k - i, precision);
        arb_mul(term, u, factor, precision);
        arb_get_lbound_arf(lower, term, precision);
        fmpz_zero(job->coefficients + i);
        if (arf_cmp_si(lower, 1) >= 0 && (i == 0 || !fmpz_is_zero(job->above))) {
            xo_float_whole(job->coefficients + i, lower, ARF_RND_FLOOR);
        }
        fmpz_add_ui(count, count, 1);
        arb_mul_si(factor, factor, i, precision);
        arb_div_fmpz(factor, factor, count, precision);
        if (scales) {
            arb_div_fmpz(factor, factor, job->above, precision);
        }
    }
    fmpz_clear(r);
    fmpz_clear(count);
    arb_clear(level);
    arb_clear(u);
    arb_clear(fall);
    arb_clear(factor);
    arb_clear(term);
    arf_clear(lower);
}

/* Adds the terms in which this atom is the k-th highest. */
static void add_atom(fmpz *sum, const keeping *job, size_t atom) {
    const xo_law_atom *atoms = job->law->atoms.items;
    /* Small coefficients need only as many bits of A as they have themselves. */
    const ulong size = (ulong)FLINT_ABS(_fmpz_vec_max_bits(job->coefficients, job->k));
    const ulong shift = job->width > 0 ? size + FLINT_BIT_COUNT((ulong)job->k) : 0;
    fmpz_poly_t above, horner;
    fmpz_t weight;
    fmpz_poly_init(above);
    fmpz_poly_init(horner);
    fmpz_init(weight);
    for (size_t i = job->law->atoms.count - 1; size > 0 && job->k > 1 && i > atom; i--) {
        fmpz_mul_2exp(weight, &atoms[i].weight, shift);
        if (shift > 0) {
            fmpz_fdiv_q(weight, weight, job->above);
        }
        fmpz_poly_set_coeff_fmpz(above, atoms[i].point - atoms[atom].point, weight);
    }
    for (slong i = job->k - 1; size > 0 && i >= 0; i--) {
        fmpz_poly_mul(horner, horner, above);
        if (shift > 0) {
            fmpz_poly_scalar_fdiv_2exp(horner, horner, shift);
        }
        fmpz_poly_set_coeff_fmpz(horner, 0, job->coefficients + i);
    }
    fmpz *target = sum + job->k * atoms[atom].point;
    _fmpz_vec_add(target, target, horner->coeffs, horner->length);
    fmpz_poly_clear(above);
    fmpz_poly_clear(horner);
    fmpz_clear(weight);
}

static bool keep_by_polynomials(xo_law *out, const xo_law *law, slong k, const fmpz_t n,
                                ulong width, xo_context *ctx) {
    const slong length = k * law->atoms.items[law->atoms.count - 1].point + 1;
    keeping job = {law, k, n, width, .coefficients = _fmpz_vec_init(k)};
    fmpz_sub_si(job.ways, n, k - 2);
    fmpz_rfac_ui(job.ways, job.ways, (ulong)k - 1);
    fmpz_fac_ui(job.above, (ulong)k - 1);
    fmpz_divexact(job.ways, job.ways, job.above);
    fmpz_zero(job.above);
    arb_one(job.unit);
    if (width > 0) {
        job.precision = (slong)(width + fmpz_bits(n)) + FLINT_BITS;
        arb_div_fmpz(job.unit, job.unit, law->denominator, job.precision);
        arb_pow_fmpz(job.unit, job.unit, n, job.precision);
        arb_mul_2exp_si(job.unit, job.unit, (slong)width);
        fmpz_mul_2exp(out->denominator, out->denominator, width);
    } else {
        /* Every product is then exact. */
        fmpz_pow_ui(out->denominator, law->denominator, fmpz_get_ui(n));
        job.precision = (slong)(fmpz_bits(out->denominator) + fmpz_bits(law->denominator) +
                                2 * fmpz_get_ui(n)) +
                        FLINT_BITS;
    }
    xo_law_missing_weight(job.below, law);
    fmpz_sub(job.below, law->denominator, job.below);
    fmpz *sum = _fmpz_vec_init(length);
    bool ok = true;
    for (size_t atom = law->atoms.count; ok && atom > 0; atom--) {
        const fmpz *weight = &law->atoms.items[atom - 1].weight;
        fmpz_sub(job.below, job.below, weight);
        find_coefficients(&job, weight);
        add_atom(sum, &job, atom - 1);
        fmpz_add(job.above, job.above, weight);
        ok = xo_work(ctx, (uint64_t)(k * (k > 1 ? length : PRODUCT_WORK / HAND_WORK)));
    }
    fmpq_mul_si(out->origin, law->origin, k);
    fmpq_set(out->step, law->step);
    xo_law_take_weights(out, sum, length);
    _fmpz_vec_clear(sum, length);
    _fmpz_vec_clear(job.coefficients, k);
    fmpz_clear(job.above);
    fmpz_clear(job.below);
    fmpz_clear(job.ways);
    arb_clear(job.unit);
    return ok;
}

/* Atoms that are far apart make long polynomials, so few draws of them are gone through. */
typedef struct {
    const xo_law *law;
    slong k, n;
    xo_law *out;
    xo_histogram histogram;
    xo_context *ctx;
} hands;

static bool add_hand(const size_t *atoms, const fmpz_t weight, const fmpz_t denominator,
                     void *data) {
    hands *job = data;
    fmpq_t sum;
    fmpq_init(sum);
    for (slong i = job->n - job->k; i < job->n; i++) {
        fmpz_add(fmpq_numref(sum), fmpq_numref(sum), &job->law->atoms.items[atoms[i]].point);
    }
    fmpz_set(job->out->denominator, denominator);
    const bool ok = xo_histogram_add(&job->histogram, sum, weight, job->ctx);
    fmpq_clear(sum);
    return ok;
}

static bool keep_by_hands(xo_law *out, const xo_law *law, slong k, slong n, xo_context *ctx) {
    hands job = {law, k, n, out, .ctx = ctx};
    const bool ok = xo_pool_each(law, n, true, add_hand, &job, ctx);
    xo_law_set_atoms(out, &job.histogram);
    xo_histogram_clear(&job.histogram);
    fmpq_t origin;
    fmpq_init(origin);
    fmpq_mul_si(origin, law->origin, k);
    xo_law_affine(out, law->step, origin);
    fmpq_clear(origin);
    return ok;
}

static double polynomial_work(const xo_law *law, slong k, double length, double bits) {
    const double product = k > 1 ? xo_multiplication_work(length * bits / 2) / 2 : 0;
    return (double)law->atoms.count * (double)k *
           (PRODUCT_WORK + 4 * xo_multiplication_work(bits) + product);
}

/* When a draw is missing, the highest is at least the least missing value. */
static void find_missing(xo_law *out, const xo_law *law, slong k, bool rounds) {
    xo_extremes all, top;
    xo_extremes_init(&all);
    xo_extremes_init(&top);
    xo_law_extremes(&all, law);
    xo_extremes_max(&top, &all, rounds ? &all : &law->missing);
    xo_extremes_affine(&all, &(fmpq){k - 1, 1}, XO_NUMBER_ZERO.fraction);
    xo_extremes_add(&out->missing, &all, &top);
    out->doubt = law->doubt | (rounds ? XO_ROUNDED : 0);
    out->rounded = law->rounded || rounds;
    out->complete = !rounds && xo_law_is_complete(law);
    xo_extremes_clear(&all);
    xo_extremes_clear(&top);
}

bool xo_law_highest(xo_law *out, const xo_law *law, slong k, const fmpz_t n, slong bits,
                    xo_context *ctx) {
    if (law->atoms.count == 0) {
        return xo_imprecise(ctx, law->doubt,
                            "the chances of these draws are not known well enough");
    }
    xo_law draw, kept;
    xo_law_init(&draw);
    xo_law_init(&kept);
    xo_law_set(&draw, law);
    xo_law_tighten(&draw);
    const double draws = fmpz_get_d(n);
    const double length = (double)k * fmpz_get_d(&draw.atoms.items[draw.atoms.count - 1].point) + 1;
    const double exact_bits = draws * fmpz_dlog(draw.denominator) / M_LN2;
    const double count = (double)draw.atoms.count;
    /* Each of k steps for each atom rounds a whole polynomial and A, by a unit for each term. */
    const double width = (double)bits + log2(4 * count * (double)k * length);
    const double exact_work = polynomial_work(&draw, k, length, exact_bits);
    const bool rounds =
        exact_bits > width && (law->rounded || !xo_exact_is_cheap(ctx, exact_bits, exact_work));
    const double work = length > XO_MOST_VALUES ? HUGE_VAL
                        : rounds                ? polynomial_work(&draw, k, length, width)
                                                : exact_work;
    const double hand_work =
        xo_multiset_count(count, draws) * (HAND_WORK + draws + xo_multiplication_work(exact_bits));
    const bool by_hands = draws <= XO_MOST_POOL && hand_work < work;
    bool ok = fmin(work, by_hands ? hand_work : HUGE_VAL) <= MOST_ORDER_WORK ||
              xo_fail(ctx, XO_LIMIT, "keeping %ld draws of %zu values is past the limit of work", k,
                      draw.atoms.count) ||
              xo_cure(ctx, "keep fewer, or round the values to a larger common unit");
    ok = ok && (by_hands ? keep_by_hands(&kept, &draw, k, (slong)draws, ctx)
                         : keep_by_polynomials(&kept, &draw, k, n, rounds ? (ulong)width : 0, ctx));
    find_missing(&kept, &draw, k, rounds && !by_hands);
    xo_law_tighten(&kept);
    if (ok && kept.rounded) {
        xo_law_round(&kept, bits);
    }
    xo_law_swap(out, &kept);
    xo_law_clear(&draw);
    xo_law_clear(&kept);
    return ok;
}
