#include "proofs/verify/random/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Limits ---------------------------------------------------------------------------------- */

enum {
    MOST_WORDS = 1 << 26, /* in one table or product */
    MOST_WORK = 1 << 29,  /* words written in one step */
    ATOM_WORDS = 16,      /* beside its digits */
    PRODUCT_WORK = 6,     /* for each word of a long product */
    SORTED_AT_LEAST = 1 << 12,
    POOL_NUMBERS = 32, /* for each kept draw */
    WIDE = 1 << 14,    /* atoms */
};

static double work;

void vf_table_reset_work(void) {
    work = 0;
}

static bool fits(double words) {
    return words <= vf_limit(MOST_WORDS) ||
           vf_fail(VF_UNCHECKED, "a table is past the limit of size");
}

static bool spend(double words) {
    work += words;
    return work <= vf_limit(MOST_WORK) ||
           vf_fail(VF_UNCHECKED, "its tables are past the limit of work");
}

static double words_for(double count, double bits) {
    return count * (ATOM_WORDS + bits / GMP_NUMB_BITS);
}

bool vf_table_fits(double count, double bits) {
    return fits(words_for(count, bits));
}

bool vf_table_afford(double count, double bits) {
    return vf_table_fits(count, bits) && spend(words_for(count, bits));
}

/* About the bits of one atom. */
static double length(const vf_table *t) {
    const size_t limbs = t->count == 0 ? 0
                                       : vf_fraction_limbs(t->atoms[0].value) +
                                             vf_fraction_limbs(t->atoms[t->count - 1].value);
    return (double)(limbs + mpz_size(t->denominator)) * GMP_NUMB_BITS;
}

/* ---- Building -------------------------------------------------------------------------------- */

void vf_table_init(vf_table *table) {
    *table = (vf_table){0};
    mpz_init_set_ui(table->denominator, 1);
}

static void clear_atom(vf_atom *atom) {
    mpq_clear(atom->value);
    mpz_clear(atom->weight);
}

void vf_table_clear(vf_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        clear_atom(&table->atoms[i]);
    }
    free(table->atoms);
    mpz_clear(table->denominator);
    vf_span_store(&table->missing, VF_EMPTY);
}

void vf_table_swap(vf_table *a, vf_table *b) {
    const vf_table kept = *a;
    *a = *b;
    *b = kept;
}

void vf_table_miss(vf_table *table, vf_span values) {
    vf_span_store(&table->missing, vf_span_join(table->missing, values));
}

/* A new atom of weight 0, whose place in the order is left to `tidy`. */
static vf_atom *append(vf_table *t) {
    if (t->count == t->room) {
        t->room = 2 * t->room + 1;
        t->atoms = vf_checked(realloc(t->atoms, t->room * sizeof *t->atoms));
    }
    vf_atom *atom = &t->atoms[t->count++];
    mpq_init(atom->value);
    mpz_init(atom->weight);
    return atom;
}

static int by_value(const void *a, const void *b) {
    return mpq_cmp(((const vf_atom *)a)->value, ((const vf_atom *)b)->value);
}

/* Sorts the atoms, adds up those of one value, and drops those of no weight. */
static void tidy(vf_table *t) {
    size_t rising = 1;
    while (rising < t->count && by_value(&t->atoms[rising - 1], &t->atoms[rising]) <= 0) {
        rising++;
    }
    if (rising < t->count) {
        qsort(t->atoms, t->count, sizeof *t->atoms, by_value);
    }
    size_t kept = 0;
    for (size_t i = 0; i < t->count; i++) {
        vf_atom *atom = &t->atoms[i];
        if (kept > 0 && mpq_equal(t->atoms[kept - 1].value, atom->value)) {
            mpz_add(t->atoms[kept - 1].weight, t->atoms[kept - 1].weight, atom->weight);
            clear_atom(atom);
        } else if (mpz_sgn(atom->weight) == 0) {
            clear_atom(atom);
        } else {
            t->atoms[kept++] = *atom;
        }
    }
    t->count = kept;
}

/* For a tidy table. */
static vf_span atom_span(const vf_table *t) {
    if (t->count == 0) {
        return VF_EMPTY;
    }
    vf_number *step = vf_fresh(), *gap = vf_fresh();
    for (size_t i = 1; i < t->count; i++) {
        mpq_sub(gap->fraction, t->atoms[i].value, t->atoms[i - 1].value);
        vf_common_step(step->fraction, step->fraction, gap->fraction);
    }
    num least = vf_rational(t->atoms[0].value);
    return (vf_span){least, vf_rational(t->atoms[t->count - 1].value), least, step, NULL};
}

static bool is_long(const mpz_t denominator, vf_effort effort) {
    return !effort.exact && (long)mpz_sizeinbase(denominator, 2) > effort.bits + 1;
}

/* Tidies and rounds a new table, and moves it to `out`. */
static bool finish(vf_table *out, vf_table *t, bool ok, vf_effort effort) {
    tidy(t);
    if (ok && is_long(t->denominator, effort)) {
        vf_table_miss(t, atom_span(t));
        for (size_t i = 0; i < t->count; i++) {
            mpz_mul_2exp(t->atoms[i].weight, t->atoms[i].weight, (mp_bitcnt_t)effort.bits);
            mpz_fdiv_q(t->atoms[i].weight, t->atoms[i].weight, t->denominator);
        }
        mpz_ui_pow_ui(t->denominator, 2, (unsigned long)effort.bits);
        tidy(t);
    }
    vf_table_swap(out, t);
    vf_table_clear(t);
    return ok;
}

static const vf_effort UNROUNDED = {.exact = true};

/* The lower bound of a chance, as a fraction from 0. */
static mpq_srcptr lower_bound(mpq_t room, num chance, long bits) {
    if (vf_low_sign(chance) <= 0 || (!chance->exact && mpfr_get_exp(chance->low) < -bits)) {
        mpq_set_ui(room, 0, 1);
    } else if (chance->exact) {
        return chance->fraction;
    } else {
        mpfr_get_q(room, chance->low);
    }
    return room;
}

bool vf_table_set(vf_table *out, const vf_number *values, const vf_number *chances, size_t count,
                  vf_effort effort) {
    vf_table t;
    vf_table_init(&t);
    bool ok = true, rounded = false;
    for (size_t i = 0; ok && i < count; i++) {
        rounded = rounded || !chances[i].exact || is_long(t.denominator, effort);
        if (!rounded) {
            mpz_lcm(t.denominator, t.denominator, mpq_denref(chances[i].fraction));
        }
        ok = (values[i].exact || vf_fail(VF_UNCHECKED, "a value is not known exactly")) &&
             vf_table_fits((double)count, length(&t));
    }
    if (rounded) {
        mpz_ui_pow_ui(t.denominator, 2, (unsigned long)effort.bits);
    }
    ok = ok && vf_table_afford((double)count, length(&t));
    mpq_ptr room = vf_fresh()->fraction;
    for (size_t i = 0; ok && i < count; i++) {
        vf_atom *atom = append(&t);
        mpq_set(atom->value, values[i].fraction);
        mpq_srcptr chance = lower_bound(room, &chances[i], effort.bits);
        mpz_mul(atom->weight, mpq_numref(chance), t.denominator);
        mpz_fdiv_q(atom->weight, atom->weight, mpq_denref(chance));
    }
    if (ok && rounded && count > 0) {
        qsort(t.atoms, t.count, sizeof *t.atoms, by_value);
        vf_table_miss(&t, atom_span(&t));
    }
    return finish(out, &t, ok, effort);
}

bool vf_table_set_point(vf_table *out, num value, num chance, vf_effort effort) {
    return vf_table_set(out, value, chance, 1, effort);
}

/* Appends those atoms, brought to the denominator of `out`. */
static bool append_all(vf_table *out, const vf_table *t, size_t first, size_t end) {
    mpz_ptr factor = mpq_numref(vf_fresh()->fraction);
    mpz_divexact(factor, out->denominator, t->denominator);
    const bool ok = vf_table_afford((double)(end - first), fmax(length(out), length(t)));
    for (size_t i = first; ok && i < end; i++) {
        vf_atom *atom = append(out);
        mpq_set(atom->value, t->atoms[i].value);
        mpz_mul(atom->weight, t->atoms[i].weight, factor);
    }
    return ok;
}

bool vf_table_slice(vf_table *out, const vf_table *table, size_t first, size_t end) {
    vf_table t;
    vf_table_init(&t);
    mpz_set(t.denominator, table->denominator);
    return finish(out, &t, append_all(&t, table, first, end), UNROUNDED);
}

bool vf_table_add(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort) {
    vf_table t;
    vf_table_init(&t);
    mpz_lcm(t.denominator, a->denominator, b->denominator);
    vf_table_miss(&t, vf_span_join(a->missing, b->missing));
    const bool ok = append_all(&t, a, 0, a->count) && append_all(&t, b, 0, b->count);
    return finish(out, &t, ok, effort);
}

bool vf_table_affine(vf_table *out, const vf_table *x, num scale, num shift) {
    vf_table t;
    vf_table_init(&t);
    mpz_set(t.denominator, x->denominator);
    vf_table_miss(&t,
                  vf_span_add(vf_span_mul(x->missing, vf_span_point(scale)), vf_span_point(shift)));
    const bool ok =
        ((scale->exact && shift->exact) || vf_fail(VF_UNCHECKED, "a value is not known exactly")) &&
        vf_table_afford((double)x->count, (double)(vf_bits(scale) + vf_bits(shift))) &&
        append_all(&t, x, 0, x->count);
    for (size_t i = 0; i < t.count; i++) {
        mpq_mul(t.atoms[i].value, t.atoms[i].value, scale->fraction);
        mpq_add(t.atoms[i].value, t.atoms[i].value, shift->fraction);
    }
    return finish(out, &t, ok, UNROUNDED);
}

/* ---- Pairs of independent values ------------------------------------------------------------- */

/* Starts the table of an operation, given the spans of the atoms of a and b. A pair is missing when
 * either of its values is. */
static void begin_pairs(vf_table *t, const vf_table *a, vf_span of_a, const vf_table *b,
                        vf_span of_b, vf_span (*operation)(vf_span, vf_span)) {
    vf_table_init(t);
    mpz_mul(t->denominator, a->denominator, b->denominator);
    vf_table_miss(t, vf_span_join(operation(a->missing, vf_span_join(of_b, b->missing)),
                                  operation(of_a, b->missing)));
}

static bool each_pair(vf_table *t, const vf_table *a, const vf_table *b,
                      void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr)) {
    const double bits = length(a) + length(b);
    bool ok = spend(words_for((double)a->count * (double)b->count, bits));
    for (size_t i = 0, sorted = SORTED_AT_LEAST; ok && i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            vf_atom *atom = append(t);
            operation(atom->value, a->atoms[i].value, b->atoms[j].value);
            mpz_mul(atom->weight, a->atoms[i].weight, b->atoms[j].weight);
        }
        if (t->count > 2 * sorted) {
            tidy(t);
            sorted = t->count + SORTED_AT_LEAST;
            ok = vf_table_fits((double)t->count, bits);
        }
    }
    return ok;
}

static void total_weight(mpz_t out, const vf_table *t) {
    for (size_t i = 0; i < t->count; i++) {
        mpz_add(out, out, t->atoms[i].weight);
    }
}

/* The table as one number, with the weight of its least value plus k steps from word k * width. */
static void pack(mpz_t out, const vf_table *t, const mpq_t step, size_t width) {
    mpq_ptr place = vf_fresh()->fraction;
    mp_limb_t *words = NULL;
    size_t size = 0;
    for (size_t i = t->count; i-- > 0;) {
        mpq_sub(place, t->atoms[i].value, t->atoms[0].value);
        mpq_div(place, place, step);
        const size_t at = mpz_get_ui(mpq_numref(place)) * width;
        if (!words) {
            size = at + width;
            words = memset(mpz_limbs_write(out, (mp_size_t)size), 0, size * sizeof *words);
        }
        memcpy(words + at, mpz_limbs_read(t->atoms[i].weight),
               mpz_size(t->atoms[i].weight) * sizeof *words);
    }
    mpz_limbs_finish(out, (mp_size_t)size);
}

/* Kronecker's substitution: a product of polynomials is one of whole numbers, if no coefficient
 * overflows its words. None is more than the product of the total weights. */
static bool multiply(vf_table *t, const vf_table *a, const vf_table *b, vf_span sums,
                     double slots) {
    mpz_t x, y, view;
    mpz_inits(x, y, NULL);
    total_weight(x, a);
    total_weight(y, b);
    mpz_mul(x, x, y);
    const size_t width = mpz_size(x);
    const bool ok = vf_table_afford(slots, length(a) + length(b)) &&
                    spend(slots * (double)width * PRODUCT_WORK);
    if (ok) {
        pack(x, a, sums.step->fraction, width);
        pack(y, b, sums.step->fraction, width);
        mpz_mul(x, x, a == b ? x : y);
        mpq_ptr value = vf_fresh()->fraction;
        mpq_set(value, sums.least->fraction);
        for (size_t at = 0, size = mpz_size(x); at < size; at += width) {
            mpz_roinit_n(view, mpz_limbs_read(x) + at,
                         (mp_size_t)(size - at < width ? size - at : width));
            if (mpz_sgn(view) != 0) {
                vf_atom *atom = append(t);
                mpq_set(atom->value, value);
                mpz_set(atom->weight, view);
            }
            mpq_add(value, value, sums.step->fraction);
        }
    }
    mpz_clears(x, y, NULL);
    return ok;
}

bool vf_table_convolve(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort) {
    const size_t mark = vf_mark();
    const vf_span of_a = atom_span(a), of_b = atom_span(b), sums = vf_span_add(of_a, of_b);
    const double pairs = (double)a->count * (double)b->count;
    vf_table t;
    begin_pairs(&t, a, of_a, b, of_b, vf_span_add);
    num steps = pairs > 1 ? DIV(SUB(sums.greatest, sums.least), sums.step) : NULL;
    bool ok = steps && vf_below(steps, vf_integer((long)pairs))
                  ? multiply(&t, a, b, sums, mpq_get_d(steps->fraction) + 1)
                  : each_pair(&t, a, b, mpq_add);
    ok = finish(out, &t, ok, effort);
    vf_free_since(mark);
    return ok;
}

bool vf_table_product(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort) {
    vf_table t;
    begin_pairs(&t, a, atom_span(a), b, atom_span(b), vf_span_mul);
    return finish(out, &t, each_pair(&t, a, b, mpq_mul), effort);
}

/* Each atom in rising order is the greater one beside all the other table's that came before it. */
bool vf_table_max(vf_table *out, const vf_table *a, const vf_table *b, vf_effort effort) {
    vf_table t;
    begin_pairs(&t, a, atom_span(a), b, atom_span(b), vf_span_max);
    const bool ok = vf_table_afford((double)(a->count + b->count), length(a) + length(b));
    mpz_t before[2];
    mpz_inits(before[0], before[1], NULL);
    for (size_t i = 0, j = 0; ok && (i < a->count || j < b->count);) {
        const bool second =
            i == a->count || (j < b->count && by_value(&b->atoms[j], &a->atoms[i]) < 0);
        const vf_atom *next = second ? &b->atoms[j++] : &a->atoms[i++];
        vf_atom *atom = append(&t);
        mpq_set(atom->value, next->value);
        mpz_mul(atom->weight, next->weight, before[!second]);
        mpz_add(before[second], before[second], next->weight);
    }
    mpz_clears(before[0], before[1], NULL);
    return finish(out, &t, ok, effort);
}

/* A wide table grows by about sqrt(2) with each squaring, or by 4 in fractions, so one that will
 * not fit is refused early. */
bool vf_table_power(vf_table *out, const vf_table *x, const mpz_t n, vf_effort effort) {
    vf_table t;
    vf_table_init(&t);
    bool ok = vf_table_set_point(&t, ZERO, ONE, effort);
    for (size_t bit = mpz_sizeinbase(n, 2); ok && bit-- > 0;) {
        const double growth = pow(effort.exact ? 4 : sqrt(2), (double)bit + 1);
        const double words = words_for((double)t.count, length(&t));
        ok = (words < words_for(WIDE, 0) || fits(words * growth)) &&
             vf_table_afford(1, 2 * length(&t)) && vf_table_convolve(&t, &t, &t, effort) &&
             (!mpz_tstbit(n, bit) || vf_table_convolve(&t, &t, x, effort));
    }
    return finish(out, &t, ok, effort);
}

/* ---- The highest of several ------------------------------------------------------------------ */

/* Adds the pools whose k-th highest draw is the atom v, of weight w, where the lower atoms weigh b.
 * With r = k - j, j draws are higher, in binomial(n, j) ways, and at least r of the other n - j are
 * v while the rest are lower. That has the weight
 *
 *     T(r) = (w + b) T(r - 1) - b binomial(n - k + r - 1, r - 1) w^(r - 1) b^(n - k),
 *
 * from T(0) = (w + b)^(n - k). The powers of the higher atoms' table are taken by Horner's rule. */
static bool add_pools(vf_table *out, const vf_table *x, size_t v, num b, long k, num n,
                      vf_effort effort) {
    vf_table higher, pools, point;
    vf_table_init(&higher);
    vf_table_init(&pools);
    vf_table_init(&point);
    num w = vf_ratio(x->atoms[v].weight, x->denominator), spare = SUB(n, vf_integer(k));
    w = effort.exact ? w : vf_loosened(w);
    b = effort.exact ? b : vf_loosened(b);
    num weight = POW(ADD(w, b), spare), excess = MUL(b, POW(b, spare)), ways = ONE;
    for (long j = 1; j < k; j++) {
        ways = DIV(MUL(ways, SUB(n, vf_integer(j - 1))), vf_integer(j));
    }
    bool ok = k == 1 || vf_table_slice(&higher, x, v + 1, x->count);
    for (long r = 1; ok && r <= k; r++) {
        weight = SUB(MUL(ADD(w, b), weight), excess);
        ok = vf_table_convolve(&pools, &pools, &higher, effort) &&
             vf_table_set_point(&point, MUL(vf_integer(r), vf_rational(x->atoms[v].value)),
                                MUL(ways, weight), effort) &&
             vf_table_add(&pools, &pools, &point, effort);
        excess = MUL(MUL(excess, w), DIV(ADD(spare, vf_integer(r)), vf_integer(r)));
        ways = DIV(MUL(ways, vf_integer(k - r)), ADD(spare, vf_integer(r + 1)));
    }
    ok = ok && vf_table_add(out, out, &pools, effort);
    vf_table_clear(&higher);
    vf_table_clear(&pools);
    vf_table_clear(&point);
    return ok;
}

/* If a draw is missing, the highest one is no lower, and the others may be anything. */
bool vf_table_highest(vf_table *out, const vf_table *x, long k, num n, vf_effort effort) {
    vf_table t;
    vf_table_init(&t);
    const vf_span all = vf_span_join(atom_span(x), x->missing);
    vf_table_miss(&t, vf_span_add(vf_span_max(x->missing, all),
                                  vf_span_repeat(vf_span_point(vf_integer(k - 1)), all)));
    const double bits = effort.exact
                            ? mpq_get_d(n->fraction) * (double)mpz_sizeinbase(x->denominator, 2)
                            : (double)(effort.bits + k * (long)vf_bits(n));
    bool ok = vf_table_afford((double)k * (double)x->count, bits) &&
              vf_table_fits((double)k * POOL_NUMBERS, bits);
    mpz_ptr lower = mpq_numref(vf_fresh()->fraction);
    for (size_t v = 0; ok && v < x->count; v++) {
        const size_t mark = vf_mark();
        ok = add_pools(&t, x, v, vf_ratio(lower, x->denominator), k, n, effort);
        mpz_add(lower, lower, x->atoms[v].weight);
        vf_free_since(mark);
    }
    return finish(out, &t, ok, effort);
}

num vf_table_share(const vf_table *table, unsigned relation, num bound) {
    vf_number *value = vf_fresh();
    mpz_ptr weight = mpq_numref(vf_fresh()->fraction);
    for (size_t i = 0; i < table->count; i++) {
        vf_set_q(value, table->atoms[i].value);
        if ((vf_possible_orders(value, bound) & ~relation) == 0) {
            mpz_add(weight, weight, table->atoms[i].weight);
        }
    }
    return vf_ratio(weight, table->denominator);
}
