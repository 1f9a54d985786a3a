/* Doubles only choose the parameters; Arb evaluates the bounds that they give. */
#include "models/icm/trapezoid.h"

#include <arb_poly.h>
#include <math.h>
#include <stdlib.h>

/* ---- The step and the two ends --------------------------------------------------------------- */

enum {
    PRECISION = 64,
    BUCKET_BITS = 6, /* of a stack that are kept in bounding the late nodes */
    ANGLE_HALVINGS = 50,
    TILT_HALVINGS = 12,
    WIDEST_SPREAD_BITS = 1 << 30,
};

static const double STEP_MARGIN = 0.01; /* in the exponent, for the rounding of doubles */
static const double LEAST_TILT = 1.0 / 256;

/* Players whose share of the chips, rounded down, is mantissa * 2^exponent. */
typedef struct {
    slong exponent;
    ulong mantissa;
    size_t players;
} bucket;

typedef struct {
    bucket *buckets;
    size_t count;
    size_t places;
    double most_tilt;
} bucketed_field;

static void number_size(mag_t size, const xo_number *x, void (*bound)(mag_t, const arb_t)) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, PRECISION);
    bound(size, ball);
    arb_clear(ball);
}

/* For an error of exp(-nats) the step is 2 pi a / (nats - m log cos a). This finds the a that
 * makes it largest. */
static double best_angle(double nats, double places) {
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < ANGLE_HALVINGS; i++) {
        const double angle = (low + high) / 2;
        *(places * (angle * tan(angle) + log(cos(angle))) < nats ? &low : &high) = angle;
    }
    return low;
}

/* On the line Im u = a, for 0 < a < pi / 2, |q| = exp(-Re s t) and |p| <= (1 - exp(-Re s t)) sec
 * a. A paid outcome has at most m - 1 factors p and one factor s t, so the integral of the
 * absolute value there is at most A sec(a)^m. The trapezoid rule's bound for a strip then gives
 *
 *     step_error = 2 sec(a)^m / (exp(2 pi a / h) - 1) */
static void choose_step(xo_icm_nodes *nodes, size_t places, slong accuracy) {
    const double nats = (double)(accuracy + 1) * M_LN2 + STEP_MARGIN + exp2(-(double)accuracy);
    const double angle = best_angle(nats, (double)places);
    nodes->step = 2 * M_PI * angle / (nats - (double)places * log(cos(angle)));
    arb_ptr scratch = _arb_vec_init(3);
    arb_ptr a = scratch;
    arb_ptr divisor = scratch + 1;
    arb_ptr x = scratch + 2;
    arb_set_d(a, angle);
    arb_const_pi(divisor, PRECISION);
    arb_mul(divisor, divisor, a, PRECISION);
    arb_set_d(x, nodes->step / 2);
    arb_div(divisor, divisor, x, PRECISION);
    arb_expm1(divisor, divisor, PRECISION);
    arb_cos(x, a, PRECISION);
    arb_pow_ui(x, x, places, PRECISION);
    arb_mul(divisor, divisor, x, PRECISION);
    arb_ui_div(x, 2, divisor, PRECISION);
    arb_get_mag(nodes->step_error, x);
    _arb_vec_clear(scratch, 3);
}

/* exp(j * step), which is the node's time multiplied by the chips. */
static void scaled_time(arb_t out, const xo_icm_nodes *nodes, slong j, slong precision) {
    arb_set_d(out, nodes->step);
    arb_mul_si(out, out, j, precision + FLINT_BITS);
    arb_exp(out, out, precision);
}

static void scaled_time_bound(mag_t out, const xo_icm_nodes *nodes, slong j,
                              void (*bound)(mag_t, const arb_t)) {
    arb_t time;
    arb_init(time);
    scaled_time(time, nodes, j, PRECISION);
    bound(out, time);
    arb_clear(time);
}

static int compare_buckets(const void *left, const void *right) {
    const bucket *a = left;
    const bucket *b = right;
    if (a->exponent != b->exponent) {
        return a->exponent < b->exponent ? -1 : 1;
    }
    return (a->mantissa > b->mantissa) - (a->mantissa < b->mantissa);
}

/* Smaller stacks ring later, so rounding them down can only raise the bound on the late nodes,
 * and it leaves few different ones. */
static bool sort_into_buckets(bucketed_field *out, const xo_field *field, const mag_t chips,
                              xo_context *ctx) {
    mag_t share;
    mag_init(share);
    bool ok = true;
    for (size_t c = 0; ok && c < field->class_count; c++) {
        number_size(share, field->classes[c].stack, arb_get_mag_lower);
        mag_div_lower(share, share, chips);
        if (mag_is_zero(share)) {
            ok = xo_imprecise(ctx, field->doubt, "a stack is too near zero to tell");
        } else if (mag_cmp_2exp_si(share, -WIDEST_SPREAD_BITS) < 0) {
            ok = xo_fail(ctx, XO_LIMIT, "the ratio of two stacks is past the limit of icm");
        } else {
            out->buckets[c] =
                (bucket){MAG_EXP(share) - BUCKET_BITS, MAG_MAN(share) >> (MAG_BITS - BUCKET_BITS),
                         field->classes[c].players};
        }
    }
    mag_clear(share);
    qsort(out->buckets, field->class_count, sizeof(bucket), compare_buckets);
    out->count = 1;
    for (size_t c = 1; c < field->class_count; c++) {
        if (compare_buckets(&out->buckets[out->count - 1], &out->buckets[c]) == 0) {
            out->buckets[out->count - 1].players += out->buckets[c].players;
        } else {
            out->buckets[out->count++] = out->buckets[c];
        }
    }
    return ok;
}

/* Chernoff's bound is least at the z = exp(-tilt) under which the mean number of rung clocks is
 * m. */
static double best_tilt(const bucketed_field *field, double log_time) {
    double *log_odds = XO_NEW(double, field->count);
    for (size_t i = 0; i < field->count; i++) {
        const bucket *t = &field->buckets[i];
        const double x = (double)t->mantissa * exp(log_time + (double)t->exponent * M_LN2);
        log_odds[i] = x + log(-expm1(-x));
    }
    double low = LEAST_TILT;
    double high = field->most_tilt;
    for (int halving = 0; halving < TILT_HALVINGS; halving++) {
        const double tilt = sqrt(low * high);
        double mean = 0;
        for (size_t i = 0; i < field->count; i++) {
            mean += (double)field->buckets[i].players / (1 + exp(tilt - log_odds[i]));
        }
        *(mean > (double)field->places ? &low : &high) = tilt;
    }
    xo_free(log_odds);
    return low;
}

/* A player is paid only if at most m clocks have rung. The chance of that falls with time, and
 * at the last node Chernoff's bound puts it at most z^-m times the product of q + p z, for any 0
 * < z <= 1. And h s t q sums to at most 1 + h, as it has one peak, below 1, and the integral 1.
 * So
 *
 *     late = (1 + h) z^-m (product of z + (1 - z) q) / (the least s / S) */
static void bound_late_nodes(xo_icm_nodes *nodes, const bucketed_field *field) {
    mag_ptr scratch = _mag_vec_init(4);
    mag_ptr time = scratch;
    mag_ptr z = scratch + 1;
    mag_ptr rest = scratch + 2;
    mag_ptr x = scratch + 3;
    scaled_time_bound(time, nodes, nodes->last, arb_get_mag_lower);
    mag_set_d(z, best_tilt(field, (double)nodes->last * nodes->step));
    mag_expinv(z, z);
    mag_one(rest);
    mag_sub(rest, rest, z);
    mag_set_d(nodes->late, nodes->step);
    mag_add_ui(nodes->late, nodes->late, 1);
    for (size_t i = 0; i < field->count; i++) {
        mag_mul_ui_lower(x, time, field->buckets[i].mantissa);
        mag_mul_2exp_si(x, x, field->buckets[i].exponent);
        mag_expinv(x, x);
        mag_mul(x, x, rest);
        mag_add(x, x, z);
        mag_pow_ui(x, x, field->buckets[i].players);
        mag_mul(nodes->late, nodes->late, x);
    }
    mag_pow_ui_lower(x, z, field->places);
    mag_mul_ui_lower(x, x, field->buckets[0].mantissa);
    mag_mul_2exp_si(x, x, field->buckets[0].exponent);
    mag_div(nodes->late, nodes->late, x);
    _mag_vec_clear(scratch, 4);
}

static bool choose_last(xo_icm_nodes *nodes, const xo_field *field, slong accuracy,
                        xo_context *ctx) {
    bucketed_field bucketed = {.buckets = XO_NEW(bucket, field->class_count),
                               .places = field->places};
    bool ok = sort_into_buckets(&bucketed, field, nodes->chips, ctx);
    /* By node `enough` even the least stack has rung, but for a chance far below the aim. */
    const double spread = -(double)bucketed.buckets[0].exponent * M_LN2;
    bucketed.most_tilt = 2 * ((double)accuracy * M_LN2 + spread + log((double)field->players));
    slong too_few = 0;
    slong enough = (slong)ceil((spread + log(bucketed.most_tilt)) / nodes->step);
    while (ok && enough - too_few > 1) {
        nodes->last = too_few + (enough - too_few) / 2;
        bound_late_nodes(nodes, &bucketed);
        *(mag_cmp_2exp_si(nodes->late, -accuracy) <= 0 ? &enough : &too_few) = nodes->last;
        ok = xo_work(ctx, bucketed.count);
    }
    if (ok) {
        nodes->last = enough;
        bound_late_nodes(nodes, &bucketed);
    }
    xo_free(bucketed.buckets);
    return ok;
}

bool xo_icm_nodes_init(xo_icm_nodes *nodes, const xo_field *field, slong accuracy,
                       xo_context *ctx) {
    *nodes = (xo_icm_nodes){0};
    mag_t size;
    mag_init(size);
    for (size_t c = 0; c < field->class_count; c++) {
        number_size(size, field->classes[c].stack, arb_get_mag);
        mag_mul_ui(size, size, field->classes[c].players);
        mag_add(nodes->chips, nodes->chips, size);
    }
    for (size_t k = 0; k < field->places; k++) {
        number_size(size, &field->prizes[k], arb_get_mag);
        mag_max(nodes->top_prize, nodes->top_prize, size);
    }
    if (mag_is_zero(nodes->top_prize)) {
        mag_one(nodes->top_prize);
    }
    mag_clear(size);
    accuracy = FLINT_MAX(accuracy, 2); /* xo_icm_nodes_error needs a step error below a half */
    choose_step(nodes, field->places, accuracy);
    nodes->first = -(slong)ceil(((double)accuracy * M_LN2 + STEP_MARGIN) / nodes->step);
    /* An early term is at most h s t P, and h < exp(h) - 1, so they sum to at most P s t_first. */
    scaled_time_bound(nodes->early, nodes, nodes->first, arb_get_mag);
    return choose_last(nodes, field, accuracy, ctx);
}

void xo_icm_nodes_clear(xo_icm_nodes *nodes) {
    mag_clear(nodes->chips);
    mag_clear(nodes->top_prize);
    mag_clear(nodes->step_error);
    mag_clear(nodes->early);
    mag_clear(nodes->late);
}

void xo_icm_node_time(arb_t time, const xo_icm_nodes *nodes, slong j, slong precision) {
    arf_t chips;
    arf_init(chips);
    arf_set_mag(chips, nodes->chips);
    scaled_time(time, nodes, j, precision);
    arb_div_arf(time, time, chips, precision);
    arf_clear(chips);
}

/* With ends = (early + late) P s / S and e = step_error, A <= (size + ends) / (1 - e). So the
 * error is at most ends + (size + ends) e / (1 - e). */
void xo_icm_nodes_error(mag_t error, const xo_icm_nodes *nodes, const xo_number *stack,
                        const mag_t size) {
    mag_t ends;
    mag_t x;
    mag_init(ends);
    mag_init(x);
    number_size(ends, stack, arb_get_mag);
    mag_div(ends, ends, nodes->chips);
    mag_mul(ends, ends, nodes->top_prize);
    mag_add(x, nodes->early, nodes->late);
    mag_mul(ends, ends, x);
    mag_geom_series(x, nodes->step_error, 1);
    mag_add(error, size, ends);
    mag_mul(error, error, x);
    mag_add(error, error, ends);
    mag_clear(ends);
    mag_clear(x);
}

/* ---- A shorter rule, for many digits --------------------------------------------------------- */

enum {
    EARLY_RINGS = 4,   /* a node is early while S t is at most this */
    BITS_PER_POINT = 6 /* lost in expanding a Lagrange polynomial in powers */
};

static slong last_early(const xo_icm_nodes *nodes) {
    return FLINT_MIN(nodes->last, (slong)(log(EARLY_RINGS) / nodes->step));
}

/* The least D that brings (2 * EARLY_RINGS)^D / D! below 2^-accuracy / 4. */
static slong chebyshev_points(slong accuracy) {
    slong points = 0;
    for (double bits = 2; bits > (double)-accuracy;) {
        bits += log2(2.0 * EARLY_RINGS / (double)++points);
    }
    return points;
}

double xo_icm_rule_size(const xo_icm_nodes *nodes, slong accuracy) {
    return (double)(chebyshev_points(accuracy) + nodes->last - last_early(nodes));
}

/* What the early nodes give for t^d, with the last of them at t = 1: h / (1 - e^(-(d + 1) h)). */
static void find_moments(arb_ptr moments, slong count, const arb_t step, slong precision) {
    for (slong d = 0; d < count; d++) {
        arb_mul_si(&moments[d], step, -(d + 1), precision);
        arb_expm1(&moments[d], &moments[d], precision);
        arb_div(&moments[d], step, &moments[d], precision);
        arb_neg(&moments[d], &moments[d]);
    }
}

/* Chebyshev's points in [0, 1], with weights that give the same sum as the early nodes for every
 * polynomial of degree below `points`. */
static bool replace_early_nodes(xo_icm_rule *rule, slong points, const arb_t step, slong precision,
                                xo_context *ctx) {
    arb_ptr moments = _arb_vec_init(points);
    arb_ptr product = _arb_vec_init(points + 1);
    arb_ptr basis = _arb_vec_init(points);
    arb_t x;
    arb_init(x);
    for (slong a = 0; a < points; a++) {
        arb_set_d(&rule->times[a], (1 - cos(M_PI * ((double)a + 0.5) / (double)points)) / 2);
    }
    find_moments(moments, points, step, precision);
    _arb_poly_product_roots(product, rule->times, points, precision);
    bool ok = true;
    for (slong a = 0; ok && a < points; a++) {
        _arb_poly_div_root(basis, x, product, points + 1, &rule->times[a], precision);
        _arb_poly_evaluate(x, basis, points, &rule->times[a], precision);
        arb_dot(&rule->weights[a], NULL, 0, basis, 1, moments, 1, points, precision);
        arb_div(&rule->weights[a], &rule->weights[a], x, precision);
        ok = xo_work(ctx, (uint64_t)points);
    }
    arb_clear(x);
    _arb_vec_clear(moments, points);
    _arb_vec_clear(product, points + 1);
    _arb_vec_clear(basis, points);
    return ok;
}

bool xo_icm_rule_init(xo_icm_rule *rule, const xo_icm_nodes *nodes, slong accuracy, slong precision,
                      xo_context *ctx) {
    const slong points = chebyshev_points(accuracy);
    const slong early = last_early(nodes);
    const slong count = points + nodes->last - early;
    *rule = (xo_icm_rule){
        .count = (size_t)count, .times = _arb_vec_init(count), .weights = _arb_vec_init(count)};
    arb_t step;
    arb_t end;
    arb_init(step);
    arb_init(end);
    arb_set_d(step, nodes->step);
    bool ok = replace_early_nodes(rule, points, step, precision + BITS_PER_POINT * points, ctx);
    xo_icm_node_time(end, nodes, early, precision);
    _arb_vec_scalar_mul(rule->times, rule->times, points, end, precision);
    _arb_vec_scalar_mul(rule->weights, rule->weights, points, end, precision);
    /* The Taylor coefficients of q G are at most those of P exp(2 S t). With D points and the last
     * early node at T, early_error = 2 * the sum over d >= D of (2 S T)^d / d!. */
    arb_get_mag(rule->early_error, end);
    mag_mul(rule->early_error, rule->early_error, nodes->chips);
    mag_mul_2exp_si(rule->early_error, rule->early_error, 1);
    mag_exp_tail(rule->early_error, rule->early_error, (ulong)points);
    mag_mul_2exp_si(rule->early_error, rule->early_error, 1);
    for (slong a = points; ok && a < count; a++) {
        xo_icm_node_time(&rule->times[a], nodes, early + 1 + a - points, precision);
        arb_mul(&rule->weights[a], &rule->times[a], step, precision);
        ok = xo_work(ctx, 1);
    }
    arb_clear(step);
    arb_clear(end);
    return ok;
}

void xo_icm_rule_clear(xo_icm_rule *rule) {
    _arb_vec_clear(rule->times, (slong)rule->count);
    _arb_vec_clear(rule->weights, (slong)rule->count);
    mag_clear(rule->early_error);
}
