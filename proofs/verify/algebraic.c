/* A number made of fractions by + - * / and roots is U / L for algebraic integers U and L. If all
 * their conjugates are at most u and l in size, and U is not 0, then its norm is at least 1. So
 * |U / L| >= 1 / (u^(D - 1) l), where the product D of the roots' degrees bounds the degree.
 * This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt. */
#include "proofs/verify/algebraic.h"

#include <math.h>

enum { MOST_ROOTS = 24, MOST_VISITS = 5000 };

/* Whole numbers of bits: u <= 2^above and l <= 2^below. They are infinite for any other number. */
typedef struct {
    double above, below;
} height;

typedef struct {
    const vf_step *roots[MOST_ROOTS];
    size_t root_count;
    double degree;
    long visits;
} walk;

static const height UNKNOWN = {INFINITY, INFINITY};

static double bits_of(const mpz_t x) {
    return mpz_cmpabs_ui(x, 1) <= 0 ? 0 : (double)mpz_sizeinbase(x, 2);
}

static height of_fraction(const mpq_t x) {
    return (height){bits_of(mpq_numref(x)), bits_of(mpq_denref(x))};
}

static height of_sum(height a, height b) {
    return (height){fmax(a.above + b.below, a.below + b.above) + 1, a.below + b.below};
}

/* False unless the operand is a fraction. */
static bool read_fraction(mpq_t out, const char *operand) {
    const vf_step *step = vf_step_named(operand);
    if (!step) {
        mpq_set_str(out, operand, 10);
        mpq_canonicalize(out);
    } else if (step->value.exact) {
        (*operand == '-' ? mpq_neg : mpq_set)(out, step->value.fraction);
    }
    return !step || step->value.exact;
}

static height of_step(walk *w, const vf_step *step);

static height of_operand(walk *w, const char *operand) {
    mpq_t x;
    mpq_init(x);
    const height found =
        read_fraction(x, operand) ? of_fraction(x) : of_step(w, vf_step_named(operand));
    mpq_clear(x);
    return found;
}

/* (U / L)^(1/q) = (U L^(q - 1))^(1/q) / L */
static height of_power(walk *w, const vf_step *step, height base) {
    mpq_t exponent;
    mpq_init(exponent);
    const bool known = read_fraction(exponent, step->first[1]) &&
                       mpz_fits_sshort_p(mpq_numref(exponent)) &&
                       mpz_fits_sshort_p(mpq_denref(exponent));
    const double p = mpz_get_d(mpq_numref(exponent));
    const double q = mpz_get_d(mpq_denref(exponent));
    mpq_clear(exponent);
    size_t i = 0;
    while (i < w->root_count && w->roots[i] != step) {
        i++;
    }
    if (!known || i == MOST_ROOTS || isinf(base.above)) {
        return UNKNOWN;
    }
    if (q > 1 && i == w->root_count) {
        w->roots[w->root_count++] = step;
        w->degree *= q;
    }
    const double above = ceil((base.above + (q - 1) * base.below) / q);
    return p < 0 ? (height){-p * base.below, -p * above} : (height){p * above, p * base.below};
}

/* Whether it is exp(log(x)) or log(exp(x)), with no sign or base between. */
static bool undoes(const vf_step *step) {
    const vf_step *inner = **step->first == '$' ? vf_step_named(*step->first) : NULL;
    return inner && step->last == step->first + 1 && inner->last == inner->first + 1 &&
           (vf_is(step->kind, "exp") ? vf_is(inner->kind, "log")
                                     : vf_is(step->kind, "log") && vf_is(inner->kind, "exp"));
}

static height of_step(walk *w, const vf_step *step) {
    const char *kind = step->kind;
    if (++w->visits > MOST_VISITS || step->first == step->last) {
        return UNKNOWN;
    }
    if (vf_is(kind, "abs") || undoes(step)) {
        return of_operand(w,
                          vf_is(kind, "abs") ? *step->first : *vf_step_named(*step->first)->first);
    }
    if (vf_is(kind, "pow")) {
        return of_power(w, step, of_operand(w, step->first[0]));
    }
    const bool adds = vf_is(kind, "add") || vf_is(kind, "sub");
    if (!adds && !vf_is(kind, "mul") && !vf_is(kind, "div")) {
        return UNKNOWN;
    }
    const height a = of_operand(w, step->first[0]);
    const height b = of_operand(w, step->first[1]);
    return adds           ? of_sum(a, b)
           : *kind == 'm' ? (height){a.above + b.above, a.below + b.below}
                          : (height){a.above + b.below, a.below + b.above};
}

/* No part of a height is above the sum of those of the whole, so below 2^40 all were exact. */
static bool is_too_small(const vf_number *gap, const walk *w, height difference) {
    const double bits = (w->degree - 1) * difference.above + difference.below;
    vf_number size;
    vf_init(&size);
    vf_abs(&size, gap);
    vf_loosen(&size);
    const bool small =
        bits + difference.above < 0x1p40 && mpfr_cmp_ui_2exp(size.high, 1, -(long)bits) < 0;
    vf_clear(&size);
    return small;
}

/* A later rule may run a step again on other values, which its operands' words do not give. */
static bool is_under_way(const vf_step *step) {
    return step == &vf_current.steps[vf_current.count - 1];
}

bool vf_sides_are_equal(const vf_step *comparison, const vf_number *gap) {
    walk w = {.degree = 1};
    const height first = of_operand(&w, comparison->first[0]);
    const height difference = of_sum(first, of_operand(&w, comparison->first[2]));
    return is_under_way(comparison) && is_too_small(gap, &w, difference);
}

bool vf_step_is_fraction(const vf_step *step, const vf_number *stated) {
    walk w = {.degree = 1};
    const height difference = of_sum(of_step(&w, step), of_fraction(stated->fraction));
    vf_number gap;
    vf_init(&gap);
    vf_sub(&gap, &step->value, stated);
    const bool equal = is_under_way(step) && is_too_small(&gap, &w, difference);
    vf_clear(&gap);
    return equal;
}
