/* PRISM expressions: their grammar, their types, and their values where they are constant. */
#include "lang/prism/reader.h"

#include "exact/guard.h"
#include "lang/prism/arithmetic.h"
#include "lang/text/scan.h"
#include "lang/text/suggest.h"
#include "numeric/functions.h"

#include <string.h>

/* Terms. A constant part with no value, such as 1/0, stays as it is written: it is an error only if
 * it is needed, which in N > 0 ? 1/N : 0 it is not. */

enum { BITS_PER_OPERATION = 8 };

static const xo_pm_term *term_of(const xo_pm_expr *expr) {
    return (const xo_pm_term *)expr;
}

xo_number *xo_pm_new_number(xo_pm_reader *r) {
    xo_number *number = XO_ARENA_NEW(&r->model->arena, xo_number, 1);
    xo_number_init(number);
    *XO_PUSH(r->model->numbers) = number;
    return number;
}

const xo_pm_term *xo_pm_literal(xo_pm_reader *r, xo_pm_type type, const xo_number *value,
                                xo_span span) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->arena, xo_pm_term, 1);
    *term = (xo_pm_term){{XO_PM_NUMBER, type, .span = span}, value, .size = 1, .height = 1};
    if (type == XO_PM_REAL) {
        term->expr.number = value;
    } else {
        term->expr.kind = XO_PM_WHOLE;
        term->expr.whole = fmpz_get_si(fmpq_numref(value->fraction));
    }
    return term;
}

bool xo_pm_check_type(xo_pm_reader *r, const xo_pm_expr *expr, xo_pm_type type) {
    static const char *const found[] = {"a bool", "an int", "a double"};
    static const char *const needed[] = {"a bool", "an int", "a number"};
    if (expr->type == type || (expr->type == XO_PM_INT && type == XO_PM_REAL)) {
        return true;
    }
    return xo_fail_at(r->ctx, expr->span, "this is %s, but %s is needed here", found[expr->type],
                      needed[type]) ||
           xo_cure(r->ctx, "%s",
                   type == XO_PM_BOOL         ? "compare it with something, as in x > 0"
                   : expr->type == XO_PM_BOOL ? "write (condition ? 1 : 0) to count it"
                                              : "floor, ceil and round give an int; / never does");
}

bool xo_pm_check_constant(xo_pm_reader *r, const xo_pm_term *term) {
    if (term->value != NULL) {
        return xo_number_is_exact(term->value) ||
               xo_fail_at(r->ctx, term->expr.span, "this constant is %s",
                          term->value->doubt & XO_IRRATIONAL
                              ? "irrational, or not known to be a fraction"
                              : "a fraction past the limit on length") ||
               xo_cure(r->ctx, "write a fraction or a decimal in its place");
    }
    const xo_pm_term *obstacle = term->obstacle;
    return xo_fail_at(r->ctx, obstacle->expr.span, "%s",
                      obstacle->fault != NULL
                          ? obstacle->fault
                          : "this depends on the state, but a constant is needed here");
}

static bool check_pair(xo_pm_reader *r, const xo_pm_expr *const *pair, xo_pm_type type) {
    return xo_pm_check_type(r, pair[0], type) &&
           (pair[1] == NULL || xo_pm_check_type(r, pair[1], type));
}

static xo_pm_type wider_type(const xo_pm_expr *const *pair) {
    return pair[1] != NULL && pair[1]->type == XO_PM_REAL ? XO_PM_REAL : pair[0]->type;
}

static bool check_alike(xo_pm_reader *r, const xo_pm_expr *const *pair) {
    return check_pair(r, pair, pair[0]->type == XO_PM_BOOL ? XO_PM_BOOL : XO_PM_REAL);
}

static bool infer_type(xo_pm_reader *r, xo_pm_expr *expr) {
    const xo_pm_expr *const *operands = expr->operands;
    switch (expr->kind) {
    case XO_PM_NOT:
    case XO_PM_AND:
    case XO_PM_OR:
    case XO_PM_IMPLIES:
    case XO_PM_IFF:
        expr->type = XO_PM_BOOL;
        return check_pair(r, operands, XO_PM_BOOL);
    case XO_PM_FLOOR:
    case XO_PM_CEIL:
    case XO_PM_ROUND:
    case XO_PM_MOD:
        expr->type = XO_PM_INT;
        return check_pair(r, operands, expr->kind == XO_PM_MOD ? XO_PM_INT : XO_PM_REAL);
    case XO_PM_DIVIDE:
    case XO_PM_LOG:
        expr->type = XO_PM_REAL;
        return check_pair(r, operands, XO_PM_REAL);
    case XO_PM_COMPARE:
        expr->type = XO_PM_BOOL;
        return expr->relation == XO_EQUAL || expr->relation == XO_UNEQUAL
                   ? check_alike(r, operands)
                   : check_pair(r, operands, XO_PM_REAL);
    case XO_PM_IF:
        expr->type = wider_type(operands + 1);
        return xo_pm_check_type(r, operands[0], XO_PM_BOOL) && check_alike(r, operands + 1);
    default:
        expr->type = wider_type(operands);
        return check_pair(r, operands, XO_PM_REAL);
    }
}

static bool modulo(xo_number *out, const xo_number *a, const xo_number *b, xo_context *ctx) {
    if (fmpq_sgn(b->fraction) <= 0) {
        return xo_fail(ctx, XO_INVALID, "mod needs a divisor above 0");
    }
    fmpz_mod(fmpq_numref(out->fraction), fmpq_numref(a->fraction), fmpq_numref(b->fraction));
    return true;
}

static bool compute_unary(xo_number *out, xo_pm_kind kind, const xo_number *x, xo_context *ctx) {
    if (kind == XO_PM_NOT) {
        xo_number_complement(out, x, ctx);
    } else if (kind == XO_PM_NEGATE) {
        xo_number_neg(out, x);
    } else {
        return xo_pm_round(out, kind, x, ctx);
    }
    return true;
}

static bool compute_binary(xo_number *out, const xo_pm_expr *expr, const xo_number *a,
                           const xo_number *b, xo_context *ctx) {
    if (expr->kind == XO_PM_POW && expr->type == XO_PM_INT && fmpq_sgn(b->fraction) < 0) {
        return xo_fail(ctx, XO_INVALID, "an int has no negative power: write 2.0 for 2");
    }
    if (expr->kind == XO_PM_MOD) {
        return modulo(out, a, b, ctx);
    }
    if (expr->kind >= XO_PM_ADD && expr->kind <= XO_PM_MAX) {
        return xo_pm_calculate(out, expr->kind, a, b, ctx);
    }
    bool truth = false;
    const bool ok =
        xo_number_relate(&truth, a, expr->kind == XO_PM_IFF ? XO_EQUAL : expr->relation, b, ctx);
    xo_number_set_si(out, truth);
    return ok;
}

static bool fits(const xo_number *value, xo_pm_type type, xo_context *ctx) {
    return type == XO_PM_REAL ||
           (xo_number_is_whole(value) && fmpz_fits_si(fmpq_numref(value->fraction))) ||
           xo_fail(ctx, XO_LIMIT, "this int is past the limit of 64 bits");
}

static void fold_operator(xo_pm_reader *r, xo_pm_term *term) {
    const xo_pm_expr *expr = &term->expr;
    const xo_pm_term *a = term_of(expr->operands[0]);
    const xo_pm_term *b = term_of(expr->operands[1]);
    if (a->value == NULL || (b != NULL && b->value == NULL)) {
        term->obstacle = a->value == NULL ? a->obstacle : b->obstacle;
        return;
    }
    xo_number *value = xo_pm_new_number(r);
    if ((b == NULL ? compute_unary(value, expr->kind, a->value, r->folding)
                   : compute_binary(value, expr, a->value, b->value, r->folding)) &&
        fits(value, expr->type, r->folding)) {
        term->value = value;
    } else {
        const char *message = r->folding->failure.message;
        term->fault = xo_pm_keep(r, message, strlen(message));
    }
}

/* Folds &, |, => and ?:, whose first operand says which of the others counts. */
static void fold_choice(xo_pm_reader *r, xo_pm_term *term) {
    const xo_pm_expr expr = term->expr;
    const xo_pm_term *first = term_of(expr.operands[0]);
    if (first->value == NULL) {
        term->obstacle = first->obstacle;
        return;
    }
    const bool truth = xo_number_is_one(first->value);
    if (expr.kind != XO_PM_IF && truth == (expr.kind == XO_PM_OR)) {
        xo_number *value = xo_pm_new_number(r);
        xo_number_set_si(value, expr.kind != XO_PM_AND);
        term->value = value;
        return;
    }
    const xo_pm_term *chosen = term_of(expr.operands[expr.kind == XO_PM_IF && !truth ? 2 : 1]);
    if (chosen->expr.type == expr.type) {
        *term = *chosen;
        term->expr.span = expr.span;
    } else {
        term->value = chosen->value;
        term->obstacle = chosen->obstacle;
    }
}

static void count_part(xo_pm_term *term, const xo_pm_expr *part) {
    if (part != NULL) {
        term->size += term_of(part)->size;
        term->height = FLINT_MAX(term->height, term_of(part)->height + 1);
    }
}

static bool measure(xo_pm_term *term, xo_context *ctx) {
    for (size_t i = 0; i < XO_COUNT(term->expr.operands); i++) {
        count_part(term, term->expr.operands[i]);
    }
    if (term->expr.query != NULL) {
        count_part(term, term->expr.query->left);
        count_part(term, term->expr.query->right);
    }
    if (term->size > XO_MOST_PRISM_PARTS) {
        return xo_fail(ctx, XO_LIMIT,
                       "with its formulas written out, this is past the limit of %d parts",
                       XO_MOST_PRISM_PARTS);
    }
    return term->height <= XO_MOST_PRISM_HEIGHT ||
           xo_fail(ctx, XO_LIMIT, "this is past the limit of %d operators in a row",
                   XO_MOST_PRISM_HEIGHT);
}

bool xo_pm_build(const xo_pm_term **out, xo_pm_reader *r, xo_pm_expr shape) {
    xo_pm_term *term = XO_ARENA_NEW(&r->model->arena, xo_pm_term, 1);
    *term = (xo_pm_term){shape, .obstacle = term, .size = 1, .height = 1};
    *out = term;
    if (!xo_work(r->ctx, 1) || !measure(term, r->ctx)) {
        return xo_at(r->ctx, shape.span);
    }
    if (shape.operands[0] == NULL || shape.kind == XO_PM_FILTER) {
        return true;
    }
    if (!infer_type(r, &term->expr)) {
        return false;
    }
    if (shape.kind == XO_PM_AND || shape.kind == XO_PM_OR || shape.kind == XO_PM_IMPLIES ||
        shape.kind == XO_PM_IF) {
        fold_choice(r, term);
    } else {
        fold_operator(r, term);
    }
    /* Folding has no watcher, so its work is counted here. */
    if (term->value != NULL &&
        !xo_work(r->ctx, (uint64_t)xo_number_bits(term->value) / BITS_PER_OPERATION)) {
        return xo_at(r->ctx, shape.span);
    }
    if (term->value != NULL && xo_number_is_exact(term->value)) {
        *out = xo_pm_literal(r, term->expr.type, term->value, shape.span);
    }
    return true;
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
    xo_pm_kind kind;
    xo_relation relation;
} infix;

static const infix INFIXES[] = {
    {"=>", IMPLICATION, .kind = XO_PM_IMPLIES},
    {"<=>", EQUIVALENCE, .kind = XO_PM_IFF},
    {"|", DISJUNCTION, .kind = XO_PM_OR},
    {"&", CONJUNCTION, .kind = XO_PM_AND},
    {"=", EQUALITY, XO_PM_COMPARE, XO_EQUAL},
    {"!=", EQUALITY, XO_PM_COMPARE, XO_UNEQUAL},
    {"<", ORDER, XO_PM_COMPARE, XO_LESS},
    {"<=", ORDER, XO_PM_COMPARE, XO_AT_MOST},
    {">", ORDER, XO_PM_COMPARE, XO_GREATER},
    {">=", ORDER, XO_PM_COMPARE, XO_AT_LEAST},
    {"+", SUM, .kind = XO_PM_ADD},
    {"-", SUM, .kind = XO_PM_SUBTRACT},
    {"*", PRODUCT, .kind = XO_PM_MULTIPLY},
    {"/", PRODUCT, .kind = XO_PM_DIVIDE},
    {"^", POWER, .kind = XO_PM_POW},
};

typedef struct {
    const char *name;
    xo_pm_kind kind;
    int arguments;
    bool takes_more;
} function;

static const function FUNCTIONS[] = {
    {"min", XO_PM_MIN, 1, true},      {"max", XO_PM_MAX, 1, true},
    {"floor", XO_PM_FLOOR, 1, false}, {"ceil", XO_PM_CEIL, 1, false},
    {"round", XO_PM_ROUND, 1, false}, {"pow", XO_PM_POW, 2, false},
    {"mod", XO_PM_MOD, 2, false},     {"log", XO_PM_LOG, 2, false},
};

static bool read_level(const xo_pm_term **out, xo_pm_reader *r, level least);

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
    *out = found->relation;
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
static bool read_call(const xo_pm_term **out, xo_pm_reader *r) {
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
    xo_pm_expr shape = {called->kind, .operands = {&(*out)->expr}};
    int count = 1;
    for (; xo_pm_accept(r, ","); count++) {
        if (count > 1 && called->takes_more) {
            shape.span = xo_pm_since(r, first);
            if (!xo_pm_build(out, r, shape)) {
                return false;
            }
            shape.operands[0] = &(*out)->expr;
        }
        if (!xo_pm_expression(out, r)) {
            return false;
        }
        shape.operands[1] = &(*out)->expr;
    }
    if (!xo_pm_expect(r, ")")) {
        return false;
    }
    shape.span = xo_pm_since(r, first);
    if (count != called->arguments && !called->takes_more) {
        return xo_fail_at(r->ctx, shape.span, "%s takes %s, not %d", called->name,
                          called->arguments == 1 ? "1 argument" : "2 arguments", count);
    }
    if (count == 1 && called->takes_more) {
        return xo_pm_check_type(r, shape.operands[0], XO_PM_REAL);
    }
    return xo_pm_build(out, r, shape);
}

static bool read_numeral(const xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *token = r->cursor.at++;
    const xo_pm_type type = strpbrk(token->text, ".eE") != NULL ? XO_PM_REAL : XO_PM_INT;
    xo_number *value = xo_pm_new_number(r);
    xo_numeral numeral;
    if (!xo_numeral_read(&numeral, value->fraction, token->text, r->ctx)) {
        return xo_at(r->ctx, token->span);
    }
    if (type == XO_PM_INT && !fmpz_fits_si(fmpq_numref(value->fraction))) {
        return xo_fail(r->ctx, XO_LIMIT, "this int is past the limit of 64 bits") ||
               xo_cure(r->ctx, "end it with .0 to make it a double") || xo_at(r->ctx, token->span);
    }
    *out = xo_pm_literal(r, type, value, token->span);
    return true;
}

static bool read_label(const xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *name = r->cursor.at++;
    if (!r->cursor.in_properties) {
        return xo_fail_at(r->ctx, name->span, "a label can be used only in a property") ||
               xo_cure(r->ctx, "use a formula in the model");
    }
    if (xo_pm_is_among(name, "\"init\" \"deadlock\"")) {
        const xo_pm_kind kind = xo_pm_is(name, "\"init\"") ? XO_PM_INITIAL : XO_PM_DEADLOCK;
        return xo_pm_build(out, r, (xo_pm_expr){kind, XO_PM_BOOL, .span = name->span});
    }
    xo_pm_symbol *symbol = xo_pm_find(r, XO_PM_LABEL_NAMES, name->text);
    if (symbol == NULL) {
        symbol = xo_pm_find(r, XO_PM_PROPERTY_NAMES, name->text);
    }
    return symbol != NULL ? xo_pm_meaning(out, r, symbol, name->span)
                          : xo_pm_unknown(r, XO_PM_LABEL_NAMES, name);
}

static bool read_name(const xo_pm_term **out, xo_pm_reader *r) {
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

static bool read_operand(const xo_pm_term **out, xo_pm_reader *r) {
    const xo_pm_token *first = r->cursor.at;
    if (xo_pm_accept(r, "-") || xo_pm_accept(r, "!")) {
        const bool is_not = xo_pm_is(first, "!");
        return read_level(out, r, is_not ? NEGATION : SIGNED) &&
               xo_pm_build(out, r,
                           (xo_pm_expr){is_not ? XO_PM_NOT : XO_PM_NEGATE,
                                        .span = xo_pm_since(r, first),
                                        .operands = {&(*out)->expr}});
    }
    if (xo_pm_accept(r, "(")) {
        return xo_pm_expression(out, r) && xo_pm_expect(r, ")");
    }
    if (xo_pm_accept(r, "true") || xo_pm_accept(r, "false")) {
        xo_number *value = xo_pm_new_number(r);
        xo_number_set_si(value, xo_pm_is(first, "true"));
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

static bool read_branches(const xo_pm_term **out, xo_pm_reader *r, const xo_pm_token *first) {
    const xo_pm_term *then = NULL;
    const xo_pm_term *otherwise = NULL;
    return xo_pm_expression(&then, r) && xo_pm_expect(r, ":") && xo_pm_expression(&otherwise, r) &&
           xo_pm_build(out, r,
                       (xo_pm_expr){XO_PM_IF, .span = xo_pm_since(r, first),
                                    .operands = {&(*out)->expr, &then->expr, &otherwise->expr}});
}

static bool read_operators(const xo_pm_term **out, xo_pm_reader *r, level least) {
    const xo_pm_token *first = r->cursor.at;
    if (!read_operand(out, r)) {
        return false;
    }
    for (const infix *op = find_infix(r->cursor.at); op != NULL && op->level >= least;
         op = find_infix(r->cursor.at)) {
        const xo_pm_term *right = NULL;
        r->cursor.at++;
        /* PRISM's parser groups ^ to the right, though its manual lists it as grouping left. */
        const bool groups_right = op->level == IMPLICATION || op->level == POWER;
        if (!read_level(&right, r, groups_right ? op->level : (level)(op->level + 1)) ||
            !xo_pm_build(out, r,
                         (xo_pm_expr){op->kind, .span = xo_pm_since(r, first),
                                      .operands = {&(*out)->expr, &right->expr},
                                      .relation = op->relation})) {
            return false;
        }
    }
    return least != CONDITIONAL || !xo_pm_accept(r, "?") || read_branches(out, r, first);
}

static bool read_level(const xo_pm_term **out, xo_pm_reader *r, level least) {
    if (r->depth >= XO_MOST_NESTING) {
        return xo_fail(r->ctx, XO_LIMIT, "this is nested past the limit of %d", XO_MOST_NESTING) ||
               xo_at(r->ctx, r->cursor.at->span);
    }
    r->depth++;
    const bool ok = xo_stack_has_room(r->ctx) && read_operators(out, r, least);
    r->depth--;
    return ok;
}

bool xo_pm_expression(const xo_pm_term **out, xo_pm_reader *r) {
    return read_level(out, r, CONDITIONAL);
}

bool xo_pm_typed(const xo_pm_expr **out, xo_pm_reader *r, xo_pm_type type) {
    const xo_pm_term *term = NULL;
    if (!xo_pm_expression(&term, r)) {
        return false;
    }
    *out = &term->expr;
    return xo_pm_check_type(r, *out, type);
}

bool xo_pm_constant(const xo_pm_expr **out, xo_pm_reader *r, xo_pm_type type) {
    const xo_pm_term *term = NULL;
    if (!xo_pm_expression(&term, r) || !xo_pm_check_type(r, &term->expr, type) ||
        !xo_pm_check_constant(r, term)) {
        return false;
    }
    *out = &xo_pm_literal(r, type, term->value, term->expr.span)->expr;
    return true;
}
