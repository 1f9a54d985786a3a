#include "symbolic/cell.h"

#include "numeric/rounding.h"

void xo_cell_init(xo_cell *cell) {
    *cell = (xo_cell){0};
    qqbar_init(cell->start);
    qqbar_init(cell->end);
}

void xo_cell_clear(xo_cell *cell) {
    qqbar_clear(cell->start);
    qqbar_clear(cell->end);
}

void xo_cell_set(xo_cell *out, const xo_cell *cell) {
    out->is_point = cell->is_point;
    out->has_start = cell->has_start;
    out->has_end = cell->has_end;
    qqbar_set(out->start, cell->start);
    qqbar_set(out->end, cell->end);
}

/* The sign is that of the leading coefficient, turned once for each real root further right. */
xo_signs xo_cell_sign(xo_cell *cell, const fmpz_poly_t polynomial) {
    const slong degree = fmpz_poly_degree(polynomial);
    if (degree < 0) {
        return XO_ZERO;
    }
    xo_signs sign = fmpz_sgn(polynomial->coeffs + degree) > 0 ? XO_POSITIVE : XO_NEGATIVE;
    qqbar_ptr roots = _qqbar_vec_init(degree + 1);
    qqbar_roots_fmpz_poly(roots, polynomial, QQBAR_ROOTS_UNSORTED);
    for (qqbar_srcptr root = roots; root < roots + degree; root++) {
        if (!qqbar_is_real(root)) {
            continue;
        }
        const int order = cell->has_start ? qqbar_cmp_re(root, cell->start) : 1;
        sign = order == 0 && cell->is_point ? XO_ZERO : order > 0 ? xo_signs_negated(sign) : sign;
        if (order > 0 && !cell->is_point && (!cell->has_end || qqbar_cmp_re(root, cell->end) < 0)) {
            cell->has_end = true;
            qqbar_set(cell->end, root);
        }
    }
    _qqbar_vec_clear(roots, degree + 1);
    return sign;
}

bool xo_cell_next(xo_cell *cell) {
    if (!cell->is_point && !cell->has_end) {
        return false;
    }
    if (!cell->is_point) {
        qqbar_set(cell->start, cell->end);
    }
    cell->is_point = !cell->is_point;
    cell->has_start = true;
    cell->has_end = false;
    return true;
}

/* An irrational number is no tie, so enough precision settles its digits. */
static bool write_end(xo_text *text, const qqbar_t end, slong digits, xo_context *ctx) {
    xo_number x;
    xo_number_init(&x);
    bool ok = qqbar_is_rational(end);
    if (ok) {
        fmpq_set_fmpz_frac(x.fraction, QQBAR_COEFFS(end), QQBAR_COEFFS(end) + 1);
        fmpq_neg(x.fraction, x.fraction);
        xo_text_add_fmpq(text, x.fraction);
    }
    for (slong precision = 4 * digits + FLINT_BITS; !ok && xo_work(ctx, 1); precision *= 2) {
        xo_rounded rounded = {0};
        x.doubt = XO_IRRATIONAL;
        qqbar_get_arb(x.ball, end, precision);
        const xo_effort effort = ctx->effort;
        ctx->effort.precision = precision;
        ok = xo_number_round(&rounded, &x, (xo_grid){XO_DIGITS, digits}, ctx);
        ctx->effort = effort;
        if (ok) {
            xo_text_add(text, "≈");
            xo_decimal_write(text, &rounded.nearest, XO_DIGITS);
        }
        xo_rounded_clear(&rounded);
    }
    xo_number_clear(&x);
    return ok;
}

bool xo_cells_write(xo_text *text, const char *name, const xo_cell *first, const xo_cell *last,
                    slong digits, xo_context *ctx) {
    const qqbar_struct *end = last->is_point ? last->start : last->has_end ? last->end : NULL;
    if (!end || (first->is_point && qqbar_equal(first->start, end))) {
        if (first->has_start) {
            xo_text_format(text, "%s %s ", name, end ? "==" : first->is_point ? ">=" : ">");
        }
        return !first->has_start || write_end(text, first->start, digits, ctx);
    }
    const bool ok = !first->has_start || write_end(text, first->start, digits, ctx);
    xo_text_format(text, "%s%s %s ",
                   !first->has_start ? ""
                   : first->is_point ? " <= "
                                     : " < ",
                   name, last->is_point ? "<=" : "<");
    return ok && write_end(text, end, digits, ctx);
}
