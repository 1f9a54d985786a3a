#include "lang/machine/machine.h"

#include "exact/guard.h"
#include "lang/machine/batch.h"
#include "lang/machine/dataset.h"
#include "lang/machine/recursion.h"
#include "lang/machine/segments.h"
#include "lang/machine/variate.h"
#include "numeric/functions.h"
#include "numeric/provenance.h"
#include "numeric/rounding.h"
#include "numeric/slopes.h"

#include <assert.h>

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

/* A batch needs this many turns to pay, and each then costs about one part in BATCH_COST of a turn
 * that is run alone. */
enum { LEAST_BATCH = 10, BATCH_COST = 4 };

static runner *const RUNNERS[XO_NODE_KINDS];
static const xo_value *find_defined(xo_value *own, const xo_node *node, xo_frame *frame);

/* Words and boxes */

static inline xo_word load(xo_value *box, const xo_value *value) {
    const xo_word word = xo_word_of(value);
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
    const xo_word word = xo_word_of(box);
    box->kind = word == XO_BOXED ? box->kind : XO_VALUE_EMPTY;
    return word;
}

/* Hands the node over with the values of its first children, which it clears. The box may be one
 * of them. */
BOXING static xo_word run_random(const xo_node *node, xo_value *known, size_t count, xo_value *box,
                                 xo_frame *frame) {
    xo_value result = {0};
    const bool ok = frame->evaluator->sheet->run_random(&result, node, known, count, frame) &&
                    xo_require_no_random_formula(&result, frame->ctx);
    for (size_t i = 0; i < count; i++) {
        xo_value_clear(&known[i]);
    }
    *box = result;
    return unbox(ok, node, box, frame);
}

/* The same for two operands, of which the box holds the left. `children` are those of the node
 * from that one on. */
BOXING static xo_word run_random_pair(const xo_node *node, xo_node **children, size_t count,
                                      const xo_value *right, xo_value *box, xo_frame *frame) {
    xo_node rest = *node;
    rest.children = children;
    rest.count = count;
    xo_value pair[2] = {*box};
    xo_value_copy(&pair[1], right);
    return run_random(&rest, pair, 2, box, frame);
}

/* An operation on words leaves no step, so it may not be one that a certificate records. */
static inline bool may_skip_step(const xo_frame *frame) {
    return xo_trace_detail(frame->ctx) < 2;
}

/* Most operands are variables and literals that hold integers, and these are read with no call. */
static INLINE bool read_leaf(slong *integer, const xo_node *node, const xo_frame *frame) {
    const xo_number *x = node->number;
    if (node->kind == XO_NODE_LOCAL) {
        const xo_value *slot = &frame->slots[node->index];
        if (slot->kind != XO_VALUE_NUMBER) {
            return false;
        }
        x = &slot->number;
    } else if (node->kind != XO_NODE_NUMBER) {
        return false;
    }
    *integer = *fmpq_numref(x->fraction);
    return xo_number_is_word(x);
}

static INLINE xo_word run(const xo_node *node, xo_value *box, xo_frame *frame) {
    slong integer = 0;
    if (read_leaf(&integer, node, frame)) {
        return integer;
    }
    frame->ctx->operations++;
    return xo_stack_has_room(frame->ctx) ? RUNNERS[node->kind](node, box, frame)
                                         : unbox(false, node, box, frame);
}

xo_word xo_run(const xo_node *node, xo_value *box, xo_frame *frame) {
    return run(node, box, frame);
}

bool xo_evaluate(xo_value *out, const xo_node *node, xo_frame *frame) {
    return xo_box(out, run(node, out, frame));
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

/* XO_FALSE or XO_TRUE, XO_BOXED for an event or a truth that has a step, or XO_FAILED. */
static INLINE xo_word run_condition(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run(node, box, frame);
    return word == XO_FALSE || word == XO_TRUE ||
                   (xo_box(box, word) && (xo_is_random(box, XO_RANDOM_EVENT) ||
                                          expect(box, XO_VALUE_TRUTH, node, frame->ctx)))
               ? word
               : XO_FAILED;
}

bool xo_evaluate_truth(bool *out, const xo_node *node, xo_frame *frame) {
    xo_value box;
    box.kind = XO_VALUE_EMPTY;
    const xo_word word = run_condition(node, &box, frame);
    const bool ok =
        word == XO_BOXED ? expect(&box, XO_VALUE_TRUTH, node, frame->ctx) : word != XO_FAILED;
    *out = ok && (word == XO_BOXED ? box.truth : word == XO_TRUE);
    xo_value_clear(&box);
    return ok;
}

xo_word xo_run_exact(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const xo_word word = run(node, box, frame);
    if (word == XO_BOXED && xo_holds_random(box)) {
        return unbox(
            xo_fail(ctx, XO_INVALID, "a state's argument cannot be a random value") ||
                xo_cure(ctx, "write an arrow for each value: pmf(X, k) -> next(k) for k in 1..6"),
            node, box, frame);
    }
    /* A proof of continuity needs only the shape of the chain, so it may pass a ball. */
    const xo_doubt doubt = word != XO_BOXED || ctx->effort.continuous ? 0 : xo_value_doubt(box);
    const bool ok =
        doubt == XO_ROUNDED
            ? xo_imprecise(ctx, doubt, "a state's argument is too long to keep exact")
            : !doubt ||
                  xo_fail_at(ctx, node->span,
                             "a state's argument must be exact, and this one is not a fraction") ||
                  xo_cure(ctx, "round it, or work it out in the body of the state");
    return ok ? word : XO_FAILED;
}

/* The value where it is already kept, to be read before anything else is run, or else in the empty
 * value `own`. NULL on failure. */
static INLINE const xo_value *borrow(xo_value *own, const xo_node *node, xo_frame *frame) {
    if (node->kind == XO_NODE_LOCAL) {
        return &frame->slots[node->index];
    }
    if (node->kind == XO_NODE_DEFINED && xo_stack_has_room(frame->ctx)) {
        frame->ctx->operations++;
        return find_defined(own, node, frame);
    }
    return xo_evaluate(own, node, frame) ? own : NULL;
}

static INLINE bool add_word(xo_accumulator *total, xo_word word, const xo_frame *frame) {
    const bool fits = xo_is_integer(word) && !total->product && may_skip_step(frame) &&
                      *total->integers <= COEFF_MAX &&
                      xo_word_add(*total->integers, word) != XO_BOXED;
    *total->integers += fits ? word : 0;
    return fits;
}

bool xo_set_aside(xo_value *list, const xo_value *item, xo_context *ctx) {
    xo_value copy;
    xo_value_copy(&copy, item);
    return xo_list_push(list->kind == XO_VALUE_LIST ? list->list : xo_value_make_list(list), &copy,
                        ctx);
}

BOXING static bool accumulate_boxed(xo_accumulator *total, xo_word known, const xo_node *node,
                                    xo_value *random_terms, xo_frame *frame) {
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    xo_box(&own, known);
    const xo_value *term = known == XO_BOXED ? borrow(&own, node, frame) : &own;
    const bool aside = term && term->kind == XO_VALUE_RANDOM && random_terms;
    const bool ok = aside ? xo_set_aside(random_terms, term, frame->ctx)
                          : term && expect(term, XO_VALUE_NUMBER, node, frame->ctx);
    if (ok && !aside && !add_word(total, xo_word_of(term), frame)) {
        xo_accumulator_push(total, &term->number, frame->ctx);
    }
    xo_value_clear(&own);
    return ok;
}

bool xo_accumulate(xo_accumulator *total, xo_value *random_terms, const xo_visitor *visitor,
                   xo_frame *frame) {
    const xo_word known = visitor->ahead ? *visitor->ahead : XO_BOXED;
    return add_word(total, known, frame) ||
           accumulate_boxed(total, known, visitor->body, random_terms, frame);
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

/* Leaves the left operand in the box, and gives the right as `borrow` does. */
static const xo_value *box_both(xo_value *box, xo_value *own, operands words,
                                const xo_node *right_node, xo_frame *frame) {
    if (words.right == PENDING) {
        return xo_box(box, words.left) ? borrow(own, right_node, frame) : NULL;
    }
    const bool ok = xo_box(box, words.right);
    *own = *box;
    xo_value_make_integer(box, words.left);
    return ok ? own : NULL;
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
BOXING static xo_word operate_boxed(const xo_node *node, xo_node **pair, operands words,
                                    xo_value *box, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    const bool left_ok = xo_is_integer(words.left) ||
                         (xo_box(box, words.left) && (box->kind == XO_VALUE_RANDOM ||
                                                      expect(box, XO_VALUE_NUMBER, pair[0], ctx)));
    const xo_value *right = left_ok ? box_both(box, &own, words, pair[1], frame) : NULL;
    if (right && (box->kind == XO_VALUE_RANDOM || right->kind == XO_VALUE_RANDOM)) {
        const xo_word word = run_random_pair(node, pair, 2, right, box, frame);
        xo_value_clear(&own);
        return word;
    }
    const bool ok = right && expect(right, XO_VALUE_NUMBER, pair[1], ctx) &&
                    apply_operator(&box->number, node, &right->number, ctx);
    xo_value_clear(&own);
    return unbox(ok, node, box, frame);
}

/* The node's operation on the word of pair[0] and the value of pair[1]. */
static INLINE xo_word operate(const xo_node *node, xo_node **pair, xo_word left,
                              xo_word (*of_integers)(slong, slong), xo_value *box,
                              xo_frame *frame) {
    const xo_word right = xo_is_integer(left) ? run(pair[1], box, frame) : PENDING;
    const xo_word result =
        xo_is_integer(right) && may_skip_step(frame) ? of_integers(left, right) : XO_BOXED;
    return result != XO_BOXED ? result
                              : operate_boxed(node, pair, (operands){left, right}, box, frame);
}

static INLINE bool read_leaves(slong *a, slong *b, const xo_node *pair, const xo_frame *frame) {
    return read_leaf(a, pair->children[0], frame) && read_leaf(b, pair->children[1], frame) &&
           !frame->ctx->trace;
}

/* Two leaves need no call, and so no stack frame: the runner leaves that to `name##_any`. */
#define OPERATOR(name)                                                                             \
    BOXING static xo_word name##_any(const xo_node *node, xo_value *box, xo_frame *frame) {        \
        const xo_word left = run(node->children[0], box, frame);                                   \
        return operate(node, node->children, left, xo_word_##name, box, frame);                    \
    }                                                                                              \
    static xo_word run_##name(const xo_node *node, xo_value *box, xo_frame *frame) {               \
        slong a = 0;                                                                               \
        slong b = 0;                                                                               \
        const xo_word word = read_leaves(&a, &b, node, frame) ? xo_word_##name(a, b) : XO_BOXED;   \
        return word != XO_BOXED ? word : name##_any(node, box, frame);                             \
    }

OPERATOR(add)
OPERATOR(subtract)
OPERATOR(multiply)
OPERATOR(divide)
OPERATOR(power)

static xo_word run_negate(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run(node->children[0], box, frame);
    if (xo_is_integer(word)) {
        return -word;
    }
    if (word == XO_BOXED && box->kind == XO_VALUE_RANDOM) {
        return run_random(node, box, 1, box, frame);
    }
    if (!xo_box(box, word) || !expect(box, XO_VALUE_NUMBER, node->children[0], frame->ctx)) {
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
        xo_value own = {0};
        const xo_value *right = box_both(box, &own, words, node->children[child], frame);
        if (right && (xo_holds_random(box) || xo_holds_random(right))) {
            const xo_word word = run_random_pair(node, &node->children[child - 1],
                                                 node->count - child + 1, right, box, frame);
            xo_value_clear(&own);
            return word;
        }
        ok = right && xo_values_relate(&truth, box, node->children[child]->relation, right, ctx);
        step = ok ? xo_trace_logic(truth, "and", step, xo_latest_truth(ctx), ctx) : 0;
        xo_value_clear(box);
        if (ok && child + 1 < node->count) {
            xo_value_copy(box, right);
        }
        xo_value_clear(&own);
    }
    xo_value_clear(box);
    xo_value_make_truth(box, truth);
    box->truth_step = step;
    return unbox(ok, node, box, frame);
}

BOXING static xo_word compare_any(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_word left = run(node->children[0], box, frame);
    for (size_t child = 1; child < node->count; child++) {
        const xo_node *next = node->children[child];
        const xo_word right = xo_is_integer(left) ? run(next, box, frame) : PENDING;
        if (!xo_is_integer(right) || !may_skip_step(frame)) {
            return compare_boxed(node, child, (operands){left, right}, box, frame);
        }
        if (xo_word_relate(left, next->relation, right) == XO_FALSE) {
            return XO_FALSE;
        }
        left = right;
    }
    return XO_TRUE;
}

static xo_word run_compare(const xo_node *node, xo_value *box, xo_frame *frame) {
    slong a = 0;
    slong b = 0;
    return node->count == 2 && read_leaves(&a, &b, node, frame)
               ? xo_word_relate(a, node->children[1]->relation, b)
               : compare_any(node, box, frame);
}

static xo_word run_not(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run_condition(node->children[0], box, frame);
    if (word == XO_BOXED && box->kind == XO_VALUE_RANDOM) {
        return run_random(node, box, 1, box, frame);
    }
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
    if (box->kind == XO_VALUE_RANDOM) {
        return run_random(node, box, 1, box, frame);
    }
    if (box->truth != is_and) {
        return left;
    }
    const xo_step step = box->truth_step;
    box->kind = XO_VALUE_EMPTY;
    if (!xo_box(box, run_condition(node->children[1], box, frame))) {
        return XO_FAILED;
    }
    if (box->kind == XO_VALUE_TRUTH) {
        box->truth_step =
            xo_trace_logic(box->truth, is_and ? "and" : "or", step, box->truth_step, frame->ctx);
    }
    return unbox(true, node, box, frame);
}

static xo_word run_if(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_word word = run_condition(node->children[0], box, frame);
    if (word == XO_FAILED) {
        return word;
    }
    if (word == XO_BOXED && box->kind == XO_VALUE_RANDOM) {
        return run_random(node, box, 1, box, frame);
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
        ok = xo_box(&argument, xo_run_exact(node->children[i], &argument, frame)) &&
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

static bool run_body(xo_value *out, const xo_tuple *call, xo_memo *memo, xo_frame *inner) {
    xo_evaluator *evaluator = inner->evaluator;
    xo_context *ctx = inner->ctx;
    const xo_definition *definition = &evaluator->sheet->definitions.items[call->head];
    const bool constant = definition->parameter_count == 0;
    xo_under_way *under_way = &evaluator->under_way[call->head];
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
    const bool random = ok && xo_holds_random(out);
    if (random && constant) {
        xo_name_draws(out, call->head);
    }
    if (!ok) {
        xo_failure_within_call(ctx, definition, inner->slots);
    } else if (constant || random || ctx->operations - before >= WORTH_REMEMBERING ||
               (out->kind == XO_VALUE_NUMBER &&
                xo_number_bits(&out->number) > WORTH_KEEPING_BITS)) {
        xo_memo_store(memo, call, out,
                      constant ? FLINT_MAX(ctx->operations - before, ctx->recalled) : 0, ctx);
        ok = count_remembered(under_way, definition, ctx);
    }
    xo_method_set_add(&ctx->methods.used, outer_methods);
    return ok;
}

/* Small integers are looked up by their codes, and get values only if the body must be run. */
BOXING static const xo_value *call_function(xo_value *own, const xo_node *node, xo_frame *frame) {
    xo_memo *memo = &frame->evaluator->variant->calls;
    xo_frame inner;
    xo_frame_init(&inner, frame->evaluator,
                  &frame->evaluator->sheet->definitions.items[node->index].body);
    uint32_t codes[XO_INLINE_SLOTS];
    size_t coded = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_word word = run(node->children[i], &inner.slots[i], frame);
        if (coded == i && i < XO_INLINE_SLOTS && xo_small_code(word) < XO_LARGE_CODE) {
            codes[coded++] = xo_small_code(word);
        } else {
            ok = xo_box(&inner.slots[i], word);
        }
    }
    const xo_tuple call = {node->index, inner.slots, node->count,
                           coded == node->count ? codes : NULL};
    const xo_value *value = call.codes ? xo_memo_find(memo, &call, frame->ctx) : NULL;
    if (value && !xo_holds_random(value)) {
        xo_frame_end(&inner);
        return value;
    }
    for (size_t i = 0; i < coded; i++) {
        xo_value_make_integer(&inner.slots[i], xo_small_integer(codes[i]));
    }
    value = ok && !call.codes ? xo_memo_find(memo, &call, frame->ctx) : value;
    if (value && xo_holds_random(value)) {
        xo_renew_draws(own, value, inner.slots, node->count);
        value = own;
    } else if (ok && !value && frame->ctx->tracker &&
               xo_is_followed_recursion(node->index, &inner)) {
        value = xo_follow_recursion(own, node->index, &inner, xo_evaluate_number) ? own : NULL;
    } else if (ok && !value &&
               (XO_NESTED_CALLS ? xo_call_in_segments(own, &call, memo, &inner, run_body)
                                : run_body(own, &call, memo, &inner))) {
        value = own;
    }
    xo_frame_clear(&inner);
    return value;
}

/* A constant that does not vary outlasts the row that first needs it, so where rows are set apart
 * it may not rest on the chains of that row. */
BOXING static bool compute_constant(xo_value *out, const xo_node *node, xo_memo *memo,
                                    xo_evaluator *evaluator) {
    const bool lasts = memo == &evaluator->constants;
    const xo_chain_use use = evaluator->use;
    if (lasts && evaluator->apart) {
        xo_variant_begin(evaluator);
    }
    xo_frame inner;
    xo_frame_init(&inner, evaluator, &evaluator->sheet->definitions.items[node->index].body);
    const bool ok = run_body(out, &(xo_tuple){.head = node->index}, memo, &inner);
    xo_frame_clear(&inner);
    if (ok && lasts && out->kind == XO_VALUE_NUMBER) {
        xo_trace_name(&out->number, evaluator->sheet->definitions.items[node->index].name,
                      evaluator->ctx);
    }
    if (lasts && evaluator->apart) {
        xo_variant_end(evaluator);
    }
    evaluator->use = lasts ? use : evaluator->use;
    return ok;
}

static const xo_value *read_unknown(xo_value *own, const xo_node *node, xo_frame *frame) {
    xo_evaluator *evaluator = frame->evaluator;
    const xo_tracker *tracker = frame->ctx->tracker;
    evaluator->met_unknown = true;
    const bool ok = tracker && tracker->formal && evaluator->unknown
                        ? evaluator->unknown(xo_value_make_number(own), node, frame)
                        : xo_fail(frame->ctx, XO_INVALID, "%s is an unknown, and has no value here",
                                  node->name) ||
                              xo_cure(frame->ctx, "show and table give formulas in it, and prove "
                                                  "checks them; --set gives it a value");
    return ok ? own : NULL;
}

static const xo_value *read_constant(xo_value *own, const xo_node *node, xo_frame *frame) {
    xo_evaluator *evaluator = frame->evaluator;
    xo_context *ctx = frame->ctx;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    const bool varies = definition->varies;
    const xo_value *value = xo_stand_in(evaluator, node->index);
    if (value || !definition->body.root) {
        return value ? value : read_unknown(own, node, frame);
    }
    /* A constant cannot depend on the unknown of an equation, unless that replaces one. Nor is it
     * part of the state that is being built, so its steps are kept. */
    const bool continuous = ctx->effort.continuous;
    bool bounded = continuous && definition->uncertain && evaluator->box;
    for (const xo_variant *v = continuous && varies ? evaluator->variant : NULL; v; v = v->outer) {
        bounded = bounded || xo_value_doubt(&v->value);
    }
    const int folding = ctx->trace ? ctx->trace->folding : 0;
    ctx->effort.continuous = bounded;
    xo_trace_fold(ctx, -folding);
    xo_memo *memo = varies ? &evaluator->variant->calls : &evaluator->constants;
    value = xo_memo_find(memo, &(xo_tuple){.head = node->index}, ctx);
    xo_tracker *tracker = ctx->tracker;
    ctx->tracker = varies ? tracker : NULL;
    if (!value && compute_constant(own, node, memo, evaluator)) {
        value = own;
    }
    ctx->tracker = tracker;
    xo_trace_fold(ctx, folding);
    ctx->effort.continuous = continuous;
    return value;
}

/* Gives the value as `borrow` does. */
static const xo_value *find_defined(xo_value *own, const xo_node *node, xo_frame *frame) {
    const xo_definition *definition = &frame->evaluator->sheet->definitions.items[node->index];
    const xo_value *value = own;
    if (definition->is_state) {
        value = make_state(own, definition, node, frame) ? own : NULL;
    } else if (frame->printed && frame->printed[node->index]) {
        xo_number_set_fmpq(xo_value_make_number(own), xo_figure_value(frame->printed[node->index]));
    } else if (node->count == 0) {
        value = read_constant(own, node, frame);
    } else {
        value = (definition->body.root ? call_function : read_unknown)(own, node, frame);
    }
    if (!value) {
        xo_failure_locate(frame->ctx, node->span);
    }
    return value;
}

static xo_word run_defined(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_value *value = find_defined(box, node, frame);
    return value && value != box ? load(box, value) : unbox(value, node, box, frame);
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

static bool is_written_list(const xo_node *node) {
    return node->kind == XO_NODE_LOOP || node->kind == XO_NODE_RANGE || node->kind == XO_NODE_LIST;
}

static bool check_argument(const xo_value *value, xo_parameter_kind kind, xo_context *ctx) {
    switch (kind) {
    case XO_TAKES_NUMBER:
        return xo_require_kind(value, XO_VALUE_NUMBER, ctx);
    case XO_TAKES_LIST:
    case XO_TAKES_ITEMS:
        return xo_require_kind(value, XO_VALUE_LIST, ctx);
    case XO_TAKES_NUMBERS:
        return require_items(value, XO_VALUE_NUMBER, ctx);
    case XO_TAKES_STATE:
        return xo_require_state(value, ctx);
    case XO_TAKES_GOAL:
        return value->kind == XO_VALUE_LIST ? require_items(value, XO_VALUE_STATE, ctx)
                                            : xo_require_kind(value, XO_VALUE_STATE, ctx);
    default:
        return true;
    }
}

static bool evaluate_argument(xo_value *out, xo_parameter_kind kind, const xo_node *node,
                              xo_frame *frame) {
    const bool evaluated = kind == XO_TAKES_ITEMS ? !is_written_list(node) : kind <= XO_TAKES_ANY;
    return !evaluated || (xo_evaluate(out, node, frame) &&
                          (xo_is_drawn(out, kind) || check_argument(out, kind, frame->ctx)));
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
    assert(builtin->of_three);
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

/* Whether any number in the value is inexact, and not marked as varied. */
static bool lacks_mark(const xo_value *value) {
    bool lacks =
        value->kind == XO_VALUE_NUMBER && value->number.doubt && !(value->number.doubt & XO_VARIED);
    for (size_t i = 0; value->kind == XO_VALUE_LIST && !lacks && i < value->list->values.count;
         i++) {
        lacks = lacks_mark(&value->list->values.items[i]);
    }
    return lacks;
}

/* A list may be shared, so its items are marked in a copy. */
static bool mark_varied(xo_value *value, xo_context *ctx) {
    if (!lacks_mark(value)) {
        return true;
    }
    if (value->kind == XO_VALUE_NUMBER) {
        value->number.doubt |= XO_VARIED;
        return true;
    }
    xo_value copy = {0};
    xo_list *list = xo_value_make_list(&copy);
    bool ok = true;
    for (size_t i = 0; ok && i < value->list->values.count; i++) {
        xo_value item = {0};
        xo_value_copy(&item, &value->list->values.items[i]);
        ok = mark_varied(&item, ctx) && xo_list_push(list, &item, ctx);
        xo_value_clear(&item);
    }
    xo_value_clear(value);
    *value = copy;
    return ok;
}

/* A monotone function has its extremes at corners of the box of its arguments. */
static bool apply_at_corners(const xo_builtin *builtin, const xo_call *call) {
    xo_context *ctx = call->ctx;
    const size_t count = call->node->count;
    size_t corners = 1;
    for (size_t i = 0; i < count; i++) {
        corners <<= xo_tracks(xo_value_doubt(&call->arguments[i]), ctx);
    }
    xo_number *values = xo_numbers_new(corners);
    xo_value arguments[XO_MOST_PARAMETERS] = {0};
    xo_call plain = *call;
    plain.arguments = arguments;
    bool ok = true;
    for (size_t corner = 0; ok && corner < corners; corner++) {
        for (size_t i = 0, ends = corner; ok && i < count; i++) {
            const xo_number *x = xo_call_number(call, i);
            xo_value_clear(&arguments[i]);
            ok = !x || xo_slopes_end_of(xo_value_make_number(&arguments[i]), x, ends & 1, ctx);
            ends >>= x && xo_tracks(x->doubt, ctx);
        }
        ok = ok && (apply(builtin, &plain) ||
                    (ctx->failure.status == XO_INVALID &&
                     xo_imprecise(ctx, XO_VARIED, "%s may have no value here", builtin->name)));
        xo_number_set(&values[corner], ok ? &call->result->number : &XO_NUMBER_ZERO);
        xo_value_clear(call->result);
    }
    ok = ok && xo_slopes_among(xo_value_make_number(call->result), values, corners, ctx);
    for (size_t i = 0; i < count; i++) {
        xo_value_clear(&arguments[i]);
    }
    xo_numbers_free(values, corners);
    return ok;
}

/* A function that records its steps is made of operations that a tracker follows, or knows of
 * trackers itself. An inexact result with no term may vary, whatever its engine has said. */
static bool apply_tracked(const xo_builtin *builtin, const xo_call *call) {
    xo_context *ctx = call->ctx;
    xo_doubt doubt = 0;
    bool plain = true;
    for (size_t i = 0; i < call->node->count; i++) {
        doubt |= xo_value_doubt(&call->arguments[i]);
        plain = plain && builtin->parameters[i].kind != XO_TAKES_STATE &&
                builtin->parameters[i].kind != XO_TAKES_EQUATION;
    }
    bool done = false;
    bool ok = true;
    if (builtin->tracked && xo_tracks(doubt, ctx)) {
        const xo_value *in = call->arguments;
        const xo_tracked_chance chance = {builtin->tracked->family, builtin->tracked->side,
                                          &in[0].number, builtin->of_three ? &in[1].number : NULL,
                                          &in[call->node->count - 1].number};
        ok = xo_track_chance(&done, xo_value_make_number(call->result), chance, ctx);
    }
    if (builtin->monotone && xo_slopes_follow(doubt, ctx) && !ctx->effort.continuous) {
        return apply_at_corners(builtin, call);
    }
    const xo_parameter_kind first = builtin->parameters[0].kind;
    const bool runs_code =
        first == XO_TAKES_LOOP || first == XO_TAKES_ITEMS || first == XO_TAKES_EXPRESSION;
    const bool wary = xo_tracker_be_wary(builtin->apply && !runs_code, ctx);
    ok = ok && (done || ((builtin->records || xo_require_plain(doubt, builtin->name, ctx)) &&
                         apply(builtin, call)));
    xo_tracker_be_wary(wary, ctx);
    const bool rearranges = first == XO_TAKES_ANY || first == XO_TAKES_LIST;
    ok =
        ok && ((plain && (rearranges || !xo_tracks(doubt, ctx))) || mark_varied(call->result, ctx));
    return ok && xo_require_no_random_formula(call->result, ctx);
}

BOXING static bool call_builtin(xo_value *out, const xo_node *node, const fmpz *item,
                                xo_frame *frame) {
    xo_value arguments[XO_MOST_PARAMETERS];
    for (size_t i = 0; i < XO_MOST_PARAMETERS; i++) {
        arguments[i].kind = XO_VALUE_EMPTY;
    }
    bool ok = true;
    bool drawn = false;
    for (size_t i = 0; ok && i < node->count; i++) {
        const xo_node *argument = node->children[i];
        const xo_parameter_kind kind = node->builtin->parameters[i].kind;
        ok = !argument || evaluate_argument(&arguments[i], kind, argument, frame) ||
             xo_at(frame->ctx, argument->span);
        drawn = drawn || xo_is_drawn(&arguments[i], kind);
    }
    if (ok && drawn) {
        return xo_box(out, run_random(node, arguments, node->count, out, frame));
    }
    const bool one_step = xo_tracing(frame->ctx) && !node->builtin->records;
    ok = ok && (one_step              ? apply_as_one_step
                : frame->ctx->tracker ? apply_tracked
                                      : apply)(
                   node->builtin, &(xo_call){out, arguments, node, frame, frame->ctx, item});
    for (size_t i = 0; i < node->count; i++) {
        xo_value_clear(&arguments[i]);
    }
    if (ok && frame->ctx->provenance && out->kind == XO_VALUE_NUMBER) {
        xo_provenance_adopt(&out->number, frame->ctx);
    }
    return ok;
}

BOXING static xo_word run_unary(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_builtin *builtin = node->builtin;
    const xo_word word = run(node->children[0], box, frame);
    if (word == XO_BOXED && box->kind == XO_VALUE_RANDOM) {
        return run_random(node, box, 1, box, frame);
    }
    const xo_word result =
        xo_is_integer(word) && may_skip_step(frame) ? builtin->of_integers(word, 0) : XO_BOXED;
    return result != XO_BOXED
               ? result
               : unbox(xo_box(box, word) &&
                           expect(box, XO_VALUE_NUMBER, node->children[0], frame->ctx) &&
                           builtin->of_one(&box->number, &box->number, frame->ctx),
                       node, box, frame);
}

/* The operands are the children of `list`. */
BOXING static xo_word run_fold(const xo_node *node, const xo_node *list, xo_value *box,
                               xo_frame *frame) {
    xo_word word = run(list->children[0], box, frame);
    for (size_t i = 1; i < list->count && word != XO_FAILED; i++) {
        word = operate(node, &list->children[i - 1], word, node->builtin->of_integers, box, frame);
    }
    return word;
}

BOXING static xo_word run_general(const xo_node *node, xo_value *box, xo_frame *frame) {
    return unbox(call_builtin(box, node, NULL, frame), node, box, frame);
}

/* A function with a quick way for integers runs as an operator does. */
static xo_word run_builtin(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_builtin *builtin = node->builtin;
    if (!builtin->of_integers || builtin->of_one) {
        return (builtin->of_integers ? run_unary : run_general)(node, box, frame);
    }
    const xo_node *list = xo_word_operands(node);
    if (!list) {
        return run_general(node, box, frame);
    }
    slong a = 0;
    slong b = 0;
    const xo_word word = list->count == 2 && read_leaves(&a, &b, list, frame)
                             ? builtin->of_integers(a, b)
                             : XO_BOXED;
    return word != XO_BOXED ? word : run_fold(node, list, box, frame);
}

/* Lists */

static bool refuse_index(const xo_number *index, size_t count, xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "the index %s is outside this list of %zu item%s",
                   xo_brief(index).text, count, count == 1 ? "" : "s") ||
           (count > 0 && xo_cure(ctx, "the first item is [0] and the last is [%zu]", count - 1));
}

/* A built-in is told which item is read, and may spare itself the rest. */
static const xo_value *borrow_indexed(xo_value *own, const xo_node *node, const fmpz *item,
                                      xo_frame *frame) {
    const xo_value *list = node->kind != XO_NODE_BUILTIN          ? borrow(own, node, frame)
                           : call_builtin(own, node, item, frame) ? own
                                                                  : NULL;
    const bool ok =
        list ? list->kind == XO_VALUE_RANDOM || expect(list, XO_VALUE_LIST, node, frame->ctx)
             : xo_at(frame->ctx, node->span);
    return ok ? list : NULL;
}

/* Either value may be empty, to be run there. */
BOXING static xo_word index_random(const xo_node *node, const xo_value *list, const xo_value *index,
                                   xo_value *box, xo_frame *frame) {
    xo_value_copy(box, list);
    return run_random_pair(node, node->children, 2, index, box, frame);
}

bool xo_list_position(size_t *position, const xo_list *list, const xo_value *index,
                      xo_context *ctx) {
    fmpz_t whole = {0};
    const bool ok = xo_require_kind(index, XO_VALUE_NUMBER, ctx) &&
                    xo_require_whole(whole, &index->number, "an index", ctx) &&
                    ((ulong)*whole < list->values.count ||
                     refuse_index(&index->number, list->values.count, ctx));
    *position = (size_t)*whole;
    fmpz_clear(whole);
    return ok;
}

typedef struct {
    const xo_list *from;
    xo_list *to;
} slice;

static bool pick(xo_value *index, void *data, xo_frame *frame) {
    const slice *job = data;
    size_t position = 0;
    if (!xo_list_position(&position, job->from, index, frame->ctx)) {
        return false;
    }
    xo_value item;
    xo_value_copy(&item, &job->from->values.items[position]);
    return xo_list_push(job->to, &item, frame->ctx);
}

/* The index is a range or another list of positions. */
BOXING static xo_word run_slice(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_value list = {0};
    const bool found = xo_evaluate(&list, node->children[0], frame);
    if (found && list.kind == XO_VALUE_RANDOM) {
        return run_random(node, &list, 1, box, frame);
    }
    const bool ok =
        found && expect(&list, XO_VALUE_LIST, node->children[0], frame->ctx) &&
        xo_each_item(
            node->children[1],
            &(xo_visitor){.visit = pick, .data = &(slice){list.list, xo_value_make_list(box)}},
            frame);
    xo_value_clear(&list);
    return unbox(ok, node->children[1], box, frame);
}

static xo_word run_index(const xo_node *node, xo_value *box, xo_frame *frame) {
    if (node->children[1]->kind == XO_NODE_RANGE) {
        return run_slice(node, box, frame);
    }
    xo_context *ctx = frame->ctx;
    xo_value list;
    xo_value index;
    list.kind = index.kind = XO_VALUE_EMPTY;
    const xo_word word = run(node->children[1], &index, frame);
    fmpz_t whole = {xo_is_integer(word) ? word : 0};
    bool ok = xo_box(&index, word);
    if (ok && index.kind == XO_VALUE_LIST) {
        xo_value_clear(&index);
        return run_slice(node, box, frame);
    }
    if (ok && index.kind == XO_VALUE_RANDOM) {
        ok = xo_box(box, index_random(node, &list, &index, box, frame));
    } else if (ok && index.kind == XO_VALUE_TEXT) {
        ok = xo_evaluate_as(&list, XO_VALUE_LIST, node->children[0], frame) &&
             xo_dataset_index(box, list.list, index.text, ctx);
    } else if (ok) {
        ok = xo_is_integer(word) || (xo_require_kind(&index, XO_VALUE_NUMBER, ctx) &&
                                     xo_require_whole(whole, &index.number, "an index", ctx));
        const xo_value *from = ok ? borrow_indexed(&list, node->children[0], whole, frame) : NULL;
        if (from && from->kind == XO_VALUE_RANDOM) {
            ok = xo_box(box, index_random(node, from, &index, box, frame));
        } else if (from && (ulong)*whole < from->list->values.count) {
            xo_value_copy(box, &from->list->values.items[*whole]);
        } else {
            ok = from && refuse_index(&index.number, from->list->values.count, ctx);
        }
    }
    fmpz_clear(whole);
    xo_value_clear(&list);
    xo_value_clear(&index);
    return unbox(ok, node->children[1], box, frame);
}

typedef struct {
    xo_value wanted;
    xo_step step;
    xo_visitor visitor;
} lookup;

static bool compare_item(xo_value *item, void *data, xo_frame *frame) {
    lookup *job = data;
    xo_context *ctx = frame->ctx;
    const bool ok = xo_values_relate(&job->visitor.done, &job->wanted, XO_EQUAL, item, ctx);
    job->step =
        ok ? xo_trace_logic(job->visitor.done, "or", job->step, xo_latest_truth(ctx), ctx) : 0;
    return ok;
}

/* x is in a range if (x - first) / step is whole, and from 0 to below the count. */
static bool find_in_range(lookup *job, const xo_node *node, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_range range;
    xo_number *x = xo_numbers_new(2);
    bool ok =
        xo_range_read(&range, node, frame) && xo_require_kind(&job->wanted, XO_VALUE_NUMBER, ctx);
    if (ok) {
        xo_number_sub(x, &job->wanted.number, &range.first, ctx);
        ok = xo_number_div(x, x, &range.step, ctx) && xo_number_floor(x + 1, x, ctx);
    }
    const fmpz *position = fmpq_numref(x[1].fraction);
    ok = ok &&
         (xo_number_is_exact(x + 1) ||
          xo_imprecise(ctx, x[1].doubt, "the place of this number in the range is not settled"));
    if (ok && fmpz_sgn(position) >= 0 && (range.endless || fmpz_cmp(position, range.count) < 0)) {
        ok = xo_number_relate(&job->visitor.done, x, XO_EQUAL, x + 1, ctx);
        job->step = ok ? xo_latest_truth(ctx) : 0;
        bool between = false;
        if (ok && !job->visitor.done && node->count == 2 && !node->bracketed) {
            between = range.endless;
            ok = between || (xo_evaluate_number(x, node->children[1], frame) &&
                             xo_number_relate(&between, &job->wanted.number, XO_AT_MOST, x, ctx));
        }
        ok = ok && (!between ||
                    xo_fail(ctx, XO_INVALID,
                            "%s lies between two values of this range, so it may or may not be "
                            "meant to be in it",
                            xo_brief(&job->wanted.number).text) ||
                    xo_cure(ctx, "write a <= x <= b for all between, or [a..b] for the list"));
    }
    xo_numbers_free(x, 2);
    xo_range_clear(&range);
    return ok;
}

static xo_word run_member(const xo_node *node, xo_value *box, xo_frame *frame) {
    const xo_node *list = node->children[1];
    xo_value drawn = {0};
    lookup job = {.visitor = {.visit = compare_item, .data = &job, .drawn = &drawn}};
    const bool ok = xo_evaluate(&job.wanted, node->children[0], frame) &&
                    (xo_holds_random(&job.wanted) ||
                     (list->kind == XO_NODE_RANGE ? find_in_range(&job, list, frame)
                                                  : xo_each_item(list, &job.visitor, frame)));
    if (ok && (xo_holds_random(&job.wanted) || drawn.kind != XO_VALUE_EMPTY)) {
        return run_random(node, (xo_value[]){job.wanted, drawn}, 2, box, frame);
    }
    xo_value_clear(&job.wanted);
    xo_value_make_truth(box, job.visitor.done);
    box->truth_step = job.step;
    return unbox(ok, node, box, frame);
}

static bool collect(xo_value *item, void *list, xo_frame *frame) {
    return xo_list_push(list, item, frame->ctx);
}

static xo_word run_list(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_visitor visitor = {collect, xo_value_make_list(box), .most = XO_MOST_ITEMS};
    return unbox(xo_each_item(node, &visitor, frame), node, box, frame);
}

static bool each_of_loop(const xo_node *loop, xo_value *drawn, xo_visitor *visitor,
                         xo_frame *frame);

/* A loop with no [ ] is a random value if its first clause gives one. */
static xo_word run_loop(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_value drawn = {0};
    xo_visitor visitor = {collect, xo_value_make_list(box), .most = XO_MOST_ITEMS};
    const bool ok = each_of_loop(node, node->bracketed ? NULL : &drawn, &visitor, frame);
    if (drawn.kind == XO_VALUE_EMPTY) {
        return unbox(ok, node, box, frame);
    }
    xo_value_clear(box);
    return run_random(node, &drawn, 1, box, frame);
}

/* The test is run later, for each state, so the goal keeps the locals that it reads. */
static xo_word run_goal(const xo_node *node, xo_value *box, xo_frame *frame) {
    xo_list *locals = xo_value_make_list(box);
    *box =
        (xo_value){XO_VALUE_STATE,
                   .state = {&frame->evaluator->sheet->definitions.items[node->children[0]->index],
                             locals, .goal = node}};
    bool ok = true;
    for (uint32_t i = 0; ok && i < frame->slot_count; i++) {
        xo_value local = {.kind = XO_VALUE_TRUTH};
        if (frame->slots[i].kind != XO_VALUE_EMPTY && xo_uses_variable(node, i)) {
            xo_value_copy(&local, &frame->slots[i]);
        }
        ok = xo_list_push(locals, &local, frame->ctx);
    }
    return unbox(ok, node, box, frame);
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
    [XO_NODE_MEMBER] = run_member,
    [XO_NODE_RANGE] = run_list,
    [XO_NODE_LOOP] = run_loop,
    [XO_NODE_GOAL] = run_goal,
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
static bool keep_pace(loop_pace *pace, slong position, slong start, bool ends, xo_context *ctx) {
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

static bool match(const xo_node *pattern, const xo_value *item, xo_frame *frame) {
    if (!pattern->bracketed) {
        if (strcmp(pattern->name, "_") != 0) {
            xo_value_clear(&frame->slots[pattern->index]);
            xo_value_copy(&frame->slots[pattern->index], item);
        }
        return true;
    }
    const bool list = item->kind == XO_VALUE_LIST;
    if (!list || item->list->values.count != pattern->count) {
        xo_text found = {0};
        xo_text_add(&found, xo_value_kind_name(item->kind));
        if (list) {
            xo_text_format(&found, " of %zu", item->list->values.count);
        }
        xo_failure_set(frame->ctx, XO_INVALID, 0, "%s takes a list of %zu, but this item is %s",
                       pattern->name, pattern->count, found.bytes);
        xo_text_clear(&found);
        return xo_at(frame->ctx, pattern->span) ||
               xo_cure(frame->ctx, "write one name for each part, and _ for a part not needed");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < pattern->count; i++) {
        ok = match(pattern->children[i], &item->list->values.items[i], frame);
    }
    return ok;
}

bool xo_take_apart(const xo_node *clause, xo_frame *frame) {
    const xo_node *pattern = xo_clause_pattern(clause);
    return !pattern || match(pattern, &frame->slots[clause->index], frame);
}

bool xo_clause_passes(bool *passes, const xo_node *clause, xo_frame *frame) {
    const xo_node *test = xo_clause_test(clause);
    *passes = true;
    return xo_take_apart(clause, frame) && (!test || xo_evaluate_truth(passes, test, frame));
}

static inline bool visit(xo_value *item, xo_visitor *visitor, xo_frame *frame) {
    const xo_word known = visitor->ahead ? *visitor->ahead : XO_BOXED;
    bool passes = known != XO_FILTERED;
    const bool plain = known != XO_BOXED || !visitor->clause || visitor->clause->count == 1;
    if ((plain || xo_clause_passes(&passes, visitor->clause, frame)) &&
        (!passes || visitor->visit(item, visitor->data, frame))) {
        return true;
    }
    if (visitor->clause) {
        xo_failure_within_loop(frame->ctx, visitor->clause->name, item);
    }
    return false;
}

static INLINE bool take_turn(xo_value *item, slong position, loop_pace *pace, xo_visitor *visitor,
                             xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    const slong start = ctx->turns++;
    return ((ulong)start % TURNS_PER_WATCH != 0 || xo_work(ctx, TURNS_PER_WATCH)) &&
           visit(item, visitor, frame) &&
           ((position > 1 && start - pace->before < TURNS_BEFORE_FORECAST) ||
            keep_pace(pace, position, start, visitor->most > 0, ctx));
}

static bool count_values(xo_range *range, const xo_node *last, xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_number steps;
    xo_number_init(&steps);
    bool ok = xo_evaluate_number(&steps, last, frame);
    const xo_word from = xo_word_of_number(&range->first);
    const xo_word to = xo_word_of_number(&steps);
    if (xo_is_integer(from) && xo_is_integer(to) && xo_word_of_number(&range->step) == 1 &&
        may_skip_step(frame)) {
        fmpz_set_si(range->count, to - from + 1);
        return ok;
    }
    xo_number_sub(&steps, &steps, &range->first, ctx);
    ok = ok && xo_number_div(&steps, &steps, &range->step, ctx) &&
         (xo_is_formula(&steps, ctx) || xo_number_floor(&steps, &steps, ctx)) &&
         xo_require_whole(range->count, &steps, "the length of a range", ctx);
    fmpz_add_ui(range->count, range->count, 1);
    xo_number_clear(&steps);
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
    range->endless = node->children[1]->kind == XO_NODE_INFINITY;
    fmpz_init(range->count);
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

typedef struct {
    slong first;
    slong end;
} positions;

/* Every value is one that a word holds. `ahead` is NULL, or has the word of each turn's body. */
static bool visit_words(slong first, slong step, positions turns, const xo_word *ahead,
                        loop_pace *pace, xo_visitor *visitor, xo_frame *frame) {
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    xo_value *item = next_item(&own, visitor, frame);
    bool ok = true;
    for (slong i = turns.first; ok && i < turns.end && !visitor->done; i++) {
        if (item->kind != XO_VALUE_NUMBER || !xo_number_is_word(&item->number)) {
            xo_value_make_integer(next_item(&own, visitor, frame), 0);
        }
        *fmpq_numref(item->number.fraction) = first + i * step;
        visitor->ahead = ahead ? ahead + (i - turns.first) : NULL;
        ok = take_turn(item, i, pace, visitor, frame);
    }
    visitor->ahead = NULL;
    xo_value_clear(&own);
    return ok;
}

/* Takes turns in batches for as long as most of a batch keeps to words, and counts them. */
BOXING static bool visit_batches(slong *taken, slong first, slong step, loop_pace *pace,
                                 xo_visitor *visitor, xo_frame *frame) {
    xo_batch *batch = XO_NEW(xo_batch, 2); /* on the heap, since a turn may recurse */
    bool ok = true;
    for (bool pays = true; ok && pays && *taken < pace->count && !visitor->done;) {
        const slong count = FLINT_MIN(XO_BATCH_TURNS, pace->count - *taken);
        for (slong i = 0; i < count; i++) {
            batch[0].turns[i] = first + (*taken + i) * step;
        }
        xo_batch_run(&batch[1], visitor->body, visitor->clause, &batch[0], (size_t)count, frame);
        slong words = 0;
        for (slong i = 0; i < count; i++) {
            words += batch[1].turns[i] != XO_BOXED;
        }
        pays = words * BATCH_COST > count;
        ok = visit_words(first, step, (positions){*taken, *taken + count}, batch[1].turns, pace,
                         visitor, frame);
        *taken += count;
    }
    xo_free(batch);
    return ok;
}

static bool visit_integers(slong first, slong step, slong count, xo_visitor *visitor,
                           xo_frame *frame) {
    loop_pace pace = {.count = count, .before = frame->ctx->turns};
    const bool batched = count >= LEAST_BATCH && visitor->body && may_skip_step(frame);
    /* The first turn works out the constants that a batch only looks up. */
    slong taken = batched ? 1 : 0;
    return (!batched || (visit_words(first, step, (positions){0, 1}, NULL, &pace, visitor, frame) &&
                         visit_batches(&taken, first, step, &pace, visitor, frame))) &&
           visit_words(first, step, (positions){taken, count}, NULL, &pace, visitor, frame);
}

static bool visit_numbers(xo_number *next, const xo_number *step, slong count, xo_visitor *visitor,
                          xo_frame *frame) {
    xo_context *ctx = frame->ctx;
    xo_value own = {0};
    loop_pace pace = {.count = count, .before = ctx->turns};
    bool ok = true;
    for (slong i = 0; ok && i < count && !visitor->done; i++) {
        xo_value *item = next_item(&own, visitor, frame);
        xo_number_set(xo_value_make_number(item), next);
        ok = take_turn(item, i, &pace, visitor, frame);
        xo_trace_fold(ctx, 1);
        xo_number_add(next, next, step, ctx);
        xo_trace_fold(ctx, -1);
    }
    xo_value_clear(&own);
    return ok;
}

bool xo_range_visit(const xo_range *range, const fmpz_t start, slong count, xo_visitor *visitor,
                    xo_frame *frame) {
    const slong turns = FLINT_MIN(count, XO_MOST_LOOP_STEPS);
    xo_number first;
    xo_number_init(&first);
    xo_number_set(&first, &range->first);
    if (!fmpz_is_zero(start) || !may_skip_step(frame)) {
        xo_range_value(&first, range, start, frame->ctx);
    }
    const slong from = *fmpq_numref(first.fraction);
    const slong step = *fmpq_numref(range->step.fraction);
    const bool in_words = xo_number_is_word(&first) && xo_number_is_word(&range->step) &&
                          xo_word_multiply(turns, step) != XO_BOXED &&
                          xo_word_add(from, turns * step) != XO_BOXED;
    const bool ok = in_words ? visit_integers(from, step, turns, visitor, frame)
                             : visit_numbers(&first, &range->step, turns, visitor, frame);
    xo_number_clear(&first);
    return ok && (turns == count || visitor->done || refuse_length(XO_MOST_LOOP_STEPS, frame->ctx));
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

static bool visit_list(const xo_list *list, xo_visitor *visitor, xo_frame *frame) {
    xo_value own = {0};
    loop_pace pace = {.count = (slong)list->values.count, .before = frame->ctx->turns};
    bool ok = true;
    for (slong i = 0; ok && i < pace.count && !visitor->done; i++) {
        xo_value *item = next_item(&own, visitor, frame);
        xo_value_copy(item, &list->values.items[i]);
        ok = take_turn(item, i, &pace, visitor, frame);
    }
    xo_value_clear(&own);
    return ok;
}

static bool refuse_drawing(const xo_node *clause, const xo_node *node, xo_context *ctx) {
    return xo_fail_at(ctx, node->span,
                      "this is a random value in a loop over lists: %s may be meant to be one "
                      "draw, or to take each value in turn",
                      clause->name) ||
           xo_cure(ctx, "draw it in a loop with no [ ] and no list, as in mean(x^2 for x in X) or "
                        "mean(count(x > 4 for x in r) for r in roll(5, X))");
}

static bool each_in_list(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    xo_value list = {0};
    bool ok = xo_evaluate(&list, node, frame);
    if (ok && list.kind == XO_VALUE_RANDOM && visitor->drawn) {
        *visitor->drawn = list;
        return true;
    }
    ok = ok &&
         (list.kind != XO_VALUE_RANDOM || !visitor->clause ||
          refuse_drawing(visitor->clause, node, frame->ctx)) &&
         expect(&list, XO_VALUE_LIST, node, frame->ctx) && visit_list(list.list, visitor, frame);
    xo_value_clear(&list);
    return ok;
}

bool xo_call_each_item(const xo_call *call, xo_visitor *visitor) {
    const xo_node *node = call->node->children[0];
    return call->arguments[0].kind == XO_VALUE_LIST
               ? visit_list(call->arguments[0].list, visitor, call->frame) ||
                     xo_at(call->ctx, node->span)
               : xo_each_item(node, visitor, call->frame);
}

/* `ahead` is NULL, or the node's word from a batch. */
static bool visit_value_of(const xo_node *node, const xo_word *ahead, xo_visitor *visitor,
                           xo_frame *frame) {
    xo_value own;
    own.kind = XO_VALUE_EMPTY;
    xo_value *item = next_item(&own, visitor, frame);
    const bool ok =
        (ahead && *ahead != XO_BOXED ? xo_box(item, *ahead) : xo_evaluate(item, node, frame)) &&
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
    walk->turn->ahead = walk->own.ahead;
    const bool ok = walk->clause + 1 == walk->loop->count
                        ? walk->turn->visit(NULL, walk->turn->data, frame)
                        : xo_stack_has_room(frame->ctx) &&
                              walk_clause(walk->loop, walk->clause + 1, walk->turn, frame);
    walk->own.done = walk->turn->done;
    return ok;
}

static bool walk_clause(const xo_node *loop, size_t clause, xo_visitor *turn, xo_frame *frame) {
    const xo_node *binder = loop->children[clause];
    clause_walk walk = {loop, clause, turn, {go_inward, &walk, turn->most, .clause = binder}};
    walk.own.body = clause + 1 == loop->count ? turn->body : NULL;
    walk.own.drawn = clause == 1 ? turn->drawn : NULL;
    return xo_each_item(binder->children[0], &walk.own, frame);
}

bool xo_each_turn(const xo_node *loop, xo_visitor *visitor, xo_frame *frame) {
    return walk_clause(loop, 1, visitor, frame);
}

typedef struct {
    xo_visitor *items;
    xo_visitor own;
} body_walk;

static bool visit_body(xo_value *item, void *data, xo_frame *frame) {
    (void)item;
    body_walk *walk = data;
    const bool ok = visit_value_of(walk->own.body, walk->own.ahead, walk->items, frame);
    walk->own.done = walk->items->done;
    return ok;
}

static bool each_of_loop(const xo_node *loop, xo_value *drawn, xo_visitor *visitor,
                         xo_frame *frame) {
    body_walk walk = {
        visitor,
        {visit_body, &walk, .most = visitor->most, .body = loop->children[0], .drawn = drawn}};
    return xo_each_turn(loop, &walk.own, frame);
}

bool xo_each_item(const xo_node *node, xo_visitor *visitor, xo_frame *frame) {
    bool ok = true;
    if (node->kind == XO_NODE_LOOP && !node->parenthesized) {
        ok = each_of_loop(node, NULL, visitor, frame);
    } else if (node->kind == XO_NODE_RANGE) {
        ok = each_in_range(node, visitor, frame);
    } else if (node->kind == XO_NODE_LIST) {
        for (size_t i = 0; ok && i < node->count && !visitor->done; i++) {
            ok = visit_value_of(node->children[i], NULL, visitor, frame);
        }
    } else {
        ok = each_in_list(node, visitor, frame);
    }
    return ok || xo_at(frame->ctx, node->span);
}
