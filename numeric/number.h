/* The one number type, with its arithmetic and comparisons. Outputs may alias inputs. */
#ifndef XO_NUMERIC_NUMBER_H
#define XO_NUMERIC_NUMBER_H

#include "exact/context.h"

#include <arb.h>

/* A step of the trace (numeric/trace.h): 0 for none, and below 0 for its value negated. */
typedef int32_t xo_step;

/* The value lies in fraction + ball, and the ball is always finite.
 *
 * An exact number has no doubt and a zero ball. Any other usually has a zero fraction, but keeps
 * it apart when the ball is far smaller: 1 - 10^-1000000 then loses nothing, and neither does its
 * logarithm or its distance from 1. Read an inexact number with xo_number_ball. */
typedef struct {
    fmpq_t fraction;
    arb_t ball;
    xo_doubt doubt;
    xo_step step; /* that gave it */
} xo_number;

static const xo_number XO_NUMBER_ZERO = {.fraction = {{0, 1}}};
static const xo_number XO_NUMBER_HALF = {.fraction = {{1, 2}}};
static const xo_number XO_NUMBER_ONE = {.fraction = {{1, 1}}};

typedef enum { XO_LESS, XO_AT_MOST, XO_EQUAL, XO_UNEQUAL, XO_AT_LEAST, XO_GREATER } xo_relation;

/* "<", "<=" and so on. */
const char *xo_relation_sign(xo_relation relation);

/* A set of the signs that a value may have. */
typedef unsigned xo_signs;
enum {
    XO_NEGATIVE = 1,
    XO_ZERO = 2,
    XO_POSITIVE = 4,
    XO_NOT_NEGATIVE = XO_ZERO | XO_POSITIVE,
    XO_NOT_POSITIVE = XO_ZERO | XO_NEGATIVE,
    XO_NOT_ZERO = XO_NEGATIVE | XO_POSITIVE,
    XO_ANY_SIGN = XO_NOT_ZERO | XO_ZERO,
};

static inline xo_signs xo_signs_negated(xo_signs x) {
    return (x & XO_ZERO) | (x & XO_NEGATIVE ? XO_POSITIVE : 0) |
           (x & XO_POSITIVE ? XO_NEGATIVE : 0);
}

/* The signs of left - right for which the relation holds. */
xo_signs xo_relation_signs(xo_relation relation);

/* The other way round, for a set that has some signs and not all. */
xo_relation xo_signs_relation(xo_signs signs);

/* Whether the relation holds between two numbers whose difference has the sign -1, 0 or 1. */
static inline bool xo_relation_allows(xo_relation relation, int sign) {
    static const bool allows[][3] = {
        [XO_LESS] = {true, false, false},    [XO_AT_MOST] = {true, true, false},
        [XO_EQUAL] = {false, true, false},   [XO_UNEQUAL] = {true, false, true},
        [XO_AT_LEAST] = {false, true, true}, [XO_GREATER] = {false, false, true},
    };
    return allows[relation][sign + 1];
}

static inline void xo_number_init(xo_number *x) {
    *x = (xo_number){.fraction = {{0, 1}}};
}

static inline void xo_number_clear(xo_number *x) {
    fmpq_clear(x->fraction);
    if (x->doubt) {
        arb_clear(x->ball);
    }
}

/* Makes x its fraction alone, which no step gave. */
static inline void xo_number_drop_ball(xo_number *x) {
    x->step = 0;
    if (x->doubt) {
        arb_zero(x->ball);
        x->doubt = 0;
    }
}

static inline bool xo_number_is_exact(const xo_number *x) {
    return x->doubt == 0;
}

/* Whether it is exact and owns no memory, so that assigning it copies it. */
static inline bool xo_number_is_short(const xo_number *x) {
    return x->doubt == 0 && !COEFF_IS_MPZ(*fmpq_numref(x->fraction)) &&
           !COEFF_IS_MPZ(*fmpq_denref(x->fraction));
}

/* These three are true only of exact numbers. */
static inline bool xo_number_is_whole(const xo_number *x) {
    return xo_number_is_exact(x) && fmpz_is_one(fmpq_denref(x->fraction));
}

static inline bool xo_number_is_zero(const xo_number *x) {
    return xo_number_is_exact(x) && fmpq_is_zero(x->fraction);
}

static inline bool xo_number_is_one(const xo_number *x) {
    return xo_number_is_exact(x) && fmpq_is_one(x->fraction);
}

/* `count` zeros. */
xo_number *xo_numbers_new(size_t count);
void xo_numbers_free(xo_number *numbers, size_t count);

void xo_number_set(xo_number *out, const xo_number *x);
void xo_number_swap(xo_number *a, xo_number *b);
void xo_number_set_si(xo_number *out, slong x);
void xo_number_set_fmpz(xo_number *out, const fmpz_t x);
void xo_number_set_fmpq(xo_number *out, const fmpq_t x);

/* The doubt is not empty. A ball that is not finite is imprecise. */
bool xo_number_set_ball(xo_number *out, const arb_t ball, xo_doubt doubt, xo_context *ctx);

/* The same for a ball that holds both numbers and all between. `out` may be either. */
bool xo_number_set_between(xo_number *out, const xo_number *a, const xo_number *b, slong precision,
                           xo_doubt doubt, xo_context *ctx);

void xo_number_ball(arb_t out, const xo_number *x, slong precision);

/* Whether it is 0, or between 2^-XO_MOST_EXPONENT_BITS and the reciprocal of that in size. */
bool xo_float_is_moderate(const arf_t x);

/* For arf_get_fmpq, mag_get_fmpq and arf_get_fmpz, whose lengths overflow at 2^37 bits. These give
 * up for lack of memory well before. */
void xo_float_fraction(fmpq_t out, const arf_t x);
void xo_mag_fraction(fmpq_t out, const mag_t x);
bool xo_float_whole(fmpz_t out, const arf_t x, arf_rnd_t rounding);

/* An upper bound on |x|. */
void xo_number_size(mag_t out, const xo_number *x);
void xo_number_bounds(arf_t lower, arf_t upper, const xo_number *x, slong precision);

/* The bits of the fraction's numerator and denominator together. */
slong xo_number_bits(const xo_number *x);

/* The same representation, which for balls does not mean the same value. */
bool xo_number_identical(const xo_number *a, const xo_number *b);
uint64_t xo_number_hash(uint64_t hash, const xo_number *x);

/* Results stay exact while they fit in the effort's exact_bits. */
void xo_number_neg(xo_number *out, const xo_number *x);
void xo_number_add(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx);
void xo_number_sub(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx);
void xo_number_mul(xo_number *out, const xo_number *a, const xo_number *b, const xo_context *ctx);
bool xo_number_div(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx);

/* out = 1 - x and out += a * b. */
void xo_number_complement(xo_number *out, const xo_number *x, const xo_context *ctx);
void xo_number_addmul(xo_number *out, const xo_number *a, const xo_number *b,
                      const xo_context *ctx);

/* Notes that the bounds of a and b left a question open, and whether both are sharp: far narrower
 * than the digits asked for need. If so a tie is likely, and otherwise cancellation. */
void xo_number_note_tie(const xo_number *a, const xo_number *b, xo_context *ctx);

/* Each is imprecise unless the bounds decide it. */
bool xo_number_sign(int *sign, const xo_number *x, xo_context *ctx);
bool xo_number_compare(int *order, const xo_number *a, const xo_number *b, xo_context *ctx);
bool xo_number_relate(bool *truth, const xo_number *a, xo_relation relation, const xo_number *b,
                      xo_context *ctx);

/* The same for a relation without which there is no result. Where only some values of the unknowns
 * or rounded inputs meet it, the others are left out, and it holds. */
bool xo_number_demand(bool *holds, const xo_number *a, xo_relation relation, const xo_number *b,
                      xo_context *ctx);

/* No sign that x may have is left out. It records nothing. */
xo_signs xo_number_signs(const xo_number *x, xo_context *ctx);

#endif
