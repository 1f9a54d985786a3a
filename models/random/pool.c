#include "models/random/pool.h"

#include <math.h>

double xo_multiset_count(double kinds, double size) {
    const double terms = fmin(kinds - 1, size);
    double count = 1;
    for (slong i = 1; (double)i <= terms && count < HUGE_VAL; i++) {
        count *= (kinds + size - (double)i) / (double)i;
    }
    return count;
}

/* How often an atom may be drawn. */
static slong most_draws(const xo_law *law, size_t atom, slong size, bool replaces) {
    const fmpz *weight = &law->atoms.items[atom].weight;
    return replaces || fmpz_cmp_si(weight, size) > 0 ? size : fmpz_get_si(weight);
}

double xo_pool_count(const xo_law *law, slong size, bool replaces) {
    if (replaces) {
        return xo_multiset_count((double)law->atoms.count, (double)size);
    }
    /* The multisets that are drawn are as many as those that are left, and the counts rise up to
     * half of the items. So a count past the limit stays past it. */
    const double left = fmpz_get_d(law->denominator) - (double)size;
    const slong smaller = left < (double)size ? (slong)fmax(0, left) : size;
    double *ways = XO_NEW(double, (size_t)smaller + 1);
    ways[0] = 1;
    double most = 1;
    for (size_t atom = 0; atom < law->atoms.count && most <= XO_MOST_CASES; atom++) {
        const slong copies = most_draws(law, atom, smaller, false);
        for (slong k = 1; k <= smaller; k++) {
            ways[k] += ways[k - 1];
        }
        for (slong k = smaller; k >= 0; k--) {
            ways[k] -= k > copies ? ways[k - copies - 1] : 0;
            most = fmax(most, ways[k]);
        }
    }
    const double count = most > XO_MOST_CASES ? HUGE_VAL : ways[smaller];
    xo_free(ways);
    return count;
}

typedef struct {
    const xo_law *law;
    slong size;
    bool replaces;
    size_t *atoms;
    slong *room;   /* for each atom, the draws that it and those after it can give */
    fmpz *weights; /* of the first so many draws */
    fmpz_t denominator;
} pool;

/* The draw is the `run`-th of its atom. With replacement the weight so far is a multinomial
 * coefficient times the draws' weights, and without, a product of binomial coefficients. */
static void place(pool *p, slong draw, size_t atom, slong run) {
    const fmpz *weight = &p->law->atoms.items[atom].weight;
    fmpz *after = p->weights + draw + 1;
    p->atoms[draw] = atom;
    if (p->replaces) {
        fmpz_mul_si(after, weight, draw + 1);
    } else {
        fmpz_sub_si(after, weight, run - 1);
    }
    fmpz_mul(after, after, p->weights + draw);
    fmpz_divexact_si(after, after, run);
}

/* Fills the draws from this one on with the least atoms that start at `atom`. */
static void fill(pool *p, slong draw, size_t atom) {
    for (slong run = 1; draw < p->size; draw++, run++) {
        if (run > most_draws(p->law, atom, p->size, p->replaces)) {
            atom++;
            run = 1;
        }
        place(p, draw, atom, run);
    }
}

static bool advance(pool *p) {
    for (slong draw = p->size - 1; draw >= 0; draw--) {
        if (p->room[p->atoms[draw] + 1] >= p->size - draw) {
            fill(p, draw, p->atoms[draw] + 1);
            return true;
        }
    }
    return false;
}

static bool check_pool(const xo_law *law, slong size, bool replaces, xo_context *ctx) {
    return (size <= XO_MOST_POOL ||
            xo_fail(ctx, XO_LIMIT, "this pool is past the limit of %d draws", XO_MOST_POOL) ||
            xo_cure(ctx, "repeat, highest and lowest take more")) &&
           (xo_pool_count(law, size, replaces) <= XO_MOST_CASES ||
            xo_fail(ctx, XO_LIMIT, "this pool is past the limit of %d different hands",
                    XO_MOST_CASES) ||
            xo_cure(ctx, "give one value to all items that count the same, or use repeat, highest "
                         "or lowest"));
}

bool xo_pool_each(const xo_law *law, slong size, bool replaces, xo_pool_visit visit, void *data,
                  xo_context *ctx) {
    if (!check_pool(law, size, replaces, ctx)) {
        return false;
    }
    pool p = {law,
              size,
              replaces,
              XO_NEW(size_t, (size_t)size + 1),
              XO_NEW(slong, law->atoms.count + 1),
              XO_NEW(fmpz, (size_t)size + 1),
              {0}};
    for (size_t atom = law->atoms.count; atom > 0; atom--) {
        p.room[atom - 1] = p.room[atom] + most_draws(law, atom - 1, size, replaces);
    }
    if (replaces) {
        fmpz_pow_ui(p.denominator, law->denominator, (ulong)size);
    } else {
        fmpz_bin_uiui(p.denominator, fmpz_get_ui(law->denominator), (ulong)size);
    }
    p.weights[0] = 1;
    bool ok = true;
    if (p.room[0] >= size) {
        fill(&p, 0, 0);
        do {
            ok = visit(p.atoms, p.weights + size, p.denominator, data) && xo_work(ctx, 1);
        } while (ok && advance(&p));
    }
    for (slong i = 0; i <= size; i++) {
        fmpz_clear(p.weights + i);
    }
    fmpz_clear(p.denominator);
    xo_free(p.atoms);
    xo_free(p.room);
    xo_free(p.weights);
    return ok;
}
