#include "models/series/convergence.h"

#include "models/series/rational.h"
#include "numeric/rounding.h"

/* |t(n)| is asymptotic to a constant times n!^order size^n n^exponent. */
typedef struct {
    slong order;
    xo_number size;
    xo_number exponent;
    int sign;    /* of the base */
    int against; /* the order of the size and 1 */
    bool diverges;
} growth;

/* The term grows like n! to this power, times a geometric factor and a power of n. */
static slong factorial_order(const xo_series_term *term) {
    slong order = 0;
    for (size_t i = 0; i < term->gammas.count; i++) {
        order += term->gammas.items[i].power;
    }
    return order;
}

static bool compare_with(int *order, const xo_number *x, slong whole, xo_context *ctx) {
    const xo_number other = {.fraction = {{whole, 1}}};
    return xo_number_compare(order, x, &other, ctx);
}

/* (o)_n is asymptotic to a constant times n! n^(o - 1). */
static void find_exponent(xo_number *out, const xo_series_term *term, const xo_context *ctx) {
    xo_number_set_si(out,
                     (slong)term->top.count - (slong)term->bottom.count - factorial_order(term));
    for (size_t i = 0; i < term->gammas.count; i++) {
        const xo_number power = {.fraction = {{term->gammas.items[i].power, 1}}};
        xo_number_addmul(out, &power, &term->gammas.items[i].offset, ctx);
    }
    for (size_t i = 0; i < term->powers.count; i++) {
        xo_number_add(out, out, &term->powers.items[i].exponent, ctx);
    }
}

/* An inexact part that might be zero would change the growth. */
static bool require_true_form(const xo_series_term *term, xo_context *ctx) {
    int sign;
    return xo_number_sign(&sign, &term->scale, ctx) &&
           xo_number_sign(&sign, &term->top.items[term->top.count - 1], ctx);
}

static bool find_growth(growth *out, const xo_series_term *term, xo_context *ctx) {
    out->order = factorial_order(term);
    if (out->order < 0) {
        return true;
    }
    find_exponent(&out->exponent, term, ctx);
    xo_number_set(&out->size, &term->base);
    if (!xo_number_sign(&out->sign, &term->base, ctx)) {
        return false;
    }
    if (out->sign < 0) {
        xo_number_neg(&out->size, &out->size);
    }
    out->against = 1;
    int gauss = 0;
    const bool ok =
        (out->order > 0 || compare_with(&out->against, &out->size, 1, ctx)) &&
        (out->against != 0 || compare_with(&gauss, &out->exponent, out->sign > 0 ? -1 : 0, ctx));
    out->diverges = out->against >= 0 && gauss >= 0;
    return ok && (!out->diverges || require_true_form(term, ctx));
}

/* Equal growth with bases of opposite signs cannot cancel at both even and odd n. */
static bool compare_growth(int *order, const growth *a, const growth *b, xo_context *ctx) {
    *order = (a->order > b->order) - (a->order < b->order);
    const bool ok = (*order != 0 || xo_number_compare(order, &a->size, &b->size, ctx)) &&
                    (*order != 0 || xo_number_compare(order, &a->exponent, &b->exponent, ctx));
    *order = *order != 0 ? *order : a->sign - b->sign;
    return ok;
}

static bool report_divergence(const growth *g, xo_context *ctx) {
    int sign = 1;
    if (g->against == 0 && !xo_number_sign(&sign, &g->exponent, ctx)) {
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
        xo_number_init(&growths[i].size);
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
        xo_number_clear(&growths[i].size);
        xo_number_clear(&growths[i].exponent);
    }
    xo_free(growths);
    return ok;
}
