#include "lang/symbolic/read.h"

#include "exact/guard.h"
#include "lang/code/builtin.h"
#include "lang/code/dependence.h"
#include "lang/machine/machine.h"

#include <assert.h>

/* One formula under way. */
typedef struct {
    xo_reading *reading;
    xo_expr_pool *pool;
    uint32_t slots;
    uint32_t *variables;             /* for each slot, its symbol plus one, or 0 */
    const xo_figure *const *printed; /* as in the formula's frame */
} scope;

static const xo_expr *read_node(scope *in, const xo_node *node);

void xo_reading_init(xo_reading *reading, xo_expr_pool *pool, xo_evaluator *evaluator) {
    *reading = (xo_reading){.pool = pool,
                            .evaluator = evaluator,
                            .symbols = XO_NEW(uint32_t, evaluator->sheet->definitions.count)};
}

void xo_reading_clear(xo_reading *reading) {
    xo_free(reading->symbols);
    xo_free(reading->on_unknown);
}

/* The caller frees `variables`. */
static scope scope_open(xo_reading *reading, uint32_t slots) {
    return (scope){reading, reading->pool, slots, XO_NEW(uint32_t, slots), NULL};
}

static uint32_t bind_name(scope *in, const xo_node *binder) {
    const uint32_t symbol = xo_symbol_new(in->pool, XO_SYMBOL_VARIABLE, binder->name);
    in->variables[binder->index] = symbol + 1;
    return symbol;
}

/* Only an explicit reading refuses. It gives NULL. */
static xo_expr *refuse(const scope *in, const xo_node *node, const char *reason) {
    xo_context *ctx = in->reading->evaluator->ctx;
    xo_failure_set(ctx, XO_UNDECIDED, 0, "%s", reason);
    xo_failure_locate(ctx, node->span);
    xo_failure_set_cure(ctx, "proofs take arithmetic, if, factorial, binomial, sum, product and "
                             "limit over a..b; make anything else an unknown");
    return NULL;
}

/* NULL if any operand is. */
static xo_expr *combine(const scope *in, xo_expr_kind kind, const xo_expr *const *operands,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!operands[i]) {
            return NULL;
        }
    }
    return xo_expr_new(in->pool, kind, operands, count);
}

static xo_expr *combine_two(const scope *in, xo_expr_kind kind, const xo_expr *left,
                            const xo_expr *right) {
    return combine(in, kind, (const xo_expr *[]){left, right}, 2);
}

static xo_origin *origin_new(const scope *in, xo_expr *expr) {
    xo_origin *origin = XO_ARENA_NEW(&in->pool->arena, xo_origin, 1);
    if (expr->origin) {
        *origin = *(const xo_origin *)expr->origin;
    }
    expr->origin = origin;
    return origin;
}

/* Stands for an optional argument that was not given. */
static const xo_expr OMITTED = {.kind = XO_EXPR_OPAQUE, .operation = &OMITTED};

static xo_expr *read_children(scope *in, xo_expr_kind kind, const xo_node *node) {
    const xo_expr **operands = XO_NEW(const xo_expr *, node->count);
    for (size_t i = 0; i < node->count && (i == 0 || operands[i - 1]); i++) {
        operands[i] = node->children[i] ? read_node(in, node->children[i]) : &OMITTED;
    }
    xo_expr *expr = combine(in, kind, operands, node->count);
    xo_free((void *)operands);
    return expr;
}

static bool is_symbolic(const scope *in, const xo_node *node) {
    bool found = (node->kind == XO_NODE_DEFINED && in->reading->on_unknown[node->index]) ||
                 (node->kind == XO_NODE_LOCAL && in->variables[node->index]);
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] && is_symbolic(in, node->children[i]);
    }
    return found;
}

/* A part with no formula may still be a plain fraction, such as rates[2] or the mean of a game. */
static xo_expr *read_value(const scope *in, const xo_node *node) {
    if (is_symbolic(in, node)) {
        return refuse(in, node, "a proof cannot follow this part");
    }
    xo_frame frame;
    xo_frame_init(&frame, in->reading->evaluator, &(xo_formula){.slots = in->slots});
    xo_number value;
    xo_number_init(&value);
    xo_expr *expr = NULL;
    if (xo_evaluate_number(&value, node, &frame)) {
        expr = value.doubt ? refuse(in, node, "a proof takes only constants that are fractions")
                           : xo_expr_number(in->pool, value.fraction);
    }
    xo_number_clear(&value);
    xo_frame_clear(&frame);
    return expr;
}

/* An address that stands for what the node does with its index and children, or NULL if it may
 * depend on more than those. */
static const void *operation_of(const scope *in, const xo_node *node) {
    static const char KINDS[XO_NODE_KINDS] = {0};
    switch (node->kind) {
    case XO_NODE_BUILTIN:
        return node->builtin;
    case XO_NODE_DEFINED:
        if (in->printed && in->printed[node->index]) {
            return in->printed[node->index];
        }
        return &KINDS[node->kind];
    case XO_NODE_TRUTH:
    case XO_NODE_STOP:
    case XO_NODE_REWARD:
    case XO_NODE_INDEX:
    case XO_NODE_MEMBER:
    case XO_NODE_RANGE:
        return &KINDS[node->kind];
    default:
        return NULL;
    }
}

/* Its test means nothing apart from a state, so it shows only the variables that it reads. */
static xo_expr *read_goal(const scope *in, const xo_node *node) {
    XO_ARRAY(const xo_expr *) operands = {0};
    for (uint32_t slot = 0; slot < in->slots; slot++) {
        if (in->variables[slot] && xo_uses_variable(node, slot)) {
            *XO_PUSH(operands) = xo_expr_variable(in->pool, in->variables[slot] - 1);
        }
    }
    xo_expr *expr = combine(in, XO_EXPR_OPAQUE, operands.items, operands.count);
    xo_free((void *)operands.items);
    return expr;
}

static xo_expr *read_opaque(scope *in, const xo_node *node) {
    if (in->reading->is_explicit) {
        return read_value(in, node);
    }
    if (node->kind == XO_NODE_LIST || node->kind == XO_NODE_INFINITY) {
        return read_children(in, node->kind == XO_NODE_LIST ? XO_EXPR_LIST : XO_EXPR_INFINITY,
                             node);
    }
    if (node->kind == XO_NODE_GOAL) {
        return read_goal(in, node);
    }
    const bool generated = node->kind == XO_NODE_LOOP || node->kind == XO_NODE_RANGE;
    xo_expr *expr = read_children(in, generated ? XO_EXPR_GENERATED : XO_EXPR_OPAQUE, node);
    if (expr) {
        expr->operation = operation_of(in, node);
        expr->symbol = node->index;
    }
    return expr;
}

bool xo_read_definition(xo_reading *reading, uint32_t definition) {
    assert(reading->symbols[definition] > 0);
    const xo_definition *source = &reading->evaluator->sheet->definitions.items[definition];
    xo_expr_pool *pool = reading->pool;
    const uint32_t symbol = reading->symbols[definition] - 1;
    if (!source->body.root || pool->symbols.items[symbol].body) {
        return true;
    }
    scope inner = scope_open(reading, source->body.slots);
    uint32_t *parameters = XO_ARENA_NEW(&pool->arena, uint32_t, source->parameter_count);
    for (size_t i = 0; i < source->parameter_count; i++) {
        parameters[i] = bind_name(&inner, source->parameters[i]);
    }
    const xo_expr *body = read_node(&inner, source->body.root);
    pool->symbols.items[symbol].parameters = parameters;
    pool->symbols.items[symbol].body = body;
    xo_free(inner.variables);
    return body != NULL;
}

static xo_expr *read_defined(scope *in, const xo_node *node) {
    xo_reading *reading = in->reading;
    const xo_definition *definition = &reading->evaluator->sheet->definitions.items[node->index];
    const bool constant =
        node->count == 0 && !(reading->is_explicit && reading->on_unknown[node->index]);
    if (definition->is_state || constant) {
        return read_opaque(in, node);
    }
    const bool known = definition->body.root != NULL;
    if (!reading->symbols[node->index]) {
        const uint32_t symbol = xo_symbol_new(
            in->pool, known ? XO_SYMBOL_DEFINED : XO_SYMBOL_UNKNOWN, definition->name);
        in->pool->symbols.items[symbol].arity = definition->parameter_count;
        reading->symbols[node->index] = symbol + 1;
        if (reading->is_explicit && !xo_read_definition(reading, node->index)) {
            return NULL;
        }
    }
    xo_expr *call = read_children(in, known ? XO_EXPR_DEFINED : XO_EXPR_UNKNOWN, node);
    if (call) {
        call->symbol = reading->symbols[node->index] - 1;
    }
    return call;
}

/* The comparison of operand `link` of a chain with the one before it. `previous` is the link
 * before, or NULL. An explicit reading shares no operand with it, so that each index is bound once.
 */
static xo_expr *read_link(scope *in, const xo_node *chain, size_t link, const xo_expr *previous) {
    const xo_expr *left = previous && !in->reading->is_explicit
                              ? previous->operands[1]
                              : read_node(in, chain->children[link - 1]);
    const xo_expr *right = left ? read_node(in, chain->children[link]) : NULL;
    xo_expr *expr = combine_two(in, XO_EXPR_COMPARE, left, right);
    if (expr) {
        expr->relation = chain->children[link]->relation;
    }
    return expr;
}

static xo_expr *read_chain(scope *in, const xo_node *chain) {
    xo_expr *link = read_link(in, chain, 1, NULL);
    xo_expr *all = link;
    for (size_t i = 2; all && i < chain->count; i++) {
        link = read_link(in, chain, i, link);
        all = combine_two(in, XO_EXPR_AND, all, link);
    }
    return all;
}

static xo_expr *read_logic(scope *in, const xo_node *node);

static const xo_expr *read_condition(scope *in, const xo_node *node) {
    return in->reading->is_explicit ? read_logic(in, node) : read_node(in, node);
}

static xo_expr *read_logic(scope *in, const xo_node *node) {
    if (node->kind == XO_NODE_COMPARE) {
        return read_chain(in, node);
    }
    if (node->kind != XO_NODE_AND && node->kind != XO_NODE_OR && node->kind != XO_NODE_NOT) {
        return refuse(in, node, "in a proof, a condition must be written as comparisons");
    }
    const xo_expr *left = read_condition(in, node->children[0]);
    if (!left || node->kind == XO_NODE_NOT) {
        return combine(in, XO_EXPR_NOT, &left, 1);
    }
    return combine_two(in, node->kind == XO_NODE_AND ? XO_EXPR_AND : XO_EXPR_OR, left,
                       read_condition(in, node->children[1]));
}

static xo_expr *read_if(scope *in, const xo_node *node) {
    const xo_expr *parts[3] = {read_condition(in, node->children[0])};
    for (size_t i = 1; i < XO_COUNT(parts) && parts[i - 1]; i++) {
        parts[i] = read_node(in, node->children[i]);
    }
    return combine(in, XO_EXPR_IF, parts, XO_COUNT(parts));
}

/* What a clause runs over: first, last and perhaps step, or one list. Gives how many expressions
 * that is, or 0 on failure. */
static size_t read_values(const xo_expr *values[3], scope *in, const xo_node *node) {
    const bool range = node->kind == XO_NODE_RANGE;
    if (in->reading->is_explicit && (!range || node->count != 2)) {
        refuse(in, node, "in a proof, a range must be a..b, with no step");
        return 0;
    }
    const size_t count = range ? node->count : 1;
    for (size_t i = 0; i < count; i++) {
        const xo_node *part = range ? node->children[i] : node;
        values[i] = part->kind == XO_NODE_INFINITY ? combine(in, XO_EXPR_INFINITY, NULL, 0)
                                                   : read_node(in, part);
        if (!values[i]) {
            return 0;
        }
    }
    return count;
}

/* A turn that fails the test adds 0 to a sum, and multiplies a product by 1. */
static const xo_expr *read_filtered(scope *in, xo_expr_kind kind, const xo_node *test,
                                    const xo_expr *term) {
    const fmpq_t neutral = {{kind == XO_EXPR_PRODUCT, 1}};
    const xo_expr *parts[] = {read_condition(in, test), term, xo_expr_number(in->pool, neutral)};
    return combine(in, XO_EXPR_IF, parts, XO_COUNT(parts));
}

static bool has_filter(const xo_node *loop) {
    bool found = false;
    for (size_t i = 1; i < loop->count; i++) {
        found = found || xo_clause_test(loop->children[i]);
    }
    return found;
}

/* The parts of an item change when it does, so they share its symbol. A symbol of 0 unbinds. */
static void bind_parts(scope *in, const xo_node *clause, uint32_t symbol) {
    for (size_t i = 0; i < xo_clause_variable_count(clause); i++) {
        in->variables[xo_clause_variable(clause, i)->index] = symbol;
    }
}

/* Each clause is an aggregate of its own around the later ones. */
static xo_expr *read_aggregate(scope *in, xo_expr_kind kind, const xo_node *loop, size_t clause) {
    const xo_node *binder = loop->children[clause];
    const xo_expr *operands[4] = {0};
    const size_t values = read_values(operands + 1, in, binder->children[0]);
    if (values == 0 || !xo_stack_has_room(in->reading->evaluator->ctx)) {
        return NULL;
    }
    const uint32_t index = bind_name(in, binder);
    bind_parts(in, binder, index + 1);
    if (kind == XO_EXPR_LIMIT && (values < 2 || operands[2]->kind != XO_EXPR_INFINITY)) {
        return refuse(in, binder, "a limit's range must end in inf");
    }
    operands[0] = clause + 1 == loop->count ? read_node(in, loop->children[0])
                                            : read_aggregate(in, kind, loop, clause + 1);
    if (operands[0] && xo_clause_test(binder)) {
        operands[0] = read_filtered(in, kind, xo_clause_test(binder), operands[0]);
    }
    bind_parts(in, binder, 0);
    xo_expr *aggregate = combine(in, kind, operands, kind == XO_EXPR_LIMIT ? 2 : 1 + values);
    if (aggregate) {
        aggregate->symbol = index;
        *origin_new(in, aggregate) = (xo_origin){.loop = loop, .clause = clause};
    }
    return aggregate;
}

static xo_expr *read_builtin(scope *in, const xo_node *node) {
    const xo_expr_kind kind = node->builtin->symbolic;
    const bool is_explicit = in->reading->is_explicit;
    bool has_rule = kind != XO_EXPR_OPAQUE && !is_explicit;
    bool aggregates = false;
    switch (kind) {
    case XO_EXPR_FACTORIAL:
    case XO_EXPR_BINOMIAL:
        has_rule = true;
        break;
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        aggregates = true;
        break;
    case XO_EXPR_MIN:
    case XO_EXPR_MAX:
        aggregates = !is_explicit;
        break;
    case XO_EXPR_LIMIT: /* only proofs have rules for a limit inside a term */
        aggregates = is_explicit;
        has_rule = false;
        break;
    default:
        break;
    }
    if (aggregates && node->children[0]->kind == XO_NODE_LOOP) {
        const bool has_neutral = kind == XO_EXPR_SUM || kind == XO_EXPR_PRODUCT;
        return has_neutral || !has_filter(node->children[0])
                   ? read_aggregate(in, kind, node->children[0], 1)
                   : read_opaque(in, node);
    }
    if (!has_rule) {
        return read_opaque(in, node);
    }
    xo_expr *expr = read_children(in, kind, node);
    if (expr) {
        expr->formula = node->builtin->formula;
    }
    return expr;
}

/* -x is 0 - x, unless x is written as a number. */
static xo_expr *read_negation(scope *in, const xo_node *operand) {
    fmpq_t value;
    fmpq_init(value);
    xo_expr *expr = NULL;
    if (operand->kind == XO_NODE_NUMBER) {
        fmpq_neg(value, operand->number->fraction);
        expr = xo_expr_number(in->pool, value);
    } else {
        const xo_expr *zero = xo_expr_number(in->pool, value);
        expr = combine_two(in, XO_EXPR_SUBTRACT, zero, read_node(in, operand));
    }
    fmpq_clear(value);
    return expr;
}

static xo_expr *read_by_kind(scope *in, const xo_node *node) {
    switch (node->kind) {
    case XO_NODE_NUMBER:
        return xo_expr_number(in->pool, node->number->fraction);
    case XO_NODE_LOCAL:
        /* One that no aggregate here binds is fixed, and gets its symbol at first sight. */
        return xo_expr_variable(in->pool, in->variables[node->index]
                                              ? in->variables[node->index] - 1
                                              : bind_name(in, node));
    case XO_NODE_DEFINED:
        return read_defined(in, node);
    case XO_NODE_BUILTIN:
        return read_builtin(in, node);
    case XO_NODE_NEGATE:
        return read_negation(in, node->children[0]);
    case XO_NODE_ADD:
        return read_children(in, XO_EXPR_ADD, node);
    case XO_NODE_SUBTRACT:
        return read_children(in, XO_EXPR_SUBTRACT, node);
    case XO_NODE_MULTIPLY:
        return read_children(in, XO_EXPR_MULTIPLY, node);
    case XO_NODE_DIVIDE:
        return read_children(in, XO_EXPR_DIVIDE, node);
    case XO_NODE_POWER:
        return read_children(in, XO_EXPR_POWER, node);
    case XO_NODE_IF:
        return read_if(in, node);
    case XO_NODE_COMPARE:
    case XO_NODE_NOT:
    case XO_NODE_AND:
    case XO_NODE_OR:
        return in->reading->is_explicit ? read_value(in, node) : read_logic(in, node);
    default:
        return read_opaque(in, node);
    }
}

static const xo_expr *read_node(scope *in, const xo_node *node) {
    xo_expr *expr = xo_stack_has_room(in->reading->evaluator->ctx) ? read_by_kind(in, node) : NULL;
    if (expr) {
        origin_new(in, expr)->node = node;
        expr->evaluable = true;
    }
    return expr;
}

const xo_expr *xo_read_aggregate(xo_reading *reading, xo_expr_kind kind, const xo_node *loop,
                                 size_t clause, const xo_frame *frame) {
    assert(clause > 0 && clause < loop->count);
    scope in = scope_open(reading, frame->slot_count);
    in.printed = frame->printed;
    const xo_expr *aggregate = read_aggregate(&in, kind, loop, clause);
    xo_free(in.variables);
    return aggregate;
}

static bool assume(xo_problem *problem, scope *in, const xo_node *node) {
    if (node->kind == XO_NODE_AND) {
        return assume(problem, in, node->children[0]) && assume(problem, in, node->children[1]);
    }
    xo_context *ctx = in->reading->evaluator->ctx;
    bool ok = node->kind == XO_NODE_COMPARE ||
              xo_fail_at(ctx, node->span, "an assumption must be a comparison") ||
              xo_cure(ctx, "write it as in: assume 0 < p(i) <= 1");
    for (size_t i = 1; ok && i < node->count; i++) {
        const xo_expr *link = read_link(in, node, i, NULL);
        ok = link != NULL;
        if (ok) {
            *XO_PUSH(problem->assumptions) = link;
        }
    }
    return ok;
}

/* Binds the variables that are free in an assumption, so that no part with one is evaluated. */
static void bind_free(scope *in, const xo_node *node, uint32_t free_slots) {
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        if (child && child->kind == XO_NODE_LOCAL && child->index < free_slots &&
            !in->variables[child->index]) {
            bind_name(in, child);
        } else if (child) {
            bind_free(in, child, free_slots);
        }
    }
}

static bool read_statement(xo_problem *problem, scope *in, const xo_node *root) {
    const bool quantified = root->kind == XO_NODE_LOOP;
    const xo_node *identity = quantified ? root->children[0] : root;
    if (identity->kind != XO_NODE_COMPARE || identity->count != 2 ||
        identity->children[1]->relation != XO_EQUAL) {
        return refuse(in, identity, "only an identity, LEFT == RIGHT, can be proved") != NULL;
    }
    if (quantified && has_filter(root)) {
        return refuse(in, root, "the ranges of a proof take no filter") != NULL ||
               xo_cure(in->reading->evaluator->ctx,
                       "narrow a range, or state the test with assume");
    }
    for (size_t i = 1; quantified && i < root->count; i++) {
        const xo_expr *ends[3] = {0};
        if (read_values(ends, in, root->children[i]->children[0]) != 2) {
            return false;
        }
        const uint32_t variable = bind_name(in, root->children[i]);
        *XO_PUSH(problem->quantifiers) =
            (xo_quantifier){variable, ends[0], ends[1]->kind == XO_EXPR_INFINITY ? NULL : ends[1]};
    }
    problem->left = read_node(in, identity->children[0]);
    problem->right = problem->left ? read_node(in, identity->children[1]) : NULL;
    return problem->right != NULL;
}

bool xo_read_problem(xo_problem *problem, const xo_formula *statement, xo_evaluator *evaluator) {
    const xo_sheet *sheet = evaluator->sheet;
    xo_reading reading;
    xo_reading_init(&reading, &problem->pool, evaluator);
    reading.is_explicit = true;
    reading.on_unknown = XO_NEW(bool, sheet->definitions.count);
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        reading.on_unknown[i] = !sheet->definitions.items[i].body.root;
    }
    xo_mark_dependents(reading.on_unknown, sheet);
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->assumptions.count; i++) {
        const xo_formula *assumption = &sheet->assumptions.items[i];
        scope in = scope_open(&reading, assumption->slots);
        bind_free(&in, assumption->root, assumption->free_slots);
        ok = assume(problem, &in, assumption->root);
        xo_free(in.variables);
    }
    scope in = scope_open(&reading, statement->slots);
    ok = ok && read_statement(problem, &in, statement->root);
    xo_free(in.variables);
    xo_reading_clear(&reading);
    return ok;
}
