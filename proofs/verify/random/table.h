/* Tables of lower bounds on the chances of values (docs/reference/certificates/random.md).
 *
 * Each operation is a polynomial in the chances with no negative coefficient. So lower bounds stay
 * lower bounds, whatever is rounded down or left out. */
#ifndef VF_RANDOM_TABLE_H
#define VF_RANDOM_TABLE_H

#include "proofs/verify/random/span.h"

/* With `exact`, no fraction is rounded, and an endless support is cut after about `bits` terms.
 * Otherwise chances are rounded down to multiples of 2^-bits once they are longer than that. */
typedef struct {
    long bits;
    bool exact;
} vf_effort;

typedef struct {
    mpq_t value;
    mpz_t weight;
} vf_atom;

/* A value has a chance of at least weight / denominator. */
typedef struct {
    vf_atom *atoms; /* by rising value, each with a positive weight */
    size_t count, room;
    mpz_t denominator;
    vf_span missing; /* holds each value whose chance is more than that */
} vf_table;

/* No atoms, and nothing missing. Below, an output may be an input too, and false is a failure past
 * the limits. */
void vf_table_init(vf_table *table);
void vf_table_clear(vf_table *table);
void vf_table_swap(vf_table *a, vf_table *b);

/* The work on tables has a limit, which starts again for each step. */
void vf_table_reset_work(void);

/* Whether a table may have that many atoms, each of so many bits. */
bool vf_table_fits(double count, double bits);

/* The same, and charges the work of making them. */
bool vf_table_afford(double count, double bits);

/* Adds to the missing values. */
void vf_table_miss(vf_table *table, vf_span values);

/* From fractions in any order, which may repeat, and their chances, which may be intervals. */
bool vf_table_set(vf_table *out, const vf_number *values, const vf_number *chances, size_t count,
                  vf_effort effort);

/* One value with that chance. */
bool vf_table_set_point(vf_table *out, num value, num chance, vf_effort effort);

/* The atoms from `first` to before `end`, with nothing missing. */
bool vf_table_slice(vf_table *out, const vf_table *table, size_t first, size_t end);

/* The chances of both, added value by value. */
bool vf_table_add(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort);

/* The sum, the product and the greater of independent values. */
bool vf_table_convolve(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort);
bool vf_table_product(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort);
bool vf_table_max(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort);

/* scale x + shift, for fractions. */
bool vf_table_affine(vf_table *out, const vf_table *x, num scale, num shift);

/* The sum of n independent values. */
bool vf_table_power(vf_table *out, const vf_table *x, const mpz_t n, vf_effort effort);

/* The sum of the k highest of n independent values, for 0 < k <= n. */
bool vf_table_highest(vf_table *out, const vf_table *x, long k, num n, vf_effort effort);

/* The share of the atoms that provably stand in that relation to the bound. */
num vf_table_share(const vf_table *table, unsigned relation, num bound);

#endif
