#include "models/series/similar.h"

#include "numeric/functions.h"

#include <math.h>
#include <stdlib.h>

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
    xo_series_term_mul(out, out, &parts, ctx);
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
    xo_polynomial factor = {0};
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
            xo_polynomial_set_linear(&factor, &slope, &XO_NUMBER_ONE);
            xo_polynomial_pow(&factor, &factor, (ulong)FLINT_ABS(gamma->power), ctx);
            xo_polynomial_mul(side, side, &factor, ctx);
        }
    }
    xo_series_term_set(out, term);
    drop_gammas(out);
    xo_series_term_mul(out, out, &parts, ctx);
    xo_series_term_clear(&parts);
    xo_polynomial_clear(&factor);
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
