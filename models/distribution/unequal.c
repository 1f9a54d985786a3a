#include "models/distribution/unequal.h"

#include "models/distribution/tail.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "numeric/tracker.h"

#include <arb_poly.h>
#include <flint/fmpq_poly.h>
#include <math.h>

enum { MOST_TRIES = 1000000 };

static const xo_method PRODUCT = {"the product of one linear factor for each try",
                                  "no coefficient is negative, so each keeps its relative accuracy",
                                  "docs/methods/statistics.md"};

/* The chance of j successes is the coefficient of t^j in the product of 1 - p + p t. With
 * `failures` it is that of j failures. Both give the first `length` coefficients. */
typedef struct {
    bool failures;
    slong length;
    slong precision;
    xo_context *ctx;
} product;

static bool multiply_exactly(fmpq_poly_t out, const xo_number *p, size_t count, const product *f) {
    if (count == 1) {
        fmpq_t rest;
        fmpq_init(rest);
        fmpq_sub(rest, XO_NUMBER_ONE.fraction, p->fraction);
        fmpq_poly_set_coeff_fmpq(out, f->failures, rest);
        fmpq_poly_set_coeff_fmpq(out, !f->failures, p->fraction);
        fmpq_clear(rest);
        return xo_work(f->ctx, 1);
    }
    fmpq_poly_t right;
    fmpq_poly_init(right);
    const bool ok = multiply_exactly(out, p, count / 2, f) &&
                    multiply_exactly(right, p + count / 2, count - count / 2, f);
    fmpq_poly_mullow(out, out, right, f->length);
    fmpq_poly_clear(right);
    return ok;
}

static bool multiply_balls(arb_poly_t out, const xo_number *p, size_t count, const product *f) {
    if (count == 1) {
        xo_number rest;
        xo_number_init(&rest);
        xo_number_complement(&rest, p, f->ctx);
        arb_poly_fit_length(out, 2);
        xo_number_ball(out->coeffs + f->failures, &rest, f->precision);
        xo_number_ball(out->coeffs + !f->failures, p, f->precision);
        _arb_poly_set_length(out, 2);
        xo_number_clear(&rest);
        return true;
    }
    arb_poly_t right;
    arb_poly_init(right);
    const bool ok = multiply_balls(out, p, count / 2, f) &&
                    multiply_balls(right, p + count / 2, count - count / 2, f) &&
                    xo_work(f->ctx, count);
    arb_poly_mullow(out, out, right, ok ? f->length : 0, f->precision);
    arb_poly_clear(right);
    return ok;
}

/* The sum of the coefficients from `first` on. */
static bool add_coefficients(xo_number *out, slong first, const xo_number *p, size_t count,
                             const product *f) {
    double bits = 0;
    xo_doubt doubt = 0;
    for (size_t i = 0; i < count; i++) {
        bits += (double)fmpz_bits(fmpq_denref(p[i].fraction));
        doubt |= p[i].doubt;
    }
    const double work = log2((double)count + 1) * xo_multiplication_work(bits * (double)f->length);
    xo_number_set_si(out, 0);
    bool ok = true;
    if (!doubt && xo_exact_is_cheap(f->ctx, 2 * bits, work)) {
        fmpq_poly_t all;
        fmpq_poly_init(all);
        ok = multiply_exactly(all, p, count, f);
        for (slong i = first; i < FLINT_MIN(f->length, all->length); i++) {
            fmpz_add(fmpq_numref(out->fraction), fmpq_numref(out->fraction), all->coeffs + i);
        }
        fmpq_div_fmpz(out->fraction, out->fraction, all->den);
        fmpq_poly_clear(all);
        return ok;
    }
    arb_poly_t all;
    arb_t sum;
    arb_poly_init(all);
    arb_init(sum);
    ok = multiply_balls(all, p, count, f);
    for (slong i = first; i < FLINT_MIN(f->length, all->length); i++) {
        arb_add(sum, sum, all->coeffs + i, f->precision);
    }
    ok = ok && xo_number_set_ball(out, sum, doubt ? doubt : XO_ROUNDED, f->ctx);
    arb_poly_clear(all);
    arb_clear(sum);
    return ok;
}

/* The same try by try, for a tracker. */
static bool follow_coefficients(xo_number *out, slong first, const xo_number *p, size_t count,
                                const product *f) {
    xo_context *ctx = f->ctx;
    const size_t length = (size_t)f->length;
    xo_number *c = xo_numbers_new(length + 2);
    xo_number *factor = c + length;
    xo_number_set_si(c, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        xo_number_complement(&factor[f->failures], &p[i], ctx);
        xo_number_set(&factor[!f->failures], &p[i]);
        for (size_t j = FLINT_MIN(length, i + 2); j-- > 0;) {
            xo_number_mul(&c[j], &c[j], &factor[0], ctx);
            xo_number_addmul(&c[j], j > 0 ? &c[j - 1] : &XO_NUMBER_ZERO, &factor[1], ctx);
        }
        ok = xo_work(ctx, length);
    }
    xo_number_set_si(out, 0);
    for (size_t j = (size_t)first; j < length; j++) {
        xo_number_add(out, out, &c[j], ctx);
    }
    xo_numbers_free(c, length + 2);
    return ok;
}

/* More than k successes are at most count - k - 1 failures, so no tail is found by subtraction. */
static bool find_chance(xo_number *out, xo_tracked_side side, slong k, const xo_number *chances,
                        size_t count, xo_context *ctx) {
    const slong tries = (slong)count;
    const bool failures = side == XO_TRACK_SF || (side == XO_TRACK_PMF && 2 * k > tries);
    const slong most = failures ? tries - k - (side == XO_TRACK_SF) : k;
    if (most < 0 || count == 0 || (side != XO_TRACK_PMF && most >= tries)) {
        xo_number_set_si(out, most >= 0);
        return true;
    }
    xo_doubt doubt = 0;
    for (size_t i = 0; i < count; i++) {
        doubt |= chances[i].doubt;
    }
    const product f = {failures, most + 1, ctx->effort.precision, ctx};
    const bool follows = xo_tracks_within(doubt, (double)count * (double)f.length, ctx);
    xo_method_note(&ctx->methods, &PRODUCT);
    return (follows || xo_require_plain(doubt, "so long a list of chances", ctx)) &&
           (follows ? follow_coefficients : add_coefficients)(out, side == XO_TRACK_PMF ? most : 0,
                                                              chances, count, &f);
}

bool xo_poisson_binomial_chance(xo_number *out, xo_tracked_side side, const xo_number *k,
                                const xo_number *chances, size_t count, xo_context *ctx) {
    static const char *const KINDS[] = {[XO_TRACK_PMF] = "poisson_binom_pmf",
                                        [XO_TRACK_CDF] = "poisson_binom_cdf",
                                        [XO_TRACK_SF] = "poisson_binom_sf"};
    xo_recording recording = xo_record_begin(ctx, KINDS[side], k, NULL);
    if (recording.active) {
        xo_trace_operands(&recording.line, chances, count, ctx);
    }
    xo_number floor;
    fmpz_t whole;
    xo_number_init(&floor);
    fmpz_init(whole);
    bool ok = count <= MOST_TRIES ||
              xo_fail(ctx, XO_LIMIT, "this list is past the limit of %d chances", MOST_TRIES);
    for (size_t i = 0; ok && i < count; i++) {
        ok = xo_require_probability(&chances[i], "each chance", ctx);
    }
    bool possible = true;
    ok = ok &&
         (side == XO_TRACK_PMF ? xo_mass_count(&floor, &possible, k, ctx)
                               : xo_tail_count(&floor, k, ctx)) &&
         (!possible || xo_require_whole(whole, &floor, "the count", ctx));
    const slong outcome = !possible                       ? -1
                          : fmpz_cmp_ui(whole, count) > 0 ? (slong)count + 1
                                                          : fmpz_get_si(whole);
    ok = ok && find_chance(out, side, outcome, chances, count, ctx);
    xo_number_clear(&floor);
    fmpz_clear(whole);
    return xo_record_end(&recording, ok, out, ctx);
}

static bool require_whole_chance(const xo_number *total, xo_context *ctx) {
    bool whole = false;
    if (!xo_number_demand(&whole, total, XO_EQUAL, &XO_NUMBER_ONE, ctx)) {
        return xo_imprecise(ctx, total->doubt, "the chances are not shown to add up to 1") ||
               xo_cure(ctx, "write the last chance as 1 minus the others");
    }
    return whole ||
           xo_fail(ctx, XO_INVALID, "the chances add up to %s, and not to 1", xo_brief(total).text);
}

/* The product of binomial(k_1 + ... + k_i, k_i) p_i^k_i. */
bool xo_multinomial_pmf(xo_number *out, const xo_number *counts, const xo_number *n,
                        const xo_number *chances, size_t count, xo_context *ctx) {
    enum { TRIES, TOTAL, PART, COUNT };
    xo_number *v = xo_numbers_new(COUNT);
    fmpz_t whole;
    fmpz_init(whole);
    xo_number_set_si(out, 1);
    bool ok = xo_require_whole(whole, n, "the number of tries", ctx);
    for (size_t i = 0; ok && i < count; i++) {
        xo_number_add(&v[TRIES], &v[TRIES], &counts[i], ctx);
        xo_number_add(&v[TOTAL], &v[TOTAL], &chances[i], ctx);
        ok = xo_require_whole(whole, &counts[i], "each count", ctx) &&
             xo_require_nonnegative(&counts[i], "each count", ctx) &&
             xo_require_probability(&chances[i], "each chance", ctx) &&
             xo_number_binomial(&v[PART], &v[TRIES], &counts[i], ctx);
        xo_number_mul(out, out, &v[PART], ctx);
        ok = ok && xo_number_pow(&v[PART], &chances[i], &counts[i], ctx);
        xo_number_mul(out, out, &v[PART], ctx);
    }
    bool possible = false;
    ok = ok && require_whole_chance(&v[TOTAL], ctx) &&
         xo_number_relate(&possible, &v[TRIES], XO_EQUAL, n, ctx);
    if (!possible) {
        xo_number_mul(out, out, &XO_NUMBER_ZERO, ctx);
    }
    fmpz_clear(whole);
    xo_numbers_free(v, COUNT);
    return ok;
}
