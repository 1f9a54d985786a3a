/* The limit of a sequence, from the growth of its terms. */
#include "models/series/leading.h"

static const xo_method growth_method = {
    "the growth of each term, with Stirling's formula for factorials",
    "what is left out tends to 0", "docs/methods/zeta-sums.md"};

/* The terms of the greatest growth, borrowed, by whether they alternate. */
typedef struct {
    const xo_series_term *most; /* NULL while none outgrows the powers of n */
    xo_sequence steady;
    xo_sequence alternating;
} fastest_terms;

static bool consider(fastest_terms *fastest, const xo_series_term *term, xo_context *ctx) {
    int order = 0;
    int sign = 0;
    if (!xo_term_compare_growth(&order, term, fastest->most, ctx) ||
        (order >= 0 && !xo_number_sign(&sign, &term->base, ctx))) {
        return false;
    }
    if (order > 0) {
        fastest->most = term;
        fastest->steady.count = 0;
        fastest->alternating.count = 0;
    }
    if (order >= 0) {
        xo_sequence *list = sign < 0 ? &fastest->alternating : &fastest->steady;
        *XO_PUSH(*list) = *term;
    }
    return true;
}

static bool diverges(const char *how, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "there is no limit: the sequence diverges, as %s", how) ||
           xo_cure(ctx, "check the term, or work it out at a large index");
}

static bool read_limit(xo_number *out, const fastest_terms *fastest, xo_leading *leading,
                       xo_context *ctx) {
    const slong constant = 0;
    const slong *least = fastest->most ? NULL : &constant;
    if (!xo_leading_find(leading, &fastest->alternating, least, ctx)) {
        return false;
    }
    if (leading->sign != 0) {
        return diverges("it oscillates without settling", ctx);
    }
    if (!xo_leading_find(leading, &fastest->steady, least, ctx)) {
        return false;
    }
    if (leading->sign == 0) {
        xo_number_set_si(out, 0);
        return true;
    }
    int power = 1;
    if (!fastest->most && !xo_number_sign(&power, &leading->exponent, ctx)) {
        return false;
    }
    xo_number_set(out, &leading->coefficient);
    return power == 0 ||
           diverges(leading->sign > 0 ? "it grows without bound" : "it falls without bound", ctx);
}

bool xo_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx) {
    fastest_terms fastest = {0};
    xo_leading leading;
    xo_leading_init(&leading);
    bool ok = true;
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = consider(&fastest, &sequence->items[i], ctx);
    }
    ok = ok && read_limit(out, &fastest, &leading, ctx);
    xo_method_note(&ctx->methods, &growth_method);
    xo_leading_clear(&leading);
    xo_free(fastest.steady.items);
    xo_free(fastest.alternating.items);
    return ok;
}
