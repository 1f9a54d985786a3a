#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "models/distribution/clopper_pearson.h"
#include "models/distribution/discrete.h"
#include "models/distribution/hypergeometric.h"
#include "models/distribution/quantile.h"
#include "numeric/trace.h"
#include "proofs/witness/root.h"

static const xo_builtin BUILTINS[] = {
    {.name = "binom_pmf",
     .parameters = {{.name = "k"}, {.name = "n"}, {.name = "p"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_binom_pmf_formula,
     .chance = XO_CHANCE_MASS,
     .help = "The chance of exactly k successes in n tries of chance p. n may be fractional.",
     .example = "claim binom_pmf(2, 4, 1/2) == 3/8",
     .tracked = &(const xo_tracked_function){XO_TRACK_BINOM, XO_TRACK_PMF},
     .of_three = xo_binom_pmf},
    {.name = "binom_cdf",
     .parameters = {{.name = "k"}, {.name = "n"}, {.name = "p"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of at most k successes in n tries of chance p.",
     .example = "claim binom_cdf(1, 4, 1/2) == 5/16",
     .tracked = &(const xo_tracked_function){XO_TRACK_BINOM, XO_TRACK_CDF},
     .of_three = xo_binom_cdf},
    {.name = "binom_sf",
     .parameters = {{.name = "k"}, {.name = "n"}, {.name = "p"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of more than k successes in n tries of chance p.",
     .example = "claim binom_sf(0, 357.07, 1/350) ~ 64%",
     .tracked = &(const xo_tracked_function){XO_TRACK_BINOM, XO_TRACK_SF},
     .of_three = xo_binom_sf},
    {.name = "binom_capped_mean",
     .parameters = {{.name = "cap"}, {.name = "n"}, {.name = "p"}},
     .help = "The mean number of successes in n tries of chance p, when at most cap count.",
     .example = "claim binom_capped_mean(1, 2, 1/2) == 3/4",
     .of_three = xo_binom_capped_mean},
    {.name = "nbinom_pmf",
     .parameters = {{.name = "k"}, {.name = "r"}, {.name = "p"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_nbinom_pmf_formula,
     .chance = XO_CHANCE_MASS,
     .help = "The chance of exactly k failures before success number r. r may be fractional.",
     .example = "claim nbinom_pmf(1, 2, 1/2) == 1/4",
     .tracked = &(const xo_tracked_function){XO_TRACK_NBINOM, XO_TRACK_PMF},
     .of_three = xo_nbinom_pmf},
    {.name = "nbinom_cdf",
     .parameters = {{.name = "k"}, {.name = "r"}, {.name = "p"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of at most k failures before success number r.",
     .example = "claim nbinom_cdf(1, 2, 1/2) == 1/2",
     .tracked = &(const xo_tracked_function){XO_TRACK_NBINOM, XO_TRACK_CDF},
     .of_three = xo_nbinom_cdf},
    {.name = "nbinom_sf",
     .parameters = {{.name = "k"}, {.name = "r"}, {.name = "p"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of more than k failures before success number r.",
     .example = "claim nbinom_sf(2, 2, 1/2) == 5/16",
     .tracked = &(const xo_tracked_function){XO_TRACK_NBINOM, XO_TRACK_SF},
     .of_three = xo_nbinom_sf},
    {.name = "geom_pmf",
     .parameters = {{.name = "k"}, {.name = "p"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_geom_pmf_formula,
     .chance = XO_CHANCE_MASS,
     .help = "The chance that the first success comes on try k.",
     .example = "claim geom_pmf(2, 1/6) == 5/36",
     .tracked = &(const xo_tracked_function){XO_TRACK_GEOM, XO_TRACK_PMF},
     .of_two = xo_geom_pmf},
    {.name = "geom_cdf",
     .parameters = {{.name = "k"}, {.name = "p"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_geom_cdf_formula,
     .chance = XO_CHANCE_TAIL,
     .help = "The chance that the first success takes at most k tries.",
     .example = "claim geom_cdf(2, 1/6) == 11/36",
     .tracked = &(const xo_tracked_function){XO_TRACK_GEOM, XO_TRACK_CDF},
     .of_two = xo_geom_cdf},
    {.name = "geom_sf",
     .parameters = {{.name = "k"}, {.name = "p"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_geom_sf_formula,
     .chance = XO_CHANCE_TAIL,
     .help = "The chance that the first success takes more than k tries.",
     .example = "claim geom_sf(2, 1/6) == 25/36",
     .tracked = &(const xo_tracked_function){XO_TRACK_GEOM, XO_TRACK_SF},
     .of_two = xo_geom_sf},
    {.name = "poisson_pmf",
     .parameters = {{.name = "k"}, {.name = "mean"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_poisson_pmf_formula,
     .chance = XO_CHANCE_MASS,
     .help = "The chance of exactly k events, of many rare ones with that mean.",
     .example = "claim poisson_pmf(2, 1) ~ 18.4%",
     .tracked = &(const xo_tracked_function){XO_TRACK_POISSON, XO_TRACK_PMF},
     .of_two = xo_poisson_pmf},
    {.name = "poisson_cdf",
     .parameters = {{.name = "k"}, {.name = "mean"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of at most k events.",
     .example = "claim poisson_cdf(2, 1) ~ 92.0%",
     .tracked = &(const xo_tracked_function){XO_TRACK_POISSON, XO_TRACK_CDF},
     .of_two = xo_poisson_cdf},
    {.name = "poisson_sf",
     .parameters = {{.name = "k"}, {.name = "mean"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of more than k events.",
     .example = "claim poisson_sf(0, 1) ~ 63.2%",
     .tracked = &(const xo_tracked_function){XO_TRACK_POISSON, XO_TRACK_SF},
     .of_two = xo_poisson_sf},
};

const xo_builtin_group xo_distribution_builtins = {"Distributions", BUILTINS, XO_COUNT(BUILTINS)};

static bool apply_to_urn(const xo_call *call,
                         bool (*chance)(xo_number *, const xo_number *, xo_urn, xo_context *)) {
    const xo_urn urn = {xo_call_number(call, 1), xo_call_number(call, 2), xo_call_number(call, 3)};
    return chance(xo_value_make_number(call->result), xo_call_number(call, 0), urn, call->ctx);
}

static bool apply_hypergeom_pmf(const xo_call *call) {
    return apply_to_urn(call, xo_hypergeom_pmf);
}

static bool apply_hypergeom_cdf(const xo_call *call) {
    return apply_to_urn(call, xo_hypergeom_cdf);
}

static bool apply_hypergeom_sf(const xo_call *call) {
    return apply_to_urn(call, xo_hypergeom_sf);
}

static bool apply_search(const xo_call *call, xo_tail tail, const xo_family *family) {
    const xo_parameters parameters = {xo_call_number(call, 1), xo_call_number(call, 2),
                                      xo_call_number(call, 3)};
    return xo_quantile(xo_value_make_number(call->result), tail, xo_call_number(call, 0), family,
                       parameters, call->ctx);
}

#define DEFINE_SEARCHES(family)                                                                    \
    static bool apply_##family##_quantile(const xo_call *call) {                                   \
        return apply_search(call, XO_LOWER_TAIL, &xo_##family##_family);                           \
    }                                                                                              \
    static bool apply_##family##_isf(const xo_call *call) {                                        \
        return apply_search(call, XO_UPPER_TAIL, &xo_##family##_family);                           \
    }

DEFINE_SEARCHES(binom)
DEFINE_SEARCHES(nbinom)
DEFINE_SEARCHES(geom)
DEFINE_SEARCHES(poisson)
DEFINE_SEARCHES(hypergeom)

static bool find_interval_end(xo_number *out, bool high, const xo_call *call) {
    const xo_number *k = xo_call_number(call, 0);
    const xo_number *n = xo_call_number(call, 1);
    const xo_number *alpha = xo_call_number(call, 2);
    xo_recording recording = xo_record_begin(
        call->ctx, high ? "clopper_pearson_high" : "clopper_pearson_low", n, k, alpha, NULL);
    const bool ok = xo_clopper_pearson(out, high, k, n, alpha, call->ctx);
    if (ok && recording.active) {
        xo_trace_chance_bounds(&recording.line, out, call->ctx);
    }
    return xo_record_end(&recording, ok, out, call->ctx);
}

static bool apply_clopper_pearson(const xo_call *call) {
    enum { ENDS = 2 };
    xo_number *ends = xo_numbers_new(ENDS);
    bool ok = xo_require_plain_alpha(call, 2);
    for (int end = 0; ok && end < ENDS; end++) {
        const bool unread = call->item && fmpz_equal_si(call->item, 1 - end);
        ok = unread || find_interval_end(&ends[end], end == 1, call);
    }
    ok = ok && xo_value_make_numbers(call->result, ends, ENDS, call->ctx);
    xo_numbers_free(ends, ENDS);
    return ok;
}

static const xo_builtin URN_BUILTINS[] = {
    {.name = "hypergeom_pmf",
     .parameters =
         {{.name = "k"}, {.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .symbolic = XO_EXPR_DISTRIBUTION,
     .formula = &xo_hypergeom_pmf_formula,
     .chance = XO_CHANCE_MASS,
     .help = "The chance of exactly k successes in that many draws, none put back, from a "
             "population that holds that many successes.",
     .example = "claim hypergeom_pmf(2, 52, 4, 2) == 1/221",
     .apply = apply_hypergeom_pmf},
    {.name = "hypergeom_cdf",
     .parameters =
         {{.name = "k"}, {.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of at most k successes in the draws.",
     .example = "claim hypergeom_cdf(1, 52, 4, 2) == 220/221",
     .apply = apply_hypergeom_cdf},
    {.name = "hypergeom_sf",
     .parameters =
         {{.name = "k"}, {.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of more than k successes in the draws.",
     .example = "claim hypergeom_sf(0, 52, 4, 2) == 33/221",
     .apply = apply_hypergeom_sf},
};

static const xo_builtin QUANTILE_BUILTINS[] = {
    {.name = "binom_quantile",
     .parameters = {{.name = "q"}, {.name = "n"}, {.name = "p"}},
     .help = "The least number k of successes for which binom_cdf is at least q.",
     .example = "claim binom_quantile(1/2, 25, 1/2) == 12",
     .monotone = true,
     .apply = apply_binom_quantile},
    {.name = "binom_isf",
     .parameters = {{.name = "q"}, {.name = "n"}, {.name = "p"}},
     .help = "The least number k of successes for which binom_sf is at most q.",
     .example = "claim binom_isf(1/16, 4, 1/2) == 3",
     .monotone = true,
     .apply = apply_binom_isf},
    {.name = "nbinom_quantile",
     .parameters = {{.name = "q"}, {.name = "r"}, {.name = "p"}},
     .help = "The least number k of failures for which nbinom_cdf is at least q.",
     .example = "claim nbinom_quantile(1/2, 5, 1/2) == 4",
     .monotone = true,
     .apply = apply_nbinom_quantile},
    {.name = "nbinom_isf",
     .parameters = {{.name = "q"}, {.name = "r"}, {.name = "p"}},
     .help = "The least number k of failures for which nbinom_sf is at most q.",
     .example = "claim nbinom_isf(1/2, 2, 1/2) == 1",
     .monotone = true,
     .apply = apply_nbinom_isf},
    {.name = "geom_quantile",
     .parameters = {{.name = "q"}, {.name = "p"}},
     .help = "The least number k of tries for which geom_cdf is at least q.",
     .example = "claim geom_quantile(90%, 1/100) == 230",
     .monotone = true,
     .apply = apply_geom_quantile},
    {.name = "geom_isf",
     .parameters = {{.name = "q"}, {.name = "p"}},
     .help = "The least number k of tries for which geom_sf is at most q.",
     .example = "claim geom_isf(1/8, 1/2) == 3",
     .monotone = true,
     .apply = apply_geom_isf},
    {.name = "poisson_quantile",
     .parameters = {{.name = "q"}, {.name = "mean"}},
     .help = "The least number k of events for which poisson_cdf is at least q.",
     .example = "claim poisson_quantile(1/2, 1) == 1",
     .monotone = true,
     .apply = apply_poisson_quantile},
    {.name = "poisson_isf",
     .parameters = {{.name = "q"}, {.name = "mean"}},
     .help = "The least number k of events for which poisson_sf is at most q.",
     .example = "claim poisson_isf(1%, 1) == 4",
     .monotone = true,
     .apply = apply_poisson_isf},
    {.name = "hypergeom_quantile",
     .parameters =
         {{.name = "q"}, {.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .help = "The least number k of successes for which hypergeom_cdf is at least q.",
     .example = "claim hypergeom_quantile(90%, 52, 4, 2) == 1",
     .monotone = true,
     .apply = apply_hypergeom_quantile},
    {.name = "hypergeom_isf",
     .parameters =
         {{.name = "q"}, {.name = "population"}, {.name = "successes"}, {.name = "draws"}},
     .help = "The least number k of successes for which hypergeom_sf is at most q.",
     .example = "claim hypergeom_isf(1/221, 52, 4, 2) == 1",
     .monotone = true,
     .apply = apply_hypergeom_isf},
    {.name = "clopper_pearson",
     .parameters = {{.name = "k"}, {.name = "n"}, {.name = "alpha"}},
     .help = "The confidence interval [low, high] for a chance that gave k successes in n tries. "
             "Each end is wrong with a probability of at most alpha / 2, so an alpha of 5% gives a "
             "95% interval.",
     .example = "claim clopper_pearson(1, 2, 7/8) == [1/4, 3/4]",
     .apply = apply_clopper_pearson,
     .records = true},
};

const xo_builtin_group xo_urn_builtins = {"Draws without replacement", URN_BUILTINS,
                                          XO_COUNT(URN_BUILTINS)};
const xo_builtin_group xo_quantile_builtins = {"Quantiles and intervals", QUANTILE_BUILTINS,
                                               XO_COUNT(QUANTILE_BUILTINS)};
