/* Give each of n players a clock that rings after an exponential time whose rate is the stack s.
 * With S chips in all, r = exp(s t) - 1 and t = exp(u), a player takes place k with the chance
 *
 *     integral over all u of  s t exp(-S t) [z^(k-1)] (product over the others of 1 + r z) du
 *
 * No term is negative and every operation is rounded down, so the trapezoid sum is a lower bound,
 * but for the rule's own error, whatever nodes and coefficients it leaves out. */
#include "proofs/verify/icm_integral.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPARE_BITS = 8,
    GUARD_BITS = 24,
    MOST_EXPONENT = 10000,
    MOST_BITS = 1000000000,
    LEAST_WORK_PER_BIT = 16, /* for one group, over one run of doubling times */
};
static const double MOST_WORK = 4e9; /* multiplications of two limbs */
static const double EXP_WORK = 50;

/* A polynomial in z. Coefficients before `first` and from `end` on count as zero. */
typedef struct {
    mpfr_t *at;
    long first, end;
} polynomial;

/* The groups from `first` to before `end`, numbered in preorder in a balanced tree. */
typedef struct {
    size_t index, first, end;
} branch;

/* Sums the last `columns` coefficients below z^places of the integrand times the seed. */
typedef struct {
    const vf_stack_group *groups;
    size_t count;
    long places, columns;
    polynomial seed;
    long bits;            /* the absolute accuracy to aim for */
    long cut;             /* a coefficient this many bits below the greatest is left out */
    double work;          /* multiplications so far */
    mpfr_t *stacks;       /* the lower ends */
    mpfr_t *odds;         /* r, at this node */
    mpfr_t *sums;         /* for each group and column */
    mpfr_t *rows;         /* a polynomial for each level of the way down */
    polynomial *products; /* of 1 + r z, for each branch */
    mpfr_t chips;         /* the upper end of S */
    mpfr_t step, early, late, weight, x;
} integral;

static long lesser(long a, long b) {
    return a < b ? a : b;
}

static long greater(long a, long b) {
    return a > b ? a : b;
}

static branch left_of(branch b) {
    return (branch){b.index + 1, b.first, (b.first + b.end) / 2};
}

static branch right_of(branch b) {
    const size_t middle = (b.first + b.end) / 2;
    return (branch){b.index + 2 * (middle - b.first), middle, b.end};
}

/* ---- One node -------------------------------------------------------------------------------- */

/* The coefficients of a b from `first` to before `end`, written to `room`. */
static polynomial multiply(integral *c, mpfr_t *room, polynomial a, polynomial b, long first,
                           long end) {
    if (a.first >= a.end || b.first >= b.end) {
        return (polynomial){room, 0, 0};
    }
    const polynomial out = {room, greater(first, a.first + b.first),
                            lesser(end, a.end + b.end - 1)};
    for (long k = out.first; k < out.end; k++) {
        const long from = greater(a.first, k + 1 - b.end);
        const long to = lesser(a.end, k + 1 - b.first);
        mpfr_mul(room[k], a.at[from], b.at[k - from], MPFR_RNDD);
        for (long i = from + 1; i < to; i++) {
            mpfr_mul(c->x, a.at[i], b.at[k - i], MPFR_RNDD);
            mpfr_add(room[k], room[k], c->x, MPFR_RNDD);
        }
        c->work += (double)(to - from);
    }
    return out;
}

/* (1 + r z)^players, by the binomial theorem. */
static polynomial power(integral *c, mpfr_t *room, size_t group, size_t players) {
    const polynomial out = {room, 0, lesser((long)players + 1, c->places)};
    mpfr_set_ui(room[0], 1, MPFR_RNDD);
    for (long k = 1; k < out.end; k++) {
        mpfr_mul(room[k], room[k - 1], c->odds[group], MPFR_RNDD);
        if (players > 1) {
            mpfr_mul_ui(room[k], room[k], players + 1 - (size_t)k, MPFR_RNDD);
            mpfr_div_si(room[k], room[k], k, MPFR_RNDD);
        }
    }
    c->work += (double)out.end;
    return out;
}

/* About log2 of a number that is not negative. */
static long size_of(const mpfr_t x) {
    return mpfr_regular_p(x) ? mpfr_get_exp(x) : mpfr_get_emin();
}

static long greatest_size(polynomial p) {
    long size = mpfr_get_emin();
    for (long k = p.first; k < p.end; k++) {
        size = greater(size, size_of(p.at[k]));
    }
    return size;
}

/* Finds the product of each branch, without its negligible ends. */
static void multiply_up(integral *c, branch b) {
    polynomial *p = &c->products[b.index];
    if (b.end - b.first == 1) {
        *p = power(c, p->at, b.first, c->groups[b.first].players);
    } else {
        multiply_up(c, left_of(b));
        multiply_up(c, right_of(b));
        *p = multiply(c, p->at, c->products[left_of(b).index], c->products[right_of(b).index], 0,
                      c->places);
    }
    const long least = greatest_size(*p) - c->cut;
    while (p->first < p->end && size_of(p->at[p->end - 1]) < least) {
        p->end--;
    }
    while (p->first < p->end && size_of(p->at[p->first]) < least) {
        p->first++;
    }
}

/* Adds this node's terms for a branch. The seed, the weight and all players outside the branch
 * have the product `above` times `beside`, of which only the coefficients that the branch's own
 * can bring to a column are needed. */
static void multiply_down(integral *c, branch b, polynomial above, polynomial beside,
                          mpfr_t *room) {
    const polynomial own = c->products[b.index];
    const long first_column = c->places - c->columns;
    const polynomial outside =
        multiply(c, room, above, beside, first_column - (own.end - 1), c->places - own.first);
    room += c->places;
    if (b.end - b.first > 1) {
        multiply_down(c, left_of(b), outside, c->products[right_of(b).index], room);
        multiply_down(c, right_of(b), outside, c->products[left_of(b).index], room);
        return;
    }
    const size_t equals = c->groups[b.first].players - 1;
    const polynomial terms =
        equals == 0 ? outside
                    : multiply(c, room + c->places, outside, power(c, room, b.first, equals),
                               first_column, c->places);
    mpfr_t *sums = c->sums + b.first * (size_t)c->columns;
    for (long k = greater(terms.first, first_column); k < terms.end; k++) {
        mpfr_add(sums[k - first_column], sums[k - first_column], terms.at[k], MPFR_RNDD);
    }
}

/* Adds the node whose time lies between `early` and `late`, less the factor s. False when all
 * the places are so surely taken by then that it and later nodes are negligible. */
static bool add_node(integral *c) {
    const branch root = {0, 0, c->count};
    mpfr_mul(c->weight, c->late, c->chips, MPFR_RNDU);
    c->cut = greater(0, c->bits + size_of(c->weight) + ilogb((double)c->count));
    mpfr_neg(c->weight, c->weight, MPFR_RNDD);
    mpfr_exp(c->weight, c->weight, MPFR_RNDD);
    c->work += EXP_WORK;
    multiply_up(c, root);
    if (mpfr_zero_p(c->weight) ||
        size_of(c->weight) + greatest_size(c->products[0]) < -c->bits - SPARE_BITS) {
        return false;
    }
    mpfr_mul(c->weight, c->weight, c->early, MPFR_RNDD);
    mpfr_mul(c->weight, c->weight, c->step, MPFR_RNDD);
    multiply_down(c, root, c->seed, (polynomial){&c->weight, 0, 1}, c->rows);
    return true;
}

/* ---- All the nodes --------------------------------------------------------------------------- */

/* The nodes N for each doubling of t. In the strip |Im u| < a <= 1 the integrand's size has an
 * integral of at most sec(a)^m times the chance, for m places. So with D = N / log 2 the rule's
 * relative error is at most
 *
 *     2 sec(a)^m / (exp(2 pi a D) - 1)
 *
 * As log sec a <= 0.62 a^2 and 2 pi / log 2 > 9.06, with a = 1 / narrow this is at most 2^-bits
 * once 9.06 N >= 0.7 (bits + 2) narrow + 0.62 m / narrow. */
static long density_for(long places, long bits) {
    long narrow = 1;
    while (62 * places > 70 * bits * narrow * (narrow + 1)) {
        narrow++;
    }
    return (70 * (bits + 2) * narrow + 62 * places / narrow + 1) / 906 + 1;
}

static void set_time(mpfr_t time, long doublings, long run, long density, mpfr_rnd_t rounding) {
    mpfr_set_si(time, run, rounding);
    mpfr_div_si(time, time, density, rounding);
    mpfr_exp2(time, time, rounding);
    mpfr_mul_2si(time, time, doublings, rounding);
}

/* Adds the nodes t = 2^(j + run / density) for all whole j, or stops at `most` work. */
static void add_run(integral *c, long run, long density, double most) {
    const long start = -size_of(c->chips) - c->bits / 2 - 1;
    set_time(c->early, start, run, density, MPFR_RNDD);
    set_time(c->late, start, run, density, MPFR_RNDU);
    /* The earlier times t / 2, t / 4, ... add up to t. Each has a greater exp(-S t), and r >= 0. */
    for (size_t g = 0; g < c->count; g++) {
        mpfr_set_zero(c->odds[g], 1);
    }
    (void)add_node(c);
    for (size_t g = 0; g < c->count; g++) {
        mpfr_mul(c->x, c->stacks[g], c->early, MPFR_RNDD);
        mpfr_expm1(c->odds[g], c->x, MPFR_RNDD);
    }
    c->work += EXP_WORK * (double)c->count;
    while (c->work < most && add_node(c)) {
        mpfr_mul_2si(c->early, c->early, 1, MPFR_RNDD);
        mpfr_mul_2si(c->late, c->late, 1, MPFR_RNDU);
        for (size_t g = 0; g < c->count; g++) { /* exp(2 x) - 1 = r (r + 2) */
            mpfr_add_ui(c->x, c->odds[g], 2, MPFR_RNDD);
            mpfr_mul(c->odds[g], c->odds[g], c->x, MPFR_RNDD);
        }
    }
}

static bool integrate(integral *c) {
    const long density = density_for(c->places, c->bits);
    const double limbs = fmax(1, (double)mpfr_get_prec(c->x) / 128);
    const double most = vf_limit(MOST_WORK / (limbs * limbs));
    const double breadth = LEAST_WORK_PER_BIT * (double)c->count + (double)c->places;
    if (breadth * (double)density * (double)c->bits > most) {
        return false;
    }
    mpfr_const_log2(c->step, MPFR_RNDD);
    mpfr_div_si(c->step, c->step, density, MPFR_RNDD);
    for (long run = 0; run < density && c->work < most; run++) {
        add_run(c, run, density, most);
    }
    return c->work < most;
}

/* L = s sum (1 - 2^-bits) is a lower bound. The values of one column add up over all players to
 * at most `total`, so each is at most L + (total - the sum of that column's L). */
static vf_number *enclose(integral *c, const mpfr_t total) {
    const size_t columns = (size_t)c->columns;
    vf_number *values = vf_numbers_new(c->count * columns);
    for (size_t k = 0; k < columns; k++) {
        mpfr_set(c->late, total, MPFR_RNDU);
        for (size_t g = 0, i = k; g < c->count; g++, i += columns) {
            vf_loosen(&values[i]);
            mpfr_mul(c->sums[i], c->sums[i], c->stacks[g], MPFR_RNDD);
            mpfr_mul_2si(c->x, c->sums[i], -c->bits, MPFR_RNDU);
            mpfr_sub(values[i].low, c->sums[i], c->x, MPFR_RNDD);
            mpfr_mul_ui(c->x, values[i].low, c->groups[g].players, MPFR_RNDD);
            mpfr_sub(c->late, c->late, c->x, MPFR_RNDU);
        }
        for (size_t i = k; i < c->count * columns; i += columns) {
            mpfr_add(values[i].high, values[i].low, c->late, MPFR_RNDU);
        }
    }
    return values;
}

/* ---- Setting up ------------------------------------------------------------------------------ */

/* Gives each branch room for its product from `room` on, unless that is NULL. Returns the
 * coefficients that this takes. */
static size_t lay_out(integral *c, branch b, mpfr_t *room) {
    size_t players = 0;
    for (size_t g = b.first; g < b.end; g++) {
        players += c->groups[g].players;
    }
    size_t size = (size_t)lesser((long)players + 1, c->places);
    if (room) {
        c->products[b.index].at = room;
    }
    if (b.end - b.first > 1) {
        size += lay_out(c, left_of(b), room ? room + size : NULL);
        size += lay_out(c, right_of(b), room ? room + size : NULL);
    }
    return size;
}

/* With prizes from 0 up, the seed is their polynomial in reverse, whose product with the integrand
 * has the mean prize at z^(places - 1). With none, it is 1. */
static void set_seed(integral *c, mpfr_t total, const vf_number *prizes) {
    c->seed.end = prizes ? c->places : 1;
    mpfr_set_ui(c->seed.at[0], 1, MPFR_RNDD);
    mpfr_set_ui(total, !prizes, MPFR_RNDU);
    for (long k = 0; prizes && k < c->places; k++) {
        if (prizes[k].exact) {
            mpfr_set_q(c->seed.at[c->places - 1 - k], prizes[k].fraction, MPFR_RNDD);
            mpfr_add_q(total, total, prizes[k].fraction, MPFR_RNDU);
        } else {
            mpfr_set(c->seed.at[c->places - 1 - k], prizes[k].low, MPFR_RNDD);
            mpfr_add(total, total, prizes[k].high, MPFR_RNDU);
        }
    }
}

/* The stacks, the odds, the sums, the rows, the seed and the products lie in one block. */
static vf_number *solve(integral *c, const vf_number *stacks, const vf_number *prizes,
                        long precision) {
    const branch root = {0, 0, c->count};
    const size_t places = (size_t)c->places;
    const size_t levels = (size_t)ilogb((double)c->count) + 4; /* the tree's, and two for a leaf */
    const size_t size =
        (2 + (size_t)c->columns) * c->count + (levels + 1) * places + lay_out(c, root, NULL);
    if ((double)size * (double)precision > vf_limit(MOST_BITS)) {
        return NULL;
    }
    c->stacks = vf_allocate(size, sizeof(mpfr_t));
    c->odds = c->stacks + c->count;
    c->sums = c->odds + c->count;
    c->rows = c->sums + c->count * (size_t)c->columns;
    c->seed.at = c->rows + levels * places;
    c->products = vf_allocate(2 * c->count, sizeof(polynomial));
    (void)lay_out(c, root, c->seed.at + places);
    for (size_t i = 0; i < size; i++) {
        mpfr_init2(c->stacks[i], precision);
        mpfr_set_zero(c->stacks[i], 1);
    }
    for (size_t g = 0; g < c->count; g++) {
        mpfr_set(c->stacks[g], stacks[g].low, MPFR_RNDD);
    }
    mpfr_t total;
    mpfr_inits2(precision, total, c->step, c->early, c->late, c->weight, c->x, NULL);
    set_seed(c, total, prizes);
    vf_number *values = mpfr_number_p(total) && integrate(c) ? enclose(c, total) : NULL;
    mpfr_clears(total, c->step, c->early, c->late, c->weight, c->x, NULL);
    for (size_t i = 0; i < size; i++) {
        mpfr_clear(c->stacks[i]);
    }
    free(c->stacks);
    free(c->products);
    return values;
}

static bool is_moderate(const mpfr_t x) {
    return mpfr_regular_p(x) && labs(mpfr_get_exp(x)) < MOST_EXPONENT;
}

/* The equities for prizes that are not negative, or the chance of each place for NULL. */
static vf_number *find_values(const vf_stack_group *groups, size_t count, const vf_number *prizes,
                              size_t places, long accuracy) {
    integral c = {.groups = groups,
                  .count = count,
                  .places = (long)places,
                  .columns = prizes ? 1 : (long)places};
    vf_number *stacks = vf_numbers_new(count);
    mpfr_t least;
    mpfr_init_set_ui(c.chips, 0, MPFR_RNDU);
    mpfr_init(least); /* not a number, which mpfr_min passes over */
    for (size_t g = 0; g < count; g++) {
        vf_set(&stacks[g], groups[g].stack);
        vf_loosen(&stacks[g]);
        mpfr_min(least, least, stacks[g].low, MPFR_RNDD);
        mpfr_mul_ui(stacks[g].high, stacks[g].high, groups[g].players, MPFR_RNDU);
        mpfr_add(c.chips, c.chips, stacks[g].high, MPFR_RNDU);
    }
    vf_number *values = NULL;
    if (is_moderate(c.chips) && is_moderate(least)) {
        /* The error is absolute, and the least stack's chances are about 2^-spread. */
        const long spread = mpfr_get_exp(c.chips) - mpfr_get_exp(least);
        c.bits = accuracy + spread + SPARE_BITS;
        values = solve(&c, stacks, prizes, c.bits + spread + GUARD_BITS);
    }
    mpfr_clears(c.chips, least, NULL);
    vf_numbers_free(stacks, count);
    return values;
}

vf_number *vf_icm_chances(const vf_stack_group *groups, size_t count, size_t places,
                          long accuracy) {
    return find_values(groups, count, NULL, places, accuracy);
}

/* A prize p is max(p, 0) - max(-p, 0), and the two parts have an integral each. */
vf_number *vf_icm_equities(const vf_stack_group *groups, size_t count, const vf_number *prizes,
                           size_t places, long accuracy) {
    vf_number *gains = vf_numbers_new(2 * places + 1);
    vf_number *losses = gains + places;
    const vf_number *zero = losses + places;
    bool any_loss = false;
    for (size_t k = 0; k < places; k++) {
        vf_max(&gains[k], &prizes[k], zero);
        vf_neg(&losses[k], &prizes[k]);
        vf_max(&losses[k], &losses[k], zero);
        any_loss |= vf_low_sign(&prizes[k]) < 0;
    }
    vf_number *equities = find_values(groups, count, gains, places, accuracy);
    if (equities && any_loss) {
        vf_number *lost = find_values(groups, count, losses, places, accuracy);
        for (size_t g = 0; lost && g < count; g++) {
            vf_sub(&lost[g], &equities[g], &lost[g]);
        }
        vf_numbers_free(equities, count);
        equities = lost;
    }
    vf_numbers_free(gains, 2 * places + 1);
    return equities;
}
