/* Random values that are made from independent draws of others. */
#include "proofs/verify/random/value.h"

#include <string.h>

enum { MOST_KEPT = 1 << 20 };

static bool is(const vf_step *step, const char *kind) {
    return strcmp(step->kind, kind) == 0;
}

static bool both_moments(vf_moments *a, vf_moments *b, vf_random *x, vf_effort effort) {
    if (!vf_random_moments(a, x->operands[0], effort)) {
        return false;
    }
    return vf_random_moments(b, x->operands[1], effort);
}

static bool both_tables(const vf_table **a, const vf_table **b, vf_random *x, vf_effort effort) {
    *a = vf_random_table(x->operands[0], effort);
    *b = *a ? vf_random_table(x->operands[1], effort) : NULL;
    return *b != NULL;
}

static num square(num x) {
    return MUL(x, x);
}

/* ---- scale X + shift ------------------------------------------------------------------------- */

static bool affine_table(vf_table *out, vf_random *x, vf_effort effort) {
    const vf_table *a = vf_random_table(x->operands[0], effort);
    return a && vf_table_affine(out, a, &x->numbers[0], &x->numbers[1]);
}

static bool affine_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    vf_moments a;
    if (!vf_random_moments(&a, x->operands[0], effort)) {
        return false;
    }
    *out = (vf_moments){ADD(MUL(x->numbers, a.mean), &x->numbers[1]),
                        MUL(square(x->numbers), a.variance)};
    return true;
}

static num affine_chance(vf_random *x, unsigned relation, num bound, vf_effort effort) {
    const int sign = vf_proven_sign(x->numbers);
    const unsigned mirrored = (relation & VF_EQUAL) | (relation & VF_LESS ? VF_GREATER : 0) |
                              (relation & VF_GREATER ? VF_LESS : 0);
    return sign == 0 ? vf_applied(vf_hull, ZERO, ONE)
                     : vf_random_chance(x->operands[0], sign > 0 ? relation : mirrored,
                                        DIV(SUB(bound, &x->numbers[1]), x->numbers), effort);
}

static bool check_affine(vf_step *step) {
    static const vf_random_kind KIND = {affine_table, affine_moments, affine_chance, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 1, 2);
    if (!x) {
        return false;
    }
    const vf_random *a = x->operands[0];
    num scale = &x->numbers[0], shift = &x->numbers[1];
    return vf_random_describe(
        x, vf_span_add(vf_span_mul(a->span, vf_span_point(scale)), vf_span_point(shift)),
        a->attained, ADD(MUL(vf_size_of(scale), &a->norm), vf_size_of(shift)));
}

/* ---- Sums, products, and the greater or lesser of two ---------------------------------------- */

static bool sum_table(vf_table *out, vf_random *x, vf_effort effort) {
    const vf_table *a, *b;
    return both_tables(&a, &b, x, effort) && vf_table_convolve(out, a, b, effort);
}

static bool sum_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    vf_moments a, b;
    if (!both_moments(&a, &b, x, effort)) {
        return false;
    }
    *out = (vf_moments){ADD(a.mean, b.mean), ADD(a.variance, b.variance)};
    return true;
}

static bool check_sum(vf_step *step) {
    static const vf_random_kind KIND = {sum_table, sum_moments, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 2, 0);
    if (!x) {
        return false;
    }
    const vf_random *a = x->operands[0], *b = x->operands[1];
    return vf_random_describe(x, vf_span_add(a->span, b->span), a->attained && b->attained,
                              ADD(&a->norm, &b->norm));
}

static bool product_table(vf_table *out, vf_random *x, vf_effort effort) {
    const vf_table *a, *b;
    return both_tables(&a, &b, x, effort) && vf_table_product(out, a, b, effort);
}

static bool product_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    vf_moments a, b;
    if (!both_moments(&a, &b, x, effort)) {
        return false;
    }
    num spread = MUL(a.variance, ADD(b.variance, square(b.mean)));
    *out = (vf_moments){MUL(a.mean, b.mean), ADD(spread, MUL(square(a.mean), b.variance))};
    return true;
}

static bool check_product(vf_step *step) {
    static const vf_random_kind KIND = {product_table, product_moments, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 2, 0);
    if (!x) {
        return false;
    }
    const vf_random *a = x->operands[0], *b = x->operands[1];
    return vf_random_describe(x, vf_span_mul(a->span, b->span), a->attained && b->attained,
                              MUL(&a->norm, &b->norm));
}

/* The lesser and the lowest are the greater and the highest of the values times -1, times -1. That
 * sign is the last number. */
enum { SIGN = VF_RANDOM_NUMBERS - 1 };

static bool signed_table(vf_table *out, const vf_random *x, int operand, vf_effort effort) {
    const vf_table *table = vf_random_table(x->operands[operand], effort);
    return table && vf_table_affine(out, table, &x->numbers[SIGN], ZERO);
}

static bool extreme_table(vf_table *out, vf_random *x, vf_effort effort) {
    vf_table other;
    vf_table_init(&other);
    const bool ok = signed_table(out, x, 0, effort) && signed_table(&other, x, 1, effort) &&
                    vf_table_max(out, out, &other, effort) &&
                    vf_table_affine(out, out, &x->numbers[SIGN], ZERO);
    vf_table_clear(&other);
    return ok;
}

static bool check_extreme(vf_step *step) {
    static const vf_random_kind KIND = {extreme_table, NULL, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 2, 0);
    if (!x) {
        return false;
    }
    vf_set_si(&x->numbers[SIGN], is(step, "random_max") ? 1 : -1);
    const vf_random *a = x->operands[0], *b = x->operands[1];
    const vf_span sign = vf_span_point(&x->numbers[SIGN]);
    const vf_span span = vf_span_max(vf_span_mul(a->span, sign), vf_span_mul(b->span, sign));
    return vf_random_describe(x, vf_span_mul(span, sign), a->attained && b->attained,
                              ADD(&a->norm, &b->norm));
}

/* ---- The highest or lowest k of n ------------------------------------------------------------ */

static bool keep_table(vf_table *out, vf_random *x, vf_effort effort) {
    num k = &x->numbers[0];
    if (vf_is_zero(k)) {
        return vf_table_set_point(out, ZERO, ONE, effort);
    }
    return (vf_at_most(k, vf_integer(MOST_KEPT)) ||
            vf_fail(VF_UNCHECKED, "the draws that are kept are past the limit")) &&
           signed_table(out, x, 0, effort) &&
           vf_table_highest(out, out, mpz_get_si(mpq_numref(k->fraction)), &x->numbers[1],
                            effort) &&
           vf_table_affine(out, out, &x->numbers[SIGN], ZERO);
}

static bool check_keep(vf_step *step) {
    static const vf_random_kind KIND = {keep_table, NULL, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 1, 0);
    if (!x) {
        return false;
    }
    vf_number *k = &x->numbers[0], *n = &x->numbers[1];
    vf_set_si(&x->numbers[SIGN], is(step, "random_highest") ? 1 : -1);
    const vf_random *a = x->operands[0];
    return vf_whole_operand(k, "a count is not whole") &&
           vf_whole_operand(n, "a count is not whole") &&
           vf_require(vf_low_sign(k) >= 0 && vf_at_most(k, n),
                      "it keeps draws that there are not") &&
           vf_random_describe(x, vf_span_repeat(vf_span_point(k), a->span), a->attained,
                              MUL(n, &a->norm));
}

/* ---- The sum of N draws ---------------------------------------------------------------------- */

/* The sum of P(N = n) X^(n - from) over the atoms of N from `first` to before `end`. */
static bool add_powers(vf_table *out, const vf_table *n, size_t first, size_t end, num from,
                       const vf_table *x, vf_effort effort) {
    const size_t mark = vf_mark(), middle = (first + end) / 2;
    num least = vf_rational(n->atoms[first].value);
    vf_table other;
    vf_table_init(&other);
    bool ok = first + 1 == end
                  ? vf_table_set_point(out, ZERO, vf_ratio(n->atoms[first].weight, n->denominator),
                                       effort)
                  : add_powers(out, n, first, middle, least, x, effort) &&
                        add_powers(&other, n, middle, end, least, x, effort) &&
                        vf_table_add(out, out, &other, effort);
    ok = ok && (vf_same(least, from) ||
                (vf_table_power(&other, x, mpq_numref(SUB(least, from)->fraction), effort) &&
                 vf_table_convolve(out, out, &other, effort)));
    vf_table_clear(&other);
    vf_free_since(mark);
    return ok;
}

static bool repeat_table(vf_table *out, vf_random *x, vf_effort effort) {
    const vf_table *n, *a;
    if (!both_tables(&n, &a, x, effort) ||
        (n->count > 0 && !add_powers(out, n, 0, n->count, ZERO, a, effort))) {
        return false;
    }
    vf_table_miss(out, vf_span_repeat(n->missing, x->operands[1]->span));
    return true;
}

static bool repeat_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    vf_moments n, a;
    if (!both_moments(&n, &a, x, effort)) {
        return false;
    }
    *out = (vf_moments){MUL(n.mean, a.mean),
                        ADD(MUL(n.mean, a.variance), MUL(n.variance, square(a.mean)))};
    return true;
}

static bool check_repeat(vf_step *step) {
    static const vf_random_kind KIND = {repeat_table, repeat_moments, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 2, 0);
    if (!x) {
        return false;
    }
    const vf_random *n = x->operands[0], *a = x->operands[1];
    return vf_require(vf_low_sign(n->span.least) >= 0 && vf_is_whole(n->span.origin) &&
                          vf_is_whole(n->span.step),
                      "a count is not shown to be whole and at least 0") &&
           vf_random_describe(x, vf_span_repeat(n->span, a->span), n->attained && a->attained,
                              MUL(&n->norm, &a->norm));
}

/* ---- Exploding dice -------------------------------------------------------------------------- */

/* With the greatest value t, of chance p, the sum is t G + R. G counts the draws of t, and R is the
 * first draw that is lower. */

static num top_chance(const vf_random *x, vf_effort effort) {
    return vf_random_chance(x->operands[0], VF_EQUAL, x->operands[0]->span.greatest, effort);
}

/* The sum of (p z^t)^d for d below 2^j is the product of 1 + (p z^t)^(2^i) for i below j. */
static bool explode_table(vf_table *out, vf_random *x, vf_effort effort) {
    const vf_table *a = vf_random_table(x->operands[0], effort);
    if (!a) {
        return false;
    }
    const vf_span span = x->operands[0]->span;
    num p = vf_table_share(a, VF_EQUAL, span.greatest), depth = ONE;
    vf_table power, later;
    vf_table_init(&power);
    vf_table_init(&later);
    bool ok = vf_table_slice(out, a, 0, a->count - !vf_is_zero(p)) &&
              vf_table_set_point(&power, span.greatest, p, effort);
    for (; ok && power.count > 0 && (!effort.exact || vf_below(depth, vf_integer(effort.bits)));
         depth = ADD(depth, depth)) {
        ok = vf_table_convolve(&later, out, &power, effort) &&
             vf_table_add(out, out, &later, effort) &&
             vf_table_convolve(&power, &power, &power, effort);
    }
    const vf_span deeper = vf_span_wholes(depth, vf_infinity());
    vf_table_miss(out, a->missing.least || !effort.exact
                           ? x->span
                           : vf_span_add(vf_span_mul(deeper, vf_span_point(span.greatest)), span));
    vf_table_clear(&power);
    vf_table_clear(&later);
    return ok;
}

/* The sum S is X, plus another S when X = t. So E S = E X + p E S, and
 * E S^2 = E X^2 + 2 t p E S + p E S^2. */
static bool explode_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    vf_moments a;
    num p = top_chance(x, effort);
    if (!p || !vf_random_moments(&a, x->operands[0], effort)) {
        return false;
    }
    num q = SUB(ONE, p), mean = DIV(a.mean, q),
        cross = MUL(MUL(x->operands[0]->span.greatest, p), mean);
    num second = DIV(ADD(ADD(a.variance, square(a.mean)), ADD(cross, cross)), q);
    *out = (vf_moments){mean, SUB(second, square(mean))};
    return true;
}

/* With q = 1 - p, E G^4 <= 24 / q^4 and E R^4 <= E X^4 / q. */
static bool check_explode(vf_step *step) {
    static const vf_random_kind KIND = {explode_table, explode_moments, NULL, NULL};
    vf_random *x = vf_random_begin(step, &KIND, 1, 0);
    if (!x) {
        return false;
    }
    const vf_random *a = x->operands[0];
    num top = a->span.greatest;
    num p = top->exact || vf_fail(VF_UNCHECKED, "the greatest value is not known exactly")
                ? top_chance(x, vf_random_effort(step))
                : NULL;
    if (!p ||
        !(a->attained || vf_require_order(ZERO, true, p, "the greatest value has no chance")) ||
        !vf_require_order(p, true, ONE, "every draw explodes")) {
        return false;
    }
    const vf_span tops = vf_span_mul(vf_span_wholes(ZERO, vf_infinity()), vf_span_point(top));
    return vf_random_describe(x, vf_span_add(tops, a->span), a->attained && vf_low_sign(top) > 0,
                              DIV(ADD(MUL(vf_integer(3), vf_size_of(top)), &a->norm), SUB(ONE, p)));
}

const vf_rule vf_random_operation_rules[] = {
    {"random_affine", VF_DATA, check_affine},   {"random_sum", VF_DATA, check_sum},
    {"random_product", VF_DATA, check_product}, {"random_max", VF_DATA, check_extreme},
    {"random_min", VF_DATA, check_extreme},     {"random_highest", VF_DATA, check_keep},
    {"random_lowest", VF_DATA, check_keep},     {"random_repeat", VF_DATA, check_repeat},
    {"random_explode", VF_DATA, check_explode}, {0},
};
