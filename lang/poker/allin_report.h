/* The reports of `exactodds allin`: on a hand, and on pot odds alone. */
#ifndef XO_LANG_POKER_ALLIN_REPORT_H
#define XO_LANG_POKER_ALLIN_REPORT_H

#include "models/bounty/decisions.h"
#include "report/report.h"

typedef struct {
    xo_allin allin;                  /* its players have names */
    xo_showdowns showdowns;          /* empty when only the equity needed is asked for */
    const xo_number *tie;            /* its chance between two players; may be NULL */
    const xo_number *equity;         /* of the caller's cards; may be NULL */
    const xo_order_counts *by_class; /* of the caller, for a calling range; may be NULL */
    const bool *shown;               /* the players who get a row of their own */
    const xo_report *remarks;        /* its results are remarks on how the question was read */
    xo_goal goal;
} xo_allin_question;

/* Fills an empty report. */
bool xo_report_allin(xo_report *report, const xo_allin_question *question, xo_context *ctx);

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
