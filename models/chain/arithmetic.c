#include "models/chain/arithmetic.h"

#include <assert.h>
#include <math.h>

/* Every value is a ratio of polynomials in the inputs, of degree at most the number of states, so
 * inputs with exponents this short cannot make a wide float overflow. */
enum { WIDE_EXPONENT_BITS = 32 };
_Static_assert(XO_MOST_STATES < 1 << 26, "exponents of wide floats must fit in a word");

void xo_arithmetic_init(xo_arithmetic *a, const xo_chain *chain, slong precision) {
    *a = (xo_arithmetic){.chain = chain, .kind = XO_FRACTIONS};
    if (precision > 0) {
        a->kind = precision <= XO_WIDE_BITS ? XO_WIDE_FLOATS : XO_LONG_FLOATS;
        a->precision = FLINT_MAX(precision, XO_WIDE_BITS);
        /* A rounding takes off a share r < 2^(1 - precision), and -log(1 - r) < 2 r. */
        mag_set_ui_2exp_si(a->unit, 1, 2 - a->precision);
    }
    a->chances = xo_scalars_new(a->kind, chain->numbers.count);
}

void xo_arithmetic_clear(xo_arithmetic *a) {
    xo_scalars_free(a->kind, a->chances, a->chain->numbers.count);
    mag_clear(a->unit);
}

bool xo_arithmetic_work(const xo_arithmetic *a, uint64_t operations, xo_context *ctx) {
    if (a->kind != XO_FRACTIONS) {
        return xo_work(ctx, operations);
    }
    if (!xo_exact_is_cheap(ctx, a->longest, a->work)) {
        return xo_imprecise(ctx, XO_ROUNDED, "the fractions of this chain are too long");
    }
    return xo_work(ctx, operations * (1 + (uint64_t)a->longest / (uint64_t)ctx->effort.precision));
}

bool xo_scalar_is_zero(xo_scalar_kind kind, const xo_scalar *x) {
    if (kind == XO_FRACTIONS) {
        return fmpq_is_zero(&x->fraction);
    }
    return kind == XO_WIDE_FLOATS ? !x->wide.high : arf_is_zero(&x->real);
}

/* Within m +- r, the logarithm differs from that of m by at most r / (m - r). */
static bool read_float(xo_arithmetic *a, xo_scalar *out, const xo_number *chance, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    xo_number_ball(ball, chance, a->precision);
    arb_set_round(ball, ball, a->precision);
    const bool ok = (arb_is_positive(ball) ||
                     xo_imprecise(ctx, chance->doubt, "a chance cannot be told from zero")) &&
                    xo_scalar_set_float(a, out, arb_midref(ball), ctx);
    if (ok) {
        mag_t error;
        mag_init(error);
        arb_get_mag_lower(error, ball);
        mag_div(error, arb_radref(ball), error);
        mag_max(a->unit, a->unit, error);
        mag_clear(error);
    }
    arb_clear(ball);
    return ok;
}

bool xo_arithmetic_read(xo_arithmetic *a, xo_number_id id, xo_context *ctx) {
    xo_scalar *scalar = &a->chances[id];
    if (!xo_scalar_is_zero(a->kind, scalar)) {
        return true;
    }
    const xo_number *chance = xo_chain_number(a->chain, id);
    return a->kind == XO_FRACTIONS ? xo_scalar_set_fraction(scalar, chance, ctx)
                                   : read_float(a, scalar, chance, ctx);
}

xo_scalar *xo_scalars_new(xo_scalar_kind kind, size_t count) {
    xo_scalar *scalars = XO_NEW(xo_scalar, count);
    for (size_t i = 0; kind == XO_FRACTIONS && i < count; i++) {
        fmpq_init(&scalars[i].fraction);
    }
    return scalars;
}

void xo_scalars_free(xo_scalar_kind kind, xo_scalar *scalars, size_t count) {
    for (size_t i = 0; scalars && i < count; i++) {
        xo_scalar_clear(kind, &scalars[i]);
    }
    xo_free(scalars);
}

void xo_scalar_init(xo_scalar_kind kind, xo_scalar *x) {
    memset(x, 0, sizeof *x);
    if (kind == XO_FRACTIONS) {
        fmpq_init(&x->fraction);
    }
}

void xo_scalar_clear(xo_scalar_kind kind, xo_scalar *x) {
    if (kind == XO_FRACTIONS) {
        fmpq_clear(&x->fraction);
    } else if (kind == XO_LONG_FLOATS) {
        arf_clear(&x->real);
    }
}

void xo_scalar_set_one(xo_scalar_kind kind, xo_scalar *x) {
    if (kind == XO_FRACTIONS) {
        fmpq_one(&x->fraction);
    } else if (kind == XO_WIDE_FLOATS) {
        x->wide = xo_wide_make((xo_uint128)1 << 127, 1);
    } else {
        arf_one(&x->real);
    }
}

/* With t = roundings * unit, x e^-t <= truth <= x e^t, so |truth - x| <= (e^t - 1) x. */
void xo_scalar_enclose(arb_t out, const xo_arithmetic *a, const xo_scalar *x, uint64_t roundings) {
    mag_t share;
    mag_init(share);
    mag_mul_ui(share, a->unit, roundings);
    mag_expm1(share, share);
    xo_scalar_get_float(a, arb_midref(out), x);
    arf_get_mag(arb_radref(out), arb_midref(out));
    mag_mul(arb_radref(out), arb_radref(out), share);
    mag_clear(share);
}

bool xo_scalar_set_fraction(xo_scalar *out, const xo_number *x, xo_context *ctx) {
    if (!xo_number_is_exact(x)) {
        return xo_imprecise(ctx, x->doubt, "a number in this chain is not a fraction");
    }
    fmpq_set(&out->fraction, x->fraction);
    return true;
}

bool xo_scalar_set_float(const xo_arithmetic *a, xo_scalar *out, const arf_t x, xo_context *ctx) {
    assert(a->kind != XO_FRACTIONS && arf_bits(x) <= a->precision);
    if (a->kind == XO_LONG_FLOATS) {
        arf_abs(&out->real, x);
    } else if (fmpz_bits(ARF_EXPREF(x)) <= WIDE_EXPONENT_BITS) {
        out->wide = xo_wide_of_arf(x);
    } else {
        return xo_imprecise(ctx, XO_ROUNDED, "a number in this chain needs longer floats");
    }
    return true;
}

void xo_scalar_get_float(const xo_arithmetic *a, arf_t out, const xo_scalar *x) {
    if (a->kind == XO_WIDE_FLOATS) {
        xo_wide_to_arf(out, x->wide);
    } else {
        arf_set(out, &x->real);
    }
}

static double bits_of(const fmpq *x) {
    return (double)(fmpz_bits(fmpq_numref(x)) + fmpz_bits(fmpq_denref(x)));
}

/* Counts the work of a sum or a product of two fractions: a gcd of half the length of the shorter,
 * and a product for each piece of that length in the longer. */
static void charge(xo_arithmetic *a, const fmpq *x, const fmpq *y) {
    const double shorter = fmin(bits_of(x), bits_of(y));
    const double longer = fmax(bits_of(x), bits_of(y));
    a->work += xo_multiplication_work(shorter) * (1 + longer / (shorter + FLINT_BITS));
    a->work += shorter > FLINT_BITS ? xo_gcd_work(shorter / 2) : 0;
    a->longest = fmax(a->longest, longer);
}

void xo_scalar_add(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y) {
    if (a->kind == XO_WIDE_FLOATS) {
        x->wide = xo_wide_add(x->wide, y->wide);
    } else if (a->kind == XO_LONG_FLOATS) {
        arf_add(&x->real, &x->real, &y->real, a->precision, ARF_RND_DOWN);
    } else {
        charge(a, &x->fraction, &y->fraction);
        fmpq_add(&x->fraction, &x->fraction, &y->fraction);
    }
}

void xo_scalar_mul(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y) {
    if (a->kind == XO_WIDE_FLOATS) {
        x->wide = xo_wide_mul(x->wide, y->wide);
    } else if (a->kind == XO_LONG_FLOATS) {
        arf_mul(&x->real, &x->real, &y->real, a->precision, ARF_RND_DOWN);
    } else {
        charge(a, &x->fraction, &y->fraction);
        fmpq_mul(&x->fraction, &x->fraction, &y->fraction);
    }
}

void xo_scalar_invert(const xo_arithmetic *a, xo_scalar *x) {
    if (a->kind == XO_WIDE_FLOATS) {
        x->wide = xo_wide_invert(x->wide);
    } else if (a->kind == XO_LONG_FLOATS) {
        arf_ui_div(&x->real, 1, &x->real, a->precision, ARF_RND_DOWN);
    } else {
        fmpq_inv(&x->fraction, &x->fraction);
    }
}

void xo_scalar_addmul(xo_arithmetic *a, xo_scalar *x, const xo_scalar *y, const xo_scalar *z) {
    if (a->kind == XO_WIDE_FLOATS) {
        x->wide = xo_wide_add(x->wide, xo_wide_mul(y->wide, z->wide));
    } else if (a->kind == XO_LONG_FLOATS) {
        arf_addmul(&x->real, &y->real, &z->real, a->precision, ARF_RND_DOWN);
    } else {
        xo_scalar product;
        fmpq_init(&product.fraction);
        charge(a, &y->fraction, &z->fraction);
        fmpq_mul(&product.fraction, &y->fraction, &z->fraction);
        xo_scalar_add(a, x, &product);
        fmpq_clear(&product.fraction);
    }
}

bool xo_scalar_add_chance(xo_arithmetic *a, xo_scalar *x, uint32_t arrow, xo_context *ctx) {
    const xo_number_id id = a->chain->arrows.items[arrow].chance;
    const bool ok = xo_arithmetic_read(a, id, ctx);
    if (ok) {
        xo_scalar_add(a, x, &a->chances[id]);
    }
    return ok;
}

bool xo_set_from_balls(xo_number *out, const arb_t ball, xo_doubt doubt, xo_context *ctx) {
    if (arb_is_zero(ball) || arb_is_one(ball)) {
        xo_number_set_si(out, arb_is_one(ball));
        return true;
    }
    return xo_number_set_ball(out, ball, doubt ? doubt : XO_ROUNDED, ctx);
}

/* ---- Scalars as a ring for the elimination ---- */

static void *new_scalars(void *data, size_t count) {
    return xo_scalars_new(((const xo_arithmetic *)data)->kind, count);
}

static void release_scalars(void *data, void *elements, size_t count) {
    xo_scalars_free(((const xo_arithmetic *)data)->kind, elements, count);
}

/* Most of the time of a large chain is spent here, so wide floats have a loop without calls. */
static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    xo_arithmetic *a = data;
    xo_scalar *scalars = row.elements;
    const xo_scalar *terms = part.elements;
    for (uint32_t i = 0; i < part.count; i++) {
        if (part.columns[i] == row.own_column) {
            continue;
        }
        xo_scalar *sum = &scalars[row.entry_of[part.columns[i]]];
        if (a->kind == XO_WIDE_FLOATS) {
            sum->wide = xo_wide_add(sum->wide,
                                    xo_wide_mul(((const xo_scalar *)factor)->wide, terms[i].wide));
        } else {
            xo_scalar_addmul(a, sum, factor, &terms[i]);
        }
    }
    return xo_arithmetic_work(a, part.count + 1, ctx);
}

static bool divide_by_sum(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    (void)ctx;
    xo_scalar *pivot = diagonal;
    for (uint32_t i = 1; i <= later; i++) {
        xo_scalar_add(data, pivot, &pivot[i]);
    }
    xo_scalar_invert(data, pivot);
    for (uint32_t i = 1; i <= later; i++) {
        xo_scalar_mul(data, &pivot[i], pivot);
    }
    return true;
}

static bool add_products(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx) {
    const xo_scalar *terms = part.elements;
    const xo_scalar *values = x;
    for (uint32_t i = 0; i < part.count; i++) {
        xo_scalar_addmul(data, sum, &terms[i], &values[part.columns[i]]);
    }
    return xo_arithmetic_work(data, part.count, ctx);
}

static void multiply(void *data, void *x, const void *y) {
    xo_scalar_mul(data, x, y);
}

static void set_one(void *data, void *x) {
    xo_scalar_set_one(((const xo_arithmetic *)data)->kind, x);
}

static const xo_ring SCALARS = {sizeof(xo_scalar), new_scalars,  release_scalars, add_multiple,
                                divide_by_sum,     add_products, multiply,        set_one};

typedef struct {
    xo_arithmetic *a;
    const xo_graph *graph;
    uint32_t component;
} component_rows;

/* Loops are left out, since the pivot is the sum of the rest. */
static bool read_row(xo_open_row row, void *source, xo_context *ctx) {
    const component_rows *rows = source;
    const xo_graph *graph = rows->graph;
    xo_scalar *scalars = row.elements;
    const xo_id_range arrows =
        xo_graph_arrows(graph, graph->first.items[rows->component] + row.own_column);
    for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
        const uint32_t column = xo_graph_column(graph, rows->component, arrow);
        if (column != row.own_column &&
            !xo_scalar_add_chance(rows->a, &scalars[row.entry_of[column]], arrow, ctx)) {
            return false;
        }
    }
    return true;
}

bool xo_scalar_factors(xo_factors **out, xo_arithmetic *a, const xo_graph *graph,
                       uint32_t component, const xo_pattern *pattern, xo_context *ctx) {
    assert(!graph->closed[component]);
    return xo_eliminate(out, &SCALARS, a, pattern, read_row, &(component_rows){a, graph, component},
                        ctx);
}

/* A row with d later entries is off by d + 2 roundings once divided. Each row that takes it in is
 * off by 2 more, and an error of k in one row puts the solution off by 2 k. Its own value is off by
 * no more, after d roundings for the sum. So each entry on or left of the diagonal costs at most
 * 2 (d + 4), and the d add up to the products: the total is at most 2 (products + 4 entries). */
uint64_t xo_factors_roundings(const xo_pattern *pattern) {
    return 2 * (pattern->products + 4 * (uint64_t)pattern->first[pattern->size]);
}
