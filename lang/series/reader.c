#include "lang/series/reader.h"

#include "numeric/trace.h"

enum { MOST_EFFORT = 3000000, STEP_EFFORT = 50, MOST_SLOPE = 10000 };

void xo_reader_clear(xo_reader *reader) {
    for (size_t i = 0; i < reader->numbers.count; i++) {
        xo_numbers_free(reader->numbers.items[i], 1);
    }
    for (size_t i = 0; i < reader->sequences.count; i++) {
        xo_sequence_clear(reader->sequences.items[i]);
        xo_free(reader->sequences.items[i]);
    }
    for (size_t i = 0; i < reader->names.count; i++) {
        xo_free(reader->names.items[i]);
    }
    xo_free(reader->names.items);
    xo_free(reader->numbers.items);
    xo_free(reader->sequences.items);
    fmpz_clear(reader->reach);
}

xo_number *xo_reader_number(xo_reader *reader, slong value) {
    xo_number *number = xo_numbers_new(1);
    xo_number_set_si(number, value);
    *XO_PUSH(reader->numbers) = number;
    return number;
}

static xo_sequence *new_sequence(xo_reader *reader) {
    xo_sequence *sequence = XO_NEW(xo_sequence, 1);
    *XO_PUSH(reader->sequences) = sequence;
    return sequence;
}

xo_series_term *xo_reader_term(xo_reader *reader, const xo_sequence **sequence) {
    xo_sequence *made = new_sequence(reader);
    xo_series_term *term = XO_PUSH(*made);
    xo_series_term_init(term);
    *sequence = made;
    return term;
}

xo_sequence *xo_reader_copy(xo_reader *reader, const xo_sequence *form) {
    xo_sequence *copy = new_sequence(reader);
    xo_sequence_set(copy, form);
    return copy;
}

uint32_t xo_reader_name(xo_reader *reader, xo_text *text) {
    uint32_t i = 0;
    while (i < reader->names.count && strcmp(reader->names.items[i], xo_text_string(text)) != 0) {
        i++;
    }
    if (i == reader->names.count) {
        *XO_PUSH(reader->names) = xo_text_take(text);
    }
    xo_text_clear(text);
    return i + 1;
}

bool xo_reader_spend(xo_reader *reader, size_t effort) {
    reader->effort += (slong)effort + STEP_EFFORT;
    return xo_work(reader->ctx, effort) &&
           (reader->effort <= MOST_EFFORT ||
            xo_reader_past_limit(reader, "the work of reading it", MOST_EFFORT));
}

void xo_reader_cut(xo_reader *reader, const fmpz_t turns) {
    if (fmpz_is_zero(reader->reach) || fmpz_cmp(turns, reader->reach) < 0) {
        fmpz_set(reader->reach, turns);
    }
}

bool xo_can_loop(const fmpz_t turns) {
    return !fmpz_is_zero(turns) && fmpz_cmp_si(turns, XO_MOST_LOOP_STEPS) <= 0;
}

const xo_sequence *xo_reader_refuse(xo_reader *reader, const char *reason) {
    xo_failure_set(reader->ctx, XO_UNDECIDED, 0, "no closed form is known for this part: %s",
                   reason);
    xo_failure_set_cure(
        reader->ctx,
        "end the range within the limit of %d turns, or see docs/guide/series.md for "
        "the terms that can be proved",
        XO_MOST_LOOP_STEPS);
    return NULL;
}

const xo_sequence *xo_reader_past_limit(xo_reader *reader, const char *what, int most) {
    xo_text reason = {0};
    xo_text_format(&reason, "%s is past the limit of %d", what, most);
    xo_reader_refuse(reader, xo_text_string(&reason));
    xo_text_clear(&reason);
    return NULL;
}

const xo_sequence *xo_reader_skip_turn(xo_reader *reader) {
    fmpz_one(reader->reach);
    return xo_reader_refuse(reader, "it does not settle into one formula");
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

const xo_sequence *xo_form_constant(xo_reader *reader, const xo_number *value) {
    keep_steps(value, reader->ctx);
    if (xo_number_is_zero(value)) {
        return new_sequence(reader);
    }
    const xo_sequence *form = NULL;
    xo_number_set(&xo_reader_term(reader, &form)->scale, value);
    return form;
}

const xo_sequence *xo_form_whole(xo_reader *reader, slong value) {
    return xo_form_constant(reader, xo_reader_number(reader, value));
}

const xo_sequence *xo_form_line(xo_reader *reader, xo_line line) {
    if (xo_number_is_zero(line.slope)) {
        return xo_form_constant(reader, line.offset);
    }
    const xo_sequence *form = NULL;
    xo_polynomial_set_linear(&xo_reader_term(reader, &form)->top, line.slope, line.offset);
    return form;
}

const xo_sequence *xo_form_envelope(xo_reader *reader, const xo_sequence *form) {
    xo_sequence *envelope = form ? xo_reader_copy(reader, form) : NULL;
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

static const xo_sequence *within_limits(xo_reader *reader, const xo_sequence *form) {
    for (size_t i = 0; i < form->count; i++) {
        if (exceeds_degree(&form->items[i])) {
            return xo_reader_past_limit(reader, "its degree", XO_MOST_SERIES_DEGREE);
        }
    }
    return form->count <= XO_MOST_UNLIKE_TERMS
               ? form
               : xo_reader_past_limit(reader, "its number of unlike terms", XO_MOST_UNLIKE_TERMS);
}

const xo_sequence *xo_form_add(xo_reader *reader, const xo_sequence *a, slong times,
                               const xo_sequence *b) {
    b = xo_form_mul(reader, b, xo_form_whole(reader, times));
    if (!a || !b || !xo_reader_spend(reader, coefficients(a) * coefficients(b))) {
        return NULL;
    }
    xo_sequence *sum = new_sequence(reader);
    xo_sequence_add(sum, a, b, reader->ctx);
    return within_limits(reader, sum);
}

const xo_sequence *xo_form_mul(xo_reader *reader, const xo_sequence *a, const xo_sequence *b) {
    if (!a || !b || !xo_reader_spend(reader, coefficients(a) * coefficients(b))) {
        return NULL;
    }
    xo_sequence *product = new_sequence(reader);
    xo_sequence_mul(product, a, b, reader->ctx);
    return within_limits(reader, product);
}

bool xo_form_is_single(const xo_sequence *form) {
    return form->count == 1 && !form->items->is_envelope;
}

static bool is_polynomial(const xo_sequence *form, size_t degree) {
    const xo_series_term *term = form->items;
    return form->count == 0 ||
           (xo_form_is_single(form) && xo_number_is_one(&term->base) && term->gammas.count == 0 &&
            term->powers.count == 0 && term->bottom.count == 1 && term->top.count <= degree + 1);
}

bool xo_form_is_constant(const xo_sequence *form) {
    return is_polynomial(form, 0);
}

bool xo_form_as_line(xo_line *out, xo_reader *reader, const xo_sequence *form, const char *reason) {
    xo_number *parts[] = {xo_reader_number(reader, 0), xo_reader_number(reader, 0)};
    *out = (xo_line){.slope = parts[1], .offset = parts[0]};
    bool ok = form && (is_polynomial(form, 1) || xo_reader_refuse(reader, reason));
    for (size_t i = 0; ok && form->count > 0 && i < XO_COUNT(parts); i++) {
        const xo_series_term *term = form->items;
        if (i < term->top.count) {
            xo_number_mul(parts[i], &term->scale, &term->top.items[i], reader->ctx);
            ok = xo_number_div(parts[i], parts[i], term->bottom.items, reader->ctx);
        }
    }
    return ok;
}

bool xo_line_whole_slope(slong *out, xo_reader *reader, xo_line line) {
    const fmpz *slope = fmpq_numref(line.slope->fraction);
    *out = 0;
    if (!xo_number_is_whole(line.slope)) {
        return xo_reader_refuse(reader, "a count in it does not move by whole steps");
    }
    if (fmpz_cmp_si(slope, MOST_SLOPE) > 0 || fmpz_cmp_si(slope, -MOST_SLOPE) < 0) {
        return xo_reader_past_limit(reader, "the step of a count in it", MOST_SLOPE);
    }
    *out = fmpz_get_si(slope);
    return true;
}
