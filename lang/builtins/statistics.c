/* Continuous distributions, exact tests, and tries with unequal chances. */
#include "lang/builtins/catalogue.h"

#include "lang/machine/machine.h"
#include "models/distribution/continuous.h"
#include "models/distribution/exact_tests.h"
#include "models/distribution/unequal.h"
#include "numeric/functions.h"
#include "numeric/tracker.h"
#include "proofs/witness/root.h"

typedef enum { PDF, CDF, SF, QUANTILE, ISF } question;

/* A gamma distribution's second parameter is a scale or a rate in textbooks, and loc in SciPy. */
static bool require_named_loc(const xo_call *call, size_t position) {
    const xo_node *loc = xo_call_number(call, position) ? call->node->children[position] : NULL;
    return !loc || loc->label || xo_call_number(call, position + 1) ||
           xo_fail_at(call->ctx, loc->span, "this may be meant as a scale, a rate or a shift") ||
           xo_cure(call->ctx, "name it: scale = 2, or for a rate scale = 1/2, or loc = 2");
}

static bool apply_continuous(const xo_call *call, xo_continuous_family family, question asked) {
    const size_t shapes = xo_shape_count(family);
    const xo_continuous law = {family,
                               {xo_call_number(call, 1), xo_call_number(call, 2)},
                               xo_call_number(call, shapes + 1),
                               xo_call_number(call, shapes + 2)};
    const xo_number *x = xo_call_number(call, 0);
    const xo_tail tail = asked == CDF || asked == QUANTILE ? XO_LOWER_TAIL : XO_UPPER_TAIL;
    xo_number *out = xo_value_make_number(call->result);
    return (family != XO_GAMMA || require_named_loc(call, shapes + 1)) &&
           (asked == PDF  ? xo_continuous_density(out, x, law, call->ctx)
            : asked <= SF ? xo_continuous_tail(out, tail, x, law, call->ctx)
                          : xo_continuous_quantile(out, tail, x, law, xo_record_root, call->ctx));
}

#define DEFINE_ONE(name, family, ending, asked)                                                    \
    static bool apply_##name##_##ending(const xo_call *call) {                                     \
        return apply_continuous(call, family, asked);                                              \
    }
#define DEFINE_FAMILY(name, family)                                                                \
    DEFINE_ONE(name, family, pdf, PDF)                                                             \
    DEFINE_ONE(name, family, cdf, CDF)                                                             \
    DEFINE_ONE(name, family, sf, SF)                                                               \
    DEFINE_ONE(name, family, quantile, QUANTILE)                                                   \
    DEFINE_ONE(name, family, isf, ISF)

DEFINE_FAMILY(norm, XO_NORMAL)
DEFINE_FAMILY(t, XO_STUDENT)
DEFINE_FAMILY(chi2, XO_CHI2)
DEFINE_FAMILY(f, XO_FISHER)
DEFINE_FAMILY(beta, XO_BETA)
DEFINE_FAMILY(gamma, XO_GAMMA)

#define SHAPES_norm
#define SHAPES_t {.name = "df"},
#define SHAPES_chi2 {.name = "df"},
#define SHAPES_f {.name = "dfn"}, {.name = "dfd"},
#define SHAPES_beta {.name = "a"}, {.name = "b"},
#define SHAPES_gamma {.name = "a"},

#define RECORD(family, ending, first, steady, words, claim)                                        \
    {                                                                                              \
        .name = #family "_" #ending,                                                               \
        .parameters = {{.name = (first)},                                                          \
                       SHAPES_##family{.name = "loc", .optional = true},                           \
                       {.name = "scale", .optional = true}},                                       \
        .help = (words), .example = "claim " #family "_" #ending claim, .records = true,           \
        .monotone = (steady), .apply = apply_##family##_##ending                                   \
    }

/* `steady` says that a quantile only rises or only falls with each shape. */
#define FAMILY(family, subject, steady, one, two, three, four, five)                               \
    RECORD(family, pdf, "x", false, "The density of " subject ".", one),                           \
        RECORD(family, cdf, "x", false, "The chance of at most x, for " subject ".", two),         \
        RECORD(family, sf, "x", false, "The chance of more than x, for " subject ".", three),      \
        RECORD(family, quantile, "q", steady, "The x at which " #family "_cdf is q.", four),       \
        RECORD(family, isf, "q", steady, "The x at which " #family "_sf is q.", five)

static const xo_builtin CONTINUOUS[] = {
    FAMILY(norm, "the normal distribution with mean loc and standard deviation scale", true,
           "(0) ~ 0.3989", "(130, 100, 15) ~ 97.7%", "(9) ~ 1.13e-19", "(97.5%) ~ 1.96",
           "(5%) ~ 1.645"),
    FAMILY(t, "Student's t distribution", true, "(0, 1) ~ 0.3183", "(1, 1) ~ 0.7500",
           "(2.2, 28) ~ 0.0181", "(97.5%, 10) ~ 2.228", "(5%, 10) ~ 1.812"),
    FAMILY(chi2, "the chi-squared distribution", true, "(2, 2) ~ 0.1839", "(3.84, 1) ~ 95.0%",
           "(9.49, 4) ~ 5.00%", "(95%, 1) ~ 3.841", "(1%, 10) ~ 23.21"),
    FAMILY(f, "the F distribution", false, "(1, 2, 2) == 1/4", "(3, 2, 2) == 3/4",
           "(4.26, 2, 9) ~ 0.050", "(95%, 2, 9) ~ 4.256", "(1%, 5, 10) ~ 5.636"),
    FAMILY(beta, "the beta distribution", true, "(1/2, 2, 3) == 3/2", "(1/2, 2, 3) == 11/16",
           "(1/2, 2, 3) == 5/16", "(1/4, 2, 1) == 1/2", "(5%, 2, 3) ~ 0.7514"),
    FAMILY(gamma, "the gamma distribution of shape a", true, "(1, 2) ~ 0.3679",
           "(6, 3, scale = 2) ~ 57.7%", "(3, 1) ~ 4.98%", "(1/2, 1) ~ 0.6931", "(5%, 3) ~ 6.296"),
};

static bool apply_fisher_exact(const xo_call *call) {
    enum { SIDE = 2 };
    const xo_list *rows = call->arguments[0].list;
    xo_number cells[SIDE * SIDE];
    bool square = rows->values.count == SIDE;
    for (size_t i = 0; square && i < XO_COUNT(cells); i++) {
        const xo_value *row = &rows->values.items[i / SIDE];
        square = row->kind == XO_VALUE_LIST && row->list->values.count == SIDE &&
                 row->list->values.items[i % SIDE].kind == XO_VALUE_NUMBER;
        cells[i] = square ? row->list->values.items[i % SIDE].number : XO_NUMBER_ZERO;
    }
    return square ? xo_fisher_test(xo_value_make_number(call->result), cells, call->ctx)
                  : xo_fail(call->ctx, XO_INVALID, "the table must be two rows of two counts") ||
                        xo_cure(call->ctx, "write it as in: fisher_exact([[3, 1], [1, 3]])");
}

static bool apply_binomtest(const xo_call *call) {
    const xo_number *p = xo_call_number(call, 2);
    return xo_binomial_test(xo_value_make_number(call->result), xo_call_number(call, 0),
                            xo_call_number(call, 1), p ? p : &XO_NUMBER_HALF, call->ctx);
}

bool xo_require_plain_alpha(const xo_call *call, size_t position) {
    const xo_node *node = call->node->children[position];
    const xo_number *alpha = xo_call_number(call, position);
    return node->label || alpha->doubt || fmpq_cmp(alpha->fraction, &(fmpq){9, 10}) < 0 ||
           fmpq_cmp_ui(alpha->fraction, 1) >= 0 ||
           xo_fail_at(call->ctx, node->span,
                      "this may be meant as a confidence level, but it is alpha") ||
           xo_cure(call->ctx, "write 5%% for a 95%% interval, or name it, as in alpha = 95%%");
}

/* At least k events have the chance P(k, mean), and at most k the chance Q(k + 1, mean). */
static bool apply_poisson_interval(const xo_call *call) {
    enum { LOW, HIGH, SHAPE, HALF, COUNT };
    xo_context *ctx = call->ctx;
    const xo_number *k = xo_call_number(call, 0);
    const xo_number *alpha = xo_call_number(call, 1);
    const char *what = "the number of events";
    xo_number *v = xo_numbers_new(COUNT);
    xo_number_mul(&v[HALF], alpha, &XO_NUMBER_HALF, ctx);
    bool ok = xo_require_whole(fmpq_numref(v[SHAPE].fraction), k, what, ctx) &&
              xo_require_nonnegative(k, what, ctx) && xo_require_probability(alpha, "alpha", ctx) &&
              xo_require_plain_alpha(call, 1);
    for (slong end = xo_number_is_zero(k) ? HIGH : LOW; ok && end <= HIGH; end++) {
        xo_number_add(&v[SHAPE], k, &(xo_number){.fraction = {{end, 1}}}, ctx);
        ok = (call->item && fmpz_equal_si(call->item, HIGH - end)) ||
             xo_continuous_quantile(&v[end], end == LOW ? XO_LOWER_TAIL : XO_UPPER_TAIL, &v[HALF],
                                    (xo_continuous){XO_GAMMA, .shapes = {&v[SHAPE]}},
                                    xo_record_root, ctx);
    }
    ok = ok && xo_value_make_numbers(call->result, v, 2, ctx);
    xo_numbers_free(v, COUNT);
    return ok;
}

static bool apply_poisson_binomial(const xo_call *call, xo_tracked_side side) {
    const xo_list *list = call->arguments[1].list;
    xo_number *chances = xo_list_numbers(list);
    const bool wary = xo_tracker_be_wary(false, call->ctx);
    const bool ok =
        xo_poisson_binomial_chance(xo_value_make_number(call->result), side,
                                   xo_call_number(call, 0), chances, list->values.count, call->ctx);
    xo_tracker_be_wary(wary, call->ctx);
    xo_numbers_free(chances, list->values.count);
    return ok;
}

static bool apply_poisson_binom_pmf(const xo_call *call) {
    return apply_poisson_binomial(call, XO_TRACK_PMF);
}

static bool apply_poisson_binom_cdf(const xo_call *call) {
    return apply_poisson_binomial(call, XO_TRACK_CDF);
}

static bool apply_poisson_binom_sf(const xo_call *call) {
    return apply_poisson_binomial(call, XO_TRACK_SF);
}

static bool apply_multinomial_pmf(const xo_call *call) {
    const size_t count = call->arguments[0].list->values.count;
    if (count != call->arguments[2].list->values.count) {
        return xo_fail(call->ctx, XO_INVALID, "there are %zu counts but %zu chances", count,
                       call->arguments[2].list->values.count) ||
               xo_cure(call->ctx, "give one count and one chance for each kind of outcome");
    }
    xo_number *counts = xo_list_numbers(call->arguments[0].list);
    xo_number *chances = xo_list_numbers(call->arguments[2].list);
    const bool ok = xo_multinomial_pmf(xo_value_make_number(call->result), counts,
                                       xo_call_number(call, 1), chances, count, call->ctx);
    xo_numbers_free(counts, count);
    xo_numbers_free(chances, count);
    return ok;
}

static const xo_builtin TESTS[] = {
    {.name = "fisher_exact",
     .parameters = {{.name = "table", .kind = XO_TAKES_LIST}},
     .help = "The two-sided p-value of Fisher's exact test on [[a, b], [c, d]]: the chance of all "
             "tables with these margins that are no likelier than this one.",
     .example = "claim fisher_exact([[3, 1], [1, 3]]) == 17/35",
     .records = true,
     .apply = apply_fisher_exact},
    {.name = "binomtest",
     .parameters = {{.name = "k"}, {.name = "n"}, {.name = "p", .optional = true}},
     .help = "The two-sided p-value for k successes in n tries of chance p, which is 1/2 unless "
             "given: the chance of all counts that are no likelier than k.",
     .example = "claim binomtest(1, 10) == 11/512",
     .records = true,
     .apply = apply_binomtest},
    {.name = "poisson_interval",
     .parameters = {{.name = "k"}, {.name = "alpha"}},
     .help = "Garwood's exact confidence interval [low, high] for a mean that gave k events. An "
             "alpha of 5% gives a 95% interval.",
     .example = "claim poisson_interval(10, 5%)[1] ~ 18.39",
     .records = true,
     .apply = apply_poisson_interval},
    {.name = "poisson_binom_pmf",
     .parameters = {{.name = "k"}, {.name = "chances", .kind = XO_TAKES_NUMBERS}},
     .chance = XO_CHANCE_MASS,
     .help = "The chance of exactly k successes, in one try at each of the chances.",
     .example = "claim poisson_binom_pmf(1, [1/2, 1/3]) == 1/2",
     .records = true,
     .apply = apply_poisson_binom_pmf},
    {.name = "poisson_binom_cdf",
     .parameters = {{.name = "k"}, {.name = "chances", .kind = XO_TAKES_NUMBERS}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of at most k successes, in one try at each of the chances.",
     .example = "claim poisson_binom_cdf(1, [1/2, 1/3]) == 5/6",
     .records = true,
     .apply = apply_poisson_binom_cdf},
    {.name = "poisson_binom_sf",
     .parameters = {{.name = "k"}, {.name = "chances", .kind = XO_TAKES_NUMBERS}},
     .chance = XO_CHANCE_TAIL,
     .help = "The chance of more than k successes, in one try at each of the chances.",
     .example = "claim poisson_binom_sf(1, [1/2, 1/3]) == 1/6",
     .records = true,
     .apply = apply_poisson_binom_sf},
    {.name = "multinomial_pmf",
     .parameters = {{.name = "counts", .kind = XO_TAKES_NUMBERS},
                    {.name = "n"},
                    {.name = "chances", .kind = XO_TAKES_NUMBERS}},
     .help = "The chance that n tries give each kind of outcome so often. The chances add up to 1.",
     .example = "claim multinomial_pmf([1, 1, 1], 3, [1/2, 1/3, 1/6]) == 1/6",
     .records = true,
     .apply = apply_multinomial_pmf},
};

const xo_builtin_group xo_continuous_builtins = {"Continuous distributions", CONTINUOUS,
                                                 XO_COUNT(CONTINUOUS)};
const xo_builtin_group xo_test_builtins = {"Exact tests and unequal chances", TESTS,
                                           XO_COUNT(TESTS)};
