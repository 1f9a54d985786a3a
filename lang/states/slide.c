#include "lang/states/slide.h"

#include "exact/stack.h"
#include "lang/eval/evaluate.h"
#include "lang/sheet/builtin.h"

enum { MOST_CALLS = 3 };

void xo_slide_init(xo_slide *slide, xo_evaluator *evaluator, const xo_formula *formula) {
    xo_frame_init(&slide->frame, evaluator, formula);
    slide->slots = XO_NEW(xo_slide_slot, formula->slots);
    slide->calls = 0;
    for (uint32_t i = 0; i < formula->slots; i++) {
        fmpz_poly_q_init(slide->slots[i].curve);
    }
}

void xo_slide_clear(xo_slide *slide) {
    for (uint32_t i = 0; i < slide->frame.slot_count; i++) {
        fmpz_poly_q_clear(slide->slots[i].curve);
    }
    xo_free(slide->slots);
    xo_frame_clear(&slide->frame);
}

bool xo_curve_set_number(fmpz_poly_q_t out, const xo_number *x) {
    fmpz_poly_set_fmpz(out->num, fmpq_numref(x->fraction));
    fmpz_poly_set_fmpz(out->den, fmpq_denref(x->fraction));
    return xo_number_is_exact(x);
}

/* A polynomial keeps the sign of its constant term if no other term opposes it. */
static bool polynomial_sign(int *sign, const fmpz_poly_t polynomial) {
    *sign = polynomial->length > 0 ? fmpz_sgn(polynomial->coeffs) : 0;
    bool kept = true;
    for (slong i = 1; kept && i < polynomial->length; i++) {
        kept = fmpz_is_zero(&polynomial->coeffs[i]) || fmpz_sgn(&polynomial->coeffs[i]) == *sign;
    }
    return kept;
}

/* The leading coefficient of a denominator is positive. */
bool xo_curve_sign(int *sign, const fmpz_poly_q_t curve) {
    return polynomial_sign(sign, curve->den) && polynomial_sign(sign, curve->num);
}

bool xo_curve_compare(int *order, const fmpz_poly_q_t a, const fmpz_poly_q_t b) {
    fmpz_poly_q_t difference;
    fmpz_poly_q_init(difference);
    fmpz_poly_q_sub(difference, a, b);
    const bool told = xo_curve_sign(order, difference);
    fmpz_poly_q_clear(difference);
    return told;
}

bool xo_curve_starts_at(const fmpz_poly_q_t curve, const xo_value *value) {
    if (value->kind != XO_VALUE_NUMBER || !xo_number_is_exact(&value->number)) {
        return false;
    }
    fmpq_t start;
    fmpq_init(start);
    fmpz_poly_get_coeff_fmpz(fmpq_numref(start), curve->num, 0);
    fmpz_poly_get_coeff_fmpz(fmpq_denref(start), curve->den, 0);
    fmpq_canonicalise(start);
    const bool same = fmpq_equal(start, value->number.fraction);
    fmpq_clear(start);
    return same;
}

bool xo_slide_is_fixed(const xo_node *node, const xo_slide *slide) {
    bool fixed = xo_stack_has_room(slide->frame.ctx) &&
                 (node->kind != XO_NODE_LOCAL || slide->slots[node->index].kind == XO_FIXED);
    for (size_t i = 0; fixed && i < node->count; i++) {
        fixed = !node->children[i] || xo_slide_is_fixed(node->children[i], slide);
    }
    return fixed;
}

void xo_slide_bind(xo_slide *to, uint32_t slot, const xo_node *node, xo_slide *from) {
    xo_slide_slot *bound = &to->slots[slot];
    xo_value_clear(&to->frame.slots[slot]);
    if (xo_slide_is_fixed(node, from)) {
        bound->kind =
            xo_evaluate(&to->frame.slots[slot], node, &from->frame) ? XO_FIXED : XO_UNTOLD;
    } else {
        bound->kind = xo_slide_curve(bound->curve, node, from) ? XO_SLIDING : XO_UNTOLD;
    }
}

/* Of a function's call: its truth, or with `truth` NULL its curve. */
static bool follow_call(fmpz_poly_q_t out, bool *truth, const xo_node *node, xo_slide *slide) {
    xo_evaluator *evaluator = slide->frame.evaluator;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    if (definition->is_state || slide->calls == MOST_CALLS) {
        return false;
    }
    xo_slide inner;
    xo_slide_init(&inner, evaluator, &definition->body);
    inner.calls = slide->calls + 1;
    for (uint32_t i = 0; i < node->count; i++) {
        xo_slide_bind(&inner, i, node->children[i], slide);
    }
    const bool told = truth ? xo_slide_truth(truth, definition->body.root, &inner)
                            : xo_slide_curve(out, definition->body.root, &inner);
    xo_slide_clear(&inner);
    return told;
}

static slong degree_of(const fmpz_poly_q_t curve) {
    return FLINT_MAX(curve->num->length, curve->den->length) - 1;
}

static bool raise_curve(fmpz_poly_q_t base, const fmpz_poly_q_t exponent) {
    const bool whole = degree_of(exponent) == 0 && fmpz_poly_is_one(exponent->den);
    const fmpz *power = exponent->num->coeffs;
    if (!whole || exponent->num->length == 0 || fmpz_sgn(power) < 0 ||
        fmpz_cmp_ui(power, XO_MOST_CURVE_DEGREE) > 0) {
        return false;
    }
    fmpz_poly_q_pow(base, base, fmpz_get_ui(power));
    return true;
}

static bool combine(fmpz_poly_q_t left, xo_node_kind kind, const fmpz_poly_q_t right) {
    int sign = 0;
    switch (kind) {
    case XO_NODE_ADD:
        fmpz_poly_q_add(left, left, right);
        return true;
    case XO_NODE_SUBTRACT:
        fmpz_poly_q_sub(left, left, right);
        return true;
    case XO_NODE_MULTIPLY:
        fmpz_poly_q_mul(left, left, right);
        return true;
    case XO_NODE_DIVIDE:
        if (!xo_curve_sign(&sign, right) || sign == 0) {
            return false;
        }
        fmpz_poly_q_div(left, left, right);
        return true;
    default:
        return raise_curve(left, right);
    }
}

static bool follow_arithmetic(fmpz_poly_q_t out, const xo_node *node, xo_slide *slide) {
    fmpz_poly_q_t right;
    fmpz_poly_q_init(right);
    const bool told = xo_slide_curve(out, node->children[0], slide) &&
                      xo_slide_curve(right, node->children[1], slide) &&
                      combine(out, node->kind, right) && degree_of(out) <= XO_MOST_CURVE_DEGREE;
    fmpz_poly_q_clear(right);
    return told;
}

/* abs, and min or max of two, where one side is chosen all along. */
static bool follow_corner(fmpz_poly_q_t out, const xo_node *node, xo_slide *slide) {
    const char *name = node->builtin->name;
    const bool is_abs = strcmp(name, "abs") == 0;
    const int wanted = strcmp(name, "min") == 0 ? -1 : is_abs || strcmp(name, "max") == 0;
    const xo_node *sides = wanted && !is_abs ? node->children[0] : node;
    if (!wanted || (!is_abs && (sides->kind != XO_NODE_LIST || sides->count != 2))) {
        return false;
    }
    fmpz_poly_q_t other;
    fmpz_poly_q_init(other);
    bool told = xo_slide_curve(out, sides->children[0], slide);
    fmpz_poly_q_neg(other, out);
    int order = 0;
    told = told && (is_abs || xo_slide_curve(other, sides->children[1], slide)) &&
           xo_curve_compare(&order, other, out);
    if (order == wanted) {
        fmpz_poly_q_swap(out, other);
    }
    fmpz_poly_q_clear(other);
    return told;
}

static bool fixed_curve(fmpz_poly_q_t out, const xo_node *node, xo_slide *slide) {
    xo_number x;
    xo_number_init(&x);
    const bool told = xo_evaluate_number(&x, node, &slide->frame) && xo_curve_set_number(out, &x);
    xo_number_clear(&x);
    return told;
}

bool xo_slide_curve(fmpz_poly_q_t out, const xo_node *node, xo_slide *slide) {
    if (!xo_stack_has_room(slide->frame.ctx) || !xo_work(slide->frame.ctx, 1)) {
        return false;
    }
    if (xo_slide_is_fixed(node, slide)) {
        return fixed_curve(out, node, slide);
    }
    bool told = false;
    switch (node->kind) {
    case XO_NODE_LOCAL:
        fmpz_poly_q_set(out, slide->slots[node->index].curve);
        return slide->slots[node->index].kind == XO_SLIDING;
    case XO_NODE_NEGATE:
        told = xo_slide_curve(out, node->children[0], slide);
        fmpz_poly_q_neg(out, out);
        return told;
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
    case XO_NODE_MULTIPLY:
    case XO_NODE_DIVIDE:
    case XO_NODE_POWER:
        return follow_arithmetic(out, node, slide);
    case XO_NODE_IF:
        return xo_slide_truth(&told, node->children[0], slide) &&
               xo_slide_curve(out, node->children[told ? 1 : 2], slide);
    case XO_NODE_DEFINED:
        return follow_call(out, NULL, node, slide);
    default:
        return node->kind == XO_NODE_BUILTIN && follow_corner(out, node, slide);
    }
}

static bool follow_comparison(bool *out, const xo_node *node, xo_slide *slide) {
    fmpz_poly_q_t left, right;
    fmpz_poly_q_init(left);
    fmpz_poly_q_init(right);
    *out = true;
    bool told = xo_slide_curve(left, node->children[0], slide);
    for (size_t i = 1; told && *out && i < node->count; i++) {
        int order = 0;
        told = xo_slide_curve(right, node->children[i], slide) &&
               xo_curve_compare(&order, left, right) &&
               xo_number_relate(out, &(xo_number){.fraction = {{order, 1}}},
                                node->children[i]->relation, &XO_NUMBER_ZERO, slide->frame.ctx);
        fmpz_poly_q_swap(left, right);
    }
    fmpz_poly_q_clear(left);
    fmpz_poly_q_clear(right);
    return told;
}

bool xo_slide_truth(bool *out, const xo_node *node, xo_slide *slide) {
    if (!xo_stack_has_room(slide->frame.ctx)) {
        return false;
    }
    if (xo_slide_is_fixed(node, slide)) {
        return xo_evaluate_truth(out, node, &slide->frame);
    }
    bool told = false;
    switch (node->kind) {
    case XO_NODE_COMPARE:
        return follow_comparison(out, node, slide);
    case XO_NODE_NOT:
        told = xo_slide_truth(out, node->children[0], slide);
        *out = told && !*out;
        return told;
    case XO_NODE_AND:
    case XO_NODE_OR:
        return xo_slide_truth(out, node->children[0], slide) &&
               (*out != (node->kind == XO_NODE_AND) ||
                xo_slide_truth(out, node->children[1], slide));
    default:
        return node->kind == XO_NODE_DEFINED && follow_call(NULL, out, node, slide);
    }
}
