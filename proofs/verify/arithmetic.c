/* Steps of arithmetic, logic, counting and sorting. Each is computed again, in fractions or in
 * intervals. */
#include "proofs/verify/algebraic.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* ---- Arithmetic and logic -------------------------------------------------------------------- */

enum { MOST_PLACES = 1000000 };

static const struct {
    const char *kind;
    void (*apply)(vf_number *, const vf_number *, const vf_number *);
} OPERATIONS[] = {
    {"add", vf_add}, {"sub", vf_sub}, {"mul", vf_mul}, {"div", vf_div},
    {"pow", vf_pow}, {"min", vf_min}, {"max", vf_max}, {"cutoff", vf_hull},
};

static size_t operation_of(const char *kind) {
    size_t i = 0;
    while (i < sizeof OPERATIONS / sizeof *OPERATIONS && strcmp(OPERATIONS[i].kind, kind) != 0) {
        i++;
    }
    return i;
}

/* Refuses operands for which the operation surely has no value. Where it only may have none, the
 * operation gives the whole real line, which confirms nothing. */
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
    vf_number *v = vf_numbers_new(2);
    unsigned allowed = 0;
    bool ok = vf_operand(&v[0]) && vf_relation(&allowed) && vf_operand(&v[1]);
    unsigned possible = vf_possible_orders(&v[0], &v[1]);
    if (ok && (possible & allowed) && (possible & ~allowed)) {
        vf_sub(&v[0], &v[0], &v[1]);
        possible = vf_sides_are_equal(step, &v[0]) ? VF_EQUAL : possible;
    }
    step->truth = (possible & allowed) != 0;
    vf_numbers_free(v, 2);
    return ok && (!step->truth || (possible & ~allowed) == 0 ||
                  vf_fail(VF_IMPRECISE, "the bounds do not decide the comparison"));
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

/* ---- Factorials and binomial coefficients ---------------------------------------------------- */

enum {
    MOST_EXACT_BITS = 1 << 28,
    MOST_GAMMA_PRECISION = 1 << 14,
    GCD_WEIGHT = 8,      /* a bit of a product of fractions costs about this many of a whole one */
    SHORT_PRODUCT = 256, /* so many factors cost less than a logarithm of gamma */
};

/* The product of n - i for i from `from` up to but not `to`. Halving keeps fractions short. */
static void falling(vf_number *out, const vf_number *n, long from, long to) {
    if (to - from == 1) {
        vf_set_si(out, from);
        vf_sub(out, n, out);
        return;
    }
    vf_number rest;
    vf_init(&rest);
    falling(out, n, from, (from + to) / 2);
    falling(&rest, n, (from + to) / 2, to);
    vf_mul(out, out, &rest);
    vf_clear(&rest);
}

/* Adds log gamma(x + shift), or takes it away. */
static void add_log_gamma(vf_number *sum, bool negated, const vf_number *x, long shift) {
    vf_number term;
    vf_init(&term);
    vf_set_si(&term, shift);
    vf_add(&term, &term, x);
    vf_log_gamma(&term, &term);
    (negated ? vf_sub : vf_add)(sum, sum, &term);
    vf_clear(&term);
}

static bool has_gamma(void) {
    return mpfr_get_default_prec() <= MOST_GAMMA_PRECISION;
}

static bool can_use_gamma(void) {
    return has_gamma() || vf_fail(VF_UNCHECKED, "it is past the limit of precision for its size");
}

/* Whether to multiply out `count` factors that have about so many bits together. */
static bool multiplies_out(const vf_step *step, const vf_number *count, double bits) {
    return mpz_fits_sint_p(mpq_numref(count->fraction)) && bits <= vf_limit(MOST_EXACT_BITS) &&
           (step->stated_exactly || !has_gamma() ||
            mpq_cmp_ui(count->fraction, SHORT_PRODUCT, 1) <= 0);
}

static bool check_factorial(vf_step *step) {
    const char *what = "a factorial is not of a count";
    vf_number *out = &step->value;
    vf_number n;
    vf_init(&n);
    bool ok = vf_whole_operand(&n, what) && vf_require(vf_low_sign(&n) >= 0, what);
    vf_set_si(out, 0);
    if (ok && multiplies_out(step, &n, mpq_get_d(n.fraction) * (double)(vf_bits(&n) - 1))) {
        mpz_fac_ui(mpq_numref(out->fraction), mpz_get_ui(mpq_numref(n.fraction)));
    } else if (ok && (ok = can_use_gamma())) {
        add_log_gamma(out, false, &n, 1);
        vf_increasing(out, mpfr_exp, out);
    }
    vf_clear(&n);
    return ok;
}

/* Of the factors n - i, the first m are positive and multiply to gamma(n + 1) / gamma(n - m + 1).
 * The other k - m are negative, and their sizes multiply to gamma(k - n) / gamma(m - n). */
static bool binomial_by_gamma(vf_number *out, const vf_number *n, const vf_number *k) {
    enum { M, NEGATIVES, X, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    vf_set_si(&v[X], 1);
    vf_add(&v[M], n, &v[X]);
    vf_floor(&v[M], &v[M]);
    vf_min(&v[M], &v[M], k);
    vf_set_si(out, 0);
    vf_max(&v[M], &v[M], out);
    vf_sub(&v[NEGATIVES], k, &v[M]);
    const bool ok = v[M].exact || vf_fail(VF_IMPRECISE, "n cannot be told from a whole number");
    if (ok && vf_low_sign(&v[M]) > 0) {
        add_log_gamma(out, false, n, 1);
        vf_sub(&v[X], n, &v[M]);
        add_log_gamma(out, true, &v[X], 1);
    }
    if (ok && vf_low_sign(&v[NEGATIVES]) > 0) {
        vf_sub(&v[X], k, n);
        add_log_gamma(out, false, &v[X], 0);
        vf_sub(&v[X], &v[M], n);
        add_log_gamma(out, true, &v[X], 0);
    }
    add_log_gamma(out, true, k, 1);
    vf_increasing(out, mpfr_exp, out);
    if (ok && mpz_odd_p(mpq_numref(v[NEGATIVES].fraction))) {
        vf_neg(out, out);
    }
    vf_numbers_free(v, COUNT);
    return ok;
}

/* C(n, k) for a k above 0, which is at most n / 2 if n is a count. */
static bool find_binomial(vf_step *step, const vf_number *n, const vf_number *k) {
    vf_number *out = &step->value;
    const double factors = mpq_get_d(k->fraction);
    const double length = n->exact ? (double)vf_bits(n) : (double)mpfr_get_default_prec();
    const double bits =
        factors * (length + (double)vf_bits(k)) * (n->exact && !vf_is_whole(n) ? GCD_WEIGHT : 1);
    const bool small = vf_is_whole(n) && mpz_fits_uint_p(mpq_numref(n->fraction));
    const double most = small && mpq_get_d(n->fraction) < bits ? mpq_get_d(n->fraction) : bits;
    if (!multiplies_out(step, k, most)) {
        return can_use_gamma() && binomial_by_gamma(out, n, k);
    }
    const unsigned long count = mpz_get_ui(mpq_numref(k->fraction));
    vf_set_si(out, 0);
    if (small) {
        mpz_bin_uiui(mpq_numref(out->fraction), mpz_get_ui(mpq_numref(n->fraction)), count);
        return true;
    }
    vf_number orders;
    vf_init(&orders);
    mpz_fac_ui(mpq_numref(orders.fraction), count);
    falling(out, n, 0, (long)count);
    vf_div(out, out, &orders);
    vf_clear(&orders);
    return true;
}

static bool check_binomial(vf_step *step) {
    enum { N, K, REST, COUNT };
    vf_number *v = vf_numbers_new(COUNT);
    bool ok = vf_operand(&v[N]) && vf_whole_operand(&v[K], "a binomial chooses no whole number");
    vf_sub(&v[REST], &v[N], &v[K]);
    const bool counts = vf_is_whole(&v[N]) && vf_low_sign(&v[N]) >= 0;
    const vf_number *k = counts && vf_below(&v[REST], &v[K]) ? &v[REST] : &v[K];
    vf_set_si(&step->value, vf_low_sign(k) == 0);
    ok = ok && (vf_low_sign(k) <= 0 || find_binomial(step, &v[N], k));
    vf_numbers_free(v, COUNT);
    return ok;
}

/* ---- Sorted lists ---------------------------------------------------------------------------- */

typedef struct {
    vf_number *numbers;
    size_t count;
} list;

static void list_free(void *data) {
    list *l = data;
    vf_numbers_free(l->numbers, l->count);
    free(l);
}

/* Leaves the lesser in a and the greater in b. */
static void order_pair(vf_number *a, vf_number *b, vf_number *spare) {
    if (vf_at_most(b, a)) {
        vf_swap(a, b);
    } else if (!vf_at_most(a, b)) {
        vf_min(spare, a, b);
        vf_max(b, a, b);
        vf_swap(a, spare);
    }
}

/* Batcher's merge exchange. Which pairs it orders does not depend on the numbers, so it sorts
 * intervals too. */
static void sort(vf_number *numbers, size_t count, vf_number *spare) {
    size_t top = 1;
    while (2 * top < count) {
        top *= 2;
    }
    for (size_t bit = top; bit > 0; bit /= 2) {
        for (size_t span = top, gap = bit, wanted = 0; gap > 0;) {
            for (size_t i = 0; i + gap < count; i++) {
                if ((i & bit) == wanted) {
                    order_pair(&numbers[i], &numbers[i + gap], spare);
                }
            }
            gap = span - bit;
            span /= 2;
            wanted = bit;
        }
    }
}

static bool check_sorted(vf_step *step) {
    list *l = step->data = vf_allocate(1, sizeof *l);
    step->free_data = list_free;
    const bool ok = vf_operands(&l->numbers, &l->count);
    sort(l->numbers, ok ? l->count : 0, &step->value);
    return ok;
}

static bool check_item(vf_step *step) {
    const vf_step *from = vf_reference("sorted");
    const list *l = from ? from->data : NULL;
    long index = 0;
    if (!l || !vf_whole(&index, 0, (long)l->count - 1)) {
        return false;
    }
    vf_set(&step->value, &l->numbers[index]);
    return true;
}

/* ---- The rules ------------------------------------------------------------------------------- */

const vf_rule vf_arithmetic_rules[] = {
    {"add", VF_NUMBER, check_operation},     {"sub", VF_NUMBER, check_operation},
    {"mul", VF_NUMBER, check_operation},     {"div", VF_NUMBER, check_operation},
    {"pow", VF_NUMBER, check_operation},     {"min", VF_NUMBER, check_operation},
    {"max", VF_NUMBER, check_operation},     {"cutoff", VF_NUMBER, check_operation},
    {"exp", VF_NUMBER, check_function},      {"abs", VF_NUMBER, check_function},
    {"floor", VF_NUMBER, check_function},    {"pi", VF_NUMBER, check_pi},
    {"mod", VF_NUMBER, check_mod},           {"round", VF_NUMBER, check_round},
    {"log", VF_NUMBER, check_log},           {"compare", VF_TRUTH, check_compare},
    {"and", VF_TRUTH, check_logic},          {"or", VF_TRUTH, check_logic},
    {"not", VF_TRUTH, check_logic},          {"factorial", VF_NUMBER, check_factorial},
    {"binomial", VF_NUMBER, check_binomial}, {"sorted", VF_DATA, check_sorted},
    {"item", VF_NUMBER, check_item},         {0},
};
