#include "models/series/gosper.h"

#include "models/series/partial.h"
#include "models/series/term.h"
#include "numeric/functions.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

/* Past these, closed forms are not sought. */
enum { MOST_RATIO_DEGREE = 100, MOST_SHIFT_DEGREE = 300, MOST_MISSING_TERMS = 64 };

static const xo_method TELESCOPING = {"Gosper's algorithm", "the sum telescopes exactly",
                                      "docs/methods/series-bounds.md"};
static const xo_method KNOWN_SERIES = {"reduction to the binomial or exponential series",
                                       "the rest telescopes exactly",
                                       "docs/methods/series-bounds.md"};

void xo_antidifference_init(xo_antidifference *witness) {
    *witness = (xo_antidifference){0};
    fmpq_poly_init(witness->up);
    fmpq_poly_init(witness->down);
    fmpq_poly_init(witness->shift);
}

void xo_antidifference_clear(xo_antidifference *witness) {
    fmpq_poly_clear(witness->up);
    fmpq_poly_clear(witness->down);
    fmpq_poly_clear(witness->shift);
    xo_polynomial_clear(&witness->multiplier);
    xo_polynomial_clear(&witness->rest);
}

static void shift_by(fmpq_poly_t out, const fmpq_poly_t p, slong by) {
    const fmpz_t shift = {by};
    fmpq_poly_set(out, p);
    _fmpz_poly_taylor_shift(fmpq_poly_numref(out), shift, fmpq_poly_length(out));
}

/* The only j for which f(n) could be g(n + j), when it is whole and from 1 to `most`; else 0. Also
 * 0 when one of g(n) to g(n + j - 1) has a zero in the range, where H would have a pole. */
static slong find_gap(const fmpz_poly_t f, const fmpz_poly_t g, slong most, const fmpz *last) {
    const slong degree = fmpz_poly_degree(f);
    if (degree != fmpz_poly_degree(g) || !fmpz_equal(f->coeffs + degree, g->coeffs + degree)) {
        return 0;
    }
    fmpz_t gap, unit;
    fmpz_init(gap);
    fmpz_init(unit);
    fmpz_sub(gap, f->coeffs + degree - 1, g->coeffs + degree - 1);
    fmpz_mul_si(unit, f->coeffs + degree, degree);
    fmpz_fdiv_qr(gap, unit, gap, unit);
    bool found = fmpz_is_zero(unit) && fmpz_sgn(gap) > 0 && fmpz_cmp_si(gap, most / degree) <= 0;
    if (degree == 1 && fmpz_is_one(g->coeffs + 1) && fmpz_sgn(g->coeffs) <= 0) {
        fmpz_neg(unit, f->coeffs);
        found = found && last && fmpz_cmp(unit, last) >= 0;
    }
    const slong j = found ? fmpz_get_si(gap) : 0;
    fmpz_clear(gap);
    fmpz_clear(unit);
    return j;
}

/* Moves what up(n) and down(n + gap) share into the shift. */
static void absorb(xo_antidifference *w, slong gap) {
    fmpq_poly_t shared;
    fmpq_poly_init(shared);
    shift_by(shared, w->down, gap);
    fmpq_poly_gcd(shared, shared, w->up);
    fmpq_poly_div(w->up, w->up, shared);
    for (slong i = 0; i < gap; i++) {
        shift_by(shared, shared, -1);
        fmpq_poly_mul(w->shift, w->shift, shared);
    }
    fmpq_poly_div(w->down, w->down, shared);
    fmpq_poly_clear(shared);
}

static void factor(fmpz_poly_factor_t out, const fmpq_poly_t p) {
    fmpz_poly_t whole;
    fmpz_poly_init(whole);
    fmpq_poly_get_numerator(whole, p);
    fmpz_poly_factor_init(out);
    fmpz_poly_factor(out, whole);
    fmpz_poly_clear(whole);
}

static void find_shift(xo_antidifference *w, const fmpz *last) {
    fmpz_poly_factor_t ups, downs;
    factor(ups, w->up);
    factor(downs, w->down);
    fmpq_poly_one(w->shift);
    for (slong i = 0; i < ups->num; i++) {
        for (slong j = 0; j < downs->num; j++) {
            const slong room = MOST_SHIFT_DEGREE - fmpq_poly_degree(w->shift);
            const slong gap = find_gap(ups->p + i, downs->p + j, room, last);
            if (gap > 0) {
                absorb(w, gap);
            }
        }
    }
    fmpz_poly_factor_clear(ups);
    fmpz_poly_factor_clear(downs);
}

/* base up(n) (n + 1)^k - down(n - 1) n^k. */
static void image_of_power(xo_polynomial *out, const xo_antidifference *w, const xo_number *base,
                           slong k, const xo_context *ctx) {
    fmpq_poly_t p;
    xo_polynomial before = {0};
    fmpq_poly_init(p);
    fmpq_poly_set_str(p, "2  1 1");
    fmpq_poly_pow(p, p, (ulong)k);
    fmpq_poly_mul(p, p, w->up);
    xo_polynomial_set_fmpq_poly(out, p);
    xo_polynomial_scale(out, out, base, ctx);
    shift_by(p, w->down, -1);
    fmpq_poly_shift_left(p, p, k);
    fmpq_poly_neg(p, p);
    xo_polynomial_set_fmpq_poly(&before, p);
    xo_polynomial_add(out, out, &before, ctx);
    xo_polynomial_clear(&before);
    fmpq_poly_clear(p);
}

/* Takes images of powers from top(n) shift(n), the highest first, while they cancel its lead. */
static bool reduce(xo_antidifference *w, const xo_series_term *term, xo_context *ctx) {
    const slong up = fmpq_poly_degree(w->up);
    const slong down = fmpq_poly_degree(w->down);
    const slong rise = FLINT_MAX(up, down) - (up == down && xo_number_is_one(&term->base));
    xo_polynomial image = {0};
    xo_polynomial_set_fmpq_poly(&w->rest, w->shift);
    xo_polynomial_mul(&w->rest, &w->rest, &term->top, ctx);
    while ((slong)w->multiplier.count < (slong)w->rest.count - rise) {
        xo_number_init(XO_PUSH(w->multiplier));
    }
    bool ok = true;
    while (ok && (slong)w->rest.count > FLINT_MAX(rise, 0)) {
        const size_t lead = w->rest.count - 1;
        const slong k = (slong)lead - rise;
        image_of_power(&image, w, &term->base, k, ctx);
        if (image.count != w->rest.count) {
            break;
        }
        xo_number *c = &w->multiplier.items[k];
        ok = xo_number_div(c, &w->rest.items[lead], &image.items[lead], ctx) && xo_work(ctx, lead);
        xo_number_clear(&w->rest.items[--w->rest.count]);
        xo_number_clear(&image.items[--image.count]);
        xo_number_neg(c, c);
        xo_polynomial_scale(&image, &image, c, ctx);
        xo_polynomial_add(&w->rest, &w->rest, &image, ctx);
        xo_number_neg(c, c);
    }
    xo_polynomial_clear(&image);
    return ok;
}

static void value_at(xo_number *out, const fmpq_poly_t p, const fmpz_t n) {
    xo_number_set_si(out, 0);
    fmpq_poly_evaluate_fmpz(out->fraction, p, n);
}

/* out *= H(n), unless it is zero. */
static bool times_core(xo_number *out, const xo_antidifference *w, const xo_series_term *term,
                       const fmpz_t n, xo_context *ctx) {
    if (xo_number_is_zero(out)) {
        return true;
    }
    xo_series_term core;
    xo_number x;
    xo_series_term_init(&core);
    xo_number_init(&x);
    xo_series_term_set(&core, term);
    xo_polynomial_set_si(&core.top, 1);
    value_at(&x, w->shift, n);
    bool ok = xo_number_div(&core.scale, out, &x, ctx);
    ok = ok && xo_series_term_value(out, &core, n, ctx);
    xo_series_term_clear(&core);
    xo_number_clear(&x);
    return ok;
}

/* Whether H(n) / H(0) is the tail from its m-th term of the binomial or exponential series, where
 * down(n) = n + m + 1. Sets m and up(-m). */
static bool is_known_series(slong *m, xo_number *a, const xo_antidifference *w,
                            const xo_series_term *term) {
    const slong up = fmpq_poly_degree(w->up);
    if (w->rest.count != 1 || up > 1 || fmpq_poly_degree(w->down) != 1 ||
        !fmpz_is_one(fmpq_poly_denref(w->down)) || fmpz_sgn(w->down->coeffs) <= 0 ||
        fmpz_cmp_si(w->down->coeffs, MOST_MISSING_TERMS) > 0 ||
        (up == 1 && xo_number_is_one(&term->base))) {
        return false;
    }
    *m = fmpz_get_si(w->down->coeffs) - 1;
    const fmpz_t start = {-*m};
    value_at(a, w->up, start);
    return up == 0 || !xo_number_is_whole(a) || fmpq_sgn(a->fraction) > 0;
}

/* The sum of H(n) / H(0). The whole series has the ratio base up(j - m) / (j + 1), and the sum
 * (1 - base)^-a or exp(base); each step takes off a first term and divides by the next. */
static bool known_sum(xo_number *out, const xo_antidifference *w, const xo_number *base, slong m,
                      xo_number *a, xo_context *ctx) {
    xo_number_complement(out, base, ctx);
    xo_number_neg(a, a);
    bool ok = fmpq_poly_degree(w->up) == 0 ? xo_number_exp(out, base, ctx)
                                           : xo_number_pow(out, out, a, ctx);
    for (slong j = 0; ok && j < m; j++) {
        const fmpz_t n = {j - m};
        value_at(a, w->up, n);
        fmpq_div_fmpz(a->fraction, a->fraction, (const fmpz_t){-(j + 1)});
        xo_number_mul(a, a, base, ctx);
        xo_number_complement(out, out, ctx);
        ok = xo_number_div(out, out, a, ctx);
    }
    return ok;
}

/* out = out H(0) - T(0) + T(last + 1), where the last is base up(last) multiplier(last + 1)
 * H(last). */
static bool add_ends(xo_number *out, const xo_antidifference *w, const xo_series_term *term,
                     const fmpz *last, xo_context *ctx) {
    xo_number end, x;
    xo_number_init(&end);
    xo_number_init(&x);
    xo_polynomial_evaluate(&end, &w->multiplier, &x, ctx);
    value_at(&x, w->down, (const fmpz_t){-1});
    xo_number_mul(&end, &end, &x, ctx);
    xo_number_sub(out, out, &end, ctx);
    bool ok = times_core(out, w, term, (const fmpz_t){0}, ctx);
    if (ok && last) {
        xo_number_set_fmpz(&x, last);
        fmpq_add_si(x.fraction, x.fraction, 1);
        xo_polynomial_evaluate(&end, &w->multiplier, &x, ctx);
        value_at(&x, w->up, last);
        xo_number_mul(&end, &end, &x, ctx);
        xo_number_mul(&end, &end, &term->base, ctx);
        ok = times_core(&end, w, term, last, ctx);
        xo_number_add(out, out, &end, ctx);
    }
    xo_number_clear(&end);
    xo_number_clear(&x);
    return ok;
}

bool xo_gosper_sum(xo_number *out, bool *done, xo_antidifference *witness,
                   const xo_series_term *term, const fmpz *last, xo_context *ctx) {
    *done = false;
    if (term->powers.count > 0 || !xo_exact_ratio(witness->up, witness->down, term) ||
        fmpq_poly_degree(witness->up) + fmpq_poly_degree(witness->down) > MOST_RATIO_DEGREE) {
        return true;
    }
    find_shift(witness, last);
    if (!reduce(witness, term, ctx)) {
        /* A base that may be 1 spoils only this method. */
        return ctx->failure.status == XO_IMPRECISE;
    }
    slong m;
    xo_number a;
    xo_number_init(&a);
    xo_number_set_si(out, 0);
    const bool known = !last && is_known_series(&m, &a, witness, term);
    bool ok = !known || known_sum(out, witness, &term->base, m, &a, ctx);
    if (known) {
        xo_number_mul(out, out, &witness->rest.items[0], ctx);
    }
    *done = known || witness->rest.count == 0;
    if (ok && *done) {
        ok = add_ends(out, witness, term, last, ctx);
        xo_method_note(&ctx->methods, known ? &KNOWN_SERIES : &TELESCOPING);
    }
    xo_number_clear(&a);
    return ok;
}
