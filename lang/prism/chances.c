/* No bounds can show that irrational chances add up to 1, so that is proved by algebra: each root
 * or logarithm becomes an unknown, and the sum must be 1 as a rational function of the unknowns. */
#include "lang/prism/chances.h"

#include "exact/guard.h"
#include "numeric/rounding.h"

#include <flint/fmpq_mpoly.h>

enum { MOST_UNKNOWNS = 16, MOST_TERMS = 1000, MOST_POWER = 64, MOST_BITS = 1 << 16 };

typedef struct {
    xo_pm_machine *machine;
    fmpq_mpoly_ctx_t ring;
    const xo_pm_expr *unknowns[MOST_UNKNOWNS];
    slong count;
} algebra;

/* The bottom is not 0 at the unknowns' values, since the machine has made each division. */
typedef struct {
    fmpq_mpoly_t top, bottom;
} ratio;

static void ratio_init(ratio *x, const algebra *a) {
    fmpq_mpoly_init(x->top, a->ring);
    fmpq_mpoly_init(x->bottom, a->ring);
    fmpq_mpoly_one(x->top, a->ring);
    fmpq_mpoly_one(x->bottom, a->ring);
}

static void ratio_clear(ratio *x, const algebra *a) {
    fmpq_mpoly_clear(x->top, a->ring);
    fmpq_mpoly_clear(x->bottom, a->ring);
}

static bool is_short(const fmpq_mpoly_t x, const algebra *a) {
    return fmpq_mpoly_length(x, a->ring) <= MOST_TERMS &&
           fmpq_mpoly_total_degree_si(x, a->ring) <= MOST_TERMS &&
           fmpq_height_bits(x->content) + (ulong)FLINT_ABS(fmpz_mpoly_max_bits(x->zpoly)) <=
               MOST_BITS;
}

/* x = x + y, x - y, x * y or x / y. False when it has grown too long to go on with. */
static bool combine(ratio *x, xo_pm_kind kind, const ratio *y, const algebra *a) {
    const bool is_sum = kind == XO_PM_ADD || kind == XO_PM_SUBTRACT;
    fmpq_mpoly_t added;
    fmpq_mpoly_init(added, a->ring);
    fmpq_mpoly_scalar_mul_si(added, y->top, is_sum ? (kind == XO_PM_ADD ? 1 : -1) : 0, a->ring);
    if (!is_sum || !fmpq_mpoly_equal(x->bottom, y->bottom, a->ring)) {
        fmpq_mpoly_mul(added, added, x->bottom, a->ring);
        fmpq_mpoly_mul(x->top, x->top, kind == XO_PM_MULTIPLY ? y->top : y->bottom, a->ring);
        fmpq_mpoly_mul(x->bottom, x->bottom, kind == XO_PM_DIVIDE ? y->top : y->bottom, a->ring);
    }
    fmpq_mpoly_add(x->top, x->top, added, a->ring);
    fmpq_mpoly_clear(added, a->ring);
    return is_short(x->top, a) && is_short(x->bottom, a);
}

static bool written_alike(const xo_pm_expr *x, const xo_pm_expr *y) {
    if (x == y || !x || !y) {
        return x == y;
    }
    return x->kind == y->kind && x->whole == y->whole && x->relation == y->relation &&
           (x->kind != XO_PM_NUMBER || xo_number_identical(x->number, y->number)) &&
           written_alike(x->operands[0], y->operands[0]) &&
           written_alike(x->operands[1], y->operands[1]) &&
           written_alike(x->operands[2], y->operands[2]);
}

static bool set_unknown(ratio *x, const xo_pm_expr *expr, algebra *a) {
    slong index = 0;
    while (index < a->count && !written_alike(a->unknowns[index], expr)) {
        index++;
    }
    if (index == MOST_UNKNOWNS) {
        return false;
    }
    a->unknowns[index] = expr;
    a->count = FLINT_MAX(a->count, index + 1);
    fmpq_mpoly_gen(x->top, index, a->ring);
    return true;
}

static bool translate(ratio *x, const xo_pm_expr *expr, algebra *a);

/* Combines x with the expression, `times` times over. */
static bool apply(ratio *x, xo_pm_kind kind, const xo_pm_expr *expr, slong times, algebra *a) {
    ratio y;
    ratio_init(&y, a);
    bool ok = translate(&y, expr, a);
    for (slong i = 0; ok && i < times; i++) {
        ok = combine(x, kind, &y, a);
    }
    ratio_clear(&y, a);
    return ok;
}

static bool translate_power(ratio *x, const xo_pm_expr *expr, algebra *a) {
    const xo_number *power = xo_pm_number(a->machine, xo_pm_real(a->machine, expr->operands[1]));
    if (!xo_number_is_whole(power) || fmpq_cmp_si(power->fraction, MOST_POWER) > 0 ||
        fmpq_cmp_si(power->fraction, -MOST_POWER) < 0) {
        return set_unknown(x, expr, a);
    }
    const slong n = fmpz_get_si(fmpq_numref(power->fraction));
    return apply(x, n < 0 ? XO_PM_DIVIDE : XO_PM_MULTIPLY, expr->operands[0], FLINT_ABS(n), a);
}

/* x starts as 1. False when the expression is too large, or the machine has failed. */
static bool translate(ratio *x, const xo_pm_expr *expr, algebra *a) {
    xo_pm_machine *machine = a->machine;
    const xo_number *value = xo_pm_number(machine, xo_pm_real(machine, expr));
    if (machine->failed || !xo_work(machine->ctx, MOST_TERMS) || !xo_stack_has_room(machine->ctx)) {
        machine->failed = true;
        return false;
    }
    if (xo_number_is_exact(value)) {
        fmpq_mpoly_set_fmpq(x->top, value->fraction, a->ring);
        return true;
    }
    switch (expr->kind) {
    case XO_PM_IF:
        return translate(x, expr->operands[xo_pm_whole(machine, expr->operands[0]) ? 1 : 2], a);
    case XO_PM_NEGATE:
        fmpq_mpoly_zero(x->top, a->ring);
        return apply(x, XO_PM_SUBTRACT, expr->operands[0], 1, a);
    case XO_PM_ADD:
    case XO_PM_SUBTRACT:
    case XO_PM_MULTIPLY:
    case XO_PM_DIVIDE:
        return translate(x, expr->operands[0], a) && apply(x, expr->kind, expr->operands[1], 1, a);
    case XO_PM_POW:
        return translate_power(x, expr, a);
    default:
        return set_unknown(x, expr, a);
    }
}

static bool adds_up_by_algebra(const xo_pm_command *command, xo_pm_machine *machine) {
    algebra a = {.machine = machine};
    fmpq_mpoly_ctx_init(a.ring, MOST_UNKNOWNS, ORD_LEX);
    ratio sum;
    ratio_init(&sum, &a);
    bool ok = translate(&sum, command->updates.items[0].chance, &a);
    for (size_t i = 1; ok && i < command->updates.count; i++) {
        ok = apply(&sum, XO_PM_ADD, command->updates.items[i].chance, 1, &a);
    }
    ok = ok && fmpq_mpoly_equal(sum.top, sum.bottom, a.ring);
    ratio_clear(&sum, &a);
    fmpq_mpoly_ctx_clear(a.ring);
    return ok;
}

/* For chances that look rounded, names the simplest fractions near them, if those add up to 1. */
static void suggest_fractions(const xo_number_id *chances, size_t count, const fmpq_t total,
                              const xo_pm_machine *machine) {
    enum { NEAR = 50 }; /* a sum that is off by more than 1 / NEAR is no matter of rounding */
    xo_number *work = xo_numbers_new(4);
    fmpq *gap = work[0].fraction;
    fmpq *low = work[1].fraction;
    fmpq *simplest = work[2].fraction;
    fmpq *sum = work[3].fraction;
    fmpq_sub_si(gap, total, 1);
    fmpq_abs(gap, gap);
    xo_text list = {0};
    bool ok = fmpq_cmp(gap, &(fmpq){1, NEAR}) <= 0;
    for (size_t i = 0; ok && i < count; i++) {
        const fmpq *chance = xo_pm_number(machine, chances[i])->fraction;
        fmpq_sub(low, chance, gap);
        fmpq_add(simplest, chance, gap);
        fmpq_simplest_between(simplest, low, simplest);
        fmpq_add(sum, sum, simplest);
        xo_text_add(&list, i > 0 ? ", " : "");
        xo_text_add_fmpq(&list, simplest);
        ok = fmpq_sgn(simplest) == fmpq_sgn(chance) && list.length < XO_MESSAGE_BYTES / 2;
    }
    if (ok && fmpq_is_one(sum)) {
        xo_failure_set_cure(machine->ctx, "decimals are read exactly; if you mean %s, write those",
                            xo_text_string(&list));
    }
    xo_text_clear(&list);
    xo_numbers_free(work, 4);
}

static bool check_sum(xo_number_id sum, const xo_number_id *chances, const xo_pm_command *command,
                      xo_pm_machine *machine) {
    xo_context *ctx = machine->ctx;
    const xo_doubt doubt = xo_pm_number(machine, sum)->doubt;
    if (sum == XO_ONE_ID || (doubt && adds_up_by_algebra(command, machine))) {
        return true;
    }
    if (machine->failed) {
        return false;
    }
    if (doubt == XO_ROUNDED) {
        return xo_imprecise(ctx, doubt, "a chance of this command is too long a fraction");
    }
    const xo_number *total = xo_pm_number(machine, sum);
    if (doubt) {
        return xo_fail(ctx, XO_INVALID,
                       "the chances of this command add up to %s, which is not shown to be 1",
                       xo_brief(total).text) ||
               xo_cure(ctx, "write the last chance as 1 minus the others");
    }
    xo_failure_set(ctx, XO_INVALID, 0, "the chances of this command add up to %s, not 1",
                   xo_brief(total).text);
    xo_failure_set_cure(ctx, "decimals are read exactly: write a fraction such as 1/3 for one that "
                             "is rounded, or the last chance as 1 minus the others");
    suggest_fractions(chances, command->updates.count, total->fraction, machine);
    return false;
}

static bool check_sign(const xo_number *chance, xo_context *ctx) {
    int sign = 0;
    if (!xo_number_sign(&sign, chance, ctx)) {
        return false;
    }
    return sign >= 0 ||
           xo_fail(ctx, XO_INVALID, "a chance of this command is %s, which is negative",
                   xo_brief(chance).text);
}

bool xo_pm_find_chances(xo_number_id *chances, const xo_pm_command *command,
                        xo_pm_machine *machine) {
    xo_number_id sum = XO_ZERO_ID;
    for (size_t i = 0; i < command->updates.count; i++) {
        chances[i] = xo_pm_real(machine, command->updates.items[i].chance);
        if (machine->failed || !check_sign(xo_pm_number(machine, chances[i]), machine->ctx)) {
            return false;
        }
        sum = xo_pm_combine(machine, XO_PM_ADD, sum, chances[i]);
    }
    return check_sum(sum, chances, command, machine);
}
