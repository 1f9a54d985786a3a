#include "lang/symbolic/read.h"

#include "exact/guard.h"
#include "lang/code/builtin.h"
#include "lang/code/dependence.h"
#include "lang/machine/machine.h"
#include "symbolic/notation.h"

#include <assert.h>

enum { MOST_COMPARED = 4 }; /* each one more doubles the length of the `if` */

void xo_reading_init(xo_reading *reading, xo_expr_pool *pool, xo_evaluator *evaluator) {
    *reading = (xo_reading){.pool = pool,
                            .evaluator = evaluator,
                            .symbols = XO_NEW(uint32_t, evaluator->sheet->definitions.count)};
}

void xo_reading_clear(xo_reading *reading) {
    xo_free(reading->symbols);
}

xo_scope xo_scope_open(xo_reading *reading, uint32_t slots) {
    return (xo_scope){
        reading, reading->pool, slots, XO_NEW(uint32_t, slots), XO_NEW(const xo_expr *, slots),
        NULL};
}

void xo_scope_close(xo_scope *in) {
    xo_free(in->variables);
    xo_free((void *)in->formulas);
}

uint32_t xo_scope_bind(xo_scope *in, const xo_node *binder) {
    const uint32_t symbol = xo_symbol_new(in->pool, XO_SYMBOL_VARIABLE, binder->name);
    in->variables[binder->index] = symbol + 1;
    return symbol;
}

xo_expr *xo_refuse_reading(const xo_scope *in, const xo_node *node, const char *reason) {
    xo_context *ctx = in->reading->evaluator->ctx;
    xo_failure_set(ctx, XO_UNDECIDED, 0, "%s", reason);
    xo_failure_locate(ctx, node->span);
    xo_failure_set_cure(ctx,
                        "proofs take arithmetic, if, factorial, binomial, exp, sum, product and "
                        "limit over a..b; make anything else an unknown");
    return NULL;
}

static xo_origin *origin_new(const xo_scope *in, xo_expr *expr) {
    xo_origin *origin = XO_ARENA_NEW(&in->pool->arena, xo_origin, 1);
    if (expr->origin) {
        *origin = *(const xo_origin *)expr->origin;
    }
    expr->origin = origin;
    return origin;
}

/* Stands for an optional argument that was not given. */
static const xo_expr OMITTED = {.kind = XO_EXPR_OPAQUE, .operation = &OMITTED};

static xo_expr *read_children(xo_scope *in, xo_expr_kind kind, const xo_node *node) {
    const xo_expr **operands = XO_NEW(const xo_expr *, node->count);
    for (size_t i = 0; i < node->count && (i == 0 || operands[i - 1]); i++) {
        operands[i] = node->children[i] ? xo_read_node(in, node->children[i]) : &OMITTED;
    }
    xo_expr *expr = xo_expr_new(in->pool, kind, operands, node->count);
    xo_free((void *)operands);
    return expr;
}

static bool reads_local(const xo_scope *in, const xo_node *node) {
    bool found =
        node->kind == XO_NODE_LOCAL && (in->variables[node->index] || in->formulas[node->index]);
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] && reads_local(in, node->children[i]);
    }
    return found;
}

xo_expr *xo_read_number(const xo_scope *in, const xo_number *value, const xo_node *node) {
    xo_formulas *formulas = in->reading->formulas;
    xo_context *ctx = in->reading->evaluator->ctx;
    if (!xo_tracks(value->doubt, ctx)) {
        return value->doubt
                   ? xo_refuse_reading(in, node, "a proof takes only constants that are fractions")
                   : xo_expr_number(in->pool, value->fraction);
    }
    const xo_formula_term *term = xo_tracker_term(value, ctx);
    const xo_expr *formula = term ? xo_nf_expr(in->pool, formulas->algebra, term->form) : NULL;
    if (!formula || !xo_formulas_check(formulas, ctx)) {
        xo_failure_locate(ctx, node->span);
        return NULL;
    }
    if (term->origin) {
        *XO_PUSH(formulas->problem->lemmas) =
            xo_expr_compare(in->pool, term->origin, XO_EQUAL, formula);
    }
    xo_expr *copy = XO_ARENA_NEW(&in->pool->arena, xo_expr, 1);
    *copy = *formula;
    return copy;
}

/* The machine may give a fraction or a formula for a part that has no rule here, such as rates[2]
 * or the mean of a game. */
static xo_expr *read_value(xo_scope *in, const xo_node *node) {
    if (reads_local(in, node)) {
        return node->kind == XO_NODE_BUILTIN && node->builtin->question && in->reading->read_game
                   ? in->reading->read_game(in, node)
                   : xo_refuse_reading(in, node, "a proof cannot follow this part");
    }
    xo_frame frame;
    xo_frame_init(&frame, in->reading->evaluator, &(xo_formula){.slots = in->slots});
    xo_number value;
    xo_number_init(&value);
    xo_expr *expr =
        xo_evaluate_number(&value, node, &frame) ? xo_read_number(in, &value, node) : NULL;
    xo_number_clear(&value);
    xo_frame_clear(&frame);
    return expr;
}

/* An address that stands for what the node does with its index and children, or NULL if it may
 * depend on more than those. */
static const void *operation_of(const xo_scope *in, const xo_node *node) {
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
static xo_expr *read_goal(const xo_scope *in, const xo_node *node) {
    XO_ARRAY(const xo_expr *) operands = {0};
    for (uint32_t slot = 0; slot < in->slots; slot++) {
        if (in->variables[slot] && xo_uses_variable(node, slot)) {
            *XO_PUSH(operands) = xo_expr_variable(in->pool, in->variables[slot] - 1);
        }
    }
    xo_expr *expr = xo_expr_new(in->pool, XO_EXPR_OPAQUE, operands.items, operands.count);
    xo_free((void *)operands.items);
    return expr;
}

static xo_expr *read_opaque(xo_scope *in, const xo_node *node) {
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
    xo_scope inner = xo_scope_open(reading, source->body.slots);
    uint32_t *parameters = XO_ARENA_NEW(&pool->arena, uint32_t, source->parameter_count);
    for (size_t i = 0; i < source->parameter_count; i++) {
        parameters[i] = xo_scope_bind(&inner, source->parameters[i]);
    }
    const xo_expr *body = xo_read_node(&inner, source->body.root);
    pool->symbols.items[symbol].parameters = parameters;
    pool->symbols.items[symbol].body = body;
    xo_scope_close(&inner);
    return body != NULL;
}

/* After a body could not be read: its symbol has none, and any later one may call it. */
static void forget_definitions(xo_reading *reading, uint32_t first) {
    const xo_sheet *sheet = reading->evaluator->sheet;
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        if (reading->symbols[i] > first && sheet->definitions.items[i].body.root) {
            reading->symbols[i] = 0;
        }
    }
}

static xo_expr *read_defined(xo_scope *in, const xo_node *node) {
    xo_reading *reading = in->reading;
    const xo_definition *definition = &reading->evaluator->sheet->definitions.items[node->index];
    const bool constant = node->count == 0 && !(reading->is_explicit && definition->symbolic);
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
            forget_definitions(reading, symbol);
            return NULL;
        }
    }
    xo_expr *call = read_children(in, known ? XO_EXPR_DEFINED : XO_EXPR_UNKNOWN, node);
    if (call) {
        call->symbol = reading->symbols[node->index] - 1;
    }
    return call;
}

/* An explicit reading shares no operand with the link before, so that each index is bound once. */
xo_expr *xo_read_link(xo_scope *in, const xo_node *chain, size_t link, const xo_expr *previous) {
    const xo_expr *left = previous && !in->reading->is_explicit
                              ? previous->operands[1]
                              : xo_read_node(in, chain->children[link - 1]);
    const xo_expr *right = left ? xo_read_node(in, chain->children[link]) : NULL;
    xo_expr *expr = xo_expr_of(in->pool, XO_EXPR_COMPARE, left, right);
    if (expr) {
        expr->relation = chain->children[link]->relation;
    }
    return expr;
}

static xo_expr *read_chain(xo_scope *in, const xo_node *chain) {
    xo_expr *link = xo_read_link(in, chain, 1, NULL);
    xo_expr *all = link;
    for (size_t i = 2; all && i < chain->count; i++) {
        link = xo_read_link(in, chain, i, link);
        all = xo_expr_of(in->pool, XO_EXPR_AND, all, link);
    }
    return all;
}

static xo_expr *read_logic(xo_scope *in, const xo_node *node);

const xo_expr *xo_read_condition(xo_scope *in, const xo_node *node) {
    return in->reading->is_explicit ? read_logic(in, node) : xo_read_node(in, node);
}

static xo_expr *read_logic(xo_scope *in, const xo_node *node) {
    if (node->kind == XO_NODE_COMPARE) {
        return read_chain(in, node);
    }
    if (node->kind != XO_NODE_AND && node->kind != XO_NODE_OR && node->kind != XO_NODE_NOT) {
        return xo_refuse_reading(in, node,
                                 "in a proof, a condition must be written as comparisons");
    }
    const xo_expr *left = xo_read_condition(in, node->children[0]);
    if (!left || node->kind == XO_NODE_NOT) {
        return xo_expr_new(in->pool, XO_EXPR_NOT, &left, 1);
    }
    return xo_expr_of(in->pool, node->kind == XO_NODE_AND ? XO_EXPR_AND : XO_EXPR_OR, left,
                      xo_read_condition(in, node->children[1]));
}

static xo_expr *read_if(xo_scope *in, const xo_node *node) {
    const xo_expr *parts[3] = {xo_read_condition(in, node->children[0])};
    for (size_t i = 1; i < XO_COUNT(parts) && parts[i - 1]; i++) {
        parts[i] = xo_read_node(in, node->children[i]);
    }
    return xo_expr_new(in->pool, XO_EXPR_IF, parts, XO_COUNT(parts));
}

size_t xo_read_values(const xo_expr *values[3], xo_scope *in, const xo_node *node) {
    const bool range = node->kind == XO_NODE_RANGE;
    if (in->reading->is_explicit && (!range || node->count != 2)) {
        xo_refuse_reading(in, node, "in a proof, a range must be a..b, with no step");
        return 0;
    }
    const size_t count = range ? node->count : 1;
    for (size_t i = 0; i < count; i++) {
        const xo_node *part = range ? node->children[i] : node;
        values[i] = part->kind == XO_NODE_INFINITY
                        ? xo_expr_new(in->pool, XO_EXPR_INFINITY, NULL, 0)
                        : xo_read_node(in, part);
        if (!values[i]) {
            return 0;
        }
    }
    return count;
}

/* A turn that fails the test adds 0 to a sum, and multiplies a product by 1. */
static const xo_expr *read_filtered(xo_scope *in, xo_expr_kind kind, const xo_node *test,
                                    const xo_expr *term) {
    const fmpq_t neutral = {{kind == XO_EXPR_PRODUCT, 1}};
    const xo_expr *parts[] = {xo_read_condition(in, test), term, xo_expr_number(in->pool, neutral)};
    return xo_expr_new(in->pool, XO_EXPR_IF, parts, XO_COUNT(parts));
}

static bool has_filter(const xo_node *loop) {
    bool found = false;
    for (size_t i = 1; i < loop->count; i++) {
        found = found || xo_clause_test(loop->children[i]);
    }
    return found;
}

/* The parts of an item change when it does, so they share its symbol. A symbol of 0 unbinds. */
static void bind_parts(xo_scope *in, const xo_node *clause, uint32_t symbol) {
    for (size_t i = 0; i < xo_clause_variable_count(clause); i++) {
        in->variables[xo_clause_variable(clause, i)->index] = symbol;
    }
}

/* Each clause is an aggregate of its own around the later ones. */
static xo_expr *read_aggregate(xo_scope *in, xo_expr_kind kind, const xo_node *loop,
                               size_t clause) {
    const xo_node *binder = loop->children[clause];
    const xo_expr *operands[4] = {0};
    const size_t values = xo_read_values(operands + 1, in, binder->children[0]);
    if (values == 0 || !xo_stack_has_room(in->reading->evaluator->ctx)) {
        return NULL;
    }
    const uint32_t index = xo_scope_bind(in, binder);
    bind_parts(in, binder, index + 1);
    if (kind == XO_EXPR_LIMIT && (values < 2 || operands[2]->kind != XO_EXPR_INFINITY)) {
        return xo_refuse_reading(in, binder, "a limit's range must end in inf");
    }
    operands[0] = clause + 1 == loop->count ? xo_read_node(in, loop->children[0])
                                            : read_aggregate(in, kind, loop, clause + 1);
    if (operands[0] && xo_clause_test(binder)) {
        operands[0] = read_filtered(in, kind, xo_clause_test(binder), operands[0]);
    }
    bind_parts(in, binder, 0);
    xo_expr *aggregate =
        xo_expr_new(in->pool, kind, operands, kind == XO_EXPR_LIMIT ? 2 : 1 + values);
    if (aggregate) {
        aggregate->symbol = index;
        *origin_new(in, aggregate) = (xo_origin){.loop = loop, .clause = clause};
    }
    return aggregate;
}

/* The least or the greatest of a written list, or a size, as an `if`. */
static xo_expr *read_extreme(xo_scope *in, xo_expr_kind kind, const xo_node *list) {
    const xo_expr *best = xo_read_node(in, list->children[0]);
    xo_expr *choice = NULL;
    for (size_t i = 1; best && i < FLINT_MAX(list->count, 2); i++) {
        const xo_expr *next = kind == XO_EXPR_ABS ? xo_expr_of(in->pool, XO_EXPR_SUBTRACT,
                                                               xo_expr_si(in->pool, 0), best)
                                                  : xo_read_node(in, list->children[i]);
        best = choice = xo_expr_if(
            in->pool,
            xo_expr_compare(in->pool, best, kind == XO_EXPR_MIN ? XO_AT_MOST : XO_AT_LEAST, next),
            best, next);
    }
    return choice;
}

static xo_expr *read_builtin(xo_scope *in, const xo_node *node) {
    const xo_expr_kind kind = node->builtin->symbolic;
    const bool is_explicit = in->reading->is_explicit;
    const xo_node *list = kind == XO_EXPR_MIN || kind == XO_EXPR_MAX ? node->children[0] : NULL;
    if (is_explicit && reads_local(in, node) &&
        (kind == XO_EXPR_ABS ||
         (list && list->kind == XO_NODE_LIST && list->count > 1 && list->count <= MOST_COMPARED))) {
        return read_extreme(in, kind, list ? list : node);
    }
    bool has_rule = kind != XO_EXPR_OPAQUE && !is_explicit;
    bool aggregates = false;
    switch (kind) {
    case XO_EXPR_FACTORIAL:
    case XO_EXPR_BINOMIAL:
    case XO_EXPR_EXP:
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
static xo_expr *read_negation(xo_scope *in, const xo_node *operand) {
    fmpq_t value;
    fmpq_init(value);
    xo_expr *expr = NULL;
    if (operand->kind == XO_NODE_NUMBER) {
        fmpq_neg(value, operand->number->fraction);
        expr = xo_expr_number(in->pool, value);
    } else {
        const xo_expr *zero = xo_expr_number(in->pool, value);
        expr = xo_expr_of(in->pool, XO_EXPR_SUBTRACT, zero, xo_read_node(in, operand));
    }
    fmpq_clear(value);
    return expr;
}

static xo_expr *read_by_kind(xo_scope *in, const xo_node *node) {
    switch (node->kind) {
    case XO_NODE_NUMBER:
        return xo_expr_number(in->pool, node->number->fraction);
    case XO_NODE_LOCAL:
        if (in->formulas[node->index]) {
            xo_expr *copy = XO_ARENA_NEW(&in->pool->arena, xo_expr, 1);
            *copy = *in->formulas[node->index];
            return copy;
        }
        /* One that no aggregate here binds is fixed, and gets its symbol at first sight. */
        return xo_expr_variable(in->pool, in->variables[node->index]
                                              ? in->variables[node->index] - 1
                                              : xo_scope_bind(in, node));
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

const xo_expr *xo_read_node(xo_scope *in, const xo_node *node) {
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
    xo_scope in = xo_scope_open(reading, frame->slot_count);
    in.printed = frame->printed;
    const xo_expr *aggregate = read_aggregate(&in, kind, loop, clause);
    xo_scope_close(&in);
    return aggregate;
}
