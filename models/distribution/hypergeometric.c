#include "models/distribution/hypergeometric.h"

#include "exact/splitting.h"
#include "models/distribution/fourfold_tail.h"
#include "models/distribution/tail.h"
#include "numeric/require.h"
#include "numeric/steps.h"

#include <math.h>

enum { MASS_WORK = 500 };

static const xo_method BY_FRACTIONS = {"hypergeometric terms in whole numbers",
                                       "nothing is rounded", "docs/methods/quantiles.md"};
static const xo_method BY_GAMMA = {"a hypergeometric term from the log-gamma function",
                                   "ball arithmetic encloses every rounding",
                                   "docs/methods/quantiles.md"};
static const xo_method BY_SYMMETRY = {"the symmetry of a hypergeometric distribution",
                                      "its two tails are equal term by term",
                                      "docs/methods/quantiles.md"};

static void table_clear(xo_fourfold *table) {
    for (int i = 0; i < 2; i++) {
        fmpz_clear(&table->falling[i]);
        fmpz_clear(&table->rising[i]);
    }
}

static void sort_pair(fmpz *pair) {
    if (fmpz_cmp(&pair[0], &pair[1]) > 0) {
        fmpz_swap(&pair[0], &pair[1]);
    }
}

static bool read_count(fmpz_t out, const xo_number *x, const char *what, xo_context *ctx) {
    return xo_require_whole(out, x, what, ctx) && xo_require_nonnegative(x, what, ctx);
}

static bool read_part(fmpz_t out, const xo_number *x, const char *what, const fmpz_t population,
                      xo_context *ctx) {
    return read_count(out, x, what, ctx) &&
           (fmpz_cmp(out, population) <= 0 ||
            xo_fail(ctx, XO_INVALID, "%s cannot be more than the population", what) ||
            xo_cure(ctx, "give k or q first, then the population, the successes in it, and the "
                         "draws"));
}

/* floor(k), kept from -1 to one more than the population, so that a k of any length is read. */
static bool read_hits(fmpz_t out, const xo_number *k, const fmpz_t population, xo_context *ctx) {
    xo_number hits;
    xo_number_init(&hits);
    fmpz_add_ui(fmpq_numref(hits.fraction), population, 1);
    const bool ok = xo_number_min(&hits, &hits, k, ctx) && xo_tail_count(&hits, &hits, ctx) &&
                    xo_require_whole(out, &hits, "the count", ctx);
    xo_number_clear(&hits);
    return ok;
}

/* The table of floor(k) successes, facing the lower tail. Outside the support a cell is negative.
 */
static bool read_table(xo_fourfold *table, const xo_number *k, xo_urn urn, xo_context *ctx) {
    fmpz *rest = &table->falling[1];
    const bool ok =
        xo_tail_check_size(urn.population, ctx) &&
        read_count(rest, urn.population, "the population", ctx) &&
        read_part(&table->rising[0], urn.successes, "the number of successes", rest, ctx) &&
        read_part(&table->rising[1], urn.draws, "the number of draws", rest, ctx) &&
        read_hits(&table->falling[0], k, rest, ctx);
    fmpz_sub(rest, rest, &table->falling[0]);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(&table->rising[i], &table->rising[i], &table->falling[0]);
        fmpz_sub(rest, rest, &table->rising[i]);
    }
    sort_pair(table->falling);
    sort_pair(table->rising);
    return ok;
}

/* The first table of the other tail, facing that way. */
static void turn(xo_fourfold *out, const xo_fourfold *table) {
    for (int i = 0; i < 2; i++) {
        fmpz_sub_ui(&out->falling[i], &table->rising[i], 1);
        fmpz_add_ui(&out->rising[i], &table->falling[i], 1);
    }
}

/* Every chance is a multiple of 1 / C(N, m), for the least margin m. */
static bool fractions_are_cheap(const xo_fourfold *table, const xo_context *ctx) {
    const double margin = fmpz_get_d(&table->falling[0]) + fmpz_get_d(&table->rising[0]) + 1;
    const double size = margin + fmpz_get_d(&table->falling[1]) + fmpz_get_d(&table->rising[1]);
    const double unreduced = margin * log2(size);
    return xo_exact_is_cheap(ctx, 2 * margin * log2(M_E * size / margin),
                             3 * xo_gcd_work(unreduced));
}

/* (n + 1) (n + 2) ... (n + count) */
static void rise_from(fmpz_t out, const fmpz_t n, ulong count) {
    fmpz_add_ui(out, n, 1);
    fmpz_rfac_ui(out, out, count);
}

static void mass_exactly(fmpq_t out, const xo_fourfold *table) {
    const ulong falling = fmpz_get_ui(&table->falling[0]);
    const ulong rising = fmpz_get_ui(&table->rising[0]);
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_bin_uiui(fmpq_numref(out), falling + rising, falling);
    rise_from(factor, &table->rising[1], falling);
    fmpz_mul(fmpq_numref(out), fmpq_numref(out), factor);
    rise_from(factor, &table->falling[1], rising);
    fmpz_mul(fmpq_numref(out), fmpq_numref(out), factor);
    fmpz_add(factor, &table->falling[1], &table->rising[1]);
    rise_from(fmpq_denref(out), factor, falling + rising);
    fmpq_canonicalise(out);
    fmpz_clear(factor);
}

static bool tail_exactly(xo_number *out, const xo_fourfold *table, xo_context *ctx) {
    xo_weighted_ratio ratio = {0};
    fmpz roots[2] = {0};
    fmpq_t sum, mass;
    fmpq_init(sum);
    fmpq_init(mass);
    for (int i = 0; i < 2; i++) {
        fmpz_complement(&roots[i], &table->rising[i]); /* -1 - the cell */
    }
    fmpz_poly_product_roots_fmpz_vec(ratio.top, table->falling, 2);
    fmpz_poly_product_roots_fmpz_vec(ratio.bottom, roots, 2);
    fmpz_poly_one(ratio.weight);
    const bool ok = xo_split_exactly(sum, &ratio, fmpz_get_ui(&table->falling[0]) + 1, ctx);
    if (ok) {
        mass_exactly(mass, table);
        fmpq_mul(sum, sum, mass);
        xo_number_set_fmpq(out, sum);
        xo_method_note(&ctx->methods, &BY_FRACTIONS);
    }
    fmpq_clear(sum);
    fmpq_clear(mass);
    fmpz_clear(&roots[0]);
    fmpz_clear(&roots[1]);
    fmpz_poly_clear(ratio.top);
    fmpz_poly_clear(ratio.bottom);
    fmpz_poly_clear(ratio.weight);
    return ok;
}

static bool tail_as_ball(xo_number *out, const xo_fourfold *table, xo_context *ctx) {
    arb_t tail;
    arb_init(tail);
    const bool ok = xo_work(ctx, MASS_WORK) && xo_fourfold_tail(tail, table, ctx) &&
                    xo_number_set_ball(out, tail, XO_ROUNDED, ctx);
    arb_clear(tail);
    return ok;
}

/* Whether the first term of this tail is at most that of the other. */
static bool starts_lower(const xo_fourfold *tail, const xo_fourfold *other) {
    fmpz_t difference;
    fmpz_init(difference);
    fmpz_fmms(difference, &tail->rising[0], &tail->rising[1], &other->rising[0], &other->rising[1]);
    const bool lower = fmpz_sgn(difference) >= 0;
    fmpz_clear(difference);
    return lower;
}

/* Sums the shorter tail for a fraction, and for a ball the one that leads away from the mode. */
static bool tail_of(xo_number *out, const xo_fourfold *tail, const xo_fourfold *other,
                    xo_context *ctx) {
    if (fmpz_sgn(&tail->falling[0]) < 0 || fmpz_sgn(&other->falling[0]) < 0) {
        xo_number_set_si(out, fmpz_sgn(&tail->falling[0]) >= 0);
        return true;
    }
    const int order = fmpz_cmp(&tail->falling[0], &other->falling[0]);
    if (order == 0 && fmpz_equal(&tail->falling[1], &other->falling[1])) {
        const fmpq_t half = {{1, 2}};
        xo_number_set_fmpq(out, half);
        xo_method_note(&ctx->methods, &BY_SYMMETRY);
        return true;
    }
    const bool exact = fractions_are_cheap(tail, ctx);
    const bool direct = exact ? order <= 0 : starts_lower(tail, other);
    const bool ok = (exact ? tail_exactly : tail_as_ball)(out, direct ? tail : other, ctx);
    if (ok && !direct) {
        xo_number_complement(out, out, ctx);
    }
    return ok;
}

static bool hypergeom_tail(xo_number *out, bool upper, const xo_number *k, xo_urn urn,
                           xo_context *ctx) {
    xo_fourfold tables[2] = {0};
    bool ok = read_table(&tables[0], k, urn, ctx);
    turn(&tables[1], &tables[0]);
    ok = ok && tail_of(out, &tables[upper], &tables[!upper], ctx);
    table_clear(&tables[0]);
    table_clear(&tables[1]);
    return ok;
}

bool xo_hypergeom_cdf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    return hypergeom_tail(out, false, k, urn, ctx);
}

bool xo_hypergeom_sf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    return hypergeom_tail(out, true, k, urn, ctx);
}

static bool is_possible(const xo_fourfold *table) {
    return fmpz_sgn(&table->falling[0]) >= 0 && fmpz_sgn(&table->rising[0]) >= 0;
}

static bool mass_of(xo_number *out, const xo_fourfold *table, xo_context *ctx) {
    if (fractions_are_cheap(table, ctx)) {
        xo_number_set_si(out, 0);
        mass_exactly(out->fraction, table);
        xo_method_note(&ctx->methods, &BY_FRACTIONS);
        return true;
    }
    arb_t mass;
    arb_init(mass);
    xo_fourfold_mass(mass, table, ctx->effort.precision);
    xo_method_note(&ctx->methods, &BY_GAMMA);
    const bool ok = xo_work(ctx, MASS_WORK) && xo_number_set_ball(out, mass, XO_ROUNDED, ctx);
    arb_clear(mass);
    return ok;
}

bool xo_hypergeom_pmf(xo_number *out, const xo_number *k, xo_urn urn, xo_context *ctx) {
    xo_fourfold table = {0};
    xo_number hits;
    xo_number_init(&hits);
    bool whole = false;
    bool ok = read_table(&table, k, urn, ctx) &&
              (!is_possible(&table) || xo_mass_count(&hits, &whole, k, ctx));
    if (ok && whole) {
        ok = mass_of(out, &table, ctx);
    } else if (ok) {
        xo_number_set_si(out, 0);
    }
    table_clear(&table);
    xo_number_clear(&hits);
    return ok;
}
