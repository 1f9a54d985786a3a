/* The trigonometric, hyperbolic and special functions, from MPFR's correctly rounded values at the
 * ends of an interval on which each is monotone. */
#include "proofs/verify/special.h"

#include "proofs/verify/step.h"

typedef int (*mpfr_function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

enum { MOST_PRECISION = 1 << 14, MOST_ANGLE_BITS = 1 << 21, MOST_TERMS = 1 << 20 };

static num between_ends(mpfr_function f, num x) {
    vf_number *ends[] = {vf_loosened(x), vf_loosened(x)};
    mpfr_set(ends[0]->high, ends[0]->low, MPFR_RNDN);
    mpfr_set(ends[1]->low, ends[1]->high, MPFR_RNDN);
    return vf_applied(vf_hull, vf_through(f, ends[0]), vf_through(f, ends[1]));
}

/* For a function whose slope is at most 1 in size. */
static num gentle(mpfr_function f, num x) {
    vf_number *out = vf_loosened(between_ends(f, x));
    x = vf_loosened(x);
    vf_widen(out, SUB(x, x));
    return out;
}

static num pi(void) {
    vf_number *out = vf_fresh();
    vf_pi(out);
    return out;
}

static num sine_of_turn(mpfr_function f, num x) {
    return gentle(f, MUL(pi(), x));
}

/* Below 0 by reflection: gamma(x) gamma(1 - x) = pi / sin(pi x). */
static num gamma_of(num x) {
    if (vf_high_sign(x) < 0) {
        return DIV(pi(), MUL(sine_of_turn(mpfr_sin, x), gamma_of(SUB(ONE, x))));
    }
    vf_number *out = vf_fresh();
    vf_log_gamma(out, x);
    return vf_through(mpfr_exp, out);
}

/* Below 0 by reflection: digamma(1 - x) - digamma(x) = pi cot(pi x). */
static num digamma_of(num x) {
    if (vf_high_sign(x) < 0) {
        return SUB(digamma_of(SUB(ONE, x)),
                   DIV(MUL(pi(), sine_of_turn(mpfr_cos, x)), sine_of_turn(mpfr_sin, x)));
    }
    return vf_low_sign(x) > 0 ? between_ends(mpfr_digamma, x) : vf_anything();
}

/* zeta falls from -2 to 1 and from 1 on. Below -1 it is (2 pi)^x sin(pi x / 2) gamma(1 - x)
 * zeta(1 - x) / pi. */
static num zeta_of(num x) {
    if (vf_below(x, vf_integer(-1))) {
        num factor = MUL(POW(ADD(pi(), pi()), x), sine_of_turn(mpfr_sin, DIV(x, vf_integer(2))));
        return DIV(MUL(factor, MUL(gamma_of(SUB(ONE, x)), zeta_of(SUB(ONE, x)))), pi());
    }
    const bool monotone = vf_below(ONE, x) || (vf_below(x, ONE) && vf_below(vf_integer(-2), x));
    return monotone ? between_ends(mpfr_zeta, x) : vf_anything();
}

static void add_reciprocals(vf_number *out, long first, long end) {
    if (end - first == 1) {
        vf_set_si(out, first);
        mpq_inv(out->fraction, out->fraction);
        return;
    }
    vf_number rest;
    vf_init(&rest);
    add_reciprocals(out, first, (first + end) / 2);
    add_reciprocals(&rest, (first + end) / 2, end);
    vf_add(out, out, &rest);
    vf_clear(&rest);
}

/* The fractions: gamma(n) and the harmonic numbers. NULL for any other. */
static num exact_value(const char *kind, num x) {
    if (!vf_is_whole(x) || vf_low_sign(x) <= 0 ||
        !vf_at_most(x, vf_integer((long)vf_limit(MOST_TERMS)))) {
        return NULL;
    }
    const long n = mpz_get_si(mpq_numref(x->fraction));
    vf_number *out = vf_fresh();
    if (vf_is(kind, "gamma")) {
        mpz_fac_ui(mpq_numref(out->fraction), (unsigned long)n - 1);
    } else if (vf_is(kind, "harmonic")) {
        add_reciprocals(out, 1, n + 1);
    } else {
        return NULL;
    }
    return out;
}

num vf_special(const char *kind, num x) {
    static const struct {
        const char *kind;
        mpfr_function f;
    } MONOTONE[] = {{"asin", mpfr_asin}, {"acos", mpfr_acos}, {"atan", mpfr_atan},
                    {"sinh", mpfr_sinh}, {"tanh", mpfr_tanh}, {"erf", mpfr_erf},
                    {"erfc", mpfr_erfc}, {"cosh", mpfr_cosh}};
    for (size_t i = 0; i < sizeof MONOTONE / sizeof *MONOTONE; i++) {
        if (vf_is(kind, MONOTONE[i].kind)) {
            return between_ends(MONOTONE[i].f, vf_is(kind, "cosh") ? vf_size_of(x) : x);
        }
    }
    if (vf_is(kind, "loggamma")) {
        vf_number *out = vf_fresh();
        vf_log_gamma(out, x);
        return out;
    }
    if (vf_is(kind, "harmonic")) {
        return vf_same(x, ZERO)              ? x
               : vf_below(vf_integer(-1), x) ? SUB(digamma_of(ADD(x, ONE)), digamma_of(ONE))
                                             : vf_anything();
    }
    return vf_is(kind, "sin")       ? gentle(mpfr_sin, x)
           : vf_is(kind, "cos")     ? gentle(mpfr_cos, x)
           : vf_is(kind, "tan")     ? DIV(gentle(mpfr_sin, x), gentle(mpfr_cos, x))
           : vf_is(kind, "gamma")   ? gamma_of(x)
           : vf_is(kind, "digamma") ? digamma_of(x)
                                    : zeta_of(x);
}

num vf_special_slope(const char *kind, num x) {
    static const struct {
        const char *kind;
        const char *other;
        long power; /* of the other function */
    } POWERS[] = {{"sin", "cos", 1},       {"cos", "sin", 1},         {"tan", "cos", -2},
                  {"sinh", "cosh", 1},     {"cosh", "sinh", 1},       {"tanh", "cosh", -2},
                  {"gamma", "digamma", 1}, {"loggamma", "digamma", 1}};
    num square = POW(vf_size_of(x), vf_integer(2));
    num slope = vf_is(kind, "atan") ? DIV(ONE, ADD(ONE, square))
                : vf_is(kind, "asin") || vf_is(kind, "acos")
                    ? DIV(ONE, vf_through(mpfr_sqrt, SUB(ONE, square)))
                : vf_is(kind, "erf") || vf_is(kind, "erfc")
                    ? DIV(vf_through(mpfr_exp, SUB(ZERO, square)),
                          vf_through(mpfr_sqrt, DIV(pi(), vf_integer(4))))
                    : NULL;
    for (size_t i = 0; i < sizeof POWERS / sizeof *POWERS; i++) {
        if (vf_is(kind, POWERS[i].kind)) {
            slope = POW(vf_special(POWERS[i].other, x), vf_integer(POWERS[i].power));
        }
    }
    const bool falls = vf_is(kind, "cos") || vf_is(kind, "acos") || vf_is(kind, "erfc");
    return falls ? SUB(ZERO, slope) : vf_is(kind, "gamma") ? MUL(slope, gamma_of(x)) : slope;
}

static bool check_special(vf_step *step) {
    vf_number *x = vf_fresh();
    if (!vf_operand(x)) {
        return false;
    }
    const char *kind = step->kind;
    num size = vf_loosened(vf_size_of(x));
    const long bits = mpfr_regular_p(size->high) ? mpfr_get_exp(size->high) : 0;
    const bool costly = strstr(kind, "gamma") || vf_is(kind, "zeta") || vf_is(kind, "harmonic") ||
                        strstr(kind, "erf");
    const long most = costly ? MOST_PRECISION : MOST_ANGLE_BITS;
    num value = step->stated_exactly ? exact_value(kind, x) : NULL;
    if (!value && (bits > most - mpfr_get_default_prec() || bits > vf_most_accuracy() ||
                   mpfr_get_default_prec() > most)) {
        return vf_fail(VF_UNCHECKED, "the precision needed is past the limit for this function");
    }
    mpfr_set_default_prec(mpfr_get_default_prec() + (value || bits < 0 ? 0 : bits));
    vf_set(&step->value, value ? value : vf_special(kind, x));
    return true;
}

#define RULE(kind)                                                                                 \
    { kind, VF_NUMBER, check_special }

const vf_rule vf_special_rules[] = {
    RULE("sin"),  RULE("cos"),   RULE("tan"),      RULE("asin"),
    RULE("acos"), RULE("atan"),  RULE("sinh"),     RULE("cosh"),
    RULE("tanh"), RULE("gamma"), RULE("loggamma"), RULE("digamma"),
    RULE("zeta"), RULE("erf"),   RULE("erfc"),     RULE("harmonic"),
    {0},
};
