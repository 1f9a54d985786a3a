#include "models/random/inversion.h"

#include <acb.h>
#include <math.h>

enum {
    MOST_POINT_BITS = 52, /* so that a double holds a point, and the sum's bound */
    MOST_CIRCLE_BITS = 56,
    ATOM_WORK = 12,   /* for each bit, to evaluate one atom on the circle */
    TABLE_WORK = 6,   /* products as long as the last, to make a table */
    TABLE_WIDTH = 25, /* standard deviations */
    FAR_WORK = 20,    /* times that, for a table that must reach a far tail */
    HALVINGS = 40,    /* in the search for a tilt */
    TILT_SLACK = 4,   /* how far log G(r) r^-x may rise above its least value */
};

static const double QUICK_WORK = 2e7, MOST_WORK = 3e10;

static const xo_method BY_INVERSION = {
    "Cauchy's integral of the generating function, by the trapezoid rule",
    "Chernoff's inequality bounds the aliasing, and Taylor's theorem the points left out",
    "docs/methods/random.md"};

/* One table, with its values as whole numbers. */
typedef struct {
    const xo_law *law;
    const fmpz *count;
    double draws;
    slong atoms;
    slong *points;
    double *logs; /* of the chances */
    /* Once it is tilted: */
    arb_ptr chances;
    arb_t mean, variance;
    acb_t value, slope; /* of its characteristic function about the mean, in modulus */
} term;

/* The chance that the sum of the terms is x, or with `tail` at least x. */
typedef struct {
    term *terms;
    size_t count;
    slong x;
    bool tail;
    bool complement; /* the question is for 1 less that */
    double atoms, length, exact_bits;
    xo_doubt doubt;
    slong precision;
} lattice_sum;

static void sum_clear(lattice_sum *sum) {
    for (term *t = sum->terms; t < sum->terms + sum->count; t++) {
        xo_free(t->points);
        xo_free(t->logs);
        if (t->chances) {
            _arb_vec_clear(t->chances, t->atoms);
        }
        arb_clear(t->mean);
        arb_clear(t->variance);
        acb_clear(t->value);
        acb_clear(t->slope);
    }
    xo_free(sum->terms);
}

static bool add_term(lattice_sum *sum, const xo_draws *draws, const fmpq_t unit) {
    const xo_law *law = &draws->law;
    term *t = &sum->terms[sum->count++];
    *t = (term){law,
                draws->count,
                fmpz_get_d(draws->count),
                (slong)law->atoms.count,
                XO_NEW(slong, law->atoms.count),
                .logs = XO_NEW(double, law->atoms.count)};
    fmpq_t stretch;
    fmpz_t point;
    fmpq_init(stretch);
    fmpz_init(point);
    fmpq_div(stretch, law->step, unit);
    const double scale = fmpz_dlog(law->denominator);
    bool fits = t->atoms > 0;
    for (slong i = 0; fits && i < t->atoms; i++) {
        fmpz_mul(point, &law->atoms.items[i].point, fmpq_numref(stretch));
        fits = fmpz_bits(point) + fmpz_bits(t->count) <= MOST_POINT_BITS;
        t->points[i] = fits ? fmpz_get_si(point) : 0;
        t->logs[i] = fmpz_dlog(&law->atoms.items[i].weight) - scale;
    }
    sum->atoms += (double)t->atoms;
    sum->length += fits ? t->draws * (double)t->points[t->atoms - 1] : 0;
    sum->exact_bits += t->draws * scale / M_LN2;
    sum->doubt |= law->doubt;
    fmpq_clear(stretch);
    fmpz_clear(point);
    return fits;
}

/* False unless the bound lies strictly between the least and the greatest sum. */
static bool sum_init(lattice_sum *sum, const xo_sum_question *question) {
    *sum = (lattice_sum){XO_NEW(term, question->count), .tail = question->relation != XO_EQUAL,
                         .complement = question->relation == XO_AT_MOST};
    fmpq_t unit, x, origin;
    fmpq_init(unit);
    fmpq_init(x);
    fmpq_init(origin);
    fmpq_set(x, question->bound);
    for (size_t i = 0; i < question->count; i++) {
        fmpq_gcd(unit, unit, question->draws[i].law.step);
        fmpq_mul_fmpz(origin, question->draws[i].law.origin, question->draws[i].count);
        fmpq_sub(x, x, origin);
    }
    bool fits = question->count > 0;
    for (size_t i = 0; fits && i < question->count; i++) {
        fits = add_term(sum, &question->draws[i], unit);
    }
    if (fits) {
        fmpq_div(x, x, unit);
        fits = sum->tail || fmpz_is_one(fmpq_denref(x));
        fmpz_fdiv_q(fmpq_numref(x), fmpq_numref(x), fmpq_denref(x));
        fits = fits && fmpz_bits(fmpq_numref(x)) <= MOST_POINT_BITS;
        sum->x = fits ? fmpz_get_si(fmpq_numref(x)) + sum->tail : 0;
    }
    fmpq_clear(unit);
    fmpq_clear(x);
    fmpq_clear(origin);
    return fits && sum->x > sum->tail && (double)sum->x < sum->length;
}

/* P(K >= x) = 1 - P(-K >= 1 - x). */
static void mirror(lattice_sum *sum) {
    for (term *t = sum->terms; t < sum->terms + sum->count; t++) {
        for (slong i = 0; i < t->atoms; i++) {
            t->points[i] = -t->points[i];
        }
    }
    sum->x = sum->tail - sum->x;
    sum->complement ^= sum->tail;
}

/* The plan is made in doubles. A poor one gives wide bounds, but no wrong ones. */

/* psi(s) = log G(e^s) - s x, and its first two derivatives. */
typedef struct {
    double value, slope, variance;
} exponent;

static exponent exponent_at(const lattice_sum *sum, double s) {
    exponent psi = {-s * (double)sum->x, -(double)sum->x, 0};
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        slong top = 0;
        for (slong i = 1; i < t->atoms; i++) {
            top = t->logs[i] - t->logs[top] > s * (double)(t->points[top] - t->points[i]) ? i : top;
        }
        double mass = 0, first = 0, second = 0;
        for (slong i = 0; i < t->atoms; i++) {
            const double gap = (double)(t->points[i] - t->points[top]);
            const double weight = exp(t->logs[i] - t->logs[top] + s * gap);
            mass += weight;
            first += weight * gap;
            second += weight * gap * gap;
        }
        psi.value += t->draws * (t->logs[top] + s * (double)t->points[top] + log(mass));
        psi.slope += t->draws * ((double)t->points[top] + first / mass);
        psi.variance += t->draws * (second / mass - first * first / (mass * mass));
    }
    return psi;
}

/* The least s past `from` at which psi rises and is above the level. */
static double climb(const lattice_sum *sum, double from, double step, double level) {
    double low = from;
    bool passed = false;
    for (int halvings = 0; halvings < HALVINGS && isfinite(step);) {
        const exponent psi = exponent_at(sum, low + step);
        const bool above = psi.slope > 0 && psi.value > level;
        passed |= above;
        low += above ? 0 : step;
        step *= passed ? 0.5 : 2;
        halvings += passed;
    }
    return low + step;
}

typedef struct {
    double tilt;       /* the circle has the radius r = e^tilt */
    double sides[2];   /* the tilts for Chernoff's bound on the aliases, below and above */
    int circle_bits;   /* it has 2^circle_bits points */
    double size;       /* the logarithm of the chance, roughly */
    double deviation;  /* of the tilted sum */
    double negligible; /* the logarithm of a characteristic function that may be left out */
} plan;

/* An alias N further on adds about exp(psi(side) - N |tilt - side|). */
static double choose_side(double *side, const lattice_sum *sum, const plan *p, double direction,
                          double error) {
    double least = HUGE_VAL;
    for (double gap = 1 / (4 * p->deviation); isfinite(gap); gap *= M_SQRT2) {
        const double s = fmax(0, p->tilt + direction * gap);
        const double points = (exponent_at(sum, s).value - error) / fabs(s - p->tilt);
        if (!(points < least * 0.99)) {
            break;
        }
        least = points;
        *side = s;
    }
    return least;
}

static bool make_plan(plan *p, lattice_sum *sum, slong bits) {
    const exponent centre = exponent_at(sum, 0);
    if (centre.slope > 0) {
        mirror(sum);
    }
    const double first_step = 1 / sqrt(centre.variance);
    const double saddle = climb(sum, 0, first_step, -HUGE_VAL);
    const exponent least = exponent_at(sum, saddle);
    p->deviation = fmax(1, sqrt(least.variance));
    p->size = least.value - log(4 * p->deviation);
    p->tilt = climb(sum, saddle, 1 / p->deviation, least.value + TILT_SLACK);
    const double error = p->size - (double)bits * M_LN2;
    const double points = fmax(choose_side(&p->sides[0], sum, p, -1, error),
                               choose_side(&p->sides[1], sum, p, 1, error));
    p->negligible = error - least.value - TILT_SLACK + log(-expm1(-p->tilt));
    const bool found = points > 0 && points < ldexp(1, MOST_CIRCLE_BITS) && isfinite(p->negligible);
    p->circle_bits = found ? (int)fmax(2, ceil(log2(points))) : 0;
    return found;
}

/* The modulus of the characteristic function at an angle far from all simple fractions of a turn
 * tells whether most of the circle is negligible. */
static double forecast_points(const lattice_sum *sum, const plan *p) {
    enum { SKIPS = 100 };
    const double angle = M_PI * (3 - sqrt(5));
    double modulus = 0;
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        double top = -HUGE_VAL, mass = 0, real = 0, imaginary = 0;
        for (slong i = 0; i < t->atoms; i++) {
            top = fmax(top, t->logs[i] + p->tilt * (double)t->points[i]);
        }
        for (slong i = 0; i < t->atoms; i++) {
            const double weight = exp(t->logs[i] + p->tilt * (double)t->points[i] - top);
            mass += weight;
            real += weight * cos(angle * (double)t->points[i]);
            imaginary += weight * sin(angle * (double)t->points[i]);
        }
        modulus += t->draws * log(hypot(real, imaginary) / mass);
    }
    const double half = ldexp(1, p->circle_bits - 1);
    const double near = half * sqrt(-2 * p->negligible) / (M_PI * p->deviation);
    return modulus > p->negligible ? half : fmin(half, 2 * near + SKIPS);
}

/* From here on, all is in balls. */

/* out = G(e^s) e^(-s x). With `keep`, the terms are left tilted by s. */
static void tilt(arb_t out, const lattice_sum *sum, double s, bool keep) {
    const slong precision = sum->precision;
    arb_t rate, weight, mass;
    arb_init(rate);
    arb_init(weight);
    arb_init(mass);
    arb_set_d(rate, s);
    arb_mul_si(out, rate, -sum->x, precision);
    arb_exp(out, out, precision);
    for (term *t = sum->terms; t < sum->terms + sum->count; t++) {
        t->chances = keep ? _arb_vec_init(t->atoms) : t->chances;
        arb_zero(mass);
        for (slong i = 0; i < t->atoms; i++) {
            arb_ptr chance = keep ? t->chances + i : weight;
            arb_mul_si(chance, rate, t->points[i], precision);
            arb_exp(chance, chance, precision);
            arb_mul_fmpz(chance, chance, &t->law->atoms.items[i].weight, precision);
            arb_add(mass, mass, chance, precision);
        }
        for (slong i = 0; keep && i < t->atoms; i++) {
            arb_div(t->chances + i, t->chances + i, mass, precision);
            arb_addmul_si(t->mean, t->chances + i, t->points[i], precision);
        }
        for (slong i = 0; keep && i < t->atoms; i++) {
            arb_sub_si(weight, t->mean, t->points[i], precision);
            arb_sqr(weight, weight, precision);
            arb_addmul(t->variance, t->chances + i, weight, precision);
        }
        arb_div_fmpz(mass, mass, t->law->denominator, precision);
        arb_pow_fmpz(mass, mass, t->count, precision);
        arb_mul(out, out, mass, precision);
    }
    arb_clear(rate);
    arb_clear(weight);
    arb_clear(mass);
}

/* exp(2 pi i k / 2^bits); the product that gave k may have wrapped round. */
static void set_root(acb_t out, ulong k, int bits, slong precision) {
    arb_set_ui(acb_realref(out), k & ((UWORD(1) << bits) - 1));
    arb_mul_2exp_si(acb_realref(out), acb_realref(out), 1 - bits);
    arb_sin_cos_pi(acb_imagref(out), acb_realref(out), acb_realref(out), precision);
}

/* With f(t) = E exp(i t K), the value is f and the slope f' - i mean f, at point k. */
static void evaluate(term *t, ulong k, int bits, slong precision) {
    acb_t part;
    acb_init(part);
    acb_zero(t->value);
    acb_zero(t->slope);
    for (slong i = 0; i < t->atoms; i++) {
        set_root(part, k * (ulong)t->points[i], bits, precision);
        acb_mul_arb(part, part, t->chances + i, precision);
        acb_add(t->value, t->value, part, precision);
        acb_addmul_si(t->slope, part, t->points[i], precision);
    }
    acb_submul_arb(t->slope, t->value, t->mean, precision);
    acb_mul_onei(t->slope, t->slope);
    acb_clear(part);
}

/* Bounds the modulus of the sum's characteristic function, from the latest point to `more` further
 * on. |value + h slope| is convex in h, and Taylor's theorem adds at most h^2 variance / 2. */
static void bound_ahead(mag_t out, const lattice_sum *sum, ulong more, int bits) {
    const slong precision = sum->precision;
    arb_t h, near, far;
    acb_t end;
    mag_t factor;
    arb_init(h);
    arb_init(near);
    arb_init(far);
    acb_init(end);
    mag_init(factor);
    arb_const_pi(h, precision);
    arb_mul_ui(h, h, more, precision);
    arb_mul_2exp_si(h, h, 1 - bits);
    mag_one(out);
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        acb_set(end, t->value);
        acb_addmul_arb(end, t->slope, h, precision);
        acb_abs(near, t->value, precision);
        acb_abs(far, end, precision);
        arb_max(far, far, near, precision);
        arb_mul(near, h, t->variance, precision);
        arb_mul_2exp_si(near, near, -1);
        arb_addmul(far, near, h, precision);
        arb_pow_fmpz(far, far, t->count, precision);
        arb_get_mag(factor, far);
        if (mag_cmp_2exp_si(factor, 0) < 0) {
            mag_mul(out, out, factor);
        }
    }
    arb_clear(h);
    arb_clear(near);
    arb_clear(far);
    acb_clear(end);
    mag_clear(factor);
}

/* How many points from the latest are negligible, of `left`, and a bound on each. */
static ulong count_negligible(mag_t bound, const lattice_sum *sum, const plan *p, ulong left) {
    const slong level = (slong)floor(p->negligible / M_LN2);
    ulong count = 0;
    mag_t wider;
    mag_init(wider);
    while (count < left) {
        const ulong tried = FLINT_MIN(left, 2 * count + 1);
        bound_ahead(wider, sum, tried - 1, p->circle_bits);
        if (mag_cmp_2exp_si(wider, level) > 0) {
            break;
        }
        mag_set(bound, wider);
        count = tried;
    }
    mag_clear(wider);
    return count;
}

/* The integrand G(z) z^-x at point k over its value at z = r, times z / (z - 1) for a tail. */
static void integrand(acb_t out, const lattice_sum *sum, const arb_t shrink, ulong k, int bits) {
    const slong precision = sum->precision;
    acb_t factor;
    acb_init(factor);
    set_root(out, -k * (ulong)sum->x, bits, precision);
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        acb_pow_fmpz(factor, t->value, t->count, precision);
        acb_mul(out, out, factor, precision);
    }
    if (sum->tail) {
        set_root(factor, -k, bits, precision);
        acb_mul_arb(factor, factor, shrink, precision);
        acb_sub_ui(factor, factor, 1, precision);
        acb_div(out, out, factor, precision);
        acb_neg(out, out);
    }
    acb_clear(factor);
}

/* The mean of the integrand over the circle, whose lower half mirrors the upper. */
static bool average(arb_t out, bool *done, const lattice_sum *sum, const plan *p,
                    double most_points, xo_context *ctx) {
    const ulong half = UWORD(1) << (p->circle_bits - 1);
    arb_t shrink;
    acb_t value;
    mag_t bound, left_out;
    arb_init(shrink);
    acb_init(value);
    mag_init(bound);
    mag_init(left_out);
    arb_set_d(shrink, -p->tilt);
    arb_exp(shrink, shrink, sum->precision);
    bool ok = true;
    ulong k = 0;
    for (slong points = 0; ok && k <= half && (double)points < most_points; points++) {
        for (term *t = sum->terms; t < sum->terms + sum->count; t++) {
            evaluate(t, k, p->circle_bits, sum->precision);
        }
        const ulong skipped = count_negligible(bound, sum, p, half + 1 - k);
        if (skipped > 0) {
            mag_mul_ui(bound, bound, 2 * skipped);
            mag_add(left_out, left_out, bound);
        } else {
            integrand(value, sum, shrink, k, p->circle_bits);
            arb_addmul_ui(out, acb_realref(value), k == 0 || k == half ? 1 : 2, sum->precision);
        }
        k += FLINT_MAX(skipped, 1);
        ok = xo_work(ctx, (uint64_t)sum->atoms * ATOM_WORK);
    }
    *done = k > half;
    arb_sub_ui(shrink, shrink, 1, sum->precision);
    arb_get_mag_lower(bound, shrink); /* |z / (z - 1)| <= 1 / (1 - 1 / r) */
    mag_div(left_out, left_out, bound);
    arb_add_error_mag(out, left_out);
    arb_mul_2exp_si(out, out, -p->circle_bits);
    arb_clear(shrink);
    acb_clear(value);
    mag_clear(bound);
    mag_clear(left_out);
    return ok;
}

/* The rule gives the sum of a(x + j N) r^(j N) over all whole j, and a(y) <= G(e^s) e^(-s y) for
 * each s >= 0. So one side adds at most G(e^s) e^(-s x) / (exp(N |tilt - s|) - 1). */
static void add_aliases(arb_t out, const lattice_sum *sum, const plan *p) {
    arb_t size, ratio;
    arb_init(size);
    arb_init(ratio);
    for (int side = 0; side < 2; side++) {
        arb_set_d(size, p->tilt);
        arb_set_d(ratio, p->sides[side]);
        arb_sub(ratio, side ? ratio : size, side ? size : ratio, sum->precision);
        arb_mul_2exp_si(ratio, ratio, p->circle_bits);
        arb_expm1(ratio, ratio, sum->precision);
        tilt(size, sum, p->sides[side], false);
        arb_div(size, size, ratio, sum->precision);
        arb_add_error(out, size);
    }
    arb_clear(size);
    arb_clear(ratio);
}

/* Some draw misses its table with at most the sum of their chances of doing so. */
static void add_missing(arb_t out, const lattice_sum *sum) {
    fmpz_t missing;
    arb_t chance;
    fmpz_init(missing);
    arb_init(chance);
    for (const term *t = sum->terms; t < sum->terms + sum->count; t++) {
        xo_law_missing_weight(missing, t->law);
        fmpz_mul(missing, missing, t->count);
        arb_fmpz_div_fmpz(chance, missing, t->law->denominator, MAG_BITS);
        arb_add_error(out, chance);
    }
    fmpz_clear(missing);
    arb_clear(chance);
}

static bool invert(xo_number *out, bool *done, const lattice_sum *sum, const plan *p,
                   double most_points, xo_context *ctx) {
    arb_t chance, scale;
    arb_init(chance);
    arb_init(scale);
    tilt(scale, sum, p->tilt, true);
    bool ok = average(chance, done, sum, p, most_points, ctx);
    if (ok && *done) {
        arb_mul(chance, chance, scale, sum->precision);
        add_aliases(chance, sum, p);
        add_missing(chance, sum);
        ok = xo_number_set_ball(out, chance, sum->doubt | XO_ROUNDED, ctx);
        if (sum->complement) {
            xo_number_complement(out, out, ctx);
        }
        xo_method_note(&ctx->methods, &BY_INVERSION);
    }
    arb_clear(chance);
    arb_clear(scale);
    return ok;
}

/* What may be spent to spare the table. A table's bits count from 1, not from the chance. */
static double budget_of(const lattice_sum *sum, const plan *p, slong bits) {
    const double zeros = -p->size / M_LN2;
    const double width = fmin(sum->length, TABLE_WIDTH * p->deviation);
    const double work = TABLE_WORK * xo_multiplication_work(width * ((double)bits + zeros));
    const bool far = zeros > (double)bits;
    return width > XO_MOST_VALUES ? MOST_WORK
           : far                  ? fmin(FAR_WORK * fmax(work, QUICK_WORK), MOST_WORK)
           : work > QUICK_WORK    ? fmin(work / 2, MOST_WORK)
                                  : 0;
}

bool xo_invert_sum(xo_number *out, xo_inversion *outcome, const xo_sum_question *question,
                   xo_context *ctx) {
    lattice_sum sum;
    plan p = {0};
    *outcome = (xo_inversion){0};
    bool ok = true;
    if (sum_init(&sum, question) &&
        (sum.doubt ||
         !xo_exact_is_cheap(ctx, sum.exact_bits, sum.length * sum.exact_bits / FLINT_BITS * 8)) &&
        make_plan(&p, &sum, question->bits)) {
        /* A power of n loses up to 2 log2(n) bits, and the exponentials those of their arguments.
         */
        sum.precision = (slong)(-p.negligible / M_LN2 + 2 * log2(sum.length) + log2(sum.atoms) + 8);
        const double point_work =
            (sum.atoms + 10 * (double)sum.count) * ATOM_WORK * (double)sum.precision;
        const double most_points =
            budget_of(&sum, &p, question->bits) / point_work / question->questions;
        outcome->zeros = (slong)(-p.size / M_LN2);
        outcome->done = forecast_points(&sum, &p) < most_points;
        ok = !outcome->done || !out || invert(out, &outcome->done, &sum, &p, 2 * most_points, ctx);
    }
    sum_clear(&sum);
    return ok;
}
