/* The verifier's numbers: a fraction, or an interval whose ends are rounded outward at MPFR's
 * default precision. Outputs may alias inputs. */
#ifndef VF_NUMBER_H
#define VF_NUMBER_H

#include "proofs/verify/run.h"

#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

typedef struct {
    bool exact;
    mpq_t fraction; /* when exact */
    mpfr_t low;     /* these two otherwise; they may be infinite, but are never NaN */
    mpfr_t high;
} vf_number;

/* Exact zeros. */
void vf_init(vf_number *x);
void vf_clear(vf_number *x);
vf_number *vf_numbers_new(size_t count);
void vf_numbers_free(vf_number *numbers, size_t count);

void vf_set(vf_number *out, const vf_number *x);
void vf_swap(vf_number *a, vf_number *b);
void vf_set_si(vf_number *out, long x);
void vf_set_q(vf_number *out, const mpq_t x);

/* Turns a fraction into an interval, so that work on it stays at the working precision. */
void vf_loosen(vf_number *x);

/* The bits of a fraction's numerator and denominator together. */
size_t vf_bits(const vf_number *x);

/* The words of memory that the digits take, for counts of work. */
size_t vf_fraction_limbs(const mpq_t x);
size_t vf_limbs(const vf_number *x);

/* Loosens a fraction of more bits than that. */
void vf_shorten(vf_number *x, size_t bits);

/* Adds the interval from -|error| to |error|. */
void vf_widen(vf_number *x, const vf_number *error);

/* The least interval that holds both. */
void vf_hull(vf_number *out, const vf_number *a, const vf_number *b);

/* Fractions give a fraction. Where the operands' bounds allow a point outside the function's
 * domain, the result is the whole line, which confirms nothing. */
void vf_neg(vf_number *out, const vf_number *x);
void vf_abs(vf_number *out, const vf_number *x);
void vf_add(vf_number *out, const vf_number *a, const vf_number *b);
void vf_sub(vf_number *out, const vf_number *a, const vf_number *b);
void vf_mul(vf_number *out, const vf_number *a, const vf_number *b);
void vf_div(vf_number *out, const vf_number *a, const vf_number *b);
void vf_min(vf_number *out, const vf_number *a, const vf_number *b);
void vf_max(vf_number *out, const vf_number *a, const vf_number *b);

/* A fraction when the operands are, the power is one, and it is not absurdly long. */
void vf_pow(vf_number *out, const vf_number *base, const vf_number *exponent);

/* Applies an increasing function of MPFR's, such as mpfr_exp, mpfr_log1p or mpfr_sqrt. */
void vf_increasing(vf_number *out, int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const vf_number *x);

void vf_pi(vf_number *out);

/* For a positive x. */
void vf_log_gamma(vf_number *out, const vf_number *x);

/* A fraction when the bounds leave one whole number, and they have all its bits. */
void vf_floor(vf_number *out, const vf_number *x);

bool vf_is_whole(const vf_number *x);
bool vf_is_exactly(const vf_number *x, long value);

/* Whether both bounds are 0. */
bool vf_is_zero(const vf_number *x);

/* Whether the bounds prove a < b, or a <= b. */
bool vf_below(const vf_number *a, const vf_number *b);
bool vf_at_most(const vf_number *a, const vf_number *b);

/* The set of the orders of a to b that the bounds allow. */
enum { VF_LESS = 1, VF_EQUAL = 2, VF_GREATER = 4, VF_ANY_ORDER = 7 };
unsigned vf_possible_orders(const vf_number *a, const vf_number *b);

/* Whether the bounds prove a = b. */
bool vf_same(const vf_number *a, const vf_number *b);

/* The signs of the lower and the upper end. */
int vf_low_sign(const vf_number *x);
int vf_high_sign(const vf_number *x);

/* 0 unless the bounds prove a sign. */
int vf_proven_sign(const vf_number *x);

#endif
