/* The terms of sums and products: polynomials in n, hypergeometric terms and their limits, and a
 * cursor that steps through their values. All that these functions give lives in a pool, until
 * vf_release. docs/reference/certificates/series.md has the proofs. */
#ifndef VF_TERM_H
#define VF_TERM_H

#include "proofs/verify/step.h"

/* The constant first. There is at least one coefficient. */
typedef struct {
    vf_number *at;
    size_t count;
} vf_polynomial;

vf_number *vf_pooled(size_t count);
vf_number *vf_pooled_si(long value);
vf_polynomial vf_zeros(size_t count);

/* Empties the pool, and gives `ok` unless the work ran out, which voids all that was found. */
bool vf_release(bool ok);
bool vf_has_work(void);

/* Counts the work of an operation on three numbers, and says whether there was enough left. */
bool vf_charge(const vf_number *a, const vf_number *b, const vf_number *c);

/* These count their work: out += a b, a power, and out += factor log gamma(x) for x above 0. */
void vf_add_product(vf_number *out, const vf_number *a, const vf_number *b);
void vf_charged_pow(vf_number *out, const vf_number *base, const vf_number *exponent);
void vf_add_log_gamma(vf_number *out, const vf_number *factor, const vf_number *x);

static inline vf_number *vf_lead(vf_polynomial p) {
    return &p.at[p.count - 1];
}

/* The coefficient that many places below the leading one, over the leading one of `unit`. */
vf_number *vf_over_lead(vf_polynomial p, size_t places, vf_polynomial unit);

vf_polynomial vf_times(vf_polynomial a, vf_polynomial b);

/* a + factor b, and p(n + step). */
vf_polynomial vf_plus(vf_polynomial a, const vf_number *factor, vf_polynomial b);
vf_polynomial vf_moved(vf_polynomial p, const vf_number *step);
vf_polynomial vf_shifted(vf_polynomial p, long by);

/* out *= top(n) / bottom(n). */
void vf_times_quotient(vf_number *out, vf_polynomial top, vf_polynomial bottom, const vf_number *n);

/* Finds a whole number from which on p has no zero. */
bool vf_pass_zeros(long *cut_off, vf_polynomial p);

/* Reads "[ a b c ]", and drops the leading coefficients that are 0. */
bool vf_read_polynomial(vf_polynomial *out);

enum { VF_MOST_GAMMAS = 32 };

typedef struct {
    long slope, power;
    const vf_number *offset;
} vf_gamma;

/* scale h(n) top(n) / bottom(n) times the powers. Its core h has h(0) = 1 and
 * h(n + 1) = h(n) up(n) / down(n). */
typedef struct {
    vf_number *scale, *base;
    vf_polynomial top, bottom, up, down;
    vf_number *offsets, *exponents; /* of the powers */
    size_t powers;
    vf_gamma gammas[VF_MOST_GAMMAS];
    size_t gamma_count;
    bool may_have_pole; /* down is not known to be free of zeros at n = 0, 1, 2, ... */
} vf_term;

/* How many values n takes; NULL when there is no end. */
bool vf_read_count(const vf_number **out);
bool vf_read_term(vf_term *term);

/* The power of n that top / bottom times the term's powers grows like. */
vf_number *vf_growth(const vf_term *term, vf_polynomial top, vf_polynomial bottom);

/* Turns h(from) into h(to). */
bool vf_move_core(vf_number *core, const vf_term *term, const vf_number *from, const vf_number *to);

/* Adds the limit of the term without its scale, with this top and bottom in place of its own. */
bool vf_add_limit(vf_number *out, const vf_term *term, vf_polynomial top, vf_polynomial bottom);

/* The values of a term one after another, without its scale. */
typedef struct {
    vf_term term;
    bool exactly;
    vf_number *n, *core;
    vf_number *latest; /* the term at n - 1 */
    vf_number *rest;   /* r / (1 - r) for a ratio bound r; NULL without one */
    vf_number *scratch;
} vf_cursor;

/* These start at n = 0. */
vf_cursor vf_cursor_at_start(const vf_term *term, bool exactly);
bool vf_cursor_read(vf_cursor *c, bool exactly);
void vf_cursor_advance(const vf_cursor *c);

/* Loosens a long fraction, unless the work is to be done `exactly`. */
void vf_keep_short(vf_number *x, bool exactly);

/* These prove that |t(n + 1)| <= r |t(n)| from N on, with 0 < r < 1. The second reads "N r". */
bool vf_take_ratio(vf_cursor *c, long cut_off, const vf_number *ratio);
bool vf_read_ratio(vf_cursor *c, long *cut_off);

/* Once n is past N: |t(n - 1)| r / (1 - r), which bounds the sum of the sizes of the terms from
 * n on. */
void vf_bound_rest(vf_number *out, const vf_cursor *c);

/* Whether the interval x is lost in the rounding of `beside`. It only decides when to stop. */
bool vf_is_negligible(const vf_number *x, const vf_number *beside, vf_number *scratch);

#endif
