#include "numeric/functions.h"
#include "tests/support/test.h"

enum { REGISTERS = 4, MOST_TRUE_BITS = 3000 };

typedef enum {
    ADD,
    SUB,
    MUL,
    DIV,
    ADDMUL,
    COMPLEMENT,
    ABS_OF,
    MIN_OF,
    MAX_OF,
    FLOOR,
    CEIL,
    MOD,
    POWER,
    BINOMIAL,
    OPERATIONS
} operation;

static bool apply(operation op, xo_number *out, const xo_number *a, const xo_number *b,
                  slong small) {
    const xo_number count = {.fraction = {{small, 1}}};
    switch (op) {
    case ADD:
        xo_number_add(out, a, b, ctx);
        return true;
    case SUB:
        xo_number_sub(out, a, b, ctx);
        return true;
    case MUL:
        xo_number_mul(out, a, b, ctx);
        return true;
    case ADDMUL:
        xo_number_addmul(out, a, b, ctx);
        return true;
    case COMPLEMENT:
        xo_number_complement(out, a, ctx);
        return true;
    case DIV:
        return xo_number_div(out, a, b, ctx);
    case ABS_OF:
        return xo_number_abs(out, a, ctx);
    case MIN_OF:
        return xo_number_min(out, a, b, ctx);
    case MAX_OF:
        return xo_number_max(out, a, b, ctx);
    case FLOOR:
        return xo_number_floor(out, a, ctx);
    case CEIL:
        return xo_number_ceil(out, a, ctx);
    case MOD:
        return xo_number_mod(out, a, b, ctx);
    case POWER:
        return xo_number_pow(out, a, &count, ctx);
    default:
        return xo_number_binomial(out, a, &count, ctx);
    }
}

static void true_binomial(fmpq_t out, const fmpq_t n, slong k) {
    fmpq_t factor;
    fmpq_init(factor);
    fmpq_set_si(out, k >= 0, 1);
    for (slong i = 0; i < k; i++) {
        const fmpz next = i + 1;
        fmpq_sub_si(factor, n, i);
        fmpq_mul(out, out, factor);
        fmpq_div_fmpz(out, out, &next);
    }
    fmpq_clear(factor);
}

/* The same on plain fractions; `out` is neither input. */
static void apply_truly(operation op, fmpq_t out, const fmpq_t a, const fmpq_t b, slong small) {
    switch (op) {
    case ADD:
        fmpq_add(out, a, b);
        break;
    case SUB:
        fmpq_sub(out, a, b);
        break;
    case MUL:
        fmpq_mul(out, a, b);
        break;
    case DIV:
        fmpq_div(out, a, b);
        break;
    case ADDMUL:
        fmpq_addmul(out, a, b);
        break;
    case COMPLEMENT:
        fmpq_neg(out, a);
        fmpq_add_si(out, out, 1);
        break;
    case ABS_OF:
        fmpq_abs(out, a);
        break;
    case MIN_OF:
    case MAX_OF:
        fmpq_set(out, (fmpq_cmp(a, b) < 0) == (op == MIN_OF) ? a : b);
        break;
    case FLOOR:
    case CEIL:
        (op == FLOOR ? fmpz_fdiv_q : fmpz_cdiv_q)(fmpq_numref(out), fmpq_numref(a), fmpq_denref(a));
        fmpz_one(fmpq_denref(out));
        break;
    case MOD:
        fmpq_div(out, a, b);
        fmpz_fdiv_r(fmpq_numref(out), fmpq_numref(out), fmpq_denref(out));
        fmpq_canonicalise(out);
        fmpq_mul(out, out, b);
        break;
    case POWER:
        fmpq_pow_si(out, a, small);
        break;
    default:
        true_binomial(out, a, small);
    }
}

/* A fraction, a ball, or a fraction with a far smaller ball beside it. */
static void draw(xo_number *x, fmpq_t truth) {
    xo_number part;
    xo_number_init(&part);
    fmpq_randtest(truth, rng, (ulong)random_between(1, 70));
    xo_number_set_fmpq(x, truth);
    if (n_randint(rng, 2)) {
        fmpq_t tiny;
        fmpq_init(tiny);
        fmpq_randtest(tiny, rng, 20);
        fmpq_div_2exp(tiny, tiny, n_randint(rng, 200));
        arb_set_fmpq(part.ball, tiny, random_between(2, 80));
        part.doubt = XO_ROUNDED;
        xo_number_add(x, x, &part, ctx);
        fmpq_add(truth, truth, tiny);
        fmpq_clear(tiny);
    }
    xo_number_clear(&part);
}

static void check_relations(const xo_number *a, const xo_number *b, int order) {
    const bool expected[] = {
        [XO_LESS] =
            order<0, [XO_AT_MOST] = order <= 0, [XO_EQUAL] = order == 0, [XO_UNEQUAL] = order != 0,
                  [XO_AT_LEAST] = order >= 0, [XO_GREATER] = order> 0};
    const xo_relation relation = (xo_relation)n_randint(rng, XO_COUNT(expected));
    bool truth = false;
    ck_assert(!xo_number_relate(&truth, a, relation, b, ctx) || truth == expected[relation]);
}

static void check_bounds(const xo_number *x, const fmpq_t truth) {
    arf_t lower, upper;
    arf_init(lower);
    arf_init(upper);
    fmpq_t end;
    fmpq_init(end);
    xo_number_bounds(lower, upper, x, ctx->effort.precision);
    arf_get_fmpq(end, lower);
    ck_assert_int_le(fmpq_cmp(end, truth), 0);
    arf_get_fmpq(end, upper);
    ck_assert_int_ge(fmpq_cmp(end, truth), 0);
    fmpq_clear(end);
    arf_clear(lower);
    arf_clear(upper);
}

TEST(random_sequences_keep_the_true_value_within_bounds) {
    xo_number *x = xo_numbers_new(REGISTERS);
    xo_number *truth = xo_numbers_new(REGISTERS + 1);
    fmpq *result = truth[REGISTERS].fraction;
    int balls = 0;
    for (int round = 0; round < rounds(40000); round++) {
        ctx->effort.exact_bits = random_between(0, 300);
        ctx->effort.precision = random_between(30, 150);
        const ulong out = n_randint(rng, REGISTERS);
        const ulong a = n_randint(rng, REGISTERS);
        const ulong b = n_randint(rng, REGISTERS);
        const operation op = (operation)n_randint(rng, OPERATIONS);
        const slong small = random_between(-3, 4);
        check_relations(&x[a], &x[b], fmpq_cmp(truth[a].fraction, truth[b].fraction));
        const bool ok = apply(op, &x[out], &x[a], &x[b], small);
        if (ok) {
            fmpq_set(result, truth[out].fraction);
            apply_truly(op, result, truth[a].fraction, truth[b].fraction, small);
            fmpq_set(truth[out].fraction, result);
            ck_assert_msg(number_contains(&x[out], result), "operation %d in round %d", op, round);
            ck_assert(x[out].doubt ? arb_is_finite(x[out].ball) : arb_is_zero(x[out].ball));
            check_bounds(&x[out], result);
            balls += x[out].doubt != 0;
        }
        if (!ok || xo_number_bits(&truth[out]) > MOST_TRUE_BITS || n_randint(rng, 3) == 0) {
            draw(&x[out], truth[out].fraction);
        }
    }
    ck_assert_int_gt(balls, rounds(40000) / 10);
    xo_numbers_free(x, REGISTERS);
    xo_numbers_free(truth, REGISTERS + 1);
}

TEST(bad_arguments_are_named) {
    xo_number *x = xo_numbers_new(3);
    set_fraction(&x[1], "-1/2");
    assert_fails(xo_number_div(&x[2], &x[1], &x[0], ctx), XO_INVALID, "zero");
    assert_fails(xo_number_mod(&x[2], &x[0], &x[0], ctx), XO_INVALID, "zero");
    assert_fails(xo_number_pow(&x[2], &x[0], &x[1], ctx), XO_INVALID, "zero");
    assert_fails(xo_number_pow(&x[2], &x[1], &x[1], ctx), XO_INVALID, "whole number");
    assert_fails(xo_number_sqrt(&x[2], &x[1], ctx), XO_INVALID, "-0.5");
    assert_fails(xo_number_log(&x[2], &x[0], ctx), XO_INVALID, "above zero");
    assert_fails(xo_number_factorial(&x[2], &x[1], ctx), XO_INVALID, "whole number");
    fmpz_setbit(fmpq_numref(x[0].fraction), 2000);
    assert_fails(xo_number_exp(&x[2], &x[0], ctx), XO_LIMIT, "limit");
    assert_fails(xo_number_pow(&x[2], &x[1], &x[0], ctx), XO_LIMIT, "limit");
    assert_fails(xo_number_factorial(&x[2], &x[0], ctx), XO_LIMIT, "limit");
    assert_fails(xo_number_binomial(&x[2], &x[1], &x[0], ctx), XO_LIMIT, "limit");
    xo_numbers_free(x, 3);
}
