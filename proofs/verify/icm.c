/* Equities and finishing places under the Independent Chip Model. A field keeps what it has found,
 * so that its players share the work. */
#include "proofs/verify/icm.h"

#include "proofs/verify/rules.h"

#include <stdlib.h>

enum { MOST_PLACES = 1000000, MOST_SIZES = 5000 };
static const double MOST_WORK = 5e8;
static const double WORK_PER_SQUARE_BIT = 20; /* fractions at this price beat the integral */

typedef struct {
    vf_number *stacks, *prizes;
    size_t players, paid, alive;
    size_t places; /* the chances that steps may ask for, or that the prizes need */
    vf_icm_group *groups;
    size_t count;
    size_t *group_of;    /* 0 for an empty stack */
    vf_number *equities; /* for each group, and then for empty stacks: 0 until found exactly */
    vf_icm_sets *sets;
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
    vf_icm_sets_free(f->sets);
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
    const vf_number *a = ((const vf_icm_group *)left)->stack;
    const vf_number *b = ((const vf_icm_group *)right)->stack;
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
        vf_icm_sets *sets = vf_icm_sets_new(
            f->groups, f->count, sizes, vf_limit(needed || fair > MOST_WORK ? MOST_WORK : fair));
        f->costly |= !sets;
        if (sets) {
            forget_sets(f);
            f->sets = sets;
            f->sizes = sizes;
        }
    }
    return sizes <= f->sizes;
}

/* Place k + 1 has the chance: the sum over j <= k of (-1)^(k-j) C(n-1-j, k-j) sums[j]. */
static void add_by_sets(vf_number *out, field *f, size_t group, const vf_number *prizes,
                        size_t places) {
    if (!f->sums[group]) {
        f->sums[group] = vf_numbers_new(f->sizes);
        vf_icm_sums(f->sums[group], f->sets, f->groups[group].stack->fraction);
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
        f->chances = vf_icm_chances(f->groups, f->count, f->places, f->accuracy);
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
