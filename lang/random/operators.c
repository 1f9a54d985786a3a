#include "lang/random/operators.h"

#include "lang/machine/variate.h"
#include "lang/random/cases.h"

/* Up to this many items, `X in list` is a sum of chances, which needs no table. */
enum { FEW_ITEMS = 16 };

static const xo_number MINUS_ONE = {.fraction = {{-1, 1}}};

static bool is_number(const xo_value *value) {
    return value->kind == XO_VALUE_NUMBER;
}

static bool is_fraction(const xo_value *value) {
    return is_number(value) && xo_number_is_exact(&value->number);
}

static bool is_random_number(const xo_value *value) {
    return xo_is_random(value, XO_RANDOM_NUMBER);
}

static bool require_independent(const xo_value *a, const xo_value *b, const xo_node *node,
                                const xo_frame *frame) {
    return a->kind != XO_VALUE_RANDOM || b->kind != XO_VALUE_RANDOM ||
           xo_require_independent(a->random, b->random, node, frame->evaluator->sheet, frame->ctx);
}

/* Always true. */
static bool rest_on(xo_value *out, const xo_value *operands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (operands[i].kind == XO_VALUE_RANDOM) {
            xo_variate_rest_on(out->random, operands[i].random, UINT64_MAX);
        }
    }
    return true;
}

/* Draws each of the values that is not empty. */
static bool draw_all(xo_value *out, const xo_node *node, const xo_value *values, xo_frame *frame) {
    xo_operand *operands = XO_NEW(xo_operand, node->count);
    for (size_t i = 0; i < node->count; i++) {
        operands[i] = (xo_operand){values[i].kind == XO_VALUE_EMPTY ? NULL : &values[i], true};
    }
    const bool ok = xo_by_cases(out, node, operands, frame);
    xo_free(operands);
    return ok;
}

/* Arithmetic */

/* Of a fraction or a random number. */
static xo_random *numbers_of(const xo_value *value, xo_context *ctx) {
    return is_number(value) ? xo_random_constant(&value->number, ctx)
                            : xo_random_share(value->random->numbers);
}

static xo_random *with_constant(xo_node_kind kind, xo_random *x, const xo_number *c, bool c_first,
                                xo_context *ctx) {
    xo_number other;
    xo_number_init(&other);
    xo_random *out = NULL;
    if (kind == XO_NODE_ADD || (kind == XO_NODE_SUBTRACT && c_first)) {
        out = xo_random_affine(x, kind == XO_NODE_ADD ? &XO_NUMBER_ONE : &MINUS_ONE, c, ctx);
    } else if (kind == XO_NODE_SUBTRACT) {
        xo_number_neg(&other, c);
        out = xo_random_affine(x, &XO_NUMBER_ONE, &other, ctx);
    } else if (kind == XO_NODE_MULTIPLY || xo_number_div(&other, &XO_NUMBER_ONE, c, ctx)) {
        out = xo_random_affine(x, kind == XO_NODE_MULTIPLY ? c : &other, &XO_NUMBER_ZERO, ctx);
    }
    xo_number_clear(&other);
    return out;
}

static xo_random *difference(xo_random *x, xo_random *y, xo_context *ctx) {
    xo_random *negated = xo_random_affine(y, &MINUS_ONE, &XO_NUMBER_ZERO, ctx);
    xo_random *out = xo_random_sum(x, negated, ctx);
    xo_random_release(negated);
    return out;
}

static bool is_extreme(const xo_node *node) {
    return node->kind == XO_NODE_BUILTIN &&
           (node->builtin->symbolic == XO_EXPR_MIN || node->builtin->symbolic == XO_EXPR_MAX);
}

static bool has_maker(const xo_node *node, const xo_value *pair) {
    const bool suits =
        node->kind == XO_NODE_DIVIDE
            ? is_number(&pair[1])
            : is_extreme(node) || (node->kind >= XO_NODE_ADD && node->kind <= XO_NODE_MULTIPLY);
    return suits && (is_random_number(&pair[0]) || is_random_number(&pair[1])) &&
           (is_fraction(&pair[0]) || is_random_number(&pair[0])) &&
           (is_fraction(&pair[1]) || is_random_number(&pair[1]));
}

static xo_random *make(const xo_node *node, const xo_value *pair, xo_context *ctx) {
    const bool c_first = is_number(&pair[0]);
    if (!is_extreme(node) && (c_first || is_number(&pair[1]))) {
        return with_constant(node->kind, pair[c_first].random->numbers, &pair[!c_first].number,
                             c_first, ctx);
    }
    xo_random *x = numbers_of(&pair[0], ctx);
    xo_random *y = numbers_of(&pair[1], ctx);
    xo_random *out = is_extreme(node)
                         ? xo_random_extreme(x, y, node->builtin->symbolic == XO_EXPR_MAX, ctx)
                     : node->kind == XO_NODE_ADD      ? xo_random_sum(x, y, ctx)
                     : node->kind == XO_NODE_SUBTRACT ? difference(x, y, ctx)
                                                      : xo_random_product(x, y, ctx);
    xo_random_release(x);
    xo_random_release(y);
    return out;
}

static bool refuse_event(const xo_value *value, const xo_node *node, xo_context *ctx) {
    return !xo_is_random(value, XO_RANDOM_EVENT) ||
           xo_fail_at(ctx, node->span, "expected a number, but this is an event") ||
           xo_cure(ctx, "write chance(...) for its chance, or if ... then 1 else 0 to count it");
}

static bool operate(xo_value *out, const xo_node *node, const xo_value *pair, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    if (!refuse_event(&pair[0], node->children[0], ctx) ||
        !refuse_event(&pair[1], node->children[1], ctx) ||
        !require_independent(&pair[0], &pair[1], node->children[1], frame)) {
        return false;
    }
    if (has_maker(node, pair)) {
        return xo_value_make_random(out, make(node, pair, ctx)) && rest_on(out, pair, 2);
    }
    /* As a function of two numbers, so that it needs no list. */
    xo_builtin binary = node->builtin ? *node->builtin : (xo_builtin){0};
    binary.apply = NULL;
    binary.parameters[0].kind = XO_TAKES_NUMBER;
    xo_node plain = *node;
    plain.builtin = node->builtin ? &binary : NULL;
    return draw_all(out, &plain, pair, frame);
}

static bool negate(xo_value *out, const xo_node *node, const xo_value *x, xo_frame *frame) {
    if (!is_random_number(x)) {
        return refuse_event(x, node->children[0], frame->ctx) && draw_all(out, node, x, frame);
    }
    return xo_value_make_random(out, xo_random_affine(x->random->numbers, &MINUS_ONE,
                                                      &XO_NUMBER_ZERO, frame->ctx)) &&
           rest_on(out, x, 1);
}

/* Comparisons */

static bool chance_of_pair(xo_number *out, const xo_value *pair, xo_relation relation,
                           xo_context *ctx) {
    const bool c_first = is_number(&pair[0]);
    if (c_first || is_number(&pair[1])) {
        return xo_random_chance(out, pair[c_first].random->numbers,
                                c_first ? xo_relation_mirrored(relation) : relation,
                                &pair[!c_first].number, ctx);
    }
    xo_random *gap = difference(pair[0].random->numbers, pair[1].random->numbers, ctx);
    const bool ok = gap && xo_random_chance(out, gap, relation, &XO_NUMBER_ZERO, ctx);
    xo_random_release(gap);
    return ok;
}

static bool is_interval(const xo_node *node, const xo_value *values) {
    if (node->count != 3 || !is_fraction(&values[0]) || !is_random_number(&values[1]) ||
        !is_fraction(&values[2])) {
        return false;
    }
    const xo_relation first = node->children[1]->relation;
    const xo_relation second = node->children[2]->relation;
    const int order = fmpq_cmp(values[0].number.fraction, values[2].number.fraction);
    return order < 0 ? first <= XO_AT_MOST && second <= XO_AT_MOST
                     : order > 0 && first >= XO_AT_LEAST && second >= XO_AT_LEAST;
}

/* Whatever fails the first link of an interval passes the second. */
static bool chance_of_interval(xo_number *out, const xo_node *node, const xo_value *values,
                               xo_context *ctx) {
    xo_number outside;
    xo_number_init(&outside);
    const bool ok =
        chance_of_pair(&outside, values, xo_relation_negated(node->children[1]->relation), ctx) &&
        chance_of_pair(out, values + 1, node->children[2]->relation, ctx);
    if (ok) {
        xo_number_sub(out, out, &outside, ctx);
    }
    xo_number_clear(&outside);
    return ok;
}

static bool give_event(xo_value *out, bool ok, xo_number *chance, const xo_value *operands,
                       size_t count) {
    if (ok) {
        xo_value_make_event(out, chance);
        rest_on(out, operands, count);
    }
    xo_number_clear(chance);
    return ok;
}

static bool compare(xo_value *out, const xo_node *node, const xo_value *values, xo_frame *frame) {
    xo_number chance;
    xo_number_init(&chance);
    if (is_interval(node, values)) {
        return give_event(out, chance_of_interval(&chance, node, values, frame->ctx), &chance,
                          values, 3);
    }
    const bool numbers = node->count == 2 &&
                         (is_random_number(&values[0]) || is_random_number(&values[1])) &&
                         (is_number(&values[0]) || is_random_number(&values[0])) &&
                         (is_number(&values[1]) || is_random_number(&values[1]));
    if (!numbers) {
        return draw_all(out, node, values, frame);
    }
    const bool ok = require_independent(&values[0], &values[1], node->children[1], frame) &&
                    chance_of_pair(&chance, values, node->children[1]->relation, frame->ctx);
    return give_event(out, ok, &chance, values, 2);
}

bool xo_random_relate(xo_value *out, const xo_value *a, xo_relation relation, const xo_value *b,
                      const xo_node *node, xo_frame *frame) {
    xo_node side = {.kind = XO_NODE_LIST, .span = node->span, .relation = relation};
    const xo_node test = {XO_NODE_COMPARE, node->span, (xo_node *[]){&side, &side}, .count = 2};
    return compare(out, &test, (xo_value[]){*a, *b}, frame);
}

static bool is_few_fractions(const xo_value *list) {
    bool few = list->kind == XO_VALUE_LIST && list->list->values.count <= FEW_ITEMS;
    for (size_t i = 0; few && i < list->list->values.count; i++) {
        few = is_fraction(&list->list->values.items[i]);
    }
    return few;
}

static bool find_member(xo_value *out, const xo_node *node, const xo_value *pair, xo_frame *frame) {
    if (!is_random_number(&pair[0]) || !is_few_fractions(&pair[1])) {
        return draw_all(out, node, pair, frame);
    }
    const xo_value *items = pair[1].list->values.items;
    xo_number chance, term;
    xo_number_init(&chance);
    xo_number_init(&term);
    bool ok = true;
    for (size_t i = 0; ok && i < pair[1].list->values.count; i++) {
        size_t first = 0;
        while (!xo_value_identical(&items[first], &items[i])) {
            first++;
        }
        if (first == i) {
            ok = xo_random_chance(&term, pair[0].random->numbers, XO_EQUAL, &items[i].number,
                                  frame->ctx);
            xo_number_add(&chance, &chance, &term, frame->ctx);
        }
    }
    xo_number_clear(&term);
    return give_event(out, ok, &chance, pair, 1);
}

/* Logic */

static bool require_test(const xo_value *value, const xo_node *node, xo_context *ctx) {
    return xo_is_random(value, XO_RANDOM_EVENT) || xo_require_kind(value, XO_VALUE_TRUTH, ctx) ||
           xo_at(ctx, node->span);
}

static const xo_number *chance_of(const xo_value *test) {
    return test->kind == XO_VALUE_RANDOM ? &test->random->chance
           : test->truth                 ? &XO_NUMBER_ONE
                                         : &XO_NUMBER_ZERO;
}

/* P(A or B) = P(A) + P(not A) P(B), in which nothing cancels. */
static bool connect(xo_value *out, const xo_node *node, const xo_value *pair, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    if (!require_test(&pair[1], node->children[1], ctx) ||
        !require_independent(&pair[0], &pair[1], node->children[1], frame)) {
        return false;
    }
    xo_number chance;
    xo_number_init(&chance);
    if (node->kind == XO_NODE_AND) {
        xo_number_mul(&chance, chance_of(&pair[0]), chance_of(&pair[1]), ctx);
    } else {
        xo_number_complement(&chance, chance_of(&pair[0]), ctx);
        xo_number_mul(&chance, &chance, chance_of(&pair[1]), ctx);
        xo_number_add(&chance, &chance, chance_of(&pair[0]), ctx);
    }
    return give_event(out, true, &chance, pair, 2);
}

static bool invert(xo_value *out, const xo_value *event, xo_context *ctx) {
    xo_number chance;
    xo_number_init(&chance);
    xo_number_complement(&chance, &event->random->chance, ctx);
    return give_event(out, true, &chance, event, 1);
}

/* A function that tests a random argument and recurses on it never returns the value in which the
 * second use would be found. So a deep one is refused on the way down. */
static bool choose(xo_value *out, const xo_node *node, const xo_value *event, xo_frame *frame) {
    const bool deep = frame->evaluator->depth > XO_MOST_RETESTS;
    bool ok = true;
    for (uint32_t i = 0; ok && deep && i < frame->slot_count; i++) {
        ok = !(xo_uses_variable(node->children[1], i) || xo_uses_variable(node->children[2], i)) ||
             require_independent(event, &frame->slots[i], node, frame);
    }
    return ok && xo_by_cases(out, node, (xo_operand[3]){{event, true}}, frame);
}

/* Calls and lists */

static bool call(xo_value *out, const xo_node *node, const xo_value *values, xo_frame *frame) {
    const xo_builtin *builtin = node->builtin;
    const xo_variate *pool = xo_is_random(values, XO_RANDOM_ROLL) ? values->random : NULL;
    const xo_value *item = pool ? pool->labels->values.items : NULL;
    if (builtin->symbolic == XO_EXPR_SUM && item && is_random_number(item)) {
        xo_random *count =
            xo_random_constant(&(xo_number){.fraction = {{pool->draws, 1}}}, frame->ctx);
        xo_random *sum = xo_random_repeat(count, item->random->numbers, frame->ctx);
        xo_random_release(count);
        return xo_value_make_random(out, sum) && rest_on(out, values, 1);
    }
    xo_operand operands[XO_MOST_PARAMETERS];
    for (size_t i = 0; i < node->count; i++) {
        operands[i] = (xo_operand){values[i].kind == XO_VALUE_EMPTY ? NULL : &values[i],
                                   xo_is_drawn(&values[i], builtin->parameters[i].kind)};
    }
    return xo_by_cases(out, node, operands, frame);
}

/* The items of a plain list exclude each other, so they need not be independent. */
static bool take_item(xo_value *out, const xo_node *node, const xo_value *pair, xo_frame *frame) {
    const xo_operand operands[] = {{&pair[0], pair[0].kind == XO_VALUE_RANDOM},
                                   {pair[1].kind == XO_VALUE_EMPTY ? NULL : &pair[1], true}};
    return xo_by_cases(out, node, operands, frame);
}

static bool finish(xo_value *out, const xo_node *node, const xo_value *values, xo_frame *frame) {
    switch (node->kind) {
    case XO_NODE_NEGATE:
        return negate(out, node, values, frame);
    case XO_NODE_COMPARE:
        return compare(out, node, values, frame);
    case XO_NODE_MEMBER:
        return find_member(out, node, values, frame);
    case XO_NODE_NOT:
        return invert(out, values, frame->ctx);
    case XO_NODE_AND:
    case XO_NODE_OR:
        return connect(out, node, values, frame);
    case XO_NODE_INDEX:
        return take_item(out, node, values, frame);
    case XO_NODE_BUILTIN:
        return (node->count == 2 && node->builtin->of_integers ? operate : call)(out, node, values,
                                                                                 frame);
    default:
        return operate(out, node, values, frame);
    }
}

/* As with plain truths, the right side is not run when the left is sure to decide. */
static bool decides(const xo_node *node, const xo_value *left) {
    return (node->kind == XO_NODE_AND && xo_number_is_zero(chance_of(left))) ||
           (node->kind == XO_NODE_OR && xo_number_is_one(chance_of(left)));
}

bool xo_run_random(xo_value *out, const xo_node *node, const xo_value *known, size_t count,
                   xo_frame *frame) {
    if (node->kind == XO_NODE_LOOP || node->kind == XO_NODE_IF) {
        return (node->kind == XO_NODE_IF ? choose : xo_draw_loop)(out, node, known, frame);
    }
    if (decides(node, known)) {
        xo_value_copy(out, known);
        return true;
    }
    xo_value *values = XO_NEW(xo_value, node->count);
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_node *child = node->children[i];
        const bool as_written = i == 1 && child && child->kind == XO_NODE_RANGE &&
                                (node->kind == XO_NODE_INDEX || node->kind == XO_NODE_MEMBER);
        if (i < count && (known[i].kind != XO_VALUE_EMPTY || node->kind == XO_NODE_BUILTIN)) {
            xo_value_copy(&values[i], &known[i]);
        } else if (!as_written) {
            ok = xo_evaluate(&values[i], child, frame);
        }
    }
    ok = ok && finish(out, node, values, frame);
    for (size_t i = 0; i < node->count; i++) {
        xo_value_clear(&values[i]);
    }
    xo_free(values);
    return ok;
}

/* In halves, so that a long sum is no deep one. */
static bool fold(xo_value *out, const xo_value *items, size_t count, const xo_node *node,
                 xo_frame *frame) {
    if (count == 1) {
        xo_value_copy(out, items);
        return true;
    }
    xo_value halves[2] = {{0}, {0}};
    const bool ok = xo_work(frame->ctx, 1) && fold(&halves[0], items, count / 2, node, frame) &&
                    fold(&halves[1], items + count / 2, count - count / 2, node, frame) &&
                    finish(out, node, halves, frame);
    xo_value_clear(&halves[0]);
    xo_value_clear(&halves[1]);
    return ok;
}

bool xo_random_fold(xo_value *total, const xo_list *items, xo_node_kind kind, const xo_call *call) {
    xo_node operand = {.kind = XO_NODE_LIST, .span = call->node->children[0]->span};
    const xo_node node = {kind, call->node->span, (xo_node *[]){&operand, &operand}, 2,
                          .builtin = kind == XO_NODE_BUILTIN ? call->node->builtin : NULL};
    xo_value pair[2] = {*total, {0}};
    total->kind = XO_VALUE_EMPTY;
    const bool alone = pair[0].kind == XO_VALUE_EMPTY;
    const bool ok = fold(&pair[1], items->values.items, items->values.count, &node, call->frame) &&
                    fold(total, pair + alone, 2 - alone, &node, call->frame);
    xo_value_clear(&pair[0]);
    xo_value_clear(&pair[1]);
    return ok;
}

bool xo_random_count(xo_value *out, const xo_variate *event, xo_context *ctx) {
    if (!xo_value_make_random(out, xo_random_indicator(&event->chance, ctx))) {
        return false;
    }
    xo_variate_rest_on(out->random, event, UINT64_MAX);
    return true;
}
