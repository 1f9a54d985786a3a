#include "models/icm/doubles.h"

#include "exact/memory.h"

#include <math.h>

enum { PRECISION = 128 };

typedef struct {
    const xo_field *field;
    const xo_icm_nodes *nodes;
    bool twofold;
} source;

/* Rounds x, and leaves in it what the rounding lost. */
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

/* This and the next return the relative error. */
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
