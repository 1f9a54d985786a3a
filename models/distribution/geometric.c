#include "models/distribution/geometric.h"

#include "models/distribution/tail.h"
#include "numeric/powers.h"
#include "numeric/require.h"

static const xo_method POWER = {"a power of the chance of failure",
                                "it is an exact fraction, or ball arithmetic bounds every rounding",
                                "docs/methods/tails.md"};

/* The chance that all of the first k tries fail. A power next to 1 keeps its 1 apart. */
bool xo_geom_sf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    xo_number tries, miss;
    xo_number_init(&tries);
    xo_number_init(&miss);
    xo_number_complement(&miss, p, ctx);
    bool ok =
        xo_require_probability(p, "the chance of success", ctx) && xo_tail_count(&tries, k, ctx);
    if (fmpq_sgn(tries.fraction) < 0) {
        xo_number_set_si(&tries, 0);
    }
    xo_method_note(&ctx->methods, &POWER);
    ok = ok && xo_number_pow(out, &miss, &tries, ctx);
    xo_number_clear(&tries);
    xo_number_clear(&miss);
    return ok;
}

bool xo_geom_cdf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    const bool ok = xo_geom_sf(out, k, p, ctx);
    xo_number_complement(out, out, ctx);
    return ok;
}

bool xo_geom_pmf(xo_number *out, const xo_number *k, const xo_number *p, xo_context *ctx) {
    xo_number before;
    xo_number_init(&before);
    bool possible = false;
    bool ok = xo_require_probability(p, "the chance of success", ctx) &&
              xo_mass_count(&before, &possible, k, ctx);
    if (ok && possible && !xo_number_is_zero(&before)) {
        xo_number_sub(&before, &before, &XO_NUMBER_ONE, ctx);
        ok = xo_geom_sf(&before, &before, p, ctx);
        xo_number_mul(out, &before, p, ctx);
    } else {
        xo_number_set_si(out, 0);
    }
    xo_number_clear(&before);
    return ok;
}
