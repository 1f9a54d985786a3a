/* Doubles only choose the parameters; Arb evaluates the bounds that they give. */
#include "models/icm/quadrature.h"

#include <arb_hypgeom.h>
#include <math.h>
#include <stdlib.h>

enum { PRECISION = 64 };

static const double MARGIN = 0.01; /* in an exponent, for the rounding of doubles and of bounds */

static void number_size(mag_t size, const xo_number *x, void (*bound)(mag_t, const arb_t)) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, x, PRECISION);
    bound(size, ball);
    arb_clear(ball);
}

/* ---- The tail -------------------------------------------------------------------------------- */

enum {
    BUCKET_BITS = 4, /* of a stack that are kept in bounding the tail */
    TILT_HALVINGS = 10,
    WIDEST_SPREAD_BITS = 1 << 30,
};

static const double LEAST_TILT = 1.0 / 256;
static const double END_RESOLUTION = 1.0 / 64; /* in log t */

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

static int compare_buckets(const void *left, const void *right) {
    const bucket *a = left;
    const bucket *b = right;
    if (a->exponent != b->exponent) {
        return a->exponent < b->exponent ? -1 : 1;
    }
    return (a->mantissa > b->mantissa) - (a->mantissa < b->mantissa);
}

static bool add_bucket(bucketed_field *out, const mag_t stack, size_t players, const mag_t chips,
                       xo_doubt doubt, xo_context *ctx) {
    mag_t share;
    mag_init(share);
    mag_div_lower(share, stack, chips);
    bool ok = true;
    if (mag_is_zero(share)) {
        ok = xo_imprecise(ctx, doubt, "a stack is too near zero to tell");
    } else if (mag_cmp_2exp_si(share, -WIDEST_SPREAD_BITS) < 0) {
        ok = xo_fail(ctx, XO_LIMIT, "the ratio of two stacks is past the limit of icm");
    } else {
        out->buckets[out->count++] = (bucket){MAG_EXP(share) - BUCKET_BITS,
                                              MAG_MAN(share) >> (MAG_BITS - BUCKET_BITS), players};
    }
    mag_clear(share);
    return ok;
}

static int compare_sizes(const void *left, const void *right) {
    return mag_cmp(left, right);
}

/* least[k] is at most the k-th smallest stack of every variant. */
static void find_least_stacks(mag_ptr least, const xo_table_variants *table) {
    mag_ptr sizes = _mag_vec_init((slong)table->seats + 1);
    for (size_t variant = 0; variant < table->count; variant++) {
        for (size_t k = 0; k < table->seats; k++) {
            number_size(sizes + k, &table->stacks[variant * table->seats + k], arb_get_mag_lower);
        }
        qsort(sizes, table->seats, sizeof *sizes, compare_sizes);
        for (size_t k = 0; k < table->seats; k++) {
            mag_min(least + k, variant == 0 ? sizes + k : least + k, sizes + k);
        }
    }
    _mag_vec_clear(sizes, (slong)table->seats + 1);
}

/* Smaller stacks ring later, so rounding them down can only raise the bound on the tail. It leaves
 * few different ones, and one field that serves all the variants of a table. */
static bool sort_into_buckets(bucketed_field *out, const xo_field *field, const mag_t chips,
                              xo_context *ctx) {
    const size_t seats = field->table.seats;
    mag_ptr least = _mag_vec_init((slong)seats + 1);
    mag_ptr stack = least + seats;
    find_least_stacks(least, &field->table);
    bool ok = true;
    for (size_t k = 0; ok && k < seats; k++) {
        ok = mag_is_zero(least + k) || add_bucket(out, least + k, 1, chips, field->doubt, ctx);
    }
    for (size_t c = 0; ok && c < field->class_count; c++) {
        number_size(stack, field->classes[c].stack, arb_get_mag_lower);
        ok = add_bucket(out, stack, field->classes[c].players, chips, field->doubt, ctx);
    }
    _mag_vec_clear(least, (slong)seats + 1);
    const size_t unmerged = out->count;
    qsort(out->buckets, unmerged, sizeof(bucket), compare_buckets);
    out->count = 1;
    for (size_t i = 1; i < unmerged; i++) {
        if (compare_buckets(&out->buckets[out->count - 1], &out->buckets[i]) == 0) {
            out->buckets[out->count - 1].players += out->buckets[i].players;
        } else {
            out->buckets[out->count++] = out->buckets[i];
        }
    }
    return ok;
}

/* Chernoff's bound on the chance that fewer than m clocks have rung is least at the z = exp(-tilt)
 * under which the mean number is m - 1. Returns the logarithm of the bound. */
static double estimate_tail(double *tilt, const bucketed_field *field, double log_time) {
    double *log_odds = XO_NEW(double, field->count);
    double *log_silent = XO_NEW(double, field->count);
    for (size_t i = 0; i < field->count; i++) {
        const bucket *b = &field->buckets[i];
        log_silent[i] = -(double)b->mantissa * exp(log_time + (double)b->exponent * M_LN2);
        log_odds[i] = log(-expm1(log_silent[i])) - log_silent[i];
    }
    const double most_rung = (double)(field->places - 1);
    double low = LEAST_TILT;
    double high = field->most_tilt;
    for (int halving = 0; halving < TILT_HALVINGS; halving++) {
        const double middle = sqrt(low * high);
        double mean = 0;
        for (size_t i = 0; i < field->count; i++) {
            mean += (double)field->buckets[i].players / (1 + exp(middle - log_odds[i]));
        }
        *(mean >= most_rung ? &low : &high) = middle;
    }
    double bound = low * most_rung;
    for (size_t i = 0; i < field->count; i++) { /* log(z + (1 - z) q), without overflow */
        const double other = log_silent[i] + log(-expm1(-low));
        bound += (double)field->buckets[i].players *
                 (fmax(-low, other) + log1p(exp(-fabs(low + other))));
    }
    xo_free(log_silent);
    xo_free(log_odds);
    *tilt = low;
    return bound;
}

/* |q G| <= P times the chance that fewer than m clocks have rung. At the end, that chance is at
 * most z^(1 - m) times the product of q + p z, for any 0 < z <= 1. At most m rings are then to
 * come, each after a mean wait of at most 1 / (the least stack). So
 *
 *     tail_error = m z^(1 - m) (product of z + (1 - z) q) / (the least s / S) */
static void bound_tail(xo_icm_plan *plan, const bucketed_field *field, double tilt) {
    mag_ptr scratch = _mag_vec_init(2);
    mag_ptr time = scratch;
    mag_ptr x = scratch + 1;
    arb_ptr balls = _arb_vec_init(3);
    arb_ptr z = balls;
    arb_ptr product = balls + 1;
    arb_ptr factor = balls + 2;
    arb_set_d(factor, plan->log_end);
    arb_exp(factor, factor, PRECISION);
    arb_get_mag(plan->end, factor);
    arb_get_mag_lower(time, factor);
    arb_set_d(z, -tilt);
    arb_exp(z, z, PRECISION);
    arb_pow_ui(product, z, field->places - 1, PRECISION);
    arb_ui_div(product, field->places, product, PRECISION);
    for (const bucket *b = field->buckets; b < field->buckets + field->count; b++) {
        mag_mul_ui_lower(x, time, b->mantissa);
        mag_mul_2exp_si(x, x, b->exponent);
        mag_expinv(x, x);
        arf_set_mag(arb_midref(factor), x);
        mag_zero(arb_radref(factor));
        arb_submul(factor, factor, z, PRECISION);
        arb_add(factor, factor, z, PRECISION);
        arb_pow_ui(factor, factor, b->players, PRECISION);
        arb_mul(product, product, factor, PRECISION);
    }
    arb_div_ui(product, product, field->buckets[0].mantissa, PRECISION);
    arb_mul_2exp_si(product, product, -field->buckets[0].exponent);
    arb_get_mag(plan->tail_error, product);
    _arb_vec_clear(balls, 3);
    _mag_vec_clear(scratch, 2);
}

static bool choose_end(xo_icm_plan *plan, const xo_field *field, double nats, xo_context *ctx) {
    bucketed_field bucketed = {.buckets = XO_NEW(bucket, field->class_count + field->table.seats),
                               .places = field->places};
    bool ok = sort_into_buckets(&bucketed, field, plan->chips, ctx);
    const bucket *least = bucketed.buckets;
    const double spread = -(double)least->exponent * M_LN2 - log((double)least->mantissa);
    const double aim = nats + spread + log((double)field->places);
    bucketed.most_tilt = 2 * (aim + log((double)xo_field_size(field)));
    double too_early = 0;
    double tilt = bucketed.most_tilt;
    /* By then even the least stack has rung, but for a chance far below the aim. */
    plan->log_end = spread + log(2 * bucketed.most_tilt);
    while (ok && plan->log_end - too_early > END_RESOLUTION) {
        const double middle = (too_early + plan->log_end) / 2;
        *(estimate_tail(&tilt, &bucketed, middle) <= -aim ? &plan->log_end : &too_early) = middle;
        ok = xo_work(ctx, bucketed.count);
    }
    if (ok) {
        (void)estimate_tail(&tilt, &bucketed, plan->log_end);
        bound_tail(plan, &bucketed, tilt);
    }
    xo_free(bucketed.buckets);
    return ok;
}

/* ---- The head and the body ------------------------------------------------------------------- */

enum {
    ANGLE_HALVINGS = 20,
    PANEL_POINTS_PER_NAT = 2, /* longer panels save few nodes, and their roots cost more */
    LATEST_SPLIT = 64,        /* S t, over m + nats; from there on the body needs fewer nodes */
};

static const double GAUSS_FACTOR = 2.14; /* above 32/15 */
static const double SPLIT_STEP = 0.25;   /* in log t */

/* Gauss's rule on panels of that total length. The ellipse around a panel has its ends as foci, and
 * axes that are cosh(width) and sinh(width) times its length. */
typedef struct {
    double length;
    double width;
    double points;
} gauss_rule;

/* If the integrand is at most M in the ellipses, N >= 2 points in each panel err by at most
 *
 *     (32/15) length M exp(-2 N width) / (1 - exp(-2 width))
 *
 * This gives the rule for which that is at most M exp(-nats). */
static gauss_rule gauss_rule_for(double length, double width, double nats) {
    const double factor = GAUSS_FACTOR * length / -expm1(-2 * width);
    return (gauss_rule){length, width, fmax(2, ceil((nats + log(factor)) / (2 * width)))};
}

/* That bound, for M = exp(log_size). */
static void bound_gauss(mag_t error, const gauss_rule *rule, const arb_t length,
                        const arb_t log_size) {
    arb_ptr x = _arb_vec_init(2);
    arb_ptr y = x + 1;
    arb_set_d(y, -2 * rule->width);
    arb_mul_si(x, y, (slong)rule->points, PRECISION);
    arb_add(x, x, log_size, PRECISION);
    arb_exp(x, x, PRECISION);
    arb_expm1(y, y, PRECISION);
    arb_div(x, x, y, PRECISION);
    arb_mul(x, x, length, PRECISION);
    arb_set_d(y, GAUSS_FACTOR);
    arb_mul(x, x, y, PRECISION);
    arb_get_mag(error, x);
    _arb_vec_clear(x, 2);
}

/* The width makes M = exp(nats), which is about the best. */
static gauss_rule head_rule(double log_split, double nats) {
    const double length = exp(log_split);
    return gauss_rule_for(length, acosh(1 + nats / length), 2 * nats);
}

/* |q| + |p| <= exp(|s t| - Re s t) for each clock, so |q G| <= P exp(S (|t| - Re t)). In the
 * ellipse, |t| - Re t <= length (cosh(width) - 1). */
static void bound_head(xo_icm_plan *plan, const gauss_rule *rule) {
    arb_ptr length = _arb_vec_init(2);
    arb_ptr log_size = length + 1;
    arb_set_d(length, plan->log_split);
    arb_exp(length, length, PRECISION);
    arb_set_d(log_size, rule->width);
    arb_cosh(log_size, log_size, PRECISION);
    arb_sub_ui(log_size, log_size, 1, PRECISION);
    arb_mul(log_size, log_size, length, PRECISION);
    bound_gauss(plan->head_error, rule, length, log_size);
    _arb_vec_clear(length, 2);
}

/* The nodes of the body are about as dense as (nats - m log cos a) / a, where a is the greatest
 * Im log t in an ellipse. This finds the a that makes that least. */
static double best_angle(double nats, double places) {
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < ANGLE_HALVINGS; i++) {
        const double angle = (low + high) / 2;
        *(places * (angle * tan(angle) + log(cos(angle))) < nats ? &low : &high) = angle;
    }
    return low;
}

static gauss_rule body_rule(double *panels, double length, double angle, double nats) {
    *panels = ceil(length / (4 * angle * PANEL_POINTS_PER_NAT));
    return length > 0 ? gauss_rule_for(length, asinh(2 * angle * *panels / length), nats)
                      : (gauss_rule){0};
}

/* Where |Im log t| <= a < pi / 2, |q| = exp(-Re s t) and |p| <= (1 - exp(-Re s t)) sec a. A paid
 * outcome has at most m - 1 factors p. So |s t q G| <= P sec(a)^m s r f(r), where r = Re t and f is
 * the chance of being silent with fewer than m others rung. As f falls, s r f(r) is at most the
 * integral of s f, which is the chance of being paid. */
static void bound_body(xo_icm_plan *plan, const gauss_rule *rule, size_t places) {
    arb_ptr length = _arb_vec_init(2);
    arb_ptr x = length + 1;
    arb_set_d(length, plan->log_end);
    arb_set_d(x, plan->log_split);
    arb_sub(length, length, x, PRECISION);
    arb_set_d(x, rule->width);
    arb_sinh(x, x, PRECISION);
    arb_mul(x, x, length, PRECISION);
    arb_div_si(x, x, 2 * plan->panels, PRECISION);
    arb_cos(x, x, PRECISION);
    arb_log(x, x, PRECISION);
    arb_mul_si(x, x, -(slong)places, PRECISION);
    bound_gauss(plan->body_error, rule, length, x);
    _arb_vec_clear(length, 2);
}

/* Takes the split that needs the fewest nodes. */
static void choose_split(xo_icm_plan *plan, size_t places, double nats) {
    const double m = (double)places;
    /* The chance of being paid may be m times the share of the chips. */
    const double angle = best_angle(nats + log(m), m);
    const double body_nats = nats + log(m) - m * log(cos(angle));
    const double latest = fmin(plan->log_end, log(LATEST_SPLIT * (m + nats)));
    gauss_rule head = {.points = INFINITY};
    gauss_rule body = {0};
    for (int step = 0; step * SPLIT_STEP <= latest; step++) {
        const double split = latest - step * SPLIT_STEP;
        double panels = 0;
        const gauss_rule first = head_rule(split, nats);
        const gauss_rule rest = body_rule(&panels, plan->log_end - split, angle, body_nats);
        if (first.points + panels * rest.points <
            head.points + (double)plan->panels * body.points) {
            head = first;
            body = rest;
            plan->log_split = split;
            plan->panels = (slong)panels;
        }
    }
    plan->head_points = (slong)head.points;
    plan->panel_points = (slong)body.points;
    bound_head(plan, &head);
    if (plan->panels > 0) {
        bound_body(plan, &body, places);
    }
}

/* At least the chips at the table in any variant. */
static void bound_table(mag_t chips, const xo_table_variants *table) {
    mag_ptr sum = _mag_vec_init(2);
    mag_ptr size = sum + 1;
    for (size_t variant = 0; variant < table->count; variant++) {
        mag_zero(sum);
        for (size_t seat = 0; seat < table->seats; seat++) {
            number_size(size, &table->stacks[variant * table->seats + seat], arb_get_mag);
            mag_add(sum, sum, size);
        }
        mag_max(chips, chips, sum);
    }
    _mag_vec_clear(sum, 2);
}

bool xo_icm_plan_init(xo_icm_plan *plan, const xo_field *field, slong accuracy, xo_context *ctx) {
    *plan = (xo_icm_plan){0};
    bound_table(plan->chips, &field->table);
    mag_t size;
    mag_init(size);
    for (size_t c = 0; c < field->class_count; c++) {
        number_size(size, field->classes[c].stack, arb_get_mag);
        mag_mul_ui(size, size, field->classes[c].players);
        mag_add(plan->chips, plan->chips, size);
    }
    for (size_t k = 0; k < field->places; k++) {
        number_size(size, &field->prizes[k], arb_get_mag);
        mag_max(plan->top_prize, plan->top_prize, size);
    }
    if (mag_is_zero(plan->top_prize)) {
        mag_one(plan->top_prize);
    }
    mag_clear(size);
    const double nats = (double)FLINT_MAX(accuracy, 1) * M_LN2 + MARGIN;
    const bool ok = choose_end(plan, field, nats, ctx);
    if (ok) {
        choose_split(plan, field->places, nats);
    }
    return ok;
}

void xo_icm_plan_clear(xo_icm_plan *plan) {
    mag_clear(plan->chips);
    mag_clear(plan->top_prize);
    mag_clear(plan->end);
    mag_clear(plan->head_error);
    mag_clear(plan->body_error);
    mag_clear(plan->tail_error);
}

/* The chance of being paid is at most 1, and at most (end + tail_error) s / S. */
void xo_icm_plan_error(mag_t error, const xo_icm_plan *plan, const mag_t stack) {
    mag_t share;
    mag_t paid;
    mag_init(share);
    mag_init(paid);
    mag_div(share, stack, plan->chips);
    mag_add(paid, plan->end, plan->tail_error);
    mag_mul(paid, paid, share);
    if (mag_cmp_2exp_si(paid, 0) > 0) {
        mag_one(paid);
    }
    mag_add(error, plan->head_error, plan->tail_error);
    mag_mul(error, error, share);
    mag_addmul(error, paid, plan->body_error);
    mag_mul(error, error, plan->top_prize);
    mag_clear(share);
    mag_clear(paid);
}

/* ---- The nodes ------------------------------------------------------------------------------- */

/* Gauss-Legendre on [0, 1], rising. The first point is near 1 / count^2. */
static bool gauss_legendre(arb_ptr points, arb_ptr weights, slong count, slong precision,
                           xo_context *ctx) {
    precision += 2 * (slong)FLINT_BIT_COUNT((ulong)count);
    bool ok = true;
    for (slong k = 0, mirror = count - 1; ok && k <= mirror; k++, mirror--) {
        arb_hypgeom_legendre_p_ui_root(points + mirror, weights + k, (ulong)count, (ulong)k,
                                       precision);
        arb_mul_2exp_si(weights + k, weights + k, -1);
        arb_set(weights + mirror, weights + k);
        arb_add_ui(points + mirror, points + mirror, 1, precision);
        arb_mul_2exp_si(points + mirror, points + mirror, -1);
        arb_sub_ui(points + k, points + mirror, 1, precision);
        arb_neg(points + k, points + k);
        ok = xo_work(ctx, (uint64_t)precision);
    }
    return ok;
}

/* The first panel is placed last, since it holds the rule on [0, 1] until then. */
static bool place_body(arb_ptr times, arb_ptr weights, const xo_icm_plan *plan, slong precision,
                       xo_context *ctx) {
    const slong points = plan->panel_points;
    arb_ptr start = _arb_vec_init(2);
    arb_ptr length = start + 1;
    precision += (slong)FLINT_BIT_COUNT((ulong)plan->log_end);
    arb_set_d(start, plan->log_split);
    arb_set_d(length, plan->log_end);
    arb_sub(length, length, start, precision);
    arb_div_si(length, length, plan->panels, precision);
    bool ok = gauss_legendre(times, weights, points, precision, ctx);
    for (slong j = plan->panels * points - 1; ok && j >= 0; j--) {
        arb_add_si(times + j, times + j % points, j / points, precision);
        arb_mul(times + j, times + j, length, precision);
        arb_add(times + j, times + j, start, precision);
        arb_exp(times + j, times + j, precision);
        arb_mul(weights + j, weights + j % points, length, precision);
        arb_mul(weights + j, weights + j, times + j, precision);
        ok = xo_work(ctx, 1);
    }
    _arb_vec_clear(start, 2);
    return ok;
}

bool xo_icm_rule_init(xo_icm_rule *rule, const xo_icm_plan *plan, slong precision,
                      xo_context *ctx) {
    const slong count = xo_icm_plan_nodes(plan);
    const slong head = plan->head_points;
    *rule = (xo_icm_rule){
        .count = (size_t)count, .times = _arb_vec_init(count), .weights = _arb_vec_init(count)};
    const bool ok = gauss_legendre(rule->times, rule->weights, head, precision, ctx) &&
                    (plan->panels == 0 ||
                     place_body(rule->times + head, rule->weights + head, plan, precision, ctx));
    arb_t scale;
    arb_init(scale);
    arb_set_d(scale, plan->log_split);
    arb_exp(scale, scale, precision);
    _arb_vec_scalar_mul(rule->times, rule->times, head, scale, precision);
    _arb_vec_scalar_mul(rule->weights, rule->weights, head, scale, precision);
    arb_zero(scale);
    arf_set_mag(arb_midref(scale), plan->chips);
    _arb_vec_scalar_div(rule->times, rule->times, count, scale, precision);
    _arb_vec_scalar_div(rule->weights, rule->weights, count, scale, precision);
    arb_clear(scale);
    return ok;
}

void xo_icm_rule_clear(xo_icm_rule *rule) {
    _arb_vec_clear(rule->times, (slong)rule->count);
    _arb_vec_clear(rule->weights, (slong)rule->count);
}
