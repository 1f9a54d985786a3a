#include "models/distribution/tail.h"

#include "numeric/steps.h"

enum { SIZING_BITS = 32, CORNER_BITS = 64, MOST_CORNER_BITS = 1 << 23 };

static const double MOST_SIZE = 1e250; /* so that the choice of a method fits in doubles */

bool xo_tail_check_size(const xo_number *size, xo_context *ctx) {
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    xo_number_bounds(lower, upper, size, SIZING_BITS);
    const bool within = arf_cmp_d(upper, MOST_SIZE * (1 + 1e-6)) <= 0;
    const bool past = arf_cmp_d(lower, MOST_SIZE) > 0;
    arf_clear(lower);
    arf_clear(upper);
    if (!within && !past) {
        return xo_imprecise(ctx, size->doubt, "this distribution's size is not known well enough");
    }
    return within ||
           xo_fail(ctx, XO_LIMIT, "this distribution's size is past the limit of 10^250") ||
           xo_cure(ctx, "use a smaller count, mean or number of tries");
}

bool xo_tail_count(xo_number *count, const xo_number *k, xo_context *ctx) {
    bool negative = false;
    if (!xo_number_relate(&negative, k, XO_LESS, &XO_NUMBER_ZERO, ctx)) {
        return xo_imprecise(ctx, k->doubt, "the count cannot be told from zero");
    }
    if (negative) {
        xo_number_set_si(count, -1);
        return true;
    }
    return xo_number_floor(count, k, ctx);
}

bool xo_mass_count(xo_number *count, bool *possible, const xo_number *k, xo_context *ctx) {
    *possible = false;
    return xo_tail_count(count, k, ctx) &&
           (fmpq_sgn(count->fraction) < 0 || xo_number_relate(possible, k, XO_EQUAL, count, ctx));
}

void xo_tail_corner(xo_number *out, const xo_number *x, bool upper) {
    xo_number_set(out, x);
    if (x->doubt) {
        const slong known = FLINT_MIN(arb_rel_accuracy_bits(x->ball), MOST_CORNER_BITS);
        const slong precision = arb_bits(x->ball) + CORNER_BITS + FLINT_MAX(0, known);
        (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(arb_midref(out->ball), x->ball,
                                                          precision);
        mag_zero(arb_radref(out->ball));
    }
}

void xo_tail_complement(arb_t x, slong precision) {
    arb_sub_si(x, x, 1, precision);
    arb_neg(x, x);
}

void xo_tail_join(arb_t out, xo_tail tail, arb_t other, xo_tail other_tail, slong precision) {
    if (other_tail != tail) {
        xo_tail_complement(other, precision);
    }
    arb_union(out, out, other, precision);
}

bool xo_tail_set(xo_number *out, xo_tail wanted, const arb_t value, xo_tail found, xo_doubt doubt,
                 xo_context *ctx) {
    const bool ok = xo_number_set_ball(out, value, doubt, ctx);
    if (ok && found != wanted) {
        xo_number_complement(out, out, ctx);
    }
    return ok;
}
