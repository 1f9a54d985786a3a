/* A hash index over items that the caller numbers and stores. */
#ifndef XO_EXACT_INDEX_H
#define XO_EXACT_INDEX_H

#include "exact/memory.h"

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

#endif
