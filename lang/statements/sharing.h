/* Which rows of a table or an audit share their chains (docs/methods/chains.md#rows).
 *
 * One evaluator, the lead, takes the rows in order from the first, for as long as they use the
 * chains of earlier ones. Every shard repeats this. Each later row is worked out apart. So what a
 * row has before it is the same on any thread and in any shard. */
#ifndef XO_LANG_STATEMENTS_SHARING_H
#define XO_LANG_STATEMENTS_SHARING_H

#include "lang/machine/evaluator.h"

typedef struct {
    bool leads;         /* the next row is the lead's */
    uint64_t began;     /* the context's operations when that row began */
    uint64_t costliest; /* the operations of one row so far */
    uint64_t unshared;  /* the weight of the rows since one last shared */
    uint64_t patience;  /* the weight at which the lead ends */
} xo_sharing;

/* It leads unless the sheet has no states, and until so many long rows in a run share nothing. */
xo_sharing xo_sharing_start(const xo_sheet *sheet, int long_rows);

/* These stand around each row of the lead. The second says whether the row shared. */
void xo_sharing_begin_row(xo_sharing *sharing, xo_evaluator *lead);
bool xo_sharing_end_row(xo_sharing *sharing, const xo_evaluator *lead);

#endif
