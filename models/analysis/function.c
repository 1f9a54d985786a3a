#include "models/analysis/function.h"

#include "exact/guard.h"
#include "models/distribution/continuous.h"
#include "numeric/functions.h"
#include "numeric/provenance.h"
#include "numeric/rounding.h"
#include "numeric/special.h"
#include "symbolic/signs.h"

#include <assert.h>

enum { MOST_PARTS = 200000, MOST_DEGREE = 32, MOST_WRITTEN_BYTES = 100, MOST_SEEN_PARTS = 400 };

void xo_fn_pool_clear(xo_fn_pool *pool) {
    for (size_t i = 0; i < pool->all.count; i++) {
        xo_number_clear(&pool->all.items[i]->value);
        acb_clear(pool->all.items[i]->ball);
    }
    xo_free((void *)pool->all.items);
    xo_index_clear(&pool->index);
    xo_arena_clear(&pool->arena);
}

/* ---- Sharing ---- */

typedef struct {
    const xo_fn_pool *pool;
    const xo_fn *like;
} fn_key;

/* Equal bounds need not hold equal values, but equal steps do. */
static bool is_same(const void *data, uint32_t item) {
    const fn_key *key = data;
    const xo_fn *a = key->pool->all.items[item];
    const xo_fn *b = key->like;
    const bool leaf = a->kind == XO_FN_VARIABLE || a->kind == XO_FN_CONSTANT;
    return a->kind == b->kind && a->tag == b->tag && (!leaf || a->whole == b->whole) &&
           memcmp((const void *)a->operands, (const void *)b->operands, sizeof a->operands) == 0 &&
           xo_number_identical(&a->value, &b->value) &&
           (!a->value.doubt || (a->value.step && a->value.step == b->value.step));
}

static xo_signs signs_of(const xo_fn *f) {
    xo_fn *const *x = f->operands;
    assert(f->kind < XO_FN_ADD || f->kind > XO_FN_FLOOR ||
           (x[0] && (f->kind > XO_FN_POWER || x[1])));
    switch (f->kind) {
    case XO_FN_ADD:
        return xo_signs_of_sum(x[0]->signs, x[1]->signs);
    case XO_FN_MULTIPLY:
        return xo_signs_of_product(x[0]->signs, x[1]->signs);
    case XO_FN_DIVIDE:
        return xo_signs_of_product(x[0]->signs, x[1]->signs & XO_NOT_ZERO);
    case XO_FN_POWER:
        return (x[0]->signs & XO_NEGATIVE) && x[1]->whole &&
                       fmpz_is_odd(fmpq_numref(x[1]->value.fraction))
                   ? x[0]->signs
                   : (x[0]->signs & XO_ZERO) | XO_POSITIVE;
    case XO_FN_EXP:
        return XO_POSITIVE;
    case XO_FN_SIGN:
        return XO_NOT_ZERO;
    case XO_FN_FLOOR:
        return x[0]->signs | XO_ZERO;
    default:
        return XO_ANY_SIGN;
    }
}

/* All that follows from the operands. */
static void describe(xo_fn *f) {
    const xo_fn_kind kind = f->kind;
    const bool sine = kind == XO_FN_SPECIAL && f->tag <= XO_OP_TAN;
    f->periodic = sine || kind == XO_FN_SIGN || kind == XO_FN_FLOOR;
    f->whole = kind == XO_FN_ADD || kind == XO_FN_MULTIPLY ||
               (kind == XO_FN_POWER && f->operands[1]->signs == XO_POSITIVE);
    for (size_t i = 0; i < XO_FN_OPERANDS && f->operands[i]; i++) {
        f->variables |= f->operands[i]->variables;
        f->periodic |= f->operands[i]->periodic;
        f->whole &= f->operands[i]->whole;
    }
    f->whole |= kind == XO_FN_SIGN || kind == XO_FN_FLOOR;
    f->signs = signs_of(f);
}

static xo_fn *intern(xo_fn_pool *pool, const xo_fn *like) {
    uint64_t hash = xo_number_hash(xo_hash_mix(like->kind, (uint64_t)like->tag), &like->value);
    for (size_t i = 0; i < XO_FN_OPERANDS; i++) {
        hash = xo_hash_mix(hash, (uintptr_t)like->operands[i]);
    }
    const uint32_t found = like->kind >= XO_FN_UNDEFINED
                               ? XO_ABSENT
                               : xo_index_find(&pool->index, hash, is_same, &(fn_key){pool, like});
    if (found != XO_ABSENT) {
        return pool->all.items[found];
    }
    if (pool->all.count == MOST_PARTS) {
        xo_failure_set(pool->ctx, XO_LIMIT, 0, "this function is past the limit of %d parts",
                       MOST_PARTS);
        return NULL;
    }
    xo_fn *f = XO_ARENA_NEW(&pool->arena, xo_fn, 1);
    *f = *like;
    xo_number_init(&f->value);
    xo_number_set(&f->value, &like->value);
    if (f->operands[0]) {
        describe(f);
    }
    if (like->kind < XO_FN_UNDEFINED) {
        xo_index_add(&pool->index, hash, (uint32_t)pool->all.count);
    }
    return *XO_PUSH(pool->all) = f;
}

static xo_fn *make(xo_fn_pool *pool, xo_fn_kind kind, int tag, xo_fn *a, xo_fn *b) {
    return intern(pool, &(xo_fn){kind, tag, {a, b}, .value = XO_NUMBER_ZERO});
}

/* ---- Leaves ---- */

/* A rounded input stands for any one of its values. */
xo_fn *xo_fn_constant(xo_fn_pool *pool, const xo_number *value) {
    xo_fn like = {XO_FN_CONSTANT, .value = XO_NUMBER_ZERO, .whole = xo_number_is_whole(value)};
    xo_number_set(&like.value, value);
    if (value->doubt & XO_VARIED) {
        like.value.doubt = (value->doubt & ~(xo_doubt)XO_VARIED) | XO_IRRATIONAL;
        like.value.step = 0;
        pool->varied = true;
    }
    xo_provenance_adopt(&like.value, pool->ctx);
    like.signs = xo_number_signs(&like.value, pool->ctx);
    xo_fn *f = intern(pool, &like);
    xo_number_clear(&like.value);
    return f;
}

xo_fn *xo_fn_ratio(xo_fn_pool *pool, slong top, slong bottom) {
    xo_number x = XO_NUMBER_ZERO;
    fmpq_set_si(x.fraction, top, (ulong)bottom);
    return xo_fn_constant(pool, &x);
}

/* Takes over the number. */
static xo_fn *constant_if(xo_fn_pool *pool, bool ok, xo_number *value) {
    xo_fn *f = ok ? xo_fn_constant(pool, value) : NULL;
    xo_number_clear(value);
    return f;
}

xo_fn *xo_fn_pi(xo_fn_pool *pool) {
    xo_number x = XO_NUMBER_ZERO;
    return constant_if(pool, xo_number_pi(&x, pool->ctx), &x);
}

xo_fn *xo_fn_variable(xo_fn_pool *pool, int number, bool whole) {
    return intern(pool, &(xo_fn){XO_FN_VARIABLE, number, .value = XO_NUMBER_ZERO,
                                 .variables = 1U << number, .whole = whole,
                                 .signs = whole ? XO_NOT_NEGATIVE : XO_ANY_SIGN});
}

xo_fn *xo_fn_positive_variable(xo_fn_pool *pool) {
    return intern(pool, &(xo_fn){XO_FN_VARIABLE, 0, .value = XO_NUMBER_ONE, .variables = 1,
                                 .signs = XO_POSITIVE});
}

xo_fn *xo_fn_leaf(xo_fn_pool *pool, xo_fn_kind kind, uint32_t variables, const char *reason) {
    char *name = XO_ARENA_NEW(&pool->arena, char, strlen(reason) + 1);
    memcpy(name, reason, strlen(reason) + 1);
    return intern(pool, &(xo_fn){kind, .value = XO_NUMBER_ZERO, .variables = variables,
                                 .signs = XO_ANY_SIGN, .periodic = kind != XO_FN_UNDEFINED,
                                 .name = name});
}

/* ---- Arithmetic. A constant operand comes first, and the constants of a chain are joined. ---- */

static xo_fn *join(xo_fn_pool *pool, xo_fn_kind kind, xo_fn *a, xo_fn *b) {
    if (!a || !b) {
        return NULL;
    }
    if (xo_fn_is_constant(a) && xo_fn_is_constant(b)) {
        xo_number x = XO_NUMBER_ZERO;
        (kind == XO_FN_ADD ? xo_number_add : xo_number_mul)(&x, &a->value, &b->value, pool->ctx);
        return constant_if(pool, true, &x);
    }
    if (xo_fn_is_constant(b)) {
        return join(pool, kind, b, a);
    }
    if (kind == XO_FN_ADD ? xo_fn_is_zero(a) : xo_fn_is_one(a)) {
        return b;
    }
    if (xo_fn_is_constant(a) && b->kind == kind && xo_fn_is_constant(b->operands[0])) {
        return join(pool, kind, join(pool, kind, a, b->operands[0]), b->operands[1]);
    }
    return xo_fn_is_zero(a) ? a : make(pool, kind, 0, a, b);
}

static uint32_t lowest_variable(const xo_fn *f) {
    return f->variables ? (uint32_t)__builtin_ctz(f->variables) : 0;
}

/* Lines are collected, so that n + 1 - n is seen to be constant. */
xo_fn *xo_fn_add(xo_fn_pool *pool, xo_fn *a, xo_fn *b) {
    xo_fn *sum = join(pool, XO_FN_ADD, a, b);
    if (!sum || !(a->variables & b->variables)) {
        return sum;
    }
    fmpq_poly_t p;
    fmpq_poly_init(p);
    const int variable = (int)lowest_variable(sum);
    xo_fn *at = sum;
    while (at->kind != XO_FN_VARIABLE && at->operands[0]) {
        at = at->operands[!at->operands[0]->variables];
    }
    if (xo_fn_get_polynomial(p, sum, variable) && fmpq_poly_degree(p) <= 1) {
        sum = xo_fn_of_polynomial(pool, p, at);
    }
    fmpq_poly_clear(p);
    return sum;
}

xo_fn *xo_fn_mul(xo_fn_pool *pool, xo_fn *a, xo_fn *b) {
    return a && a == b ? xo_fn_pow(pool, a, xo_fn_ratio(pool, 2, 1))
                       : join(pool, XO_FN_MULTIPLY, a, b);
}

xo_fn *xo_fn_neg(xo_fn_pool *pool, xo_fn *a) {
    return xo_fn_mul(pool, xo_fn_ratio(pool, -1, 1), a);
}

xo_fn *xo_fn_sub(xo_fn_pool *pool, xo_fn *a, xo_fn *b) {
    return a && a == b && a->whole ? xo_fn_ratio(pool, 0, 1)
                                   : xo_fn_add(pool, a, xo_fn_neg(pool, b));
}

xo_fn *xo_fn_add_si(xo_fn_pool *pool, xo_fn *a, slong b) {
    return xo_fn_add(pool, a, xo_fn_ratio(pool, b, 1));
}

xo_fn *xo_fn_div(xo_fn_pool *pool, xo_fn *a, xo_fn *b) {
    if (!a || !b) {
        return NULL;
    }
    if (xo_fn_is_constant(b)) {
        xo_number x = XO_NUMBER_ZERO;
        const bool both = xo_fn_is_constant(a);
        const bool ok = xo_number_div(&x, both ? &a->value : &XO_NUMBER_ONE, &b->value, pool->ctx);
        xo_fn *quotient = constant_if(pool, ok, &x);
        return both ? quotient : xo_fn_mul(pool, quotient, a);
    }
    if ((b->kind == XO_FN_MULTIPLY || b->kind == XO_FN_DIVIDE) &&
        xo_fn_is_constant(b->operands[0])) {
        return (b->kind == XO_FN_DIVIDE ? xo_fn_mul : xo_fn_div)(
            pool, xo_fn_div(pool, a, b->operands[0]), b->operands[1]);
    }
    return b->kind == XO_FN_SIGN || xo_fn_is_zero(a) ? xo_fn_mul(pool, a, b)
                                                     : make(pool, XO_FN_DIVIDE, 0, a, b);
}

static xo_fn *no_value(xo_fn_pool *pool, const xo_fn *f) {
    return xo_fn_leaf(pool, XO_FN_UNDEFINED, f->variables, "");
}

static xo_fn *power_by_log(xo_fn_pool *pool, xo_fn *size, xo_fn *exponent) {
    return xo_fn_apply(pool, XO_OP_EXP,
                       xo_fn_mul(pool, exponent, xo_fn_apply(pool, XO_OP_LOG, size)));
}

static xo_fn *varying_power(xo_fn_pool *pool, xo_fn *base, xo_fn *exponent) {
    xo_fn *zero = xo_fn_ratio(pool, 0, 1);
    xo_fn *values[] = {no_value(pool, exponent), xo_fn_ratio(pool, 1, 1), zero};
    values[1] = xo_fn_branch(pool, exponent, values);
    values[2] = base->signs & XO_POSITIVE ? power_by_log(pool, base, exponent) : values[0];
    if ((base->signs & XO_NEGATIVE) && (exponent->whole || base->signs == XO_NEGATIVE)) {
        values[0] = xo_fn_mul(pool, xo_fn_sign(pool, exponent),
                              power_by_log(pool, xo_fn_neg(pool, base), exponent));
    }
    return xo_fn_is_constant(base) || exponent->whole ? xo_fn_branch(pool, base, values)
                                                      : values[2];
}

xo_fn *xo_fn_pow(xo_fn_pool *pool, xo_fn *base, xo_fn *exponent) {
    if (!base || !exponent) {
        return NULL;
    }
    if (!xo_fn_is_constant(exponent)) {
        return varying_power(pool, base, exponent);
    }
    if (xo_fn_is_constant(base)) {
        xo_number x = XO_NUMBER_ZERO;
        return constant_if(pool, xo_number_pow(&x, &base->value, &exponent->value, pool->ctx), &x);
    }
    if (base->kind == XO_FN_SIGN && exponent->whole) {
        return xo_fn_sign(pool, xo_fn_mul(pool, exponent, base->operands[0]));
    }
    if (base->kind == XO_FN_POWER && (exponent->whole || !base->operands[1]->whole)) {
        xo_fn *power =
            xo_fn_pow(pool, base->operands[0], xo_fn_mul(pool, base->operands[1], exponent));
        return base->operands[1]->whole
                   ? power
                   : xo_fn_require(pool, base->operands[0], XO_NOT_NEGATIVE, power);
    }
    if (base->kind == XO_FN_DIVIDE && xo_fn_is_constant(base->operands[0]) &&
        base->operands[0]->signs == XO_POSITIVE) {
        return xo_fn_mul(pool, xo_fn_pow(pool, base->operands[0], exponent),
                         xo_fn_pow(pool, base->operands[1], xo_fn_neg(pool, exponent)));
    }
    if (base->kind == XO_FN_EXP) {
        return xo_fn_apply(pool, XO_OP_EXP, xo_fn_mul(pool, exponent, base->operands[0]));
    }
    return xo_fn_is_zero(exponent)  ? xo_fn_ratio(pool, 1, 1)
           : xo_fn_is_one(exponent) ? base
                                    : make(pool, XO_FN_POWER, 0, base, exponent);
}

/* ---- Polynomials and lines ---- */

static bool get_polynomial(fmpq_poly_t out, const xo_fn *f, int *parts) {
    if (f->kind == XO_FN_CONSTANT || f->kind == XO_FN_VARIABLE) {
        fmpq_poly_set_fmpq(out, f->variables ? XO_NUMBER_ZERO.fraction : f->value.fraction);
        fmpq_poly_set_coeff_si(out, 1, f->kind == XO_FN_VARIABLE);
        return !f->value.doubt;
    }
    const bool power = f->kind == XO_FN_POWER && f->operands[1]->whole &&
                       f->operands[1]->signs == XO_POSITIVE &&
                       fmpq_cmp_si(f->operands[1]->value.fraction, MOST_DEGREE) <= 0;
    if ((f->kind != XO_FN_ADD && f->kind != XO_FN_MULTIPLY && !power) || --*parts < 0) {
        return false;
    }
    fmpq_poly_t right;
    fmpq_poly_init(right);
    const bool ok =
        get_polynomial(out, f->operands[0], parts) && get_polynomial(right, f->operands[1], parts);
    if (ok && power) {
        fmpq_poly_pow(out, out, fmpz_get_ui(right->coeffs));
    } else if (ok) {
        (f->kind == XO_FN_ADD ? fmpq_poly_add : fmpq_poly_mul)(out, out, right);
    }
    fmpq_poly_clear(right);
    return ok && fmpq_poly_degree(out) <= MOST_DEGREE;
}

bool xo_fn_get_polynomial(fmpq_poly_t out, const xo_fn *f, int variable) {
    return (f->variables & ~(1U << variable)) == 0 &&
           get_polynomial(out, f, &(int){MOST_SEEN_PARTS});
}

xo_fn *xo_fn_of_polynomial(xo_fn_pool *pool, const fmpq_poly_t polynomial, xo_fn *at) {
    xo_fn *sum = xo_fn_ratio(pool, 0, 1);
    for (slong i = fmpq_poly_degree(polynomial); i >= 0; i--) {
        xo_number c = XO_NUMBER_ZERO;
        fmpq_poly_get_coeff_fmpq(c.fraction, polynomial, i);
        sum = join(pool, XO_FN_ADD, xo_fn_mul(pool, sum, at), constant_if(pool, true, &c));
    }
    return sum;
}

static xo_fn_line split_line(xo_fn_pool *pool, xo_fn *f, int variable, int *parts) {
    const bool scaled = f->kind == XO_FN_MULTIPLY && xo_fn_is_constant(f->operands[0]);
    if (!xo_fn_has(f, variable) || (f->kind != XO_FN_ADD && !scaled) || --*parts < 0) {
        const bool itself = f->kind == XO_FN_VARIABLE && f->tag == variable;
        return (xo_fn_line){xo_fn_ratio(pool, itself, 1), itself ? xo_fn_ratio(pool, 0, 1) : f};
    }
    const xo_fn_line b = split_line(pool, f->operands[1], variable, parts);
    const xo_fn_line a = scaled ? (xo_fn_line){f->operands[0], f->operands[0]}
                                : split_line(pool, f->operands[0], variable, parts);
    const xo_fn_line line = {join(pool, f->kind, a.slope, b.slope),
                             join(pool, f->kind, a.rest, b.rest)};
    return line.slope && line.rest ? line : (xo_fn_line){0};
}

xo_fn_line xo_fn_split_line(xo_fn_pool *pool, xo_fn *f, int variable) {
    return f ? split_line(pool, f, variable, &(int){MOST_SEEN_PARTS}) : (xo_fn_line){0};
}

static bool runs_over_wholes(const xo_fn *f) {
    for (size_t i = 0; i < XO_FN_OPERANDS && f->operands[i]; i++) {
        if (f->operands[i]->variables) {
            return runs_over_wholes(f->operands[i]);
        }
    }
    return f->kind == XO_FN_VARIABLE && f->whole;
}

/* Whether f is a polynomial in a whole variable with f(n) - f(0) always a multiple of `unit`, as it
 * is if that holds up to n = degree. `first` is then f(0). */
static bool moves_by(fmpq_t first, const xo_fn *f, ulong unit) {
    fmpq_poly_t p;
    fmpq_t value;
    fmpq_poly_init(p);
    fmpq_init(value);
    bool moves = runs_over_wholes(f) && xo_fn_get_polynomial(p, f, (int)lowest_variable(f));
    fmpq_poly_get_coeff_fmpq(first, p, 0);
    for (fmpz n = 1; moves && n <= fmpq_poly_degree(p); n++) {
        fmpq_poly_evaluate_fmpz(value, p, &n);
        fmpq_sub(value, value, first);
        moves = fmpz_is_one(fmpq_denref(value)) && fmpz_fdiv_ui(fmpq_numref(value), unit) == 0;
    }
    fmpq_poly_clear(p);
    fmpq_clear(value);
    return moves;
}

/* ---- Other functions ---- */

static xo_fn *floor_of(xo_fn_pool *pool, xo_fn *a) {
    xo_number first = XO_NUMBER_ZERO;
    if (a->whole || !moves_by(first.fraction, a, 1)) {
        xo_number_clear(&first);
        return a->whole ? a : make(pool, XO_FN_FLOOR, 0, a, NULL);
    }
    fmpz_fdiv_r(fmpq_numref(first.fraction), fmpq_numref(first.fraction),
                fmpq_denref(first.fraction));
    xo_fn *floor = xo_fn_sub(pool, a, constant_if(pool, true, &first));
    if (floor) {
        floor->whole = true;
    }
    return floor;
}

xo_fn *xo_fn_sign(xo_fn_pool *pool, xo_fn *exponent) {
    xo_number first = XO_NUMBER_ZERO;
    if (!exponent || xo_fn_is_constant(exponent) || moves_by(first.fraction, exponent, 2)) {
        xo_fn *at_first = constant_if(pool, true, &first);
        return xo_fn_pow(pool, xo_fn_ratio(pool, -1, 1),
                         exponent && exponent->variables ? at_first : exponent);
    }
    xo_number_clear(&first);
    if (floor_of(pool, exponent) != exponent) {
        xo_failure_set(pool->ctx, XO_UNDECIDED, 0,
                       "the exponent of a negative number is not shown to be whole");
        return NULL;
    }
    return make(pool, XO_FN_SIGN, 0, exponent, NULL);
}

/* Whole turns at each step of a whole variable change nothing. */
static xo_fn *drop_turns(xo_fn_pool *pool, xo_fn *angle) {
    const xo_fn_line line = xo_fn_split_line(pool, angle, (int)lowest_variable(angle));
    if (!line.slope || !line.slope->value.doubt || !runs_over_wholes(angle) ||
        angle->variables != 1U << lowest_variable(angle)) {
        return line.slope ? angle : NULL;
    }
    xo_fn *turns =
        xo_fn_div(pool, xo_fn_mul(pool, xo_fn_ratio(pool, 1, 2), line.slope), xo_fn_pi(pool));
    return !turns ? NULL : turns->whole ? line.rest : angle;
}

xo_fn *xo_fn_apply(xo_fn_pool *pool, xo_operator kind, xo_fn *a) {
    a = a && a->variables && kind >= XO_OP_SIN && kind <= XO_OP_TAN ? drop_turns(pool, a) : a;
    if (xo_fn_is_constant(a)) {
        xo_number x = XO_NUMBER_ZERO;
        const bool ok = kind == XO_OP_EXP     ? xo_number_exp(&x, &a->value, pool->ctx)
                        : kind == XO_OP_LOG   ? xo_number_log(&x, &a->value, pool->ctx)
                        : kind == XO_OP_FLOOR ? xo_number_floor(&x, &a->value, pool->ctx)
                                              : xo_number_special(&x, kind, &a->value, pool->ctx);
        return constant_if(pool, ok, &x);
    }
    return !a                     ? NULL
           : kind == XO_OP_FLOOR  ? floor_of(pool, a)
           : kind == XO_OP_EXP    ? make(pool, XO_FN_EXP, 0, a, NULL)
           : kind != XO_OP_LOG    ? make(pool, XO_FN_SPECIAL, (int)kind, a, NULL)
           : a->kind == XO_FN_EXP ? a->operands[0]
                                  : make(pool, XO_FN_LOG, 0, a, NULL);
}

xo_fn *xo_fn_hurwitz(xo_fn_pool *pool, xo_fn *a, xo_fn *s) {
    if (!a || !s || a->variables) {
        return a && s ? make(pool, XO_FN_HURWITZ, 0, a, s) : NULL;
    }
    if (xo_fn_is_one(a)) {
        return xo_fn_apply(pool, XO_OP_ZETA, s);
    }
    const slong precision = pool->ctx->effort.precision;
    xo_number x = XO_NUMBER_ZERO;
    arb_t value, power;
    arb_init(value);
    arb_init(power);
    xo_number_ball(value, &a->value, precision);
    xo_number_ball(power, &s->value, precision);
    arb_hurwitz_zeta(value, power, value, precision);
    const bool ok = xo_require_positive(&a->value, "the base of a power in a sum", pool->ctx) &&
                    xo_number_set_ball(&x, value, XO_IRRATIONAL, pool->ctx);
    arb_clear(value);
    arb_clear(power);
    return constant_if(pool, ok, &x);
}

xo_fn *xo_fn_incomplete(xo_fn_pool *pool, bool upper, xo_fn *x, xo_fn *a, xo_fn *b) {
    if (!x || !a || x->variables || a->variables || (b && b->variables)) {
        return x && a
                   ? intern(pool,
                            &(xo_fn){XO_FN_INCOMPLETE, upper, {x, a, b}, .value = XO_NUMBER_ZERO})
                   : NULL;
    }
    xo_number value = XO_NUMBER_ZERO;
    const bool ok =
        xo_require_positive(&a->value, "a shape", pool->ctx) &&
        (b ? xo_require_positive(&b->value, "a shape", pool->ctx) &&
                 xo_require_probability(&x->value, "the argument of a beta tail", pool->ctx)
           : xo_require_nonnegative(&x->value, "the argument of a gamma tail", pool->ctx)) &&
        xo_incomplete(&value, upper ? XO_UPPER_TAIL : XO_LOWER_TAIL, &x->value, &a->value,
                      b ? &b->value : NULL, pool->ctx);
    return constant_if(pool, ok, &value);
}

xo_fn *xo_fn_branch(xo_fn_pool *pool, xo_fn *guard, xo_fn *const values[3]) {
    if (!guard || !values[0] || !values[1] || !values[2]) {
        return NULL;
    }
    xo_fn *only = NULL;
    bool same = true;
    for (size_t i = 0; i < 3; i++) {
        same = same && (!(guard->signs >> i & 1) || !only || only == values[i]);
        only = guard->signs >> i & 1 ? values[i] : only;
    }
    if (!same && xo_fn_is_constant(guard)) {
        xo_number_sign(&(int){0}, &guard->value, pool->ctx);
        return NULL;
    }
    return same && only ? only
                        : intern(pool, &(xo_fn){XO_FN_BRANCH,
                                                0,
                                                {guard, values[0], values[1], values[2]},
                                                .value = XO_NUMBER_ZERO});
}

xo_fn *xo_fn_require(xo_fn_pool *pool, xo_fn *guard, xo_signs signs, xo_fn *value) {
    xo_fn *none = guard ? no_value(pool, guard) : NULL;
    return xo_fn_branch(pool, guard,
                        (xo_fn *[]){signs & XO_NEGATIVE ? value : none,
                                    signs & XO_ZERO ? value : none,
                                    signs & XO_POSITIVE ? value : none});
}

/* ---- Substitution ---- */

typedef struct {
    xo_fn_pool *pool;
    int variable;
    xo_fn *value;
    uint64_t stamp;
} substitution;

static xo_fn *substitute(const substitution *job, xo_fn *f);

static xo_fn *rebuild(xo_fn_pool *pool, const xo_fn *f, xo_fn *const *x) {
    switch (f->kind) {
    case XO_FN_ADD:
        return xo_fn_add(pool, x[0], x[1]);
    case XO_FN_MULTIPLY:
        return xo_fn_mul(pool, x[0], x[1]);
    case XO_FN_DIVIDE:
        return xo_fn_div(pool, x[0], x[1]);
    case XO_FN_POWER:
        return xo_fn_pow(pool, x[0], x[1]);
    case XO_FN_EXP:
        return xo_fn_apply(pool, XO_OP_EXP, x[0]);
    case XO_FN_LOG:
        return xo_fn_apply(pool, XO_OP_LOG, x[0]);
    case XO_FN_FLOOR:
        return xo_fn_apply(pool, XO_OP_FLOOR, x[0]);
    case XO_FN_SPECIAL:
        return xo_fn_apply(pool, (xo_operator)f->tag, x[0]);
    case XO_FN_SIGN:
        return xo_fn_sign(pool, x[0]);
    case XO_FN_HURWITZ:
        return xo_fn_hurwitz(pool, x[0], x[1]);
    case XO_FN_INCOMPLETE:
        return xo_fn_incomplete(pool, f->tag, x[0], x[1], x[2]);
    default:
        return xo_fn_branch(pool, x[0], x + 1);
    }
}

/* A branch that is not taken may have no value. */
static xo_fn *substitute_operand(const substitution *job, const xo_fn *f, size_t i) {
    xo_fn *x = substitute(job, f->operands[i]);
    const xo_failure *failure = &job->pool->ctx->failure;
    return !x && f->kind == XO_FN_BRANCH && i > 0 && failure->status == XO_INVALID
               ? xo_fn_leaf(job->pool, XO_FN_UNDEFINED, job->value->variables, failure->message)
               : x;
}

static xo_fn *substitute(const substitution *job, xo_fn *f) {
    if (!xo_fn_has(f, job->variable) || f->stamp == job->stamp) {
        return f->stamp == job->stamp ? f->found : f;
    }
    xo_fn *x[XO_FN_OPERANDS] = {NULL};
    bool ok = xo_stack_has_room(job->pool->ctx);
    for (size_t i = 0; ok && i < XO_FN_OPERANDS && f->operands[i]; i++) {
        ok = (x[i] = substitute_operand(job, f, i)) != NULL;
    }
    xo_fn *made =
        !ok                         ? NULL
        : f->kind == XO_FN_VARIABLE ? job->value
        : f->kind >= XO_FN_UNDEFINED
            ? xo_fn_leaf(job->pool, f->kind,
                         job->value->variables | (f->variables & ~(1U << job->variable)) | 1U,
                         f->name)
            : rebuild(job->pool, f, x);
    if (made) {
        made->source = made->source || made == f || made->name || !made->variables ? made->source
                       : f->source                                                 ? f->source
                                                                                   : f;
        f->stamp = job->stamp;
        f->found = made;
    }
    return made;
}

xo_fn *xo_fn_substitute(xo_fn_pool *pool, xo_fn *f, int variable, xo_fn *value) {
    return f && value ? substitute(&(substitution){pool, variable, value, ++pool->stamps}, f)
                      : NULL;
}

/* ---- Text ---- */

/* x for -1 * x, and else NULL. */
static const xo_fn *negated(const xo_fn *f) {
    const xo_fn *factor = f->kind == XO_FN_MULTIPLY && !f->name ? f->operands[0] : NULL;
    return factor && xo_fn_is_constant(factor) && factor->whole &&
                   fmpq_cmp_si(factor->value.fraction, -1) == 0
               ? f->operands[1]
               : NULL;
}

static void write_part(xo_text *text, const xo_fn *f, xo_fn_kind around) {
    static const char *const SIGNS[] = {
        [XO_FN_ADD] = " + ", [XO_FN_MULTIPLY] = " * ", [XO_FN_DIVIDE] = " / ", [XO_FN_POWER] = "^"};
    static const char *const NAMES[] = {[XO_FN_EXP] = "exp",
                                        [XO_FN_LOG] = "log",
                                        [XO_FN_SIGN] = "(-1)^",
                                        [XO_FN_FLOOR] = "floor",
                                        [XO_FN_HURWITZ] = "a sum from ",
                                        [XO_FN_INCOMPLETE] = "a tail at ",
                                        [XO_FN_BRANCH] = "the sign of "};
    if (text->length > MOST_WRITTEN_BYTES) {
        return;
    }
    if (f->name || (!f->operands[0] && f->variables)) {
        xo_text_add(text, f->name ? f->name : "the variable");
    } else if (!f->operands[0]) {
        const bool bare = around < XO_FN_POWER || (f->whole && !(f->signs & XO_NEGATIVE));
        xo_text_format(text, bare ? "%s" : "(%s)", xo_brief(&f->value).text);
    } else if (f->kind == XO_FN_ADD && (negated(f->operands[0]) || negated(f->operands[1]))) {
        const int minus = negated(f->operands[1]) != NULL;
        xo_text_add(text, f->kind < around ? "(" : "");
        write_part(text, f->operands[!minus], XO_FN_ADD);
        xo_text_add(text, " - ");
        write_part(text, negated(f->operands[minus]), XO_FN_MULTIPLY);
        xo_text_add(text, f->kind < around ? ")" : "");
    } else if (f->kind <= XO_FN_POWER) {
        xo_text_add(text, f->kind < around ? "(" : "");
        write_part(text, f->operands[0], f->kind == XO_FN_POWER ? XO_FN_EXP : f->kind);
        xo_text_add(text, SIGNS[f->kind]);
        write_part(text, f->operands[1], f->kind == XO_FN_DIVIDE ? XO_FN_POWER : f->kind);
        xo_text_add(text, f->kind < around ? ")" : "");
    } else {
        xo_text_format(text, "%s(",
                       f->kind == XO_FN_SPECIAL ? xo_special_of((xo_operator)f->tag)->rule.name
                                                : NAMES[f->kind]);
        write_part(text, f->operands[0], XO_FN_ADD);
        xo_text_add(text, ")");
    }
}

void xo_fn_write(xo_text *text, const xo_fn *f) {
    xo_text own = {0};
    write_part(&own, f->source ? f->source : f, XO_FN_ADD);
    xo_text_format(text, "%.*s%s", MOST_WRITTEN_BYTES, xo_text_string(&own),
                   own.length > MOST_WRITTEN_BYTES ? "..." : "");
    xo_text_clear(&own);
}
