/* The report of the quick form of `exactodds allin`. */
#ifndef XO_LANG_POKER_POT_REPORT_H
#define XO_LANG_POKER_POT_REPORT_H

#include "report/report.h"

/* What is not given is NULL. The bounty is cash when `chips` are `worth` so much, and else chips.
 */
typedef struct {
    const xo_number *call;
    const xo_number *pot;
    const xo_number *bounty;
    const xo_number *progressive;
    const xo_number *chips;
    const xo_number *worth;
    xo_goal goal;
} xo_pot_question;

/* Fills an empty report. */
bool xo_report_pot_odds(xo_report *report, const xo_pot_question *question, xo_context *ctx);

#endif
