#include "numeric/provenance.h"

#include "numeric/trace.h"

#include <ca.h>
#include <flint/arith.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    FIRST_STEP = 1 << 23, /* above the steps of a trace, and below those of a tracker */
    MOST_ENTRIES = 1 << 19,
    STRIKING_BITS = 24, /* by which a fraction must be shorter than chance would give */
    MOST_PARTS = 2000,  /* that one question may hand to Calcium */
    MOST_FAILURES = 20, /* after so many questions with no answer, no more are asked */
    MOST_DEGREE = 64,
    MOST_ROOT = 64,
    MOST_POWER = 2000,
    MOST_LEAF_BITS = 1 << 14,
    MOST_TERMS = 300,
    MOST_GENERATORS = 32, /* each new field searches for relations among all of its own */
    CALCIUM_BITS = 1024,
};
_Static_assert(FIRST_STEP > (int)XO_MOST_RECORDED, "an entry is never taken for a step");

/* A fraction, or an entry that may be negated, or neither: a number of unknown origin. */
typedef struct {
    bool known;
    bool negated;
    uint32_t entry; /* XO_ABSENT for the fraction */
    fmpq_t fraction;
} operand;

typedef struct {
    xo_operator kind; /* XO_OP_OTHER for one that Calcium has no words for */
    operand operands[2];
    size_t count;
    xo_number shown;
    qqbar_struct *root; /* NULL, or its value */
    ca_struct *exact;   /* NULL until it is asked for */
} entry;

struct xo_provenance {
    XO_ARRAY(entry) entries;
    xo_index by_step;
    xo_index by_operation;
    ca_ctx_struct *calcium; /* NULL until it is needed */
    int parts;              /* left for the question under way */
    int failures;
    bool proved;
    bool zeros_only;
};

typedef struct xo_provenance provenance;

bool xo_with_provenance(bool *proved, bool (*work)(void *data, xo_context *), void *data,
                        xo_context *ctx) {
    static _Atomic uint64_t begun;
    if (ctx->provenance) {
        return work(data, ctx);
    }
    provenance p = {0};
    const int threads = ctx->threads;
    ctx->provenance = &p;
    ctx->effort.provenance = ++begun;
    ctx->threads = 1;
    const bool ok = work(data, ctx);
    ctx->threads = threads;
    ctx->effort.provenance = 0;
    ctx->provenance = NULL;
    for (entry *e = p.entries.items; e && e < p.entries.items + p.entries.count; e++) {
        fmpq_clear(e->operands[0].fraction);
        fmpq_clear(e->operands[1].fraction);
        xo_number_clear(&e->shown);
        if (e->root) {
            _qqbar_vec_clear(e->root, 1);
        }
        if (e->exact) {
            ca_clear(e->exact, p.calcium);
            xo_free(e->exact);
        }
    }
    if (p.calcium) {
        ca_ctx_clear(p.calcium);
        xo_free(p.calcium);
    }
    xo_free(p.entries.items);
    xo_index_clear(&p.by_step);
    xo_index_clear(&p.by_operation);
    if (proved) {
        *proved = p.proved;
    }
    return ok;
}

bool xo_provenance_seek_fractions(bool seeks, const xo_context *ctx) {
    const bool was = ctx->provenance && !ctx->provenance->zeros_only;
    if (ctx->provenance) {
        ctx->provenance->zeros_only = !seeks;
    }
    return was;
}

/* ---- Entries ---- */

typedef struct {
    const provenance *p;
    xo_step step;
    const entry *like;
} entry_key;

static bool has_step(const void *data, uint32_t item) {
    const entry_key *key = data;
    return key->p->entries.items[item].shown.step == key->step;
}

/* The fraction is borrowed. Code may change a number in place, so its step alone proves nothing. */
static operand operand_of(const provenance *p, const xo_number *x) {
    operand it = {!x->doubt, x->doubt && x->step < 0, XO_ABSENT, {{0, 1}}};
    if (!x->doubt) {
        *it.fraction = *x->fraction;
        return it;
    }
    const xo_step step = abs(x->step);
    it.entry = xo_index_find(&p->by_step, (uint64_t)step, has_step, &(entry_key){p, step, NULL});
    if (it.entry != XO_ABSENT) {
        xo_number shown;
        xo_number_init(&shown);
        (it.negated ? xo_number_neg : xo_number_set)(&shown, &p->entries.items[it.entry].shown);
        it.known = xo_number_identical(&shown, x);
        xo_number_clear(&shown);
    }
    return it;
}

static bool are_same(const operand *a, const operand *b) {
    return a->known && b->known && a->entry == b->entry && a->negated == b->negated &&
           fmpq_equal(a->fraction, b->fraction);
}

static bool has_operation(const void *data, uint32_t item) {
    const entry_key *key = data;
    const entry *e = &key->p->entries.items[item];
    bool same = e->kind == key->like->kind && e->count == key->like->count;
    for (size_t i = 0; same && i < e->count; i++) {
        same = are_same(&e->operands[i], &key->like->operands[i]);
    }
    return same;
}

static entry entry_for(const provenance *p, xo_operator kind, const xo_number *operands,
                       size_t count) {
    entry e = {kind, {{.fraction = {{0, 1}}}, {.fraction = {{0, 1}}}}, .count = count};
    for (size_t i = 0; i < count; i++) {
        e.operands[i] = operand_of(p, &operands[i]);
    }
    return e;
}

static entry *add_entry(provenance *p, xo_number *result, const entry *like,
                        const xo_context *ctx) {
    const uint32_t place = (uint32_t)p->entries.count;
    result->step = xo_tracing(ctx) && result->step ? result->step : FIRST_STEP + (xo_step)place;
    xo_index_add(&p->by_step, (uint64_t)result->step, place);
    entry *e = XO_PUSH(p->entries);
    *e = *like;
    xo_number_init(&e->shown);
    xo_number_set(&e->shown, result);
    for (size_t i = 0; i < XO_COUNT(e->operands); i++) {
        fmpq_init(e->operands[i].fraction);
        fmpq_set(e->operands[i].fraction, like->operands[i].fraction);
    }
    return e;
}

/* With no trace, the same operation gives the same entry, so that x - x is seen at once. */
static void note(xo_number *result, xo_operator kind, const xo_number *operands, size_t count,
                 const xo_context *ctx) {
    provenance *p = ctx->provenance;
    if (!result->doubt || (result->doubt & XO_VARIED) || p->entries.count == MOST_ENTRIES ||
        operand_of(p, result).known) {
        return;
    }
    const entry e = entry_for(p, kind, operands, count);
    uint64_t hash = kind;
    for (size_t i = 0; i < count; i++) {
        hash = xo_hash_fmpq(xo_hash_mix(hash, e.operands[i].entry), e.operands[i].fraction);
    }
    const bool named = kind != XO_OP_OTHER && kind != XO_OP_COMPOSED && !xo_tracing(ctx);
    const uint32_t found =
        named ? xo_index_find(&p->by_operation, hash, has_operation, &(entry_key){p, 0, &e})
              : XO_ABSENT;
    if (found != XO_ABSENT && arb_rel_accuracy_bits(p->entries.items[found].shown.ball) >=
                                  arb_rel_accuracy_bits(result->ball)) {
        xo_number_set(result, &p->entries.items[found].shown);
        return;
    }
    xo_index_add(&p->by_operation, hash, (uint32_t)p->entries.count);
    add_entry(p, result, &e, ctx);
}

void xo_provenance_adopt(xo_number *x, const xo_context *ctx) {
    if (ctx->provenance && !xo_tracing(ctx)) {
        note(x, XO_OP_OTHER, NULL, 0, ctx);
    }
}

static bool set_part(xo_number *out, const qqbar_t part, xo_context *ctx) {
    if (qqbar_is_rational(part)) {
        xo_number_set_si(out, 0);
        fmpq_set_fmpz_frac(out->fraction, QQBAR_COEFFS(part), QQBAR_COEFFS(part) + 1);
        fmpq_neg(out->fraction, out->fraction);
        return true;
    }
    arb_t ball;
    arb_init(ball);
    qqbar_get_arb(ball, part, ctx->effort.precision);
    const bool ok = xo_number_set_ball(out, ball, XO_IRRATIONAL, ctx);
    arb_clear(ball);
    provenance *p = ctx->provenance;
    if (ok && p && p->entries.count < MOST_ENTRIES) {
        const entry root = entry_for(p, XO_OP_OTHER, NULL, 0);
        entry *e = add_entry(p, out, &root, ctx);
        e->root = _qqbar_vec_init(1);
        qqbar_set(e->root, part);
    }
    return ok;
}

/* The modulus is algebraic too, but of a degree that soon costs too much. */
static bool set_polar(xo_number *size, xo_number *angle, const qqbar_t root, xo_context *ctx) {
    enum { MOST_EXACT = 4 };
    const slong precision = ctx->effort.precision;
    acb_t point;
    arb_t part;
    qqbar_t modulus;
    acb_init(point);
    arb_init(part);
    qqbar_init(modulus);
    qqbar_get_acb(point, root, precision);
    acb_arg(part, point, precision);
    bool ok = xo_number_set_ball(angle, part, XO_IRRATIONAL, ctx);
    xo_provenance_adopt(angle, ctx);
    if (qqbar_degree(root) <= MOST_EXACT || qqbar_is_root_of_unity(NULL, NULL, root)) {
        qqbar_abs(modulus, root);
        ok = ok && set_part(size, modulus, ctx);
    } else {
        acb_abs(part, point, precision);
        ok = ok && xo_number_set_ball(size, part, XO_IRRATIONAL, ctx);
        xo_provenance_adopt(size, ctx);
    }
    acb_clear(point);
    arb_clear(part);
    qqbar_clear(modulus);
    return ok;
}

slong xo_algebraic_roots(xo_number *sizes, xo_number *angles, const fmpz_poly_t polynomial,
                         xo_context *ctx) {
    const slong degree = fmpz_poly_degree(polynomial);
    qqbar_ptr all = _qqbar_vec_init(degree);
    qqbar_roots_fmpz_poly(all, polynomial, QQBAR_ROOTS_IRREDUCIBLE | QQBAR_ROOTS_UNSORTED);
    slong count = 0;
    bool ok = true;
    for (slong i = 0; ok && i < degree; i++) {
        const int side = qqbar_sgn_im(&all[i]);
        if (side >= 0) {
            xo_number_set_si(&angles[count], 0);
            ok = side == 0 ? set_part(&sizes[count], &all[i], ctx)
                           : set_polar(&sizes[count], &angles[count], &all[i], ctx);
            count++;
        }
    }
    _qqbar_vec_clear(all, degree);
    return ok ? count : 0;
}

/* ---- Calcium ---- */

static bool evaluate(ca_t out, provenance *p, const entry *e);

static bool operand_value(ca_t out, provenance *p, const operand *x) {
    if (!x->known || x->entry == XO_ABSENT) {
        ca_set_fmpq(out, x->fraction, p->calcium);
        return x->known && fmpq_height_bits(x->fraction) <= MOST_LEAF_BITS;
    }
    entry *e = &p->entries.items[x->entry];
    if (!e->exact && p->parts-- > 0) {
        e->exact = XO_NEW(ca_struct, 1);
        ca_init(e->exact, p->calcium);
        if (!evaluate(e->exact, p, e)) {
            ca_unknown(e->exact, p->calcium);
        }
    }
    if (e->exact) {
        (x->negated ? ca_neg : ca_set)(out, e->exact, p->calcium);
    }
    return e->exact && !CA_IS_SPECIAL(e->exact);
}

static bool is_small(const ca_t x, ulong most_top, slong most_bottom, ca_ctx_t calcium) {
    return !CA_IS_QQ(x, calcium) || (fmpz_bits(CA_FMPQ_NUMREF(x)) <= FLINT_BIT_COUNT(most_top) &&
                                     fmpz_cmp_si(CA_FMPQ_DENREF(x), most_bottom) <= 0);
}

static bool is_short(const ca_t x, ca_ctx_t calcium) {
    if (CA_IS_SPECIAL(x) || !ca_is_generic_elem(x, calcium)) {
        return !CA_IS_SPECIAL(x);
    }
    const fmpz_mpoly_q_struct *form = CA_MPOLY_Q(x);
    return CA_FIELD_LENGTH(CA_FIELD(x, calcium)) <= MOST_GENERATORS &&
           fmpz_mpoly_q_numref(form)->length + fmpz_mpoly_q_denref(form)->length <= MOST_TERMS;
}

/* With e = exp(x), they are (e - 1/e) / 2, (e + 1/e) / 2, and the quotient of those. */
static void hyperbolic(ca_t x, ca_t spare, xo_operator kind, ca_ctx_t calcium) {
    ca_exp(x, x, calcium);
    ca_inv(spare, x, calcium);
    ca_add(x, x, spare, calcium);
    ca_div_ui(x, x, 2, calcium);
    ca_sub(spare, x, spare, calcium);
    if (kind == XO_OP_SINH) {
        ca_set(x, spare, calcium);
    } else if (kind == XO_OP_TANH) {
        ca_div(x, spare, x, calcium);
    }
}

/* digamma(n) = H(n - 1) - gamma, and for an even n, zeta(n) = |B(n)| (2 pi)^n / (2 n!). Elsewhere
 * `out` is left as it is. */
static void at_whole_number(ca_t out, const ca_t x, xo_operator kind, ca_ctx_t calcium) {
    const slong n = ca_is_qq_elem_integer(x, calcium) ? fmpz_get_si(CA_FMPQ_NUMREF(x)) : 0;
    fmpq_t part;
    fmpz_t orders;
    fmpq_init(part);
    fmpz_init(orders);
    if (n > 0 && kind == XO_OP_DIGAMMA) {
        fmpq_harmonic_ui(part, (ulong)n - 1);
        ca_euler(out, calcium);
        ca_fmpq_sub(out, part, out, calcium);
    } else if (n > 0 && n % 2 == 0) {
        arith_bernoulli_number(part, (ulong)n);
        fmpq_abs(part, part);
        fmpq_mul_2exp(part, part, (ulong)n - 1);
        fmpz_fac_ui(orders, (ulong)n);
        fmpq_div_fmpz(part, part, orders);
        ca_pi(out, calcium);
        ca_pow_si(out, out, n, calcium);
        ca_mul_fmpq(out, out, part, calcium);
    }
    fmpq_clear(part);
    fmpz_clear(orders);
}

/* x = f(x, y), or false. */
static bool apply(ca_t x, ca_t y, const entry *e, ca_ctx_t calcium) {
    static void (*const BINARY[XO_OPERATORS])(ca_t, const ca_t, const ca_t,
                                              ca_ctx_t) = {[XO_OP_ADD] = ca_add,
                                                           [XO_OP_SUBTRACT] = ca_sub,
                                                           [XO_OP_MULTIPLY] = ca_mul,
                                                           [XO_OP_DIVIDE] = ca_div,
                                                           [XO_OP_POWER] = ca_pow};
    static void (*const UNARY[XO_OPERATORS])(ca_t, const ca_t, ca_ctx_t) = {
        [XO_OP_EXP] = ca_exp,   [XO_OP_LOG] = ca_log,     [XO_OP_ABS] = ca_abs,
        [XO_OP_SIN] = ca_sin,   [XO_OP_COS] = ca_cos,     [XO_OP_TAN] = ca_tan,
        [XO_OP_ASIN] = ca_asin, [XO_OP_ACOS] = ca_acos,   [XO_OP_ATAN] = ca_atan,
        [XO_OP_ERF] = ca_erf,   [XO_OP_GAMMA] = ca_gamma, [XO_OP_ERFC] = ca_erfc};
    const xo_operator kind = e->kind;
    const bool bounded =
        kind == XO_OP_POWER || kind == XO_OP_EXP || (kind >= XO_OP_GAMMA && kind <= XO_OP_ZETA);
    if (bounded && !is_small(kind == XO_OP_POWER ? y : x, MOST_POWER, MOST_ROOT, calcium)) {
        return false;
    }
    ca_t z;
    ca_init(z, calcium);
    ca_unknown(z, calcium);
    if (BINARY[kind]) {
        BINARY[kind](z, x, y, calcium);
    } else if (UNARY[kind]) {
        UNARY[kind](z, x, calcium);
    } else if (kind == XO_OP_PI) {
        ca_pi(z, calcium);
    } else if (kind == XO_OP_LOG_BASE) {
        ca_log(x, x, calcium);
        ca_log(y, y, calcium);
        ca_div(z, x, y, calcium);
    } else if (kind == XO_OP_LOGGAMMA) {
        ca_gamma(y, x, calcium);
        ca_log(z, y, calcium);
    } else if (kind == XO_OP_ZETA || kind == XO_OP_DIGAMMA) {
        at_whole_number(z, x, kind, calcium);
    } else if (kind == XO_OP_SINH || kind == XO_OP_COSH || kind == XO_OP_TANH) {
        hyperbolic(x, y, kind, calcium);
        ca_swap(z, x, calcium);
    } else if (kind == XO_OP_MIN || kind == XO_OP_MAX) {
        const truth_t less = ca_check_le(x, y, calcium);
        if (less != T_UNKNOWN) {
            ca_set(z, (less == T_TRUE) == (kind == XO_OP_MIN) ? x : y, calcium);
        }
    }
    ca_swap(x, z, calcium);
    ca_clear(z, calcium);
    return is_short(x, calcium);
}

static bool evaluate(ca_t out, provenance *p, const entry *e) {
    if (e->root) {
        ca_set_qqbar(out, e->root, p->calcium);
        return true;
    }
    ca_t second;
    ca_init(second, p->calcium);
    const bool ok = (e->count < 1 || operand_value(out, p, &e->operands[0])) &&
                    (e->count < 2 || operand_value(second, p, &e->operands[1])) &&
                    apply(out, second, e, p->calcium);
    ca_clear(second, p->calcium);
    return ok;
}

/* Calcium factors a numerator that it cannot tell from 0. */
static bool is_quick_to_factor(const ca_t x, ca_ctx_t calcium) {
    return !ca_is_generic_elem(x, calcium) ||
           fmpz_mpoly_total_degree_si(fmpz_mpoly_q_numref(CA_MPOLY_Q(x)),
                                      CA_FIELD_MCTX(CA_FIELD(x, calcium), calcium)) <= MOST_DEGREE;
}

static bool calcium_proves(provenance *p, const entry *e, const fmpq_t guess) {
    if (!p->calcium) {
        p->calcium = XO_NEW(ca_ctx_struct, 1);
        ca_ctx_init(p->calcium);
        p->calcium->options[CA_OPT_QQBAR_DEG_LIMIT] = MOST_DEGREE;
        p->calcium->options[CA_OPT_PREC_LIMIT] = CALCIUM_BITS;
    }
    p->parts = MOST_PARTS;
    ca_t x;
    ca_init(x, p->calcium);
    bool equal = evaluate(x, p, e);
    if (equal) {
        ca_sub_fmpq(x, x, guess, p->calcium);
        equal = is_quick_to_factor(x, p->calcium) && ca_check_is_zero(x, p->calcium) == T_TRUE;
        p->failures += !equal;
    }
    ca_clear(x, p->calcium);
    return equal;
}

/* ---- Fractions in the bounds ---- */

/* A fraction with the denominator q falls by chance within r of a number if q^2 r is about 1. */
static bool find_striking(fmpq_t guess, const xo_number *x, bool zeros_only) {
    fmpq_set(guess, x->fraction);
    if (arb_contains_zero(x->ball) || !fmpq_is_zero(guess) || zeros_only) {
        return arb_contains_zero(x->ball);
    }
    const arf_struct *middle = arb_midref(x->ball);
    const mag_struct *radius = arb_radref(x->ball);
    if (mag_is_zero(radius) || mag_cmp_2exp_si(radius, -STRIKING_BITS) > 0 ||
        mag_cmp_2exp_si(radius, -MOST_LEAF_BITS) < 0 ||
        arf_cmpabs_2exp_si(middle, MOST_LEAF_BITS) > 0) {
        return false;
    }
    fmpq_t low, high;
    fmpq_init(low);
    fmpq_init(high);
    xo_float_fraction(guess, middle);
    xo_mag_fraction(high, radius);
    fmpq_sub(low, guess, high);
    fmpq_add(high, guess, high);
    fmpq_simplest_between(guess, low, high);
    fmpq_clear(low);
    fmpq_clear(high);
    return mag_cmp_2exp_si(radius, -2 * (slong)fmpz_bits(fmpq_denref(guess)) - STRIKING_BITS) < 0;
}

/* x - x, x + -x and x / x, for any x. */
static bool cancels(const entry *e) {
    const operand *a = &e->operands[0];
    const operand *b = &e->operands[1];
    return e->count == 2 && a->known && b->known && a->entry == b->entry && a->entry != XO_ABSENT &&
           (e->kind == XO_OP_DIVIDE ||
            e->kind == (a->negated == b->negated ? XO_OP_SUBTRACT : XO_OP_ADD));
}

static bool is_unit(const xo_number *x) {
    return xo_number_is_whole(x) && fmpz_is_pm1(fmpq_numref(x->fraction));
}

/* With 0 in a sum or with 1 or -1 in a product, the other operand keeps its entry. */
static bool is_neutral(xo_number *result, xo_operator kind, const xo_number *operands) {
    const bool adds = kind == XO_OP_ADD || kind == XO_OP_SUBTRACT;
    for (size_t i = kind == XO_OP_DIVIDE; i < 2; i++) {
        const xo_number *x = &operands[i];
        if (adds ? xo_number_is_zero(x)
                 : (kind == XO_OP_MULTIPLY || kind == XO_OP_DIVIDE) && is_unit(x)) {
            const bool negates = adds ? kind == XO_OP_SUBTRACT && i == 0 : !xo_number_is_one(x);
            (negates ? xo_number_neg : xo_number_set)(result, &operands[1 - i]);
            return true;
        }
    }
    return false;
}

static void simplify(xo_number *result, xo_operator kind, const xo_number *operands, size_t count,
                     const xo_context *ctx) {
    provenance *p = ctx->provenance;
    const entry e = entry_for(p, kind, operands, count);
    fmpq_t guess;
    fmpq_init(guess);
    if (cancels(&e)) {
        fmpq_set_si(guess,
                    kind != XO_OP_DIVIDE                             ? 0
                    : e.operands[0].negated == e.operands[1].negated ? 1
                                                                     : -1,
                    1);
    }
    if (cancels(&e) ||
        (p->failures < MOST_FAILURES && find_striking(guess, result, p->zeros_only) &&
         calcium_proves(p, &e, guess))) {
        xo_number_set_fmpq(result, guess);
        p->proved = true;
    }
    fmpq_clear(guess);
}

void xo_provenance_follow(xo_number *result, const xo_arithmetic_rule *rule,
                          const xo_number *operands, size_t count, const xo_context *ctx) {
    const bool open = ctx->provenance && result->doubt && !(result->doubt & XO_VARIED);
    result->step = 0;
    if (open && count == 2 && !xo_tracing(ctx) && is_neutral(result, rule->kind, operands)) {
        return;
    }
    if (open) {
        simplify(result, rule->kind, operands, count, ctx);
    }
    if (xo_tracing(ctx)) {
        xo_trace_operation(result, rule->name, operands, count, ctx);
    }
    if (open) {
        note(result, rule->kind, operands, count, ctx);
    }
}
