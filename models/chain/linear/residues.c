#include "models/chain/linear/residues.h"

#include <flint/nmod.h>

enum { PRIME_BITS = FLINT_BITS - 2, PRODUCTS_PER_OPERATION = 32 };

/* `row` has a residue for each column. */
static bool reduce_row(ulong *row, uint32_t place, xo_residues *r, xo_context *ctx) {
    const xo_plan *plan = r->plan;
    const ulong prime = r->prime.n;
    uint64_t products = 0;
    for (uint32_t entry = plan->first[place]; entry < plan->diagonal[place]; entry++) {
        const uint32_t earlier = plan->columns[entry];
        const uint32_t end = plan->first[earlier + 1];
        const ulong factor = row[earlier];
        const ulong quotient = n_mulmod_precomp_shoup(factor, prime);
        for (uint32_t onward = plan->diagonal[earlier] + 1; onward < end; onward++) {
            ulong *cell = &row[plan->columns[onward]];
            *cell = _nmod_sub(*cell, n_mulmod_shoup(factor, r->entries[onward], quotient, prime),
                              r->prime);
        }
        products += end - plan->diagonal[earlier];
    }
    return xo_work(ctx, 1 + products / PRODUCTS_PER_OPERATION);
}

/* Leaves `row` zero. */
static void store_row(ulong *row, uint32_t place, xo_residues *r) {
    const xo_plan *plan = r->plan;
    const ulong inverse = n_invmod(row[place], r->prime.n);
    for (uint32_t entry = plan->first[place]; entry < plan->first[place + 1]; entry++) {
        const uint32_t column = plan->columns[entry];
        r->entries[entry] = column > place ? nmod_mul(row[column], inverse, r->prime) : row[column];
        row[column] = 0;
    }
    r->entries[plan->diagonal[place]] = inverse;
}

static bool factor(bool *regular, xo_residues *r, const xo_equations *e, xo_context *ctx) {
    ulong *row = XO_NEW(ulong, e->size + 1);
    bool ok = true;
    *regular = true;
    for (uint32_t place = 0; ok && *regular && place < e->size; place++) {
        ctx->progress = (xo_progress){"eliminating states", place, .total = e->size};
        for (uint32_t term = e->first[place]; term < e->first[place + 1]; term++) {
            ulong *cell = &row[e->columns.items[term]];
            *cell = nmod_add(*cell, fmpz_fdiv_ui(&e->terms.items[term], r->prime.n), r->prime);
        }
        ok = reduce_row(row, place, r, ctx);
        *regular = row[place] != 0;
        if (*regular) {
            store_row(row, place, r);
        }
    }
    xo_free(row);
    return ok;
}

bool xo_residues_init(xo_residues *r, const xo_equations *equations, const xo_plan *plan,
                      xo_context *ctx) {
    *r = (xo_residues){plan, {.n = UWORD(1) << PRIME_BITS}, XO_NEW(ulong, plan->first[plan->size])};
    bool ok = true;
    for (bool regular = false; ok && !regular;) {
        nmod_init(&r->prime, n_nextprime(r->prime.n, 1));
        ok = factor(&regular, r, equations, ctx);
    }
    return ok;
}

static ulong less_entries(const ulong *x, uint32_t row, xo_id_range entries, const xo_residues *r) {
    ulong sum = 0;
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        sum = _nmod_add(sum, nmod_mul(r->entries[entry], x[r->plan->columns[entry]], r->prime),
                        r->prime);
    }
    return nmod_sub(x[row], sum, r->prime);
}

void xo_residues_solve(ulong *x, const xo_residues *r) {
    const xo_plan *plan = r->plan;
    for (uint32_t row = 0; row < plan->size; row++) {
        const ulong rest =
            less_entries(x, row, (xo_id_range){plan->first[row], plan->diagonal[row]}, r);
        x[row] = nmod_mul(rest, r->entries[plan->diagonal[row]], r->prime);
    }
    for (uint32_t row = plan->size; row-- > 0;) {
        x[row] =
            less_entries(x, row, (xo_id_range){plan->diagonal[row] + 1, plan->first[row + 1]}, r);
    }
}
