/* An outcome is a 2 x 2 contingency table with fixed margins. With falling cells a and d and
 * rising cells b and c, the term x steps into the tail, over the first, is
 *
 *     f(x) = a! d! b! c! / ((a - x)! (d - x)! (b + x)! (c + x)!)
 *
 * Each method gives true bounds for any parameters; poor ones only make them wide or infinite. */
#include "models/distribution/hypergeometric.h"

#include "exact/splitting.h"
#include "models/distribution/tail.h"
#include "numeric/functions.h"

#include <arb_poly.h>
#include <assert.h>
#include <math.h>

/* ---- A contingency table and its terms ------------------------------------------------------- */

enum {
    SIZING_BITS = 64,
    SPARE_BITS = 24,
    LOG_GAMMA_WORK = 50, /* in multiplications, at a low precision */
};

/* Whether the outcome lies in the support. */
static bool is_possible(const xo_contingency *table) {
    return fmpz_sgn(&table->falling[0]) >= 0 && fmpz_sgn(&table->rising[0]) >= 0;
}

static void add_cells(fmpz_t out, const xo_contingency *table) {
    fmpz_add(out, &table->falling[0], &table->falling[1]);
    fmpz_add(out, out, &table->rising[0]);
    fmpz_add(out, out, &table->rising[1]);
}

/* The precision of log-factorials that gives a term `precision`: they cancel from about N log N. */
static slong log_precision(const xo_contingency *table, slong precision) {
    const fmpz *largest = &table->falling[1];
    return precision + SPARE_BITS +
           (slong)FLINT_MAX(fmpz_bits(largest), fmpz_bits(&table->rising[1]));
}

/* out += weight log((n + direction t)!), as a series in t. */
static void add_log_factorial(arb_poly_t out, slong weight, const fmpz_t n, slong direction,
                              slong length, slong precision) {
    arb_poly_t series;
    arb_poly_init(series);
    arb_poly_set_coeff_si(series, 1, direction);
    arb_set_fmpz(series->coeffs, n);
    arb_add_ui(series->coeffs, series->coeffs, 1, ARF_PREC_EXACT);
    arb_poly_lgamma_series(series, series, length, precision);
    (weight > 0 ? arb_poly_add : arb_poly_sub)(out, out, series, precision);
    arb_poly_clear(series);
}

/* out -= log((a - x)! (d - x)! (b + x)! (c + x)!) at x = steps + t, as a series in t. */
static void divide_by_cells(arb_poly_t out, const xo_contingency *table, const fmpz_t steps,
                            slong length, slong precision) {
    fmpz_t cell;
    fmpz_init(cell);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(cell, &table->falling[i], steps);
        add_log_factorial(out, -1, cell, -1, length, precision);
        fmpz_add(cell, &table->rising[i], steps);
        add_log_factorial(out, -1, cell, 1, length, precision);
    }
    fmpz_clear(cell);
}

/* The product of the four margins' factorials, over N! a! b! c! d!. */
void xo_contingency_mass(arb_t out, const xo_contingency *table, slong precision) {
    assert(is_possible(table));
    const slong fine = log_precision(table, precision);
    arb_poly_t logarithm;
    fmpz_t n;
    arb_poly_init(logarithm);
    fmpz_init(n);
    divide_by_cells(logarithm, table, n, 1, fine);
    for (int i = 0; i < 4; i++) {
        fmpz_add(n, &table->falling[i / 2], &table->rising[i % 2]);
        add_log_factorial(logarithm, 1, n, 1, 1, fine);
    }
    add_cells(n, table);
    add_log_factorial(logarithm, -1, n, 1, 1, fine);
    arb_poly_get_coeff_arb(out, logarithm, 0);
    arb_exp(out, out, fine);
    arb_poly_clear(logarithm);
    fmpz_clear(n);
}

/* top / bottom = f(x + 1) / f(x) = (a - x) (d - x) / ((b + x + 1) (c + x + 1)), at x = steps. */
static void term_ratio(fmpz_t top, fmpz_t bottom, const xo_contingency *table, const fmpz_t steps) {
    fmpz_t cell;
    fmpz_init(cell);
    fmpz_one(top);
    fmpz_one(bottom);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(cell, &table->falling[i], steps);
        fmpz_mul(top, top, cell);
        fmpz_add(cell, &table->rising[i], steps);
        fmpz_add_ui(cell, cell, 1);
        fmpz_mul(bottom, bottom, cell);
    }
    fmpz_clear(cell);
}

/* Widens the sum by the terms after `last` = f(steps). The ratio r = top / bottom falls as x
 * grows, so they add up to at most last r / (1 - r) = last top / (bottom - top). */
static void add_geometric_rest(arb_t sum, const arb_t last, const xo_contingency *table,
                               const fmpz_t steps) {
    fmpz_t top, bottom;
    arb_t rest;
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(rest);
    term_ratio(top, bottom, table, steps);
    fmpz_sub(bottom, bottom, top);
    if (fmpz_sgn(bottom) > 0) {
        arb_mul_fmpz(rest, last, top, SIZING_BITS);
        arb_div_fmpz(rest, rest, bottom, SIZING_BITS);
        arb_add_error(sum, rest);
    } else {
        arb_zero_pm_inf(sum);
    }
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(rest);
}

bool xo_contingency_by_terms(arb_t out, const xo_contingency *table, slong terms, slong precision,
                             xo_context *ctx) {
    assert(is_possible(table));
    fmpz_t steps, top, bottom;
    arb_t term;
    fmpz_init(steps);
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(term);
    arb_one(term);
    arb_one(out);
    bool ok = true;
    for (slong j = 1; ok && j < terms && fmpz_cmp(steps, &table->falling[0]) < 0; j++) {
        term_ratio(top, bottom, table, steps);
        arb_mul_fmpz(term, term, top, precision);
        arb_div_fmpz(term, term, bottom, precision);
        arb_add(out, out, term, precision);
        fmpz_set_si(steps, j);
        ok = xo_work(ctx, 1);
    }
    add_geometric_rest(out, term, table, steps);
    fmpz_clear(steps);
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(term);
    return ok;
}

/* ---- A long tail by the Euler-Maclaurin formula ---------------------------------------------- */

/* The gamma function extends f to every x. Subtracting the Euler-Maclaurin formulas for the
 * spacings h and 1 cancels the integral of f, and leaves
 *
 *     f(0) + f(1) + ... + f(L) = h (f(0) + f(h) + ... + f(L)) - (h - 1) (f(0) + f(L)) / 2
 *         + sum over m <= M of B_2m / (2m)! (h^2m - 1) (f^(2m-1)(0) - f^(2m-1)(L)) + remainder */
typedef struct {
    const xo_contingency *table;
    const xo_euler_maclaurin *rule;
    slong precision;
    fmpz_t span;       /* L */
    arb_t log_first;   /* what divide_by_cells gives at 0 */
    arb_t first_slope; /* of log f at 0 */
} sampled_sum;

/* For j >= 2, coefficient j of log (n + t)! has the size zeta(j, n + 1) / j <= n^(1-j) / 2. So
 * for the four cells together it is at most 2 n^(1-j), with n the least that a cell is on [0,
 * L]. */
static void bound_coefficients(arb_poly_t series, const sampled_sum *s, slong from, slong length) {
    fmpz_t least;
    mag_t shrink;
    arb_t bound;
    fmpz_init(least);
    mag_init(shrink);
    arb_init(bound);
    fmpz_sub(least, &s->table->falling[0], s->span);
    mag_set_fmpz_lower(shrink, fmpz_cmp(least, s->table->rising) < 0 ? least : s->table->rising);
    mag_inv(shrink, shrink);
    for (slong j = from; j < length; j++) {
        mag_pow_ui(arb_radref(bound), shrink, (ulong)j - 1);
        mag_mul_2exp_si(arb_radref(bound), arb_radref(bound), 1);
        arb_poly_set_coeff_arb(series, j, bound);
    }
    fmpz_clear(least);
    mag_clear(shrink);
    arb_clear(bound);
}

/* The Taylor series of f at `steps`. Its coefficients span many orders of size, which the plain
 * recurrence for an exponential keeps and Newton's method does not. */
static void expand(arb_poly_t out, const sampled_sum *s, const fmpz_t steps, slong length) {
    arb_poly_set_arb(out, s->log_first);
    arb_poly_neg(out, out);
    const slong computed = FLINT_MIN(length, s->rule->log_length);
    divide_by_cells(out, s->table, steps, computed, s->precision);
    bound_coefficients(out, s, computed, length);
    arb_poly_exp_series_basecase(out, out, length, s->precision);
}

/* out += the sum of B_2m / (2m) (h^2m - 1) times the coefficient of t^(2m - 1) in `ends`. */
static void add_corrections(arb_t out, const sampled_sum *s, const arb_poly_t ends) {
    arb_t weight, factor;
    arb_init(weight);
    arb_init(factor);
    for (slong order = 2; order <= 2 * s->rule->corrections; order += 2) {
        arb_set_fmpz(weight, s->rule->spacing);
        arb_pow_ui(weight, weight, (ulong)order, s->precision);
        arb_sub_ui(weight, weight, 1, s->precision);
        arb_bernoulli_ui(factor, (ulong)order, s->precision);
        arb_mul(weight, weight, factor, s->precision);
        arb_div_si(weight, weight, order, s->precision);
        arb_poly_get_coeff_arb(factor, ends, order - 1);
        arb_addmul(out, weight, factor, s->precision);
    }
    arb_clear(weight);
    arb_clear(factor);
}

/* F >= |f(x + iy)| for -L <= x <= 2L and |y| <= L. On the real line log f is concave, so f(x) <=
 * exp(g x), with g its slope at 0. Off it, |u! / (u + iy)!|^2 <= exp(y^2 / u) for each cell u.
 * So
 *
 *     log F = max(-g L, 2 g L) + L^2 / 2 (1/(a - 2L) + 1/(d - 2L) + 1/(b - L) + 1/(c - L))
 *
 * There is no bound unless each denominator is positive. */
static void bound_near_span(arb_t out, const sampled_sum *s) {
    arb_t part;
    fmpz_t least;
    arb_init(part);
    fmpz_init(least);
    arb_mul_2exp_si(out, s->first_slope, 1);
    arb_neg(part, s->first_slope);
    arb_max(out, out, part, SIZING_BITS);
    for (int i = 0; i < 4; i++) {
        fmpz_set(least, i < 2 ? &s->table->falling[i] : &s->table->rising[i - 2]);
        fmpz_submul_ui(least, s->span, i < 2 ? 2 : 1);
        if (fmpz_sgn(least) <= 0) {
            arb_indeterminate(out);
            break;
        }
        fmpz_mul_2exp(least, least, 1);
        arb_fmpz_div_fmpz(part, s->span, least, SIZING_BITS);
        arb_add(out, out, part, SIZING_BITS);
    }
    arb_mul_fmpz(out, out, s->span, SIZING_BITS);
    arb_exp(out, out, SIZING_BITS);
    arb_clear(part);
    fmpz_clear(least);
}

/* Cauchy's estimate on discs of radius L gives |f^(2M)| <= (2M)! F / L^2M, so the remainders for
 * the spacings h and 1 are each at most |B_2M| (h / L)^2M L F. */
static void add_remainder(arb_t sum, const sampled_sum *s) {
    const ulong order = 2 * (ulong)s->rule->corrections;
    arb_t bound, factor;
    arb_init(bound);
    arb_init(factor);
    bound_near_span(bound, s);
    arb_mul_fmpz(bound, bound, s->span, SIZING_BITS);
    arb_bernoulli_ui(factor, order, SIZING_BITS);
    arb_mul(bound, bound, factor, SIZING_BITS);
    arb_ui_pow_ui(factor, (ulong)s->rule->intervals, order, SIZING_BITS);
    arb_div(bound, bound, factor, SIZING_BITS);
    arb_mul_2exp_si(bound, bound, 1);
    arb_add_error(sum, bound);
    arb_clear(bound);
    arb_clear(factor);
}

/* h f(0) + h f(h) + ... + h f(L) - (h - 1) (f(0) + f(L)) / 2, and f(L). */
static bool add_samples(arb_t out, arb_t last, const sampled_sum *s, xo_context *ctx) {
    arb_poly_t series;
    arb_t ends;
    fmpz_t steps;
    arb_poly_init(series);
    arb_init(ends);
    fmpz_init(steps);
    arb_one(out);
    bool ok = true;
    for (slong j = 0; ok && j < s->rule->intervals; j++) {
        fmpz_add(steps, steps, s->rule->spacing);
        expand(series, s, steps, 1);
        arb_poly_get_coeff_arb(last, series, 0);
        arb_add(out, out, last, s->precision);
        ok = xo_work(ctx, (uint64_t)(LOG_GAMMA_WORK + s->rule->corrections) * 4);
    }
    arb_add_ui(ends, last, 1, s->precision);
    arb_mul_2exp_si(ends, ends, -1);
    arb_sub(out, out, ends, s->precision);
    arb_mul_fmpz(out, out, s->rule->spacing, s->precision);
    arb_add(out, out, ends, s->precision);
    arb_poly_clear(series);
    arb_clear(ends);
    fmpz_clear(steps);
    return ok;
}

bool xo_contingency_by_euler_maclaurin(arb_t out, const xo_contingency *table,
                                       const xo_euler_maclaurin *rule, slong precision,
                                       xo_context *ctx) {
    assert(is_possible(table) && rule->corrections >= 1 && rule->log_length >= 2);
    sampled_sum s = {.table = table, .rule = rule, .precision = log_precision(table, precision)};
    const fmpz_t start = {0};
    arb_poly_t near, far;
    arb_t last;
    arb_poly_init(near);
    arb_poly_init(far);
    arb_init(last);
    fmpz_mul_si(s.span, rule->spacing, rule->intervals);
    divide_by_cells(near, table, start, 2, s.precision);
    arb_poly_get_coeff_arb(s.log_first, near, 0);
    arb_poly_get_coeff_arb(s.first_slope, near, 1);
    const bool ok = add_samples(out, last, &s, ctx);
    if (ok) {
        expand(near, &s, start, 2 * rule->corrections);
        expand(far, &s, s.span, 2 * rule->corrections);
        arb_poly_sub(near, near, far, s.precision);
        add_corrections(out, &s, near);
        add_remainder(out, &s);
        add_geometric_rest(out, last, table, s.span);
    }
    arb_poly_clear(near);
    arb_poly_clear(far);
    arb_clear(last);
    fmpz_clear(s.span);
    arb_clear(s.log_first);
    arb_clear(s.first_slope);
    return ok;
}

/* ---- The choice of a method, in doubles ------------------------------------------------------ */

enum { TERM_WORK = 250 };

static const double MOST_WORK = 3e10;

static const xo_method BY_TERMS = {"a sum of hypergeometric terms",
                                   "the terms left out are below a geometric series",
                                   "docs/methods/quantiles.md"};
static const xo_method BY_EULER_MACLAURIN = {
    "a strided sum of hypergeometric terms with Euler-Maclaurin corrections",
    "Cauchy's estimate bounds the remainder, and a geometric series the terms left out",
    "docs/methods/quantiles.md"};

/* log(1 / the first ratio), which doubles alone would lose near the mode. */
static double first_decay(const xo_contingency *table) {
    const fmpz_t start = {0};
    fmpz_t top, bottom;
    arb_t decay;
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(decay);
    term_ratio(top, bottom, table, start);
    fmpz_sub(bottom, bottom, top);
    arb_fmpz_div_fmpz(decay, bottom, top, SIZING_BITS);
    arb_log1p(decay, decay, SIZING_BITS);
    const double result = arf_get_d(arb_midref(decay), ARF_RND_NEAR);
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(decay);
    return result;
}

/* About the x at which f(x) = e^-depth, from log f(x) = -decay x - bend x^2 / 2. The rising
 * cells add less to the bend as they grow, so each round uses the x of the round before. */
static double terms_needed(const xo_contingency *table, double depth) {
    enum { ROUNDS = 8 };
    if (fmpz_is_zero(&table->falling[0])) {
        return 0;
    }
    const double decay = first_decay(table);
    double length = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double bend = 0;
        for (int i = 0; i < 2; i++) {
            bend += 1 / (fmpz_get_d(&table->falling[i]) + 1) +
                    1 / (fmpz_get_d(&table->rising[i]) + 1 + length / 2);
        }
        length = 2 * depth / (decay + sqrt(decay * decay + 2 * depth * bend));
    }
    return fmin(length, fmpz_get_d(&table->falling[0]));
}

bool xo_contingency_tail(arb_t out, const xo_contingency *table, xo_context *ctx) {
    const slong precision = ctx->effort.precision;
    const double depth = (double)(ctx->effort.accuracy + SPARE_BITS) * M_LN2;
    const double length = terms_needed(table, depth);
    const double terms_work = length * (TERM_WORK + (double)precision / 3);
    const double sampling_work =
        depth * (4 * LOG_GAMMA_WORK + depth / 2) * xo_multiplication_work((double)precision);
    if (fmin(terms_work, sampling_work) > MOST_WORK) {
        return xo_fail(ctx, XO_LIMIT,
                       "so many digits of so wide a hypergeometric tail are past the limit") ||
               xo_cure(ctx, "ask for fewer digits");
    }
    bool ok = false;
    if (terms_work <= sampling_work) {
        ok = xo_contingency_by_terms(out, table, (slong)length + 2, precision, ctx);
    } else {
        xo_euler_maclaurin rule = {.intervals = (slong)(depth / M_PI) + 1,
                                   .corrections = (slong)depth + 1};
        const double least = fmin(fmpz_get_d(table->falling), fmpz_get_d(table->rising));
        rule.log_length = (slong)((depth + log(least)) / fmax(1, log(least / length))) + 3;
        fmpz_set_d(rule.spacing, ceil(length / (double)rule.intervals));
        ok = xo_contingency_by_euler_maclaurin(out, table, &rule, precision, ctx);
        fmpz_clear(rule.spacing);
    }
    xo_method_note(&ctx->methods, terms_work <= sampling_work ? &BY_TERMS : &BY_EULER_MACLAURIN);
    arb_t mass;
    arb_init(mass);
    xo_contingency_mass(mass, table, precision);
    arb_mul(out, out, mass, precision);
    arb_clear(mass);
    return ok;
}

/* ---- Exact values, and the entry points ------------------------------------------------------ */

enum { MASS_WORK = 500 };

static const xo_method BY_FRACTIONS = {"hypergeometric terms in whole numbers",
                                       "nothing is rounded", "docs/methods/quantiles.md"};
static const xo_method BY_GAMMA = {"a hypergeometric term from the log-gamma function",
                                   "ball arithmetic encloses every rounding",
                                   "docs/methods/quantiles.md"};
static const xo_method BY_SYMMETRY = {"the symmetry of a hypergeometric distribution",
                                      "its two tails are equal term by term",
                                      "docs/methods/quantiles.md"};

static void table_clear(xo_contingency *table) {
    for (int i = 0; i < 2; i++) {
        fmpz_clear(&table->falling[i]);
        fmpz_clear(&table->rising[i]);
    }
}

static void sort_pair(fmpz *pair) {
    if (fmpz_cmp(&pair[0], &pair[1]) > 0) {
        fmpz_swap(&pair[0], &pair[1]);
    }
}

static bool read_count(fmpz_t out, const xo_number *x, const char *what, xo_context *ctx) {
    return xo_require_whole(out, x, what, ctx) && xo_require_nonnegative(x, what, ctx);
}

static bool read_part(fmpz_t out, const xo_number *x, const char *what, const fmpz_t population,
                      xo_context *ctx) {
    return read_count(out, x, what, ctx) &&
           (fmpz_cmp(out, population) <= 0 ||
            xo_fail(ctx, XO_INVALID, "%s cannot be more than the population", what) ||
            xo_cure(ctx, "give k or q first, then the population, the successes in it, and the "
                         "draws"));
}

/* floor(k), kept from -1 to one more than the population, so that a k of any length is read. */
static bool read_hits(fmpz_t out, const xo_number *k, const fmpz_t population, xo_context *ctx) {
    xo_number hits;
    xo_number_init(&hits);
    fmpz_add_ui(fmpq_numref(hits.fraction), population, 1);
    const bool ok = xo_number_min(&hits, &hits, k, ctx) && xo_tail_count(&hits, &hits, ctx) &&
                    xo_require_whole(out, &hits, "the count", ctx);
    xo_number_clear(&hits);
    return ok;
}

/* The table of floor(k) successes, with the lower tail ahead of it. Outside the support a cell
 * is negative. */
static bool read_table(xo_contingency *table, const xo_number *k, xo_urn urn, xo_context *ctx) {
    fmpz *rest = &table->falling[1];
    const bool ok =
        xo_tail_check_size(urn.population, ctx) &&
        read_count(rest, urn.population, "the population", ctx) &&
        read_part(&table->rising[0], urn.successes, "the number of successes", rest, ctx) &&
        read_part(&table->rising[1], urn.draws, "the number of draws", rest, ctx) &&
        read_hits(&table->falling[0], k, rest, ctx);
    fmpz_sub(rest, rest, &table->falling[0]);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(&table->rising[i], &table->rising[i], &table->falling[0]);
        fmpz_sub(rest, rest, &table->rising[i]);
    }
    sort_pair(table->falling);
    sort_pair(table->rising);
    return ok;
}

/* The first table of the other tail: one step back, with rising and falling cells exchanged. */
static void other_tail(xo_contingency *out, const xo_contingency *table) {
    for (int i = 0; i < 2; i++) {
        fmpz_sub_ui(&out->falling[i], &table->rising[i], 1);
        fmpz_add_ui(&out->rising[i], &table->falling[i], 1);
    }
}

/* Every chance is a multiple of 1 / C(N, m), for the least margin m. */
static bool fractions_are_cheap(const xo_contingency *table, const xo_context *ctx) {
    const double margin = fmpz_get_d(&table->falling[0]) + fmpz_get_d(&table->rising[0]) + 1;
    const double size = margin + fmpz_get_d(&table->falling[1]) + fmpz_get_d(&table->rising[1]);
    const double unreduced = margin * log2(size);
    return xo_exact_is_cheap(ctx, 2 * margin * log2(M_E * size / margin),
                             3 * xo_gcd_work(unreduced));
}

/* (n + 1) (n + 2) ... (n + count) */
static void rise_from(fmpz_t out, const fmpz_t n, ulong count) {
    fmpz_add_ui(out, n, 1);
    fmpz_rfac_ui(out, out, count);
}

static void mass_exactly(fmpq_t out, const xo_contingency *table) {
    const ulong falling = fmpz_get_ui(&table->falling[0]);
    const ulong rising = fmpz_get_ui(&table->rising[0]);
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_bin_uiui(fmpq_numref(out), falling + rising, falling);
    rise_from(factor, &table->rising[1], falling);
    fmpz_mul(fmpq_numref(out), fmpq_numref(out), factor);
    rise_from(factor, &table->falling[1], rising);
    fmpz_mul(fmpq_numref(out), fmpq_numref(out), factor);
    fmpz_add(factor, &table->falling[1], &table->rising[1]);
    rise_from(fmpq_denref(out), factor, falling + rising);
    fmpq_canonicalise(out);
    fmpz_clear(factor);
}

static bool tail_exactly(xo_number *out, const xo_contingency *table, xo_context *ctx) {
    xo_weighted_ratio ratio = {0};
    fmpz roots[2] = {0};
    fmpq_t sum, mass;
    fmpq_init(sum);
    fmpq_init(mass);
    for (int i = 0; i < 2; i++) {
        fmpz_complement(&roots[i], &table->rising[i]); /* -1 - the cell */
    }
    fmpz_poly_product_roots_fmpz_vec(ratio.top, table->falling, 2);
    fmpz_poly_product_roots_fmpz_vec(ratio.bottom, roots, 2);
    fmpz_poly_one(ratio.weight);
    const bool ok = xo_split_exactly(sum, &ratio, fmpz_get_ui(&table->falling[0]) + 1, ctx);
    if (ok) {
        mass_exactly(mass, table);
        fmpq_mul(sum, sum, mass);
        xo_number_set_fmpq(out, sum);
        xo_method_note(&ctx->methods, &BY_FRACTIONS);
    }
    fmpq_clear(sum);
    fmpq_clear(mass);
    fmpz_clear(&roots[0]);
    fmpz_clear(&roots[1]);
    fmpz_poly_clear(ratio.top);
    fmpz_poly_clear(ratio.bottom);
    fmpz_poly_clear(ratio.weight);
    return ok;
}

static bool tail_as_ball(xo_number *out, const xo_contingency *table, xo_context *ctx) {
    arb_t tail;
    arb_init(tail);
    const bool ok = xo_work(ctx, MASS_WORK) && xo_contingency_tail(tail, table, ctx) &&
                    xo_number_set_ball(out, tail, XO_ROUNDED, ctx);
    arb_clear(tail);
    return ok;
}

/* Whether the first term of this tail is at most that of the other. */
static bool starts_lower(const xo_contingency *tail, const xo_contingency *other) {
    fmpz_t difference;
    fmpz_init(difference);
    fmpz_fmms(difference, &tail->rising[0], &tail->rising[1], &other->rising[0], &other->rising[1]);
    const bool lower = fmpz_sgn(difference) >= 0;
    fmpz_clear(difference);
    return lower;
}

/* Sums the shorter tail for a fraction, and for a ball the one that leads away from the mode. */
static bool tail_of(xo_number *out, const xo_contingency *tail, const xo_contingency *other,
                    xo_context *ctx) {
    if (fmpz_sgn(&tail->falling[0]) < 0 || fmpz_sgn(&other->falling[0]) < 0) {
        xo_number_set_si(out, fmpz_sgn(&tail->falling[0]) >= 0);
        return true;
    }
    const int order = fmpz_cmp(&tail->falling[0], &other->falling[0]);
    if (order == 0 && fmpz_equal(&tail->falling[1], &other->falling[1])) {
        const fmpq_t half = {{1, 2}};
        xo_number_set_fmpq(out, half);
        xo_method_note(&ctx->methods, &BY_SYMMETRY);
        return true;
    }
    const bool exact = fractions_are_cheap(tail, ctx);
    const bool direct = exact ? order <= 0 : starts_lower(tail, other);
    const bool ok = (exact ? tail_exactly : tail_as_ball)(out, direct ? tail : other, ctx);
    if (ok && !direct) {
        xo_number_complement(out, out, ctx);
    }
    return ok;
}

static bool hypergeom_tail(xo_number *out, bool upper, const xo_number *k, xo_urn urn,
                           xo_context *ctx) {
    xo_contingency tables[2] = {0};
    bool ok = read_table(&tables[0], k, urn, ctx);
    other_tail(&tables[1], &tables[0]);
    ok = ok && tail_of(out, &tables[upper], &tables[!upper], ctx);
    table_clear(&tables[0]);
    table_clear(&tables[1]);
    return ok;
}

bool xo_hypergeom_cdf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    return hypergeom_tail(out, false, k, urn, ctx);
}

bool xo_hypergeom_sf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    return hypergeom_tail(out, true, k, urn, ctx);
}

static bool mass_of(xo_number *out, const xo_contingency *table, xo_context *ctx) {
    if (fractions_are_cheap(table, ctx)) {
        xo_number_set_si(out, 0);
        mass_exactly(out->fraction, table);
        xo_method_note(&ctx->methods, &BY_FRACTIONS);
        return true;
    }
    arb_t mass;
    arb_init(mass);
    xo_contingency_mass(mass, table, ctx->effort.precision);
    xo_method_note(&ctx->methods, &BY_GAMMA);
    const bool ok = xo_work(ctx, MASS_WORK) && xo_number_set_ball(out, mass, XO_ROUNDED, ctx);
    arb_clear(mass);
    return ok;
}

bool xo_hypergeom_pmf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    xo_contingency table = {0};
    xo_number hits;
    xo_number_init(&hits);
    bool whole = false;
    bool ok = read_table(&table, k, urn, ctx) &&
              (!is_possible(&table) || xo_mass_count(&hits, &whole, k, ctx));
    if (ok && whole) {
        ok = mass_of(out, &table, ctx);
    } else if (ok) {
        xo_number_set_si(out, 0);
    }
    table_clear(&table);
    xo_number_clear(&hits);
    return ok;
}
