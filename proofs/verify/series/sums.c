/* Sums and limits of sequences: the steps `series` and `limit`
 * (docs/reference/certificates/series.md). */
#include "proofs/verify/series/expansion.h"
#include "proofs/verify/series/term.h"
#include "proofs/verify/step.h"

#include <limits.h>

/* The sum of one term, without its scale, over the values of n that its cursor has passed. */
typedef struct {
    vf_cursor at;
    const vf_number *count; /* NULL when there is no end */
    vf_number *sum;
} partial;

static bool has_ended(const partial *s) {
    return !vf_has_work() || (s->count && vf_at_most(s->count, s->at.n));
}

/* Takes that many more terms, and says whether the range goes on after them. */
static bool take(const partial *s, long terms) {
    for (long n = 0; n < terms && !has_ended(s); n++) {
        vf_cursor_advance(&s->at);
        vf_set_si(s->at.scratch, 1);
        vf_add_product(s->sum, s->at.latest, s->at.scratch);
        vf_keep_short(s->sum, s->at.exactly);
    }
    return !has_ended(s);
}

/* With T(n) = h(n) p(n) / q(n), the equation T(n + 1) - T(n) = t(n) follows from
 *
 *     p(n + 1) up bottom q = q(n + 1) down (p bottom + top q)
 *
 * wherever bottom q down is not 0. The terms up to its last zero are added one by one, and the
 * rest telescope. */
static bool by_antidifference(const partial *s) {
    const vf_term *t = &s->at.term;
    vf_polynomial p, q;
    if (!vf_read_polynomial(&p) || !vf_read_polynomial(&q) ||
        !vf_require(t->powers == 0, "a term with powers has no such antidifference")) {
        return false;
    }
    const vf_polynomial divisor = vf_times(t->bottom, q);
    const vf_polynomial before =
        vf_plus(vf_times(p, t->bottom), vf_pooled_si(1), vf_times(t->top, q));
    const vf_polynomial gap =
        vf_plus(vf_times(vf_times(vf_shifted(p, 1), t->up), divisor), vf_pooled_si(-1),
                vf_times(vf_times(vf_shifted(q, 1), t->down), before));
    long cut_off = 0;
    if (!vf_require(gap.count == 1 && vf_is_exactly(gap.at, 0),
                    "the differences of the antidifference are not the terms") ||
        !vf_pass_zeros(&cut_off, vf_times(divisor, t->down))) {
        return false;
    }
    if (!take(s, cut_off)) {
        return true;
    }
    vf_number *end = vf_pooled(1);
    vf_set(end, s->at.core);
    vf_times_quotient(s->at.core, p, q, s->at.n);
    vf_sub(s->sum, s->sum, s->at.core);
    if (!s->count) {
        return vf_add_limit(s->sum, t, p, q);
    }
    if (!s->at.exactly) {
        vf_loosen(end);
    }
    const bool ok = vf_move_core(end, t, s->at.n, s->count);
    vf_times_quotient(end, p, q, s->count);
    vf_add(s->sum, s->sum, end);
    return ok;
}

/* Adds terms until the geometric bound on the rest is negligible. */
static bool by_ratio(partial *s) {
    long cut_off = 0;
    vf_number *rest = vf_pooled(1);
    if (!vf_read_ratio(&s->at, &cut_off)) {
        return false;
    }
    for (bool more = take(s, cut_off + 1); more; more = take(s, 1)) {
        vf_bound_rest(rest, &s->at);
        if (vf_is_negligible(rest, s->sum, s->at.scratch)) {
            vf_widen(s->sum, rest);
            break;
        }
    }
    return true;
}

/* The term in m = n + origin, where the origin is near its singular points. */
static vf_term moved_term(const vf_number **origin, const vf_term *t) {
    *origin = vf_origin_near(t->bottom.count > 1 || t->powers == 0 ? vf_mean_offset(t->bottom)
                                                                   : t->offsets);
    vf_number *back = vf_pooled(1);
    vf_neg(back, *origin);
    vf_term moved = *t;
    moved.top = vf_moved(t->top, back);
    moved.bottom = vf_moved(t->bottom, back);
    moved.up = vf_moved(t->up, back);
    moved.down = vf_moved(t->down, back);
    moved.offsets = vf_pooled(t->powers);
    for (size_t i = 0; i < t->powers; i++) {
        vf_add(&moved.offsets[i], &t->offsets[i], back);
    }
    return moved;
}

/* Bounds |top(m) / bottom(m)| over its leading power of m, for |m| >= radius. NULL if the bottom
 * may have a zero there. */
static vf_number *bound_quotient(vf_polynomial top, vf_polynomial bottom, const vf_number *radius) {
    vf_number *bound = vf_pooled(2);
    vf_number *least = &bound[1];
    vf_abs(bound, vf_lead(top));
    vf_add(bound, bound, vf_bound_lower_terms(top, radius));
    vf_abs(least, vf_lead(bottom));
    vf_sub(least, least, vf_bound_lower_terms(bottom, radius));
    vf_div(bound, bound, least);
    return vf_proven_sign(least) > 0 ? bound : NULL;
}

/* Sets the bounds for the expansion's radius, unless a singular point may be too near. */
static bool bound_on_disc(vf_expansion *e, const vf_term *t) {
    vf_number *bound = bound_quotient(t->top, t->bottom, e->radius);
    vf_number *x = vf_pooled(1);
    for (size_t i = 0; bound && i < t->powers; i++) {
        vf_abs(x, &t->offsets[i]);
        vf_mul(bound, bound, vf_bound_power(x, &t->exponents[i], e->radius));
        bound = vf_below(x, e->radius) ? bound : NULL;
    }
    e->bound = bound;
    e->drift = vf_pooled(1);
    if (t->up.count > 1) {
        /* rho - rho(0) is this over down. Its leading coefficient cancels, which takes out 1 / m.
         */
        const vf_polynomial change = vf_zeros(t->up.count - 1);
        vf_neg(x, vf_over_lead(t->up, 0, t->down));
        for (size_t i = 0; i < change.count; i++) {
            vf_set(&change.at[i], &t->up.at[i]);
            vf_add_product(&change.at[i], x, &t->down.at[i]);
        }
        e->drift = bound_quotient(change, t->down, e->radius);
    }
    return e->bound && e->drift;
}

static bool expand(vf_expansion *e, const vf_term *t) {
    do {
        e->radius = vf_next_radius(e->radius);
    } while (e->radius && !bound_on_disc(e, t));
    if (!e->radius) {
        return false;
    }
    const size_t orders = vf_orders();
    e->growth = vf_growth(t, t->top, t->bottom);
    e->rho = vf_expand_quotient(t->up, t->down, t->up.count > 1 ? orders + 1 : 1);
    e->f = vf_expand_quotient(t->top, t->bottom, orders);
    for (size_t i = 0; i < t->powers && vf_has_work(); i++) {
        e->f.at = vf_times(e->f, vf_expand_power(&t->offsets[i], &t->exponents[i], orders)).at;
    }
    return true;
}

static bool by_expansion(const partial *s) {
    const vf_term *t = &s->at.term;
    const vf_number *rate = vf_over_lead(t->up, 0, t->down);
    if (t->up.count != t->down.count || !(vf_is_exactly(rate, 1) || vf_is_exactly(rate, -1))) {
        return vf_fail(VF_UNCHECKED, "a term is not like a power of n");
    }
    const vf_number *origin = NULL;
    const vf_term moved = moved_term(&origin, t);
    vf_expansion e = {0};
    if (!expand(&e, &moved)) {
        return false;
    }
    const vf_number *first = vf_first_index(e.radius, origin);
    enum { HEAD, END, CORE, COUNT };
    vf_number *v = vf_pooled(COUNT);
    vf_sub(&v[HEAD], first, origin);
    vf_loosen(s->at.core);
    if (!take(s, mpz_get_si(mpq_numref(v[HEAD].fraction)))) {
        return true;
    }
    vf_set(&v[CORE], s->at.core);
    vf_add(&v[END], s->count ? s->count : origin, origin);
    return (!s->count || vf_move_core(&v[CORE], t, s->at.n, s->count)) &&
           vf_add_expansion(s->sum, &e, (vf_end){first, s->at.core},
                            (vf_end){s->count ? &v[END] : NULL, &v[CORE]});
}

static bool by_witness(partial *s) {
    if (vf_accept("direct")) {
        return vf_require(s->count, "a sum without end cannot be added up directly") &&
               !take(s, LONG_MAX);
    }
    return vf_accept("antidifference") ? by_antidifference(s)
           : vf_accept("ratio")        ? by_ratio(s)
           : vf_accept("expansion")
               ? by_expansion(s)
               : vf_expect("_") && vf_fail(VF_UNCHECKED, "a term of the series has no witness");
}

static bool check_series(vf_step *step) {
    const vf_number *count = NULL;
    bool ok = vf_read_count(&count);
    vf_set_si(&step->value, 0);
    while (ok && vf_has_work() && vf_accept("term")) {
        partial s = {.count = count, .sum = vf_pooled(1)};
        ok = vf_cursor_read(&s.at, step->stated_exactly) && by_witness(&s);
        vf_add_product(&step->value, s.at.term.scale, s.sum);
    }
    return vf_release(ok);
}

static bool check_limit(vf_step *step) {
    bool ok = true;
    vf_set_si(&step->value, 0);
    while (ok && vf_has_work() && vf_accept("term")) {
        vf_term term;
        vf_number *limit = vf_pooled(1);
        ok = vf_read_term(&term) && vf_add_limit(limit, &term, term.top, term.bottom);
        vf_add_product(&step->value, term.scale, limit);
    }
    return vf_release(ok);
}

const vf_rule vf_sum_rules[] = {
    {"series", VF_NUMBER, check_series},
    {"limit", VF_NUMBER, check_limit},
    {0},
};
