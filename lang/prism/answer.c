#include "lang/prism/answer.h"

#include "lang/prism/arithmetic.h"
#include "numeric/trace.h"

xo_pm_answer *xo_pm_answers_new(size_t count) {
    xo_pm_answer *answers = XO_NEW(xo_pm_answer, count);
    for (size_t i = 0; i < count; i++) {
        xo_number_init(&answers[i].number);
    }
    return answers;
}

void xo_pm_answers_free(xo_pm_answer *answers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        xo_number_clear(&answers[i].number);
    }
    xo_free(answers);
}

void xo_pm_answer_set(xo_pm_answer *out, const xo_pm_answer *x) {
    xo_number_set(&out->number, &x->number);
    out->infinity = x->infinity;
    out->truth_step = x->truth_step;
}

void xo_pm_answer_set_truth(xo_pm_answer *out, bool truth, xo_step step) {
    xo_number_set_si(&out->number, truth);
    out->infinity = 0;
    out->truth_step = step;
}

static bool set_infinity(xo_pm_answer *out, int sign) {
    xo_number_set_si(&out->number, 0);
    out->infinity = sign;
    return true;
}

static bool fail_undefined(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "this has no value, since a mean in it is infinite");
}

bool xo_pm_answer_relate(xo_pm_answer *x, xo_relation relation, const xo_pm_answer *y,
                         xo_context *ctx) {
    const xo_number left = {.fraction = {{x->infinity, 1}}};
    const xo_number right = {.fraction = {{y->infinity, 1}}};
    const bool finite = !x->infinity && !y->infinity;
    bool truth = false;
    const bool ok = xo_number_relate(&truth, finite ? &x->number : &left, relation,
                                     finite ? &y->number : &right, ctx);
    xo_pm_answer_set_truth(x, truth, finite && xo_tracing(ctx) ? ctx->trace->latest_truth : 0);
    return ok;
}

bool xo_pm_answer_unary(xo_pm_answer *x, xo_pm_kind kind, xo_context *ctx) {
    xo_number *value = &x->number;
    if (kind == XO_PM_NOT) {
        const bool truth = !xo_pm_holds(x);
        xo_pm_answer_set_truth(x, truth, xo_trace_logic(truth, "not", 0, x->truth_step, ctx));
        return true;
    }
    if (kind == XO_PM_NEGATE) {
        xo_number_neg(value, value);
        x->infinity = -x->infinity;
        return true;
    }
    return x->infinity ? fail_undefined(ctx) : xo_pm_round(value, kind, value, ctx);
}

static bool sign_of(int *sign, const xo_pm_answer *x, xo_context *ctx) {
    *sign = x->infinity;
    return x->infinity || xo_number_sign(sign, &x->number, ctx);
}

static bool multiply_infinite(xo_pm_answer *x, const xo_pm_answer *y, xo_context *ctx) {
    int left = 0;
    int right = 0;
    return sign_of(&left, x, ctx) && sign_of(&right, y, ctx) &&
           (left * right != 0 ? set_infinity(x, left * right) : fail_undefined(ctx));
}

static bool combine_infinite(xo_pm_answer *x, xo_pm_kind kind, const xo_pm_answer *y,
                             xo_context *ctx) {
    const int added = kind == XO_PM_SUBTRACT ? -y->infinity : y->infinity;
    switch (kind) {
    case XO_PM_MIN:
    case XO_PM_MAX:
        if ((y->infinity > x->infinity) == (kind == XO_PM_MAX)) {
            xo_pm_answer_set(x, y);
        }
        return true;
    case XO_PM_ADD:
    case XO_PM_SUBTRACT:
        return x->infinity == -added ? fail_undefined(ctx)
                                     : set_infinity(x, added ? added : x->infinity);
    case XO_PM_MULTIPLY:
        return multiply_infinite(x, y, ctx);
    case XO_PM_DIVIDE:
        if (!x->infinity) {
            xo_number_set_si(&x->number, 0);
            return true;
        }
        return y->infinity ? fail_undefined(ctx) : multiply_infinite(x, y, ctx);
    default:
        return fail_undefined(ctx);
    }
}

bool xo_pm_answer_binary(xo_pm_answer *x, xo_pm_kind kind, const xo_pm_answer *y, xo_context *ctx) {
    if (kind == XO_PM_IFF) {
        xo_pm_answer_set_truth(x, xo_pm_holds(x) == xo_pm_holds(y), 0);
        return true;
    }
    if (kind == XO_PM_AND || kind == XO_PM_OR) {
        if (xo_pm_holds(x) == (kind == XO_PM_AND)) {
            const bool truth = xo_pm_holds(y);
            xo_pm_answer_set_truth(x, truth,
                                   xo_trace_logic(truth, kind == XO_PM_AND ? "and" : "or",
                                                  x->truth_step, y->truth_step, ctx));
        }
        return true;
    }
    return x->infinity || y->infinity
               ? combine_infinite(x, kind, y, ctx)
               : xo_pm_calculate(&x->number, kind, &x->number, &y->number, ctx);
}
