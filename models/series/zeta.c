/* Proves that a sum of powerlike terms converges, and gives each part of it to its method. */
#include "models/series/zeta.h"

#include "models/series/expansion.h"
#include "models/series/leading.h"
#include "models/series/rational.h"
#include "models/series/term.h"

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
    ok = xo_expansion_sum(&part, term, centre, count, ctx);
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
