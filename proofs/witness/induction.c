#include "proofs/witness/induction.h"

#include "numeric/trace.h"

static const char *const OPERATORS[] = {
    [XO_EXPR_INFINITY] = "inf",      [XO_EXPR_ADD] = "+",
    [XO_EXPR_SUBTRACT] = "-",        [XO_EXPR_MULTIPLY] = "*",
    [XO_EXPR_DIVIDE] = "/",          [XO_EXPR_POWER] = "^",
    [XO_EXPR_BINOMIAL] = "binomial", [XO_EXPR_FACTORIAL] = "factorial",
    [XO_EXPR_SUM] = "sum",           [XO_EXPR_PRODUCT] = "product",
    [XO_EXPR_LIMIT] = "limit",       [XO_EXPR_IF] = "if",
    [XO_EXPR_AND] = "and",           [XO_EXPR_OR] = "or",
    [XO_EXPR_NOT] = "not",
};

static const char *const SYMBOL_KINDS[] = {
    [XO_SYMBOL_VARIABLE] = "variable",
    [XO_SYMBOL_UNKNOWN] = "unknown",
    [XO_SYMBOL_DEFINED] = "defined",
};

static void add_fraction(xo_text *line, const fmpq_t value) {
    xo_text_add(line, " ");
    xo_text_add_fmpq(line, value);
}

static void add_symbol(xo_text *line, size_t symbol) {
    xo_text_format(line, " @%zu", symbol);
}

static void add_formula(xo_text *line, const xo_expr *expr) {
    switch (expr->kind) {
    case XO_EXPR_NUMBER:
        add_fraction(line, expr->value);
        break;
    case XO_EXPR_VARIABLE:
    case XO_EXPR_UNKNOWN:
    case XO_EXPR_DEFINED:
        add_symbol(line, expr->symbol);
        break;
    case XO_EXPR_SUM:
    case XO_EXPR_PRODUCT:
    case XO_EXPR_LIMIT:
        xo_text_format(line, " %s", OPERATORS[expr->kind]);
        add_symbol(line, expr->symbol);
        break;
    case XO_EXPR_COMPARE:
        xo_text_format(line, " %s", xo_relation_sign(expr->relation));
        break;
    default:
        xo_text_format(line, " %s", OPERATORS[expr->kind]);
    }
    for (size_t i = 0; i < expr->count; i++) {
        add_formula(line, expr->operands[i]);
    }
}

static void add_symbols(xo_text *line, const xo_problem *problem) {
    for (size_t i = 0; i < problem->pool.symbols.count; i++) {
        const xo_symbol *symbol = &problem->pool.symbols.items[i];
        xo_text_format(line, "\n %s \"%s\" %zu", SYMBOL_KINDS[symbol->kind], symbol->name,
                       symbol->arity);
    }
    for (size_t i = 0; i < problem->pool.symbols.count; i++) {
        const xo_symbol *symbol = &problem->pool.symbols.items[i];
        if (symbol->kind == XO_SYMBOL_DEFINED) {
            xo_text_format(line, "\n define @%zu", i);
            for (size_t j = 0; j < symbol->arity; j++) {
                add_symbol(line, symbol->parameters[j]);
            }
            add_formula(line, symbol->body);
        }
    }
}

static xo_text statement(const char *kind, const xo_problem *problem) {
    xo_text line = {0};
    xo_text_add(&line, kind);
    add_symbols(&line, problem);
    for (size_t i = 0; i < problem->assumptions.count; i++) {
        xo_text_add(&line, "\n assume");
        add_formula(&line, problem->assumptions.items[i]);
    }
    for (size_t i = 0; i < problem->quantifiers.count; i++) {
        const xo_quantifier *quantifier = &problem->quantifiers.items[i];
        xo_text_add(&line, "\n for");
        add_symbol(&line, quantifier->variable);
        add_formula(&line, quantifier->first);
        if (quantifier->last) {
            add_formula(&line, quantifier->last);
        } else {
            xo_text_add(&line, " inf");
        }
    }
    xo_text_add(&line, "\n left");
    add_formula(&line, problem->left);
    xo_text_add(&line, "\n right");
    add_formula(&line, problem->right);
    return line;
}

static void add_counterexample(xo_text *line, const xo_proof *proof, const xo_problem *problem) {
    for (size_t i = 0; i < proof->witness.values.count; i++) {
        const xo_symbol_value *given = &proof->witness.values.items[i];
        const size_t arity = problem->pool.symbols.items[given->symbol].arity;
        xo_text_add(line, arity > 0 && !given->at_point ? "\n elsewhere" : "\n at");
        add_symbol(line, given->symbol);
        for (size_t j = 0; given->at_point && j < arity; j++) {
            xo_text_format(line, " %ld", given->arguments[j]);
        }
        add_fraction(line, given->value);
    }
    const xo_assignment *sides = proof->counterexample.items + proof->counterexample.count - 2;
    xo_text_add(line, "\n sides");
    add_fraction(line, sides[0].value);
    add_fraction(line, sides[1].value);
}

xo_step xo_record_proof(const xo_proof *proof, const xo_problem *problem, const xo_context *ctx) {
    if (!xo_tracing(ctx) || proof->verdict == XO_UNPROVED) {
        return 0;
    }
    xo_text line = statement(proof->verdict == XO_PROVED ? "identity" : "counterexample", problem);
    if (proof->verdict == XO_REFUTED) {
        add_counterexample(&line, proof, problem);
    } else if (proof->witness.base_cases > 0) {
        xo_text_add(&line, "\n induction");
        add_symbol(&line, problem->quantifiers.items[proof->witness.quantifier].variable);
        xo_text_format(&line, " %ld", proof->witness.base_cases);
    }
    return xo_trace_data(&line, ctx);
}
