#include "lang/poker/allin_report.h"

#include "lang/poker/chart.h"

enum { PER_CENT = 100 };

/* One attempt at a report. It goes on past a figure that is not settled, to give the others. */
typedef struct {
    xo_report *report;
    xo_goal goal;
    const void *question;
    bool settled;
} draft;

typedef bool (*draft_filler)(draft *d, xo_context *ctx);

/* An absolute value to put in a sentence. Its sign is that of the rounded figure, so that bounds
 * decide it. */
typedef struct {
    xo_text text;
    int sign;
} magnitude;

enum { PERCENT_PLACES = 2 };

/* Of the result that gives the equity needed in each measure. */
static const char *const NEEDED_NAMES[XO_MEASURES] = {"needed in chips", "needed under ICM",
                                                      "needed with the bounty"};

static void draft_add(draft *d, const char *name, const xo_number *x, const xo_goal *goal,
                      xo_context *ctx) {
    xo_result result = {0};
    d->settled &= xo_result_set_number(&result, x, goal, ctx);
    xo_report_add(d->report, name, &result, true, ctx);
}

/* A share of 1 gets the digits that its percentage has. */
static void draft_add_share(draft *d, const char *name, const xo_number *x, xo_context *ctx) {
    xo_goal goal = d->goal;
    goal.grid.count += goal.grid.unit == XO_PLACES ? PERCENT_PLACES : 0;
    draft_add(d, name, x, &goal, ctx);
}

/* Adds a remark, and leaves `words` empty. */
static void draft_add_words(draft *d, const char *name, xo_text *words, const xo_context *ctx) {
    xo_report_remark(d->report, name, xo_text_string(words), ctx);
    xo_text_clear(words);
}

static void draft_add_cell(draft *d, xo_table *table, const xo_number *x, xo_context *ctx) {
    d->settled &= xo_table_add_number(table, x, d->goal.grid, ctx);
}

/* |x| times the scale. The caller clears its text. */
static magnitude magnitude_of(draft *d, const xo_number *x, slong scale, xo_context *ctx) {
    xo_number scaled;
    xo_number_init(&scaled);
    xo_number_mul(&scaled, x, &(xo_number){.fraction = {{scale, 1}}}, ctx);
    xo_result result = {0};
    magnitude f = {0};
    if (xo_result_set_number(&result, &scaled, &(xo_goal){.grid = d->goal.grid}, ctx)) {
        fmpz *mantissa = result.rounded.nearest.mantissa;
        f.sign = fmpz_sgn(mantissa);
        fmpz_abs(mantissa, mantissa);
        xo_decimal_write(&f.text, &result.rounded.nearest, result.rounded.unit);
    } else {
        d->settled = false;
    }
    xo_result_clear(&result);
    xo_number_clear(&scaled);
    return f;
}

typedef struct {
    draft draft;
    draft_filler fill;
} draft_job;

static bool attempt(void *data, xo_context *ctx) {
    draft_job *job = data;
    xo_report_clear(job->draft.report);
    job->draft.settled = true;
    return job->fill(&job->draft, ctx) && job->draft.settled;
}

/* Fills the empty report again and again, until every figure in it is settled or none can be. */
static bool draft_settle(xo_report *report, draft_filler fill, const void *question,
                         const xo_goal *goal, xo_context *ctx) {
    draft_job job = {{.report = report, .goal = *goal, .question = question}, fill};
    if (xo_settle(attempt, &job, goal, ctx)) {
        return true;
    }
    if (!xo_only_falls_short(ctx)) {
        xo_report_clear(report);
    }
    return xo_report_add(report, "the rest", &(xo_result){0}, false, ctx);
}

static const char *const MEASURES[XO_MEASURES] = {"in chips", "under ICM", "with the bounty"};

static const xo_allin_question *question_of(const draft *d) {
    return d->question;
}

static magnitude points_between(draft *d, const xo_number *a, const xo_number *b, xo_context *ctx) {
    xo_number difference;
    xo_number_init(&difference);
    xo_number_sub(&difference, a, b, ctx);
    const magnitude f = magnitude_of(d, &difference, PER_CENT, ctx);
    xo_number_clear(&difference);
    return f;
}

/* "costs 3.86 points", with the verb for a figure above or below 0. */
static void write_points(xo_text *words, const magnitude *f, const char *above, const char *below) {
    if (f->sign == 0) {
        xo_text_add(words, "makes no difference to these digits");
    } else {
        xo_text_format(words, "%s %s points", f->sign > 0 ? above : below, f->text.bytes);
    }
}

static const char *caller_name(const xo_hand *hand) {
    return hand->names[xo_hand_caller(hand)];
}

static bool write_buyback(xo_text *words, draft *d, const xo_number *needed, xo_context *ctx) {
    xo_number cost, share;
    xo_number_init(&cost);
    xo_number_init(&share);
    xo_number_sub(&cost, &needed[XO_UNDER_ICM], &needed[XO_IN_CHIPS], ctx);
    xo_number_sub(&share, &needed[XO_UNDER_ICM], &needed[XO_WITH_BOUNTY], ctx);
    const bool ok = xo_number_div(&share, &share, &cost, ctx);
    magnitude left = points_between(d, &needed[XO_WITH_BOUNTY], &needed[XO_IN_CHIPS], ctx);
    if (ok && left.sign < 0) {
        xo_text_format(words, ": the whole ICM cost, and %s more", left.text.bytes);
    } else if (ok) {
        magnitude part = magnitude_of(d, &share, PER_CENT, ctx);
        xo_text_format(words, ": %s%% of the ICM cost", xo_text_string(&part.text));
        xo_text_clear(&part.text);
    }
    xo_text_clear(&left.text);
    xo_number_clear(&cost);
    xo_number_clear(&share);
    return ok;
}

static bool explain_needed(draft *d, const xo_number *needed, bool earns, xo_context *ctx) {
    const xo_allin *allin = &question_of(d)->allin;
    magnitude cost = points_between(d, &needed[XO_UNDER_ICM], &needed[XO_IN_CHIPS], ctx);
    magnitude back = xo_allin_has_bounties(allin)
                         ? points_between(d, &needed[XO_UNDER_ICM], &needed[XO_WITH_BOUNTY], ctx)
                         : (magnitude){0};
    xo_text on_icm = {0};
    xo_text on_bounty = {0};
    write_points(&on_icm, &cost, "costs", "saves");
    write_points(&on_bounty, &back, cost.sign > 0 ? "buys back" : "saves", "costs");
    const bool ok = cost.sign <= 0 || back.sign <= 0 || write_buyback(&on_bounty, d, needed, ctx);
    if (ok && d->settled) {
        draft_add_words(d, "ICM", &on_icm, ctx);
        if (xo_allin_has_bounties(allin)) {
            draft_add_words(d, earns ? "the bounty" : "the bounty pool", &on_bounty, ctx);
        }
    }
    xo_text_clear(&on_icm);
    xo_text_clear(&on_bounty);
    xo_text_clear(&cost.text);
    xo_text_clear(&back.text);
    return ok;
}

static bool add_knockout(draft *d, bool covers, xo_context *ctx) {
    const xo_allin *allin = &question_of(d)->allin;
    const size_t shover = allin->hand.shovers.items[0];
    xo_text words = {0};
    if (!allin->bounties.heads) {
        xo_text_add(&words, "pays nothing before the bounty phase");
    } else if (!covers) {
        xo_text_format(&words, "none: %s does not cover %s", caller_name(&allin->hand),
                       allin->hand.names[shover]);
    } else {
        xo_number x;
        xo_number_init(&x);
        bool ok =
            xo_bounty_cash(&x, &allin->bounties.heads[shover], allin->bounties.progressive, ctx);
        draft_add(d, "knockout in cash", &x, &d->goal, ctx);
        ok = ok && xo_allin_bounty_chips(&x, allin, shover, ctx);
        draft_add(d, "knockout in chips", &x, &d->goal, ctx);
        xo_number_clear(&x);
        return ok;
    }
    draft_add_words(d, "knockout", &words, ctx);
    return true;
}

static void start_stakes(xo_table *table, const xo_hand *hand) {
    xo_text title = {0};
    xo_text_format(&title, "What is at stake for %s against %s", caller_name(hand),
                   hand->names[hand->shovers.items[0]]);
    xo_table_start(table, title.bytes);
    xo_text_clear(&title);
    xo_table_add_column(table, "value");
    xo_table_add_percent_column(table, "equity needed");
    xo_table_add_column(table, "fold");
    xo_table_add_column(table, "win");
    xo_table_add_column(table, "tie");
    xo_table_add_column(table, "lose");
}

static bool add_needed(draft *d, xo_context *ctx) {
    const xo_allin *allin = &question_of(d)->allin;
    xo_stakes stakes;
    xo_number *needed = xo_numbers_new(XO_MEASURES);
    xo_table table = {0};
    bool ok = xo_allin_stakes(&stakes, allin, ctx);
    bool comparable = allin->places > 0;
    start_stakes(&table, &allin->hand);
    for (xo_measure m = XO_IN_CHIPS; ok && m <= xo_allin_measure(allin); m++) {
        xo_table_add_text(&table, MEASURES[m]);
        if (xo_stakes_matter(&stakes, m)) {
            ok = xo_equity_needed(&needed[m], &stakes, m, question_of(d)->tie, ctx);
            if (!ok) {
                break;
            }
            draft_add_share(d, NEEDED_NAMES[m], &needed[m], ctx);
            draft_add_cell(d, &table, &needed[m], ctx);
        } else {
            comparable = false;
            xo_text words = {0};
            xo_text_add(&words, "none: winning and losing are worth the same");
            draft_add_words(d, NEEDED_NAMES[m], &words, ctx);
            xo_table_add_blank(&table);
        }
        draft_add_cell(d, &table, &stakes.fold[m], ctx);
        draft_add_cell(d, &table, &stakes.win[m], ctx);
        draft_add_cell(d, &table, &stakes.tie[m], ctx);
        draft_add_cell(d, &table, &stakes.lose[m], ctx);
    }
    const bool earns = stakes.covers && allin->bounties.heads;
    ok = ok && (!comparable || explain_needed(d, needed, earns, ctx)) &&
         (!xo_allin_has_bounties(allin) || add_knockout(d, stakes.covers, ctx));
    if (ok) {
        xo_report_add_table(d->report, &table);
    }
    xo_table_clear(&table);
    xo_numbers_free(needed, XO_MEASURES);
    xo_stakes_clear(&stakes);
    return ok;
}

enum { MOMENTS = XO_AFTER_CALL + 1 };

static void start_gains(xo_table *table, const xo_hand *hand, xo_measure measure) {
    xo_text title = {0};
    xo_text_format(&title, "Each player %s, as %s folds or calls",
                   measure == XO_WITH_BOUNTY ? "with bounties" : MEASURES[measure],
                   caller_name(hand));
    xo_table_start(table, title.bytes);
    xo_text_clear(&title);
    static const char *const COLUMNS[] = {"player", "start",           "fold",
                                          "call",   "against folding", "against the start"};
    for (size_t i = 0; i < XO_COUNT(COLUMNS); i++) {
        xo_table_add_column(table, COLUMNS[i]);
    }
}

/* A hand only moves value about, so the players not shown gain what those shown lose. */
static void add_gains_table(draft *d, xo_number *const *values, xo_measure measure,
                            xo_context *ctx) {
    static const xo_moment BASES[] = {XO_AFTER_FOLD, XO_AT_START};
    const xo_hand *hand = &question_of(d)->allin.hand;
    xo_table table = {0};
    start_gains(&table, hand, measure);
    xo_number *rest = xo_numbers_new(XO_COUNT(BASES));
    xo_number gain;
    xo_number_init(&gain);
    bool any_hidden = false;
    for (size_t i = 0; i < hand->players; i++) {
        if (!question_of(d)->shown[i]) {
            any_hidden = true;
            continue;
        }
        const size_t at = i * XO_MEASURES + measure;
        xo_table_add_text(&table, hand->names[i]);
        for (size_t moment = 0; moment < MOMENTS; moment++) {
            draft_add_cell(d, &table, &values[moment][at], ctx);
        }
        for (size_t b = 0; b < XO_COUNT(BASES); b++) {
            xo_number_sub(&gain, &values[XO_AFTER_CALL][at], &values[BASES[b]][at], ctx);
            xo_number_sub(&rest[b], &rest[b], &gain, ctx);
            draft_add_cell(d, &table, &gain, ctx);
        }
    }
    if (any_hidden) {
        xo_table_add_text(&table, "all others");
        for (size_t moment = 0; moment < MOMENTS; moment++) {
            xo_table_add_blank(&table);
        }
        draft_add_cell(d, &table, &rest[0], ctx);
        draft_add_cell(d, &table, &rest[1], ctx);
    }
    xo_report_add_table(d->report, &table);
    xo_number_clear(&gain);
    xo_numbers_free(rest, XO_COUNT(BASES));
}

static void add_verdict(draft *d, xo_number *const *values, xo_context *ctx) {
    const xo_allin *allin = &question_of(d)->allin;
    const size_t at = xo_hand_caller(&allin->hand) * XO_MEASURES + xo_allin_measure(allin);
    xo_number gain;
    xo_number_init(&gain);
    xo_number_sub(&gain, &values[XO_AFTER_CALL][at], &values[XO_AFTER_FOLD][at], ctx);
    draft_add(d, "gain from calling", &gain, &d->goal, ctx);
    magnitude f = magnitude_of(d, &gain, 1, ctx);
    if (d->settled) {
        xo_text words = {0};
        xo_text_format(&words, "%s %s", caller_name(&allin->hand),
                       f.sign > 0   ? "should call"
                       : f.sign < 0 ? "should fold"
                                    : "may call or fold: they are equal to these digits");
        draft_add_words(d, "verdict", &words, ctx);
    }
    xo_text_clear(&f.text);
    xo_number_clear(&gain);
}

static bool add_gains(draft *d, xo_context *ctx) {
    const xo_allin_question *q = question_of(d);
    const size_t count = q->allin.hand.players * XO_MEASURES;
    xo_number *values[MOMENTS];
    bool ok = true;
    for (size_t moment = MOMENTS; moment-- > 0;) {
        values[moment] = xo_numbers_new(count);
        ok = ok && xo_allin_values(values[moment], &q->allin, (xo_moment)moment, &q->showdowns,
                                   q->shown, ctx);
    }
    if (ok) {
        add_verdict(d, values, ctx);
    }
    for (xo_measure m = XO_IN_CHIPS; ok && m <= xo_allin_measure(&q->allin); m++) {
        add_gains_table(d, values, m, ctx);
    }
    for (size_t moment = 0; moment < MOMENTS; moment++) {
        xo_numbers_free(values[moment], count);
    }
    return ok;
}

/* Some sites show only the cash half of a progressive bounty. */
static void explain_bounties(draft *d, xo_context *ctx) {
    const xo_bounties *bounties = &question_of(d)->allin.bounties;
    if (bounties->heads && !bounties->pool) {
        xo_text words = {0};
        xo_text_add(&words, bounties->progressive
                                ? "are taken whole, not as the part that is paid in cash"
                                : "are taken whole, and a knockout pays all of one");
        draft_add_words(d, "bounties", &words, ctx);
    }
}

/* A big blind who faces no raise would check, which the fold that is priced does not allow for. */
static bool note_short_shove(draft *d, xo_context *ctx) {
    const xo_hand *hand = &question_of(d)->allin.hand;
    if (hand->blinds.count == 0) {
        return true;
    }
    const xo_blind *big = &hand->blinds.items[hand->blinds.count - 1];
    bool raised =
        xo_players_hold(&hand->shovers, big->player) ||
        (xo_players_hold(&hand->callers, big->player) && big->player != xo_hand_caller(hand));
    xo_number posted;
    xo_number_init(&posted);
    xo_number_set(&posted, big->amount);
    if (hand->ante) {
        xo_number_add(&posted, &posted, hand->ante, ctx);
    }
    bool ok = true;
    for (size_t i = 0; ok && !raised && i < hand->shovers.count; i++) {
        ok = xo_number_relate(&raised, &hand->stacks[hand->shovers.items[i]], XO_GREATER, &posted,
                              ctx);
    }
    if (ok && !raised) {
        xo_text words = {0};
        xo_text_format(&words, "no shove is above the big blind, so %s %s",
                       hand->names[big->player],
                       big->player == xo_hand_caller(hand) ? "calls for free"
                                                           : "could check, but is taken to fold");
        draft_add_words(d, "short shove", &words, ctx);
    }
    xo_number_clear(&posted);
    return ok;
}

static bool add_calling_ranges(draft *d, xo_context *ctx) {
    const xo_allin *allin = &question_of(d)->allin;
    const size_t count = (size_t)XO_MEASURES * XO_CLASSES;
    xo_number *calls = xo_numbers_new(count);
    const bool ok =
        xo_calling_ranges(calls, xo_allin_measure(allin), allin, question_of(d)->by_class, ctx);
    for (xo_measure m = XO_IN_CHIPS; ok && m <= xo_allin_measure(allin); m++) {
        xo_text name = {0};
        xo_text_format(&name, "%s calls %s", caller_name(&allin->hand), MEASURES[m]);
        xo_report_range(d->report, name.bytes, calls + (size_t)m * XO_CLASSES, ctx);
        xo_report_chart(d->report, name.bytes, calls + (size_t)m * XO_CLASSES, ctx);
        xo_text_clear(&name);
    }
    xo_numbers_free(calls, count);
    return ok;
}

static bool fill_allin(draft *d, xo_context *ctx) {
    const xo_hand *hand = &question_of(d)->allin.hand;
    const bool heads_up = hand->shovers.count + hand->callers.count == 2;
    const bool has_chances = question_of(d)->showdowns.count > 0;
    const bool has_ranges = question_of(d)->by_class != NULL;
    for (size_t i = 0; i < question_of(d)->remarks->results.count; i++) {
        const xo_result *remark = &question_of(d)->remarks->results.items[i];
        xo_report_remark(d->report, remark->name, remark->text, ctx);
    }
    bool ok = ((has_chances || has_ranges) && !heads_up) || add_needed(d, ctx);
    if (ok && question_of(d)->equity) {
        draft_add_share(d, "equity", question_of(d)->equity, ctx);
    }
    ok = ok && (!has_chances || add_gains(d, ctx)) && (!has_ranges || add_calling_ranges(d, ctx));
    if (ok) {
        explain_bounties(d, ctx);
    }
    return ok && note_short_shove(d, ctx);
}

bool xo_report_allin(xo_report *report, const xo_allin_question *question, xo_context *ctx) {
    return draft_settle(report, fill_allin, question, &question->goal, ctx);
}

static void explain_pot_odds(draft *d, const xo_number *plain, const xo_number *with_bounty,
                             xo_context *ctx) {
    magnitude from = magnitude_of(d, plain, PER_CENT, ctx);
    magnitude to = magnitude_of(d, with_bounty, PER_CENT, ctx);
    xo_text words = {0};
    xo_text_format(&words, "takes the equity needed from %s%% to %s%%", xo_text_string(&from.text),
                   xo_text_string(&to.text));
    draft_add_words(d, "the bounty", &words, ctx);
    xo_text_clear(&from.text);
    xo_text_clear(&to.text);
}

static bool fill_pot_odds(draft *d, xo_context *ctx) {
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
        draft_add_share(d, NEEDED_NAMES[XO_IN_CHIPS], &plain, ctx);
    }
    if (ok && q->pot && q->bounty) {
        draft_add_share(d, NEEDED_NAMES[XO_WITH_BOUNTY], &with_bounty, ctx);
        explain_pot_odds(d, &plain, &with_bounty, ctx);
    }
    if (ok && (q->chips || q->progressive)) {
        draft_add(d, "knockout in chips", &bounty, &d->goal, ctx);
    }
    xo_number_clear(&bounty);
    xo_number_clear(&plain);
    xo_number_clear(&with_bounty);
    return ok;
}

bool xo_report_pot_odds(xo_report *report, const xo_pot_question *question, xo_context *ctx) {
    return draft_settle(report, fill_pot_odds, question, &question->goal, ctx);
}
