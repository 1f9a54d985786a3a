/* The share of values that are known only to be no larger in size than some terms
 * (docs/reference/certificates/series.md). */
#include "proofs/verify/rules.h"
#include "proofs/verify/series/cursor.h"

/* Adds a bound on the sum of the sizes of the next term, over all n. */
static bool add_sizes(vf_number *out) {
    vf_cursor c;
    long cut_off = 0;
    if (!vf_cursor_read(&c, false) ||
        !(vf_accept("ratio") || vf_fail(VF_UNCHECKED, "an envelope has no witness")) ||
        !vf_read_ratio(&c, &cut_off)) {
        return false;
    }
    enum { SUM, SIZE, REST, ONE, COUNT };
    vf_number *v = vf_pooled(COUNT);
    vf_set_si(&v[ONE], 1);
    vf_loosen(&v[SUM]);
    for (bool done = false; !done && vf_has_work(); cut_off--) {
        vf_cursor_advance(&c);
        vf_abs(&v[SIZE], c.latest);
        vf_add_product(&v[SUM], &v[SIZE], &v[ONE]);
        vf_bound_rest(&v[REST], &c);
        done = cut_off <= 0 && vf_is_negligible(&v[REST], &v[SUM], c.scratch);
    }
    vf_add(&v[SUM], &v[SUM], &v[REST]);
    vf_abs(&v[SIZE], c.term.scale);
    vf_add_product(out, &v[SUM], &v[SIZE]);
    return true;
}

/* With E for the sum of all sizes, a sum is within E of 0, and the product of 1 plus each value is
 * within exp(E) - 1 of 1. */
static bool check_sizes(vf_step *step, bool product) {
    vf_number *sizes = vf_pooled(1);
    bool ok = true;
    while (ok && vf_has_work() && vf_accept("term")) {
        ok = add_sizes(sizes);
    }
    if (product) {
        vf_increasing(sizes, mpfr_expm1, sizes);
    }
    vf_set_si(&step->value, product);
    vf_widen(&step->value, sizes);
    return vf_release(ok);
}

static bool check_sum(vf_step *step) {
    return check_sizes(step, false);
}

static bool check_product(vf_step *step) {
    return check_sizes(step, true);
}

static bool check_limit(vf_step *step) {
    bool ok = true;
    vf_set_si(&step->value, 0);
    while (ok && vf_has_work() && vf_accept("term")) {
        vf_term term;
        ok = vf_read_term(&term) && vf_add_limit(&step->value, &term, term.top, term.bottom) &&
             (vf_is_zero(&step->value) || vf_fail(VF_UNCHECKED, "an envelope does not tend to 0"));
    }
    return vf_release(ok);
}

const vf_rule vf_envelope_rules[] = {{"rest_of_sum", VF_NUMBER, check_sum},
                                     {"rest_of_product", VF_NUMBER, check_product},
                                     {"rest_of_limit", VF_NUMBER, check_limit},
                                     {0}};
