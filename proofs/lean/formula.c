#include "proofs/lean/formula.h"

#include <ctype.h>

static const xo_symbol *symbol_of(const xo_lean_survey *survey, uint32_t symbol) {
    return &survey->problem->pool.symbols.items[symbol];
}

static bool is_number(const xo_expr *expr, slong value) {
    return expr->kind == XO_EXPR_NUMBER && fmpq_cmp_si(expr->value, value) == 0;
}

const xo_expr *xo_lean_plain(const xo_expr *expr) {
    if (expr->kind < XO_EXPR_ADD || expr->kind > XO_EXPR_POWER) {
        return expr;
    }
    const slong neutral = expr->kind >= XO_EXPR_MULTIPLY;
    const xo_expr *left = xo_lean_plain(expr->operands[0]);
    const xo_expr *right = xo_lean_plain(expr->operands[1]);
    const bool commutes = expr->kind == XO_EXPR_ADD || expr->kind == XO_EXPR_MULTIPLY;
    return is_number(right, neutral) ? left : commutes && is_number(left, neutral) ? right : expr;
}

static bool is_constant(const xo_expr *expr) {
    return expr->kind == XO_EXPR_NUMBER ||
           (expr->kind >= XO_EXPR_ADD && expr->kind <= XO_EXPR_POWER &&
            is_constant(expr->operands[0]) && is_constant(expr->operands[1]));
}

bool xo_lean_is_linear(const xo_expr *expr) {
    expr = xo_lean_plain(expr);
    const xo_expr *const *parts = expr->operands;
    switch (expr->kind) {
    case XO_EXPR_ADD:
    case XO_EXPR_SUBTRACT:
    case XO_EXPR_COMPARE:
        return xo_lean_is_linear(parts[0]) && xo_lean_is_linear(parts[1]);
    case XO_EXPR_MULTIPLY:
    case XO_EXPR_DIVIDE:
        return is_constant(parts[1]) ? xo_lean_is_linear(parts[0])
                                     : expr->kind == XO_EXPR_MULTIPLY && is_constant(parts[0]) &&
                                           xo_lean_is_linear(parts[1]);
    default:
        return expr->kind == XO_EXPR_VARIABLE || expr->kind == XO_EXPR_UNKNOWN || is_constant(expr);
    }
}

bool xo_lean_calls(const xo_expr *expr, uint32_t symbol) {
    bool found = expr->kind == XO_EXPR_DEFINED && expr->symbol == symbol;
    for (size_t i = 0; !found && i < expr->count; i++) {
        found = xo_lean_calls(expr->operands[i], symbol);
    }
    return found;
}

static bool is_whole(const xo_lean_survey *survey, const xo_expr *expr) {
    expr = xo_lean_plain(expr);
    return expr->kind == XO_EXPR_NUMBER ? fmpz_is_one(fmpq_denref(expr->value))
           : expr->kind == XO_EXPR_VARIABLE
               ? !survey->symbols[expr->symbol].fractional
               : expr->kind >= XO_EXPR_ADD && expr->kind <= XO_EXPR_MULTIPLY &&
                     is_whole(survey, expr->operands[0]) && is_whole(survey, expr->operands[1]);
}

static bool is_count(const xo_expr *expr) {
    expr = xo_lean_plain(expr);
    return expr->kind == XO_EXPR_NUMBER && fmpz_is_one(fmpq_denref(expr->value)) &&
           fmpq_sgn(expr->value) >= 0;
}

static bool has_variables(const xo_expr *expr) {
    bool found = expr->kind == XO_EXPR_VARIABLE;
    for (size_t i = 0; !found && i < expr->count; i++) {
        found = has_variables(expr->operands[i]);
    }
    return found;
}

static bool share_variable(const xo_expr *a, const xo_expr *b) {
    bool found = false;
    for (size_t i = 0; i < a->variable_count; i++) {
        found |= xo_expr_has_variable(b, a->variables[i]);
    }
    return found;
}

/* ---- The survey ---- */

enum { MOST_FIXED_TERMS = 30 }; /* the tactics write such a sum out */

static void require(xo_lean_survey *survey, bool condition, const char *lack) {
    survey->lack = condition || survey->lack ? survey->lack : lack;
}

static void survey_divisor(xo_lean_survey *survey, const xo_expr *expr) {
    expr = xo_lean_plain(expr);
    if (xo_lean_is_linear(expr) || expr->kind == XO_EXPR_FACTORIAL) {
        return;
    }
    if (expr->kind == XO_EXPR_MULTIPLY || expr->kind == XO_EXPR_DIVIDE) {
        survey_divisor(survey, expr->operands[0]);
        survey_divisor(survey, expr->operands[1]);
    } else if (expr->kind == XO_EXPR_POWER || expr->kind == XO_EXPR_PRODUCT) {
        survey_divisor(survey, expr->operands[0]);
    } else {
        require(survey, !has_variables(expr), "a divisor in it is no product of linear factors");
        *XO_PUSH(survey->divisors) = expr;
    }
}

static void survey_formula(xo_lean_survey *survey, const xo_expr *expr);

static void survey_ranges(xo_lean_survey *survey, const xo_quantifier *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        survey->symbols[ranges[i].variable].met = true;
        require(survey,
                is_whole(survey, ranges[i].first) &&
                    (!ranges[i].last || is_whole(survey, ranges[i].last)),
                "a range in it has an end that is no sum of variables");
    }
}

static void survey_call(xo_lean_survey *survey, const xo_expr *call) {
    const xo_symbol *symbol = symbol_of(survey, call->symbol);
    xo_lean_symbol *state = &survey->symbols[call->symbol];
    const xo_solved_game *game = xo_problem_game(survey->problem, call->symbol);
    for (size_t i = 0; i < call->count; i++) {
        if (!is_whole(survey, call->operands[i])) {
            require(survey, call->kind == XO_EXPR_DEFINED && !game,
                    "an argument in it is no sum of variables");
            survey->changed |= !survey->lack && !survey->symbols[symbol->parameters[i]].fractional;
            survey->symbols[survey->lack ? call->symbol : symbol->parameters[i]].fractional = true;
        }
    }
    require(survey, !state->open || survey->current == call->symbol,
            "its definitions call each other");
    state->recursive |= state->open && !game;
    if (state->met) {
        return;
    }
    state->met = true;
    if (call->kind == XO_EXPR_UNKNOWN) {
        *XO_PUSH(survey->unknowns) = call->symbol;
        return;
    }
    const uint32_t outer = survey->current;
    survey->current = call->symbol;
    state->open = true;
    if (game) {
        require(survey, symbol->arity > 0, "its game has no arguments");
        survey_ranges(survey, game->states, symbol->arity);
        survey_formula(survey, game->equation);
    }
    survey_formula(survey, game ? game->value : symbol->body);
    state->open = false;
    survey->current = outer;
    *XO_PUSH(survey->definitions) = call->symbol;
}

static void survey_formula(xo_lean_survey *survey, const xo_expr *expr) {
    const xo_expr *const *parts = expr->operands;
    for (size_t i = 0; i < expr->count; i++) {
        survey_formula(survey, parts[i]);
    }
    switch (expr->kind) {
    case XO_EXPR_VARIABLE:
        survey->symbols[expr->symbol].met = true;
        break;
    case XO_EXPR_UNKNOWN:
    case XO_EXPR_DEFINED:
        survey_call(survey, expr);
        break;
    case XO_EXPR_DIVIDE:
        survey_divisor(survey, parts[1]);
        break;
    case XO_EXPR_POWER:
    case XO_EXPR_FACTORIAL:
        require(survey,
                is_whole(survey, parts[expr->count - 1]) &&
                    xo_lean_is_linear(parts[expr->count - 1]),
                "an exponent or a factorial in it is not linear");
        break;
    case XO_EXPR_BINOMIAL:
        require(survey, is_count(parts[1]), "it has a binomial coefficient of a variable");
        break;
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        survey_ranges(survey, &(xo_quantifier){expr->symbol, parts[1], parts[2]}, 1);
        require(survey, !share_variable(parts[1], parts[2]),
                "both ends of a range in it move together");
        require(survey,
                parts[2]->kind != XO_EXPR_NUMBER || parts[1]->kind != XO_EXPR_NUMBER ||
                    fmpq_get_d(parts[2]->value) - fmpq_get_d(parts[1]->value) < MOST_FIXED_TERMS,
                "a sum or product in it is past the limit of fixed terms");
        break;
    default:
        require(survey, expr->kind != XO_EXPR_INFINITY && expr->kind != XO_EXPR_LIMIT,
                "it has an endless sum or a limit");
        require(survey, expr->kind <= XO_EXPR_MULTIPLY || expr->kind >= XO_EXPR_IF,
                "it is not made of fractions alone");
    }
}

void xo_lean_survey_init(xo_lean_survey *survey, const xo_problem *problem) {
    *survey = (xo_lean_survey){problem, XO_NEW(xo_lean_symbol, problem->pool.symbols.count),
                               .current = XO_ABSENT};
    do {
        survey->changed = false;
        survey->unknowns.count = survey->definitions.count = survey->divisors.count = 0;
        for (size_t i = 0; i < problem->pool.symbols.count; i++) {
            survey->symbols[i].met = false;
        }
        for (size_t i = 0; i < problem->assumptions.count; i++) {
            survey_formula(survey, problem->assumptions.items[i]);
        }
        for (size_t i = 0; i < problem->lemmas.count; i++) {
            survey_formula(survey, problem->lemmas.items[i]);
        }
        survey_ranges(survey, problem->quantifiers.items, problem->quantifiers.count);
        survey_formula(survey, problem->left);
        survey_formula(survey, problem->right);
    } while (survey->changed);
}

void xo_lean_survey_clear(xo_lean_survey *survey) {
    xo_free(survey->symbols);
    xo_free(survey->unknowns.items);
    xo_free(survey->definitions.items);
    xo_free((void *)survey->divisors.items);
}

/* ---- Writing ---- */

/* A letter stands alone unless that could hide another symbol. */
void xo_lean_add_symbol(xo_text *out, const xo_lean_survey *survey, uint32_t symbol) {
    const char *name = symbol_of(survey, symbol)->name;
    size_t earlier = 0;
    for (uint32_t i = 0; i < symbol; i++) {
        earlier += strcmp(symbol_of(survey, i)->name, name) == 0 && survey->symbols[i].met;
    }
    if (earlier == 0 && survey->symbols[symbol].met && !name[1] && isalpha((unsigned char)*name)) {
        xo_text_add(out, name);
    } else {
        xo_lean_add_name(out, name, symbol);
    }
}

void xo_lean_add_unknowns(xo_text *out, const xo_lean_survey *survey, bool with_types) {
    for (size_t i = 0; i < survey->unknowns.count; i++) {
        xo_text_add(out, with_types ? " (" : " ");
        xo_lean_add_symbol(out, survey, survey->unknowns.items[i]);
        xo_text_add(out, with_types ? " : " : "");
        for (size_t j = with_types ? symbol_of(survey, survey->unknowns.items[i])->arity : 0; j > 0;
             j--) {
            xo_text_add(out, "Int → ");
        }
        xo_text_add(out, with_types ? "Rat)" : "");
    }
}

typedef struct {
    xo_text text;
    const xo_lean_survey *survey;
    bool whole;
} writer;

static void add(writer *w, const xo_expr *expr, bool whole, xo_lean_level level) {
    (whole ? xo_lean_add_index : xo_lean_add_formula)(&w->text, w->survey, expr, level);
}

static void add_argument(writer *w, const xo_expr *expr, bool whole) {
    xo_text_add(&w->text, " ");
    add(w, expr, whole, XO_LEAN_ATOM);
}

static xo_lean_level write_infix(writer *w, const xo_expr *expr, const char *sign,
                                 xo_lean_level level) {
    add(w, expr->operands[0], w->whole, level + (level == XO_LEAN_LOGIC));
    xo_text_format(&w->text, " %s ", sign);
    add(w, expr->operands[1], w->whole, level + 1);
    return level;
}

static xo_lean_level write_comparison(writer *w, const xo_expr *expr) {
    const bool whole =
        is_whole(w->survey, expr->operands[0]) && is_whole(w->survey, expr->operands[1]);
    const bool bare = is_constant(expr->operands[0]) && is_constant(expr->operands[1]);
    xo_text_add(&w->text, bare ? "(" : "");
    add(w, expr->operands[0], whole, XO_LEAN_SUM);
    xo_text_format(&w->text, "%s %s ", bare ? " : Rat)" : "",
                   xo_lean_relation(xo_relation_sign(expr->relation)));
    add(w, expr->operands[1], whole, XO_LEAN_SUM);
    return XO_LEAN_RELATION;
}

static xo_lean_level write_call(writer *w, const xo_expr *call) {
    const bool defined = call->kind == XO_EXPR_DEFINED;
    xo_lean_add_symbol(&w->text, w->survey, call->symbol);
    if (defined) {
        xo_lean_add_unknowns(&w->text, w->survey, false);
    }
    for (size_t i = 0; i < call->count; i++) {
        add_argument(
            w, call->operands[i],
            !defined ||
                !w->survey->symbols[symbol_of(w->survey, call->symbol)->parameters[i]].fractional);
    }
    return defined || call->count > 0 ? XO_LEAN_CALL : XO_LEAN_ATOM;
}

static xo_lean_level write_power(writer *w, const xo_expr *expr) {
    if (is_count(expr->operands[1])) {
        add(w, expr->operands[0], false, XO_LEAN_CALL);
        xo_text_add(&w->text, " ^");
        add_argument(w, expr->operands[1], true);
        return XO_LEAN_POWER;
    }
    xo_text_add(&w->text, "power");
    add_argument(w, expr->operands[0], false);
    add_argument(w, expr->operands[1], true);
    return XO_LEAN_CALL;
}

static xo_lean_level write_formula(writer *w, const xo_expr *expr) {
    xo_text *out = &w->text;
    const xo_expr *const *parts = expr->operands;
    const bool cast = expr->kind == XO_EXPR_VARIABLE && !w->whole && is_whole(w->survey, expr);
    switch (expr->kind) {
    case XO_EXPR_NUMBER:
        xo_text_add_fmpq(out, expr->value);
        return xo_lean_level_of(out->bytes);
    case XO_EXPR_VARIABLE:
        xo_text_add(out, cast ? "(" : "");
        xo_lean_add_symbol(out, w->survey, expr->symbol);
        xo_text_add(out, cast ? " : Rat)" : "");
        return XO_LEAN_ATOM;
    case XO_EXPR_ADD:
    case XO_EXPR_SUBTRACT:
        return write_infix(w, expr, expr->kind == XO_EXPR_ADD ? "+" : "-", XO_LEAN_SUM);
    case XO_EXPR_MULTIPLY:
    case XO_EXPR_DIVIDE:
        return write_infix(w, expr, expr->kind == XO_EXPR_MULTIPLY ? "*" : "/", XO_LEAN_PRODUCT);
    case XO_EXPR_AND:
    case XO_EXPR_OR:
        return write_infix(w, expr, expr->kind == XO_EXPR_AND ? "∧" : "∨", XO_LEAN_LOGIC);
    case XO_EXPR_NOT:
        xo_text_add(out, "¬");
        add_argument(w, parts[0], false);
        return XO_LEAN_LOGIC;
    case XO_EXPR_COMPARE:
        return write_comparison(w, expr);
    case XO_EXPR_POWER:
        return write_power(w, expr);
    case XO_EXPR_FACTORIAL:
        xo_text_add(out, "factorialOf");
        add_argument(w, parts[0], true);
        return XO_LEAN_CALL;
    case XO_EXPR_BINOMIAL:
        xo_text_add(out, "binomial");
        add_argument(w, parts[0], false);
        add_argument(w, parts[1], true);
        return XO_LEAN_CALL;
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
        xo_text_add(out, expr->kind == XO_EXPR_SUM ? "sum" : "product");
        add_argument(w, parts[1], true);
        add_argument(w, parts[2], true);
        xo_text_add(out, " (fun ");
        xo_lean_add_symbol(out, w->survey, expr->symbol);
        xo_text_add(out, " => ");
        add(w, parts[0], false, XO_LEAN_LOOSE);
        xo_text_add(out, ")");
        return XO_LEAN_CALL;
    case XO_EXPR_IF:
        for (size_t i = 0; i < expr->count; i++) {
            xo_text_add(out, i == 0 ? "if " : i == 1 ? " then " : " else ");
            add(w, parts[i], false, i == 2 ? XO_LEAN_LOOSE : XO_LEAN_LOGIC);
        }
        return XO_LEAN_LOOSE;
    default:
        return write_call(w, expr);
    }
}

static void add_as(xo_text *out, writer w, const xo_expr *expr, xo_lean_level level) {
    const xo_lean_level its = write_formula(&w, xo_lean_plain(expr));
    xo_lean_add_bracketed(out, w.text.bytes, its, level);
    xo_text_clear(&w.text);
}

void xo_lean_add_formula(xo_text *out, const xo_lean_survey *survey, const xo_expr *expr,
                         xo_lean_level level) {
    add_as(out, (writer){{0}, survey, false}, expr, level);
}

void xo_lean_add_index(xo_text *out, const xo_lean_survey *survey, const xo_expr *expr,
                       xo_lean_level level) {
    add_as(out, (writer){{0}, survey, true}, expr, level);
}
