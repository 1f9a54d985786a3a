/* Lower bounds on the chance of each place, by the trapezoid rule. No term is negative and all is
 * rounded down, so leaving terms out is safe. What a place's chances lack of 1 bounds the error. */
#include "proofs/verify/icm.h"

#include <stdlib.h>

enum {
    SPARE_BITS = 8,
    GUARD_BITS = 24,
    LEVELS = 32,
    MOST_EXPONENT = 10000,
    MOST_BITS = 1000000000
};
static const double MOST_WORK = 4e9; /* multiplications of two limbs */
static const double EXP_WORK = 50;

typedef struct {
    const vf_icm_group *groups;
    size_t count, places;
    size_t band;    /* the places that count at this node */
    double work;    /* multiplications so far */
    mpfr_t *stacks; /* the lower ends */
    mpfr_t *odds;   /* that a clock has rung, at this node */
    mpfr_t *sums;   /* for each group and place */
    mpfr_t *rows;   /* a polynomial for each level of leave_out */
    mpfr_t taken;   /* of the last place, by all players so far */
    mpfr_t chips, least, early, late, x;
} clocks;

/* Multiplies the polynomial by (1 + odds z)^times. */
static void include(clocks *c, mpfr_t *row, size_t group, size_t times) {
    c->work += (double)times * (double)c->band;
    for (size_t n = 0; n < times; n++) {
        for (size_t k = c->band - 1; k > 0; k--) {
            mpfr_mul(c->x, row[k - 1], c->odds[group], MPFR_RNDD);
            mpfr_add(row[k], row[k], c->x, MPFR_RNDD);
        }
    }
}

/* The row holds the product over every group but those from `first` to before `end`. */
static void leave_out(clocks *c, mpfr_t *row, size_t first, size_t end) {
    if (end - first == 1) {
        include(c, row, first, c->groups[first].players - 1);
        for (size_t k = 0; k < c->band; k++) {
            mpfr_ptr sum = c->sums[first * c->places + k];
            mpfr_mul(row[k], row[k], c->stacks[first], MPFR_RNDD);
            mpfr_add(sum, sum, row[k], MPFR_RNDD);
        }
        if (c->band == c->places) {
            mpfr_mul_ui(c->x, row[c->band - 1], c->groups[first].players, MPFR_RNDD);
            mpfr_add(c->taken, c->taken, c->x, MPFR_RNDD);
        }
        return;
    }
    const size_t middle = (first + end) / 2;
    mpfr_t *copy = row + c->places;
    for (size_t k = 0; k < c->band; k++) {
        mpfr_set(copy[k], row[k], MPFR_RNDD);
    }
    for (size_t g = first; g < end; g++) {
        include(c, g < middle ? row : copy, g, c->groups[g].players);
    }
    leave_out(c, copy, first, middle);
    leave_out(c, row, middle, end);
}

/* The node at the time exp(node / density), which lies between `early` and `late`. */
static void add_node(clocks *c, long node, long density, long bits) {
    mpfr_set_si(c->x, node, MPFR_RNDD);
    mpfr_div_si(c->early, c->x, density, MPFR_RNDD);
    mpfr_exp(c->early, c->early, MPFR_RNDD);
    mpfr_set_si(c->x, node, MPFR_RNDU);
    mpfr_div_si(c->late, c->x, density, MPFR_RNDU);
    mpfr_exp(c->late, c->late, MPFR_RNDU);
    mpfr_mul(c->late, c->late, c->chips, MPFR_RNDU);
    mpfr_set(c->x, c->late, MPFR_RNDU); /* d clocks have rung with a chance below (S t)^d / d! */
    for (c->band = 1; c->band < c->places && mpfr_cmp_si_2exp(c->x, 1, -bits - SPARE_BITS) > 0;) {
        mpfr_set_zero(c->rows[c->band++], 1);
        mpfr_mul(c->x, c->x, c->late, MPFR_RNDU);
        mpfr_div_ui(c->x, c->x, c->band, MPFR_RNDU);
    }
    mpfr_neg(c->x, c->late, MPFR_RNDD);
    mpfr_exp(c->x, c->x, MPFR_RNDD);
    mpfr_mul(c->x, c->x, c->early, MPFR_RNDD);
    mpfr_div_si(c->rows[0], c->x, density, MPFR_RNDD);
    for (size_t g = 0; g < c->count; g++) {
        mpfr_mul(c->x, c->stacks[g], c->early, MPFR_RNDD);
        mpfr_expm1(c->odds[g], c->x, MPFR_RNDD);
    }
    c->work += EXP_WORK * (double)(c->count + 3);
    leave_out(c, c->rows, 0, c->count);
}

/* Nodes for each unit of log t, so that the rule is off by at most 2^-bits of the chance. The bound
 * holds for any strip 1 / narrow. */
static long density_for(long places, long bits) {
    long narrow = 1;
    while (62 * places > 70 * bits * narrow * (narrow + 1)) {
        narrow++;
    }
    return (70 * (bits + 2) * narrow + 62 * places / narrow + 1) / 628 + 1;
}

/* Goes on until the last place is all but taken, or even the least stack's clock has rung. */
static bool integrate(clocks *c, long bits, double players) {
    const long density = density_for((long)c->places, bits);
    const double limbs = (double)mpfr_get_prec(c->x) / 128;
    const double most = vf_limit(limbs > 1 ? MOST_WORK / (limbs * limbs) : MOST_WORK);
    bool done = false;
    if (players * (double)density * (8 * (double)c->places + (double)bits) > most) {
        return false;
    }
    long node = -((mpfr_get_exp(c->chips) + bits) * 6932 / 10000 + 2) * density;
    for (; !done && c->work < most; node++) {
        add_node(c, node, density, bits);
        mpfr_ui_sub(c->x, 1, c->taken, MPFR_RNDU);
        mpfr_mul(c->early, c->early, c->least, MPFR_RNDD);
        done = mpfr_cmp_si_2exp(c->x, 1, 2 - bits) < 0 || mpfr_cmp_si(c->early, 2 * bits) > 0;
    }
    return done;
}

/* No chance is further above its lower bound than all of that place's together. */
static vf_number *enclose(clocks *c, long bits) {
    vf_number *chances = vf_numbers_new(c->count * c->places);
    for (size_t k = 0; k < c->places; k++) {
        mpfr_set_ui(c->late, 1, MPFR_RNDU);
        for (size_t g = 0, i = k; g < c->count; g++, i += c->places) {
            vf_loosen(&chances[i]);
            mpfr_mul_2si(c->x, c->sums[i], -bits, MPFR_RNDU);
            mpfr_sub(chances[i].low, c->sums[i], c->x, MPFR_RNDD);
            mpfr_mul_ui(c->x, chances[i].low, c->groups[g].players, MPFR_RNDD);
            mpfr_sub(c->late, c->late, c->x, MPFR_RNDU);
        }
        for (size_t i = k; i < c->count * c->places; i += c->places) {
            mpfr_add(chances[i].high, chances[i].low, c->late, MPFR_RNDU);
        }
    }
    return chances;
}

/* The stacks, the odds, the sums and the rows lie in one block. */
static vf_number *solve(clocks *c, const vf_number *stacks, double players, long bits,
                        long precision) {
    const size_t size = 2 * c->count + (c->count + LEVELS) * c->places;
    if ((double)size * (double)precision > vf_limit(MOST_BITS)) {
        return NULL;
    }
    c->stacks = vf_allocate(size, sizeof(mpfr_t));
    c->odds = c->stacks + c->count;
    c->sums = c->odds + c->count;
    c->rows = c->sums + c->count * c->places;
    for (size_t i = 0; i < size; i++) {
        mpfr_init2(c->stacks[i], precision);
        mpfr_set_zero(c->stacks[i], 1);
    }
    for (size_t g = 0; g < c->count; g++) {
        mpfr_set(c->stacks[g], stacks[g].low, MPFR_RNDD);
    }
    mpfr_inits2(precision, c->taken, c->early, c->late, c->x, NULL);
    mpfr_set_zero(c->taken, 1);
    vf_number *chances = integrate(c, bits, players) ? enclose(c, bits) : NULL;
    mpfr_clears(c->taken, c->early, c->late, c->x, NULL);
    for (size_t i = 0; i < size; i++) {
        mpfr_clear(c->stacks[i]);
    }
    free(c->stacks);
    return chances;
}

static bool is_moderate(const mpfr_t x) {
    return mpfr_regular_p(x) && labs(mpfr_get_exp(x)) < MOST_EXPONENT;
}

vf_number *vf_icm_chances(const vf_icm_group *groups, size_t count, size_t places, long accuracy) {
    clocks c = {.groups = groups, .count = count, .places = places};
    vf_number *stacks = vf_numbers_new(count);
    double players = 0;
    mpfr_init_set_ui(c.chips, 0, MPFR_RNDU);
    mpfr_init(c.least); /* not a number, which mpfr_min passes over */
    for (size_t g = 0; g < count; g++) {
        vf_set(&stacks[g], groups[g].stack);
        vf_loosen(&stacks[g]);
        mpfr_min(c.least, c.least, stacks[g].low, MPFR_RNDD);
        mpfr_mul_ui(stacks[g].high, stacks[g].high, groups[g].players, MPFR_RNDU);
        mpfr_add(c.chips, c.chips, stacks[g].high, MPFR_RNDU);
        players += (double)groups[g].players;
    }
    vf_number *chances = NULL;
    if (is_moderate(c.chips) && is_moderate(c.least)) {
        /* The error is absolute, and the least stack's chances are about 2^-spread. */
        const long spread = mpfr_get_exp(c.chips) - mpfr_get_exp(c.least);
        const long bits = accuracy + spread + SPARE_BITS;
        chances = solve(&c, stacks, players, bits, bits + spread + GUARD_BITS);
    }
    mpfr_clears(c.chips, c.least, NULL);
    vf_numbers_free(stacks, count);
    return chances;
}
