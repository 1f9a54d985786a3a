/* This file rounds the input, and adds the errors of the rule to those that the kernels of
 * numeric/ prove for their own arithmetic. docs/methods/icm-bounds.md has the whole proof. */
#include "models/icm/integral_float.h"

#include "exact/containers.h"
#include "exact/guard.h"

#include <math.h>

/* ---- The field, rounded to doubles ----------------------------------------------------------- */

enum { PRECISION = 128 };

typedef struct {
    const xo_field *field;
    const xo_icm_nodes *nodes;
    bool twofold;
} source;

/* Rounds x to a double or a pair of them, and leaves in x what the rounding lost. */
static xo_twofold take_twofold(arb_t x, bool twofold) {
    double parts[2] = {0, 0};
    arf_t part;
    arf_init(part);
    for (int i = 0; i <= (int)twofold; i++) {
        parts[i] = arf_get_d(arb_midref(x), ARF_RND_NEAR);
        arf_set_d(part, parts[i]);
        arb_sub_arf(x, x, part, PRECISION);
    }
    arf_clear(part);
    return (xo_twofold){parts[0], parts[1]};
}

/* At least |lost / rounded|, short of one rounding that the kernel's margin covers. */
static double relative_loss(const arb_t lost, xo_twofold rounded) {
    mag_t size;
    mag_init(size);
    arb_get_mag(size, lost);
    const double loss = mag_is_zero(size) ? 0 : mag_get_d(size) / fabs(rounded.high);
    mag_clear(size);
    return loss;
}

static void divide_by_scale(arb_t out, const xo_number *x, const mag_t scale) {
    arf_t divisor;
    arf_init(divisor);
    arf_set_mag(divisor, scale);
    xo_number_ball(out, x, PRECISION);
    arb_div_arf(out, out, divisor, PRECISION);
    arf_clear(divisor);
}

/* Returns the greatest relative error of a rate. */
static double round_rates(xo_twofold *rates, const source *from) {
    double error = 0;
    arb_t x;
    arb_init(x);
    for (size_t c = 0; c < from->field->class_count; c++) {
        divide_by_scale(x, from->field->classes[c].stack, from->nodes->chips);
        const xo_twofold rate = take_twofold(x, from->twofold);
        error = fmax(error, relative_loss(x, rate));
        for (size_t i = 0; i < from->field->classes[c].players; i++) {
            *rates++ = rate;
        }
    }
    arb_clear(x);
    return error;
}

/* Returns the greatest relative error of a time. */
static double round_times(xo_twofold *times, size_t count, const source *from) {
    double error = 0;
    arb_t x;
    arf_t chips;
    arb_init(x);
    arf_init(chips);
    arf_set_mag(chips, from->nodes->chips);
    for (size_t j = 0; j < count; j++) {
        xo_icm_node_time(x, from->nodes, from->nodes->first + (slong)j, PRECISION);
        arb_mul_arf(x, x, chips, PRECISION);
        times[j] = take_twofold(x, from->twofold);
        error = fmax(error, relative_loss(x, times[j]));
    }
    arb_clear(x);
    arf_clear(chips);
    return error;
}

static void round_prizes(xo_icm_doubles *out, const source *from) {
    arb_t x;
    mag_t lost;
    arb_init(x);
    mag_init(lost);
    for (size_t k = 0; k < from->field->places; k++) {
        divide_by_scale(x, &from->field->prizes[k], from->nodes->top_prize);
        out->prizes[k] = take_twofold(x, from->twofold);
        const double error = relative_loss(x, out->prizes[k]);
        if (error <= ldexp(1, -XO_CLOCKS_PLAIN_BITS + 1)) {
            out->prize_error = fmax(out->prize_error, error);
        } else {
            arb_get_mag(lost, x);
            mag_max(out->prize_slack, out->prize_slack, lost);
        }
    }
    arb_clear(x);
    mag_clear(lost);
}

void xo_icm_doubles_init(xo_icm_doubles *out, const xo_field *field, const xo_icm_nodes *nodes,
                         bool twofold) {
    const source from = {field, nodes, twofold};
    const size_t count = (size_t)(nodes->last - nodes->first + 1);
    *out = (xo_icm_doubles){.rates = XO_NEW(xo_twofold, field->players),
                            .times = XO_NEW(xo_twofold, count),
                            .time_count = count,
                            .prizes = XO_NEW(xo_twofold, field->places)};
    out->x_error = round_rates(out->rates, &from) + round_times(out->times, count, &from);
    round_prizes(out, &from);
}

void xo_icm_doubles_clear(xo_icm_doubles *doubles) {
    xo_free(doubles->rates);
    xo_free(doubles->times);
    xo_free(doubles->prizes);
    mag_clear(doubles->prize_slack);
}

/* ---- The integral ---------------------------------------------------------------------------- */

static const xo_method IN_DOUBLES = {
    "the trapezoid rule on ICM's integral, in floating point",
    "the step, both ends, dropped coefficients, exp, rounding and underflow are each bounded",
    "docs/methods/icm-bounds.md"};

enum {

    WIDEST_SPREAD_BITS = 400, /* with the accuracy and the field, within XO_CLOCKS_RANGE_BITS */
    ROUNDINGS_PER_PLAYER = 6, /* an estimate; the kernel counts them */
    OTHER_ROUNDINGS = 200,
    SPARE_BITS = 4,
    MOST_LADDER_BITS = 24,
    MOST_PARTS = 16,
    SAMPLES_PER_PART = 250000,
    SETUP_WORK = 2000000,
    PLAIN_WORK = 6, /* for one player at one node */
    TWOFOLD_WORK = 40,
    BITS_PER_PLAYER = 16000,
};

typedef struct {
    const xo_field *field;
    xo_icm_nodes nodes;
    bool twofold;
    xo_race race;
    size_t parts;
    xo_race_total *totals; /* for each part, those of all the players */
    arb_ptr sums;          /* for each class, in units of top_prize * step */
    mag_ptr sizes;         /* the same, as if no prize were negative */
} quadrature;

/* The relative accuracy that the arithmetic can reach after all its roundings. */
static slong attainable_bits(const xo_field *field, bool twofold) {
    const double roundings = ROUNDINGS_PER_PLAYER * (double)field->players + OTHER_ROUNDINGS;
    return (twofold ? XO_CLOCKS_TWOFOLD_BITS : XO_CLOCKS_PLAIN_BITS) - (slong)ceil(log2(roundings));
}

static bool needs_twofold(const xo_field *field, const xo_context *ctx) {
    return xo_icm_frugal_accuracy(&ctx->effort) > attainable_bits(field, false);
}

/* One result near a rounding boundary costs a second attempt, so many results get more bits. */
static slong target_bits(const xo_field *field, const xo_context *ctx) {
    const slong wanted =
        xo_icm_frugal_accuracy(&ctx->effort) + (slong)FLINT_BIT_COUNT(field->class_count);
    return FLINT_MIN(wanted, attainable_bits(field, needs_twofold(field, ctx))) + SPARE_BITS;
}

/* About log2 of the largest stack over the least. */
static double spread_bits(const xo_field *field) {
    arb_t stack;
    mag_ptr scratch = _mag_vec_init(3);
    mag_ptr size = scratch;
    mag_ptr least = scratch + 1;
    mag_ptr most = scratch + 2;
    arb_init(stack);
    mag_inf(least);
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_ball(stack, field->classes[c].stack, MAG_BITS);
        arf_get_mag(size, arb_midref(stack));
        mag_min(least, least, size);
        mag_max(most, most, size);
    }
    mag_div(most, most, least);
    const double bits = mag_get_d_log2_approx(most);
    arb_clear(stack);
    _mag_vec_clear(scratch, 3);
    return bits;
}

xo_icm_cost xo_icm_float_cost(const xo_field *field, const xo_context *ctx) {
    const double spread = spread_bits(field);
    const double players = (double)field->players;
    const double nats = (double)target_bits(field, ctx) * M_LN2;
    const double step = M_PI / (sqrt((double)field->places * nats / 2) + nats / M_PI);
    const double nodes = (nats + spread * M_LN2 + log(players)) / step;
    const double work = nodes * players * (needs_twofold(field, ctx) ? TWOFOLD_WORK : PLAIN_WORK);
    const bool applies = spread <= WIDEST_SPREAD_BITS &&
                         xo_icm_frugal_accuracy(&ctx->effort) <= attainable_bits(field, true);
    return (xo_icm_cost){.work = applies ? SETUP_WORK + work : (double)INFINITY,
                         .memory_bits = players * BITS_PER_PLAYER,
                         .fraction_bits = INFINITY};
}

/* The kernel drops chances below 2^-cut and counts them as error at the top prize. This makes
 * that error small beside the least prize. */
static int choose_cut(const xo_twofold *prizes, const xo_field *field, slong accuracy) {
    int ladder_bits = 0;
    for (size_t k = 0; k < field->places; k++) {
        if (prizes[k].high != 0) {
            ladder_bits = FLINT_MAX(ladder_bits, -ilogb(prizes[k].high));
        }
    }
    const slong bits = accuracy + FLINT_MIN(ladder_bits, MOST_LADDER_BITS) +
                       (slong)FLINT_BIT_COUNT(field->players) + SPARE_BITS;
    return (int)FLINT_MIN(bits, XO_CLOCKS_MOST_CUT_BITS);
}

static bool run_part(void *data, size_t part, size_t worker, xo_context *ctx) {
    (void)worker;
    const quadrature *job = data;
    xo_race_total *totals = job->totals + part * job->race.clocks;
    return xo_race_fastest(job->twofold)(totals, &job->race, part, job->parts, ctx);
}

static void add_parts(quadrature *job, int sign) {
    arb_t sum;
    arf_t x;
    mag_t size;
    arb_init(sum);
    arf_init(x);
    mag_init(size);
    size_t player = 0;
    for (size_t c = 0; c < job->field->class_count; c++) {
        arb_zero(sum);
        for (size_t part = 0; part < job->parts; part++) {
            const xo_race_total *total = &job->totals[part * job->race.clocks + player];
            arf_set_d(x, total->sum.high);
            arb_add_arf(sum, sum, x, PRECISION);
            arf_set_d(x, total->sum.low);
            arb_add_arf(sum, sum, x, PRECISION);
            mag_set_d(size, total->error);
            arb_add_error_mag(sum, size);
        }
        arb_addmul_si(job->sums + c, sum, sign, PRECISION);
        arb_get_mag(size, sum);
        mag_add(job->sizes + c, job->sizes + c, size);
        player += job->field->classes[c].players;
    }
    arb_clear(sum);
    arf_clear(x);
    mag_clear(size);
}

/* The kernel takes no negative prize, so each sign has a race of its own. */
static bool race_for_sign(quadrature *job, const xo_twofold *prizes, int sign, xo_context *ctx) {
    xo_twofold *ladder = XO_NEW(xo_twofold, job->field->places);
    job->race.prizes = ladder;
    job->race.places = 0;
    for (size_t k = 0; k < job->field->places; k++) {
        if (sign * prizes[k].high > 0) {
            ladder[k] = (xo_twofold){sign * prizes[k].high, sign * prizes[k].low};
            job->race.places = k + 1;
        }
    }
    bool ok = true;
    if (job->race.places > 0) {
        ctx->progress = (xo_progress){"finding equities", 0, .total = job->parts};
        ok = xo_parallel(run_part, job, job->parts, ctx);
        add_parts(job, sign);
    }
    xo_free(ladder);
    return ok;
}

static bool write_equities(xo_number *equities, const quadrature *job, const mag_t slack,
                           xo_context *ctx) {
    arb_t unit;
    arb_t step;
    mag_t error;
    arb_init(unit);
    arb_init(step);
    mag_init(error);
    arf_set_mag(arb_midref(unit), job->nodes.top_prize);
    arb_set_d(step, job->nodes.step);
    arb_mul(unit, unit, step, PRECISION);
    bool ok = true;
    for (size_t c = 0; ok && c < job->field->class_count; c++) {
        arb_ptr sum = job->sums + c;
        mag_ptr size = job->sizes + c;
        arb_add_error_mag(sum, slack);
        arb_mul(sum, sum, unit, PRECISION);
        arb_get_mag(error, unit);
        mag_add(size, size, slack);
        mag_mul(size, size, error);
        xo_icm_nodes_error(error, &job->nodes, job->field->classes[c].stack, size);
        arb_add_error_mag(sum, error);
        ok = xo_number_set_ball(&equities[c], sum, job->field->doubt | XO_ROUNDED, ctx);
    }
    arb_clear(unit);
    arb_clear(step);
    mag_clear(error);
    return ok;
}

static bool integrate(xo_number *equities, quadrature *job, const xo_icm_doubles *doubles,
                      xo_context *ctx) {
    const xo_field *field = job->field;
    const xo_twofold *prizes = doubles->prizes;
    mag_t slack;
    mag_init(slack);
    /* The sum of x exp(-x) over the nodes is below 1 / step + 1. */
    mag_mul_ui(slack, doubles->prize_slack, (ulong)(1 / job->nodes.step) + 2);
    job->race = (xo_race){.rates = doubles->rates,
                          .clocks = field->players,
                          .times = doubles->times,
                          .time_count = doubles->time_count,
                          .x_error = doubles->x_error,
                          .prize_error = doubles->prize_error,
                          .cut_bits = choose_cut(prizes, field, target_bits(field, ctx))};
    job->parts =
        FLINT_MIN(MOST_PARTS, job->race.time_count * field->players / SAMPLES_PER_PART + 1);
    job->totals = XO_NEW(xo_race_total, job->parts * field->players);
    job->sums = _arb_vec_init((slong)field->class_count);
    job->sizes = _mag_vec_init((slong)field->class_count);
    const bool ok = race_for_sign(job, prizes, 1, ctx) && race_for_sign(job, prizes, -1, ctx) &&
                    write_equities(equities, job, slack, ctx);
    _arb_vec_clear(job->sums, (slong)field->class_count);
    _mag_vec_clear(job->sizes, (slong)field->class_count);
    xo_free(job->totals);
    mag_clear(slack);
    return ok;
}

bool xo_icm_float(xo_number *equities, const xo_field *field, xo_context *ctx) {
    xo_method_note(&ctx->methods, &IN_DOUBLES);
    quadrature job = {.field = field, .twofold = needs_twofold(field, ctx)};
    bool ok = xo_icm_nodes_init(&job.nodes, field, target_bits(field, ctx), ctx);
    if (ok) {
        xo_icm_doubles doubles;
        xo_icm_doubles_init(&doubles, field, &job.nodes, job.twofold);
        ok = doubles.x_error * (double)field->players <= ldexp(1, -XO_CLOCKS_MOST_BLUR_BITS)
                 ? integrate(equities, &job, &doubles, ctx)
                 : xo_imprecise(ctx, field->doubt, "the stacks are not known closely enough");
        xo_icm_doubles_clear(&doubles);
    }
    xo_icm_nodes_clear(&job.nodes);
    return ok;
}
