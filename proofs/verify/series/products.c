/* Products of sequences. docs/reference/certificates/products.md has the proofs. */
#include "proofs/verify/series/expansion.h"
#include "proofs/verify/series/term.h"
#include "proofs/verify/step.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_TERMS = 100 };

/* The product of the factors below n. Each is the sum of the terms. */
typedef struct {
    vf_cursor terms[MOST_TERMS];
    size_t term_count;
    long cut_off;           /* the latest of the terms' ratio bounds */
    const vf_number *count; /* NULL when there is no end */
    bool exactly;
    vf_number *n, *product, *factor;
} partial;

static bool has_ended(const partial *p) {
    return !vf_has_work() || (p->count && vf_at_most(p->count, p->n));
}

/* Takes that many more factors, and says whether the range goes on after them. */
static bool take(const partial *p, long factors) {
    for (long n = 0; n < factors && !has_ended(p); n++) {
        vf_set_si(p->factor, 0);
        for (const vf_cursor *c = p->terms; c < p->terms + p->term_count; c++) {
            vf_cursor_advance(c);
            vf_add_product(p->factor, c->term.scale, c->latest);
        }
        if (vf_charge(p->product, p->factor, p->n)) {
            vf_mul(p->product, p->product, p->factor);
        }
        vf_keep_short(p->product, p->exactly);
        mpz_add_ui(mpq_numref(p->n->fraction), mpq_numref(p->n->fraction), 1);
    }
    return !has_ended(p);
}

static bool is_rational(const vf_term *t) {
    return vf_is_exactly(t->base, 1) && t->gamma_count == 0 && t->powers == 0;
}

/* Multiplies by x once for each value of n that is left, or by the limit of that. */
static bool times_power_for_rest(const partial *p, const vf_number *x) {
    vf_number *v = vf_pooled(2);
    if (p->count) {
        vf_set(v, x);
        if (!p->exactly) {
            vf_loosen(v);
        }
        vf_sub(&v[1], p->count, p->n);
        vf_charged_pow(v, v, &v[1]);
        vf_mul(p->product, p->product, v);
        return true;
    }
    vf_abs(v, x);
    if (vf_below(v, vf_pooled_si(1))) {
        vf_mul(p->product, p->product, &v[1]);
        return true;
    }
    return vf_is_exactly(x, 1) || vf_fail(VF_UNCHECKED, "the factors are not shown to tend to 1");
}

/* Each factor is c + d(n). If the sizes of the d(n) / c that are left add up to E <= 1, then the
 * 1 + d(n) / c multiply to within exp(E) - 1 <= 2 E of 1. */
static bool by_settling(const partial *p) {
    enum { CONSTANT, REST, X, COUNT };
    vf_number *v = vf_pooled(COUNT);
    for (const vf_cursor *c = p->terms; c < p->terms + p->term_count; c++) {
        const vf_term *t = &c->term;
        if (c->rest) {
            continue;
        }
        if (!vf_require(is_rational(t) && t->top.count == 1 && t->bottom.count == 1,
                        "a term that is not constant has no ratio bound")) {
            return false;
        }
        vf_add_product(&v[CONSTANT], t->scale, vf_over_lead(t->top, 0, t->bottom));
    }
    const bool only_limit = !p->count && !vf_is_exactly(&v[CONSTANT], 1);
    for (bool more = take(p, p->cut_off + 1); more; more = take(p, 1)) {
        vf_set_si(&v[REST], 0);
        vf_loosen(&v[REST]);
        for (const vf_cursor *c = p->terms; c < p->terms + p->term_count; c++) {
            if (c->rest) {
                vf_bound_rest(&v[X], c);
                vf_abs(c->scratch, c->term.scale);
                vf_add_product(&v[REST], &v[X], c->scratch);
            }
        }
        if (only_limit || vf_is_zero(&v[REST])) {
            return times_power_for_rest(p, &v[CONSTANT]);
        }
        vf_div(&v[REST], &v[REST], &v[CONSTANT]);
        vf_abs(&v[REST], &v[REST]);
        vf_set_si(&v[X], 1);
        if (vf_is_negligible(&v[REST], &v[X], p->factor)) {
            vf_add(&v[REST], &v[REST], &v[REST]);
            vf_widen(&v[X], &v[REST]);
            vf_mul(p->product, p->product, &v[X]);
            return times_power_for_rest(p, &v[CONSTANT]);
        }
    }
    return true;
}

/* A product that is 0: a factor is, or it tends to 0 as the h(n) of a term whose ratio is the
 * factor. */
static bool by_vanishing(const partial *p, vf_polynomial top, vf_polynomial bottom) {
    long cut_off = 0;
    if (!vf_pass_zeros(&cut_off, vf_times(top, bottom))) {
        return false;
    }
    if (!take(p, cut_off) || vf_is_zero(p->product)) {
        return true;
    }
    const vf_polynomial one = {vf_pooled_si(1), 1};
    vf_number *limit = vf_pooled(1);
    const bool ok = vf_require(!p->count, "no factor is 0") &&
                    vf_add_limit(limit, &(vf_term){.up = top, .down = bottom}, one, one) &&
                    (vf_is_zero(limit) || vf_fail(VF_UNCHECKED, "it is not shown to tend to 0"));
    vf_mul(p->product, p->product, limit);
    return ok;
}

/* The factor must be its leading coefficient times S(n + 1) / S(n), where S = a / b. */
static bool by_telescoping(const partial *p, vf_polynomial top, vf_polynomial bottom) {
    vf_polynomial a, b;
    if (!vf_read_polynomial(&a) || !vf_read_polynomial(&b)) {
        return false;
    }
    const vf_number *lead = vf_over_lead(top, 0, bottom);
    vf_number *x = vf_pooled(1);
    vf_neg(x, lead);
    const vf_polynomial gap = vf_plus(vf_times(vf_times(top, a), vf_shifted(b, 1)), x,
                                      vf_times(vf_times(bottom, b), vf_shifted(a, 1)));
    long cut_off = 0;
    if (!vf_require(gap.count == 1 && vf_is_exactly(gap.at, 0),
                    "the factors do not telescope so") ||
        !vf_pass_zeros(&cut_off, vf_times(vf_times(a, b), bottom))) {
        return false;
    }
    if (!take(p, cut_off)) {
        return true;
    }
    vf_times_quotient(p->product, b, a, p->n);
    if (p->count) {
        vf_times_quotient(p->product, a, b, p->count);
    } else {
        vf_mul(p->product, p->product, vf_over_lead(a, 0, b));
    }
    return (p->count || a.count == b.count || vf_fail(VF_UNCHECKED, "its end has no limit")) &&
           times_power_for_rest(p, lead);
}

/* Whether p is within half of its leading term for |m| >= radius, so that the logarithm of their
 * quotient is below 1 in size. */
static bool is_near_lead(vf_polynomial p, const vf_number *radius) {
    vf_number *x = vf_bound_lower_terms(p, radius);
    vf_number *lead = vf_pooled(1);
    vf_abs(lead, vf_lead(p));
    vf_add(x, x, x);
    return vf_below(x, lead);
}

/* Adds the coefficients of that logarithm in u = 1 / m, from u^first on. With q(u) for the
 * quotient, k times the k-th is that of u q'(u) / q(u). */
static void add_logarithm(vf_polynomial out, long sign, vf_polynomial p, size_t first) {
    const vf_polynomial weighted = vf_zeros(p.count);
    for (size_t i = 0; i < p.count; i++) {
        vf_add_product(&weighted.at[i], &p.at[i], vf_pooled_si((long)(p.count - 1 - i)));
    }
    const vf_polynomial slopes = vf_expand_quotient(weighted, p, out.count + first);
    for (size_t k = first; k < slopes.count; k++) {
        vf_div(&slopes.at[k], &slopes.at[k], vf_pooled_si(sign * (long)k));
        vf_add(&out.at[k - first], &out.at[k - first], &slopes.at[k]);
    }
}

/* Multiplies by top(n) / bottom(n) for n below the count. With no end, the quotient is
 * 1 + O(1 / n^2). */
static bool times_expanded(vf_number *out, vf_polynomial top, vf_polynomial bottom,
                           const vf_number *count) {
    enum { N, M, END, LOG, X, COUNT };
    vf_number *v = vf_pooled(COUNT);
    const vf_number *one = vf_pooled_si(1);
    const vf_number *origin = vf_origin_near(vf_mean_offset(vf_times(top, bottom)));
    vf_neg(&v[X], origin);
    const vf_polynomial above = vf_moved(top, &v[X]);
    const vf_polynomial below = vf_moved(bottom, &v[X]);
    const size_t first = count ? 1 : 2;
    vf_expansion e = {
        .growth = vf_pooled_si(-(long)first), .rho = {vf_pooled_si(1), 1}, .drift = vf_pooled(1)};
    do {
        e.radius = vf_next_radius(e.radius);
    } while (e.radius && !(is_near_lead(above, e.radius) && is_near_lead(below, e.radius)));
    if (!e.radius) {
        return false;
    }
    const vf_number *start = vf_first_index(e.radius, origin);
    for (vf_set(&v[M], origin); vf_below(&v[M], start); vf_add(&v[M], &v[M], one)) {
        vf_times_quotient(out, top, bottom, &v[N]);
        vf_add(&v[N], &v[N], one);
        if (!vf_has_work() || (count && vf_at_most(count, &v[N]))) {
            return true;
        }
    }
    e.f = vf_zeros(vf_orders());
    add_logarithm(e.f, 1, above, first);
    add_logarithm(e.f, -1, below, first);
    vf_number *bound = vf_pooled(1);
    vf_add(bound, e.radius, e.radius);
    vf_mul(bound, bound, count ? one : e.radius);
    e.bound = bound;
    if (count) {
        const long degree = (long)top.count - (long)bottom.count;
        vf_add(&v[END], count, origin);
        vf_add_log_gamma(&v[LOG], vf_pooled_si(degree), &v[END]);
        vf_add_log_gamma(&v[LOG], vf_pooled_si(-degree), start);
        vf_number *lead = vf_over_lead(top, 0, bottom);
        vf_loosen(lead);
        vf_sub(&v[X], count, &v[N]);
        vf_charged_pow(lead, lead, &v[X]);
        vf_mul(out, out, lead);
    }
    const bool ok =
        vf_add_expansion(&v[LOG], &e, (vf_end){start, one}, (vf_end){count ? &v[END] : NULL, one});
    vf_increasing(&v[LOG], mpfr_exp, &v[LOG]);
    vf_mul(out, out, &v[LOG]);
    return ok;
}

/* p(count - 1 - n) if the zeros of p lie beyond the middle of the range, and else p. */
static vf_polynomial with_zeros_behind(vf_polynomial p, const vf_number *count) {
    vf_number *x = vf_mean_offset(p);
    vf_add(x, x, x);
    vf_add(x, x, count);
    if (vf_high_sign(x) >= 0) {
        return p;
    }
    vf_sub(x, count, vf_pooled_si(1));
    const vf_polynomial turned = vf_moved(p, x);
    for (size_t i = 1; i < turned.count; i += 2) {
        vf_neg(&turned.at[i], &turned.at[i]);
    }
    return turned;
}

/* With an end, the top and the bottom are multiplied apart, as their zeros may be far apart. */
static bool by_expansion(const partial *p, vf_polynomial top, vf_polynomial bottom) {
    const vf_polynomial one = {vf_pooled_si(1), 1};
    vf_loosen(p->product);
    if (p->count) {
        return times_expanded(p->product, with_zeros_behind(top, p->count), one, p->count) &&
               times_expanded(p->product, one, with_zeros_behind(bottom, p->count), p->count);
    }
    vf_number *slope = vf_over_lead(top, 1, top);
    vf_sub(slope, slope, vf_over_lead(bottom, 1, bottom));
    return top.count == bottom.count && vf_is_exactly(vf_over_lead(top, 0, bottom), 1) &&
                   vf_is_zero(slope)
               ? times_expanded(p->product, top, bottom, NULL)
               : vf_fail(VF_UNCHECKED, "the factors are not shown to be 1 + O(1 / n^2)");
}

static bool by_witness(const partial *p) {
    if (vf_accept("direct")) {
        return vf_require(p->count, "a product without end cannot be multiplied out") &&
               !take(p, LONG_MAX);
    }
    if (vf_accept("settling")) {
        return by_settling(p);
    }
    bool (*method)(const partial *, vf_polynomial, vf_polynomial) =
        vf_accept("vanishing")     ? by_vanishing
        : vf_accept("telescoping") ? by_telescoping
        : vf_accept("expansion")   ? by_expansion
                                   : NULL;
    if (!method) {
        return vf_expect("_") && vf_fail(VF_UNCHECKED, "the product has no witness");
    }
    const vf_term *t = &p->terms->term;
    return vf_require(p->term_count == 1 && is_rational(t),
                      "the factor is not one rational term") &&
           method(p, vf_times((vf_polynomial){t->scale, 1}, t->top), t->bottom);
}

static bool read_term(partial *p) {
    if (p->term_count == MOST_TERMS) {
        return vf_fail(VF_UNCHECKED, "its terms are past the limit of %d", MOST_TERMS);
    }
    vf_cursor *c = &p->terms[p->term_count++];
    long cut_off = 0;
    const bool ok =
        vf_cursor_read(c, p->exactly) && (!vf_accept("ratio") || vf_read_ratio(c, &cut_off));
    p->cut_off = cut_off > p->cut_off ? cut_off : p->cut_off;
    return ok;
}

static bool check_product(vf_step *step) {
    partial *p = vf_allocate(1, sizeof *p);
    p->exactly = step->stated_exactly;
    p->n = vf_pooled(1);
    p->factor = vf_pooled(1);
    p->product = &step->value;
    vf_set_si(p->product, 1);
    bool ok = vf_read_count(&p->count);
    while (ok && vf_has_work() && vf_accept("term")) {
        ok = read_term(p);
    }
    ok = ok && by_witness(p);
    free(p);
    return vf_release(ok);
}

const vf_rule vf_product_rules[] = {{"series_product", VF_NUMBER, check_product}, {0}};
