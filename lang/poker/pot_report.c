#include "lang/poker/pot_report.h"

#include "lang/poker/draft.h"

static void explain_pot_odds(xo_draft *d, const xo_number *plain, const xo_number *with_bounty,
                             xo_context *ctx) {
    xo_size from = xo_draft_size(d, plain, XO_PER_CENT, ctx);
    xo_size to = xo_draft_size(d, with_bounty, XO_PER_CENT, ctx);
    xo_text words = {0};
    xo_text_format(&words, "takes the equity needed from %s%% to %s%%", xo_text_string(&from.text),
                   xo_text_string(&to.text));
    xo_draft_add_words(d, "the bounty", &words, ctx);
    xo_text_clear(&from.text);
    xo_text_clear(&to.text);
}

static bool fill_pot_odds(xo_draft *d, xo_context *ctx) {
    const xo_pot_question *q = d->question;
    xo_number bounty, plain, with_bounty;
    xo_number_init(&bounty);
    xo_number_init(&plain);
    xo_number_init(&with_bounty);
    const bool ok = (!q->bounty || xo_bounty_cash(&bounty, q->bounty, q->progressive, ctx)) &&
                    (!q->chips || xo_cash_in_chips(&bounty, &bounty, q->chips, q->worth, ctx)) &&
                    (!q->pot || (xo_pot_odds(&plain, q->call, q->pot, NULL, ctx) &&
                                 xo_pot_odds(&with_bounty, q->call, q->pot, &bounty, ctx)));
    if (ok && q->pot) {
        xo_draft_add_share(d, XO_NEEDED_NAMES[XO_IN_CHIPS], &plain, ctx);
    }
    if (ok && q->pot && q->bounty) {
        xo_draft_add_share(d, XO_NEEDED_NAMES[XO_WITH_BOUNTY], &with_bounty, ctx);
        explain_pot_odds(d, &plain, &with_bounty, ctx);
    }
    if (ok && (q->chips || q->progressive)) {
        xo_draft_add(d, "knockout in chips", &bounty, &d->goal, ctx);
    }
    xo_number_clear(&bounty);
    xo_number_clear(&plain);
    xo_number_clear(&with_bounty);
    return ok;
}

bool xo_report_pot_odds(xo_report *report, const xo_pot_question *question, xo_context *ctx) {
    return xo_draft_settle(report, fill_pot_odds, question, &question->goal, ctx);
}
