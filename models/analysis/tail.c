#include "models/analysis/tail.h"

#include "models/analysis/values.h"

#include <acb_poly.h>
#include <math.h>

static const xo_method EXPANSION = {
    "an asymptotic expansion in powers, logarithms and exponentials, integrated term by term",
    "its remainder is bounded from the cut-off on", "docs/methods/analysis.md"};
static const xo_method MACLAURIN = {
    "the Euler-Maclaurin formula, or its form for waves",
    "Cauchy's estimate in a sector of the complex plane bounds the remainder",
    "docs/methods/analysis.md"};

/* ---- Integrals to infinity ---- */

enum {
    SPARE_BITS = 4,
    SECTOR_LENGTH = 8,
    MOST_LENGTH = 1200,
    MOST_DEGREE = 60,
    FAR_BITS_PER_BIT = 12,
    MOST_STRIDE_BITS = 64,
};

static void integrate_germ(arb_t out, xo_germs *all, const xo_germ *g, slong precision) {
    arb_t part, coefficient;
    arb_init(part);
    arb_init(coefficient);
    arb_zero(out);
    for (size_t i = 0; i < g->terms.count; i++) {
        xo_monomial_integral(part, &all->monomials, g->terms.items[i].monomial, precision);
        xo_number_ball(coefficient, &g->terms.items[i].coefficient, precision);
        arb_addmul(out, part, coefficient, precision);
    }
    if (g->order) {
        xo_monomial_tail(arb_radref(part), &all->monomials, g->order);
        mag_addmul(arb_radref(out), arb_radref(part), g->error);
    }
    arb_clear(part);
    arb_clear(coefficient);
}

/* log2 of how far the error of the tail is above what is allowed. */
static double excess_bits(const arb_t tail, const arb_t all, const mag_t scale, slong accuracy) {
    mag_t size;
    mag_init(size);
    arf_get_mag(size, arb_midref(all));
    mag_max(size, size, scale);
    mag_div(size, arb_radref(tail), size);
    const double bits = mag_is_zero(arb_radref(tail)) ? -1
                        : !arb_is_finite(tail) || mag_is_inf(size)
                            ? HUGE_VAL
                            : mag_get_d_log2_approx(size) + (double)(accuracy + SPARE_BITS);
    mag_clear(size);
    return bits;
}

typedef struct {
    xo_analysis *a;
    xo_fn *f;
    arb_t from;
    arb_t near; /* the total with the integral up to `from` */
    size_t length;
    bool slow;     /* f goes like a power */
    double excess; /* of the last try, if it had more terms at this same point; else HUGE_VAL */
    slong stride;  /* the bits by which `from` went up last */
} far_integral;

/* More terms cost less than quadrature, for as long as they help. */
static bool lengthen(far_integral *job, double excess) {
    const xo_germs *all = &job->a->germs;
    const double accuracy = (double)all->monomials.ctx->effort.accuracy;
    const bool helps = job->slow && isfinite(excess) &&
                       excess < job->excess - (double)job->length / 2 &&
                       (double)all->products < accuracy * accuracy / 4 + 1000 &&
                       2 * job->length <= MOST_LENGTH && arf_cmp_si(arb_midref(job->from), 8) >= 0;
    job->excess = helps ? excess : HUGE_VAL;
    job->length *= helps ? 2 : 1;
    return helps;
}

/* The least degree d for which the germ is at most bound |z|^d; the bound may be infinite. */
static slong bound_by_power(mag_t bound, xo_germs *germs, const xo_germ *g) {
    xo_monomials *all = &germs->monomials;
    xo_monomial *unit = all->one;
    slong degree = 0;
    for (; g && unit && xo_germ_top(g) && xo_germ_top(g)->rank > unit->rank && degree < MOST_DEGREE;
         degree++) {
        unit = xo_monomial_mul(all, unit, all->logs[0]);
    }
    g &&unit ? xo_germ_bound(bound, germs, g, unit) : mag_inf(bound);
    return degree;
}

/* Adds the integral between two far points, with the help of a sector if f has one. */
static bool add_stretch(arb_t total, xo_analysis *a, xo_fn *f, const arb_t from, const arb_t to,
                        const mag_t scale) {
    arb_t near;
    mag_t bound;
    arb_init(near);
    mag_init(bound);
    arb_mul_ui(near, from, 3, ARF_PREC_EXACT);
    arb_mul_2exp_si(near, near, -2);
    const xo_germ *g =
        arf_cmp_si(arb_midref(near), 1) >= 0 ? xo_expand(a, f, near, true, SECTOR_LENGTH) : NULL;
    const xo_sector sector = {near, bound, bound_by_power(bound, &a->germs, g)};
    const bool ok = xo_fn_quadrature(total, &a->pool, f, from, to, scale, &sector);
    arb_clear(near);
    mag_clear(bound);
    return ok;
}

/* A power needs a start that is many times as far, and an exponential one that is a little further.
 */
static bool advance(far_integral *job, double excess, const mag_t scale) {
    xo_context *ctx = job->a->pool.ctx;
    arb_t to;
    mag_t size;
    arb_init(to);
    mag_init(size);
    job->stride = !job->slow || !isfinite(excess)
                      ? 1
                      : (slong)fmin(fmin(MOST_STRIDE_BITS, 4 * (double)job->stride),
                                    2 + 2 * excess / (double)job->length);
    arb_mul_2exp_si(to, job->from, job->stride);
    arb_get_mag_lower(size, job->near);
    mag_max(size, size, scale);
    const bool ok =
        (arf_cmpabs_2exp_si(arb_midref(to), FAR_BITS_PER_BIT * ctx->effort.accuracy) < 0 ||
         xo_fail(ctx, XO_UNDECIDED, "the function falls too slowly for its expansion")) &&
        add_stretch(job->near, job->a, job->f, job->from, to, size);
    arb_swap(job->from, to);
    arb_clear(to);
    mag_clear(size);
    return ok;
}

bool xo_integrate_to_infinity(arb_t total, xo_analysis *a, xo_fn *f, const arb_t from,
                              const mag_t scale) {
    xo_context *ctx = a->pool.ctx;
    const slong precision = ctx->effort.precision;
    const xo_germ *g = xo_expand_eventually(a, f, a->germs.monomials.one);
    far_integral job = {a,
                        f,
                        .length = a->germs.length,
                        .excess = HUGE_VAL,
                        .stride = 1,
                        .slow = g && (!xo_germ_top(g) || xo_monomial_is_log_power(xo_germ_top(g)))};
    arb_t tail, all;
    arb_init(tail);
    arb_init(all);
    arb_set(job.from, from);
    arb_swap(job.near, total);
    arb_indeterminate(total);
    bool ok = g != NULL;
    for (double excess = HUGE_VAL; ok && excess > 0;) {
        g = xo_expand(a, f, job.from, false, job.length);
        g ? integrate_germ(tail, &a->germs, g, precision) : arb_indeterminate(tail);
        arb_add(all, job.near, tail, precision);
        if (arb_is_finite(all) &&
            (!arb_is_finite(total) || mag_cmp(arb_radref(all), arb_radref(total)) < 0)) {
            arb_set(total, all);
        }
        excess = excess_bits(tail, all, scale, ctx->effort.accuracy);
        ok = (g || (a->germs.lack == XO_LACKS_DISTANCE && xo_lacks_method(ctx))) &&
             (excess <= 0 || lengthen(&job, excess) || advance(&job, excess, scale));
    }
    xo_method_note(&ctx->methods, &EXPANSION);
    arb_clear(tail);
    arb_clear(all);
    arb_clear(job.from);
    arb_clear(job.near);
    return ok;
}

/* ---- The Euler-Maclaurin formula ----
 *
 * Let g be analytic on each disc |z - x| <= x / 4 with x >= N, and |g(z)| <= G |z|^d there. By
 * Poisson's formula and M integrations by parts, the sum of e^(i w n) g(n) from N on is
 *
 *     e^(i w N) (the sum over j < M of phi_j g^(j)(N)),    phi(t) = 1 / (1 - e^(i w + t))
 *
 * and for w = 0 the pole of phi stands for the integral of g. For an integral, phi(t) = -1 / (i w +
 * t). If rho is the distance from 0 to the nearest other pole, the remainder is at most 4 rho^-M
 * times the integral of |g^(M)|, and so by Cauchy's estimate 4 G (5 N / 4)^d N M! (4 / (rho N))^M.
 */

enum { START_PER_BIT = 5 };

typedef struct {
    xo_analysis *a;
    bool sums;
    xo_fn *amplitude;
    const xo_number *half_turns;
    mag_t bound;
    slong degree;
} far_wave;

/* A lower bound on rho. */
static double pole_distance(const xo_number *half_turns) {
    arb_t ball;
    mag_t size;
    arb_init(ball);
    mag_init(size);
    xo_number_ball(ball, half_turns, MAG_BITS);
    arb_get_mag_lower(size, ball);
    const double h = xo_number_is_zero(half_turns)            ? 2
                     : mag_cmp_2exp_si(size, -FLINT_BITS) < 0 ? 0
                                                              : fmin(mag_get_d(size), 1e100);
    arb_clear(ball);
    mag_clear(size);
    return 3.14159 * h;
}

/* The sector from 3/4 of the start holds all the discs. */
static bool bound_amplitude(far_wave *wave, fmpz_t start, const fmpz_t most) {
    xo_monomials *all = &wave->a->germs.monomials;
    arb_t from, limit;
    arb_init(from);
    arb_init(limit);
    arb_set_fmpz(from, start);
    arb_mul_ui(from, from, 3, ARF_PREC_EXACT);
    arb_mul_2exp_si(from, from, -2);
    arb_set_fmpz(limit, most);
    arb_mul_2exp_si(limit, limit, -1);
    bool ok = true;
    for (mag_inf(wave->bound); ok && mag_is_inf(wave->bound);) {
        const xo_germ *g =
            xo_expand_somewhere(wave->a, wave->amplitude, from, limit, true, all->one);
        ok = g != NULL;
        if (ok) {
            wave->degree = bound_by_power(wave->bound, &wave->a->germs, g);
            ok = mag_is_finite(wave->bound) || arb_lt(from, limit) ||
                 xo_fail(all->ctx, XO_UNDECIDED,
                         "the function grows too fast, or settles down too late");
            arb_mul_2exp_si(from, from, mag_is_inf(wave->bound));
        }
    }
    arb_mul_2exp_si(from, from, 2);
    xo_float_whole(start, arb_midref(from), ARF_RND_CEIL);
    fmpz_cdiv_q_ui(start, start, 3);
    arb_clear(from);
    arb_clear(limit);
    return ok;
}

/* The first `count` coefficients of phi, without a pole at 0. */
static void find_weights(acb_poly_t out, const far_wave *wave, slong count, slong precision) {
    const bool steady = xo_number_is_zero(wave->half_turns);
    acb_t angle;
    acb_init(angle);
    arb_const_pi(acb_realref(angle), precision);
    xo_number_ball(acb_imagref(angle), wave->half_turns, precision);
    arb_mul(acb_imagref(angle), acb_imagref(angle), acb_realref(angle), precision);
    arb_zero(acb_realref(angle));
    acb_poly_set_acb(out, angle);
    acb_poly_set_coeff_si(out, 1, 1);
    if (wave->sums) {
        acb_poly_exp_series(out, out, count + 2, precision);
        acb_poly_add_si(out, out, -1, precision);
    }
    acb_poly_neg(out, out);
    acb_poly_shift_right(out, out, steady);
    acb_poly_inv_series(out, out, count + 1, precision);
    acb_poly_shift_right(out, out, steady);
    acb_clear(angle);
}

/* G (5 x / 4)^d */
static void disc_bound(mag_t out, const far_wave *wave, const fmpz_t x) {
    mag_set_fmpz(out, x);
    mag_mul_ui(out, out, 5);
    mag_mul_2exp_si(out, out, -2);
    mag_pow_ui(out, out, (ulong)wave->degree);
    mag_mul(out, out, wave->bound);
}

/* e^(i w x) times the sum of phi_j g^(j)(x). */
static bool boundary_terms(acb_t out, const far_wave *wave, const acb_poly_t weights, slong count,
                           const fmpz_t x, slong precision) {
    arb_ptr c = _arb_vec_init(count + 2);
    arb_ptr centre = c + count;
    arb_ptr radius = centre + 1;
    mag_t bound;
    acb_t turn;
    mag_init(bound);
    acb_init(turn);
    arb_set_fmpz(centre, x);
    arb_mul_2exp_si(radius, centre, -2);
    disc_bound(bound, wave, x);
    precision += 2 * (slong)fmpz_bits(x);
    const bool ok = xo_fn_taylor(c, count, &wave->a->pool, wave->amplitude,
                                 (xo_disc){centre, radius, bound}, precision);
    acb_zero(out);
    for (slong j = count - 1; ok && j >= 0; j--) {
        acb_mul_si(out, out, j + 1, precision);
        acb_poly_get_coeff_acb(turn, weights, j);
        acb_addmul_arb(out, turn, c + j, precision);
    }
    acb_zero(turn);
    xo_number_ball(acb_realref(turn), wave->half_turns, precision);
    acb_mul_fmpz(turn, turn, x, precision);
    acb_exp_pi_i(turn, turn, precision);
    acb_mul(out, out, turn, precision);
    mag_clear(bound);
    acb_clear(turn);
    _arb_vec_clear(c, count + 2);
    return ok;
}

/* The fewest derivatives that reach the accuracy, or that do best. */
static slong count_derivatives(mag_t remainder, const far_wave *wave, const fmpz_t start,
                               slong accuracy) {
    mag_t reach, factor;
    mag_init(reach);
    mag_init(factor);
    mag_set_d_lower(reach, pole_distance(wave->half_turns) / 4);
    mag_set_fmpz_lower(factor, start);
    mag_mul_lower(reach, reach, factor);
    mag_set_fmpz(remainder, start);
    mag_mul_2exp_si(remainder, remainder, 2);
    slong count = 0;
    while (count < wave->degree + 2 ||
           (mag_cmp_2exp_si(remainder, -accuracy) > 0 && (double)count + 1 < mag_get_d(reach))) {
        mag_mul_ui(remainder, remainder, (ulong)++count);
        mag_div(remainder, remainder, reach);
    }
    disc_bound(factor, wave, start);
    mag_mul(remainder, remainder, factor);
    mag_clear(reach);
    mag_clear(factor);
    return count;
}

static bool add_wave_tail(arb_t total, const far_wave *wave, bool sine, const fmpz_t start,
                          const fmpz *end) {
    const xo_effort effort = wave->a->pool.ctx->effort;
    const slong precision = effort.accuracy + FLINT_BITS / 2;
    mag_t remainder;
    acb_poly_t weights;
    acb_t ends[2];
    mag_init(remainder);
    acb_poly_init(weights);
    acb_init(ends[0]);
    acb_init(ends[1]);
    const slong count = count_derivatives(remainder, wave, start, effort.accuracy + SPARE_BITS);
    find_weights(weights, wave, count, effort.precision + count);
    const bool ok = boundary_terms(ends[0], wave, weights, count, start, precision) &&
                    (!end || boundary_terms(ends[1], wave, weights, count, end, precision));
    acb_sub(ends[0], ends[0], ends[1], effort.precision);
    arb_add(total, total, sine ? acb_imagref(ends[0]) : acb_realref(ends[0]), effort.precision);
    arb_add_error_mag(total, remainder);
    mag_clear(remainder);
    acb_poly_clear(weights);
    acb_clear(ends[0]);
    acb_clear(ends[1]);
    return ok;
}

static bool add_steady_integral(arb_t total, const far_wave *wave, const fmpz_t start,
                                const fmpz *end) {
    arb_t from, to;
    arb_init(from);
    arb_init(to);
    arb_set_fmpz(from, start);
    arb_set_fmpz(to, end ? end : start);
    mag_t scale;
    mag_init(scale);
    const bool ok = end ? add_stretch(total, wave->a, wave->amplitude, from, to, scale)
                        : xo_integrate_to_infinity(total, wave->a, wave->amplitude, from, scale);
    mag_clear(scale);
    arb_clear(from);
    arb_clear(to);
    return ok;
}

static bool raise_start(fmpz_t start, const xo_wave *wave, const fmpz_t most, xo_context *ctx) {
    const double least =
        ceil(START_PER_BIT * (double)(ctx->effort.accuracy + WORD(2) * SPARE_BITS) /
             pole_distance(&wave->half_turns->value));
    if (!(least <= fmpz_get_d(most))) {
        return xo_fail(ctx, XO_LIMIT,
                       "a wave in this function is so slow that it is past the limit of work");
    }
    if (fmpz_get_d(start) < least) {
        fmpz_set_d(start, least);
    }
    return true;
}

bool xo_waves_tail(arb_t out, fmpz_t start, xo_analysis *a, const xo_waves *waves, bool sums,
                   const fmpz_t most, const fmpz *end) {
    xo_context *ctx = a->pool.ctx;
    const size_t count = 2 * waves->count;
    far_wave *all = XO_NEW(far_wave, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const xo_wave *wave = &waves->items[i / 2];
        const bool idle =
            xo_fn_is_zero(wave->amplitudes[i % 2]) || (!sums && xo_fn_is_zero(wave->half_turns));
        all[i] = (far_wave){a, sums, idle ? NULL : wave->amplitudes[i % 2],
                            .half_turns = &wave->half_turns->value};
        ok = idle || raise_start(start, wave, most, ctx);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = !all[i].amplitude || bound_amplitude(&all[i], start, most);
    }
    ok = ok &&
         (!end || fmpz_cmp(start, end) < 0 || xo_fail(ctx, XO_UNDECIDED, "the range is too short"));
    arb_zero(out);
    for (size_t i = 0; i < count; i++) {
        ok = ok && (!all[i].amplitude || (add_wave_tail(out, &all[i], i % 2, start, end) &&
                                          (!xo_number_is_zero(all[i].half_turns) ||
                                           add_steady_integral(out, &all[i], start, end))));
        mag_clear(all[i].bound);
    }
    xo_free(all);
    xo_method_note(&ctx->methods, &MACLAURIN);
    return ok;
}
