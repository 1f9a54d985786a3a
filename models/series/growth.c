#include "models/series/growth.h"

#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "numeric/special.h"

/* The leading power of n in a sum of terms whose leading parts may cancel. */

/* The orders through which terms are followed while they cancel. */
enum { MOST_ORDERS = 24 };

/* A term is n^exponent (c[0] + c[1] / n + ...); those before `next` have been used. */
typedef struct {
    xo_number exponent; /* that of c[next] */
    xo_number *c;
    size_t orders;
    size_t next;
    bool in_play;
    bool at_top;
} expansion;

/* out = power (offset - 1/2) */
static void gamma_exponent(xo_number *out, const xo_gamma_factor *gamma, const xo_context *ctx) {
    const xo_number power = {.fraction = {{gamma->power, 1}}};
    xo_number_sub(out, &gamma->offset, &XO_NUMBER_HALF, ctx);
    xo_number_mul(out, out, &power, ctx);
}

/* The term is about (n/e)^(D n) rate^n times a power of n, where D is its factorial order. */
static bool term_rate(xo_number *rate, const xo_series_term *term, xo_context *ctx) {
    xo_number factor;
    xo_number_init(&factor);
    xo_number_set(rate, &term->base);
    bool ok = true;
    for (size_t i = 0; ok && i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        const xo_number slope = {.fraction = {{gamma->slope, 1}}};
        const xo_number power = {.fraction = {{gamma->slope * gamma->power, 1}}};
        if (gamma->slope > 1) {
            ok = xo_number_pow(&factor, &slope, &power, ctx);
            xo_number_mul(rate, rate, &factor, ctx);
        }
    }
    xo_number_clear(&factor);
    return ok;
}

bool xo_term_compare_growth(int *order, const xo_series_term *a, const xo_series_term *b,
                            xo_context *ctx) {
    if (b && a->gammas.count == 0 && b->gammas.count == 0 && xo_series_terms_share_base(a, b)) {
        *order = 0;
        return true;
    }
    const xo_series_term *terms[] = {a, b ? b : &(xo_series_term){.base = XO_NUMBER_ONE}};
    const slong gap = xo_term_factorial_order(terms[0]) - xo_term_factorial_order(terms[1]);
    if (gap != 0) {
        *order = gap > 0 ? 1 : -1;
        return true;
    }
    xo_number *rates = xo_numbers_new(2);
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        ok = term_rate(&rates[i], terms[i], ctx) && xo_number_abs(&rates[i], &rates[i], ctx);
    }
    ok = ok && xo_number_compare(order, &rates[0], &rates[1], ctx);
    xo_numbers_free(rates, 2);
    return ok;
}

bool xo_sequence_falls_fast(bool *falls, const xo_sequence *sequence, xo_context *ctx) {
    int order = -1;
    bool ok = true;
    for (size_t i = 0; ok && order < 0 && i < sequence->count; i++) {
        ok = xo_term_compare_growth(&order, &sequence->items[i], NULL, ctx);
    }
    *falls = order < 0;
    return ok;
}

void xo_term_exponent(xo_number *out, const xo_series_term *term, const xo_context *ctx) {
    xo_number part;
    xo_number_init(&part);
    xo_number_set_si(out, (slong)term->top.count - (slong)term->bottom.count);
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_add(out, out, &term->powers.items[i].exponent, ctx);
    }
    for (size_t i = 0; i < term->gammas.count; i++) {
        gamma_exponent(&part, &term->gammas.items[i], ctx);
        xo_number_add(out, out, &part, ctx);
    }
    xo_number_clear(&part);
}

/* By Stirling's formula, Gamma(a n + b) / Gamma(b) has the constant
 * sqrt(2 pi) a^(b - 1/2) / Gamma(b). */
static bool multiply_by_stirling(xo_number *c, const xo_series_term *term, xo_context *ctx) {
    xo_number base, exponent;
    xo_number_init(&base);
    xo_number_init(&exponent);
    slong powers = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < term->gammas.count; i++) {
        const xo_gamma_factor *gamma = &term->gammas.items[i];
        powers += gamma->power;
        xo_number_set_si(&base, gamma->slope);
        gamma_exponent(&exponent, gamma, ctx);
        ok = xo_number_pow(&base, &base, &exponent, ctx);
        xo_number_mul(c, c, &base, ctx);
        xo_number_set_si(&exponent, -gamma->power);
        ok = ok && xo_number_special(&base, XO_OP_GAMMA, &gamma->offset, ctx) &&
             xo_number_pow(&base, &base, &exponent, ctx);
        xo_number_mul(c, c, &base, ctx);
    }
    if (ok && powers != 0) {
        fmpq_set_si(exponent.fraction, powers, 2);
        ok = xo_number_pi(&base, ctx);
        xo_number_add(&base, &base, &base, ctx);
        ok = ok && xo_number_pow(&base, &base, &exponent, ctx);
        xo_number_mul(c, c, &base, ctx);
    }
    xo_number_clear(&base);
    xo_number_clear(&exponent);
    return ok;
}

/* Multiplies by the binomial series of (1 + offset / n)^exponent. */
static void multiply_by_power(expansion *e, const xo_power_factor *power, const xo_context *ctx) {
    xo_number *series = xo_numbers_new(e->orders);
    xo_number_set_si(series, 1);
    for (size_t k = 1; k < e->orders; k++) {
        const xo_number share = {.fraction = {{1, (slong)k}}};
        xo_number_set_si(series + k, 1 - (slong)k);
        xo_number_add(series + k, series + k, &power->exponent, ctx);
        xo_number_mul(series + k, series + k, &share, ctx);
        xo_number_mul(series + k, series + k, &power->offset, ctx);
        xo_number_mul(series + k, series + k, series + k - 1, ctx);
    }
    for (size_t k = e->orders; k-- > 0;) {
        for (size_t j = 1; j <= k; j++) {
            xo_number_addmul(e->c + k, series + j, e->c + k - j, ctx);
        }
    }
    xo_numbers_free(series, e->orders);
}

static bool expand(expansion *e, const xo_series_term *term, xo_context *ctx) {
    const xo_polynomial *top = &term->top;
    const xo_polynomial *bottom = &term->bottom;
    e->orders = term->gammas.count ? 1 : MOST_ORDERS;
    e->c = xo_numbers_new(e->orders);
    xo_number known;
    xo_number_init(&known);
    bool ok = true;
    for (size_t k = 0; ok && k < e->orders; k++) {
        xo_number_set_si(&known, 0);
        for (size_t j = 1; j <= k && j < bottom->count; j++) {
            xo_number_addmul(&known, &bottom->items[bottom->count - 1 - j], e->c + k - j, ctx);
        }
        if (k < top->count) {
            xo_number_mul(e->c + k, &top->items[top->count - 1 - k], &term->scale, ctx);
        }
        xo_number_sub(e->c + k, e->c + k, &known, ctx);
        ok = xo_number_div(e->c + k, e->c + k, &bottom->items[bottom->count - 1], ctx);
    }
    xo_number_clear(&known);
    for (size_t i = 0; i < term->powers.count; i++) {
        multiply_by_power(e, &term->powers.items[i], ctx);
    }
    return ok && multiply_by_stirling(e->c, term, ctx);
}

static bool check_in_play(expansion *e, const slong *least, xo_context *ctx) {
    e->in_play = true;
    if (!least) {
        return true;
    }
    const xo_number bound = {.fraction = {{*least, 1}}};
    return xo_number_relate(&e->in_play, &e->exponent, XO_AT_LEAST, &bound, ctx);
}

/* Marks those with the greatest exponent, and gives the first of them, or NULL. */
static bool mark_top(const expansion **top, expansion *all, size_t count, xo_context *ctx) {
    *top = NULL;
    for (size_t i = 0; i < count; i++) {
        int order = all[i].in_play ? 1 : -1;
        if (all[i].in_play && *top &&
            !xo_number_compare(&order, &all[i].exponent, &(*top)->exponent, ctx)) {
            return false;
        }
        all[i].at_top = order >= 0;
        if (order > 0) {
            *top = &all[i];
            for (size_t j = 0; j < i; j++) {
                all[j].at_top = false;
            }
        }
    }
    return true;
}

static bool take_top(xo_leading *out, expansion *all, size_t count, const slong *least,
                     xo_context *ctx) {
    xo_number_set_si(&out->coefficient, 0);
    for (expansion *e = all; e < all + count; e++) {
        if (!e->at_top) {
            continue;
        }
        if (e->next == e->orders) {
            return xo_fail(
                       ctx, XO_UNDECIDED,
                       "the leading parts of these terms cancel further than can be followed") ||
                   xo_cure(ctx, "join the parts that cancel into one term");
        }
        xo_number_add(&out->coefficient, &out->coefficient, e->c + e->next++, ctx);
        xo_number_sub(&e->exponent, &e->exponent, &XO_NUMBER_ONE, ctx);
        if (!check_in_play(e, least, ctx)) {
            return false;
        }
    }
    return xo_number_sign(&out->sign, &out->coefficient, ctx) ||
           xo_imprecise(ctx, out->coefficient.doubt,
                        "it cannot be told whether the leading parts of these terms cancel");
}

void xo_leading_init(xo_leading *leading) {
    leading->sign = 0;
    xo_number_init(&leading->coefficient);
    xo_number_init(&leading->exponent);
}

void xo_leading_clear(xo_leading *leading) {
    xo_number_clear(&leading->coefficient);
    xo_number_clear(&leading->exponent);
}

bool xo_leading_find(xo_leading *out, const xo_sequence *terms, const slong *least,
                     xo_context *ctx) {
    const size_t count = terms->count;
    expansion *all = XO_NEW(expansion, count);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        xo_number_init(&all[i].exponent);
        xo_term_exponent(&all[i].exponent, &terms->items[i], ctx);
        ok = ok && check_in_play(&all[i], least, ctx) &&
             (!all[i].in_play || expand(&all[i], &terms->items[i], ctx));
    }
    out->sign = 0;
    const expansion *top = NULL;
    while (ok && out->sign == 0) {
        ok = mark_top(&top, all, count, ctx);
        if (!ok || !top) {
            break;
        }
        xo_number_set(&out->exponent, &top->exponent);
        ok = take_top(out, all, count, least, ctx);
    }
    for (size_t i = 0; i < count; i++) {
        xo_number_clear(&all[i].exponent);
        xo_numbers_free(all[i].c, all[i].orders);
    }
    xo_free(all);
    return ok;
}

bool xo_leading_of_sign(xo_leading *out, const xo_sequence *sequence, bool alternating, slong least,
                        xo_context *ctx) {
    xo_sequence borrowed = {0};
    for (size_t i = 0; i < sequence->count; i++) {
        if (xo_term_alternates(&sequence->items[i]) == alternating) {
            *XO_PUSH(borrowed) = sequence->items[i];
        }
    }
    const bool ok = xo_leading_find(out, &borrowed, &least, ctx);
    xo_free(borrowed.items);
    return ok;
}

/* The limit of a sequence, from the growth of its terms. */

static const xo_method growth_method = {
    "the growth of each term, with Stirling's formula for factorials",
    "what is left out tends to 0", "docs/methods/zeta-sums.md"};

/* The terms of the greatest growth, borrowed, by whether they alternate. */
typedef struct {
    const xo_series_term *most; /* NULL while none outgrows the powers of n */
    xo_sequence steady;
    xo_sequence alternating;
} fastest_terms;

static bool consider(fastest_terms *fastest, const xo_series_term *term, xo_context *ctx) {
    int order = 0;
    int sign = 0;
    if (!xo_term_compare_growth(&order, term, fastest->most, ctx) ||
        (order >= 0 && !xo_number_sign(&sign, &term->base, ctx))) {
        return false;
    }
    if (order > 0) {
        fastest->most = term;
        fastest->steady.count = 0;
        fastest->alternating.count = 0;
    }
    if (order >= 0) {
        xo_sequence *list = sign < 0 ? &fastest->alternating : &fastest->steady;
        *XO_PUSH(*list) = *term;
    }
    return true;
}

static bool diverges(const char *how, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "there is no limit: the sequence diverges, as %s", how) ||
           xo_cure(ctx, "check the term, or work it out at a large index");
}

static bool read_limit(xo_number *out, const fastest_terms *fastest, xo_leading *leading,
                       xo_context *ctx) {
    const slong constant = 0;
    const slong *least = fastest->most ? NULL : &constant;
    if (!xo_leading_find(leading, &fastest->alternating, least, ctx)) {
        return false;
    }
    if (leading->sign != 0) {
        return diverges("it oscillates without settling", ctx);
    }
    if (!xo_leading_find(leading, &fastest->steady, least, ctx)) {
        return false;
    }
    if (leading->sign == 0) {
        xo_number_set_si(out, 0);
        return true;
    }
    int power = 1;
    if (!fastest->most && !xo_number_sign(&power, &leading->exponent, ctx)) {
        return false;
    }
    xo_number_set(out, &leading->coefficient);
    return power == 0 ||
           diverges(leading->sign > 0 ? "it grows without bound" : "it falls without bound", ctx);
}

bool xo_series_limit(xo_number *out, const xo_sequence *sequence, xo_context *ctx) {
    fastest_terms fastest = {0};
    xo_leading leading;
    xo_leading_init(&leading);
    bool ok = true;
    for (size_t i = 0; ok && i < sequence->count; i++) {
        ok = consider(&fastest, &sequence->items[i], ctx);
    }
    ok = ok && read_limit(out, &fastest, &leading, ctx);
    xo_method_note(&ctx->methods, &growth_method);
    xo_leading_clear(&leading);
    xo_free(fastest.steady.items);
    xo_free(fastest.alternating.items);
    return ok;
}

/* Whether the sum over all n converges, for terms in the normal form of xo_sequence_combine. */

typedef struct {
    const xo_series_term *term;
    int order; /* of its growth against that of 1 */
    int sign;  /* of the base */
    xo_number exponent;
    bool diverges;
} growth;

/* Of a base that varies, only the values between -1 and 1 are taken, where that can be done. */
static bool is_made_to_shrink(const xo_series_term *term, xo_context *ctx) {
    bool holds = false;
    return (term->base.doubt & XO_VARIED) && term->gammas.count == 0 &&
           xo_number_demand(&holds, &term->base, XO_GREATER, &(xo_number){.fraction = {{-1, 1}}},
                            ctx) &&
           holds && xo_number_demand(&holds, &term->base, XO_LESS, &XO_NUMBER_ONE, ctx) && holds;
}

/* Gauss's test: terms like n^s have a sum when s < -1, and terms like (-1)^n n^s when s < 0. */
static bool find_growth(growth *out, const xo_series_term *term, xo_context *ctx) {
    out->term = term;
    if (is_made_to_shrink(term, ctx)) {
        out->order = -1;
        return true;
    }
    if (!xo_term_compare_growth(&out->order, term, NULL, ctx)) {
        return false;
    }
    if (out->order < 0) {
        return true;
    }
    xo_term_exponent(&out->exponent, term, ctx);
    if (!xo_number_sign(&out->sign, &term->base, ctx)) {
        return false;
    }
    const xo_number least = {.fraction = {{out->sign > 0 ? -1 : 0, 1}}};
    int excess = 0;
    if (out->order == 0 && !xo_number_compare(&excess, &out->exponent, &least, ctx)) {
        return false;
    }
    out->diverges = excess >= 0;
    /* An inexact part that might be zero would change the growth. */
    int sign = 0;
    return !out->diverges || (xo_number_sign(&sign, &term->scale, ctx) &&
                              xo_number_sign(&sign, &term->top.items[term->top.count - 1], ctx));
}

/* Equal growth with bases of opposite signs cannot cancel at both even and odd n. */
static bool compare_growth(int *order, const growth *a, const growth *b, xo_context *ctx) {
    const bool ok = xo_term_compare_growth(order, a->term, b->term, ctx) &&
                    (*order != 0 || xo_number_compare(order, &a->exponent, &b->exponent, ctx));
    *order = *order != 0 ? *order : a->sign - b->sign;
    return ok;
}

static bool report_divergence(const growth *g, xo_context *ctx) {
    int sign = 1;
    if (g->order == 0 && !xo_number_sign(&sign, &g->exponent, ctx)) {
        return false;
    }
    if (sign >= 0) {
        return xo_fail(ctx, XO_INVALID, "this series diverges: its terms %s",
                       sign > 0 ? "grow without bound" : "do not tend to zero");
    }
    xo_number fall;
    xo_number_init(&fall);
    xo_number_neg(&fall, &g->exponent);
    const bool harmonic = xo_number_is_one(&fall);
    xo_failure_set(ctx, XO_INVALID, 0, "this series diverges: its terms fall only like 1/n%s%s",
                   harmonic ? "" : " to the power ", harmonic ? "" : xo_brief(&fall).text);
    xo_number_clear(&fall);
    return false;
}

static bool refuse(const growth *growths, size_t count, xo_context *ctx) {
    const growth *fastest = NULL;
    bool tied = false;
    for (size_t i = 0; i < count; i++) {
        int order = growths[i].diverges ? 1 : -1;
        if (order > 0 && fastest && !compare_growth(&order, &growths[i], fastest, ctx)) {
            return false;
        }
        tied = order == 0 || (tied && order < 0);
        fastest = order > 0 ? &growths[i] : fastest;
    }
    if (fastest && !tied) {
        return report_divergence(fastest, ctx);
    }
    return xo_fail(ctx, XO_UNDECIDED,
                   "parts of this series have no finite sum, and whether they cancel is not known");
}

bool xo_require_convergence(const xo_sequence *sequence, xo_context *ctx) {
    growth *growths = XO_NEW(growth, sequence->count);
    bool ok = true;
    bool diverges = false;
    for (size_t i = 0; i < sequence->count; i++) {
        xo_number_init(&growths[i].exponent);
        if (!xo_term_is_powerlike(&sequence->items[i])) {
            ok = ok && find_growth(&growths[i], &sequence->items[i], ctx);
            diverges = diverges || growths[i].diverges;
        }
    }
    for (size_t i = 0; ok && diverges && i < sequence->count; i++) {
        if (xo_term_is_powerlike(&sequence->items[i])) {
            ok = find_growth(&growths[i], &sequence->items[i], ctx);
        }
    }
    ok = ok && (!diverges || refuse(growths, sequence->count, ctx));
    for (size_t i = 0; i < sequence->count; i++) {
        xo_number_clear(&growths[i].exponent);
    }
    xo_free(growths);
    return ok;
}
