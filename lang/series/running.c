#include "lang/series/running.h"

#include "lang/series/counting.h"
#include "lang/series/powers.h"
#include "numeric/functions.h"

/* Solves r q(i + 1) - q(i) = p(i) from the top down. The coefficient of i^k on the left is
 * (r - 1) q[k] + r times the sum of binomial(j, k) q[j] over j > k. */
static bool antidifference(xo_polynomial *q, xo_reader *reader, const xo_polynomial *p,
                           const xo_number *r) {
    xo_context *ctx = reader->ctx;
    const size_t rise = xo_number_is_one(r);
    xo_polynomial_clear(q);
    q->count = q->capacity = p->count + rise;
    q->items = xo_numbers_new(q->count);
    xo_number *weight = xo_reader_number(reader, 0);
    xo_number *divisor = xo_reader_number(reader, 1);
    xo_number_sub(divisor, r, divisor, ctx);
    bool ok = xo_reader_spend(reader, p->count * p->count);
    for (size_t k = p->count; ok && k-- > 0;) {
        xo_number *next = &q->items[k + rise];
        for (size_t j = k + rise + 1; j < q->count; j++) {
            fmpz_bin_uiui(fmpq_numref(weight->fraction), j, k);
            xo_number_addmul(next, weight, &q->items[j], ctx);
        }
        xo_number_mul(next, next, r, ctx);
        xo_number_sub(next, &p->items[k], next, ctx);
        if (rise) {
            xo_number_set_si(divisor, (slong)k + 1);
        }
        ok = xo_number_div(next, next, divisor, ctx);
    }
    return ok;
}

/* The first M values of r^i p(i) add up to r^M q(M) - q(0). */
static const xo_sequence *running_sum(xo_reader *reader, const xo_series_term *given,
                                      slong stride) {
    if (given->is_envelope || given->gammas.count > 0 || given->powers.count > 0 ||
        given->bottom.count > 1) {
        return xo_reader_refuse(reader, "a sum that grows with the index must be of polynomials "
                                        "times geometric terms");
    }
    xo_context *ctx = reader->ctx;
    const xo_number *by = xo_reader_number(reader, stride);
    const xo_sequence *form = NULL;
    xo_series_term *term = xo_reader_term(reader, &form);
    if (!antidifference(&term->top, reader, &given->top, &given->base) ||
        !xo_number_div(&term->scale, &given->scale, given->bottom.items, ctx) ||
        !xo_number_pow(&term->base, &given->base, by, ctx)) {
        return NULL;
    }
    xo_number *factor = xo_reader_number(reader, 1);
    for (size_t j = 1; j < term->top.count; j++) {
        xo_number_mul(factor, factor, by, ctx);
        xo_number_mul(&term->top.items[j], &term->top.items[j], factor, ctx);
    }
    xo_number_mul(factor, &term->scale, term->top.items, ctx);
    return xo_form_add(reader, form, -1, xo_form_constant(reader, factor));
}

const xo_sequence *xo_form_running_sum(xo_reader *reader, const xo_sequence *form, slong stride) {
    const xo_sequence *sum = xo_form_whole(reader, 0);
    for (size_t i = 0; sum && i < form->count; i++) {
        sum = xo_form_add(reader, sum, 1, running_sum(reader, &form->items[i], stride));
    }
    return sum;
}

/* The first M values of i + c multiply to Gamma(M + c) / Gamma(c). */
const xo_sequence *xo_form_running_product(xo_reader *reader, const xo_sequence *form,
                                           slong stride) {
    const xo_series_term *given = form->items;
    if (!xo_form_is_single(form) || given->gammas.count > 0 || given->powers.count > 0 ||
        !xo_number_is_one(&given->base)) {
        return xo_reader_refuse(reader, "a product that grows with the index must be of linear "
                                        "factors");
    }
    const xo_number *by = xo_reader_number(reader, stride);
    const xo_sequence *product = NULL;
    xo_number *base = &xo_reader_term(reader, &product)->base;
    xo_linear_factors factors = {0};
    int sign = 0;
    if (!xo_term_split(base, &factors, reader, given) ||
        !xo_number_sign(&sign, base, reader->ctx) || !xo_number_pow(base, base, by, reader->ctx)) {
        product = NULL;
    }
    for (size_t i = 0; i < factors.count; i++) {
        const xo_linear_factor *factor = &factors.items[i];
        product =
            xo_form_times_gamma(reader, product, (xo_line){by, factor->offset}, factor->power);
    }
    xo_free(factors.items);
    return product;
}
