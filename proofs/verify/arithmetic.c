/* Steps of arithmetic and logic. */
#include "proofs/verify/rules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLACES = 1000000 };

static const struct {
    const char *kind;
    void (*apply)(vf_number *, const vf_number *, const vf_number *);
} OPERATIONS[] = {
    {"add", vf_add}, {"sub", vf_sub}, {"mul", vf_mul}, {"div", vf_div},
    {"pow", vf_pow}, {"min", vf_min}, {"max", vf_max},
};

static size_t operation_of(const char *kind) {
    size_t i = 0;
    while (i < sizeof OPERATIONS / sizeof *OPERATIONS && strcmp(OPERATIONS[i].kind, kind) != 0) {
        i++;
    }
    return i;
}

/* Refutes what surely has no value. The whole line stands for what may have none. */
static bool is_defined(const char *kind, const vf_number *a, const vf_number *b) {
    if (strcmp(kind, "pow") == 0) {
        return vf_require(!vf_is_zero(a) || vf_high_sign(b) >= 0, "it divides by zero") &&
               vf_require(vf_high_sign(a) >= 0 || !b->exact || vf_is_whole(b),
                          "a negative number has an exponent that is not whole");
    }
    return vf_require(strcmp(kind, "div") != 0 || !vf_is_zero(b), "it divides by zero");
}

static bool check_operation(vf_step *step) {
    vf_number *a = &step->value;
    vf_number b;
    vf_init(&b);
    const bool ok = vf_operand(a) && vf_operand(&b) && is_defined(step->kind, a, &b);
    if (!step->stated_exactly && strcmp(step->kind, "pow") == 0) {
        vf_loosen(a);
    }
    if (ok) {
        OPERATIONS[operation_of(step->kind)].apply(a, a, &b);
    }
    if (!step->stated_exactly) {
        vf_loosen(a);
    }
    vf_clear(&b);
    return ok;
}

static bool check_function(vf_step *step) {
    vf_number *x = &step->value;
    if (!vf_operand(x)) {
        return false;
    }
    if (strcmp(step->kind, "exp") == 0) {
        vf_increasing(x, mpfr_exp, x);
    } else if (strcmp(step->kind, "abs") == 0) {
        vf_abs(x, x);
    } else {
        vf_floor(x, x);
    }
    return true;
}

static bool check_pi(vf_step *step) {
    vf_pi(&step->value);
    return true;
}

static bool check_mod(vf_step *step) {
    vf_number *v = vf_numbers_new(2);
    const bool ok =
        vf_operand(&step->value) && vf_operand(&v[0]) && is_defined("div", &step->value, &v[0]);
    vf_div(&v[1], &step->value, &v[0]);
    vf_floor(&v[1], &v[1]);
    vf_mul(&v[1], &v[1], &v[0]);
    vf_sub(&step->value, &step->value, &v[1]);
    vf_numbers_free(v, 2);
    return ok;
}

/* floor(|x| 10^places + 1/2) / 10^places, with the sign of x. */
static bool check_round(vf_step *step) {
    vf_number *x = &step->value;
    vf_number *v = vf_numbers_new(2);
    long places = 0;
    const bool ok = vf_operand(x) && vf_whole(&places, -LONG_MAX, LONG_MAX) &&
                    ((double)labs(places) <= vf_limit(MOST_PLACES) ||
                     vf_fail(VF_UNCHECKED, "the places are past the limit"));
    const int low_sign = vf_low_sign(x);
    const int high_sign = vf_high_sign(x);
    vf_set_si(&v[0], 10);
    vf_set_si(&v[1], ok ? places : 0);
    vf_pow(&v[0], &v[0], &v[1]);
    mpq_set_ui(v[1].fraction, 1, 2);
    vf_abs(x, x);
    vf_mul(x, x, &v[0]);
    vf_add(x, x, &v[1]);
    vf_floor(x, x);
    vf_div(x, x, &v[0]);
    vf_neg(&v[1], x);
    if (low_sign < 0 && high_sign > 0) {
        vf_hull(x, x, &v[1]);
    } else if (low_sign < 0) {
        vf_set(x, &v[1]);
    }
    vf_numbers_free(v, 2);
    return ok;
}

/* A fraction as the logarithm to a base is confirmed by raising the base to it. */
static bool check_log(vf_step *step) {
    enum { X, BASE, POWER, ZERO, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    bool ok = vf_operand(&v[X]) &&
              vf_require_order(&v[ZERO], true, &v[X], "a logarithm is of a number at most 0");
    const bool based = ok && vf_words_left() > 0;
    if (based) {
        ok = vf_operand(&v[BASE]) &&
             vf_require_order(&v[ZERO], true, &v[BASE], "a logarithm has a base of at most 0") &&
             vf_require(!vf_is_exactly(&v[BASE], 1), "a logarithm has the base 1");
    }
    if (ok && based && step->stated_exactly) {
        vf_pow(&v[POWER], &v[BASE], &step->value);
    }
    if (ok && !(v[X].exact && v[POWER].exact && mpq_equal(v[X].fraction, v[POWER].fraction))) {
        vf_increasing(&step->value, mpfr_log, &v[X]);
        if (based) {
            vf_increasing(&v[BASE], mpfr_log, &v[BASE]);
            vf_div(&step->value, &step->value, &v[BASE]);
        }
    }
    vf_numbers_free(v, COUNT);
    return ok;
}

static bool check_compare(vf_step *step) {
    /* Which of less, equal and greater each relation allows. */
    static const char *const RELATIONS[] = {"<", "==", "<=", ">", "!=", ">="};
    vf_number *v = vf_numbers_new(2);
    bool ok = vf_operand(&v[0]);
    unsigned allowed = 0;
    for (unsigned i = 0; ok && !allowed && i < sizeof RELATIONS / sizeof *RELATIONS; i++) {
        allowed = vf_accept(RELATIONS[i]) ? i + 1 : 0;
    }
    ok = ok && (allowed || vf_fail(VF_UNREADABLE, "it has no relation")) && vf_operand(&v[1]);
    const unsigned possible = (vf_at_most(&v[1], &v[0]) ? 0 : 1U) |
                              (vf_below(&v[0], &v[1]) || vf_below(&v[1], &v[0]) ? 0 : 2U) |
                              (vf_at_most(&v[0], &v[1]) ? 0 : 4U);
    step->truth = (possible & allowed) != 0;
    vf_numbers_free(v, 2);
    return ok && (!step->truth || (possible & ~allowed) == 0 ||
                  vf_fail(VF_IMPRECISE, "the bounds do not decide the comparison"));
}

const vf_step *vf_truth_reference(void) {
    const vf_step *step = vf_reference(NULL);
    return step && vf_require(step->type == VF_TRUTH, "a step is named that is no truth value")
               ? step
               : NULL;
}

static bool check_logic(vf_step *step) {
    const bool negation = strcmp(step->kind, "not") == 0;
    const vf_step *left = vf_truth_reference();
    const vf_step *right = left && !negation ? vf_truth_reference() : left;
    if (!right) {
        return false;
    }
    step->truth = negation                         ? !left->truth
                  : strcmp(step->kind, "and") == 0 ? left->truth && right->truth
                                                   : left->truth || right->truth;
    return true;
}

const vf_rule vf_arithmetic_rules[] = {
    {"add", VF_NUMBER, check_operation},
    {"sub", VF_NUMBER, check_operation},
    {"mul", VF_NUMBER, check_operation},
    {"div", VF_NUMBER, check_operation},
    {"pow", VF_NUMBER, check_operation},
    {"min", VF_NUMBER, check_operation},
    {"max", VF_NUMBER, check_operation},
    {"exp", VF_NUMBER, check_function},
    {"abs", VF_NUMBER, check_function},
    {"floor", VF_NUMBER, check_function},
    {"pi", VF_NUMBER, check_pi},
    {"mod", VF_NUMBER, check_mod},
    {"round", VF_NUMBER, check_round},
    {"log", VF_NUMBER, check_log},
    {"compare", VF_TRUTH, check_compare},
    {"and", VF_TRUTH, check_logic},
    {"or", VF_TRUTH, check_logic},
    {"not", VF_TRUTH, check_logic},
    {0},
};
