/* Sums of rational functions: exact when short or telescoping, and else by polygamma functions. */
#include "models/series/rational.h"

#include <acb_poly.h>
#include <flint/fmpz_vec.h>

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
    const bool done =
        (!count || (fmpz_cmp(distance, count) <= 0 &&
                    xo_rational_fold(end, piece, XO_FOLD_SUM, count, distance, ctx))) &&
        xo_rational_fold(start, piece, XO_FOLD_SUM, &zero, distance, ctx);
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
    const bool mirrored = count && xo_root_is_past_middle(root, count);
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
    xo_roots roots;
    xo_roots_init(&roots, f, factors, count, ctx);
    arb_t sum;
    arb_init(sum);
    bool ok = true;
    for (slong i = 0; ok && i < roots.count; i++) {
        add_pole(sum, f, roots.values + i, roots.powers[i], count, roots.precision);
        ok = xo_work(ctx, (uint64_t)roots.precision);
    }
    xo_roots_clear(&roots);
    xo_method_note(&ctx->methods, &polygamma);
    ok = ok && xo_number_set_ball(out, sum, doubt, ctx);
    arb_clear(sum);
    return ok;
}

static bool sum_proper(xo_number *out, const fmpz_poly_q_t f, const fmpz *count, xo_context *ctx) {
    xo_number_set_si(out, 0);
    if (fmpz_poly_q_is_zero(f) ||
        (count && xo_rational_fold(out->fraction, f, XO_FOLD_SUM, count, count, ctx))) {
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
