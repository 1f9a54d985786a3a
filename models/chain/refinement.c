#include "models/chain/refinement.h"

#include <assert.h>
#include <float.h>
#include <math.h>

/* The system is A x = b, where (A x)(i) is the sum of p (x(i) - x(j)) over the arrows of i, with
 * each chance p as the floats have it and x = 0 outside. If t > 0 and A t >= g > 0, any x' with the
 * residual r = b - A x' has |x - x'| <= t max |r| / g, as the inverse of A has no negative entry.
 *
 * x' is kept in whole units of 2^exponent, and r in units 2^point times finer, in two's complement.
 * Each pass makes both units smaller. */

enum {
    LEAST_WIDTH = 12,
    LOST_BITS = 32,      /* of the floats' precision: see XO_REFINEMENT_ROUNDINGS */
    ROUGH_BITS = 6,      /* of an upper bound */
    DIGIT_BITS = 53,     /* of a guess, as a whole number */
    RESIDUAL_BITS = 56,  /* a residual stays below 2^this units of x', and so fits */
    ERROR_BITS = 120,    /* the same for the error of x' */
    SMALLEST_BITS = 256, /* no chance is below 2^-this, so no double here leaves its range */
    GUESS_BITS = 38,     /* that a guess is asked for */
    LEAST_GAIN = 8,      /* in bits, of a pass */
    PRODUCT_WORK = 12,   /* of an elimination in wide floats */
    ENTRY_WORK = 200,    /* of the same, with its ordering, for each arrow */
    ARROW_WORK = 2,      /* of a residual, for each limb */
};

/* Covers the roundings of the few operations on doubles that make up a bound. */
static const double ABOVE = 1 + 0x1p-48;

typedef struct {
    uint32_t column; /* the number of rows if it leaves */
    uint32_t chance; /* in `chances` */
} term;

struct xo_refinement {
    xo_sparse matrix;
    xo_guesser *guesser;
    xo_guess_source source;
    uint32_t *first; /* term of each row, and one past the last */
    XO_ARRAY(term) terms;
    xo_ids chances; /* the numbers that the terms use */

    /* These hold for floats of one precision, which is 0 until they are whole. */
    slong precision;
    slong point;
    mp_size_t limbs; /* of a residual */
    ulong *weights;  /* for each chance: p 2^point, and then its negative */
    double *times;   /* t, about the mean number of moves from each row */
    double *gains;   /* g */
};

static bool is_same_chance(const void *key, uint32_t item) {
    const xo_ids *chances = key;
    return chances->items[item] == chances->items[chances->count - 1];
}

static uint32_t chance_index(xo_ids *chances, xo_index *index, xo_number_id id) {
    *XO_PUSH(*chances) = id;
    const uint32_t found = xo_index_find(index, id, is_same_chance, chances);
    if (found != XO_ABSENT) {
        chances->count--;
        return found;
    }
    xo_index_add(index, id, (uint32_t)chances->count - 1);
    return (uint32_t)chances->count - 1;
}

static void list_terms(xo_refinement *r, const xo_graph *graph, uint32_t component) {
    const xo_sparse *m = &r->matrix;
    xo_index index = {0};
    uint32_t last = XO_ABSENT;
    r->first = XO_NEW(uint32_t, m->size + 1);
    for (uint32_t row = 0; row < m->size; row++) {
        const xo_id_range arrows =
            xo_graph_arrows(graph, graph->first.items[component] + m->places[row]);
        for (uint32_t arrow = arrows.first; arrow < arrows.end; arrow++) {
            const uint32_t column = m->rows[xo_graph_column(graph, component, arrow)];
            const xo_number_id id = graph->chain->arrows.items[arrow].chance;
            if (column != row) {
                if (last == XO_ABSENT || r->chances.items[last] != id) {
                    last = chance_index(&r->chances, &index, id);
                }
                *XO_PUSH(r->terms) = (term){column, last};
            }
        }
        r->first[row + 1] = (uint32_t)r->terms.count;
    }
    xo_index_clear(&index);
}

xo_refinement *xo_refinement_new(const xo_graph *graph, uint32_t component, const double *chances,
                                 xo_guess_source source) {
    assert(!graph->closed[component]);
    xo_refinement *r = XO_NEW(xo_refinement, 1);
    xo_sparse_init(&r->matrix, graph, component);
    if (r->matrix.width < LEAST_WIDTH) {
        xo_refinement_free(r);
        return NULL;
    }
    xo_sparse_fill(&r->matrix, graph, component, chances);
    list_terms(r, graph, component);
    r->guesser = xo_guesser_new(&r->matrix);
    r->source = source;
    return r;
}

void xo_refinement_free(xo_refinement *refinement) {
    if (refinement) {
        xo_guesser_free(refinement->guesser);
        xo_sparse_clear(&refinement->matrix);
        xo_free(refinement->first);
        xo_free(refinement->terms.items);
        xo_free(refinement->chances.items);
        xo_free(refinement->weights);
        xo_free(refinement->times);
        xo_free(refinement->gains);
        xo_free(refinement);
    }
}

void xo_refinement_borrow(xo_refinement *refinement, const xo_refinement *lender) {
    xo_guesser_borrow(refinement->guesser, lender->guesser);
}

static bool give_up(xo_context *ctx) {
    return xo_imprecise(ctx, XO_ROUNDED, "no guess at this chain's values could be proved");
}

/* ---- Whole numbers of a fixed length ---- */

static bool is_negative(const ulong *x, mp_size_t limbs) {
    return x[limbs - 1] >> (FLINT_BITS - 1);
}

/* x 2^-point, within 2^-51 of itself plus 2^-point, unless it underflows. */
static double to_double(const ulong *x, mp_size_t limbs, slong point) {
    const ulong flip = is_negative(x, limbs) ? UWORD_MAX : 0; /* gives -x - 1 */
    mp_size_t top = limbs - 1;
    while (top > 1 && x[top] == flip) {
        top--;
    }
    const double size = (double)(x[top] ^ flip) * 0x1p64 + (double)(x[top - 1] ^ flip);
    return ldexp(flip ? -size : size, (int)(FLINT_BITS * (top - 1) - point));
}

/* Adds floor(x 2^-unit) to a number, or with `bits` above 0 only that many of its last bits. */
static void add_float(ulong *sum, mp_size_t limbs, const arf_t x, slong unit, slong bits) {
    mp_srcptr mantissa = NULL;
    mp_size_t size = 0;
    ARF_GET_MPN_READONLY(mantissa, size, x);
    const slong lowest = unit - (ARF_EXP(x) - FLINT_BITS * size); /* bit of the mantissa */
    const slong offset = lowest & (FLINT_BITS - 1);
    for (mp_size_t i = 0; i < (bits > 0 ? 1 : limbs); i++) {
        const slong at = (lowest - offset) / FLINT_BITS + i;
        const xo_uint128 low = at >= 0 && at < size ? mantissa[at] : 0;
        const xo_uint128 high = at >= -1 && at < size - 1 ? mantissa[at + 1] : 0;
        const ulong limb = (ulong)((high << FLINT_BITS | low) >> offset);
        mpn_add_1(&sum[i], &sum[i], limbs - i, bits > 0 ? limb & ((UWORD(1) << bits) - 1) : limb);
    }
}

/* residual -= (A digits)(row). Neighbouring terms of one chance are taken together while their
 * differences, each at most 2^(DIGIT_BITS + 1), cannot overflow. */
static void subtract_row(ulong *residual, const xo_refinement *r, uint32_t row,
                         const slong *digits) {
    enum { RUN = 1 << (FLINT_BITS - DIGIT_BITS - 3) };
    const term *terms = r->terms.items;
    slong rise = 0;
    for (uint32_t at = r->first[row], end = r->first[row + 1]; at < end; at++) {
        rise += digits[terms[at].column] - digits[row];
        if (at + 1 == end || terms[at + 1].chance != terms[at].chance || at % RUN == 0) {
            const size_t weight = 2 * (size_t)terms[at].chance + (rise < 0);
            mpn_addmul_1(residual, &r->weights[weight * (size_t)r->limbs], r->limbs,
                         (ulong)FLINT_ABS(rise));
            rise = 0;
        }
    }
}

/* The least e with |x| < 2^e throughout; huge if any is not finite. */
static int top_exponent(const double *x, uint32_t count) {
    double most = DBL_MIN;
    for (uint32_t i = 0; i < count; i++) {
        const double size = isnan(x[i]) ? HUGE_VAL : fabs(x[i]);
        most = size > most ? size : most;
    }
    return isinf(most) ? DBL_MAX_EXP + 1 : ilogb(most) + 1;
}

static void to_digits(slong *digits, const double *x, uint32_t count, int shift) {
    const double scale = ldexp(1, shift);
    for (uint32_t i = 0; i < count; i++) {
        digits[i] = (slong)(x[i] * scale);
    }
}

/* ---- What all right-hand sides share ---- */

/* A row's chances add up to less than 2, or their floats would say nothing. So a row of A digits is
 * below 2^(DIGIT_BITS + 2), and with a residual below 2^RESIDUAL_BITS it fits in one more limb. */
static bool read_weights(xo_refinement *r, xo_arithmetic *a, xo_context *ctx) {
    arf_t chance;
    arf_init(chance);
    bool ok = true;
    r->point = 0;
    for (size_t i = 0; ok && i < r->chances.count; i++) {
        ok = xo_arithmetic_read(a, r->chances.items[i], ctx);
        xo_scalar_get_float(a, chance, &a->chances[r->chances.items[i]]);
        ok = ok && ((arf_cmpabs_2exp_si(chance, -SMALLEST_BITS) >= 0 &&
                     mag_cmp_2exp_si(a->unit, -1) <= 0) ||
                    give_up(ctx));
        if (ok) {
            r->point =
                FLINT_MAX(r->point, FLINT_MAX(arf_bits(chance), FLINT_BITS) - ARF_EXP(chance));
        }
    }
    r->limbs = (r->point + RESIDUAL_BITS + 2) / FLINT_BITS + 1;
    xo_free(r->weights);
    r->weights = NULL;
    r->weights = XO_NEW(ulong, 2 * r->chances.count * (size_t)r->limbs);
    for (size_t i = 0; ok && i < r->chances.count; i++) {
        ulong *weight = &r->weights[2 * i * (size_t)r->limbs];
        xo_scalar_get_float(a, chance, &a->chances[r->chances.items[i]]);
        add_float(weight, r->limbs, chance, -r->point, 0);
        mpn_neg(weight + r->limbs, weight, r->limbs);
    }
    arf_clear(chance);
    return ok;
}

/* What to_double may miss of a residual besides its share, and what b has below the last unit. */
static double least_residual(const xo_refinement *r) {
    return ldexp(2, -(int)FLINT_MIN(r->point, 2L * SMALLEST_BITS));
}

/* Makes t whole numbers times a power of two, and finds g. */
static bool prove_times(xo_refinement *r, xo_context *ctx) {
    const uint32_t size = r->matrix.size;
    const int top = top_exponent(r->times, size);
    if (top < 0 || top > DIGIT_BITS - LEAST_GAIN / 2) {
        return give_up(ctx);
    }
    slong *digits = XO_NEW(slong, size + 1);
    ulong *sum = XO_NEW(ulong, (size_t)r->limbs);
    to_digits(digits, r->times, size, DIGIT_BITS - top);
    const double unit = ldexp(1, top - DIGIT_BITS);
    const double least = least_residual(r);
    bool proved = true;
    for (uint32_t row = 0; proved && row < size; row++) {
        mpn_zero(sum, r->limbs);
        subtract_row(sum, r, row, digits);
        r->times[row] = (double)digits[row] * unit;
        r->gains[row] = (-to_double(sum, r->limbs, r->point) / ABOVE - least) * unit;
        proved = digits[row] > 0 && r->gains[row] > r->matrix.moving[row] / 4;
    }
    xo_free(digits);
    xo_free(sum);
    return proved || give_up(ctx);
}

static bool guess_times(xo_refinement *r, xo_context *ctx) {
    for (uint32_t row = 0; row < r->matrix.size; row++) {
        r->times[row] = 1;
    }
    return r->source(r->times, r->guesser, 1 / (16 * sqrt(r->matrix.size)), ctx) &&
           prove_times(r, ctx);
}

static bool prepare(xo_refinement *r, xo_arithmetic *a, xo_context *ctx) {
    if (r->precision == a->precision) {
        return true;
    }
    const bool guessed = r->precision > 0;
    r->precision = 0;
    r->times = r->times ? r->times : XO_NEW(double, r->matrix.size);
    r->gains = r->gains ? r->gains : XO_NEW(double, r->matrix.size);
    if (!read_weights(r, a, ctx) || !((guessed && prove_times(r, ctx)) || guess_times(r, ctx))) {
        return false;
    }
    r->precision = a->precision;
    return true;
}

/* ---- One right-hand side ---- */

typedef struct {
    const xo_refinement *r;
    const xo_arithmetic *a;
    const xo_scalar *side;
    xo_refinement_aim aim;
    slong bits; /* a value is settled once its error is at most 2^-bits of it */
    slong exponent;
    mp_size_t limbs; /* of a value */
    ulong *values;   /* x', until it is settled */
    ulong *residuals;
    bool *unread;   /* b has bits below the residual's unit */
    double *guess;  /* r / moving, and then the guess at what x' lacks */
    slong *digits;  /* that guess in the next unit, and 0 for the outside */
    double largest; /* at least every |r| */
    double error;   /* at least every |r| / g */
    xo_scalar *out; /* by place; zero until settled */
    uint32_t unsettled;
    arf_t scratch;
} passes;

/* Takes in the bits of b that the residual's new unit uncovers; all of them for a shift of 0. */
static void read_side(passes *p, uint32_t row, slong shift) {
    const xo_refinement *r = p->r;
    const slong unit = p->exponent - r->point;
    xo_scalar_get_float(p->a, p->scratch, &p->side[r->matrix.places[row]]);
    add_float(&p->residuals[row * (size_t)r->limbs], r->limbs, p->scratch, unit, shift);
    p->unread[row] = ARF_EXP(p->scratch) - arf_bits(p->scratch) < unit;
}

static void measure_residuals(passes *p) {
    const xo_refinement *r = p->r;
    const double least = least_residual(r);
    p->largest = 0;
    p->error = 0;
    for (uint32_t row = 0; row < r->matrix.size; row++) {
        const double residual =
            to_double(&p->residuals[row * (size_t)r->limbs], r->limbs, r->point);
        const double size = (fabs(residual) + least) * ABOVE;
        p->largest = FLINT_MAX(p->largest, size);
        p->error = FLINT_MAX(p->error, size / r->gains[row]);
        p->guess[row] = residual / r->matrix.moving[row];
    }
}

/* Chooses a first unit in which x, which is at most t max b / g, is a digit. */
static bool begin_passes(passes *p, xo_context *ctx) {
    const xo_refinement *r = p->r;
    slong top = WORD_MIN;
    for (uint32_t row = 0; row < r->matrix.size; row++) {
        const xo_scalar *b = &p->side[r->matrix.places[row]];
        p->unread[row] = !xo_scalar_is_zero(p->a->kind, b);
        if (p->unread[row]) {
            xo_scalar_get_float(p->a, p->scratch, b);
            if (fmpz_bits(ARF_EXPREF(p->scratch)) > FLINT_BITS - 4) {
                return give_up(ctx);
            }
            top = FLINT_MAX(top, ARF_EXP(p->scratch) - FLINT_MIN(0, ilogb(r->gains[row])));
        }
    }
    p->unsettled = top == WORD_MIN ? 0 : r->matrix.size;
    p->exponent = top + top_exponent(r->times, r->matrix.size) + 1;
    p->exponent -= p->unsettled ? DIGIT_BITS : 0;
    for (uint32_t row = 0; row < r->matrix.size; row++) {
        if (p->unread[row]) {
            read_side(p, row, 0);
        }
    }
    measure_residuals(p);
    return true;
}

/* Adds the digits to x' if the row is not settled, and settles it if it can be. */
static bool update_value(passes *p, uint32_t row, int shift, xo_context *ctx) {
    xo_scalar *out = &p->out[p->r->matrix.places[row]];
    if (!xo_scalar_is_zero(p->a->kind, out)) {
        return true;
    }
    ulong *value = &p->values[row * (size_t)p->limbs];
    const slong digit = p->digits[row];
    mpn_lshift(value, value, p->limbs, (unsigned)shift);
    (digit < 0 ? mpn_sub_1 : mpn_add_1)(value, value, p->limbs, (ulong)FLINT_ABS(digit));
    mp_size_t size = p->limbs;
    while (size > 0 && value[size - 1] == 0) {
        size--;
    }
    /* |x - x'| < 2^error, and x' >= 2^(length - 1) */
    const slong error = FLINT_MAX(0, ilogb(p->error * p->r->times[row] * ABOVE) + 1);
    const slong length =
        size ? FLINT_BITS * (size - 1) + (slong)FLINT_BIT_COUNT(value[size - 1]) : 0;
    if (is_negative(value, p->limbs) || length - 1 - error < p->bits) {
        return true;
    }
    p->unsettled--;
    if (p->aim == XO_REFINE_UPPER_BOUND) {
        const slong at = error / FLINT_BITS;
        mpn_add_1(&value[at], &value[at], p->limbs - at, UWORD(1) << (error % FLINT_BITS));
        size += size < p->limbs && value[size] != 0;
    }
    arf_set_mpn(p->scratch, value, size, 0);
    arf_set_round(p->scratch, p->scratch, p->a->precision, ARF_RND_UP);
    arf_mul_2exp_si(p->scratch, p->scratch, p->exponent);
    return xo_scalar_set_float(p->a, out, p->scratch, ctx);
}

static bool make_pass(passes *p, xo_context *ctx) {
    const xo_refinement *r = p->r;
    const uint32_t size = r->matrix.size;
    if (!r->source(p->guess, r->guesser, ldexp(1, -GUESS_BITS), ctx)) {
        return false;
    }
    const int room = FLINT_MIN(DIGIT_BITS - top_exponent(p->guess, size),
                               RESIDUAL_BITS - top_exponent(&p->largest, 1));
    const int shift = FLINT_MIN(room, FLINT_BITS - 1);
    if (shift < 1) {
        return give_up(ctx);
    }
    to_digits(p->digits, p->guess, size, shift);
    p->exponent -= shift;
    for (uint32_t row = 0; row < size; row++) {
        ulong *residual = &p->residuals[row * (size_t)r->limbs];
        mpn_lshift(residual, residual, r->limbs, (unsigned)shift);
        if (p->unread[row]) {
            read_side(p, row, shift);
        }
        subtract_row(residual, r, row, p->digits);
    }
    const double before = ldexp(p->error, shift);
    measure_residuals(p);
    bool ok =
        (p->error <= ldexp(before, -LEAST_GAIN) && p->error < ldexp(1, ERROR_BITS - DIGIT_BITS)) ||
        give_up(ctx);
    for (uint32_t row = 0; ok && row < size; row++) {
        ok = update_value(p, row, shift, ctx);
    }
    return ok && xo_work(ctx, size);
}

static double pass_work(const xo_refinement *r) {
    return xo_guesser_work(r->guesser) +
           ARROW_WORK * (double)r->limbs * (double)(r->terms.count + 2 * (size_t)r->matrix.size);
}

static double elimination_work(const xo_refinement *r, const xo_arithmetic *a) {
    const double product =
        a->kind == XO_WIDE_FLOATS ? PRODUCT_WORK : 2 * xo_multiplication_work((double)a->precision);
    return xo_guesser_products(r->guesser) * product + ENTRY_WORK * (double)r->terms.count;
}

/* The passes that values far below the largest need are not known until they are made, so they are
 * given up once they have cost what elimination would. */
static bool make_passes(passes *p, xo_context *ctx) {
    const xo_refinement *r = p->r;
    if ((double)p->bits / DIGIT_BITS * pass_work(r) > elimination_work(r, p->a)) {
        return give_up(ctx);
    }
    bool ok = begin_passes(p, ctx);
    double work = 0;
    while (ok && p->unsettled > 0) {
        ctx->progress = (xo_progress){"refining values", r->matrix.size - p->unsettled,
                                      .total = r->matrix.size};
        ok = (work <= elimination_work(r, p->a) || give_up(ctx)) && make_pass(p, ctx);
        work += pass_work(r);
    }
    return ok;
}

/* A value that is not settled is below 2^(bits + ERROR_BITS + 2), and a pass adds under a limb. */
static bool refine(xo_scalar *x, const xo_refinement *r, xo_refinement_aim aim,
                   const xo_arithmetic *a, xo_context *ctx) {
    const size_t size = r->matrix.size;
    passes p = {r, a, x, aim,
                .bits = aim == XO_REFINE_UPPER_BOUND ? ROUGH_BITS : a->precision - LOST_BITS};
    p.limbs = (p.bits + ERROR_BITS + 4) / FLINT_BITS + 2;
    p.values = XO_NEW(ulong, size * (size_t)p.limbs);
    p.residuals = XO_NEW(ulong, size * (size_t)r->limbs);
    p.unread = XO_NEW(bool, size);
    p.guess = XO_NEW(double, size);
    p.digits = XO_NEW(slong, size + 1);
    p.out = xo_scalars_new(a->kind, size);
    const bool ok = make_passes(&p, ctx);
    for (size_t place = 0; ok && place < size; place++) {
        const xo_scalar side = x[place];
        x[place] = p.out[place];
        p.out[place] = side;
    }
    xo_free(p.values);
    xo_free(p.residuals);
    xo_free(p.unread);
    xo_free(p.guess);
    xo_free(p.digits);
    xo_scalars_free(a->kind, p.out, size);
    arf_clear(p.scratch);
    return ok;
}

bool xo_refine(xo_scalar *x, xo_refinement *refinement, xo_refinement_aim aim, xo_arithmetic *a,
               xo_context *ctx) {
    assert(a->kind != XO_FRACTIONS);
    do {
        if (prepare(refinement, a, ctx) && refine(x, refinement, aim, a, ctx)) {
            return true;
        }
    } while (ctx->failure.status == XO_IMPRECISE && xo_guesser_stop_iterating(refinement->guesser));
    return false;
}
