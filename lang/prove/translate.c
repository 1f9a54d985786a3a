#include "lang/prove/translate.h"

#include "exact/guard.h"
#include "lang/code/builtin.h"
#include "lang/code/dependence.h"
#include "lang/machine/machine.h"

typedef struct {
    xo_problem *problem;
    xo_evaluator *evaluator;
    uint32_t *symbols; /* for each definition, its symbol plus one, or 0 */
    bool *symbolic;    /* for each definition, whether it rests on an unknown */
} translation;

/* One formula under way. */
typedef struct {
    translation *whole;
    const xo_formula *formula;
    uint32_t *variables; /* for each slot, its symbol plus one, or 0 */
} scope;

static const xo_expr *translate(scope *in, const xo_node *node);

static scope scope_open(translation *whole, const xo_formula *formula) {
    return (scope){whole, formula, XO_NEW(uint32_t, formula->slots)};
}

static uint32_t add_symbol(xo_problem *problem, xo_symbol_kind kind, const char *name) {
    *XO_PUSH(problem->pool.symbols) = (xo_symbol){.kind = kind, .name = name};
    return (uint32_t)problem->pool.symbols.count - 1;
}

static uint32_t bind_name(scope *in, const xo_node *binder) {
    const uint32_t symbol = add_symbol(in->whole->problem, XO_SYMBOL_VARIABLE, binder->name);
    in->variables[binder->index] = symbol + 1;
    return symbol;
}

static bool is_symbolic(const xo_node *node, const scope *in) {
    bool found = (node->kind == XO_NODE_DEFINED && in->whole->symbolic[node->index]) ||
                 (node->kind == XO_NODE_LOCAL && in->variables[node->index]);
    for (size_t i = 0; !found && i < node->count; i++) {
        found = node->children[i] && is_symbolic(node->children[i], in);
    }
    return found;
}

static const xo_expr *refuse(const scope *in, const xo_node *node, const char *reason) {
    xo_context *ctx = in->whole->evaluator->ctx;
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
    return xo_expr_new(&in->whole->problem->pool, kind, operands, count);
}

static xo_expr *translate_children(scope *in, xo_expr_kind kind, const xo_node *node) {
    const xo_expr **operands = XO_NEW(const xo_expr *, node->count);
    for (size_t i = 0; i < node->count && (i == 0 || operands[i - 1]); i++) {
        operands[i] = translate(in, node->children[i]);
    }
    xo_expr *expr = combine(in, kind, operands, node->count);
    xo_free((void *)operands);
    return expr;
}

/* What has no formula here may still be a plain fraction, such as rates[2] or the mean of a game.
 */
static const xo_expr *translate_value(const scope *in, const xo_node *node) {
    if (is_symbolic(node, in)) {
        return refuse(in, node, "a proof cannot follow this part");
    }
    xo_frame frame;
    xo_frame_init(&frame, in->whole->evaluator, in->formula);
    xo_number value;
    xo_number_init(&value);
    const xo_expr *expr = NULL;
    if (xo_evaluate_number(&value, node, &frame)) {
        expr = value.doubt ? refuse(in, node, "a proof takes only constants that are fractions")
                           : xo_expr_number(&in->whole->problem->pool, value.fraction);
    }
    xo_number_clear(&value);
    xo_frame_clear(&frame);
    return expr;
}

static bool define(translation *whole, uint32_t index) {
    xo_problem *problem = whole->problem;
    const xo_definition *definition = &whole->evaluator->sheet->definitions.items[index];
    const xo_node *root = definition->body.root;
    const uint32_t symbol =
        add_symbol(problem, root ? XO_SYMBOL_DEFINED : XO_SYMBOL_UNKNOWN, definition->name);
    whole->symbols[index] = symbol + 1;
    problem->pool.symbols.items[symbol].arity = definition->parameter_count;
    if (!root) {
        return true;
    }
    scope inner = scope_open(whole, &definition->body);
    uint32_t *parameters =
        XO_ARENA_NEW(&problem->pool.arena, uint32_t, definition->parameter_count);
    for (size_t i = 0; i < definition->parameter_count; i++) {
        parameters[i] = bind_name(&inner, definition->parameters[i]);
    }
    const xo_expr *body = translate(&inner, root);
    problem->pool.symbols.items[symbol].parameters = parameters;
    problem->pool.symbols.items[symbol].body = body;
    xo_free(inner.variables);
    return body != NULL;
}

static const xo_expr *translate_defined(scope *in, const xo_node *node) {
    translation *whole = in->whole;
    const xo_definition *definition = &whole->evaluator->sheet->definitions.items[node->index];
    if (definition->is_state || (node->count == 0 && !whole->symbolic[node->index])) {
        return translate_value(in, node);
    }
    if (!whole->symbols[node->index] && !define(whole, node->index)) {
        return NULL;
    }
    xo_expr *call =
        translate_children(in, definition->body.root ? XO_EXPR_DEFINED : XO_EXPR_UNKNOWN, node);
    if (call) {
        call->symbol = whole->symbols[node->index] - 1;
    }
    return call;
}

static const xo_expr *translate_link(scope *in, const xo_node *comparison, size_t link) {
    const xo_expr *left = translate(in, comparison->children[link - 1]);
    const xo_expr *right = left ? translate(in, comparison->children[link]) : NULL;
    xo_expr *expr = combine(in, XO_EXPR_COMPARE, (const xo_expr *[]){left, right}, 2);
    if (expr) {
        expr->relation = comparison->children[link]->relation;
    }
    return expr;
}

static const xo_expr *translate_condition(scope *in, const xo_node *node) {
    const xo_expr *expr = NULL;
    if (node->kind == XO_NODE_COMPARE) {
        expr = translate_link(in, node, 1);
        for (size_t i = 2; expr && i < node->count; i++) {
            expr =
                combine(in, XO_EXPR_AND, (const xo_expr *[]){expr, translate_link(in, node, i)}, 2);
        }
        return expr;
    }
    if (node->kind != XO_NODE_AND && node->kind != XO_NODE_OR && node->kind != XO_NODE_NOT) {
        return refuse(in, node, "in a proof, a condition must be written as comparisons");
    }
    expr = translate_condition(in, node->children[0]);
    if (!expr || node->kind == XO_NODE_NOT) {
        return combine(in, XO_EXPR_NOT, &expr, 1);
    }
    return combine(in, node->kind == XO_NODE_AND ? XO_EXPR_AND : XO_EXPR_OR,
                   (const xo_expr *[]){expr, translate_condition(in, node->children[1])}, 2);
}

static const xo_expr *translate_if(scope *in, const xo_node *node) {
    const xo_expr *parts[3] = {translate_condition(in, node->children[0])};
    for (size_t i = 1; i < XO_COUNT(parts) && parts[i - 1]; i++) {
        parts[i] = translate(in, node->children[i]);
    }
    return combine(in, XO_EXPR_IF, parts, XO_COUNT(parts));
}

/* Binds the clause's variable. `last` stays NULL for inf. */
static bool translate_clause(xo_quantifier *out, scope *in, const xo_node *clause) {
    const xo_node *range = clause->children[0];
    if (range->kind != XO_NODE_RANGE || range->count != 2) {
        return refuse(in, range, "in a proof, a range must be a..b, with no step") != NULL;
    }
    const bool endless = range->children[1]->kind == XO_NODE_INFINITY;
    out->first = translate(in, range->children[0]);
    out->last = out->first && !endless ? translate(in, range->children[1]) : NULL;
    out->variable = bind_name(in, clause);
    return out->first && (endless || out->last);
}

static const xo_expr *translate_loop(scope *in, xo_expr_kind kind, const xo_node *loop,
                                     size_t clause) {
    xo_quantifier over = {0};
    if (clause == loop->count) {
        return translate(in, loop->children[0]);
    }
    if (!translate_clause(&over, in, loop->children[clause])) {
        return NULL;
    }
    if (kind == XO_EXPR_LIMIT && over.last) {
        return refuse(in, loop->children[clause], "a limit's range must end in inf");
    }
    const xo_expr *last = over.last ? over.last : combine(in, XO_EXPR_INFINITY, NULL, 0);
    xo_expr *expr = combine(
        in, kind, (const xo_expr *[]){translate_loop(in, kind, loop, clause + 1), over.first, last},
        kind == XO_EXPR_LIMIT ? 2 : 3);
    if (expr) {
        expr->symbol = over.variable;
    }
    in->variables[loop->children[clause]->index] = 0;
    return expr;
}

static const xo_expr *translate_builtin(scope *in, const xo_node *node) {
    static const struct {
        const char *name;
        xo_expr_kind kind;
        bool loops;
    } KNOWN[] = {{"factorial", XO_EXPR_FACTORIAL, false},
                 {"binomial", XO_EXPR_BINOMIAL, false},
                 {"sum", XO_EXPR_SUM, true},
                 {"product", XO_EXPR_PRODUCT, true},
                 {"limit", XO_EXPR_LIMIT, true}};
    for (size_t i = 0; i < XO_COUNT(KNOWN); i++) {
        if (strcmp(node->builtin->name, KNOWN[i].name) != 0) {
            continue;
        }
        if (!KNOWN[i].loops) {
            return translate_children(in, KNOWN[i].kind, node);
        }
        if (node->children[0]->kind == XO_NODE_LOOP) {
            return translate_loop(in, KNOWN[i].kind, node->children[0], 1);
        }
    }
    return translate_value(in, node);
}

static const xo_expr *translate(scope *in, const xo_node *node) {
    static const xo_expr_kind ARITHMETIC[] = {XO_EXPR_ADD, XO_EXPR_SUBTRACT, XO_EXPR_MULTIPLY,
                                              XO_EXPR_DIVIDE, XO_EXPR_POWER};
    xo_problem *problem = in->whole->problem;
    xo_expr *variable = NULL;
    if (!xo_stack_has_room(in->whole->evaluator->ctx)) {
        return NULL;
    }
    switch (node->kind) {
    case XO_NODE_NUMBER:
        return xo_expr_number(&problem->pool, node->number->fraction);
    case XO_NODE_LOCAL:
        variable = xo_expr_new(&problem->pool, XO_EXPR_VARIABLE, NULL, 0);
        variable->symbol = in->variables[node->index] - 1;
        return variable;
    case XO_NODE_DEFINED:
        return translate_defined(in, node);
    case XO_NODE_BUILTIN:
        return translate_builtin(in, node);
    case XO_NODE_NEGATE:
        return node->children[0]->kind == XO_NODE_NUMBER
                   ? translate_value(in, node)
                   : combine(in, XO_EXPR_SUBTRACT,
                             (const xo_expr *[]){xo_expr_number(&problem->pool, &(fmpq){0, 1}),
                                                 translate(in, node->children[0])},
                             2);
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
    case XO_NODE_MULTIPLY:
    case XO_NODE_DIVIDE:
    case XO_NODE_POWER:
        return translate_children(in, ARITHMETIC[node->kind - XO_NODE_ADD], node);
    case XO_NODE_IF:
        return translate_if(in, node);
    default:
        return translate_value(in, node);
    }
}

static bool assume(scope *in, const xo_node *node) {
    if (node->kind == XO_NODE_AND) {
        return assume(in, node->children[0]) && assume(in, node->children[1]);
    }
    bool ok =
        node->kind == XO_NODE_COMPARE ||
        xo_fail_at(in->whole->evaluator->ctx, node->span, "an assumption must be a comparison") ||
        xo_cure(in->whole->evaluator->ctx, "write it as in: assume 0 < p(i) <= 1");
    for (size_t i = 1; ok && i < node->count; i++) {
        const xo_expr *link = translate_link(in, node, i);
        ok = link != NULL;
        if (ok) {
            *XO_PUSH(in->whole->problem->assumptions) = link;
        }
    }
    return ok;
}

/* Binds the variables that are free in an assumption before anything may be evaluated. */
static void bind_free(scope *in, const xo_node *node) {
    for (size_t i = 0; i < node->count; i++) {
        const xo_node *child = node->children[i];
        if (child && child->kind == XO_NODE_LOCAL && child->index < in->formula->free_slots &&
            !in->variables[child->index]) {
            bind_name(in, child);
        } else if (child) {
            bind_free(in, child);
        }
    }
}

static bool translate_statement(scope *in) {
    xo_problem *problem = in->whole->problem;
    const xo_node *root = in->formula->root;
    const bool quantified = root->kind == XO_NODE_LOOP;
    const xo_node *identity = quantified ? root->children[0] : root;
    if (identity->kind != XO_NODE_COMPARE || identity->count != 2 ||
        identity->children[1]->relation != XO_EQUAL) {
        return refuse(in, identity, "only an identity, LEFT == RIGHT, can be proved") != NULL;
    }
    for (size_t i = 1; quantified && i < root->count; i++) {
        xo_quantifier over = {0};
        if (!translate_clause(&over, in, root->children[i])) {
            return false;
        }
        *XO_PUSH(problem->quantifiers) = over;
    }
    problem->left = translate(in, identity->children[0]);
    problem->right = problem->left ? translate(in, identity->children[1]) : NULL;
    return problem->right != NULL;
}

bool xo_problem_translate(xo_problem *problem, const xo_formula *statement,
                          xo_evaluator *evaluator) {
    const xo_sheet *sheet = evaluator->sheet;
    translation whole = {problem, evaluator, XO_NEW(uint32_t, sheet->definitions.count),
                         XO_NEW(bool, sheet->definitions.count)};
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        whole.symbolic[i] = !sheet->definitions.items[i].body.root;
    }
    xo_mark_dependents(whole.symbolic, sheet);
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->assumptions.count; i++) {
        scope in = scope_open(&whole, &sheet->assumptions.items[i]);
        bind_free(&in, in.formula->root);
        ok = assume(&in, in.formula->root);
        xo_free(in.variables);
    }
    scope in = scope_open(&whole, statement);
    ok = ok && translate_statement(&in);
    xo_free(in.variables);
    xo_free(whole.symbols);
    xo_free(whole.symbolic);
    return ok;
}
