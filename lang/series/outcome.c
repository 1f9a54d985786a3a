#include "lang/series/outcome.h"

#include "models/series/sizes.h"
#include "models/series/term.h"
#include "numeric/trace.h"
#include "proofs/witness/series.h"

static const xo_method ENVELOPE = {"the greatest term of a divisor in place of all of it",
                                   "the sizes of what that leaves out have a bounded sum",
                                   "docs/methods/series-bounds.md"};

/* The terms that are envelopes, or the others. The caller frees the array of these borrowed ones.
 */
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
    xo_recording step = xo_record_begin(ctx, product ? "rest_of_product" : "rest_of_sum", NULL);
    xo_witness_envelopes(&step, values, true, ctx);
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
    return xo_record_end(&step, ok, out, ctx);
}

bool xo_form_product(xo_number *out, const xo_sequence *form, const fmpz *count, xo_context *ctx) {
    bool known = true;
    for (size_t i = 0; i < form->count; i++) {
        known = known && !form->items[i].is_envelope;
    }
    if (known) {
        xo_number_set_si(out, 0);
        return form->count == 0 || xo_recorded_series_product(out, form, count, ctx);
    }
    xo_sequence distance = {0};
    ctx->unrecorded++;
    xo_sequence_less_one(&distance, form, ctx);
    ctx->unrecorded--;
    const bool ok = enclose(out, &distance, true, count, ctx);
    xo_sequence_clear(&distance);
    return ok;
}

static bool tends_to_zero(xo_number *limit, const xo_series_term *envelope, xo_context *ctx) {
    xo_series_term size = *envelope;
    size.is_envelope = false;
    return xo_series_limit(limit, &(xo_sequence){.items = &size, .count = 1}, ctx)
               ? xo_number_is_zero(limit) || refuse(ctx)
               : ctx->failure.status == XO_INVALID && refuse(ctx);
}

static bool limit_of_envelopes(xo_number *out, const xo_sequence *envelopes, xo_context *ctx) {
    xo_recording step = xo_record_begin(ctx, "rest_of_limit", NULL);
    xo_witness_envelopes(&step, envelopes, false, ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < envelopes->count; i++) {
        ok = tends_to_zero(out, &envelopes->items[i], ctx);
    }
    return xo_record_end(&step, ok, out, ctx);
}

/* The envelopes go first, since the other terms may be said to diverge only if they are bounded. */
static bool add_parts(xo_number *out, const xo_sequence *form, bool limit, const fmpz *count,
                      xo_context *ctx) {
    const xo_sequence known = borrow(form, false);
    const xo_sequence envelopes = borrow(form, true);
    xo_number rest;
    xo_number_init(&rest);
    bool ok = envelopes.count == 0 || (limit ? limit_of_envelopes(&rest, &envelopes, ctx)
                                             : enclose(&rest, &envelopes, false, count, ctx));
    ok = ok && (limit ? xo_recorded_series_limit(out, &known, ctx)
                      : xo_recorded_series_sum(out, &known, count, ctx));
    if (envelopes.count > 0) {
        xo_number_add(out, out, &rest, ctx);
    }
    xo_number_clear(&rest);
    xo_free(known.items);
    xo_free(envelopes.items);
    return ok;
}

bool xo_form_sum(xo_number *out, const xo_sequence *form, const fmpz *count, xo_context *ctx) {
    return add_parts(out, form, false, count, ctx);
}

bool xo_form_limit(xo_number *out, const xo_sequence *form, xo_context *ctx) {
    return add_parts(out, form, true, NULL, ctx);
}
