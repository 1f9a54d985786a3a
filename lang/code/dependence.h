/* Which definitions rest on which, and what a local name means when a definition has it too. */
#ifndef XO_LANG_CODE_DEPENDENCE_H
#define XO_LANG_CODE_DEPENDENCE_H

#include "lang/code/code.h"

/* `marked` has a flag for each definition. Marks all that use a marked one, however indirectly. */
void xo_mark_dependents(bool *marked, const xo_sheet *sheet);

/* Whether the expression names one that is marked. */
bool xo_names_any(const xo_node *node, const bool *marked);

/* Whether it names that definition, or one that rests on it. */
bool xo_rests_on_definition(const xo_node *node, uint32_t definition, const xo_sheet *sheet);

/* Whether the expression reads the clause's variable, or a definition that varies with it. */
bool xo_rests_on_variable(const xo_node *node, const xo_node *clause, const xo_sheet *sheet);

/* The variable of a table or plot stands in for the definition of its name, and so does an unknown
 * that its equation does not mention. Marks these variables and the definitions that vary with
 * them, and refuses any other local name that could be read so. Names must be resolved. */
bool xo_find_replacements(xo_sheet *sheet, xo_context *ctx);

#endif
