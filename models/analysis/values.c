#include "models/analysis/values.h"

#include "numeric/special.h"

#include <acb_calc.h>
#include <acb_dft.h>
#include <acb_hypgeom.h>
#include <arb_calc.h>

/* ---- Values ---- */

enum { FUNCTION_WORK = 10 };

typedef struct {
    const acb_struct *z;
    bool analytic;
    slong precision;
    uint64_t stamp;
    uint64_t constants; /* the stamp of those that were found at this precision */
    bool cut;
    uint64_t work;
} evaluation;

static acb_srcptr value_of(evaluation *job, xo_fn *f);

static bool is_off_cut(acb_srcptr z) {
    return acb_is_finite(z) &&
           (arb_is_positive(acb_realref(z)) || !arb_contains_zero(acb_imagref(z)));
}

static void refuse(acb_t out, evaluation *job) {
    acb_indeterminate(out);
    job->cut = true;
}

static void power_value(acb_t out, evaluation *job, const xo_fn *f, acb_srcptr base) {
    const xo_fn *exponent = f->operands[1];
    const fmpq *fraction = exponent->value.fraction;
    if (exponent->whole) {
        acb_pow_fmpz(out, base, fmpq_numref(fraction), job->precision);
    } else if (!is_off_cut(base)) {
        refuse(out, job);
    } else if (!exponent->value.doubt && fmpz_equal_si(fmpq_denref(fraction), 2)) {
        acb_sqrt(out, base, job->precision);
        acb_pow_fmpz(out, out, fmpq_numref(fraction), job->precision);
    } else {
        acb_log(out, base, job->precision);
        acb_mul(out, out, value_of(job, f->operands[1]), job->precision);
        acb_exp(out, out, job->precision);
    }
}

/* A floor goes on from the real line as the constant that it is there. */
static void step_value(acb_t out, evaluation *job, const xo_fn *f, acb_srcptr x) {
    arb_ptr real = acb_realref(out);
    arb_zero(acb_imagref(out));
    arb_floor(real, acb_realref(x), job->precision);
    const bool jumps = f->kind == XO_FN_SIGN ? !acb_is_int(x) : arb_contains_int(acb_realref(x));
    if (!acb_is_finite(x) || (job->analytic && jumps)) {
        refuse(out, job);
    } else if (f->kind == XO_FN_SIGN) {
        arb_cos_pi(real, acb_realref(x), job->precision);
    }
}

static void branch_value(acb_t out, evaluation *job, const xo_fn *f, acb_srcptr guard) {
    arb_srcptr side = acb_realref(guard);
    const xo_signs signs = (arb_is_nonnegative(side) ? 0 : XO_NEGATIVE) |
                           (arb_is_nonpositive(side) ? 0 : XO_POSITIVE) |
                           (arb_contains_zero(side) ? XO_ZERO : 0);
    const bool single = (signs & (signs - 1)) == 0;
    bool first = true;
    for (size_t i = 0; i < 3 && acb_is_finite(guard) && (single || !job->analytic); i++) {
        if ((signs & f->operands[0]->signs) >> i & 1) {
            acb_srcptr value = value_of(job, f->operands[i + 1]);
            !acb_is_finite(value) || (!first && !acb_is_finite(out)) ? acb_indeterminate(out)
            : first                                                  ? acb_set(out, value)
                    : acb_union(out, out, value, job->precision);
            first = false;
        }
    }
    if (first) {
        refuse(out, job);
    }
}

static void tail_value(acb_t out, evaluation *job, const xo_fn *f, acb_srcptr x) {
    acb_srcptr a = value_of(job, f->operands[1]);
    acb_srcptr b = f->operands[2] ? value_of(job, f->operands[2]) : NULL;
    acb_sub_ui(out, x, 1, job->precision);
    acb_neg(out, out);
    job->work += (uint64_t)job->precision;
    if (!is_off_cut(x) || !arb_is_positive(acb_realref(a)) ||
        (b && !(is_off_cut(out) && arb_is_positive(acb_realref(b))))) {
        refuse(out, job);
    } else if (b) {
        acb_hypgeom_beta_lower(out, a, b, x, 1, job->precision);
    } else {
        (f->tag ? acb_hypgeom_gamma_upper : acb_hypgeom_gamma_lower)(out, a, x, 1, job->precision);
    }
}

static void special_value(acb_t out, evaluation *job, xo_operator kind, acb_srcptr x) {
    const xo_special *special = xo_special_of(kind);
    job->work += kind >= XO_OP_GAMMA ? (uint64_t)job->precision : 0;
    if (!acb_is_finite(x)) {
        acb_indeterminate(out);
    } else {
        special->complex(out, x, job->precision);
    }
    job->cut |= !acb_is_finite(out) &&
                (kind == XO_OP_LOGGAMMA || (kind >= XO_OP_ASIN && kind <= XO_OP_ATAN));
}

static void compute(acb_t out, evaluation *job, xo_fn *f) {
    const slong precision = job->precision;
    acb_srcptr x = f->operands[0] ? value_of(job, f->operands[0]) : job->z;
    switch (f->kind) {
    case XO_FN_VARIABLE:
        acb_set(out, x);
        break;
    case XO_FN_ADD:
    case XO_FN_MULTIPLY:
    case XO_FN_DIVIDE:
        (f->kind == XO_FN_ADD        ? acb_add
         : f->kind == XO_FN_MULTIPLY ? acb_mul
                                     : acb_div)(out, x, value_of(job, f->operands[1]), precision);
        break;
    case XO_FN_POWER:
        power_value(out, job, f, x);
        break;
    case XO_FN_EXP:
        acb_exp(out, x, precision);
        break;
    case XO_FN_LOG:
        is_off_cut(x) ? acb_log(out, x, precision) : refuse(out, job);
        break;
    case XO_FN_SPECIAL:
        special_value(out, job, (xo_operator)f->tag, x);
        break;
    case XO_FN_SIGN:
    case XO_FN_FLOOR:
        step_value(out, job, f, x);
        break;
    case XO_FN_HURWITZ:
        job->work += (uint64_t)precision;
        arb_is_positive(acb_realref(x))
            ? acb_hurwitz_zeta(out, value_of(job, f->operands[1]), x, precision)
            : refuse(out, job);
        break;
    case XO_FN_INCOMPLETE:
        tail_value(out, job, f, x);
        break;
    case XO_FN_BRANCH:
        branch_value(out, job, f, x);
        break;
    default:
        refuse(out, job);
    }
}

/* A product with 0, or a sine, would hide that an operand has no value. */
static acb_srcptr value_of(evaluation *job, xo_fn *f) {
    const uint64_t stamp = f->kind == XO_FN_CONSTANT ? job->constants : job->stamp;
    if (f->ball_stamp == stamp) {
        return f->ball;
    }
    f->ball_stamp = stamp;
    job->work += f->kind >= XO_FN_EXP && f->kind <= XO_FN_SPECIAL ? FUNCTION_WORK : 1;
    if (f->kind == XO_FN_CONSTANT) {
        xo_number_ball(acb_realref(f->ball), &f->value, job->precision);
        return f->ball;
    }
    compute(f->ball, job, f);
    for (size_t i = 0; f->kind != XO_FN_BRANCH && i < XO_FN_OPERANDS && f->operands[i]; i++) {
        if (f->operands[i]->ball_stamp == job->stamp && !acb_is_finite(f->operands[i]->ball)) {
            acb_indeterminate(f->ball);
        }
    }
    return f->ball;
}

static evaluation evaluate(acb_t out, xo_fn_pool *pool, xo_fn *f, const acb_t z, bool analytic,
                           slong precision) {
    evaluation job = {z, analytic, precision, ++pool->stamps, .constants = (uint64_t)precision};
    acb_set(out, value_of(&job, f));
    return job;
}

bool xo_fn_value(acb_t out, xo_fn_pool *pool, xo_fn *f, const acb_t z, bool analytic,
                 slong precision) {
    const evaluation job = evaluate(out, pool, f, z, analytic, precision);
    pool->ctx->operations += job.work;
    return !job.cut;
}

void xo_fn_real_value(arb_t out, xo_fn_pool *pool, xo_fn *f, const arb_t x, slong precision) {
    acb_t z;
    acb_init(z);
    acb_set_arb(z, x);
    xo_fn_value(z, pool, f, z, false, precision);
    arb_swap(out, acb_realref(z));
    acb_clear(z);
}

/* ---- Taylor coefficients, by Cauchy's integral on a circle ---- */

enum { FIRST_SHRINK_BITS = 2, MOST_SHRINK_BITS = 40 };

/* On a circle that meets no cut, the formula gives the function that goes on from the centre. */
static slong shrink_past_cuts(xo_fn_pool *pool, xo_fn *f, xo_disc disc, slong precision) {
    acb_t box, value;
    arb_t radius;
    acb_init(box);
    acb_init(value);
    arb_init(radius);
    slong bits = FIRST_SHRINK_BITS;
    for (; bits <= MOST_SHRINK_BITS; bits += 1 + bits / 2) {
        arb_mul_2exp_si(radius, disc.radius, -bits);
        acb_set_arb(box, disc.centre);
        arb_add_error(acb_realref(box), radius);
        arb_add_error(acb_imagref(box), radius);
        if (xo_fn_value(value, pool, f, box, true, precision)) {
            break;
        }
    }
    acb_clear(box);
    acb_clear(value);
    arb_clear(radius);
    return bits;
}

/* With m points at the radius r, the transform gives c_j r^j + c_(j+m) r^(j+m) + ..., and |c_k| <=
 * bound / R^k. So c_j errs by at most 2 bound (r / R)^m / R^j. */
bool xo_fn_taylor(arb_ptr out, slong count, xo_fn_pool *pool, xo_fn *f, xo_disc disc,
                  slong precision) {
    const slong bits = shrink_past_cuts(pool, f, disc, precision);
    if (bits > MOST_SHRINK_BITS) {
        return xo_fail(pool->ctx, XO_UNDECIDED, "a function is not shown to be smooth");
    }
    const slong points = WORD(1) << FLINT_BIT_COUNT((ulong)FLINT_MAX(count, precision / bits));
    precision += count * (bits - FIRST_SHRINK_BITS);
    acb_ptr values = _acb_vec_init(2 * points);
    acb_ptr sums = values + points;
    arb_t radius, power;
    arb_init(radius);
    arb_init(power);
    arb_mul_2exp_si(radius, disc.radius, -bits);
    _acb_vec_unit_roots(sums, points, points / 2 + 1, precision);
    bool ok = true;
    for (slong i = 0; ok && i <= points / 2; i++) {
        acb_mul_arb(sums + i, sums + i, radius, precision);
        acb_add_arb(sums + i, sums + i, disc.centre, precision);
        xo_fn_value(values + i, pool, f, sums + i, true, precision);
        if (i > 0 && i < points / 2) {
            acb_conj(values + points - i, values + i);
        }
        ok = xo_work(pool->ctx, (uint64_t)bits + FLINT_BIT_COUNT((ulong)points));
    }
    if (ok) {
        acb_dft(sums, values, points, precision);
    }
    mag_t error, reach;
    mag_init(error);
    mag_init(reach);
    mag_mul_2exp_si(error, disc.bound, 1 - bits * points);
    arb_get_mag_lower(reach, disc.radius);
    arb_set_si(power, points);
    for (slong j = 0; ok && j < count; j++) {
        arb_div(out + j, acb_realref(sums + j), power, precision);
        arb_add_error_mag(out + j, error);
        arb_mul(power, power, radius, precision);
        mag_div(error, error, reach);
    }
    mag_clear(error);
    mag_clear(reach);
    arb_clear(radius);
    arb_clear(power);
    _acb_vec_clear(values, 2 * points);
    return ok;
}

/* ---- Quadrature ---- */

enum {
    SAMPLES = 8,
    SPARE_BITS = 6,
    GUARD_BITS = 32,
    MOST_WORK = 30000000,
    WORK_PER_SQUARE_BIT = 300
};

static const xo_method GAUSS_LEGENDRE = {
    "Gauss-Legendre quadrature with adaptive subdivision",
    "bounds on the integrand in the complex plane bound the error of each piece",
    "docs/methods/analysis.md"};

typedef struct {
    xo_fn_pool *pool;
    xo_fn *f;
    const xo_sector *sector;
    double work; /* that is left */
    bool stopped;
} integrand;

static void limit_by_sector(acb_t value, const xo_sector *sector, const acb_t z) {
    mag_t near, size, most;
    mag_init(near);
    mag_init(size);
    mag_init(most);
    arb_get_mag_lower(near, acb_realref(z));
    arb_get_mag(size, acb_imagref(z));
    mag_mul_2exp_si(size, size, 2);
    if (arb_ge(acb_realref(z), sector->from) && mag_cmp(size, near) <= 0) {
        acb_get_mag(most, z);
        mag_pow_ui(most, most, (ulong)sector->degree);
        mag_mul(most, most, sector->bound);
        acb_is_finite(value) ? acb_get_mag(size, value) : mag_inf(size);
        if (mag_cmp(most, size) < 0) {
            acb_zero(value);
            acb_add_error_mag(value, most);
            acb_is_real(z) ? arb_zero(acb_imagref(value)) : (void)0;
        }
    }
    mag_clear(near);
    mag_clear(size);
    mag_clear(most);
}

/* Once the work is to end, a value that is finite and 0 lets Arb finish at once. */
static int integrand_value(acb_ptr out, const acb_t z, void *data, slong order, slong precision) {
    integrand *it = data;
    if (it->stopped || it->work < 0) {
        acb_zero(out);
        return 0;
    }
    const uint64_t work = evaluate(out, it->pool, it->f, z, order > 0, precision).work;
    if (it->sector) {
        limit_by_sector(out, it->sector, z);
    }
    it->work -= (double)work;
    it->stopped = !xo_work(it->pool->ctx, work);
    return 0;
}

/* A guess at the size of the integral, which only steers the work. */
static void guess_size(mag_t out, xo_fn_pool *pool, xo_fn *f, const arb_t from, const arb_t to,
                       slong precision) {
    arb_t x, step;
    mag_t size;
    arb_init(x);
    arb_init(step);
    mag_init(size);
    arb_sub(step, to, from, precision);
    arb_div_ui(step, step, SAMPLES + 1, precision);
    for (slong i = 1; i <= SAMPLES; i++) {
        arb_mul_si(x, step, i, precision);
        arb_add(x, x, from, precision);
        xo_fn_real_value(x, pool, f, x, precision);
        arb_mul(x, x, step, precision);
        arb_get_mag_lower(size, x);
        mag_max(out, out, size);
    }
    arb_clear(x);
    arb_clear(step);
    mag_clear(size);
}

bool xo_fn_quadrature(arb_t total, xo_fn_pool *pool, xo_fn *f, const arb_t from, const arb_t to,
                      const mag_t scale, const xo_sector *sector) {
    xo_context *ctx = pool->ctx;
    const slong goal = ctx->effort.accuracy + SPARE_BITS;
    const slong far = FLINT_MAX(0, FLINT_MAX(arf_abs_bound_lt_2exp_si(arb_midref(from)),
                                             arf_abs_bound_lt_2exp_si(arb_midref(to))));
    /* Arb finds its nodes again whenever the precision rises, so near ranges share one. */
    const slong precision = goal + GUARD_BITS + 2 * FLINT_MAX(far, goal / 128);
    integrand it = {pool, f, sector,
                    .work = MOST_WORK + WORK_PER_SQUARE_BIT * (double)goal * (double)goal};
    acb_t a, b;
    mag_t tolerance;
    acb_init(a);
    acb_init(b);
    mag_init_set(tolerance, scale);
    guess_size(tolerance, pool, f, from, to, precision);
    const bool sized = !mag_is_zero(tolerance);
    sized ? mag_mul_2exp_si(tolerance, tolerance, -goal)
          : mag_set_ui_2exp_si(tolerance, 1, -4 * goal);
    acb_set_arb(a, from);
    acb_set_arb(b, to);
    acb_calc_integrate_opt_t options;
    acb_calc_integrate_opt_init(options);
    options->use_heap = 1;
    options->deg_limit = goal / 4 + 16; /* n nodes cost n^2 to find, so more pieces are cheaper */
    options->eval_limit = WORD_MAX / 2;
    options->depth_limit = 512 * precision;
    const int status =
        acb_calc_integrate(a, integrand_value, &it, a, b, goal, tolerance, options, precision);
    const bool found = status == ARB_CALC_SUCCESS && it.work >= 0 && acb_is_finite(a);
    arb_add(total, total, acb_realref(a), precision);
    ctx->operations += (uint64_t)(goal * goal); /* for the nodes */
    xo_method_note(&ctx->methods, &GAUSS_LEGENDRE);
    acb_clear(a);
    acb_clear(b);
    mag_clear(tolerance);
    return !it.stopped &&
           (found || xo_fail(ctx, XO_UNDECIDED,
                             "the function is too rough, or swings too often, to be integrated "
                             "within the limit of work"));
}
