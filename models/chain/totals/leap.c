#include "models/chain/totals/leap.h"

#include <arb_poly.h>
#include <math.h>

enum {
    MOST_NODES = 600,
    MOST_ORDER = 1 << 17,
    REACH_STEP = 8,
    USUAL_PRECISION = 108,
    MOST_SCALED_PRECISION = 4096,
};

/* With f(t) the pmf or the tail, and x^t = sum c_i x^i modulo `modulus`, f(t) = sum c_i f(i). */
struct xo_leap {
    const xo_walk *walk;
    xo_number finite;
    slong order;     /* above the degrees of the numerator and the denominator */
    double products; /* of series, that the elimination takes */
    slong reach;     /* the bits of the totals that the precision allows for; 0 at first */
    slong precision;
    xo_doubt doubt;
    arb_poly_t modulus; /* the denominator, reversed */
    arb_poly_t inverse; /* of the denominator, as a series */
    arb_poly_t pmf;
    arb_poly_t tail;                   /* the chance of a finite total above t */
    XO_ARRAY(arb_poly_struct) squares; /* x^(2^k) */
    xo_leap *spare;                    /* as it was at the reach before this one, or NULL */
};

/* The system has a row for each node, and a last column for XO_SETTLED. */
static size_t entry_of(const xo_walk *walk, uint32_t node, uint32_t target) {
    return (size_t)node * (walk->count + 1) + FLINT_MIN(target, walk->count);
}

static double count_products(const xo_walk *walk, bool *filled) {
    double products = 0;
    for (uint32_t pivot = 0; pivot < walk->count; pivot++) {
        products += filled[entry_of(walk, pivot, pivot)] ? 6 : 0;
        for (uint32_t row = 0; row < walk->count; row++) {
            if ((row > pivot || row == walk->start) && filled[entry_of(walk, row, pivot)]) {
                for (uint32_t column = pivot + 1; column <= walk->count; column++) {
                    products += filled[entry_of(walk, pivot, column)];
                    filled[entry_of(walk, row, column)] |= filled[entry_of(walk, pivot, column)];
                }
            }
        }
    }
    return products;
}

xo_leap *xo_leap_new(const xo_walk *walk, const xo_number *finite) {
    xo_leap *leap = XO_NEW(xo_leap, 1);
    *leap = (xo_leap){.walk = walk, .products = INFINITY};
    xo_number_set(&leap->finite, finite);
    if (walk->count > MOST_NODES) {
        return leap;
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
        leap->order = (slong)order;
        leap->products = count_products(walk, filled);
    }
    xo_free(filled);
    return leap;
}

static void drop_squares(xo_leap *leap) {
    for (; leap->squares.count > 0; leap->squares.count--) {
        arb_poly_clear(&leap->squares.items[leap->squares.count - 1]);
    }
}

void xo_leap_free(xo_leap *leap) {
    if (leap) {
        xo_leap_free(leap->spare);
        drop_squares(leap);
        arb_poly_clear(leap->modulus);
        arb_poly_clear(leap->inverse);
        arb_poly_clear(leap->pmf);
        arb_poly_clear(leap->tail);
        xo_number_clear(&leap->finite);
        xo_free(leap->squares.items);
        xo_free(leap);
    }
}

/* Each squaring widens the balls by the norms of the modulus and its inverse. The guess at that
 * loss grows with the effort, so that a poor one is soon mended. */
static slong precision_for(const xo_leap *leap, slong reach, const xo_context *ctx) {
    const slong loss = (reach + REACH_STEP) * ((slong)FLINT_BIT_COUNT((ulong)leap->order) * 2 + 4);
    return ctx->effort.precision +
           loss * FLINT_MIN(ctx->effort.precision, MOST_SCALED_PRECISION) / USUAL_PRECISION;
}

double xo_leap_work(const xo_leap *leap, slong bits, const xo_context *ctx) {
    const double size = (double)leap->order * (double)(2 * precision_for(leap, bits, ctx) + 1000);
    const double products = leap->products + 6 * (double)bits;
    return products * xo_multiplication_work(size) / 3;
}

static void fill_system(arb_poly_struct *system, xo_leap *leap) {
    const xo_walk *walk = leap->walk;
    arb_t chance, sum;
    arb_init(chance);
    arb_init(sum);
    for (uint32_t node = 0; node < walk->count; node++) {
        const xo_id_range moves = xo_walk_moves(walk, node);
        for (uint32_t i = moves.first; i < moves.end; i++) {
            const xo_walk_move *move = &walk->moves.items[i];
            if (move->target != XO_UNENDING) {
                arb_poly_struct *entry = &system[entry_of(walk, node, move->target)];
                xo_number_ball(chance, &walk->chances.items[move->chance], leap->precision);
                leap->doubt |= walk->chances.items[move->chance].doubt;
                arb_poly_get_coeff_arb(sum, entry, fmpz_get_si(&move->amount));
                arb_add(sum, sum, chance, leap->precision);
                arb_poly_set_coeff_arb(entry, fmpz_get_si(&move->amount), sum);
            }
        }
    }
    arb_clear(chance);
    arb_clear(sum);
}

/* Clears the pivot's column from the later rows and the start's. The pivots, whose constant terms
 * are 1 as no cycle is free, multiply up to the determinant. */
static bool eliminate(arb_poly_t determinant, arb_poly_struct *system, const xo_leap *leap,
                      uint32_t pivot, xo_context *ctx) {
    const xo_walk *walk = leap->walk;
    arb_poly_struct *from = &system[entry_of(walk, pivot, 0)];
    arb_poly_t part;
    arb_poly_init(part);
    if (from[pivot].length > 0) {
        arb_poly_neg(&from[pivot], &from[pivot]);
        arb_poly_add_si(&from[pivot], &from[pivot], 1, leap->precision);
        arb_poly_mullow(determinant, determinant, &from[pivot], leap->order, leap->precision);
        arb_poly_inv_series(part, &from[pivot], leap->order, leap->precision);
        for (uint32_t column = pivot + 1; column <= walk->count; column++) {
            arb_poly_mullow(&from[column], &from[column], part, leap->order, leap->precision);
        }
    }
    bool ok = true;
    for (uint32_t row = 0; ok && row < walk->count; row++) {
        arb_poly_struct *to = &system[entry_of(walk, row, 0)];
        if ((row > pivot || (row == walk->start && row != pivot)) && to[pivot].length > 0) {
            for (uint32_t column = pivot + 1; column <= walk->count; column++) {
                arb_poly_mullow(part, &to[pivot], &from[column], leap->order, leap->precision);
                arb_poly_add(&to[column], &to[column], part, leap->precision);
            }
            ok = xo_work(ctx, (uint64_t)leap->order * 16);
        }
    }
    arb_poly_clear(part);
    return ok;
}

static void fill_tail(xo_leap *leap) {
    arb_t left, part;
    arb_init(left);
    arb_init(part);
    xo_number_ball(left, &leap->finite, leap->precision);
    for (slong t = 0; t < leap->order; t++) {
        arb_poly_get_coeff_arb(part, leap->pmf, t);
        arb_sub(left, left, part, leap->precision);
        arb_poly_set_coeff_arb(leap->tail, t, left);
    }
    arb_clear(left);
    arb_clear(part);
}

static void swap_with_spare(xo_leap *leap) {
    xo_leap *spare = leap->spare ? leap->spare : xo_leap_new(leap->walk, &leap->finite);
    const xo_leap held = *leap;
    *leap = *spare;
    *spare = held;
    leap->spare = spare;
    spare->spare = NULL;
}

/* A longer reach would serve too, but its narrower balls would depend on earlier questions. */
static bool prepare(xo_leap *leap, slong bits, xo_context *ctx) {
    const slong reach = bits + REACH_STEP - bits % REACH_STEP;
    if (leap->reach > 0 && leap->reach != reach) {
        swap_with_spare(leap);
    }
    if (leap->reach == reach) {
        return true;
    }
    const xo_walk *walk = leap->walk;
    const size_t entries = entry_of(walk, walk->count, 0);
    arb_poly_struct *system = XO_NEW(arb_poly_struct, entries);
    drop_squares(leap);
    leap->precision = precision_for(leap, reach, ctx);
    leap->doubt = leap->finite.doubt | XO_ROUNDED;
    fill_system(system, leap);
    arb_poly_one(leap->modulus);
    bool ok = true;
    for (uint32_t pivot = 0; ok && pivot < walk->count; pivot++) {
        ok = eliminate(leap->modulus, system, leap, pivot, ctx);
    }
    if (ok) {
        arb_poly_swap(leap->pmf, &system[entry_of(walk, walk->start, XO_SETTLED)]);
        fill_tail(leap);
        arb_poly_inv_series(leap->inverse, leap->modulus, leap->order, leap->precision);
        arb_poly_fit_length(leap->modulus, leap->order + 1);
        _arb_poly_reverse(leap->modulus->coeffs, leap->modulus->coeffs, leap->modulus->length,
                          leap->order + 1);
        _arb_poly_set_length(leap->modulus, leap->order + 1);
        arb_poly_set_coeff_si(XO_PUSH(leap->squares), 1, 1);
    }
    for (size_t i = 0; i < entries; i++) {
        arb_poly_clear(&system[i]);
    }
    xo_free(system);
    leap->reach = ok ? reach : 0;
    return ok;
}

/* The reversed quotient is the reversed product times the inverse of the denominator. */
static bool multiply(arb_poly_t out, const arb_poly_t a, const arb_poly_t b, const xo_leap *leap,
                     xo_context *ctx) {
    arb_poly_mul(out, a, b, leap->precision);
    const slong length = out->length - leap->order;
    if (length > 0) {
        arb_ptr top = _arb_vec_init(leap->order);
        arb_ptr quotient = _arb_vec_init(length);
        _arb_poly_reverse(top, out->coeffs + leap->order, length, length);
        _arb_poly_mullow(quotient, top, length, leap->inverse->coeffs,
                         FLINT_MIN(length, leap->inverse->length), length, leap->precision);
        _arb_poly_reverse(quotient, quotient, length, length);
        _arb_poly_mullow(top, leap->modulus->coeffs, leap->order, quotient, length, leap->order,
                         leap->precision);
        _arb_vec_sub(out->coeffs, out->coeffs, top, leap->order, leap->precision);
        arb_poly_truncate(out, leap->order);
        _arb_vec_clear(top, leap->order);
        _arb_vec_clear(quotient, length);
    }
    return xo_work(ctx, (uint64_t)leap->order * 16);
}

/* out = power x^(2^bit). */
static bool shift(arb_poly_t out, const arb_poly_t power, xo_leap *leap, slong bit,
                  xo_context *ctx) {
    bool ok = true;
    while (ok && leap->squares.count <= (size_t)bit) {
        arb_poly_struct *square = XO_PUSH(leap->squares);
        ok = multiply(square, square - 1, square - 1, leap, ctx);
    }
    return ok && multiply(out, power, &leap->squares.items[bit], leap, ctx);
}

static bool evaluate(xo_number *out, const arb_poly_t power, const arb_poly_t first,
                     const xo_leap *leap, xo_context *ctx) {
    arb_t sum;
    arb_init(sum);
    arb_dot(sum, NULL, 0, power->coeffs, 1, first->coeffs, 1,
            FLINT_MIN(power->length, first->length), leap->precision);
    const bool ok = xo_number_set_ball(out, sum, leap->doubt, ctx);
    arb_clear(sum);
    return ok;
}

static bool term(xo_number *out, xo_leap *leap, const arb_poly_t first, const fmpz_t total,
                 xo_context *ctx) {
    const slong bits = (slong)fmpz_bits(total);
    arb_poly_t power;
    arb_poly_init(power);
    arb_poly_one(power);
    bool ok = prepare(leap, bits, ctx);
    for (slong bit = 0; ok && bit < bits; bit++) {
        ok = !fmpz_tstbit(total, (ulong)bit) || shift(power, power, leap, bit, ctx);
    }
    ok = ok && evaluate(out, power, first, leap, ctx);
    arb_poly_clear(power);
    return ok;
}

bool xo_leap_pmf(xo_number *out, xo_leap *leap, const fmpz_t total, xo_context *ctx) {
    return term(out, leap, leap->pmf, total, ctx);
}

bool xo_leap_cdf(xo_number *out, xo_leap *leap, const fmpz_t total, bool tail, xo_context *ctx) {
    const bool ok = term(out, leap, leap->tail, total, ctx);
    if (tail) {
        xo_number unending;
        xo_number_init(&unending);
        xo_number_complement(&unending, &leap->finite, ctx);
        xo_number_add(out, out, &unending, ctx);
        xo_number_clear(&unending);
    } else {
        xo_number_sub(out, &leap->finite, out, ctx);
    }
    return ok;
}

/* Whether the cdf is below q at the total that the power stands for. */
static bool falls_short(bool *out, const arb_poly_t power, const xo_leap *leap, const xo_number *q,
                        xo_context *ctx) {
    xo_number tail, allowed;
    xo_number_init(&tail);
    xo_number_init(&allowed);
    xo_number_sub(&allowed, &leap->finite, q, ctx);
    const bool ok = evaluate(&tail, power, leap->tail, leap, ctx) &&
                    xo_number_relate(out, &tail, XO_GREATER, &allowed, ctx);
    xo_number_clear(&tail);
    xo_number_clear(&allowed);
    return ok;
}

static bool reach_further(xo_leap *leap, slong bits, xo_context *ctx) {
    return (xo_leap_work(leap, bits, ctx) <= XO_MOST_LEAP_WORK ||
            xo_fail(ctx, XO_LIMIT,
                    "finding this quantile is past the limit of work: it is too large")) &&
           prepare(leap, bits, ctx);
}

/* Finds a power of two that is enough, and then the last total that is not, bit by bit. */
bool xo_leap_quantile(fmpz_t out, xo_leap *leap, const xo_number *q, slong bits, xo_context *ctx) {
    arb_poly_t power, further;
    arb_poly_init(power);
    arb_poly_init(further);
    arb_poly_one(power);
    bool above_zero = false;
    bool ok = prepare(leap, bits, ctx) && falls_short(&above_zero, power, leap, q, ctx);
    slong bit = -1;
    for (bool is_short = above_zero; ok && is_short;) {
        bit++;
        ok = (bit <= leap->reach || reach_further(leap, bit + bit / 2, ctx)) &&
             shift(further, power, leap, bit, ctx) && falls_short(&is_short, further, leap, q, ctx);
    }
    fmpz_zero(out);
    while (ok && bit-- > 0) {
        bool is_short = false;
        ok = shift(further, power, leap, bit, ctx) && falls_short(&is_short, further, leap, q, ctx);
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
