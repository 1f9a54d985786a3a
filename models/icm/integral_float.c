/* This file rounds the input, and adds the errors of the rule to those that the kernels of
 * numeric/ prove for their own arithmetic. docs/methods/icm-bounds.md has the whole proof. */
#include "models/icm/integral_float.h"

#include "exact/containers.h"
#include "exact/guard.h"

#include <assert.h>
#include <math.h>

/* ---- The field, rounded to doubles ----------------------------------------------------------- */

enum { PRECISION = 128, GUARD_BITS = 8 };

typedef struct {
    const xo_field *field;
    const xo_icm_plan *plan;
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

/* Divides by the power of 2 just above the scale. */
static void divide_by_scale(arb_t out, const xo_number *x, const mag_t scale) {
    fmpz_t exponent;
    fmpz_init(exponent);
    fmpz_neg(exponent, MAG_EXPREF(scale));
    xo_number_ball(out, x, PRECISION);
    arb_mul_2exp_fmpz(out, out, exponent);
    fmpz_clear(exponent);
}

static size_t table_stacks(const xo_field *field) {
    return field->table.count * field->table.seats;
}

/* Raises x_error to the relative error of this rate. */
static xo_twofold round_rate(xo_icm_doubles *out, const xo_number *stack, const source *from) {
    arb_t x;
    arb_init(x);
    divide_by_scale(x, stack, from->plan->chips);
    const xo_twofold rate = take_twofold(x, from->twofold);
    out->x_error = fmax(out->x_error, relative_loss(x, rate));
    arb_clear(x);
    return rate;
}

static void round_rates(xo_icm_doubles *out, const source *from) {
    const xo_field *field = from->field;
    for (; out->results < table_stacks(field); out->results++) {
        out->rates[out->results] = round_rate(out, &field->table.stacks[out->results], from);
    }
    const size_t end = out->results + field->players;
    for (size_t c = 0; c < field->class_count; c++) {
        const xo_stack_class *same = &field->classes[c];
        const xo_twofold rate = round_rate(out, same->stack, from);
        for (size_t i = 0; i < same->players; i++) {
            out->rates[i == 0 && !same->unwanted ? out->results++ : end - ++out->others] = rate;
        }
    }
}

/* Adds the greatest relative errors of a time and of a weight to those of `out`. */
static void round_rule(xo_icm_doubles *out, const xo_icm_rule *rule, const source *from) {
    double time_error = 0;
    double weight_error = 0;
    arb_t x;
    arb_init(x);
    for (size_t j = 0; j < rule->count; j++) {
        arb_mul_2exp_fmpz(x, rule->times + j, MAG_EXPREF(from->plan->chips));
        out->times[j] = take_twofold(x, from->twofold);
        time_error = fmax(time_error, relative_loss(x, out->times[j]));
        arb_div(x, rule->weights + j, rule->times + j, PRECISION);
        out->weights[j] = take_twofold(x, from->twofold);
        weight_error = fmax(weight_error, relative_loss(x, out->weights[j]));
    }
    arb_clear(x);
    out->x_error += time_error;
    out->prize_error += weight_error;
}

static void round_prizes(xo_icm_doubles *out, const source *from) {
    arb_t x;
    mag_t lost;
    arb_init(x);
    mag_init(lost);
    for (size_t k = 0; k < from->field->places; k++) {
        divide_by_scale(x, &from->field->prizes[k], from->plan->top_prize);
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

bool xo_icm_doubles_init(xo_icm_doubles *out, const xo_field *field, const xo_icm_plan *plan,
                         bool twofold, xo_context *ctx) {
    const source from = {field, plan, twofold};
    const slong bits = twofold ? XO_CLOCKS_TWOFOLD_BITS : XO_CLOCKS_PLAIN_BITS;
    xo_icm_rule rule;
    const bool ok = xo_icm_rule_init(&rule, plan, bits + GUARD_BITS, ctx);
    *out = (xo_icm_doubles){.rates = XO_NEW(xo_twofold, table_stacks(field) + field->players),
                            .times = XO_NEW(xo_twofold, rule.count),
                            .weights = XO_NEW(xo_twofold, rule.count),
                            .time_count = rule.count,
                            .prizes = XO_NEW(xo_twofold, field->places)};
    if (ok) {
        round_rates(out, &from);
        round_prizes(out, &from);
        round_rule(out, &rule, &from);
    }
    xo_icm_rule_clear(&rule);
    return ok;
}

void xo_icm_doubles_clear(xo_icm_doubles *doubles) {
    xo_free(doubles->rates);
    xo_free(doubles->times);
    xo_free(doubles->weights);
    xo_free(doubles->prizes);
    mag_clear(doubles->prize_slack);
}

/* ---- The integral ---------------------------------------------------------------------------- */

static const xo_method IN_DOUBLES = {
    "Gauss's rule on ICM's integral, in floating point",
    "the rule, the tail, dropped coefficients, exp, rounding and underflow are each bounded",
    "docs/methods/icm-bounds.md"};

enum {
    WIDEST_SPREAD_BITS = 400, /* with the accuracy and the field, within XO_CLOCKS_RANGE_BITS */
    ROUNDINGS_PER_PLAYER = 6, /* an estimate; the kernel counts them */
    OTHER_ROUNDINGS = 200,
    CENTRING_BITS = 3, /* that the kernel gains when prizes fall as a power of the place */
    SPARE_BITS = 4,
    MOST_LADDER_BITS = 24,
    MOST_PARTS = 8,
    SAMPLES_PER_PART = 250000,
    SETUP_WORK = 1000000,
    PLAIN_WORK = 15, /* for one player at one node */
    TWOFOLD_WORK = 100,
    BITS_PER_PLAYER = 16000,
};

typedef struct {
    const xo_field *field;
    xo_icm_plan plan;
    bool twofold;
    xo_race race;
    size_t parts;
    size_t results;
    xo_race_total *totals; /* for each part, those of the results */
} quadrature;

/* The relative accuracy that the arithmetic can reach after all its roundings. */
static slong attainable_bits(const xo_field *field, bool twofold) {
    const double roundings = ROUNDINGS_PER_PLAYER * (double)xo_field_size(field) + OTHER_ROUNDINGS;
    return (twofold ? XO_CLOCKS_TWOFOLD_BITS : XO_CLOCKS_PLAIN_BITS) + CENTRING_BITS -
           (slong)ceil(log2(roundings));
}

static bool needs_twofold(const xo_field *field, const xo_context *ctx) {
    return xo_icm_frugal_accuracy(&ctx->effort) > attainable_bits(field, false);
}

/* One result near a rounding boundary costs a second attempt, so many results get more bits. */
static slong target_bits(const xo_field *field, const xo_context *ctx) {
    const slong wanted = xo_icm_frugal_accuracy(&ctx->effort) +
                         (slong)FLINT_BIT_COUNT(xo_field_wanted(field) + field->table.count);
    return FLINT_MIN(wanted, attainable_bits(field, needs_twofold(field, ctx))) + SPARE_BITS;
}

/* About log2 of the largest stack over the least that is not empty. */
static double spread_bits(const xo_field *field) {
    arb_t stack;
    mag_ptr scratch = _mag_vec_init(3);
    mag_ptr size = scratch;
    mag_ptr least = scratch + 1;
    mag_ptr most = scratch + 2;
    arb_init(stack);
    mag_inf(least);
    for (size_t i = 0; i < field->class_count + table_stacks(field); i++) {
        const xo_number *chips = i < field->class_count
                                     ? field->classes[i].stack
                                     : &field->table.stacks[i - field->class_count];
        if (!xo_number_is_zero(chips)) {
            xo_number_ball(stack, chips, MAG_BITS);
            arf_get_mag(size, arb_midref(stack));
            mag_min(least, least, size);
            mag_max(most, most, size);
        }
    }
    mag_div(most, most, least);
    const double bits = mag_get_d_log2_approx(most);
    arb_clear(stack);
    _mag_vec_clear(scratch, 3);
    return bits;
}

xo_icm_cost xo_icm_float_cost(const xo_field *field, const xo_context *ctx) {
    const double spread = spread_bits(field);
    const double players = (double)xo_field_size(field);
    const double nats = (double)target_bits(field, ctx) * M_LN2;
    const double places = (double)field->places;
    /* The body is about as long as the spread of the stacks that are paid. */
    const double nodes = sqrt((places + nats) * nats / 2) * (1 + spread * M_LN2 * places / players);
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
                       (slong)FLINT_BIT_COUNT(xo_field_size(field)) + SPARE_BITS;
    return (int)FLINT_MIN(bits, XO_CLOCKS_MOST_CUT_BITS);
}

static bool run_part(void *data, size_t part, size_t worker, xo_context *ctx) {
    (void)worker;
    const quadrature *job = data;
    xo_race_total *totals = job->totals + part * job->results;
    return xo_race_fastest(job->twofold)(totals, &job->race, part, job->parts, ctx);
}

/* Adds up the parts for the result of that rank, in the scale of the kernel's prizes. */
static void add_parts(arb_t sum, const quadrature *job, size_t rank) {
    arf_t x;
    mag_t error;
    arf_init(x);
    mag_init(error);
    arb_zero(sum);
    for (size_t part = 0; part < job->parts; part++) {
        const xo_race_total *total = &job->totals[part * job->results + rank];
        arf_set_d(x, total->sum.high);
        arb_add_arf(sum, sum, x, PRECISION);
        if (job->twofold) {
            arf_set_d(x, total->sum.low);
            arb_add_arf(sum, sum, x, PRECISION);
        }
        mag_set_d(error, total->error);
        arb_add_error_mag(sum, error);
    }
    arf_clear(x);
    mag_clear(error);
}

/* Moving each prize by at most the slack moves an equity by no more. */
static bool write_equity(xo_number *equity, const xo_number *stack, size_t rank,
                         const quadrature *job, const mag_t slack, xo_context *ctx) {
    arb_t x;
    mag_t size;
    mag_t error;
    arb_init(x);
    mag_init(size);
    mag_init(error);
    xo_number_ball(x, stack, MAG_BITS);
    arb_get_mag(size, x);
    xo_icm_plan_error(error, &job->plan, size);
    add_parts(x, job, rank);
    arb_add_error_mag(x, slack);
    arb_mul_2exp_fmpz(x, x, MAG_EXPREF(job->plan.top_prize));
    arb_add_error_mag(x, error);
    const bool ok = xo_number_set_ball(equity, x, job->field->doubt | XO_ROUNDED, ctx);
    arb_clear(x);
    mag_clear(size);
    mag_clear(error);
    return ok;
}

static bool write_equities(xo_number *equities, const quadrature *job, const mag_t slack,
                           xo_context *ctx) {
    const xo_field *field = job->field;
    bool ok = true;
    for (size_t i = 0; ok && i < table_stacks(field); i++) {
        ok = write_equity(&equities[i], &field->table.stacks[i], i, job, slack, ctx);
    }
    for (size_t c = 0, rank = 0; ok && c < field->class_count; c++) {
        ok = field->classes[c].unwanted ||
             write_equity(&equities[c], field->classes[c].stack, rank++, job, slack, ctx);
    }
    return ok;
}

static bool integrate(xo_number *equities, quadrature *job, const xo_icm_doubles *doubles,
                      xo_context *ctx) {
    const xo_field *field = job->field;
    if (doubles->x_error * (double)xo_field_size(field) > ldexp(1, -XO_CLOCKS_MOST_BLUR_BITS)) {
        return xo_imprecise(ctx, field->doubt, "the stacks are not known closely enough");
    }
    const size_t variants = FLINT_MAX(1, field->table.count);
    job->results = doubles->results;
    job->race = (xo_race){.rates = doubles->rates,
                          .wanted = doubles->results / variants,
                          .variants = variants,
                          .other_rates = doubles->rates + doubles->results,
                          .others = doubles->others,
                          .prizes = doubles->prizes,
                          .places = field->places,
                          .times = doubles->times,
                          .weights = doubles->weights,
                          .time_count = doubles->time_count,
                          .x_error = doubles->x_error,
                          .prize_error = doubles->prize_error,
                          .cut_bits = choose_cut(doubles->prizes, field, target_bits(field, ctx))};
    job->parts = FLINT_MIN(
        MOST_PARTS,
        doubles->time_count * (doubles->results + doubles->others) / SAMPLES_PER_PART + 1);
    job->totals = XO_NEW(xo_race_total, job->parts * job->results);
    ctx->progress = (xo_progress){"finding equities", 0, .total = job->parts};
    const bool ok = xo_parallel(run_part, job, job->parts, ctx) &&
                    write_equities(equities, job, doubles->prize_slack, ctx);
    xo_free(job->totals);
    return ok;
}

bool xo_icm_float(xo_number *equities, const xo_field *field, xo_context *ctx) {
    assert(field->table.count == 0 || xo_field_wanted(field) == 0);
    xo_method_note(&ctx->methods, &IN_DOUBLES);
    quadrature job = {.field = field, .twofold = needs_twofold(field, ctx)};
    bool ok = xo_icm_plan_init(&job.plan, field, target_bits(field, ctx), ctx);
    if (ok) {
        xo_icm_doubles doubles;
        ok = xo_icm_doubles_init(&doubles, field, &job.plan, job.twofold, ctx) &&
             integrate(equities, &job, &doubles, ctx);
        xo_icm_doubles_clear(&doubles);
    }
    xo_icm_plan_clear(&job.plan);
    return ok;
}
