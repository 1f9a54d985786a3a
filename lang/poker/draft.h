/* One attempt at a report of `exactodds allin`. It goes on past a figure that is not settled, to
 * give the others. */
#ifndef XO_LANG_POKER_DRAFT_H
#define XO_LANG_POKER_DRAFT_H

#include "models/bounty/allin.h"
#include "report/report.h"

enum { XO_PER_CENT = 100 };

/* Of the result that gives the equity needed in each measure. */
extern const char *const XO_NEEDED_NAMES[XO_MEASURES];

typedef struct {
    xo_report *report;
    xo_goal goal;
    const void *question;
    bool settled;
} xo_draft;

typedef bool (*xo_draft_filler)(xo_draft *d, xo_context *ctx);

/* Fills the empty report again and again, until every figure in it is settled or none can be. */
bool xo_draft_settle(xo_report *report, xo_draft_filler fill, const void *question,
                     const xo_goal *goal, xo_context *ctx);

void xo_draft_add(xo_draft *d, const char *name, const xo_number *x, const xo_goal *goal,
                  xo_context *ctx);

/* A share of 1 gets the digits that its percentage has. */
void xo_draft_add_share(xo_draft *d, const char *name, const xo_number *x, xo_context *ctx);

/* Takes the words. */
void xo_draft_add_words(xo_draft *d, const char *name, xo_text *words, const xo_context *ctx);

void xo_draft_add_cell(xo_draft *d, xo_table *table, const xo_number *x, xo_context *ctx);

/* A size to put in a sentence. Its sign is that of the rounded figure, so that bounds decide it. */
typedef struct {
    xo_text text;
    int sign;
} xo_size;

/* That of x times the scale. The caller clears its text. */
xo_size xo_draft_size(xo_draft *d, const xo_number *x, slong scale, xo_context *ctx);

#endif
