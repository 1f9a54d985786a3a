#include "proofs/lean/statement.h"

#include "proofs/lean/formula.h"

#include <math.h>

#define STATEMENT_WORK 700.0
#define BYTE_WORK 0.7 /* for each byte of a statement */

/* The names of hypotheses and lemmas have a prime, which none of a sheet has. */
typedef struct {
    xo_lean_survey survey;
    const xo_problem *problem;
    xo_text text;
    xo_strings hypotheses;
    xo_lean_formulas sources; /* of each */
    size_t written;           /* of the survey's definitions */
    size_t assumed;           /* how many of them are the sheet's */
    xo_text rules;            /* that unfold the definitions so far, each after a comma */
    slong base_cases;
    bool has_games;
} writer;

static void add(writer *w, const char *text) {
    xo_text_add(&w->text, text);
}

static void add_formula(writer *w, const xo_expr *expr, xo_lean_level level) {
    xo_lean_add_formula(&w->text, &w->survey, expr, level);
}

static void add_index(writer *w, const xo_expr *expr, xo_lean_level level) {
    xo_lean_add_index(&w->text, &w->survey, expr, level);
}

/* Appends the text, with the name of the symbol for each @ and the unknowns for each #. */
static void add_about(xo_text *out, const writer *w, uint32_t symbol, const char *text) {
    for (; *text; text++) {
        if (*text == '@') {
            xo_lean_add_symbol(out, &w->survey, symbol);
        } else if (*text == '#') {
            xo_lean_add_unknowns(out, &w->survey, false);
        } else {
            xo_text_append(out, text, 1);
        }
    }
}

static void lacks(writer *w, const char *lack) {
    w->survey.lack = w->survey.lack ? w->survey.lack : lack;
}

/* ---- Hypotheses ---- */

static void note_variables(xo_ids *found, const xo_expr *expr) {
    bool is_new = expr->kind == XO_EXPR_VARIABLE;
    for (size_t i = 0; is_new && i < found->count; i++) {
        is_new = found->items[i] != expr->symbol;
    }
    if (is_new) {
        *XO_PUSH(*found) = expr->symbol;
    }
    for (size_t i = 0; i < expr->count; i++) {
        note_variables(found, expr->operands[i]);
    }
}

static void add_once(xo_strings *all, xo_text *text) {
    for (size_t i = 0; i < all->count && text->length > 0; i++) {
        if (strcmp(all->items[i], text->bytes) == 0) {
            xo_text_clear(text);
        }
    }
    if (text->length > 0) {
        *XO_PUSH(*all) = xo_text_take(text);
    }
}

static void assume(writer *w, const xo_expr *expr, const char *ending) {
    xo_ids variables = {0};
    xo_text text = {0};
    note_variables(&variables, expr);
    for (size_t i = 0; i < variables.count; i++) {
        add_about(&text, w, variables.items[i], "∀ @ : Int, ");
    }
    xo_lean_add_formula(&text, &w->survey, expr, XO_LEAN_LOOSE);
    xo_text_add(&text, ending);
    add_once(&w->hypotheses, &text);
    if (w->sources.count < w->hypotheses.count) {
        *XO_PUSH(w->sources) = expr;
    }
    xo_free(variables.items);
}

static bool is_proved_here(const xo_expr *lemma) {
    return lemma->relation == XO_EQUAL || xo_lean_is_linear(lemma);
}

static void list_hypotheses(writer *w) {
    const xo_problem *problem = w->problem;
    for (size_t i = 0; i < problem->assumptions.count; i++) {
        assume(w, problem->assumptions.items[i], "");
    }
    w->assumed = w->hypotheses.count;
    for (size_t i = 0; i < problem->lemmas.count; i++) {
        if (!is_proved_here(problem->lemmas.items[i])) {
            assume(w, problem->lemmas.items[i], "");
        }
    }
    for (size_t i = 0; i < w->survey.divisors.count; i++) {
        assume(w, w->survey.divisors.items[i], " ≠ 0");
    }
}

/* Whether it names only what has been defined. */
static bool is_at_hand(const writer *w, size_t hypothesis) {
    bool later = false;
    for (size_t i = w->written; i < w->survey.definitions.count; i++) {
        later |= xo_lean_calls(w->sources.items[hypothesis], w->survey.definitions.items[i]);
    }
    return !later;
}

static void add_hypotheses(writer *w) {
    const char *remark = "\n    -- Beyond the sheet's assumptions:";
    xo_lean_add_unknowns(&w->text, &w->survey, true);
    for (size_t i = 0; i < w->hypotheses.count; i++) {
        if (is_at_hand(w, i)) {
            add(w, i >= w->assumed ? remark : "");
            remark = i >= w->assumed ? "" : remark;
            xo_text_format(&w->text, "\n    (h'%zu : %s)", i + 1, w->hypotheses.items[i]);
        }
    }
}

/* ---- Ranges ---- */

static void add_variables(writer *w, const xo_quantifier *ranges, size_t count,
                          const char *between) {
    for (size_t i = 0; i < count; i++) {
        add(w, i > 0 ? between : "");
        xo_lean_add_symbol(&w->text, &w->survey, ranges[i].variable);
    }
}

static void add_ranges(writer *w, const xo_quantifier *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add(w, i > 0 ? " ∧ " : "");
        add_index(w, ranges[i].first, XO_LEAN_SUM);
        add_about(&w->text, w, ranges[i].variable, ranges[i].last ? " ≤ @ ∧ @ ≤ " : " ≤ @");
        if (ranges[i].last) {
            add_index(w, ranges[i].last, XO_LEAN_SUM);
        }
    }
}

static void add_for_all(writer *w, const xo_quantifier *ranges, size_t count) {
    if (count > 0) {
        add(w, "∀ ");
        add_variables(w, ranges, count, " ");
        add(w, " : Int, ");
        add_ranges(w, ranges, count);
        add(w, " →\n    ");
    }
}

static void add_tactic(writer *w, const char *name) {
    xo_text_format(&w->text, "%s [eq_self%s]", name, xo_text_string(&w->rules));
}

/* Proves a statement that add_for_all began: at once, or by induction on some variable. */
static void add_proof(writer *w, const xo_quantifier *ranges, size_t count) {
    add(w, "\n  first\n  | intros; ");
    add_tactic(w, "settle");
    for (size_t i = 0; i < count; i++) {
        add(w, "\n  | intro ");
        add_variables(w, ranges, count, " ");
        const xo_expr *first = ranges[i].first;
        add_about(&w->text, w, ranges[i].variable, "\n    climb @ ");
        add_index(w, first, XO_LEAN_ATOM);
        xo_text_format(&w->text, " %ld\n    all_goals ", FLINT_MAX(w->base_cases, 1));
        add_tactic(w, "settle");
    }
    add(w, "\n");
}

/* ---- Definitions ---- */

static void add_head(writer *w, uint32_t number) {
    const xo_symbol *symbol = &w->problem->pool.symbols.items[number];
    add_about(&w->text, w, number, "def @");
    xo_lean_add_unknowns(&w->text, &w->survey, true);
    for (size_t i = 0; i < symbol->arity; i++) {
        add_about(&w->text, w, symbol->parameters[i],
                  w->survey.symbols[symbol->parameters[i]].fractional ? " (@ : Rat)"
                                                                      : " (@ : Int)");
    }
    add(w, " : Rat :=\n  ");
}

/* A recursion on one parameter, which each call lowers and which `if` compares only with numbers.
 */
typedef struct {
    uint32_t symbol;
    size_t place;
    uint32_t parameter;
    double floor; /* the least such number */
    XO_ARRAY(const xo_expr *) path;
    XO_ARRAY(bool) turns;
    size_t leaves;
} recursion;

static bool is_parameter(const xo_expr *expr, const recursion *r) {
    return expr->kind == XO_EXPR_VARIABLE && expr->symbol == r->parameter;
}

static bool is_lowered(const xo_expr *expr, const recursion *r) {
    return expr->kind == XO_EXPR_SUBTRACT && expr->operands[1]->kind == XO_EXPR_NUMBER &&
           fmpq_sgn(expr->operands[1]->value) > 0 &&
           (is_parameter(expr->operands[0], r) || is_lowered(expr->operands[0], r));
}

/* Whether the formula fits; it also finds the floor. `branching` is false inside a leaf. */
static bool descends(recursion *r, const xo_expr *expr, bool branching) {
    const xo_expr *const *parts = expr->operands;
    if (expr->kind == XO_EXPR_COMPARE && branching) {
        const bool fits = (is_parameter(parts[0], r) || is_lowered(parts[0], r)) &&
                          parts[1]->kind == XO_EXPR_NUMBER;
        r->floor = fits ? fmin(r->floor, floor(fmpq_get_d(parts[1]->value))) : r->floor;
        return fits;
    }
    bool fits = expr->kind != XO_EXPR_DEFINED || expr->symbol != r->symbol ||
                is_lowered(parts[r->place], r) || parts[r->place]->kind == XO_EXPR_NUMBER;
    fits = fits && (branching || expr->kind != XO_EXPR_IF || !xo_lean_calls(expr, r->symbol));
    for (size_t i = 0; fits && i < expr->count; i++) {
        fits = descends(r, parts[i], branching && expr->kind >= XO_EXPR_IF);
    }
    return fits;
}

/* Below the floor no condition changes, so a branch that calls again has no value there. */
static void add_branches(writer *w, const recursion *r, const xo_expr *expr) {
    if (expr->kind == XO_EXPR_IF) {
        add(w, "if ");
        add_formula(w, expr->operands[0], XO_LEAN_LOGIC);
        add(w, " then (");
        add_branches(w, r, expr->operands[1]);
        add(w, ")\n  else ");
        add_branches(w, r, expr->operands[2]);
        return;
    }
    if (xo_lean_calls(expr, r->symbol)) {
        add_about(&w->text, w, r->parameter, "if @ < ");
        xo_text_format(&w->text, "%.0f then 0 else ", r->floor);
    }
    add_formula(w, expr, XO_LEAN_LOOSE);
}

/* A rule for each branch, which applies only where its conditions are known. */
static void add_branch_rules(writer *w, recursion *r, const xo_expr *expr) {
    if (expr->kind == XO_EXPR_IF) {
        *XO_PUSH(r->path) = expr->operands[0];
        *XO_PUSH(r->turns) = true;
        add_branch_rules(w, r, expr->operands[1]);
        r->turns.items[r->turns.count - 1] = false;
        add_branch_rules(w, r, expr->operands[2]);
        r->turns.count = --r->path.count;
        return;
    }
    const xo_symbol *symbol = &w->problem->pool.symbols.items[r->symbol];
    xo_text call = {0};
    add_about(&call, w, r->symbol, "#");
    for (size_t i = 0; i < symbol->arity; i++) {
        add_about(&call, w, symbol->parameters[i], " @");
    }
    xo_text_format(&w->text, "theorem branch'%u'%zu (%s) (h' :", r->symbol, r->leaves,
                   call.bytes + 1);
    xo_text_format(&w->rules, ", branch'%u'%zu", r->symbol, r->leaves++);
    for (size_t i = 0; i < r->path.count; i++) {
        add(w, r->turns.items[i] ? " " : " ¬ ");
        add_formula(w, r->path.items[i], XO_LEAN_ATOM);
        add(w, " ∧");
    }
    add_about(&w->text, w, r->parameter,
              xo_lean_calls(expr, r->symbol) ? " (@ : Int) ≥ " : " (0 : Int) = ");
    xo_text_format(&w->text, "%.0f) :\n    ", xo_lean_calls(expr, r->symbol) ? r->floor : 0);
    add_about(&w->text, w, r->symbol, "@");
    xo_text_format(&w->text, "%s = ", call.bytes);
    add_formula(w, expr, XO_LEAN_SUM);
    add_about(&w->text, w, r->symbol,
              " := by\n  rw [@]; simp (disch := omega) only [if_pos, if_neg]\n");
    xo_text_clear(&call);
}

static void add_recursion(writer *w, uint32_t number) {
    const xo_symbol *symbol = &w->problem->pool.symbols.items[number];
    for (size_t place = 0; place < symbol->arity; place++) {
        recursion r = {number, place, symbol->parameters[place], INFINITY, {0}, {0}, 0};
        if (!w->survey.symbols[r.parameter].fractional && descends(&r, symbol->body, true) &&
            fabs(r.floor) < 1e9) {
            add_head(w, number);
            add_branches(w, &r, symbol->body);
            add_about(&w->text, w, r.parameter, "\ntermination_by (@ - (");
            xo_text_format(&w->text, "%.0f) + 1).toNat\ndecreasing_by all_goals omega\n", r.floor);
            add_branch_rules(w, &r, symbol->body);
            xo_free((void *)r.path.items);
            xo_free(r.turns.items);
            return;
        }
    }
    lacks(w, "its recursion does not count one argument down to a number");
}

/* ---- Games ---- */

/* A linear formula, a quotient of two, or 1 less that. */
static bool has_plain_sign(const xo_expr *chance) {
    chance = xo_lean_plain(chance);
    const xo_expr *const *parts = chance->operands;
    xo_ids variables = {0};
    note_variables(&variables, chance);
    xo_free(variables.items);
    return variables.count == 0 || xo_lean_is_linear(chance) ||
           (chance->kind == XO_EXPR_DIVIDE && xo_lean_is_linear(parts[0]) &&
            xo_lean_is_linear(parts[1])) ||
           (chance->kind == XO_EXPR_SUBTRACT && parts[0]->kind == XO_EXPR_NUMBER &&
            has_plain_sign(parts[1]));
}

static void add_terms(xo_text *gain, xo_text *moves, writer *w, uint32_t game,
                      const xo_expr *expr) {
    const xo_expr *const *parts = expr->operands;
    if (!xo_lean_calls(expr, game)) {
        xo_text_add(gain, gain->length > 0 ? " + " : "");
        xo_lean_add_formula(gain, &w->survey, expr, XO_LEAN_PRODUCT);
    } else if (expr->kind == XO_EXPR_ADD) {
        add_terms(gain, moves, w, game, parts[0]);
        add_terms(gain, moves, w, game, parts[1]);
    } else if (expr->kind == XO_EXPR_MULTIPLY && parts[1]->kind == XO_EXPR_DEFINED &&
               has_plain_sign(parts[0])) {
        xo_text_add(moves, moves->length > 0 ? ", (" : "(");
        xo_lean_add_formula(moves, &w->survey, parts[0], XO_LEAN_LOOSE);
        for (size_t i = 0; i < parts[1]->count; i++) {
            xo_text_add(moves, i > 0 ? ", " : ", (");
            xo_lean_add_index(moves, &w->survey, parts[1]->operands[i], XO_LEAN_LOOSE);
        }
        xo_text_add(moves, "))");
    } else {
        lacks(w, "a chance in it is no quotient of linear formulas");
    }
}

static bool is_refusal(const xo_expr *expr) {
    return expr->kind == XO_EXPR_DIVIDE && expr->operands[1]->kind == XO_EXPR_NUMBER &&
           fmpq_is_zero(expr->operands[1]->value);
}

/* The test that the chances are not negative is left out, since the proof shows it. */
static void add_equation(writer *w, uint32_t game, const xo_expr *expr) {
    if (expr->kind == XO_EXPR_IF && is_refusal(expr->operands[2])) {
        add_equation(w, game, expr->operands[1]);
    } else if (expr->kind == XO_EXPR_IF) {
        add(w, "if ");
        add_formula(w, expr->operands[0], XO_LEAN_LOGIC);
        add(w, " then\n    ");
        add_equation(w, game, expr->operands[1]);
        add(w, "\n  else ");
        add_equation(w, game, expr->operands[2]);
    } else {
        xo_text gain = {0};
        xo_text moves = {0};
        add_terms(&gain, &moves, w, game, expr);
        xo_text_format(&w->text, "⟨%s, [%s]⟩", gain.length > 0 ? gain.bytes : "0",
                       xo_text_string(&moves));
        xo_text_clear(&gain);
        xo_text_clear(&moves);
    }
}

/* The leaves for the states from `first` on, one after another. Gives the next state. */
static size_t add_rows(writer *w, const xo_solved_game *game, const xo_expr *expr, size_t first,
                       bool equations) {
    if (expr->kind == XO_EXPR_IF) {
        return add_rows(w, game, expr->operands[2],
                        add_rows(w, game, expr->operands[1], first, equations), equations);
    }
    const bool last = first + 1 == game->rows;
    if (!last) {
        add_about(&w->text, w, game->states->variable, "if @ = ");
        xo_text_format(&w->text, "%zu then ", first);
    }
    if (equations) {
        add_equation(w, game->symbol, expr);
    } else {
        add_formula(w, expr, XO_LEAN_LOGIC);
    }
    if (equations && game->names) {
        xo_text name = {0};
        xo_trace_quote(&name, game->names[first]);
        xo_text_format(&w->text, " -- %zu ", first);
        xo_lean_add_label(&w->text, name.bytes + 1);
        xo_text_clear(&name);
    }
    add(w, last ? "" : "\n  else ");
    return first + 1;
}

static void add_state(writer *w, const xo_solved_game *game, const char *before,
                      const char *after) {
    add(w, before);
    add_variables(w, game->states, w->problem->pool.symbols.items[game->symbol].arity, ", ");
    add(w, after);
}

/* Each argument lies within a bound that only rises with the arguments that have no end. */
static void add_bound(writer *w, const xo_solved_game *game, size_t arity) {
    add(w, "1000000000000");
    for (size_t i = 0; i < arity; i++) {
        if (!game->states[i].last) {
            add_about(&w->text, w, game->states[i].variable, " + 1000 * @");
        }
    }
}

static void add_game(writer *w, const xo_solved_game *game) {
    const uint32_t n = game->symbol;
    const size_t arity = w->problem->pool.symbols.items[n].arity;
    xo_text type = {0};
    xo_text system = {0};
    for (size_t i = 0; i < arity; i++) {
        xo_text_add(&type, i > 0 ? " × Int" : "Int");
    }
    xo_text_format(&system, "states'%u (equation'%u", n, n);
    add_about(&system, w, n, "#)");
    xo_text_format(&w->text, "def states'%u : %s → Prop :=", n, type.bytes);
    add_state(w, game, " fun (", ") => ");
    add_ranges(w, game->states, arity);
    xo_text_format(&w->text, "\ndef equation'%u", n);
    xo_lean_add_unknowns(&w->text, &w->survey, true);
    xo_text_format(&w->text, " : %s → Equation (%s) :=", type.bytes, type.bytes);
    add_state(w, game, " fun (", ") =>\n  ");
    if (game->rows > 0) {
        add_rows(w, game, game->equation, 0, true);
    } else {
        add_equation(w, n, game->equation);
    }
    add(w, "\n");
    add_head(w, n);
    xo_text_format(&w->text, "solution %s", system.bytes);
    add_state(w, game, " (", ")\n");

    xo_text_format(&w->text, "def formula'%u", n);
    xo_lean_add_unknowns(&w->text, &w->survey, true);
    xo_text_format(&w->text, " : %s → Rat :=", type.bytes);
    add_state(w, game, " fun (", ") =>\n  ");
    if (game->rows > 0) {
        add_rows(w, game, game->value, 0, false);
    } else {
        add_formula(w, game->value, XO_LEAN_LOOSE);
    }
    xo_text_format(&w->rules, ", formula'%u", n);
    xo_text formula = {0};
    xo_text_format(&formula, "formula'%u", n);
    add_about(&formula, w, n, "#");

    xo_text_format(&w->text, "\ntheorem only'%u", n);
    add_hypotheses(w);
    xo_text_format(&w->text, " :\n    IsOnlySolution %s (%s)", system.bytes, formula.bytes);
    add_state(w, game, " := by\n  refine only_of (fun (", ") => ");
    add_index(w, game->rank, XO_LEAN_LOOSE);
    add_state(w, game, ") (fun (", ") => ");
    add_bound(w, game, arity);
    xo_text_format(&w->text, ") ?_ ?_\n  all_goals\n    unfold states'%u\n", n);
    if (game->rows > 0) {
        xo_text_format(
            &w->text,
            "    each_state %zu\n  all_goals simp only [equation'%u, Int.reduceEq, ↓reduceIte]\n",
            game->rows - 1, n);
    } else {
        add_state(w, game, "    intro (", ") inside'\n");
        xo_text_format(&w->text, "    simp only [equation'%u] at inside' ⊢\n    repeat' split\n",
                       n);
    }
    add(w, "  all_goals first | ");
    add_tactic(w, "descend");
    add(w, " | ");
    add_tactic(w, "solve_equation");

    xo_text_format(&w->text, "\ntheorem value'%u", n);
    add_hypotheses(w);
    add(w, " :\n    ");
    add_for_all(w, game->states, arity);
    add_about(&w->text, w, n, "@# ");
    add_variables(w, game->states, arity, " ");
    xo_text_format(&w->text, " = %s", formula.bytes);
    add_state(w, game, " (", ")");
    xo_text arguments = {0};
    add_about(&arguments, w, n, "#");
    for (size_t i = 0; i < w->hypotheses.count; i++) {
        if (is_at_hand(w, i)) {
            xo_text_format(&arguments, " h'%zu", i + 1);
        }
    }
    add(w, " :=\n  fun ");
    add_variables(w, game->states, arity, " ");
    xo_text_format(&w->text, " => (only'%u%s).solution_eq", n, xo_text_string(&arguments));
    add_state(w, game, " (", ")\n");
    xo_text_format(&w->rules, ", value'%u%s", n, xo_text_string(&arguments));
    w->has_games = true;
    xo_text_clear(&arguments);
    xo_text_clear(&formula);
    xo_text_clear(&system);
    xo_text_clear(&type);
}

static void add_definitions(writer *w) {
    for (; w->written < w->survey.definitions.count; w->written++) {
        const uint32_t number = w->survey.definitions.items[w->written];
        const xo_solved_game *game = xo_problem_game(w->problem, number);
        if (game) {
            add_game(w, game);
        } else if (w->survey.symbols[number].recursive) {
            add_recursion(w, number);
        } else {
            add_head(w, number);
            add_formula(w, w->problem->pool.symbols.items[number].body, XO_LEAN_LOOSE);
            add(w, "\n");
            add_about(&w->rules, w, number, ", @");
        }
    }
}

/* ---- The theorem ---- */

/* The lemmas that the reading rests on, and then the two sides. */
static void add_conclusion(writer *w, xo_relation relation) {
    const xo_problem *problem = w->problem;
    xo_strings all = {0};
    for (size_t i = 0; i < problem->lemmas.count; i++) {
        xo_text text = {0};
        if (is_proved_here(problem->lemmas.items[i])) {
            xo_lean_add_formula(&text, &w->survey, problem->lemmas.items[i], XO_LEAN_RELATION);
            add_once(&all, &text);
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        xo_text_format(&w->text, "%s ∧\n    ", all.items[i]);
    }
    const xo_expr *sides[] = {problem->left, problem->right};
    add_formula(w, &(xo_expr){XO_EXPR_COMPARE, sides, 2, .relation = relation}, XO_LEAN_RELATION);
    xo_strings_clear(&all);
}

static void add_identity(writer *w) {
    const xo_quantifier *ranges = w->problem->quantifiers.items;
    const size_t count = w->problem->quantifiers.count;
    add(w, "theorem proved");
    add_hypotheses(w);
    add(w, " :\n    ");
    add_for_all(w, ranges, count);
    add_conclusion(w, XO_EQUAL);
    add(w, " := by");
    add_proof(w, ranges, count);
}

/* A number, or a function that has its listed values and one more everywhere else. */
static void add_value(writer *w, const xo_proof *proof, uint32_t symbol) {
    const size_t arity = w->problem->pool.symbols.items[symbol].arity;
    const fmpq *elsewhere = NULL;
    add(w, "(");
    for (size_t i = 0; i < arity; i++) {
        xo_text_format(&w->text, "fun i'%zu : Int => ", i);
    }
    for (size_t i = 0; i < proof->witness.values.count; i++) {
        const xo_symbol_value *given = &proof->witness.values.items[i];
        if (given->symbol == symbol && arity > 0 && given->at_point) {
            for (size_t j = 0; j < arity; j++) {
                xo_text_format(&w->text, "%s i'%zu = %ld", j > 0 ? " ∧" : "if", j,
                               given->arguments[j]);
            }
            add(w, " then ");
            xo_text_add_fmpq(&w->text, given->value);
            add(w, " else ");
        } else if (given->symbol == symbol) {
            elsewhere = given->value;
        }
    }
    if (elsewhere) {
        xo_text_add_fmpq(&w->text, elsewhere);
    }
    add(w, elsewhere ? ")" : "0)");
}

static void add_counterexample(writer *w, const xo_proof *proof) {
    const xo_quantifier *ranges = w->problem->quantifiers.items;
    const size_t count = w->problem->quantifiers.count;
    const xo_ids *unknowns = &w->survey.unknowns;
    add(w, "theorem refuted : ¬ (");
    if (unknowns->count > 0) {
        add(w, "∀");
        xo_lean_add_unknowns(&w->text, &w->survey, true);
        add(w, ",");
    }
    for (size_t i = 0; i < w->hypotheses.count; i++) {
        xo_text_format(&w->text, "\n    (%s) →", w->hypotheses.items[i]);
    }
    add(w, "\n    ");
    add_for_all(w, ranges, count);
    add_conclusion(w, XO_EQUAL);
    add(w, ") := by\n  intro all'\n");
    for (size_t i = 0; i < unknowns->count; i++) {
        add_about(&w->text, w, unknowns->items[i], "  let @ : ");
        for (size_t j = w->problem->pool.symbols.items[unknowns->items[i]].arity; j > 0; j--) {
            add(w, "Int → ");
        }
        add(w, "Rat := ");
        add_value(w, proof, unknowns->items[i]);
        add(w, "\n");
    }
    for (size_t i = 0; i < w->hypotheses.count; i++) {
        xo_text_format(&w->text, "  have h'%zu : %s := by at_values [eq_self", i + 1,
                       w->hypotheses.items[i]);
        for (size_t j = 0; j < unknowns->count; j++) {
            add_about(&w->text, w, unknowns->items[j], ", @");
        }
        add(w, "]\n");
    }
    add_about(&w->text, w, 0, "  have there' := all'#");
    for (size_t i = 0; i < w->hypotheses.count; i++) {
        xo_text_format(&w->text, " h'%zu", i + 1);
    }
    for (size_t i = 0; i < count; i++) {
        add(w, " ");
        add_value(w, proof, ranges[i].variable);
    }
    add(w, count > 0 ? " (by omega)\n  revert there'\n  " : "\n  revert there'\n  ");
    add_tactic(w, "evaluate");
    add(w, "\n");
}

/* The rules of the solver that the tactics lack. */
static bool needs_other_rules(const xo_proof *proof) {
    bool found = false;
    for (size_t i = 0; i < proof->lines.count; i++) {
        const xo_proof_line *line = &proof->lines.items[i];
        found |= strcmp(line->label, "using") == 0 || strstr(line->text, "by another induction");
    }
    return found && proof->verdict == XO_PROVED;
}

xo_stated_theorem xo_lean_state(const xo_proof *proof, const xo_problem *problem,
                                const char *name) {
    writer w = {.problem = problem, .base_cases = proof->witness.base_cases};
    xo_lean_survey_init(&w.survey, problem);
    if (needs_other_rules(proof)) {
        lacks(&w, "its proof needs more than one plain induction");
    }
    if (!w.survey.lack) {
        list_hypotheses(&w);
        add_definitions(&w);
        if (proof->verdict == XO_PROVED) {
            add_identity(&w);
        } else {
            add_counterexample(&w, proof);
        }
    }
    xo_text title = {0};
    xo_trace_quote(&title, name);
    const xo_stated_theorem theorem = {.title = xo_string_copy(title.bytes + 1),
                                       .lack = w.survey.lack,
                                       .topics =
                                           XO_LEAN_FRACTIONS | XO_LEAN_FORMULAS |
                                           (w.has_games ? XO_LEAN_EQUATIONS | XO_LEAN_GAMES : 0),
                                       .work = STATEMENT_WORK + BYTE_WORK * (double)w.text.length,
                                       .text = xo_string_copy(xo_text_string(&w.text))};
    xo_text_clear(&title);
    xo_text_clear(&w.text);
    xo_text_clear(&w.rules);
    xo_strings_clear(&w.hypotheses);
    xo_free((void *)w.sources.items);
    xo_lean_survey_clear(&w.survey);
    return theorem;
}
