#include "cli/request/values.h"

#include "lang/table/quantity.h"
#include "lang/text/scan.h"

#include <math.h>

const char *xo_option_read_numeral(double *amount, const char *text, xo_context *ctx) {
    xo_numeral numeral = {0};
    fmpq_t value;
    fmpq_init(value);
    const bool ok = xo_numeral_read(&numeral, value, text, ctx) && numeral.length > 0;
    *amount = ok ? fmpq_get_d(value) : 0;
    fmpq_clear(value);
    return ok ? text + numeral.length : NULL;
}

bool xo_option_read_whole(slong *out, const char *name, const char *value, slong least, slong most,
                          xo_context *ctx) {
    double amount = 0;
    const char *rest = xo_option_read_numeral(&amount, value, ctx);
    if (!rest || *rest || amount != floor(amount) || amount < (double)least) {
        return xo_fail(ctx, XO_INVALID, "--%s takes a whole number from %ld to %ld, not '%s'", name,
                       least, most, value);
    }
    if (amount > (double)most) {
        return xo_fail(ctx, XO_LIMIT, "--%s %s is past the limit of %ld", name, value, most);
    }
    *out = (slong)amount;
    return true;
}

bool xo_option_read_amount(fmpq_t out, const char *name, const char *value, xo_context *ctx) {
    xo_quantity quantity;
    if (!xo_quantity_read_typed(&quantity, out, value, ctx)) {
        const xo_failure cause = ctx->failure;
        return xo_fail(ctx, cause.status, "in --%s, %s", name, cause.message) ||
               xo_cure(ctx, "%s", cause.cure);
    }
    if (quantity.fraction && quantity.scaled) {
        return xo_fail(ctx, XO_INVALID, "in --%s, the scale of %.60s has two readings", name,
                       value) ||
               xo_cure(ctx, "write the amount without a fraction, as in 500 or 0.5k");
    }
    return fmpq_sgn(out) >= 0 || xo_fail(ctx, XO_INVALID, "--%s %.60s is negative", name, value) ||
           xo_cure(ctx, "give 0 or more");
}

bool xo_option_read_chance(fmpq_t out, const char *name, const char *value, xo_context *ctx) {
    return xo_option_read_amount(out, name, value, ctx) &&
           (fmpq_cmp_ui(out, 1) <= 0 ||
            xo_fail(ctx, XO_INVALID, "--%s takes a chance, and %.60s is above 1", name, value) ||
            xo_cure(ctx, "write it as in 55%%, 0.55 or 1/3"));
}
