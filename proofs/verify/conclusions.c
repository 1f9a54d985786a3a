/* The steps that state what the report prints: `result`, `truth`, `asserted` and `claim`, and those
 * that only carry labels (docs/reference/certificates.md). */
#include "proofs/verify/step.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EXACT_EXPONENT = 4000000, SHA256_DIGITS = 64 };

typedef struct {
    const char *text; /* NULL for _ */
    vf_number value;
    vf_number unit;  /* of its last digit */
    bool round_lead; /* a 1 and then zeros */
} decimal;

static bool read_decimal(decimal *out) {
    if (vf_accept("_")) {
        return true;
    }
    const char *at = out->text = vf_word();
    if (!at) {
        return false;
    }
    char *digits = vf_allocate(strlen(at) + 1, 1);
    size_t length = 0;
    const char *point = NULL;
    for (at += *at == '-'; (*at >= '0' && *at <= '9') || (*at == '.' && !point); at++) {
        point = *at == '.' ? at : point;
        digits[length] = *at;
        length += *at != '.';
    }
    digits[length] = '\0';
    vf_number power;
    vf_init(&power);
    mpz_ptr exponent = mpq_numref(power.fraction);
    const bool ok = (length > 0 && (!*at || (*at == 'e' && !at[1 + strspn(at + 1, "-0123456789")] &&
                                             mpz_set_str(exponent, at + 1, 10) == 0))) ||
                    vf_fail(VF_UNREADABLE, "%.40s is not a decimal", out->text);
    mpz_sub_ui(exponent, exponent, point ? (unsigned long)(at - point - 1) : 0);
    vf_set_si(&out->unit, 10);
    if (mpz_cmpabs_d(exponent, vf_limit(MOST_EXACT_EXPONENT)) > 0) {
        vf_loosen(&out->unit);
    }
    vf_pow(&out->unit, &out->unit, &power);
    mpz_set_str(mpq_numref(out->value.fraction), ok ? digits : "0", 10);
    (*out->text == '-' ? vf_neg : vf_set)(&out->value, &out->value);
    vf_mul(&out->value, &out->value, &out->unit);
    const char *lead = digits + strspn(digits, "0");
    out->round_lead = *lead == '1' && lead[1 + strspn(lead + 1, "0")] == '\0';
    vf_clear(&power);
    free(digits);
    return ok;
}

/* Requires |printed| - unit / 2 <= |value| < |printed| + unit / 2, as a tie goes away from zero.
 * With significant digits, the lower margin is a tenth of that at a power of ten, and a 0 must
 * be exact. */
static bool require_rounding(const vf_number *value, const decimal *printed, bool digits) {
    enum { SIZE, PRINTED, HALF, EDGE, COUNT };
    const char *what = "the decimal is not the value rounded";
    vf_number *v = vf_numbers_new(COUNT);
    const int sign = vf_high_sign(&printed->value);
    (sign < 0 ? vf_neg : vf_set)(&v[SIZE], value);
    vf_abs(&v[PRINTED], &printed->value);
    mpq_set_ui(v[HALF].fraction, !(digits && sign == 0), 2);
    mpq_canonicalize(v[HALF].fraction);
    vf_mul(&v[HALF], &v[HALF], &printed->unit);
    vf_add(&v[EDGE], &v[PRINTED], &v[HALF]);
    bool ok = vf_require_order(&v[SIZE], !digits || sign != 0, &v[EDGE], what);
    vf_set_si(&v[EDGE], digits && printed->round_lead ? 10 : 1);
    vf_div(&v[HALF], &v[HALF], &v[EDGE]);
    vf_sub(&v[EDGE], &v[PRINTED], &v[HALF]);
    ok = ok && vf_require_order(&v[EDGE], !digits && sign == 0, &v[SIZE], what);
    vf_numbers_free(v, COUNT);
    return ok;
}

/* Whether x has underflowed or overflowed, which no precision mends. */
static bool is_out_of_range(const vf_number *x) {
    const mpfr_exp_t edge = mpfr_get_emax() - mpfr_get_emax() / (1 << 20);
    vf_number size;
    vf_init(&size);
    vf_abs(&size, x);
    vf_loosen(&size);
    const bool out = (mpfr_regular_p(size.high) && mpfr_get_exp(size.high) < -edge) ||
                     (mpfr_regular_p(size.low) && mpfr_get_exp(size.low) > edge);
    vf_clear(&size);
    return out;
}

static bool check_result(vf_step *step) {
    enum { NEAREST, LOWER, UPPER, COUNT };
    decimal d[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        vf_init(&d[i].value);
        vf_init(&d[i].unit);
    }
    vf_number *value = &step->value;
    const char *name = vf_word();
    bool ok = name && vf_operand(value);
    const bool digits = vf_accept("digits");
    ok = ok && (digits || vf_expect("places")) && read_decimal(&d[NEAREST]) &&
         read_decimal(&d[LOWER]) && read_decimal(&d[UPPER]) &&
         (!d[NEAREST].text || require_rounding(value, &d[NEAREST], digits)) &&
         (!d[LOWER].text ||
          vf_require_order(&d[LOWER].value, false, value, "the value is below its lower bound")) &&
         (!d[UPPER].text ||
          vf_require_order(value, false, &d[UPPER].value, "the value is above its upper bound"));
    if (!ok && vf_run.status == VF_IMPRECISE && is_out_of_range(value)) {
        vf_set_failure(VF_UNCHECKED, "its exponent is past the limit of 2^62 in size");
    }
    vf_number *fraction = &d[NEAREST].unit;
    vf_set_si(fraction, 0);
    ok = ok && (vf_accept("_") ||
                (vf_fraction(fraction->fraction) &&
                 vf_require_order(fraction, false, value, "the value is below the fraction") &&
                 vf_require_order(value, false, fraction, "the value is above the fraction")));
    for (int i = 0; i < COUNT; i++) {
        vf_clear(&d[i].value);
        vf_clear(&d[i].unit);
    }
    return ok;
}

static bool check_truth(vf_step *step) {
    (void)step;
    const char *name = vf_word();
    const vf_step *truth = name ? vf_truth_reference() : NULL;
    if (!truth) {
        return false;
    }
    const bool stated = vf_accept("true");
    return (stated || vf_expect("false")) &&
           vf_require(stated == truth->truth, "it states the opposite");
}

static bool check_asserted(vf_step *step) {
    (void)step;
    long line = 0;
    const char *expression = vf_whole(&line, 0, LONG_MAX) ? vf_word() : NULL;
    const bool holds = vf_accept("holds") || vf_accept("consistent");
    const vf_step *truth =
        expression && (holds || vf_expect("wrong")) ? vf_truth_reference() : NULL;
    return truth && vf_require(holds == truth->truth, "the verdict is another");
}

enum { FIGURE, UNIT, MARGIN, VALUE, CARRIED, MISS, REACH, NUMBERS };

typedef struct {
    bool odds;
    bool minus;
    unsigned bound; /* 0, or the orders of the value to the figure for which it holds */
} form;

/* Sets *less to whether a < b, or a <= b when not strict. */
static bool decide(bool *less, const vf_number *a, bool strict, const vf_number *b) {
    *less = strict ? vf_below(a, b) : vf_at_most(a, b);
    return *less || (strict ? vf_at_most(b, a) : vf_below(b, a)) ||
           vf_fail(VF_IMPRECISE, "the bounds do not decide the verdict");
}

/* The verdict on a figure for v[value], or for its reciprocal with `odds`. With miss = value -
 * figure, it "holds" if |miss| <= max(unit / 2, margin). Otherwise it is "truncated" if the
 * value is further from 0 than the figure and |miss| < unit, and else "wrong". */
static bool judge(const char **verdict, vf_number *v, int value, form how) {
    *verdict = "wrong";
    if (how.bound) {
        const unsigned possible = vf_possible_orders(&v[value], &v[FIGURE]);
        *verdict = possible & how.bound ? "holds" : "wrong";
        return !(possible & how.bound) || !(possible & ~how.bound) ||
               vf_fail(VF_IMPRECISE, "the bounds do not decide the verdict");
    }
    if (how.odds && vf_is_zero(&v[value])) {
        return true;
    }
    vf_set_si(&v[MISS], 1);
    if (how.odds) {
        vf_div(&v[value], &v[MISS], &v[value]);
    }
    vf_sub(&v[MISS], &v[value], &v[FIGURE]);
    const int sign = how.minus ? -1 : vf_low_sign(&v[FIGURE]);
    const bool outward =
        sign == 0 || (sign > 0 ? vf_low_sign(&v[MISS]) > 0 : vf_high_sign(&v[MISS]) < 0);
    vf_abs(&v[MISS], &v[MISS]);
    vf_set_si(&v[REACH], 2);
    vf_div(&v[REACH], &v[UNIT], &v[REACH]);
    vf_max(&v[REACH], &v[REACH], &v[MARGIN]);
    bool holds = false;
    bool cut = false;
    const bool ok = decide(&holds, &v[MISS], false, &v[REACH]) &&
                    (holds || !outward || decide(&cut, &v[MISS], true, &v[UNIT]));
    *verdict = holds ? "holds" : cut ? "truncated" : "wrong";
    return ok;
}

/* The value at some allowed inputs may give a better verdict than the nominal one. */
static bool judge_witness(const char **verdict, vf_number *v, form how) {
    const char *found = "";
    const bool ok = vf_operand(&v[VALUE]) && judge(&found, v, VALUE, how);
    *verdict = strcmp(found, "holds") == 0 && strcmp(*verdict, found) != 0 ? "consistent"
               : strcmp(*verdict, "wrong") == 0                            ? found
                                                                           : *verdict;
    return ok;
}

/* A verdict only gets worse as the value moves away from the figure. So none is better than that of
 * an extreme which faces the figure. */
static bool judge_bound(const char *verdict, vf_number *v, form how) {
    const vf_step *extreme = vf_reference("extreme");
    if (!extreme) {
        return false;
    }
    vf_set_si(&v[MISS], 1);
    if (how.odds) {
        vf_div(&v[MISS], &v[MISS], &v[FIGURE]);
    }
    const vf_number *stated = &v[how.odds ? MISS : FIGURE];
    const bool above = strcmp(*extreme->first, "least") == 0;
    const char *found = "";
    vf_set(&v[VALUE], &extreme->value);
    const char *what = "an extreme faces away from the figure";
    if (how.bound ? !vf_require(!(how.bound & (above ? VF_GREATER : VF_LESS)), what)
                  : !vf_require_order(above ? stated : &v[VALUE], true, above ? &v[VALUE] : stated,
                                      what)) {
        return false;
    }
    mpq_set_str(v[VALUE].fraction, extreme->first[1], 10);
    mpq_canonicalize(v[VALUE].fraction);
    v[VALUE].exact = true;
    return judge(&found, v, VALUE, how) &&
           vf_require(strcmp(found, "wrong") == 0 ||
                          (strcmp(found, verdict) == 0 && strcmp(found, "truncated") == 0),
                      "some allowed inputs may give a better verdict");
}

static bool check_claim(vf_step *step) {
    (void)step;
    vf_number *v = vf_numbers_new(NUMBERS);
    long line = 0;
    const char *words[3] = {NULL}; /* the expression, the printed text and the verdict */
    bool ok = vf_whole(&line, 0, LONG_MAX) && (words[0] = vf_word()) && (words[1] = vf_word()) &&
              (words[2] = vf_word()) && vf_operand(&v[VALUE]);
    const bool carries = ok && !vf_accept("_");
    ok = ok && (!carries || vf_operand(&v[CARRIED]));
    form how = {.odds = vf_accept("odds")};
    ok = ok && (how.odds || vf_accept("plain") ||
                (vf_relation(&how.bound) &&
                 vf_require((how.bound & VF_LESS) != (how.bound & VF_GREATER) >> 2,
                            "a bound has no side")));
    const char *verdict = "";
    how.minus = vf_words_left() > 0 && **vf_current.next == '-';
    ok = ok && vf_fraction(v[FIGURE].fraction) && vf_fraction(v[UNIT].fraction) &&
         vf_fraction(v[MARGIN].fraction) && judge(&verdict, v, VALUE, how);
    ok = ok && (!vf_accept("at") || judge_witness(&verdict, v, how));
    while (ok && vf_accept("beyond")) {
        ok = judge_bound(verdict, v, how);
    }
    if (ok && carries && strcmp(verdict, "wrong") == 0) {
        ok = judge(&verdict, v, CARRIED, how);
        verdict = strcmp(verdict, "wrong") == 0 ? "wrong" : "carried";
    }
    vf_numbers_free(v, NUMBERS);
    return ok && vf_require(strcmp(verdict, words[2]) == 0, "the verdict is another");
}

/* The kinds below state nothing, so only their form is checked. */
static bool read_unproved(vf_step *step) {
    (void)step;
    return (vf_accept("claim") || vf_accept("statement") || vf_accept("plot") ||
            vf_expect("result")) &&
           vf_whole(&(long){0}, 0, LONG_MAX) && vf_word() && vf_word();
}

static bool read_labels(vf_step *step) {
    vf_current.next = step->last;
    return true;
}

static bool read_input(vf_step *step) {
    (void)step;
    const char *digest = vf_word() ? vf_word() : NULL;
    return digest &&
           ((strspn(digest, "0123456789abcdef") == SHA256_DIGITS && !digest[SHA256_DIGITS]) ||
            vf_fail(VF_UNREADABLE, "%.40s is not a SHA-256", digest));
}

const vf_rule vf_conclusion_rules[] = {
    {"result", VF_DATA, check_result},
    {"truth", VF_DATA, check_truth},
    {"asserted", VF_DATA, check_asserted},
    {"claim", VF_DATA, check_claim},
    {"unproved", VF_DATA, read_unproved},
    {"program", VF_DATA, read_labels},
    {"settings", VF_DATA, read_labels},
    {"input", VF_DATA, read_input},
    {0},
};
