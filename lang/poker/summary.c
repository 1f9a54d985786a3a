#include "lang/poker/summary.h"

#include "lang/poker/site_text.h"
#include "lang/text/scan.h"

#include <stdlib.h>

static const char BY_HAND[] = "give the prizes from the lobby, as in --payouts 500,300,200";

bool xo_is_summary(const char *text) {
    return XO_SITE_FIND(text, "tournament summary") ||
           (XO_SITE_FIND(text, "tournament #") && XO_SITE_FIND(text, "tournament started"));
}

/* The number of the tournament whose summary starts at this line, or NULL. */
static const char *number_in(const char *line) {
    return xo_take(&(const char *){line}, "target") || xo_is_digit(*line)
               ? NULL
               : XO_SITE_FIND(line, "tournament #");
}

/* Sets the lines of the chosen summary. */
static bool choose(size_t *first, size_t *end, const xo_site_lines *lines, const char *choice,
                   xo_context *ctx) {
    size_t count = 0;
    size_t chosen = 0;
    *end = lines->all.count;
    for (size_t i = 0; i < lines->all.count; i++) {
        const char *number = number_in(lines->all.items[i]);
        count += number != NULL;
        *end = number && chosen > 0 && count == chosen + 1 ? i : *end;
        if (number && !chosen &&
            (!choice || strtoull(choice, NULL, 10) == count ||
             strtoull(choice, NULL, 10) == strtoull(number, NULL, 10))) {
            chosen = count;
            *first = i;
        }
    }
    return (choice ? chosen > 0 : count <= 1) ||
           xo_fail(ctx, XO_INVALID, "this file has the summaries of %zu tournaments", count) ||
           xo_cure(ctx, "choose one with --structure, by its number or as 1 to %zu", count);
}

typedef enum { NOTHING, MONEY, TICKET, STILL_PLAYING, UNCLEAR, AWARDS } award;

/* A line is "3: name (country), $86.95 (14.426%)", where the name may hold anything. */
static award read_award(fmpq_t amount, const char *line) {
    const char *last = NULL;
    for (const char *at = line; (at = strchr(at, ',')); at++) {
        last = at[1] == ' ' || !at[1] ? at + 1 : last;
    }
    if (!last || !*last) {
        return NOTHING;
    }
    return XO_SITE_FIND(last, "still playing")         ? STILL_PLAYING
           : XO_SITE_FIND(last, "qualified", "ticket") ? TICKET
           : xo_site_take_amount(amount, &last)        ? MONEY
                                                       : UNCLEAR;
}

static bool read_places(xo_entries *entries, const xo_site_lines *lines, size_t first, size_t end,
                        xo_context *ctx) {
    size_t counts[AWARDS] = {0};
    size_t players = 0;
    size_t paid = 0;
    for (size_t i = first; i < end; i++) {
        char *rest = NULL;
        const size_t number = strtoul(lines->all.items[i], &rest, 10);
        players = number > 0 && xo_take(&(const char *){rest}, " players") ? number : players;
        if (number == 0 || *rest != ':' || rest[1] != ' ') {
            continue;
        }
        xo_entry *entry = xo_entries_add(entries, NULL);
        entry->span = xo_site_line_span(lines, i);
        const award found = read_award(entry->amount, rest);
        if (found == UNCLEAR || (found == MONEY && number > entries->all.count) ||
            (found == STILL_PLAYING && !counts[STILL_PLAYING])) {
            return (found == STILL_PLAYING
                        ? xo_fail_at(
                              ctx, entry->span,
                              "this summary was saved before the end, so it lacks the top prizes")
                        : xo_fail_at(ctx, entry->span, "%s",
                                     found == UNCLEAR ? "this prize is not an amount"
                                                      : "a place above this one is missing")) ||
                   xo_cure(ctx, "%s", BY_HAND);
        }
        fmpq_add_si(entry->amount, entry->amount, found == TICKET);
        counts[found]++;
        paid = found != NOTHING ? entries->all.count : paid;
    }
    const char *fault =
        paid == 0 ? "this summary does not list the prizes of all places"
        : counts[TICKET] && counts[MONEY]
            ? "this summary pays tickets and money, and does not say what a ticket is worth"
        : !counts[NOTHING] && paid < players ? "this summary is cut off while places are still paid"
                                             : NULL;
    while (entries->all.count > paid) {
        fmpq_clear(entries->all.items[--entries->all.count].amount);
    }
    return !fault || xo_fail(ctx, XO_INVALID, "%s", fault) || xo_cure(ctx, "%s", BY_HAND) ||
           xo_entries_blame(lines->source->name, ctx);
}

bool xo_summary_read(xo_entries *entries, const char *choice, xo_context *ctx) {
    xo_site_lines lines;
    xo_site_lines_read(&lines, &entries->source);
    size_t first = 0;
    size_t end = 0;
    const bool ok = xo_work(ctx, lines.all.count) && choose(&first, &end, &lines, choice, ctx) &&
                    read_places(entries, &lines, first, end, ctx);
    xo_site_lines_clear(&lines);
    return ok;
}
