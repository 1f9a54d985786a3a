/* Equities and finishing places under the Independent Chip Model: the steps `tournament`,
 * `equity`, `finishes` and `finish` (docs/reference/certificates/icm.md).
 *
 * There is no short witness, so each value is found again. Give each player a clock that rings
 * after an exponential time whose rate is the stack s. The clocks ring in the finishing order.
 * Below, n players have S chips in all, and m places matter. */
#include "proofs/verify/icm_integral.h"
#include "proofs/verify/step.h"

#include <stdlib.h>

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
static subsets *subsets_new(const vf_stack_group *groups, size_t count, size_t sizes, double work) {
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
    vf_stack_group *groups;
    size_t count;
    size_t *group_of;    /* 0 for an empty stack */
    vf_number *equities; /* for each group, and then for empty stacks: 0 until found exactly */
    subsets *sets;
    size_t sizes;      /* of those sets */
    bool costly;       /* fractions were tried for a step that does not need them */
    vf_number **sums;  /* for each group: `sizes` of them, or NULL */
    vf_number *above;  /* for a tournament, the prizes less the one that all are sure of */
    vf_number *bounds; /* from the integral, for that accuracy: `columns` for each group */
    size_t columns;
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
    vf_numbers_free(f->bounds, f->bounds ? f->count * f->columns : 0);
    vf_numbers_free(f->above, f->above ? f->places : 0);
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
    const vf_number *a = ((const vf_stack_group *)left)->stack;
    const vf_number *b = ((const vf_stack_group *)right)->stack;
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

/* Fractions serve a step that needs them, and others while they are cheap. */
static bool in_fractions(field *f, size_t places, const vf_step *step) {
    return (step->stated_exactly || !f->bounds) && find_sets(f, places, step);
}

/* Adds the integral's bounds on an equity, or on the chance of the place in that column. */
static bool add_by_integral(vf_step *step, field *f, size_t group, size_t column) {
    if (!step->stated_exactly && (!f->bounds || step->accuracy > f->accuracy)) {
        /* A retry of the solver states far more bits than it uses, so this takes a quarter of the
         * rise. If that is too few, the file is checked again with more. */
        const long accuracy =
            f->bounds ? f->accuracy + (step->accuracy - f->accuracy) / 4 : step->accuracy;
        vf_numbers_free(f->bounds, f->bounds ? f->count * f->columns : 0);
        f->accuracy = step->accuracy;
        f->columns = f->above ? 1 : f->places;
        f->bounds = f->above ? vf_icm_equities(f->groups, f->count, f->above, f->places, accuracy)
                             : vf_icm_chances(f->groups, f->count, f->places, accuracy);
    }
    if (step->stated_exactly || !f->bounds) {
        return vf_fail(VF_UNCHECKED, "this field is past the verifier's limit of work");
    }
    vf_add(&step->value, &step->value, &f->bounds[group * f->columns + column]);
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
    vf_set_si(&step->value, 0);
    if (tied > 0) {
        for (size_t k = first; k < first + tied && k < f->paid; k++) {
            vf_add(&step->value, &step->value, &f->prizes[k]);
        }
        vf_number *sharers = vf_numbers_new(1);
        vf_set_si(sharers, (long)tied);
        vf_div(&step->value, &step->value, sharers);
        vf_numbers_free(sharers, 1);
        return true;
    }
    if (f->paid >= f->alive) {
        vf_set(&step->value, &f->prizes[f->alive - 1]);
    }
    if (f->places == 0) {
        return true;
    }
    if (!f->above) {
        f->above = vf_numbers_new(f->places);
        for (size_t k = 0; k < f->places; k++) {
            vf_sub(&f->above[k], &f->prizes[k], &step->value);
        }
    }
    if (!in_fractions(f, f->places, step)) {
        return add_by_integral(step, f, f->group_of[player], 0);
    }
    add_by_sets(&step->value, f, f->group_of[player], f->above, f->places);
    return true;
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
    if (!in_fractions(f, place, step)) {
        return add_by_integral(step, f, f->group_of[player], place - 1);
    }
    vf_number *prizes = vf_numbers_new(place);
    vf_set_si(&prizes[place - 1], 1);
    add_by_sets(&step->value, f, f->group_of[player], prizes, place);
    vf_numbers_free(prizes, place);
    return true;
}

const vf_rule vf_icm_rules[] = {
    {"tournament", VF_DATA, check_tournament},
    {"equity", VF_NUMBER, check_equity},
    {"finishes", VF_DATA, check_finishes},
    {"finish", VF_NUMBER, check_finish},
    {0},
};
