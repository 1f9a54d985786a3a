#include "models/series/series.h"

#include "models/series/growth.h"
#include "models/series/partial.h"
#include "models/series/product.h"
#include "models/series/sum.h"
#include "models/series/window.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"

#include <assert.h>

enum {
    SHORT_COUNT = 200000, /* a verifier takes so few values one by one */
    MOST_CUT_OFF = 1 << 22,
    MOST_FACTORS = 200,
    MOST_TELESCOPED = 400,
};

static const xo_method ENVELOPE = {"the greatest term of a divisor in place of all of it",
                                   "the sizes of what that leaves out have a bounded sum",
                                   "docs/methods/series-bounds.md"};

/* The search for checks. The engine adds terms in a normal form, by methods that a verifier does
 * not have, so these look at each term as it was given. */

static void times_exact(fmpq_poly_t out, const xo_polynomial *factor) {
    fmpq_poly_t p;
    fmpq_poly_init(p);
    xo_polynomial_get_fmpq_poly(p, factor);
    fmpq_poly_mul(out, out, p);
    fmpq_poly_clear(p);
}

/* Gosper's T(n) / t(n) does not depend on the form of t, so it carries over from the normal one. */
static void set_antidifference(xo_series_check *check, const xo_antidifference *w,
                               const xo_series_term *normal, const xo_series_term *term) {
    fmpq_poly_t p, q;
    fmpz_poly_q_t quotient;
    fmpq_poly_init(p);
    fmpq_poly_init(q);
    fmpz_poly_q_init(quotient);
    xo_shift_exact(p, w->down, -1);
    times_exact(p, &w->multiplier);
    times_exact(p, &term->top);
    fmpq_poly_set(q, w->shift);
    times_exact(q, &normal->top);
    times_exact(q, &term->bottom);
    xo_rational_set(quotient, p, q);
    check->kind = XO_CHECK_ANTIDIFFERENCE;
    fmpz_poly_set(check->top, quotient->num);
    fmpz_poly_set(check->bottom, quotient->den);
    fmpq_poly_clear(p);
    fmpq_poly_clear(q);
    fmpz_poly_q_clear(quotient);
}

static bool find_antidifference(xo_series_check *check, const xo_series_term *term,
                                xo_context *ctx) {
    xo_series_term borrowed = *term;
    borrowed.scale = XO_NUMBER_ONE;
    xo_sequence normal = {0};
    xo_antidifference w;
    xo_number sum;
    xo_antidifference_init(&w);
    xo_number_init(&sum);
    bool done = false;
    const bool found =
        !xo_term_doubt(term) &&
        xo_sequence_combine(&normal, &(xo_sequence){.items = &borrowed, .count = 1}, ctx) &&
        normal.count == 1 && !xo_term_doubt(normal.items) &&
        xo_gosper_sum(&sum, &done, &w, normal.items, NULL, ctx) && done && w.rest.count == 0 &&
        xo_polynomial_is_exact(&w.multiplier);
    if (found) {
        set_antidifference(check, &w, normal.items, term);
    }
    xo_sequence_clear(&normal);
    xo_antidifference_clear(&w);
    xo_number_clear(&sum);
    return found;
}

/* t(n + 1) / t(n) = above / below, leaving out the power factors. */
static bool term_ratio(xo_polynomial *above, xo_polynomial *below, const xo_series_term *term,
                       const xo_context *ctx) {
    xo_number slope, offset;
    xo_number_init(&slope);
    xo_number_init(&offset);
    xo_polynomial_shift(above, &term->top, &XO_NUMBER_ONE, ctx);
    xo_polynomial_mul(above, above, &term->bottom, ctx);
    xo_polynomial_scale(above, above, &term->base, ctx);
    xo_polynomial_shift(below, &term->bottom, &XO_NUMBER_ONE, ctx);
    xo_polynomial_mul(below, below, &term->top, ctx);
    slong factors = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        xo_polynomial *side = gamma->power > 0 ? above : below;
        xo_number_set_si(&slope, gamma->slope);
        xo_number_set(&offset, &gamma->offset);
        factors += gamma->slope * FLINT_ABS(gamma->power);
        for (slong j = 0; factors <= MOST_FACTORS && j < gamma->slope; j++) {
            xo_polynomial_mul_linear(side, &slope, &offset, (ulong)FLINT_ABS(gamma->power), ctx);
            xo_number_add(&offset, &offset, &XO_NUMBER_ONE, ctx);
        }
    }
    xo_number_clear(&slope);
    xo_number_clear(&offset);
    return factors <= MOST_FACTORS;
}

/* A fraction about half way from the size of the ratio's limit to 1, if that is below 1. */
static bool choose_ratio(xo_number *out, const xo_polynomial *above, const xo_polynomial *below,
                         xo_context *ctx) {
    if (above->count > below->count ||
        (above->count == below->count && !xo_number_div(out, &above->items[above->count - 1],
                                                        &below->items[below->count - 1], ctx))) {
        return false;
    }
    arb_t limit;
    mag_t size;
    arb_init(limit);
    mag_init(size);
    xo_number_ball(limit, out, ctx->effort.precision);
    arb_get_mag(size, limit);
    const double half_way = (1 + mag_get_d(size)) / 2;
    xo_number_set_si(out, 0);
    if (half_way < 1) {
        arf_set_d(arb_midref(limit), half_way);
        xo_float_fraction(out->fraction, arb_midref(limit));
    }
    arb_clear(limit);
    mag_clear(size);
    return half_way < 1;
}

/* Whether each coefficient of `below` from the cut-off on, times the ratio, has the sign of the
 * first and outweighs that of `above` times the most that the power factors rise by. */
static bool ratio_holds(const xo_polynomial *above, const xo_polynomial *below,
                        const xo_series_term *term, const xo_number *cut_off,
                        const xo_number *ratio, xo_context *ctx) {
    xo_polynomial small = {0};
    xo_polynomial large = {0};
    xo_number x;
    xo_number_init(&x);
    xo_polynomial_shift(&small, above, cut_off, ctx);
    xo_polynomial_shift(&large, below, cut_off, ctx);
    int sign = 0;
    bool ok = xo_number_div(&x, ratio, large.items, ctx);
    xo_polynomial_scale(&large, &large, &x, ctx);
    ok = ok && xo_number_div(&x, &x, ratio, ctx);
    xo_polynomial_scale(&small, &small, &x, ctx);
    for (size_t i = 0; ok && i < term->powers.count; i++) {
        const xo_power_factor *power = &term->powers.items[i];
        xo_number_add(&x, cut_off, &power->offset, ctx);
        ok = xo_number_div(&x, &XO_NUMBER_ONE, &x, ctx) &&
             xo_number_sign(&sign, &power->exponent, ctx);
        xo_number_add(&x, &x, &XO_NUMBER_ONE, ctx);
        if (ok && sign > 0) {
            ok = xo_number_pow(&x, &x, &power->exponent, ctx);
            xo_polynomial_scale(&small, &small, &x, ctx);
        }
    }
    for (size_t i = 0; ok && i < 2 * large.count; i++) {
        xo_number_set(&x, &large.items[i / 2]);
        if (i / 2 < small.count) {
            (i % 2 ? xo_number_add : xo_number_sub)(&x, &x, &small.items[i / 2], ctx);
        }
        ok = xo_number_sign(&sign, &x, ctx) && sign > 0;
    }
    xo_polynomial_clear(&small);
    xo_polynomial_clear(&large);
    xo_number_clear(&x);
    return ok;
}

static bool find_ratio(xo_series_check *check, const xo_series_term *term, xo_context *ctx) {
    xo_polynomial above = {0};
    xo_polynomial below = {0};
    xo_number ratio, cut_off;
    xo_number_init(&ratio);
    xo_number_init(&cut_off);
    const bool falls =
        term_ratio(&above, &below, term, ctx) && choose_ratio(&ratio, &above, &below, ctx);
    bool found = false;
    for (slong n = 0; falls && !found && n <= MOST_CUT_OFF; n += 1 + n / 2) {
        xo_number_set_si(&cut_off, n);
        found = ratio_holds(&above, &below, term, &cut_off, &ratio, ctx);
    }
    if (found) {
        check->kind = XO_CHECK_RATIO;
        check->cut_off = fmpz_get_si(fmpq_numref(cut_off.fraction));
        fmpq_set(check->ratio, ratio.fraction);
    }
    xo_polynomial_clear(&above);
    xo_polynomial_clear(&below);
    xo_number_clear(&ratio);
    xo_number_clear(&cut_off);
    return found;
}

/* For the product of an exact rational term. */
static bool find_telescoping(xo_series_check *check, const xo_series_term *term) {
    fmpq_poly_t sides[2], ends[2];
    for (int i = 0; i < 2; i++) {
        fmpq_poly_init(sides[i]);
        fmpq_poly_init(ends[i]);
        fmpq_poly_one(ends[i]);
        xo_polynomial_get_fmpq_poly(sides[i], i ? &term->bottom : &term->top);
    }
    bool brief = fmpq_poly_degree(sides[0]) == fmpq_poly_degree(sides[1]);
    for (slong distance = 0; brief && distance <= MOST_TELESCOPED && fmpq_poly_degree(sides[0]) > 0;
         distance++) {
        brief = xo_cancel_shifted(ends[0], sides[0], sides[1], distance, MOST_TELESCOPED) &&
                xo_cancel_shifted(ends[1], sides[1], sides[0], distance, MOST_TELESCOPED);
    }
    const bool found = brief && fmpq_poly_degree(sides[0]) == 0;
    if (found) {
        check->kind = XO_CHECK_TELESCOPING;
        fmpq_poly_get_numerator(check->top, ends[0]);
        fmpq_poly_get_numerator(check->bottom, ends[1]);
    }
    for (int i = 0; i < 2; i++) {
        fmpq_poly_clear(sides[i]);
        fmpq_poly_clear(ends[i]);
    }
    return found;
}

/* Whether the ratio of successive terms may tend to 1 or -1. */
static bool is_like_power(const xo_series_term *term) {
    return term->gammas.count > 0 ? xo_term_factorial_order(term) == 0 : xo_term_is_powerlike(term);
}

static void check_sum(xo_series_check *check, const xo_series_term *term, const fmpz *count,
                      bool exact, xo_context *ctx) {
    const bool bounded = !exact && (!count || fmpz_cmp_si(count, SHORT_COUNT) > 0);
    if (!((!count || bounded || term->gammas.count == 0) &&
          find_antidifference(check, term, ctx)) &&
        !(bounded && find_ratio(check, term, ctx))) {
        check->kind = bounded && is_like_power(term) ? XO_CHECK_EXPANSION
                      : count                        ? XO_CHECK_DIRECT
                                                     : XO_CHECK_UNKNOWN;
    }
}

static void check_product(xo_series_part *part, const fmpz *count, xo_context *ctx) {
    const xo_sequence *terms = &part->terms;
    const bool brief = count && fmpz_cmp_si(count, SHORT_COUNT) <= 0;
    const bool exact = xo_number_is_exact(&part->value);
    const bool zero = xo_number_is_zero(&part->value);
    bool settles = !brief;
    for (size_t i = 0; settles && i < terms->count; i++) {
        const xo_series_term *term = &terms->items[i];
        settles = xo_term_is_quotient(term) ? term->top.count == 1 && term->bottom.count == 1
                                            : find_ratio(&part->checks[i], term, ctx);
    }
    const bool rational = terms->count == 1 && xo_term_is_quotient(terms->items);
    if (rational && exact && !zero && !xo_term_doubt(terms->items) &&
        find_telescoping(&part->whole, terms->items)) {
        return;
    }
    part->whole.kind = settles                        ? XO_CHECK_SETTLING
                       : rational && !brief && zero   ? XO_CHECK_VANISHING
                       : rational && !brief && !exact ? XO_CHECK_EXPANSION
                       : count                        ? XO_CHECK_DIRECT
                                                      : XO_CHECK_UNKNOWN;
}

/* A search that fails leaves no mark on the run. */
static void find_checks(xo_series_witness *witness, xo_context *ctx) {
    const xo_failure failure = ctx->failure;
    const xo_method_set methods = ctx->methods.used;
    xo_series_part *known = &witness->known;
    for (size_t i = 0; witness->kind == XO_SERIES_SUM && i < known->terms.count; i++) {
        check_sum(&known->checks[i], &known->terms.items[i], witness->count,
                  xo_number_is_exact(&known->value), ctx);
    }
    if (witness->kind == XO_SERIES_PRODUCT && known->used) {
        check_product(known, witness->count, ctx);
    }
    ctx->failure = failure;
    ctx->methods.used = methods;
}

static void keep_part(xo_series_part *part, const xo_sequence *terms, const xo_number *value) {
    part->used = true;
    xo_sequence_set(&part->terms, terms);
    part->checks = XO_NEW(xo_series_check, terms->count);
    xo_number_init(&part->value);
    xo_number_set(&part->value, value);
}

static void check_clear(xo_series_check *check) {
    fmpz_poly_clear(check->top);
    fmpz_poly_clear(check->bottom);
    fmpq_clear(check->ratio);
}

static void part_clear(xo_series_part *part) {
    for (size_t i = 0; i < part->terms.count; i++) {
        check_clear(&part->checks[i]);
    }
    xo_free(part->checks);
    check_clear(&part->whole);
    xo_sequence_clear(&part->terms);
    xo_number_clear(&part->value);
}

void xo_series_witness_clear(xo_series_witness *witness) {
    part_clear(&witness->enclosed);
    part_clear(&witness->known);
}

/* The results. */

/* The terms that are envelopes, or the others. The caller frees only the array. */
static xo_sequence borrow(const xo_sequence *form, bool envelopes) {
    xo_sequence terms = {0};
    for (size_t i = 0; i < form->count; i++) {
        if (form->items[i].is_envelope == envelopes) {
            *XO_PUSH(terms) = form->items[i];
        }
    }
    return terms;
}

static bool refuse(xo_context *ctx) {
    return xo_fail(ctx, XO_UNDECIDED,
                   "a quotient or a power in these terms is not bounded closely enough") ||
           xo_cure(ctx, "see docs/guide/series.md for the terms that can be proved");
}

/* Let E bound the sum of the sizes of some values. Their sum is within E of 0, and the product of 1
 * plus each is within exp(E) - 1 of 1. */
static bool enclose(xo_number *out, const xo_sequence *values, bool product, const fmpz *count,
                    xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    bool ok = xo_sizes_bound(arb_radref(ball), values, ctx) && (arb_is_finite(ball) || refuse(ctx));
    if (product) {
        arf_one(arb_midref(ball));
        mag_expm1(arb_radref(ball), arb_radref(ball));
    }
    ok = ok && xo_number_set_ball(out, ball, count ? XO_ROUNDED : XO_IRRATIONAL, ctx);
    xo_method_note(&ctx->methods, &ENVELOPE);
    arb_clear(ball);
    return ok;
}

static bool tends_to_zero(xo_number *limit, const xo_series_term *envelope, xo_context *ctx) {
    xo_series_term size = *envelope;
    size.is_envelope = false;
    return xo_series_limit(limit, &(xo_sequence){.items = &size, .count = 1}, ctx)
               ? xo_number_is_zero(limit) || refuse(ctx)
               : ctx->failure.status == XO_INVALID && refuse(ctx);
}

static bool multiply(xo_number *out, xo_series_witness *witness, const xo_sequence *sequence,
                     const fmpz *count, xo_context *ctx) {
    xo_number_set_si(out, 0);
    bool known = true;
    for (size_t i = 0; i < sequence->count; i++) {
        known = known && !sequence->items[i].is_envelope;
    }
    if (sequence->count == 0) {
        return true;
    }
    xo_sequence less_one = {0};
    if (!known) {
        xo_sequence_less_one(&less_one, sequence, ctx);
    }
    const bool ok = known ? xo_series_product(out, sequence, count, ctx)
                          : enclose(out, &less_one, true, count, ctx);
    if (ok && witness) {
        keep_part(known ? &witness->known : &witness->enclosed, known ? sequence : &less_one, out);
    }
    xo_sequence_clear(&less_one);
    return ok;
}

/* The envelopes go first, since the other terms may be said to diverge only if they are bounded. */
static bool add_parts(xo_number *out, xo_series_witness *witness, const xo_sequence *sequence,
                      bool limit, const fmpz *count, xo_context *ctx) {
    const xo_sequence known = borrow(sequence, false);
    const xo_sequence envelopes = borrow(sequence, true);
    xo_number rest;
    xo_number_init(&rest);
    bool ok = limit || envelopes.count == 0 || enclose(&rest, &envelopes, false, count, ctx);
    for (size_t i = 0; ok && limit && i < envelopes.count; i++) {
        ok = tends_to_zero(&rest, &envelopes.items[i], ctx);
    }
    ok = ok && (limit ? xo_series_limit(out, &known, ctx) : xo_series_sum(out, &known, count, ctx));
    if (ok && witness) {
        keep_part(&witness->known, &known, out);
    }
    if (ok && envelopes.count > 0) {
        xo_number_add(out, out, &rest, ctx);
        if (witness) {
            keep_part(&witness->enclosed, &envelopes, &rest);
        }
    }
    xo_number_clear(&rest);
    xo_free(known.items);
    xo_free(envelopes.items);
    return ok;
}

bool xo_series_evaluate(xo_number *out, xo_series_witness *witness, xo_series_kind kind,
                        const xo_sequence *sequence, const fmpz *count, xo_context *ctx) {
    assert(!count || (kind != XO_SERIES_LIMIT && fmpz_sgn(count) > 0));
    ctx->unrecorded++;
    xo_doubt doubt = 0;
    for (size_t i = 0; i < sequence->count; i++) {
        doubt |= xo_term_doubt(&sequence->items[i]) | sequence->items[i].scale.doubt;
    }
    const bool wary = xo_tracker_be_wary(true, ctx);
    const bool ok = kind == XO_SERIES_PRODUCT
                        ? xo_require_plain(doubt, "so long a product", ctx) &&
                              multiply(out, witness, sequence, count, ctx)
                        : add_parts(out, witness, sequence, kind == XO_SERIES_LIMIT, count, ctx);
    xo_tracker_be_wary(wary, ctx);
    if (ok && out->doubt && xo_tracks(doubt, ctx) && !xo_tracker_of(ctx->tracker, out)) {
        out->doubt |= XO_VARIED;
    }
    if (ok && kind == XO_SERIES_LIMIT && xo_tracks(doubt, ctx) && ctx->tracker->rules->summed) {
        ctx->tracker->rules->summed(ctx->tracker, out, NULL, NULL, 0, ctx);
    }
    if (ok && witness) {
        witness->kind = kind;
        witness->count = count;
        find_checks(witness, ctx);
    }
    ctx->unrecorded--;
    return ok;
}
