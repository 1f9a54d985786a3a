#include "lang/sheet/synonyms.h"

static const char TRIES[] = "R counts the failures before a success, and geom_ counts the tries";
static const char URN[] =
    "R takes m successes, n failures and k draws, and hypergeom_ takes the population first";

/* Too far from our names to be found as typing slips, or near the wrong one. */
static const struct {
    const char *theirs;
    const char *ours;
    const char *difference; /* may be NULL */
} SYNONYMS[] = {
    {"ln", "log(x)", NULL},
    {"log10", "log(x, 10)", NULL},
    {"log2", "log(x, 2)", NULL},
    {"log1p", "log(1 + x)", NULL},
    {"expm1", "exp(x) - 1", NULL},
    {"e", "exp(1)", NULL},
    {"π", "pi", NULL},
    {"pow", "a^b", NULL},
    {"power", "a^b", NULL},
    {"choose", "binomial", NULL},
    {"comb", "binomial", NULL},
    {"combin", "binomial", NULL},
    {"fact", "factorial", NULL},
    {"prod", "product", NULL},
    {"length", "len", NULL},
    {"int", "floor", NULL},
    {"ceiling", "ceil", NULL},
    {"sorted", "sort", NULL},
    {"dice", "die(6), or repeat(3, die(6))", NULL},
    {"var", "variance(start, reward)", NULL},
    {"std", "sqrt(variance(start, reward))", NULL},
    {"sd", "sqrt(variance(start, reward))", NULL},
    {"median", "quantile(start, reward, 1/2)", NULL},
    {"ppf", "quantile(start, reward, q)", NULL},
    {"lgamma", "loggamma", NULL},
    {"gammaln", "loggamma", NULL},
    {"psi", "digamma", NULL},
    {"arcsin", "asin", NULL},
    {"arccos", "acos", NULL},
    {"arctan", "atan", NULL},
    {"quad", "integral(f(x) for x in a..b)", NULL},
    {"integrate", "integral(f(x) for x in a..b)", NULL},
    {"nsum", "sum", NULL},
    {"betainc", "beta_cdf(x, a, b), with x first", NULL},
    {"dbinom", "binom_pmf(k, n, p)", NULL},
    {"pbinom", "binom_cdf(k, n, p)", NULL},
    {"qbinom", "binom_quantile(q, n, p)", NULL},
    {"dnbinom", "nbinom_pmf(k, r, p)", NULL},
    {"pnbinom", "nbinom_cdf(k, r, p)", NULL},
    {"qnbinom", "nbinom_quantile(q, r, p)", NULL},
    {"dpois", "poisson_pmf(k, mean)", NULL},
    {"ppois", "poisson_cdf(k, mean)", NULL},
    {"qpois", "poisson_quantile(q, mean)", NULL},
    {"pbeta", "beta_cdf(x, a, b)", NULL},
    {"dnorm", "norm_pdf(x)", NULL},
    {"pnorm", "norm_cdf(x)", NULL},
    {"qnorm", "norm_quantile(q)", NULL},
    {"pt", "t_cdf(x, df)", NULL},
    {"qt", "t_quantile(q, df)", NULL},
    {"pchisq", "chi2_cdf(x, df)", NULL},
    {"qchisq", "chi2_quantile(q, df)", NULL},
    {"pf", "f_cdf(x, dfn, dfd)", NULL},
    {"qf", "f_quantile(q, dfn, dfd)", NULL},
    {"qbeta", "beta_quantile(q, a, b)", NULL},
    {"pgamma", "gamma_cdf(x * rate, a)", "R's third argument is the rate"},
    {"dgeom", "geom_pmf(x + 1, p)", TRIES},
    {"pgeom", "geom_cdf(x + 1, p)", TRIES},
    {"qgeom", "geom_quantile(q, p) - 1", TRIES},
    {"dhyper", "hypergeom_pmf(x, m + n, m, k)", URN},
    {"phyper", "hypergeom_cdf(x, m + n, m, k)", URN},
    {"qhyper", "hypergeom_quantile(q, m + n, m, k)", URN},
};

/* SciPy's methods of a family, as in binom_ppf: ours is `before`, the family, `ending`, `after`. */
static const struct {
    const char *theirs;
    const char *before;
    const char *ending;
    const char *after;
} METHODS[] = {
    {"_ppf", "", "_quantile", ""},
    {"_median", "", "_quantile", "(1/2, ...)"},
    {"_pdf", "", "_pmf", ""},
    {"_logpmf", "log(", "_pmf", "(...))"},
    {"_logcdf", "log(", "_cdf", "(...))"},
    {"_logsf", "log(", "_sf", "(...))"},
};

static bool cure_method(const char *name, xo_catalogue catalogue, xo_context *ctx) {
    const char *method = strrchr(name, '_');
    bool found = false;
    for (size_t i = 0; method && !found && i < XO_COUNT(METHODS); i++) {
        xo_text ours = {0};
        xo_text_format(&ours, "%.*s%s", (int)(method - name), name, METHODS[i].ending);
        found = strcmp(method, METHODS[i].theirs) == 0 && xo_catalogue_find(catalogue, ours.bytes);
        if (found) {
            xo_failure_set_cure(ctx, "did you mean %s%s%s?", METHODS[i].before, ours.bytes,
                                METHODS[i].after);
        }
        xo_text_clear(&ours);
    }
    return found;
}

bool xo_cure_dice(const char *text, size_t length, xo_context *ctx) {
    const bool dice =
        length > 1 && (*text == 'd' || *text == 'D') && text[1] >= '1' && text[1] <= '9';
    if (dice) {
        xo_failure_set_cure(ctx, "write die(6) for d6, repeat(3, die(6)) for 3d6, and "
                                 "highest(3, 4, die(6)) to keep the best 3 of 4");
    }
    return dice;
}

bool xo_cure_synonym(const char *name, xo_catalogue catalogue, xo_context *ctx) {
    for (size_t i = 0; i < XO_COUNT(SYNONYMS); i++) {
        if (strcmp(name, SYNONYMS[i].theirs) == 0) {
            const char *difference = SYNONYMS[i].difference;
            xo_failure_set_cure(ctx, "did you mean %s?%s%s", SYNONYMS[i].ours,
                                difference ? " " : "", difference ? difference : "");
            return true;
        }
    }
    return cure_method(name, catalogue, ctx);
}
