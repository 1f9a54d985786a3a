/* Random values against plain enumeration in fractions. */
#include "models/random/pool.h"
#include "models/random/random.h"
#include "models/random/total.h"
#include "tests/support/chains.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { MOST_OUTCOMES = 3000, MOST_DRAWS = 4 };

/* Every outcome with its chance, in no order. */
typedef struct {
    size_t count;
    fmpq *values, *chances;
} plain;

static plain plain_new(void) {
    return (plain){0, _fmpq_vec_init(MOST_OUTCOMES), _fmpq_vec_init(MOST_OUTCOMES)};
}

static void plain_free(plain *p) {
    _fmpq_vec_clear(p->values, MOST_OUTCOMES);
    _fmpq_vec_clear(p->chances, MOST_OUTCOMES);
}

static void plain_add(plain *p, const fmpq_t value, const fmpq_t chance) {
    size_t i = 0;
    while (i < p->count && !fmpq_equal(p->values + i, value)) {
        i++;
    }
    ck_assert_uint_lt(i, MOST_OUTCOMES);
    p->count += i == p->count;
    fmpq_set(p->values + i, value);
    fmpq_add(p->chances + i, p->chances + i, chance);
}

static xo_number fraction(slong top, slong bottom) {
    xo_number x = XO_NUMBER_ZERO;
    fmpq_set_si(x.fraction, top, (ulong)bottom);
    return x;
}

#define WHOLE(n) (&(xo_number){.fraction = {{n, 1}}})

static void greater_of(fmpq_t out, const fmpq_t a, const fmpq_t b) {
    fmpq_set(out, fmpq_cmp(a, b) > 0 ? a : b);
}

static void less_of(fmpq_t out, const fmpq_t a, const fmpq_t b) {
    fmpq_set(out, fmpq_cmp(a, b) < 0 ? a : b);
}

static void add_pairs(plain *out, const plain *a, const plain *b,
                      void (*operation)(fmpq_t, const fmpq_t, const fmpq_t)) {
    fmpq *work = _fmpq_vec_init(2);
    for (size_t i = 0; i < a->count * b->count; i++) {
        operation(work, a->values + i / b->count, b->values + i % b->count);
        fmpq_mul(work + 1, a->chances + i / b->count, b->chances + i % b->count);
        plain_add(out, work, work + 1);
    }
    _fmpq_vec_clear(work, 2);
}

static int compare_fractions(const void *a, const void *b) {
    return fmpq_cmp(a, b);
}

/* Adds, times `share`, the sum of the sorted draws from `first` to before `end`, of all n-tuples.
 */
static void add_tuples(plain *out, const plain *x, slong n, slong first, slong end,
                       const fmpq_t share) {
    fmpq *work = _fmpq_vec_init(MOST_DRAWS + 2);
    fmpq *sum = work + MOST_DRAWS, *chance = sum + 1;
    for (ulong tuple = 0; tuple < n_pow(x->count, (ulong)n); tuple++) {
        fmpq_set(chance, share);
        ulong rest = tuple;
        for (slong i = 0; i < n; i++, rest /= x->count) {
            fmpq_set(work + i, x->values + rest % x->count);
            fmpq_mul(chance, chance, x->chances + rest % x->count);
        }
        qsort(work, (size_t)n, sizeof *work, compare_fractions);
        fmpq_zero(sum);
        for (slong i = first; i < end; i++) {
            fmpq_add(sum, sum, work + i);
        }
        plain_add(out, sum, chance);
    }
    _fmpq_vec_clear(work, MOST_DRAWS + 2);
}

static xo_random *make_leaf(plain *out) {
    const size_t count = (size_t)random_between(1, 4);
    const slong spread = random_between(0, 3) ? 6 : 1000000007;
    const slong unit = random_between(1, 3);
    const slong denominator = random_between(0, 1) ? 12 : 1000000000039;
    xo_number values[4], chances[4];
    slong left = denominator;
    for (size_t i = 0; i < count; i++) {
        const slong weight = i + 1 == count ? left : random_between(0, left);
        left -= weight;
        values[i] = fraction(random_between(-spread / 2, spread), unit);
        chances[i] = fraction(weight, denominator);
        if (weight > 0) {
            plain_add(out, values[i].fraction, chances[i].fraction);
        }
    }
    return xo_random_outcomes(chances, values, count, ctx);
}

static xo_random *make_die(plain *out, slong faces) {
    for (slong face = 1; face <= faces; face++) {
        plain_add(out, WHOLE(face)->fraction, fraction(1, faces).fraction);
    }
    return xo_random_die(WHOLE(faces), ctx);
}

/* Two coins of that chance of heads. */
static xo_random *make_binomial(plain *out) {
    const slong heads = random_between(1, 6);
    const slong ways[] = {(7 - heads) * (7 - heads), 2 * heads * (7 - heads), heads * heads};
    for (slong k = 0; k <= 2; k++) {
        plain_add(out, WHOLE(k)->fraction, fraction(ways[k], 49).fraction);
    }
    return xo_random_family(XO_BINOMIAL, (xo_number[]){*WHOLE(2), fraction(heads, 7)}, ctx);
}

/* x with chance 2/5 and 7 with chance 3/5, given an event of chance 5/6. */
static xo_random *make_mixture(plain *out, xo_random *x, const plain *a) {
    xo_mixture *mixture = xo_mixture_new();
    assert_ok(xo_mixture_add_random(mixture, x, &(fmpz){1}, &(fmpz){3}, ctx));
    assert_ok(xo_mixture_add(mixture, WHOLE(7), &(fmpz){1}, &(fmpz){2}, ctx));
    assert_ok(xo_mixture_exclude(mixture, &(fmpz){2}, &(fmpz){12}, ctx));
    add_tuples(out, a, 1, 0, 1, fraction(2, 5).fraction);
    plain_add(out, WHOLE(7)->fraction, fraction(3, 5).fraction);
    return xo_mixture_finish(mixture, (xo_unmet_cases){0}, 0, ctx);
}

static xo_random *make_draws(plain *out, xo_random *x, const plain *a) {
    const slong n = random_between(0, a->count > 6 ? 2 : MOST_DRAWS);
    const slong k = random_between(0, n);
    const slong way = random_between(0, 3);
    if (way < 2) {
        add_tuples(out, a, n, way ? n - k : 0, way ? n : k, XO_NUMBER_ONE.fraction);
        return xo_random_keep(WHOLE(k), WHOLE(n), x, way, ctx);
    }
    plain counts = plain_new();
    xo_random *count = way == 2 ? make_binomial(&counts) : xo_random_constant(WHOLE(n), ctx);
    if (way == 3) {
        plain_add(&counts, WHOLE(n)->fraction, XO_NUMBER_ONE.fraction);
    }
    for (size_t i = 0; i < counts.count; i++) {
        const slong draws = *fmpq_numref(counts.values + i);
        add_tuples(out, a, draws, 0, draws, counts.chances + i);
    }
    xo_random *sum = xo_random_repeat(count, x, ctx);
    xo_random_release(count);
    plain_free(&counts);
    return sum;
}

static xo_random *make(plain *out, int depth) {
    if (depth == 0) {
        const slong leaf = random_between(0, 3);
        return leaf == 0   ? make_die(out, random_between(1, 6))
               : leaf == 1 ? make_binomial(out)
                           : make_leaf(out);
    }
    plain a = plain_new(), b = plain_new(), c = plain_new();
    xo_random *x = make(&a, depth - 1);
    xo_random *y = make(&b, 0);
    xo_random *result = NULL;
    const slong way = a.count > 50 ? 0 : random_between(0, 8);
    if (way == 0) {
        const xo_number scale = fraction(random_between(-3, 3), 2);
        const xo_number shift = fraction(random_between(-9, 9), 17);
        for (size_t i = 0; i < a.count; i++) {
            fmpq_set(c.values, shift.fraction);
            fmpq_addmul(c.values, scale.fraction, a.values + i);
            plain_add(out, c.values, a.chances + i);
        }
        result = xo_random_affine(x, &scale, &shift, ctx);
    } else if (way <= 4) {
        void (*const operations[])(fmpq_t, const fmpq_t, const fmpq_t) = {fmpq_add, fmpq_mul,
                                                                          greater_of, less_of};
        add_pairs(out, &a, &b, operations[way - 1]);
        result = way == 1   ? xo_random_sum(x, y, ctx)
                 : way == 2 ? xo_random_product(x, y, ctx)
                            : xo_random_extreme(x, y, way == 3, ctx);
    } else {
        result = way == 5 ? make_mixture(out, x, &a) : make_draws(out, x, &a);
    }
    assert_ok(result);
    xo_random_release(x);
    xo_random_release(y);
    plain_free(&a);
    plain_free(&b);
    plain_free(&c);
    return result;
}

static void plain_chance(fmpq_t out, const plain *p, xo_relation relation, const fmpq_t bound) {
    fmpq_zero(out);
    for (size_t i = 0; i < p->count; i++) {
        const int order = fmpq_cmp(p->values + i, bound);
        if (xo_relation_allows(relation, (order > 0) - (order < 0))) {
            fmpq_add(out, out, p->chances + i);
        }
    }
}

static void assert_holds(const xo_number *x, const fmpq_t value, bool exact) {
    ck_assert(number_contains(x, value));
    ck_assert(!exact || xo_number_is_exact(x));
}

static void check_moments(xo_random *x, const plain *p, bool exact) {
    fmpq *work = _fmpq_vec_init(3);
    for (size_t i = 0; i < p->count; i++) {
        fmpq_mul(work + 2, p->values + i, p->chances + i);
        fmpq_add(work, work, work + 2);
        fmpq_addmul(work + 1, work + 2, p->values + i);
    }
    fmpq_submul(work + 1, work, work);
    xo_number *found = xo_numbers_new(1);
    assert_ok(xo_random_mean(found, x, ctx));
    assert_holds(found, work, exact);
    assert_ok(xo_random_variance(found, x, ctx));
    assert_holds(found, work + 1, exact);
    xo_numbers_free(found, 1);
    _fmpq_vec_clear(work, 3);
}

static void check_chances(xo_random *x, const plain *p, bool exact) {
    xo_number *work = xo_numbers_new(4);
    xo_number *bound = work, *found = work + 1, *expected = work + 2, *q = work + 3;
    const fmpq *value = p->values + random_between(0, (slong)p->count - 1);
    fmpq_add(bound->fraction, value, fraction(random_between(-1, 1), 5).fraction);
    for (xo_relation relation = XO_LESS; relation <= XO_GREATER; relation++) {
        plain_chance(expected->fraction, p, relation, bound->fraction);
        assert_ok(xo_random_chance(found, x, relation, bound, ctx));
        assert_holds(found, expected->fraction, exact);
        ck_assert(mag_cmp_2exp_si(arb_radref(found->ball), -ctx->effort.accuracy) < 0);
    }
    /* The value is the quantile from just above the cdf before it up to its own. */
    plain_chance(q->fraction, p, XO_AT_MOST, value);
    for (int half = 0; half < 2; half++) {
        const bool ok = xo_random_quantile(found, x, q, ctx);
        ck_assert(ok ? fmpq_equal(found->fraction, value)
                     : !exact && ctx->failure.status == XO_IMPRECISE);
        plain_chance(expected->fraction, p, XO_EQUAL, value);
        fmpq_submul(q->fraction, expected->fraction, XO_NUMBER_HALF.fraction);
    }
    xo_numbers_free(work, 4);
}

static void check_trees(bool exact) {
    for (int round = 0; round < rounds(600); round++) {
        plain p = plain_new();
        xo_random *x = make(&p, (int)random_between(0, 3));
        check_moments(x, &p, exact);
        for (int i = 0; i < 3; i++) {
            check_chances(x, &p, exact);
        }
        xo_random_release(x);
        plain_free(&p);
    }
}

TEST(exact_answers_are_those_of_enumeration) {
    ctx->effort.exact_work = 1e12;
    check_trees(true);
}

TEST(rounded_tables_hold_the_answers_of_enumeration) {
    ctx->effort = xo_effort_first(4);
    ctx->effort.exact_work = 0;
    check_trees(false);
}

static xo_random *family(xo_family_name name, slong first, slong top, slong bottom) {
    const xo_number parameters[] = {fraction(first, 1), fraction(top, bottom)};
    const bool single = name == XO_GEOMETRIC || name == XO_POISSON;
    return xo_random_family(name, parameters + single, ctx);
}

/* Each of these takes its arguments. */
static xo_random *sum_of(xo_random *x, xo_random *y) {
    xo_random *sum = xo_random_sum(x, y, ctx);
    xo_random_release(x);
    xo_random_release(y);
    return sum;
}

static xo_random *repeated(xo_random *count, xo_random *x) {
    xo_random *sum = xo_random_repeat(count, x, ctx);
    xo_random_release(count);
    xo_random_release(x);
    return sum;
}

static xo_random *exploding(slong faces) {
    xo_random *die = xo_random_die(WHOLE(faces), ctx);
    xo_random *x = xo_random_explode(die, ctx);
    xo_random_release(die);
    return x;
}

static void assert_near(const xo_number *a, const xo_number *b, slong bits) {
    arb_t first, second;
    arb_init(first);
    arb_init(second);
    xo_number_ball(first, a, 400);
    xo_number_ball(second, b, 400);
    ck_assert(arb_overlaps(first, second));
    ck_assert_int_ge(arb_rel_accuracy_bits(first), bits);
    arb_clear(first);
    arb_clear(second);
}

/* Takes both. The first is asked through a table, and the second is a family. */
static void assert_same(xo_random *x, xo_random *y, slong at) {
    xo_number *found = xo_numbers_new(2);
    for (xo_relation relation = XO_LESS; relation <= XO_GREATER; relation++) {
        assert_ok(xo_random_chance(found, x, relation, WHOLE(at), ctx));
        assert_ok(xo_random_chance(found + 1, y, relation, WHOLE(at), ctx));
        assert_near(found, found + 1, 40);
    }
    assert_ok(xo_random_variance(found, x, ctx) && xo_random_variance(found + 1, y, ctx));
    assert_near(found, found + 1, 40);
    for (slong percent = 1; percent < 100; percent += 31) {
        const xo_number q = fraction(percent, 101);
        assert_ok(xo_random_quantile(found, x, &q, ctx) &&
                  xo_random_quantile(found + 1, y, &q, ctx));
        ck_assert(xo_number_identical(found, found + 1));
    }
    xo_numbers_free(found, 2);
    xo_random_release(x);
    xo_random_release(y);
}

TEST(sums_of_families_are_families) {
    assert_same(sum_of(family(XO_POISSON, 0, 7, 2), family(XO_POISSON, 0, 400, 1)),
                family(XO_POISSON, 0, 807, 2), 390);
    assert_same(sum_of(family(XO_BINOMIAL, 3000, 10, 3197), family(XO_BINOMIAL, 50, 10, 3197)),
                family(XO_BINOMIAL, 3050, 10, 3197), 12);
    assert_same(
        sum_of(family(XO_NEGATIVE_BINOMIAL, 3, 1, 9), family(XO_NEGATIVE_BINOMIAL, 1, 1, 9)),
        family(XO_NEGATIVE_BINOMIAL, 4, 1, 9), 50);
    assert_same(repeated(family(XO_POISSON, 0, 30, 1), family(XO_BINOMIAL, 1, 1, 3)),
                family(XO_POISSON, 0, 10, 1), 14);
    assert_same(repeated(xo_random_constant(WHOLE(5000), ctx), family(XO_BINOMIAL, 2, 1, 7)),
                family(XO_BINOMIAL, 10000, 1, 7), 1500);
    const xo_number urn[] = {*WHOLE(600), *WHOLE(250), *WHOLE(400)};
    assert_same(sum_of(xo_random_family(XO_HYPERGEOMETRIC, urn, ctx), family(XO_POISSON, 0, 0, 1)),
                xo_random_family(XO_HYPERGEOMETRIC, urn, ctx), 170);
}

TEST(an_endless_table_is_exact_below_its_cut) {
    xo_number *found = xo_numbers_new(1);
    xo_random *wild = exploding(6), *trait = exploding(8);
    xo_random *best = xo_random_extreme(wild, trait, true, ctx);
    assert_ok(xo_random_chance(found, best, XO_AT_LEAST, WHOLE(4), ctx));
    assert_fraction(found, "13/16"); /* 1 - 3/6 * 3/8 */
    assert_ok(xo_random_chance(found, wild, XO_EQUAL, WHOLE(14), ctx));
    assert_fraction(found, "1/216");
    assert_ok(xo_random_mean(found, wild, ctx));
    assert_fraction(found, "21/5");
    assert_ok(xo_random_variance(found, wild, ctx));
    assert_fraction(found, "266/25"); /* 36 (1/6) / (5/6)^2 + 2 */
    assert_fails(xo_random_quantile(found, wild, &XO_NUMBER_ONE, ctx), XO_INVALID, "no greatest");
    xo_random_release(best);
    xo_random_release(wild);
    xo_random_release(trait);
    xo_numbers_free(found, 1);
}

/* The highest of two waits of chance c has the mean 2 / c - 1 / (2 c - c^2). */
TEST(the_missing_tail_is_counted_in_a_mean) {
    xo_number *found = xo_numbers_new(1);
    for (slong accuracy = -20; accuracy < 60; accuracy += 3) {
        ctx->effort = xo_effort_first(FLINT_MAX(accuracy, 1));
        ctx->effort.accuracy = accuracy;
        const slong odds = random_between(2, 50);
        xo_random *wait = family(XO_GEOMETRIC, 0, 1, odds);
        xo_random *longest = xo_random_keep(WHOLE(1), WHOLE(2), wait, true, ctx);
        assert_ok(xo_random_mean(found, longest, ctx));
        assert_holds(found, fraction(3 * odds * odds - 2 * odds, 2 * odds - 1).fraction, false);
        ck_assert(accuracy < 0 || mag_cmp_2exp_si(arb_radref(found->ball), -accuracy) < 0);
        xo_random_release(longest);
        xo_random_release(wait);
    }
    xo_numbers_free(found, 1);
}

TEST(bad_and_huge_values_are_refused) {
    const xo_number chances[] = {fraction(3, 10), fraction(3, 5)};
    assert_fails(xo_random_outcomes(chances, chances, 2, ctx), XO_INVALID, "0.9");
    assert_fails(exploding(1), XO_INVALID, "for ever");
    assert_fails(repeated(xo_random_constant(&XO_NUMBER_HALF, ctx), exploding(2)), XO_INVALID,
                 "whole");
    xo_random *huge = repeated(xo_random_constant(WHOLE(1000000000000000), ctx), exploding(6));
    assert_fails(xo_random_law(huge, ctx), XO_LIMIT, "4000000 values");
    xo_number *mean = xo_numbers_new(1);
    assert_ok(xo_random_mean(mean, huge, ctx));
    assert_fraction(mean, "4200000000000000");
    xo_numbers_free(mean, 1);
    xo_random_release(huge);
}

typedef struct {
    fmpz_t all, full_houses;
    slong hands;
} hand_count;

static bool count_hand(const size_t *h, const fmpz_t weight, const fmpz_t denominator, void *data) {
    hand_count *count = data;
    ck_assert(fmpz_equal_si(denominator, 2598960));
    fmpz_add(count->all, count->all, weight);
    if (h[0] == h[1] && h[3] == h[4] && (h[2] == h[1] || h[2] == h[3])) {
        fmpz_add(count->full_houses, count->full_houses, weight);
    }
    count->hands++;
    return true;
}

TEST(a_deck_gives_every_hand_once) {
    xo_law deck;
    xo_law_init(&deck);
    for (slong rank = 0; rank < 13; rank++) {
        *XO_PUSH(deck.atoms) = (xo_law_atom){rank, 4};
    }
    fmpz_set_si(deck.denominator, 52);
    hand_count count = {0};
    assert_ok(xo_pool_each(&deck, 5, false, count_hand, &count, ctx));
    ck_assert(fmpz_equal_si(count.all, 2598960) && fmpz_equal_si(count.full_houses, 3744));
    ck_assert_int_eq(count.hands, 6175);
    ck_assert(xo_pool_count(&deck, 5, false) == 6175 && xo_pool_count(&deck, 47, false) == 6175);
    assert_fails(xo_pool_each(&deck, 100, true, count_hand, &count, ctx), XO_LIMIT, "hands");
    xo_law_clear(&deck);
}

/* With G geometric, the first of two draws of 2 - G ruins with chance 1/4, and the second with 1/8.
 */
TEST(the_missing_tail_is_counted_in_a_risk_of_ruin) {
    xo_number *found = xo_numbers_new(1);
    for (slong accuracy = -20; accuracy < 20; accuracy += 3) {
        ctx->effort = xo_effort_first(FLINT_MAX(accuracy, 1));
        ctx->effort.accuracy = accuracy;
        xo_random *wait = family(XO_GEOMETRIC, 0, 1, 2);
        xo_random *gain = xo_random_affine(wait, WHOLE(-1), WHOLE(2), ctx);
        assert_ok(xo_random_ruin(found, WHOLE(2), gain, WHOLE(1), ctx));
        assert_holds(found, fraction(3, 8).fraction, false);
        /* Only G >= 32 loses 30 at once, and a short table has no such value. */
        assert_ok(xo_random_ruin(found, WHOLE(1), gain, WHOLE(30), ctx));
        assert_holds(found, fraction(1, WORD(1) << 31).fraction, false);
        xo_random_release(gain);
        xo_random_release(wait);
    }
    xo_numbers_free(found, 1);
}

/* At p = 1 the norm is the mean, here of 100 steps that earn 3 each. */
TEST(the_norm_of_a_total_is_at_least_its_mean) {
    xo_chain chain;
    start_chain(&chain);
    add_playing_state(&chain);
    add_weighted_arrow(&chain, XO_STOP, 1, 100, 3);
    add_weighted_arrow(&chain, 0, 99, 100, 3);
    xo_random *total = xo_random_total(&chain, 0, 0, 0, ctx);
    assert_ok(total != NULL);
    ck_assert(mag_get_d(xo_random_norm(total)->size) >= 300);
    ck_assert_int_ge(xo_random_norm(total)->degree, 1);
    xo_random_release(total);
    xo_chain_clear(&chain);
}
