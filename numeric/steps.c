#include "numeric/steps.h"

#include "numeric/rounding.h"
#include "numeric/trace.h"

static bool absolute(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number negated;
    xo_number_init(&negated);
    xo_number_neg(&negated, x);
    const bool ok = xo_number_max(out, x, &negated, ctx);
    if (ok && out->doubt && fmpq_is_zero(out->fraction)) {
        arb_nonnegative_part(out->ball, out->ball);
    }
    xo_number_clear(&negated);
    return ok;
}

bool xo_number_abs(xo_number *out, const xo_number *x, xo_context *ctx) {
    return xo_record_unary(out, "abs", absolute, x, ctx);
}

static bool extreme(xo_number *out, const xo_number *a, const xo_number *b, xo_relation keeps_a,
                    xo_context *ctx) {
    bool kept = false;
    if (xo_number_relate(&kept, a, keeps_a, b, ctx)) {
        xo_number_set(out, kept ? a : b);
        return true;
    }
    const slong precision = ctx->effort.precision;
    arb_t left, right;
    arb_init(left);
    arb_init(right);
    xo_number_ball(left, a, precision);
    xo_number_ball(right, b, precision);
    const bool nonnegative =
        keeps_a == XO_AT_LEAST && (arb_is_nonnegative(left) || arb_is_nonnegative(right));
    (keeps_a == XO_AT_MOST ? arb_min : arb_max)(left, left, right, precision);
    if (nonnegative) {
        arb_nonnegative_part(left, left); /* so that max(x, 0) has a square root */
    }
    const bool ok = xo_number_set_ball(out, left, a->doubt | b->doubt, ctx);
    arb_clear(left);
    arb_clear(right);
    return ok;
}

static bool smaller(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return extreme(out, a, b, XO_AT_MOST, ctx);
}

bool xo_number_min(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return xo_record_binary(out, "min", smaller, a, b, ctx);
}

static bool larger(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return extreme(out, a, b, XO_AT_LEAST, ctx);
}

bool xo_number_max(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return xo_record_binary(out, "max", larger, a, b, ctx);
}

static bool floor_of_inexact(xo_number *out, const xo_number *x, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, ctx->effort.precision);
    xo_number whole;
    xo_number_init(&whole);
    fmpz *nearest = fmpq_numref(whole.fraction);
    bool ok = true;
    const slong most_bits = FLINT_MAX(ctx->effort.exact_bits, ctx->effort.precision);
    if (mag_cmp_2exp_si(arb_radref(ball), -2) < 0 &&
        arf_cmpabs_2exp_si(arb_midref(ball), most_bits) < 0) {
        /* x is within 3/4 of the whole number nearest its middle, so its side decides. */
        bool reached = false;
        arf_get_fmpz(nearest, arb_midref(ball), ARF_RND_NEAR);
        ok = xo_number_relate(&reached, x, XO_AT_LEAST, &whole, ctx) ||
             xo_imprecise(ctx, ctx->failure.doubt,
                          "this value is too near %s to tell on which side it lies",
                          xo_brief(&whole).text);
        fmpz_sub_ui(nearest, nearest, !reached);
    } else if (ctx->effort.continuous) {
        ok = xo_imprecise(ctx, x->doubt, "this value may jump between its bounds");
    } else {
        /* Too wide or too long for one whole number: the floor lies in [x - 1, x]. */
        arb_add_error_2exp_si(ball, 0);
        ok = xo_number_set_ball(&whole, ball, x->doubt, ctx);
    }
    xo_number_swap(out, &whole);
    xo_number_clear(&whole);
    arb_clear(ball);
    return ok;
}

static bool whole_part(xo_number *out, const xo_number *x, xo_context *ctx) {
    if (x->doubt) {
        return floor_of_inexact(out, x, ctx);
    }
    xo_number_set(out, x);
    fmpz_fdiv_q(fmpq_numref(out->fraction), fmpq_numref(out->fraction), fmpq_denref(out->fraction));
    fmpz_one(fmpq_denref(out->fraction));
    return true;
}

bool xo_number_floor(xo_number *out, const xo_number *x, xo_context *ctx) {
    return xo_record_unary(out, "floor", whole_part, x, ctx);
}

bool xo_number_ceil(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number_neg(out, x);
    const bool ok = xo_number_floor(out, out, ctx);
    xo_number_neg(out, out);
    return ok;
}

bool xo_number_round_to(xo_number *out, const xo_number *x, slong places, xo_context *ctx) {
    if (places < -XO_MOST_DIGITS || places > XO_MOST_DIGITS) {
        return xo_fail(ctx, XO_LIMIT, "rounding to %ld places is past the limit of %d", places,
                       XO_MOST_DIGITS);
    }
    xo_recording recording =
        xo_record_begin(ctx, "round", x, &(xo_number){.fraction = {{places, 1}}}, NULL);
    xo_rounded rounded = {0};
    bool ok = xo_number_round(&rounded, x, (xo_grid){XO_PLACES, places}, ctx);
    if (ok && !rounded.settled) {
        ok =
            xo_imprecise(ctx, x->doubt, "this value is too near a tie to tell which way it rounds");
        if (fmpz_sgn(rounded.lower.mantissa) == fmpz_sgn(rounded.upper.mantissa)) {
            ctx->failure.least_accuracy = (slong)fmpz_bits(rounded.lower.mantissa);
        }
    }
    xo_number_set_fmpz(out, rounded.nearest.mantissa);
    xo_scale_by_ten(out->fraction, out->fraction, -places);
    xo_rounded_clear(&rounded);
    return xo_record_end(&recording, ok, out, ctx);
}

static bool remainder_of(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_number part;
    xo_number_init(&part);
    bool ok = true;
    if (xo_number_is_whole(a) && xo_number_is_whole(b) && !xo_number_is_zero(b)) {
        fmpz_fdiv_r(fmpq_numref(part.fraction), fmpq_numref(a->fraction), fmpq_numref(b->fraction));
        xo_number_swap(out, &part);
    } else {
        ok = xo_number_div(&part, a, b, ctx) && xo_number_floor(&part, &part, ctx);
        xo_number_mul(&part, &part, b, ctx);
        xo_number_sub(out, a, &part, ctx);
    }
    xo_number_clear(&part);
    return ok;
}

bool xo_number_mod(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    return xo_record_binary(out, "mod", remainder_of, a, b, ctx);
}
