/* Digits to a prime base are found one at a time, until the fractions that they suggest satisfy the
 * equations. So the work follows the length of the answer, which is often far below any bound. */
#include "models/chain/linear/lifting.h"

#include "models/chain/linear/residues.h"

#include <flint/fmpz_vec.h>
#include <math.h>

enum {
    SPARSE_PRODUCTS = 24, /* for each state */
    RESIDUE_WORK = 2,     /* of a product in the elimination */
    ENTRY_WORK = 12,      /* for each digit */
    ROW_WORK = 100,
    TRY_EVERY = 4, /* the digits grow by one part in this many between tries */
};

bool xo_plan_fills_in(const xo_plan *plan) {
    return plan->products > (uint64_t)SPARSE_PRODUCTS * plan->size;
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

static double digit_work(const xo_plan *plan, double bits) {
    return (double)ENTRY_WORK * plan->first[plan->size] +
           plan->size * (ROW_WORK + 2 * bits / FLINT_BITS);
}

static double reduction_work(const xo_plan *plan, double bits) {
    return plan->size * xo_gcd_work(bits / 2);
}

xo_exact_cost xo_lifting_cost(const xo_graph *graph, uint32_t component, const xo_plan *plan) {
    const double bits = 2 * determinant_bits(graph, component);
    const double least = RESIDUE_WORK * (double)plan->products + digit_work(plan, 0);
    const double most =
        least + bits / FLINT_BITS * digit_work(plan, bits / 2) + reduction_work(plan, bits);
    const double elimination = (double)plan->products * xo_gcd_work(bits / 4);
    return most < elimination ? (xo_exact_cost){0, least, true}
                              : (xo_exact_cost){bits, elimination, false};
}

static void add_term(xo_equations *e, uint32_t column) {
    *XO_PUSH(e->columns) = column;
    fmpz_init(XO_PUSH(e->terms));
}

/* The diagonal comes first, and is the sum of what leaves. */
static bool read_row(xo_equations *e, uint32_t row, xo_arithmetic *a, const xo_graph *graph,
                     uint32_t component, xo_context *ctx) {
    const xo_id_range arrows = xo_graph_arrows(graph, graph->first.items[component] + row);
    fmpz *scale = &e->scales[row];
    fmpz_one(scale);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const xo_cell *chance = xo_arithmetic_chance(a, arrow, ctx);
        if (!chance) {
            return false;
        }
        fmpz_lcm(scale, scale, fmpq_denref(&chance->fraction));
    }
    add_term(e, row);
    fmpz_t weight;
    fmpz_init(weight);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const fmpq *chance = &xo_arithmetic_chance(a, arrow, ctx)->fraction;
        const uint32_t column = xo_graph_column(graph, component, arrow);
        fmpz_divexact(weight, scale, fmpq_denref(chance));
        fmpz_mul(weight, weight, fmpq_numref(chance));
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

/* At every stage, side = A digits + modulus rest. */
typedef struct {
    xo_equations equations;
    xo_residues residues;
    fmpz *side, *digits, *rest, *numerators;
    fmpz_t modulus, denominator;
    ulong *digit;
} lifter;

static void add_digit(lifter *l) {
    const xo_equations *e = &l->equations;
    const ulong prime = l->residues.prime.n;
    for (uint32_t row = 0; row < e->size; row++) {
        l->digit[row] = fmpz_fdiv_ui(&l->rest[row], prime);
    }
    xo_residues_solve(l->digit, &l->residues);
    for (uint32_t row = 0; row < e->size; row++) {
        fmpz_addmul_ui(&l->digits[row], l->modulus, l->digit[row]);
        for (uint32_t term = e->first[row]; term < e->first[row + 1]; term++) {
            fmpz_submul_ui(&l->rest[row], &e->terms.items[term], l->digit[e->columns.items[term]]);
        }
        fmpz_divexact_ui(&l->rest[row], &l->rest[row], prime);
    }
    fmpz_mul_ui(l->modulus, l->modulus, prime);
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
    const xo_equations *e = &l->equations;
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

static bool lift(lifter *l, xo_arithmetic *a, const xo_plan *plan, xo_context *ctx) {
    a->work += RESIDUE_WORK * (double)plan->products;
    bool ok =
        xo_arithmetic_work(a, 1, ctx) && xo_residues_init(&l->residues, &l->equations, plan, ctx);
    for (uint64_t count = 1, next_try = 1; ok; count++) {
        ctx->progress = (xo_progress){"finding the digits of fractions", .done = count};
        add_digit(l);
        const double bits = (double)fmpz_bits(l->modulus);
        a->longest = fmax(a->longest, bits);
        a->work += digit_work(plan, bits);
        if (count == next_try) {
            if (suggest_fractions(l) && fractions_fit(l)) {
                a->work += reduction_work(plan, bits);
                return xo_arithmetic_work(a, plan->size, ctx);
            }
            next_try += 1 + count / TRY_EVERY;
        }
        ok = xo_arithmetic_work(a, 1, ctx) && xo_work(ctx, plan->size);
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
                  .digit = XO_NEW(ulong, size + 1)};
}

static void lifter_clear(lifter *l) {
    xo_equations *e = &l->equations;
    fmpz *vectors[] = {e->scales, l->side, l->digits, l->rest, l->numerators};
    for (size_t i = 0; i < XO_COUNT(vectors); i++) {
        _fmpz_vec_clear(vectors[i], e->size);
    }
    _fmpz_vec_zero(e->terms.items, (slong)e->terms.count);
    xo_free(e->terms.items);
    xo_free(e->columns.items);
    xo_free(e->first);
    xo_free(l->residues.entries);
    xo_free(l->digit);
    fmpz_clear(l->modulus);
    fmpz_clear(l->denominator);
}

bool xo_lifting_solve(xo_arithmetic *a, xo_cell *x, const xo_graph *graph, uint32_t component,
                      const xo_plan *plan, xo_context *ctx) {
    lifter l;
    lifter_init(&l, plan->size);
    /* A whole right-hand side keeps its long denominators out of the matrix. */
    fmpz_t common;
    fmpz_init_set_ui(common, 1);
    bool ok = true;
    for (uint32_t row = 0; ok && row < plan->size; row++) {
        fmpz_lcm(common, common, fmpq_denref(&x[row].fraction));
        a->longest = fmax(a->longest, (double)fmpz_bits(common));
        ok = xo_arithmetic_work(a, 1, ctx) && read_row(&l.equations, row, a, graph, component, ctx);
    }
    for (uint32_t row = 0; ok && row < plan->size; row++) {
        fmpz *side = &l.side[row];
        fmpz_divexact(side, common, fmpq_denref(&x[row].fraction));
        fmpz_mul(side, side, fmpq_numref(&x[row].fraction));
        fmpz_mul(side, side, &l.equations.scales[row]);
        fmpz_set(&l.rest[row], side);
    }
    ok = ok && lift(&l, a, plan, ctx);
    fmpz_mul(common, common, l.denominator);
    for (uint32_t row = 0; ok && row < plan->size; row++) {
        fmpq_set_fmpz_frac(&x[row].fraction, &l.numerators[row], common);
    }
    fmpz_clear(common);
    lifter_clear(&l);
    return ok;
}
