#include "models/analysis/germ.h"

#include "numeric/functions.h"

#include <stdlib.h>

enum { MOST_SQUARED_POWER = 64, RATE_BITS = 10 };

static const char CANCELS[] = "all its terms cancel, as far as they are known";

static void germ_empty(xo_germ *g) {
    for (size_t i = 0; i < g->terms.count; i++) {
        xo_number_clear(&g->terms.items[i].coefficient);
    }
    xo_free(g->terms.items);
    mag_clear(g->error);
    *g = (xo_germ){0};
}

/* Frees the germs from that one on, but for the one that is kept. */
static void drop_germs(xo_germs *all, size_t first, const xo_germ *kept) {
    size_t count = first;
    for (size_t i = first; i < all->germs.count; i++) {
        xo_germ *g = all->germs.items[i];
        if (g == kept) {
            all->germs.items[count++] = g;
        } else {
            germ_empty(g);
            xo_free(g);
        }
    }
    all->germs.count = count;
}

void xo_germs_init(xo_germs *all, xo_context *ctx) {
    *all = (xo_germs){0};
    xo_monomials_init(&all->monomials, ctx);
}

void xo_germs_clear(xo_germs *all) {
    drop_germs(all, 0, NULL);
    xo_free((void *)all->germs.items);
    xo_monomials_clear(&all->monomials);
}

void xo_germs_restart(xo_germs *all, const arb_t from, bool complex, size_t length) {
    drop_germs(all, 0, NULL);
    xo_monomials_set_region(&all->monomials, from, complex);
    all->length = length;
    all->lack = XO_LACKS_NOTHING;
    all->products = 0;
}

const xo_germ *xo_germ_refuse(xo_germs *all, xo_lack lack, const char *reason) {
    all->lack = lack;
    xo_failure_set(all->monomials.ctx, XO_UNDECIDED, 0, "%s", reason);
    return NULL;
}

/* ---- Sizes ---- */

/* out += size |m / unit| */
static void add_relative(mag_t out, xo_germs *all, const mag_t size, xo_monomial *m,
                         xo_monomial *unit) {
    xo_monomial *ratio = xo_monomial_div(&all->monomials, m, unit);
    mag_t most;
    mag_init(most);
    ratio ? xo_monomial_supremum(most, &all->monomials, ratio) : mag_inf(most);
    mag_addmul(out, size, most);
    mag_clear(most);
}

/* The remainder counts as one more part, after the terms. */
static size_t part_count(const xo_germ *a) {
    return a->terms.count + (a->order != NULL);
}

static xo_monomial *part_monomial(const xo_germ *a, size_t i) {
    return i < a->terms.count ? a->terms.items[i].monomial : a->order;
}

static void part_size(mag_t out, const xo_germ *a, size_t i) {
    i < a->terms.count ? xo_number_size(out, &a->terms.items[i].coefficient)
                       : mag_set(out, a->error);
}

void xo_germ_bound(mag_t out, xo_germs *all, const xo_germ *a, xo_monomial *m) {
    mag_t size;
    mag_init(size);
    mag_zero(out);
    for (size_t i = 0; i < part_count(a); i++) {
        part_size(size, a, i);
        add_relative(out, all, size, part_monomial(a, i), m);
    }
    mag_clear(size);
}

/* ---- Collecting terms ---- */

static xo_germ *germ_new(xo_germs *all) {
    return *XO_PUSH(all->germs) = XO_NEW(xo_germ, 1);
}

static void add_remainder(xo_germ *g, xo_germs *all, const mag_t error, xo_monomial *order) {
    if (g->order && g->order->rank >= order->rank) {
        add_relative(g->error, all, error, order, g->order);
        return;
    }
    mag_t total;
    mag_init_set(total, error);
    if (g->order) {
        add_relative(total, all, g->error, g->order, order);
    }
    mag_swap(g->error, total);
    mag_clear(total);
    g->order = order;
}

/* Until the germ is finished, a monomial's slot is 1 more than the place of its term. */
static xo_number *coefficient_of(xo_germ *g, xo_monomial *m) {
    if (!m->slot) {
        *XO_PUSH(g->terms) = (xo_germ_term){m, XO_NUMBER_ZERO};
        m->slot = g->terms.count;
    }
    return &g->terms.items[m->slot - 1].coefficient;
}

static int by_falling_rank(const void *a, const void *b) {
    const slong x = ((const xo_germ_term *)a)->monomial->rank;
    const slong y = ((const xo_germ_term *)b)->monomial->rank;
    return (x < y) - (x > y);
}

static const xo_germ *finish(xo_germ *g, xo_germs *all, bool ok) {
    if (g->terms.count > 1) {
        qsort(g->terms.items, g->terms.count, sizeof(xo_germ_term), by_falling_rank);
    }
    mag_t size;
    mag_init(size);
    size_t count = 0;
    for (size_t i = 0; i < g->terms.count; i++) {
        xo_germ_term *term = &g->terms.items[i];
        term->monomial->slot = 0;
        const bool zero = xo_number_is_zero(&term->coefficient);
        if (!zero && count < all->length && (!g->order || term->monomial->rank >= g->order->rank)) {
            g->terms.items[count++] = *term;
            continue;
        }
        if (!zero) {
            xo_number_size(size, &term->coefficient);
            add_remainder(g, all, size, term->monomial);
        }
        xo_number_clear(&term->coefficient);
    }
    g->terms.count = count;
    mag_clear(size);
    return ok && xo_work(all->monomials.ctx, count + 1) ? g : NULL;
}

const xo_germ *xo_germ_of(xo_germs *all, const xo_number *coefficient, xo_monomial *monomial) {
    if (!monomial) {
        return NULL;
    }
    xo_germ *g = germ_new(all);
    xo_number_set(coefficient_of(g, monomial), coefficient);
    return finish(g, all, true);
}

const xo_germ *xo_germ_constant(xo_germs *all, const xo_number *value) {
    return xo_germ_of(all, value, all->monomials.one);
}

const xo_germ *xo_germ_remainder(xo_germs *all, const mag_t error, xo_monomial *order) {
    xo_germ *g = germ_new(all);
    if (order && !mag_is_zero(error)) {
        add_remainder(g, all, error, order);
    }
    return order ? g : NULL;
}

/* The parts of a from the first on, in a germ that is not finished. */
static void add_parts(xo_germ *g, xo_germs *all, const xo_germ *a, size_t first) {
    for (size_t i = first; i < a->terms.count; i++) {
        xo_number *c = coefficient_of(g, a->terms.items[i].monomial);
        xo_number_add(c, c, &a->terms.items[i].coefficient, all->monomials.ctx);
    }
    if (a->order) {
        add_remainder(g, all, a->error, a->order);
    }
}

static const xo_germ *parts_from(xo_germs *all, const xo_germ *a, size_t first) {
    xo_germ *g = germ_new(all);
    add_parts(g, all, a, first);
    return finish(g, all, true);
}

const xo_germ *xo_germ_add(xo_germs *all, const xo_germ *a, const xo_germ *b) {
    if (!a || !b) {
        return NULL;
    }
    xo_germ *g = germ_new(all);
    add_parts(g, all, a, 0);
    add_parts(g, all, b, 0);
    return finish(g, all, true);
}

/* For each j, a bound on the parts from j on, over the monomial of part j. */
static mag_ptr tail_sizes(xo_germs *all, const xo_germ *b) {
    const size_t count = part_count(b);
    mag_ptr tails = _mag_vec_init((slong)count + 1);
    for (size_t j = count; j-- > 0;) {
        part_size(tails + j, b, j);
        if (j + 1 < count) {
            add_relative(tails + j, all, tails + j + 1, part_monomial(b, j + 1),
                         part_monomial(b, j));
        }
    }
    return tails;
}

/* The product of terms i and j has at least i + j greater ones, so it is dropped from i + j =
 * length on. The greatest product that is dropped gives the order, and a row ends there. */
const xo_germ *xo_germ_mul(xo_germs *all, const xo_germ *a, const xo_germ *b) {
    if (!a || !b) {
        return NULL;
    }
    xo_monomials *monomials = &all->monomials;
    xo_germ *g = germ_new(all);
    mag_ptr tails = tail_sizes(all, b);
    mag_t size;
    mag_init(size);
    bool ok = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; ok && i < part_count(a); i++) {
            const size_t end = i < a->terms.count ? FLINT_MIN(b->terms.count, all->length - i) : 0;
            for (size_t j = pass == 0 ? end : 0; ok && j < part_count(b); j++) {
                xo_monomial *m =
                    xo_monomial_mul(monomials, part_monomial(a, i), part_monomial(b, j));
                ok = m != NULL;
                if (ok && (j == end || (g->order && m->rank < g->order->rank))) {
                    part_size(size, a, i);
                    pass == 0 ? mag_zero(size) : mag_mul(size, size, tails + j);
                    add_remainder(g, all, size, m);
                    break;
                }
                if (ok) {
                    xo_number_addmul(coefficient_of(g, m), &a->terms.items[i].coefficient,
                                     &b->terms.items[j].coefficient, monomials->ctx);
                    all->products++;
                    monomials->ctx->operations++;
                }
            }
        }
    }
    mag_clear(size);
    _mag_vec_clear(tails, (slong)part_count(b) + 1);
    return finish(g, all, ok);
}

const xo_germ *xo_germ_scale(xo_germs *all, const xo_germ *a, const xo_number *factor) {
    return xo_germ_mul(all, xo_germ_constant(all, factor), a);
}

/* ---- Taking germs apart ---- */

const xo_germ *xo_germ_relative(int *sign, mag_t bound, xo_germs *all, const xo_germ *a) {
    xo_monomials *monomials = &all->monomials;
    xo_context *ctx = monomials->ctx;
    if (!a || a->terms.count == 0) {
        return !a ? NULL
                  : xo_germ_refuse(
                        all, a->order ? XO_LACKS_TERMS : XO_LACKS_NOTHING,
                        a->order ? "it cancels or swings, so only a bound on its size is known"
                                 : "it is 0 in the end");
    }
    const xo_germ_term *first = a->terms.items;
    xo_number inverse = XO_NUMBER_ZERO;
    const bool ok = (xo_number_sign(sign, &first->coefficient, ctx) &&
                     xo_number_div(&inverse, &XO_NUMBER_ONE, &first->coefficient, ctx)) ||
                    xo_imprecise(ctx, first->coefficient.doubt,
                                 "its leading coefficient cannot be told from zero");
    const xo_germ *s =
        ok ? xo_germ_mul(all,
                         xo_germ_of(all, &inverse,
                                    xo_monomial_div(monomials, monomials->one, first->monomial)),
                         parts_from(all, a, 1))
           : NULL;
    xo_number_clear(&inverse);
    if (!s) {
        return NULL;
    }
    xo_germ_bound(bound, all, s, monomials->one);
    return mag_cmp_2exp_si(bound, 0) < 0
               ? s
               : xo_germ_refuse(all, XO_LACKS_DISTANCE, "it is not shown to keep its sign");
}

const xo_germ *xo_germ_past_constant(xo_number *constant, xo_germs *all, const xo_germ *a) {
    const bool has = a && a->terms.count > 0 && a->terms.items[0].monomial == all->monomials.one;
    xo_number_set(constant, has ? &a->terms.items[0].coefficient : &XO_NUMBER_ZERO);
    if (a && a->order && a->order->rank > all->monomials.one->rank) {
        return xo_germ_refuse(all, XO_LACKS_TERMS, CANCELS);
    }
    return has ? parts_from(all, a, 1) : a;
}

/* ---- Power series ---- */

size_t xo_germ_orders(const xo_germs *all, const xo_germ *s) {
    return s->terms.count > 0 ? all->length : s->order ? 2 : 1;
}

/* By Paterson and Stockmeyer: Horner's rule in s^m, on polynomials in s of a degree below m. */
const xo_germ *xo_germ_compose(xo_germs *all, const xo_number *c, size_t count, const mag_t rest,
                               const xo_germ *s) {
    const size_t first = all->germs.count;
    size_t m = 1;
    while ((m + 2) * (m + 2) <= count) {
        m++;
    }
    const xo_germ **powers = XO_NEW(const xo_germ *, m + 1);
    powers[0] = xo_germ_constant(all, &XO_NUMBER_ONE);
    for (size_t j = 1; j <= m; j++) {
        powers[j] = j == 1 ? s : xo_germ_mul(all, powers[j - 1], s);
    }
    const size_t mark = all->germs.count;
    const xo_germ *sum =
        xo_germ_mul(all, xo_germ_remainder(all, rest, all->monomials.one), powers[count % m]);
    for (size_t k = count; sum && k-- > 0;) {
        sum = k % m == m - 1 ? xo_germ_mul(all, sum, powers[m]) : sum;
        sum = xo_germ_add(all, sum, xo_germ_scale(all, powers[k % m], &c[k]));
        drop_germs(all, mark, sum);
    }
    drop_germs(all, first, sum);
    xo_free((void *)powers);
    return sum;
}

static const xo_germ *whole_power(xo_germs *all, const xo_germ *a, slong exponent) {
    const xo_germ *half = exponent > 1 ? whole_power(all, a, exponent / 2) : NULL;
    const xo_germ *even = exponent > 1 ? xo_germ_mul(all, half, half) : NULL;
    return exponent == 1 ? a : exponent % 2 ? xo_germ_mul(all, even, a) : even;
}

/* From order n on, |C(p, n + j)| <= |C(p, n)| (P)_j / j!, with P = max(1, |p|). */
static const xo_germ *binomial_series(xo_germs *all, const xo_germ *s, const mag_t bound,
                                      const xo_number *p) {
    xo_context *ctx = all->monomials.ctx;
    const size_t count = xo_germ_orders(all, s);
    xo_number *c = xo_numbers_new(count + 1);
    xo_number_set_si(c, 1);
    for (size_t k = 0; k < count; k++) {
        xo_number_sub(&c[k + 1], p, &(xo_number){.fraction = {{(slong)k, 1}}}, ctx);
        xo_number_mul(&c[k + 1], &c[k + 1], &(xo_number){.fraction = {{1, (slong)k + 1}}}, ctx);
        xo_number_mul(&c[k + 1], &c[k + 1], &c[k], ctx);
    }
    mag_t rest, size, one;
    mag_init(rest);
    mag_init(size);
    mag_init(one);
    mag_one(one);
    mag_geom_series(rest, bound, 0);
    mag_log(rest, rest);
    xo_number_size(size, p);
    mag_max(size, size, one);
    mag_mul(rest, rest, size);
    mag_exp(rest, rest);
    xo_number_size(size, &c[count]);
    mag_mul(rest, rest, size);
    const xo_germ *sum = xo_germ_compose(all, c, count, rest, s);
    mag_clear(rest);
    mag_clear(size);
    mag_clear(one);
    xo_numbers_free(c, count + 1);
    return sum;
}

static const xo_germ *refuse_negative(xo_germs *all) {
    return xo_germ_refuse(all, XO_LACKS_NOTHING, "it has no value in the end");
}

const xo_germ *xo_germ_pow(xo_germs *all, const xo_germ *a, const xo_number *exponent) {
    const bool whole = xo_number_is_whole(exponent);
    if (whole && fmpq_sgn(exponent->fraction) > 0 &&
        fmpq_cmp_si(exponent->fraction, MOST_SQUARED_POWER) <= 0) {
        return whole_power(all, a, fmpz_get_si(fmpq_numref(exponent->fraction)));
    }
    int sign = 0;
    mag_t bound;
    mag_init(bound);
    xo_number factor = XO_NUMBER_ZERO;
    const xo_germ *s = xo_germ_relative(&sign, bound, all, a);
    s = s && sign < 0 && !whole ? refuse_negative(all) : s;
    const xo_germ *power =
        s && xo_number_pow(&factor, &a->terms.items[0].coefficient, exponent, all->monomials.ctx)
            ? xo_germ_mul(all,
                          xo_germ_of(all, &factor,
                                     xo_monomial_pow(&all->monomials, xo_germ_top(a), exponent)),
                          binomial_series(all, s, bound, exponent))
            : NULL;
    mag_clear(bound);
    xo_number_clear(&factor);
    return power;
}

/* With too few terms for exp(a) itself: a <= c m (1 - |s|) still bounds it, if c < 0. */
static const xo_germ *falling_exponential(xo_germs *all, const xo_germ *a) {
    int sign = 0;
    arb_t rate;
    mag_t bound;
    arb_init(rate);
    mag_init(bound);
    const xo_germ *found = xo_germ_relative(&sign, bound, all, a);
    if (found && (sign > 0 || all->monomials.complex)) {
        found = xo_germ_refuse(all, XO_LACKS_TERMS, "its exponent is not known well enough");
    } else if (found) {
        xo_number power = XO_NUMBER_ZERO;
        mag_geom_series(bound, bound, 0);
        xo_number_ball(rate, &a->terms.items[0].coefficient, MAG_BITS);
        arb_get_mag_lower(arb_radref(rate), rate);
        mag_div_lower(bound, arb_radref(rate), bound);
        arf_set_mag(arb_midref(rate), bound);
        arf_neg_round(arb_midref(rate), arb_midref(rate), RATE_BITS, ARF_RND_DOWN);
        if (xo_float_is_moderate(arb_midref(rate))) { /* else the bound is just 1 */
            xo_float_fraction(power.fraction, arb_midref(rate));
        }
        mag_one(bound);
        found =
            xo_germ_remainder(all, bound, xo_monomial_exp(&all->monomials, xo_germ_top(a), &power));
        xo_number_clear(&power);
    }
    arb_clear(rate);
    mag_clear(bound);
    return found;
}

/* The rest of the series is at most e^|s| |s|^n / n!. */
const xo_germ *xo_germ_exp(xo_germs *all, const xo_germ *a) {
    xo_monomials *monomials = &all->monomials;
    if (!a || (a->order && a->order->rank > monomials->one->rank)) {
        return falling_exponential(all, a);
    }
    xo_monomial *growth = monomials->one;
    size_t large = 0;
    for (; large < a->terms.count && a->terms.items[large].monomial->rank > monomials->one->rank;
         large++) {
        const xo_germ_term *term = &a->terms.items[large];
        growth = xo_monomial_mul(monomials, growth,
                                 xo_monomial_exp(monomials, term->monomial, &term->coefficient));
    }
    xo_number factor = XO_NUMBER_ZERO;
    const xo_germ *s =
        growth ? xo_germ_past_constant(&factor, all, parts_from(all, a, large)) : NULL;
    const xo_germ *value = NULL;
    if (s && xo_number_exp(&factor, &factor, monomials->ctx)) {
        const size_t count = xo_germ_orders(all, s);
        xo_number *c = xo_numbers_new(count);
        for (size_t k = 0; k < count; k++) {
            fmpz_one(fmpq_numref(c[k].fraction));
            fmpz_fac_ui(fmpq_denref(c[k].fraction), k);
        }
        mag_t rest, size;
        mag_init(rest);
        mag_init(size);
        xo_germ_bound(rest, all, s, monomials->one);
        mag_exp(rest, rest);
        mag_rfac_ui(size, count);
        mag_mul(rest, rest, size);
        value = xo_germ_mul(all, xo_germ_of(all, &factor, growth),
                            xo_germ_compose(all, c, count, rest, s));
        mag_clear(rest);
        mag_clear(size);
        xo_numbers_free(c, count);
    }
    xo_number_clear(&factor);
    return value;
}

/* The rest of the series of log(1 + s) is at most |s|^n / (1 - |s|). */
const xo_germ *xo_germ_log(xo_germs *all, const xo_germ *a) {
    int sign = 0;
    mag_t rest;
    mag_init(rest);
    const xo_germ *s = xo_germ_relative(&sign, rest, all, a);
    s = s && sign < 0 ? refuse_negative(all) : s;
    const size_t count = s ? xo_germ_orders(all, s) + 1 : 1;
    xo_number *c = xo_numbers_new(count);
    for (size_t k = 1; k < count; k++) {
        fmpq_set_si(c[k].fraction, k % 2 ? 1 : -1, k);
    }
    mag_geom_series(rest, rest, 0);
    const xo_germ *sum = s && xo_number_log(c, &a->terms.items[0].coefficient, all->monomials.ctx)
                             ? xo_germ_compose(all, c, count, rest, s)
                             : NULL;
    for (size_t i = 0; sum && i < xo_germ_top(a)->count; i++) {
        const xo_scale_power *factor = &xo_germ_top(a)->factors[i];
        sum = factor->scale->rank < 0
                  ? xo_germ_refuse(all, XO_LACKS_NOTHING, "its logarithms nest too deeply")
                  : xo_germ_add(all, sum, xo_germ_of(all, &factor->power, factor->scale));
    }
    xo_numbers_free(c, count);
    mag_clear(rest);
    return sum;
}
