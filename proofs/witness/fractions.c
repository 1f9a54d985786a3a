#include "proofs/witness/fractions.h"

#include "proofs/witness/listing.h"

enum { EXACT_ALLOWANCE = 8 }; /* all values may cost this many times what the one asked for may */

/* Values mostly share one long denominator. Taking it out spares the verifier long gcds. */
static void choose_scale(xo_listing *s) {
    enum { LONGER_THAN_MEAN = 4 };
    const fmpz *longest = s->x->scale;
    double surplus = 0;
    uint32_t listed = 0;
    for (uint32_t state = 0; state < s->count; state++) {
        const fmpz *denominator = fmpq_denref(s->found[state].fraction);
        if (s->listed[state]) {
            longest = fmpz_cmp(denominator, longest) > 0 ? denominator : longest;
            surplus += LONGER_THAN_MEAN * (double)fmpz_bits(denominator);
            listed++;
        }
    }
    if (surplus >= (double)listed * (double)fmpz_bits(longest)) {
        fmpz_lcm(s->x->scale, s->x->scale, longest);
    }
}

static bool list_fractions(xo_text *line, xo_listing *s, xo_context *ctx) {
    ctx->effort.exact_work *= EXACT_ALLOWANCE;
    ctx->effort.exact_bits =
        FLINT_MIN(ctx->effort.exact_bits, WORD_MAX / EXACT_ALLOWANCE) * EXACT_ALLOWANCE;
    s->system = xo_system_new(s->x->predecessors->chain, NULL, s->listed);
    const bool ok = xo_listing_find(s, ctx);
    xo_system_free(s->system);
    bool *inexact = XO_NEW(bool, s->count + 1);
    for (uint32_t state = 0; state < s->count; state++) {
        inexact[state] = !xo_number_is_exact(&s->found[state]);
    }
    xo_listing_drop(s, inexact);
    xo_free(inexact);
    choose_scale(s);
    xo_text_add(line, " times");
    xo_add_hexadecimal(line, s->x->scale);
    fmpq_t scaled;
    fmpq_init(scaled);
    for (uint32_t state = 0; ok && state < s->count; state++) {
        if (s->listed[state]) {
            fmpq_mul_fmpz(scaled, s->found[state].fraction, s->x->scale);
            xo_text_format(line, "\n %u", state);
            xo_add_hexadecimal(line, fmpq_numref(scaled));
            xo_add_hexadecimal(line, fmpq_denref(scaled));
            xo_number_swap(&s->x->values[state], &s->found[state]);
        }
    }
    fmpq_clear(scaled);
    return ok;
}

bool xo_list_fractions(xo_text *line, xo_vector *x, const bool *open, xo_context *ctx) {
    xo_listing s;
    xo_listing_init(&s, x, open, ctx);
    const bool ok = list_fractions(line, &s, ctx);
    xo_listing_clear(&s, ctx);
    return ok;
}
