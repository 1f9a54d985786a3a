#include "lang/machine/tuples.h"

#include "exact/prefetch.h"

enum { INLINE_CODES = 16 };

void xo_tuples_clear(xo_tuples *tuples) {
    for (size_t i = 0; i < tuples->large.count; i++) {
        xo_value_clear(&tuples->large.items[i]);
    }
    xo_free(tuples->large.items);
    xo_free(tuples->codes.items);
    xo_free(tuples->ends.items);
    xo_index_clear(&tuples->index);
    xo_index_clear(&tuples->large_index);
    *tuples = (xo_tuples){0};
}

/* Codes of values */

static inline uint32_t small_code(const xo_value *value) {
    /* FLINT marks a long integer with a word above 2^62, which is no small integer either. */
    return value->kind == XO_VALUE_NUMBER && xo_number_is_whole(&value->number)
               ? xo_small_code(*fmpq_numref(value->number.fraction))
               : XO_LARGE_CODE;
}

typedef struct {
    const xo_tuples *tuples;
    const xo_value *value;
} value_key;

static bool is_value(const void *data, uint32_t item) {
    const value_key *key = data;
    return xo_value_identical(&key->tuples->large.items[item], key->value);
}

/* XO_ABSENT for a value that the table has not met. */
static uint32_t find_large(const xo_tuples *tuples, const xo_value *value, uint64_t hash) {
    const uint32_t item =
        xo_index_find(&tuples->large_index, hash, is_value, &(value_key){tuples, value});
    return item == XO_ABSENT ? XO_ABSENT : XO_LARGE_CODE + item;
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

uint32_t xo_tuples_code(xo_tuples *tuples, const xo_value *value) {
    uint32_t code = small_code(value);
    if (code < XO_LARGE_CODE) {
        return code;
    }
    const uint64_t hash = xo_value_hash(0, value);
    code = find_large(tuples, value, hash);
    if (code == XO_ABSENT) {
        code = XO_LARGE_CODE + (uint32_t)tuples->large.count;
        xo_value_copy(XO_PUSH(tuples->large), value);
        xo_index_add(&tuples->large_index, hash, code - XO_LARGE_CODE);
        weigh(tuples, value);
    }
    return code;
}

/* Tuples of codes */

/* The last argument is added unmixed, so that its neighbours lie near it in the index. */
static inline uint64_t hash_of(const xo_tuple *tuple) {
    uint64_t hash = tuple->head;
    for (size_t i = 0; i < tuple->count; i++) {
        hash = xo_hash_mix(hash, 0) + tuple->codes[i];
    }
    return hash;
}

static size_t count_arguments(const xo_tuples *tuples, uint32_t number) {
    const uint32_t *end = tuples->codes.items + tuples->ends.items[number];
    return (size_t)(end - xo_tuples_codes(tuples, number)) - 1;
}

typedef struct {
    const xo_tuples *tuples;
    const xo_tuple *tuple;
} tuple_key;

static inline bool is_tuple(const void *data, uint32_t number) {
    const tuple_key *key = data;
    const uint32_t *codes = xo_tuples_codes(key->tuples, number);
    bool same =
        *codes++ == key->tuple->head && count_arguments(key->tuples, number) == key->tuple->count;
    for (size_t i = 0; same && i < key->tuple->count; i++) {
        same = codes[i] == key->tuple->codes[i];
    }
    return same;
}

static inline uint32_t find(const xo_tuples *tuples, const xo_tuple *tuple, uint64_t hash) {
    return xo_index_find(&tuples->index, hash, is_tuple, &(tuple_key){tuples, tuple});
}

/* With `growing`, which is then the same table, the tuple is added if it is new. */
static uint32_t look_up_values(const xo_tuples *tuples, xo_tuples *growing, const xo_tuple *tuple) {
    uint32_t few[INLINE_CODES];
    uint32_t *codes = tuple->count > INLINE_CODES ? XO_NEW(uint32_t, tuple->count) : few;
    for (size_t i = 0; i < tuple->count; i++) {
        const xo_value *value = &tuple->arguments[i];
        codes[i] = small_code(value);
        if (codes[i] == XO_LARGE_CODE) {
            codes[i] = growing ? xo_tuples_code(growing, value)
                               : find_large(tuples, value, xo_value_hash(0, value));
        }
    }
    const xo_tuple coded = {tuple->head, tuple->arguments, tuple->count, codes};
    const uint32_t number =
        growing ? xo_tuples_add(growing, &coded) : xo_tuples_find(tuples, &coded);
    if (codes != few) {
        xo_free(codes);
    }
    return number;
}

uint32_t xo_tuples_find(const xo_tuples *tuples, const xo_tuple *tuple) {
    return tuple->codes || tuple->count == 0 ? find(tuples, tuple, hash_of(tuple))
                                             : look_up_values(tuples, NULL, tuple);
}

uint32_t xo_tuples_add(xo_tuples *tuples, const xo_tuple *tuple) {
    if (!tuple->codes && tuple->count > 0) {
        return look_up_values(tuples, tuples, tuple);
    }
    const uint64_t hash = hash_of(tuple);
    const uint32_t found = find(tuples, tuple, hash);
    if (found != XO_ABSENT) {
        return found;
    }
    *XO_PUSH(tuples->codes) = tuple->head;
    for (size_t i = 0; i < tuple->count; i++) {
        *XO_PUSH(tuples->codes) = tuple->codes[i];
    }
    const uint32_t number = xo_tuples_count(tuples);
    *XO_PUSH(tuples->ends) = tuples->codes.count;
    xo_index_add(&tuples->index, hash, number);
    return number;
}

void xo_tuples_prefetch(const xo_tuples *tuples, const xo_tuple *tuple) {
    xo_index_prefetch(&tuples->index, hash_of(tuple));
}

void xo_tuples_arguments(xo_value *out, const xo_tuples *tuples, uint32_t number) {
    const uint32_t *codes = xo_tuples_codes(tuples, number) + 1;
    const size_t count = count_arguments(tuples, number);
    for (size_t i = 0; i < count; i++) {
        if (codes[i] < XO_LARGE_CODE) {
            xo_value_make_integer(&out[i], xo_small_integer(codes[i]));
        } else {
            xo_value_copy(&out[i], &tuples->large.items[codes[i] - XO_LARGE_CODE]);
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
