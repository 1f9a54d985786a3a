/* Products of rational functions: exact when short or telescoping, and else by gamma functions. */
#include "models/series/rational.h"
#include "numeric/functions.h"

static const xo_method telescoping = {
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
        done = xo_rational_fold(start, piece, XO_FOLD_PRODUCT, &zero, distance, ctx);
        if (!count) {
            fmpz_poly_shift_right(piece->num, piece->num, fmpz_poly_degree(piece->num));
        }
        done = done && (!count || fmpz_cmp(distance, count) <= 0) &&
               xo_rational_fold(end, piece, XO_FOLD_PRODUCT, count ? count : &zero, distance, ctx);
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
    const bool mirrored = count && xo_root_is_past_middle(root, count);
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
    xo_roots roots;
    xo_roots_init(&roots, f, factors, count, ctx);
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
    xo_roots_clear(&roots);
    xo_method_note(&ctx->methods, &gamma_method);
    ok = ok && xo_number_set_ball(out, acb_realref(product), doubt, ctx);
    acb_clear(product);
    acb_clear(part);
    return ok;
}

bool xo_rational_product(xo_number *out, const fmpz_poly_q_t f, const fmpz *count,
                         xo_context *ctx) {
    xo_number_set_si(out, 1);
    if (count && xo_rational_fold(out->fraction, f, XO_FOLD_PRODUCT, count, count, ctx)) {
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
        xo_method_note(&ctx->methods, &telescoping);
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
