#include "models/chain/recurrence.h"

#include "models/chain/elimination.h"

#include <arb_poly.h>
#include <assert.h>
#include <math.h>

enum {
    MOST_NODES = 600,
    MOST_ORDER = 1 << 17,
    BITS_STEP = 8,
    COEFFICIENT_WORK = 16, /* operations counted for each coefficient of a product */
    USUAL_PRECISION = 108,
    MOST_SCALED_PRECISION = 4096,
};

/* With f(t) the pmf or the tail, and x^t = sum c_i x^i modulo `modulus`, f(t) = sum c_i f(i). */
struct xo_recurrence {
    const xo_walk *walk;
    xo_number finite;
    slong order; /* above the degrees of the numerator and the denominator */
    xo_pattern *pattern;
    double products;  /* of series, that the elimination takes */
    slong total_bits; /* the bits of the totals that the precision allows for; 0 at first */
    slong precision;
    xo_doubt doubt;
    arb_poly_t modulus; /* the denominator, reversed */
    arb_poly_t inverse; /* of the denominator, as a series */
    arb_poly_t pmf;
    arb_poly_t tail;                   /* the chance of a finite total above t */
    XO_ARRAY(arb_poly_struct) squares; /* x^(2^k) */
    xo_recurrence *spare;              /* as it was at the precision before this one, or NULL */
};

/* The marks of the matrix have a row for each node, and a last column for XO_SETTLED. */
static size_t entry_of(const xo_walk *walk, uint32_t node, uint32_t target) {
    return (size_t)node * (walk->count + 1) + FLINT_MIN(target, walk->count);
}

/* The products of series in the elimination and in the substitution for the start. The inverse of a
 * pivot counts as several. */
static double count_products(const xo_walk *walk, const xo_pattern *pattern, const bool *filled) {
    enum { PIVOT_PRODUCTS = 6 };
    bool passed[MOST_NODES + 1];
    memcpy(passed, &filled[entry_of(walk, walk->start, 0)], (walk->count + 1) * sizeof(bool));
    double products = (double)pattern->products;
    for (uint32_t node = 0; node < walk->count; node++) {
        const bool substituted = node >= walk->start && passed[node];
        const xo_id_range later = {pattern->diagonal[node] + 1, pattern->first[node + 1]};
        products += filled[entry_of(walk, node, node)] ? PIVOT_PRODUCTS : 0;
        products -= substituted ? 0 : later.end - later.first;
        for (uint32_t entry = later.first; substituted && entry < later.end; entry++) {
            passed[pattern->columns[entry]] = true;
        }
    }
    return products;
}

xo_recurrence *xo_recurrence_new(const xo_walk *walk, const xo_number *finite) {
    xo_recurrence *r = XO_NEW(xo_recurrence, 1);
    *r = (xo_recurrence){.walk = walk, .products = INFINITY};
    xo_number_set(&r->finite, finite);
    if (walk->count > MOST_NODES) {
        return r;
    }
    bool *filled = XO_NEW(bool, entry_of(walk, walk->count, 0));
    double order = 2;
    for (uint32_t node = 0; node < walk->count; node++) {
        const xo_id_range moves = xo_walk_moves(walk, node);
        double degree = 0;
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            degree = fmax(degree, fmpz_bits(&move->amount) < 32 ? fmpz_get_d(&move->amount)
                                                                : (double)INFINITY);
            filled[entry_of(walk, node, move->target)] = true;
        }
        order += degree;
    }
    if (order <= MOST_ORDER) {
        r->order = (slong)order;
        r->pattern = xo_pattern_in_order(filled, walk->count);
        r->products = count_products(walk, r->pattern, filled);
    }
    xo_free(filled);
    return r;
}

static void drop_squares(xo_recurrence *r) {
    for (; r->squares.count > 0; r->squares.count--) {
        arb_poly_clear(&r->squares.items[r->squares.count - 1]);
    }
}

void xo_recurrence_free(xo_recurrence *r) {
    if (r) {
        xo_recurrence_free(r->spare);
        xo_pattern_free(r->pattern);
        drop_squares(r);
        arb_poly_clear(r->modulus);
        arb_poly_clear(r->inverse);
        arb_poly_clear(r->pmf);
        arb_poly_clear(r->tail);
        xo_number_clear(&r->finite);
        xo_free(r->squares.items);
        xo_free(r);
    }
}

/* Each squaring widens the balls by the norms of the modulus and its inverse. The guess at that
 * loss grows with the effort, so that a poor one is soon mended. */
static slong precision_for(const xo_recurrence *r, slong total_bits, const xo_context *ctx) {
    const slong loss = (total_bits + BITS_STEP) * ((slong)FLINT_BIT_COUNT((ulong)r->order) * 2 + 4);
    return ctx->effort.precision +
           loss * FLINT_MIN(ctx->effort.precision, MOST_SCALED_PRECISION) / USUAL_PRECISION;
}

double xo_recurrence_work(const xo_recurrence *r, slong bits, const xo_context *ctx) {
    const double size = (double)r->order * (double)(2 * precision_for(r, bits, ctx) + 1000);
    const double products = r->products + 6 * (double)bits;
    return products * xo_multiplication_work(size) / 3;
}

/* ---- Power series, cut after `order` terms, as a ring for the elimination ---- */

static void *new_series(void *data, size_t count) {
    (void)data;
    return XO_NEW(arb_poly_struct, count);
}

static void release_series(void *data, void *elements, size_t count) {
    (void)data;
    for (size_t i = 0; i < count; i++) {
        arb_poly_clear((arb_poly_struct *)elements + i);
    }
    xo_free(elements);
}

static void multiply_series(void *data, void *x, const void *y) {
    const xo_recurrence *r = data;
    if (!arb_poly_is_one(y)) {
        arb_poly_mullow(x, x, y, r->order, r->precision);
    }
}

static void add_product(arb_poly_t sum, const arb_poly_t a, const arb_poly_t b,
                        const xo_recurrence *r) {
    if (arb_poly_is_one(b)) {
        arb_poly_add(sum, sum, a, r->precision);
    } else if (a->length > 0 && b->length > 0) {
        arb_poly_t product;
        arb_poly_init(product);
        arb_poly_mullow(product, a, b, r->order, r->precision);
        arb_poly_add(sum, sum, product, r->precision);
        arb_poly_clear(product);
    }
}

static bool count_work(const xo_recurrence *r, xo_context *ctx) {
    return xo_work(ctx, (uint64_t)r->order * COEFFICIENT_WORK);
}

static bool add_multiple(void *data, xo_open_row row, const void *factor, xo_row_part part,
                         xo_context *ctx) {
    arb_poly_struct *sums = row.elements;
    const arb_poly_struct *terms = part.elements;
    for (uint32_t i = 0; i < part.count; i++) {
        add_product(&sums[row.entry_of[part.columns[i]]], factor, &terms[i], data);
    }
    return count_work(data, ctx);
}

/* No cycle is free, so the pivot 1 - loop has the constant term 1, and an inverse. The product of
 * the pivots is the determinant, which is gathered in `modulus`. */
static bool divide_by_pivot(void *data, void *diagonal, uint32_t later, xo_context *ctx) {
    xo_recurrence *r = data;
    arb_poly_struct *row = diagonal;
    if (row->length == 0) {
        arb_poly_one(row);
        return true;
    }
    arb_poly_neg(row, row);
    arb_poly_add_si(row, row, 1, r->precision);
    multiply_series(r, r->modulus, row);
    arb_poly_inv_series(row, row, r->order, r->precision);
    for (uint32_t i = 1; i <= later; i++) {
        multiply_series(r, &row[i], row);
    }
    return count_work(r, ctx);
}

static bool add_products(void *data, void *sum, xo_row_part part, const void *x, xo_context *ctx) {
    const arb_poly_struct *terms = part.elements;
    const arb_poly_struct *values = x;
    for (uint32_t i = 0; i < part.count; i++) {
        add_product(sum, &terms[i], &values[part.columns[i]], data);
    }
    return count_work(data, ctx);
}

static void set_one(void *data, void *x) {
    (void)data;
    arb_poly_one(x);
}

static const xo_ring SERIES = {sizeof(arb_poly_struct), new_series,   release_series,  add_multiple,
                               divide_by_pivot,         add_products, multiply_series, set_one};

/* ---- The recurrence ---- */

/* The generating functions g of the nodes' totals solve g = b + A g, where a move adds
 * chance z^amount to A, or to b if it leads to XO_SETTLED. */
typedef struct {
    xo_recurrence *r;
    arb_poly_struct *b;
} series_system;

static bool read_moves(xo_open_row row, void *source, xo_context *ctx) {
    (void)ctx;
    const series_system *system = source;
    xo_recurrence *r = system->r;
    const xo_walk *walk = r->walk;
    const xo_id_range moves = xo_walk_moves(walk, row.own_column);
    arb_poly_struct *entries = row.elements;
    arb_t chance, sum;
    arb_init(chance);
    arb_init(sum);
    for (uint32_t i = moves.first; i < moves.end; i++) {
        const xo_walk_move *move = &walk->moves.items[i];
        if (move->target != XO_UNENDING) {
            arb_poly_struct *entry = move->target == XO_SETTLED
                                         ? &system->b[row.own_column]
                                         : &entries[row.entry_of[move->target]];
            xo_number_ball(chance, &walk->chances.items[move->chance], r->precision);
            r->doubt |= walk->chances.items[move->chance].doubt;
            arb_poly_get_coeff_arb(sum, entry, fmpz_get_si(&move->amount));
            arb_add(sum, sum, chance, r->precision);
            arb_poly_set_coeff_arb(entry, fmpz_get_si(&move->amount), sum);
        }
    }
    arb_clear(chance);
    arb_clear(sum);
    return true;
}

/* Finds the first terms of the pmf, and leaves the determinant of 1 - A in `modulus`. */
static bool solve_series(xo_recurrence *r, xo_context *ctx) {
    const xo_walk *walk = r->walk;
    const xo_progress outer = ctx->progress;
    series_system system = {r, new_series(r, walk->count)};
    arb_poly_one(r->modulus);
    xo_factors *factors = NULL;
    const bool ok = xo_eliminate(&factors, &SERIES, r, r->pattern, read_moves, &system, ctx) &&
                    xo_factors_solve(system.b, factors, walk->start, ctx);
    arb_poly_swap(r->pmf, &system.b[walk->start]);
    xo_factors_free(factors);
    release_series(r, system.b, walk->count);
    ctx->progress = outer;
    return ok;
}

static void fill_tail(xo_recurrence *r) {
    arb_t left, part;
    arb_init(left);
    arb_init(part);
    xo_number_ball(left, &r->finite, r->precision);
    for (slong t = 0; t < r->order; t++) {
        arb_poly_get_coeff_arb(part, r->pmf, t);
        arb_sub(left, left, part, r->precision);
        arb_poly_set_coeff_arb(r->tail, t, left);
    }
    arb_clear(left);
    arb_clear(part);
}

static void swap_with_spare(xo_recurrence *r) {
    xo_recurrence *spare = r->spare ? r->spare : xo_recurrence_new(r->walk, &r->finite);
    const xo_recurrence held = *r;
    *r = *spare;
    *spare = held;
    r->spare = spare;
    spare->spare = NULL;
}

/* Makes the recurrence at the precision for totals of that many bits. A higher precision would
 * serve too, but its narrower balls would then depend on earlier questions. */
static bool prepare(xo_recurrence *r, slong bits, xo_context *ctx) {
    const slong total_bits = bits + BITS_STEP - bits % BITS_STEP;
    if (r->total_bits > 0 && r->total_bits != total_bits) {
        swap_with_spare(r);
    }
    if (r->total_bits == total_bits) {
        return true;
    }
    assert(r->pattern); /* or else its work is infinite */
    drop_squares(r);
    r->precision = precision_for(r, total_bits, ctx);
    r->doubt = r->finite.doubt | XO_ROUNDED;
    const bool ok = solve_series(r, ctx);
    if (ok) {
        fill_tail(r);
        arb_poly_inv_series(r->inverse, r->modulus, r->order, r->precision);
        arb_poly_fit_length(r->modulus, r->order + 1);
        _arb_poly_reverse(r->modulus->coeffs, r->modulus->coeffs, r->modulus->length, r->order + 1);
        _arb_poly_set_length(r->modulus, r->order + 1);
        arb_poly_set_coeff_si(XO_PUSH(r->squares), 1, 1);
    }
    r->total_bits = ok ? total_bits : 0;
    return ok;
}

/* out = a b modulo `modulus`. The reversed quotient is the reversed product times `inverse`. */
static bool multiply(arb_poly_t out, const arb_poly_t a, const arb_poly_t b, const xo_recurrence *r,
                     xo_context *ctx) {
    arb_poly_mul(out, a, b, r->precision);
    const slong length = out->length - r->order;
    if (length > 0) {
        arb_ptr top = _arb_vec_init(r->order);
        arb_ptr quotient = _arb_vec_init(length);
        _arb_poly_reverse(top, out->coeffs + r->order, length, length);
        _arb_poly_mullow(quotient, top, length, r->inverse->coeffs,
                         FLINT_MIN(length, r->inverse->length), length, r->precision);
        _arb_poly_reverse(quotient, quotient, length, length);
        _arb_poly_mullow(top, r->modulus->coeffs, r->order, quotient, length, r->order,
                         r->precision);
        _arb_vec_sub(out->coeffs, out->coeffs, top, r->order, r->precision);
        arb_poly_truncate(out, r->order);
        _arb_vec_clear(top, r->order);
        _arb_vec_clear(quotient, length);
    }
    return count_work(r, ctx);
}

/* out = power x^(2^bit). */
static bool shift(arb_poly_t out, const arb_poly_t power, xo_recurrence *r, slong bit,
                  xo_context *ctx) {
    bool ok = true;
    while (ok && r->squares.count <= (size_t)bit) {
        arb_poly_struct *square = XO_PUSH(r->squares);
        ok = multiply(square, square - 1, square - 1, r, ctx);
    }
    return ok && multiply(out, power, &r->squares.items[bit], r, ctx);
}

static bool evaluate(xo_number *out, const arb_poly_t power, const arb_poly_t first,
                     const xo_recurrence *r, xo_context *ctx) {
    arb_t sum;
    arb_init(sum);
    arb_dot(sum, NULL, 0, power->coeffs, 1, first->coeffs, 1,
            FLINT_MIN(power->length, first->length), r->precision);
    const bool ok = xo_number_set_ball(out, sum, r->doubt, ctx);
    arb_clear(sum);
    return ok;
}

static bool term(xo_number *out, xo_recurrence *r, const arb_poly_t first, const fmpz_t total,
                 xo_context *ctx) {
    const slong bits = (slong)fmpz_bits(total);
    arb_poly_t power;
    arb_poly_init(power);
    arb_poly_one(power);
    bool ok = prepare(r, bits, ctx);
    for (slong bit = 0; ok && bit < bits; bit++) {
        ok = !fmpz_tstbit(total, (ulong)bit) || shift(power, power, r, bit, ctx);
    }
    ok = ok && evaluate(out, power, first, r, ctx);
    arb_poly_clear(power);
    return ok;
}

bool xo_recurrence_pmf(xo_number *out, xo_recurrence *r, const fmpz_t total, xo_context *ctx) {
    return term(out, r, r->pmf, total, ctx);
}

bool xo_recurrence_cdf(xo_number *out, xo_recurrence *r, const fmpz_t total, bool tail,
                       xo_context *ctx) {
    const bool ok = term(out, r, r->tail, total, ctx);
    if (tail) {
        xo_number unending;
        xo_number_init(&unending);
        xo_number_complement(&unending, &r->finite, ctx);
        xo_number_add(out, out, &unending, ctx);
        xo_number_clear(&unending);
    } else {
        xo_number_sub(out, &r->finite, out, ctx);
    }
    return ok;
}

/* Whether the cdf is below q at the total that the power stands for. */
static bool falls_short(bool *out, const arb_poly_t power, const xo_recurrence *r,
                        const xo_number *q, xo_context *ctx) {
    xo_number tail, allowed;
    xo_number_init(&tail);
    xo_number_init(&allowed);
    xo_number_sub(&allowed, &r->finite, q, ctx);
    const bool ok = evaluate(&tail, power, r->tail, r, ctx) &&
                    xo_number_relate(out, &tail, XO_GREATER, &allowed, ctx);
    xo_number_clear(&tail);
    xo_number_clear(&allowed);
    return ok;
}

static bool allow_more_bits(xo_recurrence *r, slong bits, xo_context *ctx) {
    return (xo_recurrence_work(r, bits, ctx) <= XO_MOST_RECURRENCE_WORK ||
            xo_fail(ctx, XO_LIMIT,
                    "finding this quantile is past the limit of work: it is too large")) &&
           prepare(r, bits, ctx);
}

/* Finds a power of two that is enough, and then the last total that is not, bit by bit. */
bool xo_recurrence_quantile(fmpz_t out, xo_recurrence *r, const xo_number *q, slong bits,
                            xo_context *ctx) {
    arb_poly_t power, further;
    arb_poly_init(power);
    arb_poly_init(further);
    arb_poly_one(power);
    bool above_zero = false;
    bool ok = prepare(r, bits, ctx) && falls_short(&above_zero, power, r, q, ctx);
    slong bit = -1;
    for (bool is_short = above_zero; ok && is_short;) {
        bit++;
        ok = (bit <= r->total_bits || allow_more_bits(r, bit + bit / 2, ctx)) &&
             shift(further, power, r, bit, ctx) && falls_short(&is_short, further, r, q, ctx);
    }
    fmpz_zero(out);
    while (ok && bit-- > 0) {
        bool is_short = false;
        ok = shift(further, power, r, bit, ctx) && falls_short(&is_short, further, r, q, ctx);
        if (is_short) {
            arb_poly_swap(power, further);
            fmpz_setbit(out, (ulong)bit);
        }
    }
    fmpz_add_ui(out, out, above_zero);
    arb_poly_clear(power);
    arb_poly_clear(further);
    return ok;
}
