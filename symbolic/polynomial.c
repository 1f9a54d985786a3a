#include "symbolic/polynomial.h"

#include <assert.h>

static xo_polynomial zeros(size_t count) {
    return (xo_polynomial){.items = xo_numbers_new(count), .count = count, .capacity = count};
}

/* Moves the result into `out`, without the zeros that lead it. */
static void finish(xo_polynomial *out, xo_polynomial result) {
    while (result.count > 0 && xo_number_is_zero(&result.items[result.count - 1])) {
        xo_number_clear(&result.items[--result.count]);
    }
    xo_polynomial_clear(out);
    *out = result;
}

static xo_polynomial copy(const xo_polynomial *p) {
    const xo_polynomial result = zeros(p->count);
    for (size_t i = 0; i < p->count; i++) {
        xo_number_set(&result.items[i], &p->items[i]);
    }
    return result;
}

void xo_polynomial_clear(xo_polynomial *p) {
    xo_numbers_free(p->items, p->count);
    *p = (xo_polynomial){0};
}

void xo_polynomial_set(xo_polynomial *out, const xo_polynomial *p) {
    finish(out, copy(p));
}

void xo_polynomial_set_si(xo_polynomial *out, slong constant) {
    const xo_polynomial result = zeros(1);
    xo_number_set_si(&result.items[0], constant);
    finish(out, result);
}

void xo_polynomial_set_linear(xo_polynomial *out, const xo_number *slope, const xo_number *offset) {
    const xo_polynomial result = zeros(2);
    xo_number_set(&result.items[0], offset);
    xo_number_set(&result.items[1], slope);
    finish(out, result);
}

bool xo_polynomial_is_exact(const xo_polynomial *p) {
    for (size_t i = 0; i < p->count; i++) {
        if (!xo_number_is_exact(&p->items[i])) {
            return false;
        }
    }
    return true;
}

bool xo_polynomial_equal(const xo_polynomial *a, const xo_polynomial *b) {
    bool equal = a->count == b->count && xo_polynomial_is_exact(a);
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = xo_number_identical(&a->items[i], &b->items[i]);
    }
    return equal;
}

void xo_polynomial_get_fmpq_poly(fmpq_poly_t out, const xo_polynomial *p) {
    assert(xo_polynomial_is_exact(p));
    fmpq_poly_zero(out);
    for (size_t i = p->count; i-- > 0;) {
        fmpq_poly_set_coeff_fmpq(out, (slong)i, p->items[i].fraction);
    }
}

void xo_polynomial_set_fmpq_poly(xo_polynomial *out, const fmpq_poly_t p) {
    const xo_polynomial result = zeros((size_t)fmpq_poly_length(p));
    for (size_t i = 0; i < result.count; i++) {
        fmpq_poly_get_coeff_fmpq(result.items[i].fraction, p, (slong)i);
    }
    finish(out, result);
}

void xo_polynomial_add(xo_polynomial *out, const xo_polynomial *a, const xo_polynomial *b,
                       const xo_context *ctx) {
    const xo_polynomial *shorter = a->count < b->count ? a : b;
    const xo_polynomial result = copy(shorter == a ? b : a);
    for (size_t i = 0; i < shorter->count; i++) {
        xo_number_add(&result.items[i], &result.items[i], &shorter->items[i], ctx);
    }
    finish(out, result);
}

void xo_polynomial_scale(xo_polynomial *out, const xo_polynomial *p, const xo_number *factor,
                         const xo_context *ctx) {
    const xo_polynomial result = zeros(p->count);
    for (size_t i = 0; i < p->count; i++) {
        xo_number_mul(&result.items[i], &p->items[i], factor, ctx);
    }
    finish(out, result);
}

void xo_polynomial_mul(xo_polynomial *out, const xo_polynomial *a, const xo_polynomial *b,
                       const xo_context *ctx) {
    const xo_polynomial result = zeros(a->count + b->count);
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            xo_number_addmul(&result.items[i + j], &a->items[i], &b->items[j], ctx);
        }
    }
    finish(out, result);
}

void xo_polynomial_mul_linear(xo_polynomial *p, const xo_number *slope, const xo_number *offset,
                              ulong power, const xo_context *ctx) {
    xo_polynomial factor = {0};
    xo_polynomial_set_linear(&factor, slope, offset);
    for (ulong i = 0; i < power; i++) {
        xo_polynomial_mul(p, p, &factor, ctx);
    }
    xo_polynomial_clear(&factor);
}

void xo_polynomial_shift(xo_polynomial *out, const xo_polynomial *p, const xo_number *by,
                         const xo_context *ctx) {
    const xo_polynomial result = copy(p);
    for (size_t done = 0; done + 1 < result.count; done++) {
        for (size_t i = result.count - 1; i > done; i--) {
            xo_number_addmul(&result.items[i - 1], &result.items[i], by, ctx);
        }
    }
    finish(out, result);
}

void xo_polynomial_evaluate(xo_number *out, const xo_polynomial *p, const xo_number *x,
                            const xo_context *ctx) {
    xo_number value;
    xo_number_init(&value);
    for (size_t i = p->count; i-- > 0;) {
        xo_number_mul(&value, &value, x, ctx);
        xo_number_add(&value, &value, &p->items[i], ctx);
    }
    xo_number_swap(out, &value);
    xo_number_clear(&value);
}

void xo_rational_set(fmpz_poly_q_t out, const fmpq_poly_t top, const fmpq_poly_t bottom) {
    fmpq_poly_get_numerator(out->num, top);
    fmpq_poly_get_numerator(out->den, bottom);
    fmpz_poly_scalar_mul_fmpz(out->num, out->num, fmpq_poly_denref(bottom));
    fmpz_poly_scalar_mul_fmpz(out->den, out->den, fmpq_poly_denref(top));
    fmpz_poly_q_canonicalise(out);
}

void xo_rational_every_other(fmpz_poly_q_t out, const fmpz_poly_q_t f, slong parity) {
    fmpz_poly_t index;
    fmpz_poly_init(index);
    fmpz_poly_set_coeff_si(index, 1, 2);
    fmpz_poly_set_coeff_si(index, 0, parity);
    fmpz_poly_compose(out->num, f->num, index);
    fmpz_poly_compose(out->den, f->den, index);
    fmpz_poly_q_canonicalise(out);
    fmpz_poly_clear(index);
}

slong xo_rational_degree(const fmpz_poly_q_t f) {
    assert(!fmpz_poly_q_is_zero(f));
    return fmpz_poly_degree(f->num) - fmpz_poly_degree(f->den);
}

void xo_rational_value(fmpq_t out, const fmpz_poly_q_t f, const fmpz_t n) {
    fmpz_poly_evaluate_fmpz(fmpq_numref(out), f->num, n);
    fmpz_poly_evaluate_fmpz(fmpq_denref(out), f->den, n);
    assert(!fmpz_is_zero(fmpq_denref(out)));
    fmpq_canonicalise(out);
}

/* With degree d, the coefficients of n^(d - 1) differ by d distance times the leading one, which
 * leaves one distance to try. */
bool xo_find_shift(fmpz_t distance, const fmpz_poly_t a, const fmpz_poly_t b) {
    const slong degree = fmpz_poly_degree(a);
    assert(degree > 0);
    if (degree != fmpz_poly_degree(b)) {
        return false;
    }
    fmpz_poly_t shifted;
    fmpz_poly_init(shifted);
    fmpz_sub(distance, b->coeffs + degree - 1, a->coeffs + degree - 1);
    fmpz_tdiv_q(distance, distance, a->coeffs + degree);
    fmpz_tdiv_q_si(distance, distance, degree);
    fmpz_poly_taylor_shift(shifted, a, distance);
    const bool found = fmpz_poly_equal(shifted, b);
    fmpz_poly_clear(shifted);
    return found;
}

xo_shift *xo_shifts_new(const fmpz_poly_factor_t factors) {
    xo_shift *shifts = XO_NEW(xo_shift, (size_t)factors->num);
    fmpz_t distance;
    fmpz_init(distance);
    for (slong i = 0; i < factors->num; i++) {
        shifts[i].leader = i;
        for (slong j = 0; j < factors->num; j++) {
            if (xo_find_shift(distance, factors->p + j, factors->p + i) &&
                fmpz_cmp(distance, shifts[i].distance) > 0) {
                shifts[i].leader = j;
                fmpz_set(shifts[i].distance, distance);
            }
        }
    }
    fmpz_clear(distance);
    return shifts;
}

void xo_shifts_free(xo_shift *shifts, slong count) {
    for (slong i = 0; i < count; i++) {
        fmpz_clear(shifts[i].distance);
    }
    xo_free(shifts);
}

void xo_shift_exact(fmpq_poly_t out, const fmpq_poly_t p, slong by) {
    const fmpz_t shift = {by};
    fmpq_poly_set(out, p);
    _fmpz_poly_taylor_shift(fmpq_poly_numref(out), shift, fmpq_poly_length(out));
}

void xo_factor_exact(fmpz_poly_factor_t out, const fmpq_poly_t p) {
    fmpz_poly_t whole;
    fmpz_poly_init(whole);
    fmpq_poly_get_numerator(whole, p);
    fmpz_poly_factor_init(out);
    fmpz_poly_factor(out, whole);
    fmpz_poly_clear(whole);
}

bool xo_cancel_shifted(fmpq_poly_t product, fmpq_poly_t a, fmpq_poly_t b, slong distance,
                       slong most_degree) {
    assert(distance >= 0);
    fmpq_poly_t g;
    fmpq_poly_init(g);
    xo_shift_exact(g, b, distance);
    fmpq_poly_gcd(g, g, a);
    const slong degree = fmpq_poly_degree(g);
    const bool fits = fmpq_poly_degree(product) + distance * degree <= most_degree;
    if (fits && degree > 0) {
        fmpq_poly_div(a, a, g);
        for (slong i = 0; i < distance; i++) {
            xo_shift_exact(g, g, -1);
            fmpq_poly_mul(product, product, g);
        }
        fmpq_poly_div(b, b, g);
    }
    fmpq_poly_clear(g);
    return fits;
}

/* base up(n) (n + 1)^k - down(n - 1) n^k. */
static void image_of_power(xo_polynomial *out, const xo_number *base, const fmpq_poly_t up,
                           const fmpq_poly_t down, slong k, const xo_context *ctx) {
    fmpq_poly_t p;
    xo_polynomial before = {0};
    fmpq_poly_init(p);
    fmpq_poly_set_str(p, "2  1 1");
    fmpq_poly_pow(p, p, (ulong)k);
    fmpq_poly_mul(p, p, up);
    xo_polynomial_set_fmpq_poly(out, p);
    xo_polynomial_scale(out, out, base, ctx);
    xo_shift_exact(p, down, -1);
    fmpq_poly_shift_left(p, p, k);
    fmpq_poly_neg(p, p);
    xo_polynomial_set_fmpq_poly(&before, p);
    xo_polynomial_add(out, out, &before, ctx);
    xo_polynomial_clear(&before);
    fmpq_poly_clear(p);
}

/* The image of n^k has degree k + rise, but for at most one k. Multiples of these images are taken
 * from the rest, the highest first, while they cancel its leading coefficient. */
bool xo_polynomial_reduce(xo_polynomial *x, xo_polynomial *rest, const xo_number *base,
                          const fmpq_poly_t up, const fmpq_poly_t down, xo_context *ctx) {
    assert(x->count == 0);
    const slong above = fmpq_poly_degree(up);
    const slong below = fmpq_poly_degree(down);
    const slong rise = FLINT_MAX(above, below) - (above == below && xo_number_is_one(base));
    xo_polynomial image = {0};
    while ((slong)x->count < (slong)rest->count - rise) {
        xo_number_init(XO_PUSH(*x));
    }
    bool ok = true;
    while (ok && (slong)rest->count > FLINT_MAX(rise, 0)) {
        const size_t lead = rest->count - 1;
        const slong k = (slong)lead - rise;
        image_of_power(&image, base, up, down, k, ctx);
        if (image.count != rest->count) {
            break;
        }
        xo_number *c = &x->items[k];
        ok = xo_number_div(c, &rest->items[lead], &image.items[lead], ctx) && xo_work(ctx, lead);
        xo_number_clear(&rest->items[--rest->count]);
        xo_number_clear(&image.items[--image.count]);
        xo_number_neg(c, c);
        xo_polynomial_scale(&image, &image, c, ctx);
        xo_polynomial_add(rest, rest, &image, ctx);
        xo_number_neg(c, c);
    }
    xo_polynomial_clear(&image);
    return ok;
}
