/* Reading payouts and mystery envelopes. */
#include "exact/decimal.h"
#include "lang/poker/entries.h"
#include "lang/poker/history.h"
#include "lang/poker/structure.h"
#include "lang/poker/summary.h"
#include "lang/table/quantity.h"
#include "lang/text/scan.h"

#include <flint/fmpq_vec.h>
#include <stdlib.h>
#include <strings.h>

static const char *const PLACE_WORDS[] = {
    "places", "position", "positions", "pos",   "rank",   "finish",   "#",  "platz", "順位",
    "着順",   "位",       "rang",      "lugar", "puesto", "posición", "no", "from",  NULL};
static const char *const END_WORDS[] = {"until", "through", NULL};
static const char *const WINNER_WORDS[] = {"quantity", "qty",  "winners", "players",
                                           "人数",     "本数", NULL};
static const char *const PRIZE_WORDS[] = {
    "prizes", "payout", "payouts",  "pay",        "prize money", "amount", "winnings",
    "award",  "reward", "money",    "cash",       "each",        "preis",  "premio",
    "賞金",   "賞金額", "プライズ", "ペイアウト", "配当",        "金額",   NULL};
static const char *const SHARE_WORDS[] = {"percent",   "percentage", "%", "share",
                                          "% of pool", "割合",       NULL};
static const char *const COUNT_WORDS[] = {"number", "quantity", "qty", "envelopes", "枚数",
                                          "個数",   "本数",     "数",  NULL};
static const char *const LEFT_WORDS[] = {"left", "remaining", "envelopes left",
                                         "残り", "残数",      NULL};
static const char *const DRAWN_WORDS[] = {"opened", "claimed", "taken", "pulled",
                                          "won",    "gone",    NULL};
static const char *const VALUE_WORDS[] = {"values", "amount", "prize",      "bounty", "payout",
                                          "金額",   "賞金",   "バウンティ", NULL};

enum { WINNERS_COLUMN = XO_AMOUNT_COLUMN + 1, DRAWN_COLUMN = XO_AMOUNT_COLUMN + 1 };

static const xo_data_column PAYOUT_COLUMNS[] = {
    {"place", PLACE_WORDS, .optional = true, .kind = XO_DATA_RANGES},
    {"prize", PRIZE_WORDS, .kind = XO_DATA_AMOUNTS, .last_resorts = SHARE_WORDS},
    {"count", WINNER_WORDS, .optional = true, .kind = XO_DATA_COUNTS, .by_name_only = true},
    {"to", END_WORDS, .optional = true, .kind = XO_DATA_RANGE_ENDS, .by_name_only = true},
};

static const xo_data_column ENVELOPE_COLUMNS[] = {
    {"count", COUNT_WORDS, .kind = XO_DATA_COUNTS, .preferred = LEFT_WORDS},
    {"value", VALUE_WORDS, .kind = XO_DATA_AMOUNTS,
     .last_resorts = (const char *const[]){"envelope", NULL}},
    {"drawn", DRAWN_WORDS, .optional = true, .by_name_only = true},
};

typedef struct {
    xo_data_range places;
    xo_entry entry;
} tier;

static int compare_tiers(const void *a, const void *b) {
    const slong first = ((const tier *)a)->places.first;
    const slong second = ((const tier *)b)->places.first;
    return (first > second) - (first < second);
}

static bool check_follows(const tier *next, slong paid, xo_context *ctx) {
    const slong first = next->places.first;
    if (first > paid + 1) {
        return xo_fail_at(ctx, next->entry.span, "there is a gap: place %ld has no prize",
                          paid + 1) ||
               xo_cure(ctx, "give every place from 1, with ranges such as 10-12, and 0 for a "
                            "place that is already paid or pays nothing");
    }
    return first > paid ||
           (first == 0 ? xo_fail_at(ctx, next->entry.span, "there is no place 0")
                       : xo_fail_at(ctx, next->entry.span,
                                    "the places overlap: place %ld has two prizes", first)) ||
           xo_cure(ctx, "give each place once, counting from 1");
}

static bool read_counts(xo_entries *entries, size_t column, xo_context *ctx) {
    const size_t rows = entries->all.count;
    fmpq *counts = _fmpq_vec_init((slong)rows);
    bool ok = xo_data_numbers(counts, entries->table, column, ctx);
    for (size_t i = 0; ok && i < rows; i++) {
        const fmpz *count = fmpq_numref(counts + i);
        ok = (*xo_data_at(entries->table, i, column).text && fmpz_is_one(fmpq_denref(counts + i)) &&
              fmpz_sgn(count) >= 0) ||
             xo_fail_at(ctx, xo_data_at(entries->table, i, column).span,
                        "a count is a whole number, 0 or more");
        entries->all.items[i].times = ok && fmpz_cmp_ui(count, XO_MOST_PLAYERS) <= 0
                                          ? fmpz_get_si(count)
                                          : XO_MOST_PLAYERS + 1;
    }
    _fmpq_vec_clear(counts, (slong)rows);
    return ok;
}

/* Refuses a prize larger than one above it in a list with no places: it may be a total or a place,
 * or the list may be upside down. A 0 is allowed, for a place that is already paid. */
static bool check_falling(const xo_entries *entries, xo_context *ctx) {
    const xo_entry *all = entries->all.items;
    for (size_t i = 1; i < entries->all.count; i++) {
        if (fmpq_sgn(all[i - 1].amount) > 0 && fmpq_cmp(all[i].amount, all[i - 1].amount) > 0) {
            return xo_fail_at(ctx, all[i].span, "this prize is larger than the one above it") ||
                   xo_cure(ctx, "start with first place and leave out any total, or give each "
                                "prize its place");
        }
    }
    return true;
}

static bool mentions_total(const char *text) {
    while (*text && strncasecmp(text, "total", strlen("total")) != 0) {
        text++;
    }
    return *text;
}

/* Reads a row's places, and checks its other columns against them. */
static bool read_places(xo_data_range *places, const xo_data_table *table, size_t row,
                        xo_context *ctx) {
    if (!xo_data_places(places, table, row, ctx)) {
        return false;
    }
    const slong length = places->last - places->first + 1;
    const xo_data_cell count = xo_data_at(table, row, WINNERS_COLUMN);
    char *end = NULL;
    if (strtol(count.text, &end, 10) != length && end > count.text && !*end) {
        return xo_fail_at(ctx, count.span, "this count is %.30s, but the row has %ld place%s",
                          count.text, length, length == 1 ? "" : "s") ||
               xo_cure(ctx, "give all the places, as in 10-12, or remove one of the two columns");
    }
    const xo_data_cell heading = xo_data_heading(table, XO_AMOUNT_COLUMN);
    return length == 1 || !mentions_total(heading.text) ||
           xo_fail_at(ctx, heading.span,
                      "these prizes may be for each place, or for a whole range") ||
           xo_cure(ctx, "give the prize of one place, and call the column Prize");
}

/* Puts entries that are labelled with places in order, each as many times as it has places. */
static bool order_by_place(xo_entries *entries, xo_context *ctx) {
    xo_entry *all = entries->all.items;
    const size_t count = entries->all.count;
    if (entries->table ? !xo_data_has(entries->table, XO_LABEL_COLUMN) : !all->label) {
        return !entries->table ||
               (check_falling(entries, ctx) && (!xo_data_has(entries->table, WINNERS_COLUMN) ||
                                                read_counts(entries, WINNERS_COLUMN, ctx)));
    }
    tier *tiers = XO_NEW(tier, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        tiers[i].entry = all[i];
        ok = entries->table
                 ? read_places(&tiers[i].places, entries->table, i, ctx)
                 : xo_data_range_read(&tiers[i].places, (xo_data_cell){.text = all[i].label}, ctx);
    }
    if (ok) {
        qsort(tiers, count, sizeof *tiers, compare_tiers);
        for (size_t i = 0; i < count; i++) {
            all[i] = tiers[i].entry;
            all[i].times = tiers[i].places.last - tiers[i].places.first + 1;
            ok = ok && check_follows(tiers + i, i > 0 ? tiers[i - 1].places.last : 0, ctx);
        }
    }
    xo_free(tiers);
    return ok;
}

static bool check_percentages(const xo_poker_field *field, xo_context *ctx) {
    fmpq_t sum;
    fmpq_init(sum);
    for (size_t i = 0; i < field->places; i++) {
        fmpq_add(sum, sum, field->prizes[i].fraction);
    }
    const bool ok = fmpq_cmp_ui(sum, 100) <= 0 ||
                    xo_fail(ctx, XO_INVALID, "the payouts add up to more than 100%%: about %.10g%%",
                            fmpq_get_d(sum)) ||
                    xo_cure(ctx, "correct the percentages, or give the prizes as amounts");
    fmpq_clear(sum);
    return ok;
}

static bool read_prizes(xo_poker_field *field, xo_entries *entries, const char *structure,
                        xo_context *ctx) {
    const char *text = entries->source.text;
    if (text && xo_is_structure(text)) {
        return xo_structure_read_prizes(field, entries, structure, ctx);
    }
    if (text && xo_is_history(text)) {
        return xo_fail(ctx, XO_INVALID, "a hand history has no prizes") ||
               xo_cure(ctx, "give them from the lobby, as in --payouts 500,300,200");
    }
    if (text && xo_is_summary(text)) {
        return xo_summary_read(entries, structure, ctx);
    }
    if (structure) {
        return xo_fail(ctx, XO_INVALID,
                       "--structure is given, but the payouts are not a "
                       "structure file") ||
               xo_cure(ctx, "leave it out");
    }
    const xo_data_layout layout = {PAYOUT_COLUMNS, XO_COUNT(PAYOUT_COLUMNS),
                                   .header_optional = true, .most_rows = XO_MOST_PLAYERS};
    return xo_entries_from_table(entries, &layout, ctx) && order_by_place(entries, ctx);
}

bool xo_poker_read_payouts(xo_poker_field *field, const xo_poker_input *input,
                           const char *structure, xo_context *ctx) {
    xo_entries entries = {0};
    size_t places = 0;
    const bool ok = xo_entries_open(&entries, input, ctx) &&
                    read_prizes(field, &entries, structure, ctx) &&
                    xo_entries_check(&places, &entries, "prize", ctx) &&
                    (places > 0 || xo_fail(ctx, XO_INVALID, "--%s has no prizes", input->option));
    if (ok) {
        field->places = places;
        field->prizes = xo_entries_numbers(&entries, places);
        field->in_percent = entries.percent;
    }
    xo_entries_clear(&entries);
    return ok && (!field->in_percent || check_percentages(field, ctx));
}

bool xo_poker_share_pool(xo_poker_field *field, const fmpq_t pool, xo_context *ctx) {
    if (!field->in_percent) {
        return xo_fail(ctx, XO_INVALID, "--pool is given, but the payouts are not percentages") ||
               xo_cure(ctx, "write them as in 50%%,30%%,20%%, or leave --pool out");
    }
    if (!xo_amount_check(pool, ctx)) {
        return false;
    }
    for (size_t i = 0; i < field->places; i++) {
        fmpq *prize = field->prizes[i].fraction;
        fmpq_mul(prize, prize, pool);
        xo_scale_by_ten(prize, prize, -2);
    }
    field->in_percent = false;
    return true;
}

static bool check_left(const xo_data_table *table, xo_context *ctx) {
    return !xo_data_has(table, DRAWN_COLUMN) || xo_heading_is(table, XO_LABEL_COLUMN, LEFT_WORDS) ||
           xo_fail_at(ctx, xo_data_heading(table, XO_LABEL_COLUMN).span,
                      "this count may include the envelopes that are drawn") ||
           xo_cure(ctx, "give those that are left, in a column called Left");
}

bool xo_poker_read_envelopes(xo_poker_envelopes *envelopes, const xo_poker_input *input,
                             xo_context *ctx) {
    /* Both columns are numbers, so only a header can tell them apart. */
    const xo_data_layout layout = {ENVELOPE_COLUMNS, XO_COUNT(ENVELOPE_COLUMNS),
                                   .most_rows = XO_MOST_PLAYERS};
    *envelopes = (xo_poker_envelopes){0};
    xo_entries entries = {0};
    size_t count = 0;
    bool ok = xo_entries_open(&entries, input, ctx) &&
              xo_entries_from_table(&entries, &layout, ctx) &&
              (!entries.table ||
               (check_left(entries.table, ctx) && read_counts(&entries, XO_LABEL_COLUMN, ctx))) &&
              xo_entries_check(&count, &entries, "envelope", ctx);
    if (ok && (count == 0 || entries.percent || (!entries.table && entries.all.items->label))) {
        ok = xo_fail(ctx, XO_INVALID, "--%s takes at least one envelope, with its value in money",
                     input->option) ||
             xo_cure(ctx, "write each count before its value, as in 1x100000,10x5000");
    }
    if (ok) {
        const size_t kinds = entries.all.count;
        *envelopes = (xo_poker_envelopes){kinds, xo_numbers_new(kinds), xo_numbers_new(kinds)};
        for (size_t i = 0; i < kinds; i++) {
            xo_number_set_fmpq(envelopes->values + i, entries.all.items[i].amount);
            xo_number_set_si(envelopes->counts + i, entries.all.items[i].times);
        }
    }
    xo_entries_clear(&entries);
    return ok;
}

void xo_poker_envelopes_clear(xo_poker_envelopes *envelopes) {
    xo_numbers_free(envelopes->values, envelopes->kinds);
    xo_numbers_free(envelopes->counts, envelopes->kinds);
    *envelopes = (xo_poker_envelopes){0};
}
