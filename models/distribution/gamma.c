#include "models/distribution/gamma.h"

#include "models/distribution/gamma_plan.h"
#include "numeric/require.h"

enum { SKETCH_BITS = 40, SPAN_BITS = 12, KERNEL_WORK = 200 };

static const xo_method FRACTION = {
    "the continued fraction of the incomplete gamma function",
    "its elements are positive, so successive convergents bracket the value",
    "docs/methods/tails.md"};
static const xo_method BRIDGE = {
    "the Taylor series of the gamma density, integrated across the mean",
    "a geometric series bounds the dropped terms", "docs/methods/tails.md"};
static const xo_method DENSITY = {"the Poisson term, by the logarithm of the gamma function",
                                  "ball arithmetic bounds every rounding", "docs/methods/tails.md"};

/* The chance between x and the far end of the bridge, where it leaves the point. */
static bool cross_bridge(arb_t out, xo_gamma_point *point, const xo_gamma_plan *plan,
                         xo_context *ctx) {
    xo_method_note(&ctx->methods, &BRIDGE);
    arb_t span;
    arb_init(span);
    arb_set_d(span, plan->bridge_share);
    arb_mul(span, span, point->u, SPAN_BITS);
    arb_get_mid_arb(span, span);
    const bool ok = xo_gamma_bridge(out, point, span, plan->bridge_steps, plan->precision, ctx);
    if (plan->tail == XO_UPPER_TAIL) {
        arb_neg(out, out);
    }
    xo_gamma_point_lower(point, span, plan->precision);
    arb_clear(span);
    return ok;
}

/* The tail away from the mean, at one end of the bounds of x. */
static bool tail_at_corner(arb_t out, xo_tail *tail, bool highest, const xo_number *x,
                           const fmpz_t a, xo_context *ctx) {
    xo_gamma_point point = {0};
    xo_number end;
    arb_t near;
    xo_number_init(&end);
    arb_init(near);
    xo_tail_corner(&end, x, highest);
    xo_gamma_point_set(&point, &end, a, SKETCH_BITS);
    bool ok = true;
    if (arb_is_positive(point.u)) {
        const xo_gamma_plan plan = xo_gamma_choose(&point, ctx->effort.accuracy);
        xo_gamma_point_set(&point, &end, a, plan.precision);
        xo_method_note(&ctx->methods, &FRACTION);
        ok = (plan.bridge_steps == 0 || cross_bridge(near, &point, &plan, ctx)) &&
             xo_gamma_by_fraction(out, plan.tail, &point, plan.steps, plan.precision, ctx);
        arb_add(out, out, near, plan.precision);
        *tail = plan.tail;
    } else {
        (arb_is_zero(point.u) ? arb_zero : arb_zero_pm_inf)(out);
        *tail = XO_LOWER_TAIL;
    }
    xo_gamma_point_clear(&point);
    xo_number_clear(&end);
    arb_clear(near);
    return ok;
}

static bool read_shape(fmpz_t shape, const xo_number *x, const xo_number *a, xo_context *ctx) {
    return xo_tail_check_size(x, ctx) && xo_tail_check_size(a, ctx) &&
           xo_require_whole(shape, a, "the count", ctx) && xo_work(ctx, KERNEL_WORK);
}

bool xo_gamma_tail(xo_number *out, xo_tail tail, const xo_number *x, const xo_number *a,
                   xo_context *ctx) {
    if (xo_number_is_zero(x)) {
        xo_number_set_si(out, tail == XO_UPPER_TAIL);
        return true;
    }
    fmpz_t shape;
    arb_t value, other;
    fmpz_init(shape);
    arb_init(value);
    arb_init(other);
    xo_tail found = XO_LOWER_TAIL;
    bool ok = read_shape(shape, x, a, ctx) && tail_at_corner(value, &found, false, x, shape, ctx);
    if (ok && x->doubt) {
        xo_tail other_tail = XO_LOWER_TAIL;
        ok = tail_at_corner(other, &other_tail, true, x, shape, ctx);
        xo_tail_join(value, found, other, other_tail, ctx->effort.precision);
    }
    ok = ok && xo_tail_set(out, tail, value, found, x->doubt | XO_IRRATIONAL, ctx);
    fmpz_clear(shape);
    arb_clear(value);
    arb_clear(other);
    return ok;
}

bool xo_gamma_density(xo_number *out, const xo_number *x, const xo_number *a, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    xo_gamma_point point = {0};
    fmpz_t shape;
    arb_t density;
    fmpz_init(shape);
    arb_init(density);
    bool ok = read_shape(shape, x, a, ctx);
    if (ok) {
        xo_method_note(&ctx->methods, &DENSITY);
        xo_gamma_point_set(&point, x, shape, precision);
        xo_gamma_kernel(density, &point, precision);
        arb_mul(density, density, point.w, precision);
        arb_div(density, density, point.u, precision);
        ok = xo_number_set_ball(out, density, x->doubt | XO_IRRATIONAL, ctx);
    }
    xo_gamma_point_clear(&point);
    fmpz_clear(shape);
    arb_clear(density);
    return ok;
}
