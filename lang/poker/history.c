#include "lang/poker/history.h"

#include "lang/poker/site_text.h"
#include "lang/text/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_SEATS = 10 };

/* ---- The hands of a file ---- */

/* Its lines: the header from `first`, the seats from `seats`, and the play from `play` to `end`. */
typedef struct {
    size_t first, seats, play, end;
    xo_slice number;
} hand_lines;

typedef XO_ARRAY(hand_lines) hand_list;

/* What follows "Seat 3:", or NULL. */
static const char *after_seat(const char *line) {
    const bool seat = xo_take(&line, "seat ") && xo_is_digit(*line);
    line += strspn(line, XO_ASCII_DIGITS);
    return seat && *line == ':' ? xo_after_spaces(line + 1) : NULL;
}

bool xo_is_history(const char *text) {
    int seats = 0;
    for (const char *at = text; seats < 2 && *(at += strspn(at, " \t\n"));
         at += strcspn(at, "\n")) {
        seats += after_seat(at) && at[strcspn(at, "(\n")] == '(';
    }
    return seats == 2;
}

static bool is_marker(const char *line, const char *word) {
    return *line == '*' && XO_SITE_FIND(line, word);
}

/* A summary lists the seats again, with what they won. */
static void find_hands(hand_list *hands, const xo_site_lines *lines) {
    hand_lines next = {.first = SIZE_MAX};
    bool summing_up = false;
    for (size_t i = 0; i < lines->all.count; i++) {
        const char *line = lines->all.items[i];
        hand_lines *last = hands->count > 0 ? &hands->items[hands->count - 1] : NULL;
        const char *number =
            after_seat(line) || XO_SITE_FIND(line, " said, ")
                ? NULL
                : XO_SITE_FIND(line, "hand #", "game #", "handid: #", "history for game ");
        if (number) {
            next.first = FLINT_MIN(next.first, i);
            for (next.number = (xo_slice){number, number};
                 isalnum((unsigned char)*next.number.end) || *next.number.end == '-';) {
                next.number.end++;
            }
        }
        summing_up = !number && (summing_up || is_marker(line, "summary"));
        if (summing_up || !after_seat(line)) {
            if (last && next.first == SIZE_MAX) {
                last->end = i + 1;
            }
        } else if (last && last->play == i) {
            last->end = last->play = i + 1;
        } else {
            *XO_PUSH(*hands) = (hand_lines){FLINT_MIN(next.first, i), i, i + 1, i + 1, next.number};
            next = (hand_lines){.first = SIZE_MAX};
        }
    }
}

static int length_of(xo_slice slice) {
    return (int)(slice.end - slice.start);
}

static const hand_lines *choose(const hand_list *hands, const char *choice, xo_context *ctx) {
    if (hands->count == 0) {
        xo_failure_set(ctx, XO_INVALID, 0, "this is only the summary of a hand");
        xo_failure_set_cure(ctx, "paste the hand from its first line");
        return NULL;
    }
    const hand_lines *last = &hands->items[hands->count - 1];
    if (choice ? strcasecmp(choice, "first") == 0 : hands->count == 1) {
        return hands->items;
    }
    for (const hand_lines *hand = hands->items; choice && hand <= last; hand++) {
        const char *wanted = choice + (*choice == '#');
        char *end = NULL;
        if ((hand == last && strcasecmp(wanted, "last") == 0) ||
            (strtoul(wanted, &end, 10) == (size_t)(hand - hands->items) + 1 && !*end) ||
            (*wanted && strlen(wanted) == (size_t)length_of(hand->number) &&
             strncasecmp(wanted, hand->number.start, strlen(wanted)) == 0)) {
            return hand;
        }
    }
    choice ? xo_failure_set(ctx, XO_INVALID, 0, "this history has no hand '%.40s'", choice)
           : xo_failure_set(ctx, XO_INVALID, 0, "this history has %zu hands", hands->count);
    xo_failure_set_cure(ctx, "say which with --hand: last, 1 to %zu, or its number%s%.*s",
                        hands->count, last->number.start ? ", as in " : "", length_of(last->number),
                        last->number.start ? last->number.start : "");
    return NULL;
}

/* ---- The seats ---- */

typedef struct {
    const xo_site_lines *lines;
    hand_lines hand;
    xo_poker_field *field;
    xo_poker_table *table;
    unsigned long numbers[MOST_SEATS]; /* of each player's seat */
    xo_context *ctx;
} reader;

static const char *line_at(const reader *in, size_t i) {
    return in->lines->all.items[i];
}

static const char *find_in_header(const reader *in, const char *const *words) {
    const char *found = NULL;
    for (size_t i = in->hand.first; !found && i < in->hand.seats; i++) {
        found = xo_site_find(line_at(in, i), words);
    }
    return found;
}

#define HEADER_HAS(in, ...) find_in_header(in, (const char *const[]){__VA_ARGS__, NULL})

/* In the order of play, though partypoker lists the seats in any order. */
static void take_seat(const reader *in, size_t player) {
    size_t *seat = XO_PUSH(in->table->seats);
    for (; seat > in->table->seats.items && in->numbers[seat[-1]] > in->numbers[player]; seat--) {
        seat[0] = seat[-1];
    }
    *seat = player;
}

/* The stack is in the last brackets that start with an amount, since a name may have some too. */
static bool read_seat(reader *in, size_t player) {
    xo_poker_field *field = in->field;
    const char *line = line_at(in, in->hand.seats + player);
    const char *name = after_seat(line);
    in->numbers[player] = strtoul(xo_find_digit(line), NULL, 10);
    for (const char *open = strchr(name, '\0'); open > name; open--) {
        const char *at = open + 1;
        if (*open != '(' || !xo_site_take_amount(field->stacks[player].fraction, &at)) {
            continue;
        }
        xo_take(&at, " in chips");
        const bool hunted = xo_take(&at, ",");
        if ((hunted && !(xo_site_take_amount(field->bounties[player].fraction, &at) &&
                         xo_take(&at, " bounty"))) ||
            *xo_after_spaces(at) != ')') {
            break;
        }
        field->bounty_type = hunted ? XO_STRUCTURE_UNSTATED : field->bounty_type;
        field->names[player] = xo_string_slice(name, (size_t)(open - name) - (open[-1] == ' '));
        if (!XO_SITE_FIND(at, "out of hand")) {
            take_seat(in, player);
        }
        return true;
    }
    return xo_fail_at(in->ctx, xo_site_line_span(in->lines, in->hand.seats + player),
                      "this seat has no stack that can be read") ||
           xo_cure(in->ctx, "write it as in: Seat 1: Ann (1500 in chips, $10 bounty)");
}

static bool is_cash_game(const reader *in) {
    bool cents = false;
    for (size_t i = 0; i < in->field->players; i++) {
        cents |= !xo_number_is_whole(&in->field->stacks[i]);
    }
    bool tournament = HEADER_HAS(in, "tournament", "tourney", "trny");
    for (size_t i = in->hand.play; i < in->hand.end; i++) {
        tournament |= xo_take(&(const char *){line_at(in, i)}, "trny:");
    }
    return !tournament && (cents || in->hand.first < in->hand.seats);
}

static bool read_seats(reader *in) {
    xo_poker_field *field = in->field;
    const xo_span first = xo_site_line_span(in->lines, in->hand.first);
    const size_t players = in->hand.play - in->hand.seats;
    if (players < 2 || players > MOST_SEATS) {
        return xo_fail_at(in->ctx, first, "a hand has 2 to %d seats, but this one has %zu",
                          MOST_SEATS, players);
    }
    field->players = players;
    field->stacks = xo_numbers_new(players);
    field->bounties = xo_numbers_new(players);
    field->names = XO_NEW(char *, players);
    bool ok = true;
    for (size_t i = 0; ok && i < players; i++) {
        ok = read_seat(in, i);
    }
    if (field->bounty_type == XO_STRUCTURE_NO_BOUNTY) {
        xo_numbers_free(field->bounties, players);
        field->bounties = NULL;
    }
    return ok &&
           (!is_cash_game(in) ||
            xo_fail_at(in->ctx, first, "this hand is from a cash game, which has no prizes") ||
            xo_cure(in->ctx, "use exactodds equity, or allin --call and --pot, or give the "
                             "stacks as a list"));
}

/* ---- The play before the flop ---- */

/* The player with the longest name that starts the line, and what follows; NULL if none does. */
static const char *after_player(size_t *player, const reader *in, const char *line) {
    const char *rest = NULL;
    for (size_t i = 0; i < in->field->players; i++) {
        const size_t length = strlen(in->field->names[i]);
        if (strncmp(line, in->field->names[i], length) == 0 && line[length] &&
            strchr(": ", line[length]) && (!rest || line + length > rest)) {
            rest = line + length;
            *player = i;
        }
    }
    return rest ? xo_after_spaces(rest + (*rest == ':')) : NULL;
}

/* An amount after a verb, as in "calls 40", "calls [40]" or "ante of (40)". */
static bool take_chips(xo_number *out, const char **at) {
    xo_take(at, " of");
    *at += strspn(*at, " [(");
    return xo_site_take_amount(out->fraction, at);
}

static bool is_less(const xo_number *a, const xo_number *b) {
    return fmpq_cmp(a->fraction, b->fraction) < 0;
}

typedef enum { LEVEL_SMALL, LEVEL_BIG, LEVEL_PARTS } level_part;

/* The blinds as a header states them: "(50/100)", with an ante "(10/50/100)", or at the start of a
 * line. The last that is stated counts, since a level may have changed. */
static bool find_level(xo_number *level, const reader *in) {
    xo_number *found = xo_numbers_new(LEVEL_PARTS + 1);
    bool any = false;
    for (size_t i = in->hand.first; i < in->hand.end; i++) {
        const char *line = line_at(in, i);
        const bool states = i < in->hand.seats || xo_take(&(const char *){line}, "blinds");
        for (const char *from = states ? line : NULL; from; from = XO_SITE_FIND(from, "(")) {
            const char *at = from;
            size_t count = 0;
            while (count <= LEVEL_PARTS && (count == 0 || xo_take(&at, "/")) &&
                   xo_site_take_amount(found[count].fraction, &at)) {
                count++;
            }
            for (size_t part = 0; count >= LEVEL_PARTS && part < LEVEL_PARTS; part++) {
                xo_number_set(&level[part], &found[count - LEVEL_PARTS + part]);
                any = true;
            }
        }
    }
    xo_numbers_free(found, LEVEL_PARTS + 1);
    return any && !HEADER_HAS(in, "em limit", "stakes(", "fix limit", "fixed limit");
}

/* Older histories of partypoker leave the blinds to follow from the button. */
static void seat_blinds(const reader *in, bool has_small) {
    xo_poker_table *table = in->table;
    const size_t count = table->seats.count;
    for (size_t i = in->hand.first; i < in->hand.seats; i++) {
        const char *end = XO_SITE_FIND(line_at(in, i), " is the button");
        const char *digit = end ? end - strlen(" is the button") : line_at(in, i);
        while (digit > line_at(in, i) && xo_is_digit(digit[-1])) {
            digit--;
        }
        size_t next = 0;
        while (next < count && in->numbers[table->seats.items[next]] <= strtoul(digit, NULL, 10)) {
            next++;
        }
        if (end && count > 1) {
            next += count == 2;
            table->small = has_small ? table->seats.items[next++ % count] : XO_NOBODY;
            table->big = table->seats.items[next % count];
        }
    }
}

static void read_posts(const reader *in, xo_number *antes) {
    xo_poker_table *table = in->table;
    xo_number amount = XO_NUMBER_ZERO;
    size_t payers = 0;
    bool has_small = true;
    for (size_t i = in->hand.play; i < in->hand.end; i++) {
        size_t player = 0;
        const char *at = after_player(&player, in, line_at(in, i));
        has_small = has_small && (at || !XO_SITE_FIND(line_at(in, i), "no small blind"));
        if (!at || !xo_take(&at, "posts ")) {
            continue;
        }
        xo_take(&at, "the ");
        if (xo_take(&at, "ante") && take_chips(&antes[player], &at)) {
            payers++;
            xo_number_set(&table->ante,
                          is_less(&table->ante, &antes[player]) ? &antes[player] : &table->ante);
        } else if (table->small == XO_NOBODY && xo_take(&at, "small blind") &&
                   take_chips(&table->small_blind, &at)) {
            table->small = player;
        } else if (table->big == XO_NOBODY && xo_take(&at, "big blind") &&
                   take_chips(&table->big_blind, &at)) {
            table->big = player;
        } else {
            table->posts_unknown = true;
        }
    }
    xo_number *level = xo_numbers_new(LEVEL_PARTS);
    const bool stated = find_level(level, in) && !xo_number_is_zero(&level[LEVEL_BIG]);
    if (table->big == XO_NOBODY && table->small == XO_NOBODY && stated &&
        HEADER_HAS(in, "trny", "buy-in")) {
        seat_blinds(in, has_small);
        xo_number_set(&table->small_blind, &level[LEVEL_SMALL]);
        xo_number_set(&table->big_blind, &level[LEVEL_BIG]);
    }
    if (table->big == XO_NOBODY) {
        table->posts_unknown |=
            in->hand.first < in->hand.seats || payers > 0 || table->small != XO_NOBODY;
    } else {
        table->big_blind_ante = payers == 1 && !xo_number_is_zero(&antes[table->big]);
        table->posts_unknown |=
            payers > 0 && payers != table->seats.count && !table->big_blind_ante;
        /* A big blind who is short has posted less than a call costs. */
        xo_number_add(&amount, &antes[table->big], &table->big_blind, in->ctx);
        if (!is_less(&amount, &in->field->stacks[table->big]) && !table->big_blind_ante) {
            table->posts_unknown |= !stated;
            xo_number_set(&table->big_blind, &level[LEVEL_BIG]);
        }
    }
    xo_number_clear(&amount);
    xo_numbers_free(level, LEVEL_PARTS);
}

static void read_hero(const reader *in) {
    xo_poker_table *table = in->table;
    size_t dealt = 0;
    for (size_t i = in->hand.play; i < in->hand.end; i++) {
        size_t player = 0;
        const char *at = line_at(in, i);
        at = xo_take(&at, "dealt to ") ? after_player(&player, in, at) : NULL;
        if (at && *at == '[') {
            xo_free(table->hero_cards);
            table->hero = dealt++ == 0 ? player : XO_NOBODY;
            xo_text cards = {0};
            for (at++; dealt == 1 && !table->other_game && *at && *at != ']'; at++) {
                xo_text_append(&cards, at, !strchr(" ,", *at));
            }
            table->hero_cards = cards.length > 0 ? xo_text_take(&cards) : NULL;
            xo_text_clear(&cards);
        }
    }
}

/* The betting as it stands, by player. */
typedef struct {
    xo_number *bets;
    xo_number *most; /* that each can bet */
    bool folded[MOST_SEATS];
    bool acted[MOST_SEATS];
} betting;

/* Takes the state of play if the hero must now fold or call an all-in. A bet that covers the hero
 * counts as one, if there is nobody else to play against. */
static bool take_decision(const reader *in, const betting *play) {
    xo_poker_table *table = in->table;
    const xo_number *highest = &play->bets[table->hero];
    for (size_t i = 0; i < in->field->players; i++) {
        highest = is_less(highest, &play->bets[i]) ? &play->bets[i] : highest;
    }
    bool shoved = false;
    table->shovers.count = table->callers.count = 0;
    for (size_t s = 0; s < table->seats.count; s++) {
        const size_t i = table->seats.items[s];
        const bool matches = !is_less(&play->bets[i], highest);
        if (i != table->hero && !play->folded[i] && !is_less(&play->bets[i], &play->most[i])) {
            *XO_PUSH(table->shovers) = i;
            shoved |= matches && play->acted[i];
        } else if (i != table->hero && !play->folded[i] && matches && play->acted[i]) {
            *XO_PUSH(table->callers) = i;
        }
    }
    if (table->shovers.count == 0 && table->callers.count == 1 &&
        !is_less(highest, &play->most[table->hero])) {
        *XO_PUSH(table->shovers) = table->callers.items[--table->callers.count];
        shoved = true;
    }
    if (!shoved || !is_less(&play->bets[table->hero], highest)) {
        table->shovers.count = table->callers.count = 0;
        return false;
    }
    *XO_PUSH(table->callers) = table->hero;
    table->bets = xo_numbers_new(table->seats.count);
    for (size_t s = 0; s < table->seats.count; s++) {
        xo_number_set(&table->bets[s], &play->bets[table->seats.items[s]]);
    }
    return true;
}

/* "raises 40 to 60" gives the whole bet, and any other amount is added to it. */
static void take_action(betting *play, size_t player, const char *at, const xo_context *ctx) {
    xo_number amount = XO_NUMBER_ZERO;
    play->folded[player] = xo_take(&at, "folds");
    play->acted[player] = true;
    const bool all_in = XO_SITE_FIND(at, "is all-in");
    if (xo_take_any(&at, (const char *const[]){"calls", "raises", "bets", "is all-in", NULL}) &&
        take_chips(&amount, &at) &&
        !(xo_take(&at, " to") && take_chips(&play->bets[player], &at))) {
        xo_number_add(&play->bets[player], &play->bets[player], &amount, ctx);
    }
    if (all_in) {
        xo_number_set(&play->bets[player], &play->most[player]);
    }
    xo_number_clear(&amount);
}

/* A paste may end where the hero is to act. */
static void read_decision(const reader *in, const xo_number *antes) {
    static const char *const VERBS[] = {"folds", "checks",    "calls", "raises",
                                        "bets",  "is all-in", NULL};
    const xo_poker_table *table = in->table;
    const size_t players = in->field->players;
    betting play = {xo_numbers_new(players), .most = xo_numbers_new(players)};
    for (size_t i = 0; i < players; i++) {
        const xo_number *blind = i == table->big     ? &table->big_blind
                                 : i == table->small ? &table->small_blind
                                                     : &XO_NUMBER_ZERO;
        xo_number_sub(&play.most[i], &in->field->stacks[i], &antes[i], in->ctx);
        xo_number_set(&play.bets[i], is_less(blind, &play.most[i]) ? blind : &play.most[i]);
    }
    bool over = false;
    for (size_t i = in->hand.play; !over && i < in->hand.end; i++) {
        size_t player = 0;
        const char *at = after_player(&player, in, line_at(in, i));
        if (at && xo_starts_with_any(at, VERBS)) {
            over = player == table->hero && take_decision(in, &play);
            take_action(&play, player, at, in->ctx);
            over |= play.folded[table->hero] ||
                    !is_less(&play.bets[table->hero], &play.most[table->hero]);
        }
    }
    if (!over && is_less(&play.bets[table->hero], &play.most[table->hero])) {
        take_decision(in, &play);
    }
    xo_numbers_free(play.bets, players);
    xo_numbers_free(play.most, players);
}

static void read_play(reader *in) {
    xo_poker_table *table = in->table;
    for (size_t i = in->hand.end; i-- > in->hand.play;) {
        const char *line = line_at(in, i);
        if ((is_marker(line, "flop") && !is_marker(line, "pre-flop")) ||
            is_marker(line, "summary")) {
            in->hand.end = i;
        }
    }
    table->alone = true;
    table->other_game =
        in->hand.first < in->hand.seats && (!HEADER_HAS(in, "hold'em", "hold’em", "holdem") ||
                                            HEADER_HAS(in, "6+ hold", "short deck", "shortdeck"));
    xo_number *antes = xo_numbers_new(in->field->players);
    read_posts(in, antes);
    read_hero(in);
    if (table->hero != XO_NOBODY && table->big != XO_NOBODY && !table->posts_unknown) {
        read_decision(in, antes);
    }
    xo_numbers_free(antes, in->field->players);
}

bool xo_history_read(xo_poker_field *field, const xo_source *source, const char *choice,
                     xo_context *ctx) {
    xo_site_lines lines;
    hand_list hands = {0};
    xo_site_lines_read(&lines, source);
    find_hands(&hands, &lines);
    const hand_lines *hand = xo_work(ctx, lines.all.count) ? choose(&hands, choice, ctx) : NULL;
    reader in = {&lines, hand ? *hand : (hand_lines){0}, field, &field->table, .ctx = ctx};
    const bool ok = hand && read_seats(&in);
    if (ok) {
        read_play(&in);
    }
    xo_free(hands.items);
    xo_site_lines_clear(&lines);
    return ok;
}
