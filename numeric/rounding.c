#include "numeric/rounding.h"

#include <math.h>

enum { BRIEF_DIGITS = 6, BRIEF_EXACT_DIGITS = 30, BRIEF_FRACTION_BITS = 64, GUARD_BITS = 64 };

void xo_rounded_clear(xo_rounded *x) {
    xo_decimal_clear(&x->nearest);
    xo_decimal_clear(&x->lower);
    xo_decimal_clear(&x->upper);
}

/* A power of ten that brings all the digits that the grid keeps of x before the point. */
static void choose_shift(fmpz_t shift, const arf_t x, xo_grid grid) {
    if (grid.unit == XO_PLACES || arf_is_zero(x)) {
        fmpz_set_si(shift, grid.unit == XO_PLACES ? grid.count : 0);
        return;
    }
    const slong precision = (slong)fmpz_bits(ARF_EXPREF(x)) + GUARD_BITS;
    arb_t decade;
    arb_init(decade);
    arb_set_ui(decade, 2);
    arb_log_base_ui(decade, decade, 10, precision);
    arb_mul_fmpz(decade, decade, ARF_EXPREF(x), precision);
    xo_float_whole(shift, arb_midref(decade), ARF_RND_FLOOR);
    fmpz_neg(shift, shift);
    fmpz_add_si(shift, shift, grid.count);
    arb_clear(decade);
}

/* 10^shift, kept from one end of a ball to the other. */
typedef struct {
    fmpz_t shift;
    arb_t power;
} scaling;

/* Cuts a bound on the side `outward` of `end`. The scaling is ball arithmetic, since the exponent
 * may be far too large for a fraction; its error only moves the bound outward. */
static void cut_end(xo_cut *cut, const arf_t end, xo_direction outward, xo_grid grid,
                    scaling *scale, slong precision) {
    fmpz_t shift;
    fmpz_t quarters;
    arb_t scaled;
    arf_t bound;
    fmpz_init(shift);
    fmpz_init(quarters);
    arb_init(scaled);
    arf_init(bound);
    choose_shift(shift, end, grid);
    if (arb_is_zero(scale->power) || !fmpz_equal(shift, scale->shift)) {
        fmpz_set(scale->shift, shift);
        arb_set_ui(scale->power, 10);
        arb_pow_fmpz(scale->power, scale->power, shift, precision + 2 * (slong)fmpz_bits(shift));
    }
    arb_mul_arf(scaled, scale->power, end, precision);
    (outward == XO_DOWN ? arb_get_lbound_arf : arb_get_ubound_arf)(bound, scaled, precision);
    /* No digit after the point is kept, so all that lies between two halves rounds alike. */
    arf_mul_2exp_si(bound, bound, 1);
    const bool between = xo_float_whole(quarters, bound, ARF_RND_DOWN);
    fmpz_mul_2exp(quarters, quarters, 1);
    fmpz_add_si(quarters, quarters, between ? arf_sgn(bound) : 0);
    const xo_grid whole = {grid.unit, grid.unit == XO_PLACES ? 0 : grid.count};
    xo_decimal_cut(cut, quarters, &(fmpz){4}, whole);
    fmpz_sub(cut->kept.exponent, cut->kept.exponent, shift);
    fmpz_clear(shift);
    fmpz_clear(quarters);
    arb_clear(scaled);
    arf_clear(bound);
}

/* Cuts fraction + end exactly, so that a tie in the fraction is broken by however small a ball.
 * No multiple of half a unit but n/d itself is within 1 / (2 d 10^places) of it, and a grid of
 * digits has fewer than count + 2 + log10(d) places there; all ends below that round alike. */
static void cut_beside(xo_cut *cut, const fmpq_t fraction, arf_t end, xo_grid grid) {
    const slong negligible =
        2 * (slong)fmpz_bits(fmpq_denref(fraction)) + 4 * (FLINT_ABS(grid.count) + 3);
    if (arf_cmpabs_2exp_si(end, -negligible) < 0) {
        arf_set_si_2exp_si(end, arf_sgn(end), -negligible);
    }
    fmpq_t sum; /* not reduced, which saves a long gcd */
    fmpq_init(sum);
    xo_float_fraction(sum, end);
    fmpz_mul(fmpq_numref(sum), fmpq_numref(sum), fmpq_denref(fraction));
    fmpz_addmul(fmpq_numref(sum), fmpq_numref(fraction), fmpq_denref(sum));
    fmpz_mul(fmpq_denref(sum), fmpq_denref(sum), fmpq_denref(fraction));
    xo_decimal_cut(cut, fmpq_numref(sum), fmpq_denref(sum), grid);
    fmpq_clear(sum);
}

static bool check_size(const arf_t lower, const arf_t upper, xo_grid grid, xo_doubt doubt,
                       xo_context *ctx) {
    const slong most_bits = (slong)(XO_MOST_DIGITS * log2(10));
    const bool fits =
        grid.unit == XO_DIGITS
            ? fmpz_bits(ARF_EXPREF(lower)) <= XO_MOST_EXPONENT_BITS &&
                  fmpz_bits(ARF_EXPREF(upper)) <= XO_MOST_EXPONENT_BITS
            : arf_cmpabs_2exp_si(lower, most_bits) < 0 && arf_cmpabs_2exp_si(upper, most_bits) < 0;
    if (fits) {
        return true;
    }
    if (arf_sgn(lower) <= 0 && arf_sgn(upper) >= 0) {
        return xo_imprecise(ctx, doubt, "the bounds are too far apart to write");
    }
    if (grid.unit == XO_DIGITS) {
        return xo_fail(ctx, XO_LIMIT, "this number's exponent is past the limit of %d bits",
                       XO_MOST_EXPONENT_BITS) ||
               xo_cure(ctx, "ask for its logarithm");
    }
    return xo_fail(ctx, XO_LIMIT, "this number is past the limit of %d digits before the point",
                   XO_MOST_DIGITS) ||
           xo_cure(ctx, "ask for significant digits instead of decimal places");
}

static bool cut_ends(xo_cut *low, xo_cut *high, const xo_number *x, xo_grid grid, xo_context *ctx) {
    const slong precision =
        FLINT_MAX(ctx->effort.precision, (slong)((double)grid.count * log2(10))) + GUARD_BITS;
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    arb_get_interval_arf(lower, upper, x->ball, precision);
    bool ok = true;
    if (!fmpq_is_zero(x->fraction)) {
        cut_beside(low, x->fraction, lower, grid);
        cut_beside(high, x->fraction, upper, grid);
    } else if (check_size(lower, upper, grid, x->doubt, ctx)) {
        scaling scale = {0};
        cut_end(low, lower, XO_DOWN, grid, &scale, precision);
        cut_end(high, upper, XO_UP, grid, &scale, precision);
        fmpz_clear(scale.shift);
        arb_clear(scale.power);
    } else {
        ok = false;
    }
    arf_clear(lower);
    arf_clear(upper);
    return ok;
}

bool xo_number_round(xo_rounded *out, const xo_number *x, xo_grid grid, xo_context *ctx) {
    xo_cut low = {0};
    xo_cut high = {0};
    const bool exact = xo_number_is_exact(x);
    if (exact) {
        xo_decimal_cut(&low, fmpq_numref(x->fraction), fmpq_denref(x->fraction), grid);
    } else if (!cut_ends(&low, &high, x, grid, ctx)) {
        return false;
    }
    /* Rounding is monotonic, so ends that round alike decide all that lies between them. */
    xo_decimal_round(&out->nearest, &low, XO_NEAREST);
    xo_decimal_round(&out->upper, exact ? &low : &high, XO_NEAREST);
    out->settled = xo_decimal_equal(&out->nearest, &out->upper);
    out->precise = exact && low.rest == XO_NO_REST;
    out->unit = grid.unit;
    xo_decimal_round(&out->lower, &low, XO_DOWN);
    xo_decimal_round(&out->upper, exact ? &low : &high, XO_UP);
    if (out->precise && grid.unit == XO_DIGITS) {
        xo_decimal_trim(&out->nearest);
        xo_decimal_trim(&out->lower);
        xo_decimal_trim(&out->upper);
    }
    xo_decimal_clear(&low.kept);
    xo_decimal_clear(&high.kept);
    return true;
}

/* No grid finer than this is settled, since its step is below the width of the ball. */
static slong finest_hope(const xo_number *x, xo_grid grid) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, 4 * FLINT_ABS(grid.count) + GUARD_BITS);
    const double bits = grid.unit == XO_DIGITS ? (double)arb_rel_accuracy_bits(ball)
                                               : -mag_get_d_log2_approx(arb_radref(x->ball));
    arb_clear(ball);
    return (slong)fmin((double)grid.count, fmax(0, bits * log10(2) + 2));
}

bool xo_number_round_settled(xo_rounded *out, const xo_number *x, xo_grid *grid, xo_context *ctx) {
    if (!xo_number_round(out, x, *grid, ctx)) {
        return false;
    }
    xo_rounded coarse = {0};
    const slong coarsest = grid->unit == XO_DIGITS ? 1 : 0;
    for (slong count = out->settled ? -1 : finest_hope(x, *grid); count >= coarsest; count--) {
        if (xo_number_round(&coarse, x, (xo_grid){grid->unit, count}, ctx) && coarse.settled) {
            fmpz_swap(out->nearest.mantissa, coarse.nearest.mantissa);
            fmpz_swap(out->nearest.exponent, coarse.nearest.exponent);
            out->settled = true;
            grid->count = count;
            break;
        }
    }
    xo_rounded_clear(&coarse);
    return true;
}

xo_brief_text xo_brief(const xo_number *x) {
    static const char EXTREME[] = "a number of extreme size";
    xo_context ctx;
    xo_context_init(&ctx);
    xo_rounded rounded = {0};
    xo_text text = {0};
    xo_grid grid = {XO_DIGITS, BRIEF_DIGITS};
    if (xo_number_round(&rounded, x, (xo_grid){XO_DIGITS, BRIEF_EXACT_DIGITS}, &ctx) &&
        rounded.precise) {
        xo_decimal_write(&text, &rounded.nearest, XO_DIGITS);
    } else if (xo_number_is_exact(x) && xo_number_bits(x) <= BRIEF_FRACTION_BITS) {
        xo_text_add_fmpq(&text, x->fraction);
    } else if (!xo_number_round_settled(&rounded, x, &grid, &ctx)) {
        xo_text_add(&text, EXTREME);
    } else if (rounded.settled) {
        xo_text_add(&text, "about ");
        xo_decimal_write(&text, &rounded.nearest, XO_DIGITS);
    } else {
        xo_text_add(&text, "between ");
        xo_decimal_write(&text, &rounded.lower, XO_DIGITS);
        xo_text_add(&text, " and ");
        xo_decimal_write(&text, &rounded.upper, XO_DIGITS);
    }
    xo_brief_text brief;
    /* Cutting an exponent short would print a wrong number. */
    snprintf(brief.text, sizeof brief.text, "%s",
             text.length < sizeof brief.text ? text.bytes : EXTREME);
    xo_text_clear(&text);
    xo_rounded_clear(&rounded);
    return brief;
}
