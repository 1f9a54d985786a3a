/* The state diagram of a game, in Graphviz's DOT language. */
#ifndef XO_LANG_STATES_GRAPH_H
#define XO_LANG_STATES_GRAPH_H

#include "lang/machine/evaluator.h"

/* Appends the diagram of all that the start reaches. */
bool xo_graph_write(xo_text *dot, const xo_formula *start, xo_evaluator *evaluator);

#endif
