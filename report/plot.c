#include "report/plot.h"

#include <math.h>

enum { BITS = 192, MOST_STEPS = 6, PLAIN_ZEROS = 6, TEN = 10 };

typedef struct {
    arb_t low;
    arb_t high;
} extent;

static void scale_by_ten(arb_t x, const fmpz_t exponent) {
    arb_t power;
    arb_init(power);
    arb_set_ui(power, TEN);
    arb_pow_fmpz(power, power, exponent, BITS + (slong)fmpz_bits(exponent));
    arb_mul(x, x, power, BITS);
    arb_clear(power);
}

/* The variable keeps its exact value, since neighbours may share all the digits shown. */
static void read_cell(arb_t out, const xo_result *cell, bool variable) {
    if (variable) {
        arb_set_fmpq(out, cell->fraction, BITS);
    } else {
        arb_set_fmpz(out, cell->rounded.nearest.mantissa);
        scale_by_ten(out, cell->rounded.nearest.exponent);
    }
}

static void include(extent *range, const arb_t x) {
    arb_min(range->low, range->low, x, BITS);
    arb_max(range->high, range->high, x, BITS);
}

/* A single value is drawn against zero, and zero against one. */
static void open_up(extent *range, bool from_zero) {
    arb_t x;
    arb_init(x);
    if (from_zero || arb_overlaps(range->low, range->high)) {
        include(range, x);
    }
    if (arb_overlaps(range->low, range->high)) {
        arb_one(range->high);
    }
    arb_clear(x);
}

/* The least of 1, 2 and 5 times a power of ten that covers the range in MOST_STEPS. */
static void choose_step(xo_decimal *step, const extent *range) {
    arb_t size;
    arb_init(size);
    arb_sub(size, range->high, range->low, BITS);
    arb_get_mid_arb(size, size);
    arb_div_ui(size, size, MOST_STEPS, BITS);
    const slong bits = BITS + (slong)fmpz_bits(ARF_EXPREF(arb_midref(size)));
    arb_log_base_ui(size, size, TEN, bits);
    xo_float_whole(step->exponent, arb_midref(size), ARF_RND_FLOOR);
    arb_sub_fmpz(size, size, step->exponent, bits);
    const double leading = pow(TEN, arf_get_d(arb_midref(size), ARF_RND_NEAR));
    fmpz_set_ui(step->mantissa, leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : TEN);
    arb_clear(size);
}

/* The whole number of steps on that side of x; one within x's bounds counts as x. */
static void count_steps(fmpz_t out, const arb_t x, const arb_t step, bool above) {
    arb_t ratio;
    arb_init(ratio);
    arb_div(ratio, x, step, BITS);
    const arf_rnd_t side = above ? ARF_RND_CEIL : ARF_RND_FLOOR;
    const bool tiny = arf_cmpabs_2exp_si(arb_midref(ratio), -BITS) < 0;
    xo_float_whole(out, arb_midref(ratio), tiny || arb_contains_int(ratio) ? ARF_RND_NEAR : side);
    arb_clear(ratio);
}

static char *tick_label(const fmpz_t steps, const xo_decimal *step) {
    if (fmpz_is_zero(steps)) {
        return xo_string_copy("0");
    }
    const fmpz_t ten = {TEN};
    xo_decimal tick = {0};
    fmpz_mul(tick.mantissa, steps, step->mantissa);
    fmpz_add_si(tick.exponent, step->exponent, fmpz_remove(tick.mantissa, tick.mantissa, ten));
    const bool plain = fmpz_cmp_si(step->exponent, -PLAIN_ZEROS) >= 0 &&
                       fmpz_cmp_si(step->exponent, PLAIN_ZEROS) < 0;
    xo_text text = {0};
    xo_decimal_write(&text, &tick, plain ? XO_PLACES : XO_DIGITS);
    xo_decimal_clear(&tick);
    return xo_text_take(&text);
}

static double place_in(const extent *range, const arb_t x) {
    arb_t part;
    arb_t whole;
    arb_init(part);
    arb_init(whole);
    arb_sub(part, x, range->low, BITS);
    arb_sub(whole, range->high, range->low, BITS);
    arf_div(arb_midref(part), arb_midref(part), arb_midref(whole), BITS, ARF_RND_NEAR);
    const double place = arf_get_d(arb_midref(part), ARF_RND_NEAR);
    arb_clear(part);
    arb_clear(whole);
    return fmin(1, fmax(0, place));
}

/* Widens the range to round ends, and marks each step. */
static void mark_axis(xo_axis *axis, extent *range) {
    xo_decimal step = {0};
    fmpz_t at = {0};
    fmpz_t last = {0};
    arb_t size;
    arb_t x;
    arb_init(size);
    arb_init(x);
    choose_step(&step, range);
    arb_set_fmpz(size, step.mantissa);
    scale_by_ten(size, step.exponent);
    count_steps(at, range->low, size, false);
    count_steps(last, range->high, size, true);
    arb_mul_fmpz(range->low, size, at, BITS);
    arb_mul_fmpz(range->high, size, last, BITS);
    axis->zero = place_in(range, x);
    for (; fmpz_cmp(at, last) <= 0; fmpz_add_ui(at, at, 1)) {
        arb_mul_fmpz(x, size, at, BITS);
        *XO_PUSH(axis->ticks) = (xo_tick){place_in(range, x), tick_label(at, &step)};
    }
    arb_clear(size);
    arb_clear(x);
    fmpz_clear(at);
    fmpz_clear(last);
    xo_decimal_clear(&step);
}

static void lay_out_axis(xo_plot *plot, bool variable) {
    const xo_table *points = &plot->points;
    arb_ptr values = _arb_vec_init((slong)points->cells.count);
    XO_ARRAY(size_t) own = {0};
    for (size_t i = 0; i < points->cells.count; i++) {
        if ((i % points->columns.count == 0) == variable &&
            points->cells.items[i].kind == XO_RESULT_NUMBER) {
            read_cell(values + i, &points->cells.items[i], variable);
            *XO_PUSH(own) = i;
        }
    }
    extent range;
    arb_init(range.low);
    arb_init(range.high);
    for (size_t i = 0; i < own.count; i++) {
        if (i == 0) {
            arb_set(range.low, values + own.items[i]);
            arb_set(range.high, range.low);
        }
        include(&range, values + own.items[i]);
    }
    open_up(&range, plot->bars && !variable);
    mark_axis(variable ? &plot->across : &plot->up, &range);
    for (size_t i = 0; i < own.count; i++) {
        plot->places[own.items[i]] = place_in(&range, values + own.items[i]);
    }
    arb_clear(range.low);
    arb_clear(range.high);
    xo_free(own.items);
    _arb_vec_clear(values, (slong)points->cells.count);
}

void xo_plot_lay_out(xo_plot *plot) {
    plot->places = XO_NEW(double, plot->points.cells.count);
    for (size_t i = 0; i < plot->points.cells.count; i++) {
        plot->places[i] = NAN;
    }
    lay_out_axis(plot, true);
    lay_out_axis(plot, false);
}

int xo_axis_label_length(const xo_axis *axis) {
    size_t most = 0;
    for (size_t i = 0; i < axis->ticks.count; i++) {
        most = FLINT_MAX(most, strlen(axis->ticks.items[i].label));
    }
    return (int)most;
}
