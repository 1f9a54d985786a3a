/* One P, R or S operator, as a question to the engine for chains. */
#ifndef XO_LANG_PRISM_PATHS_H
#define XO_LANG_PRISM_PATHS_H

#include "lang/prism/answer.h"
#include "lang/prism/question.h"

/* Those below `count` that are marked, or all for NULL. Release with xo_free(ids.items). */
xo_ids xo_pm_list_states(const bool *marks, uint32_t count);

/* The value from each start. Against a threshold of 0 or 1, a chance between them may be given as
 * any other between them. */
bool xo_pm_ask(xo_pm_answer *out, const xo_pm_question *question, xo_context *ctx);

#endif
