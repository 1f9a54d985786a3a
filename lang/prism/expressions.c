/* PRISM expressions: their grammar, their types, and their values where they are constant. */
#include "lang/prism/reader.h"

#include "exact/guard.h"
#include "lang/text/scan.h"
#include "lang/text/suggest.h"

#include <math.h>
#include <string.h>

/* Terms. A constant part with no value, such as 1/0, stays as it is written: it is an error only if
 * it is needed, which in N > 0 ? 1/N : 0 it is not. */

enum { BITS_PER_OPERATION = 8, MOST_CHILDREN = 3 };

/* The types that an operator takes and gives. */
typedef enum {
    BOOLS_TO_BOOL,
    ALIKE_TO_BOOL, /* two bools or two numbers */
    NUMBERS_TO_BOOL,
    INTS_TO_INT,
    NUMBERS_TO_INT,
    NUMBERS_TO_REAL,
    NUMBERS_TO_WIDER, /* an int only if all are */
    ALIKE_TO_WIDER,   /* after a bool that chooses between them */
} signature;

/* What an operator or a function compiles to. */
typedef struct {
    xo_node_kind kind;
    signature signature;
    xo_relation relation;
    const xo_builtin *builtin;
} operation;

static const operation NOT = {XO_NODE_NOT, .signature = BOOLS_TO_BOOL};
static const operation AND = {XO_NODE_AND, .signature = BOOLS_TO_BOOL};
static const operation NEGATE = {XO_NODE_NEGATE, .signature = NUMBERS_TO_WIDER};
static const operation IF = {XO_NODE_IF, .signature = ALIKE_TO_WIDER};
static const operation EXPONENT = {XO_NODE_BUILTIN, INTS_TO_INT, .builtin = &XO_PM_EXPONENT};
static const operation INT64 = {XO_NODE_BUILTIN, INTS_TO_INT, .builtin = &XO_PM_INT64};

static xo_pm_term *term_of(xo_node *node) {
    return (xo_pm_term *)node;
}

xo_pm_term *xo_pm_literal(xo_pm_reader *r, xo_pm_type type, const xo_number *value, xo_span span) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->code.arena, xo_pm_term, 1);
    *term = (xo_pm_term){{XO_NODE_NUMBER, span, .number = value}, type, value, .size = 1};
    if (type == XO_PM_BOOL) {
        term->node = (xo_node){XO_NODE_TRUTH, span, .index = xo_number_is_one(value)};
    } else if (type == XO_PM_INT) {
        term->magnitude = fabs(fmpz_get_d(fmpq_numref(value->fraction)));
    }
    return term;
}

bool xo_pm_check_type(xo_pm_reader *r, const xo_pm_term *term, xo_pm_type type) {
    static const char *const found[] = {"a bool", "an int", "a double"};
    static const char *const needed[] = {"a bool", "an int", "a number"};
    if (term->type == type || (term->type == XO_PM_INT && type == XO_PM_REAL)) {
        return true;
    }
    return xo_fail_at(r->ctx, term->node.span, "this is %s, but %s is needed here",
                      found[term->type], needed[type]) ||
           xo_cure(r->ctx, "%s",
                   type == XO_PM_BOOL         ? "compare it with something, as in x > 0"
                   : term->type == XO_PM_BOOL ? "write (condition ? 1 : 0) to count it"
                                              : "floor, ceil and round give an int; / never does");
}

bool xo_pm_check_constant(xo_pm_reader *r, const xo_pm_term *term) {
    if (term->value != NULL) {
        return xo_number_is_exact(term->value) ||
               xo_fail_at(r->ctx, term->node.span, "this constant is %s",
                          term->value->doubt & XO_IRRATIONAL
                              ? "irrational, or not known to be a fraction"
                              : "a fraction past the limit on length") ||
               xo_cure(r->ctx, "write a fraction or a decimal in its place");
    }
    const xo_pm_term *obstacle = term->obstacle;
    return xo_fail_at(r->ctx, obstacle->node.span, "%s",
                      obstacle->fault != NULL ? obstacle->fault
                      : obstacle->node.kind == XO_NODE_DEFINED
                          ? "this is left unknown, but a value is needed here"
                          : "this depends on the state, but a constant is needed here");
}

/* Checks the types of the term's children, and gives it its own. */
static bool infer_type(xo_pm_reader *r, xo_pm_term *term, signature types) {
    xo_node *const *children = term->node.children;
    const size_t first = types == ALIKE_TO_WIDER ? 1 : 0;
    if (first == 1 && !xo_pm_check_type(r, term_of(children[0]), XO_PM_BOOL)) {
        return false;
    }
    xo_pm_type wider = term_of(children[first])->type;
    const bool alike = types == ALIKE_TO_BOOL || types == ALIKE_TO_WIDER;
    const xo_pm_type needed = types == BOOLS_TO_BOOL || (alike && wider == XO_PM_BOOL) ? XO_PM_BOOL
                              : types == INTS_TO_INT                                   ? XO_PM_INT
                                                                                       : XO_PM_REAL;
    for (size_t i = first; i < term->node.count; i++) {
        if (!xo_pm_check_type(r, term_of(children[i]), needed)) {
            return false;
        }
        wider = term_of(children[i])->type == XO_PM_REAL ? XO_PM_REAL : wider;
    }
    term->type = types <= NUMBERS_TO_BOOL   ? XO_PM_BOOL
                 : types <= NUMBERS_TO_INT  ? XO_PM_INT
                 : types == NUMBERS_TO_REAL ? XO_PM_REAL
                                            : wider;
    return true;
}

static void fold_operator(xo_pm_reader *r, xo_pm_term *term) {
    const xo_number *operands[2] = {0};
    for (size_t i = 0; i < term->node.count; i++) {
        const xo_pm_term *child = term_of(term->node.children[i]);
        if (child->value == NULL) {
            term->obstacle = child->obstacle;
            return;
        }
        operands[i] = child->value;
    }
    xo_number *value = xo_sheet_number(&r->model->code);
    if (xo_pm_apply(value, &term->node, operands[0], operands[1], r->folding)) {
        term->value = value;
    } else {
        const char *message = term->node.builtin == &XO_PM_EXPONENT
                                  ? "an int has no negative power: write 2.0 for 2"
                                  : r->folding->failure.message;
        term->fault = xo_sheet_keep(&r->model->code, message, strlen(message));
    }
}

/* Folds &, | and ?:, whose first operand says which operand is the result. */
static void fold_choice(xo_pm_term *term) {
    const xo_node node = term->node;
    const xo_pm_type type = term->type;
    const xo_pm_term *first = term_of(node.children[0]);
    if (first->value == NULL) {
        term->obstacle = first->obstacle;
        return;
    }
    const bool truth = xo_number_is_one(first->value);
    const size_t chosen = node.kind == XO_NODE_IF ? 2 - truth : truth == (node.kind == XO_NODE_AND);
    *term = *term_of(node.children[chosen]);
    term->node.span = node.span;
    term->type = type;
}

/* Gives the shape its children, which end at the first NULL, within the limits on size. */
static bool new_term(xo_pm_term **out, xo_pm_reader *r, xo_node shape,
                     xo_node *const children[MOST_CHILDREN]) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->code.arena, xo_pm_term, 1);
    *term = (xo_pm_term){shape, .obstacle = term, .size = 1};
    xo_node *node = &term->node;
    node->children = XO_ARENA_NEW(&r->model->code.arena, xo_node *, MOST_CHILDREN);
    for (; node->count < MOST_CHILDREN && children[node->count] != NULL; node->count++) {
        xo_node *child = node->children[node->count] = children[node->count];
        term->size += term_of(child)->size;
        node->height = FLINT_MAX(node->height, child->height + 1);
    }
    *out = term;
    return (xo_work(r->ctx, 1) &&
            (term->size <= XO_MOST_PRISM_PARTS ||
             xo_fail(r->ctx, XO_LIMIT,
                     "with its formulas written out, this is past the limit of %d parts",
                     XO_MOST_PRISM_PARTS)) &&
            (node->height < XO_MOST_PRISM_HEIGHT ||
             xo_fail(r->ctx, XO_LIMIT, "this is past the limit of %d operators in a row",
                     XO_MOST_PRISM_HEIGHT))) ||
           xo_at(r->ctx, shape.span);
}

bool xo_pm_unfolded(xo_pm_term **out, xo_pm_reader *r, xo_node shape, xo_pm_type type,
                    xo_node *first, xo_node *second) {
    const bool ok = new_term(out, r, shape, (xo_node *[MOST_CHILDREN]){first, second});
    (*out)->type = type;
    (*out)->magnitude = shape.kind == XO_NODE_LOCAL ? 0x1p31 : 0x1p63;
    return ok;
}

/* Of an operation that gives an int. Each operand is within 64 bits, |x| <= 2^63. */
static double find_magnitude(const xo_node *node, signature types) {
    const double a = term_of(node->children[node->kind == XO_NODE_IF ? 1 : 0])->magnitude;
    const double b = term_of(node->children[node->count - 1])->magnitude;
    switch (node->kind) {
    case XO_NODE_ADD:
    case XO_NODE_SUBTRACT:
        return a + b;
    case XO_NODE_MULTIPLY:
        return a * b;
    default:
        return node->kind == XO_NODE_POWER || types == NUMBERS_TO_INT ? 0x1p63 : fmax(a, b);
    }
}

/* Puts the operation on *a, b and c in place of *a, typed and folded. b and c may be NULL. */
static bool add_operation(xo_pm_term **a, xo_pm_reader *r, const operation *op, xo_span span,
                          xo_pm_term *b, xo_pm_term *c) {
    if (op->kind == XO_NODE_COMPARE) {
        b->node.relation = op->relation;
    }
    xo_node *const children[] = {&(*a)->node, b ? &b->node : NULL, c ? &c->node : NULL};
    if (!new_term(a, r, (xo_node){op->kind, span, .builtin = op->builtin}, children) ||
        !infer_type(r, *a, op->signature)) {
        return false;
    }
    xo_pm_term *term = *a;
    term->magnitude =
        term->type == XO_PM_INT ? fmin(find_magnitude(&term->node, op->signature), 0x1p63) : 0;
    if (op->kind == XO_NODE_AND || op->kind == XO_NODE_OR || op->kind == XO_NODE_IF) {
        fold_choice(term);
    } else {
        fold_operator(r, term);
    }
    if (term->value != NULL && xo_number_is_exact(term->value)) {
        *a = xo_pm_literal(r, term->type, term->value, span);
    }
    /* Folding has no watcher, so its work is counted here. */
    return term->value == NULL ||
           xo_work(r->ctx, (uint64_t)xo_number_bits(term->value) / BITS_PER_OPERATION) ||
           xo_at(r->ctx, span);
}

/* A check is not written in the model, so it does not count towards the limits on size. */
static bool add_check(xo_pm_term **a, xo_pm_reader *r, const operation *check, xo_span span) {
    const xo_pm_term *checked = *a;
    const bool ok = add_operation(a, r, check, span, NULL, NULL);
    (*a)->size = FLINT_MIN((*a)->size, checked->size);
    (*a)->node.height = FLINT_MIN((*a)->node.height, checked->node.height);
    return ok;
}

/* The same as add_operation, with the checks that ints need. A magnitude below 2^62 leaves a factor
 * of 2 for its rounding, so such an int cannot pass 64 bits. */
static bool build(xo_pm_term **a, xo_pm_reader *r, const operation *op, xo_span span, xo_pm_term *b,
                  xo_pm_term *c) {
    const bool is_int_power =
        op->kind == XO_NODE_POWER && (*a)->type == XO_PM_INT && b->type == XO_PM_INT;
    return (!is_int_power || add_check(&b, r, &EXPONENT, span)) &&
           add_operation(a, r, op, span, b, c) &&
           ((*a)->type != XO_PM_INT || (*a)->magnitude < 0x1p62 || add_check(a, r, &INT64, span));
}

bool xo_pm_apply_logic(xo_node **a, xo_pm_reader *r, xo_node *b) {
    xo_pm_term *term = term_of(*a);
    const bool ok = build(&term, r, b != NULL ? &AND : &NOT, (*a)->span, term_of(b), NULL);
    *a = &term->node;
    return ok;
}

/* Grammar */

/* From the loosest to the tightest. */
typedef enum {
    CONDITIONAL,
    IMPLICATION,
    EQUIVALENCE,
    DISJUNCTION,
    CONJUNCTION,
    NEGATION,
    EQUALITY,
    ORDER,
    SUM,
    PRODUCT,
    POWER,
    SIGNED,
} level;

typedef struct {
    const char *sign;
    level level;
    operation op;
} infix;

static const infix INFIXES[] = {
    {"=>", IMPLICATION, {XO_NODE_OR, .signature = BOOLS_TO_BOOL}}, /* with its left negated */
    {"<=>", EQUIVALENCE, {XO_NODE_COMPARE, BOOLS_TO_BOOL, .relation = XO_EQUAL}},
    {"|", DISJUNCTION, {XO_NODE_OR, .signature = BOOLS_TO_BOOL}},
    {"&", CONJUNCTION, {XO_NODE_AND, .signature = BOOLS_TO_BOOL}},
    {"=", EQUALITY, {XO_NODE_COMPARE, ALIKE_TO_BOOL, .relation = XO_EQUAL}},
    {"!=", EQUALITY, {XO_NODE_COMPARE, ALIKE_TO_BOOL, .relation = XO_UNEQUAL}},
    {"<", ORDER, {XO_NODE_COMPARE, NUMBERS_TO_BOOL, .relation = XO_LESS}},
    {"<=", ORDER, {XO_NODE_COMPARE, NUMBERS_TO_BOOL, .relation = XO_AT_MOST}},
    {">", ORDER, {XO_NODE_COMPARE, NUMBERS_TO_BOOL, .relation = XO_GREATER}},
    {">=", ORDER, {XO_NODE_COMPARE, NUMBERS_TO_BOOL, .relation = XO_AT_LEAST}},
    {"+", SUM, {XO_NODE_ADD, .signature = NUMBERS_TO_WIDER}},
    {"-", SUM, {XO_NODE_SUBTRACT, .signature = NUMBERS_TO_WIDER}},
    {"*", PRODUCT, {XO_NODE_MULTIPLY, .signature = NUMBERS_TO_WIDER}},
    {"/", PRODUCT, {XO_NODE_BUILTIN, NUMBERS_TO_REAL, .builtin = &XO_PM_DIVIDE}},
    {"^", POWER, {XO_NODE_POWER, .signature = NUMBERS_TO_WIDER}},
};

enum { ONE_OR_MORE = 0 };

typedef struct {
    const char *name;
    int arguments;
    operation op;
} function;

static const function FUNCTIONS[] = {
    {"min", ONE_OR_MORE, {XO_NODE_BUILTIN, NUMBERS_TO_WIDER, .builtin = &XO_PM_MIN}},
    {"max", ONE_OR_MORE, {XO_NODE_BUILTIN, NUMBERS_TO_WIDER, .builtin = &XO_PM_MAX}},
    {"floor", 1, {XO_NODE_BUILTIN, NUMBERS_TO_INT, .builtin = &XO_PM_FLOOR}},
    {"ceil", 1, {XO_NODE_BUILTIN, NUMBERS_TO_INT, .builtin = &XO_PM_CEIL}},
    {"round", 1, {XO_NODE_BUILTIN, NUMBERS_TO_INT, .builtin = &XO_PM_ROUND}},
    {"pow", 2, {XO_NODE_POWER, .signature = NUMBERS_TO_WIDER}},
    {"mod", 2, {XO_NODE_BUILTIN, INTS_TO_INT, .builtin = &XO_PM_MOD}},
    {"log", 2, {XO_NODE_BUILTIN, NUMBERS_TO_REAL, .builtin = &XO_PM_LOG}},
};

static bool read_level(xo_pm_term **out, xo_pm_reader *r, level least);

static const infix *find_infix(const xo_pm_token *token) {
    for (size_t i = 0; i < XO_COUNT(INFIXES); i++) {
        if (xo_pm_is(token, INFIXES[i].sign)) {
            return &INFIXES[i];
        }
    }
    return NULL;
}

bool xo_pm_accept_relation(xo_relation *out, xo_pm_reader *r) {
    const infix *found = find_infix(r->cursor.at);
    if (found == NULL || found->level != ORDER) {
        return false;
    }
    *out = found->op.relation;
    r->cursor.at++;
    return true;
}

static const function *find_function(const xo_pm_token *name) {
    for (size_t i = 0; i < XO_COUNT(FUNCTIONS); i++) {
        if (xo_pm_is(name, FUNCTIONS[i].name)) {
            return &FUNCTIONS[i];
        }
    }
    return NULL;
}

static bool fail_unknown_function(xo_pm_reader *r, const xo_pm_token *name) {
    xo_suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < XO_COUNT(FUNCTIONS); i++) {
        xo_suggestion_offer(&suggestion, FUNCTIONS[i].name);
    }
    return xo_fail_at(r->ctx, name->span, "the function %s is unknown", name->text) ||
           (suggestion.best != NULL
                ? xo_cure(r->ctx, "did you mean %s?", suggestion.best)
                : xo_cure(r->ctx, "there are min, max, floor, ceil, round, pow, mod and log"));
}

/* The cursor is at a word and a bracket. */
static bool read_call(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    const xo_pm_token *name = first;
    r->cursor.at += 2;
    if (xo_pm_is(first, "func") &&
        !(xo_pm_take(&name, r, XO_PM_TOKEN_WORD, "a function's name") && xo_pm_expect(r, ","))) {
        return false;
    }
    name = xo_pm_renamed(r->cursor.renaming, name);
    const function *called = find_function(name);
    if (called == NULL) {
        return fail_unknown_function(r, name);
    }
    if (!xo_pm_expression(out, r)) {
        return false;
    }
    const bool takes_more = called->arguments == ONE_OR_MORE;
    xo_pm_term *last = NULL;
    int count = 1;
    for (; xo_pm_accept(r, ","); count++) {
        if ((count > 1 && takes_more &&
             !build(out, r, &called->op, xo_pm_since(r, first), last, NULL)) ||
            !xo_pm_expression(&last, r)) {
            return false;
        }
    }
    if (!xo_pm_expect(r, ")")) {
        return false;
    }
    const xo_span span = xo_pm_since(r, first);
    if (count != called->arguments && !takes_more) {
        return xo_fail_at(r->ctx, span, "%s takes %s, not %d", called->name,
                          called->arguments == 1 ? "1 argument" : "2 arguments", count);
    }
    return count == 1 && takes_more ? xo_pm_check_type(r, *out, XO_PM_REAL)
                                    : build(out, r, &called->op, span, last, NULL);
}

static bool read_numeral(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *token = r->cursor.at++;
    const xo_pm_type type = strpbrk(token->text, ".eE") != NULL ? XO_PM_REAL : XO_PM_INT;
    xo_number *value = xo_sheet_number(&r->model->code);
    xo_numeral numeral;
    if (!xo_numeral_read(&numeral, value->fraction, token->text, r->ctx)) {
        return xo_at(r->ctx, token->span);
    }
    if (type == XO_PM_INT && !XO_PM_INT64.of_one(value, value, r->ctx)) {
        return xo_cure(r->ctx, "end it with .0 to make it a double") || xo_at(r->ctx, token->span);
    }
    *out = xo_pm_literal(r, type, value, token->span);
    return true;
}

static bool read_label(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *name = r->cursor.at++;
    if (!r->cursor.in_properties) {
        return xo_fail_at(r->ctx, name->span, "a label can be used only in a property") ||
               xo_cure(r->ctx, "use a formula in the model");
    }
    if (xo_pm_is_among(name, "\"init\" \"deadlock\"")) {
        const size_t slot = r->model->variables.count +
                            (xo_pm_is(name, "\"init\"") ? XO_PM_INITIAL : XO_PM_DEADLOCK);
        const xo_node shape = {XO_NODE_LOCAL, name->span, .index = (uint32_t)slot};
        return xo_pm_unfolded(out, r, shape, XO_PM_BOOL, NULL, NULL);
    }
    xo_pm_symbol *symbol = xo_pm_find(r, XO_PM_LABEL_NAMES, name->text);
    if (symbol == NULL) {
        symbol = xo_pm_find(r, XO_PM_PROPERTY_NAMES, name->text);
    }
    return symbol != NULL ? xo_pm_meaning(out, r, symbol, name->span)
                          : xo_pm_unknown(r, XO_PM_LABEL_NAMES, name);
}

static bool read_name(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *written = r->cursor.at;
    const xo_pm_renaming *renaming = r->cursor.renaming;
    const xo_pm_token *name = written;
    xo_pm_symbol *symbol = xo_pm_find(r, XO_PM_VALUE_NAMES, name->text);
    /* Formulas are expanded before renaming, so one that a renaming brings in is not renamed. */
    if (symbol == NULL || symbol->role != XO_PM_IS_FORMULA) {
        name = xo_pm_renamed(renaming, written);
        symbol = xo_pm_find(r, XO_PM_VALUE_NAMES, name->text);
        r->cursor.renaming = NULL;
    }
    r->cursor.at++;
    const bool ok = symbol != NULL ? xo_pm_meaning(out, r, symbol, written->span)
                    : xo_pm_is(written + 1, "(") &&
                            written[1].span.offset == written->span.offset + written->span.length
                        ? fail_unknown_function(r, name)
                        : xo_pm_unknown(r, XO_PM_VALUE_NAMES, name);
    r->cursor.renaming = renaming;
    return ok;
}

static bool read_operand(xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_accept(r, "-") || xo_pm_accept(r, "!")) {
        const bool is_not = xo_pm_is(first, "!");
        return read_level(out, r, is_not ? NEGATION : SIGNED) &&
               build(out, r, is_not ? &NOT : &NEGATE, xo_pm_since(r, first), NULL, NULL);
    }
    if (xo_pm_accept(r, "(")) {
        return xo_pm_expression(out, r) && xo_pm_expect(r, ")");
    }
    if (xo_pm_accept(r, "true") || xo_pm_accept(r, "false")) {
        const xo_number *value = xo_pm_is(first, "true") ? &XO_NUMBER_ONE : &XO_NUMBER_ZERO;
        *out = xo_pm_literal(r, XO_PM_BOOL, value, first->span);
        return true;
    }
    switch (first->kind) {
    case XO_PM_TOKEN_NUMERAL:
        return read_numeral(out, r);
    case XO_PM_TOKEN_QUOTED:
        return read_label(out, r);
    case XO_PM_TOKEN_WORD:
        if (xo_pm_is(first + 1, "(") && (find_function(first) != NULL || xo_pm_is(first, "func"))) {
            return read_call(out, r);
        }
        return xo_pm_at_operator(r) ? xo_pm_operator(out, r) : read_name(out, r);
    default:
        return xo_pm_expected(r, "an expression") ||
               (xo_pm_is_among(first, "= & |") &&
                xo_cure(r->ctx, "PRISM writes =, & and |, not ==, && and ||"));
    }
}

static bool read_branches(xo_pm_term **out, xo_pm_reader *r, const xo_pm_token *first) {
    xo_pm_term *then = NULL;
    xo_pm_term *otherwise = NULL;
    return xo_pm_expression(&then, r) && xo_pm_expect(r, ":") && xo_pm_expression(&otherwise, r) &&
           build(out, r, &IF, xo_pm_since(r, first), then, otherwise);
}

static bool read_operators(xo_pm_term **out, xo_pm_reader *r, level least) {
    const xo_pm_token *first = r->cursor.at;
    if (!read_operand(out, r)) {
        return false;
    }
    for (const infix *op = find_infix(r->cursor.at); op != NULL && op->level >= least;
         op = find_infix(r->cursor.at)) {
        xo_pm_term *right = NULL;
        r->cursor.at++;
        /* PRISM's parser groups ^ to the right, though its manual lists it as grouping left. */
        const bool groups_right = op->level == IMPLICATION || op->level == POWER;
        if (!read_level(&right, r, groups_right ? op->level : (level)(op->level + 1)) ||
            (op->level == IMPLICATION && !build(out, r, &NOT, (*out)->node.span, NULL, NULL)) ||
            !build(out, r, &op->op, xo_pm_since(r, first), right, NULL)) {
            return false;
        }
    }
    return least != CONDITIONAL || !xo_pm_accept(r, "?") || read_branches(out, r, first);
}

static bool read_level(xo_pm_term **out, xo_pm_reader *r, level least) {
    if (r->depth >= XO_MOST_NESTING) {
        return xo_fail(r->ctx, XO_LIMIT, "this is nested past the limit of %d", XO_MOST_NESTING) ||
               xo_at(r->ctx, r->cursor.at->span);
    }
    r->depth++;
    const bool ok = xo_stack_has_room(r->ctx) && read_operators(out, r, least);
    r->depth--;
    return ok;
}

bool xo_pm_expression(xo_pm_term **out, xo_pm_reader *r) {
    return read_level(out, r, CONDITIONAL);
}

bool xo_pm_typed(xo_node **out, xo_pm_reader *r, xo_pm_type type) {
    xo_pm_term *term = NULL;
    if (!xo_pm_expression(&term, r)) {
        return false;
    }
    *out = &term->node;
    return xo_pm_check_type(r, term, type);
}

bool xo_pm_constant(xo_pm_term **out, xo_pm_reader *r, xo_pm_type type) {
    return xo_pm_expression(out, r) && xo_pm_check_type(r, *out, type) &&
           xo_pm_check_constant(r, *out);
}

bool xo_pm_whole_constant(xo_pm_whole *out, xo_pm_reader *r, xo_pm_type type) {
    xo_pm_term *term = NULL;
    if (!xo_pm_constant(&term, r, type)) {
        return false;
    }
    *out = (xo_pm_whole){fmpz_get_si(fmpq_numref(term->value->fraction)), term->node.span};
    return true;
}
