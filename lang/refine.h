/* The report of `exactodds refine`. */
#ifndef XO_LANG_REFINE_H
#define XO_LANG_REFINE_H

#include "models/refine.h"
#include "report/report.h"

enum { XO_LADDER_END = -1 };

typedef struct {
    slong from;         /* XO_LADDER_END for the lowest level */
    slong to;           /* XO_LADDER_END for the level after the last that a method covers */
    const fmpq *budget; /* may be NULL */
    xo_goal goal;
    bool as_sheet; /* in place of its answer */
} xo_refine_question;

/* The least mean cost comes first, and only it must meet the goal. The other figures are given as
 * far as they are settled. Each method has a name and a rule. */
bool xo_refine_summarise(xo_report *report, const xo_ladder *ladder,
                         const xo_refine_question *question, xo_context *ctx);

#endif
