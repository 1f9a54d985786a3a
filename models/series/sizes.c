#include "models/series/sizes.h"

#include "models/series/side.h"
#include "models/series/similar.h"

/* Bounds need few bits, but more with each effort, in case a factor is nearly zero. */
enum { BOUND_BITS = 256 };

static void read_term(xo_ball_term *t, mag_t scale, const xo_series_term *term,
                      const xo_context *ctx) {
    xo_ball_term_init(t, term, BOUND_BITS + ctx->effort.accuracy - ctx->effort.first_accuracy);
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, &term->scale, BOUND_BITS);
    arb_get_mag(scale, ball);
    arb_clear(ball);
}

bool xo_sizes_bound(mag_t out, const xo_sequence *sequence, xo_context *ctx) {
    xo_sequence normal = {0};
    mag_t scale, part;
    mag_init(scale);
    mag_init(part);
    mag_zero(out);
    const bool ok = xo_sequence_combine(&normal, sequence, ctx);
    for (size_t i = 0; ok && i < normal.count; i++) {
        xo_ball_term t;
        read_term(&t, scale, &normal.items[i], ctx);
        xo_side_bound(part, &(xo_side){.t = &t, .way = 1}, (const fmpz_t){-1});
        mag_addmul(out, part, scale);
        xo_ball_term_clear(&t);
    }
    mag_clear(scale);
    mag_clear(part);
    xo_sequence_clear(&normal);
    return ok;
}

bool xo_sizes_fade(fmpz_t from, const xo_sequence *sequence, slong bits, xo_context *ctx) {
    xo_sequence normal = {0};
    mag_t negligible, rest;
    fmpz_t edge;
    mag_init(negligible);
    mag_init(rest);
    fmpz_init(edge);
    fmpz_one(from);
    bool ok = xo_sequence_combine(&normal, sequence, ctx);
    for (size_t i = 0; ok && i < normal.count; i++) {
        xo_ball_term t;
        read_term(&t, negligible, &normal.items[i], ctx);
        mag_inv_lower(negligible, negligible);
        mag_mul_2exp_si(negligible, negligible, -bits);
        ok = xo_side_find_edge(edge, rest, &(xo_side){.t = &t, .way = 1}, (const fmpz_t){0},
                               negligible, ctx);
        if (fmpz_cmp(edge, from) >= 0) {
            fmpz_add_ui(from, edge, 1);
        }
        xo_ball_term_clear(&t);
    }
    mag_clear(negligible);
    mag_clear(rest);
    fmpz_clear(edge);
    xo_sequence_clear(&normal);
    return ok;
}
