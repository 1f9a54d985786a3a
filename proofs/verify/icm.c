/* Equities and finishing places under the Independent Chip Model: the steps `tournament`,
 * `equity`, `finishes` and `finish` (docs/reference/certificates/icm.md).
 *
 * There is no short witness, so each value is found again. Give each player a clock that rings
 * after an exponential time whose rate is the stack s. The clocks ring in the finishing order.
 * Below, n players have S chips in all, and m places matter. */
#include "proofs/verify/step.h"

#include <stdlib.h>

/* Players with equal stacks. */
typedef struct {
    const vf_number *stack;
    size_t players;
} stack_group;

/* ---- In fractions, by sums over sets of players ---------------------------------------------- */

enum { MOST_TERMS = 2200000, LIMB_WORK = 8 };

typedef struct {
    mpq_t chips;
    mpz_t sets;
} term;

/* The sets of one size, in order of their chips. */
typedef struct {
    term *terms;
    size_t count;
} layer;

/* The sets of players of each size below `sizes`, counted by their chips. */
typedef struct {
    layer *layers;
    size_t sizes;
    mpq_t chips; /* of all the players */
} subsets;

static void clear_term(term *x) {
    mpq_clear(x->chips);
    mpz_clear(x->sets);
}

static void clear_layer(layer *x) {
    for (size_t i = 0; i < x->count; i++) {
        clear_term(&x->terms[i]);
    }
    free(x->terms);
}

/* Adds the sets of `from`, that many times over and each with more chips. Returns the work. */
static size_t merge(layer *to, const layer *from, const mpq_t more, const mpz_t times) {
    layer out = {vf_allocate(to->count + from->count + 1, sizeof(term)), 0};
    size_t i = 0;
    size_t work = to->count + 1;
    for (size_t j = 0; j < from->count; j++) {
        term next;
        mpq_init(next.chips);
        mpz_init(next.sets);
        mpq_add(next.chips, from->terms[j].chips, more);
        mpz_mul(next.sets, from->terms[j].sets, times);
        work += LIMB_WORK * (mpz_size(next.sets) + vf_fraction_limbs(next.chips));
        while (i < to->count && mpq_cmp(to->terms[i].chips, next.chips) < 0) {
            out.terms[out.count++] = to->terms[i++];
        }
        if (i < to->count && mpq_equal(to->terms[i].chips, next.chips)) {
            mpz_add(next.sets, next.sets, to->terms[i].sets);
            clear_term(&to->terms[i++]);
        }
        if (mpz_sgn(next.sets) == 0) {
            clear_term(&next);
        } else {
            out.terms[out.count++] = next;
        }
    }
    while (i < to->count) {
        out.terms[out.count++] = to->terms[i++];
    }
    free(to->terms);
    *to = out;
    return work;
}

static void subsets_free(subsets *sets) {
    if (sets) {
        for (size_t j = 0; j < sets->sizes; j++) {
            clear_layer(&sets->layers[j]);
        }
        mpq_clear(sets->chips);
        free(sets->layers);
        free(sets);
    }
}

/* The stacks are positive fractions. NULL when it takes more than that work. */
static subsets *subsets_new(const stack_group *groups, size_t count, size_t sizes, double work) {
    subsets *sets = vf_allocate(1, sizeof *sets);
    layer *layers = sets->layers = vf_allocate(sizes, sizeof(layer));
    sets->sizes = sizes;
    layers[0] = (layer){vf_allocate(1, sizeof(term)), 1};
    mpz_init_set_ui(layers[0].terms[0].sets, 1);
    mpq_t chips;
    mpz_t ways;
    mpq_inits(chips, sets->chips, layers[0].terms[0].chips, NULL);
    mpz_init(ways);
    for (size_t g = 0; g < count && work > 0; g++) {
        for (size_t j = sizes - 1, terms = 0; j > 0 && work > 0; terms += layers[j--].count) {
            mpq_set_ui(chips, 0, 1);
            mpz_set_ui(ways, 1);
            for (size_t taken = 1; taken <= j && taken <= groups[g].players && work > 0; taken++) {
                mpq_add(chips, chips, groups[g].stack->fraction);
                mpz_mul_ui(ways, ways, groups[g].players + 1 - taken);
                mpz_divexact_ui(ways, ways, taken);
                work -= (double)merge(&layers[j], &layers[j - taken], chips, ways);
                work = terms + layers[j].count > MOST_TERMS ? 0 : work;
            }
        }
        mpq_set_ui(chips, groups[g].players, 1);
        mpq_mul(chips, chips, groups[g].stack->fraction);
        mpq_add(sets->chips, sets->chips, chips);
    }
    mpq_clear(chips);
    mpz_clear(ways);
    if (work <= 0) {
        subsets_free(sets);
        return NULL;
    }
    return sets;
}

/* Halving keeps most of the additions short. */
static void add_up(mpq_t out, const term *terms, size_t count, const mpq_t chips) {
    mpq_t other;
    mpq_init(other);
    if (count > 1) {
        add_up(out, terms, count / 2, chips);
        add_up(other, terms + count / 2, count - count / 2, chips);
        mpq_add(out, out, other);
    } else {
        mpq_set_z(out, terms->sets);
        mpq_sub(other, chips, terms->chips); /* positive, as no set holds every player */
        mpq_div(out, out, other);
    }
    mpq_clear(other);
}

/* A player rings before everyone outside a set T of others with the chance s / (S - s(T)).
 * sums[j] adds that up over all T of size j. The sets without the player are all sets, less
 * those made of the player and a smaller one. */
static void subset_sums(vf_number *sums, const subsets *sets, const mpq_t stack) {
    mpq_t zero, one, minus_one;
    mpq_inits(zero, one, minus_one, NULL);
    mpq_set_si(one, 1, 1);
    mpq_set_si(minus_one, -1, 1);
    layer smaller = {0};
    for (size_t j = 0; j < sets->sizes; j++) {
        layer others = {0};
        merge(&others, &sets->layers[j], zero, mpq_numref(one));
        merge(&others, &smaller, stack, mpq_numref(minus_one));
        add_up(sums[j].fraction, others.terms, others.count, sets->chips);
        mpq_mul(sums[j].fraction, sums[j].fraction, stack);
        clear_layer(&smaller);
        smaller = others;
    }
    clear_layer(&smaller);
    mpq_clears(zero, one, minus_one, NULL);
}

/* ---- In bounds, by the trapezoid rule -------------------------------------------------------- */

enum {
    SPARE_BITS = 8,
    GUARD_BITS = 24,
    LEVELS = 32,
    MOST_EXPONENT = 10000,
    MOST_BITS = 1000000000
};
static const double MOST_INTEGRAL_WORK = 4e9; /* multiplications of two limbs */
static const double EXP_WORK = 50;

/* With r = exp(s t) - 1 and t = exp(u), a player takes place k with the chance
 *
 *     integral over all u of  s t exp(-S t) [z^(k-1)] (product over the others of 1 + r z) du
 *
 * No term is negative and every operation is rounded down, so the trapezoid sum is a lower
 * bound, but for the rule's own error, whatever nodes and places it leaves out. */
typedef struct {
    const stack_group *groups;
    size_t count, places;
    size_t band;    /* the places that count at this node */
    double work;    /* multiplications so far */
    mpfr_t *stacks; /* the lower ends */
    mpfr_t *odds;   /* that a clock has rung, at this node */
    mpfr_t *sums;   /* for each group and place */
    mpfr_t *rows;   /* a polynomial for each level of leave_out */
    mpfr_t taken;   /* of the last place, by all players so far */
    mpfr_t chips, least, early, late, x;
} integral;

/* Multiplies the polynomial by (1 + odds z)^times. */
static void include(integral *c, mpfr_t *row, size_t group, size_t times) {
    c->work += (double)times * (double)c->band;
    for (size_t n = 0; n < times; n++) {
        for (size_t k = c->band - 1; k > 0; k--) {
            mpfr_mul(c->x, row[k - 1], c->odds[group], MPFR_RNDD);
            mpfr_add(row[k], row[k], c->x, MPFR_RNDD);
        }
    }
}

/* Adds this node's terms for the groups from `first` to before `end`, given the product over all
 * other groups in `row`. Halving finds every product that leaves out one player in n m log n
 * steps. */
static void leave_out(integral *c, mpfr_t *row, size_t first, size_t end) {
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
static void add_node(integral *c, long node, long density, long bits) {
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

/* The nodes N for each unit of u. In the strip |Im u| < a <= 1 the integrand's size has an
 * integral of at most sec(a)^m times the chance, so the rule's relative error is at most
 *
 *     2 sec(a)^m / (exp(2 pi a N) - 1)
 *
 * As log sec a <= 0.62 a^2, with a = 1 / narrow this is at most 2^-bits once 6.28 N >= 0.7 (bits
 * + 2) narrow + 0.62 m / narrow. */
static long density_for(long places, long bits) {
    long narrow = 1;
    while (62 * places > 70 * bits * narrow * (narrow + 1)) {
        narrow++;
    }
    return (70 * (bits + 2) * narrow + 62 * places / narrow + 1) / 628 + 1;
}

/* Goes on until the last place is all but taken, or even the least stack's clock has rung. */
static bool integrate(integral *c, long bits, double players) {
    const long density = density_for((long)c->places, bits);
    const double limbs = (double)mpfr_get_prec(c->x) / 128;
    const double most =
        vf_limit(limbs > 1 ? MOST_INTEGRAL_WORK / (limbs * limbs) : MOST_INTEGRAL_WORK);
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

/* L = sum (1 - 2^-bits) is a lower bound. The chances of one place add up to 1, so each is at
 * most L + (1 - the sum of that place's L). */
static vf_number *enclose(integral *c, long bits) {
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
static vf_number *solve(integral *c, const vf_number *stacks, double players, long bits,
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

/* Encloses the chance that a player of group g takes place k + 1 in item g * places + k, for
 * positive stacks and 1 <= places <= players. NULL when that is past the limit of work. */
static vf_number *chances_by_integral(const stack_group *groups, size_t count, size_t places,
                                      long accuracy) {
    integral c = {.groups = groups, .count = count, .places = places};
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

/* ---- The rules ------------------------------------------------------------------------------- */

enum { MOST_PLACES = 1000000, MOST_SIZES = 5000 };
static const double MOST_WORK = 5e8;
static const double WORK_PER_SQUARE_BIT = 20; /* fractions at this price beat the integral */

/* A `tournament` or `finishes` step. It keeps what it has found, so that its players share the
 * work. */
typedef struct {
    vf_number *stacks, *prizes;
    size_t players, paid, alive;
    size_t places; /* the chances that steps may ask for, or that the prizes need */
    stack_group *groups;
    size_t count;
    size_t *group_of;    /* 0 for an empty stack */
    vf_number *equities; /* for each group, and then for empty stacks: 0 until found exactly */
    subsets *sets;
    size_t sizes;       /* of those sets */
    bool costly;        /* fractions were tried for a step that does not need them */
    vf_number **sums;   /* for each group: `sizes` of them, or NULL */
    vf_number *chances; /* from the integral, at that accuracy */
    long accuracy;
} field;

static void forget_sets(field *f) {
    for (size_t g = 0; g < f->count; g++) {
        vf_numbers_free(f->sums[g], f->sums[g] ? f->sizes : 0);
        f->sums[g] = NULL;
    }
    subsets_free(f->sets);
}

static void free_field(void *data) {
    field *f = data;
    forget_sets(f);
    vf_numbers_free(f->chances, f->chances ? f->count * f->places : 0);
    vf_numbers_free(f->stacks, f->players);
    vf_numbers_free(f->prizes, f->paid);
    vf_numbers_free(f->equities, f->count + 1);
    free(f->groups);
    free(f->group_of);
    free((void *)f->sums);
    free(f);
}

static bool same(const vf_number *a, const vf_number *b) {
    return a->exact && b->exact && mpq_equal(a->fraction, b->fraction);
}

/* Intervals come first. */
static int by_stack(const void *left, const void *right) {
    const vf_number *a = ((const stack_group *)left)->stack;
    const vf_number *b = ((const stack_group *)right)->stack;
    return a->exact && b->exact ? mpq_cmp(a->fraction, b->fraction) : a->exact - b->exact;
}

static bool read_field(vf_step *step) {
    field *f = step->data = vf_allocate(1, sizeof *f);
    step->free_data = free_field;
    bool ok = vf_operands(&f->stacks, &f->players);
    f->groups = vf_allocate(f->players + 1, sizeof *f->groups);
    f->group_of = vf_allocate(f->players + 1, sizeof *f->group_of);
    f->sums = (vf_number **)vf_allocate(f->players + 1, sizeof(vf_number *));
    vf_number *zero = vf_numbers_new(1);
    for (size_t i = 0; ok && i < f->players; i++) {
        if (!vf_is_zero(&f->stacks[i])) {
            ok = vf_require_order(zero, true, &f->stacks[i], "a stack is negative");
            f->groups[f->alive++].stack = &f->stacks[i];
        }
    }
    vf_numbers_free(zero, 1);
    qsort(f->groups, f->alive, sizeof *f->groups, by_stack);
    for (size_t i = 0; i < f->alive; i++) {
        const vf_number *stack = f->groups[i].stack;
        if (i == 0 || !same(stack, f->groups[f->count - 1].stack)) {
            f->groups[f->count++].stack = stack;
        }
        f->groups[f->count - 1].players++;
        f->group_of[stack - f->stacks] = f->count - 1;
    }
    f->equities = vf_numbers_new(f->count + 1);
    return ok;
}

/* Whether the sets of that many sizes are at hand, or worth making. */
static bool find_sets(field *f, size_t sizes, const vf_step *step) {
    const bool needed = step->stated_exactly;
    if (sizes > f->sizes && sizes <= MOST_SIZES && f->groups[0].stack->exact &&
        (needed || !f->costly)) {
        const double fair = WORK_PER_SQUARE_BIT * (double)step->accuracy * (double)step->accuracy;
        subsets *sets = subsets_new(f->groups, f->count, sizes,
                                    vf_limit(needed || fair > MOST_WORK ? MOST_WORK : fair));
        f->costly |= !sets;
        if (sets) {
            forget_sets(f);
            f->sets = sets;
            f->sizes = sizes;
        }
    }
    return sizes <= f->sizes;
}

/* By inclusion and exclusion, place k + 1 has the chance: the sum over j <= k of (-1)^(k-j)
 * C(n-1-j, k-j) sums[j]. */
static void add_by_sets(vf_number *out, field *f, size_t group, const vf_number *prizes,
                        size_t places) {
    if (!f->sums[group]) {
        f->sums[group] = vf_numbers_new(f->sizes);
        subset_sums(f->sums[group], f->sets, f->groups[group].stack->fraction);
    }
    vf_number *x = vf_numbers_new(3);
    vf_number *ways = &x[1];
    vf_number *weight = &x[2];
    mpz_ptr signed_ways = mpq_numref(ways->fraction);
    for (size_t j = 0; j < places; j++) {
        vf_set_si(weight, 0);
        vf_set_si(ways, 1);
        for (size_t k = j; k < places; k++) {
            vf_mul(x, ways, &prizes[k]);
            vf_add(weight, weight, x);
            mpz_mul_si(signed_ways, signed_ways, -(long)(f->alive - 1 - k));
            mpz_divexact_ui(signed_ways, signed_ways, k + 1 - j);
        }
        vf_mul(x, weight, &f->sums[group][j]);
        vf_add(out, out, x);
    }
    vf_numbers_free(x, 3);
}

/* Adds each of the first prizes times the chance that the player wins it. */
static bool add_winnings(vf_step *step, field *f, size_t player, vf_number *prizes, size_t places) {
    const size_t group = f->group_of[player];
    if (places == 0) {
        return true;
    }
    if ((step->stated_exactly || !f->chances) && find_sets(f, places, step)) {
        add_by_sets(&step->value, f, group, prizes, places);
        return true;
    }
    if (!step->stated_exactly && (!f->chances || step->accuracy > f->accuracy)) {
        vf_numbers_free(f->chances, f->chances ? f->count * f->places : 0);
        f->accuracy = step->accuracy;
        f->chances = chances_by_integral(f->groups, f->count, f->places, f->accuracy);
    }
    if (step->stated_exactly || !f->chances) {
        return vf_fail(VF_UNCHECKED, "this field is past the verifier's limit of work");
    }
    for (size_t k = 0; k < places; k++) {
        vf_mul(&prizes[k], &prizes[k], &f->chances[group * f->places + k]);
        vf_add(&step->value, &step->value, &prizes[k]);
    }
    return true;
}

/* The places from `first` on that a player shares evenly with others; 0 for one who does not. */
static size_t tied_places(size_t *first, const field *f, size_t player) {
    const bool empty = vf_is_zero(&f->stacks[player]);
    *first = empty ? f->alive : 0;
    if (empty) {
        return f->players - f->alive;
    }
    return f->count == 1 ? f->alive : 0;
}

/* Everyone alive is sure of the last of their prizes, and plays for what lies above it. */
static bool check_tournament(vf_step *step) {
    bool ok = read_field(step);
    field *f = step->data;
    ok = ok && vf_operands(&f->prizes, &f->paid);
    f->places = f->paid < f->alive || f->alive == 0 ? f->paid : f->alive - 1;
    while (f->alive > 0 && f->places > 0 &&
           (f->paid < f->alive ? vf_is_zero(&f->prizes[f->places - 1])
                               : same(&f->prizes[f->places - 1], &f->prizes[f->alive - 1]))) {
        f->places--;
    }
    return ok;
}

static field *read_player(size_t *player, const char *kind) {
    const vf_step *source = vf_reference(kind);
    field *f = source ? source->data : NULL;
    long position = 0;
    const bool ok = f && vf_whole(&position, 0, (long)f->players - 1);
    *player = (size_t)position;
    return ok ? f : NULL;
}

static bool find_equity(vf_step *step, field *f, size_t player) {
    size_t first = 0;
    const size_t tied = tied_places(&first, f, player);
    vf_number *above = vf_numbers_new(f->places + 1);
    bool ok = true;
    vf_set_si(&step->value, 0);
    if (tied > 0) {
        for (size_t k = first; k < first + tied && k < f->paid; k++) {
            vf_add(&step->value, &step->value, &f->prizes[k]);
        }
        vf_set_si(above, (long)tied);
        vf_div(&step->value, &step->value, above);
    } else {
        if (f->paid >= f->alive) {
            vf_set(&step->value, &f->prizes[f->alive - 1]);
        }
        for (size_t k = 0; k < f->places; k++) {
            vf_sub(&above[k], &f->prizes[k], &step->value);
        }
        ok = add_winnings(step, f, player, above, f->places);
    }
    vf_numbers_free(above, f->places + 1);
    return ok;
}

static bool check_equity(vf_step *step) {
    size_t player = 0;
    field *f = read_player(&player, "tournament");
    if (!f) {
        return false;
    }
    vf_number *known =
        &f->equities[vf_is_zero(&f->stacks[player]) ? f->count : f->group_of[player]];
    if (!vf_is_zero(known)) {
        vf_set(&step->value, known);
    } else if (!find_equity(step, f, player)) {
        return false;
    } else if (step->value.exact) {
        vf_set(known, &step->value);
    }
    return true;
}

static bool check_finishes(vf_step *step) {
    long places = 0;
    const bool ok = read_field(step) && vf_whole(&places, 0, MOST_PLACES);
    field *f = step->data;
    f->places = (size_t)places < f->alive ? (size_t)places : f->alive;
    return ok;
}

static bool check_finish(vf_step *step) {
    size_t player = 0;
    size_t first = 0;
    long number = 0;
    field *f = read_player(&player, "finishes");
    if (!f || !vf_whole(&number, 1, f->places < f->alive ? (long)f->places : MOST_PLACES)) {
        return false;
    }
    const size_t place = (size_t)number;
    const size_t tied = tied_places(&first, f, player);
    vf_set_si(&step->value, 0);
    if (place > first && place <= first + tied) {
        mpq_set_ui(step->value.fraction, 1, tied);
    }
    if (tied > 0 || place > f->alive) {
        return true;
    }
    vf_number *prizes = vf_numbers_new(place);
    vf_set_si(&prizes[place - 1], 1);
    const bool ok = add_winnings(step, f, player, prizes, place);
    vf_numbers_free(prizes, place);
    return ok;
}

const vf_rule vf_icm_rules[] = {
    {"tournament", VF_DATA, check_tournament},
    {"equity", VF_NUMBER, check_equity},
    {"finishes", VF_DATA, check_finishes},
    {"finish", VF_NUMBER, check_finish},
    {0},
};
