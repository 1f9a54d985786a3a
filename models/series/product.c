#include "models/series/product.h"

#include "models/series/growth.h"
#include "models/series/rational.h"
#include "models/series/window.h"
#include "models/series/zeta.h"
#include "numeric/functions.h"

#include <math.h>

/* Products of factors 1 + d(n), where d tends to 0. `whole` is the sequence 1 + d, and `count`
 * is NULL for a product without end, which converges. */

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
static bool multiply_head(arb_t product, const xo_sequence *whole, const xo_ball_term *d,
                          size_t terms, slong head, xo_context *ctx) {
    arb_t factor, part;
    arb_init(factor);
    arb_init(part);
    xo_number value;
    xo_number_init(&value);
    arb_ptr cores = _arb_vec_init((slong)terms); /* scale h(n) */
    for (size_t i = 0; i < terms; i++) {
        arb_set(cores + i, d[i].scale);
    }
    arb_one(product);
    bool ok = true;
    for (fmpz n = 0; ok && n < head && !arb_is_zero(product); n++) {
        arb_one(factor);
        for (size_t i = 0; i < terms; i++) {
            xo_core_weight(part, d + i, &n);
            arb_addmul(factor, part, cores + i, d->precision);
            xo_core_ratio(part, d + i, &n);
            arb_mul(cores + i, cores + i, part, d->precision);
        }
        if (arb_contains_zero(factor)) {
            ok = xo_sequence_value(&value, whole, &n, ctx);
            xo_number_ball(factor, &value, d->precision);
        }
        arb_mul(product, product, factor, d->precision);
        ok = ok && xo_work(ctx, terms);
    }
    _arb_vec_clear(cores, (slong)terms);
    xo_number_clear(&value);
    arb_clear(factor);
    arb_clear(part);
    return ok;
}

/* Finds a head after which the sizes of d add up to at most `rest`, which is small enough. */
static bool find_head(slong *head, mag_t rest, const xo_ball_term *d, size_t terms,
                      const fmpz *count, xo_context *ctx) {
    for (*head = 1; *head <= XO_MOST_SERIES_HEAD; *head += *head / 4 + 1) {
        mag_zero(rest);
        if (count && fmpz_cmp_si(count, *head) <= 0) {
            *head = fmpz_get_si(count);
            return true;
        }
        for (size_t i = 0; i < terms; i++) {
            xo_add_tail_size(rest, d + i, *head);
        }
        if (mag_cmp_2exp_si(rest, -ctx->effort.precision) <= 0) {
            return true;
        }
    }
    return xo_refuse_long_head(ctx);
}

/* Every term of d falls geometrically or faster. If the sizes of d add up to at most E after the
 * head, those factors multiply to within exp(E) - 1 of 1. */
static bool product_near_one_fast(xo_number *out, const xo_sequence *whole, const xo_sequence *d,
                                  const fmpz *count, xo_context *ctx) {
    xo_ball_term *terms = XO_NEW(xo_ball_term, d->count);
    xo_doubt doubt = count ? XO_ROUNDED : XO_IRRATIONAL;
    for (size_t i = 0; i < d->count; i++) {
        xo_ball_term_init(terms + i, &d->items[i], xo_series_precision(0, NULL, ctx));
        doubt |= d->items[i].scale.doubt | xo_term_doubt(&d->items[i]);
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
        xo_ball_term_clear(terms + i);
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
        const bool alternating = xo_term_alternates(d->balls.term) && j % 2 == 1;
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

/* d is one powerlike term with an exponent below 0. */
static bool product_near_one_slow(xo_number *out, const xo_sequence *whole, const xo_series_term *d,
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
              multiply_head(product, whole, &e.balls, 1, head, ctx) &&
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

/* Decides whether a product converges, and gives it to the method for its factors. */

enum {
    MOST_DIRECT_FACTORS = 200,
    MOST_COUNT_BITS = 1000,
    FLATTEST_POWER = 100, /* the logarithm of 1 + c/n^s takes at least 2/s powers */
};

static const xo_method vanishing = {"the trend of the factors of a product",
                                    "one of them is 0, or their logarithms sum to minus infinity",
                                    "docs/methods/zeta-sums.md"};
static const xo_method closed_form = {"the closed form of a product of powers",
                                      "powers and gamma functions are enclosed in balls",
                                      "docs/methods/zeta-sums.md"};

static bool vanish(xo_number *out, xo_context *ctx) {
    xo_number_set_si(out, 0);
    xo_method_note(&ctx->methods, &vanishing);
    return true;
}

static bool diverge(const char *why, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "the product diverges: its factors %s", why) ||
           xo_cure(ctx, "check the factor, or end the range at a number");
}

static const char too_slow[] = "approach 1 no faster than 1 + 1/n does";
static const char not_to_one[] = "do not tend to 1";

static bool refuse(xo_context *ctx) {
    return xo_fail(ctx, XO_UNDECIDED, "no method with a proven bound fits this product") ||
           xo_cure(ctx, "write the factor as a ratio of polynomials, as 1 + c/n^s, or as 1 plus "
                        "terms that fall geometrically");
}

static bool has_zero_in_range(const fmpz_poly_t p, const fmpz *count) {
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    fmpz_poly_factor(factors, p);
    fmpz_t root;
    fmpz_init(root);
    bool found = fmpz_poly_is_zero(p);
    for (slong i = 0; !found && i < factors->num; i++) {
        const fmpz_poly_struct *f = factors->p + i;
        fmpz_neg(root, f->coeffs);
        found = fmpz_poly_degree(f) == 1 && fmpz_is_one(f->coeffs + 1) && fmpz_sgn(root) >= 0 &&
                (!count || fmpz_cmp(root, count) < 0);
    }
    fmpz_clear(root);
    fmpz_poly_factor_clear(factors);
    return found;
}

static bool tends_to_one(const fmpz_poly_q_t f) {
    return xo_rational_degree(f) == 0 && fmpz_equal(fmpz_poly_lead(f->num), fmpz_poly_lead(f->den));
}

/* For f = +-(1 + c/n + ...), the partial products are of size n^c. This is the sign of c + more. */
static int drift_sign(const fmpz_poly_q_t f, slong more) {
    const slong degree = fmpz_poly_degree(f->den);
    fmpz_t drift;
    fmpz_init(drift);
    fmpz_mul_si(drift, fmpz_poly_lead(f->den), more);
    if (degree > 0) {
        const fmpz_t way = {fmpz_sgn(f->num->coeffs + degree)};
        fmpz_addmul(drift, f->num->coeffs + degree - 1, way);
        fmpz_sub(drift, drift, f->den->coeffs + degree - 1);
    }
    const int sign = fmpz_sgn(drift);
    fmpz_clear(drift);
    return sign;
}

/* The product of f. When f is a pair of factors, `first` is the first of them, and else it is f:
 * the partial products that stop halfway through a pair must have the same limit. */
static bool multiply_rational(xo_number *out, const fmpz_poly_q_t f, const fmpz_poly_q_t first,
                              const fmpz *count, xo_context *ctx) {
    if (!xo_roots_are_few(f->num) || !xo_roots_are_few(f->den)) {
        return xo_fail(ctx, XO_LIMIT, "this factor has more than the limit of %d zeros or poles",
                       XO_MOST_SERIES_ROOTS) ||
               xo_cure(ctx, "split the product into products of simpler factors");
    }
    if (count && fmpz_is_zero(count)) {
        xo_number_set_si(out, 1);
        return true;
    }
    if (has_zero_in_range(f->num, count)) {
        return vanish(out, ctx);
    }
    if (count) {
        return xo_rational_product(out, f, count, ctx);
    }
    const slong degree = xo_rational_degree(f);
    const slong size =
        degree ? degree : fmpz_cmpabs(fmpz_poly_lead(f->num), fmpz_poly_lead(f->den));
    if (size < 0 || (size == 0 && drift_sign(f, FLINT_MAX(xo_rational_degree(first), 0)) < 0)) {
        return vanish(out, ctx);
    }
    if (!tends_to_one(f) || !tends_to_one(first)) {
        return diverge(not_to_one, ctx);
    }
    return drift_sign(f, 0) == 0 ? xo_rational_product(out, f, NULL, ctx) : diverge(too_slow, ctx);
}

/* The product of steady(n) + (-1)^n swing(n), two factors at a time. */
static bool multiply_pairs(xo_number *out, fmpz_poly_q_t steady, const fmpz_poly_q_t swing,
                           const fmpz *count, xo_context *ctx) {
    fmpz_poly_q_t even;
    fmpz_poly_q_init(even);
    fmpz_poly_q_add(even, steady, swing);
    xo_rational_every_other(even, even, 0);
    fmpz_poly_q_sub(steady, steady, swing);
    xo_rational_every_other(steady, steady, 1);
    fmpz_poly_q_mul(steady, steady, even);
    fmpz_t pairs;
    fmpz_init(pairs);
    if (count) {
        fmpz_fdiv_q_2exp(pairs, count, 1);
    }
    const bool ok = multiply_rational(out, steady, even, count ? pairs : NULL, ctx);
    if (ok && count && fmpz_is_odd(count)) {
        xo_number last;
        xo_number_init(&last);
        xo_rational_value(last.fraction, even, pairs);
        xo_number_mul(out, out, &last, ctx);
        xo_number_clear(&last);
    }
    fmpz_clear(pairs);
    fmpz_poly_q_clear(even);
    return ok;
}

static bool is_rational(const xo_sequence *sequence) {
    for (size_t i = 0; i < sequence->count; i++) {
        const xo_series_term *term = &sequence->items[i];
        if (!xo_term_is_rational(term) || !xo_number_is_exact(&term->scale)) {
            return false;
        }
    }
    return true;
}

static bool multiply_rationals(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                               xo_context *ctx) {
    fmpz_poly_q_t steady, swing;
    fmpz_poly_q_init(steady);
    fmpz_poly_q_init(swing);
    for (size_t i = 0; i < sequence->count; i++) {
        const xo_series_term *term = &sequence->items[i];
        xo_rational_add_term(xo_term_alternates(term) ? swing : steady, term);
    }
    const bool ok = fmpz_poly_q_is_zero(swing) ? multiply_rational(out, steady, steady, count, ctx)
                                               : multiply_pairs(out, steady, swing, count, ctx);
    fmpz_poly_q_clear(steady);
    fmpz_poly_q_clear(swing);
    return ok;
}

static bool multiply_directly(xo_number *out, const xo_sequence *sequence, slong count,
                              xo_context *ctx) {
    xo_number factor;
    xo_number_init(&factor);
    xo_number_set_si(out, 1);
    bool ok = true;
    for (fmpz n = 0; ok && n < count; n++) {
        ok = xo_sequence_value(&factor, sequence, &n, ctx) && xo_work(ctx, sequence->count);
        xo_number_mul(out, out, &factor, ctx);
    }
    xo_number_clear(&factor);
    return ok;
}

/* The product of n + offset. */
static bool rising(xo_number *out, const xo_number *offset, const fmpz_t count, xo_context *ctx) {
    const slong precision = xo_series_precision(xo_number_bits(offset), count, ctx);
    arb_t x, length;
    arb_init(x);
    arb_init(length);
    xo_number_ball(x, offset, precision);
    arb_set_fmpz(length, count);
    arb_rising(x, x, length, precision);
    const bool ok = xo_number_set_ball(out, x, offset->doubt | XO_ROUNDED, ctx);
    arb_clear(x);
    arb_clear(length);
    return ok;
}

static bool multiply_by_power(xo_number *out, const xo_number *base, const xo_number *exponent,
                              xo_context *ctx) {
    xo_number power;
    xo_number_init(&power);
    const bool ok = xo_number_pow(&power, base, exponent, ctx);
    xo_number_mul(out, out, &power, ctx);
    xo_number_clear(&power);
    return ok;
}

static bool has_closed_product(const xo_series_term *term) {
    return term->gammas.count == 0 && xo_polynomial_is_exact(&term->top) &&
           xo_polynomial_is_exact(&term->bottom);
}

static bool multiply_one_term(xo_number *out, const xo_series_term *term, const fmpz_t count,
                              xo_context *ctx) {
    fmpz_poly_q_t f;
    fmpz_poly_q_init(f);
    xo_rational_set_term(f, term);
    xo_number x;
    xo_number_init(&x);
    xo_number_set_fmpz(&x, count);
    bool ok =
        multiply_rational(out, f, f, count, ctx) && multiply_by_power(out, &term->scale, &x, ctx);
    fmpz *triangle = fmpq_numref(x.fraction);
    fmpz_sub_ui(triangle, count, 1);
    fmpz_mul(triangle, triangle, count);
    fmpz_fdiv_q_2exp(triangle, triangle, 1);
    ok = ok && multiply_by_power(out, &term->base, &x, ctx);
    for (size_t i = 0; ok && i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        ok = rising(&x, &power->offset, count, ctx) &&
             multiply_by_power(out, &x, &power->exponent, ctx);
    }
    xo_method_note(&ctx->methods, &closed_form);
    xo_number_clear(&x);
    fmpz_poly_q_clear(f);
    return ok;
}

/* A ball that stands apart from its fraction cannot change its sign. */
static bool is_surely_positive(const xo_number *x) {
    return fmpq_is_zero(x->fraction) ? arb_is_positive(x->ball) : fmpq_sgn(x->fraction) > 0;
}

static bool has_positive_coefficients(const xo_polynomial *p) {
    for (size_t i = 0; i < p->count; i++) {
        if (!is_surely_positive(&p->items[i]) && (i == 0 || !xo_number_is_zero(&p->items[i]))) {
            return false;
        }
    }
    return true;
}

static bool is_positive(const xo_sequence *sequence) {
    bool positive = true;
    for (size_t i = 0; i < sequence->count; i++) {
        const xo_series_term *term = &sequence->items[i];
        positive = positive && is_surely_positive(&term->scale) &&
                   is_surely_positive(&term->base) && has_positive_coefficients(&term->top) &&
                   has_positive_coefficients(&term->bottom);
        for (size_t j = 0; j < term->gammas.count; j++) {
            positive = positive && is_surely_positive(&term->gammas.items[j].offset);
        }
    }
    return positive;
}

/* A product that would diverge is 0 if any factor is, so that has to be ruled out. */
static bool diverge_if_positive(const xo_sequence *sequence, const char *why, xo_context *ctx) {
    if (is_positive(sequence)) {
        return diverge(why, ctx);
    }
    return xo_fail(ctx, XO_UNDECIDED, "the product diverges unless a factor is 0: its factors %s",
                   why) ||
           xo_cure(ctx, "check the factor, or end the range at a number");
}

/* Without an end, and with factors that are not known to be near 1. */
static bool judge_by_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx) {
    if (!xo_series_limit(out, sequence, ctx)) {
        /* Terms that are all positive and have no limit grow without bound. */
        return ctx->failure.status == XO_INVALID &&
               (is_positive(sequence) ? diverge(not_to_one, ctx) : refuse(ctx));
    }
    int order = 0;
    xo_number_mul(out, out, out, ctx);
    if (!xo_number_compare(&order, out, &XO_NUMBER_ONE, ctx)) {
        return false;
    }
    if (order < 0) {
        return vanish(out, ctx);
    }
    return order > 0 ? diverge_if_positive(sequence, not_to_one, ctx) : refuse(ctx);
}

/* d is one powerlike term that tends to 0. The sum of d, or that of d^2 when d alternates, decides
 * whether the logarithms have a sum. */
static bool multiply_near_power(xo_number *out, const xo_sequence *sequence, const xo_sequence *d,
                                const xo_leading *leading, const fmpz *count, xo_context *ctx) {
    const bool alternating = xo_term_alternates(d->items);
    const xo_number least = {.fraction = {{-1, alternating ? 2 : 1}}};
    bool converges = true;
    if (!count && !xo_number_relate(&converges, &leading->exponent, XO_LESS, &least, ctx)) {
        return false;
    }
    bool is_steep = true;
    const xo_number flattest = {.fraction = {{-1, FLATTEST_POWER}}};
    if (!xo_number_relate(&is_steep, &leading->exponent, XO_AT_MOST, &flattest, ctx)) {
        return false;
    }
    if (converges) {
        return is_steep ? product_near_one_slow(out, sequence, d->items, count, ctx) : refuse(ctx);
    }
    return alternating || leading->sign < 0 ? vanish(out, ctx)
                                            : diverge_if_positive(sequence, too_slow, ctx);
}

/* d is the sequence less 1, and is not 0. */
static bool multiply_by_distance(xo_number *out, const xo_sequence *sequence, const xo_sequence *d,
                                 const fmpz *count, xo_context *ctx) {
    bool falls = true;
    if (!xo_sequence_falls_fast(&falls, d, ctx)) {
        return false;
    }
    if (falls) {
        return product_near_one_fast(out, sequence, d, count, ctx);
    }
    xo_leading leading;
    xo_leading_init(&leading);
    bool ok = d->count > 1 || !xo_term_is_powerlike(d->items) ||
              (xo_leading_find(&leading, d, NULL, ctx) &&
               xo_number_relate(&falls, &leading.exponent, XO_LESS, &XO_NUMBER_ZERO, ctx));
    if (ok && falls) {
        ok = multiply_near_power(out, sequence, d, &leading, count, ctx);
    } else if (ok) {
        ok = count ? refuse(ctx) : judge_by_limit(out, sequence, ctx);
    }
    xo_leading_clear(&leading);
    return ok;
}

bool xo_series_product(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                       xo_context *ctx) {
    if (count && fmpz_bits(count) > MOST_COUNT_BITS) {
        return xo_fail(ctx, XO_LIMIT, "this product is past the limit of 2^%d factors",
                       MOST_COUNT_BITS) ||
               xo_cure(ctx, "end the range sooner, or in inf");
    }
    if (is_rational(sequence)) {
        return multiply_rationals(out, sequence, count, ctx);
    }
    if (count && fmpz_cmp_si(count, MOST_DIRECT_FACTORS) <= 0) {
        return multiply_directly(out, sequence, fmpz_get_si(count), ctx);
    }
    if (count && sequence->count == 1 && has_closed_product(sequence->items)) {
        return multiply_one_term(out, sequence->items, count, ctx);
    }
    xo_sequence d = {0};
    xo_sequence_less_one(&d, sequence, ctx);
    xo_number_set_si(out, 1);
    const bool ok = d.count == 0 || multiply_by_distance(out, sequence, &d, count, ctx);
    xo_sequence_clear(&d);
    return ok;
}
