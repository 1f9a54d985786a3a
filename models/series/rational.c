#include "models/series/rational.h"

#include "numeric/functions.h"

#include <assert.h>

#include <acb.h>
#include <acb_poly.h>
#include <arb_fmpz_poly.h>
#include <flint/fmpz_vec.h>

/* The roots of some factors of f, precise enough for values at them and at `count`. */
typedef struct {
    acb_ptr values;
    slong *powers; /* of the factor that each is a root of */
    slong count;
    slong precision;
} root_list;

typedef enum { ADD, MULTIPLY } operation;

enum {
    GUARD_BITS = 32,
    MOST_LOST_BITS = 1024,
    SPLITTING_GCDS = 4, /* all levels of binary splitting cost about this many of its last gcd */
};

bool xo_roots_are_few(const fmpz_poly_t p) {
    fmpz_poly_t repeated;
    fmpz_poly_init(repeated);
    fmpz_poly_derivative(repeated, p);
    fmpz_poly_gcd(repeated, repeated, p);
    const slong roots = fmpz_poly_degree(p) - fmpz_poly_degree(repeated);
    fmpz_poly_clear(repeated);
    return roots <= XO_MOST_SERIES_ROOTS;
}

static slong coefficient_bits(const fmpz_poly_q_t f) {
    return FLINT_ABS(fmpz_poly_max_bits(f->num)) + FLINT_ABS(fmpz_poly_max_bits(f->den));
}

slong xo_series_precision(slong lost, const fmpz *count, const xo_context *ctx) {
    lost += count ? (slong)fmpz_bits(count) : 0;
    return ctx->effort.precision + GUARD_BITS +
           FLINT_MIN(lost, MOST_LOST_BITS + 2 * ctx->effort.accuracy);
}

static void roots_init(root_list *roots, const fmpz_poly_q_t f, const fmpz_poly_factor_t factors,
                       const fmpz *count, const xo_context *ctx) {
    *roots = (root_list){.precision = xo_series_precision(coefficient_bits(f), count, ctx)};
    for (slong i = 0; i < factors->num; i++) {
        roots->count += fmpz_poly_degree(factors->p + i);
    }
    roots->values = XO_NEW(acb_struct, (size_t)roots->count);
    roots->powers = XO_NEW(slong, (size_t)roots->count);
    for (slong i = 0, next = 0; i < factors->num; i++) {
        arb_fmpz_poly_complex_roots(roots->values + next, factors->p + i, 0, roots->precision);
        for (slong j = 0; j < fmpz_poly_degree(factors->p + i); j++) {
            roots->powers[next++] = factors->exp[i];
        }
    }
}

static void roots_clear(root_list *roots) {
    _acb_vec_clear(roots->values, roots->count);
    xo_free(roots->powers);
}

/* Whether a root lies past the middle of a range of `count` values. */
static bool root_is_past_middle(const acb_t root, const fmpz_t count) {
    arf_t middle;
    arf_init(middle);
    arf_set_fmpz(middle, count);
    arf_mul_2exp_si(middle, middle, -1);
    const bool past = arf_cmp(arb_midref(acb_realref(root)), middle) > 0;
    arf_clear(middle);
    return past;
}

/* Takes the `length` values before *n, and leaves *n at the first of them. */
static void join_halves(fmpq_t out, const fmpz_poly_q_t f, operation join, fmpz_t n, slong length) {
    if (length == 0) {
        fmpq_set_si(out, join == MULTIPLY, 1);
    } else if (length == 1) {
        fmpz_sub_ui(n, n, 1);
        xo_rational_value(out, f, n);
    } else {
        fmpq_t rest;
        fmpq_init(rest);
        join_halves(out, f, join, n, length / 2);
        join_halves(rest, f, join, n, length - length / 2);
        (join == ADD ? fmpq_add : fmpq_mul)(out, out, rest);
        fmpq_clear(rest);
    }
}

/* The sum or product of the `length` values of f just before n = end. It is false, and no failure,
 * when the effort does not pay for the fraction. */
static bool join_exactly(fmpq_t out, const fmpz_poly_q_t f, operation join, const fmpz_t end,
                         const fmpz_t length, const xo_context *ctx) {
    if (fmpz_cmp_si(length, XO_MOST_EXACT_BITS) > 0) {
        return false;
    }
    const slong degrees = fmpz_poly_degree(f->num) + fmpz_poly_degree(f->den);
    const slong index_bits = (slong)FLINT_MAX(fmpz_bits(end), fmpz_bits(length));
    const double bits = fmpz_get_d(length) * (double)(degrees * index_bits + coefficient_bits(f));
    if (!fmpz_is_zero(length) &&
        !xo_exact_is_cheap(ctx, bits, SPLITTING_GCDS * xo_gcd_work(bits))) {
        return false;
    }
    fmpz_t n;
    fmpz_init_set(n, end);
    join_halves(out, f, join, n, fmpz_get_si(length));
    fmpz_clear(n);
    return true;
}

/* Sums of rational functions: exact when short or telescoping, and else by polygamma functions. */

static const xo_method differences = {"Newton's forward differences of a polynomial",
                                      "no term is left out", "docs/methods/zeta-sums.md"};
static const xo_method telescoping = {"partial fractions that telescope", "the sum is exact",
                                      "docs/methods/zeta-sums.md"};
static const xo_method polygamma = {"partial fractions and polygamma functions",
                                    "the roots and the functions are enclosed in balls",
                                    "docs/methods/zeta-sums.md"};

/* The sum over n < count of p is that over k of its k-th difference at 0 times C(count, k + 1). */
static bool sum_polynomial(xo_number *out, const fmpq_poly_t p, const fmpz_t count,
                           xo_context *ctx) {
    const slong length = fmpq_poly_length(p);
    fmpz *values = _fmpz_vec_init(length);
    for (fmpz n = 0; n < length; n++) {
        _fmpz_poly_evaluate_fmpz(values + n, fmpq_poly_numref(p), length, &n);
    }
    xo_number choices, factor;
    xo_number_init(&choices);
    xo_number_init(&factor);
    fmpq_set_fmpz_frac(choices.fraction, (const fmpz_t){1}, fmpq_poly_denref(p));
    xo_number_set_si(out, 0);
    bool ok = true;
    for (slong k = 0; ok && k < length; k++) {
        xo_number_set_fmpz(&factor, count);
        fmpq_sub_si(factor.fraction, factor.fraction, k);
        fmpq_div_fmpz(factor.fraction, factor.fraction, (const fmpz_t){k + 1});
        xo_number_mul(&choices, &choices, &factor, ctx);
        xo_number_set_fmpz(&factor, values);
        xo_number_addmul(out, &choices, &factor, ctx);
        for (slong n = 0; n + k + 1 < length; n++) {
            fmpz_sub(values + n, values + n + 1, values + n);
        }
        ok = xo_work(ctx, (uint64_t)length);
    }
    xo_method_note(&ctx->methods, &differences);
    _fmpz_vec_clear(values, length);
    xo_number_clear(&choices);
    xo_number_clear(&factor);
    return ok;
}

/* The partial fraction of f whose bottom is factor^power. */
static void partial_fraction(fmpz_poly_q_t out, const fmpz_poly_q_t f, const fmpz_poly_t factor,
                             slong power) {
    fmpq_poly_t bottom, rest, one, inverse, top;
    fmpq_poly_init(bottom);
    fmpq_poly_init(rest);
    fmpq_poly_init(one);
    fmpq_poly_init(inverse);
    fmpq_poly_init(top);
    fmpq_poly_set_fmpz_poly(bottom, factor);
    fmpq_poly_pow(bottom, bottom, (ulong)power);
    fmpq_poly_set_fmpz_poly(rest, f->den);
    fmpq_poly_div(rest, rest, bottom);
    fmpq_poly_xgcd(one, inverse, top, rest, bottom);
    fmpq_poly_set_fmpz_poly(top, f->num);
    fmpq_poly_mul(top, top, inverse);
    fmpq_poly_rem(top, top, bottom);
    xo_rational_set(out, top, bottom);
    fmpq_poly_clear(bottom);
    fmpq_poly_clear(rest);
    fmpq_poly_clear(one);
    fmpq_poly_clear(inverse);
    fmpq_poly_clear(top);
}

/* Moving a piece back by `distance` changes its sum by the values at the two ends. */
static bool add_ends(fmpq_t sum, const fmpz_poly_q_t piece, const fmpz_t distance,
                     const fmpz *count, const xo_context *ctx) {
    const fmpz zero = 0;
    fmpq_t start, end;
    fmpq_init(start);
    fmpq_init(end);
    const bool done = (!count || (fmpz_cmp(distance, count) <= 0 &&
                                  join_exactly(end, piece, ADD, count, distance, ctx))) &&
                      join_exactly(start, piece, ADD, &zero, distance, ctx);
    fmpq_add(sum, sum, end);
    fmpq_sub(sum, sum, start);
    fmpq_clear(start);
    fmpq_clear(end);
    return done;
}

/* A factor that is no shift of another can cancel with nothing. */
static bool each_has_partner(const xo_shift *shifts, slong count) {
    for (slong i = 0; i < count; i++) {
        slong alike = 0;
        for (slong j = 0; j < count; j++) {
            alike += shifts[j].leader == shifts[i].leader;
        }
        if (alike == 1) {
            return false;
        }
    }
    return true;
}

typedef enum { NO_TELESCOPE, COSTLY_TELESCOPE, TELESCOPED } telescope_result;

/* A proper f telescopes when its partial fractions, each moved back onto its leader, add to 0. */
static telescope_result telescope(fmpq_t sum, const fmpz_poly_q_t f,
                                  const fmpz_poly_factor_t factors, const fmpz *count,
                                  const xo_context *ctx) {
    xo_shift *shifts = xo_shifts_new(factors);
    fmpz_poly_q_t piece, moved;
    fmpz_poly_q_init(piece);
    fmpz_poly_q_init(moved);
    fmpz_t back;
    fmpz_init(back);
    fmpq_zero(sum);
    const bool possible = each_has_partner(shifts, factors->num);
    bool cheap = true;
    for (slong i = 0; possible && i < factors->num; i++) {
        partial_fraction(piece, f, factors->p + i, factors->exp[i]);
        cheap = cheap && add_ends(sum, piece, shifts[i].distance, count, ctx);
        fmpz_neg(back, shifts[i].distance);
        fmpz_poly_taylor_shift(piece->num, piece->num, back);
        fmpz_poly_taylor_shift(piece->den, piece->den, back);
        fmpz_poly_q_add(moved, moved, piece);
    }
    const bool cancels = possible && fmpz_poly_q_is_zero(moved);
    fmpz_clear(back);
    fmpz_poly_q_clear(piece);
    fmpz_poly_q_clear(moved);
    xo_shifts_free(shifts, factors->num);
    if (!cancels) {
        return NO_TELESCOPE;
    }
    return cheap ? TELESCOPED : COSTLY_TELESCOPE;
}

/* The series in t of digamma(whole + sign (root + t)). */
static void digamma_near(acb_poly_t out, const fmpz_t whole, slong sign, const acb_t root,
                         slong length, slong precision) {
    acb_poly_t argument;
    acb_poly_init(argument);
    acb_poly_set_coeff_si(argument, 1, sign);
    acb_mul_si(argument->coeffs, root, sign, precision);
    acb_add_fmpz(argument->coeffs, argument->coeffs, whole, precision);
    acb_poly_digamma_series(out, argument, length, precision);
    acb_poly_clear(argument);
}

/* The series in t of the sum of 1 / (n - root - t), less log(count) when there is no end. A root
 * past the middle is seen from the far end, since a whole one is a pole of the other form. */
static void sum_reciprocals(acb_poly_t out, const acb_t root, const fmpz *count, slong length,
                            slong precision) {
    const bool mirrored = count && root_is_past_middle(root, count);
    const slong sign = mirrored ? 1 : -1;
    fmpz_t whole;
    fmpz_init_set_ui(whole, mirrored);
    acb_poly_t start;
    acb_poly_init(start);
    digamma_near(start, whole, sign, root, length, precision);
    acb_poly_zero(out);
    if (count) {
        (mirrored ? fmpz_sub : fmpz_add)(whole, whole, count);
        digamma_near(out, whole, sign, root, length, precision);
    }
    acb_poly_sub(out, out, start, precision);
    acb_poly_clear(start);
    fmpz_clear(whole);
}

/* With f(root + t) = A(t) / t^order, the pole gives the coefficient of t^(order - 1) in A times
 * the sum of reciprocals. Imaginary parts cancel between conjugate roots. */
static void add_pole(arb_t sum, const fmpz_poly_q_t f, const acb_t root, slong order,
                     const fmpz *count, slong precision) {
    acb_poly_t top, bottom;
    acb_poly_init(top);
    acb_poly_init(bottom);
    acb_poly_set_fmpz_poly(top, f->num, precision);
    acb_poly_set_fmpz_poly(bottom, f->den, precision);
    acb_poly_taylor_shift(top, top, root, precision);
    acb_poly_taylor_shift(bottom, bottom, root, precision);
    acb_poly_shift_right(bottom, bottom, order);
    acb_poly_div_series(top, top, bottom, order, precision);
    sum_reciprocals(bottom, root, count, order, precision);
    acb_poly_mullow(top, top, bottom, order, precision);
    if (acb_poly_length(top) == order) {
        arb_add(sum, sum, acb_realref(top->coeffs + order - 1), precision);
    }
    acb_poly_clear(top);
    acb_poly_clear(bottom);
}

static bool sum_poles(xo_number *out, const fmpz_poly_q_t f, const fmpz_poly_factor_t factors,
                      const fmpz *count, xo_doubt doubt, xo_context *ctx) {
    root_list roots;
    roots_init(&roots, f, factors, count, ctx);
    arb_t sum;
    arb_init(sum);
    bool ok = true;
    for (slong i = 0; ok && i < roots.count; i++) {
        add_pole(sum, f, roots.values + i, roots.powers[i], count, roots.precision);
        ok = xo_work(ctx, (uint64_t)roots.precision);
    }
    roots_clear(&roots);
    xo_method_note(&ctx->methods, &polygamma);
    ok = ok && xo_number_set_ball(out, sum, doubt, ctx);
    arb_clear(sum);
    return ok;
}

static bool sum_proper(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx) {
    xo_number_set_si(out, 0);
    if (fmpz_poly_q_is_zero(f) ||
        (count && join_exactly(out->fraction, f, ADD, count, count, ctx))) {
        return true;
    }
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, f->den);
    const telescope_result result = telescope(out->fraction, f, factors, count, ctx);
    bool ok = true;
    if (result == TELESCOPED) {
        xo_method_note(&ctx->methods, &telescoping);
    } else {
        const bool is_fraction = count || result == COSTLY_TELESCOPE;
        ok = sum_poles(out, f, factors, count, is_fraction ? XO_ROUNDED : XO_IRRATIONAL, ctx);
    }
    fmpz_poly_factor_clear(factors);
    return ok;
}

bool xo_rational_sum(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx) {
    assert(count || fmpz_poly_q_is_zero(f) || xo_rational_degree(f) < -1);
    fmpq_poly_t top, bottom, quotient;
    fmpq_poly_init(top);
    fmpq_poly_init(bottom);
    fmpq_poly_init(quotient);
    fmpz_poly_q_t proper;
    fmpz_poly_q_init(proper);
    xo_number whole;
    xo_number_init(&whole);
    fmpq_poly_set_fmpz_poly(top, f->num);
    fmpq_poly_set_fmpz_poly(bottom, f->den);
    fmpq_poly_divrem(quotient, top, top, bottom);
    xo_rational_set(proper, top, bottom);
    const bool ok =
        sum_proper(out, proper, count, ctx) &&
        (!count || fmpq_poly_is_zero(quotient) || sum_polynomial(&whole, quotient, count, ctx));
    xo_number_add(out, out, &whole, ctx);
    xo_number_clear(&whole);
    fmpz_poly_q_clear(proper);
    fmpq_poly_clear(top);
    fmpq_poly_clear(bottom);
    fmpq_poly_clear(quotient);
    return ok;
}

/* Products of rational functions: exact when short or telescoping, and else by gamma functions. */

static const xo_method telescoping_product = {
    "factors that telescope", "only the ends of the product are left", "docs/methods/zeta-sums.md"};
static const xo_method gamma_method = {"gamma functions at the zeros and poles of the factor",
                                       "the roots and the functions are enclosed in balls",
                                       "docs/methods/zeta-sums.md"};

/* The irreducible factors of f, with negative powers for those of its bottom. */
static void factor_rational(fmpz_poly_factor_t factors, xo_number *constant,
                            const fmpz_poly_q_t f) {
    fmpz_poly_factor_t below;
    fmpz_poly_factor_init(below);
    fmpz_poly_factor(factors, f->num);
    fmpz_poly_factor(below, f->den);
    for (slong i = 0; i < below->num; i++) {
        fmpz_poly_factor_insert(factors, below->p + i, -below->exp[i]);
    }
    fmpq_set_fmpz_frac(constant->fraction, &factors->c, &below->c);
    fmpz_poly_factor_clear(below);
}

static bool powers_cancel(const fmpz_poly_factor_t factors, const xo_shift *shifts) {
    for (slong i = 0; i < factors->num; i++) {
        slong total = 0;
        for (slong j = 0; j < factors->num; j++) {
            total += shifts[j].leader == i ? factors->exp[j] : 0;
        }
        if (total != 0) {
            return false;
        }
    }
    return true;
}

/* Moves each factor back onto its leader, which leaves the values at the two ends. It is false
 * when the effort does not pay for them. Without an end, the far values tend to their leading
 * coefficients times powers of n, and those powers cancel as the product converges. */
static bool multiply_ends(fmpq_t product, const fmpz_poly_factor_t factors, const xo_shift *shifts,
                          const fmpz *count, const xo_context *ctx) {
    const fmpz zero = 0;
    fmpz_poly_q_t piece;
    fmpz_poly_q_init(piece);
    fmpq_t start, end;
    fmpq_init(start);
    fmpq_init(end);
    fmpq_one(product);
    bool done = true;
    for (slong i = 0; done && i < factors->num; i++) {
        const fmpz *distance = shifts[i].distance;
        fmpz_poly_pow(piece->num, factors->p + i, (ulong)FLINT_ABS(factors->exp[i]));
        done = join_exactly(start, piece, MULTIPLY, &zero, distance, ctx);
        if (!count) {
            fmpz_poly_shift_right(piece->num, piece->num, fmpz_poly_degree(piece->num));
        }
        done = done && (!count || fmpz_cmp(distance, count) <= 0) &&
               join_exactly(end, piece, MULTIPLY, count ? count : &zero, distance, ctx);
        if (done) {
            fmpq_div(end, end, start);
            (factors->exp[i] > 0 ? fmpq_mul : fmpq_div)(product, product, end);
        }
    }
    fmpq_clear(start);
    fmpq_clear(end);
    fmpz_poly_q_clear(piece);
    return done;
}

/* The product of n - root, or 1 / Gamma(-root) when there is no end. A root past the middle is
 * seen from the far end, since a whole one is a pole of the other form. */
static void multiply_root(acb_t out, const acb_t root, const fmpz *count, slong precision) {
    const bool mirrored = count && root_is_past_middle(root, count);
    acb_t first;
    acb_init(first);
    if (mirrored) {
        acb_sub_fmpz(first, root, count, precision);
        acb_add_ui(first, first, 1, precision);
    } else {
        acb_neg(first, root);
    }
    acb_rgamma(out, first, precision);
    if (count) {
        acb_add_fmpz(first, first, count, precision);
        acb_gamma(first, first, precision);
        acb_mul(out, out, first, precision);
    }
    if (mirrored && fmpz_is_odd(count)) {
        acb_neg(out, out);
    }
    acb_clear(first);
}

/* Without an end the leading coefficients multiply to 1, and are left out. */
static bool multiply_roots(xo_number *out, const fmpz_poly_q_t f, const fmpz_poly_factor_t factors,
                           const fmpz *count, xo_doubt doubt, xo_context *ctx) {
    root_list roots;
    roots_init(&roots, f, factors, count, ctx);
    const slong precision = roots.precision;
    acb_t product, part;
    acb_init(product);
    acb_init(part);
    acb_one(product);
    if (count) {
        acb_set_fmpz(product, fmpz_poly_lead(f->num));
        acb_div_fmpz(product, product, fmpz_poly_lead(f->den), precision);
        acb_pow_fmpz(product, product, count, precision);
    }
    bool ok = true;
    for (slong i = 0; ok && i < roots.count; i++) {
        multiply_root(part, roots.values + i, count, precision);
        acb_pow_si(part, part, roots.powers[i], precision);
        acb_mul(product, product, part, precision);
        ok = xo_work(ctx, (uint64_t)precision);
    }
    roots_clear(&roots);
    xo_method_note(&ctx->methods, &gamma_method);
    ok = ok && xo_number_set_ball(out, acb_realref(product), doubt, ctx);
    acb_clear(product);
    acb_clear(part);
    return ok;
}

bool xo_rational_product(xo_number *out, const fmpz_poly_q_t f, const fmpz *count,
                         xo_context *ctx) {
    xo_number_set_si(out, 1);
    if (count && join_exactly(out->fraction, f, MULTIPLY, count, count, ctx)) {
        return true;
    }
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    xo_number constant, exponent;
    xo_number_init(&constant);
    xo_number_init(&exponent);
    factor_rational(factors, &constant, f);
    xo_shift *shifts = xo_shifts_new(factors);
    const bool cancels = powers_cancel(factors, shifts);
    bool ok = true;
    if (cancels && multiply_ends(out->fraction, factors, shifts, count, ctx)) {
        if (count) {
            xo_number_set_fmpz(&exponent, count);
            ok = xo_number_pow(&constant, &constant, &exponent, ctx);
            xo_number_mul(out, out, &constant, ctx);
        }
        xo_method_note(&ctx->methods, &telescoping_product);
    } else {
        ok = multiply_roots(out, f, factors, count, count || cancels ? XO_ROUNDED : XO_IRRATIONAL,
                            ctx);
    }
    xo_shifts_free(shifts, factors->num);
    xo_number_clear(&constant);
    xo_number_clear(&exponent);
    fmpz_poly_factor_clear(factors);
    return ok;
}
