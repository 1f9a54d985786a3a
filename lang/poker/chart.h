/* A range in a report: as text to paste, and as the grid of 13 by 13 that players know. */
#ifndef XO_LANG_POKER_CHART_H
#define XO_LANG_POKER_CHART_H

#include "models/cards/cards.h"
#include "report/report.h"

/* Each takes the exact chance with which each class is played. */

/* The share of all hands. */
void xo_chart_share(xo_number *out, const xo_number *chances);

void xo_report_range(xo_report *report, const char *name, const xo_number *chances,
                     xo_context *ctx);
void xo_report_chart(xo_report *report, const char *name, const xo_number *chances,
                     xo_context *ctx);

#endif
