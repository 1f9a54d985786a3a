#include "lang/series/compound.h"

#include "lang/series/signs.h"
#include "numeric/functions.h"

static const xo_sequence *refuse(xo_reader *reader) {
    return xo_reader_refuse(reader, "the index is in both the base and the exponent");
}

/* Whether it is a quotient of polynomials whose top has at most the degree of its bottom. */
static bool is_bounded_ratio(const xo_sequence *form) {
    const xo_series_term *term = form->items;
    return xo_form_is_single(form) && xo_number_is_one(&term->base) && term->gammas.count == 0 &&
           term->powers.count == 0 && term->top.count <= term->bottom.count;
}

/* Gives such a quotient less its limit. The leading coefficients cancel even when inexact. */
static const xo_sequence *take_limit_out(xo_number *limit, xo_reader *reader,
                                         const xo_sequence *form) {
    const xo_series_term *given = form->items;
    const size_t degree = given->bottom.count - 1;
    if (given->top.count <= degree) {
        return form;
    }
    xo_context *ctx = reader->ctx;
    if (!xo_number_div(limit, &given->top.items[degree], &given->bottom.items[degree], ctx)) {
        return NULL;
    }
    xo_sequence *rest = xo_reader_copy(reader, form);
    xo_polynomial *top = &rest->items->top;
    xo_number_neg(limit, limit);
    for (size_t i = 0; i < degree; i++) {
        xo_number_addmul(&top->items[i], limit, &given->bottom.items[i], ctx);
    }
    xo_number_set_si(&top->items[degree], 0);
    xo_polynomial_set(top, top);
    xo_number_neg(limit, limit);
    xo_number_mul(limit, limit, &given->scale, ctx);
    return top->count > 0 ? rest : xo_form_whole(reader, 0);
}

/* Cuts the stretch to where |form| < most, or to where it is not and then refuses. */
static bool require_below(xo_reader *reader, const xo_sequence *form, const xo_number *most) {
    int sign = 1;
    for (slong side = -1; sign > 0 && side <= 1; side += 2) {
        const xo_sequence *room = xo_form_add(reader, xo_form_constant(reader, most), side, form);
        if (!xo_form_sign(&sign, reader, room)) {
            return false;
        }
    }
    return sign > 0 || refuse(reader);
}

/* Adds a bound on |form| to `total`, and cuts the stretch to where it holds. */
static bool add_size(xo_number *total, xo_reader *reader, const xo_sequence *form) {
    xo_context *ctx = reader->ctx;
    xo_number *most = xo_reader_number(reader, 0);
    if (!form || !xo_sequence_value(most, form, (const fmpz_t){0}, ctx) ||
        !xo_number_abs(most, most, ctx)) {
        return false;
    }
    xo_number_add(most, most, &XO_NUMBER_HALF, ctx);
    xo_number_add(total, total, most, ctx);
    return require_below(reader, form, most);
}

/* Let the base be 1 + d, and d times the exponent y be L + r. While |d| < 1/2, log(1 + d) is within
 * d^2 of d, so the power is exp(L + x) with |x| <= |r| + |y d^2|. While that is at most B, exp(x)
 * is within exp(B) |x| of 1. */
const xo_sequence *xo_form_compound(xo_reader *reader, const xo_sequence *base,
                                    const xo_sequence *exponent) {
    if (!reader->for_limit) {
        return refuse(reader);
    }
    const xo_sequence *one = xo_form_whole(reader, 1);
    const xo_sequence *d = xo_form_add(reader, base, -1, one);
    const xo_sequence *rate = xo_form_mul(reader, d, exponent);
    if (!rate || !is_bounded_ratio(rate)) {
        return rate ? refuse(reader) : NULL;
    }
    xo_number *limit = xo_reader_number(reader, 0);
    xo_number *most = xo_reader_number(reader, 0);
    const xo_sequence *r = take_limit_out(limit, reader, rate);
    const xo_sequence *curve = xo_form_mul(reader, rate, d);
    if (!require_below(reader, d, &XO_NUMBER_HALF) || !add_size(most, reader, r) ||
        !add_size(most, reader, curve) || !xo_number_exp(limit, limit, reader->ctx) ||
        !xo_number_exp(most, most, reader->ctx)) {
        return NULL;
    }
    const xo_sequence *x =
        xo_form_add(reader, xo_form_envelope(reader, r), 1, xo_form_envelope(reader, curve));
    const xo_sequence *change = xo_form_mul(reader, x, xo_form_constant(reader, most));
    return xo_form_mul(reader, xo_form_constant(reader, limit),
                       xo_form_add(reader, one, 1, change));
}
