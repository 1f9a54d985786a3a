#include "lang/machine/batch.h"

#include "lang/machine/word.h"

#include <assert.h>

/* Both branches of an `if` are run and calls are written out, so the nodes of a batch are counted.
 * The depth bounds its stack, at about 3 KiB a level. */
enum { MOST_NODES = 400, MOST_DEPTH = 24, MOST_ARGUMENTS = 4 };

/* The locals of the loop's own formula, or the arguments of a call within it. */
typedef struct scope {
    const struct scope *caller; /* NULL for the loop's own */
    uint32_t definition;        /* that is called */
    uint32_t first;             /* slot that `varying` starts at */
    size_t count;
    const xo_batch *varying;
} scope;

typedef struct {
    const xo_frame *frame;
    size_t count; /* of turns */
    int nodes;
    int depth;
} batch_run;

static void run(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job);

static void fill(xo_batch *out, xo_word word, const batch_run *job) {
    for (size_t i = 0, count = job->count; i < count; i++) {
        out->turns[i] = word;
    }
}

static void run_local(xo_batch *out, uint32_t slot, const scope *locals, const batch_run *job) {
    if (slot - locals->first < locals->count) {
        memcpy(out, &locals->varying[slot - locals->first], job->count * sizeof(xo_word));
    } else {
        fill(out, locals->caller ? XO_BOXED : xo_word_of(&job->frame->slots[slot]), job);
    }
}

/* A constant that is already known, and whose methods are already noted; else NULL. */
static const xo_value *known_constant(const xo_node *node, const batch_run *job) {
    const xo_evaluator *evaluator = job->frame->evaluator;
    xo_context *ctx = job->frame->ctx;
    if (node->kind != XO_NODE_DEFINED || node->count > 0 || job->frame->printed) {
        return NULL;
    }
    const xo_method_set before = ctx->methods.used;
    const xo_value *value = xo_stand_in(evaluator, node->index);
    value = value ? value
                  : xo_memo_find(evaluator->sheet->definitions.items[node->index].varies
                                     ? &evaluator->variant->calls
                                     : &evaluator->constants,
                                 &(xo_tuple){.head = node->index}, ctx);
    const bool noted = memcmp(&before, &ctx->methods.used, sizeof before) == 0;
    ctx->methods.used = before;
    return noted ? value : NULL;
}

static void run_call(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    const xo_evaluator *evaluator = job->frame->evaluator;
    const xo_definition *definition = &evaluator->sheet->definitions.items[node->index];
    bool plain = definition->body.root && !definition->is_state && node->count <= MOST_ARGUMENTS &&
                 !job->frame->printed && evaluator->under_way[node->index].calls == 0;
    for (const scope *outer = locals; outer->caller; outer = outer->caller) {
        plain = plain && outer->definition != node->index;
    }
    if (!plain) {
        fill(out, XO_BOXED, job);
        return;
    }
    xo_batch arguments[MOST_ARGUMENTS];
    for (size_t i = 0; i < node->count; i++) {
        run(&arguments[i], node->children[i], locals, job);
    }
    run(out, definition->body.root, &(scope){locals, node->index, 0, node->count, arguments}, job);
    /* An argument may hold a fault even where the body does not read it. */
    for (size_t i = 0; i < node->count; i++) {
        for (size_t turn = 0; turn < job->count; turn++) {
            out->turns[turn] = arguments[i].turns[turn] == XO_BOXED ? XO_BOXED : out->turns[turn];
        }
    }
}

static void run_index(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    const xo_value *list = known_constant(node->children[0], job);
    const size_t length = list && list->kind == XO_VALUE_LIST ? list->list->values.count : 0;
    run(out, node->children[1], locals, job);
    for (size_t i = 0; i < job->count; i++) {
        const ulong index = (ulong)out->turns[i];
        out->turns[i] = index < length ? xo_word_of(&list->list->values.items[index]) : XO_BOXED;
    }
}

/* Folds the operation over the node's children. One child alone meets a 0. */
static inline __attribute__((always_inline)) void fold(xo_batch *out, const xo_node *node,
                                                       xo_word (*operation)(slong, slong),
                                                       const scope *locals, batch_run *job) {
    run(out, node->children[0], locals, job);
    for (size_t child = 1; child < FLINT_MAX(2, node->count); child++) {
        xo_batch right;
        if (child < node->count) {
            run(&right, node->children[child], locals, job);
        } else {
            fill(&right, 0, job);
        }
        for (size_t i = 0, count = job->count; i < count; i++) {
            const xo_word a = out->turns[i];
            const xo_word b = right.turns[i];
            out->turns[i] = xo_is_integer(a) && xo_is_integer(b) ? operation(a, b) : XO_BOXED;
        }
    }
}

static xo_word negate(slong a, slong zero) {
    return zero - a;
}

static void run_compare(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    const size_t count = job->count;
    xo_batch operands[2];
    fill(out, XO_TRUE, job);
    run(&operands[0], node->children[0], locals, job);
    for (size_t child = 1; child < node->count; child++) {
        const xo_relation relation = node->children[child]->relation;
        run(&operands[child % 2], node->children[child], locals, job);
        for (size_t i = 0; i < count; i++) {
            const xo_word a = operands[1 - child % 2].turns[i];
            const xo_word b = operands[child % 2].turns[i];
            const xo_word link =
                xo_is_integer(a) && xo_is_integer(b) ? xo_word_relate(a, relation, b) : XO_BOXED;
            out->turns[i] = out->turns[i] == XO_TRUE ? link : out->turns[i];
        }
    }
}

/* `if`, and the connectives as the `if` that each stands for. */
static void run_choice(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    const bool is_if = node->kind == XO_NODE_IF;
    xo_batch when_true;
    xo_batch when_false;
    run(out, node->children[0], locals, job);
    if (is_if || node->kind == XO_NODE_AND) {
        run(&when_true, node->children[1], locals, job);
    } else {
        fill(&when_true, node->kind == XO_NODE_OR ? XO_TRUE : XO_FALSE, job);
    }
    if (is_if || node->kind == XO_NODE_OR) {
        run(&when_false, node->children[node->count - 1], locals, job);
    } else {
        fill(&when_false, node->kind == XO_NODE_AND ? XO_FALSE : XO_TRUE, job);
    }
    for (size_t i = 0, count = job->count; i < count; i++) {
        const xo_word word = out->turns[i] == XO_TRUE    ? when_true.turns[i]
                             : out->turns[i] == XO_FALSE ? when_false.turns[i]
                                                         : XO_BOXED;
        out->turns[i] = is_if || !xo_is_integer(word) ? word : XO_BOXED;
    }
}

static void run_node(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    const xo_value *constant = NULL;
    switch (node->kind) {
    case XO_NODE_NUMBER:
        fill(out, xo_word_of_number(node->number), job);
        break;
    case XO_NODE_TRUTH:
        fill(out, XO_FALSE + node->index, job);
        break;
    case XO_NODE_LOCAL:
        run_local(out, node->index, locals, job);
        break;
    case XO_NODE_DEFINED:
        if (node->count > 0) {
            run_call(out, node, locals, job);
        } else {
            constant = known_constant(node, job);
            fill(out, constant ? xo_word_of(constant) : XO_BOXED, job);
        }
        break;
    case XO_NODE_BUILTIN:
        if (node->builtin->of_integers && xo_word_operands(node)) {
            fold(out, xo_word_operands(node), node->builtin->of_integers, locals, job);
        } else {
            fill(out, XO_BOXED, job);
        }
        break;
    case XO_NODE_NEGATE:
        fold(out, node, negate, locals, job);
        break;
    case XO_NODE_ADD:
        fold(out, node, xo_word_add, locals, job);
        break;
    case XO_NODE_SUBTRACT:
        fold(out, node, xo_word_subtract, locals, job);
        break;
    case XO_NODE_MULTIPLY:
        fold(out, node, xo_word_multiply, locals, job);
        break;
    case XO_NODE_DIVIDE:
        fold(out, node, xo_word_divide, locals, job);
        break;
    case XO_NODE_POWER:
        fold(out, node, xo_word_power, locals, job);
        break;
    case XO_NODE_COMPARE:
        run_compare(out, node, locals, job);
        break;
    case XO_NODE_NOT:
    case XO_NODE_AND:
    case XO_NODE_OR:
    case XO_NODE_IF:
        run_choice(out, node, locals, job);
        break;
    case XO_NODE_INDEX:
        run_index(out, node, locals, job);
        break;
    default:
        fill(out, XO_BOXED, job);
    }
}

static void run(xo_batch *out, const xo_node *node, const scope *locals, batch_run *job) {
    if (job->nodes == MOST_NODES || job->depth == MOST_DEPTH) {
        fill(out, XO_BOXED, job);
        return;
    }
    job->nodes++;
    job->depth++;
    run_node(out, node, locals, job);
    job->depth--;
}

void xo_batch_run(xo_batch *out, const xo_node *body, const xo_node *clause, const xo_batch *values,
                  size_t count, const xo_frame *frame) {
    assert(count <= XO_BATCH_TURNS);
    batch_run job = {.frame = frame, .count = count};
    const scope locals = {.first = clause->index, .count = 1, .varying = values};
    run(out, body, &locals, &job);
    if (xo_clause_test(clause)) {
        xo_batch test;
        run(&test, xo_clause_test(clause), &locals, &job);
        for (size_t i = 0; i < count; i++) {
            out->turns[i] = test.turns[i] == XO_TRUE    ? out->turns[i]
                            : test.turns[i] == XO_FALSE ? XO_FILTERED
                                                        : XO_BOXED;
        }
    }
}
