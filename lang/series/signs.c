#include "lang/series/signs.h"

#include "numeric/functions.h"

/* Keeps the constant of p, and of the other coefficients only what pulls against its sign. For
 * x >= 0, sign p(x) is then at least sign out(x), which never rises. */
static bool keep_opposing(xo_polynomial *out, const xo_polynomial *p, int sign, xo_context *ctx) {
    xo_polynomial_set(out, p);
    bool ok = true;
    for (size_t i = 1; ok && i < out->count; i++) {
        ok = (sign > 0 ? xo_number_min : xo_number_max)(&out->items[i], &out->items[i],
                                                        &XO_NUMBER_ZERO, ctx);
    }
    xo_polynomial_scale(out, out, &XO_NUMBER_ONE, ctx); /* drops the zeros that now lead */
    return ok;
}

/* A stride such that the falling bound keeps its sign at every whole number below it. */
static bool safe_stride(xo_number *stride, xo_reader *reader, const xo_polynomial *bound,
                        int sign) {
    xo_number *trial = xo_reader_number(reader, 1);
    xo_number *value = xo_reader_number(reader, 0);
    xo_number_set_si(stride, 1);
    for (;;) {
        if (!xo_reader_spend(reader, bound->count)) {
            return false;
        }
        xo_polynomial_evaluate(value, bound, trial, reader->ctx);
        int found = 0;
        if (!xo_number_sign(&found, value, reader->ctx) || found != sign) {
            return true;
        }
        fmpq_add_si(stride->fraction, trial->fraction, 1);
        fmpq_mul_2exp(trial->fraction, trial->fraction, 1);
    }
}

/* A line reaches zero at -offset / slope, so an exact one needs no search. */
static bool stride_of(xo_number *stride, xo_reader *reader, const xo_polynomial *bound, int sign) {
    if (bound->count > 2 || !xo_polynomial_is_exact(bound)) {
        return safe_stride(stride, reader, bound, sign);
    }
    fmpq *root = xo_reader_number(reader, 0)->fraction;
    fmpq_div(root, bound->items[0].fraction, bound->items[1].fraction);
    fmpq_neg(root, root);
    fmpz_cdiv_q(fmpq_numref(stride->fraction), fmpq_numref(root), fmpq_denref(root));
    return true;
}

/* Walks along the whole numbers in strides that cannot pass a zero, and cuts the stretch at the
 * first zero, or at the first other sign unless only zeros matter. */
static bool cut_at_change(int *first, xo_reader *reader, const xo_polynomial *p, bool only_zeros) {
    xo_context *ctx = reader->ctx;
    xo_polynomial ahead = {0};
    xo_polynomial bound = {0};
    xo_polynomial_set(&ahead, p);
    xo_number *stride = xo_reader_number(reader, 1);
    fmpz *at = fmpq_numref(xo_reader_number(reader, 0)->fraction);
    bool ok = xo_number_sign(first, p->items, ctx);
    int sign = *first;
    if (ok && sign == 0) {
        fmpz_one(reader->reach);
    }
    while (ok && sign != 0) {
        ok = keep_opposing(&bound, &ahead, sign, ctx);
        if (!ok || bound.count == 1) {
            break;
        }
        ok = stride_of(stride, reader, &bound, sign) &&
             xo_reader_spend(reader, p->count * p->count / 2);
        fmpz_add(at, at, fmpq_numref(stride->fraction));
        if (!ok || (!fmpz_is_zero(reader->reach) && fmpz_cmp(at, reader->reach) >= 0)) {
            break;
        }
        xo_polynomial_shift(&ahead, &ahead, stride, ctx);
        ok = xo_number_sign(&sign, ahead.items, ctx);
        if (ok && (sign == 0 || (sign != *first && !only_zeros))) {
            xo_reader_cut(reader, at);
            break;
        }
    }
    xo_polynomial_clear(&ahead);
    xo_polynomial_clear(&bound);
    return ok;
}

bool xo_form_sign(int *sign, xo_reader *reader, const xo_sequence *form) {
    *sign = 0;
    if (!form || form->count == 0) {
        return form != NULL;
    }
    xo_context *ctx = reader->ctx;
    const xo_series_term *term = form->items;
    int steady = xo_form_is_single(form);
    bool ok = !steady || xo_number_sign(&steady, &term->base, ctx);
    for (size_t i = 0; ok && steady > 0 && i < term->gammas.count; i++) {
        ok = xo_number_sign(&steady, &term->gammas.items[i].offset, ctx);
    }
    int top = 0;
    int bottom = 0;
    ok = ok && (steady > 0 || xo_reader_refuse(reader, "where its sign settles is not known")) &&
         xo_number_sign(sign, &term->scale, ctx) &&
         cut_at_change(&top, reader, &term->top, false) &&
         cut_at_change(&bottom, reader, &term->bottom, false);
    *sign *= top * bottom;
    return ok;
}

static bool has_known_degree(const xo_polynomial *p, xo_context *ctx) {
    const xo_number *lead = &p->items[p->count - 1];
    int sign = 0;
    return xo_number_sign(&sign, lead, ctx) ||
           xo_imprecise(ctx, lead->doubt,
                        "it cannot be told whether the highest power in this divisor cancels");
}

/* Without an end, the engines read how fast a quotient falls from the degree of its divisor. */
bool xo_term_avoid_zeros(xo_reader *reader, const xo_series_term *term) {
    int sign = 0;
    return (!fmpz_is_zero(reader->reach) || has_known_degree(&term->top, reader->ctx)) &&
           cut_at_change(&sign, reader, &term->top, true) &&
           (sign != 0 || xo_reader_skip_turn(reader));
}

const xo_sequence *xo_form_abs(xo_reader *reader, const xo_sequence *form) {
    if (form && xo_form_is_single(form)) {
        xo_sequence *steady = xo_reader_copy(reader, form);
        xo_number *base = &steady->items->base;
        xo_number *fraction = &steady->items->base_formula.fraction;
        int side = 0;
        form = xo_number_sign(&side, base, reader->ctx) ? steady : NULL;
        if (side < 0) {
            xo_number_neg(base, base);
            xo_number_neg(fraction, fraction);
        }
    }
    int sign = 0;
    return xo_form_sign(&sign, reader, form)
               ? xo_form_mul(reader, form, xo_form_whole(reader, sign))
               : NULL;
}
