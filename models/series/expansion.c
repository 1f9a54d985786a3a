#include "models/series/expansion.h"

#include "models/series/leading.h"
#include "models/series/maclaurin.h"
#include "models/series/rational.h"

#include <math.h>

enum { GUARD_BITS = 32, LEAST_START = 16 };

static const xo_method expansion_method = {
    "the first terms, then an expansion in 1/n summed by Hurwitz zeta functions",
    "Cauchy's estimate bounds the orders left out, and Euler-Maclaurin's remainder the rest",
    "docs/methods/zeta-sums.md"};

void xo_expansion_centre(fmpz_t centre, const xo_series_term *term) {
    const xo_polynomial *bottom = &term->bottom;
    arb_t mean, lead;
    arb_init(mean);
    arb_init(lead);
    if (term->powers.count > 0) {
        const xo_number *offset = &term->powers.items[0].offset;
        xo_number_ball(mean, offset, GUARD_BITS + xo_number_bits(offset));
    } else if (bottom->count > 1) {
        const xo_number *second = &bottom->items[bottom->count - 2];
        const slong precision = GUARD_BITS + xo_number_bits(second);
        xo_number_ball(mean, second, precision);
        xo_number_ball(lead, second + 1, precision);
        arb_mul_ui(lead, lead, bottom->count - 1, precision);
        arb_div(mean, mean, lead, precision);
    }
    fmpz_zero(centre);
    if (arb_is_positive(mean) && arf_cmpabs_2exp_si(arb_midref(mean), XO_MOST_DIGITS) < 0) {
        arf_get_fmpz(centre, arb_midref(mean), ARF_RND_FLOOR);
    }
    arb_clear(mean);
    arb_clear(lead);
}

static void set_centred(arb_poly_t out, xo_expansion *e, const xo_polynomial *p) {
    arb_t x;
    arb_init(x);
    for (size_t i = p->count; i-- > 0;) {
        xo_number_ball(x, &p->items[i], e->precision);
        arb_poly_set_coeff_arb(out, (slong)i, x);
        e->doubt |= p->items[i].doubt;
    }
    arb_set_fmpz(x, e->centre);
    arb_neg(x, x);
    arb_poly_taylor_shift(out, out, x, e->precision);
    arb_clear(x);
}

/* A power factor is x^exponent (1 + gap / x)^exponent. */
static void read_power(arb_t gap, arb_t exponent, const xo_expansion *e, size_t i) {
    xo_number_ball(gap, &e->term->powers.items[i].offset, e->precision);
    arb_sub_fmpz(gap, gap, e->centre, e->precision);
    xo_number_ball(exponent, &e->term->powers.items[i].exponent, e->precision);
}

/* Within this radius the bottom keeps half of its leading coefficient, as 1/3 + 1/9 + ... = 1/2,
 * and each power factor stays below e, as |log(1 + z)| <= 2 |z| for |z| <= 1/2. */
static void set_radius(xo_expansion *e, const mag_t lead) {
    const slong degree = arb_poly_degree(e->bottom);
    mag_t size, factor;
    mag_init(size);
    mag_init(factor);
    mag_one(e->radius);
    for (slong k = 1; k <= degree; k++) {
        arb_get_mag(size, e->bottom->coeffs + degree - k);
        mag_div(size, size, lead);
        mag_root(size, size, (ulong)k);
        mag_mul_ui(size, size, 3);
        mag_max(e->radius, e->radius, size);
    }
    arb_t gap, exponent;
    arb_init(gap);
    arb_init(exponent);
    for (size_t i = 0; i < e->term->powers.count; i++) {
        read_power(gap, exponent, e, i);
        arb_get_mag(size, gap);
        arb_get_mag(factor, exponent);
        mag_add_ui(factor, factor, 1);
        mag_mul(size, size, factor);
        mag_mul_2exp_si(size, size, 1);
        mag_max(e->radius, e->radius, size);
    }
    arb_clear(gap);
    arb_clear(exponent);
    mag_clear(size);
    mag_clear(factor);
}

static void set_bound(xo_expansion *e, const mag_t lead) {
    mag_t size;
    mag_init(size);
    for (slong k = 0; k < arb_poly_length(e->top); k++) {
        arb_get_mag(size, e->top->coeffs + k);
        mag_div(e->bound, e->bound, e->radius);
        mag_add(e->bound, e->bound, size);
    }
    mag_div(e->bound, e->bound, lead);
    mag_mul_2exp_si(e->bound, e->bound, 1);
    for (size_t i = 0; i < e->term->powers.count; i++) {
        mag_mul_ui(e->bound, e->bound, 3);
    }
    mag_clear(size);
}

void xo_expansion_exponent(arb_t out, const xo_expansion *e, slong power, const xo_context *ctx) {
    const xo_number times = {.fraction = {{power, 1}}};
    xo_number exponent;
    xo_number_init(&exponent);
    xo_term_exponent(&exponent, e->term, ctx);
    xo_number_mul(&exponent, &exponent, &times, ctx);
    xo_number_ball(out, &exponent, e->precision);
    xo_number_clear(&exponent);
}

void xo_expansion_init(xo_expansion *e, const xo_series_term *term, const fmpz_t centre,
                       const fmpz *count, const xo_context *ctx) {
    const size_t lost = (term->top.count + term->bottom.count) * fmpz_bits(centre);
    *e = (xo_expansion){.term = term,
                        .precision = xo_series_precision((slong)lost, count, ctx),
                        .doubt = term->scale.doubt | term->base.doubt};
    fmpz_set(e->centre, centre);
    set_centred(e->top, e, &term->top);
    set_centred(e->bottom, e, &term->bottom);
    arb_t part;
    arb_init(part);
    xo_number_ball(part, &term->scale, e->precision);
    arb_poly_scalar_mul(e->top, e->top, part, e->precision);
    xo_expansion_exponent(e->exponent, e, 1, ctx);
    for (size_t i = 0; i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        e->doubt |= power->offset.doubt | power->exponent.doubt | XO_IRRATIONAL;
    }
    for (size_t i = 0; i < term->gammas.count; i++) {
        e->doubt |= term->gammas.items[i].offset.doubt;
    }
    mag_t lead;
    mag_init(lead);
    arb_get_mag_lower(lead, e->bottom->coeffs + arb_poly_degree(e->bottom));
    set_radius(e, lead);
    set_bound(e, lead);
    mag_clear(lead);
    arb_clear(part);
}

void xo_expansion_clear(xo_expansion *e) {
    fmpz_clear(e->centre);
    arb_poly_clear(e->top);
    arb_poly_clear(e->bottom);
    arb_clear(e->exponent);
    mag_clear(e->radius);
    mag_clear(e->bound);
}

void xo_expansion_factors(arb_t out, const xo_expansion *e, slong n) {
    const xo_series_term *term = e->term;
    const slong precision = e->precision;
    arb_t x, factor;
    arb_init(x);
    arb_init(factor);
    xo_number_ball(factor, &term->base, precision);
    arb_pow_ui(out, factor, (ulong)n, precision);
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_ball(x, &term->powers.items[i].offset, precision);
        arb_add_si(x, x, n, precision);
        xo_number_ball(factor, &term->powers.items[i].exponent, precision);
        arb_pow(factor, x, factor, precision);
        arb_mul(out, out, factor, precision);
    }
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_number_ball(x, &gamma->offset, precision);
        arb_rising_ui(factor, x, (ulong)gamma->slope * (ulong)n, precision);
        arb_set_si(x, gamma->power);
        arb_pow(factor, factor, x, precision);
        arb_mul(out, out, factor, precision);
    }
    arb_clear(x);
    arb_clear(factor);
}

void xo_expansion_value(arb_t out, const xo_expansion *e, slong n) {
    arb_t x, factor;
    arb_init(x);
    arb_init(factor);
    xo_expansion_factors(out, e, n);
    arb_set_fmpz(x, e->centre);
    arb_add_si(x, x, n, e->precision);
    arb_poly_evaluate(factor, e->top, x, e->precision);
    arb_mul(out, out, factor, e->precision);
    arb_poly_evaluate(factor, e->bottom, x, e->precision);
    arb_div(out, out, factor, e->precision);
    arb_clear(x);
    arb_clear(factor);
}

/* At least the exponent, and at least 0. */
static double growth_of(const xo_expansion *e) {
    mag_t size;
    mag_init(size);
    arb_get_mag(size, e->exponent);
    const double growth = arb_is_negative(e->exponent) ? 0 : mag_get_d(size);
    mag_clear(size);
    return growth;
}

bool xo_refuse_long_head(xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this needs more than the limit of %d terms taken one by one",
                   XO_MOST_SERIES_HEAD) ||
           xo_cure(ctx, "use smaller constants beside the index, or terms that fall faster");
}

bool xo_expansion_head(slong *head, const xo_expansion *e, const mag_t least, const fmpz *count,
                       xo_context *ctx) {
    if (!mag_is_finite(e->bound)) {
        return xo_imprecise(ctx, e->doubt | XO_ROUNDED, "the degree of a divisor cannot be told");
    }
    mag_t start;
    mag_init(start);
    arb_get_mag(start, e->exponent);
    mag_add(start, start, e->radius);
    mag_mul_2exp_si(start, start, 2);
    mag_add_ui(start, start, (ulong)(e->precision / 2 + LEAST_START));
    mag_max(start, start, least);
    fmpz_t length;
    fmpz_init_set_ui(length, XO_MOST_SERIES_HEAD + 1);
    if (mag_cmp_2exp_si(start, (slong)fmpz_bits(e->centre) + GUARD_BITS) < 0) {
        mag_get_fmpz(length, start);
        fmpz_sub(length, length, e->centre);
    }
    const bool is_all = count && fmpz_cmp(count, length) <= 0;
    if (is_all) {
        fmpz_set(length, count);
    }
    const bool fits = fmpz_cmp_si(length, XO_MOST_SERIES_HEAD) <= 0;
    *head = fits && fmpz_sgn(length) > 0 ? fmpz_get_si(length) : 0;
    fmpz_clear(length);
    mag_clear(start);
    if (!is_all && growth_of(e) > XO_MOST_SERIES_GROWTH + 1) {
        return xo_fail(ctx, XO_LIMIT, "these terms grow faster than the limit of n^%d",
                       XO_MOST_SERIES_GROWTH) ||
               xo_cure(ctx, "use a smaller power or a shorter range");
    }
    return fits || xo_refuse_long_head(ctx);
}

slong xo_expansion_orders(const xo_expansion *e, const fmpz_t x) {
    mag_t ratio;
    mag_init(ratio);
    mag_set_fmpz_lower(ratio, x);
    mag_div(ratio, ratio, e->radius);
    const double gain = fmax(2, mag_get_d_log2_approx(ratio) - 1);
    mag_clear(ratio);
    const double bits = (double)e->precision + (double)fmpz_bits(x);
    return (slong)ceil(growth_of(e) + bits / gain) + 2 + arb_poly_length(e->top);
}

static void reverse(arb_poly_t out, const arb_poly_t p) {
    for (slong k = 0; k < arb_poly_length(p); k++) {
        arb_poly_set_coeff_arb(out, arb_poly_degree(p) - k, p->coeffs + k);
    }
}

void xo_expansion_series(arb_poly_t out, const xo_expansion *e, slong orders) {
    arb_poly_t factor;
    arb_poly_init(factor);
    arb_t gap, exponent;
    arb_init(gap);
    arb_init(exponent);
    arb_poly_zero(out);
    reverse(out, e->top);
    reverse(factor, e->bottom);
    arb_poly_div_series(out, out, factor, orders, e->precision);
    for (size_t i = 0; i < e->term->powers.count; i++) {
        read_power(gap, exponent, e, i);
        arb_poly_one(factor);
        arb_poly_set_coeff_arb(factor, 1, gap);
        arb_poly_pow_arb_series(factor, factor, exponent, orders, e->precision);
        arb_poly_mullow(out, out, factor, orders, e->precision);
    }
    arb_clear(gap);
    arb_clear(exponent);
    arb_poly_clear(factor);
}

/* Coefficient j is at most bound radius^j, so what is left out at y is at most
 * 2 bound (radius / y)^orders y^exponent. That falls at least like 1/y^2, so its sum is at most
 * x + 1 times its first value. */
void xo_expansion_remainder(mag_t out, const xo_expansion *e, slong orders, const fmpz_t x) {
    arb_t first, factor;
    arb_init(first);
    arb_init(factor);
    const slong precision = GUARD_BITS + FLINT_MIN((slong)fmpz_bits(x), e->precision);
    arb_set_fmpz(factor, x);
    arb_sub_si(first, e->exponent, orders, precision);
    arb_pow(first, factor, first, precision);
    arb_add_ui(factor, factor, 1, precision);
    arb_mul(first, first, factor, precision);
    mag_t size;
    mag_init(size);
    arb_get_mag(size, first);
    mag_pow_ui(out, e->radius, (ulong)orders);
    mag_mul(out, out, size);
    mag_mul(out, out, e->bound);
    mag_mul_2exp_si(out, out, 1);
    mag_clear(size);
    arb_clear(first);
    arb_clear(factor);
}

bool xo_expansion_rest(arb_t out, const xo_expansion *e, const arb_poly_t series, slong orders,
                       bool alternating, slong head, const fmpz *count, xo_context *ctx) {
    fmpz_t x;
    fmpz_init(x);
    fmpz_add_si(x, e->centre, head);
    arb_zero(out);
    xo_expansion_remainder(arb_radref(out), e, orders, x);
    arb_t tail;
    arb_init(tail);
    bool ok = xo_maclaurin_tail(tail, series, e->exponent, alternating, x, e->precision, ctx);
    arb_addmul_si(out, tail, alternating && head % 2 ? -1 : 1, e->precision);
    if (ok && count) {
        fmpz_add(x, e->centre, count);
        ok = xo_maclaurin_tail(tail, series, e->exponent, alternating, x, e->precision, ctx);
        arb_submul_si(out, tail, alternating && fmpz_is_odd(count) ? -1 : 1, e->precision);
    }
    arb_clear(tail);
    fmpz_clear(x);
    return ok;
}

static bool add_rest(arb_t sum, const xo_expansion *e, slong head, const fmpz *count,
                     xo_context *ctx) {
    fmpz_t x;
    fmpz_init(x);
    fmpz_add_si(x, e->centre, head);
    const slong orders = xo_expansion_orders(e, x);
    arb_poly_t series;
    arb_poly_init(series);
    xo_expansion_series(series, e, orders);
    arb_t rest;
    arb_init(rest);
    const bool ok =
        xo_expansion_rest(rest, e, series, orders, xo_term_alternates(e->term), head, count, ctx);
    arb_add(sum, sum, rest, e->precision);
    arb_clear(rest);
    arb_poly_clear(series);
    fmpz_clear(x);
    return ok;
}

bool xo_expansion_sum(xo_number *out, const xo_series_term *term, const fmpz_t centre,
                      const fmpz *count, xo_context *ctx) {
    xo_expansion e;
    xo_expansion_init(&e, term, centre, count, ctx);
    arb_t sum, value;
    arb_init(sum);
    arb_init(value);
    slong head = 0;
    const mag_struct anywhere = {0};
    bool ok = xo_expansion_head(&head, &e, &anywhere, count, ctx);
    for (slong n = 0; ok && n < head; n++) {
        xo_expansion_value(value, &e, n);
        arb_add(sum, sum, value, e.precision);
        ok = xo_work(ctx, term->top.count + term->bottom.count);
    }
    ok = ok && ((count && fmpz_equal_si(count, head)) || add_rest(sum, &e, head, count, ctx)) &&
         xo_number_set_ball(out, sum, e.doubt | (count ? XO_ROUNDED : XO_IRRATIONAL), ctx);
    xo_method_note(&ctx->methods, &expansion_method);
    arb_clear(sum);
    arb_clear(value);
    xo_expansion_clear(&e);
    return ok;
}
