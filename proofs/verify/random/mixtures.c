/* Random values that are given case by case: lists of outcomes, and the trees of comprehensions. */
#include "proofs/verify/random/value.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Part i is values[i], or else a draw of randoms[i], with a chance of at least chances[i]. What the
 * chances lack of 1 has its values in `rest`. */
typedef struct {
    vf_number *values, *chances;
    vf_random **randoms;
    size_t count, room;
    vf_span rest;
} mixture;

static void free_mixture(void *data) {
    mixture *m = data;
    if (m) {
        vf_numbers_free(m->values, m->count);
        vf_numbers_free(m->chances, m->count);
        free((void *)m->randoms);
        vf_span_store(&m->rest, VF_EMPTY);
        free(m);
    }
}

/* A part of value 0 and chance 0. */
static size_t add_part(mixture *m) {
    if (m->count == m->room) {
        m->room = 2 * m->room + 2;
        m->values = vf_checked(realloc(m->values, m->room * sizeof *m->values));
        m->chances = vf_checked(realloc(m->chances, m->room * sizeof *m->chances));
        m->randoms =
            (vf_random **)vf_checked(realloc((void *)m->randoms, m->room * sizeof(vf_random *)));
    }
    vf_init(&m->values[m->count]);
    vf_init(&m->chances[m->count]);
    m->randoms[m->count] = NULL;
    return m->count++;
}

/* The numbers come before the random parts. */
static bool mixture_table(vf_table *out, vf_random *x, vf_effort effort) {
    const mixture *m = x->data;
    size_t i = 0;
    while (i < m->count && !m->randoms[i]) {
        i++;
    }
    vf_table part;
    vf_table_init(&part);
    bool ok = vf_table_set(out, m->values, m->chances, i, effort);
    for (; ok && i < m->count; i++) {
        const vf_table *table = vf_random_table(m->randoms[i], effort);
        ok = table && vf_table_set_point(&part, ZERO, &m->chances[i], effort) &&
             vf_table_convolve(&part, &part, table, effort) &&
             vf_table_add(out, out, &part, effort);
    }
    vf_table_miss(out, m->rest);
    vf_table_clear(&part);
    return ok;
}

static bool mixture_moments(vf_moments *out, vf_random *x, vf_effort effort) {
    const mixture *m = x->data;
    vf_number *listed = vf_fresh(), *first = vf_fresh(), *second = vf_fresh();
    for (size_t i = 0, mark = vf_mark(); i < m->count; i++, vf_free_since(mark)) {
        vf_moments part = {&m->values[i], ZERO};
        if (m->randoms[i] && !vf_random_moments(&part, m->randoms[i], effort)) {
            return false;
        }
        num chance = effort.exact ? &m->chances[i] : vf_loosened(&m->chances[i]);
        vf_add(listed, listed, chance);
        vf_add(first, first, MUL(chance, part.mean));
        vf_add(second, second, MUL(chance, ADD(part.variance, MUL(part.mean, part.mean))));
    }
    *out = vf_random_complete(x, first, second, SUB(ONE, listed), m->rest);
    return true;
}

static mixture *begin_mixture(vf_step *step) {
    static const vf_random_kind KIND = {mixture_table, mixture_moments, NULL, free_mixture};
    return vf_random_begin(step, &KIND, 0, 0)->data = vf_allocate(1, sizeof(mixture));
}

/* Moves the numbers to the front. `norm` is the value's, where some cases are not listed. */
static bool end_mixture(const vf_step *step, num norm) {
    vf_random *x = step->data;
    mixture *m = x->data;
    vf_span span = VF_EMPTY;
    vf_span_store(&span, m->rest);
    vf_number *largest = vf_fresh();
    bool attained = !m->rest.least;
    for (size_t i = 0, numbers = 0, mark = vf_mark(); i < m->count; i++, vf_free_since(mark)) {
        const vf_random *part = m->randoms[i];
        if (!vf_is_zero(&m->chances[i])) {
            vf_span_store(&span,
                          vf_span_join(span, part ? part->span : vf_span_point(&m->values[i])));
            vf_max(largest, largest, part ? &part->norm : vf_size_of(&m->values[i]));
            attained = attained && vf_low_sign(&m->chances[i]) > 0 && (!part || part->attained);
        }
        if (!part) {
            vf_swap(&m->values[i], &m->values[numbers]);
            vf_swap(&m->chances[i], &m->chances[numbers]);
            m->randoms[i] = m->randoms[numbers];
            m->randoms[numbers++] = NULL;
        }
    }
    vf_random_describe(x, span, attained, m->rest.least ? norm : largest);
    vf_span_store(&span, VF_EMPTY);
    return true;
}

/* ---- Lists of outcomes ----------------------------------------------------------------------- */

static bool read_values(mixture *m, size_t count) {
    bool ok = vf_require(count > 0, "there is no value");
    while (ok && m->count < count) {
        const size_t i = add_part(m);
        ok = vf_operand(&m->values[i]);
    }
    return ok;
}

static bool check_uniform(vf_step *step) {
    mixture *m = begin_mixture(step);
    if (!read_values(m, strcmp(step->kind, "random_constant") == 0 ? 1 : vf_words_left())) {
        return false;
    }
    for (size_t i = 0; i < m->count; i++) {
        mpq_set_ui(m->chances[i].fraction, 1, m->count);
    }
    return end_mixture(step, NULL);
}

/* Intervals cannot prove a sum of 1, so the last inexact chance is what the others leave. */
static bool end_outcomes(const vf_step *step, mixture *m) {
    vf_number *open = &m->chances[m->count - 1], *left = vf_fresh();
    for (size_t i = 0; i < m->count; i++) {
        open = m->chances[i].exact ? open : &m->chances[i];
    }
    vf_set_si(left, 1);
    bool ok = true;
    for (size_t i = 0, mark = vf_mark(); ok && i < m->count; i++, vf_free_since(mark)) {
        if (&m->chances[i] != open) {
            vf_sub(left, left, &m->chances[i]);
            ok = vf_require_order(ZERO, false, &m->chances[i], "a chance is below 0");
        }
    }
    ok = ok &&
         vf_require(vf_possible_orders(left, open) & VF_EQUAL, "the chances do not add up to 1") &&
         vf_require_order(ZERO, false, left, "a chance is below 0");
    vf_set(open, left);
    return ok && end_mixture(step, NULL);
}

static bool check_outcomes(vf_step *step) {
    mixture *m = begin_mixture(step);
    bool ok = read_values(m, vf_words_left() / 2);
    for (size_t i = 0; ok && i < m->count; i++) {
        ok = vf_operand(&m->chances[i]);
    }
    return ok && end_outcomes(step, m);
}

static bool check_indicator(vf_step *step) {
    mixture *m = begin_mixture(step);
    const size_t yes = add_part(m), no = add_part(m);
    vf_set_si(&m->values[yes], 1);
    if (!vf_operand(&m->chances[yes])) {
        return false;
    }
    vf_sub(&m->chances[no], ONE, &m->chances[yes]);
    return end_outcomes(step, m);
}

/* ---- Trees of cases -------------------------------------------------------------------------- */

enum { MOST_DEPTH = 10000, MOST_DEGREE = 1 << 20, GUARD_BITS = 64 };

/* The part that a word of the tree stands for. */
typedef struct {
    const char *word;
    size_t part;
} named_part;

typedef struct {
    mixture *parts;
    void *leaves; /* for tsearch */
    vf_number *ruled_out;
    vf_effort effort;
    int depth;
} tree;

/* The values that may be drawn. Each has a chance, or without replacement a number of items. */
typedef struct {
    vf_number *weights;
    size_t count;
    bool replaces;
} source;

static int by_word(const void *a, const void *b) {
    return strcmp(((const named_part *)a)->word, ((const named_part *)b)->word);
}

static bool read_leaf(tree *t, num chance) {
    const named_part key = {vf_word(), t->parts->count};
    if (!key.word) {
        return false;
    }
    named_part *const *known = (named_part *const *)tfind(&key, &t->leaves, by_word);
    const size_t part = known ? (*known)->part : add_part(t->parts);
    vf_add(&t->parts->chances[part], &t->parts->chances[part], chance);
    if (known) {
        return true;
    }
    vf_checked(tsearch(memcpy(vf_allocate(1, sizeof key), &key, sizeof key), &t->leaves, by_word));
    vf_current.next--;
    if (*key.word == '$' && vf_random_of(vf_step_named(key.word))) {
        return (t->parts->randoms[part] = vf_random_reference()) != NULL;
    }
    return vf_operand(&t->parts->values[part]);
}

static bool read_tree(tree *t, num chance);

/* Reads a tree for each way to add `left` draws of the values from `first` on, in lexicographic
 * order. The chance so far has a factor for each draw, and `left` more are to come. Taking a value
 * c times has the factor p^c / c!, or without replacement binomial(items, c). */
static bool read_pools(tree *t, const source *s, size_t first, long left, num chance) {
    if (left == 0) {
        return read_tree(t, chance);
    }
    bool ok = ++t->depth <= MOST_DEPTH || vf_fail(VF_UNCHECKED, "its cases nest past the limit");
    vf_number *later = vf_fresh(); /* the items after value i, without replacement */
    for (size_t i = first; !s->replaces && i < s->count; i++) {
        vf_add(later, later, &s->weights[i]);
    }
    for (size_t i = first, mark = vf_mark(); ok && i < s->count; i++, vf_free_since(mark)) {
        num weight = &s->weights[i];
        long most = left, least = i + 1 == s->count ? left : 1;
        if (!s->replaces) {
            vf_sub(later, later, weight);
            most = mpz_get_si(mpq_numref(MIN(weight, vf_integer(left))->fraction));
            least = mpz_get_si(mpq_numref(MAX(SUB(vf_integer(left), later), ONE)->fraction));
        }
        ok = vf_table_afford((double)most - 1, (double)most);
        if (!ok || least > most) {
            continue;
        }
        num *factors = (num *)vf_allocate((size_t)most + 1, sizeof(num));
        factors[0] = chance;
        for (long c = 1; c <= most; c++) {
            num factor = MUL(factors[c - 1], s->replaces ? weight : SUB(weight, vf_integer(c - 1)));
            factors[c] = c == 1 ? factor : DIV(factor, vf_integer(c));
        }
        for (long c = most; ok && c >= least; c--) {
            ok = read_pools(t, s, i + 1, left - c, factors[c]);
        }
        free((void *)factors);
    }
    t->depth--;
    return ok;
}

static int by_atom(const void *value, const void *atom) {
    return mpq_cmp(((num)value)->fraction, ((const vf_atom *)atom)->value);
}

/* Reads "$x [ values ]", and gives each value the lower bound on its chance. */
static bool read_roll(source *s, const tree *t) {
    vf_random *x = vf_random_reference();
    const vf_table *table = x ? vf_random_table(x, t->effort) : NULL;
    bool ok = table && vf_operands(&s->weights, &s->count);
    for (size_t i = 0; ok && i < s->count; i++) {
        ok = vf_require(s->weights[i].exact &&
                            (i == 0 || vf_below(&s->weights[i - 1], &s->weights[i])),
                        "the values of a source are not rising fractions");
    }
    for (size_t i = 0, mark = vf_mark(); ok && i < s->count; i++, vf_free_since(mark)) {
        const vf_atom *atom = table->count == 0 ? NULL
                                                : bsearch(&s->weights[i], table->atoms,
                                                          table->count, sizeof *atom, by_atom);
        num chance = atom ? vf_ratio(atom->weight, table->denominator) : ZERO;
        vf_set(&s->weights[i], t->effort.exact ? chance : vf_loosened(chance));
    }
    return ok;
}

/* Reads "[ values ] [ items ]", and adds up the items. The values are only for the reader. */
static bool read_deck(source *s, vf_number *items) {
    vf_number *values = NULL;
    size_t count = 0;
    bool ok = vf_operands(&values, &count) && vf_operands(&s->weights, &s->count) &&
              vf_require(count == s->count, "the values and their items differ in number");
    for (size_t i = 0; ok && i < count; i++) {
        ok = vf_require(vf_is_whole(&s->weights[i]) && vf_low_sign(&s->weights[i]) > 0,
                        "a number of items is not whole and positive");
        vf_add(items, items, &s->weights[i]);
    }
    vf_numbers_free(values, count);
    return ok;
}

/* The factors of a pool are multiplied by n!, or without replacement by 1 / binomial(items, n). */
static bool read_tree(tree *t, num chance) {
    if (vf_accept("_")) {
        vf_add(t->ruled_out, t->ruled_out, chance);
        return true;
    }
    if (!vf_accept("(")) {
        return read_leaf(t, chance);
    }
    source s = {.replaces = vf_accept("roll")};
    const size_t mark = vf_mark();
    vf_number *items = vf_fresh(), *ways = vf_fresh();
    long n = 0;
    bool ok = ++t->depth <= MOST_DEPTH || vf_fail(VF_UNCHECKED, "its cases nest past the limit");
    ok = ok && (s.replaces || vf_expect("draw")) && vf_whole(&n, 0, LONG_MAX) &&
         vf_table_afford((double)n, (double)n) &&
         (s.replaces ? read_roll(&s, t)
                     : read_deck(&s, items) &&
                           vf_require(vf_at_most(vf_integer(n), items), "there are too few items"));
    if (ok && s.replaces) {
        mpz_fac_ui(mpq_numref(ways->fraction), (unsigned long)n);
    } else if (ok) {
        mpz_bin_ui(mpq_numref(ways->fraction), mpq_numref(items->fraction), (unsigned long)n);
        mpq_inv(ways->fraction, ways->fraction);
    }
    ok = ok && read_pools(t, &s, 0, n, MUL(chance, ways)) && vf_expect(")");
    t->depth--;
    vf_numbers_free(s.weights, s.count);
    vf_free_since(mark);
    return ok;
}

/* Reads what is stated of the cases that are not listed, and gives the bound on the fourth norm. */
static num read_rest(mixture *m) {
    if (vf_accept("indicator")) {
        vf_span_store(&m->rest, vf_span_wholes(ZERO, ONE));
        return ONE;
    }
    vf_span_store(&m->rest, vf_span_all());
    if (vf_accept("_")) {
        return vf_infinity();
    }
    vf_number *size = vf_fresh();
    long degree = 0;
    if (!vf_expect("norm") || !vf_fraction(size->fraction) || !vf_whole(&degree, 0, MOST_DEGREE) ||
        !vf_require(vf_low_sign(size) >= 0, "a norm is below 0")) {
        return NULL;
    }
    return MUL(size, POW(vf_integer(4), vf_integer(degree)));
}

/* The chance of being kept is at least that of the parts, and at most 1 less that of the cases that
 * are ruled out. Conditioning on a chance c raises the fourth norm by c^(-1/4) <= 1 / c at most. */
static bool check_cases(vf_step *step) {
    mixture *m = begin_mixture(step);
    tree t = {.parts = m, .effort = {GUARD_BITS, vf_accept("all")}};
    long bits = 0;
    if (!t.effort.exact) {
        if (!vf_whole(&bits, 0, vf_most_accuracy())) {
            return false;
        }
        t.effort.bits = vf_random_effort(step).bits + bits;
        mpfr_set_default_prec(t.effort.bits);
    }
    num norm = t.effort.exact ? ZERO : read_rest(m);
    t.ruled_out = vf_fresh();
    bool ok = norm && read_tree(&t, ONE);
    while (t.leaves) {
        named_part *root = *(named_part **)t.leaves;
        tdelete(root, &t.leaves, by_word);
        free(root);
    }
    vf_number *kept = vf_fresh();
    num allowed = SUB(ONE, t.ruled_out);
    for (size_t i = 0; ok && i < m->count; i++) {
        vf_add(kept, kept, &m->chances[i]);
        vf_div(&m->chances[i], &m->chances[i], allowed);
    }
    return ok && vf_require(!t.effort.exact || vf_same(kept, allowed), "a case is left out") &&
           vf_require_order(ZERO, true, kept, "no case is kept") &&
           end_mixture(step, DIV(norm, kept));
}

const vf_rule vf_random_mixture_rules[] = {
    {"random_constant", VF_DATA, check_uniform},  {"random_uniform", VF_DATA, check_uniform},
    {"random_outcomes", VF_DATA, check_outcomes}, {"random_indicator", VF_DATA, check_indicator},
    {"random_cases", VF_DATA, check_cases},       {0},
};
