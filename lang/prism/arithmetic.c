#include "lang/prism/arithmetic.h"

#include "numeric/functions.h"

bool xo_pm_calculate(xo_number *out, xo_pm_kind kind, const xo_number *a, const xo_number *b,
                     xo_context *ctx) {
    switch (kind) {
    case XO_PM_ADD:
        xo_number_add(out, a, b, ctx);
        return true;
    case XO_PM_SUBTRACT:
        xo_number_sub(out, a, b, ctx);
        return true;
    case XO_PM_MULTIPLY:
        xo_number_mul(out, a, b, ctx);
        return true;
    case XO_PM_DIVIDE:
        return xo_number_div(out, a, b, ctx);
    case XO_PM_POW:
        return xo_number_pow(out, a, b, ctx);
    case XO_PM_MOD:
        return xo_number_mod(out, a, b, ctx);
    case XO_PM_LOG:
        return xo_number_log_base(out, a, b, ctx);
    default:
        return (kind == XO_PM_MIN ? xo_number_min : xo_number_max)(out, a, b, ctx);
    }
}

bool xo_pm_round(xo_number *out, xo_pm_kind kind, const xo_number *x, xo_context *ctx) {
    xo_number_set(out, x);
    if (kind == XO_PM_ROUND) {
        xo_number_add(out, out, &XO_NUMBER_HALF, ctx);
    }
    return (kind == XO_PM_CEIL ? xo_number_ceil : xo_number_floor)(out, out, ctx);
}

const char *xo_pm_int_fault(xo_pm_kind kind, slong right) {
    if (kind == XO_PM_POW && right < 0) {
        return "a power of ints needs an exponent of at least 0";
    }
    return kind == XO_PM_MOD && right <= 0 ? "mod needs a divisor above 0" : NULL;
}
