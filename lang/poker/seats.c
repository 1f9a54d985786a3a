#include "lang/poker/seats.h"

#include "lang/table/quantity.h"
#include "lang/text/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    size_t first; /* from 1 */
    size_t last;
} positions;

static bool read_positions(positions *range, const char *word) {
    if (!isdigit((unsigned char)*word)) {
        return false;
    }
    char *end = NULL;
    range->first = range->last = strtoul(word, &end, 10);
    if (*end == '-' && isdigit((unsigned char)end[1])) {
        range->last = strtoul(end + 1, &end, 10);
    }
    return !*end;
}

static bool refuse_name(const char *word, char *const *names, size_t players, xo_context *ctx) {
    xo_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < players; i++) {
        xo_suggestion_offer(&suggestion, names[i]);
    }
    xo_failure_set(ctx, XO_INVALID, 0, "there is no player '%s'", word);
    return suggestion.best
               ? xo_cure(ctx, "did you mean '%s'?", suggestion.best)
               : xo_cure(ctx, "list names, or positions from 1 to %zu, with commas", players);
}

static bool find_players(positions *range, const char *word, char *const *names, size_t players,
                         xo_context *ctx) {
    const bool numeric = read_positions(range, word);
    const bool in_field =
        numeric && 1 <= range->first && range->first <= range->last && range->last <= players;
    size_t named = 0;
    for (size_t i = 0; i < players; i++) {
        if (strcasecmp(word, names[i]) != 0) {
            continue;
        }
        if (named || (in_field && (range->first != i + 1 || range->last != i + 1))) {
            return xo_fail(ctx, XO_INVALID, "'%s' could be player %zu or player %zu", word,
                           named ? named : range->first, i + 1) ||
                   xo_cure(ctx, "give each player a different name that is not a position");
        }
        named = i + 1;
    }
    if (named) {
        *range = (positions){named, named};
        return true;
    }
    return numeric ? in_field ||
                         xo_fail(ctx, XO_INVALID, "there is no position %s: they run from 1 to %zu",
                                 word, players)
                   : refuse_name(word, names, players, ctx);
}

bool xo_seats_read(bool *seated, const char *list, char *const *names, size_t players,
                   xo_context *ctx) {
    bool ok = true;
    do {
        list += strspn(list, " ");
        const size_t span = strcspn(list, ",");
        size_t length = span;
        while (length > 0 && list[length - 1] == ' ') {
            length--;
        }
        char *word = xo_string_slice(list, length);
        positions range = {0};
        ok = find_players(&range, word, names, players, ctx) && xo_work(ctx, players);
        for (size_t i = range.first; ok && i <= range.last; i++) {
            seated[i - 1] = true;
        }
        xo_free(word);
        list += span;
    } while (ok && *list++);
    return ok;
}

/* The text up to the separator, for xo_free. `rest` moves past it, and is NULL at the end. */
static char *next_part(const char **rest, const char *separator) {
    const char *start = *rest + strspn(*rest, " ");
    const size_t length = strcspn(start, separator);
    *rest = start[length] ? start + length + 1 : NULL;
    return xo_string_slice(start, length);
}

bool xo_players_read(xo_players *players, const char *list, const char *separator,
                     const xo_hand *hand, xo_context *ctx) {
    bool ok = true;
    while (ok && list) {
        char *word = next_part(&list, separator);
        bool *named = XO_NEW(bool, hand->players);
        ok = xo_seats_read(named, word, hand->names, hand->players, ctx);
        for (size_t i = 0; i < hand->players; i++) {
            if (named[i]) {
                *XO_PUSH(*players) = i;
            }
        }
        xo_free(named);
        xo_free(word);
    }
    return ok;
}

static bool read_order(xo_ranking *order, const char *text, const xo_hand *hand, xo_context *ctx) {
    bool ok = true;
    for (size_t rank = 0; ok && text; rank++) {
        char *part = next_part(&text, ">");
        xo_players tied = {0};
        ok = xo_players_read(&tied, part, "=", hand, ctx);
        xo_ranking_add(order, &tied, rank);
        xo_free(tied.items);
        xo_free(part);
    }
    return ok;
}

static bool read_showdown(xo_showdown *showdown, char *text, const xo_hand *hand, xo_context *ctx) {
    char *colon = strrchr(text, ':');
    if (!colon || !strpbrk(text, ">=")) {
        return xo_fail(ctx, XO_INVALID, "'%.60s' is not a showdown order with its chance", text) ||
               xo_cure(ctx, "write them in quotes, as in 'A>B=C:12.5%%,B>A>C:87.5%%'");
    }
    *colon++ = '\0';
    xo_quantity quantity;
    return read_order(&showdown->order, text, hand, ctx) &&
           xo_quantity_read_typed(&quantity, showdown->chance.fraction, colon + strspn(colon, " "),
                                  ctx);
}

bool xo_showdowns_read(xo_showdowns *showdowns, const char *list, const xo_hand *hand,
                       xo_context *ctx) {
    bool ok = true;
    while (ok && list) {
        char *part = next_part(&list, ",");
        ok = read_showdown(xo_showdowns_add(showdowns), part, hand, ctx);
        xo_free(part);
    }
    return ok;
}
