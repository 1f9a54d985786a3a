#include "lang/states/roster.h"

/* A word below SMALL_WORDS is a whole number plus SMALL_OFFSET; the rest count into `large`. */
#define SMALL_WORDS (UINT32_C(1) << 31)
enum { SMALL_OFFSET = 1 << 30, HEADER_WORDS = 2 };

void xo_roster_clear(xo_roster *roster) {
    for (size_t i = 0; i < roster->large.count; i++) {
        xo_value_clear(&roster->large.items[i]);
    }
    xo_free(roster->large.items);
    xo_free(roster->words.items);
    xo_free(roster->starts.items);
    xo_index_clear(&roster->index);
    xo_index_clear(&roster->large_index);
    *roster = (xo_roster){0};
}

typedef struct {
    const xo_roster *roster;
    const xo_value *value;
} large_key;

static bool is_large(const void *key, uint32_t item) {
    const large_key *wanted = key;
    return xo_value_identical(&wanted->roster->large.items[item], wanted->value);
}

/* A list within it that has other owners takes no more room. */
static void weigh(xo_roster *roster, const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER) {
        roster->bits += xo_number_bits(&value->number);
        roster->longest_bits = FLINT_MAX(roster->longest_bits, xo_number_bits(&value->number));
    }
    const xo_list *list = value->kind == XO_VALUE_LIST ? value->list : NULL;
    for (size_t i = 0; list && i < list->values.count; i++) {
        roster->bits += FLINT_BITS;
        const xo_value *item = &list->values.items[i];
        if (item->kind != XO_VALUE_LIST || atomic_load(&item->list->owners) == 1) {
            weigh(roster, item);
        }
    }
}

static uint32_t pack(xo_roster *roster, const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER && xo_number_is_whole(&value->number)) {
        const fmpz *whole = fmpq_numref(value->number.fraction);
        if (!COEFF_IS_MPZ(*whole) && FLINT_ABS(*whole) < SMALL_OFFSET) {
            return (uint32_t)(*whole + SMALL_OFFSET);
        }
    }
    const uint64_t hash = xo_value_hash(0, value);
    uint32_t item =
        xo_index_find(&roster->large_index, hash, is_large, &(large_key){roster, value});
    if (item == XO_ABSENT) {
        item = (uint32_t)roster->large.count;
        xo_value_copy(XO_PUSH(roster->large), value);
        xo_index_add(&roster->large_index, hash, item);
        weigh(roster, value);
    }
    return SMALL_WORDS + item;
}

typedef struct {
    const xo_roster *roster;
    const uint32_t *words;
} member_key;

static bool is_member(const void *key, uint32_t member) {
    const member_key *wanted = key;
    const uint32_t *words = wanted->roster->words.items + wanted->roster->starts.items[member];
    return words[1] == wanted->words[1] &&
           memcmp(words, wanted->words, (HEADER_WORDS + words[1]) * sizeof *words) == 0;
}

uint32_t xo_roster_number(xo_roster *roster, uint32_t head, const xo_list *arguments, bool add) {
    /* The words are written where a new member would go, and dropped again if it is not one. */
    const size_t start = roster->words.count;
    const size_t count = arguments ? arguments->values.count : 0;
    *XO_PUSH(roster->words) = head;
    *XO_PUSH(roster->words) = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = pack(roster, &arguments->values.items[i]);
        *XO_PUSH(roster->words) = word;
    }
    const uint64_t hash = xo_hash_mix(arguments ? arguments->hash : 0, head);
    uint32_t member = xo_index_find(&roster->index, hash, is_member,
                                    &(member_key){roster, roster->words.items + start});
    if (member == XO_ABSENT && add) {
        member = xo_roster_count(roster);
        *XO_PUSH(roster->starts) = start;
        xo_index_add(&roster->index, hash, member);
    } else {
        roster->words.count = start;
    }
    return member;
}

void xo_roster_arguments(xo_value *out, const xo_roster *roster, uint32_t member) {
    const uint32_t *words = roster->words.items + roster->starts.items[member];
    for (uint32_t i = 0; i < words[1]; i++) {
        const uint32_t word = words[HEADER_WORDS + i];
        if (word < SMALL_WORDS) {
            xo_number_set_si(xo_value_make_number(&out[i]), (slong)word - SMALL_OFFSET);
        } else {
            xo_value_copy(&out[i], &roster->large.items[word - SMALL_WORDS]);
        }
    }
}

void xo_roster_write(xo_text *text, const xo_roster *roster, uint32_t member, const char *name) {
    const uint32_t count = roster->words.items[roster->starts.items[member] + 1];
    xo_value *arguments = XO_NEW(xo_value, count);
    xo_roster_arguments(arguments, roster, member);
    xo_write_call(text, name, arguments, count);
    for (uint32_t i = 0; i < count; i++) {
        xo_value_clear(&arguments[i]);
    }
    xo_free(arguments);
}
