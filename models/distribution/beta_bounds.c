#include "models/distribution/beta_bounds.h"

#include "models/distribution/beta_methods.h"
#include "models/distribution/beta_plan.h"

enum { SKETCH_BITS = 40, SPAN_BITS = 12 };

static const xo_method SUM = {"the finite sum of the incomplete beta function",
                              "no term is dropped, and ball arithmetic bounds every rounding",
                              "docs/methods/tails.md"};
static const xo_method FRACTION = {
    "the continued fraction of the incomplete beta function",
    "the dropped steps lie in a known range, and its two ends bracket the value",
    "docs/methods/tails.md"};
static const xo_method SERIES = {"the series of the incomplete beta function",
                                 "a geometric series bounds the dropped terms",
                                 "docs/methods/tails.md"};
static const xo_method BRIDGE = {
    "the Taylor series of the beta density, integrated across the mean",
    "a geometric series bounds the dropped terms", "docs/methods/tails.md"};

/* Leaves the point at the far end of the bridge. */
static bool by_bridge(arb_t out, xo_beta_point *point, const xo_beta_plan *plan, xo_context *ctx) {
    const slong precision = plan->precision;
    arb_t span, rest;
    arb_init(span);
    arb_init(rest);
    arb_set_d(span, plan->bridge_share);
    arb_mul(span, span, point->u, SKETCH_BITS);
    arb_mul(span, span, point->v, SKETCH_BITS);
    arb_div(span, span, point->w, SPAN_BITS);
    arb_get_mid_arb(span, span);
    bool ok = xo_beta_bridge(out, point, span, plan->bridge_steps, precision, ctx);
    xo_beta_point_lower(point, span, precision);
    ok = ok && xo_beta_by_fraction(rest, point, plan->steps, precision, ctx);
    arb_add(out, out, rest, precision);
    arb_clear(span);
    arb_clear(rest);
    return ok;
}

static bool follow(arb_t out, xo_beta_point *point, const xo_beta_plan *plan, xo_context *ctx) {
    const bool by_other = plan->method == XO_BETA_OTHER_SUM || plan->method == XO_BETA_SERIES;
    bool ok = true;
    if (by_other) {
        xo_beta_point_mirror(point);
    }
    switch (plan->method) {
    case XO_BETA_SUM:
    case XO_BETA_OTHER_SUM:
        xo_method_note(&ctx->methods, &SUM);
        xo_beta_by_sum(out, point, plan->precision);
        break;
    case XO_BETA_FRACTION:
        xo_method_note(&ctx->methods, &FRACTION);
        ok = xo_beta_by_fraction(out, point, plan->steps, plan->precision, ctx);
        break;
    case XO_BETA_SERIES:
        xo_method_note(&ctx->methods, &SERIES);
        ok = xo_beta_by_series(out, point, plan->steps, plan->precision, ctx);
        break;
    case XO_BETA_BRIDGE:
        xo_method_note(&ctx->methods, &FRACTION);
        xo_method_note(&ctx->methods, &BRIDGE);
        ok = by_bridge(out, point, plan, ctx);
        break;
    }
    if (by_other) {
        xo_tail_complement(out, plan->precision);
    }
    return ok;
}

/* A corner of wide bounds may lie outside, where no method holds. */
static bool is_inside_domain(const xo_beta_point *point) {
    return arb_is_positive(point->a) && arb_is_positive(point->b) && arb_is_positive(point->u) &&
           arb_is_positive(point->v);
}

/* The arguments have no width, so they can be read again at the precision that the plan needs. */
static bool tail_at(arb_t out, xo_tail *tail, const xo_number *x, const xo_number *a,
                    const xo_number *b, xo_context *ctx) {
    xo_beta_point point = {0};
    xo_beta_point_set(&point, x, a, b, SKETCH_BITS);
    bool upper = arf_sgn(arb_midref(point.gap)) < 0;
    bool ok = true;
    arb_zero_pm_inf(out);
    if (arb_is_nonpositive(point.b)) {
        arb_zero(out);
        upper = false;
    } else if (arb_is_zero(point.u) || arb_is_zero(point.v)) {
        arb_zero(out);
        upper = arb_is_zero(point.v);
    } else if (is_inside_domain(&point)) {
        if (upper) {
            xo_beta_point_mirror(&point);
        }
        const xo_beta_plan plan = xo_beta_choose(&point, ctx->effort.accuracy);
        xo_beta_point_set(&point, x, a, b, plan.precision);
        if (upper) {
            xo_beta_point_mirror(&point);
        }
        ok = follow(out, &point, &plan, ctx);
        if (arf_cmp_2exp_si(arb_midref(out), -1) > 0) {
            xo_tail_complement(out, plan.precision);
            upper = !upper;
        }
    }
    *tail = upper ? XO_UPPER_TAIL : XO_LOWER_TAIL;
    xo_beta_point_clear(&point);
    return ok;
}

/* I_x(a, b) rises with x and b and falls with a, so two corners bound it. */
static bool tail_at_corner(arb_t out, xo_tail *tail, bool highest, const xo_number *x,
                           const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_number *ends = xo_numbers_new(3);
    xo_tail_corner(&ends[0], x, highest);
    xo_tail_corner(&ends[1], a, !highest);
    xo_tail_corner(&ends[2], b, highest);
    const bool ok = tail_at(out, tail, &ends[0], &ends[1], &ends[2], ctx);
    xo_numbers_free(ends, 3);
    return ok;
}

bool xo_beta_smaller_tail(arb_t out, xo_tail *tail, const xo_number *x, const xo_number *a,
                          const xo_number *b, xo_context *ctx) {
    if (!x->doubt && !a->doubt && !b->doubt) {
        return tail_at(out, tail, x, a, b, ctx);
    }
    arb_t other;
    arb_init(other);
    xo_tail other_tail = XO_LOWER_TAIL;
    const bool ok = tail_at_corner(out, tail, false, x, a, b, ctx) &&
                    tail_at_corner(other, &other_tail, true, x, a, b, ctx);
    xo_tail_join(out, *tail, other, other_tail, ctx->effort.precision);
    arb_clear(other);
    return ok;
}
