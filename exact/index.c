#include "exact/index.h"

enum { FIRST_CAPACITY = 16 };

static void place(xo_index *index, xo_index_slot slot) {
    const size_t mask = index->capacity - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].successor) {
        at = (at + XO_INDEX_STRIDE) & mask;
    }
    index->slots[at] = slot;
}

void xo_index_add(xo_index *index, uint64_t hash, uint32_t item) {
    if (3 * index->count >= 2 * index->capacity) {
        const xo_index old = *index;
        index->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        index->slots = XO_NEW(xo_index_slot, index->capacity);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.slots[i].successor) {
                place(index, old.slots[i]);
            }
        }
        xo_free(old.slots);
    }
    place(index, (xo_index_slot){xo_index_shorten(hash), item + 1});
    index->count++;
}

void xo_index_clear(xo_index *index) {
    xo_free(index->slots);
    *index = (xo_index){0};
}

static uint64_t hash_fmpz(uint64_t hash, const fmpz_t x) {
    /* Half of this less 1 is prime too, so the powers of a small number do not repeat. */
    const ulong prime = (UWORD(1) << 61) - 2373;
    return xo_hash_mix(hash, COEFF_IS_MPZ(*x) ? fmpz_fdiv_ui(x, prime) : (uint64_t)*x);
}

uint64_t xo_hash_fmpq(uint64_t hash, const fmpq_t x) {
    return hash_fmpz(hash_fmpz(hash, fmpq_numref(x)), fmpq_denref(x));
}

uint64_t xo_hash_string(const char *string) {
    uint64_t hash = 0;
    for (; *string; string++) {
        hash = xo_hash_mix(hash, (unsigned char)*string);
    }
    return hash;
}
