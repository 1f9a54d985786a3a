/* Reading payouts and mystery envelopes. */
#include "exact/decimal.h"
#include "lang/poker/structure.h"
#include "lang/table/quantity.h"

#include <flint/fmpq_vec.h>
#include <stdlib.h>

static const char *const PLACE_WORDS[] = {"places", "position", "positions", "pos",
                                          "rank",   "finish",   "#",         "platz",
                                          "順位",   "着順",     "位",        NULL};
static const char *const PRIZE_WORDS[] = {
    "prizes", "payout", "payouts",  "pay",        "prize money", "amount", "winnings",
    "award",  "reward", "money",    "cash",       "each",        "preis",  "premio",
    "賞金",   "賞金額", "プライズ", "ペイアウト", "配当",        "金額",   NULL};
static const char *const SHARE_WORDS[] = {"percent",   "percentage", "%", "share",
                                          "% of pool", "割合",       NULL};
static const char *const COUNT_WORDS[] = {"number",    "quantity",  "qty",  "left",
                                          "remaining", "envelopes", "枚数", "個数",
                                          "本数",      "残り",      "数",   NULL};
static const char *const VALUE_WORDS[] = {"values", "amount", "prize", "bounty",     "envelope",
                                          "payout", "金額",   "賞金",  "バウンティ", NULL};

static const xo_data_column PAYOUT_COLUMNS[] = {
    {"place", PLACE_WORDS, .optional = true, .kind = XO_DATA_RANGES},
    {"prize", PRIZE_WORDS, .kind = XO_DATA_COINS, .last_resorts = SHARE_WORDS},
};

static const xo_data_column ENVELOPE_COLUMNS[] = {
    {"count", COUNT_WORDS, .kind = XO_DATA_COUNTS},
    {"value", VALUE_WORDS, .kind = XO_DATA_COINS},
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

/* Puts entries that are labelled with places in order, each as many times as it has places. */
static bool order_by_place(xo_entries *entries, xo_context *ctx) {
    xo_entry *all = entries->all.items;
    const size_t count = entries->all.count;
    if (entries->table ? !xo_data_has(entries->table, XO_LABEL_COLUMN) : !all->label) {
        return true;
    }
    tier *tiers = XO_NEW(tier, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const xo_data_cell cell = entries->table ? xo_data_at(entries->table, i, XO_LABEL_COLUMN)
                                                 : (xo_data_cell){.text = all[i].label};
        tiers[i].entry = all[i];
        ok = xo_data_range_read(&tiers[i].places, cell, ctx);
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
    if (text && text[strspn(text, " \t\n")] == '{') {
        return xo_structure_read(field, entries, structure, ctx);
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

static bool read_counts(xo_entries *entries, xo_context *ctx) {
    const size_t rows = entries->all.count;
    fmpq *counts = _fmpq_vec_init((slong)rows);
    bool ok = xo_data_numbers(counts, entries->table, XO_LABEL_COLUMN, ctx);
    for (size_t i = 0; ok && i < rows; i++) {
        const fmpz *count = fmpq_numref(counts + i);
        ok = (fmpz_is_one(fmpq_denref(counts + i)) && fmpz_sgn(count) >= 0) ||
             xo_fail_at(ctx, xo_data_at(entries->table, i, XO_LABEL_COLUMN).span,
                        "a count of envelopes is a whole number, 0 or more");
        entries->all.items[i].times = ok && fmpz_cmp_ui(count, XO_MOST_PLAYERS) <= 0
                                          ? fmpz_get_si(count)
                                          : XO_MOST_PLAYERS + 1;
    }
    _fmpq_vec_clear(counts, (slong)rows);
    return ok;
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
              (!entries.table || read_counts(&entries, ctx)) &&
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
