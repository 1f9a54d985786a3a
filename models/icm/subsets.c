#include "models/icm/subsets.h"

#include "exact/containers.h"

#include <assert.h>
#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_vec.h>
#include <math.h>

static const double MOST_COUNTED = 1e15; /* doubles count exactly this far */

double xo_field_podiums(const xo_field *field) {
    /* ways[b] counts the choices of at most b players from the classes so far. */
    double *ways = XO_NEW(double, field->places);
    const size_t last = field->places - 1;
    for (size_t b = 0; b <= last; b++) {
        ways[b] = 1;
    }
    for (size_t c = 0; c < field->class_count && ways[last] <= MOST_COUNTED; c++) {
        const size_t too_many = field->classes[c].players + 1;
        for (size_t b = last; b >= too_many; b--) {
            ways[b] -= ways[b - too_many];
        }
        for (size_t b = 1; b <= last; b++) {
            ways[b] += ways[b - 1];
        }
    }
    const double podiums = ways[last] <= MOST_COUNTED ? ways[last] : (double)INFINITY;
    xo_free(ways);
    return podiums;
}

/* ---- Fractions, by inclusion and exclusion --------------------------------------------------- */

/* Exact equities from the signed subset formula. With n players and S chips,
 *
 *   equity_i = s_i * sum over sets T without i of w(|T|) / (S - s(T)),
 *   w(j) = sum over places k > j of pay_k * (-1)^(k-1-j) * C(n-1-j, k-1-j).
 *
 * Only sets smaller than the number of prizes count, as in the walk, but here a set costs no
 * fraction arithmetic: the sets of one size are a polynomial with a term x^s(T) for each, so that
 * those of equal chip total fall together. */

static const xo_method SUBSETS = {"the signed sum over sets of players, grouped by their chips",
                                  "none; it is summed in fractions",
                                  "docs/methods/icm-precision.md"};

enum {
    TERM_WORK = 40,   /* to move one short term of a polynomial */
    TOTAL_WORK = 300, /* for one leaf of the tree of fractions */
    TREE_GCDS = 2,    /* the tree costs about as much as the one reduction after it */
};

/* Fractions as whole multiples of their greatest common divisor, the unit. */
typedef struct {
    fmpz *items;
    slong count;
    fmpq_t unit;
    bool fits; /* else the items are not set */
} multiples;

typedef const xo_number *(*field_item)(const xo_field *field, slong i);

static const xo_number *stack_of(const xo_field *field, slong i) {
    return field->classes[i].stack;
}

static const xo_number *prize_of(const xo_field *field, slong i) {
    return &field->prizes[i];
}

static multiples multiples_of(const xo_field *field, field_item item, size_t count) {
    multiples out = {_fmpz_vec_init((slong)count), (slong)count, {{0, 1}}, true};
    for (slong i = 0; out.fits && i < out.count; i++) {
        fmpq_gcd(out.unit, out.unit, item(field, i)->fraction);
        out.fits = fmpz_bits(fmpq_denref(out.unit)) <= XO_MOST_EXACT_BITS / count;
    }
    fmpq_t ratio;
    fmpq_init(ratio);
    for (slong i = 0; out.fits && i < out.count; i++) {
        fmpq_div(ratio, item(field, i)->fraction, out.unit);
        fmpz_set(&out.items[i], fmpq_numref(ratio));
    }
    fmpq_clear(ratio);
    return out;
}

static void multiples_clear(multiples *x) {
    _fmpz_vec_clear(x->items, x->count);
    fmpq_clear(x->unit);
}

static double longest_bits(const multiples *x) {
    return fabs((double)_fmpz_vec_max_bits(x->items, x->count));
}

static void total_chips(fmpz_t chips, const xo_field *field, const multiples *stacks) {
    fmpz_zero(chips);
    for (size_t c = 0; c < field->class_count; c++) {
        fmpz_addmul_ui(chips, &stacks->items[c], field->classes[c].players);
    }
}

static xo_icm_cost estimate(const xo_field *field, const multiples *stacks,
                            const multiples *prizes) {
    const double players = (double)field->players;
    const double places = (double)field->places;
    const double classes = (double)field->class_count;
    const double wanted = (double)xo_field_wanted(field);
    fmpz_t chips;
    fmpz_init(chips);
    total_chips(chips, field, stacks);
    const double total_bits = fmpz_dlog(chips) / log(2);
    fmpz_clear(chips);
    /* Small stacks leave room for few different totals. */
    const double room = fmin(exp2(total_bits), places * exp2(longest_bits(stacks)));
    const double totals = fmin(field->podiums, room);
    const double terms = fmin(field->podiums, totals * places / 2);
    const double count_bits = fmin(2 * players, places * log2(players)) + longest_bits(prizes);
    const double tree_bits = totals * total_bits + count_bits;
    /* Terms move as each class is admitted, and again as the sets are weighed for it. */
    const double moves = terms * fmin(players, classes * places) / 2 +
                         wanted * (2 * terms + totals * places / 2) + places * places;
    const double tree_work = totals * TOTAL_WORK + TREE_GCDS * xo_gcd_work(tree_bits);
    const double term_bits = count_bits + total_bits;
    return (xo_icm_cost){.work = moves * (TERM_WORK + term_bits / 8) + wanted * tree_work,
                         .memory_bits =
                             2 * (terms * (2 * FLINT_BITS + term_bits) + wanted * tree_bits),
                         .fraction_bits = 2 * tree_bits};
}

xo_icm_cost xo_icm_subset_sum_cost(const xo_field *field) {
    xo_icm_cost cost = {.work = INFINITY};
    if (!field->doubt) {
        multiples stacks = multiples_of(field, stack_of, field->class_count);
        multiples prizes = multiples_of(field, prize_of, field->places);
        if (stacks.fits && prizes.fits) {
            cost = estimate(field, &stacks, &prizes);
        }
        multiples_clear(&stacks);
        multiples_clear(&prizes);
    }
    return cost;
}

typedef struct {
    const xo_field *field;
    multiples stacks;
    multiples prizes;
    fmpz_t chips;
    fmpz *weights;           /* w(j), in the unit of the prizes */
    fmpz_mpoly_ctx_t ring;   /* one variable, sparse, with exponents of any length */
    fmpz_mpoly_struct *sets; /* by size */
} formula;

static bool find_weights(formula *f, xo_context *ctx) {
    const ulong places = f->field->places;
    fmpz_t factor;
    fmpz_init(factor);
    bool ok = true;
    for (ulong j = 0; ok && j < places; j++) {
        fmpz_one(factor);
        for (ulong k = j; k < places; k++) {
            fmpz_addmul(&f->weights[j], &f->prizes.items[k], factor);
            fmpz_mul_si(factor, factor, -(slong)(f->field->players - 1 - k));
            fmpz_divexact_ui(factor, factor, k - j + 1);
        }
        ok = xo_work(ctx, places - j);
    }
    fmpz_clear(factor);
    return ok;
}

/* out = factor * x^chips * sets. */
static void shift_sets(fmpz_mpoly_t out, const fmpz_mpoly_t sets, const fmpz_t factor, fmpz_t chips,
                       const formula *f) {
    fmpz_mpoly_t term;
    fmpz_mpoly_init(term, f->ring);
    fmpz_mpoly_push_term_fmpz_fmpz(term, factor, &chips, f->ring);
    fmpz_mpoly_mul(out, sets, term, f->ring);
    fmpz_mpoly_clear(term, f->ring);
}

/* Lets the sets take any number of the players of one class. */
static bool admit_class(formula *f, size_t c, xo_context *ctx) {
    const ulong players = f->field->classes[c].players;
    fmpz_t ways;
    fmpz_t chips;
    fmpz_mpoly_t joined;
    fmpz_init(ways);
    fmpz_init(chips);
    fmpz_mpoly_init(joined, f->ring);
    bool ok = true;
    for (ulong size = f->field->places - 1; size > 0; size--) {
        fmpz_one(ways);
        for (ulong taken = 1; ok && taken <= FLINT_MIN(players, size); taken++) {
            fmpz_mul_ui(ways, ways, players - taken + 1);
            fmpz_divexact_ui(ways, ways, taken);
            fmpz_mul_ui(chips, &f->stacks.items[c], taken);
            shift_sets(joined, &f->sets[size - taken], ways, chips, f);
            fmpz_mpoly_add(&f->sets[size], &f->sets[size], joined, f->ring);
            ok = xo_work(ctx, 1 + (uint64_t)joined->length);
        }
    }
    fmpz_clear(ways);
    fmpz_clear(chips);
    fmpz_mpoly_clear(joined, f->ring);
    return ok;
}

/* The weights by chip total of the sets without one given player of class c. Those of a size are
 * all the sets of that size, less that player joined to the ones a size smaller. */
static bool weigh_sets(fmpz_mpoly_t weighed, const formula *f, size_t c, xo_context *ctx) {
    const fmpz one = 1;
    fmpz_mpoly_t without;
    fmpz_mpoly_t part;
    fmpz_mpoly_init(without, f->ring);
    fmpz_mpoly_init(part, f->ring);
    fmpz_mpoly_zero(weighed, f->ring);
    bool ok = true;
    for (size_t size = 0; ok && size < f->field->places; size++) {
        shift_sets(part, without, &one, &f->stacks.items[c], f);
        fmpz_mpoly_sub(without, &f->sets[size], part, f->ring);
        fmpz_mpoly_scalar_mul_fmpz(part, without, &f->weights[size], f->ring);
        fmpz_mpoly_add(weighed, weighed, part, f->ring);
        ok = xo_work(ctx, 1 + (uint64_t)without->length);
    }
    fmpz_mpoly_clear(without, f->ring);
    fmpz_mpoly_clear(part, f->ring);
    return ok;
}

/* The sum of weight / (S - total) over `count` terms, in a balanced tree and not reduced. */
static bool add_terms(fmpq_t sum, const fmpz_mpoly_t weighed, slong first, slong count,
                      const formula *f, xo_context *ctx) {
    fmpz *numerator = fmpq_numref(sum);
    fmpz *denominator = fmpq_denref(sum);
    if (count == 1) {
        fmpz_mpoly_get_term_coeff_fmpz(numerator, weighed, first, f->ring);
        fmpz_mpoly_get_term_exp_fmpz(&denominator, weighed, first, f->ring);
        fmpz_sub(denominator, f->chips, denominator);
        return xo_work(ctx, 1);
    }
    const slong half = count / 2;
    fmpq_t rest;
    fmpq_init(rest);
    const bool ok = add_terms(sum, weighed, first, half, f, ctx) &&
                    add_terms(rest, weighed, first + half, count - half, f, ctx);
    if (ok) {
        fmpz_mul(numerator, numerator, fmpq_denref(rest));
        fmpz_addmul(numerator, denominator, fmpq_numref(rest));
        fmpz_mul(denominator, denominator, fmpq_denref(rest));
    }
    fmpq_clear(rest);
    return ok;
}

static bool class_equity(xo_number *equity, const formula *f, size_t c, xo_context *ctx) {
    fmpz_mpoly_t weighed;
    fmpq_t sum;
    fmpz_mpoly_init(weighed, f->ring);
    fmpq_init(sum);
    const bool ok = weigh_sets(weighed, f, c, ctx) &&
                    (weighed->length == 0 || add_terms(sum, weighed, 0, weighed->length, f, ctx));
    if (ok) {
        fmpq_canonicalise(sum);
        fmpq_mul_fmpz(sum, sum, &f->stacks.items[c]);
        fmpq_mul(sum, sum, f->prizes.unit);
        xo_number_set_fmpq(equity, sum);
    }
    fmpz_mpoly_clear(weighed, f->ring);
    fmpq_clear(sum);
    return ok;
}

bool xo_icm_subset_sum(xo_number *equities, const xo_field *field, xo_context *ctx) {
    assert(!field->doubt);
    xo_method_note(&ctx->methods, &SUBSETS);
    formula f = {.field = field,
                 .stacks = multiples_of(field, stack_of, field->class_count),
                 .prizes = multiples_of(field, prize_of, field->places),
                 .weights = _fmpz_vec_init((slong)field->places),
                 .sets = XO_NEW(fmpz_mpoly_struct, field->places)};
    fmpz_mpoly_ctx_init(f.ring, 1, ORD_LEX);
    for (size_t size = 0; size < field->places; size++) {
        fmpz_mpoly_init(&f.sets[size], f.ring);
    }
    fmpz_mpoly_one(f.sets, f.ring);
    ctx->progress = (xo_progress){"adding up ICM fractions", 0, .total = field->class_count};
    total_chips(f.chips, field, &f.stacks);
    bool ok = find_weights(&f, ctx);
    for (size_t c = 0; ok && c < field->class_count; c++) {
        ok = admit_class(&f, c, ctx);
    }
    for (size_t c = 0; ok && c < field->class_count; c++) {
        ctx->progress.done = c;
        ok = field->classes[c].unwanted || class_equity(&equities[c], &f, c, ctx);
    }
    for (size_t size = 0; size < field->places; size++) {
        fmpz_mpoly_clear(&f.sets[size], f.ring);
    }
    xo_free(f.sets);
    fmpz_mpoly_ctx_clear(f.ring);
    _fmpz_vec_clear(f.weights, (slong)field->places);
    fmpz_clear(f.chips);
    multiples_clear(&f.stacks);
    multiples_clear(&f.prizes);
    return ok;
}

/* ---- Balls, by a walk over podiums ----------------------------------------------------------- */

/* Equities as balls, from a walk over podiums: how many of each class hold the places so far.
 * Chances and chips are only ever added, so no stack is small enough to be lost in cancellation.
 *
 * Podiums are numbered in dictionary order, in which each comes before those it leads to. */

static const xo_method PODIUMS = {"a walk over the sets of players already placed",
                                  "every term is a ball, and no chance is subtracted",
                                  "docs/methods/icm-precision.md"};

enum { STEP_PRODUCTS = 2 };

xo_icm_cost xo_icm_walk_cost(const xo_field *field, const xo_context *ctx) {
    const double precision = (double)ctx->effort.precision;
    const double steps = field->podiums * (double)(field->class_count + 2);
    return (xo_icm_cost){.work = steps * STEP_PRODUCTS * xo_multiplication_work(precision),
                         .memory_bits = field->podiums * (8 * sizeof(arb_struct) + precision),
                         .fraction_bits = INFINITY};
}

typedef struct {
    size_t placed;
    arb_t stack;
    arb_t chips;      /* of the unplaced players of this class */
    arb_t chips_here; /* the same, with all the classes before it */
    arb_t winnings;   /* of the whole class, for each chip of one stack */
    /* [b]: summed over budgets below b, the choices from later classes within the budget. */
    uint64_t *later;
} class_state;

typedef struct {
    const xo_field *field;
    slong precision;
    class_state *classes;
    arb_ptr prizes;
    arb_ptr chances; /* by podium */
    size_t podium;
    size_t placed;
} walk;

/* The choices from this class on, within the budget, that take fewer than `placed` from it. */
static uint64_t choices_before(const class_state *state, size_t budget, size_t placed) {
    return state->later[budget + 1] - state->later[budget + 1 - placed];
}

static void count_choices(walk *w) {
    const xo_field *field = w->field;
    for (size_t c = field->class_count; c-- > 0;) {
        uint64_t *later = w->classes[c].later = XO_NEW(uint64_t, field->places + 1);
        for (size_t budget = 0; budget < field->places; budget++) {
            uint64_t choices = 1;
            if (c + 1 < field->class_count) {
                const size_t most = FLINT_MIN(budget, field->classes[c + 1].players);
                choices = choices_before(&w->classes[c + 1], budget, most + 1);
            }
            later[budget + 1] = later[budget] + choices;
        }
    }
}

static size_t unplaced(const walk *w, size_t c) {
    return w->field->classes[c].players - w->classes[c].placed;
}

static void count_chips(walk *w, size_t first) {
    for (size_t c = first; c < w->field->class_count; c++) {
        class_state *state = &w->classes[c];
        arb_mul_ui(state->chips, state->stack, unplaced(w, c), w->precision);
        if (c == 0) {
            arb_set(state->chips_here, state->chips);
        } else {
            arb_add(state->chips_here, state[-1].chips_here, state->chips, w->precision);
        }
    }
}

static void next_podium(walk *w) {
    w->podium++;
    for (size_t c = w->field->class_count; c-- > 0;) {
        if (w->placed + 1 < w->field->places && unplaced(w, c) > 0) {
            w->classes[c].placed++;
            w->placed++;
            count_chips(w, c);
            return;
        }
        w->placed -= w->classes[c].placed;
        w->classes[c].placed = 0;
    }
}

/* Passes the chance on to each podium with one more player. Its number differs in the part of that
 * player's class, and in those of later classes, which have one place less to fill. */
static void pass_on(walk *w, const arb_t chance_per_chip) {
    size_t budget = w->field->places - 1 - w->placed;
    uint64_t target = w->podium;
    for (size_t c = w->field->class_count; c-- > 0;) {
        const class_state *state = &w->classes[c];
        budget += state->placed;
        target -= choices_before(state, budget, state->placed);
        if (unplaced(w, c) > 0) {
            arb_addmul(&w->chances[target + choices_before(state, budget, state->placed + 1)],
                       chance_per_chip, state->chips, w->precision);
        }
        target += choices_before(state, budget - 1, state->placed);
    }
}

static void award_next_place(walk *w) {
    const size_t classes = w->field->class_count;
    arb_ptr value = &w->chances[w->podium]; /* no later podium reads it */
    arb_div(value, value, w->classes[classes - 1].chips_here, w->precision);
    if (w->placed + 1 < w->field->places) {
        pass_on(w, value);
    }
    arb_mul(value, value, &w->prizes[w->placed], w->precision);
    for (size_t c = 0; c < classes; c++) {
        arb_ptr winnings = w->classes[c].winnings;
        if (unplaced(w, c) == 1) {
            arb_add(winnings, winnings, value, w->precision);
        } else if (unplaced(w, c) > 1) {
            arb_addmul_ui(winnings, value, unplaced(w, c), w->precision);
        }
    }
}

static void walk_clear(walk *w) {
    for (size_t c = 0; c < w->field->class_count; c++) {
        class_state *state = &w->classes[c];
        arb_clear(state->stack);
        arb_clear(state->chips);
        arb_clear(state->chips_here);
        arb_clear(state->winnings);
        xo_free(state->later);
    }
    xo_free(w->classes);
    _arb_vec_clear(w->prizes, (slong)w->field->places);
    _arb_vec_clear(w->chances, (slong)w->field->podiums);
}

bool xo_icm_walk(xo_number *equities, const xo_field *field, xo_context *ctx) {
    assert(field->podiums <= MOST_COUNTED);
    xo_method_note(&ctx->methods, &PODIUMS);
    const size_t podiums = (size_t)field->podiums;
    walk w = {.field = field,
              .precision = ctx->effort.precision,
              .classes = XO_NEW(class_state, field->class_count),
              .prizes = _arb_vec_init((slong)field->places),
              .chances = _arb_vec_init((slong)podiums)};
    for (size_t c = 0; c < field->class_count; c++) {
        xo_number_ball(w.classes[c].stack, field->classes[c].stack, w.precision);
    }
    for (size_t k = 0; k < field->places; k++) {
        xo_number_ball(&w.prizes[k], &field->prizes[k], w.precision);
    }
    count_choices(&w);
    count_chips(&w, 0);
    arb_one(w.chances);
    bool ok = true;
    for (; ok && w.podium < podiums; next_podium(&w)) {
        award_next_place(&w);
        ctx->progress = (xo_progress){"walking ICM places", w.podium, .total = podiums};
        ok = xo_work(ctx, field->class_count);
    }
    const xo_doubt doubt = xo_field_ball_doubt(field);
    for (size_t c = 0; ok && c < field->class_count; c++) {
        arb_ptr equity = w.classes[c].winnings;
        arb_mul(equity, equity, w.classes[c].stack, w.precision);
        arb_div_ui(equity, equity, field->classes[c].players, w.precision);
        ok = xo_number_set_ball(&equities[c], equity, doubt, ctx);
    }
    walk_clear(&w);
    return ok;
}
