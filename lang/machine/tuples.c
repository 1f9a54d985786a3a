#include "lang/machine/tuples.h"

/* A word below LARGE is an integer plus OFFSET; the rest count into `large`. */
#define LARGE (UINT32_C(1) << 31)
enum { OFFSET = 1 << 30 };

void xo_tuples_clear(xo_tuples *tuples) {
    for (size_t i = 0; i < tuples->large.count; i++) {
        xo_value_clear(&tuples->large.items[i]);
    }
    xo_free(tuples->large.items);
    xo_free(tuples->words.items);
    xo_free(tuples->ends.items);
    xo_index_clear(&tuples->index);
    xo_index_clear(&tuples->large_index);
    *tuples = (xo_tuples){0};
}

/* LARGE for any value but a small integer. */
static inline uint32_t small_word(const xo_value *value) {
    if (value->kind != XO_VALUE_NUMBER || !xo_number_is_whole(&value->number)) {
        return LARGE;
    }
    /* FLINT marks a long integer with a word above 2^62, which is no small integer either. */
    const ulong shifted = (ulong)*fmpq_numref(value->number.fraction) + OFFSET;
    return shifted < LARGE ? (uint32_t)shifted : LARGE;
}

/* The last argument is added unmixed, so that its neighbours lie near it in the index. */
static inline uint64_t hash_of(xo_tuple tuple) {
    uint64_t hash = tuple.head;
    for (size_t i = 0; i < tuple.count; i++) {
        const uint32_t word = small_word(&tuple.arguments[i]);
        hash = word < LARGE ? xo_hash_mix(hash, 0) + word
                            : xo_value_hash(xo_hash_mix(hash, 0), &tuple.arguments[i]);
    }
    return hash;
}

static size_t count_arguments(const xo_tuples *tuples, uint32_t number) {
    const uint32_t *end = tuples->words.items + tuples->ends.items[number];
    return (size_t)(end - xo_tuples_words(tuples, number)) - 1;
}

typedef struct {
    const xo_tuples *tuples;
    xo_tuple tuple;
} tuple_key;

static inline bool is_tuple(const void *data, uint32_t number) {
    const tuple_key *key = data;
    const uint32_t *words = xo_tuples_words(key->tuples, number);
    bool same =
        *words++ == key->tuple.head && count_arguments(key->tuples, number) == key->tuple.count;
    for (size_t i = 0; same && i < key->tuple.count; i++) {
        const xo_value *argument = &key->tuple.arguments[i];
        same = words[i] < LARGE
                   ? words[i] == small_word(argument)
                   : xo_value_identical(&key->tuples->large.items[words[i] - LARGE], argument);
    }
    return same;
}

uint32_t xo_tuples_find(const xo_tuples *tuples, xo_tuple tuple) {
    return xo_index_find(&tuples->index, hash_of(tuple), is_tuple, &(tuple_key){tuples, tuple});
}

static bool is_large(const void *data, uint32_t item) {
    const tuple_key *key = data;
    return xo_value_identical(&key->tuples->large.items[item], key->tuple.arguments);
}

/* A list within it that has other owners takes no more room. */
static void weigh(xo_tuples *tuples, const xo_value *value) {
    if (value->kind == XO_VALUE_NUMBER) {
        tuples->bits += xo_number_bits(&value->number);
        tuples->longest_bits = FLINT_MAX(tuples->longest_bits, xo_number_bits(&value->number));
    }
    const xo_list *list = value->kind == XO_VALUE_LIST ? value->list : NULL;
    for (size_t i = 0; list && i < list->values.count; i++) {
        tuples->bits += FLINT_BITS;
        const xo_value *item = &list->values.items[i];
        if (item->kind != XO_VALUE_LIST || atomic_load(&item->list->owners) == 1) {
            weigh(tuples, item);
        }
    }
}

static uint32_t large_word(xo_tuples *tuples, const xo_value *value) {
    const uint64_t hash = xo_value_hash(0, value);
    uint32_t item = xo_index_find(&tuples->large_index, hash, is_large,
                                  &(tuple_key){tuples, {.arguments = value}});
    if (item == XO_ABSENT) {
        item = (uint32_t)tuples->large.count;
        xo_value_copy(XO_PUSH(tuples->large), value);
        xo_index_add(&tuples->large_index, hash, item);
        weigh(tuples, value);
    }
    return LARGE + item;
}

uint32_t xo_tuples_add(xo_tuples *tuples, xo_tuple tuple) {
    const uint64_t hash = hash_of(tuple);
    const uint32_t found =
        xo_index_find(&tuples->index, hash, is_tuple, &(tuple_key){tuples, tuple});
    if (found != XO_ABSENT) {
        return found;
    }
    *XO_PUSH(tuples->words) = tuple.head;
    for (size_t i = 0; i < tuple.count; i++) {
        const uint32_t word = small_word(&tuple.arguments[i]);
        *XO_PUSH(tuples->words) = word < LARGE ? word : large_word(tuples, &tuple.arguments[i]);
    }
    const uint32_t number = xo_tuples_count(tuples);
    *XO_PUSH(tuples->ends) = tuples->words.count;
    xo_index_add(&tuples->index, hash, number);
    return number;
}

void xo_tuples_arguments(xo_value *out, const xo_tuples *tuples, uint32_t number) {
    const uint32_t *words = xo_tuples_words(tuples, number) + 1;
    const size_t count = count_arguments(tuples, number);
    for (size_t i = 0; i < count; i++) {
        if (words[i] < LARGE) {
            xo_value_make_integer(&out[i], (slong)words[i] - OFFSET);
        } else {
            xo_value_copy(&out[i], &tuples->large.items[words[i] - LARGE]);
        }
    }
}

void xo_tuples_write(xo_text *text, const xo_tuples *tuples, uint32_t number, const char *name) {
    const size_t count = count_arguments(tuples, number);
    xo_value *arguments = XO_NEW(xo_value, count);
    xo_tuples_arguments(arguments, tuples, number);
    xo_write_call(text, name, arguments, count);
    for (size_t i = 0; i < count; i++) {
        xo_value_clear(&arguments[i]);
    }
    xo_free(arguments);
}
