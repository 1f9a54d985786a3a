#include "lang/series/quotients.h"

#include "lang/series/signs.h"
#include "models/series/leading.h"
#include "models/series/sizes.h"

/* The loop goes this many bits further than it must, as the next stretch is bounded anew. */
enum { SPARE_BITS = 16 };

static const xo_sequence *invert_term(xo_reader *reader, const xo_series_term *term) {
    const xo_sequence *inverse = NULL;
    return xo_term_avoid_zeros(reader, term) &&
                   xo_series_term_invert(xo_reader_term(reader, &inverse), term, reader->ctx)
               ? inverse
               : NULL;
}

static const xo_sequence *refuse(xo_reader *reader) {
    return xo_reader_refuse(reader, "it divides by unlike terms, of which none outgrows the others "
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

/* Leaves to the evaluator the turns before the excess is below the accuracy, and so below 1/2. */
static bool require_negligible(xo_reader *reader, const xo_sequence *excess) {
    xo_context *ctx = reader->ctx;
    const slong bits = ctx->effort.accuracy + 1;
    bool falls = false;
    mag_t size;
    mag_init(size);
    const bool ok = xo_sequence_falls_fast(&falls, excess, ctx) && (falls || refuse(reader)) &&
                    xo_sizes_bound(size, excess, ctx);
    const bool negligible = ok && mag_cmp_2exp_si(size, -bits) <= 0;
    mag_clear(size);
    fmpz *turns = fmpq_numref(xo_reader_number(reader, 0)->fraction);
    if (ok && !negligible && xo_sizes_fade(turns, excess, bits + SPARE_BITS, ctx)) {
        xo_reader_cut(reader, turns);
        xo_reader_refuse(reader, "the smaller terms of its divisor still matter");
    }
    return negligible;
}

/* 1 / (t (1 + x)) is within 2 |x / t| of 1 / t while |x| <= 1/2. */
static const xo_sequence *invert_unlike(xo_reader *reader, const xo_sequence *form) {
    xo_sequence *terms = xo_reader_copy(reader, form);
    if (!put_fastest_last(terms, reader->ctx)) {
        return NULL;
    }
    const xo_sequence others = {.items = terms->items, .count = terms->count - 1};
    const xo_series_term *fastest = &terms->items[others.count];
    const xo_sequence *inverse =
        fastest->is_envelope ? refuse(reader) : invert_term(reader, fastest);
    const xo_sequence *excess = xo_form_mul(reader, &others, inverse);
    return excess && require_negligible(reader, excess)
               ? xo_form_add(reader, inverse, 2,
                             xo_form_envelope(reader, xo_form_mul(reader, excess, inverse)))
               : NULL;
}

const xo_sequence *xo_form_invert(xo_reader *reader, const xo_sequence *form) {
    if (!form) {
        return NULL;
    }
    if (form->count == 0) {
        return xo_reader_skip_turn(reader);
    }
    if (xo_form_is_single(form)) {
        return invert_term(reader, form->items);
    }
    /* A loop may give a fraction, and steps that a verifier can follow. */
    return xo_can_loop(reader->reach) ? xo_reader_refuse(reader, "it divides by unlike terms")
                                      : invert_unlike(reader, form);
}
