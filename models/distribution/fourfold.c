#include "models/distribution/fourfold.h"

enum { SIZING_BITS = 64, SPARE_BITS = 24 };

static void add_cells(fmpz_t out, const xo_fourfold *table) {
    fmpz_add(out, &table->falling[0], &table->falling[1]);
    fmpz_add(out, out, &table->rising[0]);
    fmpz_add(out, out, &table->rising[1]);
}

/* The logarithms of the factorials cancel down from about N log N. */
slong xo_fourfold_log_precision(const xo_fourfold *table, slong precision) {
    const fmpz *largest = &table->falling[1];
    return precision + SPARE_BITS +
           (slong)FLINT_MAX(fmpz_bits(largest), fmpz_bits(&table->rising[1]));
}

/* out += weight log((n + direction t)!), as a series in t. */
static void add_log_factorial(arb_poly_t out, slong weight, const fmpz_t n, slong direction,
                              slong length, slong precision) {
    arb_poly_t series;
    arb_poly_init(series);
    arb_poly_set_coeff_si(series, 1, direction);
    arb_set_fmpz(series->coeffs, n);
    arb_add_ui(series->coeffs, series->coeffs, 1, ARF_PREC_EXACT);
    arb_poly_lgamma_series(series, series, length, precision);
    (weight > 0 ? arb_poly_add : arb_poly_sub)(out, out, series, precision);
    arb_poly_clear(series);
}

void xo_fourfold_divide_by_cells(arb_poly_t out, const xo_fourfold *table, const fmpz_t steps,
                                 slong length, slong precision) {
    fmpz_t cell;
    fmpz_init(cell);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(cell, &table->falling[i], steps);
        add_log_factorial(out, -1, cell, -1, length, precision);
        fmpz_add(cell, &table->rising[i], steps);
        add_log_factorial(out, -1, cell, 1, length, precision);
    }
    fmpz_clear(cell);
}

void xo_fourfold_mass(arb_t out, const xo_fourfold *table, slong precision) {
    const slong fine = xo_fourfold_log_precision(table, precision);
    arb_poly_t logarithm;
    fmpz_t n;
    arb_poly_init(logarithm);
    fmpz_init(n);
    xo_fourfold_divide_by_cells(logarithm, table, n, 1, fine);
    for (int i = 0; i < 4; i++) {
        fmpz_add(n, &table->falling[i / 2], &table->rising[i % 2]);
        add_log_factorial(logarithm, 1, n, 1, 1, fine);
    }
    add_cells(n, table);
    add_log_factorial(logarithm, -1, n, 1, 1, fine);
    arb_poly_get_coeff_arb(out, logarithm, 0);
    arb_exp(out, out, fine);
    arb_poly_clear(logarithm);
    fmpz_clear(n);
}

void xo_fourfold_ratio(fmpz_t top, fmpz_t bottom, const xo_fourfold *table, const fmpz_t steps) {
    fmpz_t cell;
    fmpz_init(cell);
    fmpz_one(top);
    fmpz_one(bottom);
    for (int i = 0; i < 2; i++) {
        fmpz_sub(cell, &table->falling[i], steps);
        fmpz_mul(top, top, cell);
        fmpz_add(cell, &table->rising[i], steps);
        fmpz_add_ui(cell, cell, 1);
        fmpz_mul(bottom, bottom, cell);
    }
    fmpz_clear(cell);
}

/* The ratios fall, so the terms after `last` add up to at most last top / (bottom - top). */
void xo_fourfold_allow_for_rest(arb_t sum, const arb_t last, const xo_fourfold *table,
                                const fmpz_t steps) {
    fmpz_t top, bottom;
    arb_t rest;
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(rest);
    xo_fourfold_ratio(top, bottom, table, steps);
    fmpz_sub(bottom, bottom, top);
    if (fmpz_sgn(bottom) > 0) {
        arb_mul_fmpz(rest, last, top, SIZING_BITS);
        arb_div_fmpz(rest, rest, bottom, SIZING_BITS);
        arb_add_error(sum, rest);
    } else {
        arb_zero_pm_inf(sum);
    }
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(rest);
}

bool xo_fourfold_by_terms(arb_t out, const xo_fourfold *table, slong terms, slong precision,
                          xo_context *ctx) {
    fmpz_t steps, top, bottom;
    arb_t term;
    fmpz_init(steps);
    fmpz_init(top);
    fmpz_init(bottom);
    arb_init(term);
    arb_one(term);
    arb_one(out);
    bool ok = true;
    for (slong j = 1; ok && j < terms && fmpz_cmp(steps, &table->falling[0]) < 0; j++) {
        xo_fourfold_ratio(top, bottom, table, steps);
        arb_mul_fmpz(term, term, top, precision);
        arb_div_fmpz(term, term, bottom, precision);
        arb_add(out, out, term, precision);
        fmpz_set_si(steps, j);
        ok = xo_work(ctx, 1);
    }
    xo_fourfold_allow_for_rest(out, term, table, steps);
    fmpz_clear(steps);
    fmpz_clear(top);
    fmpz_clear(bottom);
    arb_clear(term);
    return ok;
}
