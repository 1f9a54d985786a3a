/* The formulas of a problem as Lean reads them: whole numbers are Int, and all others Rat. */
#ifndef XO_PROOFS_LEAN_FORMULA_H
#define XO_PROOFS_LEAN_FORMULA_H

#include "proofs/lean/syntax.h"
#include "proofs/problem.h"

typedef XO_ARRAY(const xo_expr *) xo_lean_formulas;

typedef struct {
    bool met;
    bool open; /* its definition is being surveyed */
    bool recursive;
    bool fractional; /* a parameter that some call gives more than whole numbers */
} xo_lean_symbol;

typedef struct {
    const xo_problem *problem;
    xo_lean_symbol *symbols;
    xo_ids unknowns;
    xo_ids definitions; /* each after those that it uses */
    /* The tactics find only the signs of linear formulas, so these others become hypotheses. */
    xo_lean_formulas divisors;
    uint32_t current; /* the definition that is being surveyed, or XO_ABSENT */
    bool changed;     /* a parameter has turned out to be fractional */
    const char *lack;
} xo_lean_survey;

/* Finds the symbols that the problem needs, their types, and whether the tactics can take it. */
void xo_lean_survey_init(xo_lean_survey *survey, const xo_problem *problem);
void xo_lean_survey_clear(xo_lean_survey *survey);

/* Without the terms 0 and the factors 1 around it. */
const xo_expr *xo_lean_plain(const xo_expr *expr);

bool xo_lean_is_linear(const xo_expr *expr);
bool xo_lean_calls(const xo_expr *expr, uint32_t symbol);

void xo_lean_add_symbol(xo_text *out, const xo_lean_survey *survey, uint32_t symbol);
void xo_lean_add_formula(xo_text *out, const xo_lean_survey *survey, const xo_expr *expr,
                         xo_lean_level level);
void xo_lean_add_index(xo_text *out, const xo_lean_survey *survey, const xo_expr *expr,
                       xo_lean_level level);

/* Every definition takes all the unknowns first. Each is appended after a space. */
void xo_lean_add_unknowns(xo_text *out, const xo_lean_survey *survey, bool with_types);

#endif
