#include "models/series/zeta.h"

#include "models/series/growth.h"
#include "models/series/rational.h"

#include <assert.h>

#include <math.h>

/* Tails of sums of powers, by the Euler-Maclaurin formula. docs/methods/zeta-sums.md has the
 * remainder. */

/* The weights B(2k) / (2k)! of the Euler-Maclaurin formula, from k = 1, made as they are needed. */
typedef XO_ARRAY(arb_struct) weights;

static arb_srcptr weight(weights *known, slong k, slong precision) {
    while (known->count < (size_t)k) {
        arb_ptr next = XO_PUSH(*known);
        arb_t factorial;
        arb_init(factorial);
        arb_fac_ui(factorial, 2 * known->count, precision);
        arb_bernoulli_ui(next, 2 * known->count, precision);
        arb_div(next, next, factorial, precision);
        arb_clear(factorial);
    }
    return known->items + k - 1;
}

/* Adds the Euler-Maclaurin corrections of size x^s times the sum of y^-s from x, until one is
 * below `enough`. Once s + 2k > 1, the remainder is no larger than the last correction. The
 * alternating sum is 2^(1 - s) zeta(s, x/2) - zeta(s, x): 4^k - 1 times each correction, and at
 * most 4^k + 1 times the remainder. */
static void add_corrections(arb_t sum, const arb_t size, const arb_t s, bool alternating,
                            const fmpz_t x, const mag_t enough, weights *known, slong precision) {
    arb_t rising, step, factor;
    arb_init(rising);
    arb_init(step);
    arb_init(factor);
    mag_t error;
    mag_init(error);
    arb_mul(rising, size, s, precision);
    arb_div_fmpz(rising, rising, x, precision);
    for (slong k = 1;; k++) {
        arb_mul(step, rising, weight(known, k, precision), precision);
        if (alternating) {
            arb_sub(sum, sum, step, precision);
            arb_mul_2exp_si(step, step, 2 * k);
        }
        arb_add(sum, sum, step, precision);
        arb_get_mag(error, step);
        mag_mul_2exp_si(error, error, alternating);
        arb_add_si(factor, s, 2 * k - 1, precision);
        if (arb_is_positive(factor) && (mag_cmp(error, enough) <= 0 || k >= precision)) {
            break;
        }
        arb_mul(rising, rising, factor, precision);
        arb_add_si(factor, factor, 1, precision);
        arb_mul(rising, rising, factor, precision);
        arb_div_fmpz(rising, rising, x, precision);
        arb_div_fmpz(rising, rising, x, precision);
    }
    arb_add_error_mag(sum, error);
    mag_clear(error);
    arb_clear(rising);
    arb_clear(step);
    arb_clear(factor);
}

/* Adds size x^s times the finite part of the integral of y^-s from x. */
static void add_integral(arb_t sum, const arb_t size, const arb_t s, const fmpz_t x,
                         slong precision) {
    arb_t part;
    arb_init(part);
    if (arb_is_one(s)) {
        arb_log_fmpz(part, x, precision);
        arb_neg(part, part);
    } else {
        arb_sub_ui(part, s, 1, precision);
        arb_inv(part, part, precision);
    }
    arb_mul_fmpz(part, part, x, precision);
    arb_addmul(sum, part, size, precision);
    arb_clear(part);
}

bool xo_maclaurin_tail(arb_t out, const arb_poly_t series, const arb_t exponent, bool alternating,
                       const fmpz_t x, slong precision, xo_context *ctx) {
    assert(fmpz_sgn(x) > 0);
    weights known = {0};
    arb_t power, size, s;
    arb_init(power);
    arb_init(size);
    arb_init(s);
    mag_t enough, least;
    mag_init(enough);
    mag_init(least);
    arb_set_fmpz(power, x);
    arb_pow(power, power, exponent, precision);
    arb_zero(out);
    bool ok = true;
    for (slong j = 0; ok && j < arb_poly_length(series); j++) {
        arb_mul(size, power, series->coeffs + j, precision);
        arb_div_fmpz(power, power, x, precision);
        if (arb_is_zero(size)) {
            continue;
        }
        arb_get_mag(least, size);
        mag_mul_2exp_si(least, least, -precision);
        mag_max(enough, enough, least);
        arb_sub_si(s, exponent, j, precision);
        arb_neg(s, s);
        if (!alternating) {
            add_integral(out, size, s, x, precision);
        }
        if (arb_is_finite(s)) {
            add_corrections(out, size, s, alternating, x, enough, &known, precision);
        }
        arb_mul_2exp_si(size, size, -1);
        arb_add(out, out, size, precision);
        ok = xo_work(ctx, known.count);
    }
    for (size_t k = 0; k < known.count; k++) {
        arb_clear(known.items + k);
    }
    xo_free(known.items);
    mag_clear(enough);
    mag_clear(least);
    arb_clear(power);
    arb_clear(size);
    arb_clear(s);
    return ok;
}

/* The expansion of a term in powers of 1/x, where x = n + centre. */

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
        xo_float_whole(centre, arb_midref(mean), ARF_RND_FLOOR);
    }
    arb_clear(mean);
    arb_clear(lead);
}

/* A power factor is x^exponent (1 + gap / x)^exponent. */
static void find_gap(arb_t gap, const xo_expansion *e, slong i) {
    arb_sub_fmpz(gap, e->balls.offsets + i, e->centre, e->precision);
}

/* With b_k the coefficients of the bottom from its highest, R >= 3 |b_k / b_0|^(1/k) keeps the
 * bottom of f above |b_0| (1 - 1/3 - 1/9 - ...) = |b_0| / 2. And R >= 2 |gap| (1 + |exponent|)
 * keeps a power factor below e, as |log(1 + z)| <= 2 |z| for |z| <= 1/2. */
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
    arb_t gap;
    arb_init(gap);
    for (slong i = 0; i < e->balls.power_count; i++) {
        find_gap(gap, e, i);
        arb_get_mag(size, gap);
        arb_get_mag(factor, e->balls.exponents + i);
        mag_add_ui(factor, factor, 1);
        mag_mul(size, size, factor);
        mag_mul_2exp_si(size, size, 1);
        mag_max(e->radius, e->radius, size);
    }
    arb_clear(gap);
    mag_clear(size);
    mag_clear(factor);
}

/* So |f| <= 3^powers (sum of |a_k| R^-k) / (|b_0| / 2), for the coefficients a_k of the top. */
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
    for (slong i = 0; i < e->balls.power_count; i++) {
        mag_mul_ui(e->bound, e->bound, 3);
    }
    mag_clear(size);
}

void xo_expansion_exponent(arb_t out, const xo_expansion *e, slong power, const xo_context *ctx) {
    const xo_number times = {.fraction = {{power, 1}}};
    xo_number exponent;
    xo_number_init(&exponent);
    xo_term_exponent(&exponent, e->balls.term, ctx);
    xo_number_mul(&exponent, &exponent, &times, ctx);
    xo_number_ball(out, &exponent, e->precision);
    xo_number_clear(&exponent);
}

void xo_expansion_init(xo_expansion *e, const xo_series_term *term, const fmpz_t centre,
                       const fmpz *count, const xo_context *ctx) {
    assert(xo_term_is_powerlike(term));
    const size_t lost = (term->top.count + term->bottom.count) * fmpz_bits(centre);
    *e = (xo_expansion){.precision = xo_series_precision((slong)lost, count, ctx),
                        .doubt = term->scale.doubt | xo_term_doubt(term)};
    xo_ball_term_init(&e->balls, term, e->precision);
    fmpz_set(e->centre, centre);
    arb_t back;
    arb_init(back);
    arb_sub_fmpz(back, back, centre, ARF_PREC_EXACT);
    arb_poly_taylor_shift(e->top, e->balls.top, back, e->precision);
    arb_poly_taylor_shift(e->bottom, e->balls.bottom, back, e->precision);
    arb_poly_scalar_mul(e->top, e->top, e->balls.scale, e->precision);
    xo_expansion_exponent(e->exponent, e, 1, ctx);
    mag_t lead;
    mag_init(lead);
    arb_get_mag_lower(lead, e->bottom->coeffs + arb_poly_degree(e->bottom));
    set_radius(e, lead);
    set_bound(e, lead);
    mag_clear(lead);
    arb_clear(back);
}

void xo_expansion_clear(xo_expansion *e) {
    xo_ball_term_clear(&e->balls);
    fmpz_clear(e->centre);
    arb_poly_clear(e->top);
    arb_poly_clear(e->bottom);
    arb_clear(e->exponent);
    mag_clear(e->radius);
    mag_clear(e->bound);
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
    arb_t gap;
    arb_init(gap);
    arb_poly_zero(out);
    reverse(out, e->top);
    reverse(factor, e->bottom);
    arb_poly_div_series(out, out, factor, orders, e->precision);
    for (slong i = 0; i < e->balls.power_count; i++) {
        find_gap(gap, e, i);
        xo_mul_binomial_series(out, gap, e->balls.exponents + i, orders, e->precision);
    }
    arb_clear(gap);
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
    const bool ok = xo_expansion_rest(rest, e, series, orders, xo_term_alternates(e->balls.term),
                                      head, count, ctx);
    arb_add(sum, sum, rest, e->precision);
    arb_clear(rest);
    arb_poly_clear(series);
    fmpz_clear(x);
    return ok;
}

/* The sum of one powerlike term, or its finite part about this centre when it diverges. */
static bool expansion_sum(xo_number *out, const xo_series_term *term, const fmpz_t centre,
                          const fmpz *count, xo_context *ctx) {
    xo_expansion e;
    xo_expansion_init(&e, term, centre, count, ctx);
    arb_t sum, value;
    arb_init(sum);
    arb_init(value);
    slong head = 0;
    const mag_struct anywhere = {0};
    bool ok = xo_expansion_head(&head, &e, &anywhere, count, ctx);
    for (fmpz n = 0; ok && n < head; n++) {
        xo_ball_term_value(value, &e.balls, &n);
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

/* Proves that a sum of powerlike terms converges, and gives each part of it to its method. */

static const xo_method telescoping = {"powers that telescope", "only the ends of the sum are left",
                                      "docs/methods/zeta-sums.md"};

/* Powers below this one have a sum. */
static slong least_divergent(bool alternating) {
    return alternating ? 0 : -1;
}

static bool require_convergence(const xo_sequence *sequence, bool alternating, xo_context *ctx) {
    xo_leading leading;
    xo_leading_init(&leading);
    bool ok =
        xo_leading_of_sign(&leading, sequence, alternating, least_divergent(alternating), ctx);
    if (ok && leading.sign != 0) {
        bool falls = false;
        ok = xo_number_relate(&falls, &leading.exponent, XO_LESS, &XO_NUMBER_ZERO, ctx) &&
             (xo_fail(ctx, XO_INVALID, "the sum diverges: its terms %s",
                      falls ? "fall no faster than those of the harmonic series 1/n"
                            : "do not tend to 0") ||
              xo_cure(ctx, "check the term, or end the range at a number"));
    }
    xo_leading_clear(&leading);
    return ok;
}

/* An alternating sum is that of f(2n) - f(2n + 1), and one last term when the count is odd. */
static bool sum_pairs(xo_number *out, const fmpz_poly_q_t f, const fmpz_poly_q_t pairs,
                      const fmpz *count, xo_context *ctx) {
    if (!count) {
        return xo_rational_sum(out, pairs, NULL, ctx);
    }
    fmpz_t n;
    fmpz_init(n);
    xo_number last;
    xo_number_init(&last);
    if (fmpz_is_odd(count)) {
        fmpz_sub_ui(n, count, 1);
        xo_rational_value(last.fraction, f, n);
    }
    fmpz_fdiv_q_2exp(n, count, 1);
    const bool ok = xo_rational_sum(out, pairs, n, ctx);
    xo_number_add(out, out, &last, ctx);
    xo_number_clear(&last);
    fmpz_clear(n);
    return ok;
}

/* Adds scale times the sum of f, and says so, if it converges alone and has few poles. */
static bool try_rational(xo_number *sum, bool *done, const fmpz_poly_q_t f, const xo_number *scale,
                         bool alternating, const fmpz *count, xo_context *ctx) {
    *done =
        (count || fmpz_poly_q_is_zero(f) || xo_rational_degree(f) < least_divergent(alternating)) &&
        xo_roots_are_few(f->den);
    if (!*done) {
        return true;
    }
    xo_number part;
    xo_number_init(&part);
    fmpz_poly_q_t pairs, odd;
    fmpz_poly_q_init(pairs);
    fmpz_poly_q_init(odd);
    if (alternating) {
        xo_rational_every_other(pairs, f, 0);
        xo_rational_every_other(odd, f, 1);
        fmpz_poly_q_sub(pairs, pairs, odd);
    }
    const bool ok = alternating ? sum_pairs(&part, f, pairs, count, ctx)
                                : xo_rational_sum(&part, f, count, ctx);
    xo_number_addmul(sum, &part, scale, ctx);
    fmpz_poly_q_clear(pairs);
    fmpz_poly_q_clear(odd);
    xo_number_clear(&part);
    return ok;
}

static bool joins(const xo_series_term *term, bool alternating) {
    return xo_term_is_rational(term) && xo_number_is_exact(&term->scale) &&
           xo_term_alternates(term) == alternating;
}

/* Adds the exact rational terms of one sign pattern, as one. */
static bool add_joined(xo_number *sum, bool *done, const xo_sequence *sequence, bool alternating,
                       const fmpz *count, xo_context *ctx) {
    fmpz_poly_q_t f;
    fmpz_poly_q_init(f);
    for (size_t i = 0; i < sequence->count; i++) {
        if (joins(&sequence->items[i], alternating)) {
            xo_rational_add_term(f, &sequence->items[i]);
        }
    }
    bool summed = false;
    const bool ok = try_rational(sum, &summed, f, &XO_NUMBER_ONE, alternating, count, ctx);
    for (size_t i = 0; i < sequence->count; i++) {
        done[i] |= summed && joins(&sequence->items[i], alternating);
    }
    fmpz_poly_q_clear(f);
    return ok;
}

/* Whether b(n) = -a(n + 1), as far as exact numbers show it. */
static bool cancels_next(const xo_series_term *a, const xo_series_term *b, const xo_context *ctx) {
    xo_series_term next;
    xo_series_term_init(&next);
    xo_series_term_set(&next, a);
    xo_number_mul(&next.scale, &next.scale, &next.base, ctx);
    xo_polynomial_shift(&next.top, &next.top, &XO_NUMBER_ONE, ctx);
    xo_polynomial_shift(&next.bottom, &next.bottom, &XO_NUMBER_ONE, ctx);
    for (size_t i = 0; i < next.powers.count; i++) {
        xo_number_add(&next.powers.items[i].offset, &next.powers.items[i].offset, &XO_NUMBER_ONE,
                      ctx);
    }
    xo_sequence both = {0};
    xo_sequence_add_term(&both, &next, ctx);
    xo_sequence_add_term(&both, b, ctx);
    const bool cancels = both.count == 0;
    xo_sequence_clear(&both);
    xo_series_term_clear(&next);
    return cancels;
}

static bool is_surely_below(const xo_series_term *term, slong power, const xo_context *ctx) {
    xo_number exponent;
    xo_number_init(&exponent);
    xo_term_exponent(&exponent, term, ctx);
    arb_t excess;
    arb_init(excess);
    xo_number_ball(excess, &exponent, ctx->effort.precision);
    arb_sub_si(excess, excess, power, ctx->effort.precision);
    const bool below = arb_is_negative(excess);
    arb_clear(excess);
    xo_number_clear(&exponent);
    return below;
}

/* The sum of a(n) - a(n + 1) is a(0) - a(count), for a term a and any other that is left. */
static bool add_telescope(xo_number *sum, bool *done, const xo_sequence *sequence, size_t i,
                          const fmpz *count, xo_context *ctx) {
    const xo_series_term *a = &sequence->items[i];
    if (done[i] || !(count || is_surely_below(a, 0, ctx))) {
        return true;
    }
    size_t j = 0;
    while (j < sequence->count &&
           (done[j] || j == i || !cancels_next(a, &sequence->items[j], ctx))) {
        j++;
    }
    if (j == sequence->count) {
        return true;
    }
    done[i] = done[j] = true;
    const fmpz zero = 0;
    xo_number start, end;
    xo_number_init(&start);
    xo_number_init(&end);
    const bool ok = xo_series_term_value(&start, a, &zero, ctx) &&
                    (!count || xo_series_term_value(&end, a, count, ctx));
    xo_number_add(sum, sum, &start, ctx);
    xo_number_sub(sum, sum, &end, ctx);
    xo_method_note(&ctx->methods, &telescoping);
    xo_number_clear(&start);
    xo_number_clear(&end);
    return ok;
}

/* Terms that diverge alone share the centre of the first of them, kept in `shared`, so that their
 * finite parts add up to the sum. */
static bool add_term(xo_number *sum, const xo_series_term *term, const xo_series_term **shared,
                     const fmpz *count, xo_context *ctx) {
    const bool alternating = xo_term_alternates(term);
    bool done = false;
    bool ok = true;
    if (xo_term_is_rational(term)) {
        fmpz_poly_q_t f;
        fmpz_poly_q_init(f);
        xo_rational_set_term(f, term);
        ok = try_rational(sum, &done, f, &term->scale, alternating, count, ctx);
        fmpz_poly_q_clear(f);
    }
    if (done) {
        return ok;
    }
    const bool alone = count || is_surely_below(term, least_divergent(alternating), ctx);
    if (!alone && !*shared) {
        *shared = term;
    }
    fmpz_t centre;
    fmpz_init(centre);
    xo_expansion_centre(centre, alone ? term : *shared);
    xo_number part;
    xo_number_init(&part);
    ok = expansion_sum(&part, term, centre, count, ctx);
    xo_number_add(sum, sum, &part, ctx);
    xo_number_clear(&part);
    fmpz_clear(centre);
    return ok;
}

bool xo_zeta_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count, xo_context *ctx) {
    bool *done = XO_NEW(bool, sequence->count);
    xo_number_set_si(out, 0);
    bool ok = (count || (require_convergence(sequence, true, ctx) &&
                         require_convergence(sequence, false, ctx))) &&
              add_joined(out, done, sequence, false, count, ctx) &&
              add_joined(out, done, sequence, true, count, ctx);
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = add_telescope(out, done, sequence, i, count, ctx);
    }
    const xo_series_term *shared = NULL;
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = done[i] || add_term(out, &sequence->items[i], &shared, count, ctx);
    }
    xo_free(done);
    return ok;
}
