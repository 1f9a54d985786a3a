#include "proofs/witness/induction.h"

#include "proofs/lean/statement.h"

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

/* Only the symbols that the statement leads to are written, and they keep their order. */
typedef struct {
    xo_text line;
    const xo_problem *problem;
    uint32_t *numbers; /* for each symbol: 0 if it is not needed, and else its number plus one */
    xo_ids pending;    /* definitions whose formulas are still to be searched */
    bool has_exp;      /* for which the format has no word */
} writer;

static bool has_symbol(const xo_expr *expr) {
    return expr->kind == XO_EXPR_VARIABLE || expr->kind == XO_EXPR_UNKNOWN ||
           expr->kind == XO_EXPR_DEFINED || expr->kind == XO_EXPR_SUM ||
           expr->kind == XO_EXPR_PRODUCT || expr->kind == XO_EXPR_LIMIT;
}

static void need_symbol(writer *w, uint32_t symbol) {
    if (!w->numbers[symbol]) {
        w->numbers[symbol] = 1;
        *XO_PUSH(w->pending) = symbol;
    }
}

static void need_formula(writer *w, const xo_expr *expr) {
    w->has_exp |= expr && expr->kind == XO_EXPR_EXP;
    if (expr && has_symbol(expr)) {
        need_symbol(w, expr->symbol);
    }
    for (size_t i = 0; expr && i < expr->count; i++) {
        need_formula(w, expr->operands[i]);
    }
}

static void need_ranges(writer *w, const xo_quantifier *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        need_symbol(w, ranges[i].variable);
        need_formula(w, ranges[i].first);
        need_formula(w, ranges[i].last);
    }
}

static void number_symbols(writer *w) {
    const xo_problem *problem = w->problem;
    for (size_t i = 0; i < problem->assumptions.count; i++) {
        need_formula(w, problem->assumptions.items[i]);
    }
    for (size_t i = 0; i < problem->lemmas.count; i++) {
        need_formula(w, problem->lemmas.items[i]);
    }
    need_ranges(w, problem->quantifiers.items, problem->quantifiers.count);
    need_formula(w, problem->left);
    need_formula(w, problem->right);
    while (w->pending.count > 0) {
        const uint32_t next = w->pending.items[--w->pending.count];
        const xo_symbol *symbol = &problem->pool.symbols.items[next];
        const xo_solved_game *game = xo_problem_game(problem, next);
        for (size_t i = 0; symbol->kind == XO_SYMBOL_DEFINED && i < symbol->arity; i++) {
            need_symbol(w, symbol->parameters[i]);
        }
        need_formula(w, game ? game->value : symbol->body);
        if (game) {
            need_ranges(w, game->states, symbol->arity);
            need_formula(w, game->equation);
        }
    }
    uint32_t count = 0;
    for (size_t i = 0; i < problem->pool.symbols.count; i++) {
        w->numbers[i] = w->numbers[i] ? ++count : 0;
    }
}

static void add_fraction(writer *w, const fmpq_t value) {
    xo_text_add(&w->line, " ");
    xo_text_add_fmpq(&w->line, value);
}

static void add_symbol(writer *w, size_t symbol) {
    xo_text_format(&w->line, " @%u", w->numbers[symbol] - 1);
}

static void add_formula(writer *w, const xo_expr *expr) {
    if (expr->kind == XO_EXPR_NUMBER) {
        add_fraction(w, expr->value);
    } else if (expr->kind == XO_EXPR_COMPARE || OPERATORS[expr->kind]) {
        xo_text_format(&w->line, " %s",
                       expr->kind == XO_EXPR_COMPARE ? xo_relation_sign(expr->relation)
                                                     : OPERATORS[expr->kind]);
    }
    if (has_symbol(expr)) {
        add_symbol(w, expr->symbol);
    }
    for (size_t i = 0; i < expr->count; i++) {
        add_formula(w, expr->operands[i]);
    }
}

static void add_part(writer *w, const char *word, const xo_expr *expr) {
    xo_text_format(&w->line, "\n %s", word);
    add_formula(w, expr);
}

static void add_ranges(writer *w, const xo_quantifier *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        xo_text_add(&w->line, "\n for");
        add_symbol(w, ranges[i].variable);
        add_formula(w, ranges[i].first);
        if (ranges[i].last) {
            add_formula(w, ranges[i].last);
        } else {
            xo_text_add(&w->line, " inf");
        }
    }
}

static void add_definition(writer *w, uint32_t number) {
    const xo_symbol *symbol = &w->problem->pool.symbols.items[number];
    const xo_solved_game *game = xo_problem_game(w->problem, number);
    xo_text_add(&w->line, "\n define");
    add_symbol(w, number);
    for (size_t j = 0; j < symbol->arity; j++) {
        add_symbol(w, symbol->parameters[j]);
    }
    add_formula(w, game ? game->value : symbol->body);
    if (game) {
        add_part(w, "solves", game->equation);
        add_ranges(w, game->states, symbol->arity);
        add_part(w, "rank", game->rank);
    }
}

static void add_statement(writer *w) {
    const xo_problem *problem = w->problem;
    for (size_t i = 0; i < problem->pool.symbols.count; i++) {
        const xo_symbol *symbol = &problem->pool.symbols.items[i];
        if (w->numbers[i]) {
            xo_text_format(&w->line, "\n %s \"%s\" %zu", SYMBOL_KINDS[symbol->kind], symbol->name,
                           symbol->arity);
        }
    }
    for (uint32_t i = 0; i < problem->pool.symbols.count; i++) {
        if (w->numbers[i] && problem->pool.symbols.items[i].kind == XO_SYMBOL_DEFINED) {
            add_definition(w, i);
        }
    }
    for (size_t i = 0; i < problem->assumptions.count; i++) {
        add_part(w, "assume", problem->assumptions.items[i]);
    }
    for (size_t i = 0; i < problem->lemmas.count; i++) {
        add_part(w, "lemma", problem->lemmas.items[i]);
    }
    add_ranges(w, problem->quantifiers.items, problem->quantifiers.count);
    add_part(w, "left", problem->left);
    add_part(w, "right", problem->right);
}

static void add_counterexample(writer *w, const xo_proof *proof) {
    for (size_t i = 0; i < proof->witness.values.count; i++) {
        const xo_symbol_value *given = &proof->witness.values.items[i];
        const size_t arity = w->problem->pool.symbols.items[given->symbol].arity;
        if (!w->numbers[given->symbol]) {
            continue;
        }
        xo_text_add(&w->line, arity > 0 && !given->at_point ? "\n elsewhere" : "\n at");
        add_symbol(w, given->symbol);
        for (size_t j = 0; given->at_point && j < arity; j++) {
            xo_text_format(&w->line, " %ld", given->arguments[j]);
        }
        add_fraction(w, given->value);
    }
    const xo_assignment *sides = proof->counterexample.items + proof->counterexample.count - 2;
    xo_text_add(&w->line, "\n sides");
    add_fraction(w, sides[0].value);
    add_fraction(w, sides[1].value);
}

xo_step xo_record_proof(const xo_proof *proof, const xo_problem *problem, const char *name,
                        bool restated, const xo_context *ctx) {
    if (!ctx->trace || proof->verdict == XO_UNPROVED || problem->unstated ||
        problem->is_inequality) {
        return 0;
    }
    writer w = {.problem = problem, .numbers = XO_NEW(uint32_t, problem->pool.symbols.count)};
    xo_text_add(&w.line, proof->verdict == XO_PROVED ? "identity" : "counterexample");
    if (restated) {
        xo_text_add(&w.line, " named");
        xo_trace_quote(&w.line, name);
    }
    number_symbols(&w);
    add_statement(&w);
    if (proof->verdict == XO_REFUTED) {
        add_counterexample(&w, proof);
    } else if (proof->witness.base_cases > 0) {
        xo_text_add(&w.line, "\n induction");
        add_symbol(&w, problem->quantifiers.items[proof->witness.quantifier].variable);
        xo_text_format(&w.line, " %ld", proof->witness.base_cases);
    }
    xo_free(w.numbers);
    xo_free(w.pending.items);
    if (w.has_exp) {
        xo_text_clear(&w.line);
        return 0;
    }
    const xo_step step = xo_trace_data(&w.line, ctx);
    if (step && ctx->trace->for_lean && !ctx->trace->steps.items[step - 1].theorem.title) {
        ctx->trace->steps.items[step - 1].theorem = xo_lean_state(proof, problem, name);
    }
    return step;
}
