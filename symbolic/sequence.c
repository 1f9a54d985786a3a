#include "symbolic/sequence.h"

#include "numeric/functions.h"

#include <assert.h>

#include <math.h>
#include <stdlib.h>

/* Balls that look the same may hold different values, so only exact numbers are ever the same. */
static bool same(const xo_number *a, const xo_number *b) {
    return xo_number_is_exact(a) && xo_number_identical(a, b);
}

static xo_number copy(const xo_number *x) {
    xo_number result;
    xo_number_init(&result);
    xo_number_set(&result, x);
    return result;
}

void xo_series_term_init(xo_series_term *term) {
    *term = (xo_series_term){
        .scale = XO_NUMBER_ONE, .base = XO_NUMBER_ONE, .base_formula.fraction = XO_NUMBER_ONE};
    xo_polynomial_set_si(&term->top, 1);
    xo_polynomial_set_si(&term->bottom, 1);
}

void xo_series_term_clear(xo_series_term *term) {
    xo_number_clear(&term->scale);
    xo_number_clear(&term->base);
    xo_number_clear(&term->base_formula.fraction);
    xo_polynomial_clear(&term->top);
    xo_polynomial_clear(&term->bottom);
    for (size_t i = 0; i < term->gammas.count; i++) {
        xo_number_clear(&term->gammas.items[i].offset);
    }
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_clear(&term->powers.items[i].offset);
        xo_number_clear(&term->powers.items[i].exponent);
    }
    xo_free(term->gammas.items);
    xo_free(term->powers.items);
}

static xo_series_term copy_term(const xo_series_term *term) {
    xo_series_term result = {.scale = copy(&term->scale),
                             .base = copy(&term->base),
                             .base_formula = term->base_formula,
                             .is_envelope = term->is_envelope};
    result.base_formula.fraction = copy(&term->base_formula.fraction);
    xo_polynomial_set(&result.top, &term->top);
    xo_polynomial_set(&result.bottom, &term->bottom);
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        *XO_PUSH(result.gammas) =
            (xo_gamma_factor){gamma->slope, copy(&gamma->offset), gamma->power};
    }
    for (size_t i = 0; i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        *XO_PUSH(result.powers) = (xo_power_factor){copy(&power->offset), copy(&power->exponent)};
    }
    return result;
}

static void replace_term(xo_series_term *out, xo_series_term result) {
    xo_series_term_clear(out);
    *out = result;
}

void xo_series_term_set(xo_series_term *out, const xo_series_term *term) {
    replace_term(out, copy_term(term));
}

static void cancel(xo_series_term *term) {
    if (term->top.count < 2 || term->bottom.count < 2 || !xo_polynomial_is_exact(&term->top) ||
        !xo_polynomial_is_exact(&term->bottom)) {
        return;
    }
    fmpq_poly_t top, bottom, shared;
    fmpq_poly_init(top);
    fmpq_poly_init(bottom);
    fmpq_poly_init(shared);
    xo_polynomial_get_fmpq_poly(top, &term->top);
    xo_polynomial_get_fmpq_poly(bottom, &term->bottom);
    fmpq_poly_gcd(shared, top, bottom);
    fmpq_poly_div(top, top, shared);
    fmpq_poly_div(bottom, bottom, shared);
    xo_polynomial_set_fmpq_poly(&term->top, top);
    xo_polynomial_set_fmpq_poly(&term->bottom, bottom);
    fmpq_poly_clear(top);
    fmpq_poly_clear(bottom);
    fmpq_poly_clear(shared);
}

/* These two give the count when the term has no factor with that argument. */
static size_t find_gamma(const xo_series_term *term, const xo_gamma_factor *gamma) {
    size_t i = 0;
    while (i < term->gammas.count && !(term->gammas.items[i].slope == gamma->slope &&
                                       same(&term->gammas.items[i].offset, &gamma->offset))) {
        i++;
    }
    return i;
}

static size_t find_power(const xo_series_term *term, const xo_power_factor *power) {
    size_t i = 0;
    while (i < term->powers.count && !same(&term->powers.items[i].offset, &power->offset)) {
        i++;
    }
    return i;
}

static void join_gamma(xo_series_term *term, const xo_gamma_factor *gamma) {
    const size_t i = find_gamma(term, gamma);
    if (i == term->gammas.count) {
        *XO_PUSH(term->gammas) = (xo_gamma_factor){gamma->slope, copy(&gamma->offset), 0};
    }
    xo_gamma_factor *joined = &term->gammas.items[i];
    joined->power += gamma->power;
    if (joined->power == 0) {
        xo_number_clear(&joined->offset);
        *joined = term->gammas.items[--term->gammas.count];
    }
}

/* A whole exponent moves the factor into the top or the bottom. */
static void join_power(xo_series_term *term, const xo_power_factor *power, const xo_context *ctx) {
    const size_t i = find_power(term, power);
    if (i == term->powers.count) {
        *XO_PUSH(term->powers) = (xo_power_factor){copy(&power->offset), copy(&power->exponent)};
        return;
    }
    xo_power_factor *joined = &term->powers.items[i];
    xo_number_add(&joined->exponent, &joined->exponent, &power->exponent, ctx);
    if (xo_number_is_whole(&joined->exponent)) {
        const slong exponent = fmpz_get_si(fmpq_numref(joined->exponent.fraction));
        xo_polynomial_mul_linear(exponent > 0 ? &term->top : &term->bottom, &XO_NUMBER_ONE,
                                 &joined->offset, (ulong)FLINT_ABS(exponent), ctx);
        xo_number_clear(&joined->offset);
        xo_number_clear(&joined->exponent);
        *joined = term->powers.items[--term->powers.count];
    }
}

static bool has_formula(const xo_series_term *term) {
    bool any = false;
    for (size_t i = 0; i < XO_MOST_NAMED_CONSTANTS; i++) {
        any = any || term->base_formula.exponents[i] != 0;
    }
    return any;
}

bool xo_series_terms_share_base(const xo_series_term *a, const xo_series_term *b) {
    const xo_named_powers *x = &a->base_formula;
    const xo_named_powers *y = &b->base_formula;
    return same(&a->base, &b->base) ||
           (has_formula(a) && same(&x->fraction, &y->fraction) &&
            memcmp(x->exponents, y->exponents, sizeof x->exponents) == 0);
}

/* `out` is a copy of a. */
static void multiply_bases(xo_series_term *out, const xo_series_term *a, const xo_series_term *b,
                           const xo_context *ctx) {
    xo_named_powers *formula = &out->base_formula;
    const xo_number *left = has_formula(a) ? &a->base_formula.fraction : &a->base;
    const xo_number *right = has_formula(b) ? &b->base_formula.fraction : &b->base;
    bool known = (has_formula(a) || has_formula(b)) && !left->doubt && !right->doubt;
    for (size_t i = 0; known && i < XO_MOST_NAMED_CONSTANTS; i++) {
        const int64_t sum = (int64_t)formula->exponents[i] + b->base_formula.exponents[i];
        known = FLINT_ABS(sum) <= INT32_MAX;
        formula->exponents[i] = known ? (int32_t)sum : 0;
    }
    if (known) {
        xo_number_mul(&formula->fraction, left, right, ctx);
    } else {
        memset(formula->exponents, 0, sizeof formula->exponents);
    }
    if (known && !has_formula(out)) {
        xo_number_set(&out->base, &formula->fraction);
    } else {
        xo_number_mul(&out->base, &a->base, &b->base, ctx);
    }
}

/* Joins factors with the same exact argument, and cancels what exact polynomials share. */
static void series_term_mul(xo_series_term *out, const xo_series_term *a, const xo_series_term *b,
                            const xo_context *ctx) {
    xo_series_term result = copy_term(a);
    result.is_envelope |= b->is_envelope;
    xo_number_mul(&result.scale, &a->scale, &b->scale, ctx);
    multiply_bases(&result, a, b, ctx);
    xo_polynomial_mul(&result.top, &a->top, &b->top, ctx);
    xo_polynomial_mul(&result.bottom, &a->bottom, &b->bottom, ctx);
    for (size_t i = 0; i < b->gammas.count; i++) {
        join_gamma(&result, &b->gammas.items[i]);
    }
    for (size_t i = 0; i < b->powers.count; i++) {
        join_power(&result, &b->powers.items[i], ctx);
    }
    cancel(&result);
    replace_term(out, result);
}

bool xo_series_term_invert(xo_series_term *out, const xo_series_term *term, xo_context *ctx) {
    assert(!term->is_envelope && term->top.count > 0);
    xo_series_term_set(out, term);
    const xo_polynomial top = out->top;
    out->top = out->bottom;
    out->bottom = top;
    for (size_t i = 0; i < out->gammas.count; i++) {
        out->gammas.items[i].power *= -1;
    }
    for (size_t i = 0; i < out->powers.count; i++) {
        xo_number_neg(&out->powers.items[i].exponent, &out->powers.items[i].exponent);
    }
    xo_named_powers *formula = &out->base_formula;
    for (size_t i = 0; i < XO_MOST_NAMED_CONSTANTS; i++) {
        formula->exponents[i] *= -1;
    }
    return xo_number_div(&out->scale, &XO_NUMBER_ONE, &out->scale, ctx) &&
           (!has_formula(out) ||
            xo_number_div(&formula->fraction, &XO_NUMBER_ONE, &formula->fraction, ctx)) &&
           xo_number_div(&out->base, &XO_NUMBER_ONE, &out->base, ctx);
}

/* With m = slope n, Gamma(m + offset) / Gamma(offset) = binomial(m + offset - 1, m) m!. */
static bool gamma_value(xo_number *out, const xo_gamma_factor *gamma, const xo_number *n,
                        xo_context *ctx) {
    xo_number m;
    xo_number_init(&m);
    fmpq_mul_si(m.fraction, n->fraction, gamma->slope);
    xo_number_sub(out, &gamma->offset, &XO_NUMBER_ONE, ctx);
    xo_number_add(out, out, &m, ctx);
    const bool ok = xo_number_binomial(out, out, &m, ctx) && xo_number_factorial(&m, &m, ctx);
    xo_number_mul(out, out, &m, ctx);
    xo_number_set_si(&m, gamma->power);
    const bool raised = ok && xo_number_pow(out, out, &m, ctx);
    xo_number_clear(&m);
    return raised;
}

bool xo_series_term_value(xo_number *out, const xo_series_term *term, const fmpz_t n,
                          xo_context *ctx) {
    assert(fmpz_sgn(n) >= 0);
    xo_number value = copy(&term->scale);
    xo_number at, factor;
    xo_number_init(&at);
    xo_number_init(&factor);
    xo_number_set_fmpz(&at, n);
    xo_polynomial_evaluate(&factor, &term->top, &at, ctx);
    xo_number_mul(&value, &value, &factor, ctx);
    xo_polynomial_evaluate(&factor, &term->bottom, &at, ctx);
    bool ok = xo_number_div(&value, &value, &factor, ctx) &&
              xo_number_pow(&factor, &term->base, &at, ctx);
    xo_number_mul(&value, &value, &factor, ctx);
    for (size_t i = 0; ok && i < term->gammas.count; i++) {
        ok = gamma_value(&factor, &term->gammas.items[i], &at, ctx);
        xo_number_mul(&value, &value, &factor, ctx);
    }
    for (size_t i = 0; ok && i < term->powers.count; i++) {
        xo_number_add(&factor, &at, &term->powers.items[i].offset, ctx);
        ok = xo_number_pow(&factor, &factor, &term->powers.items[i].exponent, ctx);
        xo_number_mul(&value, &value, &factor, ctx);
    }
    xo_number_swap(out, &value);
    xo_number_clear(&value);
    xo_number_clear(&at);
    xo_number_clear(&factor);
    return ok;
}

void xo_sequence_clear(xo_sequence *sequence) {
    for (size_t i = 0; i < sequence->count; i++) {
        xo_series_term_clear(&sequence->items[i]);
    }
    xo_free(sequence->items);
    *sequence = (xo_sequence){0};
}

void xo_sequence_set(xo_sequence *out, const xo_sequence *sequence) {
    xo_sequence result = {0};
    for (size_t i = 0; i < sequence->count; i++) {
        *XO_PUSH(result) = copy_term(&sequence->items[i]);
    }
    xo_sequence_clear(out);
    *out = result;
}

static bool alike(const xo_series_term *a, const xo_series_term *b) {
    bool like = !a->is_envelope && !b->is_envelope && xo_series_terms_share_base(a, b) &&
                a->gammas.count == b->gammas.count && a->powers.count == b->powers.count;
    for (size_t i = 0; like && i < a->gammas.count; i++) {
        const size_t j = find_gamma(b, &a->gammas.items[i]);
        like = j < b->gammas.count && a->gammas.items[i].power == b->gammas.items[j].power;
    }
    for (size_t i = 0; like && i < a->powers.count; i++) {
        const size_t j = find_power(b, &a->powers.items[i]);
        like =
            j < b->powers.count && same(&a->powers.items[i].exponent, &b->powers.items[j].exponent);
    }
    return like;
}

static void merge(xo_series_term *into, const xo_series_term *term, const xo_context *ctx) {
    xo_polynomial other = {0};
    xo_polynomial_scale(&other, &term->top, &term->scale, ctx);
    xo_polynomial_scale(&into->top, &into->top, &into->scale, ctx);
    xo_number_set_si(&into->scale, 1);
    if (!xo_polynomial_equal(&into->bottom, &term->bottom)) {
        xo_polynomial_mul(&other, &other, &into->bottom, ctx);
        xo_polynomial_mul(&into->top, &into->top, &term->bottom, ctx);
        xo_polynomial_mul(&into->bottom, &into->bottom, &term->bottom, ctx);
    }
    xo_polynomial_add(&into->top, &into->top, &other, ctx);
    xo_polynomial_clear(&other);
    cancel(into);
}

void xo_sequence_add_term(xo_sequence *sequence, const xo_series_term *term,
                          const xo_context *ctx) {
    if (term->top.count == 0 || xo_number_is_zero(&term->scale)) {
        return;
    }
    for (size_t i = 0; i < sequence->count; i++) {
        xo_series_term *like = &sequence->items[i];
        if (alike(like, term)) {
            merge(like, term, ctx);
            if (like->top.count == 0) {
                replace_term(like, sequence->items[--sequence->count]);
            }
            return;
        }
    }
    const xo_series_term added = copy_term(term);
    *XO_PUSH(*sequence) = added;
}

void xo_sequence_add(xo_sequence *out, const xo_sequence *a, const xo_sequence *b,
                     const xo_context *ctx) {
    xo_sequence result = {0};
    xo_sequence_set(&result, a);
    for (size_t i = 0; i < b->count; i++) {
        xo_sequence_add_term(&result, &b->items[i], ctx);
    }
    xo_sequence_clear(out);
    *out = result;
}

void xo_sequence_less_one(xo_sequence *out, const xo_sequence *sequence, const xo_context *ctx) {
    xo_series_term minus_one;
    xo_series_term_init(&minus_one);
    xo_number_set_si(&minus_one.scale, -1);
    xo_sequence_add(out, sequence, &(xo_sequence){.items = &minus_one, .count = 1}, ctx);
    xo_series_term_clear(&minus_one);
}

void xo_sequence_mul(xo_sequence *out, const xo_sequence *a, const xo_sequence *b,
                     const xo_context *ctx) {
    xo_sequence result = {0};
    xo_series_term product;
    xo_series_term_init(&product);
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            series_term_mul(&product, &a->items[i], &b->items[j], ctx);
            xo_sequence_add_term(&result, &product, ctx);
        }
    }
    xo_series_term_clear(&product);
    xo_sequence_clear(out);
    *out = result;
}

bool xo_sequence_value(xo_number *out, const xo_sequence *sequence, const fmpz_t n,
                       xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    xo_number_set_si(out, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = xo_series_term_value(&value, &sequence->items[i], n, ctx);
        xo_number_add(out, out, &value, ctx);
    }
    xo_number_clear(&value);
    return ok;
}

slong xo_term_factorial_order(const xo_series_term *term) {
    slong order = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        order += term->gammas.items[i].slope * term->gammas.items[i].power;
    }
    return order;
}

bool xo_term_is_quotient(const xo_series_term *term) {
    return xo_number_is_one(&term->base) && term->gammas.count == 0 && term->powers.count == 0;
}

bool xo_term_is_powerlike(const xo_series_term *term) {
    return term->gammas.count == 0 && xo_number_is_exact(&term->base) &&
           fmpq_is_pm1(term->base.fraction);
}

bool xo_term_is_rational(const xo_series_term *term) {
    return xo_term_is_powerlike(term) && term->powers.count == 0 &&
           xo_polynomial_is_exact(&term->top) && xo_polynomial_is_exact(&term->bottom);
}

bool xo_term_alternates(const xo_series_term *term) {
    assert(xo_term_is_powerlike(term));
    return fmpq_sgn(term->base.fraction) < 0;
}

void xo_rational_set_term(fmpz_poly_q_t out, const xo_series_term *term) {
    fmpq_poly_t top, bottom;
    fmpq_poly_init(top);
    fmpq_poly_init(bottom);
    xo_polynomial_get_fmpq_poly(top, &term->top);
    xo_polynomial_get_fmpq_poly(bottom, &term->bottom);
    xo_rational_set(out, top, bottom);
    fmpq_poly_clear(top);
    fmpq_poly_clear(bottom);
}

void xo_rational_add_term(fmpz_poly_q_t sum, const xo_series_term *term) {
    assert(xo_number_is_exact(&term->scale));
    fmpz_poly_q_t f;
    fmpz_poly_q_init(f);
    xo_rational_set_term(f, term);
    fmpz_poly_scalar_mul_fmpz(f->num, f->num, fmpq_numref(term->scale.fraction));
    fmpz_poly_scalar_mul_fmpz(f->den, f->den, fmpq_denref(term->scale.fraction));
    fmpz_poly_q_canonicalise(f);
    fmpz_poly_q_add(sum, sum, f);
    fmpz_poly_q_clear(f);
}

/* The normal form in which similar terms are found and added. */

/* A shift by j puts j linear factors in the top or the bottom for each power. */
enum { MOST_SHIFT_FACTORS = 64 };

static void drop_gammas(xo_series_term *term) {
    while (term->gammas.count > 0) {
        xo_number_clear(&term->gammas.items[--term->gammas.count].offset);
    }
}

static xo_number *push_gamma(xo_series_term *term, slong power) {
    xo_gamma_factor *gamma = XO_PUSH(term->gammas);
    *gamma = (xo_gamma_factor){.slope = 1, .power = power};
    xo_number_init(&gamma->offset);
    return &gamma->offset;
}

static bool check_factor_count(const xo_series_term *term, xo_context *ctx) {
    double factors = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        factors += (double)term->gammas.items[i].slope * fabs((double)term->gammas.items[i].power);
    }
    return factors <= XO_MOST_RATIO_FACTORS ||
           xo_fail(ctx, XO_LIMIT,
                   "the ratio of successive terms is past the limit of %d factors from factorials",
                   XO_MOST_RATIO_FACTORS);
}

/* The multiplication formula: (o)_(s n) = s^(s n) times the product of ((o + j) / s)_n, j < s. */
static bool split_slopes(xo_series_term *out, const xo_series_term *term, xo_context *ctx) {
    xo_series_term parts;
    xo_number slope, x;
    xo_series_term_init(&parts);
    xo_number_init(&slope);
    xo_number_init(&x);
    bool ok = check_factor_count(term, ctx);
    for (size_t i = 0; ok && i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_number_set_si(&slope, gamma->slope);
        xo_number_set_si(&x, gamma->slope * gamma->power);
        ok = xo_number_pow(&x, &slope, &x, ctx);
        xo_number_mul(&parts.base, &parts.base, &x, ctx);
        for (slong j = 0; ok && j < gamma->slope; j++) {
            xo_number_set_si(&x, j);
            xo_number_add(&x, &x, &gamma->offset, ctx);
            ok = xo_number_div(push_gamma(&parts, gamma->power), &x, &slope, ctx);
        }
    }
    xo_series_term_set(out, term);
    drop_gammas(out);
    series_term_mul(out, out, &parts, ctx);
    xo_series_term_clear(&parts);
    xo_number_clear(&slope);
    xo_number_clear(&x);
    return ok;
}

/* The longest short shift down to another offset of the sequence. */
static slong longest_shift(const xo_gamma_factor *gamma, const xo_sequence *sequence) {
    slong longest = 0;
    fmpq_t gap;
    fmpq_init(gap);
    for (size_t i = 0; xo_number_is_exact(&gamma->offset) && i < sequence->count; i++) {
        for (size_t j = 0; j < sequence->items[i].gammas.count; j++) {
            const xo_number *other = &sequence->items[i].gammas.items[j].offset;
            fmpq_sub(gap, gamma->offset.fraction, other->fraction);
            if (xo_number_is_exact(other) && fmpz_is_one(fmpq_denref(gap)) &&
                fmpq_cmp_si(gap, longest) > 0 &&
                fmpq_cmp_si(gap, MOST_SHIFT_FACTORS / FLINT_ABS(gamma->power)) <= 0) {
                longest = fmpz_get_si(fmpq_numref(gap));
            }
        }
    }
    fmpq_clear(gap);
    return longest;
}

/* (o + 1)_n = (o)_n (n + o) / o. */
static void lower_offsets(xo_series_term *out, const xo_series_term *term,
                          const xo_sequence *sequence, const xo_context *ctx) {
    xo_series_term parts;
    xo_number slope;
    xo_series_term_init(&parts);
    xo_number_init(&slope);
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_polynomial *side = gamma->power > 0 ? &parts.top : &parts.bottom;
        xo_number *offset = push_gamma(&parts, gamma->power);
        xo_number_set(offset, &gamma->offset);
        for (slong j = longest_shift(gamma, sequence); j > 0; j--) {
            fmpq_sub_si(offset->fraction, offset->fraction, 1);
            fmpq_inv(slope.fraction, offset->fraction);
            xo_polynomial_mul_linear(side, &slope, &XO_NUMBER_ONE, (ulong)FLINT_ABS(gamma->power),
                                     ctx);
        }
    }
    xo_series_term_set(out, term);
    drop_gammas(out);
    series_term_mul(out, out, &parts, ctx);
    xo_series_term_clear(&parts);
    xo_number_clear(&slope);
}

static double rough_offset(const xo_gamma_factor *gamma) {
    return fmpq_get_d(gamma->offset.fraction) +
           arf_get_d(arb_midref(gamma->offset.ball), ARF_RND_NEAR);
}

static int by_offset(const void *a, const void *b) {
    return (rough_offset(a) > rough_offset(b)) - (rough_offset(a) < rough_offset(b));
}

bool xo_sequence_combine(xo_sequence *out, const xo_sequence *sequence, xo_context *ctx) {
    assert(out->count == 0);
    xo_sequence split = {0};
    xo_series_term term;
    xo_series_term_init(&term);
    bool ok = true;
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = split_slopes(&term, &sequence->items[i], ctx);
        xo_sequence_add_term(&split, &term, ctx);
    }
    for (size_t i = 0; ok && i < split.count; i++) {
        lower_offsets(&term, &split.items[i], &split, ctx);
        if (term.gammas.count > 1) {
            qsort(term.gammas.items, term.gammas.count, sizeof(xo_gamma_factor), by_offset);
        }
        xo_sequence_add_term(out, &term, ctx);
        ok = xo_work(ctx, split.count);
    }
    xo_series_term_clear(&term);
    xo_sequence_clear(&split);
    return ok;
}
