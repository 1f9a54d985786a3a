/* The cdf of a walk with whole amounts at every total in turn, in fixed point. */
#include "proofs/verify/walk.h"

#include <stdint.h>
#include <stdlib.h>

/* Values are in units of 2^-POINT, and chances in units of 2^-BITS. */
__extension__ typedef unsigned __int128 fixed;
enum { HALF = 64, BITS = 128, POINT = 126, SHORTFALL = 4, MOST_KEPT = 1 << 26 };
static const long MOST_PRODUCTS = 1L << 32;
static const fixed ONE = (fixed)1 << POINT;

/* A state's value at total t is values[t & mask], for as long as a move looks back at it. */
typedef struct {
    fixed *values;
    long mask;
} history;

typedef struct {
    fixed chance;
    long amount;
    const history *target;
} term;

/* x 2^point, rounded that way and brought into the range of the type. */
static fixed fix(const vf_number *x, int point, bool up) {
    mpq_t unit, whole;
    mpq_inits(unit, whole, NULL);
    mpq_set_ui(unit, 1, 1);
    mpq_div_2exp(unit, unit, (mp_bitcnt_t)point);
    fixed out = up ? ~(fixed)0 : 0;
    if (vf_end_of(whole, x, up, unit, up) && mpq_sgn(whole) >= 0) {
        out = mpz_sizeinbase(mpq_numref(whole), 2) > BITS ? ~(fixed)0 : 0;
        if (out == 0) {
            mpz_export(&out, NULL, 1, sizeof out, 0, 0, mpq_numref(whole));
        }
    }
    mpq_clears(unit, whole, NULL);
    return out;
}

/* Below value * chance / 2^BITS by less than 3, and less than 1 more where a chance of 1 was cut.
 */
static fixed times(fixed value, fixed chance) {
    return (value >> HALF) * (chance >> HALF) + ((value >> HALF) * (uint64_t)chance >> HALF) +
           ((uint64_t)value * (chance >> HALF) >> HALF);
}

/* F(state, t) is the sum of chance F(target, t - amount), and F(end, t) is 1. */
static void fill(const history *histories, const term *next, const vf_walk *walk, long t,
                 bool upper) {
    for (long state = walk->end - 1; state >= 0; state--) {
        fixed sum = 0;
        for (const term *end = next + walk->rows[state].count; next < end; next++) {
            if (next->amount <= t) {
                const history *h = next->target;
                sum += times(h->values[(t - next->amount) & h->mask], next->chance) +
                       (upper ? SHORTFALL : 0);
                sum = sum < ONE ? sum : ONE;
            }
        }
        histories[state].values[t & histories[state].mask] = sum;
    }
}

/* Goes on until *t is `last` or the start's *value is `enough`. */
static bool run(fixed *value, long *t, const vf_walk *walk, long last, fixed enough, bool upper) {
    size_t count = 0;
    for (long state = 0; state < walk->end; state++) {
        count += walk->rows[state].count;
    }
    const long most = (long)vf_limit((double)MOST_PRODUCTS) / (long)(count + 2);
    history *histories = vf_allocate((size_t)walk->end + 1, sizeof *histories);
    term *terms = vf_allocate(count, sizeof *terms);
    term *next = terms;
    long kept = 0;
    for (long state = walk->end - 1; state >= 0; state--) {
        for (size_t i = 0; i < walk->rows[state].count; i++, next++) {
            const vf_move *move = walk->rows[state].items[i];
            history *h = &histories[move->state];
            const bool far = mpq_cmp_si(move->total, last < most ? last : most, 1) > 0;
            *next = (term){fix(&move->chance, BITS, upper),
                           far ? most + 1 : mpz_get_si(mpq_numref(move->total)), h};
            for (; !far && move->state < walk->end && h->mask < next->amount;
                 h->mask += h->mask + 1) {
                kept += h->mask + 1;
            }
        }
    }
    bool ok = (double)kept <= vf_limit(MOST_KEPT);
    for (long state = 0; state <= walk->end; state++) {
        histories[state].values =
            vf_allocate(ok ? (size_t)histories[state].mask + 1 : 1, sizeof(fixed));
    }
    histories[walk->end].values[0] = ONE;
    const history *start = &histories[walk->pending.items[0]->state];
    for (*t = 0; ok; ok = ++*t <= most) {
        fill(histories, terms, walk, *t, upper);
        *value = start->values[*t & start->mask];
        if (*t == last || *value >= enough) {
            break;
        }
    }
    for (long state = 0; state <= walk->end; state++) {
        free(histories[state].values);
    }
    free(histories);
    free(terms);
    return ok || vf_fail(VF_UNCHECKED, "the grid is past the limit of work");
}

bool vf_on_grid(vf_number *out, const vf_total *total, mpq_srcptr grid, bool up, const vf_number *x,
                bool quantile) {
    vf_walk walk;
    vf_set_si(out, 0);
    mpq_ptr found = out->fraction;
    bool ok = vf_walk_init(&walk, total, grid, up, false) &&
              (quantile || vf_end_of(found, x, !up, grid, false));
    mpq_srcptr origin = walk.pending.items[0]->total;
    fixed value = 0;
    long t = 0;
    if (quantile) {
        /* Only a cdf above 0 shows that a total is possible. */
        const fixed enough = fix(x, POINT, up);
        ok = ok && run(&value, &t, &walk, MOST_PRODUCTS, enough + (up && enough == 0), !up);
        mpq_set_si(found, t, 1);
        mpq_add(found, found, origin);
        mpq_mul(found, found, grid);
    } else {
        mpq_sub(found, found, origin);
        ok = ok && (mpq_cmp_si(found, MOST_PRODUCTS, 1) < 0 ||
                    vf_fail(VF_UNCHECKED, "the total is past the limit of the grid"));
        ok = ok && (mpq_sgn(found) < 0 ||
                    run(&value, &t, &walk, mpz_get_si(mpq_numref(found)), ONE + 1, !up));
        mpz_import(mpq_numref(found), 1, 1, sizeof value, 0, 0, &value);
        mpq_div_2exp(found, found, POINT);
    }
    vf_walk_clear(&walk);
    return ok;
}
