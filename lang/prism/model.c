#include "lang/prism/model.h"

#include "numeric/functions.h"

#include <assert.h>

void xo_pm_model_clear(xo_pm_model *model) {
    for (size_t i = 0; i < model->commands.count; i++) {
        const xo_pm_command *command = &model->commands.items[i];
        for (size_t j = 0; j < command->updates.count; j++) {
            xo_free(command->updates.items[j].assignments.items);
        }
        xo_free(command->updates.items);
    }
    for (size_t i = 0; i < model->rewards.count; i++) {
        xo_free(model->rewards.items[i].items.items);
    }
    xo_free(model->modules.items);
    xo_free(model->actions.items);
    xo_free(model->variables.items);
    xo_free(model->commands.items);
    xo_free(model->rewards.items);
    xo_free(model->properties.items);
    xo_free(model->queries.items);
    xo_sheet_clear(&model->code);
    *model = (xo_pm_model){0};
}

/* Functions */

static xo_word integer_min(slong a, slong b) {
    return FLINT_MIN(a, b);
}

static xo_word integer_max(slong a, slong b) {
    return FLINT_MAX(a, b);
}

static xo_word integer_itself(slong a, slong b) {
    (void)b;
    return a;
}

static xo_word integer_mod(slong a, slong b) {
    return b <= 0 ? XO_BOXED : a % b < 0 ? a % b + b : a % b;
}

static xo_word integer_quotient(slong a, slong b) {
    return b != 0 && a % b == 0 ? a / b : XO_BOXED;
}

static xo_word integer_exponent(slong a, slong b) {
    (void)b;
    return a < 0 ? XO_BOXED : a;
}

/* A tie goes up, and not away from zero as in a sheet. */
static bool round_half_up(xo_number *out, const xo_number *x, xo_context *ctx) {
    xo_number_add(out, x, &XO_NUMBER_HALF, ctx);
    return xo_number_floor(out, out, ctx);
}

static bool positive_mod(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    int sign = 0;
    return xo_number_sign(&sign, b, ctx) &&
           (sign > 0 || xo_fail(ctx, XO_INVALID, "mod needs a divisor above 0")) &&
           xo_number_mod(out, a, b, ctx);
}

static bool check_exponent(xo_number *out, const xo_number *x, xo_context *ctx) {
    int sign = 0;
    xo_number_set(out, x);
    return xo_number_sign(&sign, x, ctx) &&
           (sign >= 0 ||
            xo_fail(ctx, XO_INVALID, "a power of ints needs an exponent of at least 0"));
}

static bool check_int64(xo_number *out, const xo_number *x, xo_context *ctx) {
    arb_t ball;
    arb_init(ball);
    mag_t least;
    mag_init(least);
    xo_number_ball(ball, x, FLINT_BITS);
    arb_get_mag_lower(least, ball);
    const bool fits = x->doubt ? mag_cmp_2exp_si(least, FLINT_BITS - 1) <= 0
                               : fmpz_fits_si(fmpq_numref(x->fraction));
    mag_clear(least);
    arb_clear(ball);
    xo_number_set(out, x);
    return (fits || xo_fail(ctx, XO_LIMIT, "this int is past the limit of 64 bits")) &&
           (!x->doubt || xo_imprecise(ctx, x->doubt, "cannot tell which int this rounds to"));
}

const xo_builtin XO_PM_MIN = {"min", .of_two = xo_number_min, .of_integers = integer_min};
const xo_builtin XO_PM_MAX = {"max", .of_two = xo_number_max, .of_integers = integer_max};
const xo_builtin XO_PM_FLOOR = {"floor", .of_one = xo_number_floor, .of_integers = integer_itself};
const xo_builtin XO_PM_CEIL = {"ceil", .of_one = xo_number_ceil, .of_integers = integer_itself};
const xo_builtin XO_PM_ROUND = {"round", .of_one = round_half_up, .of_integers = integer_itself};
const xo_builtin XO_PM_MOD = {"mod", .of_two = positive_mod, .of_integers = integer_mod};
const xo_builtin XO_PM_LOG = {"log", .records = true, .of_two = xo_number_log_base};
const xo_builtin XO_PM_DIVIDE = {"/", .of_two = xo_number_div, .of_integers = integer_quotient};
const xo_builtin XO_PM_INT64 = {"int", .of_one = check_int64, .of_integers = integer_itself};
const xo_builtin XO_PM_EXPONENT = {"pow", .of_one = check_exponent,
                                   .of_integers = integer_exponent};

/* Expressions */

bool xo_pm_evaluate(xo_number *out, const xo_node *node, xo_frame *frame) {
    xo_value value;
    value.kind = XO_VALUE_EMPTY;
    const bool ok = xo_evaluate(&value, node, frame);
    if (ok && value.kind == XO_VALUE_TRUTH) {
        xo_number_set_si(out, value.truth);
    } else if (ok) {
        xo_number_swap(out, &value.number);
    }
    xo_value_clear(&value);
    return ok;
}

bool xo_pm_apply(xo_number *out, const xo_node *node, const xo_number *a, const xo_number *b,
                 xo_context *ctx) {
    assert(node->kind != XO_NODE_AND && node->kind != XO_NODE_OR && node->kind != XO_NODE_IF);
    xo_node left = {node->kind == XO_NODE_NOT ? XO_NODE_TRUTH : XO_NODE_NUMBER,
                    .index = xo_number_is_one(a), .number = a};
    xo_node right = {XO_NODE_NUMBER, .number = b};
    if (node->kind == XO_NODE_COMPARE) {
        right.relation = node->children[1]->relation;
    }
    const xo_node operation = {node->kind, .children = (xo_node *[]){&left, &right},
                               .count = b ? 2 : 1, .builtin = node->builtin};
    return xo_pm_evaluate(out, &operation, &(xo_frame){.ctx = ctx});
}

xo_pm_reads xo_pm_variables_read(const xo_node *node) {
    if (node->kind == XO_NODE_LOCAL) {
        return (xo_pm_reads){node->index, node->index};
    }
    xo_pm_reads reads = {WORD_MAX, -1};
    for (size_t i = 0; i < node->count; i++) {
        const xo_pm_reads part = xo_pm_variables_read(node->children[i]);
        reads = (xo_pm_reads){FLINT_MIN(reads.first, part.first), FLINT_MAX(reads.last, part.last)};
    }
    return reads;
}
