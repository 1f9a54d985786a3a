/* What a closed form leaves out: the steps `rest_of_sum`, `rest_of_product` and `rest_of_limit`
 * (docs/reference/certificates/series.md). An envelope of a formula is a list of terms whose sizes
 * together are at least its size, at every n. */
#include "proofs/verify/series/term.h"

#include <stdlib.h>

enum { MOST_TERMS = 400, MOST_DEPTH = 200, MOST_CUT_OFF = 1 << 20 };

typedef struct {
    vf_term *terms;
    size_t count;
} envelope;

static bool add_term(envelope *out, vf_term term) {
    if (out->count == MOST_TERMS) {
        return vf_fail(VF_UNCHECKED, "its envelope is past the limit of %d terms", MOST_TERMS);
    }
    out->terms = vf_checked(realloc(out->terms, (out->count + 1) * sizeof term));
    out->terms[out->count++] = term;
    return true;
}

/* Neither this nor the next keeps the base and the gammas, which `up` and `down` hold too. */
static vf_term product_of(const vf_term *a, const vf_term *b) {
    vf_term t = {.scale = vf_pooled(1),
                 .top = vf_times(a->top, b->top),
                 .bottom = vf_times(a->bottom, b->bottom),
                 .up = vf_times(a->up, b->up),
                 .down = vf_times(a->down, b->down),
                 .offsets = vf_pooled(a->powers + b->powers),
                 .exponents = vf_pooled(a->powers + b->powers),
                 .powers = a->powers + b->powers,
                 .may_have_pole = a->may_have_pole || b->may_have_pole};
    vf_mul(t.scale, a->scale, b->scale);
    for (size_t i = 0; i < t.powers; i++) {
        vf_set(&t.offsets[i], i < a->powers ? &a->offsets[i] : &b->offsets[i - a->powers]);
        vf_set(&t.exponents[i], i < a->powers ? &a->exponents[i] : &b->exponents[i - a->powers]);
    }
    return t;
}

static vf_term inverse_of(const vf_term *a) {
    vf_term t = {.scale = vf_pooled_si(1),
                 .top = a->bottom,
                 .bottom = a->top,
                 .up = a->down,
                 .down = a->up,
                 .offsets = a->offsets,
                 .exponents = vf_pooled(a->powers),
                 .powers = a->powers,
                 .may_have_pole = a->may_have_pole};
    vf_div(t.scale, t.scale, a->scale);
    for (size_t i = 0; i < t.powers; i++) {
        vf_neg(&t.exponents[i], &a->exponents[i]);
    }
    return t;
}

static bool add_products(envelope *out, const envelope *a, const envelope *b) {
    bool ok = true;
    for (size_t i = 0; ok && i < a->count * b->count && vf_has_work(); i++) {
        ok = add_term(out, product_of(&a->terms[i / b->count], &b->terms[i % b->count]));
    }
    return ok;
}

/* ---- Sizes ----------------------------------------------------------------------------------- */

/* A ratio half way from that of the limit to 1, at the first cut-off that shows it. */
static bool find_ratio(vf_cursor *c, long *cut_off) {
    const vf_term *t = &c->term;
    vf_number *ratio =
        t->up.count == t->down.count ? vf_over_lead(t->up, 0, t->down) : vf_pooled(1);
    vf_abs(ratio, ratio);
    vf_add(ratio, ratio, vf_pooled_si(1));
    vf_div(ratio, ratio, vf_pooled_si(2));
    for (*cut_off = 0; *cut_off <= MOST_CUT_OFF && vf_has_work(); *cut_off += 1 + *cut_off / 2) {
        if (vf_take_ratio(c, *cut_off, ratio)) {
            return true;
        }
    }
    return vf_fail(VF_UNCHECKED, "an envelope is not shown to fall geometrically");
}

/* A bound on the sum of the sizes of the terms, over all n. */
static bool add_sizes(vf_number *out, const envelope *all) {
    enum { SUM, SIZE, REST, SQUARE, ONE, COUNT };
    for (const vf_term *term = all->terms; all->count > 0 && term < all->terms + all->count;
         term++) {
        vf_cursor c = vf_cursor_at_start(term, false);
        long cut_off = 0;
        if (!find_ratio(&c, &cut_off)) {
            return false;
        }
        vf_number *v = vf_pooled(COUNT);
        vf_set_si(&v[ONE], 1);
        vf_loosen(&v[SUM]);
        for (bool done = false; !done && vf_has_work(); cut_off--) {
            vf_cursor_advance(&c);
            vf_abs(&v[SIZE], c.latest);
            vf_add_product(&v[SUM], &v[SIZE], &v[ONE]);
            vf_bound_rest(&v[REST], &c);
            /* The rest is added, so half the bits will do. */
            vf_mul(&v[SIZE], &v[REST], &v[REST]);
            vf_mul(&v[SQUARE], &v[SUM], &v[SUM]);
            done = cut_off <= 0 && vf_is_negligible(&v[SIZE], &v[SQUARE], c.scratch);
        }
        vf_add(&v[SUM], &v[SUM], &v[REST]);
        vf_abs(&v[SIZE], term->scale);
        vf_add_product(out, &v[SUM], &v[SIZE]);
    }
    return true;
}

static bool tends_to_zero(const envelope *all) {
    vf_number *limit = vf_pooled(1);
    bool ok = true;
    for (size_t i = 0; ok && i < all->count; i++) {
        ok = vf_add_limit(limit, &all->terms[i], all->terms[i].top, all->terms[i].bottom) &&
             (vf_is_zero(limit) || vf_fail(VF_UNCHECKED, "an envelope does not tend to 0"));
    }
    return ok;
}

/* ---- Formulas -------------------------------------------------------------------------------- */

/* A file of version 1 has a ratio after each term, which is not needed. */
static bool read_terms(envelope *out) {
    bool ok = true;
    while (ok && vf_has_work() && vf_accept("term")) {
        vf_term term;
        ok = vf_read_term(&term) && add_term(out, term);
        const int unused = !ok || vf_accept("_") || !vf_accept("ratio") ? 0 : 2;
        for (int i = 0; ok && i < unused; i++) {
            ok = vf_word() != NULL;
        }
    }
    return ok;
}

static bool read_group(envelope *out) {
    return vf_expect("(") && read_terms(out) && vf_expect(")");
}

/* With x = e / t and |x| <= 1/2, 1 / (t + e) - 1 / t = -x / (t (1 + x)) is at most 2 |x / t|. */
static bool add_quotient(envelope *out, const envelope *leading, const envelope *others) {
    if (!vf_require(leading->count == 1 && others->count > 0,
                    "a divisor is not one term and others")) {
        return false;
    }
    vf_term inverse = inverse_of(leading->terms);
    envelope excess = {0};
    vf_number *sizes = vf_pooled(1);
    bool ok = add_products(&excess, others, &(envelope){&inverse, 1}) && add_sizes(sizes, &excess);
    vf_add(sizes, sizes, sizes);
    vf_add(inverse.scale, inverse.scale, inverse.scale);
    ok = ok &&
         vf_require_order(sizes, false, vf_pooled_si(1),
                          "the other terms of a divisor may be above half of the first") &&
         add_products(out, &excess, &(envelope){&inverse, 1});
    free(excess.terms);
    return ok;
}

/* As d tends to 0, log(1 + d) - d is within d^2. If r and y d^2 tend to 0 too, then in the end
 * exp(r + y (log(1 + d) - d)) - 1 is at most 2 (|r| + |y d^2|). */
static bool add_power(envelope *out) {
    enum { D, R, Y, SQUARE, COUNT };
    envelope parts[COUNT] = {0};
    bool ok = read_group(&parts[D]) && read_group(&parts[R]) && read_group(&parts[Y]) &&
              add_products(&parts[SQUARE], &parts[D], &parts[D]) &&
              add_products(&parts[R], &parts[SQUARE], &parts[Y]) && tends_to_zero(&parts[D]) &&
              tends_to_zero(&parts[R]);
    for (size_t i = 0; ok && i < parts[R].count; i++) {
        vf_add(parts[R].terms[i].scale, parts[R].terms[i].scale, parts[R].terms[i].scale);
        ok = add_term(out, parts[R].terms[i]);
    }
    for (size_t i = 0; i < COUNT; i++) {
        free(parts[i].terms);
    }
    return ok;
}

/* Adds an envelope of the next formula. With `in_the_end`, it need only hold for large n. */
static bool read_formula(envelope *out, bool in_the_end, int depth) {
    if (depth > MOST_DEPTH) {
        return vf_fail(VF_UNCHECKED, "its formula is past the limit of nesting");
    }
    if (vf_accept("+")) {
        const bool left = read_formula(out, in_the_end, depth + 1);
        return left && read_formula(out, in_the_end, depth + 1);
    }
    if (vf_accept("power")) {
        return vf_require(in_the_end, "a power is bounded only for a limit") && add_power(out);
    }
    const bool divides = vf_accept("over");
    if (!divides && !vf_accept("*")) {
        return read_group(out);
    }
    envelope a = {0};
    envelope b = {0};
    const bool ok =
        divides ? read_group(&a) && read_formula(&b, false, depth + 1) && add_quotient(out, &a, &b)
                : read_formula(&a, in_the_end, depth + 1) &&
                      read_formula(&b, in_the_end, depth + 1) && add_products(out, &a, &b);
    free(a.terms);
    free(b.terms);
    return ok;
}

/* With E for the sum of all sizes, a sum is within E of 0, and the product of 1 plus each value is
 * within exp(E) - 1 of 1. */
static bool check_rest(vf_step *step) {
    const bool limit = vf_is(step->kind, "rest_of_limit");
    const bool product = vf_is(step->kind, "rest_of_product");
    envelope all = {0};
    vf_number *sizes = vf_pooled(1);
    const bool ok = (vf_accept("exactly") ? read_formula(&all, limit, 0) : read_terms(&all)) &&
                    (limit ? tends_to_zero(&all) : add_sizes(sizes, &all));
    if (product) {
        vf_increasing(sizes, mpfr_expm1, sizes);
    }
    vf_set_si(&step->value, product);
    if (!limit) {
        vf_widen(&step->value, sizes);
    }
    free(all.terms);
    return vf_release(ok);
}

const vf_rule vf_envelope_rules[] = {
    {"rest_of_sum", VF_NUMBER, check_rest},
    {"rest_of_product", VF_NUMBER, check_rest},
    {"rest_of_limit", VF_NUMBER, check_rest},
    {0},
};
