/* The machine at work on formulas: while a run lasts, a sheet's unknowns are numbers that a formal
 * tracker follows, under the sheet's assumptions. */
#ifndef XO_LANG_SYMBOLIC_RUN_H
#define XO_LANG_SYMBOLIC_RUN_H

#include "lang/symbolic/read.h"

typedef struct xo_formula_run {
    xo_reading reading; /* explicit, into the problem's pool */
    xo_formulas formulas;
    bool *read; /* for each definition: it is an unknown that the machine has read */
} xo_formula_run;

/* The problem is empty, and outlives the run. The run is to be ended also after a failure. */
bool xo_formula_run_begin(xo_formula_run *run, xo_problem *problem, xo_evaluator *evaluator);

/* Gives `ok`. A failure that more precision would not mend becomes XO_UNDECIDED. */
bool xo_formula_run_end(xo_formula_run *run, bool ok);

/* Appends the assumptions on the unknowns that were read, as the sheet has them. Those on
 * the `confined` one alone are left out; it may be NULL. */
void xo_formula_run_assumptions(xo_strings *out, xo_formula_run *run, const char *confined);

/* Appends what the formulas need beyond those, and makes it an assumption of the problem. */
void xo_formula_run_conditions(xo_strings *out, xo_formula_run *run);

#endif
