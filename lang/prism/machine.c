#include "lang/prism/machine.h"

#include "lang/prism/arithmetic.h"

enum { MEMOS = 1 << 12 };

void xo_pm_machine_init(xo_pm_machine *machine, const xo_pm_model *model, xo_context *ctx) {
    *machine = (xo_pm_machine){.values = XO_NEW(slong, model->variables.count + 1),
                               .ctx = ctx,
                               .effort = ctx->effort,
                               .memos = XO_NEW(xo_pm_memo, MEMOS)};
    xo_chain_init(&machine->pool, NULL, NULL);
}

void xo_pm_machine_clear(xo_pm_machine *machine) {
    xo_free(machine->values);
    xo_free(machine->memos);
    xo_chain_clear(&machine->pool);
}

void xo_pm_machine_resume(xo_pm_machine *machine, xo_context *ctx) {
    machine->failed = false;
    machine->ctx = ctx;
    if (!xo_effort_equal(&machine->effort, &ctx->effort)) {
        machine->effort = ctx->effort;
        memset(machine->memos, 0, MEMOS * sizeof *machine->memos);
    }
}

static slong refuse(xo_pm_machine *machine, const xo_pm_expr *expr, xo_status status,
                    const char *message) {
    if (!machine->failed) {
        xo_failure_set(machine->ctx, status, 0, "%s", message);
        xo_failure_locate(machine->ctx, expr->span);
        machine->failed = true;
    }
    return 0;
}

static slong overflow(xo_pm_machine *machine, const xo_pm_expr *expr) {
    return refuse(machine, expr, XO_LIMIT, "this int is past the limit of 64 bits");
}

xo_number_id xo_pm_share_whole(xo_pm_machine *machine, slong whole) {
    if (whole == 0 || whole == 1) {
        return whole ? XO_ONE_ID : XO_ZERO_ID;
    }
    xo_number x;
    xo_number_init(&x);
    xo_number_set_si(&x, whole);
    const xo_number_id id = xo_chain_share(&machine->pool, &x);
    xo_number_clear(&x);
    return id;
}

/* The machine runs unrecorded, as a certificate states a fraction outright. Any other number needs
 * the step that gave it, so it is worked out once more on the record. */
static bool calculate(xo_number *out, xo_pm_kind kind, const xo_number *a, const xo_number *b,
                      xo_context *ctx) {
    bool ok = xo_pm_calculate(out, kind, a, b, ctx);
    if (ok && ctx->trace && ctx->unrecorded > 0 && !xo_number_is_exact(out)) {
        ctx->unrecorded--;
        ok = xo_pm_calculate(out, kind, a, b, ctx);
        ctx->unrecorded++;
    }
    return ok;
}

xo_number_id xo_pm_combine(xo_pm_machine *machine, xo_pm_kind kind, xo_number_id left,
                           xo_number_id right) {
    const xo_number_id neutral = kind == XO_PM_ADD ? XO_ZERO_ID : XO_ONE_ID;
    if ((kind == XO_PM_ADD || kind == XO_PM_MULTIPLY) && (left == neutral || right == neutral)) {
        return left == neutral ? right : left;
    }
    xo_pm_memo *memo = &machine->memos[xo_hash_mix(xo_hash_mix(kind, left) << 8, right) % MEMOS];
    if (memo->kind == kind && memo->left == left && memo->right == right) {
        return memo->result;
    }
    xo_number x;
    xo_number_init(&x);
    machine->failed = machine->failed || !calculate(&x, kind, xo_pm_number(machine, left),
                                                    xo_pm_number(machine, right), machine->ctx);
    if (!machine->failed) {
        *memo = (xo_pm_memo){kind, left, right, xo_chain_share(&machine->pool, &x)};
    }
    xo_number_clear(&x);
    return machine->failed ? XO_ZERO_ID : memo->result;
}

xo_number_id xo_pm_real(xo_pm_machine *machine, const xo_pm_expr *expr) {
    if (expr->type != XO_PM_REAL || expr->kind == XO_PM_WHOLE) {
        return xo_pm_share_whole(machine, xo_pm_whole(machine, expr));
    }
    if (expr->kind == XO_PM_NUMBER) {
        return xo_chain_share(&machine->pool, expr->number);
    }
    if (expr->kind == XO_PM_IF) {
        return xo_pm_real(machine, expr->operands[xo_pm_whole(machine, expr->operands[0]) ? 1 : 2]);
    }
    const xo_number_id left = xo_pm_real(machine, expr->operands[0]);
    if (expr->kind == XO_PM_NEGATE) {
        return xo_pm_combine(machine, XO_PM_SUBTRACT, XO_ZERO_ID, left);
    }
    const xo_number_id right = xo_pm_real(machine, expr->operands[1]);
    const xo_number_id result = xo_pm_combine(machine, expr->kind, left, right);
    if (machine->failed) {
        xo_failure_locate(machine->ctx, expr->span);
    }
    return result;
}

static slong rounded(xo_pm_machine *machine, const xo_pm_expr *expr) {
    const xo_number_id x = xo_pm_real(machine, expr->operands[0]);
    xo_context *ctx = machine->ctx;
    xo_number whole;
    xo_number_init(&whole);
    if (!machine->failed) {
        const bool known = xo_pm_round(&whole, expr->kind, xo_pm_number(machine, x), ctx) &&
                           (xo_number_is_exact(&whole) ||
                            xo_imprecise(ctx, whole.doubt, "cannot tell which int this rounds to"));
        machine->failed = !(known || xo_at(ctx, expr->span));
    }
    const fmpz *value = fmpq_numref(whole.fraction);
    const slong result = fmpz_fits_si(value) ? fmpz_get_si(value) : overflow(machine, expr);
    xo_number_clear(&whole);
    return result;
}

static bool relate_reals(xo_pm_machine *machine, const xo_pm_expr *expr) {
    const xo_number_id left = xo_pm_real(machine, expr->operands[0]);
    const xo_number_id right = xo_pm_real(machine, expr->operands[1]);
    bool truth = false;
    machine->failed =
        machine->failed || !(xo_number_relate(&truth, xo_pm_number(machine, left), expr->relation,
                                              xo_pm_number(machine, right), machine->ctx) ||
                             xo_at(machine->ctx, expr->span));
    return truth;
}

static bool relate(slong a, xo_relation relation, slong b) {
    switch (relation) {
    case XO_LESS:
        return a < b;
    case XO_AT_MOST:
        return a <= b;
    case XO_EQUAL:
        return a == b;
    case XO_UNEQUAL:
        return a != b;
    case XO_AT_LEAST:
        return a >= b;
    default:
        return a > b;
    }
}

static slong power(xo_pm_machine *machine, const xo_pm_expr *expr, slong base, slong exponent) {
    slong result = 1;
    for (; exponent > 0; exponent /= 2) {
        if ((exponent % 2 && __builtin_mul_overflow(result, base, &result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base))) {
            return overflow(machine, expr);
        }
    }
    return result;
}

static slong power_or_mod(xo_pm_machine *machine, const xo_pm_expr *expr, slong a, slong b) {
    const char *fault = xo_pm_int_fault(expr->kind, b);
    if (fault) {
        return refuse(machine, expr, XO_INVALID, fault);
    }
    if (expr->kind == XO_PM_POW) {
        return power(machine, expr, a, b);
    }
    return a % b < 0 ? a % b + b : a % b;
}

static slong apply(xo_pm_machine *machine, const xo_pm_expr *expr, slong a, slong b) {
    slong result = 0;
    switch (expr->kind) {
    case XO_PM_COMPARE:
        return relate(a, expr->relation, b);
    case XO_PM_IFF:
        return a == b;
    case XO_PM_ADD:
        return __builtin_add_overflow(a, b, &result) ? overflow(machine, expr) : result;
    case XO_PM_NEGATE:
    case XO_PM_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? overflow(machine, expr) : result;
    case XO_PM_MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? overflow(machine, expr) : result;
    case XO_PM_POW:
    case XO_PM_MOD:
        return power_or_mod(machine, expr, a, b);
    case XO_PM_MIN:
        return FLINT_MIN(a, b);
    default:
        return FLINT_MAX(a, b);
    }
}

/* Most operands are leaves, which this spares a call. */
static inline slong operand(xo_pm_machine *machine, const xo_pm_expr *expr, int which) {
    const xo_pm_expr *part = expr->operands[which];
    if (part->kind == XO_PM_VARIABLE) {
        return machine->values[part->whole];
    }
    return part->kind == XO_PM_WHOLE ? part->whole : xo_pm_whole(machine, part);
}

slong xo_pm_whole(xo_pm_machine *machine, const xo_pm_expr *expr) {
    switch (expr->kind) {
    case XO_PM_WHOLE:
        return expr->whole;
    case XO_PM_VARIABLE:
        return machine->values[expr->whole];
    case XO_PM_INITIAL:
        return machine->initial;
    case XO_PM_DEADLOCK:
        return machine->deadlock;
    case XO_PM_NOT:
        return !operand(machine, expr, 0);
    case XO_PM_NEGATE:
        return apply(machine, expr, 0, operand(machine, expr, 0));
    case XO_PM_FLOOR:
    case XO_PM_CEIL:
    case XO_PM_ROUND:
        return rounded(machine, expr);
    case XO_PM_AND:
        return operand(machine, expr, 0) && operand(machine, expr, 1);
    case XO_PM_OR:
        return operand(machine, expr, 0) || operand(machine, expr, 1);
    case XO_PM_IMPLIES:
        return !operand(machine, expr, 0) || operand(machine, expr, 1);
    case XO_PM_IF:
        return operand(machine, expr, operand(machine, expr, 0) ? 1 : 2);
    default:
        break;
    }
    if (expr->operands[0]->type == XO_PM_REAL || expr->operands[1]->type == XO_PM_REAL) {
        return relate_reals(machine, expr);
    }
    const slong left = operand(machine, expr, 0);
    return apply(machine, expr, left, operand(machine, expr, 1));
}

xo_pm_reads xo_pm_variables_read(const xo_pm_expr *expr) {
    if (expr->kind == XO_PM_VARIABLE) {
        return (xo_pm_reads){expr->whole, expr->whole};
    }
    xo_pm_reads reads = {WORD_MAX, -1};
    for (size_t i = 0; i < XO_COUNT(expr->operands) && expr->operands[i]; i++) {
        const xo_pm_reads part = xo_pm_variables_read(expr->operands[i]);
        reads = (xo_pm_reads){FLINT_MIN(reads.first, part.first), FLINT_MAX(reads.last, part.last)};
    }
    return reads;
}
