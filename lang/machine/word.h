/* Small integers and truths as words (lang/code/builtin.h), and the arithmetic on them. */
#ifndef XO_LANG_MACHINE_WORD_H
#define XO_LANG_MACHINE_WORD_H

#include "lang/machine/value.h"

/* FLINT marks a long integer with a word above COEFF_MAX. */
static inline bool xo_number_is_word(const xo_number *x) {
    return x->doubt == 0 && x->step == 0 && *fmpq_denref(x->fraction) == 1 &&
           *fmpq_numref(x->fraction) <= COEFF_MAX;
}

static inline xo_word xo_word_of_number(const xo_number *x) {
    return xo_number_is_word(x) ? *fmpq_numref(x->fraction) : XO_BOXED;
}

static inline xo_word xo_word_of(const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER) {
        return xo_word_of_number(&value->number);
    }
    return value->kind == XO_VALUE_TRUTH && value->truth_step == 0 ? XO_FALSE + value->truth
                                                                   : XO_BOXED;
}

/* Leaves the value of the word in its box, unless the word is XO_FAILED. */
static inline bool xo_box(xo_value *box, xo_word word) {
    if (xo_is_integer(word)) {
        xo_value_make_integer(box, word);
    } else if (word >= XO_FALSE) {
        xo_value_make_truth(box, word == XO_TRUE);
    }
    return word != XO_FAILED;
}

static inline xo_word xo_word_fit(slong integer) {
    return COEFF_MIN <= integer && integer <= COEFF_MAX ? integer : XO_BOXED;
}

/* These take integers, and give XO_BOXED when the result is no word. Words are below 2^62 in size,
 * so a sum or difference cannot overflow. */
static inline xo_word xo_word_add(slong a, slong b) {
    return xo_word_fit(a + b);
}

static inline xo_word xo_word_subtract(slong a, slong b) {
    return xo_word_fit(a - b);
}

static inline xo_word xo_word_multiply(slong a, slong b) {
    slong product = 0;
    return __builtin_mul_overflow(a, b, &product) ? XO_BOXED : xo_word_fit(product);
}

static inline xo_word xo_word_divide(slong a, slong b) {
    return b != 0 && a % b == 0 ? a / b : XO_BOXED;
}

static inline xo_word xo_word_power(slong base, slong exponent) {
    xo_word result = exponent < 0 ? XO_BOXED : 1;
    while (exponent > 0 && result != XO_BOXED) {
        if (base == XO_BOXED) {
            return XO_BOXED;
        }
        result = exponent % 2 ? xo_word_multiply(result, base) : result;
        base = xo_word_multiply(base, base);
        exponent /= 2;
    }
    return result;
}

static inline xo_word xo_word_relate(slong a, xo_relation relation, slong b) {
    return XO_FALSE + xo_relation_allows(relation, (a > b) - (a < b));
}

/* The node whose children a built-in folds with `of_integers`, or NULL if it takes another kind of
 * argument here. */
static inline const xo_node *xo_word_operands(const xo_node *call) {
    const xo_node *list = call->builtin->apply ? call->children[0] : call;
    return list == call || (list->kind == XO_NODE_LIST && list->count >= 2) ? list : NULL;
}

#endif
