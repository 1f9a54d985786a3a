/* Reading the players of a field: their stacks, names and bounties. */
#include "lang/poker/entries.h"
#include "lang/poker/history.h"
#include "lang/poker/structure.h"
#include "lang/table/split.h"
#include "lang/text/scan.h"

#include <assert.h>
#include <flint/fmpq_vec.h>
#include <stdlib.h>

static const char *const NAME_WORDS[] = {
    "player",      "players",      "names", "player name", "nickname",   "nick",
    "screen name", "username",     "user",  "spieler",     "joueur",     "jugador",
    "名前",        "氏名",         "選手",  "プレイヤー",  "プレーヤー", "プレイヤー名",
    "選手名",      "ニックネーム", NULL};
static const char *const STACK_WORDS[] = {"stacks",      "chips",      "chip",       "chip count",
                                          "chip counts", "chip stack", "stack size", "fichas",
                                          "jetons",      "スタック",   "チップ",     "チップ量",
                                          "チップ数",    "持ち点",     NULL};
static const char *const BOUNTY_WORDS[] = {"bounties",       "bounty value", "bounty amount",
                                           "current bounty", "バウンティ",   "バウンティー",
                                           "懸賞金",         "賞金首",       NULL};
/* These may also head a count of the players that each has knocked out. */
static const char *const KNOCKOUT_WORDS[] = {"ko", "pko", "knockout", "head", NULL};
/* What a lobby or a clock shows beside the players. */
static const char *const LOBBY_WORDS[] = {
    "chips",    "chips in play", "in play",     "all",       "all players", "overall",    "mean",
    "median",   "blinds",        "small blind", "big blind", "ante",        "level",      "day",
    "players",  "players left",  "remaining",   "entrants",  "entries",     "prize pool", "buy-in",
    "総チップ", "総チップ量",    "ブラインド",  NULL};
static const char *const SEAT_WORDS[] = {"rank", "#",  "no",   "pos",    "position", "place",
                                         "順位", "席", "座席", "シート", NULL};

enum { BOUNTY_COLUMN = XO_AMOUNT_COLUMN + 1 };

/* A column may count knockouts if min < FEW_KNOCKOUTS and max < MANY_KNOCKOUTS. */
enum { FEW_KNOCKOUTS = 10, MANY_KNOCKOUTS = 100 };

static const xo_data_column STACK_COLUMNS[] = {
    {"name", NAME_WORDS, .optional = true, .kind = XO_DATA_WORDS},
    {"stack", STACK_WORDS, .kind = XO_DATA_AMOUNTS},
    {"bounty", BOUNTY_WORDS, .optional = true, .kind = XO_DATA_AMOUNTS,
     .last_resorts = KNOCKOUT_WORDS},
    {"seat", SEAT_WORDS, .optional = true, .kind = XO_DATA_IGNORED_RANKS},
};

static const xo_data_column BOUNTY_COLUMNS[] = {
    {"name", NAME_WORDS, .optional = true, .kind = XO_DATA_WORDS},
    {"bounty", BOUNTY_WORDS, .kind = XO_DATA_AMOUNTS, .last_resorts = KNOCKOUT_WORDS},
    {"seat", SEAT_WORDS, .optional = true, .kind = XO_DATA_IGNORED_RANKS},
};

static bool has_labels(const xo_entries *entries) {
    bool any = false;
    for (size_t i = 0; i < entries->all.count; i++) {
        any = any || entries->all.items[i].label;
    }
    return any;
}

/* There is an entry for each player. One with no name goes by number. */
static void set_names(xo_poker_field *field, const xo_entries *entries) {
    assert(entries->all.count == field->players);
    field->names = field->names ? field->names : XO_NEW(char *, field->players);
    for (size_t i = 0; i < field->players; i++) {
        xo_text name = {0};
        if (entries->all.items[i].label) {
            xo_text_add(&name, entries->all.items[i].label);
        } else {
            xo_text_format(&name, "%zu", i + 1);
        }
        xo_free(field->names[i]);
        field->names[i] = xo_text_take(&name);
    }
}

static bool refuse_percent(xo_context *ctx) {
    return xo_fail(ctx, XO_INVALID, "a bounty cannot be a percentage") ||
           xo_cure(ctx, "give it in the money of the prizes");
}

static bool has_currency(const char *text) {
    while (*text && !xo_take_currency(&(const char *){text}) && xo_peek(text) != U'円') {
        text += xo_character_at(text).length;
    }
    return *text;
}

static bool like_knockouts(const xo_data_table *table, size_t column) {
    long least = MANY_KNOCKOUTS;
    for (size_t i = 0; i < xo_data_rows(table); i++) {
        char *end = NULL;
        const long count = strtol(xo_data_at(table, i, column).text, &end, 10);
        if (*end || count >= MANY_KNOCKOUTS) {
            return false;
        }
        least = FLINT_MIN(least, count);
    }
    return least < FEW_KNOCKOUTS;
}

/* Whether one column may be the other in big blinds: with one ratio r, each b is within 1 of r s.
 * Then |b s0 - b0 s| <= s0 + s, where s is the larger column. */
static bool in_proportion(const xo_poker_field *field) {
    const bool swap = fmpq_cmp(field->stacks->fraction, field->bounties->fraction) < 0;
    const xo_number *s = swap ? field->bounties : field->stacks;
    const xo_number *b = swap ? field->stacks : field->bounties;
    fmpq_t gap;
    fmpq_init(gap);
    bool near = true;
    bool varied = false;
    for (size_t i = 1; near && i < field->players; i++) {
        fmpq_mul(gap, b[i].fraction, s->fraction);
        fmpq_submul(gap, b->fraction, s[i].fraction);
        fmpq_abs(gap, gap);
        fmpq_sub(gap, gap, s->fraction);
        near = fmpq_cmp(gap, s[i].fraction) <= 0;
        varied = varied || !fmpq_equal(b[i].fraction, b->fraction);
    }
    fmpq_clear(gap);
    return near && varied;
}

/* A column that is not called Bounty, and has no currency, must not look like something else. */
static bool check_is_money(const xo_poker_field *field, const xo_data_table *table, size_t column,
                           xo_context *ctx) {
    const xo_data_cell heading = xo_data_heading(table, column);
    const xo_data_cell first = xo_data_at(table, 0, column);
    if (*heading.text) {
        return !xo_heading_is(table, column, KNOCKOUT_WORDS) || strpbrk(heading.text, "([") ||
               has_currency(heading.text) || !like_knockouts(table, column) ||
               xo_fail_at(ctx, heading.span,
                          "the column '%.60s' may hold bounties or count knockouts",
                          heading.text) ||
               xo_cure(ctx, "call it Bounty if it is money, and Knockouts if it is a count");
    }
    return column != BOUNTY_COLUMN || has_currency(first.text) ||
           !(like_knockouts(table, column) || in_proportion(field)) ||
           xo_fail_at(
               ctx, first.span,
               "with no header, this may be a bounty, a count or the stack in another unit") ||
           xo_cure(ctx, "add a first line that names the columns, as in name,stack,bounty");
}

/* Under any name, a last stack that is the sum of three or more may be their total, unless the
 * stacks are listed from the shortest. */
static bool ends_in_sum(const xo_entries *entries) {
    const xo_entry *all = entries->all.items;
    const size_t last = entries->all.count - 1;
    fmpq_t sum;
    fmpq_init(sum);
    bool rising = true;
    for (size_t i = 0; i < last && fmpq_height_bits(sum) <= XO_MOST_AMOUNT_BITS; i++) {
        fmpq_add(sum, sum, all[i].amount);
        rising = rising && fmpq_cmp(all[i].amount, all[i + 1].amount) <= 0;
    }
    const bool total = last > 2 && !rising && fmpq_equal(sum, all[last].amount);
    fmpq_clear(sum);
    return total;
}

static bool check_players(const xo_entries *entries, xo_context *ctx) {
    for (size_t i = 0; i < entries->all.count; i++) {
        const xo_entry *entry = entries->all.items + i;
        const char *at = entry->label;
        for (const char *const *word = LOBBY_WORDS; at && *word; word++) {
            if (xo_take(&at, *word) && !*at) {
                return xo_fail_at(ctx, xo_data_at(entries->table, i, XO_LABEL_COLUMN).span,
                                  "'%.60s' may be a total or a note, and not a player",
                                  entry->label) ||
                       xo_cure(ctx, "remove the row, or give the player another name");
            }
            at = entry->label;
        }
    }
    return !ends_in_sum(entries) ||
           xo_fail_at(ctx, entries->all.items[entries->all.count - 1].span,
                      "this last row is the sum of the others, so it may be a total") ||
           xo_cure(ctx, "call it Total; if it is a player, move it up");
}

static bool read_bounty_column(xo_poker_field *field, const xo_data_table *table, xo_context *ctx) {
    fmpq *values = _fmpq_vec_init((slong)field->players);
    field->bounties = xo_numbers_new(field->players);
    bool ok = xo_data_numbers(values, table, BOUNTY_COLUMN, ctx) &&
              (!xo_data_in_percent(table, BOUNTY_COLUMN) || refuse_percent(ctx));
    for (size_t i = 0; ok && i < field->players; i++) {
        xo_number_set_fmpq(field->bounties + i, values + i);
        ok = fmpq_sgn(values + i) >= 0 ||
             xo_fail_at(ctx, xo_data_at(table, i, BOUNTY_COLUMN).span, "this bounty is negative") ||
             xo_cure(ctx, "give 0 or more");
    }
    _fmpq_vec_clear(values, (slong)field->players);
    return ok && check_is_money(field, table, BOUNTY_COLUMN, ctx);
}

static bool read_listed_stacks(xo_poker_field *field, xo_entries *entries, const char *option,
                               xo_context *ctx) {
    const xo_data_layout layout = {STACK_COLUMNS, XO_COUNT(STACK_COLUMNS), .header_optional = true,
                                   .most_rows = XO_MOST_PLAYERS};
    size_t players = 0;
    if (!xo_entries_from_table(entries, &layout, ctx) ||
        !xo_entries_check(&players, entries, "stack", ctx) ||
        !(players > 0 || xo_fail(ctx, XO_INVALID, "--%s has no players", option)) ||
        (entries->table && !check_players(entries, ctx))) {
        return false;
    }
    field->players = players;
    field->stacks = xo_entries_numbers(entries, players);
    if (has_labels(entries)) {
        set_names(field, entries);
    }
    return !entries->table || !xo_data_has(entries->table, BOUNTY_COLUMN) ||
           read_bounty_column(field, entries->table, ctx);
}

bool xo_poker_read_stacks(xo_poker_field *field, const xo_poker_input *input, const char *hand,
                          xo_context *ctx) {
    xo_entries entries = {0};
    bool ok = xo_entries_open(&entries, input, ctx);
    const char *text = ok && entries.source.text ? entries.source.text : "";
    ok = ok && (xo_is_history(text) ? xo_history_read(field, &entries.source, hand, ctx)
                : hand ? xo_fail(ctx, XO_INVALID, "--hand is given, but --%s is no hand history",
                                 input->option) ||
                             xo_cure(ctx, "leave it out; a player's cards go in --cards")
                : xo_is_structure(text) ? xo_structure_read_players(field, &entries, ctx)
                                        : read_listed_stacks(field, &entries, input->option, ctx));
    xo_entries_clear(&entries);
    return ok;
}

/* Takes the numbers of both, of which either may be NULL for zeros. */
static xo_number *joined(xo_number *first, size_t count, xo_number *second, size_t more) {
    xo_number *all = xo_numbers_new(count + more);
    for (size_t i = 0; i < count + more; i++) {
        xo_number *from = i < count ? first : second;
        if (from) {
            xo_number_swap(&all[i], &from[i < count ? i : i - count]);
        }
    }
    xo_numbers_free(first, first ? count : 0);
    return all;
}

static void join_fields(xo_poker_field *field, xo_poker_field *others) {
    const size_t count = field->players;
    char **names = XO_NEW(char *, count + others->players);
    for (size_t i = 0; i < count + others->players; i++) {
        char *const *from = i < count ? field->names : others->names;
        xo_text name = {0};
        from ? xo_text_add(&name, from[i < count ? i : i - count])
             : xo_text_format(&name, "player %zu", i + 1);
        names[i] = xo_text_take(&name);
        xo_free(i < count && from ? from[i] : NULL);
    }
    xo_free((void *)field->names);
    field->names = names;
    for (size_t i = field->table.seats.count > 0 ? count : 0; i < count; i++) {
        *XO_PUSH(field->table.seats) = i;
    }
    field->table.alone = false;
    field->stacks = joined(field->stacks, count, others->stacks, others->players);
    if (field->bounties) {
        field->bounties = joined(field->bounties, count, others->bounties, others->players);
    }
    field->players += others->players;
}

bool xo_poker_read_others(xo_poker_field *field, const xo_poker_input *input, bool any_bounty,
                          xo_context *ctx) {
    xo_poker_field others;
    xo_poker_field_init(&others);
    const bool ok =
        xo_poker_read_stacks(&others, input, NULL, ctx) &&
        (field->players + others.players <= XO_MOST_PLAYERS ||
         xo_fail(ctx, XO_LIMIT, "the stack count is past the limit of %d", XO_MOST_PLAYERS)) &&
        (any_bounty || !field->bounties == !others.bounties ||
         xo_fail(ctx, XO_INVALID, "only one of --stacks and --%s has bounties", input->option) ||
         xo_cure(ctx, "give a file with the columns stack and bounty"));
    if (ok) {
        join_fields(field, &others);
    }
    xo_poker_field_clear(&others);
    return ok;
}

static bool check_count(const xo_poker_field *field, const xo_poker_input *input, size_t count,
                        xo_context *ctx) {
    return count == field->players ||
           xo_fail(ctx, XO_INVALID, "--%s gives %zu for %zu players", input->option, count,
                   field->players) ||
           xo_cure(ctx, "give one for each stack, in the same order");
}

static bool is_name_heading(xo_data_cell cell) {
    bool heading = xo_data_is(cell, "name");
    for (const char *const *word = NAME_WORDS; *word; word++) {
        heading = heading || xo_data_is(cell, *word);
    }
    return heading;
}

/* A file has a name on each line, and a list has them all on one. */
static bool split_names(xo_entries *entries, bool file, size_t players, xo_context *ctx) {
    const char *text = entries->source.text;
    const char *separator = file ? "\n" : strchr(text, ';') ? ";" : strchr(text, ',') ? "," : " ";
    xo_split split = {0};
    const bool ok = xo_split_source(&split, &entries->source, *separator, XO_MOST_PLAYERS + 2, ctx);
    for (size_t i = 0; ok && i < split.rows.count; i++) {
        const xo_data_row *row = split.rows.items + i;
        const bool heading = i == 0 && split.rows.count > players && is_name_heading(*row->cells);
        for (size_t j = 0; !heading && j < row->count; j++) {
            xo_entries_add(entries, row->cells[j].text);
        }
    }
    xo_split_clear(&split);
    return ok;
}

bool xo_poker_read_names(xo_poker_field *field, const xo_poker_input *input, xo_context *ctx) {
    const char *text = input->text;
    const bool file = strcmp(text, "-") == 0 || xo_file_exists(text, ctx) ||
                      (xo_looks_like_path(text) && !strpbrk(text, ",;"));
    xo_entries entries = {0};
    const bool ok =
        (file ? xo_entries_load(&entries, input, ctx)
              : xo_source_from_text(&entries.source, input->option, text, strlen(text), ctx)) &&
        split_names(&entries, file, field->players, ctx) &&
        check_count(field, input, entries.all.count, ctx);
    if (ok) {
        set_names(field, &entries);
    }
    xo_entries_clear(&entries);
    return ok;
}

static int compare_labels(const void *a, const void *b) {
    const char *first = ((const xo_entry *)a)->label;
    const char *second = ((const xo_entry *)b)->label;
    return strcmp(first ? first : "", second ? second : "");
}

/* A player who is not named has no bounty. */
static bool match_bounties(xo_poker_field *field, xo_entries *entries, xo_context *ctx) {
    xo_entry *all = entries->all.items;
    const size_t count = entries->all.count;
    qsort(all, count, sizeof *all, compare_labels);
    size_t *owners = XO_NEW(size_t, count);
    for (size_t i = 0; field->names && i < field->players; i++) {
        const xo_entry key = {.label = field->names[i]};
        const xo_entry *entry = bsearch(&key, all, count, sizeof *all, compare_labels);
        if (entry) {
            owners[entry - all]++;
            xo_number_set_fmpq(field->bounties + i, entry->amount);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const bool twice = i + 1 < count && compare_labels(all + i, all + i + 1) == 0;
        ok = (owners[i] == 1 && !twice) ||
             xo_fail_at(ctx, all[i].span, "%s '%.60s'",
                        twice       ? "two bounties are given for"
                        : owners[i] ? "several players are called"
                                    : "there is a bounty but no player for",
                        all[i].label ? all[i].label : "") ||
             xo_cure(ctx, "name each player once, and in the same way beside the stacks");
    }
    xo_free(owners);
    return ok;
}

bool xo_poker_read_bounties(xo_poker_field *field, const xo_poker_input *input, xo_context *ctx) {
    const xo_data_layout layout = {BOUNTY_COLUMNS, XO_COUNT(BOUNTY_COLUMNS),
                                   .header_optional = true, .most_rows = XO_MOST_PLAYERS};
    xo_entries entries = {0};
    size_t count = 0;
    xo_numbers_free(field->bounties, field->bounties ? field->players : 0);
    field->bounties = NULL;
    bool ok = xo_entries_open(&entries, input, ctx) &&
              xo_entries_from_table(&entries, &layout, ctx) &&
              xo_entries_check(&count, &entries, "bounty", ctx) &&
              (!entries.percent || refuse_percent(ctx)) &&
              (!entries.table || check_is_money(field, entries.table, XO_AMOUNT_COLUMN, ctx));
    if (ok && has_labels(&entries)) {
        field->bounties = xo_numbers_new(field->players);
        ok = match_bounties(field, &entries, ctx);
    } else if (ok) {
        if (count == 1 && entries.all.count == 1) {
            count = field->players;
            entries.all.items->times = (slong)count;
        }
        ok = check_count(field, input, count, ctx);
        field->bounties = ok ? xo_entries_numbers(&entries, count) : NULL;
    }
    xo_entries_clear(&entries);
    return ok;
}
