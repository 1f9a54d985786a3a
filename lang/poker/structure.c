#include "lang/poker/structure.h"

#include "exact/guard.h"
#include "lang/table/quantity.h"
#include "lang/text/scan.h"

#include <json.h>
#include <stdlib.h>
#include <strings.h>

/* Any integer of this many digits fits in 64 bits. */
enum { MOST_INTEGER_DIGITS = 18 };

typedef XO_ARRAY(json_object *) structure_list;

/* NULL when it is absent or null. */
static json_object *member(const json_object *object, const char *key) {
    json_object *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

static const char *text_of(const json_object *object, const char *key) {
    json_object *value = member(object, key);
    return value ? json_object_get_string(value) : "";
}

static size_t length_of(const json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

/* Adds a key to the set of those that its object has so far. */
static bool add_key(json_object *keys, const char *key, xo_span place, xo_context *ctx) {
    if (json_object_object_get_ex(keys, key, NULL)) {
        return xo_fail_at(ctx, place, "the key \"%.60s\" is given twice", key) ||
               xo_cure(ctx, "remove the one that should not count");
    }
    json_object_object_add(keys, key, NULL);
    return true;
}

/* Refuses what json-c would lose: the first value of a repeated key, and the digits of a long
 * integer. Faults of syntax are left to the parser. */
static bool check_lossless(const xo_source *source, xo_context *ctx) {
    json_object *keys[JSON_TOKENER_DEFAULT_DEPTH + 1]; /* of each object that is open */
    size_t depth = 0;
    json_tokener *tokener = json_tokener_new();
    bool ok = true;
    for (size_t offset = 0; ok && offset < source->length && depth < XO_COUNT(keys);) {
        const char *at = source->text + offset;
        xo_span token = {source, (uint32_t)offset, (uint32_t)strspn(at, "+-.0123456789Ee")};
        if (*at == '"' || *at == '\'') {
            json_object *string =
                json_tokener_parse_ex(tokener, at, (int)(source->length - offset));
            if (!string) {
                break;
            }
            token.length = (uint32_t)json_tokener_get_parse_end(tokener);
            const char *next = at + token.length;
            ok = depth == 0 || next[strspn(next, " \t\n")] != ':' ||
                 add_key(keys[depth - 1], json_object_get_string(string), token, ctx);
            json_object_put(string);
        } else if (*at == '{') {
            keys[depth++] = json_object_new_object();
        } else if (*at == '}' && depth > 0) {
            json_object_put(keys[--depth]);
        } else if (token.length > MOST_INTEGER_DIGITS &&
                   strspn(at, "-0123456789") == token.length) {
            ok = xo_fail(ctx, XO_LIMIT, "this JSON integer is past the limit of %d digits",
                         MOST_INTEGER_DIGITS) ||
                 xo_at(ctx, token) || xo_cure(ctx, "put the number in quotes");
        }
        offset += FLINT_MAX(token.length, 1);
    }
    while (depth > 0) {
        json_object_put(keys[--depth]);
    }
    json_tokener_free(tokener);
    return ok;
}

static bool parse(json_object **root, const xo_source *source, xo_context *ctx) {
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *root = json_tokener_parse_ex(tokener, source->text, (int)source->length + 1);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = FLINT_MIN(json_tokener_get_parse_end(tokener), source->length);
    json_tokener_free(tokener);
    const xo_span place = {source, (uint32_t)end, 0};
    return error == json_tokener_success ||
           xo_fail_at(ctx, place, "this is not valid JSON: %s", json_tokener_error_desc(error)) ||
           xo_cure(ctx, "export the structure again");
}

static json_object *settings_structure(const json_object *root) {
    return member(member(root, "eqmodel"), "structure");
}

/* Lists the structures in a folder and those inside it. json-c limits the depth. */
static void gather(structure_list *list, json_object *folder) {
    if (member(folder, "prizes")) {
        *XO_PUSH(*list) = folder;
    }
    static const char *const keys[] = {"structures", "folders"};
    if (settings_structure(folder)) {
        gather(list, settings_structure(folder));
    }
    for (size_t k = 0; k < XO_COUNT(keys); k++) {
        const json_object *children = member(folder, keys[k]);
        for (size_t i = 0; i < length_of(children); i++) {
            gather(list, json_object_array_get_idx(children, i));
        }
    }
}

static bool choose(json_object **structure, const structure_list *list, const char *choice,
                   xo_context *ctx) {
    if (list->count == 0) {
        return xo_fail(ctx, XO_INVALID, "there is no structure with \"prizes\"") ||
               xo_cure(ctx, "export one from HoldemResources, or give a table of prizes");
    }
    size_t matches = 0;
    xo_text menu = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *name = text_of(list->items[i], "name");
        char *end = NULL;
        if (!choice || strcasecmp(choice, name) == 0 ||
            (strtoul(choice, &end, 10) == i + 1 && !*end)) {
            *structure = list->items[i];
            matches++;
        }
        xo_text_format(&menu, "%s%zu '%.60s'", i > 0 ? ", " : "", i + 1, name);
    }
    const bool ok =
        matches == 1 ||
        (choice ? xo_fail(ctx, XO_INVALID, "%zu structures match '%.60s'", matches, choice)
                : xo_fail(ctx, XO_INVALID, "there are %zu structures", matches)) ||
        xo_cure(ctx, "choose one by number or name with --structure: %s", xo_text_string(&menu));
    xo_text_clear(&menu);
    return ok;
}

/* Reads a value of that key exactly, from the text that json-c keeps of it. */
static bool read_value(fmpq_t out, json_object *value, const char *key, xo_context *ctx) {
    const char *text = value ? json_object_get_string(value) : "";
    xo_numeral numeral = {0};
    return xo_numeral_read(&numeral, out, text, ctx) && xo_amount_check(out, ctx) &&
           ((numeral.length > 0 && !text[numeral.length]) ||
            xo_fail(ctx, XO_INVALID, "\"%.60s\" is %s: '%.60s'", key,
                    *text == '-' ? "negative" : "not a plain number", text));
}

static bool read_number(fmpq_t out, const json_object *object, const char *key, xo_context *ctx) {
    return read_value(out, member(object, key), key, ctx);
}

/* The file's factor is the share that is paid at once. */
static bool read_bounty(xo_poker_field *field, const json_object *structure, xo_context *ctx) {
    const char *type = text_of(structure, "bountyType");
    fmpq *fraction = field->progressive_fraction.fraction;
    if (strcasecmp(type, "PKO") == 0) {
        field->bounty_type = XO_STRUCTURE_PROGRESSIVE;
    } else if (strcasecmp(type, "KO") == 0) {
        field->bounty_type = XO_STRUCTURE_FLAT;
    } else if (*type && strcasecmp(type, "None") != 0) {
        return xo_fail(ctx, XO_INVALID, "the bountyType '%.60s' is not known", type) ||
               xo_cure(ctx, "change it to PKO, KO or None");
    }
    if (!member(structure, "progressiveFactor")) {
        return field->bounty_type != XO_STRUCTURE_PROGRESSIVE ||
               xo_fail(ctx, XO_INVALID,
                       "the bountyType is PKO, but there is no progressiveFactor") ||
               xo_cure(ctx, "add it, as in \"progressiveFactor\": 0.5");
    }
    const bool ok = read_number(fraction, structure, "progressiveFactor", ctx);
    fmpq_sub(fraction, XO_NUMBER_ONE.fraction, fraction);
    return ok && (fmpq_sgn(fraction) >= 0 ||
                  xo_fail(ctx, XO_INVALID, "\"progressiveFactor\" is above 1") ||
                  xo_cure(ctx, "write a half as 0.5"));
}

static int compare_times(const void *a, const void *b) {
    const slong first = ((const xo_entry *)a)->times;
    const slong second = ((const xo_entry *)b)->times;
    return (first > second) - (first < second);
}

/* Each entry's `times` holds the start of its tier until they are in order. */
static bool read_tiers(xo_entries *entries, json_object *prizes, xo_context *ctx) {
    if (!json_object_is_type(prizes, json_type_object) ||
        !json_object_object_get_ex(prizes, "1", NULL)) {
        return xo_fail(ctx, XO_INVALID, "\"prizes\" has none for place \"1\"") ||
               xo_cure(ctx, "write it as in \"prizes\": {\"1\": 50, \"2\": 30}");
    }
    json_object_iter tier;
    json_object_object_foreachC(prizes, tier) {
        xo_entry *entry = xo_entries_add(entries, NULL);
        char *end = NULL;
        entry->times = strtol(tier.key, &end, 10);
        if (*end || *tier.key < '1' || *tier.key > '9') {
            return xo_fail(ctx, XO_INVALID, "the key \"%.60s\" is not a place", tier.key) ||
                   xo_cure(ctx, "each key of \"prizes\" is the first place of a tier");
        }
        if (!xo_work(ctx, 1) || !read_number(entry->amount, prizes, tier.key, ctx)) {
            return false;
        }
    }
    xo_entry *tiers = entries->all.items;
    const size_t count = entries->all.count;
    qsort(tiers, count, sizeof *tiers, compare_times);
    for (size_t i = 0; i < count; i++) {
        tiers[i].times = i + 1 < count ? tiers[i + 1].times - tiers[i].times : 1;
    }
    return true;
}

static void release_tree(void *root) {
    json_object_put(root);
}

typedef struct {
    xo_poker_field *field;
    xo_entries *entries;
    const char *choice;
} request;

static bool read_file(bool (*read)(const request *, json_object *root, xo_context *),
                      const request *job, xo_context *ctx) {
    const xo_source *source = &job->entries->source;
    json_object *root = NULL;
    if (!check_lossless(source, ctx) || !parse(&root, source, ctx)) {
        return false;
    }
    xo_cleanup tree;
    xo_cleanup_push(&tree, release_tree, root);
    const bool ok = read(job, root, ctx) || xo_entries_blame(source->name, ctx);
    xo_cleanup_pop(&tree);
    return ok;
}

static bool read_prizes(const request *job, json_object *root, xo_context *ctx) {
    structure_list list = {0};
    gather(&list, root);
    json_object *structure = NULL;
    const bool ok = choose(&structure, &list, job->choice, ctx) &&
                    (!*text_of(structure, "chips") ||
                     read_number(job->field->total_chips.fraction, structure, "chips", ctx)) &&
                    read_bounty(job->field, structure, ctx) &&
                    read_tiers(job->entries, member(structure, "prizes"), ctx);
    xo_free((void *)list.items);
    return ok;
}

bool xo_is_structure(const char *text) {
    return text[strspn(text, " \t\n")] == '{' || strstr(text, "\"prizes\":");
}

bool xo_structure_read_prizes(xo_poker_field *field, xo_entries *entries, const char *choice,
                              xo_context *ctx) {
    return read_file(read_prizes, &(request){field, entries, choice}, ctx);
}

/* ---- The hand of a settings file ---- */

enum { MOST_SEATS = 10, UNITS_PER_CHIP = 100 };

static bool read_item(xo_number *out, const json_object *object, const char *key, size_t i,
                      xo_context *ctx) {
    const json_object *list = member(object, key);
    return read_value(out->fraction,
                      i < length_of(list) ? json_object_array_get_idx(list, i) : NULL, key, ctx);
}

/* The hand has its chips in hundredths, and the other tables have theirs whole. */
static bool read_chips(xo_number *out, const json_object *hand, const char *key, size_t i,
                       xo_context *ctx) {
    const bool ok = read_item(out, hand, key, i, ctx);
    fmpq_div_fmpz(out->fraction, out->fraction, &(fmpz){UNITS_PER_CHIP});
    return ok;
}

static char *position_name(size_t player, size_t seats) {
    static const char *const FROM_LAST[] = {"BB", "SB", "BTN", "CO", "HJ", "LJ"};
    xo_text name = {0};
    if (player >= seats) {
        xo_text_format(&name, "player %zu", player + 1);
    } else if (seats - player <= XO_COUNT(FROM_LAST)) {
        xo_text_add(&name, FROM_LAST[seats - 1 - player]);
    } else {
        xo_text_format(&name, player > 0 ? "UTG+%zu" : "UTG", player);
    }
    return xo_text_take(&name);
}

static bool read_posts(xo_poker_table *table, const xo_number *stacks, const json_object *hand,
                       xo_context *ctx) {
    const char *ante = text_of(hand, "anteType");
    const char *straddle = text_of(hand, "straddleType");
    const size_t count = length_of(member(hand, "blinds"));
    table->big_blind_ante = xo_take(&ante, "bb_ante");
    table->posts_unknown = count < 2 || (*straddle && strcmp(straddle, "OFF") != 0) ||
                           json_object_get_boolean(member(hand, "skipSb")) ||
                           (!table->big_blind_ante && *ante && strcmp(ante, "REGULAR") != 0);
    if (table->posts_unknown) {
        return true;
    }
    table->small = table->seats.count - 2;
    table->big = table->seats.count - 1;
    if (!read_chips(&table->big_blind, hand, "blinds", 0, ctx) ||
        !read_chips(&table->small_blind, hand, "blinds", 1, ctx) ||
        (count > 2 && !read_chips(&table->ante, hand, "blinds", 2, ctx))) {
        return false;
    }
    table->posts_unknown = fmpq_cmp(table->small_blind.fraction, table->big_blind.fraction) > 0;
    if (strcmp(ante, "_ANTE_FIRST") == 0) {
        xo_poker_table_ante_first(table, stacks);
    }
    return true;
}

/* A flat bounty is in the structure. */
static bool read_heads(xo_poker_field *field, json_object *root, xo_context *ctx) {
    const json_object *structure = settings_structure(root);
    const json_object *hand = member(root, "handdata");
    const bool flat = strcasecmp(text_of(structure, "bountyType"), "KO") == 0;
    if (!flat && strcasecmp(text_of(structure, "bountyType"), "PKO") != 0) {
        return true;
    }
    field->bounties = xo_numbers_new(field->players);
    bool ok = read_bounty(field, structure, ctx);
    for (size_t i = 0; ok && i < field->players; i++) {
        xo_number *head = &field->bounties[i];
        ok = flat ? read_number(head->fraction, structure, "bounty", ctx)
             : i < field->table.seats.count
                 ? read_item(head, hand, "bounties", i, ctx)
                 : read_number(head->fraction, member(root, "eqmodel"), "otheravgbounty", ctx);
    }
    return ok;
}

static bool read_players(const request *job, json_object *root, xo_context *ctx) {
    xo_poker_field *field = job->field;
    const json_object *hand = member(root, "handdata");
    const json_object *model = member(root, "eqmodel");
    const size_t seats = length_of(member(hand, "stacks"));
    const size_t players = seats + length_of(member(model, "otherstacks"));
    if (seats < 2 || seats > MOST_SEATS) {
        return xo_fail(ctx, XO_INVALID, "there is no \"handdata\" with 2 to %d \"stacks\"",
                       MOST_SEATS) ||
               xo_cure(ctx, "export the settings of a hand; a structure alone is for --payouts");
    }
    if (players > XO_MOST_PLAYERS) {
        return xo_fail(ctx, XO_LIMIT, "the stack count is past the limit of %d", XO_MOST_PLAYERS);
    }
    field->players = players;
    field->stacks = xo_numbers_new(players);
    field->names = XO_NEW(char *, players);
    bool ok = true;
    for (size_t i = 0; i < players; i++) {
        field->names[i] = position_name(i, seats);
        if (i < seats) {
            *XO_PUSH(field->table.seats) = i;
        }
        ok = ok && (i < seats ? read_chips(&field->stacks[i], hand, "stacks", i, ctx)
                              : read_item(&field->stacks[i], model, "otherstacks", i - seats, ctx));
    }
    return ok && read_posts(&field->table, field->stacks, hand, ctx) &&
           read_heads(field, root, ctx);
}

bool xo_structure_read_players(xo_poker_field *field, xo_entries *entries, xo_context *ctx) {
    return read_file(read_players, &(request){field, entries, NULL}, ctx);
}
