#include "models/analysis/monomial.h"

#include <arb_hypgeom.h>

#include <assert.h>

enum {
    MOST_MONOMIALS = 20000,
    BOUND_BITS = 64,
    EVENTUAL_BITS = 200, /* whatever tends to 0 is in the end below 2^-this */
};

/* ---- The order ---- */

/* The sign of log a - log b in the end, which is that of its greatest scale. */
static bool compare(int *order, const xo_scale_power *a, size_t count, const xo_monomial *b,
                    xo_context *ctx) {
    *order = 0;
    for (size_t i = 0; *order == 0 && (i < count || i < b->count); i++) {
        const xo_scale_power *x = i < count ? &a[i] : NULL;
        const xo_scale_power *y = i < b->count ? &b->factors[i] : NULL;
        const bool in_x = x && (!y || x->scale->rank >= y->scale->rank);
        const bool in_y = y && (!x || y->scale->rank >= x->scale->rank);
        if (!xo_number_compare(order, in_x ? &x->power : &XO_NUMBER_ZERO,
                               in_y ? &y->power : &XO_NUMBER_ZERO, ctx)) {
            return xo_imprecise(ctx, ctx->failure.doubt,
                                "two rates of growth cannot be told apart");
        }
    }
    return true;
}

static xo_monomial *intern(xo_monomials *all, const xo_scale_power *factors, size_t count) {
    size_t low = 0;
    for (size_t high = all->sorted.count; low < high;) {
        const size_t middle = (low + high) / 2;
        int order = 0;
        const bool ok = compare(&order, factors, count, all->sorted.items[middle], all->ctx);
        if (!ok || order == 0) {
            return ok ? all->sorted.items[middle] : NULL;
        }
        *(order > 0 ? &low : &high) = middle + (order > 0);
    }
    if (all->sorted.count == MOST_MONOMIALS) {
        xo_failure_set(all->ctx, XO_LIMIT, 0,
                       "an expansion is past the limit of %d orders of growth", MOST_MONOMIALS);
        return NULL;
    }
    xo_monomial *m = XO_ARENA_NEW(&all->arena, xo_monomial, 1);
    m->factors = XO_ARENA_NEW(&all->arena, xo_scale_power, count + 1);
    for (; m->count < count; m->count++) {
        m->factors[m->count] = (xo_scale_power){factors[m->count].scale, XO_NUMBER_ZERO};
        xo_number_set(&m->factors[m->count].power, &factors[m->count].power);
    }
    XO_PUSH(all->sorted);
    for (size_t i = all->sorted.count - 1; i > low; i--) {
        all->sorted.items[i] = all->sorted.items[i - 1];
        all->sorted.items[i]->rank = (slong)i;
    }
    m->rank = (slong)low;
    return all->sorted.items[low] = m;
}

static xo_monomial *bare_scale(xo_monomials *all, slong rank) {
    xo_monomial *scale = XO_ARENA_NEW(&all->arena, xo_monomial, 1);
    scale->rank = rank;
    return scale;
}

void xo_monomials_init(xo_monomials *all, xo_context *ctx) {
    *all = (xo_monomials){ctx, .stamp = 1};
    all->one = intern(all, NULL, 0);
    all->logs[XO_LOG_LEVELS] = bare_scale(all, -1);
    for (int j = XO_LOG_LEVELS; j > 0; j--) {
        all->logs[j]->level = j;
        all->logs[j - 1] = xo_monomial_exp(all, all->logs[j], &XO_NUMBER_ONE);
    }
    all->vanishing = xo_monomial_exp(all, bare_scale(all, -2), &(xo_number){.fraction = {{-1, 1}}});
}

void xo_monomials_clear(xo_monomials *all) {
    for (size_t i = 0; i < all->sorted.count; i++) {
        xo_monomial *m = all->sorted.items[i];
        for (size_t j = 0; j < m->count; j++) {
            xo_number_clear(&m->factors[j].power);
        }
        mag_clear(m->supremum);
    }
    for (size_t j = 0; j < XO_COUNT(all->levels); j++) {
        arb_clear(all->levels + j);
    }
    xo_free((void *)all->sorted.items);
    xo_free(all->products.items);
    xo_index_clear(&all->index);
    xo_arena_clear(&all->arena);
}

/* ---- Products ---- */

/* a^times b^sign. A power that cannot be told from 0 is imprecise. */
static xo_monomial *combine(xo_monomials *all, const xo_monomial *a, const xo_number *times,
                            const xo_monomial *b, int sign) {
    xo_context *ctx = all->ctx;
    xo_scale_power *factors = XO_NEW(xo_scale_power, a->count + b->count + 1);
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0, j = 0; ok && (i < a->count || j < b->count);) {
        const xo_scale_power *x = i < a->count ? &a->factors[i] : NULL;
        const xo_scale_power *y = j < b->count ? &b->factors[j] : NULL;
        assert(x || y);
        xo_scale_power *next = &factors[count];
        next->scale = x && (!y || x->scale->rank >= y->scale->rank) ? x->scale : y->scale;
        xo_number_init(&next->power);
        if (x && x->scale == next->scale) {
            xo_number_mul(&next->power, &a->factors[i++].power, times, ctx);
        }
        if (y && y->scale == next->scale) {
            (sign > 0 ? xo_number_add : xo_number_sub)(&next->power, &next->power,
                                                       &b->factors[j++].power, ctx);
        }
        int found = 0;
        ok = xo_number_sign(&found, &next->power, ctx) ||
             xo_imprecise(ctx, next->power.doubt, "two rates of growth cannot be told apart");
        count += !ok || found != 0;
    }
    xo_monomial *m = ok ? intern(all, factors, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        xo_number_clear(&factors[i].power);
    }
    xo_free(factors);
    return m;
}

xo_monomial *xo_monomial_exp(xo_monomials *all, xo_monomial *scale, const xo_number *power) {
    xo_scale_power factor = {scale, XO_NUMBER_ONE};
    return scale ? combine(all, &(xo_monomial){&factor, .count = 1}, power, all->one, 1) : NULL;
}

xo_monomial *xo_monomial_pow(xo_monomials *all, xo_monomial *a, const xo_number *power) {
    return a ? combine(all, a, power, all->one, 1) : NULL;
}

typedef struct {
    const xo_monomials *all;
    xo_monomial_product product;
} product_key;

static bool is_product(const void *data, uint32_t item) {
    const product_key *key = data;
    const xo_monomial_product *p = &key->all->products.items[item];
    return p->a == key->product.a && p->b == key->product.b && p->divides == key->product.divides;
}

static xo_monomial *product_of(xo_monomials *all, xo_monomial *a, xo_monomial *b, bool divides) {
    if (!a || !b || b == all->one || (divides && a == b)) {
        return !b ? NULL : a && a == b ? all->one : a;
    }
    product_key key = {all, {a, b, NULL, divides}};
    const uint64_t hash = xo_hash_mix(xo_hash_mix(divides, (uintptr_t)a), (uintptr_t)b);
    const uint32_t found = xo_index_find(&all->index, hash, is_product, &key);
    if (found != XO_ABSENT) {
        return all->products.items[found].result;
    }
    key.product.result = combine(all, a, &XO_NUMBER_ONE, b, divides ? -1 : 1);
    if (key.product.result) {
        xo_index_add(&all->index, hash, (uint32_t)all->products.count);
        *XO_PUSH(all->products) = key.product;
    }
    return key.product.result;
}

xo_monomial *xo_monomial_mul(xo_monomials *all, xo_monomial *a, xo_monomial *b) {
    return a == all->one ? b : product_of(all, a, b, false);
}

xo_monomial *xo_monomial_div(xo_monomials *all, xo_monomial *a, xo_monomial *b) {
    return product_of(all, a, b, true);
}

/* ---- Bounds ---- */

static const double SECTOR = 0.26; /* above asin(1/4) */

void xo_monomials_set_region(xo_monomials *all, const arb_t from, bool complex) {
    all->stamp++;
    all->complex = complex;
    from ? arb_set(all->levels, from) : arb_zero(all->levels);
    for (int j = 0; from && j < XO_LOG_LEVELS; j++) {
        arb_log(all->levels + j + 1, all->levels + j, BOUND_BITS);
    }
}

bool xo_monomial_is_log_power(const xo_monomial *m) {
    bool all = true;
    for (size_t i = 0; i < m->count; i++) {
        all = all && m->factors[i].scale->level > 0;
    }
    return all;
}

/* A bound e on |log(l_j(z) / l_j(|z|))|. For j = 0 it is the angle. If d is the bound for j - 1,
 * then l_j(z) is within d of l_j(|z|), so e <= -log(1 - d / l_j) <= d / (l_j - d). */
static void stray(mag_t out, const xo_monomials *all, int level) {
    mag_set_d(out, all->complex ? SECTOR : 0);
    mag_t room;
    mag_init(room);
    for (int j = 1; j <= level; j++) {
        arb_get_mag_lower(room, all->levels + j);
        mag_sub_lower(room, room, out);
        arb_is_positive(all->levels + j) && !mag_is_zero(room) ? mag_div(out, out, room)
                                                               : mag_inf(out);
    }
    mag_clear(room);
}

/* The sum of |power| stray over the factors from that level on. */
static void add_strays(mag_t out, const xo_monomials *all, const xo_monomial *m, int first_level) {
    arb_t power;
    mag_t part, size;
    arb_init(power);
    mag_init(part);
    mag_init(size);
    mag_zero(out);
    for (size_t i = 0; i < m->count; i++) {
        if (m->factors[i].scale->level > first_level) {
            xo_number_ball(power, &m->factors[i].power, BOUND_BITS);
            arb_get_mag(size, power);
            stray(part, all, m->factors[i].scale->level - 1);
            mag_addmul(out, part, size);
        }
    }
    arb_clear(power);
    mag_clear(part);
    mag_clear(size);
}

void xo_monomial_angle(mag_t out, xo_monomials *all, const xo_monomial *m) {
    if (!all->complex || !xo_monomial_is_log_power(m)) {
        all->complex ? mag_inf(out) : mag_zero(out);
    } else {
        add_strays(out, all, m, 0);
    }
}

/* For m = l_i^a_i l_(i+1)^a_(i+1) ..., d log m / d l_(i+1) is a_i + a_(i+1) / l_(i+1) + a_(i+2) /
 * (l_(i+1) l_(i+2)) + .... If it is not positive at the start even without its negative terms, m
 * only falls. */
static void log_power_supremum(mag_t out, xo_monomials *all, const xo_monomial *m) {
    enum { LOGARITHM, SLOPE, POWER, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    const int first = m->factors[0].scale->level;
    for (size_t i = 0; i < m->count; i++) {
        const int level = m->factors[i].scale->level;
        xo_number_ball(v + POWER, &m->factors[i].power, BOUND_BITS);
        arb_addmul(v + LOGARITHM, v + POWER, all->levels + level, BOUND_BITS);
        for (int j = first; j < level; j++) {
            arb_div(v + POWER, v + POWER, all->levels + j, BOUND_BITS);
        }
        if (i == 0 || !arb_is_negative(v + POWER)) {
            arb_add(v + SLOPE, v + SLOPE, v + POWER, BOUND_BITS);
        }
    }
    add_strays(out, all, m, 1);
    arb_add_error_mag(v + LOGARITHM, out);
    arb_get_ubound_arf(arb_midref(v + LOGARITHM), v + LOGARITHM, BOUND_BITS);
    mag_zero(arb_radref(v + LOGARITHM));
    arb_exp(v + LOGARITHM, v + LOGARITHM, BOUND_BITS);
    arb_is_nonpositive(v + SLOPE) ? arb_get_mag(out, v + LOGARITHM) : mag_inf(out);
    _arb_vec_clear(v, COUNT);
}

static void quotient_supremum(mag_t out, xo_monomials *all, xo_monomial *a, xo_monomial *b) {
    xo_monomial *quotient = a->rank < 0 || b->rank < 0 ? NULL : xo_monomial_div(all, a, b);
    quotient ? xo_monomial_supremum(out, all, quotient) : mag_inf(out);
}

/* Re log m <= |b_1| (c_1 cos(arg b_1) + the sum of |c_i| |b_i / b_1|), where c_1 < 0. A scale with
 * a real part that is not negative can be left out if its c_i is negative. */
static void general_supremum(mag_t out, xo_monomials *all, const xo_monomial *m) {
    xo_monomial *top = m->factors[0].scale;
    arb_t power;
    mag_t rate, part, size;
    arb_init(power);
    mag_init(rate);
    mag_init(part);
    mag_init(size);
    for (size_t i = 0; i < m->count; i++) {
        xo_monomial *scale = m->factors[i].scale;
        xo_number_ball(power, &m->factors[i].power, BOUND_BITS);
        scale->rank < 0 ? mag_inf(part) : xo_monomial_angle(part, all, scale);
        if (i == 0) { /* cos t >= 1 - t^2 / 2 */
            mag_mul(part, part, part);
            mag_mul_2exp_si(part, part, -1);
            mag_one(size);
            mag_sub_lower(part, size, part);
            arb_get_mag_lower(rate, power);
            mag_mul_lower(rate, rate, part);
            continue;
        }
        /* A finite supremum of 1 / b shows that b has a value, and so is positive if it is real. */
        quotient_supremum(size, all, all->one, scale);
        if (!arb_is_negative(power) || mag_cmp_2exp_si(part, 0) > 0 || mag_is_inf(size)) {
            quotient_supremum(part, all, scale, top);
            arb_get_mag(size, power);
            mag_mul(part, part, size);
            mag_sub_lower(rate, rate, part);
        }
    }
    quotient_supremum(part, all, all->one, top);
    mag_div_lower(part, rate, part);
    mag_is_zero(part) ? mag_inf(out) : mag_expinv(out, part);
    arb_clear(power);
    mag_clear(rate);
    mag_clear(part);
    mag_clear(size);
}

void xo_monomial_supremum(mag_t out, xo_monomials *all, xo_monomial *m) {
    if (m->rank >= all->one->rank) {
        m == all->one ? mag_one(out) : mag_inf(out);
    } else if (xo_monomials_are_eventual(all)) {
        mag_set_ui_2exp_si(out, 1, -EVENTUAL_BITS);
    } else if (m->stamp == all->stamp) {
        mag_set(out, m->supremum);
    } else {
        (xo_monomial_is_log_power(m) ? log_power_supremum : general_supremum)(out, all, m);
        mag_set(m->supremum, out);
        m->stamp = all->stamp;
    }
}

/* ---- Integrals ---- */

/* The least j for which n = m l_0 ... l_j has a scale that is at least l_(j+1), so that the
 * integral of m dx is that of n dl_j / l_j. NULL if there is none, or after a failure. */
static xo_monomial *at_own_level(int *level, xo_monomials *all, xo_monomial *m) {
    for (*level = 0; m && *level < XO_LOG_LEVELS; ++*level) {
        m = xo_monomial_mul(all, m, all->logs[*level]);
        if (m && m->count > 0 && m->factors[0].scale->rank >= all->logs[*level + 1]->rank) {
            return m;
        }
    }
    return NULL;
}

int xo_monomial_integrability(xo_monomials *all, xo_monomial *m) {
    int level = 0;
    const xo_monomial *n = at_own_level(&level, all, m);
    return !n ? 0 : n->rank < all->one->rank ? -1 : 1;
}

/* m = (n l_j^d) w, where w = 1 / (l_0 ... l_(j-1) l_j^(1+d)) falls and has the integral l_j^-d / d.
 * Any d > 0 is sound. */
void xo_monomial_tail(mag_t out, xo_monomials *all, xo_monomial *m) {
    int level = 0;
    xo_monomial *n = at_own_level(&level, all, m);
    mag_inf(out);
    if (!n || n->rank > all->one->rank || !arb_is_positive(all->levels + level)) {
        return;
    }
    xo_number d = XO_NUMBER_ONE;
    arb_t weight;
    arb_init(weight);
    if (n->factors[0].scale == all->logs[level + 1]) {
        xo_number_ball(weight, &n->factors[0].power, FLINT_BITS);
        arb_set_round(weight, weight, 4);
        if (!xo_float_is_moderate(arb_midref(weight))) {
            arb_set_si(weight, -1);
        }
        xo_float_fraction(d.fraction, arb_midref(weight));
        fmpq_mul(d.fraction, d.fraction, &(fmpq){-1, 2});
    }
    n = xo_monomial_mul(all, n, xo_monomial_pow(all, all->logs[level], &d));
    if (n) {
        mag_t size;
        mag_init(size);
        arb_pow_fmpq(weight, all->levels + level, d.fraction, BOUND_BITS);
        arb_mul_fmpz(weight, weight, fmpq_numref(d.fraction), BOUND_BITS);
        arb_div_fmpz(weight, weight, fmpq_denref(d.fraction), BOUND_BITS);
        arb_get_mag_lower(size, weight);
        xo_monomial_supremum(out, all, n);
        mag_div(out, out, size);
        mag_clear(size);
    }
    arb_clear(weight);
    xo_number_clear(&d);
}

/* With u = l_(j+1), the integral of e^(-a u) u^b du is Gamma(b + 1, a u) / a^(b + 1). */
void xo_monomial_integral(arb_t out, xo_monomials *all, xo_monomial *m, slong precision) {
    int level = 0;
    const xo_monomial *n = at_own_level(&level, all, m);
    if (!n || n->rank > all->one->rank || n->factors[0].scale->level != level + 1 || n->count > 2 ||
        (n->count == 2 && n->factors[1].scale->level != level + 2) ||
        !arb_is_positive(all->levels + level + (n->count == 2))) {
        arb_zero(out);
        xo_monomial_tail(arb_radref(out), all, m);
        return;
    }
    enum { RATE, SHAPE, COUNT };
    arb_ptr v = _arb_vec_init(COUNT);
    arb_set(out, all->levels);
    for (int j = 0; j <= level; j++) {
        arb_log(out, out, precision);
    }
    xo_number_ball(v + RATE, &n->factors[0].power, precision);
    arb_neg(v + RATE, v + RATE);
    arb_mul(out, out, v + RATE, precision);
    if (n->count == 2) {
        xo_number_ball(v + SHAPE, &n->factors[1].power, precision);
        arb_add_ui(v + SHAPE, v + SHAPE, 1, precision);
        arb_hypgeom_gamma_upper(out, v + SHAPE, out, 0, precision);
        arb_pow(v + RATE, v + RATE, v + SHAPE, precision);
    } else {
        arb_neg(out, out);
        arb_exp(out, out, precision);
    }
    arb_div(out, out, v + RATE, precision);
    _arb_vec_clear(v, COUNT);
}
