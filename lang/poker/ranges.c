#include "lang/poker/ranges.h"

#include "lang/table/quantity.h"
#include "lang/text/scan.h"
#include "models/cards/classes.h"

#include <ctype.h>

enum { ACE = XO_RANKS - 1, MOST_UNIT_BITS = 40, MOST_HANDS = 5000, SHOWN = 40 };

static const char EXAMPLE[] = "write hands as in AsKs, QQ+, 99-77, A5s-A3s, KTo+, AKs:0.5 or 20%";

/* ---- Cards ---- */

/* In ASCII, with a space for any gap and a comma for any separator. */
static char *plain_copy(const char *text, bool lower_case) {
    static const char *const SUITS[XO_SUITS][3] = {{"♣", "♧"}, {"♦", "♢"}, {"♥", "♡"}, {"♠", "♤"}};
    xo_text plain = {0};
    while (*text) {
        int32_t code = xo_peek(text);
        for (int suit = 0; suit < XO_SUITS; suit++) {
            code = xo_starts_with_any(text, SUITS[suit]) ? XO_SUIT_LETTERS[suit] : code;
        }
        code = code == ';' || code == '\n' || code == U'、'                 ? ','
               : code == '\t' || code == '[' || code == ']' || code == '\r' ? ' '
               : code == U'–'                                               ? '-'
                                                                            : code;
        const size_t length = xo_character_at(text).length;
        if (code > 0 && code <= '~') {
            xo_text_format(&plain, "%c", lower_case ? tolower(code) : code);
        } else if (code != U'\uFE0F' && code != U'\uFE0E') { /* these make a suit an emoji */
            xo_text_append(&plain, text, length);
        }
        text += length;
    }
    return xo_text_take(&plain);
}

static int take_rank(const char **at) {
    const char *letter = **at ? strchr(XO_RANK_LETTERS, toupper((unsigned char)**at)) : NULL;
    if (xo_take(at, "10")) {
        return (int)(strchr(XO_RANK_LETTERS, 'T') - XO_RANK_LETTERS);
    }
    *at += letter != NULL;
    return letter ? (int)(letter - XO_RANK_LETTERS) : -1;
}

/* 0 if none stands there. */
static xo_cards take_card(const char **at) {
    const char *next = *at;
    const int rank = take_rank(&next);
    const char *suit = rank >= 0 && *next ? strchr(XO_SUIT_LETTERS, *next) : NULL;
    *at = suit ? next + 1 : *at;
    return suit ? xo_card(rank, (int)(suit - XO_SUIT_LETTERS)) : 0;
}

static bool add_card(xo_cards *cards, xo_cards card, xo_context *ctx) {
    const bool fresh = xo_require_unused(*cards & card, ctx);
    *cards |= card;
    return fresh;
}

bool xo_cards_read(xo_cards *out, const char *text, xo_context *ctx) {
    char *plain = plain_copy(text, true);
    bool ok = true;
    *out = 0;
    for (const char *at = plain; ok && *(at += strspn(at, " ,"));) {
        const xo_cards card = take_card(&at);
        ok = card ? add_card(out, card, ctx)
                  : xo_fail(ctx, XO_INVALID, "'%.*s' is not a list of cards", SHOWN, text) ||
                        xo_cure(ctx, "give each a rank and a suit, as in Qh7h2c");
    }
    xo_free(plain);
    return ok;
}

/* ---- Reading ranges ---- */

typedef struct {
    xo_hand_range *range;
    bool shares; /* one has been read */
    const char *plain;
    const char *typed; /* the same with its capitals, for messages */
    const char *at;
    const char *item;         /* where the one under way starts */
    XO_ARRAY(xo_cards) hands; /* of that item */
    xo_context *ctx;
} reader;

static bool fault_item(const reader *in, const char *fault, const char *cure) {
    const size_t length = (size_t)(in->at - in->item) + strcspn(in->at, " ,");
    return xo_fail(in->ctx, XO_INVALID, "'%.*s' %s", (int)FLINT_MIN(SHOWN, length),
                   in->typed + (in->item - in->plain), fault) ||
           xo_cure(in->ctx, "%s", cure);
}

static bool refuse_item(const reader *in) {
    return fault_item(in, "is not a hand or a range", EXAMPLE);
}

static void add_class(reader *in, int kind) {
    xo_cards combos[XO_MOST_CLASS_COMBOS];
    for (int i = xo_class_combos(combos, kind); i-- > 0;) {
        *XO_PUSH(in->hands) = combos[i];
    }
}

/* One hand of two or four cards, which may stand apart. */
static bool read_hand(reader *in) {
    xo_cards hand = 0;
    unsigned gaps = 0; /* a bit for each card with a space before it */
    for (const char *next = in->at;; next += strspn(next, " ")) {
        const bool apart = next > in->at;
        const xo_cards card = take_card(&next);
        if (!card) {
            break;
        }
        gaps |= (unsigned)apart << FLINT_MIN(xo_card_count(hand), XO_BOARD_CARDS);
        in->at = next;
        if (!add_card(&hand, card, in->ctx)) {
            return gaps != 0 && xo_cure(in->ctx, "put a comma between two hands");
        }
    }
    const int count = xo_card_count(hand);
    *XO_PUSH(in->hands) = hand;
    if (count == XO_OMAHA_CARDS && gaps == 1U << XO_HOLDEM_CARDS) {
        return fault_item(in, "may be two hands, or one of Omaha",
                          "put a comma between two hands, or no space in one");
    }
    return count == XO_HOLDEM_CARDS || count == XO_OMAHA_CARDS ||
           fault_item(in, "is not a hand of two or four cards",
                      "write AsKs, with a comma between two hands");
}

typedef struct {
    int high;
    int low;
    char suits; /* 's', 'o', or 0 for both */
} pattern;

static bool take_pattern(pattern *out, const char **at) {
    const int first = take_rank(at);
    const int second = first < 0 ? first : take_rank(at);
    *out = (pattern){FLINT_MAX(first, second), FLINT_MIN(first, second), '\0'};
    if (second >= 0 && first != second && (**at == 's' || **at == 'o')) {
        out->suits = *(*at)++;
    }
    return second >= 0;
}

/* The other end of a run: pairs and hands with one gap move both ranks, and others the kicker. */
static bool read_other_end(pattern *end, const pattern *start, reader *in) {
    const char *dash = xo_after_spaces(in->at);
    *end = *start;
    if (xo_take(&in->at, "+")) {
        end->high = start->high == start->low ? ACE : start->high;
        end->low = start->high == start->low ? ACE : start->high - 1;
        return start->low + 1 != start->high || start->high == ACE ||
               fault_item(
                   in,
                   "is that hand alone in some programs, and all higher connectors too in others",
                   "leave out the +, or give both ends, as in KQs-87s");
    }
    if (!xo_take(&dash, "-")) {
        return true;
    }
    in->at = xo_after_spaces(dash);
    const bool pair = start->high == start->low;
    return (take_pattern(end, &in->at) && end->suits == start->suits &&
            (end->high == end->low) == pair &&
            (end->high == start->high || end->high - end->low == start->high - start->low)) ||
           refuse_item(in);
}

static bool read_classes(reader *in) {
    pattern start;
    pattern end;
    if (!take_pattern(&start, &in->at)) {
        return refuse_item(in);
    }
    if (!read_other_end(&end, &start, in)) {
        return false;
    }
    for (int low = FLINT_MIN(start.low, end.low); low <= FLINT_MAX(start.low, end.low); low++) {
        const int high = start.high == end.high ? start.high : low + start.high - start.low;
        for (int suited = 0; suited <= (high != low); suited++) {
            if (start.suits != "so"[suited]) {
                add_class(in, xo_class(high, low, suited));
            }
        }
    }
    return true;
}

/* A number from 0 to 1, such as 0.5, 50% or 1/3. */
static bool read_share(fmpq_t out, reader *in) {
    char *word = xo_string_slice(in->at, strcspn(in->at, " ,:"));
    in->at += strlen(word);
    const bool read = xo_quantity_read_typed(&(xo_quantity){0}, out, word, in->ctx);
    xo_free(word);
    return !read ? refuse_item(in)
                 : (fmpq_sgn(out) >= 0 && fmpq_cmp_si(out, 1) <= 0) ||
                       fault_item(in, "has a share that is not from 0 to 1",
                                  "write a half as 0.5 or 50%");
}

static bool read_top(reader *in) {
    fmpq_t share;
    fmpq_init(share);
    const xo_class_table *table = read_share(share, in) ? xo_classes(in->ctx) : NULL;
    for (size_t i = table ? xo_top_classes(table, share) : 0; i-- > 0;) {
        add_class(in, table->order[i]);
    }
    in->shares = true;
    fmpq_clear(share);
    return table != NULL;
}

/* In the range's unit, which grows to suit it. */
static bool read_weight(uint64_t *weight, reader *in) {
    xo_hand_range *range = in->range;
    *weight = range->unit;
    if (!xo_take(&in->at, ":")) {
        return true;
    }
    in->at = xo_after_spaces(in->at);
    fmpq_t share;
    fmpq_init(share);
    bool ok = read_share(share, in);
    fmpq_mul_ui(share, share, range->unit);
    ok =
        ok && (fmpz_bits(fmpq_denref(share)) + FLINT_BIT_COUNT(range->unit) <= MOST_UNIT_BITS ||
               xo_fail(in->ctx, XO_LIMIT, "the weights of this range are past the limit of %d bits",
                       MOST_UNIT_BITS) ||
               xo_cure(in->ctx, "give them fewer decimals"));
    const uint64_t finer = ok ? fmpz_get_ui(fmpq_denref(share)) : 1;
    *weight = ok ? fmpz_get_ui(fmpq_numref(share)) : 0;
    range->unit *= finer;
    for (size_t i = 0; i < range->hands.count; i++) {
        range->hands.items[i].weight *= finer;
    }
    fmpq_clear(share);
    return ok;
}

static bool add_hand(reader *in, xo_holding hand) {
    xo_hand_range *range = in->range;
    for (size_t i = 0; i < range->hands.count; i++) {
        if (range->hands.items[i].cards == hand.cards) {
            return range->hands.items[i].weight == hand.weight ||
                   fault_item(in, "gives a second weight to a hand",
                              "name each hand with one weight, as in AKs:0.5,AKo");
        }
    }
    *XO_PUSH(range->hands) = hand;
    return range->hands.count <= MOST_HANDS ||
           xo_fail(in->ctx, XO_LIMIT, "this range is past the limit of %d hands", MOST_HANDS);
}

static bool read_item(reader *in) {
    static const char *const ALL[] = {"random", "any two cards", "any two", "any2", "any",
                                      "all",    "atc",           "xx",      "100%", NULL};
    in->item = in->at;
    in->hands.count = 0;
    const char *number = in->at;
    if (xo_take(&number, "top")) {
        number = xo_after_spaces(number);
    }
    bool ok = true;
    if (xo_take_any(&in->at, ALL)) {
        for (int kind = 0; kind < XO_CLASSES; kind++) {
            add_class(in, kind);
        }
    } else if (number[strspn(number, XO_ASCII_DIGITS ".")] == '%') {
        in->at = number;
        ok = read_top(in);
    } else {
        ok = take_card(&(const char *){in->at}) ? read_hand(in) : read_classes(in);
    }
    uint64_t weight = 0;
    ok = ok && read_weight(&weight, in) && (strchr(" ,", *in->at) || refuse_item(in));
    for (size_t i = 0; ok && i < in->hands.count; i++) {
        ok = add_hand(in, (xo_holding){in->hands.items[i], weight}) &&
             xo_work(in->ctx, in->range->hands.count / XO_CLASSES + 1);
    }
    return ok;
}

/* Hands that do not fill their class alike are listed one by one. */
static void spell(xo_text *text, const xo_hand_range *range) {
    xo_text weights[XO_CLASSES] = {0};
    int alike[XO_CLASSES] = {0};
    xo_text *own = XO_NEW(xo_text, range->hands.count);
    fmpq_t weight;
    fmpq_init(weight);
    for (size_t i = 0; i < range->hands.count; i++) {
        const int kind = xo_class_of(range->hands.items[i].cards);
        fmpq_set_ui(weight, range->hands.items[i].weight, range->unit);
        if (!fmpq_is_one(weight)) {
            xo_text_add(&own[i], ":");
            xo_text_add_fmpq(&own[i], weight);
        }
        weights[kind] = alike[kind] == 0 ? own[i] : weights[kind];
        alike[kind] += strcmp(xo_text_string(&own[i]), xo_text_string(&weights[kind])) == 0;
    }
    xo_class_marks marks;
    for (int kind = 0; kind < XO_CLASSES; kind++) {
        marks[kind] = alike[kind] == xo_class_size(kind) ? xo_text_string(&weights[kind]) : NULL;
    }
    xo_classes_write(text, marks);
    for (size_t i = 0; i < range->hands.count; i++) {
        if (!marks[xo_class_of(range->hands.items[i].cards)]) {
            xo_text_add(text, text->length > 0 ? "," : "");
            xo_cards_write(text, range->hands.items[i].cards);
            xo_text_add(text, xo_text_string(&own[i]));
        }
        xo_text_clear(&own[i]);
    }
    xo_free(own);
    fmpq_clear(weight);
}

bool xo_hand_range_read(xo_hand_range *out, xo_text *spelt, const char *text, xo_context *ctx) {
    *out = (xo_hand_range){.unit = 1};
    char *plain = plain_copy(text, true);
    char *typed = plain_copy(text, false);
    reader in = {out, .plain = plain, .typed = typed, .at = plain, .ctx = ctx};
    bool ok = true;
    while (ok && *(in.at += strspn(in.at, " ,"))) {
        ok = read_item(&in);
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->hands.count; i++) {
        out->hands.items[kept] = out->hands.items[i];
        kept += out->hands.items[i].weight > 0;
    }
    out->hands.count = kept;
    ok =
        ok && (kept > 0 || xo_fail(ctx, XO_INVALID, "the range '%.*s' has no hands", SHOWN, text) ||
               xo_cure(ctx, "%s", EXAMPLE));
    if (ok && spelt && in.shares) {
        spell(spelt, out);
    }
    xo_free(in.hands.items);
    xo_free(typed);
    xo_free(plain);
    return ok;
}

void xo_hand_ranges_clear(xo_hand_ranges *ranges) {
    for (size_t i = 0; i < ranges->count; i++) {
        xo_free(ranges->items[i].hands.items);
    }
    xo_free(ranges->items);
    *ranges = (xo_hand_ranges){0};
}

/* ---- Writing ranges ---- */

/* The pairs, or with a `high` below XO_RANKS that card with each kicker. */
static void write_runs(xo_text *text, const xo_class_marks marks, int high, bool suited) {
    const bool pairs = high == XO_RANKS;
    for (int top = high - 1; top >= 0; top--) {
        const int first = xo_class(pairs ? top : high, top, suited);
        const bool highest = top == high - 1;
        int last = first;
        for (; marks[first] && top > 0; top--) {
            const int next = xo_class(pairs ? top - 1 : high, top - 1, suited);
            if (!marks[next] || strcmp(marks[next], marks[first]) != 0) {
                break;
            }
            last = next;
        }
        if (marks[first]) {
            xo_text_add(text, text->length > 0 ? "," : "");
            xo_text_format(text, "%s%s%s%s", xo_class_name(highest ? last : first).text,
                           last == first ? ""
                           : highest     ? "+"
                                         : "-",
                           last == first || highest ? "" : xo_class_name(last).text, marks[first]);
        }
    }
}

void xo_classes_write(xo_text *text, const xo_class_marks marks) {
    write_runs(text, marks, XO_RANKS, false);
    for (int suited = 1; suited >= 0; suited--) {
        for (int high = ACE; high > 0; high--) {
            write_runs(text, marks, high, suited);
        }
    }
}
