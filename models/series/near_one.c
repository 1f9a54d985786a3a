#include "models/series/near_one.h"

#include "models/series/expansion.h"
#include "models/series/rational.h"
#include "models/series/term.h"

#include <math.h>

enum {
    BOUND_BITS = 64,
    SPARE_BITS = 16, /* by which the powers left out of a logarithm lie below the accuracy */
};

static const xo_method geometric_method = {
    "the first factors of a product, one by one",
    "a geometric series bounds how far the others are from 1", "docs/methods/zeta-sums.md"};
static const xo_method logarithm_method = {
    "the first factors, then the logarithm of the others through Hurwitz zeta functions",
    "a geometric series and Cauchy's estimate bound the orders left out",
    "docs/methods/zeta-sums.md"};

/* The product of the first `head` factors, which is exactly 0 if one of them is. */
static bool multiply_head(arb_t product, const xo_sequence *whole, const xo_expansion *d,
                          size_t terms, slong head, xo_context *ctx) {
    arb_t factor, part;
    arb_init(factor);
    arb_init(part);
    xo_number value;
    xo_number_init(&value);
    arb_one(product);
    bool ok = true;
    for (slong n = 0; ok && n < head && !arb_is_zero(product); n++) {
        arb_one(factor);
        for (size_t i = 0; i < terms; i++) {
            xo_expansion_value(part, d + i, n);
            arb_add(factor, factor, part, d->precision);
        }
        if (arb_contains_zero(factor)) {
            const fmpz index = n;
            ok = xo_sequence_value(&value, whole, &index, ctx);
            xo_number_ball(factor, &value, d->precision);
        }
        arb_mul(product, product, factor, d->precision);
        ok = ok && xo_work(ctx, terms);
    }
    xo_number_clear(&value);
    arb_clear(factor);
    arb_clear(part);
    return ok;
}

/* p(1/u) u^degree */
static void evaluate_reversed(arb_t out, const arb_poly_t p, const arb_t u) {
    arb_zero(out);
    for (slong k = 0; k < arb_poly_length(p); k++) {
        arb_mul(out, out, u, BOUND_BITS);
        arb_add(out, out, p->coeffs + k, BOUND_BITS);
    }
}

/* Multiplies by a bound of |x|^exponent. */
static void multiply_by_size(mag_t bound, const arb_t x, slong exponent) {
    mag_t size;
    mag_init(size);
    if (exponent >= 0) {
        arb_get_mag(size, x);
    } else {
        arb_get_mag_lower(size, x);
        mag_inv(size, size);
    }
    mag_pow_ui(size, size, (ulong)FLINT_ABS(exponent));
    mag_mul(bound, bound, size);
    mag_clear(size);
}

/* Bounds the ratio of successive values of m^degree times the term's other factors, for all 1/m
 * in u. A gamma factor steps by `slope` numbers m (slope + (offset + i) / m), 0 <= i < slope. */
static void bound_ratio(mag_t ratio, const xo_expansion *e, const arb_t u) {
    const xo_series_term *term = e->term;
    arb_t x, y;
    arb_init(x);
    arb_init(y);
    xo_number_ball(x, &term->base, BOUND_BITS);
    arb_get_mag(ratio, x);
    arb_add_ui(x, u, 1, BOUND_BITS);
    multiply_by_size(ratio, x, arb_poly_degree(e->top) - arb_poly_degree(e->bottom));
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_ball(y, &term->powers.items[i].exponent, BOUND_BITS);
        arb_pow(y, x, y, BOUND_BITS);
        multiply_by_size(ratio, y, 1);
    }
    slong order = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_number_ball(x, &gamma->offset, BOUND_BITS);
        arb_add_si(y, x, gamma->slope - 1, BOUND_BITS);
        arb_union(x, x, y, BOUND_BITS);
        arb_mul(x, x, u, BOUND_BITS);
        arb_add_si(x, x, gamma->slope, BOUND_BITS);
        multiply_by_size(ratio, x, gamma->slope * gamma->power);
        order += gamma->slope * gamma->power;
    }
    multiply_by_size(ratio, u, -order);
    arb_clear(x);
    arb_clear(y);
}

/* Adds a bound of the sum of the sizes of a term from n on. Its centre is 0, and n is above 0. */
static void add_tail_bound(mag_t total, const xo_expansion *e, slong n) {
    arb_t u, x;
    arb_init(u);
    arb_init(x);
    mag_t first, ratio;
    mag_init(first);
    mag_init(ratio);
    arb_unit_interval(u);
    arb_div_si(u, u, n, BOUND_BITS);
    xo_expansion_factors(x, e, n);
    arb_get_mag(first, x);
    arb_set_si(x, n);
    multiply_by_size(first, x, arb_poly_degree(e->top) - arb_poly_degree(e->bottom));
    evaluate_reversed(x, e->top, u);
    multiply_by_size(first, x, 1);
    evaluate_reversed(x, e->bottom, u);
    multiply_by_size(first, x, -1);
    bound_ratio(ratio, e, u);
    mag_geom_series(ratio, ratio, 0);
    mag_addmul(total, first, ratio);
    mag_clear(first);
    mag_clear(ratio);
    arb_clear(u);
    arb_clear(x);
}

/* Finds a head after which the sizes of d add up to at most `rest`, which is small enough. */
static bool find_head(slong *head, mag_t rest, const xo_expansion *d, size_t terms,
                      const fmpz *count, xo_context *ctx) {
    for (*head = 1; *head <= XO_MOST_SERIES_HEAD; *head += *head / 4 + 1) {
        mag_zero(rest);
        if (count && fmpz_cmp_si(count, *head) <= 0) {
            *head = fmpz_get_si(count);
            return true;
        }
        for (size_t i = 0; i < terms; i++) {
            add_tail_bound(rest, d + i, *head);
        }
        if (mag_cmp_2exp_si(rest, -ctx->effort.precision) <= 0) {
            return true;
        }
    }
    return xo_refuse_long_head(ctx);
}

bool xo_product_near_one_fast(xo_number *out, const xo_sequence *whole, const xo_sequence *d,
                              const fmpz *count, xo_context *ctx) {
    const fmpz centre = 0;
    xo_expansion *terms = XO_NEW(xo_expansion, d->count);
    xo_doubt doubt = count ? XO_ROUNDED : XO_IRRATIONAL;
    for (size_t i = 0; i < d->count; i++) {
        xo_expansion_init(terms + i, &d->items[i], &centre, NULL, ctx);
        doubt |= terms[i].doubt;
    }
    arb_t product, rest;
    arb_init(product);
    arb_init(rest);
    slong head = 0;
    bool ok = find_head(&head, arb_radref(rest), terms, d->count, count, ctx) &&
              multiply_head(product, whole, terms, d->count, head, ctx);
    mag_expm1(arb_radref(rest), arb_radref(rest));
    arf_one(arb_midref(rest));
    arb_mul(product, product, rest, ctx->effort.precision);
    ok = ok && xo_number_set_ball(out, product, doubt, ctx);
    xo_method_note(&ctx->methods, &geometric_method);
    arb_clear(product);
    arb_clear(rest);
    for (size_t i = 0; i < d->count; i++) {
        xo_expansion_clear(terms + i);
    }
    xo_free(terms);
    return ok;
}

/* Where bound x^exponent, and so |d|, has fallen to 1/4. */
static void find_small_start(mag_t start, const xo_expansion *d) {
    arb_t x, power;
    arb_init(x);
    arb_init(power);
    arf_set_mag(arb_midref(x), d->bound);
    arb_mul_2exp_si(x, x, 2);
    arb_inv(power, d->exponent, BOUND_BITS);
    arb_neg(power, power);
    arb_pow(x, x, power, BOUND_BITS);
    arb_get_mag(start, x);
    arb_clear(x);
    arb_clear(power);
}

/* The sum from n = head of log(1 + d) = d - d^2/2 + ..., each power to the bits that it needs. The
 * powers from one that falls like 1/x^2 on are at most twice its bound, as |d| <= 1/2. */
static bool sum_logarithms(arb_t sum, const xo_expansion *d, slong head, const fmpz *count,
                           xo_context *ctx) {
    xo_expansion power = {.precision = d->precision};
    mag_set(power.radius, d->radius);
    mag_one(power.bound);
    fmpz_set(power.centre, d->centre);
    fmpz_t x;
    fmpz_init(x);
    fmpz_add_si(x, d->centre, head);
    arb_poly_t series, raised;
    arb_poly_init(series);
    arb_poly_init(raised);
    slong orders = xo_expansion_orders(d, x);
    xo_expansion_series(series, d, orders);
    arb_poly_one(raised);
    arb_t part;
    arb_init(part);
    mag_t rest;
    mag_init(rest);
    bool ok = true;
    for (slong j = 1; ok; j++) {
        mag_mul(power.bound, power.bound, d->bound);
        xo_expansion_exponent(power.exponent, d, j, ctx);
        arb_add_ui(part, power.exponent, 2, BOUND_BITS);
        if (arb_is_nonpositive(part)) {
            xo_expansion_remainder(rest, &power, 0, x);
            const double bits = (double)d->precision + mag_get_d_log2_approx(rest);
            if (j > 1 && mag_cmp_2exp_si(rest, -ctx->effort.accuracy - SPARE_BITS) < 0) {
                arb_add_error_mag(sum, rest);
                break;
            }
            power.precision = BOUND_BITS + (slong)fmin(fmax(bits, 0), (double)d->precision);
        }
        orders = FLINT_MIN(orders, xo_expansion_orders(&power, x) + arb_poly_length(d->top));
        arb_poly_mullow(raised, raised, series, orders, power.precision);
        const bool alternating = xo_term_alternates(d->term) && j % 2 == 1;
        ok = xo_expansion_rest(part, &power, raised, orders, alternating, head, count, ctx);
        arb_div_si(part, part, j % 2 == 1 ? j : -j, d->precision);
        arb_add(sum, sum, part, d->precision);
    }
    mag_clear(rest);
    arb_clear(part);
    arb_poly_clear(series);
    arb_poly_clear(raised);
    fmpz_clear(x);
    xo_expansion_clear(&power);
    return ok;
}

bool xo_product_near_one_slow(xo_number *out, const xo_sequence *whole, const xo_series_term *d,
                              const fmpz *count, xo_context *ctx) {
    fmpz_t centre;
    fmpz_init(centre);
    xo_expansion_centre(centre, d);
    xo_expansion e;
    xo_expansion_init(&e, d, centre, count, ctx);
    mag_t start;
    mag_init(start);
    find_small_start(start, &e);
    arb_t product, rest;
    arb_init(product);
    arb_init(rest);
    slong head = 0;
    bool ok = xo_expansion_head(&head, &e, start, count, ctx) &&
              multiply_head(product, whole, &e, 1, head, ctx) &&
              ((count && fmpz_equal_si(count, head)) || sum_logarithms(rest, &e, head, count, ctx));
    arb_exp(rest, rest, e.precision);
    arb_mul(product, product, rest, e.precision);
    ok =
        ok && xo_number_set_ball(out, product, e.doubt | (count ? XO_ROUNDED : XO_IRRATIONAL), ctx);
    xo_method_note(&ctx->methods, &logarithm_method);
    arb_clear(product);
    arb_clear(rest);
    mag_clear(start);
    xo_expansion_clear(&e);
    fmpz_clear(centre);
    return ok;
}
