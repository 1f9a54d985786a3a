#include "lang/statements/sharing.h"

/* A row that shares nothing weighs its operations, kept between these two. */
enum { LIGHTEST_ROW = 1 << 14, HEAVIEST_ROW = 1 << 20 };

xo_sharing xo_sharing_start(const xo_sheet *sheet, int long_rows) {
    xo_sharing sharing = {.patience = (uint64_t)long_rows * HEAVIEST_ROW};
    for (size_t i = 0; i < sheet->definitions.count; i++) {
        sharing.leads |= sheet->definitions.items[i].is_state;
    }
    return sharing;
}

void xo_sharing_begin_row(xo_sharing *sharing, xo_evaluator *lead) {
    sharing->began = lead->ctx->operations;
    lead->use = (xo_chain_use){.asked = lead->use.asked, .resumable = lead->use.resumable};
}

/* A row from the same start may go on from the steps of the last, however long it takes. One from
 * another start gains only if it is quick. It may be slow because it solves for all the starts to
 * come, so it weighs half. */
bool xo_sharing_end_row(xo_sharing *sharing, const xo_evaluator *lead) {
    const uint64_t operations = lead->ctx->operations - sharing->began;
    const bool reuses = lead->use.asked && !lead->use.built;
    const bool shares = reuses && (lead->use.same_start || operations <= sharing->costliest / 2);
    const uint64_t weight = FLINT_MIN(HEAVIEST_ROW, FLINT_MAX(LIGHTEST_ROW, operations));
    sharing->costliest = FLINT_MAX(sharing->costliest, operations);
    sharing->unshared = shares ? 0 : sharing->unshared + (reuses ? weight / 2 : weight);
    sharing->leads = sharing->unshared < sharing->patience;
    return shares;
}
