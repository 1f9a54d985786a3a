/* With period P, damping D, N frequencies and s = (D + 2 pi i k) / P, each side is
 *
 *     S(x) = (2 / N) Re sum over k < N of W(k / N) e^(s x) E e^(-s T),   halved at k = 0.
 *
 * The minorant has W(t) = (1 - t + i c) w(t) - i c w(0), where w(t) = 1 / (e^(D / N + 2 pi i t) -
 * 1) and c = D / (2 pi N). The majorant has 1 - t more. */
#include "models/chain/fourier_series.h"

#include "exact/guard.h"

#include <assert.h>
#include <float.h>
#include <math.h>

/* An angle of 2^40 turns, and a power less 1 as small as 2^-40, keep far more than 53 bits. */
enum { PRECISION = 192, SIDES = 2 };

/* The digits of k, least first. The first two count within a block, and the others count blocks. */
typedef enum { INNER, OUTER, POINT, JOB, DIGITS } digit;
enum { POINT_BITS = 6, JOBS = (1 << XO_BLOCK_BITS) / XO_POINTS };
_Static_assert(XO_POINTS == 1 << POINT_BITS, "a job has a block for each point");

typedef struct {
    xo_complex value;
    xo_complex less_one; /* rounded on its own, so that nothing cancels */
} power;

/* e^(s y) for one y is the product of an entry for each digit of k. POINT's has the modulus. */
typedef struct {
    power *of[DIGITS];
} powers;

typedef struct {
    xo_points of[SIDES][XO_MOST_MOMENTS];
} moments;

struct xo_fourier_series {
    const xo_fourier_plan *plan;
    mag_t size, error; /* bounds on the sum of the moduli of the terms, and on their rounding */
    moments sums[JOBS];
};

/* The place of a digit in k, as a power of 2; for DIGITS, that of N. */
static int place_of(const xo_fourier_plan *plan, digit d) {
    const int block = plan->bits - XO_BLOCK_BITS;
    const int places[] = {0, block / 2, block, block + POINT_BITS, plan->bits};
    return places[d];
}

static size_t base_of(const xo_fourier_plan *plan, digit d) {
    return (size_t)1 << (place_of(plan, d + 1) - place_of(plan, d));
}

/* The frequencies that are found in balls. They are all in the first job. */
static size_t low_count(const xo_fourier_plan *plan) {
    enum { MOST_LOW_BITS = 9 };
    return plan->long_play ? (size_t)1 << FLINT_MIN(MOST_LOW_BITS, place_of(plan, JOB)) : 0;
}

/* ---- Powers ---- */

static xo_complex round_complex(const acb_t z) {
    return (xo_complex){arf_get_d(arb_midref(acb_realref(z)), ARF_RND_NEAR),
                        arf_get_d(arb_midref(acb_imagref(z)), ARF_RND_NEAR)};
}

/* Here and below, y is in periods. */
static void modulus_of(arb_t out, const xo_fourier_plan *plan, const arb_t y) {
    arb_mul_ui(out, y, plan->damping, PRECISION);
    arb_exp(out, out, PRECISION);
}

static power *new_powers(const xo_fourier_plan *plan, digit d, const arb_t y, const arb_t modulus) {
    const size_t count = base_of(plan, d);
    power *table = XO_NEW(power, count);
    acb_ptr exact = _acb_vec_init((slong)count);
    acb_t z;
    acb_init(z);
    arb_mul_2exp_si(acb_realref(z), y, place_of(plan, d) + 1);
    acb_exp_pi_i(z, z, PRECISION);
    _acb_vec_set_powers(exact, z, (slong)count, PRECISION);
    for (size_t i = 0; i < count; i++) {
        if (d == POINT) {
            acb_mul_arb(&exact[i], &exact[i], modulus, PRECISION);
        }
        acb_sub_ui(z, &exact[i], 1, PRECISION);
        table[i] = (power){round_complex(&exact[i]), round_complex(z)};
    }
    acb_clear(z);
    _acb_vec_clear(exact, (slong)count);
    return table;
}

/* The y of each amount of the transform, and its modulus. The first is the middle of the window,
 * half a unit up so that no total is on the step. Amounts above the window count as infinite. */
static void read_amounts(arb_ptr ys, arb_ptr moduli, const xo_fourier_plan *plan) {
    for (size_t i = 0; i < plan->transform->amounts.count; i++) {
        const fmpz *amount = &plan->transform->amounts.items[i];
        if (i == 0) {
            arb_set_fmpz(ys, plan->low);
            arb_add_fmpz(ys, ys, plan->high, PRECISION);
            arb_add_ui(ys, ys, 1, PRECISION);
            arb_mul_2exp_si(ys, ys, -1);
        } else if (fmpz_cmp(amount, plan->high) <= 0) {
            arb_sub_fmpz(&ys[i], &ys[i], amount, PRECISION);
        } else {
            continue;
        }
        arb_div_fmpz(&ys[i], &ys[i], plan->period, PRECISION);
        modulus_of(&moduli[i], plan, &ys[i]);
    }
}

/* How far a total is from the middle of the window. */
static void offset_of(arb_t y, const xo_fourier_plan *plan, const fmpz_t total) {
    fmpz_t twice;
    fmpz_init(twice);
    fmpz_mul_2exp(twice, total, 1);
    fmpz_sub(twice, twice, plan->low);
    fmpz_sub(twice, twice, plan->high);
    arb_fmpz_div_fmpz(y, twice, plan->period, PRECISION);
    arb_mul_2exp_si(y, y, -1);
    fmpz_clear(twice);
}

/* ---- Rounding ---- */

/* Roundings of the terms, against the bound on the sum of their moduli, beside those of the
 * transform and of the sums within a block: 64 for its
 * weight, 8 for its moment, 32 for Horner's rule and 2 (64 + 4) for the sums of the blocks. */
enum { TERM_ROUNDINGS = 240 };

/* (2 / N) sum |W| <= 5 + bits / 2, as |w(t)| <= 1 / hypot(D / N, 4 min(t, 1 - t)). */
void xo_fourier_bound_terms(mag_t size, mag_t error, const xo_fourier_plan *plan) {
    mag_t factor;
    mag_init(factor);
    const size_t roundings = TERM_ROUNDINGS + base_of(plan, INNER) + base_of(plan, OUTER);
    mag_set_ui_2exp_si(factor, roundings + 1, -DBL_MANT_DIG);
    mag_addmul(error, size, factor);
    mag_set_ui_2exp_si(factor, 10 + (ulong)plan->bits, -1);
    mag_mul(size, size, factor);
    mag_mul(error, error, factor);
    mag_clear(factor);
}

static void bound_transform(mag_t size, mag_t error, const xo_fourier_plan *plan,
                            const double *peaks) {
    const slong count = (slong)plan->transform->amounts.count;
    arb_ptr ys = _arb_vec_init(count);
    arb_ptr moduli = _arb_vec_init(count);
    read_amounts(ys, moduli, plan);
    xo_transform_bound(size, error, plan->transform, moduli, peaks);
    _arb_vec_clear(ys, count);
    _arb_vec_clear(moduli, count);
}

/* In periods, from the middle to the top. */
static double half_window(const xo_fourier_plan *plan) {
    arb_t y;
    arb_init(y);
    offset_of(y, plan, plan->high);
    const double half = arf_get_d(arb_midref(y), ARF_RND_NEAR);
    arb_clear(y);
    return half;
}

double xo_fourier_rounding(const xo_fourier_plan *plan) {
    mag_t size, error;
    mag_init(size);
    mag_init(error);
    bound_transform(size, error, plan, NULL);
    /* The error of a loop falls as the square of the frequency. */
    const double fall = 1 + 2 * M_PI * (double)low_count(plan) / XO_MOST_DAMPING;
    mag_div_ui(error, error, (ulong)(fall * fall));
    xo_fourier_bound_terms(size, error, plan);
    const double rounding = mag_get_d(error) * exp((double)plan->damping * half_window(plan));
    mag_clear(size);
    mag_clear(error);
    return rounding;
}

/* A block of B frequencies turns by at most pi B y, and (pi / 64)^8 / 8! is 2^-50. */
int xo_fourier_most_bits(const xo_fourier_plan *plan) {
    enum { TURN_BITS = 6 };
    return XO_BLOCK_BITS + FLINT_MAX(0, -ilogb(half_window(plan) + DBL_EPSILON) - 1 - TURN_BITS);
}

/* ---- Summing ---- */

typedef struct {
    xo_fourier_series *series;
    size_t count;   /* of amounts; the powers of one cell, P / N, come after theirs */
    powers *powers; /* of each */
    xo_points *bases;
    xo_points *high_bases; /* the same, but 0 at the points that start at a low frequency */
    xo_complex *low_values;
    double *peaks;           /* of the transform's steps, for each worker */
    xo_points cell_less_one; /* for POINT */
    xo_points starts;        /* of each point's block, over N */
    double c, c_w0;
} summation;

/* Workers keep their peaks on different lines of the cache. */
static size_t peak_pitch(const xo_transform *transform) {
    enum { GAP = 16 };
    return transform->steps.count + GAP;
}

/* What the points share at one step through their blocks. */
typedef struct {
    xo_complex cell_less_one; /* for the digits other than POINT */
    double rest;              /* 1 - t, for the first point */
    double place;             /* within the block, between -1 and 1 */
} shared_step;

XO_INLINE void add_terms(moments *sums, const summation *s, const xo_points *values,
                         shared_step step) {
    const xo_points *cell = &s->bases[s->count];
    const xo_complex by = step.cell_less_one;
    const size_t count = s->series->plan->moments;
    for (size_t i = 0; i < XO_VECTORS; i++) {
        const xo_lanes d_re = cell->re[i] * by.re - cell->im[i] * by.im + s->cell_less_one.re[i];
        const xo_lanes d_im = cell->re[i] * by.im + cell->im[i] * by.re + s->cell_less_one.im[i];
        const xo_lanes scale = 1 / (d_re * d_re + d_im * d_im);
        const xo_lanes rest = step.rest - s->starts.re[i];
        const xo_lanes w_re = (rest * d_re + s->c * d_im) * scale;
        const xo_lanes w_im = (s->c * d_re - rest * d_im) * scale - s->c_w0;
        xo_lanes low_re = w_re * values->re[i] - w_im * values->im[i];
        xo_lanes low_im = w_re * values->im[i] + w_im * values->re[i];
        xo_lanes high_re = low_re + rest * values->re[i];
        xo_lanes high_im = low_im + rest * values->im[i];
        for (size_t j = 0; j < count; j++) {
            sums->of[0][j].re[i] += low_re;
            sums->of[0][j].im[i] += low_im;
            sums->of[1][j].re[i] += high_re;
            sums->of[1][j].im[i] += high_im;
            low_re *= step.place;
            low_im *= step.place;
            high_re *= step.place;
            high_im *= step.place;
        }
    }
}

XO_WIDE_TARGET static void add_terms_wide(moments *sums, const summation *s,
                                          const xo_points *values, shared_step step) {
    add_terms(sums, s, values, step);
}

/* Adds the part to the sums, and empties it. */
static void gather(moments *sums, moments *part, size_t count) {
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t j = 0; j < count; j++) {
            for (size_t i = 0; i < XO_VECTORS; i++) {
                sums->of[side][j].re[i] += part->of[side][j].re[i];
                sums->of[side][j].im[i] += part->of[side][j].im[i];
            }
            part->of[side][j] = (xo_points){0};
        }
    }
}

/* a b - 1 = (a - 1) + a (b - 1) */
static xo_complex product_less_one(power a, xo_complex b_less_one) {
    const xo_complex product = xo_complex_mul(a.value, b_less_one);
    return (xo_complex){a.less_one.re + product.re, a.less_one.im + product.im};
}

static shared_step step_at(const summation *s, size_t job, size_t outer, size_t inner) {
    const xo_fourier_plan *plan = s->series->plan;
    const powers *cell = &s->powers[s->count];
    const double block = (double)(base_of(plan, INNER) * base_of(plan, OUTER));
    const double k = (double)(outer * base_of(plan, INNER) + inner);
    return (shared_step){
        product_less_one(cell->of[JOB][job],
                         product_less_one(cell->of[OUTER][outer], cell->of[INNER][inner].less_one)),
        1 - ((double)job + k / block / XO_POINTS) / JOBS, (2 * k + 1 - block) / block};
}

/* The transform at the k-th frequency of each block of a job. */
static xo_points *values_at(xo_points *registers, double *peaks, const summation *s,
                            const xo_complex *turns, size_t job, size_t k) {
    const xo_fourier_plan *plan = s->series->plan;
    const size_t lows = job == 0 ? low_count(plan) : 0;
    xo_points *values = xo_transform_run(registers, peaks, plan->transform,
                                         k < lows ? s->high_bases : s->bases, turns);
    for (size_t point = 0, low = k; low < lows; low += (size_t)1 << place_of(plan, POINT)) {
        xo_points_set(values, point++, s->low_values[low]);
    }
    if (job == 0 && k == 0) {
        values->re[0][0] /= 2;
    }
    return values;
}

/* A power is four rounded entries and two products before the transform takes it: 4 + 2 sqrt(5)
 * roundings, within XO_POWER_ROUNDINGS. */
static bool sum_job(void *data, size_t job, size_t worker, xo_context *ctx) {
    const summation *s = data;
    const xo_fourier_plan *plan = s->series->plan;
    const xo_transform *transform = plan->transform;
    const size_t inners = base_of(plan, INNER);
    void *store = XO_NEW(xo_points, transform->registers + 1);
    xo_points *registers = xo_points_align(store);
    xo_complex *slow_turns = XO_NEW(xo_complex, s->count);
    xo_complex *turns = XO_NEW(xo_complex, s->count);
    double *peaks = &s->peaks[worker * peak_pitch(transform)];
    _Alignas(sizeof(xo_lanes)) moments part = {0};
    bool ok = true;
    for (size_t outer = 0; ok && outer < base_of(plan, OUTER); outer++) {
        for (size_t i = 0; i < s->count; i++) {
            const powers *p = &s->powers[i];
            slow_turns[i] = xo_complex_mul(p->of[JOB][job].value, p->of[OUTER][outer].value);
        }
        for (size_t inner = 0; inner < inners; inner++) {
            for (size_t i = 0; i < s->count; i++) {
                turns[i] = xo_complex_mul(slow_turns[i], s->powers[i].of[INNER][inner].value);
            }
            const xo_points *values =
                values_at(registers, peaks, s, turns, job, outer * inners + inner);
            if (xo_has_wide_lanes()) {
                add_terms_wide(&part, s, values, step_at(s, job, outer, inner));
            } else {
                add_terms(&part, s, values, step_at(s, job, outer, inner));
            }
        }
        gather(&s->series->sums[job], &part, plan->moments);
        ok = xo_work(ctx, inners * transform->steps.count);
    }
    xo_free(turns);
    xo_free(slow_turns);
    xo_free(store);
    return ok;
}

/* Also raises the series' size and error to those of these values. */
static bool find_low_values(summation *s, arb_srcptr ys, arb_srcptr moduli, xo_context *ctx) {
    const xo_fourier_plan *plan = s->series->plan;
    acb_ptr at = _acb_vec_init((slong)s->count);
    acb_t value, rounded;
    mag_t most;
    acb_init(value);
    acb_init(rounded);
    mag_init(most);
    bool ok = true;
    for (size_t k = 0; ok && k < low_count(plan); k++) {
        for (size_t i = 0; i < s->count; i++) {
            acb_set_arb(value, &ys[i]);
            acb_mul_ui(value, value, 2 * k, PRECISION);
            acb_exp_pi_i(value, value, PRECISION);
            acb_mul_arb(&at[i], value, &moduli[i], PRECISION);
        }
        xo_transform_enclose(value, plan->transform, at, PRECISION);
        s->low_values[k] = round_complex(value);
        acb_set_d_d(rounded, s->low_values[k].re, s->low_values[k].im);
        acb_get_mag(most, rounded);
        mag_max(s->series->size, s->series->size, most);
        acb_sub(value, value, rounded, PRECISION);
        acb_get_mag(most, value);
        mag_max(s->series->error, s->series->error, most);
        ok = xo_work(ctx, plan->transform->steps.count);
    }
    acb_clear(value);
    acb_clear(rounded);
    mag_clear(most);
    _acb_vec_clear(at, (slong)s->count);
    return ok;
}

static bool prepare(summation *s, xo_context *ctx) {
    const xo_fourier_plan *plan = s->series->plan;
    const slong count = (slong)s->count + 1;
    arb_ptr ys = _arb_vec_init(count);
    arb_ptr moduli = _arb_vec_init(count);
    read_amounts(ys, moduli, plan);
    arb_one(&ys[s->count]);
    arb_mul_2exp_si(&ys[s->count], &ys[s->count], -plan->bits);
    modulus_of(&moduli[s->count], plan, &ys[s->count]);
    bool ok = find_low_values(s, ys, moduli, ctx);
    for (size_t i = 0; ok && i <= s->count; i++) {
        for (digit d = INNER; d < DIGITS; d++) {
            s->powers[i].of[d] = new_powers(plan, d, &ys[i], &moduli[i]);
            ok = ok && xo_work(ctx, base_of(plan, d));
        }
        for (size_t point = 0; point < XO_POINTS; point++) {
            const xo_complex base = s->powers[i].of[POINT][point].value;
            const bool low = point << place_of(plan, POINT) < low_count(plan);
            xo_points_set(&s->bases[i], point, base);
            xo_points_set(&s->high_bases[i], point, low ? (xo_complex){0} : base);
        }
    }
    for (size_t point = 0; ok && point < XO_POINTS; point++) {
        xo_points_set(&s->cell_less_one, point, s->powers[s->count].of[POINT][point].less_one);
        xo_points_set(&s->starts, point, (xo_complex){ldexp((double)point, -XO_BLOCK_BITS), 0});
    }
    s->c = ldexp((double)plan->damping / M_PI, -plan->bits - 1);
    s->c_w0 = ok ? s->c / xo_points_get(&s->cell_less_one, 0).re : 0;
    _arb_vec_clear(ys, count);
    _arb_vec_clear(moduli, count);
    return ok;
}

static void bound_series(const summation *s, size_t workers) {
    xo_fourier_series *series = s->series;
    const xo_transform *transform = series->plan->transform;
    for (size_t worker = 1; worker < workers; worker++) {
        for (size_t i = 0; i < transform->steps.count; i++) {
            s->peaks[i] = fmax(s->peaks[i], s->peaks[worker * peak_pitch(transform) + i]);
        }
    }
    mag_t size, error;
    mag_init(size);
    mag_init(error);
    bound_transform(size, error, series->plan, s->peaks);
    mag_max(series->size, series->size, size);
    mag_max(series->error, series->error, error);
    xo_fourier_bound_terms(series->size, series->error, series->plan);
    mag_clear(size);
    mag_clear(error);
}

bool xo_fourier_series_new(xo_fourier_series **out, const xo_fourier_plan *plan, xo_context *ctx) {
    assert(plan->bits >= XO_BLOCK_BITS && plan->moments >= 1 && plan->moments <= XO_MOST_MOMENTS);
    assert(plan->damping >= XO_LEAST_DAMPING && plan->damping <= XO_MOST_DAMPING);
    assert(fmpz_cmp(plan->low, plan->high) <= 0 && fmpz_cmp(plan->high, plan->period) < 0);
    xo_fourier_series *series = *out = XO_NEW(xo_fourier_series, 1);
    series->plan = plan;
    const size_t count = plan->transform->amounts.count;
    void *store = XO_NEW(xo_points, 2 * (count + 1) + 1);
    xo_points *bases = xo_points_align(store);
    const size_t workers = xo_workers(JOBS, ctx);
    summation s = {series,
                   count,
                   XO_NEW(powers, count + 1),
                   bases,
                   bases + count + 1,
                   XO_NEW(xo_complex, low_count(plan)),
                   .peaks = XO_NEW(double, workers *peak_pitch(plan->transform))};
    ctx->progress = (xo_progress){"bracketing a total", .total = JOBS};
    const bool ok = prepare(&s, ctx) && xo_parallel(sum_job, &s, JOBS, ctx);
    bound_series(&s, workers);
    for (size_t i = 0; i <= count; i++) {
        for (digit d = INNER; d < DIGITS; d++) {
            xo_free(s.powers[i].of[d]);
        }
    }
    xo_free(s.powers);
    xo_free(s.low_values);
    xo_free(s.peaks);
    xo_free(store);
    return ok;
}

void xo_fourier_series_free(xo_fourier_series *series) {
    if (series) {
        mag_clear(series->size);
        mag_clear(series->error);
        xo_free(series);
    }
}

/* ---- Reading it ---- */

/* The sum over blocks of e^(s y) at the block's first k, times sum_j moment_j (i angle)^j / j!. */
static xo_complex sum_blocks(const xo_fourier_series *series, const arb_t y, const arb_t modulus,
                             double angle, bool upper) {
    const xo_fourier_plan *plan = series->plan;
    power *of_point = new_powers(plan, POINT, y, modulus);
    power *of_job = new_powers(plan, JOB, y, modulus);
    xo_complex total = {0};
    for (size_t job = 0; job < JOBS; job++) {
        xo_complex sum = {0};
        for (size_t point = 0; point < XO_POINTS; point++) {
            xo_complex block = {0};
            for (size_t j = plan->moments; j > 0; j--) {
                const xo_complex moment = xo_points_get(&series->sums[job].of[upper][j - 1], point);
                const double by = angle / (double)j;
                block = (xo_complex){moment.re - block.im * by, moment.im + block.re * by};
            }
            block = xo_complex_mul(block, of_point[point].value);
            sum = (xo_complex){sum.re + block.re, sum.im + block.im};
        }
        sum = xo_complex_mul(sum, of_job[job].value);
        total = (xo_complex){total.re + sum.re, total.im + sum.im};
    }
    xo_free(of_point);
    xo_free(of_job);
    return total;
}

/* S at an offset y. No k turns by more than a = pi (B - 1) |y| from the middle of its block of B.
 * So Taylor's series leaves out at most a^m / m! of a term, and enlarges its rounding by e^a. */
static void enclose_side(arb_t out, const xo_fourier_series *series, const arb_t y, bool upper) {
    const xo_fourier_plan *plan = series->plan;
    const int block_bits = place_of(plan, POINT);
    arb_t modulus, angle;
    acb_t sum, turn;
    mag_t a, error, factor;
    arb_init(modulus);
    arb_init(angle);
    acb_init(sum);
    acb_init(turn);
    mag_init(a);
    mag_init(error);
    mag_init(factor);
    modulus_of(modulus, plan, y);
    arb_const_pi(out, PRECISION);
    arb_mul(angle, out, y, PRECISION);
    const double block_angle = ldexp(arf_get_d(arb_midref(angle), ARF_RND_NEAR), block_bits);
    const xo_complex blocks = sum_blocks(series, y, modulus, block_angle, upper);
    arb_mul_ui(angle, angle, (UWORD(1) << block_bits) - 1, PRECISION);
    arb_sin_cos(acb_imagref(turn), acb_realref(turn), angle, PRECISION);
    acb_set_d_d(sum, blocks.re, blocks.im);
    acb_mul(sum, sum, turn, PRECISION);
    arb_mul_2exp_si(out, acb_realref(sum), 1 - plan->bits);

    arb_get_mag(a, angle);
    mag_exp(error, a);
    mag_mul(error, error, series->error);
    mag_pow_ui(a, a, plan->moments);
    mag_rfac_ui(factor, plan->moments);
    mag_mul(a, a, factor);
    mag_addmul(error, a, series->size);
    arb_get_mag(factor, modulus);
    mag_mul(error, error, factor);
    arb_add_error_mag(out, error);
    arb_clear(modulus);
    arb_clear(angle);
    acb_clear(sum);
    acb_clear(turn);
    mag_clear(a);
    mag_clear(error);
    mag_clear(factor);
}

/* The sides bound the sum over j >= 0 of e^(-D j) F(x + j P). With r = 1 / (e^D - 1), that lies
 * between (1 + r) F(x) and F(x) + r. */
void xo_fourier_series_bound(arf_t out, const xo_fourier_series *series, const fmpz_t total,
                             bool upper) {
    arb_t y, side, aliases;
    arb_init(y);
    arb_init(side);
    arb_init(aliases);
    offset_of(y, series->plan, total);
    enclose_side(side, series, y, upper);
    arb_set_ui(aliases, series->plan->damping);
    arb_expm1(aliases, aliases, PRECISION);
    arb_inv(aliases, aliases, PRECISION);
    if (upper) {
        arb_add_ui(aliases, aliases, 1, PRECISION);
        arb_div(side, side, aliases, PRECISION);
    } else {
        arb_sub(side, side, aliases, PRECISION);
    }
    if (!arb_is_finite(side)) {
        arb_zero_pm_inf(side);
    }
    (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(out, side, PRECISION);
    arb_clear(y);
    arb_clear(side);
    arb_clear(aliases);
}
