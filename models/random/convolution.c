/* The tables of sums and products of independent values. */
#include "models/random/law.h"
#include "models/random/pool.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <math.h>

enum {
    PAIR_WORK = 10,       /* to add one product in place, beside the product itself */
    HASHING_WORK = 80,    /* the same in a histogram */
    LEAST_DEVIATIONS = 6, /* that the table of a long sum spans */
};

static double bits_of(const xo_law *law) {
    return fmpz_dlog(law->denominator) / M_LN2;
}

static const fmpz *last_point(const xo_law *law) {
    return &law->atoms.items[law->atoms.count - 1].point;
}

static bool charge(double work, xo_context *ctx) {
    return xo_work(ctx,
                   1 + (uint64_t)(work / xo_multiplication_work((double)ctx->effort.precision)));
}

static double schoolbook_work(double a_bits, double b_bits) {
    return (a_bits / FLINT_BITS + 1) * (b_bits / FLINT_BITS + 1);
}

static bool check_pairs(double pairs, xo_context *ctx) {
    return pairs <= XO_MOST_CASES ||
           xo_fail(ctx, XO_LIMIT, "these two random values are past the limit of %d pairs",
                   XO_MOST_CASES) ||
           xo_cure(ctx, "round their values to a larger common unit");
}

static bool go_through_pairs(xo_law *out, const xo_law *a, const xo_law *b,
                             void (*operation)(fmpq_t, const fmpq_t, const fmpq_t),
                             xo_context *ctx) {
    bool ok = check_pairs((double)a->atoms.count * (double)b->atoms.count, ctx);
    xo_histogram histogram = {0};
    fmpq_t left, value;
    fmpz_t weight;
    fmpq_init(left);
    fmpq_init(value);
    fmpz_init(weight);
    for (size_t i = 0; ok && i < a->atoms.count; i++) {
        xo_law_value(left, a, i);
        for (size_t j = 0; ok && j < b->atoms.count; j++) {
            xo_law_value(value, b, j);
            operation(value, left, value);
            fmpz_mul(weight, &a->atoms.items[i].weight, &b->atoms.items[j].weight);
            ok = xo_histogram_add(&histogram, value, weight, ctx);
        }
        ok = ok && xo_work(ctx, b->atoms.count);
    }
    if (ok) {
        xo_law_set_atoms(out, &histogram);
    }
    xo_histogram_clear(&histogram);
    fmpq_clear(left);
    fmpq_clear(value);
    fmpz_clear(weight);
    return ok;
}

/* Sums */

typedef enum { BY_POLYNOMIALS, BY_PAIRS_IN_PLACE, BY_HASHING } convolution_method;

/* How to convolve two tight tables. Each of their points is `stretch` steps of the result. */
typedef struct {
    convolution_method method;
    double work;
    slong stretch[2];
    slong length;
} convolution_plan;

static convolution_plan plan_convolution(fmpq_t step, const xo_law *a, const xo_law *b) {
    const xo_law *laws[] = {a, b};
    const double pairs = (double)a->atoms.count * (double)b->atoms.count;
    const double product = schoolbook_work(bits_of(a), bits_of(b));
    convolution_plan plan = {BY_HASHING, pairs * (HASHING_WORK + product), .length = 1};
    if (pairs == 0) {
        return plan;
    }
    fmpq_gcd(step, a->atoms.count > 1 ? a->step : b->step, b->atoms.count > 1 ? b->step : a->step);
    fmpq_t stretch;
    fmpq_init(stretch);
    double length = 1;
    for (size_t i = 0; i < 2 && length <= XO_MOST_VALUES; i++) {
        if (laws[i]->atoms.count > 1) {
            fmpq_div(stretch, laws[i]->step, step);
            fmpq_mul_fmpz(stretch, stretch, last_point(laws[i]));
            const bool fits = fmpz_cmp_si(fmpq_numref(stretch), XO_MOST_VALUES) <= 0;
            length += fits ? fmpq_get_d(stretch) : HUGE_VAL;
            plan.stretch[i] = fits ? *fmpq_numref(stretch) / *last_point(laws[i]) : 0;
        }
    }
    fmpq_clear(stretch);
    if (length > XO_MOST_VALUES) {
        return plan;
    }
    const double in_place = pairs * (PAIR_WORK + product) + length;
    const double packed =
        xo_multiplication_work(length * (bits_of(a) + bits_of(b) + FLINT_BITS) / 2);
    if (fmin(in_place, packed) < plan.work) {
        plan.method = in_place < packed ? BY_PAIRS_IN_PLACE : BY_POLYNOMIALS;
        plan.work = fmin(in_place, packed);
    }
    plan.length = (slong)length;
    return plan;
}

/* The weights stay the table's, so release it with xo_free. */
static fmpz *spread(slong *length, const xo_law *law, slong stretch) {
    *length = *last_point(law) * stretch + 1;
    fmpz *weights = XO_NEW(fmpz, (size_t)*length);
    for (size_t i = 0; i < law->atoms.count; i++) {
        weights[law->atoms.items[i].point * stretch] = law->atoms.items[i].weight;
    }
    return weights;
}

static void multiply_polynomials(fmpz *out, const xo_law *a, const xo_law *b,
                                 const convolution_plan *plan) {
    slong lengths[2] = {0};
    fmpz *weights[2] = {spread(lengths, a, plan->stretch[0]),
                        spread(lengths + 1, b, plan->stretch[1])};
    const size_t longer = lengths[1] > lengths[0];
    if (a == b) {
        _fmpz_poly_sqr(out, weights[0], lengths[0]);
    } else {
        _fmpz_poly_mul(out, weights[longer], lengths[longer], weights[!longer], lengths[!longer]);
    }
    xo_free(weights[0]);
    xo_free(weights[1]);
}

static void multiply_in_place(fmpz *out, const xo_law *a, const xo_law *b,
                              const convolution_plan *plan) {
    for (size_t i = 0; i < a->atoms.count; i++) {
        const xo_law_atom *left = &a->atoms.items[i];
        for (size_t j = 0; j < b->atoms.count; j++) {
            const xo_law_atom *right = &b->atoms.items[j];
            fmpz_addmul(out + left->point * plan->stretch[0] + right->point * plan->stretch[1],
                        &left->weight, &right->weight);
        }
    }
}

static bool convolve_tight(xo_law *out, const xo_law *a, const xo_law *b, xo_context *ctx) {
    const convolution_plan plan = plan_convolution(out->step, a, b);
    xo_law_inherit(out, a, b, xo_extremes_add);
    if (plan.method == BY_HASHING) {
        return go_through_pairs(out, a, b, fmpq_add, ctx);
    }
    if (!charge(plan.work, ctx)) {
        return false;
    }
    fmpz *weights = _fmpz_vec_init(plan.length);
    (plan.method == BY_POLYNOMIALS ? multiply_polynomials : multiply_in_place)(weights, a, b,
                                                                               &plan);
    fmpq_add(out->origin, a->origin, b->origin);
    xo_law_take_weights(out, weights, plan.length);
    _fmpz_vec_clear(weights, plan.length);
    return true;
}

static bool multiply_tight(xo_law *out, const xo_law *a, const xo_law *b, xo_context *ctx) {
    xo_law_inherit(out, a, b, xo_extremes_mul);
    return go_through_pairs(out, a, b, fmpq_mul, ctx);
}

/* Rounds the operands and the result, unless the exact one is cheap. */
static bool operate(xo_law *out, const xo_law *a, const xo_law *b, bool sum, slong bits,
                    xo_context *ctx) {
    xo_law left, right, result;
    xo_law_init(&left);
    xo_law_init(&right);
    xo_law_init(&result);
    xo_law *second = a == b ? &left : &right;
    xo_law_set(&left, a);
    xo_law_tighten(&left);
    if (a != b) {
        xo_law_set(&right, b);
        xo_law_tighten(&right);
    }
    const double work = sum ? plan_convolution(result.step, &left, second).work
                            : (double)a->atoms.count * (double)b->atoms.count *
                                  schoolbook_work(bits_of(a), bits_of(b));
    if (a->rounded || b->rounded || !xo_exact_is_cheap(ctx, bits_of(a) + bits_of(b), work)) {
        xo_law_round(&left, bits + 2);
        xo_law_round(second, bits + 2);
    }
    const bool ok = (sum ? convolve_tight : multiply_tight)(&result, &left, second, ctx);
    /* Short weights lose nothing, and then the result is as good as exact. */
    result.rounded = result.rounded && (result.doubt || a->rounded || b->rounded);
    if (ok && result.rounded) {
        xo_law_round(&result, bits + 2);
    }
    xo_law_swap(out, &result);
    xo_law_clear(&left);
    xo_law_clear(&right);
    xo_law_clear(&result);
    return ok;
}

bool xo_law_convolve(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx) {
    return operate(out, a, b, true, bits, ctx);
}

bool xo_law_product(xo_law *out, const xo_law *a, const xo_law *b, slong bits, xo_context *ctx) {
    return operate(out, a, b, false, bits, ctx);
}

/* Powers */

/* J. C. P. Miller's recurrence for h = f^n. From P h' = Q h with P = f and Q = n f',
 *
 *     k P_0 h_k = sum over j >= 1 of (Q_(j-1) - (k - j) P_j) h_(k-j)
 *
 * A run of equal weights, as in a die, leaves few terms once both are multiplied by (1 - z)^2. */
typedef struct {
    fmpz_poly_t p, q;
    XO_ARRAY(slong) lags; /* the j that count */
} miller_recurrence;

static void find_lags(miller_recurrence *r) {
    r->lags.count = 0;
    for (slong j = 1; j < r->p->length; j++) {
        if (!fmpz_is_zero(r->p->coeffs + j) || !fmpz_is_zero(r->q->coeffs + j - 1)) {
            *XO_PUSH(r->lags) = j;
        }
    }
}

static void miller_init(miller_recurrence *r, const xo_law *law, slong n) {
    *r = (miller_recurrence){0};
    size_t changes = 0;
    for (size_t i = 0; i < law->atoms.count; i++) {
        const xo_law_atom *atom = &law->atoms.items[i];
        fmpz_poly_set_coeff_fmpz(r->p, atom->point, &atom->weight);
        changes += i > 0 && (atom[-1].point + 1 != atom->point ||
                             !fmpz_equal(&atom[-1].weight, &atom->weight));
    }
    fmpz_poly_derivative(r->q, r->p);
    fmpz_poly_scalar_mul_si(r->q, r->q, n);
    if (4 * changes + 3 < law->atoms.count) {
        fmpz square[] = {1, -2, 1};
        const fmpz_poly_struct factor = {.coeffs = square, .alloc = 3, .length = 3};
        fmpz_poly_mul(r->p, r->p, &factor);
        fmpz_poly_mul(r->q, r->q, &factor);
    }
    find_lags(r);
}

static void miller_clear(miller_recurrence *r) {
    fmpz_poly_clear(r->p);
    fmpz_poly_clear(r->q);
    xo_free(r->lags.items);
}

static void miller_run(fmpz *h, slong length, const miller_recurrence *r, slong n) {
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_pow_ui(h, r->p->coeffs, (ulong)n);
    for (slong k = 1; k < length; k++) {
        for (size_t i = 0; i < r->lags.count && r->lags.items[i] <= k; i++) {
            const slong j = r->lags.items[i];
            fmpz_mul_si(factor, r->p->coeffs + j, j - k);
            fmpz_add(factor, factor, r->q->coeffs + j - 1);
            fmpz_addmul(h + k, factor, h + k - j);
        }
        fmpz_mul_si(factor, r->p->coeffs, k);
        fmpz_divexact(h + k, h + k, factor);
    }
    fmpz_clear(factor);
}

/* The exact power of a tight table with no chance missing, if the recurrence makes that cheap. */
static bool try_recurrence(bool *done, xo_law *law, slong n, slong length, xo_context *ctx) {
    miller_recurrence recurrence;
    miller_init(&recurrence, law, n);
    const double bits = (double)n * bits_of(law);
    const double work = (double)length * (double)(recurrence.lags.count + 2) *
                        (2 * PAIR_WORK + schoolbook_work(bits, bits_of(law)));
    *done = xo_exact_is_cheap(ctx, bits, work) &&
            work < 2 * xo_multiplication_work((double)length * (bits + FLINT_BITS));
    const bool ok = !*done || charge(work, ctx);
    if (ok && *done) {
        fmpz *weights = _fmpz_vec_init(length);
        miller_run(weights, length, &recurrence, n);
        xo_law_take_weights(law, weights, length);
        _fmpz_vec_clear(weights, length);
        fmpq_mul_si(law->origin, law->origin, n);
        fmpz_pow_ui(law->denominator, law->denominator, (ulong)n);
    }
    miller_clear(&recurrence);
    return ok;
}

/* About the standard deviation, in steps. It only guides the choice of a method. */
static double deviation(const xo_law *law) {
    double mass = 0, mean = 0, squares = 0;
    const double scale = fmpz_dlog(law->denominator);
    for (size_t i = 0; i < law->atoms.count; i++) {
        const xo_law_atom *atom = &law->atoms.items[i];
        const double chance = exp(fmpz_dlog(&atom->weight) - scale);
        const double gap = fmpz_get_d(&atom->point) - mean;
        mass += chance;
        mean += chance > 0 ? gap * chance / mass : 0;
        squares += chance > 0 ? chance * gap * gap * (1 - chance / mass) : 0;
    }
    return sqrt(squares);
}

static bool power_by_squares(xo_law *out, const xo_law *law, const fmpz_t n, slong bits,
                             xo_context *ctx) {
    xo_law_set(out, law);
    bool ok = true;
    /* What is lost at this bit of n is multiplied by at most 2^bit. */
    for (slong bit = (slong)fmpz_bits(n) - 2; ok && bit >= 0; bit--) {
        ok = xo_law_convolve(out, out, out, bits + bit, ctx) &&
             (!fmpz_tstbit(n, (ulong)bit) || xo_law_convolve(out, out, law, bits + bit, ctx));
    }
    return ok;
}

bool xo_law_power(xo_law *out, const xo_law *law, const fmpz_t n, slong bits, xo_context *ctx) {
    if (fmpz_is_zero(n)) {
        xo_law_set_constant(out, XO_NUMBER_ZERO.fraction);
        return true;
    }
    xo_law base;
    xo_law_init(&base);
    xo_law_set(&base, law);
    xo_law_tighten(&base);
    const double draws = fmpz_get_d(n);
    const double length = base.atoms.count > 1 ? draws * fmpz_get_d(last_point(&base)) + 1 : 1;
    const double values = fmin(length, xo_multiset_count((double)base.atoms.count, draws));
    bool done = fmpz_is_one(n);
    bool ok = done || xo_law_check_size(
                          fmin(values, LEAST_DEVIATIONS * sqrt(draws) * deviation(&base)), ctx);
    if (ok && !done && !base.doubt && base.atoms.count > 1 && length <= XO_MOST_VALUES) {
        ok = try_recurrence(&done, &base, (slong)draws, (slong)length, ctx);
    }
    if (ok && done) {
        xo_law_swap(out, &base);
    } else if (ok) {
        const double exact_bits = draws * bits_of(&base);
        if (!xo_exact_is_cheap(ctx, exact_bits, xo_multiplication_work(values * exact_bits / 2))) {
            xo_law_round(&base, bits + (slong)fmpz_bits(n));
        }
        ok = power_by_squares(out, &base, n, bits, ctx);
    }
    xo_law_clear(&base);
    return ok;
}
