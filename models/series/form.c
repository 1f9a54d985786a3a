#include "models/series/form.h"

#include "models/series/growth.h"
#include "models/series/window.h"
#include "numeric/functions.h"
#include "numeric/trace.h"

#include <assert.h>

enum { MOST_EFFORT = 3000000, STEP_EFFORT = 50, MOST_SLOPE = 10000 };

void xo_stretch_clear(xo_stretch *stretch) {
    for (size_t i = 0; i < stretch->numbers.count; i++) {
        xo_numbers_free(stretch->numbers.items[i], 1);
    }
    for (size_t i = 0; i < stretch->sequences.count; i++) {
        xo_sequence_clear(stretch->sequences.items[i]);
        xo_free(stretch->sequences.items[i]);
    }
    for (size_t i = 0; i < XO_MOST_NAMED_CONSTANTS; i++) {
        fmpz_clear(stretch->constants[i].degree);
    }
    xo_free(stretch->numbers.items);
    xo_free(stretch->sequences.items);
    xo_free(stretch->derivations.items);
    fmpz_clear(stretch->reach);
}

xo_number *xo_stretch_number(xo_stretch *stretch, slong value) {
    xo_number *number = xo_numbers_new(1);
    xo_number_set_si(number, value);
    *XO_PUSH(stretch->numbers) = number;
    return number;
}

static xo_sequence *new_sequence(xo_stretch *stretch) {
    xo_sequence *sequence = XO_NEW(xo_sequence, 1);
    *XO_PUSH(stretch->sequences) = sequence;
    return sequence;
}

xo_series_term *xo_stretch_term(xo_stretch *stretch, const xo_sequence **sequence) {
    xo_sequence *made = new_sequence(stretch);
    xo_series_term *term = XO_PUSH(*made);
    xo_series_term_init(term);
    *sequence = made;
    return term;
}

xo_sequence *xo_stretch_copy(xo_stretch *stretch, const xo_sequence *form) {
    xo_sequence *copy = new_sequence(stretch);
    xo_sequence_set(copy, form);
    return copy;
}

const xo_sequence *xo_stretch_derive(xo_stretch *stretch, xo_derivation derivation) {
    if (derivation.form && stretch->ctx->trace) {
        *XO_PUSH(stretch->derivations) = derivation;
    }
    return derivation.form;
}

bool xo_stretch_spend(xo_stretch *stretch, size_t effort) {
    stretch->effort += (slong)effort + STEP_EFFORT;
    return xo_work(stretch->ctx, effort) &&
           (stretch->effort <= MOST_EFFORT ||
            xo_stretch_past_limit(stretch, "the work of reading it", MOST_EFFORT));
}

void xo_stretch_cut(xo_stretch *stretch, const fmpz_t turns) {
    assert(fmpz_sgn(turns) > 0);
    if (fmpz_is_zero(stretch->reach) || fmpz_cmp(turns, stretch->reach) < 0) {
        fmpz_set(stretch->reach, turns);
    }
}

bool xo_can_loop(const fmpz_t turns) {
    return !fmpz_is_zero(turns) && fmpz_cmp_si(turns, XO_MOST_LOOP_STEPS) <= 0;
}

const xo_sequence *xo_stretch_refuse(xo_stretch *stretch, const char *reason) {
    xo_failure_set(stretch->ctx, XO_UNDECIDED, 0, "no closed form is known for this part: %s",
                   reason);
    xo_failure_set_cure(
        stretch->ctx,
        "end the range within the limit of %d turns, or see docs/guide/series.md for "
        "the terms that can be proved",
        XO_MOST_LOOP_STEPS);
    return NULL;
}

const xo_sequence *xo_stretch_past_limit(xo_stretch *stretch, const char *what, int most) {
    xo_text reason = {0};
    xo_text_format(&reason, "%s is past the limit of %d", what, most);
    xo_stretch_refuse(stretch, xo_text_string(&reason));
    xo_text_clear(&reason);
    return NULL;
}

const xo_sequence *xo_stretch_skip_turn(xo_stretch *stretch) {
    fmpz_one(stretch->reach);
    return xo_stretch_refuse(stretch, "it does not settle into one formula");
}

/* Algebra on polynomials forgets where a fraction came from. A comparison is always kept, and so
 * keeps the steps behind one that an engine gave. */
static void keep_steps(const xo_number *value, const xo_context *ctx) {
    if (xo_trace_is_wanted(value, 1, ctx) && xo_number_is_exact(value)) {
        xo_number plain;
        xo_number_init(&plain);
        fmpq_set(plain.fraction, value->fraction);
        xo_trace_comparison(true, value, XO_EQUAL, &plain, ctx);
        xo_number_clear(&plain);
    }
}

const xo_sequence *xo_form_constant(xo_stretch *stretch, const xo_number *value) {
    keep_steps(value, stretch->ctx);
    if (xo_number_is_zero(value)) {
        return new_sequence(stretch);
    }
    const xo_sequence *form = NULL;
    xo_number_set(&xo_stretch_term(stretch, &form)->scale, value);
    return form;
}

const xo_sequence *xo_form_whole(xo_stretch *stretch, slong value) {
    return xo_form_constant(stretch, xo_stretch_number(stretch, value));
}

const xo_sequence *xo_form_line(xo_stretch *stretch, xo_line line) {
    if (xo_number_is_zero(line.slope)) {
        return xo_form_constant(stretch, line.offset);
    }
    const xo_sequence *form = NULL;
    xo_polynomial_set_linear(&xo_stretch_term(stretch, &form)->top, line.slope, line.offset);
    return form;
}

const xo_sequence *xo_form_envelope(xo_stretch *stretch, const xo_sequence *form) {
    xo_sequence *envelope = form ? xo_stretch_copy(stretch, form) : NULL;
    for (size_t i = 0; envelope && i < envelope->count; i++) {
        envelope->items[i].is_envelope = true;
    }
    return envelope;
}

static size_t coefficients(const xo_sequence *form) {
    size_t count = 0;
    for (size_t i = 0; i < form->count; i++) {
        const xo_series_term *term = &form->items[i];
        count += term->top.count + term->bottom.count + term->gammas.count + term->powers.count;
    }
    return count;
}

static bool exceeds_degree(const xo_series_term *term) {
    bool exceeds = FLINT_MAX(term->top.count, term->bottom.count) > XO_MOST_SERIES_DEGREE + 1;
    for (size_t i = 0; i < term->gammas.count; i++) {
        exceeds |= FLINT_ABS(term->gammas.items[i].power) > XO_MOST_SERIES_DEGREE;
    }
    for (size_t i = 0; i < term->powers.count; i++) {
        exceeds |= xo_exponent_is_large(&term->powers.items[i].exponent);
    }
    return exceeds;
}

bool xo_exponent_is_large(const xo_number *exponent) {
    return fmpq_cmp_si(exponent->fraction, XO_MOST_SERIES_DEGREE) > 0 ||
           fmpq_cmp_si(exponent->fraction, -XO_MOST_SERIES_DEGREE) < 0;
}

static const xo_sequence *within_limits(xo_stretch *stretch, const xo_sequence *form) {
    for (size_t i = 0; i < form->count; i++) {
        if (exceeds_degree(&form->items[i])) {
            return xo_stretch_past_limit(stretch, "its degree", XO_MOST_SERIES_DEGREE);
        }
    }
    return form->count <= XO_MOST_UNLIKE_TERMS
               ? form
               : xo_stretch_past_limit(stretch, "its number of unlike terms", XO_MOST_UNLIKE_TERMS);
}

const xo_sequence *xo_form_add(xo_stretch *stretch, const xo_sequence *a, slong times,
                               const xo_sequence *b) {
    b = xo_form_mul(stretch, b, xo_form_whole(stretch, times));
    if (!a || !b || !xo_stretch_spend(stretch, coefficients(a) * coefficients(b))) {
        return NULL;
    }
    xo_sequence *sum = new_sequence(stretch);
    xo_sequence_add(sum, a, b, stretch->ctx);
    return xo_stretch_derive(stretch,
                             (xo_derivation){within_limits(stretch, sum), XO_DERIVED_SUM, {a, b}});
}

const xo_sequence *xo_form_mul(xo_stretch *stretch, const xo_sequence *a, const xo_sequence *b) {
    if (!a || !b || !xo_stretch_spend(stretch, coefficients(a) * coefficients(b))) {
        return NULL;
    }
    xo_sequence *product = new_sequence(stretch);
    xo_sequence_mul(product, a, b, stretch->ctx);
    return xo_stretch_derive(
        stretch, (xo_derivation){within_limits(stretch, product), XO_DERIVED_PRODUCT, {a, b}});
}

bool xo_form_is_single(const xo_sequence *form) {
    return form->count == 1 && !form->items->is_envelope;
}

static bool is_polynomial(const xo_sequence *form, size_t degree) {
    const xo_series_term *term = form->items;
    return form->count == 0 || (xo_form_is_single(form) && xo_term_is_quotient(term) &&
                                term->bottom.count == 1 && term->top.count <= degree + 1);
}

bool xo_form_is_constant(const xo_sequence *form) {
    return is_polynomial(form, 0);
}

bool xo_form_as_line(xo_line *out, xo_stretch *stretch, const xo_sequence *form,
                     const char *reason) {
    xo_number *parts[] = {xo_stretch_number(stretch, 0), xo_stretch_number(stretch, 0)};
    *out = (xo_line){.slope = parts[1], .offset = parts[0]};
    bool ok = form && (is_polynomial(form, 1) || xo_stretch_refuse(stretch, reason));
    for (size_t i = 0; ok && form->count > 0 && i < XO_COUNT(parts); i++) {
        const xo_series_term *term = form->items;
        if (i < term->top.count) {
            xo_number_mul(parts[i], &term->scale, &term->top.items[i], stretch->ctx);
            ok = xo_number_div(parts[i], parts[i], term->bottom.items, stretch->ctx);
        }
    }
    return ok;
}

bool xo_line_whole_slope(slong *out, xo_stretch *stretch, xo_line line) {
    const fmpz *slope = fmpq_numref(line.slope->fraction);
    *out = 0;
    if (!xo_number_is_whole(line.slope)) {
        return xo_stretch_refuse(stretch, "a count in it does not move by whole steps");
    }
    if (fmpz_cmp_si(slope, MOST_SLOPE) > 0 || fmpz_cmp_si(slope, -MOST_SLOPE) < 0) {
        return xo_stretch_past_limit(stretch, "the step of a count in it", MOST_SLOPE);
    }
    *out = fmpz_get_si(slope);
    return true;
}

/* Ending a stretch where a sign changes or a divisor is zero. */

/* Keeps the constant of p, and of the other coefficients only what pulls against its sign. For
 * x >= 0, sign p(x) is then at least sign out(x), which never rises. */
static bool keep_opposing(xo_polynomial *out, const xo_polynomial *p, int sign, xo_context *ctx) {
    xo_polynomial_set(out, p);
    bool ok = true;
    for (size_t i = 1; ok && i < out->count; i++) {
        ok = (sign > 0 ? xo_number_min : xo_number_max)(&out->items[i], &out->items[i],
                                                        &XO_NUMBER_ZERO, ctx);
    }
    xo_polynomial_scale(out, out, &XO_NUMBER_ONE, ctx); /* drops the zeros that now lead */
    return ok;
}

/* A step such that the falling bound keeps its sign at every whole number below it. */
static bool safe_step(xo_number *step, xo_stretch *stretch, const xo_polynomial *bound, int sign) {
    xo_number *trial = xo_stretch_number(stretch, 1);
    xo_number *value = xo_stretch_number(stretch, 0);
    xo_number_set_si(step, 1);
    for (;;) {
        if (!xo_stretch_spend(stretch, bound->count)) {
            return false;
        }
        xo_polynomial_evaluate(value, bound, trial, stretch->ctx);
        int found = 0;
        if (!xo_number_sign(&found, value, stretch->ctx) || found != sign) {
            return true;
        }
        fmpq_add_si(step->fraction, trial->fraction, 1);
        fmpq_mul_2exp(trial->fraction, trial->fraction, 1);
    }
}

/* A line reaches zero at -offset / slope, so an exact one needs no search. */
static bool step_of(xo_number *step, xo_stretch *stretch, const xo_polynomial *bound, int sign) {
    if (bound->count > 2 || !xo_polynomial_is_exact(bound)) {
        return safe_step(step, stretch, bound, sign);
    }
    fmpq *root = xo_stretch_number(stretch, 0)->fraction;
    fmpq_div(root, bound->items[0].fraction, bound->items[1].fraction);
    fmpq_neg(root, root);
    fmpz_cdiv_q(fmpq_numref(step->fraction), fmpq_numref(root), fmpq_denref(root));
    return true;
}

/* Walks along the whole numbers in steps that cannot pass a zero, and cuts the stretch at the
 * first zero, or at the first other sign unless only zeros matter. */
static bool cut_at_change(int *first, xo_stretch *stretch, const xo_polynomial *p,
                          bool only_zeros) {
    xo_context *ctx = stretch->ctx;
    xo_polynomial ahead = {0};
    xo_polynomial bound = {0};
    xo_polynomial_set(&ahead, p);
    xo_number *step = xo_stretch_number(stretch, 1);
    fmpz *at = fmpq_numref(xo_stretch_number(stretch, 0)->fraction);
    bool ok = xo_number_sign(first, p->items, ctx);
    int sign = *first;
    if (ok && sign == 0) {
        fmpz_one(stretch->reach);
    }
    while (ok && sign != 0) {
        ok = keep_opposing(&bound, &ahead, sign, ctx);
        if (!ok || bound.count == 1) {
            break;
        }
        ok = step_of(step, stretch, &bound, sign) &&
             xo_stretch_spend(stretch, p->count * p->count / 2);
        fmpz_add(at, at, fmpq_numref(step->fraction));
        if (!ok || (!fmpz_is_zero(stretch->reach) && fmpz_cmp(at, stretch->reach) >= 0)) {
            break;
        }
        xo_polynomial_shift(&ahead, &ahead, step, ctx);
        ok = xo_number_sign(&sign, ahead.items, ctx);
        if (ok && (sign == 0 || (sign != *first && !only_zeros))) {
            xo_stretch_cut(stretch, at);
            break;
        }
    }
    xo_polynomial_clear(&ahead);
    xo_polynomial_clear(&bound);
    return ok;
}

bool xo_form_sign(int *sign, xo_stretch *stretch, const xo_sequence *form) {
    *sign = 0;
    if (!form || form->count == 0) {
        return form != NULL;
    }
    xo_context *ctx = stretch->ctx;
    const xo_series_term *term = form->items;
    int steady = xo_form_is_single(form);
    bool ok = !steady || xo_number_sign(&steady, &term->base, ctx);
    for (size_t i = 0; ok && steady > 0 && i < term->gammas.count; i++) {
        ok = xo_number_sign(&steady, &term->gammas.items[i].offset, ctx);
    }
    int top = 0;
    int bottom = 0;
    ok = ok && (steady > 0 || xo_stretch_refuse(stretch, "where its sign settles is not known")) &&
         xo_number_sign(sign, &term->scale, ctx) &&
         cut_at_change(&top, stretch, &term->top, false) &&
         cut_at_change(&bottom, stretch, &term->bottom, false);
    *sign *= top * bottom;
    return ok;
}

static bool has_known_degree(const xo_polynomial *p, xo_context *ctx) {
    const xo_number *lead = &p->items[p->count - 1];
    int sign = 0;
    return xo_number_sign(&sign, lead, ctx) ||
           xo_imprecise(ctx, lead->doubt,
                        "it cannot be told whether the highest power in this divisor cancels");
}

/* Without an end, the engines read how fast a quotient falls from the degree of its divisor. */
bool xo_term_avoid_zeros(xo_stretch *stretch, const xo_series_term *term) {
    int sign = 0;
    return (!fmpz_is_zero(stretch->reach) || has_known_degree(&term->top, stretch->ctx)) &&
           cut_at_change(&sign, stretch, &term->top, true) &&
           (sign != 0 || xo_stretch_skip_turn(stretch));
}

const xo_sequence *xo_form_abs(xo_stretch *stretch, const xo_sequence *form) {
    if (form && xo_form_is_single(form)) {
        xo_sequence *steady = xo_stretch_copy(stretch, form);
        xo_number *base = &steady->items->base;
        xo_number *fraction = &steady->items->base_formula.fraction;
        int base_sign = 0;
        form = xo_number_sign(&base_sign, base, stretch->ctx) ? steady : NULL;
        if (base_sign < 0) {
            xo_number_neg(base, base);
            xo_number_neg(fraction, fraction);
        }
    }
    int sign = 0;
    return xo_form_sign(&sign, stretch, form)
               ? xo_form_mul(stretch, form, xo_form_whole(stretch, sign))
               : NULL;
}

/* Dividing by a closed form. */

/* The loop goes this many bits further than it must, as the next stretch is bounded anew. */
enum { SPARE_BITS = 16 };

static const xo_sequence *invert_term(xo_stretch *stretch, const xo_series_term *term) {
    const xo_sequence *inverse = NULL;
    return xo_term_avoid_zeros(stretch, term) &&
                   xo_series_term_invert(xo_stretch_term(stretch, &inverse), term, stretch->ctx)
               ? inverse
               : NULL;
}

static const xo_sequence *refuse_divisor(xo_stretch *stretch) {
    return xo_stretch_refuse(stretch,
                             "it divides by unlike terms, of which none outgrows the others "
                             "geometrically");
}

/* Moves the term of the greatest growth to the end. */
static bool put_fastest_last(xo_sequence *form, xo_context *ctx) {
    xo_series_term *last = &form->items[form->count - 1];
    for (xo_series_term *term = form->items; term < last; term++) {
        int order = 0;
        if (!xo_term_compare_growth(&order, term, last, ctx)) {
            return false;
        }
        if (order > 0) {
            const xo_series_term held = *last;
            *last = *term;
            *term = held;
        }
    }
    return true;
}

/* Leaves to the machine the turns before the excess is below the accuracy, and so below 1/2. */
static bool require_negligible(xo_stretch *stretch, const xo_sequence *excess) {
    xo_context *ctx = stretch->ctx;
    const slong bits = ctx->effort.accuracy + 1;
    bool falls = false;
    mag_t size;
    mag_init(size);
    const bool ok = xo_sequence_falls_fast(&falls, excess, ctx) &&
                    (falls || refuse_divisor(stretch)) && xo_sizes_bound(size, excess, ctx);
    const bool negligible = ok && mag_cmp_2exp_si(size, -bits) <= 0;
    mag_clear(size);
    fmpz *turns = fmpq_numref(xo_stretch_number(stretch, 0)->fraction);
    if (ok && !negligible && xo_sizes_fade(turns, excess, bits + SPARE_BITS, ctx)) {
        xo_stretch_cut(stretch, turns);
        xo_stretch_refuse(stretch, "the smaller terms of its divisor still matter");
    }
    return negligible;
}

/* 1 / (t (1 + x)) is within 2 |x / t| of 1 / t while |x| <= 1/2. */
static const xo_sequence *invert_unlike(xo_stretch *stretch, const xo_sequence *form) {
    xo_sequence *terms = xo_stretch_copy(stretch, form);
    if (!put_fastest_last(terms, stretch->ctx)) {
        return NULL;
    }
    const xo_sequence others = {.items = terms->items, .count = terms->count - 1};
    const xo_series_term *fastest = &terms->items[others.count];
    const xo_sequence *inverse =
        fastest->is_envelope ? refuse_divisor(stretch) : invert_term(stretch, fastest);
    const xo_sequence *excess = xo_form_mul(stretch, &others, inverse);
    const xo_sequence *found =
        excess && require_negligible(stretch, excess)
            ? xo_form_add(stretch, inverse, 2,
                          xo_form_envelope(stretch, xo_form_mul(stretch, excess, inverse)))
            : NULL;
    return xo_stretch_derive(stretch, (xo_derivation){found, XO_DERIVED_INVERSE, {form, terms}});
}

const xo_sequence *xo_form_invert(xo_stretch *stretch, const xo_sequence *form) {
    if (!form) {
        return NULL;
    }
    if (form->count == 0) {
        return xo_stretch_skip_turn(stretch);
    }
    if (xo_form_is_single(form)) {
        return invert_term(stretch, form->items);
    }
    /* A loop may give a fraction, and steps that a verifier can follow. */
    return xo_can_loop(stretch->reach) ? xo_stretch_refuse(stretch, "it divides by unlike terms")
                                       : invert_unlike(stretch, form);
}
