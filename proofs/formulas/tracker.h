/* A tracker whose terms are rational functions of a problem's unknowns (docs/methods/formulas.md).
 * Each also keeps its origin: the arithmetic, games and series that gave it. */
#ifndef XO_PROOFS_FORMULAS_TRACKER_H
#define XO_PROOFS_FORMULAS_TRACKER_H

#include "numeric/root.h"
#include "numeric/tracker.h"
#include "proofs/formulas/conditions.h"
#include "proofs/problem.h"
#include "symbolic/cell.h"

typedef struct {
    xo_nf *form;
    const xo_expr *origin; /* NULL when nothing is recorded */
    int size;              /* of the origin, as a tree */
    xo_signs signs;
    xo_signs stated; /* by a lemma */
    bool searched;   /* for its signs, under those facts */
    const xo_fact *facts;
} xo_formula_term;

typedef struct {
    xo_tracker tracker; /* first, so that the two have one address */
    xo_problem *problem;
    xo_algebra *algebra;
    bool records; /* it adds games and lemmas to the problem */
    xo_conditions conditions;
    xo_nf *open; /* the latest form whose sign was wanted and not found */
    /* NULL, or the values that the unknown of that name is confined to. */
    xo_cell *cell;
    const char *confined;
    int trial;           /* the atom of an equation that is being solved, or 0 */
    xo_number *unknowns; /* for each atom that has been read */
} xo_formulas;

/* The problem has its assumptions. `atoms` is how many values of unknowns there may be. */
void xo_formulas_begin(xo_formulas *formulas, xo_problem *problem, int atoms, xo_context *ctx);
void xo_formulas_end(xo_formulas *formulas, xo_context *ctx);

/* NULL unless the context's tracker is of this kind. */
xo_formulas *xo_formulas_in_force(const xo_context *ctx);

/* The value of an unknown at arguments that are numbers. */
bool xo_formulas_unknown(xo_number *out, xo_formulas *formulas, const xo_expr *call,
                         xo_context *ctx);

/* Fails if the algebra has passed a limit. */
bool xo_formulas_check(const xo_formulas *formulas, xo_context *ctx);

/* The signs of a form with the confined unknown alone in it, in the cell; else any. */
xo_signs xo_formulas_confined_signs(xo_formulas *formulas, xo_nf *x);

/* The name of the only unknown in the form, or NULL. */
const char *xo_formulas_only_unknown(xo_formulas *formulas, xo_nf *x);

/* The root of a function that is a quotient whose top is linear in its argument. `done` is false
 * for one that has no formula, or no unknowns in it. */
bool xo_formulas_root(bool *done, xo_number *out, xo_formulas *formulas, const char *name,
                      xo_function f, void *data, xo_context *ctx);

#endif
