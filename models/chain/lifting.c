/* Digits to a prime base are found one at a time, until the fractions that they suggest satisfy the
 * equations. So the work follows the length of the answer, which is often far below any bound. */
#include "models/chain/lifting.h"

#include <assert.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/nmod_vec.h>
#include <math.h>

/* ---- Residues as a ring for the elimination ---- */

/* The ring's data is an nmod_t, whose prime is just above 2^PRIME_BITS. */
enum { PRIME_BITS = FLINT_BITS - 2, PRODUCTS_PER_OPERATION = 32 };

static void *new_residues(void *data, size_t count) {
    (void)data;
    return XO_NEW(ulong, count);
}

static void release_residues(void *data, void *elements, size_t count) {
    (void)data;
    (void)count;
    xo_free(elements);
}

static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    const nmod_t prime = *(const nmod_t *)data;
    const ulong times = *(const ulong *)factor;
    const ulong quotient = n_mulmod_precomp_shoup(times, prime.n);
    const ulong *terms = part.elements;
    ulong *sums = row.elements;
    for (size_t i = 0; i < part.count; i++) {
        ulong *sum = &sums[row.entry_of[part.columns[i]]];
        *sum = _nmod_add(*sum, n_mulmod_shoup(times, terms[i], quotient, prime.n), prime);
    }
    return part.count < PRODUCTS_PER_OPERATION || xo_work(ctx, part.count / PRODUCTS_PER_OPERATION);
}

/* Imprecise if the prime divides the pivot. */
static bool divide_by_sum(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    const nmod_t prime = *(const nmod_t *)data;
    ulong *row = diagonal;
    ulong pivot = 0;
    for (uint32_t i = 1; i <= later; i++) {
        pivot = _nmod_add(pivot, row[i], prime);
    }
    if (pivot == 0) {
        return xo_imprecise(ctx, XO_ROUNDED, "the prime divides a pivot");
    }
    row[0] = n_invmod(pivot, prime.n);
    _nmod_vec_scalar_mul_nmod(row + 1, row + 1, later, row[0], prime);
    return xo_work(ctx, 1);
}

/* Fewer than 2^32 products below 2^126 fit in three words, and are reduced once. The work is
 * counted for each digit, by lift. */
static bool add_products(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx) {
    (void)ctx;
    const ulong *terms = part.elements;
    const ulong *values = x;
    xo_uint128 low = *(ulong *)sum;
    ulong top = 0;
    for (size_t i = 0; i < part.count; i++) {
        const xo_uint128 product = (xo_uint128)terms[i] * values[part.columns[i]];
        low += product;
        top += low < product;
    }
    const nmod_t *prime = data;
    *(ulong *)sum =
        n_lll_mod_preinv(top, (ulong)(low >> FLINT_BITS), (ulong)low, prime->n, prime->ninv);
    return true;
}

static void multiply(void *data, void *x, const void *y) {
    *(ulong *)x = nmod_mul(*(ulong *)x, *(const ulong *)y, *(const nmod_t *)data);
}

static void set_one(void *data, void *x) {
    (void)data;
    *(ulong *)x = 1;
}

static const xo_ring RESIDUES = {sizeof(ulong), new_residues, release_residues, add_multiple,
                                 divide_by_sum, add_products, multiply,         set_one};

/* ---- What lifting costs ---- */

enum {
    SPARSE_PRODUCTS = 24, /* for each state */
    RESIDUE_WORK = 2,     /* of a product in the elimination */
    ENTRY_WORK = 12,      /* for each digit */
    ROW_WORK = 100,
    TRY_EVERY = 4, /* the digits grow by one part in this many between tries */
};

bool xo_pattern_fills_in(const xo_pattern *pattern) {
    return pattern->products > (uint64_t)SPARSE_PRODUCTS * pattern->size;
}

/* With whole entries, a row's diagonal is at most its common denominator, and the determinant of
 * such a matrix at most the product of its diagonal. */
static double determinant_bits(const xo_graph *graph, uint32_t component) {
    const xo_id_range places = xo_graph_places(graph, component);
    double bits = 0;
    fmpz_t common;
    fmpz_init(common);
    for (uint32_t place = places.first; place < places.end; place++) {
        const xo_id_range arrows = xo_graph_arrows(graph, place);
        fmpz_one(common);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
            fmpz_lcm(common, common, fmpq_denref(xo_chain_number(graph->chain, chance)->fraction));
        }
        bits += fmpz_dlog(common) / log(2);
    }
    fmpz_clear(common);
    return bits;
}

static double digit_work(const xo_pattern *pattern, double bits) {
    return (double)ENTRY_WORK * pattern->first[pattern->size] +
           pattern->size * (ROW_WORK + 2 * bits / FLINT_BITS);
}

static double reduction_work(const xo_pattern *pattern, double bits) {
    return pattern->size * xo_gcd_work(bits / 2);
}

xo_exact_cost xo_lifting_cost(const xo_graph *graph, uint32_t component,
                              const xo_pattern *pattern) {
    const double bits = 2 * determinant_bits(graph, component);
    const double least = RESIDUE_WORK * (double)pattern->products + digit_work(pattern, 0);
    const double most =
        least + bits / FLINT_BITS * digit_work(pattern, bits / 2) + reduction_work(pattern, bits);
    const double elimination = (double)pattern->products * xo_gcd_work(bits / 4);
    return most < elimination ? (xo_exact_cost){0, least, true}
                              : (xo_exact_cost){bits, elimination, false};
}

/* Elimination in fractions takes an operation for each arrow and each row, and two for each entry
 * off the diagonal. Lifting takes the factors, a digit and a reduction. */
xo_exact_room xo_room_for_fractions(const xo_graph *graph, uint32_t component, double work) {
    const xo_id_range places = xo_graph_places(graph, component);
    const uint32_t size = places.end - places.first;
    uint32_t *seen = XO_NEW(uint32_t, size + 1); /* the last row with each column, from 1 */
    double moves = 0;
    double entries = size;
    bool rational = true;
    for (uint32_t row = 0; rational && row < size; row++) {
        const xo_id_range arrows = xo_graph_arrows(graph, places.first + row);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t column = xo_graph_column(graph, component, arrow);
            if (column != row) {
                const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
                rational &= xo_number_is_exact(xo_chain_number(graph->chain, chance));
                moves++;
                entries += seen[column] != row + 1;
                seen[column] = row + 1;
            }
        }
    }
    xo_free(seen);
    const double sparse = (double)SPARSE_PRODUCTS * size;
    const double eliminated = (work / xo_multiplication_work(0) - moves + size) / 2;
    const double spare = work - size * (ROW_WORK + xo_gcd_work(PRIME_BITS / 2.0));
    const double products = (spare - ENTRY_WORK * entries) / RESIDUE_WORK;
    const double lifted = (spare - RESIDUE_WORK * sparse) / ENTRY_WORK;
    const xo_exact_room room = {fmax(eliminated, lifted), fmax(sparse, products)};
    return rational && room.entries >= entries ? room : (xo_exact_room){0};
}

/* ---- Lifting ---- */

/* A = 1 - P, with each row multiplied by its scale to make it whole. The first term of a row is
 * its scale, on the diagonal. Terms may share a column. */
typedef struct {
    uint32_t size;
    uint32_t *first; /* term of each row, and one past the last */
    xo_ids columns;
    XO_ARRAY(fmpz) terms;
    fmpz *scales;
} equations;

static void add_term(equations *e, uint32_t column) {
    *XO_PUSH(e->columns) = column;
    fmpz_init(XO_PUSH(e->terms));
}

static bool add_equation(equations *e, uint32_t row, xo_arithmetic *a, const xo_graph *graph,
                         uint32_t component, xo_context *ctx) {
    const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component] + row);
    fmpz *scale = &e->scales[row];
    fmpz_one(scale);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const xo_number_id chance = graph->chain->arrows.items[arrow].chance;
        if (!xo_arithmetic_read(a, chance, ctx)) {
            return false;
        }
        fmpz_lcm(scale, scale, fmpq_denref(&a->chances[chance].fraction));
    }
    add_term(e, row);
    fmpz_t weight;
    fmpz_init(weight);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t column = xo_graph_column(graph, component, arrow);
        xo_numerator_over(weight, &a->chances[graph->chain->arrows.items[arrow].chance].fraction,
                          scale);
        fmpz_add(&e->terms.items[e->first[row]], &e->terms.items[e->first[row]], weight);
        if (column < e->size) {
            add_term(e, column);
            fmpz_neg(&e->terms.items[e->terms.count - 1], weight);
        }
    }
    fmpz_clear(weight);
    e->first[row + 1] = (uint32_t)e->terms.count;
    return true;
}

/* After k digits the modulus is prime^k, and side = A digits + modulus rest. */
typedef struct {
    equations equations;
    nmod_t prime;
    xo_factors *factors; /* of A modulo the prime */
    fmpz *side, *digits, *rest, *numerators;
    fmpz_t modulus, denominator;
    ulong *digit;
} lifter;

/* What the terms of a row add up to is the weight of its arrows that leave the component. */
static bool read_residues(xo_open_row row, void *source, xo_context *ctx) {
    (void)ctx;
    const lifter *l = source;
    const equations *e = &l->equations;
    ulong *residues = row.elements;
    ulong leaving = 0;
    for (uint32_t term = e->first[row.own_column]; term < e->first[row.own_column + 1]; term++) {
        const ulong residue = fmpz_fdiv_ui(&e->terms.items[term], l->prime.n);
        ulong *entry = &residues[row.entry_of[e->columns.items[term]]];
        *entry = nmod_sub(*entry, residue, l->prime);
        leaving = nmod_add(leaving, residue, l->prime);
    }
    if (leaving != 0) {
        residues[row.entry_of[e->size]] = leaving;
    }
    return true;
}

/* Takes the first prime that divides no pivot. The pivots are positive, so there is one. */
static bool factor_modulo_prime(lifter *l, const xo_pattern *pattern, xo_context *ctx) {
    l->prime.n = UWORD(1) << PRIME_BITS;
    bool ok = false;
    do {
        nmod_init(&l->prime, n_nextprime(l->prime.n, 1));
        ok = xo_eliminate(&l->factors, &RESIDUES, &l->prime, pattern, read_residues, l, ctx);
    } while (!ok && ctx->failure.status == XO_IMPRECISE);
    return ok;
}

static bool add_digit(lifter *l, xo_context *ctx) {
    const equations *e = &l->equations;
    const ulong prime = l->prime.n;
    for (uint32_t row = 0; row < e->size; row++) {
        l->digit[row] = fmpz_fdiv_ui(&l->rest[row], prime);
    }
    if (!xo_factors_solve(l->digit, l->factors, XO_ABSENT, ctx)) {
        return false;
    }
    for (uint32_t row = 0; row < e->size; row++) {
        fmpz_addmul_ui(&l->digits[row], l->modulus, l->digit[row]);
        for (uint32_t term = e->first[row]; term < e->first[row + 1]; term++) {
            fmpz_submul_ui(&l->rest[row], &e->terms.items[term], l->digit[e->columns.items[term]]);
        }
        fmpz_divexact_ui(&l->rest[row], &l->rest[row], prime);
    }
    fmpz_mul_ui(l->modulus, l->modulus, prime);
    return true;
}

static void find_numerator(lifter *l, uint32_t row) {
    fmpz_mul(&l->numerators[row], &l->digits[row], l->denominator);
    fmpz_smod(&l->numerators[row], &l->numerators[row], l->modulus);
}

/* Looks for a denominator, of half the modulus's length, that makes every numerator as short. */
static bool suggest_fractions(lifter *l) {
    const flint_bitcnt_t half = fmpz_bits(l->modulus) / 2;
    fmpq_t part;
    fmpq_init(part);
    fmpz_one(l->denominator);
    uint32_t stale = 0;
    bool found = true;
    for (uint32_t row = 0; found && row < l->equations.size; row++) {
        fmpz *numerator = &l->numerators[row];
        find_numerator(l, row);
        if (fmpz_bits(numerator) > half) {
            fmpz_mod(numerator, numerator, l->modulus);
            found = fmpq_reconstruct_fmpz(part, numerator, l->modulus);
            fmpz_mul(l->denominator, l->denominator, fmpq_denref(part));
            found = found && fmpz_bits(l->denominator) <= half;
            stale = row + 1;
        }
    }
    for (uint32_t row = 0; found && row < stale; row++) {
        find_numerator(l, row);
    }
    fmpq_clear(part);
    return found;
}

static bool fractions_fit(const lifter *l) {
    const equations *e = &l->equations;
    fmpz_t miss;
    fmpz_init(miss);
    for (uint32_t row = 0; fmpz_is_zero(miss) && row < e->size; row++) {
        fmpz_mul(miss, &l->side[row], l->denominator);
        for (uint32_t term = e->first[row]; term < e->first[row + 1]; term++) {
            fmpz_submul(miss, &e->terms.items[term], &l->numerators[e->columns.items[term]]);
        }
    }
    const bool fit = fmpz_is_zero(miss);
    fmpz_clear(miss);
    return fit;
}

static bool lift(lifter *l, xo_arithmetic *a, const xo_pattern *pattern, xo_context *ctx) {
    a->work += RESIDUE_WORK * (double)pattern->products;
    bool ok = xo_arithmetic_work(a, 1, ctx) && factor_modulo_prime(l, pattern, ctx);
    for (uint64_t count = 1, next_try = 1; ok; count++) {
        ctx->progress = (xo_progress){"finding the digits of fractions", .done = count};
        if (!add_digit(l, ctx)) {
            return false;
        }
        const double bits = (double)fmpz_bits(l->modulus);
        a->longest = fmax(a->longest, bits);
        a->work += digit_work(pattern, bits);
        if (count == next_try) {
            if (suggest_fractions(l) && fractions_fit(l)) {
                a->work += reduction_work(pattern, bits);
                return xo_arithmetic_work(a, pattern->size, ctx);
            }
            next_try += 1 + count / TRY_EVERY;
        }
        ok = xo_arithmetic_work(a, 1, ctx) && xo_work(ctx, pattern->size);
    }
    return false;
}

static void lifter_init(lifter *l, uint32_t size) {
    *l = (lifter){.equations = {size, XO_NEW(uint32_t, size + 1), .scales = _fmpz_vec_init(size)},
                  .side = _fmpz_vec_init(size),
                  .digits = _fmpz_vec_init(size),
                  .rest = _fmpz_vec_init(size),
                  .numerators = _fmpz_vec_init(size),
                  .modulus = {1},
                  .digit = XO_NEW(ulong, size)};
}

static void lifter_clear(lifter *l) {
    equations *e = &l->equations;
    fmpz *vectors[] = {e->scales, l->side, l->digits, l->rest, l->numerators};
    for (size_t i = 0; i < XO_COUNT(vectors); i++) {
        _fmpz_vec_clear(vectors[i], e->size);
    }
    _fmpz_vec_zero(e->terms.items, (slong)e->terms.count);
    xo_free(e->terms.items);
    xo_free(e->columns.items);
    xo_free(e->first);
    xo_factors_free(l->factors);
    xo_free(l->digit);
    fmpz_clear(l->modulus);
    fmpz_clear(l->denominator);
}

bool xo_lifting_solve(xo_arithmetic *a, xo_scalar *x, const xo_graph *graph, uint32_t component,
                      const xo_pattern *pattern, xo_context *ctx) {
    assert(a->kind == XO_FRACTIONS && !graph->closed[component]);
    lifter l;
    lifter_init(&l, pattern->size);
    /* A whole right-hand side keeps its long denominators out of the matrix. */
    fmpz_t common;
    fmpz_init_set_ui(common, 1);
    bool ok = true;
    for (uint32_t row = 0; ok && row < pattern->size; row++) {
        fmpz_lcm(common, common, fmpq_denref(&x[row].fraction));
        a->longest = fmax(a->longest, (double)fmpz_bits(common));
        ok = xo_arithmetic_work(a, 1, ctx) &&
             add_equation(&l.equations, row, a, graph, component, ctx);
    }
    for (uint32_t row = 0; ok && row < pattern->size; row++) {
        fmpz *side = &l.side[row];
        xo_numerator_over(side, &x[row].fraction, common);
        fmpz_mul(side, side, &l.equations.scales[row]);
        fmpz_set(&l.rest[row], side);
    }
    ok = ok && lift(&l, a, pattern, ctx);
    fmpz_mul(common, common, l.denominator);
    for (uint32_t row = 0; ok && row < pattern->size; row++) {
        fmpq_set_fmpz_frac(&x[row].fraction, &l.numerators[row], common);
    }
    fmpz_clear(common);
    lifter_clear(&l);
    return ok;
}
