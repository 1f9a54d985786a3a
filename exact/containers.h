/* Allocation, arrays, arenas, strings and a hash index. None of it fails: when memory runs out, the
 * guard of exact/guard.h ends the work. */
#ifndef XO_EXACT_CONTAINERS_H
#define XO_EXACT_CONTAINERS_H

#include "exact/flint_compat.h"
#include <stdarg.h>

#define XO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* `count` zeroed items; release with xo_free. Zeroed fmpz, arb, mag and arf values are valid. */
#define XO_NEW(type, count) ((type *)xo_allocate(count, sizeof(type)))
void *xo_allocate(size_t count, size_t size);
void *xo_reallocate(void *memory, size_t size);
void xo_free(void *memory);

/* A growing array; a zeroed one is empty. Release with xo_free(array.items). */
#define XO_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a zeroed item and gives its address, which the next push may move. */
#define XO_PUSH(array)                                                                             \
    ((array).items = xo_make_room((array).items, (array).count, &(array).capacity,                 \
                                  sizeof(__typeof__(*(array).items))),                             \
     &(array).items[(array).count++])
void *xo_grow(void *items, size_t *capacity, size_t size);

static inline void *xo_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    items = count == *capacity ? xo_grow(items, capacity, size) : items;
    memset((char *)items + count * size, 0, size);
    return items;
}

/* Zeroed blocks that are all released together; a zeroed arena is empty. */
typedef struct {
    XO_ARRAY(char *) blocks;
    size_t used; /* of the last block */
    size_t size;
} xo_arena;

#define XO_ARENA_NEW(arena, type, count) ((type *)xo_arena_take(arena, (count) * sizeof(type)))
void *xo_arena_take(xo_arena *arena, size_t size);
void xo_arena_clear(xo_arena *arena);

/* Strings that grow */

#define XO_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* A zeroed one is empty. */
typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
} xo_text;

void xo_text_append(xo_text *text, const char *bytes, size_t length);
void xo_text_add(xo_text *text, const char *string);
XO_PRINTF(2) void xo_text_format(xo_text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void xo_text_vformat(xo_text *text, const char *format,
                                                           va_list arguments);
void xo_text_add_fmpz(xo_text *text, const fmpz_t x);
void xo_text_add_fmpq(xo_text *text, const fmpq_t x);

/* The string so far; never NULL. */
const char *xo_text_string(const xo_text *text);

/* Hands over the string, for xo_free, and leaves the text empty. */
char *xo_text_take(xo_text *text);
void xo_text_clear(xo_text *text);

/* Copies, for xo_free. */
char *xo_string_copy(const char *string);
char *xo_string_slice(const char *bytes, size_t length);

/* A hash index over items that the caller numbers and stores */

#define XO_ABSENT UINT32_MAX

typedef struct {
    uint32_t hash;
    uint32_t successor; /* the item's number plus one, so that a zeroed slot is empty */
} xo_index_slot;

/* A zeroed one is empty. */
typedef struct {
    xo_index_slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
} xo_index;

/* Whether the stored item is the one that `key` describes. */
typedef bool (*xo_index_match)(const void *key, uint32_t item);

static inline uint64_t xo_hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ (hash >> 29)) + 1;
}

/* Hashes that differ only in their last 3 bits take a run of slots, and so share the cache. A probe
 * steps over such a run; the stride is odd, so that it meets every slot. */
enum { XO_INDEX_RUN = 8, XO_INDEX_STRIDE = XO_INDEX_RUN + 1 };

static inline uint32_t xo_index_shorten(uint64_t hash) {
    return (uint32_t)((xo_hash_mix(hash / XO_INDEX_RUN, 0) >> 32) + hash % XO_INDEX_RUN);
}

/* The number of the matching item, or XO_ABSENT. */
static inline uint32_t xo_index_find(const xo_index *index, uint64_t hash, xo_index_match match,
                                     const void *key) {
    if (index->count == 0) {
        return XO_ABSENT;
    }
    const uint32_t wanted = xo_index_shorten(hash);
    const size_t mask = index->capacity - 1;
    for (size_t at = wanted & mask; index->slots[at].successor;
         at = (at + XO_INDEX_STRIDE) & mask) {
        if (index->slots[at].hash == wanted && match(key, index->slots[at].successor - 1)) {
            return index->slots[at].successor - 1;
        }
    }
    return XO_ABSENT;
}

void xo_index_add(xo_index *index, uint64_t hash, uint32_t item);
void xo_index_clear(xo_index *index);

uint64_t xo_hash_fmpq(uint64_t hash, const fmpq_t x);
uint64_t xo_hash_string(const char *string);

typedef XO_ARRAY(uint32_t) xo_ids;

/* It owns them. */
typedef XO_ARRAY(char *) xo_strings;

static inline void xo_strings_clear(xo_strings *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        xo_free(strings->items[i]);
    }
    xo_free((void *)strings->items);
    *strings = (xo_strings){0};
}

#endif
