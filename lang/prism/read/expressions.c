/* The grammar of PRISM expressions. */
#include "exact/guard.h"
#include "lang/prism/read/reader.h"
#include "lang/text/scan.h"
#include "lang/text/suggest.h"

#include <string.h>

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
