/* Chooses the method for each term of a sum. */
#include "models/series/boundary.h"
#include "models/series/convergence.h"
#include "models/series/gosper.h"
#include "models/series/rational.h"
#include "models/series/similar.h"
#include "models/series/window.h"
#include "models/series/zeta.h"

static bool sum_to_ball(xo_number *out, const xo_series_term *term, const fmpz *last,
                        xo_doubt doubt, xo_context *ctx) {
    arb_t sum;
    xo_asymptotic_tail tail = {0};
    xo_window window = {0};
    arb_init(sum);
    bool done;
    const bool ok = xo_boundary_sum(sum, &done, &tail, term, last, ctx) &&
                    (done || xo_window_sum(sum, &window, term, last, ctx)) &&
                    xo_number_set_ball(out, sum, doubt, ctx);
    arb_clear(sum);
    xo_asymptotic_tail_clear(&tail);
    xo_window_clear(&window);
    return ok;
}

static bool sum_term(xo_number *out, const xo_series_term *term, const fmpz *last,
                     xo_context *ctx) {
    xo_antidifference witness;
    xo_antidifference_init(&witness);
    bool done = false;
    bool ok = (!last || xo_partial_sum_exactly(out, &done, term, last, ctx)) &&
              (done || xo_gosper_sum(out, &done, &witness, term, last, ctx));
    if (ok && !done) {
        xo_doubt doubt = xo_term_doubt(term) | (last ? 0 : XO_IRRATIONAL);
        /* Longer fractions might show that the sum telescopes after all. */
        for (size_t i = 0; i < witness.rest.count; i++) {
            doubt |= witness.rest.items[i].doubt;
        }
        ok = sum_to_ball(out, term, last, doubt ? doubt : XO_ROUNDED, ctx);
    }
    xo_antidifference_clear(&witness);
    return ok;
}

bool xo_series_sum(xo_number *out, const xo_sequence *sequence, const fmpz *count,
                   xo_context *ctx) {
    xo_sequence terms = {0};
    xo_sequence zeta = {0};
    xo_number part;
    fmpz_t last;
    xo_number_init(&part);
    fmpz_init(last);
    if (count) {
        fmpz_sub_ui(last, count, 1);
    }
    bool ok = xo_sequence_combine(&terms, sequence, ctx);
    for (size_t i = 0; ok && i < terms.count; i++) {
        if (xo_term_is_powerlike(&terms.items[i])) {
            xo_sequence_add_term(&zeta, &terms.items[i], ctx);
        }
    }
    xo_number_set_si(out, 0);
    ok = ok && (count || xo_require_convergence(&terms, ctx)) &&
         (zeta.count == 0 || xo_zeta_sum(out, &zeta, count, ctx));
    for (size_t i = 0; ok && i < terms.count; i++) {
        const xo_series_term *term = &terms.items[i];
        if (!xo_term_is_powerlike(term)) {
            ok = sum_term(&part, term, count ? last : NULL, ctx);
            xo_number_addmul(out, &part, &term->scale, ctx);
        }
    }
    xo_sequence_clear(&terms);
    xo_sequence_clear(&zeta);
    xo_number_clear(&part);
    fmpz_clear(last);
    return ok;
}
