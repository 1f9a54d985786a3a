#include "lang/machine/machine.h"

#include "exact/guard.h"
#include "lang/machine/dataset.h"
#include "numeric/functions.h"
#include "numeric/rounding.h"
#include "numeric/trace.h"

/* Each kind of node has a runner, which keeps to words while it can. It leaves all else to a
 * function marked BOXING, so that its own stack frame holds no value. */
typedef xo_word runner(const xo_node *node, xo_value *box, xo_frame *frame);
#define BOXING __attribute__((noinline))
#define INLINE __attribute__((always_inline)) inline

/* In place of the word of an operand that has not been run yet. */
#define PENDING (XO_TRUE + 1)

/* A call that took fewer operations is quicker to repeat than to remember. Recursion still takes
 * linear time, since each call of it soon passes the count. */
enum { WORTH_REMEMBERING = 20, WORTH_KEEPING_BITS = 256 };

enum { TURNS_BEFORE_FORECAST = 1 << 21, TURNS_PER_WATCH = 16 };

static runner *const RUNNERS[XO_NODE_KINDS];

/* Words and boxes */

static inline xo_word word_of_number(const xo_number *x) {
    const fmpz integer = *fmpq_numref(x->fraction);
    return xo_number_is_whole(x) && x->step == 0 && !COEFF_IS_MPZ(integer) ? integer : XO_BOXED;
}

static inline xo_word word_of(const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER) {
        return word_of_number(&value->number);
    }
    return value->kind == XO_VALUE_TRUTH && value->truth_step == 0 ? XO_FALSE + value->truth
                                                                   : XO_BOXED;
}

static inline xo_word load(xo_value *box, const xo_value *value) {
    const xo_word word = word_of(value);
    if (word == XO_BOXED) {
        xo_value_copy(box, value);
    }
    return word;
}

/* The word of a node that has left its value in the box, or has failed. */
static inline xo_word unbox(bool ok, const xo_node *node, xo_value *box, xo_frame *frame) {
    if (!ok) {
        xo_failure_locate(frame->ctx, node->span);
        return XO_FAILED;
    }
    const xo_word word = word_of(box);
    box->kind = word == XO_BOXED ? box->kind : XO_VALUE_EMPTY;
    return word;
}

static inline bool rebox(xo_value *box, xo_word word) {
    if (xo_is_integer(word)) {
        xo_value_make_integer(box, word);
    } else if (word >= XO_FALSE) {
        xo_value_make_truth(box, word == XO_TRUE);
    }
    return word != XO_FAILED;
}

static inline xo_word fitting(slong integer) {
    return COEFF_MIN <= integer && integer <= COEFF_MAX ? integer : XO_BOXED;
}

/* Words are below 2^62 in size, so a sum or difference cannot overflow. */
static inline xo_word add(slong a, slong b) {
    return fitting(a + b);
}

static inline xo_word subtract(slong a, slong b) {
    return fitting(a - b);
}

static inline xo_word multiply(slong a, slong b) {
    slong product = 0;
    return __builtin_mul_overflow(a, b, &product) ? XO_BOXED : fitting(product);
}

static inline xo_word divide(slong a, slong b) {
    return b != 0 && a % b == 0 ? a / b : XO_BOXED;
}

static xo_word power(slong base, slong exponent) {
    if (exponent <= 0) {
        return exponent == 0 ? 1 : XO_BOXED;
    }
    const xo_word root = power(base, exponent / 2);
    const xo_word square = root == XO_BOXED ? XO_BOXED : multiply(root, root);
    return square == XO_BOXED || exponent % 2 == 0 ? square : multiply(square, base);
}

/* An operation on words leaves no step, so it may not be one that a certificate records. */
static inline bool may_skip_step(const xo_frame *frame) {
    return xo_trace_detail(frame->ctx) < 2;
}

static INLINE xo_word run(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word leaf = node->kind == XO_NODE_LOCAL    ? word_of(&frame->slots[node->index])
                         : node->kind == XO_NODE_NUMBER ? word_of_number(node->number)
                                                        : XO_BOXED;
    if (leaf != XO_BOXED) {
        return leaf;
    }
    frame->ctx->operations++;
    return xo_stack_has_room(frame->ctx) ? RUNNERS[node->kind](node, box, frame)
                                         : unbox(false, node, box, frame);
}

xo_word xo_run(const xo_node *node, xo_value *box, xo_frame *frame) {
    return run(node, box, frame);
}

bool xo_evaluate(xo_value *out, const xo_node *node, xo_frame *frame) {
    return rebox(out, run(node, out, frame));
}

static inline bool expect(const xo_value *value, xo_value_kind kind, const xo_node *node,
                          xo_context *ctx) {
    return value->kind == kind || xo_require_kind(value, kind, ctx) || xo_at(ctx, node->span);
}

bool xo_evaluate_as(xo_value *out, xo_value_kind kind, const xo_node *node, xo_frame *frame) {
    return xo_evaluate(out, node, frame) && expect(out, kind, node, frame->ctx);
}

bool xo_evaluate_number(xo_number *out, const xo_node *node, xo_frame *frame) {
    xo_value value;
    value.kind = XO_VALUE_EMPTY;
    if (!xo_evaluate_as(&value, XO_VALUE_NUMBER, node, frame)) {
        xo_value_clear(&value);
        return false;
    }
    xo_number_clear(out);
    *out = value.number;
    return true;
}

/* XO_FALSE or XO_TRUE, XO_BOXED for a truth that has a step, or XO_FAILED. */
static INLINE xo_word run_condition(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run(node, box, frame);
    return word == XO_FALSE || word == XO_TRUE ||
                   (rebox(box, word) && expect(box, XO_VALUE_TRUTH, node, frame->ctx))
               ? word
               : XO_FAILED;
}

bool xo_evaluate_truth(bool *out, const xo_node *node, xo_frame *frame) {
    xo_value box;
    box.kind = XO_VALUE_EMPTY;
    const xo_word word = run_condition(node, &box, frame);
    *out = word == XO_BOXED ? box.truth : word == XO_TRUE;
    xo_value_clear(&box);
    return word != XO_FAILED;
}

bool xo_evaluate_exact(xo_value *out, const xo_node *node, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const xo_word word = run(node, out, frame);
    /* A proof of continuity needs only the shape of the chain, so it may pass a ball. */
    const xo_doubt doubt = word != XO_BOXED || ctx->effort.continuous ? 0 : xo_value_doubt(out);
    if (doubt == XO_ROUNDED) {
        return xo_imprecise(ctx, doubt, "a state's argument is too long to keep exact");
    }
    return doubt ? xo_fail_at(ctx, node->span,
                              "a state's argument must be exact, and this one is not a fraction") ||
                       xo_cure(ctx, "round it, or work it out in the body of the state")
                 : rebox(out, word);
}

bool xo_accumulate(xo_accumulator *total, const xo_node *node, xo_frame *frame) {
    xo_value term;
    term.kind = XO_VALUE_EMPTY;
    const xo_word word = run(node, &term, frame);
    if (xo_is_integer(word) && !total->product && may_skip_step(frame)) {
        const xo_word sum = COEFF_IS_MPZ(*total->integers) ? XO_BOXED : add(*total->integers, word);
        if (sum == XO_BOXED) {
            fmpz_add_si(total->integers, total->integers, word);
        } else {
            *total->integers = sum;
        }
        return true;
    }
    const bool ok = rebox(&term, word) && expect(&term, XO_VALUE_NUMBER, node, frame->ctx);
    if (ok) {
        xo_accumulator_push(total, &term.number, frame->ctx);
    }
    xo_value_clear(&term);
    return ok;
}

/* Leaves */

static xo_word run_number(const xo_node *node, xo_value *box, xo_frame *frame) {
    (void)frame;
    if (xo_number_is_short(node->number)) {
        *xo_value_make_number(box) = *node->number;
    } else {
        xo_number_set(xo_value_make_number(box), node->number);
    }
    return XO_BOXED;
}

static xo_word run_local(const xo_node *node, xo_value *box, xo_frame *frame) {
    return load(box, &frame->slots[node->index]);
}

static xo_word run_literal(const xo_node *node, xo_value *box, xo_frame *frame) {
    switch (node->kind) {
    case XO_NODE_TRUTH:
        return XO_FALSE + node->index;
    case XO_NODE_TEXT:
        *box = (xo_value){.kind = XO_VALUE_TEXT, .text = node->name};
        return XO_BOXED;
    case XO_NODE_STOP:
        *box = (xo_value){.kind = XO_VALUE_STATE, .state = {.definition = NULL}};
        return XO_BOXED;
    default:
        return unbox(xo_fail(frame->ctx, XO_INVALID, "inf is not a number") ||
                         xo_cure(frame->ctx, "it only ends a range, as in 0..inf"),
                     node, box, frame);
    }
}

/* Operators */

/* Two operands under way. The box holds whichever of them is XO_BOXED, and the right one is
 * PENDING unless the left is an integer. */
typedef struct {
    xo_word left;
    xo_word right;
} operands;

/* Leaves the left operand in the box, and the right in an empty value. */
static bool box_both(xo_value *box, xo_value *right, operands words, const xo_node *right_node,
                     xo_frame *frame) {
    if (words.right == PENDING) {
        return rebox(box, words.left) && xo_evaluate(right, right_node, frame);
    }
    const bool ok = rebox(box, words.right);
    *right = *box;
    xo_value_make_integer(box, words.left);
    return ok;
}

static bool apply_operator(xo_number *a, const xo_node *node, const xo_number *b, xo_context *ctx) {
    switch (node->kind) {
    case XO_NODE_ADD:
        xo_number_add(a, a, b, ctx);
        return true;
    case XO_NODE_SUBTRACT:
        xo_number_sub(a, a, b, ctx);
        return true;
    case XO_NODE_MULTIPLY:
        xo_number_mul(a, a, b, ctx);
        return true;
    case XO_NODE_DIVIDE:
        return xo_number_div(a, a, b, ctx) || xo_at(ctx, node->children[1]->span);
    case XO_NODE_POWER:
        return xo_number_pow(a, a, b, ctx);
    default:
        return node->builtin->of_two(a, a, b, ctx);
    }
}

/* `pair` is the nodes of the two operands. */
BOXING static xo_word operate_boxed(const xo_node *node, xo_node *const *pair, operands words,
                                    xo_value *box, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value right;
    right.kind = XO_VALUE_EMPTY;
    const bool ok = (xo_is_integer(words.left) ||
                     (rebox(box, words.left) && expect(box, XO_VALUE_NUMBER, pair[0], ctx))) &&
                    box_both(box, &right, words, pair[1], frame) &&
                    expect(&right, XO_VALUE_NUMBER, pair[1], ctx) &&
                    apply_operator(&box->number, node, &right.number, ctx);
    xo_value_clear(&right);
    return unbox(ok, node, box, frame);
}

/* The node's operation on the word of pair[0] and the value of pair[1]. */
static INLINE xo_word operate(const xo_node *node, xo_node *const *pair, xo_word left,
                              xo_word (*of_integers)(slong, slong), xo_value *box,
                              xo_frame *frame) {
    const xo_word right = xo_is_integer(left) ? run(pair[1], box, frame) : PENDING;
    const xo_word result =
        xo_is_integer(right) && may_skip_step(frame) ? of_integers(left, right) : XO_BOXED;
    return result != XO_BOXED ? result
                              : operate_boxed(node, pair, (operands){left, right}, box, frame);
}

static xo_word run_add(const xo_node *node, xo_value *box, xo_frame *frame) {
    return operate(node, node->children, run(node->children[0], box, frame), add, box, frame);
}

static xo_word run_subtract(const xo_node *node, xo_value *box, xo_frame *frame) {
    return operate(node, node->children, run(node->children[0], box, frame), subtract, box, frame);
}

static xo_word run_multiply(const xo_node *node, xo_value *box, xo_frame *frame) {
    return operate(node, node->children, run(node->children[0], box, frame), multiply, box, frame);
}

static xo_word run_divide(const xo_node *node, xo_value *box, xo_frame *frame) {
    return operate(node, node->children, run(node->children[0], box, frame), divide, box, frame);
}

static xo_word run_power(const xo_node *node, xo_value *box, xo_frame *frame) {
    return operate(node, node->children, run(node->children[0], box, frame), power, box, frame);
}

static xo_word run_negate(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run(node->children[0], box, frame);
    if (xo_is_integer(word)) {
        return -word;
    }
    if (!rebox(box, word) || !expect(box, XO_VALUE_NUMBER, node->children[0], frame->ctx)) {
        return XO_FAILED;
    }
    xo_number_neg(&box->number, &box->number);
    return XO_BOXED;
}

/* The links of a comparison from the one that ends at that child. */
BOXING static xo_word compare_boxed(const xo_node *node, size_t child, operands words,
                                    xo_value *box, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    bool truth = true;
    xo_step step = 0;
    bool ok = true;
    for (; ok && truth && child < node->count; child++, words = (operands){XO_BOXED, PENDING}) {
        xo_value right = {0};
        ok = box_both(box, &right, words, node->children[child], frame) &&
             xo_values_relate(&truth, box, node->children[child]->relation, &right, ctx);
        step = ok ? xo_trace_logic(truth, "and", step, xo_latest_truth(ctx), ctx) : 0;
        xo_value_clear(box);
        *box = right;
    }
    xo_value_clear(box);
    xo_value_make_truth(box, truth);
    box->truth_step = step;
    return unbox(ok, node, box, frame);
}

static xo_word run_compare(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_word left = run(node->children[0], box, frame);
    for (size_t child = 1; child < node->count; child++) {
        const xo_node *next = node->children[child];
        const xo_word right = xo_is_integer(left) ? run(next, box, frame) : PENDING;
        if (!xo_is_integer(right) || !may_skip_step(frame)) {
            return compare_boxed(node, child, (operands){left, right}, box, frame);
        }
        if (!xo_relation_allows(next->relation, (left > right) - (left < right))) {
            return XO_FALSE;
        }
        left = right;
    }
    return XO_TRUE;
}

static xo_word run_not(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run_condition(node->children[0], box, frame);
    if (word == XO_BOXED) {
        box->truth = !box->truth;
        box->truth_step = xo_trace_logic(box->truth, "not", 0, box->truth_step, frame->ctx);
    }
    return word == XO_TRUE ? XO_FALSE : word == XO_FALSE ? XO_TRUE : word;
}

/* `and` and `or`. The right side is run only when the left leaves the answer open. */
static xo_word run_connective(const xo_node *node, xo_value *box, xo_frame *frame) {
    const bool is_and = node->kind == XO_NODE_AND;
    const xo_word left = run_condition(node->children[0], box, frame);
    if (left != XO_BOXED) {
        return left == XO_FALSE + is_and ? run_condition(node->children[1], box, frame) : left;
    }
    if (box->truth != is_and) {
        return left;
    }
    const xo_step step = box->truth_step;
    box->kind = XO_VALUE_EMPTY;
    if (!rebox(box, run_condition(node->children[1], box, frame))) {
        return XO_FAILED;
    }
    box->truth_step =
        xo_trace_logic(box->truth, is_and ? "and" : "or", step, box->truth_step, frame->ctx);
    return unbox(true, node, box, frame);
}

static xo_word run_if(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run_condition(node->children[0], box, frame);
    if (word == XO_FAILED) {
        return word;
    }
    const bool truth = word == XO_BOXED ? box->truth : word == XO_TRUE;
    box->kind = XO_VALUE_EMPTY;
    return run(node->children[truth ? 1 : 2], box, frame);
}

/* A sheet's own definitions */

static bool make_state(xo_value *out, const xo_definition *definition, const xo_node *node,
                       xo_frame *frame) {
    xo_list *arguments = node->count > 0 ? xo_value_make_list(out) : NULL;
    *out = (xo_value){.kind = XO_VALUE_STATE,
                      .state = {.definition = definition, .arguments = arguments}};
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        xo_value argument = {0};
        ok = xo_evaluate_exact(&argument, node->children[i], frame) &&
             xo_list_push(arguments, &argument, frame->ctx);
        xo_value_clear(&argument);
    }
    return ok;
}

/* A recursion that outgrows the memo would repeat its work, perhaps without end. */
static bool count_remembered(xo_under_way *under_way, const xo_definition *definition,
                             xo_context *ctx) {
    under_way->remembered += (uint32_t)definition->parameter_count + 1;
    return under_way->remembered <= XO_MOST_REMEMBERED ||
           xo_fail(ctx, XO_LIMIT, "the recursion of %s is past the limit of %d remembered numbers",
                   definition->name, XO_MOST_REMEMBERED) ||
           xo_cure(ctx, "give it fewer different arguments, or write it as states");
}

static bool run_body(xo_value *out, const xo_node *node, xo_memo *memo, xo_frame *inner) {
    xo_evaluator *evaluator = inner->evaluator;
    xo_context *ctx = inner->ctx;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    const bool constant = definition->parameter_count == 0;
    xo_under_way *under_way = &evaluator->under_way[node->index];
    if (constant && under_way->calls > 0) {
        return xo_fail(ctx, XO_INVALID, "the definition of %s is circular: it needs its own value",
                       definition->name) ||
               xo_cure(ctx, "a name keeps one value; give the new value a name of its own");
    }
    const uint64_t before = ctx->operations;
    const xo_method_set outer_methods = ctx->methods.used;
    ctx->methods.used = (xo_method_set){0};
    under_way->remembered = under_way->calls++ == 0 ? 0 : under_way->remembered;
    bool ok = xo_evaluator_descend(evaluator) && xo_work(ctx, 1) &&
              xo_evaluate(out, definition->body.root, inner);
    evaluator->depth--;
    under_way->calls--;
    if (!ok) {
        xo_failure_within_call(ctx, definition, inner->slots);
    } else if (constant || ctx->operations - before >= WORTH_REMEMBERING ||
               (out->kind == XO_VALUE_NUMBER &&
                xo_number_bits(&out->number) > WORTH_KEEPING_BITS)) {
        xo_memo_store(memo, (xo_tuple){node->index, inner->slots, node->count}, out, ctx);
        ok = count_remembered(under_way, definition, ctx);
    }
    xo_method_set_add(&ctx->methods.used, outer_methods);
    return ok;
}

BOXING static xo_word call_function(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_memo *memo = &frame->evaluator->variant->calls;
    xo_frame inner;
    xo_frame_init(&inner, frame->evaluator,
                  &frame->evaluator->sheet->definitions.items[node->index].body);
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        ok = xo_evaluate(&inner.slots[i], node->children[i], frame);
    }
    const xo_value *remembered =
        ok ? xo_memo_find(memo, (xo_tuple){node->index, inner.slots, node->count}, frame->ctx)
           : NULL;
    const xo_word word = remembered
                             ? load(box, remembered)
                             : unbox(ok && run_body(box, node, memo, &inner), node, box, frame);
    xo_frame_clear(&inner);
    return word;
}

BOXING static bool compute_constant(xo_value *out, const xo_node *node, xo_memo *memo,
                                    xo_evaluator *evaluator) {
    xo_frame inner;
    xo_frame_init(&inner, evaluator, &evaluator->sheet->definitions.items[node->index].body);
    const bool ok = run_body(out, node, memo, &inner);
    xo_frame_clear(&inner);
    return ok;
}

static xo_word refuse_unknown(const xo_node *node, xo_value *box, xo_frame *frame) {
    return unbox(
        xo_fail(frame->ctx, XO_INVALID, "%s is an unknown, and has no value", node->name) ||
            xo_cure(frame->ctx, "only prove takes unknowns; --set can give it a value"),
        node, box, frame);
}

static xo_word read_constant(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_evaluator *evaluator = frame->evaluator;
    xo_context *ctx = frame->ctx;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    bool bounded = false; /* whether it may rest on bounds that stand in for a definition */
    for (const xo_variant *v = definition->varies ? evaluator->variant : NULL; v; v = v->outer) {
        if (v->definition == node->index) {
            return load(box, &v->value);
        }
        bounded = bounded || xo_value_doubt(&v->value);
    }
    if (!definition->body.root) {
        return refuse_unknown(node, box, frame);
    }
    /* A constant cannot depend on the unknown of an equation, unless that replaces one. Nor is it
     * part of the state that is being built, so its steps are kept. */
    const bool continuous = ctx->effort.continuous;
    const int folding = ctx->trace ? ctx->trace->folding : 0;
    ctx->effort.continuous = continuous && bounded;
    xo_trace_fold(ctx, -folding);
    xo_memo *memo = definition->varies ? &evaluator->variant->calls : &evaluator->constants;
    const xo_value *remembered = xo_memo_find(memo, (xo_tuple){.head = node->index}, ctx);
    const xo_word word =
        remembered ? load(box, remembered)
                   : unbox(compute_constant(box, node, memo, evaluator), node, box, frame);
    xo_trace_fold(ctx, folding);
    ctx->effort.continuous = continuous;
    return word;
}

static xo_word run_defined(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_definition *definition = &frame->evaluator->sheet->definitions.items[node->index];
    if (definition->is_state) {
        return unbox(make_state(box, definition, node, frame), node, box, frame);
    }
    if (frame->printed && frame->printed[node->index]) {
        xo_number_set_fmpq(xo_value_make_number(box), xo_figure_value(frame->printed[node->index]));
        return unbox(true, node, box, frame);
    }
    if (node->count == 0) {
        return read_constant(node, box, frame);
    }
    return (definition->body.root ? call_function : refuse_unknown)(node, box, frame);
}

/* Built-in functions */

static bool require_items(const xo_value *list, xo_value_kind kind, xo_context *ctx) {
    bool ok = xo_require_kind(list, XO_VALUE_LIST, ctx);
    for (size_t i = 0; ok && i < list->list->values.count; i++) {
        const xo_value_kind found = list->list->values.items[i].kind;
        ok = found == kind || xo_fail(ctx, XO_INVALID, "each item must be %s, but item [%zu] is %s",
                                      xo_value_kind_name(kind), i, xo_value_kind_name(found));
    }
    return ok;
}

static bool evaluate_argument(xo_value *out, xo_parameter_kind kind, const xo_node *node,
                              xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    switch (kind) {
    case XO_TAKES_NUMBER:
        return xo_evaluate_as(out, XO_VALUE_NUMBER, node, frame);
    case XO_TAKES_LIST:
        return xo_evaluate_as(out, XO_VALUE_LIST, node, frame);
    case XO_TAKES_NUMBERS:
        return xo_evaluate(out, node, frame) && require_items(out, XO_VALUE_NUMBER, ctx);
    case XO_TAKES_ANY:
        return xo_evaluate(out, node, frame);
    case XO_TAKES_STATE:
        return xo_evaluate(out, node, frame) && xo_require_state(out, ctx);
    case XO_TAKES_GOAL:
        return xo_evaluate(out, node, frame) &&
               (out->kind == XO_VALUE_LIST ? require_items(out, XO_VALUE_STATE, ctx)
                                           : xo_require_kind(out, XO_VALUE_STATE, ctx));
    default:
        return true;
    }
}

static bool apply(const xo_builtin *builtin, const xo_call *call) {
    if (builtin->apply) {
        return builtin->apply(call);
    }
    xo_number *out = xo_value_make_number(call->result);
    const xo_value *in = call->arguments;
    if (builtin->of_none) {
        return builtin->of_none(out, call->ctx);
    }
    if (builtin->of_one) {
        return builtin->of_one(out, &in[0].number, call->ctx);
    }
    if (builtin->of_two) {
        return builtin->of_two(out, &in[0].number, &in[1].number, call->ctx);
    }
    return builtin->of_three(out, &in[0].number, &in[1].number, &in[2].number, call->ctx);
}

static void add_argument(xo_text *line, const xo_value *argument, const xo_context *ctx) {
    if (argument->kind == XO_VALUE_NUMBER) {
        xo_trace_operand(line, &argument->number, ctx);
    } else if (argument->kind == XO_VALUE_LIST) {
        xo_text_add(line, " [");
        for (size_t i = 0; i < argument->list->values.count; i++) {
            add_argument(line, &argument->list->values.items[i], ctx);
        }
        xo_text_add(line, " ]");
    } else {
        xo_text_add(line, " _");
    }
}

/* The numbers of a list are counted in the order in which they are written. */
static void record_items(xo_value *value, xo_step list, size_t *count, const xo_context *ctx) {
    if (value->kind == XO_VALUE_NUMBER) {
        xo_text line = {0};
        xo_text_format(&line, "item $%d %zu", list, (*count)++);
        xo_trace_number(&value->number, &line, ctx);
    }
    for (size_t i = 0; value->kind == XO_VALUE_LIST && i < value->list->values.count; i++) {
        record_items(&value->list->values.items[i], list, count, ctx);
    }
}

static bool apply_as_one_step(const xo_builtin *builtin, const xo_call *call) {
    xo_context *ctx = call->ctx;
    xo_recording recording = xo_record_begin(ctx, builtin->name, NULL);
    for (size_t i = 0; i < call->node->count; i++) {
        add_argument(&recording.line, &call->arguments[i], ctx);
    }
    const bool ok = apply(builtin, call);
    xo_value *result = call->result;
    if (ok && result->kind == XO_VALUE_LIST) {
        record_items(result, xo_trace_data(&recording.line, ctx), &(size_t){0}, ctx);
    }
    return xo_record_end(&recording, ok, result->kind == XO_VALUE_NUMBER ? &result->number : NULL,
                         ctx);
}

BOXING static bool call_builtin(xo_value *out, const xo_node *node, const fmpz *item,
                                xo_frame *frame) {
    xo_value arguments[XO_MOST_PARAMETERS];
    for (size_t i = 0; i < XO_MOST_PARAMETERS; i++) {
        arguments[i].kind = XO_VALUE_EMPTY;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_node *argument = node->children[i];
        ok = !argument ||
             evaluate_argument(&arguments[i], node->builtin->parameters[i].kind, argument, frame) ||
             xo_at(frame->ctx, argument->span);
    }
    const bool one_step = xo_tracing(frame->ctx) && !node->builtin->records;
    ok = ok && (one_step ? apply_as_one_step : apply)(
                   node->builtin, &(xo_call){out, arguments, node, frame, frame->ctx, item});
    for (size_t i = 0; i < node->count; i++) {
        xo_value_clear(&arguments[i]);
    }
    return ok;
}

static xo_word run_unary(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_builtin *builtin = node->builtin;
    const xo_word word = run(node->children[0], box, frame);
    const xo_word result =
        xo_is_integer(word) && may_skip_step(frame) ? builtin->of_integers(word, 0) : XO_BOXED;
    return result != XO_BOXED
               ? result
               : unbox(rebox(box, word) &&
                           expect(box, XO_VALUE_NUMBER, node->children[0], frame->ctx) &&
                           builtin->of_one(&box->number, &box->number, frame->ctx),
                       node, box, frame);
}

/* A function with a quick way for integers runs as an operator does. */
static xo_word run_builtin(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_builtin *builtin = node->builtin;
    if (builtin->of_integers && builtin->of_one) {
        return run_unary(node, box, frame);
    }
    const xo_node *list = builtin->of_integers && builtin->apply ? node->children[0] : node;
    if (!builtin->of_integers ||
        (list != node && (list->kind != XO_NODE_LIST || list->count < 2))) {
        return unbox(call_builtin(box, node, NULL, frame), node, box, frame);
    }
    xo_word word = run(list->children[0], box, frame);
    for (size_t i = 1; i < list->count && word != XO_FAILED; i++) {
        word = operate(node, &list->children[i - 1], word, builtin->of_integers, box, frame);
    }
    return word;
}

/* Lists */

static bool refuse_index(const xo_number *index, size_t count, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "the index %s is outside this list of %zu item%s",
                   xo_brief(index).text, count, count == 1 ? "" : "s") ||
           (count > 0 && xo_cure(ctx, "the first item is [0] and the last is [%zu]", count - 1));
}

/* A built-in is told which item is read, and may spare itself the rest. */
static bool evaluate_indexed(xo_value *list, const xo_node *node, const fmpz *item,
                             xo_frame *frame) {
    const bool ok = node->kind == XO_NODE_BUILTIN ? call_builtin(list, node, item, frame)
                                                  : xo_evaluate(list, node, frame);
    return ok ? expect(list, XO_VALUE_LIST, node, frame->ctx) : xo_at(frame->ctx, node->span);
}

static xo_word run_index(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value list;
    xo_value index;
    list.kind = index.kind = XO_VALUE_EMPTY;
    const xo_word word = run(node->children[1], &index, frame);
    fmpz_t whole = {xo_is_integer(word) ? word : 0};
    bool ok = rebox(&index, word);
    if (ok && index.kind == XO_VALUE_TEXT) {
        ok = xo_evaluate_as(&list, XO_VALUE_LIST, node->children[0], frame) &&
             xo_dataset_index(box, list.list, index.text, ctx);
    } else if (ok) {
        ok = (xo_is_integer(word) || (xo_require_kind(&index, XO_VALUE_NUMBER, ctx) &&
                                      xo_require_whole(whole, &index.number, "an index", ctx))) &&
             evaluate_indexed(&list, node->children[0], whole, frame) &&
             ((ulong)*whole < list.list->values.count ||
              refuse_index(&index.number, list.list->values.count, ctx));
        if (ok) {
            xo_value_copy(box, &list.list->values.items[*whole]);
        }
    }
    fmpz_clear(whole);
    xo_value_clear(&list);
    xo_value_clear(&index);
    return unbox(ok, node->children[1], box, frame);
}

static bool collect(xo_value *item, void *list, xo_frame *frame) {
    return xo_list_push(list, item, frame->ctx);
}

static xo_word run_list(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_visitor visitor = {collect, xo_value_make_list(box), .most = XO_MOST_ITEMS};
    return unbox(xo_each_item(node, &visitor, frame), node, box, frame);
}

static runner *const RUNNERS[XO_NODE_KINDS] = {
    [XO_NODE_NUMBER] = run_number,
    [XO_NODE_TRUTH] = run_literal,
    [XO_NODE_TEXT] = run_literal,
    [XO_NODE_STOP] = run_literal,
    [XO_NODE_INFINITY] = run_literal,
    [XO_NODE_LOCAL] = run_local,
    [XO_NODE_DEFINED] = run_defined,
    [XO_NODE_BUILTIN] = run_builtin,
    [XO_NODE_NEGATE] = run_negate,
    [XO_NODE_ADD] = run_add,
    [XO_NODE_SUBTRACT] = run_subtract,
    [XO_NODE_MULTIPLY] = run_multiply,
    [XO_NODE_DIVIDE] = run_divide,
    [XO_NODE_POWER] = run_power,
    [XO_NODE_COMPARE] = run_compare,
    [XO_NODE_NOT] = run_not,
    [XO_NODE_AND] = run_connective,
    [XO_NODE_OR] = run_connective,
    [XO_NODE_IF] = run_if,
    [XO_NODE_LIST] = run_list,
    [XO_NODE_INDEX] = run_index,
    [XO_NODE_RANGE] = run_list,
    [XO_NODE_LOOP] = run_list,
};

/* Loops */

static bool refuse_length(slong most, xo_context *ctx) {
    return xo_fail(ctx, XO_LIMIT, "this range is past the limit of %ld values", most);
}

/* How many turns a range or list has taken, with those of the loops inside it. */
typedef struct {
    slong count;  /* of its own turns */
    slong before; /* the turns of the result when it began */
    slong second; /* in its second turn, since the first may work out what the others remember */
    slong latest;
} loop_pace;

/* A loop that has run for a while, and whose turns do not get shorter, is refused as soon as they
 * would pass the limit at their present length. */
static inline bool keep_pace(loop_pace *pace, slong position, slong start, bool ends,
                             xo_context *ctx) {
    const slong length = ctx->turns - start;
    pace->second = position == 1 ? length : pace->second;
    const bool steady = start - pace->before >= TURNS_BEFORE_FORECAST && ends && position > 1 &&
                        length >= pace->second;
    const slong ahead = steady ? FLINT_MIN(length, pace->latest) * (pace->count - position - 1) : 0;
    pace->latest = length;
    return ctx->turns + ahead <= XO_MOST_TURNS ||
           xo_fail(ctx, XO_LIMIT, "%s the limit of %d turns for one result",
                   ahead ? "at their present pace these loops would pass" : "these loops are past",
                   XO_MOST_TURNS) ||
           xo_cure(ctx, "shorten a range, or define what does not change outside the loop");
}

/* The empty value that takes the next item: the slot of the visitor's variable, or else `own`. */
static inline xo_value *next_item(xo_value *own, const xo_visitor *visitor, xo_frame *frame) {
    xo_value *item = visitor->clause ? &frame->slots[visitor->clause->index] : own;
    xo_value_clear(item);
    return item;
}

static inline bool visit(xo_value *item, xo_visitor *visitor, xo_frame *frame) {
    if (visitor->visit(item, visitor->data, frame)) {
        return true;
    }
    if (visitor->clause) {
        xo_failure_within_loop(frame->ctx, visitor->clause->name, item);
    }
    return false;
}

static inline bool take_turn(xo_value *item, slong position, loop_pace *pace, xo_visitor *visitor,
                             xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const slong start = ctx->turns++;
    return (start % TURNS_PER_WATCH != 0 || xo_work(ctx, TURNS_PER_WATCH)) &&
           visit(item, visitor, frame) && keep_pace(pace, position, start, visitor->most > 0, ctx);
}

static bool count_values(xo_range *range, const xo_node *last, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_number strides;
    xo_number_init(&strides);
    bool ok = xo_evaluate_number(&strides, last, frame);
    const xo_word from = word_of_number(&range->first);
    const xo_word to = word_of_number(&strides);
    if (xo_is_integer(from) && xo_is_integer(to) && word_of_number(&range->step) == 1 &&
        may_skip_step(frame)) {
        fmpz_set_si(range->count, to - from + 1);
        return ok;
    }
    xo_number_sub(&strides, &strides, &range->first, ctx);
    ok = ok && xo_number_div(&strides, &strides, &range->step, ctx) &&
         xo_number_floor(&strides, &strides, ctx) &&
         xo_require_whole(range->count, &strides, "the length of a range", ctx);
    fmpz_add_ui(range->count, range->count, 1);
    xo_number_clear(&strides);
    return ok;
}

static bool evaluate_step(xo_number *step, const xo_node *range, xo_frame *frame) {
    xo_number_set_si(step, 1);
    int sign = 0;
    return range->count < 3 || (xo_evaluate_number(step, range->children[2], frame) &&
                                (xo_number_sign(&sign, step, frame->ctx) ||
                                 xo_at(frame->ctx, range->children[2]->span)) &&
                                (sign != 0 || xo_fail_at(frame->ctx, range->children[2]->span,
                                                         "the step cannot be zero")));
}

bool xo_range_read(xo_range *range, const xo_node *node, xo_frame *frame) {
    *range = (xo_range){.endless = node->children[1]->kind == XO_NODE_INFINITY};
    xo_number_init(&range->first);
    xo_number_init(&range->step);
    return xo_evaluate_number(&range->first, node->children[0], frame) &&
           evaluate_step(&range->step, node, frame) &&
           (range->endless || count_values(range, node->children[1], frame));
}

void xo_range_clear(xo_range *range) {
    xo_number_clear(&range->first);
    xo_number_clear(&range->step);
    fmpz_clear(range->count);
}

void xo_range_value(xo_number *out, const xo_range *range, const fmpz_t position,
                    const xo_context *ctx) {
    xo_number_set_fmpz(out, position);
    xo_number_mul(out, out, &range->step, ctx);
    xo_number_add(out, out, &range->first, ctx);
}

bool xo_range_visit(const xo_range *range, const fmpz_t start, slong count, xo_visitor *visitor,
                    xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value next;
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    xo_number_set(xo_value_make_number(&next), &range->first);
    if (!fmpz_is_zero(start) || !may_skip_step(frame)) {
        xo_range_value(&next.number, range, start, ctx);
    }
    const xo_word step = word_of_number(&range->step);
    loop_pace pace = {.count = count, .before = ctx->turns};
    bool ok = true;
    for (slong i = 0; ok && i < count && !visitor->done; i++) {
        xo_value *item = next_item(&own, visitor, frame);
        const xo_word now = word_of_number(&next.number);
        if (xo_is_integer(now) && xo_is_integer(step) && add(now, step) != XO_BOXED) {
            xo_value_make_integer(item, now);
            *fmpq_numref(next.number.fraction) = now + step;
        } else {
            xo_value_copy(item, &next);
            xo_trace_fold(ctx, 1);
            xo_number_add(&next.number, &next.number, &range->step, ctx);
            xo_trace_fold(ctx, -1);
        }
        ok = (i < XO_MOST_LOOP_STEPS || refuse_length(XO_MOST_LOOP_STEPS, ctx)) &&
             take_turn(item, i, &pace, visitor, frame);
    }
    xo_value_clear(&own);
    xo_value_clear(&next);
    return ok;
}

static bool each_in_range(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    const fmpz_t start = {0};
    xo_range range;
    bool ok = xo_range_read(&range, node, frame);
    slong count = XO_MOST_LOOP_STEPS + 1;
    if (!range.endless && fmpz_cmp_si(range.count, count) < 0) {
        count = fmpz_sgn(range.count) > 0 ? fmpz_get_si(range.count) : 0;
    }
    ok = ok &&
         (visitor->most == 0 || count <= visitor->most ||
          refuse_length(visitor->most, frame->ctx)) &&
         xo_range_visit(&range, start, count, visitor, frame);
    xo_range_clear(&range);
    return ok;
}

static bool each_in_list(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    xo_value list = {0};
    xo_value own = {0};
    bool ok = xo_evaluate_as(&list, XO_VALUE_LIST, node, frame);
    loop_pace pace = {.count = ok ? (slong)list.list->values.count : 0,
                      .before = frame->ctx->turns};
    for (slong i = 0; ok && i < pace.count && !visitor->done; i++) {
        xo_value *item = next_item(&own, visitor, frame);
        xo_value_copy(item, &list.list->values.items[i]);
        ok = take_turn(item, i, &pace, visitor, frame);
    }
    xo_value_clear(&own);
    xo_value_clear(&list);
    return ok;
}

static bool visit_value_of(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    xo_value *item = next_item(&own, visitor, frame);
    const bool ok = xo_evaluate(item, node, frame) &&
                    (visit(item, visitor, frame) || xo_at(frame->ctx, node->span));
    xo_value_clear(&own);
    return ok;
}

/* One clause of a loop under way. */
typedef struct {
    const xo_node *loop;
    size_t clause;
    xo_visitor *turn; /* the visitor of the whole loop */
    xo_visitor own;
} clause_walk;

static bool walk_clause(const xo_node *loop, size_t clause, xo_visitor *turn, xo_frame *frame);

static bool go_inward(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    clause_walk *walk = data;
    const bool ok = walk->clause + 1 == walk->loop->count
                        ? walk->turn->visit(NULL, walk->turn->data, frame)
                        : xo_stack_has_room(frame->ctx) &&
                              walk_clause(walk->loop, walk->clause + 1, walk->turn, frame);
    walk->own.done = walk->turn->done;
    return ok;
}

static bool walk_clause(const xo_node *loop, size_t clause, xo_visitor *turn, xo_frame *frame) {
    const xo_node *binder = loop->children[clause];
    clause_walk walk = {loop, clause, turn, {go_inward, &walk, turn->most, binder, false}};
    return xo_each_item(binder->children[0], &walk.own, frame);
}

bool xo_each_turn(const xo_node *loop, xo_visitor *visitor, xo_frame *frame) {
    return walk_clause(loop, 1, visitor, frame);
}

typedef struct {
    const xo_node *body;
    xo_visitor *items;
    xo_visitor own;
} body_walk;

static bool visit_body(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    body_walk *walk = data;
    const bool ok = visit_value_of(walk->body, walk->items, frame);
    walk->own.done = walk->items->done;
    return ok;
}

bool xo_each_item(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    bool ok = true;
    if (node->kind == XO_NODE_LOOP) {
        body_walk walk = {node->children[0], visitor, {visit_body, &walk, .most = visitor->most}};
        ok = xo_each_turn(node, &walk.own, frame);
    } else if (node->kind == XO_NODE_RANGE) {
        ok = each_in_range(node, visitor, frame);
    } else if (node->kind == XO_NODE_LIST) {
        for (size_t i = 0; ok && i < node->count && !visitor->done; i++) {
            ok = visit_value_of(node->children[i], visitor, frame);
        }
    } else {
        ok = each_in_list(node, visitor, frame);
    }
    return ok || xo_at(frame->ctx, node->span);
}
